"""Lab 29: its measure, folds and interval, its rubric, and its starter for a learner's own table."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from support import claims, planted
from support.lessons import SIZES, awkward_table, cells_of, columns_left_out, own_data, rows_left_out, saved

LAB = "29_capstone"


def start(folder, table, **settings):
    return own_data(LAB, MY_FILE=saved(folder, table), **settings)


@pytest.fixture
def visits():
    """Six visits by each of 50 patients, in no order. Height gives the patient away, and says nothing of the score."""
    rng = np.random.default_rng(0)
    patient = rng.permutation(np.arange(300) % 50)
    return pd.DataFrame(
        {
            "patient": [f"p{number}" for number in patient],
            "day": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(40, size=300), unit="D"),
            "height": rng.normal(170, 10, 50).round(2)[patient],
            "score": rng.normal(size=50).round(3)[patient],
        }
    )


def test_catch_by_hand(lesson):
    table = pd.DataFrame({"date": [1, 1, 1, 2, 2, 2, 3], "disrupted": np.array([1, 0, 1, 0, 0, 1, 1], dtype=bool)})
    risk = pd.Series([0.9, 0.7, 0.8, 0.1, 0.1, 0.1, 0.0])
    assert lesson.listed(table, risk, 2).tolist() == [True, False, True, True, True, False, True]
    assert lesson.caught(table, risk, 2).tolist() == [2, 0, 1]


def test_tidy_counts_gaps_as_disrupted_and_forgets_the_files_order(lesson):
    table = pd.DataFrame({"arr_delay": [59, 60, np.nan], "hour": [9, 9, 5], "minute": 30, "flight": [2, 1, 3]})
    tidied = lesson.tidy(table.assign(date=pd.Timestamp("2013-01-01"), carrier="AA"))
    assert tidied[["flight", "clock", "disrupted"]].to_numpy().tolist() == [[3, 5.5, 1], [1, 9.5, 1], [2, 9.5, 0]]


def test_forward_folds_judge_each_month_once_from_earlier_ones(lesson):
    months = pd.Series(range(1, 10))
    folds = lesson.forward_folds(months.to_frame("month"))
    assert [month for _, check in folds for month in months[check]] == [4, 5, 6, 7, 8, 9]
    assert all(months[fit].max() < months[check].min() for fit, check in folds)


def test_interval_equals_scipys_bootstrap_of_weeks(lesson):
    rng = np.random.default_rng(0)
    weeks = rng.normal(size=30)
    daily = pd.Series(np.repeat(weeks, 7), pd.date_range("2013-01-07", periods=210))
    expected = stats.bootstrap([weeks], np.mean, method="percentile", rng=rng).confidence_interval
    assert lesson.interval(daily) == pytest.approx(tuple(expected), abs=0.03)


def test_rubric_adds_up_to_100():
    (rubric,) = [cell.source for cell in cells_of(LAB) if "### Rubric" in cell.source]
    assert sum(map(int, re.findall(r"(?m)^\| [^|]+ \| (\d+) \|", rubric))) == 100


def test_audit(lesson):
    found = lesson.audit(pd.DataFrame({"age": [30, -999, np.nan, 30], "town": ["a", None, None, "b"]}))
    assert found.drop(columns="type").to_numpy().tolist() == [[1, 2, -999, 30], [2, 2, "", ""]]


@pytest.mark.parametrize("rows, classes", SIZES)
def test_own_data_predicts_a_class(tmp_path, rows, classes):
    found = own_data(LAB, MY_FILE=awkward_table(tmp_path, rows, classes), MY_TARGET="Kind", MY_OPEN_TEST=True)
    assert list(found.my_features) == ["Site", "Length", "Weight", "Noise", "Price"]
    assert columns_left_out(found) == {"Sample ID", "Comment", "Batch"}
    assert rows_left_out(found) == 0 and found.my_features["Noise"].isna().any()
    assert ("random sample" in found.printed) == (rows == 100_000)
    assert len(found.my_test) == rows // 5 and found.my_train.index.intersection(found.my_test.index).empty
    tested, guess = set(found.my_test["Kind"]), found.my_train["Kind"].mode()[0]
    untested = sorted(set(found.my_train["Kind"]) - tested)
    assert (f"no test row has it: {untested}" in found.printed) == bool(untested) == ((rows, classes) == (30, 3))
    assert found.my_result.loc["baseline", "mean"] == pytest.approx(1 - (guess in tested) / len(tested))
    assert found.my_result.loc[found.my_best, "mean"] < 0.05


def test_a_yes_or_no_target_is_correlated_as_yes(tmp_path):
    wait = np.random.default_rng(0).exponential(10, 200)
    found = start(
        tmp_path, pd.DataFrame({"Wait": wait, "Missed": np.where(wait > 10, "yes", "no")}), MY_TARGET="Missed"
    )
    assert found.my_links.loc[("Wait", "Missed = yes"), "correlation"] > 0.7


@pytest.mark.parametrize("rows, classes", SIZES)
def test_own_data_predicts_a_number(tmp_path, rows, classes):
    found = own_data(LAB, MY_FILE=awkward_table(tmp_path, rows, classes), MY_TARGET="price", MY_OPEN_TEST=True)
    assert found.my_links.index[0] == ("Length", "Price")
    assert found.my_result.loc["baseline", "mean"] > 5
    # Standard normal noise has a mean size of 0.8, which no model can beat.
    assert found.my_result.loc[found.my_best, "mean"] == pytest.approx(0.8, abs=0.3 if rows > 30 else 1.5)


@pytest.mark.parametrize("rows, classes", SIZES)
def test_own_data_takes_a_first_look_without_a_target(tmp_path, rows, classes):
    found = own_data(LAB, MY_FILE=awkward_table(tmp_path, rows, classes), MY_TARGET=None, MY_OPEN_TEST=True)
    assert found.my_result.index[0] == ("Length", "Price")
    assert found.my_result.iloc[0].min() > 0.75
    assert not hasattr(found, "my_errors")


def test_own_data_keeps_the_same_rows_locked(tmp_path):
    path = awkward_table(tmp_path)
    first = own_data(LAB, MY_FILE=path, MY_TARGET="Kind", MY_LEAVE_OUT=["Price"])
    assert "still locked" in first.printed and not hasattr(first, "my_result") and "Price" not in first.my_train
    assert first.my_test.index.equals(own_data(LAB, MY_FILE=path, MY_TARGET=None).my_test.index)


def test_own_data_splits_in_time(tmp_path, visits):
    visits.loc[:2, "day"] = pd.NaT
    found = start(tmp_path, visits, MY_TARGET="score", MY_TIME="Day")
    assert "Left out 3 rows with no day" in found.printed
    days = visits["day"][found.my_train.index]
    assert days.max() < visits["day"][found.my_test.index].min()
    assert all(days[fit].max() < days[check].min() for fit, check in found.my_folds)


def test_own_data_by_group_is_not_fooled_by_repeated_patients(tmp_path, visits):
    fooled = start(
        tmp_path, visits, MY_TARGET="score", MY_LEAVE_OUT=["patient"], MY_DROP_REPEATS=False
    ).my_errors.mean()
    assert fooled["trees"] < 0.5 * fooled["baseline"]
    found = start(tmp_path, visits, MY_TARGET="score", MY_GROUP="patient")
    assert not set(visits["patient"][found.my_train.index]) & set(visits["patient"][found.my_test.index])
    assert found.my_best == "baseline"


def test_own_data_finds_a_rare_class_among_categories_with_gaps(tmp_path):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"plan": rng.choice(["gold", "basic", "trial", None], 600, p=[0.05, 0.6, 0.2, 0.15])})
    table["member"] = rng.choice([True, False, None], 600)
    found = start(tmp_path, table.assign(left=(table["plan"] == "gold") * 1), MY_TARGET="left", MY_OPEN_TEST=True)
    assert found.my_result["mean"].to_dict() == {"baseline": 0.5, "linear": 0}
    assert abs(found.my_links["correlation"].iloc[0]) == pytest.approx(1)


@pytest.mark.parametrize(
    "settings, message",
    [
        ({"MY_TARGET": "Cost"}, "no column"),
        ({"MY_TARGET": "Comment"}, "not a class"),
        ({"MY_TARGET": "Batch"}, "two classes"),
        ({"MY_KIND": "number"}, "must hold numbers"),
        ({"MY_TIME": "Comment"}, "holds text"),
        ({"MY_GROUP": "Site"}, "Too few different values"),
        ({"MY_TIME": "Length", "MY_GROUP": "Site"}, "not both"),
        ({"MY_KIND": "text"}, "MY_KIND must be"),
    ],
)
def test_own_data_refuses(tmp_path, settings, message):
    with pytest.raises(ValueError, match=message):
        own_data(LAB, MY_FILE=awkward_table(tmp_path), **{"MY_TARGET": "Kind", **settings})


def test_own_data_fits_a_skewed_target_by_the_error_that_it_scores(tmp_path):
    rng = np.random.default_rng(0)
    size = rng.uniform(0, 10, 600)
    table = pd.DataFrame({"size": size, "claim": size + rng.lognormal(0, 2.5, 600) * (rng.random(600) < 0.3)})
    found = start(tmp_path, table, MY_TARGET="claim", MY_OPEN_TEST=True)
    assert found.my_errors["linear"].mean() < found.my_errors["baseline"].mean() - 1.5
    assert found.my_best == "linear" and "The model beats" in found.printed
    assert found.my_result["sem"].to_numpy() == pytest.approx(found.my_misses.sem())


def test_own_data_says_how_to_read_quarters_as_times(tmp_path):
    quarters = [f"{year}Q{quarter}" for year in range(2000, 2015) for quarter in range(1, 5)]
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 2)), columns=["x", "y"]).assign(when=quarters)
    settings = {"MY_TARGET": "y", "MY_TIME": "when"}
    with pytest.raises(ValueError, match=re.escape("MY_OPTIONS = {'dates': ['when']}")):
        start(tmp_path, table, **settings)
    assert list(start(tmp_path, table, **settings, MY_OPTIONS={"dates": ["when"]}).my_test.index) == list(range(48, 60))


@pytest.mark.slow
def test_own_data_verdict_on_classes(tmp_path):
    settings = {"MY_TARGET": "y", "MY_OPEN_TEST": True}
    claims.assert_seldom_claimed(LAB, "The model beats", claims.classes, tmp_path, **settings)
    claims.assert_usually_claimed(LAB, "The model beats", planted.threshold, tmp_path, **settings)


@pytest.mark.slow
@pytest.mark.parametrize("target, words", [("y", "The model beats"), (None, "Confirmed")])
def test_own_data_verdict_on_numbers(tmp_path, target, words):
    def sloping(noise, rng):
        table = claims.numbers(noise, rng).assign(a=rng.normal(size=claims.ROWS))
        return table.assign(y=3 * table["a"] + rng.normal(size=claims.ROWS))

    settings = {"MY_TARGET": target, "MY_OPEN_TEST": True}
    claims.assert_seldom_claimed(LAB, words, claims.numbers, tmp_path, **settings)
    # Correlations in a series get no verdict, so none is planted there.
    kinds = [kind for kind in claims.NOISE if target or kind != "random walk"]
    claims.assert_usually_claimed(LAB, words, sloping, tmp_path, kinds, **settings)
