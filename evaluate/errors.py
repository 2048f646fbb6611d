"""The error for a mistake in what the caller gave, and the checks that every layer shares."""

import difflib
import numbers
from collections.abc import Collection, Iterable

from ..metadata import MetadataError
from ..zoo import ZooError


class InputError(ValueError):
    """A mistake in the input. The message names the cause and the remedy."""


class KeywordError(InputError, TypeError):
    """A keyword argument is unknown or missing. Python itself raises a TypeError for that."""


# The errors whose message is meant for the user, with no traceback.
USER_ERRORS = (InputError, MetadataError, ZooError, OSError)


class FailureWarning(UserWarning):
    """The encoder called `name` failed with `error`, and the others went on without it."""

    def __init__(self, name: str, error: Exception) -> None:
        super().__init__(f"{name} is left out: {reason(error)}")
        self.name, self.error = name, error


def reason(error: Exception) -> str:
    """An error's message, led by its type unless it is a mistake in the input."""
    return str(error) if isinstance(error, USER_ERRORS) else f"{type(error).__name__}: {error}"


def listing(items: Iterable[object], most: int = 5) -> str:
    """The first few items, quoted for a message: `'a', 'b' and 7 more`."""
    texts = [repr(str(item)) for item in items]
    rest = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + rest


def closest(word: str, choices: Iterable[str]) -> str:
    """A sentence, led by a space, that offers the choices nearest to a misspelt word; or nothing."""
    near = difflib.get_close_matches(word.lower(), list(choices))
    return f" Closest: {', '.join(near)}." if near else ""


def no_such_path(path: object) -> InputError:
    """The error for data that are not there."""
    return InputError(f"{str(path)!r} does not exist. Pass a folder of images, an archive or a label file.")


def check_choice(name: str, value: str, choices: Collection[str]) -> None:
    """Refuse a value of the argument `name` that is not among its choices."""
    if value not in choices:
        raise InputError(f"Unknown {name} {value!r}. Use one of: {', '.join(choices)}.")


def check_whole(least: int, **values: object) -> None:
    """Refuse any of these arguments that is not a whole number of at least `least`."""
    for name, value in values.items():
        if isinstance(value, bool) or not isinstance(value, numbers.Integral) or int(value) < least:
            raise InputError(f"{name} is {value!r}. Pass a whole number, {least} or more.")
