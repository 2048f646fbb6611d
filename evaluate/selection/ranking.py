"""`select`: rank encoders on the user's training images, without a validation set."""

import warnings
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from typing import Any, Unpack

import numpy as np
import pandas as pd

from ..data.labels import guessing_error
from ..data.task import Task
from ..errors import InputError, listing
from ..features.options import Options
from ..features.runner import Outcomes
from ..features.specs import Encoder, by_backbone
from ..route import Route, given_data, open_route
from .bootstrap import Resampled, Standing
from .entries import Entry, ranked_table, score_encoder
from .halving import Round, fewest_rows, growing_order, on_fewer_pixels, race, schedule
from .held_out import check_environments
from .scores import SCORES, Method, check_pairs

# With fewer backbones than this, halving would save under half of the extraction.
_MANY_BACKBONES = 6
_LEAST_HALVED_SIDE = 192
_FINETUNE_ROWS = 512


def select(
    encoders: Any,
    train: Any = None,
    *,
    data: Any = None,
    by: str = "evidence",
    shots: int | str | None = None,
    metric: str = "error",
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
        train: Labelled images, in any form that `decompose` reads. The images that `decompose` would test on,
            with the same seed, are left out.
        data: Another name for `train`.
        by: `evidence`, the maximised log marginal likelihood per label (higher is better); `speed`, the
            training loss (lower); `probe`, the tuned probe's held-out error (lower); `knn`, that of weighted
            nearest neighbours (lower); `rankme`, the effective rank (higher); or `invariance`, the error in
            the worst held-out environment (lower).
        shots: Use only this many labels per class, or a share of them such as `"1%"`.
        metric: `balanced` counts every class equally in each error, and in fitting the probes.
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
        `n_rows` and `image_size`. `expected_error` is the test error to expect of its linear probe, in
        percent, with a 95% interval from `expected_low` to `expected_high`, and `p_best` is the chance that
        this error is the lowest of all. `loader` is the line that loads it. A candidate that could not be
        scored comes last, with the reason in `failure`. `attrs` has the `baseline`, which is the error of
        always guessing the commonest class, and says how the table was made.

    Examples:
        >>> evaluate.select(["sup_rn18_a1@64", "init_rn18@64"], "photos/", shots=5).index[0]
    """
    method = Method(by, head, estimator, seed, options.get("device", "auto"))
    if SCORES[by].needs_environments:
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
        encoders, given_data(train, data), testing="use all" if all_images else "leave out",
        environments=environments, image_size=image_size, seed=seed, metric=metric,
        skip_unreadable=skip_unreadable, ray=ray,
        **options,
    )  # fmt: skip
    task = _scorable(route.task, shots, method)
    places, outcomes = run_race(replace(route, task=task), method, halving=halving)
    outcomes.settle()
    table = ranked_table(places, outcomes)
    table.attrs = {
        "by": by,
        **({"head": head, "estimator": estimator} if by == "speed" else {}),
        "higher_is_better": SCORES[by].higher_is_better,
        "metric": metric,
        "baseline": guessing_error(task.labels, task.labels.y),
        "seed": seed,
        "riskzoo_version": version("riskzoo"),
        "n_train": len(task.train),
        "forward_passes": outcomes.forward_passes,
        "data_fingerprint": task.fingerprint,
    }
    return table


def run_race(route: Route, method: Method, *, halving: bool) -> tuple[dict[str, Standing], Outcomes[Entry]]:
    """Each candidate's place, and its entry in the last round that it ran or its failure."""
    y, env, names = route.task.labels.y, route.task.labels.env, [encoder.name for encoder in route.encoders]
    rounds, order, total = [Round(len(names), len(y))], growing_order(y, env, method.seed), Outcomes[Entry]()
    if halving and method.head != "finetune" and len(by_backbone(route.encoders)) >= _MANY_BACKBONES:
        rounds = schedule(len(names), len(y), fewest_rows(y, env))
        if all(map(_halved, route.encoders)):
            rounds = on_fewer_pixels(rounds)

    def score(running: list[str], current: Round) -> dict[str, Resampled]:
        encoders = [encoder for encoder in route.encoders if encoder.name in running]
        if current.small:
            encoders = [replace(encoder, image_size=_halved(encoder)) for encoder in encoders]
        heat = replace(route, encoders=encoders, task=route.task.take(np.sort(order[: current.rows])))
        outcomes = heat.run(partial(score_encoder, method), extracts=method.head != "finetune")
        if current.small and outcomes.failures:  # Some networks work only at their own size.
            own = [encoder for encoder in route.encoders if encoder.name in outcomes.failures]
            again = replace(heat, encoders=own).run(partial(score_encoder, method))
            outcomes = Outcomes(
                outcomes.results | again.results,
                again.failures,
                outcomes.forward_passes + again.forward_passes,
            )
        total.results |= outcomes.results
        total.failures |= outcomes.failures
        total.forward_passes += outcomes.forward_passes
        return {name: outcomes.results[name].score for name in running if name in outcomes.results}

    def share_a_backbone(leaders: list[str]) -> bool:
        return len(by_backbone(encoder for encoder in route.encoders if encoder.name in leaders)) == 1

    is_higher = SCORES[method.by].higher_is_better
    places = race(names, rounds, score, higher_is_better=is_higher, is_settled=share_a_backbone)
    for encoder in route.encoders:
        if encoder.name in places:  # One that was dropped at half size still loads at its own.
            total.results[encoder.name].cells["loader"] = encoder.loader
    return places, replace(total, results={name: total.results[name] for name in places})


def _halved(encoder: Encoder) -> int | None:
    """Half the encoder's image size; None if that is small or unknown, or its layers were fitted to it."""
    if encoder.weights or encoder.adapter or (encoder.side or 0) < _LEAST_HALVED_SIDE:
        return None
    return (encoder.side or 0) // 2


def _scorable(task: Task, shots: int | str | None, method: Method) -> Task:
    """The task cut to its budget. Images that were kept back return if the score cannot do without them."""
    try:
        small = task.with_budget(shots)
        if method.head == "finetune":
            small = small.with_size(max(_FINETUNE_ROWS, 2 * len(task.labels.classes)))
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
