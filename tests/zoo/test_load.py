"""What `zoo.load` promises of every model, and what the goldens cannot see."""

import copy

import pytest
import timm
import torch
from scipy import ndimage
from torch import nn

from riskzoo import zoo
from riskzoo.zoo import networks
from support.zoo_oracle import image

ENTRIES = [zoo.record(name) for name in zoo.names()]
SMALLEST = {entry.family: entry for entry in sorted(ENTRIES, key=lambda entry: -entry.n_parameters)}
QUICK_FAMILIES = ("initialized", "vicreg", "vicregl", "dinov2", "byol")


def small(name, **options):
    return zoo.load(name, pretrained=False, image_size=32, **options)[0]


@pytest.mark.parametrize(
    "family",
    [pytest.param(each, marks=() if each in QUICK_FAMILIES else pytest.mark.slow) for each in SMALLEST],
)
@torch.no_grad()
def test_a_batch_gives_each_image_its_own_features(family):
    entry = SMALLEST[family]
    side = None if family in ("hiera", "clip") else 56 if "14" in entry.architecture else 64
    model, preprocess = zoo.load(entry.name, pretrained=False, image_size=side)
    assert not any(module.training for module in model.modules())
    for name, parameter in model.named_parameters():
        if "gamma" in name or name == "scaling":  # At their initial values the image hardly matters.
            parameter.fill_(1)
    images = torch.randn(2, 3, *preprocess.transforms[2].size, generator=torch.Generator().manual_seed(0))
    together = model.to(memory_format=torch.channels_last)(images.to(memory_format=torch.channels_last))
    alone = torch.cat([model(each[None]) for each in images])
    assert together.shape == (2, entry.dim)
    assert (together - alone).norm() < 1e-2 * (alone[0] - alone[1]).norm()


@pytest.mark.parametrize("name", ["init_rn18", "init_vits16"])
def test_random_entries_are_seeded_and_leave_the_callers_generator(name):
    before = torch.get_rng_state()
    first = zoo.load(name)[0].state_dict()
    assert torch.equal(torch.get_rng_state(), before)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(123)
        torch.testing.assert_close(zoo.load(name)[0].state_dict(), first, rtol=0, atol=0)


def test_random_resnets_start_as_torchvisions_do():
    network = small("init_rn50_d512").network
    assert network.layer3[0].conv2.weight.std().item() == pytest.approx((2 / (9 * 256)) ** 0.5, rel=0.01)
    assert network.resizer.conv1.weight.std().item() == pytest.approx(512**-0.5, rel=0.01)
    assert small("init_rn18").network.layer1[0].bn2.weight.eq(1).all()
    assert not any(zoo.record(name).weights for name in zoo.names("init_*"))


def test_supervised_entries_pin_the_studys_weights():
    assert zoo.record("sup_vitb16").weights[0].repo.endswith(".augreg_in21k_ft_in1k")
    assert zoo.record("sup_convnextb").weights[0].repo.endswith(".fb_in1k")
    assert zoo.record("sup_rn50").weights[0].sha256 == "0676ba61"


@pytest.mark.parametrize(
    "architecture", ["convnext_small", "convnext_small_vicregl", "vit-s16", "beit-b16", "clip-vit-b32"]
)
def test_gelu_is_exact_and_layer_norms_have_the_publishers_eps(architecture):
    modules = list(networks.outline(architecture).modules())
    x = torch.linspace(-4, 4, 81, dtype=torch.float64)
    activations = [module.act for module in modules if isinstance(module, timm.layers.Mlp)]
    assert len(activations) >= 12
    for activation in activations:
        torch.testing.assert_close(activation(x), x * (1 + torch.erf(x / 2**0.5)) / 2)
    eps = {module.eps for module in modules if isinstance(module, nn.LayerNorm)}
    assert eps == {1e-5 if "clip" in architecture else 1e-6}


def test_deepclusters_front_end_is_the_sobel_filter():
    images = image(16)
    edges = small("deepcluster_rn50_sobel_mmselfsup").network.sobel(images)[0]
    for channel, axis in enumerate((1, 0)):
        expected = -ndimage.sobel(images[0].mean(0).numpy(), axis, mode="constant")
        torch.testing.assert_close(edges[channel], torch.from_numpy(expected))


def test_deepcluster_is_not_simclr(monkeypatch):
    monkeypatch.setenv("RISKZOO_OFFLINE", "1")
    with pytest.raises(zoo.ZooError, match="deepcluster-sobel"):
        zoo.load("deepcluster_rn50_bs512_ep200_mmselfsup")
    assert "simclr_resnet50_16xb256" in zoo.record("simclr_rn50_bs4096_ep200_mmselfsup").weights[0].url


