"""From an encoder's name and labelled images to its best read-out and head."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Unpack

import numpy as np
import pandas as pd

from ...classifier.model import Classifier
from ...classifier.predictions import Predictions
from ...errors import InputError, check_choice
from ...features.options import Options, shows_options
from ...features.runner import Outcomes
from ...features.specs import Encoder
from ...judge.rates import design_effect
from ...learners.linear import Linear
from ...learners.table import LEARNERS
from ...numerics.devices import pick_device
from ...outputs import File
from ...route import only, open_route
from ..bootstrap import Score
from ..race import Candidate, Race, entry_of
from ..scores import Method, check_pairs
from .candidates import SPEEDS, Readouts
from .layout import Layout
from .supernet import HEADS

# Candidates are scored on this many rows, or on ten for each class if that is more.
MOST_ROWS = 10_000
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
    """The outcome of `search_readout`. Errors are on test images that chose nothing.

    Attributes:
        ranking: A row for each candidate, best first, indexed by rank: `blocks`, `pool`, `transform`, `head`,
            `dim`, the score, and whether it is the `default`.
        default: The read-out that the winner is compared with, under a linear probe.
        risk: The winner's error.
        default_risk: The default's error, from the same labels.
        gain_se: The standard error of `gain`, over the test images.
        classifier: The winner. Its `facts` have its `choice`, and what it was ranked `by`.
        predictions: What it says of each test image.
    """

    ranking: pd.DataFrame = field(repr=False)
    default: str
    risk: float
    default_risk: float
    gain_se: float
    classifier: Classifier = field(repr=False)
    predictions: Predictions = field(repr=False)

    @property
    def gain(self) -> float:
        """By how many points the winner errs less than the default. It can be negative."""
        return self.default_risk - self.risk

    def save(self, path: File) -> None:
        """Write the winner to a `.safetensors` file, for `load_classifier`."""
        self.classifier.save(path)


@shows_options
def search_readout(
    encoder: str,
    data: Any,
    test: Any = None,
    *,
    shots: int | str | None = None,
    by: str = "auto",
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
        data: Labelled images, as `decompose` takes them.
        test: Test images, where `data` has none; else a fifth is held out, as in `decompose`.
        shots: Use only this many labels of each class, or a share such as `"1%"`, for all of the search.
        by: `evidence` or the held-out `loss`, which rank read-outs under a linear head; or a search by
            training speed, which also tries a nonlinear one: `fairnas`, `multipaths`, `randnas` or `darts`.
            `auto` is the evidence, unless the images of a group would mislead it.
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
    check_choice("criterion", by, ("auto", "evidence", "loss", *SPEEDS))
    if not isinstance(encoder, str) or encoder.lower().endswith(".safetensors"):
        raise InputError("A search takes an encoder's name. For your own module, declare a SearchSpace.")
    route = open_route(
        encoder, data, test,
        image_size=image_size, seed=seed, skip_unreadable=skip_unreadable, ray=ray, **options,
    )  # fmt: skip
    asked, task = only(route.encoders), route.task.with_budget(shots)
    asked.check_readout()
    check_pairs(task.labels)
    # The candidates are cut from the read-out that holds every block, where the network has one.
    default = (
        replace(asked, name=f"{asked.name} as published", readout=None)
        if asked.readout == "blocks"
        else asked
    )
    has_blocks = "blocks" in asked.readouts()
    source = asked.variant(readout="blocks") if has_blocks else asked
    race = Race(replace(route, task=task), keeps_features=True)
    # One token of one block tells how wide the blocks are.
    token = asked.variant(readout="cls") if has_blocks else asked
    output, plain, narrowest = race.featurise(source, default, token)
    probe, own = Linear(seed=seed, device=options.get("device", "auto")), str(plain.origin.readout)
    layout = Layout.of_output(own, output.train.shape[1])
    if has_blocks:
        width = narrowest.train.shape[1]
        layout = Layout.of_blocks(output.train.shape[1] // (2 * width), width)
    by = by if by in SPEEDS else Method(by).resolved(task.labels, "loss").by
    readouts, ranking = _ranked(
        race, source, layout, by, HEADS if by in SPEEDS and not linear else HEADS[:1], probe
    )
    ranking["default"] = _is_default(ranking, layout, own)
    choice = {edge: str(ranking[edge].iloc[0]) for edge in readouts.choices[0]}

    transform, learner = readouts.transform(choice), LEARNERS[choice["head"]](seed=seed, device=probe.device)
    trained = learner.fit(transform.features(output.train), task.labels)
    trained = replace(trained, head=replace(trained.head, transform=transform))
    # The fingerprint is that of all the images, and not of the shots.
    winner = Classifier.of(replace(output, fingerprint=route.task.fingerprint), trained, choice=choice, by=by)
    rival = Classifier.of(plain, probe.fit(plain.train, task.labels))
    if not rival.head.settings["converged"]:
        warnings.warn("The default's probe did not converge, so its error may be too high.", stacklevel=2)
    ours, theirs = winner.test(output), rival.test(plain)
    gains = theirs.errors - ours.errors
    spread = float(np.sqrt(gains.var() * design_effect(gains, task.test_labels) / max(len(gains) - 1, 1)))
    return ReadoutSearch(
        ranking, own, ours.error, theirs.error, spread, winner.completed(output, probe.device), ours
    )


def _ranked(
    race: Race, source: Encoder, layout: Layout, by: str, heads: Sequence[str], probe: Linear
) -> tuple[Readouts, pd.DataFrame]:
    """The space, and a row for each of its candidates, best first and indexed by rank."""
    rows = max(MOST_ROWS, 10 * len(race.route.task.labels.target.names))
    X, labels = race.features([source], rows)[source], race.sample(rows).labels
    readouts = Readouts(X, labels, layout, heads=heads, seed=probe.seed, device=pick_device(probe.device))
    candidates = [
        Candidate(str(at), source, readouts.transform(each)) for at, each in enumerate(readouts.choices)
    ]
    if by in SPEEDS:
        # The supernet trains all candidates at once, and does not say what each row adds to a score.
        scores = zip(candidates, readouts.scores(by), strict=True)
        entries = {
            c.name: entry_of(Score(value, np.zeros(len(X))), labels, probe.seed) for c, value in scores
        }
        column, places = (
            "share" if by == "darts" else "tse",
            race.enter(entries, higher_is_better=by == "darts"),
        )
    else:
        column, places = by, race.run(candidates, Method(by, learner=probe), rows)
    Outcomes(dict(places), race.failures).successes()
    table = pd.DataFrame(
        readouts.choices[int(name)]
        | {"dim": readouts.transform(readouts.choices[int(name)]).dim, column: race.entries[name].score.value}
        for name in places
    )
    return readouts, table.set_axis(pd.RangeIndex(1, len(table) + 1, name="rank"))


def _is_default(ranking: pd.DataFrame, layout: Layout, readout: str) -> pd.Series:
    bare = (ranking["transform"] == "plain") & (ranking["head"] == "linear")
    if layout.readout != "blocks":
        return bare
    count, pool = _EQUIVALENTS.get(readout, (0, ""))
    depth = max(int(block) for block, _ in layout.parts())
    last = tuple(str(block) for block in range(1, depth + 1) if block > depth - count)
    return bare & (ranking["pool"] == pool) & ranking["blocks"].map(lambda name: layout.blocks[name] == last)
