"""Results measured with riskzoo: their schema, and one file per data set and encoder."""

import dataclasses
import math
import os
import re
import warnings
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import quote

from ..zoo.reader import Count, dump, matching
from .errors import MetadataError
from .schema import PACKAGE, READER, Amount, Percent

RESULTS = PACKAGE / "results"
# Version 2 added the estimator, the metric and what they yield. Version 1 is the study's estimator.
RESULT_SCHEMA = 2
COMPONENTS = ("approx", "usability", "probe_gen", "enc_gen")
SPLITS = ("train", "test", "trainaug", "testaug", "trainrealaug", "testrealaug")
BUDGET = re.compile(
    r"train-(?:nperclass-(?P<shots>\d+)|balsbst-ntrain(?P<fraction>\d+(?:\.\d*)?(?:e-\d+)?))_test"
)

Budget = Annotated[str, matching(BUDGET.pattern, "a budget such as train-nperclass-5_test")]
Statistic = Annotated[str, matching(rf"({'|'.join(SPLITS)})_\w+", "a split and a statistic, as in train_nc1")]
Score = Annotated[str, matching(r"[a-z]\w*", "a name in lower case")]


@dataclass(frozen=True)
class Estimate:
    """A figure in percent, and the ends of its confidence interval."""

    value: float
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True, kw_only=True)
class FewShot:
    """The test error with few labels, in percent: the mean and standard deviation over draws of them."""

    error: Percent
    spread: Amount | None = None
    n_labels: Count
    n_draws: Count | None = None
    penalty: Amount | None = None  # the median L2 penalty over the draws


@dataclass(frozen=True, kw_only=True)
class Provenance:
    """What a result was measured on, and how. None stands for what features given as arrays cannot tell.

    A field that is added to any of these records needs a default, so that older files still open.
    """

    riskzoo_version: str
    settings: str  # a fingerprint of every setting, to tell whether the result is up to date
    data_fingerprint: str
    weights_digest: str | None
    readout: str | None
    image_size: Count | None
    precision: str | None
    seed: int
    penalties: dict[str, Amount]  # the L2 penalty of each probe
    converged: bool
    n_train: Count
    n_test: Count
    n_classes: Count
    n_fit: Count  # the number of labels that the held-out error stands for
    z_dim: Count
    estimator: Literal["curve", "study"] = "study"
    metric: Literal["error", "balanced"] = "error"
    backend: str | None = None  # what ran the network: torch or openvino
    reading: dict[str, Any] = field(default_factory=dict)  # how deep or many-channel images became pixels


@dataclass(frozen=True, kw_only=True)
class Result:
    """One encoder on one data set. Where `approx` is None, `usability` includes it."""

    encoder: str
    dataset: str
    approx: Estimate | None
    usability: Estimate
    probe_gen: Estimate
    enc_gen: Estimate
    risk: Estimate
    floor: Estimate | None = None  # approx + usability
    baseline: Percent | None = None  # the error of always answering the commonest class
    knn: Percent | None = None  # the error of the nearest neighbours' vote
    advice: str | None = None
    few_shot: dict[Budget, FewShot] = field(default_factory=dict)
    statistics: dict[Statistic, float | None] = field(default_factory=dict)
    selection: dict[Score, float | None] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    provenance: Provenance

    @classmethod
    def from_dict(cls, data: object, where: str = "result") -> "Result":
        """The result that nested dicts describe, as `dataclasses.asdict` gives them.

        A field with a default may be absent. A MetadataError names `where` and the field that is wrong.
        """
        return READER.build(cls, data, f"{where}: ")


def budget_column(*, shots: int | None = None, fraction: float | None = None) -> str:
    """The study's column name for `shots` labels per class, or for a `fraction` of the labels.

    Args:
        shots: Labels per class.
        fraction: A share of the labels, from 0 to 1, in place of `shots`.

    Returns:
        The name of the column.

    Examples:
        >>> metadata.budget_column(shots=5)
        'train-nperclass-5_test'
    """
    if (shots is None) == (fraction is None):
        raise MetadataError("A budget is either shots or a fraction. Give one of the two.")
    return f"train-nperclass-{shots}_test" if fraction is None else f"train-balsbst-ntrain{fraction:g}_test"


def column_budget(column: str) -> tuple[int | None, float | None]:
    """The `(shots, fraction)` that `budget_column` made a name from.

    Args:
        column: The name of a column of results.

    Returns:
        `(shots, fraction)`. Both are None for a column that is no budget.

    Examples:
        >>> metadata.column_budget("train-nperclass-5_test")
        (5, None)
    """
    if (found := BUDGET.fullmatch(column)) is None:
        return None, None
    return (int(found["shots"]), None) if found["shots"] else (None, float(found["fraction"]))


def datasets(*, root: str | Path | None = None) -> list[str]:
    """The sorted names of the data sets that have saved results, under `root` or in the package.

    Args:
        root: The folder that `riskzoo regenerate` wrote to. By default the package's own results.

    Returns:
        Their names, sorted.

    Examples:
        >>> "clothing" in metadata.datasets()
        True
    """
    folder = Path(RESULTS if root is None else root).expanduser()
    return sorted({path.parent.name for path in folder.glob("[!.]*/[!.]*.yaml")})


