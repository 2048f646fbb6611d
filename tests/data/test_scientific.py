"""Pictures of more than 8 bits or three bands, and the files that phones write."""

import io
import struct
import zlib

import imagecodecs
import numpy as np
import pillow_heif
import pytest
import tifffile
from PIL import Image, ImageOps

from riskzoo import evaluate
from riskzoo.evaluate import InputError
from riskzoo.evaluate.data import folders
from riskzoo.evaluate.data.decode import decode, to_rgb
from riskzoo.evaluate.data.load import load_images
from riskzoo.evaluate.data.sources import Files
from riskzoo.evaluate.data.task import load_task
from support.published import pixels, png, write

GREY = np.arange(256, dtype=np.uint8).reshape(8, 32)
RGB = np.stack([GREY, GREY[::-1], GREY[:, ::-1]], axis=2)


def deep(values, white, dtype=np.uint16):
    scaled = values * (white / 255)
    return (scaled if np.dtype(dtype).kind == "f" else np.rint(scaled)).astype(dtype)


def tiff(values, **options):
    file = io.BytesIO()
    tifffile.imwrite(file, values, **{"photometric": "minisblack"} | options)
    return file.getvalue()


def shown(root, *files, **options):
    write(root, {f"{number}.tif": content for number, content in enumerate(files)})
    return pixels(load_images(root, **options)["train"])


def as_rgb(values):
    return values if values.ndim == 3 else np.stack([values] * 3, axis=2)


WRITERS = {
    "tiff": lambda values: tiff(
        values, photometric="rgb" if values.ndim == 3 else "minisblack", compression="lzw"
    ),
    "png": imagecodecs.png_encode,
    "pnm": lambda values: b"P%d 32 8 65535\n" % (3 + values.ndim) + values.astype(">u2").tobytes(),
}


