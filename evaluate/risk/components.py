"""From the errors of a few probes to the components of the risk, with 95% intervals. All in percent."""

import math
from dataclasses import dataclass

Interval = tuple[float, float]

_Z = 1.959963984540054


@dataclass(frozen=True)
class Rate:
    """An error rate, counted on `n` rows or estimated between `ends`; with neither, it is taken as exact."""

    value: float
    n: float | None = None
    ends: Interval | None = None

    @classmethod
    def within(cls, value: float, interval: Interval) -> "Rate":
        """The rate that has this `interval`, for a stored figure whose rows were weighted or in groups."""
        end = (interval[1] if value < 50 else interval[0]) / 100
        return cls(value, _Z**2 * end * (1 - end) / (end - value / 100) ** 2)

    @property
    def interval(self) -> Interval:
        """Wilson's score interval, which stays honest at an error of zero."""
        if self.n is None:
            return self.ends or (self.value, self.value)
        p, k = self.value / 100, _Z**2 / self.n
        centre, half = (p + k / 2) / (1 + k), math.sqrt(k * p * (1 - p) + k**2 / 4) / (1 + k)
        return max(0.0, min(100 * (centre - half), self.value)), min(
            100.0, max(100 * (centre + half), self.value)
        )


@dataclass(frozen=True)
class Risks:
    """The errors of probes on one encoder's features, from the best possible one to the tested one.

    `floor` is the study's R_AF, `held_out` R_AS, `test` R_US and `pooled` R_UF.
    """

    floor: Rate
    held_out: Rate
    test: Rate
    pooled: Rate | None = None


def components(risks: Risks, approx: Rate | None) -> dict[str, tuple[float, Interval]]:
    """Each component that can be told, the floor and the risk, with its interval.

    The order is the alternative one where `risks` has a pooled error.
    """
    zero = Rate(0.0)
    steps = {
        "usability": (risks.floor, approx or zero),
        "floor": (risks.floor, zero),
        "risk": (risks.test, zero),
    }
    if approx is not None:
        steps["approx"] = approx, zero
    if risks.pooled is None:
        steps |= {"probe_gen": (risks.held_out, risks.floor), "enc_gen": (risks.test, risks.held_out)}
    else:
        steps |= {"probe_gen": (risks.test, risks.pooled), "enc_gen": (risks.pooled, risks.floor)}
    if risks.floor.ends is not None:
        # An estimated floor's interval already holds the noise of the held-out error, from which it came.
        steps["probe_gen"] = Rate(risks.held_out.value), risks.floor
    return {name: _difference(*pair) for name, pair in steps.items()}


def _difference(first: Rate, second: Rate) -> tuple[float, Interval]:
    """Newcombe's interval. It takes the rates as independent, which is cautious where they share rows."""
    if first is second:
        return 0.0, (0.0, 0.0)
    (first_low, first_high), (second_low, second_high) = first.interval, second.interval
    value = first.value - second.value
    return value, (
        value - math.hypot(first.value - first_low, second_high - second.value),
        value + math.hypot(first_high - first.value, second.value - second_low),
    )
