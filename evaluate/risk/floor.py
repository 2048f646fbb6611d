"""The floor: the error that a linear probe would keep with labels without limit. All in percent.

A classifier does better than its floor on its own rows, and worse on new ones. Measure each error as a
separation: how many standard deviations apart Gaussian classes would have to be to cause it. For such
classes, the separation at the floor is the geometric mean of those two.

The softmax probe makes no training errors on a few thousand rows, which tells nothing. So the two errors
are taken from a least-squares probe that is kept too stiff to learn its rows by heart.
"""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import log_ndtr

from ..data.labels import Labels, error_rate, guessing_error
from ..numerics.arrays import Array, Indices
from ..probe.axes import Axes
from ..probe.ridge import penalty_for, ridge_mistakes
from .components import Rate
from .counting import beats_guessing, count, design_effect

# Chosen on CIFAR-10 features and Gaussian classes. The least-squares probe gets `_PARAMETERS` / classes^(1/3)
# effective parameters per row, and the floor may be off by `_MISFIT` of the way down to it.
_PARAMETERS = 0.4
_MISFIT = 0.25
# It is also fitted with fewer parameters, to find its lowest error on new rows.
_STIFFER = (1, 2, 4)


def estimate_floor(axes: Axes, folds: Sequence[Indices], labels: Labels, wrong: Array) -> Rate:
    """The floor of the rows of `axes`, given which the softmax probe got `wrong` when held out in `folds`."""
    softmax, guessing = count(wrong, labels), guessing_error(labels, labels.y)
    # Rows that err together, such as copies, leave room for fewer parameters than as many separate rows.
    rows = len(wrong) * (1 - 1 / len(folds)) / design_effect(wrong, labels)
    parameters = _PARAMETERS * rows / axes.rows.classes ** (1 / 3)
    training, held_out, lowest = _least_squares_errors(axes, folds, labels, parameters)
    scale = _Separation(axes.rows.classes, guessing, least_error=50 / len(wrong))

    def floor(luck: float) -> float:
        """The floor if the errors on new rows are in truth lower by `luck`."""
        of_softmax, new, best = (scale.of(error - luck) for error in (softmax.value, held_out, lowest))
        # Where softmax beats least squares on new rows, it is taken to keep that lead.
        separation = math.sqrt(scale.of(training) * new) * max(1, of_softmax / best)
        return min(scale.error(separation), softmax.value - luck, guessing)

    below, above = (abs(end - softmax.value) for end in softmax.interval)
    # Near guessing, the square root would turn the noise of `new` into a large fall.
    learns = beats_guessing(wrong, labels)
    value = floor(0) if learns else min(softmax.value, guessing)
    misfit = _MISFIT * (softmax.value - value)
    low, high = value - math.hypot(below, misfit), value + math.hypot(above, misfit)
    if not learns:
        low = min(low, floor(below))
    # Without a training error, nothing bounds the floor from below.
    return Rate(value, ends=(max(low, 0.0) if training else 0.0, min(high, 100.0)))


def _least_squares_errors(
    axes: Axes, folds: Sequence[Indices], labels: Labels, parameters: float
) -> tuple[float, float, float]:
    """The errors on the probe's own rows and on new rows, and the lowest on new rows of any stiffer probe."""
    mistakes = ridge_mistakes(axes, folds, [penalty_for(axes, parameters / by) for by in _STIFFER])
    when_new = np.zeros(mistakes.shape[1:])
    for wrong, fold in zip(mistakes, folds, strict=True):
        when_new[:, fold] = wrong[:, fold]
    when_seen = (mistakes[:, 0].sum(0) - when_new[0]) / (len(folds) - 1)
    seen, *new = (error_rate(wrong, labels.y, labels.metric) for wrong in (when_seen, *when_new))
    return seen, new[0], min(new)


class _Separation:
    """Errors as separations of equally distant Gaussian classes, and back. Guessing is a separation of 0."""

    _GRID = np.linspace(1e-3, 10, 201)

    def __init__(self, classes: int, guessing: float, least_error: float) -> None:
        noise = np.linspace(-7, 7, 141)
        # A row is right if its own class's score, raised by the separation, tops those of all the others.
        wrong = -np.expm1((classes - 1) * log_ndtr(self._GRID[:, None] + noise))
        errors = np.average(wrong, axis=1, weights=np.exp(-(noise**2) / 2))
        self._errors, self._least_error = errors * guessing / (1 - 1 / classes), least_error

    def of(self, error: float) -> float:
        return float(np.interp(-max(error, self._least_error), -self._errors, self._GRID))

    def error(self, separation: float) -> float:
        return float(np.interp(separation, self._GRID, self._errors))
