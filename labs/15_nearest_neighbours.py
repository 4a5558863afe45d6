# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
# ---

# %% [markdown]
# # 15. Nearest neighbours
#
# Here is a way to read handwriting without learning anything about it. Keep every digit that you have ever been shown,
# and when a new one arrives, find the one that it most resembles and copy the label. This reader gets about 98% of
# new digits right. Now hand it the same digits in paler ink, or a single pixel off centre. You would hardly notice the
# change, and it misreads roughly a third, or worse. **What does "resembles" mean to a machine, and how do we make it mean
# what we mean?**
#
# There are no coefficients to adjust. We can change only how the reader measures, what it remembers, and how many
# memories it consults.
#
# **You will learn to**
#
# - write k-nearest neighbours for a whole table of queries at once, and settle its ties;
# - choose a distance or a similarity by what it ignores;
# - choose $k$ and the weights of the votes, for classes and for numbers;
# - measure what unscaled and irrelevant features do to a distance;
# - build a k-d tree, and count the distances that it saves.
#
# **Needs** [lab 06](06_attribute_transformation.ipynb) and [lab 12](12_classification.ipynb). **Takes** about two hours.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold, cross_val_score, train_test_split

import labutils
from labutils import plots

plots.use_style()
SEED = 0
FOLDS = StratifiedKFold(5, shuffle=True, random_state=SEED)
rng = np.random.default_rng(SEED)

# %% [markdown]
# ## Grow a circle until it holds five witnesses
#
# Call the stored training rows the **memory**, and a row that needs an answer the **query**. The method of **k-nearest
# neighbours** (k-NN) stands on the query and grows a circle until $k$ rows of the memory are inside. Those are its
# neighbours. Think of them as witnesses: each names its own class, and the class named most often wins. Digits have too
# many features to draw, so watch it first on two measurements of wines from three cultivars of grape.

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Left: three queries (stars), each in the circle that holds its five neighbours. The circle is as large as it has to be. Right: with one neighbour, each wine owns the ground that is nearer to it than to any other."}, "image": {"alt": "A small circle in a crowd of one cultivar, a middling circle on the border between two, and a large circle around a query far from every wine. Beside them, the plane is tiled with one polygon for each wine, coloured by its cultivar."}}
from scipy.spatial import Voronoi

wines = labutils.load("wine")
cultivar = wines.pop("cultivar")
plane = wines[["alcohol", "flavanoids"]].to_numpy()
plane = (plane - plane.mean(axis=0)) / plane.std(axis=0)
fig, (left, right) = plt.subplots(1, 2, figsize=(7, 4.1), sharex=True, sharey=True)
for star in np.array([[0.9, 0.9], [-0.6, -1.0], [-1.2, 2.1]]):
    away = np.linalg.norm(plane - star, axis=1)
    five = np.argsort(away, kind="stable")[:5]
    left.add_patch(plt.Circle(star, away[five[-1]], fill=False, zorder=3))
    for end in plane[five]:
        left.plot(*np.transpose([star, end]), color="black", linewidth=0.6)
    left.plot(*star, "k*", markersize=7)
tiles = Voronoi(np.vstack([plane, [[-99, -99], [-99, 99], [99, -99], [99, 99]]]))
for region, code in zip(
    tiles.point_region[:-4], pd.factorize(cultivar)[0], strict=True
):
    corners = tiles.vertices[tiles.regions[region]]
    right.fill(*corners.T, facecolor=(plots.PALETTE[code], 0.3), edgecolor="white")
for ax, title in [(left, "k = 5"), (right, "k = 1")]:
    plots.scatter_classes(ax, plane, cultivar, legend=False, s=11, zorder=2)
    ax.set(xlim=(-2.7, 2.5), ylim=(-2, 3.5), aspect="equal")
    ax.set(title=title, xlabel="alcohol (z-score)")
left.set_ylabel("flavanoids (z-score)")
left.legend(loc="upper right", handletextpad=0)
plt.show()

# %% [markdown]
# In a crowd the circle stays small. On a border the witnesses disagree. And the query at the top left, which resembles
# no wine at all, still gets five witnesses and a confident vote: k-NN always finds somebody. The tiles on the right are
# called **Voronoi cells**. Nobody fitted the borders between their colours. They follow from where the rows happen to
# lie, and a single stray wine gets an island of its own.
#
# ## Every distance in one matrix product
#
# The circle comes from the **Euclidean distance** between a query $q$ and a row $x$ with $d$ features. Multiply out its
# square:
#
# $$
# \|q - x\|^2 = \sum_{j=1}^{d} (q_j - x_j)^2 = \|q\|^2 - 2\, q \cdot x + \|x\|^2 .
# $$
#
# Here $\|x\|$ is the length of $x$ and $q \cdot x$ is the dot product. For $q = (1, 2)$ and $x = (3, 1)$, the sum is
# $4 + 1 = 5$ and the right side is $5 - 2 \times 5 + 10 = 5$. That form matters because one matrix product gives the dot
# product of every query with every row, with no loop in Python.


# %%
def squared_distances(Q, X):
    """Return a table with one row for each query in Q and one column for each row of X."""
    squares = (Q**2).sum(axis=1)[:, None] - 2 * Q @ X.T + (X**2).sum(axis=1)
    return np.maximum(squares, 0)  # rounding can leave a tiny negative number


# %% [markdown]
# Sorting each row of that table lines up the witnesses, and what remains is to count them.


# %%
def nearest(distances, k):
    """Return the k nearest columns in each row. Of equals, the earlier comes first."""
    return np.argsort(distances, axis=1, kind="stable")[:, :k]


def vote(witnesses, weights=1):
    """Return the class with most weight in each row. Of equals, the smallest wins."""
    classes = np.unique(witnesses)
    totals = [((witnesses == name) * weights).sum(axis=1) for name in classes]
    return classes[np.argmax(totals, axis=0)]


