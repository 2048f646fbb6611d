"""Decompositions, as `Decomposition.to_dict` and `riskzoo decompose --json` give them, as a results table."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from ....metadata import COMPONENTS, FewShot, Provenance, Result, budget_column, tabulate
from ...data.splits import Budget
from ...errors import InputError, listing
from ...risk.result import Verdict

_FORMAT = 3  # the newest format_version that this module reads


def runs_table(runs: Sequence[Mapping[str, Any]]) -> pd.DataFrame:
    """One row per decomposition, in the order and under the spelling given."""
    try:
        results, extras = [*map(_in_any_unit, runs)], [*map(_beyond_the_record, runs)]
    except (KeyError, TypeError) as error:
        raise _damaged(error) from error
    names = pd.Index([result.encoder for result in results])
    if (keys := names.str.lower()).has_duplicates:
        raise InputError(
            f"Several decompositions are named {listing(names[keys.duplicated()].unique())}. "
            "Pass them as {name: decomposition}."
        )
    try:
        table = tabulate(results, is_multiindex=False).loc[keys].set_axis(names)
    except (ValueError, TypeError) as error:
        raise _damaged(error) from error
    table = pd.concat([table, pd.DataFrame(extras, names)], axis="columns")
    return table.assign(dataset_n_classes=table["dataset_n_classes"].where(table["label_type"] == "classes"))


def as_result(run: Mapping[str, Any]) -> Result:
    """One decomposition as a checked record, without statistics or scores."""
    if run["format_version"] > _FORMAT:
        raise InputError(f"Format {run['format_version']} of a decomposition is too new. Upgrade riskzoo.")
    facts = {"settings": "", **run, **run["provenance"]}
    record = {name: _estimate(run, name) for name in (*COMPONENTS, "risk", "floor")} | {
        "encoder": run["encoder"],
        "dataset": "your data",
        "baseline": run.get("baseline"),
        "knn": run.get("knn"),
        "advice": f"{advice.get('choice', '')} {advice['text']}".strip()
        if (advice := run.get("advice"))
        else None,
        "few_shot": {_column(shot["budget"]): _fields_of(FewShot, shot) for shot in run.get("few_shot", ())},
        "notes": run.get("notes", ()),
        "provenance": _fields_of(Provenance, facts),
    }
    return Result.from_dict(record, f"The decomposition of {run['encoder']}")


def _in_any_unit(run: Mapping[str, Any]) -> Result:
    """`as_result` without a record's limit of 100 on errors. The table checks them against their own unit."""
    result = as_result({**run, "baseline": None, "few_shot": ()})
    few_shot = {
        _column(shot["budget"]): FewShot(**_fields_of(FewShot, shot)) for shot in run.get("few_shot", ())
    }
    return dataclasses.replace(result, baseline=run.get("baseline"), few_shot=few_shot)


def _beyond_the_record(run: Mapping[str, Any]) -> dict[str, Any]:
    """The cells that a record has no field for. `remarks` and `verdict` have several lines."""
    return {
        **{name: run["provenance"].get(name) for name in ("order", "approx_source", "framing", "probe")},
        "label_type": run.get("label_type", "classes"),
        "unit": run.get("unit"),
        "remarks": "\n".join(run.get("remarks", ())) or None,
        "verdict": str(Verdict(**run.get("verdict", {}))) or None,
        "has_forecast": run.get("advice", {}).get("has_forecast", True),
        **run.get("figures", {}),
    }


def _fields_of(kind: type, facts: Mapping[str, Any]) -> dict[str, Any]:
    """The facts that the record `kind` has a field for. One that an older file lacks keeps its default."""
    return {field.name: facts[field.name] for field in dataclasses.fields(kind) if field.name in facts}


def _estimate(run: Mapping[str, Any], name: str) -> dict[str, float] | None:
    if (run.get(name) if name == "floor" else run[name]) is None:
        return None
    return dict(
        zip(("value", "low", "high"), (run[name], *run.get("intervals", {}).get(name, ())), strict=False)
    )


def _damaged(error: Exception) -> InputError:
    return InputError(f"These decompositions are incomplete ({error}). Run `riskzoo decompose --json` again.")


def _column(text: object) -> str:
    budget = Budget.parse(str(text).removesuffix("-shot"))
    return budget_column(shots=budget.shots, fraction=budget.percent and budget.percent / 100)
