# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
# ---

# %% [markdown]
# # 2. Sampling and intervals
#
# How late, on average, did flights from New York arrive in 2013? Two people set out to learn. Ana picks 400 flights by
# lottery and looks each one up. Ben works mornings, and logs every flight due to leave before noon, all year: over
# three hundred times as many. **Whose answer should you believe, and how far off might it be?**
#
# Usually nobody can mark such answers, since the truth is what is missing. Here we hold the whole year's records. We
# can rerun Ana's survey ten thousand times, watch how it errs, and test every formula against what happens.
#
# **You will learn to**
#
# - reason with probabilities, Bayes' rule and expectations;
# - recognise the binomial, normal and t distributions, and read a Q-Q plot;
# - compute a confidence interval, say exactly what it means, and measure whether it keeps its promise;
# - build the bootstrap, for statistics that have no handy formula;
# - tell bias from chance, and reduce chance by stratifying.
#
# **Needs** [lab 01](01_describing_data.ipynb). **Takes** about two hours.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import stats

import labutils
from labutils import plots

plots.use_style()
SEED = 0
rng = np.random.default_rng(SEED)  # the source of every random draw below

# %% [markdown]
# ## A population with nothing hidden
#
# The **population** is all the rows that a question is about, and a **sample** is the part that we get to see. We need
# four columns: the month, the scheduled hour of departure, and the delays in leaving and arriving, in minutes.

# %%
scheduled = labutils.load("flights")[["month", "hour", "dep_delay", "arr_delay"]]
flights = scheduled.dropna()
delays = flights["arr_delay"].to_numpy()
mu, sigma = delays.mean(), delays.std()
print(f"{len(flights):,} flights; {len(scheduled) - len(flights):,} more left out")
print(f"mean {mu:.2f}, median {np.median(delays):.0f}, longest {delays.max():.0f}")
print(f"standard deviation {sigma:.1f}, skewness {stats.skew(delays):.1f}")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Most flights are early, yet the mean is late. A thin tail, which runs far past the edge of this picture, pulls it up."}, "image": {"alt": "Histogram of arrival delays, peaking just below zero with a long right tail. The mean lies to the right of the peak."}}
fig, ax = plt.subplots(figsize=(6.4, 3))
ax.hist(delays, bins=np.arange(-80, 245, 5))
ax.axvline(mu, color="black", linestyle="--", label="population mean")
ax.set(xlabel="arrival delay (minutes)", ylabel="flights")
ax.legend()
plt.show()

# %% [markdown]
# The 9,430 flights with no arrival delay on record, such as cancelled ones, are outside our population, and nothing
# below speaks for them. Greek letters stand for the population: its mean is $\mu = 6.90$ minutes and its standard
# deviation $\sigma = 44.6$. A number computed from a sample is a **statistic**, such as its mean $\bar{x}$ or standard
# deviation $s$. Ana will see only statistics.
#
# ## A probability is a share in the long run
#
# Call a flight **late** if it arrives 15 minutes or more behind time. Draw a flight so that all are equally likely, note
# whether it was late, put it back, and draw again. This is **random sampling with replacement**, which `rng.choice`
# does. Putting back keeps the draws **independent**: none tells you anything about the next.

# %%
late = delays >= 15
draws = rng.choice(late, size=(5, 10_000))  # five separate runs
# cumsum keeps a running total, here of the late flights so far.
running_share = draws.cumsum(axis=1) / np.arange(1, 10_001)
assert np.allclose(running_share[:, -1], late.mean(), atol=0.02)
print(f"share of late flights in the population: {late.mean():.3f}")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Five runs disagree wildly at first and settle on the same share. Each labelled step to the right is ten times the work."}, "image": {"alt": "Five jagged lines of the share late so far, against draws on a logarithmic axis. All close in on about a quarter."}}
fig, ax = plt.subplots(figsize=(6.4, 3))
ax.plot(np.arange(1, 10_001), running_share.T, linewidth=1)
ax.axhline(late.mean(), color="black", linestyle="--", label="population share")
ax.set(xscale="log", xlabel="flights drawn", ylabel="share late so far")
ax.legend()
plt.show()

# %% [markdown]
# The share on which the runs settle is the **probability** $P(\text{late}) = 0.245$, and the settling is the **law of
# large numbers**. Knowing something about the flight changes the share. The **conditional probability**
# $P(A \mid B)$, read "A given B", is the share of $A$ among only the rows where $B$ holds. In code, it is a filter.

# %%
evening = flights["hour"].to_numpy() >= 17
print(f"P(evening)        = {evening.mean():.3f}")
print(f"P(late | evening) = {late[evening].mean():.3f}")
print(f"P(evening | late) = {evening[late].mean():.3f}")

