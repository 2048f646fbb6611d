"""The text that names an encoder with its read-out and image size: `name[:readout][@size]`."""

import re
from dataclasses import dataclass

from .errors import ZooError

_GRAMMAR = re.compile(r"(?P<name>[^:@]+)(:(?P<readout>[^:@]+))?(@(?P<size>[1-9][0-9]{0,8}))?")


@dataclass(frozen=True)
class Spec:
    """An encoder's name, and the read-out and image size asked of it. None means the encoder's own.

    `str(spec)` is the text that `parse_spec` reads.
    """

    name: str
    readout: str | None = None
    image_size: int | None = None

    def __str__(self) -> str:
        readout = f":{self.readout}" if self.readout else ""
        size = f"@{self.image_size}" if self.image_size else ""
        return self.name + readout + size

    @property
    def loader(self) -> str:
        """The Python call that loads this encoder: `zoo.load("dino_vits16", readout="avg")`."""
        readout = f', readout="{self.readout}"' if self.readout else ""
        size = f", image_size={self.image_size}" if self.image_size else ""
        return f'zoo.load("{self.name}"{readout}{size})'


def parse_spec(text: str) -> Spec:
    """Split `name[:readout][@size]` into its parts, in lower case.

    Only the form is checked, so the name may be a pattern, or one that the zoo lacks.

    >>> parse_spec("DINOv2_vits14:cls+avg@112")
    Spec(name='dinov2_vits14', readout='cls+avg', image_size=112)
    """
    if not (match := _GRAMMAR.fullmatch(text.strip().lower())):
        raise ZooError(f"Cannot read the encoder {text!r}. Write name, name:readout or name:readout@size.")
    return Spec(match["name"], match["readout"], int(match["size"]) if match["size"] else None)
