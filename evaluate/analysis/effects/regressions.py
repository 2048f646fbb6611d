"""The effect of a choice by least squares: within controlled groups, or beside its confounders."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.linalg import orth

from ...numerics.arrays import Array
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
    """A change of error in points with its 95% interval, or NaN and the reason why the data cannot tell.

    Where the confounders leave only some of a category's other values to compare with, `against` names them.
    """

    effect: float = math.nan
    low: float = math.nan
    high: float = math.nan
    p_value: float = math.nan
    n_encoders: int
    unidentified: str | None = None
    against: str | None = None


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
    x = choice.values(table)
    rows, confounders = _confounders(
        table[x.notna() & table[outcome].notna()], [choice.column, *choice.replaces]
    )
    effect = _coefficient(x[rows], table.loc[rows, outcome], confounders)
    if effect.unidentified or not choice.is_one_of_many:
        return effect
    levels = choice.levels(table)[rows]
    compared = _compared_with(choice.having[0], levels, confounders)
    if not (apart := sorted(set(levels) - set(compared))):
        return effect
    others = [level for level in compared if level not in choice.having]
    against = ", ".join(others) if len(others) <= len(apart) else f"the rest but {', '.join(apart)}"
    return replace(effect, against=against, n_encoders=int(levels.isin(compared).sum()))


def jointly(table: pd.DataFrame, column: str, parts: Sequence[str], outcome: str) -> dict[str, float]:
    """The F-test that no value of a category matters, beside all confounders but its own `parts`."""
    rows, confounders = _confounders(table.dropna(subset=[column, outcome]), [column, *parts])
    ols, y = extra.load("statsmodels.regression.linear_model").OLS, table.loc[rows, outcome].to_numpy()
    bases = orth(confounders), orth(np.column_stack([confounders, pd.get_dummies(table.loc[rows, column])]))
    if not bases[0].shape[1] < bases[1].shape[1] < len(rows):
        return {
            "f": math.nan,
            "freedom": 0,
            "p_value": math.nan,
            "explained": math.nan,
            "n_encoders": len(rows),
        }
    without, within = (ols(y, basis).fit() for basis in bases)
    f, p_value, freedom = within.compare_f_test(without)
    explained = 100 * (without.ssr - within.ssr) / (len(y) * y.var())
    return {
        "f": f,
        "freedom": int(freedom),
        "p_value": p_value,
        "explained": explained,
        "n_encoders": len(rows),
    }


def _confounders(table: pd.DataFrame, left_out: Sequence[str]) -> tuple[pd.Index, Array]:
    """The encoders that report all the study's confounders, and those as a matrix."""
    columns = table.assign(projection2_arch=projection_head(table))[[*_LEVELS, *_NUMBERS, *_LOGS]]
    columns = columns.drop(columns=left_out, errors="ignore").dropna(axis="columns", how="all").dropna()
    confounders = [np.ones(len(columns))]
    for name, column in columns.items():
        values = (pd.get_dummies(column) if name in _LEVELS else column).to_numpy(float)
        confounders.append(np.log(values) if name in _LOGS else values)
    return columns.index, np.column_stack(confounders)


def _compared_with(level: str, levels: pd.Series, confounders: Array) -> list[str]:
    """The values of a category that the confounders do not set apart from this one, itself among them.

    If they tell exactly which encoders are generative, say, then MAE is compared only with the other such.
    """
    dummies, basis = pd.get_dummies(levels).astype(float), orth(confounders)
    _, sizes, mixtures = np.linalg.svd(dummies - basis @ (basis.T @ dummies.to_numpy()), full_matrices=False)
    told = pd.DataFrame(mixtures[sizes < 1e-6].T, dummies.columns)
    return list(told.index[(told - told.loc[level]).abs().sum(axis="columns") < 1e-6])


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
