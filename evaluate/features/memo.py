"""Small answers that are slow to work out, kept beside the cached features. Losing one costs only time."""

import inspect
import json
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ... import zoo
from ..data.sources import digest
from .cache import MEMOS, read_checked, root, write_checked


def recall(question: object) -> Any:
    """What was kept under the `repr` of this question; None if nothing was, or it is damaged."""
    content = read_checked(_file(question))
    return None if content is None else json.loads(content)


def keep(question: object, answer: object) -> None:
    """Keep an answer of plain values, unless the cache cannot be written."""
    with suppress(OSError):
        write_checked(_file(question), json.dumps(answer).encode())


def remembered(question: object, compute: Callable[[], object], *, wanted: bool) -> Any:
    """The kept answer, or else a new one. Unless that is `wanted`, nothing is read or written."""
    if not wanted:
        return compute()
    if (answer := recall(question)) is None:
        keep(question, answer := compute())
    return answer


def _file(question: object) -> Path:
    return root() / MEMOS / digest(repr([question, _code()]).encode()).hex()


@cache
def _code() -> list[object]:
    """An answer lapses with any change of the libraries, or of the zoo in a checkout that is being edited."""
    changed = max(file.stat().st_mtime_ns for file in Path(inspect.getfile(zoo)).parent.glob("*.*"))
    return [changed, *map(version, ("riskzoo", "timm", "torch", "torchvision"))]
