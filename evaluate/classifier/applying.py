"""Applying a classifier to new images, a part at a time."""

import os
import re
import threading
import warnings
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Unpack

import numpy as np
import pandas as pd

from ..data.images import ImageSet
from ..data.labelling.spellings import with_one_spelling
from ..data.load import load_images, remarks_of
from ..data.options import DataOptions
from ..data.paths import Splits
from ..data.several import is_several, join_splits
from ..data.sheets import heated
from ..data.sources import read_image
from ..data.task import Task
from ..errors import InputError, check_whole, listing
from ..features.backends import can_compile
from ..features.options import Options, split_options
from ..features.progress import announce, progress_bar
from ..numerics.arrays import Array, canonical, check_features
from ..numerics.devices import pick_device
from ..outputs import replacing
from ..targets.base import Target
from .deciding import decide
from .facts import ClassifierFacts, Parts
from .familiarity import are_many
from .predictions import Predictions
from .serving import FEW, Serving

# Images whose features are held at once. An accelerator needs more, to stay busy between two parts.
_CPU_PART, _PART = 256, 8_192
_LONGEST_NAME = 60
# Catching warnings changes the whole process. Two threads that overlap in it would silence them for good.
_CATCHING = threading.Lock()
_FOR_EVERY_IMAGE = ("pixel_range", "channels", "as_stored", "include", "exclude", "skip_unreadable")


def predict(
    serving: Serving, images: Any, *, top: int, skip_unreadable: bool, **options: Unpack[Options]
) -> Predictions:
    """`Classifier.predict`."""
    check_whole(1, top=top)
    if (classifier := serving.classifier).encoder is None:
        X, width = check_features(images), classifier.head.weight.shape[1]
        if X.shape[1] != width:
            raise InputError(f"X has {X.shape[1]} columns, and the probe was fitted on {width}.")
        said = decide(serving.decider, X)
        return Predictions.of(classifier.target, said, range(len(X)), top=top, seen=False)
    task = find_images(classifier, images, skip_unreadable=skip_unreadable, **options)
    splits = task.splits
    labelled = [name for name, each in splits.items() if each.labels is not None]
    if len(labelled) > 1 and not len(classifier.learnt.training):
        warnings.warn(
            f"The images are of the splits {listing(labelled)}, and this classifier does not record which it "
            "learnt from. Pass one split, or choose rows by the column 'split'.",
            stacklevel=3,
        )
    parts: list[Predictions] = []
    stream(serving, task, parts.append, top=top, **options)
    table: Predictions = pd.concat(parts, ignore_index=True) if len(parts) > 1 else parts[0]
    return table.showing(serving, **splits)


def heatmap(serving: Serving, image: Any, label: Any) -> Array:
    """`Classifier.heatmap`."""
    classifier, names = serving.classifier, [*map(canonical, serving.classifier.target.names)]
    if classifier.encoder is None:
        raise InputError("This classifier reads features, and so has no picture to show a heat map of.")
    if label is not None and canonical(label) not in names:
        raise InputError(
            f"The classifier does not know {label!r}. It was trained on images {classifier.target}."
        )
    images = ImageSet.joined(*find_images(classifier, image, progress=False).splits.values())
    if len(images) != 1:
        raise InputError(f"A heat map is of one picture, and these are {len(images):,}. Pass one at a time.")
    picture = read_image(images.source, int(images.rows[0]), rgb=True)
    return serving.heat(picture, None if label is None else names.index(canonical(label)))


def save_heatmaps(serving: Serving, task: Task, folder: Path, *, shown: bool) -> None:
    """Draw each image's heat map over it, as a JPEG file whose name starts with the image's row."""
    images = ImageSet.joined(*task.splits.values())
    folder.mkdir(parents=True, exist_ok=True)
    with progress_bar(shown and len(images) > 1, "Drawing") as bar:
        for at in bar.track(range(len(images)), description="heat maps"):
            picture = read_image(images.source, row := int(images.rows[at]), rgb=True)
            name = re.sub(r"[^\w.-]+", "_", images.source.ids[row])[-_LONGEST_NAME:]
            with replacing(folder / f"{at + 1:0{len(str(len(images)))}}-{name}.jpg") as draft:
                heated(picture, serving.heat(picture)).save(draft, quality=90)


def find_images(
    classifier: Parts, data: Any, *, skip_unreadable: bool = False, **options: Unpack[Options]
) -> Task:
    """The images, read as the classifier's own were. They keep any labels that are of its kind."""
    (asked, _), target = split_options(options), classifier.target
    if options.get("framing", "auto") not in ("auto", classifier.facts.framing or "crop"):
        raise InputError("A classifier keeps the framing that it was trained with. Leave the framing out.")
    reading: Any = classifier.facts.reading | {"label_type": target.kind} | asked
    splits = _load(data, target, reading | {"skip_unreadable": skip_unreadable}, lenient=not asked)
    splits = dict(zip(splits, with_one_spelling(list(splits.values()), target.names), strict=True))
    task = Task(splits)
    if notes := remarks_of(*splits.values()):
        is_one = sum(map(len, splits.values())) == 1
        announce("\n".join(notes), options.get("progress", not is_one))
    labels = (each.labels for each in splits.values() if each.labels is not None)
    if unknown := sorted({str(label) for each in labels for label in each[~target.knows(each)]} - {""}):
        warnings.warn(
            f"The classifier does not know {listing(unknown)}, so those images get a label but are not "
            f"scored. It was trained on images {target}.",
            stacklevel=4,
        )
    return task


