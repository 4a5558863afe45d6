# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
# ---

# %% [markdown] given=["1970"]
# # 3. Hypothesis testing
#
# In the 1970s the RAND Corporation assigned American families to health insurance plans
# at random. Some got their care free, and others paid as much as 95% of each bill, up to
# a yearly cap. **Do people see a doctor less often when they have to pay?**
#
# The groups' averages will differ, but so would those of any two groups of families. A
# **hypothesis test** asks whether a difference is larger than chance tends to produce. We
# will build one by shuffling penguins, and then take it to the RAND data, where it can
# be made to find an effect of nothing at all, in two quite different ways.
#
# **You will learn to**
#
# - build a permutation test, and say exactly what its p-value means;
# - choose among t, rank, proportion, chi-square and ANOVA tests;
# - report the size of an effect, and plan a study that can detect it;
# - notice when rows are not independent;
# - correct for many tests, by Holm's method or Benjamini and Hochberg's.
#
# **Needs** [lab 01](01_describing_data.ipynb) and [lab 02](02_sampling_and_intervals.ipynb).
# **Takes** about two hours.

# %%
from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import stats

import labutils
from labutils import plots

plots.use_style()
SEED = 0
ALPHA = 0.05
rng = np.random.default_rng(SEED)

# %% [markdown]
# ## If the labels mean nothing, shuffle them
#
# Are female Chinstrap and Adelie penguins equally heavy? Start with the first three of
# each in the table. (`query` is a mask written as text.)

# %%
females = labutils.load("penguins").query("sex == 'female'")
chinstrap = females.query("species == 'Chinstrap'")["body_mass_g"].to_numpy()
adelie = females.query("species == 'Adelie'")["body_mass_g"].to_numpy()


def gap(first, second, axis=-1):
    return np.asarray(first).mean(axis) - np.asarray(second).mean(axis)


print("Chinstrap", chinstrap[:3], " Adelie", adelie[:3])
print(f"gap between the means: {gap(chinstrap[:3], adelie[:3]):.0f} g")

# %% [markdown]
# The Chinstraps lead by 158 g. A sceptic replies that species has nothing to do with
# mass: all six birds come from one distribution. That is the **null hypothesis**, and it
# is useful because it is definite enough to simulate. If it is true, the labels are
# mere stickers, and any three of the birds might as well have worn "Chinstrap". There
# are 20 ways to choose them, so we can see every gap that might have been.

# %%
six = np.concatenate([chinstrap[:3], adelie[:3]])
all_gaps = np.array(
    [
        gap(six[list(three)], np.delete(six, three))
        for three in combinations(range(6), 3)
    ]
)
as_large = np.abs(all_gaps) >= gap(six[:3], six[3:]) - 1e-9  # allow for rounding
print(np.sort(all_gaps).round().astype(int))
print(f"{as_large.sum()} of {len(all_gaps)} are as far from zero: {as_large.mean()}")

# %% [markdown]
# Half of them are at least as far from zero as the real one. That share, 0.5, is the
# **p-value**, and the number that we recomputed each time, the gap, is the **test
# statistic**. We count both directions because heavier Adelies would have interested us
# just as much. This makes the test **two-sided**. Every test in this lesson looks for a
# difference in either direction.
#
# The full groups have far too many relabellings to list, so a **permutation test** draws
# some at random. The real labelling counts as one more, which is why 1 is added to the
# top and the bottom of the fraction: a few thousand shuffles can never justify a p-value
# of zero.


# %%
def shuffled_gaps(first, second, rng, repeats):
    copies = np.tile(np.concatenate([first, second]), (repeats, 1))
    shuffled = rng.permuted(copies, axis=1)  # each row is shuffled on its own
    return gap(shuffled[:, : len(first)], shuffled[:, len(first) :])


def permutation_p(first, second, rng, repeats=9999):
    by_chance = shuffled_gaps(first, second, rng, repeats)
    as_large = np.abs(by_chance) >= abs(gap(first, second)) * (1 - 1e-9)
    return (1 + as_large.sum()) / (1 + repeats)


# %%
def scipy_p(first, second):
    return stats.permutation_test(
        (first, second),
        lambda a, b, axis: np.abs(gap(a, b, axis)),
        alternative="greater",  # a large absolute gap, so both directions count
        rng=rng,
    ).pvalue


ours, theirs = permutation_p(chinstrap, adelie, rng), scipy_p(chinstrap, adelie)
assert np.isclose(scipy_p(six[:3], six[3:]), as_large.mean())  # SciPy lists all 20
assert abs(ours - theirs) < 0.005 and ours < 0.02  # each drew its own shuffles
print(f"{len(chinstrap)} and {len(adelie)} birds, gap {gap(chinstrap, adelie):.0f} g")
print(f"our p = {ours:.3f}, SciPy's p = {theirs:.3f}")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The same gap, judged twice. The p-value is the share of relabellings that fall on or beyond the dashed lines."}, "image": {"alt": "With six birds the relabelled gaps are widely spread and half lie beyond the observed gap. With all the birds they form a narrow bell, and only its thin tails lie beyond it."}}
fig, axes = plt.subplots(2, sharex=True, figsize=(6.4, 4.4))
panels = [
    ("Six birds: every relabelling", all_gaps, gap(six[:3], six[3:])),
    (
        "All the birds: random shuffles",
        shuffled_gaps(chinstrap, adelie, rng, 9999),
        gap(chinstrap, adelie),
    ),
]
for ax, (title, gaps, seen) in zip(axes, panels, strict=True):
    beyond = np.abs(gaps) >= seen - 1e-9
    ax.hist(
        [gaps[~beyond], gaps[beyond]],
        bins=np.arange(-40.5, 41) * seen / 15,
        stacked=True,
        color=[plots.GREY, plots.RED],
    )
    for side in (-seen, seen):
        ax.axvline(side, color="black", ls="--", lw=0.9)
    ax.set(title=title, ylabel="count")
