"""The probe that fits its own rows best: the limit of a falling penalty."""

from dataclasses import replace

import numpy as np

from ..data.labels import Labels
from ..judge.held_out import HeldOut
from .solver import Path
from .tuning import TunedProbes, fit, fold_outputs

SMALLEST_PENALTY = 1e-8
# Above this penalty, a slow fall of the loss means that the weights are still held near zero.
_WEAK_PENALTY = 1e-4
_TOLERANCE = 2e-3
_SMALL_GAIN = 0.01


def best_fit(start: TunedProbes, labels: Labels) -> TunedProbes:
    """The probe with the lowest error on the rows of one problem, which have these labels."""
    if labels.target.is_exclusive:
        return _fewest_errors(start, labels)
    fitted, rows = fit(start.axes, [labels], np.array([SMALLEST_PENALTY])), [np.arange(len(labels))]
    # Thresholds are part of the probe, so they too are fitted to its own rows.
    return replace(fitted, held_out=[HeldOut(labels, rows, fold_outputs(start.axes.rows, fitted.raw, rows))])


def _fewest_errors(start: TunedProbes, labels: Labels) -> TunedProbes:
    """Divide the penalty by ten, again and again, and keep the probe with the fewest errors.

    It ends at no errors, at a loss that has stopped falling, or at `SMALLEST_PENALTY`.
    """
    axes, l2, theta = start.axes, float(start.l2[0]), start.axes.theta(start.raw)
    path = Path(axes, _TOLERANCE)
    path.remember(l2, theta)
    best, fewest, converged = start, labels.mean(start.errors(axes.rows, labels)), start.converged
    loss = float(axes.evaluate(theta).loss)
    while fewest and converged and l2 > SMALLEST_PENALTY:
        l2, before = max(l2 / 10, SMALLEST_PENALTY), loss
        solution = path.solve(l2)
        converged, loss = bool(solution.converged), float(axes.evaluate(solution.theta).loss)
        fitted = TunedProbes(axes, axes.raw(solution.theta), np.array([l2]), converged)
        if (errors := labels.mean(fitted.errors(axes.rows, labels))) < fewest:
            best, fewest = fitted, errors
        if l2 < _WEAK_PENALTY and loss > (1 - _SMALL_GAIN) * before:
            break
    return replace(best, converged=converged or not fewest)
