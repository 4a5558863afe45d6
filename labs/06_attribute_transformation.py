# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
# ---

# %% [markdown]
# # 6. Attribute transformation
#
# A new patient comes to a diabetes clinic, and the doctor asks for the most similar patient on file, to see how that
# person fared. One clinic records cholesterol in milligrams per decilitre, another in millimoles per litre. The
# patients are the same and so is their blood. **Do the two clinics pull out the same file?**
#
# They hardly ever do. A method that measures distance sees only numbers, and gives the loudest voice to whichever
# feature (or *attribute*) happens to be written in big ones.
#
# **You will learn to**
#
# - build min-max and z-score scalers, and choose among them, decimal scaling and robust scaling;
# - tell which models need scaled features, and measure what they gain;
# - change a feature's shape with logarithms, powers and bins;
# - avoid two silent errors: refitting a scaler on new rows, and trusting z-scores beside an outlier;
# - read the first three principal components of a standardised table.
#
# **Needs** [lab 01](01_describing_data.ipynb). **Takes** about two hours.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import labutils
from labutils import plots

plots.use_style()
SEED = 0

# %% [markdown]
# ## Patients on file, and patients still to come
#
# The table holds ten measurements of each patient, in their raw units; LDL and HDL are two kinds of cholesterol. We set
# aside the last column, how far the disease had advanced a year later, since the doctor would not know it yet.

# %%
patients = labutils.load("diabetes").drop(columns="progression")
patients.agg(["min", "median", "max", "std"]).T.round(1)

# %% [markdown] given=["80", "20"]
# Before computing anything that we mean to reuse, we split the table, as in [lab 05](05_cleaning_and_encoding.ipynb).
# We deal the rows at random into a **training set** of 80%, from which
# we may learn, and a **test set** of 20%, which stands in for the future. The proportions are a convention: enough rows
# to learn from, and enough left to judge by. Here the training set is the filing cabinet, and the test set is the
# waiting room. A random deal would not suit a time series.

# %%
from sklearn.model_selection import train_test_split

on_file, newcomers = train_test_split(patients, test_size=0.2, random_state=SEED)
print(f"{len(on_file)} patients on file, {len(newcomers)} newcomers")

# %% [markdown]
# ## The units choose the neighbour
#
# The usual measure of how unlike two rows $x_a$ and $x_b$ are is the **Euclidean distance**, which adds up the squared
# differences in all $d$ features:
#
# $$
# \text{distance}(x_a, x_b)^2 = \sum_{j=1}^{d} (x_{aj} - x_{bj})^2 .
# $$
#
# That sum adds years to blood pressure to cholesterol, and nothing in it objects. The source does not state the units of
# its blood tests, but the values are typical of mg/dL, so we take them as such and convert four columns to mmol/L, as
# the second clinic would have written them.


# %%
def nearest(known, new):
    """For each new row, the position of the closest known row."""
    differences = np.asarray(new)[:, None, :] - np.asarray(known)[None, :, :]
    return (differences**2).sum(axis=2).argmin(axis=1)


def in_mmol(table):
    factors = {"cholesterol": 38.67, "ldl": 38.67, "hdl": 38.67, "glucose": 18.0}
    return table / [factors.get(name, 1) for name in table]


# %%
changed = nearest(on_file, newcomers) != nearest(in_mmol(on_file), in_mmol(newcomers))
print(f"{changed.sum()} of {len(changed)} newcomers get a different match")
assert changed.mean() > 0.8

# %% [markdown]
# To see why, ask how much each feature puts into the sum. Averaged over all pairs of rows, the squared difference in a
# feature is twice its variance. So a feature's share of the squared distance is its share of the total variance, and
# dividing a column by ten cuts its contribution a hundredfold.


# %%
def distance_share(table):
    """Each feature's percentage of the average squared distance between rows."""
    return 100 * table.var() / table.var().sum()


shares = pd.DataFrame(
    {"mg/dL": distance_share(on_file), "mmol/L": distance_share(in_mmol(on_file))}
)
assert set(shares["mg/dL"].nlargest(2).index) == {"cholesterol", "ldl"}
assert set(shares["mmol/L"].nlargest(2).index) == {"age", "blood_pressure"}

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The same patients in two systems of units. The two features that decide the match at one clinic count for little at the other."}, "image": {"alt": "Two bar charts of each feature's share of the squared distance. In mg/dL, cholesterol and LDL hold about three quarters. In mmol/L they vanish, and age and blood pressure hold over nine tenths."}}
fig, axes = plt.subplots(1, 2, sharex=True, sharey=True)
for ax, units, colour in zip(axes, shares, [plots.BLUE, plots.ORANGE], strict=True):
    bars = ax.barh(shares.index, shares[units], color=colour)
    ax.bar_label(bars, fmt="%.0f", padding=2, fontsize="small")
    ax.set(title=f"Blood tests in {units}", xlim=(0, 60))
axes[0].invert_yaxis()
fig.supxlabel("share of the squared distance (%)", fontsize="medium")
plt.show()

