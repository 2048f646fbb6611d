"""`fit`: from labelled images to the best classifier that the time allows."""

import math
import warnings
from collections.abc import Sequence
from dataclasses import fields, replace
from functools import partial
from typing import Any, Unpack

from .classifier.footprint import exported_bytes, seconds_for_one
from .classifier.model import Classifier
from .classifier.operating import OperatingPoint
from .data.labels import ENOUGH_HELD_OUT
from .errors import InputError, listing
from .features.options import Options, shows_options
from .features.runner import Outcomes
from .features.specs import Encoder, by_backbone
from .fitted import FittedClassifier, tried_table
from .framing import choose_framing
from .learners.table import probe_for
from .risk.decomposition import decompose_rows
from .risk.from_images import decompose_encoder
from .risk.result import Decomposition
from .risk.settings import Settings
from .risk.verdict import advised
from .route import Route, open_route
from .selection.scores import check_pairs
from .selection.stages.backbones import SIZES, Backbone, is_commercial, survey
from .selection.stages.clock import PROMISING, Clock, parse_time
from .selection.stages.finetuning import seconds_for_a_trial, try_finetuning
from .selection.stages.frozen import FrozenStage
from .selection.stages.limits import OVER, Limits, none_within
from .selection.stages.short_list import SHORT_LIST
from .selection.stages.timed_race import TimedRace

PREDICT = "riskzoo predict {} --data new_photos/"
# An encoder of the short list is left out if one pass over the images would take more of the time than this.
_MOST_FOR_ONE = 0.6


@shows_options
def fit(
    encoders: Any,
    data: Any,
    test: Any = None,
    *,
    time: float | str | Clock = "10m",
    finetune: bool = True,
    commercial: bool = False,
    min_precision: float | str | None = None,
    min_recall: float | str | None = None,
    recall_of: Any = None,
    max_latency: float | str | None = None,
    max_size: float | str | None = None,
    metric: str = "error",
    image_size: int | None = None,
    seed: int = 0,
    skip_unreadable: bool = False,
    ray: str | None = None,
    **options: Unpack[Options],
) -> FittedClassifier:
    """Choose an encoder, its image size, framing and head on the training images, and train a classifier.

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
        min_precision: The share of the answers marked as `sure` that must be right, such as `"98%"`.
        min_recall: The share of the images of some classes that must raise an `alert`.
        recall_of: Those classes or tags: one, or a list.
        max_latency: The most time for one resized picture on this machine's processor: seconds, or `"20ms"`.
        max_size: The largest size of the exported file: bytes, or `"20MB"`.
        metric: `error`, or `balanced` to count every class equally.
        image_size: The side of the input in pixels, for names that give no size themselves.
        seed: Of the splits and of training.
        skip_unreadable: Leave out images that cannot be decoded.
        ray: Extract features on this Ray cluster. Fine-tuning runs on this machine.
        options: See `Options`.

    Returns:
        The classifier, with its test `error` and `predictions`, its `verdict` and what was `tried`. If the
        call is interrupted, the same call resumes from the cache.

    Examples:
        >>> classifier = evaluate.fit("sup_rn18_a1@64", "photos/", finetune=False)
        >>> classifier.save("model.safetensors")
    """
    clock, named = time if isinstance(time, Clock) else Clock(parse_time(time)), encoders is not None
    point, limits = (
        OperatingPoint.asked(min_precision, min_recall, recall_of),
        Limits.parse(max_latency, max_size),
    )
    route = open_route(
        encoders if named else [each.name for each in SHORT_LIST], data, test,
        probe="any", chooses_framing=False,
        metric=metric, image_size=image_size, seed=seed, skip_unreadable=skip_unreadable, ray=ray, **options,
    )  # fmt: skip
    _check_fair(route, point)
    is_plain = named and len(route.encoders) == 1 and not finetune
    route = replace(route, encoders=_licensed(route.encoders) if commercial else route.encoders)
    race, reframes = (
        TimedRace(route, clock=clock, named=named, limits=limits),
        options.get("framing", "auto") == "auto",
    )
    tries_heads = not is_plain and any(each.readout is None or each.gives_tokens for each in route.encoders)
    settings = Settings(budgets=(), tried_heads=tries_heads, point=point.suited_to(route.task.labels.target))
    if is_plain:
        if broken := limits.broken_by(route.encoders[0], route.task):
            raise none_within({route.encoders[0].name: broken})
        route = route.with_chosen_framing() if reframes else route
        [result] = route.run(partial(decompose_encoder, settings)).successes().values()
        race.record(result.encoder, "frozen")
    else:
        result = _race(race, settings, finetune=finetune, reframes=reframes)
        result = advised(
            result, result.advice, [row["candidate"] for row in race.tried if not row.get("note")]
        )
    if result.advice.action == "encoder" and (max_latency or max_size):
        step = f"{result.verdict.step} A stronger encoder may need higher limits on size and latency."
        result = replace(result, verdict=replace(result.verdict, step=step, command=""))
    if result.advice.action == "none" and result.verdict.command:  # The classifier is made already.
        result = replace(result, verdict=replace(result.verdict, command=PREDICT.format("model.safetensors")))
    best = result.classifier
    assert best is not None and result.predictions is not None
    parts = {each.name: getattr(best, each.name) for each in fields(Classifier)}
    assert best.encoder is not None
    size, latency = (
        exported_bytes(best.encoder, len(best.classes)),
        seconds_for_one(best.encoder, route.task.train),
    )
    return FittedClassifier(
        **parts, predictions=result.predictions, decomposition=result, tried=tried_table(race.tried),
        size=size, latency=latency, seconds=clock.elapsed,
    )  # fmt: skip


