# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
# ---

# %% [markdown]
# # 10. Simple linear regression
#
# Late in 1973 the price of oil shot up. By the early 1980s, the new cars on sale in the United States went much further
# on a tank. They were also much lighter, and a light car has always been cheap to run. **Did cars get better, or did
# they only get smaller?**
#
# To find out, we need to know how much fuel a car of the old kind would have burnt at the new weight. A straight line
# through the old cars can tell us. But the line is only half of what a regression gives you. The other half is the list
# of its misses, and it is the misses that will expose a bad line, point to a better one, and answer the question.
#
# **You will learn to**
#
# - see least squares as a balance of forces, and build it in four lines;
# - say what a slope and $R^2$ mean, and what they leave unsaid;
# - read a residual plot, and cure a bend or a funnel with a transformation;
# - tell a confidence interval from a prediction interval;
# - measure what goes wrong when a line is used beyond its data.
#
# **Needs** labs [01](01_describing_data.ipynb), [02](02_sampling_and_intervals.ipynb) and
# [03](03_hypothesis_testing.ipynb). **Takes** about two hours.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import stats
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold

import labutils
from labutils import plots

plots.use_style()
SEED = 0
rng = np.random.default_rng(SEED)

# %% [markdown]
# A row is one model of car in one year. We convert pounds to tonnes, and compare the first four model years (*early*)
# with the last three (*late*). Fuel economy is recorded in miles per US gallon, or mpg.

# %%
cars = labutils.load("auto")
cars["tonnes"] = cars["weight"] / 2204.62
early, late = cars[cars["year"] <= 1973], cars[cars["year"] >= 1980]

for name, era in [("early", early), ("late", late)]:
    weight, economy = era["tonnes"].mean(), era["mpg"].mean()
    print(f"{len(era)} {name} cars average {weight:.2f} tonnes and {economy:.1f} mpg")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Two things changed at once. The late cars lie further left, and also higher up."}, "image": {"alt": "Miles per gallon fall as weight rises in both eras. Late cars are nearly all light, and mostly lie above early cars of the same weight."}}
WEIGHT, MPG, FUEL = "weight (tonnes)", "economy (mpg)", "fuel (L/100 km)"
EARLY = {"color": plots.BLUE, "s": 14, "linewidths": 0, "alpha": 0.8}
LATE = {**EARLY, "color": plots.ORANGE, "marker": "s"}

fig, ax = plt.subplots()
ax.scatter(early["tonnes"], early["mpg"], label="early, 1970 to 1973", **EARLY)
ax.scatter(late["tonnes"], late["mpg"], label="late, 1980 to 1982", **LATE)
ax.set(xlabel=WEIGHT, ylabel=MPG)
ax.legend()
plt.show()

# %% [markdown]
# ## The best line is a rod at rest
#
# **Regression** predicts a number, the **target** $y$. It is **simple** when it uses one feature $x$, and **linear** when
# the prediction is
#
# $$
# \hat{y} = b + w x .
# $$
#
# The **slope** $w$ is how much the prediction changes for one more unit of $x$, and the **intercept** $b$ is the
# prediction at $x = 0$. Row $i$ misses the line by its **residual**, $e_i = y_i - \hat{y}_i$, which is positive for a
# point above the line. Which $b$ and $w$ should we choose?
#
# Let a machine choose. Hammer a nail into a board at each point. Lay a rod on the board, and tie it to every nail with
# a spring that can only run straight up and down. Each spring pulls with a force equal to its length, the residual. Now
# let go. The rod can move in two ways:
#
# - It slides up or down while there is a net **pull**, $\sum e_i$.
# - It turns while there is a net **twist**, $\sum (x_i - \bar{x})\,e_i$. As on a see-saw, each force counts in
#   proportion to its distance from the middle.
#
# Here are five made-up points, and the rod in three positions.


# %%
def strain(x, y, b, w):
    e = y - (b + w * x)
    return {"pull": e.sum(), "twist": (x - x.mean()) @ e, "squares": e @ e}


toy_x, toy_y = np.array([0.5, 1, 1.5, 2, 2.5]), np.array([7, 8, 16, 16, 23])
rods = {"too low": (10, 0), "level": (14, 0), "at rest": (2, 8)}  # (b, w)
pd.DataFrame({name: strain(toy_x, toy_y, *rod) for name, rod in rods.items()}).T

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Red springs pull the rod up and blue ones pull it down. It slides until they cancel, then turns about the point of means (the ring) until their twists cancel too."}, "image": {"alt": "A rod tied to five points by vertical springs. Too low, it is pulled upwards. Level at the mean, it is pulled down on the left and up on the right. At rest it slopes through the points, and all five springs are short."}}
fig, axes = plt.subplots(1, 3, figsize=(6.8, 3.7), sharey=True)
for ax, (name, (b, w)) in zip(axes, rods.items(), strict=True):
    for x, y in zip(toy_x, toy_y, strict=True):
        coil = x + 0.07 * np.array([0, 0, 1, -1, 1, -1, 1, -1, 0, 0])
        colour = plots.RED if y > b + w * x else plots.BLUE
        ax.plot(coil, np.linspace(b + w * x, y, len(coil)), color=colour, lw=1.1)
    ax.axline((0, b), slope=w, color=plots.GREY, lw=3, zorder=1)
    ax.scatter(toy_x, toy_y, color="black", s=22, zorder=3)
    ax.scatter(toy_x.mean(), toy_y.mean(), s=55, fc="white", ec="black", zorder=1.5)
    forces = "pull {pull:.0f}, twist {twist:.0f}".format(**strain(toy_x, toy_y, b, w))
    ax.set(title=f"{name}\n{forces}", xlabel="feature x", xlim=(0.2, 2.8), ylim=(4, 25))
axes[0].set_ylabel("target y")
plt.show()

