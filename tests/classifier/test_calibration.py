import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax

from riskzoo.evaluate.classifier.calibration import fit_temperature, held_out_splits
from riskzoo.evaluate.classifier.head import Head
from riskzoo.evaluate.data.labels import Labels
from riskzoo.evaluate.probe.tuning import tune_probe


@pytest.mark.parametrize("planted", [0.1, 1.0, 5.0])
def test_a_planted_temperature_is_found(planted):
    rng = np.random.default_rng(0)
    true = 2 * rng.normal(size=(20_000, 4))
    y = (true + rng.gumbel(size=true.shape)).argmax(1)
    assert fit_temperature(true * planted, Labels.of(y)) == pytest.approx(planted, rel=0.03)


def test_rows_without_a_mistake_do_not_give_certainty():
    y = np.arange(18) % 2
    logits = np.eye(2)[y]
    confidence = softmax(logits / fit_temperature(logits, Labels.of(y)), axis=1).max()
    assert confidence == pytest.approx(1 - 1 / 40, abs=1e-3)


@pytest.mark.parametrize(("rows", "n_test"), [(400, 0), (400, 400), (5200, 0), (5200, 1000)])
def test_confidences_match_the_accuracy_on_new_rows_and_change_no_label(rows, n_test):
    rng = np.random.default_rng(1)
    y = rng.integers(3, size=rows + 5000)
    X = rng.normal(size=(len(y), 60)) + 0.15 * rng.normal(size=(3, 60))[y]
    labels = Labels.of(y[:rows])
    tuned = tune_probe(X[:rows], labels, n_test=n_test)
    found = Head.calibrated(tuned, X[:rows], labels, 0).predict(X[rows:], truth=y[rows:])
    assert found["confidence"].mean() == pytest.approx(1 - found.error / 100, abs=0.04)
    assert list(found["label"]) == list(tuned.probe.predict(X[rows:]))


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 7)), max_size=30), st.booleans())
def test_held_out_rows_share_no_group_and_leave_every_class(rows, grouped):
    y, groups = np.array([(0, 0), (1, 1), *rows]).T
    labels = Labels.of(y, groups if grouped else None)
    for kept, held in held_out_splits(labels, 0):
        assert sorted([*kept, *held]) == list(range(len(y))) and set(y[kept]) == set(y)
        assert not (grouped and set(groups[kept]) & set(groups[held]))
