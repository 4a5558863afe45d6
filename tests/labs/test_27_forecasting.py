"""Lab 27: its forecasters and backtest, and its section for a learner's own series."""

import numpy as np
import pandas as pd
import pytest
from statsmodels.tsa.arima.model import ARIMA
from statsmodels.tsa.holtwinters import ExponentialSmoothing

from support import claims
from support.lessons import advice_in, own_data, saved

LAB = "27_forecasting"
WEEK = np.array([10.0, 12, 15, 11, 30, 50, 40])


def test_smoothing_gives_the_published_values(lesson):
    # NIST/SEMATECH e-Handbook of Statistical Methods, 6.4.3.1, with alpha = 0.1.
    y = np.array([71.0, 70, 69, 68, 64, 65, 72, 78, 75, 75, 75, 70])
    published = [71, 70.9, 70.71, 70.44, 69.80, 69.32, 69.58, 70.43, 70.88, 71.29, 71.67]
    assert (y - lesson.smooth(y, 1, 0.1, 0, 0)[-1])[1:] == pytest.approx(published, abs=0.005)


def test_holt_winters_forecasts_as_the_library_does(lesson):
    y = np.resize(WEEK, 45) + np.random.default_rng(0).normal(0.5, size=45).cumsum()
    start = {"initial_level": y[:7].mean(), "initial_trend": 0, "initial_seasonal": y[:7] - y[:7].mean()}
    model = ExponentialSmoothing(
        y, trend="add", seasonal="add", seasonal_periods=7, initialization_method="known", **start
    )
    want = model.fit(0.4, 0.2, 0.3, optimized=False).forecast(6)
    assert lesson.holt_winters(y, 6, 7, (0.4, 0.2, 0.3)) == pytest.approx(want)
    assert lesson.holt_winters(y, 16, 7, (0, 0, 1)) == pytest.approx(lesson.seasonal_naive(y, 16, 7))


def test_weekly_arima_is_the_librarys_forecast(lesson):
    y = np.random.default_rng(0).normal(100, size=400)
    want = y[-168:-144] + ARIMA(y[168:] - y[:-168], order=(1, 0, 0), trend="n").filter([0.8, 1]).forecast(24)
    assert lesson.weekly_arima(y, 24, 0.8) == pytest.approx(want)


def test_baselines_by_hand(lesson):
    past = np.array([2.0, 6, 4, 8])
    assert lesson.naive(past, 3).tolist() == [8, 8, 8]
    assert lesson.seasonal_naive(past, 3, 2).tolist() == [4, 8, 4]
    assert lesson.with_drift(past, 3, 2).tolist() == [6, 10, 8]
    assert lesson.seasonal_mean(np.r_[99, past], 3, 2).tolist() == [3, 7, 3]


def test_backtest_fills_from_the_past_and_scores_no_gap(lesson):
    series = pd.Series([1, 2, np.nan, 100, np.nan, 7], index=pd.date_range("2024-01-01", periods=6))
    errors = lesson.backtest(series, lesson.naive, series.index[[3]], 3)
    np.testing.assert_array_equal(errors, [[98, np.nan, 5]])


def sales(days):
    """A weekly pattern on a straight climb, which the drift rule continues exactly."""
    steps = np.arange(days)
    dates = pd.date_range("2023-01-02", periods=days)
    return pd.DataFrame({"Day": dates, "Sold": WEEK[steps % 7] + steps, "Shop": "north", "Order ID": steps})


def forecast(folder, table, **settings):
    return own_data(LAB, **{"MY_FILE": saved(folder, table), "MY_DATE": "day", "MY_VALUE": "sold"} | settings)


@pytest.mark.parametrize("days, horizon", [(30, 3), (200, 12)])
def test_unsorted_rows_with_extra_columns(tmp_path, days, horizon):
    found = forecast(tmp_path, sales(days).sample(frac=1, random_state=0))
    future = sales(days + horizon).iloc[days:]
    assert found.my_choice == "with drift" and "It beats the best simple rule" in found.printed
    assert found.my_forecast["forecast"].tolist() == pytest.approx(future["Sold"].tolist())
    assert found.my_forecast.index.to_timestamp().tolist() == future["Day"].tolist()
    assert found.my_board.loc["seasonal naive", "test"] >= 7


