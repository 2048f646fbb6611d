"""The one reader of delimited text, as people and spreadsheets save it."""

import csv
import io
import re
import statistics
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from ..errors import InputError
from ..numerics.arrays import canonical
from ..outputs import with_controls

SEPARATORS = ",;\t| "
_HEAD = 60  # The header must lie within this many lines.
_SUMMARY = re.compile(r"((grand )?totals?|sum|mean|average):?", re.I)
_FILE_NAME = re.compile(r".+\.[a-z]{3,4}", re.I)

Row = list[str]


class NoTableError(InputError):
    """A file holds no table of the kind that was looked for."""


@dataclass(frozen=True)
class Table:
    """Cells as text, without the spaces around them.

    Attributes:
        name: The file, for messages.
        header: The columns' names. In a file without a header they are "1", "2" and so on.
        rows: The rows that are not blank, each as long as the header.
        lines: Each row's line in the file.
        is_export: Whether a labelling tool wrote it, so that it surely holds the labels.
    """

    name: str
    header: Row
    rows: list[Row]
    lines: Sequence[int]
    separator: str = ","
    has_header: bool = True
    is_export: bool = False

    def column(self, position: int) -> list[str]:
        """The cells of one column."""
        return [row[position] for row in self.rows]

    def place(self, row: int) -> str:
        """Where a row is, to begin a message: `Line 7 of 'labels.csv'`."""
        return f"Line {self.lines[row]} of {self.name!r}"

    def named(self, name: str) -> list[int]:
        """The columns of exactly this name or, failing that, of this name in another case or spacing."""
        exact = [at for at, title in enumerate(self.header) if title == name]
        return exact or [at for at, title in enumerate(self.header) if column_key(title) == column_key(name)]


