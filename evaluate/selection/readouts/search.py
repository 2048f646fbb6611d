"""From an encoder's name and labelled images to its best read-out and head."""

import warnings
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from typing import Any, Unpack

import numpy as np
import pandas as pd

from .... import zoo
from ....zoo.networks import outline
from ...classifier.file import Facts, File, save_winner
from ...classifier.head import Head
from ...data.load import load_splits
from ...data.splits import Budget, draw_balanced
from ...errors import InputError, check_choice
from ...features.extract import ExtractionOptions, Extractor
from ...features.specs import Encoder, resolve_encoder
from ...numerics.arrays import Array
from ...probe.tuning import tune_probe
from .candidates import Problem
from .layout import Layout
from .order import CRITERIA, rank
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
    """

    ranking: pd.DataFrame = field(repr=False)
    facts: Facts = field(repr=False)
    default: str
    risk: float
    default_risk: float
    gain_se: float
    n_test: int
    _head: Head = field(repr=False)

    @property
    def gain(self) -> float:
        """By how many points the winner errs less than the default. It can be negative."""
        return self.default_risk - self.risk

    def save(self, path: File) -> None:
        """Write the winner to a `.safetensors` file, for `load_winner`."""
        save_winner(path, self._head, self.facts)


def search_readout(
    encoder: str,
    train: Any,
    test: Any = None,
    *,
    shots: int | None = None,
    by: str = "evidence",
    linear: bool = False,
    image_size: int | None = None,
    seed: int = 0,
    skip_unreadable: bool = False,
    **options: Unpack[ExtractionOptions],
) -> ReadoutSearch:
    """Rank the read-outs and heads of a frozen encoder on the training labels, and train the best.

    Args:
        encoder: A name, with `:readout` to compare with another read-out than its own, and `@size`.
        train: Labelled images, as `decompose` takes them.
        test: Test images, where `train` has none; else a fifth is held out, as in `decompose`.
        shots: Use only this many labels of each class, for the search and for the winner.
        by: `evidence`, which ranks read-outs under a linear head, or a search by training speed, which
            also tries a nonlinear one: `fairnas`, `multipaths`, `randnas` or `darts`.
        linear: Leave out the nonlinear head, so that no feature of the winner is fitted to labels.
        image_size: The side of the input in pixels.
        seed: Seed of the split, of the shots and of training.
        skip_unreadable: Leave out images that cannot be decoded.
        options: See `ExtractionOptions`.

    >>> search = search_readout("dinov2_vits14", "photos/")
    >>> search.save("winner.safetensors")
    """
    check_choice("criterion", by, CRITERIA)
    if not isinstance(encoder, str):
        raise InputError(
            "search_readout takes an encoder's name. For your own module, declare a SearchSpace."
        )
    default, source = _encoders(resolve_encoder(encoder, image_size=image_size))
    splits = load_splits(train, test, seed=seed, skip_unreadable=skip_unreadable)
    images, y = splits.train, splits.y_train
    if shots is not None:
        rows = draw_balanced(y, Budget.parse(shots).size(y, splits.classes), np.random.default_rng(seed))
        images, y = images.take(rows), y[rows]

    extractor = Extractor([default, source], **options)
    (plain, plain_test), (output, output_test) = extractor.extract(images, splits.test)
    layout = _layout(extractor, output.values)
    heads = HEADS[:1] if linear or by == "evidence" else HEADS
    problem = Problem(output.values, y, layout, heads=heads, seed=seed, device=extractor.device)
    ranking = rank(problem, by)
    own = extractor.network.readouts[0]
    ranking["default"] = _is_default(ranking, layout, own)

    choice = {edge: str(ranking[edge].iloc[0]) for edge in problem.choices[0]}
    head = problem.fit(choice)
    probe = tune_probe(plain.values, y, problem.classes, seed=seed, device=str(extractor.device)).probe
    if not probe.converged:
        warnings.warn("The default's probe did not converge, so its error may be too high.", stacklevel=2)
    wrong = 100.0 * (head.predict(output_test.values) != splits.y_test)
    default_wrong = 100.0 * (probe.predict(plain_test.values) != splits.y_test)

    assert default.zoo_name and output.origin.image_size and output.origin.weights_digest
    facts = Facts(
        encoder=default.zoo_name,
        readout=layout.readout,
        image_size=output.origin.image_size,
        weights_digest=output.origin.weights_digest,
        precision=extractor.precision,
        choice=choice,
        positions=head.transform.positions,
        classes=splits.classes.tolist(),
        fitted_on=splits.fingerprint,
        n_train=len(y),
        by=by,
        seed=seed,
        version=version("riskzoo"),
    )
    spread = float(np.std(default_wrong - wrong) / np.sqrt(max(len(wrong) - 1, 1)))
    return ReadoutSearch(
        ranking, facts, own, float(wrong.mean()), float(default_wrong.mean()), spread, len(wrong), head
    )


def _encoders(asked: Encoder) -> tuple[Encoder, Encoder]:
    """The default read-out, and the one that the candidates are cut from."""
    default = replace(asked, readout=None) if asked.readout == "blocks" else asked
    offered = outline(zoo.record(str(asked.zoo_name)).architecture).readouts
    return default, replace(asked, readout="blocks") if "cls" in offered else asked


def _layout(extractor: Extractor, output: Array) -> Layout:
    if (readout := extractor.network.readouts[1]) != "blocks":
        return Layout.of_output(readout, output.shape[1])
    depth = len(extractor.network.module.network.blocks)
    return Layout.of_blocks(depth, output.shape[1] // (2 * depth))


def _is_default(ranking: pd.DataFrame, layout: Layout, readout: str) -> pd.Series:
    bare = (ranking["transform"] == "plain") & (ranking["head"] == "linear")
    if layout.readout != "blocks":
        return bare
    count, pool = _EQUIVALENTS.get(readout, (0, ""))
    depth = max(int(block) for block, _ in layout.parts())
    last = tuple(str(block) for block in range(1, depth + 1) if block > depth - count)
    return bare & (ranking["pool"] == pool) & ranking["blocks"].map(lambda name: layout.blocks[name] == last)
