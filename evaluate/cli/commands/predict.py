"""`riskzoo predict`: label images with a saved classifier."""

from __future__ import annotations

import json as json_module
import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ... import tables
from ...errors import InputError
from ...outputs import check_new_folder, deliver
from .. import mistakes, options, output

if TYPE_CHECKING:
    from ...classifier.predictions import Predictions

app = typer.Typer()


@app.command()
@options.writes(saved=[".csv", ".json"], scores=[".json"], **mistakes.PICTURES)
@options.on_images
def predict(
    file: Annotated[Path, typer.Argument(help="A classifier's .safetensors file.")],
    data: Annotated[Path, typer.Option(help="An image, a folder, a list of paths or a manifest.")],
    top: Annotated[int, typer.Option(min=1, metavar="K", help="Give the K likeliest labels.")] = 1,
    saved: Annotated[
        Path | None, typer.Option("--output", help="Write the labels to this .csv or .json file.")
    ] = None,
    csv: Annotated[bool, typer.Option("--csv", help="Print only CSV on standard output.")] = False,
    scores: Annotated[
        Path | None, typer.Option(help="Write the errors and the mistakes to this .json file.")
    ] = None,
    confusion: mistakes.Confusion = None,
    sheet: mistakes.Sheet = None,
    heatmaps: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Draw here what led to each image's label.")
    ] = None,
    json: options.Json = False,
    **shared: Any,
) -> None:
    """Label images with a saved classifier. Images that have labels are also scored."""
    if csv and json:
        raise InputError("Pass either --csv or --json.")
    if shared.keys() & {"image_size", "ray"}:
        raise InputError("A classifier runs here, at its own image size. Leave out --image-size and --ray.")
    save_pictures = mistakes.picture_saver(confusion, sheet)
    heatmaps = heatmaps and check_new_folder(heatmaps)

    import pandas as pd

    from ...classifier import applying
    from ...classifier.model import load_classifier

    classifier = load_classifier(file)
    skip_unreadable = shared.pop("skip_unreadable", False)
    task = applying.find_images(classifier, data, skip_unreadable=skip_unreadable, **shared)
    splits = task.splits
    if (scores or confusion or sheet) and all(images.labels is None for images in splits.values()):
        raise InputError("--scores, --confusion and --sheet need labels. Put each class in a folder.")

    writers, labelled = list[tables.Write](), []

    seen = sum(int(classifier.learnt.has(images).sum()) for images in splits.values())

    idle = ["strangeness", *([] if seen else ["seen"]), *([] if classifier.point.is_asked else ["sure"])]

    def on_part(part: Predictions) -> None:
        for write in writers:
            write(part.drop(columns=idle, errors="ignore"))
        if part.is_scored.any():
            labelled.append(part[part.is_scored].filter(regex=r"^(?!(label|confidence)_\d+$)"))

    with ExitStack() as stack:
        if saved:
            writers.append(stack.enter_context(tables.saving(saved)))
        if json or csv or not saved:
            form = "json" if json else "csv" if csv else "table"
            writers.append(stack.enter_context(tables.writing(sys.stdout, form)))
            if sys.stdout.isatty():
                shared["progress"] = False  # A bar would overwrite the rows.
        applying.stream(classifier.serving, task, on_part, top=top, **shared)

    say = output.note if json or csv else output.say
    if saved:
        say(f"Wrote the labels of {sum(map(len, splits.values())):,} images to {saved}.")
    if heatmaps:
        applying.save_heatmaps(classifier.serving, task, heatmaps, shown=shared.get("progress", True))
        say(f"Drew the heat maps in {heatmaps}.")
    if seen:
        say(f"The classifier learnt from {seen:,} of these images. They are marked as seen, and not scored.")
    if not labelled and (scores or confusion or sheet):
        raise InputError("None of these images can be scored, so the scores and pictures were not written.")
    if labelled:
        table = pd.concat(labelled, ignore_index=True).showing(classifier.serving, **splits)
        by_split = dict(iter(table.groupby("split", sort=False))) if "split" in table else {None: table}
        save_pictures(_report(by_split, scores, say))


def _report(by_split: dict[Any, Predictions], file: Path | None, say: Callable[[str], None]) -> Predictions:
    """Print and save each split's scores. Returns the split whose mistakes were shown: the test, if any."""
    figures = [{"split": split, **_scores(table)} for split, table in by_split.items()]
    say("")
    for each, table in zip(figures, by_split.values(), strict=True):
        images, target = f"{each['n_images']:,} {each['split'] or 'labelled'} images", table.target
        balanced = f" (balanced: {each['balanced_error']:.2f}%)" if "balanced_error" in each else ""
        say(
            f"Error on {images}: {target.show(each['error'], 2)}{balanced}. The error of guessing is "
            f"{target.show(each['baseline'], 2)}."
        )
        if not target.is_exclusive:
            say(f"{target.definition} {target.sum_up(each)}")
    shown = next(split for split in ("test", "val", "train", None) if split in by_split)
    if len(by_split) > 1:
        say(f"The mistakes are those of the {shown} images.")
    if worst := by_split[shown].worst_slice():
        say(worst.describe(by_split[shown].target))
    mistakes.print_mistakes(by_split[shown], say)
    if file:
        deliver(file, lambda draft: draft.write_text(json_module.dumps(figures, indent=2) + "\n"))
    return by_split[shown]


def _scores(table: Predictions) -> dict[str, Any]:
    classes = table.by_class
    return {
        "n_images": len(table),
        "error": table.error,
        "baseline": table.tested().guessing_error(),
        **table.figures,
        "classes": {str(name): vars(each) for name, each in classes.items()},
        "mistakes": table.mistakes(),
        "worst_slice": (worst := table.worst_slice()) and vars(worst),
    }
