"""The best encoders for a label budget, from results that are already there."""

import re
import warnings
from collections.abc import Container
from dataclasses import replace

import pandas as pd

from ... import zoo
from ...metadata import budget_column, costs, designs, errata, reported_errors
from ..errors import InputError, listing
from .by_kind import errors_by_kind
from .law import interpolate
from .table.budgets import FULL
from .table.cells import NAME
from .table.filters import filter_rows
from .table.flat import Results, as_table, is_across, require
from .table.units import require_classes


def recommend(
    results: Results = None,
    *,
    shots: int | None = None,
    max_params: float | str | None = None,
    commercial: bool = False,
    top: int | None = 10,
    reported: bool | None = None,
    kind: str | None = None,
    max_gflops: float | None = None,
) -> pd.DataFrame:
    """The encoders with the lowest error at a label budget, best first. Nothing is downloaded.

    Args:
        results: By default the study's, on ImageNet. `evaluate.select` ranks the names on your own data.
        shots: Labels per class; by default all the labels.
        max_params: The largest size, as a number or as text such as "100M".
        commercial: Keep only licences that are known to allow commercial use.
        top: How many to return; None for all.
        reported: Whether to add the newer encoders, with the ImageNet errors that their publishers or others
            report. These exist only for all the labels. By default they are added if `results` is not given.
        kind: A kind of data, such as "fine-grained", "industrial", "medical" or "any", in place of `results`.
            Each `source` of figures then gives its own `top` encoders, by their mean error on such data.
        max_gflops: The most that one image may cost, in billions of operations.

    Returns:
        By encoder: `error`, in percent or a number's own unit; `basis`, which is "measured", "reported", or
        "predicted" by the scaling law through the encoder's measured budgets; `n_parameters`, `z_dim`,
        `gflops`, `license`, `loader` and `notes`, which give the source of a reported figure. Results on
        several data sets give each encoder's mean error, if it has them all.

    Examples:
        >>> analysis.recommend(shots=5, top=1).index[0]
        'msn_vitl7_ep200'
    """
    if any(count is not None and (count < 1 or count % 1) for count in (shots, top)):
        raise InputError("shots and top must be whole numbers from 1.")
    if kind is None:
        ranked = _from_results(results, shots, results is None if reported is None else reported)
    elif results is None and shots is None:
        ranked = errors_by_kind(kind)
    else:
        raise InputError(
            "A kind of data has figures of its own, each at one budget. Leave out shots and results."
        )
    ranked = ranked.assign(gflops=_gflops(ranked.index))
    if max_gflops is not None and len(unknown := ranked.index[ranked["gflops"].isna()]):
        warnings.warn(f"Left out {listing(unknown)}, whose cost is not known.", stacklevel=2)
    where = [] if max_gflops is None else [f"gflops<={max_gflops}"]
    ranked = filter_rows(
        ranked.dropna(subset="error"), where=where, max_params=max_params, commercial=commercial
    )
    columns = ["error", "basis", "n_parameters", "z_dim", "gflops", "license", "loader", "notes"]
    if kind is None:
        return ranked.sort_values("error", kind="stable")[columns].iloc[:top]
    sources = (rows for _, rows in ranked.groupby("source", sort=False))
    return pd.concat(
        rows.sort_values("error", kind="stable")[["source", *columns]].iloc[:top] for rows in sources
    )


def _gflops(names: pd.Index) -> pd.Index:
    """Each encoder's cost at its own size. It is missing at any other, and for the user's module."""
    counted, records = costs(), map(zoo.record, zoo.names())
    known = {each.name: counted.get(f"{each.architecture}@{each.preprocess.crop}") for each in records}
    return names.str.replace(r":[^@]*", "", regex=True).map(known).astype(float)


