# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
# ---

# %% [markdown]
# # 18. Support vector machines
#
# You have photographed about a thousand banknotes, genuine and forged, and trained a classifier to tell them apart.
# Tonight the archive will burn, and you can carry out one envelope. **How few notes would let you train exactly the same
# classifier tomorrow, and which ones should you save?**
#
# For logistic regression there is no such envelope, since every row tugs a little at the weights. A **support vector
# machine** (SVM) can ignore most of its training rows completely, if the classes hardly overlap. It gets there from one geometrical wish: to keep the
# boundary as far from both classes as it can.
#
# **You will learn to**
#
# - find the widest margin between two classes, and train a linear SVM by subgradient descent;
# - say which rows hold a boundary in place, and prove it by deleting the others;
# - bend the boundary with a kernel, and read $C$ and $\gamma$ off a picture;
# - recognise a kernel that unscaled features have ruined;
# - carry the idea over to regression, and count what it costs as a table grows.
#
# **Needs** [lab 12](12_classification.ipynb) and [lab 13](13_logistic_regression.ipynb). **Takes** about two hours.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold, cross_val_score, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import labutils
from labutils import plots

plots.use_style()
SEED = 0
FOLDS = StratifiedKFold(5, shuffle=True, random_state=SEED)

# %% [markdown]
# ## The widest street
#
# Start with ten invented points. Many lines separate their two classes without an error, so accuracy cannot choose among
# them. Think of each line as the middle of a street, and widen the street until its kerbs touch a point on either side.
# To measure it, project the points on to the direction that crosses the street, and take the gap between the classes.
# In this lab the classes are always coded $y = -1$ and $y = +1$.

# %%
left_side = [[1, 3], [3, 1], [0, 0], [1, 1], [0, 2]]
right_side = [[4, 4], [6, 4], [4, 6], [6, 6], [7, 5]]
points, sides = np.array(left_side + right_side, float), np.repeat([-1, 1], 5)


def street_across(degrees, X, y):
    """Return the unit vector at this angle, and where the two kerbs cut it."""
    across = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    return across, (X[y == -1] @ across).max(), (X[y == 1] @ across).min()


# %% tags=["hide-input"]
def draw_street(ax, score, X, y, ringed=(), size=22, pad=0.6):
    """Shade where the score is between -1 and 1, and ring the given rows."""
    u, v = np.meshgrid(*np.linspace(X.min(axis=0) - pad, X.max(axis=0) + pad, 110).T)
    height = score(np.column_stack([u.ravel(), v.ravel()])).reshape(u.shape)
    shades = ["#d3e6f2", "white", "#fbecc9"]
    ax.contourf(u, v, height, [-1e9, -1, 1, 1e9], colors=shades)
    dashes = ["--", "-", "--"]
    ax.contour(
        u, v, height, [-1, 0, 1], colors="k", linestyles=dashes, linewidths=[0.6, 1.4]
    )
    plots.scatter_classes(ax, X, y > 0, legend=False, s=size, zorder=3)
    look = {"facecolors": "none", "edgecolors": "k", "linewidths": 0.6, "zorder": 4}
    ax.scatter(*X[list(ringed)].T, 3.5 * size, **look)
    ax.set(aspect="equal")


# %% tags=["hide-input"] mystnb={"figure": {"caption": "Three boundaries with no training errors, each in its own white street. Ringed points touch a kerb. The middle street is wedged between three points, and turning it either way makes it narrower."}, "image": {"alt": "The same two groups of five points are split by an upright, a diagonal and a shallow line. The empty band round the diagonal line is much the widest."}}
fig, axes = plt.subplots(1, 3, figsize=(6.8, 2.6), sharey=True)
for ax, degrees in zip(axes, (0, 45, 70), strict=True):
    across, low, high = street_across(degrees, points, sides)

    def ramp(X, across=across, low=low, high=high):
        return (2 * X @ across - low - high) / (high - low)

    touching = np.flatnonzero(np.isclose(abs(ramp(points)), 1))
    draw_street(ax, ramp, points, sides, touching, size=30)
    ax.set(title=f"{degrees}°: width {high - low:.2f}", xlabel="$x_1$")
axes[0].set(ylabel="$x_2$")
plt.show()

# %%
widths = [np.diff(street_across(angle, points, sides)[1:])[0] for angle in range(360)]
print(f"widest at {np.argmax(widths)} degrees: {max(widths):.2f}")

# %% [markdown]
# The street is called the **margin**. A wide one is insurance: photograph a note again and its measurements will shift a
# little, and in the middle panel every point can move by half of 2.83, in any direction, before it changes sides.
#
# Trying every angle is hopeless with many features, so we need the width as a formula. Give each row $x$ a **score**
#
# $$
# f(x) = w \cdot x + b,
# $$
#
# with weights $w$ and intercept $b$, and predict by its sign. The score is a ramp that rises across the street, with
# slope $\lVert w \rVert$, the length of $w$. Doubling $w$ and $b$ leaves the boundary where it was, so we are free to
# agree that the kerbs are where the ramp reaches $-1$ and $+1$.

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The middle street seen from the side. A ramp must pass through or below every circle, at −1, and through or above every square, at +1. The gentlest ramp that manages it has the widest street, marked by the bars at the foot."}, "image": {"alt": "Two straight ramps cross zero at the same place between the classes. The steep one climbs from minus one to one in a short distance. The gentle one takes the whole gap, and touches the nearest point of each class."}}
across, low, high = street_across(45, points, sides)
along = points @ across - (low + high) / 2
fig, ax = plt.subplots(figsize=(6.4, 3.4))
ax.vlines(along, sides, 3 * sides, color=plots.GREY, linewidth=0.7)
plots.scatter_classes(ax, np.c_[along, sides], sides > 0, legend=False, s=50, zorder=3)
ramps = [(2, plots.RED, "--", -2.2), (2 / (high - low), plots.GREEN, "-", -2.6)]
for slope, colour, line, level in ramps:
    words = f"slope {slope:.2f}, width {2 / slope:.2f}"
    ax.axline((0, 0), slope=slope, color=colour, linestyle=line, label=words)
    ax.plot([-1 / slope, 1 / slope], [level, level], color=colour, linewidth=4)
