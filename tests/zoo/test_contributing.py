"""CONTRIBUTING.md's steps, and the faults that a pull request must catch, in a copy of the checkout."""

import hashlib
import json
import os
import runpy
import subprocess
import sys

import pytest
import timm
import torch
import yaml
from safetensors.torch import save

from riskzoo import zoo
from support import ROOT
from support.zoo_checkout import copy_checkout
from support.zoo_server import serving

REPO = "timm/mobilenetv3_large_100.ra_in1k"
RUN = """
import io, json, sys
from contextlib import redirect_stderr, redirect_stdout
from riskzoo.evaluate.cli.app import main

for line in sys.argv[1:]:
    with redirect_stdout(out := io.StringIO()), redirect_stderr(out):
        try:
            main(line.split())
        except SystemExit as stop:
            status = stop.code
    print(json.dumps([status, out.getvalue()]))
"""
workflow = runpy.run_path(ROOT / ".github/records.py")


def run(checkout, *lines):
    environment = os.environ | {"PYTHONPATH": str(checkout.parent)}
    done = subprocess.run(
        [sys.executable, "-P", "-c", RUN, *lines], env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.mark.weights
def test_a_repository_becomes_a_pinned_entry(tmp_path):
    checkout = copy_checkout(tmp_path / "riskzoo")
    made, checked, mistyped = run(
        checkout,
        f"new mine_mnv3 --repo {REPO} --license Apache-2.0",
        "check mine_mnv3 --download",
        f"new other_mnv3 --repo {REPO}x --license Apache-2.0",
    )
    assert (made[0], checked[0], mistyped[0]) == (0, 0, 2), (made, checked, mistyped)
    record = yaml.safe_load((checkout / "zoo/records/mine_mnv3.yaml").read_text())["encoders"]["mine_mnv3"]
    [source], shipped = record["weights"], zoo.record("sup_mobilenetv3l")
    assert (source["sha256"], len(source["revision"])) == (shipped.weights[0].sha256, 40)
    assert zoo.Preprocess(**record["preprocess"]).box(600, 400) == shipped.preprocess.box(600, 400)
    assert workflow["changed"](checkout, ROOT) == ["mine_mnv3"]


@pytest.mark.slow
def test_every_source_is_tried_and_must_give_the_same_features(tmp_path):
    checkout, files = copy_checkout(tmp_path / "riskzoo"), []
    for seed in range(2):
        torch.manual_seed(seed)
        files.append(save(timm.create_model("resnet18", num_classes=0).state_dict()))
    with serving() as server:
        first, copy, other = (server.publish(f"/{at}.safetensors", files[at // 2]) for at in range(3))
        fallbacks = {"same": copy, "other": other, "typo": first + "x"}
        run(
            checkout,
            *(f"new {name}_rn18 --architecture rn18 --url {first} --license MIT" for name in fallbacks),
        )
        for name, url in fallbacks.items():
            content = yaml.safe_load((file := checkout / f"zoo/records/{name}_rn18.yaml").read_text())
            content["encoders"][f"{name}_rn18"]["weights"].append({"url": url})
            file.write_text(yaml.safe_dump(content))
        same, wrong, dead = run(checkout, *(f"check {name}_rn18 --download --pin" for name in fallbacks))
    assert (same[0], wrong[0], dead[0]) == (0, 1, 1)
    assert "weights[1]" in wrong[1] and "its features are" in wrong[1] and "weights[1]" in dead[1]
    digest = hashlib.sha256(files[0]).hexdigest()
    assert [(checkout / f"zoo/records/{name}_rn18.yaml").read_text().count(digest) for name in fallbacks] == [
        2,
        1,
        1,
    ]


def test_the_weekly_shares_cover_every_backbone_without_a_digest(monkeypatch):
    entries = workflow["records"](ROOT)
    monkeypatch.setitem(workflow["unpinned"].__globals__, "records", lambda _: entries)
    covered = {
        entries[name].backbone for week in range(len(entries)) for name in workflow["unpinned"](ROOT, week)
    }
    assert covered == {each.backbone for each in entries.values() if not all(s.sha256 for s in each.weights)}
