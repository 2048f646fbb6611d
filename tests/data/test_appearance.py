"""Pictures reach an encoder as a viewer shows them."""

import io

import numpy as np
import pytest
import tifffile
import torch
from PIL import Image, ImageCms

from riskzoo import evaluate
from riskzoo.evaluate.data.load import load_images
from support.published import PRIMARIES, pixels, prophoto, write

# The matrix from XYZ to linear sRGB (Lindbloom's tables, D50).
TO_SRGB = np.array([(3.1339, -1.6169, -0.4906), (-0.9788, 1.9161, 0.0335), (0.0719, -0.229, 1.4052)])
STORED = np.full((16, 16, 3), (150, 100, 70), np.uint8)
SHOWN = 255 * (1.055 * (TO_SRGB @ ((STORED[0, 0] / 255) ** 1.8 @ PRIMARIES)) ** (1 / 2.4) - 0.055)


def saved(form, **options):
    Image.fromarray(STORED).save(file := io.BytesIO(), form, quality=100, **options)
    return file.getvalue()


def tiff(values, **options):
    tifffile.imwrite(file := io.BytesIO(), values, **options)
    return file.getvalue()


def colour(data, **options):
    found = evaluate.extract_features(
        torch.nn.AdaptiveAvgPool2d(1), data, precision="fp32", progress=False, **options
    )
    return 255 * found["train"].values[0]


@pytest.mark.parametrize("form", ["JPEG", "PNG", "WEBP", "TIFF", "16 bits"])
def test_a_profile_is_honoured_in_every_form(tmp_path, form):
    is_deep = form == "16 bits"
    content = (
        tiff(STORED * np.uint16(257), iccprofile=prophoto())
        if is_deep
        else saved(form, icc_profile=prophoto())
    )
    file = write(tmp_path, {"a.png": content}) / "a.png"
    for data in (tmp_path, [file], [content], [Image.open(file)]):
        assert np.allclose(colour(data), SHOWN, atol=3)
        assert np.allclose(colour(data, as_stored=True), STORED[0, 0], atol=3)
    assert np.abs(SHOWN - STORED[0, 0]).max() > 20


def test_the_cache_keeps_both_readings_apart(tmp_path):
    write(tmp_path, {"a.png": saved("PNG", icc_profile=prophoto())})

    def features(**options):
        return evaluate.extract_features("init_rn18@32", tmp_path, progress=False, **options)["train"].values

    stored, shown = features(as_stored=True), features()
    assert np.array_equal(shown, features(cache=False)) and not np.allclose(shown, stored)


@pytest.mark.parametrize(
    "profile",
    [b"damaged", ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()],
    ids=["damaged", "sRGB"],
)
def test_other_profiles_change_no_pixel(profile):
    assert np.array_equal(pixels(load_images([saved("PNG", icc_profile=profile)])["train"])[0], STORED)


@pytest.mark.parametrize("form", ["GIF", "PNG", "WEBP"])
def test_an_animation_is_its_longest_frame_with_a_word(form):
    first, *rest = (Image.new("RGB", (8, 8), each) for each in ("blue", "red", "lime"))
    first.save(
        file := io.BytesIO(), form, save_all=True, append_images=rest, duration=[20, 900, 50], lossless=True
    )
    with pytest.warns(UserWarning, match="frame"):
        assert np.allclose(colour([file.getvalue()]), (255, 0, 0))
    assert np.allclose(colour([file.getvalue()], as_stored=True), (0, 0, 255))


@pytest.mark.parametrize(
    "options",
    [
        *({"compression": name} for name in ("jpeg2000", "lerc", "zstd", "png", "lzma")),
        {"bigtiff": True, "byteorder": ">"},
        {"imagej": True, "truncate": True, "metadata": {"axes": "CYX"}},
        {"truncate": True, "photometric": "minisblack"},
    ],
    ids=str,
)
def test_what_tifffile_writes_is_read_exactly(options):
    rgb = np.random.default_rng(0).integers(0, 256, (9, 7, 3), np.uint8)
    content = tiff(rgb.transpose(2, 0, 1) if "truncate" in options else rgb, **options)
    assert np.array_equal(pixels(load_images([content])["train"])[0], rgb)
    if "truncate" in options:  # Pillow, with which earlier classifiers were trained, sees the first plane.
        stored = pixels(load_images([content], as_stored=True)["train"])[0]
        assert np.array_equal(stored, Image.open(io.BytesIO(content)).convert("RGB"))
