"""One class for each image."""

from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
import torch
from scipy.special import log_ndtr, log_softmax
from torch import Tensor, nn

from ..errors import listing
from ..numerics.arrays import Array, Indices, canonical, encode_labels, match_labels, row_chunks
from ..numerics.spectra import indicator
from .base import Answering, Target

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_CALIBRATED_OUTPUTS = 1 << 22
_SHARPNESS_RANGE = 1e-2, 1e4
_SEPARATIONS = np.linspace(1e-3, 10, 201)


@dataclass(frozen=True)
class Classes(Target):
    """`y` is each image's position among the sorted classes. Outputs are logits times the `temperature`."""

    temperature: float = 1.0

    kind = "classes"
    error_is = "the share of images that get the wrong class"
    guessing = "always answers the commonest class"
    is_exclusive = True

    def __post_init__(self) -> None:
        if not 0 < self.temperature < np.inf:
            raise ValueError(f"the temperature is {self.temperature}")

    @classmethod
    def claims(cls, cells: Array, column: str | None) -> bool:
        return True

    @classmethod
    def of(cls, cells: Array, column: str | None, metric: str, owner: str) -> Self:
        return cls(tuple(encode_labels(cells, owner)[0].tolist()), metric)

    def knows(self, cells: Array) -> Array:
        names, (found, inverse) = set(map(canonical, self.names)), np.unique(cells, return_inverse=True)
        return np.array([canonical(label) in names for label in found], dtype=bool)[inverse]

    def encode(self, cells: Array, owner: str) -> Array:
        return match_labels(np.array(self.names), cells, owner)

    def __str__(self) -> str:
        return f"in {len(self.names):,} classes: {listing(self.names, 20)}"

    def strata(self, y: Array) -> Indices:
        return y

    def weights(self, y: Array) -> Array:
        weights = 1 / np.bincount(y)[y] if self.metric == "balanced" else np.ones(len(y))
        return np.asarray(weights / weights.mean())

    def aims(self, y: Array) -> Array:
        return y

    def responses(self, y: Array) -> Any:
        return indicator(y, len(self.names))

    def loss(self, outputs: Tensor, aims: Tensor, smoothing: float = 0.0) -> Tensor:
        return nn.functional.cross_entropy(outputs, aims, reduction="none", label_smoothing=smoothing)

    def prior(self, y: Array) -> Array:
        return np.asarray(np.log(np.bincount(y, self.weights(y), len(self.names)).clip(0.1) / len(y)))

    def calibrated(self, outputs: Array, y: Array) -> Self:
        """Temperature scaling (Guo et al. 2017), by Newton's method on the inverse of the temperature.

        As in Platt (1999), a label counts as slightly unsure. Otherwise a few rows without a mistake would
        drive every confidence to 1.
        """
        every = 1 + outputs.size // _MOST_CALIBRATED_OUTPUTS
        outputs, y = outputs[::every], y[::every]
        logits = (outputs - outputs.max(axis=1, keepdims=True)).astype(np.float32)
        doubt, weights = 1 / (len(y) + 2), self.weights(y)
        wanted = (1 - doubt) * logits[np.arange(len(y)), y] + doubt * logits.mean(axis=1)
        sharpness = float(np.clip(1 / max(logits.std(), 1e-9), *_SHARPNESS_RANGE))
        for _ in range(40):
            shares = np.exp(np.maximum(np.float32(sharpness) * logits, -60))
            totals, shares = shares.sum(axis=1), shares * logits
            mean = shares.sum(axis=1) / totals
            variance = np.einsum("nc,nc->n", shares, logits) / totals - mean**2
            step = weights @ (wanted - mean) / max(weights @ variance, 1e-30)
            before, moved = sharpness, np.clip(sharpness + step, sharpness / 2, sharpness * 3)
            sharpness = float(np.clip(moved, *_SHARPNESS_RANGE))
            if abs(sharpness - before) < 1e-3 * before:
                break
        return replace(self, temperature=1 / sharpness)

    def answers(self, outputs: Array) -> Array:
        return np.asarray(outputs.argmax(axis=1))

    def errors(self, answers: Array, y: Array) -> Array:
        return np.asarray(100.0 * (answers != y))

    def surprise(self, outputs: Array, y: Array) -> Array:
        def part(rows: slice) -> Array:
            return np.take_along_axis(log_softmax(outputs[rows] / self.temperature, 1), y[rows, None], 1)

        return -np.concatenate([part(rows) for rows in row_chunks(outputs)])[:, 0].astype(np.float64)

    def guess(self, y: Array) -> Any:
        return np.bincount(y).argmax()

    def separation(self, outputs: Array, y: Array) -> Array:
        """How far apart equally distant Gaussian classes would have to be, to cause the outputs' error."""
        error = max(self._error(self.answers(outputs), y), 50 / len(y))
        return np.asarray(np.interp(-error, -self._gaussian_errors(y), _SEPARATIONS))

    def error_at(self, separation: Array, y: Array) -> float:
        return float(np.interp(separation, _SEPARATIONS, self._gaussian_errors(y)))

    def _gaussian_errors(self, y: Array) -> Array:
        return _share_of_guessing(len(self.names)) * max(self._error(self.guess(y), y), 100 / len(y))

    def _error(self, answers: Array, y: Array) -> float:
        return float(np.average(self.errors(answers, y), weights=self.weights(y)))

    def columns(self, label: Array, answers: Array, top: int = 1) -> dict[str, Any]:
        ranked = label[:, None] if top == 1 else np.argsort(-answers, 1, kind="stable")[:, :top]
        confidences = np.take_along_axis(answers, ranked, axis=1)
        columns = {}
        for rank in range(ranked.shape[1]):
            ending = f"_{rank + 1}" if rank else ""
            columns[f"label{ending}"] = self.decode(ranked[:, rank])
            columns[f"confidence{ending}"] = confidences[:, rank]
        return columns

    def layer(self) -> Answering:
        return _Probabilities(self.temperature)

    def decode(self, y: Array) -> Any:
        return pd.Categorical.from_codes(y, self.names)

    @classmethod
    def behind(cls, table: pd.DataFrame) -> Self | None:
        is_categorical = isinstance(table["label"].dtype, pd.CategoricalDtype)
        return cls(tuple(table["label"].cat.categories.tolist())) if is_categorical else None

    def encoded(self, column: pd.Series) -> Array:
        return np.asarray(column.cat.codes, np.int64)

    def severity(self, table: pd.DataFrame) -> Array:
        return np.asarray((table["label"] != table["truth"]) * table.get("confidence", 1.0))

    def figures(self, table: pd.DataFrame) -> dict[str, float]:
        classes = self.by_name(table).values()
        return {
            "balanced_error": 100 - float(np.mean([c.recall for c in classes if c.recall is not None])),
            "macro_f1": float(np.mean([c.f1 for c in classes if c.f1 is not None])),
        }

    def caption(self, row: Any) -> tuple[str, str]:
        return f"is {row['truth']}", f"got {row['label']} ({row['confidence']:.0%} sure)"

    def plot(self, table: pd.DataFrame) -> "Figure":
        from .confusion import plot_confusion

        return plot_confusion(self.encoded(table["truth"]), self.encoded(table["label"]), self.names)


