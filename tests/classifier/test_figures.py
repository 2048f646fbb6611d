import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from support.predictions import predicted


@pytest.mark.filterwarnings("ignore:y_pred contains classes", "ignore:A single label")
@given(st.integers(0, 1000), st.integers(1, 60))
def test_the_figures_are_scikit_learns(seed, n):
    rng, classes = np.random.default_rng(seed), np.array(["ant", "bee", "cat", "dog"])
    logits, truth = rng.normal(size=(n, 4)), rng.zipf(2, n) % 4
    table, pair = predicted(logits, classes, truth), (truth, logits.argmax(1))
    assert table.error == table.score("error") == pytest.approx(100 - 100 * metrics.accuracy_score(*pair))
    assert table.score("balanced") == pytest.approx(100 - 100 * metrics.balanced_accuracy_score(*pair))
    assert table.macro_f1 == pytest.approx(100 * metrics.f1_score(*pair, average="macro"))
    precision, recall, _, support = metrics.precision_recall_fscore_support(
        *pair, labels=range(4), zero_division=np.nan
    )
    ours = np.array([[each.precision, each.recall, each.n_images] for each in table.by_class.values()], float)
    np.testing.assert_allclose(ours, np.c_[100 * precision, 100 * recall, support])
