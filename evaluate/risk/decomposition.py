"""The risk decomposition (Dubois, Hashimoto and Liang 2023), once the features are at hand."""

import warnings
from dataclasses import replace
from functools import partial

from ..classifier.model import Classifier
from ..classifier.predictions import Predictions
from ..errors import InputError
from ..features.featurised import Featurised
from ..judge.rates import beats_guessing, count
from ..learners.base import Trained
from ..learners.linear import TrainedProbe
from ..learners.table import probe_for
from ..probe.neighbours import vote
from .advice import next_step
from .components import components
from .fewshot import ErrorsOfDraws, few_shot_error, learnt_errors, probe_errors
from .learnt import measure_learnt
from .measuring import Measurement, measure_as_studied, measure_curve
from .notes import imbalance_notes, study_notes
from .reference import Reference
from .result import Decomposition, Provenance
from .settings import Settings
from .verdict import advised


def decompose_rows(
    name: str,
    features: Featurised,
    reference: Reference | None,
    settings: Settings,
    device: str,
    trained: Trained | None = None,
) -> Decomposition:
    """Fit the classifier, unless it is `trained` already, and split its error on the test rows."""
    labels, tested, estimator = features.labels, features.test_labels, settings.estimator_for(features.labels)
    learner = settings.point.judging(probe_for(features.encoder, features.seed, device))
    trained = trained or learner.fit(features.train, labels)
    classifier = Classifier.of(features, trained, settings.point)
    predictions = classifier.test(features)
    risk = count(predictions.errors, tested)
    errors_of_draws: ErrorsOfDraws
    if isinstance(trained, TrainedProbe):
        train = trained.fitted.axes.rows
        test = train.like(features.test, tested.strata)
        errors_of_draws = partial(probe_errors, train, labels, test, tested, features.seed)
        if estimator == "curve":
            measured = measure_curve(trained.fitted, labels, risk)
        else:
            pooled_with = (test, tested) if settings.order == "alternative" else None
            measured = measure_as_studied(trained.fitted, labels, risk, pooled_with=pooled_with)
    else:
        errors_of_draws = partial(learnt_errors, learner, features)
        measured = measure_learnt(learner, trained, features, risk, estimator, settings.order)
    few_shot, skipped, knn = [], {}, None
    for budget in settings.parsed_budgets():
        try:
            few_shot.append(few_shot_error(errors_of_draws, labels, budget, settings.draws, features.seed))
        except InputError as reason:
            skipped[str(budget)] = str(reason)
    if labels.target.is_exclusive:
        train_rows, test_rows = map(learner.summary, (features.train, features.test))
        knn = tested.mean(tested.errors(vote(train_rows, labels, test_rows, device=device)))
    measured = replace(measured, converged=measured.converged and all(each.converged for each in few_shot))
    result = decomposition_of(name, features, classifier, predictions, measured, reference, settings)
    return replace(
        result,
        knn=knn,
        few_shot=tuple(few_shot),
        skipped=skipped,
        classifier=classifier.completed(features, device),
    )


def decomposition_of(
    name: str,
    features: Featurised,
    classifier: Classifier,
    predictions: Predictions,
    measured: Measurement,
    reference: Reference | None,
    settings: Settings,
) -> Decomposition:
    """The components of a classifier's test error, with their notes and advice."""
    labels, tested, figures = features.labels, features.test_labels, predictions.figures
    encoder, estimator = features.encoder, settings.estimator_for(features.labels)
    parts = components(measured.risks, (reference.rate or measured.risks.floor) if reference else None)
    made = encoder.adapter if encoder else None
    result = Decomposition(
        encoder=name,
        approx=parts["approx"][0] if reference else None,
        usability=parts["usability"][0],
        probe_gen=parts["probe_gen"][0],
        enc_gen=parts["enc_gen"][0],
        risk=parts["risk"][0],
        intervals={component: interval for component, (_, interval) in parts.items()},
        baseline=labels.guessing_error(tested),
        beats_guessing=measured.learns or beats_guessing(predictions.errors, tested),
        classes=predictions.by_class,
        macro_f1=figures.get("macro_f1"),
        figures=figures,
        few_shot=(),
        skipped={},
        n_train=len(labels),
        n_test=len(predictions),
        n_classes=len(labels.target.names),
        n_fit=measured.n_fit,
        z_dim=classifier.head.weight.shape[1],
        notes=(),
        remarks=tuple(features.task.remarks) if features.task else (),
        provenance=Provenance(
            **vars(features.origin),
            probe="linear" if made else classifier.head.kind,
            data_fingerprint=features.fingerprint,
            approx_source=reference.source if reference else None,
            estimator=estimator,
            metric=labels.target.metric,
            order=settings.order,
            seed=int(features.seed),
            penalties=measured.penalties,
            converged=measured.converged and (reference is None or reference.converged),
            riskzoo_version=classifier.facts.version,
            reading=classifier.facts.reading,
        ),
        target=classifier.target,
        classifier=classifier,
        predictions=predictions,
    )
    cautions = [*imbalance_notes(result, labels)]
    if isinstance(made, Classifier) and made.facts.caveat:
        cautions.append(made.facts.caveat)
    if not result.provenance.converged:
        cautions.append("A probe ran out of iterations, so its error may be overstated.")
        warnings.warn(f"{name}: {cautions[-1]}", stacklevel=4)
    notes = [*(reference.notes if reference else ()), *cautions]
    if estimator == "study":
        notes += study_notes(result, settings)
    has_better_head = (
        bool(encoder and encoder.is_open) and result.provenance.probe == "linear" and not settings.tried_heads
    )
    advice = next_step(
        result,
        learns=measured.learns,
        pretrained_on_train=settings.pretrained_on_train,
        has_better_head=has_better_head,
    )
    return advised(replace(result, notes=tuple(notes), cautions=tuple(cautions)), advice)
