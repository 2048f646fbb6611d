"""The test error to expect of a candidate, and how unsure that is, from its error on held-out images."""

import zlib
from dataclasses import dataclass

import numpy as np
from scipy.special import betaincinv

from ..data.labels import Labels
from ..judge.held_out import WIDENING
from ..judge.rates import design_effect
from ..numerics.arrays import Array
from .bootstrap import Score, resample


@dataclass(frozen=True, eq=False)
class Expectation:
    """An error with its 95% interval, and `draws` of it that pair up between candidates."""

    error: float
    low: float
    high: float
    draws: Array


def expect(held_out: Score, labels: Labels, seed: int) -> Expectation:
    """The expectation that follows from a held-out error."""
    n, error = len(labels), held_out.value
    deviations = WIDENING * (resample(held_out, labels, seed).replicates - error)
    # Few images may by chance hold no mistake, so each candidate is also unsure by one image. Candidates
    # that make the same mistakes get the same draws.
    own = np.random.default_rng([seed, zlib.crc32(held_out.influence.tobytes())])
    draws = error + deviations + own.normal(0, 100 * labels.target.point / n, len(deviations))
    if not labels.target.is_exclusive:
        low, high = np.quantile(draws, [0.025, 0.975]).clip(0, labels.target.highest_error)
        return Expectation(error, float(low), float(high), draws)
    # Jeffreys' interval, for as many independent images as would give this spread.
    independent = n / WIDENING**2
    if 0 < error < 100 and deviations.var() > 0:
        independent = min(independent, error * (100 - error) / deviations.var())
    else:
        independent /= design_effect(np.zeros(n), labels)
    wrong = independent * error / 100
    low, high = 100 * betaincinv(wrong + 0.5, independent - wrong + 0.5, [0.025, 0.975])
    return Expectation(error, min(float(low), error), max(float(high), error), draws)
