"""What a release promises: its public interface, and one small file of each format that it stores.

To hold a new release, run this with that release installed, and commit the folder that it writes:

    PYTHONPATH=tests python -P -m support.release tests/release/COMMIT
"""

import dataclasses
import inspect
import json
import lzma
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import torch
import typer

from riskzoo import evaluate, metadata, zoo
from riskzoo.evaluate.cli.app import build
from support.images import digits

ENCODER = "sup_rn18_a1@32"
MODULES = {
    "zoo": zoo,
    "metadata": metadata,
    "evaluate": evaluate,
    "evaluate.selection": evaluate.selection,
    "evaluate.analysis": evaluate.analysis,
}


def write_photos(root):
    """Eighteen pictures in a format without compression, so that every machine writes the same bytes."""
    for split, pairs in (("train", digits(2, 6)), ("test", digits(2, 3, skip=6))):
        for number, (picture, label) in enumerate(pairs):
            (root / split / label).mkdir(parents=True, exist_ok=True)
            picture.save(root / split / label / f"{number}.pgm")
    return root


def parameters(function):
    """Each parameter's name, kind and default."""
    return [
        [each.name, each.kind.name, None if each.default is each.empty else _default(each.default)]
        for each in inspect.signature(function).parameters.values()
    ]


def _default(value):
    return getattr(value, "__name__", None) or repr(value)


def describe(thing):
    """A function's parameters; a class's public fields, properties and methods."""
    if inspect.isfunction(thing):
        return {"parameters": parameters(thing)}
    if not inspect.isclass(thing):
        return {}
    own = [kind for kind in thing.__mro__ if kind.__module__.startswith("riskzoo")]
    names = {name for kind in own for name in (*vars(kind), *inspect.get_annotations(kind))}
    members = {name: describe(getattr(thing, name, None)) for name in sorted(names) if name[0] != "_"}
    is_built = dataclasses.is_dataclass(thing) or "__init__" in vars(thing)
    return {"members": members} | ({"parameters": parameters(thing)} if is_built else {})


def commands():
    """Each command's arguments and flags: whether one is required, and whether it takes a value."""
    return {
        name: {
            spelling if spelling.startswith("-") else f"argument {position}": {
                "required": each.required,
                "is_flag": getattr(each, "is_flag", False),
            }
            for position, each in enumerate(command.params)
            for spelling in (*each.opts, *each.secondary_opts)
        }
        for name, command in typer.main.get_command(build()).commands.items()
    }


def hub_entries():
    return torch.hub._import_module("hubconf", str(Path(zoo.__file__).parents[1] / "hubconf.py"))


def returned(photos):
    """Results that public functions return, whether or not their types have a public name."""
    options = {"precision": "fp32", "progress": False}
    features = evaluate.extract_features(ENCODER, photos, **options)["train"]
    result = evaluate.decompose(ENCODER, photos, budgets=[3], **options)
    search = evaluate.search_readout(ENCODER, photos, **options)
    with tempfile.TemporaryDirectory() as scratch:
        search.save(Path(scratch, "winner.safetensors"))
        winner = evaluate.load_winner(Path(scratch, "winner.safetensors"))[0]
    return {
        "Features.origin": features.origin,
        "Features.images": features.images,
        "Decomposition.provenance": result.provenance,
        "Decomposition.few_shot": result.few_shot[0],
        "ReadoutSearch.facts": search.facts,
        "load_winner": winner,
        "representation_statistics": evaluate.representation_statistics(features.values, features.labels),
        "view_statistics": evaluate.view_statistics([features.values[:, :4], features.values[:, 4:8]]),
        "select": evaluate.select(ENCODER, photos, **options),
        "invariance": evaluate.invariance(ENCODER, photos, environments=[0, 1] * 6, **options),
    }


def attributes(value):
    """The public names on a result; for a table, its columns and `attrs`."""
    if hasattr(value, "columns"):
        return sorted([*value.columns, *value.attrs])
    return sorted({name for name in dir(value) if name[0] != "_"} - set(dir(torch.nn.Module())))


def freeze(folder, scratch):
    def run(*args):
        command = [sys.executable, "-P", "-c", "from riskzoo.evaluate.cli.app import main; main()"]
        return subprocess.run([*command, *map(str, args)], check=True, stdout=subprocess.PIPE).stdout

    folder.mkdir(parents=True)
    os.environ["RISKZOO_CACHE"] = str(scratch / "cache")
    photos = write_photos(scratch / "photos")
    job = ENCODER, "--data", photos, "--precision", "fp32"
    run("features", *job, "--output", folder / "features.npz")
    shutil.copytree(scratch / "cache/features", folder / "cache", ignore=shutil.ignore_patterns(".*"))
    (folder / "decompose.json").write_bytes(run("decompose", *job, "--budgets", "5,3", "--json"))
    run("regenerate", *job, "--budgets", "5,3", "--dataset", "pairs", "--root", folder, "--view-images", 4)
    run("search", *job, "--output", folder / "winner.safetensors")
    shutil.copy(Path(zoo.__file__).with_name("records") / "simsiam.yaml", folder / "encoder.yaml")
    (folder / "designs").mkdir()
    shutil.copy(metadata.design("simsiam_rn50_bs256_ep100").file, folder / "designs")

    module, preprocess = evaluate.load_winner(folder / "winner.safetensors")
    with torch.no_grad():
        logits = module.classify(torch.stack([preprocess(picture) for picture, _ in digits(2, 3, skip=6)]))
    promised = {
        "names": {
            where: {name: describe(getattr(module, name)) for name in module.__all__}
            for where, module in MODULES.items()
        },
        "commands": commands(),
        "hub": [name for name in dir(hub_entries()) if name[0] != "_"],
        "returned": {name: attributes(value) for name, value in returned(photos).items()},
        "winner_logits": logits.tolist(),
    }
    (folder / "interface.json.xz").write_bytes(lzma.compress(json.dumps(promised).encode()))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        freeze(Path(sys.argv[1]).absolute(), Path(temporary))
