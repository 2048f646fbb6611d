import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax
from scipy.stats import multivariate_normal
from sklearn.preprocessing import scale

from riskzoo.evaluate import representation_statistics, selection
from riskzoo.evaluate.data.labels import Labels
from riskzoo.evaluate.learners.linear import Linear
from riskzoo.evaluate.records import extra_figures
from riskzoo.evaluate.selection import scores
from riskzoo.evaluate.selection.bootstrap import resample
from riskzoo.evaluate.selection.training_speed.heads import finetune_losses, head_losses


def on_arrays(by):
    return lambda X, y: scores.SCORES[by].compute(
        X, Labels.of(y), scores.Method(by, learner=Linear(device="cpu"))
    )


SCORES = {by: on_arrays(by) for by in ("evidence", "rankme", "speed")}
evidence_score, rankme_score, probe_score = map(on_arrays, ("evidence", "rankme", "probe"))


def selection_scores(X, y):
    return extra_figures.scores(X, Labels.of(y), None, scores.Method())


def blobs(n, d, seed=0, gap=2.0):
    y = np.arange(n) % 3
    return gap * np.eye(3, d)[y] + np.random.default_rng(seed).normal(size=(n, d)), y


@pytest.mark.parametrize("shape", [(30, 4), (15, 20)])
def test_evidence_and_influence_are_those_of_the_dense_density(shape):
    X, y = blobs(*shape, gap=1.5)
    X[:, 3:] = X[:, :1] + 0.3 * X[:, 3:]
    n, kernel, wide = len(y), scale(X) @ scale(X).T, 1e5
    values, left_out = [], []
    for target in np.eye(3)[y].T:

        def density(logs, rows=slice(None), target=target):
            covariance = np.exp(logs[0]) * kernel + np.exp(logs[1]) * np.eye(n) + wide
            return multivariate_normal(cov=covariance[rows][:, rows]).logpdf(target[rows])

        best = minimize(lambda logs: -density(logs), [-4, -2], method="Nelder-Mead").x
        # A very wide prior on the intercept costs a constant, and takes one degree of freedom.
        values.append((density(best) + 0.5 * np.log(2 * np.pi * wide * n)) / (n - 1))
        left_out.append([density(best) - density(best, np.arange(n) != row) for row in range(n)])
    score = evidence_score(X, y)
    assert score.value == pytest.approx(np.mean(values), abs=1e-5)
    np.testing.assert_allclose(score.influence, np.mean(left_out, axis=0), atol=2e-3)


@given(st.integers(6, 40), st.integers(3, 40), st.integers(0, 10_000))
def test_evidence_ignores_the_units_of_the_columns_and_constant_ones(n, d, seed):
    X, y = blobs(n, d, seed)
    moved = np.c_[X * np.geomspace(1e-3, 1e3, d) + 100, np.full(n, 0.1)]
    assert evidence_score(moved, y).value == pytest.approx(evidence_score(X, y).value, abs=1e-6)


def test_a_repeated_image_does_not_let_wide_noise_win():
    good, y = blobs(30, 5, gap=4)
    noise = np.random.default_rng(1).normal(size=(30, 200))
    good[3], noise[3] = good[0], noise[0]
    assert evidence_score(noise, y).value < evidence_score(good, y).value - 0.2


@pytest.mark.parametrize("name", SCORES)
def test_collapsed_features_score_worst(name):
    X, y = blobs(30, 5)
    sign = -1 if name == "speed" else 1
    collapsed = resample(SCORES[name](np.zeros_like(X), y), Labels.of(y), 0)
    assert np.isfinite(collapsed.replicates).all()
    assert sign * collapsed.value < sign * SCORES[name](X, y).value


def test_rankme_is_the_statistic_and_its_influence_the_slope_in_a_row_s_weight():
    X, y = blobs(20, 6)
    score = rankme_score(X, y)
    assert score.value == pytest.approx(representation_statistics(X, y).rankme)
    nudged = [rankme_score(X * np.sqrt(1 + 1e-6 * row)[:, None], y).value for row in np.eye(20)]
    np.testing.assert_allclose(score.influence, 20e6 * (np.array(nudged) - score.value), atol=1e-3)


