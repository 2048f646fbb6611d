import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import average_precision_score, f1_score
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict
from sklearn.neighbors import NearestNeighbors

from riskzoo.evaluate import InputError, audit_features
from riskzoo.evaluate.auditing import outliers, points, ridge
from support.images import blobs


def flipped(y, share, seed):
    rng = np.random.default_rng(seed)
    return np.where(rng.random(len(y)) < share, (y + rng.integers(1, y.max() + 1, len(y))) % (y.max() + 1), y)


@pytest.mark.parametrize("groups", [np.arange(31), np.arange(31) // 2, np.arange(31) % 2])
@pytest.mark.parametrize("penalty", [0.03, 5.0])
def test_the_scores_are_those_of_refitting_without_each_group(penalty, groups):
    X, y = blobs(31)
    X, rng = points.unit(X), np.random.default_rng(0)
    fit = ridge.LeaveGroupOut(X, y, groups, 3, rng)
    peer = KernelRidge(alpha=penalty, kernel="rbf", gamma=0.75)
    expected = cross_val_predict(peer, X, np.eye(3)[y] - fit.shares, groups=groups, cv=LeaveOneGroupOut())
    np.testing.assert_allclose(fit.scores(np.arange(31), [penalty])[0], expected, atol=1e-3)


@pytest.mark.parametrize(("d", "gap"), [(8, 6), (400, 20)])
@pytest.mark.parametrize("share", [0.03, 0.1])
def test_planted_wrong_labels_are_found_and_mended(share, d, gap):
    names, f1 = np.array(list("abcd")), []
    for seed in range(12):
        X, truth = blobs(240, d, classes=4, gap=gap, seed=seed)
        y = flipped(truth, share, seed)
        table = audit_features(X, names[y])
        assert average_precision_score(y != truth, table["score"]) > 0.95
        assert np.mean(table["suggested"] == names[truth]) > 0.97
        f1.append(f1_score(y != truth, table["suspect"]))
    assert np.mean(f1) > 0.9


def test_more_rows_than_landmarks_are_all_judged(monkeypatch):
    monkeypatch.setattr(ridge, "LANDMARKS", 60)
    monkeypatch.setattr(ridge, "slices", lambda n, _: points.slices(n, 1 << 14))
    X, truth = blobs(1500, gap=6)
    y = flipped(truth, 0.1, 0)
    assert f1_score(y != truth, audit_features(X.astype("f2"), y)["suspect"]) > 0.95


def test_the_rows_of_one_group_do_not_vouch_for_each_other():
    X, y = blobs(90, gap=6)
    repeats = X[0] + 3 * np.eye(6)[5] + 0.01 * np.random.default_rng(0).normal(size=(8, 6))
    X, y, groups = np.r_[X, repeats], np.r_[y, [1] * 8], np.r_[np.arange(90), [90] * 8]
    assert not audit_features(X, y)["suspect"][90:].any()
    assert audit_features(X, y, groups=groups)["suspect"].tolist() == [False] * 90 + [True] * 8


def test_right_labels_of_a_rare_class_are_not_accused():
    y = (np.arange(600) < 30).astype(int)
    X = np.random.default_rng(0).normal(size=(600, 8)) + 2.5 * np.eye(8)[0] * y[:, None]
    assert audit_features(X, y)["suspect"][:30].sum() <= 2


@pytest.mark.parametrize("X", [np.random.default_rng(0).normal(size=(300, 20)), np.ones((300, 3))])
def test_features_that_say_nothing_accuse_nothing(X):
    with pytest.warns(UserWarning, match="hardly predict"):
        table = audit_features(X, np.arange(300) % 3)
    assert not table["suspect"].any() and table["score"].between(0.3, 0.7).all()


def test_the_units_of_the_features_do_not_matter():
    X, truth = blobs(90, gap=4)
    y = flipped(truth, 0.1, 0)
    for factor in (1e-30, 1e30):
        np.testing.assert_allclose(audit_features(X * factor, y).score, audit_features(X, y).score, atol=1e-3)


def test_a_tiny_class_is_named_and_not_judged():
    X, y = blobs(60, gap=6)
    with pytest.warns(UserWarning, match="'-1' were not judged"):
        table = audit_features(X, np.r_[-1, y[1:]])
    assert table["score"].isna().tolist() == [True] + [False] * 59
    assert table["suggested"].tolist() == [-1, *y[1:]]
    with pytest.raises(InputError, match="two classes of 3 or more"):
        audit_features(X[:5], y[:5])


def test_outliers_are_the_planted_rows_at_scikit_learns_distances():
    X = blobs(400, 20, gap=20)[0]
    X[[7, 99]] = 20 * np.eye(20)[10] + X[[7, 99]] / 20
    distance, outlier = outliers.find_outliers(X, np.random.default_rng(0))
    expected = NearestNeighbors(n_neighbors=10).fit(points.unit(X)).kneighbors()[0][:, -1]
    np.testing.assert_allclose(distance, expected, atol=1e-4)
    assert {7, 99} <= set(np.flatnonzero(outlier)) and outlier.sum() <= 8