# %% [markdown]
# A digit is a picture of 8 × 8 pixels, each holding from 0 to 16 units of ink, so it is a point with 64 coordinates. We
# lock a test set away, and for a first look let one fold of the training set supply the queries.

# %%
digits = labutils.load("digits")
labels = digits.pop("digit").to_numpy()
pixels_train, pixels_test, digit_train, digit_test = train_test_split(
    digits.to_numpy(float), labels, stratify=labels, random_state=SEED
)
stored, asked = next(FOLDS.split(pixels_train, digit_train))
memory, memory_digit = pixels_train[stored], digit_train[stored]
queries, query_digit = pixels_train[asked], digit_train[asked]


# %%
squares = squared_distances(queries, memory)
answers = vote(memory_digit[nearest(squares, 5)])
print(f"{len(queries)} queries, {len(memory):,} rows in memory")
print(f"five witnesses: accuracy {np.mean(answers == query_digit):.3f}")

# %% [markdown]
# ## Two kinds of tie
#
# Two of those docstrings end with a rule for equals, and the digits need both. Ink comes in whole numbers, so the fifth
# and sixth nearest rows can be *exactly* as far away, and only one may testify. Then the vote itself can tie. An odd $k$
# prevents that for two classes, but with ten, five witnesses can split 2, 2, 1.
#
# scikit-learn settles a tied vote as we do. Which of two equally distant rows it takes depends on how it searches, and
# with `algorithm="brute"`, its usual choice for a table this wide, even on the number of threads.
# `"kd_tree"`, which we build later, gives the same answer each
# time. So we can demand the same distances everywhere, but the same answers only where fifth place is not shared.

# %%
from sklearn.neighbors import KNeighborsClassifier

library = KNeighborsClassifier(5, algorithm="kd_tree").fit(memory, memory_digit)
ordered = np.sort(squares, axis=1)
clear = ordered[:, 4] < ordered[:, 5]
assert np.allclose(library.kneighbors(queries)[0], np.sqrt(ordered[:, :5]))
assert (library.predict(queries) == answers)[clear].all()

# %% [markdown]
# Do such ties matter? Storing the memory in reverse order changes no distance, but hands every tie to the other row. We
# try that on the digits as they are, and again with each pixel rounded to black or white.

# %%
inks = {"grey": lambda X: X, "black or white": lambda X: 1.0 * (X > 8)}
ties = pd.DataFrame(columns=["ties for fifth place", "answers changed"], dtype=int)
for name, ink in inks.items():
    table = squared_distances(ink(queries), ink(memory))
    fifth, sixth = np.sort(table, axis=1)[:, 4:6].T
    forwards = vote(memory_digit[nearest(table, 5)])
    backwards = vote(memory_digit[::-1][nearest(table[:, ::-1], 5)])
    assert (forwards == backwards)[fifth < sixth].all()
    ties.loc[name] = np.sum(fifth == sixth), np.sum(forwards != backwards)
assert ties.iloc[0, 0] < 0.05 * len(queries) and ties.iloc[1, 0] > 0.5 * len(queries)
ties

# %% [markdown]
# With shades of grey, ties are rare and the tied witness seldom has the casting vote. In black and white, most queries
# have a tie, and an answer can depend on the order of the file. Expect the same from any table of counts, ratings or
# yes-or-no columns, and keep the row order and the algorithm fixed if a result must be repeatable.
#
# ## A pale digit resembles whatever has least ink
#
# Now for the two kinds of damage. One keeps a quarter of the ink. The other slides the picture along, losing whatever
# falls off the edge.


# %%
def slide(X, down, right):
    """Move 8 × 8 pictures by at most one pixel each way, filling in with blank paper."""
    framed = np.pad(X.reshape(-1, 8, 8), [(0, 0), (1, 1), (1, 1)])
    return framed[:, 1 - down : 9 - down, 1 - right : 9 - right].reshape(-1, 64)


DAMAGE = {
    "clean": lambda X: X,
    "pale": lambda X: X / 4,
    "slid": lambda X: slide(X, 0, 1),
}

# %% [markdown]
# A wrong answer from k-NN can be cross-examined, since its whole reasoning is a list of rows. Here is the first query
# that is read correctly when clean and wrongly after either kind of damage.

# %% tags=["hide-input"] mystnb={"figure": {"caption": "One digit in three conditions, each followed by its five witnesses, nearest first. Each witness is headed by its label and, in brackets, its distance."}, "image": {"alt": "The clean digit calls five witnesses of its own kind. The pale copy calls thin digits of other kinds, and the slid copy calls mostly digits of other kinds whose strokes overlap its own."}}
tables = {
    name: squared_distances(harm(queries), memory) for name, harm in DAMAGE.items()
}
good = {
    name: vote(memory_digit[nearest(table, 5)]) == query_digit
    for name, table in tables.items()
}
case = np.flatnonzero(good["clean"] & ~good["pale"] & ~good["slid"])[0]
pictures, titles = [], []
for name, table in tables.items():
    five = nearest(table[[case]], 5)[0]
    pictures += [DAMAGE[name](queries)[case], *memory[five]]
    titles += [f"{name} {query_digit[case]}"]
    titles += [f"{memory_digit[i]} ({table[case, i] ** 0.5:.0f})" for i in five]
plots.image_grid(np.reshape(pictures, (-1, 8, 8)), titles, columns=6, vmin=0, vmax=16)
plt.show()

# %% [markdown]
# The formula explains the middle row. Of its three terms, $\|q\|^2$ is the same for every candidate. The dot product
# rewards ink in the same places as the query's, and $\|x\|^2$ penalises a candidate for having ink at all. Fade the query
# and the reward shrinks while the penalty stays. If this is right, the same few lightly inked rows should turn up as
# everybody's nearest neighbour.

# %%
lightest = np.argsort((memory**2).sum(axis=1), kind="stable")[:20]
called = {
    name: np.isin(tables[name].argmin(axis=1), lightest).mean() for name in DAMAGE
}
assert called["clean"] < 0.1 and called["pale"] > 0.6
for name in ("clean", "pale"):
    print(f"{name}: the 20 lightest rows are nearest to {called[name]:.0%} of queries")