def column_key(name: str) -> str:
    """A column's name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold())


def read_table(
    text: str,
    name: str,
    is_header: Callable[[set[str]], bool],
    expected: str,
    is_data: Callable[[Row], bool] | None = None,
    separators: str = SEPARATORS,
) -> Table:
    """Read text that is separated by commas, semicolons, tabs, bars or spaces.

    Args:
        text: The file's content.
        name: The file, for messages.
        is_header: Whether a row with these `column_key`s can be the header. Rows above it are titles.
        expected: Describes the header, for the error if there is none.
        is_data: Whether a row is surely data. With it, the header may be absent or have any names.
        separators: The characters to try.
    """
    lines = re.split("\r\n|\r|\n", canonical(text))
    lines = [
        "" if line.startswith("```") else line for line in lines
    ]  # A table copied from a README has these.
    layouts = [_layout(lines[:_HEAD], separator, is_header, is_data) for separator in separators]
    if not any(layouts):
        raise NoTableError(f"{name!r} has no header row with {expected}. Add one.")
    layout = max(filter(None, layouts), key=lambda each: each.rank)
    numbered = _parse(lines, layout, name)
    if not numbered:
        raise NoTableError(f"{name!r} has no rows.")
    if layout.has_header:
        header = numbered.pop(0)[1]
    else:
        narrowest_or_widest = min if layout.separator == " " else max
        header = [str(at + 1) for at in range(narrowest_or_widest(len(cells) for _, cells in numbered))]
    rows, numbers = [], []
    for line, cells in numbered:
        if len(cells) > len(header):
            if layout.separator != " " or is_data is None:
                raise _too_many_cells(name, line, layout.separator)
            cells = _rejoin(cells, len(header))
        if not (layout.has_header and cells == header):  # Files that were joined repeat their header.
            rows.append([*map(with_controls, cells)] + [""] * (len(header) - len(cells)))
            numbers.append(line)
    if is_data is None and rows and _SUMMARY.fullmatch(rows[-1][0]):
        warnings.warn(f"Left out line {numbers.pop()} of {name!r}, its {rows.pop()[0]!r} row.", stacklevel=2)
    if not rows:
        raise NoTableError(f"{name!r} has a header and no rows.")
    return Table(name, header, rows, numbers, layout.separator, layout.has_header)


class _Layout(NamedTuple):
    separator: str
    start: int  # The index of the header's line, or else of the first row's.
    has_header: bool
    width: int

    @property
    def rank(self) -> tuple[bool, bool, int]:
        """Spaces separate only where nothing else does. A sign that the header lacks is part of a cell."""
        return self.width > 1 and self.separator != " ", self.has_header and self.width > 1, self.width


def _layout(
    head: list[str],
    separator: str,
    is_header: Callable[[set[str]], bool],
    is_data: Callable[[Row], bool] | None,
) -> _Layout | None:
    """Where the table starts if this is its separator. None if it then has neither a header nor data."""
    rows = {at: cells for at, line in enumerate(head) if (cells := _split(line, separator))}
    if not rows:
        return None
    usual = max(statistics.multimode(map(len, rows.values())))

    def width(at: int) -> int:
        # An unnamed first column, such as the index that pandas writes, does not make a header narrower.
        return min(usual, sum(map(bool, rows[at][1:])) + 1)

    data = (at for at in rows if is_data and min(usual, 2) <= width(at) and is_data(rows[at]))
    first = next(data, None)
    above = [at for at in rows if first is None or at < first]
    header = max((at for at in above if is_header(set(map(column_key, rows[at])))), key=width, default=None)
    if header is not None and (first is None or width(header) >= min(usual, 2)):
        return _Layout(separator, header, True, width(header))
    if first is None:
        return None
    # A full row above the data is a header of unknown names, unless it repeats a value from below.
    while above and width(above[-1]) >= width(first):
        at = above.pop()
        if all(set(enumerate(rows[at])).isdisjoint(enumerate(rows[below])) for below in rows if below > at):
            return _Layout(separator, at, True, width(at))
        first = at
    return _Layout(separator, first, False, width(first))


def _split(line: str, separator: str) -> Row:
    line = line[: csv.field_size_limit()].replace("\t", " " if separator == " " else "\t")
    return _trim(next(csv.reader([line], delimiter=separator, skipinitialspace=True), []))


def _trim(cells: Sequence[str]) -> Row:
    """The cells without the spaces around them, up to the last that is not empty."""
    row = [cell.strip() for cell in cells]
    while row and not row[-1]:
        row.pop()
    return row


def _parse(lines: list[str], layout: _Layout, name: str) -> list[tuple[int, Row]]:
    """Each row that is not blank, from the layout's start on, with the number of its line."""
    separator, body = layout.separator, lines[layout.start :]
    if separator == " " and layout.has_header:
        body[0] = body[0].lstrip("# ")
    counts = [len(line.split()) if separator == " " else line.count(separator) + 1 for line in body]
    if max(counts) * len(counts) > 50 * sum(counts) + 1_000_000:  # pandas would pad every row to that length.
        raise _too_many_cells(name, layout.start + counts.index(max(counts)) + 1, separator)
    try:
        frame = pd.read_csv(
            io.StringIO("\n".join(body)),
            sep=r"\s+" if separator == " " else separator,
            names=range(max(counts) + layout.width),
            dtype=object,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError as error:
        odd = (at for at, line in enumerate(body) if line.count('"') % 2)
        raise _stray_quote(name, layout.start + next(odd, 0) + 1) from error
    numbered, at, parsed = [], 0, frame.to_numpy().tolist()
    width = len(_trim(parsed[0]))
    for cells in parsed:
        breaks = "".join(cells).count("\n")
        # Two stray quotes make one cell of the rows between them. Its first and last line are whole rows.
        if breaks and min(counts[at], counts[at + breaks]) >= width:
            raise _stray_quote(name, layout.start + at + 1)
        if row := _trim(cells):
            numbered.append((layout.start + at + 1, row))
        at += breaks + 1
    return numbered


def _rejoin(cells: Row, width: int) -> Row:
    """Where spaces separate the cells, the surplus belongs to a leading file name or to the last cell."""
    surplus = len(cells) - width
    end = next((at for at in range(surplus + 1) if _FILE_NAME.fullmatch(cells[at])), 0)
    cells = [" ".join(cells[: end + 1]), *cells[end + 1 :]]
    return [*cells[: width - 1], " ".join(cells[width - 1 :])]


def _too_many_cells(name: str, line: int, separator: str) -> InputError:
    return InputError(
        f"Line {line} of {name!r} has more cells than the header. "
        f"Put quotes around a value that holds {separator!r}."
    )


def _stray_quote(name: str, line: int) -> InputError:
    return InputError(f"Line {line} of {name!r} opens a quote and does not close it. Close or remove it.")
