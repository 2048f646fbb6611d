"""Watching an encoder while it is pretrained."""

import importlib
import random
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from operator import attrgetter
from typing import Any, Unpack

import numpy as np
import torch

from ..data.task import Task
from ..errors import InputError, check_whole
from ..features.featurised import Featurised
from ..features.options import Options, shows_options
from ..features.runner import LoadedEncoder
from ..features.specs import resolve_encoder
from ..numerics.devices import pick_device
from ..numerics.training import seeded
from ..risk.decomposition import decompose_rows
from ..risk.settings import Settings
from ..route import open_route
from .scores import Method, rankme_score

_LIGHTNINGS = ("lightning.pytorch", "pytorch_lightning")


@shows_options
def monitor(
    encoder: Any,
    data: Any,
    test: Any = None,
    *,
    metric: str = "error",
    seed: int = 0,
    **options: Unpack[Options],
) -> dict[str, float]:
    """Four figures that tell how good an encoder is so far, to log during its pretraining.

    The module's mode, device and weights, the random state and the feature cache stay as they were.

    Args:
        encoder: Your module, or `(module, preprocess)`. It runs on the device that it is on.
        data: Labelled images, in any form that `decompose` reads. A thousand or two are enough.
        test: The same; by default the test split of `data`, or else a fifth of it.
        metric: `error`, or `balanced` to count every class equally.
        seed: Of the splits, and of any random transform. Keep it fixed, so that calls can be compared.
        options: See `Options`.

    Returns:
        `knn_error` and `probe_error` on the test images and the probe's `floor`, which is its error with
        unlimited labels, all in percent; and `rankme`, the effective rank of the features. Tags and
        numbers have no `knn_error`.

    Examples:
        >>> sorted(evaluate.monitor(torch.nn.Flatten(), "photos/"))
        ['floor', 'knn_error', 'probe_error', 'rankme']
    """
    resolved = resolve_encoder(encoder)
    usual: Any = {"cache": False, "progress": False, "workers": 0}  # Threads would draw in any order.
    owner = getattr(resolved.module, "__self__", resolved.module)
    if isinstance(owner, torch.nn.Module) and (weights := next(owner.parameters(), None)) is not None:
        usual["device"] = str(weights.device)
    settings = usual | options
    with _own_randomness(seed, pick_device(settings.get("device", "auto"))):
        route = open_route(resolved, data, test, chooses_framing=False, metric=metric, seed=seed, **settings)
        return route.run(_figures).successes()[resolved.name]


@shows_options
def monitor_callback(
    data: Any,
    test: Any = None,
    *,
    encoder: str | Callable[[Any], Any] = "backbone",
    preprocess: Callable[[Any], Any] | None = None,
    every: int = 1,
    metric: str = "error",
    seed: int = 0,
    **options: Unpack[Options],
) -> Any:
    """A Lightning callback that logs the figures of `monitor` as `monitor/knn_error` and so on.

    Args:
        data: Labelled images, as for `monitor`.
        test: Likewise.
        encoder: The attribute of your LightningModule that is the encoder, or a function that is given the
            LightningModule and returns the encoder.
        preprocess: Turns a picture into the encoder's input.
        every: Measure after every so many epochs.
        metric: As for `monitor`.
        seed: Likewise.
        options: See `Options`.

    Returns:
        A callback for `Trainer(callbacks=[...])`. Its `history` has the figures by epoch, counted from 1.

    Examples:
        >>> callback = evaluate.monitor_callback("photos/", encoder="teacher.backbone", every=10)
        >>> callback.history
        {}
    """
    check_whole(1, every=every)
    find = attrgetter(encoder) if isinstance(encoder, str) else encoder

    class Monitor(*_callback_classes()):  # type: ignore[misc]
        def __init__(self) -> None:
            self.history: dict[int, dict[str, float]] = {}

        def on_fit_start(self, trainer: Any, module: Any) -> None:
            try:
                find(module)
            except AttributeError as error:
                raise InputError(f"{error}. Name the attribute that is the encoder with encoder=.") from None

        def on_train_epoch_end(self, trainer: Any, module: Any) -> None:
            if (epoch := trainer.current_epoch + 1) % every:
                return
            figures = None
            if trainer.is_global_zero:
                figures = monitor((find(module), preprocess), data, test, metric=metric, seed=seed, **options)
            # Every process logs, so that checkpoints and early stopping can follow a figure.
            self.history[epoch] = trainer.strategy.broadcast(figures)
            module.log_dict({f"monitor/{name}": value for name, value in self.history[epoch].items()})

    return Monitor()


def _callback_classes() -> list[type]:
    """Lightning comes as two packages, and a Trainer takes only its own package's callbacks."""
    for names in ([name for name in _LIGHTNINGS if name in sys.modules], _LIGHTNINGS[:1], _LIGHTNINGS[1:]):
        with suppress(ImportError):
            if names:
                return [importlib.import_module(name).Callback for name in names]
    raise InputError("The callback needs Lightning: pip install lightning. `monitor` works without it.")


def _figures(loaded: LoadedEncoder, task: Task) -> dict[str, float]:
    features, device = Featurised.extract(loaded, task), str(loaded.extractor.device)
    result = decompose_rows(
        loaded.encoder.name, features, None, Settings(budgets=(), estimator="curve"), device
    )
    rankme = rankme_score(features.train, task.labels, Method()).value
    figures = {"knn_error": result.knn, "probe_error": result.risk, "floor": result.floor, "rankme": rankme}
    return {name: float(value) for name, value in figures.items() if value is not None}


@contextmanager
def _own_randomness(seed: int, device: torch.device) -> Iterator[None]:
    """A Dataset's transform may draw from any of the three global generators."""
    with seeded(seed, device):
        states = random.getstate(), np.random.get_state()  # noqa: NPY002
        random.seed(seed)
        np.random.seed(seed)  # noqa: NPY002
        try:
            yield
        finally:
            random.setstate(states[0])
            np.random.set_state(states[1])  # noqa: NPY002
