"""The report's classes, confusions and doubtful labels, with thumbnails of the images behind them."""

import base64
import io
import warnings
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

import numpy as np

from ...auditing.audit import PROBLEMS, TWO_LABELS, WRONG_LABEL, examine
from ...classifier.predictions import Predictions
from ...data.copies import picture_of
from ...data.images import Source
from ...errors import InputError
from ...features.specs import Encoder
from ...targets.confusion import MAX_CLASSES, count_confusions
from .paths import short_path

# With the rest of the page, this many characters of thumbnails stay under 5 MB.
THUMBNAIL_CHARACTERS = 3_000_000
_SIDE, _QUALITY = 112, 70
_PER_CELL, _PER_DIAGONAL_CELL, _MOST_TILES, _SUSPECTS = 12, 4, 1500, 24


@dataclass
class Thumbnails:
    """Makes thumbnails until its `room`, in characters, is used up."""

    room: int

    def of(self, place: tuple[Source, int] | None) -> str | None:
        """A JPEG file in Base64; None where there is no picture or no room."""
        if self.room <= 0 or place is None or (picture := picture_of(*place)) is None:
            return None
        small = picture.copy()
        small.thumbnail((_SIDE, _SIDE))
        small.info.clear()  # A file's comment may be long, or private.
        small.save(file := io.BytesIO(), "JPEG", quality=_QUALITY, optimize=True)
        self.room -= len(text := base64.b64encode(file.getvalue()).decode())
        return text


def confusions(predictions: Predictions, thumbnails: Thumbnails) -> dict[str, Any]:
    """The weakest classes, the confusion matrix, and the `tiles` that each of its cells opens."""
    truth, label = (predictions[name].cat.codes.to_numpy() for name in ("truth", "label"))
    classes = predictions["truth"].cat.categories
    shown, counts, shares = count_confusions(truth, label, len(classes))
    place = {code: at for at, code in enumerate(shown.tolist())}
    # The surest errors and the least sure right answers say the most. Every cell gets one before any has two.
    wrong, confidence = predictions.wrong, predictions["confidence"].to_numpy()
    rows = predictions.assign(row=truth, column=label, wrong=wrong)
    rows = rows.iloc[np.argsort(np.where(wrong, -confidence, confidence), kind="stable")]
    rows = rows[rows["row"].isin(place) & rows["column"].isin(place)]
    rows = rows.assign(turn=rows.groupby(["row", "column"]).cumcount())
    rows = rows[rows["turn"] < np.where(rows["wrong"], _PER_CELL, _PER_DIAGONAL_CELL)]
    rows = rows.sort_values("turn", kind="stable")[:_MOST_TILES]
    tiles: dict[tuple[int, int], list[dict[str, Any]]] = {}
    for each, where in zip_longest(rows.itertuples(), predictions.places(rows) or ()):
        tile = {"path": each.path, "caption": f"{each.confidence:.0%} sure", "picture": thumbnails.of(where)}
        tiles.setdefault((place[each.row], place[each.column]), []).append(tile)
    tested = [(name, each) for name, each in predictions.by_class.items() if each.n_images]
    return {
        "n_errors": int(wrong.sum()),
        "n_images": len(predictions),
        "n_classes": len(classes),
        "classes": sorted(tested, key=lambda pair: pair[1].recall or 0)[:MAX_CLASSES],
        "commonest": predictions.mistakes(3)["confusions"],
        "names": classes[shown].tolist(),
        "counts": counts.tolist(),
        "shares": shares.tolist(),
        "tiles": tiles,
    }


def doubtful_labels(encoder: Encoder, data: Any, thumbnails: Thumbnails, **options: Any) -> dict[str, Any]:
    """What an audit with this encoder finds: the `counts` of problems, the worst `tiles`, and `remarks`."""
    options |= {"image_size": None, "progress": False}
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        try:
            findings = examine(encoder, data, **options)
        except InputError as reason:
            return {"counts": None, "tiles": [], "remarks": [str(reason)]}
    places, tiles = findings.places, []
    for problem, most in ((WRONG_LABEL, _SUSPECTS), (TWO_LABELS, _SUSPECTS // 3)):
        for at, row in findings.with_problem(problem)[:most].iterrows():
            doubt = f"looks like {row['suggested']}"
            if problem == TWO_LABELS:
                doubt = f"but its copy {short_path(row['copy_of'])} has another label"
            caption = f"labelled {row['label']}, {doubt}"
            tiles.append({"path": row["path"], "caption": caption, "picture": thumbnails.of(places[at])})
    return {
        "counts": {problem: len(findings.with_problem(problem)) for problem in PROBLEMS},
        "tiles": tiles,
        "remarks": [str(each.message) for each in caught if issubclass(each.category, UserWarning)],
    }
