"""`riskzoo demo`."""

import importlib.util
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from typer import Option, Typer

from .... import zoo
from ...outputs import replacing
from .. import options, output

app = Typer()

_ENCODERS = ("dinov2_vits14", "sup_rn18_a1", "init_rn18")
_CELL_SIZE, _DIGIT_SIZE = 112, 56
_GRADES = ("sound", "probably sound", "probably defective", "defective")


@app.command()
def demo(
    digits: Annotated[
        bool, Option("--digits", help="Use handwritten digits, which need no extra package.")
    ] = False,
    details: options.Details = False,
    as_json: options.Json = False,
) -> None:
    """Compare three encoders on photographs of solar cells or, without the demo extra, on digits."""
    from .... import evaluate
    from ..decompositions import show

    package = None if digits else importlib.util.find_spec("elpv_dataset")
    if package is None:
        output.note(
            "These digits have 8 x 8 pixels, so pretraining helps little and an untrained network may win. "
            "For real photographs, run `make demo` in the checkout, or `pip install elpv-dataset` first."
        )
        data, size = _digits(), _DIGIT_SIZE
    else:
        output.note(
            "The images are solar cells in four grades of defect, by Buerhop-Lutz, Deitsch and others "
            "(CC BY-NC-SA 4.0). The encoders are DINOv2, a supervised ResNet-18 and an untrained one."
        )
        data, size = _solar_cells(Path(str(package.origin)).with_name("data")), _CELL_SIZE
    results = list(evaluate.decompose(_ENCODERS, data, image_size=size, framing="crop").values())
    # The demo's images lie in no folder that a command could be given.
    results = [replace(result, verdict=replace(result.verdict, command="")) for result in results]
    if as_json or details:
        show(results, as_json, details=details)
    else:
        output.print_verdict(min(results, key=lambda result: result.risk).verdict.parts)
    page = evaluate.analysis.report(
        results, title=f"Three encoders on {'solar cells' if package else 'digits'}"
    )
    zoo.cache_dir().mkdir(parents=True, exist_ok=True)
    with replacing(file := zoo.cache_dir().absolute() / "demo.html") as draft:
        draft.write_text(page, encoding="utf-8")
    (output.note if as_json else output.say)(
        f"\nOpen the report, with the pictures that went wrong: {file.as_uri()}"
    )


def _digits() -> Any:
    from sklearn.datasets import load_digits

    digits = load_digits()
    return list(zip(digits.images / 16, digits.target, strict=True))


def _solar_cells(folder: Path) -> Any:
    """Each line of the label file has an image, the chance of a defect in thirds, and the kind of cell."""
    from ...data.images import ImageSet
    from ...data.sources import Files

    lines = (folder / "labels.csv").read_text().splitlines()[::2]  # Half of them keep the demo short.
    names, chances, _ = zip(*map(str.split, lines), strict=True)
    grades = [_GRADES[round(3 * float(chance))] for chance in chances]
    return ImageSet.whole(Files([folder / name for name in names], names), grades)
