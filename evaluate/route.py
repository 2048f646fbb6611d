"""The start of every command on images: checked options, the encoders and the Task."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar, Unpack

from .classifier.model import Classifier, load_classifier
from .data.images import ImageSet
from .data.leaks import copy_warnings
from .data.load import load_images, notes_of
from .data.task import Task, Testing, load_task
from .errors import InputError, KeywordError, listing
from .features.extract import ExtractionOptions, Features
from .features.memo import remembered
from .features.options import Options, split_options
from .features.progress import announce
from .features.runner import LoadedEncoder, Outcomes, for_each_encoder
from .features.specs import Encoder, is_classifier_file, resolve_encoders

_Result = TypeVar("_Result")


@dataclass(frozen=True, eq=False)
class Route:
    """All that a command needs but its `work`. `training` keeps every training image when the task is cut."""

    encoders: Sequence[Encoder]
    task: Task
    options: ExtractionOptions
    ray: str | None
    training: ImageSet | None = None

    def run(
        self,
        work: Callable[[LoadedEncoder, Task], _Result],
        on_result: Callable[[str, _Result], object] = lambda name, result: None,
        *,
        extracts: bool = True,
    ) -> Outcomes[_Result]:
        """Take each encoder through `work`, which `extracts` its features of all the task's images."""
        sets = [images for images in (self.task.train, self.task.test) if extracts and len(images)]
        return for_each_encoder(
            self.encoders, self.task, work,
            sets=sets, training=self.training, ray=self.ray, on_result=on_result, **self.options,
        )  # fmt: skip


def open_route(
    encoders: Any,
    data: Any,
    test: Any = None,
    *,
    testing: Testing = "test",
    environments: Any = None,
    image_size: int | None = None,
    seed: int = 0,
    metric: str = "error",
    skip_unreadable: bool = False,
    ray: str | None = None,
    **options: Unpack[Options],
) -> Route:
    """Check the options and the encoders' names, read the data, and say what they hold."""
    reading, extraction = split_options(options)
    resolved = resolve_encoders(encoders, image_size=image_size, convert=_classifier_as_encoder)
    task = load_task(
        data,
        test,
        testing=testing,
        seed=seed,
        metric=metric,
        environments=environments,
        skip_unreadable=skip_unreadable,
        **reading,
    )
    announce(str(task), options.get("progress", True))
    for text in remembered(
        ["copies", task.fingerprint], lambda: copy_warnings(task), wanted=extraction.get("cache", True)
    ):
        warnings.warn(text, stacklevel=3)
    return Route(resolved, task, extraction, ray, task.train)


def given_data(train: Any, data: Any) -> Any:
    """The training data, which the caller may pass under either of two names."""
    if (train is None) == (data is None):
        raise KeywordError("Pass the labelled images once: as data, or under its other name, train.")
    return data if train is None else train


def only(encoders: Sequence[Encoder]) -> Encoder:
    """The encoder of a command that takes just one."""
    if len(encoders) > 1:
        raise InputError(f"Pass one encoder at a time, not {listing(e.name for e in encoders)}.")
    return encoders[0]


def one_encoder(spec: Any, image_size: int | None) -> Encoder:
    """The same, from what the user gave."""
    return only(resolve_encoders(spec, image_size=image_size, convert=_classifier_as_encoder))


def extract_features(
    encoder: Any,
    data: Any,
    *,
    image_size: int | None = None,
    skip_unreadable: bool = False,
    ray: str | None = None,
    **options: Unpack[Options],
) -> dict[str, Features]:
    """An encoder's features of every image, labelled or not, by split.

    Args:
        encoder: One encoder, in any form that `decompose` takes.
        data: Images, in any form that `decompose` reads.
        image_size: The side of the input in pixels, for a name that gives no size itself.
        skip_unreadable: Leave out images that cannot be decoded, with a warning.
        ray: Run on this Ray cluster: an address, `"auto"` or `"local"`.
        options: See `Options`.

    Returns:
        The features by split. Data without splits come back under `"train"`.

    Examples:
        >>> evaluate.extract_features("sup_rn18_a1@64", "photos/")["train"].values.shape[1]
        512
    """
    reading, extraction = split_options(options)
    resolved = one_encoder(encoder, image_size)
    splits = load_images(data, skip_unreadable=skip_unreadable, **reading)
    classes = sorted(
        {str(y) for part in splits.values() if part.labels is not None for y in set(part.labels)}
    )
    labelled = f" in {len(classes):,} classes: {listing(classes, 20)}" if classes else " without labels"
    found = f"Found {sum(map(len, splits.values())):,} images{labelled}."
    announce("\n".join([*notes_of(*splits.values()), found]), options.get("progress", True))
    sets, training = list(splits.values()), splits.get("train")
    return for_each_encoder(
        [resolved], splits, _features, sets=sets, training=training, ray=ray, **extraction
    ).settle()[resolved.name]


def _features(loaded: LoadedEncoder, splits: dict[str, ImageSet]) -> dict[str, Features]:
    return dict(zip(splits, loaded.features(*splits.values()), strict=True))


def _classifier_as_encoder(spec: Any) -> Any:
    """A classifier, or its file, stands for its encoder with every layer but the probe."""
    if is_classifier_file(spec):
        spec = load_classifier(spec)
    return replace(spec.encoder, adapter=spec) if isinstance(spec, Classifier) and spec.encoder else spec
