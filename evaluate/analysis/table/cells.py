"""Checks that each cell of a user's table is a value that its column can hold."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ....metadata import column_budget, column_types
from ...errors import InputError
from .budgets import FULL

# The column that holds an encoder's own name, since on several data sets a row's name has more in it.
NAME = "encoder_name"
TYPES = (
    column_types()
    | dict.fromkeys(("training_error", f"{FULL}_low", f"{FULL}_high", "baseline"), float)
    | dict.fromkeys(("label_type", "unit", "remarks", "verdict"), str)
    | {"has_forecast": bool}
)
_COUNTS = (
    "epochs", "batch_size", "nviews", "n_parameters", "z_dim", "n_train", "n_test", "n_fit",
    "dataset_n_classes",
)  # fmt: skip
_LOWER_CASE = (
    "objective", "ssl_mode", "architecture", "family", "z_layer", "optimizer", "scheduler",
    "projection1_arch", "projection2_arch",
)  # fmt: skip


def checked(column: pd.Series) -> pd.Series:
    """The column with numbers as numbers and categories in lower case, or an error that names the cell."""
    # A budget's spread and counts are in columns such as `train-nperclass-5_test_spread`.
    budget, ending, _ = column.name.partition("_test")
    kind = float if any(column_budget(budget + ending)) else TYPES.get(column.name)
    if kind is str:
        spell = (lambda value: str(value).lower()) if column.name in _LOWER_CASE else str
        return column.astype(object).map(spell, na_action="ignore").astype(object)
    if kind is bool:
        _refuse(column, column.isin([True, False]), "true or false")
    elif kind is not None:
        numbers = pd.to_numeric(column, errors="coerce")
        numbers = numbers if numbers.dtype == "int64" else numbers.astype(float)
        _refuse(column, np.isfinite(numbers.to_numpy()), "a number such as 1234.5")
        if column.name in _COUNTS:
            _refuse(column, numbers > 0, "a positive number")
        return numbers
    return column


def check_errors(table: pd.DataFrame, highest: float) -> None:
    """Refuse an error that is negative, or above the `highest` that its kind of label allows."""
    expected = f"an error in percent, from 0 to {highest:g}" if np.isfinite(highest) else "an error from 0"
    for name, column in table.items():
        if name in (FULL, "baseline") or any(column_budget(name)):
            _refuse(column, column.between(0, highest), expected)


def _refuse(column: pd.Series, is_good: ArrayLike, expected: str) -> None:
    if len(bad := np.flatnonzero(pd.notna(column.to_numpy()) & ~np.asarray(is_good))):
        raise InputError(
            f"{column.name} of {column.index[bad[0]]!r} is {str(column.iloc[bad[0]])!r}. "
            f"Write {expected}, or leave the cell empty."
        )
