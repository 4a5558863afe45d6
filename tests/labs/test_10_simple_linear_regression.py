"""Lab 10: its line against NIST's certified figures and statsmodels, and its own-data section on awkward files."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats

import labutils
from support import claims
from support.lessons import SIZES, advice_in, awkward_table, columns_left_out, own_data, saved
from support.published import NORRIS_X, NORRIS_Y

LAB = "10_simple_linear_regression"

# NIST's certified values for Norris.
INTERCEPT, INTERCEPT_SE = -0.262323073774029, 0.232818234301152
SLOPE, SLOPE_SE = 1.00211681802045, 0.000429796848199937


def own_table(folder, columns, **settings):
    return own_data(LAB, MY_FILE=saved(folder, columns), **{"MY_TARGET": "y", **settings})


def test_the_fit_gives_nists_certified_figures(lesson):
    assert_allclose(lesson.fit_line(NORRIS_X, NORRIS_Y), [INTERCEPT, SLOPE], rtol=1e-9)
    assert_allclose(lesson.slope_se(NORRIS_X, NORRIS_Y), SLOPE_SE, rtol=1e-9)
    assert_allclose(lesson.residual_sd(NORRIS_X, NORRIS_Y), 0.884796396144373, rtol=1e-9)
    assert_allclose(lesson.r_squared(NORRIS_X, NORRIS_Y), 0.999993745883712, rtol=1e-12)


def test_the_interval_at_zero_gives_nists_error_of_the_intercept(lesson):
    ((low, high),) = lesson.interval(NORRIS_X, NORRIS_Y, np.zeros(1), single=False)
    assert_allclose((high - low) / 2 / stats.t.ppf(0.975, 34), INTERCEPT_SE, rtol=1e-9)


@pytest.mark.parametrize("single", [True, False])
@pytest.mark.parametrize("level", [0.5, 0.99])
def test_intervals_equal_statsmodels_inside_and_outside_the_data(lesson, single, level):
    new = np.array([-500.0, 400, 5000])
    prediction = sm.OLS(NORRIS_Y, sm.add_constant(NORRIS_X)).fit().get_prediction(sm.add_constant(new))
    want = prediction.conf_int(obs=single, alpha=1 - level)
    assert_allclose(lesson.interval(NORRIS_X, NORRIS_Y, new, single, level), want, rtol=1e-9)


def test_the_slope_survives_a_feature_far_from_zero(lesson):
    assert_allclose(lesson.fit_line(NORRIS_X + 1e9, NORRIS_Y)[1], SLOPE, rtol=1e-8)


def test_pull_and_twist_are_the_gradient_of_the_squares(lesson):
    x = NORRIS_X - NORRIS_X.mean()

    def squares(b, w):
        return lesson.strain(x, NORRIS_Y, b, w)["squares"]

    forces = lesson.strain(x, NORRIS_Y, 3, 2)
    assert_allclose(
        [squares(2, 2) - squares(4, 2), squares(3, 1) - squares(3, 3)], [4 * forces["pull"], 4 * forces["twist"]]
    )


def test_transformed_lines_extend_their_own_curves_exactly(lesson):
    x, far = np.arange(1.0, 6), np.array([100.0])
    assert_allclose(lesson.by_reciprocal(x, 1 / (2 + 3 * x), far), 1 / 302)
    assert_allclose(lesson.by_logs(x, 5 * x**1.5, far), 5000)


def test_a_constant_feature_is_refused(lesson):
    with pytest.raises(ValueError, match="two different values"):
        lesson.fit_line(np.full(3, 0.1), np.arange(3.0))


@pytest.mark.parametrize("rows, classes", SIZES)
def test_own_data_recovers_the_price_of_length(tmp_path, rows, classes):
    found = own_data(LAB, MY_FILE=awkward_table(tmp_path, rows, classes), MY_TARGET="Price")
    assert columns_left_out(found) == {"Sample ID", "Comment", "Site", "Batch", "Kind"}
    assert found.my_name == "Length" and len(found.my_x) == rows, "gaps in another column cost no rows"
    assert_allclose([found.my_b, found.my_w], [10, 3], rtol=0.1)
    errors = found.my_errors
    assert errors["line"] == pytest.approx(1, abs=0.3) and errors["baseline"] > 5


def test_own_data_takes_a_named_feature_with_gaps_and_finds_nothing_in_noise(tmp_path):
    path = awkward_table(tmp_path)
    found = own_data(LAB, MY_FILE=path, MY_TARGET="Price", MY_FEATURE="Noise")
    table = labutils.read_table(path).dropna()
    want = sm.OLS(table["Price"], sm.add_constant(table["Noise"])).fit().conf_int().loc["Noise"]
    assert_allclose([found.my_low, found.my_high], want)
    assert f"the {len(table)} rows" in found.printed and "Logs not tried" in found.printed
    assert "No clear sign" in found.printed


def test_own_data_picks_a_falling_power_law_and_prefers_logs(tmp_path):
    rng = np.random.default_rng(0)
    x = rng.uniform(1, 10, 200)
    found = own_table(tmp_path, {"other": rng.normal(size=200), "x": x, "y": rng.lognormal(0, 0.03, 200) / x})
    assert found.my_name == "x"
    assert found.my_errors["logs"] < found.my_errors["line"] / 3
    assert "y falls with x" in found.printed and "Logs predict better than the line" in found.printed


def test_own_data_takes_a_run_of_years(tmp_path):
    columns = {"year": np.arange(2000, 2020), "y": 3 * np.arange(20) + np.tile([1, -1, -1, 1], 5)}
    found = own_table(tmp_path, columns, MY_FEATURE="year")
    assert_allclose([found.my_b, found.my_w], [-6000, 3])
    assert own_table(tmp_path, columns).my_name == "year"


def test_own_data_takes_a_feature_of_two_values(tmp_path):
    found = own_table(tmp_path, {"x": [0, 1] * 10, "y": [1, 5, 3, 9] * 5})
    assert_allclose([found.my_b, found.my_w], [2, 5])


@pytest.mark.parametrize(
    "settings, message",
    [
        ({"MY_TARGET": "Colour"}, "no column 'Colour'"),
        ({"MY_TARGET": "Kind"}, "must hold numbers"),
        ({"MY_TARGET": "Batch"}, "numbers that vary"),
        ({"MY_FEATURE": "Site"}, "no column of numbers.*Length"),
        ({"MY_FEATURE": "Price"}, "no column of numbers"),
    ],
)
def test_own_data_refuses_clearly(tmp_path, settings, message):
    with pytest.raises(ValueError, match=message):
        own_data(LAB, MY_FILE=awkward_table(tmp_path), **{"MY_TARGET": "Price"} | settings)


def test_own_data_sends_a_target_of_two_classes_to_logistic_regression(tmp_path):
    assert "Lab 13" in own_table(tmp_path, {"x": np.arange(20) ** 2, "y": [0, 1] * 10}).printed


def test_own_data_counts_a_date_in_days_and_sets_a_typo_aside(tmp_path):
    y = 0.002 * np.arange(30) + np.random.default_rng(0).normal(0, 0.002, 30)
    y[4] = 500
    columns = {"day": pd.date_range("2024-03-01", periods=30), "y": y}
    found = own_table(tmp_path, columns, MY_FEATURE="Day")
    assert found.my_w == pytest.approx(0.002, rel=0.1) and "y rises with day" in found.printed
    assert "No clear sign" in own_table(tmp_path, columns, MY_FEATURE="Day", **advice_in(found)).printed


@pytest.mark.slow
def test_own_data_verdict(tmp_path):
    def planted(noise, rng):
        table = claims.numbers(noise, rng)
        table["a"] = table["a"].clip(upper=table["a"].quantile(0.97))
        return table.assign(y=table["a"] + rng.normal(0, 0.5 * table["a"].std(), len(table)))

    def finds_something(found):
        return any(words in found.printed for words in ["A clear slope", "Logs predict", "residuals curve", "funnel"])

    claims.assert_seldom_claimed(LAB, finds_something, claims.numbers, tmp_path, MY_TARGET="y")
    claims.assert_usually_claimed(LAB, "y rises with a", planted, tmp_path, MY_TARGET="y")


@pytest.mark.slow
def test_own_data_tells_a_curve_from_a_funnel(tmp_path):
    def funnel(noise, rng):
        x = rng.uniform(0, 3, claims.ROWS)
        return pd.DataFrame({"x": x, "y": x + x**2 * rng.normal(size=len(x))})

    def arch(noise, rng):
        x = rng.uniform(-2, 2, claims.ROWS)
        return pd.DataFrame({"x": x, "y": rng.normal(-(x**2))})

    claims.assert_seldom_claimed(LAB, "residuals curve", funnel, tmp_path, kinds=["gaps"], MY_TARGET="y")
    claims.assert_usually_claimed(LAB, "residuals curve", arch, tmp_path, kinds=["gaps"], MY_TARGET="y")


def test_own_data_sees_the_rise_of_carbon_dioxide_through_its_seasons():
    found = own_data(LAB, MY_FILE=labutils.data_path("co2"), MY_TARGET="co2", MY_FEATURE="date")
    assert found.my_in_order and "co2 rises with date" in found.printed


@pytest.mark.slow
def test_own_data_seldom_takes_a_random_walk_for_a_trend(tmp_path):
    def by_year(noise, rng):
        return claims.numbers(noise, rng).assign(year=1900 + np.arange(claims.ROWS))

    settings = {"MY_TARGET": "y", "MY_FEATURE": "year"}
    claims.assert_seldom_claimed(LAB, "A clear slope", by_year, tmp_path, kinds=["random walk", "skewed"], **settings)


def test_own_data_finds_the_power_law_behind_a_funnel(tmp_path):
    rng = np.random.default_rng(0)
    x = 10 ** rng.uniform(-2, 3.5, 100)
    found = own_table(tmp_path, {"x": x, "y": 9 * x**0.75 * rng.lognormal(0, 0.4, 100)})
    assert "form a funnel" in found.printed and found.my_power == pytest.approx(0.75, abs=0.04)


def test_own_data_takes_a_sorted_calibration_for_independent_rows(tmp_path):
    x = np.repeat(np.arange(20) * 2.5, 3)
    found = own_table(tmp_path, {"x": x, "y": np.random.default_rng(0).normal(0.05 + 0.02 * x, 0.01)})
    assert not found.my_in_order and "y rises with x" in found.printed and "funnel" not in found.printed
