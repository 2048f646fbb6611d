"""`riskzoo features`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

from ...outputs import deliver
from .. import options
from ..output import print_json, print_table

app = Typer()


@app.command()
@options.writes(output=[".npz"])
@options.on_images
def features(
    name: Annotated[str, Argument(help="The encoder, as NAME[:READOUT][@SIZE].")],
    data: options.Data,
    output: Annotated[Path, Option(help="The .npz file to write.")],
    as_json: options.Json = False,
    **shared: Any,
) -> None:
    """Save an encoder's features of your images, labelled or not."""

    from ...features.export import save_features
    from ...route import extract_features

    splits = extract_features(name, data, **shared)
    deliver(output, lambda draft: save_features(draft, name, splits, shared.get("label_type")))
    rows = [
        {
            "split": split,
            "rows": len(part.values),
            "dim": part.values.shape[1],
            "labelled": part.labels is not None,
        }
        for split, part in splits.items()
    ]
    if as_json:
        print_json(rows)
    else:
        print_table(list(rows[0]), [list(map(str, row.values())) for row in rows])
