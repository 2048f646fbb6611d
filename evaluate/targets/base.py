"""The Target: all that depends on what a label is."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
import pandas as pd
from torch import Tensor, nn

from ..numerics.arrays import Array, Indices

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class ClassFigures:
    """How a classifier does on one class or tag, in percent. A figure that no image defines is None.

    Attributes:
        n_images: The images that belong to the class.
        recall: The share of them that got its label.
        precision: Of the images that got its label, the share that belong to it.
        f1: The harmonic mean of the two.
    """

    n_images: int
    recall: float | None
    precision: float | None
    f1: float | None


class Answering(nn.Module):
    """A classifier's last layer. Its `forward` turns a head's outputs into what `Target.gives` names."""

    def label(self, answers: Tensor) -> Tensor:
        """The label that each row comes to, encoded as `y` is."""
        raise NotImplementedError

    def support(self, outputs: Tensor, at: int | None) -> Tensor:
        """How strongly each row speaks for the first row's label, or for the output `at`."""
        raise NotImplementedError

    def doubted(self, answers: Tensor, trust: Tensor) -> Tensor:
        """The answers when each row deserves only this share of its confidence."""
        return answers * trust[:, None]

    def certainty(self, answers: Tensor) -> Tensor:
        """The chance that each row's label is right, where the target `has_confidence`."""
        raise NotImplementedError

    def of_any(self, answers: Tensor, positions: list[int]) -> tuple[Tensor, Tensor]:
        """Likewise the chance that each row has one of these names, and whether its label does."""
        raise NotImplementedError


