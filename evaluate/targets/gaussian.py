"""The separation of outputs that are fitted to real columns."""

import numpy as np

from ..numerics.arrays import Array


def signal_to_noise(outputs: Array, responses: Array) -> Array:
    """For each column, r / sqrt(1 - r^2), where r is the correlation of the two, or 0 if that is negative."""
    first, second = (each - each.mean(axis=0, dtype=float) for each in (outputs, responses))
    lengths = np.linalg.norm(first, axis=0) * np.linalg.norm(second, axis=0)
    r = (np.einsum("nk,nk->k", first, second) / lengths.clip(1e-300)).clip(0, 1 - 1e-9)
    return np.asarray(r / np.sqrt(1 - r**2))
