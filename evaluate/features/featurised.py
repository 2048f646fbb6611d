"""A task as feature matrices, whether an encoder gave them or the user did."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..data.labels import Labels
from ..data.task import Task
from ..errors import InputError
from ..numerics.arrays import Array, Indices, check_features, row_chunks
from ..targets.table import as_cells
from .backends import with_quantised
from .extract import Origin
from .runner import LoadedEncoder
from .specs import Encoder


@dataclass(frozen=True, eq=False)
class Featurised:
    """The `train` and `test` features, (rows, d), with their labels and all that is known of their origin."""

    train: Array
    labels: Labels
    test: Array
    test_labels: Labels
    test_paths: Sequence[object]
    fingerprint: str
    seed: int
    encoder: Encoder | None = None
    origin: Origin = field(default_factory=Origin)
    reading: Mapping[str, Any] = field(default_factory=dict)
    task: Task | None = None

    @classmethod
    def extract(cls, loaded: LoadedEncoder, task: Task, train: Array | None = None) -> "Featurised":
        """An encoder's features of the task's images. Those of the training images may be at hand."""
        if train is None:
            extracted, test = loaded.features(task.train, task.test)
            train = extracted.values
        else:
            [test] = loaded.features(task.test)
        rows = train, task.labels, test.values, task.test_labels, test.paths
        encoder = loaded.encoder
        if test.origin.precision == "int8":
            encoder = with_quantised(encoder, loaded.extractor.running)
        made = encoder, test.origin, task.train.source.reading
        return cls(*rows, task.fingerprint, task.seed, *made, task)

    @classmethod
    def given(
        cls, train: Any, test: Any, seed: int, groups: Any, metric: str, label_type: str | None
    ) -> "tuple[Featurised, Indices | slice]":
        """Pairs `(X, y)`, checked, and which rows of `train` are for training: all, if there is a `test`."""
        X, y = _pair(train, "data")
        # Text is read as a label file's column is, since `extract_features` hands it on as it was typed.
        column = "" if as_cells(y, "data's y", len(X)).dtype.kind == "U" else None
        labels = Labels.of(y, groups, label_type=label_type, column=column, metric=metric, name="data's y")
        kept: Indices | slice = slice(None)
        if test is None:
            kept, rows = labels.split(seed)
            X, X_test, (labels, tested) = X[kept], X[rows], labels.divided(kept, rows)
        else:
            X_test, y = _pair(test, "test")
            tested, rows = labels.like(y, name="test's y", rows=len(X_test)), np.arange(len(X_test))
        if X_test.shape[1] != X.shape[1]:
            raise InputError(
                f"Training features have {X.shape[1]} columns and test features {X_test.shape[1]}."
            )
        fingerprint = _fingerprint(
            X, labels.y, X_test, tested.y, *[] if labels.groups is None else [labels.groups]
        )
        return cls(X, labels, X_test, tested, rows.tolist(), fingerprint, seed), kept


def _pair(pair: Any, name: str) -> tuple[Array, Any]:
    if not (isinstance(pair, tuple | list) and len(pair) == 2):
        raise InputError(f"{name} must be a pair: decompose_features((X, y), (X_test, y_test)).")
    return check_features(pair[0], f"{name}'s X"), pair[1]


def _fingerprint(*arrays: Array) -> str:
    total = hashlib.sha256()
    for array in arrays:
        matrix = array.reshape(len(array), -1)
        total.update(f"{array.dtype}{array.shape}".encode())
        for rows in row_chunks(matrix):
            total.update(np.ascontiguousarray(matrix[rows]).data)
    return total.hexdigest()[:32]