ax.hlines([-1, 1], -4.6, 4.6, color=plots.GREY, linestyle=":")
ax.set(xlabel="distance from the middle of the street", ylabel="score, f(x)")
ax.set(xlim=(-4.6, 4.6), ylim=(-3, 3))
ax.legend(handles=ax.lines[::2], loc="upper left")
plt.show()

# %% [markdown] given=["0.5", "0.707"]
# A ramp of slope $\lVert w \rVert$ needs a distance of $2/\lVert w \rVert$ to climb by 2. **A wide street is a short
# $w$.** A row is on its own side and off the street when $y_i f(x_i) \ge 1$; we shall call $y_i f(x_i)$ the row's
# **clearance** (textbooks say functional margin). The **hard-margin** SVM finds the shortest $w$ that gives every row a
# clearance of at least 1.
#
# By hand: the lower kerb passes through $(1, 3)$ and $(3, 1)$, so the two weights are equal, say to $a$. Then
# $4a + b = -1$ on that kerb and $8a + b = 1$ at $(4, 4)$, which gives $a = 0.5$ and $b = -3$. The width is
# $2/0.707 = 2.83$. Seven of the ten points never entered the calculation.

# %%
hard = SVC(kernel="linear", C=1e6, tol=1e-8).fit(points, sides)  # C is explained next
assert np.allclose([*hard.coef_[0], *hard.intercept_], [0.5, 0.5, -3])
assert np.isclose(2 / np.linalg.norm(hard.coef_), max(widths))
print("the library kept", hard.support_vectors_.tolist())

# %% [markdown]
# ## A fine for standing in the street
#
# Real classes overlap. Each banknote is described by four statistics of its photograph, and we begin with two that we
# can draw, variance and skewness. The source labels the classes 0 and 1 without saying which is genuine, so neither shall
# we. Repeated rows are dropped, so that no note is on both sides of the split.

# %%
notes = labutils.load("banknote").drop_duplicates()
signs = np.where(notes.pop("class") == 1, 1, -1)
features_train, features_test, target_train, target_test = train_test_split(
    notes.to_numpy(), signs, stratify=signs, random_state=SEED
)
pair = StandardScaler().fit_transform(features_train[:, :2])
print(f"{len(target_train):,} training notes, {len(target_test)} test notes")

# %% [markdown]
# No empty street runs between these classes. So we let rows trespass, and fine each by how far its clearance falls short
# of 1. The fine is the **hinge loss**, and the **soft-margin** SVM minimises
#
# $$
# J(w, b) = \tfrac{1}{2} \lVert w \rVert^2 + C \sum_{i=1}^{n} \max\big(0,\; 1 - y_i f(x_i)\big).
# $$
#
# The first term wants a wide street, the second wants it empty, and $C$ is the price of trespassing. This is [lab 13](13_logistic_regression.ipynb)'s
# penalised logistic regression with one part exchanged: the loss.

# %% tags=["hide-input"] mystnb={"figure": {"caption": "What one row pays. Inside the street the hinge fines even a row that is classified correctly. Beyond the kerb it is exactly zero, which the log-loss never is."}, "image": {"alt": "The hinge loss falls in a straight line to zero at a clearance of one and stays there. The log-loss has a similar slope on the wrong side, but only approaches zero on the right side."}}
span = np.linspace(-2.5, 3.5, 241)
fig, ax = plt.subplots(figsize=(6.4, 3.2))
ax.axvspan(-1, 1, color=plots.GREY, alpha=0.15, linewidth=0)
ax.axvline(0, color="k", linewidth=0.8)
ax.plot(span, np.maximum(0, 1 - span), color=plots.GREEN, linewidth=2.5, label="hinge")
ax.plot(span, np.logaddexp(0, -span), "--", color=plots.RED, label="log-loss")
for place, words in [(-0.08, "wrong side"), (0.08, "right side")]:
    ax.text(place, 3.2, words, ha="right" if place < 0 else "left")
ax.set(xlabel="clearance, y f(x) (the street is shaded)", ylabel="loss")
ax.legend()
plt.show()

# %% [markdown]
# The hinge has a corner, where it has no single slope. A **subgradient** is the slope of any line that touches the loss
# there and stays beneath it; we take the flat one. A trespasser then contributes $-C y_i x_i$ to the slope along $w$ and
# $-C y_i$ along $b$, and everyone else contributes nothing. The first term of $J$ adds $w$ itself to the slope along $w$.
#
# [Lab 13](13_logistic_regression.ipynb)'s descent needs one change. In a smooth bowl the slope fades near the bottom, and the steps shorten by
# themselves. At a corner it does not fade, and a fixed learning rate would hop from side to side for ever. So we shrink
# the rate ourselves, to $\eta = 1/t$ at step $t$.


# %%
def fit_linear_svm(X, y, C, steps=5000):
    w, b = np.zeros(X.shape[1]), 0.0
    for t in range(1, steps + 1):
        trespassing = y * (X @ w + b) < 1
        pushes = C * y * trespassing
        w = w - (w - pushes @ X) / t
        b = b + pushes.sum() / t
    return w, b


# %%
lines, summary = {}, {}
for C in (0.002, 0.02, 1):
    w, b = fit_linear_svm(pair, target_train, C)
    lines[C] = SVC(kernel="linear", C=C, tol=1e-8).fit(pair, target_train)
    assert np.allclose([*w, b], [*lines[C].coef_[0], *lines[C].intercept_], atol=0.01)
    summary[C] = [*w, b, 2 / np.linalg.norm(w), len(lines[C].support_)]
