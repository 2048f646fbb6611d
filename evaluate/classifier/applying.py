"""Applying a classifier to new images, a part at a time."""

import os
import warnings
from collections.abc import Callable
from typing import Any, Unpack

import numpy as np
import pandas as pd

from ..data.images import ImageSet
from ..data.labelling.spellings import with_one_spelling
from ..data.load import load_images, readable, remarks_of
from ..data.options import DataOptions
from ..data.several import is_several, join_splits
from ..data.task import Task
from ..errors import InputError, check_whole, listing
from ..features.backends import can_compile
from ..features.options import Options, split_options
from ..features.progress import announce, progress_bar
from ..features.runner import LoadedEncoder, for_each_encoder
from ..numerics.arrays import check_features
from ..numerics.devices import pick_device
from ..targets.base import Target
from .facts import ClassifierFacts, Parts
from .predictions import Predictions

# Images whose features are held at once. An accelerator needs more, to stay busy between two parts.
_CPU_PART, _PART = 256, 8_192
# Nobody should wait for a network to be converted for the sake of fewer images.
_FEWEST_COMPILED = 32


def predict(
    classifier: Parts, images: Any, *, top: int, skip_unreadable: bool, **options: Unpack[Options]
) -> Predictions:
    """`Classifier.predict`."""
    check_whole(1, top=top)
    if classifier.encoder is None:
        X = check_features(images)
        return Predictions.of(classifier.target, classifier.head.outputs(X), range(len(X)), top=top).unseen()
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
    stream(classifier, task, parts.append, top=top, **options)
    return Predictions(pd.concat(parts, ignore_index=True)).showing(classifier.encoder, **splits)


def find_images(
    classifier: Parts, data: Any, *, skip_unreadable: bool = False, **options: Unpack[Options]
) -> Task:
    """The images, read as the classifier's own were. They keep any labels that are of its kind."""
    (asked, _), target = split_options(options), classifier.target
    if options.get("framing", "auto") not in ("auto", classifier.facts.framing or "crop"):
        raise InputError("A classifier keeps the framing that it was trained with. Leave the framing out.")
    reading: Any = classifier.facts.reading | {"label_type": target.kind} | asked
    splits = _load(data, target, reading, lenient=not asked)
    splits = dict(zip(splits, with_one_spelling(list(splits.values()), target.names), strict=True))
    task = Task({name: readable(each) for name, each in splits.items()} if skip_unreadable else splits)
    if notes := remarks_of(*splits.values()):
        announce("\n".join(notes), options.get("progress", True))
    labels = (each.labels for each in splits.values() if each.labels is not None)
    if unknown := sorted({str(label) for each in labels for label in each[~target.knows(each)]}):
        warnings.warn(
            f"The classifier does not know {listing(unknown)}, so those images get a label but are not "
            f"scored. It was trained on images {target}.",
            stacklevel=4,
        )
    return task


def stream(
    classifier: Parts,
    task: Task,
    on_part: Callable[[Predictions], object],
    *,
    top: int,
    **options: Unpack[Options],
) -> None:
    """Hand the predictions to `on_part` in the images' order. Every part has the same columns."""
    splits, target, facts = task.splits, classifier.target, classifier.facts
    assert classifier.encoder is not None
    count = sum(map(len, splits.values()))
    _, extraction = split_options(_as_fitted(facts, count, options) | options)
    shown, extraction["progress"] = extraction.get("progress", True), False
    truths = {name: _truth(images, target) for name, images in splits.items()}
    scored = any(truth.notna().any() for truth in truths.values())

    def work(loaded: LoadedEncoder, _: None) -> None:
        facts.check_weights(loaded.encoder, loaded.extractor.network.weights)
        is_small = loaded.extractor.device.type == "cpu" or loaded.encoder.gives_tokens
        size = max(_CPU_PART if is_small else _PART, options.get("batch_size") or 0)
        with progress_bar(shown, "Labelling") as bar:
            line = bar.add_task("images", total=count)
            for name, images in splits.items():
                for start in range(0, len(images), size):
                    rows = np.arange(start, min(start + size, len(images)))
                    part = images.take(rows)
                    [features] = loaded.features(part)
                    loaded.shared.clear()
                    truth = truths[name].array[rows] if scored else None
                    table = Predictions.of(
                        target, classifier.head.outputs(features.values), part.ids, truth, top
                    )
                    table = table.assign(split=name) if len(splits) > 1 else table
                    on_part(table.assign(seen=classifier.learnt.has(part)))
                    bar.advance(line, len(rows))

    for_each_encoder([classifier.encoder], None, work, **extraction).successes()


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
    is_compiled = facts.backend == "openvino" and count >= _FEWEST_COMPILED and can_compile(device)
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
    with warnings.catch_warnings(record=True, action="always") as remarks:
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
        for remark in remarks:
            warnings.warn(remark.message, stacklevel=5)
        return splits
    heap = load_images(data, every_image=True, **reading)
    if reason:
        warnings.warn(f"The images are taken to have no labels. {reason}", stacklevel=5)
    return heap


def _truth(images: ImageSet, target: Target) -> pd.Series:
    labels = np.zeros(0, str) if images.labels is None else images.labels
    return target.truth(labels).reindex(range(len(images)))
