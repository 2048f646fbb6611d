"""`riskzoo regenerate`."""

from contextlib import suppress
from dataclasses import asdict
from typing import Annotated, Any

from typer import Argument, Exit, Option, Typer

from .. import options
from ..output import MISSING, note, number, print_json, print_table, report_failures, say
from ..table_options import Root

app = Typer()


@app.command()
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
    approx: options.Approx = None,
    budgets: options.Budgets = options.BUDGETS,
    draws: options.Draws = 5,
    view_images: Annotated[
        int, Option(min=0, help="Images per split for the statistics under augmentation.")
    ] = 1000,
    env_folders: Annotated[
        bool, Option("--env-folders", help="Folders are ENVIRONMENT/CLASS/image.")
    ] = False,
    image_size: options.ImageSize = None,
    precision: options.Precision = "auto",
    device: options.Device = "auto",
    batch_size: options.BatchSize = None,
    workers: options.Workers = None,
    skip_unreadable: options.SkipUnreadable = False,
    seed: options.Seed = 0,
    ray: options.Ray = None,
    as_json: options.Json = False,
) -> None:
    """Measure encoders on a data set, and keep a record of each."""
    from .... import metadata
    from ...data.load import load_splits
    from ...features.extract import ExtractionOptions
    from ...features.specs import resolve_encoders
    from ...records.drift import beside_published, drift
    from ...records.regeneration import Regeneration
    from ...risk.from_features import Settings
    from ...risk.from_images import Study

    folder = metadata.dataset_folder(dataset, root)
    encoders = resolve_encoders(patterns, image_size=image_size)
    settings = Settings(options.split_budgets(budgets), draws, seed=seed, device=device)
    splits = load_splits(data, test, seed=seed, skip_unreadable=skip_unreadable, environments=env_folders)
    extraction = ExtractionOptions(device=device, precision=precision, batch_size=batch_size, workers=workers)
    study = Study(splits, settings, options.number_or_name(approx), options=extraction)
    rows: list[dict[str, Any]] = []
    failures = {}
    for outcome in Regeneration(study, dataset, root, view_images).run(
        encoders, write=not check, force=force and not check, ray=ray
    ):
        note(f"{outcome.encoder}: {outcome.status}")
        if outcome.error is not None:
            failures[outcome.encoder] = outcome.error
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
        say(f"\nRecords are in {folder}.")
    with suppress(metadata.MetadataError):
        metadata.read_results(dataset, root=root)  # Warns if the folder now mixes different data.
    report_failures(failures)
    if any(row["drift"] for row in rows):
        raise Exit(1)


def _print_pairs(rows: list[dict[str, Any]], key: str, title: str) -> None:
    def cell(value: float | str | None) -> str:
        return f"{value:.6g}" if isinstance(value, float | int) else value or MISSING

    if lines := [[row["encoder"], *map(cell, pair.values())] for row in rows for pair in row[key]]:
        say()
        print_table(["encoder", "figure", title, "measured"], lines, left=(0, 1))
