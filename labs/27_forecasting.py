# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
# ---

# %% [markdown]
# # 27. Forecasting
#
# Every forecaster has the same rival: someone who looks up what happened last time and says "that again". Next May will
# be like last May, and Tuesday at eight like last Tuesday at eight. The rival fits nothing and charges nothing.
# **When is a model worth more than "the same as last time", and how can we know before the future arrives?**
#
# We hold two contests, one for next year's carbon dioxide on a Hawaiian volcano and one for tomorrow's bicycle hires in
# Washington. A joint winner of the first comes last in the second, until we change one number. And a model that seems
# to beat everything turns out to have seen the future.
#
# **You will learn to**
#
# - split a series into trend, season and remainder, and read its autocorrelations;
# - build a backtest in which no forecast, and no filled gap, can see the future;
# - write exponential smoothing, fit a small ARIMA model, and judge both against naive rules;
# - turn a series into a table of lag features, and test that table for leaks;
# - put an interval round a forecast, and count how often it holds.
#
# **Needs** [lab 10](10_simple_linear_regression.ipynb) and [lab 12](12_classification.ipynb). **Takes** about two hours.

# %%
from functools import partial
from itertools import product

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import labutils
from labutils import plots

plots.use_style()
SEED = 0

# %% [markdown]
# ## Put the rows on a clock
#
# A **time series** is one quantity measured at equal steps, $y_1, \dots, y_n$. The methods below count steps, so "12 rows
# back" must always mean "a year ago". With dates as its index, a pandas series can be sliced by date, and `resample("MS")`
# groups it by month, giving a row even to a month with no readings.

# %%
weekly = labutils.load("co2").set_index("date")["co2"].loc["1959":]
co2 = weekly.resample("MS").mean()  # each month is labelled by its start
print(f"{weekly.isna().sum()} weeks and {co2.isna().sum()} whole months are empty.")
gap = co2.loc["1964-01":"1964-05"]
pd.DataFrame(
    {"measured": gap, "interpolated": gap.interpolate(), "carried": gap.ffill()}
).round(1)

# %% [markdown]
# Interpolation draws a line across the gap, and for a history book it is the better guess. But its value for February
# depends on May, which nobody knew in February. **Carrying forward** the last reading (`ffill`) is cruder and uses only
# the past, so that is how we shall fill what a forecaster sees. We never score a forecast against such a filling.
#
# The split follows the clock as well. We study and fit on the years up to 1979, compare methods on 1980 to 1991, and keep
# 1992 to 2001 for one final test.

# %%
co2_train = co2.loc[:"1979"].ffill()
years_validation = pd.date_range("1980", "1991", freq="YS")  # each 1 January
years_test = pd.date_range("1992", "2001", freq="YS")

# %% [markdown]
# ## A climb, a breath and a little noise
#
# An additive **decomposition** writes each value as trend + season + remainder. An average over one whole year cancels the
# yearly cycle and leaves the **trend**. (Twelve months have no middle one, so we average two neighbouring windows.) The
# **season** is how far each calendar month lies from the trend on average, and the **remainder** is what is left.

# %%
from statsmodels.tsa.seasonal import seasonal_decompose

trend = co2_train.rolling(12).mean().rolling(2).mean().shift(-6)
by_month = (co2_train - trend).groupby(co2_train.index.month).mean()
season = (by_month - by_month.mean()).loc[co2_train.index.month].to_numpy()
remainder = co2_train - trend - season
assert np.allclose(remainder, seasonal_decompose(co2_train).resid, equal_nan=True)
print(f"trend: {trend.diff(12).mean():.1f} ppm a year")
print(f"season: {np.ptp(season):.1f} ppm from top to bottom")
print(f"remainder: standard deviation {remainder.std():.1f} ppm")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Carbon dioxide in parts per million (ppm), taken apart. Each panel has its own scale. The deep dip in the remainder in 1964 is our own filling."}, "image": {"alt": "A saw-toothed series climbs along a smooth trend. Its season is a regular yearly wave, and its remainder is small noise with one deep dip in 1964."}}
fig, axes = plt.subplots(3, 1, figsize=(6.4, 5.2), sharex=True, height_ratios=[2, 1, 1])
axes[0].plot(co2_train, color=plots.GREY, linewidth=1, label="monthly mean")
axes[0].plot(trend, label="trend")
axes[1].plot(co2_train.index, season, linewidth=1)
axes[2].plot(remainder, linewidth=1)
for ax, name in zip(axes, ["CO₂", "season", "remainder"], strict=True):
    ax.set_ylabel(f"{name}\n(ppm)")
axes[0].legend()
axes[2].set_xlabel("year")
plt.show()

# %% [markdown]
# The air gains about 1.0 ppm a year, and it breathes in and out by 5.8 ppm as northern plants grow and decay. The
# remainder is small beside both, which is good news for a forecaster. But notice `shift(-6)`: the trend for January uses
# readings up to July. A decomposition describes the past with hindsight, and has no trend for the last six months, just
# where a forecast would need one.
#
# ## The rival, and a fair referee
#
# A forecast is made at an **origin**, the moment where the known past ends, and reaches a number of steps ahead, its
# **horizon**. Write $m$ for the steps in a season, here 12. Three rules need no fitting:
#
# - **naive** repeats the last value;
# - **seasonal naive** repeats the last season, and is our rival;
# - **seasonal naive with drift** adds the average rise from one season to the next.
#
# With $m = 2$ and the past $(2, 6, 4, 8)$, they forecast $(8, 8)$, $(4, 8)$ and $(6, 10)$.


# %%
def naive(past, horizon):
    return np.repeat(past[-1], horizon)


def seasonal_naive(past, horizon, m):
    return np.resize(past[-m:], horizon)  # resize repeats or cuts to this length


