"""CONTRIBUTING.md, followed as written: its own commands, its own Python, and the edits that it asks for."""

import re
import shlex

import numpy as np
import torch
from PIL import Image

from riskzoo.zoo import registry
from support import ROOT
from support.zoo_checkout import REPO, hub_cache
from support.zoo_oracle import image

GUIDE = (ROOT / "CONTRIBUTING.md").read_text()


def block(start):
    """The one line of the guide that starts so."""
    [line] = [line for line in GUIDE.splitlines() if line.startswith(start)]
    return line


def write_photos(folder):
    """Dark and light noise, which any working encoder tells apart."""
    rng = np.random.default_rng(0)
    for split, count in (("train", 6), ("test", 2)):
        for label, low in (("dark", 0), ("light", 200)):
            (folder / split / label).mkdir(parents=True)
            for number in range(count):
                pixels = rng.integers(low, low + 50, (8, 8, 3), dtype=np.uint8)
                Image.fromarray(pixels).save(folder / split / label / f"{number}.png")


def test_a_new_resnet_reaches_the_hub_and_the_results(checkout, cli, server, resnet, monkeypatch, tmp_path):
    def run(start):
        registry.index.cache_clear()  # As in a new process.
        result = cli(*shlex.split(block(start).partition(">")[0])[1:])
        assert result.status == 0, result.out + result.err
        return result.out

    def edit(file, old, new):
        (checkout / file).write_text(re.sub(old, new, (checkout / file).read_text()))

    monkeypatch.chdir(checkout)
    torch.save({"epoch": 9, "model": resnet.state_dict()}, "checkpoint.pth")
    write_photos(checkout / "photos")

    run("riskzoo new mine_rn18")
    url = server.publish("/checkpoint.pth", (checkout / "checkpoint.pth").read_bytes())
    edit("zoo/records/mine_rn18.yaml", "url: null", f"url: {url}")
    edit("zoo/records/mine_rn18.yaml", r"(resize|crop): \d+", r"\1: 32")
    edit("metadata/encoders/mine_rn18.yaml", "weight_decay: unknown", "weight_decay: 1e-6")
    assert "mine_rn18: loaded from its real weights" in run("riskzoo check")
    assert "| mine_rn18 | mine | rn18 |" in run("riskzoo list")
    run("riskzoo regenerate")
    assert (checkout / "metadata/results/photos/mine_rn18.yaml").exists()

    scope = {"torch": torch}
    exec(block("model, preprocess = torch.hub.load"), scope)
    with torch.no_grad():
        torch.testing.assert_close(scope["model"](image(32)), resnet(image(32)))
    row = eval(block('torch.hub.load(".", "results_df"'), scope).iloc[0].droplevel(0)
    assert (row["train_test"], row["z_dim"], row["weight_decay"]) == (0, 512, 0.000001)
    monkeypatch.setenv("TORCH_HOME", str(hub_cache(tmp_path / "torch", checkout)))
    assert "mine_rn18" in torch.hub.list(REPO, trust_repo=True)

    for folder in ("zoo/records", "metadata/encoders"):
        (checkout / folder / "mine_rn18.yaml").unlink()
    registry.index.cache_clear()
    assert "mine_rn18: a result of an encoder that the zoo lacks" in cli("check", "init_rn18").out
