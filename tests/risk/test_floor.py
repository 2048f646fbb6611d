"""The floor and its learning curve, on Gaussian classes whose Bayes error is known."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import norm, t
from sklearn.metrics import balanced_accuracy_score, f1_score
from sklearn.neighbors import KNeighborsClassifier

from riskzoo.evaluate import analysis, decompose_features
from riskzoo.evaluate.data import task
from support.images import blobs

BAYES = 100 * norm.cdf(-1.5 / np.sqrt(2))  # of two blobs with a gap of 1.5


def run(n, d, *, seed=0, gap=1.5, n_test=2000, **options):
    train, test = blobs(n, d, 2, gap, seed), blobs(n_test, d, 2, gap, seed=99)
    return decompose_features(train, test, budgets=(), **options)


def test_the_floor_is_the_bayes_error_where_the_training_error_is_zero():
    results, studied = [run(500, 300, seed=seed) for seed in range(4)], run(500, 300, estimator="study")
    assert np.mean([result.floor for result in results]) == pytest.approx(BAYES, abs=2.5)
    assert all(result.intervals["floor"][0] < BAYES < result.intervals["floor"][1] for result in results)
    assert (studied.floor, studied.risk) == (0, results[0].risk)
    assert studied.risk > BAYES + 5


def test_with_many_rows_the_two_estimators_meet():
    ours, studied = (run(10_000, 10, estimator=name) for name in ("curve", "study"))
    assert ours.floor == pytest.approx(studied.floor, abs=0.4)
    assert ours.probe_gen < 0.4


def test_the_forecasts_90_percent_range_holds_the_error_that_more_labels_then_give():
    held = []
    for seed in range(5):
        first = run(300, 200, seed=seed)
        for step in analysis.forecast(first):
            held.append(step.low < run(step.n_labels, 200, seed=seed).risk < step.high)
            assert first.floor <= step.error < first.risk
    assert sum(held) >= 8  # A true 90% range gives at least 8 of 10 in 93% of such trials.


def test_groups_of_copies_do_not_lower_the_floor():
    (X, y), test = blobs(300, 100, 2, 1.5), blobs(2000, 100, 2, 1.5, seed=1)
    copies = X.repeat(4, axis=0), y.repeat(4)
    grouped, leaking = (
        decompose_features(copies, test, budgets=(), groups=groups) for groups in (np.arange(1200) // 4, None)
    )
    assert grouped.intervals["floor"][0] < BAYES < grouped.intervals["floor"][1]
    assert grouped.intervals["enc_gen"][0] < 0 < leaking.intervals["enc_gen"][0]


def test_the_groups_of_riskzoos_own_test_split_widen_the_interval():
    X, y = blobs(300, 4, 2, 1.5)
    result = decompose_features((X.repeat(4, axis=0), y.repeat(4)), groups=np.arange(1200) // 4, budgets=())
    assert result.predictions["group"].tolist() == [row // 4 for row in result.predictions["path"]]
    groups = result.n_test / 4
    assert result.curve.test.n == pytest.approx(
        groups * (norm.ppf(0.975) / t.ppf(0.975, groups - 1)) ** 2, abs=2
    )


def test_every_figure_follows_the_balanced_metric():
    def rare(n, seed):
        X, y = blobs(n, 20, 2, 1.5, seed)
        keep = (y == 0) | (np.arange(n) % 20 == 1)
        return X[keep], y[keep]

    train, (X_test, y_test) = rare(3000, 0), rare(6000, 1)
    plain, balanced = (
        decompose_features(train, (X_test, y_test), budgets=[30], metric=name)
        for name in ("error", "balanced")
    )
    labels = balanced.predictions["label"].to_numpy()
    assert balanced.risk == pytest.approx(100 - 100 * balanced_accuracy_score(y_test, labels))
    assert balanced.macro_f1 == pytest.approx(100 * f1_score(y_test, labels, average="macro"))
    assert (balanced.baseline, plain.baseline) == pytest.approx((50, 100 / 11))
    by_bayes_rule = balanced_accuracy_score(train[1], train[0][:, 1] > train[0][:, 0])
    assert balanced.floor == pytest.approx(100 - 100 * by_bayes_rule, abs=1.5)
    assert balanced.few_shot[0].error != plain.few_shot[0].error
    assert balanced.classes[1].recall > 75 > 55 > plain.classes[1].recall
    assert (balanced.notes, ["--metric balanced" in note for note in plain.notes]) == ((), [True])
    peer = KNeighborsClassifier(20, metric="cosine", weights=lambda far: np.exp((1 - far) / 0.07)).fit(*train)
    assert plain.knn == pytest.approx(100 - 100 * peer.score(X_test, y_test), abs=0.1)


def test_auto_is_the_study_only_on_imagenet_and_in_the_alternative_order(monkeypatch):
    assert [run(60, 4, order=order).estimator for order in ("standard", "alternative")] == ["curve", "study"]
    monkeypatch.setattr(task, "IMAGENET_SHAPE", (60, 2))
    assert [run(60, 4, estimator=name).estimator for name in ("auto", "curve")] == ["study", "curve"]


@settings(max_examples=15, deadline=None, derandomize=True)
@given(
    sizes=st.lists(st.integers(2, 40), min_size=2, max_size=5),
    d=st.sampled_from([1, 8, 60]),
    gap=st.sampled_from([0, 2, 50]),
    noise=st.sampled_from([1, 1, 0]),
    metric=st.sampled_from(["error", "balanced"]),
    grouped=st.booleans(),
)
def test_any_small_run_is_one_consistent_curve(sizes, d, gap, noise, metric, grouped):
    rng, y = np.random.default_rng(0), np.repeat(np.arange(len(sizes)), sizes)
    train, test = (
        (gap * np.eye(len(sizes), d)[y] + noise * rng.normal(size=(len(y), d)), y) for _ in range(2)
    )
    groups = np.arange(len(y)) % max(len(y) // 2, 4) if grouped else None
    result = decompose_features(train, test, budgets=(), metric=metric, groups=groups)
    assert result.usability + result.probe_gen + result.enc_gen == pytest.approx(result.risk)
    assert result.probe_gen >= 0
    assert all(
        low - 1e-9 <= getattr(result, name) <= high + 1e-9 for name, (low, high) in result.intervals.items()
    )
    now, twice, far = analysis.forecast(result, [1, 2, 100])
    assert result.risk == now.error >= twice.error >= far.error >= min(result.floor, result.risk) - 1e-9
    assert result.risk - far.error <= result.probe_gen + 1e-9
    assert all(0 <= step.low <= step.error <= step.high <= 100 for step in (now, twice, far))
    assert str(result.advice) in result.diagnosis
