"""From whatever the user has to sets of images, by split."""

import os
import re
import warnings
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

import numpy as np
import pandas as pd

from ..errors import InputError, check_choice, listing
from ..outputs import protect
from ..targets.table import TARGETS
from .choosing import BY_PATTERN, chosen_rows, nothing_allowed
from .delimited import NoTableError
from .huggingface import is_hf_dataset, read_hf_dataset
from .images import ImageSet
from .labelling.classes import decide_tags, without_labels
from .labelling.names import with_class_names
from .labelling.spellings import with_one_spelling
from .named import NAMED, fetch_named
from .options import FOLDER, NONE, DataOptions, Lenient, named_columns
from .paths import Splits, read_frame, read_path, read_pool
from .samples import Rendering
from .several import is_several, join_splits
from .single import Blobs, file_content, is_file_content, is_one_picture
from .sources import UnreadableImageError, read_image
from .split_names import split_named, subject_folders, warn_of_further
from .survey import choose_rendering


def load_images(
    data: Any, *, skip_unreadable: bool = False, every_image: bool = False, **options: Unpack[DataOptions]
) -> Splits:
    """The images of `data` under `train`, `test` and `val`; data without splits give `train` alone.

    Args:
        data: A path, the name of a standard data set, a torch Dataset, a list, a Hugging Face data set, a
            DataFrame, one picture, a list of paths to join, or a mapping from split to any of these.
            docs/your-data.md describes each.
        skip_unreadable: Decode every image once now, and leave out those that fail.
        every_image: Take all the images of a folder or an archive as one set without labels, whatever its
            subfolders and label files say.
    """
    if every_image and is_several(data):
        pools = [{"train": ImageSet.joined(*_read(_pool(part, options), options).values())} for part in data]
        data = join_splits(pools, data)["train"]
    elif every_image and isinstance(data, str | os.PathLike):
        data = _pool(data, options)
    [splits] = load_together([data], options, skip_unreadable)
    return {split: readable(images) for split, images in splits.items()} if skip_unreadable else splits


def load_together(parts: Sequence[Any], options: DataOptions, skip_missing: bool = False) -> list[Splits]:
    """The splits of each part of one data set, the training images first, all rendered alike."""
    asked = Rendering.parse(
        options.get("pixel_range"), options.get("channels"), bool(options.get("as_stored"))
    )
    options = Lenient(**options, skip_unreadable=skip_missing)
    if (label_type := options.get("label_type")) is not None:
        check_choice("label_type", label_type, TARGETS)
    found = [_read(parts[0], options), *(_read_apart(part, options) for part in parts[1:])]
    found = _chosen(found, options)
    sets = with_one_spelling([images for splits in found for images in splits.values()])
    sets = decide_tags(sets, label_type)
    sets, names = (sets, {}) if asked.as_stored or label_type == "number" else with_class_names(sets)
    protect(file for images in sets for file in images.source.files)
    if (columns := named_columns(options)) and not any(images.source.has_columns for images in sets):
        raise InputError(
            f"The data have no label file with the column {listing(columns)}. Check the spelling, or pass "
            "the label file itself as the data."
        )
    groups = options.get("groups") if isinstance(options.get("groups"), str) else None
    if groups == FOLDER:
        sets = [_grouped_by_folder(images) if images.groups is None else images for images in sets]
    if groups not in (None, NONE) and sets[0].groups is None:
        raise InputError(
            f"The data give no groups by {groups!r}. Pass a label file with that column filled in."
        )
    if (unwanted := options.get("drop_labels")) is not None and np.size(unwanted):
        dropped = [names.get(str(label), str(label)) for label in np.atleast_1d(unwanted)]
        sets = without_labels(sets, dropped, label_type)
    # ImageSets that were loaded before keep their rendering.
    earlier = next((images.source.rendering for images in sets if images.source.has_rendering), asked)
    rendered = iter(choose_rendering(sets, asked.over(earlier)))
    return [{split: images for split in splits if len(images := next(rendered))} for splits in found]


def remarks_of(*sets: ImageSet) -> list[str]:
    """How these images were read, each sentence once."""
    return list(dict.fromkeys(note for images in sets for note in images.remarks))


