"""The entry point: gathers the commands and turns a mistake into one message and exit status 2."""

import atexit
import gc
import importlib
import io
import os
import pkgutil
import signal
import sys
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr
from typing import Any, TextIO

import typer

from ..errors import USER_ERRORS, FailureWarning, reason
from . import commands, options, output
from .help import Command, Commands


def build() -> typer.Typer:
    """The application, with the commands of every module in `commands`."""
    app = typer.Typer(
        help="Load pretrained vision encoders, find the one to use on your data, and learn why it errs.",
        cls=Commands,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback()(_root)
    for found in pkgutil.iter_modules(commands.__path__):
        app.add_typer(part := importlib.import_module(f"{commands.__name__}.{found.name}").app)
        for command in part.registered_commands:
            command.cls = Command
    return app


def main(args: Sequence[str] | None = None) -> None:
    """Run the command line. Always ends in `SystemExit`: with 2 after a mistake in the input."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Windows would write to a file or a pipe in a code page that lacks most scripts.
        encoding = sys.stdout.encoding if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
    atexit.register(gc.freeze)  # Python would spend half a second at exit on collecting torch's objects.
    failures: list[Exception] = []

    def show(message: Warning | str, *_: object, **__: object) -> None:
        if isinstance(message, FailureWarning):
            failures.append(message.error)
            output.note(f"Error ({message.name}): {reason(message.error)}")
        else:
            output.note(f"Warning: {message}")

    with (
        _unwinding_on_signals(),
        warnings.catch_warnings(action="always", category=FailureWarning),
        redirect_stderr(_Optional(sys.stderr)),
    ):
        warnings.showwarning = show
        try:
            build()(_with_ray_address(sys.argv[1:] if args is None else args), prog_name="riskzoo")
        except USER_ERRORS as error:
            output.note(f"Error: {error}")
            sys.exit(2)
        except SystemExit:
            if not failures:
                raise
            sys.exit(2 if all(isinstance(error, USER_ERRORS) for error in failures) else 1)


class _Signalled(BaseException):
    """A signal asks the process to end."""


@contextmanager
def _unwinding_on_signals() -> Iterator[None]:
    """End on SIGTERM or SIGHUP as on Ctrl-C, so that drafts are deleted, and then die of that signal."""

    def stop(number: int, _: object) -> None:
        signal.signal(number, signal.SIG_DFL)  # A second one ends the process at once.
        raise _Signalled(number)

    known = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    is_main = threading.current_thread() is threading.main_thread()
    numbers = [number for number in known if is_main and signal.getsignal(number) == signal.SIG_DFL]
    for number in numbers:
        signal.signal(number, stop)
    try:
        yield
    except _Signalled as signalled:
        signal.raise_signal(signalled.args[0])
        sys.exit(128 + signalled.args[0])  # A container's first process does not die of its own signal.
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)


class _Optional:
    """Standard error, whose reader may go away or never be there. The work goes on without it."""

    def __init__(self, stream: TextIO | None) -> None:
        self._stream = stream or io.StringIO()

    def write(self, text: str) -> int:
        try:
            self._stream.write(text)
            self._stream.flush()
        except OSError:
            # Python would otherwise fail again at exit, on the text that the stream still holds.
            os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def flush(self) -> None:
        """Every write is flushed already."""


def _root(version: options.Version = False) -> None:
    pass


def _with_ray_address(args: Sequence[str]) -> list[str]:
    """Typer has no option whose value may be left out, so a bare `--ray` becomes `--ray=auto`."""
    following = [*args[1:], "-"]
    return [
        "--ray=auto" if arg == "--ray" and following[i].startswith("-") else arg for i, arg in enumerate(args)
    ]