# %% [markdown] given=["2.5", "1.5", "0.5"]
# A stretched spring stores energy in proportion to the *square* of its length, and the rod settles where the total is
# least. That total is the **residual sum of squares**, $\text{RSS} = \sum e_i^2$, which falls here from 254 to 174 to
# 14. Choosing the line with the smallest RSS is called **least squares**. If you prefer calculus to springs,
# differentiate the RSS by $b$ and by $w$. Both derivatives vanish exactly when pull and twist do.
#
# The two conditions give the two unknowns. No pull means that the line passes through the point of means,
# $(\bar{x}, \bar{y})$. Then $e_i = (y_i - \bar{y}) - w(x_i - \bar{x})$, and setting the twist to zero leaves
#
# $$
# w = \frac{\sum (x_i - \bar{x})(y_i - \bar{y})}{\sum (x_i - \bar{x})^2}, \qquad b = \bar{y} - w\bar{x} .
# $$
#
# Try it by hand. The five $x$ lie −1, −0.5, 0, 0.5 and 1 from their mean of 1.5, and the five $y$ lie −7, −6, 2, 2 and
# 9 from their mean of 14. The products add up to 20, the twist on the level rod. The squares below add up to 2.5. So
# $w = 20 / 2.5 = 8$ and $b = 14 - 8 \times 1.5 = 2$.


# %%
def fit_line(x, y):
    if np.ptp(x) == 0:
        raise ValueError("A slope needs at least two different values of the feature.")
    dx, dy = x - x.mean(), y - y.mean()
    w = (dx @ dy) / (dx @ dx)
    b = y.mean() - w * x.mean()
    return b, w


assert np.allclose(fit_line(toy_x, toy_y), (2, 8))

# %% [markdown]
# Two libraries do the same job. scikit-learn is built for prediction, and wants a table of features even if it has only
# one column. statsmodels is built for questions about the line itself. It calls the method OLS, for *ordinary least
# squares*, takes the target first, and fits an intercept only if you add a constant column.

# %%
tonnes, mpg = early["tonnes"].to_numpy(), early["mpg"].to_numpy()
b_mpg, w_mpg = fit_line(tonnes, mpg)

mpg_ols = sm.OLS(mpg, sm.add_constant(tonnes)).fit()
mpg_sklearn = LinearRegression().fit(early[["tonnes"]], mpg)
assert np.allclose([b_mpg, w_mpg], mpg_ols.params)
assert np.allclose([b_mpg, w_mpg], [mpg_sklearn.intercept_, mpg_sklearn.coef_[0]])
print(f"predicted mpg = {b_mpg:.1f} {w_mpg:+.1f} × tonnes")

# %% [markdown]
# Of two early cars a tonne apart, the line expects the heavier to go 11.7 fewer miles on a gallon. The intercept, 35.8
# mpg, belongs to a car that weighs nothing. It holds the line at the right height and describes no vehicle.
#
# ## $R^2$ is the energy released by turning
#
# Without the weights, the least-squares guess for every car would be the mean. That is the level rod, and it is our
# **baseline**. Its RSS is the **total sum of squares**, $\text{TSS} = \sum (y_i - \bar{y})^2$. The share of it that
# goes away when the rod is free to turn is
#
# $$
# R^2 = 1 - \frac{\text{RSS}}{\text{TSS}} .
# $$
#
# For the size of a typical miss, in the target's own units, we use the **residual standard deviation**
# $s_e = \sqrt{\text{RSS} / (n - 2)}$. We divide by $n - 2$ because the rod has used two movements to get close to these
# very points. Given only two, it would touch both, and we would learn nothing about scatter.


# %%
def residuals(x, y):
    b, w = fit_line(x, y)
    return y - (b + w * x)


def r_squared(x, y):
    return 1 - np.sum(residuals(x, y) ** 2) / np.sum((y - y.mean()) ** 2)


def residual_sd(x, y):
    return np.sqrt(np.sum(residuals(x, y) ** 2) / (len(x) - 2))


# %%
r = np.corrcoef(tonnes, mpg)[0, 1]
assert np.allclose(r_squared(tonnes, mpg), [mpg_ols.rsquared, r**2])
assert np.isclose(residual_sd(tonnes, mpg) ** 2, mpg_ols.mse_resid)
assert np.isclose(w_mpg, r * mpg.std() / tonnes.std())

print(f"r = {r:.2f}, R² = {r_squared(tonnes, mpg):.2f}")
print(f"sd about the mean {mpg.std(ddof=1):.1f} mpg")
print(f"sd about the line {residual_sd(tonnes, mpg):.1f} mpg")

# %% [markdown]
# Knowing the weight removes 83% of the *squared* error. The typical miss shrinks by less, from 5.6 to 2.3 mpg.
#
# The assertions tie the line to the correlation $r$ of [lab 01](01_describing_data.ipynb): here $R^2 = r^2$, and $w = r\,s_y / s_x$, where
# $s_x$ and $s_y$ are the standard deviations of feature and target. So a car one
# standard deviation above the mean in weight is predicted to be only 0.91 standard deviations below it in mpg. Unless
# the correlation is perfect, a prediction is less extreme than the feature it came from. This is **regression to the
# mean**, and it gave the method its name.
#
# ## The mistake: trusting a line for its $R^2$
#
# An $R^2$ of 0.83 looks like permission to stop. First pick up the board and shear it until the rod lies
# level, with each spring keeping its length. This is a **residual plot**. The trend, which filled the
# picture, is gone, and whatever the line failed to capture has the page to itself.


# %% tags=["hide-input"] mystnb={"figure": {"caption": "The same springs, before and after the rod is laid level. Diamonds mark the mean residual in each fifth of the cars. Both ends pull up and the middle pulls down."}, "image": {"alt": "Above, a falling line seems to fit the early cars well. Below, their residuals form a shallow U: mostly positive for the lightest and the heaviest cars, and negative in between."}}
def draw_residuals(ax, x, e):
    ax.axhline(0, color=plots.GREY, lw=2, zorder=0)
    ax.scatter(x, e, color=plots.GREY, s=8, linewidths=0)
    fifths = pd.qcut(x, 5, labels=False, duplicates="drop")
    means = pd.DataFrame({"x": x, "e": e}).groupby(fifths).mean()
    ax.plot(means["x"], means["e"], "D-", color="black", ms=4, lw=1.2)


