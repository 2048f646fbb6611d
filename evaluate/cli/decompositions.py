"""Decompositions on the terminal and as JSON."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict

from rich.text import Text

from ..analysis.extrapolation import Forecast, forecast
from ..analysis.plots.style import COLORS
from ..errors import InputError
from ..risk.result import Decomposition
from .output import MISSING, console, number, print_json, print_table, say

# A shade each, so that the bars also read without colour.
_SHADES = {"approx": "▒", "usability": "█", "probe_gen": "░", "enc_gen": "▓"}
_BAR_WIDTH = 20


def show(results: Sequence[Decomposition], as_json: bool) -> None:
    """Print the components, the errors at other label budgets, the diagnosis and the notes."""
    if as_json:
        print_json(
            [{**result.to_dict(), "forecast": [*map(asdict, _forecast(result))]} for result in results]
        )
        return
    first = results[0]
    say(f"{first.n_train:,} training and {first.n_test:,} test images in {first.n_classes:,} classes.")
    say("Error in percent, ± the wider side of its 95% interval.\n")
    _print_components(results)
    _print_budgets(results)
    say()
    _print_once(results, lambda result: [result.diagnosis])
    say()
    skips = "{} was skipped: {}".format
    _print_once(
        results, lambda result: [*result.notes, *map(skips, result.skipped, result.skipped.values())], "Note"
    )


def _print_components(results: Sequence[Decomposition]) -> None:
    longest = max(sum(max(getattr(result, name) or 0, 0) for name in _SHADES) for result in results)
    rows: list[list[str | Text]] = []
    for result in results:
        bar, total = Text(), 0.0
        for name, shade in _SHADES.items():
            total += max(getattr(result, name) or 0, 0)
            bar.append(shade * (round(_BAR_WIDTH * total / (longest or 1)) - len(bar)), COLORS[name])
        rows.append([result.encoder, *(_estimate(result, name) for name in (*_SHADES, "risk")), bar])
    print_table(
        ["encoder", *(f"{shade} {name}" for name, shade in _SHADES.items()), "risk", ""], rows, left=(0, 6)
    )


def _estimate(result: Decomposition, name: str) -> str:
    if (value := getattr(result, name)) is None:
        return MISSING
    low, high = result.intervals[name]
    return f"{value:.2f} ±{max(value - low, high - value):.2f}"


def _print_budgets(results: Sequence[Decomposition]) -> None:
    if not results[0].few_shot:
        return
    forecasts = [_forecast(result) for result in results]
    ahead = [f"{point.factor:g}x labels" for point in max(forecasts, key=len)]
    rows = []
    for result, points in zip(results, forecasts, strict=True):
        measured = [
            f"{point.error:.2f} ±{number(point.spread)}".removesuffix(f" ±{MISSING}")
            for point in result.few_shot
        ]
        guessed = [f"{point.error:.1f} ({point.low:.1f} to {point.high:.1f})" for point in points]
        rows.append([result.encoder, *measured, *(guessed or [MISSING] * len(ahead))])
    say("\nWith fewer labels: the mean ± the standard deviation over draws of them.")
    if ahead:
        say("With more: an extrapolation, and its range.")
    say()
    print_table(["encoder", *(point.budget for point in results[0].few_shot), *ahead], rows)


def _forecast(result: Decomposition) -> list[Forecast]:
    try:
        return forecast(result)
    except InputError:
        return []


def _print_once(
    results: Sequence[Decomposition], texts: Callable[[Decomposition], Iterable[str]], title: str = ""
) -> None:
    """Print each text once, after the encoders that it is about; a `title` stands for all of them."""
    about: dict[str, list[str]] = {}
    for result in results:
        for text in texts(result):
            about.setdefault(text, []).append(result.encoder)
    for text, names in about.items():
        who = ", ".join(names)
        label = who if not title else title if len(names) == len(results) else f"{title} on {who}"
        console().print(f"{label}: {text}")
