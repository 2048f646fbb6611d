"""What to evaluate: a zoo name with its read-out and image size, or the user's own module."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ... import zoo
from ..errors import InputError

_SPEC = re.compile(r"(?P<name>[^:@]+)(:(?P<readout>[^:@]+))?(@(?P<size>[1-9]\d*))?")
MAX_IMAGE_SIZE = 4096


@dataclass(frozen=True)
class Encoder:
    """An encoder that is not loaded yet.

    `name` labels its results. A zoo encoder has a `zoo_name`, and a `readout` and `image_size` where
    these differ from its own; the user's has a `module` and a `preprocess`.
    """

    name: str
    zoo_name: str | None = None
    readout: str | None = None
    image_size: int | None = None
    module: Callable[..., Any] | None = field(default=None, repr=False)
    preprocess: Callable[[Any], Any] | None = field(default=None, repr=False)

    @property
    def record(self) -> "zoo.Record | None":
        """The zoo's record; None for the user's module and for `timm/...` models."""
        return None if self.zoo_name is None or _is_timm(self.zoo_name) else zoo.record(self.zoo_name)

    @property
    def loader(self) -> str | None:
        """The call that loads it; None for the user's module."""
        readout = f', readout="{self.readout}"' if self.readout else ""
        size = f", image_size={self.image_size}" if self.image_size else ""
        return self.zoo_name and f'zoo.load("{self.zoo_name}"{readout}{size})'

    @property
    def backbone(self) -> tuple[object, ...]:
        """Equal for encoders that differ in their read-out alone, and so can share a forward pass."""
        if self.zoo_name is None:
            return id(self.module), id(self.preprocess)
        return self.record.backbone if self.record else self.zoo_name, self.image_size


def resolve_encoder(spec: Any, *, image_size: int | None = None) -> Encoder:
    """Read `"name"`, `"name:readout@size"`, `"timm/model"`, `(module, preprocess)` or a bare module.

    `image_size` applies to a name that gives no size itself. A bare module gets a Dataset's tensors
    as they are, and pictures as RGB tensors in 0..1.
    """
    if isinstance(spec, Encoder):
        return spec
    if isinstance(spec, str):
        if not (match := _SPEC.fullmatch(spec.strip())):
            raise InputError(
                f"Cannot read the encoder {spec!r}. Write name, name:readout or name:readout@size."
            )
        name = match["name"].lower() if _is_timm(match["name"]) else zoo.record(match["name"]).name
        readout = match["readout"] and match["readout"].lower()
        size = int(match["size"]) if match["size"] else image_size
        if size is not None and not 0 < size <= MAX_IMAGE_SIZE:
            raise InputError(f"The image size {size} is out of range. Pass 1 to {MAX_IMAGE_SIZE} pixels.")
        return Encoder(name + spec.strip()[len(match["name"]) :].lower(), name, readout, size)
    module, preprocess = spec if _is_pair(spec) else (spec, None)
    if not callable(module):
        raise InputError(f"A {type(spec).__name__} is no encoder. Pass a name or (module, preprocess).")
    if image_size is not None:
        raise InputError("image_size applies to encoders given by name. Resize in your own preprocess.")
    return Encoder(getattr(module, "__name__", type(module).__name__), module=module, preprocess=preprocess)


def resolve_encoders(specs: Any, *, image_size: int | None = None) -> list[Encoder]:
    """Several encoders, each once, with distinct names.

    Takes one spec, a list of them, or a mapping from a name of your choice to a spec. Names may hold
    wildcards: `"dino_*"`, `"dinov2_vit?14:cls+avg"`.
    """
    if isinstance(specs, Mapping):
        sized = {name: image_size if isinstance(spec, str) else None for name, spec in specs.items()}
        return [replace(resolve_encoder(specs[n], image_size=size), name=str(n)) for n, size in sized.items()]
    several = isinstance(specs, Iterable) and not (
        isinstance(specs, str) or callable(specs) or _is_pair(specs)
    )
    encoders: dict[str, Encoder] = {}
    for spec in specs if several else [specs]:
        for one in _expand(spec) if isinstance(spec, str) else [spec]:
            encoder = resolve_encoder(
                one, image_size=image_size if isinstance(one, str) or not several else None
            )
            if encoders.get(encoder.name, encoder) != encoder:
                encoder = replace(encoder, name=f"{encoder.name}#{len(encoders) + 1}")
            encoders[encoder.name] = encoder
    if not encoders:
        raise InputError("No encoder was given. Pass at least one name; `riskzoo list` shows them.")
    return list(encoders.values())


def by_backbone(encoders: Iterable[Encoder]) -> list[list[Encoder]]:
    """The encoders in groups that each need one forward pass."""
    groups: dict[object, list[Encoder]] = {}
    for encoder in encoders:
        groups.setdefault(encoder.backbone, []).append(encoder)
    return list(groups.values())


def _expand(spec: str) -> list[str]:
    pattern = re.split("[:@]", spec)[0]
    if not re.search(r"[*?\[]", pattern):
        return [spec]
    if not (names := zoo.names(pattern)):
        raise InputError(f"No encoder matches {pattern!r}. `riskzoo list` shows them all.")
    return [name + spec[len(pattern) :] for name in names]


def _is_pair(spec: Any) -> bool:
    if not (isinstance(spec, tuple) and len(spec) == 2 and callable(spec[0])):
        return False
    return spec[1] is None or callable(spec[1])


def _is_timm(name: str) -> bool:
    return name.lower().startswith("timm/")
