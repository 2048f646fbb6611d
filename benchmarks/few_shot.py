"""Four label budgets, five draws each, tuned: beside the same loop in scikit-learn.

python benchmarks/few_shot.py
"""

import numpy as np
import sklearn_protocol
from harness import best_threads, fashion_features, report, timed
from sklearn.preprocessing import StandardScaler

from riskzoo.evaluate.data.labels import Labels
from riskzoo.evaluate.data.splits import Budget
from riskzoo.evaluate.probe.rows import Rows
from riskzoo.evaluate.risk.fewshot import few_shot_error
from riskzoo.evaluate.risk.settings import BUDGETS


def ours(X, y, X_test, y_test):
    labels, tested = Labels.of(y), Labels.of(y_test)
    train = Rows.standard(X, labels, "cpu")
    sides = train, labels, train.like(X_test, tested.strata), tested
    return [few_shot_error(*sides, Budget.parse(budget), 5, 0).error for budget in BUDGETS]


def theirs(X, y, X_test, y_test):
    scaler = StandardScaler().fit(X)
    X, X_test = scaler.transform(X), scaler.transform(X_test)
    return [sklearn_protocol.few_shot(X, y, X_test, y_test, budget) for budget in BUDGETS]


def middle_of_three(side, *data):
    return sorted((timed(side, *data) for _ in range(3)), key=lambda run: run[1])[1]


if __name__ == "__main__":
    train, test = fashion_features()
    errors, seconds = middle_of_three(ours, *train, *test)
    with best_threads(sklearn_protocol.few_shot, *train, *test, BUDGETS[0], 1):
        peer_errors, peer_seconds = middle_of_three(theirs, *train, *test)
    remark = f"Errors {np.round(errors, 2)} against {np.round(peer_errors, 2)}."
    report("Few-shot suite", seconds, "scikit-learn", peer_seconds, remark)
