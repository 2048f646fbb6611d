"""The records as tables. pandas is imported only when one is asked for."""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import columns, study
from .catalog import design_of, designs
from .choices import UNKNOWN
from .errors import MetadataError
from .measured import COMPONENTS, Result, dataset_folder, datasets, read_results

if TYPE_CHECKING:
    import pandas as pd

Rows = Mapping[str, Mapping[str, Any]]
Groups = Mapping[str, Sequence[str]]

_OF_THE_NETWORK = (
    "architecture",
    "architecture_exact",
    "family",
    "patch_size",
    "n_parameters",
    "z_dim",
    "z_layer",
)


def results_df(
    is_multiindex: bool = True,
    *,
    dataset: str | Sequence[str] = "imagenet",
    as_published: bool = False,
    measured: bool = False,
    root: str | Path | None = None,
) -> pd.DataFrame:
    """Results beside design choices, one row per encoder, indexed by its lower-case name.

    By default, the 169 encoders that Dubois, Hashimoto and Liang (ICML 2023) measured on ImageNet.
    Errors are in percent, lower is better, and what is missing is NaN. `notes` flags doubtful rows.

    Args:
        is_multiindex: Label the columns by (group, name); if False, by name alone.
        dataset: Any data set but ImageNet gives results measured with riskzoo. They have the same columns,
            and the groups `selection`, `uncertainty`, `provenance` and `diagnosis` after them. A list of such
            data sets, or `"all"` of them, gives one table that is indexed by data set and encoder.
        as_published: Leave the study's design facts uncorrected. Its figures are never changed.
        measured: On ImageNet too, give results measured with riskzoo in place of the study's.
        root: The folder that `riskzoo regenerate` wrote to, if not the package's own. Implies `measured`.

    Returns:
        A DataFrame indexed by encoder.

    Examples:
        >>> metadata.results_df()["metrics"]["train_test"].idxmin()
        'clip_vitl14_px336_extracts'
    """
    if not isinstance(dataset, str) or dataset.lower() == "all":
        return _across(dataset, is_multiindex, as_published, measured, root)
    if dataset.lower() == "imagenet" and not measured and root is None:
        records = study.study_designs() if as_published else designs()
        rows = {
            name: columns.design_columns(records[name]) | figures | columns.derived_statistics(figures)
            for name, figures in study.figures(records, as_published=as_published).items()
        }
        return _frame(rows, columns.RESULT_GROUPS, is_multiindex)
    if as_published:
        raise MetadataError("Only the study's ImageNet table is published. Leave out as_published.")
    if not (results := read_results(dataset, root=root)):
        folder = dataset_folder(dataset, root).parent
        present = datasets(root=root)
        others = f" It has: {', '.join(present)}." if present else ""
        raise MetadataError(
            f"No results on {dataset!r} in {folder}.{others} Measure some with `riskzoo regenerate`."
        )
    return tabulate(results, is_multiindex)


def _across(
    asked: str | Sequence[str],
    is_multiindex: bool,
    as_published: bool,
    measured: bool,
    root: str | Path | None,
) -> pd.DataFrame:
    import pandas as pd

    names = datasets(root=root) if isinstance(asked, str) else [*dict.fromkeys(map(str.lower, asked))]
    if not names or "all" in names:
        raise MetadataError("There is no data set to show. Name some, or give 'all' alone.")
    if "imagenet" in names and not isinstance(asked, str) and not measured and root is None:
        raise MetadataError("The study's figures never share a table with measured ones. Leave out imagenet.")
    options: dict[str, Any] = {"as_published": as_published, "measured": True, "root": root}
    tables = {name: results_df(is_multiindex, dataset=name, **options) for name in names}
    return pd.concat(tables, names=["data"])


def tabulate(results: Iterable[Result], is_multiindex: bool = True) -> pd.DataFrame:
    """Measured results as a table like `results_df`'s. An encoder with no design record has NaN there.

    Args:
        results: Results such as `read_results` gives.
        is_multiindex: Label the columns by (group, name); if False, by name alone.

    Returns:
        A DataFrame indexed by encoder.

    Examples:
        >>> metadata.tabulate(metadata.read_results("clothing")).index[0]
        'dinov2_vits14'
    """
    records = designs()
    groups = {group: dict.fromkeys(names) for group, names in columns.RESULT_GROUPS.items()}
    groups["selection"] = dict.fromkeys(["evidence", "logme", "tse", "tse_e", "tse_ema"])
    rows: dict[str, dict[str, Any]] = {}
    for result in results:
        name = result.encoder.lower()
        if name in rows:
            raise MetadataError(f"Two results are named {name!r}. Give each encoder a name of its own.")
        design = design_of(name, records)
        rows[name] = columns.design_columns(design) if design else {}
        if "=" in name:  # A checkpoint of the user's shares only its network with the published weights.
            rows[name] = {key: value for key, value in rows[name].items() if key in _OF_THE_NETWORK}
        for group, cells in _cells(result).items():
            groups.setdefault(group, {}).update(dict.fromkeys(cells))
            rows[name] |= cells
    return _frame(rows, {group: list(names) for group, names in groups.items()}, is_multiindex)


