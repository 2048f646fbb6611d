"""Reading and writing the zoo's YAML files.

`metadata` has its own reader, because neither package may import the other. A test holds the two alike.
"""

import functools
import re
from collections.abc import Hashable
from pathlib import Path
from typing import Any

import yaml

from .errors import ZooError

VERSION = 1
FOLDER = Path(__file__).parent


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """Refuses a repeated key, where PyYAML would keep the last one and silently drop a record."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.YAMLError(f"{key.value}: written twice (line {key.start_mark.line + 1})")
            seen.add(str(key.value))
        return dict(super().construct_mapping(node, deep))


class _Dumper(yaml.SafeDumper):
    """Shares the loader's idea of a number, so that a digest such as `12e45` is quoted."""


def _number(loader: _Loader, node: Any) -> object:
    """Read a number as decimal, or else leave it as text. YAML 1.1 reads `0100` as 64 and `12:30` as 750."""
    try:
        return (int if node.tag.endswith("int") else float)(node.value)
    except ValueError:
        return node.value


# YAML 1.1 reads `089` and `1e-6` as text.
for _kind, _pattern in {"int": r"[-+]?\d+$", "float": r"[-+]?(\d+\.?\d*|\.\d+)[eE][-+]?\d+$"}.items():
    _Loader.add_constructor(_tag := f"tag:yaml.org,2002:{_kind}", _number)
    for _dialect in (_Loader, _Dumper):
        _dialect.add_implicit_resolver(_tag, re.compile(_pattern), list("-+.0123456789"))


def label(path: Path) -> str:
    """A file's path as a contributor sees it in a checkout."""
    return f"zoo/{path.relative_to(FOLDER).as_posix()}"


def read(path: Path, *sections: str) -> list[dict[str, Any]]:
    """The named sections of one of the zoo's files, after checking the file's version."""
    try:
        content = yaml.load(path.read_bytes(), _Loader)
    except (yaml.YAMLError, ValueError) as error:  # An impossible date raises ValueError.
        reason = " ".join(str(error).replace('in "<byte string>",', "at").split())
        raise ZooError(f"{label(path)}: {reason}") from None
    if not isinstance(content, dict) or content.get("version") != VERSION:
        raise ZooError(
            f"{label(path)}: version: this riskzoo reads files that start with `version: {VERSION}`, "
            "without quotes. Upgrade riskzoo if the file is newer."
        )
    for key, value in content.items():
        if key != "version" and (key not in sections or not isinstance(value, dict)):
            raise ZooError(f"{label(path)}: {key}: expected the sections {', '.join(sections)}, as mappings.")
    return [content.get(section, {}) for section in sections]


@functools.cache
def table(name: str) -> dict[str, Any]:
    """The shared definitions in `architectures.yaml` or `augmentations.yaml`."""
    return read(FOLDER / f"{name}.yaml", name)[0]


def dump(content: dict[str, Any], *, inline: bool) -> str:
    """YAML in the order given. With `inline`, a list or mapping of plain values takes one line."""
    return yaml.dump(content, Dumper=_Dumper, sort_keys=False, default_flow_style=None if inline else False)