misses = residuals(tonnes, mpg)
colours = np.where(misses > 0, plots.RED, plots.BLUE)
fig, (top, bottom) = plt.subplots(2, figsize=(6.4, 5.4), sharex=True)
top.vlines(tonnes, mpg - misses, mpg, colors=colours, lw=0.8)
top.axline((tonnes.mean(), mpg.mean()), slope=w_mpg, color=plots.GREY, lw=2, zorder=0)
top.scatter(tonnes, mpg, color=plots.GREY, s=8, linewidths=0)
top.set(ylabel=MPG)
bottom.vlines(tonnes, 0, misses, colors=colours, lw=0.8)
draw_residuals(bottom, tonnes, misses)
bottom.set(xlabel=WEIGHT, ylabel="residual (mpg)")
plt.show()

# %% [markdown]
# These residuals average zero and have no slope. That is no evidence for the line: it is zero pull and zero twist
# again, and holds for any data at all. But a rod cannot *bend*. If the ends pull up while the middle pulls down, the
# forces balance and the pattern stays in the residuals, where you can see it.
#
# Or are we seeing shapes in clouds? [Lab 03](03_hypothesis_testing.ipynb) suggests a test. Shuffle the residuals among the cars, which destroys any
# link with weight, and hide the real plot in a **line-up** of shuffled ones. You have seen it already, so ask a friend to
# pick the odd one out.

# %%
suspects = [residuals(tonnes, rng.permutation(misses)) for _ in range(5)]
hiding_place = rng.integers(6)
suspects.insert(hiding_place, misses)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "One real residual plot and five shuffled ones. The shuffled ones show how much wobble means nothing."}, "image": {"alt": "Six residual plots. In five the group means wander a little around zero. In one they form a clear U."}}
fig, axes = plt.subplots(2, 3, figsize=(6.8, 4.4), sharex=True, sharey=True)
for ax, letter, suspect in zip(axes.flat, "ABCDEF", suspects, strict=True):
    draw_residuals(ax, tonnes, suspect)
    ax.set_title(letter)
fig.supxlabel(WEIGHT, fontsize="medium")
fig.supylabel("residual (mpg)", fontsize="medium")
plt.show()

# %% [markdown]
# With no pattern to find, your friend would be right one time in six. A computer can face a longer line-up, if we
# give it a measure of U-shape: the correlation of the residuals with the squared distance from the middle.


# %%
def bend(x, e):
    return abs(np.corrcoef((x - x.mean()) ** 2, e)[0, 1])


by_chance = max(bend(tonnes, rng.permutation(misses)) for _ in range(999))
assert bend(tonnes, misses) > by_chance
print(f"The real plot is {'ABCDEF'[hiding_place]}.")
print(f"Its bend is {bend(tonnes, misses):.2f}; most in 999 shuffles: {by_chance:.2f}")

# %% [markdown]
# The bend is real, and $R^2$ gave no hint of it. $R^2$ says that the line beats the mean. It cannot say that a line is
# the right shape.
#
# ### What the bend costs
#
# Among the cars that the line was fitted to, it costs a mile or two per gallon. The large bill comes with
# **extrapolation**, predicting outside the range of the feature that the fit has seen. Suppose that we had measured only
# the lighter half of the cars, and were asked about the heavier half. We judge the answers by their **root mean squared
# error** (RMSE): square the misses, average them, and take the root.


# %%
def by_line(x, y, x_new):
    b, w = fit_line(x, y)
    return b + w * x_new


def rmse(y, predicted):
    return np.sqrt(np.mean((y - predicted) ** 2))


# %%
light = tonnes < np.median(tonnes)
guess = by_line(tonnes[light], mpg[light], tonnes)

assert guess.min() < 0
print(f"RMSE, lighter half (seen):   {rmse(mpg[light], guess[light]):.1f} mpg")
print(f"RMSE, heavier half (unseen): {rmse(mpg[~light], guess[~light]):.1f} mpg")
print(f"heaviest car: predicted {guess.min():.1f}, actual {mpg[tonnes.argmax()]:.0f}")

# %% [markdown]
# The heaviest car, which really does 13 mpg, is predicted to do −1.0. Presumably it makes petrol as it goes.
#
# ### The repair: turn the target upside down
#
# Think about what weight does. Each extra kilogram has to be accelerated and rolled along, which takes about the same
# extra fuel whatever car it is in. So *fuel per distance* should rise in a straight line with weight. Miles per gallon
# is *distance per fuel*, the reciprocal, and the reciprocal of a straight line is a curve.
#
# A **transformation** lets a straight rod fit a curve: change the variable, fit the line, and change the predictions
# back. Dividing 235.215 by mpg gives litres per 100 km, and the same division takes us back again.


# %%
def flip(values):
    return 235.215 / values


def by_reciprocal(x, y, x_new):
    return flip(by_line(x, flip(y), x_new))


better = by_reciprocal(tonnes[light], mpg[light], tonnes)
assert rmse(mpg[~light], better[~light]) < rmse(mpg[~light], guess[~light]) / 4
print(f"RMSE, heavier half (unseen): {rmse(mpg[~light], better[~light]):.1f} mpg")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Both fits saw only the filled points, and there it is hard to choose between them. They part company where the data end."}, "image": {"alt": "Two fits to the lighter cars, extended over the heavier ones. The straight line dives below them to less than zero mpg. The fit made in litres curves through the middle of them."}}
grid = np.linspace(tonnes.min(), tonnes.max(), 100)
seen = tonnes[light], mpg[light]
fig, ax = plt.subplots()
ax.axvspan(np.median(tonnes), 2.4, color=plots.GREY, alpha=0.12, lw=0)
ax.scatter(*seen, **EARLY)
ax.scatter(tonnes[~light], mpg[~light], s=14, fc="none", ec=plots.BLUE, lw=0.7)
ax.plot(grid, by_line(*seen, grid), "--", color=plots.RED, label="line in mpg")
ax.plot(grid, by_reciprocal(*seen, grid), color="black", label="line in litres")
ax.text(1.55, 21, "not seen by either fit")
ax.axhline(0, color=plots.GREY, lw=0.8)
ax.set(xlabel=WEIGHT, ylabel=MPG, xlim=(0.65, 2.4))
ax.legend()
plt.show()