# %% [markdown]
# The first clinic is matching on cholesterol and LDL, the second on age and blood pressure. Neither chose to. Body mass
# index, which a doctor would surely ask about, is barely heard in either.
#
# ## Four ways to remove the units
#
# Every scaler in this lab does the same thing to a feature. It subtracts a **centre** and divides by a **spread**:
#
# $$
# x' = \frac{x - \text{centre}}{\text{spread}} .
# $$
#
# | Scaler | Centre | Spread | On the training set, the result |
# | --- | --- | --- | --- |
# | min-max | $\min$ | $\max - \min$ | runs from 0 to 1 |
# | z-score | mean $\mu$ | standard deviation $\sigma$ | has mean 0 and standard deviation 1 |
# | robust | median | $Q_3 - Q_1$ | has median 0, and a middle half of width 1 |
# | decimal | 0 | $10^j$ | lies strictly between −1 and 1 |
#
# $Q_1$ and $Q_3$ are the quartiles, and their difference is the **interquartile range**. In decimal scaling, $j$ is the
# fewest places that the decimal point must move left to bring every absolute value below 1. Taking z-scores is called
# **standardising**, and treats the training set as a population: the variance divides by $n$. You will also meet the
# word *normalising*, which different authors use for any of these, so ask for the formula.

# %% [markdown] given=["80", "90", "100", "110", "170", "31.6", "0.33", "0.5", "0.11", "20", "1000"]
# Try five glucose readings by hand: 80, 90, 100, 110 and 170. Their mean is 110 and their standard deviation 31.6; their
# median is 100, and their quartiles are 90 and 110. The reading 110 becomes
#
# - $(110 - 80) / 90 = 0.33$ by min-max: a third of the way from the lowest to the highest;
# - $(110 - 110) / 31.6 = 0$ as a z-score: exactly average;
# - $(110 - 100) / 20 = 0.5$ by robust scaling: half an interquartile range above the median;
# - $110 / 1000 = 0.11$ by decimal scaling.
#
# In code, keep two steps apart. To **fit** is to learn the centre and spread of each column. To **transform** is to
# apply them, to these rows or any others. A constant column has no spread, so we divide it by 1.


# %%
def fit_min_max(X):
    return X.min(axis=0), X.max(axis=0) - X.min(axis=0)


def fit_z_score(X):
    mean = X.mean(axis=0)
    return mean, np.sqrt(((X - mean) ** 2).mean(axis=0))


def transform(X, centre, spread):
    return (X - centre) / np.where(spread == 0, 1, spread)


# %%
def fit_robust(X):
    q1, median, q3 = np.quantile(X, [0.25, 0.5, 0.75], axis=0)
    return median, q3 - q1


def fit_decimal(X):
    largest = np.maximum(np.abs(X).max(axis=0), 0.1)  # never move the point right
    return 0, 10 ** (np.floor(np.log10(largest)) + 1)


FITS = {
    "min-max": fit_min_max,
    "z-score": fit_z_score,
    "robust": fit_robust,
    "decimal": fit_decimal,
}

# %%
readings = np.array([80.0, 90.0, 100.0, 110.0, 170.0])
scaled = {name: transform(readings, *fit(readings)) for name, fit in FITS.items()}
pd.DataFrame(scaled, index=readings).round(2)

# %% [markdown]
# The fourth row agrees with the hand calculation. In every column the last gap is still six times each of the others:
# a scaler moves and stretches the ruler, and leaves the pattern of the values alone.
#
# scikit-learn has the first three, with the same two steps, and also counts a spread as zero when it is mere rounding
# error. We fit on the patients on file and transform the newcomers.

# %%
from sklearn.preprocessing import MinMaxScaler, RobustScaler, StandardScaler

SCALERS = {
    "min-max": MinMaxScaler(),
    "z-score": StandardScaler(),
    "robust": RobustScaler(),
}
for name, scaler in SCALERS.items():
    fit = FITS[name]
    ours = transform(newcomers, *fit(on_file))
    assert np.allclose(ours, scaler.fit(on_file).transform(newcomers))

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Raw, the features occupy different parts of the axis. Min-max lines up their extremes; z-scores line up their means and standard deviations."}, "image": {"alt": "Three panels of box plots for the ten features. Raw boxes range from slivers near zero to wide boxes in the hundreds. After min-max all span zero to one, with the box for sex filling the whole interval. As z-scores all are centred near zero with similar widths."}}
views = {
    "raw units": on_file,
    "min-max": transform(on_file, *fit_min_max(on_file)),
    "z-score": transform(on_file, *fit_z_score(on_file)),
}
fig, axes = plt.subplots(1, 3, figsize=(7, 4), sharey=True)
for ax, (name, view) in zip(axes, views.items(), strict=True):
    ax.boxplot(
        view,
        orientation="horizontal",
        flierprops={"markersize": 2},
        medianprops={"color": plots.BLUE, "linewidth": 2},
    )
    ax.set(xlabel=name)
axes[0].set_yticks(range(1, 11), on_file.columns)
axes[0].invert_yaxis()
plt.show()

# %% [markdown]
# Now the opening question can be put again, with each clinic fitting a scaler to its own files.


# %%
def matches(fit, known, new):
    learnt = fit(known)
    return nearest(transform(known, *learnt), transform(new, *learnt))


disagreements = {}
for name, fit in FITS.items():
    first = matches(fit, on_file, newcomers)
    second = matches(fit, in_mmol(on_file), in_mmol(newcomers))
    disagreements[name] = int((first != second).sum())
print("Newcomers on whom the clinics disagree:", disagreements)
assert [count > 0 for count in disagreements.values()] == [False, False, False, True]

# %% [markdown]
# With min-max, z-scores or robust scaling, **the clinics agree on every patient**. A change of units multiplies the
# value, the centre and the spread by the same factor, and it cancels. Decimal scaling can cancel only powers of ten. It
# keeps the digits readable, but it does not solve our problem.
#
# Agreement does not make the match correct, though. The scalers still differ among themselves.