# %% [markdown]
# Of evening flights, 34.5% are late; of late flights, 41.1% were due to leave in the evening. Both count the flights
# that are late *and* in the evening, but they divide by different totals. Since $P(A \text{ and } B)$ equals both
# $P(A \mid B)\,P(B)$ and $P(B \mid A)\,P(A)$, we can turn one into the other. This is **Bayes' rule**:
#
# $$
# P(B \mid A) = \frac{P(A \mid B)\,P(B)}{P(A)} .
# $$
#
# The two directions can be far apart when one event is rare. Try flights that arrive three hours late or more.

# %%
awful = delays >= 180
by_bayes = evening[awful].mean() * awful.mean() / evening.mean()
assert np.isclose(by_bayes, awful[evening].mean())
print(f"P(awful) = {awful.mean():.3f}")
print(f"P(evening | awful) = {evening[awful].mean():.3f}")
print(f"P(awful | evening) = {by_bayes:.3f}")

# %% [markdown]
# About half of the awful flights are evening flights, yet only about one evening flight in fifty is awful.
#
# Suppose that an insurer pays \$20 for a late flight, raised to \$200 for an awful one. What does a policy cost it in
# the long run? The answer is the **expectation** of the payout $V$: each possible value $v$, weighted by its
# probability, $E[V] = \sum_v v\,P(V = v)$.

# %%
# Each flight gets the value of the first mask that holds for it.
payouts = np.select([awful, late], [200, 20], default=0)
simulated = rng.choice(payouts, 100_000).mean()
expected = 200 * awful.mean() + 20 * (late & ~awful).mean()
assert abs(simulated - expected) < 0.4
print(f"mean of simulated payouts {simulated:.2f}, expectation {expected:.2f}")

# %% [markdown]
# No passenger ever receives \$7.04. An expectation is a population's mean, and need not be a value that you expect to
# see. The expectation of one random flight's delay is $\mu$.
#
# ## Counting late flights gives the binomial
#
# You take 20 random flights. How many are late? A **distribution** answers by giving each possible result its
# probability, and we can find it by living through the 20 flights many times.

# %%
late_counts = rng.choice(late, size=(10_000, 20)).sum(axis=1)
# bincount tallies how many 0s, 1s, 2s and so on there are.
seen = np.bincount(late_counts, minlength=21) / len(late_counts)
binomial = stats.binom.pmf(np.arange(21), 20, late.mean())  # P(0), P(1), ..., P(20)
assert np.allclose(seen, binomial, atol=0.02)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The binomial formula predicts the simulation from two numbers: how many flights, and the chance that one is late."}, "image": {"alt": "Bars of simulated counts of late flights peak at four and five. Dots from the binomial formula sit on top of every bar."}}
fig, ax = plt.subplots(figsize=(6.4, 3))
ax.bar(np.arange(21), seen, color=plots.SKY, label="simulation")
ax.plot(binomial, "o", color="black", markersize=4, label="binomial formula")
ax.set(xlabel="late flights out of 20", ylabel="probability", xticks=range(0, 21, 2))
ax.legend()
plt.show()

# %% [markdown]
# Probabilities of independent events multiply. So if each of $n$ flights is late with probability $p$, one particular
# pattern with $m$ late flights has probability $p^m (1-p)^{n-m}$. There are $\binom{n}{m}$, "n choose m", such patterns,
# which gives the **binomial distribution**, with expectation $np$:
#
# $$
# P(m \text{ late}) = \binom{n}{m}\, p^m (1-p)^{n-m} .
# $$
#
# It would not describe 20 flights on the same day, when one storm can delay them all.
#
# ## A sample's mean has a distribution of its own
#
# Here is Ana's survey, and then 10,000 surveys that she might have drawn instead, one to a row, at each of five sizes.

# %%
ana = rng.choice(delays, 400)
print(f"Ana's mean {ana.mean():.2f}, standard deviation {ana.std(ddof=1):.1f}")

surveys = {n: rng.choice(delays, size=(10_000, n)) for n in [5, 25, 100, 400, 1600]}
means = pd.DataFrame({n: samples.mean(axis=1) for n, samples in surveys.items()})
scatter = pd.DataFrame({"mean of the means": means.mean(), "their std": means.std()})
scatter["σ / √n"] = sigma / np.sqrt(scatter.index)
assert np.allclose(scatter["their std"], scatter["σ / √n"], rtol=0.06)
assert np.allclose(scatter["mean of the means"], mu, atol=0.8)
scatter.rename_axis("n").round(1)

# %% [markdown]
# The way a statistic varies from sample to sample is its **sampling distribution**. At every size the means centre on
# $\mu$: the method is **unbiased**. Their standard deviation, called the **standard error**, halves whenever the sample
# grows fourfold. Variances of independent draws add, so a sum of $n$ has variance $n\sigma^2$ and standard deviation
# $\sigma\sqrt{n}$. Dividing the sum by $n$ leaves
#
# $$
# \text{standard error of } \bar{x} = \frac{\sigma}{\sqrt{n}} .
# $$
#
# Flights differ from one another by $\sigma = 44.6$ minutes, however many you look at. Means of 400 scatter by 2.2. The
# size of the population is not in the formula at all. The *shape* changes with $n$ too.

