"""Results tables as CSV, Parquet and JSON files."""

import json
import math
import re
from pathlib import Path
from typing import Any

import pandas as pd

from ...data.delimited import column_key, read_table
from ...errors import InputError
from .cells import TYPES
from .decompositions import runs_table

# The start of a cell that a spreadsheet would run. Leading apostrophes count, so that escaping can be undone.
_FORMULA = r"'*[=+\-@\t\r]"
_MISSING = ("na", "n/a", "#n/a", "nan", "null", "none", "unknown", "-")
_TRUTHS = dict.fromkeys(("true", "yes", "1"), True) | dict.fromkeys(("false", "no", "0"), False)
_SPELLING = {column_key(name): name for name in ("encoder", "risk", *TYPES)} | {"enc": "encoder"}


def records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """One object per row, with its name under `encoder`, and None for what is missing."""
    named = table.rename_axis("encoder").reset_index().astype(object)
    rows: list[dict[str, Any]] = named.where(named.notna(), None).to_dict("records")
    return rows


def write(table: pd.DataFrame, path: Path) -> None:
    """Save a flat table in the format that the suffix names.

    In CSV, text that a spreadsheet would take for a formula gets a leading apostrophe.
    """
    named = table.rename_axis("encoder").reset_index()
    if (suffix := _suffix(path)) == ".csv":
        named.map(_escape).rename(columns=_escape).to_csv(path, index=False)
    elif suffix == ".parquet":
        named.to_parquet(path, index=False)
    else:
        path.write_text(json.dumps(records(table), indent=2) + "\n")


def read(path: Path) -> pd.DataFrame:
    """A table saved by `write`, by a spreadsheet after it, or by `riskzoo decompose --json`."""
    if (suffix := _suffix(path)) == ".csv":
        return _read_csv(path)
    try:
        if suffix == ".parquet":
            return pd.read_parquet(path)
        content = json.loads(path.read_bytes())
        rows = [content] if isinstance(content, dict) and "format_version" in content else content
        table = pd.DataFrame(rows)
    except (ValueError, TypeError) as error:
        raise InputError(f"{str(path)!r} holds no table of results: {error}. Save it again.") from error
    return runs_table(rows) if "format_version" in table else table


def _suffix(path: Path) -> str:
    if path.suffix.lower() not in (".csv", ".json", ".parquet"):
        raise InputError(f"Cannot tell the format of {str(path)!r}. End its name in .csv, .json or .parquet.")
    return path.suffix.lower()


def _escape(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and re.match(_FORMULA, value) else value


def _read_csv(path: Path) -> pd.DataFrame:
    found = read_table(path, lambda keys: bool(keys & {"encoder", "enc"}), "an `encoder` column")
    names = [_SPELLING.get(column_key(name), name) for name in found.header]
    cells = [[re.sub(f"^'(?={_FORMULA})", "", cell) or None for cell in row] for row in found.rows]
    return pd.DataFrame(cells, columns=names, dtype=object).apply(_typed)


def _typed(column: pd.Series) -> pd.Series:
    """Numbers and truth values where the text spells them. The rest stays text, for `checked` to refuse."""
    if TYPES.get(column.name) is str or column.name == "encoder":
        return column
    return pd.Series([_value(cell, TYPES.get(column.name) is bool) for cell in column])


def _value(cell: str | None, is_truth: bool) -> object:
    if cell is None or cell.lower() in _MISSING:
        return math.nan
    if is_truth:
        return _TRUTHS.get(cell.lower(), cell)
    try:
        return int(cell) if re.fullmatch(r"-?[0-9]{1,18}", cell) else float(cell)
    except ValueError:
        return cell
