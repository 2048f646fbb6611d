"""riskzoo's protocol written with scikit-learn: the same folds, penalties, warm starts and early stops."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from riskzoo.evaluate.data.labels import ENOUGH_HELD_OUT, Labels
from riskzoo.evaluate.data.splits import Budget
from riskzoo.evaluate.judge.held_out import Descent, HeldOut, rest
from riskzoo.evaluate.probe.tuning import PENALTIES
from riskzoo.evaluate.risk.fewshot import _ENOUGH_TO_TUNE


def mistakes_and_loss(model, X, y):
    chances = model.predict_proba(X)
    return np.sum(chances.argmax(1) != y), -np.log(chances[np.arange(len(y)), y] + 1e-30).mean()


def tuned(X, y, enough=ENOUGH_HELD_OUT):
    """The probe on all rows, and the held-out error at its penalty."""
    labels, descent = Labels.of(y), Descent()
    folds = labels.folds(0, enough=enough)
    models = [LogisticRegression(warm_start=True, max_iter=2000) for _ in folds]
    for l2 in PENALTIES[np.less_equal(PENALTIES, np.clip(100 * X.shape[1] / len(y), 1e-2, 10))]:
        outputs = []
        for model, held in zip(models, folds, strict=True):
            kept = rest(labels, held)
            model.set_params(C=1 / (l2 * len(kept))).fit(X[kept], y[kept])
            outputs.append(model.decision_function(X[held]))
        if descent.takes(held_out := HeldOut(labels, folds, np.concatenate(outputs))):
            best = 1 / (l2 * held_out.n_fit)
        if descent.is_over:
            break
    return models[0].set_params(C=best).fit(X, y), descent.best.error


def error(model, X, y):
    return 100 - 100 * model.score(X, y)


def few_shot(X, y, X_test, y_test, budget, draws=5):
    labels = Labels.of(y)
    size = labels.size_of(Budget.parse(budget))
    rng = np.random.default_rng([0, size])
    drawn = [labels.draw(size, rng) for _ in range(draws)]
    return np.mean([error(tuned(X[rows], y[rows], _ENOUGH_TO_TUNE)[0], X_test, y_test) for rows in drawn])


def risks(X, y, X_test, y_test):
    """The training, held-out and test errors."""
    model, held_out = tuned(X, y)
    test = error(model, X_test, y_test)
    fewest, loss = mistakes_and_loss(model, X, y)
    while fewest and (l2 := 0.1 / (model.C * len(y))) >= 1e-8:
        before, (wrong, loss) = loss, mistakes_and_loss(model.set_params(C=10 * model.C).fit(X, y), X, y)
        fewest = min(fewest, wrong)
        if l2 < 1e-4 and loss > 0.99 * before:
            break
    return 100 * fewest / len(y), held_out, test
