"""Seeded, stratified subsets of labelled rows. `y` here is a code for each row's stratum."""

import re
import warnings
from collections import Counter
from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from ..numerics.arrays import Array, Indices, generator
from ..numerics.sketches import first_equal

TEST_SHARE = 0.2
# More groups than this even out by themselves, and scikit-learn would take seconds to balance them.
_MOST_BALANCED_GROUPS = 1_000
_GOLDEN_RATIO = (1 + 5**0.5) / 2  # Its multiples spread evenly between whole numbers.


def stratified_order(y: Indices, rng: np.random.Generator) -> Indices:
    """A random order of the rows in which every prefix has the classes in proportion.

    One row of each class is kept for the very end, so taking a prefix away empties no class; read
    backwards, the order starts with one row of every class.
    """
    counts = np.bincount(y)
    rank = _rank_in_class(y, rng)
    place = (rank + rng.random(len(counts))[y]) / counts[y]
    return np.argsort(place + (rank == counts[y] - 1), kind="stable")


def sample(y: Indices, size: int, seed: int) -> Indices:
    """At most `size` sorted rows, with the classes in proportion and, if there is room, each of them."""
    return np.sort(stratified_order(y, generator(seed))[::-1][:size])


def set_aside(y: Indices, groups: Indices, lots: Array, may_go: Array, seed: int) -> Array:
    """Which rows are for testing: a fifth of each stratum, in whole groups, of those that `may_go`.

    Groups go in the order of their lowest lot, allowing for their size. So when a row is added or deleted,
    hardly any other changes sides. Every stratum keeps a row.
    """
    members = np.split(np.argsort(groups, kind="stable"), np.bincount(groups).cumsum()[:-1])
    lowest = np.full(len(members), np.inf)
    np.minimum.at(lowest, groups, lots)
    # The lowest of many lots is low. Without this, the largest groups would fill every test set.
    lowest = -np.log1p(-lowest) * np.bincount(groups)
    queue = [members[group] for group in np.argsort(lowest, kind="stable") if may_go[members[group]].all()]
    counts, is_test = np.bincount(y), np.zeros(len(y), dtype=bool)
    # Shares are rounded up for some strata and down for others, so that small ones get theirs together.
    rounding = (generator(seed).random() + np.arange(len(counts)) * _GOLDEN_RATIO) % 1 - 0.5
    left, room = counts.tolist(), (TEST_SHARE * counts + rounding).tolist()

    def take(rows: Indices, *, force: bool = False) -> bool:
        """Sets a group aside if that brings its strata nearer to their shares, in the sum of squares."""
        held = Counter(y[rows].tolist()).items()
        is_nearer = sum(count * (2 * room[stratum] - count) for stratum, count in held) >= 0
        if not (is_nearer or force) or any(left[stratum] <= count for stratum, count in held):
            return False
        for stratum, count in held:
            left[stratum] -= count
            room[stratum] -= count
        is_test[rows] = True
        return True

    for rows in queue:
        take(rows)
    # Where every group of a stratum is too large, the smallest one goes.
    is_untested = (TEST_SHARE * counts >= 1) & (counts == left)
    for rows in sorted(queue, key=len) if is_untested.any() or not is_test.any() else ():
        is_needed = not is_test.any() or (is_untested[y[rows]].any() and not is_test[rows[0]])
        if is_needed and take(rows, force=True):
            is_untested[y[rows]] = False
    return is_test


def fold_numbers(y: Indices, groups: Indices, count: int, seed: int) -> Indices:
    """Each row's fold, of at most `count`. Groups stay whole, and the strata are as even as that allows."""
    rng, fold = generator(seed), np.zeros_like(y)
    sizes = np.bincount(groups)
    is_dealt = (sizes[groups] == 1) | (np.count_nonzero(sizes > 1) > _MOST_BALANCED_GROUPS)
    # Dealing stratum after stratum round the folds spreads each evenly, at any number of rows.
    firsts = np.flatnonzero(is_dealt & ((first := first_equal(groups)) == np.arange(len(y))))
    fold[firsts[np.lexsort((rng.random(len(firsts)), y[firsts]))]] = np.arange(len(firsts)) % count
    fold = fold[first]
    if len(rest := np.flatnonzero(~is_dealt)):
        fold[rest] = count - 1 - _group_folds(y[rest], rng.permutation(len(sizes))[groups[rest]], count)
    return np.unique(fold, return_inverse=True)[1]


def _group_folds(y: Indices, groups: Indices, count: int) -> Indices:
    from sklearn.model_selection import GroupKFold, StratifiedGroupKFold

    fold = np.zeros_like(y)
    if (count := min(count, len(np.unique(groups)))) > 1:
        splitter = StratifiedGroupKFold if np.bincount(y).max() >= count else GroupKFold
        with warnings.catch_warnings(action="ignore"):  # That a rare class cannot be in every fold.
            for number, (_, held) in enumerate(splitter(count).split(y, y, groups)):
                fold[held] = number
    return fold


def draw_balanced(y: Indices, size: int, rng: np.random.Generator) -> Indices:
    """`size` sorted rows, as evenly spread over the classes as the data allow."""
    lots, rank = rng.random(len(y)), _rank_in_class(y, rng)
    # Only the lowest ranks can be drawn, so the other rows need no sorting.
    near = np.flatnonzero(rank <= np.searchsorted(np.bincount(rank).cumsum(), size))
    return np.sort(near[np.lexsort((lots[near], rank[near]))[:size]])


@dataclass(frozen=True)
class Budget:
    """A number of labels: `shots` per class, or `percent` of the training rows."""

    shots: int | None = None
    percent: float | None = None

    @classmethod
    def parse(cls, value: int | str) -> "Budget":
        """Read `5` or `"5"` as five labels per class, and `"1%"` as a share of the training rows."""
        text = str(value).replace(" ", "")
        if re.fullmatch(r"\d{1,9}", text) and int(text) > 0:
            return cls(shots=int(text))
        if re.fullmatch(r"\d*\.?\d+%", text) and 0 < float(text[:-1]) <= 100:
            return cls(percent=float(text[:-1]))
        raise InputError(f"{value!r} is no label budget. Give labels per class (5) or a share (1%).")

    def __str__(self) -> str:
        return f"{self.percent:g}%" if self.shots is None else f"{self.shots}-shot"


def _rank_in_class(y: Indices, rng: np.random.Generator) -> Indices:
    shuffled = rng.permutation(len(y))
    grouped = shuffled[np.argsort(y[shuffled], kind="stable")]
    counts = np.bincount(y)
    rank = np.empty(len(y), dtype=np.int64)
    rank[grouped] = np.arange(len(y)) - np.repeat(np.cumsum(counts) - counts, counts)
    return rank