summary = pd.DataFrame(summary, ["w1", "w2", "b", "width", "rows kept"]).T
assert (summary[["width", "rows kept"]].diff().dropna() < 0).all(axis=None)
summary.astype({"rows kept": int}).round(2).rename_axis("C")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The same notes at three prices, with class 0 as blue circles and class 1 as orange squares. Cheap trespassing buys a wide, crowded street. Raising the price narrows it, but cannot empty it."}, "image": {"alt": "Two overlapping clouds of banknotes are cut by a similar slanting line in three panels. The white street covers most notes at the smallest C and a narrow strip of the overlap at the largest."}}
fig, axes = plt.subplots(1, 3, figsize=(6.8, 2.9), sharey=True)
for ax, (C, line) in zip(axes, lines.items(), strict=True):
    draw_street(ax, line.decision_function, pair, target_train, size=3, pad=0.2)
    ax.set(title=f"C = {C:g}", xlabel="variance (sd)")
axes[0].set(ylabel="skewness (sd)")
plt.show()

# %% [markdown]
# Our loop agrees with the library at all three prices. A small $C$ is a strong penalty on the weights: the boundary is settled by a crowd
# of several hundred notes, and no one of them has much say. A large $C$ leaves it to fewer notes, and lets each insist.
#
# ## The rows that push
#
# Step $t$ moves `w` a fraction $1/t$ of the way to `pushes @ X`, which is how a running average is kept. So `w` is the average of
# `pushes @ X` over all the steps, and the weights are a sum of training rows:
#
# $$
# w = \sum_{i=1}^{n} \alpha_i y_i x_i, \qquad \sum_{i=1}^{n} \alpha_i y_i = 0, \qquad 0 \le \alpha_i \le C.
# $$
#
# Read $\alpha_i$ as the force with which row $i$ pushes the street away. The middle equation, from the step in $b$, says
# that the two classes push equally hard. A trespasser pushes with the full force $C$. A row exactly on its kerb, at the
# corner of the hinge, pushes as much as is needed for balance. Rows with $\alpha_i > 0$ are the **support vectors**. The
# library solves directly for the $\alpha_i$, which is called the **dual problem**, and stores each $\alpha_i y_i$ in `dual_coef_`.

# %%
line = lines[1]
alpha = np.zeros(len(pair))
alpha[line.support_] = abs(line.dual_coef_[0])
clearance = target_train * line.decision_function(pair)
assert np.allclose((alpha * target_train) @ pair, line.coef_[0])
assert (alpha[clearance > 1.001] == 0).all() and (alpha[clearance < 0.999] == 1).all()
places = ["wrong side", "right side, in the street", "on the kerb", "clear"]
place = pd.cut(clearance, [-np.inf, 0, 0.9999, 1.0001, np.inf], labels=places)
pd.Series(alpha).groupby(place).agg(notes="size", mean_push="mean").round(2)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Left: two pushes of 1/8 balance one of 1/4, and hold the street still. Right: the push of every banknote at C = 1. It is all or nothing, except exactly on the kerb."}, "image": {"alt": "On the left, arrows point into the street from its three support vectors, one twice as long as the other two. On the right, pushes form a step: one for all notes with clearance below one, zero for all above, and a few in between at exactly one."}}
fig, (left, right) = plt.subplots(1, 2, figsize=(6.8, 3.2))
draw_street(left, hard.decision_function, points, sides, hard.support_, size=35)
assert np.allclose(hard.dual_coef_, [-1 / 8, -1 / 8, 1 / 4])
for start, push in zip(hard.support_vectors_, hard.dual_coef_[0], strict=True):
    left.arrow(
        *start,
        *-3.8 * push * np.ones(2),
        width=0.07,
        color=plots.RED,
        length_includes_head=True,
    )
left.set(xlabel="$x_1$", ylabel="$x_2$")
right.axvspan(-1, 1, color=plots.GREY, alpha=0.15, linewidth=0)
right.scatter(clearance, alpha, 14, plots.RED, alpha=0.6, linewidths=0)
right.set(xlabel="clearance, y f(x)", ylabel="push, α")
plt.show()

# %% [markdown]
# Support vectors are sometimes described as the extreme points of the data. The table says otherwise. The notes at the
# outer ends of the two clouds, furthest from the other class, have no say at all. The ones that count are those on the kerb, in the street or beyond it on
# the wrong side, and they include every training error.
#
# Here, then, is a first envelope, but it is a fat one: 272 notes. A straight street through two features is too poor a
# fit. To need fewer notes we need a street that fewer notes stand in.
#
# ## Bending the street
#
# Put one class in the middle of a number line and the other at both ends, and no cut separates them. Give each point a
# second feature, $x^2$, and a straight street does. Adding such features soon becomes expensive, but the sum for $w$
# offers a way round. Put it into the score, and rows appear only in dot products, $x_i \cdot x$. The same is true of
# training. So we never need the new features themselves, only a function $K$ that gives their dot product, a **kernel**:
#
# $$
# f(x) = \sum_{i} \alpha_i y_i \, K(x_i, x) + b.
# $$
#
# For example, $K(x, z) = (x \cdot z)^2$ is the dot product of the features $(x_1^2,\ \sqrt{2}\,x_1 x_2,\ x_2^2)$. With
# $x = (1, 2)$ and $z = (1, 1)$ the short way gives $3^2 = 9$, and the long way $1 + 4 + 4 = 9$. That is a **polynomial
# kernel**, and the short cut is the **kernel trick**. The usual choice, and the default of `SVC`, is the **radial basis
# function** (RBF) kernel:
#
# $$
# K(x, z) = \exp\big(-\gamma \lVert x - z \rVert^2\big).
# $$
#
# Its list of features is infinite, but you can simply read it as a similarity: 1 for identical rows, fading to about a
# third at a distance of $1/\sqrt{\gamma}$. Each support vector raises a hill or digs a hollow around itself, and the score
# is their sum.


