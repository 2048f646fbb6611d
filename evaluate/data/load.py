"""From whatever the user has to labelled training and test images."""

import os
import warnings
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import InputError, listing
from ..numerics.arrays import Array, Indices, check_labels, encode_labels, match_labels
from .decode import SUFFIXES
from .folders import read_folder, suffix, walk
from .huggingface import read_hf_dataset, read_parquet
from .idx import IDX_IMAGES, read_idx
from .images import ImageSet, UnreadableImageError, digest, read_image, split_named
from .manifests import read_manifest
from .splits import train_test_rows


@dataclass(frozen=True, eq=False)
class Splits:
    """Training and test images, with their labels as positions in `classes`.

    `duplicates` counts the test images that are also training images; it is None where the files
    were too many to compare.
    """

    train: ImageSet
    test: ImageSet
    classes: Array
    y_train: Indices
    y_test: Indices
    duplicates: int | None

    @property
    def repeats(self) -> int:
        """The training images that are copies of another; 0 where the files were too many to compare."""
        digests = self.train.source.digests
        return 0 if digests is None else len(self.train) - len(np.unique(digests[self.train.rows]))

    @property
    def fingerprint(self) -> str:
        """Changes with any image, any label and the split."""
        return digest((self.train.fingerprint + self.test.fingerprint).encode()).hex()


def load_images(
    data: Any, *, skip_unreadable: bool = False, environments: bool = False
) -> dict[str, ImageSet]:
    """The images of `data` under `train`, `test` and `val`; data without splits give `train` alone.

    `data` is a folder of class folders, a manifest, an IDX folder, Parquet files, a torch Dataset, a
    Hugging Face data set, or a mapping from split to any of these. With `skip_unreadable`, every image
    is decoded once now and those that fail are left out, with a warning that names them. With
    `environments`, folders are read as ENVIRONMENT/CLASS/image.
    """
    splits = {split: images for split, images in _read(data, environments).items() if len(images)}
    if not splits:
        raise InputError("The data hold no images.")
    return {split: _readable(images) for split, images in splits.items()} if skip_unreadable else splits


def load_training_set(data: Any, *, skip_unreadable: bool = False, environments: Any = False) -> ImageSet:
    """The labelled training images alone: all of the images where the data have no splits.

    `environments` is True where each image must have one, from a folder level or a manifest's column, or
    a sequence with each image's environment.
    """
    images = _labelled(load_images(data, environments=environments is True), ("train",))
    if environments is not None and not isinstance(environments, bool):
        images = replace(images, environments=check_labels(environments, "environments", len(images)))
    if environments is True and images.environments is None:
        raise InputError(
            "The images have no environments. Give the manifest a column 'env', or arrange folders as "
            "ENVIRONMENT/CLASS/image."
        )
    return _readable(images) if skip_unreadable else images


def load_splits(
    train: Any, test: Any = None, *, seed: int = 0, skip_unreadable: bool = False, environments: bool = False
) -> Splits:
    """Labelled training and test images, in any form that `load_images` reads.

    The test set is `test` if given, else the labelled `test` split of `train`, else its `val` split,
    else a stratified fifth of it, drawn with `seed`.
    """
    if isinstance(train, Splits) and test is None:
        return train
    load = partial(load_images, skip_unreadable=skip_unreadable, environments=environments)
    splits = load(train)
    training = _labelled(splits, ("train",))
    if test is not None:
        testing = _labelled(load(test), ("test", "val", "train"))
    elif sum(images.labels is not None for images in splits.values()) > 1:
        testing = _labelled(splits, ("test", "val"))
    else:
        if len(splits) > 1:
            warnings.warn(
                "The test images have no labels: testing on a fifth of the training set.", stacklevel=2
            )
        rows = train_test_rows(encode_labels(training.labels, "The data set")[1], seed)
        training, testing = map(training.take, rows)
    _check_label_kinds(training, testing)
    classes, y_train = encode_labels(training.labels, "The training set")
    y_test = match_labels(classes, testing.labels, "The test set")
    if duplicates := _count_duplicates(training, testing):
        warnings.warn(
            f"{duplicates:,} of the {len(testing):,} test images are also training images, which makes the "
            "risk and enc_gen look smaller than they are. Remove the copies.",
            stacklevel=2,
        )
    return Splits(training, testing, classes, y_train, y_test, duplicates)


def _read(data: Any, environments: bool) -> dict[str, ImageSet]:
    if isinstance(data, ImageSet):
        return {"train": data}
    if isinstance(data, Splits):
        return {"train": data.train, "test": data.test}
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


def _check_label_kinds(*sets: ImageSet) -> None:
    """Among classes named 0 to 10, a Dataset's label 2 may mean the third name, "10", or the name "2"."""
    named = [np.unique(s.labels) for s in sets if s.labels is not None and s.labels.dtype.kind == "U"]
    if len(named) == 1 and any(
        s.source.numbers_classes and np.asarray(s.labels).dtype.kind in "iu" for s in sets
    ):
        [names] = named
        if all(map(str.isdigit, names)) and list(names) != list(map(str, range(len(names)))):
            raise InputError(
                f"One split names its classes ({listing(names)}) and the other numbers them, so they cannot "
                "be matched safely. Give the numbered Dataset a list `classes`, or let it yield the names."
            )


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


def _labelled(splits: dict[str, ImageSet], wanted: tuple[str, ...]) -> ImageSet:
    found = list(splits.values()) if len(splits) == 1 else [splits[name] for name in wanted if name in splits]
    if not found:
        raise InputError(f"The data have the splits {listing(splits)} and none called {wanted[0]!r}.")
    for images in found:
        if images.labels is not None:
            return images
    raise InputError(
        f"The images ({listing(found[0].ids, 2)}) have no labels. Put each class in a folder of its own, "
        "or pass a manifest with the columns 'path' and 'label'."
    )


def _readable(images: ImageSet) -> ImageSet:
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


def _count_duplicates(train: ImageSet, test: ImageSet) -> int | None:
    if train.source.digests is None or test.source.digests is None:
        return None
    return int(np.isin(test.source.digests[test.rows], train.source.digests[train.rows]).sum())
