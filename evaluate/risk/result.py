"""What a decomposition returns."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any

from ..classifier.model import Classifier
from ..classifier.predictions import Predictions
from .components import Interval
from .diagnosis import COMPONENTS, diagnose
from .fewshot import FewShotResult

FORMAT = 1


@dataclass(frozen=True, kw_only=True)
class Provenance:
    """What a result was measured on, and how. Features given as arrays leave the first four None.

    `penalties` has the L2 penalty, on standardised features, of the probe behind each error. `converged`
    covers every probe. `reading` has the options that turned deep or many-channel images into pixels.
    """

    weights_digest: str | None = None
    readout: str | None = None
    image_size: int | None = None
    precision: str | None = None
    data_fingerprint: str
    approx_source: str | None
    order: str
    seed: int
    penalties: dict[str, float]
    converged: bool
    riskzoo_version: str
    reading: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Decomposition:
    """A linear probe's test error, and the four parts that add up to it. All in percent; lower is better.

    Attributes:
        approx: The training error of the same architecture under supervision. None without such a
            reference, and `usability` then includes it.
        usability: The further training error that comes from using these features.
        probe_gen: The further error from having finitely many labels.
        enc_gen: The further error on images that the encoder was not pretrained on.
        risk: The test error.
        intervals: The 95% interval of each of these, for the sampling of the rows that it is counted on.
        few_shot: The test error at each label budget.
        skipped: Why the data could not fill a budget.
        n_fit: The training rows of the probe that was tested on held-out training rows.
        notes: Where a figure means less than it seems to.
        classifier: The classifier whose test error `risk` is.
        predictions: What it says of each test image.
    """

    encoder: str
    approx: float | None
    usability: float
    probe_gen: float
    enc_gen: float
    risk: float
    intervals: dict[str, Interval]
    few_shot: tuple[FewShotResult, ...]
    skipped: dict[str, str]
    n_train: int
    n_test: int
    n_classes: int
    n_fit: int
    z_dim: int
    notes: tuple[str, ...]
    provenance: Provenance
    classifier: Classifier | None = field(default=None, repr=False, compare=False)
    predictions: Predictions | None = field(default=None, repr=False, compare=False)

    @property
    def estimation(self) -> float:
        """Test error less training error. With `approx="self"`, it and `approx` are the classic two terms."""
        return self.probe_gen + self.enc_gen

    @property
    def diagnosis(self) -> str:
        """Which component is the largest, and what reduces it."""
        return diagnose({name: getattr(self, name) for name in COMPONENTS}, self.intervals)

    def to_dict(self) -> dict[str, Any]:
        """Plain values, as `riskzoo decompose --json` prints them."""
        plain = asdict(replace(self, classifier=None, predictions=None))
        del plain["classifier"], plain["predictions"]
        return plain | {"diagnosis": self.diagnosis, "format_version": FORMAT}
