"""The floor: the error that a linear probe would keep with labels without limit.

A classifier does better than its floor on its own rows, and worse on new ones. Measure each error as a
separation: the signal in the probe's outputs, in standard deviations of their noise. For Gaussian
data, the separation at the floor is the geometric mean of those two.

The tuned probe makes no training errors on a few thousand rows, which tells nothing. So the two errors
are taken from a least-squares probe that is kept too stiff to learn its rows by heart.
"""

import math

import numpy as np
from scipy.optimize import brentq

from ..judge.held_out import HeldOut, rest
from ..judge.rates import Rate, design_effect
from ..numerics.arrays import Array
from ..probe.axes import Axes
from ..probe.ridge import Ridge, penalty_for
from ..probe.tuning import fold_outputs

# Chosen on CIFAR-10 features and Gaussian classes. The least-squares probe gets `_PARAMETERS` / classes^(1/3)
# effective parameters per row, and the floor may be off by `_MISFIT` of the way down to it.
_PARAMETERS = 0.4
_MISFIT = 0.25
# It is also fitted with fewer parameters, to find its lowest error on new rows.
_STIFFER = (1, 2, 4)
_MOST_SEEN_ROWS = 5_000
_NO_SIGNAL = 1e-3


def estimate_floor(axes: Axes, held_out: HeldOut) -> Rate:
    """The floor of the rows of `axes`, given the pass that judged their probe."""
    labels, target, tuned = held_out.labels, held_out.target, held_out.rate
    seen, new, best, is_perfect = _least_squares_separations(axes, held_out)
    of_probe, guessing = target.separation(held_out.outputs, labels.y), labels.guessing_error()

    def error_at(separation: Array) -> float:
        """Scaled to meet the probe's own error, since real outputs are not Gaussian."""
        gaussian, of_this_probe = (target.error_at(each, labels.y) for each in (separation, of_probe))
        return tuned.value * gaussian / max(of_this_probe, 1e-300)

    def floor(luck: float) -> float:
        """The floor if the separations on new rows are in truth higher by `luck`."""
        # Where the probe beats least squares on new rows, it is taken to keep that lead.
        lead = max(1, np.sum(of_probe + luck) / max(np.sum(best + luck), _NO_SIGNAL))
        return min(error_at(np.sqrt(seen * (new + luck)) * lead), error_at(of_probe + luck), guessing)

    below, above = (abs(end - tuned.value) for end in tuned.interval)
    # Near guessing, the square root would turn the noise of `new` into a large fall.
    value = floor(0) if held_out.learns else min(tuned.value, guessing)
    misfit = _MISFIT * (tuned.value - value)
    low, high = value - math.hypot(below, misfit), value + math.hypot(above, misfit)
    if not held_out.learns and error_at(of_probe + 10) < tuned.value - below:
        low = min(low, floor(brentq(lambda luck: error_at(of_probe + luck) - (tuned.value - below), 0, 10)))
    # Without a training error, nothing bounds the floor from below.
    return Rate(value, ends=(0.0 if is_perfect else max(low, 0.0), min(high, target.highest_error)))


def _least_squares_separations(axes: Axes, held_out: HeldOut) -> tuple[Array, Array, Array, bool]:
    """The separation on the probe's own rows, on new rows, and the best on new rows of any stiffer probe.

    The last item says whether the probe gets all of its own rows right.
    """
    labels, target, folds = held_out.everything, held_out.everything.target, held_out.folds
    # Rows that err together, such as copies, leave room for fewer parameters than as many separate rows.
    rows = held_out.n_fit / design_effect(held_out.errors, held_out.labels)
    parameters = _PARAMETERS * rows / (len(target.names) if target.is_exclusive else 2) ** (1 / 3)
    ridge = Ridge(axes, target.responses(labels.y), labels.weights, folds)
    fits = [ridge.solve(penalty_for(axes, parameters / by)) for by in _STIFFER]
    new = [target.separation(fold_outputs(axes.rows, raw, folds), held_out.labels.y) for raw in fits]
    every = math.ceil(held_out.n_fit / _MOST_SEEN_ROWS)
    kept = [rest(labels, held)[::every] for held in folds]
    outputs, y = fold_outputs(axes.rows, fits[0], kept), labels.y[np.concatenate(kept)]
    is_perfect = target.is_exclusive and not target.errors(target.answers(outputs), y).any()
    # The folds repeat each row, which must not count as more proof of a perfect fit.
    seen = np.minimum(target.separation(outputs, y), _highest(held_out))
    return seen, new[0], max(new, key=np.sum), is_perfect


def _highest(held_out: HeldOut) -> Array:
    """The separation of outputs that equal the labels."""
    labels = held_out.labels
    responses = labels.target.responses(labels.y)
    return labels.target.separation(
        responses if isinstance(responses, np.ndarray) else responses.toarray(), labels.y
    )
