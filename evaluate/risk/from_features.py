"""The risk decomposition of features given as arrays (Dubois, Hashimoto and Liang 2023)."""

import hashlib
import numbers
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import numpy as np

from ..data.splits import Budget, train_test_rows
from ..errors import InputError, check_choice
from ..numerics.arrays import Array, Indices, check_features, encode_labels, match_labels, row_chunks
from ..numerics.devices import pick_device
from ..numerics.scaling import Scaling
from ..probe.rows import Rows
from .components import ORDERS, Rate, components
from .fewshot import few_shot_error
from .measuring import Measurement, measure_risks, training_error
from .result import Decomposition, Provenance

BUDGETS = (30, "1%", 5, 3)
DRAWS = 5
MAX_DRAWS = 1000


@dataclass(frozen=True)
class Settings:
    """How to decompose; `decompose_features` explains each field. Mistakes are found before any work."""

    budgets: Sequence[int | str] = BUDGETS
    draws: int = DRAWS
    order: str = "standard"
    pretrained_on_train: bool = False
    seed: int = 0
    device: str = "auto"

    def __post_init__(self) -> None:
        check_choice("order", self.order, ORDERS)
        if not (isinstance(self.draws, numbers.Integral) and 1 <= self.draws <= MAX_DRAWS):
            raise InputError(f"draws is {self.draws!r}. Pass a whole number from 1 to {MAX_DRAWS}.")
        if not (isinstance(self.seed, numbers.Integral) and self.seed >= 0):
            raise InputError(f"seed is {self.seed!r}. Pass a whole number, 0 or more.")
        self.parsed_budgets()

    def parsed_budgets(self) -> list[Budget]:
        """Each budget once."""
        given: Any = self.budgets if np.ndim(self.budgets) else [self.budgets]
        return list(dict.fromkeys(map(Budget.parse, given)))


@dataclass(frozen=True, eq=False)
class Task:
    """Checked features, with labels as positions in `classes`."""

    X: Array
    y: Indices
    X_test: Array
    y_test: Indices
    classes: Array
    fingerprint: str


@dataclass(frozen=True)
class Reference:
    """Where `approx` comes from. A `rate` of None stands for the encoder's own training error."""

    rate: Rate | None
    source: str
    notes: tuple[str, ...] = ()
    converged: bool = True


def decompose_features(
    train: tuple[Any, Any],
    test: tuple[Any, Any] | None = None,
    *,
    approx: Any = None,
    budgets: Sequence[int | str] = BUDGETS,
    draws: int = DRAWS,
    order: str = "standard",
    pretrained_on_train: bool = False,
    seed: int = 0,
    device: str = "auto",
    name: str = "features",
) -> Decomposition:
    """Split the test error of a linear probe on these features into its four components.

    Args:
        train: Features, (rows, d), and one label per row. With `test`, a memory map is never copied.
        test: The same for the test set; by default a stratified fifth of `train`.
        approx: The supervised reference: its training error in percent; its features of the training rows;
            or `"self"` if these features were themselves trained on the labels. By default there is none,
            and `usability` includes `approx`.
        budgets: Labels per class (5) or shares of the training rows ("1%") at which to measure the error.
        draws: How many times each budget's labels are drawn.
        order: `"alternative"` takes the encoder's generalisation before the probe's. It fits one more probe,
            on training and test rows together, which only moves error between those two components.
        pretrained_on_train: Whether the encoder was pretrained on these training images. If not, a note says
            what `enc_gen` then means.
        seed: Of every split and draw.
        device: `auto` or a torch device.
        name: Labels the result.

    >>> result = decompose_features((X, y), (X_test, y_test))
    >>> result.risk, result.intervals["risk"], result.diagnosis
    """
    settings = Settings(budgets, draws, order, pretrained_on_train, seed, device)
    X, labels = _pair(train, "train")
    classes, y = encode_labels(labels, "train's y", len(X))
    rows: Any = slice(None)
    if test is None:
        rows, tested = train_test_rows(y, seed)
        X_test, y_test = X[tested], y[tested]
    else:
        X_test, labels = _pair(test, "test")
        y_test = match_labels(classes, labels, "test's y", len(X_test))
    if X_test.shape[1] != X.shape[1]:
        raise InputError(f"Training features have {X.shape[1]} columns and test features {X_test.shape[1]}.")
    if np.ndim(approx) == 2:
        if len(supervised := check_features(approx, "approx")) != len(X):
            raise InputError(
                f"approx has {len(supervised):,} rows, not one for each of the {len(X):,} in train."
            )
        reference: Reference | None = measured_reference(
            supervised[rows], y[rows], "supervised features", device
        )
    else:
        reference = stated_reference(approx)
    arrays = X[rows], y[rows], X_test, y_test
    return decompose_task(name, Task(*arrays, classes, _fingerprint(*arrays)), reference, settings)


