"""DARTS-TSE (Ru et al. 2021): differentiable search that follows the summed training loss."""

import copy
import itertools
from collections.abc import Iterable
from dataclasses import dataclass

import torch
from torch import nn

from ...errors import InputError, check_whole
from ...numerics.training import Batch, Loss, MakeOptimizer, hold, seeded, trainable
from .oneshot import working_copy
from .space import SearchSpace


@dataclass(frozen=True)
class Mixture:
    """For each edge that has a choice, the share of each operation. An edge's shares sum to 1."""

    shares: dict[str, dict[str, float]]

    @property
    def choice(self) -> dict[str, str]:
        """Each edge's strongest operation."""
        return {edge: max(shares, key=shares.__getitem__) for edge, shares in self.shares.items()}


def darts_tse(
    space: SearchSpace,
    batches: Iterable[Batch],
    *,
    rounds: int = 10,
    steps: int = 100,
    rate: float = 3e-4,
    loss: Loss = nn.functional.cross_entropy,
    optimizer: MakeOptimizer = torch.optim.Adam,
    seed: int = 0,
) -> Mixture:
    """Mix each edge's operations by a softmax, and learn the mixture from training batches alone.

    A round trains the weights on the next `steps` batches, summing each loss's direct gradient in the
    architecture parameters. It then takes that training back, moves the architecture by one Adam step of
    size `rate`, and trains the weights on the same batches. The batches repeat as often as needed.

    At the published `rate` the shares stay near even: their order is the result, not their size.

    Args:
        space: The space to search. It is left as it was.
        batches: Pairs of input and target tensors, such as a DataLoader.
        rounds: How many times the architecture moves.
        steps: Batches in each round.
        rate: The size of the architecture's steps.
        loss: Takes a candidate's output and the targets.
        optimizer: Makes an optimiser from a list of parameters.
        seed: Seed of every random choice.

    Returns:
        The share of each operation, and the `choice` of the largest on each edge.

    Examples:
        >>> batches = [(x, (x[:, 0] > 0).long()) for x in torch.randn(5, 8, 2)]
        >>> heads = {"linear": torch.nn.Linear(2, 2), "none": torch.nn.Identity()}
        >>> space = selection.SearchSpace({"head": selection.Edge(0, 1, heads)})
        >>> selection.darts_tse(space, batches, rounds=2, steps=5).choice
    """
    check_whole(1, rounds=rounds, steps=steps)
    if not 0 < rate < float("inf"):
        raise InputError(f"rate is {rate}. Give a learning rate above 0.")
    stream = itertools.cycle(hold(batches, seed))
    supernet, device = working_copy(space)
    free = {edge: names for edge, names in supernet.options.items() if len(names) > 1}
    if not free:
        return Mixture({})
    logits = {edge: torch.zeros(len(free[edge]), device=device, requires_grad=True) for edge in free}
    architect = torch.optim.Adam(logits.values(), lr=rate, betas=(0.5, 0.999), weight_decay=1e-3)
    stepper = optimizer(trainable(supernet))

    def train(window: list[Batch], *, learn_mixture: bool) -> None:
        for inputs, targets in window:
            with torch.set_grad_enabled(learn_mixture):
                mixture = {edge: values.softmax(0) for edge, values in logits.items()}
            stepper.zero_grad()
            loss(supernet(inputs.to(device, copy=True), mixture), targets.to(device)).mean().backward()
            stepper.step()

    with seeded(seed, device), torch.enable_grad():
        for _ in range(rounds):
            window = list(itertools.islice(stream, steps))
            weights, moments = copy.deepcopy((supernet.state_dict(), stepper.state_dict()))
            architect.zero_grad()
            train(window, learn_mixture=True)
            supernet.load_state_dict(weights)
            stepper.load_state_dict(moments)
            architect.step()
            if not all(values.isfinite().all() for values in logits.values()):
                raise InputError("Training diverged. Lower the learning rate, or check the data for NaN.")
            train(window, learn_mixture=False)
    return Mixture(
        {
            edge: dict(zip(free[edge], logits[edge].cpu().double().softmax(0).tolist(), strict=True))
            for edge in free
        }
    )
