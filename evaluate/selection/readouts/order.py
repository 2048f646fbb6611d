"""Putting the built-in candidates in order, by evidence or by one of the searches by training speed."""

import math

import pandas as pd

from ...speed.oneshot import METHODS
from .candidates import Problem

CRITERIA = ("evidence", *METHODS, "darts")


def rank(problem: Problem, by: str) -> pd.DataFrame:
    """A row for each candidate, best first and indexed by rank.

    The score is in the column `evidence`, `share` (for DARTS-TSE) or `tse`.
    """
    table = pd.DataFrame(problem.choices)
    table["dim"] = [problem.transform(choice).dim for choice in problem.choices]
    if by == "evidence":
        score, values = "evidence", problem.evidences()
    elif by == "darts":
        shares = problem.mixture().shares
        score, values = "share", [math.prod(shares[e][each[e]] for e in shares) for each in problem.choices]
    else:
        score, values = "tse", problem.speeds(problem.supernet(by))
    table[score] = values
    table = table.sort_values(score, ascending=score == "tse", kind="stable")
    return table.set_axis(pd.RangeIndex(1, len(table) + 1, name="rank"))
