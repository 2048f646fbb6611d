"""Bytes as text, in UTF-8, UTF-16 or one of the code pages that Windows saves in."""

import re
import warnings

import chardet

from ..errors import InputError

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32")
_EAST_ASIAN = ("cp932", "gb18030", "cp949", "big5")
_TELLING = re.compile(rb"(?<![@-\xff])[@-\x7f]*+[\x80-\xff][@-\xff]*+")
# Excel saves "CSV" in the first of these kinds, and Explorer writes a zip's names in the second.
FOR_FILES = (
    "cp1252",
    *(f"cp{page}" for page in (1250, 1251, 1253, 1254, 1255, 1256, 874)),
    *_EAST_ASIAN,
)
FOR_ZIP_NAMES = ("cp850", "cp852", "cp866", *_EAST_ASIAN)


def decode_text(content: bytes, name: str, code_pages: tuple[str, ...] = FOR_FILES) -> str:
    """The text of the file `name`. Nothing in a file says which code page it is in, so that is announced."""
    # Thousands of plain file names would outweigh the few words that tell the code pages apart.
    words = b" ".join(dict.fromkeys([*_TELLING.findall(content), *re.findall(rb"[a-z]+", content[:40])]))
    encoding = chardet.detect(
        words,
        compat_names=False,
        include_encodings=(*_UNICODE, *code_pages),
        no_match_encoding=code_pages[0],
    )["encoding"]
    try:
        text = content.decode(encoding or "utf-8")
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise InputError(f"{name!r} is not text in a known encoding. Save it as 'CSV UTF-8'.")
    if encoding and encoding not in _UNICODE:
        example = next((word for word in text.replace(",", " ").split() if not word.isascii()), "")
        warnings.warn(
            f"Read {name!r} in the code page {encoding}, which gives names such as {example[:60]!r}. If they "
            "look wrong, save it in UTF-8.",
            stacklevel=2,
        )
    return text
