"""Tests of whether residuals look the same in every environment, from their moments alone."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from ..numerics.arrays import Array


@dataclass(frozen=True, eq=False)
class Groups:
    """Groups of residuals: their `count`, `mean` and `squares` about that mean. Groups are the last axis."""

    count: Array
    mean: Array
    squares: Array

    @property
    def variance(self) -> Array:
        return np.asarray(self.squares / (self.count - 1))

    def others(self) -> "Groups":
        """For each group, all the other groups taken together."""
        count = self.count.sum() - self.count
        mean = _sum_of_others(self.count * self.mean) / count
        between = np.maximum(_sum_of_others(self.count * self.mean**2) - count * mean**2, 0)
        return Groups(count, mean, _sum_of_others(self.squares) + between)


def regression_p_values(own: Groups, floor: Array) -> Array:
    """One p-value per regression, for equal means (Welch's test) and equal variances (an F-test).

    Each environment is compared with all the others. Whatever is smaller than a regression's `floor`,
    (regressions, 1), is rounding error: an exact fit is invariant.
    """
    rest = own.others()
    spread, rest_spread = (np.maximum(groups.variance, floor**2) for groups in (own, rest))
    shift = np.abs(own.mean - rest.mean)
    a, b = spread / own.count, rest_spread / rest.count
    freedom = (a + b) ** 2 / (a**2 / (own.count - 1) + b**2 / (rest.count - 1))
    means = special.stdtr(freedom, -np.where(shift > floor, shift, 0) / np.sqrt(a + b))
    ratio = own.count - 1, rest.count - 1, spread / rest_spread
    variances = np.minimum(special.fdtr(*ratio), special.fdtrc(*ratio))
    smallest = 2 * np.minimum(means, variances).min(axis=-1)
    # Bonferroni's factor as the method's authors have it: with two environments, both comparisons are one.
    return np.asarray(np.minimum(1, 2 * (len(own.count) - 1) * smallest))


def classification_p_value(own: Groups) -> float:
    """The p-value for equal means across environments in each of several kinds of residual.

    Variances are not compared: a classifier's depend on how hard the images are. Its residuals are also
    very skewed. Welch's standard error is then too small in an environment that happens to hold no mistake,
    and the pooled one in an environment that holds a rare one, so the larger of the two is used.
    """
    rest = own.others()
    welch = own.variance / own.count + rest.variance / rest.count
    pooled = (own.squares + rest.squares) / (own.count + rest.count - 2) * (1 / own.count + 1 / rest.count)
    error = np.sqrt(np.maximum(np.maximum(welch, pooled), np.finfo(np.float32).eps ** 2))
    tails = special.stdtr(np.minimum(own.count, rest.count) - 1, -np.abs(own.mean - rest.mean) / error)
    comparisons = len(own.mean) if len(own.count) == 2 else own.mean.size
    return float(min(1, 2 * tails.min() * comparisons))


def _sum_of_others(values: Array) -> Array:
    # Subtracting each value from the total would lose the small values beside a huge one.
    sums = np.zeros_like(values)
    sums[..., 1:] += values[..., :-1].cumsum(axis=-1)
    sums[..., :-1] += values[..., :0:-1].cumsum(axis=-1)[..., ::-1]
    return sums
