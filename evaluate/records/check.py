"""Checks of the encoders' records: against each other, against their networks, and against their links.

Each check returns its problems as lines that start with the file and the field; none means that it passed.
"""

import functools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import torch
from PIL import Image

from ... import metadata, zoo
from ...metadata.measured import RESULTS
from ...zoo import checkpoint, download, evidence, networks, registry, store
from ...zoo.errors import closest
from ...zoo.schema import Source
from ...zoo.transforms import pipeline

_SHARED_FACTS = {"spelling": "name", "dim": "z_dim", "n_parameters": "n_parameters", "license": "license"}


def check_schema() -> list[str]:
    """Every record and result reads, and `zoo` and `metadata` have the same names."""
    problems = []
    try:
        entries = registry.index()
    except zoo.ZooError as error:
        problems.append(str(error))
    try:
        designs = metadata.designs()
        results = [each for folder in RESULTS.glob("[!.]*/") for each in metadata.read_results(folder.name)]
    except metadata.MetadataError as error:
        problems.append(str(error))
    if problems:
        return problems
    only_zoo, only_metadata = entries.keys() - designs.keys(), designs.keys() - entries.keys()
    for name in sorted(only_zoo):
        problems.append(f"{_where(name)}: no record in metadata/encoders.{closest(name, only_metadata)}")
    for name in sorted(only_metadata):
        problems.append(f"{designs[name].file}: {name}: no record in zoo/records.{closest(name, only_zoo)}")
    for result in results:
        name = re.split("[:@]", result.encoder.lower())[0]
        if name not in entries and not name.startswith(registry.TIMM):
            folder = metadata.dataset_folder(result.dataset)
            problems.append(f"{folder}: {result.encoder}: a result of an encoder that the zoo lacks.")
    return problems


def check_facts(names: Iterable[str]) -> list[str]:
    """These encoders' two records agree, and give the size of the network that they build."""
    designs, measure = metadata.designs(), functools.cache(networks.measure)
    problems = []
    for name in names:
        entry, design = zoo.record(name), designs[name]
        for field, twin in _SHARED_FACTS.items():
            if (ours := getattr(entry, field)) != (theirs := getattr(design, twin)):
                problems.append(f"{_where(name)}.{field}: {ours}, but {design.file}: {twin} is {theirs}.")
        problems += _check_references(entry)
        try:
            measured = measure(entry.architecture, entry.readout, entry.preprocess.crop)
        except zoo.ZooError as error:
            problems.append(f"{_where(name)}.architecture, .readout or .preprocess: {error}")
            continue
        for field, value in zip(("dim", "n_parameters"), measured, strict=True):
            if getattr(entry, field) != value:
                problems.append(
                    f"{_where(name)}.{field}: {getattr(entry, field)}, but the network has {value}."
                )
    return problems


def _check_references(entry: zoo.Record) -> Iterator[str]:
    where = _where(entry.name)
    for position, source in enumerate(entry.weights):
        if not (source.url or source.repo):
            yield f"{where}.weights[{position}].url: missing. Upload the file and write its address here."
    if entry.evidence == "real" and not any(source.sha256 for source in entry.weights):
        yield f"{where}.evidence: `real` needs the `sha256` of the file that was loaded."
    if entry.base and entry.base.lower() not in registry.index():
        yield f"{where}.base: no encoder named {entry.base!r}."
    try:
        pipeline(entry, entry.preprocess.crop, train=True)
    except zoo.ZooError as error:
        yield f"{where}.augmentation: {error}"


def check_links(names: Sequence[str]) -> tuple[list[str], list[str]]:
    """Ask every source for its first bytes. Returns encoders with no live source, and dead mirrors."""
    entries = [entry for entry in map(zoo.record, names) if entry.weights and not entry.unavailable]
    sources = list(dict.fromkeys(source for entry in entries for source in entry.weights))
    with ThreadPoolExecutor(8) as pool:
        failures = dict(zip(sources, pool.map(_failure, sources), strict=True))
    problems: list[str] = []
    dead_mirrors: list[str] = []
    for entry in entries:
        lines = [
            f"{_where(entry.name)}.weights[{position}]: {source}: {failures[source]}."
            for position, source in enumerate(entry.weights)
            if failures[source]
        ]
        (problems if len(lines) == len(entry.weights) else dead_mirrors).extend(lines)
    return problems, dead_mirrors


def _failure(source: Source) -> str | None:
    try:
        download.reach(source)
    except zoo.ZooError as error:
        return str(error)
    return None


def check_weights(name: str) -> tuple[list[str], Source | None]:
    """Load an encoder from its first source that works, and run it.

    Returns the problems, or else that source with its digest. A pass raises the encoder's level of
    evidence on this machine.
    """
    entry, problems = zoo.record(name), []
    for position, source in enumerate(entry.weights):
        try:
            path = download.download(source, validate=checkpoint.read)
            check_features(*zoo.load(name, weights=path))
        except zoo.ZooError as error:
            problems.append(f"{_where(name)}.weights[{position}]: {source}: {error}")
            continue
        evidence.mark_real(entry)
        return [], Source(url=source.url, repo=source.repo, file=source.file, sha256=store.digest(path))
    return problems, None


def check_features(model: torch.nn.Module, preprocess: Callable[[Image.Image], torch.Tensor]) -> None:
    """Raise unless two images get finite features that differ."""
    images = [preprocess(Image.linear_gradient("L")), preprocess(Image.radial_gradient("L"))]
    with torch.no_grad():
        features = model(torch.stack(images))
    if not features.isfinite().all() or torch.equal(*features):
        raise zoo.ZooError("The weights load, but the features are not finite or ignore the image.")


def _where(name: str) -> str:
    entry, path = registry.index()[name]
    return f"{registry.label(path)}: {entry.spelling}"
