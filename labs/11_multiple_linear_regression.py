# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
# ---

# %% [markdown]
# # 11. Multiple linear regression
#
# Cars with big engines are thirsty. But big engines sit in heavy bodies, so **is it the engine that burns the fuel, or
# the car around it?** An engineer would swap the engine and drive the same road again. We have only a table of the cars
# that happened to be built. Regression will give us three different answers from it, one of them negative, and all three
# are correct. The skill is to know which question each one answers.
#
# **You will learn to**
#
# - say exactly what "holding the other features fixed" means, and draw it;
# - solve least squares by QR;
# - find the features and the rows that make a fit fragile;
# - trade variance for bias with ridge and the lasso;
# - use dummies and interactions, and catch a feature that contains the target.
#
# **Needs** labs [05](05_cleaning_and_encoding.ipynb), [06](06_attribute_transformation.ipynb), [07](07_feature_selection.ipynb) and [10](10_simple_linear_regression.ipynb). **Takes** about two hours.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import labutils
from labutils import plots

plots.use_style()
SEED = 0
rng = np.random.default_rng(SEED)

# %% [markdown]
# ## Big engines come in heavy cars
#
# As in [lab 10](10_simple_linear_regression.ipynb), the target is fuel burnt, in litres per 100 km. We shall speak of a car's *mass*, and keep the word
# *weight* for the numbers in a model. Five cars with no recorded horsepower are left out.

# %%
cars = labutils.load("auto").dropna().reset_index(drop=True)
cars["fuel"] = 235.215 / cars["mpg"]
cars["mass"] = cars["weight"] * 0.0004536  # tonnes
cars["engine"] = cars["displacement"] * 0.016387  # capacity in litres
fuel = cars["fuel"]
bands = pd.qcut(cars["mass"], 8, labels=range(1, 9))  # eight bands, lightest first
print(f"{len(cars)} cars")
cars.groupby(bands)[["mass", "engine", "fuel"]].mean().rename_axis("band").round(1)

# %% [markdown]
# All three rise together, so a line through fuel and engine size charges the engine for the body too. A rough remedy is
# to compare like with like, and fit a line within each band of mass.

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Each solid line is fitted to one band of mass. The dashed line is steeper than the typical band's, because it climbs from light cars to heavy ones as it goes."}, "image": {"alt": "Fuel against engine size, with light cars at the lower left and heavy ones at the upper right. Short lines for eight bands of mass lie one above another like steps, most of them flatter than the line through all cars."}}
fig, ax = plt.subplots(figsize=(6.4, 4.2))
dots = ax.scatter(cars["engine"], fuel, 10, cars["mass"], alpha=0.45)
overall, slopes = np.polyfit(cars["engine"], fuel, 1), []
for _, rows in cars.groupby(bands):
    line = np.polyfit(rows["engine"], rows["fuel"], 1)
    ends = rows["engine"].agg(["min", "max"])
    colour = dots.to_rgba(rows["mass"].mean())
    ax.plot(ends, np.polyval(line, ends), color=colour, linewidth=3)
    slopes.append(line[0])
assert 0 < np.median(slopes) < 0.7 * overall[0]
ax.plot([1, 7.5], np.polyval(overall, [1, 7.5]), "--", c=plots.RED, label="all cars")
ax.set(xlabel="engine size (litres)", ylabel="fuel (L/100 km)")
fig.colorbar(dots, label="mass (t)").solids.set_alpha(1)
ax.legend(loc="upper left")
plt.show()

# %% [markdown]
# Mass goes with both the feature and the target, and muddles the relation between them. This is **confounding**. Bands
# remove some of it, but cars in one band still differ in mass, and banding on five features at once would leave most
# groups empty. **Multiple linear regression** assumes instead that each of the $d$ features adds its own straight-line
# share to the prediction for row $i$:
#
# $$
# \hat{y}_i = b + w_1 x_{i1} + \dots + w_d x_{id}.
# $$
#
# Least squares again chooses the intercept $b$ and the weights $w$ that make the sum of squared residuals smallest. In a
# statsmodels formula, the target stands to the left of `~`.

# %%
import statsmodels.formula.api as smf

alone = smf.ols("fuel ~ engine", cars).fit()
both = smf.ols("fuel ~ engine + mass", cars).fit()
print(f"alone: engine {alone.params['engine']:.2f}")
print("together: engine {engine:.2f}, mass {mass:.2f}".format(**both.params))
assert 0 < both.params["engine"] < alone.params["engine"] / 2

# %% [markdown]
# Here are the first two answers. A car with one more litre of engine burns 1.98 L/100 km more. A car with one more litre
# of engine *and the same mass* burns only 0.71 more.
#
# ## To hold a feature fixed, subtract what it predicts
#
# Nobody held anything fixed, so where does the second number come from? Take four made-up cars.
#
# | mass | engine | fuel | engine, less the mean at that mass | fuel, less the mean at that mass |
# | --- | --- | --- | --- | --- |
# | 1 | 1 | 2 | −1 | −1 |
# | 1 | 3 | 4 | +1 | +1 |
# | 2 | 3 | 8 | −1 | −1 |
# | 2 | 5 | 10 | +1 | +1 |
#
# From the smallest engine to the largest, fuel rises by 8 in 4 litres: a slope of 2. The last two columns ask only how
# each car differs from what its mass would lead you to expect, and between them the slope is 1.
#
# With real masses, "what you would expect" comes from a fitted line. Call the residual from that line the column's
# **leftover**: the part of it that the other features cannot predict.

