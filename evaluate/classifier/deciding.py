"""From an encoder's output to all that a classifier says, in `predict` and in the export alike."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn

from ..learners.head import Head
from ..numerics.arrays import Array, row_chunks
from ..targets.base import Target
from .familiarity import Familiarity
from .operating import OperatingPoint


class Decider(nn.Module):
    """A head with the target's last layer, the check for strangers and the operating point.

    It gives the `answers` (probabilities, or a number and its range) and the `label`. With a `familiarity`
    it adds `strangeness`, `unfamiliar` and `sure`, and with a promised recall also `alert`.
    """

    def __init__(
        self,
        head: Head,
        target: Target,
        familiarity: Familiarity | None,
        point: OperatingPoint,
        dtype: torch.dtype = torch.float32,
    ) -> None:
        super().__init__()
        self.before, self.body, self.last = head.layers(dtype)
        self.target, self.answer, self.familiarity, self.point = target, target.layer(), familiarity, point

    def outputs(self, features: Tensor) -> Tensor:
        """What the last linear layer computes."""
        return self.layers(features)[-1]

    def forward(self, features: Tensor) -> dict[str, Tensor]:
        given, read, outputs = self.layers(features)
        answers = self.answer(outputs)
        said = {"answers": answers, "label": self.answer.label(answers)}
        if self.familiarity is None:
            return said
        strangeness, trust = self.familiarity(read if self.familiarity.after_body else given)
        flags = self.point.flags(self.target, answers)
        said |= {"answers": self.answer.doubted(answers, trust), "strangeness": strangeness}
        return said | {"unfamiliar": trust < 1, **flags, "sure": flags["sure"] & (trust == 1)}

    def layers(self, features: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """What the body reads, what the last layer reads, and what that computes."""
        given = self.before(features)
        read = given if self.body is None else self.body(given.float())
        return given, read, self.last(read.to(self.last.weight.dtype))


@torch.no_grad()
def decide(decider: Callable[[Tensor], dict[str, Tensor]], X: Array) -> dict[str, Array]:
    """What a `Decider` says of rows of features, however many they are."""
    parts = [decider(torch.tensor(X[rows])) for rows in row_chunks(X)]
    return {name: np.concatenate([part[name].numpy() for part in parts]) for name in parts[0]}
