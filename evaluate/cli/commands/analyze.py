"""`riskzoo analyze`: what design choices do to the error, and the trends of a whole table."""

import dataclasses
from collections.abc import Callable
from typing import Annotated, Any

import typer

from ...errors import InputError
from ...outputs import PLOT_SUFFIXES, deliver
from .. import options, output, table_options

app = typer.Typer()

_CHOICE = (
    "A design choice (z_dim, n_parameters, epochs, batch_size, nviews, n_augmentations, patch_size, vit, "
    "mlp_projection, generative, adam, readout), a category (objective, ssl_mode, architecture, family, "
    "pretraining_data, optimizer), one of its values (objective=dino), or years, tradeoff or scaling."
)


@app.command()
@options.writes(plot=PLOT_SUFFIXES)
def analyze(
    choice: Annotated[str | None, typer.Argument(help=_CHOICE, show_default="everything")] = None,
    method: Annotated[
        list[str] | None, typer.Option(help="controlled, linear or shap.", show_default="all three")
    ] = None,
    plot: table_options.Plot = None,
    dataset: table_options.Dataset = "imagenet",
    root: table_options.Root = None,
    measured: table_options.Measured = False,
    as_published: table_options.AsPublished = False,
    file: table_options.Input = None,
    seed: options.Seed = 0,
    json: options.Json = False,
) -> None:
    """Estimate the effect of design choices on each component, and on full- and 3-shot error."""
    from ... import analysis
    from ...analysis.effects import design
    from ...analysis.effects.choices import JOINT
    from ...analysis.table.flat import as_table
    from ...analysis.table.units import require_classes

    table = as_table(table_options.load_table(file, dataset, root, measured, as_published))
    require_classes(table, "The study's analysis")
    methods = [name.lower() for name in method or design.METHODS]
    topics: dict[str, tuple[Callable[[], Any], Callable[[Any], None], Callable[[Any], Any]]] = {
        "effects": (
            lambda: analysis.design_effects(table, choice, methods=methods, seed=seed),
            _print_effects,
            lambda rows: analysis.plot_shap(rows, choice, seed=seed),
        ),
        "years": (lambda: analysis.trend(table), _print_years, analysis.plot_years),
        "tradeoff": (lambda: analysis.tradeoff(table), _print_tradeoff, analysis.plot_tradeoff),
        "scaling": (lambda: analysis.fit_scaling_law(table), _print_scaling, analysis.plot_labels),
    }
    asked = choice.lower() if choice and choice.lower() in ("years", "tradeoff", "scaling") else "effects"
    found = {asked: topics[asked][0]()}
    for topic in list(topics)[1:] if choice is None else ():
        try:
            found[topic] = topics[topic][0]()
        except InputError as reason:
            output.note(f"Left out: {reason}")
    if choice and (category := choice.strip().lower()) in JOINT and "linear" in methods:
        found["joint"] = analysis.joint_test(table, category)
    if plot:
        deliver(plot, topics[asked][2](table).savefig)
    if json:
        output.print_json({topic: _plain(answer) for topic, answer in found.items()})
        return
    for topic, answer in found.items():
        (_print_joint if topic == "joint" else topics[topic][1])(answer)


def _plain(answer: Any) -> object:
    return answer.reset_index().to_dict("records") if hasattr(answer, "index") else dataclasses.asdict(answer)


def _print_effects(effects: Any) -> None:
    for choice, rows in effects.droplevel("outcome").groupby("choice", sort=False):
        methods, meaning = rows.index.unique("method"), rows["meaning"].iloc[0]
        narrower = " or ".join(rows["against"].dropna().unique())
        if narrower and len(methods) == 1:
            meaning = f"{meaning.removesuffix('the rest')}{narrower}"
        elif narrower:
            meaning = f"{meaning}, but by the linear method only against {narrower}"
        output.say(f"{choice}: {meaning}")
        cells = [_effect(row) for row in rows.itertuples()]
        output.print_table(
            ["", *methods],
            (
                [outcome, *cells[line * len(methods) : (line + 1) * len(methods)]]
                for line, outcome in enumerate(effects.index.unique("outcome"))
            ),
            left=range(len(methods) + 1),
        )
        reasons = rows["unidentified"].dropna().droplevel("choice")
        for method, reason in dict.fromkeys(reasons.items()):
            output.say(f"Not identified by {method}: {reason}.")
        output.say()
    output.say(
        "Change of error in points (negative is better) ± its 95% interval, and the encoders behind it."
    )
    output.say("The data are observational and shap shrinks sizes: trust a sign on which the methods agree.")


def _print_joint(tests: Any) -> None:
    output.say("\nDo its values differ at all, beside the confounders? One F-test for each outcome:")
    output.print_table(
        ["", "F", "freedom", "p", "variance explained (%)", "encoders"],
        (
            [
                row.Index,
                output.number(row.f),
                str(row.freedom),
                output.p_value(row.p_value),
                output.number(row.explained, ".1f"),
                str(row.n_encoders),
            ]
            for row in tests.itertuples()
        ),
    )


def _effect(row: Any) -> str:
    if isinstance(row.unidentified, str):
        return "not identified"
    return f"{row.effect:+6.2f} ± {(row.high - row.low) / 2:<5.2f} n={row.n_encoders:<3}"


def _print_years(years: Any) -> None:
    output.say("\nEach year's best encoder among those pretrained on ImageNet-1K (error in percent)")
    parts = ["approx", "usability", "probe_gen", "enc_gen", "train_test"]
    output.print_table(
        ["year", "encoder", *parts[:-1], "risk", "out of"],
        (
            [str(year), row["encoder"], *map(output.number, row[parts]), str(row["n_encoders"])]
            for year, row in years.iterrows()
        ),
        left=(0, 1),
    )


def _print_tradeoff(tradeoff: Any) -> None:
    output.say(
        f"\nFrom all labels to {tradeoff.budget}, {tradeoff.n_encoders} encoders move "
        f"{tradeoff.mean_rank_change:.1f} places on average (Kendall's tau {tradeoff.kendall_tau:.3f})."
    )
    output.print_table(["budget", "best encoder"], tradeoff.best.items(), left=(0, 1))


def _print_scaling(law: Any) -> None:
    output.say(
        "\nerror(n) = enc_gen + (1 - w) T + (w T + probe_gen) (N / n)^alpha, with T = approx + usability"
    )
    output.say(
        f"alpha = {law.alpha:.4f}, w = {law.w:.4f}; R² = {law.r2:.3f} and RMSE = {law.rmse:.2f} "
        f"on {law.n_points} points."
    )
