"""Design records as a contributor writes them."""

import re

import pytest

from riskzoo import metadata

RECORD = metadata.design_template(
    "Mine_rn50", backbone="resnet50", license="MIT", where="https://example.org", epochs=100
)


def read(folder, text, name="mine.yaml", encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return metadata.designs(folder)


def with_line(old, new):
    assert old in RECORD
    return RECORD.replace(old, new)


def test_the_template_reads_and_inherits_from_its_backbone(tmp_path):
    design = read(tmp_path, RECORD)["mine_rn50"]
    assert (design.name, design.epochs, design.file) == ("Mine_rn50", 100, tmp_path / "mine.yaml")
    assert (design.z_dim, design.n_parameters, design.family) == (2048, 23_508_032, "resnet")
    assert (design.batch_size, design.finetuning_data, design.nviews) == (metadata.UNKNOWN, None, None)
    assert design.commercial is True


@pytest.mark.parametrize("text", ["1e-6", "1E-6", "1.e-6", "1.0e-6", "0.000001", ".1e-5"])
def test_an_exponent_is_a_number(tmp_path, text):
    design = read(tmp_path, with_line("weight_decay: unknown", f"weight_decay: {text}"))["mine_rn50"]
    assert design.weight_decay == 1e-6


@pytest.mark.parametrize(("text", "value"), [("0100", 100), ("1_000", 1000), ("1e2", 100), ("080", 80)])
def test_a_whole_number_is_decimal(tmp_path, text, value):
    assert read(tmp_path, with_line("epochs: 100", f"epochs: {text}"))["mine_rn50"].epochs == value


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_a_file_saved_on_windows(tmp_path, encoding, newline):
    assert read(tmp_path, RECORD.replace("\n", newline), encoding=encoding) == read(tmp_path, RECORD)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("epochs: 100", "epohcs: 100", "Mine_rn50.epohcs: unknown field. Closest: epochs"),
        ("epochs: 100", "zzz: 100", "Mine_rn50.zzz: unknown field. Use one of"),
        ("epochs: 100", "", "Mine_rn50.epochs: missing field"),
        ("epochs: 100", "epochs: 0", "Mine_rn50.epochs: expected a whole number from 1"),
        ("epochs: 100", "epochs: 1.5", "Mine_rn50.epochs: expected"),
        ("epochs: 100", "epochs: true", "Mine_rn50.epochs: expected"),
        ("epochs: 100", "epochs: .inf", "Mine_rn50.epochs: expected"),
        ("epochs: 100", "epochs: 1,000", "found '1,000'"),
        ("epochs: 100", "epochs: 100\n    epochs: 200", "epochs: written twice"),
        ("epochs: 100", "epochs: [", "not valid YAML"),
        ("epochs: 100", "epochs: !!python/object/apply:os.getcwd []", "not valid YAML"),
        ("time_hours: unknown", "time_hours: 12:30", "found '12:30'"),
        ("optimizer: unknown", "optimizer: Unknown", "optimizer: expected a name in lower case"),
        ("license: MIT", "license: Apache 2.0", "Mine_rn50.license: expected an SPDX id"),
        ("augmentations: unknown", "augmentations: [crop, colour]", "augmentations[1]: expected"),
        ("augmentations: unknown", "augmentations: crop", "augmentations: expected a list"),
        ("views: unknown", "views: 2 x 224", "crops such as 2x224+6x96"),
        (
            "same_weights_as: null",
            "same_weights_as: other",
            "same_weights_as: expected a record of this file",
        ),
        ("Mine_rn50:", "mine-rn50:", "a name of letters, digits and underscores"),
        ("encoders:", "shared: 3\nencoders:", "shared: expected a block"),
        ("encoders:", "shared: {yaer: 2020}\nencoders:", "shared.yaer: unknown field. Closest: year"),
        ("schema: 1", "schema: 2", "Upgrade riskzoo"),
        ("schema: 1", "", "starts with the line `schema: 1`"),
    ],
)
def test_a_fault_names_the_file_and_the_field(tmp_path, old, new, message):
    with pytest.raises(metadata.MetadataError, match=rf"mine\.yaml: .*{re.escape(message)}"):
        read(tmp_path, with_line(old, new))


def test_names_ignore_case(tmp_path):
    read(tmp_path, RECORD, "first.yaml")
    with pytest.raises(metadata.MetadataError, match=r"second\.yaml: MINE_rn50: duplicate name.*first\.yaml"):
        read(tmp_path, with_line("Mine_rn50", "MINE_rn50"), "second.yaml")


def test_a_field_comes_from_the_nearest_place(tmp_path):
    text = with_line("encoders:", "shared: {epochs: 1, z_dim: 7, z_layer: proj}\nencoders:")
    designs = read(tmp_path, text + "  wide:\n    same_weights_as: Mine_rn50\n    z_dim: 9\n")
    assert [(each.epochs, each.z_dim, each.z_layer) for each in designs.values()] == [
        (100, 7, "proj"),
        (100, 9, "proj"),
    ]


def test_one_design_by_name():
    assert metadata.design("DINO_VITB16").architecture_exact == "vitb16 cls+avg"
    with pytest.raises(metadata.MetadataError, match="Closest: dino_rn50"):
        metadata.design("dino_rn5")
