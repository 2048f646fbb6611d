"""What a decomposition returns."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal

from ..classifier.model import Classifier
from ..classifier.predictions import Predictions
from ..judge.rates import Interval, Rate
from ..targets.base import ClassFigures, Target
from ..targets.classes import Classes
from .fewshot import FewShotResult
from .learning_curve import LearningCurve

COMPONENTS = ("approx", "usability", "probe_gen", "enc_gen")
FORMAT = 3
YOUR_DATA = "--data photos/"

Action = Literal["labels", "head", "encoder", "shift", "none", "unclear"]


@dataclass(frozen=True)
class Advice:
    """What to do next about one encoder. `str(advice)` is its `choice` and its `text`.

    Attributes:
        action: `"labels"` to label more images; `"head"` to try a better head on this encoder, or to
            fine-tune it; `"encoder"` to take another encoder; `"shift"` where the test images differ from the
            training images; `"none"` where little is left to gain; `"unclear"` where the data cannot tell.
        text: The step and its reasons, with this run's figures.
        choice: How the encoder compares with the others of its run.
        instead: The encoder of the run to take, where that is the step.
        has_forecast: False where the images are too few to say what more labels would gain.

    >>> advice = decompose_features((X, y)).advice
    >>> advice.action, str(advice)
    """

    action: Action
    text: str
    choice: str = ""
    instead: str = ""
    has_forecast: bool = True

    def __str__(self) -> str:
        return f"{self.choice} {self.text}".strip()


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """The answer in everyday words. `str(verdict)` is what the terminal and the report show.

    A part is empty where there is nothing to say.

    Attributes:
        result: How good the classifier is on new photos, with its range and beside guessing.
        choice: How its encoder compares with the others.
        cautions: Whatever limits that figure.
        weak: The classes or tags that are not good enough.
        untested: Those that are too rarely tested to say, each with its number of test images.
        why: The largest cause of the error.
        step: The one thing to do next.
        command: What to type for that.
    """

    result: str = ""
    choice: str = ""
    cautions: tuple[str, ...] = ()
    weak: str = ""
    untested: str = ""
    why: str = ""
    step: str = ""
    command: str = ""

    @property
    def parts(self) -> list[tuple[str, str]]:
        """Each part's heading and text."""
        parts = [
            ("Result", self.result),
            ("Encoder", self.choice),
            *(("Caution", each) for each in self.cautions),
            ("Not good enough", self.weak and f"{self.weak}."),
            ("Too few test images to judge", self.untested and f"{self.untested}."),
            ("Why", self.why),
            ("Next step", self.step),
            ("Run", self.command),
        ]
        return [(heading, text.replace("\n", " ")) for heading, text in parts if text]

    def for_data(self, data: str, *for_fit: str) -> "Verdict":
        """The same, with the user's own flags for the `data` in its command, and any that are `for_fit`."""
        flags = " ".join(filter(None, [data, *for_fit])) if self.command.startswith("riskzoo fit") else data
        return replace(self, command=self.command.replace(YOUR_DATA, flags))

    def __str__(self) -> str:
        return "\n".join(f"{heading}: {text}" for heading, text in self.parts)


