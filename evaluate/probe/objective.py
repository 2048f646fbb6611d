"""Mean softmax cross-entropy of linear probes: its value, gradient and curvature in one pass.

Parameters `theta` are (problems, classes, d + 1): the weights, then the bias. Logits are laid out with
the rows last, so that reductions over a few classes still run on full vector registers.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import torch
from torch import Tensor

from ..numerics.arrays import Array
from .algebra import product, tensor_cores
from .rows import Chunk, Rows

# Probabilities stop at exp(-35): smaller ones change nothing, and subnormal numbers are slow.
_LOWEST_LOGIT = -35.0
MAX_COUPLED_CLASSES = 128
_FEWEST_COUPLED_SHOTS = 10


@dataclass(frozen=True)
class Fit:
    """The unpenalised `loss`, (problems,), and its `gradient`.

    `curvature` is the mean Hessian in the logits, (problems, classes, classes); or its diagonal
    alone, unless the classes are `coupled`.
    """

    loss: Tensor
    gradient: Tensor
    curvature: Tensor | None


def logits(theta: Tensor, X: Tensor) -> Tensor:
    """(probes, classes, rows) for features (problems, rows, d). Neighbouring probes may share a problem."""
    weight = theta[..., :-1].reshape(len(X), -1, X.shape[2])
    # A batch of small problems is faster the other way round, which needs no transposed copy.
    scores = product(X, weight).mT.contiguous() if len(X) == 1 else product(weight, X)
    return scores.view(*theta.shape[:2], -1).add_(theta[..., -1:])


def residuals(scores: Tensor, y: Tensor) -> tuple[Tensor, Tensor]:
    """Each row's loss, and its probabilities minus its one-hot label. Overwrites the logits.

    Both are built from the wrong classes' share, which float32 keeps even where the right class's
    probability rounds to 1, as it does on separable data.
    """
    scores -= scores.amax(1, keepdim=True)
    right = scores.gather(1, y)
    odds = scores.clamp_(min=_LOWEST_LOGIT).exp_().scatter_(1, y, 0.0)
    wrong = odds.sum(1, keepdim=True)
    excess = wrong + right.expm1()
    return excess.log1p() - right, odds.scatter_(1, y, -wrong).div_(excess + 1)


def couples(rows: int, classes: int) -> bool:
    """Whether the curvature between classes saves the solver more than it costs."""
    return classes <= MAX_COUPLED_CLASSES and (
        classes <= _FEWEST_COUPLED_SHOTS or rows >= _FEWEST_COUPLED_SHOTS * classes
    )


def evaluate(
    chunks: Iterable[Chunk],
    theta: Tensor,
    curvature: bool = False,
    weights: Tensor | None = None,
    *,
    coupled: bool = False,
) -> Fit:
    """One pass over the rows. `weights`, (probes, 1, rows), says what each counts for, with a mean of 1."""
    loss, gradient = theta.new_zeros(len(theta)), torch.zeros_like(theta)
    n, bends = 0, theta.new_zeros(())
    for X, codes in chunks:
        y = codes.repeat_interleave(len(theta) // len(X), 0)
        counted = None if weights is None else weights[..., n : n + X.shape[1]]
        # With few classes, memory sets the pace, and tensor cores would only cost digits.
        with tensor_cores(theta.is_cuda and theta.shape[1] > MAX_COUPLED_CLASSES):
            losses, residual = residuals(logits(theta, X), y)
            losses, pull = _weighted(losses, counted), _weighted(residual, counted)
            gradient[..., :-1] += product(pull.view(len(X), -1, X.shape[1]), X.mT).view(*theta.shape[:2], -1)
        gradient[..., -1] += pull.sum(2)
        loss += losses.sum((1, 2))
        n += X.shape[1]
        if curvature:
            bends = bends + _curvature(residual, y, counted, coupled)
    return Fit(loss / n, gradient / n, bends / n if curvature else None)


def _weighted(values: Tensor, weights: Tensor | None) -> Tensor:
    return values if weights is None else values * weights


def _curvature(residual: Tensor, y: Tensor, weights: Tensor | None, coupled: bool) -> Tensor:
    """The sum over rows of diag(p) - p p', written so that nothing cancels where p is near 1."""
    if not coupled:
        size = residual.abs_()
        return _weighted(size, weights).sum(2) - _weighted(size.square_(), weights).sum(2)
    p = residual.scatter_add_(1, y, torch.ones_like(y, dtype=residual.dtype))
    pairs = _weighted(p, weights) @ p.mT
    pairs.diagonal(dim1=1, dim2=2).zero_()
    return torch.diag_embed(pairs.sum(2)) - pairs


def outputs(rows: Rows, raw: Tensor) -> Iterator[Array]:
    """What the probes say of the rows, in chunks of (probes, rows, classes)."""
    return (logits(raw, X).mT.cpu().numpy() for X, _ in rows.chunks())
