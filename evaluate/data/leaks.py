"""Warnings of copies that a split or a fold would divide, so that a probe is tested on what it has seen."""

import numpy as np

from .copies import find_copies
from .task import Task

# Fewer copies than this share of the training images cannot move a held-out error by a point.
_HARMLESS_SHARE = 0.01
_REMEDY = (
    "`riskzoo audit` lists them. Remove the copies or, if they are repeat shots of one subject, name that "
    "subject in a manifest's column and pass it as --group (groups=)."
)


def copy_warnings(task: Task) -> list[str]:
    """What to say of near copies across the split, and of copies or near copies among the training images."""
    n, copies, found = len(task.train), find_copies(task.train, task.test), []
    # Identical images across the split are reported when the task is loaded.
    near = np.flatnonzero((copies.first[n:] < n) & (copies.first_identical[n:] >= n))
    if len(near):
        example = f"{task.test.ids[near[0]]!r} of {task.train.ids[copies.first[n + near[0]]]!r}"
        found.append(
            f"{len(near):,} of the {len(task.test):,} test images are near copies of training images, such "
            f"as {example}, which makes the test error look smaller than it is. {_REMEDY}"
        )
    groups = task.labels.units
    repeats = np.flatnonzero(groups != groups[copies.first[:n]])
    if len(repeats) > _HARMLESS_SHARE * n:
        example = f"{task.train.ids[repeats[0]]!r} of {task.train.ids[copies.first[repeats[0]]]!r}"
        found.append(
            f"{len(repeats):,} of the {n:,} training images are copies or near copies of others, such as "
            f"{example}, which makes scores and held-out errors look better than they are. {_REMEDY}"
        )
    return found
