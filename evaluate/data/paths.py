"""What a path holds: a folder, an archive, shards, Parquet or IDX files, or a label file."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import InputError, listing, no_such_path
from .archives import ARCHIVE
from .choosing import allows, chosen_files, without_masks
from .decode import SUFFIXES
from .files import Found, below, walk
from .folders import find_images, read_folders, read_unlisted
from .huggingface import has_image_column, read_parquet, read_saved
from .idx import IDX_IMAGES, read_idx
from .images import ImageSet
from .labelling import columns, tables
from .labelling.discovery import label_files
from .labelling.locate import Locator
from .labelling.manifests import Manifest, image_sets, read_manifest, with_facts, without_further_splits
from .labelling.names import name_files
from .options import FOLDER, DataOptions, named_columns
from .sources import Files
from .split_names import split_in, split_of_folders

Splits = dict[str, ImageSet]

_SHARD = re.compile(r"(.*[-_.])?\d+\.(tar|tgz|tar\.\w+)", re.I)
_SERIES = re.compile(r"\{(\d+)\.\.(\d+)\}")


def read_path(path: Path, options: DataOptions) -> Splits:
    """The images at an absolute path, by split. It may lead into an archive, or be a pattern of shards."""
    if (path / "dataset_dict.json").is_file() or (
        (path / "state.json").is_file() and any(path.glob("*.arrow"))
    ):
        return read_saved(path, options)
    if path.is_file() and not ARCHIVE.fullmatch(path.name):
        return _read_file(Found((path.name,), path), path, lambda: walk(path.parent), options)
    if path.is_dir():
        return _read_tree(path, walk(path), options)
    if path.exists():
        return _read_tree(path, _unwrap(walk(path)), options)
    if shards := _shards(path):
        return _read_tree(path, [Found((shard.name,), shard) for shard in shards], options)
    for archive in (parent for parent in path.parents if ARCHIVE.fullmatch(parent.name) and parent.is_file()):
        inside = path.relative_to(archive).parts
        for files in (walk(archive), _unwrap(walk(archive))):
            if found := below(files, inside):
                return _read_tree(path, found, options)
            for file in (file for file in files if file.names == inside):
                return _read_file(file, path, below(files, inside[:-1]).copy, options)
    raise no_such_path(path)


def read_pool(path: Path, options: DataOptions) -> ImageSet | None:
    """Every image in a folder or an archive, without labels. None if the path holds no image files."""
    if not (path.is_dir() or (path.is_file() and ARCHIVE.fullmatch(path.name))):
        return None
    files = walk(path) if path.is_dir() else _unwrap(walk(path))
    if _parquet_shards(files) or not _pictures(files := _mounted(files)):
        return None
    images, remarks = chosen_files(find_images(path, files)[0], options)
    return replace(_unlabelled(images), remarks=tuple(remarks))


def read_frame(frame: Any, options: DataOptions) -> Splits:
    """A DataFrame in the place of a label file. Its paths count from the current folder."""
    locator = _locator(Path.cwd(), list, options, on_disk=True)
    return image_sets([read_manifest(tables.frame_table(frame, "the DataFrame"), locator, options)], options)


def _read_file(
    found: Found, path: Path, neighbours: Callable[[], list[Found]], options: DataOptions
) -> Splits:
    if found.suffix == ".parquet" and has_image_column(found):
        return read_parquet([found], options)
    if found.suffix in SUFFIXES:
        return {"train": _unlabelled([found])}
    if found.suffix == ".npz":
        raise InputError(f"{str(path)!r} holds features, not images. Pass it as --features.")
    if found.suffix in (".xls", ".xlsb", ".ods", ".numbers"):
        raise InputError(
            f"{str(path)!r} is a workbook of another format. Save it as .xlsx, and pass that file."
        )
    if found.suffix not in tables.FORMATS:
        raise InputError(
            f"Cannot read images from {str(path)!r}. Pass a folder, a zip or tar archive, a .parquet file, "
            "or a label file that ends in .csv, .tsv, .txt, .xlsx, .json, .jsonl or .xml."
        )
    locator = _locator(path.parent, neighbours, options, on_disk=isinstance(found.file, Path))
    names = (*columns.NAMES["path"], str(options.get("path_column") or "path"))
    table = tables.read_label_table(found.file, str(path), names, locator)
    others = [each for each in name_files(_beside(path) or neighbours()) if each.names != found.names[-1:]]
    return _with_name_files(image_sets([read_manifest(table, locator, options)], options), others)


def _beside(path: Path) -> list[Found]:
    """The files next to a path on disk. Listing only those saves a walk through every image."""
    return [Found((each.name,), each) for each in sorted(path.parent.glob("*.*"))] if path.exists() else []


def _with_name_files(splits: Splits, files: list[Found]) -> Splits:
    for images in splits.values():
        images.source.name_files = files
    return splits


def _locator(
    folder: Path, neighbours: Callable[[], list[Found]], options: DataOptions, on_disk: bool
) -> Locator:
    """Looks in the `image_folder` if there is one, and else in the label file's own `folder`."""
    if not (given := options.get("image_folder")):
        return Locator(lambda: without_masks(_pictures(_mounted(neighbours()))), folder if on_disk else None)
    for root in (folder / Path(given).expanduser(), Path(given).expanduser().absolute()):
        if root.is_dir() or (root.is_file() and ARCHIVE.fullmatch(root.name)):
            return Locator(partial(_pictures_in, root), root if root.is_dir() else None)
    if not on_disk and (inside := below(neighbours(), Path(given).parts)):
        return Locator(lambda: _pictures(inside))
    raise InputError(f"The image folder {str(given)!r} does not exist. Pass a folder or an archive.")


