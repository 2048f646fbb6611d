"""Transforms that are fitted to an encoder's output without labels.

The output is a row of parts of equal width, such as one pooled vector of each block.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from ..numerics.arrays import Array, row_chunks
from ..numerics.scaling import Scaling

TRANSFORMS = ("plain", "unit", "pca")


class Transform(nn.Module):
    """Takes the parts at `positions` out of the encoder's output, and gives (rows, parts, dimensions).

    Every column is standardised. `unit` then scales each part of each row to one length, and `pca` keeps
    each part's leading principal components, with variance 1.
    """

    mean: Tensor
    scale: Tensor
    basis: Tensor | None

    def __init__(
        self, kind: str, positions: Sequence[int], mean: Tensor, scale: Tensor, basis: Tensor | None = None
    ) -> None:
        """`mean` and `scale` are (parts, width), and the `basis` of `pca` is (parts, width, dimensions)."""
        super().__init__()
        self.kind, self.positions = kind, list(positions)
        for name, values in (("mean", mean), ("scale", scale), ("basis", basis)):
            self.register_buffer(name, values)

    @property
    def width(self) -> int:
        """The dimensions of each part that comes out."""
        return (self.mean if self.basis is None else self.basis).shape[-1]

    @property
    def dim(self) -> int:
        """The dimensions of all of them together."""
        return len(self.positions) * self.width

    def forward(self, output: Tensor) -> Tensor:
        parts: Tensor = output.unflatten(1, (-1, self.mean.shape[1]))[:, self.positions].to(self.mean.dtype)
        parts = (parts - self.mean) * self.scale
        if self.basis is not None:
            return (parts.transpose(0, 1) @ self.basis).transpose(0, 1)
        return nn.functional.normalize(parts, dim=2) * self.width**0.5 if self.kind == "unit" else parts

    def only(self, positions: Sequence[int]) -> "Transform":
        """The same transform of fewer parts."""
        kept = [self.positions.index(position) for position in positions]
        basis = None if self.basis is None else self.basis[kept]
        return Transform(self.kind, positions, self.mean[kept], self.scale[kept], basis)

    def features(self, X: Array) -> Array:
        """The transformed parts of each row of `X`, side by side, in float32."""
        out = np.empty((len(X), self.dim), np.float32)
        for rows in row_chunks(X):
            out[rows] = self(torch.tensor(X[rows], device=self.mean.device)).flatten(1).cpu().numpy()
        return out


def fit_transforms(X: Array, positions: Sequence[int], width: int) -> dict[str, Transform]:
    """Each of `TRANSFORMS`, fitted to the parts at `positions` in the encoder's output `X`.

    `pca` keeps a quarter of the width, or one component for every four rows if that is fewer.
    """
    means, scales, bases = [], [], []
    for position in positions:
        part = X[:, position * width : (position + 1) * width]
        scaling = Scaling.standard(part)
        means.append(torch.tensor(scaling.mean, dtype=torch.float32))
        scales.append(torch.tensor(scaling.scale, dtype=torch.float32))
        standard = (torch.tensor(part).float() - means[-1]) * scales[-1]
        bases.append(_whitening(standard, max(1, min(width, len(X)) // 4)))
    mean, scale, basis = map(torch.stack, (means, scales, bases))
    return {
        kind: Transform(kind, positions, mean, scale, basis if kind == "pca" else None) for kind in TRANSFORMS
    }


def _whitening(centred: Tensor, count: int) -> Tensor:
    variances, axes = torch.linalg.eigh((centred.T @ centred / len(centred)).double())
    variances, axes = variances[-count:].flip(0), axes[:, -count:].flip(1)
    # A direction in which the rows do not vary holds only rounding error, which must not be blown up.
    basis: Tensor = axes * torch.where(variances > 1e-5 * variances[0], variances.rsqrt(), 0.0)
    return basis.float()
