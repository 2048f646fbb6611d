"""`riskzoo export`: a classifier as one ONNX file."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from .. import output

app = Typer()


@app.command()
def export(
    classifier: Annotated[Path, Argument(metavar="FILE", help="A classifier that fit or search saved.")],
    file: Annotated[
        Path | None, Option("--output", help="Where to write.", show_default="FILE, ending in .onnx")
    ] = None,
) -> None:
    """Write a classifier as one ONNX file, which runs without torch or riskzoo."""
    from ...classifier.model import load_classifier

    loaded = load_classifier(classifier)
    loaded.export(file := file or classifier.with_suffix(".onnx"))
    output.say(f"Wrote {file}. Its metadata say what its outputs mean, and how to resize.")
