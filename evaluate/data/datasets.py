"""torch Datasets, and lists, of `(image, label)` pairs."""

import hashlib
import pickle
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from torch.utils.data import DataLoader, IterableDataset, Subset
from torchvision.datasets import ImageFolder
from torchvision.datasets.folder import default_loader

from ..errors import InputError
from ..numerics.arrays import as_array, canonical, check_labels
from .images import TURN, Files, ImageSet, Source


class Items(Source):
    """A Dataset's items. One pass over it finds the labels and the digests."""

    numbers_classes = True

    def __init__(self, dataset: Any) -> None:
        self._dataset = dataset
        self.ids = [f"#{row}" for row in range(len(dataset))]
        self.labels, self._hashes = [], []
        for row, name in enumerate(self.ids):
            try:
                image, label = self._pair(row)
            except OSError as error:
                raise InputError(f"The Dataset cannot give item {name}: {error}") from error
            self.labels.append(label.tolist() if hasattr(label, "tolist") else label)
            self._hashes.append(hashlib.sha256(_content(image)).digest())

    def read(self, row: int) -> Any:
        return self._pair(row)[0]

    def content(self, row: int) -> bytes:
        return self._hashes[row]

    def _pair(self, row: int) -> tuple[Any, Any]:
        with TURN:
            item = self._dataset[row]
        if isinstance(item, dict):
            if "image" not in item:
                raise InputError(f"The Dataset yields the keys {list(item)}. Yield (image, label) pairs.")
            return item["image"], item.get("label")
        if isinstance(item, tuple | list):
            return item[0], item[1] if len(item) > 1 else None
        return item, None


def read_dataset(dataset: Any) -> ImageSet:
    """Labels become names where the Dataset lists its `classes`, so that splits match by name."""
    if isinstance(dataset, DataLoader):
        raise InputError("Pass the DataLoader's Dataset (loader.dataset); riskzoo makes the batches.")
    if isinstance(dataset, IterableDataset):
        dataset = list(dataset)
    if not (hasattr(dataset, "__getitem__") and hasattr(dataset, "__len__")):
        raise InputError(f"Cannot read images from a {type(dataset).__name__}. Pass a path or a Dataset.")
    if _is_plain_folder(dataset):
        paths = [path for path, _ in dataset.samples]
        ids = [canonical(Path(path).relative_to(dataset.root).as_posix()) for path in paths]
        return ImageSet.whole(Files(paths, ids), [canonical(dataset.classes[y]) for _, y in dataset.samples])
    source = Items(dataset)
    if all(label is None for label in source.labels):
        return ImageSet.whole(source, None)
    labels = check_labels(source.labels, "The Dataset's labels")
    while isinstance(dataset, Subset):
        dataset = dataset.dataset
    names = getattr(dataset, "classes", None)
    # ImageNet lists a tuple of words per class and repeats some; a target_transform renumbers them.
    if (
        isinstance(names, list | tuple)
        and getattr(dataset, "target_transform", None) is None
        and labels.dtype.kind in "iu"
        and 0 <= labels.min() <= labels.max() < len(names) == len(set(map(str, names)))
    ):
        labels = np.array([canonical(name) for name in names])[labels]
    return ImageSet.whole(source, labels)


def _is_plain_folder(dataset: Any) -> bool:
    return (
        type(dataset) is ImageFolder
        and dataset.loader is default_loader
        and dataset.transform is None
        and dataset.target_transform is None
    )


def _content(image: Any) -> bytes:
    if isinstance(image, Image.Image):
        return (
            repr((image.mode, image.size, image.getpalette(), image.info.get("transparency"))).encode()
            + image.tobytes()
        )
    if isinstance(image, str | Path):
        return Path(image).read_bytes()
    if (pixels := as_array(image, "an image")).dtype.kind == "O":
        return pickle.dumps(image)
    return repr((pixels.dtype.str, pixels.shape)).encode() + pixels.tobytes()
