"""What the zoo knows of an encoder, and the checks that a record in YAML must pass."""

import dataclasses
import hashlib
from dataclasses import dataclass
from typing import Annotated, Literal

from .errors import ZooError
from .reader import Count, matching

Url = Annotated[str, matching(r"https?://\S+", "an http(s) address")]
Digest = Annotated[
    str, matching(r"[0-9a-f]{6,64}", "a digest in lower-case hex, or its first 6 or more digits, in quotes")
]
License = Annotated[str, matching(r"[A-Za-z0-9.+-]+", "an SPDX id such as Apache-2.0, or LicenseRef-<name>")]
Name = Annotated[
    str, matching(r"[A-Za-z][A-Za-z0-9_]*", "letters, digits and underscores, starting with a letter")
]
Commit = Annotated[str, matching(r"[0-9a-f]{40}", "a commit of 40 hex digits")]

TIMM = "timm/"
_PROOFS = {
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
    repo: Annotated[str, matching(r"[\w.-]+/[\w.-]+", "owner/name")] | None = None
    file: str = "model.safetensors"
    sha256: Digest | None = None
    md5: Digest | None = None
    revision: Commit | None = dataclasses.field(default=None, repr=False)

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
        if len(self.mean) != 3 or len(self.std) != 3 or min(self.std) <= 0:
            raise ZooError("`mean` and `std` take three numbers each, and `std` positive ones")

    def at(self, side: int, *, whole: bool = False) -> "Preprocess":
        """The same for a crop of this side. With `whole`, all of the picture is squashed into it."""
        resize = side if whole else round(self.resize * side / self.crop)
        return dataclasses.replace(self, resize=resize, crop=side, squash=self.squash or whole)

    def kept(self, width: int, height: int) -> tuple[float, float]:
        """The shares of a picture's width and height that lie within the crop."""
        share, shorter = min(1.0, self.crop / self.resize), min(width, height)
        return (share, share) if self.squash else (share * shorter / width, share * shorter / height)

    def box(self, width: int, height: int) -> tuple[int, int, int, int]:
        """The crop's left, top, right and bottom edges within a picture of this size."""
        sides = zip((width, height), self.kept(width, height), strict=True)
        left, top = (min(round(side * (1 - share) / 2), (side - 1) // 2) for side, share in sides)
        return left, top, width - left, height - top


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
    proof: Literal["real", "oracle", "built"] = dataclasses.field(
        default="built", metadata={"key": "evidence"}
    )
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
            "proof": _PROOFS[self.proof],
            "note": self.note,
            "warning": self.warning,
            "unavailable": self.unavailable and f"{self.unavailable} Pass weights=FILE.",
        }
        return {label: text for label, text in lines.items() if text}
