"""Fonts for names in any script. Where this machine has none for a letter, its code point is drawn."""

from functools import cache
from pathlib import Path

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

_USUAL = "DejaVu Sans"


def font_file(text: str) -> str:
    """The font that has the most of these letters: Matplotlib's own, or else one that is installed."""
    usual = str(font_manager.findfont(_USUAL))
    if not (lacking := set(map(ord, text)) - _letters(usual)):
        return usual
    return max(
        [usual, *_installed()], key=lambda file: (len(lacking & _letters(file)), ord("a") in _letters(file))
    )


def families(text: str) -> list[str]:
    """Matplotlib's `font.family` for this text."""
    if (file := font_file(text)) == str(font_manager.findfont(_USUAL)):
        return [_USUAL]
    font_manager.fontManager.addfont(file)  # Its list of fonts may be older than this one.
    return [_USUAL, FT2Font(file).family_name]


def legible(text: str, *files: str) -> str:
    """The text on one line, with `U+732B` for each letter that none of these fonts has."""
    return "".join(
        " " if not letter.isprintable()
        else letter if any(ord(letter) in _letters(file) for file in files)
        else f"U+{ord(letter):04X} "
        for letter in text
    )  # fmt: skip


def for_plot(names: list[str]) -> tuple[list[str], list[str]]:
    """The names as a plot can draw them, and the `families` to draw them in."""
    text = "".join(names)
    return [legible(name, font_file(""), font_file(text)) for name in names], families(text)


@cache
def _installed() -> list[str]:
    # A font of last resort draws one sign for every letter of a script.
    return sorted(
        each for each in font_manager.findSystemFonts() if "lastresort" not in Path(each).name.lower()
    )


@cache
def _letters(file: str) -> frozenset[int]:
    try:
        font = FT2Font(file)
    except (OSError, RuntimeError):
        return frozenset()
    return frozenset(font.get_charmap() if font.scalable else ())
