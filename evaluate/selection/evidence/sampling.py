"""Estimates of the log evidence from posterior samples, and samples by optimisation (Lyle et al. 2020)."""

import warnings
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import logsumexp

from ...errors import InputError, check_choice
from ...numerics.arrays import check_features, generator, row_chunks
from .prequential import prequential
from .regression import check_gp_rows, check_prior_mean, check_variance, check_vector, log_normal

_TOLERANCE = 1e-10


@dataclass(frozen=True)
class Estimates:
    """Three estimates of the log evidence, in nats, with their constants. Higher is better.

    `L` averages the log likelihood over the draws. It is a lower bound in expectation, but falls like
    -1 / noise_var and can rank models differently from the evidence. `L_k` averages the likelihood: it is
    never below `L`, and rises to the evidence with the number of draws. `L_S` fits a Gaussian to the draws:
    it is the one to use at small noise, and None for a single draw.
    """

    L: float
    L_k: float
    L_S: float | None


def estimate_evidence(draws: ArrayLike, y: ArrayLike, *, noise_var: float) -> Estimates:
    """Estimate the log evidence of `y` (n,) from `draws` (k, n) of any model with Gaussian noise.

    Args:
        draws: (k, n). `draws[j, i]` is a sample of the noise-free prediction for row i, given only the rows
            before it.
        y: The targets (n,).
        noise_var: Variance of the noise.

    Returns:
        Three estimates in nats, of which `L_S` is the closest.

    Examples:
        >>> model = {"prior_var": 0.01, "noise_var": 4}
        >>> draws = selection.sample_then_optimise(X[:50], y[:50], **model, solver="solve")
        >>> selection.estimate_evidence(draws, y[:50], noise_var=4).L_S
    """
    samples = np.asarray(check_features(draws, "draws"), dtype=np.float64)
    k, n = samples.shape
    targets = check_vector(y, n)
    check_variance("noise_var", noise_var)
    terms = log_normal(targets - samples, noise_var)
    gaussian = None
    if k > 1:
        spread = samples.var(axis=0, ddof=1) + noise_var
        gaussian = float(log_normal(targets - samples.mean(axis=0), spread).sum())
    return Estimates(
        L=float(terms.mean(axis=0).sum()),
        L_k=float((logsumexp(terms, axis=0) - np.log(k)).sum()),
        L_S=gaussian,
    )


def sample_then_optimise(
    X: ArrayLike,
    y: ArrayLike,
    *,
    prior_var: float,
    noise_var: float,
    prior_mean: ArrayLike = 0.0,
    n_draws: int = 16,
    solver: Literal["descent", "solve"] = "descent",
    max_steps: int = 10_000,
    seed: int = 0,
) -> np.ndarray:
    """Posterior draws (n_draws, n) for `estimate_evidence`, by training linear models one row at a time.

    The model is that of `log_evidence`, with one target. Each draw starts at weights sampled from the prior
    and fits noisy targets with a penalty on the distance from its start; its prediction for a row is noted
    before it trains on that row. `solver="descent"` trains by gradient descent, for at most 20,000 rows, and
    warns if `max_steps` a row were too few. `"solve"` gives the same draws by linear algebra, much sooner.

    Args:
        X: Features (n, d).
        y: The targets (n,).
        prior_var: Variance of each weight.
        noise_var: Variance of the noise.
        prior_mean: Mean of the weights: a number or (d,).
        n_draws: How many models to train.
        solver: `"descent"` or `"solve"`.
        max_steps: The most steps of descent for one row.
        seed: Seed of every random choice.

    Returns:
        Each draw's prediction for each row, (n_draws, n).

    Examples:
        >>> selection.sample_then_optimise(X[:50], y[:50], prior_var=0.01, noise_var=4, solver="solve")
    """
    features = check_features(X, "X")
    n, d = features.shape
    targets = check_vector(y, n)
    check_variance("prior_var", prior_var)
    check_variance("noise_var", noise_var)
    check_choice("solver", solver, ("descent", "solve"))
    if n_draws < 1 or max_steps < 1:
        raise InputError(f"n_draws is {n_draws} and max_steps {max_steps}. Give each as 1 or more.")
    random = generator(seed)
    starts = random.normal(check_prior_mean(prior_mean, d), np.sqrt(prior_var), (n_draws, d))
    noisy = random.normal(targets, np.sqrt(noise_var), (n_draws, n))
    return optimise(features, noisy, starts, noise_var / prior_var, solver=solver, max_steps=max_steps)


def optimise(
    X: np.ndarray, noisy: np.ndarray, starts: np.ndarray, penalty: float, *, solver: str, max_steps: int
) -> np.ndarray:
    """Predictions (k, n) of k models that start at `starts` (k, d) and fit `noisy` (k, n) row by row."""
    at_start = np.concatenate([X[rows] @ starts.T for rows in row_chunks(X)])
    residuals = noisy.T - at_start
    if solver == "solve":
        moved = prequential(X, residuals, prior_var=1.0, noise_var=penalty).mean
    else:
        check_gp_rows(len(X), "Gradient descent after every row", 'Pass solver="solve"')
        moved = _descend(np.asarray(X, dtype=np.float64), residuals, penalty, max_steps)
    return np.asarray(at_start + moved).T


def _descend(X: np.ndarray, targets: np.ndarray, penalty: float, max_steps: int) -> np.ndarray:
    """Predict each row of `targets` (n, k) by ridge regression on the rows before, trained from zero."""
    if X.shape[1] > len(X):  # Descent never leaves the span of the rows, so work in a basis of it.
        X = np.asarray(np.linalg.qr(X.T, mode="r")).T
    hessian = penalty * np.eye(X.shape[1])
    moments, weights = np.zeros((2, X.shape[1], targets.shape[1]))
    predictions = np.zeros_like(targets)
    unconverged = 0
    for i in range(1, len(X)):
        hessian += np.outer(X[i - 1], X[i - 1])
        moments += np.outer(X[i - 1], targets[i - 1])
        weights, converged = _minimise(hessian, moments, weights, max_steps)
        unconverged += not converged
        predictions[i] = X[i] @ weights
    if unconverged:
        warnings.warn(
            f"Gradient descent had not converged after {max_steps:,} steps on {unconverged:,} rows, so the "
            'draws are not from the posterior. Raise max_steps or pass solver="solve".',
            stacklevel=4,
        )
    return predictions


def _minimise(
    hessian: np.ndarray, moments: np.ndarray, weights: np.ndarray, max_steps: int
) -> tuple[np.ndarray, bool]:
    """Nesterov's descent on a quadratic, with the momentum reset whenever it points uphill."""
    rate = 1 / np.linalg.norm(hessian)  # The Frobenius norm bounds the largest eigenvalue.
    small = _TOLERANCE * np.linalg.norm(moments)
    ahead, streak = weights, 0
    for _ in range(max_steps):
        gradient = hessian @ ahead - moments
        if np.linalg.norm(gradient) <= small:
            return ahead, True
        step = ahead - rate * gradient - weights
        streak = 0 if np.vdot(gradient, step) > 0 else streak + 1
        weights = weights + step
        ahead = weights + streak / (streak + 3) * step
    return weights, False
