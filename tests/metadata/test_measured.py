"""Results measured with riskzoo: their files and their table."""

import math
import os
import tempfile
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from riskzoo import metadata
from riskzoo.metadata import Estimate, MetadataError, read_result, write_result
from riskzoo.metadata.tables import tabulate
from support import ROOT
from support.results import make_result

_LIKE_NUMBERS = st.sampled_from(["1e5", "0123", "089", "1:30", "null", "yes", "2020-01-01", ".5e3", "0x1f"])


@given(
    name=st.text(min_size=1, max_size=15) | _LIKE_NUMBERS,
    note=st.text() | _LIKE_NUMBERS,
    value=st.floats(allow_nan=False, allow_infinity=False),
)
def test_any_result_reads_back_as_it_was(name, note, value):
    result = make_result(name, notes=(note,), selection={"evidence": value})
    with tempfile.TemporaryDirectory() as root:
        first = write_result(result, root=root).read_bytes()
        assert metadata.read_results("PETS", root=root) == [result]
        assert write_result(read_result(name, "pets", root=root), root=root).read_bytes() == first


def test_numpy_values_and_nan(tmp_path):
    write_result(make_result(statistics={"test_nc1": np.float32(2), "test_rank": math.nan}), root=tmp_path)
    assert read_result("DINO_RN50", "pets", root=tmp_path).statistics == {"test_nc1": 2.0, "test_rank": None}
    assert read_result("other", "pets", root=tmp_path) is None


def test_a_failed_write_keeps_the_old_record(tmp_path, monkeypatch):
    path = write_result(make_result(), root=tmp_path)

    def full_disk(_):
        raise OSError("No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        write_result(make_result(notes=("new",)), root=tmp_path)
    assert list(path.parent.iterdir()) == [path]
    assert read_result("dino_rn50", "pets", root=tmp_path) == make_result()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"risk": Estimate(50.0)}, "not the components' sum"),
        ({"dataset": "../up"}, "cannot name a data set"),
        ({"encoder": ""}, "cannot name an encoder's file"),
        ({"statistics": {"nc1": 1.0}}, "a split and a statistic"),
    ],
)
def test_a_faulty_result_is_not_written(tmp_path, changes, message):
    with pytest.raises(MetadataError, match=message):
        write_result(make_result(**changes), root=tmp_path)
    assert not list(tmp_path.iterdir())


def test_results_cannot_go_among_the_published_figures():
    with pytest.raises(MetadataError, match="among riskzoo's own records"):
        metadata.dataset_folder("published", ROOT / "metadata")


def test_a_renamed_file_is_noticed(tmp_path):
    path = write_result(make_result(), root=tmp_path)
    path.rename(path.with_name("other.yaml"))
    with pytest.raises(MetadataError, match=r"holds dino_rn50 on pets. Move it"):
        metadata.read_results("pets", root=tmp_path)


def test_the_table_has_the_studys_shape_and_more(tmp_path):
    write_result(make_result(), root=tmp_path)
    write_result(make_result("timm/mine", parts=(None, 5.0, 6.0, 1.0)), root=tmp_path)
    table = metadata.results_df(dataset="pets", root=tmp_path)
    assert set(metadata.results_df().columns) < set(table.columns)
    assert list(table.columns.unique(0)[5:]) == ["selection", "uncertainty", "provenance", "diagnosis"]
    flat = metadata.results_df(False, dataset="pets", root=tmp_path)
    dino, mine = flat.loc["dino_rn50"], flat.loc["timm/mine"]
    assert (dino.enc_gen, dino.train_test, dino.train_test_high, dino.test_vars) == (-0.5, 10.5, 11.5, 1.5)
    assert (dino.objective, dino.evidence, dino.settings, dino.penalty_risk) == ("dino", 0.5, "12e45", 1e-6)
    assert (dino.n_classes, dino.dataset_n_classes) == (60000, 10)
    assert mine[["approx", "objective", "train-balsbst-ntrain0.01_test"]].isna().all()


@pytest.mark.parametrize("name", ["dino_rn50:avg", "dino_rn50@56", "DINO_rn50:avg@56"])
def test_a_read_out_or_size_keeps_its_encoders_design(name):
    row = tabulate([make_result(name)], is_multiindex=False).iloc[0]
    assert (row.name, row.license, row.objective, row.z_dim) == (name.lower(), "Apache-2.0", "dino", 512)
    assert row.z_layer == ("avg" if ":" in name else "avgpool")


def test_measured_and_published_imagenet_never_mix(tmp_path):
    write_result(make_result(dataset="ImageNet"), root=tmp_path)
    assert list(metadata.results_df(root=tmp_path).index) == ["dino_rn50"]
    with pytest.raises(MetadataError, match="Leave out as_published"):
        metadata.results_df(root=tmp_path, as_published=True)
    with pytest.raises(MetadataError, match=r"No results on 'pets'.*It has: imagenet"):
        metadata.results_df(dataset="pets", root=tmp_path)


def test_two_results_of_one_name():
    with pytest.raises(MetadataError, match="Two results are named 'a'"):
        tabulate([make_result("a"), make_result("A")])


def test_budget_columns():
    assert metadata.budget_column(shots=5) == "train-nperclass-5_test"
    assert metadata.budget_column(fraction=0.01) == "train-balsbst-ntrain0.01_test"
    with pytest.raises(MetadataError, match="either shots or a fraction"):
        metadata.budget_column()


@pytest.mark.parametrize("change", [{"estimator": "curve"}, {"metric": "balanced"}])
def test_a_folder_that_mixes_methods_warns(tmp_path, change):
    other = make_result("other")
    write_result(make_result(), root=tmp_path)
    write_result(replace(other, provenance=replace(other.provenance, **change)), root=tmp_path)
    with pytest.warns(UserWarning, match=f"differ in their {next(iter(change))}"):
        metadata.read_results("pets", root=tmp_path)
