"""What the zoo knows of an encoder, and the checks that a record in YAML must pass."""

import dataclasses
import functools
import hashlib
import math
import re
import types
import typing
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeVar

from .errors import ZooError, closest

# A type's annotation holds a pattern that the value's text must match, and what to say if it does not.
Count = Annotated[int, r"[1-9]\d*", "a whole number above 0"]
Url = Annotated[str, r"https?://\S+", "an http(s) address"]
Digest = Annotated[str, r"[0-9a-f]{6,64}", "a digest in lower-case hex, or its first 6 or more digits"]
License = Annotated[str, r"[A-Za-z0-9.+-]+", "an SPDX id such as Apache-2.0, or LicenseRef-<name>"]
Name = Annotated[str, r"[A-Za-z][A-Za-z0-9_]*", "letters, digits and underscores, starting with a letter"]

T = TypeVar("T")

TIMM = "timm/"
_EVIDENCE = {
    "real": "loaded from its real weights",
    "oracle": "matched to the oracle",
    "built": "built only",
}


@dataclass(frozen=True, kw_only=True)
class Source:
    """One place that holds a checkpoint: a `url`, or a `file` in the Hugging Face repository `repo`.

    `revision` is the repository's commit, which keeps a pinned digest true after the file is replaced.
    A source with only a `sha256` is a checkpoint not yet uploaded, which loads from the cache alone.
    """

    url: Url | None = None
    repo: Annotated[str, r"[\w.-]+/[\w.-]+", "owner/name"] | None = None
    file: str = "model.safetensors"
    sha256: Digest | None = None
    md5: Digest | None = None
    revision: Annotated[str, r"[0-9a-f]{40}", "a commit of 40 hex digits"] | None = dataclasses.field(
        default=None, repr=False
    )

    def __post_init__(self) -> None:
        if (self.url and self.repo) or not (self.url or self.repo or self.sha256):
            raise ZooError("give either `url` or `repo`")

    def __str__(self) -> str:
        if self.repo:
            return f"huggingface.co/{self.repo}: {self.file}"
        return self.url or f"the file with SHA-256 {self.sha256}"


@dataclass(frozen=True, kw_only=True)
class Preprocess:
    """Resize the shorter side (both sides if `squash`), crop the centre, scale to 0..1, normalise."""

    resize: Count = 256
    crop: Count = 224
    interpolation: Literal["bilinear", "bicubic", "lanczos"] = "bilinear"
    mean: tuple[float, ...] = (0.485, 0.456, 0.406)
    std: tuple[float, ...] = (0.229, 0.224, 0.225)
    squash: bool = False

    def __post_init__(self) -> None:
        are_finite = all(map(math.isfinite, self.mean + self.std))
        if len(self.mean) != 3 or len(self.std) != 3 or not are_finite or min(self.std) <= 0:
            raise ZooError("`mean` and `std` take three numbers each, and `std` positive ones")


@dataclass(frozen=True, kw_only=True)
class Record:
    """The facts of one encoder. docs/encoders.md explains each field."""

    spelling: Name
    family: str
    architecture: str
    readout: str
    dim: Count
    n_parameters: Count
    license: License | None
    homepage: Url | None
    weights: tuple[Source, ...]
    prefixes: tuple[str, ...] = ()
    base: str | None = None
    preprocess: Preprocess = Preprocess()
    augmentation: str = "crop-flip"
    evidence: Literal["real", "oracle", "built"] = "built"
    note: str | None = None
    warning: str | None = None
    unavailable: str | None = None
    file: str | None = None  # The file that holds the record. A `timm/...` model has none.

    @property
    def name(self) -> str:
        """The lower-case name, which indexes every table."""
        return self.spelling.lower()

    @property
    def place(self) -> str:
        """Where the record is written, as messages about it begin: `zoo/records/dino.yaml: dino_rn50`."""
        return f"{self.file}: {self.spelling}"

    @property
    def backbone(self) -> str:
        """Equal for exactly those entries that differ in nothing but their read-out."""
        facts = repr((self.architecture, self.weights, self.prefixes, self.base, self.preprocess))
        return f"{self.architecture}-{hashlib.sha256(facts.encode()).hexdigest()[:12]}"

    def describe(self) -> dict[str, str]:
        """The facts as text for a reader, by label. `riskzoo info` prints these."""
        own = self.preprocess
        lines = {
            "family": self.family,
            "architecture": f"{self.architecture}, {self.n_parameters:,} parameters",
            "features": f"{self.dim} dimensions, read-out {self.readout}",
            "input": f"{own.interpolation} resize to {own.resize}, central crop of {own.crop}",
            "licence": self.license or "unknown",
            "source": self.homepage,
            "weights": "\n".join(map(str, self.weights))
            or ("none" if self.unavailable else "random, seeded"),
            "built on": self.base,
            "evidence": _EVIDENCE[self.evidence],
            "note": self.note,
            "warning": self.warning,
            "unavailable": self.unavailable and f"{self.unavailable} Pass weights=FILE.",
        }
        return {label: text for label, text in lines.items() if text}


def parse(kind: type[T], value: object, where: str) -> T:
    """Turn what YAML gave into the dataclass `kind`, or say which field at `where` is wrong."""
    if not isinstance(value, Mapping):
        raise ZooError(f"{where}: expected `field: value` lines, not {value!r}.")
    hints, required = _fields(kind)  # type: ignore[arg-type]
    for field in value:
        if field not in hints:
            remedy = closest(str(field), hints) or f" Known fields: {', '.join(hints)}."
            raise ZooError(f"{where}.{field}: unknown field.{remedy}")
    for field in required:
        if field not in value:
            raise ZooError(f"{where}.{field}: this field is required.")
    fields = {field: _convert(hints[field], item, f"{where}.{field}") for field, item in value.items()}
    try:
        return kind(**fields)
    except ZooError as error:
        raise ZooError(f"{where}: {error}.") from None


@functools.cache
def _fields(kind: Any) -> tuple[dict[str, Any], list[str]]:
    fields = dataclasses.fields(kind)
    required = [field.name for field in fields if field.default is dataclasses.MISSING]
    return {field.name: field.type for field in fields}, required


def _convert(hint: Any, value: Any, where: str) -> Any:
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin in (typing.Union, types.UnionType):
        return None if value is None else _convert(arguments[0], value, where)
    if isinstance(hint, type) and dataclasses.is_dataclass(hint):
        return parse(hint, value, where)
    if origin is tuple:
        if isinstance(value, list):
            return tuple(_convert(arguments[0], item, f"{where}[{i}]") for i, item in enumerate(value))
        expected = "a list"
    elif origin is Literal:
        if value in arguments:
            return value
        expected = "one of " + ", ".join(arguments)
    elif origin is Annotated:
        plain, pattern, expected = arguments
        if type(value) is plain and re.fullmatch(pattern, str(value)):
            return value
        if plain is str and isinstance(value, int | float):
            expected += ", in quotes"
    elif type(value) is hint or (hint is float and type(value) is int):
        return hint(value)
    else:
        expected = {str: "text", float: "a number", bool: "true or false"}[hint]
    raise ZooError(f"{where}: expected {expected}, not {value!r}.")
