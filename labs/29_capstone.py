# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
# ---

# %% [markdown]
# # 29. Capstone: from a file to a report
#
# A travel agency keeps a desk at LaGuardia airport. Each evening its staff have time to prepare fallback routes for the
# passengers of 30 of tomorrow's flights. They pick the last 30 of the day, since everybody knows that delays pile up.
# The manager has a year of records, and a question for you: **could a model pick a better 30, and by enough to be worth
# the trouble?**
#
# The desk is invented, and the flights are real. This time nobody has chosen the target, the measure or the method. We
# will make those choices, follow three promising ideas to their dead ends, and write the manager one page. Then it is
# your turn, with your own file.
#
# **You will learn to**
#
# - turn a wish into a question, with a rival to beat and a bar to clear;
# - clean and validate according to what is known at the moment of decision;
# - keep a log of attempts, and distrust the best entries in it;
# - report a mixed result, its limits and who loses by it;
# - plan, start and mark a project of your own.
#
# **Needs** labs [02](02_sampling_and_intervals.ipynb), [05](05_cleaning_and_encoding.ipynb), [12](12_classification.ipynb), [13](13_logistic_regression.ipynb) and [17](17_random_forests.ipynb). **Takes** about two hours,
# and ten to fifteen more for your project.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.dates import DateFormatter
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import labutils
from labutils import plots

plots.use_style()
SEED = 0

# %% [markdown]
# ## The question: agree on what would count as yes
#
# "Predict delays" cannot be got right or wrong. A conversation with the manager turns it into something that can.
#
# | Ask | Agreed |
# | --- | --- |
# | What will be decided, and when? | Which 30 flights to prepare, on the evening before. |
# | What is one row? | One scheduled departure from LaGuardia. |
# | What is the target? | **Disrupted**: it does not get there within an hour of its time. |
# | What is the measure? | Disrupted flights on the list, per day: those **caught**. |
# | What is done today? | **The rule**: take the last 30 departures. |
# | What would justify a change? | **The bar**: one more caught per day than the rule. |
#
# We settle the bar now because, once there is a result, any bar that it happens to clear will look reasonable. And since
# the model would be used on days that have not happened yet, the test set is the end of the year. It is locked away
# before we draw a single chart.

# %%
PLACES = 30  # flights on each day's list
LONG_DELAY = 60  # minutes
WORTHWHILE = 1  # extra disrupted flights caught a day

flights = labutils.load("flights").query("origin == 'LGA'")
flights = flights.assign(date=pd.to_datetime(flights[["year", "month", "day"]]))
past, locked = flights[flights["month"] <= 9], flights[flights["month"] > 9]
print(f"{len(past):,} flights to work with, {len(locked):,} locked away")

# %% [markdown]
# ## Cleaning: the gaps are the worst flights
#
# An **audit** asks dull questions of every column. Is it of the type that we expect? Are its extremes possible? What is
# missing? It also checks that a row is what we said, with no flight listed twice.


# %%
def audit(table):
    """One line for each column."""
    ordered = table.select_dtypes(["number", "datetime", "datetimetz"])
    summary = {
        "type": table.dtypes.astype(str),
        "gaps": table.isna().sum(),
        "distinct": table.nunique(),
        "least": pd.Series(
            {name: ordered[name].min() for name in ordered}, dtype=object
        ),
        "most": pd.Series(
            {name: ordered[name].max() for name in ordered}, dtype=object
        ),
    }
    return pd.DataFrame(summary, index=table.columns).fillna("")


assert not past.duplicated(["date", "carrier", "flight"]).any()
audit(past[["sched_dep_time", "carrier", "dest", "tailnum", "dep_time", "arr_delay"]])

# %% [markdown]
# Times are written as clock readings, so 2225 is twenty-five past ten at night, and 2400 is midnight. They are no use
# for arithmetic, and we will use the columns `hour` and `minute` instead.
# A delay of 915 minutes is awful but possible, and stays. The serious matter is that 2,888 flights have no arrival delay,
# the column from which our target comes. Before dropping them, find out who they are.

# %%
fates = {
    "cancelled": past["dep_time"].isna(),
    "left, no arrival delay": past["dep_time"].notna() & past["arr_delay"].isna(),
    "an hour late or more": past["arr_delay"] >= LONG_DELAY,
}
counts = pd.DataFrame(fates).sum()
pd.DataFrame({"flights": counts, "share": counts / counts.sum()}).round(2)

# %% [markdown]
# Most never left, and the rest left but have no recorded delay, as happens when a flight is diverted. `dropna` would
# discard nearly a third of the flights that the desk exists for. Writing `arr_delay >= 60` alone would be worse: a
# comparison with a gap is false, so cancelled flights would count as punctual. We count both kinds as disrupted.
#
# The cleaning goes in a function, so that the test set can get exactly the same. It also sorts the rows by timetable. The
# file has each day's flights in order of their *real* departure times, and that knowledge must not break ties for us.


# %%
def tidy(flights):
    table = flights.assign(
        disrupted=flights["arr_delay"].isna() | (flights["arr_delay"] >= LONG_DELAY),
        clock=flights["hour"] + flights["minute"] / 60,
        weekday=flights["date"].dt.day_of_week,
    )
    return table.sort_values(["date", "clock", "carrier", "flight"], ignore_index=True)


past = tidy(past)
assert past["disrupted"].sum() == counts.sum()
print(f"{past['disrupted'].mean():.1%} of flights were disrupted")