# %%
engine_left = smf.ols("engine ~ mass", cars).fit().resid
fuel_left = smf.ols("fuel ~ mass", cars).fit().resid
slope = (engine_left @ fuel_left) / (engine_left @ engine_left)
print(f"slope of leftover fuel on leftover engine: {slope:.2f}")
assert np.isclose(slope, both.params["engine"])

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Follow the marked car. It has a bigger engine than its mass suggests, and burns more than its mass suggests. Those two gaps are its coordinates in the lower panel."}, "image": {"alt": "Two small plots show engine against mass and fuel against mass, with one car's vertical gap from each line marked. A larger plot shows the two gaps against each other for all cars, along a gently rising line."}}
fig, axes = plt.subplot_mosaic("ab;cc", figsize=(6.4, 5.8))
marked = (engine_left + fuel_left / 2).idxmax()
cloud, bar = {"s": 8, "color": plots.GREY, "alpha": 0.5}, {"linewidth": 3, "zorder": 3}
for ax, name, left, colour, label in [
    (axes["a"], "engine", engine_left, plots.GREEN, "engine (litres)"),
    (axes["b"], "fuel", fuel_left, plots.RED, "fuel (L/100 km)"),
]:
    mass, value = cars.loc[marked, ["mass", name]]
    ax.scatter(cars["mass"], cars[name], **cloud)
    ax.plot(cars["mass"], cars[name] - left, color="black", linewidth=1)
    ax.vlines(mass, value - left[marked], value, color=colour, **bar)
    ax.plot(mass, value, "ko")
    ax.set(xlabel="mass (t)", ylabel=label, title=f"Take mass out of {name}")
ax, across, up = axes["c"], engine_left[marked], fuel_left[marked]
ax.scatter(engine_left, fuel_left, **cloud)
ax.axline((0, 0), slope=slope, color=plots.BLUE, linewidth=2)
ax.hlines(0, 0, across, color=plots.GREEN, **bar)
ax.vlines(across, 0, up, color=plots.RED, **bar)
ax.plot(across, up, "ko")
ax.set(xlabel="leftover engine (litres)", ylabel="leftover fuel (L/100 km)")
ax.set_title("The slope between the leftovers is the weight")
plt.show()

# %% [markdown]
# The lower panel is an **added-variable plot**, and the match is exact, for any number of features. **A weight is the
# slope of the target on the part of its feature that the other features cannot predict.** Change the other features and
# you change the leftover, and so the weight. Most of this lab follows from that one fact.
#
# It also reconciles our two answers. An extra litre of engine usually brings some extra mass with it, and the slope alone
# includes the fuel for that mass.

# %%
extra_mass = smf.ols("mass ~ engine", cars).fit().params["engine"]
through_mass = extra_mass * both.params["mass"]
print(f"a litre brings {extra_mass:.3f} tonnes, which burn {through_mass:.2f} L/100 km")
assert np.isclose(both.params["engine"] + through_mass, alone.params["engine"])

# %% [markdown]
# Of the 1.98 that we first charged to the engine, 1.27 goes with the body, which is about two thirds.
#
# ## QR takes the leftovers one after another
#
# Put a column of ones, for the intercept, in front of the features, and call the result the **design matrix** $A$. The
# predictions are $Aw$, with $b$ now the first entry of $w$. Keep the first column. Replace the second by its leftover
# from the first, the third by its leftover from those two, and so on, scaling each to length 1. The new columns are
# **orthogonal**: the dot product of any two is zero, because a leftover has nothing in common with what was taken out.
# (A dot product, `@` in the code, multiplies matching entries and adds them up. A column's length is the square root of
# its dot product with itself.)
#
# The new columns make a matrix $Q$. A triangular matrix $R$ records how to rebuild the old columns from the new, so
# that $A = QR$. This is the **QR decomposition**. Orthogonal columns cannot confound one another, so their weights are
# just the dot products $Q^\top y$. To turn those into weights for the original columns, solve
#
# $$
# R\,w = Q^\top y.
# $$


# %%
def design(features):
    return np.column_stack([np.ones(len(features)), features])


def least_squares(A, y):
    """Return the w that brings A @ w nearest to y."""
    Q, R = np.linalg.qr(A)
    # R's diagonal holds the lengths of the leftovers.
    if len(R) < A.shape[1] or any(
        abs(R.diagonal()) <= 1e-12 * np.linalg.norm(A, axis=0)
    ):
        raise ValueError("A column is a weighted sum of the others. Leave it out.")
    return np.linalg.solve(R, Q.T @ y)


# %%
from sklearn.linear_model import LinearRegression

specs = cars[["mass", "engine", "cylinders", "horsepower", "acceleration", "year"]]
weights = least_squares(design(specs), fuel)
print(f"engine, among six features: {weights[2]:.2f}")
library = LinearRegression().fit(specs, fuel)
assert np.allclose(weights, [library.intercept_, *library.coef_])

# %% [markdown]
# There is the third answer, −0.24, and the next section explains it.
#
# Textbooks often give the **normal equations**, $A^\top A\,w = A^\top y$, which have the same solution on paper. But
# forming $A^\top A$ squares the problem's sensitivity to rounding, and can lose twice as many digits when columns are
# nearly alike. QR avoids that step, and for $n$ rows takes about $2nd^2$ operations: double the rows and it takes twice
# as long, double the features and it takes four times as long.
#
# ## Features that move together leave little to learn from
#
# To compare the six weights, standardise the features ([lab 06](06_attribute_transformation.ipynb)), so that each weight is in L/100 km per standard
# deviation. Beside each goes its standard error, which depends on [lab 10](10_simple_linear_regression.ipynb)'s residual standard deviation $s_e$, and on
# the leftover too:
#
# $$
# \text{SE}(w_j) = \frac{s_e}{\text{length of feature } j\text{'s leftover}}, \qquad
# s_e^2 = \frac{\sum_i (y_i - \hat{y}_i)^2}{n - d - 1}.
# $$
#
# A short leftover is a short ruler to measure a slope with. The **variance inflation factor** (VIF) is the variance of
# a feature divided by that of its leftover. It equals $1 / (1 - R_j^2)$, where $R_j^2$ comes from predicting feature
# $j$ from the others, and the standard error is $\sqrt{\text{VIF}}$ times what it would be if they could not predict it
# at all.


