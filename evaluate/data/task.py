"""The Task: which images train, which test, and their labels. Every command starts from one."""

import warnings
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Unpack

import numpy as np

from ..errors import InputError, check_whole, listing
from ..numerics.arrays import Array, Indices, check_labels
from .images import ImageSet, digest
from .labels import Labels
from .load import load_together, notes_of, readable
from .options import DataOptions
from .splits import Budget

Testing = Literal["test", "leave out", "use all", "as given"]


@dataclass(frozen=True, eq=False)
class Task:
    """Images by split, and the labels of those splits that are `encoded`.

    A task for choosing among encoders has no test images. If some were kept back from it, because a later
    test would use them, `whole` is the task with them. A task for describing images may have no labels.
    """

    splits: Mapping[str, ImageSet]
    encoded: Mapping[str, Labels] = field(default_factory=dict)
    seed: int = 0
    whole: "Task | None" = None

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
        return self if budget is None else self.with_size(self.labels.size_of(Budget.parse(budget)))

    def with_size(self, size: int) -> "Task":
        """The same task with at most this many labels."""
        return self.take(self.labels.draw(size, np.random.default_rng(self.seed)))

    def with_environments(self) -> "Task":
        """The same task with its environments encoded, or an error if they cannot be compared."""
        return replace(self, encoded={**self.encoded, "train": self.labels.within(self.train.environments)})

    def divided(self) -> "Task":
        """The same task with a fifth of its training images set aside for testing."""
        rows = self.labels.split(self.seed)
        return replace(
            self,
            splits=dict(zip(("train", "test"), map(self.train.take, rows), strict=True)),
            encoded=dict(zip(("train", "test"), self.labels.divided(*rows), strict=True)),
        )

    @cached_property
    def fingerprint(self) -> str:
        """Changes with any image, any label and the split."""
        if len(self.splits) == 1:
            return self.train.fingerprint
        return digest("".join(images.fingerprint for images in self.splits.values()).encode()).hex()

    @cached_property
    def duplicates(self) -> int:
        """The test images that are also training images; 0 where the files are too many to compare."""
        train, test = self.train.source.digests, self.test.source.digests
        if train is None or test is None:
            return 0
        return int(np.isin(test[self.test.rows], train[self.train.rows]).sum())

    @property
    def repeats(self) -> int:
        """The training images that are copies of another; 0 where the files are too many to compare."""
        digests = self.train.source.digests
        return 0 if digests is None else len(self.train) - len(np.unique(digests[self.train.rows]))

    def __str__(self) -> str:
        words = {"train": "training" if self.encoded or len(self.splits) > 1 else "", "val": "validation"}
        sizes = " and ".join(f"{len(s):,} {words.get(name, name)}".strip() for name, s in self.splits.items())
        spare = len((self.whole or self).train) - len(self.train)
        rest = f" Another {spare:,} are kept back for testing." if spare else ""
        found = f"Found {sizes} images{f' {self.labels.target}' if self.encoded else ''}.{rest}"
        return "\n".join([*notes_of(*self.splits.values()), found])


def load_task(
    data: Any,
    test: Any = None,
    *,
    testing: Testing = "test",
    seed: int = 0,
    metric: str = "error",
    environments: Any = None,
    skip_unreadable: bool = False,
    **options: Unpack[DataOptions],
) -> Task:
    """The task that images pose, given in any form that `load_images` reads.

    The test images are `test` if given, else the labelled `test` split of `data`, else its `val` split, else
    a stratified fifth of it, drawn with `seed`.

    Args:
        testing: `"leave out"` gives the same training images, and never reads the test images. `"use all"`
            does likewise, but keeps no fifth back from data that have no split. `"as given"` keeps every
            split as it is, and needs no labels.
        environments: Each image's environment, for data that do not name it.
    """
    check_whole(0, seed=seed)
    usable = readable if skip_unreadable else lambda images: images
    reads_test = test is not None and testing in ("test", "as given")
    splits, *apart = load_together([data, test] if reads_test else [data], options)
    if testing == "as given":
        (first, train), *others = _as_given(splits, apart).items()
        given = {first: _with_groups(train, options), **dict(others)}
        task = Task({name: usable(images) for name, images in given.items()}, seed=seed)
        with suppress(InputError):  # The commands that need labels say what is wrong with them.
            task = with_labels(task, options)
        return task
    train = _labelled(splits, ("train",))
    if environments is not None:
        train = replace(train, environments=check_labels(environments, "environments", len(train)))
    task = with_labels(Task({"train": usable(_with_groups(train, options))}, seed=seed), options, metric)
    has_test = test is not None or sum(images.labels is not None for images in splits.values()) > 1

    if testing != "test":
        if testing == "leave out" and not has_test:
            with suppress(InputError):  # Data that cannot be split will never be tested on.
                kept = task.divided()
                task = Task({"train": kept.train}, {"train": kept.labels}, seed, whole=task)
        return task
    if has_test:
        images = usable(_labelled(apart[0] if apart else splits, ("test", "val", "train")))
        _check_label_kinds(train, images)
        tested = task.labels.like(images.labels, images.groups, name="The test set")
        task = Task({**task.splits, "test": images}, {**task.encoded, "test": tested}, seed)
    else:
        if len(splits) > 1:
            warnings.warn(
                "The test images have no labels: testing on a fifth of the training set.", stacklevel=2
            )
        task = task.divided()
    if task.train.groups is not None and task.test.groups is not None:
        _warn_of_shared_groups(task.train.groups, task.test.groups)
    if task.duplicates:
        warnings.warn(
            f"{task.duplicates:,} of the {len(task.test):,} test images are also training images, which "
            "makes the risk and enc_gen look smaller than they are. Remove the copies.",
            stacklevel=2,
        )
    return task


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


def _warn_of_shared_groups(train: Array, test: Array) -> None:
    if (shared := np.isin(test.astype(str), train.astype(str))).any():
        warnings.warn(
            f"{shared.sum():,} of the {len(test):,} test images are of groups that also have training images "
            f"({listing(np.unique(test[shared]))}), so the test error may be too low. Move each group into "
            "one split, or leave out the split and let riskzoo make one.",
            stacklevel=3,
        )


def _labelled(splits: dict[str, ImageSet], wanted: tuple[str, ...]) -> ImageSet:
    found = list(splits.values()) if len(splits) == 1 else [splits[name] for name in wanted if name in splits]
    if not found:
        raise InputError(f"The data have the splits {listing(splits)} and none called {wanted[0]!r}.")
    for images in found:
        if images.labels is not None:
            return images
    raise InputError(
        f"The images ({listing(found[0].ids, 2)}) have no labels. Put each class in a folder of its own, "
        "or pass a label file, and name its column of classes with --label-column (label_column=)."
    )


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