# %% [markdown]
# ## Exploration: late hours, some airlines, a few terrible days
#
# A table like this could supply a hundred charts. We draw those that could change what we do next: what does the rule
# know, what does it miss, and how alike are the days?

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Risk builds through the day, which is why the desk's rule is a good one. Airlines differ too, and the rule ignores that. Hours and airlines with under 1,000 flights are not drawn."}, "image": {"alt": "Left: the share of flights disrupted climbs from about one in twenty-five in the early morning to over one in five in the evening. Right: ExpressJet's share is about twice Delta's, with the other airlines between."}}
airline = labutils.load("airlines").set_index("carrier")["name"].str.split().str[0]
airline["US"] = "US Airways"
by_hour, by_airline = (
    past.groupby(key)["disrupted"].agg(["size", "mean"]).query("size >= 1000")["mean"]
    for key in ("hour", past["carrier"].map(airline))
)
fig, (left, right) = plt.subplots(1, 2)
left.plot(100 * by_hour, marker="o")
left.set(xlabel="scheduled hour", ylabel="flights disrupted (%)", ylim=(0, None))
by_airline = by_airline.sort_values(kind="stable")
right.barh(by_airline.index, 100 * by_airline)
right.set(xlabel="flights disrupted (%)")
plt.show()

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Trouble comes by the day. On most days there are too few disrupted flights to fill the list, and on a few there are far too many."}, "image": {"alt": "Disrupted flights on each day from January to September. Most days lie under the line at 30; scattered spikes, thickest in June and July, reach as high as 207."}}
per_day = past.groupby("date")["disrupted"].sum()
fig, ax = plt.subplots(figsize=(6.4, 3.2))
ax.vlines(per_day.index, 0, per_day, linewidth=1.1)
ax.axhline(PLACES, color=plots.ORANGE, label="places on the list")
ax.xaxis.set_major_formatter(DateFormatter("%b"))
ax.set(xlabel="day of 2013", ylabel="disrupted flights", ylim=(0, 245))
ax.legend(loc="upper left")
plt.show()

# %%
worst = per_day.nlargest(len(per_day) // 10)
print(f"Disrupted a day: median {per_day.median():.0f}, most {per_day.max()}")
print(f"The worst tenth of days hold {worst.sum() / per_day.sum():.0%} of them")

# %% [markdown]
# The first figure suggests a model: the clock and the airline. The second is a warning. A tenth of the days hold 38% of
# the trouble, so flights on one day share their luck. We have tens of thousands of rows but only a few hundred days, and
# both our folds and our error bars must respect that.
#
# ## Validation: rehearse the way that the list will be used
#
# No library has a score called "caught per day", so we write it. Anything that puts a day's flights in order can serve
# as `risk`: a model's probability or, for the rule, simply the time of departure.


# %%
def listed(table, risk, places=PLACES):
    """Mark each day's riskiest flights. A tie goes to the earlier row."""
    rank = risk.groupby(table["date"]).rank(method="first", ascending=False)
    return rank <= places


def caught(table, risk, places=PLACES):
    """Count the disrupted flights on each day's list."""
    hits = listed(table, risk, places) & table["disrupted"]
    return hits.groupby(table["date"]).sum()


# %% [markdown]
# The folds of [lab 12](12_classification.ipynb) were drawn at random. Ours go **forward**: learn from all the months so far, make lists for the next
# two, and move on. That gives every day from April to September a list made without seeing it.


# %%
def forward_folds(table, starts=(4, 6, 8)):
    month = table["month"]
    return [(month < start, month.between(start, start + 1)) for start in starts]


def held_out_risk(model, table, folds):
    """Each row's risk, from a copy of the model that was not fitted on it."""
    risk = pd.Series(np.nan, index=table.index)
    for fit, check in folds:
        fitted = clone(model).fit(table[fit], table.loc[fit, "disrupted"])
        risk[check] = fitted.predict_proba(table[check])[:, 1]
    return risk.round(9)  # so that equal flights tie exactly


# %% tags=["hide-input"] mystnb={"figure": {"caption": "Every model is judged on months that come after all those it learnt from."}, "image": {"alt": "Four bars along the months of the year. Three folds train up to March, May and July, and validate on the next two months. The last bar trains up to September and tests on October to December."}}
fig, ax = plt.subplots(figsize=(6.4, 2.4))
rounds, ends = ["fold 1", "fold 2", "fold 3", "final"], np.array([3, 5, 7, 9])
ax.bar_label(
    ax.barh(rounds, ends, left=0.5), ["train"] * 4, label_type="center", color="white"
)
bars = ax.barh(
    rounds, [2, 2, 2, 3], left=ends + 0.5, color=[plots.SKY] * 3 + [plots.ORANGE]
)
ax.bar_label(bars, ["validate"] * 3 + ["test"], label_type="center")
ax.set(xlabel="month of 2013", xticks=range(1, 13), xlim=(0.5, 12.5))
ax.invert_yaxis()
plt.show()

# %%
valid = past[past["month"] >= 4]
by_rule = caught(valid, valid["clock"])
by_lot = PLACES * valid.groupby("date")["disrupted"].mean()
by_hindsight = caught(valid, valid["disrupted"])
print(f"Caught a day: by lot {by_lot.mean():.1f}, by the rule {by_rule.mean():.1f}")
print(f"With hindsight {by_hindsight.mean():.1f}")
assert by_lot.mean() < by_rule.mean() < by_hindsight.mean()

# %% [markdown]
# Thirty flights drawn by lot would catch 3.8 a day, and even hindsight only 18.6. The rule gets 6.7 for nothing. Had we
# compared a model with the lottery, we could have claimed the desk's own common sense as our discovery.
#
# A model's **gain** is its catch less the rule's *on the same day*, which cancels much of the day's luck. To see how far
# the mean gain might be off, we draw weeks at random with replacement, recompute it, and keep the middle 95% of the
# results. This is the bootstrap of [lab 02](02_sampling_and_intervals.ipynb), done on whole weeks because bad weather can last for days. Beside it we
# print the AUC of [lab 12](12_classification.ipynb), the chance that a disrupted flight is given more risk than one that is not.


# %%
def interval(daily, seed=SEED):
    """A 95% interval for a daily mean, from resampling whole weeks."""
    weeks = daily.resample("W").agg(["sum", "count"]).to_numpy()
    draws = np.random.default_rng(seed).integers(len(weeks), size=(4000, len(weeks)))
    totals, days = weeks[draws].sum(axis=1).T
    return np.quantile(totals / days, [0.025, 0.975])


def judge(table, risk):
    risk = risk[table.index]
    gain = caught(table, risk) - caught(table, table["clock"])
    low, high = interval(gain)
    auc = roc_auc_score(table["disrupted"], risk)
    return pd.Series({"gain": gain.mean(), "low": low, "high": high, "AUC": auc})


# %% [markdown]
# ## Models: a small gain and three dead ends
#
# Start with the least that might work. Logistic regression ([lab 13](13_logistic_regression.ipynb)) adds up a weight for the airline and another times
# the hour, and turns the sum into a probability. Every attempt goes into a log, so that we cannot later forget how many
# there were.


# %%
def build(categories, numbers, learner=None):
    prepare = make_column_transformer(
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), categories),
        (StandardScaler(), numbers),
    )
    if learner is None:
        learner = LogisticRegression(solver="newton-cholesky", tol=1e-8)
    return make_pipeline(prepare, learner)