# %%
def leftover(values, others):
    A = design(others)
    return values - A @ least_squares(A, values)


def weight_table(features, target):
    """Give each feature's slope alone, then its weight among the others."""
    n, d = features.shape
    noise = np.linalg.norm(leftover(target, features)) / np.sqrt(n - d - 1)
    rows = {}
    for name, values in features.items():
        left = leftover(values, features.drop(columns=name))
        rows[name] = {
            "alone": values.cov(target) / values.var(),
            "others fixed": (left @ target) / (left @ left),
            "standard error": noise / np.linalg.norm(left),
            "VIF": values.var() / left.var(),
        }
    return pd.DataFrame(rows).T


# %%
import statsmodels.api as sm

scaled = (specs - specs.mean()) / specs.std(ddof=0)
table, full = weight_table(scaled, fuel), sm.OLS(fuel, design(scaled)).fit()
assert np.allclose(table["others fixed"], full.params.iloc[1:])
assert np.allclose(table["standard error"], full.bse.iloc[1:])
assert table.loc["engine", "alone"] > 0 > table.loc["engine", "others fixed"]
print(f"R² with two features {both.rsquared:.3f}, with six {full.rsquared:.3f}")
table.round(2)

# %% [markdown]
# Alone, engine size is among the strongest signs of a thirsty car. With the other five fixed, its weight is *negative*
# (this is our third answer, now per standard deviation), and within two standard errors of zero. Its VIF of 19.64 says
# that only a twentieth of its variance is left over. We asked about a bigger engine with no more mass, cylinders or
# power, and cars that match in those have nearly the same engine.
#
# This is **collinearity**. A VIF above 5 or 10 is the customary warning. To see what it does, fit mass with one partner
# to many random samples of 40 cars, and plot each fit as a point.


# %%
def draw(size):
    """Pick row numbers at random, with replacement."""
    return rng.integers(len(cars), size=size)


clouds = {}
for partner in ["year", "engine"]:
    A, y = design(scaled[["mass", partner]]), fuel.to_numpy()
    fits = [least_squares(A[rows], y[rows])[1:] for rows in draw((300, 40))]
    clouds[partner] = np.array(fits)


# %% tags=["hide-input"] mystnb={"figure": {"caption": "Grey rings join weights with equal error on all the cars. Unlike features make a bowl, and samples agree on its bottom. Nearly equal features make a valley, and samples land anywhere along it."}, "image": {"alt": "Above, mass against year is a broad cloud and mass against engine a narrow rising band. Below, fitted weights for mass and year form a small round cluster, while those for mass and engine spread along a long falling diagonal."}}
def error_rings(ax, pair, target, levels, **style):
    """Ring the weights whose mean squared error exceeds the least by each level."""
    best = least_squares(design(pair), target)[1:]
    root = np.linalg.cholesky(pair.cov(ddof=0))
    turn = np.linspace(0, 2 * np.pi, 400)
    ring = np.linalg.solve(root.T, [np.cos(turn), np.sin(turn)])
    for level in levels:
        look = {"color": plots.GREY, "linewidth": 0.8, **style}
        ax.plot(*(best[:, None] + np.sqrt(level) * ring), **look)
    return best


fig, axes = plt.subplots(2, 2, figsize=(6.4, 6.2))
for (top, bottom), (partner, fits) in zip(axes.T, clouds.items(), strict=True):
    pair = scaled[["mass", partner]]
    top.scatter(pair["mass"], pair[partner], 8, color=plots.GREY, alpha=0.6)
    top.set(xlabel="mass (z-score)", ylabel=f"{partner} (z-score)")
    top.set_title(f"The cars: r = {pair.corr().iloc[0, 1]:.2f}")
    across, up = error_rings(bottom, pair, fuel, [0.3, 1.2, 2.7])
    bottom.scatter(*fits.T, 7, color=plots.BLUE, alpha=0.5, zorder=3)
    bottom.set(xlim=(across - 3, across + 3), ylim=(up - 3, up + 3), title="The fits")
    bottom.set(xlabel="weight of mass", ylabel=f"weight of {partner}")
plt.show()

# %%
wobble = pd.DataFrame(
    {
        f"with {partner}": [*fits.std(axis=0), fits.sum(axis=1).std()]
        for partner, fits in clouds.items()
    },
    index=["sd of mass's weight", "sd of partner's weight", "sd of their sum"],
)
assert wobble.iloc[0, 1] > 2 * max(wobble.iloc[0, 0], wobble.iloc[2, 1])
wobble.round(2)

# %% [markdown]
# Beside engine size, the weight of mass wobbles about four times as much as beside year. Yet the *sum* of the two
# weights is steady. Every sample agrees on what a big car burns; they disagree on whether to blame the body or the
# engine. So collinearity spoils single weights, and does little harm to predictions for cars that lie in the same narrow
# band. If you need the weights, get rows that break the pattern, or combine the features into one and ask about that.
#
# So, engine or body? Mass has a large weight in both models that include it. A bigger engine goes with more fuel at
# equal mass, but once power, cylinders and the year of the model are counted too, these cars show no clear cost of
# capacity as such. None of this is the engineer's experiment: a regression holds fixed only the columns that you give
# it.
#
# ## An odd row is not always an influential one
#
# Single rows can make a fit fragile too. A row's **leverage** $h_i$ is how far its own prediction moves when its target
# moves by one unit. It is high for an unusual *combination* of features, and equals the sum of squares of row $i$ of $Q$.
# But a row that pulls on a long lever changes nothing if it agrees with the rest. **Cook's distance** combines leverage
# with the residual $e_i$ to measure **influence**, how far all the predictions would move if the row were deleted:
#
# $$
# D_i = \frac{e_i^2}{(d + 1)\,s_e^2} \cdot \frac{h_i}{(1 - h_i)^2}.
# $$


