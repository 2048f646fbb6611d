"""What a classifier says of some images. Every test error that riskzoo prints is counted here."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import softmax

from ..data.labels import error_rate
from ..errors import InputError
from ..numerics.arrays import Array, Indices


@dataclass(frozen=True)
class ClassFigures:
    """How a classifier does on one class, in percent. A figure that no image defines is None.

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


class Predictions(pd.DataFrame):  # type: ignore[misc]
    """A DataFrame with a row per image: its `path`, the predicted `label` and the `confidence` in it.

    Where the images have labels, the column `truth` holds them.

    >>> predictions = result.classifier.predict("photos/test")
    >>> predictions.error, predictions[predictions.wrong]
    """

    @classmethod
    def of(
        cls, logits: Iterable[Array], classes: Array, paths: Sequence[object], truth: Indices | None
    ) -> "Predictions":
        """From chunks of logits, (rows, classes), and each row's true position among the classes."""
        best = [(chunk.argmax(axis=1), softmax(chunk, axis=1).max(axis=1)) for chunk in logits]
        codes, confidence = map(np.concatenate, zip(*best, strict=True))
        table = cls({"path": paths, "label": pd.Categorical.from_codes(codes, classes)})
        table["confidence"] = confidence
        if truth is not None:
            table["truth"] = pd.Categorical.from_codes(truth, classes)
        return table

    @property
    def _constructor(self) -> type["Predictions"]:
        return Predictions

    @property
    def wrong(self) -> Array:
        """For each image, whether its label is not the true one."""
        if "truth" not in self:
            raise InputError("These images have no labels to compare with. Put each class in a folder.")
        return np.asarray(self["label"] != self["truth"])

    @property
    def error(self) -> float:
        """The share of the images that are wrong, in percent."""
        return 100 * int(self.wrong.sum()) / len(self)

    def score(self, metric: str) -> float:
        """The `error`, or the `balanced` error: the mean of the classes' errors. In percent."""
        return error_rate(self.wrong, self["truth"].cat.codes.to_numpy(), metric)

    @property
    def by_class(self) -> dict[Any, ClassFigures]:
        """Each class's recall and precision."""
        right, members = (
            self["truth"][~self.wrong].value_counts(sort=False),
            self["truth"].value_counts(sort=False),
        )
        counts = zip(
            right.index.tolist(), right, members, self["label"].value_counts(sort=False), strict=True
        )
        return {
            name: ClassFigures(n, _share(hits, n), _share(hits, named), _share(2 * hits, n + named))
            for name, hits, n, named in counts
        }

    @property
    def macro_f1(self) -> float:
        """The mean of the classes' F1, in percent. Higher is better."""
        return float(np.mean([each.f1 for each in self.by_class.values() if each.f1 is not None]))


def _share(part: int, whole: int) -> float | None:
    return 100 * part / whole if whole else None
