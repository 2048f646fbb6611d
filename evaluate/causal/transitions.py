"""Transitions for nonlinear MISA: checked, and drawn in batches with the environments in balance."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..data.environments import encode_environments
from ..errors import InputError
from ..numerics.arrays import Array, Indices, as_array, check_features
from ..numerics.scaling import column_moments
from .variables import check_actions, check_column, check_matrix


class Batch(NamedTuple):
    """Equally many transitions of each environment in `env`, one environment after the other.

    `done` is 1 where an episode ended, so that the next observation may belong to another.
    """

    env: Tensor
    observation: Tensor
    next_observation: Tensor
    reward: Tensor
    action: Tensor
    done: Tensor


@dataclass(frozen=True)
class Layout:
    """The shape of one observation, the numbers in an action, and its `choices` if it is discrete."""

    observation: tuple[int, ...]
    actions: int
    choices: tuple[float, ...] | None = None


@dataclass(frozen=True, eq=False)
class Transitions:
    """The arrays as the caller gave them, not copied. `rows` lists the transitions of each environment."""

    observation: Array
    next_observation: Array
    reward: Array
    action: Array
    choices: Array | None
    done: Array
    rows: list[Indices]

    @property
    def layout(self) -> Layout:
        choices = None if self.choices is None else tuple(self.choices.tolist())
        return Layout(self.observation.shape[1:], self.action.shape[1], choices)

    @classmethod
    def of(
        cls, observation: Any, next_observation: Any, reward: Any, env: Any, action: Any, done: Any = None,
        *, alone: bool,
    ) -> "Transitions":  # fmt: skip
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
        ends = np.zeros((len(now), 1)) if done is None else check_matrix(done, "done", len(now))
        if ends.shape[1] != 1 or not np.isin(ends, (0, 1)).all():
            raise InputError("done must be True or False for each transition: whether its episode ended.")
        return cls(
            now, then, check_column(reward, "reward", len(now)), actions, choices, ends[:, 0] > 0, rows
        )

    def draw(self, size: int, rng: np.random.Generator, device: torch.device) -> Batch:
        """About `size` random transitions, from as many environments as they can cover."""
        env = rng.permutation(len(self.rows))[:size]
        rows = np.concatenate([rng.choice(self.rows[code], size // len(env)) for code in env])
        parts = self.observation, self.next_observation, self.reward, self.action, self.done
        return batch_of(env, [part[rows] for part in parts], device)


def batch_of(env: Indices, parts: Sequence[Array], device: torch.device) -> Batch:
    """The `parts` are the fields after `env`. Float64 stays, except on a device that lacks it."""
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