# %%
def influence(features, target):
    Q, _ = np.linalg.qr(design(features))
    n, columns = Q.shape
    h, e = (Q**2).sum(axis=1), leftover(target, features)
    cook = e**2 / (columns * (e @ e) / (n - columns)) * h / (1 - h) ** 2
    return pd.DataFrame({"leverage": h, "residual": e, "Cook": cook})


# %%
pull = influence(scaled, fuel)
assert np.allclose(pull["Cook"], full.get_influence().cooks_distance[0])
odd, loud = pull["leverage"].idxmax(), pull["Cook"].idxmax()
shown = cars[["name", "mass", "horsepower", "acceleration"]].join(pull)
shown.loc[[odd, loud]].round(2)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The larger the disc, the larger Cook's distance. Influence needs both leverage and a large residual."}, "image": {"alt": "Residual against leverage. Most cars are specks at low leverage. The Buick estate wagon lies far to the right near zero residual and has a small disc. The hi 1200d has half its leverage, a large residual and the largest disc."}}
fig, ax = plt.subplots(figsize=(6.4, 3.6))
ax.axhline(0, color=plots.GREY, linewidth=0.8)
ax.scatter(pull["leverage"], pull["residual"], 3 + 2000 * pull["Cook"], alpha=0.5)
for row, shift, side in [(odd, (4, 10), "right"), (loud, (17, -4), "left")]:
    place = pull.loc[row, ["leverage", "residual"]]
    ax.annotate(cars["name"][row], place, shift, textcoords="offset points", ha=side)
ax.set(xlabel="leverage", ylabel="residual (L/100 km)", ylim=(-4.5, 7))
plt.show()

# %% [markdown]
# The Buick is the car that we marked earlier, recorded with a huge engine in a body of middling mass. It has the most
# leverage, but burns about what the model expects. The `hi 1200d` is powerful yet slow to accelerate, and burns far
# more than expected. What rests on it?

# %%
without = weight_table(scaled.drop(loud), fuel.drop(loud))["others fixed"]
change = pd.DataFrame({"all cars": table["others fixed"], "without it": without})
assert without["acceleration"] < 0.75 * table.loc["acceleration", "others fixed"]
assert abs(without["mass"] / table.loc["mass", "others fixed"] - 1) < 0.05
change.loc[["acceleration", "mass"]].round(2)

# %% [markdown]
# One row in 392 supplies over a third of the weight of acceleration, while the weight of mass hardly notices. Influence
# is a reason to look a row up, never enough reason to delete it. Correct it if it is wrong; if it is real and your
# conclusion depends on it, report both fits.
#
# ## A penalty tilts the floor of the valley
#
# Along the valley, very different weights fit almost equally well, and noise picks among them. We can pick instead, by
# charging for size. **Ridge regression** minimises
#
# $$
# \sum_i (y_i - \hat{y}_i)^2 + \alpha \sum_j w_j^2,
# $$
#
# where $\alpha$ sets the strength of the penalty. The intercept goes free, and the features must be standardised, or the
# charge would depend on their units. Pulling weights towards zero is called **shrinkage**, or **regularisation**.
#
# Ridge needs no new solver. Each term $\alpha w_j^2$ is the squared residual of an invented row, which has
# $\sqrt{\alpha}$ in column $j$, zeros elsewhere and a target of zero. In those rows each feature moves alone, which is
# just the evidence that collinear data lack. They all testify that it makes no difference.


# %%
def ridge(features, target, alpha):
    """Return the intercept, then the weights."""
    A = design(features)
    invented = np.sqrt(alpha) * np.eye(A.shape[1])[1:]  # none for the intercept
    zeros = np.zeros(len(invented))
    return least_squares(np.vstack([A, invented]), np.concatenate([target, zeros]))


# %%
from sklearn.linear_model import Ridge

library = Ridge(alpha=30).fit(scaled, fuel)
assert np.allclose(ridge(scaled, fuel, 30), [library.intercept_, *library.coef_])

# %% [markdown]
# The **lasso** of [lab 07](07_feature_selection.ipynb) charges for $\sum_j |w_j|$ instead. Either penalty amounts to a
# budget: find the lowest error among weights that lie within some distance of zero. For ridge the budget is a disc, and
# for the lasso a diamond.

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Each coloured line follows the solution from least squares (star) to zero as the penalty grows. For one budget, the dot marks where the black ring of error just touches it. Ridge evens out the two weights; the lasso reaches a corner and drops one."}, "image": {"alt": "Two plots of the weight of engine against the weight of mass. The ridge path bends towards equal weights and then runs to zero, meeting a disc off the axes. The lasso path runs straight to the horizontal axis, and meets a diamond at its corner, where engine has no weight."}}
from sklearn.linear_model import lasso_path