# %%
def rbf(A, B, gamma):
    """Return the similarity of each row of A to each row of B."""
    return np.exp(-gamma * ((A[:, None] - B) ** 2).sum(axis=2))


def kernel_score(model, X):
    similarity = rbf(X, model.support_vectors_, model.gamma)
    return similarity @ model.dual_coef_[0] + model.intercept_[0]


# %%
spots = np.array([[-3], [-2.5], [-2], [-0.8], [-0.2], [0.3], [1], [2.1], [2.6], [3.0]])
kinds = np.where(abs(spots[:, 0]) < 1.5, -1, 1)
hills = SVC(C=100, gamma=0.5).fit(spots, kinds)
axis = np.linspace(-4, 4, 200)[:, None]
assert np.allclose(kernel_score(hills, axis), hills.decision_function(axis))

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Two ways to separate a middle from its ends. Left: lift the points on to a parabola, and a straight street fits. Right: add up one RBF hill or hollow for each support vector. With the intercept, their sum (black) passes through ±1 at the ringed points."}, "image": {"alt": "On the left, points on a parabola are split by a nearly level street. On the right, orange hills at the ends and blue hollows in the middle add up to a curve that is negative only in the middle."}}
fig, (left, right) = plt.subplots(1, 2, figsize=(6.8, 3.3))
lifted = np.c_[spots, spots**2]
flat = SVC(kernel="linear", C=100).fit(lifted, kinds)
draw_street(left, flat.decision_function, lifted, kinds, flat.support_, size=30)
left.plot(axis[25:-25], axis[25:-25] ** 2, color=plots.GREY, linewidth=0.7)
left.set(xlabel="x", ylabel="new feature, x²", aspect="auto")
for hill in (rbf(axis, hills.support_vectors_, hills.gamma) * hills.dual_coef_).T:
    right.plot(axis, hill, color=plots.ORANGE if hill.sum() > 0 else plots.BLUE, lw=1)
right.plot(axis, kernel_score(hills, axis), "k")
right.hlines([-1, 1], -4, 4, color=plots.GREY, linestyle=":")
scored = np.c_[spots, kernel_score(hills, spots)]
plots.scatter_classes(right, scored, kinds > 0, legend=False, s=30, zorder=3)
right.scatter(*scored[hills.support_].T, 105, "none", edgecolors="k", linewidths=0.6)
right.set(xlabel="x", ylabel="score, f(x)")
plt.show()

# %% [markdown]
# ## C caps the hills, and γ sets their reach
#
# There are now two settings. No hill may be taller than $C$, and a larger $\gamma$ makes every hill narrower. Two noisy,
# interlocking half-moons show what they do together. Before you look, guess: which corner of the grid needs the most
# support vectors?

# %%
from sklearn.datasets import make_moons

moons, halves = make_moons(120, noise=0.25, random_state=SEED)
fits, grid = {}, {}
for C in (0.1, 3, 1000):
    for gamma in (0.05, 1, 50):
        model = make_pipeline(StandardScaler(), SVC(C=C, gamma=gamma))
        scores = cross_val_score(model, moons, halves, cv=FOLDS)
        fits[C, gamma] = model.fit(moons, halves)
        kept = len(model[-1].support_)
        grid[C, gamma] = [kept, model.score(moons, halves), scores.mean(), scores.std()]

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The margin over a grid of C and γ. White is the street, the solid line the boundary, and rings mark the support vectors. Going down the first two columns, the street narrows. Going right, it bends more, until it floods the plane and leaves an island round each few points."}, "image": {"alt": "Nine fits to two half-moons. In the top row the street covers nearly every point. In the centre it is an S-shaped band between the moons. In the left column it is almost straight until C is large. In the right column the boundary wraps round single points and nearly all points are ringed."}}
fig, axes = plt.subplots(3, 3, figsize=(7, 6.9), sharex=True, sharey=True)
for ax, ((C, gamma), model) in zip(axes.flat, fits.items(), strict=True):
    kept = model[-1].support_
    draw_street(ax, model.decision_function, moons, halves, kept, size=9, pad=0.3)
    ax.set_title(f"C = {C:g}, γ = {gamma:g}\n{len(kept)} support vectors", size="small")
    ax.set(aspect="auto", xticks=[], yticks=[])
fig.supxlabel("$x_1$ in each panel; hills get narrower to the right", size="medium")
fig.supylabel("$x_2$ in each panel; trespassing gets dearer downwards", size="medium")
plt.show()

# %%
grid = pd.DataFrame(grid, ["support vectors", "training", "validation", "sd"]).T
middle, islands = grid.loc[3, 1], grid.loc[1000, 50]
assert islands["training"] == 1 and islands["validation"] < middle["validation"]
assert middle["validation"] > grid.loc[(0.1, 0.05), "validation"]
assert grid["support vectors"].idxmax() == (0.1, 50)
assert islands["support vectors"] > 2 * middle["support vectors"]
grid.astype({"support vectors": int}).rename_axis(["C", "γ"]).round(2)

# %% [markdown]
# At the top left the hills are low and broad. They can build only a gentle slope, so the street is nearly straight and
# nearly everyone stands in it: underfitting. In the centre the street follows the gap between the moons, and validation
# accuracy is 0.92. Below it, at $C = 1000$, the street squeezes and twists to satisfy a few stray points.
#
# In the right-hand column a hill barely reaches its neighbours, so almost every row must raise its own, and at the top
# right all of them do. At the bottom
# right, training accuracy is perfect and validation accuracy 0.73: a new point that lands between the islands gets a
# score of about $b$, whichever moon it is near. So **a great many support vectors can mean too stiff or too supple**, and
# the training accuracy tells you which. With folds this small, differences of a few hundredths mean little.
#
# The settings also trade against each other. Follow the left column down, and tall enough broad hills manage to bend. So
# search for both together, in steps of a factor of ten or so.
#
# ## The envelope
#
# Now the banknotes get all four features and a choice of kernels. We count errors over five folds, and fix a rule before
# looking: among the models within one error of the best, take the one with the fewest support vectors.

