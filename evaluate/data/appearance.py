"""A picture as a viewer shows it: in the colours of its profile, and at an animation's longest frame."""

import io
import warnings
from functools import lru_cache

import numpy as np
from PIL import Image, ImageCms, ImageSequence

MAX_PIXELS = 178_956_970  # Pillow's own limit.
_PROFILED_MODES = {"RGB": "RGB", "RGBA": "RGB", "P": "RGB", "L": "L", "LA": "L", "CMYK": "CMYK"}


def may_look_different(content: bytes) -> bool:
    """Whether a file may have a colour profile or several frames. It decodes nothing."""
    if content.startswith(b"\x89PNG"):
        head = content[: content.find(b"IDAT")]
        return b"iCCP" in head or b"acTL" in head
    is_animated = content.startswith(b"GIF8") or b"ANIM" in content[:64] or b"avis" in content[:64]
    return is_animated or b"acsp" in content  # Every profile holds these four letters.


def in_srgb(image: Image.Image) -> Image.Image:
    """The picture in sRGB, the colours that encoders learnt from. Without a profile it is in them already."""
    profile, mode = image.info.get("icc_profile"), _PROFILED_MODES.get(image.mode)
    if not (isinstance(profile, bytes) and mode and (transform := _transform(profile, mode))):
        return image
    shown = transform.apply(image.convert(mode))
    shown.info = {key: value for key, value in image.info.items() if key in ("exif", "xmp")}
    if image.has_transparency_data:
        shown.putalpha(image.convert("RGBA").getchannel("A"))
    return shown


def seek_longest_frame(image: Image.Image) -> None:
    """Move an animation to the first of the frames that stay longest on the screen."""
    # The further pictures in a phone's JPEG are a preview or a map of depth, and no frames.
    if image.format == "MPO" or not getattr(image, "is_animated", False):
        return
    warnings.warn("Of an animated image, only the frame that is shown longest is read.", stacklevel=1)
    most, durations = MAX_PIXELS // max(image.width * image.height, 1 << 16), []
    for _, frame in zip(range(most), ImageSequence.Iterator(image), strict=False):
        frame.load()
        durations.append(frame.info.get("duration") or 0)
    image.seek(int(np.argmax(durations)))


@lru_cache(maxsize=32)
def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None for sRGB itself, and for a damaged or unsuited profile, which viewers ignore too."""
    try:
        transform = ImageCms.buildTransform(io.BytesIO(profile), ImageCms.createProfile("sRGB"), mode, "RGB")
    except ImageCms.PyCMSError:
        return None
    trial = Image.frombytes(mode, (256, 1), np.random.default_rng(0).bytes(256 * Image.getmodebands(mode)))
    change = np.asarray(transform.apply(trial), int) - np.asarray(trial.convert("RGB"))
    return transform if np.abs(change).max() > 2 else None
