"""Thresholds that keep a promised precision or recall on new images, by exact binomial tests."""

import math

import numpy as np
from scipy.special import bdtr

from ..numerics.arrays import Array, Indices

# A promise holds for at least this share of the training sets that could have been drawn.
CONFIDENCE = 0.9
# The tests spend half of that risk. The rest allows for the saved head, which is not one of the folds' heads.
_RISK = (1 - CONFIDENCE) / 2
_MOST_STARTS, _STEP = 3, 1.1
_MOST_FACTOR = 1000


def fewest_rows(share: float, risk: float = _RISK) -> int:
    """The rows without a mistake that it takes to promise this share."""
    return math.ceil(math.log(risk) / math.log(share))


def precise_above(certainty: Array, is_right: Array, precision: float) -> float | None:
    """The lowest certainty above which answers can be promised this precision; None if there is none.

    This is "learn then test" (Angelopoulos et al. 2021). Ever more rows are tested, the surest first, until a
    test fails. One early mistake would end that at once, so it starts from a few sizes, which share the risk.
    """
    order = np.argsort(-certainty, kind="stable")
    ranked, wrong = np.append(certainty[order], -np.inf), np.append(0, np.cumsum(~is_right[order]))
    starts, passed = _starts(len(order), precision), []
    for size in starts:
        while True:
            answered = int(np.sum(ranked > ranked[size]))  # Rows that tie with the threshold are left out.
            if not answered or bdtr(wrong[answered], answered, 1 - precision) > _RISK / len(starts):
                break
            passed.append(max(float(ranked[size]), 0.0))
            if size == len(order):
                break
            size = min(math.ceil(size * _STEP), len(order))
    return min(passed, default=None)


def found_from(scores: Array, recall: float) -> float | None:
    """The highest score that this share of new rows like these can be promised to reach; else None."""
    may_miss = int(np.sum(bdtr(np.arange(len(scores)), len(scores), 1 - recall) <= _RISK)) - 1
    return float(np.sort(scores)[may_miss]) if may_miss >= 0 else None


def factor_for_precision(certainty: Array, is_right: Array, precision: float) -> float | None:
    """How many times as many rows like these would promise it; None if no number of them would."""
    wrong = np.cumsum(~is_right[np.argsort(-certainty, kind="stable")])
    sizes = np.unique(np.ceil(np.linspace(0.1, 1, 19) * len(wrong)).astype(int))
    for factor in np.geomspace(1.25, _MOST_FACTOR, 60):
        rows, mistakes = np.round(factor * sizes).astype(int), np.ceil(factor * wrong[sizes - 1])
        if bdtr(np.minimum(mistakes, rows), rows, 1 - precision).min() <= _RISK / _MOST_STARTS:
            return float(factor)
    return None


def views(units: Indices, seed: int) -> list[Indices]:
    """The sets of rows on which a promise must pass: a random row of each group, and all the rows.

    The first are independent, which makes the test exact. The second catch large groups that are harder.
    """
    order = np.random.default_rng(seed).permutation(len(units))
    return [np.sort(order[np.unique(units[order], return_index=True)[1]]), np.arange(len(units))]


def _starts(rows: int, precision: float) -> list[int]:
    """Sizes that double, from the smallest that can pass. They depend on no label."""
    for count in range(_MOST_STARTS, 0, -1):
        first = fewest_rows(precision, _RISK / count)
        if first * 2 ** (count - 1) <= rows:
            return [
                round(size) for size in np.geomspace(first, max(rows / 2, first * 2 ** (count - 1)), count)
            ]
    return []
