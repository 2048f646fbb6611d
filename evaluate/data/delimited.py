"""Delimited text as people and spreadsheets save it."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError

_SEPARATORS = ",;\t|"
_MAX_TITLE_ROWS = 50


@dataclass(frozen=True)
class Table:
    """Cells as text, without the spaces around them. `lines` gives each row's line in the file."""

    header: list[str]
    rows: list[list[str]]
    lines: list[int]


def column_key(name: str) -> str:
    """A column's name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold())


def read_table(path: Path, is_header: Callable[[set[str]], bool], expected: str) -> Table:
    """Read UTF-8 text separated by commas, semicolons, tabs or bars.

    The header is the first of the widest rows whose `column_key`s satisfy `is_header`, which also settles
    the separator; rows above it are titles. `expected` describes that row for the error.
    """
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{str(path)!r} is not UTF-8 text. Save it as 'CSV UTF-8'.") from error
    found = []
    for separator in _SEPARATORS:
        for line, row in enumerate(text.split("\n", _MAX_TITLE_ROWS)[:_MAX_TITLE_ROWS]):
            if is_header(keys := {column_key(cell) for cell in row.split(separator)}):
                found.append((-len(keys - {""}), line, separator))
    if not found:
        raise InputError(f"{str(path)!r} has no header row with {expected}. Add one.")
    _, skipped, separator = min(found)
    (_, header), *body = _rows(path, text.split("\n", skipped)[-1], separator, skipped)
    while not header[-1]:
        header.pop()
    rows, lines = [], []
    for line, cells in body:
        if any(cells[len(header) :]):
            raise InputError(
                f"Line {line} of {str(path)!r} has more cells than the header. "
                f"Put quotes around a value that holds {separator!r}."
            )
        cells = (cells + [""] * len(header))[: len(header)]
        if cells != header:
            rows.append(cells)
            lines.append(line)
    if not rows:
        raise InputError(f"{str(path)!r} has a header and no rows.")
    return Table(header, rows, lines)


def _rows(path: Path, text: str, separator: str, skipped: int) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            if any(cells := [cell.strip() for cell in row]):
                yield skipped + reader.line_num, cells
    except csv.Error as error:
        raise InputError(
            f"Cannot read line {skipped + reader.line_num} of {str(path)!r}: {error}. Check its quotes."
        ) from error
