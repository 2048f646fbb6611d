import io
import struct
import zlib

import numpy as np
import pytest
import torch
from PIL import Image

from riskzoo.evaluate import InputError
from riskzoo.evaluate.data.decode import decode, to_rgb
from riskzoo.evaluate.data.load import load_images
from riskzoo.evaluate.data.sources import Files, read_image

GREY = np.add.outer(np.arange(0, 160, 10), np.arange(0, 96, 4)).astype(np.uint8)
RGB = np.stack([GREY] * 3, axis=2)


def decoded(picture, kind, **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return np.asarray(decode(file.getvalue())).astype(int)


@pytest.mark.parametrize(
    ("mode", "kind"),
    [
        ("L", "PNG"),
        ("P", "PNG"),
        ("RGBA", "PNG"),
        ("LA", "PNG"),
        ("CMYK", "TIFF"),
        ("RGB", "BMP"),
        ("RGB", "WEBP"),
    ],
)
def test_every_mode_gives_the_same_pixels(mode, kind):
    assert (decoded(Image.fromarray(GREY).convert(mode), kind, lossless=True) == RGB).all()


def test_cmyk_jpegs_are_not_inverted():
    assert abs(decoded(Image.fromarray(RGB).convert("CMYK"), "JPEG", quality=98) - RGB).max() <= 3


@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
def test_sixteen_bits_are_scaled_not_clipped(kind):
    assert (decoded(Image.fromarray(GREY.astype(np.uint16) * 257), kind) == RGB).all()


def test_exif_rotation_is_applied():
    exif = Image.Exif()
    exif[0x0112] = 6
    assert (decoded(Image.fromarray(np.rot90(RGB)), "PNG", exif=exif) == RGB).all()


def test_transparency_lies_on_white():
    assert (decoded(Image.new("RGBA", (2, 2), (9, 9, 9, 0)), "PNG") == 255).all()


def test_every_usual_ending_is_found(tmp_path):
    names = ["a.JPG", "b.jpeg", "c.png", "d.WebP", "e.tif", "f.TIFF", "g.bmp"]
    for name in names:
        Image.fromarray(RGB).save(tmp_path / name)
    images = load_images(tmp_path)["train"]
    assert images.ids == names
    assert all(abs(np.asarray(images.source.read(row)) - RGB.astype(int)).max() <= 10 for row in range(7))


@pytest.mark.parametrize(
    "item",
    [GREY, RGB, GREY / 255, GREY[..., None], torch.tensor(RGB).permute(2, 0, 1) / 255, GREY.astype(int)],
)
def test_arrays_and_tensors_become_the_same_picture(item):
    assert (np.asarray(to_rgb(item)) == RGB).all()


def test_normalised_tensors_are_refused():
    with pytest.raises(ValueError, match="not normalised"):
        to_rgb(torch.tensor(GREY) / 64 - 2)


def test_too_many_pixels_are_refused_from_the_header(tmp_path):
    Image.new("L", (1, 1)).save(file := tmp_path / "huge.png")
    png, header = file.read_bytes(), b"IHDR" + struct.pack(">IIBBBBB", 60_000, 60_000, 8, 0, 0, 0, 0)
    file.write_bytes(png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:])
    with pytest.raises(InputError, match=r"huge.png.*exceeds limit"):
        read_image(Files([file], ["huge.png"]), 0)
