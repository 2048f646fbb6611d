"""The errors behind the decomposition of a head that is trained step by step, such as the attention probe.

Such a head learns its own rows by heart, so they say nothing of its floor. That is read from how much worse
it does with a quarter of the labels.
"""

import math
from typing import Any

import numpy as np

from ..data.labels import Labels
from ..features.featurised import Featurised
from ..judge.held_out import HeldOut, rest
from ..judge.rates import Rate, count, standard_error
from ..learners.base import Learner, Trained
from ..learners.head import Head
from ..numerics.arrays import Array, Indices
from .components import Risks
from .learning_curve import remaining
from .measuring import Measurement, on_the_curve

_PARTS = 4
# The floor may be off by this share of the way down to it, since no curve is exactly a power law.
_MISFIT = 0.5


def floor_by_fewer_labels(learner: Learner, inputs: Any, held_out: HeldOut, seed: int) -> Rate:
    """The floor of the learner that made this pass over these inputs."""
    everything, labels, rate = held_out.everything, held_out.labels, held_out.rate
    kept = [_quarter(everything, rest(everything, held), seed) for held in held_out.folds]
    low, high = rate.interval
    if not held_out.learns or (factor := held_out.n_fit / np.mean([*map(len, kept)])) < 2:
        return unknown_floor(held_out)
    # With fewer labels the gap to the floor is 1 / remaining(factor) times as wide.
    worse = learner.judge_on(inputs, everything, kept, held_out.folds).errors - held_out.errors
    gaps = worse / (1 / remaining(factor) - 1)
    gap = float(np.clip(labels.mean(gaps), 0, rate.value))
    doubt, floor = math.hypot(2 * standard_error(gaps, labels), _MISFIT * gap), rate.value - gap
    below, above = (math.hypot(end - rate.value, doubt) for end in (low, high))
    return Rate(floor, ends=(max(floor - below, 0.0), min(floor + above, high)))


def unknown_floor(held_out: HeldOut) -> Rate:
    """All that can be said without a curve: the floor is no higher than the held-out error."""
    return Rate(min(held_out.error, held_out.labels.guessing_error()), ends=(0.0, held_out.rate.interval[1]))


def measure_learnt(
    learner: Learner, trained: Trained, features: Featurised, risk: Rate, estimator: str, order: str
) -> Measurement:
    """The errors that stand beside `risk`, by either estimator."""
    labels, tested = features.labels, features.test_labels
    if (held_out := trained.held_out) is None:
        raise labels.too_few("held out")
    if estimator == "curve":
        return on_the_curve(
            floor_by_fewer_labels(learner, features.train, held_out, features.seed), held_out, risk
        )

    def error(head: Head, inputs: Array, of: Labels) -> Rate:
        return count(of.errors(held_out.target.answers(head.outputs(inputs))), of)

    pooled = None
    if order == "alternative":
        both = learner.extended(trained.head, [features.train, features.test], [labels, tested])
        pooled = error(both, features.test, tested)
    risks = Risks(error(trained.head, features.train, labels), held_out.rate, risk, pooled)
    return Measurement(risks, {}, round(held_out.n_fit), held_out.learns, True)


def _quarter(labels: Labels, rows: Indices, seed: int) -> Indices:
    """About a quarter of these rows, in whole groups, since repeats add little to what is learnt."""
    parts = labels.take(rows).folds(seed, _PARTS)
    return rows[parts[0]] if parts and len(parts[0]) > 1 else rows
