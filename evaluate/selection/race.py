"""The race. `select` is the race, `search` is the race on one encoder, and `fit` adds a last training."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, cast

import numpy as np
import torch

from ..data.labels import Labels
from ..data.sources import UnreadableImageError
from ..data.splits import stratified_order
from ..data.task import Task
from ..errors import InputError
from ..features.extract import Origin
from ..features.featurised import Featurised
from ..features.runner import LoadedEncoder, Outcomes
from ..features.specs import Encoder
from ..judge.held_out import HeldOut
from ..learners.transform import Transform
from ..numerics.arrays import Array, Indices
from ..route import Route
from .bootstrap import Resampled, Score, Standing, resample, standings
from .expectation import Expectation, expect
from .scores import SCORES, Method, error_score, summed_loss
from .training_speed.heads import finetune_losses


@dataclass(frozen=True, eq=False)
class Candidate:
    """An encoder at some size and read-out, whose output may go through a `transform`."""

    name: str
    encoder: Encoder
    transform: Transform | None = None

    @classmethod
    def each(cls, encoders: Iterable[Encoder]) -> list["Candidate"]:
        """The encoders as they are."""
        return [cls(encoder.name, encoder) for encoder in encoders]


@dataclass(frozen=True, eq=False)
class Entry:
    """A candidate's score in one round, and `facts` of how it was measured. It takes a few kilobytes."""

    score: Resampled
    facts: dict[str, object] = field(default_factory=dict)
    expectation: Expectation | None = None


@dataclass(eq=False)
class Race:
    """Scores candidates, a round at a time, on the training images of a route.

    Attributes:
        keeps_features: Whether features come back to this process and stay, so that later rounds can
            transform or join them. Otherwise each candidate is scored where it is extracted.
        entries: Each candidate's entry in the last round that it ran, by name.
        judged: The out-of-fold pass behind that entry, where there is one and the features are kept.
        failures: Why a candidate could not be scored, by name.
    """

    route: Route
    keeps_features: bool = False
    entries: dict[str, Entry] = field(default_factory=dict)
    judged: dict[str, HeldOut] = field(default_factory=dict)
    failures: dict[str, Exception] = field(default_factory=dict)
    forward_passes: int = 0
    _features: dict[tuple[Encoder, int], Array] = field(default_factory=dict)

    def sample(self, rows: int | None = None) -> Task:
        """The task with so many training images. A larger sample holds every smaller one."""
        task = self.route.task
        if rows is None or rows >= len(task.train):
            return task
        return task.take(np.sort(growing_order(task.labels, task.seed)[:rows]))

    def run(
        self, candidates: Sequence[Candidate], method: Method, rows: int | None = None
    ) -> dict[str, Standing]:
        """One round on so many images. Returns the place of each candidate that did not fail, best first."""
        task, scored = self.sample(rows), dict[str, Entry]()
        if self.keeps_features:
            features = self.features([each.encoder for each in candidates], rows)
            for each in candidates:
                try:
                    if (X := features.get(each.encoder)) is None:
                        raise self._failure_of(each.encoder)
                    X = X if each.transform is None else each.transform.features(X)
                    scored[each.name], held_out = _entry(X, task.labels, method.on(each.encoder))
                    self.judged |= {each.name: held_out} if held_out else {}
                except Exception as error:
                    self.fail(each.name, error)
        else:
            encoders = [replace(each.encoder, name=each.name) for each in candidates]
            scored = self._work(
                encoders, task, partial(_extract_and_score, method), method.head != "finetune"
            )
        return self.enter(scored, higher_is_better=SCORES[method.by].higher_is_better)

    def enter(self, scored: Mapping[str, Entry], *, higher_is_better: bool) -> dict[str, Standing]:
        """Take these entries as those of one round, and give their places."""
        self.entries |= scored
        self.failures = {name: error for name, error in self.failures.items() if name not in scored}
        return self.places(scored, higher_is_better=higher_is_better)

    def places(self, names: Iterable[str], *, higher_is_better: bool) -> dict[str, Standing]:
        """The places of candidates whose last entries are by one score on the same images, best first."""
        scores = {name: self.entries[name].score for name in names}
        return standings(scores, higher_is_better=higher_is_better) if scores else {}

    def fail(self, name: str, error: Exception) -> None:
        """Go on without a candidate. An unreadable image ends the race, as it would fail them all."""
        if isinstance(error, UnreadableImageError):
            raise error
        self.failures[name] = error

    def features(self, encoders: Sequence[Encoder], rows: int | None = None) -> dict[Encoder, Array]:
        """The features of a sample, from each encoder that does not fail. None is extracted twice."""
        task = self.sample(rows)
        size, members = len(task.train), dict.fromkeys(m for each in encoders for m in each.members)
        if missing := [each for each in members if (each, size) not in self._features]:
            found = self._work(missing, task, _training_features)
            self._features |= {(each, size): found[each.name] for each in missing if each.name in found}
        parts = {each: [self._features.get((m, size)) for m in each.members] for each in encoders}
        return {
            each: arrays[0] if len(arrays) == 1 else np.hstack(arrays)  # type: ignore[misc,arg-type]
            for each, arrays in parts.items()
            if all(array is not None for array in arrays)
        }

    def forget_tokens(self, but: Encoder | None) -> None:
        """Let go of all tokens but one encoder's, since they may take hundreds of megabytes each."""
        self._features = {
            key: X for key, X in self._features.items() if key[0] == but or not key[0].gives_tokens
        }

    def featurise(self, *encoders: Encoder) -> list[Featurised]:
        """The features of all training and test images, for the last training and its test."""
        self.features(encoders)  # One forward pass serves those that share a backbone.
        train = [*map(self.training_features, encoders)]
        return [replace(each, train=X) for X, each in zip(train, self.for_testing(*encoders), strict=True)]

    def training_features(self, encoder: Encoder) -> Array:
        """The features of all training images. The encoder's failure is raised."""
        if (X := self.features([encoder]).get(encoder)) is None:
            raise self._failure_of(encoder)
        return X

    def for_testing(self, *encoders: Encoder) -> list[Featurised]:
        """The same without the features of the training images."""
        route = replace(self.route, encoders=list(dict.fromkeys(encoders)))
        found = route.run(_without_training_features, extracts=False).successes()
        return [found[each.name] for each in encoders]

    def _failure_of(self, encoder: Encoder) -> Exception:
        return next(self.failures[each.name] for each in encoder.members if each.name in self.failures)

    def _work(
        self, encoders: Sequence[Encoder], task: Task, work: Any, extracts: bool = True
    ) -> dict[str, Any]:
        training = replace(task, splits={"train": task.train})
        outcomes: Outcomes[Any] = replace(self.route, encoders=encoders, task=training).run(
            work, extracts=extracts
        )
        self.failures |= outcomes.failures
        self.forward_passes += outcomes.forward_passes
        return outcomes.results


