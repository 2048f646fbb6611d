"""What follows the encoder in a classifier."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ..numerics.arrays import Array, row_chunks
from .transform import Transform


@dataclass(frozen=True, eq=False)
class Head:
    """The layers that the learner `kind` trained: any `body`, and then one linear layer.

    Attributes:
        weight, bias: The last layer, (outputs, d) and (outputs,). They are float64, since they also undo
            the features' scale and offset.
        settings: Plain values that say how it was trained, and from which its learner rebuilds the body.
        transform: What the encoder's output goes through first, if a search chose something.
    """

    kind: str
    weight: Array
    bias: Array
    settings: Mapping[str, Any] = field(default_factory=dict)
    body: nn.Module | None = None
    transform: Transform | None = None

    @torch.no_grad()
    def features(self, X: Array) -> Array:
        """What the last layer reads, for rows of the encoder's output."""
        X = X if self.transform is None else self.transform.features(X)
        if (body := self.body) is None:
            return X
        return np.concatenate([body(torch.tensor(X[rows]).float()).numpy() for rows in row_chunks(X)])

    def outputs(self, X: Array) -> Array:
        """(rows, outputs) for rows of the encoder's output."""
        return np.concatenate([self.features(X[rows]) @ self.weight.T + self.bias for rows in row_chunks(X)])

    def layers(self, dtype: torch.dtype) -> tuple[nn.Module, nn.Module | None, nn.Linear]:
        """A copy in torch: what comes before the body, the body, and the last layer in this type."""
        last = nn.Linear(self.weight.shape[1], len(self.weight), device="meta")
        values = {
            "weight": torch.tensor(self.weight, dtype=dtype),
            "bias": torch.tensor(self.bias, dtype=dtype),
        }
        last.load_state_dict(values, assign=True)
        before = nn.Sequential(*filter(None, [self.transform]), nn.Flatten())
        return deepcopy(before), deepcopy(self.body), last

    def summary(self, X: Array) -> Array:
        """What the body reads, or of tokens the first. No label has shaped it."""
        return (X if self.transform is None else self.transform.features(X))[:, : self.settings.get("width")]

    def weights(self) -> dict[str, Tensor]:
        """Every tensor, by the name under which it is stored."""
        tensors = {"head.weight": torch.tensor(self.weight), "head.bias": torch.tensor(self.bias)}
        for prefix, layer in (("head.body.", self.body), ("transform.", self.transform)):
            tensors |= {} if layer is None else layer.state_dict(prefix=prefix)
        return tensors
