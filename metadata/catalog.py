"""The design records in `encoders/`: reading them, and the text of a new one.

A record takes each field from the first place that has it: its own block, the record named by
`same_weights_as`, its file's `shared` block, and its backbone's entry in `backbones.yaml`.
"""

import dataclasses
import textwrap
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..zoo.errors import closest
from ..zoo.reader import dump
from .choices import UNKNOWN, Design, Name
from .errors import MetadataError
from .schema import PACKAGE, READER, SCHEMA

ENCODERS = PACKAGE / "encoders"

Block = dict[str, Any]


@dataclass(frozen=True)
class _Publisher:
    encoders: dict[Name, Block]
    shared: Block = field(default_factory=dict)


def designs(folder: str | Path | None = None) -> dict[str, Design]:
    """Every design record, checked.

    Args:
        folder: A folder of records, in place of the package's own.

    Returns:
        The records, by lower-case name.

    Examples:
        >>> metadata.designs()["dino_rn50"].objective
        'dino'
    """
    backbones = _backbones()
    found: dict[str, Design] = {}
    for path in sorted(Path(folder or ENCODERS).glob("*.yaml")):
        publisher = _publisher(path)
        for name in publisher.encoders:
            if twin := found.get(name.lower()):
                raise MetadataError(
                    f"{path}: {name}: duplicate name. {twin.file} has {twin.name}, and names ignore case."
                )
            found[name.lower()] = _design(name, publisher, backbones, path)
    return found


def design(name: str) -> Design:
    """The design record of one encoder.

    Args:
        name: The encoder, in any case.

    Returns:
        How it was built and trained.

    Examples:
        >>> metadata.design("dino_rn50").license
        'Apache-2.0'
    """
    known = designs()
    if name.lower() not in known:
        raise MetadataError(f"No design record named {name!r}.{closest(name.lower(), known)}")
    return known[name.lower()]


def design_of(encoder: str, known: dict[str, Design]) -> Design | None:
    """The record behind a result named `name[:readout][@size][=checkpoint]`, with that read-out."""
    # The grammar is that of `zoo.parse_spec`, which this package may not import. A test holds the two alike.
    name, _, readout = encoder.lower().partition("=")[0].partition("@")[0].partition(":")
    record = known.get(name)
    return dataclasses.replace(record, z_layer=readout) if record and readout else record


def design_template(name: str, **known: object) -> str:
    """The text of a file for a new encoder: the `known` fields, and the rest as unknown, each explained.

    Args:
        name: The new encoder's name.
        known: Values of the fields of `Design`.

    Returns:
        YAML, to be saved in `metadata/encoders/`.

    Examples:
        >>> print(metadata.design_template("mine_rn50", objective="dino"))
    """
    READER.check_fields(Design, known, name)
    inherited = _backbones().get(str(known.get("backbone")), {})
    lines = [
        "# Write `unknown` for what the publisher did not report, and `null` for what does not apply.",
        dump({"schema": SCHEMA}) + "encoders:",
        f"  {name}:",
    ]
    for each in dataclasses.fields(Design):
        if each.metadata and (each.name in known or each.name not in inherited):
            blank = UNKNOWN if each.default is dataclasses.MISSING else each.default
            first, _, rest = dump({each.name: known.get(each.name, blank)}).partition("\n")
            lines.append(textwrap.indent(f"# {each.metadata['about']}\n{first}\n{rest}".rstrip(), "    "))
    return "\n".join(lines) + "\n"


def _backbones() -> dict[str, Block]:
    path = PACKAGE / "backbones.yaml"
    backbones = READER.build(dict[str, Block], READER.read(path), f"{path}: ")
    return {name: READER.check_fields(Design, block, f"{path}: {name}") for name, block in backbones.items()}


def _publisher(path: Path) -> _Publisher:
    text = READER.build(_Publisher, READER.read(path), f"{path}: ")
    return _Publisher(
        {
            name: READER.check_fields(Design, block, f"{path}: {name}")
            for name, block in text.encoders.items()
        },
        READER.check_fields(Design, text.shared, f"{path}: shared"),
    )


def _design(name: str, publisher: _Publisher, backbones: dict[str, Block], path: Path) -> Design:
    fields = publisher.encoders[name]
    if (source := fields.get("same_weights_as")) is not None:
        original = publisher.encoders.get(str(source))
        if original is None or original.get("same_weights_as") is not None:
            raise MetadataError(
                f"{path}: {name}.same_weights_as: expected a record of this file that is not itself "
                f"another read-out, found {source!r}.{closest(str(source), publisher.encoders)}"
            )
        fields = original | fields
    fields = publisher.shared | fields
    fields = backbones.get(str(fields.get("backbone")), {}) | fields
    record = READER.assemble(Design, fields | {"name": name}, f"{path}: {name}")
    object.__setattr__(record, "file", path)  # where it was found is no field that a record may set
    return record
