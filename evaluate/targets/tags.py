"""Any number of tags for each image."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
import torch
import yaml
from scipy.special import expit, logit, ndtr
from torch import Tensor, nn

from ..errors import InputError, listing
from ..numerics.arrays import Array, Indices, canonical, check_features
from .base import Answering, ClassFigures, Target, shorten
from .gaussian import signal_to_noise

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_TAGS = 2_000
CONFIDENCE = "confidence:"  # A prediction has this column, followed by the name, for each tag.
_SEPARATORS = ";|, "
_MOST_PLOTTED = 40
# F1 alone would give a tag that cannot be learnt to every image. None gets over so many times its share.
_MOST_GIVEN = 4


@dataclass(frozen=True)
class Tags(Target):
    """`y` says for each image and tag whether the image has it.

    An output times its tag's entry in `slopes`, plus that in `offsets`, is the log-odds of the tag. The tag
    is given from the confidence in `thresholds`. `separator` stands between the tags in a cell.
    """

    separator: str = ";"
    slopes: tuple[float, ...] = (1.0,)
    offsets: tuple[float, ...] = (0.0,)
    thresholds: tuple[float, ...] = (0.5,)

    kind = "tags"
    error_is = "100 less the mean of the tags' F1 scores, so it rises with every missed or false tag"
    guessing = "gives every image every tag"
    mistaken = "missed a tag or got a false one"

    @classmethod
    def claims(cls, cells: Array, column: str | None) -> bool:
        if cells.ndim > 1:
            return bool(np.isin(cells, (0, 1)).all() and (cells.sum(axis=1) != 1).any())
        if cells.dtype.kind == "O" and any(isinstance(cell, list | tuple | set) for cell in cells):
            return True
        texts = _distinct_texts(cells)
        if all(map(_is_list, texts)) and any(len(_parts(text, "")) != 1 for text in texts):
            return True
        # The name of a folder is never a list.
        return column is not None and any(_separates(separator, texts) for separator in _SEPARATORS)

    @classmethod
    def of(cls, cells: Array, column: str | None, metric: str, owner: str) -> Self:
        texts = _distinct_texts(cells) if cells.ndim == 1 else []
        present = [each for each in _SEPARATORS if any(each in text for text in texts if not _is_list(text))]
        # A space is part of a name, unless the labels as a whole show otherwise.
        separator = next((each for each in present if each != " " or _separates(" ", texts)), ";")
        names: Iterable[Any] = range(cells.shape[-1])
        if cells.ndim == 1:
            names = sorted(set().union(*_tags_of(cells, separator)))
        if not 0 < len(names := tuple(names)) <= MAX_TAGS:
            raise InputError(
                f"{owner} has {len(names):,} different tags, and 1 to {MAX_TAGS:,} are allowed. Check that "
                "the labels are tags, and leave out the rarest."
            )
        return cls(names, separator=separator)

    def knows(self, cells: Array) -> Array:
        if cells.ndim > 1:
            return np.full(len(cells), cells.shape[1] == len(self.names))
        names = set(map(canonical, self.names))
        return np.array([tags <= names for tags in _tags_of(cells, self.separator)], dtype=bool)

    def encode(self, cells: Array, owner: str) -> Array:
        if cells.ndim > 1:
            if cells.shape[1] != len(self.names) or not np.isin(check_features(cells, owner), (0, 1)).all():
                raise InputError(f"{owner} must have a column of 0 and 1 for each of {len(self.names)} tags.")
            return cells.astype(bool)
        rows, position = _tags_of(cells, self.separator), {canonical(n): i for i, n in enumerate(self.names)}
        if unseen := sorted(set().union(*rows) - position.keys()):
            raise InputError(
                f"{owner} has tags that the training set lacks: {listing(unseen)}. Add training examples, "
                f"remove these, or spell them as in training ({listing(self.names)})."
            )
        y = np.zeros((len(rows), len(self.names)), dtype=bool)
        for row, tags in enumerate(rows):
            y[row, [position[tag] for tag in tags]] = True
        return y

    def __str__(self) -> str:
        return f"with {len(self.names):,} tags: {listing(self.names, 20)}"

    def strata(self, y: Array) -> Indices:
        """Each image's rarest tag. The images without any are a stratum too."""
        rarest = np.where(y, y.sum(axis=0), len(y) + 1).argmin(axis=1)
        return np.where(y.any(axis=1), rarest, len(self.names))

    def aims(self, y: Array) -> Array:
        return y.astype(np.float32)

    def loss(self, outputs: Tensor, aims: Tensor, smoothing: float = 0.0) -> Tensor:
        # Smoothing would swamp a rare tag.
        return nn.functional.binary_cross_entropy_with_logits(outputs, aims, reduction="none").sum(dim=1)

    def prior(self, y: Array) -> Array:
        return np.asarray(logit((y.sum(axis=0) + 0.5) / (len(y) + 1)))

    def calibrated(self, outputs: Array, y: Array) -> Self:
        """Platt's scaling of each tag, and the threshold at which its expected F1 is highest.

        That threshold is half of that F1 (Lipton et al. 2014). Since it comes from the fitted confidences,
        it does not chase the few held-out images of a rare tag.
        """
        centre, spread = outputs.mean(axis=0, dtype=float), outputs.std(axis=0, dtype=float).clip(1e-12)
        slopes, offsets = _platt((outputs - centre) / spread, y)
        slopes = np.where(spread > 1e-9, slopes, 0)  # An output that never varies says nothing.
        slopes, offsets = slopes / spread, offsets - slopes * centre / spread
        ranked = -np.sort(-expit(outputs * slopes + offsets), axis=0)
        f1 = 2 * ranked.cumsum(axis=0) / (ranked.sum(axis=0) + np.arange(1, len(y) + 1)[:, None])
        most = np.minimum(_MOST_GIVEN * y.sum(axis=0), len(y))
        lowest = np.vstack([ranked, np.zeros(y.shape[1])])[most, np.arange(y.shape[1])]
        thresholds = np.where(y.any(axis=0), np.maximum(f1.max(axis=0) / 2, lowest * (1 + 1e-6)), 1.0)
        plain = [tuple(values.tolist()) for values in (slopes, offsets, thresholds)]
        return replace(self, slopes=plain[0], offsets=plain[1], thresholds=plain[2])

    def _log_odds(self, outputs: Array) -> Array:
        return np.asarray(outputs * np.array(self.slopes) + np.array(self.offsets))

    def answers(self, outputs: Array) -> Array:
        return np.asarray(expit(self._log_odds(outputs)) >= np.array(self.thresholds))

    def errors(self, answers: Array, y: Array) -> Array:
        """The mean of these is exactly 100 less macro-F1, and they vary as that figure does with each row.

        Tags that none of the rows has are left out.
        """
        if not (present := y.any(axis=0)).any():
            return np.asarray(100.0 * np.broadcast_to(answers, y.shape).any(axis=1))
        answers, y = np.broadcast_to(answers, y.shape)[:, present], y[:, present]
        wrong, named = answers != y, answers.astype(float) + y
        misses = wrong.sum(axis=0) / named.sum(axis=0)
        return np.asarray(100 * (misses + (wrong - misses * named) / named.mean(axis=0)).mean(axis=1))

    def surprise(self, outputs: Array, y: Array) -> Array:
        return np.asarray(np.logaddexp(0, np.where(y, -1, 1) * self._log_odds(outputs)).sum(axis=1))

    def guess(self, y: Array) -> Any:
        return np.ones(len(self.names), dtype=bool)

    def separation(self, outputs: Array, y: Array) -> Array:
        return signal_to_noise(outputs, y)

    def error_at(self, separation: Array, y: Array) -> float:
        shares = y.mean(axis=0)
        shares, separation = shares[shares > 0], separation[shares > 0]
        gaps = separation / np.sqrt((shares * (1 - shares)).clip(1e-12))
        cuts = np.linspace(-4, 8, 121)[:, None]
        found, false = shares * ndtr(gaps - cuts), (1 - shares) * ndtr(-cuts)
        return 100 - 100 * float((2 * found / (found + false + shares)).max(axis=0).mean())

    def columns(self, label: Array, answers: Array, top: int = 1) -> dict[str, Any]:
        confidences = zip(self.names, answers.T, strict=True)
        return {"label": self.decode(label)} | {f"{CONFIDENCE}{name}": each for name, each in confidences}

    def layer(self) -> Answering:
        return _Probabilities(self)

    def decode(self, y: Array) -> Any:
        return np.fromiter(([self.names[at] for at in np.flatnonzero(row)] for row in y), object, len(y))

    @classmethod
    def behind(cls, table: pd.DataFrame) -> Self | None:
        names = [name.removeprefix(CONFIDENCE) for name in table if name.startswith(CONFIDENCE)]
        return cls(tuple(names)) if names else None

    def severity(self, table: pd.DataFrame) -> Array:
        """The summed gap between the truth and the confidence, over the tags that are missed or false."""
        y, answers = self.encoded(table["truth"]), self.encoded(table["label"])
        return np.asarray(((y != answers) * np.abs(y - self._confidences(table)).clip(1e-12)).sum(axis=1))

    def by_name(self, table: pd.DataFrame) -> dict[Any, ClassFigures]:
        if len(self.names) == 1:  # scikit-learn would take one column for two classes.
            return {self.names[0]: replace(self, names=(*self.names, "")).by_name(table)[self.names[0]]}
        return super().by_name(table)

    def figures(self, table: pd.DataFrame) -> dict[str, float]:
        from sklearn.metrics import average_precision_score

        y = self.encoded(table["truth"])
        if not (present := y.any(axis=0)).any():
            return {}
        precision = average_precision_score(y[:, present], self._confidences(table)[:, present])
        error = self.errors(self.encoded(table["label"]), y).mean()
        return {"macro_f1": 100 - float(error), "mean_average_precision": 100 * float(precision)}

    def sum_up(self, figures: Mapping[str, float]) -> str:
        if "macro_f1" not in figures:
            return ""
        f1, precision = figures["macro_f1"], figures["mean_average_precision"]
        return f"Macro-F1 is {f1:.1f}%, and the mean average precision is {precision:.1f}%."

    def _confidences(self, table: pd.DataFrame) -> Array:
        return np.asarray(table[[f"{CONFIDENCE}{name}" for name in self.names]])

    def caption(self, row: Any) -> tuple[str, str]:
        has, got = (", ".join(map(str, row[column])) or "no tag" for column in ("truth", "label"))
        return f"has {has}", f"got {got}"

    def plot(self, table: pd.DataFrame) -> "Figure":
        from matplotlib.figure import Figure

        from ..fonts import for_plot

        tested = [pair for pair in self.by_name(table).items() if pair[1].n_images]
        shown = sorted(tested, key=lambda pair: -pair[1].n_images)[:_MOST_PLOTTED]
        figure = Figure(figsize=(7, 1.6 + 0.3 * len(shown)), layout="constrained")
        axes, places = figure.subplots(), np.arange(len(shown))
        for shift, name in ((-0.2, "recall"), (0.2, "precision")):
            axes.barh(places + shift, [getattr(each, name) or 0 for _, each in shown], 0.4, label=name)
        names, fonts = for_plot([f"{shorten(name)} ({each.n_images:,})" for name, each in shown])
        axes.set_yticks(places, names, parse_math=False, family=fonts)
        which = (
            "Each tag" if len(shown) == len(tested) else f"The {len(shown)} commonest of {len(tested)} tags"
        )
        axes.set(xlim=(0, 100), ylim=(len(shown) - 0.4, -0.6), xlabel="percent", title=f"{which} (images)")
        figure.legend(loc="outside lower center", ncols=2, frameon=False)
        return figure


