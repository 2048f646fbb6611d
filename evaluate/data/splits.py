"""Seeded, stratified subsets of labelled rows. Labels here are class codes 0, 1, 2..."""

import re
from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from ..numerics.arrays import Array, Indices, generator

TEST_SHARE = 0.2


def stratified_order(y: Indices, rng: np.random.Generator) -> Indices:
    """A random order of the rows in which every prefix has the classes in proportion.

    One row of each class is kept for the very end, so taking a prefix away empties no class; read
    backwards, the order starts with one row of every class.
    """
    counts = np.bincount(y)
    rank = _rank_in_class(y, rng)
    place = (rank + rng.random(len(counts))[y]) / counts[y]
    return np.argsort(place + (rank == counts[y] - 1), kind="stable")


def hold_out(
    y: Indices, size: int, rng: np.random.Generator, groups: Indices | None = None
) -> tuple[Indices, Indices]:
    """The rows kept and at most `size` stratified rows held out, both sorted. Every class stays kept.

    With `groups`, whole groups are held out, and their rows come as near to `size` as they can.
    """
    if groups is not None:
        held = _held_groups(y, groups, size, rng)
        return np.flatnonzero(~held), np.flatnonzero(held)
    order = stratified_order(y, rng)
    size = min(size, len(y) - int(np.count_nonzero(np.bincount(y))))
    return np.sort(order[size:]), np.sort(order[:size])


def train_test_rows(y: Indices, seed: int, groups: Indices | None = None) -> tuple[Indices, Indices]:
    """The split made for data that bring none: a fifth of each class is for testing."""
    return hold_out(y, max(1, round(TEST_SHARE * len(y))), generator(seed), groups)


def sample(y: Indices, size: int, seed: int) -> Indices:
    """At most `size` sorted rows, with the classes in proportion and, if there is room, each of them."""
    return np.sort(stratified_order(y, generator(seed))[::-1][:size])


def folds(y: Indices, count: int, size: int, rng: np.random.Generator) -> tuple[Indices, Indices]:
    """`count` disjoint stratified sets of `size` held-out rows, and the rest of the rows for each.

    Returns the rest, (count, n - size), and the held-out rows, (count, size), sorted along each fold.
    Rows of a class with one row are never held out; the caller must leave room for that.
    """
    candidates = stratified_order(y, rng)
    candidates = candidates[np.bincount(y)[y[candidates]] > 1][: count * size]
    # Dealing class after class round the folds spreads each class evenly over them.
    held = np.sort(candidates[np.argsort(y[candidates], kind="stable")].reshape(size, count).T)
    return np.stack([np.delete(np.arange(len(y)), fold) for fold in held]), held


def group_folds(y: Indices, groups: Indices, count: int, rng: np.random.Generator) -> Indices:
    """Each row's fold, of at most `count`, with every group whole and the classes as even as that allows.

    The largest groups go first, each to the fold that so far has the least of its classes.
    """
    members = _members(groups, rng)
    fold, sizes = np.empty_like(y), np.zeros(min(count, len(members)))
    shares, weight = np.zeros((len(sizes), y.max() + 1)), 1 / np.maximum(np.bincount(y), 1)
    for rows in sorted(members, key=len, reverse=True):
        fold[rows] = chosen = (shares[:, y[rows]].mean(axis=1) + sizes / len(y)).argmin()
        np.add.at(shares[chosen], y[rows], weight[y[rows]])
        sizes[chosen] += len(rows)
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

    def size(self, y: Indices, classes: Array) -> int:
        """The number of labels that this budget means, or an error where the data cannot fill it."""
        counts = np.bincount(y, minlength=len(classes))
        if self.percent is not None:
            size = int(len(y) * self.percent / 100 + 1e-9)
            if size < len(classes):
                raise InputError(
                    f"{self} of {len(y):,} examples is {size}, fewer than the {len(classes):,} classes."
                )
            return size
        assert self.shots is not None
        if (fewest := counts.min()) < self.shots:
            raise InputError(
                f"Class {str(classes[counts.argmin()])!r} has {fewest} training examples, too few for "
                f"{self.shots} shots. Add examples or ask for at most {fewest} shots."
            )
        return self.shots * len(classes)


def _members(groups: Indices, rng: np.random.Generator) -> list[Indices]:
    """The rows of each group, with the groups in a random order."""
    order = np.argsort(groups, kind="stable")
    members = np.split(order, np.flatnonzero(np.diff(groups[order])) + 1)
    return [members[position] for position in rng.permutation(len(members))]


def _held_groups(y: Indices, groups: Indices, size: int, rng: np.random.Generator) -> Array:
    members, left = _members(groups, rng), np.bincount(y)
    commonest = np.array([np.bincount(y[rows]).argmax() for rows in members])
    held, taken = np.zeros(len(y), dtype=bool), 0

    def can_go(rows: Indices) -> bool:
        classes, counts = np.unique(y[rows], return_counts=True)
        return bool((left[classes] > counts).all())

    for rows in (members[position] for position in stratified_order(commonest, rng)):
        if taken + len(rows) / 2 <= size and can_go(rows):
            held[rows], taken = True, taken + len(rows)
            np.subtract.at(left, y[rows], 1)
    if not taken:  # Every group is too large, so the smallest one goes.
        held[min(filter(can_go, members), key=len, default=[])] = True
    return held


def _rank_in_class(y: Indices, rng: np.random.Generator) -> Indices:
    shuffled = rng.permutation(len(y))
    grouped = shuffled[np.argsort(y[shuffled], kind="stable")]
    counts = np.bincount(y)
    rank = np.empty(len(y), dtype=np.int64)
    rank[grouped] = np.arange(len(y)) - np.repeat(np.cumsum(counts) - counts, counts)
    return rank
