"""Decompositions, as `Decomposition.to_dict` and `riskzoo decompose --json` give them, as a results table."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from ....metadata import Provenance, Result, budget_column
from ....metadata.measured import COMPONENTS
from ....metadata.schema import build
from ....metadata.tables import tabulate
from ...data.splits import Budget
from ...errors import InputError, listing

_FORMAT = 1  # the newest format_version that this module reads


def runs_table(runs: Sequence[Mapping[str, Any]]) -> pd.DataFrame:
    """One row per decomposition, in the order and under the spelling given."""
    try:
        results = [as_result(run) for run in runs]
        extras = [{name: run["provenance"][name] for name in ("order", "approx_source")} for run in runs]
    except (KeyError, TypeError) as error:
        raise InputError(
            f"These decompositions are incomplete ({error}). Run `riskzoo decompose --json` again."
        ) from error
    names = pd.Index([result.encoder for result in results])
    if (keys := names.str.lower()).has_duplicates:
        raise InputError(
            f"Several decompositions are named {listing(names[keys.duplicated()].unique())}. "
            "Pass them as {name: decomposition}."
        )
    table = tabulate(results, is_multiindex=False).loc[keys].set_axis(names)
    return pd.concat([table, pd.DataFrame(extras, names)], axis="columns")


def as_result(run: Mapping[str, Any]) -> Result:
    """One decomposition as a checked record, without statistics or scores."""
    if run["format_version"] > _FORMAT:
        raise InputError(f"Format {run['format_version']} of a decomposition is too new. Upgrade riskzoo.")
    facts = {"settings": "", **run, **run["provenance"]}
    record = {name: _estimate(run, name) for name in (*COMPONENTS, "risk")} | {
        "encoder": run["encoder"],
        "dataset": "your data",
        "few_shot": {
            _column(shot["budget"]): {name: shot[name] for name in ("error", "spread", "n_labels", "n_draws")}
            for shot in run["few_shot"]
        },
        "notes": run["notes"],
        "provenance": {field.name: facts[field.name] for field in dataclasses.fields(Provenance)},
    }
    return build(Result, record, f"The decomposition of {run['encoder']}: ")


def _estimate(run: Mapping[str, Any], name: str) -> dict[str, float] | None:
    if run[name] is None:
        return None
    return dict(zip(("value", "low", "high"), (run[name], *run["intervals"][name]), strict=False))


def _column(text: object) -> str:
    budget = Budget.parse(str(text).removesuffix("-shot"))
    return budget_column(shots=budget.shots, fraction=budget.percent and budget.percent / 100)
