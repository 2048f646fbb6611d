"""From the errors of a few probes to the components of the risk, with 95% intervals."""

import math
from dataclasses import dataclass

from ..judge.rates import Interval, Rate


@dataclass(frozen=True)
class Risks:
    """The errors of probes on one encoder's features, from the best possible one to the tested one.

    `floor` is the study's R_AF, `held_out` R_AS, `test` R_US and `pooled` R_UF. A floor that
    `is_estimated` was worked out from the held-out error.
    """

    floor: Rate
    held_out: Rate
    test: Rate
    pooled: Rate | None = None
    is_estimated: bool = False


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
    if risks.is_estimated:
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