# %% [markdown]
# Twenty rows out of more than a thousand have taken over the witness box. The remedy is a different idea of near.
#
# | Distance | Formula | What counts |
# | --- | --- | --- |
# | Euclidean | $\sqrt{\sum_j (q_j - x_j)^2}$ | large differences, more than in proportion |
# | **Manhattan** | $\sum_j \lvert q_j - x_j \rvert$ | every difference, in proportion |
# | **Chebyshev** | $\max_j \lvert q_j - x_j \rvert$ | only the largest difference |
# | **cosine** | $1 - \dfrac{q \cdot x}{\lVert q \rVert \, \lVert x \rVert}$ | direction from the origin, and not length |
# | **Jaccard** | $1 - \dfrac{\text{features non-zero in both}}{\text{features non-zero in either}}$ | presence, and not amount |
#
# The first three are the **Minkowski** distance $(\sum_j |q_j - x_j|^p)^{1/p}$ with $p = 2$, $p = 1$ and $p \to \infty$.
# The last two are 1 minus a **similarity**, a score that is highest for rows that are alike. Each distance grows its own
# kind of "circle".

# %% tags=["hide-input"] mystnb={"figure": {"caption": "One query (star), three rows and three different nearest neighbours. Each shaded region has grown until it touches a row. For cosine it is a wedge from the origin."}, "image": {"alt": "A diamond around the query first touches row A, straight above it. A circle first touches row B, on a diagonal. A narrow wedge from the origin first touches row C, which is far away but in nearly the same direction."}}
from matplotlib.patches import Circle, Polygon, Wedge

star, rows = np.array([2, 1.5]), np.array([[2, 2.8], [2.8, 0.75], [4.4, 3.9]])
bearing, edge = np.degrees(np.arctan2([1.5, 3.9], [2, 4.4]))
shapes = {
    "Manhattan": Polygon(star + 1.3 * np.array([[1, 0], [0, 1], [-1, 0], [0, -1]])),
    "Euclidean": Circle(star, np.linalg.norm(rows[1] - star)),
    "cosine": Wedge((0, 0), 9, 2 * bearing - edge, edge),
}
fig, axes = plt.subplots(1, 3, figsize=(6.8, 2.7), sharey=True)
for ax, (name, shape), first in zip(axes, shapes.items(), "ABC", strict=True):
    ax.add_patch(shape).set(color=plots.SKY, alpha=0.4)
    ax.plot(*star, "k*", markersize=9)
    for letter, row in zip("ABC", rows, strict=True):
        ax.plot(*row, "o", color=plots.RED if letter == first else plots.GREY)
        ax.annotate(letter, row, (-4, 6), textcoords="offset points")
    ax.set(xlim=(0, 5), ylim=(0, 5), aspect="equal")
    ax.set(title=f"{name}: {first}", xlabel="ink in pixel 1")
axes[0].set_ylabel("ink in pixel 2")
plt.show()

# %% [markdown]
# Fading moves a digit straight towards the origin, along the middle of its own wedge, so cosine should not notice. We
# cross-validate one neighbour under each distance, always with a clean memory and damaged queries. SciPy's `cdist` makes
# the tables; it calls Manhattan `cityblock`.

# %%
from scipy.spatial.distance import cdist


def read(Q, X, y, metric):
    """Copy the label of the nearest row."""
    if metric == "jaccard":
        Q, X = Q > 0, X > 0
    return y[cdist(Q, X, metric).argmin(axis=1)]


# %%
def trial(X, y, metric, remember=lambda X, y: (X, y)):
    """Return the accuracy on each fold (rows) after each kind of damage (columns)."""
    scores = {name: [] for name in DAMAGE}
    for fit, held in FOLDS.split(X, y):
        for name, harm in DAMAGE.items():
            found = read(harm(X[held]), *remember(X[fit], y[fit]), metric)
            scores[name].append(np.mean(found == y[held]))
    return pd.DataFrame(scores)


# %%
def summary(trials):
    """Show each trial as the mean ± sd of its folds."""
    show = "{:.3f} ± {:.3f}".format
    columns = {name: t.mean().combine(t.std(), show) for name, t in trials.items()}
    return pd.DataFrame(columns).T


# %%
metrics = ["euclidean", "cityblock", "chebyshev", "cosine", "jaccard"]
trials = {metric: trial(pixels_train, digit_train, metric) for metric in metrics}
means = pd.DataFrame({metric: t.mean() for metric, t in trials.items()}).T
assert means["pale"].iloc[:3].max() < 0.8 and means["slid"].max() < 0.8
assert means.loc["cosine", "pale"] == means.loc["cosine", "clean"] > 0.97
assert means.loc["jaccard", "clean"] < means.loc["cosine", "clean"] - 0.02
summary(trials)

# %% [markdown]
# Clean digits cannot separate Euclidean from cosine, which both score 0.986. On pale ink,
# Euclidean falls to 0.638 and cosine does not move. Jaccard is just as unmoved, but it ignores too much. To it a faint
# smudge is as good as a stroke, and it manages only 0.895. **Choosing a distance is choosing what to ignore.** Cosine
# suits rows whose size is an accident, such as word counts from long and short texts, and Jaccard suits sets, such as
# shopping baskets.
#
# ## What the distance cannot ignore, the memory can hold
#
# No distance in the table survives the slide. All five compare each pixel with the same pixel of the other picture, and
# none knows which pixels lie side by side. A stroke that moves by its own width is charged twice: once where it left and
# once where it arrived.
#
# But we know that a slid seven is a seven, and can tell the reader so in the only language that it has, which is
# examples. Store each digit five times: as it came, and slid up, down, left and right. This is **data augmentation**. It
# happens inside each fold, so that no copy of a query gets into the memory.


