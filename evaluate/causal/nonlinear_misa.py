"""Nonlinear MISA: an encoder of the state that all environments share (Zhang et al., 2020)."""

from typing import Any

import torch

from ..errors import InputError
from ..numerics.arrays import generator
from ..numerics.devices import pick_device
from ..numerics.training import seeded
from .objective import MisaObjective, MisaSettings
from .state_encoder import StateEncoder
from .transitions import Transitions


def nonlinear_misa(
    observation: Any,
    next_observation: Any,
    reward: Any,
    env: Any,
    *,
    action: Any = None,
    done: Any = None,
    latent: int = 50,
    nuisance: int = 16,
    hidden: int = 128,
    reward_weight: float = 1.0,
    adversary_weight: float = 0.1,
    consistency_weight: float = 0.1,
    sparsity_weight: float = 0.0,
    steps: int = 2_000,
    batch_size: int = 96,
    learning_rate: float = 2e-3,
    seed: int = 0,
    device: str = "auto",
) -> StateEncoder:
    """Learn an encoder of what the environments share, from images or frozen features.

    A shared encoder and its dynamics, helped by a nuisance encoder with dynamics of its own in each
    environment, must predict the next observation; the shared part alone must predict the reward; and an
    adversary that guesses the environment from the shared state must be left in doubt. Both errors are mean
    squares of standardised values. The adversary removes real state if environments visit different states.

    Args:
        observation: (transitions, features), or images as (transitions, channels, height, width).
        next_observation: The same shape, one step later.
        reward: (transitions,).
        env: (transitions,), each transition's environment. Environments count equally, whatever their size.
        action: Integers for discrete choices, or floats of shape (transitions,) or (transitions, k).
        done: (transitions,), True where an episode ended. Only the reward is learnt from such a transition,
            since its next observation may be the start of another episode.
        latent: Dimensions of the shared state.
        nuisance: Dimensions of the nuisance. With 0 here and as `adversary_weight`, the same network is
            trained plainly, and a single environment will do.
        hidden: Width of the hidden layers.
        reward_weight: Weight of the reward's error, against 1 for the next observation's.
        adversary_weight: Weight of the entropy of the adversary's guess.
        consistency_weight: Weight of the squared distance between the predicted latent state and that of the
            next observation. With 0, as in the paper's objective, the nuisance part may take over what
            affects the reward only after two steps or more.
        sparsity_weight: Weight of a penalty on each variable or channel that the shared encoder reads, which
            makes it drop those that it can do without.
        steps: Steps of Adam, whose `learning_rate` falls to 0 along a cosine.
        batch_size: Transitions per step.
        learning_rate: Adam's rate at the first step.
        seed: Seed of the initial weights and the batches.
        device: Where to train.

    Returns:
        A torch module in evaluation mode, on the CPU, that maps observations to latent states.

    Examples:
        >>> state, env = np.random.default_rng(0).normal(size=(600, 2)), np.arange(600) % 2
        >>> state[env == 1] += 3
        >>> noise = np.random.default_rng(1).normal(size=(600, 3))
        >>> later, reward = state + noise[:, :2], state[:, 0] + noise[:, 2]
        >>> encoder = evaluate.nonlinear_misa(state, later, reward, env, latent=8, steps=20)
        >>> encoder(torch.zeros(4, 2)).shape
        torch.Size([4, 8])
    """
    if min(steps, batch_size) < 1:
        raise InputError("steps and batch_size must both be positive.")
    weights = reward_weight, adversary_weight, consistency_weight, sparsity_weight
    settings = MisaSettings(latent, nuisance, hidden, *weights, learning_rate)
    data = Transitions.of(observation, next_observation, reward, env, action, done, alone=settings.is_plain)
    where, rng = pick_device(device), generator(seed)
    with seeded(seed):
        model = StateEncoder(data, hidden, latent).to(where)
        objective = MisaObjective(model, len(data.rows), settings)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(objective.learner, steps)
    for _ in range(steps):
        for name, loss in objective.step(data.draw(batch_size, rng, where)).items():
            model.losses.setdefault(name, []).append(loss)
        schedule.step()
    model.zero_grad()
    return model.cpu().eval()
