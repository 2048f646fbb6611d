"""One verdict in the terminal, the JSON and the page, and a page that accounts for every class."""

import html
import json
import re
import shlex
from contextlib import chdir
from datetime import date

import numpy as np
import pytest
import typer

from riskzoo import evaluate, metadata
from riskzoo.evaluate import analysis
from riskzoo.evaluate.cli.app import build
from riskzoo.evaluate.risk.causes import why
from riskzoo.evaluate.risk.result import Advice
from riskzoo.evaluate.risk.verdict import advised
from riskzoo.evaluate.selection.stages import finetuning
from support.browser import PHONE, names, overflowing
from support.fitting import RESNET, plant, random_weights
from support.images import blobs, digits, write_folder

LABELS = {
    "classes": lambda label, at: label,
    "tags": lambda label, at: ";".join([label, *["late"] * (at % 3 == 0)]),
    "number": lambda label, at: 100 * len(label) + at / 7,
}
LEARNERS = {
    "linear": ("init_rn18@32", "--no-finetune"),
    "attention": ("init_rn18:tokens@32", "--no-finetune"),
    "finetune": (f"{RESNET}:avgpool@32",),
}


def lines_of(page):
    section = re.search(r'<div id="verdict">(.*?)</div>', page, re.DOTALL)[1]
    texts = re.findall(r"<p.*?</p>", re.sub(r" <button.*?</button>", "", section))
    return [html.unescape(re.sub("<.*?>", "", text)) for text in texts]


def same_everywhere(terminal, found, page, error, interval):
    lines = lines_of(page)
    assert terminal.splitlines()[: len(lines) + 1] == [*lines, ""]
    said = [
        part for value in found.values() for part in (value if isinstance(value, list) else [value]) if part
    ]
    assert [line.partition(": ")[2].rstrip(".") for line in lines] == [part.rstrip(".") for part in said]
    figures = [
        float(each.replace(",", "")) for each in re.findall(r"(?:of|range:|to) (\d[\d,.]*\d|\d)", lines[0])
    ]
    assert figures[:3] == pytest.approx([error, *interval], abs=0.051, rel=0.01)
    name, *words = shlex.split(found["command"])[1:]
    typer.main.get_command(build()).commands[name].make_context(name, [*words])
    assert "labels.csv" in words or name == "predict"


@pytest.fixture
def labelled(tmp_path, request):
    files = sorted(write_folder(tmp_path / "photos", digits(3, 40)).glob("*/*"))
    rows = [
        f"{file.relative_to(tmp_path)},{LABELS[request.param](file.parent.name, at)}\n"
        for at, file in enumerate(files)
    ]
    (tmp_path / "labels.csv").write_text("path,label\n" + "".join(rows))
    with chdir(tmp_path):
        yield "--data", "labels.csv", "--label-type", request.param, "--group", "none"


@pytest.mark.parametrize("labelled", LABELS, indirect=True)
@pytest.mark.parametrize(
    "learner", ["linear", *(pytest.param(name, marks=pytest.mark.slow) for name in ("attention", "finetune"))]
)
def test_fit_gives_one_verdict(cli, labelled, learner, tmp_path, monkeypatch):
    if learner == "finetune":
        plant(monkeypatch, lambda name, y, noise: noise)
        monkeypatch.setattr(finetuning, "FEWEST_STEPS", 40)
        monkeypatch.setattr(finetuning, "EPOCHS", 1)
    line = "fit", *LEARNERS[learner], *labelled, "--overwrite", "--no-pictures", "--report", "page.html"
    with random_weights():
        terminal, found = cli(*line).out, json.loads(cli(*line, "--json").out)
    page = (tmp_path / "page.html").read_text()
    assert found["decomposition"]["provenance"]["probe"] == learner
    same_everywhere(terminal, found["verdict"], page, found["error"], found["interval"])
    today = date.today()
    assert f"<h1>Report on labels.csv, {today.day} {today:%B %Y}</h1>" in page and 'id="board"' not in page
    assert "fine-tuned, fine-tuned" not in page + terminal


@pytest.mark.parametrize("labelled", ["classes"], indirect=True)
def test_decompose_gives_the_same_verdict_alone_among_others_and_as_fit(cli, labelled, tmp_path):
    line = "decompose", "init_rn18@32", "init_rn18@8", *labelled, "--overwrite", "--report", "page.html"
    terminal, runs = cli(*line).out, json.loads(cli(*line, "--json").out)
    best, page = min(runs, key=lambda run: run["risk"]), (tmp_path / "page.html").read_text()
    same_everywhere(terminal, best["verdict"], page, best["risk"], best["intervals"]["risk"])
    fitted = json.loads(cli("fit", best["encoder"], "--no-finetune", *labelled, "--json").out)["verdict"]
    assert (fitted["result"], fitted["step"]) == (best["verdict"]["result"], best["verdict"]["step"])
    assert "recall" not in terminal and "recall" in cli(*line, "--details").out