log = {}


def attempt(name, model, folds=None):
    """Validate a model, and keep the result whatever it is."""
    risk = held_out_risk(model, past, folds or forward_folds(past))
    log[name] = judge(valid, risk)
    return log[name].to_frame(name).T.round(2)


# %%
simple = build(["carrier"], ["clock"])
attempt("clock and airline", simple)

# %% [markdown]
# It gains 0.56 flights a day, with an interval from about 0.2 to 0.9. That is better than the rule, and short of the bar.
# So we look for more.
#
# ### A column that was filled in afterwards
#
# The audit showed gaps in `tailnum`, the aircraft's registration. A flight with no aircraft assigned sounds like a flight
# in trouble, and [lab 05](05_cleaning_and_encoding.ipynb) taught us that a gap can be a feature.

# %%
past["no_aircraft"] = past["tailnum"].isna()
attempt("+ no aircraft named", build(["carrier", "no_aircraft"], ["clock"]))

# %% [markdown]
# One column has more than tripled the gain. A jump like that is a reason to look at the rows before telling anyone.

# %%
assert log["+ no aircraft named"]["low"] > WORTHWHILE
assert past.loc[past["no_aircraft"], "dep_time"].isna().all()
pd.crosstab(past["no_aircraft"], past["dep_time"].isna().rename("cancelled"))

# %% [markdown]
# All 782 flights without an aircraft were cancelled, with no exception. The likely reason is that the record names the
# aircraft that flew, and is sometimes left blank when none did. This is **leakage**: the outcome has seeped into a
# feature. Forward folds could not catch it, since it is in every month alike. Unless someone can show us the column as it
# stood the evening before, it goes.
#
# ### A better score that makes no better list
#
# Weather is the obvious suspect for the terrible days. We have no archive of forecasts, and finding one would be work.
# So first we cheat openly, and tell the model whether it really did rain. If knowing that does not help this model,
# a forecast of it will not either.

# %%
weather = labutils.load("weather").query("origin == 'LGA'")
days = pd.to_datetime(weather[["year", "month", "day"]])
past["wet"] = past["date"].map(weather["precipitation"].groupby(days).sum()) > 0
print(past.groupby("wet")["disrupted"].mean().round(2).to_string())
attempt("+ rain that day", build(["carrier", "wet"], ["clock"]))

# %%
change = log["+ rain that day"] - log["clock and airline"]
assert change["AUC"] > 0.03 and -0.15 < change["gain"] <= 0

# %% [markdown]
# Wet days have three times the disruption, and the AUC rises from 0.67 to 0.73. Yet the gain has not risen at all. In
# this model, rain lifts the risk of every flight that day together, and leaves much the same flights on top. AUC rewards
# telling a bad day from a good one, while the desk must choose *within* a day. Had AUC been our measure, we would now be
# shopping for forecasts. (Hourly weather might reorder a day. We have not tested that.)
#
# ### A model that remembers the storms
#
# Perhaps the model is too simple. Boosted trees ([lab 17](17_random_forests.ipynb)) add up many small decision trees, and can find combinations that
# a sum of weights cannot. We give them more columns, including the date so that they can learn the seasons. And we make
# the commonest mistake with such data: we validate on shuffled folds.

# %%
past["day_of_year"] = past["date"].dt.day_of_year
boosting = HistGradientBoostingClassifier(max_iter=40, early_stopping=False)
dated = build(["carrier"], ["clock", "distance", "weekday", "day_of_year"], boosting)
part = np.random.default_rng(SEED).integers(3, size=len(past))
shuffled_folds = [(part != fold, part == fold) for fold in range(3)]
attempt("trees + date, shuffled", dated, shuffled_folds)

# %% [markdown]
# The AUC is the best yet, and the gain is about twice the simple model's. Here is the same model, judged on the same days, when
# it may learn only from earlier months.

# %%
attempt("trees + date", dated)

# %%
assert log["trees + date, shuffled"]["gain"] > 1.7 * log["clock and airline"]["gain"]
assert log["trees + date"]["high"] < 0
assert log["trees + date, shuffled"]["AUC"] > log["trees + date"]["AUC"] + 0.1

# %% [markdown]
# It catches 1.16 *fewer* flights a day than the rule. Shuffling had put flights from the same stormy afternoon on both
# sides of the split, so the trees could look up the date and see how the neighbours fared. Going forward, every date lies
# beyond those that they know, and they treat two whole months like the last few days of their training.
#
# ### Knowing when to stop
#
# Two fair ideas remain: more of the timetable, and the trees without the date.

