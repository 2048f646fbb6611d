"""Keeping related images together: in the groups that no split divides, and out of a given test set."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ..errors import InputError, listing
from ..numerics.arrays import Array, Indices
from .copies import first_identical
from .images import ImageSet
from .labels import Labels
from .related.find import GIVEN, Related, find_related
from .related.pixels import PixelLinks

FindLinks = Callable[..., PixelLinks]

# From this share of images whose links had to be cut, the groups no longer vouch for the error.
_MANY_DIVIDED = 0.1
_UNDO = "--group none (groups='none')"


def relate(sets: Sequence[ImageSet], labels: Labels, find_links: FindLinks | None) -> Related:
    """What belongs together among the sets, of which the first has the `labels`.

    Without `find_links`, only the groups that the user named count, and identical files.
    """
    strata = np.r_[labels.strata, np.full(sum(map(len, sets[1:])), -1)]
    if find_links is not None:
        return find_related(*sets, strata=strata, pixels=find_links(*sets))
    return find_related(*sets, strata=strata, pixels=_no_links(first_identical(*sets)), by_ids=False)


def with_groups(sets: Sequence[ImageSet], related: Related) -> list[ImageSet]:
    """The sets with their groups, and with a sentence on those that were found."""
    if not (found := {reason: n for reason, n in related.reasons.items() if reason != GIVEN}):
        return list(sets)
    sizes = np.bincount(related.codes)
    reasons = sorted(found, key=found.__getitem__, reverse=True)
    why = " and ".join(filter(None, [", ".join(reasons[:-1]), reasons[-1]]))
    groups = "1 group" if (count := np.sum(sizes > 1)) == 1 else f"{count:,} groups"
    remark = (
        f"Kept {sizes[sizes > 1].sum():,} related images together in {groups}, by {why}. "
        f"`riskzoo audit --sheet` shows them, and {_UNDO} undoes it."
    )
    if related.divided > _MANY_DIVIDED * len(related.codes):
        warnings.warn(
            f"{related.divided:,} images are so like each other that keeping them all together would leave "
            "nothing to test on, so the test error may be too low. Add pictures of other subjects, or say "
            "what belongs together with --group (groups=).",
            stacklevel=4,
        )
    parts = np.split(related.codes, np.cumsum([len(images) for images in sets[:-1]], dtype=int))
    return [
        replace(images, groups=codes, remarks=(*images.remarks, remark))
        for images, codes in zip(sets, parts, strict=True)
    ]


def clear_of_test(
    train: ImageSet, labels: Labels, related: Related, tested: Indices, *, is_asked: bool
) -> tuple[Indices, str]:
    """The training rows that do not repeat a test image, and a sentence on the others.

    A row repeats one if it is a copy or a repeat shot of it, or has its id. `tested` are the test
    images' positions, and `is_asked` says that the user named the ids.
    """
    n = len(train)
    repeats = related.repeating(np.isin(np.arange(len(related.codes)), n + tested))[:n]
    shares_id = np.isin(related.ids[:n], related.ids[n + tested])
    if _leaves_enough(labels, repeats | shares_id, 0 if is_asked else 0.5):
        repeats |= shares_id
    elif is_asked or not _leaves_enough(labels, repeats, 0):
        what = "is of a group that has test images" if is_asked else "repeats a test image"
        raise InputError(
            f"Every training image of some label {what}, so these test images cannot show the error on new "
            f"ones. Test on other images, leave out the split, or pass {_UNDO} to test all the same."
        )
    elif shares_id.any():
        warnings.warn(
            f"{shares_id.sum():,} of the {n:,} training images seem to show the same subjects as test images "
            f"({listing(train.take(np.flatnonzero(shares_id)).ids, 2)}), which are too many to leave out. "
            "The test error holds only for subjects that the classifier has seen. To test on new ones, pass "
            "the images without their split.",
            stacklevel=4,
        )
    remark = f"Left out of training {repeats.sum():,} images that repeat a test image. {_UNDO} keeps them."
    return np.flatnonzero(~repeats), remark if repeats.any() else ""


def _leaves_enough(labels: Labels, dropped: Array, share: float) -> bool:
    """Whether over this share of the rows remains, and every class."""
    kept = labels.y[~dropped]
    has_all = not labels.target.is_exclusive or len(np.unique(kept)) == len(np.unique(labels.y))
    return has_all and len(kept) > max(1, share * len(labels))


def _no_links(first: Indices) -> PixelLinks:
    return PixelLinks(first, np.empty((0, 2), np.int64))
