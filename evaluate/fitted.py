"""What `fit` returns."""

import html
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd
from rich.filesize import decimal

from .classifier.model import Classifier
from .classifier.predictions import Predictions
from .errors import listing
from .judge.rates import Interval, count
from .risk.result import Decomposition, Verdict
from .selection.stages.clock import NO_TIME, PROMISING
from .selection.stages.finetuning import NO_PROMISE

FORMAT = 1
# Each figure in the table of what was tried, with its heading and its format.
FIGURES = {
    "images": ("images", ",.0f"),
    "evidence": ("evidence", ".3f"),
    "loss": ("held-out loss", ".3f"),
    "rate": ("rate", "g"),
    "tse": ("TSE", ".3f"),
    "held_out_error": ("held-out error", ".1f"),
}


@dataclass(frozen=True, eq=False, repr=False)
class FittedClassifier(Classifier):
    """A `Classifier`, with what `fit` learnt while making it. The saved file holds only the classifier.

    Attributes:
        predictions: What it said of each test image, before it learnt from any.
        decomposition: Its test error in components, from its own held-out errors.
        tried: A row for each `candidate` at each `stage`, with the `images` that it was judged on, its
            `evidence` (higher is better), held-out `loss`, learning `rate`, `tse` and `held_out_error` (lower
            is better) where these were measured, and any `note`.
        size: The most bytes that its exported file takes; None if it cannot be exported.
        latency: The seconds for one resized picture on this machine's processor.
        seconds: The time that `fit` took, without loading or downloading each encoder the first time.

    >>> classifier = fit(None, "photos/")
    >>> classifier.error, classifier.verdict, classifier.tried
    """

    predictions: Predictions
    decomposition: Decomposition
    tried: pd.DataFrame
    size: int | None
    latency: float
    seconds: float

    @property
    def error(self) -> float:
        """The test error, under the metric that `fit` was given."""
        return self.predictions.score(self.target.metric)

    @property
    def interval(self) -> Interval:
        """The 95% interval of the `error`."""
        return count(self.predictions.errors, self.predictions.tested(self.target.metric)).interval

    @property
    def verdict(self) -> Verdict:
        """How good it is, why, and what to do next, in everyday words."""
        return self.decomposition.verdict

    @property
    def diagnosis(self) -> str:
        """Why it errs and what to do next, in a few sentences."""
        return self.decomposition.diagnosis

    @property
    def cut_short(self) -> str:
        """What the clock left undone, in a sentence or two; empty if it changed nothing."""
        late = self.tried[self.tried["note"].fillna("").str.startswith(NO_TIME)]
        is_finetuned = late["stage"].isin(["pilot", "all images", "with test images"])
        steps = late["candidate"].where(~is_finetuned, "fine-tuning " + late["candidate"])
        if steps.empty:
            return ""
        left = f"The time that was left would not have covered {listing(steps.unique(), 4)}."
        if self.error <= 2 * self.target.point or not late["note"].str.startswith(PROMISING).any():
            return f"{left} Nothing that was measured says that more time would help."
        return f"{left} A longer --time, such as three times this one, would probably lower the error too."

    @property
    def in_use(self) -> list[str]:
        """What it takes to run, what was promised, and how it fared on the test images."""
        size = f"Exported, it takes at most {decimal(self.size)}. " if self.size else ""
        said = [
            f"{size}One picture takes {1000 * self.latency:,.0f} ms on this processor, apart from decoding."
        ]
        if (self.tried["note"] == NO_PROMISE).any():
            said.append(
                "A fine-tuned network made fewer errors, but is judged on too few images for the promise. "
                "To get that network, ask for no promise."
            )
        return [
            *said,
            *self.point.remarks,
            *self.point.tested(self.predictions),
        ]

    def to_dict(self) -> dict[str, Any]:
        """Plain values, as `riskzoo fit --json` prints them."""
        return {
            "encoder": self.encoder and self.encoder.name,
            "error": self.error,
            "interval": self.interval,
            "label_type": self.target.kind,
            "metric": self.target.metric,
            "figures": self.predictions.figures,
            "baseline": self.decomposition.baseline,
            "n_train": self.facts.n_train,
            "n_test": len(self.predictions),
            "seconds": self.seconds,
            "size": self.size,
            "latency": self.latency,
            "operating_point": asdict(self.point),
            "in_use": self.in_use,
            "verdict": asdict(self.verdict),
            "diagnosis": self.diagnosis,
            "cut_short": self.cut_short,
            "mistakes": self.predictions.mistakes(),
            "tried": self.tried.astype(object).where(self.tried.notna(), None).to_dict("records"),
            "facts": asdict(self.facts),
            "decomposition": self.decomposition.to_dict(),
            "format_version": FORMAT,
        }

    @property
    def remarks(self) -> list[str]:
        """What follows the verdict: which classifier this is, and what it takes to use it."""
        said = [Classifier.__str__(self), self.target.sum_up(self.predictions.figures)]
        if added := self.facts.n_added:
            said.append(
                f"It was tested after training on {self.facts.n_train - added:,} images, and then trained on "
                f"all {self.facts.n_train:,}, so the test images can no longer test it."
            )
        return [each for each in (*said, self.cut_short, *self.in_use) if each]

    def __str__(self) -> str:
        return "\n".join([str(self.verdict), "", *self.remarks])

    def _repr_html_(self) -> str:
        paragraphs = "".join(f"<p>{html.escape(line)}</p>" for line in str(self).splitlines() if line)
        return paragraphs + str(tried_as_text(self.tried).to_html(index=False))


def tried_table(rows: Sequence[Mapping[str, object]]) -> pd.DataFrame:
    """`FittedClassifier.tried`, from rows that each have some of its cells."""
    table = pd.DataFrame(list(rows), columns=["candidate", "stage", *FIGURES, "note"])
    return table.astype(dict.fromkeys(FIGURES, float) | {"note": object})


def tried_as_text(tried: pd.DataFrame) -> pd.DataFrame:
    """The table with its figures rounded, and without its empty columns."""
    columns = {}
    for name, cells in tried.dropna(axis="columns", how="all").items():
        heading, spec = FIGURES.get(str(name), (name, ""))
        columns[heading] = ["" if pd.isna(cell) else format(cell, spec) for cell in cells]
    return pd.DataFrame(columns)
