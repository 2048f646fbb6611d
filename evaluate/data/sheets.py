"""Contact sheets: many images in one picture, each with a caption."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from PIL import Image, ImageDraw, ImageFont

from ... import zoo
from .copies import picture_of
from .images import Source

_COLUMNS, _SIDE, _GAP, _LINE, _TITLE = 8, 160, 12, 16, 40
_CAPTION_LINES, _FADING = 3, 0.7
_WIDTH, _HEIGHT = _SIDE + _GAP, _SIDE + _CAPTION_LINES * _LINE + _GAP


@dataclass(frozen=True, eq=False)
class Tile:
    """An image, and at most two lines to print between it and its name. It fades outside the `crop`."""

    source: Source
    row: int
    caption: Sequence[str]
    crop: zoo.Preprocess | None = None


def contact_sheet(sections: Mapping[str, Sequence[Tile]]) -> Image.Image:
    """The tiles in rows, under the title of each section."""
    from matplotlib.font_manager import findfont

    # Matplotlib's font has far more alphabets than Pillow's.
    small, large = (ImageFont.truetype(str(findfont("DejaVu Sans")), size) for size in (12, 18))
    heights = [_TITLE + _HEIGHT * math.ceil(len(tiles) / _COLUMNS) for tiles in sections.values()]
    sheet = Image.new("RGB", (_GAP + _COLUMNS * _WIDTH, sum(heights)), "white")
    pen, top = ImageDraw.Draw(sheet), 0
    for (title, tiles), height in zip(sections.items(), heights, strict=True):
        pen.text((_GAP, top + 10), title, "black", large)
        for number, tile in enumerate(tiles):
            x, y = _GAP + number % _COLUMNS * _WIDTH, top + _TITLE + number // _COLUMNS * _HEIGHT
            sheet.paste(_square(tile), (x, y))
            lines = [(_fitted(line, small, keep_end=False), "black") for line in tile.caption]
            lines.append((_fitted(tile.source.ids[tile.row], small, keep_end=True), "dimgray"))
            for at, (line, colour) in enumerate(lines):
                pen.text((x, y + _SIDE + 2 + at * _LINE), line, colour, small)
        top += height
    return sheet


def _square(tile: Tile) -> Image.Image:
    square = Image.new("RGB", (_SIDE, _SIDE), "whitesmoke")
    if picture := picture_of(tile.source, tile.row):
        width, height = (max(1, round(side * _SIDE / max(picture.size))) for side in picture.size)
        square.paste(
            _faded(picture.resize((width, height)), tile.crop), ((_SIDE - width) // 2, (_SIDE - height) // 2)
        )
    return square


def _faded(picture: Image.Image, crop: zoo.Preprocess | None) -> Image.Image:
    if crop is None:
        return picture
    sides = zip(picture.size, crop.kept(*picture.size), strict=True)
    left, top = (round(side * (1 - share) / 2) for side, share in sides)
    faded = Image.blend(picture, Image.new(picture.mode, picture.size, "white"), _FADING)
    faded.paste(picture.crop((left, top, picture.width - left, picture.height - top)), (left, top))
    return faded


def _fitted(text: str, font: ImageFont.FreeTypeFont, *, keep_end: bool) -> str:
    """The text on one line, cut to the width of a tile."""
    shown = text = "".join(letter if letter.isprintable() else " " for letter in text)
    for length in range(min(len(text), _SIDE), 0, -1):
        if font.getlength(shown) <= _SIDE:
            break
        shown = f"…{text[-length:]}" if keep_end else f"{text[:length]}…"
    return shown
