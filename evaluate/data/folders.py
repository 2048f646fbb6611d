"""Folders of image files, with a class per subfolder."""

import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Container, Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..errors import InputError, listing
from .decode import HEAD_BYTES, HEIC, NEEDS_HEIC, SUFFIXES, is_image, reads_heic
from .files import Found, read_bytes
from .images import Files, ImageSet, split_in, split_named, split_of_folders
from .options import NONE, DataOptions

_SPLIT_WORD = re.compile(
    r"(?<![a-z])(train|test|e?val|dev|hold.?out)(ing|id|idation|uation|set|data)?(?![a-z])", re.I
)
_UNDECODED = frozenset(
    {".arw", ".cr2", ".cr3", ".dcm", ".dng", ".exr", ".fits", ".jp2", ".jxl", ".nef", ".psd", ".svg"}
)
_TEXT = frozenset({".cls", ".csv", ".json", ".jsonl", ".md", ".txt", ".xml"})
# Alone in a split, a folder of one of these names only holds the images, and is no class.
NO_CLASS = re.compile(r"images?|imgs?|data|test|unknown|unlabell?ed", re.I)
# A folder such as `clip3` or `Site B` says when or where its images were taken, and not what they show.
_OCCASION = re.compile(
    r"(clip|vid|video|seq|sequence|take|shot|burst|session|batch|part|run|trial|track|site|hospital|cent(er|re)"
    r"|lab|domain|env|environment|cam|camera|scanner|device|patient|subject|participant)([\W_]*\d+|[\W_]+[a-z])",
    re.I,
)


class _Placed(NamedTuple):
    """An image, with the folders that lead to it apart from its split's."""

    found: Found
    folders: tuple[str, ...]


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


def read_folders(root: Path, images: list[Found], options: DataOptions) -> dict[str, ImageSet]:
    """The images by split, labelled by their folders. A folder without splits gives `train` alone."""
    splits, notes = _top_splits(root, images) or _inner_splits(images), []
    if not splits:
        splits = {"train": _placed(images)}
    elif options.get("split_column") == NONE:
        splits = {"train": [image for each in splits.values() for image in each]}
    elif any(not split_named(each[0].found.names[0]) for each in splits.values()):
        notes.append("Took the split from the folders' names. --split-column none ignores that split.")
    if (environments := options.get("env_folders")) is None:
        environments, note = _are_environments(splits["train"])
        notes += note
    return {
        split: replace(_with_environments(each) if environments else _labelled(each), remarks=tuple(notes))
        for split, each in splits.items()
    }


def read_unlisted(images: list[Found], covered: Container[str]) -> dict[str, ImageSet]:
    """The splits that no label file has `covered`, from their folders. Other unlisted images are left out."""
    splits, left = {}, []
    for name, group in _by_top_folder(images).items():
        if (split := split_of_folders([name])) and split not in covered and split not in splits:
            splits[split] = _labelled(_placed(group, 0))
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


def _placed(images: Iterable[Found], split_depth: int | None = None) -> list[_Placed]:
    return [
        _Placed(found, tuple(name for depth, name in enumerate(found.names[:-1]) if depth != split_depth))
        for found in images
    ]


def _top_splits(root: Path, images: list[Found]) -> dict[str, list[_Placed]]:
    """The images of SPLIT/CLASS/image by split; nothing if the top folders are no splits."""
    groups = _by_top_folder(images)
    inner = {name: {names[1] for names, _ in group if len(names) > 2} for name, group in groups.items()}
    # Names such as `cats_train` and `cats_test` are splits if they hold the same classes.
    alike = [name for name in groups if _SPLIT_WORD.search(name)]
    if len(alike) < 2 or len(set.intersection(*(inner[name] for name in alike))) < 2:
        alike = []
    splits = {
        name: split
        for name in groups
        if (split := split_in([name]) if name in alike else split_of_folders([name]))
    }
    # Beside `car` and `plane`, a folder called `train` that holds pictures is a class.
    is_split = set(groups) - {""} == set(splits) or (len(splits) > 1 and any(inner[name] for name in splits))
    if "train" not in splits.values() or not is_split:
        if alike:
            raise InputError(
                f"In {str(root)!r}, {listing(alike)} look like splits. Name them train and test, or pass the "
                "training folder as --data and the other as --test."
            )
        return {}
    if len(set(splits.values())) < len(splits):
        raise InputError(f"{str(root)!r} holds one split twice, among {listing(splits)}. Merge them.")
    outside = [found for name, group in groups.items() if name not in splits for found in group]
    _warn_left_out(outside, f"not inside {listing(splits)}")
    return {split: _placed(groups[name], 0) for name, split in splits.items()}


def _inner_splits(images: list[Found]) -> dict[str, list[_Placed]]:
    """The images of CLASS/SPLIT/image by split; nothing unless every folder at that depth is a split."""
    inside = [found for found in images if len(found.names) > 1]
    splits = {name: split_of_folders(name) for name in {found.names[1:-1][:1] for found in inside}}
    if None in splits.values() or "train" not in splits.values() or len(set(splits.values())) < 2:
        return {}
    _warn_left_out([found for found in images if len(found.names) == 1], "in no class folder")
    by_split = defaultdict(list)
    for image in _placed(inside, 1):
        by_split[str(splits[image.found.names[1:2]])].append(image)
    return dict(by_split)


def _labelled(images: list[_Placed], depth: int = 0) -> ImageSet:
    """Label each image by its folder at `depth`; with no folders there, the set is unlabelled."""
    inside = [image for image in images if len(image.folders) > depth]
    if inside:
        _warn_left_out([found for found, folders in images if len(folders) <= depth], "in no class folder")
    kept, labels = [found for found, _ in inside or images], [folders[depth] for _, folders in inside]
    # The one folder in a split or an environment may only hold the images.
    if len(set(labels)) == 1 and NO_CLASS.fullmatch(labels[0]) and kept[0].names[0] != labels[0]:
        labels = []
    return ImageSet.whole(
        Files([found.file for found in kept], [found.path for found in kept]), labels or None
    )


def _are_environments(images: list[_Placed]) -> tuple[bool, list[str]]:
    """Whether the top folders are environments with the classes inside, and a note if that was in doubt."""
    pairs = {folders[:2] for _, folders in images if len(folders) > 1}
    holders = Counter(inner for _, inner in pairs)
    shared = sorted(inner for inner, count in holders.items() if count > 1)
    if len(shared) < 2 or 2 * len(shared) < len(holders):
        return False, []
    tops = sorted({outer for outer, _ in pairs})
    above, below = (all(map(_OCCASION.fullmatch, names)) for names in (tops, shared))
    if above == below:
        raise InputError(
            f"The folders {listing(tops)} hold the same subfolders ({listing(shared)}), so either could be "
            "the classes. If the subfolders are, pass --env-folders (env_folders=True). If the top folders "
            "are, pass --no-env-folders (env_folders=False)."
        )
    if above:
        return True, [
            f"Took {listing(tops)} as environments and their subfolders as the classes; --no-env-folders "
            "makes them the classes."
        ]
    return False, [
        f"Took the top folders as the classes; --env-folders takes {listing(shared)} inside them instead."
    ]


def _with_environments(images: list[_Placed]) -> ImageSet:
    if all(len(folders) < 2 for _, folders in images):
        raise InputError(
            f"The image {images[0].found.path!r} lies in no environment. Arrange the folders as "
            "ENVIRONMENT/CLASS/image, or pass a manifest with a column 'env'."
        )
    environments = [folders[0] for _, folders in images if len(folders) > 1]
    return replace(_labelled(images, 1), environments=np.array(environments))
