"""Build the manual as a website in `site/`, with an API reference that is generated from the docstrings.

python docs/build_site.py
"""

import inspect
import logging
import re
import shutil
import tempfile
from pathlib import Path

from mkdocs.commands.build import build
from mkdocs.config import load_config

from riskzoo import evaluate, metadata, zoo

ROOT = Path(__file__).resolve().parents[1]
MODULES = zoo, metadata, evaluate, evaluate.selection, evaluate.analysis


def copy_pages(pages):
    """Copy the manual and every file that it links to, in the layout of the repository."""
    written = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]
    links = re.compile(r"\]\((?!https?:)([^)#\s]+)")
    linked = [(page.parent / link).resolve() for page in written for link in links.findall(page.read_text())]
    for file in filter(Path.is_file, {*written, *linked}):
        (copy := pages / file.relative_to(ROOT)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, copy)


def reference(module):
    """The page of one module: an instruction to mkdocstrings for each public function and class."""
    lines = [f"# `{module.__name__}`"]
    for name in sorted(module.__all__, key=lambda name: (name[0].isupper(), name)):
        if inspect.isfunction(thing := inspect.unwrap(getattr(module, name))) or inspect.isclass(thing):
            lines.append(f"::: {thing.__module__}.{thing.__name__}")
    return "\n\n".join(lines) + "\n"


def main():
    logging.basicConfig(level=logging.WARNING)
    with tempfile.TemporaryDirectory() as scratch:
        copy_pages(pages := Path(scratch, "pages"))
        (pages / "api").mkdir()
        for module in MODULES:
            (pages / "api" / f"{module.__name__.rpartition('.')[2]}.md").write_text(reference(module))
        # mkdocstrings reads the source without running it, and finds the package only under its own name.
        for name in ("zoo", "metadata", "evaluate"):
            shutil.copytree(
                ROOT / name, Path(scratch, "riskzoo", name), ignore=shutil.ignore_patterns("*.py[ci]")
            )
        Path(scratch, "riskzoo", "__init__.py").touch()
        build(load_config(shutil.copy(ROOT / "mkdocs.yml", scratch), site_dir=str(ROOT / "site")))


if __name__ == "__main__":
    main()