axes[0].set_yticks([0, 1])
axes[1].set_xlabel("gap between the means after relabelling (g)")
plt.show()

# %% [markdown]
# By coincidence the full groups also differ by 158 g, yet now only about one shuffle
# in a hundred does as well. The gap is the same; what has shrunk is the reach of chance.
#
# ## What a p-value says, and what it does not
#
# > The **p-value** is the probability of a statistic at least as extreme as the one
# > observed, *if* the null hypothesis and the test's other assumptions are true.
#
# To make a decision, fix a level $\alpha$ beforehand, by custom 0.05, and **reject** the
# null hypothesis when $p \le \alpha$. Such a result is called **significant**. To see
# what this rule buys, we can run it in two worlds where we know the truth. Each study
# draws two groups of 20 from the Adelies. In the first world that is all. In the second
# we add 158 g to every bird of one group.


# %%
def run_studies(true_gap, size=20, studies=1000):
    firsts, seconds = rng.choice(adelie, (2, studies, size))
    firsts = firsts + true_gap
    pairs = zip(firsts, seconds, strict=True)
    p = [permutation_p(first, second, rng, repeats=199) for first, second in pairs]
    return pd.DataFrame({"gap": gap(firsts, seconds), "p": p})


no_effect, real_effect = run_studies(0), run_studies(158)
false_alarms = (no_effect["p"] <= ALPHA).mean()
power = (real_effect["p"] <= ALPHA).mean()
assert 0.025 < false_alarms < 0.075 and 0.35 < power < 0.5
print(f"significant: {false_alarms:.1%} with no effect, {power:.1%} with a real one")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "With no effect, every p-value is about as likely as any other. A real effect piles them up near zero, but leaves plenty of large ones. The red bars are the significant studies."}, "image": {"alt": "Two histograms of p-values. The first is flat from zero to one. The second has a tall bar at the left and a long tail that holds over half of the studies."}}
fig, axes = plt.subplots(1, 2, sharey=True, figsize=(6.4, 3))
worlds = {"No effect": no_effect, "A true gap of 158 g": real_effect}
for ax, (title, world) in zip(axes, worlds.items(), strict=True):
    bins = np.linspace(0, 1, 21) + 1e-9
    bars = ax.hist(world["p"], bins=bins, color=plots.GREY)[2]
    bars[0].set_color(plots.RED)
    ax.set(title=title, xlabel="p-value")
axes[0].set_ylabel("studies")
plt.show()

# %% [markdown]
# Where there is no effect, about 5% of studies raise a false alarm, or **type I error**.
# Holding that rate to $\alpha$ is all that a test promises. Where the effect is real,
# more than half of the studies miss it, a **type II error**. The chance of catching a
# given effect is the study's **power**.
#
# Now imagine a laboratory where one idea in ten is right, and each is tested by a study
# like these. Bayes' rule, from [lab 02](02_sampling_and_intervals.ipynb), tells us how many of its discoveries are false.

# %%
false_share = 0.9 * false_alarms / (0.9 * false_alarms + 0.1 * power)
reported_gap = real_effect.loc[real_effect["p"] <= ALPHA, "gap"].mean()
assert 0.35 < false_share < 0.65 and reported_gap > 1.3 * 158
print(f"significant results that are false alarms: {false_share:.0%}")
print(f"average significant gap, when the true gap is 158 g: {reported_gap:.0f} g")

# %% [markdown]
# About half, though every test kept its 5% promise. So:
#
# - **A p-value is not the probability that the null hypothesis is true**, or that the
#   result is "due to chance". It is worked out by assuming that hypothesis. To turn it
#   round we also needed the power, and how often such ideas are right.
# - **A large p-value does not show that there is no effect.** Most of the second
#   world's studies were not significant, and the effect was real in every one.
# - **A small p-value does not show that an effect is large.** One gap gave us both 0.5
#   and less than 0.01. Worse, a weak study reaches significance mostly when luck has
#   inflated its gap, so the significant ones overstate it: here 234 g for a true 158 g.
#
# ## Welch's t replaces the shuffles with a formula
#
# The shuffled gaps formed a bell, as the central limit theorem leads us to expect, and
# we can work out a bell's width without shuffling. The variances of independent means
# add, so with sample means $\bar{x}$, standard deviations $s$ and sizes $n$,
#
# $$
# \text{SE} = \sqrt{\frac{s_1^2}{n_1} + \frac{s_2^2}{n_2}}, \qquad
# t = \frac{\bar{x}_1 - \bar{x}_2}{\text{SE}}.
# $$
#
# The statistic counts how many standard errors the gap lies from zero. If the population
# means are equal, it roughly follows a t distribution, whose degrees of freedom (`df`)
# depend on how much each group contributes to the error. This is **Welch's t-test**. Its
# null hypothesis is looser than the shuffle's, since the groups may differ in spread.


# %%
def welch(first, second):
    n1, n2 = len(first), len(second)
    v1, v2 = np.var(first, axis=0, ddof=1) / n1, np.var(second, axis=0, ddof=1) / n2
    difference, error = gap(first, second, axis=0), np.sqrt(v1 + v2)
    df = (v1 + v2) ** 2 / (v1**2 / (n1 - 1) + v2**2 / (n2 - 1))
    t, margin = difference / error, stats.t.ppf(0.975, df) * error
    p = 2 * stats.t.sf(np.abs(t), df)  # sf is the area in the upper tail
    low, high = difference - margin, difference + margin
    return {"gap": difference, "low": low, "high": high, "t": t, "df": df, "p": p}


# %%
result = welch(chinstrap, adelie)
library = stats.ttest_ind(chinstrap, adelie, equal_var=False)
assert np.allclose([result["t"], result["p"]], library)
assert np.allclose([result["low"], result["high"]], library.confidence_interval())
pd.DataFrame([result], index=["Chinstrap - Adelie"]).round(3)