def _chosen(parts: list[Splits], options: DataOptions) -> list[Splits]:
    """The images that the patterns allow, without any split that is empty."""
    kept = []
    for splits in parts:
        if not (
            ids := [
                name for images in splits.values() for name in images.take(np.arange(len(images))[:2]).ids
            ]
        ):
            raise InputError("The data hold no images.")
        kept.append(
            {split: rows for split, images in splits.items() if len(rows := chosen_rows(images, options))}
        )
        if not kept[-1]:
            raise nothing_allowed(ids)
    remarks = remarks_of(*(images for splits in kept for images in splits.values()))
    is_whole = list(map(len, kept)) == list(map(len, parts)) and not any(
        BY_PATTERN in each for each in remarks
    )
    if is_whole and (patterns := options.get("exclude")):
        warnings.warn(
            f"No image matches {listing(np.atleast_1d(patterns))}, so none is left out.", stacklevel=3
        )
    return kept


def _pool(path: str | os.PathLike[str], options: DataOptions) -> Any:
    return read_pool(Path(path).expanduser().absolute(), options) or path


def _grouped_by_folder(images: ImageSet) -> ImageSet:
    if any(re.search(r"#\d+$", name) for name in images.ids):  # These are rows, and lie in no folder.
        return images
    folders = ["/".join(subject_folders(name)) or "." for name in images.ids]
    return replace(images, groups=np.array(folders))


def _read(data: Any, options: DataOptions) -> Splits:
    if isinstance(data, ImageSet):
        return {"train": data}
    data = [data] if is_one_picture(data) else data
    if isinstance(data, list | tuple) and any(map(is_file_content, data)):
        data = [file_content(item) if is_file_content(item) else item for item in data]
        if all(isinstance(item, bytes) for item in data):
            return {"train": ImageSet.whole(Blobs(data), None)}
    if isinstance(data, str | os.PathLike):
        if (named := NAMED.fullmatch(str(data))) and not Path(data).exists():
            return _read(fetch_named(named["library"], named["name"]), options)
        # Absolute, so that a worker that starts in another folder finds the files.
        return read_path(Path(data).expanduser().absolute(), options)
    if is_several(data):
        return _read_several(data, options)
    if isinstance(data, Mapping):
        return _read_mapping(data, options)
    if isinstance(data, pd.DataFrame):
        return read_frame(data, options)
    if is_hf_dataset(data):
        return read_hf_dataset(data, options)
    from .datasets import read_dataset

    return {"train": read_dataset(data, options)}


def _read_several(paths: Sequence[Any], options: DataOptions) -> Splits:
    """Only some of the parts need have the column of groups, or labels."""
    splits = join_splits([_read_apart(path, options) for path in paths], paths)
    return {
        split: images if images.labels is None else images.with_labels(images.labels)
        for split, images in splits.items()
    }


def _read_apart(data: Any, options: DataOptions) -> Splits:
    """Images that are given apart from the others, such as the test images. They need not have groups."""
    if isinstance(options.get("groups"), str):
        with suppress(NoTableError):
            return _read(data, options)
    return _read(data, {**options, "groups": None})


def _read_mapping(data: Mapping[Any, Any], options: DataOptions) -> Splits:
    named = {split: part for name, part in data.items() if (split := split_named(str(name)))}
    if not named:
        raise InputError(f"None of the splits {listing(data)} is train, test or val. Pass one of them.")
    used = {split_named(str(name)): name for name in data}
    warn_of_further(name for name in data if not split_named(str(name)) or name not in used.values())
    if list(named) == ["train"]:  # A column may yet split it, as in many of Hugging Face's data sets.
        return _read(named["train"], options)
    splits = {}
    for split, part in named.items():
        own: DataOptions = {"split_column": NONE, **options} if is_hf_dataset(part) else options
        splits[split] = _one_split((_read if split == "train" else _read_apart)(part, own), split)
    return splits


def _one_split(splits: dict[str, ImageSet], wanted: str) -> ImageSet:
    if wanted not in splits and len(splits) > 1:
        raise InputError(f"The data given as {wanted!r} have the splits {listing(splits)}. Pass one of them.")
    return splits[wanted] if wanted in splits else next(iter(splits.values()))


def readable(images: ImageSet) -> ImageSet:
    """The images that can be decoded, with a warning that names the others."""

    def decodes(row: int) -> bool:
        try:
            read_image(images.source, row)
        except UnreadableImageError:
            return False
        return True

    with ThreadPoolExecutor() as pool:
        good = np.fromiter(pool.map(decodes, images.rows.tolist()), dtype=bool)
    if not good.any():
        raise InputError(f"None of the images can be read ({listing(images.ids, 2)}).")
    if bad := images.take(np.flatnonzero(~good)).ids:
        warnings.warn(f"Skipped {len(bad):,} unreadable images: {listing(bad, 20)}.", stacklevel=3)
    return images.take(np.flatnonzero(good))
