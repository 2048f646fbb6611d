"""`riskzoo invariance`: which encoder, or which columns of a table, hold up across environments."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...errors import InputError
from .. import options, output

if TYPE_CHECKING:
    import pandas as pd

    from ...causal.icp import CausalPrediction

app = typer.Typer()

_LISTED_SETS = 8
_MOST_ENVIRONMENT_COLUMNS = 8


@app.command()
def invariance(
    subjects: Annotated[
        list[str],
        typer.Argument(
            metavar="PATTERN...|TABLE.csv", help="Encoders with --data, or a table with --target."
        ),
    ],
    data: Annotated[
        Path | None, typer.Option(help="Folders ENVIRONMENT/CLASS/image, or a manifest with a column env.")
    ] = None,
    target: Annotated[str | None, typer.Option(help="The table's column to explain.")] = None,
    env: Annotated[
        str | None, typer.Option(help="The table's column of environments.", show_default="env")
    ] = None,
    ignore: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="Leave this column out. May be repeated.")
    ] = None,
    drop_missing: Annotated[
        bool, typer.Option("--drop-missing", help="Leave out the table's rows that lack a value.")
    ] = False,
    alpha: Annotated[float, typer.Option(help="The level of the tests.")] = 0.05,
    image_size: options.ImageSize = None,
    precision: options.Precision = "auto",
    device: options.Device = "auto",
    batch_size: options.BatchSize = None,
    workers: options.Workers = None,
    skip_unreadable: options.SkipUnreadable = False,
    seed: options.Seed = 0,
    ray: options.Ray = None,
    json: options.Json = False,
) -> None:
    """Test encoders on held-out environments, or find a target's causes in a table."""
    from .... import evaluate
    from ...causal.icp import check_settings
    from ...data.measurements import read_measurements

    check_settings(alpha)
    if data is None and target is not None and len(subjects) == 1:
        path = Path(subjects[0]).expanduser()
        table = read_measurements(path, target, env or "env", ignore=ignore or (), drop_missing=drop_missing)
        found = evaluate.icp(table.X, table.y, table.env, alpha=alpha)
        (_print_causes_as_json if json else _print_causes)(found, list(table.X), str(table.y.name))
    elif data is not None and target is None and not (env or ignore or drop_missing):
        results = evaluate.invariance(
            subjects,
            data,
            image_size=image_size,
            seed=seed,
            skip_unreadable=skip_unreadable,
            ray=ray,
            precision=precision,
            device=device,
            batch_size=batch_size,
            workers=workers,
        )
        if json:
            output.print_json([row | results.attrs for row in results.reset_index().to_dict("records")])
        else:
            _print_encoders(results, alpha)
        if results["failure"].notna().any():
            raise typer.Exit(2)
    else:
        raise InputError(
            "Pass either encoders and images (PATTERN... --data PATH; a manifest names its environments in "
            "a column 'env') or one table (TABLE.csv --target COLUMN --env COLUMN)."
        )


def _print_encoders(results: "pd.DataFrame", alpha: float) -> None:
    measured, environments = results[results["failure"].isna()], list(results.attrs["rows"])
    shown = environments if len(environments) <= _MOST_ENVIRONMENT_COLUMNS else []
    output.print_table(
        ["encoder", *shown, "worst", "worst in", "in-distribution", "gap", "p invariant"],
        (
            [
                row.Index,
                *(f"{row.errors[name]:.1f}" for name in shown),
                f"{row.worst_error:.1f} ± {row.worst_error_se:.1f}",
                row.worst_env,
                f"{row.in_distribution_error:.1f}",
                f"{row.gap:+.1f}",
                _p_value(row.p_value),
            ]
            for row in measured.itertuples()
        ),
        left=(0, len(shown) + 2),
    )
    output.say(
        "\nProbe error in percent with each environment held out, ± one standard error. Lower is better."
    )
    if not shown:
        output.say(f"--json lists all {len(environments):,} environments.")
    if len(varying := measured.index[measured["p_value"] <= alpha]):
        output.say(f"Residuals differ between environments (p <= {alpha:g}): {', '.join(varying)}.")
        output.say("These may fail by more than the worst error in an environment unlike any of yours.")
    if len(unsure := measured.index[~measured["converged"].astype(bool)]):
        output.say(f"A probe did not converge: {', '.join(unsure)}.")
    if len(failed := results.index[results["failure"].notna()]):
        output.say(f"Could not be measured: {', '.join(failed)}.")


def _print_causes(found: "CausalPrediction", names: list[str], target: str) -> None:
    if found.parents is None:
        output.say(
            f"Model rejected: no set of columns predicts {target} in the same way in every environment "
            f"(largest p {_p_value(max(found.set_p_values.values()))}, alpha {found.alpha:g}).\n"
            f"An environment may act on {target} itself, a cause may be missing, or an effect nonlinear."
        )
        return
    output.print_table(
        ["column", "parent", "p", "effect from", "to"],
        (
            [
                names[j],
                "yes" if j in found.parents else output.MISSING,
                _p_value(found.p_values[j]),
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


def _p_value(p: float) -> str:
    return "<1e-16" if p < 1e-16 else f"{p:.2g}"
