"""The built-in space on one encoder's output and labels: its scores, and the training of a candidate."""

import itertools
from collections.abc import Sequence
from functools import partial

import numpy as np
import torch

from ...classifier.head import Head, fit_head, shuffled_batches
from ...data.splits import stratified_order
from ...numerics.arrays import Array, Indices
from ...numerics.training import Batch, seeded
from ...speed.darts import Mixture, darts_tse
from ...speed.oneshot import rank_candidates, train_supernet
from ...speed.space import Choice, SearchSpace
from ..scores import evidence_score
from .layout import Layout, Transform, fit_transforms
from .supernet import HEADS, readout_space

MOST_ROWS = 10_000
_BATCH, _EPOCHS, _STEPS, _ROUNDS = 64, 3, 100, 5
_ADAM = partial(torch.optim.Adam, lr=1e-3, fused=True)


class Problem:
    """The encoder's output `X` in this `layout`, with class codes `y`.

    Transforms and scores use a stratified sample of `MOST_ROWS` rows, or of ten for each class if that is
    more. `fit` uses every row.

    Attributes:
        choices: Every candidate. Each list of scores is in this order.
    """

    def __init__(
        self,
        X: Array,
        y: Indices,
        layout: Layout,
        *,
        heads: Sequence[str] = HEADS,
        seed: int = 0,
        device: torch.device,
    ) -> None:
        self.X, self.y, self.layout, self.seed, self.device = X, y, layout, seed, device
        self.classes = int(y.max()) + 1
        size = max(MOST_ROWS, 10 * self.classes)
        rows = np.sort(stratified_order(y, np.random.default_rng(seed))[-size:])
        self.sample = (X, y) if len(rows) == len(y) else (X[rows], y[rows])
        self.transforms = fit_transforms(self.sample[0], layout.positions(layout.parts()), layout.width)
        with seeded(seed):
            self.space = readout_space(layout, self.transforms, self.classes, heads).to(device)
        edges = ("blocks", "pool", "transform", "head")
        picks = itertools.product(*(self.space.options[edge] for edge in edges))
        self.choices = [dict(zip(edges, each, strict=True)) for each in picks]

    def transform(self, choice: Choice) -> Transform:
        """From the encoder's output to what this candidate's head reads."""
        parts = self.layout.parts(choice["blocks"], choice["pool"])
        return self.transforms[choice["transform"]].only(self.layout.positions(parts))

    def supernet(self, method: str) -> SearchSpace:
        """The space after a few epochs of one of the one-shot methods."""
        return train_supernet(
            self.space, self._epoch(0), method=method, epochs=_EPOCHS, optimizer=_ADAM, seed=self.seed
        )

    def speeds(self, supernet: SearchSpace) -> list[float]:
        """Each candidate's TSE from the weights of `supernet`. Lower is better."""
        ranking = rank_candidates(
            supernet, self._epoch(1), candidates=self.choices, steps=_STEPS, optimizer=_ADAM, seed=self.seed
        )
        return [ranked.tse for ranked in sorted(ranking, key=lambda r: self.choices.index(r.choice))]

    def mixture(self) -> Mixture:
        """The result of DARTS-TSE."""
        batches = self._epoch(0)
        return darts_tse(self.space, batches, rounds=_ROUNDS, steps=_STEPS, optimizer=_ADAM, seed=self.seed)

    def evidences(self) -> list[float]:
        """The evidence of each candidate's read-out, as `select` computes it. It does not see the head."""
        X, y = self.sample
        readouts = [(choice["blocks"], choice["pool"], choice["transform"]) for choice in self.choices]
        scores = {
            readout: evidence_score(self.transform(choice).features(X), y, seed=self.seed).value
            for readout, choice in dict(zip(readouts, self.choices, strict=True)).items()
        }
        return [scores[readout] for readout in readouts]

    def fit(self, choice: Choice) -> Head:
        """This candidate, trained from the start to the end."""
        return fit_head(
            self.transform(choice),
            self.X,
            self.y,
            self.classes,
            kind=choice["head"],
            seed=self.seed,
            device=self.device,
        )

    def _epoch(self, number: int) -> list[Batch]:
        X, y = self.sample
        count = -(-len(y) // _BATCH)
        batches = shuffled_batches(X, y, _BATCH, self.seed)
        return list(itertools.islice(batches, number * count, (number + 1) * count))
