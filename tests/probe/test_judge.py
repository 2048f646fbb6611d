"""The out-of-fold pass keeps groups whole, weighs classes, and calibrates tags and numbers."""

from dataclasses import dataclass, field

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score, f1_score
from sklearn.preprocessing import scale

from riskzoo.evaluate.data.labels import Labels
from riskzoo.evaluate.learners.base import Learner, Trained
from riskzoo.evaluate.learners.head import Head
from riskzoo.evaluate.learners.linear import Linear
from riskzoo.evaluate.learners.mlp import Mlp

DRAWS = {
    "classes": lambda rng, n: rng.permutation(n) % 3,
    "tags": lambda rng, n: rng.random((n, 3)) < 0.4,
    "number": lambda rng, n: rng.normal(size=n),
}


@dataclass(frozen=True, eq=False, kw_only=True)
class Spy(Learner):
    """Learns nothing, and notes the rows that it was given."""

    seen: list = field(default_factory=list)

    def train(self, inputs, labels, rows):
        self.seen.append(rows)
        outputs = len(labels.target.names)
        return Trained(Head("linear", np.zeros((outputs, 1)), np.zeros(outputs)))

    def seconds(self, rows):
        return 0


@pytest.mark.parametrize("label_type", DRAWS)
@given(sizes=st.lists(st.integers(1, 12), min_size=15, max_size=40), seed=st.integers(0, 99))
def test_no_fold_divides_a_group(label_type, sizes, seed):
    rng = np.random.default_rng(seed)
    groups = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    labels, spy = (
        Labels.of(DRAWS[label_type](rng, len(groups)), groups, label_type=label_type),
        Spy(seed=seed),
    )
    held_out = spy.judge(np.zeros((len(groups), 1)), labels)
    assert len(set(held_out.rows)) == len(held_out.rows) > len(groups) / 3
    for kept, held in zip(spy.seen, held_out.folds, strict=True):
        assert set(groups[kept]).isdisjoint(groups[held])
        assert len(kept) + len(held) == len(groups)


@pytest.mark.parametrize("learner", [Linear(), Mlp()], ids=lambda learner: learner.kind)
@pytest.mark.parametrize("label_type", DRAWS)
def test_features_that_know_only_the_group_are_no_better_than_guessing(label_type, learner):
    rng, groups = np.random.default_rng(0), np.arange(300) // 5
    X, y = rng.normal(size=(60, 80))[groups], DRAWS[label_type](rng, 60)[groups]
    leaking, grouped = (learner.judge(X, Labels.of(y, by, label_type=label_type)) for by in (None, groups))
    guessing = grouped.labels.guessing_error()
    assert leaking.error < 0.1 * guessing < 0.7 * guessing < grouped.error
    assert (leaking.learns, grouped.learns) == (True, False)


def rare_class(n, seed):
    """The best rule for the balanced error gets 22.7% of each class wrong."""
    y = 1 * (np.arange(n) % 10 == 0)
    return np.random.default_rng(seed).normal(size=(n, 3)) + 1.5 * y[:, None] * [1, 0, 0], y


def test_each_fold_of_the_pass_is_scikit_learns_balanced_probe():
    X, y = rare_class(400, 0)
    trained = Linear().fit(X, Labels.of(y, metric="balanced"))
    # For two classes scikit-learn keeps the difference of our two rows, which halves the penalty.
    peer, Z = LogisticRegression(C=2 / (trained.head.settings["l2"] * 400), class_weight="balanced"), scale(X)
    expected = [
        peer.fit(np.delete(Z, held, 0), np.delete(y, held)).decision_function(Z[held])
        for held in trained.held_out.folds
    ]
    np.testing.assert_allclose(np.diff(trained.held_out.outputs)[:, 0], np.concatenate(expected), atol=0.05)


@pytest.mark.parametrize("learner", [Linear(), Mlp()], ids=lambda learner: learner.kind)
def test_every_learner_is_trained_and_judged_under_the_class_weights(learner):
    X, y = rare_class(2000, 0)
    found = {metric: learner.judge(X, Labels.of(y, metric=metric)) for metric in ("error", "balanced")}
    plain, balanced = (
        100 - 100 * balanced_accuracy_score(y[each.rows], each.outputs.argmax(1)) for each in found.values()
    )
    assert found["balanced"].error == pytest.approx(balanced)
    assert balanced == pytest.approx(100 * norm.cdf(-0.75), abs=6)
    assert plain > balanced + 8


def test_a_rare_tags_threshold_gives_nearly_the_best_f1_on_new_rows():
    def tagged(n, seed):
        rng = np.random.default_rng(seed)
        y = rng.random((n, 2)) < [0.05, 0.4]
        return rng.normal(size=(n, 2)) + 1.5 * y, y

    (X, y), (X_new, y_new) = tagged(2000, 0), tagged(20_000, 1)
    trained = Linear().fit(X, Labels.of(y, label_type="tags"))
    answers = trained.held_out.target.answers(trained.head.outputs(X_new))
    for tag in range(2):
        best = max(f1_score(y_new[:, tag], X_new[:, tag] > cut) for cut in np.linspace(0, 3, 16))
        assert f1_score(y_new[:, tag], answers[:, tag]) > best - 0.02


def test_a_numbers_range_holds_nine_new_rows_in_ten_where_the_training_rows_fit_too_well():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(5400, 300))
    y = X.mean(axis=1) * 40 + rng.normal(size=5400)
    trained = Linear().fit(X[:400], Labels.of(y[:400]))
    _, low, high = trained.held_out.target.layer()(torch.tensor(trained.head.outputs(X[400:]))).numpy().T
    assert 0.87 < np.mean((low <= y[400:]) & (y[400:] <= high)) < 0.97