pair = scaled[["mass", "engine"]]
ridges = np.array([ridge(pair, fuel, a)[1:] for a in np.geomspace(0.1, 1e5, 80)])
prices = np.linspace(3.5, 0.01, 120)
lassos = lasso_path(pair, fuel - fuel.mean(), alphas=prices, tol=1e-10)[1].T
turn = np.linspace(0, 2 * np.pi, 201)
circle = np.array([np.cos(turn), np.sin(turn)])
fig, axes = plt.subplots(1, 2, figsize=(7, 3.7), sharey=True)
for ax, title, path, power, colour in [
    (axes[0], "Ridge", ridges, 2, plots.BLUE),
    (axes[1], "Lasso", lassos, 1, plots.RED),
]:
    sizes = np.linalg.norm(path, power, axis=1)
    step = np.abs(sizes - 1).argmin()
    gap = path[step] - error_rings(ax, pair, fuel, [0.1, 1, 3])
    best = error_rings(ax, pair, fuel, [gap @ pair.cov(ddof=0) @ gap], color="black")
    budget = sizes[step] * circle / np.linalg.norm(circle, power, axis=0)
    ax.fill(*budget, color=colour, alpha=0.2)
    ax.plot(*path.T, color=colour, linewidth=2.5)
    ax.plot(*path[step], "o", color=colour, markersize=8)
    ax.plot(*best, "k*", markersize=12)
    ax.axhline(0, color="black", linewidth=0.5, linestyle=":")
    ax.axvline(0, color="black", linewidth=0.5, linestyle=":")
    ax.set(xlim=(-1.2, 3.2), ylim=(-1.5, 2.7), aspect="equal", title=title)
    ax.set_xlabel("weight of mass")
axes[0].set_ylabel("weight of engine")
assert lassos[step, 0] > 0 == lassos[step, 1] and (ridges > 0).all()
plt.show()

# %% [markdown]
# Ridge first slides *along* the valley, where shrinking costs almost no error, and only then climbs its side. It shares
# the credit between near twins. A diamond has corners on the axes, so the lasso often lands on one and sets a weight to
# exactly zero. That is a choice between twins, and no proof that the loser is irrelevant.
#
# ## Being a little wrong on purpose
#
# Why should weights that fit the training rows worse predict better? Pretend that our cars are the whole population, and
# that we can afford to test only 20. Draw many such samples, fit all six features to each, and predict every car. The
# mean squared error then splits exactly into three parts:
#
# - the **floor**, the error of the best linear fit to the whole population;
# - the squared **bias**, how far the *average* of the fitted models' predictions lies from that best fit's;
# - the **variance**, how far the models' predictions scatter around their own average.

# %%
samples, values, y = draw((200, 20)), scaled.to_numpy(), fuel.to_numpy()
best_fit, parts = full.fittedvalues.to_numpy(), {}
for alpha in np.geomspace(0.01, 100, 13):
    fits = np.array([ridge(values[rows], y[rows], alpha) for rows in samples])
    predicted = fits @ design(values).T  # one row a sample, one column a car
    parts[alpha] = {
        "floor": np.mean((y - best_fit) ** 2),
        "bias²": np.mean((predicted.mean(axis=0) - best_fit) ** 2),
        "variance": predicted.var(axis=0).mean(),
        "total": np.mean((y - predicted) ** 2),
    }

# %%
parts = pd.DataFrame(parts).T.rename_axis("alpha")
assert np.allclose(parts["total"], parts.drop(columns="total").sum(axis=1))
assert parts["total"].min() < 0.9 * parts["total"].iloc[[0, -1]].min()
parts.loc[[0.01, parts["total"].idxmin(), 100]].rename(index="{:.2f}".format).round(2)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "A small penalty removes much variance and adds almost no bias. A large one makes the models wrong in the same way, and the total climbs off the chart."}, "image": {"alt": "Stacked error against the ridge penalty. A constant floor lies at the bottom. Variance narrows as the penalty grows, while squared bias is invisible at first and then climbs steeply, so the total dips and rises."}}
fig, ax = plt.subplots(figsize=(6.4, 3.6))
layers, colours = ["floor", "variance", "bias²"], [plots.GREY, plots.SKY, plots.ORANGE]
ax.stackplot(parts.index, parts[layers].T, labels=layers, colors=colours, alpha=0.8)
ax.plot(parts["total"], color="black", label="total")
ax.set(xscale="log", xlim=(0.01, 100), ylim=(0, 6), xlabel="ridge penalty α")
ax.set_ylabel("mean squared error\n((L/100 km)²)")
ax.legend(loc="upper left", ncols=2, reverse=True)
plt.show()

# %% [markdown]
# Least squares, at the far left, is nearly right on average. But you get one sample, not the average, and its variance
# is large. The best penalty accepts a little bias to be rid of much more variance. This is the **bias-variance
# trade-off**.
#
# In practice there is no population to look at, so $\alpha$ is chosen by cross-validation ([lab 12](12_classification.ipynb)): fit on part of the
# training rows, score on the rest, and take turns. `RidgeCV` and `LassoCV` do that for themselves. They scale $\alpha$
# differently, so each needs its own range. Here they get 20 or 300 training cars, and are tested on all the others.

# %%
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LassoCV, RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

MODELS = {
    "the mean": DummyRegressor(),
    "least squares": LinearRegression(),
    "ridge": RidgeCV(np.geomspace(0.01, 1000, 16)),
    "lasso": LassoCV(alphas=np.geomspace(0.01, 1, 7), max_iter=20_000),
}

# %%
trials, raw = [], specs.to_numpy()
for size in np.repeat([20, 300], [50, 10]):
    train, test = np.split(rng.permutation(len(cars)), [size])
    trials.append({"training cars": size})
    for label, model in MODELS.items():
        fitted = make_pipeline(StandardScaler(), model).fit(raw[train], y[train])
        trials[-1][label] = np.sqrt(np.mean((y[test] - fitted.predict(raw[test])) ** 2))

# %%
trials = pd.DataFrame(trials).set_index("training cars")
trials["gain from ridge"] = trials["least squares"] - trials["ridge"]
gain = trials["gain from ridge"]
assert gain[20].mean() > 0.03 > abs(gain[300].mean())
trials.groupby("training cars").agg(["mean", "sem"]).T.unstack().round(3)

