"""Plots of a results table. Each returns a Matplotlib figure, to `savefig` or to show in a notebook."""

import math

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, NullLocator, StrMethodFormatter

from ...errors import InputError
from ..effects.boosted import MIN_ENCODERS, Explainer
from ..effects.choices import OUTCOMES, Choice, find_choices
from ..extrapolation import forecasts
from ..palette import COLORS, FAINT, SERIES, meanings
from ..table.budgets import FULL, label_counts
from ..table.flat import Results, as_table, is_across, is_split, require, self_supervised
from ..table.units import gap_unit, is_of_classes, require_classes, unit_of
from ..trends import trend
from .bars import draw_bars, fit_bars
from .style import canvas, label_errors, short, write_in_full

MAX_BARS = 600
_PANEL_ROWS = 60
_MOST_FORECASTS, _MOST_FAMILIES = 5, 4


def plot_components(results: Results = None) -> Figure:
    """Each encoder's error as a stacked bar of its components, best first.

    A negative component extends left of zero. Where approx is missing, one hatched part stands for
    approx + usability.

    Args:
        results: A table of results, its file, or what `decompose` returned. By default the study's, on
            ImageNet.

    Returns:
        A Matplotlib figure.

    Examples:
        >>> analysis.plot_components(metadata.results_df().head()).savefig("components.png")
    """
    table = as_table(results, across=True).dropna(subset=FULL)
    table = table.sort_values(["dataset", FULL] if is_across(table) else FULL, kind="stable")
    if len(table) > MAX_BARS:
        raise InputError(f"{len(table):,} bars are too many to read. Choose at most {MAX_BARS} encoders.")
    n_panels = min(3, math.ceil(len(table) / _PANEL_ROWS))
    n_rows = math.ceil(len(table) / n_panels)
    size, pitch = (9, 0.32) if n_rows <= 15 else (7, 0.16)
    with canvas(max(7.5, 5 * n_panels), 1.3 + pitch * n_rows) as figure:
        for panel, axes in enumerate(figure.subplots(1, n_panels, squeeze=False)[0]):
            rows = table.iloc[panel * n_rows : (panel + 1) * n_rows]
            draw_bars(axes, rows, [short(name) for name in rows.index], size=size)
        fit_bars(figure, table, n_rows)
    return figure


def plot_years(results: Results = None) -> Figure:
    """The components of each year's best encoder, among those pretrained on ImageNet-1K.

    Args:
        results: A table of results, its file, or what `decompose` returned. By default the study's, on
            ImageNet.

    Returns:
        A Matplotlib figure.

    Examples:
        >>> analysis.plot_years().savefig("years.png")
    """
    table = as_table(results)
    names = trend(table)["encoder"]
    best = table.loc[names]
    with canvas(7.5, 1.3 + 0.32 * len(best)) as figure:
        labels = [f"{short(name)} ({year})" for year, name in names.items()]
        draw_bars(figure.subplots(), best, labels, size=9)
        fit_bars(figure, best, len(best))
    return figure


