"""Under the balanced metric, probes weigh every class alike."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from sklearn.preprocessing import scale

from riskzoo.evaluate.data.labels import Labels
from riskzoo.evaluate.judge.held_out import fold_weights
from riskzoo.evaluate.learners.linear import Linear
from riskzoo.evaluate.probe import objective
from riskzoo.evaluate.probe.axes import Axes
from riskzoo.evaluate.probe.rows import Rows
from riskzoo.evaluate.probe.solver import Path
from riskzoo.evaluate.probe.tuning import fit


def unequal_classes(n, d, seed=0):
    rng = np.random.default_rng(seed)
    y = rng.choice(3, n, p=[0.8, 0.15, 0.05])
    return rng.normal(size=(n, d)) + 1.2 * np.eye(d)[y], y


def peer_probabilities(X, y, l2, queries):
    peer = LogisticRegression(C=1 / (l2 * len(y)), class_weight="balanced", tol=1e-8, max_iter=1000)
    return peer.fit(X, y).predict_proba(queries)


@pytest.mark.parametrize(("n", "d", "coupled"), [(300, 8, 128), (80, 40, 128), (60, 100, 128), (300, 8, 2)])
def test_the_probe_is_scikit_learns_balanced_one(n, d, coupled, monkeypatch):
    monkeypatch.setattr(objective, "MAX_COUPLED_CLASSES", coupled)
    X, y = unequal_classes(n, d)
    rows = Rows.standard(X, labels := Labels.of(y, metric="balanced"), "cpu")
    raw = fit(Axes.of(rows), [labels], np.array([0.05])).raw
    found = objective.logits(raw, rows.gather(rows.index))[0].T.softmax(1).numpy()
    assert found == pytest.approx(peer_probabilities(scale(X), y, 0.05, scale(X)), abs=0.01)


def test_each_fold_is_weighted_by_its_own_classes():
    X, y = unequal_classes(90, 30)
    rows = Rows.standard(X, labels := Labels.of(y, metric="balanced"), "cpu")
    kept = np.arange(60), np.arange(20, 90)
    axes = Axes.of(rows).weighted(fold_weights(labels, [np.arange(60, 90), np.arange(20)]))
    raw = axes.raw(Path(axes).solve(0.05).theta)
    for found, some in zip(objective.logits(raw, rows.gather(rows.index)), kept, strict=True):
        expected = peer_probabilities(scale(X)[some], y[some], 0.05, scale(X))
        assert found.T.softmax(1).numpy() == pytest.approx(expected, abs=0.01)


def test_tuning_for_the_balanced_error_lowers_it_and_reports_it():
    (X, y), (X_test, y_test) = unequal_classes(600, 8), unequal_classes(4000, 8, seed=1)
    plain, balanced = (Linear().fit(X, Labels.of(y, metric=metric)) for metric in ("error", "balanced"))
    before, after = (
        balanced_accuracy_score(y_test, each.head.outputs(X_test).argmax(1)) for each in (plain, balanced)
    )
    assert after > before + 0.1
    held_out = balanced.held_out
    right = balanced_accuracy_score(y[held_out.rows], held_out.outputs.argmax(1))
    assert held_out.error == pytest.approx(100 - 100 * right)
