"""One candidate's entry in the ranking: the work of `select`, and the table of all the entries."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
import pandas as pd
import torch

from ..data.labels import Labels
from ..data.task import Task
from ..errors import InputError, reason
from ..features.extract import Origin
from ..features.runner import LoadedEncoder, Outcomes
from ..numerics.arrays import Array, Indices
from ..speed.heads import finetune_losses
from .bootstrap import Resampled, Score, Standing, resample, shares_of_wins
from .expectation import Expectation, expect
from .scores import SCORES, Method, probe_score, summed_loss

_COLUMNS = {
    "rank": "Int64", "score": float, "score_se": float, "rank_low": "Int64", "rank_high": "Int64",
    "p_first": float, "expected_error": float, "expected_low": float, "expected_high": float,
    "p_best": float, "images_per_second": float,
    "n_rows": "Int64", "dim": "Int64", "n_parameters": "Int64", "license": object,
    "loader": object, "converged": "boolean", "failure": object, "weights_digest": object, "readout": object,
    "image_size": "Int64", "precision": object, "backend": object,
}  # fmt: skip


@dataclass(frozen=True, eq=False)
class Entry:
    """One candidate's score and its `cells` of the table: a few kilobytes, whatever the number of images."""

    score: Resampled
    cells: dict[str, object]
    expectation: Expectation | None = None


def score_encoder(method: Method, loaded: LoadedEncoder, task: Task) -> Entry:
    """The work of `select` on one encoder."""
    encoder = loaded.encoder
    expectation, speed = None, None
    if method.head == "finetune":
        score, dim, origin = _finetuned(method, loaded, task)
    else:
        [features] = loaded.features(task.train)
        score = SCORES[method.by].compute(features.values, task.labels, method)
        dim, origin, speed = features.values.shape[1], features.origin, features.images_per_second
        expectation = _expectation(score, features.values, task.labels, method) if method.estimate else None
    resampled = resample(score, task.labels.y, method.seed, task.labels.groups)
    cells = {
        "score": score.value,
        "score_se": resampled.replicates.std() if np.isfinite(score.value) else None,
        "n_rows": len(task.train),
        "dim": dim,
        "n_parameters": encoder.facts.n_parameters
        if encoder.facts
        else loaded.extractor.network.n_parameters,
        "license": encoder.license,
        "loader": encoder.loader,
        "converged": score.converged,
        "images_per_second": speed,
    }
    return Entry(resampled, cells | vars(origin), expectation)


def ranked_table(places: Mapping[str, Standing], outcomes: Outcomes[Entry]) -> pd.DataFrame:
    """The candidates in the order of `places`, then those that failed."""
    rows = {name: vars(place) | outcomes.results[name].cells for name, place in places.items()}
    if expected := {name: found for name in places if (found := outcomes.results[name].expectation)}:
        chances = shares_of_wins(-np.array([each.draws for each in expected.values()]))
        for (name, each), chance in zip(expected.items(), chances, strict=True):
            rows[name] |= {"expected_error": each.error, "expected_low": each.low, "expected_high": each.high}
            rows[name]["p_best"] = chance
    rows |= {name: {"failure": reason(error)} for name, error in outcomes.failures.items()}
    index = pd.Index(list(rows), name="encoder")
    return pd.DataFrame(
        {
            name: pd.Series([row.get(name) for row in rows.values()], index, kind)
            for name, kind in _COLUMNS.items()
        }
    )


def _expectation(score: Score, X: Array, labels: Labels, method: Method) -> Expectation | None:
    try:
        held_out = score if SCORES[method.by].is_test_error else probe_score(X, labels, method)
    except InputError:  # There is no image to hold out, or the features are too many for a probe.
        return None
    return expect(held_out, labels, method.seed)


def _finetuned(method: Method, loaded: LoadedEncoder, task: Task) -> tuple[Score, int, Origin]:
    network, images = loaded.extractor.network, task.train
    if not isinstance(network.module, torch.nn.Module) or loaded.encoder.adapter:
        raise InputError(f"{loaded.encoder.name} has no weights to fine-tune. Pass a torch module or a name.")

    def inputs(rows: Indices) -> torch.Tensor:
        return network.prepare(images.source, images.rows[rows].tolist())

    shape, readout = inputs(np.arange(1)).shape[1:], network.readout(loaded.encoder)
    if loaded.encoder.zoo_name is not None:
        cast(Any, network.module).choose(readout)
    losses, dim = finetune_losses(network.module, inputs, task.labels.y, loaded.extractor.device, method.seed)
    loaded.extractor.forward_passes += losses.size
    origin = Origin(network.weights, readout, shape[-1] if len(shape) == 3 else None, "fp32", "torch", False)
    return summed_loss(losses, method.estimator), dim, origin
