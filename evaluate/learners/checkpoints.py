"""What an interrupted `fit` has finished of its fine-tuning. Frozen features resume from their own cache.

They are a folder in the feature cache, so that `riskzoo cache` lists and clears it. It has a
`manifest.json` and a checked file of tensors for each run, named after all that decides the run's course.
"""

import json
import shutil
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from safetensors.torch import load, save
from torch import Tensor

from ..data.sources import digest
from ..data.task import Task
from ..features import cache
from ..outputs import once_delivered
from ..targets.table import target_fields

FORMAT = 2


@dataclass(eq=False)
class Checkpoints:
    """Tensors by key. Without a `folder`, or once the disk fails, nothing is kept."""

    folder: Path | None
    rows: int

    def read(self, key: str) -> dict[str, Tensor] | None:
        """What was last written under this key; None if nothing was, or it is damaged."""
        kept = None if self.folder is None else cache.read_checked(_file(self.folder, key))
        return None if kept is None else {name: tensor.clone() for name, tensor in load(kept).items()}

    def write(self, key: str, tensors: Mapping[str, Tensor]) -> None:
        if self.folder is None:
            return
        plain = {name: tensor.cpu().contiguous() for name, tensor in tensors.items()}
        try:
            cache.label(self.folder, "interrupted fit", "checkpoints", self.rows)
            cache.write_checked(_file(self.folder, key), save(plain))
        except OSError as error:
            warnings.warn(
                f"Cannot write to the cache ({error}), so fine-tuning will not resume if it is interrupted. "
                "Free some space or set RISKZOO_CACHE to another folder.",
                stacklevel=2,
            )
            self.folder = None


@contextmanager
def checkpoints(task: Task, *, wanted: bool) -> Iterator[Checkpoints]:
    """The checkpoints of this task, which are deleted once the block has ended and its result is saved.

    While another fit on the task holds them, this one keeps none.
    """
    if not wanted:
        yield Checkpoints(None, len(task.train))
        return
    groups = None if task.labels.groups is None else task.labels.groups.tolist()
    facts = [
        FORMAT,
        version("riskzoo"),
        task.train.fingerprint,
        groups,
        target_fields(task.labels.target),
        int(task.seed),
    ]
    folder = cache.root() / f"fit-{digest(json.dumps(facts).encode()).hex()}"
    with cache.locked(folder.name, wait=False) as is_ours:
        yield Checkpoints(folder if is_ours else None, len(task.train))
    if is_ours:
        once_delivered(lambda: _delete(folder))


def _delete(folder: Path) -> None:
    with cache.locked(folder.name, wait=False) as is_ours:
        if is_ours:
            shutil.rmtree(folder, ignore_errors=True)


def _file(folder: Path, key: str) -> Path:
    return folder / digest(key.encode()).hex()
