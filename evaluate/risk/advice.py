"""What to do next, for one encoder and for several. The remedies are the findings of the study."""

import math
from collections.abc import Mapping
from dataclasses import replace

from ..judge.rates import Interval, paired_p_value
from ..targets.base import Target
from ..targets.classes import Classes
from .learning_curve import LearningCurve, remaining
from .result import COMPONENTS, Action, Advice, Decomposition

# The advice weighs this many times the labels.
FACTOR = 10
# A change of one `Target.point` is worth acting on, and one of this many is worth it whatever the error.
MUCH = 3.0
# Labels are the next step if they would remove this share of the held-out error.
_WORTHWHILE = 0.2
# An error above this share of that of guessing is of next to no use.
_HOPELESS = 0.7
# A shift overrides all other advice, so it must clear this many times its 95% interval: a 99% interval.
_SURE = 1.3
_STUDY_ACTIONS: dict[str, Action] = {
    "approx": "encoder", "usability": "encoder", "probe_gen": "labels", "enc_gen": "shift",
}  # fmt: skip
_SIGNIFICANCE = 0.05
# A floor is good up to this share of the error of guessing, and poor from that one.
_GOOD, _POOR = 0.1, 0.5
_MEANINGS = {
    "approx": "even with supervision, this architecture makes these errors.",
    "usability": "{probe} cannot separate the classes in these features.",
    "probe_gen": "the probe has too few labels to reach its best.",
    "enc_gen": "test images are harder than held-out training images.",
}
_OTHER_MEANINGS = {"usability": "{probe} cannot read the labels from these features."}
_PROBES = {"linear": "a linear probe", "attention": "an attention probe", "finetune": "even fine-tuning"}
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
    target: Target = Classes(()),  # noqa: B008 - it is frozen
    probe: str = "linear",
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
    meaning = _MEANINGS[largest] if target.is_exclusive else _OTHER_MEANINGS.get(largest, _MEANINGS[largest])
    meaning = meaning.format(probe=_PROBES.get(probe, "the probe"))
    found = f"{name} is the largest component{among} ({target.show_gap(known[largest])}): {meaning}"
    return f"{found} {advice or REMEDIES[largest]}"


def advised(result: Decomposition, advice: Advice) -> Decomposition:
    """The result with this advice, and the diagnosis that ends in it."""
    components = {name: getattr(result, name) for name in COMPONENTS}
    diagnosis = diagnose(components, result.intervals, str(advice), result.target, result.provenance.probe)
    return replace(result, advice=advice, diagnosis=diagnosis)


def next_step(
    result: Decomposition, *, learns: bool, pretrained_on_train: bool, has_better_head: bool
) -> Advice:
    """The advice for one encoder, given whether its probe beats guessing on held-out rows (`learns`).

    `has_better_head` says that heads which read more of this encoder are still untried.
    """
    point, held_out = result.target.point, result.risk - result.enc_gen
    if not result.beats_guessing:
        return _on_guessing(result)
    if result.enc_gen - _SURE * (result.enc_gen - result.intervals["enc_gen"][0]) > point:
        return _on_shift(result, pretrained_on_train)
    if result.estimator == "study":
        return _from_training_error(result)
    if not learns:
        return Advice(
            "labels",
            f"The probe beats guessing on the test images, but {result.n_train:,} training images are too "
            "few to tell how far its error can fall. Label more of them.",
        )
    gain, (low, high) = _gain(result), result.intervals["floor"]
    if gain >= max(point, _WORTHWHILE * held_out):
        is_slight = gain < MUCH * point and result.floor > result.probe_gen
        step = "More labels would help a little." if is_slight else "Label more images."
        return Advice("labels", f"{step} {_outlook(result)}")
    if max(result.risk, held_out) <= 2 * point and high <= 5 * point:
        return Advice(
            "none", f"Little is left to gain: the error is already {result.target.show(result.risk)}."
        )
    if low > point and has_better_head:
        step = "Try a better head on this encoder, with --probe attention or `riskzoo fit`."
        return Advice("head", f"{step} {_outlook(result)}")
    if low > point:
        or_else = "" if result.provenance.probe == "finetune" else ", or fine-tune this one"
        return Advice("encoder", f"Try a stronger encoder{or_else}. {_outlook(result)}")
    return Advice("unclear", f"These images are too few to tell what would help. {_floor_is(result)}")


def _gain(result: Decomposition) -> float:
    """What `FACTOR` times the labels would gain. Without a curve, that is a guess which is never printed."""
    return result.curve.gain(FACTOR) if result.curve else result.probe_gen * (1 - remaining(FACTOR))


def _outlook(result: Decomposition) -> str:
    return f"{_labels_buy(result.curve)} {_floor_is(result)}" if result.curve else _floor_is(result)


def _labels_buy(curve: LearningCurve) -> str:
    gain, later = curve.gain(FACTOR), curve.error(FACTOR)
    if gain < 1:
        return "Ten times the labels would gain less than a point."
    if curve.risk - later < gain / 2:
        return (
            f"Ten times the labels would take the error on held-out training images from {curve.held_out:.1f}"
            f"% to about {curve.held_out - gain:.0f}%; the test images are easier than those."
        )
    return f"Ten times the labels would take the error from {curve.risk:.1f}% to about {later:.0f}%."


def _floor_is(result: Decomposition) -> str:
    floor = result.target.show(result.floor, 0)
    return f"With unlimited labels, about {floor} would remain ({_ends(result, 'floor')})."


def _ends(result: Decomposition, name: str) -> str:
    return " to ".join(result.target.figure(end, 0) for end in result.intervals[name])


