"""A table of measurements, read for invariant causal prediction."""

import math
import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from ..errors import InputError, listing
from ..numerics.arrays import canonical
from ..numerics.numerals import MISSING, Numerals
from .delimited import Table, column_key, read_table
from .files import read_bytes
from .text import decode_text

_BOOLEANS = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0}


@dataclass(frozen=True, eq=False)
class Measurements:
    """The predictors under their own names, the target, and each row's environment."""

    X: pd.DataFrame
    y: pd.Series
    env: list[str]


def read_measurements(
    path: Path,
    target: str,
    env: str,
    *,
    ignore: Sequence[str] = (),
    drop_missing: bool = False,
    decimal: str | None = None,
) -> Measurements:
    """Every named column but `target`, `env` and those to `ignore` is a predictor, and must hold numbers.

    `decimal` is the decimal mark, "." or ",". By default the cells show which it is.
    """
    if decimal not in (None, ".", ","):
        raise InputError(f"The decimal mark {decimal!r} is neither a point nor a comma. Pass one of the two.")
    wanted = {column_key(canonical(target)), column_key(canonical(env))}
    table = read_table(
        decode_text(read_bytes(path), str(path)),
        str(path),
        lambda keys: len(keys - {""}) > 1 and not wanted.isdisjoint(keys),
        f"the columns {target!r} and {env!r}",
    )
    header = table.header
    at_target, at_env, *ignored = (_position(table, name) for name in (target, env, *ignore))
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
    numerals = Numerals([table.column(j) for j in used], table.separator, decimal)
    values, sites = [], []
    for line, row in zip(table.lines, table.rows, strict=True):
        blank = [j for j in used if row[j].lower() in MISSING]
        if blank or not row[at_env]:
            if drop_missing:
                continue
            raise InputError(
                f"Line {line} of {str(path)!r} has no value for {header[(blank or [at_env])[0]]!r}. "
                "Fill it in, or leave such rows out with --drop-missing."
            )
        numbers = [_BOOLEANS.get(row[j].lower(), numerals.read(row[j])) for j in used]
        for j, number in zip(used, numbers, strict=True):
            if numerals.is_ambiguous(row[j]):
                raise InputError(
                    f"Line {line} of {str(path)!r} has {row[j]!r} for {header[j]!r}, which may be a fraction "
                    "or thousands. Say which mark is the decimal one, with `riskzoo causes --decimal .` or "
                    "`--decimal ,`."
                )
            if not math.isfinite(number):
                raise InputError(
                    f"Line {line} of {str(path)!r} has {row[j]!r} for {header[j]!r}. Write plain numbers "
                    "(1234.5) with no unit and one decimal mark throughout, or leave a predictor out with "
                    "--ignore."
                )
        values.append(numbers)
        sites.append(row[at_env])
    if not values:
        raise InputError(f"Every row of {str(path)!r} lacks a value. Leave empty columns out with --ignore.")
    if dropped := len(table.rows) - len(values):
        warnings.warn(f"Left out {dropped:,} of {len(table.rows):,} rows for missing values.", stacklevel=2)
    frame = pd.DataFrame(values, columns=[header[j] for j in used])
    return Measurements(frame.iloc[:, :-1], frame.iloc[:, -1], sites)


def _position(table: Table, name: str) -> int:
    found = table.named(canonical(name))
    if len(found) != 1:
        problem = "several columns" if found else "no column"
        raise InputError(
            f"{table.name!r} has {problem} called {name!r}. Its columns: {listing(table.header, 20)}."
        )
    return found[0]
