"""The zoo's errors."""

import difflib
from collections.abc import Iterable


class ZooError(ValueError):
    """An encoder cannot be found, fetched or loaded. The message names the cause and the remedy."""


class UnreadableError(ZooError):
    """A file is not a whole checkpoint in any format that the zoo reads."""


def closest(word: str, choices: Iterable[str]) -> str:
    """A sentence, led by a space, that offers the choices nearest to a misspelt word; or nothing."""
    near = difflib.get_close_matches(word.lower(), list(choices), n=3)
    return f" Closest: {', '.join(near)}." if near else ""


class DownloadError(ZooError):
    """No source gave an encoder's weights. `failures` has a line for each."""

    def __init__(self, message: str, failures: str = "") -> None:
        super().__init__(message)
        self.failures = failures