def _on_guessing(result: Decomposition) -> Advice:
    assert result.baseline is not None
    errors = (
        f"its error is {result.target.show(result.risk)} on {result.n_test:,} test images, and that of "
        f"guessing, which {result.target.guessing}, is {result.target.show(result.baseline)}."
    )
    if result.risk < _HOPELESS * result.baseline:
        return Advice(
            "unclear", f"These images are too few to tell whether the probe beats guessing: {errors}"
        )
    found = f"The probe is no better than guessing, as far as these data can tell: {errors}"
    if result.intervals["floor"][0] > _HOPELESS * result.baseline:
        return Advice("encoder", f"{found} Check that the labels are right, then try another encoder.")
    return Advice("unclear", f"{found} The cause may be the encoder, wrong labels, or too few images.")


def _on_shift(result: Decomposition, pretrained_on_train: bool) -> Advice:
    memorised = ", or the encoder has memorised those" if pretrained_on_train else ""
    return Advice(
        "shift",
        f"The test images are shifted: they differ from the training images{memorised}, which costs "
        f"{result.target.show_gap(result.enc_gen)} ({_ends(result, 'enc_gen')}). Label images like the test "
        "images and train on them too; more of the present kind will not close that gap.",
    )


def _from_training_error(result: Decomposition) -> Advice:
    """The study's estimator has no curve, so the largest component decides."""
    if result.risk == 0:
        return Advice("none", "The probe makes no errors on the test images.")
    if result.floor == 0:
        return Advice(
            "unclear",
            "The training error is zero, so the study's estimator cannot tell weak features from too few "
            "labels. The estimator 'curve' can.",
        )
    largest = max(COMPONENTS, key=lambda name: getattr(result, name) or 0)
    if result.intervals[largest][0] <= 0:
        return Advice("unclear", "These images are too few to tell what would help.")
    return Advice(_STUDY_ACTIONS[largest], REMEDIES[largest])


def compared(results: Mapping[str, Decomposition]) -> dict[str, Decomposition]:
    """The results in the same order, with advice that takes the others into account.

    That of the encoder with the lowest test error is the recommendation for the whole run.
    """
    if len(results) < 2:
        return dict(results)
    best, *others = ranked = sorted(results, key=lambda name: results[name].risk)
    advice = {name: _for_another(results[name], results[best]) for name in others}
    advice[best] = _for_the_best([results[name] for name in ranked])
    return {name: advised(result, advice[name]) for name, result in results.items()}


def _for_the_best(ranked: list[Decomposition]) -> Advice:
    best, second = ranked[:2]
    if not best.beats_guessing:
        return replace(best.advice, text=f"None of these encoders can be recommended. {best.advice}")
    p, lead = _p_value(best, second), best.target.show_gap(second.risk - best.risk)
    if p < _SIGNIFICANCE:
        choice = f"Use {best.encoder}. Its lead of {lead} over {second.encoder} is real"
    else:
        choice = f"Use {best.encoder} or {second.encoder}: their difference of {lead} may be chance"
    step = _with_no_better_encoder(best, ranked)
    return replace(step, text=f"{choice} (paired test, {_p_text(p)}). {step}")


def _with_no_better_encoder(result: Decomposition, everyone: list[Decomposition]) -> Advice:
    """The encoder's own advice, with fine-tuning in place of another encoder where no floor is good."""
    own, guessing, point = result.advice, result.baseline, result.target.point
    if result.estimator == "study" or guessing is None or own.action not in ("labels", "head", "encoder"):
        return own
    good, gains_much, outlook = (
        max(_GOOD * guessing, 2 * point),
        _gain(result) >= MUCH * point,
        _outlook(result),
    )
    # A floor whose interval reaches 0 is only an upper bound.
    if any(each.floor <= good or each.intervals["floor"][0] == 0 for each in everyone):
        if own.action == "labels" or not gains_much:
            return own
        return Advice("labels", f"Label more images. {outlook}")
    if own.action == "labels" or (gains_much and result.floor < _POOR * guessing):
        return Advice(
            "labels", f"Label more images. {outlook} No encoder here has a low floor, so try fine-tuning too."
        )
    return Advice(
        "finetune", f"No encoder here has a low floor, so try fine-tuning (`riskzoo fit`). {outlook}"
    )


def _for_another(result: Decomposition, best: Decomposition) -> Advice:
    own, curve, lead = result.advice, result.curve, result.risk - best.risk
    if not best.beats_guessing:
        return own
    gap = result.target.show_gap(lead)
    if (p := _p_value(best, result)) >= _SIGNIFICANCE:
        if own.action in ("labels", "head", "encoder") and curve and curve.gain(FACTOR) >= max(lead, MUCH):
            own = Advice("labels", _labels_buy(curve))
        tie = f"It is {gap} behind {best.encoder}, which may be chance ({_p_text(p)})."
        return replace(own, text=f"{tie} {own}")
    switch = f"Switching to {best.encoder} gains {gap}."
    if own.action == "shift":
        return Advice("shift" if result.enc_gen > lead else "encoder", f"{switch} {own}")
    if not result.beats_guessing:
        return Advice("encoder", f"{switch} This probe is no better than guessing.")
    if curve is None:
        return Advice("encoder" if lead >= result.probe_gen else own.action, f"{switch} {own}")
    if (gain := curve.gain(FACTOR)) > lead:
        return Advice("labels", f"{switch} Ten times the labels would gain more, about {gain:.0f}.")
    labels = f"about {gain:.0f}" if gain >= 1 else "less than one"
    return Advice("encoder", f"{switch} Ten times the labels would gain {labels}, and not catch up.")


def _p_value(first: Decomposition, second: Decomposition) -> float:
    assert first.predictions is not None
    assert second.predictions is not None
    labels = first.predictions.tested(first.provenance.metric)
    return paired_p_value(first.predictions.errors, second.predictions.errors, labels)


def _p_text(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.2g}"
