"""`invariance`: how well each encoder carries over between the environments of the user's images."""

from dataclasses import replace
from importlib.metadata import version
from typing import Any, Unpack

import numpy as np
import pandas as pd

from ..data.task import Task
from ..errors import reason
from ..features.options import Options, shows_options
from ..features.runner import LoadedEncoder
from ..learners.linear import Linear
from ..route import open_route
from .environments import check_environments, measure

_FIGURES = (
    "worst_error", "worst_error_se", "worst_env", "in_distribution_error", "gap", "p_value", "errors",
    "standard_errors", "converged", "mean_error",
)  # fmt: skip


@shows_options
def invariance(
    encoders: Any,
    data: Any,
    *,
    environments: Any = None,
    image_size: int | None = None,
    seed: int = 0,
    skip_unreadable: bool = False,
    ray: str | None = None,
    **options: Unpack[Options],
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
        options: See `Options`.

    Returns:
        A row per encoder, the lowest `worst_error` first, with the fields of `Invariance` and what made the
        features. An encoder that could not be measured comes last, with the reason in `failure`. `attrs` has
        the `rows` of each environment, the seed, the data's fingerprint and the version.

    Examples:
        >>> evaluate.invariance("sup_rn18_a1@64", "hospitals/")[["worst_error", "gap", "p_value"]]
    """
    options.setdefault("env_folders", environments is None)
    route = open_route(
        encoders, data, testing="use all", environments=environments,
        image_size=image_size, seed=seed, skip_unreadable=skip_unreadable, ray=ray, **options,
    )  # fmt: skip
    task = route.task.with_environments()
    task.labels.require_classes("invariance")
    check_environments(task.labels)
    outcomes = replace(route, task=task).run(_measure_encoder)
    failures = {name: {"failure": reason(error)} for name, error in outcomes.failures.items()}
    rows = outcomes.successes() | failures
    table = pd.DataFrame(rows.values(), pd.Index(rows, name="encoder")).sort_values(
        "worst_error", kind="stable"
    )
    table.attrs = {
        "rows": dict(
            zip(task.labels.environments, np.bincount(np.asarray(task.labels.env)).tolist(), strict=True)
        ),
        "seed": seed,
        "data_fingerprint": task.fingerprint,
        "version": version("riskzoo"),
    }
    return table


def _measure_encoder(loaded: LoadedEncoder, task: Task) -> dict[str, Any]:
    [features] = loaded.features(task.train)
    found = measure(features.values, task.labels, Linear(seed=task.seed, device=str(loaded.extractor.device)))
    return {name: getattr(found, name) for name in _FIGURES} | vars(features.origin) | {"failure": None}