# %%
differ = matches(fit_min_max, on_file, newcomers) != matches(
    fit_z_score, on_file, newcomers
)
sex_share = {name: distance_share(view)["sex"] for name, view in views.items()}
print(f"Min-max and z-scores disagree on {differ.sum()} newcomers")
print(f"Share of sex: {sex_share['min-max']:.0f}% against {sex_share['z-score']:.0f}%")
assert differ.any() and sex_share["min-max"] > 4 * sex_share["z-score"]

# %% [markdown]
# Min-max gives nearly half the vote to `sex`. A two-valued feature always sits at the ends of its range, while the others
# crowd in the middle of theirs. Z-scores give each of the ten features exactly a tenth. That is a sensible start when
# you know nothing, but it is still a choice: it declares all features equally important.
#
# ## Distances gain from scaling, and trees ignore it
#
# To learn whether a choice helps, we need a task with right answers. Can eleven laboratory tests tell a good red wine,
# one that tasters scored 6 or more, from the rest? We drop repeated rows, so that no wine is tested against its own
# copy, and `stratify` keeps the share of good wines the same on both sides of the split.

# %%
wines = labutils.load("red_wine").drop_duplicates()
features, target = wines.drop(columns="quality"), wines["quality"] >= 6
features_train, features_test, target_train, target_test = train_test_split(
    features, target, test_size=0.2, stratify=target, random_state=SEED
)
print(f"{len(target_train)} training wines, {target_train.mean():.1%} of them good")
distance_share(features_train).nlargest(4).round(1).to_frame("share of distance (%)")

# %% [markdown]
# The two sulfur dioxide columns, the only ones recorded in mg/L, hold nearly all of the distance. We will see how three
# classifiers cope, each borrowed from a later lab:
#
# - **k-nearest neighbours** (k-NN, [lab 15](15_nearest_neighbours.ipynb)) lets the 15 closest training wines vote.
# - A **support vector machine** (SVM, [lab 18](18_support_vector_machines.ipynb)) draws a smooth boundary, also built from distances.
# - A **decision tree** ([lab 16](16_decision_trees.ipynb)) asks about one feature at a time: is the alcohol above this level?
#
# The score is **accuracy**, the share of wines classed correctly. To keep the test set unseen while we compare, we use
# **cross-validation** ([lab 12](12_classification.ipynb)): cut the training set into five folds, and let each in turn be the validation set for a
# model fitted on the other four. A **pipeline** joins scaler and model, so that the scaler too learns from only those four.

# %%
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

FOLDS = StratifiedKFold(5, shuffle=True, random_state=SEED)


def fold_scores(scalers, model, features, target):
    """Accuracy in percent, with a row for each fold and a column for each scaler."""
    scores = {
        name: cross_val_score(make_pipeline(scaler, model), features, target, cv=FOLDS)
        for name, scaler in scalers.items()
    }
    return 100 * pd.DataFrame(scores)


# %%
models = {
    "k-NN": KNeighborsClassifier(15),
    "SVM": SVC(),
    "tree": DecisionTreeClassifier(max_depth=4, random_state=SEED),
}
scores = {
    name: fold_scores({"raw": None} | SCALERS, model, features_train, target_train)
    for name, model in models.items()
}
pd.concat({name: table.agg(["mean", "std"]) for name, table in scores.items()}).round(1)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Each grey line follows one fold across the scalers, and the blue line is their mean. The step that matters is from raw to any scaler, and the tree does not take it."}, "image": {"alt": "Accuracy against scaler for three models. For k-NN and the SVM it jumps from raw to min-max and is then level. For the tree it is level throughout. All lie well above the baseline of always saying good."}}
fig, axes = plt.subplots(1, 3, figsize=(7, 3.6), sharey=True)
for ax, (name, table) in zip(axes, scores.items(), strict=True):
    ax.plot(table.columns, table.T, color=plots.GREY, linewidth=0.8)
    ax.plot(table.columns, table.mean(), "o-", color=plots.BLUE, linewidth=2)
    ax.axhline(100 * target_train.mean(), color="black", linestyle=":")
    ax.set_title(name)
    ax.tick_params(axis="x", rotation=45)
axes[0].set_ylabel("validation accuracy (%)")
axes[2].text(0, 100 * target_train.mean() + 0.7, "always “good”", fontsize="small")
plt.show()

# %%
for name, table in scores.items():
    gains = table.mean().drop("raw") - table["raw"].mean()
    assert (gains.abs() < 0.5).all() if name == "tree" else (gains > 3).all()
    assert gains.max() - gains.min() < 3.5

