"""L2-penalised softmax regression by preconditioned L-BFGS, for a batch of problems at once.

The Hessian is close to the mean softmax curvature times the feature covariance (a Kronecker product),
and both factors are cheap to diagonalise. L-BFGS then learns only the rest. Each iteration is one pass
over the rows: a step that overshoots is refused, but still teaches its curvature.
"""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.linalg import vecdot

from .algebra import eigh
from .axes import Axes
from .lbfgs import Memory
from .objective import Fit

TOLERANCE = 5e-4
MAX_ITERATIONS = 2000


@dataclass(frozen=True, eq=False)
class Solution:
    """`theta` in the problems' axes; per problem, its `objective` and whether it `converged`."""

    theta: Tensor
    objective: Tensor
    converged: Tensor
    iterations: int


class Kronecker:
    """The inverse of (softmax curvature) x (feature covariance) + penalty, on flat vectors."""

    def __init__(self, curvature: Tensor, variances: Tensor, penalty: Tensor) -> None:
        self._rotation: Tensor | None
        bends, self._rotation = eigh(curvature) if curvature.ndim == 3 else (curvature, None)
        # Adding one number to every logit changes nothing; the floor keeps that direction finite.
        bends = torch.maximum(bends, 1e-6 * bends.amax(1, keepdim=True) + 1e-20)
        with_bias = torch.nn.functional.pad(variances, (0, 1), value=1.0)
        self._inverse = 1 / (bends[:, :, None] * with_bias[:, None] + penalty)

    def __call__(self, vectors: Tensor) -> Tensor:
        matrices = vectors.view_as(self._inverse)
        if self._rotation is None:
            solved = matrices * self._inverse
        else:
            solved = self._rotation @ (self._rotation.mT @ matrices).mul_(self._inverse)
        return solved.sub_(solved.mean(1, keepdim=True)).flatten(1)


def first_guess(axes: Axes) -> Tensor:
    """The solution at an infinite penalty: no weights, and the classes' log frequencies as bias."""
    rows = axes.rows
    y = axes.for_probes(rows.labels(rows.index)[:, 0])
    theta = torch.zeros(len(y), rows.classes, axes.variances.shape[1] + 1, device=rows.device)
    weights = torch.ones_like(y, dtype=theta.dtype) if axes.weights is None else axes.weights[:, 0]
    counts = theta[..., -1].scatter_add(1, y, weights)
    theta[..., -1] = counts.clamp(min=0.1).log()
    return theta - theta.mean(1, keepdim=True)


def solve(
    axes: Axes, l2: Tensor, start: Tensor, tolerance: float = TOLERANCE, max_iterations: int = MAX_ITERATIONS
) -> Solution:
    """Minimise mean cross-entropy + l2/2 |weight|^2 from `start`; `l2` has one value per probe.

    A problem has converged once the last third of its iterations lowered its objective by less than the
    share `tolerance`, and the next step promises a twentieth of that.
    """
    variances = axes.for_probes(axes.variances)
    penalty = l2[:, None, None] * torch.nn.functional.pad(torch.ones_like(variances), (0, 1))[:, None]

    def visit(point: Tensor, curvature: bool) -> tuple[Tensor, Tensor, Fit]:
        theta = point.view_as(start)
        fit, pull = axes.evaluate(theta, curvature), theta * penalty
        return fit.loss + vecdot(pull.flatten(1), point) / 2, (fit.gradient + pull).flatten(1), fit

    point = start.flatten(1)
    value, gradient, fit = visit(point, True)
    assert fit.curvature is not None
    curvature = fit.curvature
    inverse = Kronecker(curvature, variances, penalty)
    memory, values = Memory(point), [value]
    scale, reach = torch.ones_like(value), torch.ones_like(value)
    done = torch.zeros_like(value, dtype=torch.bool)
    for iteration in range(max_iterations + 1):
        direction = memory.solve(gradient, lambda vectors: inverse(vectors) * scale[:, None])  # noqa: B023
        promise = vecdot(gradient, direction) / 2
        gained = values[max(0, iteration - max(2, iteration // 3))] - value
        settled = (gained < tolerance * value) & (promise < tolerance / 20 * value)
        # Below a millionth of the objective, float32 cannot confirm that a step helps.
        done |= settled & ((iteration >= 2) | (promise < 1e-6 * value))
        if iteration == max_iterations or done.all():
            break
        step = direction * torch.where(done, 0, -reach)[:, None]
        refresh = iteration.bit_count() == 1
        new_value, new_gradient, fit = visit(point + step, refresh)
        better = new_value <= value
        if fit.curvature is not None:
            curvature = torch.where(better.view(-1, *[1] * (curvature.ndim - 1)), fit.curvature, curvature)
            inverse = Kronecker(curvature, variances, penalty)
        change = new_gradient - gradient
        usable = memory.add(step, change)
        scale = torch.where(usable, vecdot(step, change) / vecdot(change, inverse(change)), scale)
        reach = torch.where(better, 1, reach / 2)
        point = torch.where(better[:, None], point + step, point)
        gradient = torch.where(better[:, None], new_gradient, gradient)
        values.append(value := torch.where(better, new_value, value))
    return Solution(point.view_as(start), value, done, iteration)


class Path:
    """Solutions along falling penalties, each started where the earlier ones point."""

    def __init__(
        self, axes: Axes, tolerance: float = TOLERANCE, max_iterations: int = MAX_ITERATIONS
    ) -> None:
        self.axes, self._limits = axes, (tolerance, max_iterations)
        self._trail: list[tuple[Tensor, Tensor]] = []

    def solve(self, l2: float | Tensor, start: Tensor | None = None) -> Solution:
        """The solution at this penalty, for all problems or one each."""
        penalties = self._each(l2)
        solution = solve(
            self.axes, penalties, self._start(penalties) if start is None else start, *self._limits
        )
        self.remember(l2, solution.theta)
        return solution

    def remember(self, l2: float | Tensor, theta: Tensor) -> None:
        """Take `theta` as the latest solution."""
        self._trail = [*self._trail[-1:], (self._each(l2).log(), theta)]

    def _each(self, l2: float | Tensor) -> Tensor:
        return torch.as_tensor(l2).to(self.axes.variances).expand(self.axes.probes)

    def _start(self, l2: Tensor) -> Tensor:
        if len(self._trail) < 2:
            return self._trail[-1][1] if self._trail else first_guess(self.axes)
        (log_before, before), (log_last, last) = self._trail
        ahead = ((l2.log() - log_last) / (log_last - log_before)).nan_to_num(0).clamp(0, 1)
        return last + 0.7 * ahead[:, None, None] * (last - before)