def _race(race: TimedRace, settings: Settings, *, finetune: bool, reframes: bool) -> Decomposition:
    """The decomposition of the winner, which alone is tested."""
    task, stage = race.route.task, FrozenStage(race)
    check_pairs(task.labels)
    framing = None
    for backbone in _backbones(race):
        if reframes and framing is None and backbone.encoders[0].is_open:
            framing = choose_framing(backbone.encoders[:1], task, race.route.ray, **race.route.options)
        stage.screen(backbone.framed(framing) if framing else backbone)
    stage.spare = seconds_for_a_trial(race, stage.backbones()) if finetune else 0
    winner = stage.winner(reframes=reframes)
    learner = settings.point.judging(probe_for(winner, task.seed, str(race.device)))
    X, judged = race.training_features(winner), race.judged[winner.name]
    is_whole = len(judged.everything) == len(X) and not (settings.point.is_asked and len(X) > ENOUGH_HELD_OUT)
    trained = learner.fit(X, task.labels, judged if is_whole else None)
    rival = trained.held_out if finetune else None
    if rival and (result := try_finetuning(race, stage.backbones(), winner.name, rival, settings)):
        return result
    [features] = race.featurise(winner)
    return decompose_rows(winner.name, features, None, settings, str(race.device), trained)


def _check_fair(route: Route, point: OperatingPoint) -> None:
    """Refuse a race or a promise where a candidate knows the training labels already."""
    for each in route.encoders if len(route.encoders) > 1 or point.is_asked else ():
        made = each.adapter
        if isinstance(made, Classifier) and made.is_trained and made.learnt.has(route.task.train).any():
            harm = (
                "they cannot test a promise. Start again from the name of its encoder."
                if point.is_asked
                else "it would win any race on them. Pass it alone, or compare the encoders on new images "
                "with `riskzoo decompose`."
            )
            raise InputError(f"{each.name} has learnt from these training images, so {harm}")


def _licensed(encoders: Sequence[Encoder]) -> list[Encoder]:
    if barred := [each.name for each in encoders if not is_commercial(each)]:
        cause = f"No licence that allows commercial use is known for {listing(barred)}"
        if len(barred) == len(encoders):
            raise InputError(f"{cause}. `riskzoo list --commercial` shows the encoders that have one.")
        warnings.warn(f"{cause}, so fit goes on without.", stacklevel=3)
    return [each for each in encoders if each.name not in barred]


def _backbones(race: TimedRace) -> list[Backbone]:
    """Those that can be loaded, cheapest first. A listed one is fetched only if it could be finished."""
    route, found, unit = race.route, list[Backbone](), 0.0
    costs, images = (
        {each.name: each.cost for each in SHORT_LIST},
        len(route.task.train) + len(route.task.test),
    )
    for group in by_backbone(route.encoders):
        first = group[0]
        # A size that the user names changes the names, and so the costs are unknown.
        cost = 0 if race.named else costs.get(first.name, 0)
        if images * unit * cost * (1 if first.image_size else 0.25) > _MOST_FOR_ONE * race.clock.allowed:
            race.record(first.name, "screen", note=f"{PROMISING} it is better on many data sets")
            continue
        try:
            if not (broken := race.limits.too_large(first, route.task)):
                backbone = survey(group, route.task.train, race.clock, route.options)
                unit = backbone.forward / cost if cost else unit
                backbone, broken = _quick_enough(race, backbone)
                found += [] if broken else [backbone]
            if broken:
                race.record(first.name, "screen", note=broken)
        except Exception as error:
            for encoder in group:
                race.fail(encoder.name, error)
    if not found and (over := {row["candidate"]: row["note"] for row in race.tried if OVER in row["note"]}):
        raise none_within(over)
    if not found:
        Outcomes(failures=race.failures).successes()
    race.report_failures("screen")
    return sorted(found, key=lambda each: each.operations * each.area(each.scaled(0.5)))


def _quick_enough(race: TimedRace, backbone: Backbone) -> tuple[Backbone, str | None]:
    """The backbone held to the largest size that keeps to a limit on the latency, or why none does."""
    broken = None
    for side in dict.fromkeys(map(backbone.scaled, (*SIZES, 0.25))) if race.limits.seconds < math.inf else ():
        if not (broken := race.limits.too_slow(backbone.at(side)[0], race.route.task)):
            return replace(backbone, largest=side), None
    return backbone, broken
