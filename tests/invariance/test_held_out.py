import numpy as np
import pytest
from scipy import stats

from riskzoo.evaluate import InputError, invariance_features
from riskzoo.evaluate.causal.residuals import Groups, classification_p_value
from riskzoo.evaluate.data.labels import Labels
from riskzoo.evaluate.learners.linear import Linear
from riskzoo.evaluate.selection.scores import Method, invariance_score


def cued(ties=(0.98, 0.9, 0.3), rows=600, seed=0):
    """Column 0 is a stable signal with a Bayes error of 15.9%. Column 1 matches the label as `ties` say."""
    rng, env = np.random.default_rng(seed), np.repeat(range(len(ties)), rows)
    y = rng.integers(2, size=len(env))
    cue = np.where(rng.random(len(env)) < np.array(ties)[env], y, 1 - y)
    return np.column_stack([rng.normal(2 * y, 1), cue]), y, env


def groups_of(residuals, env):
    parts = [residuals[env == e] for e in np.unique(env)]
    mean, variance = (np.stack([f(part, axis=0) for part in parts], axis=-1) for f in (np.mean, np.var))
    return Groups(np.bincount(env), mean, variance * np.bincount(env))


@pytest.fixture(scope="module")
def seeing():
    return invariance_features(*cued())


def test_a_cue_wins_in_distribution_and_loses_when_held_out(seeing):
    X, y, env = cued()
    blind = invariance_features(X[:, :1], y, env)
    assert list(blind.errors.values()) == pytest.approx([100 * stats.norm.cdf(-1)] * 3, abs=4)
    assert seeing.in_distribution_error < blind.in_distribution_error
    assert seeing.worst_env == "2"
    assert seeing.gap > 20 > 4 > blind.gap
    assert seeing.p_value < 1e-6
    assert blind.p_value > 0.05


def test_each_error_is_that_of_a_probe_that_never_saw_the_environment(seeing):
    X, y, env = cued()
    for held in range(3):
        head = Linear().fit(X[env != held], Labels.of(y[env != held]).within(env[env != held])).head
        wrong = 100.0 * (head.outputs(X[env == held]).argmax(1) != y[env == held])
        assert seeing.errors[str(held)] == pytest.approx(wrong.mean())
        assert seeing.standard_errors[str(held)] == pytest.approx(stats.sem(wrong, ddof=0))
    assert (seeing.rows, seeing.converged) == ({"0": 600, "1": 600, "2": 600}, True)


def test_the_ranking_score_and_the_stored_scores_agree_with_the_record(seeing):
    X, y, env = cued()
    score = invariance_score(X, Labels.of(y).within(env), Method())
    assert score.value == seeing.worst_error == max(seeing.errors.values())
    # The resampling keeps the classes' sizes, which takes a little off the spread.
    assert stats.sem(score.influence, ddof=0) == pytest.approx(seeing.worst_error_se, rel=0.01)
    assert seeing.scores() == {
        "invariance_worst_error": score.value,
        "invariance_in_distribution_error": seeing.in_distribution_error,
        "invariance_gap": score.value - seeing.in_distribution_error,
        "invariance_p_value": seeing.p_value,
    }


def test_no_row_is_judged_by_a_probe_that_saw_it():
    rng = np.random.default_rng(0)
    found = invariance_features(rng.normal(size=(200, 300)), np.arange(200) % 2, np.arange(200) // 100)
    assert min(found.in_distribution_error, *found.errors.values()) > 35


def test_a_copy_in_another_environment_does_not_flatter_the_held_out_one():
    rng, groups = np.random.default_rng(0), np.r_[np.arange(100), np.arange(55, 155)]
    X, y, env = rng.normal(size=(155, 600))[groups], groups % 2, np.arange(200) // 100
    leaking, grouped = (invariance_score(X, Labels.of(y, by).within(env), Method()) for by in (None, groups))
    assert leaking.value < 35 < 42 < grouped.value


def test_separable_classes_are_invariant():
    y = np.arange(60) % 3
    found = invariance_features(np.eye(3)[y], np.array(["cat", "dog", "eel"])[y], np.arange(60) // 30)
    assert (found.worst_error, found.gap, found.p_value) == (0, 0, 1)


def test_a_class_of_one_environment_is_named_and_counts_as_errors():
    y = np.array([0, 2] * 10 + [0, 2] * 9 + [1, 1])
    with pytest.warns(UserWarning, match="one environment alone.*'1'"):
        found = invariance_features(np.eye(3)[y], y, np.arange(40) // 20)
    assert found.errors == {"0": 0, "1": 10}


def test_with_groups_of_one_size_the_test_is_students():
    residuals, env = np.random.default_rng(0).normal(size=(400, 3)), np.arange(400) % 2
    residuals[env == 1, 2] += 0.3
    t = stats.ttest_ind(residuals[env == 0], residuals[env == 1]).statistic
    assert classification_p_value(groups_of(residuals, env)) == pytest.approx(
        3 * 2 * stats.t.sf(abs(t).max(), 199)
    )


@pytest.mark.parametrize("counts", [(200, 200), (5, 400), (20, 40, 400)])
@pytest.mark.parametrize(("classes", "sharpness"), [(2, 1), (2, 30), (30, 3)])
def test_the_level_holds_for_skewed_residuals(counts, classes, sharpness):
    rng, env, rejections = np.random.default_rng(0), np.repeat(range(len(counts)), counts), 0
    for _ in range(200):
        logits = sharpness * rng.normal(size=(len(env), classes))
        chances = np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)
        y = (logits + rng.gumbel(size=logits.shape)).argmax(axis=1)
        rejections += classification_p_value(groups_of(np.eye(classes)[y] - chances, env)) <= 0.05
    assert stats.binomtest(rejections, 200, 0.05, alternative="greater").pvalue > 0.01


@pytest.mark.slow
def test_the_level_holds_from_end_to_end():
    p_values = [invariance_features(*cued((0.8, 0.8, 0.8), 100, seed)).p_value for seed in range(60)]
    assert np.mean(np.array(p_values) <= 0.05) <= 0.05


X, Y, ENV = cued(rows=20)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"env": ["a"] * 60}, "one environment, 'a'"),
        ({"env": ["a"] * 58 + ["b"] * 2}, "Too few rows to test in environment 'b'"),
        ({"env": Y}, "Without environment '0' a single class is left"),
        ({"X": X * np.nan}, "X holds nan"),
        ({"y": Y[:-1]}, "59 labels for 60 rows"),
    ],
)
def test_bad_input_names_its_cause(change, message):
    with pytest.raises(InputError, match=message):
        invariance_features(**{"X": X, "y": Y, "env": ENV} | change)
