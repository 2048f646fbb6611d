"""`riskzoo suggest`: choose the images to label next."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from ... import tables
from ...outputs import check_new_output
from .. import options, output

app = typer.Typer()


@app.command()
@options.on_images
def suggest(
    pool: Annotated[Path, typer.Option(help="The images to choose from: a folder, or a list of paths.")],
    encoder: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="The encoder.", show_default="dinov2_vits14")
    ] = None,
    count: Annotated[int, typer.Option(min=1, help="How many images to choose.")] = 100,
    labelled: Annotated[
        Path | None, typer.Option("--data", help="The images that you have labelled so far.")
    ] = None,
    saved: Annotated[
        Path | None,
        typer.Option("--output", help="Write the manifest to this new .csv file.", show_default="print it"),
    ] = None,
    seed: options.Seed = 0,
    json: options.Json = False,
    **shared: Any,
) -> None:
    """Choose the images to label next, as a manifest to fill in."""
    saved = saved and check_new_output(saved, ".csv")

    from ...auditing.suggest import choose, manifest

    chosen = choose(encoder, pool, count, labelled, seed=seed, **shared)
    if saved:
        tables.save_table(manifest(chosen, saved.parent), saved)
    if json or not saved:
        tables.write_table(manifest(chosen), sys.stdout, "json" if json else "csv")
    else:
        output.say(f"Wrote {count:,} images to {saved}. Fill in their labels, then pass the file as --data.")
