"""Every entry with a golden, through the public loader, from a file in its publisher's container."""

import pytest
import torch

from riskzoo import zoo
from support.zoo_oracle import ORACLE, TOLERANCE, distance, image, write

CASES = ORACLE["cases"]

# One small model for each container, way of naming keys, architecture of our own, and read-out.
QUICK = {
    ("byol_rn50_bs64", "byol_haiku"),
    ("simclr_rn50", "vissl_rn50"),
    ("mocov3_rn50_ep100", "mocov3_rn50"),
    ("dissl_resnet50_d4096_e100_m2", "flat_rn50_d4096"),
    ("vicregl_convnexts_alpha09", "vicregl_convnext_small"),
    ("sup_convnexts", "fb_convnext_small"),
    ("clip_rn50", "clip-rn50-jit"),
    ("lossyless_vitb32_b01", "lossyless-rate"),
    ("dino_vits16", "dino-vit-s16"),
    ("dino_vits16_extractb", "dino-vit-s16"),
    ("msn_vits16_ep800", "msn-vit-s16"),
    ("mocov3_vits_ep300", "mocov3-vit-s16"),
    ("beitv2_vitb16_pt1k", "beitv2-b16"),
}


def _cases():
    """Each entry from its first source; from a mirror, one entry on behalf of all that share its network."""
    cases = {}
    for name, sources in CASES.items():
        for position, (layout, golden) in enumerate(sources):
            leader = zoo.record(name).backbone if position else name
            cases.setdefault((layout, leader), {})[name] = golden
    for name, golden in ORACLE["twins"].items():
        cases[golden, name] = {name: golden}
    assert {(name, layout) for (layout, _), goldens in cases.items() for name in goldens} >= QUICK
    for (layout, _), goldens in sorted(cases.items()):
        name = next(iter(goldens))
        marks = () if (name, layout) in QUICK else pytest.mark.slow
        yield pytest.param(layout, goldens, id=f"{layout}-{name}", marks=marks)


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    """The files of a layout. Only the last layout's stay on disk, as the largest take 4 GB."""
    folder, kept = tmp_path_factory.mktemp("published"), {}

    def files(layout):
        if layout not in kept:
            clear()
            layouts = [layout, "clip-vit-b32"] if layout == "lossyless-rate" else [layout]
            kept[layout] = [write(each, folder) for each in layouts]
        return kept[layout]

    def clear():
        kept.clear()
        for path in folder.iterdir():
            path.unlink()

    yield files
    clear()


@pytest.mark.parametrize(("layout", "goldens"), list(_cases()))
def test_matches_the_publishers_network(layout, goldens, published, record_property):
    entries = [zoo.record(name) for name in goldens]
    model, _ = zoo.load(entries[0].name, weights=published(layout))
    images = image(ORACLE["goldens"][goldens[entries[0].name]]["side"])
    with torch.no_grad():
        if len(entries) == 1:
            features = {entries[0].readout: model(images)}
        else:
            features = model.read(images, [entry.readout for entry in entries])
    worst = max(distance(features[entry.readout][0], goldens[entry.name]) for entry in entries)
    record_property("distance", float(worst))
    assert worst < TOLERANCE
    assert sum(parameter.numel() for parameter in model.parameters()) == entries[0].n_parameters
    assert all(features[entry.readout].shape == (1, entry.dim) for entry in entries)


def test_only_entries_with_a_golden_claim_the_oracle():
    assert len(CASES) == 187
    proof = {name: zoo.record(name).proof for name in zoo.names()}
    assert {name for name in proof if proof[name] == "oracle"} <= CASES.keys()
    assert all(proof[name] != "built" for name in CASES)
