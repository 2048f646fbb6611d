"""`riskzoo check`: each fault in a record is a line with its file and field."""

import hashlib
import io
import json
from unittest import mock

import huggingface_hub
import pytest
import torch
from huggingface_hub.errors import GatedRepoError

from riskzoo import metadata
from riskzoo.zoo import registry

ZOO, DESIGN = "zoo/records/mine.yaml", "metadata/encoders/mine.yaml"
RECORD = """version: 1
encoders:
  mine:
    family: mine
    homepage: null
    license: MIT
    architecture: rn18
    readout: avgpool
    dim: 512
    n_parameters: 11176512
    weights: [{url: "http://127.0.0.1/mine.pt"}]
"""


@pytest.fixture
def edit(checkout):
    """Adds the encoder `mine`, and returns a function that changes one of its files."""
    facts = {"backbone": metadata.design("init_rn18").backbone, "z_dim": 512, "license": "MIT"}
    (checkout / DESIGN).write_text(metadata.design_template("mine", **facts))
    (checkout / ZOO).write_text(RECORD)
    registry.index.cache_clear()

    def edit(file, old, new):
        text = (checkout / file).read_text()
        assert old in text
        (checkout / file).write_text(text.replace(old, new))
        registry.index.cache_clear()

    return edit


def publish(edit, *sources):
    edit(ZOO, '[{url: "http://127.0.0.1/mine.pt"}]', json.dumps(sources))


def test_the_shipped_records_of_each_kind_pass(cli):
    result = cli("check", "sup_rn18_a1", "DINO_vitS16*", "lossyless_vitb32_b01")
    assert (result.status, result.out) == (0, "No problem in 5 encoders.\n")


@pytest.mark.parametrize(
    ("file", "old", "new", "problem"),
    [
        (ZOO, "readout:", "redout:", f"{ZOO}: mine.redout: unknown field. Closest: readout"),
        (DESIGN, "epochs:", "epohcs:", f"{DESIGN}: mine.epohcs: unknown field. Closest: epochs"),
        (ZOO, "dim: 512", "dim: 256", f"{ZOO}: mine.dim: 256, but the network has 512"),
        (DESIGN, "z_dim: 512", "z_dim: 256", f"{DESIGN}: z_dim is 256"),
        (ZOO, "11176512", "11000000", f"{ZOO}: mine.n_parameters: 11000000, but the network has 11176512"),
        (ZOO, "  mine:", "  DINO_rn50:", f"{ZOO}: DINO_rn50: duplicate name, also used by zoo/records/dino"),
        (DESIGN, "  mine:", "  DINO_rn50:", f"{DESIGN}: DINO_rn50: duplicate name"),
        (ZOO, "  mine:", "  mina:", f"{ZOO}: mina: no record in metadata/encoders. Closest: mine"),
        (DESIGN, "  mine:", "  mina:", f"{DESIGN}: mina: no record in zoo/records. Closest: mine"),
        (ZOO, "MIT", "Apache-2.0", f"{ZOO}: mine.license: Apache-2.0, but"),
        (DESIGN, "license: MIT", "license: free", f"{DESIGN}: mine.license: expected an SPDX id"),
        (ZOO, "avgpool", "cls", f"{ZOO}: mine.architecture, .readout or .preprocess: This encoder has no"),
        (ZOO, "    dim:", "    evidence: real\n    dim:", f"{ZOO}: mine.evidence: `real` needs the `sha256`"),
        (ZOO, "    dim:", "    base: other\n    dim:", f"{ZOO}: mine.base: no encoder named 'other'"),
        (ZOO, "    dim:", "    augmentation: dyno\n    dim:", f"{ZOO}: mine.augmentation: No augmentation"),
    ],
)
def test_a_fault_names_its_file_and_field(edit, cli, file, old, new, problem):
    edit(file, old, new)
    result = cli("check", "mine")
    assert result.status == 1
    assert problem in result.out


def test_an_exponent_is_a_number(edit, cli):
    edit(DESIGN, "weight_decay: unknown", "weight_decay: 1e-6")
    assert cli("check", "mine").out == "No problem in mine.\n"
    assert metadata.metadata_df().loc["mine", "weight_decay"] == 0.000001


def test_links_fail_only_when_no_source_answers(edit, cli, server):
    page, flaky = server.publish("/page", b"", "page", "page"), server.publish("/a.pt", b"PK", 503, None, 404)
    publish(edit, {"url": page}, {"url": flaky})
    first, second = cli("check", "mine", "--links"), cli("check", "mine", "--links")
    assert (first.status, second.status) == (0, 1)
    assert f"mine.weights[0]: {page}: the server sent a web page" in first.err
    assert f"{ZOO}: mine.weights[1]: {flaky}: the server answered 404" in second.out


def test_a_gated_repository_is_no_dead_link(edit, cli, monkeypatch):
    publish(edit, {"repo": "some/model"})
    answers = [GatedRepoError("401", response=mock.MagicMock(headers={})), OSError("404 Not Found")]
    monkeypatch.setattr(huggingface_hub, "get_hf_file_metadata", mock.Mock(side_effect=answers))
    assert cli("check", "mine", "--links").status == 0
    assert "some/model: model.safetensors: 404 Not Found" in cli("check", "mine", "--links").out


def test_a_download_that_runs_raises_the_proof(edit, cli, server, resnet):
    def level():
        return json.loads(cli("info", "mine", "--json").out)["evidence"]

    torch.save(resnet.state_dict(), file := io.BytesIO())
    url = server.publish("/a.pt", file.getvalue(), 404)
    publish(edit, {"url": url})
    failed = cli("check", "mine", "--download")
    assert (failed.status, level()) == (1, "built")
    assert f"{ZOO}: mine.weights[0]: {url}: the server answered 404" in failed.out
    passed = cli("check", "mine", "--download")
    assert (passed.status, level()) == (0, "real")
    assert f"sha256: {hashlib.sha256(file.getvalue()).hexdigest()}" in passed.out
    edit(ZOO, "a.pt", "b.pt")
    assert level() == "built"
