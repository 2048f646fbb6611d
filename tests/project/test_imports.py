"""Imports point one way, as docs/architecture.md says."""

import ast
import configparser
import graphlib
import subprocess
import sys
from importlib.util import resolve_name

from riskzoo import metadata, zoo
from support import ROOT

LAYERS = (
    "choices", "errors", "outputs", "fonts", "tables", "numerics", "targets", "data", "features", "judge",
    "probe", "learners", "causal", "classifier", "framing", "route", "risk", "auditing",
    "selection", "fitted", "fitting", "analysis", "records", "cli",
)  # fmt: skip
# What `metadata` may take from `zoo`.
SHARED = (["zoo", "reader"], ["zoo", "errors"])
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
                allowed = there[0] == here[0] or (here[0] == "metadata" and there[:2] in SHARED)
            else:
                allowed = there[0] != "evaluate" or height(there) <= height(here)
            wrong += [] if allowed else [f"{'/'.join(here)} imports {name}"]
    assert len(SOURCES) > 100
    assert wrong == []


def module_name(file):
    return ".".join(("riskzoo", *file.relative_to(ROOT).with_suffix("").parts)).removesuffix(".__init__")


def test_no_modules_import_each_other_in_a_circle():
    """Imports inside functions, under TYPE_CHECKING and in the stubs of lazy packages all count."""
    graph = {module_name(file): set() for file in SOURCES}
    for file in SOURCES:
        for name, level in imports(file):
            if level:
                graph[module_name(file)].add(name if name in graph else name.rpartition(".")[0])
    assert sum(map(len, graph.values())) > len(graph)
    graphlib.TopologicalSorter(graph).prepare()  # Raises a CycleError that names the circle.


def test_evaluate_uses_only_the_public_names_of_zoo_and_metadata():
    public = {"zoo": zoo.__all__, "metadata": metadata.__all__}
    wrong = []
    for file in (file for file in SOURCES if file.is_relative_to(ROOT / "evaluate")):
        used = [name.split(".")[1:] for name, level in imports(file) if level]
        used += [
            [node.value.id, node.attr]
            for node in ast.walk(ast.parse(file.read_text()))
            if isinstance(node, ast.Attribute) and [getattr(node.value, "id", None)] in used
        ]
        wrong += [
            f"{module_name(file)} uses {'.'.join((package, *inside))}"
            for package, *inside in used
            if package in public and inside and inside[0] not in public[package]
        ]
    assert wrong == []


def test_the_wheel_lists_every_package_and_the_root_holds_only_hubconf():
    (config := configparser.ConfigParser()).read(ROOT / "setup.cfg")
    found = {".".join(("riskzoo", *file.relative_to(ROOT).parts[:-1])) for file in SOURCES}
    assert set(config["options"]["packages"].split()) == found
    assert [file.name for file in ROOT.glob("*.py")] == ["hubconf.py"]


def loaded_by(code):
    command = [sys.executable, "-P", "-c", f"{code}; import sys; print(*sys.modules)"]
    return set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())


def test_help_imports_no_heavy_library():
    loaded = loaded_by("from riskzoo.evaluate.cli.app import build; build()")
    assert {"typer", "torch", "numpy", "pandas", "matplotlib"} & loaded == {"typer"}


def test_printing_a_decomposition_imports_no_plotting_library():
    assert "matplotlib" not in loaded_by("import riskzoo.evaluate.cli.decompositions")
