"""torch Datasets, and lists, of `(image, label)` pairs, dicts, pictures or paths."""

import bisect
import hashlib
import os
import pickle
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from PIL import Image, ImageFile
from torch.utils.data import ConcatDataset, DataLoader, IterableDataset, Subset
from torchvision.datasets import DatasetFolder, ImageFolder
from torchvision.datasets.folder import default_loader, pil_loader

from ..errors import InputError, listing
from ..numerics.arrays import Array, Indices, as_array, canonical, check_labels
from .appearance import may_look_different
from .decode import (
    DECODE_ERRORS,
    HEAD_BYTES,
    coloured,
    decode,
    file_samples,
    item_samples,
    may_be_scientific,
    to_rgb,
    upright,
)
from .delimited import column_key
from .files import read_bytes
from .huggingface import cell_bytes, is_hf_dataset, read_hf_dataset
from .images import ImageSet
from .labelling.cells import Tags, column_cells, text_array
from .labelling.classes import check_lengths, clean_labels, labelled
from .labelling.columns import NAMES
from .options import NONE, DataOptions
from .samples import AS_IS, Extent, Samples
from .sources import TURN, Files, Source

_IMAGE_KEYS = ("image", "img", "pixelvalues", "jpg", "png", "x", *NAMES["path"])


class _Stored(NamedTuple):
    """An image file behind a Dataset. riskzoo decodes it, since other loaders lose its rotation and depth."""

    content: bytes
    transform: Any = None


class _Part:
    """A Dataset that is not made of others, and how to get an image and a class from it."""

    def __init__(self, dataset: Any, options: DataOptions) -> None:
        self.dataset, self.options = dataset, options
        self.names = _class_names(dataset)
        is_plain = is_hf_dataset(dataset) and dataset.format["type"] != "custom"
        self.table = (
            read_hf_dataset(dataset, {**options, "split_column": NONE})["train"] if is_plain else None
        )
        self.has_keys = is_plain
        # Where each item is in the table, which lacks the items without a label.
        self.positions = {} if self.table is None else {row: at for at, row in enumerate(self.table.rows)}

    def pair(self, index: int) -> tuple[Any, Any]:
        """An item's image and label. The label is None where there is none."""
        dataset = self.dataset
        if self.table is not None:
            labels, at = self.table.labels, self.positions.get(index)
            label = None if labels is None or at is None else labels[at]
            return _Stored(self.table.source.content(index)), label
        if _loads_files_as_usual(dataset):
            path, label = dataset.samples[index]
            label = dataset.target_transform(label) if dataset.target_transform else label
            return _Stored(read_bytes(path), dataset.transform), label
        with TURN:
            item = dataset[index]
        if isinstance(item, Mapping):
            self.has_keys = True
            image = _value(item, self.options.get("path_column"), _IMAGE_KEYS)
            label = _value(item, self.options.get("label_column"), (*NAMES["label"], "tags", "y"))
            if image is None:
                raise InputError(
                    f"The Dataset yields the keys {list(item)}. Name the image's with path_column=."
                )
        else:
            image, label = (*item, None)[:2] if isinstance(item, tuple | list) else (item, None)
        if isinstance(image, Mapping | bytes):
            return _Stored(cell_bytes(image)), label
        return _reopened(image) or image, label


