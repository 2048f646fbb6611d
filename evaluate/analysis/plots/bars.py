"""Stacked bars of the components, in which nothing missing looks like 0 and nothing negative is hidden."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from ..palette import COLORS, FAINT, meanings
from ..table.budgets import FULL
from ..table.flat import is_split
from ..table.units import is_of_classes, target_of
from .style import label_errors

MERGED, UNSPLIT = "approx + usability", "not decomposed"
_LOOKS: dict[str, dict[str, Any]] = {
    "approx": {"facecolor": COLORS["approx"]},
    "usability": {"facecolor": COLORS["usability"]},
    MERGED: {"facecolor": COLORS["usability"], "edgecolor": "white", "hatch": "////"},
    "probe_gen": {"facecolor": COLORS["probe_gen"]},
    "enc_gen": {"facecolor": COLORS["enc_gen"]},
    UNSPLIT: {"facecolor": FAINT},
}
_RISK: dict[str, Any] = {"color": "black", "marker": "|", "markeredgewidth": 1.5, "linestyle": "none"}


def segments(table: pd.DataFrame) -> pd.DataFrame:
    """The parts of each encoder's bar, in order; NaN for a part that it does not have."""
    apart = is_split(table)
    parts = pd.DataFrame(
        {
            "approx": table["approx"].where(apart),
            "usability": table["usability"].where(apart),
            MERGED: table["training_error"].mask(apart),
            "probe_gen": table["probe_gen"],
            "enc_gen": table["enc_gen"],
        }
    )
    is_whole = table["training_error"].notna()
    return parts.assign(**{UNSPLIT: (table[FULL] - parts.sum(axis="columns")).mask(is_whole)})


def starts(parts: pd.DataFrame) -> pd.DataFrame:
    """Where each part starts: after the earlier parts of its own sign."""
    sizes = parts.fillna(0)
    left, right = (side.cumsum(axis="columns") for side in (sizes.clip(upper=0), sizes.clip(lower=0)))
    return left.where(sizes < 0, right) - sizes


def draw_bars(axes: Axes, table: pd.DataFrame, labels: Sequence[str], *, size: float) -> None:
    """One bar per row, from the top: negative parts go left of zero, and a tick marks their sum, the risk."""
    target = target_of(table)
    rows, parts = np.arange(len(table)), segments(table).reset_index(drop=True)
    for name, start in starts(parts).items():
        widths = parts[name].dropna()
        axes.barh(widths.index, widths, 0.72, start[widths.index], linewidth=0, label=name, **_LOOKS[name])
    right = parts.clip(lower=0).sum(axis="columns")
    axes.plot(table[FULL], rows, markersize=1.5 * size, **_RISK)
    for row, end, risk in zip(rows, right, map(target.figure, table[FULL]), strict=True):
        axes.annotate(risk, (end, row), (4, 0), textcoords="offset points", va="center", size=size)
    axes.axvline(0, color="black", linewidth=0.8)
    axes.set_yticks(rows, labels, size=size)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.use_sticky_edges = False
    axes.grid(axis="x")
    label_errors(axes.xaxis, table)


def fit_bars(figure: Figure, table: pd.DataFrame, n_rows: int) -> None:
    """Give the figure's axes one scale that holds every bar, and a legend of the parts that were drawn."""
    parts = segments(table).dropna(axis="columns", how="all")
    low, high = parts.clip(upper=0).sum(axis="columns").min(), parts.clip(lower=0).sum(axis="columns").max()
    span = max(high - low, target_of(table).point)
    for axes in figure.axes:
        axes.set(xlim=(low - 0.01 * span, low + 1.12 * span), ylim=(n_rows - 0.5, -0.5))
    words = meanings(of_classes=is_of_classes(table)) | {
        MERGED: "error with unlimited labels" if (table["estimator"] == "curve").all() else "training error",
        UNSPLIT: "components are missing",
    }
    handles = [Patch(linewidth=0, label=f"{name}: {words[name]}", **_LOOKS[name]) for name in parts]
    risk = Line2D([], [], markersize=10, label="risk: their sum", **_RISK)
    columns = 2 if figure.get_figwidth() < 12 else 3
    figure.legend(handles=[*handles, risk], loc="outside upper center", ncols=columns)
