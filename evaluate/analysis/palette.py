"""The colours of the plots, the report and the terminal, and what each component means."""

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
