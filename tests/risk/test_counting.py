"""Rates and tests on mistakes, against statsmodels and planted cases."""

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.proportion import proportion_confint

from riskzoo.evaluate.data.labels import Labels
from riskzoo.evaluate.judge.rates import beats_guessing, count, paired_p_value


@given(st.lists(st.integers(1, 40), min_size=4, max_size=4).filter(lambda cells: cells[1] != cells[2]))
def test_the_paired_test_is_mcnemars(cells):
    first, second = (100.0 * np.repeat(pattern, cells) for pattern in ([0, 0, 1, 1], [0, 1, 0, 1]))
    expected = mcnemar(np.reshape(cells, (2, 2)), exact=False, correction=True).pvalue
    assert paired_p_value(first, second, Labels.of(np.arange(len(first)) % 2)) == pytest.approx(expected)


def test_copies_in_a_group_add_no_evidence():
    first, second = 100.0 * (np.random.default_rng(0).random((2, 200)) < [[0.2], [0.3]])
    y = np.arange(200) % 2
    alone, copied = Labels.of(y, np.arange(200)), Labels.of(y.repeat(5), np.arange(200).repeat(5))
    assert count(first.repeat(5), copied).interval == pytest.approx(count(first, alone).interval, abs=0.05)
    p = paired_p_value(first.repeat(5), second.repeat(5), copied)
    assert p == pytest.approx(paired_p_value(first, second, alone), rel=0.3)


def test_a_grouped_rate_has_the_cluster_robust_variance():
    rng = np.random.default_rng(0)
    groups = rng.integers(30, size=600)
    wrong = rng.random(600) < rng.random(30)[groups] / 2
    peer = sm.OLS(wrong * 1.0, np.ones(600)).fit(cov_type="cluster", cov_kwds={"groups": groups}, use_t=True)
    rate = count(100.0 * wrong, Labels.of(np.arange(600) % 2, groups))
    half = stats.norm.ppf(0.975) * np.sqrt(wrong.var() / rate.n)
    assert half == pytest.approx(np.diff(peer.conf_int()[0]).item() / 2)


def test_a_few_large_groups_without_a_mistake_prove_little():
    grouped = Labels.of(np.arange(200) % 2, np.arange(200) // 20)
    assert count(np.zeros(200), grouped).interval[1] > proportion_confint(0, 10, method="wilson")[1] * 100


def test_the_interval_holds_where_one_large_group_in_ten_fails():
    rng, groups = np.random.default_rng(0), np.arange(500) // 100
    labels, truth = Labels.of(np.arange(500) % 10, groups), 0.1 * 90 + 0.9 * 5
    chances = np.where(rng.random((400, 5)) < 0.1, 0.9, 0.05)[:, groups]
    ends = np.array([count(100.0 * (rng.random(500) < each), labels).interval for each in chances])
    assert np.mean((ends[:, 0] < truth) & (ends[:, 1] > truth)) >= 0.93


def test_the_balanced_errors_interval_holds_with_a_rare_class():
    rng, y = np.random.default_rng(0), np.repeat([0, 1], [470, 30])
    labels = Labels.of(y, metric="balanced")
    ends = np.array(
        [count(100.0 * (rng.random(500) < np.where(y, 0.4, 0.1)), labels).interval for _ in range(400)]
    )
    assert 0.9 <= np.mean((ends[:, 0] < 25) & (ends[:, 1] > 25)) <= 0.98


def test_only_a_real_lead_beats_guessing():
    rng, y = np.random.default_rng(0), np.repeat([0, 1], [270, 30])
    assert not beats_guessing(100.0 * y, Labels.of(y))
    assert beats_guessing(100.0 * (np.arange(300) >= 292), Labels.of(y))
    balanced = Labels.of(y, metric="balanced")
    assert sum(beats_guessing(100.0 * (rng.integers(2, size=300) != y), balanced) for _ in range(500)) <= 2
