"""The parts of an encoder's output that a read-out is made of, and the label-free transforms of them.

A part is one pooled vector of one block. A table holds some parts side by side: (rows, parts * width).
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from ...numerics.arrays import Array, row_chunks
from ...numerics.scaling import Scaling

TRANSFORMS = ("plain", "unit", "pca")
TOKENS = ("cls", "avg")

Part = tuple[str, str]
"""A block, counted from 1, and a token."""


@dataclass(frozen=True)
class Layout:
    """What an encoder offers. Its `readout` gives every token of every block, each of `width` numbers.

    `blocks` and `pools` name the sets of blocks and of tokens that are searched.
    """

    readout: str
    width: int
    blocks: dict[str, tuple[str, ...]]
    pools: dict[str, tuple[str, ...]]

    @classmethod
    def of_blocks(cls, depth: int, width: int) -> "Layout":
        """A transformer with a class token: its last block, an earlier one, the last four, or four spread."""
        quarters = sorted({math.ceil(depth * quarter / 4) for quarter in range(1, 5)})
        last = range(max(1, depth - 3), depth + 1)
        sets: dict[tuple[int, ...], str] = {
            (block,): str(block) for block in (depth, math.ceil(depth * 3 / 4))
        }
        sets.setdefault(tuple(last), f"{last[0]}-{depth}")
        sets.setdefault(tuple(quarters), ",".join(map(str, quarters)))
        blocks = {name: tuple(map(str, members)) for members, name in sets.items()}
        return cls("blocks", width, blocks, {"cls": ("cls",), "avg": ("avg",), "cls+avg": TOKENS})

    @classmethod
    def of_output(cls, readout: str, width: int) -> "Layout":
        """Any other encoder: its output is the only part."""
        return cls(readout, width, {"last": ("last",)}, {readout: (readout,)})

    def parts(self, blocks: str | None = None, pool: str | None = None) -> list[Part]:
        """The parts of one read-out, or without arguments those of all."""
        if blocks is not None and pool is not None:
            return [(block, token) for block in self.blocks[blocks] for token in self.pools[pool]]
        return sorted({part for b in self.blocks for p in self.pools for part in self.parts(b, p)})

    def positions(self, parts: Sequence[Part]) -> list[int]:
        """Where the encoder's `readout` has these parts."""
        if self.readout != "blocks":
            return [0]
        return [len(TOKENS) * (int(block) - 1) + TOKENS.index(token) for block, token in parts]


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