def _unlabelled(images: list[Found]) -> ImageSet:
    return ImageSet.whole(Files([found.file for found in images], [found.path for found in images]), None)


def _parquet_shards(files: list[Found]) -> list[Found]:
    """The Parquet files that hold images. There are none where the images are files in folders."""
    # A data set's repository may have an illustration at its top, and a folder of pictures a stray table.
    if any(len(found.names) > 1 for found in _pictures(files)):
        return []
    return [found for found in files if found.suffix == ".parquet" and has_image_column(found)]


def _pictures_in(root: Path) -> list[Found]:
    return without_masks(_pictures(walk(root)))


def _pictures(files: list[Found]) -> list[Found]:
    return [found for found in files if found.suffix in SUFFIXES]


def _read_tree(root: Path, files: list[Found], options: DataOptions) -> Splits:
    if idx := [found for found in files if IDX_IMAGES.fullmatch(found.names[-1])]:
        return read_idx(idx, files)
    if parquet := _parquet_shards(files):
        return read_parquet(parquet, options)
    files = _mounted(files)
    images, others = find_images(root, files)
    folder = _inner_folder(root, options.get("image_folder") or "")
    if not (images := [image for image in images if image.names[: len(folder)] == folder]):
        raise InputError(
            f"{str(root)!r} has no images in {'/'.join(folder)!r}. If they lie elsewhere, pass the label "
            "file itself as the data."
        )
    by_folder = options.get("label_column") == FOLDER and not named_columns(options)
    is_allowed = allows(options)
    unwanted = [image for image in images if not is_allowed(image.path)]  # A label file may list these too.
    images, remarks = chosen_files(images, options)
    manifests, agreeing = (
        ([], []) if by_folder else label_files(files, images + without_masks(unwanted), options)
    )
    if manifests:
        splits = image_sets(without_further_splits(manifests), options)
        listed = set[str]().union(*(manifest.paths for manifest in manifests))
        splits |= read_unlisted([image for image in images if image.path not in listed], splits)
        if options.get("env_folders"):
            splits = {split: _with_environments(each) for split, each in splits.items()}
    else:
        splits = read_folders(root, below(images, folder), options)
        for manifest in agreeing:
            splits = with_facts(splits, manifest)
        if list(splits) == ["train"] and options.get("split_column") is None:
            splits = _split_by(agreeing, splits["train"])
    used = {manifest.name for manifest in manifests or agreeing}
    naming = name_files([found for found in others if found.path not in used])
    above = name_files(_beside(root)) if split_of_folders([root.name]) else []
    splits = _with_name_files(splits, naming or above)
    ignored = [found.path for found in others if found.path not in used and found not in naming]
    what = (
        "1 file that is not an image" if len(ignored) == 1 else f"{len(ignored):,} files that are not images"
    )
    note = (f"Ignored {what}: {listing(ignored, 3)}.",) if ignored else ()
    return {split: replace(each, remarks=(*each.remarks, *remarks, *note)) for split, each in splits.items()}


