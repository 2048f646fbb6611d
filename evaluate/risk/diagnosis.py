"""The decomposition in a sentence. The remedies are the findings of Dubois, Hashimoto and Liang (2023)."""

import math
from collections.abc import Mapping

from .components import Interval

COMPONENTS = ("approx", "usability", "probe_gen", "enc_gen")

_MEANINGS = {
    "approx": "even with supervision, this architecture makes these errors.",
    "usability": "a linear probe cannot separate the classes in these features.",
    "probe_gen": "the probe has too few labels to reach its best.",
    "enc_gen": "test images are harder than held-out training images.",
}
REMEDIES = {
    "approx": "Try a larger architecture or image size, and look for wrong labels.",
    "usability": "More labels will help little. Change the encoder: the study found that more dimensions "
    "(such as a concatenated read-out), more views and an MLP projection head in pretraining reduce it.",
    "probe_gen": "More labels will help. The study found that fewer dimensions also reduce it.",
    "enc_gen": "Look for a shift between the two sets, or an encoder that memorised the training images; the "
    "study found this component small throughout.",
}


def diagnose(
    components: Mapping[str, float | None],
    intervals: Mapping[str, Interval] | None = None,
    advice: str | None = None,
) -> str:
    """Which component is the largest and what that means, then the `advice` or else the study's remedy.

    A missing component is None or NaN.
    """
    known = {
        name: value
        for name in COMPONENTS
        if (value := components.get(name)) is not None and not math.isnan(value)
    }
    if not known:
        return "The risk was not decomposed."
    largest = max(known, key=known.__getitem__)
    if known[largest] <= 0:
        return advice or "No component is above zero: the probes make no errors on these data."
    if intervals and intervals[largest][0] <= 0:
        return (
            advice
            or f"The data are too few to tell: even the interval of {largest}, the largest, holds zero."
        )
    name = "usability, with approx in it," if largest == "usability" and "approx" not in known else largest
    among = "" if set(COMPONENTS[1:]) <= set(known) else " of those measured"
    found = f"{name} is the largest component{among} ({known[largest]:.1f} points): {_MEANINGS[largest]}"
    return f"{found} {advice or REMEDIES[largest]}"
