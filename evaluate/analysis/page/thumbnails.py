"""Small copies of the user's images, for the report."""

import base64
import io
from dataclasses import dataclass

from ...data.sheets import Tile

# With the rest of the page, this many characters of thumbnails stay under 5 MB.
THUMBNAIL_CHARACTERS = 3_000_000
_SIDE, _QUALITY = 112, 70


@dataclass
class Thumbnails:
    """Makes thumbnails until its `room`, in characters, is used up."""

    room: int

    def of(self, tile: Tile | None) -> list[str]:
        """The tile's pictures as JPEG files in Base64; none where there is no picture or no room."""
        texts = []
        for picture in tile.pictures(_SIDE) if tile and self.room > 0 else ():
            picture.info.clear()  # A file's comment may be long, or private.
            picture.save(file := io.BytesIO(), "JPEG", quality=_QUALITY, optimize=True)
            texts.append(base64.b64encode(file.getvalue()).decode())
        self.room -= sum(map(len, texts))
        return texts
