"""The exact log marginal likelihood of Bayesian linear regression and of Gaussian processes."""

from typing import Any

import numpy as np
from scipy.linalg import solve_triangular

from ...numerics.arrays import Array, check_features
from .regression import (
    Responses,
    check_gp_rows,
    check_kernel,
    check_prior_mean,
    check_variance,
    cholesky,
    moments,
)


def log_evidence(
    X: Any, y: Any, *, prior_var: float, noise_var: float, prior_mean: Any = 0.0, one_hot: bool = False
) -> Any:
    """The log evidence, in nats, of y = X w + noise with w ~ N(prior_mean, prior_var I). Higher is better.

    It works with a (d, d) or an (n, n) matrix, whichever is smaller, of side at most 20,000. The rows are
    streamed, so `X` may be a memory map of any length. There is no intercept: add a column of ones for one.

    Args:
        X: Features (n, d).
        y: One target (n,), or several (n, t), each with weights of its own.
        prior_var: Variance of each weight.
        noise_var: Variance of the noise.
        prior_mean: Mean of the weights: a number or (d,).
        one_hot: Read `y` as class labels, with one 0/1 target for each class in sorted order.

    Returns:
        A float for one target, else an array (t,) whose sum is the evidence of them all.

    Examples:
        >>> round(evaluate.log_evidence([[1.0], [2.0]], [1.0, 2.0], prior_var=1.0, noise_var=1.0), 4)
        -3.1504
    """
    X = check_features(X)
    n, d = X.shape
    targets = Responses.read(y, n, one_hot=one_hot)
    check_variance("prior_var", prior_var)
    check_variance("noise_var", noise_var)
    mean = check_prior_mean(prior_mean, d)
    if n < d:
        check_gp_rows(n)
        X = X.astype(np.float64, copy=False)
        return targets.shaped(_dual(prior_var * (X @ X.T), targets.dense() - (X @ mean)[:, None], noise_var))

    gram, cross, squares = moments(X, targets)
    squares += mean @ gram @ mean - 2 * mean @ cross
    cross -= (gram @ mean)[:, None]
    penalty = noise_var / prior_var
    factor = cholesky(gram, penalty)
    explained = np.sum(solve_triangular(factor, cross, lower=True) ** 2, axis=0)
    log_det = n * np.log(noise_var) + np.log(np.diag(factor) ** 2 / penalty).sum()
    return targets.shaped(-0.5 * ((squares - explained) / noise_var + log_det + n * np.log(2 * np.pi)))


def gp_log_evidence(K: Any, y: Any, *, noise_var: float, prior_mean: Any = 0.0, one_hot: bool = False) -> Any:
    """The log evidence of a Gaussian process with kernel matrix `K` (n, n), for at most 20,000 rows.

    Args:
        K: The kernel matrix (n, n).
        y: One target (n,), or several (n, t).
        noise_var: Variance of the noise.
        prior_mean: The process's mean: a number or (n,).
        one_hot: Read `y` as class labels, with one 0/1 target for each class in sorted order.

    Returns:
        The evidence in nats: a float for one target, else an array (t,).

    Examples:
        >>> selection.gp_log_evidence(X @ X.T / 100, y, noise_var=4.0)
    """
    kernel = check_kernel(K)
    targets = Responses.read(y, len(kernel), one_hot=one_hot)
    check_variance("noise_var", noise_var)
    residuals = targets.dense() - check_prior_mean(prior_mean, len(kernel))[:, None]
    return targets.shaped(_dual(kernel, residuals, noise_var))


def _dual(kernel: Array, residuals: Array, noise_var: float) -> Array:
    factor = cholesky(kernel, noise_var)
    whitened = solve_triangular(factor, residuals, lower=True)
    return np.asarray(-0.5 * np.sum(whitened**2, axis=0) - np.log(np.sqrt(2 * np.pi) * np.diag(factor)).sum())
