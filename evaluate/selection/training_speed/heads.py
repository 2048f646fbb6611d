"""The training speed of an encoder: of a head on its features, or of the whole network, fine-tuned."""

import copy
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn

from ...data.labels import Labels
from ...learners.supervised import output_layer, rate_for, row_loss, standardising_head
from ...numerics.arrays import Array, Indices
from ...numerics.scaling import Scaling
from ...numerics.training import descend, epoch_batches, seeded

HEADS = ("linear", "mlp", "finetune")
EPOCHS = 4
# Each sum of the losses: its weight on the epochs, as `tse` takes it.
SUMS = {"tse": (None, 1.0), "tse_e": (1, 1.0), "tse_ema": (None, 0.9)}

_HIDDEN = 256
_FINETUNE_BATCH_SIZE = 16
_BACKBONE_RATE = 3e-5
# A squared error curves more sharply than a log loss, so it takes smaller steps.
_SGD_RATE, _SQUARED_SGD_RATE = 10.0, 0.5


def head_losses(X: Array, labels: Labels, *, hidden: bool = False, seed: int = 0) -> Array:
    """Each row's loss (epochs, n) while SGD trains a linear head, or one with a `hidden` layer.

    The features are standardised batch by batch. The batches depend only on the labels and the seed.
    """
    scaling, d = Scaling.standard(X), X.shape[1]
    with seeded(seed):
        layers = (
            [nn.Linear(d, _HIDDEN), output_layer(_HIDDEN, labels)] if hidden else [output_layer(d, labels)]
        )
    model = nn.Sequential(layers[0], nn.ReLU(), layers[1]) if hidden else layers[0]
    rate = _SQUARED_SGD_RATE if labels.y.dtype.kind == "f" else _SGD_RATE
    optimizer = torch.optim.SGD(
        [{"params": layer.parameters(), "lr": rate_for(layer.in_features, rate)} for layer in layers]
    )
    mean, scale = torch.from_numpy(scaling.mean), torch.from_numpy(scaling.scale)

    def inputs(rows: Indices) -> Tensor:
        return torch.from_numpy(X[rows]).double().sub_(mean).mul_(scale).float()

    # About 40 steps an epoch.
    return _losses(model, optimizer, inputs, labels, min(max(len(labels) // 40, 5), 256), seed)


def finetune_losses(
    module: nn.Module,
    inputs: Callable[[Indices], Tensor],
    labels: Labels,
    device: torch.device,
    seed: int = 0,
) -> tuple[Array, int]:
    """Each image's loss (epochs, n) while Adam trains a copy of `module` under a linear head, and its width.

    `inputs(rows)` gives a batch of preprocessed images.
    """
    backbone = nn.Sequential(copy.deepcopy(module), nn.Flatten()).requires_grad_().to(device)
    with torch.no_grad():
        d = backbone.eval()(inputs(np.arange(2)).to(device)).shape[1]
    with seeded(seed):
        head = standardising_head(d, labels).to(device)
    optimizer = torch.optim.Adam(
        [
            {"params": backbone.parameters(), "lr": _BACKBONE_RATE},
            {"params": head.parameters(), "lr": rate_for(d)},
        ]
    )
    return _losses(nn.Sequential(backbone, head), optimizer, inputs, labels, _FINETUNE_BATCH_SIZE, seed), d


def _losses(
    model: nn.Module,
    optimizer: torch.optim.Optimizer,
    inputs: Callable[[Indices], Tensor],
    labels: Labels,
    size: int,
    seed: int,
) -> Array:
    """A speed is read at a constant learning rate, so this is no `Training` with its schedule."""
    losses, loss = np.empty((EPOCHS, len(labels))), row_loss(labels)
    with seeded(seed, next(model.parameters()).device):
        for number, epoch in enumerate(losses):
            order = [np.sort(rows) for rows in epoch_batches(labels.rows, size, seed, number)]
            batches = ((inputs(rows), torch.from_numpy(rows)) for rows in order)
            seen = torch.cat(list(descend(model, batches, loss, optimizer)))
            epoch[np.concatenate(order)] = seen.cpu().numpy()
    return losses