# %%
from itertools import product

settings = [("linear", C, "scale") for C in (1, 100)]  # a linear kernel ignores gamma
settings += product(["rbf"], (1, 10, 100), (0.01, 0.1, 1))
sizes = [len(rows) for _, rows in FOLDS.split(features_train, target_train)]
models, trials = [], []
for kernel, C, gamma in settings:
    model = make_pipeline(
        StandardScaler(), SVC(kernel=kernel, C=C, gamma=gamma, tol=1e-6)
    )
    right = cross_val_score(model, features_train, target_train, cv=FOLDS)
    wrong = np.rint((1 - right) * sizes).astype(int)
    models.append(model.fit(features_train, target_train))
    trials.append(
        [wrong.sum(), f"{wrong.min()} to {wrong.max()}", len(model[-1].support_)]
    )

# %%
trials = pd.DataFrame(trials, columns=["errors", "in one fold", "support vectors"])
contenders = trials[trials["errors"] <= trials["errors"].min() + 1]
scaler, machine = models[contenders["support vectors"].idxmin()]
assert machine.kernel == "rbf" and len(machine.support_) < 0.04 * len(target_train)
print(f"chosen: C = {machine.C}, gamma = {machine.gamma}")
names = [(k, C, gamma if k == "rbf" else "") for k, C, gamma in settings]
trials.set_index(pd.MultiIndex.from_tuples(names, names=["kernel", "C", "γ"]))

# %% [markdown]
# A flat boundary is already good in four dimensions, with 8 errors, and a gently curved one is nearly flawless. The chosen model has 13
# support vectors. Now burn the archive: train a fresh SVM on those notes alone, with the same settings and the same
# scaler. For comparison we pack other envelopes with as many notes of each class, one with the notes that the model is
# surest of, and 200 at random. All are packed before the test set is opened.

# %%
standard = scaler.transform(features_train)
surest_first = np.argsort(-target_train * machine.decision_function(standard))
rng = np.random.default_rng(SEED)


def pack(order):
    """Take rows in this order, as many of each class as it has support vectors."""
    quotas = zip(machine.classes_, machine.n_support_, strict=True)
    return np.concatenate([order[target_train[order] == c][:n] for c, n in quotas])


envelopes = [machine.support_, pack(surest_first)]
envelopes += [pack(rng.permutation(len(standard))) for _ in range(200)]

# %%
from sklearn.base import clone

unseen = scaler.transform(features_test)
rebuilt = [clone(machine).fit(standard[rows], target_train[rows]) for rows in envelopes]
errors = [np.sum(fit.predict(unseen) != target_test) for fit in [machine, *rebuilt]]
gap = abs(
    rebuilt[0].decision_function(unseen) - machine.decision_function(unseen)
).max()
assert gap < 0.005 and errors[0] == errors[1] <= 2
assert min(errors[2], np.median(errors[3:])) > errors[1] + 5
print(f"errors on {len(unseen)} test notes")
print(f"  always the larger class: {np.sum(target_test == 1)}")
print("  whole archive: {}\n  support vectors: {}\n  surest notes: {}".format(*errors))
low, median, high = np.percentile(errors[3:], [5, 50, 95])
print(f"  random notes: median {median:.0f}, middle 90% from {low:.0f} to {high:.0f}")

# %% [markdown]
# **Save 13 notes of the 1,011.** They give back the same scores, to within the solver's tolerance, and so the same clean
# sheet on the 337 test notes. Thirteen notes picked at random typically make 22 errors, though luck matters a great deal. The surest notes, the
# ones you might put in a textbook, make 23. A boundary is learned from the close calls.
#
# This does not mean that 13 photographs would have been enough to take. It took the whole archive to find out which 13,
# and to set the scaler, $C$ and $\gamma$. Another split would pick a somewhat different handful, and a new kind of forgery
# could make a burnt note matter again.
#
# Four statistics do not show what a close call looks like, but handwriting does. Here is an SVM that tells threes from
# eights. The pixels all share one unit, so they need no scaling.

# %%
digits = labutils.load("digits").query("digit in [3, 8]")
written, pixels = digits["digit"].to_numpy(), digits.drop(columns="digit").to_numpy()
reader = SVC(C=10, tol=1e-6).fit(pixels, written)
print(f"{len(reader.support_)} support vectors among {len(pixels)} images")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Above, the four threes and four eights furthest from the street, which the model could lose without noticing. Safe need not mean neat, only unlike the other class. Below, the four of each that push hardest."}, "image": {"alt": "In the upper row the threes are wide open on the left and the eights are narrow and heavily inked there. The lower row holds half-closed threes and thin-waisted eights that are harder to tell apart."}}
by_score = np.argsort(reader.decision_function(pixels))
by_push = reader.support_[np.argsort(reader.dual_coef_[0])]
shown = np.r_[by_score[:4], by_score[-4:], by_push[:4], by_push[-4:]]
titles = [f"{'safe' if i < 8 else 'pushes'}: {written[r]}" for i, r in enumerate(shown)]
plots.image_grid(pixels[shown].reshape(-1, 8, 8), titles, columns=8)
plt.show()

# %% [markdown]
# A street has only two sides. Given all ten digits, `SVC` trains one machine for each pair of classes and lets them vote,
# which is called **one-versus-one**. It does the same for the three classes that come next.
#
# ## The mistake: a kernel that sees one column
#
# The wine table has 13 chemical measurements of 178 wines from three cultivars. It is tempting to hand it straight to
# `SVC()`, particularly as the default is called `gamma="scale"`. We compare that with a standardised table, and also try
# $\gamma = 1/13$ on the raw one, since that is what the default comes to after standardising.

