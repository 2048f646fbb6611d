"""Checks on feature matrices and labels, and reading a matrix of any size in chunks."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError, check_whole, listing

Array = NDArray[Any]
Indices = NDArray[np.int64]

MAX_CLASSES = 25_000
CHUNK_VALUES = 1 << 21


def as_array(values: Any, name: str) -> Array:
    """A NumPy view of an array, tensor, list or dataframe. A memory map stays mapped."""
    if hasattr(values, "detach"):
        values = values.detach().cpu()
        # NumPy has no bfloat16.
        values = (values.float() if "bfloat16" in str(values.dtype) else values).numpy()
    elif _is_frame_of_numbers(values):
        values = values.to_numpy(float, na_value=np.nan)
    try:
        return np.asarray(values)
    except ValueError as error:
        raise InputError(f"The rows of {name} differ in length. Pass a rectangular array.") from error


def row_chunks(X: Array, values: int = CHUNK_VALUES) -> Iterator[slice]:
    """Slices that cover the rows of `X`, each holding about `values` numbers."""
    step = max(1, values // max(1, X.shape[1]))
    return (slice(start, min(start + step, len(X))) for start in range(0, len(X), step))


def check_features(features: Any, name: str = "X") -> Array:
    """The features as a finite (rows, dimensions) array, in their own dtype and not copied."""
    X = as_array(features, name)
    if X.ndim != 2 or 0 in X.shape:
        raise InputError(f"{name} has shape {X.shape}. Pass one row per example and one column per feature.")
    if X.dtype.kind not in "biuf":
        raise InputError(f"{name} holds values of type {X.dtype}. Pass real numbers.")
    for rows in row_chunks(X):
        if not (finite := np.isfinite(X[rows])).all():
            row, column = np.argwhere(~finite)[0]
            raise InputError(
                f"{name} holds {X[rows][row, column]} at row {rows.start + row}, column {column}. "
                "Remove or repair the rows that are not finite."
            )
    return X


def check_labels(labels: Any, name: str = "y", rows: int | None = None) -> Array:
    """The labels as a vector of `rows` whole numbers or strings, none of them missing."""
    y = as_array(labels, name)
    if y.dtype.kind == "U" and isinstance(labels, list | tuple):
        y = np.array(labels, dtype=object)  # NumPy would have turned a NaN among strings into "nan".
    if y.ndim == 2 and y.shape[1] == 1:
        y = y[:, 0]
    if y.ndim != 1:
        raise InputError(f"{name} has shape {y.shape}. Pass one label per row, not one-hot vectors.")
    if rows is not None and len(y) != rows:
        raise InputError(f"{name} has {len(y):,} labels for {rows:,} rows. Pass one label per row.")
    if y.dtype.kind == "O":
        for row, label in enumerate(y):
            if not isinstance(label, str | bytes | int | np.integer) and not _is_whole(label):
                raise InputError(f"{name} holds {label!r} at row {row}. Give every row a class.")
        y = np.array(y.tolist())
    if y.dtype.kind == "f":
        if (bad := np.flatnonzero(~np.isfinite(y) | (y != np.round(y)))).size:
            raise InputError(
                f"{name} holds {y[bad[0]]} at row {bad[0]}. Classes must be whole numbers or strings."
            )
        return y.astype(np.int64)
    return np.char.decode(y, "utf-8") if y.dtype.kind == "S" else y


def encode_labels(labels: Any, name: str = "y", rows: int | None = None) -> tuple[Array, Indices]:
    """The sorted classes, at least two, and each row's position among them."""
    classes, codes = np.unique(check_labels(labels, name, rows), return_inverse=True)
    if len(classes) < 2:
        raise InputError(f"{name} has fewer than two classes ({listing(classes)}). Add another class.")
    if len(classes) > MAX_CLASSES:
        raise InputError(
            f"{name} has {len(classes):,} classes, over the limit of {MAX_CLASSES:,}. "
            "Check that the labels are classes and not identifiers."
        )
    return classes, codes.astype(np.int64)


def match_labels(classes: Array, labels: Any, name: str, rows: int | None = None) -> Indices:
    """Each test label's position among the training `classes`, matched by name."""
    found, inverse = np.unique(check_labels(labels, name, rows), return_inverse=True)
    position = {canonical(label): code for code, label in enumerate(classes)}
    if unseen := [label for label in found if canonical(label) not in position]:
        raise InputError(
            f"The test set has classes that the training set lacks: {listing(unseen)}. Add training "
            f"examples, remove these, or spell them as in training ({listing(classes)})."
        )
    return np.array([position[canonical(label)] for label in found], dtype=np.int64)[inverse]


def canonical(name: object) -> str:
    """A name as text in one Unicode form; macOS and Linux spell accents differently."""
    return unicodedata.normalize("NFC", valid_text(str(name)))


def valid_text(name: str) -> str:
    """A file's name with `%E9` for each byte that is not UTF-8, since no table or terminal takes those."""
    return (
        name if name.isascii() else re.sub("[\udc80-\udcff]", lambda byte: f"%{ord(byte[0]) & 255:X}", name)
    )


def _is_frame_of_numbers(values: Any) -> bool:
    """Whether this is a DataFrame of nullable or mixed numbers, which NumPy would turn into objects."""
    is_frame = hasattr(values, "columns") and hasattr(values, "iloc")
    return (
        is_frame
        and all(kind.kind in "biuf" for kind in values.dtypes)
        and values.iloc[:0].to_numpy().dtype == object
    )


def _is_whole(value: object) -> bool:
    return isinstance(value, float) and value.is_integer()


def generator(seed: int) -> np.random.Generator:
    """NumPy's random generator for a seed that the user gave."""
    check_whole(0, seed=seed)
    return np.random.default_rng(seed)