# %%
def with_slides(X, y):
    moves = [(0, 0), (-1, 0), (1, 0), (0, -1), (0, 1)]
    return np.vstack([slide(X, *move) for move in moves]), np.tile(y, len(moves))


repaired = trial(pixels_train, digit_train, "cosine", with_slides)
assert repaired.mean().min() > 0.97
summary({"cosine": trials["cosine"], "cosine, with slides": repaired})

# %% [markdown]
# Slid digits rise from 0.628 to 0.986, and the clean ones lose nothing. This is an easy examination, since the damage
# is exactly one of the moves that we stored. The test set will hold a harder one. The price is a memory five times as
# large, and five times as many distances for each query.
#
# ## More witnesses are insurance against false ones
#
# So far one neighbour has done nearly all the work. Why ever ask more distant, less similar rows? Because a witness can
# be wrong. To see it, we give a fifth of the training digits a false label, as a careless clerk might.
#
# k-NN makes the most thorough form of cross-validation cheap. In **leave-one-out**, each row in turn is the query and all
# the others are the memory. There is nothing to refit: set each row's distance to itself to infinity, sort once, and
# every $k$ can be read off the same list. We also try **distance weights**, which give each witness a vote of
# 1 / distance, as `weights="distance"` does in scikit-learn.

# %%
among = np.sqrt(squared_distances(pixels_train, pixels_train))
np.fill_diagonal(among, np.inf)
queue = nearest(among, 135)
gaps = np.take_along_axis(among, queue, axis=1)


# %%
n = len(digit_train)
careless = digit_train.copy()
spoilt = rng.choice(n, n // 5, replace=False)
careless[spoilt] = (careless[spoilt] + rng.integers(1, 10, len(spoilt))) % 10

# %%
sizes = [1, 2, 3, 5, 9, 15, 45, 135]
errors = {}
for clerk, said in {"true labels": digit_train, "a fifth false": careless}.items():
    for rule, weights in {"equal": np.ones_like(gaps), "weighted": 1 / gaps}.items():
        votes = [vote(said[queue[:, :k]], weights[:, :k]) for k in sizes]
        errors[clerk, rule] = 100 * np.mean(votes != digit_train, axis=1)
errors = pd.DataFrame(errors, index=pd.Index(sizes, name="k"))


# %%
true, false = errors["true labels"], errors["a fifth false"]
assert true["equal"][1] < true["equal"].min() + 0.5
assert false["equal"][1] > 15 and false["equal"].idxmin() in (9, 15)
assert true["weighted"][135] < true["equal"][135]
errors.round(1)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Leave-one-out errors, judged against the true digits. False labels turn a slope into a valley. Bands reach one binomial standard error either way."}, "image": {"alt": "With true labels, the error is lowest for the smallest k and rises slowly. With a fifth of them false, it starts near a fifth, falls steeply to a minimum around nine neighbours, and then rises. Weighted votes do somewhat better at large k."}}
fig, axes = plt.subplots(1, 2, figsize=(6.8, 3.4), sharey=True)
for ax, clerk in zip(axes, ["true labels", "a fifth false"], strict=True):
    for rule, style in [("equal", "o-"), ("weighted", "s--")]:
        error = errors[clerk, rule]
        margin = np.sqrt(error * (100 - error) / n)
        ax.plot(sizes, error, style, markersize=4, label=f"{rule} votes")
        ax.fill_between(sizes, error - margin, error + margin, alpha=0.2)
    ax.set(xscale="log", title=clerk, xlabel="neighbours, k", ylim=(0, 25))
    ax.set_xticks([1, 3, 9, 45, 135], [1, 3, 9, 45, 135])
    ax.minorticks_off()
axes[0].set_ylabel("digits misread (%)")
axes[0].legend()
plt.show()

# %% [markdown]
# With true labels, nothing beats one neighbour's 1.3% of errors. With false ones, a single witness passes on every lie
# and is wrong 22.4% of the time. Nine witnesses bring that down to 1.8%, since the liars are a minority and seldom tell
# the same lie. (A clerk who always wrote 7 for 1 would not be outvoted.) Past that, the circle takes in other digits,
# whatever the labels are like. So the best $k$ depends on how noisy the target is, and no rule based on $n$ alone can
# supply it.
#
# Weights make little difference until $k$ is too large, where they muffle the distant witnesses. They are no defence
# against a false label, which is as likely to be near as far.
#
# ## Witnesses can report a number
#
# For a numerical target, replace the vote by an average: **k-NN regression** predicts
# $\hat{y} = \sum_i w_i y_i / \sum_i w_i$ over the $k$ neighbours, with each weight $w_i$ either 1 or 1 / distance. With one
# feature we can see the whole model. Here it estimates a car's fuel economy from its weight.

# %%
from sklearn.neighbors import KNeighborsRegressor

cars = labutils.load("auto")
pounds, mpg = cars[["weight"]].to_numpy(float), cars["mpg"].to_numpy()
regressors = {
    "k = 1": KNeighborsRegressor(1, algorithm="kd_tree"),
    "k = 30": KNeighborsRegressor(30, algorithm="kd_tree"),
    "k = 30, weighted": KNeighborsRegressor(
        30, algorithm="kd_tree", weights="distance"
    ),
}
grid = np.arange(1000.0, 6500, 5)[:, None]
curves = {name: m.fit(pounds, mpg).predict(grid) for name, m in regressors.items()}

heaviest = mpg[nearest(squared_distances(grid[-1:], pounds), 30)].mean()
assert np.allclose(curves["k = 30"][grid[:, 0] > pounds.max()], heaviest)
print(f"every car over {pounds.max():,.0f} pounds is given {heaviest:.1f} mpg")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "One neighbour repeats every accident of the sample. Thirty average the accidents away, and distance weights bring many back. Beyond the data, the curves level off."}, "image": {"alt": "Three plots of fuel economy falling with weight. The curve for one neighbour jumps wildly, the curve for thirty is nearly smooth, and the weighted curve for thirty is covered in spikes. All are level beyond the lightest and heaviest cars."}}
fig, axes = plt.subplots(3, 1, figsize=(6.4, 5.4), sharex=True, sharey=True)
for ax, (name, curve) in zip(axes, curves.items(), strict=True):
    ax.scatter(pounds, mpg, s=6, color=plots.GREY, alpha=0.6, linewidths=0)
    ax.plot(grid, curve, linewidth=1)
    ax.text(0.98, 0.8, name, ha="right", transform=ax.transAxes)