def growing_order(labels: Labels, seed: int) -> Indices:
    """An order of the rows whose every start has all the strata, and all the environments, in proportion."""
    y, env = labels.strata, labels.env
    strata = y if env is None else np.unique(y * (env.max() + 1) + env, return_inverse=True)[1]
    return stratified_order(strata, np.random.default_rng(seed))[::-1]


def _training_features(loaded: LoadedEncoder, task: Task) -> Array:
    return loaded.features(task.train)[0].values


def _without_training_features(loaded: LoadedEncoder, task: Task) -> Featurised:
    return Featurised.extract(loaded, task, np.empty((0, 0)))


def _entry(X: Array, labels: Labels, method: Method) -> tuple[Entry, HeldOut | None]:
    scorer = SCORES[method.by]
    score, expectation = scorer.compute(X, labels, method), None
    if method.estimate:
        with suppress(InputError):  # There is no image to hold out, or the features are too many for a probe.
            held_out = score if scorer.is_test_error else error_score(X, labels, method)
            expectation = expect(held_out, labels, method.seed)
    entry = entry_of(score, labels, method.seed, dim=method.learner.summary(X).shape[1])
    return replace(entry, expectation=expectation), score.held_out


def entry_of(score: Score, labels: Labels, seed: int, **facts: object) -> Entry:
    """The entry of a score on these labels."""
    resampled = resample(score, labels, seed)
    spread = resampled.replicates.std() if np.isfinite(score.value) else None
    return Entry(
        resampled,
        {"score": score.value, "score_se": spread, "n_rows": len(labels), "converged": score.converged}
        | facts,
    )


def _extract_and_score(method: Method, loaded: LoadedEncoder, task: Task) -> Entry:
    if method.head == "finetune":
        (entry, origin), speed = _finetuning_speed(method, loaded, task), None
    else:
        [features] = loaded.features(task.train)
        entry, origin, speed = (
            _entry(features.values, task.labels, method.on(loaded.encoder))[0],
            features.origin,
            features.images_per_second,
        )
    size = (loaded.encoder.facts or loaded.extractor.network).n_parameters
    return replace(
        entry, facts=entry.facts | vars(origin) | {"n_parameters": size, "images_per_second": speed}
    )


def _finetuning_speed(method: Method, loaded: LoadedEncoder, task: Task) -> tuple[Entry, Origin]:
    network, images = loaded.extractor.network, task.train
    if not isinstance(network.module, torch.nn.Module) or loaded.encoder.adapter:
        raise InputError(f"{loaded.encoder.name} has no weights to fine-tune. Pass a torch module or a name.")

    def inputs(rows: Indices) -> torch.Tensor:
        return network.prepare(images.source, images.rows[rows].tolist())

    shape, readout = inputs(np.arange(1)).shape[1:], network.readout(loaded.encoder)
    if loaded.encoder.zoo_name is not None:
        cast(Any, network.module).choose(readout)
    losses, dim = finetune_losses(network.module, inputs, task.labels, loaded.extractor.device, method.seed)
    loaded.extractor.forward_passes += losses.size
    origin = Origin(
        network.weights,
        readout,
        shape[-1] if len(shape) == 3 else None,
        "fp32",
        "torch",
        False,
        loaded.encoder.framing,
    )
    return entry_of(summed_loss(losses, method.tse), task.labels, method.seed, dim=dim), origin
