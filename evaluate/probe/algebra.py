"""Batched matrix products and factorisations, each by the route that suits the device."""

from contextlib import AbstractContextManager, nullcontext
from functools import cache

import torch
from torch import Tensor

from ..numerics.devices import float32_as

# Below this many multiplications, preparing a oneDNN kernel for a new shape costs more than it saves.
_LARGE = 1 << 22
_STRIP = 128


def product(a: Tensor, b: Tensor) -> Tensor:
    """`a @ b.mT`. On x86, `@` goes through MKL, which on AMD processors is far slower than oneDNN."""
    if a.is_cpu and len(a) == len(b) and a[0].numel() * b.shape[1] >= _LARGE and _has_onednn():
        # With gaps between the rows of `b`, oneDNN would take a route that is a thousand times slower.
        dense = (each if each.T.is_contiguous() else each.contiguous() for each in b)
        products = [_onednn_product(left.contiguous(), right) for left, right in zip(a, dense, strict=True)]
        return products[0][None] if len(products) == 1 else torch.stack(products)
    return a @ b.mT


def _onednn_product(a: Tensor, b: Tensor) -> Tensor:
    result: Tensor = torch.ops.mkldnn._linear_pointwise(a, b, None, "none", [], "")
    return result


@cache
def _has_onednn() -> bool:
    """That operator is private to torch, so it is used only where it exists and gives the right answer."""
    a = torch.arange(6.0).view(2, 3)
    try:
        return torch.backends.mkl.is_available() and torch.equal(_onednn_product(a, a + 1), a @ (a + 1).T)
    except (AttributeError, RuntimeError):
        return False


def tensor_cores(wanted: bool) -> AbstractContextManager[None]:
    """Let CUDA round the factors of float32 products to TF32's ten bits for a while."""
    return float32_as("tf32", torch.backends.cuda.matmul) if wanted else nullcontext()


def gram(X: Tensor) -> Tensor:
    """`X.mT @ X`. A CPU computes only the lower triangle, strip by strip."""
    d = X.shape[2]
    if not X.is_cpu or d < 2 * _STRIP:
        return X.mT @ X
    columns, lower = X.mT.contiguous(), X.new_zeros(len(X), d, d)
    for end in range(_STRIP, d + _STRIP, _STRIP):
        lower[:, end - _STRIP : end, :end] = product(columns[:, end - _STRIP : end], columns[:, :end])
    return lower.tril() + lower.tril(-1).mT


def eigh(matrices: Tensor) -> tuple[Tensor, Tensor]:
    """Eigenvalues, none negative, and eigenvectors of symmetric matrices, factored in float64."""
    values, vectors = torch.linalg.eigh(matrices.to(factoring_device(matrices)).double())
    return values.clamp(min=0).float().to(matrices.device), vectors.float().to(matrices.device)


def factoring_device(matrices: Tensor) -> torch.device:
    """MPS has neither float64 nor these factorisations."""
    return torch.device("cpu") if matrices.is_mps else matrices.device
