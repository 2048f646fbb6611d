"""One-shot search: train the shared weights once, then rank candidates by how fast they train from them."""

import copy
import itertools
import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import torch
from torch import nn

from ...errors import InputError, check_choice, check_whole
from ...numerics.training import Batch, Loss, MakeOptimizer, descend, hold, seeded, trainable
from .runs import tse
from .space import Choice, SearchSpace

METHODS = ("fairnas", "multipaths", "randnas")


@dataclass(frozen=True)
class Ranked:
    """A candidate and its summed training loss. Lower is better; it is infinite if training diverged."""

    choice: dict[str, str]
    tse: float


def train_supernet(
    space: SearchSpace,
    batches: Iterable[Batch],
    *,
    method: str = "fairnas",
    epochs: int = 1,
    loss: Loss = nn.functional.cross_entropy,
    optimizer: MakeOptimizer = torch.optim.Adam,
    seed: int = 0,
) -> SearchSpace:
    """A copy of the space with trained weights. Each step follows the mean gradient of some candidates.

    Args:
        space: Left as it was. The copy trains on the device that the space is on.
        batches: Pairs of input and target tensors, such as a DataLoader. They are read once and held in
            memory, so cut a long loader short with `itertools.islice`.
        method: `randnas` draws one candidate for each step. `multipaths` draws as many as the widest edge has
            operations. `fairnas` draws as many too, such that each operation is used once.
        epochs: Passes over the batches.
        loss: Takes a candidate's output and the targets.
        optimizer: Makes an optimiser from a list of parameters.
        seed: Seed of the draws, of the loader's shuffling and of dropout.

    Returns:
        The trained copy, which is the supernet.

    Examples:
        >>> batches = [(x, (x[:, 0] > 0).long()) for x in torch.randn(5, 8, 2)]
        >>> heads = {"linear": torch.nn.Linear(2, 2), "none": torch.nn.Identity()}
        >>> space = selection.SearchSpace({"head": selection.Edge(0, 1, heads)})
        >>> selection.train_supernet(space, batches).build({"head": "linear"})
    """
    check_choice("method", method, METHODS)
    check_whole(1, epochs=epochs)
    held, rng = hold(batches, seed), random.Random(seed)
    supernet, device = working_copy(space)
    stepper = optimizer(trainable(supernet))
    with seeded(seed, device), torch.enable_grad():
        for inputs, targets in held * epochs:
            choices = draw(supernet.options, method, rng)
            stepper.zero_grad()
            for choice in choices:
                value = loss(supernet(inputs.to(device, copy=True), choice), targets.to(device)).mean()
                if not value.isfinite():
                    raise InputError(
                        f"The loss of {choice} is {value.item()}, which would spoil the shared weights. "
                        "Lower the learning rate, or check the data and these operations."
                    )
                if value.requires_grad:
                    (value / len(choices)).backward()
            stepper.step()
    stepper.zero_grad()
    return supernet


def draw(options: Mapping[str, Sequence[str]], method: str, rng: random.Random) -> list[dict[str, str]]:
    """The candidates of one step.

    Under FairNAS, an edge with fewer operations than the widest goes through further permutations: each is
    used at least once, and at most once more than any other.
    """
    count = 1 if method == "randnas" else max(map(len, options.values()))

    def picks(names: Sequence[str]) -> list[str]:
        if method != "fairnas":
            return rng.choices(names, k=count)
        rounds, rest = divmod(count, len(names))
        return rng.sample([*names] * rounds + rng.sample(names, rest), count)

    return [dict(zip(options, row, strict=True)) for row in zip(*map(picks, options.values()), strict=True)]


def rank_candidates(
    supernet: SearchSpace,
    batches: Iterable[Batch],
    *,
    candidates: int | Iterable[Choice] = 100,
    steps: int = 100,
    loss: Loss = nn.functional.cross_entropy,
    optimizer: MakeOptimizer = torch.optim.Adam,
    seed: int = 0,
) -> list[Ranked]:
    """Candidates by their summed training loss over `steps` more batches (TSE), best first.

    Each starts from a copy of the supernet's weights and normalisation statistics, with a fresh optimiser,
    and sees the same batches in the same order. The batches repeat if there are fewer than `steps`.

    Args:
        supernet: What `train_supernet` returned.
        batches: Pairs of input and target tensors, such as a DataLoader.
        candidates: A list of choices, or the most to draw.
        steps: The batches that each candidate trains on.
        loss: Takes a candidate's output and the targets.
        optimizer: Makes an optimiser from a list of parameters.
        seed: Seed of every random choice.

    Returns:
        The candidates, best first.

    Examples:
        >>> batches = [(x, (x[:, 0] > 0).long()) for x in torch.randn(5, 8, 2)]
        >>> heads = {"linear": torch.nn.Linear(2, 2), "none": torch.nn.Identity()}
        >>> space = selection.SearchSpace({"head": selection.Edge(0, 1, heads)})
        >>> selection.rank_candidates(selection.train_supernet(space, batches), batches, steps=5)[0].choice
    """
    check_whole(1, steps=steps)
    choices = supernet.candidates(candidates, seed=seed) if isinstance(candidates, int) else candidates
    with seeded(seed):
        first = list(itertools.islice(batches, steps))
    held = list(itertools.islice(itertools.cycle(hold(first, seed)), steps))
    device = _device(supernet)
    ranking = []
    for choice in choices:
        model = supernet.build(choice)
        with seeded(seed, device):
            if parameters := trainable(model):
                losses = list(descend(model, held, loss, optimizer(parameters)))
            else:
                losses = [loss(model(x.to(device, copy=True)), y.to(device)) for x, y in held]
        ranking.append(Ranked(dict(choice), tse(torch.stack([value.mean() for value in losses]).tolist())))
    return sorted(ranking, key=lambda ranked: ranked.tse)


def working_copy(space: SearchSpace) -> tuple[SearchSpace, torch.device]:
    """A copy in training mode, and the device that it is on."""
    return copy.deepcopy(space).train(), _device(space)


def _device(space: SearchSpace) -> torch.device:
    if not (parameters := trainable(space)):
        raise InputError("The space has nothing to train. Add an operation with weights, such as nn.Linear.")
    return parameters[0].device
