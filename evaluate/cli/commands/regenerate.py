"""`riskzoo regenerate`."""

from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option, Typer

from ...errors import InputError
from .. import options
from ..output import MISSING, number, print_json, print_table, say
from ..table_options import Estimator, Root

app = Typer()


@app.command()
@options.on_images
def regenerate(
    patterns: Annotated[list[str] | None, Argument(help="Encoders: names or patterns.")] = None,
    data: Annotated[Path | None, options.DATA] = None,
    dataset: Annotated[
        str | None, Option(help="The name under which the results are kept; or some of a suite's sets.")
    ] = None,
    suite: Annotated[
        bool,
        Option("--suite", help="Measure on the public data sets of the shipped table, in place of --data."),
    ] = False,
    suite_file: Annotated[Path | None, Option(help="The same for a suite of your own.")] = None,
    test: options.Test = None,
    root: Root = None,
    check: Annotated[bool, Option("--check", help="Write nothing: report drift from the records.")] = False,
    tolerance: Annotated[float, Option(min=0, help="The points by which --check lets an error move.")] = 0.3,
    force: Annotated[
        bool, Option("--force", help="Also replace records that are up to date or damaged.")
    ] = False,
    overwrite: Annotated[
        bool,
        Option("--overwrite", help="Also replace records of other data, another seed or another metric."),
    ] = False,
    estimator: Estimator = "auto",
    metric: options.Metric = "error",
    approx: options.Approx = None,
    budgets: options.Budgets = options.BUDGETS,
    draws: options.Draws = 5,
    view_images: Annotated[
        int | None,
        Option(
            min=0,
            help="Images per split for the statistics under augmentation.",
            show_default="1000; 0 in a suite",
        ),
    ] = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
    **shared: Any,
) -> None:
    """Measure encoders on a data set or on a suite of them, and keep a record of each."""
    is_suite = suite or suite_file is not None
    if (data or test or seed) if is_suite else not (patterns and data and dataset):
        raise InputError(
            "Give encoders, --data PATH and --dataset NAME. Or give --suite, which has its own images and "
            "seeds."
        )

    from .... import metadata
    from ...records import regeneration
    from ...records.drift import beside_published, drift
    from ...records.extra_figures import VIEW_IMAGES
    from ...records.suite import suite_jobs
    from ...risk.settings import Settings

    settings = Settings(
        options.split_budgets(budgets), draws, approx=options.number_or_name(approx), estimator=estimator
    )
    jobs = (
        suite_jobs(suite_file, patterns, dataset)
        if is_suite
        else [(str(dataset), patterns, data, {"seed": seed})]
    )
    views = (0 if is_suite else VIEW_IMAGES) if view_images is None else view_images
    rows: list[dict[str, Any]] = []
    for name, encoders, images, own in jobs:
        for outcome in regeneration.regenerate(
            encoders, images, test, name, settings,
            root=root, view_images=views, write=not check, force=force and not check, metric=metric,
            overwrite=overwrite, **shared | own,
        ):  # fmt: skip
            result = outcome.result
            moved = drift(outcome.saved, result, tolerance) if result and check else []
            published = beside_published(result) if result and name.lower() == "imagenet" else []
            rows.append(
                {
                    "encoder": outcome.encoder,
                    "dataset": name,
                    "status": "drifted" if moved else outcome.status,
                    "risk": result and result.risk.value,
                    "drift": [*map(asdict, moved)],
                    "published": [*map(asdict, published)],
                }
            )
        with suppress(metadata.MetadataError):  # Reading warns if the folder's results do not compare.
            metadata.read_results(name, root=root)
    if as_json:
        print_json(rows)
    else:
        if is_suite:
            rows = [row | {"encoder": f"{row['encoder']} on {row['dataset']}"} for row in rows]
        print_table(
            ["encoder", "status", "risk"],
            [[r["encoder"], r["status"], number(r["risk"])] for r in rows],
            left=(0, 1),
        )
        _print_pairs(rows, "drift", "recorded")
        _print_pairs(rows, "published", "published (tuned on test labels)")
        folder = metadata.dataset_folder(rows[0]["dataset"], root)
        say(f"\nRecords are in {folder.parent if is_suite else folder}.")
    if any(row["drift"] for row in rows):
        raise Exit(1)


def _print_pairs(rows: list[dict[str, Any]], key: str, title: str) -> None:
    def cell(value: float | str | None) -> str:
        return f"{value:.6g}" if isinstance(value, float | int) else value or MISSING

    if lines := [[row["encoder"], *map(cell, pair.values())] for row in rows for pair in row[key]]:
        say()
        print_table(["encoder", "figure", title, "measured"], lines, left=(0, 1))