# %% [markdown]
# Calling every wine good scores 52.9%, the **baseline** that a model must beat. Standardising lifts k-NN from 63.8% to
# 71.2%, and the SVM from 61.4% to 73.6%, without one new measurement. The differences among the three scalers are small
# beside the standard deviation from fold to fold, so they give no reason to prefer one.
#
# The tree does not care. Scaling keeps the wines in the same order along each feature, so every question that it could
# ask before, it can still ask. (Its last digit can move when a wine lies exactly on a threshold, and rounding picks the
# side.) The same reasoning sorts the other methods that later labs will bring.
#
# | Method | Scale first? | Because |
# | --- | --- | --- |
# | k-NN, k-means, SVM | yes | distances add features together |
# | principal components | when units differ | they seek variance, which depends on units |
# | ridge, lasso, penalised logistic regression | yes | the penalty is on the size of the weights |
# | neural networks | yes | gradient descent crawls when scales differ |
# | least squares with no penalty | no need | each weight absorbs its feature's unit |
# | trees and forests | no need | only the order of the values matters |
#
# ## Logarithms and powers change the shape
#
# Concentrations, like incomes and city sizes, cannot go below zero and are now and then huge. Their long right tail shows
# as a positive **skewness** (zero for a symmetric feature), and no scaler changes it. For that we must bend the ruler.
# The logarithm turns equal ratios into equal steps, so that going from 10 to 20 mg/L counts as much as going from 100 to
# 200. It is one of the **Box-Cox** family of power transforms, for $x > 0$:
#
# $$
# x' = \frac{x^\lambda - 1}{\lambda} \quad (\lambda \neq 0), \qquad x' = \log x \quad (\lambda = 0).
# $$
#
# The power $\lambda = 1$ leaves the shape alone, $\lambda = 1/2$ acts as a square root, and lower powers pull the right
# tail in harder. `PowerTransformer` fits the $\lambda$ that makes each feature most nearly normal, then standardises.

# %%
from sklearn.preprocessing import PowerTransformer

skewed = features_train[["total_sulfur_dioxide", "sulphates", "residual_sugar"]]
power = PowerTransformer(method="box-cox").set_output(transform="pandas").fit(skewed)
shapes = {
    "raw": skewed,
    "z-score": transform(skewed, *fit_z_score(skewed)),
    "log": np.log(skewed),
    "Box-Cox": power.transform(skewed),
}
skewness = pd.DataFrame({name: table.skew() for name, table in shapes.items()})
assert np.allclose(skewness["raw"], skewness["z-score"])
assert skewness["log"].is_monotonic_increasing and abs(skewness["log"].iloc[0]) < 0.3
assert (skewness["Box-Cox"].abs() < 0.4).all()
skewness.rename_axis(columns="skewness").assign(power=power.lambdas_).round(2)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Z-scores keep the long tail. The logarithm is enough for sulfur dioxide, but sugar needs a stronger power."}, "image": {"alt": "Six histograms. Total sulfur dioxide is right-skewed as a z-score, and symmetric after a logarithm or Box-Cox. Residual sugar is a spike with a long tail as a z-score, still skewed after a logarithm, and symmetric after Box-Cox."}}
fig, axes = plt.subplots(2, 3, figsize=(7, 4.4), sharey="row")
labels = {"total_sulfur_dioxide": "total SO₂", "residual_sugar": "sugar"}
for row, (column, label) in zip(axes, labels.items(), strict=True):
    for ax, name in zip(row, ["z-score", "log", "Box-Cox"], strict=True):
        ax.hist(shapes[name][column], bins=18, color=plots.BLUE)
        ax.set_xlabel(f"{label}, {name}")
    row[0].set_ylabel("wines")
plt.show()

# %% [markdown]
# For sulfur dioxide the fitted power is close to zero: the data ask for a logarithm, which has the further merit that
# you can explain it. Sugar needs a power near −1, a reciprocal. Neither works on `citric_acid`, which is zero in some
# wines. For such features use `np.log1p`, which is $\log(1 + x)$, or the transformer's default method, **Yeo-Johnson**,
# which accepts zeros and negative values. Both depend on the units, because of the 1 that they add, so below we
# standardise first. Does a better shape make a better classifier?

# %%
reshaped = fold_scores(
    {"Yeo-Johnson": make_pipeline(StandardScaler(), PowerTransformer())},
    models["k-NN"],
    features_train,
    target_train,
)
gain = reshaped["Yeo-Johnson"] - scores["k-NN"]["z-score"]
print(f"Gain over z-scores: {gain.mean():.1f} points, sd {gain.std():.1f} over folds")
assert abs(gain.mean()) < 3

# %% [markdown]
# Not to any extent that we can rely on here. k-NN never assumed that features are normal. Reshape when ratios are what
# matters, or when a few huge values would steer a straight-line fit, and let cross-validation say whether it paid.
#
# ## Bins trade detail for categories
#
# Some methods want categories: the chi-square test of [lab 07](07_feature_selection.ipynb), and the association rules of [lab 23](23_association_rules.ipynb). **Binning**, or
# discretisation, cuts a feature into $k$ intervals. **Equal-width** bins divide the range evenly. **Equal-depth** bins,
# also called equal-frequency bins, cut at quantiles, so that each holds about $n/k$ rows. The edges are learnt from the
# training set, as a centre and a spread are. A value on an edge goes to the upper bin.


# %%
def equal_width_edges(x, k):
    return np.linspace(x.min(), x.max(), k + 1)


def equal_depth_edges(x, k):
    return np.quantile(x, np.linspace(0, 1, k + 1))


def bin_of(x, edges):
    """Count the inner edges at or below each value. The outer bins are open-ended."""
    return (np.asarray(x)[:, None] >= edges[1:-1]).sum(axis=1)


# %% [markdown]
# Bins can also **smooth** noisy values, by replacing each with its bin's mean, or with the nearer of the bin's smallest
# and largest value, its **boundaries**. These twelve prices come from Han and Kamber's lecture slides.


# %%
def smooth(x, bins):
    groups = x.groupby(bins)
    low, high = groups.transform("min"), groups.transform("max")
    boundary = low.where(x - low <= high - x, high)
    return pd.DataFrame({"mean": groups.transform("mean"), "boundary": boundary})


