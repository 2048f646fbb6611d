"""The test error with few labels, over several draws of them."""

from dataclasses import dataclass

import numpy as np

from ..data.splits import Budget, draw_balanced
from ..numerics.arrays import Array
from ..probe.rows import Rows
from ..probe.tuning import FOLDS, tune

# Draws are solved together while the rows and weights of their folds stay within this many values.
_BATCH_VALUES = 1 << 25


@dataclass(frozen=True)
class FewShotResult:
    """The test error in percent with `n_labels` labels, which also tune the probe.

    `error` is the mean over `n_draws` draws of the labels, and `spread` their standard deviation.
    `penalty` is the median of the L2 penalties that they chose, on standardised features.
    """

    budget: str
    n_labels: int
    error: float
    spread: float | None
    n_draws: int
    converged: bool
    penalty: float | None = None


def few_shot_error(
    train: Rows, test: Rows, classes: Array, budget: Budget, draws: int, seed: int
) -> FewShotResult:
    """The error at one budget. The draws depend on the seed and the training labels alone."""
    size = budget.size(train.y, classes)
    rng = np.random.default_rng([seed, size])
    index = np.stack([draw_balanced(train.y, size, rng) for _ in range(draws)])
    together = max(1, _BATCH_VALUES // (FOLDS * (size + train.classes) * train.shape[2]))
    errors, penalties, converged = [], [], True
    for start in range(0, draws, together):
        fitted = tune(train.take(index[start : start + together]), rng)[0]
        errors += list(100 * (fitted.wrong(test) * test.weights).mean(1))
        penalties += list(fitted.l2)
        converged &= fitted.converged
    spread = float(np.std(errors, ddof=1)) if draws > 1 else None
    error, penalty = float(np.mean(errors)), float(np.median(penalties))
    return FewShotResult(str(budget), size, error, spread, draws, converged, penalty)
