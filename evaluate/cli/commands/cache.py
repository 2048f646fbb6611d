"""`riskzoo cache`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from .... import zoo
from ...errors import check_choice
from .. import options, output

app = typer.Typer()


@app.command()
def cache(
    clear: Annotated[str | None, typer.Option(help="Delete weights, features or all.")] = None,
    add: Annotated[
        Path | None, typer.Option(help="Copy in a checkpoint, for the record that has its SHA-256.")
    ] = None,
    older_than: Annotated[
        float | None,
        typer.Option(min=0, metavar="DAYS", help="Delete features that were not used for so many days."),
    ] = None,
    max_size: Annotated[
        float | None,
        typer.Option(min=0, metavar="GB", help="Delete the least recently used features, down to this size."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Show, prune or clear the cached weights and features."""
    from rich.filesize import decimal

    from ...features import cache as features

    if clear is not None:
        check_choice("part of the cache", clear, ("weights", "features", "all"))
    if clear in ("features", "all"):
        features.clear()
    if clear in ("weights", "all"):
        if any(kept.is_shared for kept in zoo.cached_weights()):
            output.note(
                "Hugging Face's files stay, as other libraries share them. `hf cache rm` deletes them."
            )
        zoo.clear_weights()
    if (older_than, max_size) != (None, None):
        gone = features.prune(
            older_than=older_than and 86_400 * older_than, max_size=max_size and 1e9 * max_size
        )
        output.note(f"Deleted {len(gone):,} entries, of {decimal(sum(entry.size for entry in gone))}.")
    if add is not None:
        output.note(f"Cached the file with SHA-256 {zoo.add_weights(add)}.")

    rows: list[dict[str, Any]] = [
        {"kind": "weights", "content": kept.source, "bytes": kept.path.stat().st_size, "path": kept.path}
        for kept in zoo.cached_weights()
    ]
    for entry in sorted(features.entries(), key=lambda each: (each.encoder, each.readout, each.rows)):
        content = f"{entry.encoder}, {entry.readout}" + f", {entry.rows:,} x {entry.dim:,}" * bool(entry.dim)
        rows.append({"kind": "features", "content": content, "bytes": entry.size, "path": entry.path})
    if as_json:
        output.print_json(rows)
        return
    if rows:
        cells = [[row["kind"], decimal(row["bytes"]), row["content"]] for row in rows]
        output.print_table(["kind", "size", "content"], cells, left=(0, 2))
    output.say(f"{decimal(sum(row['bytes'] for row in rows))} in all. The cache is at {zoo.cache_dir()}.")