# %%
attempt("+ destination, weekday", build(["carrier", "dest", "weekday"], ["clock"]))
attempt("trees", build(["carrier"], ["clock", "distance", "weekday"], boosting))
results = pd.DataFrame(log).T
unusable = ["+ no aircraft named", "+ rain that day", "trees + date, shuffled"]
honest = results.drop(unusable)
assert honest["gain"].idxmax() == "clock and airline"
assert 0 < honest.loc["clock and airline", "low"] < honest["high"].max() < WORTHWHILE
honest.round(2)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The whole log, with 95% intervals. The two largest gains both used something that the desk cannot know the evening before."}, "image": {"alt": "Gain over the rule for seven attempts. The missing aircraft and the shuffled folds lie beyond the bar of one flight a day. Four others lie between zero and the bar, and trees with the date, validated forwards, do worst."}}
fig, ax = plt.subplots()
for rows, colour, marker, label in (
    (honest, plots.BLUE, "o", "usable"),
    (results.loc[unusable], plots.RED, "X", "uses the future"),
):
    ax.hlines(rows.index, rows["low"], rows["high"], color=colour)
    ax.plot(rows["gain"], rows.index, marker, color=colour, label=label)
ax.axvline(0, color=plots.GREY)
ax.axvline(WORTHWHILE, color=plots.GREY, linestyle="--", label="the bar")
ax.set(xlabel="extra disrupted flights caught a day")
ax.invert_yaxis()
fig.legend(loc="outside upper right", ncols=3)
plt.show()

# %% [markdown]
# Neither improves on the clock and the airline, and their intervals overlap with its own, so we keep the model that is
# easiest to explain. We could go on, but each attempt is another chance to fit the luck of these six months.
#
# ## The test: better than we expected, which is also a warning
#
# The model is now fixed, and so is the one breakdown that we will look at, by airline. We expect to tell the manager
# "better, but not by enough". We refit on January to September, and open the test set.

# %%
test = tidy(locked)
final = clone(simple).fit(past, past["disrupted"])
test["risk"] = final.predict_proba(test)[:, 1].round(9)
verdict = judge(test, test["risk"])
daily = pd.DataFrame(
    {"rule": caught(test, test["clock"]), "model": caught(test, test["risk"])}
)
print(
    f"Caught a day: rule {daily['rule'].mean():.2f}, model {daily['model'].mean():.2f}"
)
print(f"Disrupted: {test['disrupted'].mean():.1%}; predicted {test['risk'].mean():.1%}")
assert 0 < verdict["low"] < WORTHWHILE < verdict["gain"]
verdict.to_frame("test set").T.round(2)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The model's lead builds up through the whole test period. It is not the work of one storm."}, "image": {"alt": "The model's running lead over the rule climbs fairly steadily from October to December, and ends a little above the dashed line for one extra flight a day."}}
lead = (daily["model"] - daily["rule"]).cumsum()
elapsed = np.arange(1, len(lead) + 1)
fig, ax = plt.subplots(figsize=(6.4, 3.2))
ax.plot(elapsed, lead, label="the model")
ax.plot(elapsed, WORTHWHILE * elapsed, "--", color=plots.GREY, label="the bar")
ax.axhline(0, color=plots.GREY, linewidth=0.8)
ax.set(xlabel="days into the test", ylabel="lead over the rule (flights)")
ax.legend()
plt.show()

# %% [markdown]
# The gain is 1.23 a day, over the bar, and about twice what validation promised. It is tempting to report this number
# alone. It is, after all, the official test. But its interval reaches down to about 0.9, and six other months said 0.56.
# The intervals measure luck from week to week *within* a period; they know nothing of a change of season or timetable, or
# of what more months of training are worth. Both periods say that the model beats the rule. They do not settle whether
# it clears the bar.
#
# The probabilities have travelled less well than the order. They average 12.1% in a period when 8.2% of flights were
# disrupted, so nobody should quote them to a passenger.
#
# ## Limits and ethics: whose flights leave the list?
#
# The list has a fixed length, so each flight that the model adds pushes another off. Here is the share of each airline's
# disrupted flights that had a fallback ready, for airlines with at least 100 of them.

# %%
lists = pd.DataFrame(
    {"rule": listed(test, test["clock"]), "model": listed(test, test["risk"])}
)
hit = test["disrupted"]
groups = lists[hit].groupby(test.loc[hit, "carrier"].map(airline))
served = groups.mean().assign(disrupted=groups.size()).query("disrupted >= 100")
assert served.loc[["Delta", "US Airways"], "model"].max() < 0.01
assert (served["model"] - served["rule"]).idxmax() == "ExpressJet"
served.round(2)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The rule gives every airline's passengers some help. The model concentrates it."}, "image": {"alt": "Share of disrupted flights listed, by airline. From the rule to the model, ExpressJet's share more than doubles, Endeavor's and Envoy's rise, and those of Delta, US Airways, American and Southwest fall to nearly nothing."}}
order = 100 * served.sort_values("model", kind="stable")
fig, ax = plt.subplots(figsize=(6.4, 3.2))
ax.hlines(order.index, order["rule"], order["model"], color=plots.GREY)
ax.plot(order["rule"], order.index, "s", color=plots.ORANGE, label="the rule")
ax.plot(order["model"], order.index, "o", color=plots.BLUE, label="the model")
ax.set(xlabel="disrupted flights that were on the list (%)")
ax.legend(loc="lower right")
plt.show()

