"""The report of a user's run, in a browser."""

import base64
import html as markup
import inspect
import io
import json
import re
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from PIL import Image

from riskzoo import evaluate
from riskzoo.evaluate import InputError, analysis
from support.browser import both_widths, overflowing
from support.fitting import RESNET, random_weights
from support.images import blobs, digits, training_set, write_folder

SCRIPT, FILE = "<script>alert(1)", "<img src=x onerror=alert(2)>.png"
COLOURS = {"red": (220, 20, 20), "green": (20, 220, 20), SCRIPT: (20, 20, 220)}
NAME = f"{RESNET}@16"


@pytest.fixture(scope="module")
def run(cli, tmp_path_factory):
    """Three colours. One blue picture is filed under red in each split."""
    folder, rng = tmp_path_factory.mktemp("run"), np.random.default_rng(0)

    def write(path, colour):
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray((colour + rng.integers(-20, 20, (16, 16, 3))).astype("u1")).save(path)

    for split, count in (("train", 20), ("test", 5)):
        write(folder / "photos" / split / "red" / FILE, COLOURS[SCRIPT])
        for label, colour in COLOURS.items():
            for number in range(count):
                write(folder / "photos" / split / label / f"{number}.png", colour)
    page = folder / "run.html"
    with random_weights():
        done = cli("decompose", NAME, f"{RESNET}@24", "--data", folder / "photos", "--report", page, "--json")
    assert done.status == 0, done.err
    return SimpleNamespace(page=page, photos=folder / "photos", best=json.loads(done.out)[0])


def colour_of(image):
    picture = Image.open(io.BytesIO(base64.b64decode(image.get_attribute("src").partition(",")[2])))
    return "RGB"[np.asarray(picture).mean((0, 1)).argmax()]


@both_widths
def test_it_answers_from_the_top_with_the_runs_own_words(visit, run, width):
    page = visit(run.page, width)
    sections = page.locator("section").evaluate_all("(all) => all.map((each) => each.id)")
    assert sections[:6] == ["answer", "why", "mistakes", "labels", "use", "leaderboard"]
    low, high = run.best["intervals"]["risk"]
    for words in (NAME, run.best["advice"]["text"], f"95% range: {low:.1f} to {high:.1f}"):
        assert words in page.inner_text("#answer")
    assert "linear probe is the simplest classifier" in page.inner_text("#why")
    assert b"floor: unlimited labels" in base64.b64decode(page.get_attribute("#why img", "src").split(",")[1])
    assert f'zoo.load("{RESNET}", image_size=16)' in page.inner_text("#use")
    assert "SHAP" not in page.inner_text("body") and overflowing(page, "html, .plot, .tiles, .line") == 0


@both_widths
def test_a_cell_opens_its_pictures_and_the_planted_label_is_shown(visit, run, width):
    page = visit(run.page, width)
    assert page.locator("#confusion tbody tr").evaluate_all(
        "(rows) => rows.map((row) => [...row.cells].map((cell) => cell.innerText))"
    ) == [[SCRIPT, "5", "", ""], ["green", "", "5", ""], ["red", "1", "", "5"]]
    assert page.locator("[popover] img:visible").count() == 0
    page.locator("#confusion .wrong button").click()
    opened = page.locator("[popover]:visible")
    assert f"red taken for {SCRIPT}" in opened.inner_text() and FILE in opened.inner_text()
    assert colour_of(opened.locator("img")) == "B"
    page.keyboard.press("Escape")
    suspect = page.locator("#labels li").first
    assert f"labelled red, looks like {SCRIPT}" in suspect.inner_text() and FILE in suspect.inner_text()
    assert (colour_of(suspect.locator("img")), page.locator("script").count()) == ("B", 1)


def test_fits_report_applies_its_file_and_can_hold_no_picture(cli, run, tmp_path):
    file, page = tmp_path / "my model.safetensors", tmp_path / "fit.html"
    line = "fit", NAME, "--data", run.photos, "--no-finetune", "--output", file, "--no-pictures"
    assert "Add --report" in cli(*line).err
    assert "Cannot write" in cli(*line, "--report", tmp_path / "no" / "fit.html").err and not file.exists()
    with random_weights():
        assert cli(*line, "--report", page).status == 0
    html = page.read_text(encoding="utf-8")
    assert (
        f"riskzoo predict &#39;{file.name}&#39;" in html and "looks like" in html and "image/jpeg" not in html
    )


@pytest.mark.slow
def test_a_page_full_of_noisy_pictures_stays_under_5_mb():
    rng = np.random.default_rng(0)
    pairs = [(rng.integers(2, size=(112, 112, 3), dtype="u1") * 255, row % 30) for row in range(600)]
    result = evaluate.decompose_features(blobs(90, 30, 30, gap=0), blobs(600, 30, 30, seed=1), budgets=())
    result.predictions["path"] = (images := training_set(pairs)).ids
    result.predictions.showing(None, test=images)
    html = analysis.report(result)
    assert 3e6 < len(html.encode()) < 5e6 and 200 < html.count("image/jpeg") < html.count("% sure")


def test_separate_runs_get_no_verdict_that_they_did_not_reach():
    y = blobs(40)[1]
    runs = [
        evaluate.decompose_features((blobs(40, gap=1, seed=seed)[0], y), budgets=(), name=name)
        for seed, name in enumerate("ab")
    ]
    runs = [replace(run, provenance=runs[0].provenance) for run in runs]
    answer = re.search(r'<section id="answer">.*?</section>', analysis.report(runs), re.DOTALL)[0]
    assert "That may be chance" in answer
    with pytest.raises(InputError, match="one call of decompose"):
        analysis.report(runs, data="photos")