@pytest.mark.parametrize("kind", WRITERS)
@pytest.mark.parametrize("picture", [GREY, RGB], ids=["grey", "rgb"])
@pytest.mark.parametrize("white", [1023, 4095])
def test_one_range_is_chosen_for_all_the_pictures(tmp_path, kind, picture, white):
    files = [WRITERS[kind](deep(each, white)) for each in (picture, picture // 8)]
    with pytest.warns(UserWarning, match=f"0 is shown as black and {white} as white.*--range"):
        bright, dark = shown(tmp_path, *files)
    assert (bright == as_rgb(picture)).all() and (dark == as_rgb(picture // 8)).all()


@pytest.mark.parametrize(
    "values",
    [
        deep(GREY, 255, np.float32),
        deep(GREY, 7.5, np.float64),
        deep(GREY, 4095, np.int32),
        deep(GREY, 2550, np.int16) - 1000,
        deep(GREY, 2, np.float32) - 1,
    ],
)
def test_floats_and_signed_values_follow_the_same_rule(tmp_path, values):
    with pytest.warns(UserWarning, match="--range"):
        assert (shown(tmp_path, tiff(values))[0] == as_rgb(GREY)).all()


def test_saturated_and_missing_pixels_do_not_set_the_range(tmp_path):
    hot, gaps = deep(GREY, 4095), deep(GREY, 1, np.float32)
    hot[-1, -1], gaps[0, :2] = 65535, (np.nan, -9999)
    with pytest.warns(UserWarning, match="4095 as white"):
        assert (shown(tmp_path / "a", tiff(hot))[0] == as_rgb(GREY)).all()
    [picture] = shown(tmp_path / "b", tiff(gaps, extratags=[(42113, "s", 0, "-9999")]))
    assert (picture == as_rgb(np.where(GREY < 2, 0, GREY))).all()


def with_significant_bits(content, bits):
    chunk = b"sBIT" + bytes([bits])
    return content[:33] + struct.pack(">I", 1) + chunk + struct.pack(">I", zlib.crc32(chunk)) + content[33:]


def packed_in_12_bits(pixels):
    """Older versions of imagecodecs read such a file but cannot write one."""
    bits = np.unpackbits(pixels.astype(">u2").reshape(-1, 1).view(np.uint8), axis=1)[:, 4:]
    stream, layout = io.BytesIO(), {"shape": pixels.shape, "dtype": "u2", "bitspersample": 12}
    tifffile.imwrite(stream, iter([np.packbits(bits).tobytes()]), **layout)
    return stream.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        packed_in_12_bits(deep(GREY // 8, 4095)),
        tiff(deep(GREY // 8, 4095), extratags=[(281, "H", 1, 4095)]),
        b"P5 32 8 4095\n" + deep(GREY // 8, 4095).astype(">u2").tobytes(),
        with_significant_bits(imagecodecs.png_encode(deep(GREY // 8, 4095)), 12),
        with_significant_bits(imagecodecs.png_encode(deep(GREY // 8, 65535)), 12),
    ],
    ids=["packed", "maximum", "pgm", "png", "scaled png"],
)
def test_a_declared_depth_keeps_a_dark_picture_dark(tmp_path, content):
    assert (shown(tmp_path, content)[0] == as_rgb(GREY // 8)).all()


def test_the_range_can_be_set_and_is_part_of_the_fingerprint(tmp_path):
    [picture] = shown(tmp_path, tiff(deep(GREY, 2550) + 100), pixel_range="100,1375")
    assert (picture == as_rgb(np.minimum(2 * GREY.astype(int), 255))).all()
    prints = {
        load_images(tmp_path, pixel_range=(0, white))["train"].source.fingerprint for white in (4095, 5000)
    }
    assert len(prints - {Files([tmp_path / "0.tif"], ["0.tif"]).fingerprint}) == 2


@pytest.mark.filterwarnings("error::UserWarning")
def test_pictures_that_need_no_choice_keep_the_plain_fingerprint(tmp_path):
    shown(tmp_path, tiff(deep(GREY, 65535)), tiff(RGB, photometric="rgb"), png(0))
    names = ["0.tif", "1.tif", "2.tif"]
    assert (
        load_images(tmp_path)["train"].source.fingerprint
        == Files([tmp_path / n for n in names], names).fingerprint
    )


def test_the_range_spans_the_splits_and_a_classifier_keeps_it(tmp_path):
    rng = np.random.default_rng(0)
    for split in ("train", "test"):
        for label, level in (("dark", 200), ("light", 800 if split == "train" else 3000)):
            noisy = rng.integers(level, level + 50, (6, 8, 8), np.uint16)
            write(tmp_path / split / label, {f"{i}.tif": tiff(each) for i, each in enumerate(noisy)})
    task = load_task(tmp_path / "train", tmp_path / "test")
    assert task.train.source.rendering.range == task.test.source.rendering.range == (0, 4095)
    result = evaluate.decompose("init_rn18@16", tmp_path, budgets=[], progress=False, precision="fp32")
    assert result.provenance.reading == {"pixel_range": [0, 4095]}
    result.classifier.save(tmp_path / "model.safetensors")
    # Alone, the dark pictures would be taken for 8 bits, and so for light ones.
    found = evaluate.load_classifier(tmp_path / "model.safetensors").predict(
        tmp_path / "test/dark", progress=False
    )
    assert set(found["label"]) == {"dark"}


BANDS = np.dstack([RGB, RGB // 2])


@pytest.mark.parametrize(
    "content",
    [
        tiff(BANDS, planarconfig="contig"),
        tiff(BANDS.transpose(2, 0, 1), planarconfig="separate"),
        tiff(BANDS.transpose(2, 0, 1)),
        tiff(deep(BANDS, 65535), planarconfig="contig"),
    ],
    ids=["interleaved", "planes", "pages", "deep"],
)
def test_bands_and_pages(tmp_path, content):
    with pytest.warns(UserWarning, match="1 images have 6 bands.*--channels"):
        assert (shown(tmp_path, content)[0] == RGB).all()
    assert (shown(tmp_path, channels="6,1,4")[0] == BANDS[..., [5, 0, 3]]).all()
    assert (shown(tmp_path, channels=5)[0] == as_rgb(BANDS[..., 4])).all()
    with pytest.raises(InputError, match="band 7, but no image has more than 6"):
        shown(tmp_path, channels=(1, 2, 7))


def test_a_fourth_band_is_not_transparency_without_a_word(tmp_path):
    four = {"photometric": "rgb", "extrasamples": ["unassalpha"]}
    with pytest.warns(UserWarning, match="4 bands"):
        assert (shown(tmp_path, tiff(deep(BANDS[..., :4], 65535), **four))[0] == RGB).all()
    with pytest.warns(UserWarning, match="transparency.*--channels"):
        assert (shown(tmp_path, tiff(BANDS[..., :4], **four))[0][0, 0] == 255).all()
    assert (shown(tmp_path, channels="4,3,2")[0] == BANDS[..., [3, 2, 1]]).all()


@pytest.mark.parametrize(
    "options", [{"pixel_range": "9,1"}, {"pixel_range": "x"}, {"channels": "0,1,2"}, {"channels": (1, 2)}]
)
def test_a_wrong_option_shows_its_form(tmp_path, options):
    with pytest.raises(InputError, match=r"Write (it|them) as"):
        shown(tmp_path, png(0), **options)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_orientation_is_undone_once_at_any_depth(orientation):
    (exif := Image.Exif())[274] = orientation
    Image.fromarray(RGB).save(file := io.BytesIO(), "PNG", exif=exif)
    right = np.asarray(ImageOps.exif_transpose(Image.open(file)))
    scientific = tiff(deep(RGB, 65535), photometric="rgb", extratags=[(274, "H", 1, orientation)])
    for picture in (decode(file.getvalue()), to_rgb(to_rgb(Image.open(file))), decode(scientific)):
        assert np.array_equal(picture, right)


def test_a_malformed_exif_tag_costs_neither_the_picture_nor_its_rotation():
    tags = struct.pack("<HHII", 274, 3, 1, 6) + struct.pack("<HHI4s", 282, 2, 3, b"72\0\0")
    for exif, size in ((b"II*\0\x08\0\0\0\2\0" + tags + bytes(4), (8, 32)), (b"nonsense", (32, 8))):
        Image.fromarray(RGB).save(file := io.BytesIO(), "JPEG", exif=b"Exif\0\0" + exif)
        assert decode(file.getvalue()).size == size


def test_a_very_thin_picture_is_cut_to_its_middle():
    with pytest.warns(UserWarning, match="cut to their middle"):
        assert to_rgb(Image.new("RGB", (30_000, 1))).size == (500, 1)


def test_heic_is_read_with_its_extra_and_counted_without(tmp_path, monkeypatch):
    pillow_heif.from_pillow(Image.new("RGB", (64, 64), (200, 100, 50))).save(tmp_path / "a.HEIC", quality=-1)
    write(tmp_path, {"b.png": png(0)})
    assert abs(pixels(load_images(tmp_path)["train"])[0] - np.array([200, 100, 50])).max() <= 3
    monkeypatch.setattr(folders, "reads_heic", lambda: False)
    with pytest.warns(UserWarning, match=r"Left out 1 files.*riskzoo\[heic\]"):
        assert load_images(tmp_path)["train"].ids == ["b.png"]


def test_pictures_are_known_by_their_content_and_other_files_are_counted(tmp_path):
    write(tmp_path, {"a.jpe": png(0), "download": png(1), "c.png.bak": png(2), "notes": "text"})
    (tmp_path / "loop").symlink_to("loop")
    with pytest.warns(UserWarning, match=r"Left out 1 files \('c.png.bak'\)"):
        images = load_images(tmp_path)["train"]
    assert images.ids == ["a.jpe", "download"]
    assert images.remarks == ("Ignored 2 files that are not images: 'loop', 'notes'.",)


def test_a_damaged_scientific_file_can_be_skipped(tmp_path):
    whole = [WRITERS[kind](deep(RGB, 65535)) for kind in WRITERS]
    broken = [content[:cut] for content in whole for cut in (9, 60, len(content) - 40)]
    assert len(shown(tmp_path, *whole, *broken, skip_unreadable=True)) == len(whole)
