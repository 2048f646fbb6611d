import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import norm
from sklearn.linear_model import LogisticRegression

from riskzoo.evaluate import InputError, decompose_features
from riskzoo.evaluate.data.labels import Labels
from riskzoo.evaluate.probe import solver, tuning
from support.images import blobs

TRAIN, TEST = blobs(600), blobs(150, seed=1)


def parts(result):
    return result.usability, result.probe_gen, result.enc_gen, result.risk


@pytest.fixture(scope="module")
def plain():
    return decompose_features(TRAIN, TEST, budgets=())


@pytest.mark.parametrize("order", ["standard", "alternative"])
def test_every_error_is_scikit_learns_at_the_reported_penalty(order):
    (X, y), (X_test, y_test) = train, test = blobs(900, 40), blobs(300, 40, seed=1)
    result = decompose_features(train, test, approx=1.5, budgets=(), order=order, seed=3, estimator="study")
    Z, Z_test = ((part - X.mean(0)) / X.std(0) for part in (X, X_test))

    def error(name, X, y, X_eval, y_eval):
        model = LogisticRegression(C=1 / (result.provenance.penalties[name] * len(y)), tol=1e-8, max_iter=999)
        return 100 - 100 * model.fit(X, y).score(X_eval, y_eval)

    training, risk = error("training", Z, y, Z, y), error("test", Z, y, Z_test, y_test)
    if order == "standard":
        folds = Labels.of(y).folds(3)
        apart = [error("held_out", np.delete(Z, f, 0), np.delete(y, f), Z[f], y[f]) for f in folds]
        probe_gen = np.mean(apart) - training
    else:
        probe_gen = risk - error("pooled", np.r_[Z, Z_test], np.r_[y, y_test], Z_test, y_test)
    assert parts(result) == pytest.approx(
        (training - 1.5, probe_gen, risk - training - probe_gen, risk), abs=0.7
    )
    assert training <= 100 - 100 * LogisticRegression(C=1e6).fit(Z, y).score(Z, y) + 0.3
    assert result.approx + sum(parts(result)[:3]) == pytest.approx(result.risk, abs=1e-12)
    assert (result.n_train, result.n_test, result.n_fit) == (900, 300, 720)


def test_with_many_rows_the_bayes_error_is_all_usability():
    result = decompose_features(blobs(20_000, 2, 2), blobs(5000, 2, 2, seed=1), budgets=())
    truth = {"usability": 100 * norm.cdf(-np.sqrt(2)), "probe_gen": 0, "enc_gen": 0}
    assert all(result.intervals[name][0] < value < result.intervals[name][1] for name, value in truth.items())
    assert result.approx is None


def test_permuting_the_test_labels_changes_no_penalty_and_no_probe():
    true, permuted = (
        decompose_features(TRAIN, (TEST[0], y_test), budgets=[5, "10%"], draws=2)
        for y_test in (TEST[1], np.random.default_rng(0).permutation(TEST[1]))
    )
    np.testing.assert_array_equal(permuted.classifier.head.weight, true.classifier.head.weight)
    assert permuted.classifier.target == true.classifier.target
    assert permuted.provenance.penalties == true.provenance.penalties
    assert [each.penalty for each in permuted.few_shot] == [each.penalty for each in true.few_shot]
    assert parts(permuted)[:2] == parts(true)[:2]
    assert permuted.risk > 50 > true.risk


def test_few_shot_probes_see_only_their_own_labels_tuning_included():
    X, y = TRAIN
    drawn = Labels.of(y).draw(12, np.random.default_rng([0, 12]))
    others, scrambled = np.delete(np.arange(600), drawn), X.copy()
    scrambled[others] = X[np.random.default_rng(0).permutation(others)]
    true, spoilt = (decompose_features((each, y), TEST, budgets=[4], draws=1) for each in (X, scrambled))
    assert np.bincount(y[drawn]).tolist() == [4, 4, 4]
    assert spoilt.few_shot == true.few_shot
    assert spoilt.risk > 45 > true.few_shot[0].error
    [few], (Z, Z_test) = true.few_shot, ((part - X.mean(0)) / X.std(0) for part in (X, TEST[0]))
    peer = LogisticRegression(C=1 / (few.penalty * 12), tol=1e-8).fit(Z[drawn], y[drawn])
    assert few.error == pytest.approx(100 - 100 * peer.score(Z_test, TEST[1]), abs=0.7)


def test_few_shot_errors_fall_with_labels_and_unfillable_budgets_say_why():
    result = decompose_features(blobs(600, 30), blobs(900, 30, seed=1), budgets=[1, 5, "50%", 500, "0.1%"])
    assert [(point.budget, point.n_labels) for point in result.few_shot] == [
        ("1-shot", 3),
        ("5-shot", 15),
        ("50%", 300),
    ]
    one, five, half = result.few_shot
    assert one.error > five.error > half.error > result.risk - 1
    assert one.spread > half.spread > 0
    assert "too few for 500 shots" in result.skipped["500-shot"]
    assert "fewer than the 3 classes" in result.skipped["0.1%"]
    assert one.penalty == tuning.UNTUNED_PENALTY != five.penalty


def test_the_seed_fixes_the_result():
    first, again, other = (decompose_features(TRAIN, budgets=[3], seed=seed) for seed in (0, 0, 1))
    assert first == again
    assert parts(first) != parts(other)
    assert json.loads(json.dumps(first.to_dict()))["n_test"] == 120


def test_the_supervised_case_has_two_terms(plain):
    result = decompose_features(TRAIN, TEST, approx="self", budgets=())
    assert (result.approx, result.usability, result.intervals["usability"]) == (plain.usability, 0, (0, 0))
    assert result.approx + result.probe_gen + result.enc_gen == pytest.approx(plain.risk)


