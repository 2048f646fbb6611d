"""The label budgets of a results table, which names them as the study does."""

import pandas as pd

from ....metadata import column_budget

FULL = "train_test"


def label(column: str) -> str:
    """A budget's column in plain words: `all labels`, `5 per class`, `1% of labels`."""
    shots, fraction = column_budget(column)
    if shots:
        return f"{shots} per class"
    return f"{100 * fraction:g}% of labels" if fraction else "all labels"


def label_counts(table: pd.DataFrame) -> pd.DataFrame:
    """Per encoder, the number of labels of each budget that was measured, largest budget first."""
    counts = {FULL: table["n_train"]}
    for column in table:
        shots, fraction = column_budget(column)
        if (shots or fraction) and table[column].notna().any():
            nominal = shots * table["dataset_n_classes"] if shots else fraction * table["n_train"] // 1
            counts[column] = table.get(f"{column}_n_labels", nominal).fillna(nominal)
    frame = pd.DataFrame(counts)
    return frame[frame.max().sort_values(ascending=False, kind="stable").index]


def measured_budgets(table: pd.DataFrame) -> list[str]:
    """The columns of the budgets that have a figure, largest budget first."""
    return list(label_counts(table))
