"""`--help`, with the commands and their options in groups by what a user wants to do."""

from typing import Any

from typer.core import TyperCommand, TyperGroup

_COMMANDS = {
    "Get a classifier and use it": "demo fit predict export",
    "Choose an encoder, and learn why it errs": "select decompose search invariance features",
    "Improve your labels": "audit suggest",
    "Look up encoders and their results": "list info recommend results report",
    "Do research": "analyze causes regenerate",
    "Maintain riskzoo": "cache new check",
}
# By the names of the parameters. Any other is one of the command's own, and comes first.
_OPTIONS = {
    "Which images and labels to read": "data test pool labelled path_column label_column label_type "
    "split_column image_folder env_folders groups include exclude drop_labels skip_unreadable",
    "How the encoder sees a picture": "image_size framing pixel_range channels as_stored",
    "What the classifier must promise": "min_precision min_recall recall_of max_latency max_size",
    "How the error is split up": "estimator approx twin_epochs budgets draws order pretrained_on_train",
    "What to print and save": "details as_json json report pictures confusion sheet plot overwrite progress",
    "Speed and hardware": "device precision backend batch_size workers cache ray",
    "Other options": "seed version help",
}
_FEW = 10  # So many options read best as one list.


class Commands(TyperGroup):
    """The list of all commands."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        listed = " ".join(_COMMANDS.values()).split()
        others = " ".join(name for name in self.commands if name not in listed)
        for title, names in (_COMMANDS | {"Other commands": others}).items():
            rows = [(name, self.commands[name].get_short_help_str(200)) for name in names.split()]
            _write(formatter, title, rows)


class Command(TyperCommand):
    """One command's options."""

    def format_options(self, ctx: Any, formatter: Any) -> None:
        parameters = self.get_params(ctx)
        titles = {name: title for title, names in _OPTIONS.items() for name in names.split()}
        groups: dict[str, list[Any]] = {title: [] for title in ("Arguments", "Options", *_OPTIONS)}
        for each in parameters:
            title = titles.get(each.name or "", "Options") if len(parameters) > _FEW else "Options"
            if record := each.get_help_record(ctx):
                groups["Arguments" if each.param_type_name == "argument" else title].append(record)
        for title, rows in groups.items():
            _write(formatter, title, rows)


def _write(formatter: Any, title: str, rows: list[Any]) -> None:
    if rows:
        with formatter.section(title):
            formatter.write_dl(rows)
