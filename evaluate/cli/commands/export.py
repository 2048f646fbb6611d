"""`riskzoo export`: a classifier as one ONNX file."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from ...errors import InputError
from ...outputs import check_output, claiming, deliver
from .. import options, output

if TYPE_CHECKING:
    from ...classifier.model import Classifier
    from ...classifier.predictions import Predictions

app = Typer()


@app.command()
def export(
    classifier: Annotated[Path, Argument(metavar="FILE", help="A classifier that fit or search saved.")],
    file: Annotated[
        Path | None, Option("--output", help="Where to write.", show_default="FILE, ending in .onnx")
    ] = None,
    int8: Annotated[
        bool, Option("--int8", help="Make it a quarter of the size. It needs --data, to measure the cost.")
    ] = False,
    data: Annotated[Path | None, Option(help="New images, best with labels, to try the file on.")] = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Write a classifier as one ONNX file, which runs without torch or riskzoo."""
    if int8 and not data:
        raise InputError("int8 can change some labels. Pass new images as --data, to measure how many.")
    file = check_output(file or classifier.with_suffix(".onnx"), ".onnx")
    with claiming([file], [each.expanduser() for each in (classifier, data) if each], overwrite=overwrite):
        from rich.filesize import decimal

        from ...classifier.model import load_classifier

        loaded = load_classifier(classifier)
        before = None if data is None else loaded.predict(data, precision="fp32")
        if saved := deliver(file, partial(loaded.export, int8=int8)):
            size = decimal(saved.stat().st_size)
            output.say(f"Wrote {saved} ({size}). Its metadata say what its outputs mean, and how to resize.")
            if before is not None:
                output.say(_cost(saved, loaded, before))


def _cost(file: Path, classifier: "Classifier", before: "Predictions") -> str:
    from ...classifier.quantising import labels_from

    assert classifier.encoder is not None
    target, labels = classifier.target, labels_from(file, classifier.encoder, before.images)
    gaps = abs(labels.astype(float) - target.encoded(before["label"])).reshape(len(labels), -1).max(axis=1)
    changed = f"It gives {(gaps > 0).sum():,} of {len(labels):,} images another label than `predict` does."
    if not target.has_confidence:
        changed = f"Its numbers are {gaps.mean():.3g} from those of `predict`, on average."
    if not before.is_scored.any():
        return changed
    after = before.assign(label=target.decode(labels))
    errors = (target.show(each.score(target.metric), 2) for each in (after, before))
    return "{} Its error is {}, against {}.".format(changed, *errors)
