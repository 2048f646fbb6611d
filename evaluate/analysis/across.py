"""Results on several data sets, side by side. Errors compare only within a data set."""

import pandas as pd

from .table.budgets import FULL
from .table.cells import NAME
from .table.units import target_of

BEHIND = "behind the best shown"


def grid(table: pd.DataFrame, column: str = FULL) -> pd.DataFrame:
    """A row for each encoder and a column for each data set. The best encoder on average comes first."""
    names, datasets = table[NAME], table["dataset"].fillna("your data")
    cells = table.reindex(columns=[column])[column].groupby([names, datasets], sort=False).first().unstack()
    errors = table[FULL].groupby([names, datasets], sort=False).first().unstack()
    order = behind(errors).sort_values(kind="stable").index
    return cells.reindex(index=order, columns=datasets.unique()).rename_axis(index="encoder", columns=None)


def first_encoders(table: pd.DataFrame, column: str, count: int | None, *, descending: bool) -> pd.DataFrame:
    """All the rows of the `count` encoders that come first by a column, on average over the data sets."""
    cells = grid(table, column)
    keys = behind(cells) if pd.api.types.is_numeric_dtype(table[column]) else cells.iloc[:, 0]
    names = keys.sort_values(ascending=not descending, kind="stable").index[:count]
    places = table[NAME].map({name: at for at, name in enumerate(names)})
    ordered = table.assign(place=places).dropna(subset="place").sort_values(["dataset", "place"])
    return ordered.drop(columns="place")


def behind(errors: pd.DataFrame) -> pd.Series:
    """Each encoder's mean distance from each data set's best. It is missing for one that lacks a data set."""
    return (errors - errors.min()).mean(axis="columns", skipna=False)


def grid_as_text(table: pd.DataFrame, missing: str) -> pd.DataFrame:
    """`grid` in the table's order, with each 95% interval, and the mean distance from the best."""
    figure = target_of(table).figure
    errors, low, high = (grid(table, FULL + end).loc[table[NAME].unique()] for end in ("", "_low", "_high"))
    spans = (" (" + low.map(figure) + " to " + high.map(figure) + ")").where(low.notna() & high.notna(), "")
    texts = (errors.map(figure) + spans).where(errors.notna(), missing)
    return texts.assign(**{BEHIND: behind(errors).map(figure, na_action="ignore").fillna(missing)})
