"""The attention probe: it learns where in the picture to look, and reads what it finds there."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ..data.labels import Labels
from ..judge.held_out import HeldOut
from ..numerics.arrays import Array, Indices
from ..numerics.devices import pick_device
from ..numerics.training import Recipe, Training, seeded
from .base import Learner, Trained
from .head import Head
from .supervised import folded, rate_for, row_loss, standardising_head

QUERIES, _DROPOUT, _SMOOTHING = 8, 0.3, 0.05
_EPOCHS, _BATCH, _FEWEST_STEPS, _MOST_STEPS = 16, 32, 100, 3000
_QUERY_RATE = 0.25
_SCALING_ROWS = 64
# Round figures for a step on a CPU: what any costs, and what each value of its tokens and last layers adds.
_STEP_SECONDS, _TOKEN_SECONDS, _WEIGHT_SECONDS = 8e-3, 7e-9, 1e-8


class Pool(nn.Module):
    """Each query takes a softmax over the standardised tokens, and their mean under those weights."""

    mean: Tensor
    scale: Tensor

    def __init__(self, width: int, queries: int) -> None:
        super().__init__()
        self.queries = nn.Parameter(0.1 * torch.randn(queries, width))
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("scale", torch.ones(width))

    def forward(self, features: Tensor) -> Tensor:
        width = self.queries.shape[1]
        tokens = features.flatten(1).unflatten(1, (-1, width)).float()
        # Scaling the queries and the means gives what scaling every token would, for far less work.
        scores = tokens @ (self.queries * self.scale / width**0.5).T
        pooled: Tensor = scores.transpose(1, 2).softmax(2) @ tokens
        return ((pooled - self.mean) * self.scale).flatten(1)


class _Heads(nn.Module):
    """Heads that share no weight, but are trained side by side so that a batch of tokens is read once."""

    def __init__(self, width: int, labels: Sequence[Labels]) -> None:
        super().__init__()
        self.pool = Pool(width, QUERIES * len(labels))
        self.outputs = nn.ModuleList(standardising_head(QUERIES * width, each) for each in labels)

    def forward(self, features: Tensor) -> Tensor:
        pooled = self.pool(features).chunk(len(self.outputs), 1)
        # Dropout falls between the two layers. One mask serves all heads, since drawing it is slow.
        mask = nn.functional.dropout(torch.ones_like(pooled[0]), _DROPOUT, self.training)
        layers: Any = self.outputs
        return torch.stack(
            [last(norm(each) * mask) for (norm, last), each in zip(layers, pooled, strict=True)]
        )

    def head(self, number: int) -> Head:
        """One of them, on the CPU."""
        settings = {"width": len(self.pool.mean), "queries": QUERIES}
        with torch.device("meta"):
            body = Attention.body(settings)
        state = self.pool.state_dict() | {"queries": self.pool.queries.detach().split(QUERIES)[number]}
        body.load_state_dict({name: each.cpu().clone() for name, each in state.items()}, assign=True)
        return Head(Attention.kind, *folded(self.outputs[number]), settings, body.eval())


@dataclass(frozen=True, eq=False, kw_only=True)
class Attention(Learner):
    """Reads rows that hold so many `tokens` side by side, each of this `width`."""

    tokens: int
    width: int

    kind = "attention"
    reads = "tokens"

    @staticmethod
    def body(settings: Mapping[str, Any]) -> Pool:
        return Pool(settings["width"], settings["queries"])

    def train(self, inputs: Array, labels: Labels, rows: Indices) -> Trained:
        return Trained(self._heads([inputs], labels, [rows])[0])

    def judge_on(
        self, inputs: Array, labels: Labels, kept: Sequence[Indices], folds: Sequence[Indices]
    ) -> HeldOut:
        heads = zip(self._heads([inputs], labels, kept), folds, strict=True)
        return HeldOut(labels, folds, np.concatenate([head.outputs(inputs[held]) for head, held in heads]))

    def extended(self, head: Head, inputs: Sequence[Array], labels: Sequence[Labels]) -> Head:
        joined = Labels.joined(labels)
        return self._heads(inputs, joined, [joined.rows])[0]

    def summary(self, inputs: Array) -> Array:
        return inputs[:, : self.width]

    def seconds(self, rows: int, outputs: int = 1) -> float:
        weights = self.most_folds * QUERIES * self.width * (outputs + _BATCH)
        step = _STEP_SECONDS + _TOKEN_SECONDS * _BATCH * self.tokens * self.width + _WEIGHT_SECONDS * weights
        return _steps(rows) * step / (1 if pick_device(self.device).type == "cpu" else 5)

    def _heads(self, parts: Sequence[Array], labels: Labels, subsets: Sequence[Indices]) -> list[Head]:
        """A head for each subset of the rows. The `parts` hold the rows one after another."""
        starts, rows = np.cumsum([0, *map(len, parts)]), np.unique(np.concatenate(subsets))

        def tokens(some: Indices) -> Tensor:
            places = zip(some, np.searchsorted(starts, some, side="right") - 1, strict=True)
            return torch.from_numpy(np.stack([parts[part][row - starts[part]] for row, part in places]))

        weights, each_row = torch.zeros(len(subsets), len(labels)), row_loss(labels, _SMOOTHING)
        for counted, subset in zip(weights, subsets, strict=True):
            counted[subset] = torch.tensor(labels.take(subset).weights * len(rows) / len(subset)).float()

        def loss(outputs: Tensor, some: Tensor) -> Tensor:
            losses = each_row(outputs.flatten(0, 1), some.repeat(len(subsets))).view(len(subsets), -1)
            return (losses * weights[:, some.cpu()].to(outputs.device)).sum(0)

        with seeded(self.seed):
            model = _Heads(self.width, [labels.take(subset) for subset in subsets])
        sample = tokens(rows[:: math.ceil(len(rows) / _SCALING_ROWS)]).float().reshape(-1, self.width)
        # A channel that is nearly dead in the sample must not be blown up where it does fire.
        spread = sample.std(0)
        model.pool.mean, model.pool.scale = (
            sample.mean(0),
            1 / spread.clamp(min=0.1 * float(spread.mean()) + 1e-12),
        )
        rate = rate_for(QUERIES * self.width)
        recipe = Recipe(rate, _steps(len(rows)), self.seed, _BATCH, own_rates={"pool": _QUERY_RATE})
        model.to(pick_device(self.device))
        Training(model, lambda some, _: (tokens(some), torch.from_numpy(some)), rows, loss, recipe).run()
        return [model.head(number) for number in range(len(subsets))]


def _steps(rows: int) -> int:
    return min(max(_FEWEST_STEPS, _EPOCHS * (rows // _BATCH)), _MOST_STEPS)
