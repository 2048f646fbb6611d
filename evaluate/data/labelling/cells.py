"""The values of JSON, Arrow, pandas and Datasets as cells of text, and lists among them as tags."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...numerics.arrays import Array, canonical

_WIDEST = 256


class Nested(str):
    """A cell that holds no single value, but a list or a record."""


class Tags(Nested):
    """The JSON text of a sorted list of names, where the format says that an image has any number."""

    @classmethod
    def of(cls, names: Iterable[str]) -> "Tags":
        """Each of these names once."""
        return cls(json.dumps(sorted(set(map(canonical, names)) - {""}), ensure_ascii=False))


class Flags(Tags):
    """Tags that were given as a 0 or a 1 for each name, which is also how one class is often written."""


NO_TAGS = Tags.of([])


def tags_in(label: str) -> list[str] | None:
    """The names in a label that is the JSON text of a list of names; None for any other label."""
    try:
        names = json.loads(label) if label.startswith("[") else None
    except (ValueError, RecursionError):
        return None
    return names if names is not None and all(isinstance(name, str) for name in names) else None


def column_cells(values: Sequence[Any], names: Mapping[int, str] | None = None) -> list[str]:
    """A column as text, which is empty for a missing value. `names` has the name of each class number.

    Lists become `Tags`. Lists of 0 and 1 that all have one length say which class numbers apply.
    """
    values = [value.tolist() if isinstance(value, np.ndarray) else value for value in values]
    lists = [value for value in values if _is_list(value)]

    def name(value: Any) -> str:
        return names.get(value, cell_text(value)) if names else cell_text(value)

    if not lists:
        return [Nested("{...}") if isinstance(value, Mapping) else name(value) for value in values]
    if not all(_is_name(item) for items in lists for item in items):
        return [Nested("[...]")] * len(values)
    widths = set(map(len, lists))
    if len(widths) == 1 and min(widths) > 1 and all(item in (0, 1) for items in lists for item in items):
        return [
            Flags.of(name(at) for at, flag in enumerate(value) if flag) if _is_list(value) else ""
            for value in values
        ]
    return [
        Tags.of(map(name, value)) if _is_list(value) else name(value) and Tags.of([name(value)])
        for value in values
    ]


def text_array(cells: Sequence[str]) -> Array:
    """Cells as an array. Long ones stay Python's strings, since NumPy pads every cell to the longest."""
    return np.array(cells, dtype=str if max(map(len, cells), default=0) <= _WIDEST else object)


def _is_list(value: Any) -> bool:
    return isinstance(value, list | tuple | set | frozenset)


def _is_name(item: Any) -> bool:
    return isinstance(item, str | int | np.integer | None) or (isinstance(item, float) and item.is_integer())


def cell_text(value: Any) -> str:
    """One value as text, which is empty if it is missing."""
    if pd.isna(value):
        return ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()
