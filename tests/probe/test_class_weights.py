"""Under the balanced metric, probes weigh every class alike."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from sklearn.preprocessing import scale

from riskzoo.evaluate.data.labels import Labels
from riskzoo.evaluate.probe import objective
from riskzoo.evaluate.probe.axes import Axes
from riskzoo.evaluate.probe.rows import Rows
from riskzoo.evaluate.probe.tuning import fit, tune_probe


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
    rows = Rows.standard(X, Labels.of(y, metric="balanced"), "cpu")
    raw = fit(Axes.of(rows), np.array([0.05])).raw
    found = objective.logits(raw, rows.gather(rows.index))[0].T.softmax(1).numpy()
    assert found == pytest.approx(peer_probabilities(scale(X), y, 0.05, scale(X)), abs=0.01)


def test_each_fold_is_weighted_by_its_own_classes():
    X, y = unequal_classes(90, 30)
    rows = Rows.standard(X, Labels.of(y, metric="balanced"), "cpu")
    kept = np.stack([np.arange(60), np.arange(30, 90)])
    raw = fit(Axes.of(rows).folds(kept[None]), np.array([0.05, 0.05])).raw
    for found, some in zip(objective.logits(raw, rows.gather(rows.index)), kept, strict=True):
        expected = peer_probabilities(scale(X)[some], y[some], 0.05, scale(X))
        assert found.T.softmax(1).numpy() == pytest.approx(expected, abs=0.01)


def test_tuning_for_the_balanced_error_lowers_it_and_reports_it():
    (X, y), (X_test, y_test) = unequal_classes(600, 8), unequal_classes(4000, 8, seed=1)
    plain, balanced = (tune_probe(X, Labels.of(y, metric=metric)) for metric in ("error", "balanced"))
    before, after = (
        balanced_accuracy_score(y_test, each.probe.predict(X_test)) for each in (plain, balanced)
    )
    assert after > before + 0.1
    classes = y[balanced.held_out_rows]
    errors = [balanced.held_out_wrong[classes == code].mean() for code in range(3)]
    assert balanced.held_out_error == pytest.approx(100 * np.mean(errors))
