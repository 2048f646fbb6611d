"""From the cells of a label column to labels: as they were typed, and none for a missing value."""

import re
import warnings
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from ...errors import InputError, listing
from ...numerics.arrays import Array, canonical
from ...numerics.numerals import MISSING
from ...targets import tags as tag_target
from ...targets.table import TARGETS
from ..images import ImageSet
from .cells import NO_TAGS, Flags, Nested, Tags, tags_in

# With no more all-zero rows than this, columns of 0 and 1 that never have two 1s in a row are classes.
MOST_UNMARKED = 0.1
MAX_LABEL_LENGTH = 2_000
_SPREADSHEET_ERROR = re.compile(r"#(N/A|NA|NV|NULL!|DIV/0!|VALUE!|REF!|NAME\?|NUM!|SPILL!|ERROR!)", re.I)
# Among words, each of these may be a real class, such as North America or sodium.
_LIKE_MISSING = frozenset({"na", "n/a", "<na>", "nan", "null", "?", "-"})
_NUMERAL = re.compile(r"\W*\d[\d\s.,'\N{RIGHT SINGLE QUOTATION MARK}]*(e[+-]?\d+)?\W*", re.I)
TAG_SEPARATOR = re.compile(r"[;|]|^\[")


def is_numeric(cells: Iterable[str]) -> bool:
    """Whether the cells hold numbers, and apart from those only missing values."""
    filled = {cell for cell in cells if not _is_missing_number(cell)}
    return bool(filled) and all(map(_NUMERAL.fullmatch, filled))


def check_lengths(cells: Iterable[str], owner: str) -> None:
    """Refuse a label, a group or an environment past the limit, since an array pads every cell to it."""
    if len(longest := max(cells, key=len, default="")) > MAX_LABEL_LENGTH:
        raise InputError(
            f"In {owner!r}, the cell that starts with {longest[:30]!r} has {len(longest):,} characters. The "
            f"limit for a label is {MAX_LABEL_LENGTH:,}. Check that the right column is read."
        )


def clean_labels(cells: Sequence[str], owner: str, label_type: str | None) -> list[str]:
    """Each cell's label; empty where it has none. `owner` names the file, for the messages."""
    if any(type(cell) is Nested for cell in cells):
        raise InputError(
            f"In {owner!r}, a label is a record or a list of measurements. Give each image a class, a "
            "number or a list of tags."
        )
    check_lengths(cells, owner)
    blank = NO_TAGS if label_type == "tags" else ""
    typed = {cell for cell in cells if cell and not isinstance(cell, Tags)}
    labels = {cell: canonical(cell) for cell in typed if not _SPREADSHEET_ERROR.fullmatch(cell)}
    if label_type == "number" or (label_type is None and is_numeric(labels)):
        labels = {cell: label for cell, label in labels.items() if not _is_missing_number(cell, label_type)}
        if label_type is None and all(re.fullmatch(r"-?\d+([.,]00?)?", label) for label in labels.values()):
            labels = _one_spelling(labels.values(), _number)  # These may be class numbers.
    elif label_type != "tags" and not any(map(TAG_SEPARATOR.search, labels)):
        spellings = _one_spelling(labels.values(), _number)
        labels = {cell: spellings[label] for cell, label in labels.items()}
        if doubtful := sorted({label for label in labels.values() if label.casefold() in _LIKE_MISSING}):
            warnings.warn(
                f"In {owner!r}, {listing(doubtful)} is taken as a class. If it stands for a missing label, "
                "leave it out with --drop-label (drop_labels=).",
                stacklevel=2,
            )
    return [cell if isinstance(cell, Tags) else labels.get(cell, "") if cell else blank for cell in cells]


def labelled(images: ImageSet, labels: Sequence[str], label_type: str | None) -> ImageSet:
    """The images with their clean labels. `Tags` stay marked as such until `decide_tags` has seen them."""
    if all(label in ("", NO_TAGS) for label in labels):  # Test images are published like this.
        return replace(images, labels=None, label_column=None)
    has_tags = any(isinstance(label, Tags) for label in labels)
    if label_type is None and not has_tags and "" in labels:
        _check_blanks(images, np.array(labels))
    return images.with_labels(np.array(labels, dtype=object if has_tags else str))


def _check_blanks(images: ImageSet, labels: Array) -> None:
    """Among lists of tags, an empty cell may be an empty list, and to leave it out would hide false tags."""
    filled = labels[labels != ""]
    if not is_numeric(set(filled.tolist())) and TARGETS["tags"].claims(filled, images.label_column):
        raise InputError(
            f"The labels are tags, and {len(labels) - len(filled):,} images have an empty cell "
            f"({listing(images.take(np.flatnonzero(labels == '')).ids, 2)}). If those images have no tag, "
            "pass --label-type tags. If they are not labelled yet, remove their rows."
        )


