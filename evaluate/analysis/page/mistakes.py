"""The report's account of a classifier's wrong answers, with thumbnails of the images behind them."""

from itertools import zip_longest
from typing import Any

import numpy as np

from ...classifier.predictions import Predictions
from ...targets.base import Target
from ...targets.confusion import count_confusions
from .drawings import drawing
from .thumbnails import Thumbnails

_PER_CELL, _PER_DIAGONAL_CELL, _MOST_TILES, _WORST = 12, 4, 1500, 12
_PER_CLASS = 8  # So many of a class's confusions are named.
_ANSWERED = (1, 0.9, 0.75, 0.5, 0.25)


def mistakes(predictions: Predictions, target: Target, thumbnails: Thumbnails) -> dict[str, Any]:
    """How many test images go wrong, and every class or tag with its code, the `weakest` first.

    Classes have `confusions`, a matrix that opens its pictures. Any other target has its own `plot`, and the
    pictures of its `worst` mistakes.
    """
    named = [(code, *pair) for code, pair in enumerate(predictions.by_class.items())]
    found = {
        "n_wrong": int(predictions.wrong.sum()),
        "n_images": len(predictions),
        "weakest": sorted(named, key=lambda each: (not each[2].n_images, each[2].recall or 0)),
    }
    rows = predictions.worst(_WORST)
    tiles = rows.tiles(heated=_WORST if thumbnails.room else 0) or ()
    found |= {
        "is_heated": any(tile.heat for tile in tiles),
        "worst": [
            {
                "path": row["path"],
                "caption": ", but ".join(target.caption(row)),
                "pictures": thumbnails.of(tile),
            }
            for row, tile in zip_longest(rows.to_dict("records"), tiles)
        ],
    }
    if target.is_exclusive:
        confusions = _confusions(predictions, thumbnails)
        return found | {"confusions": confusions, "plot": None, "trade_off": _trade_off(predictions)}
    plot = drawing("The answers against the truth", target.plot(predictions))
    return found | {"confusions": None, "plot": plot, "trade_off": []}


def _trade_off(predictions: Predictions) -> list[dict[str, float]]:
    """The precision when it answers all the images, and ever fewer of the surest."""
    table = predictions.trade_off()
    rows = np.unique(np.ceil(np.array(_ANSWERED) * len(table)).astype(int))[::-1] - 1
    found: list[dict[str, float]] = table.iloc[rows].to_dict("records")
    return found


def _confusions(predictions: Predictions, thumbnails: Thumbnails) -> dict[str, Any]:
    """The matrix, what each class is `taken_for`, and the `tiles` that each pair of class codes opens."""
    truth, label = (predictions[name].cat.codes.to_numpy() for name in ("truth", "label"))
    classes = predictions["truth"].cat.categories
    shown, counts, shares = count_confusions(truth, label, len(classes))
    # The surest errors and the least sure right answers say the most. Every cell gets one before any has two.
    wrong, confidence = predictions.wrong, predictions["confidence"].to_numpy()
    rows = predictions.assign(row=truth, column=label, wrong=wrong)
    rows = rows.iloc[np.argsort(np.where(wrong, -confidence, confidence), kind="stable")]
    sizes = rows.groupby(["row", "column"]).size().sort_values(ascending=False, kind="stable")
    taken_for: dict[int, list[int]] = {code: [] for code in range(len(classes))}
    for row, column in sizes.index:
        if row != column and len(taken_for[row]) < _PER_CLASS:
            taken_for[row].append(column)
    is_named = [column in taken_for[row] for row, column in zip(rows["row"], rows["column"], strict=True)]
    rows = rows[np.array(is_named) | (rows["row"].isin(shown) & rows["column"].isin(shown))]
    rows = rows.assign(turn=rows.groupby(["row", "column"]).cumcount())
    rows = rows[rows["turn"] < np.where(rows["wrong"], _PER_CELL, _PER_DIAGONAL_CELL)]
    rows = rows.sort_values("turn", kind="stable")[: max(_MOST_TILES, (rows["turn"] == 0).sum())]
    tiles: dict[tuple[int, int], list[dict[str, Any]]] = {}
    for each, where in zip_longest(rows.itertuples(), rows.tiles() or ()):
        tile = {"path": each.path, "caption": f"{each.confidence:.0%} sure", "pictures": thumbnails.of(where)}
        tiles.setdefault((each.row, each.column), []).append(tile)
    return {
        "names": classes.tolist(),
        "shown": shown.tolist(),
        "counts": counts.tolist(),
        "shares": shares.tolist(),
        "sizes": sizes.to_dict(),
        "commonest": [pair for pair in sizes.index if pair[0] != pair[1]][:3],
        "taken_for": taken_for,
        "tiles": tiles,
    }
