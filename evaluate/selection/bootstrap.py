"""How sure a ranking is: a paired bootstrap over the training rows, with no refitting."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from ..data.labels import Labels
from ..judge.held_out import HeldOut
from ..judge.rates import pooled, within_strata
from ..numerics.arrays import Array, Indices

_RESAMPLES = 2_000
_BUNDLES = 500
_TAIL = 0.025
_INFLUENCE_ROWS = 2_000


@dataclass(frozen=True, eq=False)
class Score:
    """A score, and what each row contributes to it.

    Giving the rows weights w that sum to 1 would move the score by about `(w - 1/n) @ influence`. For a
    score that is a mean over the rows, the influence (n,) is simply its terms. `held_out` is the pass
    that it was read from, if any.
    """

    value: float
    influence: Array
    converged: bool = True
    held_out: HeldOut | None = None


@dataclass(frozen=True, eq=False)
class Resampled:
    """A score, and its value on each resample of the rows."""

    value: float
    replicates: Array


@dataclass(frozen=True)
class Standing:
    """A candidate's place. Those that tie share a `rank`.

    95% of resamples rank it within the range, and a share `p_first` rank it first.
    """

    rank: int
    rank_low: int
    rank_high: int
    p_first: float


def sampled_influence(terms: Callable[[Indices], Array], y: Indices, seed: int) -> Array:
    """The influence (n,) where `terms(rows)` is dear: beyond 2,000 rows, a sample stands in for them all."""
    n = len(y)
    if n <= _INFLUENCE_ROWS:
        return terms(np.arange(n))
    rows = np.sort(np.random.default_rng(seed).choice(n, _INFLUENCE_ROWS, replace=False))
    influence = np.zeros(n)
    influence[rows] = within_strata(terms(rows), y[rows]) * np.sqrt(n / len(rows))
    return influence


def resample(score: Score, labels: Labels, seed: int) -> Resampled:
    """Bootstrap a score within the strata, by whole groups.

    The same labels and seed give the same resamples.
    """
    if not np.isfinite(score.value):
        return Resampled(score.value, np.full(_RESAMPLES, score.value))
    y, n, random = labels.strata, len(labels), np.random.default_rng(seed)
    strata = pooled(y)
    sizes = np.bincount(strata)[strata]
    deviations = within_strata(score.influence, y) * np.sqrt(sizes / np.maximum(sizes - 1, 1))
    deviations = np.bincount(labels.units, deviations)
    # Resampling random bundles of rows gives the same spread at a cost that does not grow with the rows.
    bundles = min(len(deviations), _BUNDLES)
    totals = np.bincount(random.permutation(len(deviations)) % bundles, deviations)
    picks = random.integers(bundles, size=(_RESAMPLES, bundles))
    return Resampled(score.value, score.value + (totals[picks].sum(axis=1) - totals.sum()) / n)


def standings(scores: Mapping[str, Resampled], *, higher_is_better: bool) -> dict[str, Standing]:
    """Each candidate's place, best first.

    Going down the list, a candidate ties with the leader of the group above it unless that leader is ahead
    in over 97.5% of the resamples.
    """
    sign = 1 if higher_is_better else -1
    names = sorted(scores, key=lambda name: -sign * scores[name].value)
    merits = np.array([sign * scores[name].replicates for name in names])
    shares = shares_of_wins(merits)
    places, leader = {}, 0
    for position, (name, merit) in enumerate(zip(names, merits, strict=True)):
        if np.mean(merit >= merits[leader]) < _TAIL:
            leader = position
        low, high = np.quantile(1 + np.sum(merits > merit, axis=0), [_TAIL, 1 - _TAIL], method="nearest")
        places[name] = Standing(leader + 1, int(low), int(high), float(shares[position]))
    return places


def shares_of_wins(merits: Array) -> Array:
    """How often each row of (candidates, resamples) is the highest. Those that tie share the win."""
    best = merits == merits.max(axis=0)
    return np.asarray(np.mean(best / best.sum(axis=0), axis=1))
