"""`riskzoo select`: rank encoders on your training images, without a validation set."""

from collections.abc import Callable
from typing import Annotated, Any

import typer

from .. import options, output

app = typer.Typer()

_LIKELY = 0.7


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
        str, typer.Option(help="The score: auto, evidence, probe, loss, knn, speed, rankme or invariance.")
    ] = "auto",
    metric: options.Metric = "error",
    probe: options.Probe = "linear",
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
        metric=metric, probe=probe, all_images=all_images, seed=seed, **shared,
    )  # fmt: skip
    rows = table.astype(object).where(table.notna(), None).reset_index().to_dict("records")
    if json:
        output.print_json([row | table.attrs for row in rows])
    else:
        _print_ranking(rows, table.attrs)


def _print_ranking(rows: list[dict[str, Any]], facts: dict[str, Any]) -> None:
    from ...selection.scores import SCORES
    from ...targets.table import TARGETS

    by, ranked = facts["by"], [row for row in rows if row["failure"] is None]
    # The error of guessing sets the digits of a number.
    target = TARGETS[facts["label_type"]].for_showing(facts["baseline"])
    ranks = [row["rank"] for row in ranked]
    header = [
        "rank",
        "encoder",
        by,
        "expected error",
        "P(best)",
        "images",
        "pixels",
        "images/s",
        "dim",
        "parameters",
    ]
    output.print_table(
        [*header, "licence"],
        (_cells(row, target.figure, tied=ranks.count(row["rank"]) > 1) for row in ranked),
        left=(0, 1, 10),
    )
    direction = "Higher" if facts["higher_is_better"] else "Lower"
    output.say(f"\n{by}: {SCORES[by].meaning}. {direction} is better.")
    error = "balanced error" if facts["metric"] == "balanced" else "error"
    if expected := [row for row in ranked if row["expected_error"] is not None]:
        where = "in the worst unseen environment" if by == "invariance" else "on new images"
        output.say(f"expected error: the {facts['probe']} probe's {error} {where}, with its 95% interval.")
        output.say("P(best): the chance that this error is the lowest of all.")
    output.say(f"{target.definition} Its {error} is {target.show(facts['baseline'])}.")
    if len({row["n_rows"] for row in ranked}) > 1:
        output.say("Those with fewer images were dropped early. Compare figures on equal images only.")
    if len({row["n_rows"] for row in ranked}) > 1 and len({row["image_size"] for row in ranked}) > 1:
        output.say("pixels: the image size at which it was last scored. Early rounds may use half the size.")
    if ranked[0]["n_rows"] < facts["n_train"]:
        output.say(
            f"The lead was clear on {ranked[0]['n_rows']:,} of the {facts['n_train']:,} images. Training on "
            "all of them should give a lower error than this table's."
        )
    if unsure := [row["encoder"] for row in ranked if not row["converged"]]:
        output.say(f"Training {'diverged' if by == 'speed' else 'did not converge'}: {', '.join(unsure)}.")
    if failed := [row["encoder"] for row in rows if row["failure"] is not None]:
        output.say(f"Could not be scored: {', '.join(failed)}.")
    if (tied := ranks.count(1)) > 1:
        output.say(f"The first {tied} tie: this score cannot tell them apart on these labels.")
    if expected:
        _print_doubts(ranked[0], expected, facts)
    if ranked[0]["loader"]:
        output.say(f"\nfrom riskzoo import zoo; model, preprocess = {ranked[0]['loader']}")


def _print_doubts(first: dict[str, Any], expected: list[dict[str, Any]], facts: dict[str, Any]) -> None:
    likeliest = max(expected, key=lambda row: row["p_best"])
    if all(row["expected_high"] >= facts["baseline"] for row in expected):
        output.say("No encoder is clearly better than guessing, so this ranking may be noise.")
    elif likeliest["rank"] > 1 and likeliest["p_best"] >= _LIKELY:
        output.say(
            f"The score prefers {first['encoder']}, but {likeliest['encoder']} is more likely to have the "
            "lowest error. Compare the two with `riskzoo decompose`."
        )


def _cells(row: dict[str, Any], figure: Callable[[float], str], *, tied: bool) -> list[str]:
    expected = chance = output.MISSING
    if row["expected_error"] is not None:
        error, low, high = (figure(row[f"expected_{name}"]) for name in ("error", "low", "high"))
        expected = f"{error} ({low} to {high})"
        chance = ">99%" if row["p_best"] > 0.99 else "<1%" if row["p_best"] < 0.01 else f"{row['p_best']:.0%}"
    speed, size = row["images_per_second"], row["n_parameters"]
    return [
        f"{row['rank']}{'=' if tied else ''}",
        row["encoder"],
        output.number(row["score"], "#.4g"),
        expected,
        chance,
        f"{row['n_rows']:,}",
        output.number(row["image_size"], "d"),
        output.number(speed, ",.0f" if speed and speed >= 10 else ".2g"),
        str(row["dim"]),
        f"{size / 1e6:.1f}M",
        row["license"] or "unknown",
    ]
