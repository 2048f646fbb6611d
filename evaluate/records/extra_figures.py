"""The `statistics` and `selection` figures of a result record."""

from dataclasses import asdict

import numpy as np

from ... import metadata, zoo
from ..data.labels import Labels
from ..data.splits import sample
from ..data.task import Task
from ..features.runner import LoadedEncoder
from ..numerics.arrays import Array, Indices
from ..risk.statistics import representation_statistics, view_statistics
from ..selection.environments import check_environments, measure
from ..selection.evidence.maximised import factorise, maximise
from ..selection.evidence.regression import Responses
from ..selection.scores import Method, evidence_score, summed_loss
from ..selection.training_speed.heads import SUMS, head_losses

Figures = dict[str, float | None]

VIEWS = 3
VIEW_IMAGES = 1000
# A tenth of ImageNet's training set, which is what the study's `train` statistics were taken on.
MAX_ROWS = 128_117
_PLAIN_AUGMENTATION = "crop-flip"
_PLAIN_STEPS = {"crop", "flip", "normalize", "masking"}


def statistics(loaded: LoadedEncoder, task: Task, view_images: int) -> Figures:
    """The statistics of each split, plain and then under augmentation of `view_images` of its images."""
    features = loaded.features(task.train, task.test)
    splits = list(zip(("train", "test"), features, (task.labels.y, task.test_labels.y), strict=True))
    figures: Figures = {}
    for split, part, y in splits:
        figures |= _prefixed(split, _class_statistics(part.values, y, task.seed))
    if (record := loaded.encoder.facts) is None:  # Only a record says how to augment.
        return figures
    recipes = {"aug": _PLAIN_AUGMENTATION} | (
        {"realaug": record.augmentation} if _has_own_recipe(record) else {}
    )
    for split, part, y in splits:
        images, rank = part.images.take(sample(y, view_images, task.seed)), figures.get(f"{split}_rank")
        for suffix, recipe in recipes.items() if len(images) > 1 else ():
            views = loaded.views(images, recipe, part.origin.image_size or 0, VIEWS, task.seed)
            found = view_statistics(list(views), rank=int(rank) if rank else None)
            figures |= _prefixed(split + suffix, asdict(found))
    return figures


def scores(X: Array, labels: Labels, environments: Array | None, method: Method) -> Figures:
    """The selection scores of the training features, with those of invariance where there are environments.

    `evidence` is what `select` ranks by, and `logme` the paper's form of it. A diverged speed is missing.
    """
    y, losses = labels.y, head_losses(X, labels, seed=method.seed)
    speeds = {name: summed_loss(losses, name) for name in SUMS}
    found: Figures = {
        "evidence": evidence_score(X, labels, method).value,
        "logme": maximise(factorise(X, Responses.read(y, len(X), one_hot=True))).logme,
        **{name: speed.value if speed.converged else None for name, speed in speeds.items()},
    }
    if environments is not None and len(np.unique(environments)) > 1:
        check_environments(labels := labels.within(environments))
        found |= measure(X, labels, method.learner).scores()
    return found


def _class_statistics(X: Array, y: Indices, seed: int) -> Figures:
    """Classes of one row are left out; if that leaves under two classes, there are no statistics."""
    rows = sample(y, MAX_ROWS, seed)
    rows = rows[np.bincount(y[rows])[y[rows]] > 1]
    if len(np.unique(y[rows])) < 2:
        return {}
    return asdict(representation_statistics(X if len(rows) == len(y) else X[rows], y[rows], seed=seed))


def _has_own_recipe(record: zoo.Record) -> bool:
    """Crops and flips are also the zoo's stand-in, so they count only where the design confirms them."""
    steps = getattr(metadata.designs().get(record.name), "augmentations", None)
    return record.augmentation != _PLAIN_AUGMENTATION or (
        isinstance(steps, tuple) and set(steps) <= _PLAIN_STEPS
    )


def _prefixed(prefix: str, figures: Figures) -> Figures:
    return {f"{prefix}_{name}": value for name, value in figures.items()}
