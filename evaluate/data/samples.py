"""Scientific pictures, which have more than 8 bits or more than three bands, and how they become RGB."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from PIL import Image

from ..errors import InputError
from ..numerics.arrays import Array

Range = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Samples:
    """A picture's values as its file holds them.

    Attributes:
        values: (height, width, bands). The pages of a file count as further bands.
        white: The value of white, if the file declares it.
        usual_white: The value of white if no range is chosen, where the values' type would suggest another.
        bits: The depth of the source, in a format whose writers may or may not have scaled the values up.
        has_alpha: Whether the last band is opacity.
        no_data: A value that marks pixels that were not measured.
        is_inverted: Whether low values are bright.
        is_unusual: Whether the file lays out its bands, or their values, unlike an ordinary picture.
        remark: What the user should be told about how the file was read, to follow "3 images".
        profile: The ICC profile, which says what colours the values stand for.
        listed_bands: The bands that the file's own directory lists, where further planes follow those.
    """

    values: Array
    white: float | None = None
    usual_white: float | None = None
    bits: int | None = None
    has_alpha: bool = False
    no_data: float | None = None
    is_inverted: bool = False
    is_unusual: bool = False
    remark: str | None = None
    profile: bytes | None = None
    listed_bands: int | None = None

    @property
    def is_deep(self) -> bool:
        """Whether the values are anything but bytes."""
        return bool(self.values.dtype != np.uint8)

    @property
    def full_range(self) -> Range:
        """The range that the type of the values suggests, when nothing else is known."""
        return 0, self.usual_white or (1 if self.values.dtype.kind == "f" else 65535 if self.is_deep else 255)

    def extent(self, rendering: "Rendering") -> "Extent":
        """What a choice of range needs to know of this picture, for the bands that `rendering` shows."""
        bands = rendering.count_of(self)
        shown = rendering.bands_of(self) if max(rendering.channels or (1,)) <= bands else self.values
        # Saturated and missing pixels take the type's extremes, and say nothing of the others' depth.
        limits = np.finfo(shown.dtype) if shown.dtype.kind == "f" else np.iinfo(shown.dtype)
        counts = (shown < limits.max) & ((shown > limits.min) | (shown == 0)) & (shown != self.no_data)
        low, high = (float(end(shown[counts])) if counts.any() else 0.0 for end in (np.min, np.max))
        return Extent(
            low,
            high,
            bands,
            self.is_deep,
            self.full_range,
            self.white,
            self.bits,
            self.remark,
            self.is_unusual,
        )


@dataclass(frozen=True)
class Extent:
    """The lowest and highest value of a picture and its number of bands, with the facts of its `Samples`."""

    low: float
    high: float
    bands: int
    is_deep: bool
    full_range: Range
    white: float | None
    bits: int | None
    remark: str | None
    is_unusual: bool

    def depends_on(self, rendering: "Rendering") -> bool:
        """Whether the picture is shown in any way but as plain grey or RGB over its type's full range."""
        return self.is_unusual or self.bands not in (1, 3) or rendering.range_of(self) != self.full_range


@dataclass(frozen=True)
class Rendering:
    """How the scientific pictures of one data set become 8-bit RGB.

    Attributes:
        range: The values that become black and white, in pictures of more than 8 bits.
        channels: The bands, counted from 1, that become red, green and blue; or one band, as grey.
        is_chosen: Whether riskzoo chose the range. A depth that a file declares then takes precedence.
        as_stored: Whether to ignore colour profiles, further frames and planes that no directory lists.
    """

    range: Range | None = None
    channels: tuple[int, ...] | None = None
    is_chosen: bool = False
    as_stored: bool = False

    @classmethod
    def parse(cls, pixel_range: Any = None, channels: Any = None, as_stored: bool = False) -> "Rendering":
        """From the user's options, which are sequences of numbers or text such as "0,4095" and "4,3,2"."""
        ends, bands = _numbers(pixel_range), _numbers(channels)
        if pixel_range is not None and not (len(ends) == 2 and -np.inf < ends[0] < ends[1] < np.inf):
            raise InputError(
                f"The range {pixel_range!r} is not two rising numbers. Write it as --range 0,4095 "
                "(pixel_range=(0, 4095))."
            )
        if channels is not None and not (len(bands) in (1, 3) and all(n >= 1 and n % 1 == 0 for n in bands)):
            raise InputError(
                f"The channels {channels!r} are not one or three bands, counted from 1. Write them as "
                "--channels 4,3,2 (channels=(4, 3, 2))."
            )
        return cls((ends[0], ends[1]) if ends else None, tuple(map(int, bands)) or None, as_stored=as_stored)

    def over(self, other: "Rendering") -> "Rendering":
        """This rendering, with the other's range and channels where it has none."""
        channels, as_stored = self.channels or other.channels, self.as_stored or other.as_stored
        return replace(self if self.range else other, channels=channels, as_stored=as_stored)

    def range_of(self, samples: Samples | Extent) -> Range:
        """The values that become black and white in this picture."""
        if samples.is_deep and self.range and not (self.is_chosen and samples.white):
            return self.range
        return (0, samples.white) if samples.white else samples.full_range

    def count_of(self, samples: Samples) -> int:
        """The bands to choose from. A last band that is transparency counts only if channels are named."""
        count: int = (self.as_stored and samples.listed_bands) or samples.values.shape[2]
        return count - (samples.has_alpha and self.channels is None)

    def bands_of(self, samples: Samples) -> Array:
        """The one or three bands of this picture that are shown, as (height, width, bands)."""
        count = self.count_of(samples)
        if count == 1 and max(self.channels or (1,)) <= 3:  # Grey is the same in red, green and blue.
            return samples.values[..., :1]
        channels = self.channels or (1, 2, min(count, 3))
        if max(channels) > count:
            raise ValueError(f"it has {count} bands, and --channels asks for band {max(channels)}")
        return samples.values[..., [channel - 1 for channel in channels]]

    def render(self, samples: Samples) -> Image.Image:
        """The picture in RGB or RGBA. Values beyond the range are clipped, and NaN is black."""
        shown, (low, high) = self.bands_of(samples), self.range_of(samples)
        if samples.is_deep or (low, high) != (0, 255):
            scaled = (shown.astype(np.result_type(shown, np.float32)) - low) * (255 / (high - low))
            if samples.no_data is not None:
                scaled[shown == samples.no_data] = 0
            shown = np.rint(np.nan_to_num(scaled).clip(0, 255)).astype(np.uint8)
        shown = 255 - shown if samples.is_inverted else shown
        picture = Image.fromarray(shown[..., 0] if shown.shape[2] == 1 else shown).convert("RGB")
        if self.channels is None and self.count_of(samples) == 3:
            picture.info["icc_profile"] = samples.profile
        if samples.has_alpha and self.channels is None:
            opacity = samples.values[..., -1] * (255 / samples.full_range[1])
            picture.putalpha(Image.fromarray(np.rint(opacity).astype(np.uint8)))
        return picture


AS_IS = Rendering()


def _numbers(given: Any) -> Sequence[float]:
    """The numbers in an option; none if it holds anything else."""
    parts = given.replace(":", ",").split(",") if isinstance(given, str) else given
    try:
        return [float(part) for part in np.atleast_1d(parts)] if given is not None else []
    except (TypeError, ValueError):
        return []
