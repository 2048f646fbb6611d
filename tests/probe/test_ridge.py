"""Least-squares probes, against scikit-learn."""

import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.preprocessing import scale

from riskzoo.evaluate.data.labels import Labels
from riskzoo.evaluate.learners.linear import Linear
from riskzoo.evaluate.probe import ridge
from riskzoo.evaluate.probe.axes import Axes
from riskzoo.evaluate.probe.rows import Rows
from riskzoo.evaluate.probe.tuning import fold_outputs
from support.images import blobs

SHAPES = [(60, 100), (150, 60), (400, 10)]


def unequal_folds(n):
    return np.split(np.random.default_rng(0).permutation(n), [n // 6, n // 2])


@pytest.mark.parametrize("metric", ["error", "balanced"])
@pytest.mark.parametrize(("n", "d"), [*SHAPES, (33_000, 128)])  # The last takes two chunks.
def test_the_outputs_are_those_of_scikit_learns_ridge(n, d, metric):
    X, y = blobs(n, d, classes=5)
    labels, folds, Z = Labels.of(y.clip(max=2), metric=metric), unequal_folds(n), scale(X)
    rows = Rows.standard(X, labels, "cpu")
    fits = ridge.Ridge(Axes.of(rows), labels.target.responses(labels.y), labels.weights, folds)
    for penalty in (0.1, 3.0):
        expected = []
        for fold in folds:
            kept = np.delete(np.arange(n), fold)
            peer = Ridge(penalty * labels.weights[kept].sum())
            peer.fit(Z[kept], np.eye(3)[labels.y[kept]], labels.weights[kept])
            expected.append(peer.predict(Z[fold]))
        found = fold_outputs(rows, fits.solve(penalty), folds)
        np.testing.assert_allclose(found, np.vstack(expected), atol=1e-4)


@pytest.mark.parametrize(("n", "d"), SHAPES)
def test_the_penalty_leaves_the_parameters_asked_for(n, d):
    X, y = blobs(n, d)
    axes, Z = Axes.of(Rows.standard(X, Labels.of(y), "cpu")), scale(X)

    def parameters(asked):
        return np.trace(Z @ np.linalg.solve(Z.T @ Z + n * ridge.penalty_for(axes, asked) * np.eye(d), Z.T))

    assert [*map(parameters, (0.5, 7, 1000))] == pytest.approx([0.5, 7, min(n - 1, d)], rel=2e-3)


@pytest.mark.parametrize(("n", "d"), SHAPES)
@pytest.mark.parametrize("label_type", ["number", "tags"])
def test_the_probe_of_tags_or_a_number_is_scikit_learns_ridge_under_the_prior_of_its_folds(n, d, label_type):
    X, rng = blobs(n, d)[0], np.random.default_rng(1)
    signal = X[:, :2] + rng.normal(size=(n, 2))
    y, aims = (signal[:, 0], scale(signal[:, :1])) if label_type == "number" else (signal > 1, signal > 1)
    trained = Linear().fit(X, Labels.of(y, label_type=label_type))
    peer, Z, held_out = Ridge(trained.head.settings["l2"] * n), scale(X), trained.held_out

    def outputs(kept, held):
        return peer.fit(Z[kept], aims[kept]).predict(Z[held]).reshape(len(held), -1)

    every = np.arange(n)
    np.testing.assert_allclose(trained.head.outputs(X), outputs(every, every), atol=1e-3)
    expected = [outputs(np.delete(every, fold), fold) for fold in held_out.folds]
    np.testing.assert_allclose(held_out.outputs, np.vstack(expected), atol=1e-3)
