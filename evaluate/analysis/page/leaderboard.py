"""The report's leaderboard as cells of text, ready for its template."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from ....metadata import COMPONENTS, allows_commercial_use
from ...targets.base import Target
from ..plots.bars import MERGED, UNSPLIT, segments, starts
from ..recommendation import loaders
from ..table.budgets import FULL, label, measured_budgets
from ..table.flat import is_doubtful, usability_includes_approx
from ..table.units import target_of

MISSING = "\N{EN DASH}"
_FACTS = {"n_parameters": "parameters", "z_dim": "dim", "objective": "method", "license": "licence"}
# How the study's notes say that a figure is no measurement, and the mark that its cell then gets.
_ASSUMED, _RAISED = "\N{DAGGER}", "\N{DOUBLE DAGGER}"
_MARKS = {"{} was assumed to be 0": _ASSUMED, "A negative {} was raised to 0": _RAISED}
_SEARCHED = ["objective", "ssl_mode", "family", "architecture", "license"]
_LOOKS = {MERGED: "merged", UNSPLIT: "unsplit"}


@dataclass(frozen=True)
class _Column:
    name: str
    title: str
    budget: str | None = None  # shown only while the switch is on this budget
    is_text: bool = False


def leaderboard(table: pd.DataFrame) -> dict[str, Any]:
    """The template's `columns`, `rows` and a `legend` to read them by, and where the bars' `zero` is."""
    columns = [_Column(name, f"error, {label(name)}", label(name)) for name in measured_budgets(table)]
    if table["baseline"].notna().any():
        columns.append(_Column("baseline", "error of guessing"))
    columns += [_Column(name, name) for name in COMPONENTS if name != "approx" or table[name].notna().any()]
    data, lines = data_marks(table), dict(zip(table.index, loading_lines(table), strict=True))
    if has_sides := "image_size" in table and table["image_size"].nunique() > 1:
        columns.append(_Column("image_size", "pixels"))
    columns += [
        _Column(name, title, is_text=name in ("objective", "license"))
        for name, title in _FACTS.items()
        if table[name].notna().any()
    ]
    parts, doubtful, target = segments(table), is_doubtful(table), target_of(table)
    lefts = starts(parts) + parts.clip(upper=0)
    rights = (lefts + parts.abs()).max(axis="columns").fillna(0)
    low = min(lefts.min(axis=None), 0)
    scale = 100 / max(rights.max() - low, target.point)
    rows = [
        {
            "name": name,
            "words": " ".join(map(str, [name, *row[_SEARCHED].dropna()])).lower(),
            "family": row["family"] if pd.notna(row["family"]) else "",
            "data": data[name] if data.nunique() > 1 else "",
            "line": lines[name],
            "reach": round((rights[name] - low) * scale, 2),
            "millions": row["n_parameters"] / 1e6,
            "commercial": bool(allows_commercial_use(row["license"])),
            "doubtful": doubtful[name],
            "cells": {column.name: _cell(row, column, target) for column in columns},
            "bar": [
                {
                    "look": _LOOKS.get(part, part),
                    "left": round((lefts.at[name, part] - low) * scale, 2),
                    "width": round(abs(size) * scale, 2),
                    "title": f"{part} {target.figure(size, 2)}",
                }
                for part, size in parts.loc[name].dropna().items()
            ],
        }
        for name, row in table.iterrows()
    ]
    marks = pd.Series([cell["mark"] for row in rows for cell in row["cells"].values()])
    legend = {
        f"{_ASSUMED} The study assumed this 0 and did not measure it, so it is sorted last.": marks
        == _ASSUMED,
        f"{_RAISED} The study raised a negative figure to this 0, so it is sorted last, and the row's "
        "components add up to more than its error.": marks == _RAISED,
        "Where approx is missing, usability includes it.": usability_includes_approx(table),
        "Errors are balanced: every class counts equally.": table["metric"] == "balanced",
        "A hatched part is approx + usability.": parts[MERGED].notna(),
        "A negative part lies left of the line.": parts.min(axis="columns") < 0,
        "Small figures are the 95% interval or, after ±, the standard deviation over draws.": pd.Series(
            any(cell["margin"] for cell in row["cells"].values()) for row in rows
        ),
        "* The notes give a reason to doubt this row.": doubtful,
    }
    return {
        "columns": columns,
        "rows": rows,
        "zero": round(-low * scale, 2),
        "legend": [text for text, applies in legend.items() if applies.any()],
        "data_sets": _data_sets(table, data) if data.nunique() > 1 else {},
        "has_sides": has_sides,
        "families": sorted(table["family"].dropna().unique()),
        "has_sizes": table["n_parameters"].notna().any(),
        "has_licenses": table["license"].notna().any(),
    }


def data_marks(table: pd.DataFrame) -> pd.Series:
    """A mark for each row, from `A` on, that is the same for rows whose errors can be compared."""
    facts = table.reindex(columns=["dataset", "data_fingerprint", "metric"]).astype(object).fillna("")
    numbers = facts.groupby(list(facts), sort=False).ngroup()
    return numbers.map(lambda number: f"{chr(ord('A') + number % 26)}{number // 26 or ''}")


def loading_lines(table: pd.DataFrame) -> list[str | None]:
    """The line of Python that loads each row's encoder as it was measured."""
    return [call and f"from riskzoo import zoo; model, preprocess = {call}" for call in loaders(table)]


def _data_sets(table: pd.DataFrame, marks: pd.Series) -> dict[str, str]:
    """What each mark stands for."""
    forms = {
        "dataset": "{}",
        "n_train": "{:,.0f} training images",
        "n_test": "{:,.0f} test images",
        "metric": "metric {}",
        "data_fingerprint": "fingerprint {:.8}",
    }
    firsts = {mark: table.loc[name].dropna() for name, mark in marks.drop_duplicates().items()}
    return {
        mark: ", ".join(form.format(row[fact]) for fact, form in forms.items() if fact in row)
        for mark, row in firsts.items()
    }


def _cell(row: pd.Series, column: _Column, target: Target) -> dict[str, Any]:
    """`value` is what the column sorts by."""
    if pd.isna(value := row[column.name]):
        return {"value": "", "text": MISSING, "margin": None, "mark": None, "ends": ""}
    margin, ends = None, ""
    if column.name == FULL and pd.notna(row.get(f"{FULL}_low")) and pd.notna(row.get(f"{FULL}_high")):
        margin = " to ".join(target.figure(row[f"{FULL}_{end}"]) for end in ("low", "high"))
        ends = f"{row[f'{FULL}_low']} {row[f'{FULL}_high']}"
    elif pd.notna(spread := row.get(f"{column.name}_spread")):
        margin = f"± {target.figure(spread)}"
    if column.name == "n_parameters":
        text = f"{value / 1e6:,.1f}M"
    elif column.name in ("z_dim", "image_size"):
        text = f"{value:.0f}"
    else:
        text = value if column.is_text else target.figure(value, 2)
    mark = next(
        (mark for note, mark in _MARKS.items() if note.format(column.name) in str(row["notes"])), None
    )
    return {"value": "" if mark else value, "text": text, "margin": margin, "mark": mark, "ends": ends}
