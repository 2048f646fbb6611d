"""Results tables as CSV, Parquet and JSON files."""

import json
import math
import re
from pathlib import Path
from typing import Any

import pandas as pd

from ... import tables
from ...data.delimited import column_key, read_table
from ...data.text import decode_text
from ...errors import InputError
from ...numerics.numerals import MISSING, Numerals
from ...outputs import unescape
from .budgets import FULL
from .cells import NAME, TYPES
from .decompositions import runs_table

_TRUTHS = dict.fromkeys(("true", "yes", "1"), True) | dict.fromkeys(("false", "no", "0"), False)
_SPELLING = {column_key(name): name for name in ("encoder", "risk", *TYPES)} | {"enc": "encoder"}


def records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """One object per row, with its name under `encoder`, and None for what is missing."""
    return tables.records(_named(table))


def write(table: pd.DataFrame, path: Path) -> None:
    """Save a flat table in the format that the suffix names."""
    tables.save_table(_named(table), path)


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


def _named(table: pd.DataFrame) -> pd.DataFrame:
    named = table.set_index(NAME) if NAME in table else table
    return named.rename_axis("encoder").reset_index()


def _suffix(path: Path) -> str:
    if path.suffix.lower() not in (".csv", ".json", ".parquet"):
        raise InputError(f"Cannot tell the format of {str(path)!r}. End its name in .csv, .json or .parquet.")
    return path.suffix.lower()


def _read_csv(path: Path) -> pd.DataFrame:
    table = read_table(
        decode_text(path.read_bytes(), str(path)),
        str(path),
        lambda keys: bool(keys & {"encoder", "enc"}),
        "an `encoder` column",
    )
    names = [_SPELLING.get(column_key(name), name) for name in table.header]
    columns = [(name, list(map(unescape, table.column(at)))) for at, name in enumerate(names)]
    figures = [cells for name, cells in columns if _kind(name) is not str]
    # A percentage is at most 100, so 25.812 has a decimal point. A further digit shows `Numerals` that.
    risks = [f"{cell}0" for name, cells in columns if name in ("risk", FULL) for cell in cells]
    is_percent = "number" not in map(str.lower, dict(columns).get("label_type", ()))
    numerals = Numerals([*figures, risks] if is_percent else figures, table.separator)
    # Unless every number has three decimals, as the risks then show, 12.000 may be a count of 12000.
    has_three_decimals = all(re.search(r"[.,]\d{4}$", risk) for risk in risks if risk != "0")
    typed = [
        pd.Series([_value(cell, _kind(name), numerals, has_three_decimals) for cell in cells], name=name)
        for name, cells in columns
    ]
    return pd.concat([column for column in typed if column.name or column.notna().any()], axis="columns")


def _kind(name: str) -> type:
    return str if name == "encoder" else TYPES.get(name, float)


def _value(cell: str, kind: type, numerals: Numerals, has_three_decimals: bool) -> object:
    """A number or a truth value where the text spells one. The rest stays text, for `checked` to refuse."""
    if kind is str:
        return cell or None
    if cell.lower() in MISSING or cell.lower() == "unknown":
        return math.nan
    if kind is bool:
        return _TRUTHS.get(cell.lower(), cell)
    if re.fullmatch(r"-?[0-9]{1,18}", cell):
        return int(cell)
    if kind is int and re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", cell) and not has_three_decimals:
        if cell.endswith(numerals.decimal + "000"):
            raise InputError(
                f"The count {cell!r} may be {cell[:-4]} or {cell[:-4]}000. Write counts without a mark."
            )
        return int(re.sub("[.,]", "", cell))
    return cell if math.isnan(number := numerals.read(cell)) else number
