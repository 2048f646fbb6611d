"""Measure encoders on a data set and keep a record of each, doing only what is not up to date."""

import json
import warnings
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ... import metadata, zoo
from ...metadata import Result
from ..analysis.table.decompositions import as_result
from ..data.sources import digest
from ..data.task import Task
from ..errors import InputError
from ..features.progress import announce
from ..features.runner import LoadedEncoder
from ..features.specs import Encoder
from ..learners.linear import Linear
from ..outputs import check_output_folder
from ..risk.from_images import decompose_encoder
from ..risk.settings import Settings
from ..route import open_route
from ..selection.scores import Method
from .extra_figures import VIEW_IMAGES, scores, statistics


@dataclass(frozen=True)
class Regenerated:
    """What became of one encoder: its `result` unless it failed, and the record that was `saved` before."""

    encoder: str
    status: str = "failed"
    result: Result | None = None
    saved: Result | None = None


def regenerate(
    encoders: Any,
    data: Any,
    test: Any,
    dataset: str,
    settings: Settings,
    *,
    root: Path | None = None,
    view_images: int = VIEW_IMAGES,
    write: bool = True,
    force: bool = False,
    overwrite: bool = False,
    **options: Any,
) -> list[Regenerated]:
    """Measure, and write each record as it arrives. Without `write`, measure everything and only report.

    `options` are those of `open_route`. Only this process reads and writes records, so Ray's workers need
    not see their folder. A record of another experiment is replaced only with `overwrite`.
    """
    folder = metadata.dataset_folder(dataset, root)
    if write:
        check_output_folder(folder)
    if options.get("framing") == "whole":
        raise InputError("Records keep each publisher's crop, so that they compare. Leave the framing out.")
    route = open_route(
        encoders, data, test, as_published=settings.estimator != "curve", chooses_framing=False, **options
    )
    route.task.labels.require_classes("A result record")
    if others := [encoder.name for encoder in route.encoders if not encoder.loader]:
        raise InputError(f"Records are kept only of encoders that the zoo loads, not of {others[0]!r}.")
    saved = {e.name: record for e in route.encoders if (record := _saved(e, dataset, root, force))}
    for encoder in route.encoders if write and not overwrite else ():
        _check_same_experiment(encoder, saved.get(encoder.name), route.task, root)
    if settings.estimator == "auto" and (kept := _estimator_of_records(dataset, root)):
        if kept != settings.estimator_for(route.task.labels):
            message = (
                f"Keeping the estimator {kept!r} of the saved records. Name the other one to change them."
            )
            announce(message, route.options.get("progress", True))
        settings = replace(settings, estimator=kept)
    rows = {encoder.name: Regenerated(encoder.name) for encoder in route.encoders}

    def keep(name: str, result: Result | None) -> None:
        status = "up to date" if result is None else "written" if write else "checked"
        if result is not None:
            result = replace(result, dataset=dataset.lower())
            if write:
                result = _write(result, saved.get(name), root)
        rows[name] = Regenerated(name, status, result or saved[name], saved.get(name))
        announce(f"{name}: {status}", route.options.get("progress", True))

    route.run(partial(_measure, settings, view_images, saved if write and not force else {}), keep).warn()
    return list(rows.values())


def _check_same_experiment(encoder: Encoder, saved: Result | None, task: Task, root: Path | None) -> None:
    """Refuse to replace a record that this run would not bring up to date, but displace."""
    if saved is None:
        return
    made = saved.provenance
    is_resized = encoder.side not in (None, made.image_size)
    if is_resized and not metadata.read_result(
        _sized(saved.encoder, made.image_size), saved.dataset, root=root
    ):
        return  # It moves aside, to a name that gives its size.
    differences = {
        f"images of {made.image_size} pixels": is_resized,
        f"the seed {made.seed}": made.seed != task.seed,
        f"the metric {made.metric!r}": made.metric != task.labels.target.metric,
        "other data, or another split of them": made.data_fingerprint != task.fingerprint,
    }
    for difference in filter(differences.get, differences):
        raise InputError(
            f"The record of {saved.encoder} on {saved.dataset!r} was made with {difference}. Choose another "
            "--dataset or --root, or pass --overwrite to replace it."
        )


