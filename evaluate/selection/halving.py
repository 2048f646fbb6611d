"""Successive halving: score everyone on a few rows, and only the better ones on more."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..data.labels import Labels
from ..features.specs import by_backbone
from .bootstrap import Standing
from .race import Candidate, Race
from .scores import SCORES, Method

# With fewer backbones than this, halving would save under half of the extraction.
_MANY_BACKBONES = 6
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


def fewest_rows(labels: Labels) -> int:
    """The smallest start of `growing_order` that is worth a round."""
    y, env = labels.strata, labels.env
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
    sizes = [max(fewest, rows / _GROWTH**left) for left in range(cuts, -1, -1)]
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


def halve(race: Race, candidates: Sequence[Candidate], method: Method) -> dict[str, Standing]:
    """Each candidate's standing in the last round that it ran, best first.

    One that ties with the leader is never dropped. If all of a round fail, the others start again.
    """
    running, history = list(candidates), list[tuple[set[str], dict[str, Standing]]]()
    rounds = _rounds(race.route.task.labels, candidates, method)
    for current, following in zip(rounds, [*rounds[1:], Round(0, 0)], strict=True):
        if current.tie_break and len(by_backbone(each.encoder for each in running)) == 1:
            break
        if not (places := _run(race, running, method, current)):
            rest = [each for each in candidates if each.name not in race.failures]
            return halve(race, rest, method) if rest else {}
        history.append(({each.name for each in running}, places))
        ahead = {
            name
            for at, (name, place) in enumerate(places.items())
            if at < following.candidates or place.rank == 1
        }
        running = [each for each in running if each.name in ahead]

    result, advanced = dict[str, Standing](), set[str]()
    for field, places in reversed(history):
        # Scores from different rounds cannot be compared: those dropped rank below all that went on.
        dropped = {name: place for name, place in places.items() if name not in advanced}
        ranks, first = [place.rank for place in dropped.values()], len(result) + 1
        result |= {
            name: replace(place, rank=first + ranks.index(place.rank)) for name, place in dropped.items()
        }
        advanced = field
    return result


def _rounds(labels: Labels, candidates: Sequence[Candidate], method: Method) -> list[Round]:
    encoders = [each.encoder for each in candidates]
    if method.head == "finetune" or len(by_backbone(encoders)) < _MANY_BACKBONES:
        return [Round(len(candidates), len(labels))]
    rounds = schedule(len(candidates), len(labels), fewest_rows(labels))
    return on_fewer_pixels(rounds) if all(each.halved() for each in encoders) else rounds


def _run(race: Race, running: Sequence[Candidate], method: Method, current: Round) -> dict[str, Standing]:
    if not current.small:
        return race.run(running, method, current.rows)
    small = [replace(each, encoder=each.encoder.halved() or each.encoder) for each in running]
    scored = [*race.run(small, method, current.rows)]
    if failed := [each for each in running if each.name not in scored]:  # Some networks have only one size.
        scored += race.run(failed, method, current.rows)
    return race.places(scored, higher_is_better=SCORES[method.by].higher_is_better)
