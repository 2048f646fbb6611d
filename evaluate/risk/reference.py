"""Where `approx` comes from: a number, the study, or a supervised encoder's floor."""

import numbers
from dataclasses import dataclass, replace
from typing import Any

from ... import metadata
from ..data.labels import Labels
from ..data.task import Task, is_imagenet
from ..errors import InputError
from ..features.extract import ExtractionOptions
from ..features.featurised import Featurised
from ..features.runner import LoadedEncoder, for_each_encoder
from ..features.specs import Encoder, resolve_encoder
from ..features.tokens import with_tokens
from ..judge.rates import Rate
from ..learners.table import probe_for
from ..numerics.arrays import Array
from .learnt import measure_learnt
from .measuring import measure_floor
from .settings import Settings
from .twin import train_twin


@dataclass(frozen=True)
class Reference:
    """Where `approx` comes from. A `rate` of None stands for the encoder's own floor."""

    rate: Rate | None
    source: str
    notes: tuple[str, ...] = ()
    converged: bool = True


def stated_reference(approx: Any, labels: Labels) -> Reference | None:
    """The reference for None, `"self"` or a number."""
    if approx is None:
        return None
    if isinstance(approx, str) and approx == "self":
        return Reference(None, "self")
    highest = labels.target.highest_error
    if isinstance(approx, numbers.Real) and not isinstance(approx, bool) and 0 <= float(approx) <= highest:
        return Reference(Rate(float(approx)), "given")
    raise InputError(
        f"approx is {approx!r}. Pass an error from 0 to {highest:g}, a supervised reference or 'self'."
    )


def measured_reference(
    X: Array, labels: Labels, source: str, settings: Settings, seed: int, device: str
) -> Reference:
    """The reference that a supervised encoder's features of the training rows give."""
    rate, converged = measure_floor(X, labels, settings.estimator_for(labels), seed, device)
    return Reference(rate, source, converged=converged)


def encoder_reference(loaded: LoadedEncoder, task: Task, settings: Settings) -> Reference | None:
    """The reference for an encoder on images, for any `approx` that `decompose` takes."""
    encoder, options = loaded.encoder, loaded.extractor.options
    approx = settings.approx
    if isinstance(approx, str) and approx.lower() in ("imagenet", "train", "self"):
        approx = approx.lower()
    if approx == "imagenet" or (approx is None and is_imagenet(task.labels)):
        return _published(encoder, required=approx is not None)
    if approx == "train":
        twin = train_twin(encoder, task, settings.twin_epochs, loaded.extractor.device)
        note = f"approx is an upper bound: its supervised twin trained for {settings.twin_epochs} epochs."
        return _supervised(twin, task, settings, note, {**options, "cache": False})
    if approx == "self" or not (isinstance(approx, str | tuple | Encoder) or callable(approx)):
        return stated_reference(approx, task.labels)
    supervised = resolve_encoder(approx, image_size=encoder.image_size if isinstance(approx, str) else None)
    supervised = supervised.framed("whole" if encoder.is_whole else "crop")
    if encoder.gives_tokens:
        supervised = replace(with_tokens(supervised, len(task.train) + len(task.test)), name=supervised.name)
    note = f"approx holds only if {supervised.name} has this architecture and learnt these labels."
    return _supervised(supervised, task, settings, note, options)


def _supervised(
    encoder: Encoder, task: Task, settings: Settings, note: str, options: ExtractionOptions
) -> Reference:
    def measure(loaded: LoadedEncoder, task: Task) -> Reference:
        device = str(loaded.extractor.device)
        if not encoder.gives_tokens:
            [train] = loaded.features(task.train)
            return measured_reference(train.values, task.labels, encoder.name, settings, task.seed, device)
        features, learner = Featurised.extract(loaded, task), probe_for(encoder, task.seed, device)
        trained, estimator = learner.fit(features.train, task.labels), settings.estimator_for(task.labels)
        return Reference(
            measure_learnt(learner, trained, features, Rate(0.0), estimator, "standard").risks.floor,
            encoder.name,
        )

    return replace(
        for_each_encoder([encoder], task, measure, **options).successes()[encoder.name], notes=(note,)
    )


def _published(encoder: Encoder, required: bool) -> Reference | None:
    record = encoder.record
    as_studied = record is not None and encoder.readout in (None, record.readout) and not encoder.adapter
    if not as_studied or (value := metadata.published_approx(str(encoder.zoo_name))) is None:
        if not required:
            return None
        raise InputError(
            f"The study has no approx for {encoder.name}. Give a number or a supervised encoder."
        )
    how = "assumption for" if value == 0 else "figure for"
    note = f"approx is the study's {how} this architecture on ImageNet, and was not measured here."
    return Reference(Rate(value), "published", (note,))