# %% tags=["hide-input"] mystnb={"figure": {"caption": "As samples grow, their means lose the population's skew and approach the black normal curve. The horizontal scale shrinks from panel to panel."}, "image": {"alt": "Histograms of means of 5, 25 and 400 flights under normal curves. The first is lopsided, the second less so, and the third fits closely."}}
fig, axes = plt.subplots(1, 3, figsize=(7, 2.8))
for ax, n in zip(axes, [5, 25, 400], strict=True):
    grid = mu + sigma / np.sqrt(n) * np.linspace(-4, 5, 46)
    ax.hist(means[n], bins=grid, density=True, color=plots.SKY)
    ax.plot(grid, stats.norm.pdf(grid, mu, sigma / np.sqrt(n)), color="black")
    ax.set(title=f"n = {n}", yticks=[])
axes[0].set_ylabel("density of surveys")
fig.supxlabel("mean delay in the sample (minutes)", fontsize="medium")
plt.show()

# %% [markdown] given=["1.96"]
# The bell is the **normal distribution**. Its height is a **density**, which means that areas under it are
# probabilities. It is fixed by its mean and standard deviation: 95% of the area lies within 1.96 standard deviations of
# the mean. The **central limit theorem** says that means of independent draws from any one population with a finite
# variance approach this shape as $n$ grows. The delays themselves stay as skewed as ever.
#
# Histograms hide the tails. A **Q-Q plot** shows them by plotting each quantile of the data against the same quantile
# of the **standard normal**, which has mean 0 and standard deviation 1. Normal data give a straight line. In SciPy, `ppf`
# returns a distribution's quantiles.

# %% mystnb={"figure": {"caption": "Points that bend upwards at both ends mean right skew: the high values are further out than a normal's, and the low ones less far."}, "image": {"alt": "Three Q-Q plots. Means of 5 curve strongly away from the diagonal, means of 25 less, and means of 400 almost follow it."}}
levels = np.arange(0.0025, 1, 0.005)
fig, axes = plt.subplots(1, 3, figsize=(7, 2.9), sharey=True)
for ax, n in zip(axes, [5, 25, 400], strict=True):
    errors = (means[n] - mu) / (sigma / np.sqrt(n))
    ax.plot(stats.norm.ppf(levels), np.quantile(errors, levels), ".")
    ax.axline((0, 0), slope=1, color="black", linewidth=1)
    ax.set(title=f"n = {n}", xlabel="normal quantile")
axes[0].set_ylabel("error (standard errors)")
plt.show()

# %%
assert means[5].skew() > means[25].skew() > means[400].skew() > 0
within = (means[400] - mu).abs() < 1.96 * sigma / np.sqrt(400)
assert abs(within.mean() - 0.95) < 0.01
print(f"{within.mean():.1%} of the means of 400 are within 1.96 standard errors of μ")

# %% [markdown]
# ## From one sample to an interval
#
# That last line can be read backwards. Whenever $\bar{x}$ is within 1.96 standard errors of $\mu$, then $\mu$ is within
# 1.96 standard errors of $\bar{x}$. So if Ana reaches out that far on each side of her mean, she is following a recipe
# that catches $\mu$ about 95% of the time.
#
# But she does not know $\sigma$, and must use her sample's $s$, computed with $n - 1$. To see the price of that alone,
# take tiny samples from a perfectly normal population, and measure each error in *estimated* standard errors.

# %%
tiny = rng.normal(mu, sigma, size=(100_000, 5))
t_values = (tiny.mean(axis=1) - mu) / (tiny.std(axis=1, ddof=1) / np.sqrt(5))
needed = np.quantile(np.abs(t_values), 0.95)
assert abs(needed - stats.t.ppf(0.975, df=4)) < 0.06
print(f"a reach of 1.96 catches {np.mean(np.abs(t_values) < 1.96):.0%}")
print(f"to catch 95% takes {needed:.2f}")
print(f"t distribution: {stats.t.ppf(0.975, df=4):.2f} for n = 5", end=", ")
print(f"{stats.t.ppf(0.975, df=399):.2f} for n = 400")

# %% [markdown]
# A small sample's $s$ is often too small, so the reach must be longer. These ratios follow the **t distribution**, a
# bell with heavier tails than the normal. It has one setting, the **degrees of freedom**, here $n - 1$, and becomes the
# normal as they grow. The 95% **confidence interval** for a mean is
#
# $$
# \bar{x} \pm t^{*} \frac{s}{\sqrt{n}} ,
# $$
#
# where $t^{*}$ is the 0.975 quantile of that distribution, which leaves an equal share outside in each tail. The part
# after $\pm$ is the **margin of error**.


# %%
def t_interval(sample, level=0.95):
    """Low and high limits for the mean; a 2-D array gives a pair for each row."""
    sample = np.asarray(sample)
    n = sample.shape[-1]  # -1 is the last axis
    standard_error = sample.std(axis=-1, ddof=1) / np.sqrt(n)
    margin = stats.t.ppf((1 + level) / 2, df=n - 1) * standard_error
    return sample.mean(axis=-1) - margin, sample.mean(axis=-1) + margin


