"""Finding the wrong labels among rows of features."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from ..data.labels import Labels
from ..errors import InputError, listing
from ..numerics.arrays import Array, Indices, check_features, generator
from .verdicts import judge_labels

MIN_CLASS_SIZE = 3
_MANY_SUSPECTS = 0.15


def audit_features(X: Any, y: Any, *, groups: Any = None, seed: int = 0) -> pd.DataFrame:
    """Find the rows whose labels are probably wrong. Each label is judged by all the other rows.

    Args:
        X: (rows, d) features, such as an encoder's. A memory map is read in chunks.
        y: One label per row: whole numbers or strings.
        groups: Each row's group, such as its patient. A label is judged only by the rows of other groups.
        seed: Seeds the samples that bound the work on more than 2,000 rows.

    Returns:
        A row for each row of `X`, in its order. `score` runs from 0 to 1, and higher is more suspect;
        `suspect` marks the rows to review; `suggested` is the likeliest label. The rows of a class with fewer
        than three rows are not judged, and have no score.

    Examples:
        >>> table = evaluate.audit_features(X, y)
        >>> table[table.suspect].sort_values("score", ascending=False)
    """
    X = check_features(X)
    labels = Labels.of(y, groups, label_type="classes", rows=len(X))
    return review(X, labels, labels.rows, generator(seed))


def check_judgeable(y: Indices) -> None:
    """Refuse class codes that are too few to judge each other."""
    if np.count_nonzero(np.bincount(y) >= MIN_CLASS_SIZE) < 2:
        raise InputError(
            f"Judging labels needs two classes of {MIN_CLASS_SIZE} or more examples. Add examples."
        )


def review(X: Array, labels: Labels, first: Indices, rng: np.random.Generator) -> pd.DataFrame:
    """The table of `audit_features`. Each row takes the verdict on the row `first`, of which it is a copy.

    Copies with the same label are judged once, since they would vouch for each other.
    """
    y, classes = labels.y, np.array(labels.target.names)
    distinct = first == np.arange(len(y))
    check_judgeable(y[distinct])
    large = np.bincount(y[distinct]) >= MIN_CLASS_SIZE
    if not large.all():
        warnings.warn(
            f"The labels {listing(classes[~large])} were not judged: each has fewer than {MIN_CLASS_SIZE} "
            "examples. Check their spelling, or add examples.",
            stacklevel=3,
        )
    rows = np.flatnonzero(distinct & large[y])
    verdicts = judge_labels(X, rows, (np.cumsum(large) - 1)[y[rows]], labels.take(rows).units, rng)
    if not verdicts.informed:
        warnings.warn(
            "No label is marked as suspect, because these features hardly predict the labels. Use a "
            "stronger encoder, or more examples.",
            stacklevel=3,
        )
    elif verdicts.suspect.mean() > _MANY_SUSPECTS:
        warnings.warn(
            f"{verdicts.suspect.mean():.0%} of the labels are suspect. If the first of them turn out to be "
            "right, the encoder cannot tell these classes apart: use a stronger one.",
            stacklevel=3,
        )
    score, suspect, suggested = np.full(len(y), np.nan), np.zeros(len(y), dtype=bool), y.copy()
    score[rows], suspect[rows] = verdicts.score, verdicts.suspect
    suggested[rows] = np.flatnonzero(large)[verdicts.suggested]
    return pd.DataFrame(
        {"score": score[first], "suspect": suspect[first], "suggested": classes[suggested[first]]}
    )
