import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

from riskzoo.evaluate.data.labels import Labels
from riskzoo.evaluate.probe.neighbours import vote
from support.images import blobs


def peer(k=20):
    return KNeighborsClassifier(k, metric="cosine", weights=lambda distance: np.exp((1 - distance) / 0.07))


@pytest.mark.parametrize("n", [9, 300, 9000])
def test_the_votes_are_scikit_learns_with_dinos_weights(n):
    (X, y), (queries, _) = blobs(n, gap=1), blobs(2100, gap=1, seed=1)
    assert (
        np.mean(vote(X * 1e30, Labels.of(y), queries) == peer(min(n, 20)).fit(X, y).predict(queries)) > 0.999
    )


@given(st.integers(0, 100), st.sampled_from([1, 4]))
def test_a_training_row_is_judged_without_its_own_group(seed, size):
    X, y = blobs(40, gap=1, seed=seed)
    groups = np.arange(40) // size
    expected = cross_val_predict(peer(), X, y, groups=groups, cv=LeaveOneGroupOut())
    assert vote(X, Labels.of(y, groups if size > 1 else None)).tolist() == expected.tolist()


def test_balanced_votes_find_a_rare_class():
    X, y = blobs(2000, classes=2, gap=1.5)
    common = (y == 0) | (np.arange(2000) < 100)
    plain, balanced = (
        vote(X[common], Labels.of(y[common], metric=m))[y[common] == 1] for m in ("error", "balanced")
    )
    assert plain.mean() + 0.25 < balanced.mean()
