"""`riskzoo select`: rank encoders on your training images, without a validation set."""

from typing import Annotated, Any

import typer

from .. import options, output

app = typer.Typer()


@app.command()
@options.on_images
def select(
    patterns: Annotated[
        list[str],
        typer.Argument(metavar="PATTERN...", help="Names or wildcards, each as NAME[:READOUT][@SIZE]."),
    ],
    data: options.Data,
    shots: options.Shots = None,
    by: Annotated[
        str, typer.Option(help="The score, such as evidence, probe, speed, rankme or invariance.")
    ] = "evidence",
    head: Annotated[str, typer.Option(help="What --by speed trains: linear, mlp or finetune.")] = "linear",
    estimator: Annotated[str, typer.Option(help="For --by speed: tse, tse_e or tse_ema.")] = "tse",
    halving: Annotated[
        bool, typer.Option(help="With many encoders, drop the worse ones on subsets of the images.")
    ] = True,
    all_images: Annotated[
        bool, typer.Option("--all-images", help="Also use the fifth that `decompose` would test on.")
    ] = False,
    seed: options.Seed = 0,
    json: options.Json = False,
    **shared: Any,
) -> None:
    """Rank encoders, or read-outs of one, from your training labels alone."""
    from ... import selection

    table = selection.select(
        patterns, data, by=by, shots=shots, head=head, estimator=estimator, halving=halving,
        all_images=all_images, seed=seed, **shared,
    )  # fmt: skip
    rows = table.astype(object).where(table.notna(), None).reset_index().to_dict("records")
    if json:
        output.print_json([row | table.attrs for row in rows])
    else:
        _print_ranking(rows, by)


def _print_ranking(rows: list[dict[str, Any]], by: str) -> None:
    from ...selection.scores import SCORES

    ranked = [row for row in rows if row["failure"] is None]
    ranks = [row["rank"] for row in ranked]
    output.print_table(
        ["rank", "encoder", by, "95% rank", "P(best)", "images", "dim", "parameters", "licence"],
        (_cells(row, by, tied=ranks.count(row["rank"]) > 1) for row in ranked),
        left=(0, 1, 8),
    )
    direction = "Higher" if SCORES[by].higher_is_better else "Lower"
    output.say(f"\n{by}: {SCORES[by].meaning}. {direction} is better.")
    output.say("The ranks and P(best) are those of this score; test errors can rank differently.")
    if len({row["n_rows"] for row in ranked}) > 1:
        output.say("Those with fewer images were dropped early. Compare scores on equal images only.")
    if unsure := [row["encoder"] for row in ranked if not row["converged"]]:
        output.say(f"Training {'diverged' if by == 'speed' else 'did not converge'}: {', '.join(unsure)}.")
    if failed := [row["encoder"] for row in rows if row["failure"] is not None]:
        output.say(f"Could not be scored: {', '.join(failed)}.")
    if (tied := ranks.count(1)) > 1:
        output.say(f"The first {tied} tie: these labels cannot tell them apart.")
    if ranked[0]["loader"]:
        output.say(f"\nfrom riskzoo import zoo; model, preprocess = {ranked[0]['loader']}")


def _cells(row: dict[str, Any], by: str, *, tied: bool) -> list[str]:
    low, high = row["rank_low"], row["rank_high"]
    return [
        f"{row['rank']}{'=' if tied else ''}",
        row["encoder"],
        output.number(row["score"], "#.4g"),
        str(low) if low == high else f"{low}-{high}",
        f"{row['p_best']:.0%}",
        f"{row['n_rows']:,}",
        str(row["dim"]),
        f"{row['n_parameters'] / 1e6:.1f}M",
        row["license"] or "unknown",
    ]
