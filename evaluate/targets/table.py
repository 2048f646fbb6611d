"""The kinds of target, and which of them some labels are."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from ..choices import METRICS
from ..errors import InputError, check_choice
from ..numerics.arrays import Array, as_array
from .base import Target
from .classes import Classes
from .number import Number
from .tags import Tags

# The first that claims some labels gets them.
TARGETS: dict[str, type[Target]] = {kind.kind: kind for kind in (Number, Tags, Classes)}


def read_target(cells: Array, column: str | None, label_type: str | None, metric: str, owner: str) -> Target:
    """The target of these labels: of the `label_type`, or else of the kind that they plainly are."""
    check_choice("metric", metric, METRICS)
    if label_type is None:
        label_type = next(name for name, kind in TARGETS.items() if kind.claims(cells, column))
    check_choice("label type", label_type, TARGETS)
    target = TARGETS[label_type].of(cells, column, metric, owner)
    if target.metric != metric:
        raise InputError(
            f"The metric {metric!r} is for classes, and these are images {target}. Leave it out, or pass "
            "--label-type classes."
        )
    return target


def as_cells(labels: Any, owner: str, rows: int | None = None) -> Array:
    """Labels from an array, a tensor or a list, with a row for each of so many `rows`."""
    if isinstance(labels, list | tuple) and any(map(_is_tags, labels)):
        cells = np.fromiter(labels, object, len(labels))
    elif (cells := as_array(labels, owner)).dtype.kind == "U" and isinstance(labels, list | tuple):
        # NumPy would have turned a NaN among strings into "nan".
        cells = cells if all(isinstance(each, str) for each in labels) else np.array(labels, dtype=object)
    if cells.ndim == 2 and cells.shape[1] == 1:
        cells = cells[:, 0]
    if cells.ndim not in (1, 2):
        raise InputError(f"{owner} has shape {cells.shape}. Pass one label per row.")
    if rows is not None and len(cells) != rows:
        raise InputError(f"{owner} has {len(cells):,} labels for {rows:,} rows. Pass one label per row.")
    return cells


def target_behind(table: pd.DataFrame) -> Target:
    """A target that can score a table of predictions."""
    found = next(filter(None, (kind.behind(table) for kind in TARGETS.values())), None)
    if found is None:
        raise InputError("These predictions have lost the columns that say what a label is. Keep them all.")
    return found


def target_fields(target: Target) -> dict[str, Any]:
    """A target as plain values."""
    return {"kind": target.kind, **asdict(target)}


def stored_target(fields: Mapping[str, Any]) -> Target:
    """The target that `target_fields` described."""
    values: dict[str, Any] = {name: tuple(v) if isinstance(v, list) else v for name, v in fields.items()}
    return TARGETS[values.pop("kind")](**values)


def _is_tags(label: object) -> bool:
    """A list of numbers is a row of a matrix, and any other list holds the names of tags."""
    return isinstance(label, set) or (
        isinstance(label, list | tuple) and (not label or isinstance(label[0], str))
    )
