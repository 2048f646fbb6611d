"""The Task: which images train, which test, and their labels. Every command starts from one."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Unpack

import numpy as np

from ..errors import InputError, check_whole, listing
from ..numerics.arrays import Array, Indices, check_labels
from .grouping import FindLinks, clear_of_test, relate, with_groups
from .images import ImageSet
from .labels import Labels
from .load import load_together, readable, remarks_of
from .options import NONE, DataOptions
from .paths import Splits
from .related import find_pixel_links
from .sources import digest
from .splits import TEST_SHARE, Budget

Testing = Literal["test", "leave out", "use all", "as given"]

IMAGENET_SHAPE = 1_281_167, 1000
# `suggest` marks in this column the images that it chose for their worth, which are no fair test.
CHOSEN_BY, SUGGEST = "chosen_by", "suggest"


@dataclass(frozen=True, eq=False)
class Task:
    """Images by split, and the labels of those splits that are `encoded`.

    A task for choosing among encoders has no test images. If some were kept back from it, because a later
    test would use them, `whole` is the task with them. A task for describing images may have no labels.
    `is_own_split` says that riskzoo set the test images aside, so that a classifier may learn from them
    later.
    """

    splits: Mapping[str, ImageSet]
    encoded: Mapping[str, Labels] = field(default_factory=dict)
    seed: int = 0
    whole: "Task | None" = None
    is_own_split: bool = False

    @property
    def train(self) -> ImageSet:
        return self.splits.get("train") or next(iter(self.splits.values()))

    @property
    def test(self) -> ImageSet:
        return self.splits.get("test") or self.train.take(self.train.rows[:0])

    @property
    def labels(self) -> Labels:
        """Those of the training images."""
        return self.encoded["train"]

    @property
    def test_labels(self) -> Labels:
        return self.encoded["test"]

    def take(self, rows: Indices) -> "Task":
        """The same task with only these training rows."""
        return replace(
            self,
            splits={**self.splits, "train": self.train.take(rows)},
            encoded={**self.encoded, "train": self.labels.take(rows)},
        )

    def with_budget(self, budget: int | str | None) -> "Task":
        """The same task with so many labels a class (5), a share of them ("1%"), or all (None)."""
        if budget is None:
            return self
        return replace(self.with_size(self.labels.size_of(Budget.parse(budget))), is_own_split=False)

    def with_size(self, size: int) -> "Task":
        """The same task with at most this many labels."""
        return self.take(self.labels.draw(size, np.random.default_rng(self.seed)))

    def with_environments(self) -> "Task":
        """The same task with its environments encoded, or an error if they cannot be compared."""
        return replace(self, encoded={**self.encoded, "train": self.labels.within(self.train.environments)})

    def divided(self, learnt: Array | None = None) -> "Task":
        """The same task with a fifth of its images set aside for testing, and none with a `learnt` mark."""
        may_go = np.asarray(self.train.columns.get(CHOSEN_BY, np.full(len(self.train), "")) != SUGGEST)
        if not may_go.any():
            raise InputError(
                "`riskzoo suggest` chose all of these images, so they are no fair test. Label some random "
                "ones too, or pass test images with --test."
            )
        if learnt is not None and not (may_go := may_go & ~np.isin(self.train.marks, learnt)).any():
            raise _nothing_new()
        rows = self.labels.split(self.seed, self.train.lots(self.seed), may_go)
        task = replace(
            self,
            splits=dict(zip(("train", "test"), map(self.train.take, rows), strict=True)),
            encoded=dict(zip(("train", "test"), self.labels.divided(*rows), strict=True)),
            is_own_split=True,
        )
        return _remarking(task, *_gaps_of_test(task))

    @cached_property
    def fingerprint(self) -> str:
        """Changes with any image, any label and the split."""
        if len(self.splits) == 1:
            return self.train.fingerprint
        return digest("".join(images.fingerprint for images in self.splits.values()).encode()).hex()

    @property
    def remarks(self) -> list[str]:
        """How the images were read and grouped, a sentence each."""
        return remarks_of(*self.splits.values())

    def __str__(self) -> str:
        words = {"train": "training" if self.encoded or len(self.splits) > 1 else "", "val": "validation"}
        sizes = " and ".join(f"{len(s):,} {words.get(name, name)}".strip() for name, s in self.splits.items())
        spare = len((self.whole or self).train) - len(self.train)
        rest = f" Another {spare:,} are kept back for testing." if spare else ""
        found = f"Found {sizes} images{f' {self.labels.target}' if self.encoded else ''}.{rest}"
        return "\n".join([*self.remarks, found])


def load_task(
    data: Any,
    test: Any = None,
    *,
    testing: Testing = "test",
    seed: int = 0,
    metric: str = "error",
    environments: Any = None,
    skip_unreadable: bool = False,
    learnt: Array | None = None,
    as_published: bool = False,
    find_links: FindLinks = find_pixel_links,
    **options: Unpack[DataOptions],
) -> Task:
    """The task that images pose, given in any form that `load_images` reads.

    The test images are `test` if given, else the labelled `test` split of `data`, else its `val` split, else
    a fifth of it. A `val` split that is not tested on joins the training images. Related images stay on one
    side, unless `groups` is `"none"`.

    Args:
        testing: `"leave out"` gives the same training images, and no test images. `"use all"` does likewise,
            but keeps no fifth back from data that have no split. `"as given"` keeps every split as it is,
            and needs no labels.
        environments: Each image's environment, for data that do not name it.
        learnt: The marks of images that an encoder has learnt from, and that therefore cannot judge it.
        as_published: Whether ImageNet stays exactly as the study had it.
        find_links: Gives the links between the pixels of some sets, perhaps from a cache.
    """
    check_whole(0, seed=seed)
    usable = readable if skip_unreadable else lambda images: images
    splits, *apart = load_together([data] if test is None else [data, test], options, skip_unreadable)
    if testing == "as given":
        (first, train), *others = _as_given(splits, apart).items()
        given = {first: _with_groups(train, options), **dict(others)}
        task = Task({name: usable(images) for name, images in given.items()}, seed=seed)
        with suppress(InputError):  # The commands that need labels say what is wrong with them.
            task = with_labels(task, options)
        return task

    train, val, tested = _roles(splits, apart)
    if environments is not None:
        train = replace(train, environments=check_labels(environments, "environments", len(train)))
    may_grow = environments is None and isinstance(options.get("groups"), str | None)
    sets = {"train": usable(_with_validation(_with_groups(train, options), val, may_grow))}
    sets |= {"test": usable(tested)} if tested else {}
    task = with_labels(Task(sets, seed=seed), options, metric)
    if not (as_published and is_imagenet(task.labels)):
        task = grouped(task, options, find_links, clears_test=True, learnt=learnt)
    if testing == "test":
        return _with_test_labels(task) if tested else task.divided(learnt)
    if learnt is not None:
        task = _without_learnt(task, "train", learnt)
    whole = Task({"train": task.train}, {"train": task.labels}, seed)
    if testing == "leave out" and not tested:
        with suppress(InputError):  # Data that cannot be split will never be tested on.
            kept = task.divided()
            return Task({"train": kept.train}, {"train": kept.labels}, seed, whole=whole)
    return whole


def is_imagenet(labels: Labels) -> bool:
    """Whether a training set has the size and classes of ImageNet-1K."""
    return (len(labels), len(labels.target.names)) == IMAGENET_SHAPE


def grouped(
    task: Task,
    options: DataOptions,
    find_links: FindLinks,
    *,
    clears_test: bool = False,
    learnt: Array | None = None,
) -> Task:
    """The task with related images in groups.

    One that `clears_test` trains on no test image's repeat, and tests on no repeat of a `learnt` image.
    """
    asked, sets, related = options.get("groups"), list(task.splits.values()), None
    if not (isinstance(asked, str) and asked == NONE and task.train.groups is None):
        related = relate(sets, task.labels, find_links if asked is None else None)
        task = replace(task, splits=dict(zip(task.splits, with_groups(sets, related), strict=True)))
        task = replace(task, encoded={"train": task.labels.grouped(task.train.groups)})
    if not (clears_test and "test" in task.splits):
        return task
    given = task.test.rows
    task = task if learnt is None else _without_learnt(task, "test", learnt)
    if related is None:
        return task
    tested = np.flatnonzero(np.isin(given, task.test.rows))
    rows, remark = clear_of_test(task.train, task.labels, related, tested, is_asked=asked is not None)
    return _remarking(task.take(rows), remark) if remark else task


def _without_learnt(task: Task, split: str, learnt: Array) -> Task:
    """The task without this split's images that have a `learnt` mark, or share a group with one that has."""
    images, whole = task.splits[split], ImageSet.joined(*task.splits.values())
    is_seen = np.isin(images.marks, learnt)
    if images.groups is not None and whole.groups is not None:
        is_seen |= np.isin(images.groups.astype(str), whole.groups[np.isin(whole.marks, learnt)].astype(str))
    if is_seen.all():
        raise _nothing_new()
    if not is_seen.any():
        return task
    rows = np.flatnonzero(~is_seen)
    task = (
        task.take(rows)
        if split == "train"
        else replace(task, splits={**task.splits, split: images.take(rows)})
    )
    return _remarking(
        task, f"Left out {is_seen.sum():,} images that an encoder has learnt from, or repeats of them."
    )