def test_the_spread_is_that_of_the_gain(tmp_path):
    # One wild day costs both rules the same, so it must not cast doubt on the difference between them.
    table = sales(200)
    table.loc[199, "Sold"] += 500
    lead = forecast(tmp_path, table).my_lead
    assert lead.gain == pytest.approx((7 * 7 + 5 * 14) / 12) and lead.margin == pytest.approx(0, abs=1e-6)


def test_gaps_keep_the_season_in_step(tmp_path):
    table = sales(200).assign(Sold=np.resize(WEEK, 200)).drop(index=[20, 21, 150])
    table.loc[60, "Sold"] = np.nan
    found = forecast(tmp_path, table)
    assert "4 empty steps" in found.printed
    assert found.my_series.index[found.my_series.isna()].day_of_year.tolist() == [22, 23, 62, 152]
    assert found.my_choice == "seasonal naive" and "No steady gain" in found.printed
    assert found.my_forecast["forecast"].tolist() == np.resize(WEEK, 212)[200:].tolist()


@pytest.mark.parametrize("week", [[0] * 7, [5] * 7, [0, 0, 0, 0, 0, 1, 1], [False] * 5 + [True] * 2])
def test_a_series_of_one_value_or_two_is_continued(tmp_path, week):
    found = forecast(tmp_path, sales(200).assign(Sold=np.resize(week, 200)))
    assert found.my_choice in found.my_simple and "No steady gain" in found.printed
    assert found.my_forecast["forecast"].tolist() == np.resize(week, 212)[200:].tolist()
    assert not found.my_forecast["usual miss"].any()


def test_a_row_without_a_date_and_a_gap_on_the_last_day(tmp_path):
    table = sales(200).assign(Sold=np.resize(WEEK, 200))
    table.loc[60, "Day"], table.loc[199, "Sold"] = pd.NaT, np.nan
    found = forecast(tmp_path, table)
    assert "Left out 1 row with no date" in found.printed and "1 empty step " in found.printed
    assert found.my_forecast.index[0].to_timestamp() == table.loc[199, "Day"]
    assert found.my_forecast["forecast"].tolist() == np.resize(WEEK, 211)[199:].tolist()


@pytest.mark.parametrize("combine, times", [("mean", 1), ("sum", 2)])
def test_repeated_dates_are_combined(tmp_path, combine, times):
    table = sales(140)
    twice = pd.concat([table.assign(Sold=table["Sold"] + change) for change in (-3, 3)])
    found = forecast(tmp_path, twice, MY_COMBINE=combine)
    assert f"the {combine} of 280 rows in 140 steps" in found.printed
    assert found.my_forecast["forecast"].tolist() == pytest.approx((times * sales(152)["Sold"][140:]).tolist())


def test_part_weeks_are_not_summed(tmp_path):
    found = forecast(tmp_path, sales(300).assign(Sold=1).iloc[3:], MY_COMBINE="sum", MY_STEP="W")
    assert "may be incomplete" in found.printed and "too short for a season of 52" in found.printed
    assert set(found.my_series) == set(found.my_forecast["forecast"]) == {7}


def test_closed_days_get_no_forecast(tmp_path):
    table = sales(210)
    found = forecast(tmp_path, table[table["Day"].dt.day_of_week < 5])
    assert found.my_forecast.index.day_of_week.tolist() == [0, 1, 2, 3, 4, 0, 1, 2]
    assert found.my_forecast["forecast"].iloc[:5].tolist() == pytest.approx(WEEK[:5] + np.arange(210, 215), abs=0.1)


@pytest.mark.parametrize("freq, step", [("MS", "M"), ("ME", "M"), ("QS", "Q"), ("YS", "Y"), ("W-WED", "W")])
def test_thirty_rows_find_their_clock(tmp_path, freq, step):
    table = pd.DataFrame({"Day": pd.date_range("1990", periods=30, freq=freq), "Sold": 2 * np.arange(30)})
    found = forecast(tmp_path, table)
    assert found.my_series.index.freqstr.startswith(step)
    assert found.my_forecast["forecast"].tolist() == pytest.approx([60, 62, 64])