def _estimator_of_records(dataset: str, root: Path | None) -> str | None:
    """The one estimator that a data set's records share, which new ones must have to compare with them."""
    with suppress(metadata.MetadataError), warnings.catch_warnings(action="ignore"):
        found = {result.provenance.estimator for result in metadata.read_results(dataset, root=root)}
        if len(found) == 1:
            return found.pop()
    return None


def _saved(encoder: Encoder, dataset: str, root: Path | None, force: bool) -> Result | None:
    """The encoder's record. An older one may lack the image size in its name."""
    try:
        named = metadata.read_result(encoder.name, dataset, root=root)
        bare = metadata.read_result(_sized(encoder.name, None), dataset, root=root)
    except metadata.MetadataError:
        if force:
            return None
        raise
    return named or (bare if bare and bare.provenance.image_size == encoder.image_size else None)


def _write(result: Result, saved: Result | None, root: Path | None) -> Result:
    """Write in the place of the saved record. If that is of another size, it moves to a name that says so."""
    if saved and (size := saved.provenance.image_size) != result.provenance.image_size:
        if not metadata.read_result(name := _sized(saved.encoder, size), saved.dataset, root=root):
            metadata.write_result(replace(saved, encoder=name), root=root)
    elif saved:
        result = replace(result, encoder=saved.encoder)
    metadata.write_result(result, root=root)
    return result


def _sized(name: str, size: int | None) -> str:
    return str(replace(zoo.parse_spec(name), image_size=size))


def _measure(
    settings: Settings, view_images: int, saved: dict[str, Result], loaded: LoadedEncoder, task: Task
) -> Result | None:
    """The work on one encoder: its new record, or None if the saved one is up to date."""
    extractor, asked = loaded.extractor, _settings_digest(settings, view_images, loaded, task)
    if old := saved.get(loaded.encoder.name):
        made = old.provenance.settings, old.provenance.data_fingerprint, old.provenance.weights_digest
        if made == (asked, task.fingerprint, extractor.network.weights):
            return None
    result = as_result(_rounded(decompose_encoder(settings, loaded, task).to_dict()))
    method = Method(learner=Linear(seed=task.seed, device=str(extractor.device)))
    train, _ = loaded.features(task.train, task.test)
    return replace(
        result,
        statistics=_rounded(statistics(loaded, task, view_images)),
        selection=_rounded(scores(train.values, task.labels, task.train.environments, method)),
        provenance=replace(result.provenance, settings=asked),
    )


def _settings_digest(settings: Settings, view_images: int, loaded: LoadedEncoder, task: Task) -> str:
    """A digest of all that shapes a result but the data, the weights and the hardware."""
    encoder, record = loaded.encoder, loaded.encoder.record
    facts: list[object] = [
        version("riskzoo"),
        [*map(str, settings.parsed_budgets()), settings.draws, task.seed],
        [settings.order, settings.pretrained_on_train, settings.approx, settings.twin_epochs],
        [loaded.extractor.options.get("precision", "auto"), view_images, encoder.readout, encoder.image_size],
        record and [record.architecture, record.readout, vars(record.preprocess), record.augmentation],
    ]
    # Records from before there was a choice of these two stay up to date.
    if (method := [settings.estimator_for(task.labels), task.labels.target.metric]) != ["study", "error"]:
        facts.append(method)
    return digest(json.dumps(facts).encode()).hex()


def _rounded(value: Any) -> Any:
    """Six digits, which read well in a review and are more than any figure here means."""
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(map(_rounded, value))
    return float(f"{value:.6g}") if isinstance(value, float) else value
