"""The links that the pixels give. This is the slow part of grouping, and it reads no label and no name."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...numerics import sketches
from ...numerics.arrays import Array, Indices
from ..copies import find_copies, read_thumbnails
from ..images import ImageSet
from ..sources import digest

MAX_REPEAT_IMAGES = 120_000  # Past this, repeat shots are not sought, and copies still are.
_GREY_SIDE = 64
_SMALLEST_SIDE = 16  # A smaller picture has too little detail to tell a repeat from a look-alike.


class PixelLinks(NamedTuple):
    """Which images repeat which. They are numbered as if their sets were joined.

    Attributes:
        first_copy: For each image, the first one that it is a copy or near copy of, or else itself.
        pairs: (m, 2) images that are repeat shots of each other, those that agree best first.
    """

    first_copy: Indices
    pairs: Indices


def find_pixel_links(*sets: ImageSet) -> PixelLinks:
    """The copies and repeat shots among all the images. It depends only on the images, and on their sets."""
    if sum(map(len, sets)) > MAX_REPEAT_IMAGES:
        return PixelLinks(find_copies(*sets).first, np.empty((0, 2), np.int64))
    from .repeats import find_repeats  # It imports torch, which links from a cache do not need.

    small = read_thumbnails(*sets, grey_side=_GREY_SIDE)
    copies = find_copies(*sets, thumbnails=small)
    pixels = small.greys.reshape(len(small.greys), _GREY_SIDE**2)
    is_distinct = copies.first_identical == np.arange(len(pixels))
    is_blank = (small.sides > 0) & (np.ptp(pixels, axis=1) == 0)
    rows = _by_content(pixels, np.flatnonzero(is_distinct & ~is_blank & (small.sides >= _SMALLEST_SIDE)))
    greys = small.greys[rows]
    del small, pixels
    parts = np.repeat(np.arange(len(sets)), [len(images) for images in sets])
    pairs, scores = find_repeats(greys, parts[rows])
    # Blank pictures of one colour, such as empty masks, show no common subject.
    first_copy = np.where(is_blank, copies.first_identical, copies.first)
    return PixelLinks(first_copy, rows[pairs[np.argsort(-scores, kind="stable")]])


@cache
def method_digest() -> str:
    """Changes with the code that finds the links, so that a cache does not outlive it in a checkout."""
    here = Path(__file__).parent
    files = [*sorted(here.glob("*.py")), here.parent / "copies.py", Path(sketches.__file__)]
    return digest(b"".join(file.read_bytes() for file in files)).hex()


def _by_content(pixels: Array, rows: Indices) -> Indices:
    """The rows in an order that neither the files' names nor their order can change."""
    return rows[np.argsort(np.array([digest(pixels[row].tobytes()) for row in rows], "S16"), kind="stable")]
