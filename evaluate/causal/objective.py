"""What nonlinear MISA minimises (Zhang et al., 2020), one batch at a time."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..errors import InputError
from .networks import PerEnvironment, make_decoder, make_encoder, perceptron
from .state_encoder import StateEncoder
from .transitions import Batch

_L1_WEIGHT = 1e-5
_LEAST_SPREAD = 0.9


@dataclass(frozen=True)
class MisaSettings:
    """The sizes and weights that `nonlinear_misa` and `MisaSAC` document."""

    latent: int = 50
    nuisance: int = 16
    hidden: int = 128
    reward_weight: float = 1.0
    adversary_weight: float = 0.1
    consistency_weight: float = 0.1
    sparsity_weight: float = 0.0
    learning_rate: float = 2e-3
    spread_weight: float = 0.0

    def __post_init__(self) -> None:
        if self.hidden < 1 or not self.learning_rate > 0:
            raise InputError("hidden and learning_rate must both be positive.")
        if self.latent < 3 or (self.nuisance != 0 and self.nuisance < 3):
            raise InputError(
                "latent and nuisance need 3 dimensions or more, as normalising a state takes two."
            )
        for name, value in vars(self).items():
            if name.endswith("_weight") and not value >= 0:
                raise InputError(f"{name} is {value}. It must be 0 or more.")

    @property
    def is_plain(self) -> bool:
        """Whether nothing tells the environments apart, so that one will do."""
        return not self.nuisance and not self.adversary_weight


class MisaObjective(nn.Module):
    """Trains a `model`, with the parts that only training needs: a decoder, a nuisance and an adversary."""

    def __init__(self, model: StateEncoder, environments: int, settings: MisaSettings) -> None:
        super().__init__()
        self.model, self.settings = model, settings
        shape, hidden, nuisance = model.layout.observation, settings.hidden, settings.nuisance
        self.decoder = make_decoder(shape, hidden, settings.latent + nuisance)
        if nuisance:
            self.nuisance = make_encoder(shape, hidden, nuisance)
            self.nuisance_dynamics = PerEnvironment(environments, nuisance + model.actions, hidden, nuisance)
        learning = list(self.parameters())
        self.adversary = perceptron(settings.latent, hidden, environments)
        self.to(next(model.parameters()).device)
        self.learner = torch.optim.Adam(learning, settings.learning_rate, fused=True)
        self.opponent = torch.optim.Adam(self.adversary.parameters(), settings.learning_rate, fused=True)

    @torch.enable_grad()
    def step(self, batch: Batch) -> dict[str, float]:
        """Take a step with the model and one with the adversary. Returns the losses as they were before."""
        settings, state = self.settings, self.model(batch.observation)
        losses = self._prediction_losses(state, batch)
        objective = _L1_WEIGHT * state.abs().mean() + losses["dynamics"]
        objective += settings.reward_weight * losses["reward"]
        objective += settings.consistency_weight * losses["consistency"]
        if settings.adversary_weight:
            guess = self.adversary(state).log_softmax(dim=1)
            losses["entropy"] = -(guess.exp() * guess).sum(dim=1).mean()
            objective -= settings.adversary_weight * losses["entropy"]
        if settings.sparsity_weight:
            losses["sparsity"] = self._reliance().sum()
            objective += settings.sparsity_weight * losses["sparsity"]
        if settings.spread_weight:
            spreads = (state.var(dim=0, correction=0) + 1e-6).sqrt()
            losses["spread"] = (_LEAST_SPREAD - spreads).relu().square().mean()
            objective += settings.spread_weight * losses["spread"]
        if not objective.isfinite():
            raise InputError("MISA's training diverged. Give it a lower learning_rate.")
        _descend(self.learner, objective)
        if settings.adversary_weight:
            truth = batch.env.repeat_interleave(len(state) // len(batch.env))
            losses["adversary"] = functional.cross_entropy(self.adversary(state.detach()), truth)
            _descend(self.opponent, losses["adversary"])
        return {name: loss.item() for name, loss in losses.items()}

    def _reliance(self) -> Tensor:
        """The length of the first layer's weights on each variable or channel."""
        lengths: Tensor = next(self.model.encoder.parameters()).transpose(0, 1).flatten(1).norm(dim=1)
        return lengths

    def _prediction_losses(self, state: Tensor, batch: Batch) -> dict[str, Tensor]:
        model = self.model
        following = both = model.advance(state, batch.action)
        if self.settings.nuisance:
            nuisance = model.with_action(self.nuisance(model.standardise(batch.observation)), batch.action)
            moved = self.nuisance_dynamics(nuisance.unflatten(0, (len(batch.env), -1)), batch.env)
            both = torch.cat([following, moved.flatten(0, 1)], dim=1)
        with torch.no_grad():
            next_state = model(batch.next_observation)

        def error_within_episodes(predicted: Tensor, truth: Tensor) -> Tensor:
            errors, goes_on = (predicted - truth).square().flatten(1).mean(dim=1), 1 - batch.done
            return (errors * goes_on).sum() / goes_on.sum().clamp(min=1)

        reward = model.reward_head(following)[:, 0]
        return {
            "dynamics": error_within_episodes(self.decoder(both), model.standardise(batch.next_observation)),
            "reward": functional.mse_loss(reward, model.standardise_reward(batch.reward)),
            "consistency": error_within_episodes(following, next_state),
        }


def _descend(optimizer: torch.optim.Optimizer, loss: Tensor) -> None:
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