def _gaps_of_test(task: Task) -> Iterator[str]:
    """What a test set that riskzoo drew cannot show."""
    labels, tested = task.labels, task.test_labels
    if len(tested) < TEST_SHARE * len(labels) / 2:
        yield f"Only {len(tested):,} images could be set aside, since the others are no fair test."
    if labels.target.is_exclusive:
        is_missed = (np.bincount(labels.y) >= 1 / TEST_SHARE) & ~np.isin(range(labels.y.max() + 1), tested.y)
        if is_missed.any():
            yield (
                f"The test error says nothing of {listing(np.array(labels.target.names)[is_missed])}: none "
                "of those images would be new to the classifier. Add pictures of other subjects."
            )


def _roles(splits: Splits, apart: list[Splits]) -> tuple[ImageSet, ImageSet | None, ImageSet | None]:
    """The training images, validation images that may join them, and the test images."""
    train = _labelled(splits, ("train",))
    others = {name: images for name, images in splits.items() if images is not train}
    labelled = {name: images for name, images in others.items() if images.labels is not None}
    tested = _labelled(apart[0], ("test", "val", "train")) if apart else labelled.pop("test", None)
    tested, val = (tested, labelled.get("val")) if tested else (labelled.get("val"), None)
    for name, images in others.items():
        if images is not tested and images is not val:
            why = "have no labels" if images.labels is None else "are replaced by the test images given apart"
            remark = f"The {len(images):,} images of the split {name!r} {why}, and are not used."
            train = replace(train, remarks=(*train.remarks, remark))
    _check_label_kinds(*filter(None, (train, val, tested)))
    return train, val, tested


