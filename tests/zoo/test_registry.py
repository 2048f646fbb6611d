import itertools
import json
import subprocess
import sys

import pytest

from riskzoo import zoo
from riskzoo.zoo import documents, registry
from support import ROOT
from support.zoo_oracle import ORACLE

GOOD = """version: 1
encoders:
  mine:
    family: mine
    homepage: null
    license: MIT
    architecture: rn18
    readout: avgpool
    dim: 512
    n_parameters: 11176512
    preprocess: {std: [1e-1, 1, 0.5]}
    weights: [{url: "https://example.org/a.pt", sha256: abcdef}]
"""


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.setattr(documents, "FOLDER", tmp_path)
    (tmp_path / "records").mkdir()

    def read(text, encoding="utf-8"):
        (tmp_path / "records/mine.yaml").write_text(text, encoding)
        return registry.index.__wrapped__()["mine"]

    return read


def test_names_ignore_case_and_filter():
    assert zoo.record(" DINO_vitb16").spelling == "dino_vitB16"
    assert zoo.names("DINO_vitS8*") == ["dino_vits8_last"]
    assert zoo.names("sup_*", family="TorchVision", max_parameters=43e6) == ["sup_rn101", "sup_rn50"]
    assert "mae_vitb16" in zoo.names(license="cc-by-nc*")
    assert "mae_vitb16" not in zoo.names(license="MIT")
    assert {*ORACLE["cases"], *ORACLE["timm"], *ORACLE["twins"]} <= {*zoo.names()}


def test_a_backbone_is_shared_by_read_outs_alone():
    entries = [zoo.record(name) for name in ORACLE["cases"]]
    for one, other in itertools.combinations(entries, 2):
        if one.weights[0] == other.weights[0]:
            assert one.backbone == other.backbone
            assert one.readout != other.readout
    assert len({entry.backbone for entry in entries}) == len({entry.weights[0] for entry in entries})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_record_reads_as_any_editor_saves_it(read, encoding):
    assert read(GOOD.replace("\n", "\r\n"), encoding).preprocess.std == (0.1, 1.0, 0.5)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("dim:", "dims:", r"mine.dims: unknown field. Closest: dim"),
        ("    dim: 512\n", "", "mine.dim: missing field"),
        ("512\n", "many\n", "mine.dim: expected a whole number"),
        ("512\n", "true\n", "mine.dim: expected a whole number"),
        ("MIT", "Apache 2.0", "mine.license: expected an SPDX id"),
        ("abcdef", "123456", r"mine.weights\[0\].sha256: .*in quotes"),
        ("https:", "file:", r"mine.weights\[0\].url: expected an http"),
        ("1, 0.5", "1", "mine.preprocess: .*three numbers"),
        ("1, 0.5", "1, 1e999", r"mine.preprocess.std\[2\]: expected a number"),
        ("    dim: 512\n", "    dim: 512\n    dim: 1\n", r"dim: written twice \(line 10\)"),
        ("  mine:\n", "  mine:\n    like: other\n", "mine.like: 'other' is not an entry"),
        ("  mine:\n", "  my-net:\n", "my-net.*letters, digits"),
        ("  mine:\n", "  results_df:\n", "duplicate name"),
        ("version: 1", "version: 2", "version: .*Upgrade"),
        ("encoders:", "encoder:", "encoder: expected the sections"),
        ("    family", "\tfamily", "line 4"),
        ("null", "2020-13-45", "month"),
        ("null", "!!python/name:os.getcwd ''", "constructor"),
    ],
)
def test_a_wrong_record_names_its_file_and_field(read, old, new, message):
    with pytest.raises(zoo.ZooError, match=f"zoo/records/mine.yaml: .*{message}"):
        read(GOOD.replace(old, new, 1))


def test_list_filters(cli):
    listed = cli("list", "*rn*", "--family", "dino", "--max-params", "24M", "--license", "apache*", "--json")
    assert [(row["name"], row["dim"]) for row in json.loads(listed.out)] == [("dino_rn50", 2048)]
    assert json.loads(cli("list", "byol*", "--commercial", "--json").out) == []
    assert "85.8M" in cli("list", "dino_vitb16").out


@pytest.mark.parametrize(
    ("args", "remedy"),
    [
        (["info", "dino_rn5"], "Closest: dino_rn50"),
        (["list", "dino"], "Try '*dino*'"),
        (["list", "--family", "dinno"], "dino, dinov2"),
        (["list", "--max-params", "big"], "100M"),
    ],
)
def test_a_misspelling_gets_a_remedy(cli, args, remedy):
    result = cli(*args)
    assert (result.status, result.out) == (2, "")
    assert remedy in result.err


def test_info_says_what_was_proved(cli):
    assert "loaded from its real weights" in cli("info", "sup_rn18_a1").out
    assert "matched to the oracle" in cli("info", "dino_rn50").out
    assert "built only" in cli("info", "init_rn18").out
    assert json.loads(cli("info", "Dino_RN50", "--json").out)["license"] == "Apache-2.0"


def test_the_table_in_the_docs_is_current(cli):
    table = (ROOT / "docs/encoder-table.md").read_text()
    assert table == cli("list", "--markdown").out, "Run: riskzoo list --markdown > docs/encoder-table.md"


def test_listing_imports_no_model_library():
    code = (
        "import sys; from riskzoo.evaluate.cli.app import build\n"
        "for args in ['list'], ['info', 'dino_rn50']: build()(args, standalone_mode=False)\n"
        "assert not {'torch', 'timm', 'pandas', 'numpy'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-P", "-c", code], check=True, stdout=subprocess.DEVNULL)
