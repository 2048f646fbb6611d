import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from riskzoo.evaluate import InputError, decompose_features
from riskzoo.evaluate.data.labels import Labels
from riskzoo.evaluate.data.splits import Budget, draw_balanced
from riskzoo.evaluate.learners.linear import Linear

COUNTS = st.lists(st.integers(1, 40), min_size=2, max_size=8)


def labels(counts, seed):
    rng = np.random.default_rng(seed)
    return rng.permutation(np.repeat(np.arange(len(counts)), counts)), rng


@given(COUNTS.filter(lambda counts: max(counts) > 1), st.integers(0, 99))
def test_a_split_partitions_the_rows_and_empties_no_class(counts, seed):
    y, _ = labels(counts, seed)
    kept, held = Labels.of(y).split(seed)
    assert sorted([*kept, *held]) == list(range(len(y)))
    assert set(y[kept]) == set(y)
    assert (abs(np.bincount(y[held], minlength=len(counts)) - np.array(counts) / 5) <= 1).all()


@given(st.integers(0, 99), st.integers(0, 199))
def test_one_row_less_moves_at_most_two_others(seed, gone):
    y, rng = labels([120, 50, 30], seed)
    lots, rest = rng.random(200), np.delete(np.arange(200), gone)
    before, after = Labels.of(y).split(seed, lots)[1], rest[Labels.of(y[rest]).split(seed, lots[rest])[1]]
    assert len((set(before) ^ set(after)) - {gone}) <= 1


@pytest.mark.parametrize("seed", range(5))
def test_groups_that_hold_several_classes_leave_each_its_fifth(seed):
    y, rng = labels([200] * 10, seed)
    groups = np.where(np.arange(2000) < 900, rng.integers(0, 200, 2000), 200 + np.arange(2000))
    tested = np.bincount(y[Labels.of(y, groups).split(seed)[1]])
    assert tested.min() >= 40 and tested.sum() <= 440


@given(COUNTS, st.integers(1, 60), st.integers(0, 99))
def test_a_draw_is_as_balanced_as_the_data_allow(counts, size, seed):
    y, rng = labels(counts, seed)
    rows = draw_balanced(y, size := min(size, len(y)), rng)
    drawn = np.bincount(y[rows], minlength=len(counts))
    assert len(set(rows)) == size
    assert ((drawn >= drawn.max() - 1) | (drawn == counts)).all()


@given(COUNTS, st.integers(0, 99))
def test_folds_are_disjoint_and_each_trains_on_every_class(counts, seed):
    y, _ = labels(counts, seed)
    folds = Labels.of(y).folds(seed)
    held = np.concatenate([np.zeros(0, int), *folds])
    assert sorted(held) == np.flatnonzero(np.array(counts)[y] > 1).tolist()
    assert all(set(np.delete(y, fold)) == set(y) for fold in folds)


def test_budgets():
    known = Labels.of(np.repeat(["cat", "otter"], [297, 3]))
    assert [known.size_of(Budget.parse(text)) for text in (3, "2", "1 %", "12.5%")] == [6, 4, 3, 37]
    with pytest.raises(InputError, match="'otter' has 3 training examples, too few for 5 shots"):
        known.size_of(Budget.parse(5))
    with pytest.raises(InputError, match="fewer than the 2 classes"):
        known.size_of(Budget.parse("0.5%"))


@pytest.mark.parametrize("text", [0, -1, 0.01, "five", "0%", "101%"])
def test_what_is_no_budget(text):
    with pytest.raises(InputError, match="no label budget"):
        Budget.parse(text)


@given(st.integers(0, 1000), st.integers(2, 60), st.integers(2, 4))
def test_no_split_or_fold_divides_a_group_or_empties_a_class(seed, n_groups, n_classes):
    rng = np.random.default_rng(seed)
    labels = Labels.of(np.arange(200) % n_classes, rng.zipf(1.5, 200) % n_groups)
    kept, held = labels.split(seed)
    assert sorted([*kept, *held]) == list(range(200))
    assert set(labels.groups[kept]).isdisjoint(labels.groups[held])
    assert len(set(labels.y[kept])) == n_classes
    for fold in labels.folds(seed):
        assert set(labels.groups[fold]).isdisjoint(np.delete(labels.groups, fold))
        assert len(set(np.delete(labels.y, fold))) == n_classes


def test_small_groups_leave_the_folds_and_the_test_set_even():
    labels = Labels.of(np.arange(600) // 4 % 3, np.arange(600) // 4)
    for rows in (labels.split(0)[1], *labels.folds(0)):
        assert np.bincount(labels.y[rows]).tolist() == [40, 40, 40]


def test_a_large_group_is_tested_on_no_more_often_than_a_single_row():
    known = Labels.of(np.arange(500) % 2, groups=np.arange(500).clip(49))
    assert 0.1 < np.mean([0 in known.split(seed)[1] for seed in range(100)]) < 0.3


def test_repeat_shots_fool_a_random_split_and_its_tuning_but_not_one_by_group():
    rng, group = np.random.default_rng(0), np.arange(500) // 5
    X, y = rng.normal(size=(100, 150))[group] + 0.01 * rng.normal(size=(500, 150)), group % 2
    assert decompose_features((X, y), budgets=()).risk < 2
    assert decompose_features((X, y), groups=group, budgets=[10]).risk > 30
    fooled, honest = (Linear().judge(X, Labels.of(y, groups)).error for groups in (None, group))
    assert fooled < 2 < 35 < honest