# %% [markdown]
# The model does better in total by moving help towards the regional airlines, ExpressJet above all, and it all but
# abandons passengers of Delta and US Airways. No column describes a person, and still the model decides who is helped.
# Whether that is acceptable is for the manager to say, and for us to show her.
#
# It also exposes a weakness in our measure. We counted flights, and the desk serves people. If the flights that we added
# use smaller aircraft than those that we dropped, more flights could mean fewer passengers. The file has no bookings, so
# this goes in the report as an open question.
#
# ## The report: one page, answer first
#
# The manager will not read the notebook. Her page starts with what to do, uses her units, and leaves out the order in which
# we found things. The folded cell writes it from the variables above, so no result is copied by hand.

# %% tags=["hide-input"]
from IPython.display import Markdown

earlier, means = log["clock and airline"], daily.mean()
report = f"""
**Which {PLACES} flights should the LaGuardia desk prepare for?**

**Recommendation.** Keep the present rule for now, and run a model's list beside it
through next spring and summer. The model catches more disrupted flights, but we have
not shown that it reliably clears your bar of {WORTHWHILE} extra flight a day.

**What we found.** On {len(daily)} days from October to December, which played no part in
building it, the model's list held {means["model"]:.2f} disrupted flights a day, against
{means["rule"]:.2f} for the last {PLACES} departures. That is a gain of {verdict["gain"]:.2f}
(95% interval {verdict["low"]:.1f} to {verdict["high"]:.1f}). From April to September the
gain was only {earlier["gain"]:.2f} ({earlier["low"]:.1f} to {earlier["high"]:.1f}).
Even the better list missed {1 - daily["model"].sum() / hit.sum():.0%} of the autumn's
disrupted flights, and {1 - means["model"] / PLACES:.0%} of its fallbacks were not needed.

**Data and method.** We used the US Bureau of Transportation Statistics' records of
{len(flights):,} domestic departures in 2013. A flight is disrupted if it arrived
{LONG_DELAY} minutes late or more, was cancelled, or has no recorded arrival delay. The
model, a logistic regression, ranks flights by departure time and airline. We made
{len(log)} attempts in all, and set aside {len(unusable)} that used facts unknown the
evening before. Among the rest, more detail and a more flexible model did no better.

**Who gains and who loses.** The share of ExpressJet's disrupted flights on the list
would rise from {served.loc["ExpressJet", "rule"]:.0%} to
{served.loc["ExpressJet", "model"]:.0%}. Delta's would fall from
{served.loc["Delta", "rule"]:.0%} to {served.loc["Delta", "model"]:.0%}, and US Airways'
from {served.loc["US Airways", "rule"]:.0%} to {served.loc["US Airways", "model"]:.0%}.
You may wish to reserve some places for them. We used no personal data.

**Limits.** This is one airport in one year. We counted flights, not your passengers,
and assumed that a prepared fallback helps. The model's probabilities ran high
({test["risk"].mean():.0%} against an actual {hit.mean():.0%}), so use only its order.
It does not say why a flight is late, and is no league table of airlines.

**Next step.** During the trial, record how many of your passengers each list would have
helped. Switch if the gain averages {WORTHWHILE} flight a day or more and no fewer
passengers are helped. The trial costs one extra printout each evening.
"""
Markdown("\n".join(f"> {line}" for line in report.strip().splitlines()))

# %% [markdown]
# ## On your own data
#
# Copy this notebook, and fill in the six rows of the opening table for your own question before you run anything. Use
# only data that you have the right to use, and remove names that you do not need.
#
# ### A starter
#
# These cells audit a file, lock about a fifth of it away, and give you a first look and first models. Name `MY_TIME` if
# you will predict the future, or `MY_GROUP` if several rows come from one patient, shop or school and you will meet new
# ones. With neither, rows are taken to be independent, unless each resembles the one before it.

# %% tags=["own-data"]
MY_FILE = labutils.data_path("penguins")  # or "my_table.csv"
MY_OPTIONS = {}  # how to read it, such as {"decimal": ","}
MY_TARGET = "body_mass_g"  # None if there is nothing to predict
MY_KIND = None  # "class" or "number"; None guesses
MY_TIME = None  # a column of dates or years, to test on the latest rows
MY_GROUP = None  # or a column such as "patient", to test on unseen groups
MY_LEAVE_OUT = []  # columns that are not known when the answer is needed
MY_TREAT_AS = {}  # such as {"ward": "category"}
MY_DROP_REPEATS = None  # True if repeated rows are copies of one case; None guesses
MY_IN_ORDER = None  # True if the rows run from earlier to later; None guesses
MY_MAX_ROWS = 5000  # more training rows than this are sampled
MY_OPEN_TEST = False  # change this last, and once

# %%
labutils.start_afresh(globals(), MY_FILE)  # forgets every my_ variable
my_table = labutils.read_table(MY_FILE, **MY_OPTIONS)
print(f"{len(my_table):,} rows; {my_table.duplicated().sum():,} repeat an earlier one")
print(audit(my_table).to_string())

# %% [markdown]
# Look for impossible extremes, such as a code of `-999`; [lab 05](05_cleaning_and_encoding.ipynb) has the repairs. Do them first, since the lock
# depends on the rows. Then read the notes below, which say what was left out and why. They belong in your report.

# %%
my_kind, my_key = labutils.project_roles(
    my_table, MY_TARGET, kind=MY_KIND, time=MY_TIME, group=MY_GROUP
)
my_features, my_target = labutils.usable(
    my_table.loc[my_key.index],
    MY_TARGET,
    leave_out=[*MY_LEAVE_OUT, MY_TIME or MY_GROUP] if my_key.name else MY_LEAVE_OUT,
    treat_as=MY_TREAT_AS,
    keep_text=True,
    keep_gaps=True,
    # Rows that look alike on different days, or in different groups, are not copies.
    drop_repeats=bool(MY_DROP_REPEATS) if my_key.name else MY_DROP_REPEATS,
    numeric_target=my_kind == "number",
    min_columns=1 if my_kind else 2,
    min_per_class=8 if my_kind == "class" else None,
)
if my_kind == "class":
    my_target = my_target.astype(str)