class _Probabilities(Answering):
    slopes: Tensor
    offsets: Tensor
    thresholds: Tensor

    def __init__(self, tags: Tags) -> None:
        super().__init__()
        for name in ("slopes", "offsets", "thresholds"):
            self.register_buffer(name, torch.tensor(getattr(tags, name), dtype=torch.float64))

    def forward(self, outputs: Tensor) -> Tensor:
        return (outputs * self.slopes.to(outputs) + self.offsets.to(outputs)).sigmoid()

    def label(self, answers: Tensor) -> Tensor:
        return answers >= self.thresholds.to(answers)

    def support(self, outputs: Tensor, at: int | None) -> Tensor:
        """The summed log-odds of the tags that are given, or else of the likeliest."""
        first = self(outputs[0])
        chosen = self.label(first) | (first == first.max()) if at is None else torch.arange(len(first)) == at
        return (outputs * self.slopes.to(outputs))[:, chosen].sum(dim=1)

    def certainty(self, answers: Tensor) -> Tensor:
        """An answer is right if every tag is."""
        return torch.where(self.label(answers), answers, 1 - answers).prod(dim=1)

    def of_any(self, answers: Tensor, positions: list[int]) -> tuple[Tensor, Tensor]:
        return answers[:, positions].amax(dim=1), self.label(answers)[:, positions].any(dim=1)


