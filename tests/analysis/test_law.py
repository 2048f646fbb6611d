"""The scaling law, what `recommend` predicts with it, and the forecast."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from riskzoo import metadata, zoo
from riskzoo.evaluate import InputError, analysis
from riskzoo.evaluate.risk.learning_curve import extend

FIVE = metadata.budget_column(shots=5)


def on_a_curve(floor, gap, alpha, *, training_error=5.0, n_test=10_000):
    """One encoder with 1,000 labels of 10 classes, whose error with n is floor + gap (1000 / n)^alpha."""
    row = {metadata.budget_column(shots=k): floor + gap * (100 / k) ** alpha for k in (3, 5, 10, 30)}
    row |= {"risk": floor + gap, "probe_gen": floor + gap - training_error, "enc_gen": 0.0}
    return pd.DataFrame([row | {"n_train": 1000, "n_test": n_test, "dataset_n_classes": 10}])


def test_planted_constants_are_recovered(awkward):
    law = analysis.fit_scaling_law(awkward)
    assert (law.alpha, law.w, law.r2, law.n_points) == pytest.approx((0.3, 0.5, 1, 20), abs=1e-6)
    assert law.predict(awkward, 50).to_dict() == pytest.approx(awkward[FIVE].to_dict())
    assert law.predict(awkward, 1e-9).eq(100).all()


def test_the_law_says_what_it_lacks(awkward):
    with pytest.raises(InputError, match="two few-shot budgets"):
        analysis.fit_scaling_law(awkward.drop(columns=awkward.filter(like="nperclass").columns))
    with pytest.raises(InputError, match="needs n_fit"):
        analysis.fit_scaling_law(awkward.drop(columns="n_fit"))
    with pytest.raises(InputError, match="must be positive"):
        analysis.fit_scaling_law(awkward).predict(awkward, 0)


def test_recommend_at_a_measured_budget():
    table = metadata.results_df(False)
    allowed = table[(table["n_parameters"] <= 100e6) & ~table["license"].str.contains("NC")]
    best = analysis.recommend(shots=5, max_params="100M", commercial=True)
    assert best["error"].to_dict() == allowed[FIVE].nsmallest(10).to_dict()
    assert list(best.index) == list(allowed[FIVE].nsmallest(10).index)
    assert set(best["basis"]) == {"measured"}
    assert list(best["loader"]) == [f'zoo.load("{zoo.record(name).name}")' for name in best.index]


def test_a_prediction_lies_between_the_neighbouring_budgets(published):
    predicted = analysis.recommend(published, shots=10, top=None)
    assert (len(predicted), set(predicted["basis"])) == (169, {"predicted"})
    errors = (
        predicted["error"]
        .reindex(published.rename(index=metadata.errata().renamed).index)
        .set_axis(published.index)
    )
    assert errors.between(published[metadata.budget_column(fraction=0.01)], published[FIVE]).all()


def test_a_hidden_budget_is_predicted_within_a_point(published):
    predicted = analysis.recommend(published.drop(columns=FIVE), shots=5, top=None)["error"]
    assert (predicted - published[FIVE]).abs().mean() < 1


def test_measured_and_predicted_rows_are_told_apart(published):
    basis = analysis.recommend(published, shots=30, top=None)["basis"]
    assert set(basis.index[basis == "predicted"]) == {"openclip_vitg14_extracts", "openclip_vith14_extracts"}


def test_the_loader_of_a_read_out(awkward):
    table = awkward.set_axis(["dino_vitb16:avg@56", "dino_rn50", "timm/resnet18", "mine"])
    table["image_size"] = [56, 224, None, 64]
    assert analysis.recommend(table)["loader"].fillna("").to_dict() == {
        "dino_vitb16:avg@56": 'zoo.load("dino_vitb16", readout="avg", image_size=56)',
        "dino_rn50": 'zoo.load("dino_rn50")',
        "timm/resnet18": 'zoo.load("timm/resnet18")',
        "mine": "",
    }


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"shots": 0}, "whole numbers from 1"),
        ({"shots": 5000}, "rest on 1,281 labels per class"),
        ({"max_params": "big"}, "Write it as 100M"),
        ({"max_params": 100}, "No encoder meets"),
    ],
)
def test_mistakes_in_recommend(published, options, message):
    with pytest.raises(InputError, match=message):
        analysis.recommend(published, **options)


@pytest.mark.parametrize(("floor", "gap", "alpha"), [(10, 5, 0.5), (8, 12, 0.3), (30, 4, 0.6)])
def test_the_forecast_follows_a_planted_curve(floor, gap, alpha):
    forecasts = analysis.forecast(on_a_curve(floor, gap, alpha))
    assert [(each.factor, each.n_labels) for each in forecasts] == [(2, 2000), (10, 10_000)]
    n_labels = np.array([30, 50, 100, 300, 1000])
    slope = np.polyfit(np.log(n_labels), np.log(floor + gap * (1000 / n_labels) ** alpha), 1)[0]
    for each in forecasts:
        truth = floor + gap * each.factor**-alpha
        assert each.low < truth < each.high
        power_law = (floor + gap) * each.factor**slope
        assert abs(each.error - truth) < min(abs(power_law - truth), floor + gap - truth)
    assert str(forecasts[0]).startswith(f"{forecasts[0].error:.1f}% with 2x the labels (90% range ")


def test_a_small_test_set_widens_the_range():
    small, large = (analysis.forecast(on_a_curve(10, 5, 0.5, n_test=n))[0] for n in (100, 100_000))
    assert small.high - small.low > 3 * (large.high - large.low)


@given(
    errors=st.lists(st.floats(0, 100), min_size=3, max_size=3),
    risk=st.floats(0, 100),
    training_error=st.floats(0, 100),
    n_test=st.integers(1, 10**6),
)
def test_any_forecast_is_ordered_and_more_labels_never_hurt(errors, risk, training_error, n_test):
    facts = {"n_train": 1000, "risk": risk, "training_error": training_error, "n_test": n_test}
    twice, tenfold = (extend([30, 50, 300], errors, np.zeros(3), factor=k, **facts) for k in (2, 10))
    assert min(training_error, risk) - 1e-9 <= tenfold[0] <= twice[0] <= risk + 1e-9
    assert all(0 <= low <= error <= high <= 100 for error, low, high in (twice, tenfold))


def test_the_forecast_says_what_it_lacks(awkward):
    one = on_a_curve(10, 5, 0.5)
    for results, options, message in [
        (awkward, {}, "one encoder"),
        (one, {"factors": [0.5]}, "from 1 to 100 times"),
        (one.iloc[:, 3:], {}, "two smaller label budgets"),
        (one.drop(columns="n_test"), {}, "needs n_test"),
    ]:
        with pytest.raises(InputError, match=message):
            analysis.forecast(results, **options)


def test_reported_figures_are_marked_and_kept_out_of_the_study(cli):
    best = analysis.recommend(max_params="30M", top=1).iloc[0]
    assert (best.name, best["error"], best["basis"]) == ("dinov2_vits14", 18.9, "reported")
    assert "github.com/facebookresearch/dinov2" in best["notes"]
    reported = list(metadata.reported_errors())
    for table in (
        metadata.results_df(),
        analysis.recommend(shots=5, top=None),
        analysis.recommend(reported=False),
    ):
        assert not table.index.isin(reported).any()
    assert "Reported: the figure of a publisher" in cli("recommend").out
    assert "dinov2" not in cli("recommend", "--no-reported").out