# %% [markdown] given=["1908", "1.58", "1.23", "2.262", "0.88"]
# The distribution comes from a paper of 1908 signed "Student", which reports the extra hours that ten patients slept on
# one drug compared with another. Their mean is 1.58 and $s = 1.23$. With nine degrees of freedom $t^{*} = 2.262$, so the
# margin is $2.262 \times 1.23 / \sqrt{10} = 0.88$ hours. R's `t.test` gives 0.70 to 2.46 for these figures.

# %%
from statsmodels.stats.weightstats import DescrStatsW

extra_sleep = [1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4]
assert np.allclose(t_interval(extra_sleep), [0.7001142, 2.4598858])
print("extra sleep: {:.2f} to {:.2f} hours".format(*t_interval(extra_sleep)))

ana_low, ana_high = t_interval(ana)
assert np.allclose([ana_low, ana_high], DescrStatsW(ana).tconfint_mean(alpha=0.05))
print(f"Ana's mean delay: {ana_low:.1f} to {ana_high:.1f} minutes")

# %% [markdown]
# ## The 95% belongs to the recipe
#
# Ana has one interval, and no way to tell whether it caught $\mu$. We can draw others that she might have had.

# %%
lows, highs = t_interval(surveys[400])
caught = (lows <= mu) & (mu <= highs)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "A hundred surveys of 400 flights. The truth stays put and the intervals move. Nobody holding a red one would know it."}, "image": {"alt": "A hundred vertical intervals of differing position and length. Most cross the horizontal line of the population mean; a few thick red ones miss it."}}
fig, ax = plt.subplots(figsize=(6.8, 3.4))
for hit, colour, width in [(True, plots.SKY, 1.5), (False, plots.RED, 3)]:
    rows = np.flatnonzero(caught[:100] == hit)
    label = f"{len(rows)} {'catch' if hit else 'miss'} it"
    ax.vlines(rows + 1, lows[rows], highs[rows], colour, linewidth=width, label=label)
ax.axhline(mu, color="black", linestyle="--", label="population mean")
ax.set(xlabel="survey", ylabel="mean delay (minutes)")
fig.legend(loc="outside upper center", ncols=3, frameon=False)
plt.show()

# %% [markdown]
# > **What a 95% confidence interval means.** It was made by a procedure which, over repeated random samples, gives
# > intervals that contain the population's value 95% of the time, if the procedure's assumptions hold.
#
# The share that really do is the procedure's **coverage**. It does not promise exactly five misses in each hundred,
# since that count is itself binomial. With all 10,000 surveys we can measure it, and test two other tempting readings.

# %%
flight = rng.choice(delays, 10_000)
holds_flight = (lows <= flight) & (flight <= highs)
next_mean = np.roll(means[400], -1)  # pairs each survey with the one after it
holds_next = (lows <= next_mean) & (next_mean <= highs)
assert holds_flight.mean() < 0.15 and 0.8 < holds_next.mean() < 0.86 < caught.mean()
print(f"intervals that hold the population mean:    {caught.mean():.1%}")
print(f"intervals that hold one random flight:      {holds_flight.mean():.1%}")
print(f"intervals that hold the next survey's mean: {holds_next.mean():.1%}")

# %% [markdown]
# So here is what Ana's interval does **not** mean.
#
# - *"95% of flights have a delay in this range."* Only about one in ten does. The interval is about the mean.
# - *"95% of repeat surveys will have their mean in this range."* On average about five in six do, because the new
#   survey errs as well as the old.
# - *"There is a 95% probability that $\mu$ is between these two numbers."* Our probabilities are long-run shares, and
#   once the sample is drawn nothing is left to vary: $\mu$ is in her interval or it is not. A probability for $\mu$
#   itself would need Bayes' rule, and a statement of what was believed beforehand.
# - *"The margin allows for everything that could be wrong."* It allows for the luck of the draw, and nothing else.
#
# Even the 95% is a claim to be checked. It is exact for a normal population, and ours is far from one.

# %%
coverage = pd.DataFrame(columns=["too low", "catches μ", "too high"], dtype=float)
for n, samples in surveys.items():
    low, high = t_interval(samples)
    below, above = np.mean(high < mu), np.mean(low > mu)
    coverage.loc[n] = [100 * below, 100 * (1 - below - above), 100 * above]
assert coverage.loc[25, "catches μ"] < 92 and coverage.loc[400, "catches μ"] > 93
assert (coverage["too low"] > coverage["too high"]).all()
coverage.rename_axis(index="n", columns="% of intervals").round(1)

# %% [markdown]
# With 25 flights the "95%" interval misses about one time in ten, and nearly always by being too low. A small sample
# often has none of the rare long delays, which lowers $\bar{x}$ and shrinks $s$ together: the interval is narrow just
# when it is too low. The folk rule that thirty rows are enough fails here. With this much skew it takes hundreds, and
# even then the misses are lopsided.
#
# Rare events do the same to a proportion $\hat{p}$, the share seen in a sample. The usual interval is
# $\hat{p} \pm 1.96\sqrt{\hat{p}(1-\hat{p})/n}$. **Wilson's interval** instead keeps every $p$ from which the observed
# share would be within 1.96 standard errors, computing the standard error from that $p$. Try both on awful flights.

