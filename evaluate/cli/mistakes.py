"""Showing where a classifier goes wrong, in the same way in every command."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from ..errors import InputError
from ..outputs import PLOT_SUFFIXES, check_output, replacing
from . import output

if TYPE_CHECKING:
    from ..classifier.predictions import Predictions

SHEET_SUFFIXES = (".png", ".jpg", ".pdf")
Confusion = Annotated[
    Path | None, Option(help="Draw the answers against the truth in this .png, .svg or .pdf file.")
]
Sheet = Annotated[Path | None, Option(help="Show the worst mistakes in this .png, .jpg or .pdf file.")]
Report = Annotated[
    Path | None, Option(help="Write a page to share, with the answer and the mistakes: FILE.html.")
]
Pictures = Annotated[bool, Option(help="Put thumbnails of your images in the report.")]


def report_saver(file: Path | None, pictures: bool) -> Callable[..., None]:
    """Check now that a report can be written, and return the function that writes it from some results."""
    if not (file or pictures):
        raise InputError("--no-pictures is an option of the report. Add --report FILE.html, or leave it out.")
    file = file and check_output(file, ".html", ".htm")

    def save(results: Any, **keywords: Any) -> None:
        if file:
            from ..analysis.page.render import report

            with replacing(file) as draft:
                draft.write_text(report(results, pictures=pictures, **keywords), encoding="utf-8")
            output.note(f"Saved the report to {file}.")

    return save


def picture_saver(confusion: Path | None, sheet: Path | None) -> Callable[[Predictions], None]:
    """Check now that the pictures asked for can be written, and return the function that writes them."""
    confusion = confusion and check_output(confusion, *PLOT_SUFFIXES)
    sheet = sheet and check_output(sheet, *SHEET_SUFFIXES)

    def save(predictions: Predictions) -> None:
        if confusion:
            with replacing(confusion) as draft:
                predictions.plot_confusion().savefig(draft, dpi=150)
        if sheet:
            with replacing(sheet) as draft:
                predictions.contact_sheet().save(draft)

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