# %% [markdown]
# With the same cars and still only two numbers fitted, the error falls from 6.8 to 1.4 mpg. The lighter cars alone
# would hardly have told us which curve to extend. It was knowledge of cars that did, and an extrapolation is only ever
# as good as such knowledge.
#
# ## Logarithms close a funnel
#
# Each repair earns another look at the residuals. We also try a third line, through the logarithms of both variables,
# for a reason that the middle panel will show.

# %%
litres = flip(mpg)
scales = {
    "mpg": (tonnes, mpg),
    "litres": (tonnes, litres),
    "logs": (np.log(tonnes), np.log(litres)),
}

# %% tags=["hide-input"] mystnb={"figure": {"caption": "A bend, a funnel, and nothing much. The last is what you hope for. The slanting stripes arise because these cars' mpg was recorded in whole numbers."}, "image": {"alt": "Three residual plots against weight. In mpg they form a U. In litres they are level but spread out towards the heavy cars. In logs they form a level band of even width."}}
fig, axes = plt.subplots(1, 3, figsize=(7, 3), sharex=True)
units = ["mpg", "L/100 km", "log units"]
for ax, (name, pair), unit in zip(axes, scales.items(), units, strict=True):
    draw_residuals(ax, tonnes, residuals(*pair))
    ax.set(title=f"line in {name}", xlabel=WEIGHT, ylabel=f"residual ({unit})")
plt.show()

# %%
thirds = pd.qcut(tonnes, 3, labels=["light", "middling", "heavy"])
leftovers = pd.DataFrame(
    {name: residuals(*scales[name]) for name in ["litres", "logs"]}
)
spreads = leftovers.groupby(thirds).std()

assert bend(tonnes, leftovers["litres"]) < bend(tonnes, misses) / 4
assert spreads.loc["heavy", "litres"] > 1.5 * spreads.loc["light", "litres"]
assert spreads["logs"].max() < 1.2 * spreads["logs"].min()
spreads.add_prefix("sd of residuals, ").round(2)

# %% [markdown]
# In litres the bend has gone, but heavy cars scatter nearly twice as widely as light ones. Unequal spread is called
# **heteroscedasticity**. It does not push the line to one side, but it means that no single $s_e$ fits all the cars.
#
# A funnel like this suggests that cars miss by a *percentage*, and logarithms turn equal percentages into equal
# distances. With natural logs, a residual of 0.10 is a miss of about 10%, and that is now the spread at every weight.
# Undoing the logs in $\log y = b + w \log x$ gives $y = \exp(b)\,x^w$, so this slope compares percentages too. It is
# known as an **elasticity**.


# %%
def by_logs(x, y, x_new):
    return np.exp(by_line(np.log(x), np.log(y), np.log(x_new)))


b_litres, w_litres = fit_line(tonnes, litres)
print(f"litres = {b_litres:.2f} + {w_litres:.2f} × tonnes")
print(f"elasticity: {fit_line(*scales['logs'])[1]:.2f}")

# %% [markdown]
# So an early car that is a tonne heavier burns 8.6 litres more per 100 km, or one that is 1% heavier burns 0.92% more.
#
# Which line predicts best? Their $R^2$ cannot tell us, as each is a share of a different total. Bring all the
# predictions back to one unit, and judge them on cars that the fit has not seen. **Cross-validation** ([lab 12](12_classification.ipynb)) does that
# by dealing the rows into five folds, and predicting each fold from the other four. The line in logs can be
# fitted to mpg directly, since the log of a reciprocal only changes sign and shifts.


# %%
def by_mean(x, y, x_new):
    return np.full(len(x_new), y.mean())


def fold_errors(method, x, y):
    folds = KFold(5, shuffle=True, random_state=SEED).split(x)
    return [rmse(y[out], method(x[kept], y[kept], x[out])) for kept, out in folds]


# %%
methods = {
    "baseline": by_mean,
    "mpg": by_line,
    "litres": by_reciprocal,
    "logs": by_logs,
}
errors = pd.DataFrame(
    {name: fold_errors(f, tonnes, mpg) for name, f in methods.items()}
)
typical = errors.mean()

assert typical["litres"] < typical["mpg"] < typical["baseline"] / 2
assert abs(typical["logs"] - typical["litres"]) < 0.1
wins = (errors["litres"] < errors["mpg"]).sum()
assert wins >= 3
print(f"litres beat mpg in {wins} of 5 folds")
pd.DataFrame({"RMSE (mpg)": typical, "sd over folds": errors.std()}).T.round(2)

# %% [markdown]
# Both transformed lines beat the line in mpg, even when judged in mpg. The gain is modest beside the spread between
# folds, but much of that spread is shared, so we also count wins fold by fold. Between litres and logs
# there is nothing to choose. Closing the funnel did not improve the predictions. Its reward comes when we say how sure
# we are of them.
#
# ## Doubt about the line, and doubt about one car
#
# Other cars would have put the nails in other places, and the rod would have come to rest a little differently. The
# **standard error** of the slope says by how much:
#
# $$
# \text{SE}(w) = \frac{s_e}{\sqrt{\sum (x_i - \bar{x})^2}} .
# $$
#
# Less scatter steadies the rod, and so do more nails, and nails set far apart. As in [lab 02](02_sampling_and_intervals.ipynb), a 95% interval reaches
# about two standard errors either side, the exact multiple $t^{*}$ coming from the t distribution, here with $n - 2$ degrees
# of freedom. The bootstrap gives a second opinion: resample whole cars, and let the rod settle again.


# %%
def slope_se(x, y):
    return residual_sd(x, y) / np.sqrt(np.sum((x - x.mean()) ** 2))


litres_ols = sm.OLS(litres, sm.add_constant(tonnes)).fit()
assert np.isclose(slope_se(tonnes, litres), litres_ols.bse[1])

resamples = rng.integers(len(tonnes), size=(2000, len(tonnes)))
refits = np.array([fit_line(tonnes[rows], litres[rows]) for rows in resamples])
assert refits[:, 1].std() > slope_se(tonnes, litres)
print(f"SE by formula {litres_ols.bse[1]:.2f}, by bootstrap {refits[:, 1].std():.2f}")
print("95% interval for the slope, by formula:", litres_ols.conf_int()[1].round(1))