@dataclass(frozen=True, kw_only=True)
class Provenance:
    """What a result was measured on, and how. Features given as arrays leave the first seven None.

    `backend` is `torch` or `openvino`, and `draft` says whether large JPEG files were decoded smaller.
    `framing` is `whole` or `crop`. `probe` is `linear` or `attention`, or `finetune` where `fit` chose that.
    `estimator` is `curve` or `study`, and `metric` is `error` or `balanced`.
    `penalties` has the L2 penalty, on standardised features, of the probe behind each error. `converged`
    covers every probe. `reading` has the options that turned deep or many-channel images into pixels.
    """

    weights_digest: str | None = None
    readout: str | None = None
    image_size: int | None = None
    precision: str | None = None
    backend: str | None = None
    draft: bool | None = None
    framing: str | None = None
    probe: str = "linear"
    data_fingerprint: str
    approx_source: str | None
    estimator: str = "study"
    metric: str = "error"
    order: str
    seed: int
    penalties: dict[str, float]
    converged: bool
    riskzoo_version: str
    reading: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Decomposition:
    """A probe's test error, and the four parts that add up to it. Lower is better.

    Errors are in percent, except that those of a number are in its own unit. `Predictions.error` defines
    them.

    Attributes:
        approx: The error that the same architecture keeps under supervision. None without such a
            reference, and `usability` then includes it.
        usability: The further error that a probe on these features keeps with unlimited labels.
        probe_gen: The further error from having finitely many labels.
        enc_gen: The further error on the test images. Unless the encoder was pretrained on the training
            images, it shows only how the two sets differ.
        risk: The test error.
        intervals: The 95% interval of each of these, and of the `floor`.
        advice: What to do next.
        verdict: How good the classifier is, why, and what to do next, in everyday words.
        diagnosis: Which component is the largest, and the advice.
        baseline: The test error of guessing, such as always answering the commonest training class.
        beats_guessing: Whether the probe is clearly better than that, on held-out or on test images.
        knn: The test error of a vote among the 20 nearest training images, weighted as in DINO. It is
            only for classes.
        classes: Each class's or tag's recall and precision on the test images.
        macro_f1: The mean of the classes' F1. Higher is better.
        figures: The other usual figures for this kind of label, as in `Predictions.figures`.
        few_shot: The test error at each label budget.
        skipped: Why the data could not fill a budget.
        n_fit: The number of labels that the held-out error, `floor + probe_gen`, stands for.
        notes: Where a figure means less than it seems to.
        cautions: Those of the `notes` that concern the `risk` itself.
        remarks: How the images were read and grouped.
        classifier: The classifier whose test error `risk` is. If riskzoo set the test images aside, it has
            since learnt from them too.
        predictions: What it says of each test image.
    """

    encoder: str
    approx: float | None
    usability: float
    probe_gen: float
    enc_gen: float
    risk: float
    intervals: dict[str, Interval]
    advice: Advice = field(default=Advice("unclear", ""))
    verdict: Verdict = field(default=Verdict(), repr=False, compare=False)
    diagnosis: str = field(default="", repr=False, compare=False)
    baseline: float | None = None
    beats_guessing: bool = True
    knn: float | None = None
    classes: dict[Any, ClassFigures] = field(default_factory=dict)
    macro_f1: float | None = None
    figures: dict[str, float] = field(default_factory=dict)
    few_shot: tuple[FewShotResult, ...]
    skipped: dict[str, str]
    n_train: int
    n_test: int
    n_classes: int
    n_fit: int
    z_dim: int
    notes: tuple[str, ...]
    cautions: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()
    provenance: Provenance
    target: Target = field(default=Classes(()), repr=False, compare=False)
    classifier: Classifier | None = field(default=None, repr=False, compare=False)
    predictions: Predictions | None = field(default=None, repr=False, compare=False)

    @property
    def estimator(self) -> str:
        """What split the risk: `curve` or `study`."""
        return self.provenance.estimator

    @property
    def floor(self) -> float:
        """The error that a probe would keep with unlimited labels: `approx + usability`."""
        return (self.approx or 0) + self.usability

    @property
    def curve(self) -> LearningCurve | None:
        """The learning curve behind the components and the forecast; None where there is no forecast.

        The study's estimator has no curve, and its shape was measured only for classes.
        """
        if self.estimator == "study" or not self.target.is_exclusive:
            return None
        test, lowest = Rate.within(self.risk, self.intervals["risk"]), self.intervals["floor"][0]
        return LearningCurve(self.floor, lowest, self.risk - self.enc_gen, test, self.n_test / self.n_train)

    @property
    def label_type(self) -> str:
        """`classes`, `tags` or `number`."""
        return self.target.kind

    def to_dict(self) -> dict[str, Any]:
        """Plain values, as `riskzoo decompose --json` prints them."""
        plain = asdict(replace(self, classifier=None, predictions=None))
        del plain["classifier"], plain["predictions"], plain["target"], plain["cautions"]
        plain["classes"] = {str(name): figures for name, figures in plain["classes"].items()}
        derived = {name: getattr(self, name) for name in ("floor", "estimator", "label_type")}
        derived["unit"] = self.target.unit
        derived["mistakes"] = None if self.predictions is None else self.predictions.mistakes()
        worst = None if self.predictions is None else self.predictions.worst_slice()
        derived["worst_slice"] = worst and asdict(worst)
        return plain | derived | {"format_version": FORMAT}