# %%
from statsmodels.stats.proportion import proportion_confint

awful_counts = (surveys[100] >= 180).sum(axis=1)
print(f"{np.mean(awful_counts == 0):.0%} of surveys of 100 see no awful flight")
for method, least, most in [("normal", 0.65, 0.75), ("wilson", 0.95, 0.98)]:
    low, high = proportion_confint(awful_counts, 100, method=method)
    covered = np.mean((low <= awful.mean()) & (awful.mean() <= high))
    assert least < covered < most
    none_seen = proportion_confint(0, 100, method=method)[1]
    print(f"{method}: coverage {covered:.0%}; with none seen, 0 to {none_seen:.3f}")

# %% [markdown]
# Having seen no awful flight, the usual formula declares them impossible. It is the default in statsmodels, so ask for
# `method="wilson"`.
#
# ## The bootstrap lets the sample play the population
#
# A traveller with a connection cares less about the mean than about a bad day: the 90th percentile of delay. We have no
# $\sigma/\sqrt{n}$ for that. We could find its sampling distribution by drawing new surveys, but Ana has no population
# to draw from. The **bootstrap** uses the best likeness that she has, her own sample.
#
# 1. Draw $n$ values from the sample, with replacement. From (2, 5, 9) you might get (9, 2, 9).
# 2. Compute the statistic on this **resample**, and repeat many times.
# 3. The standard deviation of the results estimates the standard error. Their middle 95% is the **percentile interval**.


# %%
def bootstrap(sample, statistic, rng, resamples=2000):
    """The statistic of each resample. `statistic` must accept `axis`."""
    return statistic(rng.choice(sample, size=(resamples, len(sample))), axis=1)


def percentile_interval(estimates, level=0.95):
    return np.quantile(estimates, [(1 - level) / 2, (1 + level) / 2])


def bad_day(values, axis=None):
    return np.quantile(values, 0.9, axis=axis)


# %% [markdown]
# Given generators that start alike, SciPy draws the same resamples as we do, so the limits should agree exactly.

# %%
estimates = bootstrap(ana, bad_day, np.random.default_rng(SEED + 1))
settings = {"n_resamples": 2000, "rng": np.random.default_rng(SEED + 1)}
library = stats.bootstrap([ana], bad_day, method="percentile", **settings)
assert np.allclose(percentile_interval(estimates), library.confidence_interval)
print(f"90th percentile: population {bad_day(delays):.0f}, Ana {bad_day(ana):.0f}")
print("Ana's interval: {:.0f} to {:.0f}".format(*percentile_interval(estimates)))

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Above, what only we can see. Below, Ana's imitation of it. It gathers round her estimate, not round the truth; what it offers is a rough measure of the spread."}, "image": {"alt": "Two histograms of the 90th percentile on one axis. New surveys give a smooth hump round the population's value. Resamples give a lumpier one of broadly similar width round Ana's value."}}
fig, axes = plt.subplots(2, 1, figsize=(6.4, 4), sharex=True)
panels = [
    ("new surveys", bad_day(surveys[400][:2000], axis=1), plots.SKY),
    ("resamples", estimates, plots.ORANGE),
]
for ax, (name, values, colour) in zip(axes, panels, strict=True):
    ax.hist(values, bins=np.arange(20, 102, 2), color=colour)
    ax.axvline(bad_day(delays), color="black", linestyle="--", label="population")
    ax.set(ylabel=name, title=f"standard deviation {values.std():.1f} minutes")
axes[1].axvline(bad_day(ana), color=plots.BLUE, label="Ana's sample")
axes[1].set_xlabel("90th percentile of delay (minutes)")
axes[1].legend()
plt.show()

# %% [markdown]
# The lower histogram is lumpy because resamples can only reuse Ana's few long delays. One picture cannot show that a
# recipe works, so we measure coverage again, by bootstrapping each of many surveys.


# %%
def bootstrap_coverage(samples, statistic, truth):
    limits = [percentile_interval(bootstrap(s, statistic, rng, 500)) for s in samples]
    return np.mean([low <= truth <= high for low, high in limits])


large = bootstrap_coverage(surveys[400][:300], bad_day, bad_day(delays))
small = bootstrap_coverage(surveys[25][:2000], np.mean, mu)
assert large > 0.9 > small
for name, p, runs in [
    ("90th percentile of 400", large, 300),
    ("mean of 25", small, 2000),
]:
    print(f"{name}: coverage {p:.0%} ± {1.96 * np.sqrt(p * (1 - p) / runs):.0%}")

