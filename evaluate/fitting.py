"""`fit`: from labelled images to the best classifier that the time allows."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Unpack

from .classifier.model import Classifier
from .errors import InputError, listing
from .features.options import Options, shows_options, split_options
from .features.runner import Outcomes
from .features.specs import Encoder, by_backbone
from .fitted import FittedClassifier, tried_table
from .numerics.devices import pick_device
from .risk.decomposition import decompose_rows
from .risk.from_images import decompose_encoder
from .risk.settings import Settings
from .route import Route, open_route
from .selection.scores import check_pairs
from .selection.stages.backbones import Backbone, is_commercial, short_list, survey
from .selection.stages.clock import Clock, parse_time
from .selection.stages.finetuning import try_finetuning
from .selection.stages.frozen import race_frozen
from .selection.stages.timed_race import TimedRace


@shows_options
def fit(
    encoders: Any,
    data: Any,
    test: Any = None,
    *,
    time: float | str | Clock = "10m",
    finetune: bool = True,
    commercial: bool = False,
    metric: str = "error",
    image_size: int | None = None,
    seed: int = 0,
    skip_unreadable: bool = False,
    ray: str | None = None,
    **options: Unpack[Options],
) -> FittedClassifier:
    """Choose an encoder, its image size and its read-out on the training images, and train a classifier.

    Two encoders are joined where that pays, and fine-tuning is kept if held-out training images prefer it.
    With one encoder and `finetune=False`, nothing is chosen: the classifier is that of `decompose`.

    Args:
        encoders: The candidates, in any form that `decompose` takes, or None for a short list that suits the
            machine. A size or read-out that a name gives is kept. Your own module is raced as it is.
        data: Labelled images, in any form that `decompose` reads.
        test: The same; by default the test split of `data`, or else a fifth of it. They choose nothing.
        time: The most that it may take, downloads aside: seconds, or a text such as `"90s"` or `"1h"`.
        finetune: False keeps every encoder frozen.
        commercial: Use only encoders whose licence is known to allow commercial use.
        metric: `error`, or `balanced` to count every class equally.
        image_size: The side of the input in pixels, for names that give no size themselves.
        seed: Of the splits and of training.
        skip_unreadable: Leave out images that cannot be decoded.
        ray: Extract features on this Ray cluster. Fine-tuning runs on this machine.
        options: See `Options`.

    Returns:
        The classifier, with its test `error` and `predictions`, its `diagnosis` and what was `tried`. If the
        call is interrupted, the same call resumes from the cache.

    Examples:
        >>> classifier = evaluate.fit("sup_rn18_a1@64", "photos/", finetune=False)
        >>> classifier.save("model.safetensors")
    """
    clock, named = time if isinstance(time, Clock) else Clock(parse_time(time)), encoders is not None
    if not named:
        encoders = short_list(pick_device(split_options(options)[1].get("device", "auto")), clock.allowed)
    route = open_route(
        encoders, data, test,
        metric=metric, image_size=image_size, seed=seed, skip_unreadable=skip_unreadable, ray=ray, **options,
    )  # fmt: skip
    _check_fair(route)
    is_plain = named and len(route.encoders) == 1 and not finetune
    route = replace(route, encoders=_licensed(route.encoders) if commercial else route.encoders)
    race, settings, finetuned = TimedRace(route, clock=clock, named=named), Settings(budgets=()), None
    if is_plain:
        [frozen] = route.run(partial(decompose_encoder, settings)).successes().values()
        race.record(frozen.encoder, "frozen")
    else:
        check_pairs(route.task.labels)
        winner, backbones = race_frozen(race, _backbones(race))
        [features] = race.featurise(winner)
        trained = race.probe.fit(features.train, features.labels)
        frozen = decompose_rows(winner.name, features, None, settings, str(race.device), trained)
        if finetune and trained.held_out:
            finetuned = try_finetuning(race, backbones, winner.name, trained.held_out)
    assert frozen.classifier is not None and frozen.predictions is not None
    best, predictions = finetuned or (frozen.classifier, frozen.predictions)
    return FittedClassifier(
        best.encoder,
        best.head,
        best.target,
        best.facts,
        best.learnt,
        predictions,
        frozen,
        tried_table(race.tried),
        clock.elapsed,
    )


def _check_fair(route: Route) -> None:
    """Refuse a race in which one candidate knows the training labels already."""
    for each in route.encoders if len(route.encoders) > 1 else ():
        made = each.adapter
        if isinstance(made, Classifier) and made.is_trained and made.learnt.has(route.task.train).any():
            raise InputError(
                f"{each.name} has learnt from these training images, so it would win any race on them. Pass "
                "it alone, or compare the encoders on new images with `riskzoo decompose`."
            )


def _licensed(encoders: Sequence[Encoder]) -> list[Encoder]:
    if barred := [each.name for each in encoders if not is_commercial(each)]:
        cause = f"No licence that allows commercial use is known for {listing(barred)}"
        if len(barred) == len(encoders):
            raise InputError(f"{cause}. `riskzoo list --commercial` shows the encoders that have one.")
        warnings.warn(f"{cause}, so fit goes on without.", stacklevel=3)
    return [each for each in encoders if each.name not in barred]


def _backbones(race: TimedRace) -> list[Backbone]:
    """Those that can be loaded."""
    route, found = race.route, []
    for group in by_backbone(route.encoders):
        try:
            found.append(survey(group, route.task.train, race.clock, route.options))
        except Exception as error:
            for encoder in group:
                race.fail(encoder.name, error)
    if not found:
        Outcomes(failures=race.failures).successes()
    race.report_failures("frozen")
    return found