# %%
from sklearn.dummy import DummyClassifier

wines = labutils.load("wine")
cultivar = wines.pop("cultivar")
raw_gamma = 1 / (13 * wines.to_numpy().var())  # the default, on the raw table
attempts = {
    "baseline": (DummyClassifier(), wines),
    "raw": (SVC(), wines),
    "raw, proline alone": (SVC(gamma=raw_gamma), wines[["proline"]]),
    "raw, γ = 1/13": (SVC(gamma=1 / 13), wines),
    "standardised": (make_pipeline(StandardScaler(), SVC()), wines),
}
accuracy = pd.DataFrame(
    {
        name: cross_val_score(*attempt, cultivar, cv=FOLDS)
        for name, attempt in attempts.items()
    }
)

# %%
means = accuracy.mean()
assert means["standardised"] > means["raw"] + 0.2
assert abs(means["raw"] - means["raw, proline alone"]) < 0.03
assert means["raw, γ = 1/13"] < means["baseline"] + 0.1
share = wines["proline"].var() / wines.var().sum()
print(f"{wines.shape[0]} wines; proline holds {share:.1%} of the total variance")
accuracy.agg(["mean", "std"]).T.round(2)

# %% [markdown]
# Nothing warned us, and 0.66 is far enough above the baseline to pass for a hard problem. To see what went wrong, look at
# all that an SVM ever learns about its features: the **kernel matrix**, the similarity of every row to every other.

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Kernel matrices of the wines, sorted by cultivar. A useful kernel shows one bright block for each class, as on the right. On the left, B and C look alike. In the middle, each wine resembles only itself."}, "image": {"alt": "With raw features and the default gamma, cultivars B and C merge into one bright block. With the larger gamma the matrix is dark except for its diagonal. With standardised features there are three separate blocks."}}
raw = wines.to_numpy()[np.argsort(cultivar.to_numpy(), kind="stable")]
scaled = StandardScaler().fit_transform(raw)
views = {
    "raw": rbf(raw, raw, raw_gamma),
    "raw, γ = 1/13": rbf(raw, raw, 1 / 13),
    "standardised": rbf(scaled, scaled, 1 / 13),
}
counts = cultivar.value_counts().sort_index()
shades = plt.get_cmap().resampled(10)
fig, axes = plt.subplots(1, 3, figsize=(6.8, 2.6), sharey=True)
for ax, (name, matrix) in zip(axes, views.items(), strict=True):
    image = ax.imshow(matrix, shades, vmin=0, vmax=1, interpolation="nearest")
    ax.set_xticks(counts.cumsum() - counts / 2, counts.index)
    ax.set_yticks(counts.cumsum() - counts / 2, counts.index)
    ax.set(title=name, xlabel="cultivar")
axes[0].set(ylabel="cultivar")
fig.colorbar(image, ax=axes, label="similarity", shrink=0.75)
plt.show()

# %% [markdown]
# Proline is recorded in large numbers, and makes up 99.8% of the squared distance between wines, on average. The raw model
# does no better than proline alone, which can hardly tell B from C. With $\gamma = 1/13$ the same large distances turn
# every wine into an island, as in the right-hand column of the grid, and accuracy falls almost to the baseline.
#
# `gamma="scale"` sets $\gamma$ to $1/(d\,s^2)$, for $d$ features and the variance $s^2$ of all the table's entries. That is one number for the
# whole table, and no one number can reweigh the columns. A scaler in the pipeline can, and brings accuracy to 0.98.
#
# ## Regression turns the street inside out
#
# To predict a number, ask for a street that holds the rows *in*. **Support vector regression** charges nothing for an
# error smaller than $\varepsilon$, and beyond that the excess, $\max(0, |y - f(x)| - \varepsilon)$. The rows on or
# outside this tube are the support vectors. We predict a car's fuel economy from its weight.

# %%
from sklearn.dummy import DummyRegressor
from sklearn.model_selection import KFold
from sklearn.svm import SVR

cars = labutils.load("auto")
weight, mpg = cars[["weight"]].to_numpy(), cars["mpg"].to_numpy()
tubes = {e: make_pipeline(StandardScaler(), SVR(C=10, epsilon=e)) for e in (1, 5)}
scoring = {
    "cv": KFold(5, shuffle=True, random_state=SEED),
    "scoring": "neg_mean_absolute_error",
}
misses = {}
for name, model in {"baseline": DummyRegressor(), **tubes}.items():
    misses[name] = -cross_val_score(model, weight, mpg, **scoring)
    label = name if name == "baseline" else f"ε = {name}"
    print(
        f"{label}: mean error {misses[name].mean():.1f} mpg (sd {misses[name].std():.1f})"
    )
assert abs(misses[5].mean() - misses[1].mean()) < 0.4

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Grey cars lie inside the tube and have no say in the curve. The wide tube draws much the same curve from far fewer cars, but lets it drift at the heavy end, where few cars hold it."}, "image": {"alt": "Fuel economy falls along a curve as weight rises. A narrow tube leaves most cars outside as support vectors; a wide tube contains most of them."}}
pounds = np.linspace(weight.min(), weight.max(), 100)
fig, axes = plt.subplots(1, 2, figsize=(6.8, 3.2), sharey=True)
for ax, (epsilon, model) in zip(axes, tubes.items(), strict=True):
    curve = model.fit(weight, mpg).predict(pounds[:, None])
    kept = model[-1].support_
    ax.fill_between(
        pounds, curve - epsilon, curve + epsilon, color=plots.SKY, alpha=0.35
    )
    ax.scatter(weight, mpg, 5, plots.GREY, linewidths=0)
    ax.scatter(weight[kept], mpg[kept], 11, plots.RED, linewidths=0)
    ax.plot(pounds, curve, "k")
    ax.set(
        title=f"ε = {epsilon}: {len(kept)} support vectors", xlabel="weight (pounds)"
    )
