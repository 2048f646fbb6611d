"""Applying a classifier to new images."""

from typing import Any, Unpack

import pandas as pd

from ..data.images import ImageSet
from ..data.load import load_images
from ..features.options import Options, split_options
from ..features.runner import LoadedEncoder, for_each_encoder
from ..features.specs import Encoder
from ..numerics.arrays import check_features, match_labels
from .facts import ClassifierFacts
from .head import Head
from .predictions import Predictions


def predict(
    encoder: Encoder | None,
    head: Head,
    facts: ClassifierFacts,
    images: Any,
    *,
    top: int,
    skip_unreadable: bool,
    **options: Unpack[Options],
) -> Predictions:
    """`Classifier.predict`, on the parts of a classifier."""
    if encoder is None:
        return head.predict(check_features(images))
    usual: Any = {
        "cache": False,
        "precision": "fp32" if facts.precision == "fp32" else "auto",
        **facts.reading,
    }
    reading, extraction = split_options(usual | options)

    def work(loaded: LoadedEncoder, sets: list[ImageSet]) -> list[Predictions]:
        facts.check_weights(loaded.extractor.network.weights)
        truths = (None if s.labels is None else match_labels(head.probe.classes, s.labels, "") for s in sets)
        return [
            head.predict(f.values, f.paths, y) for f, y in zip(loaded.features(*sets), truths, strict=True)
        ]

    sets = list(load_images(images, skip_unreadable=skip_unreadable, **reading).values())
    [tables] = for_each_encoder([encoder], sets, work, **extraction).settle().values()
    return Predictions(pd.concat(tables, ignore_index=True))
