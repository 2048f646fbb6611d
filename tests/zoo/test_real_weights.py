"""The entries whose real weights are a download away, beside the libraries that publish them."""

import pytest
import timm
import torch
import transformers
from PIL import Image
from sklearn.datasets import load_sample_images

from riskzoo import evaluate, zoo

pytestmark = pytest.mark.weights
PILLOW = {"use_fast": False} if transformers.__version__.startswith("4.") else {"backend": "pil"}


@pytest.fixture(scope="module")
def photos():
    # Exactly 3:2, because torchvision and transformers round an odd margin of the crop to opposite sides.
    return [Image.fromarray(photo[:426, :639]) for photo in load_sample_images().images]


def assert_same(ours, theirs, record_property):
    error = (ours - theirs).abs().max().item()
    record_property("error", error)
    assert error < 1e-4


@pytest.mark.parametrize(
    ("name", "repo", "image_size"),
    [
        ("dinov2_vits14", "facebook/dinov2-small", None),
        ("dinov2_vits14", "facebook/dinov2-small", 56),
        pytest.param("dinov2_vitb14", "facebook/dinov2-base", None, marks=pytest.mark.slow),
        pytest.param("sup_vitb16_hf", "google/vit-base-patch16-224", None, marks=pytest.mark.slow),
    ],
)
@torch.no_grad()
def test_vits_match_transformers(name, repo, image_size, photos, record_property):
    model, preprocess = zoo.load(name, image_size=image_size)
    images = torch.stack([preprocess(photo) for photo in photos])
    if image_size is None:
        processor = transformers.AutoImageProcessor.from_pretrained(repo, **PILLOW)
        torch.testing.assert_close(images, processor(photos, return_tensors="pt").pixel_values)

    peer = transformers.AutoModel.from_pretrained(repo).eval()
    blocks = [peer.layernorm(tokens) for tokens in peer(images, output_hidden_states=True).hidden_states[1:]]
    c, a = [tokens[:, 0] for tokens in blocks], [tokens[:, 1:].mean(1) for tokens in blocks]
    ours = model.read(images, [*model.readouts, "blocks"])
    expected = [
        (ours["cls"], c[-1]),
        (ours["avg"], a[-1]),
        (ours["cls+avg"][:, 0::2], c[-1]),
        (ours["cls+avg"][:, 1::2], a[-1]),
        (ours["cls+avg-concat"], torch.cat([c[-1], a[-1]], 1)),
        (ours["4xcls"], torch.cat(c[-4:], 1)),
        (ours["blocks"], torch.cat([torch.cat(pair, 1) for pair in zip(c, a, strict=True)], 1)),
    ]
    assert_same(*(torch.cat(side, 1) for side in zip(*expected, strict=True)), record_property)


@pytest.mark.parametrize(
    ("name", "timm_name"),
    [
        ("sup_rn18_a1", "resnet18.a1_in1k"),
        ("sup_rn50_a1", "resnet50.a1_in1k"),
        ("sup_mobilenetv3l", "mobilenetv3_large_100.ra_in1k"),
        ("sup_mobilenetv4s", "mobilenetv4_conv_small.e2400_r224_in1k"),
        ("timm/ResNet18", "resnet18.a1_in1k"),
    ],
)
@torch.no_grad()
def test_convolutional_networks_match_timm(name, timm_name, photos, record_property):
    model, preprocess = zoo.load(name)
    peer = timm.create_model(timm_name, pretrained=True, num_classes=0).eval()
    transform = timm.data.create_transform(**timm.data.resolve_model_data_config(peer))
    ours, theirs = (torch.stack([each(photo) for photo in photos]) for each in (preprocess, transform))
    assert_same(model(ours), peer(theirs), record_property)


@pytest.mark.slow
@torch.no_grad()
def test_mae_matches_transformers(photos, record_property):
    (model, preprocess), repo = zoo.load("mae_vitb16"), "facebook/vit-mae-base"
    transform = timm.data.create_transform(224, crop_pct=0.875, interpolation="bicubic")  # As MAE evaluates.
    # The conversion's configuration has 1e-12, where MAE was trained with 1e-6.
    peer = transformers.AutoModel.from_pretrained(repo, mask_ratio=0.0, layer_norm_eps=1e-6).eval()
    ours, theirs = (torch.stack([each(photo) for photo in photos]) for each in (preprocess, transform))
    assert_same(model.read(ours, ["cls"])["cls"], peer(theirs).last_hidden_state[:, 0], record_property)


@pytest.mark.parametrize("size", [(112, 112), (70, 154)])
@torch.no_grad()
def test_dinov2s_feature_maps_match_transformers_at_any_size(size, record_property):
    model, peer = (
        zoo.load("dinov2_vits14")[0],
        transformers.AutoModel.from_pretrained("facebook/dinov2-small"),
    )
    images = torch.randn(2, 3, *size, generator=torch.Generator().manual_seed(0))
    blocks = peer.eval()(images, output_hidden_states=True).hidden_states[1:]
    theirs = [
        peer.layernorm(blocks[at])[:, 1:].transpose(1, 2).unflatten(2, [side // 14 for side in size])
        for at in (-1, 5)
    ]
    assert_same(torch.stack(model.feature_maps(images, [-1, 5])), torch.stack(theirs), record_property)
    with pytest.raises(zoo.ZooError, match="multiple of 14"):
        model(images[..., 1:])


@pytest.mark.slow
@pytest.mark.parametrize("family", ["siglip", "siglip2"])
@torch.no_grad()
def test_siglip_matches_transformers(family, photos, record_property):
    (model, preprocess), repo = zoo.load(f"{family}_vitb16"), f"google/{family}-base-patch16-224"
    inputs = transformers.AutoImageProcessor.from_pretrained(repo, **PILLOW)(photos, return_tensors="pt")
    theirs = transformers.AutoModel.from_pretrained(repo).eval().vision_model(**inputs).pooler_output
    assert_same(model(torch.stack([preprocess(photo) for photo in photos])), theirs, record_property)


@torch.no_grad()
def test_a_model_by_its_hugging_face_id_matches_transformers(photos, record_property):
    repo = "microsoft/resnet-50"
    inputs = transformers.AutoImageProcessor.from_pretrained(repo)(photos, return_tensors="pt")
    theirs = transformers.AutoModel.from_pretrained(repo).eval()(**inputs).pooler_output.flatten(1)
    ours = evaluate.extract_features(f"hf/{repo}", photos, precision="fp32")["train"].values
    assert_same(torch.tensor(ours), theirs, record_property)
