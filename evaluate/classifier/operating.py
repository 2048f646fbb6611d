"""The operating point: which answers a classifier stands by, and which images it hands to a person."""

import math
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import torch
from scipy.special import bdtr
from torch import Tensor

from ..errors import InputError, closest, listing
from ..judge import promises
from ..judge.held_out import HeldOut
from ..learners.base import Learner
from ..numerics.arrays import Array, canonical
from ..targets.base import Target
from ..targets.table import target_behind

_LOWER_PROMISES = (0.99, 0.98, 0.95, 0.9, 0.8, 0.7, 0.5)
_BROKEN = 0.01  # A test result that a kept promise would give less often than this refutes it.
_NOBODY = "Until then, no answer is marked as sure."
_COVERED = f"That holds with {promises.CONFIDENCE:.0%} confidence, for new images like the training images."


@dataclass(frozen=True)
class OperatingPoint:
    """What the user asked for, and the thresholds that keep it. Shares run from 0 to 1.

    Attributes:
        min_precision: The share of the sure answers that must be right.
        min_recall: The share of the images of the `watched` classes or tags that must raise an alert.
        sure_above: The chance of being right above which an answer is sure. It is 1 if none can be.
        alert_from: The chance of a watched class from which an image raises an alert. It is 0 if all must.
        remarks: What was promised and what it costs, or why it could not be, a sentence or two for each.
    """

    min_precision: float | None = None
    min_recall: float | None = None
    watched: Sequence[Any] = ()
    sure_above: float = 1.0
    alert_from: float = 0.0
    remarks: Sequence[str] = ()

    @classmethod
    def asked(cls, min_precision: object, min_recall: object, recall_of: Any) -> "OperatingPoint":
        """The user's wishes, checked as far as they can be without the data."""
        watched = () if recall_of is None else tuple(np.atleast_1d(recall_of).tolist())
        if (min_recall is None) != (not watched):
            raise InputError(
                "A recall needs both its share and its classes, as in --min-recall 98% --recall-of crack "
                "(min_recall=, recall_of=)."
            )
        return cls(_share(min_precision, "precision"), _share(min_recall, "recall"), watched)

    @property
    def is_asked(self) -> bool:
        return bool(self.min_precision or self.min_recall)

    @property
    def n_promised(self) -> int:
        """How many of the two promises could be made."""
        return (self.sure_above < 1) + (self.alert_from > 0)

    def judging(self, learner: Learner) -> Learner:
        """The learner, judged on every fold if a promise is asked for, since a class may be rare."""
        return replace(learner, enough=sys.maxsize) if self.is_asked else learner

    def suited_to(self, target: Target) -> "OperatingPoint":
        """The same, with the watched names spelt as the target's are."""
        if self.is_asked and not target.has_confidence:
            raise InputError(
                "A number is neither right nor wrong, so it has no precision or recall. Each answer comes "
                "with a range instead. Leave out --min-precision and --min-recall."
            )
        names = {canonical(name).casefold(): name for name in target.names}
        for name in (name for name in map(canonical, self.watched) if name.casefold() not in names):
            raise InputError(
                f"--recall-of names {name!r}, but these are images {target}.{closest(name, names)}"
            )
        return replace(
            self, watched=tuple(dict.fromkeys(names[canonical(n).casefold()] for n in self.watched))
        )

    def flags(self, target: Target, answers: Tensor) -> dict[str, Tensor]:
        """Which rows are `sure` and, with a recall, which raise an `alert`. Strangers are not looked for."""
        layer, found = target.layer(), {"sure": torch.ones_like(answers[:, 0], dtype=torch.bool)}
        if self.min_recall:
            chance, is_given = layer.of_any(answers, self._positions(target))
            found["alert"] = chance >= self.alert_from
            found["sure"] = is_given | ~found["alert"]
        if self.min_precision:
            found["sure"] = found["sure"] & (layer.certainty(answers) > self.sure_above)
        return found

    def chosen(self, held_out: HeldOut | None, seed: int) -> "OperatingPoint":
        """The same with its thresholds, from what heads said of groups that they had not seen."""
        if not self.is_asked:
            return self
        if held_out is None:
            return replace(self, remarks=[f"No image can be held out to test a promise. {_NOBODY}"])
        answers = held_out.target.layer()(torch.from_numpy(held_out.outputs).double())
        point = self._with_alerts(held_out, answers, seed) if self.min_recall else self
        return point._with_precision(held_out, answers, seed) if self.min_precision else point

    def tested(self, table: pd.DataFrame) -> list[str]:
        """How each promise that could be made fared on these predictions, which all have a `truth`."""
        target, outcomes = target_behind(table), []
        y = target.encoded(table["truth"])
        if self.min_recall and self.alert_from > 0:
            found = table["alert"].to_numpy()[target.has_any(y, self._positions(target))]
            outcomes.append((found, self.min_recall, f"images of {listing(self.watched)} raised an alert"))
        if self.min_precision and self.sure_above < 1:
            right = _is_right(target.encoded(table["label"]), y)[table["sure"]]
            outcomes.append(
                (right, self.min_precision, f"sure answers, for {len(table):,} images, were right")
            )
        said = []
        for kept, share, what in outcomes:
            is_broken = bdtr(kept.sum(), len(kept), share) < _BROKEN if len(kept) else False
            verdict = (
                " The promise does not hold for images like these. Train on some of them."
                if is_broken
                else ""
            )
            said.append(f"In the test, {kept.sum():,} of the {len(kept):,} {what}.{verdict}")
        return said

    def _positions(self, target: Target) -> list[int]:
        return [[*map(canonical, target.names)].index(canonical(name)) for name in self.watched]

    def _with_alerts(self, held_out: HeldOut, answers: Tensor, seed: int) -> "OperatingPoint":
        assert self.min_recall
        labels, positions, recall = held_out.labels, self._positions(held_out.target), self.min_recall
        chances = held_out.target.layer().of_any(answers, positions)[0].numpy()
        belongs = held_out.target.has_any(labels.y, positions)
        scores, everyone = (chances[belongs][rows] for rows in promises.views(labels.units[belongs], seed))
        aim = f"a recall of {percent(recall)} for {listing(self.watched)}"
        if (threshold := promises.found_from(scores, recall)) is None:
            factor = promises.fewest_rows(recall) / max(len(scores), 1)
            lower = [each for each in _LOWER_PROMISES if promises.fewest_rows(each) <= len(scores)]
            remark = (
                f"The labels are too few to promise {aim}: {len(scores):,} unrelated images of them could be "
                f"held out, and it takes {promises.fewest_rows(recall):,}. {_labels(held_out, factor)}"
                f"{_instead(lower)} Until then, every image raises an alert."
            )
            return replace(self, remarks=[*self.remarks, remark])
        threshold = min(threshold, promises.found_from(everyone, recall) or 0.0)
        cost = float(np.mean(chances[~belongs] >= threshold)) if not belongs.all() else 0.0
        remark = f"Its alerts have {aim}. About {cost:.0%} of the other images raise one too. {_COVERED}"
        return replace(self, alert_from=threshold, remarks=[*self.remarks, remark])

    def _with_precision(self, held_out: HeldOut, answers: Tensor, seed: int) -> "OperatingPoint":
        assert self.min_precision
        target, labels, precision = held_out.target, held_out.labels, self.min_precision
        may_answer = replace(self, min_precision=None).flags(target, answers)["sure"].numpy()
        certainty = target.layer().certainty(answers).numpy() * may_answer
        is_right = _is_right(target.answers(held_out.outputs), labels.y)
        views = [(certainty[rows], is_right[rows]) for rows in promises.views(labels.units, seed)]

        def threshold_for(share: float) -> float | None:
            found = [promises.precise_above(*view, share) for view in views]
            return None if None in found else max(each or 0.0 for each in found)

        aim = f"right {percent(precision)} of the time"
        if (threshold := threshold_for(precision)) is not None:
            left = float(np.mean(certainty <= threshold))
            cost = f"leave about {left:.0%} of the images to a person"
            remark = f"Its sure answers are {aim}, and {cost}. {_COVERED}"
            return replace(self, sure_above=threshold, remarks=[*self.remarks, remark])
        lower = [each for each in _LOWER_PROMISES if each < precision and threshold_for(each) is not None]
        if all(factors := [promises.factor_for_precision(*view, precision) or 0.0 for view in views]):
            cause = f"The labels are too few to promise that it is {aim}. {_labels(held_out, max(factors))}"
        else:
            cause = (
                f"The model is too weak to be {aim}: even its surest tenth of answers errs more often, so "
                "only a better model or cleaner labels would do."
            )
        return replace(self, remarks=[*self.remarks, f"{cause}{_instead(lower)} {_NOBODY}"])


