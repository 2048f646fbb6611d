import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from riskzoo.evaluate import InputError, selection
from riskzoo.evaluate.selection.evidence.sampling import optimise
from support import reference

LINEAR = reference("bayesian_linear")
MODEL = {"prior_var": 1.0, "noise_var": 0.5}


def problem(n, d, seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, d))
    return X, X @ rng.normal(size=d) + rng.normal(size=n) * 0.7


@pytest.mark.parametrize("solver", ["descent", "solve"])
@pytest.mark.parametrize("case", LINEAR, ids=lambda case: case["name"])
def test_reference_draws(case, solver):
    given = {name: np.array(value) for name, value in case["inputs"].items()}
    y, noise_var, expected = given["y"], given["noise_var"], case["expected"]["from_given_draws"]
    noisy, penalty = y + given["target_noise_draws"], noise_var / given["prior_var"]
    draws = optimise(given["X"], noisy, given["theta0_draws"], penalty, solver=solver, max_steps=10_000)
    got = vars(selection.estimate_evidence(draws, y, noise_var=noise_var)).copy()
    got["sum_loss_per_draw"] = np.sum((draws - y) ** 2, axis=1) / (2 * noise_var)
    for name, value in expected.items():
        np.testing.assert_allclose(got[name], value, atol=case["atol"], rtol=case["rtol"])


@pytest.mark.parametrize("case", LINEAR, ids=lambda case: case["name"])
def test_reference_expectation_of_L(case):
    X, y, expected = case["inputs"]["X"], case["inputs"]["y"], case["expected"]
    model = {name: case["inputs"][name] for name in ("prior_var", "noise_var", "prior_mean")}
    # L is quadratic in the draws, so two at one standard deviation either side give its expectation exactly.
    curve = selection.prequential(X, y, **model)
    draws = curve.mean + np.outer([-1, 1], np.sqrt(curve.variance))
    exact = selection.estimate_evidence(draws, y, noise_var=model["noise_var"]).L
    assert exact == pytest.approx(expected["expectation_of_L"], rel=case["rtol"])

    draws = selection.sample_then_optimise(X, y, **model, n_draws=40_000, solver="solve")
    sampled = selection.estimate_evidence(draws, y, noise_var=model["noise_var"])
    assert exact == pytest.approx(sampled.L, rel=0.02)
    assert expected["log_evidence"] == pytest.approx(sampled.L_S, abs=0.1)


@settings(max_examples=10)
@given(st.integers(1, 15), st.integers(1, 15), st.integers(0, 10_000))
def test_descent_gives_the_draws_of_the_linear_solve(n, d, seed):
    descent, solve = (
        selection.sample_then_optimise(
            *problem(n, d, seed), **MODEL, prior_mean=0.5, solver=solver, seed=seed
        )
        for solver in ("descent", "solve")
    )
    np.testing.assert_allclose(descent, solve, atol=1e-6)


@given(st.integers(1, 20), st.integers(0, 10_000), st.floats(1e-6, 10))
def test_L_is_at_most_L_k(k, seed, noise_var):
    draws = np.random.default_rng(seed).normal(size=(k, 7))
    got = selection.estimate_evidence(draws, np.zeros(7), noise_var=noise_var)
    assert (got.L_k == got.L and got.L_S is None) if k == 1 else got.L < got.L_k < np.inf


def test_L_k_rises_to_the_evidence():
    X, y = problem(20, 4, 0)
    draws = selection.sample_then_optimise(X, y, **MODEL, n_draws=2**15, solver="solve")
    gaps = [
        selection.log_evidence(X, y, **MODEL)
        - np.mean([selection.estimate_evidence(part, y, noise_var=0.5).L_k for part in parts[:64]])
        for parts in (draws.reshape(-1, k, 20) for k in (1, 4, 32, 2**15))
    ]
    assert gaps == sorted(gaps, reverse=True)
    assert abs(gaps[-1]) < 0.1 < gaps[1]


def test_unconverged_descent_warns():
    with pytest.warns(UserWarning, match="not converged after 3 steps"):
        selection.sample_then_optimise(*problem(10, 4, 0), **MODEL, max_steps=3)


def test_bad_input_is_named():
    with pytest.raises(InputError, match="vector of 5 numbers"):
        selection.estimate_evidence(np.zeros((3, 5)), np.zeros(3), noise_var=1)
    with pytest.raises(InputError, match="Unknown solver"):
        selection.sample_then_optimise(*problem(5, 2, 0), **MODEL, solver="adam")
    with pytest.raises(InputError, match=r'at most 20,000 rows.*solver="solve"'):
        selection.sample_then_optimise(*problem(20_001, 1, 0), **MODEL)