def test_supervised_features_give_approx_and_a_negative_component_is_kept(plain):
    better, worse = (
        decompose_features(TRAIN, TEST, approx=blobs(600, gap=gap)[0], budgets=()) for gap in (20, 0)
    )
    assert (better.approx, better.usability) == (0, plain.usability)
    assert worse.usability == pytest.approx(plain.usability - worse.approx)
    assert worse.usability < -30


def test_only_the_studys_estimator_needs_notes_on_its_limits(plain):
    assert plain.notes == ()
    notes = decompose_features(TRAIN, blobs(900, seed=1), budgets=(), estimator="study").notes
    assert all(text in note for text, note in zip(("includes approx", "enc_gen is only"), notes, strict=True))
    halves = decompose_features(TRAIN, TEST, groups=np.arange(600) // 300, budgets=(), estimator="study")
    assert "probe on only 300 of the 600" in halves.notes[-1]
    wide = decompose_features(
        blobs(60, 200),
        blobs(15, 200, seed=1),
        approx=0,
        pretrained_on_train=True,
        budgets=(),
        estimator="study",
    )
    assert (wide.usability, wide.advice.action) == (0, "unclear")
    assert ["rows per dimension" in note for note in wide.notes] == [True]


def test_a_probe_that_does_not_converge_is_reported(monkeypatch):
    original = solver.solve
    monkeypatch.setattr(
        solver, "solve", lambda *args: replace(found := original(*args), converged=~found.converged)
    )
    with pytest.warns(UserWarning, match="ran out of iterations"):
        assert not decompose_features(TRAIN, TEST, budgets=()).provenance.converged


@pytest.mark.parametrize(
    "change",
    [
        lambda X, y: (X + 1e9, y),
        lambda X, y: (X * np.logspace(-100, 100, 6), y),
        lambda X, y: (X * 1e250, y),
        lambda X, y: (X * 1e-250, y),
        lambda X, y: ((X * 1e30).astype(np.float32), y),
        lambda X, y: (X.astype(np.float16), y),
        lambda X, y: (np.c_[X, np.full(len(X), 0.1), np.zeros(len(X))], y),
        lambda X, y: (X, 1000 * y - 7),
        lambda X, y: (X.tolist(), y.astype(float)[:, None]),
        lambda X, y: (np.asfortranarray(X), np.array(["NA", "None", "none"], dtype=object)[y]),
    ],
)
def test_the_form_of_the_arrays_changes_nothing(plain, change):
    assert parts(decompose_features(change(*TRAIN), change(*TEST), budgets=())) == pytest.approx(
        parts(plain), abs=0.7
    )


@pytest.mark.parametrize("counts", [(40, 40), (40, 40, 1), (900, 6), (2, 2), (2, 1, 1)])
def test_separable_classes_of_any_size_are_told_apart(counts):
    y = np.repeat(np.arange(len(counts)), counts)
    X = np.eye(len(counts))[y] + 0.01 * np.random.default_rng(0).normal(size=(len(y), len(counts)))
    result, studied = (decompose_features((X, y), (X, y), estimator=name) for name in ("curve", "study"))
    assert (result.intervals["floor"][0], result.provenance.converged) == (0, True)
    assert (studied.usability, studied.provenance.converged) == (0, True)
    assert result.risk == studied.risk <= 100 * counts.count(1) / len(y)


def spoilt(value):
    X = TRAIN[0].copy()
    X[17, 2] = value
    return X, TRAIN[1]


@pytest.mark.parametrize(
    ("train", "options", "message"),
    [
        (spoilt(np.nan), {}, "nan at row 17, column 2"),
        (spoilt(-np.inf), {}, "-inf at row 17"),
        ((TRAIN[0], TRAIN[1][1:]), {}, "599 labels for 600 rows"),
        ((TRAIN[0], TRAIN[1] * 0), {}, "fewer than two classes"),
        ((TRAIN[0], TRAIN[1] + 0.5), {"label_type": "classes"}, "whole numbers or strings"),
        ((TRAIN[0], [None] * 600), {}, "Give every row a class"),
        ((TRAIN[0], np.eye(3)[TRAIN[1]]), {}, "not one-hot"),
        ((TRAIN[0][:, :5], TRAIN[1]), {}, "5 columns and test features 6"),
        ((TRAIN[0][:, 0], TRAIN[1]), {}, "one row per example"),
        ((TRAIN[0].astype(str), TRAIN[1]), {}, "real numbers"),
        (([[1, 2], [3]], [0, 1]), {}, "differ in length"),
        ((TRAIN[0][:3], TRAIN[1][:3]), {}, "single example"),
        ((np.zeros((30_000, 6)), np.arange(30_000)), {}, "over the limit of 25,000"),
        ((TRAIN[0], ["a", "b", np.nan] * 200), {}, "nan at row 2"),
        (TRAIN, {"budgets": None}, "no label budget"),
        (TRAIN[0], {}, "must be a pair"),
        (TRAIN, {"approx": 101}, "from 0 to 100"),
        (TRAIN, {"approx": TEST[0]}, "approx has 150 rows"),
        (TRAIN, {"order": "other"}, "standard, alternative"),
        (TRAIN, {"estimator": "other"}, "auto, curve, study"),
        (TRAIN, {"estimator": "curve", "order": "alternative"}, "Use the estimator 'study'"),
        (TRAIN, {"metric": "f1"}, "error, balanced"),
        (TRAIN, {"groups": np.zeros(600, int)}, "No group can be held out"),
        (TRAIN, {"draws": 0}, "draws is 0"),
        (TRAIN, {"seed": -1}, "seed is -1"),
    ],
)
def test_mistakes_name_their_cause(train, options, message):
    with pytest.raises(InputError, match=message):
        decompose_features(train, TEST, **options)
