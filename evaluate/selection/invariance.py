"""`invariance`: how well each encoder carries over between the environments of the user's images."""

import warnings
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from importlib.metadata import version
from typing import Any, Unpack

import numpy as np
import pandas as pd

from ...zoo import ZooError
from ..data.images import ImageSet, UnreadableImageError
from ..data.load import load_training_set
from ..errors import InputError
from ..features.extract import ExtractionOptions, Extractor
from ..features.jobs import run_jobs
from ..features.specs import Encoder, by_backbone, resolve_encoders
from .held_out import Labels, measure

_FIGURES = (
    "worst_error",
    "worst_error_se",
    "worst_env",
    "in_distribution_error",
    "gap",
    "p_value",
    "errors",
    "standard_errors",
    "converged",
)


def invariance(
    encoders: Any,
    data: Any,
    *,
    environments: Any = None,
    image_size: int | None = None,
    seed: int = 0,
    skip_unreadable: bool = False,
    ray: str | None = None,
    **options: Unpack[ExtractionOptions],
) -> pd.DataFrame:
    """Measure each encoder with every environment held out in turn.

    Args:
        encoders: Names, patterns or modules, as for `select`.
        data: Labelled images in folders ENVIRONMENT/CLASS/image, or a manifest with a column `env`. A test
            split is never used.
        environments: Each image's environment, for data that do not name it, such as a Dataset.
        image_size: For names that give no size themselves.
        seed: Of the folds and the tuning.
        skip_unreadable: Leave out images that cannot be decoded.
        ray: Run each backbone as a task on this Ray cluster: an address, `"auto"` or `"local"`.
        options: See `ExtractionOptions`.

    Returns:
        A row per encoder, the lowest `worst_error` first, with the fields of `Invariance` and what made the
        features. An encoder that could not be measured comes last, with the reason in `failure`. `attrs` has
        the `rows` of each environment, the seed, the data's fingerprint and the version.

    >>> invariance(["dinov2_vits14", "sup_rn*_a1"], "hospitals/")[["worst_error", "gap", "p_value"]]
    """
    candidates = resolve_encoders(encoders, image_size=image_size)
    images = load_training_set(
        data, skip_unreadable=skip_unreadable, environments=True if environments is None else environments
    )
    labels = Labels.of(images.labels, images.environments, len(images))
    fingerprint = images.fingerprint  # Taken first, so that no worker has to read every image for it.
    work = partial(_measure_backbone, images, labels, seed, options)
    rows: dict[str, dict[str, Any]] = {}
    failures: dict[str, Exception] = {}
    for group, outcome in run_jobs(work, by_backbone(candidates), ray=ray):
        if not isinstance(outcome, Exception):
            rows |= outcome
        elif isinstance(outcome, UnreadableImageError):
            raise outcome
        else:
            failures |= {encoder.name: outcome for encoder in group}
    if not rows:
        raise next(iter(failures.values()))
    for name, error in failures.items():
        reason = str(error) if isinstance(error, InputError | ZooError) else repr(error)
        warnings.warn(f"{name} is left out: {reason}", stacklevel=2)
        rows[name] = {"failure": reason}

    names = pd.Index([encoder.name for encoder in candidates], name="encoder")
    table = pd.DataFrame([rows[name] for name in names], index=names).sort_values(
        "worst_error", kind="stable"
    )
    table.attrs = {
        "rows": labels.by_environment(np.bincount(labels.env)),
        "seed": seed,
        "data_fingerprint": fingerprint,
        "version": version("riskzoo"),
    }
    return table


def _measure_backbone(
    images: ImageSet, labels: Labels, seed: int, options: ExtractionOptions, group: Sequence[Encoder]
) -> dict[str, dict[str, Any]]:
    rows = {}
    for encoder, [features] in zip(group, Extractor(group, **options).extract(images), strict=True):
        found = measure(features.values, labels, seed, options.get("device", "auto"))
        figures = {name: getattr(found, name) for name in _FIGURES}
        rows[encoder.name] = figures | asdict(features.origin) | {"failure": None}
    return rows
