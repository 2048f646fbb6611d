"""What a results table shows as a whole: progress over the years, and full- against few-shot error."""

from dataclasses import dataclass

import pandas as pd
from scipy.stats import kendalltau

from ...metadata import COMPONENTS
from ..errors import InputError, check_choice
from .table.budgets import FULL, label, measured_budgets
from .table.flat import Results, as_table, self_supervised


def trend(results: Results = None, *, by: str = "best") -> pd.DataFrame:
    """The components per year of the method, among self-supervised encoders pretrained on ImageNet-1K.

    Args:
        results: A table of results, its file, or what `decompose` returned. By default the study's, on
            ImageNet.
        by: "best" takes each year's `encoder` with the lowest error. "mean" averages each column over the
            encoders that have it, so that the components need not add up.

    Returns:
        By year: the four components, `training_error` (approx + usability, known even where the two are not),
        `train_test` (the risk), all in the errors' unit, and `n_encoders`.

    Examples:
        >>> analysis.trend()["encoder"]
    """
    check_choice("trend", by, ("best", "mean"))
    table = self_supervised(as_table(results)).dropna(subset=["year", FULL])
    table = table[table["pretraining_data"] == "ImageNet-1K"]
    if table.empty:
        raise InputError("The trend needs self-supervised encoders pretrained on ImageNet-1K. Add some.")
    years, columns = table.groupby(table["year"].astype(int)), [*COMPONENTS, "training_error", FULL]
    if by == "mean":
        return years[columns].mean().assign(n_encoders=years.size())
    best = years[FULL].idxmin()
    return table.loc[best, columns].set_axis(best.index).assign(encoder=best, n_encoders=years.size())


@dataclass(frozen=True)
class Tradeoff:
    """How far the ranking with all labels holds with few.

    Attributes:
        budget: The smallest measured budget, which is set against the full one.
        kendall_tau: Rank correlation of the two errors; 1 is the same order.
        mean_rank_change: Places that an encoder moves between the two, on average.
        n_encoders: The encoders behind these two figures: those measured at every budget.
        best: The encoder with the lowest error, per budget.
    """

    budget: str
    kendall_tau: float
    mean_rank_change: float
    n_encoders: int
    best: dict[str, str]


def tradeoff(results: Results = None) -> Tradeoff:
    """Compare the ranking of the encoders at the largest and the smallest label budget.

    Args:
        results: A table of results, its file, or what `decompose` returned. By default the study's, on
            ImageNet.

    Returns:
        How far the two rankings agree, and the best encoder at each budget.

    Examples:
        >>> print(analysis.tradeoff())
    """
    table = as_table(results)
    errors = table[measured_budgets(table)]
    complete, few = errors.dropna(), errors.columns[-1]
    if few == FULL or complete[[FULL, few]].nunique().min() < 2:
        raise InputError("The trade-off needs two encoders with different errors, with all labels and few.")
    ranks = complete.rank()
    return Tradeoff(
        budget=label(few),
        kendall_tau=float(kendalltau(complete[FULL], complete[few]).statistic),
        mean_rank_change=float((ranks[FULL] - ranks[few]).abs().mean()),
        n_encoders=len(complete),
        best={label(budget): name for budget, name in errors.idxmin().items()},
    )
