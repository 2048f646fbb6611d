"""Features as points on a sphere, and the kernel that says how alike two points are."""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import eigh

from ..numerics.arrays import Array, Indices, row_chunks

# These two bound the time and memory, whatever the number of rows and the width of the encoder.
MAX_DIMENSIONS = 512
_ROWS_FOR_AXES = 5_000


def on_sphere(X: Array, rows: Indices, rng: np.random.Generator, flatten_above: float | None = None) -> Array:
    """These rows of `X`, centred, in their leading principal axes and of length 1, as float32.

    Axes with more than `flatten_above` times the mean variance are shrunk to about that variance, so that a
    few of them, such as the colour of the background, do not decide which images are alike.
    """
    some = X[rows[sample(len(rows), _ROWS_FOR_AXES, rng)]]
    rectified = bool(some.min() >= 0)
    some = _tamed(some, rectified)
    centre = some.mean(axis=0)
    some = unit(some - centre)
    n, d = some.shape
    variances, axes = eigh(some.T @ some if d <= n else some @ some.T, driver="evd")
    variances, axes = variances[-MAX_DIMENSIONS:].clip(0), axes[:, -MAX_DIMENSIONS:]
    if d > n:
        axes = unit(axes.T @ some).T
    if flatten_above is not None and variances.any():
        axes = axes / np.sqrt(variances + flatten_above * variances.mean())
    points = np.empty((len(rows), axes.shape[1]), dtype=np.float32)
    for part in slices(len(rows), d):
        points[part] = unit(unit(_tamed(X[rows[part]], rectified) - centre) @ axes)
    return points


def kernel(a: Array, b: Array, sharpness: float = 1.0) -> Array:
    """The Gaussian kernel between each point of `a` and each of `b`: 1 for equal points, less for others."""
    values: Array = a @ b.T
    values -= 1
    values *= sharpness
    return np.exp(values, out=values)


def sample(n: int, most: int, rng: np.random.Generator) -> Indices:
    """The numbers below `n`, or `most` random ones of them, sorted."""
    return np.arange(n) if n <= most else np.sort(rng.choice(n, most, replace=False))


def slices(n: int, width: int) -> Iterator[slice]:
    """Slices that cover `n` rows, for work that takes `width` numbers a row."""
    return row_chunks(np.broadcast_to(0, (n, width)))


def unit(X: Array) -> Array:
    """The rows at length 1, as float32. Rows of zeros stay so."""
    lengths = np.linalg.norm(X, axis=1, keepdims=True)
    return np.asarray(X / np.where(lengths > 0, lengths, 1), dtype=np.float32)


def _tamed(X: Array, rectified: bool) -> Array:
    """After a ReLU, features have long tails, which the square root draws in."""
    values = X.astype(np.float64)
    return np.sqrt(values.clip(0)) if rectified else values
