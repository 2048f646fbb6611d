import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import logsumexp
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression

from riskzoo.evaluate import InputError, fit_probes
from riskzoo.evaluate.data.labels import Labels
from riskzoo.evaluate.probe import algebra, axes, objective, rows
from riskzoo.evaluate.probe.lbfgs import Memory
from support.images import blobs

PENALTIES = [1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6]


def value(weight, bias, l2, X, y):
    logits = X @ weight.T + bias
    return np.mean(logsumexp(logits, axis=1) - logits[np.arange(len(y)), y]) + l2 / 2 * np.sum(weight**2)


def minimum(X, y, l2):
    """By scikit-learn's Newton solver. For two classes it keeps the difference of our two rows."""
    binary = y.max() == 1
    model = LogisticRegression(C=(1 + binary) / (l2 * len(y)), solver="newton-cholesky", tol=1e-10).fit(X, y)
    halves = np.array([-0.5, 0.5]) if binary else 1
    return value((model.coef_.T * halves).T, model.intercept_ * halves, l2, X, y)


def assert_optimal(X, y, penalties):
    for probe in fit_probes(X, y, l2=penalties):
        exact = np.asarray(X, np.float64)
        assert probe.converged
        assert value(probe.weight, probe.bias, probe.l2, exact, y) == pytest.approx(
            minimum(exact, y, probe.l2), rel=1e-3
        )


@pytest.mark.parametrize("n", [40, 200, 900], ids=["dual", "rotated", "streamed"])
def test_every_penalty_reaches_scikit_learns_objective_on_digits(n):
    X, y = load_digits(return_X_y=True)
    assert_optimal(X[:n] / 16, y[:n], PENALTIES)


@given(
    st.integers(8, 150),
    st.integers(1, 30),
    st.integers(2, 5),
    st.sampled_from(PENALTIES[:5]),
    st.integers(0, 999),
)
def test_any_small_problem_is_solved_from_a_cold_start(n, d, classes, l2, seed):
    X, y = blobs(n, d, classes, seed=seed)
    assert_optimal(X * np.logspace(-1, 1, d), y, [l2])


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64, np.int16])
def test_features_of_any_type(dtype):
    X, y = blobs(200)
    assert_optimal((4 * X).astype(dtype), y, [1e-2])


def test_heavy_imbalance_constant_and_repeated_columns():
    X, y = blobs(900)
    keep = (y == 0) | (np.arange(900) < 6)
    assert_optimal(np.c_[X, np.full(900, 7.0), X[:, :2]][keep], y[keep], [1e-1, 1e-4])


@pytest.mark.parametrize(("scale", "offset"), [(1, 1e9), (1e12, 0), (1e-12, 0), (1e-60, 1e-55)])
def test_huge_offsets_and_scales_change_no_logit(scale, offset):
    X, y = blobs(200)
    [plain], [moved] = fit_probes(X, y, l2=[1e-2]), fit_probes(X * scale + offset, y, l2=[1e-2 * scale**2])
    np.testing.assert_allclose(moved.logits(X * scale + offset), plain.logits(X), atol=0.01)


def test_features_that_are_all_constant_predict_the_frequencies():
    [probe] = fit_probes(np.ones((40, 3)), [0] * 30 + [1] * 10)
    assert probe.converged
    assert probe.bias[0] - probe.bias[1] == pytest.approx(np.log(3), abs=1e-3)


def test_a_memory_map_is_streamed_to_the_same_probe(tmp_path, monkeypatch):
    X, y = blobs(33_000, 3, 3)
    X = np.pad(X, [(0, 0), (0, 125)])  # Wide enough to be read in two chunks.
    np.save(tmp_path / "X.npy", X.astype(np.float16))
    monkeypatch.setattr(rows, "RESIDENT_BYTES", 0)
    mapped = np.load(tmp_path / "X.npy", mmap_mode="r")
    assert len(list(rows.Rows.standard(mapped, Labels.of(y), "cpu").chunks())) == 2
    exact = np.array(mapped[:, :3], np.float64)
    for probe in fit_probes(mapped, y, l2=[1e-1, 1e-4]):
        assert value(probe.weight, probe.bias, probe.l2, mapped.astype(float), y) == pytest.approx(
            minimum(exact, y, probe.l2), rel=1e-3
        )


