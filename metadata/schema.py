"""How the records here are read, and the kinds of number that they share."""

from pathlib import Path
from typing import Annotated

from ..zoo.reader import Reader, Rule
from .errors import MetadataError

SCHEMA = 1
PACKAGE = Path(__file__).resolve().parent
READER = Reader("schema", MetadataError)


def between(low: float, high: float, kind: str = "a number") -> Rule:
    """A value in a closed range."""
    return Rule(lambda value: low <= value <= high, f"{kind} from {low:g} to {high:g}")


Amount = Annotated[float, Rule(lambda value: value >= 0, "a number from 0")]
Percent = Annotated[float, between(0, 100, "a percentage")]
