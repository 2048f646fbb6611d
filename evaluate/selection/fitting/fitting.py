"""What the stages of one `fit` share: the route, the clock and the record of what was tried."""

import warnings
from dataclasses import dataclass, field
from typing import Any

import torch

from ...data.images import UnreadableImageError
from ...errors import FailureWarning, reason
from ...features.progress import announce
from ...numerics.devices import pick_device
from ...route import Route
from .clock import Clock


@dataclass(eq=False)
class Fitting:
    """`named` says whether the user chose the encoders. `tried` has the rows of the result's table."""

    route: Route
    clock: Clock
    named: bool
    tried: list[dict[str, Any]] = field(default_factory=list)
    failures: dict[str, Exception] = field(default_factory=dict)

    @property
    def device(self) -> torch.device:
        return pick_device(self.route.options.get("device", "auto"))

    @property
    def shown(self) -> bool:
        return self.route.options.get("progress", True)

    def record(self, candidate: str, stage: str, **cells: object) -> None:
        self.tried.append({"candidate": candidate, "stage": stage, **cells})

    def say(self, text: str) -> None:
        announce(text, self.shown)

    def fail(self, name: str, stage: str, error: Exception) -> None:
        """Go on without a candidate. An unreadable image ends the run, as it would fail them all."""
        if isinstance(error, UnreadableImageError):
            raise error
        self.failures[name] = error
        self.record(name, stage, note=f"failed: {reason(error).splitlines()[0]}")

    def warn(self) -> None:
        """Say what has failed since the last call. Only an encoder that the user named counts as an error."""
        for name, error in self.failures.items():
            failure = FailureWarning(name, error)
            warnings.warn(failure if self.named else str(failure), stacklevel=4)
        self.failures.clear()
