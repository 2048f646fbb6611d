"""The built-in space on one encoder's output and labels: its candidates, and their training speed."""

import itertools
import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import torch

from ...data.labels import Labels
from ...learners.supervised import row_loss
from ...learners.transform import Transform, fit_transforms
from ...numerics.arrays import Array
from ...numerics.training import Batch, epoch_batches, seeded
from ..training_speed.darts import Mixture, darts_tse
from ..training_speed.oneshot import METHODS, rank_candidates, train_supernet
from ..training_speed.space import Choice, SearchSpace
from .layout import Layout
from .supernet import HEADS, readout_space

SPEEDS = (*METHODS, "darts")
_BATCH, _EPOCHS, _ROUNDS = 64, 3, 5
_ADAM = partial(torch.optim.Adam, lr=1e-3, fused=True)


class Readouts:
    """Every read-out and head on the encoder's output `X`, which has this `layout`.

    Attributes:
        choices: Every candidate. Each list of scores is in this order.
        steps: Over how many steps a training speed is summed.
    """

    def __init__(
        self,
        X: Array,
        labels: Labels,
        layout: Layout,
        *,
        heads: Sequence[str] = HEADS,
        steps: int = 100,
        seed: int = 0,
        device: torch.device,
    ) -> None:
        self.X, self.labels, self.layout, self.seed, self.device = X, labels, layout, seed, device
        self.steps = steps
        self.transforms = fit_transforms(X, layout.positions(layout.parts()), layout.width)
        self._training: dict[str, Any] = {"loss": row_loss(labels), "optimizer": _ADAM, "seed": seed}
        with seeded(seed):
            self.space = readout_space(layout, self.transforms, len(labels.target.names), heads).to(device)
        edges = ("blocks", "pool", "transform", "head")
        picks = itertools.product(*(self.space.options[edge] for edge in edges))
        self.choices = [dict(zip(edges, each, strict=True)) for each in picks]

    def transform(self, choice: Choice) -> Transform:
        """From the encoder's output to what this candidate's head reads."""
        parts = self.layout.parts(choice["blocks"], choice["pool"])
        return self.transforms[choice["transform"]].only(self.layout.positions(parts))

    def supernet(self, method: str) -> SearchSpace:
        """The space after a few epochs of one of the one-shot methods."""
        return train_supernet(self.space, self._epoch(0), method=method, epochs=_EPOCHS, **self._training)

    def speeds(self, supernet: SearchSpace) -> list[float]:
        """Each candidate's TSE from the weights of `supernet`. Lower is better."""
        ranking = rank_candidates(
            supernet, self._epoch(1), candidates=self.choices, steps=self.steps, **self._training
        )
        return [ranked.tse for ranked in sorted(ranking, key=lambda r: self.choices.index(r.choice))]

    def mixture(self) -> Mixture:
        """The result of DARTS-TSE."""
        batches = self._epoch(0)
        return darts_tse(self.space, batches, rounds=_ROUNDS, steps=self.steps, **self._training)

    def scores(self, by: str) -> list[float]:
        """Each candidate's share of the mixture for `darts`, and otherwise its TSE."""
        if by != "darts":
            return self.speeds(self.supernet(by))
        shares = self.mixture().shares
        return [math.prod(shares[edge][each[edge]] for edge in shares) for each in self.choices]

    def _epoch(self, number: int) -> list[Batch]:
        batches = epoch_batches(self.labels.rows, _BATCH, self.seed, number)
        return [(torch.tensor(self.X[rows]), torch.from_numpy(rows)) for rows in batches]
