"""What is known of some rows apart from their pixels, encoded once, and the subsets drawn from that."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..errors import InputError
from ..numerics.arrays import Array, Indices, encode_labels, generator
from .environments import encode_environments
from .splits import train_test_rows


@dataclass(frozen=True, eq=False)
class Labels:
    """Each row's position `y` among the `classes` and, where known, `env` among the `environments`."""

    classes: Array
    y: Indices
    environments: Sequence[str] = ()
    env: Indices | None = None

    @classmethod
    def of(cls, y: Any, *, name: str = "y", rows: int | None = None) -> "Labels":
        """Check and encode the labels, called `name` in messages, of so many rows."""
        return cls(*encode_labels(y, name, rows))

    def within(self, env: Any) -> "Labels":
        """The same labels with each row's environment, or an error if the environments cannot be compared."""
        environments, codes = encode_environments(env, len(self))
        return replace(self, environments=environments, env=codes)

    def __len__(self) -> int:
        return len(self.y)

    def take(self, rows: Indices) -> "Labels":
        """The labels of these rows."""
        return replace(self, y=self.y[rows], env=None if self.env is None else self.env[rows])

    def split(self, seed: int) -> tuple[Indices, Indices]:
        """The training and test rows of data that bring no split of their own."""
        train, test = train_test_rows(self.y, seed)
        if not len(test):
            raise InputError("Every class has a single example, so none is left for testing. Add examples.")
        return train, test

    def folds(self, count: int, seed: int) -> Indices:
        """Each row's fold. Classes and environments are spread evenly over the folds."""
        env = np.zeros_like(self.y) if self.env is None else self.env
        fold = np.empty_like(self.y)
        fold[np.lexsort((generator(seed).random(len(self)), env, self.y))] = np.arange(len(self)) % count
        return fold
