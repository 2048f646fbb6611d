from dataclasses import replace
from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from riskzoo.evaluate.data.labels import Labels
from riskzoo.evaluate.features.specs import resolve_encoder
from riskzoo.evaluate.selection.bootstrap import Resampled, Score, resample, standings
from riskzoo.evaluate.selection.halving import (
    fewest_rows,
    halve,
    schedule,
)
from riskzoo.evaluate.selection.race import Candidate, Entry, Race, growing_order
from riskzoo.evaluate.selection.scores import Method


class ScriptedRace(Race):
    """Reads each score from a table by the number of rows. A candidate that the table lacks fails."""

    def __init__(self, table):
        super().__init__(SimpleNamespace(task=SimpleNamespace(labels=Labels.of(np.arange(400) % 2))))
        self.table, self.rounds = table, []

    def run(self, candidates, method, rows=None):
        self.rounds.append(rows)
        names, scores = [each.name for each in candidates], self.table.get(rows, {})
        self.failures |= {name: KeyError(name) for name in names if name not in scores}
        return self.enter(
            {name: Entry(scores[name]) for name in names if name in scores}, higher_is_better=True
        )


def six(names="abcdef", side=32):
    """Six backbones, which run on 100 rows, and the best two of them on all 400."""
    return [Candidate(name, resolve_encoder(f"init_rn18@{side + at}")) for at, name in enumerate(names)]


def means(terms, y, seed=0):
    return {
        name: resample(Score(values.mean(), values), Labels.of(y), seed) for name, values in terms.items()
    }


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
    labels = replace(Labels.of(y), environments=("common", "rare"), env=env)
    order = growing_order(labels, seed)
    first = order[: fewest_rows(labels)]
    assert sorted(order) == list(range(len(y)))
    assert set(y[first]) == set(y) and env[first].sum() >= min(20, env.sum())


def test_the_dropped_rank_below_the_finalists_whatever_their_scores():
    race = ScriptedRace({100: exact(a=9, b=8, c=7, d=7, e=6, f=5), 400: exact(a=1, b=2)})
    places = halve(race, six("fedcba"), Method())
    assert ranks(places) == [("b", 1), ("a", 2), ("d", 3), ("c", 3), ("e", 5), ("f", 6)]


def test_a_candidate_tied_with_the_leader_stays_in():
    race = ScriptedRace({100: exact(a=9, b=9, c=9, d=7, e=6, f=5), 400: exact(a=1, b=2, c=3)})
    assert "".join(halve(race, six(), Method())) == "cbadef"


def test_the_others_run_again_when_the_finalists_fail():
    first = exact(a=9, b=8, c=7, d=6, e=5, f=4)
    race = ScriptedRace({100: first, 400: exact(c=1, d=2, e=3, f=4)})
    assert ranks(halve(race, six(), Method())) == [("f", 1), ("e", 2), ("d", 3), ("c", 4)]
    assert list(race.failures) == ["a", "b"]
    assert halve(ScriptedRace({100: first}), six(), Method()) == {}


@pytest.mark.parametrize(("second", "rows", "winner"), [(8, [100, 100], "a"), (9, [100, 100, 400], "b")])
def test_after_small_images_all_the_rows_only_break_a_tie(second, rows, winner):
    race = ScriptedRace({100: exact(a=9, b=second, c=7, d=6, e=5, f=4), 400: exact(a=1, b=2)})
    places = halve(race, six(side=224), Method())
    assert (race.rounds, next(iter(places)), len(places)) == (rows, winner, 6)
