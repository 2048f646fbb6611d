"""The small networks of nonlinear MISA, for observations that are vectors or images."""

import math
from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn

_CHANNELS = 16
_MOST_CHANNELS = 64
_SMALLEST_SIDE = 4


class Standardise(nn.Module):
    """`(x - mean) / scale`, in float32 whatever the input's type."""

    mean: Tensor
    rest: Tensor
    scale: Tensor

    def __init__(self, mean: Tensor, scale: Tensor) -> None:
        super().__init__()
        # The mean in two float32 pieces, which keep the digits of a large offset on devices without float64.
        self.register_buffer("mean", mean.float())
        self.register_buffer("rest", (mean - mean.float()).float())
        self.register_buffer("scale", torch.where(scale > 0, scale, 1).float())

    def forward(self, x: Tensor) -> Tensor:
        return ((x - self.mean - self.rest) / self.scale).float()


class OneHot(nn.Module):
    """Which of the `choices` each entry of a column is."""

    choices: Tensor

    def __init__(self, choices: Tensor) -> None:
        super().__init__()
        self.register_buffer("choices", choices)

    def forward(self, x: Tensor) -> Tensor:
        return (x == self.choices).float()


class PerEnvironment(nn.Module):
    """A network with one hidden layer, which has weights of its own for each environment."""

    def __init__(self, environments: int, inputs: int, hidden: int, outputs: int) -> None:
        super().__init__()
        self.first = nn.Parameter(torch.randn(environments, inputs, hidden) / math.sqrt(3 * inputs))
        self.second = nn.Parameter(torch.randn(environments, hidden, outputs) / math.sqrt(3 * hidden))
        self.first_bias = nn.Parameter(torch.zeros(environments, 1, hidden))
        self.second_bias = nn.Parameter(torch.zeros(environments, 1, outputs))

    def forward(self, x: Tensor, env: Tensor) -> Tensor:
        """`x` is (groups, rows, inputs), and `env` has the environment of each group."""
        hidden = torch.baddbmm(self.first_bias[env], x, self.first[env]).relu()
        return torch.baddbmm(self.second_bias[env], hidden, self.second[env])


def perceptron(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    """One hidden layer."""
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, outputs))


def make_encoder(shape: Sequence[int], hidden: int, latent: int) -> nn.Sequential:
    """Observations of this shape to `latent` numbers, which have a mean of 0 and a variance of 1."""
    layers: list[nn.Module] = []
    maps = _feature_maps(shape)
    for before, after in pairwise(maps):
        layers += [nn.Conv2d(before[0], after[0], 3, stride=2, padding=1), nn.ReLU()]
    head = perceptron(math.prod(maps[-1]), hidden, latent)
    return nn.Sequential(*layers, nn.Flatten(), *head, nn.LayerNorm(latent, elementwise_affine=False))


def make_decoder(shape: Sequence[int], hidden: int, latent: int) -> nn.Sequential:
    """The encoder's mirror image."""
    maps = _feature_maps(shape)
    layers: list[nn.Module] = [*perceptron(latent, hidden, math.prod(maps[-1])), nn.Unflatten(1, maps[-1])]
    for before, after in pairwise(reversed(maps)):
        even = 1 - after[1] % 2, 1 - after[2] % 2
        layers += [nn.ReLU(), nn.ConvTranspose2d(before[0], after[0], 3, 2, padding=1, output_padding=even)]
    return nn.Sequential(*layers)


def _feature_maps(shape: Sequence[int]) -> list[tuple[int, ...]]:
    """The input's shape and, for an image, its shape after each halving."""
    maps = [tuple(shape)]
    while len(shape) == 3 and max(maps[-1][1:]) > _SMALLEST_SIDE:
        channels = min(_CHANNELS << (len(maps) - 1), _MOST_CHANNELS)
        maps.append((channels, *((side + 1) // 2 for side in maps[-1][1:])))
    return maps
