"""The label budgets of a results table, which names them as the study does."""

import pandas as pd

from ....metadata.measured import BUDGET

FULL = "train_test"


def label(column: str) -> str:
    """A budget's column in plain words: `all labels`, `5 per class`, `1% of labels`."""
    if (budget := BUDGET.fullmatch(column)) is None:
        return "all labels"
    return (
        f"{budget['shots']} per class"
        if budget["shots"]
        else f"{100 * float(budget['fraction']):g}% of labels"
    )


def label_counts(table: pd.DataFrame) -> pd.DataFrame:
    """Per encoder, the number of labels of each budget that was measured, largest budget first."""
    counts = {FULL: table["n_train"]}
    for column in table:
        if (budget := BUDGET.fullmatch(column)) and table[column].notna().any():
            if budget["shots"]:
                nominal = int(budget["shots"]) * table["dataset_n_classes"]
            else:
                nominal = float(budget["fraction"]) * table["n_train"] // 1
            counts[column] = table.get(f"{column}_n_labels", nominal).fillna(nominal)
    frame = pd.DataFrame(counts)
    return frame[frame.max().sort_values(ascending=False, kind="stable").index]


def measured_budgets(table: pd.DataFrame) -> list[str]:
    """The columns of the budgets that have a figure, largest budget first."""
    return list(label_counts(table))
