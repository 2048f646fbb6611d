"""What is known of some rows apart from their pixels, encoded once, and the subsets drawn from that."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..choices import METRICS
from ..errors import InputError, check_choice
from ..numerics.arrays import Array, Indices, check_labels, encode_labels, generator
from .environments import encode_environments
from .splits import group_folds, train_test_rows


@dataclass(frozen=True, eq=False)
class Labels:
    """Each row's position `y` among the `classes` and, where known, `env` among the `environments`.

    Rows with the same code in `groups` stay on one side of every split and fold. With the `metric`
    `balanced`, every class counts equally in fitting and in errors, whatever its size.
    """

    classes: Array
    y: Indices
    environments: Sequence[str] = ()
    env: Indices | None = None
    groups: Indices | None = None
    metric: str = "error"

    @classmethod
    def of(
        cls, y: Any, groups: Any = None, *, metric: str = "error", name: str = "y", rows: int | None = None
    ) -> "Labels":
        """Check and encode the labels, called `name` in messages, of so many rows."""
        check_choice("metric", metric, METRICS)
        classes, codes = encode_labels(y, name, rows)
        if groups is not None:
            groups = np.unique(check_labels(groups, "groups", len(codes)), return_inverse=True)[1]
        return cls(classes, codes, groups=groups, metric=metric)

    def within(self, env: Any) -> "Labels":
        """The same labels with each row's environment, or an error if the environments cannot be compared."""
        environments, codes = encode_environments(env, len(self))
        return replace(self, environments=environments, env=codes)

    def __len__(self) -> int:
        return len(self.y)

    @property
    def weights(self) -> Array:
        """What each row counts for under the metric. The mean is 1."""
        return row_weights(self.y, self.metric)

    def take(self, rows: Indices) -> "Labels":
        """The labels of these rows."""
        env, groups = (None if codes is None else codes[rows] for codes in (self.env, self.groups))
        return replace(self, y=self.y[rows], env=env, groups=groups)

    def split(self, seed: int) -> tuple[Indices, Indices]:
        """The training and test rows of data that bring no split of their own."""
        train, test = train_test_rows(self.y, seed, self.groups)
        if not len(test):
            if self.groups is not None:
                raise InputError("No group can be kept for testing without emptying a class. Add groups.")
            raise InputError("Every class has a single example, so none is left for testing. Add examples.")
        return train, test

    def folds(self, count: int, seed: int) -> Indices:
        """Each row's fold. Classes and environments are spread evenly over the folds.

        Groups stay whole, so there are fewer folds than `count` where there are fewer groups.
        """
        if self.groups is not None:
            return group_folds(self.y, self.groups, count, generator(seed))
        env = np.zeros_like(self.y) if self.env is None else self.env
        fold = np.empty_like(self.y)
        fold[np.lexsort((generator(seed).random(len(self)), env, self.y))] = np.arange(len(self)) % count
        return fold


def row_weights(y: Indices, metric: str) -> Array:
    """Weights with a mean of 1: equal for `error`, and for `balanced` with the same sum in every class."""
    weights = 1 / np.bincount(y)[y] if metric == "balanced" else np.ones(len(y))
    return np.asarray(weights / weights.mean())


def error_rate(wrong: Array, y: Indices, metric: str) -> float:
    """The share of wrong rows in percent; for `balanced`, the mean of that over the classes in `y`."""
    return 100 * float(wrong @ row_weights(y, metric)) / len(y)


def guessing_error(labels: Labels, y: Indices) -> float:
    """The error on rows of the classes `y` of always answering the commonest class among the `labels`."""
    return error_rate(y != np.bincount(labels.y).argmax(), y, labels.metric)
