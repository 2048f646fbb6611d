"""Kernel ridge regression to one-hot labels, which scores every row as if it had been left out."""

import numpy as np
from scipy.linalg import eigh

from ..numerics.arrays import Array, Indices
from ..numerics.spectra import indicator
from .points import kernel, sample, slices

LANDMARKS = 2_000
_SHARPNESS = 1.5
# float32 cannot tell a smaller share of the largest eigenvalue from rounding.
_NOISE = 1e-6


class LeaveOneOut:
    """The regression for every penalty at once.

    Functions are spanned by the kernels of at most `LANDMARKS` rows (Nyström's method), so time is linear
    in the rows. With no more rows than that, the scores are those of exact kernel ridge regression.
    """

    def __init__(self, points: Array, y: Indices, classes: int, rng: np.random.Generator) -> None:
        self.points, self.y = points, y
        self.shares = np.bincount(y, minlength=classes) / len(y)
        self._landmarks = points[sample(len(points), LANDMARKS, rng)]
        values, vectors = eigh(kernel(self._landmarks, self._landmarks, _SHARPNESS), driver="evd")
        resolved = values > _NOISE * values[-1]
        self._basis = vectors[:, resolved] / np.sqrt(values[resolved])
        width = self._basis.shape[1]
        moments, sums = np.zeros((width, width), np.float32), np.zeros((classes, width))
        for rows in self.chunks():
            features = self.features(rows)
            moments += features.T @ features
            sums += indicator(y[rows], classes).T @ features
        sums -= np.outer(self.shares, sums.sum(axis=0))
        variances, axes = eigh(moments, driver="evd")
        self._variances, self._basis = variances.clip(0), self._basis @ axes
        self._sums = sums.astype(np.float32) @ axes

    def chunks(self) -> list[slice]:
        """Slices that cover the rows, each small enough for `features` and `scores`."""
        return list(slices(len(self.y), max(len(self._landmarks), len(self.shares))))

    def features(self, rows: slice | Indices) -> Array:
        """These rows in coordinates where the kernel is the dot product."""
        return np.asarray(kernel(self.points[rows], self._landmarks, _SHARPNESS) @ self._basis)

    def scores(self, features: Array, y: Indices, penalty: float) -> Array:
        """(rows, classes) predictions for rows of the fit, each made without its own label."""
        shrunk = features / (self._variances + np.float32(penalty))
        leverage = np.einsum("nd,nd->n", shrunk, features)[:, None]
        targets = (y[:, None] == np.arange(len(self.shares))) - self.shares
        return np.asarray((shrunk @ self._sums.T - leverage * targets) / (1 - leverage))