# %% [markdown]
# These are root mean squared errors in litres per 100 km, each with its standard error over the splits (`sem`). With 20
# cars either penalty takes the error from 1.73 to 1.64, a modest but steady gain. With 300 there is little variance
# left to remove, and they make no difference worth having. Shrinkage is for tables with few rows per feature, and for
# prediction: shrunken weights are biased by design, and the standard errors of least squares do not apply to them.
#
# ## Dummies shift the line, interactions tilt it
#
# A category enters a regression as **dummies**, the 0/1 columns of one-hot encoding ([lab 05](05_cleaning_and_encoding.ipynb)). A full set would add up to
# the column of ones and leave no leftover at all, so one category, the **reference**, gets no column. Each dummy's weight
# is a gap from the reference, with the other features fixed. A formula takes the first in the alphabet, here Europe.

# %%
gaps = {}
for formula in ["origin", "origin + mass + year"]:
    fit = smf.ols(f"fuel ~ {formula}", cars).fit()
    gaps[formula] = fit.params["origin[T.USA]"], fit.bse["origin[T.USA]"]
assert 0 < gaps["origin + mass + year"][0] < gaps["origin"][0] / 4
pd.DataFrame(gaps, index=["USA less Europe", "standard error"]).T.round(2)

# %% [markdown]
# American cars burnt 3.91 L/100 km more than European ones, but only 0.59 more than European cars of the same mass and
# year. Mostly they were just big.
#
# So far each feature has had one weight, whatever the others are doing. Yet [lab 10](10_simple_linear_regression.ipynb) found a flatter line for the late
# cars than for the early ones. An **interaction** allows for that. It is a new feature, the product of two others: add
# $w_3 x_1 x_2$ to a model, and the slope of $x_1$ becomes $w_1 + w_3 x_2$. In a formula, `a * b` stands for both
# features and their product.

# %%
crossed = smf.ols("fuel ~ mass * year", cars).fit().params
for year in [1970, 1982]:
    per_tonne = crossed["mass"] + crossed["mass:year"] * year
    print(f"in {year}: {per_tonne:.1f} L/100 km per tonne")
assert crossed["mass:year"] < 0

# %% [markdown]
# A tonne cost less fuel in 1982 than in 1970, and a single weight for mass is a compromise. That refines the story.
# Among the bicycles hired each hour in Washington, DC, an interaction *is* the story.
#
# The hours of one day share its weather and its crowds, so we set aside *whole days* for testing. (That tests the model
# on other days of the same year. To test a forecast, you would split in time, as [lab 27](27_forecasting.ipynb) does.)

# %%
bikes = labutils.load("bikes")
bikes["wet"] = bikes["weather"].str.contains("rain").astype(int)
test_days = rng.choice(bikes["day_of_year"].unique(), 90, replace=False)
held_out = bikes["day_of_year"].isin(test_days)
hours_train, hours_test = bikes[~held_out], bikes[held_out]
print(f"{len(hours_train):,} training hours, {len(hours_test):,} test hours")

# %% [markdown]
# Demand depends on the hour and on whether people go to work. Here are three ways to say so. `C(hour)` treats the hours
# as categories, and multiplying their dummies by `working_day` gives every hour its own gap between the two kinds of day.

# %%
formulas = {
    "hour as a number": "hour + working_day",
    "hour as dummies": "C(hour) + working_day",
    "with interaction": "C(hour) * working_day",
}

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Dots are the mean rides in the training days, and lines are the models. Without an interaction the two curves must be parallel. Here they almost coincide, and suit neither kind of day."}, "image": {"alt": "Three plots of rides by hour. Working days peak in the morning and evening, and days off have one midday hump. Straight lines miss both patterns. Dummies give both kinds of day the same two peaks. With the interaction each curve passes through its own dots."}}
usual = hours_train.groupby(["working_day", "hour"], as_index=False)["rides"].mean()
fig, axes = plt.subplots(1, 3, figsize=(7, 3.2), sharey=True)
for ax, (title, formula) in zip(axes, formulas.items(), strict=True):
    curve = smf.ols(f"rides ~ {formula}", hours_train).fit().predict(usual)
    for working, rows in usual.groupby("working_day"):
        colour, style = [(plots.ORANGE, "--"), (plots.BLUE, "-")][working]
        label = ["day off", "working day"][working]
        ax.scatter(rows["hour"], rows["rides"], 9, colour, marker="so"[working])
        ax.plot(
            rows["hour"],
            curve[rows.index],
            style,
            color=colour,
            label=label,
            zorder=3 - working,
        )
    ax.set(title=title, xlabel="hour", xticks=[0, 8, 17])
axes[0].set_ylabel("rides per hour")
fig.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=2)
plt.show()

# %% [markdown]
# "What does a working day do to demand?" has no single answer. It adds riders at eight in the morning and removes them
# at noon, and the two nearly cancel: without the interaction, you would think that it did nothing. Notice too that the
# right-hand model is still *linear*: the word refers to the weights, and the columns may be any shape that you can
# compute.
#
# More columns can never lower $R^2$ on the training rows, so we judge by cross-validation, again keeping days whole. Two
# more candidates join in. One adds the weather. The other also adds `registered`, the column of the table that
# correlates best with the target.

# %%
from sklearn.model_selection import GroupKFold


def miss(fit, rows):
    return (rows["rides"] - fit.predict(rows)).abs()


def validate(formula, hours):
    """Return the mean absolute error in each of five folds of whole days."""
    folds = GroupKFold(5, shuffle=True, random_state=SEED)
    return [
        miss(smf.ols(f"rides ~ {formula}", hours.iloc[a]).fit(), hours.iloc[b]).mean()
        for a, b in folds.split(hours, groups=hours["day_of_year"])
    ]


