"""What a classifier says of some images. Every test error that riskzoo prints is counted here."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
from scipy.special import softmax

from ..errors import InputError
from ..numerics.arrays import Array, Indices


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
