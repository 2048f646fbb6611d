"""Options that several commands share, so that each is spelt and explained once."""

import functools
import inspect
import shlex
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, get_args

from typer import Exit, Option

from ... import zoo
from ..choices import BACKENDS, FRAMINGS, METRICS, ORDERS, PRECISIONS, PROBES
from ..data.options import DataOptions
from ..errors import check_choice, no_such_path
from ..outputs import check_output, claiming

Json = Annotated[bool, Option("--json", help="Print only JSON on standard output.")]
Details = Annotated[bool, Option("--details", help="After the verdict, print every table and note.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace outputs that exist, but never an input.")]
DATA = Option(
    "--data", help="A folder, an archive, a label file, hf:OWNER/REPO or torchvision:NAME. May be repeated."
)
Data = Annotated[Path, DATA]
Test = Annotated[Path | None, Option(help="The test images, where --data has no test split.")]
Seed = Annotated[int, Option(min=0, help="Seed of every split and draw.")]
Shots = Annotated[
    str | None, Option(metavar="K", help="Labels per class, or a share: 1%.", show_default="all")
]
Metric = Annotated[str, Option(help="error, or balanced to count every class equally.")]
Probe = Annotated[str, Option(help="linear, or attention to read every token and not one pooled vector.")]
Approx = Annotated[
    str | None,
    Option(help="The supervised reference: an error in percent, an encoder, train, imagenet or self."),
]
Budgets = Annotated[
    str, Option(help="Few-shot budgets, with commas: labels per class (5) or shares (1%); or none.")
]
Draws = Annotated[int, Option(min=1, help="Draws of the labels at each budget.")]
BUDGETS = "30,1%,5,3"
# The shared options whose flags are not spelt as their keywords are.
_FLAGS = {"groups": "--group", "drop_labels": "--drop-label", "pixel_range": "--range"}
# The parameters that take images, and whose flags may therefore be repeated.
_IMAGES = ("data", "test", "pool", "labelled")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"riskzoo {version('riskzoo')}")
        raise Exit


Version = Annotated[
    bool, Option("--version", help="Print the version.", callback=_print_version, is_eager=True)
]


def _shared(
    image_size: Annotated[
        int | None, Option(min=1, help="Side of the input in pixels.", show_default="the encoder's own")
    ] = None,
    framing: Annotated[
        str, Option(metavar="auto|whole|crop", help="Show encoders the whole picture, or its centre.")
    ] = "auto",
    env_folders: Annotated[
        bool | None,
        Option(
            "--env-folders/--no-env-folders",
            help="Folders are ENVIRONMENT/CLASS/image, or the top ones are the classes.",
            show_default="by the data",
        ),
    ] = None,
    groups: Annotated[
        str | None,
        Option(
            _FLAGS["groups"],
            metavar="COLUMN",
            help="A column, such as patient, that no split divides; or 'folder' or 'none'.",
        ),
    ] = None,
    path_column: Annotated[
        str | None, Option("--path-column", metavar="COLUMN", help="The column that names the images.")
    ] = None,
    label_column: Annotated[
        str | None, Option("--label-column", metavar="COLUMN", help="The column of labels, or 'folder'.")
    ] = None,
    label_type: Annotated[
        str | None,
        Option(
            "--label-type", metavar="classes|tags|number", help="What a label is.", show_default="by the data"
        ),
    ] = None,
    split_column: Annotated[
        str | None,
        Option("--split-column", metavar="COLUMN", help="The column of splits, 'folder' or 'none'."),
    ] = None,
    image_folder: Annotated[
        Path | None, Option("--image-folder", help="Where the images that a label file names are.")
    ] = None,
    drop_labels: Annotated[
        list[str] | None,
        Option(_FLAGS["drop_labels"], metavar="LABEL", help="Leave this class or tag out. May be repeated."),
    ] = None,
    pixel_range: Annotated[
        str | None,
        Option(
            _FLAGS["pixel_range"],
            metavar="LOW,HIGH",
            help="Black and white, in images of over 8 bits.",
            show_default="by the data",
        ),
    ] = None,
    channels: Annotated[
        str | None,
        Option(
            "--channels", metavar="R,G,B", help="The bands or pages to show, from 1.", show_default="1,2,3"
        ),
    ] = None,
    include: Annotated[
        list[str] | None,
        Option("--include", metavar="PATTERN", help="Read only such images, as '*.jpg'. May be repeated."),
    ] = None,
    exclude: Annotated[
        list[str] | None,
        Option("--exclude", metavar="PATTERN", help="Leave out such images or folders. May be repeated."),
    ] = None,
    as_stored: Annotated[
        bool, Option("--as-stored", help="Ignore colour profiles, later frames and files of class names.")
    ] = False,
    skip_unreadable: Annotated[
        bool, Option("--skip-unreadable", help="Leave out images that cannot be decoded, and name them.")
    ] = False,
    precision: Annotated[
        str, Option(help="auto (half where the hardware has it), fp32, bf16, fp16, or int8 on a CPU.")
    ] = "auto",
    backend: Annotated[
        str, Option(help="auto (OpenVINO on a CPU, where it pays), torch or openvino.")
    ] = "auto",
    device: Annotated[str, Option(help="auto, cpu, mps, cuda or cuda:N.")] = "auto",
    batch_size: Annotated[
        int | None, Option(min=1, help="Images per forward pass.", show_default="by device")
    ] = None,
    workers: Annotated[
        int | None, Option(min=0, help="Threads that decode images.", show_default="by cores")
    ] = None,
    cache: Annotated[bool, Option(help="Read and write the feature cache.")] = True,
    progress: Annotated[
        bool, Option("--progress/--quiet", help="Show progress and what was found. Warnings always show.")
    ] = True,
    ray: Annotated[
        str | None, Option(metavar="[ADDRESS]", help="Run on Ray: at this address, or without one, here.")
    ] = None,
    version: Version = False,
) -> None:
    """The options of every command on images. Each has the name of the keyword that it becomes."""


