"""What a classifier says of some images. Every test error that riskzoo prints is counted here."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from PIL import Image
from scipy.special import softmax

from ..choices import METRICS
from ..data.images import ImageSet, Source
from ..data.labels import error_rate
from ..data.sheets import Tile, contact_sheet
from ..errors import InputError, check_choice, check_whole
from ..numerics.arrays import Array, Indices

if TYPE_CHECKING:
    from matplotlib.figure import Figure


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


@dataclass(frozen=True, eq=False)
class _Pictures:
    """The images behind some predictions, by split."""

    splits: Mapping[str, ImageSet]

    def __reduce__(self) -> tuple[Any, ...]:
        # A pickle keeps the names of files, but no Dataset, which may be huge or hold a lambda.
        return _Pictures, ({name: images for name, images in self.splits.items() if images.source.files},)


class Predictions(pd.DataFrame):  # type: ignore[misc]
    """A DataFrame with a row per image: its `path`, the predicted `label` and the `confidence` in it.

    Where images have labels, the column `truth` holds them, and every figure is of those images alone.

    >>> predictions = result.classifier.predict("photos/test")
    >>> predictions.error, predictions[predictions.wrong]
    """

    _metadata = ["_pictures"]  # noqa: RUF012 - pandas hands these attributes on to every subset
    _pictures = _Pictures({})

    @classmethod
    def of(
        cls,
        logits: Iterable[Array],
        classes: Array,
        paths: Sequence[object],
        truth: Indices | None,
        top: int = 1,
    ) -> "Predictions":
        """From chunks of logits, (rows, classes), and each row's true position among the classes, or -1."""
        best = [_likeliest(chunk, top) for chunk in logits]
        codes, confidences = map(np.concatenate, zip(*best, strict=True))
        columns: dict[str, Any] = {"path": paths}
        for rank in range(codes.shape[1]):
            ending = f"_{rank + 1}" if rank else ""
            columns[f"label{ending}"] = pd.Categorical.from_codes(codes[:, rank], classes)
            columns[f"confidence{ending}"] = confidences[:, rank]
        if truth is not None:
            columns["truth"] = pd.Categorical.from_codes(truth, classes)
        return cls(columns)

    def showing(self, **splits: ImageSet) -> "Predictions":
        """These predictions, which now know where `contact_sheet` finds their images."""
        self._pictures = _Pictures(splits)
        return self

    @property
    def _constructor(self) -> type["Predictions"]:
        return Predictions

    @property
    def _scored(self) -> "Predictions":
        if "truth" not in self or not (known := self["truth"].notna()).any():
            raise InputError("These images have no labels to compare with. Put each class in a folder.")
        scored: Predictions = self if known.all() else self[known]
        return scored

    @property
    def wrong(self) -> Array:
        """For each image, whether it has a true label and got another."""
        _ = self._scored
        return np.asarray((self["label"] != self["truth"]) & self["truth"].notna())

    @property
    def error(self) -> float:
        """The share of the images that are wrong, in percent."""
        return 100 * int(self.wrong.sum()) / len(self._scored)

    def score(self, metric: str) -> float:
        """The `error`, or the `balanced` error: the mean of the classes' errors. In percent."""
        check_choice("metric", metric, METRICS)
        scored = self._scored
        return error_rate(scored.wrong, scored["truth"].cat.codes.to_numpy(), metric)

    @property
    def by_class(self) -> dict[Any, ClassFigures]:
        """Each class's recall and precision."""
        scored = self._scored
        right, members, named = (
            column.value_counts(sort=False)
            for column in (scored["truth"][~scored.wrong], scored["truth"], scored["label"])
        )
        return {
            name: ClassFigures(n, _share(hits, n), _share(hits, given), _share(2 * hits, n + given))
            for name, hits, n, given in zip(right.index.tolist(), right, members, named, strict=True)
        }

    @property
    def macro_f1(self) -> float:
        """The mean of the classes' F1, in percent. Higher is better."""
        return float(np.mean([each.f1 for each in self.by_class.values() if each.f1 is not None]))

    def mistakes(self, count: int = 5) -> dict[str, list[dict[str, Any]]]:
        """Where the classifier goes wrong, as three lists of at most `count` entries, the worst first.

        Returns:
            `weakest_classes`, each with its `label`, `n_images`, `recall`, `precision` and `f1`;
            `confusions`, each the `count` of images of the class `truth` that got the `label`; and
            `confident_errors`, each with its `path`, `truth`, `label` and `confidence`.

        Examples:
            >>> predictions.mistakes()["confident_errors"][0]["path"]
        """
        check_whole(1, count=count)
        weak = [{"label": name, **vars(each)} for name, each in self.by_class.items() if each.n_images]
        pairs = self[self.wrong].groupby(["truth", "label"], observed=True).size().reset_index(name="count")
        errors = self._confident_errors(count)[["path", "truth", "label", "confidence"]]
        return {
            "weakest_classes": sorted((c for c in weak if c["recall"] < 100), key=lambda c: c["recall"])[
                :count
            ],
            "confusions": pairs.sort_values("count", ascending=False, kind="stable")[:count].to_dict(
                "records"
            ),
            "confident_errors": errors.to_dict("records"),
        }

    def plot_confusion(self) -> "Figure":
        """The confusion matrix: a row for each true class, and in it how many images got each label.

        >>> predictions.plot_confusion().savefig("confusion.png")
        """
        from .confusion import plot_confusion

        truth, label = (self._scored[name].cat for name in ("truth", "label"))
        return plot_confusion(truth.codes.to_numpy(), label.codes.to_numpy(), truth.categories.tolist())

    def contact_sheet(self, count: int = 40) -> Image.Image:
        """One picture of the `count` most confident errors, each with its name and both labels.

        >>> predictions.contact_sheet().save("mistakes.png")
        """
        check_whole(1, count=count)
        errors = self._confident_errors(count)
        if (places := self.places(errors)) is None:
            raise InputError(
                "These predictions do not know their images: they were made from features, or from images "
                "in memory that a pickle does not keep. Call the classifier's predict on the images."
            )
        tiles = [
            Tile(*place, (f"is {error.truth}", f"got {error.label} ({error.confidence:.0%})"))
            for place, error in zip(places, errors.itertuples(), strict=True)
        ]
        title = f"The {len(tiles)} most confident of {self.wrong.sum():,} errors" if tiles else "No errors"
        return contact_sheet({title: tiles})

    def places(self, rows: pd.DataFrame) -> list[tuple[Source, int]] | None:
        """Where the image of each of these rows can be read. None if the images are not known."""
        if not (splits := self._pictures.splits):
            return None
        numbers = {name: dict(zip(s.ids, s.rows.tolist(), strict=True)) for name, s in splits.items()}
        names = rows.get("split", [next(iter(splits))] * len(rows))
        return [(splits[n].source, numbers[n][path]) for n, path in zip(names, rows["path"], strict=True)]

    def _confident_errors(self, count: int) -> pd.DataFrame:
        return self[self.wrong].sort_values("confidence", ascending=False, kind="stable")[:count]


def _likeliest(logits: Array, top: int) -> tuple[Array, Array]:
    """The positions and probabilities, (rows, top), of each row's likeliest classes."""
    codes = logits.argmax(axis=1)[:, None] if top == 1 else np.argsort(-logits, axis=1, kind="stable")
    codes = codes[:, :top].copy()
    return codes, np.take_along_axis(softmax(logits, axis=1), codes, axis=1)


def _share(part: int, whole: int) -> float | None:
    return 100 * part / whole if whole else None
