"""The training loop, and the seeding and batches that go with it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext

import torch
from torch import Tensor, nn

from ..errors import InputError, check_whole

Batch = tuple[Tensor, Tensor]
Loss = Callable[[Tensor, Tensor], Tensor]
MakeOptimizer = Callable[[list[nn.Parameter]], torch.optim.Optimizer]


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
