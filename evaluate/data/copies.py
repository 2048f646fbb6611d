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
from .decode import DECODE_ERRORS, to_rgb
from .images import ImageSet, Source

# The search compares all pairs and decodes every image. Past its limits, only identical images are found.
MAX_IMAGES = 250_000
MAX_QUICK_IMAGES, MAX_QUICK_BYTES = 30_000, 2 << 30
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


def find_copies(*sets: ImageSet, quick: bool = True) -> Copies:
    """The copies among the images of all the sets. What is unreadable, or no picture, has no near copies.

    With `quick`, the limits keep the search to seconds, for commands that only warn of copies.
    """
    n = sum(map(len, sets))
    identical = first_identical(*sets)
    if n > MAX_IMAGES or (quick and (n > MAX_QUICK_IMAGES or sum(map(_bytes, sets)) > MAX_QUICK_BYTES)):
        return Copies(identical, identical, complete=False)
    sketches, sides = map(np.concatenate, zip(*map(_sketches, sets), strict=True))
    drawn = np.flatnonzero((sides > 0) & (identical == np.arange(n)))
    first = np.arange(n)
    if len(drawn):
        first[drawn] = drawn[first_alike(sketches[drawn], sides[drawn])]
    return Copies(first[identical], identical, complete=True)


def picture_of(source: Source, row: int) -> Image.Image | None:
    """The image in RGB; None if it is unreadable, or no picture."""
    try:
        picture: Image.Image = source.picture(row)
    except (*DECODE_ERRORS, TypeError):
        return None
    return picture


def _thumbnail(source: Source, row: int) -> tuple[Image.Image, int] | None:
    """The picture at the size of a sketch, and the shorter side that it had."""
    with suppress(*DECODE_ERRORS):
        if found := _jpeg_thumbnail(source, row):
            return found
    if (picture := picture_of(source, row)) is None:
        return None
    return picture.resize((SIDE, SIDE), Image.Resampling.BILINEAR), min(picture.size)


def _jpeg_thumbnail(source: Source, row: int) -> tuple[Image.Image, int] | None:
    """A JPEG file decodes several times faster at a fraction of its size. None for other images."""
    if not source.files or source.reading.get("channels"):
        return None
    if not (content := source.content(row)).startswith(b"\xff\xd8\xff"):
        return None
    with Image.open(io.BytesIO(content), formats=["JPEG"]) as image:
        side, reduced = min(image.size), image.draft(None, (4 * SIDE, 4 * SIDE))
        small = image.resize((SIDE, SIDE), Image.Resampling.BILINEAR, box=reduced and reduced[1])
    return to_rgb(small), side


def _sketches(images: ImageSet) -> tuple[Array, Indices]:
    """Each image's sketch and its shorter side, which is 0 where there is no picture."""
    sketches, sides = np.zeros((len(images), WIDTH), np.float32), np.zeros(len(images), np.int64)

    def fill(start: int) -> None:
        rows = enumerate(images.rows[start : start + _BATCH].tolist(), start)
        if found := {at: pair for at, row in rows if (pair := _thumbnail(images.source, row))}:
            sketches[list(found)] = sketch(np.stack([np.asarray(small) for small, _ in found.values()]))
            sides[list(found)] = [side for _, side in found.values()]

    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
        list(pool.map(fill, range(0, len(images), _BATCH)))
    return sketches, sides


def first_identical(*sets: ImageSet) -> Indices:
    """`Copies.first_identical` alone, which decodes nothing. Files too many to read count as different."""
    digests = np.concatenate(
        [np.zeros(len(s), "S16") if s.source.digests is None else s.source.digests[s.rows] for s in sets]
    )
    return np.where(digests == b"", np.arange(len(digests)), first_equal(digests))


def _bytes(images: ImageSet) -> int:
    return int(images.source._stamps[images.rows, 0].sum()) if images.source.files else 0
