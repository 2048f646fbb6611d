"""What is known of some rows apart from their pixels, encoded once, and the subsets drawn from that."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..errors import InputError
from ..numerics.arrays import Array, Indices, check_labels, generator
from ..targets.base import Target
from ..targets.table import as_cells, read_target
from .environments import encode_environments
from .splits import Budget, draw_balanced, fold_numbers, set_aside, stratified_order

FOLDS = 5
# So many held-out rows tell an error well.
ENOUGH_HELD_OUT = 4_000
# No fold has more rows than this, or more outputs.
_MOST_HELD_OUT, _MOST_HELD_OUT_OUTPUTS = 50_000, 1 << 26


@dataclass(frozen=True, eq=False)
class Labels:
    """Each row's label `y`, as the `target` encodes it and, where known, its `env` among the `environments`.

    Rows with the same code in `groups` stay on one side of every split and fold.
    """

    target: Target
    y: Array
    environments: Sequence[str] = ()
    env: Indices | None = None
    groups: Indices | None = None

    @classmethod
    def of(
        cls,
        labels: Any,
        groups: Any = None,
        *,
        label_type: str | None = None,
        column: str | None = None,
        metric: str = "error",
        name: str = "y",
        rows: int | None = None,
    ) -> "Labels":
        """Check and encode the labels of so many `rows`. Messages call them `name`."""
        cells = as_cells(labels, name, rows)
        target = read_target(cells, column, label_type, metric, name)
        return cls(target, target.encode(cells, name), groups=_codes(groups, len(cells)))

    @classmethod
    def joined(cls, parts: Sequence["Labels"]) -> "Labels":
        """The labels of the parts one after another, under the first's target and without groups."""
        return cls(parts[0].target, np.concatenate([each.y for each in parts]))

    def like(self, labels: Any, groups: Any = None, *, name: str, rows: int | None = None) -> "Labels":
        """Other labels, such as those of a test set, encoded as these are."""
        y = self.target.encode(as_cells(labels, name, rows), name)
        return Labels(self.target, y, groups=_codes(groups, len(y)))

    def grouped(self, groups: Any) -> "Labels":
        """The same labels with each row's group."""
        return replace(self, groups=_codes(groups, len(self)))

    def within(self, env: Any) -> "Labels":
        """The same labels with each row's environment, or an error if the environments cannot be compared."""
        environments, codes = encode_environments(env, len(self))
        return replace(self, environments=environments, env=codes)

    def __len__(self) -> int:
        return len(self.y)

    @property
    def rows(self) -> Indices:
        """Every row's number."""
        return np.arange(len(self))

    @cached_property
    def strata(self) -> Indices:
        """A code for each row, such as its class. Every subset gets its share of each code."""
        return self.target.strata(self.y)

    @cached_property
    def weights(self) -> Array:
        """What each row counts for under the metric. The mean is 1."""
        return self.target.weights(self.y)

    @cached_property
    def units(self) -> Indices:
        """A code for each independent observation: a group, or else a row."""
        return self.rows if self.groups is None else np.unique(self.groups, return_inverse=True)[1]

    def mean(self, values: Array) -> float:
        """The mean of a value for each row, under the metric."""
        return float(values @ self.weights) / len(self)

    def errors(self, answers: Any) -> Array:
        """Each row's error."""
        return self.target.errors(answers, self.y)

    def guessing_error(self, tested: "Labels | None" = None) -> float:
        """The error on the `tested` rows, or else on these, of always giving these rows' best one answer."""
        tested = self if tested is None else tested
        return tested.mean(tested.errors(self.target.guess(self.y)))

    def require_classes(self, what: str) -> None:
        """Refuse labels of another kind."""
        if not self.target.is_exclusive:
            raise InputError(
                f"{what} needs one class for each image, and these are images {self.target}. To take each "
                "different label as a class, pass --label-type classes (label_type=)."
            )

    def take(self, rows: Indices) -> "Labels":
        """The labels of these rows."""
        env, groups = (None if codes is None else codes[rows] for codes in (self.env, self.groups))
        return replace(self, y=self.y[rows], env=env, groups=groups)

    def draw(self, size: int, rng: np.random.Generator) -> Indices:
        """At most `size` sorted rows. Classes get equal shares as far as they can."""
        if self.target.is_exclusive:
            return draw_balanced(self.strata, size, rng)
        return np.sort(stratified_order(self.strata, rng)[::-1][:size])

    def size_of(self, budget: Budget) -> int:
        """The number of labels that a budget means, or an error where these rows cannot fill it."""
        if budget.percent is not None:
            size, strata = int(len(self) * budget.percent / 100 + 1e-9), len(np.unique(self.strata))
            if size < strata:
                what = "classes" if self.target.is_exclusive else "that it takes to cover the labels"
                raise InputError(
                    f"{budget} of {len(self):,} examples is {size}, fewer than the {strata:,} {what}."
                )
            return size
        if not self.target.is_exclusive:
            raise InputError(
                f"{budget} counts labels per class, and these have none. Give a share, such as 10%."
            )
        assert budget.shots is not None
        counts = np.bincount(self.y, minlength=len(self.target.names))
        if (fewest := counts.min()) < budget.shots:
            raise InputError(
                f"Class {str(self.target.names[counts.argmin()])!r} has {fewest} training examples, too few "
                f"for {budget.shots} shots. Add examples or ask for at most {fewest} shots."
            )
        return budget.shots * len(counts)

    def split(
        self, seed: int, lots: Array | None = None, may_go: Array | None = None
    ) -> tuple[Indices, Indices]:
        """The training and test rows of data that bring no split of their own.

        The rows with the lowest `lots` are tested on, if they `may_go`. By default the lots come from the
        seed.
        """
        lots = generator(seed).random(len(self)) if lots is None else lots
        may_go = np.ones(len(self), dtype=bool) if may_go is None else may_go
        if not (is_test := set_aside(self.strata, self.units, lots, may_go, seed)).any():
            raise self.too_few("kept for testing")
        return np.flatnonzero(~is_test), np.flatnonzero(is_test)

    def divided(self, train: Indices, test: Indices) -> tuple["Labels", "Labels"]:
        """The labels of both sides of a split, under a target that knows nothing of the test labels."""
        known = replace(self, target=self.target.fitted_to(self.y[train]))
        return known.take(train), known.take(test)

    def too_few(self, purpose: str) -> InputError:
        """The error for rows of which none can be set apart."""
        if self.units.max() + 1 < len(self):
            return InputError(
                f"No group can be {purpose} without emptying a class. Add images of other subjects."
            )
        return InputError(f"Every class has a single example, so none can be {purpose}. Add examples.")

    def folds(self, seed: int, count: int = FOLDS, enough: int = ENOUGH_HELD_OUT) -> list[Indices]:
        """The rows that each fold holds out, with the strata and environments spread evenly.

        Groups stay whole, and one that has all of a class is never held out. The folds end once they
        hold `enough` rows. There are none if no row can be spared.
        """
        strata, units = self.strata, self.units
        if self.target.is_exclusive:
            units = self._with_two_classes_to_hold_out()
            count = max(2, min(count, int(np.median(np.unique(strata, return_counts=True)[1]))))
        if self.env is not None:
            strata = strata * len(self.environments) + self.env
        numbers, folds = fold_numbers(strata, units, count, seed), list[Indices]()
        most = min(_MOST_HELD_OUT, _MOST_HELD_OUT_OUTPUTS // len(self.target.names))
        for number in range(numbers.max() + 1):
            held = numbers == number
            if self.target.needs_every_stratum:
                held &= ~np.isin(units, units[~np.isin(self.strata, self.strata[~held])])
            if held.sum() > most:
                held &= np.isin(units, _some_units(units[held], most, seed))
            if 0 < held.sum() < len(self) and sum(map(len, folds)) < enough:
                folds.append(np.flatnonzero(held))
        return folds

    def _with_two_classes_to_hold_out(self) -> Indices:
        """The units. If only one class has several, each row of the other classes is a unit by itself.

        Otherwise the held-out rows would all be of that class, and the best head would always answer it.
        """
        if self.groups is None:
            return self.units
        has_several = np.bincount(np.unique(np.c_[self.y, self.units], axis=0)[:, 0]) > 1
        if has_several.sum() != 1:
            return self.units
        return np.where(has_several[self.y], self.units, len(self) + self.rows)


def _codes(groups: Any, rows: int) -> Indices | None:
    return None if groups is None else np.unique(check_labels(groups, "groups", rows), return_inverse=True)[1]


def _some_units(units: Indices, rows: int, seed: int) -> Indices:
    """Random ones of the units, which have about so many rows together."""
    found, sizes = np.unique(units, return_counts=True)
    order = np.random.default_rng(seed).permutation(len(found))
    return np.asarray(found[order[: 1 + np.searchsorted(sizes[order].cumsum(), rows)]])
