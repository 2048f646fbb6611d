"""`riskzoo causes`: which columns of a table are direct causes of another."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from .. import options, output

if TYPE_CHECKING:
    from ...causal.icp import CausalPrediction

app = Typer()

Alpha = Annotated[float, Option(help="The level of the tests.")]
_LISTED_SETS = 8


@app.command()
def causes(
    table: Annotated[Path, Argument(help="A CSV file with a row per measurement.")],
    target: Annotated[str, Option(help="The column to explain.")],
    env: Annotated[str, Option(help="The column of environments.")] = "env",
    ignore: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="Leave this column out. May be repeated.")
    ] = None,
    drop_missing: Annotated[
        bool, Option("--drop-missing", help="Leave out the rows that lack a value.")
    ] = False,
    alpha: Alpha = 0.05,
    json: options.Json = False,
    decimal: Annotated[
        str | None, Option(metavar="MARK", help="The decimal mark, . or ,", show_default="as the cells show")
    ] = None,
) -> None:
    """Find a target's direct causes in a table from several environments."""
    from ...causal.icp import check_settings, icp
    from ...data.measurements import read_measurements

    check_settings(alpha)
    read = read_measurements(
        table.expanduser(), target, env, ignore=ignore or (), drop_missing=drop_missing, decimal=decimal
    )
    found = icp(read.X, read.y, read.env, alpha=alpha)
    (_print_causes_as_json if json else _print_causes)(found, list(read.X), str(read.y.name))


def _print_causes(found: "CausalPrediction", names: list[str], target: str) -> None:
    if found.parents is None:
        output.say(
            f"Model rejected: no set of columns predicts {target} in the same way in every environment "
            f"(largest p {output.p_value(max(found.set_p_values.values()))}, alpha {found.alpha:g}).\n"
            f"An environment may act on {target} itself, a cause may be missing, or an effect nonlinear."
        )
        return
    output.print_table(
        ["column", "parent", "p", "effect from", "to"],
        (
            [
                names[j],
                "yes" if j in found.parents else output.MISSING,
                output.p_value(found.p_values[j]),
                *(output.number(end, ".3g") for end in found.intervals[j]),
            ]
            for j in found.tested
        ),
    )
    accepted = found.accepted_sets
    listed = ", ".join("{" + ", ".join(names[j] for j in chosen) + "}" for chosen in accepted[:_LISTED_SETS])
    more = ", ..." if len(accepted) > _LISTED_SETS else ""
    output.say(f"\nAccepted {len(accepted):,} of {len(found.set_p_values):,} sets: {listed}{more}")
    if found.parents:
        parents = ", ".join(names[j] for j in found.parents)
        output.say(f"Parents of {target} (alpha {found.alpha:g}): {parents}. It may have others.")
    else:
        output.say(
            "Nothing identified: the accepted sets share no column. More varied environments may help."
        )


def _print_causes_as_json(found: "CausalPrediction", names: list[str], target: str) -> None:
    output.print_json(
        {
            "target": target,
            "alpha": found.alpha,
            "rejected": found.rejected,
            "parents": None if found.parents is None else [names[j] for j in found.parents],
            "p_values": dict(zip(names, found.p_values, strict=True)),
            "intervals": dict(zip(names, found.intervals, strict=True)),
            "tested": [names[j] for j in found.tested],
            "accepted_sets": [[names[j] for j in chosen] for chosen in found.accepted_sets],
            "caveats": found.caveats,
        }
    )
