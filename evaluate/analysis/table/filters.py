"""Choosing rows and columns of a results table by what a user types."""

import fnmatch
import math
import operator
import re
import warnings
from collections.abc import Sequence

import pandas as pd

from ....metadata import allows_commercial_use
from ...errors import InputError, closest, listing
from .cells import NAME

_UNITS = {"": 1, "k": 1e3, "m": 1e6, "b": 1e9}
_COMPARISONS = {
    "<=": operator.le, ">=": operator.ge, "!=": operator.ne, "==": operator.eq,
    "<": operator.lt, ">": operator.gt, "=": operator.eq,
}  # fmt: skip


def parse_count(text: str) -> float:
    """A number as people write a model's size: `100M`, `1.2B`, `25e6`, `0.5`."""
    digits = text.strip().lower().rstrip("kmb")
    try:
        number = float(digits) * _UNITS[text.strip().lower()[len(digits) :]]
    except (ValueError, KeyError):
        number = math.nan
    if math.isnan(number):
        raise InputError(f"{text!r} is not a number. Write it as 100M, 1.2B or 25000000.")
    return number


def find_column(table: pd.DataFrame, name: str) -> str:
    """The column that `name` means, in any letter case; `risk` is `train_test`."""
    columns = {str(column).lower(): str(column) for column in table} | {"risk": "train_test"}
    if (key := name.strip().lower()) not in columns:
        raise InputError(
            f"No column named {name!r}.{closest(key, columns)} `riskzoo results --json` shows them all."
        )
    return columns[key]


def filter_rows(
    table: pd.DataFrame,
    *,
    patterns: Sequence[str] = (),
    where: Sequence[str] = (),
    max_params: float | str | None = None,
    commercial: bool = False,
) -> pd.DataFrame:
    """The rows that match any of `patterns` and every other condition. A missing value meets none."""
    keep = pd.Series(not patterns, table.index)
    for pattern in patterns:
        matches = _matches(table.get(NAME, table.index.to_series()), pattern)
        if not matches.any():
            raise InputError(f"No result matches {pattern!r}.{closest(pattern, table.index)}")
        keep |= matches
    for condition in where:
        keep &= _meets(table, condition)
    if max_params is not None:
        keep &= table["n_parameters"] <= parse_count(str(max_params))
    if commercial:
        allows = table["license"].map(allows_commercial_use)
        unknown = table.loc[keep & allows.isna(), "license"].dropna()
        if odd := sorted({terms for terms in unknown if not terms.startswith("LicenseRef-")}):
            warnings.warn(
                f"Left out the encoders under {listing(odd)}: riskzoo does not know these licences. Write "
                "each as its SPDX id, such as Apache-2.0.",
                stacklevel=3,
            )
        keep &= allows.isin([True])
    if not keep.any():
        raise InputError("No encoder meets all of these conditions. Relax one.")
    return table[keep]


def _matches(values: pd.Series, pattern: str) -> pd.Series:
    wanted = pattern.strip().lower()
    texts = values.astype(object).map(lambda value: str(value).lower())
    return texts.map(lambda text: text == wanted or fnmatch.fnmatchcase(text, wanted)) & values.notna()


def _meets(table: pd.DataFrame, condition: str) -> pd.Series:
    if (parts := re.fullmatch(f"(.+?)({'|'.join(_COMPARISONS)})(.+)", condition)) is None:
        raise InputError(f"{condition!r} is not a condition. Write it as family=vit or 'epochs>=400'.")
    column, compare, wanted = table[find_column(table, parts[1])], _COMPARISONS[parts[2]], parts[3]
    if column.dtype.kind in "if" and column.notna().any():
        return compare(column, parse_count(wanted)) & column.notna()
    if compare not in (operator.eq, operator.ne) and column.notna().any():
        raise InputError(f"{column.name} does not hold numbers. Compare it with = or !=.")
    return compare(_matches(column, wanted), True) & column.notna()
