"""`riskzoo list` and `riskzoo info`."""

import dataclasses
from typing import Annotated, Any

import typer

from .... import metadata, zoo
from ...errors import InputError, closest
from ...tables import aligned
from .. import options, output

app = typer.Typer()


def matching(pattern: str) -> list[str]:
    """The names that match a pattern. If there are none, the error offers the nearest."""
    if names := zoo.names(pattern):
        return names
    remedy = closest(pattern, zoo.names()) or " `riskzoo list` shows them all."
    if zoo.names(f"*{pattern}*"):
        remedy = f" Try '*{pattern}*'."
    raise InputError(f"No encoder matches {pattern!r}.{remedy}")


@app.command("list")
def list_encoders(
    pattern: Annotated[str, typer.Argument(help="A name, with shell wildcards: 'dino*'.")] = "*",
    family: Annotated[str | None, typer.Option(help="The publisher or method: vissl, clip, ...")] = None,
    max_params: Annotated[str | None, typer.Option(help="At most this many parameters: 100M.")] = None,
    license: Annotated[str | None, typer.Option(help="An SPDX id, with wildcards: 'apache*'.")] = None,
    commercial: Annotated[
        bool, typer.Option("--commercial", help="Only licences known to allow commercial use.")
    ] = False,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print docs/encoder-table.md.")] = False,
    as_json: options.Json = False,
) -> None:
    """List the encoders."""
    matching(pattern)
    for field, wanted in (("family", family), ("license", license)):
        if not zoo.names(**{field: wanted}):  # type: ignore[arg-type]
            known = sorted({str(getattr(zoo.record(name), field)) for name in zoo.names()})
            raise InputError(f"No encoder has the {field} {wanted!r}. Use one of: {', '.join(known)}.")
    most = None
    if max_params is not None:
        from ...analysis.table.filters import parse_count

        most = parse_count(max_params)
    # The Markdown table is committed, so it leaves out what only this machine has checked.
    entries = [
        zoo.record(name, checked_here=as_json or not markdown)
        for name in zoo.names(pattern, family=family, max_parameters=most, license=license)
        if not commercial or metadata.allows_commercial_use(zoo.record(name).license or "")
    ]
    header = ["encoder", "family", "architecture", "read-out", "dim", "parameters", "licence", "proof"]
    if as_json:
        output.print_json([_facts(entry) for entry in entries])
    elif markdown:
        print("# The encoders\n\nMade by `riskzoo list --markdown`. See [Encoders](encoders.md).\n")
        rows = [_row(entry, entry.describe()["proof"]) for entry in entries]
        print("\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows]))
    else:
        # Rich takes longer to lay out this many rows than all the rest of the command takes.
        print(aligned([header, *(_row(entry, entry.proof) for entry in entries)], right=(4, 5)), end="")


@app.command()
def info(
    name: Annotated[str, typer.Argument(help="An encoder's name.")], as_json: options.Json = False
) -> None:
    """Say what an encoder is, where its weights are, and what has been proved of it."""
    entry = zoo.record(name, checked_here=True)
    if as_json:
        output.print_json(_facts(entry))
        return
    output.say(entry.spelling)
    for label, text in entry.describe().items():
        output.say(f"  {label:<14}" + text.replace("\n", "\n" + " " * 16))


def _row(entry: zoo.Record, level: str) -> list[str]:
    sizes = [str(entry.dim), f"{entry.n_parameters / 1e6:.1f}M"]
    return [
        entry.name,
        entry.family,
        entry.architecture,
        entry.readout,
        *sizes,
        entry.license or "unknown",
        level,
    ]


def _facts(entry: zoo.Record) -> dict[str, Any]:
    facts = {"name": entry.name, **dataclasses.asdict(entry)}
    facts["evidence"] = facts.pop("proof")  # As in the record's file.
    for source in facts["weights"]:
        source["file"] = source["repo"] and source["file"]  # Only a repository has a file name.
    return facts
