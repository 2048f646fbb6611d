"""The mean and spread of each column of a matrix, and the map that standardises it."""

from dataclasses import dataclass

import numpy as np

from .arrays import Array, row_chunks


def column_moments(X: Array) -> tuple[Array, Array]:
    """Each column's mean and standard deviation, in float64. Both are exact for a constant column."""
    # Sums are taken about the first row, so that a large offset cancels no digits, and in units of each
    # column's range, so that no square leaves the range of float64.
    origin, unit = X[0].astype(np.float64), np.ones(X.shape[1])
    if X.dtype.itemsize > 4:
        unit = np.maximum(np.ptp([X.max(axis=0), X.min(axis=0)], axis=0), np.finfo(np.float64).tiny)
    total, squares = np.zeros(X.shape[1]), np.zeros(X.shape[1])
    for rows in row_chunks(X, 1 << 16):
        part = X[rows] - origin
        part /= unit
        total += part.sum(axis=0)
        squares += np.einsum("nd,nd->d", part, part)
    spread = unit * np.sqrt(np.maximum(squares / len(X) - (total / len(X)) ** 2, 0))
    return origin + unit * total / len(X), spread


@dataclass(frozen=True, eq=False)
class Scaling:
    """The map `(x - mean) * scale`, both float64 of shape (d,). Constant columns have scale 0."""

    mean: Array
    scale: Array

    @classmethod
    def standard(cls, X: Array) -> "Scaling":
        """To mean 0 and variance 1 in every column."""
        mean, spread = column_moments(X)
        return cls(mean, np.divide(1, spread, np.zeros_like(spread), where=spread > 0))

    @classmethod
    def uniform(cls, X: Array) -> "Scaling":
        """To mean 0, with one factor for all columns that gives the widest a variance of 1."""
        standard = cls.standard(X)
        varies = standard.scale > 0
        return cls(standard.mean, varies * standard.scale[varies].min() if varies.any() else standard.scale)
