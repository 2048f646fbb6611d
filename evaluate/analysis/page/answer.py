"""The top of a run's report: which encoder to take, why it errs, and the lines that put it to use."""

import math
import shlex
from dataclasses import replace
from typing import Any

import pandas as pd

from .... import zoo
from ....metadata import COMPONENTS
from ...fitted import FittedClassifier, tried_as_text
from ..table.budgets import FULL
from ..table.units import target_of
from .leaderboard import data_marks, loading_lines


def answer(table: pd.DataFrame, fitted: FittedClassifier | None, file: str) -> dict[str, Any] | None:
    """The facts of the best row, which is the first. None unless the user measured all rows on the same data.

    `fitted` is the classifier behind that row if `fit` made it, and `file` is where it is saved. The
    `verdict` has the heading and the text of each line that the terminal prints. A record has none.
    """
    if table["is_published"].any() or data_marks(table).nunique() > 1:
        return None
    best, loader = table.iloc[0].dropna(), loading_lines(table.iloc[:1])[0]
    found = {
        "name": best.name,
        "probe": best.get("probe", "linear"),
        "error": _estimate(best, FULL),
        "is_balanced": best["metric"] == "balanced",
        "baseline": best.get("baseline"),
        "n_test": best.get("n_test"),
        "lead": _untested_lead(table),
        "advice": best.get("advice"),
        "components": {name: _estimate(best, name) for name in COMPONENTS if name in best},
        "floor": best.get("training_error") if best["estimator"] == "curve" else None,
        "figures": target_of(table).sum_up(best),
        "verdict": [line.split(": ", 1) for line in best.get("verdict", "").splitlines() if ": " in line],
        "remarks": [],
        "lines": {},
        "tried": None,
    }
    predict = f"riskzoo predict {shlex.quote(file)} --data new_photos/"
    if fitted is not None:
        python = f'from riskzoo import evaluate; evaluate.load_classifier({file!r}).predict("new_photos/")'
        return found | {
            "error": (fitted.error, *fitted.interval),
            "remarks": fitted.remarks,
            "lines": {"Label new images:": predict, "The same in Python:": python},
            "tried": tried_as_text(fitted.tried) if len(fitted.tried) > 1 else None,
        }
    if loader:
        name, framing = best.name, ["--framing", "whole"] if best.get("framing") == "whole" else []
        if found["probe"] == "attention":
            name = str(replace(zoo.parse_spec(name), readout=best["readout"]))
        fit = shlex.join(
            ["riskzoo", "fit", name, "--data", "photos/", *framing, "--no-finetune", "--output", file]
        )
        found["lines"] = {
            "Load the encoder in Python:": loader,
            "Save this classifier, with your own folder and options in place of photos/:": fit,
            "Then label new images:": predict,
        }
    return found


def _estimate(row: pd.Series, name: str) -> tuple[float, float | None, float | None]:
    return row[name], row.get(f"{name}_low"), row.get(f"{name}_high")


def _untested_lead(table: pd.DataFrame) -> str | None:
    """What the intervals say of the lead, where no run compared the encoders image by image."""
    if table[FULL].count() < 2:
        return None
    best, second = (table.iloc[place].dropna() for place in range(2))
    if any(words in best.get("advice", "") for words in ("(paired test", "None of these")):
        return None
    lead = f"It leads {second.name} by {target_of(table).show_gap(second[FULL] - best[FULL])}."
    if best.get(f"{FULL}_high", math.inf) < second.get(f"{FULL}_low", 0):
        return f"{lead} Their 95% intervals do not overlap, so the lead is real."
    return f"{lead} That may be chance: decompose the two in one run to test it."
