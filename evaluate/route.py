"""The start of every command on images: checked options, the encoders and the Task."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar, Unpack

import numpy as np

from .choices import PROBES
from .classifier.model import Classifier, load_classifier
from .data.grouping import FindLinks
from .data.images import ImageSet
from .data.related import PixelLinks, find_pixel_links, method_digest
from .data.sources import digest
from .data.task import Task, Testing, grouped, is_imagenet, load_task
from .errors import InputError, check_choice, listing
from .features.extract import ExtractionOptions, Features
from .features.memo import remembered
from .features.options import Options, shows_options, split_options
from .features.progress import announce
from .features.runner import LoadedEncoder, Outcomes, for_each_encoder
from .features.specs import Encoder, is_classifier_file, resolve_encoders
from .features.tokens import with_tokens
from .framing import choose_framing
from .numerics.arrays import Array

_Result = TypeVar("_Result")


@dataclass(frozen=True, eq=False)
class Route:
    """All that a command needs but its `work`. `training` keeps every training image when the task is cut."""

    encoders: Sequence[Encoder]
    task: Task
    options: ExtractionOptions
    ray: str | None
    training: ImageSet | None = None

    def run(
        self,
        work: Callable[[LoadedEncoder, Task], _Result],
        on_result: Callable[[str, _Result], object] = lambda name, result: None,
        *,
        extracts: bool = True,
    ) -> Outcomes[_Result]:
        """Take each encoder through `work`, which `extracts` its features of all the task's images."""
        sets = list(self.task.splits.values()) if extracts else []
        return for_each_encoder(
            self.encoders, self.task, work,
            sets=sets, training=self.training, ray=self.ray, on_result=on_result, **self.options,
        )  # fmt: skip

    def with_chosen_framing(self, task: Task | None = None) -> "Route":
        """The same, with the framing that suits the labels of its own task, or of this one."""
        framing = choose_framing(self.encoders, task or self.task, self.ray, **self.options)
        return replace(self, encoders=[each.framed(framing) for each in self.encoders])

    def features(self, *sets: ImageSet) -> list[Features]:
        """The features of these images, from the route's only encoder."""
        encoder = only(self.encoders)
        outcomes = for_each_encoder(
            [encoder], sets, _features, sets=sets, training=self.training, ray=self.ray, **self.options
        )
        return outcomes.successes()[encoder.name]


def open_route(
    encoders: Any,
    data: Any,
    test: Any = None,
    *,
    testing: Testing = "test",
    environments: Any = None,
    as_published: bool = False,
    chooses_framing: bool = True,
    probe: str | None = None,
    image_size: int | None = None,
    seed: int = 0,
    metric: str = "error",
    skip_unreadable: bool = False,
    ray: str | None = None,
    **options: Unpack[Options],
) -> Route:
    """Check the options and the encoders' names, read the data, and say what they hold.

    Unless the command `chooses_framing`, `auto` leaves the encoders as they are. A command that can read
    tokens names its `probe`, or `any` if each encoder's read-out decides.
    """
    reading, extraction = split_options(options)
    resolved = resolve_encoders(encoders, image_size=image_size, convert=_classifier_as_encoder)
    framing = options.get("framing", "auto")
    _check_encoders(resolved, framing, probe)
    task = load_task(
        data,
        test,
        testing=testing,
        seed=seed,
        metric=metric,
        environments=environments,
        skip_unreadable=skip_unreadable,
        learnt=_learnt(resolved, testing),
        as_published=as_published,
        find_links=link_finder(extraction),
        **reading,
    )
    if task.is_own_split and (forgetful := [each.name for each in resolved if _is_forgetful(each)]):
        raise InputError(
            f"{listing(forgetful)} was trained on labels, and does not record on which images, so a part of "
            "these may be among them. Pass new test images with --test."
        )
    announce(str(task), options.get("progress", True))
    images = sum(map(len, (task.whole or task).splits.values()))
    resolved = [
        _for_probe(each if framing == "auto" else each.framed(framing), probe, images) for each in resolved
    ]
    route = Route(resolved, task, extraction, ray, task.train)
    if framing == "auto" and chooses_framing and not (as_published and is_imagenet(task.labels)):
        return route.with_chosen_framing()
    return route


