"""`riskzoo recommend`: the best encoders for a label budget, with no download."""

from typing import Annotated

import typer

from .. import options, output, table_options

app = typer.Typer()


@app.command()
def recommend(
    shots: Annotated[int | None, typer.Option(min=1, help="Labels per class.", show_default="all")] = None,
    max_params: table_options.MaxParams = None,
    commercial: table_options.Commercial = False,
    top: Annotated[int, typer.Option(min=1, help="How many encoders to list.")] = 10,
    names: Annotated[
        bool, typer.Option("--names", help="Print only the names, for `riskzoo select`.")
    ] = False,
    reported: Annotated[
        bool, typer.Option(help="Add newer encoders, with the ImageNet errors that their publishers report.")
    ] = True,
    dataset: table_options.Dataset = "imagenet",
    root: table_options.Root = None,
    measured: table_options.Measured = False,
    as_published: table_options.AsPublished = False,
    file: table_options.Input = None,
    json: options.Json = False,
) -> None:
    """List the best encoders for a label budget, from the study's ImageNet results or your own."""
    from ... import analysis
    from ...analysis.table import files
    from ...analysis.table.flat import as_table, dataset_name, is_doubtful
    from ...analysis.table.units import is_of_classes, target_of, unit_of

    table = as_table(table_options.load_table(file, dataset, root, measured, as_published))
    reported = reported and dataset.lower() == "imagenet" and not (file or measured or as_published)
    best = analysis.recommend(
        table, shots=shots, max_params=max_params, commercial=commercial, top=top, reported=reported
    )
    rows = files.records(best)
    if json:
        output.print_json(rows)
        return
    if names:
        output.say("\n".join(best.index))
        return
    figure = "{:.1f}".format if is_of_classes(table) else target_of(table).figure
    output.print_table(
        ["encoder", f"error ({unit_of(table)})", "basis", "parameters", "licence", "loader"],
        (
            [
                row["encoder"],
                figure(row["error"]),
                row["basis"],
                f"{row['n_parameters'] / 1e6:,.0f}M" if row["n_parameters"] else output.MISSING,
                row["license"] or output.MISSING,
                row["loader"] or output.MISSING,
            ]
            for row in rows
        ),
        left=(0, 2, 4, 5),
    )
    budget = f"{shots:,} per class" if shots else "all labels"
    output.say(f"\nLinear-probe error on {dataset_name(table)} with {budget}; lower is better.")
    if (best["basis"] == "predicted").any():
        output.say("Predicted: the scaling law, drawn through that encoder's measured budgets.")
    if len(claimed := best[best["basis"] == "reported"]):
        output.say("Reported: the publisher's own figure, from a probe that was tuned more than the study's.")
        output.say("\n".join(claimed["notes"].unique()))
    elif reported and shots:
        output.say(
            "Newer encoders, such as DINOv2, have no figure at this budget. Leave out --shots to see them."
        )
    for name, notes in best.loc[is_doubtful(best), "notes"].items():
        output.say(f"{name}: {notes}")
    if best["loader"].notna().all():
        output.say(f"Rank them on your images: riskzoo select {' '.join(best.index[:3])} --data PATH")