# %% [markdown]
# The interval puts the slope between 8.0 and 9.3 litres per 100 km for each tonne. The formula assumes a straight trend, independent
# rows and an even spread. The bootstrap does without an even spread, and finds a little more doubt. Both are somewhat
# hopeful, since some models return year after year and are not independent rows.
#
# Now ask, "How much fuel does a car of weight $x_0$ burn?" That could mean the *average* of all such cars, which calls
# for a **confidence interval**, or the *one* in your drive, which calls for a **prediction interval**. Both are
#
# $$
# \hat{y}_0 \pm t^{*} s_e \sqrt{\underbrace{\frac{1}{n}}_{\text{slide}}
# + \underbrace{\frac{(x_0 - \bar{x})^2}{\sum (x_i - \bar{x})^2}}_{\text{turn}}
# + \underbrace{1}_{\text{one car}}}
# $$
#
# with the last term left out for the average. The rod might sit too high or low. It might be tilted, which matters more
# the further you go from the pivot. And a single car hangs from it by a spring of its own.


# %%
def interval(x, y, x_new, single, level=0.95):
    slide = 1 / len(x)
    turn = (x_new - x.mean()) ** 2 / np.sum((x - x.mean()) ** 2)
    t = stats.t.ppf((1 + level) / 2, len(x) - 2)
    margin = t * residual_sd(x, y) * np.sqrt(slide + turn + (1 if single else 0))
    centre = by_line(x, y, x_new)
    return np.column_stack([centre - margin, centre + margin])


# %%
asked = np.array([0.9, 1.5, 2.1])
average = interval(tonnes, litres, asked, single=False)
one_car = interval(tonnes, litres, asked, single=True)
one_car_logs = np.exp(interval(*scales["logs"], np.log(asked), single=True))

library = litres_ols.get_prediction(sm.add_constant(asked))
assert np.allclose(average, library.conf_int())
assert np.allclose(one_car, library.conf_int(obs=True))  # one new observation

found = {"the average": average, "one car": one_car, "one car, by logs": one_car_logs}
pd.DataFrame(
    {name: [f"{a:.1f} to {z:.1f}" for a, z in ends] for name, ends in found.items()},
    index=pd.Index(asked, name="tonnes"),
)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Left: the rod is well pinned down, best of all in the middle. Right: single cars need far more room, and only the band from the logs widens as they do."}, "image": {"alt": "On the left, forty bootstrap lines form a narrow bow tie that most cars lie outside. On the right, two wide prediction bands hold nearly all the cars. One has constant width, and the other is narrow for light cars and wide for heavy ones."}}
fig, (left, right) = plt.subplots(1, 2, figsize=(7, 3.9), sharey=True)
for b, w in refits[:40]:
    left.plot(grid, b + w * grid, color=plots.GREY, lw=0.5, alpha=0.6)
for ax, single, title in [(left, False, "the average"), (right, True, "one car")]:
    band = interval(tonnes, litres, grid, single)
    ax.plot(grid, band, "--", color=plots.RED, lw=1.2, label=["95%, by litres", None])
    ax.scatter(tonnes, litres, **{**EARLY, "s": 9})
    ax.set(title=title, xlabel=WEIGHT)
band = np.exp(interval(*scales["logs"], np.log(grid), single=True))
right.fill_between(grid, *band.T, color=plots.GREEN, alpha=0.2, label="95%, by logs")
left.plot([], [], color=plots.GREY, lw=0.8, label="bootstrap lines")
left.set_ylabel(FUEL)
left.legend(loc="upper left")
right.legend(loc="upper left")
plt.show()

# %% [markdown]
# At 1.5 tonnes we know the average to lie between 13.7 and 14.3 litres, but one car could be anywhere from 10.9 to
# 17.2. More data would shrink the first interval towards nothing, and hardly touch the second. The prediction interval
# also needs the residuals to be roughly normal, however many rows there are, since one car is not an average. And here
# is the cost of the funnel: in litres, a light car is given as much room as a heavy one. The logs give each what it needs.
#
# A 95% promise can be checked. Leave out each car in turn, make the interval from the rest, and see if it holds the car.
# We use the logs.


# %%
def coverage(x, y, single):
    hits = []
    for i in range(len(x)):
        low, high = interval(np.delete(x, i), np.delete(y, i), x[i], single)[0]
        hits.append(low <= y[i] <= high)
    return np.mean(hits)


held = [coverage(*scales["logs"], single) for single in (True, False)]
assert 0.92 < held[0] < 0.98 and held[1] < 0.3
print("cars held: prediction interval {:.0%}, confidence interval {:.0%}".format(*held))

# %% [markdown]
# The prediction interval keeps its promise, near enough. Quote the confidence interval to someone buying a car, and you
# will be wrong about four times in five.
#
# ## Smaller, or better?
#
# Now hold the early rod still, and hang the late cars from it. Their weights all lie within the range of the early ones,
# so the line can fairly say what an early car of the same weight burnt. We use litres, where savings add up. The fall in
# the mean splits exactly into a move *along* the line and a drop *below* it, which is the late cars' mean residual.

# %%
late_tonnes, late_litres = late["tonnes"].to_numpy(), flip(late["mpg"].to_numpy())
assert tonnes.min() < late_tonnes.min() and late_tonnes.max() < tonnes.max()

