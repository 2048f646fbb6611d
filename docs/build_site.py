"""Build the manual as a website in `site/`, with an API reference that is generated from the docstrings.

python docs/build_site.py
"""

import inspect
import logging
import re
import shutil
import tempfile
import typing
from pathlib import Path

from mkdocs.commands.build import build
from mkdocs.config import load_config

from riskzoo import evaluate, metadata, zoo
from riskzoo.evaluate.features.options import DataOptions, ExtractionOptions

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


def returned(annotation):
    """riskzoo's own classes in the annotation of a function's result."""
    if inspect.isclass(annotation) and annotation.__module__.startswith("riskzoo."):
        yield annotation
    for part in typing.get_args(annotation):
        yield from returned(part)


def reference(module):
    """The page of one module, for mkdocstrings: its names in api.md, and the classes that they return."""
    table = (ROOT / "docs/api.md").read_text().partition("## Commands")[0]
    things = {inspect.unwrap(getattr(module, name)) for name in module.__all__ if f"`{name}`" in table}
    things = {thing for thing in things if not inspect.ismodule(thing)}
    for function in list(filter(inspect.isfunction, things)):
        things.update(returned(function.__annotations__.get("return")))
    if evaluate.Options in things:
        things |= {DataOptions, ExtractionOptions}
    ordered = sorted(things, key=lambda thing: (inspect.isclass(thing), thing.__name__))
    lines = [f"# `{module.__name__}`", *(f"::: {thing.__module__}.{thing.__name__}" for thing in ordered)]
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
