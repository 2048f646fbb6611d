"""The published tables, against the study's own figures."""

import fnmatch
import json
import math
import shutil
import subprocess
import sys
import zlib
from pathlib import Path

import pandas as pd
import pytest

from riskzoo import metadata, zoo
from support import ROOT

# Made from the study's table, not from the records. Per column: its cells that are not null, and their
# sum with a weight per encoder, so that a figure that moves to another row is noticed too.
STUDY = json.loads(Path(__file__).with_name("study_checksums.json").read_text())

# Accuracy with all labels, 1% and 3 per class, from the two tables of the study's ICML talk.
TALK = [
    ("mocov3_rn50_ep1000", 73.7, 55.5, 40.4),
    ("dino_rn50", 74.2, 52.9, 35.9),
    ("swav_rn50w4", 76.2, 56.2, 36.9),
    ("vicregl_convnextb_alpha09", 74.8, 64.3, 56.3),
    ("mugs_vits16_ep800_extracts", 77.3, 62.9, 49.6),
    ("msn_vits16_ep800", 76.1, 67.5, 60.4),
    ("msn_vitb4_ep300", 80.1, 75.1, 69.3),
    ("mugs_vitl16_ep250", 80.9, 74.0, 68.5),
    ("msn_vitl7_ep200", 79.9, 74.9, 69.8),
    ("clip_vitl14_px336", 85.0, 75.2, 62.9),
    ("openclip_vith14", 84.4, 75.8, 63.7),
    ("mugs_vits16_ep800", 77.0, 66.6, 57.9),
    ("openclip_vith14_extractpred", 84.3, 76.5, 65.5),
]


@pytest.fixture(scope="module")
def published():
    return metadata.results_df(is_multiindex=False, as_published=True)


@pytest.fixture(scope="module")
def corrected():
    return metadata.results_df(is_multiindex=False)


def test_layout_is_the_studys():
    table = metadata.results_df()
    expected = [((g, name), dtype) for g, names in STUDY["layout"].items() for name, dtype in names.items()]
    text = str(pd.Series(["text"]).dtype)
    assert [(column, str(dtype)) for column, dtype in table.dtypes.items()] == [
        (column, text if dtype == "str" else dtype) for column, dtype in expected
    ]
    assert (table.shape, table.index.name) == ((169, 118), "enc")
    pd.testing.assert_frame_equal(table.droplevel(0, axis="columns"), metadata.results_df(False))


def test_every_published_cell(published):
    columns = {name: published[name].dropna().to_dict() for name in published}
    spelt = metadata.metadata_dict(drop_missing=False, as_published=True)
    designs = {name.lower(): design for name, design in spelt.items() if name.lower() in published.index}
    for group, fields in designs["dino_rn50"].items():
        for field in fields:
            columns[field] = {name: design[group][field] for name, design in designs.items()}
    for column, (count, checksum) in STUDY["checksums"].items():
        cells = {name: value for name, value in columns[column].items() if value is not None}
        total = sum(
            (1 + zlib.crc32(name.encode()) % 97)
            * (value if isinstance(value, int | float) else zlib.crc32(str(value).encode()) % 1009)
            for name, value in cells.items()
        )
        assert (len(cells), total) == (count, pytest.approx(checksum, rel=1e-12, abs=2e-3)), column


@pytest.mark.parametrize(("name", "full", "one_percent", "three_shot"), TALK)
def test_accuracies_of_the_talk(published, name, full, one_percent, three_shot):
    errors = published.loc[name, ["train_test", "train-balsbst-ntrain0.01_test", "train-nperclass-3_test"]]
    assert [round(100 - error, 1) for error in errors] == [full, one_percent, three_shot]


def test_derived_columns(published):
    dino = published.loc["dino_rn50"]
    assert (dino.nviews, dino.n_augmentations, dino.patch_size) == (8, 7, 7)
    assert (dino.is_aug_solarize, dino.is_aug_anycolor, dino.is_aug_jigsaw) == (1, 1, 0)
    assert dino.projection_nparameters_hidden == 24e6 - 2048 * 2048
    assert dino.date_published == "2021-04-01"
    assert dino.test_vars == dino.test_intra_var / dino.test_inter_var
    assert dino.trainaug_nc1norm == dino.trainaug_nc1 / math.sqrt(dino.train_rank)
    assert published.loc["mae_vitb16", "nviews"] == 1
    assert published.loc["vicregl_convnextb_alpha09", "patch_size"] == 4


def test_errata_never_change_a_measured_figure():
    groups = ["risk_decomposition", "metrics", "statistics"]
    pd.testing.assert_frame_equal(
        metadata.results_df()[groups].sort_index(),
        metadata.results_df(as_published=True)[groups].rename(index=metadata.errata().renamed).sort_index(),
    )