class _Probabilities(Answering):
    def __init__(self, temperature: float) -> None:
        super().__init__()
        self.temperature = temperature

    def forward(self, outputs: Tensor) -> Tensor:
        return (outputs / self.temperature).softmax(dim=1)

    def label(self, answers: Tensor) -> Tensor:
        return answers.argmax(dim=1)

    def support(self, outputs: Tensor, at: int | None) -> Tensor:
        """The log-odds of the class."""
        at, logits = int(outputs[0].argmax()) if at is None else at, outputs / self.temperature
        return logits[:, at] - torch.cat([logits[:, :at], logits[:, at + 1 :]], dim=1).logsumexp(dim=1)

    def certainty(self, answers: Tensor) -> Tensor:
        return answers.amax(dim=1)

    def of_any(self, answers: Tensor, positions: list[int]) -> tuple[Tensor, Tensor]:
        chosen = answers[:, positions]
        return chosen.sum(dim=1), chosen.amax(dim=1) >= answers.amax(dim=1)


@cache
def _share_of_guessing(classes: int) -> Array:
    """The error of so many Gaussian classes at each of `_SEPARATIONS`, as a share of that of guessing."""
    noise = np.linspace(-7, 7, 141)
    # A row is right if its own class's score, raised by the separation, tops those of all the others.
    wrong = -np.expm1((classes - 1) * log_ndtr(_SEPARATIONS[:, None] + noise))
    return np.asarray(np.average(wrong, axis=1, weights=np.exp(-(noise**2) / 2)) / (1 - 1 / classes))
