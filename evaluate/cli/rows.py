"""Writing a table whose rows arrive in parts, so that none has to be kept."""

from __future__ import annotations

import csv
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from ..outputs import escape, replacing

if TYPE_CHECKING:
    import pandas as pd

Write = Callable[["pd.DataFrame"], None]


@contextmanager
def writing(stream: TextIO, form: str) -> Iterator[Write]:
    """A function that adds a part's rows to a `table`, `csv` or `json` list."""
    started, widths = False, list[int]()

    def write(part: pd.DataFrame) -> None:
        nonlocal started
        rows = part.astype(object).where(part.notna(), None).to_numpy().tolist()
        if form == "json":
            objects = (json.dumps(dict(zip(part.columns, row, strict=True))) for row in rows)
            stream.write((",\n  " if started else "[\n  ") + ",\n  ".join(objects))
        elif form == "csv":
            header = [] if started else [part.columns]
            csv.writer(stream, lineterminator="\n").writerows(map(escape, row) for row in header + rows)
        else:
            lines = [list(map(_cell, row)) for row in ([] if started else [part.columns]) + rows]
            longest = (max(map(len, column)) for column in zip(*lines, strict=True))
            widths[:] = map(max, longest, widths or [0] * part.shape[1])
            stream.writelines("  ".join(map(str.ljust, line, widths)).rstrip() + "\n" for line in lines)
        started = True
        stream.flush()

    yield write
    if form == "json":
        stream.write("\n]\n" if started else "[]\n")


@contextmanager
def saving(file: Path) -> Iterator[Write]:
    """The same for a `.csv` or `.json` file, which appears only once it is whole."""
    with (
        replacing(file) as draft,
        draft.open("w", encoding="utf-8", errors="surrogateescape", newline="") as stream,
        writing(stream, file.suffix.lower().removeprefix(".")) as write,
    ):
        yield write


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    text = "-" if value is None else str(value)
    return text if text.isprintable() else repr(text)
