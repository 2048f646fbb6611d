"""What all the plots share: one look, and text that stays text."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pandas as pd
from matplotlib import rc_context
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import StrMethodFormatter

from ...fonts import families
from ..table.units import target_of

_STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "text.usetex": False,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.titlesize": 10,
    "grid.color": "#E8E8E8",
    "legend.frameon": False,
}
_LONGEST_NAME = 48


@contextmanager
def canvas(width: float, height: float) -> Iterator[Figure]:
    """A figure of this many inches, outside pyplot. Text drawn within the block is never mathematics."""
    with rc_context(_STYLE):
        yield (figure := Figure(figsize=(width, height), dpi=150, layout="constrained"))
        for text in figure.findobj(Text):
            if not text.get_text().isascii():
                text.set_fontfamily(families(text.get_text()))


def label_errors(axis: Axis, table: pd.DataFrame) -> None:
    """Name an axis of test errors, with their unit and, if all rows share it, the error of guessing."""
    target, guessing = target_of(table), table["baseline"].unique()
    text = f"test error ({short(target.unit)}), lower is better"
    if len(guessing) == 1 and pd.notna(guessing[0]):
        text += f"\nguessing: {target.show(guessing[0])}"
    axis.set_label_text(text)
    write_in_full(axis)


def write_in_full(axis: Axis) -> None:
    """Tick with 250,000, and not with 0.25 beside a factor of 1e6."""
    axis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))


def short(name: object) -> str:
    """A name on one line, with its middle cut out if it would crowd out the plot."""
    # A control character would make an SVG file unreadable.
    text, half = " ".join(re.sub(r"[\x00-\x1f]", " ", str(name)).split()), _LONGEST_NAME // 2
    return text if len(text) <= _LONGEST_NAME else f"{text[: half - 1]}…{text[-half:]}"
