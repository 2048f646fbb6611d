"""Checking a data set for wrong labels, copies and outliers."""

import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Unpack

import numpy as np
import pandas as pd
from PIL import Image

from ..data.copies import MAX_IMAGES, find_copies
from ..data.delimited import column_key
from ..data.images import ImageSet
from ..data.sheets import Tile, contact_sheet
from ..data.sources import Source
from ..data.task import Task, grouped, with_labels
from ..features.options import Options, shows_options, split_options
from ..features.progress import announce
from ..numerics.arrays import Array, Indices, canonical, generator
from ..numerics.sketches import first_equal
from ..route import link_finder, open_route
from .locations import DEFAULT_ENCODER, locations, with_columns
from .outliers import find_outliers
from .wrong_labels import check_judgeable, review

# The most serious first. An image is listed under the first that it has.
PROBLEMS = TWO_LABELS, ACROSS_SPLITS, WRONG_LABEL, OUTLIER, COPY = (
    "copy with another label",
    "copy across splits",
    "wrong label",
    "outlier",
    "copy",
)
_TILES, _GROUPS, _GROUP_TILES = 24, 12, 8


@dataclass(frozen=True, eq=False)
class Findings:
    """The `table` of `audit`, and the `splits` that its rows follow.

    Each row is a copy of the row `first`, and in the group of the row `first_related`. Both may be itself.
    """

    table: pd.DataFrame
    splits: dict[str, ImageSet]
    first: Indices
    first_related: Indices

    @property
    def places(self) -> list[tuple[Source, int]]:
        """Where the image of each row can be read."""
        return [(images.source, row) for images in self.splits.values() for row in images.rows.tolist()]

    def with_problem(self, problem: str) -> pd.DataFrame:
        """The rows that are listed under this problem, the worst first."""
        rows = self.table[self.table["problem"] == problem]
        if by := {WRONG_LABEL: "score", OUTLIER: "distance"}.get(problem):
            return rows.sort_values(by, ascending=False, kind="stable")
        return rows

    def manifest(self, folder: Path) -> pd.DataFrame:
        """Every image, the problems first, as a manifest that lies in `folder`, with its other columns."""
        paths = np.array([path for images in self.splits.values() for path in locations(images, folder)])
        table = self.table.assign(
            path=paths, copy_of=_earlier(paths, self.first), related_to=_earlier(paths, self.first_related)
        )
        if len(self.splits) == 1:
            del table["split"]
        whole = ImageSet.joined(*self.splits.values())
        for column, cells in {"group": whole.groups, "env": whole.environments}.items():
            if cells is not None and column not in map(column_key, whole.columns):
                table[column] = cells
        table = with_columns(table, whole)
        order = [*(self.with_problem(problem).index for problem in PROBLEMS), table.index]
        return table.loc[pd.unique(np.concatenate(order))].round({"score": 4, "distance": 4})

    def contact_sheet(self) -> Image.Image:
        """The worst images of each problem, and the largest groups. A copy stands right of its original."""
        places, sections = self.places, {}
        for problem in PROBLEMS:
            found = self.with_problem(problem).index
            paired = problem not in (WRONG_LABEL, OUTLIER)
            worst = found[: _TILES // 2 if paired else _TILES]
            shown: list[int] = (np.c_[self.first[worst], worst].ravel() if paired else worst).tolist()
            tiles = [self._tile(places, at, problem) for at in shown]
            if tiles:
                sections[f"{problem.capitalize()}: {len(worst)} of {len(found):,}"] = tiles
        sizes = np.bincount(self.first_related)
        count = np.count_nonzero(sizes > 1)
        for number, first in enumerate(np.argsort(-sizes, kind="stable")[: min(count, _GROUPS)], 1):
            members = np.flatnonzero(self.first_related == first)[:_GROUP_TILES].tolist()
            title = f"Related images: group {number} of {count:,}, with {sizes[first]:,} images"
            sections[title] = [self._tile(places, at, COPY) for at in members]
        return contact_sheet(sections or {"No problem was found": []})

    def _tile(self, places: list[tuple[Source, int]], at: int, problem: str) -> Tile:
        return Tile(*places[at], _caption(self.table.loc[at], problem))


@shows_options
def audit(
    encoder: Any,
    data: Any,
    test: Any = None,
    *,
    seed: int = 0,
    image_size: int | None = None,
    skip_unreadable: bool = False,
    ray: str | None = None,
    **options: Unpack[Options],
) -> pd.DataFrame:
    """Find wrong labels and outliers among the training images, and copies among all images.

    Where the data have test images, the validation images count as training images.

    Args:
        encoder: One encoder, in any form that `decompose` takes; None is `dinov2_vits14`.
        data: Labelled images, in any form that `decompose` reads.
        test: Test images that are not part of `data`. They are searched for copies.
        seed: Of the samples that bound the work.
        image_size: The side of the input in pixels, for a name that gives no size itself.
        skip_unreadable: Leave out images that cannot be decoded, with a warning.
        ray: Run on this Ray cluster: an address, `"auto"` or `"local"`.
        options: See `Options`.

    Returns:
        A row for each image, the training images first and in their order: its `path`, `label` and `split`;
        its most serious `problem`, if any; `score`, `suspect` and `suggested`, as in `audit_features`;
        `copy_of`, an earlier image that it repeats; `related_to`, the first image of its group; its
        `distance` from its neighbours, and whether that makes it an `outlier`.

    Examples:
        >>> evaluate.audit("sup_rn18_a1@64", "photos/").problem.value_counts()
    """
    return examine(
        encoder,
        data,
        test,
        seed=seed,
        image_size=image_size,
        skip_unreadable=skip_unreadable,
        ray=ray,
        **options,
    ).table


def examine(
    encoder: Any,
    data: Any,
    test: Any = None,
    *,
    seed: int = 0,
    image_size: int | None = None,
    skip_unreadable: bool = False,
    ray: str | None = None,
    **options: Unpack[Options],
) -> Findings:
    """`audit`, with what it takes to write the manifest and draw the contact sheet."""
    route = open_route(
        DEFAULT_ENCODER if encoder is None else encoder, data, test, testing="as given",
        seed=seed, image_size=image_size, skip_unreadable=skip_unreadable, ray=ray, **options,
    )  # fmt: skip
    rng, (reading, extraction) = generator(seed), split_options(options)
    task = with_labels(route.task, reading)
    if task.labels.target.is_exclusive:
        check_judgeable(task.labels.y)
    given, task = dict(task.splits), grouped(task, reading, link_finder(extraction))
    if remarks := [remark for remark in task.remarks if remark not in route.task.remarks]:
        announce("\n".join(remarks), options.get("progress", True))
    labels, splits, train = task.labels, dict(task.splits), task.train
    if len(splits) == 3 and all(images.labels is not None for images in splits.values()):
        # Beside test images, the validation images are trained on too.
        train = ImageSet.joined(train, splits["val"])
        labels = with_labels(Task({"train": train}), reading).labels
    X = route.features(train)[0].values
    copies = find_copies(*splits.values())
    if not copies.complete:
        warnings.warn(f"Near copies are not looked for among more than {MAX_IMAGES:,} images.", stacklevel=3)
    if labels.target.is_exclusive:
        same_label = first_equal(copies.first[: len(train)] * len(labels.target.names) + labels.y)
        judged = review(X, labels, same_label, rng)
    else:
        announce("Only classes can be judged, so no label is marked as wrong.", options.get("progress", True))
        judged = pd.DataFrame({"score": np.nan, "suspect": False, "suggested": None}, labels.rows)
    judged["distance"], judged["outlier"] = find_outliers(X, rng)
    groups = pd.Series(_joined(splits, "groups"))
    related = np.where(groups.isna(), groups.index, first_equal(groups.factorize()[0]))
    return Findings(_table(splits, judged, copies.first, related), given, copies.first, related)


def _table(
    splits: dict[str, ImageSet], judged: pd.DataFrame, first: Indices, related: Indices
) -> pd.DataFrame:
    paths, label = _joined(splits, "ids"), _joined(splits, "labels")
    split = np.repeat(list(splits), [len(images) for images in splits.values()])
    rows = np.arange(len(paths))
    suspect, outlier = (np.isin(rows, judged.index[judged[name]]) for name in ("suspect", "outlier"))
    names = np.array(["" if each is None else canonical(each) for each in label])
    two_labels = (names != names[first]) & (names != "") & (names[first] != "")
    kinds = [two_labels, split != split[first], suspect, outlier, first != rows]
    columns = {
        "path": paths,
        "label": label,
        "split": split,
        "problem": np.select(kinds, np.array(PROBLEMS, dtype=object), None),  # type: ignore[call-overload]
        "score": judged["score"],
        "suspect": suspect,
        "suggested": judged["suggested"].astype(object),
        "copy_of": _earlier(paths, first),
        "related_to": _earlier(paths, related),
        "distance": judged["distance"],
        "outlier": outlier,
    }
    return pd.DataFrame(columns, index=rows).infer_objects()


def _earlier(paths: Array, first: Indices) -> Array:
    """The path of each row's `first`; None where that is the row itself."""
    earlier = paths.astype(object)[first]
    earlier[first == np.arange(len(first))] = None
    return earlier


def _joined(splits: dict[str, ImageSet], attribute: str) -> Array:
    """An attribute of each image of every split; None where a split lacks it."""
    parts = [(getattr(images, attribute), len(images)) for images in splits.values()]
    return np.concatenate(
        [np.full(n, None) if tags is None else np.asarray(tags, object) for tags, n in parts]
    )


def _caption(row: pd.Series, problem: str) -> tuple[str, str]:
    label = "no label" if pd.isna(row["label"]) else f"labelled {row['label']}"
    return label, f"looks like {row['suggested']}" if problem == WRONG_LABEL else f"in {row['split']}"
