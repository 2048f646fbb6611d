"""Rows that are far from all others."""

import numpy as np

from ..numerics.arrays import Array
from .points import sample, slices, unit

_REFERENCE_ROWS = 5_000
# Not the nearest neighbour, or a handful of strays would vouch for each other.
_NEIGHBOUR = 10
MAX_SHARE = 0.02


def find_outliers(X: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """Each row's distance to its tenth neighbour by direction, and whether it stands out.

    A distance stands out if it is beyond Tukey's fence and among the largest `MAX_SHARE`.
    """
    chosen = sample(len(X), _REFERENCE_ROWS, rng)
    reference = unit(X[chosen].astype(np.float64))
    rank = max(1, min(_NEIGHBOUR, len(chosen) // 10))
    distance = np.empty(len(X))
    for rows in slices(len(X), max(X.shape[1], len(chosen))):
        cosines = unit(X[rows].astype(np.float64)) @ reference.T
        own = np.flatnonzero((chosen >= rows.start) & (chosen < rows.stop))
        cosines[chosen[own] - rows.start, own] = -1
        distance[rows] = np.sqrt((2 - 2 * np.partition(cosines, -rank, axis=1)[:, -rank]).clip(0))
    low, high, top = np.quantile(distance, [0.25, 0.75, 1 - MAX_SHARE])
    return distance, distance > max(high + 1.5 * (high - low), top)
