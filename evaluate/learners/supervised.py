"""Training any network on labels of any kind."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn

from ..data.labels import Labels
from ..numerics.arrays import Array, Indices
from ..numerics.training import Loss, Recipe, Training

_LEAST_FAN_IN = 100  # A narrower layer would overshoot.
_EPSILON = 1e-5

Inputs = Callable[[Indices, np.random.Generator], Tensor]


def supervised(
    model: nn.Module, inputs: Inputs, labels: Labels, rows: Indices, recipe: Recipe, smoothing: float = 0.0
) -> Training:
    """The run that trains a model on these rows, under the target's loss and the metric's weights."""
    weights = np.zeros(len(labels), np.float32)
    weights[rows] = labels.take(rows).weights
    counted, loss = torch.from_numpy(weights), row_loss(labels, smoothing)

    def weighted(outputs: Tensor, some: Tensor) -> Tensor:
        return loss(outputs, some) * counted[some.cpu()].to(outputs.device)

    return Training(
        model, lambda some, rng: (inputs(some, rng), torch.from_numpy(some)), rows, weighted, recipe
    )


def row_loss(labels: Labels, smoothing: float = 0.0) -> Loss:
    """The loss of each output, given the number of its row."""
    aims = torch.tensor(labels.target.aims(labels.y))
    return lambda outputs, rows: labels.target.loss(outputs, aims[rows.cpu()].to(outputs.device), smoothing)


def output_layer(inputs: int, labels: Labels) -> nn.Linear:
    """A last layer that starts with the best answer that needs no features."""
    prior = torch.tensor(labels.target.prior(labels.y))
    layer = nn.Linear(inputs, len(prior))
    layer.load_state_dict({"weight": torch.zeros(len(prior), inputs), "bias": prior})
    return layer


def standardising_head(inputs: int, labels: Labels) -> nn.Sequential:
    """An `output_layer` that standardises what it reads."""
    return nn.Sequential(nn.BatchNorm1d(inputs, _EPSILON, affine=False), output_layer(inputs, labels))


def rate_for(inputs: int, rate: float = 1.0) -> float:
    """A layer's learning rate. It falls with the inputs, so that a wide encoder takes no larger steps."""
    return rate / max(inputs, _LEAST_FAN_IN)


def folded(head: nn.Module) -> tuple[Array, Array]:
    """The weight and bias of one linear layer that computes what a `standardising_head` does."""
    state = head.state_dict()
    mean, variance, weight, bias = (
        state[name].cpu().double().numpy()
        for name in ("0.running_mean", "0.running_var", "1.weight", "1.bias")
    )
    weight = weight / np.sqrt(variance + _EPSILON)
    return weight, bias - weight @ mean
