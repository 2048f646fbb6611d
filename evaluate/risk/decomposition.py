"""The risk decomposition (Dubois, Hashimoto and Liang 2023), once the features are at hand."""

import warnings
from dataclasses import replace

from ..classifier.head import Head
from ..classifier.model import Classifier
from ..data.labels import error_rate, guessing_error
from ..errors import InputError
from ..features.featurised import Featurised
from ..numerics.arrays import Array
from ..probe.neighbours import vote
from ..probe.tuning import tune_probe
from .components import components
from .counting import beats_guessing, count, tested_labels
from .fewshot import few_shot_error
from .measuring import measure_as_studied, measure_curve
from .next_step import next_step
from .notes import imbalance_notes, study_notes
from .reference import Reference
from .result import Decomposition, Provenance
from .settings import Settings


def decompose_rows(
    name: str,
    features: Featurised,
    reference: Reference | None,
    settings: Settings,
    device: str,
    test_groups: Array | None = None,
) -> Decomposition:
    """Fit the classifier, and split its error on the test rows."""
    labels, seed, estimator = features.labels, features.seed, settings.estimator_for(features.labels)
    tuned = tune_probe(features.train, labels, n_test=len(features.test), seed=seed, device=device)
    head = Head.calibrated(tuned, features.train, labels, seed)
    classifier, predictions = Classifier.of(features, head), head.test(features)
    if test_groups is not None:
        predictions["group"] = test_groups
    train, tested = tuned.final.axes.rows, tested_labels(predictions, labels.metric)
    test = train.like(features.test, features.y_test)
    few_shot, skipped = [], {}
    for budget in settings.parsed_budgets():
        try:
            few_shot.append(few_shot_error(train, test, labels.classes, budget, settings.draws, seed))
        except InputError as reason:
            skipped[str(budget)] = str(reason)
    risk = count(predictions.wrong, tested)
    if estimator == "curve":
        measured = measure_curve(tuned, labels, risk, seed)
    else:
        pooled_with = (test, tested) if settings.order == "alternative" else None
        measured = measure_as_studied(tuned, labels, risk, pooled_with=pooled_with)
    parts = components(measured.risks, (reference.rate or measured.risks.floor) if reference else None)
    passes_test = beats_guessing(predictions.wrong, tested)
    voted = vote(features.train, labels, features.test, device=device)
    result = Decomposition(
        encoder=name,
        approx=parts["approx"][0] if reference else None,
        usability=parts["usability"][0],
        probe_gen=parts["probe_gen"][0],
        enc_gen=parts["enc_gen"][0],
        risk=parts["risk"][0],
        intervals={component: interval for component, (_, interval) in parts.items()},
        baseline=guessing_error(labels, tested.y),
        beats_guessing=measured.learns or passes_test,
        knn=error_rate(voted != tested.y, tested.y, labels.metric),
        classes=predictions.by_class,
        macro_f1=predictions.macro_f1,
        few_shot=tuple(few_shot),
        skipped=skipped,
        n_train=len(labels),
        n_test=len(predictions),
        n_classes=len(labels.classes),
        n_fit=measured.n_fit,
        z_dim=features.train.shape[1],
        notes=(),
        provenance=Provenance(
            **vars(features.origin),
            data_fingerprint=features.fingerprint,
            approx_source=reference.source if reference else None,
            estimator=estimator,
            metric=labels.metric,
            order=settings.order,
            seed=int(seed),
            penalties=measured.penalties,
            converged=all(part.converged for part in (measured, reference, *few_shot) if part is not None),
            riskzoo_version=classifier.facts.version,
            reading=classifier.facts.reading,
        ),
        classifier=classifier,
        predictions=predictions,
    )
    notes = [*(reference.notes if reference else ()), *imbalance_notes(result, labels)]
    if estimator == "study":
        notes += study_notes(result, settings)
    if not result.provenance.converged:
        notes.append("A probe ran out of iterations, so its error may be overstated.")
        warnings.warn(f"{name}: {notes[-1]}", stacklevel=3)
    advice = next_step(result, learns=measured.learns, pretrained_on_train=settings.pretrained_on_train)
    return replace(result, notes=tuple(notes), advice=advice)
