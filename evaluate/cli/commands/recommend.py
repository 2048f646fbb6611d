"""`riskzoo recommend`: the best encoders for a label budget, with no download."""

from typing import Annotated, Any

import typer

from .. import options, output, table_options

app = typer.Typer()


@app.command()
def recommend(
    shots: Annotated[int | None, typer.Option(min=1, help="Labels per class.", show_default="all")] = None,
    kind: Annotated[
        str | None,
        typer.Option(
            help="The kind of your data: everyday, fine-grained, industrial, medical, any, and others."
        ),
    ] = None,
    max_gflops: Annotated[
        float | None, typer.Option(min=0, help="The most work for one image. DINOv2-S takes 12.")
    ] = None,
    max_params: table_options.MaxParams = None,
    commercial: table_options.Commercial = False,
    top: Annotated[int, typer.Option(min=1, help="How many encoders to list.")] = 10,
    names: Annotated[
        bool, typer.Option("--names", help="Print only the names, for `riskzoo select`.")
    ] = False,
    reported: Annotated[
        bool, typer.Option(help="Add newer encoders, with the ImageNet errors that others report.")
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
    from ...analysis.table.flat import as_table, dataset_name, is_across, is_doubtful
    from ...analysis.table.units import is_of_classes, target_of, unit_of

    table = as_table(table_options.load_table(file, dataset, root, measured, as_published), across=True)
    is_study = dataset.lower() == "imagenet" and not (file or root or measured or as_published)
    best = analysis.recommend(
        None if kind and is_study else table, shots=shots, kind=kind, max_params=max_params,
        max_gflops=max_gflops, commercial=commercial, top=top, reported=(reported := reported and is_study),
    )  # fmt: skip
    rows = files.records(best)
    if json:
        output.print_json(rows)
        return
    if names:
        output.say("\n".join(best.index.unique()))
        return
    if kind:
        _print_by_source(best)
        return
    sources = best.loc[best["basis"] == "reported", "notes"].unique().tolist()
    figure = "{:.1f}".format if is_of_classes(table) else target_of(table).figure
    output.print_table(
        ["encoder", f"error ({unit_of(table)})", "basis", "parameters", "licence", "loader"],
        (
            [
                row["encoder"],
                figure(row["error"]),
                row["basis"] + (f" [{sources.index(row['notes']) + 1}]" if row["notes"] in sources else ""),
                f"{row['n_parameters'] / 1e6:,.0f}M" if row["n_parameters"] else output.MISSING,
                row["license"] or output.MISSING,
                row["loader"] or output.MISSING,
            ]
            for row in rows
        ),
        left=(0, 2, 4, 5),
    )
    budget = f"{shots:,} per class" if shots else "all labels"
    output.say(
        f"\n{'Mean linear' if is_across(table) else 'Linear'}-probe error on {dataset_name(table)} with "
        f"{budget}; lower is better."
    )
    if (best["basis"] == "predicted").any():
        output.say("Predicted: the scaling law, drawn through that encoder's measured budgets.")
    if sources:
        output.say(
            "Reported: the figure of a publisher or another study. Their probes differ by about a point."
        )
        output.say("\n".join(f"[{number}] {source}" for number, source in enumerate(sources, 1)))
    elif reported and shots:
        output.say(
            "Newer encoders, such as DINOv2, have no figure at this budget. Leave out --shots to see them."
        )
    for name, notes in best.loc[is_doubtful(best), "notes"].items():
        output.say(f"{name}: {notes}")
    if best["loader"].notna().all():
        output.say(f"Rank them on your images: riskzoo select {' '.join(best.index[:3])} --data PATH")


def _print_by_source(best: Any) -> None:
    for source, rows in best.groupby("source", sort=False):
        output.paragraph(f"{source}: {rows['notes'].iloc[0]}")
        cells = (
            [
                row.Index,
                f"{row.error:.1f}",
                f"{row.n_parameters / 1e6:,.0f}M",
                f"{row.gflops:,.1f}",
                row.license,
            ]
            for row in rows.itertuples()
        )
        output.print_table(
            ["encoder", "mean error (%)", "parameters", "GFLOPs", "licence"], cells, left=(0, 4)
        )
        output.say()
    firsts = " ".join(best.groupby("source", sort=False).head(2).index.unique())
    output.say(
        f"Errors compare only within a table. Rank them on your images: riskzoo select {firsts} --data PATH"
    )
