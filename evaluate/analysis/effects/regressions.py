"""The effect of a choice by least squares: within controlled groups, or beside its confounders."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.linalg import orth

from . import extra
from .choices import Choice, projection_head

# fmt: off
_CORE = (
    "objective", "version", "architecture", "patch_size", "z_dim", "z_layer", "epochs", "batch_size",
    "optimizer", "learning_rate", "weight_decay", "scheduler", "pretraining_data", "finetuning_data",
    "img_size", "year", "nviews", "projection1_arch", "projection2_arch", "projection_same",
    "n_augmentations", "other",
)
# fmt: on
_LEVELS = ("pretraining_data", "ssl_mode", "family", "projection2_arch")
_NUMBERS = ("is_industry", "is_official", "year", "patch_size", "n_augmentations")
_LOGS = ("epochs", "batch_size", "nviews", "n_parameters", "z_dim")


@dataclass(frozen=True, kw_only=True)
class Effect:
    """A change of error in points with its 95% interval, or NaN and the reason why the data cannot tell."""

    effect: float = math.nan
    low: float = math.nan
    high: float = math.nan
    p_value: float = math.nan
    n_encoders: int
    unidentified: str | None = None


def controlled(table: pd.DataFrame, choice: Choice, outcome: str) -> Effect:
    """Regress within groups of encoders that agree on every core column but the choice's own."""
    x = choice.measured(table, outcome)
    held = [name for name in _CORE if name not in (choice.column, *choice.tied)]
    groups = table.loc[x.index].groupby(held, dropna=False, sort=False).ngroup()
    groups = groups[x.groupby(groups).transform("nunique") > 1]
    if groups.empty:
        return Effect(n_encoders=0, unidentified="no two encoders differ in this alone")
    return _coefficient(x[groups.index], table.loc[groups.index, outcome], pd.get_dummies(groups))


def linear(table: pd.DataFrame, choice: Choice, outcome: str) -> Effect:
    """Regress on the choice and the study's confounders, over the encoders that report them all."""
    columns = table.assign(projection2_arch=projection_head(table))[[*_LEVELS, *_NUMBERS, *_LOGS]]
    columns = columns.drop(columns=[choice.column, *choice.replaces], errors="ignore")
    columns = columns.dropna(axis="columns", how="all")
    x = choice.values(table)
    columns = columns[x.notna() & table[outcome].notna()].dropna()
    confounders = [np.ones(len(columns))]
    for name, column in columns.items():
        values = (pd.get_dummies(column) if name in _LEVELS else column).to_numpy(float)
        confounders.append(np.log(values) if name in _LOGS else values)
    return _coefficient(x[columns.index], table.loc[columns.index, outcome], np.column_stack(confounders))


def _coefficient(x: pd.Series, y: pd.Series, others: ArrayLike) -> Effect:
    """The coefficient of `x`, unless `others` determine `x`: least squares would then make one up."""
    ols = extra.load("statsmodels.regression.linear_model").OLS
    if x.nunique() < 2:
        return Effect(n_encoders=len(x), unidentified="it does not vary")
    basis, values = orth(np.asarray(others, float)), x.to_numpy()
    if len(x) <= basis.shape[1] + 1:
        return Effect(n_encoders=len(x), unidentified="too few encoders")
    if np.linalg.norm(values - basis @ (basis.T @ values)) < 1e-8 * np.linalg.norm(values):
        return Effect(n_encoders=len(x), unidentified="the confounders determine it")
    fit = ols(y.to_numpy(), np.column_stack([values, basis])).fit()
    if fit.ssr < 1e-18 * (1 + fit.uncentered_tss):
        # An exact fit, such as approx within one architecture: there is no noise to test against.
        exact = round(float(fit.params[0]), 9) + 0.0
        return Effect(effect=exact, low=exact, high=exact, n_encoders=len(x))
    low, high = fit.conf_int()[0]
    return Effect(effect=fit.params[0], low=low, high=high, p_value=fit.pvalues[0], n_encoders=len(x))
