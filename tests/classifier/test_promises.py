"""Promised precision and recall, against populations whose true rates are known."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from riskzoo import evaluate
from riskzoo.evaluate import InputError
from riskzoo.evaluate.judge import promises
from support.images import digits, linear_encoder

FIT = {"finetune": False, "progress": False, "groups": "none"}


@pytest.mark.parametrize(("rows", "precision"), [(200, 0.8), (1000, 0.9), (3000, 0.95)])
def test_a_precision_holds_as_often_as_stated_and_a_plain_threshold_does_not(rows, precision):
    """A row of certainty c is right with chance c, so the precision above t is (1 + t) / 2."""
    rng, ours, plain = np.random.default_rng(0), [], []
    for _ in range(200):
        certainty = rng.uniform(0.3, 1, rows)
        is_right = rng.random(rows) < certainty
        ours.append(promises.precise_above(certainty, is_right, precision))
        order = np.argsort(-certainty)
        kept = np.flatnonzero(np.cumsum(is_right[order]) / np.arange(1, rows + 1) >= precision)
        plain.append(certainty[order][kept.max(initial=0)])
    made = np.array([each for each in ours if each is not None])
    assert len(made) > 60
    assert np.sum((1 + made) / 2 < precision) <= 20 < np.sum((1 + np.array(plain)) / 2 < precision)


@given(st.integers(1, 400), st.sampled_from([0.8, 0.9, 0.98]))
def test_a_recall_gives_up_as_many_rows_as_the_exact_binomial_test_allows(rows, recall):
    allowed = [k for k in range(min(rows, 90)) if binomtest(k, rows, 1 - recall, "less").pvalue <= 0.05]
    assert promises.found_from(np.arange(rows)[::-1], recall) == max(allowed, default=None)


def test_tied_confidences_cannot_smuggle_in_wrong_answers():
    assert promises.precise_above(np.full(500, 0.9), np.arange(500) < 400, 0.95) is None


def test_fit_keeps_both_promises_on_new_images():
    train, test = digits(10, 110), digits(10, 60, skip=110)
    order = np.random.default_rng(0).permutation(1700)
    train, test = ([(train + test)[at] for at in part] for part in (order[:1100], order[1100:]))
    made = evaluate.fit(
        linear_encoder(dim=10),
        train,
        test,
        min_precision="95%",
        min_recall=0.9,
        recall_of=["EIGHT", "one", "nine"],
        **FIT,
    )
    found = made.predictions
    assert found.wrong.mean() > 0.12 and 0.3 < found.sure.mean() < 0.9
    assert binomtest(found[found.sure].wrong.sum(), found.sure.sum(), 0.05, "greater").pvalue > 0.2
    assert found[found.truth.isin(made.point.watched)].alert.mean() >= 0.9 > 0.6 > found.alert.mean()
    assert not (found.sure & found.alert & ~found.label.isin(["eight", "one", "nine"])).any()
    assert "right 95% of the time" in str(made) and "does not hold" not in str(made)


def test_too_few_labels_and_a_weak_model_are_told_apart_and_promise_nothing():
    few = evaluate.fit(linear_encoder(), digits(2, 30), min_precision=98, **FIT)
    assert "too few" in str(few) and "training labels like these would do" in str(few)
    noise = [(picture, "ab"[at % 2]) for at, (picture, _) in enumerate(digits(3, 100))]
    weak = evaluate.fit(linear_encoder(), noise, min_precision=98, **FIT)
    assert "too weak" in str(weak)
    unsafe = evaluate.fit(linear_encoder(), digits(2, 30), min_recall="98%", recall_of="one", **FIT)
    assert "it takes 149" in str(unsafe) and unsafe.predictions.alert.all()
    assert not few.predictions.sure.any() and not weak.predictions.sure.any()


def test_repeat_shots_count_once_towards_a_promise():
    pairs = digits(2, 150)
    options = FIT | {"min_precision": "95%"}
    assert evaluate.fit(linear_encoder(), pairs, **options).point.sure_above < 1
    options["groups"] = np.arange(300) // 10
    assert evaluate.fit(linear_encoder(), pairs, **options).point.sure_above == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_precision": "100%"}, "No number of labels"),
        ({"min_precision": "most"}, "such as 98%"),
        ({"min_recall": "98%"}, "needs both"),
        ({"min_recall": "98%", "recall_of": "zeor"}, "Closest: zero"),
        ({"max_size": "20"}, "with its unit"),
        ({"max_latency": "1e-9 years"}, "with its unit"),
    ],
)
def test_a_wish_that_makes_no_sense_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        evaluate.fit(linear_encoder(), digits(2, 10), **FIT, **options)


def test_a_rare_class_of_a_large_set_counts_in_full():
    """98% takes 149 images. There are 150, of which the first 4,000 held-out rows would have only 120."""
    rng, labels = np.random.default_rng(0), np.where(np.arange(5020) % 5000 < 150, "crack", "sound")
    pixels = rng.random((5020, 3, 8, 8), np.float32) + (labels == "crack")[:, None, None, None]
    pairs = list(zip(torch.from_numpy(pixels) / 2, labels, strict=True))
    made = evaluate.fit(
        linear_encoder(), pairs[:5000], pairs[5000:], min_recall="98%", recall_of="crack", **FIT
    )
    assert made.point.alert_from > 0
