"""`decompose`: the risk decomposition of encoders on images."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Unpack

from ... import metadata
from ..data.task import Task, is_imagenet
from ..errors import InputError
from ..features.featurised import Featurised
from ..features.options import Options, shows_options
from ..features.runner import LoadedEncoder
from ..features.specs import is_several
from ..route import open_route
from .advice import compared
from .decomposition import decompose_rows
from .reference import encoder_reference
from .result import Decomposition
from .settings import BUDGETS, DRAWS, TWIN_EPOCHS, Settings


@shows_options
def decompose(
    encoder: Any,
    data: Any,
    test: Any = None,
    *,
    estimator: str = "auto",
    metric: str = "error",
    probe: str = "linear",
    approx: Any = None,
    budgets: Sequence[int | str] = BUDGETS,
    draws: int = DRAWS,
    order: str = "standard",
    pretrained_on_train: bool = False,
    seed: int = 0,
    image_size: int | None = None,
    skip_unreadable: bool = False,
    twin_epochs: int = TWIN_EPOCHS,
    ray: str | None = None,
    **options: Unpack[Options],
) -> Any:
    """Split the test error of a probe on an encoder into its four components.

    Args:
        encoder: A zoo name, perhaps with a read-out and size (`"dinov2_vits14:cls+avg@112"`), a `"timm/..."`
            model, `(module, preprocess)`, or a `Classifier` or its file. For several encoders, pass a list of
            these, a mapping from names of your choice to them, or a pattern (`"dino_*"`).
        data: A folder of class folders, a manifest, an IDX folder, Parquet files, a torch Dataset or a
            Hugging Face data set.
        test: The same; by default the test split of `data`, or else a stratified fifth of it.
        estimator: `"curve"`, `"study"` or `"auto"`, which `decompose_features` explains.
        metric: `"balanced"` makes every class count equally, in the probe and in every error.
        probe: The family of probes. `"linear"` reads one pooled vector, and `"attention"` every token of
            an encoder that is given by name.
        approx: The supervised reference: its floor in percent; an encoder of the same architecture that was
            trained on these labels; `"train"` to train one now, for `twin_epochs`; `"imagenet"` for the
            study's figure, which is the default on ImageNet; or `"self"` if the encoder is itself that
            supervised one. Without any, `usability` includes `approx`.
        budgets: Labels per class (5) or shares of the labels ("1%") at which to measure the error too.
        draws: How many times each budget's labels are drawn.
        order: `"alternative"` takes the encoder's generalisation before the probe's.
        pretrained_on_train: Whether the encoder was pretrained on these training images.
        seed: Of every split and draw.
        image_size: The side of the input in pixels, for encoders given by name. It joins the name: `@112`.
        skip_unreadable: Leave out images that cannot be decoded, with a warning.
        twin_epochs: The epochs of `approx="train"`.
        ray: Run each backbone as a task on this Ray cluster: an address, `"auto"` or `"local"`.
        options: See `Options`.

    Returns:
        A `Decomposition`; for several encoders, a dict of them by name, whose advice takes the others into
        account. One of several that fails is left out, with a warning.

    Examples:
        >>> result = evaluate.decompose("sup_rn18_a1@64", "photos/")
        >>> print(result.risk, result.advice)
    """
    settings = Settings(budgets, draws, order, pretrained_on_train, approx, twin_epochs, estimator)
    if twin_epochs != TWIN_EPOCHS and str(approx).lower() != "train":
        warnings.warn("twin_epochs has no effect unless approx is 'train'.", stacklevel=2)
    if probe == "attention" and str(approx).lower() == "train":
        raise InputError("A twin is trained for a linear probe. Give approx as a number or an encoder.")
    route = open_route(
        encoder, data, test, probe=probe, chooses_framing=estimator != "study",
        as_published=estimator != "curve", image_size=image_size, seed=seed, metric=metric,
        skip_unreadable=skip_unreadable, ray=ray, **options,
    )  # fmt: skip
    results = compared(route.run(partial(decompose_encoder, settings)).successes())
    return results if is_several(encoder) else results.popitem()[1]


def decompose_encoder(settings: Settings, loaded: LoadedEncoder, task: Task) -> Decomposition:
    """The work of `decompose` on one encoder."""
    encoder, reference = loaded.encoder, encoder_reference(loaded, task, settings)
    if is_imagenet(task.labels) and encoder.record:
        seen = metadata.design(encoder.record.name).pretraining_data == "ImageNet-1K"
        settings = replace(settings, pretrained_on_train=settings.pretrained_on_train or seen)
    features = Featurised.extract(loaded, task)
    return decompose_rows(encoder.name, features, reference, settings, str(loaded.extractor.device))
