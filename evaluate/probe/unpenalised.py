"""The probe that fits its own rows best: the limit of a falling penalty."""

from dataclasses import replace

import numpy as np

from .objective import score
from .solver import Path
from .tuning import Fitted

SMALLEST_PENALTY = 1e-8
# Above this penalty, a slow fall of the loss means that the weights are still held near zero.
_WEAK_PENALTY = 1e-4
_TOLERANCE = 2e-3
_SMALL_GAIN = 0.01


def best_fit(start: Fitted) -> Fitted:
    """Divide the penalty of one problem by ten, again and again, and keep the probe with the fewest errors.

    It ends at no errors, at a loss that has stopped falling, or at `SMALLEST_PENALTY`.
    """
    axes, rows, l2 = start.axes, start.axes.rows, float(start.l2[0])
    path = Path(axes, _TOLERANCE)
    path.remember(l2, axes.theta(start.raw))
    weights, (wrong, loss) = rows.weights, score(rows, start.raw)
    best, fewest, converged = start, (wrong * weights).sum(), start.converged
    while fewest and converged and l2 > SMALLEST_PENALTY:
        l2, before = max(l2 / 10, SMALLEST_PENALTY), loss
        solution = path.solve(l2)
        raw, converged = axes.raw(solution.theta), bool(solution.converged)
        wrong, loss = score(rows, raw)
        if (errors := (wrong * weights).sum()) < fewest:
            best, fewest = Fitted(axes, raw, np.array([l2]), converged, solution.iterations), errors
        if l2 < _WEAK_PENALTY and loss > (1 - _SMALL_GAIN) * before:
            break
    return replace(best, converged=converged or not fewest)
