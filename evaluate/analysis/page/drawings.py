"""The report's plots as SVG, each in a wide and a narrow layout, and for a light or a dark page."""

import base64
import io
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import rc_context
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.text import Text

from ...errors import InputError
from ..extrapolation import forecasts
from ..plots import figures
from ..plots.datasets import plot_errors
from ..table.budgets import measured_budgets
from ..table.flat import is_across

_PLOTS: dict[str, tuple[str, Callable[[pd.DataFrame], Figure]]] = {
    "errors": ("Each encoder's error on each data set", plot_errors),
    "components": ("Where each encoder's error comes from", figures.plot_components),
    "labels": ("The learning curve: error against the number of labels", figures.plot_labels),
    "tradeoff": ("What the features cost, against what the shortage of labels costs", figures.plot_tradeoff),
    "years": ("Each year's best self-supervised encoder pretrained on ImageNet-1K", figures.plot_years),
    "shap": ("How much boosted trees credit each design choice with", figures.plot_shap),
}
_NARROW_INCHES, _NARROW_POINTS = 3.9, 7.5
# A dot takes some 300 bytes of the page, so more than these become one picture.
_MOST_VECTOR_DOTS = 1000
_DARK = b"""<style>@media (prefers-color-scheme: dark) {
  svg { fill: #e6e6e6 }
  [style*="fill: #ffffff"] { fill: #17191d !important }
  [style*="stroke: #000000"] { stroke: #e6e6e6 !important }
  [style*="stroke: #e8e8e8"] { stroke: #33373e !important }
}</style></svg>"""


def drawings(table: pd.DataFrame) -> tuple[dict[str, dict[str, Any]], list[str]]:
    """The plots that the results support, by name, and the reasons why the others are left out."""
    drawn, left_out = {}, []
    for name, (caption, plot) in _PLOTS.items():
        if name == "tradeoff" and len(table) == 1:  # One dot shows no trade-off.
            continue
        if name == "errors" and not is_across(table):
            continue
        if (
            name == "labels"
            and len(table) == 1
            and len(measured_budgets(table)) == 1
            and not forecasts(table)
        ):
            continue
        try:
            figure = plot(table)
        except InputError as reason:
            left_out.append(str(reason))
            continue
        drawn[name] = drawing(caption, figure)
    return drawn, left_out


def drawing(caption: str, figure: Figure) -> dict[str, Any]:
    """One figure, ready for the template."""
    for dots in figure.findobj(PathCollection):
        dots.set_rasterized(np.shape(dots.get_offsets())[0] > _MOST_VECTOR_DOTS)
    wide = {"caption": caption, "inches": figure.get_figwidth(), "wide": _svg(figure)}
    return wide | {"narrow": _svg(_narrowed(figure))}


def _narrowed(figure: Figure) -> Figure:
    """The same figure for a phone: its panels in one column, and its legend below them."""
    height, grid = figure.get_figheight() * len(figure.axes), figure.add_gridspec(len(figure.axes), 1)
    for place, axes in enumerate(figure.axes):
        axes.set_subplotspec(grid[place])
        axes.tick_params(labelleft=True)
    for legend in list(figure.legends):
        labels = [text.get_text() for text in legend.texts]
        legend.remove()
        moved = figure.legend(
            [*filter(None, legend.legend_handles)], labels, loc="outside lower left", frameon=False
        )
        for text in moved.texts:
            text.set_parse_math(False)
        height += 0.13 * len(labels)
    for text in figure.findobj(Text):
        text.set_fontsize(min(float(text.get_fontsize()), _NARROW_POINTS))
    figure.set_size_inches(_NARROW_INCHES, height)
    return figure


def _svg(figure: Figure) -> str:
    # Text stays text, so the browser finds a font for any script. A fixed salt makes the page repeatable.
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "riskzoo"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure.savefig(svg := io.BytesIO(), format="svg", metadata={"Date": None})
    return base64.b64encode(svg.getvalue().replace(b"</svg>", _DARK)).decode()
