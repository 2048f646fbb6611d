"""The advice on planted cases, for one encoder and for several."""

import numpy as np
import pytest

from riskzoo.evaluate import decompose_features
from riskzoo.evaluate.risk.advice import compared
from support.images import blobs


def run(n, d, gap, name="features", *, shift=0.0, seed=0, n_test=1500, **options):
    X_test, y_test = blobs(n_test, d, gap=gap - shift, seed=seed + 100)
    train = blobs(n, d, gap=gap, seed=seed)
    return decompose_features(train, (X_test, y_test), budgets=(), name=name, **options)


def together(*results):
    return [result.advice for result in compared({result.encoder: result for result in results}).values()]


@pytest.mark.parametrize(
    ("case", "action", "words"),
    [
        ({"n": 240, "d": 300, "gap": 3}, "labels", "Ten times the labels would take the error from"),
        ({"n": 1500, "d": 4, "gap": 1.5}, "encoder", "would gain less than a point"),
        ({"n": 600, "d": 4, "gap": 8}, "none", "Little is left to gain"),
        ({"n": 600, "d": 4, "gap": 3, "shift": 1.5}, "shift", "differ from the training images"),
        ({"n": 900, "d": 50, "gap": 0}, "encoder", "no better than guessing"),
        ({"n": 9, "d": 4, "gap": 8, "n_test": 3}, "unclear", "too few to tell"),
        ({"n": 9, "d": 40, "gap": 2.5}, "labels", "9 training images are too few"),
        ({"n": 200, "d": 300, "gap": 1.9}, "labels", "Label more images"),
        ({"n": 1500, "d": 4, "gap": 1.5, "estimator": "study"}, "encoder", "Change the encoder"),
    ],
)
def test_a_planted_cause_is_named(case, action, words):
    result = run(**case)
    assert result.advice.action == action
    assert words in str(result.advice)
    assert "ViT" not in result.diagnosis


@pytest.mark.parametrize("estimator", ["curve", "study"])
def test_noise_is_never_sent_to_buy_labels(estimator):
    results = [run(n, 100, 0, seed=seed, estimator=estimator) for n in (30, 150) for seed in range(4)]
    assert {result.advice.action for result in results} <= {"encoder", "unclear"}
    assert not any(result.beats_guessing for result in results)


def test_the_luck_of_a_few_labels_is_seldom_taken_for_a_shift():
    results = [run(60, 30, 2, seed=seed) for seed in range(20)]
    assert sum(result.enc_gen > 3 for result in results) >= 4
    # A shift must clear a 99% interval, and the luckiest of these draws gets 8% wrong where 28% is true.
    assert sum(result.advice.action == "shift" for result in results) <= 1


def test_a_probe_that_only_answers_the_majority_is_exposed():
    X = np.random.default_rng(0).normal(size=(1000, 20))
    result = decompose_features((X, np.arange(1000) % 50 == 0), budgets=())
    assert (result.risk, result.baseline, result.classes[True].recall) == (2, 2, 0)
    assert "no better than guessing" in result.diagnosis
    assert result.verdict.weak == "True (0 of 4 found)" and "it is 50.0%" in result.verdict.cautions[0]


def test_each_encoder_is_told_the_step_that_buys_more():
    best, weak, starved, noise = together(
        run(240, 4, 2.0, "best"),
        run(240, 4, 1.2, "weak"),
        run(240, 300, 3.6, "starved"),
        run(240, 4, 0, "noise"),
    )
    assert str(best).startswith("best is the best of these 4. Its lead of ")
    assert [weak.action, starved.action, noise.action] == ["encoder", "labels", "encoder"]
    assert weak.instead == "best"


def test_a_lead_within_the_noise_is_called_a_tie():
    assert all(
        "may be chance" in each.choice for each in together(run(600, 4, 3, "a"), run(600, 4, 3, "b", seed=1))
    )


def test_the_best_encoder_is_told_the_same_step_alone_and_among_others():
    best, other = together(alone := run(1500, 4, 1.5, "a"), run(1500, 4, 1, "b"))
    assert (best.action, best.text, other.action) == (alone.advice.action, alone.advice.text, "encoder")


def test_among_useless_encoders_none_is_recommended():
    advice = together(run(300, 4, 0, "a"), run(300, 4, 0, "b", seed=1))
    assert sum("None of these encoders" in str(each) for each in advice) == 1
    assert not any("is the best" in str(each) for each in advice)
