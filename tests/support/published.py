"""Small data sets written as people publish them, and a way to see what riskzoo reads from one."""

import io
import struct
import tarfile
import zipfile

import numpy as np
from PIL import Image

from riskzoo.evaluate.data.load import load_images
from riskzoo.evaluate.data.sources import read_image

# ProPhoto's primaries in XYZ, from Lindbloom's tables for D50.
PRIMARIES = np.array([(0.7977, 0.288, 0), (0.1352, 0.7119, 0), (0.0313, 0.0001, 0.8249)])


def png(seed):
    """A small picture's file, different for each seed."""
    file = io.BytesIO()
    Image.fromarray(np.random.default_rng(seed).integers(0, 256, (4, 6, 3), np.uint8)).save(file, "PNG")
    return file.getvalue()


def write(root, files):
    """Write `{path: bytes or text}` below a folder."""
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return root


def pack(path, files):
    """Write `{path: bytes or text}` as the kind of archive that the ending of `path` names."""
    path.parent.mkdir(parents=True, exist_ok=True)
    files = {name: each.encode() if isinstance(each, str) else each for name, each in files.items()}
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return path
    with tarfile.open(path, "w" if path.suffix == ".tar" else f"w:{path.suffix[1:]}") as archive:
        for name, content in files.items():
            (info := tarfile.TarInfo(name)).size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return path


def pixels(images):
    """Each image as the array that an encoder of the zoo gets."""
    return [np.asarray(read_image(images.source, row, rgb=True)) for row in images.rows.tolist()]


def seen(data, **options):
    """`{split: {id: label}}` of what riskzoo reads."""
    return {
        split: dict(
            zip(images.ids, [None] * len(images) if images.labels is None else images.labels, strict=True)
        )
        for split, images in load_images(data, **options).items()
    }


def prophoto():
    """The smallest ICC profile: a white, three primaries and a gamma of 1.8."""

    def xyz(values):
        return b"XYZ \0\0\0\0" + struct.pack(">3i", *(round(65536 * each) for each in values))

    tags = {b"wtpt": xyz(PRIMARIES.sum(0))}
    for band, primary in zip((b"r", b"g", b"b"), PRIMARIES, strict=True):
        tags |= {band + b"XYZ": xyz(primary), band + b"TRC": b"curv" + struct.pack(">4xIH6x", 1, 461)}
    start = 132 + 12 * len(tags)
    head = struct.pack(">I4xI12s12x4s28x", start + 20 * len(tags), 0x02100000, b"mntrRGB XYZ ", b"acsp")
    index = b"".join(name + struct.pack(">II", start + 20 * at, 20) for at, name in enumerate(tags))
    return (
        (head + tags[b"wtpt"][8:]).ljust(128, b"\0")
        + struct.pack(">I", len(tags))
        + index
        + b"".join(tags.values())
    )
