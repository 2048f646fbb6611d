"""From the cells of a label column to classes: one spelling for each, and none for a missing value."""

import re
import unicodedata
import warnings
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from ...errors import InputError, listing
from ...numerics.arrays import canonical
from ..images import ImageSet

_SPREADSHEET_ERROR = re.compile(r"#(N/A|NA|NV|NULL!|DIV/0!|VALUE!|REF!|NAME\?|NUM!|SPILL!|ERROR!)", re.I)
# Each of these may be a real class, such as North America or sodium.
_LIKE_MISSING = frozenset({"na", "n/a", "<na>", "nan", "null", "?", "-"})


def class_names(cells: Sequence[str], owner: str) -> list[str]:
    """Each cell's class; empty where it has none. `owner` names the file, for the warnings."""
    names = {cell: "" if _SPREADSHEET_ERROR.fullmatch(cell) else canonical(cell) for cell in set(cells)}
    numbers = _one_spelling(names.values(), _number)
    if merged := sorted(name for name, kept in numbers.items() if name != kept):
        warnings.warn(
            f"In {owner!r}, one number is written in several ways, such as {merged[0]!r} and "
            f"{numbers[merged[0]]!r}. These count as one class.",
            stacklevel=2,
        )
    tags = _tags(set(numbers.values()))
    combinations = _one_spelling(tags, tags.__getitem__)
    if several := sorted(name for name in tags if len(tags[name]) > 1):
        warnings.warn(
            f"In {owner!r}, some images have several tags ({listing(several, 3)}). An image can have only "
            "one class, so each combination of tags, in any order, counts as a class. To leave some out, "
            "pass --drop-label.",
            stacklevel=2,
        )
    if doubtful := sorted(name for name in numbers if name.casefold() in _LIKE_MISSING):
        warnings.warn(
            f"In {owner!r}, {listing(doubtful)} is taken as a class. If it stands for a missing label, leave "
            "it out with --drop-label (drop_labels=).",
            stacklevel=2,
        )
    warn_of_case(combinations.values(), "labels")
    return [combinations[numbers[names[cell]]] for cell in cells]


def warn_of_case(names: Iterable[str], kind: str) -> None:
    """Names that differ only in case or spacing are kept apart, which is seldom what was meant."""
    first = _one_spelling(names, _letters)
    if alike := sorted({each for pair in first.items() if pair[0] != pair[1] for each in pair}):
        warnings.warn(
            f"These {kind} differ only in case or spacing, and are kept apart: {listing(alike)}.",
            stacklevel=2,
        )


def without_labels(sets: Sequence[ImageSet], unwanted: Sequence[str]) -> list[ImageSet]:
    """The sets without the images of these classes, whose names count in any case."""
    names = [
        np.char.lower(images.labels.astype(str)) if images.labels is not None else None for images in sets
    ]
    keys = [canonical(label).strip().lower() for label in unwanted]
    known = set().union(*(each.tolist() for each in names if each is not None))
    if absent := [label for label, key in zip(unwanted, keys, strict=True) if key not in known]:
        warnings.warn(
            f"No image has the label {listing(absent)} that is to be dropped. The labels are "
            f"{listing(sorted(known), 20)}.",
            stacklevel=2,
        )
    kept = [
        images if each is None else images.take(np.flatnonzero(~np.isin(each, keys)))
        for images, each in zip(sets, names, strict=True)
    ]
    if not any(map(len, kept)):
        raise InputError(f"Every image has one of the labels {listing(unwanted)}. Drop fewer labels.")
    note = f"Left out {sum(map(len, sets)) - sum(map(len, kept)):,} images labelled {listing(unwanted)}."
    return [replace(images, notes=(*images.notes, note)) for images in kept]


def _one_spelling(names: Iterable[str], meaning: Callable[[str], Hashable]) -> dict[str, str]:
    """For each name, the shortest of the names that have the same meaning."""
    alike = defaultdict(list)
    for name in sorted(set(names), key=lambda name: (len(name), name)):
        alike[meaning(name)].append(name)
    return {name: same[0] for same in alike.values() for name in same}


def _letters(name: str) -> str:
    """A name without its case, its spaces and its final full stop."""
    return re.sub(r"[\s_]|\.$", "", unicodedata.normalize("NFKC", name).casefold())


def _number(name: str) -> str:
    """`1.0` as `1`. Other zeros stay, since `007` and `7`, or `1.1` and `1.10`, are often different codes."""
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", name)


def _tags(names: set[str]) -> dict[str, frozenset[str]]:
    """The tags in each name. Commas and spaces separate tags only where the names as a whole show it."""
    bare = {name: re.sub(r"[\[\]'\"]", "", name) if re.fullmatch(r"\[.*\]", name) else name for name in names}

    def split(pattern: str) -> dict[str, frozenset[str]]:
        parts = {
            name: frozenset(filter(None, map(str.strip, re.split(pattern, bare[name])))) for name in names
        }
        return {name: tags or frozenset([name]) for name, tags in parts.items()}

    for pattern in ("[;|,]", r"[;|,\s]") if not any(re.search("[;|]", name) for name in names) else ():
        tags = split(pattern)
        alone = {tag for each in tags.values() if len(each) == 1 for tag in each}
        several = [each for name, each in tags.items() if len(each) > 1]
        is_reordered = len(set(several)) < len(several)
        if (
            is_reordered
            or any(each <= alone for each in several)
            or len(several) > len(set().union(*several))
        ):
            return tags
    return split("[;|,]" if bare != {name: name for name in names} else "[;|]")
