"""The race of frozen encoders: all at half size, the best two at full size, then pairs. Evidence judges."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from ....zoo import ZooError
from ...data.task import Task
from ...features.featurised import Featurised
from ...features.runner import LoadedEncoder, Outcomes
from ...features.specs import Encoder
from ...numerics.arrays import Array
from ...risk.decomposition import decompose_rows
from ...risk.result import Decomposition
from ...risk.settings import Settings
from ..bootstrap import Score, within_classes
from ..halving import growing_order
from ..scores import Method, evidence_score
from .backbones import Backbone, is_open
from .fitting import Fitting

_FINALISTS = 2
_SAMPLE, _SAMPLE_PER_CLASS = 1000, 10
# A generous guess at the time to tune the probe and to diagnose it.
_PROBE_SECONDS, _PROBE_SECONDS_PER_ROW = 3.0, 2e-3


@dataclass(frozen=True, eq=False)
class Candidate:
    """An encoder's `features` of the sample, their evidence, and the `seconds` that one more image takes."""

    encoder: Encoder
    backbone: Backbone
    features: Array
    score: Score
    seconds: float


@dataclass(frozen=True, eq=False)
class Frozen:
    """The winner of the race, its features of all training images, and the backbones, best first."""

    decomposition: Decomposition
    train: Array
    backbones: Sequence[Backbone]


def race_frozen(fitting: Fitting, backbones: Sequence[Backbone]) -> Frozen:
    """Find the best frozen encoder or pair that the time allows, and fit its probe."""
    task = fitting.route.task
    size = max(_SAMPLE, _SAMPLE_PER_CLASS * len(task.labels.classes))
    race = _Race(fitting, task.take(np.sort(growing_order(task.labels.y, None, task.seed)[:size])))
    for backbone in sorted(backbones, key=lambda each: each.operations * each.area(each.scaled(0.5))):
        race.enter(backbone, [backbone.scaled(0.5)])
    if not race.candidates:
        Outcomes(failures=fitting.failures).settle()
    for backbone in race.backbones()[:_FINALISTS]:
        race.enter(backbone, [backbone.side, backbone.scaled(0.75)])
    fitting.warn()
    return Frozen(*race.finish(race.joined(race.leader())), race.backbones())


@dataclass(eq=False)
class _Race:
    """Candidates are scored on a `sample` of the training images. Only the winner sees the rest."""

    fitting: Fitting
    sample: Task
    candidates: list[Candidate] = field(default_factory=list)
    entered: set[tuple[Backbone, int | None]] = field(default_factory=set)

    def enter(self, backbone: Backbone, sides: Sequence[int | None]) -> None:
        """Score a backbone at the first of these sizes that there is time for. The very first must run."""
        for side in sides:
            if (backbone, side) in self.entered:
                return
            self.entered.add((backbone, side))
            if not self.candidates or self._has_time(backbone.seconds(side)):
                self._score(backbone, side)
                return
            self.fitting.record(backbone.at(side)[0].name, "frozen", note="no time")

    def backbones(self) -> list[Backbone]:
        return list(dict.fromkeys(each.backbone for each in self._ranked()))

    def leader(self) -> Candidate:
        """The best candidate that can be finished in time, or else the quickest."""
        timely = (each for each in self._ranked() if self._rest(each.seconds) <= self.fitting.clock.left)
        return next(timely, min(self._ranked(), key=lambda each: each.seconds))

    def joined(self, leader: Candidate) -> Candidate:
        """The leader with its best partner if that gains over one standard error, and else alone."""
        partners: dict[Backbone, Candidate] = {}
        for each in self._ranked():
            timely = self._rest(leader.seconds + each.seconds) <= self.fitting.clock.left
            if timely and is_open(leader.encoder) and is_open(each.encoder):
                partners.setdefault(each.backbone, each)
        partners.pop(leader.backbone, None)
        pairs = [self._pair(leader, partner) for partner in list(partners.values())[:3]]
        best = max([leader, *pairs], key=lambda each: each.score.value)
        gains = within_classes(best.score.influence - leader.score.influence, self.sample.labels.y)
        return best if best.score.value - leader.score.value > gains.std() / np.sqrt(len(gains)) else leader

    def finish(self, winner: Candidate) -> tuple[Decomposition, Array]:
        """The winner's classifier with its diagnosis, and its features of all training images."""
        route, clock = self.fitting.route, self.fitting.clock
        if (total := clock.elapsed + self._rest(winner.seconds)) > 1.2 * clock.allowed:
            warnings.warn(
                f"Even the quickest encoder needs about {total:,.0f} s for these images, and the time is "
                f"{clock.allowed:,.0f} s. It runs to its end.",
                stacklevel=4,
            )
        train = winner.features
        if len(train) < len(route.task.train):
            parts = (
                replace(route, encoders=[each]).run(_training_features) for each in winner.encoder.members
            )
            train = np.hstack([outcomes.settle().popitem()[1] for outcomes in parts])
        outcomes = replace(route, encoders=[winner.encoder]).run(partial(_decompose, train), extracts=False)
        return outcomes.settle().popitem()[1], train

    def _ranked(self) -> list[Candidate]:
        return sorted(self.candidates, key=lambda each: -each.score.value)

    def _rest(self, seconds: float) -> float:
        """The time to finish a winner that takes so many seconds an image."""
        task = self.fitting.route.task
        images = len(task.train) - len(self.sample.train) + len(task.test)
        return seconds * images + _PROBE_SECONDS + _PROBE_SECONDS_PER_ROW * len(task.train)

    def _has_time(self, seconds: float) -> bool:
        """Whether there is time to score a newcomer, and then to finish either it or the leader."""
        rest = self._rest(max(seconds, self.leader().seconds))
        return seconds * len(self.sample.train) + rest <= self.fitting.clock.left

    def _score(self, backbone: Backbone, side: int | None) -> None:
        encoders = backbone.readouts(side)
        outcomes = replace(self.fitting.route, encoders=encoders, task=self.sample).run(_training_features)
        if side != backbone.side and any(isinstance(each, ZooError) for each in outcomes.failures.values()):
            self.enter(backbone, [backbone.side])  # Some networks work only at their own size.
            return
        for encoder in encoders:
            if (features := outcomes.results.get(encoder.name)) is None:
                self.fitting.fail(encoder.name, "frozen", outcomes.failures[encoder.name])
            else:
                self.candidates.append(self._judge(encoder, backbone, features, backbone.seconds(side)))

    def _pair(self, first: Candidate, second: Candidate) -> Candidate:
        encoder = Encoder.joined(first.encoder, second.encoder)
        features = np.hstack([first.features, second.features])
        return self._judge(encoder, first.backbone, features, first.seconds + second.seconds)

    def _judge(self, encoder: Encoder, backbone: Backbone, features: Array, seconds: float) -> Candidate:
        score = evidence_score(features, self.sample.labels, Method(seed=self.sample.seed))
        self.fitting.record(encoder.name, "joined" if encoder.parts else "frozen", evidence=score.value)
        return Candidate(encoder, backbone, features, score, seconds)


def _training_features(loaded: LoadedEncoder, task: Task) -> Array:
    return loaded.features(task.train)[0].values


def _decompose(train: Array, loaded: LoadedEncoder, task: Task) -> Decomposition:
    features = Featurised.extract(loaded, task, train)
    device = str(loaded.extractor.device)
    return decompose_rows(loaded.encoder.name, features, None, Settings(budgets=()), device, task.test.groups)
