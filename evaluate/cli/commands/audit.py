"""`riskzoo audit`: find wrong labels, copies and outliers."""

from __future__ import annotations

import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ... import tables
from ...outputs import SHEET_SUFFIXES, deliver
from .. import options, output

if TYPE_CHECKING:
    from ...auditing.audit import Findings

app = typer.Typer()
_SHOWN = 8


@app.command()
@options.writes(saved=[".csv"], sheet=SHEET_SUFFIXES)
@options.on_images
def audit(
    data: options.Data,
    encoder: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="The encoder.", show_default="dinov2_vits14")
    ] = None,
    test: options.Test = None,
    saved: Annotated[
        Path | None,
        typer.Option("--output", help="Write every image, the problems first, to this .csv file."),
    ] = None,
    sheet: Annotated[
        Path | None, typer.Option(help="Show the worst images in this .png, .jpg or .pdf file.")
    ] = None,
    seed: options.Seed = 0,
    json: options.Json = False,
    **shared: Any,
) -> None:
    """Find wrong labels, copies and outliers. No file of yours is changed."""

    from ...auditing.audit import examine

    findings = examine(encoder, data, test, seed=seed, **shared)
    written = [
        saved and deliver(saved, partial(tables.save_table, findings.manifest(saved.parent))),
        sheet and deliver(sheet, findings.contact_sheet().save),
    ]
    if json:
        tables.write_table(findings.table, sys.stdout, "json")
        return
    _print_findings(findings)
    if any(written):
        output.say(f"\nWrote {' and '.join(str(file) for file in written if file)}.")
    elif not (saved or sheet) and findings.table["problem"].notna().any():
        output.say("\nTo review them, add --output audit.csv --sheet audit.png.")


def _print_findings(findings: Findings) -> None:
    from ...auditing.audit import OUTLIER, PROBLEMS, WRONG_LABEL

    table = findings.table
    output.say(f"Found a possible problem in {table['problem'].notna().sum():,} of {len(table):,} images.")
    details = {WRONG_LABEL: ["suggested", "score"], OUTLIER: ["distance"]}
    for problem in PROBLEMS:
        if len(found := findings.with_problem(problem)):
            part = f", of which the first {_SHOWN}" if len(found) > _SHOWN else ""
            output.say(f"\n{problem.capitalize()}: {len(found):,}{part}")
            tables.write_table(
                found[["path", "label", *details.get(problem, ["copy_of"])]][:_SHOWN], sys.stdout, "table"
            )
