import pytest
import torch
import torchvision

from riskzoo import metadata
from riskzoo.metadata import catalog, measured
from riskzoo.zoo import documents, download, registry
from support.zoo_checkout import copy_checkout
from support.zoo_server import serving


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """A copy of the checkout, whose records the commands in this process read and write."""
    folder = copy_checkout(tmp_path / "clone")
    monkeypatch.setattr(documents, "FOLDER", folder / "zoo")
    for module in (metadata, catalog):
        monkeypatch.setattr(module, "ENCODERS", folder / "metadata/encoders")
    monkeypatch.setattr(measured, "RESULTS", folder / "metadata/results")
    registry.index.cache_clear()
    yield folder
    registry.index.cache_clear()


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(download, "PAUSES", (0, 0))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with serving() as running:
        yield running


@pytest.fixture(scope="session")
def resnet():
    """The contributor's network, with torchvision's code and no head."""
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(7)
        network = torchvision.models.resnet18()
    network.fc = torch.nn.Identity()
    return network.eval().requires_grad_(False)
