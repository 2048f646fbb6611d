"""`riskzoo results`: filter, sort, export and plot a table of results."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from ...outputs import PLOT_SUFFIXES, deliver
from .. import options, output, table_options

app = typer.Typer()


@app.command()
@options.writes(save=[".csv", ".json", ".parquet", ".tex"], plot=PLOT_SUFFIXES)
def results(
    patterns: Annotated[list[str] | None, typer.Argument(help="Names or wildcards, such as 'dino*'.")] = None,
    where: Annotated[
        list[str] | None, typer.Option(metavar="CONDITION", help="Such as family=vit or 'epochs>=400'.")
    ] = None,
    max_params: table_options.MaxParams = None,
    commercial: table_options.Commercial = False,
    sort: Annotated[str, typer.Option(metavar="COLUMN", help="Smallest first.")] = "risk",
    descending: Annotated[bool, typer.Option("--descending", help="Largest first.")] = False,
    top: Annotated[int | None, typer.Option(min=1, help="Keep this many rows.")] = None,
    columns: Annotated[
        str | None, typer.Option(help="Names with commas between.", show_default="the errors; all in a file")
    ] = None,
    save: Annotated[
        Path | None, typer.Option("--output", help="Save as .csv, .parquet, .json or .tex.")
    ] = None,
    plot: table_options.Plot = None,
    plot_kind: Annotated[
        Literal["components", "errors", "labels", "tradeoff", "years"] | None,
        typer.Option(help="What --plot draws.", show_default="components; errors on several data sets"),
    ] = None,
    dataset: table_options.Dataset = "imagenet",
    root: table_options.Root = None,
    measured: table_options.Measured = False,
    as_published: table_options.AsPublished = False,
    file: table_options.Input = None,
    json: options.Json = False,
) -> None:
    """Show the study's ImageNet results, or your own. They are errors, so lower is better."""
    from ....metadata import COMPONENTS
    from ... import analysis
    from ...analysis.across import first_encoders
    from ...analysis.table import budgets, files, filters
    from ...analysis.table.cells import NAME
    from ...analysis.table.flat import as_table, is_across
    from ...analysis.table.units import is_of_classes

    source = table_options.load_table(file, dataset, root, measured, as_published)
    table = filters.filter_rows(
        as_table(source, across=True),
        patterns=patterns or (),
        where=where or (),
        max_params=max_params,
        commercial=commercial,
    )
    key = filters.find_column(table, sort)
    table, across = table.sort_values(key, ascending=not descending, kind="stable"), is_across(table)
    table = first_encoders(table, key, top, descending=descending) if across else table.iloc[:top]
    chosen = (
        list(dict.fromkeys(filters.find_column(table, name) for name in columns.split(",")))
        if columns
        else []
    )
    # Without these two, a file of a number's errors would be read back as percentages.
    units = [] if is_of_classes(table) else ["label_type", "unit"]
    saved = table[
        list(dict.fromkeys([*(["dataset", NAME] if across else []), *(chosen or source.columns), *units]))
    ]
    if plot:
        deliver(
            plot,
            getattr(analysis, f"plot_{plot_kind or ('errors' if across else 'components')}")(table).savefig,
        )
    write = (
        partial(_write_latex, table, chosen)
        if save and save.suffix.lower() == ".tex"
        else partial(files.write, saved)
    )
    if save and deliver(save, write) == save:
        output.note(f"Saved {len(table):,} rows to {save}.")
    if json:
        output.print_json(files.records(saved))
    elif not save and across and not chosen:
        _print_across(table)
    elif not save:
        errors = budgets.measured_budgets(table)
        titles = {name: budgets.label(name) for name in errors if not chosen}
        guessing = ["baseline"] if table["baseline"].notna().any() else []
        shown = chosen or list(dict.fromkeys([*COMPONENTS, *errors, *guessing, key]))
        _print(table, shown, titles | ({} if chosen else {"baseline": "guessing"}))


def _write_latex(table: Any, columns: list[str], file: Path) -> None:
    from ...analysis.across import grid
    from ...analysis.table import latex
    from ...analysis.table.budgets import FULL
    from ...analysis.table.flat import dataset_name
    from ...analysis.table.units import error_unit, unit_of

    comment = (
        f"Errors in {error_unit(unit_of(table))} on {dataset_name(table)}. It needs the package booktabs."
    )
    if columns:
        cells = table[columns].astype(object).where(table[columns].notna(), None)
        rows = ([*map(latex.escaped, (name, *map(_cell, values)))] for name, *values in cells.itertuples())
        text = latex.tabular(["encoder", *columns], rows, comment)
    else:
        errors, low, high = (grid(table, FULL + end) for end in ("", "_low", "_high"))
        text = latex.errors_as_latex(errors, low, high, f"{comment} The ranges are 95 percent intervals.")
    file.write_text(text, encoding="utf-8")


def _print_across(table: Any) -> None:
    from ...analysis.across import BEHIND, grid_as_text

    texts = grid_as_text(table, output.MISSING)
    output.print_table(["encoder", *texts], texts.itertuples())
    output.say(f"\nTest errors with their 95% intervals; lower is better. {BEHIND.capitalize()}: on average.")


def _print(table: Any, columns: list[str], titles: dict[str, str]) -> None:
    from ....metadata import COMPONENTS
    from ...analysis.table.budgets import measured_budgets
    from ...analysis.table.flat import dataset_name, is_doubtful, usability_includes_approx
    from ...analysis.table.units import error_unit, is_of_classes, target_of, unit_of

    doubtful, cells = is_doubtful(table), table[columns].astype(object).where(table[columns].notna(), None)
    if not is_of_classes(table):
        for column in cells.columns.intersection([*COMPONENTS, *measured_budgets(table), "baseline"]):
            cells[column] = cells[column].map(partial(target_of(table).figure, digits=2), na_action="ignore")
    rows = (
        [f"{name} *" if doubtful[name] else name, *map(_cell, values)] for name, *values in cells.itertuples()
    )
    texts = [place for place, name in enumerate(columns, 1) if table[name].dtype.kind not in "if"]
    output.print_table(["encoder", *(titles.get(name, name) for name in columns)], rows, left=[0, *texts])
    kind = "Balanced errors" if (table["metric"] == "balanced").all() else "Errors"
    output.say(f"\n{kind} in {error_unit(unit_of(table))} on {dataset_name(table)}; lower is better.")
    if not is_of_classes(table):
        output.say(target_of(table).definition)
    if not table["is_published"].all():
        output.say(f"Estimator: {' and '.join(table['estimator'].unique())}.")
    if usability_includes_approx(table).any():
        output.say("Where approx is missing, usability includes it.")
    if doubtful.any():
        output.say("* Doubtful: `--columns notes` says why.")


def _cell(value: object) -> str:
    if not isinstance(value, float):
        return output.MISSING if value is None else str(value)
    if abs(value) >= 100 and value.is_integer():
        return f"{value:.0f}"
    return output.number(value, ".2g" if 0 < abs(value) < 0.005 else ".2f")
