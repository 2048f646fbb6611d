"""Tiny networks with random weights, and classifiers on them."""

from contextlib import contextmanager

import numpy as np
import pytest

from riskzoo import zoo
from riskzoo.evaluate.selection.race import Race

VIT, RESNET = "timm/test_vit", "timm/test_resnet"


@contextmanager
def random_weights():
    """Give every network seeded random weights. Yields the names whose real ones were asked for."""
    load, asked = zoo.load, []

    def untrained(name, pretrained=True, **options):
        asked.extend([name] * pretrained)
        return load(name, pretrained=False, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(zoo, "load", untrained)
        yield asked


def plant(monkeypatch, columns):
    """Let the race see `columns(name, y, noise)` in place of each candidate's features."""

    real = Race.features

    def planted(encoder, y, width):
        noise = np.random.default_rng(list(encoder.name.encode())).normal(size=(len(y), 2))
        return np.pad(columns(encoder.name, y, noise), ((0, 0), (0, width - 2))).astype(np.float32)

    def features(race, encoders, rows=None):
        y, found = race.sample(rows).labels.y, real(race, [m for each in encoders for m in each.members], 4)
        return {
            each: np.hstack([planted(member, y, found[member].shape[1]) for member in each.members])
            for each in encoders
        }

    monkeypatch.setattr(Race, "features", features)
