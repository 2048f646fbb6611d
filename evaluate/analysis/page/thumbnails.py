"""Small copies of the user's images, for the report."""

import base64
import io
from dataclasses import dataclass

from ...data.copies import picture_of
from ...data.images import Source

# With the rest of the page, this many characters of thumbnails stay under 5 MB.
THUMBNAIL_CHARACTERS = 3_000_000
_SIDE, _QUALITY = 112, 70


@dataclass
class Thumbnails:
    """Makes thumbnails until its `room`, in characters, is used up."""

    room: int

    def of(self, place: tuple[Source, int] | None) -> str | None:
        """A JPEG file in Base64; None where there is no picture or no room."""
        if self.room <= 0 or place is None or (picture := picture_of(*place)) is None:
            return None
        small = picture.copy()
        small.thumbnail((_SIDE, _SIDE))
        small.info.clear()  # A file's comment may be long, or private.
        small.save(file := io.BytesIO(), "JPEG", quality=_QUALITY, optimize=True)
        self.room -= len(text := base64.b64encode(file.getvalue()).decode())
        return text