def plot_labels(results: Results = None) -> Figure:
    """Each encoder's error against the number of labels. Of many, the best at each budget are named.

    A named encoder that you measured on classes is carried on, dotted, to its forecast and its range.
    A dashed line marks its floor, which is the error that it would keep with unlimited labels.

    Args:
        results: A table of results, its file, or what `decompose` returned. By default the study's, on
            ImageNet.

    Returns:
        A Matplotlib figure.

    Examples:
        >>> analysis.plot_labels().savefig("labels.png")
    """
    table = as_table(results)
    require(table, "n_train", "This plot")
    counts = label_counts(table).dropna(axis="columns", how="all")
    has_floor = table["estimator"] == "curve"
    if len(counts.columns) < 2 and not (has_floor.any() and is_of_classes(table)):
        raise InputError("This plot needs errors at a few-shot budget. Measure one.")
    errors = table[counts.columns].sort_values(FULL, kind="stable")
    named = errors.index if len(errors) <= len(SERIES) else errors.idxmin().unique()[: len(SERIES)]
    looks = dict(zip(named, SERIES, strict=False))
    with canvas(7.5, 4) as figure:
        axes = figure.subplots(subplot_kw={"xscale": "log"})
        lines = {}
        for name, row in errors.iterrows():
            curve = row.set_axis(counts.loc[name]).dropna().sort_index()
            if name in looks:
                color, marker = looks[name]
                (lines[short(name)],) = axes.plot(curve, color=color, marker=marker, markersize=4, zorder=3)
            else:
                (other,) = axes.plot(curve, color=FAINT, linewidth=0.5)
        if len(looks) < len(errors):
            lines[f"{len(errors) - len(looks)} others"] = other
        for name, steps in forecasts(table.loc[named[:_MOST_FORECASTS]]).items():
            start = (table.at[name, "n_train"], *[table.at[name, FULL]] * 3)
            x, y, low, high = zip(start, *((f.n_labels, f.error, f.low, f.high) for f in steps), strict=True)
            axes.plot(x, y, ":", color=looks[name][0])
            axes.fill_between(x, low, high, color=looks[name][0], alpha=0.15, linewidth=0)
            lines["extrapolated, 90% range"] = Line2D([], [], linestyle=":", color="grey")
        for name in named[:_MOST_FORECASTS]:
            if has_floor[name] and pd.notna(floor := table.at[name, "training_error"]):
                axes.axhline(floor, linestyle="--", color=looks[name][0], lw=0.9)
                lines["floor: unlimited labels"] = Line2D([], [], linestyle="--", color="grey", lw=0.9)
        if axes.dataLim.x1 < 300 * axes.dataLim.x0:
            axes.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        axes.xaxis.set_minor_locator(NullLocator())
        axes.set(xlabel="labelled training images", ylim=(0, 1.05 * axes.get_ylim()[1]))
        label_errors(axes.yaxis, table)
        axes.grid()
        figure.legend(lines.values(), list(lines), loc="outside right upper")
    return figure


def plot_tradeoff(results: Results = None) -> Figure:
    """Usability against probe_gen: what the features cost, against what the shortage of labels costs.

    A hollow marker has approx + usability in place of a usability that is not known apart.

    Args:
        results: A table of results, its file, or what `decompose` returned. By default the study's, on
            ImageNet.

    Returns:
        A Matplotlib figure.

    Examples:
        >>> analysis.plot_tradeoff().savefig("tradeoff.png")
    """
    table = as_table(results)
    require(table, "training_error", "This plot")
    apart = is_split(table)
    table = table.assign(x=table["usability"].where(apart, table["training_error"]), apart=apart)
    table = table.dropna(subset=["x", "probe_gen"]).sort_values(FULL, kind="stable")
    require(table, "probe_gen", "This plot")
    groups = table.index.to_series() if len(table) <= len(SERIES) else _commonest(table["family"])
    with canvas(7.5, 4) as figure:
        axes = figure.subplots()
        marks = {}
        for (name, rows), (color, marker) in zip(table.groupby(groups, sort=False), SERIES, strict=False):
            faces = [color if known or not apart.any() else "none" for known in rows["apart"]]
            axes.scatter(rows["x"], rows["probe_gen"], 22, marker=marker, facecolors=faces, edgecolors=color)
            marks[short(name)] = axes.scatter([], [], 22, color, marker=marker)
        if len(table) > len(SERIES):
            best = table.iloc[0]
            marks[f"best: {short(best.name)}"] = axes.scatter(
                best["x"], best["probe_gen"], 150, marker="o", facecolors="none", edgecolors=COLORS["enc_gen"]
            )
        if apart.any() and not apart.all():
            marks["approx included"] = axes.scatter([], [], 22, facecolors="none", edgecolors="grey")
        x_name = "usability" if apart.any() else "approx + usability"
        unit, words = short(gap_unit(unit_of(table))), meanings(of_classes=is_of_classes(table))
        axes.set_xlabel(f"{x_name} ({unit}): {words['usability']}")
        axes.set_ylabel(f"probe_gen ({unit}): {words['probe_gen']}")
        for axis in (axes.xaxis, axes.yaxis):
            write_in_full(axis)
        for side, component in (("bottom", "usability"), ("left", "probe_gen")):
            axes.spines[side].set(color=COLORS[component], linewidth=2.5)
        axes.grid()
        figure.legend(marks.values(), list(marks), loc="outside right upper")
    return figure


