"""The one answer that the terminal, the JSON and the report give, in everyday words."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ... import zoo
from ..classifier.familiarity import are_many
from ..features.specs import Encoder
from ..judge.rates import Rate
from ..targets.base import ClassFigures, shorten
from .causes import diagnose, why
from .result import COMPONENTS, YOUR_DATA, Advice, Decomposition, Verdict

# A class is not good enough if its recall or precision is under the first of these, and surely under the
# second. With fewer test images than `_RARE`, it is otherwise too rarely tested to say.
_WEAK, _SURELY_UNDER, _RARE = 80, 90, 10
_NAMED = 5
# The encoders to try next, by their cost. None is advised in place of one that is over a fifth larger.
_STRONGER, _LARGER = ("siglip2_vitb16", "dinov2_vitb14", "dinov2_vitl14", "siglip2_so400m14"), 1.2


def advised(result: Decomposition, advice: Advice, tried: Sequence[str] = ()) -> Decomposition:
    """The result with this advice, and its diagnosis and verdict. They advise no encoder that was `tried`."""
    parts = {name: getattr(result, name) for name in COMPONENTS}
    about = result.intervals, result.target, result.provenance.probe, result.estimator
    shortfalls = {name: text for name, each in result.classes.items() if (text := _shortfall(each))}
    weak = sorted(shortfalls, key=lambda name: result.classes[name].f1 or 0)
    rare = [name for name, each in result.classes.items() if each.n_images < _RARE and name not in shortfalls]
    verdict = Verdict(
        result=_headline(result),
        choice=advice.choice,
        cautions=(*result.cautions, *_on_test_images(result)),
        weak=_first_few([f"{shorten(name, 60)} ({shortfalls[name]})" for name in weak]),
        untested=_first_few([f"{shorten(name, 60)} ({result.classes[name].n_images})" for name in rare]),
        why=_cause(why(parts, *about), why(parts, None, *about[1:])) if advice.has_forecast else "",
        step=advice.text,
        command=_command(result, advice, tried),
    )
    # An encoder that is surely no better than guessing has no forecast, but the cause is known.
    knows_cause = advice.has_forecast or (advice.action == "encoder" and not advice.instead)
    diagnosis = diagnose(parts, str(advice), *about) if knows_cause else str(advice)
    return replace(result, advice=advice, diagnosis=diagnosis, verdict=verdict)


def _cause(sure: str, likeliest: str) -> str:
    return sure or (likeliest and f"The images are too few to be sure, but it seems that t{likeliest[1:]}")


def _headline(result: Decomposition) -> str:
    target, (low, high) = result.target, result.intervals["risk"]
    meaning = target.error_is + (", with every class counting equally" if target.metric == "balanced" else "")
    if target.unit != "%":
        meaning += f", in the unit of {target.unit!r}"
    guessing = "" if result.baseline is None else (
        f" Guessing, which {target.guessing}, has an error of {target.show(result.baseline)}."
    )  # fmt: skip
    return (
        f"On new photos like these, expect an error of {target.show(result.risk)} (95% range: "
        f"{target.figure(low)} to {target.figure(high)}, from {result.n_test:,} test images). The error is "
        f"{meaning}.{guessing}"
    )


def _shortfall(figures: ClassFigures) -> str:
    """How a class or a tag is not good enough; empty if it may be."""
    recall, precision, images = figures.recall, figures.precision, figures.n_images
    if recall is not None and _is_weak(recall, images):
        return f"{round(recall * images / 100):,} of {images:,} found"
    if recall and precision and _is_weak(precision, given := round(recall * images / precision)):
        return f"right {round(precision * given / 100):,} of the {given:,} times that it is given"
    return ""


def _is_weak(share: float, images: int) -> bool:
    return images > 1 and share < _WEAK and Rate(share, images).interval[1] < _SURELY_UNDER


def _first_few(names: list[str]) -> str:
    rest = f" and {len(names) - _NAMED:,} more" if len(names) > _NAMED else ""
    return ", ".join(names[:_NAMED]) + rest


def _on_test_images(result: Decomposition) -> Iterator[str]:
    if (table := result.predictions) is None:
        return
    if "group" in table and 2 * (groups := table["group"].nunique()) <= result.n_test:
        yield (
            f"The test images are of only {groups:,} separate subjects. The range allows for that. To narrow "
            "it, test on more subjects rather than on more photos of these."
        )
    if are_many(strangers := int(table["unfamiliar"].sum()) if "unfamiliar" in table else 0, len(table)):
        yield f"{strangers:,} of the test images are unfamiliar: they are unlike all training images."
    if worst := table.worst_slice():
        yield worst.describe(result.target)


def _command(result: Decomposition, advice: Advice, tried: Sequence[str]) -> str:
    """What to type for the advice. There is none for features or a module, which no command can be given."""
    encoder = result.classifier.encoder if result.classifier else None
    if encoder is None or not (name := encoder.members[0].zoo_name):
        return ""
    metric = " --metric balanced" if result.target.metric == "balanced" else ""
    fit, own = f"{YOUR_DATA}{metric}", shlex.quote(result.encoder if encoder.is_open else name)
    if advice.action == "head":  # `fit` would keep a read-out that the name gives, and so try no other head.
        free = shlex.quote(str(replace(encoder.spec, readout=None, framing=None)))
        return f"riskzoo fit {free} {fit} --output better.safetensors"
    if advice.action == "encoder":
        others = shlex.join([advice.instead] if advice.instead else _stronger(encoder, [name, *tried]))
        return others and f"riskzoo fit {others} {fit} --time 1h --output stronger.safetensors"
    if advice.action == "none":
        return f"riskzoo fit {own} {fit} --no-finetune --output model.safetensors"
    if advice.action == "unclear" and not result.beats_guessing and result.target.is_exclusive:
        return f"riskzoo audit {YOUR_DATA}"
    return f"riskzoo suggest {YOUR_DATA} --pool unlabelled/ --output to-label.csv"


def _stronger(encoder: Encoder, tried: Sequence[str]) -> list[str]:
    size = max((each.facts.n_parameters for each in encoder.members if each.facts), default=0)
    known = {re.split("[:@, ]", name)[0] for name in tried}
    return [n for n in _STRONGER if n not in known and _LARGER * zoo.record(n).n_parameters >= size][:2]
