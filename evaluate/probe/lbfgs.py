"""The memory of L-BFGS for a batch of problems, applied in matrix form (Byrd, Nocedal and Schnabel 1994)."""

from collections.abc import Callable

import torch
from torch import Tensor

_PAIRS = 30
_MAX_VALUES = 1 << 26


class Memory:
    """The latest steps, and the changes of gradient that they caused. Vectors are (problems, size)."""

    def __init__(self, like: Tensor) -> None:
        problems, size = like.shape
        self._room = max(5, min(_PAIRS, _MAX_VALUES // like.numel()))
        self._steps = like.new_empty(problems, self._room, size)
        self._changes = like.new_empty(problems, self._room, size)
        self._products = like.new_zeros(problems, self._room, self._room)
        self._count = 0

    def add(self, step: Tensor, change: Tensor) -> Tensor:
        """Remember a pair. Returns where it shows the positive curvature that makes it usable."""
        slot, held = self._count % self._room, min(self._count + 1, self._room)
        product = torch.linalg.vecdot(step, change)
        usable: Tensor = (product > 0) & product.isfinite()
        self._steps[:, slot] = torch.where(usable[:, None], step, 0)
        self._changes[:, slot] = torch.where(usable[:, None], change, 0)
        self._products[:, :held, slot] = (self._changes[:, slot, None] @ self._steps[:, :held].mT)[:, 0]
        self._products[:, slot, slot] = torch.where(usable, product, 1)
        self._count += 1
        return usable

    def solve(self, gradient: Tensor, initial: Callable[[Tensor], Tensor]) -> Tensor:
        """The inverse Hessian times the gradient, given an `initial` guess at that map."""
        if not (held := min(self._count, self._room)):
            return initial(gradient)
        steps, changes = self._steps[:, :held], self._changes[:, :held]
        by_age = torch.arange(self._count - held, self._count, device=gradient.device) % self._room
        by_slot = by_age.argsort()
        products = self._products[:, by_age[:, None], by_age].triu()

        def divide(rows: Tensor, by: Tensor, upper: bool) -> Tensor:
            # Before March 2026, torch on MPS misread input that is not contiguous.
            quotient: Tensor = torch.linalg.solve_triangular(
                by.contiguous(), rows.contiguous(), upper=upper, left=False
            )
            return quotient

        first = divide((gradient[:, None] @ steps.mT)[..., by_age], products.mT, upper=False)
        guess = initial(gradient - (first[..., by_slot] @ changes)[:, 0])
        rest = first * products.diagonal(dim1=1, dim2=2)[:, None] - (guess[:, None] @ changes.mT)[..., by_age]
        return guess + (divide(rest, products, upper=True)[..., by_slot] @ steps)[:, 0]