def _check_encoders(encoders: Sequence[Encoder], framing: str, probe: str | None) -> None:
    if probe not in (None, "any"):
        check_choice("probe", probe, PROBES)
    for each in encoders:
        if each.gives_tokens and probe in (None, "linear"):
            raise InputError(
                f"{each.name} gives tokens, which only an attention probe reads. Use them with `fit`, or "
                "with --probe attention (probe='attention') in `decompose` or `select`."
            )
        if probe == "attention" and each.is_open and each.readout and not each.gives_tokens:
            raise InputError(f"An attention probe reads tokens. Leave out the read-out in {each.name}.")
        if framing == "whole" and any(member.framed(framing).framing != framing for member in each.members):
            raise InputError(f"{each.name} brings its own preprocessing. Leave the framing out.")


def _for_probe(encoder: Encoder, probe: str | None, images: int) -> Encoder:
    """The encoder under its own name, with as many tokens as fit if the probe reads them."""
    if probe != "attention" and not encoder.gives_tokens:
        return encoder
    return replace(with_tokens(encoder, images, encoder.readout or "tokens"), name=encoder.name)


def link_finder(options: ExtractionOptions) -> FindLinks:
    """`find_pixel_links`, which decodes every image, behind the cache."""

    def find(*sets: ImageSet) -> PixelLinks:
        contents = [(images.source.fingerprint, digest(images.rows.tobytes())) for images in sets]
        question = ["links", method_digest(), contents]
        first, pairs = remembered(
            question,
            lambda: [each.tolist() for each in find_pixel_links(*sets)],
            wanted=options.get("cache", True),
        )
        return PixelLinks(np.array(first, np.int64), np.array(pairs, np.int64).reshape(-1, 2))

    return find


def _learnt(encoders: Sequence[Encoder], testing: Testing) -> Array | None:
    """The marks of the images that cannot judge all the encoders, since their labels shaped one.

    The choice of a read-out taints a test, but is too slight to rule out a ranking.
    """
    classifiers = [each.adapter for each in encoders if isinstance(each.adapter, Classifier)]
    marks = [each.marks_behind_features for each in classifiers if testing == "test" or each.is_trained]
    return np.concatenate(marks) if marks else None


def _is_forgetful(encoder: Encoder) -> bool:
    """Whether its features were trained by a release that kept no marks."""
    made = encoder.adapter
    return isinstance(made, Classifier) and made.is_trained and not len(made.learnt.training)


def only(encoders: Sequence[Encoder]) -> Encoder:
    """The encoder of a command that takes just one."""
    if len(encoders) > 1:
        raise InputError(f"Pass one encoder at a time, not {listing(e.name for e in encoders)}.")
    return encoders[0]


@shows_options
def extract_features(
    encoder: Any,
    data: Any,
    *,
    image_size: int | None = None,
    skip_unreadable: bool = False,
    ray: str | None = None,
    **options: Unpack[Options],
) -> dict[str, Features]:
    """An encoder's features of every image, labelled or not, by split.

    The framing is the publisher's crop unless you name one, so that the features of two calls match.

    Args:
        encoder: One encoder, in any form that `decompose` takes.
        data: Images, in any form that `decompose` reads.
        image_size: The side of the input in pixels, for a name that gives no size itself.
        skip_unreadable: Leave out images that cannot be decoded, with a warning.
        ray: Run on this Ray cluster: an address, `"auto"` or `"local"`.
        options: See `Options`.

    Returns:
        The features by split. Data without splits come back under `"train"`. Labelled images come with the
        `groups` of related ones.

    Examples:
        >>> evaluate.extract_features("sup_rn18_a1@64", "photos/")["train"].values.shape[1]
        512
    """
    route = open_route(
        encoder, data, testing="as given", chooses_framing=False,
        image_size=image_size, skip_unreadable=skip_unreadable, ray=ray,
        **options,
    )  # fmt: skip
    task = route.task
    if task.encoded:
        task = grouped(task, split_options(options)[0], link_finder(route.options))
    return dict(zip(task.splits, route.features(*task.splits.values()), strict=True))


def _features(loaded: LoadedEncoder, sets: Sequence[ImageSet]) -> list[Features]:
    return loaded.features(*sets)


def _classifier_as_encoder(spec: Any) -> Any:
    """A classifier, or its file, stands for its encoder with every layer but the probe."""
    if is_classifier_file(spec):
        spec = load_classifier(spec)
    return replace(spec.encoder, adapter=spec) if isinstance(spec, Classifier) and spec.encoder else spec
