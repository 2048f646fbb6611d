import json

import numpy as np
import pandas as pd
import pytest

from riskzoo.evaluate import icp

ARGUMENTS = "--target", "yield", "--env", "site"


@pytest.fixture(scope="module")
def frame():
    """Rain and sun cause the yield, which causes the price."""
    rng, env = np.random.default_rng(0), np.arange(300) % 3
    rain, sun = rng.normal(3 * (env == 1), 1), rng.normal(0, 1 + 3 * (env == 2))
    crop = 2 * rain - sun + rng.normal(size=300)
    columns = {"rain": rain, "[sun]": sun, "yield": crop, "price": rng.normal(crop + env, 1 + env)}
    return pd.DataFrame(columns | {"site": np.array(["NA", "007", "7"])[env]}).round(3)


@pytest.fixture
def run(cli, tmp_path):
    def run(table, *arguments):
        text = table if isinstance(table, str) else table.to_csv(index=False)
        (tmp_path / "table.csv").write_text(text, encoding="utf-8", newline="")
        return cli("causes", tmp_path / "table.csv", *ARGUMENTS, *arguments)

    return run


def test_prints_the_parents_by_name(run, frame):
    out = run(frame).out
    assert "Parents of yield (alpha 0.05): rain, [sun]." in out
    assert "{rain, [sun]}" in out
    found = json.loads(run(frame, "--json", "--alpha", 0.01).out)
    direct = icp(frame[["rain", "[sun]", "price"]], frame["yield"], frame["site"], alpha=0.01)
    assert (found["parents"], found["rejected"]) == (["rain", "[sun]"], False)
    np.testing.assert_allclose(list(found["p_values"].values()), direct.p_values)
    np.testing.assert_allclose(list(found["intervals"].values()), direct.intervals)


def test_rejected_differs_from_nothing_identified(run, frame):
    tampered = frame.assign(**{"yield": frame["yield"] * (1 + 9 * (frame["site"] == "NA"))})
    alike = frame.assign(site=np.arange(300) // 150)
    assert run(tampered).out.startswith("Model rejected")
    assert "Nothing identified" in run(alike).out
    assert [json.loads(run(table, "--json").out)["parents"] for table in (tampered, alike)] == [None, []]


@pytest.mark.parametrize(
    "save",
    [
        lambda f: f.to_csv(index=False, sep=";", decimal=","),
        lambda f: f.to_csv(index=False, decimal=","),
        lambda f: "\ufeff" + f.to_csv(index=False, sep="\t", lineterminator="\r\n"),
        lambda f: "Harvest of 2024,,,,\n\n" + f.to_csv(index=False) + ",,,,\n",
        lambda f: "Yield,,,,\n" + f.to_csv(index=False),
        lambda f: f.to_csv(index=False, float_format="%+.6E"),
        lambda f: f.to_csv(index=False).replace("-", "\N{MINUS SIGN}"),
        lambda f: f.rename(columns={"site": " SITE "}).to_csv(index=False, quoting=1),
        lambda f: f.to_csv(),
    ],
)
def test_tables_as_people_save_them(run, frame, save):
    assert run(save(frame), "--json").out == run(frame, "--json").out


def test_columns_of_truth_values_and_ignored_text(run, frame):
    wet = frame["rain"] > 1
    spelt = run(frame.assign(wet=wet, note="fine"), "--json", "--ignore", "Note")
    assert spelt.status == 0
    assert spelt.out == run(frame.assign(wet=wet.astype(int)), "--json").out


def test_constant_and_duplicated_columns_are_named(run, frame):
    result = run(frame.assign(year=2024, mm=frame["rain"]))
    assert "Constant columns cannot be identified as parents: 'year'" in result.err
    assert "'rain', 'mm'" in result.err
    assert "Parents of yield (alpha 0.05): [sun]." in result.out


def with_cell(frame, column, text):
    changed = frame.astype(object)
    changed.loc[3, column] = text
    return changed


@pytest.mark.parametrize(("column", "text"), [("rain", ""), ("rain", "NA"), ("yield", "NaN"), ("site", "")])
def test_missing_values_are_named_or_dropped_on_request(run, frame, column, text):
    refused = run(with_cell(frame, column, text))
    assert refused.status == 2
    assert "Line 5" in refused.err
    assert f"no value for {column!r}" in refused.err
    dropped = run(with_cell(frame, column, text), "--drop-missing", "--json")
    assert "Left out 1 of 300 rows" in dropped.err
    assert dropped.out == run(frame.drop(3), "--json").out


@pytest.mark.parametrize(
    ("spoil", "arguments", "message"),
    [
        (lambda f: with_cell(f, "rain", "1,234"), [], "'1,234' for 'rain'"),
        (lambda f: with_cell(f, "rain", "12 mm"), [], "'12 mm' for 'rain'"),
        (lambda f: with_cell(f, "rain", "1e999"), [], "'1e999' for 'rain'"),
        (lambda f: f.assign(n="1.234").to_csv(index=False, sep=";", decimal=","), [], "'1.234' for 'n'"),
        (lambda f: f.assign(site="here"), [], "one environment, 'here'"),
        (lambda f: with_cell(f, "site", "elsewhere"), [], "Too few rows to test in environment 'elsewhere'"),
        (lambda f: f.assign(empty=""), ["--drop-missing"], "Every row"),
        (lambda f: f.rename(columns={"site": "farm"}), [], "no column called 'site'. Its columns: 'rain'"),
        (lambda f: f.rename(columns={"price": "site"}), [], "several columns called 'site'"),
        (lambda f: f.rename(columns={"price": "rain"}), [], "are called 'rain'"),
        (lambda f: f[["yield", "site"]], [], "no column to predict 'yield' from"),
        (lambda f: f, ["--env", "yield"], "both the target and the environment"),
        (lambda f: f, ["--alpha", "5"], "between 0 and 1"),
    ],
)
def test_a_mistake_names_its_cause(run, frame, spoil, arguments, message):
    result = run(spoil(frame), *arguments)
    assert (result.status, result.out) == (2, "")
    assert message in result.err
