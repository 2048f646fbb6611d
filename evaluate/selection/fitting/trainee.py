"""A network that `fit` may fine-tune: at which size, for how many steps, and its runs against the clock."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import torch

from ...classifier.finetuning import BATCH, FineTuning, Recipe
from ...classifier.pictures import Pictures
from ...features.named import ZooNetwork
from ...features.progress import progress_bar
from ...features.specs import Encoder
from ...numerics.arrays import Indices
from ...numerics.devices import pick_precision
from .backbones import Backbone
from .checkpoints import Checkpoints
from .fitting import Fitting

FEWEST_STEPS = 200
EPOCHS = 10
# A trial is planned to take this share of the time, on a machine that does so many operations a second.
# Plans rest on these round figures and not on the clock, so that the same seed gives the same classifier.
_TRIAL_SHARE = 0.1
_CPU_THREAD_SPEED, _MOST_THREADS, _GPU_SPEED = 5e10, 16, 2e12
# A step of training costs about this many forward passes.
_PASSES = 3
# Batch normalisation makes a network bear far larger steps.
_RATES, _NORMALISED_RATES = (1e-5, 3e-5), (3e-4, 3e-3)
_SECONDS_BETWEEN_CHECKPOINTS = 20.0


class OutOfTimeError(Exception):
    """A run was stopped since the time is up."""


@dataclass(eq=False)
class Trainee:
    """The first encoder of a backbone, at the size `side`."""

    fitting: Fitting
    backbone: Backbone
    side: int | None

    @property
    def encoder(self) -> Encoder:
        return self.backbone.at(self.side)[0]

    @property
    def rates(self) -> Sequence[float]:
        normalised = any(isinstance(each, torch.nn.BatchNorm2d) for each in self._network.module.modules())
        return _NORMALISED_RATES if normalised else _RATES

    def seconds(self, steps: int) -> float:
        """A guess at the time for so many steps, with the decoding of their images."""
        decoded = min(steps * BATCH, len(self.fitting.route.task.train))
        forward = self.backbone.forward * self.backbone.area(self.side)
        return steps * BATCH * _PASSES * forward + decoded * self.backbone.decoding

    @property
    def testing_seconds(self) -> float:
        return self.backbone.seconds(self.side) * len(self.fitting.route.task.test)

    def start(self, rows: Indices, recipe: Recipe) -> FineTuning:
        labels, device, half = self.fitting.route.task.labels, self.fitting.device, _is_half(self.fitting)
        return FineTuning(self._network, self._pictures, labels, rows, recipe, device=device, half=half)

    def key(self, stage: str, recipe: Recipe) -> str:
        """Tells a run from all others on the same task."""
        return f"{stage} {self.encoder.spec} {self._network.weights} {recipe} {_is_half(self.fitting)}"

    def train(self, run: FineTuning, until: int, title: str, kept: Checkpoints | None = None) -> None:
        """Take a run to this step, from its checkpoint if one is `kept`, unless the time runs out."""
        key, saved = self.key(title, run.recipe), time.monotonic()
        if kept and (state := kept.read(key)) is not None:
            run.restore(state)
            self.fitting.say(f"Resuming {self.encoder.name} from step {len(run.losses):,}.")
        with progress_bar(self.fitting.shown, title) as bar:
            name = f"{self.encoder.name} at rate {run.recipe.rate:g}"
            line = bar.add_task(name, total=until, completed=len(run.losses))
            for done in run.advance(until):
                bar.advance(line)
                if kept and (done == until or time.monotonic() - saved >= _SECONDS_BETWEEN_CHECKPOINTS):
                    kept.write(key, run.state())
                    saved = time.monotonic()
                if done < until and self.fitting.clock.left < self.testing_seconds:
                    raise OutOfTimeError

    @cached_property
    def _network(self) -> ZooNetwork:
        return ZooNetwork(self.encoder)

    @cached_property
    def _pictures(self) -> Pictures:
        return Pictures(self._network, self.fitting.route.task.train)


def plan_trial(fitting: Fitting, backbones: Sequence[Backbone], rows: int) -> tuple[list[Trainee], int]:
    """Each backbone at the largest size that a trial can afford, and the steps of a trial on so many rows.

    Where even full size leaves time over, the trial grows from `FEWEST_STEPS` towards `EPOCHS`.
    """
    speed = _GPU_SPEED
    if fitting.device.type == "cpu":
        speed = _CPU_THREAD_SPEED * min(torch.get_num_threads(), _MOST_THREADS) * (1 + _is_half(fitting))
    allowed = speed * _TRIAL_SHARE * fitting.clock.allowed / (FEWEST_STEPS * BATCH * _PASSES)
    room = [allowed / max(each.operations, 1) for each in backbones]
    trainees = [
        Trainee(fitting, each, each.scaled(math.sqrt(share)))
        for each, share in zip(backbones, room, strict=True)
    ]
    return trainees, max(FEWEST_STEPS, min(int(FEWEST_STEPS * min(room)), EPOCHS * (rows // BATCH)))


def _is_half(fitting: Fitting) -> bool:
    """Training takes bfloat16 or float32. Float16 would need its gradients scaled."""
    device = fitting.device
    precision = pick_precision(fitting.route.options.get("precision", "auto"), device)
    if device.type == "cuda" and precision == "fp16":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return precision == "bf16"
