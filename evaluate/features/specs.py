"""What to evaluate: a name with its read-out, image size and checkpoint, or the user's own module."""

import glob
import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from ... import zoo
from ..errors import InputError, check_whole

if TYPE_CHECKING:
    from ..numerics.arrays import Array

MAX_IMAGE_SIZE = 4096
_LEAST_HALVED_SIDE = 192


class Adapter(Protocol):
    """Fitted layers that follow an encoder's output, such as those of a saved classifier."""

    def adapt(self, X: "Array") -> "Array": ...


@dataclass(frozen=True, eq=False)
class Weights:
    """The `state_dict` of a zoo network at its image size, to use in place of the download."""

    state: Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class Converted:
    """A network in OpenVINO's format: its `graph` as XML, its `weights`, and the `readouts` that it gives.

    `expected` is what it made of some fixed patterns on the processor that it was tested on.
    """

    graph: bytes
    weights: bytes
    readouts: tuple[str, ...]
    expected: "Array | None" = None


@dataclass(frozen=True)
class Encoder:
    """An encoder that is not loaded yet.

    `name` labels its results. One that `zoo.load` builds has a `zoo_name`, and a `readout`, `image_size`
    and `checkpoint` where these differ from its own; the user's has a `module` and a `preprocess`. A joined
    encoder has named encoders as its `parts`, and gives their features side by side. A classifier that was
    fitted in int8 keeps its `quantised` network. One that `is_whole` sees all of a picture, squashed to its
    square, in place of its publisher's centre crop. A classifier keeps its own `resizing` if the zoo's has
    changed since it was trained.
    """

    name: str
    zoo_name: str | None = None
    readout: str | None = None
    image_size: int | None = None
    module: Callable[..., Any] | None = field(default=None, repr=False)
    preprocess: Callable[[Any], Any] | None = field(default=None, repr=False)
    adapter: Adapter | None = field(default=None, repr=False)
    weights: Weights | None = field(default=None, repr=False)
    parts: tuple["Encoder", ...] = field(default=(), repr=False)
    checkpoint: str | None = None
    prefix: str | None = None
    quantised: Converted | None = field(default=None, repr=False)
    is_whole: bool = False
    resizing: "zoo.Preprocess | None" = field(default=None, repr=False)

    @classmethod
    def joined(cls, *parts: "Encoder") -> "Encoder":
        """Several zoo encoders as one."""
        return cls(" + ".join(part.name for part in parts), parts=parts)

    @property
    def members(self) -> tuple["Encoder", ...]:
        """Its parts, or itself if it has none."""
        return self.parts or (self,)

    @property
    def spec(self) -> "zoo.Spec":
        """What `zoo.load` is asked for."""
        framing = "whole" if self.is_whole else None
        return zoo.Spec(
            str(self.zoo_name), self.readout, self.image_size, self.checkpoint, self.prefix, framing
        )

    @property
    def facts(self) -> "zoo.Record | None":
        """What is known of a zoo or `timm/...` network; None for any other."""
        return None if self.zoo_name is None or self.spec.is_foreign else zoo.record(self.zoo_name)

    @property
    def record(self) -> "zoo.Record | None":
        """The zoo's record, if this is one of its entries with the published weights."""
        return None if self.checkpoint or _is_timm(self.zoo_name or "") else self.facts

    @property
    def loader(self) -> str | None:
        """The call that loads it; None where the zoo cannot."""
        return None if self.adapter or self.weights or self.zoo_name is None else self.spec.loader

    @property
    def backbone(self) -> tuple[object, ...]:
        """Equal for encoders that differ in their read-out alone, and so can share a forward pass."""
        if self.parts:
            return self.parts
        if self.zoo_name is None:
            return id(self.module), id(self.preprocess)
        network = self.record.backbone if self.record else self.zoo_name
        return (
            network,
            self.image_size,
            self.weights,
            self.checkpoint,
            self.prefix,
            self.quantised,
            self.is_whole,
            self.resizing,
        )

    @property
    def side(self) -> int | None:
        """The side of its input in pixels, where that is known without loading it."""
        return self.image_size or (self.facts.preprocess.crop if self.facts else None)

    @property
    def preprocessing(self) -> "zoo.Preprocess | None":
        """How a zoo or `timm/...` network's pictures are resized and cropped; None for any other."""
        if self.resizing or not self.facts:
            return self.resizing
        return self.facts.preprocess.at(self.side or 0, whole=self.is_whole)

    @property
    def framing(self) -> str | None:
        """`whole` or `crop`, for each of its members; None where its preprocessing is not the zoo's."""
        if self.parts:
            return " + ".join(str(part.framing) for part in self.parts)
        if (own := self.preprocessing) is None:
            return None
        return "whole" if own.kept(2, 1) == (1, 1) else "crop"

    @property
    def is_open(self) -> bool:
        """Whether it may be resized, reframed, joined or fine-tuned: a named network with no layers added."""
        return self.facts is not None and self.adapter is None

    @property
    def gives_tokens(self) -> bool:
        """Whether its features are a vector for each part of the picture."""
        return is_tokens(self.readout) and self.adapter is None

    @property
    def license(self) -> str | None:
        """That of the published weights; None if it is not known, or the weights are the user's."""
        return self.facts.license if self.facts and not self.checkpoint else None

    def variant(self, image_size: int | None = None, readout: str | None = None) -> "Encoder":
        """The same network at another size, or with another read-out, under the name that says so."""
        changed = replace(self, readout=readout or self.readout, image_size=image_size or self.image_size)
        return replace(changed, name=str(changed.spec))

    def pooled(self) -> "Encoder":
        """The same, with its own read-out in place of tokens."""
        return replace(self, readout=None) if self.gives_tokens else self

    def halved(self) -> "Encoder | None":
        """The same at half its size; None if that is small or unknown, or its layers were fitted to it."""
        if self.weights or self.adapter or (self.side or 0) < _LEAST_HALVED_SIDE:
            return None
        return replace(self, image_size=(self.side or 0) // 2)

    def framed(self, framing: str) -> "Encoder":
        """The same, seeing the `whole` picture or its publisher's `crop`, if that is for riskzoo to say."""
        if not self.is_open or self.weights or self.quantised:  # Those were made for one framing.
            return self
        return replace(self, is_whole=framing == "whole" and replace(self, is_whole=False).framing == "crop")

    def readouts(self) -> tuple[str, ...]:
        """All that a named network offers."""
        return zoo.readouts(str(self.zoo_name), everything=True)

    def check_readout(self, offered: Sequence[str] | None = None) -> None:
        """Refuse a read-out that the network does not offer. No weights are loaded for that."""
        if self.readout and without_grid(self.readout) not in (offered := offered or self.readouts()):
            raise InputError(
                f"{self.zoo_name} has no read-out {self.readout!r}. Use one of: {', '.join(offered)}."
            )


def resolve_encoder(spec: Any, *, image_size: int | None = None) -> Encoder:
    """Read `"name"`, `"name:readout@size=checkpoint"`, `(module, preprocess)` or a bare module.

    `image_size` applies to a name that gives no size itself, and becomes part of that name. A bare module
    gets a Dataset's tensors as they are, and pictures as RGB tensors in 0..1.
    """
    if isinstance(spec, Encoder):
        return spec
    if isinstance(spec, str):
        asked = _parse(spec)
        name = _known_name(asked)
        if image_size is not None:
            check_whole(1, image_size=image_size)
        if (size := asked.image_size or image_size) and size > MAX_IMAGE_SIZE:
            raise InputError(f"The image size {size} is out of range. Pass 1 to {MAX_IMAGE_SIZE} pixels.")
        if asked.weights and not Path(asked.weights).expanduser().is_file():
            raise InputError(
                f"There is no checkpoint file {asked.weights!r}. Write NAME=FILE, with any :READOUT and "
                "@SIZE before the equals sign."
            )
        label = str(replace(asked, image_size=size))
        return Encoder(label, name, asked.readout, size, checkpoint=asked.weights, prefix=asked.prefix)
    module, preprocess = spec if _is_pair(spec) else (spec, None)
    if not callable(module):
        raise InputError(f"A {type(spec).__name__} is no encoder. Pass a name or (module, preprocess).")
    if image_size is not None:
        raise InputError("image_size applies to encoders given by name. Resize in your own preprocess.")
    return Encoder(getattr(module, "__name__", type(module).__name__), module=module, preprocess=preprocess)


def resolve_encoders(
    specs: Any, *, image_size: int | None = None, convert: Callable[[Any], Any] = lambda spec: spec
) -> list[Encoder]:
    """Several encoders, each once, with distinct names.

    Takes one spec, a list of them, or a mapping from a name of your choice to a spec. Names may hold
    wildcards: `"dino_*"`, `"dinov2_vit?14:cls+avg"`, `"dino_rn50=runs/*.ckpt"`. Each spec first goes
    through `convert`, by which a later layer turns its own kinds, such as a classifier, into an `Encoder`.
    """

    def resolve(spec: Any) -> Encoder:
        is_sized = isinstance(spec, str) or not _is_collection(specs)
        return resolve_encoder(spec, image_size=image_size if is_sized else None)

    encoders: dict[str, Encoder] = {}
    if isinstance(specs, Mapping):
        encoders = {str(n): replace(resolve(convert(spec)), name=str(n)) for n, spec in specs.items()}
    else:
        for spec in map(convert, specs if _is_collection(specs) else [specs]):
            for encoder in map(resolve, _expand(spec) if _is_pattern(spec) else [spec]):
                if encoders.get(encoder.name, encoder) != encoder:
                    encoder = replace(encoder, name=f"{encoder.name}#{len(encoders) + 1}")
                encoders[encoder.name] = encoder
    if not encoders:
        raise InputError("No encoder was given. Pass at least one name; `riskzoo list` shows them.")
    return list(encoders.values())


def is_tokens(readout: str | None) -> bool:
    """Whether this read-out keeps a vector for each part of the picture."""
    return str(readout).startswith("tokens")


def without_grid(readout: str) -> str:
    """The read-out less the limit on its tokens: `tokens-mid` for `tokens-mid-6`."""
    return re.sub(r"-[1-9][0-9]?$", "", readout) if is_tokens(readout) else readout


def is_classifier_file(spec: object) -> bool:
    """Whether this names a saved classifier. `NAME=FILE.safetensors` names a checkpoint instead."""
    if not (isinstance(spec, str) and spec.lower().endswith(".safetensors")):
        return isinstance(spec, os.PathLike)
    return Path(spec).expanduser().is_file() or not ("=" in spec or zoo.Spec(spec).is_foreign)


def is_several(specs: Any) -> bool:
    """Whether this is a collection of encoders or a pattern, however many encoders it comes to."""
    return _is_collection(specs) or _is_pattern(specs)


def by_backbone(encoders: Iterable[Encoder]) -> list[list[Encoder]]:
    """The encoders in groups that each need one forward pass."""
    groups: dict[object, list[Encoder]] = {}
    for encoder in encoders:
        groups.setdefault(encoder.backbone, []).append(encoder)
    return list(groups.values())


def _is_collection(specs: Any) -> bool:
    return isinstance(specs, Iterable) and not (isinstance(specs, str) or callable(specs) or _is_pair(specs))


def _is_pattern(spec: Any) -> bool:
    return isinstance(spec, str) and bool(re.search(r"[*?\[]", spec))


def _parse(text: str) -> "zoo.Spec":
    try:
        return zoo.parse_spec(text)
    except zoo.ZooError as error:
        raise InputError(str(error)) from None


def _known_name(asked: "zoo.Spec") -> str:
    """The name that `zoo.load` takes. Beside a checkpoint, a zoo or timm architecture will do."""
    if asked.is_foreign or _is_timm(asked.name):
        return asked.name
    try:
        return zoo.record(asked.name).name
    except zoo.ZooError as unknown:
        if not asked.weights:
            raise
        if alike := [name for name in zoo.names() if zoo.record(name).architecture == asked.name]:
            return min(alike, key=lambda name: not name.startswith("init_"))
        try:
            return zoo.record(f"timm/{asked.name}").name
        except zoo.ZooError:
            raise unknown from None


def _expand(pattern: str) -> list[str]:
    asked = _parse(pattern)
    if asked.weights:
        files = sorted(glob.glob(str(Path(asked.weights).expanduser())))  # noqa: PTH207 - it may be absolute
        is_literal = not files or Path(asked.weights).is_file()
        return [pattern] if is_literal else [str(replace(asked, weights=file)) for file in files]
    if not (names := zoo.names(asked.name)):
        raise InputError(f"No encoder matches {asked.name!r}. `riskzoo list` shows them all.")
    return [str(replace(asked, name=name)) for name in names]


def _is_pair(spec: Any) -> bool:
    if not (isinstance(spec, tuple) and len(spec) == 2 and callable(spec[0])):
        return False
    return spec[1] is None or callable(spec[1])


def _is_timm(name: str) -> bool:
    return name.lower().startswith("timm/")
