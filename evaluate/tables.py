"""The one writer of tables: as CSV, JSON, Parquet or aligned text, whole or as their rows arrive."""

from __future__ import annotations

import csv
import json
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from .outputs import escape, replacing

if TYPE_CHECKING:
    import pandas as pd

Write = Callable[["pd.DataFrame"], None]


def save_table(table: pd.DataFrame, file: Path) -> None:
    """Save the columns as a `.csv`, `.json` or `.parquet` file, which appears only once it is whole."""
    if file.suffix.lower() == ".parquet":
        with replacing(file) as draft:
            table.to_parquet(draft, index=False)
    else:
        with saving(file) as write:
            write(table)


def write_table(table: pd.DataFrame, stream: TextIO, form: str) -> None:
    """Write the columns to a stream as a `table`, `csv` or `json` list."""
    with writing(stream, form) as write:
        write(table)


@contextmanager
def writing(stream: TextIO, form: str) -> Iterator[Write]:
    """A function that adds a part's rows to a `table`, `csv` or `json` list, so that none has to be kept.

    In CSV, text that a spreadsheet would take for a formula gets a leading apostrophe.
    """
    started, widths = False, list[int]()

    def write(part: pd.DataFrame) -> None:
        nonlocal started
        header = [] if started else [list(part.columns)]
        if form == "json":
            for row in records(part):
                stream.write((",\n  " if started else "[\n  ") + json.dumps(row))
                started = True
        elif form == "csv":
            csv.writer(stream, lineterminator="\n").writerows(
                map(escape, row) for row in header + _rows(part)
            )
            started = True
        else:
            lines = [list(map(_cell, row)) for row in header + _rows(part)]
            widths[:] = _widths(lines, widths)
            stream.write(aligned(lines, least=widths))
            started = True
        stream.flush()

    yield write
    if form == "json":
        stream.write("\n]\n" if started else "[]\n")


@contextmanager
def saving(file: Path) -> Iterator[Write]:
    """`writing`, for a `.csv` or `.json` file, which appears only once it is whole."""
    with (
        replacing(file) as draft,
        draft.open("w", encoding="utf-8", newline="") as stream,
        writing(stream, file.suffix.lower().removeprefix(".")) as write,
    ):
        yield write


def records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """One object per row, of plain values, with None for what is missing."""
    return [dict(zip(table.columns, row, strict=True)) for row in _rows(table)]


def aligned(rows: Sequence[Sequence[str]], *, right: Collection[int] = (), least: Sequence[int] = ()) -> str:
    """A line for each row, in columns of at `least` these widths. Those in `right` are right-aligned."""
    columns = enumerate(_widths(rows, least))
    line = "  ".join(f"{{:{'>' if at in right else '<'}{width}}}" for at, width in columns)
    return "".join(line.format(*row).rstrip() + "\n" for row in rows)


def _widths(rows: Sequence[Sequence[str]], least: Sequence[int]) -> list[int]:
    lengths = [list(map(len, row)) for row in rows] + ([list(least)] if least else [])
    return [max(column) for column in zip(*lengths, strict=True)]


def _rows(table: pd.DataFrame) -> list[list[Any]]:
    rows: list[list[Any]] = table.astype(object).where(table.notna(), None).to_numpy().tolist()
    return rows


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    text = "-" if value is None else str(value)
    return text if text.isprintable() else repr(text)
