"""The test error with few labels, over several draws of them."""

from dataclasses import dataclass

import numpy as np

from ..data.labels import FOLDS, Labels
from ..data.splits import Budget
from ..probe.rows import Rows
from ..probe.tuning import tune

# Draws are solved together while the rows and weights of their folds stay within this many values.
_BATCH_VALUES = 1 << 25
# A draw's held-out rows only choose its penalty, which takes far fewer than telling an error does.
_ENOUGH_TO_TUNE = 80


@dataclass(frozen=True)
class FewShotResult:
    """The test error with `n_labels` labels, which also tune the probe.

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
    train: Rows, labels: Labels, test: Rows, tested: Labels, budget: Budget, draws: int, seed: int
) -> FewShotResult:
    """The error at one budget. The draws depend on the seed and the training labels alone."""
    size = labels.size_of(budget)
    rng = np.random.default_rng([seed, size])
    index = np.stack([labels.draw(size, rng) for _ in range(draws)])
    together = max(1, _BATCH_VALUES // (FOLDS * (size + train.classes) * train.shape[2]))
    errors, penalties, converged = [], [], True
    for some in np.array_split(index, -(-draws // together) if labels.target.is_exclusive else draws):
        fitted = tune(train.take(some), [labels.take(rows) for rows in some], seed, _ENOUGH_TO_TUNE)
        errors += [tested.mean(fitted.errors(test, tested, problem)) for problem in range(len(some))]
        penalties += list(fitted.l2)
        converged &= fitted.converged
    spread = float(np.std(errors, ddof=1)) if draws > 1 else None
    error, penalty = float(np.mean(errors)), float(np.median(penalties))
    return FewShotResult(str(budget), size, error, spread, draws, converged, penalty)