# %% [markdown]
# A simulation is itself a sample, hence the margins. With 400 flights the bootstrap comes close to its promise, with no
# formula from us. With 25 it falls short, as the t interval did: resampling cannot supply long delays that the sample
# never saw. SciPy's default method, BCa (bias-corrected and accelerated), adjusts the percentiles for skew, but it too
# has only the sample to go on.
#
# ## The mistake: trusting a sample for its size
#
# Now for Ben's morning log. Beside it goes a shortcut that every analyst has taken, the first rows of a large file.

# %%
samples_on_offer = {
    "Ana: random": ana,
    "Ben: mornings": delays[flights["hour"] < 12],
    "top of the file": delays[:50_000],
}
answers = pd.DataFrame(
    [(len(s), s.mean(), *t_interval(s)) for s in samples_on_offer.values()],
    index=list(samples_on_offer),
    columns=["n", "mean", "low", "high"],
)
assert (answers["high"].iloc[1:] < mu - 3).all()
print("months at the top of the file:", flights["month"].head(50_000).unique())
answers.round(1)

# %% [markdown]
# Ben reports that flights arrive *early* on average, with a margin of a fraction of a minute. His arithmetic is right, but
# delays build up through the day, and he never sees an evening. The top of the file holds only January and
# October, and its narrow interval misses too. An error that comes from how rows are chosen, and does not average out, is **bias**.
#
# To price it, draw ever larger samples from all flights and from mornings only, and take the **root mean squared
# error**: square each survey's distance from $\mu$, average, and take the root.

# %%
mornings = samples_on_offer["Ben: mornings"]
squared = {}
for n in surveys:
    biased = rng.choice(mornings, size=(2000, n)).mean(axis=1)
    squared[n] = [np.mean((means[n] - mu) ** 2), np.mean((biased - mu) ** 2)]
typical_error = pd.DataFrame(squared, index=["all flights", "mornings only"]).T ** 0.5

bias = mornings.mean() - mu
assert typical_error.loc[100, "all flights"] < abs(bias)
print(f"Ben's bias is {bias:.1f} minutes,", end=" ")
print(f"the standard error of {(sigma / bias) ** 2:.0f} random flights")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "More rows remove chance and leave bias. The morning sample stops improving almost at once."}, "image": {"alt": "Error against sample size on logarithmic axes. The line for random samples of all flights falls steadily. The line for mornings flattens on to the level of Ben's bias."}}
fig, ax = plt.subplots(figsize=(6.4, 3.3))
for name, style in zip(typical_error, ["o-", "s-"], strict=True):
    ax.loglog(typical_error[name], style, label=f"drawn from {name}")
ax.axhline(abs(bias), color="black", linestyle=":", label="Ben's whole log")
ax.set_xticks(list(surveys), labels=list(surveys))
ax.set_yticks([1, 2, 5, 10, 20], labels=[1, 2, 5, 10, 20])
ax.minorticks_off()
ax.set(xlabel="flights in the sample", ylabel="root mean squared\nerror (minutes)")
ax.legend()
plt.show()

# %% [markdown]
# The curves obey $\text{error}^2 = \text{bias}^2 + \text{standard error}^2$, and $n$ shrinks only the second term.
# Ben's 128,586 flights are worth about 26 drawn by lottery. They are worse, in fact, since those 26 would have come
# with a wide interval to warn him. **Believe Ana**, give or take her margin of about four minutes, which a few surveys
# in a hundred will exceed.
#
# Bootstrapping Ben's log would only resample mornings. The repair is to give every flight a known chance of being
# chosen, as `flights.sample(400)` does, or to claim no more than he measured: the mean delay of morning flights.
#
# ## Stratifying gets more from the same 400
#
# Ana can improve on a plain lottery. In **stratified sampling** she splits the population into groups, or **strata**,
# whose shares $W_h$ she knows, and draws at random within each group $h$. Her estimate is $\sum_h W_h \bar{x}_h$, the
# groups' sample means weighted by their shares. Luck can no longer hand her too many flights of one kind.


# %%
def stratified_means(values, strata, n, rng, repeats=10_000):
    """Estimates from many surveys that share n draws among strata by their size."""
    estimates = np.zeros(repeats)
    for _, group in pd.Series(values).groupby(np.asarray(strata)):
        share = len(group) / len(values)
        drawn = rng.choice(group, size=(repeats, max(1, round(share * n))))
        estimates += share * drawn.mean(axis=1)
    return estimates


# %% [markdown]
# She could stratify by month. Or suppose that the airports publish how late each flight *left*, and only arrivals have
# to be looked up. Then she can use three strata: left on time, left late, and left an hour late or more.

# %%
# 0 for under 15 minutes, 1 for under 60, and 2 for the rest.
departure = np.digitize(flights["dep_delay"], [15, 60])
designs = pd.DataFrame(
    {
        "plain lottery": means[400],
        "by month": stratified_means(delays, flights["month"], 400, rng),
        "by departure delay": stratified_means(delays, departure, 400, rng),
    }
)
gain = designs.std() / designs["plain lottery"].std()
assert np.allclose(designs.mean(), mu, atol=0.2)
assert gain["by month"] > 0.93 and gain["by departure delay"] < 0.67
designs.agg(["mean", "std"]).T.rename(columns={"std": "standard error"}).round(1)