@pytest.mark.slow
def test_a_hundred_thousand_rows(tmp_path):
    hours = pd.date_range("2010", periods=100_000, freq="h", tz="UTC")
    noise = np.random.default_rng(0).normal(size=len(hours))
    found = forecast(tmp_path, pd.DataFrame({"Day": hours, "Sold": 5 * hours.hour + noise}))
    assert "latest 5,000" in found.printed and "It beats the best simple rule" in found.printed
    assert found.my_forecast["forecast"].to_numpy() == pytest.approx(5 * found.my_forecast.index.hour, abs=2)


@pytest.mark.parametrize(
    "table, settings, message",
    [
        (sales(50).drop(columns="Day"), {}, "no column 'day'"),
        (sales(50).assign(Day=range(50)), {}, "Day"),
        (sales(50), {"MY_DATE": "Shop"}, "north"),
        (sales(50), {"MY_VALUE": "Shop"}, "only numbers"),
        (sales(50).assign(Day=pd.Timestamp("2023-01-02")), {}, "20 steps or more"),
        (sales(12), {}, "20 steps or more"),
        (sales(50), {"MY_STEP": "h"}, "over 60%"),
        (sales(50), {"MY_COMBINE": "total"}, "MY_COMBINE"),
        (sales(50), {"MY_HORIZON": 0}, "1 or more"),
    ],
)
def test_what_cannot_be_forecast_is_refused(tmp_path, table, settings, message):
    with pytest.raises(ValueError, match=message):
        forecast(tmp_path, table, **settings)


@pytest.mark.parametrize(
    "dates, following",
    [
        (range(1980, 2020), "2020"),
        (pd.period_range("1995", periods=40, freq="Q").strftime("Q%q %Y"), "2005Q1"),
        (pd.period_range("1995", periods=40, freq="M").strftime("%b-%y"), "1998-05"),
        (pd.period_range("2018", periods=40, freq="M").strftime("01/%m/%Y"), "2021-05"),
    ],
)
def test_years_quarters_and_months_need_no_option(tmp_path, dates, following):
    sold = 100 + 2 * np.arange(40) + np.random.default_rng(0).normal(0, 0.5, 40)
    found = forecast(tmp_path, {"Day": dates, "Sold": sold})
    assert str(found.my_forecast.index[0]) == following
    assert found.my_forecast["forecast"].iloc[0] == pytest.approx(180, abs=2)


def test_a_random_walk_is_not_given_a_season(tmp_path):
    found = forecast(tmp_path, sales(600).assign(Sold=np.random.default_rng(0).normal(size=600).cumsum()))
    assert found.my_rival == "naive" and "It beats" not in found.printed


def test_rows_with_no_dates_are_taken_in_order(tmp_path):
    found = forecast(tmp_path, sales(200).drop(columns="Day"), MY_DATE=None, MY_SEASON=7)
    assert found.my_forecast["forecast"].to_dict() == pytest.approx(sales(212)["Sold"][200:].to_dict())


def test_the_advice_turns_receipts_into_daily_totals(tmp_path):
    receipts = sales(140).assign(Sold=5).loc[lambda table: table["Day"].dt.day_of_week < 6]
    receipts = pd.concat([receipts] * 3)
    settings = advice_in(forecast(tmp_path, receipts))
    settings |= advice_in(forecast(tmp_path, receipts, **settings))
    assert forecast(tmp_path, receipts, **settings).my_forecast["forecast"][:3].tolist() == [0, 15, 15]


def test_a_mistyped_last_value_is_named_and_not_continued(tmp_path):
    table = sales(100).assign(Sold=np.random.default_rng(0).normal(size=100).cumsum().round(2) + 50)
    table.loc[99, "Sold"] *= 100
    found = forecast(tmp_path, table)
    assert "1 wild row (99," in found.printed and found.my_forecast["forecast"].max() < 100
    assert len(forecast(tmp_path, table, **advice_in(found)).my_series) == 100


@pytest.mark.slow
def test_own_data_verdict(tmp_path):
    def aimless(noise, rng):
        return pd.DataFrame({"date": pd.date_range("2020", periods=240), "y": noise(rng, 240)})

    def climbing(noise, rng):
        table = aimless(noise, rng)
        return table.assign(y=table["y"] + np.arange(240))

    claims.assert_seldom_claimed(LAB, "It beats", aimless, tmp_path, MY_VALUE="y")
    claims.assert_usually_claimed(LAB, "It beats", climbing, tmp_path, MY_VALUE="y")
