import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax

from riskzoo import evaluate
from riskzoo.evaluate.data.labels import Labels


def temperature(logits, y):
    return Labels.of(y).target.calibrated(logits, y).temperature


@pytest.mark.parametrize("planted", [0.1, 1.0, 5.0])
def test_a_planted_temperature_is_found(planted):
    rng = np.random.default_rng(0)
    true = 2 * rng.normal(size=(20_000, 4))
    y = (true + rng.gumbel(size=true.shape)).argmax(1)
    assert temperature(true * planted, y) == pytest.approx(planted, rel=0.03)


def test_rows_without_a_mistake_do_not_give_certainty():
    y = np.arange(18) % 2
    logits = np.eye(2)[y]
    confidence = softmax(logits / temperature(logits, y), axis=1).max()
    assert confidence == pytest.approx(1 - 1 / 40, abs=1e-3)


@pytest.mark.parametrize("rows", [400, 5200])
def test_confidences_match_the_accuracy_on_new_rows_and_change_no_label(rows):
    rng = np.random.default_rng(1)
    y = rng.integers(3, size=rows + 5000)
    X = rng.normal(size=(len(y), 60)) + 0.15 * rng.normal(size=(3, 60))[y]
    result = evaluate.decompose_features((X[:rows], y[:rows]), (X[rows:], y[rows:]), budgets=())
    found, head = result.classifier.predict(X[rows:]), result.classifier.head
    assert found["confidence"].mean() == pytest.approx(np.mean(found["label"] == y[rows:]), abs=0.04)
    assert list(found["label"]) == list((X[rows:] @ head.weight.T + head.bias).argmax(1))


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 7)), max_size=30), st.booleans())
def test_held_out_rows_share_no_group_and_leave_every_class(rows, grouped):
    y, groups = np.array([(0, 0), (1, 1), *rows]).T
    for held in Labels.of(y, groups if grouped else None).folds(0):
        kept = np.delete(np.arange(len(y)), held)
        assert len(set(held)) == len(held) > 0 and set(y[kept]) == set(y)
        assert not (grouped and set(groups[kept]) & set(groups[held]))
