"""How a linear probe fares in an environment that it was not fitted on."""

import warnings
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.special import softmax

from ..causal.residuals import Groups, classification_p_value
from ..data.labels import Labels
from ..errors import InputError, listing
from ..judge.held_out import HeldOut, out_of_fold
from ..judge.rates import design_effect
from ..learners.base import Learner
from ..learners.linear import Linear
from ..numerics.arrays import Array, Indices, check_features, row_chunks
from ..targets.classes import Classes

_MOST_FOLDS = 5


@dataclass(frozen=True)
class Invariance:
    """How well some features carry over between environments. Errors are in percent; lower is better.

    Attributes:
        errors: For each environment, the error on it of a probe tuned and fitted on the others.
        standard_errors: Of each of these errors, from the rows and groups that it was measured on.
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
    if not labels.target.is_exclusive:
        return
    y, env, classes = labels.y, np.asarray(labels.env), np.array(labels.target.names)
    first, spread = env[np.unique(y, return_index=True)[1]], np.zeros(len(classes), dtype=bool)
    spread[y[env != first[y]]] = True
    own = np.bincount(first[~spread], minlength=len(labels.environments))
    if len(classes) - own.max() < 2:
        raise InputError(
            f"Without environment {labels.environments[int(own.argmax())]!r} a single class is left, so no "
            "probe can be fitted. Environments must share their classes: check that they are two columns."
        )
    if not spread.all():
        warnings.warn(
            f"Classes that occur in one environment alone count as errors when it is held out: "
            f"{listing(classes[~spread])}.",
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
    labels = Labels.of(y, label_type="classes", rows=len(features)).within(env)
    check_environments(labels)
    return measure(features, labels, Linear(seed=seed, device=device))


def measure(X: Array, labels: Labels, learner: Learner) -> Invariance:
    """`invariance_features` on checked input."""
    apart = environment_errors(X, labels, learner)
    # With as many folds as environments, these probes see about as many rows as those held apart do, and the
    # gap between the two reflects the shift alone.
    if not (folds := labels.folds(learner.seed, min(len(apart), _MOST_FOLDS), len(labels))):
        raise labels.too_few("held out")
    mixed = _each_tuned(X, labels, folds, learner)
    errors, rows = np.array([each.error for each in apart]), np.array([len(each.rows) for each in apart])
    independent = rows / np.array([design_effect(each.errors, each.labels) for each in apart])
    by_environment = errors, np.sqrt(errors * (100 - errors) / independent), rows
    named_errors, standard_errors, named_rows = (
        dict(zip(labels.environments, each.tolist(), strict=True)) for each in by_environment
    )
    converged = all(each.converged for each in (mixed, *apart))
    return Invariance(
        named_errors,
        standard_errors,
        named_rows,
        mixed.error,
        classification_p_value(_residuals(mixed)),
        converged,
        learner.seed,
    )


def environment_errors(X: Array, labels: Labels, learner: Learner) -> list[HeldOut]:
    """For each environment, what a head that was tuned and trained on the others says of it."""
    folds = (np.flatnonzero(labels.env == code) for code in range(len(labels.environments)))
    return [_each_tuned(X, labels, [held], learner) for held in folds]


def _each_tuned(X: Array, labels: Labels, folds: list[Indices], learner: Learner) -> HeldOut:
    heads = []

    def outputs(kept: Indices, held: Indices) -> Array:
        heads.append(learner.train(X, labels, _unrelated(labels, kept, held)).head)
        return heads[-1].outputs(X[held])

    found = out_of_fold(labels, folds, outputs)
    return replace(found, converged=all(head.settings.get("converged", True) for head in heads))


def _unrelated(labels: Labels, kept: Indices, held: Indices) -> Indices:
    """The kept rows without those that share a group with a held one, such as its copies.

    Where most rows do, the same things were pictured in every environment on purpose, and all are kept.
    """
    others = kept[~np.isin(labels.units[kept], labels.units[held])]
    return others if 2 * len(others) >= len(kept) else kept


def _residuals(mixed: HeldOut) -> Groups:
    """The moments of the residuals in each environment."""
    assert isinstance(mixed.target, Classes)
    y, env = mixed.labels.y, np.asarray(mixed.labels.env)
    counts, classes = np.bincount(env), mixed.outputs.shape[1]
    sums, squares = np.zeros((2, len(counts), classes + 1))
    for rows in row_chunks(mixed.outputs):
        chances = softmax(mixed.outputs[rows] / mixed.target.temperature, axis=1)
        per_class = (y[rows, None] == np.arange(classes)) - chances
        # A cue that misleads evenly between classes cancels in each class's residual, but not in this one,
        # which is negative where the probe is too confident.
        residuals = np.column_stack([per_class, (per_class * chances).sum(axis=1)])
        np.add.at(sums, env[rows], residuals)
        np.add.at(squares, env[rows], residuals**2)
    return Groups(counts, sums.T / counts, np.maximum(squares.T - sums.T**2 / counts, 0))
