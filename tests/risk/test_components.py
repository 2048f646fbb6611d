import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

from riskzoo.evaluate import fit_probes
from riskzoo.evaluate.judge.rates import Rate
from riskzoo.evaluate.risk.causes import diagnose
from riskzoo.evaluate.risk.components import Risks, components
from riskzoo.evaluate.risk.result import COMPONENTS
from support import reference

RATES = st.integers(1, 5000).flatmap(lambda n: st.integers(0, n).map(lambda k: Rate(100 * k / n, n)))


def test_the_reference_case_in_both_orders():
    [case] = reference("risk_decomposition")
    given, expected = case["inputs"], case["expected"]
    Z, y, Z_test, y_test, sub = (
        np.array(given[k]) for k in ("Z_train", "y_train", "Z_test", "y_test", "sub_indices")
    )

    def rate(X, labels, X_eval, labels_eval):
        [probe] = fit_probes(X, labels, l2=[1 / len(labels)], tolerance=1e-6)
        return Rate(probe.error(X_eval, labels_eval), len(X_eval))

    rates = [
        rate(Z, y, Z, y),
        rate(np.delete(Z, sub, 0), np.delete(y, sub), Z[sub], y[sub]),
        rate(Z, y, Z_test, y_test),
    ]
    pooled = rate(np.r_[Z, Z_test], np.r_[y, y_test], Z_test, y_test)
    for risks, truth in (
        (Risks(*rates), expected),
        (Risks(*rates, pooled), expected | expected["alternative"]),
    ):
        parts = components(risks, Rate(100 * given["approx"]))
        for name in COMPONENTS[1:]:
            assert parts[name][0] == pytest.approx(100 * truth[name], abs=1e-7)


@given(RATES, RATES, RATES, st.none() | RATES, st.none() | RATES)
def test_components_add_up_and_lie_in_their_intervals(training, held_out, test, pooled, approx):
    parts = components(Risks(training, held_out, test, pooled), approx)
    assert sum(parts[name][0] for name in COMPONENTS if name in parts) == pytest.approx(test.value, abs=1e-12)
    assert ("approx" in parts) == (approx is not None)
    assert all(low <= value <= high for value, (low, high) in parts.values())


@given(RATES, RATES)
def test_intervals_are_wilsons_and_newcombes(test, held_out):
    counts = [part for rate in (test, held_out) for part in (round(rate.value * rate.n / 100), rate.n)]
    parts = components(Risks(Rate(0.0, 9), held_out, test), None)
    newcombe = confint_proportions_2indep(*counts, method="newcomb")
    np.testing.assert_allclose(parts["enc_gen"][1], 100 * np.array(newcombe), atol=1e-6)
    np.testing.assert_allclose(
        parts["risk"][1], 100 * np.array(proportion_confint(*counts[:2], method="wilson")), atol=1e-6
    )


@given(RATES)
def test_an_interval_gives_back_its_rows(rate):
    assert Rate.within(rate.value, rate.interval).n == pytest.approx(rate.n)


@pytest.mark.parametrize("name", COMPONENTS)
def test_the_diagnosis_names_the_largest_component(name):
    said = diagnose(dict.fromkeys(COMPONENTS, 1.0) | {name: 7.25})
    assert said.startswith("The largest part of the error, 7.2") and f"is called {name}." in said


def test_the_diagnosis_says_what_is_missing():
    assert "approx + usability" in diagnose({"approx": None, "usability": 3, "probe_gen": 1, "enc_gen": 0})
    assert "that was measured" in diagnose({"usability": np.nan, "probe_gen": 1, "enc_gen": 0})
    assert "too few to tell" in diagnose(
        {"usability": 0, "probe_gen": 8, "enc_gen": -8}, None, {"probe_gen": (-1, 30)}
    )
    assert "not decomposed" in diagnose({})
    assert "no errors" in diagnose(dict.fromkeys(COMPONENTS, 0))
