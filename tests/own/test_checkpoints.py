"""Encoders inside what training code saves give the features of the network that was saved."""

import json

import numpy as np
import pytest
import safetensors.torch
import timm
import torch

from riskzoo import evaluate, zoo
from support.fitting import RESNET, VIT
from support.images import digits, write_splits

IMAGES = torch.randn(2, 3, 160, 160, generator=torch.Generator().manual_seed(0))


def network(name, seed, **options):
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        return timm.create_model(name.removeprefix("timm/"), num_classes=0, **options).eval()


def under(prefix, module):
    return {prefix + key: value for key, value in module.state_dict().items()}


@torch.no_grad()
def assert_loads(file, name, truth, **options):
    torch.testing.assert_close(zoo.load(name, weights=file, **options)[0](IMAGES), truth(IMAGES))


@pytest.mark.parametrize("name", [RESNET, VIT])
@pytest.mark.parametrize("prefix", ["", "module.", "_orig_mod.", "model.backbone.", "module.net._orig_mod."])
def test_the_one_network_is_found_under_any_wrapper(name, prefix, tmp_path, recwarn):
    state = under(prefix, truth := network(name, 1)) | {"projector.0.weight": torch.ones(4, 4)}
    torch.save({"epoch": 3, "state_dict": state, "optimizer_states": [{"step": 1}]}, tmp_path / "a.ckpt")
    assert_loads(tmp_path / "a.ckpt", name, truth)
    assert not [each for each in recwarn if "copies" in str(each.message)]


LAYOUTS = {
    "DINO": lambda a, b: {"student": under("module.backbone.", b), "teacher": under("backbone.", a)},
    "DINOv2": lambda a, b: {"model": under("student.backbone.", b) | under("teacher.backbone.", a)},
    "MoCo": lambda a, b: {"state_dict": under("module.encoder_k.", b) | under("module.encoder_q.", a)},
    "MoCo v3": lambda a, b: {"state_dict": under("momentum_encoder.", b) | under("base_encoder.", a)},
    "solo-learn": lambda a, b: {"state_dict": under("momentum_backbone.", b) | under("backbone.", a)},
}


@pytest.mark.parametrize("method", LAYOUTS)
def test_of_two_networks_the_evaluated_one_is_taken_and_named(method, tmp_path):
    torch.save(LAYOUTS[method](truth := network(RESNET, 1), network(RESNET, 2)), tmp_path / "a.pth")
    with pytest.warns(UserWarning, match="holds 2 copies.*is used, since"):
        assert_loads(tmp_path / "a.pth", RESNET, truth)


def test_a_prefix_chooses_and_is_asked_for_where_nothing_else_can(tmp_path):
    left, right, file = network(RESNET, 1), network(RESNET, 2), tmp_path / "a.pth"
    torch.save(under("left.", left) | under("right.", right), file)
    with pytest.raises(zoo.ZooError, match=r"'left\.', 'right\.'\. Choose one with prefix="):
        zoo.load(RESNET, weights=file)
    assert_loads(file, RESNET, right, prefix="right")
    with pytest.raises(zoo.ZooError, match="The prefixes that fit: 'left"):
        zoo.load(RESNET, weights=file, prefix="middle")


def test_register_tokens_are_not_dropped(tmp_path):
    torch.save(network(VIT, 1).state_dict() | {"reg_token": torch.ones(1, 4, 64)}, tmp_path / "a.pth")
    with pytest.raises(zoo.ZooError, match="it also has reg_token"):
        zoo.load(VIT, weights=tmp_path / "a.pth")


def test_a_checkpoint_is_an_encoder_in_commands_and_its_classifier_stands_alone(cli, tmp_path):
    photos, file = write_splits(tmp_path / "photos"), tmp_path / "Run 1.safetensors"
    safetensors.torch.save_file(under("backbone.", truth := network(RESNET, 1)), file)
    spec, preprocess = f"test_resnet@32={file}", zoo.load(RESNET, pretrained=False, image_size=32)[1]
    features = evaluate.extract_features(spec, digits(), precision="fp32")["train"].values
    with torch.no_grad():
        np.testing.assert_allclose(
            features, truth(torch.stack([preprocess(p) for p, _ in digits()])), atol=1e-5
        )

    rows = json.loads(cli("select", spec, "init_rn18@8", "--data", photos, "--json").out)
    [own] = [row for row in rows if row["encoder"] == spec]
    assert own["license"] is None and eval(own["loader"])[0].readout == own["readout"]

    result = evaluate.decompose(spec, photos, budgets=())
    result.classifier.save(tmp_path / "model.safetensors")
    file.unlink()
    saved = evaluate.load_classifier(tmp_path / "model.safetensors")
    assert saved.predict(photos / "test").error == result.risk
    assert "Run 1.safetensors" in str(saved) and str(tmp_path) not in repr(saved.facts)


def test_a_rewritten_checkpoint_gets_fresh_features_and_a_pattern_takes_every_file(tmp_path):
    def features(file):
        return np.array(evaluate.extract_features(f"{RESNET}@32={tmp_path / file}", digits())["train"].values)

    torch.save(network(RESNET, 1).state_dict(), tmp_path / "last.pth")
    before = features("last.pth")
    for file in ("last.pth", "second.pth"):
        torch.save(network(RESNET, 2).state_dict(), tmp_path / file)
    assert not np.allclose(features("last.pth"), before)
    np.testing.assert_array_equal(features("last.pth"), features("second.pth"))
    assert len(evaluate.select(f"{RESNET}@32={tmp_path}/*.pth", digits())) == 2
