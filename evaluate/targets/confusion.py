"""The picture of a confusion matrix."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.style import context

from ..fonts import for_plot
from ..numerics.arrays import Array, Indices
from .base import shorten

MAX_CLASSES = 30


def count_confusions(truth: Indices, label: Indices, n_classes: int) -> tuple[Indices, Indices, Array]:
    """The classes to show, the count of each pair of them, and its share of the true class.

    Of more than `MAX_CLASSES` classes, those that take part in the most errors are shown. A last
    column then counts the images that got any other class.
    """
    wrong = truth != label
    involved = np.bincount(np.r_[truth[wrong], label[wrong]], minlength=n_classes)
    shown = np.sort(np.argsort(-involved, kind="stable")[:MAX_CLASSES])
    size = len(shown)
    place = np.full(n_classes, size)
    place[shown] = np.arange(size)
    counts = np.zeros((size + 1, size + 1), dtype=int)
    np.add.at(counts, (place[truth], place[label]), 1)
    shares = counts / counts.sum(axis=1, keepdims=True).clip(1)
    columns = size + (size < n_classes)
    return shown, counts[:size, :columns], shares[:size, :columns]


def plot_confusion(truth: Indices, label: Indices, classes: Sequence[object]) -> Figure:
    """Counts of each pair of class codes, shaded by their share of the true class."""
    shown, counts, shares = count_confusions(truth, label, len(classes))
    size, wrong = len(shown), truth != label
    names, fonts = for_plot([shorten(classes[code]) for code in shown])
    title = f"{wrong.sum():,} errors in {len(truth):,} images"
    if size < len(classes):
        title += f": the {size} most confused of {len(classes):,} classes"
    with context({"text.parse_math": False}):
        side = 2.5 + 0.42 * size + 0.07 * max(map(len, names))
        figure = Figure(figsize=(side, side), layout="constrained")
        axes = figure.subplots()
        axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
        for row, column in np.argwhere(shares):
            colour = "white" if shares[row, column] > 0.6 else "black"
            axes.text(column, row, str(counts[row, column]), ha="center", va="center", color=colour, size=9)
        labels = [*names, "any other class"][: counts.shape[1]]
        axes.set_xticks(
            range(len(labels)), labels, rotation=45, ha="right", rotation_mode="anchor", parse_math=False
        )
        axes.set_yticks(range(size), names, parse_math=False)
        axes.tick_params(labelfontfamily=fonts)
        axes.set(xlabel="predicted label", ylabel="true class", title=title)
    return figure
