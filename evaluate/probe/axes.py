"""Probes in the principal axes of their rows, where the feature covariance is diagonal.

A rotation leaves the L2 penalty as it is. With fewer rows than dimensions, the axes span the rows alone,
which is the dual form: the optimal weights lie in that span.
"""

from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from ..errors import InputError
from ..numerics.arrays import Indices
from . import objective
from .algebra import eigh, factoring_device, gram, product
from .rows import Chunk, Rows

# float32 cannot tell a smaller share of a variance from rounding.
_NOISE = 1e-6
# Up to this many rows per dimension, rotating the rows once is cheaper than the weights in every pass.
_FEW_ROWS = 4
MAX_AXES = 20_000


@dataclass(frozen=True, eq=False)
class Axes:
    """`rows` with a `centre`, (problems, 1, d), and orthonormal axes, (problems, d, r), of these variances.

    Parameters in these coordinates are called `theta`, and `raw` in those of the rows.
    """

    rows: Rows
    centre: Tensor
    basis: Tensor
    variances: Tensor
    rotated: Chunk | None = None
    counted: Tensor | None = None

    @classmethod
    def of(cls, rows: Rows) -> "Axes":
        """The principal axes of each problem."""
        _, n, d = rows.shape
        if min(n, d) > MAX_AXES:
            raise InputError(
                f"A probe on {n:,} rows of {d:,} features is over the limit: one of the two must be at most "
                f"{MAX_AXES:,}. Pool or reduce the features."
            )
        if n > _FEW_ROWS * d:
            centre = sum(X.sum(1, keepdim=True) for X, _ in rows.chunks()) / torch.tensor(n)
            moments = sum(gram(X) for X, _ in rows.chunks())
            return cls(rows, centre, *_eigen(moments / n - centre.mT * centre))
        X, y = rows.gather(rows.index), rows.labels(rows.index)
        centre = X.mean(1, keepdim=True)
        X -= centre
        if n > d:
            basis, variances = _eigen(gram(X) / n)
        else:
            # Householder's Q is orthonormal even where rows repeat, unlike axes derived from the kernel.
            span, triangle = torch.linalg.qr(X.mT.to(factoring_device(X)))
            rotation, variances = _eigen(gram(triangle.mT.to(X.device)) / n)
            basis = span.to(X.device) @ rotation
        return cls(rows, centre, basis, variances, (X @ basis, y))

    def on(self, rows: Rows) -> "Axes":
        """Axes for other rows of the same distribution; where rows are many, these serve again."""
        shared = self.rotated is None and rows.shape[0] == self.rows.shape[0]
        return replace(self, rows=rows) if shared else Axes.of(rows)

    def folds(self, kept: Indices) -> "Axes":
        """Each problem's folds, as problems that share its axes; `kept` is (problems, folds, positions)."""
        problems, count, _ = kept.shape
        rows = self.rows.take(
            np.take_along_axis(self.rows.index[:, None], kept, 2).reshape(problems * count, -1)
        )
        variances = self.variances.repeat_interleave(count, 0)
        if self.rotated is None:
            centre, basis = (part.repeat_interleave(count, 0) for part in (self.centre, self.basis))
            return Axes(rows, centre, basis, variances)
        X, y = self.rotated[0], self.rotated[1].repeat_interleave(count, 0)
        positions = torch.from_numpy(kept).to(y.device).view(len(y), 1, -1)
        counted = torch.zeros_like(y, dtype=X.dtype).scatter_(2, positions, 1.0)
        return Axes(rows, self.centre, self.basis, variances, (X, y), counted)

    def raw(self, theta: Tensor) -> Tensor:
        """The same probes in the coordinates of the rows."""
        shared = theta.reshape(len(self.basis), -1, theta.shape[2])
        weight = product(shared[..., :-1], self.basis)
        return torch.cat([weight, shared[..., -1:] - weight @ self.centre.mT], dim=2).view(
            *theta.shape[:2], -1
        )

    def theta(self, raw: Tensor) -> Tensor:
        """The nearest probes in these axes."""
        weight = raw[..., :-1]
        return torch.cat([weight @ self.basis, raw[..., -1:] + weight @ self.centre.mT], dim=2)

    def evaluate(self, theta: Tensor, curvature: bool = False) -> objective.Fit:
        """The unpenalised loss, with its gradient in these axes."""
        weights = self.rows.class_weights
        if self.rotated is not None:
            return objective.evaluate([self.rotated], theta, curvature, self.counted, weights)
        fit = objective.evaluate(self.rows.chunks(), self.raw(theta), curvature, class_weights=weights)
        weight, bias = fit.gradient[..., :-1], fit.gradient[..., -1:]
        return replace(
            fit, gradient=torch.cat([product(weight - bias * self.centre, self.basis.mT), bias], dim=2)
        )


def _eigen(covariance: Tensor) -> tuple[Tensor, Tensor]:
    covariance.diagonal(dim1=1, dim2=2).mul_(1 + _NOISE)
    variances, basis = eigh(covariance)
    return basis, variances