def test_very_many_classes_take_the_diagonal_curvature(monkeypatch):
    monkeypatch.setattr(objective, "MAX_COUPLED_CLASSES", 2)
    assert_optimal(*blobs(400, 12, 12), [1e-1, 1e-4])


def test_the_solver_bears_the_rounding_of_tensor_cores(monkeypatch):
    def tf32(tensor):
        return ((tensor.contiguous().view(torch.int32) + (1 << 12)) & -(1 << 13)).view(torch.float32)

    monkeypatch.setattr(objective, "product", lambda a, b: tf32(a) @ tf32(b).mT)
    X, y = load_digits(return_X_y=True)
    assert_optimal(X[:600] / 16, y[:600], PENALTIES[:4])
    with algebra.tensor_cores(True):
        assert torch.backends.cuda.matmul.fp32_precision == "tf32"
    assert torch.backends.cuda.matmul.fp32_precision != "tf32"


def test_labels_keep_their_names_and_penalties_their_order():
    X, y = blobs(90, gap=9)
    names = np.array(["dog", "ant", "cat"])[y]
    probes = fit_probes(torch.tensor(X), list(names), l2=[1e-3, 1e-1, 1e-3])
    assert [probe.l2 for probe in probes] == [1e-3, 1e-1, 1e-3]
    assert list(probes[0].predict(X)) == list(names)
    assert probes[0].error(X, ["dog"] * 90) == pytest.approx(200 / 3)
    with pytest.raises(InputError, match="fitted on 6"):
        probes[0].predict(X[:, :2])


def test_running_out_of_iterations_is_reported():
    with pytest.warns(UserWarning, match="did not converge in 2 iterations at l2 = 1e-06"):
        assert not fit_probes(*blobs(90, gap=9), l2=[1e-6], max_iterations=2)[0].converged


@pytest.mark.parametrize("l2", [[0], [-1], [np.nan], [], [[1]]])
def test_penalties_must_be_positive(l2):
    with pytest.raises(InputError, match="positive penalties"):
        fit_probes(*blobs(9), l2=l2)


def test_too_many_axes_are_refused(monkeypatch):
    monkeypatch.setattr(axes, "MAX_AXES", 5)
    with pytest.raises(InputError, match="over the limit"):
        fit_probes(*blobs(9))


def test_products_match_torchs_on_every_layout():
    torch.manual_seed(0)
    a, b = torch.randn(1, 300, 301), torch.randn(1, 300, 301)
    for left, right in ((a, b), (a.mT, b.mT), (a[..., :-1], b[..., :-1])):
        torch.testing.assert_close(algebra.product(left, right), left @ right.mT, atol=1e-3, rtol=0)
    torch.testing.assert_close(algebra.gram(a), a.mT @ a, atol=1e-3, rtol=0)


def test_the_memory_applies_the_textbook_bfgs_update_to_its_latest_pairs():
    torch.manual_seed(0)
    root, eye = torch.randn(40, 40, dtype=torch.float64), torch.eye(40, dtype=torch.float64)
    steps = torch.randn(37, 40, dtype=torch.float64)
    changes, memory, inverse = steps @ (root @ root.T + eye), Memory(steps[:1]), eye / 3
    for step, change in zip(steps, changes, strict=True):
        memory.add(step[None], change[None])
    for step, change in zip(steps[-30:], changes[-30:], strict=True):
        left = eye - torch.outer(step, change) / (step @ change)
        inverse = left @ inverse @ left.T + torch.outer(step, step) / (step @ change)
    torch.testing.assert_close(memory.solve(root[:1], lambda vectors: vectors / 3)[0], inverse @ root[0])
