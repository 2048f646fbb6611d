"""`riskzoo decompose`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

from ...errors import InputError, listing
from ...outputs import PLOT_SUFFIXES, deliver
from .. import mistakes, options, output
from ..table_options import Estimator, Plot

app = Typer()

_FOR_FEATURES = {"device", "label_type"}


@app.command()
@options.writes(plot=PLOT_SUFFIXES, **mistakes.PICTURES_AND_REPORT)
@options.on_images
def decompose(
    names: Annotated[
        list[str] | None,
        Argument(help="Encoders: names or patterns, as NAME[:READOUT][@SIZE], or saved classifiers."),
    ] = None,
    data: Annotated[Path | None, options.DATA] = None,
    test: options.Test = None,
    features: Annotated[
        Path | None, Option(help="An .npz of features, in place of encoders and images.")
    ] = None,
    estimator: Estimator = "auto",
    metric: options.Metric = "error",
    probe: options.Probe = "linear",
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
    seed: options.Seed = 0,
    plot: Plot = None,
    confusion: mistakes.Confusion = None,
    sheet: mistakes.Sheet = None,
    report: mistakes.Report = None,
    pictures: mistakes.Pictures = True,
    details: options.Details = False,
    as_json: options.Json = False,
    **shared: Any,
) -> None:
    """Say how well encoders do on your images, why they err, and what to do next."""
    if not (names and data and not features) and not (features and not (names or data or test)):
        raise InputError("Give encoders and --data PATH, or --features FILE.npz alone.")
    if features and probe != "linear":
        raise InputError("An attention probe reads tokens, which --features lacks. Give encoders and --data.")
    if features and sheet:
        raise InputError("--sheet shows images, and --features has none. Give encoders and --data PATH.")

    save_pictures = mistakes.picture_saver(confusion, sheet)
    save_report = mistakes.report_saver(report, pictures)
    if features and (idle := sorted(shared.keys() - _FOR_FEATURES - {"progress"})):
        output.note(f"Warning: --features needs no images, so {listing(idle)} has no effect.")

    from .... import evaluate
    from ...data.npz import read_npz
    from ...features.export import read_origin
    from ..decompositions import show

    settings: dict[str, Any] = {
        "approx": options.number_or_name(approx), "budgets": options.split_budgets(budgets), "draws": draws,
        "order": order, "pretrained_on_train": pretrained_on_train, "seed": seed, "estimator": estimator,
        "metric": metric,
    }  # fmt: skip
    if features:
        train, tested, groups, label_type = read_npz(features)
        settings["label_type"] = label_type
        settings |= {name: shared[name] for name in _FOR_FEATURES & shared.keys()}
        result = evaluate.decompose_features(train, tested, groups=groups, name=features.stem, **settings)
        results = [replace(result, provenance=replace(result.provenance, **vars(read_origin(features))))]
    else:
        results = [
            *evaluate.decompose(
                names, data, test, probe=probe, twin_epochs=twin_epochs, **settings, **shared
            ).values()
        ]
    flags = options.data_flags(data, test, shared)
    results = [replace(result, verdict=result.verdict.for_data(*flags)) for result in results]
    show(results, as_json, details=details, has_budgets=budgets != options.BUDGETS)
    if plot:
        deliver(plot, evaluate.analysis.plot_components(results).savefig)
    if (predictions := min(results, key=lambda result: result.risk).predictions) is not None:
        save_pictures(predictions)
    save_report(results, **{} if features else {"data": data, "test": test, "seed": seed, **shared})
