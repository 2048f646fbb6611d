"""The training speed of an encoder: of a head on its features, or of the whole network, fine-tuned."""

import copy
from collections.abc import Callable
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn

from ..numerics.arrays import Array, Indices
from ..numerics.scaling import Scaling
from ..numerics.training import descend, seeded

HEADS = ("linear", "mlp", "finetune")
EPOCHS = 4
# Each estimator's weight on the epochs, as `tse` takes it.
ESTIMATORS = {"tse": (None, 1.0), "tse_e": (1, 1.0), "tse_ema": (None, 0.9)}

_HIDDEN = 256
_FINETUNE_BATCH_SIZE = 16
# A layer's learning rate is one of these over its fan-in, so that a wide encoder takes no larger steps.
SGD_RATE, _ADAM_RATE = 10.0, 1.0
_LEAST_FAN_IN = 100  # Narrower layers would overshoot.
_BACKBONE_RATE = 3e-5


def head_losses(X: Array, y: Indices, *, hidden: bool = False, seed: int = 0) -> Array:
    """Each row's loss (epochs, n) while SGD trains a linear head, or one with a `hidden` layer.

    The features are standardised batch by batch. The batches depend only on the labels and the seed.
    """
    scaling, d = Scaling.standard(X), X.shape[1]
    with seeded(seed):
        layers = [nn.Linear(d, _HIDDEN), classifier(_HIDDEN, y)] if hidden else [classifier(d, y)]
    model = nn.Sequential(layers[0], nn.ReLU(), layers[1]) if hidden else layers[0]
    optimizer = torch.optim.SGD(
        [
            {"params": layer.parameters(), "lr": SGD_RATE / max(layer.in_features, _LEAST_FAN_IN)}
            for layer in layers
        ]
    )
    mean, scale = torch.from_numpy(scaling.mean), torch.from_numpy(scaling.scale)

    def inputs(rows: Indices) -> Tensor:
        return torch.from_numpy(X[rows]).double().sub_(mean).mul_(scale).float()

    return _train(model, optimizer, inputs, y, batch_size(len(y)), seed)


def finetune_losses(
    module: nn.Module, inputs: Callable[[Indices], Tensor], y: Indices, device: torch.device, seed: int = 0
) -> tuple[Array, int]:
    """Each image's loss (epochs, n) while Adam trains a copy of `module` under a linear head, and its width.

    `inputs(rows)` gives a batch of preprocessed images.
    """
    backbone = nn.Sequential(copy.deepcopy(module), nn.Flatten()).requires_grad_().to(device)
    with torch.no_grad():
        d = backbone.eval()(inputs(np.arange(2)).to(device)).shape[1]
    with seeded(seed):
        head, head_rate = finetuning_head(d, np.bincount(y) / len(y))
    head.to(device)
    optimizer = torch.optim.Adam(
        [
            {"params": backbone.parameters(), "lr": _BACKBONE_RATE},
            {"params": head.parameters(), "lr": head_rate},
        ]
    )
    return _train(nn.Sequential(backbone, head), optimizer, inputs, y, _FINETUNE_BATCH_SIZE, seed), d


def finetuning_head(d: int, shares: Array) -> tuple[nn.Sequential, float]:
    """A linear head that standardises its `d` inputs, for classes of these `shares`, and its rate in Adam."""
    head = nn.Sequential(nn.BatchNorm1d(d, affine=False), _output_layer(d, shares))
    return head, _ADAM_RATE / max(d, _LEAST_FAN_IN)


def batch_size(rows: int) -> int:
    """About 40 steps an epoch, in batches of 5 to 256."""
    return min(max(rows // 40, 5), 256)


def classifier(d: int, y: Indices) -> nn.Linear:
    """An output layer that starts by predicting the frequencies of the classes, whatever the features."""
    return _output_layer(d, np.bincount(y) / len(y))


def _output_layer(d: int, shares: Array) -> nn.Linear:
    layer = nn.Linear(d, len(shares))
    layer.load_state_dict({"weight": torch.zeros(len(shares), d), "bias": torch.tensor(shares).log()})
    return layer


def _train(
    model: nn.Module,
    optimizer: torch.optim.Optimizer,
    inputs: Callable[[Indices], Tensor],
    y: Indices,
    size: int,
    seed: int,
) -> Array:
    n, random = len(y), np.random.default_rng(seed)
    loss = partial(nn.functional.cross_entropy, reduction="none")
    losses = np.empty((EPOCHS, n))
    with seeded(seed, next(model.parameters()).device):
        for epoch in losses:
            order = [np.sort(rows) for rows in np.array_split(random.permutation(n), max(1, n // size))]
            batches = ((inputs(rows), torch.from_numpy(y[rows])) for rows in order)
            seen = torch.cat(list(descend(model, batches, loss, optimizer)))
            epoch[np.concatenate(order)] = seen.cpu().numpy()
    return losses
