"""Folders of image files, with a class per subfolder."""

import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..errors import InputError, listing
from .decode import HEAD_BYTES, HEIC, NEEDS_HEIC, SUFFIXES, is_image, reads_heic
from .files import Found, read_bytes
from .images import ImageSet
from .options import FOLDER, NONE, DataOptions
from .sources import Files
from .split_names import split_in, split_named, split_of_folders

_SPLIT_WORD = re.compile(
    r"(?<![a-z])(train|test|e?val|dev|hold.?out)(ing|id|idation|uation|set|data)?(?![a-z])", re.I
)
_UNDECODED = frozenset(
    {".arw", ".cr2", ".cr3", ".dcm", ".dng", ".exr", ".fits", ".jp2", ".jxl", ".nef", ".psd", ".svg"}
)
_TEXT = frozenset({".cls", ".csv", ".json", ".jsonl", ".md", ".txt", ".xml"})
# Alone in a split, a folder of one of these names only holds the images, and is no class.
_HOLDER = re.compile(r"(jpeg)?images?|imgs?", re.I)
NO_CLASS = re.compile(r"images?|imgs?|data|test|unknown|unlabell?ed", re.I)
# A folder such as `clip3` or `Site B` says when or where its images were taken, and not what they show.
OCCASION = re.compile(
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
    placed = _without_double(_unwrapped([_Placed(found, found.names[:-1]) for found in images]))
    splits, notes = _top_splits(root, placed), []
    if splits and all(split_named(_top(image)) for each in splits.values() for image in each):
        splits = _inside(splits)
    elif splits := _inside(splits) or _inner_splits(placed):
        notes.append("Took the split from the folders' names. --split-column none ignores that split.")
    if not splits or options.get("split_column") == NONE:
        splits, notes = {"train": [image for each in splits.values() for image in each] or placed}, []
    by_own = options.get("label_column") == FOLDER
    if (environments := options.get("env_folders")) is None:
        environments, note = _are_environments(splits["train"], by_own)
        notes += note
    if by_own:
        splits = _by_own_folders(splits, depth=int(environments))
    elif not notes and not environments:
        notes += _on_nesting(splits["train"])
    return {
        split: replace(_with_environments(each) if environments else _labelled(each), remarks=tuple(notes))
        for split, each in splits.items()
    }


def read_unlisted(images: list[Found], covered: Container[str]) -> dict[str, ImageSet]:
    """The splits that no label file has `covered`, from their folders. Other unlisted images are left out."""
    splits, left = {}, list[Found]()
    for name, group in _by_top_folder(_Placed(found, found.names[:-1]) for found in images).items():
        if (split := split_of_folders([name])) and split not in covered and split not in splits:
            splits[split] = _labelled(_unwrapped(_without_folder(group, 0)))
        else:
            left += [image.found for image in group]
    _warn_left_out(left, "no label file lists them")
    return splits


def own_folders(paths: Sequence[tuple[str, ...]]) -> list[str]:
    """The last of each image's folders that is no split, and no mere holder such as `images`."""
    meant = {
        path: [name for name in path if not (_HOLDER.fullmatch(name) or split_of_folders([name]))] or path
        for path in set(paths)
    }
    return ["".join(meant[path][-1:]) for path in paths]


def _looks_like_image(found: Found) -> bool:
    try:
        return is_image(read_bytes(found.file, HEAD_BYTES))
    except OSError:
        return False


def _warn_left_out(files: list[Found], reason: str) -> None:
    if files:
        paths = listing(found.path for found in files)
        warnings.warn(f"Left out {len(files):,} files ({paths}): {reason}.", stacklevel=3)


def _top(image: _Placed) -> str:
    return "".join(image.folders[:1])


def _by_top_folder(images: Iterable[_Placed]) -> dict[str, list[_Placed]]:
    groups = defaultdict(list)
    for image in images:
        groups[_top(image)].append(image)
    return groups


def _without_folder(images: Iterable[_Placed], depth: int) -> list[_Placed]:
    return [_Placed(found, folders[:depth] + folders[depth + 1 :]) for found, folders in images]


def _unwrapped(images: list[_Placed], classes: Container[str] = ()) -> list[_Placed]:
    """Without the folders that only wrap all the others. One of the `classes` is no wrapper."""
    paths, depth = {image.folders for image in images}, 0
    while len(tops := {path[depth] for path in paths if len(path) > depth}) == 1:
        inside = sum(len(image.folders) > depth + 1 for image in images)
        if 2 * inside <= len(images) or tops.pop() in classes:
            break
        depth += 1
    return [_Placed(found, folders[depth:]) for found, folders in images] if depth else images


def _without_double(images: list[_Placed]) -> list[_Placed]:
    """Without a top folder that holds all the others once more, as some of Kaggle's downloads have."""
    groups = _by_top_folder(image for image in images if image.folders)
    largest = max(groups, key=lambda name: len(groups[name]), default="")
    if len(groups) < 3:
        return images

    def paths(some: Iterable[_Placed]) -> set[tuple[str, ...]]:
        return {(*folders, found.names[-1]) for found, folders in some if folders}

    others = [image for image in images if _top(image) != largest]
    if paths(_without_folder(groups[largest], 0)) != paths(others):
        return images
    _warn_left_out([found for found, _ in groups[largest]], f"{largest!r} repeats the folders beside it")
    return others


def _inside(splits: dict[str, list[_Placed]]) -> dict[str, list[_Placed]]:
    """The images of each split without its folder, and without any that only repeat it."""
    inner = {split: _without_folder(each, 0) for split, each in splits.items()}
    classes = set(map(_top, _unwrapped(inner.get("train", []))))
    return {split: _unwrapped(each, () if split == "train" else classes) for split, each in inner.items()}


def _by_own_folders(splits: dict[str, list[_Placed]], depth: int) -> dict[str, list[_Placed]]:
    """Each image's own folder takes the place of all from `depth` on. Namesakes keep their whole path."""
    paths = sorted({folders[depth:] for each in splits.values() for _, folders in each} - {()})
    names = dict(zip(paths, own_folders(paths), strict=True))
    uses = Counter(names.values())
    names = {path: name if uses[name] == 1 else "/".join(path) for path, name in names.items()}
    return {
        split: [
            _Placed(found, (*folders[:depth], *filter(None, [names.get(folders[depth:])])))
            for found, folders in each
        ]
        for split, each in splits.items()
    }


def _on_nesting(images: list[_Placed]) -> list[str]:
    paths = list({image.folders for image in images} - {()})
    tops, own = {path[0] for path in paths}, sorted(set(own_folders(paths)))
    if len(own) <= len(tops):
        return []
    return [
        f"Took the {len(tops):,} top folders as the classes; --label-column folder takes the folders that "
        f"the images lie in ({listing(own, 3)})."
    ]


def _top_splits(root: Path, images: list[_Placed]) -> dict[str, list[_Placed]]:
    """The images of SPLIT/CLASS/image by split; nothing if the top folders are no splits."""
    groups = _by_top_folder(images)
    inner = {
        name: set(map(_top, _unwrapped(_without_folder(each, 0)))) - {""} for name, each in groups.items()
    }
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
    outside = [found for name, group in groups.items() if name not in splits for found, _ in group]
    _warn_left_out(outside, f"not inside {listing(splits)}")
    return {split: groups[name] for name, split in splits.items()}


def _inner_splits(images: list[_Placed]) -> dict[str, list[_Placed]]:
    """The images of CLASS/SPLIT/image by split; nothing unless every folder at that depth is a split."""
    inside = [image for image in images if image.folders]
    splits = {name: split_of_folders(name) for name in {image.folders[1:2] for image in inside}}
    if None in splits.values() or "train" not in splits.values() or len(set(splits.values())) < 2:
        return {}
    _warn_left_out([found for found, folders in images if not folders], "in no class folder")
    by_split = defaultdict[str, list[_Placed]](list)
    for image in inside:
        by_split[str(splits[image.folders[1:2]])] += _without_folder([image], 1)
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


def _are_environments(images: list[_Placed], by_own: bool) -> tuple[bool, list[str]]:
    """Whether the top folders are environments with the classes inside, and a note if that was in doubt."""
    pairs = {folders[:2] for _, folders in images if len(folders) > 1}
    holders = Counter(inner for _, inner in pairs)
    shared = sorted(inner for inner, count in holders.items() if count > 1)
    if len(shared) < 2 or 2 * len(shared) < len(holders):
        return False, []
    tops = sorted({outer for outer, _ in pairs})
    above, below = (all(map(OCCASION.fullmatch, names)) for names in (tops, shared))
    if above == below and not by_own:
        raise InputError(
            f"The folders {listing(tops)} hold the same subfolders ({listing(shared)}), so either could be "
            "the classes. If the subfolders are, pass --env-folders (env_folders=True). If the top folders "
            "are, pass --no-env-folders (env_folders=False)."
        )
    if above or by_own:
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
