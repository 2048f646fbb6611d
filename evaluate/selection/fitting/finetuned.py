"""Fine-tuning as a candidate: pilots choose what to train, and a trial must beat the frozen winner."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import torch
from scipy.special import softmax

from ...classifier.calibration import Split, fit_temperature, held_out_logits, held_out_splits
from ...classifier.finetuning import BATCH, FineTuning, Recipe
from ...classifier.head import Head
from ...classifier.model import Classifier
from ...classifier.predictions import Predictions
from ...data.labels import Labels, error_rate
from ...data.task import Task
from ...features.featurised import Featurised
from ...features.runner import LoadedEncoder
from ...numerics.arrays import Array
from ...speed.runs import tse
from .backbones import is_open
from .checkpoints import Checkpoints, checkpoints
from .fitting import Fitting
from .frozen import Frozen
from .trainee import EPOCHS, OutOfTimeError, Trainee, plan_trial

_TRAINEES = 3
_PILOT_SHARE = 0.1
_FEWEST_HELD_OUT, _MOST_HELD_OUT = 20, 1000


@dataclass(frozen=True)
class _Verdict:
    """How a classifier does on the held-out images: its `error` and Brier score after calibration."""

    error: float
    brier: float
    temperature: float

    @classmethod
    def of(cls, logits: Array, labels: Labels) -> "_Verdict":
        temperature = fit_temperature(logits, labels)
        gaps = softmax(logits / temperature, axis=1)
        gaps[np.arange(len(labels)), labels.y] -= 1
        brier = float(np.average((gaps**2).sum(axis=1), weights=labels.weights))
        return cls(error_rate(logits.argmax(axis=1) != labels.y, labels.y, labels.metric), brier, temperature)

    def beats(self, other: "_Verdict") -> bool:
        """On a few hundred images, either figure alone is too often lower by chance."""
        return self.error < other.error and self.brier < other.brier


def try_finetuning(fitting: Fitting, frozen: Frozen) -> tuple[Classifier, Predictions] | None:
    """A fine-tuned classifier and its test predictions, if held-out training images prefer it."""
    task = fitting.route.task
    backbones = [each for each in frozen.backbones if is_open(each.encoders[0])][:_TRAINEES]
    split = next(held_out_splits(task.labels, task.seed), None)
    if not backbones:
        return _skip(fitting, "only an encoder given by name is fine-tuned")
    if split is None or len(split[1]) < _FEWEST_HELD_OUT:
        return _skip(fitting, f"fewer than {_FEWEST_HELD_OUT} images can be held out to judge it")
    split = split[0], split[1][:: math.ceil(len(split[1]) / _MOST_HELD_OUT)]
    assert frozen.decomposition.classifier is not None
    l2 = frozen.decomposition.classifier.head.probe.l2
    logits = held_out_logits(frozen.train, task.labels, l2, split, fitting.device)
    rival = _Verdict.of(logits, task.labels.take(split[1]))
    fitting.record(frozen.decomposition.encoder, "held out", held_out_error=rival.error)
    if rival.error == 0:
        return _skip(fitting, "the frozen encoder gets every held-out image right")
    trainees, steps = plan_trial(fitting, backbones, len(split[0]))
    with checkpoints(task, wanted=fitting.route.options.get("cache", True)) as kept:
        try:
            found = _contest(fitting, _timely(fitting, trainees, steps), steps, split, rival, kept)
        except OutOfTimeError:
            found = _skip(fitting, "the time ran out")
    fitting.warn()
    return found


def _skip(fitting: Fitting, reason: str) -> tuple[Classifier, Predictions] | None:
    fitting.record("fine-tuning", "held out", note=reason)
    return None


def _timely(fitting: Fitting, trainees: Sequence[Trainee], steps: int) -> list[Trainee]:
    """Those, best first, that leave time for all their pilots and then for any one's trial and test."""
    chosen: list[Trainee] = []
    for trainee in trainees:
        pilots = sum(2 * each.seconds(round(_PILOT_SHARE * steps)) for each in (*chosen, trainee))
        trial = max(each.seconds(steps) + each.testing_seconds for each in (*chosen, trainee))
        if pilots + trial <= fitting.clock.left:
            chosen.append(trainee)
        else:
            fitting.record(trainee.encoder.name, "pilot", note="no time")
    return chosen