# %% [markdown]
# All three are unbiased. Stratifying removes the variation *between* strata and leaves that *within* them. Every month
# has punctual flights and awful ones, so months gain next to nothing. Departure delay says much about arrival delay, and
# cuts the standard error by over a third, which a plain lottery would need over twice the flights to match. Ben, we can
# now say, sampled one stratum and skipped the others. No weighting can fill a stratum that is empty.
#
# ## Which interval, and at what cost
#
# For a mean, use the t interval, and distrust it when the sample is small and skewed. For a proportion, use Wilson's.
# Both take one pass over the data. For a median, a percentile or a correlation, use the bootstrap, which repeats the
# computation for every resample; SciPy's `batch` argument limits how many it holds in memory. All three, as used here,
# assume independent rows drawn at random. Hours from one day, or visits by one patient, are not independent, and
# treating them so usually makes an interval too narrow.
#
# ## On your own data
#
# What do your rows say about the population behind them? First decide what population they are a random sample *of*. No
# code can check that, and Ben's intervals looked as good as Ana's. Then name a file.

# %% tags=["own-data"]
MY_FILE = labutils.data_path("diabetes")  # or "my_table.csv"
MY_OPTIONS = {}  # how to read it, such as {"missing": ["-999"]}
MY_COLUMN = None  # a column to look at closely; None takes the most skewed
MY_LEAVE_OUT = []
MY_TREAT_AS = {}  # such as {"ward": "category"}, for labels that are numbers
MY_IN_ORDER = None  # True if the rows run from earlier to later; None guesses

# %%
labutils.start_afresh(globals(), MY_FILE)  # forgets every my_ variable
my_features, _ = labutils.usable(
    labutils.read_table(MY_FILE, **MY_OPTIONS),
    leave_out=MY_LEAVE_OUT,
    treat_as=MY_TREAT_AS,
    keep_text=True,
    keep_gaps=True,
    max_rows=100_000,
    seed=SEED,
)

# %% [markdown]
# An amount gets a t interval for its mean. Categories have no mean, and a column with only two values is better read as
# two categories, so there we give Wilson's interval for the share of each of the commonest values. Gaps are left out of
# their own column alone.

# %%
my_amounts, my_rows = [], {}
for name, column in my_features.items():
    known = column.dropna()
    n = len(known)
    if pd.api.types.is_numeric_dtype(known) and known.nunique() > 2:
        my_amounts.append(name)
        my_rows[f"mean of {name}"] = [n, known.mean(), *t_interval(known)]
    else:
        for value, count in known.value_counts().head(5).items():
            limits = proportion_confint(count, n, method="wilson")
            shown = labutils.significant(value, 6)  # 1.0 as 1
            my_rows[f"share of {name} = {shown}"] = [n, count / n, *limits]

my_intervals = pd.DataFrame(my_rows, index=["n", "estimate", "low", "high"]).T
print(labutils.significant(my_intervals, 4).to_string())

# %% [markdown]
# Do these intervals keep their promise? We cannot rerun your survey, but we can rehearse it: let your sample play the
# population, draw 2,000 surveys from it, and count how often the t interval catches its mean. The most skewed column is
# the hardest case. We bootstrap its median and 90th percentile as well.

# %%
from tqdm import trange  # like range, with a progress bar if the loop is slow


def rehearse(values, rng):
    """Return the t interval's coverage, and bootstrap limits for two quantiles."""
    caught, medians, bad_days = [], [], []
    for _ in trange(40, delay=3, leave=False):  # 50 surveys at a time, to save memory
        low, high = t_interval(rng.choice(values, size=(50, len(values))))
        caught.extend((low <= values.mean()) & (values.mean() <= high))
        medians.extend(bootstrap(values, np.median, rng, 50))
        bad_days.extend(bootstrap(values, bad_day, rng, 50))
    return np.mean(caught), percentile_interval(medians), percentile_interval(bad_days)


def span(low, high):
    return f"{labutils.significant(low, 4)} to {labutils.significant(high, 4)}"


# %%
from labutils.features import find_column  # forgives capitals and spaces

if MY_COLUMN is not None:
    my_name = find_column(my_amounts, MY_COLUMN, "column of amounts")
elif my_amounts:
    my_name = my_features[my_amounts].skew().abs().idxmax()
else:
    my_name = None
    print("There are only shares, and Wilson's interval needs no rehearsal.")

