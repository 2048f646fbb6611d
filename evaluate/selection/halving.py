"""Successive halving: score everyone on a few rows, and only the better ones on more."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..data.splits import stratified_order
from ..numerics.arrays import Indices
from .bootstrap import Resampled, Standing, standings

_GROWTH = 4
_FINALISTS = 2
_FEWEST_ROWS = 100
_FEWEST_SHOTS = 10
_FEWEST_PER_ENVIRONMENT = 30


@dataclass(frozen=True)
class Round:
    """The best `candidates` so far are scored on `rows` rows, at half their image size if it is `small`.

    A `tie_break` is run only if the leader's place is still in doubt.
    """

    candidates: int
    rows: int
    small: bool = False
    tie_break: bool = False


def growing_order(y: Indices, env: Indices | None, seed: int) -> Indices:
    """An order of the rows whose every start has all the classes, and all the environments, in proportion."""
    strata = y if env is None else np.unique(y * (env.max() + 1) + env, return_inverse=True)[1]
    return stratified_order(strata, np.random.default_rng(seed))[::-1]


def fewest_rows(y: Indices, env: Indices | None) -> int:
    """The smallest start of `growing_order` that is worth a round."""
    fewest = max(_FEWEST_ROWS, _FEWEST_SHOTS * (int(y.max()) + 1))
    if env is None:
        return fewest
    sizes = np.bincount(env)
    return max(fewest * len(sizes), math.ceil(_FEWEST_PER_ENVIRONMENT * len(y) / sizes.min()))


def schedule(candidates: int, rows: int, fewest: int) -> list[Round]:
    """Rounds that end with two candidates on all rows; a single round if either are too few to bother.

    Each round has up to four times the rows of the one before, and about half of its candidates, or fewer
    where the rows allow few rounds. The first has at least `fewest` rows.
    """
    if candidates < 2 * _FINALISTS or rows < _GROWTH * fewest:
        return [Round(candidates, rows)]
    cuts = min(int(math.log2(candidates / _FINALISTS)), math.ceil(math.log(rows / fewest, _GROWTH)))
    fields = np.geomspace(candidates, _FINALISTS, cuts + 1)
    sizes = np.geomspace(max(fewest, rows / _GROWTH**cuts), rows, cuts + 1)
    return [Round(round(field), round(size)) for field, size in zip(fields, sizes, strict=True)]


def on_fewer_pixels(rounds: Sequence[Round]) -> list[Round]:
    """The same schedule with its early rounds on small images.

    The finalists then meet at full size on the rows of the last early round. All the rows serve only to
    break a tie for the lead.
    """
    *early, last = rounds
    if not early:
        return [last]
    return [
        *(replace(each, small=True) for each in early),
        replace(last, rows=early[-1].rows),
        replace(last, candidates=1, tie_break=True),
    ]


def race(
    names: Sequence[str],
    rounds: Sequence[Round],
    score: Callable[[list[str], Round], Mapping[str, Resampled]],
    *,
    higher_is_better: bool,
    is_settled: Callable[[list[str]], bool] = lambda leaders: len(leaders) == 1,
) -> dict[str, Standing]:
    """Each candidate's standing in the last round that it ran, best first.

    `score(names, round)` scores one round, and leaves out any candidate that fails. One that ties with the
    leader is never dropped. If all of a round fail, the others run again from the start. `is_settled` says
    whether these leaders need no tie-break.
    """
    running = list(names)
    history: list[tuple[list[str], dict[str, Standing]]] = []
    for position, current in enumerate(rounds):
        if current.tie_break and is_settled(running):
            break
        if not (scores := score(running, current)):
            failed = set(running) | {
                name for field, places in history for name in field if name not in places
            }
            rest = [name for name in names if name not in failed]
            if not rest:
                return {}
            return race(rest, rounds, score, higher_is_better=higher_is_better, is_settled=is_settled)
        places = standings(scores, higher_is_better=higher_is_better)
        history.append((running, places))
        quota = rounds[position + 1].candidates if position + 1 < len(rounds) else 0
        running = [name for i, (name, place) in enumerate(places.items()) if i < quota or place.rank == 1]

    result: dict[str, Standing] = {}
    advanced: list[str] = []
    for field, places in reversed(history):
        # Scores from different rounds cannot be compared: those dropped rank below all that went on.
        dropped = {name: place for name, place in places.items() if name not in advanced}
        ranks = [place.rank for place in dropped.values()]
        ahead = len(result)
        result |= {
            n: replace(place, rank=ahead + 1 + ranks.index(place.rank)) for n, place in dropped.items()
        }
        advanced = field
    return result
