"""One self-contained HTML page of a results table."""

import base64
import hashlib
import io
import math
import warnings
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd
from matplotlib import rc_context
from matplotlib.figure import Figure

from ...errors import InputError
from ...risk.diagnosis import COMPONENTS, diagnose
from ..extrapolation import FACTORS, forecasts
from ..plots import figures
from ..plots.style import COLORS, FAINT, MEANINGS
from ..table.budgets import FULL
from ..table.flat import Results, as_table, dataset_name
from .leaderboard import MISSING, leaderboard

_TEMPLATES = Path(__file__).with_name("templates")
_PLOTS: dict[str, Callable[[pd.DataFrame], Figure]] = {
    "Where each encoder's error comes from": figures.plot_components,
    "Error against the number of labels": figures.plot_labels,
    "What the features cost, against what the shortage of labels costs": figures.plot_tradeoff,
    "Each year's best self-supervised encoder pretrained on ImageNet-1K": figures.plot_years,
    "How much boosted trees credit each design choice with": figures.plot_shap,
}
_MAX_SENTENCES = 12
_PROVENANCE = (
    "dataset", "n_train", "n_test", "dataset_n_classes", "data_fingerprint", "weights_digest", "readout",
    "image_size", "precision", "reading", "seed", "estimator", "metric", "order", "approx_source",
    "converged", "riskzoo_version",
)  # fmt: skip


def report(results: Results = None, *, title: str | None = None) -> str:
    """The HTML of a page with a leaderboard, the diagnosis, the plots and the provenance.

    The page fetches nothing, so it can be mailed or opened offline. Save it as UTF-8.
    """
    table = as_table(results).sort_values(FULL, kind="stable")
    if len(table) > figures.MAX_BARS:
        raise InputError(f"A page holds {figures.MAX_BARS} encoders, not {len(table):,}. Choose fewer.")
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    script = (_TEMPLATES / "page.js").read_text(encoding="utf-8")
    return environment.get_template("page.html").render(
        title=title or f"Risk decomposition on {dataset_name(table)}",
        version=version("riskzoo"),
        script=script,
        script_digest=_base64(hashlib.sha256(script.encode()).digest()),
        colors=COLORS | {"unsplit": FAINT},
        meanings=MEANINGS,
        diagnoses=_names_by_text(_diagnoses(table)),
        notes=_names_by_text(table["notes"]),
        forecasts=forecasts(table),
        factors=FACTORS,
        risks=table[FULL].to_dict(),
        n_published=table["is_published"].sum(),
        **leaderboard(table),
        **_plots(table),
        **_provenance(table),
    )


def _diagnoses(table: pd.DataFrame) -> pd.Series:
    """A sentence per encoder, with its run's advice if it has any.

    Of many by the study's estimator, those with the same largest component share one, on their mean.
    """
    parts = table[list(COMPONENTS)].fillna(
        {"usability": table["training_error"].where(table["approx"].isna())}
    )
    if len(table) <= _MAX_SENTENCES or (table["estimator"] == "curve").any():
        return pd.Series({name: _diagnosis(row, table.loc[name].dropna()) for name, row in parts.iterrows()})
    largest = parts.fillna(-math.inf).idxmax(axis="columns")
    means = parts.groupby([largest, parts["approx"].isna() & (largest == "usability")]).transform("mean")
    return "On average: " + means.apply(diagnose, axis="columns")


def _diagnosis(parts: pd.Series, row: pd.Series) -> str:
    ends = {
        name: (row.get(f"{name}_low", math.inf), row.get(f"{name}_high", math.inf)) for name in COMPONENTS
    }
    return diagnose(parts, ends, row.get("advice"))


def _names_by_text(texts: pd.Series) -> dict[str, list[str]]:
    return {text: list(rows.index) for text, rows in texts.groupby(texts, sort=False)}


def _plots(table: pd.DataFrame) -> dict[str, Any]:
    drawn, left_out = [], []
    for caption, plot in _PLOTS.items():
        try:
            figure = plot(table)
        except InputError as reason:
            left_out.append(str(reason))
            continue
        # Text stays text, so the browser finds a font for any script. A fixed salt makes the page repeatable.
        with rc_context({"svg.fonttype": "none", "svg.hashsalt": "riskzoo"}), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing from font")
            figure.savefig(svg := io.BytesIO(), format="svg", metadata={"Date": None})
        drawn.append({"caption": caption, "inches": figure.get_figwidth(), "svg": _base64(svg.getvalue())})
    return {"plots": drawn, "left_out": left_out}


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


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()