def _split_by(manifests: list[Manifest], images: ImageSet) -> Splits:
    """Class folders in the splits that label files give. Images that none lists are training images."""
    splitting = [each for each in manifests if any(entry.split for entry in each.entries)]
    split_of: dict[str, str] = {}
    for entry in (entry for each in splitting for entry in each.entries):
        if entry.split and split_of.setdefault(entry.image.path, entry.split) != entry.split:
            raise InputError(
                f"{listing(each.name for each in splitting)} put {entry.image.path!r} in different splits. "
                "Pass the one to use as the data, or pass --split-column none (split_column='none')."
            )
    splits = np.array([split_of.get(path, "train") for path in images.ids])
    if "train" not in splits or len(set(splits)) == 1:
        return {"train": images}
    note = f"Took the split from {listing(each.name for each in splitting)}.{columns.UNDO_SPLIT}"
    images = replace(images, remarks=(*images.remarks, note))
    return {str(split): images.take(np.flatnonzero(splits == split)) for split in dict.fromkeys(splits)}


def _inner_folder(root: Path, folder: str | PathLike[str]) -> tuple[str, ...]:
    """The names from the root down to a folder, which is given from the root or from the current folder."""
    from_here = Path(folder).expanduser().absolute()
    if folder and from_here.is_relative_to(root) and from_here.exists():
        return from_here.relative_to(root).parts
    return Path(folder).parts


def _with_environments(images: ImageSet) -> ImageSet:
    """Each image's first folder that is not a split is its environment."""
    folders = ([name for name in path.split("/")[:-1] if not split_of_folders([name])] for path in images.ids)
    envs = ["".join(names[:1]) for names in folders]
    return replace(images, environments=np.array(envs)) if all(envs) else images


def _unwrap(files: list[Found]) -> list[Found]:
    """An archive's files, without the folders that it wraps around all of its data."""
    data = [found for found in files if found.suffix in SUFFIXES | tables.FORMATS and not _is_notice(found)]
    depth = 0
    while data and all(
        len(found.names) > depth + 1 and found.names[depth] == data[0].names[depth] for found in data
    ):
        depth += 1
    return below(files, data[0].names[:depth]) if depth else files


def _is_notice(found: Found) -> bool:
    return bool(re.match("readme|licen[sc]e", found.names[-1], re.I))


def _shards(pattern: Path) -> list[Path]:
    """The archives that `train-{000..009}.tar` or `train-*.tar` stands for."""
    if not ARCHIVE.fullmatch(pattern.name):
        return []
    if not (series := _SERIES.search(pattern.name)):
        return sorted(pattern.parent.glob(pattern.name))
    shards = []
    for number in range(int(series[1]), int(series[2]) + 1):
        shards.append(pattern.with_name(_SERIES.sub(f"{number:0{len(series[1])}}", pattern.name, count=1)))
        if not shards[-1].is_file():
            raise InputError(f"The shard {str(shards[-1])!r} does not exist. Correct the numbers in braces.")
    return shards


def _mounted(files: list[Found]) -> list[Found]:
    """Where the images are all in archives, the files as if each archive were a folder of its name.

    Numbered shards are parts of one whole, so their files go straight into the folder of their split.
    """
    archives = [
        found for found in files if ARCHIVE.fullmatch(found.names[-1]) and isinstance(found.file, str | Path)
    ]
    loose = [found for found in files if found.suffix in SUFFIXES]
    if not archives or len(loose) > 2 or any(len(found.names) > 1 for found in loose):
        return files
    parts = []
    for archive in archives:
        inside, name = walk(Path(str(archive.file))), ARCHIVE.sub(r"\g<stem>", archive.names[-1])
        if _SHARD.fullmatch(archive.names[-1]):
            parts.append((tuple(filter(None, [split_in(archive.names)])), name, inside))
        else:
            parts.append((archive.names[:-1] + (name,) * (len(archives) > 1), name, _unwrap(inside)))
    paths = [(*folder, *found.names) for folder, _, inside in parts for found in inside]
    repeats = len(set(paths)) < len(paths)  # Shards may each count their samples from 0.
    mounted = [
        Found((*folder, *found.names[:-1], f"{name}_" * repeats + found.names[-1]), found.file)
        for folder, name, inside in parts
        for found in inside
    ]
    # The files stay in the order of their archives, so that each archive is opened once.
    return [*(found for found in files if not ARCHIVE.fullmatch(found.names[-1])), *mounted]