@pytest.mark.parametrize(
    ("name", "column", "wrong", "right"),
    [
        ("dissl_resnet50_d8192_e800_m8", "epochs", 400, 800),
        ("msn_vitl16_ep600", "epochs", 300, 600),
        ("mugs_vitl16_ep250_extractb", "epochs", 400, 250),
        ("dc2_rn50_ep400_2x160_4x96", "views", "2x260+4x96", "2x160+4x96"),
        ("ibot_vits16_extracts", "n_parameters", 85_798_656, 21_665_664),
        ("speccl_resnet50_bs384_ep100", "n_parameters", 31_128_640, 23_508_032),
        ("clip_rn50x4", "z_dim", 640, 2560),
        ("simclr_resnet50_dnone_e100_m2", "date_published", "2020-06-01", "2020-02-01"),
    ],
)
def test_corrections(published, corrected, name, column, wrong, right):
    assert (published.loc[name, column], corrected.loc[name, column]) == (wrong, right)


def test_every_erratum_changes_something():
    designs, study = metadata.designs(), metadata.metadata_df(as_published=True).index
    for erratum in metadata.errata().corrections:
        for pattern in erratum.encoders:
            names = fnmatch.filter(study, pattern)
            assert names, pattern
            for name in names:
                assert any(getattr(designs[name], k) != v for k, v in erratum.published.items()), name


def test_doubtful_and_clipped_rows_say_so(corrected):
    notes = corrected["notes"].fillna("")
    flagged = {
        name for doubt in metadata.errata().doubts for name in doubt.encoders
    } - metadata.errata().renamed.keys()
    assert set(notes.index[notes.str.contains("Doubtful")]) == flagged >= {"beitv2_vitl16_pt1k"}
    total = corrected[["approx", "usability", "probe_gen", "enc_gen"]].sum(axis="columns", skipna=False)
    clipped = total - corrected["train_test"] > 1e-4
    assert clipped.sum() == 12
    assert clipped.equals(notes.str.contains("raised to 0"))
    assert notes.str.contains("assumed").sum() == 12


def test_licences(published, corrected):
    listed = (
        published.rename(index=metadata.errata().renamed)
        .loc[corrected.index, "license"]
        .str.contains("NC|NonCommercial")
    )
    commercial = corrected["license"].map(metadata.allows_commercial_use)
    assert listed.sum() == 48
    assert not commercial[listed].any()
    assert all(
        name.startswith(("dc2_", "selav2_", "simsiam_")) for name in listed.index[~listed & ~commercial]
    )
    assert metadata.allows_commercial_use("LicenseRef-DINOv3") is None


def test_unreported_is_kept_apart_from_inapplicable():
    name = "beitv2_vitB16_pt1k"
    full, dropped = metadata.metadata_dict(drop_missing=False)[name], metadata.metadata_dict()[name]
    assert full["compute"]["time_hours"] == metadata.UNKNOWN
    assert "time_hours" not in dropped["compute"]
    assert full["model"]["pred_dim"] is dropped["model"]["pred_dim"] is None


def test_metadata_df_takes_upstreams_arguments():
    flat, grouped = metadata.metadata_df(), metadata.metadata_df(True, False)
    assert flat.loc["dino_vitb16", "z_dim"] == grouped.loc["dino_vitB16", ("representation", "z_dim")] == 1536
    assert "solarize" in flat.loc["dino_rn50", "augmentations"]
    assert math.isnan(flat.loc["dino_rn50", "time_hours"])
    assert len(metadata.metadata_df(as_published=True)) == 200


def test_a_table_is_the_callers_own(corrected):
    mine = metadata.results_df(False)
    mine.iloc[:, :9] = 0.0
    metadata.metadata_dict()["dino_rn50"]["data"]["augmentations"].clear()
    pd.testing.assert_frame_equal(metadata.results_df(False), corrected)


def test_published_approx():
    assert metadata.published_approx("DINO_rn50") == pytest.approx(0.845089)
    assert metadata.published_approx("dino_vitb16") == pytest.approx(0.538259)
    assert metadata.published_approx("dino_vits16_last") is None
    assert metadata.published_approx("no_such_encoder") is None


def test_the_zoo_and_the_records_have_the_same_names():
    assert set(zoo.names()) == set(metadata.designs())


_THROUGH_THE_HUB = """
import json, sys, torch
tables = [torch.hub.load(sys.argv[1], name, source="local") for name in ("results_df", "metadata_df")]
names = {*tables[0].index, *tables[1].index, *torch.hub.load(sys.argv[1], "metadata_dict", source="local")}
imported = [name for name in ("timm", "torchvision", "open_clip", "transformers") if name in sys.modules]
entries = vars(torch.hub._import_module("hubconf", sys.argv[1] + "/hubconf.py"))
print(json.dumps([tables[0].shape, imported, [name for name in names if not callable(entries.get(name))]]))
"""


def test_the_hub_has_every_name_and_imports_no_model_library(tmp_path):
    command = [sys.executable, "-c", _THROUGH_THE_HUB, str(ROOT)]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert json.loads(done.stdout) == [[169, 118], [], []]


@pytest.mark.slow
def test_from_a_wheel(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "tests", "build", "*.egg-info"))
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "--no-deps", "--target", site, source], check=True
    )
    script = (
        f"import sys; sys.path.insert(0, {str(site)!r})\n"
        "from riskzoo import metadata; from riskzoo.evaluate import analysis\n"
        "print(metadata.__file__, metadata.results_df().shape, '<table' in analysis.report())"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.strip() == f"{site / 'riskzoo/metadata/__init__.py'} (169, 118) True", done.stderr
