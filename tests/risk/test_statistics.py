import tracemalloc
from dataclasses import asdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

from riskzoo.evaluate import InputError
from riskzoo.evaluate.numerics.spectra import power_law_decay
from riskzoo.evaluate.risk.statistics import representation_statistics, view_statistics
from support import reference

CASES = {case["name"]: case for case in reference("representation_statistics")}


def blobs(n, d, classes, seed=0):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.r_[np.arange(classes).repeat(2), rng.integers(classes, size=n - 2 * classes)])
    return rng.normal(size=(classes, d))[y] + rng.normal(size=(n, d)) * np.arange(1, d + 1) ** -0.5, y


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_reference_statistics(case):
    got = asdict(representation_statistics(case["inputs"]["Z"], case["inputs"]["labels"]))
    for name in case["expected"].keys() - {"lidar"}:
        assert got[name] == pytest.approx(case["expected"][name], rel=case["rtol"], abs=case["atol"]), name


def test_reference_views():
    case = CASES["augmented_views"]
    Z = np.array(case["inputs"]["Z"])
    got = asdict(view_statistics([Z[0::3], Z[1::3], Z[2::3]], rank=case["expected"]["rank"]))
    assert got == pytest.approx({name: case["expected"][name] for name in got}, rel=case["rtol"])


def test_reference_alpha_req():
    spectrum, features = reference("alpha_req")
    given, ranks = spectrum["inputs"], ("first_rank", "last_rank")
    alpha = power_law_decay(np.sort(given["eigenvalues"])[::-1], *(given[rank] for rank in ranks))
    assert alpha == pytest.approx(spectrum["expected"]["alpha"], rel=spectrum["rtol"])
    given = features["inputs"]
    got = representation_statistics(
        given["Z"], np.arange(30) % 2, alpha_ranks=[given[rank] for rank in ranks]
    )
    assert got.alpha_req == pytest.approx(features["expected"]["alpha"], rel=features["rtol"])


def test_many_chunks_of_half_precision_match_the_dense_formulas(tmp_path):
    X, y = blobs(40_000, 128, 7)
    np.save(tmp_path / "X.npy", X.astype(np.float16))
    mapped = np.load(tmp_path / "X.npy", mmap_mode="r")
    X = np.array(mapped, dtype=np.float64)
    got = representation_statistics(mapped, y)

    groups = [X[y == c] for c in range(7)]
    within = np.mean([np.cov(group.T) for group in groups], axis=0)
    between = np.cov(np.array([group.mean(axis=0) for group in groups]).T)
    shares = np.linalg.svdvals(X) / np.linalg.svdvals(X).sum() + 1e-7
    unit = X[:2000] / np.linalg.norm(X[:2000], axis=1, keepdims=True)
    assert got.nc1 == pytest.approx(np.trace(np.linalg.pinv(between, rcond=0.01) @ within))
    assert got.intra_var == pytest.approx(np.mean([group.var(axis=0).sum() for group in groups]))
    assert got.rankme == pytest.approx(np.exp(-shares @ np.log(shares)))
    assert got.uniformity == pytest.approx(np.log(np.exp(-2 * pdist(unit, "sqeuclidean")).mean()), abs=0.01)
    assert got.alpha_req == pytest.approx(power_law_decay(np.linalg.svdvals(X - X.mean(0)) ** 2, 11, 100))


def test_memory_holds_neither_the_features_nor_rows_by_classes():
    n = 400_000
    X = np.random.default_rng(0).random((n, 96), dtype=np.float32).astype(np.float16)
    tracemalloc.start()
    representation_statistics(X, np.arange(n) % 1000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.size * 4


@given(st.integers(0, 10_000), st.integers(2, 4), st.integers(1, 30))
def test_views_are_classes(seed, k, d):
    views = np.random.default_rng(seed).normal(size=(k, 9, d))
    classes = asdict(representation_statistics(views.reshape(-1, d), np.tile(np.arange(9), k)))
    got = asdict(view_statistics(views, rank=classes["rank"]))
    del got["lidar"]
    assert got == pytest.approx({name: classes[name] for name in got})


@given(st.integers(0, 10_000), st.sampled_from([1e3, 1e8]))
def test_an_offset_leaves_the_centred_statistics_alone(seed, offset):
    X, y = blobs(40, 6, 3, seed)
    plain, moved = (asdict(representation_statistics(Z, y)) for Z in (X, X + offset))
    for name in ("rank", "nc1", "intra_var", "inter_var", "vars", "nc1norm"):
        assert moved[name] == pytest.approx(plain[name], rel=1e-5)
    assert moved["rank_Z"] == 1


@pytest.mark.parametrize("value", [0.0, 0.1])
def test_collapsed_features_leave_ratios_undefined(value):
    got = representation_statistics(np.full((7, 3), value), ["a", "b"] * 3 + ["a"])
    assert (got.rank, got.nc1, got.vars, got.nc1norm, got.alpha_req) == (0, None, None, None, None)
    assert (got.intra_var, got.uniformity) == pytest.approx((0, 0), abs=1e-12)


def test_bad_input_is_named():
    X, y = blobs(20, 3, 2)
    with pytest.raises(InputError, match="one row has no covariance: 'otter'"):
        representation_statistics(X, ["otter"] + ["cat"] * 19)
    with pytest.raises(InputError, match="20 rows"):
        representation_statistics(X, y[1:])
    with pytest.raises(InputError, match="over the limit of 20,000"):
        representation_statistics(np.zeros((4, 20_001)), [0, 0, 1, 1])
    for views in ([X], [X, X[1:]]):
        with pytest.raises(InputError, match="two or more views"):
            view_statistics(views)


@pytest.mark.parametrize("seed", range(3))
def test_more_columns_than_rows_give_what_the_dense_formulas_do(seed):
    X, y = blobs(24, 90, 3, seed=seed)
    got, groups = representation_statistics(X, y, alpha_ranks=(2, 12)), [X[y == c] for c in range(3)]
    within = np.mean([np.cov(group.T) for group in groups], axis=0)
    between = np.cov(np.array([group.mean(axis=0) for group in groups]).T)
    correlations = np.linalg.eigvalsh(np.corrcoef(X.T))
    assert got.nc1 == pytest.approx(np.trace(np.linalg.pinv(between, 1e-9, hermitian=True) @ within))
    assert got.rank == (correlations > 0.01 * correlations.max()).sum()
    assert got.alpha_req == pytest.approx(power_law_decay(np.linalg.eigvalsh(np.cov(X.T))[::-1], 2, 12))
    assert got.intra_var == pytest.approx(np.mean([group.var(axis=0).sum() for group in groups]))
