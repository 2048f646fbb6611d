"""Transitions for nonlinear MISA: checked, and drawn in batches with the environments in balance."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..data.environments import encode_environments
from ..errors import InputError
from ..numerics.arrays import Array, Indices, as_array, check_features
from ..numerics.scaling import column_moments
from .variables import check_actions, check_column


class Batch(NamedTuple):
    """Equally many transitions of each environment in `env`, one environment after the other."""

    env: Tensor
    observation: Tensor
    next_observation: Tensor
    reward: Tensor
    action: Tensor


@dataclass(frozen=True, eq=False)
class Transitions:
    """The arrays as the caller gave them, not copied. `rows` lists the transitions of each environment."""

    observation: Array
    next_observation: Array
    reward: Array
    action: Array
    choices: Array | None
    rows: list[Indices]

    @classmethod
    def of(
        cls, observation: Any, next_observation: Any, reward: Any, env: Any, action: Any, *, alone: bool
    ) -> "Transitions":
        """Check the arrays. With `alone`, a single environment will do."""
        now, then = (
            _observations(observation, "observation"),
            _observations(next_observation, "next_observation"),
        )
        if now.shape != then.shape:
            raise InputError(
                f"observation has shape {now.shape} and next_observation {then.shape}. Pass the same in both."
            )
        names, codes = encode_environments(env, len(now), alone=alone)
        actions, choices = (
            (np.zeros((len(now), 0)), None) if action is None else check_actions(action, len(now))
        )
        rows = [np.flatnonzero(codes == code) for code in range(len(names))]
        return cls(now, then, check_column(reward, "reward", len(now)), actions, choices, rows)

    def draw(self, size: int, rng: np.random.Generator, device: torch.device) -> Batch:
        """About `size` random transitions, from as many environments as they can cover."""
        env = rng.permutation(len(self.rows))[:size]
        rows = np.concatenate([rng.choice(self.rows[code], size // len(env)) for code in env])
        parts = self.observation[rows], self.next_observation[rows], self.reward[rows], self.action[rows]
        kind = "f4" if device.type == "mps" else "f8"
        tensors = (torch.from_numpy(p.astype(kind if p.itemsize == 8 else "f4")).to(device) for p in parts)
        return Batch(torch.from_numpy(env).to(device), *tensors)


def mean_and_spread(values: Array) -> tuple[Tensor, Tensor]:
    """Of each column of (rows, columns), or each channel of images, shaped to broadcast over a batch."""
    means, spreads = (
        m.reshape(1, *values.shape[1:]) for m in column_moments(values.reshape(len(values), -1))
    )
    pixels = tuple(range(2, values.ndim))
    mean = means.mean(pixels, keepdims=True)
    spread = np.sqrt((spreads**2 + (means - mean) ** 2).mean(pixels, keepdims=True))
    spread[spread <= 1e-12 * np.abs(mean)] = 0  # A constant channel shows only the rounding of its mean.
    return torch.tensor(mean), torch.tensor(spread)


def _observations(values: Any, name: str) -> Array:
    x = as_array(values, name)
    if x.ndim not in (2, 4) or not x.size or (x.ndim == 4 and x.shape[3] <= 4 < x.shape[1]):
        raise InputError(
            f"{name} has shape {x.shape}. Pass (transitions, features), or images with the channels first: "
            "(transitions, channels, height, width)."
        )
    check_features(x.reshape(len(x), -1), name)
    return x