def plot_shap(results: Results = None, choice: str | None = None, *, seed: int = 0) -> Figure:
    """What boosted trees credit a design choice with: one panel per outcome, one dot per encoder.

    Args:
        results: A table of results, its file, or what `decompose` returned. By default the study's, on
            ImageNet.
        choice: As in `design_effects`. Without one, each named choice gets a bar: its mean |SHAP|.
        seed: Seed of the trees.

    Returns:
        A Matplotlib figure.

    Examples:
        >>> analysis.plot_shap(choice="epochs").savefig("epochs.png")
    """
    require_classes(table := as_table(results), "The study's analysis")
    table = self_supervised(table)
    outcomes = {name: column for name, column in OUTCOMES.items() if table[column].count() >= MIN_ENCODERS}
    if not outcomes:
        raise InputError(f"SHAP needs results of {MIN_ENCODERS} self-supervised encoders. Measure more.")
    choices, explainer = find_choices(choice, table), Explainer(table, seed)
    by_column = {each.column: each for each in choices}
    if choice is not None:
        levels = _levels(choices[0], table)
        require(levels.to_frame(choices[0].column), choices[0].column, "This plot")
    n_rows = len(by_column) if choice is None else levels.nunique()
    with canvas(2 + 1.7 * len(outcomes), 1.2 + 0.24 * max(n_rows, 4)) as figure:
        panels = figure.subplots(1, len(outcomes), sharey=True, squeeze=False)[0]
        for axes, (name, column) in zip(panels, outcomes.items(), strict=True):
            shap = pd.DataFrame(
                {key: explainer.values(each, column).mean(axis=1) for key, each in by_column.items()}
            )
            color = COLORS.get(name, "#888888")
            if choice is None:
                axes.barh(list(shap), shap.abs().mean(), color=color)
            else:
                _strip(axes, levels, shap.iloc[:, 0], color)
            axes.set_title(name)
        panels[0].invert_yaxis()
        panels[0].set_ylabel("" if choice is None else choices[0].column)
        meaning = "mean |SHAP|" if choice is None else "SHAP value: error that it adds"
        figure.supxlabel(f"{meaning} (points)", size=9)
    return figure


def _commonest(families: pd.Series) -> pd.Series:
    kept = families.value_counts().index[:_MOST_FAMILIES]
    return families.astype(object).where(families.isin(kept), "other" if len(kept) else "encoder")


def _levels(choice: Choice, table: pd.DataFrame) -> pd.Series:
    """The choice's column as ordered levels; many numbers go to their nearest powers of two."""
    levels = choice.levels(table).dropna()
    if choice.having:
        return levels.astype("category")
    if levels.nunique() > 16:
        levels = 2 ** np.log2(levels).round()
    return levels.astype("category").cat.rename_categories(lambda value: f"{value:,.0f}")


def _strip(axes: Axes, levels: pd.Series, shap: pd.Series, color: str) -> None:
    shap = shap.reindex(levels.index)
    jitter = np.random.default_rng(0).uniform(-0.25, 0.25, len(levels))
    axes.axvline(0, color="black", linewidth=0.8)
    axes.scatter(shap, levels.cat.codes + jitter, 9, color, alpha=0.7, linewidths=0)
    axes.set_yticks(range(len(levels.cat.categories)), [short(level) for level in levels.cat.categories])
    axes.grid(axis="y")
