"""Spectra of a feature matrix, streamed over its rows, and the statistics that are read from them."""

import numpy as np
from scipy.sparse import csr_array

from ..errors import InputError
from .arrays import Array, Indices, row_chunks

MAX_DIMENSIONS = 20_000


def check_dimensions(d: int) -> None:
    """Refuse features whose (d, d) matrices would take more than about 3 GB each."""
    if d > MAX_DIMENSIONS:
        raise InputError(
            f"The features have {d:,} columns, over the limit of {MAX_DIMENSIONS:,}. Pool or project them."
        )


def indicator(codes: Indices, n_classes: int) -> csr_array:
    """The sparse 0/1 matrix (rows, classes) of class codes."""
    n = len(codes)
    return csr_array((np.ones(n), codes, np.arange(n + 1)), shape=(n, n_classes))


def scatter(X: Array, centre: Array) -> Array:
    """The sum (d, d) of the outer products of the rows of `X - centre`, in float64."""
    check_dimensions(X.shape[1])
    total = np.zeros((X.shape[1], X.shape[1]))
    for rows in row_chunks(X):
        chunk = X[rows] - centre
        total += chunk.T @ chunk
    return total


def resolved(eigenvalues: Array) -> Array:
    """Which computed eigenvalues of a positive semi-definite matrix are more than rounding error."""
    return np.asarray(eigenvalues > 4 * np.sqrt(len(eigenvalues)) * np.finfo(float).eps * eigenvalues.max())


def spectrum(matrix: Array) -> Array:
    """The eigenvalues of a positive semi-definite matrix, largest first, with rounding error set to 0."""
    eigenvalues = np.linalg.eigvalsh(matrix)[::-1]
    return np.where(resolved(eigenvalues), eigenvalues, 0.0)


def kept(values: Array) -> Array:
    """The values that count towards a rank: those above 1e-4 and above a hundredth of the largest."""
    return np.asarray(values > max(1e-4, 0.01 * values.max()))


def effective_rank(values: Array) -> float:
    """The exponential of the entropy of a spectrum, as RankMe and LiDAR define it. It is 0 for all zeros."""
    if not values.any():
        return 0.0
    shares = values / values.sum() + 1e-7
    return float(np.exp(-shares @ np.log(shares)))


def power_law_decay(eigenvalues: Array, first: int, last: int) -> float | None:
    """Alpha-ReQ: the exponent of eigenvalue i ~ i ** -alpha over the ranks `first` to `last`, from 1.

    The eigenvalues are sorted, largest first. None if fewer than `last` of them are positive.
    """
    if np.count_nonzero(eigenvalues > 0) < last:
        return None
    ranks = np.arange(first, last + 1)
    slope, _ = np.polyfit(np.log(ranks), np.log(eigenvalues[ranks - 1]), 1, w=ranks**-0.5)
    return float(-slope)