# %% [markdown]
# The formula gives 0.008, close to the shuffles. It also gives something better, a 95%
# confidence interval, from 42 to 275 g. Any gap could serve as the null hypothesis, and
# the interval holds those that the test would not reject at 0.05. So it excludes zero
# exactly when $p$ is below 0.05. In SciPy, remember `equal_var=False`: the default
# assumes that the groups have the same spread.
#
# ## How large, and how many birds?
#
# An **effect size** says how large a difference is. Grams are the best one here. To compare
# across measurements there is **Cohen's d**, the gap divided by the standard deviation
# within the groups. Unlike $t$, it does not grow with the sample. For two equal groups,
# $d$, $\alpha$ and the size fix the power, so you can choose the size before you start.

# %%
from statsmodels.stats.power import TTestIndPower


def cohens_d(first, second):
    squares = len(first) * np.var(first) + len(second) * np.var(second)
    return gap(first, second) / np.sqrt(squares / (len(first) + len(second) - 2))


effect, planner = cohens_d(chinstrap, adelie), TTestIndPower()
assert abs(planner.power(effect, 20, ALPHA) - power) < 0.07
print(
    f"d = {effect:.2f}; power with 20 a group: {planner.power(effect, 20, ALPHA):.0%}"
)
for d in (effect, effect / 2):
    needed = np.ceil(planner.solve_power(d, alpha=ALPHA, power=0.8))
    print(f"80% power at d = {d:.2f} needs {needed:.0f} birds a group")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Halving the effect moves the curve to about four times the sample size. The dot is our simulation, which used no formula."}, "image": {"alt": "Power rises in an S-shaped curve with group size on a log scale. The curves for half and a quarter of the effect lie further and further right. The simulated point lies on the first curve."}}
fig, ax = plt.subplots(figsize=(6.4, 3.3))
for divisor, style in [(1, "-"), (2, "--"), (4, "-.")]:
    sizes = np.geomspace(5, 120 * divisor**2, 40)
    curve = planner.power(effect / divisor, sizes, ALPHA)
    ax.plot(sizes, curve, style, label=f"d = {effect / divisor:.2f}")
ax.plot(20, power, "o", color="black", label="simulated")
ax.axhline(0.8, color=plots.GREY, ls=":")
ax.set(xscale="log", xlabel="birds in each group", ylabel="power", ylim=(0, 1.02))
ax.set_xticks([5, 20, 80, 320, 1280], labels=[5, 20, 80, 320, 1280])
ax.legend(loc="lower right")
plt.show()

# %% [markdown]
# Our studies of 20 were never likely to succeed: the customary target of 80% power needs
# 49 birds a group. Plan for the smallest effect that would matter to you. An early
# significant result is a poor guide, for we have just seen that it tends to be inflated.
#
# ## Ten patients, each measured twice
#
# [Lab 02](02_sampling_and_intervals.ipynb) drew an interval from Student's trial of two
# sleeping drugs, using only each patient's difference. Here is why. These are the extra
# hours that the ten patients slept on each drug.

# %%
drug_1 = np.array([0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0])
drug_2 = np.array([1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4])
gains = drug_2 - drug_1
print(f"as two separate groups: p = {welch(drug_2, drug_1)['p']:.3f}")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The two drugs' ranges overlap, because patients differ. Within a patient, the second drug never does worse."}, "image": {"alt": "For each of ten patients a line joins the sleep gained on the two drugs. Nine lines rise from the first drug to the second and one has no length, while the patients sit at very different heights."}}
fig, ax = plt.subplots(figsize=(6.4, 3.2))
patients = np.arange(1, 11)
ax.vlines(patients, drug_1, drug_2, color=plots.GREY)
ax.plot(patients, drug_2, "s", color=plots.ORANGE, ms=8, label="drug 2")
ax.plot(patients, drug_1, "o", color=plots.BLUE, ms=5, label="drug 1")
ax.set(xlabel="patient", ylabel="extra sleep (hours)", xticks=patients)
ax.legend(loc="upper left")
plt.show()

# %% [markdown]
# Welch's test is unimpressed, and it is the wrong test: it counts the differences
# between patients as noise, although each patient took both drugs. Subtract within each
# patient and that noise cancels. If the drugs were interchangeable, each gain would be as
# likely negative as positive, so the right shuffle flips signs.
#
# The matching formula is the **one-sample t-test**, which compares a mean with a stated
# value $\mu_0$ by $t = (\bar{x} - \mu_0) / (s / \sqrt{n})$, on $n - 1$ degrees of
# freedom. Applied to differences, with $\mu_0 = 0$, it is called the **paired t-test**.

# %%
flipped = (rng.choice([-1, 1], (9999, len(gains))) * gains).mean(axis=1)
flip_p = (1 + (np.abs(flipped) >= gains.mean() - 1e-9).sum()) / (1 + len(flipped))
paired = stats.ttest_rel(drug_2, drug_1)
# sem is the standard error of the mean.
assert np.isclose(paired.statistic, gains.mean() / stats.sem(gains))
assert np.allclose(paired, stats.ttest_1samp(gains, popmean=0))
assert max(flip_p, paired.pvalue) < 0.01 < ALPHA < welch(drug_2, drug_1)["p"]
low, high = paired.confidence_interval()
print(f"sign flips: p = {flip_p:.3f}; paired t: p = {paired.pvalue:.3f}")
print(f"gain {gains.mean():.2f} hours, 95% interval {low:.2f} to {high:.2f}")