axes[1].set_ylabel("fuel economy (miles per US gallon)")
axes[2].set_xlabel("weight (pounds)")
plt.show()

# %%
from sklearn.dummy import DummyRegressor
from sklearn.model_selection import KFold

folds, scoring = (
    KFold(5, shuffle=True, random_state=SEED),
    "neg_root_mean_squared_error",
)
misses = pd.DataFrame()
for name, model in {"always the mean": DummyRegressor(), **regressors}.items():
    misses[name] = -cross_val_score(model, pounds, mpg, cv=folds, scoring=scoring)
assert misses.mean().idxmin() == "k = 30"
misses.agg(["mean", "std"]).T.round(1).rename_axis(columns="RMS error (mpg)")

# %% [markdown]
# The root mean square (RMS) error falls from 6.3 mpg with one neighbour to 4.2 with thirty. Cars of equal weight differ
# for other reasons, so this target is noisy by nature and wants many witnesses. Here distance weights *hurt*, in the way that
# the spikes suggest: with one feature some car is nearly always very close, 1 / distance becomes huge, and that car
# drowns out the rest. (At distance zero, scikit-learn listens to the exact matches alone.)
#
# Notice the level ends, too. An average cannot leave the range of the values averaged, so k-NN cannot continue a trend.
# It would promise 12.8 mpg for a loaded lorry.
#
# ## Mistake: giving every column a say
#
# A squared distance is a sum with one term for each feature. Over all pairs of rows, a feature's term averages twice its
# variance, so **its share of the total variance is its share of the say**, whether or not it knows anything about the
# target. Return to the wines, with all 13 measurements.

# %%
say = (wines.var() / wines.var().sum()).sort_values(ascending=False)
assert say["proline"] > 0.99
say.head(3).round(4).to_frame("share of squared distance")

# %% [markdown]
# Unscaled, proline draws up the shortlist, and the other columns can only reorder wines that it finds nearly equal.
# Standardising, the cure from [lab 06](06_attribute_transformation.ipynb), gives every column an equal say. That is only a cure if the columns deserve it.
# We add columns of pure noise, like the readings that end up in a table because they were easy to collect, and compare
# three pipelines. The third keeps the ten columns whose means differ most clearly between cultivars, by the F test of
# [lab 07](07_feature_selection.ipynb).

# %%
from sklearn.feature_selection import SelectKBest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

five_votes = KNeighborsClassifier(5, algorithm="kd_tree")
pipelines = {
    "unscaled": five_votes,
    "scaled": make_pipeline(StandardScaler(), five_votes),
    "scaled, selected": make_pipeline(StandardScaler(), SelectKBest(k=10), five_votes),
}

# %%
noise = rng.normal(size=(len(wines), 1000))
extras, by_noise = [0, 50, 200, 1000], {}
for extra in extras:
    padded = np.hstack([wines, noise[:, :extra]])
    scores = {
        n: cross_val_score(p, padded, cultivar, cv=FOLDS) for n, p in pipelines.items()
    }
    by_noise[extra] = pd.DataFrame(scores)

# %%
accuracy = pd.DataFrame({extra: t.mean() for extra, t in by_noise.items()}).T
assert accuracy["scaled"][0] > accuracy["unscaled"][0] + 0.2
assert accuracy["scaled"][200] < accuracy["unscaled"][0] + 0.1
assert accuracy["scaled"][1000] < accuracy["unscaled"][1000]
assert accuracy["scaled, selected"].min() > 0.92
baseline = cultivar.value_counts(normalize=True).max()
print(f"always the commonest cultivar: {baseline:.3f}")
summary(by_noise).rename_axis("noise columns")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Who testifies. Each row of a panel is a wine, sorted by cultivar, with a dot at each of its five neighbours. A dot inside a shaded square is a witness of the right cultivar."}, "image": {"alt": "Unscaled, many dots fall outside the three squares on the diagonal, mostly mixing cultivars B and C. Scaled, nearly all are inside. Scaled with a thousand noise columns, the dots are scattered over the whole panel and form vertical stripes."}}
views = {
    "unscaled": wines.to_numpy(),
    "scaled": StandardScaler().fit_transform(wines),
    "scaled, with noise": StandardScaler().fit_transform(np.hstack([wines, noise])),
}
counts = cultivar.value_counts().sort_index()
fig, axes = plt.subplots(1, 3, figsize=(7, 2.9), sharey=True)
for ax, (name, view) in zip(axes, views.items(), strict=True):
    apart = squared_distances(view, view).round(6)
    np.fill_diagonal(apart, np.inf)
    ax.plot(nearest(apart, 5), np.arange(len(view)), "k.", markersize=1.5)
    for start, size, colour in zip(
        counts.cumsum() - counts, counts, plots.PALETTE[:3], strict=True
    ):
        ax.add_patch(
            plt.Rectangle((start, start), size, size, color=colour, alpha=0.25)
        )
    ax.set_xticks(counts.cumsum() - counts / 2, counts.index)
    ax.set(title=name, xlabel="neighbour", aspect="equal", ylim=(len(view), 0))
axes[0].set_yticks(counts.cumsum() - counts / 2, counts.index)
axes[0].set_ylabel("query")
calls = np.bincount(nearest(apart, 5).ravel(), minlength=len(view))
assert np.corrcoef(calls, (view**2).sum(axis=1))[0, 1] < -0.5  # hubs are central
plt.show()

