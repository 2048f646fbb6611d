"""Decompositions on the terminal and as JSON."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict

from rich.text import Text

from ..analysis.extrapolation import Forecast, forecast
from ..analysis.palette import COLORS, meanings
from ..analysis.table.units import error_unit
from ..errors import InputError
from ..risk.result import Decomposition
from .mistakes import print_mistakes
from .output import MISSING, number, paragraph, print_json, print_table, print_verdict, say

# A shade each, so that the bars also read without colour.
_SHADES = {"approx": "▒", "usability": "█", "probe_gen": "░", "enc_gen": "▓"}
_BAR_WIDTH = 20
_MAX_CLASSES = 12


def show(
    results: Sequence[Decomposition], as_json: bool, *, details: bool, has_budgets: bool = False
) -> None:
    """Print the best encoder's verdict and the components, and then the details if they are wanted.

    The errors at other budgets are no detail if the user `has_budgets` of their own.
    """
    if as_json:
        print_json(
            [{**result.to_dict(), "forecast": [*map(asdict, _forecast(result))]} for result in results]
        )
        return
    best, *others = sorted(results, key=lambda result: result.risk)
    print_verdict(best.verdict.parts)
    say()
    say(f"{best.n_train:,} training and {best.n_test:,} test images {str(best.target).partition(':')[0]}.")
    kind = "Balanced error (the mean over classes)" if best.provenance.metric == "balanced" else "Error"
    unit = error_unit(best.target.unit)
    say(f"{kind} in {unit}, ± the wider side of its 95% interval. Estimator: {best.estimator}.\n")
    print_components(results)
    if details or has_budgets:
        _print_budgets(results)
    if details:
        _print_mistakes(best)
        for result in others:
            say(f"\n{result.encoder}: {result.advice}")

    def notes(result: Decomposition) -> list[str]:
        skipped = result.skipped if has_budgets else {}
        unsaid = [each for each in result.notes if details or each not in result.cautions]
        return [*unsaid, *(f"{budget} was skipped: {reason}" for budget, reason in skipped.items())]

    _print_notes(results, notes)
    if not details:
        budgets = "" if has_budgets else ", and the errors with fewer and more labels"
        say(f"\n--details adds each class and the worst mistakes{budgets}.")


def _print_mistakes(best: Decomposition) -> None:
    _print_classes(best)
    if not best.classes:
        paragraph(f"\n{best.target.sum_up(best.figures)}")
    if best.predictions is not None and best.predictions.wrong.any():
        say()
        print_mistakes(best.predictions)


def print_components(results: Sequence[Decomposition]) -> None:
    """A row and a bar for each result, and what the columns mean."""
    has_approx = any(result.approx is not None for result in results)
    shades = {name: shade for name, shade in _SHADES.items() if has_approx or name != "approx"}
    longest = max(sum(max(getattr(result, name) or 0, 0) for name in shades) for result in results)
    others = {"guessing": "baseline"} | ({} if results[0].knn is None else {"kNN": "knn"})
    rows: list[list[str | Text]] = []
    for result in results:
        bar, total = Text(), 0.0
        for name, shade in shades.items():
            total += max(getattr(result, name) or 0, 0)
            bar.append(shade * (round(_BAR_WIDTH * total / (longest or 1)) - len(bar)), COLORS[name])
        figures = (_estimate(result, name) for name in (*shades, "risk"))
        rows.append(
            [
                result.encoder,
                *figures,
                *(_figure(result, getattr(result, name)) for name in others.values()),
                bar,
            ]
        )
    header = [
        "encoder",
        *(f"{shade} {name}" for name, shade in shades.items()),
        "risk",
        *others,
        "",
    ]
    print_table(header, rows, left=(0, len(header) - 1))
    words = meanings(of_classes=results[0].target.is_exclusive)
    causes = "; ".join(f"{name}: {words[name]}" for name in shades)
    paragraph(
        f"\nThe risk is the test error, and the sum of its causes ({causes})."
        + (" kNN is a vote of the 20 nearest training images." if "kNN" in others else "")
    )


def _figure(result: Decomposition, error: float | None) -> str:
    return MISSING if error is None else result.target.figure(error, 2)


def _estimate(result: Decomposition, name: str) -> str:
    if (value := getattr(result, name)) is None:
        return MISSING
    low, high = result.intervals[name]
    return f"{_figure(result, value)} ±{_figure(result, max(value - low, high - value))}"


def _print_budgets(results: Sequence[Decomposition]) -> None:
    forecasts = [_forecast(result) for result in results]
    fewer = [point.budget for point in results[0].few_shot]
    more = [f"{point.factor:g}x labels" for point in max(forecasts, key=len)]
    if not (fewer or more):
        return
    rows = []
    for result, points in zip(results, forecasts, strict=True):
        measured = [
            f"{_figure(result, point.error)} ±{_figure(result, point.spread)}".removesuffix(f" ±{MISSING}")
            for point in result.few_shot
        ]
        guessed = [f"{point.error:.1f} ({point.low:.1f} to {point.high:.1f})" for point in points]
        rows.append([result.encoder, *measured, *(guessed or [MISSING] * len(more))])
    say()
    if fewer:
        say("With fewer labels: the mean ± the standard deviation over draws of them.")
    if more:
        say("With more labels: an extrapolation, and its 90% range.")
    say()
    print_table(["encoder", *fewer, *more], rows)


def _print_classes(result: Decomposition) -> None:
    """The classes that the probe finds least often come first."""
    tested = [(name, each) for name, each in result.classes.items() if each.n_images]
    if not tested:
        return
    one, several = ("class", "classes") if result.target.is_exclusive else ("tag", "tags")
    shown = sorted(tested, key=lambda pair: pair[1].recall or 0)[:_MAX_CLASSES]
    which = f"Each {one}" if len(shown) == len(tested) else f"The {len(shown)} hardest {several}"
    summary = result.target.sum_up(result.figures) or f"Macro-F1 is {number(result.macro_f1, '.1f')}."
    say(f"\n{which} under {result.encoder}, in percent. {summary}\n")
    print_table(
        [one, "test images", "recall", "precision"],
        [
            [str(name), f"{each.n_images:,}", number(each.recall, ".1f"), number(each.precision, ".1f")]
            for name, each in shown
        ],
    )


def _forecast(result: Decomposition) -> list[Forecast]:
    try:
        return forecast(result) if result.advice.has_forecast else []
    except InputError:
        return []


def _print_notes(results: Sequence[Decomposition], notes: Callable[[Decomposition], Iterable[str]]) -> None:
    """Print each note once, with the encoders that it is about unless it is about all."""
    about: dict[str, list[str]] = {}
    for result in results:
        for text in notes(result):
            about.setdefault(text, []).append(result.encoder)
    if about:
        say()
    for text, names in about.items():
        label = "Note" if len(names) == len(results) else f"Note on {', '.join(names)}"
        paragraph(f"{label}: {text}")
