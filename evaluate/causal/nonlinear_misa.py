"""Nonlinear MISA: an encoder of the state that all environments share (Zhang et al., 2020)."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..errors import InputError
from ..numerics.arrays import generator
from ..numerics.devices import pick_device
from ..numerics.training import seeded
from .networks import OneHot, PerEnvironment, Standardise, make_decoder, make_encoder, perceptron
from .transitions import Batch, Transitions, mean_and_spread

_L1_WEIGHT = 1e-5


class StateEncoder(nn.Module):
    """What `nonlinear_misa` learns. Calling it on a batch of observations gives their latent states.

    `losses` has, for each part of the objective, its value at every training step.
    """

    def __init__(self, data: Transitions, hidden: int, latent: int) -> None:
        super().__init__()
        self.standardise = Standardise(*mean_and_spread(data.observation))
        self.encoder = make_encoder(data.observation.shape[1:], hidden, latent)
        self.code_action: nn.Module
        if data.choices is None:
            self.code_action, self.actions = Standardise(*mean_and_spread(data.action)), data.action.shape[1]
        else:
            self.code_action, self.actions = (
                OneHot(torch.tensor(data.choices.astype("f4"))),
                len(data.choices),
            )
        self.dynamics = perceptron(latent + self.actions, hidden, latent)
        self.reward_head = perceptron(latent, hidden, 1)
        self.standardise_reward = Standardise(*mean_and_spread(data.reward))
        self.losses: dict[str, list[float]] = {}

    def forward(self, observation: Tensor) -> Tensor:
        """The latent states, (batch, latent)."""
        state: Tensor = self.encoder(self.standardise(observation))
        return state

    def advance(self, state: Tensor, action: Tensor | None = None) -> Tensor:
        """The latent states that the dynamics predict to follow these states and actions."""
        following: Tensor = self.dynamics(self.with_action(state, action))
        return following

    def predict_reward(self, observation: Tensor, action: Tensor | None = None) -> Tensor:
        """The reward for taking each action after each observation, (batch,), in the reward's own unit."""
        standard: Tensor = self.reward_head(self.advance(self(observation), action))[:, 0]
        return standard * self.standardise_reward.scale + self.standardise_reward.mean

    def with_action(self, state: Tensor, action: Tensor | None) -> Tensor:
        """States with their coded actions beside them."""
        if not self.actions:
            return state
        if action is None:
            raise InputError("This model was trained with actions. Pass one for each observation.")
        return torch.cat([state, self.code_action(action.reshape(len(state), -1))], dim=1)


class _Scaffold(nn.Module):
    """The parts that only training needs: the decoder, and the nuisance's encoder and dynamics."""

    def __init__(self, data: Transitions, hidden: int, latent: int, nuisance: int, actions: int) -> None:
        super().__init__()
        shape = data.observation.shape[1:]
        self.decoder = make_decoder(shape, hidden, latent + nuisance)
        self.encoder = make_encoder(shape, hidden, nuisance) if nuisance else None
        if nuisance:
            self.dynamics = PerEnvironment(len(data.rows), nuisance + actions, hidden, nuisance)

    def forward(self, model: StateEncoder, following: Tensor, batch: Batch) -> Tensor:
        """The predicted next observations, standardised."""
        if self.encoder is not None:
            nuisance = model.with_action(self.encoder(model.standardise(batch.observation)), batch.action)
            moved = self.dynamics(nuisance.unflatten(0, (len(batch.env), -1)), batch.env).flatten(0, 1)
            following = torch.cat([following, moved], dim=1)
        decoded: Tensor = self.decoder(following)
        return decoded


def nonlinear_misa(
    observation: Any,
    next_observation: Any,
    reward: Any,
    env: Any,
    *,
    action: Any = None,
    latent: int = 50,
    nuisance: int = 16,
    hidden: int = 128,
    reward_weight: float = 1.0,
    adversary_weight: float = 0.1,
    consistency_weight: float = 0.1,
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
        latent: Dimensions of the shared state.
        nuisance: Dimensions of the nuisance. With 0 here and as `adversary_weight`, the same network is
            trained plainly, and a single environment will do.
        hidden: Width of the hidden layers.
        reward_weight: Weight of the reward's error, against 1 for the next observation's.
        adversary_weight: Weight of the entropy of the adversary's guess.
        consistency_weight: Weight of the squared distance between the predicted latent state and that of the
            next observation. With 0, as in the paper's objective, the nuisance part may take over what
            affects the reward only after two steps or more.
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
    if min(steps, batch_size, hidden) < 1 or not learning_rate > 0:
        raise InputError("steps, batch_size, hidden and learning_rate must all be positive.")
    if latent < 3 or (nuisance != 0 and nuisance < 3):
        raise InputError("latent and nuisance need 3 dimensions or more, as normalising a state takes two.")
    if not all(weight >= 0 for weight in (reward_weight, adversary_weight, consistency_weight)):
        raise InputError("reward_weight, adversary_weight and consistency_weight must be 0 or more.")
    plain = not nuisance and not adversary_weight
    data = Transitions.of(observation, next_observation, reward, env, action, alone=plain)
    where, rng = pick_device(device), generator(seed)
    with seeded(seed):
        model = StateEncoder(data, hidden, latent).to(where)
        scaffold = _Scaffold(data, hidden, latent, nuisance, model.actions).to(where)
        adversary = perceptron(latent, hidden, len(data.rows)).to(where)
    learner = torch.optim.Adam([*model.parameters(), *scaffold.parameters()], learning_rate, fused=True)
    opponent = torch.optim.Adam(adversary.parameters(), learning_rate, fused=True)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(learner, steps)
    weights = {
        "dynamics": 1.0,
        "reward": reward_weight,
        "consistency": consistency_weight,
        "entropy": -adversary_weight,
    }
    with torch.enable_grad():
        for step in range(steps):
            batch = data.draw(batch_size, rng, where)
            state = model(batch.observation)
            losses = _prediction_losses(model, scaffold, state, batch)
            if adversary_weight:
                guess = adversary(state).log_softmax(dim=1)
                losses["entropy"] = -(guess.exp() * guess).sum(dim=1).mean()
            objective = _L1_WEIGHT * state.abs().mean() + sum(weights[k] * v for k, v in losses.items())
            if not objective.isfinite():
                raise InputError(f"Training diverged at step {step}. Pass a lower learning_rate.")
            _descend(learner, objective)
            schedule.step()
            if adversary_weight:
                truth = batch.env.repeat_interleave(len(state) // len(batch.env))
                losses["adversary"] = functional.cross_entropy(adversary(state.detach()), truth)
                _descend(opponent, losses["adversary"])
            for name, loss in losses.items():
                model.losses.setdefault(name, []).append(loss.item())
    model.zero_grad()
    return model.cpu().eval()


def _prediction_losses(
    model: StateEncoder, scaffold: _Scaffold, state: Tensor, batch: Batch
) -> dict[str, Tensor]:
    following = model.advance(state, batch.action)
    with torch.no_grad():
        next_state = model(batch.next_observation)
    pairs = {
        "dynamics": (scaffold(model, following, batch), model.standardise(batch.next_observation)),
        "reward": (model.reward_head(following)[:, 0], model.standardise_reward(batch.reward)),
        "consistency": (following, next_state),
    }
    return {name: functional.mse_loss(*pair) for name, pair in pairs.items()}


def _descend(optimizer: torch.optim.Optimizer, loss: Tensor) -> None:
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
