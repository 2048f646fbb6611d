"""A number for each image."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from ..errors import InputError, listing
from ..numerics.arrays import Array, Indices
from ..numerics.numerals import Numerals
from .base import Answering, ClassFigures, Target, shorten
from .gaussian import signal_to_noise

if TYPE_CHECKING:
    from matplotlib.figure import Figure

COVERAGE = 0.9
# Up to this many different values are grades or codes, unless they have fractions and hardly repeat.
_FEW_VALUES = 10
_NAMES_A_CLASS = re.compile(r"class|categ|cls|code|species|(^|[\W_])(id|idx|index|sku)$|[a-z]Id$", re.I)
_NAMES_A_QUANTITY = re.compile(
    r"(^|[\W_])(age|price|cost|count|weight|mass|height|length|area|volume|size|score|rating|year|angle|depth"
    r"|distance|speed|temperature|yield|calories|amount|percent|bmi)s?($|[\W_])|boneage",
    re.I,
)
# A number may come with a currency or a unit: -$5, 12 kg, 40%.
_WITH_UNIT = re.compile(r"([-+\N{MINUS SIGN}]?)([$€£¥]?)\s?(.*?\d\.?)\s?([$€£¥%]|°?[^\W\d_]*)")


@dataclass(frozen=True)
class Number(Target):
    """`y` is the number itself. The one output is standardised by `centre` and `scale`.

    Attributes:
        is_log: Whether the output stands for the logarithm, as it does for skewed, positive labels.
        lowest, highest: The training labels' range, which no answer leaves.
        spread: Their mean distance from their median, which is the error of guessing.
        reach: How far the 90% range extends on each side of an output. None if nothing was held out.
        slope, offset: The line that an output goes through first, if held-out rows showed the need.
    """

    is_log: bool = False
    centre: float = 0.0
    scale: float = 1.0
    lowest: float = 0.0
    highest: float = 0.0
    spread: float = 1.0
    reach: float | None = None
    slope: float = 1.0
    offset: float = 0.0

    kind = "number"
    has_confidence = False
    error_is = "the mean distance between the predicted and the true number"
    guessing = "always answers the median"
    mistaken = "have a true number outside their 90% range"
    gives = "label_low_high"
    needs_every_stratum = False

    @classmethod
    def claims(cls, cells: Array, column: str | None) -> bool:
        is_text = cells.dtype.kind in "US"
        # Folders are classes whatever they are called.
        if cells.ndim > 1 or cells.dtype.kind == "b" or (is_text and column is None):
            return False
        read = _numbers(cells)
        values, counts = np.unique(read[np.isfinite(read)], return_counts=True)
        is_padded = is_text and any(re.match(r"0\d", text) for text in np.unique(cells).astype(str))
        # A few stray words among measurements are reported when they are encoded.
        if counts.sum() < 0.9 * len(cells) or is_padded or _NAMES_A_CLASS.search(column or ""):
            return False
        repeats = np.median(counts)
        if (values % 1).any():
            return not is_text or len(values) > _FEW_VALUES or bool(repeats == 1)
        if len(values) <= _FEW_VALUES:
            return False
        if _NAMES_A_QUANTITY.search(column or ""):
            return True
        span = values[-1] - values[0] + 1
        if values[0] < -1:
            return True
        if values[0] <= 1 and span <= 2 * len(values):  # Classes that are counted from 0 or 1.
            return False
        if column is None:
            return bool(repeats < 5 and span > 10 * len(values) and len(values) > 2 * _FEW_VALUES)
        if repeats < 5 or "label" in column.lower():
            return bool(repeats < 3 or "label" not in column.lower())
        raise InputError(
            f"The labels are {len(values):,} whole numbers from {values[0]:g} to {values[-1]:g}, which could "
            "be codes of classes or a measurement. Pass --label-type classes or --label-type number "
            "(label_type=)."
        )

    @classmethod
    def of(cls, cells: Array, column: str | None, metric: str, owner: str) -> Self:
        named = cls((column or "label",))
        if len(np.unique(y := named.encode(cells, owner))) < 2:
            raise InputError(
                f"{owner} has one and the same number in every row, so there is nothing to learn."
            )
        return named.fitted_to(y)

    def fitted_to(self, y: Array) -> Self:
        is_log = bool(y.min() > 0 and _skew(y) > 1 and abs(_skew(np.log(y))) < _skew(y))
        values = np.log(y) if is_log else y
        return replace(
            self, is_log=is_log, centre=float(values.mean()), scale=float(values.std()) or 1.0,
            lowest=float(y.min()), highest=float(y.max()), spread=_spread(y),
        )  # fmt: skip

    def knows(self, cells: Array) -> Array:
        return np.asarray(np.isfinite(_numbers(cells)))

    def encode(self, cells: Array, owner: str) -> Array:
        if cells.ndim > 1:
            raise InputError(f"{owner} has shape {cells.shape}. Pass one number per row.")
        if not np.isfinite(y := _numbers(cells)).all():
            raise InputError(
                f"{owner} has labels that are no numbers: {listing(dict.fromkeys(cells[~np.isfinite(y)]))}. "
                "Correct them, leave them out with --drop-label, or pass --label-type classes."
            )
        return y

    def __str__(self) -> str:
        return f"with a numeric label, {self.names[0]!r}, from {self.lowest:,.10g} to {self.highest:,.10g}"

    def strata(self, y: Array) -> Indices:
        bins = int(np.clip(len(y) // 20, 1, 10))
        codes = np.searchsorted(np.quantile(y, np.arange(1, bins) / bins), y)
        return np.unique(codes, return_inverse=True)[1]

    def aims(self, y: Array) -> Array:
        values = np.log(y.clip(self.lowest / 1e3)) if self.is_log else y
        return np.asarray((values - self.centre) / self.scale, np.float32)[:, None]

    def loss(self, outputs: Tensor, aims: Tensor, smoothing: float = 0.0) -> Tensor:
        return (outputs - aims).square()[:, 0]

    def prior(self, y: Array) -> Array:
        return np.asarray(self.aims(y).mean(axis=0))

    def calibrated(self, outputs: Array, y: Array) -> Self:
        """The range is conformal: it reaches as far as 90% of the held-out errors do."""
        ends = self.aims(np.array([self.lowest, self.highest]))[:, 0]
        slope, offset = _stretch(outputs[:, 0].astype(float), self.aims(y)[:, 0].astype(float), *ends)
        stretched = replace(self, slope=slope, offset=offset)
        misses = np.sort(np.abs(self.aims(stretched.answers(outputs)) - self.aims(y))[:, 0])
        return replace(stretched, reach=float(misses[min(math.ceil(COVERAGE * (len(y) + 1)), len(y)) - 1]))

    def answers(self, outputs: Array) -> Array:
        return np.asarray(self.layer()(torch.from_numpy(outputs).double())[:, 0])

    def errors(self, answers: Array, y: Array) -> Array:
        return np.asarray(np.abs(answers - y))

    def surprise(self, outputs: Array, y: Array) -> Array:
        return np.asarray((outputs - self.aims(y))[:, 0] ** 2, np.float64)

    def guess(self, y: Array) -> Any:
        return np.median(y)

    def separation(self, outputs: Array, y: Array) -> Array:
        return signal_to_noise(outputs, self.aims(y))

    def error_at(self, separation: Array, y: Array) -> float:
        return _spread(y) / math.hypot(1, separation[0])

    @property
    def point(self) -> float:
        return self.spread / 100

    @property
    def highest_error(self) -> float:
        return math.inf

    @property
    def unit(self) -> str:
        return str(self.names[0])

    @classmethod
    def for_showing(cls, guessing: float, unit: str = "label") -> Self:
        return cls((unit,), spread=guessing or 1.0)

    def show(self, error: float, digits: int = 1) -> str:
        return self.figure(error, digits)

    def show_gap(self, difference: float, digits: int = 1) -> str:
        return self.figure(difference, digits)

    def figure(self, error: float, digits: int = 1) -> str:
        """With three digits for an error as large as that of guessing."""
        places = 2 - math.floor(math.log10(self.spread))
        return f"{round(error, places):,.{max(places, 0)}f}"

    def columns(self, label: Array, answers: Array, top: int = 1) -> dict[str, Any]:
        return dict(zip(("label", "low", "high"), answers.T, strict=True))

    def layer(self) -> Answering:
        return _Range(self)

    def decode(self, y: Array) -> Any:
        return y

    @classmethod
    def behind(cls, table: pd.DataFrame) -> Self | None:
        if table["label"].dtype.kind != "f":
            return None
        spread = _spread(table.get("truth", table["label"]).dropna().to_numpy())
        return cls.for_showing(spread, table.attrs.get("label_name", "label"))

    def severity(self, table: pd.DataFrame) -> Array:
        """The error of each row whose true number lies outside its range."""
        is_outside = ~table["truth"].between(table["low"], table["high"])
        return np.asarray(is_outside * (table["label"] - table["truth"]).abs())

    def by_name(self, table: pd.DataFrame) -> dict[Any, ClassFigures]:
        return {}

    def figures(self, table: pd.DataFrame) -> dict[str, float]:
        found = {"root_mean_squared_error": math.sqrt(((table["label"] - table["truth"]) ** 2).mean())}
        if table["low"].notna().all():
            found["coverage"] = 100 * float(table["truth"].between(table["low"], table["high"]).mean())
        return found

    def sum_up(self, figures: Mapping[str, float]) -> str:
        if "coverage" not in figures:
            return ""
        return f"The 90% range holds the true number for {figures['coverage']:.0f}% of these images."

    def caption(self, row: Any) -> tuple[str, str]:
        low, label, high = (self.figure(row[column]) for column in ("low", "label", "high"))
        return f"is {self.figure(row['truth'])}", f"got {label} ({low} to {high})"

    def plot(self, table: pd.DataFrame) -> "Figure":
        from matplotlib.figure import Figure

        from ..fonts import for_plot

        figure = Figure(figsize=(6, 6), layout="constrained")
        axes, missed = figure.subplots(), self.severity(table) > 0
        for rows, label in ((table[~missed], "inside its 90% range"), (table[missed], "outside it")):
            axes.scatter(rows["truth"], rows["label"], 14, alpha=0.5, label=f"{label} ({len(rows):,})")
        low, high = table[["truth", "label"]].min(axis=None), table[["truth", "label"]].max(axis=None)
        axes.plot([low, high], [low, high], color="grey", linewidth=1, label="predicted = true")
        if low > 0 and high > 30 * low:
            axes.set(xscale="log", yscale="log")
        error = self.figure((table["label"] - table["truth"]).abs().mean())
        axes.set(aspect="equal", title=f"{len(table):,} images, with a mean error of {error}")
        [name], fonts = for_plot([shorten(self.names[0])])
        axes.set_xlabel(f"true {name}", parse_math=False, family=fonts)
        axes.set_ylabel(f"predicted {name}", parse_math=False, family=fonts)
        axes.legend(loc="upper left", frameon=False)
        return figure


class _Range(Answering):
    """From the output to the number, and the low and high ends of its range."""

    def __init__(self, number: Number) -> None:
        super().__init__()
        self.number = number

    def forward(self, outputs: Tensor) -> Tensor:
        number = self.number
        ends = [math.log(end) if number.is_log else end for end in (number.lowest, number.highest)]
        middle = ((outputs * number.slope + number.offset) * number.scale + number.centre).clamp(*ends)
        reach = number.scale * (math.nan if number.reach is None else number.reach)
        values = torch.cat([middle, middle - reach, middle + reach], dim=1)
        if number.is_log:
            return values.exp()
        return values.clamp(min=0) if number.lowest >= 0 else values

    def label(self, answers: Tensor) -> Tensor:
        return answers[:, 0]

    def support(self, outputs: Tensor, at: int | None) -> Tensor:
        """How far the number lies from the usual one, on its side of it."""
        return outputs[:, 0] * (1 if outputs[0, 0] >= 0 else -1)

    def doubted(self, answers: Tensor, trust: Tensor) -> Tensor:
        """The range of an unfamiliar picture takes in all the training labels."""
        middle, low, high = answers.unbind(dim=1)
        wide = torch.stack(
            [middle, low.clamp(max=self.number.lowest), high.clamp(min=self.number.highest)], 1
        )
        return torch.where(trust[:, None] < 1, wide, answers)


def _numbers(cells: Array) -> Array:
    """The cells as floats, with NaN for any that is no number."""
    if cells.dtype.kind in "biuf":
        return cells.astype(np.float64)
    # NumPy cannot turn a cell that holds a list of tags into text.
    texts, inverse = np.unique([str(cell) for cell in cells.tolist()], return_inverse=True)
    found = [_WITH_UNIT.fullmatch(unicodedata.normalize("NFKC", text).strip()) for text in texts]
    units = [each[2] + each[4] if each else "" for each in found]
    # Numbers in another unit than the commonest are not on the same scale.
    [(usual, _)] = Counter(sorted(filter(None, units)) or [""]).most_common(1)
    pairs = zip(found, units, strict=True)
    bare = [each[1] + each[3] if each and unit in ("", usual) else "" for each, unit in pairs]
    guess = Numerals([bare], ",")
    # Beside whole hundreds, 1.224 is a thousand and more.
    decimal = "," if any("." in text and guess.is_ambiguous(text) for text in bare) else guess.decimal
    return np.array([*map(Numerals([bare], ",", decimal).read, bare)], dtype=np.float64)[inverse]


def _stretch(outputs: Array, aims: Array, low: float, high: float) -> tuple[float, float]:
    """The line that gives held-out outputs the least squared error, once they are held within the ends.

    Where many labels lie at an end, as grades and counts do, least squares is too timid: it pays for passing
    the end, which no answer does. A line that gains under two standard errors is not used.
    """
    slope, offset = 1.0, 0.0
    for _ in range(20):  # Gauss and Newton's method: only the rows between the ends pull on the line.
        is_free = (low < slope * outputs + offset) & (slope * outputs + offset < high)
        if is_free.sum() < 2 or not (x := outputs[is_free]).var():
            break
        slope = max(1.0, float(np.mean((x - x.mean()) * aims[is_free]) / x.var()))
        offset = float(np.mean(aims[is_free] - slope * x))
    before, after = ((each.clip(low, high) - aims) ** 2 for each in (outputs, slope * outputs + offset))
    is_clear = np.sum(before - after) > 2 * np.linalg.norm(before - after)
    return (slope, offset) if is_clear else (1.0, 0.0)


def _skew(values: Array) -> float:
    return float(np.mean((values - values.mean()) ** 3) / max(values.std() ** 3, 1e-300))


def _spread(y: Array) -> float:
    return float(np.abs(y - np.median(y)).mean()) or 1.0
