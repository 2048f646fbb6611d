"""Temperature scaling (Guo et al. 2017): one number that makes confidences true, and changes no label."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from ..data.labels import Labels
from ..numerics.arrays import Array, Indices
from ..probe.axes import Axes
from ..probe.rows import Rows
from ..probe.tuning import FOLDS, MAX_CROSS_VALIDATED_ROWS, Tuned, fit

Split = tuple[Indices, Indices]

_MOST_LOGITS = 1 << 22
_LOG_RANGE = np.log(1e-4), np.log(1e2)


def fit_temperature(logits: Array, labels: Labels) -> float:
    """The divisor of held-out `logits`, (rows, classes), that makes their `labels` most likely.

    As in Platt (1999), a label counts as slightly unsure. Otherwise a few rows without a mistake would
    drive every confidence to 1.
    """
    doubt, weights = 1 / (len(labels) + 2), labels.weights

    def loss(log_temperature: float) -> float:
        logs = log_softmax(logits.astype(np.float64) / np.exp(log_temperature), axis=1)
        return -float(weights @ ((1 - doubt) * logs[np.arange(len(logs)), labels.y] + doubt * logs.mean(1)))

    return float(np.exp(minimize_scalar(loss, bounds=_LOG_RANGE, method="bounded").x))


def probe_temperature(tuned: Tuned, X: Array, labels: Labels, seed: int) -> float:
    """The temperature of a probe that was tuned on these rows; 1 if none of them can be held out."""
    most, large = _MOST_LOGITS // len(labels.classes), len(labels) > MAX_CROSS_VALIDATED_ROWS
    if large and len(tuned.aside):
        rows = np.sort(np.random.default_rng(seed).permutation(tuned.aside)[:most])
        return fit_temperature(tuned.first.probe(labels.classes).logits(X[rows]), labels.take(rows))
    splits = list(held_out_splits(labels, seed))[: 1 if large else None]
    if not splits:
        return 1.0
    splits = [(kept, held[:: 1 + len(held) // most]) for kept, held in splits]
    logits = _logits(tuned.final.axes, X, labels, tuned.probe.l2, splits)
    return fit_temperature(logits, labels.take(np.concatenate([held for _, held in splits])))


def held_out_logits(X: Array, labels: Labels, l2: float, split: Split, device: torch.device) -> Array:
    """The logits of the rows held out, from a probe on those kept with the prior that `l2` is for all."""
    return _logits(Axes.of(Rows.standard(X, labels, str(device))), X, labels, l2, [split])


def held_out_splits(labels: Labels, seed: int) -> Iterator[Split]:
    """The rows kept and held out in each fold. Groups stay whole, and every class has rows that are kept."""
    folds = labels.folds(FOLDS, seed)
    groups = np.arange(len(labels)) if labels.groups is None else labels.groups
    for fold in np.unique(folds):
        held = folds == fold
        held &= ~np.isin(groups, groups[~np.isin(labels.y, labels.y[~held])])
        if held.any():
            yield np.flatnonzero(~held), np.flatnonzero(held)


def _logits(axes: Axes, X: Array, labels: Labels, l2: float, splits: Sequence[Split]) -> Array:
    """`held_out_logits` of each split in turn. They share the `axes` of all rows, which use no label."""
    parts = []
    for kept, held in splits:
        fitted = fit(axes.folds(kept[None, None]), np.array([l2 * len(labels) / len(kept)]))
        parts.append(fitted.probe(labels.classes).logits(X[held]))
    return np.concatenate(parts)
