"""The first step of every preprocessing. It imports nothing of riskzoo, so that it can be run as a file."""

import operator
import runpy
import warnings
from typing import Any

import numpy as np
from PIL import Image
from torchvision.transforms import v2

_BITS_PER_SAMPLE = 258  # A TIFF tag.


class RGB(v2.RGB):  # type: ignore[misc]
    """torchvision's `RGB`, except that a picture of more than 8 bits is scaled and not clipped."""

    def __init__(self, pixel_range: tuple[float, float] | None = None) -> None:
        super().__init__()
        self.pixel_range = pixel_range

    def transform(self, picture: Any, params: dict[str, Any]) -> Any:
        if isinstance(picture, Image.Image) and picture.mode.startswith(("I", "F")):
            values = np.nan_to_num(np.asarray(picture, np.float32))
            low, high = self.pixel_range or _usual_range(picture, values)
            picture = Image.fromarray(
                np.rint((values - low) * (255 / (high - low))).clip(0, 255).astype(np.uint8)
            )
        return super().transform(picture, params)

    def extra_repr(self) -> str:
        return f"pixel_range={self.pixel_range}" if self.pixel_range else ""

    def __reduce__(self) -> Any:
        if __name__.startswith("riskzoo."):
            return RGB, (self.pixel_range,)
        # Torch Hub imports this module under a name that a new worker process does not know.
        kind = _Call(operator.getitem, _Call(runpy.run_path, __file__), "RGB")
        return operator.call, (kind, self.pixel_range)


class _Call:
    """Becomes the result of a call when it is unpickled."""

    def __init__(self, function: Any, *arguments: object) -> None:
        self._call = function, arguments

    def __reduce__(self) -> Any:
        return self._call


def _usual_range(picture: Image.Image, values: Any) -> tuple[float, float]:
    """The depth that the file declares, or else the type's own range, with a warning if that fits badly."""
    bits = min(getattr(picture, "tag_v2", {}).get(_BITS_PER_SAMPLE, (16,))[0], 16)
    white = 1 if picture.mode == "F" else 2**bits - 1
    if values.min() < 0 or values.max() > white or (white == 65535 and values.max() < white / 4):
        warnings.warn(
            f"A picture of more than 8 bits is scaled from 0 to {white}, which clips it or leaves it dark. "
            "Give the range of your data as pixel_range=(LOW, HIGH) when you load the encoder.",
            stacklevel=2,
        )
    return 0, white
