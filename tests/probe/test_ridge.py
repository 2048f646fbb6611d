"""Least-squares probes and cross-validation, against scikit-learn."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import scale

from riskzoo.evaluate.data.labels import Labels
from riskzoo.evaluate.probe import ridge
from riskzoo.evaluate.probe.axes import Axes
from riskzoo.evaluate.probe.rows import Rows
from riskzoo.evaluate.probe.tuning import cross_validate, fit
from support.images import blobs

SHAPES = [(60, 100), (150, 60), (400, 10)]


def unequal_folds(n):
    return np.split(np.random.default_rng(0).permutation(n), [n // 6, n // 2])


@pytest.mark.parametrize("metric", ["error", "balanced"])
@pytest.mark.parametrize(("n", "d"), SHAPES)
def test_the_mistakes_are_those_of_scikit_learns_ridge(n, d, metric, monkeypatch):
    monkeypatch.setattr(ridge, "_CHUNK_VALUES", 1000)
    X, y = blobs(n, d, classes=5)
    labels, folds, penalties = Labels.of(y.clip(max=2), metric=metric), unequal_folds(n), [0.1, 3.0]
    found = ridge.ridge_mistakes(Axes.of(Rows.standard(X, labels, "cpu")), folds, penalties)
    for fold, by_penalty in zip(folds, found, strict=True):
        kept = np.delete(np.arange(n), fold)
        for penalty, wrong in zip(penalties, by_penalty, strict=True):
            peer = Ridge(penalty * labels.weights[kept].sum())
            peer.fit(scale(X)[kept], np.eye(3)[labels.y[kept]], labels.weights[kept])
            assert np.array_equal(wrong, peer.predict(scale(X)).argmax(1) != labels.y)


@pytest.mark.parametrize(("n", "d"), SHAPES)
def test_the_penalty_leaves_the_parameters_asked_for(n, d):
    X, y = blobs(n, d)
    axes, Z = Axes.of(Rows.standard(X, Labels.of(y), "cpu")), scale(X)

    def parameters(asked):
        return np.trace(Z @ np.linalg.solve(Z.T @ Z + n * ridge.penalty_for(axes, asked) * np.eye(d), Z.T))

    assert [*map(parameters, (0.5, 7, 1000))] == pytest.approx([0.5, 7, min(n - 1, d)], rel=2e-3)


@pytest.mark.parametrize(("n", "d"), SHAPES)
def test_cross_validation_is_scikit_learns_under_the_same_prior(n, d):
    X, y = blobs(n, d)
    folds, expected = unequal_folds(n), np.zeros(n, dtype=bool)
    for fold in folds:
        peer = LogisticRegression(C=1 / (0.05 * n)).fit(np.delete(scale(X), fold, 0), np.delete(y, fold))
        expected[fold] = peer.predict(scale(X)[fold]) != y[fold]
    fitted = fit(Axes.of(Rows.standard(X, Labels.of(y), "cpu")), np.array([0.05]))
    wrong, converged = cross_validate(fitted, folds)
    assert converged
    assert np.sum(wrong != expected) <= 1 < expected.sum()