def _contest(
    fitting: Fitting,
    trainees: Sequence[Trainee],
    steps: int,
    split: Split,
    rival: _Verdict,
    kept: Checkpoints,
) -> tuple[Classifier, Predictions] | None:
    if (fastest := _fastest(fitting, trainees, steps, split, kept)) is None:
        return None
    trainee, run = fastest
    trainee.train(run, steps, "Trying", kept)
    name, labels = f"{trainee.encoder.name}, fine-tuned", fitting.route.task.labels
    if run.diverged or not np.isfinite(logits := run.logits(split[1])).all():
        fitting.record(name, "held out", rate=run.recipe.rate, note="diverged")
        return None
    verdict = _Verdict.of(logits, labels.take(split[1]))
    if not verdict.beats(rival):
        note = "fewer errors, but a worse Brier score" if verdict.error < rival.error else None
        fitting.record(name, "held out", rate=run.recipe.rate, held_out_error=verdict.error, note=note)
        return None
    fitting.record(name, "held out", rate=run.recipe.rate, held_out_error=verdict.error)
    final = _on_all_rows(fitting, trainee, run.recipe, kept)
    encoder, probe = (final or run).result()
    facts = {"rate": run.recipe.rate, "steps": (final or run).recipe.steps}
    head, n_train = Head(probe, temperature=verdict.temperature), len(labels if final else split[0])
    work = partial(_test, head, facts, n_train)
    return (
        replace(fitting.route, encoders=[replace(encoder, name=name)])
        .run(work, extracts=False)
        .settle()
        .popitem()[1]
    )


def _fastest(
    fitting: Fitting, trainees: Sequence[Trainee], steps: int, split: Split, kept: Checkpoints
) -> tuple[Trainee, FineTuning] | None:
    """The run whose training loss is lowest over the first tenth of its steps (Ru et al. 2021)."""
    lowest, best = math.inf, None
    for trainee in trainees:
        try:
            for rate in trainee.rates:
                run = trainee.start(split[0], Recipe(rate, steps, fitting.route.task.seed))
                if (pilot := kept.read(key := trainee.key("pilot", run.recipe))) is None:
                    trainee.train(run, round(_PILOT_SHARE * steps), "Piloting")
                    kept.write(key, pilot := {"losses": torch.tensor(run.losses)})
                speed = tse([pilot["losses"].tolist()])
                note = None if math.isfinite(speed) else "diverged"
                fitting.record(trainee.encoder.name, "pilot", rate=rate, tse=speed, note=note)
                if speed < lowest:
                    lowest, best = speed, (trainee, run)
        except OutOfTimeError:
            raise
        except Exception as error:  # Such as a lack of memory. The frozen classifier is still to be had.
            fitting.fail(f"Fine-tuning {trainee.encoder.name}", "pilot", error)
    return best


def _on_all_rows(fitting: Fitting, trainee: Trainee, trial: Recipe, kept: Checkpoints) -> FineTuning | None:
    """The trial again with the held-out images too, and longer if there is time. None if it cannot finish."""
    rows = np.arange(len(fitting.route.task.train))
    longest = max(2, EPOCHS * len(rows) // BATCH // trial.steps)
    lengths = (trial.steps * times for times in range(longest, 0, -1))
    steps = next(
        (n for n in lengths if trainee.seconds(n) + trainee.testing_seconds <= fitting.clock.left), 0
    )
    note = "no time; the trial's network is kept"
    if steps:
        run = trainee.start(rows, replace(trial, steps=steps))
        try:
            trainee.train(run, steps, "Fine-tuning", kept)
        except OutOfTimeError:
            pass
        else:
            if not run.diverged:
                return run
            note = "diverged; the trial's network is kept"
    fitting.record(trainee.encoder.name, "all images", rate=trial.rate, note=note)
    return None


def _test(
    head: Head, finetuning: dict[str, float], n_train: int, loaded: LoadedEncoder, task: Task
) -> tuple[Classifier, Predictions]:
    features = Featurised.extract(loaded, task, np.empty((0, 0)))
    classifier = Classifier.of(features, head, finetuning=finetuning, by="speed")
    predictions = head.test(features)
    if task.test.groups is not None:
        predictions["group"] = task.test.groups
    return replace(classifier, facts=replace(classifier.facts, n_train=n_train)), predictions
