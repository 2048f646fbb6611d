"""The risk decomposition (Dubois, Hashimoto and Liang 2023), once the features are at hand."""

import warnings
from collections.abc import Iterator

from ..classifier.head import Head
from ..classifier.model import Classifier
from ..errors import InputError
from ..features.featurised import Featurised
from ..probe.rows import Rows
from ..probe.tuning import tune_probe
from .components import Rate, components
from .fewshot import few_shot_error
from .measuring import Measurement, measure_risks
from .reference import Reference
from .result import Decomposition, Provenance
from .settings import Settings


def decompose_rows(
    name: str, features: Featurised, reference: Reference | None, settings: Settings, device: str
) -> Decomposition:
    """Fit the classifier, and split its error on the test rows."""
    labels, seed = features.labels, features.seed
    tuned = tune_probe(features.train, labels, n_test=len(features.test), seed=seed, device=device)
    head = Head(tuned.probe)
    classifier, predictions = Classifier.of(features, head), head.test(features)
    train = tuned.final.axes.rows
    test = Rows.of(features.test, features.y_test, train.classes, train.scaling, train.device)
    few_shot, skipped = [], {}
    for budget in settings.parsed_budgets():
        try:
            few_shot.append(few_shot_error(train, test, labels.classes, budget, settings.draws, seed))
        except InputError as reason:
            skipped[str(budget)] = str(reason)
    measured = measure_risks(tuned, test, Rate.of(predictions.wrong), pooled=settings.order == "alternative")
    parts = components(measured.risks, (reference.rate or measured.risks.training) if reference else None)
    converged = all(part.converged for part in (measured, reference, *few_shot) if part is not None)
    notes = [*_notes(features, measured, reference, settings)]
    if not converged:
        notes.append("A probe ran out of iterations, so its error may be overstated.")
        warnings.warn(f"{name}: {notes[-1]}", stacklevel=3)
    return Decomposition(
        encoder=name,
        approx=parts["approx"][0] if reference else None,
        usability=parts["usability"][0],
        probe_gen=parts["probe_gen"][0],
        enc_gen=parts["enc_gen"][0],
        risk=parts["risk"][0],
        intervals={component: interval for component, (_, interval) in parts.items()},
        few_shot=tuple(few_shot),
        skipped=skipped,
        n_train=len(labels),
        n_test=len(predictions),
        n_classes=len(labels.classes),
        n_fit=measured.n_fit,
        z_dim=features.train.shape[1],
        notes=tuple(notes),
        provenance=Provenance(
            **vars(features.origin),
            data_fingerprint=features.fingerprint,
            approx_source=reference.source if reference else None,
            order=settings.order,
            seed=int(seed),
            penalties=measured.penalties,
            converged=converged,
            riskzoo_version=classifier.facts.version,
            reading=classifier.facts.reading,
        ),
        classifier=classifier,
        predictions=predictions,
    )


def _notes(
    features: Featurised, measured: Measurement, reference: Reference | None, settings: Settings
) -> Iterator[str]:
    n, d = features.train.shape
    if reference is None:
        yield "No supervised reference was given, so usability includes approx."
    else:
        yield from reference.notes
    if not settings.pretrained_on_train:
        yield (
            "Unless the encoder was pretrained on these training images, enc_gen is only the difference "
            "between test and held-out training images, and should be near zero."
        )
    if n <= 2 * d:
        yield (
            "With under two training rows per dimension, almost any encoder reaches zero training error: "
            "usability says nothing, and its share lands in probe_gen."
        )
    elif measured.risks.training.value == 0:
        yield "The training error is zero, so usability cannot rank encoders; more rows may raise it."
    if settings.order == "standard" and measured.n_fit < 0.7 * n:
        yield (
            f"The held-out error comes from a probe on only {measured.n_fit:,} of the {n:,} training rows, "
            "which moves some error from enc_gen to probe_gen."
        )