# %% [markdown]
# The same twenty numbers give 0.003 in place of 0.079. These patients slept 1.58 hours
# longer on the second drug than on the first, and the interval for the population's mean
# gain runs from 0.70 to 2.46. **How the data were collected decides the test**, and no
# function can read that from the numbers.
#
# ## A row of the RAND table is not a person
#
# It is a **person-year**: one person's visits to a doctor in one year. People stayed for
# several years, and whole families joined a plan together. Our copy has no id for
# either, but its first four columns hold the terms of the insurance, and these repeat
# down runs of neighbouring rows. We will call each run a **household**. That is a
# reconstruction, which may join some families and split others. We also set aside the
# plans with an individual deductible, whose charges follow other rules.

# %%
years = labutils.load("randhie")
terms = years.iloc[:, :4]
# shift moves each row down one, so this numbers the runs by counting the changes.
years["household"] = (terms != terms.shift()).any(axis=1).cumsum()
years["pays"] = np.expm1(years["log_coinsurance"]).round().astype(int)  # % of the bill
years = years.query("individual_deductible == 0")
print(f"{len(years):,} rows in {years['household'].nunique():,} households")
print(f"correlation of visits with the row before: {years['visits'].autocorr():.2f}")

# %% [markdown]
# Independent rows would give a correlation near zero, not 0.47. To see what that does to
# a test, invent a **sham** treatment: toss a coin for each household on the free plan, and
# do nothing to either side. Any significant result is then a false alarm. We test each
# sham twice, once on the rows and once on the households' averages.

# %%
free_years = years.query("pays == 0")
home_of_row = pd.factorize(free_years["household"])[0]  # renumbered 0, 1, 2, ...
row_visits = free_years["visits"].to_numpy()
home_visits = free_years.groupby("household")["visits"].mean().to_numpy()

sham_tests = {"Testing rows": [], "Testing households": []}
for heads in rng.random((1000, len(home_visits))) < 0.5:
    rows = heads[home_of_row]
    sham_tests["Testing rows"].append(welch(row_visits[rows], row_visits[~rows]))
    sham_tests["Testing households"].append(
        welch(home_visits[heads], home_visits[~heads])
    )
shams = {unit: pd.DataFrame(results) for unit, results in sham_tests.items()}

# %%
alarms = {unit: (results["p"] <= ALPHA).mean() for unit, results in shams.items()}
assert (
    alarms["Testing rows"] > 4 * ALPHA and 0.025 < alarms["Testing households"] < 0.075
)
for unit, rate in alarms.items():
    print(f"{unit}: {rate:.0%} false alarms")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The curve is what the test believes chance can do. Counted by rows, chance does far more."}, "image": {"alt": "Histograms of t for a thousand sham treatments. By rows it is nearly twice as wide as the theoretical bell. By households it fits the bell."}}
fig, axes = plt.subplots(1, 2, sharey=True, figsize=(6.4, 3))
grid = np.linspace(-8, 8, 200)
for ax, (unit, results) in zip(axes, shams.items(), strict=True):
    ax.hist(results["t"], np.linspace(-8, 8, 41), density=True, color=plots.SKY)
    ax.plot(grid, stats.t.pdf(grid, results["df"].mean()), color="black")
    ax.set(title=unit, xlabel="t of a sham treatment")
axes[0].set_ylabel("density")
plt.show()

# %% [markdown]
# Tested by rows, a treatment that does not exist "works" 29% of the time. Five years
# of one frequent visitor are counted as five separate witnesses, so the standard error
# comes out too small. Shuffling rows would make the same error. **Test the units that
# were assigned or sampled.** The household test behaves here because we tossed our
# coins by household; that does not prove our households to be RAND's. From here on each
# is one row, and counts equally.

# %%
# Each line reads: new column = (old column, how to summarise it).
homes = years.groupby("household").agg(
    pays=("pays", "first"),
    visits=("visits", "mean"),
    first_visits=("visits", "first"),
)
free, paying = (homes.loc[homes["pays"] == share, "visits"] for share in (0, 95))
by_row = welch(row_visits, years.query("pays == 95")["visits"])
answer = welch(free, paying)
assert answer["low"] > 1 and answer["p"] < 1e-9 and by_row["t"] > 2 * answer["t"]
print(f"visits a year: {free.mean():.2f} if free, {paying.mean():.2f} if paying 95%")
print(f"d = {cohens_d(free, paying):.2f}")
print(f"correlation with the household before: {homes['visits'].autocorr():.2f}")
pd.DataFrame([by_row, answer], ["rows", "households"]).drop(columns="p").round(2)

# %% [markdown]
# Here is our answer. In the average household on the free plan, a person made 3.97 visits
# a year, against 2.48 where they paid 95%. The gap, taken before rounding, is 1.48
# visits, with a 95% interval from 1.05 to 1.92. Counting rows would have doubled $t$ and
# claimed about twice the precision. Neighbouring households still correlate a little
# (0.10), so even our interval may be somewhat narrow, but a gap of over six standard
# errors has room to spare.
#
# The test does not tell us that the price *caused* the gap. The case for that comes from
# the random assignment, and a full study would also check who refused a plan or dropped
# out. Nor can a count of visits say whether anyone's health suffered.
#
# ## Ranks withstand a wild value
#
# Visits are skewed. With hundreds of households a mean copes with that, but it cannot
# cope with a bad enough typing error. The **Mann-Whitney test** uses only the order of the
# values. Its statistic $U$ takes every pair of one free and one paying household, and
# counts the pairs in which the free one visits more, a tie counting half.

# %%
mistyped = paying.to_numpy().copy()
mistyped[0] = 999
outcomes = {}
for name, values in {"as recorded": paying, "one value set to 999": mistyped}.items():
    ranked = stats.mannwhitneyu(free, values)
    assert ranked.pvalue < 1e-15
    wins = ranked.statistic / (len(free) * len(values))
    outcomes[name] = {**welch(free, values), "share of pairs": wins}
assert welch(free, mistyped)["p"] > 0.5
pd.DataFrame(outcomes).T[["gap", "t", "share of pairs"]].round(2)