def on_images(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the shared options. Its `**shared` gets those that the user changed.

    A flag that takes images may be repeated. The command then gets a list of paths in place of the one.
    """
    added = inspect.signature(_shared).parameters

    @functools.wraps(command)
    def call(**given: Any) -> None:
        _check_early(given)
        given |= {name: given[name][0] for name in _IMAGES if len(given.get(name) or ()) == 1}
        unchanged = [name for name in added if given[name] in (None, added[name].default)]
        command(**{name: value for name, value in given.items() if name not in unchanged})

    *own, _ = inspect.signature(command, eval_str=True).parameters.values()
    own = [_repeatable(each) if each.name in _IMAGES else each for each in own]
    _set_parameters(call, [*own, *added.values()])
    return call


def writes(**suffixes: Sequence[str]) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Name the parameters that are a command's outputs, each with the endings that it may have.

    The command gets `--overwrite`, and is held to the rule of `outputs.claiming`. Every other path among its
    arguments counts as an input.
    """

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(command)
        def call(*, overwrite: bool, **given: Any) -> None:
            files = {name: check_output(given[name], *ends) for name, ends in suffixes.items() if given[name]}
            others = {name: value for name, value in given.items() if name not in suffixes}
            with claiming(files.values(), _inputs(others), overwrite=overwrite):
                command(**given | files)

        own = inspect.signature(command, eval_str=True).parameters.values()
        flag = inspect.Parameter(
            "overwrite", inspect.Parameter.KEYWORD_ONLY, default=False, annotation=Overwrite
        )
        _set_parameters(call, [*own, flag])
        return call

    return decorate


def _set_parameters(command: Any, parameters: Sequence[inspect.Parameter]) -> None:
    """Typer makes an option of each."""
    command.__signature__ = inspect.Signature(parameters)
    command.__annotations__ = {each.name: each.annotation for each in parameters}


def _inputs(given: dict[str, Any]) -> Iterator[Path]:
    """The paths among a command's arguments, and the classifiers and checkpoints that stand for encoders."""
    for name, value in given.items():
        for each in value if isinstance(value, list) else [value]:
            if isinstance(each, Path) and name != "root":  # Of a root, only the records are read.
                yield each.expanduser()
            elif isinstance(each, str) and ".safetensors" in each.lower():
                yield Path(each).expanduser()
            if isinstance(each, str) and "=" in each:
                with suppress(zoo.ZooError):
                    yield Path(str(zoo.parse_spec(each).weights)).expanduser()


def _repeatable(parameter: inspect.Parameter) -> inspect.Parameter:
    _, option = get_args(parameter.annotation)
    return parameter.replace(annotation=Annotated[list[Path] | None, option])


def _check_early(given: dict[str, Any]) -> None:
    """Refuse the commonest slips before torch is imported, which takes seconds."""
    from ..features.specs import is_classifier_file, resolve_encoders

    for name, known in {
        "precision": PRECISIONS,
        "backend": BACKENDS,
        "metric": METRICS,
        "order": ORDERS,
        "framing": FRAMINGS,
        "probe": PROBES,
    }.items():
        check_choice(name, given.get(name, known[0]), known)
    specs = given.get("names") or given.get("patterns") or filter(None, map(given.get, ("name", "encoder")))
    for spec in specs:
        # Without data, the command has its own refusal.
        if given.get("data", True) and not is_classifier_file(spec):
            resolve_encoders(spec, image_size=given["image_size"])
    for path in (path for name in _IMAGES for path in given.get(name) or ()):
        # A colon marks a named data set, braces a list of shards, and a file on the way an archive.
        path = Path(path).expanduser()
        if not (set(str(path)) & set(":{*?[") or path.exists() or any(map(Path.is_file, path.parents))):
            raise no_such_path(path)


def split_budgets(text: str) -> list[str]:
    """The value of --budgets as a list."""
    return [] if text.strip().lower() == "none" else [part for part in text.split(",") if part.strip()]


def number_or_name(text: str | None) -> float | str | None:
    """The value of --approx: `0.8` and `0.8%` are numbers, and anything else is a name."""
    try:
        return None if text is None else float(text.strip().removesuffix("%"))
    except ValueError:
        return str(text).strip()


def reading_flags(shared: dict[str, Any]) -> list[str]:
    """The shared options that were given and that a later command needs, to read the same images."""
    flags = []
    for name in (name for name in ("skip_unreadable", *DataOptions.__annotations__) if name in shared):
        flag = _FLAGS.get(name, "--" + name.replace("_", "-"))
        values = shared[name] if isinstance(shared[name], list) else [shared[name]]
        switches = {True: flag, False: flag.replace("--", "--no-")}
        flags += [switches[value] if isinstance(value, bool) else f"{flag}={value}" for value in values]
    return flags


def data_flags(data: Path | None, test: Path | None, shared: dict[str, Any]) -> tuple[str, str]:
    """The flags with which another command reads the same images, and the same test images, as typed."""
    reading = [*path_flags("--data", data), *reading_flags(shared)]
    return shlex.join(reading), shlex.join(path_flags("--test", test))


def path_flags(flag: str, paths: Path | list[Path] | None) -> list[str]:
    """A flag such as --data as it was given: not at all, once or several times."""
    listed = [paths] if isinstance(paths, Path) else paths or []
    return [word for path in listed for word in (flag, str(path))]
