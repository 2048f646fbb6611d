"""From the rows that a classifier got wrong to rates and tests, under the labels' metric and groups."""

import math

import numpy as np
from scipy.special import ndtr

from ..classifier.predictions import Predictions
from ..data.labels import Labels, error_rate, guessing_error
from ..numerics.arrays import Array
from .components import Rate

# Standard errors by which a probe must beat guessing. Noise passes about once in a few hundred tries, since
# choosing the penalty flatters a cross-validated error a little.
_CLEAR_LEAD = 3.3
# A cross-validated error strays further from the test error than its number of rows suggests, since the
# folds' probes share rows and none is the final probe. The factor was chosen on CIFAR-10 and Fashion-MNIST.
WIDENING = 1.25


def tested_labels(predictions: Predictions, metric: str) -> Labels:
    """The true labels of the predicted images, with their groups if there is a column `group`."""
    truth = predictions["truth"].cat
    groups = predictions["group"].factorize()[0] if "group" in predictions else None
    return Labels(truth.categories.to_numpy(), truth.codes.to_numpy(np.int64), groups=groups, metric=metric)


def count(wrong: Array, labels: Labels) -> Rate:
    """The error, with the number of independent and equal rows that would tell as much about it."""
    rows = len(labels) ** 2 / float(np.sum(labels.weights**2))
    return Rate(error_rate(wrong, labels.y, labels.metric), rows / design_effect(wrong, labels))


def design_effect(wrong: Array, labels: Labels) -> float:
    """The factor, at least 1, by which rows that err together in their groups raise the error's variance."""
    surprise = labels.weights * (wrong - error_rate(wrong, labels.y, labels.metric) / 100)
    if labels.groups is None or not surprise.any():
        return 1.0
    if (groups := len(np.unique(labels.groups))) == 1:
        return float(len(labels))
    return max(1.0, _squares(surprise, labels) * groups / (groups - 1) / float(np.sum(surprise**2)))


def beats_guessing(wrong: Array, labels: Labels) -> bool:
    """Whether the error is clearly below that of always answering these rows' commonest class."""
    lead = guessing_error(labels, labels.y) - error_rate(wrong, labels.y, labels.metric)
    # The classes' sizes fix both errors alike, so only the spread within a class is noise.
    by_class = np.bincount(labels.y, wrong) / np.maximum(np.bincount(labels.y), 1)
    # One more row's worth of variance keeps a few rows without a mistake from counting as certain.
    variance = _squares(labels.weights * (wrong - by_class[labels.y]), labels) + 1
    return lead > _CLEAR_LEAD * 100 * math.sqrt(variance) / len(labels)


def paired_p_value(first: Array, second: Array, labels: Labels) -> float:
    """The two-sided p-value of equal errors, for two classifiers' mistakes on the same rows.

    It is McNemar's test with Edwards's correction, on weighted rows and with a group as one observation.
    """
    difference = labels.weights * (first.astype(float) - second)
    if not (variance := _squares(difference, labels)):
        return 1.0
    smallest = np.abs(difference[difference != 0]).min()
    return float(2 * ndtr(-max(abs(difference.sum()) - smallest, 0) / math.sqrt(variance)))


def _squares(values: Array, labels: Labels) -> float:
    """The sum of the squares of each group's total; a row without a group is its own."""
    totals = values if labels.groups is None else np.bincount(labels.groups, values)
    return float(np.sum(totals**2))
