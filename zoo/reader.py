"""The one reader of records, which `metadata` uses too: from versioned YAML files to frozen dataclasses.

A dataclass is the whole schema of its record: a field that it lacks is refused, and a field with no default
must be written. A field is written under its name, or under the `key` in its metadata.
"""

import dataclasses
import functools
import numbers
import re
import reprlib
import sys
from collections.abc import Callable, Hashable
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, Union, get_args, get_origin

import yaml

from .errors import ZooError, closest

T = TypeVar("T")


class Rule(NamedTuple):
    """A condition in `Annotated[type, rule]`, and the words for a value that meets it."""

    holds: Callable[[Any], object]
    expected: str


def matching(pattern: str, expected: str) -> Rule:
    """Text that matches a regular expression in full."""
    return Rule(re.compile(pattern).fullmatch, expected)


Count = Annotated[int, Rule(lambda value: value >= 1, "a whole number from 1")]


@dataclasses.dataclass(frozen=True)
class Reader:
    """Reads files that state their version under `version_key`, and raises `error` for a fault in one.

    A `place` is how a message about a record begins. It ends in `: ` where it names only the file.
    """

    version_key: str
    error: type[ValueError]

    def read(self, path: Path, newest: int = 1, *, name: str | None = None) -> dict[str, Any]:
        """A file's content, less its version, which may be any up to `newest`. Messages call it `name`."""
        place, key = name or path, self.version_key
        try:
            content = yaml.load(path.read_bytes(), _Loader)
        except (yaml.YAMLError, ValueError) as error:  # An impossible date raises ValueError.
            reason = " ".join(str(error).replace('in "<byte string>",', "at").split())
            raise self.error(f"{place}: not valid YAML: {reason}") from None
        version = content.pop(key, None) if isinstance(content, dict) else None
        if isinstance(version, int) and version > newest:
            raise self.error(f"{place}: {key}: version {version} is newer than {newest}. Upgrade riskzoo.")
        if version not in range(1, newest + 1):
            raise self.error(
                f"{place}: {key}: a record file starts with the line `{key}: {newest}`, without quotes."
            )
        return dict(content)

    def build(self, kind: type[T], data: object, place: str) -> T:
        """The record of type `kind` that `data` describes."""
        record: T = self._call(_convert, _parser(kind), data, place)
        return record

    def check_fields(self, kind: type, data: dict[str, Any], place: str) -> dict[str, Any]:
        """The fields that `data` has, checked and converted, for a block that holds part of a record."""
        return self._call(_check_fields, kind, data, place)

    def assemble(self, kind: type[T], fields: dict[str, Any], place: str) -> T:
        """The record of fields that `check_fields` returned, unless one without a default is missing."""
        record: T = self._call(_assemble, kind, fields, place)
        return record

    def _call(self, function: Callable[..., T], *arguments: object) -> T:
        try:
            return function(*arguments)
        except _FieldError as fault:
            raise self.error(str(fault)) from None


def dump(content: dict[str, Any], *, inline: bool = False) -> str:
    """YAML in the order given. With `inline`, a list or mapping of plain values takes one line."""
    style = None if inline else False
    return yaml.dump(
        content, Dumper=_Dumper, sort_keys=False, default_flow_style=style, allow_unicode=True, width=110
    )


# PyYAML has the faster loader only where it was built with libyaml.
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


class _FieldError(Exception):
    """A field is unknown, missing or wrong. A `Reader` passes the message on in its own error."""


def _check_fields(kind: type, data: dict[str, Any], place: str) -> dict[str, Any]:
    parsers = _parsers(kind)
    for key in data:
        if key not in parsers:
            remedy = closest(str(key), parsers) or f" Use one of: {', '.join(parsers)}."
            raise _FieldError(f"{_inside(place, key)}: unknown field.{remedy}")
    return {key: _convert(parsers[key], value, _inside(place, key)) for key, value in data.items()}


def _assemble(kind: Any, fields: dict[str, Any], place: str) -> Any:
    for key in _required(kind):
        if key not in fields:
            expected = _parsers(kind)[key].expected
            raise _FieldError(f"{_inside(place, key)}: missing field. Add it, as {expected}.")
    names = _names(kind)
    try:
        return kind(**{names[key]: value for key, value in fields.items()})
    except ZooError as error:  # The record's own check of its fields against each other.
        raise _FieldError(f"{place}: {error}.") from None


