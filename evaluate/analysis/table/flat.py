"""Every kind of results as one flat table, which is all that the rest of this package reads."""

import os
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import pandas as pd

from ....metadata import column_types, published_setting, results_df
from ...errors import InputError, listing
from . import files
from .budgets import FULL
from .cells import NAME, checked
from .decompositions import runs_table
from .units import with_unit

if TYPE_CHECKING:
    from ...risk.result import Decomposition

_Runs: TypeAlias = "Decomposition | Sequence[Decomposition] | Mapping[str, Decomposition]"
Results: TypeAlias = "pd.DataFrame | _Runs | str | os.PathLike[str] | None"

_KINDS = {"estimator": ("study", "curve"), "metric": ("error", "balanced")}
_ADDED = ("training_error", "baseline", "label_type", "unit", "remarks")


def flat_table(results: Results) -> pd.DataFrame:
    """The results with flat columns, indexed by encoder, and nothing added."""
    if results is None:
        return results_df(is_multiindex=False)
    if isinstance(results, str | os.PathLike):
        table = files.read(Path(results))
    else:
        table = results if isinstance(results, pd.DataFrame) else runs_table(_as_dicts(results))
    if table.columns.nlevels == 2:
        table = table.droplevel(0, axis="columns")
    if table.index.nlevels == 2:
        table = table.assign(dataset=table.index.get_level_values(0)).droplevel(0)
    if "encoder" in table:
        table = table.set_index("encoder")
    if table.index.hasnans:
        raise InputError(f"Row {table.index.isna().argmax() + 1} has no encoder. Name it or delete it.")
    if FULL not in table:
        table = table.rename(columns={"risk": FULL})
    table = table.rename(index=str, columns=str).rename_axis("enc")
    if NAME not in table and is_across(table):
        rows = pd.Index(table.index + " on " + table["dataset"].fillna("unnamed").astype(str), name="enc")
        table = table.copy().assign(**{NAME: table.index}).set_axis(rows)
    for names in (table.index, table.columns):
        if names.has_duplicates:
            twice = listing(names[names.duplicated()].unique())
            raise InputError(f"The results have {twice} twice. Give each row and column a name of its own.")
    if table.empty or FULL not in table or table[FULL].isna().all():
        raise InputError(f"The results need rows with a {FULL} (or risk) column, as `riskzoo results` has.")
    return table


def as_table(results: Results, *, across: bool = False) -> pd.DataFrame:
    """The flat table, with every standard column and the sizes of the data, NaN where not known.

    `training_error` is the floor, approx + usability, which is known even where the two are not. A row that
    names no estimator, metric or label type has the study's. All errors are in one `unit`. Only
    a caller that works `across` data sets gets a table that has an encoder on several.
    """
    table = flat_table(results)
    if NAME in table and table[NAME].duplicated().any() and not across:
        raise InputError(
            f"These results are of {dataset_name(table)}, whose errors do not compare. Choose one data set."
        )
    if NAME not in table:  # The copy joins the columns of a wide CSV, about which pandas would warn.
        table = table.copy().assign(**{NAME: table.index})
    table = table.set_axis(pd.Index(table[NAME], name="enc")) if table[NAME].is_unique else table
    table = table.reindex(columns=list(dict.fromkeys([*column_types(), *_ADDED, *table])))
    table = pd.DataFrame({name: checked(column) for name, column in table.items()})
    # A row that was measured with riskzoo is not the study's, even if it has the same name and risk.
    risks = table[FULL].where(table["riskzoo_version"].isna())
    published = pd.DataFrame([published_setting(*row) for row in risks.items()], table.index)
    table["is_published"] = published.notna().any(axis="columns")
    for name, column in published.items():
        table[name] = column.where(table[name].isna(), table[name])
    table["training_error"] = table["training_error"].fillna(
        table[FULL] - table["probe_gen"] - table["enc_gen"]
    )
    table = with_unit(table.assign(label_type=table["label_type"].fillna("classes").str.lower()))
    for fact, (studied, *_) in _KINDS.items():
        table[fact] = table[fact].fillna(studied).str.lower()
        if len(unknown := table[fact][~table[fact].isin(_KINDS[fact])]):
            choices = " or ".join(_KINDS[fact])
            raise InputError(f"{fact} of {unknown.index[0]!r} is {unknown.iloc[0]!r}. Write {choices}.")
        if len(kinds := table[fact].unique()) > 1:
            warnings.warn(
                f"These results mix the {fact}s {listing(kinds)}, whose figures do not compare. Measure them "
                f"with one {fact}.",
                stacklevel=3,
            )
    if len(datasets := table["dataset"].fillna("unnamed").unique()) > 1 and table[NAME].is_unique:
        warnings.warn(f"These results mix {listing(datasets)}: their errors do not compare.", stacklevel=3)
    return table


def is_across(table: pd.DataFrame) -> bool:
    """Whether some encoder has rows on several data sets."""
    return "dataset" in table and table["dataset"].groupby(table.get(NAME, table.index)).nunique().max() > 1


def self_supervised(table: pd.DataFrame) -> pd.DataFrame:
    """The table without its supervised and untrained encoders."""
    return table[~table["ssl_mode"].isin(["supervised", "initialized"])]


def is_doubtful(table: pd.DataFrame) -> pd.Series:
    """Per encoder, whether its `notes` give a reason to distrust its errors."""
    return table["notes"].map(lambda notes: "Doubtful metrics" in str(notes))


def is_split(table: pd.DataFrame) -> pd.Series:
    """Per encoder, whether approx and usability are known apart, and not only as their sum."""
    return table[["approx", "usability"]].notna().all(axis="columns")


def usability_includes_approx(table: pd.DataFrame) -> pd.Series:
    """Per encoder, whether it has a usability but no approx, so that the first includes the second."""
    return table["approx"].isna() & table["usability"].notna()


def dataset_name(table: pd.DataFrame) -> str:
    """What the results were measured on, for a sentence."""
    return ", ".join(map(str, table["dataset"].dropna().unique())) or "your data"


def require(table: pd.DataFrame, column: str, purpose: str) -> None:
    """Refuse a table in which no encoder has a value in `column`."""
    if table[column].isna().all():
        raise InputError(f"{purpose} needs {column}, which none of these results has. Add that column.")


def _as_dicts(runs: Any) -> list[dict[str, Any]]:
    is_named = isinstance(runs, Mapping)
    listed = list(runs.values()) if is_named else runs if isinstance(runs, list | tuple) else [runs]
    if not listed or not all(hasattr(run, "to_dict") and hasattr(run, "few_shot") for run in listed):
        raise InputError(
            f"This {type(runs).__name__} is not results. Pass a table, decompositions or a path."
        )
    names = map(str, runs) if is_named else (run.encoder for run in listed)
    return [run.to_dict() | {"encoder": name} for name, run in zip(names, listed, strict=True)]