class Items(Source):
    """A Dataset's items. One pass over it finds the labels and the digests."""

    numbers_classes = True

    def __init__(self, dataset: Any, options: DataOptions) -> None:
        parts: dict[int, _Part] = {}
        self._places = []
        for leaf, index in (_locate(dataset, row) for row in range(len(dataset))):
            if id(leaf) not in parts:
                parts[id(leaf)] = _Part(leaf, options)
            self._places.append((parts[id(leaf)], index))
        self.ids: list[str] = []
        self._label_type = options.get("label_type")
        self._labels, self._hashes, self._scientific = [], [], set[int]()
        self._is_normalised, self._file_hashes = False, dict[int, bytes]()
        for row, (part, index) in enumerate(self._places):
            try:
                image, label = part.pair(index)
                self._hashes.append(hashlib.sha256(self._inspect(row, image)).digest())
            except OSError as error:
                raise InputError(f"The Dataset cannot give item #{row}: {error}") from error
            self.ids.append(str(image) if isinstance(image, str | os.PathLike) else f"#{row}")
            self._labels.append(_plain(label))
        self.has_columns = any(part.has_keys for part in parts.values())

    def labelled(self) -> ImageSet:
        """The items with their labels, which are names where each Dataset lists its classes."""
        whole, parts, given = self._with_columns(), [part for part, _ in self._places], self._labels
        if all(label is None for label in given):
            return whole
        if self._label_type != "tags" and all(_is_one_number(label) for label in given):
            given = [label[0] for label in given]
        if any(isinstance(label, list | Tags) for label in given):
            cells = [""] * len(given)
            for part in set(parts):
                rows = [row for row, own in enumerate(parts) if own is part]
                own = [given[row] for row in rows]
                texts = [label or "" for label in own] if part.table else column_cells(own, part.names)
                for row, text in zip(rows, texts, strict=True):
                    cells[row] = text
            return labelled(whole, clean_labels(cells, "the Dataset", self._label_type), self._label_type)
        if any(isinstance(label, float) for label in given) and not any(isinstance(y, str) for y in given):
            return whole.with_labels(np.array(given, dtype=float))
        pairs = [(part, None if pd.isna(y) else y) for part, y in zip(parts, given, strict=True)]
        unnamed = {part for part, label in pairs if type(label) is int and label not in part.names}
        labels = [
            label if part in unnamed or type(label) is not int else part.names[label] for part, label in pairs
        ]
        if unnamed and any(isinstance(label, str) for label in labels) and len(set(parts)) > 1:
            raise InputError(
                "Some of the concatenated Datasets name their classes and others number them, so they "
                "cannot be matched safely. Give each a list `classes`, or let it yield the names."
            )
        if all(isinstance(label, str | None) for label in labels):
            check_lengths(filter(None, labels), "the Dataset")
            return whole.with_labels([canonical(label or "") for label in labels])
        known = whole.with_labels(["" if label is None else "known" for label in labels])
        present = [label for label in labels if label is not None]
        return replace(known, labels=check_labels(present, "The Dataset's labels"))

    def _with_columns(self) -> ImageSet:
        """Every item, with the other columns of the Hugging Face data sets behind them."""
        tables = list({part.table: None for part, _ in self._places if part.table is not None})

        def cell(name: str, part: _Part, index: int) -> str:
            if part.table is None or name not in part.table.columns or index not in part.positions:
                return ""
            return str(part.table.columns[name][part.positions[index]])

        names = dict.fromkeys(name for table in tables for name in table.columns)
        return replace(
            ImageSet.whole(self, None),
            label_column=tables[0].label_column if tables else None,
            label_candidates=tables[0].label_candidates if tables else (),
            columns={name: text_array([cell(name, *place) for place in self._places]) for name in names},
        )

    def read(self, row: int) -> Any:
        """Files and pictures come rendered and upright. Arrays, tensors and paths come as they were given."""
        image = self._image(row)
        if isinstance(image, _Stored):
            return (image.transform or (lambda picture: picture))(decode(image.content, self.rendering))
        if not isinstance(image, Image.Image):
            return image
        if row in self._scientific or self.rendering.channels:
            return to_rgb(image, self.rendering)
        return coloured(upright(image), self.rendering) if image.mode in ("RGB", "RGBA") else upright(image)

    def picture(self, row: int, least: int | None = None) -> Image.Image:
        image = self._image(row)
        if isinstance(image, str | os.PathLike):
            return decode(read_bytes(Path(image)), self.rendering, least)
        if isinstance(image, _Stored):
            return to_rgb(self.read(row)) if image.transform else decode(image.content, self.rendering, least)
        return to_rgb(image, self.rendering if self._follows_rendering(row, image) else AS_IS)

    def extent(self, row: int) -> Extent | None:
        if row not in self._scientific and self.rendering == AS_IS:
            return None
        image = self._image(row)
        samples: Samples | None = None
        if isinstance(image, _Stored | str | os.PathLike):
            samples = file_samples(image.content if isinstance(image, _Stored) else read_bytes(Path(image)))
        elif self._follows_rendering(row, image):
            samples = item_samples(image)
        return None if samples is None else samples.extent(self.rendering)

    def content(self, row: int) -> bytes:
        return self._hashes[row]

    def _plain_digest(self, row: int) -> bytes:
        """An item that comes from a file has the same mark as that file has in a folder."""
        return self._file_hashes.get(row, self._hashes[row])

    def _image(self, row: int) -> Any:
        part, index = self._places[row]
        return part.pair(index)[0]

    def match_keys(self, rows: Indices, stamps: Array) -> bool:
        """A Dataset does not say which files it reads, so their content is compared again."""
        for row in (row for row in rows.tolist() if row in self._file_hashes):
            image = self._image(row)
            content = image.content if isinstance(image, _Stored) else read_bytes(Path(image))
            if hashlib.sha256(content).digest() != self._file_hashes[row]:
                return False
        return True

    def _follows_rendering(self, row: int, image: Any) -> bool:
        """No range is chosen for tensors and normalised arrays, which are ready for a model."""
        is_asked = self.rendering.channels or (self.rendering.range and not self.rendering.is_chosen)
        return (
            bool(is_asked)
            or isinstance(image, Image.Image)
            or (row in self._scientific and not self._is_normalised)
        )

    def _inspect(self, row: int, image: Any) -> bytes:
        """Note whether an item may be a scientific picture, and return bytes that change whenever it does."""
        if isinstance(image, _Stored | str | os.PathLike):
            content = image.content if isinstance(image, _Stored) else read_bytes(Path(image))
            self._file_hashes[row] = hashlib.sha256(content).digest()
            if is_scientific := may_be_scientific(content[:HEAD_BYTES]):
                self._scientific.add(row)
            if not isinstance(image, _Stored):
                return content + (b"as shown" if may_look_different(content) else b"")
            try:
                is_scientific = is_scientific and file_samples(content) is not None
                return _content(self.read(row)) + content * is_scientific
            except DECODE_ERRORS:  # This is reported when the image is read, unless it is skipped.
                return content
        if isinstance(image, Image.Image):
            if image.mode.startswith(("I", "F")):
                self._scientific.add(row)
            return _content(upright(image)) + (image.info.get("icc_profile") or b"")
        if (
            isinstance(image, np.ndarray)
            and image.dtype.kind in "uif"
            and image.ndim in (2, 3)
            and image.size
        ):
            self._scientific.add(row)
            self._is_normalised |= image.dtype.kind == "f" and bool(image.min() < 0)
        return _content(image)