if my_key.name:
    my_in_time = bool(MY_TIME)
else:
    my_in_time = labutils.in_sequence(my_features, my_target, known=MY_IN_ORDER)

# %% [markdown]
# Each row now has a **key**: its time, its group, or else its own number. Rows with the same key always stay together. The test
# set is drawn from the keys of the whole file, so you can change the target or the features without letting test rows out.
# (If the guess about order changes with them, fix it with `MY_IN_ORDER`.)

# %%
from sklearn.model_selection import KFold, TimeSeriesSplit


def split_by(key, in_time):
    """Folds that never part rows with the same key, as pairs of masks."""
    codes, units = pd.factorize(key, sort=True)
    if in_time:
        splitter = TimeSeriesSplit(4)
    else:
        splitter = KFold(5, shuffle=True, random_state=SEED)
    return [(np.isin(codes, a), np.isin(codes, b)) for a, b in splitter.split(units)]


my_locked = my_key.index[split_by(my_key, my_in_time)[-1][1]]
my_rows = pd.concat([my_features, my_target], axis=1)
my_test = my_rows[my_rows.index.isin(my_locked)]
my_train = my_rows.drop(my_test.index)
print(f"Locked away {len(my_test):,} rows.")
if len(my_train) > MY_MAX_ROWS:
    print(f"Took a random sample of {MY_MAX_ROWS:,} of {len(my_train):,} others.")
    my_train = my_train.sample(MY_MAX_ROWS, random_state=SEED).sort_index()
if my_in_time:
    my_train = my_train.loc[my_key[my_train.index].sort_values(kind="stable").index]

# %% [markdown]
# From here on we see only training rows. The table under the charts lists the strongest **rank correlations** (Spearman's, of
# [lab 01](01_describing_data.ipynb): from -1 to 1, with 0 for no steady rise or fall): with the target if there is one, and otherwise between any
# two columns.

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The training rows, column by column: the target first, at most six columns, and the six commonest values of a category. Look for second humps, long tails and spikes at a code such as zero."}, "image": {"alt": "Histograms and bar charts of six penguin columns. Body mass leans towards lighter birds, and flipper length has two humps."}}
from textwrap import fill

my_shown = [my_target.name, *my_features][:6] if my_kind else list(my_features)[:6]
fig, axes = plt.subplots(2, 3, figsize=(7, 4.2))
for ax in axes.flat[len(my_shown) :]:
    ax.set_axis_off()
for ax, name in zip(axes.flat, my_shown, strict=False):
    values = my_train[name].dropna()
    if values.dtype.kind == "f":
        ax.hist(values, bins=20)
        ax.locator_params(axis="x", nbins=2)
        ax.set(xlabel=fill(name, 14), ylabel="rows")
    else:
        sizes = values.astype(str).value_counts().head(6)
        labels = sizes.index.str.replace(r"(?s)(.{11}).{2,}", r"\1…", regex=True)
        ax.barh(range(len(sizes)), sizes, tick_label=labels)
        ax.set(xlabel="rows", ylabel=fill(name, 14))
plt.show()


# %% tags=["hide-input"]
def links(rows):
    """Rank correlations between columns, with a yes/no column for each category."""
    parts = {}
    for name, values in rows.items():
        if values.dtype.kind == "f":
            parts[name] = values.to_frame("")
        else:
            flags = pd.get_dummies(values, prefix="", prefix_sep=" = ", dtype=float)
            # Reversed, so that "yes" is listed rather than its mirror image "no".
            parts[name] = flags.iloc[:, ::-1].mask(values.isna(), axis=0)
    matrix = pd.concat(parts, axis=1).rank().corr(min_periods=5)
    names = matrix.index.get_level_values(0).to_numpy()
    labels = np.array([name + level for name, level in matrix.index])
    i, j = np.triu_indices(len(matrix), 1)
    pairs = pd.DataFrame(
        {"a": names[i], "b": names[j], "correlation": matrix.to_numpy()[i, j].round(6)},
        index=pd.MultiIndex.from_arrays([labels[i], labels[j]]),
    )
    pairs = pairs.query("a != b").dropna()
    return pairs.sort_values("correlation", key=abs, ascending=False, kind="stable")


# %%
my_links = links(my_train).drop_duplicates(["a", "b"])
if my_kind:
    my_links = my_links[my_links["b"] == my_target.name]
my_links = my_links[["correlation"]].head(8)
labutils.significant(my_links, 2)

# %% [markdown]
# Heavy penguins have long flippers, which is no surprise. A correlation very near 1 or -1 deserves the treatment that we
# gave `tailnum`: ask when and how that column was filled in. Even noise has a strongest pair, so these are only leads. Without a
# target, take them to labs [20](20_k_means.ipynb) to [24](24_anomaly_detection.ipynb); the models below are skipped.
#
# With a target, a constant guess meets a linear model and a model made of trees ([lab 17](17_random_forests.ipynb)). Each must be trained for the
# measure that will judge it. For a number, that is the mean size of a miss. The *median* makes it smallest, so these models aim
# at the median; least squares aims at the mean, and on a skewed target can lose even to a constant. For classes, the error is one
# minus the balanced accuracy ([lab 12](12_classification.ipynb)), so the models weigh the classes equally. Rows in time get a second
# rival that needs no model, which is to repeat the last value seen.

# %%
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestClassifier
from sklearn.linear_model import QuantileRegressor

