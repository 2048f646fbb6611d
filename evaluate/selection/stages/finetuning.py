"""The stage of fine-tuning: pilots choose what to train, and a trial must beat the frozen winner."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch

from ...classifier.familiarity import Familiarity, fit_familiarity, judged_rows
from ...classifier.model import Classifier
from ...data.images import ImageSet
from ...data.labels import Labels
from ...features.named import ZooNetwork
from ...features.specs import Encoder
from ...judge.held_out import HeldOut, rest
from ...judge.rates import Rate, count
from ...learners.base import Trained
from ...learners.checkpoints import Checkpoints, checkpoints
from ...learners.finetune import BATCH, PASSES, DivergedError, Finetune, OutOfTimeError
from ...learners.pictures import Pictures
from ...numerics.devices import pick_precision
from ...risk.decomposition import decomposition_of
from ...risk.learnt import floor_by_fewer_labels, unknown_floor
from ...risk.measuring import on_the_curve
from ...risk.result import Decomposition
from ...risk.settings import Settings
from ..training_speed.runs import tse
from .backbones import SIZES, Backbone
from .clock import NO_TIME, PROMISING
from .timed_race import TimedRace

FEWEST_STEPS = 200
EPOCHS = 10
NO_PROMISE = "fewer errors, but too few images are held out from it for the promise"
_NETWORKS = 2
_FEWEST_HELD_OUT = 20
_PILOT_SHARE = 0.1
# A trial may take this share of the time.
_TRIAL_SHARE = 0.15
_FAMILIAR_ROWS = 600
# Batch normalisation makes a network bear far larger steps.
RATES, NORMALISED_RATES = (1e-5, 3e-5), (3e-4, 3e-3)


@dataclass(frozen=True, eq=False)
class _Run:
    """One way to fine-tune, with its images and the seconds that testing its result will take."""

    learner: Finetune
    pictures: Pictures
    testing_seconds: float

    @property
    def name(self) -> str:
        return self.learner.network.encoder.name


def seconds_for_a_trial(race: TimedRace, backbones: Sequence[Backbone]) -> float:
    """The time that the pilots and the dearest trial are expected to take."""
    trials = [_trial_seconds(backbone, side) for backbone, side in _affordable(race, backbones)]
    return max(trials, default=0) + 2 * _PILOT_SHARE * sum(trials)


def try_finetuning(
    race: TimedRace, backbones: Sequence[Backbone], frozen_name: str, frozen: HeldOut, settings: Settings
) -> Decomposition | None:
    """The decomposition of a fine-tuned classifier, if held-out images prefer it to the frozen winner."""
    task, rival = race.route.task, frozen.first(Finetune.most_folds)
    sized = _affordable(race, backbones)
    found, obstacle = None, None
    if not any(each.encoders[0].is_open for each in backbones):
        obstacle = "only an encoder given by name is fine-tuned"
    elif not sized:
        obstacle = f"{NO_TIME} at a useful size"
    elif len(rival.rows) < _FEWEST_HELD_OUT:
        obstacle = f"fewer than {_FEWEST_HELD_OUT} images can be held out to judge it"
    else:
        race.record(frozen_name, "held out", held_out_error=rival.error)
        obstacle = "the frozen encoder gets every held-out image right" if rival.error == 0 else None
    if obstacle is None:
        with checkpoints(task, wanted=race.route.options.get("cache", True)) as kept:
            try:
                runs = _planned(race, sized, len(task.train) - len(rival.rows), kept)
                promised = settings.point.chosen(frozen, task.seed).n_promised
                found = _contest(race, runs, rival, promised, settings)
            except OutOfTimeError:
                obstacle = f"{PROMISING} it was under way"
            except Exception as error:  # Such as a lack of memory. The frozen classifier is still to be had.
                race.fail("Fine-tuning", error)
        race.report_failures("pilot")
    if obstacle:
        race.record("fine-tuning", "held out", note=obstacle)
    return found


def _trial_seconds(backbone: Backbone, side: int | None) -> float:
    return FEWEST_STEPS * BATCH * PASSES * backbone.forward * backbone.area(side)


def _affordable(race: TimedRace, backbones: Sequence[Backbone]) -> list[tuple[Backbone, int | None]]:
    """The best backbones whose trial fits in its share of the time, each with the largest size that does.

    The time that is left plays no part, so that an interrupted run goes on with the same plan.
    """
    found = []
    for backbone in (each for each in backbones if each.encoders[0].is_open):
        sides = map(backbone.scaled, SIZES)
        found += [
            (backbone, side)
            for side in sides
            if _trial_seconds(backbone, side) <= _TRIAL_SHARE * race.clock.allowed
        ][:1]
    return found[:_NETWORKS]


def _planned(
    race: TimedRace, sized: Sequence[tuple[Backbone, int | None]], rows: int, kept: Checkpoints
) -> list[_Run]:
    """Two runs of each backbone. One is left out if its pilots would leave no time for the trial.

    Where the dearest trial leaves much of its time over, all grow from `FEWEST_STEPS` towards `EPOCHS`.
    """
    room = _TRIAL_SHARE * race.clock.allowed / max(_trial_seconds(*each) for each in sized)
    steps = max(FEWEST_STEPS, min(FEWEST_STEPS * 4 ** int(math.log(room, 4)), EPOCHS * (rows // BATCH)))
    chosen: list[_Run] = []
    for backbone, side in sized:
        runs = [*chosen, *_runs(race, backbone, side, steps, kept)]
        pilots = sum(replace(run.learner, steps=round(_PILOT_SHARE * steps)).seconds(rows) for run in runs)
        if pilots + max(run.learner.seconds(rows) + run.testing_seconds for run in runs) <= race.clock.left:
            chosen = runs
        else:
            race.record(runs[-1].name, "pilot", note=NO_TIME)
    return chosen


def _runs(race: TimedRace, backbone: Backbone, side: int | None, steps: int, kept: Checkpoints) -> list[_Run]:
    task, encoder = race.route.task, backbone.at(side)[0]
    network = ZooNetwork(encoder.pooled())
    pictures, testing = (
        Pictures(network, task.train),
        backbone.seconds(side) * (len(task.test) + min(len(task.train), _FAMILIAR_ROWS)),
    )
    is_normalised = any(isinstance(each, torch.nn.BatchNorm2d) for each in network.module.modules())
    learners = (
        Finetune(
            network=network, rate=rate, steps=steps, half=_is_half(race), seed=task.seed,
            device=str(race.device),
            forward_seconds=backbone.forward * backbone.area(side), decoding_seconds=backbone.decoding,
            checkpoints=kept, is_late=lambda: race.clock.left < testing,
            shown=race.route.options.get("progress", True),
        )
        for rate in (NORMALISED_RATES if is_normalised else RATES)
    )  # fmt: skip
    return [_Run(learner, pictures, testing) for learner in learners]


def _contest(
    race: TimedRace, runs: Sequence[_Run], rival: HeldOut, promised: int, settings: Settings
) -> Decomposition | None:
    """The trial against the frozen `rival`, which can make so many of the promises that were asked for."""
    labels = race.route.task.labels
    if (run := _fastest(race, runs, rival)) is None:
        return None
    name, rate = f"{run.name}, fine-tuned", run.learner.rate
    try:
        held_out = run.learner.judge(run.pictures, labels)
    except DivergedError:
        race.record(name, "held out", rate=rate, note="diverged")
        return None
    assert held_out is not None
    # On a few hundred images, either figure alone is too often lower by chance.
    fewer_errors, lower_loss = held_out.error < rival.error, held_out.loss < rival.loss
    note = "fewer errors, but a higher loss" if fewer_errors and not lower_loss else None
    promises = settings.point.chosen(held_out, run.learner.seed).n_promised
    note = NO_PROMISE if fewer_errors and lower_loss and promises < promised else note
    race.record(name, "held out", rate=rate, held_out_error=held_out.error, note=note)
    if note or not fewer_errors:
        return None
    kept = rest(labels, rival.rows)
    trial, floor = replace(run.learner, is_late=bool).train(run.pictures, labels, kept), _floor(run, held_out)
    # A threshold holds for the network that it was tested on, and another run would have other confidences.
    longer = None if promises else _on_all_rows(race, run)
    trained, rows = (longer, len(labels)) if longer else (trial, len(kept))
    trained = replace(trained, held_out=held_out)
    encoder = replace(run.learner.network.encoder, name=name, weights=trained.weights)
    [features] = race.for_testing(encoder)
    classifier = Classifier.of(
        features,
        trained,
        settings.point,
        _familiarity(race, encoder),
        finetuning=dict(trained.head.settings),
        by="speed",
        n_train=rows,
    )
    predictions = classifier.test(features)
    measured = on_the_curve(floor, held_out, count(predictions.errors, features.test_labels))
    result = decomposition_of(name, features, classifier, predictions, measured, None, settings)
    return replace(result, classifier=_completed(race, run, classifier)) if rows == len(labels) else result


def _floor(run: _Run, held_out: HeldOut) -> Rate:
    """The floor of fine-tuning. Half the steps are enough for a quarter of the labels."""
    shorter = replace(run.learner, steps=run.learner.steps // 2)
    try:
        return floor_by_fewer_labels(shorter, run.pictures, held_out, run.learner.seed)
    except (OutOfTimeError, DivergedError):
        return unknown_floor(held_out)


def _fastest(race: TimedRace, runs: Sequence[_Run], rival: HeldOut) -> _Run | None:
    """The run whose training loss is lowest over the first tenth of its steps (Ru et al. 2021)."""
    labels, speeds = race.route.task.labels, dict[_Run, float]()
    for run in runs:
        try:
            steps = round(_PILOT_SHARE * run.learner.steps)
            speed = tse([run.learner.early_losses(run.pictures, labels, rest(labels, rival.rows), steps)])
        except OutOfTimeError:
            raise
        except Exception as error:  # Another run may yet work.
            race.fail(f"Fine-tuning {run.name}", error)
            continue
        race.record(
            run.name, "pilot", rate=run.learner.rate, tse=speed, note=None if speed < math.inf else "diverged"
        )
        speeds |= {run: speed} if speed < math.inf else {}
    return min(speeds, key=speeds.__getitem__, default=None)


def _on_all_rows(race: TimedRace, run: _Run) -> Trained | None:
    """The trial again with the held-out images too, and longer if there is time. None if it cannot finish."""
    labels, trial = race.route.task.labels, run.learner
    longest = max(2, EPOCHS * len(labels) // BATCH // trial.steps)
    note = NO_TIME
    for learner in (replace(trial, steps=trial.steps * times) for times in range(longest, 0, -1)):
        # Images that riskzoo set aside get one more run after the test, which is planned for here.
        runs = 1 + (race.route.task.is_own_split and learner.steps > trial.steps)
        if runs * learner.seconds(len(labels)) + run.testing_seconds <= race.clock.left:
            try:
                return learner.train(run.pictures, labels, labels.rows)
            except DivergedError:
                note = "diverged"
            except OutOfTimeError:
                pass
            break
    race.record(run.name, "all images", rate=trial.rate, note=f"{note}; the trial's network is kept")
    return None


def _completed(race: TimedRace, run: _Run, tested: Classifier) -> Classifier:
    """The same training again, with the test images too if riskzoo set them aside and there is time."""
    task, network = race.route.task, run.learner.network
    # A network that was quantised for its test would have to be quantised and tested again.
    if not task.is_own_split or tested.encoder is None or tested.encoder.quantised:
        return tested
    learner = replace(run.learner, steps=tested.head.settings["steps"], is_late=lambda: race.clock.left < 0)
    labels = Labels.joined([task.labels, task.test_labels])
    try:
        if learner.seconds(len(labels)) > race.clock.left:
            raise OutOfTimeError
        trained = learner.train(
            Pictures(network, ImageSet.joined(task.train, task.test)), labels, labels.rows
        )
    except (OutOfTimeError, DivergedError) as error:
        why = "diverged" if isinstance(error, DivergedError) else NO_TIME
        race.record(run.name, "with test images", note=f"{why}; the tested network is kept")
        return tested
    encoder = replace(tested.encoder, weights=trained.weights)
    facts = replace(tested.facts, weights_digest=ZooNetwork(encoder).weights)
    return replace(
        tested, encoder=encoder, head=trained.head, facts=facts, familiarity=_familiarity(race, encoder)
    ).adding(task.test)


def _familiarity(race: TimedRace, encoder: Encoder) -> Familiarity:
    """Fine-tuning has changed the features, so some training images go through the network again."""
    task = race.route.task
    sample = task.take(judged_rows(task.labels, task.seed, _FAMILIAR_ROWS))
    [features] = replace(race.route, encoders=[encoder]).features(sample.train)
    return fit_familiarity(features.values, sample.labels)


def _is_half(race: TimedRace) -> bool:
    """Training takes bfloat16 or float32. Float16 would need its gradients scaled."""
    precision = pick_precision(race.route.options.get("precision", "auto"), race.device)
    if race.device.type == "cuda" and precision == "fp16":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return precision == "bf16"