def read_dataset(dataset: Any, options: DataOptions) -> ImageSet:
    """The images of a Dataset or a list."""
    if isinstance(dataset, DataLoader):
        raise InputError("Pass the DataLoader's Dataset (loader.dataset); riskzoo makes the batches.")
    if isinstance(dataset, IterableDataset):
        dataset = list(dataset)
    if not (hasattr(dataset, "__getitem__") and hasattr(dataset, "__len__")):
        raise InputError(f"Cannot read images from a {type(dataset).__name__}. Pass a path or a Dataset.")
    is_plain = type(dataset) is ImageFolder and not (dataset.transform or dataset.target_transform)
    if is_plain and _loads_files_as_usual(dataset):
        paths, labels = [path for path, _ in dataset.samples], [label for _, label in dataset.samples]
        ids = [canonical(Path(os.path.relpath(path, dataset.root)).as_posix()) for path in paths]
        if set(labels) <= (names := _class_names(dataset)).keys():
            return ImageSet.whole(Files(paths, ids), [names[label] for label in labels])
    return Items(dataset, options).labelled()


def _plain(label: Any) -> Any:
    """A label in Python's own types, without tensors and arrays."""
    if isinstance(label, list | tuple | set | frozenset):
        return list(map(_plain, label))
    return label.tolist() if hasattr(label, "tolist") else label