prices = pd.Series([4, 8, 9, 15, 21, 21, 24, 25, 26, 28, 29, 34], name="price")
by_width = bin_of(prices, equal_width_edges(prices, 3))
by_depth = bin_of(prices, equal_depth_edges(prices, 3))
binned = prices.to_frame().assign(width_bin=by_width, depth_bin=by_depth)
binned.join(smooth(prices, by_depth).add_prefix("depth_bin_"))

# %% [markdown]
# Bins of width 10 hold three, three and six prices; bins of equal depth hold four each. On a skewed feature the two
# rules part much further.

# %%
from sklearn.preprocessing import KBinsDiscretizer

sugar = features_train["residual_sugar"]
edges = {
    "uniform": equal_width_edges(sugar, 4),
    "quantile": equal_depth_edges(sugar, 4),
}
counts = {}
for strategy, cuts in edges.items():
    binner = KBinsDiscretizer(
        4, encode="ordinal", strategy=strategy, quantile_method="linear"
    )
    assert (binner.fit_transform(sugar.to_frame()).ravel() == bin_of(sugar, cuts)).all()
    counts[strategy] = np.bincount(bin_of(sugar, cuts))
    print(f"{strategy:>8}: edges {cuts.round(1)}, wines {counts[strategy]}")
assert counts["uniform"][0] > 0.9 * len(sugar) > 2 * counts["quantile"].max()

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Equal widths spend three of four bins on the thin tail. Equal depths put the cuts where the wines are."}, "image": {"alt": "The histogram of residual sugar, twice. Equal-width cuts all fall to the right of the peak. Equal-depth cuts are packed close together inside the peak, leaving one very wide last bin."}}
fig, axes = plt.subplots(2, 1, sharex=True)
titles = ["Equal width", "Equal depth"]
for ax, cuts, title in zip(axes, edges.values(), titles, strict=True):
    ax.hist(sugar, bins=np.arange(0.825, 16, 0.2), color=plots.SKY)
    for cut in cuts[1:-1]:
        ax.axvline(cut, color="black", linewidth=1.2)
    ax.set(title=title, ylabel="wines")
axes[1].set_xlabel("residual sugar (g/L)")
plt.show()

# %% [markdown]
# Equal widths (scikit-learn's `"uniform"`) put more than nine wines in ten into one bin, which says almost nothing. Equal
# depths are better balanced, though not exactly, since wines with the same reading must stay together. Their price is
# the last bin, where a fairly dry wine and the sweetest of all become the same thing. Binning cannot be undone.
#
# ## Mistake: a fresh scaler for each batch
#
# `fit_transform` is so handy on the training set that it gets copied to the line that handles new rows. Nothing
# complains, and the numbers look well scaled. To measure the harm, we fit the classifier properly and give it each
# validation fold twice: scaled with what was learnt in training, and with a scaler refitted on the batch.
#
# We try three deliveries: the whole fold, which is a random sample; only its light wines, under 10% alcohol, as one
# cool vineyard might send; and the whole fold one wine at a time, as a web form would send it.


# %%
def refitted(batch):
    batch = np.asarray(batch)
    return transform(batch, *fit_z_score(batch))  # the mistake


results = []
for fit_rows, held_rows in FOLDS.split(features_train, target_train):
    model = make_pipeline(StandardScaler(), KNeighborsClassifier(15))
    model.fit(features_train.iloc[fit_rows], target_train.iloc[fit_rows])
    batch, truth = features_train.iloc[held_rows], target_train.iloc[held_rows]
    light = batch[batch["alcohol"] < 10]
    singly = np.vstack([refitted([row]) for row in batch.to_numpy()])
    for delivery, rows, wrongly_scaled in [
        ("random batch", batch, refitted(batch)),
        ("light wines", light, refitted(light)),
        ("one at a time", batch, singly),
    ]:
        right = model.score(rows, truth[rows.index])
        wrong = model[-1].score(wrongly_scaled, truth[rows.index])
        results.append([delivery, 100 * right, 100 * wrong, 100 * (right - wrong)])

# %%
results = pd.DataFrame(results, columns=["delivery", "reused", "refitted", "loss"])
damage = results.groupby("delivery", sort=False).agg(["mean", "std"])
loss = damage["loss", "mean"]
assert abs(loss["random batch"]) < 3 and loss.drop("random batch").min() > 8
assert (singly == 0).all()
damage.round(1)

# %% [markdown]
# On a random batch the mistake barely shows, because a random sample has nearly the mean and spread of the training set.
# That is how it survives testing. On the light wines, accuracy falls from 70.8% to 55.0%, and the figure shows why.

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The training scaler reports that these wines are low in alcohol. A refitted scaler spreads them round zero, and presents many as stronger than average."}, "image": {"alt": "Two histograms of alcohol z-scores for a batch of light wines, over the training wines in grey. With the training scaler the batch lies wholly below zero. With a refitted scaler it is centred on zero and as wide as the training set."}}
alcohol = features.columns.get_loc("alcohol")
versions = {
    "Training scaler reused": (model[0].transform(light), plots.BLUE),
    "Scaler refitted on the batch": (refitted(light), plots.RED),
}
fig, axes = plt.subplots(2, 1, sharex=True, sharey=True, figsize=(6.4, 4.2))
look = {"bins": np.arange(-4, 4.5, 0.4), "density": True}
background = model[0].transform(features_train)[:, alcohol]
for ax, (title, (values, colour)) in zip(axes, versions.items(), strict=True):
    ax.hist(background, color=plots.GREY, alpha=0.5, label="training wines", **look)
    ax.hist(
        values[:, alcohol], color=colour, histtype="step", lw=2, label="batch", **look
    )
    ax.set(title=title, ylabel="density")
    ax.legend()
