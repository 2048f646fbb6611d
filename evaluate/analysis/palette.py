"""The colours of the plots, the report and the terminal, and what each component means."""

# Okabe and Ito's palette, which the common kinds of colour blindness tell apart.
COLORS = {"approx": "#CC79A7", "usability": "#E69F00", "probe_gen": "#0072B2", "enc_gen": "#009E73"}
_MEANINGS = {
    "approx": "the architecture",
    "usability": "what the features do not show",
    "probe_gen": "too few labels",
    "enc_gen": "unseen or different images",
}
# Tags and numbers have no classes to separate.
_OTHER_MEANINGS = _MEANINGS | {"usability": "what the features lack"}
# A (colour, marker) pair for each encoder or family in a plot. No component has these colours.
_SERIES_COLORS = "#000000 #D55E00 #56B4E9 #AA3377 #999933 #7766CC #44AA99 #CC6677 #996633 #888888"
SERIES = tuple(zip(_SERIES_COLORS.split(), "os^DvPX<>p", strict=True))
FAINT = "#BBBBBB"


def meanings(*, of_classes: bool) -> dict[str, str]:
    """A few words on the cause behind each component."""
    return _MEANINGS if of_classes else _OTHER_MEANINGS