before, after = litres.mean(), late_litres.mean()
expected = by_line(tonnes, litres, late_tonnes)
only_lighter = expected.mean()
print(f"early {before:.1f}, if only lighter {only_lighter:.1f}, late {after:.1f}")
print(
    f"along the line {before - only_lighter:.1f}, below it {only_lighter - after:.1f}"
)
print(f"late cars below the line: {np.sum(late_litres < expected)} of {len(late)}")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The average car's journey, in two legs: down the old line as it lost weight, then straight down from it."}, "image": {"alt": "An arrow runs down the early cars' line from their mean weight to that of the late cars. A second arrow drops by about the same height to the mean of the late cars, which lie below the line."}}
stops = [
    (tonnes.mean(), before),
    *[(late_tonnes.mean(), y) for y in (only_lighter, after)],
]
fig, ax = plt.subplots(figsize=(6.4, 4.4))
ax.scatter(tonnes, litres, label="early", **{**EARLY, "alpha": 0.4})
ax.scatter(late_tonnes, late_litres, label="late", **{**LATE, "alpha": 0.6})
ax.plot(grid, by_line(tonnes, litres, grid), color=plots.BLUE, lw=1)
arrow = {"arrowstyle": "-|>", "color": "black", "lw": 2}
ax.annotate("", stops[1], stops[0], arrowprops=arrow)
ax.annotate("", stops[2], stops[1], arrowprops=arrow)
ax.scatter(*np.transpose(stops), color="black", s=30, zorder=3)
pointer = {"arrowstyle": "-", "color": plots.GREY, "relpos": (0, 0.5)}
ax.annotate("lighter", (1.3, 12.4), (1.2, 16.5), arrowprops=pointer)
ax.annotate("thriftier at the same weight", (1.12, 9.3), (1.5, 5.5), arrowprops=pointer)
ax.set(xlabel=WEIGHT, ylabel=FUEL)
ax.legend(loc="upper left")
plt.show()

# %% [markdown]
# All 88 late cars lie below the line. Of the fall from 13.9 to 7.6 litres, 3.2 goes with lost weight and 3.1 does
# not. How firm is that split? We can bootstrap both eras. We should also try the journey in the other order, first
# dropping to the late cars' own line and then moving along that.


# %%
def weight_share(x, y, x_other, y_other):
    w = fit_line(x, y)[1]
    return w * (x.mean() - x_other.mean()) / (y.mean() - y_other.mean())


late_resamples = rng.integers(len(late), size=(2000, len(late)))
shares = [
    weight_share(tonnes[i], litres[i], late_tonnes[j], late_litres[j])
    for i, j in zip(resamples, late_resamples, strict=True)
]

# %%
share = weight_share(tonnes, litres, late_tonnes, late_litres)
low, high = np.quantile(shares, [0.025, 0.975])
other_order = weight_share(late_tonnes, late_litres, tonnes, litres)

assert 0.35 < low < 0.5 < high < 0.65 and 0.3 < other_order < low
print(f"along the early line: {share:.0%} (95% interval {low:.0%} to {high:.0%})")
print(f"along the late line:  {other_order:.0%}")

# %% [markdown]
# **Cars got smaller, and they got better too.** Lost weight accounts for half of the saving, or a third if we price it
# on the late cars' flatter line. The choice of route moves the answer by more than the bootstrap allows for: an interval
# covers the luck of the sample, not the way you put the question.
#
# Be careful with "better". A residual is everything that the feature leaves out, which here may include improved
# engines, weaker engines, diesels and changes in how economy was measured. Nor is the slope the *effect* of weight:
# heavy cars also had big engines, and the slope charges both to the tonnes. [Lab 11](11_multiple_linear_regression.ipynb) starts to separate them.
#
# Residuals have one more use. Plot them against something that the line never saw, and you learn whether it matters.

# %% mystnb={"figure": {"caption": "Every car's distance from the early line, with yearly means in black. The line knows nothing of dates, yet its misses show when cars changed."}, "image": {"alt": "Residuals by model year. They centre on zero until 1973, step down in 1974, sink further, and settle about three litres below zero from 1979."}}
cars["residual"] = flip(cars["mpg"]) - by_line(tonnes, litres, cars["tonnes"])
yearly = cars.groupby("year")["residual"].mean()
assert yearly.loc[1974:].max() < yearly.loc[:1973].min()

fig, ax = plt.subplots()
ax.axhline(0, color=plots.GREY, lw=2, zorder=0)
ax.scatter(cars["year"], cars["residual"], color=plots.GREY, s=10, alpha=0.5)
ax.plot(yearly, "D-", color="black", ms=5)
ax.set(xlabel="model year", ylabel="residual (L/100 km)")
plt.show()

# %% [markdown]
# What answers our question would have been a disaster as a forecast. Someone using this line in 1980, on a perfectly
# ordinary weight, would have been three litres too high. You can extrapolate in time without leaving the range of $x$.
#
# ## When a line is enough
#
# The fit takes a few sums over the rows, so its cost grows in step with $n$, and it yields two numbers that you can
# explain to anyone. Let the residuals say whether you need more.
#
# | The residuals show | It means | Try |
# | --- | --- | --- |
# | a level, even band | no fault that this plot can see | plotting them against other columns |
# | a bend | the wrong shape | a transformation, or a tree ([lab 16](16_decision_trees.ipynb)) |
# | a funnel | intervals of the wrong width | logs, if the values are positive |
# | a lone point far out | one long spring with a strong pull | checking the row; refitting without it ([lab 11](11_multiple_linear_regression.ipynb)) |
# | long runs on one side, in time order | rows that are not independent | the methods of [lab 27](27_forecasting.ipynb) |
#
# ## On your own data
#
# Does one of your numbers rise or fall with another, and is a straight line the right shape? Name a file and a numeric
# target. Name the feature too, or leave it as `None` to take the one that is most strongly correlated with the target. A
# date will do as a feature, and is counted in days.

# %% tags=["own-data"]
MY_FILE = labutils.data_path("penguins")  # or "my_table.csv"
MY_OPTIONS = {}  # how to read it, such as {"decimal": ","}
MY_TARGET = "body_mass_g"
MY_FEATURE = None  # or a column's name
MY_LEAVE_OUT = []
MY_TREAT_AS = {}  # such as {"price": "as written"}, to keep its extreme values
MY_IN_ORDER = None  # True if the rows run from earlier to later; None guesses

# %%
labutils.start_afresh(globals(), MY_FILE)  # forgets every my_ variable
my_features, my_target = labutils.usable(
    labutils.read_table(MY_FILE, **MY_OPTIONS),
    MY_TARGET,
    leave_out=MY_LEAVE_OUT,
    treat_as=MY_TREAT_AS
    if MY_FEATURE is None
    else {MY_FEATURE: "number"} | MY_TREAT_AS,
    keep_gaps=True,  # a gap in another column should cost no row
    drop_wild=True,  # one mistyped value can turn the whole rod
    numeric_target=True,
)
if my_target.nunique() < 3:
    print(
        "The target has two values, so ignore the band below. Lab 13 suits it better."
    )

