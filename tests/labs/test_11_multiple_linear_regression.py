"""Lab 11: its least squares against certified figures and definitions, and its own-data section on awkward files."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

import labutils
from support import claims
from support.lessons import SIZES, advice_in, awkward_table, columns_left_out, gaps_in, own_data, rows_left_out, saved
from support.published import NORRIS_X, NORRIS_Y

LAB = "11_multiple_linear_regression"


def test_norris_gives_the_certified_values(lesson):
    x, y = pd.DataFrame({"x": NORRIS_X}), pd.Series(NORRIS_Y)
    assert_allclose(lesson.least_squares(lesson.design(x), y), [-0.262323073774029, 1.00211681802045], rtol=1e-9)
    row = lesson.weight_table(x, y).loc["x"]
    assert_allclose(row, [1.00211681802045, 1.00211681802045, 0.000429796848199937, 1], rtol=1e-9)
    residuals = lesson.leftover(y, x)
    assert_allclose(np.sqrt(residuals @ residuals / 34), 0.884796396144373, rtol=1e-9)
    assert_allclose(1 - residuals.var() / y.var(), 0.999993745883712, rtol=1e-9)


def test_the_four_cars_worked_by_hand(lesson):
    cars = pd.DataFrame({"mass": [1, 1, 2, 2], "engine": [1, 3, 3, 5]})
    row = lesson.weight_table(cars, pd.Series([2, 4, 8, 10])).loc["engine"]
    assert_allclose(row[["alone", "others fixed", "VIF"]], [2, 1, 2])


def test_qr_survives_columns_that_defeat_the_normal_equations(lesson):
    A = np.vstack([np.ones(2), 1e-9 * np.eye(2)])
    assert np.linalg.matrix_rank(A.T @ A) == 1
    assert_allclose(lesson.least_squares(A, A @ [1, 2]), [1, 2], rtol=1e-5)


@pytest.mark.parametrize("features", [np.eye(3)[[0, 1, 2, 0, 1, 2]], [[1, 2], [3, 5]], np.zeros((4, 1))])
def test_dependent_columns_are_refused(lesson, features):
    with pytest.raises(ValueError, match="weighted sum of the others"):
        lesson.least_squares(lesson.design(features), np.arange(len(features)))


def test_cooks_distance_is_the_effect_of_deleting_a_row(lesson):
    table = np.random.default_rng(0).normal(size=(15, 4))
    A, y = lesson.design(table[:, :3]), table[:, 3]
    fitted = A @ np.linalg.lstsq(A, y)[0]
    moves = [A @ np.linalg.lstsq(np.delete(A, row, 0), np.delete(y, row))[0] - fitted for row in range(15)]
    want = np.square(moves).sum(axis=1) / (4 * np.square(y - fitted).sum() / 11)
    assert_allclose(lesson.influence(table[:, :3], y)["Cook"], want)


def test_ridge_shares_between_twins_and_spares_the_intercept(lesson):
    assert_allclose(lesson.ridge([[-1, -1], [1, 1]], [94, 106], 2), [100, 2, 2])


@pytest.mark.parametrize("rows, classes", SIZES)
def test_own_data_credits_the_true_feature(tmp_path, rows, classes):
    found = own_data(LAB, MY_FILE=awkward_table(tmp_path, rows, classes), MY_TARGET="Price")
    assert columns_left_out(found) == {"Sample ID", "Comment", "Batch"}
    assert rows_left_out(found) == gaps_in(rows)
    assert f"Kind is {found.my_features['Kind'].mode()[0]}" in found.printed
    assert ("random sample of 5,000" in found.printed) == (rows > 5000)
    weights = found.my_weights
    table = found.my_features.join(found.my_target)
    for name in ["Site", "Kind"]:  # statsmodels takes the first category as the reference
        table[name] = pd.Categorical(table[name], sorted(set(table[name]), key=lambda v: (-sum(table[name] == v), v)))
    fit = smf.ols("Price ~ Length + Weight + Noise + Site + Kind", table).fit()
    names = fit.params.index.str.replace("[T.", " = ").str.rstrip("]")
    want = pd.DataFrame({"others fixed": fit.params, "standard error": fit.bse}).set_axis(names).drop("Intercept")
    pd.testing.assert_frame_equal(weights[list(want)], want, check_like=True)
    assert weights.loc["Weight", "VIF"] > 5 and weights.loc["Noise", "VIF"] < 2
    if rows >= 300:  # enough to pin down the recipe: Price follows Length, and Weight only travels with it
        assert weights.loc["Length", "others fixed"] == pytest.approx(3, abs=0.2)
        assert weights.loc["Weight", "alone"] > 10 * abs(weights.loc["Weight", "others fixed"])
    errors = found.my_errors
    assert errors["least squares"] == pytest.approx(1, abs=0.35) and errors["baseline"] > 8


def test_own_data_drops_a_total_and_keeps_its_parts(tmp_path):
    table = pd.DataFrame(np.random.default_rng(0).integers(50, size=(80, 3)), columns=["a", "b", "noise"])
    table = table.assign(total=table["a"] + table["b"], y=2 * table["a"] - table["b"] + table.pop("noise") / 50)
    found = own_data(LAB, MY_FILE=saved(tmp_path, table), MY_TARGET="y")
    assert "earlier columns): total" in found.printed
    assert_allclose(found.my_weights["others fixed"], [2, -1], atol=0.01)


@pytest.mark.parametrize("leave_out", [[], ["casual"], ["casual", "registered"]])
def test_own_data_warns_only_of_a_gross_leak(leave_out):
    bikes = labutils.data_path("bikes")
    found = own_data(LAB, MY_FILE=bikes, MY_TARGET="rides", MY_LEAVE_OUT=leave_out, MY_IN_ORDER=True)
    assert ("contain the target" in found.printed) == (not leave_out)


def test_own_data_with_one_feature_and_a_yes_or_no_target(tmp_path):
    table = pd.DataFrame({"group": ["a"] * 20 + ["b"] * 20, "won": [True] * 5 + [False] * 20 + [True] * 15})
    found = own_data(LAB, MY_FILE=saved(tmp_path, table), MY_TARGET="won")
    assert found.my_weights.loc["group = b", "others fixed"] == pytest.approx(0.5)


def test_own_data_refuses_clearly(tmp_path):
    with pytest.raises(ValueError, match="must hold numbers"):
        own_data(LAB, MY_FILE=awkward_table(tmp_path, classes=2), MY_TARGET="Kind")
    with pytest.raises(ValueError, match="numbers that vary"):
        own_data(LAB, MY_FILE=awkward_table(tmp_path), MY_TARGET="Batch")
    wide = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 40))).add_prefix("gene_")
    with pytest.raises(ValueError, match="MY_LEAVE_OUT"):
        own_data(LAB, MY_FILE=saved(tmp_path, wide), MY_TARGET="gene_0")


def houses(rows=300):
    rng = np.random.default_rng(0)
    area = rng.integers(50, 150, rows)
    return pd.DataFrame({"area": area, "price": 2 * area + rng.normal(0, 5, rows)}), rng


def test_own_data_gives_each_postcode_a_weight_unless_told_otherwise(tmp_path):
    table, rng = houses()
    table["zipcode"] = rng.choice([41010, 41020, 41030], len(table))
    table["price"] += 100 * (table["zipcode"] == 41020)
    settings = {"MY_FILE": saved(tmp_path, table), "MY_TARGET": "price"}
    found = own_data(LAB, **settings)
    assert found.my_errors["least squares"] == pytest.approx(5, abs=0.6)
    assert own_data(LAB, **settings, **advice_in(found)).my_errors["least squares"] > 40


def test_own_data_keeps_the_houses_that_have_no_stove(tmp_path):
    table, rng = houses(200)
    table["stove"] = rng.choice(["gas", "wood", "NA", "NA"], len(table))
    table["price"] += 40 * (table["stove"] != "NA")
    table.loc[[3, 9], "area"] = np.nan
    found = own_data(LAB, MY_FILE=saved(tmp_path, table), MY_TARGET="price")
    assert len(found.my_features) == 198
    assert_allclose(found.my_weights.loc[["stove = gas", "stove = wood"], "others fixed"], 40, atol=3)


def test_own_data_uses_consecutive_years_and_shows_a_small_slope(tmp_path):
    year = np.arange(1980, 2020)
    table = {"year": year, "sales": 0.002 * year + np.random.default_rng(0).normal(0, 0.003, 40)}
    found = own_data(LAB, MY_FILE=saved(tmp_path, table), MY_TARGET="sales")
    shown = found.printed.splitlines()[-1].split()
    assert shown[0] == "year" and float(shown[2]) == pytest.approx(0.002, rel=0.05)
    assert "features predict sales" in found.printed


@pytest.mark.slow
def test_own_data_verdict(tmp_path):
    def planted(noise, rng):
        table = claims.numbers(noise, rng)
        table["a"] = table["a"].clip(upper=table["a"].quantile(0.97))
        return table.assign(y=table["a"] + rng.normal(0, 0.6 * table["a"].std(), len(table)))

    claims.assert_seldom_claimed(LAB, "features predict", claims.numbers, tmp_path, MY_TARGET="y")
    claims.assert_usually_claimed(LAB, "features predict", planted, tmp_path, MY_TARGET="y")


def test_own_data_names_collinear_columns(tmp_path):
    table, rng = houses()
    table = table.assign(carpet=table["area"] + rng.normal(0, 2, len(table)), age=rng.uniform(0, 90, len(table)))
    settings = {"MY_FILE": saved(tmp_path, table), "MY_TARGET": "price"}
    assert "VIF above 10: area, carpet." in own_data(LAB, **settings).printed
    assert "Collinear" not in own_data(LAB, **settings, MY_LEAVE_OUT=["carpet"]).printed