def with_drift(past, horizon, m):
    rise = np.mean(past[m:] - past[:-m])
    return seasonal_naive(past, horizon, m) + rise * (np.arange(horizon) // m + 1)


# %% [markdown]
# To judge a rule, we replay history. Stand at an origin, hand over only what came before it, take the forecast, and write
# down the errors, actual minus forecast. Then move the origin on. This is a **backtest** with a **rolling origin**.

# %% tags=["hide-input"] mystnb={"figure": {"caption": "One row for each origin. Unlike a fold of ordinary cross-validation, the scored part always lies after everything that the forecaster is given."}, "image": {"alt": "A staircase of bars. Each year from 1980 to 2001 is forecast from all the years before it; the first twelve are for validation and the last ten for the test."}}
fig, ax = plt.subplots(figsize=(6.4, 3.2))
years = years_validation.union(years_test).year
ax.barh(years, years - 1959, left=1959, color="lightgrey", label="given")
for origins, name in [(years_validation, "validation"), (years_test, "test")]:
    ax.barh(origins.year, 1, left=origins.year, label=f"forecast: {name}")
ax.set(xlabel="year of the readings", ylabel="origin", ylim=(2002, 1979))
ax.legend(loc="upper right")
plt.show()


# %%
def backtest(series, forecaster, origins, horizon):
    """Return the errors, with a row for each origin and a column for each step ahead."""
    errors = []
    for origin in origins:
        now = series.index.get_loc(origin)  # the first step that is not yet known
        past = series.iloc[:now].ffill().to_numpy()
        actual = series.iloc[now : now + horizon].to_numpy()
        errors.append(actual - forecaster(past, horizon))
    return pd.DataFrame(errors, index=origins, columns=range(1, horizon + 1))


# %% [markdown]
# The forecaster cannot peek, because the future is never passed to it. We sum up its errors by their **mean absolute
# error** (MAE), in the units of the series, and their plain mean, the **bias**, which is positive when forecasts run low.
# The **gain** is how much MAE it saves against a rival. To see whether a gain is luck, we work it out in each block of
# time, here a year, and report its standard error (±, [lab 02](02_sampling_and_intervals.ipynb)) and the blocks won. Neighbouring blocks are not quite
# independent, so take that error as a rough guide.


# %%
def scoreboard(errors, block, rival="seasonal naive"):
    """Compare backtests, given as a dict of tables of errors, with the rival's."""
    mae = pd.DataFrame({name: e.abs().mean(axis=1) for name, e in errors.items()})
    gain = mae.rsub(mae[rival], axis=0)  # the rival's MAE minus each method's
    blocks = gain.resample(block).mean()
    bias = pd.Series({name: e.mean(axis=None) for name, e in errors.items()})
    board = {"MAE": mae.mean(), "bias": bias, "gain": gain.mean(), "±": blocks.sem()}
    return pd.DataFrame(board | {f"wins of {len(blocks)}": (blocks > 0).sum()})


# %%
co2_rules = {
    "naive": naive,
    "seasonal naive": partial(seasonal_naive, m=12),  # partial fixes an argument
    "with drift": partial(with_drift, m=12),
}
co2_errors = {
    name: backtest(co2, rule, years_validation, 12) for name, rule in co2_rules.items()
}
assert (co2_errors["seasonal naive"] > 0).all(axis=None)
scoreboard(co2_errors, "YS").round(2)

# %% [markdown]
# The rival's bias equals its MAE: it is too low in every single month, because it knows the season and not the climb. One
# added number, the drift, removes two thirds of its error. Beating seasonal naive on a rising series is therefore no
# achievement, and a model must face the drift rule too. That rule still runs low, since it averages the rise over all of
# history and the rise has been speeding up. We want a method that forgets.
#
# ## Exponential smoothing learns from each surprise
#
# Keep one number, the **level** $\ell$, and use it as the forecast. When $y_t$ arrives, move a fraction $\alpha$ of the
# way towards it:
#
# $$
# \ell_t = \ell_{t-1} + \alpha\,(y_t - \ell_{t-1}) = \alpha\,y_t + (1 - \alpha)\,\ell_{t-1}.
# $$
#
# With $\alpha = 1/2$ and a level of 4, seeing 8 moves the level to 6, and then seeing 2 moves it back to 4. Each step
# multiplies the weight of every older value by $1 - \alpha$, hence the name **exponential smoothing**. At $\alpha = 1$ it
# is the naive rule, and near 0 it has a long memory.
#
# The **Holt-Winters** method keeps a slope $b$ as well, and an offset $s$ for each place in the season. It shares out each
# error $e_t$ among the three:
#
# $$
# \begin{aligned}
# e_t &= y_t - (\ell_{t-1} + b_{t-1} + s_{t-m}) \\
# \ell_t &= \ell_{t-1} + b_{t-1} + \alpha\, e_t \\
# b_t &= b_{t-1} + \alpha \beta\, e_t \\
# s_t &= s_{t-m} + \gamma\, e_t
# \end{aligned}
# $$
#
# So $\alpha$, $\beta$ and $\gamma$ say how readily it changes its mind about level, slope and season. To forecast $h$ steps
# ahead, it adds $h$ slopes and the right offset to the level. We start it from the first season, with no slope.


# %%
def smooth(y, m, alpha, beta, gamma):
    """Return the final level, slope and offsets, and every one-step error."""
    level, slope = y[:m].mean(), 0.0
    offsets, errors = list(y[:m] - level), []
    for value in y:
        error = value - (level + slope + offsets[-m])
        level += slope + alpha * error
        slope += alpha * beta * error
        offsets.append(offsets[-m] + gamma * error)
        errors.append(error)
    return level, slope, offsets[-m:], np.array(errors)


def holt_winters(past, horizon, m, rates):
    level, slope, offsets, _ = smooth(past, m, *rates)
    return level + slope * np.arange(1, horizon + 1) + np.resize(offsets, horizon)


# %% [markdown]
# The usual way to choose the three rates is to minimise the squared one-step errors on the training set. We search a
# coarse grid, and statsmodels, given the same start and rates, makes the same errors.


# %%
def tune(y, m):
    grid = product([0.02, 0.1, 0.3, 0.5, 0.7], [0, 0.02, 0.1], [0.1, 0.2, 0.3])
    return min(grid, key=lambda rates: np.mean(smooth(y, m, *rates)[-1] ** 2))


co2_rates = tune(co2_train.to_numpy(), 12)
co2_rules["Holt-Winters"] = partial(holt_winters, m=12, rates=co2_rates)
print("alpha, beta, gamma:", co2_rates)

# %%
from statsmodels.tsa.holtwinters import ExponentialSmoothing

y = co2_train.to_numpy()
library = ExponentialSmoothing(
    y,
    trend="add",
    seasonal="add",
    seasonal_periods=12,
    initialization_method="known",
    initial_level=y[:12].mean(),
    initial_trend=0,
    initial_seasonal=y[:12] - y[:12].mean(),
).fit(*co2_rates, optimized=False)
assert np.allclose(library.resid, smooth(y, 12, *co2_rates)[-1])

# %% [markdown]
# ## ARIMA models what differencing leaves behind
#
# A second approach asks how much each value resembles the one $k$ steps before it, at **lag** $k$. That is the
# **autocorrelation**,
#
# $$
# r_k = \frac{\sum_{t=k+1}^{n} (y_t - \bar{y})(y_{t-k} - \bar{y})}{\sum_{t=1}^{n} (y_t - \bar{y})^2}.
# $$
#
# On a rising series it says little except that the series rises. It is informative for a **stationary** one, whose mean,
# spread and correlations stay the same over time. To get nearer to that we **difference**: subtract the value a year
# earlier, which removes the season, and then subtract the previous result, which removes the steady rise.

# %%
from statsmodels.tsa.stattools import acf


def autocorrelation(y, lags):
    d = np.asarray(y) - np.mean(y)
    return np.array([d[k:] @ d[:-k] / (d @ d) for k in lags])


changes = co2_train.diff(12).diff().dropna()
assert np.allclose(autocorrelation(changes, range(1, 25)), acf(changes, nlags=24)[1:])
print("lags 1 and 12:", autocorrelation(changes, [1, 12]).round(2))

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Differencing uncovers what the trend was hiding. For pure noise, about one bar in twenty would leave the grey band."}, "image": {"alt": "The raw series has high autocorrelation at every lag up to two years. After differencing, most bars are short, with a long negative bar at lag 12 and shorter ones at lags 1 and 3."}}
fig, axes = plt.subplots(1, 2, figsize=(6.8, 3), sharey=True)
panels = {"as measured": co2_train, "differenced twice": changes}
for ax, (title, values) in zip(axes, panels.items(), strict=True):
    ax.axhspan(*np.array([-1.96, 1.96]) / np.sqrt(len(values)), color="lightgrey")
    ax.bar(range(1, 25), autocorrelation(values, range(1, 25)), width=0.6)
    ax.set(title=title, xlabel="lag (months)", xticks=[1, 6, 12, 18, 24])
axes[0].set_ylabel("autocorrelation")
plt.show()

# %% [markdown]
# The negative bars at lags 1 and 12 are largely of our own making. A reading that is high by chance raises one
# difference, and lowers the one in which it is subtracted, a month or a year later. Pure noise, differenced like this,
# has an autocorrelation of minus one half at both lags. The pattern is still worth modelling, since it tells us how much
# of each surprise will not last. **ARIMA**$(p, d, q)$ turns such patterns into a model. It differences $d$ times, and predicts the result $z_t$ from
# its own last $p$ values (the **autoregressive** part, AR) and the last $q$ surprises (the **moving-average** part, MA),
# with weights $\phi$ and $\theta$:
#
# $$
# z_t = \phi_1 z_{t-1} + \dots + \phi_p z_{t-p} + \theta_1 e_{t-1} + \dots + \theta_q e_{t-q} + e_t .
# $$
#
# The I is for "integrated": forecasts of differences are added up again. A seasonal model has a second triple of orders
# that works in steps of $m$. An AR term leaves autocorrelations that fade gradually, while an MA term leaves one bar that
# stands alone, so we try an MA term at lag 1 and a seasonal one at lag 12, and leave out the lesser bars. We estimate
# the weights once, and at each origin only run the model over the new readings, which is what `filter` does.

# %%
from statsmodels.tsa.arima.model import ARIMA

ORDERS = {"order": (0, 1, 1), "seasonal_order": (0, 1, 1, 12)}
weights = ARIMA(y, **ORDERS).fit().params.round(2)  # later digits vary by machine
print("monthly MA, yearly MA, variance of a surprise:", weights)


def arima(past):
    return ARIMA(past, **ORDERS).filter(weights, cov_type="none")


co2_rules["ARIMA"] = lambda past, horizon: arima(past).forecast(horizon)

# %%
for name in ["Holt-Winters", "ARIMA"]:
    co2_errors[name] = backtest(co2, co2_rules[name], years_validation, 12)
scoreboard(co2_errors, "YS", rival="with drift").round(2)

# %% [markdown]
# The gains are now measured against the drift rule. The two models tie at 0.41 ppm, and have shed most of its bias.
# Their lead over it, 0.12 ppm, is about two standard errors at best, so these years alone leave some doubt. We
# change nothing, and open the test years.

# %%
co2_final = {
    name: backtest(co2, rule, years_test, 12) for name, rule in co2_rules.items()
}
board = scoreboard(co2_final, "YS", rival="with drift")
assert board.loc["Holt-Winters", "MAE"] < board.loc["seasonal naive", "MAE"] / 3
assert (board["gain"] > 2 * board["±"])[["Holt-Winters", "ARIMA"]].all()
board.round(2)

# %% [markdown]
# Both models beat the drift rule in nine years of ten, and miss by little more than a quarter of what seasonal naive
# does. Nothing here separates one from the other. Keep the proportions in mind, though: from 1.53 to 0.63 took one line
# of arithmetic, and from there to about 0.4 took all the rest.
#
# ## An interval is a promise that can be checked
#
# An 80% **prediction interval** ([lab 10](10_simple_linear_regression.ipynb))
# promises to contain four actual values in five. ARIMA supplies one by assuming that future
# surprises will be normal, independent and as large as past ones. The share of values that really fall inside is its
# **coverage**, as in [lab 02](02_sampling_and_intervals.ipynb).

# %%
bands = []
for origin in years_test:
    past = co2[co2.index < origin].ffill()
    # This alpha is the share allowed to miss, and has nothing to do with smoothing.
    bands.append(arima(past).get_forecast(12).summary_frame(alpha=0.2))
band = pd.concat(bands).join(co2)
inside = band["co2"].between(band["mean_ci_lower"], band["mean_ci_upper"])
assert 0.7 < inside.mean() < 0.9
print(f"coverage: {inside.mean():.0%}")
inside.groupby(inside.index.year).sum().to_frame("months inside").T

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Each January the forecast starts afresh, and its 80% interval widens through the year. The misses come in runs."}, "image": {"alt": "Ten funnels, one for each test year, surround the zero line. Most errors lie inside them, but most of 1998 lies above its funnel."}}
fig, ax = plt.subplots(figsize=(6.8, 3.3))
for year in bands:
    half = year["mean_ci_upper"] - year["mean"]
    ax.fill_between(year.index, -half, half, color=plots.SKY, alpha=0.35, linewidth=0)
miss = band["co2"] - band["mean"]
ax.axhline(0, color=plots.GREY, linewidth=0.8)
ax.plot(miss[inside], "o", markersize=3, label="inside")
ax.plot(miss[~inside], "x", color=plots.RED, markersize=5, label="outside")
ax.set(xlabel="year", ylabel="actual − forecast (ppm)")
ax.legend(loc="upper left")
plt.show()

# %% [markdown]
# Coverage is 84%, close to the promise. But the misses are not spread evenly. In 1998 carbon dioxide rose unusually
# fast, and only four months stayed inside. A forecast that is too low in June is usually too low in July, so these ten
# years are nearer to ten pieces of evidence than to one for each month.
#
# ## Tomorrow's bicycles are a harder contest
#
# At midnight, the hire scheme wants the number of rides in each of the next 24 hours. Its table has no empty cells, but
# that is because some hours have no row at all. `asfreq` puts them back on the clock.

# %%
hourly = labutils.load("bikes").set_index("time")["rides"].asfreq("h")
absent = hourly.index[hourly.isna()]
print(f"{len(absent)} hours are absent, {(absent.hour < 6).sum()} of them before 6:00.")
print(f"The smallest recorded count is {hourly.min():.0f}.")
rides = hourly.fillna(0)

# %% [markdown]
# No row says zero, and most absent hours are at night, so it seems that an hour without rides was not written down. We
# take them all as true zeros. That is an assumption, but it borrows nothing from later hours. January to April are for
# fitting, May to October for comparing, and the last two months for the test.

# %%
rides_train = rides.loc[:"2011-04"]
days_validation = pd.date_range("2011-05-01", "2011-10-31")
days_test = pd.date_range("2011-11-01", "2011-12-31")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "A week in April beside the week before, which is its seasonal naive forecast. The shape repeats; the height of each day does not."}, "image": {"alt": "Weekdays have a morning and an evening peak, and weekend days one hump. The previous week has the same shapes, but on several days it is far too high or too low."}}
fig, ax = plt.subplots(figsize=(6.8, 3.2))
week = slice("2011-04-18", "2011-04-24")
ax.plot(rides.loc[week].to_numpy(), color="black", linewidth=1.2, label="actual")
ax.plot(
    rides.shift(168).loc[week].to_numpy(), color=plots.ORANGE, label="a week earlier"
)
ax.set_xticks(range(12, 168, 24), ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"])
ax.set(xlabel="18 to 24 April 2011", ylabel="rides an hour", ylim=(0, 640))
ax.legend(ncols=2, loc="upper left")
plt.show()


# %% [markdown]
# The season is a week, $m = 168$. The rival copies last week's rain along with its rush hours, so an obvious improvement
# is to average the last four weeks. Holt-Winters is tuned as before. For ARIMA we take the differences from a week earlier
# and fit one AR term, whose forecast is simple enough to write out: the last difference, shrinking by $\phi$ each hour.


# %%
def seasonal_mean(past, horizon, m, seasons=4):
    seasons = min(seasons, len(past) // m)
    return np.resize(past[-seasons * m :].reshape(seasons, m).mean(axis=0), horizon)


def weekly_arima(past, horizon, phi):
    fading = (past[-1] - past[-1 - 168]) * phi ** np.arange(1, horizon + 1)
    return np.maximum(seasonal_naive(past, horizon, 168) + fading, 0)


def weekly_smoothing(past, horizon, rates):
    """Holt-Winters on the last eight weeks, never below zero rides."""
    return np.maximum(holt_winters(past[-8 * 168 :], horizon, 168, rates), 0)


# %%
differences = rides_train.diff(168).dropna()
phi = ARIMA(differences, order=(1, 0, 0), trend="n").fit().params.iloc[0].round(1)
bike_rates = tune(rides_train.to_numpy()[-8 * 168 :], 168)
print(f"phi: {phi}; alpha, beta, gamma: {bike_rates}")
bike_rules = {
    "seasonal naive": partial(seasonal_naive, m=168),
    "four-week mean": partial(seasonal_mean, m=168),
    "ARIMA": partial(weekly_arima, phi=phi),
    "Holt-Winters": partial(weekly_smoothing, rates=bike_rates),
}

# %%
bike_errors = {
    name: backtest(rides, rule, days_validation, 24)
    for name, rule in bike_rules.items()
}
board = scoreboard(bike_errors, "7D")
assert board["MAE"].idxmax() == "Holt-Winters"
assert board.loc["ARIMA", "gain"] < board.loc["ARIMA", "±"]
board.round(1)

# %% [markdown]
# Neither model beats seasonal naive. ARIMA's correction has mostly faded by the morning rush, so it ends up as the rival under
# a longer name. Holt-Winters is far worse, and the fault lies in what we asked of it. We tuned it to predict one *hour*
# ahead, where the best plan is to chase the latest value with $\alpha = 0.7$. At midnight it then takes whatever happened
# late in the evening for the level of the whole next day. **Tune at the horizon that you will use**: here, by a
# backtest of whole days in April.

# %%
april = pd.date_range("2011-04-01", "2011-04-30")
day_ahead = pd.Series(name="MAE in April", dtype=float)
for alpha in [0.005, 0.02, 0.1, 0.3, 0.7]:
    rule = partial(weekly_smoothing, rates=(alpha, *bike_rates[1:]))
    day_ahead.loc[alpha] = backtest(rides, rule, april, 24).abs().mean(axis=None)
slow = partial(weekly_smoothing, rates=(day_ahead.idxmin(), *bike_rates[1:]))
bike_rules["slow Holt-Winters"] = slow
bike_errors["slow Holt-Winters"] = backtest(rides, slow, days_validation, 24)
day_ahead.rename_axis("alpha").to_frame().T.round(1)


# %% [markdown]
# A day ahead, the longest memory that we tried does best. Its level hardly moves, so the offsets do the work, each a
# fading average of the same hour in past weeks. We enter it as "slow Holt-Winters", and bring in one more contestant.
#
# ## Lag features turn a series into a table
#
# Any regression method can forecast if each hour becomes a row, with earlier values, its **lag features**, as columns.
# The last hour of tomorrow is 24 steps from the last hour known, so we use no lag shorter than 24. The calendar is known
# in advance and needs no lag. Tomorrow's measured weather is in the file, but not in anyone's hands at midnight, so it
# stays out.


# %%
def lag_table(rides):
    table = pd.DataFrame({f"lag {k}": rides.shift(k) for k in (24, 168, 336)})
    table["day's mean"] = rides.shift(24).rolling(24).mean()
    table["week's mean"] = rides.shift(24).rolling(168).mean()
    return table.assign(hour=rides.index.hour, weekday=rides.index.day_of_week)


features = lag_table(rides).dropna()
target = rides.loc[features.index]
features.loc["2011-04-19 07:00":"2011-04-19 09:00"].round(1)

# %% [markdown]
# The learner is gradient boosting ([lab 17](17_random_forests.ipynb)), a sum of small decision trees, each fitted to the errors of those before it.
# Its settings are modest and untuned.
#
# ## First mistake: shuffling time
#
# The series now looks like any other table, and habit says to cross-validate it in shuffled folds. We do that with the rows
# up to October, and score the same hours as for the other contestants.

# %%
from sklearn.base import clone
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.model_selection import KFold, cross_val_predict

booster = HistGradientBoostingRegressor(
    max_iter=60, learning_rate=0.15, max_leaf_nodes=15, random_state=SEED
)
seen = slice(None, "2011-10")
folds = KFold(5, shuffle=True, random_state=SEED)
guesses = cross_val_predict(booster, features.loc[seen], target.loc[seen], cv=folds)
shuffled = (target.loc[seen] - guesses).loc["2011-05":].to_numpy().reshape(-1, 24)
bike_errors["boosting, shuffled"] = pd.DataFrame(shuffled, index=days_validation)


# %% [markdown]
# The repair is to refit on the first of each month, using earlier rows only, while the lag features keep arriving daily.
# scikit-learn's `TimeSeriesSplit` makes folds of the same kind, by counting rows.


# %%
def refit_monthly(features, days):
    """Return a model for each month, fitted to the rows before that month."""
    earlier = {
        month: features.index < month for month in days.strftime("%Y-%m").unique()
    }
    return {
        month: clone(booster).fit(features[rows], target[rows])
        for month, rows in earlier.items()
    }


def day_errors(models, features):
    """Return errors in the form that `backtest` gives, with a row for each day."""
    errors = pd.concat(
        target.loc[month] - model.predict(features.loc[month])
        for month, model in models.items()
    )
    return pd.DataFrame(errors.to_numpy().reshape(-1, 24), index=errors.index[::24])


# %%
models = refit_monthly(features, days_validation)
bike_errors["boosting, in order"] = day_errors(models, features)
board = scoreboard(bike_errors, "7D").sort_values("MAE", kind="stable")
assert list(board.index[:2]) == ["boosting, shuffled", "slow Holt-Winters"]
assert board.loc["boosting, in order", "MAE"] > 1.15 * board["MAE"].min()
board.round(1)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The two blue lines are the same learner, scored on the same hours. Shuffling flatters it every month, and most in May."}, "image": {"alt": "Monthly errors from May to October. Shuffled boosting lies below boosting in order throughout. In May, boosting in order is worse than seasonal naive. Slow Holt-Winters mostly lies between the two blue lines."}}
looks = {
    "seasonal naive": (plots.ORANGE, "s-"),
    "slow Holt-Winters": (plots.GREEN, "^-"),
    "boosting, in order": (plots.BLUE, "o-"),
    "boosting, shuffled": (plots.BLUE, "x--"),
}
fig, ax = plt.subplots()
for name, (colour, style) in looks.items():
    monthly = bike_errors[name].abs().mean(axis=1).resample("MS").mean()
    ax.plot(monthly.index.strftime("%b"), monthly, style, color=colour, label=name)
ax.set(xlabel="month of 2011", ylabel="MAE (rides an hour)", ylim=(0, 75))
ax.legend(ncols=2, loc="lower center")
plt.show()

# %% [markdown]
# Shuffled, boosting tops the table at 36.5. In order, it scores 44.9 and wins 13 weeks of 27 against seasonal naive,
# which is no clear win at all. Shuffling changed the decision as well as the score. It let the model train on the other
# hours of the very day being forecast, and on the summer to come. The honest model meets May having seen only winter
# and early spring, and loses to the rival that month.
#
# Slow Holt-Winters, meanwhile, has gone from last place to the best honest score, by a change of $\alpha$ alone.
#
# ## Second mistake: a window that contains the target
#
# A correct split cannot protect you from a bad feature. "The mean of the last three hours" sounds harmless, but pandas ends
# a `rolling` window *at* the current row, so the target is one of the three. The well-known cure, `shift(1)`, suits a
# forecast for the next hour. Ours is made at midnight, when the hours before tomorrow's evening rush have not happened
# either. For each version we measure what the backtest promises, and what the model delivers when it is handed a window
# that does exist at midnight.

# %%
window = rides.rolling(3).mean()
available = features.assign(window=window.shift(24))
leaks = pd.DataFrame(columns=["promised", "delivered"], dtype=float)
for shift in [0, 1, 24]:
    table = features.assign(window=window.shift(shift))
    models = refit_monthly(table, days_validation)
    leaks.loc[f"shift({shift})"] = [
        day_errors(models, given).abs().mean(axis=None) for given in (table, available)
    ]
assert leaks["promised"].idxmin() == leaks["delivered"].idxmax() == "shift(0)"
assert leaks["delivered"].iloc[0] > board.loc["seasonal naive", "MAE"]
leaks.round(1)

# %% [markdown]
# The unshifted window promises 22.7, less than half the rival's error, and delivers 52.7, which is worse than the
# rival's 48.2. The model has learnt to lean on a column that it will not have. With `shift(1)` the leak is smaller and
# more believable. Only the window shifted by the whole horizon keeps its promise.
#
# You need not find such leaks by staring at code. Erase everything from some midnight onwards, build the features again,
# and see whether those for the coming day have changed.


# %%
def sees_the_future(make_features, series, day):
    erased = series.where(series.index < day)
    return not make_features(erased).loc[day].equals(make_features(series).loc[day])


assert not sees_the_future(lag_table, rides, "2011-06-15")
assert sees_the_future(lambda s: s.rolling(3).mean().shift(1), rides, "2011-06-15")
assert sees_the_future(lambda s: s - s.mean(), rides, "2011-06-15")  # centring, too

# %% [markdown]
# ## The verdict, and how far to trust it
#
# We choose slow Holt-Winters, the best honest forecast on the validation days, though the four-week mean is so close
# that simplicity would be a fair reason to prefer it. The test months tell us what to expect of our choice. The others
# run beside it for interest only.

# %%
bike_final = {
    name: backtest(rides, rule, days_test, 24) for name, rule in bike_rules.items()
}
models = refit_monthly(features, days_test)
bike_final["boosting, in order"] = day_errors(models, features)
board = scoreboard(bike_final, "7D")
assert board.loc["slow Holt-Winters", "gain"] > 2 * board.loc["slow Holt-Winters", "±"]
board.round(1)

# %% [markdown]
# Our choice misses by 38.2 rides an hour against 47.5, a fifth less, and wins eight weeks of nine. Boosting, with most
# of a year to learn from, has caught up. Its lead is tiny, and switching now would turn the test set into a second
# validation set. ARIMA still does not beat the rival.
#
# Our smoothing comes with no formula for an interval, but any backtest supplies one: add the 0.1 and 0.9 quantiles of
# its validation errors to each forecast. We can pool all the errors, or take the quantiles for each hour separately.

# %%
earlier, later = bike_errors["slow Holt-Winters"], bike_final["slow Holt-Winters"]
limits = {
    "one band": np.quantile(earlier, [0.1, 0.9]),
    "a band for each hour": np.quantile(earlier, [0.1, 0.9], axis=0),
}
coverage = pd.DataFrame(
    {name: (later.ge(lo) & later.le(hi)).mean() for name, (lo, hi) in limits.items()}
)
assert coverage["a band for each hour"].std() < coverage["one band"].std() / 2
coverage.agg(["mean", "min", "max"]).round(2)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Both intervals hold nearly 80% of the test hours. The single band gets there by being needlessly wide at night and too narrow by day."}, "image": {"alt": "Coverage of the single band is complete at night and falls below half in the evening rush. Coverage of the hourly bands stays much nearer to the promised line."}}
fig, ax = plt.subplots(figsize=(6.4, 3.3))
ax.axhline(80, color=plots.GREY, linestyle="--", label="promised")
for name, style in zip(coverage, ["o-", "s-"], strict=True):
    ax.plot(range(24), 100 * coverage[name], style, markersize=4, label=name)
ax.set(xlabel="hour of the day", ylabel="coverage (%)", ylim=(0, 105))
ax.set_xticks(range(0, 24, 3))
ax.legend(loc="lower left")
plt.show()

# %% [markdown]
# In its worst hour, the evening rush, the single band holds on only 44% of days, just when the scheme most needs
# to know. Check coverage where the decision is made, as well as on average.
#
# So when is a model worth more than "the same as last time"? When the past holds something that the last season alone does
# not show. For carbon dioxide that was a slowly changing climb, which smoothing and ARIMA follow well. For bicycles it was
# mainly that one week is noisy and four are less so. To do much better we would need new information, such as a weather
# forecast and a list of holidays. A table of features takes such columns easily.
#
# As for cost, smoothing makes one pass over the series and then a few additions for each new value; ARIMA makes many
# passes to fit, and a backtest multiplies any fitting by the number of refits.
#
# ## On your own data
#
# What comes next in your series, and can any method say it better than a rule that a child could apply? Name a file, a
# column of dates and a column of numbers. The dates may be years, quarters or months, and the rows may come in any order.
# If your rows are merely numbered, or year and month stand in separate columns, set `MY_DATE = None` and give `MY_SEASON`.
# Only you know whether rows that share a step should be averaged or added, and whether a day with no row is unknown or zero.

# %% tags=["own-data"]
MY_FILE = labutils.data_path("co2")  # or "my_table.csv"
MY_OPTIONS = {}  # how to read it, such as {"dayfirst": True}
MY_DATE = "date"  # or None, if each row is one step and the earliest is first
MY_VALUE = "co2"
MY_TREAT_AS = {}  # {"sales": "as written"} keeps wild values
MY_COMBINE = "mean"  # or "sum", if the rows are sales or counts
MY_EMPTY = None  # or 0, if a step with no row means "nothing sold"
MY_STEP = None  # or one of "h", "D", "W", "M", "Q", "Y"
MY_SEASON = None  # steps in a season, such as 168 for hours in a week
MY_HORIZON = 12  # steps ahead; at most a tenth of the series

# %%
labutils.start_afresh(globals(), MY_FILE)  # forgets every my_ variable
read_dated = partial(labutils.read_table, dates=[MY_DATE] if MY_DATE else [])
my_series, my_usual_season = labutils.usable_series(
    read_dated(MY_FILE, **MY_OPTIONS),
    MY_DATE,
    MY_VALUE,
    step=MY_STEP,
    combine=MY_COMBINE,
    empty=MY_EMPTY,
    treat_as=MY_TREAT_AS,
)

# %% [markdown]
# The backtest covers the second half of the series. Its origins are a whole horizon apart, so no step is scored twice.

# %%
my_n, my_m = len(my_series), MY_SEASON or my_usual_season
if my_m >= my_n // 2:
    print(f"The series is too short for a season of {my_m}, so none is used.")
    my_m = 1
my_horizon = min(MY_HORIZON, my_n // 10)
if min(my_m, my_horizon) < 1:
    raise ValueError("MY_SEASON and MY_HORIZON must be 1 or more.")

my_starts = []
for start in range(my_n - my_horizon, my_n // 2 - 1, -my_horizon):
    if my_series.iloc[start : start + my_horizon].notna().any():
        my_starts.append(start)
my_origins = my_series.index[sorted(my_starts[:60])]
if len(my_origins) < 4:
    raise ValueError("Too few recent steps have values. Try a smaller MY_HORIZON.")
print(f"Season {my_m}, horizon {my_horizon}, {len(my_origins)} origins.")

# %% [markdown]
# Seasonal naive was the right rival for our two series, but it is easy to beat on one with no season. A share price is
# best met by its last value, and pure noise by its median. So the rival is whichever of these three simple rules does
# best, and four methods challenge it.


# %%
def usual_value(past, horizon):
    return np.repeat(np.median(past), horizon)


def recent_smoothing(past, horizon, m, rates):
    return holt_winters(past[-max(8 * m, 200) :], horizon, m, rates)


my_simple = {
    "naive": naive,
    "seasonal naive": partial(seasonal_naive, m=my_m),
    "median": usual_value,
}
my_challengers = {
    "with drift": partial(with_drift, m=my_m),
    "four-season mean": partial(seasonal_mean, m=my_m),
    "quick Holt-Winters": partial(recent_smoothing, m=my_m, rates=(0.5, 0.02, 0.3)),
    "slow Holt-Winters": partial(recent_smoothing, m=my_m, rates=(0.02, 0, 0.2)),
}
my_rules = my_simple | my_challengers

# %%
my_misses, my_mae = {}, pd.DataFrame()
for name, rule in my_rules.items():
    my_misses[name] = backtest(my_series, rule, my_origins, my_horizon).abs()
    my_mae[name] = my_misses[name].mean(axis=1)  # one for each origin

my_half = len(my_origins) // 2
my_validation, my_test = my_mae.iloc[:my_half], my_mae.iloc[my_half:]
my_board = pd.DataFrame({"validation": my_validation.mean(), "test": my_test.mean()})
labutils.significant(my_board.rename_axis(columns="MAE"))

# %% [markdown]
# The earlier origins pick one challenger, and the later ones judge it. A short series has too few origins to prove much.
# So if the challenger is ahead in both halves we use it even without proof, and say so.

# %%
my_rival = my_mae[list(my_simple)].mean().idxmin()
my_best = my_validation[list(my_challengers)].mean().idxmin()
my_lead = labutils.lead(-my_test[my_best], -my_test[my_rival], folds=False)
my_ahead = (my_board.loc[my_best] < my_board.loc[my_rival]).all()

print(f"{my_best} against {my_rival}: {my_lead}.")
if my_ahead and my_lead.clear:
    print(f"It beats the best simple rule. We forecast by {my_best}.")
elif my_ahead:
    print(f"It is ahead, but that may be luck. We forecast by {my_best}.")
else:
    print(f"No steady gain on the best simple rule. We forecast by {my_rival}.")
my_choice = my_best if my_ahead else my_rival

# %%
my_forecast = pd.DataFrame(
    {
        "forecast": my_rules[my_choice](my_series.ffill().to_numpy(), my_horizon),
        "usual miss": my_misses[my_choice].iloc[my_half:].mean().to_numpy(),
    },
    index=my_series.index[-my_horizon:] + my_horizon,
)
# Forecast only places in the season that have ever had a value: no closed Sundays.
my_places = np.flatnonzero(my_series.notna()) % my_m
my_forecast = my_forecast[np.isin((my_n + np.arange(my_horizon)) % my_m, my_places)]
labutils.significant(my_forecast, 4)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The end of your series, and its forecast with the usual miss on either side. Check that the one looks like a continuation of the other."}, "image": {"alt": "A line of recent values, continued by a forecast in a shaded band. By default it is carbon dioxide, whose yearly wave rises on into the forecast."}}
my_recent = my_series.iloc[-max(3 * my_m, 8 * my_horizon) :].to_numpy()
my_steps = (
    np.flatnonzero((my_series.index[-my_horizon:] + my_horizon).isin(my_forecast.index))
    + 1
)
centre, miss = my_forecast.to_numpy().T
fig, ax = plt.subplots(figsize=(6.4, 3))
ax.plot(np.arange(1 - len(my_recent), 1), my_recent, ".-", ms=3, label="known")
ax.plot(my_steps, centre, ".-", ms=3, color=plots.ORANGE, label=my_choice)
ax.fill_between(my_steps, centre - miss, centre + miss, color=plots.ORANGE, alpha=0.3)
ax.set_xlabel(f"steps after {my_series.index[-1]}")
ax.set_ylabel(MY_VALUE, parse_math=False)
ax.legend()
plt.show()

# %% [markdown]
# The default is the carbon dioxide again, this time week by week. Adding the drift more than halves the error of
# seasonal naive, in both halves of the backtest. Our two Holt-Winters rules do less well, but their rates are fixed, and
# `tune` might find better ones for your series.
#
# The "usual miss" is the test MAE at that distance ahead. It is no limit: expect to exceed it often. Nor can a backtest
# warn of anything that has not happened before, such as a new competitor or a changed meter.
#
# ## Check your understanding
#
# **1. A plot of one-step forecasts hugs the carbon dioxide curve, with an $R^2$ of nearly 1. Is the model good?**
#
# <details><summary>Answer</summary>
#
# You cannot tell. $R^2$ compares it with the overall mean, a hopeless forecast for a rising series. The naive rule hugs
# the curve too, one step late. Compare its errors with a baseline's, at the horizon that you need.
#
# </details>
#
# **2. What does `holt_winters` become with $\alpha = 0$ and $\gamma = 1$?**
#
# <details><summary>Answer</summary>
#
# The level never moves and the slope stays at zero. Each offset absorbs its whole error, so level plus offset equals the
# latest value at that place in the season. That is seasonal naive. The rival is a special case of the model, so when the
# model loses badly, suspect the way its rates were chosen.
#
# </details>
#
# **3. Someone calls `shift(168)` on the bicycle table as it comes from the file. What goes wrong?**
#
# <details><summary>Answer</summary>
#
# It shifts by rows, and rows are missing. For a week after each absent hour, "the same hour last week" is at least an hour
# too early, so that a rush hour is forecast from the quiet before it. No error is raised. Put the series on its clock first.
#
# </details>
#
# **4. Carbon dioxide keeps rising. What would boosted trees on its raw lags forecast for next year's peak?**
#
# <details><summary>Answer</summary>
#
# About the height of the last peak. A tree treats every value beyond its last threshold alike, so it cannot continue a
# trend. Let it predict the change from a year earlier, and add that to last year's value.
#
# </details>
#
# **5. You add the measured temperature of each forecast hour as a feature, split in time, and the MAE falls. What have you
# measured?**
#
# <details><summary>Answer</summary>
#
# How well you would do with a perfect weather forecast, which is a hopeful bound on the real gain. An honest backtest needs
# the weather forecasts as they were issued each midnight.
#
# </details>
#
# **6. Why did we not report percentage errors for the bicycles?**
#
# <details><summary>Answer</summary>
#
# They divide by the actual count. That is zero in some hours, and forecasting six rides when there were two would count
# for more than missing half of the evening rush. For a score without units, divide the MAE by a baseline's MAE.
#
# </details>
#
# ## What to take away
#
# - Put the series on a regular clock, and fill its gaps from the past only.
# - Seasonal naive is the first rival. Add drift or average a few seasons before you credit a model with a win.
# - Tune and test at the horizon that you will use, from many origins.
# - Shuffled folds and careless windows can both crown the wrong model. Erase the future, and see whether a feature notices.
# - Count an interval's coverage, and look at when the misses happen.
#
# In the [worksheet](worksheets/27_forecasting.ipynb) you forecast New York's temperatures and flight delays, score
# intervals, and mend a feature that knows too much.
#
# ## Further reading
#
# - Hyndman and Athanasopoulos, *Forecasting: Principles and Practice*, a free textbook in R on all of these methods. Start at
#   [Time series cross-validation](https://otexts.com/fpp3/tscv.html), which sets backtest errors beside training errors.
# - The NIST/SEMATECH e-Handbook, [Single Exponential
#   Smoothing](https://www.itl.nist.gov/div898/handbook/pmc/section4/pmc431.htm), for a longer example to follow by hand.
# - scikit-learn's [Lagged features for time series
#   forecasting](https://scikit-learn.org/stable/auto_examples/applications/plot_time_series_lagged_features.html), which
#   forecasts the same bicycles one hour ahead, where short lags are allowed.
