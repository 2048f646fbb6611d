"""One job of `select`: score the candidates that share a backbone, on one set of images."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np
import torch

from ..data.images import ImageSet, UnreadableImageError
from ..errors import InputError, check_choice
from ..features.extract import ExtractionOptions, Extractor, Origin
from ..features.network import Network
from ..features.specs import Encoder
from ..numerics.arrays import Array, Indices
from ..numerics.devices import pick_device
from ..speed.heads import ESTIMATORS, HEADS, finetune_losses, head_losses
from .bootstrap import Resampled, Score, resample
from .held_out import invariance_score
from .scores import evidence_score, probe_score, rankme_score, speed_score

HIGHER_IS_BETTER = {"evidence": True, "speed": False, "probe": False, "rankme": True, "invariance": False}


@dataclass(frozen=True)
class Method:
    """How candidates are scored. `head` and `estimator` apply to training speed."""

    by: str
    head: str
    estimator: str
    seed: int

    def __post_init__(self) -> None:
        check_choice("score", self.by, HIGHER_IS_BETTER)
        check_choice("head", self.head, HEADS)
        check_choice("estimator", self.estimator, ESTIMATORS)

    @property
    def finetunes(self) -> bool:
        return self.by == "speed" and self.head == "finetune"


@dataclass(frozen=True, eq=False)
class Job:
    """Encoders of one backbone, and images with their class codes `y` and environment codes `env`."""

    encoders: Sequence[Encoder]
    images: ImageSet
    y: Indices
    env: Indices | None
    method: Method
    options: ExtractionOptions


@dataclass(frozen=True, eq=False)
class Entry:
    """What a job found of one candidate: a few kilobytes, whatever the number of rows."""

    score: Resampled
    converged: bool
    n_rows: int
    dim: int
    n_parameters: int | None
    origin: Origin


@dataclass(frozen=True, eq=False)
class Outcome:
    """By name, each candidate's entry or the mistake that stopped it."""

    entries: dict[str, Entry | InputError]
    forward_passes: int


def run_job(job: Job) -> Outcome:
    """Load the backbone, extract and score. A mistake in one read-out costs only that candidate."""
    try:
        return _finetune(job) if job.method.finetunes else _frozen(job)
    except UnreadableImageError:
        raise
    except InputError as error:
        if len(job.encoders) == 1:
            return Outcome({job.encoders[0].name: error}, 0)
    outcomes = [run_job(replace(job, encoders=[encoder])) for encoder in job.encoders]
    return Outcome(
        {name: entry for outcome in outcomes for name, entry in outcome.entries.items()},
        sum(outcome.forward_passes for outcome in outcomes),
    )


def _frozen(job: Job) -> Outcome:
    extractor = Extractor(job.encoders, **job.options)
    entries: dict[str, Entry | InputError] = {}
    for encoder, [features] in zip(job.encoders, extractor.extract(job.images), strict=True):
        score = _score(features.values, job)
        entries[encoder.name] = _entry(
            job, score, features.values.shape[1], extractor.network, features.origin
        )
    return Outcome(entries, extractor.forward_passes)


def _score(X: Array, job: Job) -> Score:
    y, seed, device = job.y, job.method.seed, job.options.get("device", "auto")
    match job.method.by:
        case "evidence":
            return evidence_score(X, y, seed=seed)
        case "speed":
            losses = head_losses(X, y, hidden=job.method.head == "mlp", seed=seed)
            return speed_score(losses, job.method.estimator)
        case "probe":
            return probe_score(X, y, seed=seed, device=device)
        case "rankme":
            return rankme_score(X, y, seed=seed)
    return invariance_score(X, y, job.env, seed=seed, device=device)


def _finetune(job: Job) -> Outcome:
    network, device = Network(job.encoders), pick_device(job.options.get("device", "auto"))
    if not isinstance(network.module, torch.nn.Module):
        raise InputError("A function has no weights to fine-tune. Pass a torch module, or train a head.")

    def inputs(rows: Indices) -> torch.Tensor:
        return network.prepare(job.images.source, job.images.rows[rows].tolist())

    shape = inputs(np.arange(1)).shape[1:]
    entries: dict[str, Entry | InputError] = {}
    passes = 0
    for encoder, readout in zip(job.encoders, network.readouts, strict=True):
        if encoder.zoo_name is not None:
            cast(Any, network.module).choose(readout)
        losses, dim = finetune_losses(network.module, inputs, job.y, device, job.method.seed)
        origin = Origin(network.weights, readout, shape[-1] if len(shape) == 3 else None, "fp32")
        entries[encoder.name] = _entry(job, speed_score(losses, job.method.estimator), dim, network, origin)
        passes += losses.size
    return Outcome(entries, passes)


def _entry(job: Job, score: Score, dim: int, network: Network, origin: Origin) -> Entry:
    module = network.module
    size = sum(p.numel() for p in module.parameters()) if isinstance(module, torch.nn.Module) else None
    return Entry(resample(score, job.y, job.method.seed), score.converged, len(job.y), dim, size, origin)
