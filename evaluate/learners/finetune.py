"""Fine-tuning: the encoder is trained too, under a new linear head."""

import copy
import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor, nn

from ..data.labels import Labels
from ..features.named import ZooNetwork
from ..features.progress import progress_bar
from ..features.specs import Weights
from ..numerics.arrays import Array, Indices
from ..numerics.devices import pick_device
from ..numerics.training import Recipe, Training, seeded
from .base import Learner, Trained
from .checkpoints import Checkpoints
from .head import Head
from .pictures import Pictures
from .supervised import folded, rate_for, standardising_head, supervised

BATCH = 16
# A step of training costs about this many forward passes.
PASSES = 4
_SMOOTHING = 0.1
# The earliest layers find edges and colours, which suit any task. Leaving them saves their backward pass.
_FROZEN = 0.25
SECONDS_BETWEEN_CHECKPOINTS = 20.0


class OutOfTimeError(Exception):
    """A run was stopped since the time is up."""


class DivergedError(Exception):
    """A run's loss is no longer finite."""


class _Model(nn.Module):
    def __init__(self, encoder: nn.Module, head: nn.Sequential, half: bool) -> None:
        super().__init__()
        self.encoder, self.head, self.is_half = encoder, head, half

    def forward(self, images: Tensor) -> Tensor:
        with torch.autocast(images.device.type, torch.bfloat16, self.is_half):
            features = self.encoder(images)
        outputs: Tensor = self.head(features.float())
        return outputs


@dataclass(frozen=True, eq=False, kw_only=True)
class Finetune(Learner):
    """Trains a copy of the `network` for so many `steps`, at the highest learning `rate`.

    Attributes:
        half: Whether to compute in bfloat16.
        forward_seconds, decoding_seconds: What one image costs.
        checkpoints: Where a run is kept, so that it can go on after an interruption.
        is_late: Says when a run must stop.
        shown: Whether to show a run's progress.
    """

    network: ZooNetwork
    rate: float
    steps: int
    half: bool = False
    forward_seconds: float = 0.0
    decoding_seconds: float = 0.0
    checkpoints: Checkpoints | None = None
    is_late: Callable[[], bool] = bool
    shown: bool = False
    # The latest run, so that the network which was judged can be kept without training it again.
    _latest: dict[str, Training] = field(default_factory=dict)

    kind = "finetune"
    reads = "pixels"
    most_folds = 1

    def seconds(self, rows: int, outputs: int = 1) -> float:
        seen = self.steps * BATCH
        return seen * PASSES * self.forward_seconds + min(seen, rows) * self.decoding_seconds

    def train(self, inputs: Pictures, labels: Labels, rows: Indices) -> Trained:
        model = self._trained(inputs, labels, rows, self.steps).model
        assert isinstance(model, _Model)
        state = {name: each.cpu().clone() for name, each in model.encoder.state_dict().items()}
        head = Head(self.kind, *folded(model.head), {"rate": self.rate, "steps": self.steps})
        return Trained(head, weights=Weights(state))

    @torch.no_grad()
    def outputs(self, inputs: Pictures, labels: Labels, kept: Indices, held: Indices) -> Array:
        model = self._trained(inputs, labels, kept, self.steps).model.eval()
        batches = map(inputs.batch, np.split(held, range(2 * BATCH, len(held), 2 * BATCH)))
        found = torch.cat([model(batch.to(pick_device(self.device))).cpu() for batch in batches])
        if not found.isfinite().all():
            raise DivergedError
        return found.numpy()

    def early_losses(self, inputs: Pictures, labels: Labels, rows: Indices, steps: int) -> list[float]:
        """The training loss in each of the run's first steps."""
        try:
            return self._trained(inputs, labels, rows, steps).losses[:steps]
        except DivergedError:
            return [math.inf]

    def _trained(self, pictures: Pictures, labels: Labels, rows: Indices, until: int) -> Training:
        """The run at this step or later. It goes on from its checkpoint, if there is one."""
        encoder, kept = self.network.encoder, self.checkpoints
        key = f"{encoder.spec!r} {self.network.weights} {len(rows)} {self.rate} {self.steps} {self.half}"
        if (run := self._latest.get(key)) is None:
            run = self._start(pictures, labels, rows)
            if kept and (state := kept.read(key)) is not None:
                run.restore(state)
        if until == self.steps:
            self._latest.clear()
            self._latest[key] = run
        saved = time.monotonic()
        with progress_bar(self.shown and len(run.losses) < until, "Fine-tuning") as bar:
            line = bar.add_task(
                f"{encoder.name} at rate {self.rate:g}", total=until, completed=len(run.losses)
            )
            for done in run.advance(until):
                bar.advance(line)
                if kept and (done == until or time.monotonic() - saved >= SECONDS_BETWEEN_CHECKPOINTS):
                    kept.write(key, run.state())
                    saved = time.monotonic()
                if done < until and self.is_late():
                    raise OutOfTimeError
        if run.diverged:
            raise DivergedError
        return run

    def _start(self, pictures: Pictures, labels: Labels, rows: Indices) -> Training:
        body = copy.deepcopy(self.network.module)
        body.choose(self.network.readout(self.network.encoder))
        with torch.no_grad():
            width = body.eval()(pictures.batch(rows[:1])).shape[1]
        parameters = list(body.parameters())
        for parameter in parameters[: int(_FROZEN * len(parameters))]:
            parameter.requires_grad_(False)
        with seeded(self.seed):
            model = _Model(body, standardising_head(width, labels.take(rows)), self.half)
        model.to(pick_device(self.device), memory_format=torch.channels_last)  # type: ignore[call-overload]
        recipe = Recipe(self.rate, self.steps, self.seed, BATCH, own_rates={"head": rate_for(width)})
        return supervised(model, pictures.batch, labels, rows, recipe, _SMOOTHING)
