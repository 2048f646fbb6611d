"""How a linear probe fares in an environment that it was not fitted on."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.special import softmax

from ..causal.residuals import Groups, classification_p_value
from ..data.labels import Labels, error_rate
from ..errors import InputError, listing
from ..numerics.arrays import Array, Indices, check_features, row_chunks
from ..probe.tuning import tune_probe

_MOST_FOLDS = 5


@dataclass(frozen=True)
class Invariance:
    """How well some features carry over between environments. Errors are in percent; lower is better.

    Attributes:
        errors: For each environment, the error on it of a probe tuned and fitted on the others.
        standard_errors: Of each of these errors, from the number of rows that it was measured on.
        rows: The number of rows of each environment.
        in_distribution_error: The cross-validated error with the environments mixed.
        p_value: Of the hypothesis that the residuals of that mixed probe have the same mean in every
            environment. A small one says that the features relate to the label differently in some. A
            large one does not say that `errors` are equal, since that probe has seen every environment.
        converged: Whether every probe reached its optimum.
        seed: Of the folds and the tuning.
    """

    errors: dict[str, float]
    standard_errors: dict[str, float]
    rows: dict[str, int]
    in_distribution_error: float
    p_value: float
    converged: bool
    seed: int

    @property
    def worst_env(self) -> str:
        """The environment with the highest error when held out."""
        return max(self.errors, key=self.errors.__getitem__)

    @property
    def worst_error(self) -> float:
        """That error: the figure to rank by."""
        return self.errors[self.worst_env]

    @property
    def worst_error_se(self) -> float:
        """Its standard error."""
        return self.standard_errors[self.worst_env]

    @property
    def mean_error(self) -> float:
        """The mean of `errors`, in which every environment counts equally."""
        return float(np.mean(list(self.errors.values())))

    @property
    def gap(self) -> float:
        """What the worst environment adds to the in-distribution error, in points."""
        return self.worst_error - self.in_distribution_error

    def scores(self) -> dict[str, float]:
        """The figures that are stored among an encoder's selection scores."""
        names = "worst_error", "in_distribution_error", "gap", "p_value"
        return {f"invariance_{name}": getattr(self, name) for name in names}


def check_environments(labels: Labels) -> None:
    """Refuse labels with which no environment can be held out, and warn of a class that only one has."""
    y, env = labels.y, np.asarray(labels.env)
    first, spread = env[np.unique(y, return_index=True)[1]], np.zeros(len(labels.classes), dtype=bool)
    spread[y[env != first[y]]] = True
    own = np.bincount(first[~spread], minlength=len(labels.environments))
    if len(labels.classes) - own.max() < 2:
        raise InputError(
            f"Without environment {labels.environments[int(own.argmax())]!r} a single class is left, so no "
            "probe can be fitted. Environments must share their classes: check that they are two columns."
        )
    if not spread.all():
        warnings.warn(
            f"Classes that occur in one environment alone count as errors when it is held out: "
            f"{listing(labels.classes[~spread])}.",
            stacklevel=3,
        )


def invariance_features(X: Any, y: Any, env: Any, *, seed: int = 0, device: str = "auto") -> Invariance:
    """Hold out each environment in turn, and test whether a probe's residuals are invariant.

    Args:
        X: Features, (rows, dimensions).
        y: (rows,), each row's class.
        env: (rows,), each row's environment: two or more, with at least 5 rows each.
        seed: Seed of the folds and the tuning.
        device: Where to fit the probes.

    Returns:
        The error in each environment, the worst of them, and the p-value of that test.

    Examples:
        >>> found = evaluate.invariance_features(X, y, np.arange(len(y)) % 3)
        >>> found.errors, found.worst_error, found.gap, found.p_value
    """
    features = check_features(X)
    labels = Labels.of(y, rows=len(features)).within(env)
    check_environments(labels)
    return measure(features, labels, seed, device)


def measure(X: Array, labels: Labels, seed: int, device: str) -> Invariance:
    """`invariance_features` on checked input."""
    _, errors, converged = held_out_mistakes(X, labels, seed, device)
    mixed_error, residuals, mixed_converged = _cross_validate(X, labels, seed, device)
    by_environment = errors, np.sqrt(errors * (100 - errors) / residuals.count), residuals.count
    named_errors, standard_errors, rows = (
        dict(zip(labels.environments, v.tolist(), strict=True)) for v in by_environment
    )
    p_value = classification_p_value(residuals)
    return Invariance(
        named_errors, standard_errors, rows, mixed_error, p_value, converged and mixed_converged, seed
    )


def held_out_mistakes(X: Array, labels: Labels, seed: int, device: str) -> tuple[Array, Array, bool]:
    """With each environment held out: which rows are wrong, its error, and whether every probe converged."""
    wrong, converged, env = np.zeros(len(X), dtype=bool), True, np.asarray(labels.env)
    for rows, chances, solved in _predict_out_of_fold(X, labels, env, seed, device):
        wrong[rows] = chances.argmax(axis=1) != labels.y[rows]
        converged &= solved
    errors = [
        error_rate(wrong[env == code], labels.y[env == code], labels.metric) for code in range(env.max() + 1)
    ]
    return wrong, np.array(errors), converged


def _cross_validate(X: Array, labels: Labels, seed: int, device: str) -> tuple[float, Groups, bool]:
    """The error with the environments mixed, and the residuals' moments in each environment.

    There are as many folds as environments, up to five, so that these probes see about as many rows as the
    held-out ones and the gap between the two reflects the shift alone.
    """
    y, env = labels.y, np.asarray(labels.env)
    counts = np.bincount(env)
    fold = labels.folds(min(len(counts), _MOST_FOLDS), seed)
    sums, squares = np.zeros((2, len(counts), y.max() + 2))
    mistakes, converged = 0, True
    for rows, chances, solved in _predict_out_of_fold(X, labels, fold, seed, device):
        mistakes += int(np.count_nonzero(chances.argmax(axis=1) != y[rows]))
        converged &= solved
        per_class = (y[rows, None] == np.arange(chances.shape[1])) - chances
        # A cue that misleads evenly between classes cancels in each class's residual, but not in this one,
        # which is negative where the probe is too confident.
        residuals = np.column_stack([per_class, (per_class * chances).sum(axis=1)])
        np.add.at(sums, env[rows], residuals)
        np.add.at(squares, env[rows], residuals**2)
    moments = Groups(counts, sums.T / counts, np.maximum(squares.T - sums.T**2 / counts, 0))
    return 100 * mistakes / len(y), moments, converged


def _predict_out_of_fold(
    X: Array, labels: Labels, fold: Indices, seed: int, device: str
) -> Iterator[tuple[Indices, Array, bool]]:
    """Chunks of rows, their class probabilities from a probe on the other folds, and whether it converged."""
    classes = len(labels.classes)
    for held in range(fold.max() + 1):
        test, train = np.flatnonzero(fold == held), np.flatnonzero(fold != held)
        known, codes = np.unique(labels.y[train], return_inverse=True)
        probe = tune_probe(
            X[train], replace(labels.take(train), classes=known, y=codes), seed=seed, device=device
        ).probe
        for chunk in row_chunks(np.broadcast_to(0, (len(test), max(classes, X.shape[1])))):
            chances = np.zeros((len(test[chunk]), classes))
            chances[:, known] = softmax(probe.logits(X[test[chunk]]), axis=1)
            yield test[chunk], chances, probe.converged
