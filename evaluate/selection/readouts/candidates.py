"""The built-in space on one encoder's output and labels: its scores, and the training of a candidate."""

import itertools
import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import pandas as pd
import torch

from ...classifier.head import Head, fit_head, shuffled_batches
from ...classifier.transform import Transform, fit_transforms
from ...data.labels import Labels
from ...data.splits import sample
from ...numerics.arrays import Array
from ...numerics.training import Batch, seeded
from ...speed.darts import Mixture, darts_tse
from ...speed.oneshot import METHODS, rank_candidates, train_supernet
from ...speed.space import Choice, SearchSpace
from ..scores import Method, evidence_score
from .layout import Layout
from .supernet import HEADS, readout_space

CRITERIA = ("evidence", *METHODS, "darts")
MOST_ROWS = 10_000
_BATCH, _EPOCHS, _STEPS, _ROUNDS = 64, 3, 100, 5
_ADAM = partial(torch.optim.Adam, lr=1e-3, fused=True)


class Candidates:
    """Every read-out and head on the encoder's output `X`, which has this `layout`.

    Transforms and scores use a stratified sample of `MOST_ROWS` rows, or of ten for each class if that is
    more. `fit` uses every row.

    Attributes:
        choices: Every candidate. Each list of scores is in this order.
    """

    def __init__(
        self,
        X: Array,
        labels: Labels,
        layout: Layout,
        *,
        heads: Sequence[str] = HEADS,
        seed: int = 0,
        device: torch.device,
    ) -> None:
        self.X, self.labels, self.layout, self.seed, self.device = X, labels, layout, seed, device
        rows = sample(labels.y, max(MOST_ROWS, 10 * len(labels.classes)), seed)
        self.sample = (X, labels) if len(rows) == len(X) else (X[rows], labels.take(rows))
        self.transforms = fit_transforms(self.sample[0], layout.positions(layout.parts()), layout.width)
        with seeded(seed):
            self.space = readout_space(layout, self.transforms, len(labels.classes), heads).to(device)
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
        (X, labels), method = self.sample, Method(seed=self.seed)
        readouts = [(choice["blocks"], choice["pool"], choice["transform"]) for choice in self.choices]
        scores = {
            readout: evidence_score(self.transform(choice).features(X), labels, method).value
            for readout, choice in dict(zip(readouts, self.choices, strict=True)).items()
        }
        return [scores[readout] for readout in readouts]

    def ranking(self, by: str) -> pd.DataFrame:
        """A row for each candidate, best first and indexed by rank.

        The score is in the column `evidence`, `share` (for DARTS-TSE) or `tse`.
        """
        table = pd.DataFrame(self.choices)
        table["dim"] = [self.transform(choice).dim for choice in self.choices]
        if by == "evidence":
            score, values = "evidence", self.evidences()
        elif by == "darts":
            shares = self.mixture().shares
            score, values = "share", [math.prod(shares[e][each[e]] for e in shares) for each in self.choices]
        else:
            score, values = "tse", self.speeds(self.supernet(by))
        table = table.assign(**{score: values}).sort_values(score, ascending=score == "tse", kind="stable")
        return table.set_axis(pd.RangeIndex(1, len(table) + 1, name="rank"))

    def fit(self, choice: Choice, n_test: int = 0) -> Head:
        """This candidate, trained from the start to the end. `tune_probe` explains `n_test`."""
        settings: dict[str, Any] = {"n_test": n_test, "seed": self.seed, "device": self.device}
        return fit_head(self.transform(choice), self.X, self.labels, kind=choice["head"], **settings)

    def _epoch(self, number: int) -> list[Batch]:
        X, y = self.sample[0], self.sample[1].y
        count = -(-len(y) // _BATCH)
        batches = shuffled_batches(X, y, _BATCH, self.seed)
        return list(itertools.islice(batches, number * count, (number + 1) * count))
