"""Folders of image files, with a class per subfolder."""

import os
import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..errors import InputError, listing
from ..numerics.arrays import canonical
from .decode import SUFFIXES
from .images import Files, ImageSet, split_named

_Found = tuple[tuple[str, ...], str]  # The names from the root down to a file, and its path.
_SPLIT_WORD = re.compile(
    r"(?<![a-z])(train|test|e?val|dev|hold.?out)(ing|id|idation|uation|set|data)?(?![a-z])", re.I
)
_UNDECODED = frozenset({".arw", ".cr2", ".dcm", ".dng", ".heic", ".heif", ".jp2", ".jxl", ".nef"})


def walk(folder: Path) -> list[_Found]:
    """Every file below a folder in a fixed order, through links, without hidden and system files."""
    return sorted(_walk(str(folder), (), frozenset()))


def _walk(folder: str, names: tuple[str, ...], above: frozenset[str]) -> Iterator[_Found]:
    if (real := os.path.realpath(folder)) in above:
        return
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.startswith(".") or entry.name in ("__MACOSX", "@eaDir"):
                continue
            if entry.is_dir():
                yield from _walk(entry.path, (*names, canonical(entry.name)), above | {real})
            else:
                yield (*names, canonical(entry.name)), entry.path


def suffix(file: _Found) -> str:
    """The file's ending in lower case, with its dot."""
    return "." + file[0][-1].rpartition(".")[2].lower()


def read_folder(folder: Path, files: list[_Found], environments: bool = False) -> dict[str, ImageSet]:
    """The images among `files` by split; a folder without splits gives `train` alone.

    With `environments`, a level of folders above the classes names each image's environment.
    """
    if undecoded := ["/".join(file[0]) for file in files if suffix(file) in _UNDECODED]:
        warnings.warn(f"Left out {listing(undecoded)}: convert them to JPEG or PNG.", stacklevel=2)
    images = [file for file in files if suffix(file) in SUFFIXES]
    if not images:
        raise InputError(
            f"No images in {str(folder)!r}. Expected files ending in {' '.join(sorted(SUFFIXES))}."
        )
    label = _with_environments if environments else _labelled
    groups: dict[str, list[_Found]] = defaultdict(list)
    for file in images:
        groups[file[0][0] if len(file[0]) > 1 else ""].append(file)
    splits = {name: split for name in groups if (split := split_named(name))}
    # Beside `car` and `plane`, a folder called `train` that holds pictures is a class.
    nested = any(len(names) > 2 for name in splits for names, _ in groups[name])
    if "train" not in splits.values() or not (
        set(groups) - {""} == set(splits) or (nested and len(splits) > 1)
    ):
        _check_no_splits(folder, groups)
        return {"train": label(images, 0)}
    if len(set(splits.values())) < len(splits):
        raise InputError(f"{str(folder)!r} holds one split twice, among {listing(splits)}. Merge them.")
    if others := [name or "/".join(group[0][0]) for name, group in groups.items() if name not in splits]:
        warnings.warn(f"Left out {listing(others)}: not inside {listing(splits)}.", stacklevel=2)
    return {split: label(groups[name], 1) for name, split in splits.items()}


def _check_no_splits(folder: Path, groups: dict[str, list[_Found]]) -> None:
    """Splits under unusual names must not pass for classes."""
    inner = {
        name: {names[1] for names, _ in group if len(names) > 2}
        for name, group in groups.items()
        if _SPLIT_WORD.search(name)
    }
    if len(inner) > 1 and len(set.intersection(*inner.values())) > 1:
        raise InputError(
            f"In {str(folder)!r}, {listing(inner)} look like splits. Name them train and test, or pass the "
            "training folder as --data and the other as --test."
        )


def _labelled(images: list[_Found], depth: int) -> ImageSet:
    """Label each image by its folder at `depth`; with no folders there, the set is unlabelled."""
    inside = [file for file in images if len(file[0]) > depth + 1]
    if inside and len(inside) < len(images):
        loose = ["/".join(names) for names, _ in images if len(names) == depth + 1]
        warnings.warn(f"Left out {listing(loose)}: in no class folder.", stacklevel=2)
    kept = inside or images
    _warn_of_environments(inside, depth)
    source = Files([path for _, path in kept], ["/".join(names) for names, _ in kept])
    return ImageSet.whole(source, [names[depth] for names, _ in inside] or None)


def _warn_of_environments(images: list[_Found], depth: int) -> None:
    """Folders that all hold the same subfolders are likely to be sites, with the classes inside them."""
    pairs = {names[depth : depth + 2] for names, _ in images if len(names) > depth + 2}
    holders = Counter(inner for _, inner in pairs)
    shared = sorted(inner for inner, count in holders.items() if count > 1)
    if len(shared) > 1 and 2 * len(shared) >= len(holders):
        warnings.warn(
            f"The folders {listing(sorted({outer for outer, _ in pairs}))} are taken as the classes, but "
            f"they hold the same subfolders ({listing(shared)}). If they are environments, such as sites, "
            "and the subfolders are the classes, pass --env-folders (env_folders=True).",
            stacklevel=2,
        )


def _with_environments(images: list[_Found], depth: int) -> ImageSet:
    if all(len(names) <= depth + 2 for names, _ in images):
        raise InputError(
            f"The image {'/'.join(images[0][0])!r} lies in no environment. Arrange the folders as "
            "ENVIRONMENT/CLASS/image, or pass a manifest with a column 'env'."
        )
    labelled = _labelled(images, depth + 1)
    return replace(labelled, environments=np.array([name.split("/")[depth] for name in labelled.ids]))