# %%
if my_name is not None:
    my_column = my_features[my_name].dropna()
    my_in_order = labutils.in_sequence(my_column.to_frame(), known=MY_IN_ORDER)
    my_values, my_rng = my_column.to_numpy(), np.random.default_rng(SEED)
    my_coverage, my_median, my_bad_day = rehearse(my_values, my_rng)

    print(f"{my_name} runs from {span(my_values.min(), my_values.max())}.")
    print(f"95% interval for the median: {span(*my_median)}.")
    print(f"95% interval for the 90th percentile: {span(*my_bad_day)}.")
    print(
        f"In rehearsal, the t interval caught the mean {my_coverage:.1%} of the time."
    )
    if my_in_order:
        print("Do not quote these intervals: the rows are not independent draws.")
    elif my_coverage < 0.93:
        print("Do not quote the mean's interval: too few rows for such a shape.")
        print("Check that the extremes are real, or report the median.")
    else:
        print(f"You may quote {span(*t_interval(my_values))} for the mean, at 95%.")

# %%
for name in my_amounts:
    known = my_features[name].dropna()
    too_few = len(known) < 25 * known.skew() ** 2  # a rule of thumb
    if too_few and name != my_name:
        print(f"Doubt the mean of {name}, which is very skewed for so few rows.")
        print(f"  It runs from {span(known.min(), known.max())}.", end=" ")
        print(f"To rehearse it: MY_COLUMN = {name!r}")

# %% [markdown]
# With hundreds of patients and mild skew, the rehearsal comes close to 95%. A good figure is no guarantee, since it knows
# nothing of a tail that you have not sampled, or of rows that share a patient. With few distinct values, a quantile's
# interval can collapse to a point; make that column a `"category"` in `MY_TREAT_AS`, and report its shares instead.
#
# Each line of the table has its own 95%, so in twenty lines expect one miss. And if a column's `n` is well below the
# others', ask who left it empty: its interval speaks only for people like those who answered.
#
# ## Check your understanding
#
# **1. Twenty teams each draw a random sample and publish a sound 95% interval. How surprised should you be if at least one misses?**
#
# <details><summary>Answer</summary>
#
# Not at all. The number of misses is binomial with expectation one. All twenty succeed with probability
# $0.95^{20}$, little more than a third. [Lab 03](03_hypothesis_testing.ipynb) shows the harm done when only the surprising team gets published.
#
# </details>
#
# **2. Ana repeats her survey for a country with ten times the flights and the same spread of delays. How many must she draw for the same margin?**
#
# <details><summary>Answer</summary>
#
# Still 400. The standard error depends on $\sigma$ and $n$ alone. The population's size matters only when you draw a
# sizeable part of it without replacement, and then the error is smaller than the formula says.
#
# </details>
#
# **3. Ben says: "With so many rows, the central limit theorem guarantees my answer." What does it guarantee?**
#
# <details><summary>Answer</summary>
#
# That means of random samples are nearly normal around the mean of *the population that they were drawn from*. His is
# the morning flights. The theorem cannot know which population he meant.
#
# </details>
#
# **4. Will a hundred times as many resamples narrow Ana's bootstrap interval?**
#
# <details><summary>Answer</summary>
#
# No. Its limits will wobble less from run to run, but its width reflects her 400 flights. More resamples describe that
# uncertainty more exactly, and only more flights reduce it.
#
# </details>
#
# **5. Ana bootstraps the longest delay. How often will her interval contain the year's longest?**
#
# <details><summary>Answer</summary>
#
# Almost never. No resample can exceed her own maximum, so she would need to have drawn the year's worst flight. The
# bootstrap fails for a statistic that hangs on the few most extreme rows.
#
# </details>
#
# **6. An airline starts cancelling every flight that looks likely to be three hours late. What happens to Ana's estimate, and does her interval warn her?**
#
# <details><summary>Answer</summary>
#
# Her mean falls and her interval narrows, because the tail has left our population of flights that arrived. The interval
# is still sound for that population, while passengers may be worse off. She should report cancellations beside it.
#
# </details>
#
# ## What to take away
#
# - $P(A \mid B)$ is not $P(B \mid A)$. Bayes' rule connects them through how common each event is.
# - A random sample's mean errs by about $\sigma/\sqrt{n}$. Half the error costs four times the rows.
# - "95%" is the long-run success rate of a procedure. Skew and rare events can lower it, and simulation shows by how much.
# - The bootstrap measures chance error for many statistics, but knows only what the sample knows.
# - None of these intervals allows for bias. Ask how the rows were chosen before you ask how many there are.
#
# In the [worksheet](worksheets/02_sampling_and_intervals.ipynb) you overbook a ferry, mend a simulation that is too good
# to be true, and decide from a lopsided survey whether a bicycle scheme has met its target.
#
# ## Further reading
#
# - Hesterberg (2015), [What Teachers Should Know about the Bootstrap](https://research.google/pubs/pub44859/), *The
#   American Statistician* 69, 371–386: why percentile intervals fall short in small samples, and what does better.
# - SciPy, [`scipy.stats.bootstrap`](https://docs.scipy.org/doc/scipy/reference/generated/scipy.stats.bootstrap.html):
#   the BCa method, paired samples and one-sided intervals.
# - statsmodels, [`proportion_confint`](https://www.statsmodels.org/stable/generated/statsmodels.stats.proportion.proportion_confint.html):
#   other intervals for a proportion, including one whose coverage never falls below its promise.
