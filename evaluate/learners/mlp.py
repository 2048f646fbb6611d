"""A linear probe on one trained hidden layer."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import torch
from torch import nn

from ..data.labels import Labels
from ..numerics.arrays import Array, Indices
from ..numerics.devices import pick_device
from ..numerics.training import Recipe, seeded
from .base import Learner, Trained
from .linear import Linear
from .supervised import supervised

_EPOCHS, _FEWEST_STEPS, _BATCH = 20, 200, 128


def hidden_width(outputs: int) -> int:
    """The units of the hidden layer."""
    return min(max(128, outputs), 1024)


class Mlp(Learner):
    """AdamW trains the hidden layer under an output layer, which a tuned probe then replaces."""

    kind = "mlp"
    most_folds = 1

    @staticmethod
    def body(settings: Mapping[str, Any]) -> nn.Module:
        return nn.Sequential(nn.Linear(settings["inputs"], settings["units"]), nn.ReLU())

    def train(self, inputs: Array, labels: Labels, rows: Indices) -> Trained:
        outputs = len(labels.target.names)
        settings = {"inputs": inputs.shape[1], "units": hidden_width(outputs)}
        with seeded(self.seed):
            body = self.body(settings)
            model = nn.Sequential(body, nn.Linear(settings["units"], outputs)).to(pick_device(self.device))
        steps = max(_FEWEST_STEPS, _EPOCHS * math.ceil(len(rows) / _BATCH))
        recipe = Recipe(1e-3, steps, self.seed, _BATCH, decay=0.1)
        supervised(model, lambda some, _: torch.tensor(inputs[some]).float(), labels, rows, recipe).run()
        with torch.no_grad():
            hidden = body.cpu()(torch.tensor(inputs[rows]).float()).numpy()
        probe = Linear(seed=self.seed, device=self.device).fit(hidden, labels.take(rows)).head
        return Trained(replace(probe, kind=self.kind, settings={**probe.settings, **settings}, body=body))

    def seconds(self, rows: int, outputs: int = 1) -> float:
        return 6.0 + 6e-3 * rows
