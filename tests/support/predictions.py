"""Predictions of classes from chosen logits."""

import pandas as pd

from riskzoo.evaluate import Predictions
from riskzoo.evaluate.targets.classes import Classes


def predicted(logits, classes, truth, paths=None):
    """`truth` holds positions among the classes, and -1 for an image without a label."""
    paths = range(len(logits)) if paths is None else paths
    labels = pd.Categorical.from_codes(truth, classes)
    return Predictions.of(Classes(tuple(classes.tolist())), logits, paths, labels)
