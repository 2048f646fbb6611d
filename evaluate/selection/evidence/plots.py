"""The picture of the evidence: a learning curve, and the area under it."""

import math
from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure
from matplotlib.style import context

from ...errors import InputError
from .prequential import Prequential

_POINTS = 40


def plot_prequential(curves: Mapping[str, Prequential]) -> Figure:
    """Plot named results of `prequential` or `gp_prequential` on the same targets.

    Left: the loss on each row before the model sees it, averaged in bins. The area under a curve
    is minus the log evidence. Right: the log evidence so far, against that of the model that ends best.

    Args:
        curves: The results, by the names to show.

    Returns:
        A Matplotlib figure.

    Examples:
        >>> curve = selection.prequential(X, y, prior_var=0.01, noise_var=4.0)
        >>> selection.plot_prequential({"pixels": curve}).savefig("curves.png")
    """
    if len({len(curve.terms) for curve in curves.values()}) != 1:
        raise InputError("Give one or more curves, all computed on the same rows.")
    best = max(curves.values(), key=lambda curve: curve.log_evidence)
    n = len(best.terms)
    edges = np.linspace(0, n, min(math.isqrt(n), _POINTS) + 1).round().astype(int)
    with context(["tableau-colorblind10", {"text.parse_math": False}]):
        figure = Figure(figsize=(9, 3.4), layout="constrained")
        loss, lead = figure.subplots(1, 2)
        lines = []
        for curve in curves.values():
            lines += lead.plot(np.arange(1, n + 1), np.cumsum(curve.terms - best.terms))
            mean_loss = -np.add.reduceat(curve.terms, edges[:-1]) / np.diff(edges)
            loss.stairs(mean_loss, edges, baseline=None, color=lines[-1].get_color(), linewidth=1.5)
        loss.set(xlabel="rows seen", ylabel="loss on the next row (nats)")
        lead.set(xlabel="rows seen", ylabel="log evidence against the best (nats)")
        labels = [f"{name}: {curve.log_evidence:,.1f}" for name, curve in curves.items()]
        figure.legend(lines, labels, title="log evidence", loc="outside right upper", frameon=False)
    return figure
