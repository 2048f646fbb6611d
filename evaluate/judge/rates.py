"""From each row's error to rates and tests, under the labels' metric and groups."""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtr, stdtrit

from ..data.labels import Labels
from ..numerics.arrays import Array, Indices

Interval = tuple[float, float]

_Z = 1.959963984540054
# Standard errors by which a head must beat guessing. Noise passes about once in a few hundred tries, since
# choosing the penalty flatters a cross-validated error a little.
_CLEAR_LEAD = 3.3


@dataclass(frozen=True)
class Rate:
    """An error: a share in percent of `n` rows, or an estimate between `ends`. With neither, it is exact."""

    value: float
    n: float | None = None
    ends: Interval | None = None

    @classmethod
    def within(cls, value: float, interval: Interval) -> "Rate":
        """The share that has this `interval`, for a stored figure whose rows were weighted or in groups."""
        end = (interval[1] if value < 50 else interval[0]) / 100
        return cls(value, _Z**2 * end * (1 - end) / (end - value / 100) ** 2)

    @property
    def interval(self) -> Interval:
        """The 95% interval. That of a share is Wilson's, which stays honest at an error of zero."""
        if self.n is None:
            return self.ends or (self.value, self.value)
        p, k = self.value / 100, _Z**2 / self.n
        centre, half = (p + k / 2) / (1 + k), math.sqrt(k * p * (1 - p) + k**2 / 4) / (1 + k)
        low, high = min(100 * (centre - half), self.value), max(100 * (centre + half), self.value)
        return max(0.0, low), min(100.0, high)

    def moved(self, value: float, widening: float) -> "Rate":
        """Another value, with an interval that is wider by this factor."""
        if self.n is not None:
            return Rate(value, self.n / widening**2)
        low, high = (value + widening * (end - self.value) for end in self.interval)
        return replace(self, value=value, ends=(max(low, 0.0), high))


def count(errors: Array, labels: Labels) -> Rate:
    """The error of these rows, as unsure as their weights and groups leave it."""
    value, rows = labels.mean(errors), len(labels) ** 2 / float(np.sum(labels.weights**2))
    rows, student = rows / design_effect(errors, labels), float(stdtrit(max(labels.units.max(), 1), 0.975))
    if labels.target.is_exclusive:
        # A few groups tell their own spread badly, as Student's t allows for.
        return Rate(value, rows if labels.groups is None else rows * (_Z / student) ** 2)
    # One row's worth of guessing keeps a few rows without an error from counting as certain.
    variance = labels.mean((errors - value) ** 2) + (100 * labels.target.point) ** 2 / len(labels)
    half = student * math.sqrt(variance / rows)
    return Rate(value, ends=(max(value - half, 0.0), min(value + half, labels.target.highest_error)))


def design_effect(errors: Array, labels: Labels) -> float:
    """The factor, at least 1, by which rows that err together in their groups raise the error's variance."""
    surprise, groups = labels.weights * (errors - labels.mean(errors)), labels.units.max() + 1
    if groups == len(labels):
        return 1.0
    if groups == 1:
        return float(len(labels))
    # Few mistakes cannot show that a group errs as one, so they are made up to half a wrong group.
    size, apart = _squares(np.ones(len(labels)), labels) / len(labels), float(np.sum(surprise**2))
    doubt = max(0.0, size * (100 * labels.target.point) ** 2 / 2 - apart)
    together = _squares(surprise, labels) * groups / (groups - 1) + size * doubt
    return max(1.0, together / (apart + doubt))


def standard_error(values: Array, labels: Labels) -> float:
    """That of the mean of a value for each row, with a group as one observation."""
    return math.sqrt(_squares(labels.weights * (values - labels.mean(values)), labels)) / len(labels)


def beats_guessing(errors: Array, labels: Labels) -> bool:
    """Whether the error is clearly below that of always giving these rows' best one answer."""
    leads = labels.errors(labels.target.guess(labels.y)) - errors
    # The labels fix both errors alike, so only the spread within a stratum is noise.
    noise = labels.weights * within_strata(leads, labels.strata, pool_single=False)
    # One more row's worth of variance keeps a few rows without a mistake from counting as certain.
    variance = _squares(noise, labels) + (100 * labels.target.point) ** 2
    return labels.mean(leads) > _CLEAR_LEAD * math.sqrt(variance) / len(labels)


def paired_p_value(first: Array, second: Array, labels: Labels) -> float:
    """The two-sided p-value of equal errors, for two classifiers' errors on the same rows.

    For classes it is McNemar's test with Edwards's correction, on weighted rows and with a group as one
    observation. For other labels it is the same test of the summed differences.
    """
    difference = labels.weights * (first - second)
    if not (variance := _squares(difference, labels)):
        return 1.0
    smallest = np.abs(difference[difference != 0]).min()
    return float(2 * ndtr(-max(abs(difference.sum()) - smallest, 0) / math.sqrt(variance)))


def within_strata(terms: Array, strata: Indices, *, pool_single: bool = True) -> Array:
    """The terms less their stratum's mean. Strata of one row, which show no spread, may count as one."""
    strata = pooled(strata) if pool_single else strata
    return np.asarray(terms - (np.bincount(strata, terms) / np.bincount(strata).clip(1))[strata])


def pooled(strata: Indices) -> Indices:
    """The strata, with those of a single row joined."""
    return np.unique(np.where(np.bincount(strata)[strata] > 1, strata, -1), return_inverse=True)[1]


def _squares(values: Array, labels: Labels) -> float:
    """The sum of the squares of each group's total."""
    return float(np.sum(np.bincount(labels.units, values) ** 2))
