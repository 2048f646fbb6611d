"""Each vector's nearest others, among millions, without comparing all pairs."""

import numpy as np

from ...numerics.arrays import Array, Indices

_ALL_PAIRS = 4_096  # Up to this many vectors, the search is exact.
_PROBES = 3
_BLOCK = 1 << 19


class Index:
    """Unit vectors, each of which belongs to a picture.

    Many vectors are sorted into cells around the first of them, and only a few cells are searched. So they
    should come in an order that means nothing.
    """

    def __init__(self, vectors: Array, owners: Indices) -> None:
        self.vectors, self.owners = vectors, owners
        cells = 1 if len(vectors) <= _ALL_PAIRS else 2 ** round(np.log2(_PROBES * len(vectors)) / 2)
        self._probed: Array = np.zeros((len(vectors), 1), np.int16)
        if cells > 1:
            self._probed = _nearest_pivots(vectors, vectors[:cells].astype(np.float32), _PROBES)
        self._members = _by_cell(self._probed[:, 0], cells)

    def nearest(self, rows: Indices, groups: Indices, count: int) -> tuple[Indices, Array]:
        """For each of `rows`, the `count` nearest vectors of pictures in other groups, and their cosines.

        A cosine of -inf marks a place for which there was no vector.
        """
        found = np.zeros((len(rows), count), np.int64)
        cosines = np.full((len(rows), count), -np.inf, np.float32)
        group_of, visits = groups[self.owners], _by_cell(self._probed[rows].ravel(), len(self._members))
        for members, visit in zip(self._members, visits, strict=True):
            if not len(members):
                continue
            held, step = self.vectors[members].astype(np.float32).T, max(1, _BLOCK // len(members))
            for start in range(0, len(visit), step):
                at = visit[start : start + step] // self._probed.shape[1]
                block = self.vectors[rows[at]].astype(np.float32) @ held
                block[group_of[rows[at], None] == group_of[members]] = -np.inf
                columns, values = _largest(block, count)
                both = np.hstack([found[at], members[columns]])
                best, cosines[at] = _largest(np.hstack([cosines[at], values]), count)
                found[at] = np.take_along_axis(both, best, axis=1)
        return found, cosines


def ranks_within(keys: Array) -> Indices:
    """For sorted keys, how many equal ones come before each."""
    return np.arange(len(keys)) - np.searchsorted(keys, keys)


def _nearest_pivots(vectors: Array, pivots: Array, count: int) -> Array:
    step = max(1, _BLOCK // len(pivots))
    nearest = np.empty((len(vectors), count), np.int16)
    for start in range(0, len(vectors), step):
        rows = slice(start, start + step)
        nearest[rows] = _largest(vectors[rows].astype(np.float32) @ pivots.T, count)[0]
    return nearest


def _by_cell(cells: Indices, count: int) -> list[Indices]:
    """The positions that hold each cell's number."""
    order = np.argsort(cells, kind="stable")
    return np.split(order, np.searchsorted(cells[order], np.arange(1, count)))


def _largest(block: Array, count: int) -> tuple[Indices, Array]:
    """The columns and values of each row's largest entries. Overwriting them is faster than sorting."""
    rows = np.arange(len(block))
    columns, values = np.empty((len(block), count), np.int64), np.empty((len(block), count), np.float32)
    for rank in range(count):
        columns[:, rank] = best = block.argmax(axis=1)
        values[:, rank] = block[rows, best]
        block[rows, best] = -np.inf
    return columns, values
