"""Probes in the principal axes of their rows, where the feature covariance is diagonal.

A rotation leaves the L2 penalty as it is. With fewer rows than dimensions, the axes span the rows alone,
which is the dual form: the optimal weights lie in that span.
"""

from dataclasses import dataclass, replace

import torch
from torch import Tensor

from ..errors import InputError
from ..numerics.arrays import Array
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

    Parameters in these coordinates are called `theta`, and `raw` in those of the rows. With `weights`,
    (probes, 1, rows), each problem has several probes, in whose losses its rows count differently.
    """

    rows: Rows
    centre: Tensor
    basis: Tensor
    variances: Tensor
    rotated: Chunk | None = None
    weights: Tensor | None = None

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
        return replace(self, rows=rows, weights=None) if self.rotated is None else Axes.of(rows)

    def weighted(self, weights: Array) -> "Axes":
        """The same axes with a probe for each row of `weights`, (probes, rows), problem after problem."""
        return replace(self, weights=torch.from_numpy(weights).float().to(self.rows.device)[:, None])

    @property
    def probes(self) -> int:
        """How many probes are solved together."""
        return len(self.basis if self.weights is None else self.weights)

    def for_probes(self, values: Tensor) -> Tensor:
        """Something of each problem, once for each of its probes."""
        return values.repeat_interleave(self.probes // len(values), 0)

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
        coupled = objective.couples(self.rows.shape[1], self.rows.classes)
        if self.rotated is not None:
            return objective.evaluate([self.rotated], theta, curvature, self.weights, coupled=coupled)
        fit = objective.evaluate(
            self.rows.chunks(), self.raw(theta), curvature, self.weights, coupled=coupled
        )
        shared = fit.gradient.view(len(self.basis), -1, fit.gradient.shape[2])
        weight, bias = shared[..., :-1], shared[..., -1:]
        turned = torch.cat([product(weight - bias * self.centre, self.basis.mT), bias], dim=2)
        return replace(fit, gradient=turned.view_as(theta))


def _eigen(covariance: Tensor) -> tuple[Tensor, Tensor]:
    covariance.diagonal(dim1=1, dim2=2).mul_(1 + _NOISE)
    variances, basis = eigh(covariance)
    return basis, variances
