import pickle

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from riskzoo import zoo
from riskzoo.zoo import transforms

ENTRIES = [zoo.record(name) for name in zoo.names()]
DISTINCT = list({(entry.preprocess, entry.augmentation): entry for entry in ENTRIES}.values())


def pipeline(entry, side, *, train):
    return transforms.pipeline(entry.preprocess.at(side), entry.augmentation if train else None)


@pytest.mark.parametrize("train", [False, True])
def test_every_transform_fits_its_model_and_is_made_of_torchvisions_steps(train):
    picture = Image.radial_gradient("L").resize((90, 60))
    for entry in DISTINCT:
        side = entry.preprocess.crop
        transform = pipeline(entry, side, train=train)
        assert transform(picture).shape == (3, side, side), entry.name
        assert transform.transforms[-1].std == entry.preprocess.std
        assert all(type(step).__module__.startswith("torchvision.") for step in transform.transforms[1:])
        assert "0x" not in repr(transform)


@given(
    st.sampled_from(DISTINCT),
    st.sampled_from(["1", "L", "LA", "P", "RGB", "RGBA", "CMYK", "YCbCr", "I", "I;16", "F"]),
    st.tuples(st.integers(1, 40), st.integers(1, 40)),
    st.integers(1, 64),
    st.booleans(),
)
def test_any_picture_comes_out_at_any_size(entry, mode, size, side, train):
    tensor = pipeline(entry, side, train=train)(Image.new(mode, size))
    assert (tensor.shape, tensor.dtype) == ((3, side, side), torch.float32)


def test_a_smaller_size_keeps_the_ratio_of_resize_to_crop():
    pixels = np.random.default_rng(0).integers(0, 256, (32, 48, 3), dtype=np.uint8)
    expected = (pixels[2:30, 10:38] / 255 - [0.485, 0.456, 0.406]) / [0.228, 0.224, 0.225]
    tensor = pipeline(zoo.record("swav_rn50"), 28, train=False)(Image.fromarray(pixels))
    np.testing.assert_allclose(tensor.permute(1, 2, 0), expected, atol=1e-5)


def test_training_views_vary():
    _, transform = zoo.load("init_rn18", is_train_transform=True)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        assert not torch.equal(*(transform(Image.radial_gradient("L")) for _ in range(2)))


def test_pictures_of_more_than_eight_bits_are_scaled_not_clipped():
    grey = np.asarray(Image.linear_gradient("L"))
    _, preprocess = zoo.load("init_rn18", image_size=32)
    _, twelve = zoo.load("init_rn18", image_size=32, pixel_range=(0, 4080))
    expected = preprocess(Image.fromarray(grey))
    for deep in (grey.astype(np.uint16) * 257, grey.astype(np.float32) / 255):
        assert torch.equal(preprocess(Image.fromarray(deep)), expected)
    dark = Image.fromarray(grey.astype(np.uint16) * 16)
    assert torch.equal(pickle.loads(pickle.dumps(twelve))(dark), expected)
    with pytest.warns(UserWarning, match="pixel_range"):
        preprocess(dark)
    assert repr(preprocess.transforms[0]) == "RGB()"  # The feature cache's keys hold this text.
