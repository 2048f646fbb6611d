"""Which environment each row comes from."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError, listing
from ..numerics.arrays import Indices, as_array, canonical

MIN_ROWS = 5
MAX_ENVIRONMENTS = 1_000


def encode_environments(env: Any, rows: int, *, alone: bool = False) -> tuple[list[str], Indices]:
    """The sorted names of the environments, and each row's position among them.

    There must be two or more, unless one may stand `alone`, and each needs `MIN_ROWS` rows.
    """
    if env is None:
        raise InputError(
            "The data have no environments. Give each row one; for images, add a column 'env' to the "
            "manifest or arrange folders as ENVIRONMENT/CLASS/image."
        )
    # NumPy would turn a NaN in a list of strings into the name 'nan'.
    labels = np.array(env, dtype=object) if isinstance(env, list | tuple) else as_array(env, "env")
    if labels.shape not in ((rows,), (rows, 1)):
        raise InputError(f"env has shape {labels.shape} for {rows:,} rows. Pass one environment per row.")
    codes, found = pd.factorize(labels.ravel(), sort=True)
    if codes.min() < 0:
        raise InputError(f"env is missing at row {codes.argmin()}. Give every row an environment.")
    merged, names = pd.factorize(np.array([canonical(name) for name in found], dtype=object))
    codes = merged[codes].astype(np.int64)
    if len(names) < 2 and not alone:
        raise InputError(
            f"Every row is from one environment, {listing(names)}. Invariance compares environments: "
            "add rows from a second."
        )
    if len(names) > MAX_ENVIRONMENTS:
        raise InputError(
            f"There are {len(names):,} environments, over the limit of {MAX_ENVIRONMENTS:,}. "
            "Merge some, and check that they are not identifiers of rows."
        )
    if (counts := np.bincount(codes)).min() < MIN_ROWS:
        raise InputError(
            f"Too few rows to test in environment {listing(names[counts < MIN_ROWS])}: each needs "
            f"{MIN_ROWS}, and the smallest has {counts.min()}. Merge it with another or leave it out."
        )
    if (alike := pd.Index(names).str.casefold().duplicated(keep=False)).any():
        warnings.warn(
            f"Environments that differ only in case count as separate: {listing(names[alike])}.", stacklevel=3
        )
    return list(names), codes