# %% [markdown]
# One value reverses the gap and wipes out $t$. The free household still wins 68% of the
# pairs, where the null hypothesis of one shared distribution expects half, and the rank
# test's p-value stays tiny. But it answers another question: who *tends* to visit more.
# An insurer pays for the total, and needs the mean, with the typing mended.
#
# ## Proportions and tables of counts
#
# Does a price stop people from going at all? Tests of counts need independent cases too,
# so we take one person-year from each household, its first. `pd.crosstab` counts the rows
# that have each pair of values, and `assign` adds a column.

# %%
went = (homes["first_visits"] > 0).rename("saw a doctor")
counts = pd.crosstab(homes["pays"], went)
counts.assign(share=went.groupby(homes["pays"]).mean().round(2))

# %% [markdown]
# The share falls from 0.81 to 0.61. A proportion is a mean of zeros and ones, so our
# shuffle works unchanged. The formula, the **two-proportion z-test**, divides the gap by
# $\sqrt{q(1 - q)(1/n_1 + 1/n_2)}$, where $q$ is the share in both groups together, and
# refers the result to the normal distribution.

# %%
from statsmodels.stats.proportion import confint_proportions_2indep, proportions_ztest

yes, total = counts.loc[[0, 95]].iloc[:, 1], counts.loc[[0, 95]].sum(axis=1)
z, z_p = proportions_ztest(yes, total)
low, high = confint_proportions_2indep(yes[0], total[0], yes[95], total[95])
shuffle_p = permutation_p(went[free.index], went[paying.index], rng, repeats=999)
assert shuffle_p == 1 / 1000 and z_p < 1e-9
print(f"shuffles: p = {shuffle_p:.3f}; formula: z = {z:.1f}, p = {z_p:.0e}")
print(
    f"95% interval for the gap: {100 * low:.0f} to {100 * high:.0f} percentage points"
)

# %% [markdown]
# The 95% interval for what free care adds runs from 14 to 26 percentage points. The two
# p-values do not disagree: no shuffle matched the real gap, and 0.001 is the least that
# 999 shuffles can report.
#
# To compare all four plans at once we need a statistic that grows with *any* departure
# from the null hypothesis. If plan and visiting were unrelated, each cell of the table
# would expect the count $E$ = row total × column total / grand total. **Chi-square** adds
# up how far the observed counts $O$ are from that:
#
# $$
# \chi^2 = \sum_{\text{cells}} \frac{(O - E)^2}{E}.
# $$
#
# For a measurement, **analysis of variance** (ANOVA) does the same job. With $k$ groups
# of sizes $n_g$, and $n$ rows in all with mean $\bar{x}$, it sets the spread between the
# groups' means against the spread within the groups. If the groups are alike, the ratio
# is about 1:
#
# $$
# F = \frac{\sum_g n_g (\bar{x}_g - \bar{x})^2 / (k - 1)}{\sum_g (n_g - 1) s_g^2 / (n - k)}.
# $$


# %%
def chi_square(observed):
    observed = np.asarray(observed)
    expected = np.outer(observed.sum(axis=1), observed.sum(axis=0)) / observed.sum()
    return ((observed - expected) ** 2 / expected).sum()


def anova_f(groups):
    pooled, k = np.concatenate(groups), len(groups)
    between = sum(len(g) * (g.mean() - pooled.mean()) ** 2 for g in groups)
    within = sum((len(g) - 1) * g.var(ddof=1) for g in groups)
    return (between / (k - 1)) / (within / (len(pooled) - k))


# %%
def by_plan(values, plans):
    return [np.asarray(values)[np.asarray(plans) == plan] for plan in counts.index]


chance_chi, chance_f = [], []
for _ in range(1000):
    plans = rng.permutation(homes["pays"].to_numpy())
    chance_chi.append(chi_square([np.bincount(g) for g in by_plan(went, plans)]))
    chance_f.append(anova_f(by_plan(homes["visits"], plans)))

# %%
groups = by_plan(homes["visits"], homes["pays"])
chi, anova = stats.chi2_contingency(counts, correction=False), stats.f_oneway(*groups)
assert np.isclose(chi_square(counts), chi.statistic) and chi.statistic > max(chance_chi)
assert np.isclose(anova_f(groups), anova.statistic) and anova.statistic > max(chance_f)
print(f"chi-square = {chi.statistic:.1f}, p = {chi.pvalue:.0e}")
print(f"F = {anova.statistic:.1f}, p = {anova.pvalue:.0e}")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Shuffling the plans (bars) draws the curves from which SciPy reads its p-values. Both real statistics lie off the right-hand edge. Below are the means that F compares, with 95% intervals."}, "image": {"alt": "Shuffled chi-square and F values match their right-skewed theoretical curves. Below, mean visits fall from about four on the free plan to about two and a half on the dearest, with most of the fall before the half-price plan."}}
fig, axes = plt.subplot_mosaic("AB;CC", figsize=(6.4, 5))
for ax, values, curve, name, end in [
    (axes["A"], chance_chi, stats.chi2(chi.dof), "chi-square", 15),
    (axes["B"], chance_f, stats.f(len(groups) - 1, len(homes) - len(groups)), "F", 5),
]:
    grid = np.linspace(0, end, 200)
    ax.hist(values, np.linspace(0, end, 26), density=True, color=plots.SKY)
    ax.plot(grid, curve.pdf(grid), color="black")
    ax.set(xlabel=f"{name} after shuffling", ylabel="density")
margins = [stats.t.ppf(0.975, len(g) - 1) * stats.sem(g) for g in groups]
axes["C"].errorbar(
    counts.index, [g.mean() for g in groups], margins, fmt="o", capsize=4
)
axes["C"].set(xticks=counts.index, ylim=(0, 4.6), ylabel="visits a person a year")
axes["C"].set_xlabel("share of the bill that the patient pays (%)")
plt.show()

