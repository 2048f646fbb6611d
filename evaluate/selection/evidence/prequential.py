"""The evidence as a learning curve: how well each row is predicted from the rows before it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.linalg import solve_triangular

from ...numerics.arrays import Array, check_features
from ...numerics.spectra import check_dimensions
from .regression import (
    Responses,
    check_gp_rows,
    check_kernel,
    check_prior_mean,
    check_variance,
    cholesky,
    log_normal,
)


@dataclass(frozen=True, eq=False)
class Prequential:
    """Predictions of each row from the rows before it. Their order changes the terms but not their sum.

    Attributes:
        terms: Log predictive density (n,) of each row, in nats, summed over the targets.
        mean: Posterior mean of the noise-free target, shaped as `y`. None for class labels.
        variance: Posterior variance (n,) of the noise-free target, the same for every target.
    """

    terms: Array
    mean: Array | None
    variance: Array

    @property
    def log_evidence(self) -> float:
        """The sum of the terms."""
        return float(self.terms.sum())


def prequential(
    X: Any, y: Any, *, prior_var: float, noise_var: float, prior_mean: Any = 0.0, one_hot: bool = False
) -> Prequential:
    """The terms whose sum is `log_evidence` of the same arguments, streamed over the rows.

    Shuffle rows that are sorted by class, or the curve will jump at each new one.

    Args:
        X: Features (n, d).
        y: One target (n,), or several (n, t).
        prior_var: Variance of each weight.
        noise_var: Variance of the noise.
        prior_mean: Mean of the weights: a number or (d,).
        one_hot: Read `y` as class labels, with one 0/1 target for each class in sorted order.

    Returns:
        The log probability of each row, given those before it.

    Examples:
        >>> selection.prequential(X, y, prior_var=0.01, noise_var=4.0).terms.sum()
    """
    X = check_features(X)
    n, d = X.shape
    targets = Responses.read(y, n, one_hot=one_hot)
    check_variance("prior_var", prior_var)
    check_variance("noise_var", noise_var)
    start = check_prior_mean(prior_mean, d)
    if n <= d:
        check_gp_rows(n)
        X = X.astype(np.float64, copy=False)
        return _join(
            [_block(prior_var * (X @ X.T), (X @ start)[:, None], targets, slice(n), noise_var)], targets
        )

    # Given the rows before it, a block of rows is a small Gaussian process.
    check_dimensions(d)
    gram, cross = np.zeros((d, d)), np.zeros((d, targets.count))
    blocks, size = [], max(128, d // 2)
    for rows in (slice(first, first + size) for first in range(0, n, size)):
        chunk = X[rows].astype(np.float64, copy=False)
        factor = cholesky(gram, noise_var / prior_var)
        whitened = solve_triangular(factor, chunk.T, lower=True)
        prior = (chunk @ start)[:, None]
        mean = prior + whitened.T @ solve_triangular(factor, cross, lower=True)
        blocks.append(_block(noise_var * (whitened.T @ whitened), mean, targets, rows, noise_var))
        gram += chunk.T @ chunk
        cross += chunk.T @ (targets.dense(rows) - prior)
    return _join(blocks, targets)


def gp_prequential(
    K: Any, y: Any, *, noise_var: float, prior_mean: Any = 0.0, one_hot: bool = False
) -> Prequential:
    """The terms whose sum is `gp_log_evidence` of the same arguments.

    Args:
        K: The kernel matrix (n, n).
        y: One target (n,), or several (n, t).
        noise_var: Variance of the noise.
        prior_mean: The process's mean: a number or (n,).
        one_hot: Read `y` as class labels, with one 0/1 target for each class in sorted order.

    Returns:
        The log probability of each row, given those before it.

    Examples:
        >>> selection.gp_prequential(X @ X.T / 100, y, noise_var=4.0).terms.sum()
    """
    kernel = check_kernel(K)
    targets = Responses.read(y, len(kernel), one_hot=one_hot)
    check_variance("noise_var", noise_var)
    mean = check_prior_mean(prior_mean, len(kernel))[:, None]
    return _join([_block(kernel, mean, targets, slice(None), noise_var)], targets)


def _block(kernel: Array, mean: Array, targets: Responses, rows: slice, noise_var: float) -> Prequential:
    """A Cholesky factor conditions each row on those before: its diagonal holds the predictive spreads."""
    y = targets.dense(rows)
    factor = cholesky(kernel, noise_var)
    spread = np.diag(factor)[:, None]
    surprise = spread * solve_triangular(factor, y - mean, lower=True)
    return Prequential(
        terms=log_normal(surprise, spread**2).sum(axis=1),
        mean=None if targets.one_hot else y - surprise,
        variance=np.maximum(spread[:, 0] ** 2 - noise_var, 0.0),
    )


def _join(blocks: list[Prequential], targets: Responses) -> Prequential:
    means = [block.mean[:, 0] if targets.single else block.mean for block in blocks if block.mean is not None]
    return Prequential(
        terms=np.concatenate([block.terms for block in blocks]),
        mean=np.concatenate(means) if means else None,
        variance=np.concatenate([block.variance for block in blocks]),
    )