def percent(share: float) -> str:
    """A share as the user would type it."""
    return f"{100 * share:.6g}%"


def _is_right(answers: Array, y: Array) -> Array:
    return np.asarray((answers == y).reshape(len(y), -1).all(axis=1))


def _labels(held_out: HeldOut, factor: float) -> str:
    rows, groups = len(held_out.everything), len(np.unique(held_out.everything.units))
    needed = factor * (groups if (is_grouped := 2 * groups <= rows) else rows)
    step = 10 ** max(int(math.log10(needed)) - 1, 0)
    about = f"About {step * math.ceil(needed / step):,}"
    if is_grouped:
        return f"The training images are of {groups:,} separate subjects. {about} subjects would do."
    return f"{about} training labels like these would do."


def _instead(shares: Sequence[float]) -> str:
    return f" The labels that you have now allow a promise of {percent(shares[0])}." if shares else ""


def _share(value: object, name: str) -> float | None:
    """`98%`, `98` and `0.98` are the same."""
    if value is None:
        return None
    text = str(value).strip().replace(",", ".")
    try:
        share = float(text.removesuffix("%"))
    except ValueError:
        share = math.nan
    share = share / 100 if text.endswith("%") or share > 1 else share
    if not 0 < share < 1:
        raise InputError(
            f"The {name} is {value!r}. Give a share such as 98%. No number of labels can promise 100%."
        )
    return share