# %% [markdown]
# No shuffle reaches the real 48.7 or 17.1. The curves are the chi-square distribution,
# with (rows − 1) × (columns − 1) degrees of freedom, and the F distribution, with $k - 1$
# and $n - k$. A gap in either direction makes these statistics larger, so the p-value is
# the upper tail alone. Both tests say only that *some* plan differs. They do not say
# which, and the two dearest plans' means look much alike. Finding out means more tests,
# and that has a price.
#
# ## The mistake: testing many things and reporting the best
#
# Give the sham treatment to a keen analyst, who tests households, as they should. It does
# nothing to average visits. But perhaps it changes how often people go at all, or go
# very often? Perhaps only in small households, or among the sick? Four outcomes in nine
# subgroups make 36 reasonable questions.

# %%
measures = pd.DataFrame({"mean visits": years["visits"]})
for least in (1, 5, 10):
    measures[f"years with {least}+ visits"] = years["visits"] >= least
measures = measures.groupby(years["household"]).mean()

members = years.groupby("household")
chronic = members["chronic_diseases"].mean()
traits = {
    "large": members.size() > members.size().median(),
    "often chronically ill": chronic > chronic.median(),
    "physically limited": members["physical_limitation"].max() > 0,
    "in fair or poor health": members[["health_fair", "health_poor"]].max().any(axis=1),
}
subgroups = {"all": np.full(len(homes), True)}
for name, has in traits.items():
    subgroups |= {name: has.to_numpy(), f"not {name}": ~has.to_numpy()}


# %%
def try_everything(first, second):
    table = measures.to_numpy()
    tests = [welch(table[first & s], table[second & s]) for s in subgroups.values()]
    return np.concatenate([test["p"] for test in tests])


is_free = (homes["pays"] == 0).to_numpy()
tosses = rng.random((500, len(homes))) < 0.5
sham_p = np.array([try_everything(is_free & t, is_free & ~t) for t in tosses])
best_p, winner = sham_p.min(axis=1), sham_p.argmin(axis=1)
n_tests = sham_p.shape[1]

# %%
found = best_p <= ALPHA
again = np.roll(sham_p, 1, axis=0)[np.arange(len(winner)), winner]  # another toss
assert 0.4 < found.mean() < 0.7 and (again[found] <= ALPHA).mean() < 0.1
print(f"{len(sham_p)} analysts, {n_tests} tests each")
print(f"single tests that are significant:   {(sham_p <= ALPHA).mean():.0%}")
print(f"analysts with something to report:   {found.mean():.0%}")
print(f"reports that a new sham bears out:   {(again[found] <= ALPHA).mean():.0%}")
print(f"if the tests were independent:       {1 - (1 - ALPHA) ** n_tests:.0%} report")

# %% [markdown]
# Taken singly the tests are honest, and raise false alarms in 4% of cases. Yet 56% of the
# analysts can announce an effect of a coin toss, and their findings recur about as rarely
# as any false alarm. It would be 84% if the tests were independent, but they share
# households. The fault lies in the report: the smallest of 36 p-values is not a p-value.
#
# The best repair is to name one question before looking. If you need all $m$ tests,
# report them all and raise the bar. Sort the p-values, smallest first, as $p_1, \dots, p_m$.
#
# - **Holm's method** compares $p_i$ with $\alpha / (m - i + 1)$, and rejects until the
#   first failure. The chance of even one false alarm, the **family-wise error rate**, is
#   then at most $\alpha$, however the tests overlap. It improves on **Bonferroni's rule**,
#   which holds every test to $\alpha / m$.
# - **Benjamini-Hochberg** (BH) finds the last $p_i$ that is at most $\alpha i / m$, and
#   rejects it and all before it. It promises less: the **false discovery rate**, the
#   average share of false alarms among your rejections, is at most $\alpha$, for tests
#   that are independent or, roughly, tend to agree.
#
# Libraries return **adjusted** p-values, to be compared with $\alpha$ itself. We try both
# methods on the shams, and on a real question: does paying 25% differ from paying 95%?

# %%
from statsmodels.stats.multitest import multipletests

real_p = try_everything(*((homes["pays"] == share).to_numpy() for share in (25, 95)))
adjusted = [multipletests(real_p, method=method)[1] for method in ("holm", "fdr_bh")]
fooled = [
    found.mean(),
    (best_p <= ALPHA / n_tests).mean(),  # Holm rejects something only if this passes
    (stats.false_discovery_control(sham_p, axis=1) <= ALPHA).any(axis=1).mean(),
]
kept = [(p <= ALPHA).sum() for p in (real_p, *adjusted)]
assert max(fooled[1:]) < 0.06 and kept[0] > kept[2] > kept[1] > 0
pd.DataFrame(
    {"share of analysts fooled by a sham": fooled, "findings, 25% against 95%": kept},
    index=["uncorrected", "Holm", "BH"],
).round(2)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The real comparison's p-values in order, under three bars. Holm and BH start out equally strict, and BH relaxes much faster."}, "image": {"alt": "Sorted p-values rise on a log scale. They cross Holm's threshold first, then the Benjamini-Hochberg threshold, and last the flat uncorrected line."}}
fig, ax = plt.subplots()
place = np.arange(1, n_tests + 1)
ax.axhline(ALPHA, color=plots.GREY, label="uncorrected")
ax.plot(place, ALPHA * place / n_tests, "--", color=plots.BLUE, label="BH")
ax.plot(place, ALPHA / (n_tests - place + 1), "-.", color=plots.RED, label="Holm")
ax.plot(place, np.sort(real_p), "o", color="black", ms=4, label="p-values")
ax.set(yscale="log", xlabel="place in the sorted list", ylabel="p-value")
ax.legend(loc="lower right")
plt.show()

