"""Several folders or label files, read as one data set."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import InputError, listing
from .archives import ARCHIVE
from .decode import SUFFIXES
from .files import suffix_of
from .images import ImageSet
from .labelling.tables import FORMATS
from .named import NAMED
from .paths import Splits
from .single import is_file_content


def is_several(data: Any) -> bool:
    """Whether this is a list of folders, archives, label files or standard sets, and not one of images."""
    if not isinstance(data, list | tuple) or not all(isinstance(part, str | os.PathLike) for part in data):
        return False
    return any(
        suffix_of(path) in FORMATS
        or ARCHIVE.fullmatch(Path(path).name)
        or NAMED.fullmatch(path)
        or Path(path).expanduser().is_dir()
        or not Path(path).expanduser().exists()
        for path in map(os.fspath, data)
        if suffix_of(path) not in SUFFIXES and not is_file_content(path)
    )


def join_splits(parts: Sequence[Splits], paths: Sequence[str | os.PathLike[str]]) -> Splits:
    """The splits that were read from these paths, with those of one name joined, and each file once in each.

    Where only some parts have labels, the others' are empty.
    """
    note = f"Read {listing(map(os.fspath, paths))} as one data set."
    # Ids count from a folder, or from the one that a label file lies in.
    roots = [Path(path).parent if suffix_of(os.fspath(path)) in FORMATS else Path(path) for path in paths]
    joined = {}
    for split in dict.fromkeys(split for splits in parts for split in splits):
        own = [(splits[split], root) for splits, root in zip(parts, roots, strict=True) if split in splits]
        images = ImageSet.joined(*(each for each, _ in own), names=[root.name or "." for _, root in own])
        numbers = np.repeat(np.arange(len(own)), [len(each) for each, _ in own])
        joined[split] = _once_each(replace(images, remarks=(*images.remarks, note)), numbers.tolist())
    return joined


def _once_each(images: ImageSet, parts: Sequence[int]) -> ImageSet:
    """Without the files that an earlier part has too. `parts` has the number of each image's part."""
    if len(files := images.source.files) != len(images.source.ids):
        return images
    labels = [""] * len(images) if images.labels is None else images.labels.tolist()
    rows, first, kept = images.rows.tolist(), dict[object, int](), []
    for at in sorted(range(len(images)), key=lambda at: labels[at] == ""):  # A row with a label goes first.
        file = files[rows[at]]
        other = first.setdefault(os.path.normpath(file) if isinstance(file, str | Path) else file, at)
        if parts[other] == parts[at]:
            kept.append(at)
        elif labels[at] not in ("", labels[other]):
            raise InputError(
                f"The data give the image {str(file)!r} the labels {labels[other]!r} and {labels[at]!r}. "
                "Keep one."
            )
    if not (repeats := len(images) - len(kept)):
        return images
    notes = (*images.remarks, f"{repeats:,} images are listed more than once, and count once.")
    return replace(images.take(np.sort(kept)), remarks=notes)