axes[1].set_xlabel("alcohol (z-score)")
plt.show()

# %% [markdown]
# Low alcohol is what set these wines apart, and refitting erased it. One wine at a time is
# worse still: a single row is its own mean, so every wine becomes a row of zeros and gets the same answer.
#
# The repair is a rule: **fit on the training set, and transform everything with that one fit**. Fitting on all rows
# before the split breaks the rule from the other side, by letting the test set shape the model. A pipeline obeys it for
# you, since `predict` and `score` never refit. We stay with z-scores and k-NN, and open the test set, once. The
# **standard error** ([lab 02](02_sampling_and_intervals.ipynb)) is the typical error of an accuracy measured on so few wines.

# %%
final = make_pipeline(StandardScaler(), KNeighborsClassifier(15))
accuracy = final.fit(features_train, target_train).score(features_test, target_test)
error = np.sqrt(accuracy * (1 - accuracy) / len(target_test))
print(f"Test accuracy {accuracy:.1%}, standard error {error:.1%}")
print(f"Baseline {target_test.mean():.1%}, on {len(target_test)} wines")
assert accuracy > target_test.mean() + 4 * error

# %% [markdown]
# That is far above the baseline. It is also above the cross-validated 71.2%, but do not read that as a gain. The luck
# of the split can move the test score by two standard errors, about five points, either way, and the cross-validated
# figure has an error of its own.
#
# ## Mistake: trusting z-scores beside an outlier
#
# It is often said that standardising takes care of outliers, and that values with $|z| > 3$ are the ones to inspect. But
# the mean and the standard deviation are computed from the outliers too. Suppose that one wine's salt content,
# `chlorides`, is typed in mg/L where the rest are in g/L, which makes it a thousand times too large.

# %%
clean = features_train["chlorides"].to_numpy()
mistyped = clean.copy()
mistyped[0] *= 1000

report = {}
for name, fit in [("z-score", fit_z_score), ("robust", fit_robust)]:
    for state, values in [("clean", clean), ("one typo", mistyped)]:
        centre, spread = fit(values)
        beyond = (np.abs(transform(values, centre, spread)) > 3).sum()
        report[name, state] = {"centre": centre, "spread": spread, "beyond 3": beyond}
report = pd.DataFrame.from_dict(report, orient="index")
flagged = report["beyond 3"]
assert flagged["z-score", "clean"] > 10 and flagged["z-score", "one typo"] == 1
assert abs(flagged["robust", "clean"] - flagged["robust", "one typo"]) <= 5
report.round(3)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The correctly typed wines, scaled with and without the typo among them. Under min-max and z-scores they collapse to a point. Robust scaling keeps them apart."}, "image": {"alt": "Three pairs of strip plots. For min-max and z-score, the clean wines spread widely, but with one typo in the table they shrink to a single thin line at zero. For robust scaling the two strips look the same."}}
jitter = np.random.default_rng(SEED).uniform(-0.25, 0.25, len(clean) - 1)
fig, axes = plt.subplots(3, 1, figsize=(6.4, 4.6))
for ax, name in zip(axes, SCALERS, strict=True):
    fit = FITS[name]
    for level, values, colour in [(1, clean, plots.BLUE), (0, mistyped, plots.RED)]:
        others = transform(values, *fit(values))[1:]
        ax.scatter(others, level + jitter, s=5, color=colour, linewidths=0)
    ax.set_yticks([1, 0], ["clean", "one typo"])
    ax.set_xlabel(f"chlorides, {name}")
plt.show()

# %% [markdown]
# In the clean column, 24 unusually salty wines lie beyond three standard deviations. One typo inflates the standard
# deviation from 0.047 to 2.332 g/L, and all of them now look ordinary. This is called **masking**. It also mutes the
# feature: the other wines differ so little that salt no longer counts in the distances between them.
#
# The median and quartiles hardly notice, so robust scaling flags about the same wines before and after. (It flags more,
# because this column's interquartile range is a much shorter ruler than its standard deviation.) But it does not remove
# the typo, which still lies thousands of units out. Robust scaling protects the other rows. The wrong one is yours to
# find and correct.
#
# ## Three components sum up ten measurements
#
# Back at the clinic, z-scores gave each feature one vote. Yet cholesterol and LDL rise and fall together, so that one
# fact about a patient votes twice. Scaling cannot see this, because it treats each column alone.
#
# **Principal component analysis** (PCA) makes new features out of weighted sums of the old. The first component is the sum
# with the largest variance, among those whose squared weights add up to 1. Each later one has the largest variance left
# while being uncorrelated with those before. The weights are called **loadings**. Variance depends on units, as we have
# seen, so we standardise first.

# %%
from sklearn.decomposition import PCA

summary = make_pipeline(StandardScaler(), PCA(3)).fit(on_file)
names = ["PC1", "PC2", "PC3"]
share = pd.Series(100 * summary[-1].explained_variance_ratio_, index=names)
loadings = pd.DataFrame(summary[-1].components_.T, on_file.columns, names)
assert 60 < share.sum() < 75
pd.DataFrame({"share of variance (%)": share, "running total": share.cumsum()}).round(1)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Loadings of the first three components. Read the long bars, and which of them point the same way."}, "image": {"alt": "Three bar charts of loadings. In the first component every feature is positive except HDL. The second is led by cholesterol, LDL and HDL, with sex opposite. The third is led by age, blood pressure and HDL, with the cholesterol to HDL ratio opposite."}}
fig, axes = plt.subplots(1, 3, figsize=(7, 3.8), sharex=True, sharey=True)
for ax, name in zip(axes, names, strict=True):
    colours = np.where(loadings[name] > 0, plots.BLUE, plots.ORANGE)
    ax.barh(loadings.index, loadings[name], color=colours)
    ax.axvline(0, color="black", linewidth=0.8)
    ax.set(title=f"{name}: {share[name]:.0f}%", xlabel="loading", xlim=(-0.7, 0.7))
