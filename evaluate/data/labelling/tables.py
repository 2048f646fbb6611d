"""Each format of label file as a Table."""

import csv
import io
import json
import re
import zipfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from ...errors import InputError, listing
from ..delimited import SEPARATORS, NoTableError, Row, Table, column_key, read_table
from ..files import File, open_file, read_bytes, stamp, suffix_of
from ..text import decode_text
from . import exports
from .cells import cell_text, column_cells
from .locate import Locator, has_image_ending

TEXT = frozenset({".csv", ".tsv", ".txt", ".lst"})
FORMATS = TEXT | {".jsonl", ".ndjson", ".json", ".parquet", ".xlsx", ".xlsm", ".xml"}
MAX_LABEL_BYTES = 1 << 30
MAX_JSON_DEPTH = 64


def read_label_table(file: File, name: str, path_names: Iterable[str], locator: Locator) -> Table:
    """A label file's cells.

    Args:
        file: The label file, which messages call `name`.
        path_names: The names that its column of images may have.
        locator: Tells which cells name images. That finds the data where the header is absent or unusual.
    """
    if stamp(file)[0] > MAX_LABEL_BYTES:
        raise InputError(
            f"{name!r} is over the limit of {MAX_LABEL_BYTES >> 30} GiB for a label file. Split it."
        )
    of_text = partial(_text_table, name=name, keys=set(map(column_key, path_names)), locator=locator)
    if (suffix := suffix_of(name)) == ".parquet":
        try:
            with open_file(file) as stream:
                return frame_table(pd.read_parquet(stream), name)
        except ValueError as error:
            raise InputError(f"Cannot read the Parquet file {name!r}: {error}") from error
    if suffix == ".xml":
        return export_table(exports.cvat(read_bytes(file), name), name)
    if suffix in (".xlsx", ".xlsm"):
        table = _workbook_table(file, name, of_text, locator)
    elif suffix in TEXT:
        table = of_text(decode_text(read_bytes(file), name))
    else:
        return _json_table(decode_text(read_bytes(file), name), name, suffix != ".json", locator)
    if exports.LABEL_STUDIO_COLUMNS.issubset(map(column_key, table.header)):
        rows = [dict(zip(table.header, row, strict=True)) for row in table.rows]
        return export_table(exports.label_studio_rows(rows, locator), name)
    return table


def _workbook_table(file: File, name: str, of_text: Callable[[str], Table], locator: Locator) -> Table:
    """The one sheet that lists images. A formula gives the value that was saved with it."""
    import openpyxl

    texts, tables = {}, {}
    try:
        with open_file(file) as stream:
            if sum(each.file_size for each in zipfile.ZipFile(stream).infolist()) > MAX_LABEL_BYTES:
                raise ValueError(f"it unpacks to over the limit of {MAX_LABEL_BYTES >> 30} GiB")
            for sheet in openpyxl.load_workbook(stream, read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()
                texts[sheet.title] = text = io.StringIO()
                csv.writer(text, delimiter="\t").writerows(map(cell_text, row) for row in sheet.values)
    except Exception as error:  # A damaged file raises whatever the zip or the XML parser happens to meet.
        raise InputError(f"Cannot read the workbook {name!r}: {error}. Save it again.") from error
    for title, text in texts.items():
        with suppress(NoTableError):
            tables[title] = of_text(text.getvalue())
    # A sheet of notes or of class names may have a column "name" too.
    for is_image in (has_image_ending, locator.is_image):
        if len(tables) > 1:
            tables = {
                title: each for title, each in tables.items() if any(map(is_image, each.rows[0]))
            } or tables
    if len(tables) > 1:
        raise InputError(
            f"In {name!r}, the sheets {listing(tables)} may all list images. Put the rows on one sheet, with "
            "a column 'split' if they need one."
        )
    if not tables:
        raise NoTableError(f"No sheet of {name!r} has a header row with 'path' and 'label'. Add one.")
    return next(iter(tables.values()))


def _text_table(text: str, name: str, keys: set[str], locator: Locator) -> Table:
    head = [line.strip() for line in text[: 1 << 20].splitlines()[:100]]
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
        text,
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
    if len(header) * len(records) > 50 * sum(map(len, records)) + 100_000:
        raise NoTableError(
            f"The records in {name!r} have hardly a key in common. Give each a path and a label."
        )
    cells = [column_cells([record.get(key) for record in records]) for key in header]
    rows = [[column[row] for column in cells] for row in range(len(records))]
    return Table(name, list(map(str, header)), rows, range(1, len(rows) + 1))


def export_table(records: exports.Records, name: str) -> Table:
    """The records of a labelling tool."""
    return replace(records_table(records, name), is_export=True)


def parse_json(text: str, name: str, line: int = 1) -> Any:
    """The value in a text that starts on this `line` of the file. No key may be given two values."""

    def once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(record := dict(pairs)) < len(pairs):
            for key, value in (pair for pair in pairs if pair[1] != record[pair[0]]):
                raise InputError(f"{name!r} gives {key!r} both {value!r} and {record[key]!r}. Keep one.")
        return record

    with suppress(RecursionError):
        try:
            level = [content := json.loads(text, object_pairs_hook=once_each)]
        except json.JSONDecodeError as error:
            raise InputError(
                f"Line {line + error.lineno - 1} of {name!r} is not valid JSON. Repair it."
            ) from error
        for _ in range(MAX_JSON_DEPTH):
            inner = (each.values() if isinstance(each, dict) else each for each in level)
            level = [
                item
                for each in inner
                if isinstance(each, Iterable)
                for item in each
                if isinstance(item, list | dict)
            ]
            if not level:
                return content
    raise InputError(f"The JSON in {name!r} is nested deeper than the limit of {MAX_JSON_DEPTH}. Flatten it.")


def _json_table(text: str, name: str, is_lines: bool, locator: Locator) -> Table:
    """JSON Lines, a list of records, a mapping from image to label, or a tool's export."""
    if is_lines:
        content = [parse_json(line, name, at) for at, line in enumerate(text.split("\n"), 1) if line.strip()]
    else:
        content = parse_json(text, name)
    if (records := exports.json_export(content, name, locator)) is not None:
        return export_table(records, name)
    if isinstance(content, dict):
        content = [
            {"path": path} | (value if isinstance(value, dict) else {"label": value})
            for path, value in content.items()
        ]
    return records_table(content if isinstance(content, list) else [], name)
