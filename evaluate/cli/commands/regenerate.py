"""`riskzoo regenerate`."""

from contextlib import suppress
from dataclasses import asdict
from typing import Annotated, Any

from typer import Argument, Exit, Option, Typer

from .. import options
from ..output import MISSING, number, print_json, print_table, say
from ..table_options import Estimator, Root

app = Typer()


@app.command()
@options.on_images
def regenerate(
    patterns: Annotated[list[str], Argument(help="Encoders: names or patterns.")],
    data: options.Data,
    dataset: Annotated[str, Option(help="The name under which the results are kept.")],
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
        int, Option(min=0, help="Images per split for the statistics under augmentation.")
    ] = 1000,
    seed: options.Seed = 0,
    as_json: options.Json = False,
    **shared: Any,
) -> None:
    """Measure encoders on a data set, and keep a record of each."""
    from .... import metadata
    from ...records import regeneration
    from ...records.drift import beside_published, drift
    from ...risk.settings import Settings

    settings = Settings(
        options.split_budgets(budgets), draws, approx=options.number_or_name(approx), estimator=estimator
    )
    rows: list[dict[str, Any]] = []
    for outcome in regeneration.regenerate(
        patterns, data, test, dataset, settings,
        root=root, view_images=view_images, write=not check, force=force and not check, seed=seed,
        metric=metric, overwrite=overwrite, **shared,
    ):  # fmt: skip
        result = outcome.result
        moved = drift(outcome.saved, result, tolerance) if result and check else []
        published = beside_published(result) if result and dataset.lower() == "imagenet" else []
        rows.append(
            {
                "encoder": outcome.encoder,
                "status": "drifted" if moved else outcome.status,
                "risk": result and result.risk.value,
                "drift": [*map(asdict, moved)],
                "published": [*map(asdict, published)],
            }
        )
    if as_json:
        print_json(rows)
    else:
        print_table(
            ["encoder", "status", "risk"],
            [[r["encoder"], r["status"], number(r["risk"])] for r in rows],
            left=(0, 1),
        )
        _print_pairs(rows, "drift", "recorded")
        _print_pairs(rows, "published", "published (tuned on test labels)")
        say(f"\nRecords are in {metadata.dataset_folder(dataset, root)}.")
    with suppress(metadata.MetadataError):
        metadata.read_results(
            dataset, root=root
        )  # Warns if the folder now mixes results that do not compare.
    if any(row["drift"] for row in rows):
        raise Exit(1)


def _print_pairs(rows: list[dict[str, Any]], key: str, title: str) -> None:
    def cell(value: float | str | None) -> str:
        return f"{value:.6g}" if isinstance(value, float | int) else value or MISSING

    if lines := [[row["encoder"], *map(cell, pair.values())] for row in rows for pair in row[key]]:
        say()
        print_table(["encoder", "figure", title, "measured"], lines, left=(0, 1))
