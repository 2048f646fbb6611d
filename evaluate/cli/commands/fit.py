"""`riskzoo fit`: from labelled images to a saved classifier."""

import shlex
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option, Typer

from .... import zoo
from ...errors import InputError
from ...outputs import deliver
from ...selection.stages.clock import Clock, parse_time
from .. import mistakes, options, output
from ..table_options import Commercial

if TYPE_CHECKING:
    from ...fitted import FittedClassifier

app = Typer()

_REPORT_SECONDS = 15
_MEANINGS = {
    "images": "images: how many training images it was judged on. Compare figures on equal images only.",
    "evidence": "evidence: how well a linear head explains the training labels. Higher is better.",
    "held-out loss": "held-out loss: how badly a head foresees the labels of images that it has not seen.",
    "TSE": "TSE: the mean training loss over the first tenth of fine-tuning. Lower is better.",
    "held-out error": "held-out error: on training images that the candidate did not learn from.",
}


@app.command()
@options.writes(file=[".safetensors"], **mistakes.PICTURES_AND_REPORT)
@options.on_images
def fit(
    data: options.Data,
    names: Annotated[
        list[str] | None,
        Argument(help="Encoders or patterns, as NAME[:READOUT][@SIZE].", show_default="a short list"),
    ] = None,
    test: options.Test = None,
    file: Annotated[Path, Option("--output", help="Where to save it.")] = Path("model.safetensors"),
    time: Annotated[str, Option(help="The most that it may take, such as 90s, 10m or 1h.")] = "10m",
    finetune: Annotated[bool, Option(help="Try fine-tuning, and keep it if it is better.")] = True,
    commercial: Commercial = False,
    min_precision: Annotated[
        str | None, Option(metavar="98%", help="Mark answers as sure only so far that this share is right.")
    ] = None,
    min_recall: Annotated[
        str | None, Option(metavar="98%", help="Raise an alert for this share of the images of --recall-of.")
    ] = None,
    recall_of: Annotated[
        list[str] | None, Option(metavar="CLASS", help="A class or tag not to miss. May be repeated.")
    ] = None,
    max_latency: Annotated[
        str | None, Option(metavar="20ms", help="The most time for one picture on this processor.")
    ] = None,
    max_size: Annotated[str | None, Option(metavar="20MB", help="The largest exported file.")] = None,
    with_weights: Annotated[
        bool, Option("--with-weights", help="Put the encoder's weights in the file, to predict offline.")
    ] = False,
    metric: options.Metric = "error",
    seed: options.Seed = 0,
    confusion: mistakes.Confusion = None,
    sheet: mistakes.Sheet = None,
    report: mistakes.Report = None,
    pictures: mistakes.Pictures = True,
    details: options.Details = False,
    as_json: options.Json = False,
    **shared: Any,
) -> None:
    """Choose an encoder for your images, train a classifier, and save it."""
    save_pictures = mistakes.picture_saver(confusion, sheet)
    save_report = mistakes.report_saver(report, pictures)
    for name in (name for name in names or () if with_weights and zoo.Spec(name).is_foreign):
        raise InputError(f"The file cannot hold the weights of {name}. Leave out --with-weights.")
    clock = Clock(parse_time(time), _REPORT_SECONDS if report else 0)

    from ...fitting import PREDICT
    from ...fitting import fit as fit_classifier

    classifier = fit_classifier(
        names or None, data, test, time=clock, finetune=finetune, commercial=commercial, metric=metric,
        min_precision=min_precision, min_recall=min_recall, recall_of=recall_of, max_latency=max_latency,
        max_size=max_size, seed=seed, **shared,
    )  # fmt: skip
    saved = deliver(file, lambda draft: classifier.save(draft, with_weights=with_weights))
    predict = PREDICT.format(shlex.quote(str(saved or file)))
    wishes: dict[str, Sequence[str | None]] = {
        "--min-precision": [min_precision], "--min-recall": [min_recall], "--recall-of": recall_of or [],
        "--max-latency": [max_latency], "--max-size": [max_size],
    }  # fmt: skip
    words = [word for flag, values in wishes.items() for value in values if value for word in (flag, value)]
    asked = shlex.join([*words, "--commercial"] if commercial else words)
    verdict = classifier.verdict.for_data(*options.data_flags(data, test, shared), asked)
    if classifier.decomposition.advice.action == "none":
        verdict = replace(verdict, command=predict)
    classifier = replace(classifier, decomposition=replace(classifier.decomposition, verdict=verdict))
    if as_json:
        output.print_json(classifier.to_dict() | {"file": saved})
    else:
        _show(classifier, details=details)
    if saved and not as_json:
        output.say(f"\nSaved after {classifier.seconds:,.0f} s. To use it: {predict}")
    save_pictures(classifier.predictions)
    save_report(classifier, classifier_file=str(file), data=data, test=test, seed=seed, **shared)


def _show(classifier: "FittedClassifier", *, details: bool) -> None:
    from ...fitted import tried_as_text
    from ..decompositions import print_components

    output.print_verdict(classifier.verdict.parts)
    output.say("\n".join(["", *classifier.remarks]))
    if not details:
        return
    output.say()
    print_components([classifier.decomposition])
    output.say()
    mistakes.print_mistakes(classifier.predictions)
    if len(tried := tried_as_text(classifier.tried)) > 1:
        words = [place for place, name in enumerate(tried) if name in ("candidate", "stage", "note")]
        output.say()
        output.print_table(list(tried), tried.to_numpy().tolist(), left=words)
        output.say("\n".join(["", *(_MEANINGS[name] for name in tried if name in _MEANINGS)]))