def test_the_page_holds_no_absolute_path(run, cli, tmp_path):
    labels = {"red": "NA", "green": "/m/01g317", SCRIPT: "blue"}
    rows = [f"{file},{labels[file.parent.name]}\n" for file in sorted(run.photos.glob("train/*/?.png"))]
    (table := tmp_path / "my labels.csv").write_text("path,label\n" + "".join(rows))
    names = [tmp_path / folder / "model.safetensors" for folder in "ab"]
    for name in names:
        name.parent.mkdir()
    fit = "fit", "init_rn18@8", "--no-finetune", "--data", table
    assert cli(*fit, "--output", names[0], "--report", tmp_path / "fit.html").status == 0
    names[1].write_bytes(names[0].read_bytes())
    done = cli("decompose", *names, "--data", table, "--budgets", "none", "--report", tmp_path / "both.html")
    assert done.status == 0, done.err
    fitted, both = ((tmp_path / name).read_text() for name in ("fit.html", "both.html"))
    assert str(tmp_path.parent) not in fitted + both
    assert "riskzoo predict model.safetensors" in fitted and "/m/01g317" in fitted
    assert "a/model.safetensors" in both and "b/model.safetensors" in both
    assert "Read 'my labels.csv'" in markup.unescape(fitted)


@pytest.mark.parametrize("form", ["{!r} is odd.", "Cannot open {} at all.", "{}"])
@pytest.mark.parametrize("name", ["a.png", "it's.png", "two\nlines.png"])
def test_a_path_in_a_note_is_shortened(awkward, tmp_path, form, name):
    note = form.format(str(tmp_path / name))
    page = markup.unescape(analysis.report(awkward[["train_test"]].iloc[:1].assign(notes=note)))
    assert form.format(name) in page and tmp_path.name not in page


@pytest.fixture(scope="module")
def unsplit(tmp_path_factory):
    """Digits with no test split, of which one is there twice."""
    pairs = digits(per_class=15)
    write_folder(folder := tmp_path_factory.mktemp("unsplit"), [*pairs, pairs[0]])
    return folder


def test_fits_report_has_the_terminals_remarks(cli, unsplit, tmp_path):
    line = "fit", NAME, "--data", unsplit, "--no-finetune", "--output", tmp_path / "model.safetensors"
    with random_weights():
        done = cli(*line, "--report", tmp_path / "fit.html")
    page = markup.unescape((tmp_path / "fit.html").read_text(encoding="utf-8"))
    remarks = re.findall('<p class="aside">(.*?)</p>', re.search('id="classifier">(.*)', page)[1])
    assert "\n".join(remarks) in done.out
    assert any("then trained on all 46" in sentence for sentence in remarks)
    assert re.search("Kept .* related images together.*", done.err)[0] in page


def test_an_attention_head_is_named_with_its_own_diagnosis_and_the_line_that_saves_it(unsplit):
    with random_weights():
        result = evaluate.decompose(
            "timm/test_vit@32", unsplit, probe="attention", framing="whole", budgets=()
        )
        page = markup.unescape(analysis.report(result, data=unsplit))
    assert "An <i>attention probe</i>" in page and result.advice.text in page
    assert "riskzoo fit timm/test_vit:tokens@32 --data photos/ --framing whole" in page
    assert 'framing="whole"' in page and "training labels" in page


@pytest.fixture
def forward_passes():
    """The size of each batch of pictures that any network is given."""
    sizes = []

    def count(module, inputs):
        if isinstance(module, torch.nn.Conv2d) and module.in_channels == 3:
            sizes.append(len(inputs[0]))

    with torch.nn.modules.module.register_module_forward_pre_hook(count):
        yield sizes


def test_the_audit_takes_its_features_from_the_cache_or_is_left_out(unsplit, forward_passes):
    with random_weights():
        fitted = evaluate.fit(NAME, unsplit, finetune=False, backend="torch")
        assert sum(forward_passes) >= 45
        forward_passes.clear()
        # A second member, which the cache has never seen.
        frozen = fitted.decomposition
        pair = fitted.encoder.joined(fitted.encoder, fitted.encoder.variant(24))
        paired = replace(frozen, classifier=replace(frozen.classifier, encoder=pair))
        for results in (fitted, replace(fitted, encoder=pair, decomposition=paired)):
            assert f"of {frozen.n_train} training labels" in analysis.report(
                results, data=unsplit, backend="torch"
            )
        assert "The labels were not checked" in analysis.report(fitted, data=unsplit, cache=False)
        assert 'id="labels"' not in analysis.report(fitted)
    assert forward_passes == []


def test_help_shows_every_keyword_and_others_are_refused():
    keywords = inspect.signature(analysis.report).parameters
    assert keywords.keys() >= inspect.signature(evaluate.audit).parameters.keys() - {"encoder"}
    assert all(f"{name}:" in analysis.report.__doc__ for name in keywords)
    with pytest.raises(TypeError, match="label_colum"):
        analysis.report(data="photos", label_colum="price")
    with pytest.raises(TypeError, match="no effect without data"):
        analysis.report(label_column="price")
