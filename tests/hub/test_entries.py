"""What Torch Hub shows of this repository."""

import inspect
import json
import subprocess
import sys

import pytest
import torch

from riskzoo import metadata, zoo
from riskzoo.metadata.measured import RESULTS
from riskzoo.zoo import hub
from support import ROOT
from support.zoo_checkout import REPO, hub_cache
from support.zoo_oracle import ORACLE

TABLES = {"results_df", "metadata_df", "metadata_dict"}
ALONE = """
import json, sys
absent = "riskzoo dill jax compressai clip open_clip transformers scipy sklearn typer matplotlib lazy_loader"
sys.modules.update(dict.fromkeys(absent.split()))
sys.modules["yaml.cyaml"] = None  # As where PyYAML was built without libyaml.
import torch, yaml

assert not hasattr(yaml, "CSafeLoader")
names = torch.hub.list(sys.argv[1], trust_repo=True)
torch.hub.help(sys.argv[1], "dino_rn50", trust_repo=True)
imported = sorted({"timm", "torchvision", "pandas", "huggingface_hub"} & sys.modules.keys())
model, _ = torch.hub.load(sys.argv[1], "clip_rn50", pretrained=False, trust_repo=True)
rows = len(torch.hub.load(sys.argv[1], "results_df", trust_repo=True))
print(json.dumps([len(names), imported, model(torch.zeros(1, 3, 224, 224)).shape, rows]))
"""


@pytest.fixture(scope="module", autouse=True)
def _downloaded(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TORCH_HOME", str(hub_cache(tmp_path_factory.mktemp("torch"))))
        yield


@pytest.fixture(scope="module")
def listed(_downloaded):
    return set(torch.hub.list(REPO, trust_repo=True))


def load(name, **options):
    return torch.hub.load(REPO, name, trust_repo=True, **options)


def test_lists_the_encoders_in_both_spellings_and_the_tables_and_nothing_else(listed):
    assert listed == {*zoo.names(), *(zoo.record(name).spelling for name in zoo.names()), *TABLES}
    assert {"dino_vitB16", "dino_vitb16", "dinov2_vits14", *ORACLE["cases"]} <= listed
    assert [path.name for path in ROOT.glob("*.py")] == ["hubconf.py"]


def test_every_name_in_every_table_is_an_entry(listed):
    tables = [
        load("results_df").index,
        load("results_df", as_published=True).index,
        load("metadata_df").index,
        load("metadata_df", is_lower=False).index,
        load("metadata_df", is_lower=False, as_published=True).index,
        load("metadata_dict"),
        *(metadata.results_df(dataset=folder.name, measured=True).index for folder in RESULTS.glob("[!.]*/")),
    ]
    for names in tables:
        assert len(names) > 0
        assert set(names) - listed == set()


def test_every_entry_loads_the_encoder_of_its_own_name(monkeypatch):
    monkeypatch.setattr(hub, "load", lambda name, **options: (name, options))
    for name, entry in hub.entries().items():
        assert entry(is_train_transform=True) == (name.lower(), {"is_train_transform": True})
        assert list(inspect.signature(entry).parameters)[:2] == ["weights", "pretrained"]


def test_help_says_what_an_entry_is():
    text = torch.hub.help(REPO, "dino_vitB16", trust_repo=True)
    for fact in ("1536 dimensions", "Apache-2.0", "github.com/facebookresearch/dino", "is_train_transform:"):
        assert fact in text
    assert "169" in torch.hub.help(REPO, "results_df", trust_repo=True)


def test_an_entry_is_the_librarys_model():
    (ours, preprocess), (theirs, expected) = (
        each("init_rn18", image_size=32, is_train_transform=True) for each in (load, zoo.load)
    )
    torch.testing.assert_close(ours.state_dict(), theirs.state_dict(), rtol=0, atol=0)
    assert (ours.training, repr(preprocess)) == (False, repr(expected))


def test_listing_imports_no_library_and_loading_needs_no_extra_one_not_even_libyaml(listed):
    done = subprocess.run([sys.executable, "-P", "-c", ALONE, REPO], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == [len(listed), [], [1, 2048], 169]
