"""The table that `select` returns."""

from collections.abc import Mapping, Sequence
from importlib.metadata import version

import numpy as np
import pandas as pd

from ... import zoo
from ..features.specs import Encoder
from .bootstrap import Standing
from .contest import HIGHER_IS_BETTER, Entry, Method

_COLUMNS = {
    "rank": "Int64",
    "score": float,
    "score_se": float,
    "rank_low": "Int64",
    "rank_high": "Int64",
    "p_best": float,
    "n_rows": "Int64",
    "dim": "Int64",
    "n_parameters": "Int64",
    "license": object,
    "loader": object,
    "converged": "boolean",
    "failure": object,
    "weights_digest": object,
    "readout": object,
    "image_size": "Int64",
    "precision": object,
}


def ranked_table(
    candidates: Sequence[Encoder],
    places: Mapping[str, Standing],
    entries: Mapping[str, Entry],
    failures: Mapping[str, str],
    method: Method,
) -> pd.DataFrame:
    """The candidates in the order of `places`, then those that failed."""
    encoders = {encoder.name: encoder for encoder in candidates}
    rows = {name: vars(place) | _facts(encoders[name], entries[name]) for name, place in places.items()}
    rows |= {name: {"failure": failures[name]} for name in encoders if name in failures}
    index = pd.Index(list(rows), name="encoder")
    table = pd.DataFrame(
        {
            column: pd.Series([row.get(column) for row in rows.values()], index, dtype)
            for column, dtype in _COLUMNS.items()
        }
    )
    table.attrs = {
        "by": method.by,
        **({"head": method.head, "estimator": method.estimator} if method.by == "speed" else {}),
        "higher_is_better": HIGHER_IS_BETTER[method.by],
        "seed": method.seed,
        "riskzoo_version": version("riskzoo"),
    }
    return table


def _facts(encoder: Encoder, entry: Entry) -> dict[str, object]:
    score, record = entry.score, zoo.record(encoder.zoo_name) if encoder.zoo_name else None
    return {
        "score": score.value,
        "score_se": score.replicates.std() if np.isfinite(score.value) else None,
        "n_rows": entry.n_rows,
        "dim": entry.dim,
        "n_parameters": record.n_parameters if record else entry.n_parameters,
        "license": record and record.license,
        "loader": encoder.loader,
        "converged": entry.converged,
        **vars(entry.origin),
    }
