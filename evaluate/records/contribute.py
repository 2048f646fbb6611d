"""Writing the two records of a new encoder, with all that its checkpoint can tell filled in."""

import dataclasses
import re
import statistics
import textwrap
from pathlib import Path
from typing import Any

import yaml

from ... import metadata, zoo
from ...zoo import checkpoint, convert, download, networks, registry, store
from ...zoo.schema import Preprocess, Source, parse
from ..errors import InputError, listing
from .check import check_features

_COMMENTS = {
    "family": "The method or publisher that `riskzoo list --family` finds it under.",
    "preprocess": "A checkpoint does not tell these: make them the ones that it is evaluated with.",
    "augmentation": "What is_train_transform=True gives: a name in zoo/augmentations.yaml.",
    "prefixes": "What comes before the network's own keys in the checkpoint.",
    "weights": "Each source needs a `url`, or a Hugging Face `repo` and `file`.",
}


def new_encoder(
    name: str,
    *,
    architecture: str,
    license: str,
    weights: Path | None = None,
    url: str | None = None,
    homepage: str | None = None,
    readout: str | None = None,
    prefix: str | None = None,
) -> tuple[Path, Path]:
    """Write an encoder's records into the checkout, and return their paths. On an error, writes neither.

    A local file `weights` is copied into the cache, so the encoder loads by name before it is uploaded.
    Without it, `url` is downloaded.
    """
    paths = _free_paths(name)
    model = networks.outline(architecture)
    preprocess = _usual_preprocess(architecture)
    readout = readout or model.readout
    dim, n_parameters = networks.measure(architecture, readout, preprocess.crop)
    design = metadata.design_template(
        name,
        backbone=_backbone(architecture),
        n_parameters=n_parameters,
        z_dim=dim,
        z_layer=readout,
        img_size=preprocess.crop,
        where=homepage or metadata.UNKNOWN,
        license=license,
    )
    file = _checkpoint(weights, url)
    tensors = checkpoint.read(file)
    if prefix is None:
        prefix = _only(convert.find_prefixes(tensors, model), file, architecture)
    fields: dict[str, Any] = {
        "family": name.partition("_")[0].lower(),
        "homepage": homepage,
        "license": license,
        "architecture": architecture,
        "readout": readout,
        "dim": dim,
        "n_parameters": n_parameters,
        "preprocess": dataclasses.asdict(preprocess),
        "augmentation": "crop-flip",
        "prefixes": [prefix.removesuffix(".") + "."] if prefix else [],
        "evidence": "real",
        "weights": [{"url": url, "sha256": store.digest(file)}],
    }
    try:
        for path, text in zip(paths, (_record_text(name, fields), design), strict=True):
            path.write_text(text, encoding="utf-8")
        registry.index.cache_clear()
        metadata.design(name)
        check_features(*zoo.load(name, weights=file))
        store.adopt(file)
    except BaseException:
        for path in paths:
            path.unlink(missing_ok=True)
        registry.index.cache_clear()
        raise
    return paths


def _free_paths(name: str) -> tuple[Path, Path]:
    if not (registry.FOLDER.parent / "hubconf.py").exists():
        raise InputError("`new` writes into a clone of riskzoo. Clone it and run `pip install -e .` there.")
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,79}", name):
        raise InputError(f"{name!r} cannot name a hub entry. Use up to 80 letters, digits and underscores.")
    paths = registry.FOLDER / "records" / f"{name.lower()}.yaml", metadata.ENCODERS / f"{name.lower()}.yaml"
    if name.lower() in (*zoo.names(), *registry.TABLES, *metadata.designs()) or any(map(Path.exists, paths)):
        raise InputError(f"The name {name!r} is taken, and names ignore case. Choose another.")
    return paths


def _usual_preprocess(architecture: str) -> Preprocess:
    """That of most entries of this architecture, else timm's."""
    if used := [
        entry.preprocess for entry in map(zoo.record, zoo.names()) if entry.architecture == architecture
    ]:
        return statistics.mode(used)
    timm_name = networks.definition(architecture).get("timm")
    return zoo.record(registry.TIMM + timm_name).preprocess if timm_name else Preprocess()


def _backbone(architecture: str) -> str:
    """What `metadata` calls this architecture."""
    twins = (name for name in zoo.names() if zoo.record(name).architecture == architecture)
    return next((metadata.design(name).backbone for name in twins), architecture)


def _checkpoint(weights: Path | None, url: str | None) -> Path:
    if weights is not None:
        return weights.expanduser()
    if url is None:
        raise InputError("Give the checkpoint as --weights FILE, as --url ADDRESS, or both.")
    return download.fetch([parse(Source, {"url": url}, "weights")], validate=checkpoint.read)


def _only(prefixes: list[str], file: Path, architecture: str) -> str:
    if not prefixes:
        raise InputError(f"{file} holds no whole {architecture}. See zoo/architectures.yaml for the others.")
    if len(prefixes) > 1:
        raise InputError(
            f"{file} holds {len(prefixes)} different copies of {architecture}, under {listing(prefixes)}. "
            "Choose one with --prefix."
        )
    return prefixes[0]


def _record_text(name: str, fields: dict[str, Any]) -> str:
    lines = []
    for field, value in fields.items():
        lines += [f"# {_COMMENTS[field]}\n"] if field in _COMMENTS else []
        style = None if field in ("preprocess", "prefixes") else False
        lines.append(yaml.safe_dump({field: value}, sort_keys=False, default_flow_style=style))
    head = f"# docs/encoders.md explains each field.\nversion: {registry.VERSION}\nencoders:\n  {name}:\n"
    return head + textwrap.indent("".join(lines), "    ")
