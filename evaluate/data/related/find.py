"""The groups of related images, from what the user said, from ids in the data, and from the pixels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ...numerics.arrays import Array, Indices
from ..copies import first_identical
from ..images import ImageSet
from .groups import DATA_SHARE, Groups
from .identifiers import id_columns, id_folders, id_stems
from .pixels import PixelLinks, find_pixel_links

GIVEN = "the groups that were given"


@dataclass(frozen=True, eq=False)
class Related:
    """Which images belong together. They are numbered as if their sets were joined.

    Attributes:
        codes: Each image's group, from 0. An unrelated image is alone in its group.
        ids: The same by the groups that were given, the columns, the folders and the names alone.
        reasons: For each phrase, such as "repeat shots", how many images it linked. A reason that only
            confirms earlier ones is left out.
        divided: How many images have a link that was refused, because their group would have swallowed a
            class or the data. If there are many, an error on these groups may still be too low.
        pixels: The direct links.
    """

    codes: Indices
    ids: Indices
    reasons: dict[str, int]
    divided: int
    pixels: PixelLinks

    def repeating(self, chosen: Array) -> Array:
        """A mask of the other images that are a copy or a direct repeat shot of one in the mask `chosen`.

        Chains of shots, columns, folders and names do not count. Choose whole sets, such as the test set:
        within a set, only enough pairs are known to connect each group.
        """
        first = self.pixels.first_copy
        pairs = first[self.pixels.pairs]
        is_copy = np.isin(np.arange(len(first)), first[chosen])
        is_repeat = is_copy.copy()
        is_repeat[pairs[is_copy[pairs].any(axis=1)]] = True
        others: Array = is_repeat[first] & ~chosen
        return others


def find_related(
    *sets: ImageSet, strata: Indices | None, pixels: PixelLinks | None = None, by_ids: bool = True
) -> Related:
    """The groups that no split or fold should divide.

    Args:
        sets: The images. The groups that they already have are always kept.
        strata: Each image's class, or -1 if it is unknown or must not be used. No group that is found holds
            over a third of the images. If most classes would be a single group, each is cut into three.
        pixels: `find_pixel_links(*sets)`, if it is known already.
        by_ids: Whether to look for ids among the columns, folders and names.
    """
    n = sum(map(len, sets))
    if strata is None or not (strata >= 0).any():
        strata = np.zeros(n, np.int64)
    pixels = pixels or find_pixel_links(*sets)
    ids = list(_identifiers(sets, strata)) if by_ids else []
    related = _related(sets, np.minimum(strata, 0), pixels, ids)
    classes = pd.Series(related.codes)[strata >= 0].groupby(strata[strata >= 0]).agg(["nunique", "size"])
    is_one_group = (classes["nunique"] == 1) & (classes["size"] > 1)
    return _related(sets, strata, pixels, ids) if is_one_group.mean() > 1 / 2 else related


def _related(
    sets: Sequence[ImageSet], strata: Indices, pixels: PixelLinks, identifiers: list[tuple[str, Array]]
) -> Related:
    """The groups, of which none swallows one of these `strata`."""
    n, groups, reasons, wanted = len(strata), Groups(strata), {}, list[list[int]]()

    def link(reason: str, members: Sequence[list[int]], force: bool = False) -> None:
        linked = {image for images in members if groups.join(images, force=force) for image in images}
        wanted.extend(members)
        if linked:
            reasons[reason] = len(linked)

    counted = strata >= 0
    shots = _chained(n, np.r_[pixels.pairs, np.c_[np.arange(n), pixels.first_copy]])
    link(GIVEN, _sharing(_joined(sets, [s.groups for s in sets])), force=True)
    for reason, values in identifiers:
        members = _sharing(values)
        if not _crosses(groups.codes(), members, counted) and not _cuts_shots(shots, values, counted):
            link(reason, members)
    ids = groups.codes()
    # Identical files come first, in case all the near copies of one are too many.
    link("copies", _sharing(first_identical(*sets)) + _sharing(pixels.first_copy))
    link("repeat shots", pixels.pairs.tolist())
    codes = groups.codes()
    divided = {image for images in wanted if np.ptp(codes[images]) for image in images}
    return Related(codes, ids, reasons, len(divided), pixels)


def _identifiers(sets: Sequence[ImageSet], strata: Indices) -> Iterator[tuple[str, Array]]:
    """Each reason that is no matter of pixels, and every image's id under it."""
    names = dict.fromkeys(name for images in sets for name in images.columns)
    columns = {name: _joined(sets, [images.columns.get(name) for images in sets]) for name in names}
    for name, cells in id_columns(columns, strata):
        yield f"the column {name!r}", cells
    # Other images are named by their row, which says nothing about them.
    paths = _joined(sets, [images.ids if images.source.files else None for images in sets]).tolist()
    for reason, find in (("their folder", id_folders), ("the start of their names", id_stems)):
        if (values := find(paths, strata)) is not None:
            yield reason, values


def _joined(sets: Sequence[ImageSet], values: Sequence[Array | list[str] | None]) -> Array:
    """One text for each image, which is empty where its set has none."""
    parts = ([""] * len(images) if own is None else own for images, own in zip(sets, values, strict=True))
    return np.array([str(value) for part in parts for value in part], dtype=object)


def _sharing(values: Array) -> list[list[int]]:
    """The images that share each value, the fewest first. An empty text is no value."""
    shared = pd.Series(values).loc[lambda each: each.duplicated(keep=False) & (each != "")]
    return sorted((images.tolist() for images in shared.groupby(shared).groups.values()), key=len)


def _crosses(codes: Indices, members: list[list[int]], counted: Array) -> bool:
    """Whether new ids would chain the groups into a giant one, as photographers of the same subjects do."""
    ends = np.array([(images[0], other) for images in members for other in images], int).reshape(-1, 2)
    largest = np.bincount(_chained(len(codes), codes[ends])[codes[counted]]).max()
    return bool(largest > max(DATA_SHARE * counted.sum(), np.bincount(codes[counted]).max()))


def _cuts_shots(shots: Indices, values: Array, counted: Array) -> bool:
    """Whether the values cut across most sets of repeat shots, as a frame's number does across videos.

    Both cannot be kept together then. The pixels are believed, unless they chain into a giant group alone.
    """
    known = pd.Series(values).loc[lambda each: each != ""]
    cut = (known.groupby(shots[known.index]).transform("nunique") > 1).sum()
    is_sound = np.bincount(shots[counted]).max() <= DATA_SHARE * counted.sum()
    return bool(2 * cut > len(known) and is_sound and _crosses(shots, _sharing(values), counted))


def _chained(n: int, ends: Indices) -> Indices:
    """A code for each of n things, which those that the (m, 2) `ends` connect share."""
    graph = coo_array((np.ones(len(ends)), ends.T), shape=(n, n))
    codes: Indices = connected_components(graph, directed=False)[1]
    return codes
