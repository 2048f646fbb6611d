"""Which rows to label: those whose labels would say the most about all the others."""

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from scipy.stats import rankdata

from ..numerics.arrays import Array, Indices
from .points import kernel

# The variance of a label about the function, where the function's own variance is 1.
_NOISE = 0.03
_RIDGE = 0.3


def most_informative(pool: Array, count: int, known: Array, y: Indices) -> Indices:
    """`count` rows of the points `pool`, best first, given the points `known` and their class codes `y`.

    Each pick removes the most variance from a Gaussian process over the pool (transductive experimental
    design). That favours typical rows unlike those already labelled. Once two classes are
    known, the variance at a row counts for more the nearer the row is to a boundary between classes.
    """
    covariance, weights = kernel(pool, pool), np.ones(len(pool), dtype=np.float32)
    if len(known):
        among, across = kernel(known, known).astype(np.float64), kernel(known, pool)
        if len(np.unique(y)) > 1:
            weights = _doubt(among, across, y)
        root = cholesky(among + _NOISE * np.eye(len(known)), lower=True).astype(np.float32)
        explained = solve_triangular(root, across, lower=True)
        covariance -= explained.T @ explained
    return _greedy(covariance, weights, count)


def _doubt(among: Array, across: Array, y: Indices) -> Array:
    """From 1 for the row whose two likeliest classes are closest, down to 0, by rank."""
    targets = (y[:, None] == np.unique(y)).astype(np.float64)
    scores = across.T @ np.linalg.solve(among + _RIDGE * np.eye(len(y)), targets).astype(np.float32)
    second, first = np.partition(scores, -2, axis=1)[:, -2:].T
    return np.asarray(rankdata(second - first) / len(first), dtype=np.float32)


def _greedy(covariance: Array, weights: Array, count: int) -> Indices:
    # After some picks the covariance is `covariance - factors.T @ factors`. It is never formed: a pick needs
    # only each row's variance and its weighted sum of squares, and one product updates both.
    factors = np.zeros((count, len(weights)), dtype=np.float32)
    variances = covariance.diagonal().astype(np.float64)
    squares = np.einsum("ij,ij,j->i", covariance, covariance, weights, dtype=np.float64)
    picks = np.empty(count, dtype=np.int64)
    for step in range(count):
        gains = squares / (variances + _NOISE)
        gains[picks[:step]] = -np.inf
        pick = picks[step] = gains.argmax()
        earlier = factors[:step]
        new = factors[step] = (covariance[pick] - earlier[:, pick] @ earlier) / (
            variances[pick] + _NOISE
        ) ** 0.5
        weighted = weights * factors[step]
        squares -= new * (
            2 * (covariance @ weighted - (earlier @ weighted) @ earlier) - new * (new @ weighted)
        )
        variances -= new**2
    return picks
