"""`riskzoo new` and `riskzoo check`."""

from pathlib import Path
from typing import Annotated

import typer

from .... import zoo
from ...errors import InputError
from .. import output
from .listing import matching

app = typer.Typer()


@app.command()
def new(
    name: Annotated[str, typer.Argument(help="The hub name, as method_architecture: mine_rn50.")],
    license: Annotated[str, typer.Option(help="The SPDX id of the weights' licence: Apache-2.0.")],
    repo: Annotated[
        str | None,
        typer.Option(metavar="OWNER/NAME[/FILE]", help="The Hugging Face repository that holds it."),
    ] = None,
    architecture: Annotated[
        str | None, typer.Option(help="A name in zoo/architectures.yaml (rn50), or timm's.")
    ] = None,
    weights: Annotated[Path | None, typer.Option(help="The checkpoint on this machine.")] = None,
    url: Annotated[str | None, typer.Option(help="Where the checkpoint is, or will be, published.")] = None,
    homepage: Annotated[str | None, typer.Option(help="The address of its project or paper.")] = None,
    readout: Annotated[str | None, typer.Option(help="For a ViT: cls, cls+avg, 4xcls or avg.")] = None,
    prefix: Annotated[
        str | None, typer.Option(help="What precedes the network's keys, if the file holds several networks.")
    ] = None,
) -> None:
    """Write the two records of a new encoder, measuring what its checkpoint tells."""
    from ...records.contribute import new_encoder

    entry, design = new_encoder(
        name,
        architecture=architecture,
        license=license,
        repo=repo,
        weights=weights,
        url=url,
        homepage=homepage,
        readout=readout,
        prefix=prefix,
    )
    output.say(f"{entry.name} loads: {entry.dim} features, {entry.n_parameters:,} parameters. Next:")
    output.say(
        f"  1. In {entry.file}, check "
        f"`preprocess`{'' if url or repo else ', and fill in `url` after the upload'}."
    )
    output.say(f"  2. In {design}, replace each `unknown` that you know.")
    output.say(f"  3. Run `riskzoo check {entry.name}`.")


@app.command()
def check(
    patterns: Annotated[
        list[str] | None, typer.Argument(help="Names, with shell wildcards.", show_default="all")
    ] = None,
    download: Annotated[
        bool, typer.Option("--download", help="Also fetch every source, and compare their features.")
    ] = False,
    pin: Annotated[
        bool, typer.Option("--pin", help="Write the digests that --download finds into the records.")
    ] = False,
    links: Annotated[
        bool, typer.Option("--links", help="Also ask every source for its first bytes.")
    ] = False,
) -> None:
    """Verify the encoders' records. Exit status 1 if any has a problem."""
    from ...records.check import check_facts, check_schema

    if pin and not download:
        raise InputError("--pin writes the digests of what was downloaded. Add --download.")
    _stop_at(check_schema())
    names = sorted({name for pattern in patterns or ["*"] for name in matching(pattern)})
    found = zoo.check(names, links=links, download=download)
    for line in found.warnings:
        output.note(f"Warning: {line} Another source works.")
    for name, sources in found.loaded.items():
        output.say(f"{name}: loaded from its real weights, {' and '.join(map(str, sources))}")
        if pin:
            zoo.pin(zoo.record(name), sources)
        for source, checked in sources.items():
            if not (pin or source.sha256):
                output.say(f"  {source} has `sha256: {checked.sha256}`. --pin writes that into the record.")
        if zoo.record(name).proof != "real":
            output.say("  To share that they load, record `evidence: real`.")
    _stop_at(check_facts(names) + found.problems)
    output.say(f"No problem in {names[0] if len(names) == 1 else f'{len(names)} encoders'}.")


def _stop_at(problems: list[str]) -> None:
    for line in problems:
        output.say(line)
    if problems:
        raise typer.Exit(1)
