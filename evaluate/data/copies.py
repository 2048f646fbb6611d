"""Which images are copies or near copies of each other, judged from their pixels."""

import io
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from PIL import Image

from ..numerics.arrays import Array, Indices
from ..numerics.sketches import SIDE, WIDTH, first_alike, first_equal, sketch
from .decode import DECODE_ERRORS, to_rgb, upright
from .images import ImageSet
from .sources import Source

# The search compares all pairs and decodes every image. Past this limit, only identical images are found.
MAX_IMAGES = 250_000
_BATCH = 64


@dataclass(frozen=True, eq=False)
class Copies:
    """The copies among some sets of images, whose images are numbered as if the sets were joined.

    Attributes:
        first: For each image, the first one that it is a copy or near copy of; itself, if there is none.
        first_identical: The same for copies that are identical to the last byte.
        complete: False if the images were past a limit, so that near copies were not looked for.
    """

    first: Indices
    first_identical: Indices
    complete: bool


@dataclass(frozen=True, eq=False)
class Thumbnails:
    """What one decoding keeps of each image.

    Attributes:
        sketches: (n, WIDTH) sketches.
        sides: Each image's shorter side, which is 0 where there is no picture.
        greys: (n, side, side) bytes, each picture squashed to a square.
    """

    sketches: Array
    sides: Indices
    greys: Array


def find_copies(*sets: ImageSet, thumbnails: Thumbnails | None = None) -> Copies:
    """The copies among the images of all the sets. What is unreadable, or no picture, has no near copies.

    Pass the sets' `thumbnails` if you have them, so that no image is decoded twice.
    """
    n = sum(map(len, sets))
    identical = first_identical(*sets)
    if n > MAX_IMAGES:
        return Copies(identical, identical, complete=False)
    small = thumbnails or read_thumbnails(*sets)
    drawn = np.flatnonzero((small.sides > 0) & (identical == np.arange(n)))
    first = np.arange(n)
    if len(drawn):
        first[drawn] = drawn[first_alike(small.sketches[drawn], small.sides[drawn])]
    return Copies(first[identical], identical, complete=True)


def read_thumbnails(*sets: ImageSet, grey_side: int = 0) -> Thumbnails:
    """Decodes every image of the sets once. Grey pictures are kept only if `grey_side` asks for them."""
    places = [(images.source, row) for images in sets for row in images.rows.tolist()]
    n = len(places)
    sketches, sides = np.zeros((n, WIDTH), np.float32), np.zeros(n, np.int64)
    greys = np.zeros((n, grey_side, grey_side), np.uint8)

    def fill(start: int) -> None:
        colours = {}
        for at in range(start, min(start + _BATCH, n)):
            if found := _thumbnail(*places[at], grey_side):
                colours[at], greys[at], sides[at] = found
        if colours:
            sketches[list(colours)] = sketch(np.stack(list(colours.values())))

    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
        list(pool.map(fill, range(0, n, _BATCH)))
    return Thumbnails(sketches, sides, greys)


def picture_of(source: Source, row: int) -> Image.Image | None:
    """The image in RGB; None if it is unreadable, or no picture."""
    try:
        picture: Image.Image = source.picture(row)
    except (*DECODE_ERRORS, TypeError):
        return None
    return picture


def _thumbnail(source: Source, row: int, grey_side: int) -> tuple[Array, Array, int] | None:
    """The picture at the size of a sketch, the same in grey at `grey_side`, and its own shorter side."""
    with suppress(*DECODE_ERRORS):
        if found := _jpeg_thumbnail(source, row, grey_side):
            return found
    if (picture := picture_of(source, row)) is None:
        return None
    return *_shrunk(picture, grey_side), min(picture.size)


def _jpeg_thumbnail(source: Source, row: int, grey_side: int) -> tuple[Array, Array, int] | None:
    """A JPEG file decodes several times faster at a fraction of its size. None for other images."""
    if not source.files or source.reading.get("channels"):
        return None
    if not (content := source.content(row)).startswith(b"\xff\xd8\xff"):
        return None
    with Image.open(io.BytesIO(content), formats=["JPEG"]) as image:
        side, reduced = min(image.size), image.draft(None, (4 * SIDE, 4 * SIDE))
        return *_shrunk(image, grey_side, reduced[1] if reduced else None), side


def _shrunk(
    picture: Image.Image, grey_side: int, box: tuple[float, float, float, float] | None = None
) -> tuple[Array, Array]:
    """The upright pixels in colour and in grey."""
    colour = np.asarray(to_rgb(picture.resize((SIDE, SIDE), Image.Resampling.BILINEAR, box)))
    if not grey_side:
        return colour, np.empty((0, 0), np.uint8)
    grey = picture.convert("L").resize((grey_side, grey_side), Image.Resampling.BILINEAR, box)
    return colour, np.asarray(upright(grey))


def first_identical(*sets: ImageSet) -> Indices:
    """`Copies.first_identical` alone, which decodes nothing. Files too many to read count as different."""
    digests = np.concatenate(
        [np.zeros(len(s), "S16") if s.source.digests is None else s.source.digests[s.rows] for s in sets]
    )
    return np.where(digests == b"", np.arange(len(digests)), first_equal(digests))
