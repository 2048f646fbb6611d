"""The page of a table of results, in a browser."""

import base64
import re
import sys
from dataclasses import replace
from xml.etree import ElementTree

import pandas as pd
import pytest

from riskzoo import metadata
from riskzoo.evaluate import analysis
from support.browser import PHONE, both_widths, names, overflowing, shown
from support.results import make_result

FIVE = metadata.budget_column(shots=5)


@pytest.fixture(scope="module")
def study_page(cli, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "study.html"
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, "xgboost", None)
        assert cli("report", "--output", path).status == 0
    return path


@both_widths
def test_it_sorts_filters_and_switches(visit, study_page, width):
    page, table = visit(study_page, width), metadata.results_df(False)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate("[...document.images].map((image) => image.naturalWidth > 0)") == [True] * 4
    assert list(table.loc[names(page), "train_test"]) == sorted(table["train_test"])

    page.get_by_label("5 per class").check()
    assert shown(page)[0][:3] == ["1", "msn_vitl7_ep200", "27.63"]
    assert list(table.loc[names(page), FIVE]) == sorted(table[FIVE])

    for descending in (False, True):
        page.get_by_role("button", name="usability").click()
        order = table.loc[names(page), "usability"]
        measured = sorted(table["usability"][table["usability"] > 0], reverse=descending)
        assert list(order[: len(measured)]) == measured
        assert (order[len(measured) :].fillna(0) == 0).all()
    page.get_by_role("button", name="encoder").click()
    assert names(page)[:2] == ["barlow_rn50", "barlow_rn50_ep300"]

    page.get_by_label("Search").fill("ViT  Clustering")
    page.get_by_label("Parameters up to").fill("50")
    page.get_by_label("Commercial use").check()
    wanted = table.query("family == 'vit' and ssl_mode == 'clustering' and n_parameters <= 50e6")
    wanted = wanted[~wanted["license"].str.contains("NC")]
    assert set(names(page)) == set(wanted.index)
    assert page.inner_text("output") == f"{len(wanted)} of 169 shown"


def test_the_studys_page_says_where_it_is_from_and_what_it_left_out(study_page):
    html = study_page.read_text(encoding="utf-8")
    assert "169 encoders are those published by Dubois" in html
    assert "riskzoo[analysis]" in html
    assert 'id="forecast"' not in html
    assert "is there because the labelled photos are too few. That part is called probe_gen." in html


def test_names_stay_text(visit, awkward, tmp_path):
    title = "</title><script>alert(2)</script> {{ 1 + 1 }}"
    table = awkward.assign(objective='"><img src=x onerror=alert(3)>')
    (path := tmp_path / "mine.html").write_text(analysis.report(table, title=title), encoding="utf-8")
    page = visit(path, 375)
    assert (page.title(), page.inner_text("h1"), page.locator("script").count()) == (title, title, 1)
    assert set(names(page)) == set(awkward.index)
    assert "Class '<b>' is rare." in page.inner_text("#diagnosis")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    for source in page.evaluate("[...document.images].map((image) => image.src)"):
        svg = ElementTree.fromstring(base64.b64decode(source.partition(",")[2]))
        assert set(awkward.index) <= set(svg.itertext())

    page.get_by_label("Search").fill("<script>")
    assert shown(page) == [
        ["1", "<script>alert(1)</script>", "9.00 8.0 to 10.0", "", "\N{EN DASH}", "5.00", "6.00", "-2.00",
         "512", '"><img src=x onerror=alert(3)>', "", ""],
    ]  # fmt: skip
    edges = page.evaluate(
        """Object.fromEntries([...document.querySelectorAll("tr:not([hidden]) .bar span")]
        .map((part) => [part.className, [part.offsetLeft, part.offsetLeft + part.offsetWidth]]))"""
    )
    assert list(edges) == ["merged", "probe_gen", "enc_gen"]
    assert edges["enc_gen"][0] == 0 < edges["enc_gen"][1] == pytest.approx(edges["merged"][0], abs=1)


def test_a_table_of_risks_alone_has_a_page():
    html = analysis.report(pd.DataFrame({"encoder": ["unmeasured", "a"], "risk": [None, 12.5]}))
    assert re.findall('class="error" data-value="(.*?)"', html) == ["12.5", ""]
    assert "The risk was not decomposed." in html


def test_a_data_sets_page_has_its_forecast_and_provenance(cli, tmp_path):
    metadata.write_result(make_result(), root=tmp_path)
    for name in ("first", "second"):
        assert (
            cli(
                "report", "--dataset", "pets", "--root", tmp_path, "--output", tmp_path / f"{name}.html"
            ).status
            == 0
        )
    html = (tmp_path / "first.html").read_text(encoding="utf-8")
    assert html == (tmp_path / "second.html").read_text(encoding="utf-8")
    tenfold = analysis.forecast(metadata.results_df(dataset="pets", root=tmp_path))[1]
    assert f"{tenfold.error:.1f} <small>{tenfold.low:.1f} to {tenfold.high:.1f}</small>" in html
    facts = dict(re.findall("<dt>(.*?)</dt><dd>(.*?)</dd>", html))
    assert facts.items() >= {"weights_digest": "feed", "n_test": "2000", "penalty_risk": "1e-06"}.items()
    assert "Dubois" not in html