axes[0].invert_yaxis()
plt.show()

# %%
assert list(loadings.index[loadings["PC1"] < 0]) == ["hdl"]
assert set(loadings["PC2"].abs().nlargest(3).index) == {"cholesterol", "ldl", "hdl"}
assert {"age", "blood_pressure"} <= set(loadings["PC3"].abs().nlargest(4).index)

by_hand = transform(newcomers, *fit_z_score(on_file)) @ loadings
assert np.allclose(by_hand, summary.transform(newcomers))
by_hand.head(3).round(2)

# %% [markdown]
# A newcomer is now three numbers, each a sum of z-scores times loadings. The first component holds 41.4% of the variance.
# It rises with every measurement except HDL, the "good" cholesterol, so it reads as a general index of risk factors. The
# second is mostly the amount of cholesterol of every kind, and the third picks out older patients with high blood
# pressure and high HDL. Those readings are ours: PCA never saw how anyone fared, and flipping all the signs of a
# component would describe the same direction. The three keep about two thirds of the variance, and the other third is
# lost. [Lab 08](08_pca_and_lda.ipynb) shows where the loadings come from and how many components to keep.
#
# ## Which transformation, and at what cost
#
# Start with z-scores. Prefer min-max when the limits are real, as with pixel values, and robust scaling when there are
# wild values that you cannot yet correct. Leave the features alone when they share a unit and their differences in
# spread mean something: standardising would blow up a nearly blank pixel's flicker to the size of real ink.
#
# Cost rarely decides. Min-max and z-scores take time in proportion to $nd$, store two numbers a feature, and can be
# fitted piece by piece with `partial_fit`. Exact quantiles need a whole column at once, and a power transform passes over
# it for each $\lambda$ that it tries.
#
# ## On your own data
#
# Which of your columns would drown the others, and does scaling them help? Name a file, and a column of classes to predict.
# With no such column, set `MY_TARGET = None` to get the audit alone.

# %% tags=["own-data"]
MY_FILE = labutils.data_path("white_wine")  # or "my_table.csv"
MY_OPTIONS = {}  # how to read it, such as {"decimal": ","}
MY_TARGET = "quality"
MY_LEAVE_OUT = []
MY_TREAT_AS = {}  # such as {"ward": "category"}
MY_DROP_REPEATS = None  # False if equal rows are different cases; None guesses
MY_IN_ORDER = None  # True if the rows run from earlier to later; None guesses

# %%
labutils.start_afresh(globals(), MY_FILE)  # forgets every my_ variable
my_features, my_target = labutils.usable(
    labutils.read_table(MY_FILE, **MY_OPTIONS),
    MY_TARGET,
    leave_out=MY_LEAVE_OUT,
    treat_as=MY_TREAT_AS,
    keep_text=True,
    drop_repeats=MY_DROP_REPEATS,  # a row's copy would be its nearest neighbour
    min_numbers=1,
    min_per_class=5,
    max_rows=10_000,
    seed=SEED,
)
my_numbers = my_features.select_dtypes("number")

# %%
my_median, my_iqr = fit_robust(my_numbers)
my_robust = (my_numbers - my_median) / np.where(my_iqr > 0, my_iqr, np.nan)
my_audit = pd.DataFrame(
    {
        "share of distance (%)": distance_share(my_numbers),
        "skewness": my_numbers.skew().round(1),
        "largest robust score": my_robust.abs().max(),
    }
).sort_values("share of distance (%)", ascending=False, kind="stable")
labutils.significant(my_audit.head(30))

# %% [markdown]
# If one or two features hold most of the distance, an unscaled model hears little else. A skewness above about 2 invites
# a logarithm. A robust score above about 10 is worth looking up in the file before you trust z-scores; `NaN` means that
# the middle half of the column is one value, so that it has no such score.
#
# Now we try each scaler with k-NN, on the same five folds. Each category gets a column of zeros and ones. The scalers
# skip those, since the z-score of a rare category would be enormous. Two rows of different categories differ in two such
# columns, so we divide by $\sqrt{2}$ to put them one unit apart.

# %%
from sklearn.compose import make_column_transformer

