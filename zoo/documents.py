"""The zoo's own YAML files: where they lie, and their sections."""

import functools
from pathlib import Path
from typing import Any

from .errors import ZooError
from .reader import Reader

VERSION = 1
FOLDER = Path(__file__).parent
READER = Reader("version", ZooError)


def label(path: Path) -> str:
    """A file's path as a contributor sees it in a checkout."""
    return f"zoo/{path.relative_to(FOLDER).as_posix()}"


def read(path: Path, *sections: str) -> list[dict[str, Any]]:
    """The named sections of one of the zoo's files, after checking the file's version."""
    content = READER.read(path, VERSION, name=label(path))
    for key, value in content.items():
        if key not in sections or not isinstance(value, dict):
            raise ZooError(f"{label(path)}: {key}: expected the sections {', '.join(sections)}, as mappings.")
    return [content.get(section, {}) for section in sections]


@functools.cache
def table(name: str) -> dict[str, Any]:
    """The shared definitions in `architectures.yaml` or `augmentations.yaml`."""
    return read(FOLDER / f"{name}.yaml", name)[0]