@both_widths
def test_what_was_not_measured_is_marked_and_never_leads(visit, study_page, width):
    page, table = visit(study_page, width), metadata.results_df(False)
    page.get_by_role("button", name="approx").click()
    cells = [row[4] for row in shown(page)]
    assert float(cells[0]) == round(table["approx"][table["approx"] > 0].min(), 2)
    assert cells.count("0.00\N{DAGGER}") == (table["approx"] == 0).sum() == 12
    raised = sum(cell == "0.00\N{DOUBLE DAGGER}" for row in shown(page) for cell in row)
    assert raised == (table[["usability", "enc_gen"]] == 0).to_numpy().sum()


@both_widths
def test_a_few_encoders_are_found_pinned_and_kept_in_the_address(visit, study_page, width):
    page, table = visit(study_page, width), metadata.results_df(False)
    page.get_by_label("Search").fill("ViT-B")
    assert set(names(page)) >= set(table.index[table["architecture"] == "vitb"]) != set()
    page.get_by_label("Search").fill("mae_vitb16, dino_rn50")
    for name in (pinned := ["dino_rn50", "mae_vitb16"]):
        page.get_by_label(f"Pin {name}", exact=True).check()
    page.get_by_label("Search").fill("")
    page.get_by_label("Family").select_option("convnext")
    page.get_by_label("5 per class").check()
    page.get_by_role("button", name="encoder").click()
    assert (names(page)[:2], set(names(page)[2:])) == (
        pinned,
        set(table.index[table["family"] == "convnext"]),
    )
    before = shown(page)
    page.get_by_role("link", name="Plots").click()
    page.reload()
    assert shown(page) == before
    page.get_by_label("Only pinned").check()
    assert names(page) == pinned


@both_widths
def test_sorting_and_filtering_return_to_the_first_row(visit, study_page, width):
    page = visit(study_page, width)
    for change in (
        page.get_by_role("button", name="enc_gen").click,
        page.get_by_label("Commercial use").check,
    ):
        page.locator(".tall").evaluate("(box) => box.scrollTop = 2000")
        change()
        assert page.locator(".tall").evaluate("(box) => box.scrollTop") == 0


def test_a_phone_shows_whole_rows_and_plots_and_unequal_bars(visit, study_page):
    page = visit(study_page, PHONE)
    assert overflowing(page, "#board th, #board td, .plot") == 0
    assert page.evaluate("[...document.images].every((image) => image.naturalWidth < 400)")
    ends = page.locator(".bar").evaluate_all(
        "(b) => b.map((bar) => Math.max(...[...bar.children].map((p) => p.getBoundingClientRect().right)))"
    )
    assert ends[0] < 100 < 300 < max(ends) <= PHONE


@both_widths
def test_it_has_a_dark_theme_and_prints_every_column(visit, study_page, width):
    page = visit(study_page, width)
    if page.context.browser.browser_type.name == "firefox":
        pytest.skip("Playwright cannot change the media of a stock Firefox")
    columns, colours = len(shown(page)[0]), []
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        colours.append(
            int(page.evaluate("getComputedStyle(document.body).backgroundColor")[4:].split(",")[0])
        )
    assert colours[0] > 200 > 50 > colours[1]
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 980, "height": 740})  # US Letter on its side, less the margins.
    assert (len(shown(page)[0]), overflowing(page, "#board td, .plot")) == (columns - 2, 0)


@both_widths
def test_other_data_and_sizes_are_marked_and_each_row_has_its_loading_line(visit, tmp_path, width):
    def measured(name, usability, **changes):
        result = make_result(name, (1.0, usability, 1.0, 0.0))
        return replace(result, provenance=replace(result.provenance, **changes))

    results = [
        measured("dino_rn50", 1.0),
        measured("mae_vitb16", 2.0, data_fingerprint="ffff"),
        measured("sup_rn18_a1", 3.0, image_size=224),
    ]
    (path := tmp_path / "mixed.html").write_text(
        analysis.report(metadata.tabulate(results)), encoding="utf-8"
    )
    page = visit(path, width)
    assert [(*row[:2], row[8]) for row in shown(page)] == [
        ("1", "A dino_rn50", "64"), ("2", "A sup_rn18_a1", "224"), ("1", "B mae_vitb16", "64"),
    ]  # fmt: skip
    assert "do not compare" in page.inner_text("#mixed") and page.locator("#answer").count() == 0
    page.get_by_label("Copy the line that loads dino_rn50").click()
    assert (
        page.locator("#copied:visible code").inner_text().endswith('= zoo.load("dino_rn50", image_size=64)')
    )


def test_a_small_plot_names_every_encoder():
    table = metadata.results_df().head(8)
    for plot in (analysis.plot_labels, analysis.plot_tradeoff):
        assert {text.get_text() for text in plot(table).legends[0].texts} >= set(table.index)
