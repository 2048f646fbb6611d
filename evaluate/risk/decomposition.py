"""The risk decomposition (Dubois, Hashimoto and Liang 2023), once the features are at hand."""

import warnings
from dataclasses import replace

from ..classifier.model import Classifier
from ..errors import InputError
from ..features.featurised import Featurised
from ..judge.rates import beats_guessing, count
from ..learners.linear import Linear, TrainedProbe
from ..probe.neighbours import vote
from .advice import advised, next_step
from .components import components
from .fewshot import few_shot_error
from .measuring import measure_as_studied, measure_curve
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
    trained: TrainedProbe | None = None,
) -> Decomposition:
    """Fit the classifier, unless it is `trained` already, and split its error on the test rows."""
    labels, seed, estimator = features.labels, features.seed, settings.estimator_for(features.labels)
    trained = trained or Linear(seed=seed, device=device).fit(features.train, labels)
    tested = features.test_labels
    classifier, train = Classifier.of(features, trained), trained.fitted.axes.rows
    predictions, test = classifier.test(features), train.like(features.test, tested.strata)
    few_shot, skipped = [], {}
    for budget in settings.parsed_budgets():
        try:
            few_shot.append(few_shot_error(train, labels, test, tested, budget, settings.draws, seed))
        except InputError as reason:
            skipped[str(budget)] = str(reason)
    errors, figures = predictions.errors, predictions.figures
    if estimator == "curve":
        measured = measure_curve(trained.fitted, labels, count(errors, tested))
    else:
        pooled_with = (test, tested) if settings.order == "alternative" else None
        measured = measure_as_studied(trained.fitted, labels, count(errors, tested), pooled_with=pooled_with)
    parts = components(measured.risks, (reference.rate or measured.risks.floor) if reference else None)
    knn = None
    if labels.target.is_exclusive:
        knn = tested.mean(tested.errors(vote(features.train, labels, features.test, device=device)))
    result = Decomposition(
        encoder=name,
        approx=parts["approx"][0] if reference else None,
        usability=parts["usability"][0],
        probe_gen=parts["probe_gen"][0],
        enc_gen=parts["enc_gen"][0],
        risk=parts["risk"][0],
        intervals={component: interval for component, (_, interval) in parts.items()},
        baseline=labels.guessing_error(tested),
        beats_guessing=measured.learns or beats_guessing(errors, tested),
        knn=knn,
        classes=predictions.by_class,
        macro_f1=figures.get("macro_f1"),
        figures=figures,
        few_shot=tuple(few_shot),
        skipped=skipped,
        n_train=len(labels),
        n_test=len(predictions),
        n_classes=len(labels.target.names),
        n_fit=measured.n_fit,
        z_dim=features.train.shape[1],
        notes=(),
        remarks=tuple(features.task.remarks) if features.task else (),
        provenance=Provenance(
            **vars(features.origin),
            data_fingerprint=features.fingerprint,
            approx_source=reference.source if reference else None,
            estimator=estimator,
            metric=labels.target.metric,
            order=settings.order,
            seed=int(seed),
            penalties=measured.penalties,
            converged=all(part.converged for part in (measured, reference, *few_shot) if part is not None),
            riskzoo_version=classifier.facts.version,
            reading=classifier.facts.reading,
        ),
        target=classifier.target,
        classifier=classifier.completed(features, device),
        predictions=predictions,
    )
    notes = [*(reference.notes if reference else ()), *imbalance_notes(result, labels)]
    if features.encoder and isinstance(made := features.encoder.adapter, Classifier) and made.facts.caveat:
        notes.append(made.facts.caveat)
    if estimator == "study":
        notes += study_notes(result, settings)
    if not result.provenance.converged:
        notes.append("A probe ran out of iterations, so its error may be overstated.")
        warnings.warn(f"{name}: {notes[-1]}", stacklevel=3)
    advice = next_step(result, learns=measured.learns, pretrained_on_train=settings.pretrained_on_train)
    return advised(replace(result, notes=tuple(notes)), advice)
