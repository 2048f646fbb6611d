"""The report's leaderboard as cells of text, ready for its template."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from ....metadata import COMPONENTS, allows_commercial_use
from ..plots.bars import MERGED, UNSPLIT, segments, starts
from ..table.budgets import FULL, label, measured_budgets
from ..table.flat import is_doubtful, usability_includes_approx

MISSING = "\N{EN DASH}"
_FACTS = {"n_parameters": "parameters", "z_dim": "dim", "objective": "method", "license": "licence"}
_SEARCHED = ["objective", "ssl_mode", "family", "architecture", "license"]
_LOOKS = {MERGED: "merged", UNSPLIT: "unsplit"}


@dataclass(frozen=True)
class _Column:
    name: str
    title: str
    budget: str | None = None  # shown only while the switch is on this budget
    is_text: bool = False


def leaderboard(table: pd.DataFrame) -> dict[str, Any]:
    """The template's `columns`, `rows` and `remarks` on how to read them, and where the bars' `zero` is."""
    columns = [_Column(name, f"error, {label(name)}", label(name)) for name in measured_budgets(table)]
    if "baseline" in table and table["baseline"].notna().any():
        columns.append(_Column("baseline", "error of guessing"))
    columns += [_Column(name, name) for name in COMPONENTS]
    columns += [
        _Column(name, title, is_text=name in ("objective", "license"))
        for name, title in _FACTS.items()
        if table[name].notna().any()
    ]
    parts, doubtful = segments(table), is_doubtful(table)
    lefts = starts(parts) + parts.clip(upper=0)
    low = min(lefts.min(axis=None), 0)
    scale = 100 / max((lefts + parts.abs()).max(axis=None) - low, 1)
    rows = [
        {
            "name": name,
            "words": " ".join(map(str, [name, *row[_SEARCHED].dropna()])).lower(),
            "millions": row["n_parameters"] / 1e6,
            "commercial": bool(allows_commercial_use(row["license"])),
            "doubtful": doubtful[name],
            "cells": {column.name: _cell(row, column) for column in columns},
            "bar": [
                {
                    "look": _LOOKS.get(part, part),
                    "left": round((lefts.at[name, part] - low) * scale, 2),
                    "width": round(abs(size) * scale, 2),
                    "title": f"{part} {size:.2f}",
                }
                for part, size in parts.loc[name].dropna().items()
            ],
        }
        for name, row in table.iterrows()
    ]
    remarks = {
        "Where approx is missing, usability includes it.": usability_includes_approx(table),
        "Errors are balanced: every class counts equally.": table["metric"] == "balanced",
        "A hatched part is approx + usability.": parts[MERGED].notna(),
        "A negative part lies left of the line.": parts.min(axis="columns") < 0,
        "Small figures are the confidence interval, or the spread over draws of the labels.": pd.Series(
            any(cell["margin"] for cell in row["cells"].values()) for row in rows
        ),
        "* The notes give a reason to doubt this row.": doubtful,
    }
    return {
        "columns": columns,
        "rows": rows,
        "zero": round(-low * scale, 2),
        "remarks": [text for text, applies in remarks.items() if applies.any()],
        "has_sizes": table["n_parameters"].notna().any(),
        "has_licenses": table["license"].notna().any(),
    }


def _cell(row: pd.Series, column: _Column) -> dict[str, Any]:
    """`value` is what the column sorts by."""
    if pd.isna(value := row[column.name]):
        return {"value": "", "text": MISSING, "margin": None}
    margin = None
    if column.name == FULL and pd.notna(row.get(f"{FULL}_low")) and pd.notna(row.get(f"{FULL}_high")):
        margin = f"{row[f'{FULL}_low']:.1f} to {row[f'{FULL}_high']:.1f}"
    elif pd.notna(spread := row.get(f"{column.name}_spread")):
        margin = f"± {spread:.1f}"
    if column.name == "n_parameters":
        text = f"{value / 1e6:,.1f}M"
    else:
        text = format(value, "" if column.is_text else ".0f" if column.name == "z_dim" else ".2f")
    return {"value": value, "text": text, "margin": margin}
