"""Features in an `.npz` file: `train_features`, `train_labels`, `test_features` and `test_labels`."""

import warnings
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import InputError, listing
from ..numerics.arrays import Array
from ..outputs import replacing
from .delimited import column_key

NPZ_VERSION = 1
MAX_NPZ_BYTES = 16 << 30

Labelled = tuple[Array, Array]


def read_npz(path: Path) -> tuple[Labelled, Labelled | None]:
    """The training pair and, if the file has one, the test pair. Nothing is unpickled.

    `val_*` stands in for a missing test pair, and `features` with `labels` is a set without a split.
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
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, MemoryError) as error:
        raise InputError(
            f"Cannot read {str(path)!r}: {error}. Write it with numpy.savez, from arrays of numbers or of "
            "strings (labels.astype(str))."
        ) from error


def _pairs(path: Path, file: "np.lib.npyio.NpzFile") -> tuple[Labelled, Labelled | None]:
    names = {column_key(name): name for name in file.files}
    if "formatversion" in names and int(file[names["formatversion"]]) > NPZ_VERSION:
        raise InputError(f"{str(path)!r} was written by a newer riskzoo. Upgrade to read it.")

    def pair(split: str) -> Labelled | None:
        if split + "features" in names and split + "labels" in names:
            return _without_missing(file[names[split + "features"]], file[names[split + "labels"]])
        return None

    train, test = pair("train") or pair(""), pair("test") or pair("val")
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
    return train, test


def _without_missing(features: Array, labels: Array) -> Labelled:
    """Among numbers, NaN stands for a missing label."""
    if labels.dtype.kind != "f" or labels.shape != features.shape[:1] or not np.isnan(labels).any():
        return features, labels
    known = ~np.isnan(labels)
    warnings.warn(f"Left out {len(known) - known.sum():,} rows that have no label.", stacklevel=5)
    return features[known], labels[known]


def write_npz(path: Path, arrays: Mapping[str, Any]) -> None:
    """Save arrays with the format's version. An older file at `path` stays until the new one is whole."""
    with replacing(path) as draft, draft.open("wb") as file:
        np.savez(file, allow_pickle=False, format_version=NPZ_VERSION, **arrays)
