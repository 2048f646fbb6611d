"""What an interrupted `fit` has finished of its fine-tuning. Frozen features resume from their own cache.

Format 1 is a folder in the feature cache, so that `riskzoo cache` lists and clears it. It has a
`manifest.json` and a safetensors file for each run, named after all that decides the run's course.
"""

import json
import shutil
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from ... import zoo
from ..data.images import digest
from ..data.task import Task
from ..features.cache import locked
from ..features.fingerprint import tensors_digest
from ..outputs import replacing

FORMAT = 1


@dataclass(eq=False)
class Checkpoints:
    """Tensors by key. Without a `folder`, or once the disk fails, nothing is kept."""

    folder: Path | None
    rows: int

    def read(self, key: str) -> dict[str, Tensor] | None:
        """What was last written under this key; None if nothing was, or it is damaged."""
        if self.folder is not None:
            with suppress(OSError, SafetensorError), safe_open(_file(self.folder, key), "pt") as stored:
                tensors = {name: stored.get_tensor(name).clone() for name in stored.offset_keys()}
                if stored.metadata() == {"checksum": tensors_digest(tensors)}:
                    return tensors
        return None

    def write(self, key: str, tensors: Mapping[str, Tensor]) -> None:
        if self.folder is None:
            return
        plain = {name: tensor.cpu().contiguous() for name, tensor in tensors.items()}
        manifest = {"format": FORMAT, "encoder": "interrupted fit", "readout": "checkpoints", "dim": 0}
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            (self.folder / "manifest.json").write_text(json.dumps(manifest | {"rows": self.rows}))
            with replacing(_file(self.folder, key)) as draft:
                save_file(plain, draft, {"checksum": tensors_digest(plain)})
        except (OSError, SafetensorError) as error:
            warnings.warn(
                f"Cannot write to the cache ({error}), so fine-tuning will not resume if it is interrupted. "
                "Free some space or set RISKZOO_CACHE to another folder.",
                stacklevel=2,
            )
            self.folder = None


@contextmanager
def checkpoints(task: Task, *, wanted: bool) -> Iterator[Checkpoints]:
    """The checkpoints of this task, which are deleted if the block reaches its end."""
    if not wanted:
        yield Checkpoints(None, len(task.train))
        return
    groups = None if task.labels.groups is None else task.labels.groups.tolist()
    facts = [
        FORMAT,
        version("riskzoo"),
        task.train.fingerprint,
        groups,
        task.labels.target.metric,
        int(task.seed),
    ]
    folder = zoo.cache_dir() / "features" / f"fit-{digest(json.dumps(facts).encode()).hex()}"
    with locked(folder.name):
        yield Checkpoints(folder, len(task.train))
        shutil.rmtree(folder, ignore_errors=True)


def _file(folder: Path, key: str) -> Path:
    return folder / f"{digest(key.encode()).hex()}.safetensors"
