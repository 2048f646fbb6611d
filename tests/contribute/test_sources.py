"""A record's sources are pinned, tried and compared, as the workflows do it."""

import hashlib
import runpy

import pytest
import torchvision
import yaml
from safetensors.torch import save

from riskzoo import zoo
from riskzoo.zoo import registry
from support import ROOT

REPO = "timm/mobilenetv3_large_100.ra_in1k"
workflow = runpy.run_path(ROOT / ".github/records.py")


@pytest.mark.weights
def test_a_repository_becomes_a_pinned_entry(checkout, cli):
    [line] = [
        line for line in (ROOT / "CONTRIBUTING.md").read_text().splitlines() if f"--repo {REPO}" in line
    ]
    assert cli(*line.split()[1:]).status == 0 == cli("check", "mine_mobilenet", "--download").status
    made, shipped = zoo.record("mine_mobilenet"), zoo.record("sup_mobilenetv3l")
    assert (made.weights[0].sha256, len(made.weights[0].revision)) == (shipped.weights[0].sha256, 40)
    assert made.preprocess == shipped.preprocess
    assert workflow["changed"](checkout, ROOT) == ["mine_mobilenet"]
    assert cli("new", "other_mobilenet", "--repo", REPO + "x", "--license", "MIT").status == 2


@pytest.mark.parametrize(
    ("fallback", "problem"), [("same", None), ("other", "its features are"), ("typo", "404")]
)
def test_every_source_is_tried_and_must_give_the_same_features(
    checkout, cli, server, resnet, fallback, problem
):
    content, file = save(resnet.state_dict()), checkout / "zoo/records/mine_rn18.yaml"
    first = server.publish("/first.safetensors", content)
    server.publish("/same.safetensors", content)
    server.publish("/other.safetensors", save(torchvision.models.resnet18().state_dict()))
    assert cli("new", "mine_rn18", "--architecture", "rn18", "--url", first, "--license", "MIT").status == 0
    record = yaml.safe_load(file.read_text())
    record["encoders"]["mine_rn18"]["weights"].append({"url": first.replace("first", fallback)})
    file.write_text(yaml.safe_dump(record))
    registry.index.cache_clear()
    done = cli("check", "mine_rn18", "--download", "--pin")
    assert done.status == bool(problem)
    assert not problem or ("weights[1]" in done.out and problem in done.out)
    digests = [each.sha256 for each in zoo.record("mine_rn18").weights]
    assert digests[1] == (None if problem else hashlib.sha256(content).hexdigest())


def test_the_weekly_shares_cover_every_backbone_without_a_digest(monkeypatch):
    entries = workflow["records"](ROOT)
    monkeypatch.setitem(workflow["unpinned"].__globals__, "records", lambda _: entries)
    covered = {
        entries[name].backbone for week in range(len(entries)) for name in workflow["unpinned"](ROOT, week)
    }
    assert covered == {each.backbone for each in entries.values() if not all(s.sha256 for s in each.weights)}
