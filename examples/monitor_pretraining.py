"""Track a small self-supervised pretraining with `evaluate.monitor`, and plot it.

    python examples/monitor_pretraining.py monitor.png

The encoder and its training are those of `pretrain_and_decompose.py`. The labels only measure.
"""

import sys

import pandas as pd
from matplotlib.figure import Figure
from pretrain_and_decompose import digit_sets, new_encoder, pretraining

from riskzoo import evaluate


def track(epochs: int = 40, every: int = 5) -> pd.DataFrame:
    """The monitor's figures by epoch, from before the first."""
    (train, test), encoder = digit_sets(), new_encoder()
    history = {0: evaluate.monitor(encoder, train, test)}
    for epoch in pretraining(encoder, train.tensors[0], epochs):
        if epoch % every == 0:
            history[epoch] = evaluate.monitor(encoder, train, test)
    return pd.DataFrame.from_dict(history, orient="index").rename_axis("epoch")


def plot(history: pd.DataFrame) -> Figure:
    figure = Figure((8, 3), layout="constrained")
    errors, rank = figure.subplots(1, 2)
    history.drop(columns="rankme").plot(ax=errors, marker="o", ylabel="error (%)")
    history["rankme"].plot(ax=rank, marker="o", ylabel="effective rank (RankMe)")
    return figure


if __name__ == "__main__":
    figures = track()
    print(figures.round(1))
    plot(figures).savefig(sys.argv[1] if sys.argv[1:] else "monitor.png", dpi=150)
