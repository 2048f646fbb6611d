"""The variables of a regression: checked, standardised, and with the size of their rounding error."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..errors import InputError
from ..numerics.arrays import Array, as_array, check_features
from ..numerics.scaling import column_moments

MAX_COLUMNS = 2_000
MAX_ACTIONS = 256
# What the arithmetic on standardised columns may lose, with a wide margin.
_ARITHMETIC = 1e-11


@dataclass(frozen=True, eq=False)
class Columns:
    """`values` (rows, columns) are centred and divided by `scale`; `noise` is their rounding error.

    `freedom` is the number of rows less the directions that were projected out, the intercept among them.
    """

    values: Array
    scale: Array
    noise: Array
    names: list[str]
    freedom: int

    def __len__(self) -> int:
        return len(self.names)

    def take(self, columns: Sequence[int]) -> "Columns":
        """Some of the columns."""
        at = list(columns)
        return Columns(
            self.values[:, at], self.scale[at], self.noise[at], [self.names[i] for i in at], self.freedom
        )

    def given(self, others: "Columns") -> "Columns":
        """What `others` leave unexplained. Regressing on it is the same as always including them."""
        weights, _, rank, _ = np.linalg.lstsq(others.values, self.values, rcond=_ARITHMETIC)
        return replace(
            self,
            values=self.values - others.values @ weights,
            noise=self.noise + others.noise @ np.abs(weights),
            freedom=self.freedom - int(rank),
        )


def read_columns(values: Any, name: str, rows: int | None = None) -> Columns:
    """A matrix, a dataframe or a single column of finite numbers, standardised."""
    X = check_matrix(values, name, rows)
    if X.shape[1] > MAX_COLUMNS:
        raise InputError(
            f"{name} has {X.shape[1]:,} variables, over the limit of {MAX_COLUMNS:,}. "
            "Pass only those that could be causes."
        )
    # A dataframe's columns may each have their own precision.
    kinds = list(values.dtypes) if hasattr(values, "columns") else [X.dtype] * X.shape[1]
    precision = [np.finfo(kind if kind in (np.float16, np.float32) else np.float64).eps for kind in kinds]
    mean, spread = column_moments(X)
    noise = np.array(precision) * np.hypot(mean, spread)
    constant = spread <= noise
    noise[constant], spread[constant] = 0, 1
    standard = np.where(constant, 0, (X - mean) / spread)
    standard -= standard.mean(axis=0)  # Under a large offset, the mean itself was rounded.
    names = [str(label) for label in getattr(values, "columns", range(X.shape[1]))]
    return Columns(standard, spread, noise / spread + _ARITHMETIC, names, len(X) - 1)


def check_matrix(values: Any, name: str, rows: int | None = None) -> Array:
    """Finite numbers as (rows, columns); a vector is one column."""
    X = as_array(values, name)
    if X.dtype.kind == "O":
        # Dataframes that mix booleans with numbers, or allow missing values, arrive as objects.
        try:
            X = values.to_numpy(float, na_value=np.nan) if hasattr(values, "to_numpy") else X.astype(float)
        except (TypeError, ValueError) as error:
            raise InputError(f"{name} holds more than numbers ({error}). Code it or leave it out.") from error
    X = check_features(X[:, None] if X.ndim == 1 else X, name)
    if rows is not None and len(X) != rows:
        raise InputError(f"{name} has {len(X):,} rows where {rows:,} are expected. Pass equally many.")
    return X


def check_column(values: Any, name: str, rows: int) -> Array:
    """One finite number per row, not all the same."""
    y = check_matrix(values, name, rows)
    if y.shape[1] != 1:
        raise InputError(f"{name} has {y.shape[1]:,} columns. Pass one number per row.")
    if y.min() == y.max():
        raise InputError(f"{name} is constant ({y[0, 0]:g}), so there is nothing to predict. Check it.")
    return y[:, 0]


def check_actions(action: Any, rows: int) -> tuple[Array, Array | None]:
    """The actions as a matrix, and the sorted choices where they are one column of integers."""
    actions = check_matrix(action, "action", rows)
    choices = np.unique(actions) if actions.shape[1] == 1 and actions.dtype.kind != "f" else None
    if (count := actions.shape[1] if choices is None else len(choices)) > MAX_ACTIONS:
        raise InputError(
            f"There are {count:,} actions, over the limit of {MAX_ACTIONS}. Integers count as separate "
            "choices: pass a quantity as floats."
        )
    return actions, choices
