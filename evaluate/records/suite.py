"""The images of a suite's data set: the publisher's files, and the same draw from them everywhere."""

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ... import metadata, zoo
from ...metadata import SuiteSet
from ..data.images import ImageSet
from ..data.load import load_together
from ..data.named import is_offline
from ..errors import InputError, check_choice

TEST_SHARE = 0.3


def suite_jobs(
    file: Path | None, encoders: Sequence[str] | None, names: str | None
) -> Iterator[tuple[str, Any, Any, dict[str, Any]]]:
    """For each set, or each of the `names` with commas between: its name, encoders, images and options."""
    suite = metadata.suite(file)
    chosen = [name.strip().lower() for name in names.split(",")] if names else list(suite.sets)
    for name in chosen:
        check_choice("data set of the suite", name, suite.sets)
    for name in chosen:
        entry = suite.sets[name]
        options = {"seed": entry.seed, "label_type": "classes"}
        yield name, encoders or list(suite.encoders), suite_images(entry), options


def suite_images(entry: SuiteSet) -> dict[str, ImageSet]:
    """The drawn images by split. A set with no test images of its own is split like any other, later."""
    root, options = published_files(entry), dict[str, Any](entry.options)
    parts = load_together([root / place for place in (entry.data, entry.test) if place], options)  # type: ignore[arg-type]
    sets = [ImageSet.joined(*splits.values()) for splits in parts]
    tested = round(TEST_SHARE * entry.images) if entry.test else 0
    sizes = {"train": entry.images - tested, "test": tested}
    return {
        split: _drawn(images, sizes[split], entry.seed) for split, images in zip(sizes, sets, strict=False)
    }


def published_files(entry: SuiteSet) -> Path:
    """The folder in the cache that holds the repository at its commit, downloaded if need be."""
    folder, address = (
        zoo.cache_dir() / "datasets" / entry.commit,
        f"{entry.source}/archive/{entry.commit}.zip",
    )
    if folder.is_dir():
        return folder
    remedy = f"Put the files of that commit in {folder}."
    if is_offline():
        raise InputError(f"RISKZOO_OFFLINE or HF_HUB_OFFLINE forbids the download of {address}. {remedy}")
    from torchvision.datasets.utils import download_and_extract_archive

    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as draft:
        try:
            download_and_extract_archive(address, draft, remove_finished=True)
        except Exception as error:  # The network and the archive each have errors of their own.
            raise InputError(f"Cannot get {address} ({error}). {remedy}") from error
        [unpacked] = Path(draft).iterdir()
        unpacked.rename(folder)
    return folder


def _drawn(images: ImageSet, size: int, seed: int) -> ImageSet:
    """So many images, each class in its proportion. Their content decides, and not their names or order."""
    if images.labels is None:
        raise images.no_labels_error()
    lots, place = images.lots(seed), np.zeros(len(images))
    for label in np.unique(images.labels):
        rows = np.flatnonzero(images.labels == label)
        place[rows[np.argsort(lots[rows])]] = (np.arange(len(rows)) + 0.5) / len(rows)
    return images.take(np.sort(np.lexsort((lots, place))[:size]))
