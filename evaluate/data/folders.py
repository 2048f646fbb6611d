"""Folders of image files, with a class per subfolder."""

import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Container, Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..errors import InputError, listing
from .decode import HEAD_BYTES, HEIC, NEEDS_HEIC, SUFFIXES, is_image, reads_heic
from .files import Found, read_bytes
from .images import Files, ImageSet, split_named, split_of_folders

_SPLIT_WORD = re.compile(
    r"(?<![a-z])(train|test|e?val|dev|hold.?out)(ing|id|idation|uation|set|data)?(?![a-z])", re.I
)
_UNDECODED = frozenset(
    {".arw", ".cr2", ".cr3", ".dcm", ".dng", ".exr", ".fits", ".jp2", ".jxl", ".nef", ".psd", ".svg"}
)
_TEXT = frozenset({".cls", ".csv", ".json", ".jsonl", ".md", ".txt", ".xml"})
# Alone in a split, a folder of one of these names only holds the images, and is no class.
NO_CLASS = re.compile(r"images?|imgs?|data|test|unknown|unlabell?ed", re.I)


def find_images(root: Path, files: list[Found]) -> tuple[list[Found], list[Found]]:
    """The images, and the files that are no pictures. A warning counts the pictures that cannot be used."""
    images, others, unusable = [], [], defaultdict(list)
    lacks_heic = not reads_heic()
    for found in files:
        if (suffix := found.suffix) in HEIC and lacks_heic:
            unusable[NEEDS_HEIC].append(found)
        elif suffix in SUFFIXES:
            images.append(found)
        elif suffix in _UNDECODED:
            unusable["convert them to JPEG, PNG or TIFF"].append(found)
        elif suffix in _TEXT or not _looks_like_image(found):
            others.append(found)
        elif re.fullmatch(r"\.[a-z~_]{1,8}", suffix):  # Such as a backup, photo.jpg.bak.
            unusable["to use these pictures, give them an image's ending"].append(found)
        else:
            images.append(found)
    if not images:
        remedy = next(iter(unusable), f"expected files ending in {' '.join(sorted(SUFFIXES))}")
        raise InputError(f"No images in {str(root)!r} can be read: {remedy}.")
    for remedy, left in unusable.items():
        _warn_left_out(left, remedy)
    return images, others


def read_folders(root: Path, images: list[Found], environments: bool = False) -> dict[str, ImageSet]:
    """The images by split, labelled by their folders. A folder without splits gives `train` alone.

    With `environments`, a level of folders above the classes names each image's environment.
    """
    label = _with_environments if environments else _labelled
    groups = _by_top_folder(images)
    splits = {name: split for name in groups if (split := split_named(name))}
    # Beside `car` and `plane`, a folder called `train` that holds pictures is a class.
    nested = any(len(names) > 2 for name in splits for names, _ in groups[name])
    if "train" not in splits.values() or not (
        set(groups) - {""} == set(splits) or (nested and len(splits) > 1)
    ):
        _check_no_splits(root, groups)
        return {"train": label(images, 0)}
    if len(set(splits.values())) < len(splits):
        raise InputError(f"{str(root)!r} holds one split twice, among {listing(splits)}. Merge them.")
    outside = [found for name, group in groups.items() if name not in splits for found in group]
    _warn_left_out(outside, f"not inside {listing(splits)}")
    return {split: label(groups[name], 1) for name, split in splits.items()}


def read_unlisted(images: list[Found], covered: Container[str]) -> dict[str, ImageSet]:
    """The splits that no label file has `covered`, from their folders. Other unlisted images are left out."""
    splits, left = {}, []
    for name, group in _by_top_folder(images).items():
        if (split := split_of_folders([name])) and split not in covered and split not in splits:
            splits[split] = _labelled(group, 1)
        else:
            left += group
    _warn_left_out(left, "no label file lists them")
    return splits


def _looks_like_image(found: Found) -> bool:
    try:
        return is_image(read_bytes(found.file, HEAD_BYTES))
    except OSError:
        return False


def _warn_left_out(files: list[Found], reason: str) -> None:
    if files:
        paths = listing(found.path for found in files)
        warnings.warn(f"Left out {len(files):,} files ({paths}): {reason}.", stacklevel=3)


def _by_top_folder(images: Iterable[Found]) -> dict[str, list[Found]]:
    groups = defaultdict(list)
    for found in images:
        groups[found.names[0] if len(found.names) > 1 else ""].append(found)
    return groups


def _check_no_splits(root: Path, groups: dict[str, list[Found]]) -> None:
    """Splits under unusual names must not pass for classes."""
    inner = {
        name: {names[1] for names, _ in group if len(names) > 2}
        for name, group in groups.items()
        if _SPLIT_WORD.search(name)
    }
    if len(inner) > 1 and len(set.intersection(*inner.values())) > 1:
        raise InputError(
            f"In {str(root)!r}, {listing(inner)} look like splits. Name them train and test, or pass the "
            "training folder as --data and the other as --test."
        )


def _labelled(images: list[Found], depth: int) -> ImageSet:
    """Label each image by its folder at `depth`; with no folders there, the set is unlabelled."""
    inside = [found for found in images if len(found.names) > depth + 1]
    if inside:
        _warn_left_out([found for found in images if len(found.names) == depth + 1], "in no class folder")
    _warn_of_environments(inside, depth)
    kept, labels = inside or images, [found.names[depth] for found in inside]
    if depth and len(set(labels)) == 1 and NO_CLASS.fullmatch(labels[0]):
        labels = []
    return ImageSet.whole(
        Files([found.file for found in kept], [found.path for found in kept]), labels or None
    )


def _warn_of_environments(images: list[Found], depth: int) -> None:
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


def _with_environments(images: list[Found], depth: int) -> ImageSet:
    if all(len(names) <= depth + 2 for names, _ in images):
        raise InputError(
            f"The image {images[0].path!r} lies in no environment. Arrange the folders as "
            "ENVIRONMENT/CLASS/image, or pass a manifest with a column 'env'."
        )
    labelled = _labelled(images, depth + 1)
    return replace(labelled, environments=np.array([name.split("/")[depth] for name in labelled.ids]))