# %% [markdown]
# Scaling lifts the accuracy from 0.663 to 0.961. But 200 noise columns take the whole gain back, and with 1,000 we are
# at 0.483, not far above the baseline. The real measurements are all still there, with 13 voices in the crowd. (The
# unscaled model escapes only because proline shouts down the noise along with everything else.) k-NN never checks a
# column against the target, so some other step must. Selection, refitted inside each fold, holds 0.966 throughout.
#
# The vertical stripes in the right panel are **hubs**, rows that are called far more often than their share. You have
# met them already: these wines happen to lie near the centre of the noise, and a small $\|x\|^2$ wins the contest, as
# it did for the pale digits.
#
# Nor should scaling be a reflex. The pixels already share a unit.

# %%
scaled_reader = make_pipeline(
    StandardScaler(), KNeighborsClassifier(1, algorithm="kd_tree")
)
scaled = cross_val_score(scaled_reader, pixels_train, digit_train, cv=FOLDS)
plain = trials["euclidean"]["clean"]
assert 1 - scaled.mean() > 1.5 * (1 - plain.mean())
summary({"digits": pd.DataFrame({"as they are": plain, "scaled": scaled})})

# %% [markdown]
# Standardising doubles the errors. A pixel near the edge is almost always blank, so it has a tiny standard deviation,
# and dividing by that turns a stray speck into a great distance.
#
# ## An index proves that most rows need not be measured
#
# Fitting k-NN costs nothing, and the bill comes with each query: $n$ distances, if we search by **brute force** as we have
# so far. An **index** arranges the memory beforehand so that most can be skipped. A **k-d tree** halves the rows at the
# median of their widest feature, then halves each half, until the boxes, called **leaves**, hold only a few rows.
#
# To search, go first into the half that holds the query, and keep the circle through the best row found so far. If that
# circle does not reach the dividing line, nothing on the other side can be nearer, and all of it is skipped unseen.


# %%
def build(X, rows, leaf_size=10):
    """Return a leaf (an array of row numbers), or (feature, cut, low half, high half)."""
    if len(rows) <= leaf_size:
        return rows
    j = np.ptp(X[rows], axis=0).argmax()
    low, high = np.array_split(rows[np.argsort(X[rows, j], kind="stable")], 2)
    return j, X[high[0], j], build(X, low, leaf_size), build(X, high, leaf_size)


# %%
def search(node, X, q, radius=np.inf):
    """Return the distance from q to its nearest row, and the rows that were measured."""
    if not isinstance(node, tuple):
        return min(radius, np.linalg.norm(X[node] - q, axis=1).min()), list(node)
    j, cut, low, high = node
    near, far = (low, high) if q[j] < cut else (high, low)
    radius, measured = search(near, X, q, radius)
    if abs(q[j] - cut) < radius:  # the circle crosses the line
        radius, more = search(far, X, q, radius)
        measured += more
    return radius, measured


# %% [markdown]
# To watch it work, we flatten the digits onto their first two principal components ([lab 08](08_pca_and_lda.ipynb)).

# %%
from sklearn.decomposition import PCA

pca = PCA(32, svd_solver="full").fit(memory)
flat, flat_queries = pca.transform(memory)[:, :2], pca.transform(queries)[:, :2]
tree = build(flat, np.arange(len(flat)))
radii, measured = zip(*(search(tree, flat, q) for q in flat_queries), strict=True)
assert np.allclose(radii, cdist(flat_queries, flat).min(axis=1))
work = np.array([len(rows) for rows in measured])
print(f"distances a query: mean {work.mean():.0f}, most {work.max()}, of {len(flat):,}")


# %% tags=["hide-input"] mystnb={"figure": {"caption": "The tree's leaves, and the query (star) that took the most work of all. Only the orange rows were measured. The circle began larger, and shrank until it passed through the nearest."}, "image": {"alt": "A cloud of points is cut into small rectangles, smaller where the points are dense. A few rectangles around the query hold orange points, and all the rest of the cloud is grey. Close up, a small circle around the query crosses the edges of neighbouring rectangles."}}
def draw_cuts(ax, node, box):
    if isinstance(node, tuple):
        j, cut, low, high = node
        line, below, above = box.copy(), box.copy(), box.copy()
        line[j], below[j, 1], above[j, 0] = cut, cut, cut
        ax.plot(*line, color="black", linewidth=0.4)
        draw_cuts(ax, low, below)
        draw_cuts(ax, high, above)


hardest = work.argmax()
star, radius = flat_queries[hardest], radii[hardest]
fig, (whole, close) = plt.subplots(1, 2, figsize=(7, 3.7))
for ax, size in [(whole, 4), (close, 22)]:
    draw_cuts(ax, tree, np.column_stack([flat.min(axis=0) - 2, flat.max(axis=0) + 2]))
    ax.scatter(*flat.T, s=size, color=plots.GREY, linewidths=0)
    ax.scatter(*flat[measured[hardest]].T, s=2 * size, color=plots.ORANGE, linewidths=0)
    ax.add_patch(Circle(star, radius, color=plots.BLUE, alpha=0.3))
    ax.plot(*star, "k*", markersize=8)
    ax.set(xlabel="first component (ink)", aspect="equal")
whole.set(title="the whole memory", ylabel="second component (ink)")
xlim, ylim = star[:, None] + 5 * radius * np.array([-1, 1])
close.set(title="close up", xlim=xlim, ylim=ylim)
plt.show()

# %% [markdown]
# About 16 distances do the work of 1,077, and the search is exact: it finds a row as near as brute force does. But
# two components are too few to read a digit by.
# scikit-learn's `KDTree` counts its own distances, so we can see what happens as the other dimensions come back.

# %%
from sklearn.neighbors import KDTree


def indexed(Q, X):
    """Return each query's nearest row, and the mean number of distances computed."""
    index = KDTree(X, leaf_size=10)
    return index.query(Q, return_distance=False)[:, 0], index.get_n_calls() / len(Q)


