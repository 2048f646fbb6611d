"""Each format of label file as a Table."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from ...errors import InputError
from ..delimited import SEPARATORS, NoTableError, Row, Table, column_key, decode_text, read_table
from ..files import File, open_file, read_bytes, suffix_of
from .cells import column_cells
from .locate import Locator, has_image_ending

TEXT = frozenset({".csv", ".tsv", ".txt", ".lst"})
FORMATS = TEXT | {".jsonl", ".ndjson", ".json", ".parquet"}


def read_label_table(file: File, name: str, path_names: Iterable[str], locator: Locator) -> Table:
    """A label file's cells.

    Args:
        file: The label file, which messages call `name`.
        path_names: The names that its column of images may have.
        locator: Tells which cells name images. That finds the data where the header is absent or unusual.
    """
    if (suffix := suffix_of(name)) == ".parquet":
        try:
            with open_file(file) as stream:
                return frame_table(pd.read_parquet(stream), name)
        except ValueError as error:
            raise InputError(f"Cannot read the Parquet file {name!r}: {error}") from error
    if suffix not in TEXT:
        return _json_table(decode_text(read_bytes(file), name), name, is_lines=suffix != ".json")
    keys, content = set(map(column_key, path_names)), read_bytes(file)
    head = [line.strip() for line in decode_text(content, name).splitlines()[:100]]
    has_endings = any(has_image_ending(word) for line in head for word in re.split(r"[\s,;|\"]", line))

    def is_data(cells: Row) -> bool:
        # A header may have a class called 1 beside an image called 1.jpg, so there only an ending counts.
        if has_endings or not keys.isdisjoint(map(column_key, cells)):
            return any(map(has_image_ending, cells))
        return any(map(locator.is_image, cells))

    # In a plain list of paths, a space or a comma is part of a name.
    is_list = any(
        locator.direct(line) for line in head if has_image_ending(line) and re.search("[ ,;]", line)
    )
    return read_table(
        content,
        name,
        lambda row: not keys.isdisjoint(row),
        "'path' and 'label'",
        is_data,
        "\t" if is_list else SEPARATORS,
    )


def frame_table(frame: pd.DataFrame, name: str) -> Table:
    """A DataFrame's cells as text."""
    return records_table(frame.to_dict("records"), name)


def records_table(records: Sequence[Any], name: str) -> Table:
    """A row for each record, and a column for each key that any of them has."""
    if not records or not all(isinstance(record, Mapping) for record in records):
        raise NoTableError(f"{name!r} holds no list of records, each with an image's path and its label.")
    header = list({key: None for record in records for key in record})
    cells = [column_cells([record.get(key) for record in records]) for key in header]
    rows = [[column[row] for column in cells] for row in range(len(records))]
    return Table(name, list(map(str, header)), rows, range(1, len(rows) + 1))


def _json_table(text: str, name: str, is_lines: bool) -> Table:
    """JSON Lines, a list of records, a mapping from image to label, or COCO annotations."""
    parts = (
        [(at, line) for at, line in enumerate(text.split("\n"), 1) if line.strip()]
        if is_lines
        else [(1, text)]
    )
    values = []
    for line, part in parts:
        try:
            values.append(json.loads(part))
        except (ValueError, RecursionError) as error:
            line += getattr(error, "lineno", 1) - 1
            raise InputError(f"Line {line} of {name!r} is not valid JSON. Repair it.") from error
    content = values if is_lines else values[0]
    if isinstance(content, dict) and {"images", "annotations", "categories"} <= content.keys():
        content = _coco_records(content, name)
    elif isinstance(content, dict):
        content = [
            {"path": path} | (value if isinstance(value, dict) else {"label": value})
            for path, value in content.items()
        ]
    return records_table(content if isinstance(content, list) else [], name)


def _coco_records(content: dict[str, Any], name: str) -> list[dict[str, Any]]:
    """Each image with the categories of its annotations."""
    try:
        categories = {category["id"]: category["name"] for category in content["categories"]}
        tags: dict[object, set[str]] = {image["id"]: set() for image in content["images"]}
        for annotation in content["annotations"]:
            tags[annotation["image_id"]].add(str(categories[annotation["category_id"]]))
        return [
            {"file_name": image["file_name"], "category": sorted(tags[image["id"]])}
            for image in content["images"]
        ]
    except (KeyError, TypeError) as error:
        raise InputError(f"The COCO annotations in {name!r} lack {error}. Export them again.") from error
