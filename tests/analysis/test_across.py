"""The shipped table of the suite, and others' figures, across data sets."""

import json
import re

import numpy as np
import pytest

from riskzoo import metadata
from riskzoo.evaluate import InputError, analysis
from riskzoo.evaluate.analysis.table.latex import escaped

PAIR, SETS = ("dinov2_vits14", "sup_rn18_a1"), ("clothing", "tiles")


def risk(encoder, dataset):
    return metadata.read_result(encoder, dataset).risk


def test_the_table_has_every_encoder_of_the_suite_on_every_set_at_its_own_size():
    suite, table = metadata.suite(), metadata.results_df(False, dataset="all")
    assert set(table.index) == {(name, encoder) for name in suite.sets for encoder in suite.encoders}
    assert (table.groupby(level=0)["data_fingerprint"].nunique() == 1).all()
    assert (table["image_size"] == 224).all() and (table["estimator"] == "curve").all()
    assert table.loc[("tiles", PAIR[0]), "train_test"] == risk(PAIR[0], "tiles").value


def test_two_encoders_on_two_sets_become_latex_and_a_figure(cli, tmp_path):
    line = "results", *PAIR, "--dataset", ",".join(SETS)
    assert cli(*line, "--output", tmp_path / "a.tex", "--plot", tmp_path / "a.pdf").status == 0
    rows = [row for row in (tmp_path / "a.tex").read_text().splitlines() if "scriptsize" in row]
    found = {row.split()[0]: re.findall(r"\d+\.\d", row) for row in rows}
    assert found == {
        name.replace("_", r"\_"): [f"{x:.1f}" for each in SETS for x in vars(risk(name, each)).values()]
        for name in PAIR
    }
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")


def test_the_figure_draws_each_interval():
    table = metadata.results_df(dataset=SETS)
    figure = analysis.plot_errors(table[table.index.get_level_values(1).isin(PAIR)])
    drawn = [
        each[:, 0] for axes in figure.axes for lines in axes.collections for each in lines.get_segments()
    ]
    wanted = [(risk(name, each).low, risk(name, each).high) for each in SETS for name in PAIR]
    assert np.allclose(sorted(map(tuple, drawn)), sorted(wanted))


def test_latex_stays_text():
    assert escaped(r"\input{a}_50%") == r"\textbackslash{}input\{a\}\_50\%"


def test_recommending_by_kind_keeps_the_sources_apart_and_heeds_the_cost(cli):
    rows = json.loads(cli("recommend", "--kind", "Industrial", "--max-gflops", "13", "--json").out)
    ours = {row["encoder"]: row["error"] for row in rows if row["source"] == "riskzoo"}
    assert ours[PAIR[0]] == pytest.approx(
        (risk(PAIR[0], "tiles").value + risk(PAIR[0], "solar-cells").value) / 2
    )
    assert "siglip2_vitb16" not in ours and list(ours.values()) == sorted(ours.values())
    fine = analysis.recommend(kind="fine-grained")
    assert set(fine.loc[fine["source"] != "riskzoo", "basis"]) == {"reported"}
    with pytest.raises(InputError, match="industrial"):
        analysis.recommend(kind="factory")


def test_a_limit_on_the_cost_keeps_every_cheap_encoder():
    cheap = analysis.recommend(max_gflops=10, top=None)
    assert cheap.loc["dino_rn50", "gflops"] == pytest.approx(
        8.2, abs=0.05
    )  # He et al.'s 4.1 billion products
    assert cheap["gflops"].max() <= 10 and analysis.recommend(top=None)["gflops"].notna().all()


def test_a_set_without_the_budget_is_left_out_by_name():
    with pytest.warns(UserWarning, match="Left out groceries"):
        best = analysis.recommend(metadata.results_df(dataset="all"), shots=10)
    assert best["error"].notna().all() and len(best) == len(metadata.suite().encoders)


@pytest.mark.parametrize("descending", [False, True])
def test_the_top_encoders_keep_all_their_sets(cli, descending):
    errors = metadata.results_df(False, dataset="all")["train_test"].groupby(level=1).mean()
    rows = json.loads(
        cli("results", "--dataset", "all", "--top", 2, "--json", *["--descending"] * descending).out
    )
    assert len(rows) == 2 * len(metadata.suite().sets)
    assert [row["encoder"] for row in rows[:2]] == list(
        errors.sort_values(ascending=not descending).index[:2]
    )
