"""Checks of the records: against their networks, their links and their real weights."""

import functools
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import torch
from PIL import Image
from tqdm import tqdm

from . import checkpoint, networks, proof, registry, store
from .download import GATED, reach
from .download import download as download_source
from .errors import ZooError
from .loader import augmentation, load
from .pinning import at_present_commit
from .schema import Record, Source

_SAME_FEATURES = 0.01  # A copy of the weights in half precision stays within this share.


@dataclass(frozen=True)
class Findings:
    """What `check` found. Each problem and warning is a line that starts with its file and field.

    Attributes:
        problems: Faults to mend. There are none if the check passed.
        warnings: Gated sources, and dead links, of encoders that have another source that works.
        loaded: For each encoder whose real weights passed, each source, and the same with its digest and
            commit.
    """

    problems: list[str]
    warnings: list[str]
    loaded: dict[str, dict[Source, Source]]


def check(names: Sequence[str], *, links: bool = False, download: bool = False) -> Findings:
    """Check that these encoders' records are complete, and give the size of the networks that they build.

    Args:
        names: Encoders of the zoo.
        links: Also ask every source for its first bytes.
        download: Also fetch every source, and demand the same features from all. This machine remembers a
            pass.

    Returns:
        What was found. Its `problems` are empty if all is well.

    Examples:
        >>> zoo.check(["init_rn18"]).problems
        []
    """
    entries, measure = [registry.record(name) for name in names], functools.cache(networks.measure)
    found = Findings([], [], {})
    for entry in tqdm(entries, unit="encoder", leave=False, disable=None):
        found.problems.extend([*_check_references(entry), *_check_size(entry, measure)])
    if links:
        _check_links([entry for entry in entries if entry.weights and not entry.unavailable], found)
    for entry in entries if download else []:
        _check_weights(entry, found)
    return found


def check_features(name: str, weights: Path) -> torch.Tensor:
    """The features of two images under a file's weights, or an error unless they are finite and differ."""
    model, preprocess = load(name, weights=weights)
    images = [preprocess(Image.linear_gradient("L")), preprocess(Image.radial_gradient("L"))]
    with torch.no_grad():
        features: torch.Tensor = model(torch.stack(images))
    if not features.isfinite().all() or torch.equal(*features):
        raise ZooError("The weights load, but the features are not finite or ignore the image.")
    return features


def _check_size(entry: Record, measure: Callable[[str, str, int], tuple[int, int]]) -> Iterator[str]:
    try:
        measured = measure(entry.architecture, entry.readout, entry.preprocess.crop)
    except ZooError as error:
        yield f"{entry.place}.architecture, .readout or .preprocess: {error}"
        return
    for field, value in zip(("dim", "n_parameters"), measured, strict=True):
        if getattr(entry, field) != value:
            yield f"{entry.place}.{field}: {getattr(entry, field)}, but the network has {value}."


def _check_references(entry: Record) -> Iterator[str]:
    for position, source in enumerate(entry.weights):
        if not (source.url or source.repo):
            yield f"{entry.place}.weights[{position}].url: missing. Upload the file and write its address."
    if entry.proof == "real" and not any(source.sha256 for source in entry.weights):
        yield f"{entry.place}.evidence: `real` needs the `sha256` of the file that was loaded."
    if entry.base and entry.base.lower() not in registry.index():
        yield f"{entry.place}.base: no encoder named {entry.base!r}."
    try:
        augmentation(entry.name)
    except ZooError as error:
        yield f"{entry.place}.augmentation: {error}"


def _check_links(entries: Sequence[Record], found: Findings) -> None:
    sources = list(dict.fromkeys(source for entry in entries for source in entry.weights))
    with ThreadPoolExecutor(8) as pool:
        failures = dict(zip(sources, pool.map(_failure, sources), strict=True))
    for entry in entries:
        lines = [
            f"{entry.place}.weights[{position}]: {source}: {failures[source]}."
            for position, source in enumerate(entry.weights)
            if failures[source]
        ]
        (found.problems if len(lines) == len(entry.weights) else found.warnings).extend(lines)


def _failure(source: Source) -> str | None:
    try:
        reach(source)
    except ZooError as error:
        return str(error)
    return None


def _check_weights(entry: Record, found: Findings) -> None:
    """A fallback that fails, or that holds other weights, would otherwise show only when it is needed."""
    failures, passed, first = [], dict[Source, Source](), None
    for position, source in enumerate(entry.weights):
        place = f"{entry.place}.weights[{position}]: {source}"
        try:
            path = download_source(pinned := at_present_commit(source), validate=checkpoint.read)
            features = check_features(entry.name, path)
        except ZooError as error:
            failures.append(f"{place}: {error}")
            continue
        first = features if first is None else first
        if (gap := float((features - first).norm() / first.norm())) > _SAME_FEATURES:
            failures.append(f"{place}: its features are {gap:.1%} from those of {next(iter(passed))}.")
        passed[source] = replace(pinned, sha256=store.digest(path))
    gated = [line for line in failures if passed and GATED in line]
    found.warnings.extend(gated)
    found.problems.extend(line for line in failures if line not in gated)
    if passed and failures == gated:
        proof.mark_real(entry)
        found.loaded[entry.name] = passed