@pytest.mark.parametrize("seed", range(12))
def test_a_forecast_is_quoted_as_it_is_shown_and_never_belies_the_step(seed):
    result = evaluate.decompose_features(blobs(30 + 20 * seed, 40, gap=0.5, seed=seed), budgets=())
    shown = re.search(r'id="forecast".*<td>([\d.]+) <small>', analysis.report(result), re.DOTALL)
    for figure in re.findall(r"to about ([\d.]+)%", result.verdict.step):
        assert figure == shown[1]
    if result.advice.action == "labels" and shown:
        assert float(shown[1]) <= result.risk - 0.95


@pytest.fixture(scope="module")
def hundred():
    """100 classes. 11 of c0's 20 test images look like 11 quiet classes, and c99 has two test images."""
    rng = np.random.default_rng(0)
    y, truth = np.repeat(np.arange(100), 6), np.repeat(np.arange(100), 20)[:-18]
    looks = truth.copy()
    looks[:11] = np.arange(60, 71)
    for code in range(1, 41):
        looks[20 * code : 20 * code + 3] = code % 40 + 1
    train, test = (
        (np.eye(100)[a] + rng.normal(0, 0.02, (len(a), 100)), [f"c{code}" for code in b])
        for a, b in ((y, y), (looks, truth))
    )
    return evaluate.decompose_features(train, test, budgets=())


def test_weak_and_rarely_tested_classes_are_named(hundred):
    assert (hundred.verdict.weak, hundred.verdict.untested) == ("c0 (9 of 20 found)", "c99 (2)")


def test_every_class_is_accounted_for_on_a_phone(hundred, visit, tmp_path):
    (file := tmp_path / "page.html").write_text(analysis.report(hundred), encoding="utf-8")
    page = visit(file, PHONE)
    rows = page.locator("#confusion tbody tr").evaluate_all(
        "(all) => all.map((row) => [...row.cells].map((cell) => cell.innerText))"
    )
    assert len(rows) == 30 and all(sum(int(cell or 0) for cell in row[1:]) == 20 for row in rows)
    assert rows[0][0] == "c0" and rows[0][-1] == "11"
    page.locator("#confusion").evaluate("(table) => (table.parentElement.scrollLeft = 400)")
    assert page.locator("#confusion tbody th").first.bounding_box()["x"] >= 0
    assert page.locator("#classes tbody tr").count() == 100 and overflowing(page, "html") == 0
    assert page.locator("[popovertarget]").evaluate_all(
        "(all) => all.every((each) => each.popoverTargetElement)"
    )
    page.fill("#find-class", "C40")
    page.locator("#classes tbody tr:visible button").click()
    assert "c40 taken for c1" in page.locator("[popover]:visible").inner_text()


def test_two_pinned_encoders_are_compared_and_two_words_mean_both(visit, tmp_path):
    table = metadata.results_df().loc[["dino_rn50", "dino_vitb16", "mae_vitb16", "simclr_rn50"]]
    (file := tmp_path / "page.html").write_text(analysis.report(table), encoding="utf-8")
    page = visit(file)
    for words, found in {
        "dino vit": ["dino_vitb16"],
        "mae rn50": [],
        "mae, dino rn50": ["dino_rn50", "mae_vitb16"],
    }.items():
        page.fill("[name=words]", words)
        assert sorted(names(page)) == found
    for name in found:
        page.check(f"[data-name={name}] .pin")
    errors = table["metrics"]["train_test"][found].sort_values()
    assert (
        f"{errors.index[0]} has a lower error than {errors.index[1]}: {errors.iloc[0]:.2f} against"
        in page.inner_text("#comparison")
    )


def test_the_next_command_can_do_what_the_step_says():
    with random_weights():
        result = evaluate.decompose("sup_rn18_a1:avgpool@16", digits(2, 12), budgets=(), progress=False)

    def command(action, *tried):
        return advised(result, Advice(action, ""), tried).verdict.for_data("--data d", "--commercial").command

    assert command("head").startswith("riskzoo fit sup_rn18_a1@16 --data d --commercial")
    assert command("encoder", "siglip2_vitb16:tokens").startswith("riskzoo fit dinov2_vitb14 dinov2_vitl14 ")


def test_a_step_to_label_more_is_explained_when_another_cause_is_larger():
    parts = {"usability": 16.0, "probe_gen": 5.0, "enc_gen": -2.0}
    assert re.search(r"16.0 points, would remain.*5.0 points, .* too few", why(parts, estimator="curve"))
