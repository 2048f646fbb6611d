"""Which images belong together, so that no split or fold divides them. docs/groups.md has the method."""

from .find import Related, find_related
from .pixels import MAX_REPEAT_IMAGES, PixelLinks, find_pixel_links, method_digest

__all__ = ["MAX_REPEAT_IMAGES", "PixelLinks", "Related", "find_pixel_links", "find_related", "method_digest"]
