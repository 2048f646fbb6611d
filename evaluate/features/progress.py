"""What a run shows on standard error while it works."""

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from ..outputs import harmless


class _StandardError(Console):
    def __init__(self, shown: bool) -> None:
        super().__init__(stderr=True, quiet=not shown, markup=False, highlight=False, emoji=False)

    def on_broken_pipe(self) -> None:
        """Rich would end the program, but the work is worth finishing when nobody watches."""
        self.quiet = True


def announce(text: str, shown: bool) -> None:
    """Print a line about the run."""
    _StandardError(shown).print(harmless(text), soft_wrap=True)


def progress_bar(shown: bool, verb: str = "Extracting") -> Progress:
    """A bar for each task that is added to it, led by the verb and the task's description."""
    return Progress(
        TextColumn(verb + " {task.description}", markup=False),
        BarColumn(bar_width=20),
        MofNCompleteColumn(),
        TimeRemainingColumn(elapsed_when_finished=True),
        console=_StandardError(shown),
        disable=not shown,
        redirect_stdout=False,
        refresh_per_second=2,
    )
