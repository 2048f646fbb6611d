"""Which images to label next."""

from pathlib import Path
from typing import Any, Unpack

import numpy as np
import pandas as pd

from ..data.copies import first_identical
from ..data.images import ImageSet
from ..data.load import load_images, notes_of, readable
from ..errors import InputError, check_whole, listing
from ..features.options import Options, split_options
from ..features.progress import announce
from ..numerics.arrays import Array, Indices, generator
from ..numerics.sketches import first_equal
from .design import most_informative
from .encoding import feature_reader, locations
from .points import on_sphere, sample

# Choosing takes memory and time in the square of these. Only the images that take part are encoded.
MAX_COUNT, MAX_POOL, MAX_LABELLED = 2_000, 5_000, 3_000


def suggest(encoder: Any, pool: Any, count: int, labelled: Any = None, **keywords: Any) -> pd.DataFrame:
    """Choose the images whose labels would teach a classifier the most.

    Args:
        encoder: One encoder, in any form that `decompose` takes; None is `dinov2_vits14`.
        pool: The images to choose from. Any labels that they have are not looked at.
        count: How many to choose, at most 2,000.
        labelled: The images that have labels so far, if any. They may also be in the pool.
        keywords: `seed`, `image_size`, `skip_unreadable`, `ray` and those of `Options`, as for `decompose`.

    Returns:
        A manifest to fill in, the most useful image first: its `path`, and an empty `label`. The index is
        each image's position in the pool.

    Examples:
        >>> evaluate.suggest("sup_rn18_a1@64", "photos/train", 10).to_csv("to_label.csv", index=False)
    """
    return manifest(choose(encoder, pool, count, labelled, **keywords))


def manifest(images: ImageSet, folder: Path | None = None) -> pd.DataFrame:
    """The images with empty labels. Their paths count from `folder`, or are given in full."""
    return pd.DataFrame({"path": locations(images, folder), "label": ""}, index=images.rows)


def choose(
    encoder: Any,
    pool: Any,
    count: int,
    labelled: Any = None,
    *,
    seed: int = 0,
    image_size: int | None = None,
    skip_unreadable: bool = False,
    ray: str | None = None,
    **options: Unpack[Options],
) -> ImageSet:
    """The images of `suggest`."""
    check_whole(1, count=count)
    if count > MAX_COUNT:
        raise InputError(f"count is {count:,}, over the limit of {MAX_COUNT:,}. Label those, then ask again.")
    rng, (reading, extraction) = generator(seed), split_options(options)
    features_of = feature_reader(encoder, image_size, ray, extraction)
    known = {} if labelled is None else load_images(labelled, **reading)
    # The options describe the labelled images, if there are any. The pool is then rendered as they are.
    like_known: Any = next((images.source.reading for images in known.values()), reading)
    whole = _training(load_images(pool, every_image=True, **like_known), "pool")
    fresh = _without(whole, list(known.values()))
    sets = [fresh.take(sample(len(fresh), MAX_POOL, rng))]
    if known:
        train = _training(known, "labelled")
        if train.labels is None:
            raise InputError("The images given as labelled have no labels. Fill them in, or leave them out.")
        sets.append(train.take(sample(len(train), MAX_LABELLED, rng)))
    if skip_unreadable:
        sets = [readable(images) if len(images) else images for images in sets]
    if count > len(sets[0]):
        raise InputError(
            f"count is {count:,}, but the pool has only {len(sets[0]):,} different images that are not "
            "labelled yet. Ask for fewer."
        )
    announce("\n".join([*notes_of(*sets), _found(whole, fresh)]), options.get("progress", True))
    X, *rest = features_of(*sets)
    y = np.unique(np.asarray(sets[1].labels), return_inverse=True)[1] if rest else np.zeros(0, np.int64)
    return sets[0].take(choose_rows(X, count, rest[0] if rest else X[:0], y, rng))


def choose_rows(pool: Array, count: int, known: Array, y: Indices, rng: np.random.Generator) -> Indices:
    """`count` rows of the features `pool`, given the features `known` and their class codes `y`."""
    points = on_sphere(np.concatenate([pool, known]), np.arange(len(pool) + len(known)), rng)
    return most_informative(points[: len(pool)], count, points[len(pool) :], y)


def _training(splits: dict[str, ImageSet], name: str) -> ImageSet:
    if len(splits) > 1 and (name == "pool" or "train" not in splits):
        raise InputError(f"The {name} images have the splits {listing(splits)}. Pass one of them.")
    return splits.get("train") or next(iter(splits.values()))


def _without(pool: ImageSet, known: list[ImageSet]) -> ImageSet:
    """The pool without the known images of any split, and without identical copies of its own."""
    sets = [*known, pool]
    start = sum(map(len, known))
    rows = np.arange(start, start + len(pool))
    fresh = first_identical(*sets)[start:] == rows
    if all(images.source.files for images in sets):  # Files that are too many to compare have their paths.
        paths = np.array([path for images in sets for path in locations(images, Path())])
        fresh &= first_equal(paths)[start:] == rows
    return pool.take(np.flatnonzero(fresh))


def _found(whole: ImageSet, fresh: ImageSet) -> str:
    text = f"Found {len(whole):,} images in the pool."
    if len(fresh) < len(whole):
        text += f" {len(whole) - len(fresh):,} of them are labelled already, or are copies."
    return text + (f" Choosing among {MAX_POOL:,} random ones." if len(fresh) > MAX_POOL else "")