# %%
formulas["and weather"] = "C(hour) * working_day + temperature + humidity + wet"
formulas["and registered"] = formulas["and weather"] + " + registered"
candidates = {"the mean": "1", **formulas}
errors = pd.DataFrame({k: validate(v, hours_train) for k, v in candidates.items()})
assert errors.mean().is_monotonic_decreasing
errors.agg(["mean", "std"]).T.round(1)

# %% [markdown]
# ## The mistake: a feature that contains the target
#
# Each step helps, and the last is a triumph: the typical miss falls from 47.1 rides to 12.8, on days that the model has
# not seen. A leap like that should send you to the weights.

# %%
honest = smf.ols(f"rides ~ {formulas['and weather']}", hours_train).fit()
leaky = smf.ols(f"rides ~ {formulas['and registered']}", hours_train).fit()
assert bikes["rides"].equals(bikes["registered"] + bikes["casual"])
assert leaky.params["temperature"] < honest.params["temperature"] / 4
compared = pd.DataFrame({"honest": honest.params, "leaky": leaky.params})
print(f"weight of registered: {leaky.params['registered']:.1f}")
compared.loc[["temperature", "humidity", "wet"]].round(1)

# %% [markdown]
# A weight near 1 on a feature in the target's own units is a telltale. `registered` counts the rides made by members,
# and `rides` is that number plus the rides of everyone else. The model has been handed most of the answer. This is
# **target leakage**, and no split can expose it, because the validation rows carry the same gift.
#
# It ruins the other weights as well. (Temperature and humidity run from 0 to 1 here.) The weather now seems to matter
# little, since we are asking what warmth does to rides *with the members' rides held fixed*.
#
# And it cannot be used. Whoever plans tomorrow's bicycles has a calendar and a weather forecast, but no count of
# tomorrow's members, and would have to put in the usual count for that hour and kind of day. The test days show the cost.

# %%
typical = smf.ols("registered ~ C(hour) * working_day", hours_train).fit()
day_before = hours_test.assign(registered=typical.predict(hours_test))
misses = {
    "the mean": (hours_test["rides"] - hours_train["rides"].mean()).abs(),
    "leaky, as promised": miss(leaky, hours_test),
    "leaky, in use": miss(leaky, day_before),
    "honest": miss(honest, hours_test),
}
by_day = pd.DataFrame(misses).groupby(hours_test["day_of_year"]).mean()

# %%
by_day["in use less honest"] = by_day["leaky, in use"] - by_day["honest"]
assert by_day["leaky, in use"].mean() > 2.5 * by_day["leaky, as promised"].mean()
assert by_day["in use less honest"].mean() > 0
print(f"honest predictions below zero: {(honest.predict(hours_test) < 0).mean():.0%}")
by_day.agg(["mean", "sem"]).T.round(1)

# %% [markdown]
# The leaky model promised to miss by 13.5 rides an hour, and in use misses by 51.9. That is worse than the honest
# model's 46.5, because it never had to learn what the weather does. The repair is a question to put to every column
# before any fitting: **would I know this value at the moment when I need the prediction?** (Strictly, our recorded
# weather flatters a little too, as a forecast would be less exact.)
#
# The honest model has a fault of its own: for 11% of the hours it predicts fewer than no rides. It subtracts as many
# riders for cold at four in the morning as at the rush hour, when in truth cold removes a *share* of them. A logarithm
# of the target ([lab 10](10_simple_linear_regression.ipynb)) turns shares into sums. When you cannot guess which curves and interactions matter, the trees
# of labs [16](16_decision_trees.ipynb) and [17](17_random_forests.ipynb) search for them, but give you no weights to read.
#
# ## On your own data
#
# Which of your columns move the target when the others are held fixed, and do they predict it at all? Name a file and a
# numeric target. Then think of `casual` and `registered`, and list in `MY_LEAVE_OUT` any column that you would not know at
# the time of prediction.

# %% tags=["own-data"]
MY_FILE = labutils.data_path("penguins")  # or "my_table.csv"
MY_OPTIONS = {}  # how to read it, such as {"decimal": ","}
MY_TARGET = "body_mass_g"
MY_LEAVE_OUT = []
MY_TREAT_AS = {}  # such as {"month": "category"}
MY_IN_ORDER = None  # True if the rows run from earlier to later; None guesses

# %%
labutils.start_afresh(globals(), MY_FILE)  # forgets every my_ variable
my_features, my_target = labutils.usable(
    labutils.read_table(MY_FILE, **MY_OPTIONS),
    MY_TARGET,
    leave_out=MY_LEAVE_OUT,
    treat_as=MY_TREAT_AS,
    keep_text=True,
    drop_wild=True,  # one mistyped value can tilt the whole fit
    numeric_target=True,
    max_rows=5000,
    seed=SEED,
)
my_columns = labutils.dummies(my_features)
my_in_order = labutils.in_sequence(my_features, my_target, known=MY_IN_ORDER)

# %% [markdown]
# Read those notes first. A column of numbers gets one slope, which is wrong for a month or the number of a shop: make such
# a column a `"category"` in `MY_TREAT_AS`, and it gets dummies instead.
#
# Weights are worth reading only if the model predicts, so we test that first. The baseline ignores the features and
# predicts the mean. A model can beat it on five folds by luck, so `labutils.lead` sets the average gain beside the
# gain that chance allows, which is larger when the folds disagree.

# %%
my_models = {
    "least squares": make_pipeline(StandardScaler(), MODELS["least squares"]),
    "ridge": make_pipeline(StandardScaler(), MODELS["ridge"]),
}
my_scores = labutils.score_models(
    my_models,
    my_columns,
    my_target,
    "neg_root_mean_squared_error",  # negative, so that higher is better
    in_order=my_in_order,
    seed=SEED,
)
my_errors = -my_scores.mean()
labutils.significant(my_errors.to_frame("root mean squared error"))