@dataclass(frozen=True)
class Target(ABC):
    """One kind of label. Its fields are plain values, which a classifier's file stores as they are.

    Labels come in four forms. `cells` are labels as the data give them, and `y` is their encoding, with a
    row for each image. `outputs`, (rows, len(names)), are what a head computes. `answers` are what those
    outputs come to, encoded as `y` is.

    Attributes:
        names: What each output stands for.
        metric: `error`, or `balanced` to count every class equally.
    """

    names: tuple[Any, ...]
    metric: str = "error"

    kind: ClassVar[str]
    # What `errors` measures and what `guess` answers, to complete "The error is ..." and "Guessing ...".
    error_is: ClassVar[str]
    guessing: ClassVar[str]
    # What a mistake is, to complete "3 of 50 images ...".
    mistaken: ClassVar[str] = "got the wrong label"
    gives: ClassVar[str] = "probabilities"
    # Whether an image has exactly one of the names, and so is either right or wrong.
    is_exclusive: ClassVar[bool] = False
    # Whether a label is right or wrong, and so comes with a confidence.
    has_confidence: ClassVar[bool] = True
    # Whether a head must have seen a stratum to answer for it.
    needs_every_stratum: ClassVar[bool] = True

    # Reading labels.

    @classmethod
    @abstractmethod
    def claims(cls, cells: Array, column: str | None) -> bool:
        """Whether these labels plainly are of this kind. `column` is `ImageSet.label_column`."""

    @classmethod
    @abstractmethod
    def of(cls, cells: Array, column: str | None, metric: str, owner: str) -> Self:
        """The target of these labels, which messages call `owner`."""

    @abstractmethod
    def knows(self, cells: Array) -> Array:
        """Which of these labels it can encode."""

    @abstractmethod
    def encode(self, cells: Array, owner: str) -> Array:
        """`y`, or an error that names a label which it does not know."""

    def fitted_to(self, y: Array) -> Self:
        """The same target, with whatever it takes from the labels' values taken from these alone."""
        return self

    @abstractmethod
    def __str__(self) -> str:
        """What the labels are, to follow "images"."""

    # Training.

    @abstractmethod
    def strata(self, y: Array) -> Indices:
        """A code for each row. Every split and fold gets its share of each code."""

    def weights(self, y: Array) -> Array:
        """What each of these rows counts for, in training and in an error. The mean is 1."""
        return np.ones(len(y))

    @abstractmethod
    def aims(self, y: Array) -> Array:
        """What `loss` compares the outputs with."""

    def responses(self, y: Array) -> Any:
        """What least squares is fitted to, (rows, len(names)). It may be a sparse matrix."""
        return self.aims(y)

    @abstractmethod
    def loss(self, outputs: Tensor, aims: Tensor, smoothing: float = 0.0) -> Tensor:
        """Each row's training loss. `smoothing` is the doubt to allow in each label."""

    @abstractmethod
    def prior(self, y: Array) -> Array:
        """The outputs with the lowest loss for a head that sees nothing."""

    # Judging.

    @abstractmethod
    def calibrated(self, outputs: Array, y: Array) -> Self:
        """The target that turns outputs like these held-out ones into honest answers."""

    @abstractmethod
    def answers(self, outputs: Array) -> Array:
        """The label that each row of outputs comes to."""

    @abstractmethod
    def errors(self, answers: Array, y: Array) -> Array:
        """Each row's error. The error of them all is the mean of these under `weights`."""

    @abstractmethod
    def surprise(self, outputs: Array, y: Array) -> Array:
        """Each row's loss after calibration. It tells two heads apart on fewer rows than the error does."""

    @abstractmethod
    def guess(self, y: Array) -> Any:
        """The best single answer to give to every image."""

    @abstractmethod
    def separation(self, outputs: Array, y: Array) -> Array:
        """The signal in the outputs, in standard deviations of their noise."""

    @abstractmethod
    def error_at(self, separation: Array, y: Array) -> float:
        """The error that Gaussian outputs with this separation would have."""

    @property
    def point(self) -> float:
        """The smallest difference of errors that is worth acting on."""
        return 1.0

    @property
    def highest_error(self) -> float:
        """No error can be above this."""
        return 100.0

    @property
    def unit(self) -> str:
        """What an error is counted in: `%`, or the name of the label whose own unit it has."""
        return "%"

    @classmethod
    def for_showing(cls, guessing: float, unit: str = "label") -> Self:
        """A target that can only show errors, of labels on which guessing has this error."""
        return cls(())

    def show(self, error: float, digits: int = 1) -> str:
        """An error with its unit. A percentage gets so many `digits` after the point."""
        return f"{self.figure(error, digits)}%"

    def show_gap(self, difference: float, digits: int = 1) -> str:
        """A difference of two errors with its unit."""
        return f"{self.figure(difference, digits)} points"

    def figure(self, error: float, digits: int = 1) -> str:
        """An error without its unit."""
        return f"{error:.{digits}f}"

    # Predictions. A `table` has the columns of `predict` and a `truth` in every row.

    @abstractmethod
    def columns(self, label: Array, answers: Array, top: int = 1) -> dict[str, Any]:
        """The columns of a prediction, `label` first, from what the `layer` gave."""

    @abstractmethod
    def layer(self) -> Answering:
        """What turns outputs into answers, in `predict` and in an exported model."""

    def has_any(self, y: Array, positions: list[int]) -> Array:
        """Which rows have one of the names at these positions."""
        return np.isin(y, positions) if y.ndim == 1 else np.asarray(y[:, positions].any(axis=1))

    @abstractmethod
    def decode(self, y: Array) -> Any:
        """Labels or answers as a table's column. `encode` takes its values back."""

    def truth(self, cells: Array) -> pd.Series:
        """Labels as a table's column, which is empty where it does not know the label."""
        known = np.flatnonzero(self.knows(cells))
        return pd.Series(self.decode(self.encode(cells[known], "")), known).reindex(range(len(cells)))

    @classmethod
    @abstractmethod
    def behind(cls, table: pd.DataFrame) -> Self | None:
        """A target that can score this table; None if another kind of target made it."""

    def encoded(self, column: pd.Series) -> Array:
        """The `label` or `truth` column, encoded."""
        return self.encode(column.to_numpy(), str(column.name))

    @abstractmethod
    def severity(self, table: pd.DataFrame) -> Array:
        """How bad each row's mistake is; 0 where there is none."""

    def by_name(self, table: pd.DataFrame) -> dict[Any, ClassFigures]:
        """The recall and precision of each class or tag."""
        from sklearn.metrics import precision_recall_fscore_support

        *shares, counts = precision_recall_fscore_support(
            self.encoded(table["truth"]), self.encoded(table["label"]),
            labels=range(len(self.names)), zero_division=np.nan,
        )  # fmt: skip
        precision, recall, f1 = ([None if np.isnan(x) else 100 * float(x) for x in each] for each in shares)
        return dict(zip(self.names, map(ClassFigures, map(int, counts), recall, precision, f1), strict=True))

    @abstractmethod
    def figures(self, table: pd.DataFrame) -> dict[str, float]:
        """The usual figures for this kind of label, beside the error."""

    @property
    def definition(self) -> str:
        """What the error and guessing mean."""
        return f"The error is {self.error_is}. Guessing {self.guessing}."

    def sum_up(self, figures: Mapping[str, float]) -> str:
        """Those of the other `figures` that belong beside the error, in a sentence."""
        return ""

    @abstractmethod
    def caption(self, row: Any) -> tuple[str, str]:
        """What an image is, and what it got."""

    @abstractmethod
    def plot(self, table: pd.DataFrame) -> "Figure":
        """The answers against the truth."""


def shorten(name: object, most: int = 30) -> str:
    """A name that fits beside an axis."""
    return text if len(text := str(name)) <= most else f"{text[: most - 1]}…"
