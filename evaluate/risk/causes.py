"""What the components of an error mean, in words for someone who does not know them."""

import math
from collections.abc import Mapping

from ..judge.rates import Interval
from ..targets.base import Target
from ..targets.classes import Classes
from .result import COMPONENTS

_CAUSES = {
    "approx": "would remain even if this kind of network were trained on the labels from the start",
    "usability": "would remain however many photos you labelled, because {limit}",
    "probe_gen": "is there because the labelled photos are too few",
    "enc_gen": "is there because the test photos are harder than the training photos",
}
_LIMITS = {
    "linear": "this simple classifier cannot read the label from what the pretrained network sees",
    "attention": "the pretrained network misses what decides the label, or the labels themselves are unsure",
    "finetune": "even the retrained network misses what decides the label, or the labels are unsure",
}
_TRAINING_ERROR = "is made even on the training photos, because {limit}"
# What the study found to help.
REMEDIES = {
    "approx": "Try a larger architecture or image size, and look for wrong labels.",
    "usability": "More labels will help little. Change the encoder: the study found that more dimensions "
    "(such as a concatenated read-out), more views and an MLP projection head in pretraining reduce it.",
    "probe_gen": "More labels will help. The study found that fewer dimensions also reduce it.",
    "enc_gen": "Look for a shift between the two sets, or an encoder that memorised the training images; the "
    "study found this component small throughout.",
}


def why(
    components: Mapping[str, float | None],
    intervals: Mapping[str, Interval] | None = None,
    target: Target = Classes(()),  # noqa: B008 - it is frozen
    probe: str = "linear",
    estimator: str = "study",
) -> str:
    """The largest cause of the error, in a sentence. It is empty where the data show none for sure.

    A missing component is None or NaN.
    """
    known = _known(components)
    if not (largest := _largest(known, intervals)):
        return ""
    cause = _TRAINING_ERROR if largest == "usability" and estimator == "study" else _CAUSES[largest]
    among = "" if set(COMPONENTS[1:]) <= set(known) else " that was measured"
    part = f"The largest part of the error{among}, {target.show_gap(known[largest])},"
    if not among and known[largest] > sum(known.values()):  # Another part is negative by chance.
        part = "The whole error, or nearly,"
    said = f"{part} {cause.format(limit=_LIMITS.get(probe, _LIMITS['linear']))}."
    scarce = known.get("probe_gen", 0)
    if largest == "usability" and estimator != "study" and scarce >= target.point and "largest" in part:
        said += f" Another part, {target.show_gap(scarce)}, {_CAUSES['probe_gen']}."
    return said


def diagnose(
    components: Mapping[str, float | None],
    advice: str | None = None,
    intervals: Mapping[str, Interval] | None = None,
    target: Target = Classes(()),  # noqa: B008 - it is frozen
    probe: str = "linear",
    estimator: str = "study",
) -> str:
    """`why`, with the component's name, and then the `advice` or else the study's remedy."""
    if not (known := _known(components)):
        return "The risk was not decomposed."
    if max(known.values()) <= 0:
        return advice or "No component is above zero: the probes make no errors on these data."
    if not (largest := _largest(known, intervals)):
        return advice or "The data are too few to tell where the error comes from."
    name = "approx + usability" if largest == "usability" and "approx" not in known else largest
    cause = why(known, intervals, target, probe, estimator)
    return f"{cause} That part is called {name}. {advice or REMEDIES[largest]}"


def _known(components: Mapping[str, float | None]) -> dict[str, float]:
    values = ((name, components.get(name)) for name in COMPONENTS)
    return {name: value for name, value in values if value is not None and not math.isnan(value)}


def _largest(known: Mapping[str, float], intervals: Mapping[str, Interval] | None) -> str | None:
    largest = max(known, key=known.__getitem__, default=None)
    is_sure = largest and known[largest] > 0 and not (intervals and intervals[largest][0] <= 0)
    return largest if is_sure else None
