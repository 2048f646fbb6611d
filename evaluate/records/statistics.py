"""The `statistics` and `selection` figures of a result record."""

from dataclasses import asdict, replace

import numpy as np

from ... import metadata, zoo
from ...zoo.transforms import pipeline
from ..data.load import Splits
from ..data.splits import stratified_order
from ..features.extract import Extractor, Features
from ..features.views import view_features
from ..numerics.arrays import Indices
from ..risk.statistics import representation_statistics, view_statistics
from ..selection.held_out import invariance_features
from ..selection.scores import selection_scores

Figures = dict[str, float | None]

VIEWS = 3
VIEW_IMAGES = 1000
# A tenth of ImageNet's training set, which is what the study's `train` statistics were taken on.
MAX_ROWS = 128_117
_PLAIN_AUGMENTATION = "crop-flip"
_PLAIN_STEPS = {"crop", "flip", "normalize", "masking"}


def class_statistics(split: str, features: Features, y: Indices, seed: int) -> Figures:
    """The statistics of one split, without its classes of one row; none if that leaves under two classes."""
    rows = _sample(y, MAX_ROWS, seed)
    rows = rows[np.bincount(y[rows])[y[rows]] > 1]
    if len(np.unique(y[rows])) < 2:
        return {}
    X = features.values if len(rows) == len(y) else features.values[rows]
    return _prefixed(split, asdict(representation_statistics(X, y[rows], seed=seed)))


def augmented_statistics(
    extractor: Extractor, splits: Splits, side: int, known: list[Figures], n_images: int, seed: int
) -> list[Figures]:
    """Each encoder's statistics under crops and flips, and under the augmentations of its pretraining.

    `known` has each encoder's `class_statistics`, whose ranks normalise `nc1`.
    """
    record = zoo.record(str(extractor.encoders[0].zoo_name))
    recipes = {"aug": _PLAIN_AUGMENTATION}
    if _has_own_recipe(record):
        recipes["realaug"] = record.augmentation
    figures: list[Figures] = [{} for _ in extractor.encoders]
    for split, images, y in (("train", splits.train, splits.y_train), ("test", splits.test, splits.y_test)):
        if len(sample := images.take(_sample(y, n_images, seed))) < 2:
            continue
        for recipe in dict.fromkeys(recipes.values()):
            augment = pipeline(replace(record, augmentation=recipe), side, train=True)
            for own, plain, views in zip(
                figures, known, view_features(extractor, sample, augment, VIEWS, seed), strict=True
            ):
                rank = plain.get(f"{split}_rank")
                found = asdict(view_statistics(list(views), rank=int(rank) if rank else None))
                for suffix in (suffix for suffix in recipes if recipes[suffix] == recipe):
                    own |= _prefixed(split + suffix, found)
    return figures


def scores(train: Features, y: Indices, seed: int, device: str) -> Figures:
    """The selection scores, with those of invariance where the images have environments."""
    found: Figures = dict(selection_scores(train.values, y, seed=seed))
    if (environments := train.images.environments) is not None and len(np.unique(environments)) > 1:
        found |= invariance_features(train.values, y, environments, seed=seed, device=device).scores()
    return found


def _has_own_recipe(record: zoo.Record) -> bool:
    """Crops and flips are also the zoo's stand-in, so they count only where the design confirms them."""
    steps = getattr(metadata.designs().get(record.name), "augmentations", None)
    return record.augmentation != _PLAIN_AUGMENTATION or (
        isinstance(steps, tuple) and set(steps) <= _PLAIN_STEPS
    )


def _sample(y: Indices, size: int, seed: int) -> Indices:
    return np.sort(stratified_order(y, np.random.default_rng(seed))[::-1][:size])


def _prefixed(prefix: str, figures: Figures) -> Figures:
    return {f"{prefix}_{name}": value for name, value in figures.items()}