# %% [markdown]
# On the shams, both hold false alarms below 5% for the search as a whole. BH does so
# because every rejection there is false; where some effects are real, it limits only the
# average share of false ones in the list. The price is power: of 21 uncorrected findings
# BH keeps 17 and Holm 9, and we cannot tell which of the discarded ones were real. Use
# Holm when one false claim is costly, and BH for a shortlist that will be checked again.
# Neither can correct for tests that you ran and did not count.
#
# ## Which test?
#
# | You compare | Usual test | Take care when |
# | --- | --- | --- |
# | one mean with a value | `ttest_1samp` | the sample is small and skewed |
# | the same units twice | `ttest_rel` | the rows are not lined up |
# | two groups' means | `ttest_ind(equal_var=False)` | there are wild values |
# | two groups' order | `mannwhitneyu` | the spreads differ |
# | several means | `f_oneway` | the spreads differ: statsmodels' `anova_oneway` allows it |
# | proportions or counts | `proportions_ztest`, `chi2_contingency` | an expected count is under 5: see `fisher_exact` |
#
# A formula needs about one pass over the data, and a permutation test one pass for each
# shuffle, in return for accepting any statistic. A shuffle of labels assumes one shared
# distribution, so it can mislead about means when groups differ in both size and spread.
# Every test here needs independent units.
#
# ## On your own data
#
# In what do two of your groups differ by more than chance? Name a column of groups, and two of its values. How the data
# were collected decides the test, and only you know that: if several rows belong to one customer, patient or household,
# name the column that says whose they are in `MY_UNIT`.

# %% tags=["own-data"]
MY_FILE = labutils.data_path("penguins")  # or "my_table.csv"
MY_OPTIONS = {}  # how to read it, such as {"decimal": ","}
MY_TARGET = "sex"
MY_GROUPS = ["male", "female"]  # None takes the two commonest
MY_UNIT = None  # or "patient"
MY_LEAVE_OUT = []
MY_TREAT_AS = {}  # such as {"ward": "category"}
MY_IN_ORDER = None  # True if the rows run from earlier to later; None guesses

# %%
from labutils.features import find_column  # forgives capitals and spaces

labutils.start_afresh(globals(), MY_FILE)  # forgets every my_ variable
my_table = labutils.read_table(MY_FILE, **MY_OPTIONS)
my_features, my_target = labutils.usable(
    my_table,
    MY_TARGET,
    leave_out=MY_LEAVE_OUT if MY_UNIT is None else [*MY_LEAVE_OUT, MY_UNIT],
    treat_as={MY_TARGET: "category"} | MY_TREAT_AS,
    keep_text=True,
    keep_gaps=True,
    drop_wild=True,  # one typing error can wipe out t
)
my_labels = my_target.astype(str)
my_choices = my_labels.value_counts().index[:30]
my_groups = [
    find_column(my_choices, str(g), "group") for g in MY_GROUPS or my_choices[:2]
]
if len(my_groups) != 2 or my_groups[0] == my_groups[1]:
    raise ValueError(f"MY_GROUPS must be two values from {list(my_choices)}.")

# %% [markdown]
# We test units, not rows. In each group a unit becomes one row, with the mean of its numbers and the first of its
# categories. If most units turn up in both groups, as Student's patients did, the comparison is paired.

# %%
my_numeric = list(my_features.select_dtypes("number"))
my_sides = [my_features[my_labels == group] for group in my_groups]
if MY_UNIT is not None:
    my_units = my_table[find_column(my_table.columns, MY_UNIT)]
    my_how = {name: "mean" if name in my_numeric else "first" for name in my_features}
    my_sides = [rows.groupby(my_units, sort=False).agg(my_how) for rows in my_sides]
    print(f"Rows with no {MY_UNIT}, which are left out: {my_units.isna().sum():,}.")

my_first, my_second = my_sides
my_shared = my_first.index.intersection(my_second.index)
my_paired = len(my_shared) > min(len(my_first), len(my_second)) / 2
print(f"{my_groups[0]} ({len(my_first):,}) minus {my_groups[1]} ({len(my_second):,}).")
if my_paired:
    print(f"Paired, on the {len(my_shared):,} units that are in both groups.")
my_both = pd.concat(my_sides, ignore_index=True)
my_in_order = labutils.in_sequence(my_both, known=MY_IN_ORDER)

# %% [markdown]
# Each kind of column has its test from the table above. Chi-square's formula fails when an expected count is small, so
# there we let SciPy draw the tables that shuffling would give. A function returns `None` if it has too little to go on.


# %%
def compare_means(first, second):
    first, second = first.dropna(), second.dropna()
    if min(len(first), len(second)) < 5 or first.nunique() == second.nunique() == 1:
        return None
    return welch(first, second) | {"d": cohens_d(first, second)}


def compare_pairs(first, second):
    gains = (first - second).dropna()  # pandas lines the units up by their labels
    if len(gains) < 5 or np.allclose(gains, gains.iloc[0], rtol=1e-9, atol=0):
        return None
    test = stats.ttest_1samp(gains, popmean=0)
    low, high = test.confidence_interval()
    return {"gap": gains.mean(), "low": low, "high": high, "p": test.pvalue}


def compare_shares(first, second):
    counts = pd.concat([first.value_counts(), second.value_counts()], axis=1).fillna(0)
    if len(counts) < 2 or counts.sum().min() < 5:
        return None
    test = stats.chi2_contingency(counts, correction=False)
    if test.expected_freq.min() < 5:
        draws = stats.MonteCarloMethod(1999, rng=np.random.default_rng(SEED))
        test = stats.chi2_contingency(counts.astype(int), False, method=draws)
    shares = counts / counts.sum()
    gaps = shares.iloc[:, 0] - shares.iloc[:, 1]
    widest = gaps.abs().round(9).idxmax()
    return {"share of": widest, "gap": gaps[widest], "p": test.pvalue}


