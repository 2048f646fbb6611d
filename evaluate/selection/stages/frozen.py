"""The frozen stage: every encoder at half size, the best two at full size, and then pairs."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field

from ....zoo import ZooError
from ...features.runner import Outcomes
from ...features.specs import Encoder
from ..race import Candidate
from ..scores import SCORES, Method
from .backbones import Backbone, is_open
from .clock import NO_TIME
from .timed_race import TimedRace

_FINALISTS, _PARTNERS = 2, 3
# The best candidate is finished even if that takes this share of the time more than the quickest would.
_GRACE = 0.2
# A backbone that takes under this share of the time to score is scored once, however late it is.
_TRIFLE = 0.02
SAMPLE, _SAMPLE_PER_OUTPUT = 1000, 10


@dataclass(frozen=True, eq=False)
class _Scored:
    """An encoder that has run, and the `seconds` that one more image takes."""

    encoder: Encoder
    backbone: Backbone
    seconds: float


def race_frozen(race: TimedRace, backbones: Sequence[Backbone]) -> tuple[Encoder, list[Backbone]]:
    """The best frozen encoder or pair that the time allows, and the backbones, best first."""
    labels = race.route.task.labels
    rows = min(len(labels), max(SAMPLE, _SAMPLE_PER_OUTPUT * len(labels.target.names)))
    stage = _Stage(race, Method("auto", learner=race.probe).resolved(labels, "loss"), rows)
    for backbone in sorted(backbones, key=lambda each: each.operations * each.area(each.scaled(0.5))):
        stage.enter(backbone, [backbone.scaled(0.5)])
    if not stage.scored:
        Outcomes(failures=race.failures).successes()
    for backbone in stage.backbones()[:_FINALISTS]:
        stage.enter(backbone, [backbone.side, backbone.scaled(0.75)])
    for each in stage.better_than(leader := stage.leader()):
        race.record(each.encoder.name, "frozen", note=f"{NO_TIME} to finish, though it scored better")
    winner = stage.with_partner(leader)
    race.report_failures("frozen")
    if (total := race.clock.elapsed + stage.seconds_to_finish(winner.seconds)) > 1.2 * race.clock.allowed:
        warnings.warn(
            f"{winner.encoder.name} needs about {total:,.0f} s for these images, and the time is "
            f"{race.clock.allowed:,.0f} s. No other is much quicker, so it runs to its end.",
            stacklevel=3,
        )
    return winner.encoder, stage.backbones()


@dataclass(eq=False)
class _Stage:
    """Candidates are scored on so many `rows` of the training images. Only the winner sees the rest."""

    race: TimedRace
    method: Method
    rows: int
    scored: dict[str, _Scored] = field(default_factory=dict)
    entered: set[tuple[Backbone, int | None]] = field(default_factory=set)

    def enter(self, backbone: Backbone, sides: Sequence[int | None]) -> None:
        """Score a backbone at the first of these sizes that there is time for. The very first must run."""
        for side in sides:
            if (backbone, side) in self.entered:
                return
            self.entered.add((backbone, side))
            if not self.scored or self._is_trifle(backbone, side) or self._has_time(backbone.seconds(side)):
                encoders = backbone.readouts(side)
                self._run([_Scored(each, backbone, backbone.seconds(side)) for each in encoders], "frozen")
                errors = (self.race.failures.get(each.name) for each in encoders)
                if side != backbone.side and any(isinstance(error, ZooError) for error in errors):
                    for each in encoders:  # Some networks work only at their own size.
                        self.race.failures.pop(each.name, None)
                    self.enter(backbone, [backbone.side])
                return
            self.race.record(backbone.at(side)[0].name, "frozen", note=NO_TIME)

    def backbones(self) -> list[Backbone]:
        """Best first."""
        return list(dict.fromkeys(each.backbone for each in self._ranked()))

    def leader(self) -> _Scored:
        """The best candidate that can be finished in time, or not much later than the quickest can."""
        quickest = min(self.seconds_to_finish(each.seconds) for each in self.scored.values())
        latest = max(self.race.clock.left, quickest + _GRACE * self.race.clock.allowed)
        return next(each for each in self._ranked() if self.seconds_to_finish(each.seconds) <= latest)

    def better_than(self, leader: _Scored) -> list[_Scored]:
        """The candidates that lost to the leader only by the clock."""
        ranked = self._ranked()
        return ranked[: ranked.index(leader)]

    def with_partner(self, leader: _Scored) -> _Scored:
        """The leader with its best partner if that gains over one standard error, and else alone."""
        partners: dict[Backbone, _Scored] = {}
        for each in self._ranked():
            if (
                self._can_finish(leader.seconds + each.seconds)
                and is_open(leader.encoder)
                and is_open(each.encoder)
            ):
                partners.setdefault(each.backbone, each)
        partners.pop(leader.backbone, None)
        pairs = [
            _Scored(
                Encoder.joined(leader.encoder, each.encoder), leader.backbone, leader.seconds + each.seconds
            )
            for each in list(partners.values())[:_PARTNERS]
        ]
        self._run(pairs, "joined")
        best = next(each for each in self._ranked() if each is leader or each in pairs)
        first, second = (self.race.entries[each.encoder.name].score for each in (best, leader))
        return (
            best if abs(first.value - second.value) > (first.replicates - second.replicates).std() else leader
        )

    def seconds_to_finish(self, seconds: float) -> float:
        """The time to finish a winner that takes so many seconds an image."""
        task = self.race.route.task
        return seconds * (len(task.train) - self.rows + len(task.test)) + self.race.probe.seconds(
            len(task.train)
        )

    def _run(self, entrants: Sequence[_Scored], stage: str) -> None:
        places = self.race.run(Candidate.each(each.encoder for each in entrants), self.method, self.rows)
        for each in entrants:
            if (name := each.encoder.name) in places:
                self.scored[name] = each
                self.race.record(name, stage, **{self.method.by: self.race.entries[name].score.value})

    def _ranked(self) -> list[_Scored]:
        places = self.race.places(self.scored, higher_is_better=SCORES[self.method.by].higher_is_better)
        return [self.scored[name] for name in places]

    def _can_finish(self, seconds: float) -> bool:
        return self.seconds_to_finish(seconds) <= self.race.clock.left

    def _is_trifle(self, backbone: Backbone, side: int | None) -> bool:
        is_new = all(each.backbone is not backbone for each in self.scored.values())
        return is_new and backbone.seconds(side) * self.rows < _TRIFLE * self.race.clock.allowed

    def _has_time(self, seconds: float) -> bool:
        """Whether there is time to score a newcomer, and then to finish either it or the leader."""
        rest = self.seconds_to_finish(max(seconds, self.leader().seconds))
        return seconds * self.rows + rest <= self.race.clock.left
