"""`riskzoo decompose` and `riskzoo demo`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from ...errors import InputError
from .. import options
from ..output import report_failures
from ..table_options import Plot

if TYPE_CHECKING:
    from ...features.specs import Encoder

app = Typer()

_DEMO_ENCODERS = ("dinov2_vits14", "sup_rn18_a1", "init_rn18")
_DEMO_IMAGE_SIZE = 56


@app.command()
def decompose(
    names: Annotated[
        list[str] | None,
        Argument(help="Encoders: names or patterns, as NAME[:READOUT][@SIZE], or files saved by `search`."),
    ] = None,
    data: Annotated[Path | None, options.DATA] = None,
    test: options.Test = None,
    features: Annotated[
        Path | None, Option(help="An .npz of features, in place of encoders and images.")
    ] = None,
    approx: options.Approx = None,
    twin_epochs: Annotated[int, Option(min=1, help="Epochs of --approx train.")] = 30,
    budgets: options.Budgets = options.BUDGETS,
    draws: options.Draws = 5,
    order: Annotated[
        str, Option(help="standard, or alternative to take enc_gen before probe_gen.")
    ] = "standard",
    pretrained_on_train: Annotated[
        bool, Option("--pretrained-on-train", help="The encoders were pretrained on these training images.")
    ] = False,
    image_size: options.ImageSize = None,
    precision: options.Precision = "auto",
    device: options.Device = "auto",
    batch_size: options.BatchSize = None,
    workers: options.Workers = None,
    skip_unreadable: options.SkipUnreadable = False,
    seed: options.Seed = 0,
    ray: options.Ray = None,
    plot: Plot = None,
    as_json: options.Json = False,
) -> None:
    """Split encoders' errors on your images into four components."""
    if not (names and data and not features) and not (features and not (names or data or test)):
        raise InputError("Give encoders and --data PATH, or --features FILE.npz alone.")

    from ... import analysis
    from ...analysis.plots.style import check_plot_path
    from ...data.load import load_splits
    from ...data.npz import read_npz
    from ...features.export import read_origin
    from ...features.extract import ExtractionOptions
    from ...records.decomposing import decompose_many
    from ...risk.from_features import Settings, decompose_features
    from ...risk.from_images import Study
    from ..decompositions import show

    check_plot_path(plot)
    settings = Settings(options.split_budgets(budgets), draws, order, pretrained_on_train, seed, device)
    reference = options.number_or_name(approx)
    failures: dict[str, Exception] = {}
    if features:
        result = decompose_features(
            *read_npz(features), approx=reference, name=features.stem, **vars(settings)
        )
        results = [replace(result, provenance=replace(result.provenance, **vars(read_origin(features))))]
    else:
        encoders = _encoders(names or [], image_size)
        splits = load_splits(data, test, seed=seed, skip_unreadable=skip_unreadable)
        extraction = ExtractionOptions(
            device=device, precision=precision, batch_size=batch_size, workers=workers
        )
        study = Study(splits, settings, reference, twin_epochs, extraction)
        results, failures = decompose_many(encoders, study, ray=ray)
    show(results, as_json)
    if plot and results:
        analysis.plot_components(results).savefig(plot)
    report_failures(failures)


@app.command()
def demo(as_json: options.Json = False) -> None:
    """Decompose three encoders' errors on scikit-learn's handwritten digits."""
    from sklearn.datasets import load_digits

    from ...data.load import load_splits
    from ...features.specs import resolve_encoders
    from ...records.decomposing import decompose_many
    from ...risk.from_images import Study
    from ..decompositions import show

    digits = load_digits()
    study = Study(load_splits(list(zip(digits.images / 16, digits.target, strict=True))))
    results, failures = decompose_many(resolve_encoders(_DEMO_ENCODERS, image_size=_DEMO_IMAGE_SIZE), study)
    show(results, as_json)
    report_failures(failures)


def _encoders(names: list[str], image_size: int | None) -> "list[Encoder]":
    from ...classifier.file import load_winner
    from ...features.specs import resolve_encoders

    files = [name for name in names if name.lower().endswith(".safetensors")]
    known = [name for name in names if name not in files]
    return [
        *(resolve_encoders(known, image_size=image_size) if known else []),
        *resolve_encoders({file: load_winner(file) for file in files}),
    ]
