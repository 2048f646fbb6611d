import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image

from riskzoo.evaluate.data import copies
from riskzoo.evaluate.data.copies import find_copies
from riskzoo.evaluate.data.images import ImageSet
from riskzoo.evaluate.data.load import load_images
from riskzoo.evaluate.data.sources import Files
from riskzoo.evaluate.numerics import sketches
from support.images import digits
from support.scenes import recompressed, scene

SCENES = [scene(seed) for seed in range(40)]


def images(items):
    return load_images([(item, "any") for item in items])["train"]


def files(folder):
    found = sorted(folder.iterdir())
    return ImageSet.whole(Files(found, [file.name for file in found]), None)


@given(st.integers(0, 39), st.floats(0.4, 2), st.integers(30, 95))
def test_a_resized_and_recompressed_copy_is_found_across_sets(original, scale, quality):
    found = find_copies(images(SCENES), images([recompressed(SCENES[original], scale, quality), SCENES[3]]))
    assert found.first.tolist() == [*range(40), original, 3]
    assert found.first_identical.tolist() == [*range(41), 3]


def test_a_brighter_copy_is_found_and_a_recoloured_picture_is_not():
    brighter, recoloured = (
        SCENES[0].point(lambda v: 0.8 * v + 40),
        Image.merge("RGB", SCENES[1].split()[::-1]),
    )
    assert find_copies(images([*SCENES, brighter, recoloured])).first[40:].tolist() == [0, 41]


def test_look_alikes_are_no_copies_but_their_copies_are():
    alike = [Image.blend(SCENES[0], other, 0.08) for other in SCENES[1:]]
    found = find_copies(images([*alike, recompressed(alike[5], 1.5, 90)]))
    assert found.first.tolist() == [*range(39), 5]


def test_tiny_look_alikes_are_no_copies_but_their_blurred_copies_are():
    alike = [Image.blend(SCENES[0], other, 0.3).resize((28, 28)) for other in SCENES[1:]]
    assert find_copies(images([*alike, recompressed(alike[5], 0.85, 60)])).first.tolist() == [*range(39), 5]
    assert find_copies(images([picture for picture, _ in digits(3, 12)])).first.tolist() == [*range(36)]


@pytest.mark.parametrize("shots", [5, 30])
def test_repeat_shots_form_one_set_each(shots, monkeypatch):
    monkeypatch.setattr(sketches, "_BLOCK", 7)
    rng = np.random.default_rng(0)
    noisy = [np.asarray(s) + rng.integers(-2, 3, (72, 96, 3)) for _ in range(shots) for s in SCENES[:8]]
    found = find_copies(images([Image.fromarray(pixels.clip(0, 255).astype("u1")) for pixels in noisy]))
    assert found.first.tolist() == [*range(8)] * shots


def test_plain_pictures_are_copies_only_of_their_own_colour():
    plain = [Image.new("RGB", (9, 9), colour) for colour in ("black", "white", "red")]
    assert find_copies(images([*plain, plain[1].resize((20, 20))])).first.tolist() == [0, 1, 2, 1]


def test_files_are_turned_upright_and_unreadable_ones_are_passed_over(tmp_path):
    large, exif = scene(0, (1203, 901)), Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    large.resize((200, 150)).save(tmp_path / "0.png")
    large.transpose(Image.Transpose.ROTATE_90).save(tmp_path / "1.jpg", exif=exif)
    (tmp_path / "2.jpg").write_bytes((tmp_path / "1.jpg").read_bytes()[:900])
    (tmp_path / "3.png").write_bytes(b"no picture")
    assert find_copies(files(tmp_path)).first.tolist() == [0, 0, 2, 3]


def test_items_that_are_no_pictures_have_only_identical_copies():
    items = [torch.arange(5.0), torch.ones(5), torch.arange(5.0)]
    assert find_copies(images(items)).first.tolist() == [0, 1, 0]


def test_past_the_limit_only_identical_images_are_found(tmp_path, monkeypatch):
    for name in ("0.png", "1.png", "2.bmp"):
        SCENES[0].save(tmp_path / name)
    full = find_copies(files(tmp_path))
    monkeypatch.setattr(copies, "MAX_IMAGES", 2)
    limited = find_copies(files(tmp_path))
    assert (limited.first.tolist(), limited.complete) == ([0, 0, 2], False)
    assert (full.first.tolist(), full.complete) == ([0, 0, 0], True)
