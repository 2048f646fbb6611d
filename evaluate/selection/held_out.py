"""How a linear probe fares in an environment that it was not fitted on."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import softmax

from ..causal.residuals import Groups, classification_p_value
from ..data.environments import encode_environments
from ..errors import InputError, listing
from ..numerics.arrays import Array, Indices, check_features, encode_labels, row_chunks
from ..probe.tuning import tune_probe
from .bootstrap import Score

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
            environment. A small one says that the features relate to the label differently in some.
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
    def gap(self) -> float:
        """What the worst environment adds to the in-distribution error, in points."""
        return self.worst_error - self.in_distribution_error

    def scores(self) -> dict[str, float]:
        """The figures that are stored among an encoder's selection scores."""
        names = "worst_error", "in_distribution_error", "gap", "p_value"
        return {f"invariance_{name}": getattr(self, name) for name in names}


@dataclass(frozen=True, eq=False)
class Labels:
    """Each row's class `y` and environment `env`, as codes, checked for holding each environment out."""

    y: Indices
    env: Indices
    environments: list[str]

    @classmethod
    def of(cls, y: Any, env: Any, rows: int) -> "Labels":
        """Check the labels. Warns of a class that a probe cannot know once its environment is held out."""
        classes, y = encode_labels(y, "y", rows)
        names, env = encode_environments(env, rows)
        first, spread = env[np.unique(y, return_index=True)[1]], np.zeros(len(classes), dtype=bool)
        spread[y[env != first[y]]] = True
        own = np.bincount(first[~spread], minlength=len(names))
        if len(classes) - own.max() < 2:
            raise InputError(
                f"Without environment {names[own.argmax()]!r} a single class is left, so no probe can be "
                "fitted. Environments must share their classes: check that the two are not the same column."
            )
        if not spread.all():
            warnings.warn(
                f"Classes that occur in one environment alone count as errors when it is held out: "
                f"{listing(classes[~spread])}.",
                stacklevel=3,
            )
        return cls(y, env, names)

    def by_environment(self, values: Array) -> dict[str, Any]:
        """One value per environment, under its name."""
        return dict(zip(self.environments, values.tolist(), strict=True))


def invariance_features(X: Any, y: Any, env: Any, *, seed: int = 0, device: str = "auto") -> Invariance:
    """Hold out each environment in turn, and test whether a probe's residuals are invariant.

    Args:
        X: Features, (rows, dimensions).
        y: (rows,), each row's class.
        env: (rows,), each row's environment: two or more, with at least 5 rows each.
        seed: Seed of the folds and the tuning.
        device: Where to fit the probes.

    >>> found = invariance_features(X, y, hospital)
    >>> found.errors, found.worst_error, found.gap, found.p_value
    """
    features = check_features(X)
    return measure(features, Labels.of(y, env, len(features)), seed, device)


def invariance_score(X: Any, y: Any, env: Any, *, seed: int = 0, device: str = "auto") -> Score:
    """The `worst_error` of `invariance_features` alone, at half the cost. Lower is better."""
    features = check_features(X)
    labels = Labels.of(y, env, len(features))
    wrong, converged = _mistakes_held_out(features, labels, seed, device)
    errors = _error_by_environment(wrong, labels.env)
    worst = labels.env == errors.argmax()
    return Score(float(errors.max()), worst * (100 * wrong - errors.max()) / worst.mean(), converged)


def measure(X: Array, labels: Labels, seed: int, device: str) -> Invariance:
    """`invariance_features` on checked input."""
    wrong, converged = _mistakes_held_out(X, labels, seed, device)
    errors = _error_by_environment(wrong, labels.env)
    standard_errors = np.sqrt(errors * (100 - errors) / np.bincount(labels.env))
    mixed_error, residuals, mixed_converged = _cross_validate(X, labels, seed, device)
    return Invariance(
        errors=labels.by_environment(errors),
        standard_errors=labels.by_environment(standard_errors),
        rows=labels.by_environment(residuals.count),
        in_distribution_error=mixed_error,
        p_value=classification_p_value(residuals),
        converged=converged and mixed_converged,
        seed=seed,
    )


def _error_by_environment(wrong: Array, env: Indices) -> Array:
    return np.asarray(100 * np.bincount(env, wrong) / np.bincount(env))


def _mistakes_held_out(X: Array, labels: Labels, seed: int, device: str) -> tuple[Array, bool]:
    wrong, converged = np.zeros(len(X), dtype=bool), True
    for rows, chances, solved in _predict_out_of_fold(X, labels.y, labels.env, seed, device):
        wrong[rows] = chances.argmax(axis=1) != labels.y[rows]
        converged &= solved
    return wrong, converged


def _cross_validate(X: Array, labels: Labels, seed: int, device: str) -> tuple[float, Groups, bool]:
    """The error with the environments mixed, and the residuals' moments in each environment.

    There are as many folds as environments, up to five, so that these probes see about as many rows as the
    held-out ones and the gap between the two reflects the shift alone.
    """
    y, env, counts = labels.y, labels.env, np.bincount(labels.env)
    fold = np.empty_like(y)
    order = np.lexsort((np.random.default_rng(seed).random(len(y)), env, y))
    fold[order] = np.arange(len(y)) % min(len(counts), _MOST_FOLDS)
    sums, squares = np.zeros((2, len(counts), y.max() + 2))
    mistakes, converged = 0, True
    for rows, chances, solved in _predict_out_of_fold(X, y, fold, seed, device):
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
    X: Array, y: Indices, fold: Indices, seed: int, device: str
) -> Iterator[tuple[Indices, Array, bool]]:
    """Chunks of rows, their class probabilities from a probe on the other folds, and whether it converged."""
    classes = int(y.max()) + 1
    for held in range(fold.max() + 1):
        test, train = np.flatnonzero(fold == held), np.flatnonzero(fold != held)
        known, codes = np.unique(y[train], return_inverse=True)
        probe = tune_probe(X[train], codes, len(known), seed=seed, device=device).probe
        for chunk in row_chunks(np.broadcast_to(0, (len(test), max(classes, X.shape[1])))):
            chances = np.zeros((len(test[chunk]), classes))
            chances[:, known] = softmax(probe.logits(X[test[chunk]]), axis=1)
            yield test[chunk], chances, probe.converged
