"""Invariant causal prediction (Peters, Bühlmann and Meinshausen, 2016)."""

import warnings
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy import special

from ..data.environments import encode_environments
from ..errors import InputError, listing
from ..numerics.arrays import Array, Indices
from .screening import screen
from .subsets import Moments, Regressions, regress_subsets, subset_p_values
from .variables import Columns, check_column, read_columns

MAX_VARIABLES = 16

Variables = tuple[int, ...]


@dataclass(frozen=True, eq=False)
class CausalPrediction:
    """What `icp` found. Variables are column indices.

    Attributes:
        parents: The variables that every accepted set has. Empty means that nothing was identified. None
            means that no set was accepted, so the model itself is rejected.
        p_values: (variables,), for the hypothesis that a variable is no parent; NaN where it was screened
            out, and 1 where the model is rejected.
        intervals: (variables, 2), the ends of each causal coefficient's interval; NaN where it was screened
            out or the model is rejected, and infinite for a column that others can replace.
        tested: The variables whose subsets were tested: all of them, unless they had to be screened.
        alpha: The level of the tests.
        set_p_values: The p-value of every tested set, from small sets to large.
        caveats: What weakens this result, in sentences.
    """

    parents: Variables | None
    p_values: Array
    intervals: Array
    tested: Variables
    alpha: float
    set_p_values: dict[Variables, float] = field(repr=False)
    caveats: tuple[str, ...] = ()

    @property
    def accepted_sets(self) -> list[Variables]:
        """The sets whose residuals pass as invariant, from small to large."""
        return [variables for variables, p in self.set_p_values.items() if p > self.alpha]

    @property
    def rejected(self) -> bool:
        """Whether no set at all gives invariant residuals."""
        return self.parents is None


def icp(
    X: Any, y: Any, env: Any, *, alpha: float = 0.05, max_variables: int = MAX_VARIABLES
) -> CausalPrediction:
    """Find direct causes of `y` among the columns of `X`, from data of several environments.

    A set of variables is accepted if the residuals of the pooled linear regression on it have the same mean
    and variance in every environment. The true parents pass, so the variables common to all accepted sets
    are parents with probability about `1 - alpha` or more. That assumes a linear mechanism, independent
    rows, no hidden confounder, and environments that act on anything but `y` itself.

    Args:
        X: (rows, variables), at most 2,000 variables.
        y: (rows,), numbers.
        env: (rows,), each row's environment: two or more, with at least 5 rows each.
        alpha: The accepted chance of naming a variable that is no parent.
        max_variables: Beyond this many variables, at most 16, the lasso chooses which to test. The guarantee
            then holds only if it keeps every parent.

    Returns:
        The `parents` that were found, with each variable's p-value and interval.

    Examples:
        >>> env, (cause, noise) = np.arange(400) % 2, np.random.default_rng(0).normal(size=(2, 400))
        >>> cause += 3 * env
        >>> evaluate.icp(cause[:, None], 2 * cause + noise, env).parents
        (0,)
    """
    check_settings(alpha, max_variables)
    predictors = read_columns(X, "X")
    rows = len(predictors.values)
    response = read_columns(check_column(y, "y", rows), "y")
    found = find_parents(predictors, response, encode_environments(env, rows)[1], alpha, max_variables)
    for caveat in found.caveats:
        warnings.warn(caveat, stacklevel=2)
    return found


def check_settings(alpha: float, max_variables: int = MAX_VARIABLES) -> None:
    """Refuse a level or a number of variables that is out of range."""
    if not 0 < alpha < 1:
        raise InputError(f"alpha is {alpha}. Pass a probability between 0 and 1, such as 0.05.")
    if max_variables not in range(1, MAX_VARIABLES + 1):
        raise InputError(
            f"max_variables is {max_variables}. Pass 1 to {MAX_VARIABLES}: each variable doubles the cost."
        )


def find_parents(X: Columns, y: Columns, env: Indices, alpha: float, most: int) -> CausalPrediction:
    """`icp` on checked input."""
    tested = screen(X, y, most)
    if X.freedom <= len(tested):
        raise InputError(
            f"{len(env)} rows are too few for {len(tested)} variables, which would fit them exactly. "
            "Add rows or pass fewer variables."
        )
    noise = np.append(X.noise[tested], y.noise)
    moments = Moments.of(np.hstack([X.values[:, tested], y.values]), env)
    fits = regress_subsets(moments, noise)
    set_p = subset_p_values(moments, fits.weights, noise)
    sets: list[Variables] = [()]
    for variable in tested:
        sets += [(*smaller, variable) for smaller in sets]

    parents, p_values, intervals = None, np.full(len(X), np.nan), np.full((len(X), 2), np.nan)
    p_values[tested] = 1
    if (accepted := set_p > alpha).any():
        subsets = np.arange(len(sets))
        p_values[tested] = [set_p[subsets & (1 << bit) == 0].max() for bit in range(len(tested))]
        parents = tuple(variable for variable in tested if p_values[variable] <= alpha)
        intervals[tested] = _intervals(fits, accepted, X.freedom, alpha) * (y.scale / X.scale[tested, None])
    by_size = dict(sorted(zip(sets, set_p.tolist(), strict=True), key=lambda item: (len(item[0]), item[0])))
    caveats = _caveats(X, tested, fits)
    return CausalPrediction(parents, p_values, intervals, tuple(tested), alpha, by_size, caveats)


def _intervals(fits: Regressions, accepted: Array, freedom: int, alpha: float) -> Array:
    """The hull of the accepted sets' `1 - alpha/2` intervals. A set without a variable gives it 0."""
    # Subtracting from 0 gives an absent variable 0, where negating would give -0.
    slopes, inflation = 0 - fits.weights[accepted, :-1], fits.inflation[accepted, :-1]
    variance = np.maximum(fits.mean_square / (freedom - fits.rank), np.finfo(float).tiny)[accepted, None]
    reach = special.ndtri(1 - alpha / 4) * np.sqrt(variance * inflation)
    return np.stack([(slopes - reach).min(axis=0), (slopes + reach).max(axis=0)], axis=1)


def _caveats(X: Columns, tested: list[int], fits: Regressions) -> tuple[str, ...]:
    names, varies, caveats = np.array(X.names), np.count_nonzero(X.values, axis=0) > 0, []
    if (kept := varies[tested].sum()) < varies.sum():
        caveats.append(
            f"Only {kept} of the {len(X):,} variables were tested, chosen by the lasso. The error bound "
            "holds only if every true parent is among them."
        )
    if not varies.all():
        caveats.append(f"Constant columns cannot be identified as parents: {listing(names[~varies])}.")
    if (replaceable := np.isinf(fits.inflation[-1, :-1]) & varies[tested]).any():
        caveats.append(
            "Columns that are duplicates or linear combinations of others cannot be identified as parents: "
            f"{listing(names[tested][replaceable])}. Leave out the redundant ones."
        )
    return tuple(caveats)
