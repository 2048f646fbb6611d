"""`select`: rank encoders on the user's training images, without a validation set."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NoReturn, Unpack

import numpy as np
import pandas as pd

from ...zoo import ZooError
from ..data.environments import encode_environments
from ..data.images import ImageSet, UnreadableImageError
from ..data.load import load_training_set
from ..data.splits import Budget, draw_balanced
from ..errors import InputError
from ..features.extract import ExtractionOptions
from ..features.jobs import run_jobs
from ..features.specs import Encoder, by_backbone, resolve_encoders
from ..numerics.arrays import Indices, encode_labels
from .bootstrap import Resampled
from .contest import HIGHER_IS_BETTER, Entry, Job, Method, run_job
from .halving import Round, fewest_rows, growing_order, race, schedule
from .table import ranked_table

# With fewer backbones than this, halving would save under half of the extraction.
_MANY_BACKBONES = 6
_FINETUNE_ROWS = 512


def select(
    encoders: Any,
    train: Any,
    *,
    by: str = "evidence",
    shots: int | str | None = None,
    head: str = "linear",
    estimator: str = "tse",
    environments: Any = None,
    halving: bool = True,
    image_size: int | None = None,
    seed: int = 0,
    skip_unreadable: bool = False,
    ray: str | None = None,
    **options: Unpack[ExtractionOptions],
) -> pd.DataFrame:
    """Rank encoders, or read-outs and image sizes of one, from the training labels alone.

    Args:
        encoders: Names or patterns, as `"name:readout@size"`; `(module, preprocess)` pairs; or a mapping
            from names of your choice to any of these.
        train: Labelled images, in any form that `decompose` reads. A test split is never used.
        by: `evidence`, the maximised log marginal likelihood per label (higher is better); `speed`, the
            training loss (lower); `probe`, the tuned probe's held-out error (lower); `rankme`, the effective
            rank (higher); or `invariance`, the error in the worst held-out environment (lower).
        shots: Use only this many labels per class, or a share of them such as `"1%"`.
        head: What `speed` trains: a `linear` or `mlp` head on frozen features, or, with `finetune`, a copy
            of the whole encoder on at most 512 images (two a class, if that is more).
        estimator: How `speed` sums the losses of its four epochs: `tse`, `tse_e` or `tse_ema`.
        environments: For `invariance`, that of each image. By default a manifest's column `env`, or the
            first level of folders arranged as ENVIRONMENT/CLASS/image.
        halving: With six or more backbones, drop the worse candidates on small subsets of the images.
        image_size: For names that give no size themselves.
        seed: Of the shots, the subsets, the batches and the resampling.
        skip_unreadable: Leave out images that cannot be decoded.
        ray: Run each backbone as a task on this Ray cluster: an address, `"auto"` or `"local"`.
        options: See `ExtractionOptions`.

    Returns:
        A row per candidate, best first. Candidates that the data cannot tell apart share a `rank`; 95% of
        resamples rank it from `rank_low` to `rank_high`, and a share `p_best` first. Compare the `score`
        only between rows of equal `n_rows`. `loader` is the line that loads it. A candidate that could not
        be scored comes last, with the reason in `failure`. `attrs` says how the table was made.

    >>> select(["dinov2_vits14", "sup_rn*_a1"], "photos/", shots=5).index[0]
    """
    method = Method(by, head, estimator, seed)
    if by != "speed" and head != "linear":
        raise InputError(f"The head {head!r} applies to training speed only. Rank by speed, or leave it out.")
    if by != "invariance" and environments is not None:
        raise InputError("environments apply to invariance only. Rank by invariance, or leave them out.")
    candidates = resolve_encoders(encoders, image_size=image_size)
    environments = by == "invariance" if environments is None else environments
    images = load_training_set(train, skip_unreadable=skip_unreadable, environments=environments)
    images = _labelled_subset(images, shots, method)
    y = encode_labels(images.labels)[1]
    env = encode_environments(images.environments, len(y))[1] if by == "invariance" else None

    rounds = [Round(len(candidates), len(y))]
    if halving and not method.finetunes and len(by_backbone(candidates)) >= _MANY_BACKBONES:
        rounds = schedule(len(candidates), len(y), fewest_rows(y, env))
    fingerprint = images.fingerprint  # Taken first, so that no worker has to read every image for it.
    judge = _Judge(candidates, Job([], images, y, env, method, options), growing_order(y, env, seed), ray)
    names = [encoder.name for encoder in candidates]
    places = race(names, rounds, judge.score, higher_is_better=HIGHER_IS_BETTER[by])
    if not places:
        _raise(judge.failures)
    for name, error in judge.failures.items():
        warnings.warn(f"{name} is left out: {_reason(error)}", stacklevel=2)

    failures = {name: _reason(error) for name, error in judge.failures.items()}
    table = ranked_table(candidates, places, judge.entries, failures, method)
    table.attrs |= {"n_train": len(y), "forward_passes": judge.passes, "data_fingerprint": fingerprint}
    return table


@dataclass(eq=False)
class _Judge:
    """Scores rounds on the first rows of `order`, and keeps each candidate's latest entry or its failure."""

    candidates: Sequence[Encoder]
    whole: Job
    order: Indices
    ray: str | None
    entries: dict[str, Entry] = field(default_factory=dict)
    failures: dict[str, Exception] = field(default_factory=dict)
    passes: int = 0

    def score(self, names: list[str], size: int) -> dict[str, Resampled]:
        whole, rows = self.whole, np.sort(self.order[:size])
        data = whole.images.take(rows), whole.y[rows], None if whole.env is None else whole.env[rows]
        groups = by_backbone(encoder for encoder in self.candidates if encoder.name in names)
        jobs = [Job(group, *data, whole.method, whole.options) for group in groups]
        for job, outcome in run_jobs(run_job, jobs, ray=self.ray):
            if isinstance(outcome, UnreadableImageError):
                raise outcome
            if isinstance(outcome, Exception):
                self.failures |= {encoder.name: outcome for encoder in job.encoders}
                continue
            self.passes += outcome.forward_passes
            for name, entry in outcome.entries.items():
                if isinstance(entry, Entry):
                    self.entries[name] = entry
                else:
                    self.failures[name] = entry
        return {name: self.entries[name].score for name in names if name not in self.failures}


def _labelled_subset(images: ImageSet, shots: int | str | None, method: Method) -> ImageSet:
    classes, y = encode_labels(images.labels, "The training set")
    size = len(y) if shots is None else Budget.parse(shots).size(y, classes)
    if size == len(classes) and method.by != "rankme":
        raise InputError(
            "With one image a class, the labels cannot show whether an encoder keeps a class together. "
            "Use two or more, or rank by rankme."
        )
    if method.finetunes:
        size = min(size, max(_FINETUNE_ROWS, 2 * len(classes)))
    return images.take(draw_balanced(y, size, np.random.default_rng(method.seed)))


def _reason(error: Exception) -> str:
    return str(error) if isinstance(error, InputError | ZooError) else f"{type(error).__name__}: {error}"


def _raise(failures: dict[str, Exception]) -> NoReturn:
    """Every candidate failed. One cause for them all, such as a wrong option, is raised as it is."""
    first = next(iter(failures.values()))
    if len({_reason(error) for error in failures.values()}) == 1:
        raise first
    reasons = "".join(f"\n  {name}: {_reason(error)}" for name, error in failures.items())
    raise InputError(f"None of the {len(failures)} encoders could be scored.{reasons}") from first