# %%
my_tests = {}
for name in my_features:
    if name in my_numeric:
        compare = compare_pairs if my_paired else compare_means
    elif not my_paired:
        compare = compare_shares
    else:
        print(f"Not tested (chi-square is not for paired units): {name}.")
        continue
    outcome = compare(my_first[name], my_second[name])
    if outcome is None:
        print(f"Not tested (under 5 values in a group, or no spread): {name}.")
    else:
        my_tests[name] = outcome
if not my_tests:
    raise ValueError("Nothing can be tested. Each group needs 5 units that vary.")

# %% [markdown]
# That is one test for every column, which is just what the keen analyst did. So we report them all, with Holm's correction.

# %%
my_results = pd.DataFrame.from_dict(my_tests, orient="index")
my_results = my_results.reindex(columns=["share of", "gap", "low", "high", "d", "p"])
my_results["Holm p"] = multipletests(my_results["p"], method="holm")[1]
my_results = my_results.sort_values("p", kind="stable").dropna(axis=1, how="all")
print(labutils.significant(my_results.head(30)).replace("NaN", "").to_string())

my_findings = list(my_results.index[my_results["Holm p"] <= ALPHA])
if my_in_order:
    print("No verdict: these tests need independent rows, and a series has none.")
    print("If runs of rows belong together, name their column in MY_UNIT.")
    print("If each row got its group by lottery, set MY_IN_ORDER to False.")
elif my_findings:
    print(
        f"Of {len(my_results)} tested, the groups differ in: {', '.join(my_findings)}."
    )
    print("Unless the groups were drawn by lottery, that shows no cause.")
    if len(my_findings) > 1:
        print("One of these gaps may explain another, or even reverse it.")
        print("Lab 11 compares groups with the other columns held fixed.")
else:
    print(f"No clear difference in any of the {len(my_results)} tested.")

# %% [markdown]
# The verdict says which gaps chance explains poorly; the gap and `d` say whether they matter. For categories, the gap is in
# the share of the value that differs most. The intervals are not corrected. Where there is no clear difference, read the
# interval: if it still holds a gap that you would care about, the study was too small to tell.
#
# Male penguins are larger in all four measurements. The sexes are spread alike over species, islands and years, which is
# worth knowing: had the males been mostly Gentoos, that alone would have made them heavier. Unless your groups were assigned
# at random, look for such a rival explanation. And Holm cannot count the other pairs of groups that you go on to try.
#
# ## Check your understanding
#
# **1. A test gives p = 0.003. Complete the sentence "There is a probability of 0.003 that…"**
#
# <details><summary>Answer</summary>
#
# "…a study like this would give a statistic at least this extreme, if the null hypothesis
# and the test's assumptions held." Endings such as "there is no effect" or "a repeat will
# fail" are different probabilities, which the p-value alone cannot give.
#
# </details>
#
# **2. With three birds in each group, how far apart must the species be for the
# permutation test to be significant?**
#
# <details><summary>Answer</summary>
#
# No distance is enough. The real labelling and its mirror image always count, so the
# p-value is at least 2 in 20. At this $\alpha$ the study has no power at all.
#
# </details>
#
# **3. A drug's effect is significant in women and not in men. Does it work differently
# in the two?**
#
# <details><summary>Answer</summary>
#
# That has not been shown. In our second world, studies of the very same effect fell on
# both sides of the line. Test the difference between the two effects directly.
#
# </details>
#
# **4. You paste four copies of a table under one another. What happens to the gap, to
# Cohen's d and to t?**
#
# <details><summary>Answer</summary>
#
# The gap stays, $d$ hardly moves, and $t$ about doubles, since the standard error falls
# with $\sqrt{n}$. Nothing was learnt. Person-years do a milder version of this.
#
# </details>
#
# **5. Two trials of a sleeping drug are both not significant. One interval runs from −2
# to 3 minutes, and the other from −2 to 3 hours. What has each shown?**
#
# <details><summary>Answer</summary>
#
# The first is good evidence that any effect is too small to care about. The second shows
# almost nothing. Their p-values are about equal, which is why a report needs the
# interval.
#
# </details>
#
# **6. An analyst plots all 36 comparisons, picks the widest gap, and runs just that one
# test. Is a correction needed?**
#
# <details><summary>Answer</summary>
#
# Yes. The eye did the other comparisons, and on other data would have picked another
# winner. Correct for all 36, or test the chosen one on fresh households.
#
# </details>
#
# ## What to take away
#
# - A test compares a statistic with what the null hypothesis would produce. Shuffling
#   shows that distribution, and the formulas are short cuts to it.
# - A p-value is not the chance that a hypothesis is true, nor the size of an effect.
#   Report the gap and its interval, and check the power before you collect data.
# - Find the independent unit first. Pair what was paired; average what came in clusters.
# - Count every test that you tried, and correct for them all.
#
# In the [worksheet](worksheets/03_hypothesis_testing.ipynb) you will write both
# corrections, measure the cost of peeking at a running experiment, and choose an airport.
#
# ## Further reading
#
# - Greenland and others (2016), [Statistical tests, P values, confidence intervals, and
#   power: a guide to misinterpretations](https://doi.org/10.1007/s10654-016-0149-3). A
#   long list of tempting wrong readings, each with its correction.
# - Aron-Dine, Einav and Finkelstein (2013), *The RAND Health Insurance Experiment, Three
#   Decades Later*, Journal of Economic Perspectives 27(1). The whole experiment, and a
#   fresh look at how far its comparisons can be trusted.
# - SciPy's [`permutation_test`](https://docs.scipy.org/doc/scipy/reference/generated/scipy.stats.permutation_test.html).
#   Which shuffle goes with which null hypothesis, for separate and for paired samples.
# - statsmodels' [`multipletests`](https://www.statsmodels.org/stable/generated/statsmodels.stats.multitest.multipletests.html).
#   Further corrections, including one for the false discovery rate when tests tend to disagree.
