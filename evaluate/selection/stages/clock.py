"""The time that `fit` may take."""

import math
import numbers
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager

from ...errors import InputError

NO_TIME = "no time"  # The note of a candidate that the clock stopped starts with this.
PROMISING = f"{NO_TIME}, though"  # It goes on with the reason to think that the candidate would have won.
_UNITS = {"s": 1, "m": 60, "min": 60, "h": 3600}
_PART = r"(\d*\.?\d+)(s|min|m|h)"


def parse_time(value: object) -> float:
    """The seconds in a number of them, or in a text such as `90s`, `10m` or `1h30m`."""
    seconds = 0.0
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        seconds = float(value)
    elif isinstance(value, str) and re.fullmatch(f"({_PART})+", text := value.replace(" ", "").lower()):
        seconds = sum(float(number) * _UNITS[unit] for number, unit in re.findall(_PART, text))
    if not 0 < seconds < math.inf:
        raise InputError(f"The time is {value!r}. Give a length above 0 with its unit: 90s, 10m or 1h30m.")
    return seconds


class Clock:
    """Counts from its creation towards the seconds that are `allowed`, less those `reserved` for a report."""

    def __init__(self, allowed: float, reserved: float = 0.0) -> None:
        self.allowed, self._reserved, self._start = allowed, reserved, time.monotonic()

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._start

    @property
    def left(self) -> float:
        return self.allowed - self._reserved - self.elapsed

    @contextmanager
    def paused(self) -> Iterator[None]:
        """A block whose time does not count."""
        elapsed = self.elapsed
        try:
            yield
        finally:
            self._start = time.monotonic() - elapsed
