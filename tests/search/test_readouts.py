import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize, scale

from riskzoo.evaluate.data.labels import Labels
from riskzoo.evaluate.learners.table import LEARNERS
from riskzoo.evaluate.learners.transform import fit_transforms
from riskzoo.evaluate.route import open_route
from riskzoo.evaluate.selection.race import Race
from riskzoo.evaluate.selection.readouts.candidates import Readouts
from riskzoo.evaluate.selection.readouts.layout import Layout

WIDTH = 8
LAYOUT = Layout.of_blocks(12, WIDTH)
CPU = torch.device("cpu")


def candidates_of(X, y, layout, **options):
    return Readouts(X, Labels.of(y), layout, **options)


def test_the_blocks_of_a_twelve_block_network():
    assert list(LAYOUT.blocks) == ["12", "9", "9-12", "3,6,9,12"]
    assert LAYOUT.positions(LAYOUT.parts("9-12", "cls")) == [16, 18, 20, 22]
    assert LAYOUT.positions(LAYOUT.parts("9", "cls+avg")) == [16, 17]


@given(st.integers(1, 64))
def test_every_depth_gives_distinct_sets_of_blocks_that_exist(depth):
    layout = Layout.of_blocks(depth, WIDTH)
    assert len(set(layout.blocks.values())) == len(layout.blocks)
    positions = layout.positions(layout.parts())
    assert min(positions) >= 0
    assert max(positions) == 2 * depth - 1


def test_transforms_match_scikit_learn():
    rng = np.random.default_rng(0)
    X = (rng.normal(size=(200, 24)) @ rng.normal(size=(24, 24)) + 5).astype(np.float32)
    part = scale(X[:, 16:].astype(float))
    fitted = {kind: each.only([2]).features(X) for kind, each in fit_transforms(X, [0, 2], WIDTH).items()}
    np.testing.assert_allclose(fitted["plain"], part, atol=1e-5)
    np.testing.assert_allclose(fitted["unit"], normalize(part) * WIDTH**0.5, atol=1e-5)
    np.testing.assert_allclose(abs(fitted["pca"]), abs(scale(PCA(2).fit_transform(part))), atol=1e-4)


def test_directions_without_variance_stay_zero():
    X = np.zeros((40, 2 * WIDTH), np.float32)
    X[:, WIDTH:] = np.arange(40)[:, None]
    transforms = fit_transforms(X, [0, 1], WIDTH)
    assert all(np.isfinite(each.features(X)).all() for each in transforms.values())
    assert transforms["pca"].features(X).std(axis=0).tolist() == pytest.approx([0, 0, 1, 0], abs=1e-5)


def planted(rows, seed=0):
    """Only the patch mean of block 9 tells the class."""
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(rows, 24 * WIDTH)), np.arange(rows) % 4
    X[np.arange(rows), 17 * WIDTH + y] += 4
    return X.astype(np.float16), y


@pytest.mark.parametrize(("by", "best"), [("randnas", np.argmin), ("darts", np.argmax)])
def test_each_speed_finds_the_planted_part(by, best):
    problem = candidates_of(*planted(640), LAYOUT, heads=["linear"], steps=12, device=CPU)
    scores = problem.scores(by)
    winner = problem.choices[best(scores)]
    assert (len(scores), winner["blocks"], winner["pool"]) == (36, "9", "avg")


def test_a_candidate_reads_only_its_own_parts():
    X, y = planted(64)
    problem = candidates_of(X, y, LAYOUT, device=CPU)
    assert len(problem.choices) == 72
    for choice in problem.choices[1::2]:
        inputs = torch.tensor(X).float().requires_grad_()
        problem.space(inputs, choice).square().sum().backward()
        read = inputs.grad.view(64, 24, WIDTH).abs().sum((0, 2)).nonzero().flatten().tolist()
        assert read == sorted(problem.transform(choice).positions)


def test_only_the_nonlinear_head_learns_a_planted_exclusive_or():
    X = np.random.default_rng(0).normal(size=(1500, WIDTH)).astype(np.float32)
    y = (X[:, 0] * X[:, 1] > 0).astype(np.int64)
    problem = candidates_of(X[:1000], y[:1000], Layout.of_output("pooled", WIDTH), device=CPU)
    assert problem.choices[np.argmin(problem.scores("fairnas"))]["head"] == "mlp"
    heads = {kind: LEARNERS[kind]().fit(X[:1000], problem.labels).head for kind in ("linear", "mlp")}
    right = {kind: np.mean(head.outputs(X[1000:]).argmax(1) == y[1000:]) for kind, head in heads.items()}
    assert right["linear"] < 0.65
    assert right["mlp"] > 0.9


def test_the_scored_sample_is_capped_and_keeps_a_rare_class():
    X, y = planted(600)
    y[7] = 4
    items = list(zip(torch.tensor(X).float(), y.tolist(), strict=True))
    labels = Race(open_route(torch.relu, items, testing="use all", progress=False)).sample(60).labels
    assert np.bincount(labels.y).tolist() == pytest.approx([15, 15, 15, 15, 1], abs=1)
    assert (len(labels), set(labels.y)) == (60, set(range(5)))
