"""`riskzoo export`: a classifier as one ONNX file."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from ...outputs import check_output, claiming, deliver
from .. import options, output

app = Typer()


@app.command()
def export(
    classifier: Annotated[Path, Argument(metavar="FILE", help="A classifier that fit or search saved.")],
    file: Annotated[
        Path | None, Option("--output", help="Where to write.", show_default="FILE, ending in .onnx")
    ] = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Write a classifier as one ONNX file, which runs without torch or riskzoo."""
    file = check_output(file or classifier.with_suffix(".onnx"), ".onnx")
    with claiming([file], [classifier.expanduser()], overwrite=overwrite):
        from ...classifier.model import load_classifier

        if saved := deliver(file, load_classifier(classifier).export):
            output.say(f"Wrote {saved}. Its metadata say what its outputs mean, and how to resize.")
