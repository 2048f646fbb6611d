"""One spelling for the names that were typed in several: `Cat`, `cat` and `CAT` are one class."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from ...errors import listing
from ...numerics.arrays import Array
from ..images import ImageSet
from ..sources import Files
from .cells import Tags, tags_in

# A name between the separators of tags, without the spaces around it.
_NAME = re.compile(r"[^;|,\s](?:[^;|,]*[^;|,\s])?")
# In these names the case is the meaning: the letters A and a, or the genotypes Aa and aa.
_BY_CASE = re.compile(r"(.)\1?")


def with_one_spelling(sets: Sequence[ImageSet], known: Iterable[object] = ()) -> list[ImageSet]:
    """The sets with each label and environment in a `known` spelling, or else in its commonest.

    Classes that a format declares are meant as they are, and stay apart.
    """
    typed = [images.labels if _is_typed(images) else None for images in sets]
    labels, merged = _respelt(typed, list(map(str, known)))
    environments, more = _respelt([images.environments for images in sets], [])
    if not (merged := merged | more):
        return list(sets)
    pairs = listing(f"{name} as {spelling}" for name, spelling in sorted(merged.items()))
    remark = f"Read names that differ only in case or spacing as one: {pairs}. Rename any that differ."
    return [
        replace(
            images,
            labels=images.labels if own is None else own,
            environments=places,
            remarks=(*images.remarks, remark),
        )
        for images, own, places in zip(sets, labels, environments, strict=True)
    ]


def _is_typed(images: ImageSet) -> bool:
    if images.labels is None or images.labels.dtype.kind not in "UO":
        return False
    by_folders = isinstance(images.source, Files) and not images.source.has_columns
    return by_folders or images.label_column is not None or tags_in(str(images.labels[0])) is not None


def _respelt(columns: Sequence[Array | None], known: list[str]) -> tuple[list[Array | None], dict[str, str]]:
    """The columns of text with one spelling for each name, and the names that changed."""
    cells = Counter(str(cell) for column in columns if column is not None for cell in column.tolist())
    uses = Counter[str]()
    for cell, count in cells.items():
        uses.update(dict.fromkeys(tags_in(cell) or _NAME.findall(cell), count))
    chosen: dict[str, str] = {}
    for name in [*known, *sorted(uses, key=lambda name: (-uses[name], name))]:
        chosen.setdefault(meaning(name), name)
    changed = {name: chosen[meaning(name)] for name in uses.keys() - known if chosen[meaning(name)] != name}
    if not changed:
        return list(columns), {}
    new = {cell: _renamed(cell, lambda name: changed.get(name, name)) for cell in cells}

    def respelt(column: Array) -> Array:
        if column.dtype != object:
            return np.array([new[str(cell)] for cell in column])
        return np.array([type(cell)(new[cell]) for cell in column], object)  # `Tags` stay marked as such.

    return [None if each is None else respelt(each) for each in columns], changed


def _renamed(cell: str, rename: Callable[[str], str]) -> str:
    if names := tags_in(cell):
        return str(Tags.of(map(rename, names)))
    return _NAME.sub(lambda name: rename(name[0]), cell)


def meaning(name: str) -> str:
    """A name without its case and its final full stop, and with one space for any gap."""
    plain = re.sub(r"[\s_]+", " ", unicodedata.normalize("NFKC", name).casefold()).removesuffix(".").strip()
    return plain if not _BY_CASE.fullmatch(plain) and any(map(str.isalpha, plain)) else name
