"""The advice for one encoder on its own. `comparison` revises it where a run has several."""

from .advice import Action, Advice
from .diagnosis import COMPONENTS, REMEDIES
from .learning_curve import LearningCurve
from .result import Decomposition

# The advice weighs this many times the labels.
FACTOR = 10
# A change of fewer points than this is not worth acting on.
NOTICEABLE = 1.0
# One of this many points is worth it whatever the error.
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


def next_step(result: Decomposition, *, learns: bool, pretrained_on_train: bool) -> Advice:
    """The advice, given whether the probe beats guessing on held-out training rows (`learns`)."""
    if not result.beats_guessing:
        return _on_guessing(result)
    if result.enc_gen - _SURE * (result.enc_gen - result.intervals["enc_gen"][0]) > NOTICEABLE:
        return _on_shift(result, pretrained_on_train)
    if (curve := result.curve) is None:
        return _from_training_error(result)
    if not learns:
        return Advice(
            "labels",
            f"The probe beats guessing on the test images, but {result.n_train:,} training images are too "
            "few to tell how far its error can fall. Label more of them.",
        )
    gain, (low, high) = curve.gain(FACTOR), result.intervals["floor"]
    outlook = f"{labels_buy(curve)} {floor_is(result)}"
    if gain >= max(NOTICEABLE, _WORTHWHILE * curve.held_out):
        is_slight = gain < MUCH and result.floor > result.probe_gen
        step = "More labels would help a little." if is_slight else "Label more images."
        return Advice("labels", f"{step} {outlook}")
    if max(result.risk, curve.held_out) <= 2 * NOTICEABLE and high <= 5 * NOTICEABLE:
        return Advice("none", f"Little is left to gain: the error is already {result.risk:.1f}%.")
    if low > NOTICEABLE:
        return Advice("encoder", f"Try a stronger encoder, or fine-tune this one. {outlook}")
    return Advice("unclear", f"These images are too few to tell what would help. {floor_is(result)}")


def labels_buy(curve: LearningCurve) -> str:
    """What `FACTOR` times the labels would do, in a sentence."""
    gain, later = curve.gain(FACTOR), curve.error(FACTOR)
    if gain < NOTICEABLE:
        return "Ten times the labels would gain less than a point."
    if curve.risk - later < gain / 2:
        return (
            f"Ten times the labels would take the error on held-out training images from {curve.held_out:.1f}"
            f"% to about {curve.held_out - gain:.0f}%; the test images are easier than those."
        )
    return f"Ten times the labels would take the error from {curve.risk:.1f}% to about {later:.0f}%."


def floor_is(result: Decomposition) -> str:
    """The floor and its interval, in a sentence."""
    low, high = result.intervals["floor"]
    return f"With unlimited labels, about {result.floor:.0f}% would remain ({low:.0f} to {high:.0f})."


def _on_guessing(result: Decomposition) -> Advice:
    assert result.baseline is not None
    errors = (
        f"its error is {result.risk:.1f}% on {result.n_test:,} test images, and that of always answering the "
        f"commonest class is {result.baseline:.1f}%."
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
    low, high = result.intervals["enc_gen"]
    memorised = ", or the encoder has memorised those" if pretrained_on_train else ""
    return Advice(
        "shift",
        f"The test images are shifted: they differ from the training images{memorised}, which costs "
        f"{result.enc_gen:.1f} points ({low:.0f} to {high:.0f}). Label images like the test images and train "
        "on them too; more of the present kind will not close that gap.",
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
