"""The rows that probes are fitted on, served to the solver in float32 chunks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from ..data.labels import Labels
from ..numerics.arrays import Array, Indices
from ..numerics.devices import pick_device
from ..numerics.scaling import Scaling

# On a CPU or MPS, rows are kept as float32 up to this size; beyond it each pass converts them afresh.
RESIDENT_BYTES = 2 << 30
_CHUNK_VALUES = {"cpu": 1 << 22, "mps": 1 << 24, "cuda": 1 << 27}

Chunk = tuple[Tensor, Tensor]


@dataclass(frozen=True, eq=False)
class Rows:
    """A batch of problems of equal size, each a choice of rows.

    `parts` are matrices that count as one, stacked; `y` has the class code of each of their rows, for the
    softmax loss; and `index`, (problems, n), says which rows each problem has. The matrices are never copied
    whole.
    """

    parts: Sequence[Array]
    y: Indices
    index: Indices
    classes: int
    scaling: Scaling
    device: torch.device

    @classmethod
    def of(cls, X: Array, y: Indices, classes: int, scaling: Scaling, device: torch.device) -> "Rows":
        """One problem with every row."""
        return cls([X], y, np.arange(len(X))[None], classes, scaling, device)

    @classmethod
    def standard(cls, X: Array, labels: Labels, device: str) -> "Rows":
        """One problem with every row, and every column standardised."""
        return cls.of(X, labels.strata, len(labels.target.names), Scaling.standard(X), pick_device(device))

    @property
    def shape(self) -> tuple[int, int, int]:
        """Problems, rows of each, dimensions."""
        return len(self.index), self.index.shape[1], self.parts[0].shape[1]

    def like(self, X: Array, y: Indices) -> "Rows":
        """One problem with every row of other features, which are scaled as these are."""
        return replace(self, parts=[X], y=y, index=np.arange(len(X))[None])

    def take(self, index: Indices) -> "Rows":
        """Other problems on the same matrices; `index` is (problems, n), or (n,) for one problem."""
        return replace(self, index=np.atleast_2d(index))

    def chunks(self) -> Iterator[Chunk]:
        """Scaled features, (problems, rows, d), with their classes, (problems, 1, rows)."""
        return self._stream() if self._resident is None else iter(self._resident)

    def gather(self, index: Indices) -> Tensor:
        """The scaled features of the matrices' rows in `index`, which may have any shape."""
        flat, start = index.reshape(-1), 0
        if len(self.parts) == 1:
            return self._scaled(self.parts[0][flat]).reshape(*index.shape, -1)
        features = torch.empty(len(flat), self.shape[2], device=self.device)
        for part in self.parts:
            here = np.flatnonzero((flat >= start) & (flat < start + len(part)))
            features[here] = self._scaled(part[flat[here] - start])
            start += len(part)
        return features.reshape(*index.shape, -1)

    def labels(self, index: Indices) -> Tensor:
        """The classes, (problems, 1, rows), of the matrices' rows in `index`, (problems, rows)."""
        return torch.from_numpy(self.y[index]).to(self.device)[:, None]

    def _scaled(self, block: Array) -> Tensor:
        if block.dtype in (np.float16, np.float32):
            mean, rest, scale = self._scaling
            return torch.from_numpy(block).to(self.device).float().sub_(mean).sub_(rest).mul_(scale)
        return torch.from_numpy(((block - self.scaling.mean) * self.scaling.scale).astype("f4")).to(
            self.device
        )

    @cached_property
    def _scaling(self) -> list[Tensor]:
        # The mean in two float32 pieces, which together keep the digits that a large offset needs.
        mean = self.scaling.mean.astype(np.float32)
        pieces = mean, self.scaling.mean - mean, self.scaling.scale
        return [torch.tensor(piece, dtype=torch.float32, device=self.device) for piece in pieces]

    def _stream(self) -> Iterator[Chunk]:
        problems, n, d = self.shape
        step = max(256, _CHUNK_VALUES[self.device.type] // (problems * max(d, self.classes)))
        for start in range(0, n, step):
            index = self.index[:, start : start + step]
            yield self.gather(index), self.labels(index)

    @cached_property
    def _resident(self) -> list[Chunk] | None:
        room = torch.cuda.mem_get_info(self.device)[0] // 2 if self.device.type == "cuda" else RESIDENT_BYTES
        return list(self._stream()) if 4 * np.prod(self.shape) <= room else None
