"""Tables, plots and pages of results for tags and numbers."""

import base64
import html
import json
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from riskzoo import evaluate
from riskzoo.evaluate import InputError, analysis
from riskzoo.evaluate.analysis.table.flat import as_table
from support.browser import both_widths, overflowing
from support.fitting import RESNET, random_weights

TAGS = ("cat", "<dog>", "sun")


def measure(scale, name="mine", noise=0.0, n_test=100):
    """A run on a number that is about five times the `scale`, and the test rows' true numbers."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200 + n_test, 4))
    y = scale * (5 + X[:, 0] + 0.5 * rng.normal(size=len(X)))
    X += noise * rng.normal(size=X.shape)
    options = {"budgets": ("20%", "50%"), "draws": 2, "label_type": "number", "name": name}
    return evaluate.decompose_features((X[:200], y[:200]), (X[200:], y[200:]), **options), y


@pytest.fixture(scope="module")
def prices():
    return measure(1e5)


@pytest.fixture(scope="module")
def tags():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 4))
    has = X[:, :3] + 0.7 * rng.normal(size=(200, 3)) > 0
    y = [[tag for tag, is_there in zip(TAGS, row, strict=True) if is_there] for row in has]
    return evaluate.decompose_features((X, y), budgets=("20%", "50%"), draws=2, name="tagger")


def saved(file, *runs):
    file.write_text(json.dumps([run.to_dict() for run in runs]))
    return file


def words(page):
    """What a reader sees of a page, with the text of its plots."""
    plots = re.findall(r'src="data:image/svg\+xml;base64,(.*?)"', page)
    drawn = [text for svg in plots for text in ElementTree.fromstring(base64.b64decode(svg)).itertext()]
    body = re.sub("<[^>]*>", "", re.search("<main>(.*)</main>", page, re.DOTALL)[1])
    return " ".join(" ".join([html.unescape(body), *drawn]).split())


def test_a_numbers_page_has_its_own_unit_and_no_percentage_of_error(prices):
    run, y = prices
    said, truth = run.predictions, y[200:]
    error, guessing = (np.abs(answer - truth).mean() for answer in (said["label"], np.median(y[:200])))
    held = ((said["low"] <= truth) & (truth <= said["high"])).sum()
    text = words(analysis.report(run))
    assert f"expect an error of {round(error, -2):,.0f} (" in text and "in the unit of 'label'" in text
    assert f"the median, has an error of {round(guessing, -2):,.0f}." in text
    assert f"holds the true number for {held}% of these images" in text
    assert f"{100 - held} of 100 test images have a true number outside" in text
    assert "predicted = true" in text and "test error (label)" in text
    assert set(re.findall(r"[\d.,]*%", text)) == {"95%", "90%", f"{held}%"}
    assert not re.search(r"percent|points|\bclass(es)?\b|extrapolat|ImageNet", text)


def test_a_tags_page_has_each_ones_recall_and_precision(tags):
    text, pairs = words(analysis.report(tags)), tags.predictions[["truth", "label"]].to_numpy()
    for tag in TAGS:
        has, got = (np.array([tag in cell for cell in column]) for column in pairs.T)
        assert f"{tag}{has.sum()}{got[has].mean():.0%}{has[got].mean():.0%}" in text
    n_wrong = sum(set(truth) != set(label) for truth, label in pairs)
    assert f"{n_wrong} of {len(pairs)} test images missed a tag" in text
    assert "100 less the mean of the tags' F1" in text
    assert not re.search(r"\bclass(es)?\b|extrapolat|ImageNet", text)


def test_a_number_keeps_its_unit_from_json_to_a_spreadsheet_and_a_page(cli, prices, tmp_path):
    run = replace(prices[0], target=replace(prices[0].target, names=("price",)))
    file, shown = saved(tmp_path / "run.json", run), f"{round(run.risk, -2):,.0f}"
    printed = cli("results", "--input", file).out
    assert shown in printed and "in the unit of 'price'" in printed and "percent" not in printed
    assert cli("results", "--input", file, "--output", tmp_path / "all.csv").status == 0
    assert cli("results", "--input", tmp_path / "all.csv").out == printed
    cli("results", "--input", file, "--columns", "risk", "--output", tmp_path / "risk.csv")
    assert as_table(tmp_path / "risk.csv").loc["mine", ["train_test", "unit"]].tolist() == [run.risk, "price"]
    best = cli("recommend", "--input", file).out
    assert "error (price)" in best and shown in best
    assert cli("report", "--input", file, "--output", tmp_path / "run.html").status == 0
    text = words((tmp_path / "run.html").read_text(encoding="utf-8"))
    assert run.verdict.why in text and f"for {run.figures['coverage']:.0f}% of these images" in text


def test_tiny_errors_keep_their_digits_and_fill_their_plot():
    (good, _), (bad, _) = measure(1e-3, "good"), measure(1e-3, "bad", noise=2)
    axes = analysis.plot_components([bad, good]).axes[0]
    assert [float(text.get_text()) for text in axes.texts] == pytest.approx([good.risk, bad.risk], rel=0.01)
    assert axes.get_xlim()[1] < 2 * bad.risk


def test_the_curve_of_a_number_has_its_floor_and_no_forecast(prices):
    run, _ = prices
    measured, floor = analysis.plot_labels(run).axes[0].lines
    assert list(measured.get_ydata()) == [*(point.error for point in run.few_shot), run.risk]
    assert floor.get_ydata() == pytest.approx([run.floor] * 2)


@pytest.mark.parametrize(
    "ask",
    [
        analysis.forecast,
        analysis.fit_scaling_law,
        analysis.design_effects,
        analysis.plot_shap,
        lambda run: analysis.fit_scaling_law().predict(run, 100),
        lambda run: analysis.recommend(run, shots=5),
        lambda run: analysis.recommend(run, reported=True),
    ],
)
def test_what_holds_only_for_classes_is_refused(prices, tags, ask):
    for run in (prices[0], tags):
        with pytest.raises(InputError, match="only for classes"):
            ask(run)


def test_other_targets_and_units_are_never_ranked_together(cli, prices, tags, tmp_path):
    run, _ = prices
    areas = replace(run, encoder="other", target=replace(run.target, names=("area",)))
    for other, message in [
        (tags, "mix the label types"),
        (areas, "units of 'label', 'area'"),
        (measure(1e2, "other")[0], "different labels or units"),
    ]:
        for function in (analysis.report, analysis.plot_components, analysis.recommend):
            with pytest.raises(InputError, match=message):
                function([run, other])
        done = cli("results", "--input", saved(tmp_path / "both.json", run, other))
        assert (done.status, done.out) == (2, "") and message in done.err


def test_the_page_of_very_many_numbers_stays_small():
    assert len(analysis.report(measure(1, n_test=20_000)[0]).encode()) < 1.5e6


@pytest.fixture(scope="module")
def brightness_page(cli, tmp_path_factory):
    """The page of a fit to each picture's brightness. One dark test picture has a far too high label."""
    folder, rng, rows = tmp_path_factory.mktemp("brightness"), np.random.default_rng(0), []
    for number, level in enumerate([*rng.uniform(20, 230, 79), 20]):
        pixels = level + rng.integers(-20, 20, (16, 16, 3))
        Image.fromarray(pixels.astype("u1")).save(folder / f"{number}.png")
        rows.append(f"{number}.png,{900 if number == 79 else level},{'train' if number < 60 else 'test'}\n")
    (folder / "labels.csv").write_text("path,level,split\n" + "".join(rows))
    line = "fit", f"{RESNET}@16", "--data", folder / "labels.csv", "--label-column", "level", "--no-finetune"
    with random_weights():
        done = cli(*line, "--output", folder / "model.safetensors", "--report", folder / "fit.html")
    assert done.status == 0, done.err
    return folder / "fit.html"


@both_widths
def test_a_fitted_numbers_page_shows_its_plot_and_its_worst_picture(visit, brightness_page, width):
    page = visit(brightness_page, width)
    assert "in the unit of 'level'" in page.inner_text("#answer")
    assert "The 90% range holds" in page.inner_text("#classifier")
    worst = page.locator("#worst li").first
    assert "is 900" in worst.inner_text() and "79.png" in worst.inner_text()
    assert page.evaluate("[...document.images].every((image) => image.naturalWidth > 0)")
    assert [page.locator(each).count() for each in ("#mistakes .plot", "#labels", "#forecast")] == [1, 0, 0]
    assert overflowing(page, "html, .plot, .tiles, .line") == 0
