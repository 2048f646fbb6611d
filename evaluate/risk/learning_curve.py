"""The error with more labels than were measured, with a range. All in percent."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from ..judge.rates import Rate

COVERAGE = 0.9
_NORMAL = float(ndtri((1 + COVERAGE) / 2))  # Standard errors to either end of the range.
# These three were chosen on CIFAR-10 features. The gap to the floor shrinks as labels^-_EXPONENT. A forecast
# strays by a share of its gain, and new labels move an error by a share of their own sampling noise.
_EXPONENT, _GAIN_NOISE, _LABEL_NOISE = 0.45, 0.25, 0.5

_MISFIT = 0.05  # how far a real curve may stray from a power law, as a share of the error
_ALPHAS = np.linspace(0, 1.5, 301)
_N_FLOORS = 61
_N_NOISES = 15


def remaining(factor: float) -> float:
    """The share of the gap between the error and the floor that is left with `factor` times the labels."""
    return float(factor**-_EXPONENT)


@dataclass(frozen=True)
class LearningCurve:
    """The curve from the `held_out` error down to the `floor`, which may be as low as `lowest_floor`.

    `test` is the risk, and `share_tested` the number of test rows per training row.
    """

    floor: float
    lowest_floor: float
    held_out: float
    test: Rate
    share_tested: float

    @property
    def risk(self) -> float:
        """The test error with the present labels."""
        return self.test.value

    def gain(self, factor: float) -> float:
        """The points that `factor` times the labels would take off the held-out error."""
        return (self.held_out - self.floor) * (1 - remaining(factor))

    def error(self, factor: float) -> float:
        """The test error to expect then. Even on an easy test set, it is not carried below the floor."""
        return max(self.risk - self.gain(factor), min(self.risk, self.floor))

    def range(self, factor: float) -> tuple[float, float]:
        """The middle 90% of what a test set of the same size would then show."""
        assert self.test.n is not None
        error, n = self.error(factor), self.test.n
        labels = _LABEL_NOISE * _standard_error(self.risk, n / self.share_tested)
        spread = math.hypot(_GAIN_NOISE * self.gain(factor), _standard_error(error, n), labels)
        reach = _NORMAL * spread
        steepest = self.risk - (self.held_out - self.lowest_floor) * (1 - remaining(factor))
        if self.floor == 0:  # The curve fell faster than the exponent allows, so try twice that.
            steep = max(self.risk - self.held_out * (1 - remaining(factor) ** 2), 0.0)
            steepest = min(steepest, steep - _NORMAL * math.hypot(_standard_error(steep, n), labels))
        return max(0.0, min(error - reach, steepest)), min(100.0, error + reach)


def _standard_error(error: float, n: float) -> float:
    rate = (error * n / 100 + 2) / (n + 4)  # Agresti and Coull's, which is never 0
    return 100 * math.sqrt(rate * (1 - rate) / n)


def extend(
    n_labels: ArrayLike,
    errors: ArrayLike,
    noise: ArrayLike,
    *,
    n_train: float,
    risk: float,
    training_error: float,
    n_test: float,
    factor: float,
) -> tuple[float, float, float]:
    """The error to expect with `factor` times `n_train` labels, and the ends of a 90% range.

    This serves the study's estimator, which has few-shot errors but no floor. The curve is
    error(n) = floor + (risk - floor) (n_train / n)^alpha. This is the study's law through
    the measured risk, with floor = enc_gen + (1 - w) T. The study's w, from 0 to 1, suits fewer labels
    and puts the floor too low for more: with endless labels the test error meets the training error T,
    which can only have risen. So the floor is taken to lie between T and the risk.

    A few points do not pin down floor and alpha. Every pair on a grid is therefore weighed by how well
    it fits them, and the answer is the median and the range of what those curves say, with the noise of
    a test set of `n_test` rows.

    Args:
        n_labels: The few-shot budgets, shape (points,).
        errors: The mean error at each.
        noise: The standard error of each mean.
    """
    shrinkage = (n_train / np.asarray(n_labels, float)) ** _ALPHAS[:, None]  # (alphas, points)
    floors = np.linspace(np.clip(training_error, 0, risk), risk, _N_FLOORS)[:, None]
    # A test set without errors still leaves room for one: a curve needs something to shrink.
    gaps = np.maximum(risk - floors, 50 / n_test)
    fitted = floors[..., None] + gaps[..., None] * shrinkage  # (floors, alphas, points)
    errors = np.asarray(errors, float)
    variance = np.asarray(noise, float) ** 2 + (_MISFIT * errors) ** 2 + (100 / n_test) ** 2
    misfit = ((fitted - errors) ** 2 / variance).sum(axis=-1)
    weights = np.exp((misfit.min() - misfit) / 2)

    likely = weights > 1e-9
    weights, expected = weights[likely], (floors + (risk - floors) * factor**-_ALPHAS)[likely]
    rate = (expected * n_test / 100 + 2) / (n_test + 4)  # Agresti and Coull's, which is never 0
    scores = ndtri((np.arange(_N_NOISES) + 0.5) / _N_NOISES)
    observed = expected[..., None] + 100 * np.sqrt(rate * (1 - rate) / n_test)[..., None] * scores
    tails = [(1 - COVERAGE) / 2, (1 + COVERAGE) / 2]
    spread = np.broadcast_to(weights[..., None], observed.shape)
    low, high = np.quantile(observed, tails, weights=spread, method="inverted_cdf").clip(0, 100)
    median = np.quantile(expected, 0.5, weights=weights, method="inverted_cdf")
    return float(median), float(low), float(high)
