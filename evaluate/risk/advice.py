"""What to do next, for one encoder and for several. The remedies are the findings of the study."""

from collections.abc import Mapping
from dataclasses import replace

from ..judge.rates import paired_p_value
from .causes import REMEDIES
from .learning_curve import LearningCurve, remaining
from .result import COMPONENTS, Action, Advice, Decomposition
from .verdict import advised

# The advice weighs this many times the labels.
FACTOR = 10
# A change of one `Target.point` is worth acting on, and one of this many is worth it whatever the error.
MUCH = 3.0
# Labels are the next step if they would remove this share of the held-out error.
_WORTHWHILE = 0.2
# With fewer labels than this, and than features, the floor comes out too high and a better head does not pay.
_FEW_LABELS = 300
# An error above this share of that of guessing is of next to no use.
_HOPELESS = 0.7
# A shift overrides all other advice, so it must clear this many times its 95% interval: a 99% interval.
_SURE = 1.3
_STUDY_ACTIONS: dict[str, Action] = {
    "approx": "encoder", "usability": "encoder", "probe_gen": "labels", "enc_gen": "shift",
}  # fmt: skip
_SIGNIFICANCE = 0.05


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
    if not learns and result.n_train < _FEW_LABELS:
        return Advice(
            "labels",
            f"Label more images. {result.n_train:,} training images are too few to tell how far the error "
            "can fall.",
            has_forecast=False,
        )
    gain, (low, high) = _gain(result), result.intervals["floor"]
    if gain >= max(point, _WORTHWHILE * held_out):
        if result.curve and result.risk - result.curve.error(FACTOR) < point:
            return Advice(
                "labels",
                f"Label more images. The classifier errs on {held_out:.0f}% of training images that it has "
                "not seen, so these test images were easier than most, and cannot show the gain.",
                has_forecast=False,
            )
        step = "Label more images."
        if result.floor > result.probe_gen:  # The largest cause is another, but no cure for that is as sure.
            step = (
                "More labels would help a little."
                if gain < MUCH * point
                else f"{step} That is the surest gain."
            )
        return Advice("labels", f"{step} {_outlook(result)}".strip())
    if max(result.risk, held_out) <= 2 * point and high <= 5 * point:
        return Advice(
            "none", f"Little is left to gain: the error is already {result.target.show(result.risk)}."
        )
    if result.n_train < min(_FEW_LABELS, result.z_dim):
        return Advice(
            "labels",
            f"Label more images. With only {result.n_train:,}, that usually gains more than a better "
            "classifier does, though they are too few to tell how much.",
            has_forecast=False,
        )
    if low > point and has_better_head:
        step = (
            "Try a better classifier on the same encoder, one that also learns where in the picture to look."
        )
        return Advice("head", f"{step} {_outlook(result)}".strip())
    if low > point:
        return Advice("encoder", f"Try a stronger encoder. {_outlook(result)}".strip())
    step = f"These images are too few to tell what would help, so label more. {_floor_is(result)}"
    return Advice("unclear", step.strip(), has_forecast=False)


def _gain(result: Decomposition) -> float:
    """What `FACTOR` times the labels would gain. Without a curve, that is a guess which is never printed."""
    return result.curve.gain(FACTOR) if result.curve else result.probe_gen * (1 - remaining(FACTOR))


def _outlook(result: Decomposition) -> str:
    return f"{_labels_buy(result.curve)} {_floor_is(result)}" if result.curve else _floor_is(result)


def _labels_buy(curve: LearningCurve) -> str:
    if curve.risk - (later := curve.error(FACTOR)) < 1:
        return "Ten times the labels would gain less than a point."
    return f"Ten times the labels would take the error from {curve.risk:.1f}% to about {later:.1f}%."


def _floor_is(result: Decomposition) -> str:
    if result.floor > result.risk:  # The test images were easier than most, so the floor would only mislead.
        return ""
    floor = result.target.show(result.floor, 0)
    return f"With unlimited labels, about {floor} would remain ({_ends(result, 'floor')})."


def _ends(result: Decomposition, name: str) -> str:
    return " to ".join(result.target.figure(end, 0) for end in result.intervals[name])


def _on_guessing(result: Decomposition) -> Advice:
    assert result.baseline is not None
    found = "The classifier is no better than guessing, as far as these data can tell."
    if result.risk < _HOPELESS * result.baseline:
        text = "Label more images. These are too few to tell whether it beats guessing."
        return Advice("labels", text, has_forecast=False)
    if result.intervals["floor"][0] > _HOPELESS * result.baseline:
        text = f"{found} Check that the labels are right, then try another encoder."
        return Advice("encoder", text, has_forecast=False)
    text = f"{found} The cause may be the encoder, wrong labels, or too few images."
    return Advice("unclear", text, has_forecast=False)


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
    return {name: advised(result, advice[name], ranked) for name, result in results.items()}


def _for_the_best(ranked: list[Decomposition]) -> Advice:
    best, second = ranked[:2]
    if not best.beats_guessing:
        return replace(best.advice, choice="None of these encoders can be recommended.")
    p, lead = _p_value(best, second), best.target.show_gap(second.risk - best.risk)
    doubt = "is real" if p < _SIGNIFICANCE else "may be chance"
    choice = (
        f"{best.encoder} is the best of these {len(ranked):,}. Its lead of {lead} over {second.encoder} "
        f"{doubt} (paired test, {_p_text(p)})."
    )
    return replace(best.advice, choice=choice)


def _for_another(result: Decomposition, best: Decomposition) -> Advice:
    own, curve, lead = result.advice, result.curve, result.risk - best.risk
    if not best.beats_guessing:
        return own
    gap = result.target.show_gap(lead)
    if (p := _p_value(best, result)) >= _SIGNIFICANCE:
        return replace(own, choice=f"It is {gap} behind {best.encoder}, which may be chance ({_p_text(p)}).")
    own = replace(own, choice=f"Switching to {best.encoder} gains {gap}.")
    if own.action == "shift":
        is_ahead = result.enc_gen > lead
    else:
        gain = curve.gain(FACTOR) if curve else result.probe_gen
        is_ahead = result.beats_guessing and gain > lead
    if is_ahead:
        return own
    outlook = _labels_buy(curve) if curve and own.has_forecast else ""
    return replace(own, action="encoder", text=f"Take that encoder. {outlook}".strip(), instead=best.encoder)


def _p_value(first: Decomposition, second: Decomposition) -> float:
    assert first.predictions is not None
    assert second.predictions is not None
    labels = first.predictions.tested(first.provenance.metric)
    return paired_p_value(first.predictions.errors, second.predictions.errors, labels)


def _p_text(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.2g}"