if my_target is not None:
    my_in_order = labutils.in_sequence(my_features, my_target, known=MY_IN_ORDER)
    my_columns = pd.get_dummies(my_features, prefix_sep=" = ", dtype=float)
    my_columns[my_columns.columns.difference(my_numbers.columns)] /= np.sqrt(2)
    my_judge = KNeighborsClassifier(min(10, len(my_columns) // 6))
    my_models = {"raw": my_judge}
    for name, scaler in SCALERS.items():
        step = make_column_transformer(
            (scaler, list(my_numbers)), remainder="passthrough"
        )
        my_models[name] = make_pipeline(step, my_judge)
    my_scores = labutils.score_models(
        my_models, my_columns, my_target, "accuracy", in_order=my_in_order, seed=SEED
    )
    my_accuracy = my_scores.mean()
    print(my_accuracy.map("{:.0%}".format).to_string())

# %% [markdown]
# The baseline names the commonest class. Some folds are hard for every model, so the spread of one model's scores says
# little about a comparison. `labutils.lead` subtracts the two models' scores *fold by fold*, and sets the average gain
# beside what chance allows, given how much those differences vary and how many candidates we tried.

# %%
if my_target is not None:
    my_best = my_accuracy[list(my_models)].idxmax()
    my_scaler = my_accuracy[list(SCALERS)].idxmax()
    my_skill = labutils.lead(my_scores[my_best], my_scores["baseline"], tried=4)
    my_help = labutils.lead(my_scores[my_scaler], my_scores["raw"], tried=3)
    my_harm = labutils.lead(my_scores["raw"], my_scores[my_scaler])

    if not my_skill.clear:
        print(f"k-NN does not clearly beat the baseline ({my_skill}),")
        print("so it cannot judge the scalers.")
    elif my_help.clear:
        print(f"Scaling helps: {my_scaler} beats raw ({my_help}).")
    elif my_harm.clear:
        print(f"Scaling hurts: raw beats even {my_scaler} ({my_harm}).")
    else:
        print(f"No clear difference between {my_scaler} and raw ({my_help}).")

# %% [markdown]
# In the white wines, sulfur dioxide holds nearly all the distance, and scaling lets alcohol and the rest be heard. The
# verdict sets the best scaler against none; it does not show that this scaler beats the other two. If scaling hurts,
# your features with big numbers happen to be the informative ones, and scaling has given the rest a vote. With no clear
# difference, scale all the same, unless the features share a unit: a result should not hang on grams or kilograms.
#
# ## Check your understanding
#
# **1. One clinic records temperature in Celsius and the other in Fahrenheit. Do their z-scores agree?**
#
# <details><summary>Answer</summary>
#
# Yes. The conversion multiplies by a positive number and adds another. Subtracting the mean removes what was added, and
# dividing by the standard deviation removes the factor. Their logarithms would differ in shape, however: a logarithm
# compares ratios, and needs a true zero.
#
# </details>
#
# **2. After min-max scaling, a newcomer's age is greater than 1. Is something broken?**
#
# <details><summary>Answer</summary>
#
# No. The newcomer is older than anyone on file, and the value says so. The range from 0 to 1 is promised only for the
# training set. Refitting to make it fit would change the meaning of every value that the model has learnt.
#
# </details>
#
# **3. You add a column of random numbers to the patients, all very close to zero. What does it do to the matches before and after standardising?**
#
# <details><summary>Answer</summary>
#
# Before, nothing, as its variance is negligible. After, it holds an eleventh of the squared distance, as much as body
# mass index. Scaling equalises spread and knows nothing of usefulness, which is the subject of [lab 07](07_feature_selection.ipynb).
#
# </details>
#
# **4. Which would change how a tree can divide the training wines: the logarithm of sugar, or four bins of sugar?**
#
# <details><summary>Answer</summary>
#
# The bins. A logarithm keeps the order of the wines, so all the same divisions remain possible. Bins merge different
# values, and leave the tree only three places to cut.
#
# </details>
#
# **5. A colleague refits the scaler on a large random test set, gets the same accuracy as you, and concludes that it is harmless. What test would settle it?**
#
# <details><summary>Answer</summary>
#
# Predict one wine twice: in a batch of light wines, and in a batch of strong ones. A sound model gives the same answer,
# for it is the same wine. With refitting, its scaled values, and often its class, depend on the company it arrives in.
#
# </details>
#
# **6. In a column of nine values, one is a million times the others. Will the rule $|z| > 3$ catch it?**
#
# <details><summary>Answer</summary>
#
# No. The squared z-scores of $n$ values add up to $n$, here 9, so no square can exceed 9, and no $|z|$ can exceed 3.
# The outlier stretches the ruler that measures it. A robust score has no such ceiling.
#
# </details>
#
# **7. What would the first principal component of the patients be without standardising?**
#
# <details><summary>Answer</summary>
#
# It would depend on the clinic. The first figure shows where the variance lies: mostly cholesterol and LDL in mg/dL, and
# age and blood pressure in mmol/L. The component would be a finding about the units.
#
# </details>
#
# ## What to take away
#
# - A feature's say in a distance is its variance. Until you scale, the units decide that.
# - A scaler is a centre and a spread, learnt from the training set and applied unchanged to every row after. Keep it in a
#   pipeline.
# - On the wines, whether we scaled mattered much more than how, and to the tree it did not matter at all.
# - Scalers keep a feature's shape. Logarithms and powers bend it, and bins give up its detail.
# - One wild value can flatten min-max and z-scores. Robust scaling survives it, but does not mend it.
#
# In the [worksheet](worksheets/06_attribute_transformation.ipynb) you undo transformations, mend a faulty one, and
# count the cancers that a classifier misses for want of a scaler.
#
# ## Further reading
#
# - Han, Kamber and Pei, *Data Mining: Concepts and Techniques*, 3rd edition, section 3.5.2: min-max, z-score and decimal
#   scaling, with examples to work by hand.
# - scikit-learn, [Preprocessing data](https://scikit-learn.org/stable/modules/preprocessing.html): the transformers used
#   here and their relatives, with a link to an example that compares them on data with outliers.
# - scikit-learn, [Common pitfalls](https://scikit-learn.org/stable/common_pitfalls.html): the opposite of our first
#   mistake, in which the test set is not scaled at all.
