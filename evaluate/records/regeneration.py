"""Measure encoders on a data set and keep a record of each, doing only what is not up to date."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal

from ... import metadata
from ...metadata import Result
from ..analysis.table.decompositions import as_result
from ..data.images import digest
from ..features.extract import Extractor
from ..features.jobs import run_jobs
from ..features.specs import Encoder, by_backbone
from ..risk.from_images import Study
from .statistics import VIEW_IMAGES, augmented_statistics, class_statistics, scores

_Job = tuple[Sequence[Encoder], dict[str, Result]]


@dataclass(frozen=True)
class Outcome:
    """What became of one encoder: its `result`, the record that was `saved` before, or its `error`."""

    encoder: str
    status: Literal["written", "up to date", "checked", "failed"]
    result: Result | None = None
    saved: Result | None = None
    error: Exception | None = None


@dataclass(frozen=True, eq=False)
class Regeneration:
    """A `study` whose results are recorded under the name `dataset`."""

    study: Study
    dataset: str
    root: Path | None = None
    view_images: int = VIEW_IMAGES

    def run(
        self, encoders: Sequence[Encoder], *, write: bool = True, force: bool = False, ray: str | None = None
    ) -> Iterator[Outcome]:
        """Measure, and write each record as it arrives. Without `write`, measure everything and only report.

        Only this process reads and writes records, so Ray's workers need not see their folder.
        """
        saved = {
            encoder.name: record
            for encoder in encoders
            if not force and (record := metadata.read_result(encoder.name, self.dataset, root=self.root))
        }
        trusted = saved if write else {}
        jobs = [
            (group, {e.name: trusted[e.name] for e in group if e.name in trusted})
            for group in by_backbone(encoders)
        ]
        _ = self.study.splits.fingerprint  # Taken here, so that no worker has to read every image for it.
        for (group, _records), measured in run_jobs(self.measure, jobs, ray=ray):
            for name in (encoder.name for encoder in group):
                if isinstance(measured, Exception):
                    yield Outcome(name, "failed", error=measured)
                elif name not in measured:
                    yield Outcome(name, "up to date", saved[name], saved[name])
                else:
                    if write:
                        metadata.write_result(measured[name], root=self.root)
                    yield Outcome(name, "written" if write else "checked", measured[name], saved.get(name))

    def measure(self, job: _Job) -> dict[str, Result]:
        """The results of those encoders of one backbone whose record is missing or stale."""
        (group, saved), study = job, self.study
        extractor = Extractor(group, **study.options)
        stale = [e for e in group if not self._is_current(saved.get(e.name), e, extractor.network.weights)]
        if not stale:
            return {}
        if len(stale) < len(group):
            extractor = Extractor(stale, **study.options)
        splits, seed, results = study.splits, study.settings.seed, []
        for encoder, (decomposition, train, test) in zip(stale, study.run(extractor), strict=True):
            result = as_result(_rounded(decomposition.to_dict()))
            statistics = class_statistics("train", train, splits.y_train, seed)
            results.append(
                replace(
                    result,
                    dataset=self.dataset.lower(),
                    statistics=statistics | class_statistics("test", test, splits.y_test, seed),
                    selection=_rounded(scores(train, splits.y_train, seed, study.settings.device)),
                    provenance=replace(result.provenance, settings=self._settings(encoder)),
                )
            )
        side, known = int(results[0].provenance.image_size or 0), [result.statistics for result in results]
        augmented = augmented_statistics(extractor, splits, side, known, self.view_images, seed)
        return {
            result.encoder: replace(result, statistics=_rounded(result.statistics | more))
            for result, more in zip(results, augmented, strict=True)
        }

    def _is_current(self, record: Result | None, encoder: Encoder, weights: str | None) -> bool:
        if record is None:
            return False
        recorded = (
            record.provenance.settings,
            record.provenance.data_fingerprint,
            record.provenance.weights_digest,
        )
        return recorded == (self._settings(encoder), self.study.splits.fingerprint, weights)

    def _settings(self, encoder: Encoder) -> str:
        """A digest of all that shapes a result but the data, the weights and the hardware."""
        study, record = self.study, encoder.record
        facts = [
            version("riskzoo"),
            [*map(str, study.settings.parsed_budgets()), study.settings.draws, study.settings.seed],
            [study.settings.order, study.settings.pretrained_on_train, study.approx, study.twin_epochs],
            [study.options.get("precision", "auto"), self.view_images, encoder.readout, encoder.image_size],
            record and [record.architecture, record.readout, vars(record.preprocess), record.augmentation],
        ]
        return digest(json.dumps(facts).encode()).hex()


def _rounded(value: Any) -> Any:
    """Six digits, which read well in a review and are more than any figure here means."""
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(map(_rounded, value))
    return float(f"{value:.6g}") if isinstance(value, float) else value
