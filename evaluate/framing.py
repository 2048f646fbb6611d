"""Whether the encoders see the whole picture or its centre. Neither suits all data, so the labels decide."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Unpack

from .data.task import Task
from .features.extract import ExtractionOptions
from .features.progress import announce
from .features.runner import LoadedEncoder, for_each_encoder
from .features.specs import Encoder
from .judge.held_out import HeldOut
from .learners.linear import Linear

FEWEST_ROWS = 20
_ROWS, _ROWS_PER_OUTPUT, _MOST_ROWS = 400, 5, 2_000
_REMARKS = {
    "whole": "Encoders see the whole picture, which beat the centre crop on the training images. "
    "--framing crop (framing='crop') undoes this.",
    "crop": "Encoders see the centre crop, since the whole picture was no better on the training images. "
    "--framing whole (framing='whole') undoes this.",
}


def choose_framing(
    encoders: Sequence[Encoder], task: Task, ray: str | None, **options: Unpack[ExtractionOptions]
) -> str:
    """`whole` or `crop`, by the held-out loss of the cheapest encoder that loads, on some training images."""
    judges = [each for each in encoders if each.framed("whole") != each.framed("crop")]
    if not (judges and task.encoded and len(task.labels) >= FEWEST_ROWS):
        return "crop"
    size = min(max(_ROWS, _ROWS_PER_OUTPUT * len(task.labels.target.names)), _MOST_ROWS)
    sample = task.with_size(size) if size < len(task.labels) else task
    sample = replace(sample, splits={"train": sample.train})
    pooled = [each.pooled() for each in sorted(judges, key=_cost)]
    for judge in (
        sized for each in pooled for sized in (each.halved(), each) if sized
    ):  # Some have one size.
        pair = [replace(judge.framed(name), name=f"{judge.name}, {name}") for name in _REMARKS]
        # An encoder that fails here fails again in the command's own work, which reports it.
        found = for_each_encoder(pair, sample, _judged, training=task.train, ray=ray, **options).results
        if len(found) < len(pair):
            continue
        whole, crop = found.values()
        if whole is None or crop is None:  # No image can be held out.
            break
        chosen = "whole" if whole.leads(crop) else "crop"
        announce(_REMARKS[chosen], options.get("progress", True))
        return chosen
    return "crop"


def _cost(encoder: Encoder) -> float:
    assert encoder.facts is not None and encoder.side is not None
    return encoder.facts.n_parameters * encoder.side**2


def _judged(loaded: LoadedEncoder, task: Task) -> HeldOut | None:
    [features] = loaded.features(task.train)
    return Linear(seed=task.seed, device=str(loaded.extractor.device)).judge(features.values, task.labels)
