"""The manual's snippets run, unless a comment above one says why it cannot, and its links lead somewhere."""

import re
import shlex
from contextlib import chdir

import pytest
import torch

from riskzoo import evaluate, metadata, zoo
from support import ROOT
from support.images import write_splits

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").rglob("*.md"))]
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
def test_every_snippet_runs(page, cli, tmp_path, monkeypatch):
    write_splits(tmp_path / "photos", classes=4, train=12, test=4)
    # The hub reads this checkout in place of the one on GitHub.
    monkeypatch.setattr(torch.hub, "_get_cache_or_reload", lambda *_, **__: str(ROOT))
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


def test_the_api_page_names_everything_public():
    text = (ROOT / "docs/api.md").read_text()
    modules = zoo, metadata, evaluate, evaluate.selection, evaluate.analysis
    assert [
        name for module in modules for name in module.__all__ if not re.search(rf"[`.]{name}\b", text)
    ] == []
