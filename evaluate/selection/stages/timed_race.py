"""The race with a clock, and with a record of all that was tried."""

import warnings
from dataclasses import dataclass, field
from typing import Any

import torch

from ...errors import FailureWarning, reason
from ...learners.linear import Linear
from ...numerics.devices import pick_device
from ..race import Race
from .clock import Clock
from .limits import Limits


@dataclass(eq=False, kw_only=True)
class TimedRace(Race):
    """`named` says whether the user chose the encoders. `tried` has the rows of `FittedClassifier.tried`."""

    clock: Clock
    named: bool
    limits: Limits
    keeps_features: bool = True
    tried: list[dict[str, Any]] = field(default_factory=list)

    @property
    def device(self) -> torch.device:
        return pick_device(self.route.options.get("device", "auto"))

    @property
    def probe(self) -> Linear:
        return Linear(seed=self.route.task.seed, device=str(self.device))

    def record(self, candidate: str, stage: str, **cells: object) -> None:
        self.tried.append({"candidate": candidate, "stage": stage, **cells})

    def report_failures(self, stage: str) -> None:
        """Say what has failed since the last call. Only an encoder that the user named counts as an error."""
        for name, error in self.failures.items():
            cause = reason(error).splitlines()[0]
            self.record(name, stage, note=f"failed: {cause}")
            said = FailureWarning(name, error) if self.named else f"{name} is left out: {cause}"
            warnings.warn(said, stacklevel=4)
        self.failures.clear()