# %%
spaces = {
    f"{d} components": (pca.transform(queries)[:, :d], pca.transform(memory)[:, :d])
    for d in (2, 4, 8, 16, 32)
}
costs = pd.DataFrame(columns=["distances", "% of memory", "accuracy"], dtype=float)
for space_name, space in (spaces | {"64 pixels": (queries, memory)}).items():
    found, calls = indexed(*space)
    right = np.mean(memory_digit[found] == query_digit)
    costs.loc[space_name] = round(calls), round(100 * calls / len(memory)), right
assert costs["distances"].is_monotonic_increasing
assert costs["% of memory"].iloc[-1] > 45 and costs["accuracy"]["16 components"] > 0.96
costs.round(2).astype({"distances": int, "% of memory": int})

# %% [markdown]
# On all 64 pixels, the tree measures 66% of the memory, and that count leaves out the work of deciding which boxes to
# open. Our `search` shows why. It compares a gap in *one* feature with a radius that has grown with *all* of them, so
# in many dimensions the circle crosses nearly every line. The library tests whole boxes, which helps, but a wide circle
# reaches most of those too. Keeping 16 components is a fair bargain: a third of the distances, for nearly the same
# accuracy. (The library's leaves are larger than ours, hence its 24 in two dimensions.)
#
# The real reward comes as the memory grows. Here are the distances for each query among points spread evenly through a
# cube.

# %%
growth = pd.DataFrame(index=pd.Index([1_000, 10_000, 50_000], name="rows"))
for d in (2, 8, 32):
    calls = [indexed(rng.random((20, d)), rng.random((n, d)))[1] for n in growth.index]
    growth[f"d = {d}"] = np.round(calls).astype(int)
assert growth["d = 2"].max() < 50 and (growth["d = 32"] > 0.9 * growth.index).all()
growth

# %% [markdown]
# In two dimensions, fifty times the rows cost about the same number of distances, and only a few more steps down the
# tree. In 32, the tree measures almost everything, and is brute force with paperwork. The digits fared better because
# they fill so little of their space ([lab 09](09_manifold_learning.ipynb)). For millions of rows in hundreds of dimensions, people use
# **approximate** indexes, which save work by sometimes missing a true neighbour; [lab 28](28_mining_at_scale.ipynb) uses the idea to find similar
# sets.
#
# ## The repaired reader meets the test set
#
# Our choices are made: cosine distance, a memory with slides, and one neighbour, since these labels are clean. We set it
# beside the reader that we began with, and add a kind of damage that neither was prepared for, a diagonal slide.

# %%
ordeals = DAMAGE | {"slid diagonally": lambda X: slide(X, 1, 1)}
readers = {
    "first reader": (pixels_train, digit_train, "euclidean"),
    "repaired": (*with_slides(pixels_train, digit_train), "cosine"),
}

# %%
final = pd.DataFrame()
for name, reader in readers.items():
    for ordeal, harm in ordeals.items():
        final.loc[name, ordeal] = np.mean(
            read(harm(pixels_test), *reader) == digit_test
        )
assert final.loc["repaired"].iloc[:3].min() > 0.96
assert abs(final.loc["repaired", "slid diagonally"] - final["slid"].iloc[0]) < 0.15
print(f"{len(digit_test)} test digits; guessing one digit gets about 0.1")
print(
    f"largest standard error: {np.sqrt(final * (1 - final) / len(digit_test)).max(axis=None):.3f}"
)
final.round(3)

# %% [markdown]
# On clean digits the two readers differ by three pictures, which is no evidence either way. On pale and slid ones, the
# repair turns about two thirds right into 98%. The diagonal slide shows what kind of success that is. The repaired
# reader gets 0.678, about what the first one got when it was one pixel from anything that it knew, because that is just
# where it now stands. It has not learnt that position does not matter. It knows five positions.
#
# That is the answer to our question: "resembles" means what the distance and the memory make it mean, and nothing more.
# Reach for k-NN when you can say what makes two rows alike, have examples wherever queries will fall, and want to show
# the cases behind an answer. When you cannot say, you need a method that learns which differences matter, such as a
# tree ([lab 16](16_decision_trees.ipynb)).
#
# ## On your own data
#
# Do rows that are near each other share a class? If they do, which rows are contradicted by their neighbours? Name a file and
# a column of classes. Every column gets a say in the distance, so list in `MY_LEAVE_OUT` any that has no business there.

# %% tags=["own-data"]
MY_FILE = labutils.data_path("breast_cancer")  # or "my_table.csv"
MY_OPTIONS = {}  # how to read it, such as {"decimal": ","}
MY_TARGET = "diagnosis"
MY_LEAVE_OUT = []
MY_TREAT_AS = {}  # such as {"ward": "category"}
MY_DROP_REPEATS = None  # True if repeated rows are copies of one case; None guesses
MY_IN_ORDER = None  # True if the rows run from earlier to later; None guesses
MY_MAX_ROWS = 3000  # a longer table is sampled

# %%
labutils.start_afresh(globals(), MY_FILE)  # forgets every my_ variable
my_features, my_target = labutils.usable(
    labutils.read_table(MY_FILE, **MY_OPTIONS),
    MY_TARGET,
    leave_out=MY_LEAVE_OUT,
    treat_as=MY_TREAT_AS,
    keep_text=True,
    keep_gaps=True,
    drop_wild=True,  # one mistyped value would squash its column when scaled
    drop_repeats=MY_DROP_REPEATS,
    min_per_class=5,  # one for each fold
    max_rows=MY_MAX_ROWS,
    seed=SEED,
)
my_target = my_target.astype(str)
my_in_order = labutils.in_sequence(my_features, my_target, known=MY_IN_ORDER)

# %% [markdown]
# `labutils.encoder` fills gaps with the median, standardises the numbers and gives each category a 0/1 column. Two rows
# of different categories then differ in two columns, which adds 2 to their squared distance. That is fair: it is what a
# standardised number adds on average. We try several values of $k$, as far as the smallest fold allows.

