"""The grammar `name[:readout][@size]`, and what a name offers without its weights."""

import dataclasses
import itertools

import pytest
import torch
from PIL import Image

from riskzoo import metadata, zoo
from riskzoo.metadata.catalog import design_of

SPECS = [
    zoo.Spec(*parts)
    for parts in itertools.product(
        ["dino_vitb16", "timm/resnet18.a1_in1k", "dino*"], [None, "cls+avg"], [None, 96]
    )
]


@pytest.mark.parametrize("spec", SPECS, ids=str)
def test_a_spec_is_read_back_from_its_text_in_any_case(spec):
    assert zoo.parse_spec(str(spec)) == zoo.parse_spec(f" {str(spec).upper()} ") == spec


def test_metadata_reads_the_same_name_and_readout():
    known = metadata.designs()
    for spec in SPECS:
        expected = known.get(spec.name)
        if expected and spec.readout:
            expected = dataclasses.replace(expected, z_layer=spec.readout)
        assert design_of(str(spec).upper(), known) == expected


@pytest.mark.parametrize(
    "text", ["", ":cls", "a:", "a@", "a@0", "a@-1", "a@1.5", "a@96:cls", "a:b:c", "a@" + "9" * 5000]
)
def test_other_forms_are_refused(text):
    with pytest.raises(zoo.ZooError, match="Write name, name:readout"):
        zoo.parse_spec(text)


def test_readouts_are_those_of_the_architecture():
    assert zoo.readouts("dino_rn50") == ("avgpool",)
    assert {"cls", "avg", "4xcls"} <= set(zoo.readouts("dino_vits16"))


def test_an_augmentation_is_the_training_transform_unless_a_recipe_is_named():
    def view(transform):
        torch.manual_seed(0)
        return transform(Image.radial_gradient("L"))

    _, own = zoo.load("init_rn18", is_train_transform=True, image_size=32)
    assert torch.equal(view(zoo.augmentation("init_rn18", 32)), view(own))
    assert torch.equal(view(zoo.augmentation("dino_rn50", 32, "crop-flip")), view(own))
    with pytest.raises(zoo.ZooError, match="Closest: crop-flip"):
        zoo.augmentation("init_rn18", 32, "crop-flop")
