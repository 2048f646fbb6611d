"""A disk that fills up."""

from contextlib import contextmanager

import pytest


@contextmanager
def full_disk(size):
    """In the block, a write past so many bytes of a file fails with "File too large"."""
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
