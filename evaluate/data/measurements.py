"""A table of measurements, read for invariant causal prediction."""

import math
import re
import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from ..errors import InputError, listing
from ..numerics.arrays import canonical
from .delimited import column_key, read_table

_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "?", "-", "."}
_BOOLEANS = {"true": 1.0, "false": 0.0}
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?")
_DECIMAL_COMMA = re.compile(r"[+-]?\d*,\d+(e[+-]?\d+)?")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[,.]\d{3}")


@dataclass(frozen=True, eq=False)
class Measurements:
    """The predictors under their own names, the target, and each row's environment."""

    X: pd.DataFrame
    y: pd.Series
    env: list[str]


def read_measurements(
    path: Path, target: str, env: str, *, ignore: Sequence[str] = (), drop_missing: bool = False
) -> Measurements:
    """Every named column but `target`, `env` and those to `ignore` is a predictor, and must hold numbers."""
    wanted = {column_key(canonical(target)), column_key(canonical(env))}
    table = read_table(
        path,
        lambda keys: len(keys - {""}) > 1 and not wanted.isdisjoint(keys),
        f"the columns {target!r} and {env!r}",
    )
    header = [canonical(name) for name in table.header]
    at_target, at_env, *ignored = (_position(path, header, name) for name in (target, env, *ignore))
    if at_target == at_env:
        raise InputError(f"{header[at_env]!r} is both the target and the environment. Name two columns.")
    used = [j for j in range(len(header)) if j not in (at_target, at_env, *ignored)]
    if any(row[j] for j in used if not header[j] for row in table.rows):
        warnings.warn("Left out a column that has no name, such as a row index.", stacklevel=2)
    if not (used := [j for j in used if header[j]]):
        raise InputError(f"{str(path)!r} has no column to predict {header[at_target]!r} from. Add one.")
    if twice := [name for name, count in Counter(header[j] for j in used).items() if count > 1]:
        raise InputError(f"Several columns of {str(path)!r} are called {listing(twice)}. Rename them.")

    used.append(at_target)
    cells = [[row[j].lower().replace("\N{MINUS SIGN}", "-") for j in used] for row in table.rows]
    comma = _has_decimal_commas([cell for row in cells for cell in row])
    values, sites = [], []
    for line, row, texts in zip(table.lines, table.rows, cells, strict=True):
        blank = [j for j, text in zip(used, texts, strict=True) if text in _MISSING]
        if blank or not row[at_env]:
            if drop_missing:
                continue
            raise InputError(
                f"Line {line} of {str(path)!r} has no value for {header[(blank or [at_env])[0]]!r}. "
                "Fill it in, or leave such rows out with --drop-missing."
            )
        numbers = [_number(text, comma) for text in texts]
        for j, number in zip(used, numbers, strict=True):
            if not math.isfinite(number):
                raise InputError(
                    f"Line {line} of {str(path)!r} has {row[j]!r} for {header[j]!r}. Write plain numbers "
                    "(1234.5) with no unit or thousands separator, or leave a predictor out with --ignore."
                )
        values.append(numbers)
        sites.append(row[at_env])
    if not values:
        raise InputError(f"Every row of {str(path)!r} lacks a value. Leave empty columns out with --ignore.")
    if dropped := len(cells) - len(values):
        warnings.warn(f"Left out {dropped:,} of {len(cells):,} rows for missing values.", stacklevel=2)
    frame = pd.DataFrame(values, columns=[header[j] for j in used])
    return Measurements(frame.iloc[:, :-1], frame.iloc[:, -1], sites)


def _position(path: Path, header: list[str], name: str) -> int:
    """The column of exactly this name or, failing that, of this name in another case or spacing."""
    name = canonical(name)
    found = [j for j, title in enumerate(header) if title == name] or [
        j for j, title in enumerate(header) if column_key(title) == column_key(name)
    ]
    if len(found) != 1:
        problem = "several columns" if found else "no column"
        raise InputError(f"{str(path)!r} has {problem} called {name!r}. Its columns: {listing(header, 20)}.")
    return found[0]


def _has_decimal_commas(cells: list[str]) -> bool:
    """Whether some comma can be nothing else, as in 0,5, and no point can. Alone, 1,234 may be a thousand."""
    sure = [cell for cell in cells if ("," in cell or "." in cell) and not _THOUSANDS.fullmatch(cell)]
    return any(map(_DECIMAL_COMMA.fullmatch, sure)) and not any(map(_NUMBER.fullmatch, sure))


def _number(text: str, decimal_comma: bool) -> float:
    """The value of a cell; NaN if it has none, or two that it could be."""
    if decimal_comma:
        if "." in text:
            return math.nan
        text = text.replace(",", ".")
    return float(text) if _NUMBER.fullmatch(text) else _BOOLEANS.get(text, math.nan)
