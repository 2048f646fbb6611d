"""The error for a mistake in what the caller gave."""

import difflib
from collections.abc import Collection, Iterable


class InputError(ValueError):
    """A mistake in the input. The message names the cause and the remedy."""


def listing(items: Iterable[object], most: int = 5) -> str:
    """The first few items, quoted for a message: `'a', 'b' and 7 more`."""
    texts = [repr(str(item)) for item in items]
    rest = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + rest


def closest(word: str, choices: Iterable[str]) -> str:
    """A sentence, led by a space, that offers the choices nearest to a misspelt word; or nothing."""
    near = difflib.get_close_matches(word.lower(), list(choices))
    return f" Closest: {', '.join(near)}." if near else ""


def check_choice(name: str, value: str, choices: Collection[str]) -> None:
    """Refuse a value of the argument `name` that is not among its choices."""
    if value not in choices:
        raise InputError(f"Unknown {name} {value!r}. Use one of: {', '.join(choices)}.")
