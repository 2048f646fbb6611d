"""`riskzoo search`: the best read-out and head for a frozen encoder."""

import shlex
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option, Typer

from ...outputs import deliver
from .. import options, output

if TYPE_CHECKING:
    from ...selection.readouts.search import ReadoutSearch

app = Typer()

_SCORES = {
    "tse": (".2f", "summed training loss from shared weights; lower is better"),
    "loss": (".4f", "held-out loss of a linear probe; lower is better"),
    "share": (".5f", "share of the DARTS-TSE mixture; higher is better"),
    "evidence": (".4f", "evidence of the read-out; higher is better"),
}


@app.command()
@options.writes(file=[".safetensors"])
@options.on_images
def search(
    name: Annotated[str, Argument(help="An encoder, as NAME[:READOUT][@SIZE].")],
    data: options.Data,
    test: options.Test = None,
    shots: options.Shots = None,
    by: Annotated[
        str, Option(help="auto, evidence, loss, or by speed: fairnas, multipaths, randnas or darts.")
    ] = "auto",
    linear: Annotated[
        bool, Option("--linear", help="Leave the nonlinear head out of a search by speed.")
    ] = False,
    file: Annotated[Path, Option("--output", help="Where to save the winner.")] = Path("winner.safetensors"),
    top: Annotated[int, Option(min=1, help="How many candidates to list.")] = 10,
    seed: options.Seed = 0,
    as_json: options.Json = False,
    **shared: Any,
) -> None:
    """Rank an encoder's read-outs and heads on your images, and save the best."""
    from ...selection.readouts.search import search_readout

    found = search_readout(name, data, test, shots=shots, by=by, linear=linear, seed=seed, **shared)
    saved = deliver(file, found.save)
    if as_json:
        fields = ("default", "risk", "default_risk", "gain", "gain_se")
        output.print_json(
            asdict(found.classifier.facts)
            | {field: getattr(found, field) for field in fields}
            | {
                "n_test": len(found.predictions),
                "file": saved,
                "ranking": found.ranking.reset_index().to_dict("records"),
            }
        )
        return
    _show(found, top)
    if saved is None:
        return
    same = options.path_flags("--data", data) + options.path_flags("--test", test)
    same += ["--seed", str(seed)] * bool(seed) + options.reading_flags(shared)
    output.say(f"Saved the winner. Next: riskzoo decompose {shlex.join([str(saved), *same])}")


def _show(found: "ReadoutSearch", top: int) -> None:
    ranking, columns = found.ranking, ["blocks", "pool", "transform", "head", "dim"]
    score = next(name for name in _SCORES if name in ranking)
    spec, meaning = _SCORES[score]
    output.print_table(
        ["rank", *columns, score, ""],
        (
            [str(rank), *map(str, row[columns]), output.number(row[score], spec), "default" * row["default"]]
            for rank, row in ranking.iterrows()
            if rank <= top or row["default"]
        ),
        left=(1, 2, 3, 4, 7),
    )
    facts = found.classifier.facts
    labels = facts.n_train - facts.n_added
    output.say(f"\n{len(ranking)} candidates and {labels:,} labels, ranked by {meaning}.")
    target = found.classifier.target
    output.say(
        f"Error on {len(found.predictions):,} test images: {target.show(found.risk, 2)} for the winner, "
        f"{target.show(found.default_risk, 2)} for the default read-out ({found.default})."
    )
    if facts.n_added:
        output.say(f"After that test, the winner was trained on all {facts.n_train:,} images.")
    if ranking["default"].iloc[0]:
        output.say("The default read-out is the winner.")
    else:
        doubt = ", within the noise" if abs(found.gain) <= 2 * found.gain_se else ""
        output.say(
            f"Gain: {target.show_gap(found.gain, 2)}, standard error "
            f"{target.figure(found.gain_se, 2)}{doubt}."
        )