def spread_against_fresh_data(name, n, d):
    gaps, spreads = [], []
    for seed in range(40):
        X, y = blobs(n, d, seed)
        first, second = (
            resample(SCORES[name](part, y), Labels.of(y), seed) for part in (X[:, :-2], X[:, 1:])
        )
        gaps.append(first.value - second.value)
        spreads.append(np.std(first.replicates - second.replicates))
    return np.mean(spreads) / np.std(gaps)


@pytest.mark.parametrize("n", [60, 6000])
@pytest.mark.parametrize("name", ["evidence", "rankme"])
def test_the_resampled_spread_of_a_difference_is_that_of_fresh_data(name, n):
    assert 0.7 < spread_against_fresh_data(name, n, 8) < 1.5


def test_the_spread_of_training_speed_is_within_the_documented_factor_of_two():
    # A row's loss leaves out what the row teaches about the others, which early in training is as much again.
    assert 0.5 < spread_against_fresh_data("speed", 30, 8) < 1.5


def test_the_probe_s_spread_is_binomial():
    X, y = blobs(300, 4, gap=1.5)
    score = probe_score(X, y)
    held = np.count_nonzero(score.influence)
    assert 15 < score.value < 35
    assert resample(score, Labels.of(y), 0).replicates.std() == pytest.approx(
        np.sqrt(score.value * (100 - score.value) / held), rel=0.15
    )


def test_the_head_s_losses_are_those_of_gradient_descent_before_each_step():
    X, y = blobs(8, 200)  # few enough for a single batch
    Z, weights, bias = scale(X), np.zeros((200, 3)), np.log(np.bincount(y) / 8)
    for epoch in head_losses(X, Labels.of(y)):
        logits = Z @ weights + bias
        np.testing.assert_allclose(epoch, -log_softmax(logits, axis=1)[np.arange(8), y], atol=1e-5)
        step = 10 / 200 * (softmax(logits, axis=1) - np.eye(3)[y]) / 8
        weights, bias = weights - Z.T @ step, bias - step.sum(axis=0)


def test_only_the_mlp_head_learns_exclusive_or():
    X = np.random.default_rng(0).normal(size=(400, 2))
    y = (X[:, 0] * X[:, 1] > 0).astype(np.int64)
    assert (
        head_losses(X, Labels.of(y), hidden=True)[-1].mean()
        < 0.4
        < 0.65
        < head_losses(X, Labels.of(y))[-1].mean()
    )


def test_fine_tuning_moves_a_frozen_copy_and_not_the_original():
    X, y = blobs(48, 3, gap=4)
    module, seen = torch.nn.Linear(3, 100).requires_grad_(False).eval(), []
    before = module.weight.clone()
    module.register_forward_hook(lambda layer, *_: seen.append(layer.weight.detach().clone()))
    losses, dim = finetune_losses(
        module, lambda rows: torch.tensor(X[rows]).float(), Labels.of(y), torch.device("cpu")
    )
    assert dim == 100 and losses[-1].mean() < 0.2 < losses[0].mean()
    assert torch.equal(module.weight, before) and not torch.equal(seen[-1], before)
    assert not module.training and not module.weight.requires_grad


def test_the_recorded_scores_repeat_and_prefer_the_better_features():
    (good, y), (poor, _) = blobs(90, 10, gap=3), blobs(90, 10, gap=0.5)
    labels = np.array(["ant", "bee", "cat"])[y]
    better, worse = selection_scores(good, labels), selection_scores(poor, labels)
    assert better == selection_scores(good, y)
    assert better["logme"] == selection.logme(good, y)
    assert {name: better[name] > worse[name] for name in better} == {
        "evidence": True, "logme": True, "tse": False, "tse_e": False, "tse_ema": False
    }  # fmt: skip
