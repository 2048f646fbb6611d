"""Printing. Results go to standard output, everything else to standard error; text is never markup."""

from __future__ import annotations

import json
import math
import sys
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ..outputs import harmless

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

MISSING = "-"


def console() -> Console:
    """Standard output, with markup off so that a name such as `[red]` stays text."""
    from rich.console import Console

    return Console(markup=False, highlight=False, emoji=False)


def say(text: str | Text = "") -> None:
    """Print a line of the result."""
    console().print(_shown(text), soft_wrap=True)


def paragraph(text: str) -> None:
    """Print sentences, broken between words at the terminal's width."""
    console().print(harmless(text))


def print_verdict(parts: Iterable[tuple[str, str]]) -> None:
    """Print each part after its heading. A command stays on one line, so that it can be copied."""
    from rich.text import Text

    for heading, text in parts:
        line = Text.assemble((f"{heading}: ", "bold"), harmless(text))
        console().print(line, soft_wrap=heading == "Run" or not sys.stdout.isatty())


def note(text: str) -> None:
    """Print a warning, an error or progress."""
    print(harmless(text), file=sys.stderr)


def number(value: float | None, spec: str = ".2f") -> str:
    """A figure for a table cell; a missing one is a dash, never 0."""
    return MISSING if value is None or math.isnan(value) else format(value, spec)


def print_table(
    header: Sequence[str], rows: Iterable[Sequence[str | Text]], *, left: Collection[int] = (0,)
) -> None:
    """Print a table whose columns are right-aligned but for those in `left`. No cell is ever cut."""
    from rich import box
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for position, title in enumerate(header):
        table.add_column(harmless(title), justify="left" if position in left else "right", no_wrap=True)
    for row in rows:
        table.add_row(*map(_shown, row))
    wide = console()
    wide.width = 10_000
    wide.print(table)


def _shown(text: str | Text) -> str | Text:
    if isinstance(text, str):
        return harmless(text)
    text.plain = harmless(text.plain)
    return text


def print_json(value: object) -> None:
    """Print strict JSON: NaN and infinities become null, NumPy values plain ones."""
    print(json.dumps(_plain(value), indent=2, allow_nan=False, default=str))


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def p_value(p: float) -> str:
    """A p-value for a table cell."""
    return "<1e-16" if p < 1e-16 else f"{p:.2g}"
