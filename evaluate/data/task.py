"""The Task: which images train, which test, and their classes. Every command starts from one."""

import warnings
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, Unpack

import numpy as np

from ..errors import InputError, check_whole, listing
from ..numerics.arrays import Array, Indices, check_labels, match_labels
from .images import ImageSet, digest
from .labels import Labels
from .load import load_together, notes_of, readable
from .options import DataOptions
from .splits import Budget, draw_balanced

Testing = Literal["test", "leave out", "use all"]


@dataclass(frozen=True, eq=False)
class Task:
    """Training images with their `labels`, and test images with their class codes `y_test`.

    A task for choosing among encoders has no test images. If some were kept back from it, because a later
    test would use them, `whole` is the task with them.
    """

    train: ImageSet
    labels: Labels
    test: ImageSet
    y_test: Indices
    seed: int
    whole: "Task | None" = None

    def take(self, rows: Indices) -> "Task":
        """The same task with only these training rows."""
        return replace(self, train=self.train.take(rows), labels=self.labels.take(rows))

    def with_budget(self, budget: int | str | None) -> "Task":
        """The same task with so many labels a class (5), a share of them ("1%"), or all (None)."""
        if budget is None:
            return self
        return self.with_size(Budget.parse(budget).size(self.labels.y, self.labels.classes))

    def with_size(self, size: int) -> "Task":
        """The same task with at most this many labels, spread as evenly over the classes as they allow."""
        return self.take(draw_balanced(self.labels.y, size, np.random.default_rng(self.seed)))

    def with_environments(self) -> "Task":
        """The same task with its environments encoded, or an error if they cannot be compared."""
        return replace(self, labels=self.labels.within(self.train.environments))

    @cached_property
    def fingerprint(self) -> str:
        """Changes with any image, any label and the split."""
        if not len(self.test):
            return self.train.fingerprint
        return digest((self.train.fingerprint + self.test.fingerprint).encode()).hex()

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
        test = f" and {len(self.test):,} test" if len(self.test) else ""
        spare = len((self.whole or self).train) - len(self.train)
        rest = f" Another {spare:,} are kept back for testing." if spare else ""
        classes = f"{len(self.labels.classes):,} classes: {listing(self.labels.classes, 20)}"
        found = f"Found {len(self.train):,} training{test} images in {classes}.{rest}"
        return "\n".join([*notes_of(self.train, self.test), found])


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
    """The task that labelled images pose, given in any form that `load_images` reads.

    The test images are `test` if given, else the labelled `test` split of `data`, else its `val` split, else
    a stratified fifth of it, drawn with `seed`.

    Args:
        testing: `"leave out"` gives the same training images, and never reads the test images. `"use all"`
            does likewise, but keeps no fifth back from data that have no split.
        environments: Each image's environment, for data that do not name it.
    """
    check_whole(0, seed=seed)
    usable = readable if skip_unreadable else lambda images: images
    splits, *apart = load_together([data] if test is None or testing != "test" else [data, test], options)
    train = _labelled(splits, ("train",))
    if environments is not None:
        train = replace(train, environments=check_labels(environments, "environments", len(train)))
    if not isinstance(groups := options.get("groups"), str | None):
        train = replace(train, groups=check_labels(groups, "groups", len(train)))
    train = usable(train)
    labels = Labels.of(train.labels, train.groups, metric=metric, name="The training set")
    task = Task(train, labels, train.take(train.rows[:0]), labels.y[:0], seed)
    has_test = test is not None or sum(images.labels is not None for images in splits.values()) > 1

    if testing != "test":
        if testing == "leave out" and not has_test:
            with suppress(InputError):  # Data that cannot be split will never be tested on.
                task = replace(task.take(labels.split(seed)[0]), whole=task)
        return task
    if has_test:
        given = apart[0] if apart else splits
        images = usable(_labelled(given, ("test", "val", "train")))
        _check_label_kinds(train, images)
        task = replace(task, test=images, y_test=match_labels(labels.classes, images.labels, "The test set"))
    else:
        if len(splits) > 1:
            warnings.warn(
                "The test images have no labels: testing on a fifth of the training set.", stacklevel=2
            )
        kept, rest = labels.split(seed)
        task = replace(task.take(kept), test=train.take(rest), y_test=labels.y[rest])
    if task.train.groups is not None and task.test.groups is not None:
        _warn_of_shared_groups(task.train.groups, task.test.groups)
    if task.duplicates:
        warnings.warn(
            f"{task.duplicates:,} of the {len(task.test):,} test images are also training images, which "
            "makes the risk and enc_gen look smaller than they are. Remove the copies.",
            stacklevel=2,
        )
    return task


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
