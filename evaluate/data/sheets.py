"""Contact sheets: many images in one picture, each with a caption."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ... import zoo
from ..numerics.arrays import Array
from .copies import picture_of
from .images import Source

_COLUMNS, _SIDE, _GAP, _LINE, _TITLE = 8, 160, 12, 16, 40
_CAPTION_LINES, _FADING, _GLOW = 3, 0.7, 0.75
_WIDTH, _HEIGHT = _SIDE + _GAP, _SIDE + _CAPTION_LINES * _LINE + _GAP


@dataclass(frozen=True, eq=False)
class Tile:
    """An image, and at most two lines to print between it and its `name`, which is by default its id.

    It fades outside the `crop`. `heat` gives the heat map of a picture.
    """

    source: Source
    row: int
    caption: Sequence[str]
    crop: zoo.Preprocess | None = None
    heat: Callable[[Image.Image], Array] | None = None
    name: str | None = None

    def pictures(self, side: int) -> list[Image.Image]:
        """The image within a square of this side, and then any heat map. Nothing if it is unreadable."""
        if (picture := picture_of(self.source, self.row)) is None:
            return []
        width, height = (max(1, round(each * side / max(picture.size))) for each in picture.size)
        small = picture.resize((width, height))
        return [_faded(small, self.crop), *([heated(small, self.heat(picture))] if self.heat else [])]


def heated(picture: Image.Image, heat: Array) -> Image.Image:
    """The picture in grey, glowing from red to yellow where its heat map is high."""
    from matplotlib import colormaps

    level = np.asarray(Image.fromarray(heat).resize(picture.size, Image.Resampling.BILINEAR)).clip(0, 1)
    glow = Image.fromarray(colormaps["autumn"](level, bytes=True)[..., :3])
    grey = picture.convert("L").convert("RGB")
    return Image.composite(glow, grey, Image.fromarray((255 * _GLOW * level).astype(np.uint8)))


def contact_sheet(sections: Mapping[str, Sequence[Tile]]) -> Image.Image:
    """The tiles in rows, under the title of each section."""
    from matplotlib.font_manager import findfont

    # Matplotlib's font has far more alphabets than Pillow's.
    small, large = (ImageFont.truetype(str(findfont("DejaVu Sans")), size) for size in (12, 18))
    span = 2 if any(tile.heat for tiles in sections.values() for tile in tiles) else 1
    columns = _COLUMNS // span
    heights = [_TITLE + _HEIGHT * math.ceil(len(tiles) / columns) for tiles in sections.values()]
    sheet = Image.new("RGB", (_GAP + _COLUMNS * _WIDTH, sum(heights)), "white")
    pen, top = ImageDraw.Draw(sheet), 0
    for (title, tiles), height in zip(sections.items(), heights, strict=True):
        pen.text((_GAP, top + 10), title, "black", large)
        for number, tile in enumerate(tiles):
            x, y = _GAP + number % columns * span * _WIDTH, top + _TITLE + number // columns * _HEIGHT
            sheet.paste("whitesmoke", (x, y, x + span * _SIDE, y + _SIDE))
            for at, picture in enumerate(tile.pictures(_SIDE)):
                left, above = ((_SIDE - side) // 2 for side in picture.size)
                sheet.paste(picture, (x + at * _SIDE + left, y + above))
            lines = [(_fitted(line, small, span * _SIDE, keep_end=False), "black") for line in tile.caption]
            name = tile.name or tile.source.ids[tile.row]
            lines.append((_fitted(name, small, span * _SIDE, keep_end=True), "dimgray"))
            for at, (line, colour) in enumerate(lines):
                pen.text((x, y + _SIDE + 2 + at * _LINE), line, colour, small)
        top += height
    return sheet


def _faded(picture: Image.Image, crop: zoo.Preprocess | None) -> Image.Image:
    if crop is None:
        return picture
    box = crop.box(*picture.size)
    faded = Image.blend(picture, Image.new(picture.mode, picture.size, "white"), _FADING)
    faded.paste(picture.crop(box), box)
    return faded


def _fitted(text: str, font: ImageFont.FreeTypeFont, width: int, *, keep_end: bool) -> str:
    """The text on one line, cut to this width."""
    shown = text = "".join(letter if letter.isprintable() else " " for letter in text)
    for length in range(min(len(text), width), 0, -1):
        if font.getlength(shown) <= width:
            break
        shown = f"…{text[-length:]}" if keep_end else f"{text[:length]}…"
    return shown
