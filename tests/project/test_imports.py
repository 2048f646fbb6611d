"""Imports point one way, as docs/architecture.md says."""

import ast
import configparser
import subprocess
import sys
from importlib.util import resolve_name

from support import ROOT

LAYERS = (
    "errors", "numerics", "data", "features", "probe", "evidence", "speed", "causal", "classifier", "risk",
    "selection", "analysis", "records", "cli",
)  # fmt: skip
FOLDERS = ("zoo", "metadata", "evaluate")
SOURCES = [file for folder in FOLDERS for file in (ROOT / folder).rglob("*.py*") if file.suffix != ".pyc"]


def imports(file):
    package = ".".join(("riskzoo", *file.relative_to(ROOT).parts[:-1]))
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.Import):
            yield from ((alias.name, 0) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            yield from ((f"{base}.{alias.name}", node.level) for alias in node.names)


def height(parts):
    """The public names of `evaluate` itself draw on every layer but the command line."""
    return LAYERS.index(parts[1]) if parts[1:] and parts[1] in LAYERS else len(LAYERS) - 1


def test_imports_are_relative_and_point_down_the_layers():
    wrong = []
    for file in SOURCES:
        here = file.relative_to(ROOT).with_suffix("").parts
        for name, level in imports(file):
            top, *there = name.split(".")
            if not level:
                allowed = top not in (*FOLDERS, "riskzoo")
            elif here[0] != "evaluate":
                allowed = there[0] == here[0]
            else:
                allowed = there[0] != "evaluate" or height(there) <= height(here)
            wrong += [] if allowed else [f"{'/'.join(here)} imports {name}"]
    assert len(SOURCES) > 100
    assert wrong == []


def test_the_wheel_lists_every_package_and_the_root_holds_only_hubconf():
    (config := configparser.ConfigParser()).read(ROOT / "setup.cfg")
    found = {".".join(("riskzoo", *file.relative_to(ROOT).parts[:-1])) for file in SOURCES}
    assert set(config["options"]["packages"].split()) == found
    assert [file.name for file in ROOT.glob("*.py")] == ["hubconf.py"]


def test_help_imports_no_heavy_library():
    code = "import sys; from riskzoo.evaluate.cli.app import build; build(); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-P", "-c", code], capture_output=True, text=True, check=True
    ).stdout
    assert {"typer", "torch", "numpy", "pandas", "matplotlib"} & set(loaded.split()) == {"typer"}
