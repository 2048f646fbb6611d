"""Entries without a golden: they build as recorded, and the newer ones equal timm's own model."""

import functools

import pytest
import safetensors.torch
import timm
import torch

from riskzoo import zoo
from riskzoo.zoo import networks
from support.zoo_oracle import ORACLE, image

QUICK = ("dinov3_vits16", "dinov2_vits14_reg", "dinov3_convnextt")
UNPROVED = sorted(set(zoo.names()) - ORACLE["cases"].keys() - ORACLE["timm"].keys())
measure = functools.cache(networks.measure)


def random_timm_model(name, **options):
    """timm's model, with no layer left at an initial value that would hide it (a scale of 1e-5, say)."""
    with torch.device("meta"):
        model = timm.create_model(name, num_classes=0, **options)
    model = model.to_empty(device="cpu").eval().requires_grad_(False)
    for module in model.modules():
        getattr(module, "init_non_persistent_buffers", lambda: None)()
    generator = torch.Generator().manual_seed(0)
    for parameter in model.parameters():
        noise = torch.randn(min(parameter.numel(), 65521), generator=generator)
        values = noise.repeat(parameter.numel() // len(noise) + 1)[: parameter.numel()].view_as(parameter)
        parameter.copy_(0.3 + 0.1 * values if parameter.ndim == 1 else values / parameter[0].numel() ** 0.5)
    return model


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=() if name in QUICK else pytest.mark.slow) for name in ORACLE["timm"]]
)
def test_equals_timm_on_a_shared_random_checkpoint(name, tmp_path):
    entry = zoo.record(name)
    side = 112 if entry.family == "dinov2" else entry.preprocess.crop
    options = {"dinov2": {"img_size": side}, "siglip": {"act_layer": "gelu_tanh"}}.get(entry.family, {})
    peer = random_timm_model(ORACLE["timm"][name], **options)
    safetensors.torch.save_file(peer.state_dict(), tmp_path / "file")
    model, _ = zoo.load(name, weights=tmp_path / "file", image_size=side)
    (tmp_path / "file").unlink()
    with torch.no_grad():
        ours, theirs = model(image(side)), peer(image(side))
    assert ours.shape == (1, entry.dim)
    assert (ours - theirs).norm() < 1e-5 * theirs.norm()


@pytest.mark.parametrize("name", sorted(ORACLE["timm"].keys() - {"dinov2_vits14", "dinov2_vitb14"}))
def test_source_and_preprocessing_are_timms(name):
    entry, config = zoo.record(name), timm.get_pretrained_cfg(ORACLE["timm"][name])
    assert {(each.repo, each.url) for each in entry.weights} & {(config.hf_hub_id, None), (None, config.url)}
    own = entry.preprocess
    if name.startswith(("siglip", "pe_core", "dfn_vith14")):  # Their publishers squash, and timm crops.
        assert (own.squash, own.resize, own.crop) == (True, config.input_size[1], config.input_size[1])
        assert (own.interpolation == "bilinear") == name.startswith(("pe_core", "siglip2"))
        assert (own.mean, own.std) == (config.mean, config.std)
        return
    timms = config.input_size[1], int(config.input_size[1] / config.crop_pct)
    assert (own.crop, own.resize) == ((224, 256) if name.startswith("dinov2") else timms)  # DINOv2's own.
    assert (own.interpolation, own.mean, own.std) == (config.interpolation, config.mean, config.std)


@pytest.mark.slow
@pytest.mark.parametrize("name", zoo.names())
def test_has_its_recorded_size(name):
    entry = zoo.record(name)
    measured = measure(entry.architecture, entry.readout, entry.preprocess.crop)
    assert measured == (entry.dim, entry.n_parameters)


@pytest.mark.slow
@pytest.mark.parametrize("name", UNPROVED)
def test_builds_and_runs(name):
    model, _ = zoo.load(name, pretrained=False)
    with torch.no_grad():
        features = model(image(224))
    assert features.shape == (1, zoo.record(name).dim)
    assert features.isfinite().all()
    assert features.std() > 0
