"""On CUDA and MPS the figures are the CPU's. Each test skips without its device."""

import numpy as np
import pytest
import torch

from riskzoo import evaluate
from riskzoo.evaluate.probe import rows
from support.images import blobs, digits

PRESENT = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
pytestmark = pytest.mark.parametrize(
    "device",
    [
        pytest.param(name, marks=pytest.mark.skipif(not here, reason=f"no {name}"))
        for name, here in PRESENT.items()
    ],
)


@pytest.mark.parametrize(("precision", "least"), [("fp32", 0.99999), ("auto", 0.995)])
def test_features(device, precision, least):
    here, there = (
        torch.tensor(
            evaluate.extract_features("init_rn18@64", digits(), cache=False, **options)["train"].values
        ).float()
        for options in ({"device": "cpu", "precision": "fp32"}, {"device": device, "precision": precision})
    )
    assert torch.cosine_similarity(here, there).min() > least


@pytest.mark.parametrize("streamed", [False, True])
@pytest.mark.parametrize(("d", "classes"), [(20, 5), (200, 150)])
def test_decomposition(device, d, classes, streamed, monkeypatch):
    if streamed:
        monkeypatch.setattr(rows, "RESIDENT_BYTES", 0)
        monkeypatch.setattr(torch.cuda, "mem_get_info", lambda device: (0, 0))
    data = blobs(6000, d, classes, gap=4), blobs(1500, d, classes, gap=4, seed=1)
    here, there = (
        evaluate.decompose_features(*data, budgets=[3], order="alternative", device=on)
        for on in ("cpu", device)
    )
    figures = [[r.usability, r.probe_gen, r.enc_gen, r.few_shot[0].error] for r in (here, there)]
    np.testing.assert_allclose(*figures, atol=0.5)
    assert there.provenance.converged