def _platt(scores: Array, y: Array) -> tuple[Array, Array]:
    """Each column's logistic regression on its standardised scores, by damped Newton steps.

    Labels count as slightly unsure, and a weak prior holds the slope of a rare tag near 1.
    """
    found = y.sum(axis=0)
    aims = np.where(y, (found + 1) / (found + 2), 1 / (len(y) - found + 2))
    slopes, offsets, prior = np.zeros(y.shape[1]), logit(aims.mean(axis=0)), 0.25
    for _ in range(50):
        p = expit(scores * slopes + offsets)
        gap, bend = aims - p, p * (1 - p)
        pulls = (gap * scores).sum(axis=0) + prior * (1 - slopes), gap.sum(axis=0)
        a, b, c = (bend * scores**2).sum(axis=0) + prior, (bend * scores).sum(axis=0), bend.sum(axis=0) + 1e-9
        steps = np.stack([c * pulls[0] - b * pulls[1], a * pulls[1] - b * pulls[0]]) / (a * c - b**2)
        steps /= np.maximum(1, np.abs(steps).max(axis=0))
        slopes, offsets = slopes + steps[0], offsets + steps[1]
        if np.abs(steps).max() < 1e-4:
            break
    # Scores that rank a tag backwards do so by chance, and then say nothing.
    return slopes.clip(1e-3), np.where(slopes > 0, offsets, logit(aims.mean(axis=0)))


