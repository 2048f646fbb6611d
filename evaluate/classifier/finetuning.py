"""The fine-tuning recipe: a run that can stop after any step, and go on later to the same end."""

import copy
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ..data.labels import Labels
from ..features.named import ZooNetwork
from ..features.specs import Encoder, Weights
from ..numerics.arrays import Array, Indices
from ..numerics.training import Batch, descend, seeded, trainable
from ..probe.fitting import Probe
from ..speed.heads import finetuning_head
from .pictures import Pictures

BATCH = 16
_WARM_UP = 0.1
_DECAY = 0.05
_SMOOTHING = 0.1
# The earliest layers find edges and colours, which suit any task. Leaving them saves their backward pass.
_FROZEN = 0.25


@dataclass(frozen=True)
class Recipe:
    """The encoder's highest learning `rate`, the number of `steps`, and the `seed` of the batches."""

    rate: float
    steps: int
    seed: int


class _Model(nn.Module):
    def __init__(self, encoder: nn.Module, head: nn.Module, half: bool) -> None:
        super().__init__()
        self.encoder, self.head, self.is_half = encoder, head, half

    def forward(self, images: Tensor) -> Tensor:
        with torch.autocast(images.device.type, torch.bfloat16, self.is_half):
            features = self.encoder(images)
        logits: Tensor = self.head(features.float())
        return logits


class FineTuning:
    """AdamW on a copy of a network under a new linear head, with a warm-up and then a cosine decay.

    It trains on the `rows` of the `pictures`, which must have every class. `half` computes in bfloat16.

    Attributes:
        losses: The training loss of each step so far.
    """

    def __init__(
        self, network: ZooNetwork, pictures: Pictures, labels: Labels, rows: Indices, recipe: Recipe,
        *, device: torch.device, half: bool,
    ) -> None:  # fmt: skip
        self.recipe, self.losses = recipe, list[float]()
        self._encoder, self._pictures, self._labels, self._rows = network.encoder, pictures, labels, rows
        self._device, trained = device, labels.take(rows)
        body = copy.deepcopy(network.module)
        body.choose(network.readout(network.encoder))
        with torch.no_grad():
            width = body.eval()(pictures.batch(rows[:1])).shape[1]
        totals = np.bincount(trained.y, trained.weights)
        self._class_weights = torch.tensor(totals / np.bincount(trained.y), dtype=torch.float32).to(device)
        with seeded(recipe.seed):
            head, head_rate = finetuning_head(width, totals / totals.sum())
        self._model = _Model(body, head, half).to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        parameters = list(body.parameters())
        for parameter in parameters[: int(_FROZEN * len(parameters))]:
            parameter.requires_grad_(False)
        groups: list[dict[str, Any]] = [
            {"params": [p for p in trainable(body) if p.ndim > 1], "weight_decay": _DECAY},
            {"params": [p for p in trainable(body) if p.ndim <= 1]},
            {"params": head.parameters(), "lr": head_rate},
        ]
        self._optimizer = torch.optim.AdamW(groups, recipe.rate, weight_decay=0, fused=True)
        self._rates = [group["lr"] for group in self._optimizer.param_groups]

    @property
    def diverged(self) -> bool:
        return bool(self.losses) and not math.isfinite(self.losses[-1])

    def advance(self, until: int) -> Iterator[int]:
        """Train until so many steps are done, or it diverges. Yields the number done after each."""
        while len(self.losses) < until and not self.diverged:
            # Each step has a seed of its own, so that dropout is the same in a run that was resumed.
            with seeded(self.recipe.seed + len(self.losses), self._device):
                [loss] = descend(self._model, [self._next_batch()], self._loss, self._optimizer)
            self.losses.append(float(loss.mean()))
            yield len(self.losses)

    @torch.no_grad()
    def logits(self, rows: Indices) -> Array:
        """(rows, classes) scores of these pictures, unshifted."""
        self._model.eval()
        batches = map(self._pictures.batch, np.split(rows, range(2 * BATCH, len(rows), 2 * BATCH)))
        return torch.cat([self._model(batch.to(self._device)).cpu() for batch in batches]).numpy()

    def result(self) -> tuple[Encoder, Probe]:
        """The network as it is now, as an encoder that holds its weights, and the head as a probe on it."""
        state = {name: each.cpu().clone() for name, each in self._model.encoder.state_dict().items()}
        norm, linear = self._model.head
        mean, variance, weight, bias = (
            each.detach().cpu().double().numpy()
            for each in (norm.running_mean, norm.running_var, linear.weight, linear.bias)
        )
        weight = weight / np.sqrt(variance + norm.eps)
        probe = Probe(weight, bias - weight @ mean, self._labels.classes, 0.0, True, len(self.losses))
        return replace(self._encoder, weights=Weights(state)), probe

    def state(self) -> dict[str, Tensor]:
        """All that `restore` needs."""
        tensors = {"losses": torch.tensor(self.losses), **self._model.state_dict(prefix="model.")}
        for index, moments in self._optimizer.state_dict()["state"].items():
            tensors |= {f"optimizer.{index}.{name}": each for name, each in moments.items()}
        return tensors

    def restore(self, tensors: Mapping[str, Tensor]) -> None:
        """Go on from the `state` of a run with the same arguments."""
        own = self._model.state_dict()
        self._model.load_state_dict({name: tensors[f"model.{name}"] for name in own})
        saved: dict[str, Any] = self._optimizer.state_dict() | {"state": {}}
        parameters = [each for group in self._optimizer.param_groups for each in group["params"]]
        for key, tensor in tensors.items():
            if key.startswith("optimizer."):
                _, index, name = key.split(".")
                # The fused optimiser walks through memory, so moments must lie as their parameter does.
                laid = torch.empty_like(parameters[int(index)]).copy_(tensor) if tensor.ndim else tensor
                saved["state"].setdefault(int(index), {})[name] = laid
        self._optimizer.load_state_dict(saved)
        self.losses = tensors["losses"].tolist()

    def _next_batch(self) -> Batch:
        """The next step's batch, after setting its learning rates."""
        step, steps, seed = len(self.losses), self.recipe.steps, self.recipe.seed
        share = min(1, (step + 1) / (_WARM_UP * steps)) * (1 + math.cos(math.pi * step / steps)) / 2
        for group, rate in zip(self._optimizer.param_groups, self._rates, strict=True):
            group["lr"] = rate * share
        per_epoch = max(1, len(self._rows) // BATCH)
        epoch, position = divmod(step, per_epoch)
        order = np.random.default_rng([seed, 0, epoch]).permutation(self._rows)
        rows = np.array_split(order, per_epoch)[position]
        images = self._pictures.batch(rows, np.random.default_rng([seed, 1, step]))
        return images, torch.from_numpy(self._labels.y[rows])

    def _loss(self, logits: Tensor, y: Tensor) -> Tensor:
        losses = nn.functional.cross_entropy(logits, y, reduction="none", label_smoothing=_SMOOTHING)
        return losses * self._class_weights[y]
