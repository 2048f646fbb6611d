"""Training speed (Ru et al. 2021): the model whose training loss falls sooner tends to generalise better."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...errors import InputError
from ...numerics.arrays import as_array


@dataclass(frozen=True, eq=False)
class Run:
    """The losses of one training run, and the conditions that a run must share to be compared with it.

    `losses` is as `tse` takes it. `data` names the training data, and `settings` the loss and the
    optimiser, in any words. A condition left at None is unknown and is not checked.
    """

    losses: ArrayLike
    batch_size: int | None = None
    data: str | None = None
    settings: str | None = None


def tse(losses: ArrayLike, *, last: int | None = None, gamma: float = 1.0) -> float:
    """The training speed estimate: the sum over epochs of the mean training loss. Lower is better.

    `losses` is (epochs,) or (epochs, batches), each loss taken before the update that it causes.
    `last=E` sums only the last E epochs (TSE-E). `gamma` below 1 discounts an epoch by that factor for
    each later one (TSE-EMA, usually 0.9). A run with a NaN or infinite loss has diverged, and gets infinity.

    Args:
        losses: The training losses.
        last: Sum only so many epochs, from the end.
        gamma: Discount an epoch by this factor for each later one.

    Returns:
        The sum.

    Examples:
        >>> losses = [2.0, 1.0, 0.5]
        >>> selection.tse(losses), selection.tse(losses, last=1), selection.tse(losses, gamma=0.5)
        (3.5, 0.5, 1.5)
    """
    if not 0 < gamma <= 1:
        raise InputError(f"gamma is {gamma}. Give a discount above 0 and at most 1.")
    if last is not None and last < 1:
        raise InputError(f"last is {last}. Give a number of epochs, 1 or more.")
    epochs = _epochs(losses)
    if _diverged(epochs):
        return math.inf
    if last is not None and last > len(epochs):
        raise InputError(f"last is {last}, but the run has {len(epochs)} epochs. Lower it or train longer.")
    newest_first = np.array([epoch.mean() for epoch in reversed(epochs)])[:last]
    return float(newest_first @ gamma ** np.arange(len(newest_first)))


def rank_runs(
    runs: Mapping[str, Run | ArrayLike], *, last: int | None = None, gamma: float = 1.0
) -> dict[str, float]:
    """Each run's `tse`, best first. A diverged run comes last, however early it was stopped.

    Training speed compares only runs with the same length, batch size, data, loss and optimiser, so
    others are refused. Of bare loss curves only the length can be checked.

    Args:
        runs: By name, each a `Run` or a curve of losses.
        last: Sum only so many epochs, from the end.
        gamma: Discount an epoch by this factor for each later one.

    Returns:
        Each run's training speed estimate, by name. Lower is better.

    Examples:
        >>> selection.rank_runs({"deep": [2.0, 1.5], "wide": [2.0, 1.0]})
        {'wide': 3.0, 'deep': 3.5}
    """
    records = {name: run if isinstance(run, Run) else Run(run) for name, run in runs.items()}
    first: dict[str, tuple[str, object]] = {}
    for name, run in records.items():
        for condition, value in _conditions(run).items():
            if value is None:
                continue
            other, expected = first.setdefault(condition, (name, value))
            if value != expected:
                raise InputError(
                    f"Runs {other!r} and {name!r} differ in {condition} ({expected} against {value}), so "
                    f"their training speeds cannot be compared. Train both with the same {condition}."
                )
    scores = {name: tse(run.losses, last=last, gamma=gamma) for name, run in records.items()}
    return dict(sorted(scores.items(), key=lambda item: item[1]))


class LossRecorder:
    """Collects the losses of a PyTorch training loop. The keywords are those of `Run`.

    Call `record(loss)` at each step and `end_epoch()` after each epoch, then hand `run()` to `rank_runs`.
    """

    def __init__(
        self, *, batch_size: int | None = None, data: str | None = None, settings: str | None = None
    ) -> None:
        self._conditions = (batch_size, data, settings)
        self._epochs: list[list[float]] = []
        self._pending: list[Any] = []

    def record(self, loss: Any) -> None:
        """Note the mean loss of a batch, a number or a tensor. It does not wait for the GPU."""
        if math.prod(getattr(loss, "shape", ())) != 1:
            raise InputError(f"The loss has shape {tuple(loss.shape)}. Record its mean over the batch.")
        self._pending.append(loss.detach().clone() if hasattr(loss, "detach") else loss)

    def end_epoch(self) -> None:
        """Close the current epoch."""
        if self._pending:
            self._epochs.append([float(loss) for loss in self._pending])
            self._pending = []

    def run(self) -> Run:
        """The run so far. Losses recorded since the last `end_epoch` count as one more epoch."""
        unfinished = [[float(loss) for loss in self._pending]] if self._pending else []
        return Run(self._epochs + unfinished, *self._conditions)


def _epochs(losses: Any) -> list[np.ndarray]:
    """The losses of each epoch. The epochs may differ in length, as when a run was cut short."""
    try:
        epochs = [np.asarray(_on_host(epoch), dtype=np.float64) for epoch in losses]
    except (TypeError, ValueError) as error:
        raise InputError(f"The losses are not a sequence of numbers ({error}). Give one per epoch.") from None
    if not epochs or any(epoch.size == 0 or epoch.ndim > 1 for epoch in epochs):
        raise InputError(
            "Give the losses as (epochs,) or (epochs, batches), with at least one in each epoch."
        )
    return epochs


def _on_host(losses: Any) -> Any:
    """Tensors may be on any device, and may carry gradients."""
    if isinstance(losses, list | tuple):
        return list(map(_on_host, losses))
    return as_array(losses, "the losses")


def _diverged(epochs: list[np.ndarray]) -> bool:
    return not all(np.isfinite(epoch).all() for epoch in epochs)


def _conditions(run: Run) -> dict[str, object]:
    conditions: dict[str, object] = {"batch size": run.batch_size, "data": run.data, "settings": run.settings}
    epochs = _epochs(run.losses)
    if not _diverged(epochs):
        conditions["number of epochs"] = len(epochs)
        conditions["number of steps"] = sum(map(len, epochs)) if all(e.ndim for e in epochs) else None
    return conditions
