import numpy as np
import pytest
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

from riskzoo.evaluate.data.labels import Labels
from riskzoo.evaluate.learners.linear import Linear
from riskzoo.evaluate.numerics.scaling import Scaling
from riskzoo.evaluate.probe.rows import Rows
from riskzoo.evaluate.probe.tuning import PENALTIES, tune
from support.images import blobs


def sklearn_probe(X, y, l2):
    return LogisticRegression(C=1 / (l2 * len(y)), tol=1e-8, max_iter=2000).fit(X, y)


@pytest.mark.parametrize(("n", "d"), [(60, 80), (300, 40), (6000, 8)])
def test_the_probe_is_scikit_learns_on_standardised_columns_and_its_penalty_is_near_the_best(n, d):
    (X, y), (X_test, y_test) = blobs(n, d), blobs(4000, d, seed=1)
    units = np.logspace(-3, 3, d)
    head = Linear().fit(X * units, Labels.of(y)).head
    answers = head.outputs(X_test * units).argmax(1)
    Z, Z_test = scale(X), (X_test - X.mean(0)) / X.std(0)
    assert np.mean(answers == sklearn_probe(Z, y, head.settings["l2"]).predict(Z_test)) > 0.99
    best = min(100 - 100 * sklearn_probe(Z, y, l2).score(Z_test, y_test) for l2 in PENALTIES[:10])
    assert 100 * np.mean(answers != y_test) < best + 2.5


@pytest.mark.parametrize("d", [20, 150, 500])
def test_the_held_out_error_is_the_cross_validated_one_under_the_same_prior(d):
    X, y = blobs(300, d)
    tuned = Linear(seed=4).fit(X, Labels.of(y))
    held_out, Z, l2 = tuned.held_out, scale(X), tuned.head.settings["l2"] * 300 / 240
    logits = np.vstack(
        [
            sklearn_probe(np.delete(Z, held, 0), np.delete(y, held), l2).decision_function(Z[held])
            for held in held_out.folds
        ]
    )
    margins = np.diff(np.sort(logits))[:, -1]
    clear = margins > 0.02 * np.median(margins)
    assert sorted(held_out.rows) == list(range(300))
    assert clear.mean() > 0.97
    assert list(held_out.errors[clear]) == list(100 * (logits.argmax(1) != y[held_out.rows])[clear])
    assert min(abs(PENALTIES / l2 - 1)) < 1e-6


def test_a_signal_in_a_weak_direction_needs_the_path_to_go_far_down():
    rng = np.random.default_rng(0)
    y, common = np.arange(600) % 2, rng.normal(size=600)
    X = np.c_[common + 0.02 * y, common] + 0.002 * rng.normal(size=(600, 2))
    assert Linear().judge(X, Labels.of(y)).error < 1


def test_problems_solved_together_match_those_solved_alone():
    X, y = blobs(120, 30)
    rows = Rows.of(X, y, 3, Scaling.standard(X), torch.device("cpu"))
    index = np.arange(120).reshape(4, 30)
    labels = [Labels.of(y[some]) for some in index]
    together = tune(rows.take(index), labels, 0)
    for problem in range(4):
        alone = tune(rows.take(index[problem]), [labels[problem]], 0)
        assert alone.l2[0] == together.l2[problem]
        torch.testing.assert_close(alone.raw[0], together.raw[problem], atol=0.03, rtol=0)


def test_one_row_per_class_is_fitted_without_tuning():
    X, y = blobs(3, gap=9)
    tuned = Linear().fit(X, Labels.of(y))
    assert tuned.held_out is None
    assert tuned.head.outputs(X).argmax(1).tolist() == y.tolist()
