"""The report's check of the training labels."""

import warnings
from typing import Any

import pandas as pd

from ...auditing.wrong_labels import review
from ...data.copies import first_identical
from ...data.images import ImageSet
from ...data.sheets import Tile
from ...errors import InputError
from ...features.specs import Encoder
from ...numerics.arrays import generator
from ...numerics.sketches import first_equal
from ...route import open_route
from .thumbnails import Thumbnails

_SUSPECTS = 24
_UNCACHED = (
    "The labels were not checked, because without the cache every image would go through the encoder again."
)


def doubtful_labels(encoder: Encoder, data: Any, thumbnails: Thumbnails, **options: Any) -> dict[str, Any]:
    """How many labels were judged and look wrong, the `tiles` of the most doubtful, and `remarks`.

    `options` are those with which a run of this frozen encoder opened its route.
    """
    if not options.get("cache", True):
        return _unchecked(_UNCACHED)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        try:
            images, judged = _judged(encoder, data, options)
        except InputError as reason:
            return _unchecked(str(reason))
    suspects = judged[judged["suspect"]].sort_values("score", ascending=False, kind="stable")
    tiles = [
        {
            "path": images.ids[at],
            "caption": f"labelled {row['label']}, looks like {row['suggested']}",
            "pictures": thumbnails.of(Tile(images.source, int(images.rows[at]), ())),
        }
        for at, row in suspects[:_SUSPECTS].iterrows()
    ]
    return {
        "n_judged": judged["score"].count(),
        "n_suspects": len(suspects),
        "tiles": tiles,
        "remarks": [str(each.message) for each in caught if issubclass(each.category, UserWarning)],
    }


def _judged(encoder: Encoder, data: Any, options: dict[str, Any]) -> tuple[ImageSet, pd.DataFrame]:
    """The run's training images, and the verdict on each one's label.

    These are the very images whose groups and features the run left in the cache, so none is decoded again.
    A joined pair's features are kept by member, and the first stands for it.
    """
    quiet: dict[str, Any] = options | {"progress": False, "framing": "auto"}
    route = open_route(encoder.members[0].pooled(), data, chooses_framing=False, **quiet)
    images, labels = route.task.train, route.task.labels
    labels.require_classes("A check of the labels")
    same = first_equal(first_identical(images) * len(labels.target.names) + labels.y)
    judged = review(route.features(images)[0].values, labels, same, generator(route.task.seed))
    return images, judged.assign(label=images.labels)


def _unchecked(reason: str) -> dict[str, Any]:
    return {"n_judged": 0, "n_suspects": 0, "tiles": [], "remarks": [reason]}
