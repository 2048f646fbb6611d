"""Which encoders this machine has loaded from their real weights."""

from pathlib import Path

from .cache import cache_dir
from .schema import Record


def is_marked(entry: Record) -> bool:
    """Whether `riskzoo check --download` has passed for the entry on this machine."""
    return _mark(entry).exists()


def mark_real(entry: Record) -> None:
    """Remember that this machine has loaded the entry from its real weights."""
    _mark(entry).parent.mkdir(parents=True, exist_ok=True)
    _mark(entry).touch()


def _mark(entry: Record) -> Path:
    # The backbone is in the name so that a mark lapses when the record's sources or network change.
    return cache_dir() / "verified" / f"{entry.name}-{entry.backbone}".replace("/", "-")
