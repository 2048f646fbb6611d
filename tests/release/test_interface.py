"""What the last release's manual shows keeps working. `promise.yaml` lists it."""

import ast
import inspect
import re
import typing
from functools import cache
from operator import attrgetter
from pathlib import Path
from typing import TypedDict, Unpack

import numpy as np
import pytest
import torch
import typer
import yaml

from riskzoo import evaluate, metadata, zoo
from riskzoo.evaluate import analysis, selection
from riskzoo.evaluate.cli.app import build
from support.release import hub_entries, tiny, transitions, write_photos

HERE = Path(__file__).parent
PROMISE = yaml.safe_load((HERE / "promise.yaml").read_text())
MODULES = {
    "zoo": zoo,
    "metadata": metadata,
    "evaluate": evaluate,
    "evaluate.selection": selection,
    "evaluate.analysis": analysis,
}
FREE = "..."


def promised_parameters(line):
    """The positional names, and each name with its default as text, or with None if it is required."""
    call = ast.parse(f"def f{line[line.index('(') :]}: pass").body[0].args
    places = [each.arg for each in call.args]
    names = places + [each.arg for each in call.kwonlyargs]
    defaults = [None] * (len(places) - len(call.defaults)) + call.defaults + call.kw_defaults
    found = {name: default and ast.unparse(default) for name, default in zip(names, defaults, strict=True)}
    return places, found | dict.fromkeys(PROMISE["options"].split() if call.kwarg else [], FREE)


def takes_further_keyword(parameters, name):
    """Whether `**keywords` takes this name. If they have no type, only a call can tell."""
    for each in parameters.values():
        if each.kind is each.VAR_KEYWORD:
            kinds = typing.get_args(each.annotation)
            return not kinds or name in kinds[0].__annotations__
    return False


def broken_calls(line, function):
    """How a call that suits this line of the promise could fail on the function."""
    places, defaults = promised_parameters(line)
    now = inspect.signature(function).parameters
    positional = [name for name, each in now.items() if each.kind is each.POSITIONAL_OR_KEYWORD]
    for place, name in enumerate(places):
        if place >= len(positional) or name not in ("_", positional[place]):
            yield f"has no {name} in place {place + 1}"
    defaults.pop("_", None)
    for name, default in defaults.items():
        if name not in now:
            if not takes_further_keyword(now, name):
                yield f"lost {name}"
        elif default not in (None, FREE):
            value = now[name].default
            if getattr(value, "__name__", repr(value)) != default:
                yield f"changed the default of {name}"
    for name, each in now.items():
        is_required = each.default is each.empty and each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
        if is_required and name not in defaults and name not in positional[: len(places)]:
            yield f"now requires {name}"


def broken_names(promise):
    for module, lines in promise.get("names", {}).items():
        for line in lines:
            name = line.partition("(")[0]
            try:
                thing = attrgetter(name)(MODULES[module])
            except AttributeError:
                yield f"{module}.{name} is gone"
            else:
                if "(" in line:
                    yield from (f"{module}.{name} {problem}" for problem in broken_calls(line, thing))


def broken_results(promise, results):
    for function, paths in promise.get("results", {}).items():
        for path in paths.split():
            value = results[function]
            try:
                for key, attribute in re.findall(r"\[(.+?)\]|(\w+)", path):
                    value = value[key] if key else getattr(value, attribute)
            except (AttributeError, KeyError):
                yield f"the result of {function} lost {path}"


def broken_usage(usage, command):
    """How a command line that suits this usage could fail on the command."""
    usage = re.sub(r"\+(\w+)", lambda shared: PROMISE["shared flags"][shared[1]], usage)
    needed, _, optional = (part.split() for part in usage.replace("]", "").partition("["))
    options = [each for each in command.params if each.param_type_name == "option"]
    flags = {
        each: [spelling if each.is_flag else f"{spelling}=" for spelling in each.opts + each.secondary_opts]
        for each in options
    }
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    for word in needed + optional:
        if word.startswith("--"):
            is_kept = any(word in spellings for spellings in flags.values())
        else:
            is_kept = arguments and (arguments[0].nargs == -1 or not word.endswith("..."))
        if not is_kept:
            yield f"lost {word}"
    for each, spellings in flags.items():
        if each.required and not set(spellings) & set(needed):
            yield f"now requires {spellings[0]}"
    for each in arguments[sum(not word.startswith("--") for word in needed) :]:
        if each.required:
            yield f"now requires {each.name}"


@cache
def commands():
    return typer.main.get_command(build()).commands


def broken_commands(promise):
    for name, usage in promise.get("commands", {}).items():
        problems = broken_usage(usage, commands()[name]) if name in commands() else ["is gone"]
        yield from (f"riskzoo {name} {problem}" for problem in problems)


