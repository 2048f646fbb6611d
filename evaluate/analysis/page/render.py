"""One self-contained HTML page of a results table."""

import base64
import hashlib
import math
import os
from collections.abc import Mapping
from datetime import date
from importlib.metadata import version
from pathlib import Path
from typing import Any, Unpack

import jinja2
import pandas as pd

from ...errors import InputError, KeywordError, listing
from ...features.options import Options, shows_options, split_options
from ...fitted import FittedClassifier
from ...risk.causes import diagnose
from ...risk.result import COMPONENTS, Decomposition
from ...targets.base import Target
from ..across import first_encoders, grid_as_text
from ..extrapolation import FACTORS, forecasts
from ..palette import COLORS, FAINT
from ..plots.figures import MAX_BARS
from ..table.budgets import FULL
from ..table.flat import Results, as_table, dataset_name, is_across
from ..table.units import error_unit, gap_unit, target_of
from .answer import answer
from .drawings import drawings
from .labels import doubtful_labels
from .leaderboard import MISSING, leaderboard
from .mistakes import mistakes
from .paths import PathHider, short_path
from .thumbnails import THUMBNAIL_CHARACTERS, Thumbnails

_TEMPLATES = Path(__file__).with_name("templates")
_MAX_SENTENCES = 12
_PROVENANCE = (
    "dataset", "label_type", "n_train", "n_test", "dataset_n_classes", "data_fingerprint", "weights_digest",
    "readout", "image_size", "precision", "backend", "reading", "seed", "estimator", "metric", "order",
    "approx_source", "converged", "riskzoo_version",
)  # fmt: skip


@shows_options
def report(
    results: "Results | FittedClassifier" = None,
    *,
    title: str | None = None,
    pictures: bool = True,
    classifier_file: str = "model.safetensors",
    data: Any = None,
    test: Any = None,
    seed: int | None = None,
    image_size: int | None = None,
    skip_unreadable: bool = False,
    ray: str | None = None,
    **options: Unpack[Options],
) -> str:
    """One HTML page that says which encoder to take, why it errs, and where.

    It fetches nothing, and holds no absolute path.

    Args:
        results: What `decompose` or `fit` returned; or a table of results or its file, which has no classes
            or pictures to show. By default the study's results on ImageNet.
        title: The page's heading. By default it names the data and the date.
        pictures: False leaves out the thumbnails of your images. Their file names stay.
        classifier_file: The name of the saved classifier, for the lines that apply it.
        data: The images that `decompose` or `fit` was given. If their labels are classes, the page then lists
            the training labels that look wrong, judged from the features in the cache. Leave it out to skip
            that. The keywords from here on go with `data`: give those that the run had.
        test: The test images, if they were given apart.
        seed: Of the split. By default the run's.
        image_size: May be handed on with the run's other keywords. The run's encoder keeps its own size.
        skip_unreadable: Leave out images that cannot be decoded.
        ray: Extract any features that the cache lacks on this Ray cluster.
        options: See `Options`.

    Returns:
        The page, to be saved as UTF-8.

    Examples:
        >>> result = evaluate.decompose("sup_rn18_a1@64", "photos/")
        >>> Path("report.html").write_text(analysis.report(result, data="photos/"), encoding="utf-8")
    """
    split_options(options)
    named = {"test": test, "seed": seed, "skip_unreadable": skip_unreadable or None, "ray": ray}
    reading = {name: value for name, value in named.items() if value is not None} | dict(options)
    if reading and data is None:
        raise KeywordError(f"{listing(reading)} has no effect without data. Pass data, or leave it out.")
    fitted = results if isinstance(results, FittedClassifier) else None
    results = results.decomposition if isinstance(results, FittedClassifier) else results
    table = as_table(results, across=True).sort_values(FULL, kind="stable")
    if len(table) > MAX_BARS:
        raise InputError(f"A page holds {MAX_BARS} encoders, not {len(table):,}. Choose fewer.")
    tried = fitted.tried["candidate"] if fitted else ()
    hider = PathHider([*table.index, *table.get("approx_source", ()), *tried])
    table = hider.table(table)
    best = answer(table, fitted, short_path(classifier_file))
    run, thumbnails = _best_run(results) if best else None, Thumbnails(THUMBNAIL_CHARACTERS * pictures)
    predictions = fitted.predictions if fitted else run and run.predictions
    encoder = run.classifier.encoder if run and run.classifier else None
    if data is not None and encoder is None:
        raise InputError("With data, the results must be those of one call of decompose or fit on images.")
    target, labels = run.target if run else target_of(table), None
    if run and encoder and data is not None and target.is_exclusive:
        as_run = {"seed": run.provenance.seed, "as_published": run.estimator == "study"}
        labels = doubtful_labels(encoder, data, thumbnails, **as_run | reading)
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        finalize=hider.hide,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    has_board, (plots, left_out) = len(table) > 1 or not best, drawings(table)
    scripts = ["page.js", "leaderboard.js"] if has_board else ["page.js"]
    script = "".join((_TEMPLATES / name).read_text(encoding="utf-8") for name in scripts)
    return environment.get_template("page.html").render(
        title=title or _title(table, data, is_run=bool(best)),
        has_board=has_board,
        version=version("riskzoo"),
        script=script,
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        colors=COLORS | {"unsplit": FAINT},
        best=best,
        target=target,
        error_unit=error_unit(target.unit),
        gap_unit=gap_unit(target.unit),
        remarks=list(dict.fromkeys("\n".join(table["remarks"].dropna()).splitlines())),
        mistakes=mistakes(predictions, target, thumbnails) if isinstance(predictions, pd.DataFrame) else None,
        labels=labels,
        across=grid_as_text(first_encoders(table, FULL, None, descending=False), MISSING)
        if is_across(table)
        else None,
        # The best encoder's verdict is at the top already.
        diagnoses=_names_by_text(_diagnoses(table[1:] if best and best["verdict"] else table, target)),
        notes=_names_by_text(_unsaid_notes(table, best)),
        forecasts=forecasts(table),
        factors=FACTORS,
        risks=table[FULL].to_dict(),
        n_published=table["is_published"].sum(),
        plots=plots,
        # Most of the plots are of the study's many encoders, and nobody misses them in a run of a few.
        left_out=left_out if table["is_published"].any() else [],
        **leaderboard(table),
        **_provenance(table),
    )