def metadata_dict(drop_missing: bool = True, *, as_published: bool = False) -> dict[str, dict[str, Any]]:
    """Design choices of every encoder, as `{name: {group: {field: value}}}`, under the hub's spelling.

    Args:
        drop_missing: Leave out what the publisher did not report; if False, it is "unknown". What does not
            apply is None either way.
        as_published: Only the 200 encoders that the study describes, uncorrected.

    Returns:
        The nested dictionaries.

    Examples:
        >>> list(metadata.metadata_dict()["dino_rn50"])
    """
    return {
        record.name: {
            group: {
                name: value
                for name in names
                if (value := columns.design_value(record, name)) != UNKNOWN or not drop_missing
            }
            for group, names in columns.DESIGN_GROUPS.items()
        }
        for record in (study.study_designs() if as_published else designs()).values()
    }


def metadata_df(
    is_multiindex: bool = False, is_lower: bool = True, *, as_published: bool = False
) -> pd.DataFrame:
    """Design choices of every encoder, one row each. Missing values are NaN; `metadata_dict` tells why.

    Args:
        is_multiindex: Label the columns by (group, name); if False, by name alone.
        is_lower: Index by the lower-case name, as `results_df` does; if False, by the hub's spelling.
        as_published: Only the 200 encoders that the study describes, uncorrected.

    Returns:
        A DataFrame indexed by encoder.

    Examples:
        >>> metadata.metadata_df().loc["dino_rn50", "epochs"]
    """
    rows = {
        name.lower() if is_lower else name: {
            key: value for group in groups.values() for key, value in group.items()
        }
        for name, groups in metadata_dict(as_published=as_published).items()
    }
    return _frame(rows, columns.DESIGN_GROUPS, is_multiindex, as_is={"augmentations"})


def _cells(result: Result) -> Rows:
    """A result's own cells, by group."""
    uncertainty: dict[str, float | None] = {}
    for name in (*COMPONENTS, "risk", "floor"):
        estimate, column = getattr(result, name), "train_test" if name == "risk" else name
        uncertainty |= {f"{column}_{end}": getattr(estimate, end, None) for end in ("low", "high")}
    provenance: dict[str, Any] = {"dataset": result.dataset} | dataclasses.asdict(result.provenance)
    provenance["dataset_n_classes"] = provenance.pop("n_classes")  # the design has an n_classes too
    provenance |= {f"penalty_{probe}": l2 for probe, l2 in provenance.pop("penalties").items()}
    provenance["reading"] = json.dumps(reading) if (reading := provenance["reading"]) else None
    metrics = {"train_test": result.risk.value}
    for budget, shot in result.few_shot.items():
        metrics[budget] = shot.error
        uncertainty[f"{budget}_spread"] = shot.spread
        provenance[f"{budget}_n_labels"] = shot.n_labels
        provenance[f"{budget}_n_draws"] = shot.n_draws
        provenance[f"{budget}_penalty"] = shot.penalty
    return {
        "risk_decomposition": {name: getattr(getattr(result, name), "value", None) for name in COMPONENTS},
        "metrics": metrics,
        "hyperparameters": {"z_dim": provenance.pop("z_dim")},
        "metadata": {"notes": " ".join(result.notes) or None},
        "statistics": columns.derived_statistics(result.statistics) | result.statistics,
        "selection": result.selection,
        "uncertainty": uncertainty,
        "provenance": provenance,
        "diagnosis": {"baseline": result.baseline, "knn_error": result.knn, "advice": result.advice},
    }


def _frame(rows: Rows, groups: Groups, is_multiindex: bool, as_is: Iterable[str] = ()) -> pd.DataFrame:
    import pandas as pd

    index = pd.Index(sorted(rows), name="enc")
    ordered = [rows[name] for name in index]
    data = {}
    for group, names in groups.items():
        for name in names:
            values, dtype = _typed(name, [row.get(name) for row in ordered], name in as_is)
            data[(group, name) if is_multiindex else name] = pd.Series(values, index, dtype)
    return pd.DataFrame(data)


def _typed(name: str, values: list[Any], as_is: bool) -> tuple[list[Any], str | None]:
    """A column's cells with NaN for None, and its dtype: the narrowest that can hold NaN if it has to."""
    complete = None not in values
    if name in columns.TEXT and not as_is:
        values = [None if value is None else str(value) for value in values]
        dtype = None if any(values) else "object"  # pandas picks its own dtype for text
    elif name in columns.TRUTH or as_is:
        dtype = "bool" if complete and not as_is else "object"
    else:
        dtype = "int64" if complete and name in columns.WHOLE else "float64"
    return [float("nan") if value is None else value for value in values], dtype
