"""`riskzoo new`, from checkpoints as training scripts save them."""

import argparse
import hashlib

import pytest
import timm
import torch

from riskzoo import metadata, zoo
from riskzoo.zoo import documents
from support.zoo_oracle import image

OPTIONS = ["--architecture", "rn18", "--license", "MIT"]


def under(prefix, network, scale=1):
    return {prefix + key: value * scale for key, value in network.state_dict().items()}


def written(checkout):
    return sorted(str(path.relative_to(checkout)) for path in checkout.rglob("mine*"))


def assert_loads_as(name, network):
    with torch.no_grad():
        torch.testing.assert_close(zoo.load(name)[0](image(32)), network(image(32)))


@pytest.mark.parametrize("saved_by", ["a trainer", "a sequential backbone"])
def test_finds_and_measures_the_network(saved_by, checkout, cli, resnet, tmp_path):
    content = {
        "a trainer": {"args": argparse.Namespace(), "state_dict": under("module.backbone.", resnet)},
        "a sequential backbone": under("backbone.", torch.nn.Sequential(*list(resnet.children())[:-1])),
    }[saved_by]
    file = tmp_path / "my model (final).ckpt"
    torch.save(content, file)
    digest = hashlib.sha256(file.read_bytes()).hexdigest()
    assert cli("new", "Mine_rn18", *OPTIONS, "--weights", file).status == 0
    file.unlink()

    assert written(checkout) == ["metadata/encoders/mine_rn18.yaml", "zoo/records/mine_rn18.yaml"]
    entry, design = zoo.record("mine_rn18"), metadata.design("mine_rn18")
    n_parameters = sum(parameter.numel() for parameter in resnet.parameters())
    assert (entry.dim, entry.n_parameters, entry.weights[0].sha256) == (512, n_parameters, digest)
    assert (design.z_dim, design.family, design.epochs) == (512, "resnet", metadata.UNKNOWN)
    assert_loads_as("mine_rn18", resnet)
    checked = cli("check", "mine_rn18")
    assert checked.status == 1
    assert checked.out.startswith("zoo/records/mine_rn18.yaml: Mine_rn18.weights[0].url: missing")


def test_asks_which_of_two_networks_is_meant(checkout, cli, resnet, server, tmp_path):
    torch.save(under("student.", resnet, 2) | under("teacher.", resnet), tmp_path / "file")
    url = server.publish("/mine.pt", (tmp_path / "file").read_bytes())
    refused = cli("new", "mine", *OPTIONS, "--url", url)
    assert (refused.status, written(checkout)) == (2, [])
    assert "'student.', 'teacher.'. Choose one with --prefix" in refused.err
    assert cli("new", "mine", *OPTIONS, "--url", url, "--prefix", "teacher").status == 0
    assert_loads_as("mine", resnet)
    assert (cli("check", "mine").status, server.hits["/mine.pt"]) == (0, 1)


def test_takes_any_timm_architecture_with_timms_preprocessing(checkout, cli, server, tmp_path):
    peer = timm.create_model("test_vit").eval()
    torch.save(peer.state_dict(), tmp_path / "file")
    url = server.publish("/mine.pt", (tmp_path / "file").read_bytes())
    options = ["--architecture", "test_vit", "--readout", "cls+avg", "--license", "LicenseRef-Mine"]
    assert cli("new", "mine", *options, "--url", url).status == 0
    entry = zoo.record("mine")
    assert (entry.dim, entry.preprocess.crop) == (2 * peer.embed_dim, peer.pretrained_cfg["input_size"][1])
    assert cli("check", "mine").status == 0


def test_a_mistake_is_named_and_writes_nothing(checkout, cli, resnet, tmp_path):
    good, broken = tmp_path / "good", tmp_path / "broken"
    torch.save(resnet.state_dict(), good)
    torch.save(resnet.state_dict() | {"bn1.bias": torch.full([64], torch.nan)}, broken)
    for arguments, message in [
        (["DINO_rn50", "--weights", good], "is taken"),
        (["results_df", "--weights", good], "is taken"),
        (["mine-2", "--weights", good], "letters, digits and underscores"),
        (["mine"], "--weights FILE"),
        (["mine", "--weights", tmp_path / "absent"], "no checkpoint file"),
        (["mine", "--weights", good, "--license", "Apache 2"], "an SPDX id"),
        (["mine", "--weights", good, "--architecture", "rn81"], "Closest: rn18"),
        (["mine", "--weights", good, "--architecture", "rn50"], "holds no whole rn50"),
        (["mine", "--weights", good, "--url", "example.org/a.pt"], "an http(s) address"),
        (["mine", "--weights", broken], "not finite"),
    ]:
        result = cli("new", *OPTIONS, *arguments)
        assert (result.status, written(checkout)) == (2, []), message
        assert message in result.err
    assert "mine" not in zoo.names()

    (documents.FOLDER.parent / "hubconf.py").unlink()
    assert "pip install -e" in cli("new", "mine", *OPTIONS, "--weights", good).err
