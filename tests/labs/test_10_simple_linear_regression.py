"""Lab 10: its line against NIST's certified figures and statsmodels, and its own-data section on awkward files."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats

import labutils
from support.lessons import SIZES, awkward_table, columns_left_out, own_data, saved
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
    errors = found.my_summary["RMSE"]
    assert errors["line"] == pytest.approx(1, abs=0.3) and errors["baseline"] > 5


def test_own_data_takes_a_named_feature_with_gaps_and_finds_nothing_in_noise(tmp_path):
    path = awkward_table(tmp_path)
    found = own_data(LAB, MY_FILE=path, MY_TARGET="Price", MY_FEATURE="Noise")
    table = labutils.read_table(path).dropna()
    want = sm.OLS(table["Price"], sm.add_constant(table["Noise"])).fit().conf_int().loc["Noise"]
    assert_allclose([found.my_low, found.my_high], want)
    assert f"the {len(table)} rows" in found.printed and "Logs not tried" in found.printed
    assert found.my_summary.loc["line", "RMSE"] > 0.98 * found.my_summary.loc["baseline", "RMSE"]


def test_own_data_picks_a_falling_power_law_and_prefers_logs(tmp_path):
    rng = np.random.default_rng(0)
    x = rng.uniform(1, 10, 200)
    found = own_table(tmp_path, {"other": rng.normal(size=200), "x": x, "y": rng.lognormal(0, 0.03, 200) / x})
    assert found.my_name == "x"
    assert found.my_summary.loc["logs", "RMSE"] < found.my_summary.loc["line", "RMSE"] / 3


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
        ({"MY_TARGET": "Batch"}, "three values or more"),
        ({"MY_FEATURE": "Site"}, "Choose MY_FEATURE from.*Length"),
        ({"MY_FEATURE": "Price"}, "Choose MY_FEATURE"),
    ],
)
def test_own_data_refuses_clearly(tmp_path, settings, message):
    with pytest.raises(ValueError, match=message):
        own_data(LAB, MY_FILE=awkward_table(tmp_path), **{"MY_TARGET": "Price"} | settings)


def test_own_data_refuses_a_target_of_two_classes(tmp_path):
    with pytest.raises(ValueError, match="three values or more"):
        own_table(tmp_path, {"x": np.arange(20) ** 2, "y": [0, 1] * 10})