class _Parser(NamedTuple):
    expected: str
    parse: Callable[[Any, str], Any]  # returns _REFUSED for a value of another type


_REFUSED = object()


def _convert(parser: _Parser, value: object, place: str) -> Any:
    parsed = parser.parse(value, place)
    if parsed is _REFUSED:
        shown = "null" if value is None else reprlib.repr(value)
        raise _FieldError(f"{place.rstrip(': ')}: expected {parser.expected}, found {shown}.")
    return parsed


def _inside(place: str, key: object) -> str:
    return f"{place}{key}" if place.endswith(": ") else f"{place}.{key}"


def _is_number(value: Any) -> bool:
    is_real = isinstance(value, numbers.Real) and not isinstance(value, bool)
    return is_real and bool(abs(value) <= sys.float_info.max)


_SCALARS = {
    NoneType: _Parser("null", lambda value, _: None if value is None else _REFUSED),
    bool: _Parser("true or false", lambda value, _: value if isinstance(value, bool) else _REFUSED),
    str: _Parser("text", lambda value, _: value if isinstance(value, str) else _REFUSED),
    float: _Parser("a number", lambda value, _: float(value) if _is_number(value) else _REFUSED),
    int: _Parser(
        "a whole number", lambda value, _: int(value) if _is_number(value) and value % 1 == 0 else _REFUSED
    ),
}


def _parser(kind: Any) -> _Parser:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return _ruled(_parser(arguments[0]), arguments[1])
    if origin is Literal:
        return _ruled(_SCALARS[str], Rule(arguments.__contains__, " or ".join(arguments)))
    if origin in (Union, UnionType):
        return _either([_parser(argument) for argument in arguments])
    if origin is tuple:
        return _sequence(_parser(arguments[0]))
    if origin is dict:
        return _mapping(*map(_parser, arguments))
    if kind is Any:
        return _Parser("anything", lambda value, _: value)
    return _SCALARS.get(kind) or _Parser("a block of fields", functools.partial(_record, kind))


def _ruled(base: _Parser, rule: Rule) -> _Parser:
    def parse(value: object, place: str) -> Any:
        parsed = base.parse(value, place)
        return parsed if parsed is not _REFUSED and rule.holds(parsed) else _REFUSED

    return _Parser(rule.expected, parse)


def _either(options: list[_Parser]) -> _Parser:
    def parse(value: object, place: str) -> Any:
        for option in options:
            if (parsed := option.parse(value, place)) is not _REFUSED:
                return parsed
        return _REFUSED

    return _Parser(", or ".join(option.expected for option in options), parse)


def _sequence(item: _Parser) -> _Parser:
    def parse(value: object, place: str) -> Any:
        if not isinstance(value, list | tuple):
            return _REFUSED
        return tuple(_convert(item, each, f"{place}[{position}]") for position, each in enumerate(value))

    return _Parser("a list", parse)


def _mapping(key: _Parser, item: _Parser) -> _Parser:
    def parse(value: object, place: str) -> Any:
        if not isinstance(value, dict):
            return _REFUSED
        return {_convert(key, k, place): _convert(item, v, _inside(place, k)) for k, v in value.items()}

    return _Parser("a block of names and values", parse)


def _record(kind: Any, value: object, place: str) -> Any:
    return _assemble(kind, _check_fields(kind, value, place), place) if isinstance(value, dict) else _REFUSED


@functools.cache
def _parsers(kind: type) -> dict[str, _Parser]:
    return {_key(field): _parser(field.type) for field in dataclasses.fields(kind) if field.init}


@functools.cache
def _required(kind: type) -> list[str]:
    return [
        _key(field)
        for field in dataclasses.fields(kind)
        if field.init and field.default is field.default_factory is dataclasses.MISSING
    ]


@functools.cache
def _names(kind: type) -> dict[str, str]:
    return {_key(field): field.name for field in dataclasses.fields(kind)}


def _key(field: dataclasses.Field[Any]) -> str:
    return str(field.metadata.get("key", field.name))
