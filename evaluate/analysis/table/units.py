"""What the errors of a results table are counted in. One table has one kind of label and one unit."""

from typing import TYPE_CHECKING

import pandas as pd

from ...errors import InputError, check_choice, listing
from .budgets import FULL
from .cells import check_errors

if TYPE_CHECKING:
    from ...targets.base import Target

_PERCENT = "%"
# Guessing errs by about as much on any sample of the same labels. Beyond this ratio, they are other labels.
_SAME_LABELS = 1.5


def with_unit(table: pd.DataFrame) -> pd.DataFrame:
    """The table with its `unit` filled in, or an error if its rows cannot be ranked together."""
    if len(kinds := table["label_type"].unique()) > 1:
        raise _apart(f"These results mix the label types {listing(kinds)}")
    if len(units := table["unit"].dropna().unique()) > 1:
        raise _apart(f"These errors are in the units of {listing(units)}")
    # Results for classes need no Target, whose import takes seconds.
    target = None if is_of_classes(table) else target_of(table)
    check_errors(table, target.highest_error if target else 100)
    unit, low, high = target.unit if target else _PERCENT, table["baseline"].min(), table["baseline"].max()
    if unit != _PERCENT and high > _SAME_LABELS * low:
        raise _apart(
            f"The error of guessing runs from {low:,.4g} to {high:,.4g}, so these results are of different "
            "labels or units"
        )
    return table.assign(unit=unit)


def target_of(table: pd.DataFrame) -> "Target":
    """The target that words the table's errors."""
    from ...targets.table import TARGETS

    check_choice("label type", kind := table["label_type"].iloc[0], TARGETS)
    guessing = float(table["baseline"].fillna(table[FULL]).fillna(0).abs().max())
    return TARGETS[kind].for_showing(guessing, *table["unit"].dropna().iloc[:1])


def is_of_classes(table: pd.DataFrame) -> bool:
    """Whether each image has one class, as in the study."""
    return bool((table["label_type"] == "classes").all())


def require_classes(table: pd.DataFrame, purpose: str) -> None:
    """Refuse results of tags or numbers."""
    if not is_of_classes(table):
        raise InputError(
            f"{purpose} holds only for classes, and the label type of these results is "
            f"{table['label_type'].iloc[0]!r}. Go by the measured errors: `riskzoo decompose --budgets "
            "25%,50%` gives those with fewer labels."
        )


def error_unit(unit: str) -> str:
    """The words that complete "Errors are in ..."."""
    return "percent" if unit == _PERCENT else f"the unit of {unit!r}"


def gap_unit(unit: str) -> str:
    """The same for a difference of errors."""
    return "points" if unit == _PERCENT else error_unit(unit)


def unit_of(table: pd.DataFrame) -> str:
    """`%`, or the name of the label whose own unit the errors have."""
    return str(table["unit"].iloc[0])


def _apart(cause: str) -> InputError:
    return InputError(f"{cause}, and cannot be ranked in one table. Pass each kind by itself.")
