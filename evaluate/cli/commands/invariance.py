"""`riskzoo invariance`: which encoder holds up across environments."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option, Typer

from .. import options, output
from .causes import Alpha

if TYPE_CHECKING:
    import pandas as pd

app = Typer()

_MOST_ENVIRONMENT_COLUMNS = 8


@app.command()
@options.on_images
def invariance(
    patterns: Annotated[list[str], Argument(metavar="PATTERN...", help="Encoders: names or wildcards.")],
    data: Annotated[Path, Option(help="Folders ENVIRONMENT/CLASS/image, or a manifest with a column env.")],
    alpha: Alpha = 0.05,
    seed: options.Seed = 0,
    json: options.Json = False,
    **shared: Any,
) -> None:
    """Test encoders on each environment, such as a site, with a probe fitted on the others."""
    from .... import evaluate
    from ...causal.icp import check_settings

    check_settings(alpha)
    results = evaluate.invariance(patterns, data, seed=seed, **shared)
    if json:
        output.print_json([row | results.attrs for row in results.reset_index().to_dict("records")])
    else:
        _print_encoders(results, alpha)


def _print_encoders(results: "pd.DataFrame", alpha: float) -> None:
    measured, environments = results[results["failure"].isna()], list(results.attrs["rows"])
    shown = environments if len(environments) <= _MOST_ENVIRONMENT_COLUMNS else []
    output.print_table(
        ["encoder", *shown, "mean", "worst", "worst in", "in-distribution", "gap"],
        (
            [
                row.Index,
                *(f"{row.errors[name]:.1f}" for name in shown),
                f"{row.mean_error:.1f}",
                f"{row.worst_error:.1f} ± {row.worst_error_se:.1f}",
                row.worst_env,
                f"{row.in_distribution_error:.1f}",
                f"{row.gap:+.1f}",
            ]
            for row in measured.itertuples()
        ),
        left=(0, len(shown) + 3),
    )
    output.say(
        "\nProbe error in percent with each environment held out, ± one standard error. Lower is better."
    )
    output.say(
        "In-distribution is the error with the environments mixed, and the gap is the worst less that."
    )
    if not shown:
        output.say(f"--json lists all {len(environments):,} environments.")
    if len(shifted := measured.index[measured["gap"] > 3 * measured["worst_error_se"]]):
        output.say(f"An unseen environment raises the error by more than chance would: {', '.join(shifted)}.")
        output.say(
            "With these, label some images from each new environment before you rely on the classifier."
        )
    if len(varying := measured.index[measured["p_value"] <= alpha]):
        output.say(f"Residuals differ between environments (p <= {alpha:g}): {', '.join(varying)}.")
        output.say(
            "Their features relate to the classes differently from one environment to another, so they may "
            "fail by more than the worst error in an environment unlike any of yours."
        )
    if len(unsure := measured.index[~measured["converged"].astype(bool)]):
        output.say(f"A probe did not converge: {', '.join(unsure)}.")
    if len(failed := results.index[results["failure"].notna()]):
        output.say(f"Could not be measured: {', '.join(failed)}.")
