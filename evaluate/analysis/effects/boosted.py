"""The effect of a choice by boosted trees: what TreeSHAP credits it with, per encoder."""

import numpy as np
import pandas as pd
from scipy.stats import t as student

from . import extra
from .choices import Choice
from .regressions import Effect

# fmt: off
_MAIN = (
    "objective", "architecture", "family", "ssl_mode", "patch_size", "epochs", "pretraining_data",
    "projection2_arch", "projection_nparameters_hidden", "nviews", "z_dim", "n_parameters",
    "n_augmentations", "optimizer",
)
# fmt: on
# To judge ssl_mode or family, objective and architecture are left out: trees would credit those instead.
_SMALL = (*_MAIN[2:], "finetuning_data")
_SIZES = ("patch_size", "projection_nparameters_hidden", "nviews", "z_dim", "n_parameters", "batch_size")
_STEPS = {"epochs": 200, "n_augmentations": 2}
_SETTINGS = {"max_depth": 4, "eta": 0.15, "subsample": 0.8, "colsample_bytree": 0.6, "nthread": 1}
_ROUNDS = 100
_REFITS = 10
MIN_ENCODERS = 20


class Explainer:
    """SHAP values on one table. Choices that use the same features share their fitted models."""

    def __init__(self, table: pd.DataFrame, seed: int) -> None:
        self._table, self._seed = table, seed
        self._fitted: dict[tuple[str, ...], list[pd.DataFrame]] = {}

    def values(self, choice: Choice, outcome: str) -> pd.DataFrame:
        """The choice's SHAP values in points of `outcome`: (encoders, refits)."""
        features = _SMALL if choice.column in ("family", "ssl_mode") else _MAIN
        key = (outcome, *dict.fromkeys([*features, choice.column]))
        if key not in self._fitted:
            rows = self._table.dropna(subset=outcome)
            self._fitted[key] = _shap(_coarse(rows[list(key[1:])]), rows[outcome], self._seed)
        credited = ["objective", "ssl_mode"] if choice.column == "objective" else [choice.column]
        return pd.concat([refit[credited].sum(axis=1) for refit in self._fitted[key]], axis=1)

    def effect(self, choice: Choice, outcome: str) -> Effect:
        """The slope of the SHAP values on the choice: its mean over the refits, and their spread."""
        x = choice.measured(self._table, outcome)
        if x.nunique() < 2:
            return Effect(n_encoders=len(x), unidentified="it does not vary")
        if self._table[outcome].count() < MIN_ENCODERS:
            return Effect(n_encoders=len(x), unidentified="too few encoders")
        slopes = np.polyfit(x, self.values(choice, outcome).loc[x.index], 1)[0]
        if not slopes.any():
            return Effect(n_encoders=len(x), unidentified="no tree uses it")
        mean, margin = slopes.mean(), student.ppf(0.975, _REFITS - 1) * slopes.std(ddof=1)
        return Effect(effect=mean, low=mean - margin, high=mean + margin, n_encoders=len(x))


def _coarse(features: pd.DataFrame) -> pd.DataFrame:
    """Round the numbers, so that a tree cannot tell one publisher from another by an odd value."""
    coarse = {}
    for name, column in features.items():
        if name in _STEPS:
            coarse[name] = (column / _STEPS[name]).round()
        elif name in _SIZES:
            coarse[name] = np.log2(column.clip(lower=1)).round()
        else:
            coarse[name] = column.astype("category") if column.notna().any() else column.astype(float)
    return pd.DataFrame(coarse)


def _shap(features: pd.DataFrame, target: pd.Series, seed: int) -> list[pd.DataFrame]:
    """Each refit weighs the rows anew (a Bayesian bootstrap), so that their spread shows sampling noise."""
    xgboost = extra.load("xgboost")
    data = xgboost.DMatrix(features, target, enable_categorical=True, nthread=1)
    rng = np.random.default_rng(seed)
    refits = []
    for _ in range(_REFITS):
        data.set_weight(rng.exponential(size=len(target)))
        model = xgboost.train(_SETTINGS | {"seed": int(rng.integers(2**31))}, data, _ROUNDS)
        shap = model.predict(data, pred_contribs=True)[:, :-1]  # the last column is the mean
        refits.append(pd.DataFrame(shap.astype(float), features.index, features.columns))
    return refits
