"""Records as YAML text: versioned, without repeated keys, and with `1e-6` as a number."""

import re
from collections.abc import Hashable
from pathlib import Path
from typing import Any

import yaml

from .errors import MetadataError

SCHEMA = 1
PACKAGE = Path(__file__).resolve().parent


class _Loader(yaml.CSafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        # PyYAML lets the last of two equal keys win, which would silently drop a record.
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(
                    problem=f"duplicate key {key.value!r}", problem_mark=key.start_mark
                )
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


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


def read(path: Path, newest: int = SCHEMA) -> dict[str, Any]:
    """The content of a record file, less its `schema` line, which may say any version up to `newest`."""
    try:
        with path.open("rb") as stream:
            document = yaml.load(stream, _Loader)
    except (yaml.YAMLError, ValueError) as error:  # ValueError: an impossible date
        raise MetadataError(f"{path}: not valid YAML: {' '.join(str(error).split())}") from None
    version = document.pop("schema", None) if isinstance(document, dict) else None
    if isinstance(version, int) and version > newest:
        raise MetadataError(f"{path}: schema: version {version} is newer than {newest}. Upgrade riskzoo.")
    if version not in range(1, newest + 1):
        raise MetadataError(f"{path}: schema: a record file starts with the line `schema: {newest}`.")
    content: dict[str, Any] = document
    return content


def dump(content: dict[str, Any]) -> str:
    """YAML in the order given, one value a line."""
    return yaml.dump(content, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=110)
