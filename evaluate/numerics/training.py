"""The training loop, the one recipe that drives it, and the seeding and batches that go with it."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ..errors import InputError, check_whole
from .arrays import Indices

_WARM_UP = 0.1

Batch = tuple[Tensor, Tensor]
Loss = Callable[[Tensor, Tensor], Tensor]
MakeOptimizer = Callable[[list[nn.Parameter]], torch.optim.Optimizer]


@dataclass(frozen=True)
class Recipe:
    """AdamW for so many `steps`, with a warm-up to the learning `rate` and then a cosine decay.

    Attributes:
        own_rates: The rates of any child modules, by name, that take another one. They get no weight decay.
        clip: The largest norm that a gradient may have.
    """

    rate: float
    steps: int
    seed: int
    batch: int
    decay: float = 0.05
    own_rates: Mapping[str, float] = field(default_factory=dict)
    clip: float | None = None


class Training:
    """A run on some `rows` that can stop after any step, and go on later to the same end.

    `batch(rows, rng)` gives the inputs and targets of a step, and may augment them with `rng`.

    Attributes:
        losses: The training loss of each step so far.
    """

    def __init__(
        self,
        model: nn.Module,
        batch: Callable[[Indices, np.random.Generator], Batch],
        rows: Indices,
        loss: Loss,
        recipe: Recipe,
    ) -> None:
        from timm.optim import param_groups_weight_decay
        from timm.scheduler import CosineLRScheduler

        self.model, self.recipe, self.losses = model, recipe, list[float]()
        self._batch, self._rows, self._loss = batch, rows, loss
        usual = nn.ModuleList(each for name, each in model.named_children() if name not in recipe.own_rates)
        groups: list[dict[str, Any]] = [
            *param_groups_weight_decay(usual, recipe.decay),
            *({"params": trainable(getattr(model, name)), "lr": lr} for name, lr in recipe.own_rates.items()),
        ]
        self._optimizer = torch.optim.AdamW(groups, recipe.rate, weight_decay=0, fused=True)
        self._schedule = CosineLRScheduler(
            self._optimizer, recipe.steps + 1, warmup_t=math.ceil(_WARM_UP * recipe.steps), t_in_epochs=False
        )

    @property
    def diverged(self) -> bool:
        return bool(self.losses) and not math.isfinite(self.losses[-1])

    def run(self) -> None:
        """Train to the end, and leave the model in eval mode."""
        for _ in self.advance(self.recipe.steps):
            pass
        self.model.eval().zero_grad()

    def advance(self, until: int) -> Iterator[int]:
        """Train until so many steps are done, or it diverges. Yields the number done after each."""
        recipe, device = self.recipe, next(self.model.parameters()).device
        while (step := len(self.losses)) < until and not self.diverged:
            epoch, position = divmod(step, max(1, len(self._rows) // recipe.batch))
            rows = epoch_batches(self._rows, recipe.batch, recipe.seed, epoch)[position]
            self._schedule.step_update(step + 1)
            # Each step has seeds of its own, so that a run that was resumed draws what it would have drawn.
            with seeded(recipe.seed + step, device):
                batch = self._batch(rows, np.random.default_rng([recipe.seed, 1, step]))
                [loss] = descend(self.model, [batch], self._loss, self._optimizer, recipe.clip)
            self.losses.append(float(loss.mean()))
            yield step + 1

    def state(self) -> dict[str, Tensor]:
        """All that `restore` needs."""
        tensors = {"losses": torch.tensor(self.losses), **self.model.state_dict(prefix="model.")}
        for index, moments in self._optimizer.state_dict()["state"].items():
            tensors |= {f"optimizer.{index}.{name}": each for name, each in moments.items()}
        return tensors

    def restore(self, tensors: Mapping[str, Tensor]) -> None:
        """Go on from the `state` of a run with the same arguments."""
        self.model.load_state_dict({name: tensors[f"model.{name}"] for name in self.model.state_dict()})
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


def epoch_batches(rows: Indices, size: int, seed: int, epoch: int) -> list[Indices]:
    """The rows in a new order for each epoch, in nearly equal batches of at least `size`."""
    order = np.random.default_rng([seed, 0, epoch]).permutation(rows)
    return np.array_split(order, max(1, len(rows) // size))


def hold(batches: Iterable[Batch], seed: int) -> list[Batch]:
    """Read the batches once, with any shuffling seeded, and check them."""
    with seeded(seed):
        held = list(batches)
    if not held:
        raise InputError("Nothing to train on: 0 batches. Give one or more.")
    if not all(isinstance(b, tuple | list) and len(b) == 2 and all(map(torch.is_tensor, b)) for b in held):
        raise InputError("Each batch must be a pair of tensors: the inputs and the targets.")
    return held


def descend(
    model: nn.Module,
    batches: Iterable[Batch],
    loss: Loss,
    optimizer: torch.optim.Optimizer,
    clip: float | None = None,
) -> Iterator[Tensor]:
    """Take one step on the mean loss of each batch, and yield the loss as it was before that step.

    `clip` is the largest norm that a gradient may have.
    """
    device = next(model.parameters()).device
    model.train()
    for inputs, targets in batches:
        with torch.enable_grad():
            # A copy, since a layer that works in place would change the batch for the next candidate.
            value = loss(model(inputs.to(device, copy=True)), targets.to(device))
            optimizer.zero_grad()
            value.mean().backward()
        if clip is not None:
            nn.utils.clip_grad_norm_(model.parameters(), clip)
        optimizer.step()
        yield value.detach()


def trainable(model: nn.Module) -> list[nn.Parameter]:
    return [parameter for parameter in model.parameters() if parameter.requires_grad]


@contextmanager
def seeded(seed: int, device: torch.device | None = None) -> Iterator[None]:
    """Seed torch on the CPU and on this device for a block, and then give the caller's random state back."""
    check_whole(0, seed=seed)
    with ExitStack() as stack:
        stack.callback(torch.set_rng_state, torch.get_rng_state())
        torch.default_generator.manual_seed(int(seed))
        if device is not None and device.type != "cpu":
            own = torch.get_device_module(device)
            stack.callback(own.set_rng_state, own.get_rng_state(device), device)
            with own.device(device) if device.type == "cuda" else nullcontext():
                own.manual_seed(int(seed))
        yield
