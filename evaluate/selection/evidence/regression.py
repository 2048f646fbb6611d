"""What the Bayesian regressions share: their targets, their checks and their streamed moments."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...errors import InputError
from ...numerics.arrays import (
    CHUNK_VALUES,
    Array,
    Indices,
    as_array,
    check_features,
    encode_labels,
    row_chunks,
)
from ...numerics.spectra import check_dimensions, indicator

MAX_GP_ROWS = 20_000


@dataclass(frozen=True, eq=False)
class Responses:
    """Real columns (n, t), or the sparse 0/1 indicators of t classes. `single` if given as one vector."""

    matrix: Any
    single: bool = False

    @classmethod
    def read(cls, y: Any, n: int, *, one_hot: bool) -> "Responses":
        """Check the targets of `n` rows: class labels if `one_hot`, else numbers, (n,) or (n, t)."""
        if one_hot:
            classes, codes = encode_labels(y, rows=n)
            return cls(indicator(codes, len(classes)))
        values = as_array(y, "y")
        if values.ndim not in (1, 2) or len(values) != n:
            raise InputError(f"y has shape {values.shape} for {n:,} rows. Pass one or more targets per row.")
        return cls(check_features(values.reshape(n, -1), "y"), single=values.ndim == 1)

    @property
    def count(self) -> int:
        return int(self.matrix.shape[1])

    @property
    def one_hot(self) -> bool:
        return not isinstance(self.matrix, np.ndarray)

    def dense(self, rows: slice | Indices = slice(None)) -> Array:
        """The targets (rows, t) in float64."""
        part = self.matrix[rows]
        return np.asarray(part.toarray() if self.one_hot else part, dtype=np.float64)

    def shaped(self, per_target: Array) -> Any:
        """One value per target as the caller expects it: a float if there was a single one."""
        return float(per_target[0]) if self.single else per_target


def chunks(X: Array, targets: Responses) -> Iterator[slice]:
    """Slices of rows for which both the features and the dense targets are small."""
    d = X.shape[1]
    return row_chunks(X, CHUNK_VALUES * d // max(d, targets.count))


def moments(X: Array, targets: Responses, centre: Array | None = None) -> tuple[Array, Array, Array]:
    """X'X (d, d), X'Y (d, t) and each target's sum of squares (t,), in one pass over `X - centre`."""
    d = X.shape[1]
    check_dimensions(d)
    gram, cross, squares = np.zeros((d, d)), np.zeros((targets.count, d)), np.zeros(targets.count)
    for rows in row_chunks(X) if targets.one_hot else chunks(X, targets):
        chunk = X[rows].astype(np.float64, copy=False) if centre is None else X[rows] - centre
        y = targets.matrix[rows].astype(np.float64)
        gram += chunk.T @ chunk
        cross += y.T @ chunk
        squares += (y * y).sum(axis=0)
    return gram, cross.T, squares


def cholesky(matrix: Array, ridge: float) -> Array:
    """The lower Cholesky factor of `matrix + ridge * I`, or an error if rounding has swamped the ridge."""
    ridged = np.array(matrix, dtype=np.float64)
    np.fill_diagonal(ridged, np.diag(ridged) + ridge)
    try:
        factor = np.linalg.cholesky(ridged)
        if (np.diag(factor) ** 2 > 1e-12 * np.diag(ridged)).all():
            return np.asarray(factor)
    except np.linalg.LinAlgError:
        pass
    raise InputError(
        "The covariance is not positive definite to the precision of float64. Raise noise_var, centre and "
        "rescale the features, or check that the kernel is a valid one."
    )


def log_normal(residual: Array, variance: Array | float) -> Array:
    """The log density of a normal distribution, `residual` away from its mean."""
    return np.asarray(-0.5 * (residual**2 / variance + np.log(2 * np.pi * variance)))


def check_gp_rows(n: int, what: str = "An exact Gaussian process", remedy: str = "Use a subset") -> None:
    """Refuse more rows than fit an (n, n) matrix of about 3 GB."""
    if n > MAX_GP_ROWS:
        raise InputError(f"{what} takes at most {MAX_GP_ROWS:,} rows, and got {n:,}. {remedy}.")


def check_kernel(K: Any) -> Array:
    """A finite, symmetric (n, n) matrix within the limit on rows."""
    kernel = as_array(K, "K")
    if kernel.ndim != 2 or kernel.shape[0] != kernel.shape[1]:
        raise InputError(f"K has shape {kernel.shape}. Pass the square kernel matrix of the rows.")
    check_gp_rows(len(kernel))
    check_features(kernel, "K")
    slack = 1e-3 * np.abs(np.diag(kernel)).max()
    if not all(
        np.allclose(kernel[rows], kernel[:, rows].T, rtol=0, atol=slack) for rows in row_chunks(kernel)
    ):
        raise InputError("K is not symmetric. Pass the kernel matrix of the rows with themselves.")
    return kernel


def check_variance(name: str, value: float) -> None:
    if not 0 < value < math.inf:
        raise InputError(f"{name} is {value}. Give a variance above 0.")


def check_vector(values: Any, size: int, name: str = "y") -> Array:
    """`size` finite numbers, in float64."""
    vector = as_array(values, name)
    if vector.shape != (size,):
        raise InputError(f"{name} has shape {vector.shape}. Pass a vector of {size:,} numbers.")
    return check_features(vector[:, None], name)[:, 0].astype(np.float64)


def check_prior_mean(values: Any, size: int) -> Array:
    """A prior mean (size,), given as a vector or as one number for all."""
    mean = as_array(values, "prior_mean")
    return check_vector(np.full(size, mean) if mean.ndim == 0 else mean, size, "prior_mean")