@torch.no_grad()
def test_clip_reads_out_as_open_clip_computes_in_one_pass(tmp_path):
    open_clip = pytest.importorskip("open_clip")
    config = open_clip.get_model_config("ViT-B-32")
    peer = open_clip.model._build_vision_tower(config["embed_dim"], config["vision_cfg"]).eval()
    torch.save({f"visual.{key}": value for key, value in peer.state_dict().items()}, tmp_path / "file")
    model, passes = zoo.load("openclip_vitb32", weights=tmp_path / "file")[0], []
    model.network.patch_embed.register_forward_hook(lambda *_: passes.append(1))
    features = model.read(image(224), model.readouts)
    assert passes == [1]
    torch.testing.assert_close(features["proj"], peer(image(224)), rtol=1e-4, atol=1e-4)
    torch.testing.assert_close(features["proj+cls"], torch.cat([features["cls"], features["proj"]], 1))


@torch.no_grad()
def test_reads_dinov2s_own_file_with_registers(tmp_path):
    expected = zoo.load("dinov2_vits14_reg", pretrained=False)[0].network.state_dict()
    published = dict(expected, mask_token=torch.zeros(1, 384))
    published["register_tokens"] = published.pop("reg_token")
    published["pos_embed"] = torch.cat([torch.ones(1, 1, 384), published["pos_embed"]], 1)
    published["cls_token"] = published["cls_token"] - 1
    torch.save(published, tmp_path / "file")
    loaded = zoo.load("dinov2_vits14_reg", weights=tmp_path / "file")[0]
    torch.testing.assert_close(loaded.network.state_dict(), expected)


@torch.no_grad()
def test_a_resized_model_saves_reloads_copies_and_autocasts(tmp_path):
    model = small("init_vits16", readout="4xcls")
    features = model(image(32))
    torch.save(model.state_dict(), tmp_path / "file")
    loaded, _ = zoo.load("DINO_vitS16", weights=str(tmp_path / "file"), image_size=32)
    (tmp_path / "file").write_bytes(b"")
    assert torch.equal(copy.deepcopy(loaded)(image(32)), features)
    assert all(parameter.requires_grad for parameter in loaded.parameters())
    with torch.autocast("cpu", dtype=torch.bfloat16):
        assert torch.cosine_similarity(loaded(image(32)).float(), features) > 0.99


def test_a_checkpoint_that_does_not_fit_says_how(tmp_path):
    state = small("init_rn18").network.state_dict()

    def load(state):
        torch.save(state, tmp_path / "file")
        return zoo.load("sup_rn18_a1", weights=tmp_path / "file")

    assert load({f"module.{key}": value.half() for key, value in state.items()} | {"head.w": torch.ones(1)})
    with pytest.raises(zoo.ZooError, match=r"1 missing \(bn1.running_var\)"):
        load({key: value for key, value in state.items() if key != "bn1.running_var"})
    with pytest.raises(zoo.ZooError, match=r"bn1.bias is \(3,\), not \(64,\)"):
        load(state | {"bn1.bias": torch.ones(3)})
    with pytest.raises(zoo.ZooError, match=r"deeper network.*layer1\.2"):
        load(timm.create_model("resnet34").state_dict())


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("dino_rn50", {"readout": "cls"}, "no read-out 'cls'. Use one of: avgpool"),
        ("dino_vits16", {"image_size": 100}, "Use 96 or 112"),
        ("dino_rn50", {"image_size": 0}, "whole number from 1"),
        ("dino_rn50", {"image_size": "64"}, "whole number from 1"),
        ("dino_rn50", {"weights": "file", "pretrained": False}, "only one"),
        ("mae_hierab", {"image_size": 64}, "its own|trained at"),
        ("fcmae_convnextv2t", {"image_size": 16}, "cannot take images of 16"),
        ("timm/resnet18.a1_in1", {}, "Closest: resnet18.a1_in1k"),
        ("timm/", {}, "no pretrained model"),
    ],
)
def test_a_mistake_is_named_before_any_download(name, options, message, monkeypatch):
    monkeypatch.setenv("RISKZOO_OFFLINE", "1")
    with pytest.raises(zoo.ZooError, match=message):
        zoo.load(name, **options)


@pytest.mark.parametrize(
    ("name", "readout"),
    [("test_vit", "cls"), ("test_vit2", "avg"), ("test_vit3", "attnpool"), ("test_efficientnet", "pooled")],
)
@torch.no_grad()
def test_a_timm_name_is_timms_model(name, readout, tmp_path):
    peer = timm.create_model(name).eval()
    torch.save(peer.state_dict(), tmp_path / "file")
    model, preprocess = zoo.load(f"timm/{name}", weights=tmp_path / "file")
    images = image(preprocess.transforms[2].size[0])
    expected = peer.forward_head(peer.forward_features(images), pre_logits=True)
    torch.testing.assert_close(model(images), expected)
    assert (model.readout, zoo.record(f"timm/{name}").dim) == (readout, expected.shape[1])


def test_keywords_reach_the_network_and_a_convolutional_one_gives_its_stages():
    model = zoo.load("init_vits16", image_size=32, drop_path_rate=0.3)[0]
    assert model.network.blocks[-1].drop_path1.drop_prob == pytest.approx(0.3) and model.dim == 384
    model, images = zoo.load("init_rn18")[0], torch.rand(2, 3, 64, 96)
    early, last = model.feature_maps(images, [1, -1])
    assert early.shape == (2, 64, 16, 24)
    torch.testing.assert_close(last.mean((2, 3)), model(images))
