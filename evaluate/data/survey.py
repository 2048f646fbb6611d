"""Choosing one rendering for all the scientific pictures of a data set, and saying what it does."""

import warnings
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from ..errors import InputError
from .decode import DECODE_ERRORS
from .images import ImageSet
from .samples import Extent, Range, Rendering
from .sources import Source

# Of a source that is too large to read in full, about this many images are looked at.
_SAMPLE = 2_000
_DEPTHS = (8, 10, 12, 14, 16)


def choose_rendering(sets: Sequence[ImageSet], asked: Rendering) -> list[ImageSet]:
    """The same sets, all rendered as `asked`. If that has no range, one is chosen from all their pictures.

    A range for each image would erase differences of brightness, which may be what tells the classes apart.
    """
    if all(images.source.has_rendering and images.source.rendering == asked for images in sets):
        return list(sets)
    found = {
        source: _extents(source.rendered(asked, {})) for source in dict.fromkeys(each.source for each in sets)
    }
    extents = [extent for each in found.values() for extent in each.values()]
    undeclared = [extent for extent in extents if extent.is_deep and not extent.white]
    rendering = asked
    if asked.range is None and undeclared:
        rendering = replace(asked, range=_choose_range(undeclared), is_chosen=True)
    notes = _report(extents, rendering, is_new=rendering is not asked)
    sources = {
        source: source.rendered(
            rendering,
            {row: rendering.range_of(each) for row, each in rows.items() if each.depends_on(rendering)},
        )
        for source, rows in found.items()
    }
    return [
        replace(images, source=sources[images.source], remarks=(*images.remarks, *notes)) for images in sets
    ]


def _extents(source: Source) -> dict[int, Extent]:
    """By row, for each scientific picture that can be read."""

    def look(rows: range) -> dict[int, Extent]:
        found = {}
        for row in rows:
            try:
                if extent := source.extent(row):
                    found[row] = extent
            except DECODE_ERRORS:  # This is reported when the image is read, unless it is skipped.
                continue
        return found

    rows = range(0, len(source.ids), max(1, len(source.ids) // _SAMPLE) if source.is_large else 1)
    with ThreadPoolExecutor(4) as pool:
        parts = pool.map(look, (rows[start : start + 64] for start in range(0, len(rows), 64)))
        return {row: extent for part in parts for row, extent in part.items()}


def _choose_range(extents: Sequence[Extent]) -> Range:
    """That of the smallest usual depth that holds every value; or else the values' own range."""
    low, high = min(extent.low for extent in extents), max(extent.high for extent in extents)
    floats = [extent for extent in extents if extent.full_range[1] == 1]
    if floats and high > 1 >= max(extent.high for extent in floats):
        raise InputError(
            "Some images hold fractions from 0 to 1 and others whole numbers, so no one range suits them "
            "all. Save them in one type."
        )
    if low < 0:
        return low, max(high, low + 1)
    if floats and high <= 1:
        return 0, 1
    if len(declared := {extent.bits for extent in extents}) == 1 and (bits := declared.pop()):
        return 0, 2**bits - 1 if high < 2**bits else 65535
    white = next((2**bits - 1 for bits in _DEPTHS if high < 2**bits), high)
    return 0, high if floats and 4 * high < white else white


def _report(extents: Sequence[Extent], rendering: Rendering, is_new: bool) -> list[str]:
    """Warn of each guess and of whatever is left out. Returns the notes on what needs no warning."""
    most = max((extent.bands for extent in extents), default=0)
    if rendering.channels and max(rendering.channels) > max(most, 4):
        raise InputError(
            f"--channels asks for band {max(rendering.channels)}, but no image has more than {most or 3}. "
            "Bands are counted from 1."
        )
    cautions = Counter(extent.remark for extent in extents if extent.remark and not rendering.channels)
    for extent in extents if rendering.channels is None else ():
        if extent.bands not in (1, 3):
            cautions[
                f"have {extent.bands} bands or pages, and bands 1, 2 and {min(extent.bands, 3)} are shown as "
                "red, green and blue. Choose others with --channels (channels=)"
            ] += 1
    for caution, count in cautions.items():
        warnings.warn(f"{count:,} images {caution}.", stacklevel=3)

    notes = []
    deep = [extent for extent in extents if extent.is_deep]
    if declared := sum(bool(each.white) and rendering.range_of(each) == (0, each.white) for each in deep):
        notes.append(
            f"{declared:,} images of more than 8 bits are scaled by the depth that their files declare."
        )
    if rendering.range and (ranged := [each for each in deep if rendering.range_of(each) == rendering.range]):
        (black, white), low, high = rendering.range, min(e.low for e in ranged), max(e.high for e in ranged)
        text = (
            f"{len(ranged):,} images of more than 8 bits hold values from {low:g} to {high:g}. "
            f"In all of them, {black:g} is shown as black and {white:g} as white."
        )
        if is_new and any(extent.full_range != rendering.range for extent in ranged):
            warnings.warn(f"{text} Set another range with --range LOW,HIGH (pixel_range=).", stacklevel=3)
        else:
            notes.append(text + " Values beyond these are clipped." * (low < black or high > white))
    elif rendering.range and not rendering.is_chosen and not deep:
        warnings.warn("The range was not used for any file: none has more than 8 bits.", stacklevel=3)
    return notes
