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
from ..data.images import digest
from ..outputs import replacing
from .cache import NOTES, root


def recall(question: object) -> Any:
    """What was kept under the `repr` of this question; None if nothing was, or it is damaged."""
    with suppress(OSError, ValueError):
        checksum, _, text = _file(question).read_text().partition("\n")
        if checksum == digest(text.encode()).hex():
            return json.loads(text)
    return None


def keep(question: object, answer: object) -> None:
    """Keep an answer of plain values, unless the cache cannot be written."""
    file, text = _file(question), json.dumps(answer)
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        with replacing(file) as draft:
            draft.write_text(f"{digest(text.encode()).hex()}\n{text}")


def remembered(question: object, compute: Callable[[], object], *, wanted: bool) -> Any:
    """The kept answer, or else a new one. Unless that is `wanted`, nothing is read or written."""
    if not wanted:
        return compute()
    if (answer := recall(question)) is None:
        keep(question, answer := compute())
    return answer


def _file(question: object) -> Path:
    return root() / NOTES / digest(repr([question, _code()]).encode()).hex()


@cache
def _code() -> list[object]:
    """An answer lapses with any change of the libraries, or of the zoo in a checkout that is being edited."""
    changed = max(file.stat().st_mtime_ns for file in Path(inspect.getfile(zoo)).parent.glob("*.*"))
    return [changed, *map(version, ("riskzoo", "timm", "torch", "torchvision"))]
