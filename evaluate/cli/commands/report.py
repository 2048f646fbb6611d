"""`riskzoo report`: one self-contained HTML page of the study's results, or of your own."""

from pathlib import Path
from typing import Annotated

import typer

from ...outputs import PAGE_SUFFIXES, deliver
from .. import options, output, table_options

app = typer.Typer()


@app.command()
@options.writes(save=PAGE_SUFFIXES)
def report(
    save: Annotated[Path, typer.Option("--output", help="The page to write.")] = Path("report.html"),
    title: Annotated[str | None, typer.Option(help="Its heading.", show_default="names the data")] = None,
    dataset: table_options.Dataset = "imagenet",
    root: table_options.Root = None,
    measured: table_options.Measured = False,
    as_published: table_options.AsPublished = False,
    file: table_options.Input = None,
) -> None:
    """Write a page with a leaderboard, the diagnosis, the plots and the provenance. It works offline."""
    from ... import analysis

    table = table_options.load_table(file, dataset, root, measured, as_published)
    page = analysis.report(table, title=title)
    if deliver(save, lambda draft: draft.write_text(page, encoding="utf-8")) == save:
        output.note(f"Saved a report of {len(table):,} results to {save}.")
