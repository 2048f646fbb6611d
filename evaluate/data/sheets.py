"""Contact sheets: many images in one picture, each with a caption."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ... import zoo
from ..numerics.arrays import Array
from .copies import picture_of
from .sources import Source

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
    span = 2 if any(tile.heat for tiles in sections.values() for tile in tiles) else 1
    columns = _COLUMNS // span
    heights = [_TITLE + _HEIGHT * math.ceil(len(tiles) / columns) for tiles in sections.values()]
    sheet = Image.new("RGB", (_GAP + _COLUMNS * _WIDTH, sum(heights)), "white")
    pen, top = ImageDraw.Draw(sheet), 0
    for (title, tiles), height in zip(sections.items(), heights, strict=True):
        _write(pen, (_GAP, top + 10), title, "black", 18, sheet.width)
        for number, tile in enumerate(tiles):
            x, y = _GAP + number % columns * span * _WIDTH, top + _TITLE + number // columns * _HEIGHT
            sheet.paste("whitesmoke", (x, y, x + span * _SIDE, y + _SIDE))
            for at, picture in enumerate(tile.pictures(_SIDE)):
                left, above = ((_SIDE - side) // 2 for side in picture.size)
                sheet.paste(picture, (x + at * _SIDE + left, y + above))
            for at, line in enumerate([*tile.caption, tile.name or tile.source.ids[tile.row]]):
                is_name, place = at == len(tile.caption), (x, y + _SIDE + 2 + at * _LINE)
                _write(
                    pen, place, line, "dimgray" if is_name else "black", 12, span * _SIDE, keep_end=is_name
                )
        top += height
    return sheet


def _faded(picture: Image.Image, crop: zoo.Preprocess | None) -> Image.Image:
    if crop is None:
        return picture
    box = crop.box(*picture.size)
    faded = Image.blend(picture, Image.new(picture.mode, picture.size, "white"), _FADING)
    faded.paste(picture.crop(box), box)
    return faded


def _write(
    pen: ImageDraw.ImageDraw,
    place: tuple[int, int],
    text: str,
    colour: str,
    size: int,
    width: int,
    *,
    keep_end: bool = False,
) -> None:
    """Draw the text on one line, cut to this width."""
    from ..fonts import font_file, legible

    font = ImageFont.truetype(file := font_file(text), size)
    shown = text = legible(text, file)
    for length in range(min(len(text), width), 0, -1):
        if font.getlength(shown) <= width:
            break
        shown = f"…{text[-length:]}" if keep_end else f"{text[:length]}…"
    pen.text(place, shown, colour, font)