# %%
my_folds = labutils.folds(my_target, in_order=my_in_order, seed=SEED)
my_fewest = min(len(fitting) for fitting, _ in my_folds)
my_models = {k: KNeighborsClassifier(k) for k in [1, 5, 15, 45] if k <= my_fewest / 2}

my_encoder = labutils.encoder(my_features)
my_scores = labutils.score_models(
    my_models,
    my_features,
    my_target,
    "balanced_accuracy",
    prepare=my_encoder,
    in_order=my_in_order,
    seed=SEED,
)
labutils.significant(my_scores.agg(["mean", "std"]).rename_axis(columns="k"), 2)

# %% [markdown]
# The best of several scores is partly luck, so `labutils.lead` is told how many we tried, and asks for a larger gain.

# %%
my_k = my_scores.drop(columns="baseline").mean().round(9).idxmax()
my_lead = labutils.lead(my_scores[my_k], my_scores["baseline"], tried=len(my_models))
if my_lead.clear:
    print(f"Near rows share a class (k = {my_k}: {my_lead}).")
else:
    print(f"No clear gain over guessing (k = {my_k}: {my_lead}).")

# %% [markdown]
# Now each row is judged by its five nearest others. In noise, plenty of rows would be outvoted and none would be mislabelled,
# so we list them only if neighbours have earned a hearing.

# %%
my_points = my_encoder.fit_transform(my_features)
my_finder = KNeighborsClassifier(5).fit(my_points, my_target)
my_five = my_finder.kneighbors(return_distance=False)  # no query: leave-one-out
my_labels = my_target.to_numpy(str)

my_audit = my_target.to_frame("label")
my_audit["neighbours say"] = vote(my_labels[my_five])
my_audit["agree"] = (my_labels[my_five] == my_labels[:, None]).sum(axis=1)
my_audit["neighbours"] = my_target.index.to_numpy()[my_five].tolist()
my_suspects = my_audit[my_audit["agree"] <= 1].sort_values("agree", kind="stable")

if my_lead.clear:
    print(f"Rows with at most one neighbour on their side: {len(my_suspects):,}")
if my_lead.clear and len(my_suspects) > 0:
    print(my_suspects.head(8).to_string())

# %% [markdown]
# Rows are numbered from 0. Look each suspect up beside its neighbours: it may be mislabelled, or a hard case, or a member
# of a class too small to fill five places. Do not delete rows for disagreeing.
#
# "No clear gain" is a verdict on this distance, and not on your data. A few good columns may be drowned by many idle ones,
# as in the mistake above, and a rare class is outvoted almost everywhere. Try fewer columns, or a method that weighs them,
# such as [logistic regression](13_logistic_regression.ipynb).
#
# ## Check your understanding
#
# **1. A digit is scanned on grey paper, which adds the same amount to every pixel. Does cosine distance notice?**
#
# <details><summary>Answer</summary>
#
# Yes. Multiplying keeps a point on its ray from the origin, but adding swings it towards the direction of a uniformly
# grey picture. Subtract each picture's own mean first. The cosine similarity of the centred pictures is their Pearson
# correlation, which ignores both changes.
#
# </details>
#
# **2. You shuffle the 64 pixels, in the same way for every picture, until no person can read them. What happens to the
# first reader?**
#
# <details><summary>Answer</summary>
#
# Nothing. Each squared distance is a sum of the same terms in another order. The reader never knew which pixels were adjacent,
# which is why a slide, so small a change to us, is so large a change to it.
#
# </details>
#
# **3. In the table of errors, two weighted neighbours score almost exactly as one does. Why?**
#
# <details><summary>Answer</summary>
#
# If the two agree, the second adds nothing. If they disagree, the nearer has the larger weight and wins. Only an exact
# tie in distance can make a difference.
#
# </details>
#
# **4. A colleague augments the digits first and then runs leave-one-out on the enlarged table. What is wrong?**
#
# <details><summary>Answer</summary>
#
# Each query's slid copies stay in the memory with its own label, and any that is called as a witness gives the answer
# away. A new digit has no such relatives. All copies of a picture must be left out together.
#
# </details>
#
# **5. One of two classes has only four rows in a large memory. With nine equal votes, when is it predicted?**
#
# <details><summary>Answer</summary>
#
# Never, even for a query on top of one of the four: the other five witnesses outvote them. A large $k$ erases small
# classes first. Use a smaller $k$, distance weights, or a lower threshold on the share of votes.
#
# </details>
#
# **6. How could you use a k-d tree, which measures Euclidean distance, to find neighbours by cosine?**
#
# <details><summary>Answer</summary>
#
# Divide every row and query by its length. Then $\|q\|^2 = \|x\|^2 = 1$, and the expanded formula becomes
# $\|q - x\|^2 = 2(1 - q \cdot x)$, twice the cosine distance. Both put the rows in the same order.
#
# </details>
#
# ## What to take away
#
# - The distance and the memory are the model. Decide what should not matter, then pick a distance that ignores it or store
#   examples of it.
# - When an answer is wrong, look at the witnesses and at how far away they are.
# - Noisy targets call for a larger $k$. Distance weights do not always help, and ties need a rule.
# - Scaling gives each feature an equal say, including the useless ones.
# - A tree index is exact, and saves most where the rows are many and the dimensions few.
#
# In the [worksheet](worksheets/15_nearest_neighbours.ipynb) you measure distances between baskets and between penguins,
# shrink a memory, and teach a sorting machine when to ask for help.
#
# ## Further reading
#
# - scikit-learn's user guide, [Nearest Neighbors](https://scikit-learn.org/stable/modules/neighbors.html), for ball trees,
#   the choice between indexes, and neighbours within a fixed radius.
# - SciPy's reference page for [`cdist`](https://docs.scipy.org/doc/scipy/reference/generated/scipy.spatial.distance.cdist.html),
#   for the formulas of many more distances.
# - [hnswlib](https://github.com/nmslib/hnswlib), an approximate index for many dimensions, whose settings trade speed
#   against the chance of missing a true neighbour.
