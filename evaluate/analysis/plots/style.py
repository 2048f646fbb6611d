"""What all the plots share: one colour per component, and text that stays text."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure

# Okabe and Ito's palette, which the common kinds of colour blindness tell apart.
COLORS = {"approx": "#CC79A7", "usability": "#E69F00", "probe_gen": "#0072B2", "enc_gen": "#009E73"}
MEANINGS = {
    "approx": "the architecture",
    "usability": "features not linearly separable",
    "probe_gen": "too few labels",
    "enc_gen": "unseen or different images",
}
# A (colour, marker) pair for each encoder or family in a plot. No component has these colours.
_SERIES_COLORS = "#000000 #D55E00 #56B4E9 #AA3377 #999933 #7766CC #44AA99 #CC6677 #996633 #888888"
SERIES = tuple(zip(_SERIES_COLORS.split(), "os^DvPX<>p", strict=True))
FAINT = "#BBBBBB"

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
        yield Figure(figsize=(width, height), dpi=150, layout="constrained")


def short(name: object) -> str:
    """A name on one line, with its middle cut out if it would crowd out the plot."""
    # A control character would make an SVG file unreadable.
    text, half = " ".join(re.sub(r"[\x00-\x1f]", " ", str(name)).split()), _LONGEST_NAME // 2
    return text if len(text) <= _LONGEST_NAME else f"{text[: half - 1]}…{text[-half:]}"
