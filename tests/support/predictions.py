"""Predictions of classes from chosen logits."""

import pandas as pd
from scipy.special import softmax

from riskzoo.evaluate import Predictions
from riskzoo.evaluate.targets.classes import Classes


def predicted(logits, classes, truth, paths=None):
    """`truth` holds positions among the classes, and -1 for an image without a label."""
    paths = range(len(logits)) if paths is None else paths
    labels = pd.Categorical.from_codes(truth, classes)
    said = {"label": logits.argmax(axis=1), "answers": softmax(logits, axis=1)}
    return Predictions.of(Classes(tuple(classes.tolist())), said, paths, labels)
