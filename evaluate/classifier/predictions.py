"""What a classifier says of some images. Every test error that riskzoo prints is counted here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from PIL import Image

from ..choices import METRICS
from ..data.images import ImageSet
from ..data.labels import Labels
from ..data.sheets import Tile, contact_sheet
from ..errors import InputError, check_choice, check_whole
from ..judge.slices import GROUP, Slice, worst_slice
from ..numerics.arrays import Array
from ..targets.base import ClassFigures, Target
from ..targets.table import target_behind
from .serving import Serving

if TYPE_CHECKING:
    from matplotlib.figure import Figure


FLAGS = ("strangeness", "unfamiliar", "sure", "alert")


@dataclass(frozen=True, eq=False)
class _Pictures:
    """The images behind some predictions, by split, and the classifier that saw them."""

    splits: Mapping[str, ImageSet]
    serving: Serving | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        # A pickle keeps the names of files, but no Dataset or module, which may be huge or hold a lambda.
        splits = {name: images for name, images in self.splits.items() if images.source.files}
        encoder = self.serving and self.serving.classifier.encoder
        return _Pictures, (splits, self.serving if encoder and encoder.members[0].loader else None)


class Predictions(pd.DataFrame):  # type: ignore[misc]
    """A DataFrame with a row per image: its `path` and the predicted `label`.

    A class comes with its `confidence`. Tags are a list, and each tag has a column `confidence:TAG`. A number
    comes with the `low` and `high` ends of a range that holds the true number for 90% of new images.

    `unfamiliar` is True for a picture unlike all training images, whose `strangeness` is above 1. `sure` is
    True for an answer to act on: the picture is familiar, and any operating point allows it. With a promised
    recall, `alert` is True for an image that may be of the watched classes.

    `seen` is True for an image that the classifier learnt from. Where images have labels, the column `truth`
    holds them. Every figure is of the images that have a label and were not seen.

    >>> predictions = result.classifier.predict("photos/test")
    >>> predictions.error, predictions[predictions.wrong]
    """

    _metadata = ["_pictures"]  # noqa: RUF012 - pandas hands these attributes on to every subset
    _pictures = _Pictures({})

    @classmethod
    def of(
        cls,
        target: Target,
        said: Mapping[str, Array],
        paths: Sequence[object],
        truth: Any = None,
        top: int = 1,
        **others: Any,
    ) -> "Predictions":
        """From what a `Decider` said, each row's true label as a column, and any other columns."""
        columns = {"path": paths, **target.columns(said["label"], said["answers"], top)}
        columns |= {} if truth is None else {"truth": truth}
        table = cls(columns | {name: said[name] for name in FLAGS if name in said} | others, copy=False)
        table.attrs["label_name"] = target.names[0] if len(target.names) == 1 else "label"
        return table

    def showing(self, serving: Serving | None, /, **splits: ImageSet) -> "Predictions":
        """These predictions, which now know where `contact_sheet` finds their images, and who saw them."""
        self._pictures = _Pictures(splits, serving)
        return self

    @property
    def _constructor(self) -> type["Predictions"]:
        return Predictions

    @property
    def is_scored(self) -> Array:
        """For each image, whether it counts in the figures."""
        known = self["truth"].notna() if "truth" in self else np.zeros(len(self), dtype=bool)
        return np.asarray(known & ~self["seen"] if "seen" in self else known)

    @property
    def _scored(self) -> "Predictions":
        if (counted := self.is_scored).any():
            scored: Predictions = self if counted.all() else self[counted]
            return scored
        if "truth" in self and self["truth"].notna().any():
            raise InputError(
                "The classifier learnt from all of these images, so they cannot test it. Pass others."
            )
        raise InputError("These images have no labels to compare with. Put each class in a folder.")

    @property
    def target(self) -> Target:
        """What kind of label these are."""
        return target_behind(self)

    def tested(self, metric: str = "error") -> Labels:
        """The true labels of the images that are scored, with their groups if there is a column `group`."""
        check_choice("metric", metric, METRICS)
        scored, target = self._scored, replace(self.target, metric=metric)
        if metric != "error" and not target.is_exclusive:
            raise InputError(f"The metric {metric!r} is for classes. Use 'error'.")
        groups = scored["group"].factorize()[0] if "group" in scored else None
        return Labels(target, target.encoded(scored["truth"]), groups=groups)

    @property
    def errors(self) -> Array:
        """The error of each image that is scored."""
        return self.tested().errors(self.target.encoded(self._scored["label"]))

    @property
    def wrong(self) -> Array:
        """For each image, whether it is scored and got a wrong label, or a range without its true number."""
        return np.asarray(self._severity > 0)

    @property
    def error(self) -> float:
        """The test error.

        For classes it is the share of the images that are wrong, in percent. For tags it is 100 less
        `macro_f1`. For a number it is the mean distance from the truth, in the label's own unit.
        """
        return self.score("error")

    def score(self, metric: str) -> float:
        """The `error`, or the `balanced` error: the mean of the classes' errors."""
        return self.tested(metric).mean(self.errors)

    @property
    def by_class(self) -> dict[Any, ClassFigures]:
        """Each class's or tag's recall and precision."""
        return self.target.by_name(self._scored)

    @property
    def figures(self) -> dict[str, float]:
        """The other usual figures for this kind of label.

        Classes have `balanced_error` and `macro_f1`, and tags `macro_f1` and `mean_average_precision`, all in
        percent. A number has its `root_mean_squared_error`, and the `coverage` of its ranges in percent.
        """
        return self.target.figures(self._scored)

    @property
    def macro_f1(self) -> float | None:
        """The mean of the classes' or tags' F1, in percent. Higher is better."""
        return self.figures.get("macro_f1")

    def mistakes(self, count: int = 5) -> dict[str, list[dict[str, Any]]]:
        """Where the classifier goes wrong, as three lists of at most `count` entries, the worst first.

        Returns:
            `weakest_classes`, each with its `label`, `n_images`, `recall`, `precision` and `f1`;
            `confusions`, each the `count` of images of the class `truth` that got the `label`; and
            `confident_errors`, each with its `path`, `truth`, `label` and `confidence` or range. Only classes
            have confusions, and a number has only the last list.

        Examples:
            >>> predictions.mistakes()["confident_errors"][0]["path"]
        """
        check_whole(1, count=count)
        weak = [{"label": name, **vars(each)} for name, each in self.by_class.items() if each.n_images]
        weak = sorted((each for each in weak if each["recall"] < 100), key=lambda each: each["recall"])
        confusions = []
        if self.target.is_exclusive:
            pairs = (
                self[self.wrong].groupby(["truth", "label"], observed=True).size().reset_index(name="count")
            )
            confusions = pairs.sort_values("count", ascending=False, kind="stable")[:count].to_dict("records")
        errors = self.worst(count).filter(["path", "truth", "label", "confidence", "low", "high"])
        return {
            "weakest_classes": weak[:count],
            "confusions": confusions,
            "confident_errors": errors.to_dict("records"),
        }

    @property
    def images(self) -> ImageSet:
        """The image behind each row."""
        splits = self._pictures.splits
        keys = ((name, path) for name, images in splits.items() for path in images.ids)
        numbers = {key: at for at, key in enumerate(keys)}
        names = self.get("split", [next(iter(splits))] * len(self))
        positions = np.array([numbers[key] for key in zip(names, self["path"], strict=True)], np.int64)
        return ImageSet.joined(*splits.values()).take(positions)

    def worst_slice(self) -> Slice | None:
        """The group, environment or value of another column whose error is too high to be chance; else None.

        It has the `column`, the `value`, their `n_images` and `error`, and the error of the `others`.
        """
        if not self._pictures.splits:
            return None
        images = self._scored.images
        known = {"environment": images.environments, GROUP: images.groups}
        columns = {name: cells for name, cells in known.items() if cells is not None} | dict(images.columns)
        labels = self.tested() if images.groups is None else self.tested().grouped(images.groups)
        return worst_slice(self.errors, labels, columns, lambda rows: self._scored[rows].error)

    def trade_off(self) -> pd.DataFrame:
        """For classes, the `precision` of the surest answers when a share of the images is `answered`.

        Each row also has the `confidence` from which it answers. Shares are in percent.
        """
        self.tested().require_classes("The trade-off")
        ranked = self._scored.sort_values("confidence", ascending=False, kind="stable")
        sizes = np.arange(1, len(ranked) + 1)
        precision = 100 * np.cumsum(~ranked.wrong) / sizes
        figures = {"answered": 100 * sizes / len(ranked), "precision": precision}
        return pd.DataFrame(figures | {"confidence": ranked["confidence"].to_numpy()})

    def worst(self, count: int) -> "Predictions":
        """The `count` worst mistakes: the most confident ones, or the numbers that are furthest off."""
        severity = self._severity
        rows: Predictions = self.iloc[
            np.argsort(-severity, kind="stable")[: min(count, (severity > 0).sum())]
        ]
        return rows

    def plot_confusion(self) -> "Figure":
        """The confusion matrix: a row for each true class, and in it how many images got each label.

        For tags it shows each one's recall and precision, and for a number the predicted against the true.

        >>> predictions.plot_confusion().savefig("confusion.png")
        """
        return self.target.plot(self._scored)

    def contact_sheet(self, count: int = 40) -> Image.Image:
        """One picture of the `count` worst mistakes, each with its name and both labels.

        What the encoder's crop cut off is faded. Beside each picture, its heat map shows what led to the
        label.

        >>> predictions.contact_sheet().save("mistakes.png")
        """
        check_whole(1, count=count)
        if (tiles := self.worst(count).tiles(heated=count)) is None:
            raise InputError(
                "These predictions do not know their images: they were made from features, or from images "
                "in memory that a pickle does not keep. Call the classifier's predict on the images."
            )
        title = f"The {len(tiles)} worst of {self.wrong.sum():,} errors" if tiles else "No errors"
        return contact_sheet({title: tiles})

    def tiles(self, heated: int = 0) -> list[Tile] | None:
        """The image of each scored row; None if they are not known. The first few are `heated`.

        An encoder that cannot be looked into gets no heat maps here, as each would take fifty passes.
        """
        if not self._pictures.splits:
            return None
        images, serving, target = self.images, self._pictures.serving, self.target
        encoder = serving.classifier.encoder if serving else None
        crop = encoder.members[0].preprocessing if encoder else None
        heat = serving.heat if serving and heated and len(self) and serving.looks_quickly else None
        return [
            Tile(
                images.source,
                place,
                target.caption(row),
                crop,
                heat if at < heated else None,
                str(row["path"]),
            )
            for at, (place, row) in enumerate(zip(images.rows.tolist(), self.to_dict("records"), strict=True))
        ]

    @property
    def _severity(self) -> Array:
        scored, severity = self._scored, np.zeros(len(self))
        severity[self.is_scored] = self.target.severity(scored)
        return severity
