"""What `fit` returns."""

import html
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd

from ...classifier.model import Classifier
from ...classifier.predictions import Predictions
from ...risk.components import Interval
from ...risk.counting import count, tested_labels
from ...risk.result import Decomposition

FORMAT = 1
# Each figure in the table of what was tried, with its heading and its format.
FIGURES = {
    "evidence": ("evidence", ".3f"),
    "rate": ("rate", "g"),
    "tse": ("TSE", ".3f"),
    "held_out_error": ("held-out error", ".1f"),
}


@dataclass(frozen=True, eq=False, repr=False)
class FittedClassifier(Classifier):
    """A `Classifier`, with what `fit` learnt while making it. The saved file holds only the classifier.

    Attributes:
        predictions: What it says of each test image.
        decomposition: That of the best frozen candidate: this classifier, unless it is fine-tuned.
        tried: A row for each `candidate` at each `stage`, with its `evidence` (higher is better), learning
            `rate`, `tse` and `held_out_error` (lower is better) where these were measured, and any `note`.
        seconds: The time that `fit` took, without loading or downloading each encoder the first time.

    >>> classifier = fit(None, "photos/")
    >>> classifier.error, classifier.diagnosis, classifier.tried
    """

    predictions: Predictions
    decomposition: Decomposition
    tried: pd.DataFrame
    seconds: float

    @property
    def error(self) -> float:
        """The test error in percent, under the metric that `fit` was given."""
        return self.predictions.score(self.decomposition.provenance.metric)

    @property
    def interval(self) -> Interval:
        """The 95% interval of the `error`."""
        labels = tested_labels(self.predictions, self.decomposition.provenance.metric)
        return count(self.predictions.wrong, labels).interval

    @property
    def diagnosis(self) -> str:
        """Why it errs and what to do next, in a few sentences."""
        frozen = self.decomposition
        if not self.facts.finetuning:
            return frozen.diagnosis
        # A network that was trained on the labels makes its own training images look easy.
        return (
            f"Held-out training images preferred fine-tuning to the best frozen candidate, {frozen.encoder}, "
            f"whose test error is {frozen.risk:.1f}%. Only a frozen encoder's error can be split into "
            f"components. For that one, {frozen.floor:.0f}% would remain with unlimited labels."
        )

    def to_dict(self) -> dict[str, Any]:
        """Plain values, as `riskzoo fit --json` prints them."""
        return {
            "encoder": self.encoder and self.encoder.name,
            "error": self.error,
            "interval": self.interval,
            "metric": self.decomposition.provenance.metric,
            "baseline": self.decomposition.baseline,
            "n_train": self.facts.n_train,
            "n_test": len(self.predictions),
            "seconds": self.seconds,
            "diagnosis": self.diagnosis,
            "mistakes": self.predictions.mistakes(),
            "tried": self.tried.astype(object).where(self.tried.notna(), None).to_dict("records"),
            "facts": asdict(self.facts),
            "decomposition": self.decomposition.to_dict(),
            "format_version": FORMAT,
        }

    def __str__(self) -> str:
        return "\n".join(self._sentences())

    def _repr_html_(self) -> str:
        paragraphs = "".join(f"<p>{html.escape(sentence)}</p>" for sentence in self._sentences())
        return paragraphs + str(tried_as_text(self.tried).to_html(index=False))

    def _sentences(self) -> list[str]:
        (low, high), frozen = self.interval, self.decomposition
        metric = "Balanced test" if frozen.provenance.metric == "balanced" else "Test"
        error = (
            f"{metric} error: {self.error:.2f}% on {len(self.predictions):,} images (95% interval "
            f"{low:.1f} to {high:.1f}). Guessing gets {frozen.baseline:.1f}%."
        )
        return [super().__str__(), error, self.diagnosis]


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
