"""The part of the images that errs most, where that is more than chance."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..data.labels import Labels
from ..numerics.arrays import Array, Indices
from ..targets.base import Target

GROUP = "group"
_LEVEL, _SHUFFLES = 0.05, 999
_FEWEST_IMAGES, _MOST_OBSERVATIONS, _MOST_COLUMNS = 10, 5_000, 20
_MOST_NUMBERS = 12  # A column with more different numbers than this is cut into quarters.


@dataclass(frozen=True)
class Slice:
    """The `n_images` that have this `value` in a `column`, their `error`, and that of the `others`."""

    column: str
    value: str
    n_images: int
    error: float
    others: float

    def describe(self, target: Target) -> str:
        """In a sentence."""
        return (
            f"The {self.n_images:,} images whose {self.column} is {self.value!r} have an error of "
            f"{target.show(self.error)}, against {target.show(self.others)} for the others. That is more "
            "than chance."
        )


def worst_slice(
    errors: Array, labels: Labels, columns: Mapping[str, Array], score: Callable[[Array], float]
) -> Slice | None:
    """The slice that stands out most, if shuffled errors give one like it under 5% of the time.

    That allows for all the slices that were looked at. A group's images count once, except as a slice.
    `score` gives the error of the rows in a mask, which for tags is not the mean of their `errors`.
    """
    values = {
        name: cells.astype(str) if name == GROUP else _values(cells)  # A group's number is only its name.
        for name, cells in list(columns.items())[:_MOST_COLUMNS]
    }
    tests = {
        name: test
        for name, cells in values.items()
        if (test := _test(errors, cells, labels.rows if name == GROUP else labels.units))
    }
    if not tests:
        return None
    name = min(tests, key=tests.__getitem__)
    chance, _, value = tests[name]
    if chance > _LEVEL / len(tests):
        return None
    inside = values[name] == value
    return Slice(name, value, int(inside.sum()), score(inside), score(~inside))


def _values(cells: Array) -> Array:
    texts = pd.Series(cells).astype(str)
    numbers = pd.to_numeric(texts, errors="coerce")
    if numbers[texts != ""].isna().any() or numbers.nunique() <= _MOST_NUMBERS:
        return np.asarray(texts, str)
    quarters = numbers.groupby(pd.qcut(numbers, 4, duplicates="drop"), observed=True)
    spans = quarters.transform("min").map("{:g} to ".format) + quarters.transform("max").map("{:g}".format)
    return np.asarray(spans.where(numbers.notna(), ""), str)


def _test(errors: Array, cells: Array, units: Indices) -> tuple[float, float, str] | None:
    """The chance of so high an error in some slice, minus its excess, and its value; None with no slice."""
    names, codes, sizes = np.unique(cells, return_inverse=True, return_counts=True)
    is_slice = (sizes >= _FEWEST_IMAGES) & (sizes <= len(cells) - _FEWEST_IMAGES) & (names != "")
    if not is_slice.any():
        return None
    rng = np.random.default_rng(0)
    means = pd.Series(errors).groupby([codes, units]).mean()
    means = means.iloc[rng.permutation(len(means))[:_MOST_OBSERVATIONS]]
    codes, centred = means.index.get_level_values(0).to_numpy(), (means - means.mean()).to_numpy()
    spreads = np.sqrt(np.bincount(codes, minlength=len(names)).clip(1))

    def excess(values: Array) -> Array:
        return np.where(is_slice, np.bincount(codes, values, len(names)) / spreads, -np.inf)

    found = excess(centred)
    as_high = sum(excess(rng.permutation(centred)).max() >= found.max() - 1e-9 for _ in range(_SHUFFLES))
    return (as_high + 1) / (_SHUFFLES + 1), -float(found.max()), str(names[found.argmax()])