def stream(
    serving: Serving,
    task: Task,
    on_part: Callable[[Predictions], object],
    *,
    top: int,
    **options: Unpack[Options],
) -> None:
    """Hand the predictions to `on_part` in the images' order. Every part has the same columns."""
    classifier, splits = serving.classifier, task.splits
    assert classifier.encoder is not None
    count, strangers = sum(map(len, splits.values())), 0
    _, extraction = split_options(_as_fitted(classifier.facts, count, options) | options)
    shown, extraction["progress"] = extraction.get("progress", True) and count >= FEW, False
    truths = _truths(splits, classifier.target)
    extractor = serving.extractor(extraction)
    is_small = extractor.device.type == "cpu" or classifier.encoder.gives_tokens
    size = max(_CPU_PART if is_small else _PART, options.get("batch_size") or 0)
    with ExitStack() as stack:
        bar = stack.enter_context(progress_bar(True, "Labelling")) if shown else None
        line = bar.add_task("images", total=count) if bar else None
        for name, images in splits.items():
            for start in range(0, len(images), size):
                rows = np.arange(start, min(start + size, len(images)))
                part = images.take(rows)
                said = decide(serving.decider, serving.features(extractor, part))
                others = ({"split": name} if len(splits) > 1 else {}) | {"seen": classifier.learnt.has(part)}
                truth = truths[name].array[rows] if truths else None
                on_part(Predictions.of(classifier.target, said, part.ids, truth, top, **others))
                strangers += int(np.sum(said.get("unfamiliar", 0)))
                if bar and line is not None:
                    bar.advance(line, len(rows))
    if are_many(strangers, count):
        warnings.warn(
            f"{strangers:,} of {count:,} images are unfamiliar: they are unlike all training images. The "
            "error that was printed for this classifier, its confidences and any promise do not hold for "
            "such images. If they are of its classes, label some and train on them too.",
            stacklevel=4,
        )


def _as_fitted(facts: ClassifierFacts, count: int, options: Options) -> Any:
    """The options under which so many images get the features that the classifier was tested on."""
    device, usual = pick_device(options.get("device", "auto")), {"cache": False}
    if options.keys() & {"precision", "backend"}:
        return usual
    if facts.precision == "int8":
        if can_compile(device, "int8"):
            return usual | {"precision": "int8"}
        warnings.warn(
            "The classifier was fitted in int8, which needs a CPU and the extra `fast`. It runs in floating "
            "point here, so a few labels may differ.",
            stacklevel=5,
        )
    is_compiled = facts.backend == "openvino" and count >= FEW and can_compile(device)
    is_exact = facts.precision == "fp32" and not facts.draft
    return usual | {
        "precision": "fp32" if is_exact else "auto",
        "backend": "openvino" if is_compiled else "torch",
    }


def _load(data: Any, target: Target, reading: DataOptions, *, lenient: bool) -> dict[str, ImageSet]:
    """A folder that is not arranged by the classes is read as one heap, so that no image is left out."""
    if is_several(data):
        return join_splits([_load(part, target, reading, lenient=lenient) for part in data], data)
    if not (isinstance(data, str | os.PathLike) and os.path.isdir(os.path.expanduser(data))):  # noqa: PTH111, PTH112
        return load_images(data, **reading)
    splits, reason = {}, ""
    with _CATCHING, warnings.catch_warnings(record=True, action="always") as remarks:
        try:
            splits = load_images(data, **reading)
        except InputError as error:
            if not lenient:
                raise
            reason = str(error)
    if labels := [label for each in splits.values() if each.labels is not None for label in set(each.labels)]:
        reason = (
            f"None of {listing(sorted(labels))} is one of the classifier's classes ({listing(target.names)})."
        )
    in_tables = any(not each.source.files or each.source.has_columns for each in splits.values())
    in_classes = target.is_exclusive and target.knows(np.array(labels)).any()
    if in_tables or in_classes or not (reason or remarks):
        whole = _with_the_rest(splits, data, reading) if lenient or not in_tables else splits
        for remark in remarks:
            if whole is splits or not str(remark.message).startswith("Left out"):
                warnings.warn(remark.message, stacklevel=5)
        return whole
    heap = load_images(data, every_image=True, **reading)
    if reason:
        warnings.warn(f"The images are taken to have no labels. {reason}", stacklevel=5)
    return heap


def _is_of_files(splits: Splits) -> bool:
    return all(len(each.source.files) == len(each.source.ids) for each in splits.values())


def _with_the_rest(splits: Splits, folder: Any, reading: DataOptions) -> Splits:
    """The splits, and without labels any other images of the folder."""
    if not _is_of_files(splits):
        return splits
    kept: Any = {name: value for name, value in reading.items() if name in _FOR_EVERY_IMAGE}
    heap = ImageSet.joined(*load_images(folder, every_image=True, **kept).values())
    read = {str(each.source.files[row]) for each in splits.values() for row in each.rows.tolist()}
    rest = heap.take(np.flatnonzero([str(heap.source.files[row]) not in read for row in heap.rows.tolist()]))
    if not len(rest):
        return splits
    if len(splits) > 1:
        return splits | {"other": rest}
    return {name: ImageSet.joined(images, rest) for name, images in splits.items()}


def _truths(splits: Mapping[str, ImageSet], target: Target) -> dict[str, pd.Series]:
    """Each split's true labels as a column. It is empty if none of them has any that can be scored."""
    if all(images.labels is None for images in splits.values()):
        return {}
    truths = {
        name: target.truth(np.zeros(0, str) if each.labels is None else each.labels).reindex(range(len(each)))
        for name, each in splits.items()
    }
    return truths if any(truth.notna().any() for truth in truths.values()) else {}
