"""Decoding the next batches while the present one goes through the network."""

from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import torch

from ..numerics.arrays import Indices

_T = TypeVar("_T")


def ahead(
    work: Callable[[Indices], _T], batches: Sequence[Indices], workers: int
) -> Generator[_T, None, None]:
    """`map(work, batches)`, a few batches ahead on threads.

    Pillow and torch release the interpreter lock, and unlike processes, threads work with lambdas and
    in scripts that have no `__main__` guard.
    """
    if workers == 0:
        yield from map(work, batches)
        return
    threads = torch.get_num_threads()
    # Otherwise each worker would start a whole team of threads of its own.
    pool = ThreadPoolExecutor(workers, initializer=torch.set_num_threads, initargs=(1,))
    pending: deque[Future[_T]] = deque()
    try:
        for batch in batches:
            pending.append(pool.submit(work, batch))
            if len(pending) > workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(threads)