def dataset_folder(dataset: str, root: str | Path | None = None) -> Path:
    """The folder of a data set's results.

    Args:
        dataset: The name of the data set, in any case.
        root: The folder that `riskzoo regenerate` wrote to. By default the package's own results.

    Returns:
        The folder, which need not exist.

    Examples:
        >>> metadata.dataset_folder("clothing").name
        'clothing'
    """
    if not re.fullmatch(r"\w[\w.+-]{0,59}", dataset):
        raise MetadataError(
            f"{dataset!r} cannot name a data set. Use up to 60 letters, digits and _ . + -, as in cifar-10."
        )
    folder = Path(RESULTS if root is None else root).expanduser() / dataset.lower()
    if (real := folder.resolve()).is_relative_to(PACKAGE) and real.parent != RESULTS:
        raise MetadataError(f"{folder} is among riskzoo's own records. Name another root for results.")
    return folder


def write_result(result: Result, *, root: str | Path | None = None) -> Path:
    """Check a result and save it. The same result gives the same bytes, and a crash never leaves half a file.

    A NaN among the statistics or selection scores is saved as missing.

    Args:
        result: What to save.
        root: The folder to save it under. By default the package's own results.

    Returns:
        The file that was written.

    Examples:
        >>> metadata.write_result(metadata.read_result("sup_rn18_a1", "clothing"), root="results")
    """
    path = _path(result.encoder, result.dataset, root)
    checked = _checked(_plain(dataclasses.asdict(result)), path)
    text = dump({"schema": RESULT_SCHEMA} | dataclasses.asdict(checked))
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("xb") as stream:
            stream.write(text.encode())
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    return path


def read_result(encoder: str, dataset: str, *, root: str | Path | None = None) -> Result | None:
    """The saved result of an encoder on a data set.

    Args:
        encoder: The name that the result was saved under.
        dataset: The name of the data set, in any case.
        root: The folder that `riskzoo regenerate` wrote to. By default the package's own results.

    Returns:
        The result, or None if there is none.

    Examples:
        >>> metadata.read_result("sup_rn18_a1", "clothing").risk.value
    """
    path = _path(encoder, dataset, root)
    return _read(path) if path.exists() else None


def read_results(dataset: str, *, root: str | Path | None = None) -> list[Result]:
    """Every saved result on a data set. Warns if they do not compare.

    Args:
        dataset: The name of the data set, in any case.
        root: The folder that `riskzoo regenerate` wrote to. By default the package's own results.

    Returns:
        The results, in the order of the encoders' names.

    Examples:
        >>> [result.encoder for result in metadata.read_results("clothing")]
    """
    results = [_read(path) for path in sorted(dataset_folder(dataset, root).glob("[!.]*.yaml"))]
    if len(kinds := {result.provenance.data_fingerprint: result.encoder for result in results}) > 1:
        warnings.warn(
            f"The results on {dataset!r} come from different data (see {', '.join(kinds.values())}), "
            "so they cannot be compared. Regenerate them on the same data.",
            stacklevel=2,
        )
    for fact in ("estimator", "metric"):
        if len(kinds := {getattr(result.provenance, fact): result.encoder for result in results}) > 1:
            examples = ", ".join(f"{kind} for {encoder}" for kind, encoder in kinds.items())
            warnings.warn(
                f"The results on {dataset!r} differ in their {fact} ({examples}), so they cannot be "
                f"compared. Regenerate them with one {fact}.",
                stacklevel=2,
            )
    return results


def _path(encoder: str, dataset: str, root: str | Path | None) -> Path:
    # Quoting keeps `timm/resnet18` in one file name, and a name that starts with a dot in sight.
    stem = re.sub(r"^\.", "%2E", quote(encoder.lower(), safe=""))
    if not 0 < len(stem) <= 240:
        raise MetadataError(f"{encoder!r} cannot name an encoder's file. Use a name of 1 to 80 letters.")
    return dataset_folder(dataset, root) / f"{stem}.yaml"


def _read(path: Path) -> Result:
    result = _checked(READER.read(path, RESULT_SCHEMA), path)
    if (expected := _path(result.encoder, result.dataset, path.parent.parent)) != path:
        raise MetadataError(f"{path}: holds {result.encoder} on {result.dataset}. Move it to {expected}.")
    return result


def _checked(data: object, path: Path) -> Result:
    result = Result.from_dict(data, str(path))
    total = sum(part.value for name in COMPONENTS if (part := getattr(result, name)))
    if not math.isclose(total, result.risk.value, abs_tol=1e-3):
        raise MetadataError(
            f"{path}: risk: {result.risk.value:g} is not the components' sum, {total:g}. Measure it again."
        )
    return result


def _plain(value: Any) -> Any:
    """NumPy's scalars as Python's, and NaN as None."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if hasattr(value, "item"):
        value = value.item()
    return None if isinstance(value, float) and math.isnan(value) else value
