"""Training candidate modules on identical batches, so that their training speeds can be compared."""

import copy
import hashlib
from collections.abc import Iterable, Mapping

import torch
from torch import nn

from ...errors import InputError
from ...numerics.training import Batch, Loss, MakeOptimizer, descend, hold, seeded, trainable
from .runs import LossRecorder, Run


def train_candidates(
    candidates: Mapping[str, nn.Module],
    batches: Iterable[Batch],
    *,
    epochs: int = 1,
    loss: Loss = nn.functional.cross_entropy,
    optimizer: MakeOptimizer = torch.optim.Adam,
    seed: int = 0,
) -> dict[str, Run]:
    """Train a copy of each module on the same batches in the same order, and return runs for `rank_runs`.

    The modules are left as they were. Each copy trains on the device that its module is on, with a fresh
    optimiser, and stops after an epoch in which it diverged.

    Args:
        candidates: Modules by name.
        batches: Pairs of input and target tensors, such as a DataLoader. They are read once and held in
            memory, so cut a long loader short with `itertools.islice`.
        epochs: Passes over the batches.
        loss: Takes a module's output and the targets.
        optimizer: Makes an optimiser from a list of parameters.
        seed: Seed of the loader's shuffling and of dropout.

    Returns:
        Each candidate's losses, by name.

    Examples:
        >>> batches = [(x, (x[:, 0] > 0).long()) for x in torch.randn(5, 8, 2)]
        >>> selection.rank_runs(selection.train_candidates({"linear": torch.nn.Linear(2, 2)}, batches))
    """
    if epochs < 1:
        raise InputError(f"epochs is {epochs}. Give 1 or more.")
    held = hold(batches, seed)
    data = _fingerprint(held)
    runs = {}
    for name, module in candidates.items():
        model = copy.deepcopy(module)
        if not (parameters := trainable(model)):
            raise InputError(f"Candidate {name!r} has nothing to train. Call requires_grad_() on it.")
        stepper = optimizer(parameters)
        settings = f"{getattr(loss, '__name__', loss)}, {type(stepper).__name__} {stepper.defaults}"
        recorder = LossRecorder(batch_size=len(held[0][0]), data=data, settings=settings)
        with seeded(seed, parameters[0].device):
            for _ in range(epochs):
                losses = torch.stack([value.mean() for value in descend(model, held, loss, stepper)]).cpu()
                for value in losses:
                    recorder.record(value)
                recorder.end_epoch()
                if not losses.isfinite().all():
                    break
        runs[name] = recorder.run()
    return runs


def _fingerprint(batches: list[Batch]) -> str:
    content = hashlib.sha256()
    for batch in batches:
        for tensor in batch:
            content.update(tensor.detach().cpu().contiguous().view(-1).view(torch.uint8).numpy().data)
    return f"batches {content.hexdigest()[:12]}"
