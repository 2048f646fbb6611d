"""The user's limits on the size and the latency of the classifier that `fit` saves."""

import math
import numbers
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from rich.filesize import decimal

from ...classifier.footprint import exported_bytes, seconds_for_one
from ...data.task import Task
from ...errors import InputError
from ...features.specs import Encoder

OVER = "over the limit"  # The note of a candidate that a limit rules out starts with this.
_SECONDS = {"ms": 1e-3, "s": 1.0}
_BYTES = {"kb": 1e3, "mb": 1e6, "gb": 1e9, "kib": 2.0**10, "mib": 2.0**20, "gib": 2.0**30}
# The head, and the next run of the same network, may add this share to a time that was measured.
_SLACK = 0.15


@dataclass(frozen=True, eq=False)
class Limits:
    """The most `seconds` for one picture, and the most `size` in bytes."""

    seconds: float = math.inf
    size: float = math.inf
    _timed: dict[object, float] = field(default_factory=dict)

    @classmethod
    def parse(cls, max_latency: object, max_size: object) -> "Limits":
        """From texts such as `20ms` and `20MB`, or numbers of seconds and bytes."""
        return cls(
            _amount(max_latency, _SECONDS, "latency", "20ms"), _amount(max_size, _BYTES, "size", "20MB")
        )

    def too_large(self, encoder: Encoder, task: Task) -> str | None:
        """Why a classifier on this encoder would be too large, if it would. No weights are needed."""
        if self.size == math.inf:
            return None
        if (size := exported_bytes(encoder, len(task.labels.target.names))) is None:
            return f"{OVER}: it cannot be exported, so its size is unknown"
        return f"{OVER}: its file would take {decimal(size)}" if size > self.size else None

    def too_slow(self, encoder: Encoder, task: Task) -> str | None:
        """Why it would be too slow, if it would."""
        if self.seconds == math.inf:
            return None
        for each in (each for each in encoder.members if each.backbone not in self._timed):
            self._timed[each.backbone] = (1 + _SLACK) * seconds_for_one(each, task.train)
        seconds = sum(self._timed[each.backbone] for each in encoder.members)
        return f"{OVER}: one picture would take {1000 * seconds:,.1f} ms" if seconds > self.seconds else None

    def broken_by(self, encoder: Encoder, task: Task) -> str | None:
        """Either reason."""
        return self.too_large(encoder, task) or self.too_slow(encoder, task)


def none_within(reasons: Mapping[str, object]) -> InputError:
    """The error for limits that rule out every candidate."""
    lines = "".join(f"\n  {name} is {reason}." for name, reason in reasons.items())
    return InputError(f"No encoder keeps to the limits. Raise them, or name a smaller encoder.{lines}")


def _amount(value: object, units: Mapping[str, float], name: str, example: str) -> float:
    if value is None:
        return math.inf
    amount = float(value) if isinstance(value, numbers.Real) and not isinstance(value, bool) else 0.0
    if isinstance(value, str) and (typed := re.fullmatch(r"(\d*\.?\d+)\s*([a-z]+)", value.strip().lower())):
        amount = float(typed[1]) * units.get(typed[2], 0)
    if not amount > 0:
        raise InputError(f"The limit on the {name} is {value!r}. Give it with its unit, as in {example}.")
    return amount
