"""LogME (You et al. 2021): the evidence of a linear model, maximised over its prior and its noise."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...errors import InputError
from ...numerics.arrays import Array, Indices, as_array, check_features
from ...numerics.scaling import Scaling
from ...numerics.spectra import resolved
from .regression import Responses, check_gp_rows, moments

# The penalty is searched between these multiples of the largest eigenvalue of X'X. Below the first, rounding
# error in the eigenvalues would show; above the second, the features no longer matter.
_LOWEST, _HIGHEST = 1e-12, 1e8


@dataclass(frozen=True, eq=False)
class MaximisedEvidence:
    """The best prior and noise for each of t targets.

    Attributes:
        per_target: Log evidence per row (t,), in nats. Higher is better.
        prior_var: Variance of the weights (t,), 1 / alpha in the paper.
        noise_var: Variance of the noise (t,), 1 / beta in the paper.
        converged: Whether each maximum (t,) lies inside the range searched. If not, the features fit the
            target without noise or tell nothing of it, and the two variances are those at the bound.
        unbounded: Whether each evidence (t,) was still rising at the lowest noise searched, so that the
            bound sets its value. That happens when the features fit exactly with rows to spare.
    """

    per_target: Array
    prior_var: Array
    noise_var: Array
    converged: Array
    unbounded: Array

    @property
    def logme(self) -> float:
        """The mean of `per_target`."""
        return float(self.per_target.mean())


def logme(X: Any, y: Any, *, regression: bool | None = None) -> float:
    """The maximised log evidence of `y` given features `X` (n, d), per row and target. Higher is better.

    A vector `y` (n,) of whole numbers or strings is read as classes, each with a 0/1 target; any other
    vector, or a matrix (n, t), as regression targets. `regression` overrides that. As in the paper, the
    features are neither centred nor given an intercept. `maximise_evidence` has the details of the fit.

    Args:
        X: Features (n, d).
        y: One target (n,), or several (n, t).
        regression: Whether `y` holds regression targets. By default whole numbers and strings are classes.

    Returns:
        The evidence in nats.

    Examples:
        >>> evaluate.logme(X, y)
    """
    fit = maximise_evidence(X, y, regression=regression)
    if fit.unbounded.any():
        warnings.warn(
            f"The evidence of {fit.unbounded.sum()} of {len(fit.unbounded)} targets was still rising at the "
            "lowest noise searched, so LogME is only a lower bound. Look for repeated rows, labels that "
            "leaked into the features, or a huge offset in them.",
            stacklevel=2,
        )
    return fit.logme


def maximise_evidence(X: Any, y: Any, *, regression: bool | None = None) -> MaximisedEvidence:
    """`logme` for each target, with the variances that reach it and whether the search converged.

    Args:
        X: Features (n, d).
        y: One target (n,), or several (n, t).
        regression: Whether `y` holds regression targets. By default whole numbers and strings are classes.

    Returns:
        The evidence, the variance of the prior and that of the noise, for each target.

    Examples:
        >>> selection.maximise_evidence(X, y).noise_var
    """
    X = check_features(X)
    y = as_array(y, "y")
    if regression is None:
        regression = (y.ndim > 1 and y.shape[1] > 1) or (y.dtype.kind == "f" and bool((y != y.round()).any()))
    return maximise(factorise(X, Responses.read(y, len(X), one_hot=not regression)))


@dataclass(frozen=True, eq=False)
class Factorised:
    """A regression in the basis of the k left singular vectors U of its features.

    Attributes:
        n: Degrees of freedom: the rows, less one if an intercept was taken out.
        values: Squared singular values (k,).
        along: U'Y (k, t).
        outside: Each target's sum of squares (t,) outside the span of U.
        left: Gives some rows of U.
    """

    n: int
    values: Array
    along: Array
    outside: Array
    left: Callable[[Indices], Array]


def factorise(X: Array, targets: Responses, *, standardise: bool = False) -> Factorised:
    """Diagonalise XX' or X'X, whichever is smaller.

    `standardise` takes out an intercept and scales each column that varies to variance 1.
    """
    n, d = X.shape
    scaling = Scaling.standard(X) if standardise else Scaling(np.zeros(d), np.ones(d))
    centre, scale = scaling.mean, scaling.scale
    offset = targets.matrix.sum(axis=0) / n if standardise else 0.0
    if n <= d:
        check_gp_rows(n)
        features, y = X - centre, targets.dense() - offset
        features *= scale
        values, vectors = _eigenpairs(features @ features.T)
        along = vectors.T @ y
        outside = np.sum((y - vectors @ along) ** 2, axis=0)
        return Factorised(n - standardise, values, along, outside, lambda rows: vectors[rows])
    gram, cross, squares = moments(X, targets, centre if standardise else None)
    values, vectors = _eigenpairs(gram * np.outer(scale, scale))
    basis = scale[:, None] * vectors / np.sqrt(values)
    along = basis.T @ cross
    outside = np.maximum(squares - n * offset**2 - np.sum(along**2, axis=0), 0.0)
    return Factorised(n - standardise, values, along, outside, lambda rows: (X[rows] - centre) @ basis)


def maximise(problem: Factorised, *, lowest: float = _LOWEST) -> MaximisedEvidence:
    """Maximise each target's evidence over penalty = noise_var / prior_var, from `lowest` upwards.

    For a given penalty the best noise has a closed form, which leaves a search in one variable. A grid
    finds the highest peak, where the paper's fixed point can stop on a lower one, and bisection refines it.
    """
    n, values, squares = problem.n, problem.values[:, None], problem.along**2
    if not (total := problem.outside + squares.sum(axis=0)).all():
        raise InputError(f"Target {total.argmin()} is 0 in every row, so it has no evidence. Leave it out.")

    def evidence(misfit: Array, shrink: Array) -> Array:
        return np.asarray(-0.5 * (np.log(2 * np.pi * misfit / n) + 1 - np.log(shrink).sum(axis=0) / n))

    def at(log_penalty: Array) -> tuple[Array, Array, Array]:
        """Each target's misfit, shrinkage and twice the slope of its evidence, at its own log penalty."""
        shrink = 1 / (1 + values / np.exp(log_penalty))
        misfit = problem.outside + np.sum(squares * shrink, axis=0)
        slope = np.sum((1 - shrink) * (1 - n * squares * shrink / misfit), axis=0)
        return misfit, shrink, slope

    grid = np.log(np.geomspace(lowest, _HIGHEST, 161) * (values.max() if values.size else 1.0))
    shrink = 1 / (1 + values / np.exp(grid))
    peak = evidence(problem.outside[:, None] + squares.T @ shrink, shrink).argmax(axis=1)
    low, high = grid[np.maximum(peak - 1, 0)], grid[np.minimum(peak + 1, len(grid) - 1)]
    for _ in range(24):
        middle = (low + high) / 2
        rising = at(middle)[2] > 0
        low, high = np.where(rising, middle, low), np.where(rising, high, middle)

    misfit, shrink, slope = at(low)
    return MaximisedEvidence(
        per_target=evidence(misfit, shrink),
        prior_var=misfit / n / np.exp(low),
        noise_var=misfit / n,
        converged=(low > grid[0]) & (high < grid[-1]),
        unbounded=(low == grid[0]) & (slope < -0.01),
    )


def _eigenpairs(matrix: Array) -> tuple[Array, Array]:
    values, vectors = np.linalg.eigh(matrix)
    keep = resolved(values)
    return values[keep], vectors[:, keep]
