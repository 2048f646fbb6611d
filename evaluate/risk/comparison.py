"""Advice for encoders that were tested on the same images: which to take, and what each step would buy."""

from collections.abc import Mapping
from dataclasses import replace

from .advice import Advice
from .counting import paired_p_value, tested_labels
from .next_step import FACTOR, MUCH, NOTICEABLE, floor_is, labels_buy
from .result import Decomposition

_SIGNIFICANCE = 0.05
# A floor is good up to this share of the error of guessing, and poor from that one.
_GOOD, _POOR = 0.1, 0.5


def compared(results: Mapping[str, Decomposition]) -> dict[str, Decomposition]:
    """The results in the same order, with advice that takes the others into account.

    That of the encoder with the lowest test error is the recommendation for the whole run.
    """
    if len(results) < 2:
        return dict(results)
    best, *others = ranked = sorted(results, key=lambda name: results[name].risk)
    advice = {name: _for_another(results[name], results[best]) for name in others}
    advice[best] = _for_the_best([results[name] for name in ranked])
    return {name: replace(result, advice=advice[name]) for name, result in results.items()}


def _for_the_best(ranked: list[Decomposition]) -> Advice:
    best, second = ranked[:2]
    if not best.beats_guessing:
        return replace(best.advice, text=f"None of these encoders can be recommended. {best.advice}")
    p, lead = _p_value(best, second), second.risk - best.risk
    if p < _SIGNIFICANCE:
        choice = f"Use {best.encoder}. Its lead of {lead:.1f} points over {second.encoder} is real"
    else:
        choice = (
            f"Use {best.encoder} or {second.encoder}: their difference of {lead:.1f} points may be chance"
        )
    step = _with_no_better_encoder(best, ranked)
    return replace(step, text=f"{choice} (paired test, {_p_text(p)}). {step}")


def _with_no_better_encoder(result: Decomposition, everyone: list[Decomposition]) -> Advice:
    """The encoder's own advice, with fine-tuning in place of another encoder where no floor is good."""
    curve, own, guessing = result.curve, result.advice, result.baseline
    if curve is None or guessing is None or own.action not in ("labels", "encoder"):
        return own
    good = max(_GOOD * guessing, 2 * NOTICEABLE)
    # A floor whose interval reaches 0 is only an upper bound.
    if any(each.floor <= good or each.intervals["floor"][0] == 0 for each in everyone):
        if own.action == "labels" or curve.gain(FACTOR) < MUCH:
            return own
        return Advice("labels", f"Label more images. {labels_buy(curve)} {floor_is(result)}")
    outlook = f"{labels_buy(curve)} {floor_is(result)}"
    if own.action == "labels" or (curve.gain(FACTOR) >= MUCH and result.floor < _POOR * guessing):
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
    if (p := _p_value(best, result)) >= _SIGNIFICANCE:
        if own.action in ("labels", "encoder") and curve and curve.gain(FACTOR) >= max(lead, MUCH):
            own = Advice("labels", labels_buy(curve))
        tie = f"It is {lead:.1f} points behind {best.encoder}, which may be chance ({_p_text(p)})."
        return replace(own, text=f"{tie} {own}")
    switch = f"Switching to {best.encoder} gains {lead:.1f} points."
    if own.action == "shift":
        return Advice("shift" if result.enc_gen > lead else "encoder", f"{switch} {own}")
    if not result.beats_guessing:
        return Advice("encoder", f"{switch} This probe is no better than guessing.")
    if curve is None:
        return Advice("encoder" if lead >= result.probe_gen else own.action, f"{switch} {own}")
    if (gain := curve.gain(FACTOR)) > lead:
        return Advice("labels", f"{switch} Ten times the labels would gain more, about {gain:.0f}.")
    labels = f"about {gain:.0f}" if gain >= NOTICEABLE else "less than one"
    return Advice("encoder", f"{switch} Ten times the labels would gain {labels}, and not catch up.")


def _p_value(first: Decomposition, second: Decomposition) -> float:
    assert first.predictions is not None
    assert second.predictions is not None
    labels = tested_labels(first.predictions, first.provenance.metric)
    return paired_p_value(first.predictions.wrong, second.predictions.wrong, labels)


def _p_text(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.2g}"
