"""Features in an `.npz` file: `train_features`, `train_labels`, `test_features` and `test_labels`."""

import warnings
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError, listing
from ..numerics.arrays import Array
from ..outputs import replacing
from .delimited import column_key

NPZ_VERSION = 1
MAX_NPZ_BYTES = 16 << 30

Labelled = tuple[Array, Array]


class Exported(NamedTuple):
    """Features and labels to train on and perhaps to test on, and the training rows' groups."""

    train: Labelled
    test: Labelled | None
    groups: Array | None
    label_type: str | None


class _Split(NamedTuple):
    features: Array
    labels: Array
    groups: Array | None

    def where(self, kept: Array) -> "_Split":
        return _Split(
            self.features[kept], self.labels[kept], None if self.groups is None else self.groups[kept]
        )


def read_npz(path: Path) -> Exported:
    """The content of a file. Nothing is unpickled.

    `val_*` stands in for a missing test pair, and otherwise joins the training pair. `features` with `labels`
    is a set without a split. A split's `_groups` say which rows belong together.
    """
    try:
        with zipfile.ZipFile(path) as archive:
            if (size := sum(member.file_size for member in archive.infolist())) > MAX_NPZ_BYTES:
                raise InputError(
                    f"{str(path)!r} unpacks to {size / 2**30:.0f} GiB, over the limit of "
                    f"{MAX_NPZ_BYTES >> 30}. Pass memory-mapped arrays to decompose_features instead."
                )
        with np.load(path, allow_pickle=False) as file:
            return _pairs(path, file)
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, IndexError, MemoryError) as error:
        raise InputError(
            f"Cannot read {str(path)!r}: {error}. Write it with numpy.savez, from arrays of numbers or of "
            "strings (labels.astype(str))."
        ) from error


def _pairs(path: Path, file: "np.lib.npyio.NpzFile") -> Exported:
    names = {column_key(name): name for name in file.files}
    if "formatversion" in names and int(file[names["formatversion"]]) > NPZ_VERSION:
        raise InputError(f"{str(path)!r} was written by a newer riskzoo. Upgrade to read it.")

    def split(name: str) -> _Split | None:
        features, labels, groups = (names.get(name + part) for part in _Split._fields)
        if features is None or labels is None:
            return None
        return _without_missing(_Split(file[features], file[labels], file[groups] if groups else None))

    train, val, test = split("train") or split(""), split("val"), split("test")
    val, test = (val, test) if test else (None, val)
    # Features alone are what `riskzoo features` writes for unlabelled test images.
    unlabelled = test is None and "formatversion" in names and "testfeatures" in names
    if train is None or (
        test is None and not unlabelled and any(name.startswith(("test", "val")) for name in names)
    ):
        raise InputError(
            f"{str(path)!r} holds {listing(file.files, 8)}. Expected train_features and train_labels, "
            "with both or neither of test_features and test_labels."
        )
    if unlabelled:
        warnings.warn("The test images have no labels: testing on a fifth of the training set.", stacklevel=3)
    if val:
        both = zip(train, val, strict=True)
        features, labels, groups = (
            None if a is None or b is None else np.concatenate([a, b]) for a, b in both
        )
        train = _Split(np.asarray(features), np.asarray(labels), groups)
    if test and train.groups is not None and test.groups is not None:
        train = _without(train, np.isin(train.groups, test.groups), "are of a group that has test rows")
    label_type = str(file[names["labeltype"]]) if "labeltype" in names else None
    return Exported(train[:2], test[:2] if test else None, train.groups, label_type)


def _without_missing(split: _Split) -> _Split:
    """Among numbers, NaN stands for a missing label."""
    if split.labels.dtype.kind != "f" or split.labels.shape != split.features.shape[:1]:
        return split
    return _without(split, np.isnan(split.labels), "have no label")


def _without(split: _Split, unwanted: Array, why: str) -> _Split:
    if not unwanted.any():
        return split
    warnings.warn(f"Left out {unwanted.sum():,} rows that {why}.", stacklevel=2)
    return split.where(~unwanted)


def write_npz(path: Path, arrays: Mapping[str, Any]) -> None:
    """Save arrays with the format's version. An older file at `path` stays until the new one is whole."""
    with replacing(path) as draft, draft.open("wb") as file:
        np.savez(file, allow_pickle=False, format_version=NPZ_VERSION, **arrays)