axes[0].set(ylabel="miles per gallon")
assert 2 * len(tubes[5][-1].support_) < len(tubes[1][-1].support_)
plt.show()

# %% [markdown]
# Both tubes roughly halve the baseline's error. Take care with $\varepsilon$ and $C$ here: both depend on the units of the
# target, which the scaler does not touch. The default $\varepsilon$ of 0.1 is nothing to a house price, and would swallow
# a target that varies by hundredths.
#
# ## When the envelope does not stay small
#
# A model of 13 notes makes SVMs look cheap. We can count whether they are. With $m$ support vectors, one prediction takes
# $m$ kernel values. Training must check each of the $n$ rows against each support vector, so it takes about $nm$ at the
# least. Everything turns on how $m$ grows, so we keep doubling two sets of moons, one clean and one overlapping.

# %%
rows = np.array([500, 1000, 2000, 4000, 8000])
cost = {}
for name, noise in [("clean", 0.1), ("overlapping", 0.35)]:
    samples = (make_moons(int(n), noise=noise, random_state=SEED) for n in rows)
    m = np.array([len(SVC(C=10, gamma=1).fit(*sample).support_) for sample in samples])
    cost[name, "support vectors"], cost[name, "n × m (millions)"] = m, rows * m / 1e6
    power = np.polyfit(np.log(rows), np.log(rows * m), 1)[0]
    assert power < 1.6 if name == "clean" else power > 1.8
    print(f"{name}: n × m grows like n to the power {power:.1f}")
pd.DataFrame(cost, pd.Index(rows, name="n")).round(2)

# %% [markdown]
# With a clear gap, new rows mostly land off the street and cost little. With overlap, a fixed share of them trespass, here
# about a quarter, and every trespasser is a support vector. Twice the rows then make each prediction twice as dear and
# training about four times. At that rate a million rows would need hundreds of billions of kernel values, for each fold of
# each setting in the grid. And that is a floor: the solver revisits rows many times, more so when $C$ is large.
#
# A kernel SVM is therefore at its best on up to some tens of thousands of rows, with features that can be put on one scale.
# A linear one escapes the growth, because its support vectors collapse into the single vector $w$: a step of our loop costs
# about $nd$ and a prediction $d$. `LinearSVC` and `SGDClassifier` exploit this, and `Nystroem` can feed them a fixed number
# of hills as features. (`LinearSVC` squares the hinge unless told otherwise.)
#
# One more price: **a score is not a probability**. The hinge stops caring at a clearance of 1, so nothing ties a score of 3
# to any frequency. For decisions like [lab 13](13_logistic_regression.ipynb)'s, wrap the pipeline in `CalibratedClassifierCV`, which learns that link from
# held-out scores.
#
# ## On your own data
#
# Do your classes need a curved boundary, or will a straight one do? And which rows lie furthest on the wrong side of it? Name
# a file and a column of classes, and list in `MY_LEAVE_OUT` whatever would not be known for a new row.

# %% tags=["own-data"]
MY_FILE = labutils.data_path("penguins")  # or "my_table.csv"
MY_OPTIONS = {}  # how to read it, such as {"decimal": ","}
MY_TARGET = "sex"
MY_LEAVE_OUT = []
MY_TREAT_AS = {}  # such as {"ward": "category"}
MY_DROP_REPEATS = None  # True if repeated rows are copies of one case; None guesses
MY_IN_ORDER = None  # True if the rows run from earlier to later; None guesses
MY_C_VALUES = [0.1, 1, 10]
MY_MAX_ROWS = 2000  # a longer table is sampled, for the reason just counted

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
    min_per_class=8,  # enough for five folds and the test set
    max_rows=MY_MAX_ROWS,
    seed=SEED,
)
my_target = my_target.astype(str)
my_in_order = labutils.in_sequence(my_features, my_target, known=MY_IN_ORDER)
my_train, my_test, my_target_train, my_target_test = labutils.hold_out(
    my_features, my_target, in_order=my_in_order, seed=SEED
)

# %% [markdown]
# A quarter of the rows are locked away. In each fold, `labutils.encoder` fills gaps, gives each category a 0/1 column and
# standardises the numbers, so that the kernel sees them all. Squared distances grow with the number of features $d$, so we
# try values of $\gamma$ around $1/d$. The classes are weighted to count equally, and scored by balanced accuracy.

# %%
my_straight, my_curved = {}, {}
for C in MY_C_VALUES:
    my_straight[f"linear, C = {C}"] = SVC(kernel="linear", C=C, class_weight="balanced")
    for factor in [0.2, 2]:
        gamma = factor / my_train.shape[1]
        name = f"RBF, C = {C}, γ = {gamma:.2g}"
        my_curved[name] = SVC(C=C, gamma=gamma, class_weight="balanced")

my_models = my_straight | my_curved
my_encoder = labutils.encoder(my_train)
my_scores = labutils.score_models(
    my_models,
    my_train,
    my_target_train,
    "balanced_accuracy",
    prepare=my_encoder,
    in_order=my_in_order,
    seed=SEED,
)
my_means = my_scores.mean().round(9)  # so that ties are ties
labutils.significant(my_scores.agg(["mean", "std"]).T, 2)

# %% [markdown]
# A linear SVM has weights that you can read, so the curve has to earn its place: `labutils.lead` must find its gain larger than
# chance allows. Whichever we keep must then beat the baseline, both on the folds and on the test rows.

# %%
my_line = my_means[list(my_straight)].idxmax()
my_curve = my_means[list(my_curved)].idxmax()
my_bend = labutils.lead(my_scores[my_curve], my_scores[my_line])
my_choice = my_curve if my_bend.clear else my_line
my_lead = labutils.lead(my_scores[my_choice], my_scores["baseline"])
print(f"Curved against straight: {my_bend}.")
print(f"{my_choice}, against the baseline: {my_lead}.")