FIRST_MODELS = {
    "number": {
        "baseline": DummyRegressor(strategy="median"),
        "linear": QuantileRegressor(quantile=0.5, alpha=0.001, solver="highs-ipm"),
        "trees": HistGradientBoostingRegressor(
            loss="absolute_error",
            min_samples_leaf=5,
            learning_rate=0.2,
            max_iter=40,
            random_state=SEED,
        ),
    },
    "class": {
        "baseline": DummyClassifier(),
        "linear": LogisticRegression(class_weight="balanced", max_iter=1000),
        "trees": RandomForestClassifier(
            30, min_samples_leaf=3, class_weight="balanced_subsample", random_state=SEED
        ),
    },
}


# %%
def misses(learners, fit, check, kind):
    """Learn from `fit`, and return each learner's miss on each row of `check`."""
    features, target, truth = fit.iloc[:, :-1], fit.iloc[:, -1], check.iloc[:, -1]
    prepare = labutils.encoder(features)  # fills gaps, scales, and encodes categories
    X = prepare.fit_transform(features).to_numpy()
    X_check = prepare.transform(check.iloc[:, :-1]).to_numpy()

    table = pd.DataFrame(index=check.index)
    for name, learner in learners.items():
        if learner is None or target.nunique() == 1:  # early rows may all be alike
            predicted = target.iloc[-1]
        else:
            predicted = clone(learner).fit(X, target).predict(X_check)
        if kind == "number":
            table[name] = (truth - predicted).abs()
        else:  # weighted so that each class has an equal share in the mean
            share = truth.map(truth.value_counts(normalize=True))
            table[name] = (truth != predicted) / (share * truth.nunique())
    return table


# %%
from tqdm import tqdm

if my_kind:
    my_rivals = ["baseline", "last value"] if my_in_time else ["baseline"]
    my_models = dict.fromkeys(my_rivals) | FIRST_MODELS[my_kind]  # None: the last value
    my_folds = split_by(my_key[my_train.index], my_in_time)
    my_errors = []
    for fit, check in tqdm(my_folds, "Folds", delay=2, leave=False):
        missed = misses(my_models, my_train[fit], my_train[check], my_kind)
        my_errors.append(missed.mean())
    my_errors = pd.DataFrame(my_errors)
    print(labutils.significant(my_errors.agg(["mean", "std"]).T.round(15)).to_string())

    # A hard fold is hard for every model, so we compare them fold by fold.
    my_behind = my_errors.sub(my_errors[my_errors.mean().idxmin()], axis=0)
    my_best = (my_behind.mean() <= my_behind.sem()).idxmax()
    print(f"The simplest within a standard error of the best: {my_best}")

# %% [markdown]
# The table gives each error's mean and standard deviation over the folds. Guessing the median misses a penguin's mass by
# about 660 g, and both models do far better, so the simpler one is chosen. An error near zero is more often
# a leak than a triumph: look for columns that add up to your target. A constant is only the lottery of our story:
# add the rule that people in your field really use.
#
# When you have finished choosing, set `MY_OPEN_TEST = True`. The result needs a spread, and as with our weeks of flights, that
# must come from units that are roughly independent: rows, whole groups, or eight long stretches of time. `labutils.lead` sets the
# gain over the baseline beside what chance allows.

# %%
my_units = my_key[my_test.index]
if my_in_time:
    my_units = np.ceil(8 * my_units.rank(method="first", pct=True))

if not MY_OPEN_TEST:
    print(f"The {len(my_test):,} test rows are still locked.")
elif my_kind:
    my_tested = {name: my_models[name] for name in [*my_rivals, my_best]}
    my_misses = misses(my_tested, my_train, my_test, my_kind)
    # Each unit's total, divided by the usual size of a unit, averages to the error.
    my_by_unit = my_misses.groupby(my_units).sum() / my_units.value_counts().mean()
    my_result = my_by_unit.agg(["mean", "sem"]).T
    print(f"Error on {len(my_test):,} test rows, with its standard error:")
    print(labutils.significant(my_result).to_string())

    my_absent = set(my_train.iloc[:, -1]) - set(my_test.iloc[:, -1])
    if my_kind == "class" and my_absent:
        print(f"Not tested, as no test row has it: {sorted(my_absent)}")
    my_rival = my_result.loc[my_rivals, "mean"].idxmin()
    my_lead = labutils.lead(-my_by_unit[my_best], -my_by_unit[my_rival], folds=False)
    if my_best in my_rivals:
        print("No clear gain: the folds chose no model over a simple guess.")
    elif my_lead.clear:
        print(f"The model beats the {my_rival} ({my_lead}).")
    else:
        print(f"No clear gain over the {my_rival} ({my_lead}).")

# %% [markdown]
# Without a target, the test asks whether each correlation returns, with the same sign, in rows that played no part in finding it.
# Among $n$ independent units, chance gives a correlation a standard deviation of about $1/\sqrt{n}$. We are testing several, and
# so ask for two and a half of those.

# %%
if MY_OPEN_TEST and not my_kind:
    my_result = my_links.assign(test=links(my_test)["correlation"])
    print(labutils.significant(my_result, 2).to_string())
    my_chance = 2.5 / np.sqrt(my_units.nunique())
    my_recurs = my_result["test"] * np.sign(my_result["correlation"]) > my_chance
    if my_in_time:
        print("No verdict: unrelated series often drift together. See lab 27.")
    elif my_recurs.any():
        for a, b in my_result.index[my_recurs]:
            print(f"Confirmed on the test rows: {a} with {b}.")
    else:
        print("No correlation clearly returns in the test rows.")