def _distinct_texts(cells: Array) -> list[str]:
    return [cell for cell in set(cells.tolist()) if isinstance(cell, str)] if _is_flat(cells) else []


def _is_flat(cells: Array) -> bool:
    return cells.dtype.kind != "O" or not any(isinstance(cell, list | set) for cell in cells)


def _is_list(text: str) -> bool:
    return re.fullmatch(r"\[[^\[\]{}]*\]", text) is not None or re.fullmatch(r'\[".*"\]', text) is not None


def _parts(text: str, separator: str) -> list[str]:
    if not _is_list(text):
        return [part.strip() for part in text.split(separator) if part.strip()]
    try:
        # JSON's lists, Python's and those without quotes are all YAML. This loader builds only text.
        return [str(part) for part in yaml.load(text, yaml.BaseLoader)]
    except (yaml.YAMLError, RecursionError):
        raise InputError(f"Cannot read the list of tags {text!r}. Write it as a;b;c.") from None


def _tags_of(cells: Array, separator: str) -> list[frozenset[str]]:
    read: dict[str, frozenset[str]] = {}

    def tags(cell: Any) -> frozenset[str]:
        if isinstance(cell, list | tuple | set | np.ndarray):
            return frozenset(map(canonical, cell))
        if (text := str(cell)) not in read:
            read[text] = frozenset(map(canonical, _parts(text, separator)))
        return read[text]

    return [tags(cell) for cell in cells]


def _separates(separator: str, texts: list[str]) -> bool:
    """Whether the labels as a whole show that this character stands between tags, and not inside names."""
    rows = [_parts(text, separator) for text in texts if not _is_list(text)]
    uses, alone = Counter(part for row in rows for part in set(row)), {r[0] for r in rows if len(r) == 1}
    if not (several := [row for row in rows if len(row) > 1]):
        return False
    if separator in ";|":
        return max(uses.values()) > 1
    # Names such as `Gleason 3 4` and `red, large` have a fixed number of parts, and 1,5 may be a number.
    is_decimal = separator == "," and all(re.fullmatch(r"-?[\d.]+(,\d+)?", text) for text in texts)
    if len(set(map(len, rows))) == 1 or is_decimal:
        return False
    if separator == ",":
        return len(rows) > len(uses) or any(alone.issuperset(row) for row in several)
    return len(rows) >= 2 * len(uses)
