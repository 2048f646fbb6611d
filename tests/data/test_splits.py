import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from riskzoo.evaluate import InputError, decompose_features
from riskzoo.evaluate.data.labels import Labels
from riskzoo.evaluate.data.splits import Budget, draw_balanced, hold_out
from riskzoo.evaluate.probe.tuning import tune_probe, validation_folds

COUNTS = st.lists(st.integers(1, 40), min_size=2, max_size=8)


def labels(counts, seed):
    rng = np.random.default_rng(seed)
    return rng.permutation(np.repeat(np.arange(len(counts)), counts)), rng


@given(COUNTS, st.floats(0, 1), st.integers(0, 99))
def test_holding_out_partitions_the_rows_and_empties_no_class(counts, share, seed):
    y, rng = labels(counts, seed)
    kept, held = hold_out(y, int(share * len(y)), rng)
    assert sorted([*kept, *held]) == list(range(len(y)))
    assert set(y[kept]) == set(y)


def test_held_out_rows_keep_the_classes_proportions():
    y, rng = labels([500, 100, 400], 0)
    assert abs(np.bincount(y[hold_out(y, 200, rng)[1]]) - [100, 20, 80]).max() <= 1


@given(COUNTS, st.integers(1, 60), st.integers(0, 99))
def test_a_draw_is_as_balanced_as_the_data_allow(counts, size, seed):
    y, rng = labels(counts, seed)
    rows = draw_balanced(y, size := min(size, len(y)), rng)
    drawn = np.bincount(y[rows], minlength=len(counts))
    assert len(set(rows)) == size
    assert ((drawn >= drawn.max() - 1) | (drawn == counts)).all()


@given(COUNTS, st.integers(0, 99))
def test_folds_are_disjoint_and_each_trains_on_every_class(counts, seed):
    y, rng = labels(counts, seed)
    if (split := validation_folds(y[None], rng)) is None:
        assert np.median(counts) < 2
        return
    [kept], [held] = split
    assert len(np.unique(held)) == held.size > 0
    for train, test in zip(kept, held, strict=True):
        assert sorted([*train, *test]) == list(range(len(y)))
        assert set(y[train]) == set(y)


def test_budgets():
    y, classes = np.repeat([0, 1], [297, 3]), np.array(["cat", "otter"])
    assert [Budget.parse(text).size(y, classes) for text in (3, "2", "1 %", "12.5%")] == [6, 4, 3, 37]
    with pytest.raises(InputError, match="'otter' has 3 training examples, too few for 5 shots"):
        Budget.parse(5).size(y, classes)
    with pytest.raises(InputError, match="fewer than the 2 classes"):
        Budget.parse("0.5%").size(y, classes)


@pytest.mark.parametrize("text", [0, -1, 0.01, "five", "0%", "101%"])
def test_what_is_no_budget(text):
    with pytest.raises(InputError, match="no label budget"):
        Budget.parse(text)


@given(st.integers(0, 1000), st.integers(2, 60), st.integers(2, 4))
def test_no_split_or_fold_divides_a_group_or_empties_a_class(seed, n_groups, n_classes):
    rng = np.random.default_rng(seed)
    labels = Labels.of(np.arange(200) % n_classes, rng.zipf(1.5, 200) % n_groups)
    kept, held = hold_out(labels.y, 40, rng, labels.groups)
    assert sorted([*kept, *held]) == list(range(200))
    assert set(labels.groups[kept]).isdisjoint(labels.groups[held])
    assert len(set(labels.y[kept])) == n_classes
    fold = labels.folds(5, seed)
    assert len(set(zip(labels.groups, fold, strict=True))) == len(set(labels.groups))
    assert len(set(fold)) == min(5, len(set(labels.groups)))


def test_small_groups_leave_the_folds_and_the_test_set_even():
    labels = Labels.of(np.arange(600) // 4 % 3, np.arange(600) // 4)
    assert np.bincount(labels.y[labels.split(0)[1]]).tolist() == [40, 40, 40]
    assert set(np.bincount(3 * labels.folds(5, 0) + labels.y)) == {40}


def test_repeat_shots_fool_a_random_split_and_its_tuning_but_not_one_by_group():
    rng, group = np.random.default_rng(0), np.arange(500) // 5
    X, y = rng.normal(size=(100, 150))[group] + 0.01 * rng.normal(size=(500, 150)), group % 2
    assert decompose_features((X, y), budgets=()).risk < 2
    assert decompose_features((X, y), groups=group, budgets=[10]).risk > 30
    assert (
        tune_probe(X, Labels.of(y)).held_out_error
        < 2
        < 35
        < tune_probe(X, Labels.of(y, group)).held_out_error
    )
