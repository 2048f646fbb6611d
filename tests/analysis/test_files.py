"""Tables as files, saved by riskzoo and by spreadsheets."""

import csv
import tempfile
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from riskzoo.evaluate import InputError, analysis
from riskzoo.evaluate.analysis.table import files
from riskzoo.evaluate.analysis.table.flat import as_table, flat_table


def cells(table):
    return table.astype(object).where(table.notna(), None).to_dict()


@pytest.mark.parametrize("suffix", [".csv", ".parquet", ".JSON"])
def test_a_saved_table_reads_back_exactly(published, awkward, tmp_path, suffix):
    for table in (published, awkward):
        files.write(table, path := tmp_path / f"table{suffix}")
        assert cells(flat_table(path)) == cells(table)


def test_the_published_table_is_known_again_from_a_file(published, tmp_path):
    files.write(published, tmp_path / "table.csv")
    assert analysis.fit_scaling_law(tmp_path / "table.csv") == analysis.fit_scaling_law(published)


def test_a_measured_risk_that_equals_the_published_one_stays_measured(published, awkward):
    table = (
        awkward.iloc[:1].set_axis(["dino_rn50"]).assign(train_test=published.at["dino_rn50", "train_test"])
    )
    assert not as_table(table)["is_published"].any()


def test_mixing_data_sets_warns(published, awkward):
    with pytest.warns(UserWarning, match="mix 'ImageNet .published.', 'pets'"):
        as_table(pd.concat([published, awkward]))


@given(st.text("=+-@'\",;1a é", min_size=1).filter(lambda name: name == name.strip()))
def test_no_cell_of_a_csv_is_a_formula(name):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        files.write(pd.DataFrame({"train_test": [3.0], "enc_gen": [-1.0], "notes": [name]}, [name]), path)
        encoder, _, enc_gen, notes = list(csv.reader(path.read_text(encoding="utf-8-sig").splitlines()))[1]
        assert encoder == notes and encoder[0] not in "=+-@"
        assert enc_gen == "-1.0"
        assert flat_table(path)["notes"].to_dict() == {name: name}


@pytest.mark.parametrize(
    "text",
    [
        "encoder,risk,probe_gen\na,12.5,\n007,9,3\n",
        "encoder;risk;probe_gen\na;12,500;\n007;9;3\n",
        "\ufeffEncoder;Risk;Probe Gen\r\na;12.5;N/A\r\n\r\n007;9;3\r\n",
        "My results\n\nenc\ttrain_test\tprobe_gen\t\n a \t 12.5\t-\t\n007\t9\t3\t\n",
    ],
)
def test_a_csv_as_people_save_it(tmp_path, text):
    (path := tmp_path / "mine.csv").write_bytes(text.encode())
    assert cells(as_table(path)[["train_test", "probe_gen"]]) == {
        "train_test": {"a": 12.5, "007": 9},
        "probe_gen": {"a": None, "007": 3},
    }


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "encoder;risk\na;12,5\nb;1.5\n", "train_test of 'a' is '12,5'. Write a number"),
        ("a.csv", "encoder;risk;epochs\na;12,5;1,000\n", "'1,000' may be 1 or 1000"),
        ("a.csv", "encoder,risk,epochs\na,12,0\n", "Write a positive number"),
        ("a.csv", "encoder,risk\na,120\n", "from 0 to 100"),
        ("a.csv", "encoder,risk\na,1\na,2\n", "have 'a' twice"),
        ("a.csv", "encoder,risk\na,1\n,2\n", "Row 2 has no encoder"),
        ("a.csv", "encoder,risk,is_official\na,1,maybe\n", "is_official of 'a' is 'maybe'"),
        ("a.csv", "encoder,accuracy\na,1\n", r"train_test \(or risk\) column"),
        ("a.csv", "model,risk\na,1\n", "an `encoder` column"),
        ("a.json", "[{", "holds no table"),
        ("a.json", "3", "holds no table"),
        ("a.json", "[]", "need rows"),
        ("a.parquet", "text", "holds no table"),
        ("a.xlsx", "", "End its name in .csv"),
    ],
)
def test_a_faulty_file_names_its_fault(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        as_table(tmp_path / name)


def test_what_is_no_table():
    with pytest.raises(InputError, match="not results"):
        as_table(3)


def test_a_licence_is_known_in_any_usual_spelling_or_else_named(tmp_path):
    rows = ["a,1,mit", "b,2,Apache License 2.0", "c,3,cc by-nc 4.0", "d,4,my own", "e,5,BSD 3-Clause"]
    (tmp_path / "a.csv").write_text("\n".join(["encoder,risk,license", *rows]))
    with pytest.warns(UserWarning, match="under 'my own': riskzoo does not know"):
        assert list(analysis.recommend(tmp_path / "a.csv", commercial=True).index) == ["a", "b", "e"]


def test_counts_with_thousands_marked_and_a_row_of_totals(tmp_path):
    (file := tmp_path / "a.csv").write_text('encoder,risk,z_dim\na,1.5,"2,048"\nb,2,1.024\nTotal,3.5,3072\n')
    with pytest.warns(UserWarning, match="line 4 .* 'Total' row"):
        assert as_table(file)["z_dim"].to_dict() == {"a": 2048, "b": 1024}
    file.write_text("encoder,risk,epochs\na,1.500,100.000\n")
    assert as_table(file)["epochs"].tolist() == [100]
    file.write_text("encoder,risk,n_train\na,1.5,12.000\n")
    with pytest.raises(InputError, match="may be 12 or 12000"):
        as_table(file)