def _from_results(results: Results, shots: int | None, reported: bool) -> pd.DataFrame:
    table = as_table(results, across=True)
    if is_across(table):
        parts = _each_dataset(table, shots)
        errors = pd.concat([part["error"] for part in parts], axis="columns")
        return parts[0].assign(error=errors.mean(axis="columns", skipna=False), notes=None)
    # A published row that has the name of other weights than it was measured on gets their name.
    renamed = {old: new for old, new in errata().renamed.items() if table["is_published"].get(old, False)}
    table = table.rename(index=renamed).assign(**{NAME: lambda rows: rows.index})
    if shots is not None:
        require_classes(table, "A budget of labels per class")
    if reported:
        require_classes(table, "A comparison with errors on ImageNet")
    column = FULL if shots is None else budget_column(shots=int(shots))
    measured = table.get(column, pd.Series(float("nan"), table.index))
    errors = measured
    if shots is not None and measured.isna().any():
        errors = measured.fillna(interpolate(table, _n_labels(table, shots)))
    ranked = table.assign(
        error=errors,
        basis=measured.notna().map({True: "measured", False: "predicted"}),
        loader=loaders(table),
    )
    if shots is None and reported:
        others = _reported()
        known = others.index.str.partition(":").get_level_values(0).isin(ranked.index)
        ranked = pd.concat([ranked, others[~known]]).rename_axis(table.index.name)
    return ranked


def _each_dataset(table: pd.DataFrame, shots: int | None) -> list[pd.DataFrame]:
    """The errors on each data set that has any at this budget. The others are named."""
    parts, refusals = [], {}
    for name, rows in table.groupby("dataset"):
        try:
            parts.append(_from_results(rows, shots, reported=False))
        except InputError as error:
            refusals[name] = error
    if not parts:
        raise next(iter(refusals.values()))
    for name, reason in refusals.items():
        warnings.warn(f"Left out {name}, which gives no error at this budget. {reason}", stacklevel=4)
    return parts


def _reported() -> pd.DataFrame:
    records = designs()
    rows = {
        name: {
            "error": figure.error,
            "basis": "reported",
            **{fact: getattr(records[name], fact) for fact in ("n_parameters", "z_dim", "license")},
            "loader": zoo.Spec(name).loader,
            "notes": f"Reported at {figure.source}. {figure.protocol}",
        }
        for name, figure in reported_errors().items()
    }
    own = pd.DataFrame.from_dict(rows, orient="index").astype({"n_parameters": "Int64", "z_dim": "Int64"})
    probed = errors_by_kind("any").query("source == 'Efficient probing'").drop(columns="source")
    return pd.concat([own, probed.drop(own.index, errors="ignore")])


def loaders(table: pd.DataFrame) -> list[str | None]:
    """The call that loads each encoder as it was measured; None for the user's module."""
    known = designs()
    rows = table.reindex(columns=[NAME, "image_size", "framing"]).itertuples(index=False)
    return [_loader(name, size, framing, known) for name, size, framing in rows]


def _loader(encoder: str, image_size: float, framing: object, known: Container[str]) -> str | None:
    try:
        spec = zoo.parse_spec(encoder)
    except zoo.ZooError:
        return None
    # The names come from a file, and the call is there to be pasted, so it must hold no other code.
    is_loadable = spec.name in known or spec.name.startswith("timm/")
    if not ((is_loadable or spec.is_foreign) and re.fullmatch(r"[\w./+:@=,~-]+", str(spec))):
        return None
    if image_size > 0 and not (spec.name in known and image_size == zoo.record(spec.name).preprocess.crop):
        spec = replace(spec, image_size=int(image_size))
    return replace(spec, framing="whole" if str(framing) == "whole" else None).loader


def _n_labels(table: pd.DataFrame, shots: int) -> pd.Series:
    require(table, "dataset_n_classes", "A prediction")
    most = (table["n_train"] // table["dataset_n_classes"]).max()
    if shots > most:
        raise InputError(
            f"These results rest on {most:,.0f} labels per class, fewer than {shots:,}. "
            "Leave out shots to rank by the error with all labels."
        )
    return shots * table["dataset_n_classes"]
