"""Lab 05: its imputer and encoder against scikit-learn, and its own-data section on awkward tables."""

import numpy as np
import pandas as pd
import pytest
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import OneHotEncoder

from support import claims
from support.lessons import SIZES, advice_in, awkward_table, columns_left_out, gaps_in, own_data, saved

LAB = "05_cleaning_and_encoding"


@pytest.mark.parametrize("strategy, statistic", [("mean", np.mean), ("median", np.median)])
def test_imputer_equals_the_library_with_gaps_in_every_column(lesson, strategy, statistic):
    rng = np.random.default_rng(0)
    train, new = np.where(rng.random((2, 40, 5)) < 0.4, np.nan, rng.exponential(size=(2, 40, 5)))
    new[0] = np.nan
    want = SimpleImputer(strategy=strategy).fit(train).transform(new)
    assert np.allclose(lesson.impute(new, lesson.fit_imputer(train, statistic)), want)
    assert np.isnan(new[0]).all()


@pytest.mark.parametrize("new", [["b"], ["unseen", "a", "B"]])
def test_one_hot_keeps_the_training_columns(lesson, new):
    train = ["b", "a", "B", "b", "long name"]
    encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False).fit(np.c_[train])
    assert np.array_equal(lesson.one_hot(new, lesson.fit_one_hot(train)), encoder.transform(np.c_[new]))


@pytest.mark.parametrize(
    "values, found",
    [([*range(30)], []), ([-999] * 5 + [*range(30)] + [99] * 9, [-999, 99]), ([0] * 50 + [1, 2], []), ([], [])],
)
def test_piles(lesson, values, found):
    assert lesson.piles(pd.Series(values)) == found


@pytest.mark.parametrize("rows, classes", SIZES)
def test_own_data(tmp_path, rows, classes):
    result = own_data(LAB, MY_FILE=awkward_table(tmp_path, rows, classes), MY_TARGET="Kind")
    assert result.my_audit["gaps"].sum() == result.my_audit.loc["Noise", "gaps"] == gaps_in(rows)
    assert columns_left_out(result) == {"Sample ID", "Comment", "Batch"}
    assert len(result.my_ready_train) + len(result.my_ready_test) == rows
    names = ["Length", "Weight", "Noise", "Price", "missingindicator_Noise", "Site_north", "Site_south"]
    for raw, ready in (result.my_train, result.my_ready_train), (result.my_test, result.my_ready_test):
        assert list(ready) == names
        assert np.allclose(ready["Noise"], raw["Noise"].fillna(result.my_train["Noise"].median()))
        assert (ready["missingindicator_Noise"] == raw["Noise"].isna()).all()
        assert (ready["Site_north"] == (raw["Site"] == "north")).all()


def test_own_data_finds_planted_dirt(tmp_path):
    table = pd.DataFrame(
        {
            "depth": [-999] * 6 + [*np.linspace(1, 9, 54).round(2)],
            "town": ["Leeds", "leeds", "York", "?"] * 15,
            "paid": [True, False, None] * 20,
        }
    )
    path = saved(tmp_path, pd.concat([table, table.tail(2)]))
    result = own_data(LAB, MY_FILE=path, MY_TARGET=None)
    assert result.my_piles == {"depth": [-999]}
    assert result.my_audit.loc["town", "gaps"] == 16 and result.my_features["town"].nunique() == 2
    assert "\n2 repeat" in result.printed
    assert {"town_Unknown", "paid", "missingindicator_paid"} <= set(result.my_ready_test)

    mended = own_data(
        LAB,
        MY_FILE=path,
        MY_TARGET=None,
        MY_OPTIONS={"missing": ["leeds"]},
        MY_SENTINELS=advice_in(result)["MY_SENTINELS"],
    )
    assert mended.my_audit["gaps"].tolist() == [6, 31, 21]
    assert mended.my_ready_train["depth"].min() >= 1


@pytest.mark.parametrize("values, columns", [(["a", "b"], ["x_a", "x_b"]), ([1.5, 4], ["x"])])
def test_own_data_with_one_kind_of_feature(tmp_path, values, columns):
    path = saved(tmp_path, {"x": values * 15, "y": [0, 1, 1] * 10})
    assert list(own_data(LAB, MY_FILE=path, MY_TARGET="y").my_ready_test) == columns


def test_own_data_refuses_an_unknown_target(tmp_path):
    with pytest.raises(ValueError, match="no column"):
        own_data(LAB, MY_FILE=awkward_table(tmp_path), MY_TARGET="Colour")


def test_own_data_takes_zero_for_a_gap_in_one_column_only(tmp_path):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"pressure": rng.integers(60, 100, 200), "children": rng.poisson(1, 200)})
    table.loc[:19, "pressure"] = 0
    table["claims"] = np.where(rng.random(200) < 0.8, 0, rng.integers(100, 900, 200))
    found = own_data(LAB, MY_FILE=saved(tmp_path, table), MY_TARGET=None, MY_SENTINELS={"Pressure": 0})
    assert found.my_audit["gaps"].tolist() == [20, 0, 0] and not found.my_piles


@pytest.mark.slow
def test_own_data_verdict(tmp_path):
    def with_gaps(noise, rng, chance):
        table = claims.numbers(noise, rng).assign(town=rng.choice(["p", "q", "r", None], claims.ROWS))
        return table.assign(b=table["b"].mask(rng.random(claims.ROWS) < chance(table)))

    def at_random(noise, rng):
        return with_gaps(noise, rng, lambda table: 0.1)

    def where_a_is_high(noise, rng):
        return with_gaps(noise, rng, lambda table: 0.8 * (table["a"].rank(pct=True) > 0.6))

    def finds_fault(found):
        return found.my_piles or "unlike the rest" in found.printed

    claims.assert_seldom_claimed(LAB, finds_fault, at_random, tmp_path, MY_TARGET="y")
    claims.assert_usually_claimed(LAB, "unlike the rest", where_a_is_high, tmp_path, MY_TARGET="y")


def test_own_data_encodes_a_survey(tmp_path):
    order = ["Disagree", "Neutral", "Agree"]
    table = {
        "sex": ["Male", "Male", "M", "Female", "Female", "F"] * 10,
        "calm": ["Agree", "Disagree", "Neutral", None] * 15,
        "travel": ["bus", "bus;car", "car;bus", "car", "car"] * 12,
    }
    settings = {"MY_FILE": saved(tmp_path, table), "MY_TARGET": None}
    ready = own_data(LAB, **settings, MY_ORDERS={"Calm": order}).my_ready_train
    assert set(ready) == {"calm", "missingindicator_calm", "travel: bus", "travel: car", "sex_Female", "sex_Male"}
    assert ready["calm"].groupby(ready.index % 4).mean().tolist()[:3] == [2, 0, 1]
    with pytest.raises(ValueError, match="a place for each of .'Agree'"):
        own_data(LAB, **settings, MY_ORDERS={"calm": order[:2]})
