"""A learning curve carried beyond its last point, with a range."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import norm

COVERAGE = 0.9
_MISFIT = 0.05  # how far a real curve may stray from a power law, as a share of the error
_ALPHAS = np.linspace(0, 1.5, 301)
_N_FLOORS = 61
_N_NOISES = 15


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
    """The error to expect with `factor` times `n_train` labels, and the ends of a 90% range, in percent.

    The curve is error(n) = floor + (risk - floor) (n_train / n)^alpha. This is the study's law through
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
    scores = norm.ppf((np.arange(_N_NOISES) + 0.5) / _N_NOISES)
    observed = expected[..., None] + 100 * np.sqrt(rate * (1 - rate) / n_test)[..., None] * scores
    tails = [(1 - COVERAGE) / 2, (1 + COVERAGE) / 2]
    spread = np.broadcast_to(weights[..., None], observed.shape)
    low, high = np.quantile(observed, tails, weights=spread, method="inverted_cdf").clip(0, 100)
    median = np.quantile(expected, 0.5, weights=weights, method="inverted_cdf")
    return float(median), float(low), float(high)