# %%
from labutils.features import find_column  # forgives capitals and spaces

if MY_FEATURE is None:
    my_name = my_features.corrwith(my_target).abs().idxmax()
    my_tried = my_features.shape[1]
    if my_tried > 1:
        print(f"Took the best of {my_tried:,} features, which flatters its fit.")
else:
    my_name = find_column(my_features.columns, MY_FEATURE, "column of numbers")
    my_tried = 1
my_rows = my_features[[my_name]].dropna()
my_target = my_target[my_rows.index]
my_x, my_y = my_rows[my_name].to_numpy(), my_target.to_numpy()

# It is the misses that must be independent. Rows merely sorted by x are no series.
my_misses = residuals(my_x, my_y)
my_in_order = labutils.in_sequence(my_rows, pd.Series(my_misses), known=MY_IN_ORDER)

my_b, my_w = fit_line(my_x, my_y)
my_t = stats.t.ppf(0.975, len(my_x) - 2)
my_low, my_high = my_w + np.array([-my_t, my_t]) * slope_se(my_x, my_y)
print(f"Fitted to the {len(my_x):,} rows that have {my_name}:")
print(f"{my_target.name} = {my_b:.5g} {my_w:+.5g} × {my_name}")
print(f"slope, 95%: {my_low:.4g} to {my_high:.4g}; R² = {r_squared(my_x, my_y):.2f}")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Your line with its 95% prediction band, and its residuals. Read the lower panel before you believe the upper one."}, "image": {"alt": "A fitted line and its residual plot. For the shipped penguins, mass rises with flipper length and the residuals form a shallow U."}}
my_grid = np.linspace(my_x.min(), my_x.max(), 100)
fig, (top, bottom) = plt.subplots(2, figsize=(6.4, 5.2), sharex=True)
my_band = interval(my_x, my_y, my_grid, single=True)
top.fill_between(my_grid, *my_band.T, color=plots.GREEN, alpha=0.2)
top.scatter(my_x, my_y, color=plots.GREY, s=8, linewidths=0)
top.plot(my_grid, my_b + my_w * my_grid, color="black")
top.set(ylabel=my_target.name)
draw_residuals(bottom, my_x, residuals(my_x, my_y))
bottom.set(xlabel=my_name, ylabel="residual")
plt.show()

# %% [markdown]
# Next we predict rows that the fit has not seen, by the line and, if every value is positive, by the line in logs. The
# baseline predicts the mean. Rows in order of time are predicted only from earlier ones, and their baseline may repeat the
# last value that it saw.

# %%
from sklearn.compose import TransformedTargetRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

my_models = {"line": LinearRegression()}
if min(my_x.min(), my_y.min()) > 0:
    my_models["logs"] = make_pipeline(  # by_logs, as the library spells it
        FunctionTransformer(np.log),
        TransformedTargetRegressor(
            LinearRegression(), func=np.log, inverse_func=np.exp
        ),
    )
else:
    print("Logs not tried: some values are zero or negative.")
my_scores = labutils.score_models(
    my_models,
    my_rows,
    my_target,
    "neg_root_mean_squared_error",  # negative, so that higher is better
    in_order=my_in_order,
    seed=SEED,
)
my_errors = -my_scores.mean()
labutils.significant(my_errors.to_frame("RMSE"))

# %% [markdown]
# Now the verdict. The best of many features always has some slope, so we multiply its p-value by the number tried, as
# Bonferroni would, and hold a search to a stricter level than one planned question.
# A few far rows can make a slope too, so the line must also beat the baseline.
#
# In a series that p-value is worthless, because two columns that merely drift often line up. There the line has two ways to
# prove itself. It can beat the baseline, fold by fold, by more than chance allows, which `labutils.lead` judges. Or we cut
# the series into twelve stretches, and from each to the next the target nearly always moves as the line says it should.

# %%
if my_in_order:
    my_stretch = np.arange(len(my_x)) * 12 // len(my_x)
    my_means = (
        pd.DataFrame({"line": my_w * my_x, "truth": my_y}).groupby(my_stretch).mean()
    )
    my_steps = my_means.diff().dropna()
    my_right = sum(my_steps["line"] * my_steps["truth"] > 0)
    my_p = stats.binomtest(my_right, len(my_steps), alternative="greater").pvalue
    my_lead = labutils.lead(my_scores["line"], my_scores["baseline"], tried=my_tried)
    my_clear = my_lead.clear or my_p * my_tried < 0.01  # strict, as steps overlap
    print(
        f"On the folds: {my_lead}. Steps called right: {my_right} of {len(my_steps)}."
    )
    print("In a series, the interval and the band above are usually too narrow.")
else:
    my_p = stats.linregress(my_x, my_y).pvalue
    my_level = 0.05 if my_tried == 1 else 0.01
    my_clear = my_p * my_tried < my_level and my_errors["line"] < my_errors["baseline"]

# %%
if my_clear:
    print(f"A clear slope: {my_target.name}", "rises" if my_w > 0 else "falls", end=" ")
    print(f"with {my_name}.")
else:
    print(f"No clear sign that a line in {my_name} predicts {my_target.name}.")

if "logs" in my_scores:
    my_rival = my_errors[["baseline", "line"]].idxmin()
    my_lead = labutils.lead(my_scores["logs"], my_scores[my_rival])
    if my_lead.clear:
        print(f"Logs predict better than the {my_rival} ({my_lead}).")

# %% [markdown]
# Next comes the line-up for a bend. We flip the residuals' signs at random instead of shuffling them. That destroys a curve
# but leaves a funnel as it is, so that a funnel cannot pass for a curve.

# %%
my_rng = np.random.default_rng(SEED)
if my_in_order or len(set(my_x)) < 3 or r_squared(my_x, my_y) > 1 - 1e-12:
    print("No test for a bend: it needs independent misses, at three places or more.")
