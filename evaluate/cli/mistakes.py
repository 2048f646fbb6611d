"""Showing where a classifier goes wrong, in the same way in every command."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from ..errors import InputError
from ..outputs import PAGE_SUFFIXES, PLOT_SUFFIXES, SHEET_SUFFIXES, deliver
from . import output

if TYPE_CHECKING:
    from ..classifier.predictions import Predictions

# For `options.writes`.
PICTURES = {"confusion": PLOT_SUFFIXES, "sheet": SHEET_SUFFIXES}
PICTURES_AND_REPORT = PICTURES | {"report": PAGE_SUFFIXES}
Confusion = Annotated[
    Path | None, Option(help="Draw the answers against the truth in this .png, .svg or .pdf file.")
]
Sheet = Annotated[Path | None, Option(help="Show the worst mistakes in this .png, .jpg or .pdf file.")]
Report = Annotated[
    Path | None, Option(help="Write a page to share, with the answer and the mistakes: FILE.html.")
]
Pictures = Annotated[bool, Option(help="Put thumbnails of your images in the report.")]


def report_saver(file: Path | None, pictures: bool) -> Callable[..., None]:
    """Check the report's options now, and return the function that writes it from some results."""
    if not (file or pictures):
        raise InputError("--no-pictures is an option of the report. Add --report FILE.html, or leave it out.")

    def save(results: Any, **keywords: Any) -> None:
        if file:
            from ..analysis.page.render import report

            page = report(results, pictures=pictures, **keywords)
            if deliver(file, lambda draft: draft.write_text(page, encoding="utf-8")) == file:
                output.note(f"Saved the report to {file}.")

    return save


def picture_saver(confusion: Path | None, sheet: Path | None) -> Callable[[Predictions], None]:
    """The function that writes the pictures that were asked for."""

    def save(predictions: Predictions) -> None:
        if confusion:
            deliver(confusion, lambda draft: predictions.plot_confusion().savefig(draft, dpi=150))
        if sheet:
            deliver(sheet, predictions.contact_sheet().save)

    return save


def print_mistakes(predictions: Predictions, say: Callable[[str], None] = output.say) -> None:
    """Print the weakest classes, the commonest confusions and the worst mistakes, three of each."""
    found, target = predictions.mistakes(3), predictions.target
    if weakest := found["weakest_classes"]:
        right = (f"{c['label']} ({c['recall']:.0f}% of {c['n_images']:,} found)" for c in weakest)
        say(f"Weakest {target.kind}: {', '.join(right)}.")
    if confusions := found["confusions"]:
        pairs = (f"{c['truth']} taken for {c['label']} ({c['count']:,})" for c in confusions)
        say(f"Commonest confusions: {', '.join(pairs)}.")
    if found["confident_errors"]:
        say("Worst mistakes:")
    for error in found["confident_errors"]:
        say(f"  {error['path']} {', but '.join(target.caption(error))}")
