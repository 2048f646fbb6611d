"""`riskzoo suggest`: choose the images to label next."""

import sys
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from ... import tables
from ...outputs import deliver
from .. import options, output

app = typer.Typer()


@app.command()
@options.writes(saved=[".csv"])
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
        typer.Option("--output", help="Write the manifest to this .csv file.", show_default="print it"),
    ] = None,
    seed: options.Seed = 0,
    json: options.Json = False,
    **shared: Any,
) -> None:
    """Choose the images to label next, as a manifest to fill in."""

    from ...auditing.suggest import choose, manifest

    chosen = choose(encoder, pool, count, labelled, seed=seed, **shared)
    written = saved and deliver(saved, partial(tables.save_table, manifest(chosen, saved.parent)))
    if json or not written:
        tables.write_table(manifest(chosen), sys.stdout, "json" if json else "csv")
    else:
        output.say(
            f"Wrote {count:,} images to {written}. Fill in their labels, then pass the file as --data."
        )
