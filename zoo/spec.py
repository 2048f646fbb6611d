"""The text that names an encoder: `name[:readout][@size][=checkpoint[,prefix=keys]]`."""

import json
import re
from dataclasses import dataclass

from .errors import ZooError

HF, OPEN_CLIP = "hf/", "open_clip/"
_GRAMMAR = re.compile(
    r"(?P<name>[^:@=]+)(:(?P<readout>[^:@=]+))?(@(?P<size>[1-9][0-9]{0,8}))?"
    r"(=(?P<weights>.+?)(,prefix=(?P<prefix>.*))?)?"
)


@dataclass(frozen=True)
class Spec:
    """An encoder's name, and what is asked of it. None means the encoder's own.

    `weights` is a checkpoint's path, and `prefix` says which of its networks to take. `str(spec)` is the text
    that `parse_spec` reads, which has no place for the `framing`.
    """

    name: str
    readout: str | None = None
    image_size: int | None = None
    weights: str | None = None
    prefix: str | None = None
    framing: str | None = None

    def __str__(self) -> str:
        marked = {":": self.readout, "@": self.image_size, "=": self.weights, ",prefix=": self.prefix}
        return self.name + "".join(f"{mark}{part}" for mark, part in marked.items() if part is not None)

    @property
    def is_foreign(self) -> bool:
        """Whether transformers or open_clip builds it, so that the zoo has no record of it."""
        return self.name.lower().startswith((HF, OPEN_CLIP))

    @property
    def loader(self) -> str:
        """The Python call that loads this encoder: `zoo.load("dino_vits16", readout="avg")`."""
        parts = {key: json.dumps(v, ensure_ascii=False) for key, v in vars(self).items() if v is not None}
        return f"zoo.load({', '.join([parts.pop('name'), *map('='.join, parts.items())])})"


def parse_spec(text: str) -> Spec:
    """Split the text that names an encoder into its parts.

    Only the form is checked, so the name may be a pattern, or one that the zoo lacks.

    Args:
        text: `name`, then optionally `:readout`, `@size`, `=checkpoint` and `,prefix=keys`, in that order.

    Returns:
        The parts. The name and read-out are in lower case, but for the id in `hf/...` or `open_clip/...`.

    Examples:
        >>> zoo.parse_spec("DINOv2_vits14:cls+avg@112").loader
        'zoo.load("dinov2_vits14", readout="cls+avg", image_size=112)'
    """
    if not (match := _GRAMMAR.fullmatch(text.strip())):
        raise ZooError(
            f"Cannot read the encoder {text!r}. Write name, name:readout or name:readout@size, and then "
            "=CHECKPOINT for your own weights."
        )
    kind, slash, rest = match["name"].partition("/")
    name = f"{kind.lower()}{slash}{rest if Spec(match['name']).is_foreign else rest.lower()}"
    readout, size = match["readout"] and match["readout"].lower(), match["size"]
    return Spec(name, readout, int(size) if size else None, match["weights"], match["prefix"])
