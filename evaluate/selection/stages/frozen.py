"""The frozen stage: every backbone on a few small images, and then the rest of the time for the leader."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ....zoo import ZooError
from ...features.runner import Outcomes
from ...features.specs import Encoder
from ...judge.held_out import HeldOut
from ...learners.table import probe_for
from ..race import Candidate
from ..scores import Method
from .backbones import SIZES, Backbone, reading
from .clock import NO_TIME, PROMISING
from .timed_race import TimedRace

# The first round has so many images, and the later ones so many. Only the winner sees the rest.
SCREEN, _SCREEN_PER_OUTPUT = 300, 4
SAMPLE, _SAMPLE_PER_OUTPUT = 1000, 10
# The share of its own size at which the leader is tried last.
_LARGER = 1.5
# The best candidate is finished even if that takes this share of the time more than the quickest would.
_GRACE = 0.2
# A pass that takes under this share of the time is too cheap to save: no backbone is dropped for it.
_TRIFLE = 0.03
# A partner that doubles the time for an image must take this share off the loss.
_PAIR_GAIN = 0.1
_LOADING_SECONDS = 2.0


@dataclass(frozen=True, eq=False)
class _Run:
    """An encoder of a backbone at this `side`, and the `seconds` that one more image takes."""

    encoder: Encoder
    backbone: Backbone
    side: int | None
    seconds: float


@dataclass(eq=False)
class FrozenStage:
    """Finds the best frozen encoder and head. It leaves so many seconds `spare` for the next stage."""

    race: TimedRace
    spare: float = 0.0
    _screened: dict[str, _Run] = field(default_factory=dict)
    _scored: dict[str, _Run] = field(default_factory=dict)
    _order: list[_Run] = field(default_factory=list)

    def screen(self, backbone: Backbone) -> None:
        """Score a backbone's read-outs and heads at half size, if there is time. The very first must run."""
        rows, side = self._rows(SCREEN, _SCREEN_PER_OUTPUT), backbone.scaled(SIZES[-1])
        runs = self._runs(backbone, side)
        may_wait = self._screened and not self._is_trifle(runs[0].seconds * rows)
        if may_wait and not self._has_time(runs, rows, self._ranked(self._screened)[0]):
            self.race.record(backbone.at(side)[0].name, "screen", note=NO_TIME)
            return
        found = self._score(runs, rows, "screen")
        errors = [self.race.failures.get(run.encoder.name) for run in runs]
        if side != backbone.side and any(isinstance(error, ZooError) for error in errors):
            for run in runs:  # Some networks work only at their own size.
                self.race.failures.pop(run.encoder.name, None)
            self.screen(replace(backbone, side=None))
        self._screened |= found

    def backbones(self) -> list[Backbone]:
        """Those that were screened, best first."""
        return list(dict.fromkeys(run.backbone for run in self._order or self._ranked(self._screened)))

    def winner(self, *, reframes: bool) -> Encoder:
        """Give the time to the best of the screened. With `reframes`, the framing is in question too."""
        if not self._screened:
            Outcomes(failures=self.race.failures).successes()
        self._order = self._ranked(self._screened)
        places = self.race.places(self._screened, higher_is_better=False)
        survivors = {each: self._survivors(each) for each in self.backbones()}
        first = self._affordable()
        self._grow(survivors.pop(first.backbone), is_leader=True)
        for runs in survivors.values():
            other = runs[0].backbone
            # A few small images favour a small network, so a dearer one than the leader is not dropped yet.
            is_dearer, is_tied = (
                other.operations > first.backbone.operations,
                places[runs[0].encoder.name].rank == 1,
            )
            if is_dearer or is_tied or self._is_trifle(other.seconds(other.side) * self._sample):
                self._grow(runs, is_leader=False)
        if not self._scored:
            Outcomes(failures=self.race.failures).successes()
        if reframes:
            self._reframe(self._leader)
        self._enlarge(self._leader)
        winner = self._with_partner(self._leader)
        self.race.report_failures("frozen")
        total = self.race.clock.elapsed + self._to_finish(winner, self._sample)
        if total > (1 + _GRACE) * self.race.clock.allowed:
            warnings.warn(
                f"{winner.encoder.name} needs about {total:,.0f} s for these images, and the time is "
                f"{self.race.clock.allowed:,.0f} s. No other is much quicker, so it runs to its end.",
                stacklevel=3,
            )
        return winner.encoder

    @property
    def _sample(self) -> int:
        return self._rows(SAMPLE, _SAMPLE_PER_OUTPUT)

    @property
    def _leader(self) -> _Run:
        return self._ranked(self._scored)[0]

    def _rows(self, fewest: int, per_output: int) -> int:
        labels = self.race.route.task.labels
        return min(len(labels), max(fewest, per_output * len(labels.target.names)))

    def _runs(self, backbone: Backbone, side: int | None, like: Sequence[_Run] | None = None) -> list[_Run]:
        """All of a backbone's read-outs at this size, or only those `like` these."""
        task = self.race.route.task
        encoders = backbone.readouts(side, len(task.train) + len(task.test))
        if like is not None:
            encoders = [each for each in encoders if reading(each) in [reading(run.encoder) for run in like]]
        encoders = [each for each in encoders if not self.race.limits.too_large(each, task)] or encoders[:1]
        return [_Run(each, backbone, side, backbone.seconds(side)) for each in encoders]

    def _survivors(self, backbone: Backbone) -> list[_Run]:
        """Its best pooled read-out, its best tokens, and any tokens that tie for its lead, best first."""
        own = [run for run in self._order if run.backbone is backbone]
        places = self.race.places((run.encoder.name for run in own), higher_is_better=False)
        best = {run.encoder.gives_tokens: run for run in reversed(own)}.values()
        return [
            run
            for run in own
            if run in best or (run.encoder.gives_tokens and places[run.encoder.name].rank == 1)
        ]

    def _affordable(self) -> _Run:
        """The best screened run that can be finished in time, or not much later than the quickest can."""
        rows, clock = self._rows(SCREEN, _SCREEN_PER_OUTPUT), self.race.clock
        latest = max(
            clock.left, min(self._to_finish(run, rows) for run in self._order) + _GRACE * clock.allowed
        )
        first = next(run for run in self._order if self._to_finish(run, rows) <= latest)
        if (best := self._order[0]).backbone is not first.backbone:
            self.race.record(best.encoder.name, "frozen", note=f"{PROMISING} it scored best")
        return first

    def _grow(self, screened: Sequence[_Run], *, is_leader: bool) -> None:
        """Score these on the sample, at the largest size that there is time for. The leader must run."""
        backbone = screened[0].backbone
        sides = list(dict.fromkeys(map(backbone.scaled, SIZES)))
        for side in sides:
            runs = self._runs(backbone, side, screened)
            if self._has_time(runs, self._sample, self._leader if self._scored else None):
                break
        else:
            runs = [screened[0]] if is_leader else []
        if side != sides[0] or not runs:
            note = f"{PROMISING} it leads at a smaller size" if is_leader else NO_TIME
            self.race.record(backbone.at(sides[0])[0].name, "frozen", note=note)
        self._scored |= self._score(runs, self._sample, "frozen") if runs else {}
        self.race.forget_tokens(but=self._leader.encoder if self._scored else None)

    def _reframe(self, leader: _Run) -> None:
        """The cheapest encoder chose the framing. The leader may prefer the other."""
        other = "crop" if leader.encoder.framing == "whole" else "whole"
        if leader.encoder.framed(other) != leader.encoder:
            backbone = leader.backbone.framed(other, f", {other}")
            self._try(self._runs(backbone, leader.side, [leader]), "framing")

    def _enlarge(self, leader: _Run) -> None:
        """Small details may decide, if the pictures have far more pixels than the leader sees."""
        backbone = leader.backbone
        if (
            leader.side
            and leader.side == backbone.side
            and not backbone.largest
            and backbone.pixels >= _LARGER * leader.side
        ):
            self._try(self._runs(backbone, backbone.scaled(_LARGER), [leader]), "larger")

    def _try(self, runs: Sequence[_Run], stage: str) -> None:
        """A variant of the leader takes its place only with a lead that is more than a whim of the sample."""
        leader = self._leader
        for run in runs[:1]:
            if broken := self.race.limits.too_large(run.encoder, self.race.route.task):
                self.race.record(run.encoder.name, stage, note=broken)
            elif not self._has_time([run], self._sample, leader):
                self.race.record(run.encoder.name, stage, note=NO_TIME)
            elif (found := self._score([run], self._sample, stage)) and self._pass(run).leads(
                self._pass(leader)
            ):
                self._scored |= found
        self.race.forget_tokens(but=self._leader.encoder)

    def _pass(self, run: _Run) -> HeldOut:
        return self.race.judged[run.encoder.name]

    def _with_partner(self, leader: _Run) -> _Run:
        """The best two backbones' pooled features side by side, if they pay for the second pass."""
        pooled: dict[object, _Run] = {}
        for run in self._ranked(self._scored):
            if run.encoder.is_open and not run.encoder.gives_tokens:
                pooled.setdefault(run.encoder.zoo_name, run)
        if len(pooled) < 2:
            return leader
        first, second = list(pooled.values())[:2]
        pair = replace(
            first,
            encoder=Encoder.joined(first.encoder, second.encoder),
            seconds=first.seconds + second.seconds,
        )
        if self.race.limits.broken_by(pair.encoder, self.race.route.task):
            return leader
        if self._to_finish(pair, self._sample) > self.race.clock.left or not self._score(
            [pair], self._sample, "joined"
        ):
            return leader
        dearer = min(max(pair.seconds / leader.seconds - 1, 0), 3)
        return (
            pair
            if self._pass(pair).leads(self._pass(leader), errors=1, share=_PAIR_GAIN * dearer)
            else leader
        )

    def _score(self, runs: Sequence[_Run], rows: int, stage: str) -> dict[str, _Run]:
        """Judge the runs. The evidence, where it can be trusted, first picks one pooled read-out."""
        race, by_name = self.race, {run.encoder.name: run for run in runs}
        race.features([run.encoder for run in runs], rows)  # One forward pass serves them all.
        pooled = [run.encoder for run in runs if not run.encoder.gives_tokens]
        method = Method("auto", learner=race.probe).resolved(race.route.task.labels, "loss")
        evidence = {}
        if method.by == "evidence" and len(pooled) > 1:
            evidence = {
                name: race.entries[name].score.value
                for name in race.run(Candidate.each(pooled), method, rows)
            }
        for name in list(evidence)[1:]:
            race.record(by_name.pop(name).encoder.name, stage, images=rows, evidence=evidence[name])
        places = race.run(
            Candidate.each(run.encoder for run in by_name.values()), replace(method, by="loss"), rows
        )
        for name in places:
            figures = {"loss": race.entries[name].score.value, "held_out_error": race.judged[name].error}
            race.record(name, stage, images=rows, evidence=evidence.get(name), **figures)
        return {name: by_name[name] for name in places}

    def _ranked(self, runs: dict[str, _Run]) -> list[_Run]:
        return [runs[name] for name in self.race.places(runs, higher_is_better=False)]

    def _is_trifle(self, seconds: float) -> bool:
        return seconds < _TRIFLE * self.race.clock.allowed

    def _has_time(self, runs: Sequence[_Run], rows: int, leader: _Run | None) -> bool:
        """Whether there is time to score one backbone's runs, and to finish one of them or the leader."""
        scoring = (
            _LOADING_SECONDS + runs[0].seconds * rows + sum(self._head_seconds(run, rows) for run in runs)
        )
        finishing = max(self._to_finish(run, rows) for run in [*runs, *filter(None, [leader])])
        return scoring + finishing <= self.race.clock.left - self.spare

    def _to_finish(self, run: _Run, rows: int) -> float:
        """The time to finish a winner that has seen so many images, with its head and its floor."""
        task = self.race.route.task
        heads = (1.5 if rows >= len(task.train) else 2.5) * self._head_seconds(run, len(task.train))
        return _LOADING_SECONDS + run.seconds * (len(task.train) - rows + len(task.test)) + heads

    def _head_seconds(self, run: _Run, rows: int) -> float:
        task = self.race.route.task
        return probe_for(run.encoder, task.seed, str(self.race.device)).seconds(
            rows, len(task.labels.target.names)
        )
