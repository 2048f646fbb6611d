"""The test error with few labels, over several draws of them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..data.labels import FOLDS, Labels
from ..data.splits import Budget
from ..features.featurised import Featurised
from ..learners.base import Learner
from ..numerics.arrays import Array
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


# From the rows of the draws, (draws, labels), to their test errors, any penalties, and whether all converged.
ErrorsOfDraws = Callable[[Array], tuple[list[float], list[float], bool]]


def few_shot_error(
    errors_of: ErrorsOfDraws, labels: Labels, budget: Budget, draws: int, seed: int
) -> FewShotResult:
    """The error at one budget. The draws depend on the seed and the training labels alone."""
    size = labels.size_of(budget)
    rng = np.random.default_rng([seed, size])
    errors, penalties, converged = errors_of(np.stack([labels.draw(size, rng) for _ in range(draws)]))
    spread = float(np.std(errors, ddof=1)) if draws > 1 else None
    penalty = float(np.median(penalties)) if penalties else None
    return FewShotResult(str(budget), size, float(np.mean(errors)), spread, draws, converged, penalty)


def probe_errors(
    train: Rows, labels: Labels, test: Rows, tested: Labels, seed: int, index: Array
) -> tuple[list[float], list[float], bool]:
    """Those of the linear probe, which each draw's own labels tune."""
    draws, size = index.shape
    together = max(1, _BATCH_VALUES // (FOLDS * (size + train.classes) * train.shape[2]))
    errors, penalties, converged = [], [], True
    for some in np.array_split(index, -(-draws // together) if labels.target.is_exclusive else draws):
        fitted = tune(train.take(some), [labels.take(rows) for rows in some], seed, _ENOUGH_TO_TUNE)
        errors += [tested.mean(fitted.errors(test, tested, problem)) for problem in range(len(some))]
        penalties += list(fitted.l2)
        converged &= fitted.converged
    return errors, penalties, converged


def learnt_errors(
    learner: Learner, features: Featurised, index: Array
) -> tuple[list[float], list[float], bool]:
    """Those of any other learner."""
    errors, tested = [], features.test_labels
    for rows in index:
        inputs, labels = features.train[rows], features.labels.take(rows)
        # The likeliest class needs no calibration, and so no pass over the folds.
        held_out = None if labels.target.is_exclusive else learner.judge(inputs, labels)
        outputs = learner.train(inputs, labels, labels.rows).head.outputs(features.test)
        errors.append(tested.mean(tested.errors((held_out or labels).target.answers(outputs))))
    return errors, [], True
