"""The plot of results on several data sets."""

import math

from matplotlib.figure import Figure

from ...errors import InputError
from ..across import grid
from ..palette import COLORS, FAINT
from ..table.budgets import FULL
from ..table.flat import Results, as_table
from ..table.units import target_of
from .style import canvas, short, write_in_full

_MOST_ENCODERS, _MOST_DATASETS, _COLUMNS = 200, 30, 3


def plot_errors(results: Results = None) -> Figure:
    """Each encoder's error with its 95% interval, in a panel for each data set.

    Args:
        results: A table of results on one data set or several, its file, or what `decompose` returned.

    Returns:
        A Matplotlib figure.

    Examples:
        >>> analysis.plot_errors(metadata.results_df(dataset="all")).savefig("errors.png")
    """
    table = as_table(results, across=True)
    errors, low, high, guessing = (
        grid(table, each) for each in (FULL, f"{FULL}_low", f"{FULL}_high", "baseline")
    )
    if len(errors) > _MOST_ENCODERS or len(errors.columns) > _MOST_DATASETS:
        raise InputError(
            f"This plot holds {_MOST_ENCODERS} encoders on {_MOST_DATASETS} data sets. Choose fewer."
        )
    columns, places = min(_COLUMNS, len(errors.columns)), range(len(errors))
    rows = math.ceil(len(errors.columns) / columns)
    with canvas(2 + 2.4 * columns, 0.5 + rows * (0.7 + 0.22 * len(errors))) as figure:
        for at, dataset in enumerate(errors):
            axes = figure.add_subplot(rows, columns, at + 1, title=short(dataset))
            axes.hlines(places, low[dataset], high[dataset], color=COLORS["probe_gen"])
            axes.plot(errors[dataset], places, "o", color=COLORS["probe_gen"], markersize=4)
            if guessing[dataset].notna().any():
                axes.axvline(guessing[dataset].max(), color=FAINT, linestyle="--")
            axes.set_yticks(places, [*map(short, errors.index)])
            axes.set(xlim=(0, None), ylim=(len(errors) - 0.5, -0.5))
            axes.tick_params(labelleft=at % columns == 0)
            axes.grid(axis="x")
            write_in_full(axes.xaxis)
        unit = short(target_of(table).unit)
        figure.supxlabel(f"test error ({unit}) and its 95% interval;\nthe dashed line is guessing", size=9)
    return figure
