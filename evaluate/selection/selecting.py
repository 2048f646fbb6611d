"""`select`: rank encoders on the user's training images, without a validation set."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib.metadata import version
from typing import Any, Unpack

import numpy as np
import pandas as pd

from ..data.task import Task
from ..errors import InputError, listing, reason
from ..features.options import Options, shows_options
from ..features.progress import announce
from ..features.runner import Outcomes
from ..learners.linear import Linear
from ..route import open_route
from .bootstrap import Standing, shares_of_wins
from .environments import check_environments
from .halving import halve
from .race import Candidate, Race
from .scores import SCORES, Method, check_pairs

_FINETUNE_ROWS = 512
_BY_A_PROBE = ("probe", "loss", "invariance")
_COLUMNS = {
    "rank": "Int64", "score": float, "score_se": float, "rank_low": "Int64", "rank_high": "Int64",
    "p_first": float, "expected_error": float, "expected_low": float, "expected_high": float,
    "p_best": float, "images_per_second": float,
    "n_rows": "Int64", "dim": "Int64", "n_parameters": "Int64", "license": object,
    "loader": object, "converged": "boolean", "failure": object, "weights_digest": object, "readout": object,
    "image_size": "Int64", "precision": object, "backend": object, "framing": object,
}  # fmt: skip


@shows_options
def select(
    encoders: Any,
    data: Any,
    *,
    by: str = "auto",
    shots: int | str | None = None,
    metric: str = "error",
    probe: str = "linear",
    head: str = "linear",
    estimator: str = "tse",
    environments: Any = None,
    halving: bool = True,
    all_images: bool = False,
    image_size: int | None = None,
    seed: int = 0,
    skip_unreadable: bool = False,
    ray: str | None = None,
    **options: Unpack[Options],
) -> pd.DataFrame:
    """Rank encoders, or read-outs and image sizes of one, from the training labels alone.

    Args:
        encoders: Names or patterns, as `"name:readout@size"`; `(module, preprocess)` pairs; or a mapping from
            names of your choice to any of these.
        data: Labelled images, in any form that `decompose` reads. The images that `decompose` would test on,
            with the same seed, are left out.
        by: `evidence`, the maximised log marginal likelihood per label (higher is better); `speed`, the
            training loss (lower); `probe` or `loss`, the tuned probe's held-out error or loss (lower); `knn`,
            the error of weighted nearest neighbours (lower); `rankme`, the effective rank (higher); or
            `invariance`, the error in the worst held-out environment (lower). `auto` is the evidence, or
            `probe` where over a tenth of the images repeat others of their group.
        shots: Use only this many labels per class, or a share of them such as `"1%"`.
        metric: `balanced` counts every class equally in each error, and in fitting the probes.
        probe: `attention` judges each encoder by an attention probe on its tokens, in place of a linear one
            on its pooled features. `by` must then be `probe`, `loss` or `invariance`, and `auto` is `probe`.
        head: What `speed` trains: a `linear` or `mlp` head on frozen features, or, with `finetune`, a copy of
            the whole encoder on at most 512 images (two a class, if that is more).
        estimator: How `speed` sums the losses of its four epochs: `tse`, `tse_e` or `tse_ema`.
        environments: For `invariance`, that of each image. By default a manifest's column `env`, or the first
            level of folders arranged as ENVIRONMENT/CLASS/image.
        halving: With six or more backbones, drop the worse candidates on small subsets of the images, which
            are shown at half size if every candidate takes 192 pixels or more.
        all_images: Where the data have no test split, rank on all of them. A later test on a part of these
            images then flatters the winner.
        image_size: For names that give no size themselves.
        seed: Of the shots, the subsets, the batches and the resampling.
        skip_unreadable: Leave out images that cannot be decoded.
        ray: Run each backbone as a task on this Ray cluster: an address, `"auto"` or `"local"`.
        options: See `Options`.

    Returns:
        A row per candidate, best first. Candidates that the data cannot tell apart share a `rank`; 95% of
        resamples rank it from `rank_low` to `rank_high`. Compare the `score` only between rows of equal
        `n_rows` and `image_size`. `expected_error` is the test error to expect of its probe,
        with a 95% interval from `expected_low` to `expected_high`, and `p_best` is the chance that
        this error is the lowest of all. `loader` is the line that loads it. A candidate that could not be
        scored comes last, with the reason in `failure`. `attrs` has the `baseline`, which is the error of
        guessing, and says how the table was made.

    Examples:
        >>> evaluate.select(["sup_rn18_a1@64", "init_rn18@64"], "photos/", shots=5).index[0]
    """
    if probe == "attention":
        by = "probe" if by == "auto" else by
        if by in SCORES.keys() - _BY_A_PROBE:
            raise InputError(f"The score {by!r} trains no attention probe. Rank by {listing(_BY_A_PROBE)}.")
    method = Method(
        by, head, estimator, Linear(seed=seed, device=options.get("device", "auto")), estimate=True
    )
    if by in SCORES and SCORES[by].needs_environments:
        options.setdefault("env_folders", environments is None)
    elif environments is not None:
        raise InputError("environments apply to invariance only. Rank by invariance, or leave them out.")
    idle = [
        name
        for name in ("batch_size", "workers", "precision")
        if options.get(name) not in (None, "auto", "fp32")
    ]
    if head == "finetune" and idle:
        warnings.warn(
            f"Fine-tuning runs in fp32 with its own batches: {listing(idle)} has no effect.", stacklevel=2
        )
    route = open_route(
        encoders, data, testing="use all" if all_images else "leave out", probe=probe,
        environments=environments, image_size=image_size, seed=seed, metric=metric,
        skip_unreadable=skip_unreadable, ray=ray,
        **options,
    )  # fmt: skip
    method = method.resolved(route.task.labels)
    if by == "auto" and method.by != "evidence":
        remark = "Ranking by held-out error, since the images of a group would mislead the evidence."
        announce(remark, options.get("progress", True))
    task, by = _scorable(route.task, shots, method), method.by
    race, candidates = Race(replace(route, task=task)), Candidate.each(route.encoders)
    places = halve(race, candidates, method) if halving else race.run(candidates, method)
    Outcomes(dict(places), race.failures).successes()
    table = _table(race, candidates, places)
    table.attrs = {
        "by": by,
        **({"head": head, "estimator": estimator} if by == "speed" else {}),
        "higher_is_better": SCORES[by].higher_is_better,
        "metric": metric,
        "probe": probe,
        "label_type": task.labels.target.kind,
        "baseline": task.labels.guessing_error(),
        "seed": seed,
        "riskzoo_version": version("riskzoo"),
        "n_train": len(task.train),
        "forward_passes": race.forward_passes,
        "data_fingerprint": task.fingerprint,
    }
    return table


def _table(race: Race, candidates: Sequence[Candidate], places: Mapping[str, Standing]) -> pd.DataFrame:
    """The candidates in the order of `places`, then those that failed."""
    encoders = {each.name: each.encoder for each in candidates}
    rows: dict[str, dict[str, object]] = {
        name: vars(place)
        | race.entries[name].facts
        | {"license": encoders[name].license, "loader": encoders[name].loader}
        for name, place in places.items()
    }
    if expected := {name: found for name in places if (found := race.entries[name].expectation)}:
        chances = shares_of_wins(-np.array([each.draws for each in expected.values()]))
        for (name, each), chance in zip(expected.items(), chances, strict=True):
            rows[name] |= {"expected_error": each.error, "expected_low": each.low, "expected_high": each.high}
            rows[name]["p_best"] = chance
    rows |= {name: {"failure": reason(error)} for name, error in race.failures.items()}
    index = pd.Index(list(rows), name="encoder")
    return pd.DataFrame(
        {
            name: pd.Series([row.get(name) for row in rows.values()], index, kind)
            for name, kind in _COLUMNS.items()
        }
    )


def _scorable(task: Task, shots: int | str | None, method: Method) -> Task:
    """The task cut to its budget. Images that were kept back return if the score cannot do without them."""
    if SCORES[method.by].needs_classes:
        task.labels.require_classes(f"The score {method.by!r}")
    try:
        small = task.with_budget(shots)
        if method.head == "finetune":
            small = small.with_size(max(_FINETUNE_ROWS, 2 * len(task.labels.target.names)))
        if SCORES[method.by].needs_two_per_class:
            check_pairs(small.labels)
        if SCORES[method.by].needs_environments:
            check_environments((small := small.with_environments()).labels)
    except InputError:
        if task.whole is None:
            raise
        small = _scorable(task.whole, shots, method)
        warnings.warn(
            "The images are too few to keep any back for testing, so all of them are used. A later test on "
            "a part of them will flatter the winner.",
            stacklevel=3,
        )
    return small
