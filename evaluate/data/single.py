"""Pictures as a web handler or a camera hands them over: bytes, open files, data URLs and arrays."""

import base64
import binascii
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from PIL import Image

from ..errors import InputError
from .sources import Encoded

_DATA_URL = re.compile(r"data:[^,]*;base64,")
_CHANNELS = (1, 3, 4)


class Blobs(Encoded):
    """Image files in memory."""

    def __init__(self, contents: Sequence[bytes]) -> None:
        self.contents, self.ids = contents, [f"#{row}" for row in range(len(contents))]

    def content(self, row: int) -> bytes:
        return self.contents[row]


def is_one_picture(data: Any) -> bool:
    """Whether this is a picture in memory. An array of three axes is, if an end can be its channels."""
    if hasattr(data, "__array__") and hasattr(data, "dtype") and hasattr(data, "shape"):
        shape = data.shape
        return len(shape) == 2 or (len(shape) == 3 and (shape[0] in _CHANNELS or shape[2] in _CHANNELS))
    return isinstance(data, Image.Image) or is_file_content(data)


def is_file_content(item: Any) -> bool:
    """Whether `file_content` reads it."""
    if isinstance(item, str):
        return _DATA_URL.match(item) is not None
    is_open = hasattr(item, "read") and not hasattr(item, "__getitem__")
    return is_open or isinstance(item, bytes | bytearray | memoryview)


def file_content(item: Any) -> bytes:
    """The bytes of an image file in memory. An open file is read from its start, if it can go back there."""
    if isinstance(item, str):
        try:
            return base64.b64decode(item.partition(",")[2])
        except binascii.Error as error:
            raise InputError(f"The data URL is damaged ({error}). Pass all of it.") from None
    if not hasattr(item, "read"):
        return bytes(item)
    # An upload of FastAPI reads asynchronously, and has the plain file as `file`.
    stream = item.file if hasattr(getattr(item, "file", None), "read") else item
    with suppress(AttributeError, OSError):
        stream.seek(0, os.SEEK_SET)
    if not isinstance(content := stream.read(), bytes):
        raise InputError("The open file gives text. Open it with 'rb', or pass its path.")
    return content
