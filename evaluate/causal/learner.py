"""Stable-Baselines3's SAC, acting on MISA's shared state."""

from collections.abc import Mapping
from dataclasses import asdict, fields
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from stable_baselines3 import SAC
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from torch import Tensor

from ..errors import InputError, check_choice
from ..numerics.arrays import Array, Indices
from .objective import MisaObjective, MisaSettings
from .state_encoder import StateEncoder
from .transitions import Layout, batch_of

FORMAT = 1
_DEFAULTS = {"latent": 16, "consistency_weight": 1.0, "sparsity_weight": 0.04, "spread_weight": 5.0}
_WARM_UP_STEPS_PER_TRANSITION, _MOST_WARM_UP_STEPS, _WARM_UP_BATCH = 4, 2_000, 96
_RATE_AFTER_WARM_UP = 0.1
_MOST_TO_STANDARDISE = 2_000


class MisaSAC(SAC):
    """Soft actor-critic on the state that all training environments share.

    Each sub-environment of the vector environment is one training environment. The encoder first warms up on
    the `learning_starts` random transitions, of which it should get 500 or more. From then on it takes one
    step on the objective of `nonlinear_misa` before each of SAC's, at a tenth of its rate, since SAC cannot
    learn on a state that keeps moving. SAC's own losses never change the encoder. MISA's are logged as
    `misa/reward` and so on.

    `load` is that of Stable-Baselines3, which unpickles the file. Load only files that you trust.

    Args:
        policy: `"MlpPolicy"` or `"CnnPolicy"`. Either way, the encoder suits the observations.
        env: A vector environment, whose observations are vectors or images and whose actions are continuous.
        args: As for `stable_baselines3.SAC`.
        misa: Any of `nonlinear_misa`'s `latent`, `nuisance`, `hidden`, `learning_rate` and four weights. The
            defaults are the same, except for `latent=16`, `consistency_weight=1` and `sparsity_weight=0.04`.
            Also `spread_weight`, 5 by default, which keeps the states of different observations apart.
        kwargs: As for `stable_baselines3.SAC`.
    """

    def __init__(
        self, policy: Any, env: Any, *args: Any, misa: Mapping[str, float] | None = None, **kwargs: Any
    ) -> None:
        given: dict[str, Any] = {**_DEFAULTS, **(misa or {})}
        for name in given:
            check_choice("misa's key", name, [field.name for field in fields(MisaSettings)])
        # Plain values, so that a saved file names no class of riskzoo's.
        self.misa, self.misa_format = asdict(MisaSettings(**given)), FORMAT
        self._environments, self._is_standardised = 0, False
        super().__init__(policy, env, *args, **kwargs)

    @property
    def state_encoder(self) -> StateEncoder:
        """The encoder. It takes images with their channels first, and actions scaled to lie in -1 to 1."""
        return self.objective.model

    def train(self, gradient_steps: int, batch_size: int = 64) -> None:
        """Take so many steps on MISA's objective, and then as many of SAC's."""
        if self.n_envs != self._environments:
            raise InputError(
                f"This model learnt in {self._environments} environments, and now has {self.n_envs}. To go "
                "on learning, pass the same environments in the same order."
            )
        if not self._is_standardised:
            self._warm_up()
        self._train_encoder(gradient_steps, batch_size)
        super().train(gradient_steps, batch_size)

    def _warm_up(self) -> None:
        observation, _, reward, action, _ = self._draw(_MOST_TO_STANDARDISE)
        self.state_encoder.standardise_by(observation, action, reward)
        self._is_standardised = True
        steps = min(_WARM_UP_STEPS_PER_TRANSITION * self.num_timesteps, _MOST_WARM_UP_STEPS)
        self._train_encoder(steps, _WARM_UP_BATCH)
        self.critic_target.features_extractor.load_state_dict(self.actor.features_extractor.state_dict())
        for group in self.objective.learner.param_groups:
            group["lr"] *= _RATE_AFTER_WARM_UP

    def _train_encoder(self, steps: int, batch_size: int) -> None:
        for _ in range(steps):
            batch = batch_of(np.arange(self.n_envs), self._draw(batch_size), self.device)
            for name, loss in self.objective.step(batch).items():
                self.logger.record_mean(f"misa/{name}", loss)
        self.objective.zero_grad()

    def _draw(self, size: int) -> list[Array]:
        """About so many transitions of the replay buffer, as the arrays of a `Batch`."""
        buffer, normaliser = self.replay_buffer, self.get_vec_normalize_env()
        assert buffer is not None
        env: Indices = np.arange(self.n_envs).repeat(max(1, size // self.n_envs))
        at = self._rng.integers(buffer.size(), size=len(env)), env
        parts: list[Any] = [buffer.observations[at], buffer.next_observations[at], buffer.rewards[at]]
        if normaliser:
            parts = [*map(normaliser.normalize_obs, parts[:2]), normaliser.normalize_reward(parts[2])]
        return [*parts, buffer.actions[at], buffer.dones[at]]

    def _setup_model(self) -> None:
        settings, given = self._checked_settings(), self.policy_kwargs
        layout = Layout(self.observation_space.shape or (), int(np.prod(self.action_space.shape or ())))
        own = {
            "features_extractor_class": _SharedState,
            "features_extractor_kwargs": {"layout": layout, "settings": settings},
            "share_features_extractor": True,
            "normalize_images": False,  # The encoder standardises them.
        }
        if taken := sorted(own.keys() & given.keys()):
            raise InputError(f"MisaSAC brings its own encoder. Leave {taken[0]} out of policy_kwargs.")
        self.policy_kwargs = given | own
        super()._setup_model()
        self.policy_kwargs = given
        extractor = self.actor.features_extractor
        assert isinstance(extractor, _SharedState)
        self.objective = MisaObjective(extractor.encoder, self._environments, settings)
        self._rng = np.random.default_rng(self.seed)

    def _checked_settings(self) -> MisaSettings:
        if self.misa_format > FORMAT:
            raise InputError(f"This model has format {self.misa_format}, from a newer riskzoo. Upgrade.")
        settings, space = MisaSettings(**self.misa), self.observation_space
        shape = space.shape if isinstance(space, spaces.Box) else ()
        if len(shape) not in (1, 3) or (len(shape) == 3 and shape[2] <= 4 < shape[0]):
            raise InputError(
                f"MisaSAC cannot read observations of {space}. Give it a Box of vectors, or of images that "
                "are bytes or have their channels first. Gymnasium's FlattenObservation makes vectors."
            )
        if self.optimize_memory_usage:
            raise InputError("MisaSAC needs every next observation. Leave optimize_memory_usage out.")
        self._environments = self._environments or self.n_envs
        if self._environments < 2 and not settings.is_plain:
            raise InputError(
                "MisaSAC needs two or more environments that differ. Pass a vector environment, such as "
                "DummyVecEnv, with one sub-environment for each."
            )
        return settings

    def _excluded_save_params(self) -> list[str]:
        return [*super()._excluded_save_params(), "_rng"]

    def _get_torch_save_params(self) -> tuple[list[str], list[str]]:
        states, variables = super()._get_torch_save_params()
        return [*states, "objective", "objective.learner", "objective.opponent"], variables


class _SharedState(BaseFeaturesExtractor):
    def __init__(self, observation_space: spaces.Box, layout: Layout, settings: MisaSettings) -> None:
        super().__init__(observation_space, settings.latent)
        self.encoder = StateEncoder(layout, settings.hidden, settings.latent)

    @torch.no_grad()
    def forward(self, observation: Tensor) -> Tensor:
        state: Tensor = self.encoder(observation)
        return state
