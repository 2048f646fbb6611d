"""Tiny networks with random weights, and classifiers on them."""

from contextlib import contextmanager

import pytest

from riskzoo import zoo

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