# %%
# Least squares is easier to read, so ridge has to earn its place.
my_ridge_lead = labutils.lead(my_scores["ridge"], my_scores["least squares"])
my_choice = "ridge" if my_ridge_lead.clear else "least squares"
my_lead = labutils.lead(my_scores[my_choice], my_scores["baseline"])

if my_lead.clear:
    print(f"The features predict {my_target.name}, by {my_choice} ({my_lead}).")
else:
    print(f"No clear gain over the baseline ({my_lead}). Do not rely on the weights.")
if my_errors[my_choice] < 0.05 * my_errors["baseline"]:
    print("The fit is almost perfect. Does a feature contain the target?")

# %% [markdown]
# For the penguins, the features cut the error to well under half of the baseline's. "No clear gain" would not prove that
# your features are useless: the rows may be too few, or the relation curved. Rows in order of time face a harder test,
# because two series that merely drift will often fit each other well. Each fold is then predicted from earlier rows alone,
# and the baseline may repeat the last value that it saw.
#
# Now the least-squares weights, from all the rows in use.

# %%
my_weights = weight_table(my_columns, my_target)
print(labutils.significant(my_weights).to_string())

my_tangled = my_weights.index[my_weights["VIF"] > 10]
if len(my_tangled):
    print(f"Collinear, with a VIF above 10: {', '.join(my_tangled)}.")
    print(
        "The other columns nearly fix each of these, so its weight is hard to pin down."
    )
    print("If two columns measure the same thing, list one in MY_LEAVE_OUT.")

# %% [markdown]
# A weight is in units of the target per unit of the feature, and a dummy's is the difference from its reference. Look for
# a row where "alone" and "others fixed" disagree. Alone, a deeper bill goes with a *lighter* penguin, because the heavy
# Gentoos have shallow bills. With the other columns held fixed, species among them, it goes with a heavier one. Both are
# true, and you must decide which comparison you meant.
#
# A weight within two standard errors of zero has an uncertain sign; if its VIF is high, collinearity may be why. Among
# twenty useless columns, about one passes that mark by luck. And the standard errors assume independent rows with equal
# noise, so for a series in time they are usually too small.
#
# ## Check your understanding
#
# **1. For a set of purses, you predict the money inside from the number of coins and the number of pennies. The weight of
# pennies is negative. Are pennies worth less than nothing?**
#
# <details><summary>Answer</summary>
#
# No. With the number of coins fixed, one more penny means one fewer coin of another kind, and so less money. The weight
# describes that swap.
#
# </details>
#
# **2. No two of your features have a correlation above one half. Can a VIF still be enormous?**
#
# <details><summary>Answer</summary>
#
# Yes. Take ten unrelated expenses of similar spread, and their total. Each correlates only modestly with the total, yet
# any of the eleven columns can be computed from the rest, and no leftover remains. A correlation matrix sees only
# pairs.
#
# </details>
#
# **3. A minister asks how much fuel a limit on engine size would save. Why is the six-feature weight of engine the
# wrong number, even with unlimited data?**
#
# <details><summary>Answer</summary>
#
# It holds mass and power fixed, and a smaller engine would save fuel partly *by* lowering both. The slope alone is no
# better, as it credits the engine with the whole difference between small and large cars. What to hold fixed depends on
# what causes what, and the fit cannot tell you that.
#
# </details>
#
# **4. You paste in an exact copy of a standardised feature. What do least squares, ridge and the lasso make of the
# pair?**
#
# <details><summary>Answer</summary>
#
# The valley is now perfectly flat. Least squares fixes only the sum of the two weights, and our function refuses. Ridge
# splits the sum equally, since that gives the smallest sum of squares. The lasso charges the same for every split with
# matching signs, so the one you get is an accident of the solver.
#
# </details>
#
# **5. Just one hour in the bikes table has heavy rain. Had we given it a dummy, what would its residual and leverage
# be?**
#
# <details><summary>Answer</summary>
#
# That dummy's weight affects no other row, so it moves until the hour is fitted exactly: the residual is 0 and the
# leverage 1. The perfect fit is no evidence of anything. This is why `wet` merges heavy rain with light.
#
# </details>
#
# **6. Would the number of rides in the *previous* hour be a leak?**
#
# <details><summary>Answer</summary>
#
# Not if you predict one hour ahead and the counts arrive promptly. It is if you plan the evening before. Leakage is a
# fact about when a prediction is needed, so no test on the table alone can settle it.
#
# </details>
#
# ## What to take away
#
# - A weight is the slope on what is left of a feature after the others have predicted it. Never quote one without saying
#   what else was in the model.
# - Little leftover means a high VIF and an unsteady weight, though the predictions may be sound.
# - Ridge and the lasso buy lower variance with some bias, which pays when rows are few.
# - Dummies give categories their own levels, and interactions give them their own slopes or shapes.
# - Cross-validation rewards a feature that contains the target. Only knowing the columns protects you.
#
# In the [worksheet](worksheets/11_multiple_linear_regression.ipynb) you build QR itself, track down a day with a faulty
# reading, and choose blood tests for a clinic.
#
# ## Further reading
#
# - scikit-learn's [Common pitfalls in the interpretation of coefficients of linear
#   models](https://scikit-learn.org/stable/auto_examples/inspection/plot_linear_model_coefficient_interpretation.html).
#   A second case study of weights alone and in company, with warnings about reading them as causes.
# - statsmodels' [Regression Plots](https://www.statsmodels.org/stable/examples/notebooks/generated/regression_plots.html).
#   Ready-made influence plots and added-variable plots, which it calls partial regression plots.
# - scikit-learn's [Time-related feature
#   engineering](https://scikit-learn.org/stable/auto_examples/applications/plot_cyclical_feature_engineering.html).
#   Bicycle hires again, with smooth periodic features in place of a dummy for every hour.