def decide_tags(sets: Sequence[ImageSet], label_type: str | None) -> list[ImageSet]:
    """The sets of one data set with their `Tags` as text, or as plain classes if each image has just one."""
    marked = {each: each.labels for each in sets if each.labels is not None and each.labels.dtype == object}
    lists = [label for labels in marked.values() for label in labels if isinstance(label, Tags)]
    names = {label: tags_in(label) or [] for label in set(lists)}
    empty = [label for label in lists if not names[label]]
    are_classes = (
        label_type != "tags"
        and all(len(each) <= 1 for each in names.values())
        and all(isinstance(label, Flags) for label in empty)
        and (label_type == "classes" or len(empty) <= MOST_UNMARKED * len(lists))
    )

    def decided(images: ImageSet) -> ImageSet:
        if not are_classes:
            return replace(images, labels=marked[images].astype(str))
        labels = ["".join(names[label]) if isinstance(label, Tags) else label for label in marked[images]]
        return replace(images, label_column=None).with_labels(labels)

    return [decided(images) if images in marked else images for images in sets]


def without_labels(
    sets: Sequence[ImageSet], unwanted: Sequence[str], label_type: str | None = None
) -> list[ImageSet]:
    """The sets without the images of these classes, and without these tags. Names count in any case."""
    keys = {canonical(label).strip().lower(): label for label in unwanted}
    found = {str(label) for each in sets if each.labels is not None for label in np.unique(each.labels)}
    lists = {label: names for label in found if (names := tags_in(label)) is not None}
    cells, column = np.array(sorted(found), str), sets[0].label_column
    if found - lists.keys() and (
        label_type == "tags" or (not label_type and tag_target.Tags.claims(cells, column))
    ):
        target = tag_target.Tags.of(cells, column, "error", "The data")  # It reads lists such as a;b.
        lists = dict(zip(cells.tolist(), target.decode(target.encode(cells, "The data")), strict=True))
    classes = {label.lower() for label in found - lists.keys()}
    tags = {tag.lower() for each in lists.values() for tag in each}
    if absent := [label for key, label in keys.items() if key not in classes | tags]:
        warnings.warn(
            f"No image has the label {listing(absent)} that is to be dropped. The labels are "
            f"{listing(sorted(classes | tags), 20)}.",
            stacklevel=2,
        )
    fewer = {label: Tags.of(tag for tag in each if tag.lower() not in keys) for label, each in lists.items()}

    def without(images: ImageSet) -> ImageSet:
        if images.labels is None:
            return images
        labels = images.labels.astype(str)
        if lists:
            labels = np.array([fewer.get(label, label) for label in labels], str)
            images = replace(images, labels=labels)
        return images.take(np.flatnonzero(~np.isin(np.char.lower(labels), list(keys))))

    kept = list(map(without, sets))
    if not any(map(len, kept)) or (tags and tags | classes <= keys.keys()):
        raise InputError(f"Every image has only the labels {listing(unwanted)}. Drop fewer labels.")
    notes = []
    if count := sum(map(len, sets)) - sum(map(len, kept)):
        notes.append(f"Left out {count:,} images labelled {listing(unwanted)}.")
    if removed := [label for key, label in keys.items() if key in tags]:
        notes.append(f"Removed the tag {listing(removed)} from every image that had it.")
    return [replace(images, remarks=(*images.remarks, *notes)) for images in kept]


def _is_missing_number(cell: str, label_type: str | None = None) -> bool:
    """Beside grades such as 1 and 2, "none" may be another grade, unless they are said to be numbers."""
    word = cell.casefold()
    is_blank = word in MISSING | _LIKE_MISSING and (word != "none" or label_type == "number")
    return is_blank or bool(_SPREADSHEET_ERROR.fullmatch(cell))


def _one_spelling(names: Iterable[str], meaning: Callable[[str], Hashable]) -> dict[str, str]:
    """For each name, the shortest of the names that have the same meaning."""
    alike = defaultdict(list)
    for name in sorted(set(names), key=lambda name: (len(name), name)):
        alike[meaning(name)].append(name)
    return {name: same[0] for same in alike.values() for name in same}


def _number(name: str) -> str:
    """`1.0` as `1`. Other zeros stay, since `007` and `7`, or `1.1` and `1.10`, are often different codes."""
    return re.sub(r"^(-?\d+)[.,]00?$", r"\1", name)
