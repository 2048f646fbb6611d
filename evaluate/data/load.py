"""From whatever the user has to sets of images, by split."""

import os
import warnings
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypedDict, Unpack

import numpy as np

from ..errors import InputError, listing
from .decode import SUFFIXES
from .folders import read_folder, suffix, walk
from .huggingface import read_hf_dataset, read_parquet
from .idx import IDX_IMAGES, read_idx
from .images import ImageSet, UnreadableImageError, read_image, split_named
from .manifests import read_manifest


class DataOptions(TypedDict, total=False):
    """Keywords of every function that reads images.

    env_folders: Folders are arranged as ENVIRONMENT/CLASS/image, such as one for each hospital.
    groups: Keeps the images of a group, such as a patient, on one side of every split and fold. It is the
        name of a manifest's column (one called `group` needs no mention), or each training image's group.
    """

    env_folders: bool
    groups: Any


def load_images(
    data: Any, *, skip_unreadable: bool = False, **options: Unpack[DataOptions]
) -> dict[str, ImageSet]:
    """The images of `data` under `train`, `test` and `val`; data without splits give `train` alone.

    `data` is a folder of class folders, a manifest, an IDX folder, Parquet files, a torch Dataset, a
    Hugging Face data set, or a mapping from split to any of these. With `skip_unreadable`, every image
    is decoded once now, and those that fail are left out.
    """
    found = _read(data, options.get("env_folders", False))
    if not (splits := {split: images for split, images in found.items() if len(images)}):
        raise InputError("The data hold no images.")
    return {split: readable(images) for split, images in splits.items()} if skip_unreadable else splits


def _read(data: Any, environments: bool) -> dict[str, ImageSet]:
    if isinstance(data, ImageSet):
        return {"train": data}
    if isinstance(data, str | os.PathLike):
        # Absolute, so that a worker that starts in another folder finds the files.
        return _read_path(Path(data).expanduser().absolute(), environments)
    if isinstance(data, Mapping):
        named = {split: part for name, part in data.items() if (split := split_named(str(name)))}
        if not named:
            raise InputError(f"None of the splits {listing(data)} is train, test or val. Pass one of them.")
        return {split: _one_split(_read(part, environments), split) for split, part in named.items()}
    if any(kind.__module__.startswith("datasets.") for kind in type(data).__mro__) and hasattr(
        data, "features"
    ):
        return {"train": read_hf_dataset(data)}
    from .datasets import read_dataset

    return {"train": read_dataset(data)}


def _one_split(splits: dict[str, ImageSet], wanted: str) -> ImageSet:
    if wanted not in splits and len(splits) > 1:
        raise InputError(f"The data given as {wanted!r} have the splits {listing(splits)}. Pass one of them.")
    return splits[wanted] if wanted in splits else next(iter(splits.values()))


def _read_path(path: Path, environments: bool) -> dict[str, ImageSet]:
    if path.is_dir():
        files = walk(path)
        if idx := [Path(file) for names, file in files if IDX_IMAGES.fullmatch(names[-1])]:
            return read_idx(idx)
        parquet = {"/".join(file[0]): Path(file[1]) for file in files if suffix(file) == ".parquet"}
        # A data set's repository may have an illustration at its top, and a folder of pictures a stray table.
        if parquet and not any(suffix(file) in SUFFIXES and len(file[0]) > 1 for file in files):
            return read_parquet(parquet)
        return read_folder(path, files, environments)
    if not path.exists():
        raise InputError(f"{str(path)!r} does not exist. Pass a folder of images or a manifest.")
    match path.suffix.lower():
        case ".parquet":
            return read_parquet({path.name: path})
        case ".csv" | ".tsv" | ".txt":
            return read_manifest(path)
        case ".npz":
            raise InputError(f"{str(path)!r} holds features, not images. Pass it as --features.")
    raise InputError(
        f"Cannot read images from {str(path)!r}. Pass a folder (unpack an archive first), a .csv manifest "
        "or a .parquet file."
    )


def readable(images: ImageSet) -> ImageSet:
    """The images that can be decoded, with a warning that names the others."""

    def decodes(row: int) -> bool:
        try:
            read_image(images.source, row)
        except UnreadableImageError:
            return False
        return True

    with ThreadPoolExecutor() as pool:
        good = np.fromiter(pool.map(decodes, images.rows.tolist()), dtype=bool)
    if not good.any():
        raise InputError(f"None of the images can be read ({listing(images.ids, 2)}).")
    if bad := images.take(np.flatnonzero(~good)).ids:
        warnings.warn(f"Skipped {len(bad):,} unreadable images: {listing(bad, 20)}.", stacklevel=3)
    return images.take(np.flatnonzero(good))
