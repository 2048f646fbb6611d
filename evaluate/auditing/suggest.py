"""Which images to label next."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

import numpy as np
import pandas as pd

from ..data.copies import first_identical
from ..data.images import ImageSet
from ..data.labels import Labels
from ..data.load import load_images, readable, remarks_of
from ..data.options import NONE, DataOptions
from ..data.related import find_related
from ..data.splits import TEST_SHARE
from ..data.task import CHOSEN_BY, SUGGEST, Task
from ..errors import InputError, check_whole, listing
from ..features.extract import ExtractionOptions
from ..features.options import Options, shows_options, split_options
from ..features.progress import announce
from ..numerics.arrays import Array, Indices, generator
from ..numerics.sketches import first_equal
from ..route import link_finder, open_route
from .informative import most_informative
from .locations import DEFAULT_ENCODER, locations, with_columns
from .points import on_sphere, sample

# Choosing takes memory and time in the square of these. Only the images that take part are encoded.
MAX_COUNT, MAX_POOL, MAX_LABELLED = 2_000, 5_000, 3_000


@shows_options
def suggest(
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
) -> pd.DataFrame:
    """Choose the images whose labels would teach a classifier the most.

    Args:
        encoder: One encoder, in any form that `decompose` takes; None is `dinov2_vits14`.
        pool: The images to choose from. Any labels that they have are not looked at.
        count: How many to choose, at most 2,000.
        labelled: The images that have labels so far, if any. They may also be in the pool.
        seed: Of the samples that bound the work.
        image_size: The side of the input in pixels, for a name that gives no size itself.
        skip_unreadable: Leave out images that cannot be decoded, with a warning.
        ray: Run on this Ray cluster: an address, `"auto"` or `"local"`.
        options: See `Options`.

    Returns:
        A manifest to fill in, the most useful image first: its `path`, and an empty `label`. Up to a fifth
        are drawn by `chance` in place of `suggest`, as the column `chosen_by` says, since only those can test
        a classifier fairly. The pool's other columns are kept. The index is each image's position in it.

    Examples:
        >>> evaluate.suggest("sup_rn18_a1@64", "photos/train", 10).to_csv("to_label.csv", index=False)
    """
    return manifest(
        choose(
            encoder,
            pool,
            count,
            labelled,
            seed=seed,
            image_size=image_size,
            skip_unreadable=skip_unreadable,
            ray=ray,
            **options,
        )
    )


def manifest(images: ImageSet, folder: Path | None = None) -> pd.DataFrame:
    """The images with empty labels. Their paths count from `folder`, or are given in full."""
    table = pd.DataFrame({"path": locations(images, folder), "label": ""}, index=images.rows)
    return with_columns(table, images)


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
    framing = options.get("framing", "auto")
    known = {} if labelled is None else load_images(labelled, **reading)
    # The options describe the labelled images, if there are any. The pool is then rendered as they are.
    like_known: Any = next((images.source.reading for images in known.values()), reading)
    whole = replace(_training(load_images(pool, every_image=True, **like_known), "pool"), labels=None)
    route = open_route(
        DEFAULT_ENCODER if encoder is None else encoder, whole,
        testing="as given", seed=seed, image_size=image_size, ray=ray, framing=framing, **extraction,
    )  # fmt: skip
    fresh = _without(whole, list(known.values()))
    sets = [fresh.take(sample(len(fresh), MAX_POOL, rng))]
    if known:
        train = _training(known, "labelled")
        if train.labels is None:
            raise InputError("The images given as labelled have no labels. Fill them in, or leave them out.")
        sets.append(train.take(sample(len(train), MAX_LABELLED, rng)))
    if skip_unreadable:
        sets = [readable(images) if len(images) else images for images in sets]
    if not len(fresh):
        raise InputError("Every image of the pool is among the labelled ones. Pass a pool of other images.")
    if count > len(sets[0]):
        raise InputError(
            f"count is {count:,}, but the pool has only {len(sets[0]):,} different images that are not "
            "labelled yet. Ask for fewer."
        )
    if remarks := [*remarks_of(*sets[1:]), *_remarks(whole, fresh)]:
        announce("\n".join(remarks), options.get("progress", True))
    y = np.unique(_strata(sets[1], options), return_inverse=True)[1] if known else np.zeros(0, np.int64)
    if framing == "auto" and y.any():
        labels = Labels.of(y, sets[1].groups, label_type="classes")
        route = route.with_chosen_framing(Task({"train": sets[1]}, {"train": labels}, seed))
    X, *rest = (features.values for features in route.features(*sets))
    drawn = rng.choice(len(X), _lacking_for_a_test(count, known), replace=False)
    others = _unrelated(sets[0], drawn, count, reading, extraction)
    useful = others[choose_rows(X[others], count - len(drawn), rest[0] if rest else X[:0], y, rng)]
    how = np.repeat([SUGGEST, "chance"], [len(useful), len(drawn)])
    chosen = sets[0].take(np.r_[useful, drawn])
    # Among the pool's columns may be the ids that keep related images together.
    return replace(chosen, columns={**chosen.columns, CHOSEN_BY: how})


def _unrelated(
    pool: ImageSet, drawn: Indices, count: int, reading: DataOptions, extraction: ExtractionOptions
) -> Indices:
    """The rows to choose from. A random image can be tested on only if no chosen one is related to it."""
    others = np.delete(np.arange(len(pool)), drawn)
    if not len(drawn) or str(reading.get("groups")) == NONE:
        return others
    groups = find_related(pool, strata=None, pixels=link_finder(extraction)(pool)).codes
    apart = others[~np.isin(groups[others], groups[drawn])]
    return apart if len(apart) + len(drawn) >= count else others


def _lacking_for_a_test(count: int, known: dict[str, ImageSet]) -> int:
    """How many of the new images must be random, for a test set to be drawn from all that are labelled."""
    if len(known) > 1:
        return 0
    total = sum(map(len, known.values()))
    chosen = sum(
        np.count_nonzero(each.columns.get(CHOSEN_BY, np.zeros(0, str)) == SUGGEST) for each in known.values()
    )
    return int(np.clip(round(TEST_SHARE * (total + count)) - (total - chosen), 0, round(TEST_SHARE * count)))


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


def _strata(images: ImageSet, options: Options) -> Indices:
    """The classes of the labelled images, or what stands for classes among tags and numbers."""
    if len(np.unique(np.asarray(images.labels))) == 1:
        return np.zeros(len(images), np.int64)
    return Labels.of(images.labels, label_type=options.get("label_type"), column=images.label_column).strata


def _remarks(whole: ImageSet, fresh: ImageSet) -> Iterator[str]:
    if len(fresh) < len(whole):
        yield f"{len(whole) - len(fresh):,} images of the pool are labelled already, or are copies."
    if len(fresh) > MAX_POOL:
        yield f"Choosing among {MAX_POOL:,} random ones."
