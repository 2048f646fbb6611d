"""What follows the encoder in a classifier."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ..errors import InputError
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
        if self.transform is None and self.body is None and X.shape[1] != self.weight.shape[1]:
            raise InputError(
                f"X has {X.shape[1]} columns, and the probe was fitted on {self.weight.shape[1]}."
            )
        return np.concatenate([self.features(X[rows]) @ self.weight.T + self.bias for rows in row_chunks(X)])

    def layers(self) -> tuple[nn.Module, nn.Linear]:
        """A copy in torch and in float32: the layers before the last, and the last."""
        last = nn.Linear(self.weight.shape[1], len(self.weight), device="meta")
        values = {"weight": torch.tensor(self.weight).float(), "bias": torch.tensor(self.bias).float()}
        last.load_state_dict(values, assign=True)
        before = (each for each in (self.transform, nn.Flatten(), self.body) if each is not None)
        return deepcopy(nn.Sequential(*before)), last

    def weights(self) -> dict[str, Tensor]:
        """Every tensor, by the name under which it is stored."""
        tensors = {"head.weight": torch.tensor(self.weight), "head.bias": torch.tensor(self.bias)}
        for prefix, layer in (("head.body.", self.body), ("transform.", self.transform)):
            tensors |= {} if layer is None else layer.state_dict(prefix=prefix)
        return tensors