def _is_one_number(label: Any) -> bool:
    return isinstance(label, list) and len(label) == 1 and isinstance(label[0], int | float)


def _locate(dataset: Any, index: int) -> tuple[Any, int]:
    """The Dataset that holds an item, through any Subsets and concatenations, and the item's index there."""
    getter = type(dataset).__getitem__
    if getter is Subset.__getitem__:
        return _locate(dataset.dataset, range(len(dataset.dataset))[int(dataset.indices[index])])
    if getter is ConcatDataset.__getitem__:
        part = bisect.bisect_right(dataset.cumulative_sizes, index)
        return _locate(dataset.datasets[part], index - (dataset.cumulative_sizes[part - 1] if part else 0))
    return dataset, index


def _loads_files_as_usual(dataset: Any) -> bool:
    return type(dataset).__getitem__ is DatasetFolder.__getitem__ and dataset.loader in (
        default_loader,
        pil_loader,
    )


def _class_names(dataset: Any) -> dict[int, str]:
    """The name of each class number, where the Dataset gives each number one of its own."""
    while isinstance(dataset, Subset):
        dataset = dataset.dataset
    if getattr(dataset, "target_transform", None) is not None:  # It may renumber the classes.
        return {}
    if is_hf_dataset(dataset):
        named = [feature.names for feature in dataset.features.values() if hasattr(feature, "names")]
        return dict(enumerate(map(canonical, named[0]))) if len(named) == 1 else {}
    numbers, names = getattr(dataset, "class_to_idx", None), getattr(dataset, "classes", None)
    names = getattr(dataset, "categories", None) if names is None else names  # As in Caltech 101 and 256.
    names = list(names) if isinstance(names, list | tuple) else []
    if names and all(isinstance(name, tuple) for name in names):  # Each class has a tuple of synonyms.
        numbers, names = None, [synonyms[0] for synonyms in names]
    names = list(map(canonical, names))
    # A list of other names than those in `class_to_idx` has been put there to rename the classes.
    if isinstance(numbers, Mapping) and set(names) <= set(map(canonical, numbers)):
        found = {number: canonical(name) for name, number in numbers.items()}
        return found if len(found) == len(numbers) else {}
    return dict(enumerate(names)) if len(set(names)) == len(names) else {}


def _value(item: Mapping[Any, Any], asked: object, usual: tuple[str, ...]) -> Any:
    if asked is None:
        keys = {column_key(str(key)): key for key in item}
        return next((item[keys[name]] for name in usual if name in keys), None)
    if asked not in item:
        raise InputError(f"The Dataset yields no key {asked!r}. Use one of {listing(item, 20)}.")
    return item[asked]


def _reopened(image: Any) -> _Stored | None:
    """The file of a scientific picture that Pillow has opened, and would read only in part."""
    if (
        not isinstance(image, ImageFile.ImageFile)
        or image.format not in ("TIFF", "PNG", "PPM")
        or image.tell()
    ):
        return None
    file = os.fsdecode(image.filename)
    try:
        if not may_be_scientific(read_bytes(file, HEAD_BYTES)):
            return None
        content = read_bytes(file)
        with Image.open(file) as again:  # The user may have changed the picture since.
            is_same = file_samples(content) is not None and again.tobytes() == image.tobytes()
    except DECODE_ERRORS:
        return None
    return _Stored(content) if is_same else None


def _content(image: Any) -> bytes:
    if isinstance(image, Image.Image):
        return (
            repr((image.mode, image.size, image.getpalette(), image.info.get("transparency"))).encode()
            + image.tobytes()
        )
    if (pixels := as_array(image, "an image")).dtype.kind == "O":
        return pickle.dumps(image)
    return repr((pixels.dtype.str, pixels.shape)).encode() + pixels.tobytes()