def _title(table: pd.DataFrame, data: Any, *, is_run: bool) -> str:
    if not is_run:
        return f"Risk decomposition on {dataset_name(table)}"
    paths = [
        each for each in (data if isinstance(data, list) else [data]) if isinstance(each, str | os.PathLike)
    ]
    names = [Path(os.path.abspath(each)).name for each in paths]  # noqa: PTH100 - a link keeps its own name
    today = date.today()
    name = " and ".join(names) if 0 < len(names) < 4 else dataset_name(table)
    return f"Report on {name}, {today.day} {today:%B %Y}"


def _unsaid_notes(table: pd.DataFrame, best: dict[str, Any] | None) -> pd.Series:
    """Each encoder's notes, without the cautions of the verdict."""
    notes = table["notes"].dropna()
    for heading, text in best["verdict"] if best else ():
        if heading == "Caution":
            notes = notes.map(lambda each, said=text: each.replace(said, "").strip())
    return notes[notes != ""]


def _best_run(results: object) -> Decomposition | None:
    """The decomposition with the lowest error; None for a table or a file."""
    if isinstance(results, Mapping):
        results = list(results.values())
    if isinstance(results, list | tuple):
        results = min(results, key=lambda run: run.risk)
    return results if isinstance(results, Decomposition) else None


def _diagnoses(table: pd.DataFrame, target: Target) -> pd.Series:
    """A sentence per encoder, with its run's advice if it has any.

    Of many by the study's estimator, those with the same largest component share one, on their mean.
    """
    parts = table[list(COMPONENTS)].fillna(
        {"usability": table["training_error"].where(table["approx"].isna())}
    )
    if len(table) <= _MAX_SENTENCES or (table["estimator"] == "curve").any():
        return pd.Series(
            {name: _diagnosis(row, table.loc[name].dropna(), target) for name, row in parts.iterrows()},
            dtype=object,
        )
    largest = parts.fillna(-math.inf).idxmax(axis="columns")
    means = parts.groupby([largest, parts["approx"].isna() & (largest == "usability")]).transform("mean")
    return "On average: " + means.apply(diagnose, axis="columns", target=target)


def _diagnosis(parts: pd.Series, row: pd.Series, target: Target) -> str:
    # A record does not say whether its run could tell the cause. One that is like guessing could not.
    beats_guessing = row.get(f"{FULL}_high", 0) < row.get("baseline", math.inf)
    if "advice" in row and not row.get("has_forecast", beats_guessing):
        return str(row["advice"])
    ends = {
        name: (row.get(f"{name}_low", math.inf), row.get(f"{name}_high", math.inf)) for name in COMPONENTS
    }
    return diagnose(parts, row.get("advice"), ends, target, row.get("probe", "linear"), row["estimator"])


def _names_by_text(texts: pd.Series) -> dict[str, list[str]]:
    return {text: list(rows.index) for text, rows in texts.groupby(texts, sort=False)}


def _provenance(table: pd.DataFrame) -> dict[str, Any]:
    """The facts that all rows share, once, and a table of the rest."""
    names = [name for name in table if name.startswith("penalty_")]
    facts = table.reindex(columns=[*_PROVENANCE, *names]).dropna(axis="columns", how="all").map(_text)
    is_shared = facts.nunique() == 1
    return {"shared": facts.loc[:, is_shared].iloc[0].to_dict(), "differing": facts.loc[:, ~is_shared]}


def _text(value: object) -> str:
    if pd.isna(value):
        return MISSING
    if isinstance(value, float):
        return f"{value:.0f}" if value.is_integer() else f"{value:.3g}"
    return str(value)
