"""`riskzoo results`, `recommend` and `analyze`."""

import json

import pandas as pd
import pytest
from PIL import Image

from riskzoo import metadata
from riskzoo.evaluate.analysis.table import files
from support.results import make_result


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    folder = tmp_path_factory.mktemp("results")
    metadata.write_result(make_result("dino_rn50"), root=folder)
    metadata.write_result(make_result("=1+1", (None, 9.0, 3.0, 1.0)), root=folder)
    metadata.write_result(make_result("[red]mine", (None, 2.0, 7.0, 1.0)), root=folder)
    return folder


def test_results_filters_and_sorts(cli):
    table = metadata.results_df(False).query("family == 'vit' and epochs >= 400 and n_parameters <= 1e8")
    table = table[table.index.str.match("dino|mugs")].sort_values("probe_gen", ascending=False).head(4)
    conditions = ["--where", "Family=ViT", "--where", "epochs >= 400", "--max-params", "0.1B"]
    done = cli(
        "results", "DINO*", "mugs*", *conditions, "--sort", "probe_gen", "--descending", "--top", 4, "--json"
    )
    rows = json.loads(done.out)
    assert [row["encoder"] for row in rows] == list(table.index)
    assert list(rows[0]) == ["encoder", *table.columns]


def test_results_prints_a_dash_for_what_is_missing_and_flags_doubt(cli):
    lines = cli("results", "beitv2_vitl16_pt1k", "ibot_vits16").out.splitlines()
    assert lines[2].split()[:3] == ["ibot_vits16", "-", "-"]
    assert lines[3].split()[:2] == ["beitv2_vitl16_pt1k", "*"]
    assert lines[-1].startswith("* Doubtful")
    chosen = cli("results", "dino_rn50", "--columns", "epochs, weight_decay,is_ema,risk").out
    assert chosen.splitlines()[2].split() == ["dino_rn50", "800", "1e-06", "True", "25.83"]


def test_results_of_a_user_export_and_plot(cli, root, tmp_path):
    options = ["--dataset", "Pets", "--root", root]
    shown = cli("results", *options).out
    assert "[red]mine" in shown and "usability includes it" in shown and "on pets" in shown
    assert cli("results", *options, "--output", tmp_path / "a.csv", "--plot", tmp_path / "a.png").status == 0
    assert list(pd.read_csv(tmp_path / "a.csv")["encoder"]) == ["[red]mine", "dino_rn50", "'=1+1"]
    assert Image.open(tmp_path / "a.png").width > 1000
    assert cli("results", "--input", tmp_path / "a.csv").out == shown


def test_recommend(cli):
    options = ["recommend", "--shots", 5, "--max-params", "100M", "--commercial", "--top", 2]
    assert cli(*options, "--names").out.split() == ["mugs_vitb16_ep400", "mugs_vitb16_ep400_extractb"]
    assert cli(*options).out.splitlines()[2].split() == [
        "mugs_vitb16_ep400", "30.3", "measured", "86M", "Apache-2.0", 'zoo.load("mugs_vitb16_ep400")',
    ]  # fmt: skip
    assert {row["basis"] for row in json.loads(cli("recommend", "--shots", 10, "--json").out)} == {
        "predicted"
    }


def test_recommend_from_a_users_results(cli, root):
    shown = cli("recommend", "--dataset", "pets", "--root", root, "--shots", 10).out
    name, error, basis = shown.splitlines()[2].split()[:3]
    assert (name, error, basis) == ("[red]mine", f"{1 + 1 + 8 * 60**0.3:.1f}", "predicted")


def test_analyze_one_choice(cli):
    options = ["analyze", "vit", "--as-published", "--method", "controlled", "--method", "linear"]
    shown = cli(*options).out
    assert "probe_gen  not identified   -7.29 ± 2.56  n=164" in shown
    assert "Not identified by controlled: no two encoders differ in this alone." in shown
    rows = {
        (row["outcome"], row["method"]): row for row in json.loads(cli(*options, "--json").out)["effects"]
    }
    assert rows["probe_gen", "controlled"]["effect"] is None
    assert rows["probe_gen", "linear"]["effect"] == pytest.approx(-7.288023)


@pytest.mark.parametrize(
    ("topic", "fact"),
    [("years", "mugs_vitl16_ep250"), ("Tradeoff", "tau 0.808"), ("scaling", "alpha = 0.1453")],
)
def test_analyze_a_topic(cli, tmp_path, topic, fact):
    assert fact in cli("analyze", topic, "--plot", tmp_path / "plot.svg").out
    assert "<svg" in (tmp_path / "plot.svg").read_text()


def test_analyze_a_small_table_says_what_it_left_out(cli, awkward, tmp_path):
    files.write(awkward, tmp_path / "mine.json")
    done = cli("analyze", "--input", tmp_path / "mine.json", "--json")
    found = json.loads(done.out)
    assert list(found) == ["effects", "tradeoff", "scaling"]
    assert all(row["unidentified"] for row in found["effects"])
    assert "Left out: The trend needs" in done.err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("results dino_rn5", "Closest: dino_rn50"),
        ("results --sort usabilty", "Closest: usability"),
        ("results --where epochs", "is not a condition"),
        ("results --where family>3", "does not hold numbers"),
        ("results --where epochs>many", "is not a number"),
        ("results --where epochs=1", "No encoder meets"),
        ("results --plot plot.jpg", "End the name in .png"),
        ("results --plot nowhere/plot.png", "no folder 'nowhere'"),
        ("results --output table.xlsx", "End the name in .csv"),
        ("results --dataset nothing", "riskzoo regenerate"),
        ("results --input absent.csv", "absent.csv"),
        ("results --input a.csv --as-published", "--input is the whole table"),
        ("analyze epohcs", "Closest: epochs"),
        ("report --output results.json", "End the name in .html"),
        ("report --output nowhere/a.html", "no folder 'nowhere'"),
    ],
)
def test_bad_input_gets_one_message(cli, tmp_path, monkeypatch, line, message):
    monkeypatch.chdir(tmp_path)
    done = cli(*line.split())
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
    assert message in done.err
    assert not list(tmp_path.iterdir())