my_model = make_pipeline(my_encoder, my_models[my_choice]).fit(
    my_train, my_target_train
)
my_right = my_model.predict(my_test) == my_target_test
my_recalls = my_right.groupby(my_target_test).mean()
my_score, my_guess = my_recalls.mean(), 1 / len(my_recalls)
print(f"Test balanced accuracy {my_score:.2f}; guessing gets {my_guess:.2f}.")
print(f"{len(my_model[-1].support_):,} of {len(my_train):,} rows are support vectors.")

# %%
my_useful = my_lead.clear and my_score > my_guess
if not my_useful:
    print("No clear gain over the baseline. Both the folds and the test must show one.")
elif my_bend.clear:
    print("The SVM beats the baseline, and a curved boundary beats a straight one.")
else:
    print(
        "The SVM beats the baseline. A curve adds nothing clear, so keep it straight."
    )

# %% [markdown]
# For the penguins a straight boundary will do. If your scores are still climbing at the largest or smallest $C$, extend
# `MY_C_VALUES`. If nearly every row is a support vector, the classes overlap heavily, or $C$ is very small.
#
# A boundary that works is a good place to look for wrong labels. Each row is scored by a model that has not seen it, and we list
# those whose own class loses by most.

# %%
from sklearn.model_selection import cross_val_predict

my_sides = cross_val_predict(
    my_model, my_features, my_target, cv=FOLDS, method="decision_function"
)
if my_sides.ndim == 1:  # two classes share one score
    my_sides = np.column_stack([-my_sides, my_sides]) / 2
my_classes = np.unique(my_target)
my_own_side = my_sides[my_target.to_numpy()[:, None] == my_classes]

my_doubts = my_target.to_frame("label").rename_axis("row, from 0")
my_doubts["looks like"] = my_classes[my_sides.argmax(axis=1)]
my_doubts["by"] = my_sides.max(axis=1) - my_own_side
my_doubts = my_doubts[my_doubts["by"] > 0].nlargest(5, "by")
if my_useful and len(my_doubts) > 0:
    print(labutils.significant(my_doubts, 2).to_string())
else:
    print("No row to question.")

# %% [markdown]
# With two classes, `by` above 1 means beyond the far edge of the margin; with more, it counts roughly the votes by which the
# label lost. Check such rows against their source before changing any: an unusual row is not a wrong one.
#
# ## Check your understanding
#
# **1. You add a thousand rows, all on their own side and clear of the street. What happens to the SVM? And to logistic regression?**
#
# <details><summary>Answer</summary>
#
# With the scaling and settings fixed, the SVM does not move. The new rows add nothing to $J$ at the old minimum, and
# cannot lower it anywhere else. Logistic regression moves, since every row has some log-loss.
#
# </details>
#
# **2. A mislabelled note lies deep among the other class. Does it push harder than one just inside the street?**
#
# <details><summary>Answer</summary>
#
# No. It pays a larger fine, but the hinge has the same slope for both, so each has $\alpha = C$. That cap is what protects
# a soft margin from wrong labels, and a huge $C$ removes the protection. (In a linear SVM a distant row can still turn the
# street more, as a longer lever does.)
#
# </details>
#
# **3. Suppose that you left out each training note in turn, refitted with the same scaler and settings, and predicted it. At most how many could the chosen model get wrong?**
#
# <details><summary>Answer</summary>
#
# At most 13. Leaving out any other note changes nothing, and that note was clear of the street, so it is still classified
# correctly. Only a support vector can be a leave-one-out error.
#
# </details>
#
# **4. Two RBF models each keep nearly every row. One has perfect training accuracy, the other poor. What would you change in each?**
#
# <details><summary>Answer</summary>
#
# The first has built islands: check the scaling, then lower $\gamma$. In the second, the hills are too low or too broad to
# lift anyone out of the street: raise $C$, and perhaps $\gamma$.
#
# </details>
#
# **5. A note unlike any in the archive arrives, with enormous measurements. What do the linear and the RBF model say?**
#
# <details><summary>Answer</summary>
#
# The linear ramp keeps rising, so its score is usually huge. Every RBF hill has faded to nothing, so that score is $b$, and
# all such notes get the same class. Neither answer is evidence, and neither model says so.
#
# </details>
#
# **6. You duplicate every training row and keep $C$. Is the model the same?**
#
# <details><summary>Answer</summary>
#
# Not if any row trespasses. The fines are summed, so they double while the first term of $J$ does not: you have doubled
# $C$. Halve it to get the old street back. For the same reason, a $C$ tuned on a small sample acts more strictly on the full table.
#
# </details>
#
# ## What to take away
#
# - An SVM looks for the widest street, of width $2/\lVert w \rVert$, and fines trespassers at the price $C$.
# - The hinge is exactly zero beyond the kerb, so only the close calls and the errors shape the model.
# - An RBF score is a sum of hills. $C$ caps their height and $\gamma$ narrows them: scale first, then tune both together.
# - Where classes overlap, the support vectors grow in step with $n$, and the work of training at least with $n^2$.
#
# In the [worksheet](worksheets/18_support_vector_machines.ipynb) you rebuild a street from its pushes, and fit a tumour
# classifier into a device with very little memory.
#
# ## Further reading
#
# - scikit-learn's user guide, [Support Vector Machines](https://scikit-learn.org/stable/modules/svm.html), for the dual
#   problem written out, the other kernels, and the solver's complexity.
# - scikit-learn's reference for `sklearn.kernel_approximation.Nystroem`, for approximating a kernel from a subset of the
#   rows when the table is too long for `SVC`.
# - The README of [LIBSVM](http://www.csie.ntu.edu.tw/~cjlin/libsvm), the solver inside `SVC`, for its authors' practical
#   tips and for kernels that you compute yourself.
