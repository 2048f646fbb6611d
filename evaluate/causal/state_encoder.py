"""The encoder of the shared state, with its dynamics and its reward, and its file."""

import json
from dataclasses import asdict
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor, nn

from ..errors import InputError
from ..features.fingerprint import tensors_digest
from ..numerics.arrays import Array
from ..outputs import File, check_replaceable, replacing
from .networks import OneHot, Standardise, make_encoder, perceptron
from .transitions import Layout, Transitions, mean_and_spread

FORMAT = 1
_KEY = "riskzoo.state_encoder"


class StateEncoder(nn.Module):
    """What `nonlinear_misa` and `MisaSAC` learn. Called on a batch of observations, it gives latent states.

    After `nonlinear_misa`, `losses` has the value of each part of the objective at every training step.
    """

    def __init__(self, data: Transitions | Layout, hidden: int, latent: int) -> None:
        super().__init__()
        self.layout = layout = data.layout if isinstance(data, Transitions) else data
        self.hidden, self.latent = hidden, latent
        self.standardise = _unit(layout.observation[0], *[1] * len(layout.observation[1:]))
        self.encoder = make_encoder(layout.observation, hidden, latent)
        self.code_action: nn.Module
        if layout.choices is None:
            self.code_action, self.actions = _unit(layout.actions), layout.actions
        else:
            self.code_action, self.actions = OneHot(torch.tensor(layout.choices).float()), len(layout.choices)
        self.dynamics = perceptron(latent + self.actions, hidden, latent)
        self.reward_head = perceptron(latent, hidden, 1)
        self.standardise_reward = _unit()
        self.losses: dict[str, list[float]] = {}
        if isinstance(data, Transitions):
            self.standardise_by(data.observation, data.action, data.reward)

    def standardise_by(self, observation: Array, action: Array, reward: Array) -> None:
        """Take the means and spreads by which inputs are standardised from these transitions."""
        layers = {self.standardise: observation, self.code_action: action, self.standardise_reward: reward}
        for layer, values in layers.items():
            if isinstance(layer, Standardise):
                layer.load_state_dict(Standardise(*mean_and_spread(values)).state_dict())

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

    def save(self, path: File) -> None:
        """Write a `.safetensors` file, from which `load` rebuilds the encoder without any data."""
        file = check_replaceable(path, ".safetensors", _KEY, "state encoder")
        tensors = {name: tensor.cpu().contiguous() for name, tensor in self.state_dict().items()}
        fields = {"format": FORMAT, **asdict(self.layout), "hidden": self.hidden, "latent": self.latent}
        fields |= {"losses": self.losses, "checksum": tensors_digest(tensors)}
        with replacing(file) as draft:
            draft.write_bytes(save(tensors, {_KEY: json.dumps(fields)}))

    @classmethod
    def load(cls, path: File) -> "StateEncoder":
        """The encoder that `save` wrote, on the CPU and in evaluation mode. No code in the file is run."""
        try:
            with safe_open(Path(path).expanduser(), "pt") as stored:
                fields = json.loads((stored.metadata() or {})[_KEY])
                tensors = {name: stored.get_tensor(name).clone() for name in stored.offset_keys()}
            if fields["format"] > FORMAT:
                raise InputError(
                    f"{str(path)!r} has format {fields['format']}, from a newer riskzoo. Upgrade."
                )
            if fields["checksum"] != tensors_digest(tensors):
                raise ValueError("its checksum differs")
            choices = fields["choices"] and tuple(fields["choices"])
            layout = Layout(tuple(fields["observation"]), fields["actions"], choices)
            with torch.device("meta"):
                encoder = cls(layout, fields["hidden"], fields["latent"])
            encoder.load_state_dict(tensors, assign=True)
        except InputError:
            raise
        except (OSError, SafetensorError, LookupError, TypeError, ValueError, RuntimeError) as error:
            raise InputError(
                f"Cannot read {str(path)!r} as a state encoder ({error}). Pass a file that `save` wrote."
            ) from error
        encoder.losses = fields.get("losses", {})
        return encoder.eval()


def _unit(*shape: int) -> Standardise:
    return Standardise(torch.zeros(1, *shape), torch.ones(1, *shape))