# %% [markdown] given=["15", "20"]
# ### Outline of your report
#
# Hand in one page, with at most one figure, and a notebook that produces every number on it.
#
# 1. **Recommendation.** The decision, your answer and how sure you are, in three sentences.
# 2. **What you found.** The result beside the baseline, with its spread, in the reader's units.
# 3. **Data and method.** The source, one row, what you removed, how you split, and how many things you tried.
# 4. **Who gains and who loses.** Results by group; consent, privacy and licence.
# 5. **Limits.** Where the result may not hold, and what it must not be used for.
# 6. **Next step.** What evidence would change your answer.
#
# ### Rubric
#
# No points depend on beating the baseline: a well-supported "no" can earn them all. A part that is absent earns none.
#
# | Part | Points | Full marks | Half marks |
# | --- | --- | --- | --- |
# | Question | 10 | Names a decision, a measure and a bar, before any result. | A clear question on which nothing depends. |
# | Cleaning | 15 | Each repair has a reason and a count; features are checked for when they are known. | Sensible repairs, unexplained or uncounted. |
# | Exploration | 10 | A few labelled figures, each leading to a choice. | Correct figures that lead nowhere. |
# | Model or patterns | 15 | A fitting method against a serious baseline, with failed attempts logged. | Only a trivial baseline, or only the winner shown. |
# | Validation | 20 | The split mirrors the use; one test, with a spread. Patterns recur in held-out rows and beat shuffled data. | Held-out rows, but no spread, or time and groups ignored. |
# | Limits and ethics | 15 | Measures who is served worse; states the right to use the data and a use to avoid. | Cautions that would fit any project. |
# | Report | 10 | One page, answer first, claiming no more than was shown. | Accurate, but told as a diary. |
# | Reproducibility | 5 | Runs from the raw file in a fresh kernel, and gives the report's numbers. | Runs after small repairs. |
#
# ### Three projects, if you have no file
#
# Build your table with `labutils.load`, and save it with `to_csv(..., index=False)` if you want to use the starter.
#
# **Prediction: fog in three hours** (`weather`). A duty manager at JFK wants warning of visibility under a mile. Agree on
# the price of a false alarm and of a miss, and beat "it will be as it is now" on the last months of the year. Some hours
# have no row, so three rows later is not always three hours later. Count your evidence in spells of fog, not in hours.
#
# **Discovery: the working lives of aircraft** (`flights`, `planes`; labs [20](20_k_means.ipynb) and [21](21_hierarchical_and_density_clustering.ipynb)). A maintenance firm wants to offer a
# few standard contracts. Describe each aircraft by how often, how far and when it flies, and look for kinds. Do they
# say more than the airline's name does, and do kinds found in the first half of the year return in the second? You see
# only departures from New York, so an idle aircraft may be busy elsewhere.
#
# **Application: a film for two** (`movielens`; [lab 25](25_recommenders.ipynb)). A film club wants a function that takes two members and returns
# five films that neither has seen. Judge it on later ratings, by how the less happy of the two fares, against offering
# every pair the best-loved films. Few members rate films both before and after any one date, and few pairs will both
# have rated your picks, so say how many did. Handle a newcomer, ask what the list reveals to one member about the
# other, and read the data's licence before anyone sells it.
#
# ## Check your understanding
#
# **1. The desk could hire extra staff for days that look bad. Which dead end deserves another visit?**
#
# <details><summary>Answer</summary>
#
# Rain. The new decision compares days, which is just what rain helped with. It needs a new measure and real forecasts,
# since our result used rain that had already fallen.
#
# </details>
#
# **2. A colleague proposes the delay of the aircraft's previous flight as a feature. It validates well on forward folds.
# Should it go in?**
#
# <details><summary>Answer</summary>
#
# Not for a list made the evening before, when that flight has usually not taken off. Forward folds keep later *rows* out
# of training; they do not check when each *column* became known. For a warning an hour ahead, it might be excellent.
#
# </details>
#
# **3. A day's cancelled flights come last in the raw file. You skip the sort, give all flights the same risk, and break
# ties in favour of later rows. What happens?**
#
# <details><summary>Answer</summary>
#
# A model that knows nothing catches the cancellations, and after them the flights that really left last, many because
# they were late. The order of a file can leak as badly as any column.
#
# </details>
#
# **4. Why not get a narrower interval by resampling single flights?**
#
# <details><summary>Answer</summary>
#
# That would treat a storm's two hundred victims as separate pieces of evidence, and break up the days within which lists
# are made. An interval is only useful if what you resample is roughly independent.
#
# </details>
#
# **5. After the test, you reserve five places for Delta, and the autumn gain is still over the bar. May you report it?**
#
# <details><summary>Answer</summary>
#
# Yes, labelled as an idea that came from the test set. It is a new method, shaped by those rows, so they can no longer
# test it. The trial can.
#
# </details>
#
# **6. Your project finds clusters and has no target. What takes the place of the baseline and the test?**
#
# <details><summary>Answer</summary>
#
# The baseline is a grouping that people already have, or what your method finds in shuffled columns. The test is whether
# the same kinds appear in rows that you locked away. An algorithm returns clusters either way, so their existence is no
# evidence.
#
# </details>
#
# ## What to take away
#
# - Fix the decision, the measure, the rival and the bar before you see a result.
# - Ask of each column when it became known, and of each gap why it is there.
# - Validate as the result will be used. Our best-looking attempts were leaks, and a higher AUC made no better list.
# - Report all the evidence, including the period that disagrees and the people who lose.
# - "Not yet, and here is how to find out" is a useful answer.
#
# This lab has no worksheet. Your project takes its place.
#
# ## Further reading
#
# - Martin Zinkevich, *Rules of Machine Learning: Best Practices for ML Engineering* (Google), takes up where this report
#   ends, with a model in daily use. Its first rule is that you may not need one.
# - Margaret Mitchell and others (2019), [Model Cards for Model Reporting](https://arxiv.org/abs/1810.03993), proposes a
#   short document to accompany a model, with its intended use and its results for different groups.
# - scikit-learn's [Common pitfalls and recommended practices](https://scikit-learn.org/stable/common_pitfalls.html) sets
#   wrong and right code side by side. Read it against your notebook before you open the test set.
