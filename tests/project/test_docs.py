"""The manual's snippets run, unless a comment above one says why it cannot, and its links lead somewhere."""

import re
import shlex
from contextlib import chdir

import numpy as np
import pytest
import yaml

from riskzoo import evaluate, metadata, zoo
from riskzoo.evaluate.data.labels import Labels
from riskzoo.evaluate.targets.table import TARGETS
from support import ROOT
from support.images import write_splits

PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"(<!-- not run: [^\n]+ -->\n)?```(\w*)\n(.*?)```", re.DOTALL)


def snippets(page):
    for excuse, language, code in BLOCK.findall(page.read_text()):
        if language == "python" and not excuse:
            yield code
        elif language == "sh" and not excuse:
            lines = code.replace("\\\n", " ").splitlines()
            yield from (shlex.split(line, comments=True) for line in lines if line.startswith("riskzoo "))


@pytest.mark.weights
@pytest.mark.parametrize("page", [page for page in PAGES if any(snippets(page))], ids=lambda page: page.name)
def test_every_snippet_runs(page, cli, tmp_path):
    write_splits(tmp_path / "photos", classes=4, train=12, test=4)
    for name in ("hubconf.py", "zoo", "metadata"):  # The folder then serves the hub as a clone does.
        (tmp_path / name).symlink_to(ROOT / name)
    namespace = {"__name__": "__main__"}
    with chdir(tmp_path):
        for snippet in snippets(page):
            if isinstance(snippet, str):
                exec(compile(snippet, str(page), "exec"), namespace)
                continue
            saved = snippet.index(">") if ">" in snippet else None
            done = cli(*snippet[1:saved])
            assert done.status == 0, f"{shlex.join(snippet)}\n{done.err}"
            if saved:
                (tmp_path / snippet[-1]).write_text(done.out)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", BLOCK.sub("", page.read_text())):
        file = page.parent / (target or page.name)
        assert file.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in headings]


def test_the_api_page_names_what_exists_and_all_that_was_promised():
    modules = {"zoo": zoo, "metadata": metadata, "evaluate": evaluate}
    modules |= {"evaluate.selection": evaluate.selection, "evaluate.analysis": evaluate.analysis}
    table = (ROOT / "docs/api.md").read_text().partition("## Commands")[0]
    listed, module = set(), None
    for first, rest in re.findall(r"^\| (?:`(\S+)` )?\|(.*)", table, re.MULTILINE):
        module = first or module
        names = set(re.findall(r"`(\w+)`", rest))
        assert names <= set(modules[module].__all__)
        listed |= names
    promised = yaml.safe_load((ROOT / "tests/release/promise.yaml").read_text())["names"]
    assert {re.match(r"\w+", line)[0] for lines in promised.values() for line in lines} <= listed


def test_a_new_target_and_a_new_learner_are_one_class_and_one_row(monkeypatch):
    """The classes are those that the architecture's page shows."""
    shown = {}
    for snippet in snippets(ROOT / "docs/architecture.md"):
        exec(snippet, shown)
    X = np.random.default_rng(0).normal(size=(200, 4))
    monkeypatch.setitem(TARGETS, "percentage", shown["Percentage"])
    cells = [f"{50 + 10 * x:.1f}%" for x in X[:, 0]]
    result = evaluate.decompose_features((X, cells), label_type="percentage", budgets=())
    assert result.label_type == "percentage"
    assert result.classifier.predict([[4.5, 0, 0, 0]])["label"][0] == pytest.approx(95, abs=1)
    assert shown["LeastSquares"]().fit(X, Labels.of(X[:, 0] > 0)).held_out.error < 10


def test_the_site_has_every_page():
    navigation = set(re.findall(r"- (\S+\.md)$", (ROOT / "mkdocs.yml").read_text(), re.MULTILINE))
    assert {page.relative_to(ROOT).as_posix() for page in PAGES} <= navigation