def _with_validation(train: ImageSet, val: ImageSet | None, may_grow: bool) -> ImageSet:
    if val is None:
        return train
    if not may_grow:
        remark = f"The {len(val):,} validation images are not used, as they lack a group or an environment."
        return replace(train, remarks=(*train.remarks, remark))
    joined = ImageSet.joined(train, val, names=("train", "val"))
    remark = f"The {len(val):,} validation images join the training images, as the test images are others."
    return replace(joined, remarks=(*joined.remarks, remark))


def _with_test_labels(task: Task) -> Task:
    test = task.test
    labels = task.labels.like(test.labels, test.groups, name="The test set")
    return replace(task, encoded={**task.encoded, "test": labels})


def _remarking(task: Task, *remarks: str) -> Task:
    train = replace(task.train, remarks=(*task.train.remarks, *remarks))
    return replace(task, splits={**task.splits, "train": train})


def _nothing_new() -> InputError:
    return InputError(
        "The encoder was trained on every image that could test it, so any error would be too low. Add new "
        "images, or pass new test images with --test."
    )


def with_labels(task: Task, options: DataOptions, metric: str = "error") -> Task:
    """The task with its training images' labels encoded, or an error that says why they cannot be."""
    train = _labelled({"train": task.train}, ("train",))
    labels = Labels.of(
        train.labels, train.groups, label_type=options.get("label_type"), column=train.label_column,
        metric=metric, name="The training set",
    )  # fmt: skip
    return replace(task, encoded={"train": labels})


def _with_groups(images: ImageSet, options: DataOptions) -> ImageSet:
    if isinstance(groups := options.get("groups"), str | None):
        return images
    return replace(images, groups=check_labels(groups, "groups", len(images)))


def _as_given(splits: dict[str, ImageSet], apart: list[dict[str, ImageSet]]) -> dict[str, ImageSet]:
    """The splits of the data and of any separate test images, the training images first."""
    splits = {name: splits[name] for name in ("train", "val", "test") if name in splits}
    for given in apart:
        if "test" in splits:
            raise InputError("The data have a test split already. Leave out the separate test images.")
        splits["test"] = next(given[name] for name in ("test", "val", "train") if name in given)
    return splits


def _labelled(splits: dict[str, ImageSet], wanted: tuple[str, ...]) -> ImageSet:
    found = list(splits.values()) if len(splits) == 1 else [splits[name] for name in wanted if name in splits]
    if not found:
        raise InputError(f"The data have the splits {listing(splits)} and none called {wanted[0]!r}.")
    for images in found:
        if images.labels is not None:
            return images
    raise found[0].no_labels_error()


def _check_label_kinds(*sets: ImageSet) -> None:
    """Among classes named 0 to 10, a Dataset's label 2 may mean the third name, "10", or the name "2"."""
    named = [np.unique(s.labels) for s in sets if s.labels is not None and s.labels.dtype.kind == "U"]
    if len(named) == 1 and any(
        s.source.numbers_classes and np.asarray(s.labels).dtype.kind in "iu" for s in sets
    ):
        [names] = named
        if all(map(str.isdigit, names)) and list(names) != list(map(str, range(len(names)))):
            raise InputError(
                f"One split names its classes ({listing(names)}) and the other numbers them, so they cannot "
                "be matched safely. Give the numbered Dataset a list `classes`, or let it yield the names."
            )