def results_on_images(folder):
    encoder, photos = tiny("test_resnet", folder), write_photos(folder / "photos")
    options = {"precision": "fp32", "progress": False}
    fitted = evaluate.fit(encoder, photos, finetune=False, **options)
    return {
        "fit": fitted,
        "predict": fitted.predict(photos, top=2, **options),
        "decompose": evaluate.decompose(encoder, photos, approx=1.0, budgets=[3], draws=1, **options),
        "select": evaluate.select(encoder, photos, **options),
        "search_readout": evaluate.search_readout(encoder, data=photos, **options),
        "audit": evaluate.audit(encoder, photos, **options),
        "suggest": evaluate.suggest(encoder, photos / "test", 2, labelled=photos / "train", **options),
        "extract_features": evaluate.extract_features(encoder, photos, **options),
        "monitor": evaluate.monitor(torch.nn.Flatten(), photos),
        "invariance": evaluate.invariance(encoder, photos, environments=[0, 1] * 6, **options),
        "load": zoo.load("timm/test_vit", pretrained=False)[0],
    }


def results_on_arrays():
    X, following, y, env, action = transitions()
    model = {"prior_var": 1.0, "noise_var": 0.25}
    draws = selection.sample_then_optimise(X, y, **model, solver="solve")
    space = selection.SearchSpace({"head": selection.Edge(0, 1, {k: torch.nn.Linear(3, 2) for k in "ab"})})
    batches = [(torch.tensor(X).float(), torch.tensor(action))]
    noisy = y + np.random.default_rng(0).normal(size=len(y))
    return {
        "record": zoo.record("dino_rn50"),
        "results_df": metadata.results_df(is_multiindex=False),
        "fit_scaling_law": analysis.fit_scaling_law(),
        "audit_features": evaluate.audit_features(X, y > 0),
        "invariance_features": evaluate.invariance_features(X, y > 0, env),
        "icp": evaluate.icp(X, noisy, env),
        "linear_misa": evaluate.linear_misa(X, following, y, env, action=action),
        "nonlinear_misa": evaluate.nonlinear_misa(X, following, y, env, action=action, steps=2),
        "maximise_evidence": selection.maximise_evidence(X, noisy),
        "prequential": selection.prequential(X, y, **model),
        "estimate_evidence": selection.estimate_evidence(draws, y, noise_var=0.25),
        "relu_kernels": selection.relu_kernels(X),
        "rank_candidates": selection.rank_candidates(space, batches, steps=2)[0],
        "darts_tse": selection.darts_tse(space, batches, rounds=1, steps=2),
    }


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """One result of each function whose result the manual describes."""
    return results_on_images(tmp_path_factory.mktemp("promise")) | results_on_arrays()


def test_names_keep_their_parameters():
    assert list(broken_names(PROMISE)) == []


def test_results_keep_their_attributes_and_tables_their_columns(results):
    assert list(broken_results(PROMISE, results)) == []


def test_commands_keep_their_flags_and_require_no_more():
    assert list(broken_commands(PROMISE)) == []


def test_hub_entries_remain():
    promised = {name for file in HERE.glob("*/hub.txt") for name in file.read_text().split()}
    assert {"dino_vitB16", "dino_vitb16", "results_df"} <= promised
    assert promised - set(hub_entries()) == set()


@pytest.mark.parametrize("words", PROMISE["breaks"])
def test_a_deliberate_break_is_in_the_changelog(words, results):
    given_up, changelog = PROMISE["breaks"][words], HERE.parents[1] / "CHANGELOG.md"
    broken = [*broken_names(given_up), *broken_results(given_up, results), *broken_commands(given_up)]
    is_mentioned = changelog.exists() and words in changelog.read_text()
    assert is_mentioned or not broken, f"CHANGELOG.md must mention {words}, because {broken[0]}."


def test_the_comparison_notices_each_break_of_a_call():
    class Further(TypedDict):
        f: int

    def after(b, a, *, c=5, e, **further: Unpack[Further]): ...

    assert list(broken_calls("f(a, _, z, *, c=2, d=3, f=4)", after)) == [
        "has no a in place 1",
        "has no z in place 3",
        "lost z",
        "changed the default of c",
        "lost d",
        "now requires e",
    ]


def test_the_comparison_notices_each_break_of_a_name_a_result_or_a_command():
    promise = {
        "names": {"zoo": ["load", "unload"]},
        "results": {"f": "[a].real [a].unreal [b]"},
        "commands": {"info": "[--json= --csv]", "export": "FILE...", "import": ""},
    }
    assert list(broken_names(promise)) == ["zoo.unload is gone"]
    assert list(broken_results(promise, {"f": {"a": 1}})) == [
        "the result of f lost [a].unreal",
        "the result of f lost [b]",
    ]
    assert list(broken_commands(promise)) == [
        "riskzoo info lost --json=",
        "riskzoo info lost --csv",
        "riskzoo info now requires name",
        "riskzoo export lost FILE...",
        "riskzoo import is gone",
    ]
