from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from riskzoo.evaluate.selection.bootstrap import Resampled, Score, resample, standings
from riskzoo.evaluate.selection.halving import (
    Round,
    fewest_rows,
    growing_order,
    on_fewer_pixels,
    race,
    schedule,
)

ROUNDS = [Round(4, 10), Round(2, 40)]


def means(terms, y, seed=0):
    return {name: resample(Score(values.mean(), values), y, seed) for name, values in terms.items()}


def exact(**values):
    return {name: Resampled(value, np.full(10, value)) for name, value in values.items()}


def ranks(places):
    return [(name, place.rank) for name, place in places.items()]


@pytest.mark.parametrize("n", [40, 2000])
def test_equal_candidates_are_called_tied_19_times_in_20(n):
    rng, y = np.random.default_rng(0), np.arange(n) % 4
    scores = (means({name: y + rng.normal(size=n) for name in "ab"}, y) for _ in range(150))
    ties = [{p.rank for p in standings(pair, higher_is_better=True).values()} == {1} for pair in scores]
    assert 0.9 < np.mean(ties) < 0.99


def test_pairing_shows_a_gap_far_smaller_than_the_spread():
    rng, y = np.random.default_rng(0), np.arange(100) % 2
    terms = rng.normal(size=100)
    scores = means({"a": terms, "twin": terms, "b": terms + rng.normal(0.01, 0.01, 100)}, y)
    places = standings(scores, higher_is_better=False)
    assert ranks(places) == [("a", 1), ("twin", 1), ("b", 3)]
    assert [place.p_first for place in places.values()] == [0.5, 0.5, 0]
    assert (places["b"].rank_low, places["b"].rank_high) == (3, 3)


@given(st.integers(1, 300), st.integers(2, 2_000_000), st.integers(100, 10_000))
def test_a_schedule_goes_from_everyone_to_all_rows(candidates, rows, fewest):
    rounds = schedule(candidates, rows, fewest)
    assert (rounds[0].candidates, rounds[-1].rows) == (candidates, rows)
    assert rounds[0].rows >= min(rows, fewest)
    for before, after in pairwise(rounds):
        assert before.candidates > after.candidates >= 2 and before.rows < after.rows


@given(st.lists(st.integers(1, 400), min_size=2, max_size=6), st.integers(0, 100))
def test_the_first_round_has_every_class_and_enough_of_a_rare_environment(counts, seed):
    y = np.repeat(np.arange(len(counts)), counts).repeat(5)
    env = (np.arange(len(y)) % 10 == 0).astype(np.int64)
    order = growing_order(y, env, seed)
    first = order[: fewest_rows(y, env)]
    assert sorted(order) == list(range(len(y)))
    assert set(y[first]) == set(y) and env[first].sum() >= min(20, env.sum())


def test_the_dropped_rank_below_the_finalists_whatever_their_scores():
    table = {10: exact(a=9, b=8, c=7, d=7), 40: exact(a=1, b=2)}
    places = race(
        "dcba", ROUNDS, lambda names, n: {k: table[n.rows][k] for k in names}, higher_is_better=True
    )
    assert ranks(places) == [("b", 1), ("a", 2), ("d", 3), ("c", 3)]


def test_a_candidate_tied_with_the_leader_stays_in():
    table = {10: exact(a=9, b=9, c=9, d=7), 40: exact(a=1, b=2, c=3)}
    places = race(
        "abcd", ROUNDS, lambda names, n: {k: table[n.rows][k] for k in names}, higher_is_better=True
    )
    assert list(places) == ["c", "b", "a", "d"]


def test_the_others_run_again_when_the_finalists_fail():
    table = {10: exact(a=9, b=8, c=7, d=6), 40: exact(c=1, d=2)}

    def score(names, n):
        return {name: table[n.rows][name] for name in names if name in table[n.rows]}

    assert ranks(race("abcd", ROUNDS, score, higher_is_better=True)) == [("d", 1), ("c", 2)]
    assert race("ab", ROUNDS, score, higher_is_better=True) == {}


@pytest.mark.parametrize(("second", "rows", "winner"), [(8, [10, 10], "a"), (9, [10, 10, 40], "b")])
def test_after_small_images_all_the_rows_only_break_a_tie(second, rows, winner):
    table, seen = {10: exact(a=9, b=second, c=7, d=6), 40: exact(a=1, b=2)}, []

    def score(names, current):
        seen.append(current.rows)
        return {name: table[current.rows][name] for name in names}

    places = race("abcd", on_fewer_pixels(ROUNDS), score, higher_is_better=True)
    assert (seen, next(iter(places)), len(places)) == (rows, winner, 4)
