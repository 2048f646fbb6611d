"""The error to expect with more labels than were measured."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from ..errors import InputError, listing
from ..judge.rates import Rate
from ..risk.learning_curve import COVERAGE, LearningCurve, extend
from .table.budgets import FULL, label_counts
from .table.flat import Results, as_table, require
from .table.units import require_classes

FACTORS = (2, 10)
MAX_FACTOR = 100


@dataclass(frozen=True)
class Forecast:
    """An extrapolation, not a measurement: the test error with `factor` times the labels, in percent.

    `low` and `high` bound the middle 90% of what a test set of the same size would then show.
    """

    factor: float
    n_labels: int
    error: float
    low: float
    high: float

    def __str__(self) -> str:
        return (
            f"{self.error:.1f}% with {self.factor:g}x the labels "
            f"({COVERAGE:.0%} range {self.low:.1f} to {self.high:.1f})"
        )


def forecast(decomposition: Results, factors: Sequence[float] = FACTORS) -> list[Forecast]:
    """Extrapolate one encoder's error to more labels, along the learning curve that ends at its floor.

    The study's estimator has no such curve, so the scaling law is refitted on the few-shot errors instead.
    The new labels are taken to be like the present ones, and the encoder to stay frozen. The curve's shape
    was measured only for classes, so tags and numbers have no forecast.

    Args:
        decomposition: A `Decomposition`, or a results table of one row. Under the study's estimator it needs
            two few-shot budgets.
        factors: Multiples of the present number of labels, from 1 to 100.

    Returns:
        A forecast for each factor.

    Examples:
        >>> twice, tenfold = analysis.forecast(evaluate.decompose_features((X, y), budgets=()))
        >>> print(tenfold)
    """
    if not all(1 <= factor <= MAX_FACTOR for factor in factors):
        raise InputError(f"A forecast reaches from 1 to {MAX_FACTOR} times the labels. Give such factors.")
    table = as_table(decomposition)
    if len(table) != 1:
        raise InputError(f"A forecast is of one encoder, and these are {len(table):,}. Pass one at a time.")
    require_classes(table, "A forecast")
    for column in ("training_error", "n_train", "n_test"):
        require(table, column, "A forecast")
    row = table.iloc[0]
    if row["estimator"] == "curve":
        curve = _curve(row.dropna())
        return [
            Forecast(factor, round(factor * row["n_train"]), curve.error(factor), *curve.range(factor))
            for factor in factors
        ]
    points = _few_shot_points(table)
    if points["n_labels"].nunique() < 2:
        raise InputError("A forecast needs errors at two smaller label budgets. Measure more budgets.")
    return [
        Forecast(
            factor,
            round(factor * row["n_train"]),
            *extend(
                points["n_labels"],
                points["error"],
                points["noise"],
                n_train=row["n_train"],
                risk=row[FULL],
                training_error=row["training_error"],
                n_test=row["n_test"],
                factor=factor,
            ),
        )
        for factor in factors
    ]


def forecasts(table: pd.DataFrame) -> dict[str, list[Forecast]]:
    """The forecast of each encoder that has one and was measured with riskzoo."""
    found = {}
    is_sound = table["has_forecast"].ne(False) if "has_forecast" in table else True
    for name in table.index[~table["is_published"] & is_sound]:
        try:
            found[name] = forecast(table.loc[[name]])
        except InputError:
            continue
    return found


def _curve(row: pd.Series) -> LearningCurve:
    needed = ["probe_gen", "enc_gen", "floor_low", f"{FULL}_low", f"{FULL}_high"]
    if missing := [column for column in needed if column not in row]:
        raise InputError(f"A forecast needs {listing(missing)}, which this result lacks. Keep those columns.")
    risk, low, high = (float(row[f"{FULL}{end}"]) for end in ("", "_low", "_high"))
    if not 0 <= low <= risk <= high <= 100 or (high if risk < 50 else low) in (risk, 0, 100):
        raise InputError(f"{low:g} to {high:g} is no interval around the error {risk:g}. Measure it again.")
    return LearningCurve(
        float(row["training_error"]),
        float(row["floor_low"]),
        risk - float(row["enc_gen"]),
        Rate.within(risk, (low, high)),
        float(row["n_test"] / row["n_train"]),
    )


def _few_shot_points(table: pd.DataFrame) -> pd.DataFrame:
    row, counts = table.iloc[0].dropna(), label_counts(table).iloc[0]
    points = [
        (n_labels, row[budget], row.get(f"{budget}_spread", 0) / math.sqrt(row.get(f"{budget}_n_draws", 1)))
        for budget, n_labels in counts[counts < row["n_train"]].items()
    ]
    return pd.DataFrame(points, columns=["n_labels", "error", "noise"])