def stated_reference(approx: Any) -> Reference | None:
    """The reference for None, `"self"` or a number."""
    if approx is None:
        return None
    if isinstance(approx, str) and approx == "self":
        return Reference(None, "self")
    if isinstance(approx, numbers.Real) and not isinstance(approx, bool) and 0 <= float(approx) <= 100:
        return Reference(Rate(float(approx)), "given")
    raise InputError(f"approx is {approx!r}. Pass an error from 0 to 100, a supervised reference or 'self'.")


def measured_reference(X: Array, y: Indices, source: str, device: str) -> Reference:
    """The reference that a supervised encoder's features of the training rows give."""
    rate, converged = training_error(
        Rows.of(X, y, int(y.max()) + 1, Scaling.standard(X), pick_device(device))
    )
    return Reference(rate, source, converged=converged)


def decompose_task(name: str, task: Task, reference: Reference | None, settings: Settings) -> Decomposition:
    """The decomposition, once everything is checked."""
    common = len(task.classes), Scaling.standard(task.X), pick_device(settings.device)
    train, test = Rows.of(task.X, task.y, *common), Rows.of(task.X_test, task.y_test, *common)
    few_shot, skipped = [], {}
    for budget in settings.parsed_budgets():
        try:
            few_shot.append(few_shot_error(train, test, task.classes, budget, settings.draws, settings.seed))
        except InputError as reason:
            skipped[str(budget)] = str(reason)
    measured = measure_risks(train, test, settings.seed, pooled=settings.order == "alternative")
    parts = components(measured.risks, (reference.rate or measured.risks.training) if reference else None)
    converged = all(part.converged for part in (measured, reference, *few_shot) if part is not None)
    notes = [*_notes(task, measured, reference, settings)]
    if not converged:
        notes.append("A probe ran out of iterations, so its error may be overstated.")
        warnings.warn(f"{name}: {notes[-1]}", stacklevel=3)
    return Decomposition(
        encoder=name,
        approx=parts["approx"][0] if reference else None,
        usability=parts["usability"][0],
        probe_gen=parts["probe_gen"][0],
        enc_gen=parts["enc_gen"][0],
        risk=parts["risk"][0],
        intervals={component: interval for component, (_, interval) in parts.items()},
        few_shot=tuple(few_shot),
        skipped=skipped,
        n_train=len(task.y),
        n_test=len(task.y_test),
        n_classes=len(task.classes),
        n_fit=measured.n_fit,
        z_dim=task.X.shape[1],
        notes=tuple(notes),
        provenance=Provenance(
            data_fingerprint=task.fingerprint,
            approx_source=reference.source if reference else None,
            order=settings.order,
            seed=int(settings.seed),
            penalties=measured.penalties,
            converged=converged,
            riskzoo_version=version("riskzoo"),
        ),
    )


def _notes(
    task: Task, measured: Measurement, reference: Reference | None, settings: Settings
) -> Iterator[str]:
    n, d = task.X.shape
    if reference is None:
        yield "No supervised reference was given, so usability includes approx."
    else:
        yield from reference.notes
    if not settings.pretrained_on_train:
        yield (
            "Unless the encoder was pretrained on these training images, enc_gen is only the difference "
            "between test and held-out training images, and should be near zero."
        )
    if n <= 2 * d:
        yield (
            "With under two training rows per dimension, almost any encoder reaches zero training error: "
            "usability says nothing, and its share lands in probe_gen."
        )
    elif measured.risks.training.value == 0:
        yield "The training error is zero, so usability cannot rank encoders; more rows may raise it."
    if settings.order == "standard" and measured.n_fit < 0.7 * n:
        yield (
            f"The held-out error comes from a probe on only {measured.n_fit:,} of the {n:,} training rows, "
            "which moves some error from enc_gen to probe_gen."
        )


def _pair(pair: Any, name: str) -> tuple[Array, Any]:
    if not (isinstance(pair, tuple | list) and len(pair) == 2):
        raise InputError(f"{name} must be a pair: decompose_features((X, y), (X_test, y_test)).")
    return check_features(pair[0], f"{name}'s X"), pair[1]


def _fingerprint(*arrays: Array) -> str:
    total = hashlib.sha256()
    for array in arrays:
        matrix = array.reshape(len(array), -1)
        total.update(f"{array.dtype}{array.shape}".encode())
        for rows in row_chunks(matrix):
            total.update(np.ascontiguousarray(matrix[rows]).data)
    return total.hexdigest()[:32]