else:
    my_flips = (my_rng.choice([-1, 1], len(my_x)) for _ in range(199))
    my_luck = max(bend(my_x, signs * my_misses) for signs in my_flips)
    my_bend = bend(my_x, my_misses)
    print(f"Bend {my_bend:.2f}, and up to {my_luck:.2f} by luck.", end=" ")
    print(
        "The residuals curve: do not extrapolate."
        if my_bend > my_luck
        else "No clear curve."
    )

# %% [markdown]
# Last, the funnel itself. We compare the spread of the misses in the lower and upper halves of $x$. Levene's test says
# whether the two differ by more than chance, and we speak up only if one is also twice the other.


# %%
def has_funnel(x, y):
    lower, upper = np.array_split(residuals(x, y)[np.argsort(x, kind="stable")], 2)
    narrow, wide = sorted([lower.std(), upper.std()])
    if r_squared(x, y) > 1 - 1e-12 or wide <= 2 * narrow:
        return False
    return stats.levene(lower, upper).pvalue < 0.01


if has_funnel(my_x, my_y):
    print("The residuals form a funnel, which can hide a curve.")
    print("Do not quote the band or the slope's interval, however high R² is.")
    if my_clear and "logs" in my_models and not has_funnel(np.log(my_x), np.log(my_y)):
        my_log_b, my_power = fit_line(np.log(my_x), np.log(my_y))
        print("In logs there is no clear funnel, so prefer the power law:")
        print(f"{my_target.name} = {np.exp(my_log_b):.4g} × {my_name}^{my_power:.3g}")

# %% [markdown]
# The penguins' line halves the error. Its residuals curve, which is a reason to plot them by species: groups that lie on
# different lines can bend a pooled one. A clear slope shows that two columns go together, and not that one moves the other.
# To hold other columns fixed, or to use categories, go on to [lab 11](11_multiple_linear_regression.ipynb).
#
# ## Check your understanding
#
# **1. A colleague shows that her residuals average zero and are uncorrelated with the feature, and concludes that the
# trend is straight. Is it?**
#
# <details><summary>Answer</summary>
#
# She has shown only that the rod is at rest. Both facts hold for every least-squares line with an intercept, even one
# through a perfect parabola. She needs to look for what a rod cannot do, such as bend.
#
# </details>
#
# **2. One car's fuel is mistyped as ten litres too high. What happens to the line if the car is of exactly average
# weight? And if it is the heaviest?**
#
# <details><summary>Answer</summary>
#
# Either way the extra pull lifts the middle of the rod by $10 / n$. At the average weight the spring acts on the pivot
# and has no twist, so the slope stays as it was. At the far end it has the longest lever, and the line steepens.
#
# </details>
#
# **3. You refit the line in litres using only cars between 1 and 1.5 tonnes. What happens to the slope, its standard
# error and $R^2$?**
#
# <details><summary>Answer</summary>
#
# The trend is straight, so the slope should be similar. Its standard error grows, as the nails are fewer and closer
# together. $R^2$ falls, because the total spread has shrunk far more than the scatter about the line. $R^2$ describes
# your choice of rows as well as the relationship.
#
# </details>
#
# **4. To guess a car's weight from its fuel, can you solve the fitted equation for weight?**
#
# <details><summary>Answer</summary>
#
# That is not the least-squares guess. The misses are now in weight, so the springs must run sideways, and the rod
# settles elsewhere. Its slope is $r\,s_x / s_y$, whereas solving the old equation gives $s_x / (r\,s_y)$. The two agree
# only if the correlation is perfect.
#
# </details>
#
# **5. Which saves more fuel over the same distance: going from 10 to 20 mpg, or from 25 to 50?**
#
# <details><summary>Answer</summary>
#
# The first. Over 100 miles it cuts ten gallons to five, while the second cuts four to two. One mpg is not a fixed amount
# of fuel, which is why a fixed cost per tonne made a curve.
#
# </details>
#
# **6. With a million light cars, would the mpg line's intervals have warned us off the heavy ones?**
#
# <details><summary>Answer</summary>
#
# No. The slide and turn terms would all but vanish, leaving a hair-thin confidence interval around an absurd answer.
# The formula allows for doubt about *which* line is right, and none about whether the truth is a line.
#
# </details>
#
# **7. You fit a line to $\log y$ and take the exponential of a prediction. Is that the mean of $y$ there?**
#
# <details><summary>Answer</summary>
#
# It is the median, if the log residuals are symmetric. The exponential stretches high values more than low ones, so the
# mean is larger. With a spread as small as the cars' it hardly matters. With a large one, totals built from such
# predictions fall well short. The ends of a prediction interval convert back without trouble, since order is kept.
#
# </details>
#
# ## What to take away
#
# - The least-squares line is where the residuals neither pull nor twist. Far-out points have the longest levers.
# - $R^2$ compares the line with the mean. Only the residuals show whether a line was the right thing to fit.
# - A bend spoils the predictions and a funnel spoils the intervals. A change of scale can cure either.
# - A confidence interval is for the average, and a prediction interval for one row. Neither covers a wrong shape or a
#   changed world.
# - A residual compares a row with others of the same $x$, and that is often the result you came for.
#
# In the [worksheet](worksheets/10_simple_linear_regression.ipynb) you catch out a line whose $R^2$ is nearly perfect, and
# decide how late a flight can leave before you give up on a connection.
#
# ## Further reading
#
# - NIST/SEMATECH e-Handbook of Statistical Methods, [How can I tell if a model fits my
#   data?](https://www.itl.nist.gov/div898/handbook/pmd/section4/pmd44.htm): which residual plot checks which assumption.
# - The same handbook's [load cell calibration](https://www.itl.nist.gov/div898/handbook/pmd/section6/pmd615.htm): a
#   formal test of straightness, for data with repeated measurements at each $x$.
# - *Computational and Inferential Thinking*, [Visual
#   Diagnostics](https://www.inferentialthinking.com/chapters/15/5/Visual_Diagnostics): residual plots again, at a gentler
#   pace, beginning with Galton's heights of parents and children.
