"""Writing the record of a new encoder, with all that its checkpoint can tell filled in."""

import contextlib
import dataclasses
import json
import re
import statistics
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download
from huggingface_hub.errors import EntryNotFoundError

from . import checkpoint, documents, download, locate, networks, registry, store
from .checks import check_features
from .errors import ZooError
from .pinning import at_present_commit
from .reader import dump
from .schema import TIMM, Preprocess, Record, Source
from .timm_models import timm_preprocess

_COMMENTS = {
    "family": "The method or publisher that `riskzoo list --family` finds it under.",
    "preprocess": "A checkpoint does not tell these: make them the ones that it is evaluated with.",
    "augmentation": "What is_train_transform=True gives: a name in zoo/augmentations.yaml.",
    "prefixes": "What comes before the network's own keys in the checkpoint.",
    "weights": "Each source needs a `url`, or a Hugging Face `repo` and `file`.",
}


@contextlib.contextmanager
def new_record(
    name: str,
    *,
    license: str,
    architecture: str | None = None,
    repo: str | None = None,
    weights: Path | None = None,
    url: str | None = None,
    homepage: str | None = None,
    readout: str | None = None,
    prefix: str | None = None,
) -> Iterator[Record]:
    """Write an encoder's record into a clone of riskzoo, and yield it. An error in the block removes it.

    Args:
        name: The new name, as method_architecture.
        license: The SPDX id of the weights' licence.
        architecture: A name in `zoo/architectures.yaml`, or one of timm's. A `repo` of timm's names its own.
        repo: A Hugging Face repository, as `owner/name` or `owner/name/file`. Its present commit is pinned.
        weights: A local checkpoint. It is copied into the cache, so the encoder loads before it is uploaded.
        url: Where the checkpoint is or will be published. It is downloaded if `weights` is not given.
        homepage: The address of its project or paper.
        readout: The features that it returns. By default the architecture's own.
        prefix: What precedes the network's keys, if the checkpoint holds several networks.

    Returns:
        A context manager that gives the new `Record`.

    Examples:
        >>> writing = zoo.new_record("mine_rn50", architecture="rn50", license="MIT", weights="mine.pth")
        >>> with writing as entry:  # doctest: +SKIP
        ...     print(entry.file, entry.dim)
    """
    path = _free_path(name)
    if repo and (weights or url):
        raise ZooError("A repository is downloaded and pinned as it is. Leave out --weights and --url.")
    source = _source(repo) if repo else None
    config = _timm_config(source) if source else {}
    if not (architecture := architecture or config.get("architecture")):
        raise ZooError("Name the network with --architecture. Only a repository of timm's names its own.")
    model = networks.outline(architecture)
    settings = config.get("pretrained_cfg")
    preprocess = timm_preprocess(settings, architecture) if settings else _usual_preprocess(architecture)
    readout = readout or model.readout
    dim, n_parameters = networks.measure(architecture, readout, preprocess.crop)
    file = download.fetch([source], validate=checkpoint.read) if source else _checkpoint(weights, url)
    place = {key: getattr(source, key) for key in ("repo", "file", "revision")} if source else {"url": url}
    tensors = checkpoint.read(file)
    if prefix is None:
        prefix = _only(locate.find_prefixes(tensors, model), file, architecture)
    fields: dict[str, Any] = {
        "family": name.partition("_")[0].lower(),
        "homepage": homepage or (source and f"https://huggingface.co/{source.repo}"),
        "license": license,
        "architecture": architecture,
        "readout": readout,
        "dim": dim,
        "n_parameters": n_parameters,
        "preprocess": dataclasses.asdict(preprocess),
        "augmentation": "crop-flip",
        "prefixes": [prefix.removesuffix(".") + "."] if prefix else [],
        "evidence": "real",
        "weights": [place | {"sha256": store.digest(file)}],
    }
    try:
        path.write_text(_record_text(name, fields), encoding="utf-8")
        registry.index.cache_clear()
        check_features(name, file)
        if not source:
            store.add_weights(file)
        yield registry.record(name)
    except BaseException:
        path.unlink(missing_ok=True)
        registry.index.cache_clear()
        raise


def _free_path(name: str) -> Path:
    if not (documents.FOLDER.parent / "hubconf.py").exists():
        raise ZooError("`new` writes into a clone of riskzoo. Clone it and run `pip install -e .` there.")
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,79}", name):
        raise ZooError(f"{name!r} cannot name a hub entry. Use up to 80 letters, digits and underscores.")
    path = documents.FOLDER / "records" / f"{name.lower()}.yaml"
    if name.lower() in (*registry.index(), *registry.TABLES) or path.exists():
        raise ZooError(f"The name {name!r} is taken, and names ignore case. Choose another.")
    return path


def _source(repo: str) -> Source:
    owner, name, file = [
        *repo.strip().removeprefix("https://huggingface.co/").strip("/").split("/", 2),
        "",
        "",
    ][:3]
    source = documents.READER.build(
        Source, {"repo": f"{owner}/{name}", "file": file or Source.file}, "--repo"
    )
    try:
        return at_present_commit(source)
    except ZooError as error:
        raise ZooError(f"Cannot get {source}: {error}") from None


def _timm_config(source: Source) -> dict[str, Any]:
    """The repository's `config.json`, if it has one that names a timm network."""
    with contextlib.suppress(OSError, ValueError, EntryNotFoundError):
        file = hf_hub_download(str(source.repo), "config.json", revision=source.revision)
        if "architecture" in (config := dict(json.loads(Path(file).read_bytes()))):
            return config
    return {}


def _usual_preprocess(architecture: str) -> Preprocess:
    """The preprocessing of most entries of this architecture, or else timm's."""
    if used := [
        entry.preprocess for entry in registry.index().values() if entry.architecture == architecture
    ]:
        return statistics.mode(used)
    timm_name = networks.definition(architecture).get("timm")
    return registry.record(TIMM + timm_name).preprocess if timm_name else Preprocess()


def _checkpoint(weights: Path | None, url: str | None) -> Path:
    if weights is not None:
        return weights.expanduser()
    if url is None:
        raise ZooError("Give the checkpoint as --repo OWNER/NAME, --weights FILE or --url ADDRESS.")
    return download.fetch([documents.READER.build(Source, {"url": url}, "weights")], validate=checkpoint.read)


def _only(prefixes: list[str], file: Path, architecture: str) -> str:
    if not prefixes:
        raise ZooError(f"{file} holds no whole {architecture}. See zoo/architectures.yaml for the others.")
    if len(prefixes) > 1:
        raise ZooError(
            f"{file} holds {len(prefixes)} different copies of {architecture}, under "
            f"{', '.join(map(repr, prefixes))}. Choose one with --prefix."
        )
    return prefixes[0]


def _record_text(name: str, fields: dict[str, Any]) -> str:
    lines = []
    for field, value in fields.items():
        lines += [f"# {_COMMENTS[field]}\n"] if field in _COMMENTS else []
        lines.append(dump({field: value}, inline=field in ("preprocess", "prefixes")))
    head = f"# docs/encoders.md explains each field.\nversion: {documents.VERSION}\nencoders:\n  {name}:\n"
    return head + textwrap.indent("".join(lines), "    ")
