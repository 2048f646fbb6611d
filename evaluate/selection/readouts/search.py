"""From an encoder's name and labelled images to its best read-out and head."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Unpack

import numpy as np
import pandas as pd

from ...classifier.facts import ClassifierFacts
from ...classifier.head import Head
from ...classifier.model import Classifier
from ...classifier.predictions import Predictions
from ...data.task import Task
from ...errors import InputError, check_choice
from ...features.featurised import Featurised
from ...features.options import Options
from ...features.runner import LoadedEncoder
from ...features.specs import Encoder
from ...outputs import File
from ...probe.tuning import tune_probe
from ...route import given_data, only, open_route
from ..scores import check_pairs
from .candidates import CRITERIA, Candidates
from .layout import Layout
from .supernet import HEADS

# The candidate with the same features as a read-out of the zoo: how many of the last blocks, and the pool.
_EQUIVALENTS = {
    "cls": (1, "cls"),
    "avg": (1, "avg"),
    "cls+avg": (1, "cls+avg"),
    "cls+avg-concat": (1, "cls+avg"),
    "4xcls": (4, "cls"),
}


@dataclass(frozen=True, eq=False)
class ReadoutSearch:
    """The outcome of `search_readout`. Errors are in percent, on test images that chose nothing.

    Attributes:
        ranking: A row for each candidate, best first, indexed by rank: `blocks`, `pool`, `transform`, `head`,
            `dim`, the score, and whether it is the `default`.
        facts: The winner's `choice`, what it was ranked `by`, and its provenance.
        default: The read-out that the winner is compared with, under a linear probe.
        risk: The winner's error.
        default_risk: The default's error, from the same labels.
        gain_se: The standard error of `gain`, over the test images.
        classifier: The winner.
        predictions: What it says of each test image.
    """

    ranking: pd.DataFrame = field(repr=False)
    facts: ClassifierFacts = field(repr=False)
    default: str
    risk: float
    default_risk: float
    gain_se: float
    n_test: int
    classifier: Classifier = field(repr=False)
    predictions: Predictions = field(repr=False)

    @property
    def gain(self) -> float:
        """By how many points the winner errs less than the default. It can be negative."""
        return self.default_risk - self.risk

    def save(self, path: File) -> None:
        """Write the winner to a `.safetensors` file, for `load_classifier` or `load_winner`."""
        self.classifier.save(path)


def search_readout(
    encoder: str,
    train: Any = None,
    test: Any = None,
    *,
    data: Any = None,
    shots: int | str | None = None,
    by: str = "evidence",
    linear: bool = False,
    image_size: int | None = None,
    seed: int = 0,
    skip_unreadable: bool = False,
    ray: str | None = None,
    **options: Unpack[Options],
) -> ReadoutSearch:
    """Rank the read-outs and heads of a frozen encoder on the training labels, and train the best.

    Args:
        encoder: A name, with `:readout` to compare with another read-out than its own, and `@size`.
        train: Labelled images, as `decompose` takes them.
        test: Test images, where `train` has none; else a fifth is held out, as in `decompose`.
        data: Another name for `train`.
        shots: Use only this many labels of each class, or a share such as `"1%"`, for all of the search.
        by: `evidence`, which ranks read-outs under a linear head, or a search by training speed, which also
            tries a nonlinear one: `fairnas`, `multipaths`, `randnas` or `darts`.
        linear: Leave out the nonlinear head, so that no feature of the winner is fitted to labels.
        image_size: The side of the input in pixels.
        seed: Seed of the split, of the shots and of training.
        skip_unreadable: Leave out images that cannot be decoded.
        ray: Run on this Ray cluster.
        options: See `Options`.

    Returns:
        The `ranking`, the winner's `classifier`, and its `risk` beside that of the default read-out.

    Examples:
        >>> search = evaluate.search_readout("sup_rn18_a1@64", "photos/")
        >>> search.save("winner.safetensors")
    """
    check_choice("criterion", by, CRITERIA)
    if not isinstance(encoder, str) or encoder.lower().endswith(".safetensors"):
        raise InputError("A search takes an encoder's name. For your own module, declare a SearchSpace.")
    route = open_route(
        encoder, given_data(train, data), test,
        image_size=image_size, seed=seed, skip_unreadable=skip_unreadable, ray=ray, **options,
    )  # fmt: skip
    asked, task = only(route.encoders), route.task.with_budget(shots)
    asked.check_readout()
    check_pairs(task.labels)
    # The candidates are cut from the read-out that holds every block, where the network has one.
    default = replace(asked, readout=None) if asked.readout == "blocks" else asked
    source = replace(asked, readout="blocks") if "blocks" in asked.readouts() else asked
    work = partial(_search, source, by, HEADS[:1] if linear or by == "evidence" else HEADS, shots is None)
    found = replace(route, encoders=[default], task=task).run(work, extracts=False).settle()[default.name]
    facts = replace(found.facts, fitted_on=route.task.fingerprint)  # Of all the images, not of the shots.
    return replace(found, facts=facts, classifier=replace(found.classifier, facts=facts))


def _search(
    source: Encoder, by: str, heads: Sequence[str], has_all_labels: bool, loaded: LoadedEncoder, task: Task
) -> ReadoutSearch:
    device = loaded.extractor.device
    output, plain = (Featurised.extract(each, task) for each in (loaded.beside(source), loaded))
    layout = _layout(loaded, output)
    candidates = Candidates(output.train, task.labels, layout, heads=heads, seed=task.seed, device=device)
    ranking, own = candidates.ranking(by), str(plain.origin.readout)
    ranking["default"] = _is_default(ranking, layout, own)
    choice = {edge: str(ranking[edge].iloc[0]) for edge in candidates.choices[0]}

    # Probes are tuned as `decompose` tunes them, which with a budget of labels sets none of them aside.
    n_test = len(task.test) if has_all_labels else 0
    winner = Classifier.of(output, candidates.fit(choice, n_test), choice=choice, by=by)
    probe = tune_probe(plain.train, task.labels, n_test=n_test, seed=task.seed, device=str(device)).probe
    if not probe.converged:
        warnings.warn("The default's probe did not converge, so its error may be too high.", stacklevel=2)
    ours, theirs = winner.head.test(output), Head(probe).test(plain)
    spread = float(np.std(100.0 * theirs.wrong - 100.0 * ours.wrong) / np.sqrt(max(len(ours) - 1, 1)))
    return ReadoutSearch(
        ranking, winner.facts, own, ours.error, theirs.error, spread, len(ours), winner, ours
    )


def _layout(loaded: LoadedEncoder, output: Featurised) -> Layout:
    if (readout := str(output.origin.readout)) != "blocks":
        return Layout.of_output(readout, output.train.shape[1])
    depth = len(loaded.extractor.network.module.network.blocks)
    return Layout.of_blocks(depth, output.train.shape[1] // (2 * depth))


def _is_default(ranking: pd.DataFrame, layout: Layout, readout: str) -> pd.Series:
    bare = (ranking["transform"] == "plain") & (ranking["head"] == "linear")
    if layout.readout != "blocks":
        return bare
    count, pool = _EQUIVALENTS.get(readout, (0, ""))
    depth = max(int(block) for block, _ in layout.parts())
    last = tuple(str(block) for block in range(1, depth + 1) if block > depth - count)
    return bare & (ranking["pool"] == pool) & ranking["blocks"].map(lambda name: layout.blocks[name] == last)
