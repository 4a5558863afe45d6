# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
# ---

# %% [markdown]
# # 18. Support vector machines
#
# You have photographed about a thousand banknotes, some real and some fake, and trained a classifier to tell them apart.
# Tonight your whole archive of notes and photographs will burn, and you can save only one envelope. **How few notes would let
# you train exactly the same classifier tomorrow, and which ones should you save?**
#
# With logistic regression you would need them all, because every row changes the weights a little. A support vector machine
# is different. If the classes hardly overlap, it can ignore most of its training rows completely. This follows from one
# simple aim: keep the boundary as far from both classes as possible.
#
# **You will learn to**
#
# - find the maximum-margin hyperplane and its support vectors;
# - train a soft-margin SVM by minimising the hinge loss;
# - curve the decision boundary with the kernel trick;
# - recognise underfitting and overfitting, and tune $C$ and $\gamma$;
# - find out why an SVM is doing badly, and repair it.
#
# **Needs** [lab 06](06_attribute_transformation.ipynb), [lab 12](12_classification.ipynb) and
# [lab 13](13_logistic_regression.ipynb). **Takes** 3 sittings, of about 75, 80 and 70 minutes.
#
# Try each *Your turn* before you open its answer. In a notebook, run every cell in order, including the folded ones: they
# draw the figures, start the sliders and check your answers. After you type an answer, press Shift+Enter twice: once for your
# cell, and once for its check.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold, cross_val_score, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import labutils
from labutils import checks, plots

plots.use_style()
SEED = 0
FOLDS = StratifiedKFold(5, shuffle=True, random_state=SEED)

# %% [markdown]
# ## Sitting 1: The margin and its support vectors
#
# *About 75 minutes.*
#
# ### A hyperplane as a decision boundary
#
# We start with ten invented points, few enough to work with by hand. Each has two features, $x_1$ and $x_2$. For an SVM, the
# two classes are always called $y = -1$ and $y = +1$.

# %%
negatives = [[1, 3], [3, 1], [0, 0], [1, 1], [0, 2]]
positives = [[4, 4], [6, 4], [4, 6], [6, 6], [7, 5]]
points = np.array(negatives + positives, dtype=float)
labels = np.array([-1, -1, -1, -1, -1, 1, 1, 1, 1, 1])

# %% [markdown]
# A linear classifier gives each point $x$ a score, with the **decision function**
#
# $$
# f(x) = w \cdot x + b = w_1 x_1 + w_2 x_2 + b.
# $$
#
# Here $w$ holds the weights, and $b$ is the intercept. If the score is positive, we predict $+1$. If it is negative, we
# predict $-1$. Take $w = (1, 1)$ and $b = -6$. The point $(1, 3)$ scores $1 + 3 - 6 = -2$, so we predict $-1$. The point
# $(6, 4)$ scores $6 + 4 - 6 = 4$, so we predict $+1$. Here are all ten.

# %%
w, b = np.array([1, 1]), -6
scores = points @ w + b  # @ takes the dot product of each row with w
print("score:     ", scores)
print("prediction:", np.sign(scores))

# %% tags=["claim"]
assert (np.sign(scores) == labels).all()
assert (np.sign(points @ [1, 0] - 3.5) == labels).all()

# %% [markdown]
# All ten are right. The prediction changes where the score is exactly 0, and that place is the **decision boundary**. With two
# features it is a straight line, here $x_1 + x_2 = 6$. With three features it is a flat plane. The general word, for any number
# of features, is **hyperplane**. If some hyperplane separates two classes with no error, they are **linearly separable**.

# %% [markdown] tags=["your-turn"] given=["3.5"]
# **Your turn 1.** A second classifier has $w = (1, 0)$ and $b = -3.5$. It also gets all ten points right. Set `second_score` to
# its score for the new point $(3, 6)$. Then ask yourself: do the two classifiers agree about this point?

# %% tags=["your-turn"]
second_score = ...  # replace the dots with your answer, then run the check below


# %% tags=["your-turn"]
@checks.question("Your turn 1")
def _(second_score):
    mistakes = {
        "That is w · x. Now add b.": 3,
        "That is the predicted class. Give the score, before taking its sign.": -1,
        "Add b, which is already negative.": 6.5,
        "The first weight goes with the first feature.": 2.5,
    }
    hint = "Multiply each feature by its weight, add them up, and add b."
    checks.expect(second_score, -0.5, hint, mistakes)


# %% [markdown] tags=["your-turn"] given=["3.5", "0.5"]
# <details><summary>Answer</summary>
#
# ```python
# second_score = 1 * 3 + 0 * 6 - 3.5
# ```
#
# The score is $-0.5$, so the second classifier predicts $-1$. The first gives $3 + 6 - 6 = 3$, and predicts $+1$. Two
# classifiers can both be perfect on the training data, and still disagree about new data.
#
# </details>

# %% [markdown]
# ### The margin
#
# Many lines separate our two classes, so training accuracy cannot choose among them. We need another rule.
#
# Imagine a straight street between the classes, with the line along its middle. Move each side of the street outwards until it
# touches a point, and keep the line in the middle. This empty band is called the **margin**. The figure shows it in white for
# three lines, with its two edges dashed. Class $-1$ is drawn as blue circles, and class $+1$ as orange squares. A ring marks
# each point that touches an edge.


# %% tags=["hide-input"]
# Drawing code, used by many figures below
def draw_margin(ax, score, X, y, ringed=(), size=22, pad=0.6, frame=None):
    """Leave white where the score is between -1 and 1, and ring the given rows."""
    frame = X if frame is None else frame
    low, high = frame.min(axis=0) - pad, frame.max(axis=0) + pad
    u, v = np.meshgrid(*np.linspace(low, high, 110).T)
    height = score(np.column_stack([u.ravel(), v.ravel()])).reshape(u.shape)
    shades = ["#d3e6f2", "white", "#fbecc9"]
    ax.contourf(u, v, height, [-1e9, -1, 1, 1e9], colors=shades)
    dashes = ["--", "-", "--"]
    ax.contour(
        u, v, height, [-1, 0, 1], colors="k", linestyles=dashes, linewidths=[0.6, 1.4]
    )
    plots.scatter_classes(ax, X, y > 0, legend=False, s=size, zorder=3, alpha=1)
    look = {"facecolors": "none", "edgecolors": "k", "linewidths": 0.6, "zorder": 4}
    ax.scatter(*X[list(ringed)].T, 3.5 * size, **look)
    ax.set(aspect="equal")


def gap_at(degrees):
    """Return the unit vector at this angle, and where the gap starts and ends on it."""
    across = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    return across, (negatives @ across).max(), (positives @ across).min()


# %% tags=["hide-input"] mystnb={"figure": {"caption": "Three decision boundaries with no training errors, each inside its own white margin. Ringed points touch an edge of the margin. In the middle, turning the line either way would make the margin narrower."}, "image": {"alt": "The same two groups of five points are split by an upright, a diagonal and a shallow line. The empty band round the diagonal line is much the widest."}}
# Figure: three margins
fig, axes = plt.subplots(1, 3, figsize=(6.8, 2.6), sharey=True)
for ax, degrees in zip(axes, (0, 45, 70), strict=True):
    across, low, high = gap_at(degrees)

    def score(X, across=across, low=low, high=high):
        return (2 * X @ across - low - high) / (high - low)

    touching = np.flatnonzero(np.isclose(abs(score(points)), 1))
    draw_margin(ax, score, points, labels, touching, size=30)
    ax.set(title=f"width {high - low:.2f}", xlabel="$x_1$")
axes[0].set(ylabel="$x_2$")
plt.show()

# %% [markdown] given=["12"]
# The middle line has the widest margin. Why is that good? Measurements are noisy. If you photograph a banknote again, its
# point moves a little. With a wide margin, a point can move a long way before it crosses the boundary and gets the wrong class.
#
# So this is our rule: choose the boundary with the widest margin. The result is the **maximum-margin classifier**, the simplest
# kind of **support vector machine** (SVM).
#
# ### The width of the margin
#
# With many features we cannot look at a picture, so we need a formula for the width. It takes two steps.
#
# *Step 1: fix the scale.* Our line $x_1 + x_2 - 6 = 0$ is the same line as $2x_1 + 2x_2 - 12 = 0$. Multiplying $w$ and $b$ by a
# positive number changes the scores, but not the boundary. So we are free to choose the scale. We choose it so that **the
# score is $-1$ on one edge of the margin, and $+1$ on the other.** (With $w = (1, 1)$ and $b = -6$, our nearest points scored $-2$
# and $+2$. So we would halve both.)
#
# *Step 2: walk across the margin.* Seen as an arrow, $w$ points straight across the margin. Its length (or norm) is
# $\lVert w \rVert = \sqrt{w_1^2 + w_2^2}$. Take $w = (3, 4)$, of length 5. A step of length 1 in that direction is
# $(\tfrac35, \tfrac45)$, and it raises the score by $3 \times \tfrac35 + 4 \times \tfrac45 = 5$.
#
# This holds for every $w$: for each unit of distance, the score rises by $\lVert w \rVert$. From one edge to the other it must
# rise by 2, from $-1$ to $+1$. So
#
# $$
# \text{width of the margin} = \frac{2}{\lVert w \rVert}.
# $$
#
# The figure shows the score along this walk, for two choices of $w$. Each point is drawn at the height of its class, and the
# score must pass through its grey line: $-1$ or lower at a circle, $+1$ or higher at a square. The steep dashed score climbs
# from $-1$ to $+1$ in a short distance. The gentle green one needs the whole gap between the classes. The bars at the bottom
# show the two widths.

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The score along a walk across the margin. It must be −1 or lower at every circle, and +1 or higher at every square. The gentlest slope that does this has the widest margin, marked by the bars at the bottom."}, "image": {"alt": "Two straight lines cross zero at the same place between the classes. The steep one climbs from minus one to one in a short distance. The gentle one takes the whole gap, and touches the nearest point of each class."}}
# Figure: the score, seen from the side
across, low, high = gap_at(45)
along = points @ across - (low + high) / 2
fig, ax = plt.subplots(figsize=(6.4, 3.4))
ax.vlines(along, labels, 3 * labels, color=plots.GREY, linewidth=0.7)
placed = np.column_stack([along, labels])
plots.scatter_classes(ax, placed, labels > 0, legend=False, s=50, zorder=3)
slopes = [(2, plots.RED, "--", -2.2), (2 / (high - low), plots.GREEN, "-", -2.6)]
for slope, colour, line, level in slopes:
    words = f"‖w‖ = {slope:.2f}, width {2 / slope:.2f}"
    ax.axline((0, 0), slope=slope, color=colour, linestyle=line, label=words)
    ax.plot([-1 / slope, 1 / slope], [level, level], color=colour, linewidth=4)
ax.hlines([-1, 1], -4.6, 4.6, color=plots.GREY, linestyle=":")
ax.set(xlabel="distance from the decision boundary", ylabel="score, f(x)")
ax.set(xlim=(-4.6, 4.6), ylim=(-3, 3))
ax.legend(handles=ax.lines[::2], loc="upper left")
plt.show()

# %% [markdown]
# **A wide margin means small weights.** By the same reasoning, any point $x$ is at a distance of $|f(x)| / \lVert w \rVert$ from
# the boundary. (Some books say "margin" for the distance from the boundary to one edge, which is half of our width.)

# %% [markdown] tags=["your-turn"]
# **Your turn 2.** Finish the function `margin_width`, for a `w` with any number of weights. `np.linalg.norm(w)` gives the length
# of `w`. If every weight is doubled, what happens to the width?


# %% tags=["your-turn"]
def margin_width(w):
    raise NotImplementedError  # replace this line with your code


# %% tags=["your-turn"]
@checks.question("Your turn 2")
def _(margin_width):
    mistakes = {
        "That reaches from the boundary to one edge. The margin has two sides.": 0.2,
        "Divide by the length of w, not by its square.": 0.08,
        "That is the length of w. A longer w should give a narrower margin.": 5,
    }
    hint = "w = (3, -4) has length 5. How far must you walk for the score to rise by 2?"
    checks.expect(margin_width(np.array([3, -4])), 0.4, hint, mistakes)
    hint = "It works for (3, -4). It must also work for three weights."
    checks.expect(margin_width(np.array([1, 2, 2])), 2 / 3, hint)


# %% [markdown] tags=["your-turn"]
# <details><summary>Answer</summary>
#
# ```python
# def margin_width(w):
#     return 2 / np.linalg.norm(w)
# ```
#
# Doubling the weights halves the width. The score rises twice as fast, so it gets from $-1$ to $+1$ in half the distance.
#
# </details>

# %% [markdown] given=["0.5", "0.707"]
# ### The hard-margin SVM
#
# We want small weights, but we must also keep the points out of the margin. A point of class $+1$ needs $f(x) \ge 1$, and a point of
# class $-1$ needs $f(x) \le -1$. Multiply the score by the class, and both rules become one: $y \, f(x) \ge 1$. This is why the
# classes are called $-1$ and $+1$.
#
# The product $y \, f(x)$ is the point's **functional margin**. It says how safely the point is classified.
#
# | $y \, f(x)$ | Where the point is |
# | --- | --- |
# | above 1 | on the correct side, outside the margin |
# | exactly 1 | on the edge of the margin |
# | between 0 and 1 | on the correct side, but inside the margin |
# | below 0 | on the wrong side: an error |
#
# A **hard margin** allows only the first two cases. So the hard-margin SVM solves this problem:
#
# $$
# \text{minimise } \tfrac{1}{2} \lVert w \rVert^2 \quad \text{subject to } y_i \, f(x_i) \ge 1 \text{ for every row } i.
# $$
#
# "Subject to" means "while obeying this rule". The square and the $\tfrac12$ do not change which $w$ wins. They only make the
# derivative simple.
#
# We can solve our small example by hand, because the picture shows which three points touch the edges.
#
# 1. The points $(1, 3)$ and $(3, 1)$ both score $-1$. So $w_1 + 3w_2 + b = 3w_1 + w_2 + b$, which gives $w_1 = w_2$. Call both
#    weights $a$.
# 2. At $(1, 3)$ we have $4a + b = -1$. At $(4, 4)$, on the other edge, we have $8a + b = +1$.
# 3. Subtract one equation from the other: $4a = 2$. So $a = 0.5$, and then $b = -3$.
# 4. The length of $w = (0.5, 0.5)$ is 0.707, so the width is $2 / 0.707 = 2.83$.
#
# In scikit-learn the SVM classifier is `SVC`. A huge value of its setting `C` asks for a hard margin; we shall soon see why.

# %%
hard = SVC(kernel="linear", C=1e6, tol=1e-8)  # a small tol asks for a precise answer
hard.fit(points, labels)

print("w =", hard.coef_[0].round(2), " b =", hard.intercept_[0].round(2))
print(f"width of the margin: {2 / np.linalg.norm(hard.coef_):.2f}")

# %% tags=["claim"]
assert np.allclose([*hard.coef_[0], *hard.intercept_], [0.5, 0.5, -3])
widths = [gap_at(angle)[2] - gap_at(angle)[1] for angle in range(360)]
assert np.argmax(widths) == 45 and np.isclose(max(widths), 2 / np.hypot(0.5, 0.5))

# %% [markdown]
# ### Support vectors
#
# The library agrees with us. Now notice that our calculation used only three of the ten points: those on the edges of the
# margin. They are the **support vectors**. ("Vector" is just another word for a row of features, and these rows hold the boundary
# in place.) The fitted model lists them.

# %%
print(hard.support_vectors_)

# %% [markdown] tags=["your-turn"]
# **Your turn 3.** We take the square at $(7, 5)$ and slide it to the left, fitting the SVM again at every step. Predict: does the
# boundary move at once? If not, at which value of $x_1$ does it start to move? Then try the slider below.
#
# <details><summary>Answer</summary>
#
# Nothing moves until $x_1$ is below 3. The upper edge of the margin is the line $x_1 + x_2 = 8$, and the point reaches it at
# $(3, 5)$. Until then, the old solution still obeys every rule. After that, the point is a support vector, and the
# margin must turn and shrink to keep it out.
#
# </details>


# %% tags=["hide-input"] mystnb={"figure": {"caption": "The arrow marks the point that moves. Rings mark the points on the edges of the margin."}, "image": {"alt": "Ten points and their widest margin, with an arrow at one square far from the margin."}}
# Slider: move one point
def draw_moved(ax, x1):
    moved = points.copy()
    moved[-1, 0] = x1
    model = SVC(kernel="linear", C=1e6, tol=1e-8).fit(moved, labels)
    touching = np.flatnonzero(labels * model.decision_function(moved) < 1.001)
    draw_margin(ax, model.decision_function, moved, labels, touching, 40, frame=points)
    arrow = {"arrowstyle": "->", "color": plots.RED, "linewidth": 2, "shrinkB": 5}
    ax.annotate("", (x1, 5), (x1, 5.85), arrowprops=arrow)
    ax.set(xlabel="$x_1$", ylabel="$x_2$")
    return f"point at ({x1}, 5): margin width {2 / np.linalg.norm(model.coef_):.2f}"


labutils.slider(draw_moved, range(8), "position", start=7, figsize=(4.4, 3.7))

# %% tags=["claim"]
for x1 in range(8):
    moved = np.vstack([points[:-1], [x1, 5]])
    weights = SVC(kernel="linear", C=1e6, tol=1e-8).fit(moved, labels).coef_
    assert np.allclose(weights, 0.5, atol=1e-4) == (x1 >= 3)

# %% [markdown] tags=["your-turn"]
# **Your turn 4.** Here is a small version of the opening question. Choose as few of the ten points as you can, so that an SVM
# trained on only those points has the same $w$ and $b$. Give their row numbers, counting from 0: `print(points)` shows the rows
# in order. The check trains the SVM for you.

# %% tags=["your-turn"]
rows_to_keep = ...  # a list, such as [2, 4, 8, 9]


# %% tags=["your-turn"]
@checks.question("Your turn 4")
def _(rows_to_keep):
    rows = checks.numbers(rows_to_keep)
    are_rows = rows.ndim == 1 and set(rows) <= set(range(10))
    hint = "Give a list of row numbers, from 0 to 9. The point (0, 0) is row 2."
    checks.require(are_rows, hint)
    rows = rows.astype(int)
    checks.require(len(set(labels[rows])) == 2, "Keep points of both classes.")
    model = SVC(kernel="linear", C=1e6, tol=1e-8).fit(points[rows], labels[rows])
    w, b = model.coef_[0].round(2), model.intercept_[0].round(2)
    hint = f"Those points give w = {w} and b = {b}. Which points touch the margin?"
    checks.expect([*w, b], [0.5, 0.5, -3], hint)
    checks.require(len(rows) == 3, "That is the same model, but fewer points will do.")


# %% [markdown] tags=["your-turn"]
# <details><summary>Answer</summary>
#
# ```python
# rows_to_keep = [0, 1, 5]  # hard.support_ lists these row numbers
# ```
#
# Keep the support vectors. The other seven points were not touching the margin, so removing them gives it no room to grow.
# Remove one of these three, and the margin turns or widens.
#
# </details>

# %% [markdown]
# ### When the classes overlap
#
# Now for the banknotes. Each is described by four statistics of its photograph. We begin with two of them, variance and
# skewness, so that we can draw them. The source calls the classes 0 and 1, and does not say which is genuine. We call them $-1$
# and $+1$.

# %%
# Drop repeated rows, so that no note is in both the training set and the test set.
notes = labutils.load("banknote").drop_duplicates()
features = notes.drop(columns="class").to_numpy()
target = np.where(notes["class"] == 1, 1, -1)

features_train, features_test, target_train, target_test = train_test_split(
    features, target, stratify=target, random_state=SEED
)
pair = StandardScaler().fit_transform(features_train[:, :2])  # the first two features
print(f"{len(target_train):,} training notes, {len(target_test)} test notes")

# %% [markdown] given=["0.4", "0.6", "1.5", "2.5"]
# In these two features the classes overlap, as most real classes do. No line separates them, so the hard-margin problem has no
# solution at all.
#
# ### The hinge loss
#
# A **soft margin** lets rows break the rule $y \, f(x) \ge 1$, at a cost. A row that breaks it is a **margin violation**. It
# may be inside the margin, or anywhere on the wrong side. Its cost is how far $y \, f(x)$ is below 1, and is called the
# **hinge loss**:
#
# $$
# \text{hinge loss} = \max\big(0,\; 1 - y \, f(x)\big).
# $$
#
# | class $y$ | score $f(x)$ | $y \, f(x)$ | Where the row is | hinge loss |
# | --- | --- | --- | --- | --- |
# | $+1$ | $3$ | $3$ | correct side, outside the margin | $0$ |
# | $+1$ | $0.4$ | $0.4$ | correct side, inside the margin | $0.6$ |
# | $-1$ | $1.5$ | $-1.5$ | wrong side | $2.5$ |
#
# Many textbooks call this amount the row's **slack variable**, and write it $\xi$ (xi). The figure compares it with the log-loss of
# [lab 13](13_logistic_regression.ipynb). Look at the right-hand side: the log-loss only gets close to zero, but the hinge
# loss is *exactly* zero. That is why an SVM can ignore a row, and logistic regression cannot.

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The loss of one row. Inside the margin, even a correctly classified row has some hinge loss. Beyond the margin the hinge loss is exactly zero, which the log-loss never is."}, "image": {"alt": "The hinge loss falls in a straight line to zero at a functional margin of one and stays there. The log-loss has a similar slope on the wrong side, but only approaches zero on the correct side."}}
# Figure: two losses
span = np.linspace(-2.5, 3.5, 241)
fig, ax = plt.subplots(figsize=(6.4, 3.2))
ax.axvspan(-1, 1, color=plots.GREY, alpha=0.15, linewidth=0)
ax.axvline(0, color="k", linewidth=0.8)
ax.plot(span, np.maximum(0, 1 - span), color=plots.GREEN, lw=2.5, label="hinge loss")
ax.plot(span, np.logaddexp(0, -span), "--", color=plots.RED, label="log-loss")
ax.text(-0.08, 3.2, "wrong side", ha="right")
ax.text(0.08, 3.2, "correct side", ha="left")
ax.set(xlabel="functional margin, y f(x) (the margin is shaded)", ylabel="loss")
ax.legend()
plt.show()

# %% [markdown] tags=["your-turn"]
# **Your turn 5.** Finish `hinge_loss` for one row: `y` is its class, $-1$ or $+1$, and `score` is its $f(x)$. Python's own
# `max(a, b)` gives the larger of two numbers (`np.max` does a different job). Can a row be classified correctly and still have
# a loss?


# %% tags=["your-turn"]
def hinge_loss(y, score):
    raise NotImplementedError  # replace this line with your code


# %% tags=["your-turn"]
@checks.question("Your turn 5")
def _(hinge_loss):
    cases = [
        (1, 0.25, 0.75, "How far is y * score below 1?"),
        (1, 3, 0, "A row with y * score above 1 costs nothing."),
        (-1, -2, 0, "This row is correct. Did you multiply the score by y?"),
        (-1, 2, 3, "On the wrong side, y * score is negative: more than 1 below 1."),
    ]
    for y, score, loss, hint in cases:
        got = hinge_loss(y, score)
        checks.expect(got, loss, f"hinge_loss({y}, {score}) returned {got}. {hint}")


# %% [markdown] tags=["your-turn"]
# <details><summary>Answer</summary>
#
# ```python
# def hinge_loss(y, score):
#     return max(0, 1 - y * score)
# ```
#
# Yes. A row with $y \, f(x)$ between 0 and 1 is on the correct side, but inside the margin. The SVM wants rows to be correct,
# and also a safe distance from the boundary.
#
# </details>

# %% [markdown]
# ### C sets the cost of a violation
#
# The soft-margin SVM wants two things, a wide margin and few violations. It adds them into one *objective*, the number that
# training makes as small as possible:
#
# $$
# J(w, b) = \underbrace{\tfrac{1}{2} \lVert w \rVert^2}_{\text{wide margin}} + C \underbrace{\sum_{i} \max\big(0,\; 1 - y_i f(x_i)\big)}_{\text{few violations}}.
# $$
#
# You choose the number $C$, the **regularisation parameter**. It says how much the violations matter. With a huge $C$, even a
# small violation is very expensive. If the classes are linearly separable, as our ten points were, we then get the hard margin.
# If they overlap, some violations remain, whatever $C$ is.

# %% [markdown] tags=["your-turn"]
# **Your turn 6.** Predict from the formula: when $C$ gets *smaller*, does the margin get wider or narrower? Will there be more rows
# inside it, or fewer? Then move the slider.
#
# <details><summary>Answer</summary>
#
# Wider, with more rows inside. A small $C$ makes violations cheap, so the first term of $J$ matters most. That term wants small
# weights, and small weights mean a wide margin.
#
# </details>


# %% tags=["hide-input"] mystnb={"figure": {"caption": "The banknotes, with class −1 as blue circles and class +1 as orange squares. Raising C narrows the white margin, but cannot empty it."}, "image": {"alt": "Two overlapping clouds of banknotes are cut by a slanting line, with a white margin that holds many notes."}}
# Slider: C
def draw_soft_margin(ax, C):
    model = SVC(kernel="linear", C=C, tol=1e-8).fit(pair, target_train)
    draw_margin(ax, model.decision_function, pair, target_train, size=5, pad=0.2)
    ax.set(xlabel="variance (standardised)", ylabel="skewness (standardised)")
    return f"C = {C}: margin width {2 / np.linalg.norm(model.coef_):.2f}"


choices = [0.001, 0.002, 0.005, 0.02, 0.1, 1]
labutils.slider(draw_soft_margin, choices, "C", start=0.02, figsize=(4.4, 3.9))

# %% [markdown]
# With a soft margin, the support vectors are the rows on the edge of the margin *and* all the rows that violate it. We count them for
# three of those models. `support_` lists their row numbers.

# %%
for C in [0.002, 0.02, 1]:
    model = SVC(kernel="linear", C=C, tol=1e-8).fit(pair, target_train)
    width = 2 / np.linalg.norm(model.coef_)
    print(f"C = {C:<5}  width {width:.2f}  {len(model.support_)} support vectors")

# %% tags=["claim"]
fits = [SVC(kernel="linear", C=C).fit(pair, target_train) for C in choices]
assert (np.diff([np.linalg.norm(fit.coef_) for fit in fits]) > 0).all()
assert (np.diff([len(fit.support_) for fit in fits]) < 0).all()

# %% [markdown]
# At the smallest $C$, 720 of the 1,011 notes are support vectors, so no single note has much influence. At $C = 1$, only 272
# are, and each matters more. Pushing a model towards small weights, so that it follows its training rows less closely, is
# called regularisation. Take care with the direction: **a smaller $C$ means stronger regularisation.**
#
# ### Recap of sitting 1
#
# - A linear SVM predicts by the sign of $f(x) = w \cdot x + b$. Its decision boundary is a hyperplane.
# - It looks for the widest margin. The width is $2 / \lVert w \rVert$, so it looks for small weights.
# - Only the support vectors decide where the boundary is.
# - A hard margin requires $y \, f(x) \ge 1$ for every row. A soft margin allows violations, and each costs $C$ times its hinge loss.
# - A small $C$ gives a wide margin and many support vectors. A large $C$ gives a narrow margin and fewer.
#
# ## Sitting 2: From training to kernels
#
# *About 80 minutes.* If you have closed the notebook since the last sitting, first run all the cells above.
#
# ### Training by subgradient descent
#
# How are $w$ and $b$ found? We can walk downhill on $J$, as [lab 13](13_logistic_regression.ipynb) did with gradient descent. We need
# the gradient (the slope) of each part of $J$.
#
# | Part of $J$ | Gradient for $w$ | Gradient for $b$ |
# | --- | --- | --- |
# | $\tfrac12 \lVert w \rVert^2$ | $w$ | $0$ |
# | a row that violates the margin: $C\,(1 - y_i (w \cdot x_i + b))$ | $-C y_i x_i$ | $-C y_i$ |
# | any other row: $0$ | $0$ | $0$ |
#
# The hinge loss has a corner at $y \, f(x) = 1$, where it has no single slope. There we may use any slope between those of its two
# sides, and we use 0. Such a slope is called a **subgradient**.
#
# The corner needs one more change. Near the bottom of a smooth curve the slope fades, so the steps get shorter by themselves. Near a
# corner it does not fade, and we would jump from side to side for ever. So we shrink the learning rate: at step $t$ it is $1/t$.


# %%
def fit_linear_svm(X, y, C, steps=5000):
    w = np.zeros(X.shape[1])
    b = 0.0
    for t in range(1, steps + 1):
        # 1. Find the rows that violate the margin.
        violates = y * (X @ w + b) < 1
        # 2. Add up the gradients in the table. Only those rows count.
        #    Here @ multiplies each row by its y, and adds up the rows.
        gradient_w = w - C * (y[violates] @ X[violates])
        gradient_b = -C * y[violates].sum()
        # 3. Take a step downhill, with a learning rate of 1 / t.
        w = w - gradient_w / t
        b = b - gradient_b / t
    return w, b


# %%
w, b = fit_linear_svm(pair, target_train, C=1)
soft = SVC(kernel="linear", C=1, tol=1e-8).fit(pair, target_train)

print(f"ours:    w = {w.round(2)}, b = {b:.2f}")
print(f"library: w = {soft.coef_[0].round(2)}, b = {soft.intercept_[0]:.2f}")

# %% tags=["claim"]
for C in [0.002, 0.02, 1]:
    w, b = fit_linear_svm(pair, target_train, C)
    fit = SVC(kernel="linear", C=C, tol=1e-8).fit(pair, target_train)
    assert np.allclose([*w, b], [*fit.coef_[0], *fit.intercept_], atol=0.01)

# %% [markdown]
# Here our short loop finds the same model as the library. With a much larger $C$, it would need many more steps.

# %% [markdown] tags=["your-turn"]
# **Your turn 7.** Follow the loop by hand for its first step, with $C = 1$ and only two rows: $(2, 1)$ of class $+1$, and $(0, 3)$ of
# class $-1$. At the start $w = (0, 0)$ and $b = 0$. Which rows violate the margin? What is $w$ after the step?
#
# <details><summary>Answer</summary>
#
# Every score is 0, which is below 1, so both rows violate the margin. The gradient for $w$ is $(0, 0) - (2, 1) + (0, 3) = (-2, 2)$. We
# subtract it, with a learning rate of 1, and get $w = (2, -2)$. This is the positive row minus the negative row: $w$ points from one
# class towards the other. To confirm it, run
#
# ```python
# fit_linear_svm(np.array([[2, 1], [0, 3]]), np.array([1, -1]), C=1, steps=1)
# ```
#
# </details>

# %% [markdown]
# ### Dual coefficients: how much each row counts
#
# Look at what the loop does to $w$. It starts at zero. Each step shrinks it, and adds some multiples of $y_i x_i$. So the final $w$
# must be a weighted sum of training rows:
#
# $$
# w = \sum_{i} \alpha_i \, y_i \, x_i, \qquad 0 \le \alpha_i \le C.
# $$
#
# The number $\alpha_i$ (alpha) is the **dual coefficient** of row $i$. Think of it as how hard that row pushes on the margin.
# In our loop it works out as $C$ times the fraction of the steps in which the row violated the margin, so it lies between 0 and
# $C$.
#
# The dual coefficient gives us the full definition of a support vector: a row with $\alpha_i > 0$. `SVC` stores
# $\alpha_i y_i$ for those rows.
# Here are the three from our ten points.

# %%
print("support vectors:", hard.support_vectors_.tolist())
print("alpha times y:  ", hard.dual_coef_[0].round(3))

# %% [markdown] given=["0.5"]
# Check the sum by hand: $-\tfrac18 (1, 3) - \tfrac18 (3, 1) + \tfrac14 (4, 4) = (0.5, 0.5)$. That is the $w$ that we found before.
#
# With a soft margin, which rows have $\alpha_i > 0$? We group the banknotes by their functional margin, at $C = 1$.

# %%
alpha = np.zeros(len(pair))  # 0 for every row that is not a support vector
alpha[soft.support_] = abs(soft.dual_coef_[0])
functional_margin = target_train * soft.decision_function(pair)

places = ["wrong side", "correct, inside the margin", "on the edge", "outside"]
place = pd.cut(functional_margin, [-np.inf, 0, 0.9999, 1.0001, np.inf], labels=places)
pd.Series(alpha).groupby(place).agg(notes="size", mean_alpha="mean").round(2)

# %% tags=["claim"]
first, _ = fit_linear_svm(np.array([[2, 1], [0, 3]]), np.array([1, -1]), C=1, steps=1)
assert first.tolist() == [2, -2]
assert np.allclose(hard.dual_coef_, [-1 / 8, -1 / 8, 1 / 4])
assert np.allclose((alpha * target_train) @ pair, soft.coef_[0])
assert (alpha[functional_margin > 1.001] == 0).all()
assert (alpha[functional_margin < 0.999] == 1).all()

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Left: the dual coefficients of the ten points, as arrows. Two of 1/8 balance one of 1/4. Right: the dual coefficient of every banknote at C = 1. It is C or 0, except exactly on the edge of the margin."}, "image": {"alt": "On the left, arrows point into the margin from its three support vectors, one twice as long as the other two. On the right, the coefficients form a step: one for all notes with a functional margin below one, zero for all above, and a few in between at exactly one."}}
# Figure: dual coefficients
fig, (left, right) = plt.subplots(1, 2, figsize=(6.8, 3.2))
draw_margin(left, hard.decision_function, points, labels, hard.support_, size=35)
for start, signed in zip(hard.support_vectors_, hard.dual_coef_[0], strict=True):
    step = -3.8 * signed
    left.arrow(
        *start, step, step, width=0.07, color=plots.RED, length_includes_head=True
    )
left.set(xlabel="$x_1$", ylabel="$x_2$")
right.axvspan(-1, 1, color=plots.GREY, alpha=0.15, linewidth=0)
right.scatter(functional_margin, alpha, 14, plots.RED, alpha=0.6, linewidths=0)
right.set(xlabel="functional margin, y f(x)", ylabel="dual coefficient, α")
plt.show()

# %% [markdown]
# On the left are our ten points. Each arrow is the push of one support vector, and a longer arrow means a larger $\alpha$.
#
# On the right, each dot is a banknote, and there are three cases. On the correct side and outside the margin, $\alpha = 0$:
# these 739 notes have no influence. A note that violates the margin has the largest value allowed, $\alpha = C$. A note exactly
# on the edge has a value in between.

# %% [markdown] tags=["your-turn"]
# **Your turn 8.** A friend says: "The support vectors are the most typical notes of each class, so the model gets all of them right."
# Use the table to correct both halves of that sentence.
#
# <details><summary>Answer</summary>
#
# The typical notes are on the correct side and outside the margin, so they are not support vectors. The support vectors are the
# difficult notes, near the other class or among it. And the model gets 108 of them wrong: every training error violates the
# margin, so every training error is a support vector.
#
# </details>

# %% [markdown]
# We now have a first envelope, but it is a thick one, with 272 notes. To need fewer, we need fewer violations. The two features
# that we left out will help most, and we add them in sitting 3. First we learn another way to fit the classes better: a curved
# boundary.
#
# ### New features make a curved boundary
#
# Take ten points on a number line, with one class in the middle and the other at both ends. No single cut separates them. Now
# give each point a second feature, $x^2$. It is small in the middle and large at both ends.

# %%
x = np.array([-3, -2.5, -2, -0.8, -0.2, 0.3, 1, 2.1, 2.6, 3])
ends = np.array([1, 1, 1, -1, -1, -1, -1, 1, 1, 1])  # the classes

one_feature = x.reshape(-1, 1)  # scikit-learn wants a table, even of one column
two_features = np.column_stack([x, x**2])
for name, table in [("x alone", one_feature), ("x and x²", two_features)]:
    model = SVC(kernel="linear", C=100).fit(table, ends)
    print(f"{name}: training accuracy {model.score(table, ends):.1f}")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Left: with the new feature x², a straight line separates the middle from the ends. Right: another data set that no straight line can separate."}, "image": {"alt": "On the left, points on a parabola are split by a nearly level margin. On the right, a cluster of orange squares is surrounded by a ring of blue circles."}}
# Figure: a parabola, and two rings
from sklearn.datasets import make_circles

rings, inner = make_circles(100, factor=0.3, noise=0.07, random_state=SEED)
fig, (left, right) = plt.subplots(1, 2, figsize=(6.8, 3.2))
flat = SVC(kernel="linear", C=100).fit(two_features, ends)
draw_margin(left, flat.decision_function, two_features, ends, flat.support_, size=30)
curve = np.linspace(-3, 3, 100)
left.plot(curve, curve**2, color=plots.GREY, linewidth=0.7)
left.set(xlabel="x", ylabel="new feature, x²", aspect="auto")
plots.scatter_classes(right, rings, inner, legend=False)
right.set(xlabel="$x_1$", ylabel="$x_2$", aspect="equal")
plt.show()

# %% tags=["claim"]
assert flat.score(two_features, ends) == 1

# %% [markdown]
# On the left, the new feature lifts the points on to a parabola, and a straight line separates them. The SVM is still linear, but
# it works in a larger **feature space**. The rule that makes the features, here $x \mapsto (x, x^2)$, is a **feature map**.

# %% [markdown] tags=["your-turn"]
# **Your turn 9.** Invent a third feature that makes the two rings on the right linearly separable. Build it from `x1` and `x2`.
# What is small for every point of the inner ring, and large for every point of the outer ring? (In Python a power is `**`, not
# `^`.) The check trains a linear SVM with your feature.

# %% tags=["your-turn"]
x1, x2 = rings[:, 0], rings[:, 1]
third_feature = ...  # such as x1 + x2, which does not work


# %% tags=["your-turn"]
@checks.question("Your turn 9")
def _(third_feature):
    table = np.column_stack([rings, checks.numbers(third_feature, (len(rings),))])
    model = make_pipeline(StandardScaler(), SVC(kernel="linear", C=100))
    accuracy = model.fit(table, inner).score(table, inner)
    hint = f"The accuracy is {accuracy:.2f}. How far is each point from the centre?"
    checks.require(accuracy == 1, hint)


# %% [markdown] tags=["your-turn"]
# <details><summary>Answer</summary>
#
# ```python
# third_feature = x1**2 + x2**2
# ```
#
# This is the squared distance from the centre; the distance itself also works. A feature such as `x1 + x2` cannot help, because
# a linear SVM already adds up multiples of its features.
#
# </details>

# %% [markdown]
# The next figure draws one such feature as height. Move the slider left to look from above, and right to look from the side. A flat
# plane passes between the classes. It cuts at one height, so at one distance from the centre: from above, the boundary is a circle. **A flat boundary
# in the feature space is a curved boundary in the original space.**


# %% tags=["hide-input"] mystnb={"figure": {"caption": "The rings with a third feature as height. The outer ring is lifted above the grey plane, and the inner cluster stays below it. The black circle is the decision boundary."}, "image": {"alt": "A ring of blue circles and a cluster of orange squares in three dimensions, with a level plane between them."}}
# Slider: look at the rings from the side
def draw_lifted(ax, tilt):
    height = (rings**2).sum(axis=1)
    level, turn = 0.45, np.linspace(0, 2 * np.pi, 80)
    u, v = np.meshgrid([-1.2, 1.2], [-1.2, 1.2])
    ax.plot_surface(u, v, np.full((2, 2), level), color="k", alpha=0.1, shade=False)
    ax.plot(level**0.5 * np.cos(turn), level**0.5 * np.sin(turn), level, color="k")
    for kind, colour, marker in [(0, plots.BLUE, "o"), (1, plots.ORANGE, "s")]:
        rows = inner == kind
        ax.plot(*rings[rows].T, height[rows], marker, color=colour, markersize=4)
    ax.set_proj_type("ortho")
    ax.view_init(elev=90 - tilt, azim=-90)
    ax.set_box_aspect((1, 1, 0.8), zoom=1.4)
    ax.set_axis_off()
    return f"view tilted by {tilt}°"


in_3d = {"figsize": (4, 3.5), "subplot_kw": {"projection": "3d"}}
labutils.slider(draw_lifted, [0, 20, 40, 60, 75, 88], "tilt", start=75, **in_3d)

# %% [markdown] given=["5,050", "100"]
# ### The kernel trick
#
# With real data we cannot see which new features will help. We could add every square and every product of two features, but 100
# features would give 5,050 new ones. There is a short cut.
#
# We saw that $w = \sum_i \alpha_i y_i x_i$. Put this into the decision function $f(x) = w \cdot x + b$:
#
# $$
# f(x) = \sum_{i} \alpha_i \, y_i \, (x_i \cdot x) + b.
# $$
#
# Here $x_i$ is a whole training row, and $x$ is the row to classify. They appear only in *dot products*, $x_i \cdot x$. The
# same is true of training. So we never need the new features themselves. We need only their dot products, and those can often
# be computed directly.
#
# Here is an example, in which $x_1$ and $x_2$ are again the two features of one row. We call the feature map $\phi$ (phi), and
# choose $\phi(x) = (x_1^2,\ \sqrt{2}\,x_1 x_2,\ x_2^2)$. Take the rows $x = (1, 2)$ and $z = (1, 1)$.
#
# - *The long way.* Make the features: $\phi(x) = (1,\ 2\sqrt2,\ 4)$ and $\phi(z) = (1,\ \sqrt2,\ 1)$. Their dot product is $1 + 4 + 4 = 9$.
# - *The short way.* Take the dot product of the original rows, $x \cdot z = 3$, and square it: $3^2 = 9$.
#
# This is no accident. Expand $(x_1 z_1 + x_2 z_2)^2$, and you get exactly the three terms of $\phi(x) \cdot \phi(z)$.
#
# A function $K(x, z)$ that gives the dot product in some feature space is a **kernel**. Using it in place of the dot product is the
# **kernel trick**:
#
# $$
# f(x) = \sum_{i} \alpha_i \, y_i \, K(x_i, x) + b.
# $$
#
# | Name | $K(x, z)$ | In `SVC` |
# | --- | --- | --- |
# | **linear kernel** | $x \cdot z$ | `kernel="linear"` |
# | **polynomial kernel** | $(\gamma \, x \cdot z + r)^p$ | `kernel="poly"`, with `degree` for $p$ and `coef0` for $r$ |
# | RBF kernel | $\exp(-\gamma \lVert x - z \rVert^2)$ | `kernel="rbf"`, the default |
#
# You choose the numbers $\gamma$ (gamma), $r$ and $p$, and $\exp(t)$ means $e^t$. Our example was the polynomial kernel with
# $\gamma = 1$, $r = 0$ and $p = 2$. A kernel of this degree separates the rings without any help from us.

# %%
for kernel in ["linear", "poly", "rbf"]:
    model = SVC(kernel=kernel, degree=2)  # only "poly" uses the degree
    accuracy = cross_val_score(model, rings, inner, cv=FOLDS).mean()
    print(f"{kernel}: cross-validated accuracy {accuracy:.2f}")

# %% tags=["claim"]
for kernel, works in [("linear", False), ("poly", True), ("rbf", True)]:
    found = cross_val_score(SVC(kernel=kernel, degree=2), rings, inner, cv=FOLDS).mean()
    assert found > 0.98 if works else found < 0.75

# %% [markdown] tags=["your-turn"]
# **Your turn 10.** Use the trick yourself. With the same feature map $\phi$, find $\phi(x) \cdot \phi(z)$ for $x = (3, 1)$ and
# $z = (2, -1)$. You should not need a square root.

# %% tags=["your-turn"]
kernel_value = ...  # one number


# %% tags=["your-turn"]
@checks.question("Your turn 10")
def _(kernel_value):
    mistakes = {
        "That is x · z, in the original space. One step is left.": 5,
        "Mind the minus sign in z.": 49,
        "Add the two products first, and then square the sum.": 37,
        "Mind the minus sign in z, and then square with ** 2, not with ^ 2.": 7,
        "That is twice x · z. Square it instead.": 10,
    }
    checks.expect(kernel_value, 25, "Take the short way: start with x · z.", mistakes)


# %% [markdown] tags=["your-turn"] given=["25", "36", "12"]
# <details><summary>Answer</summary>
#
# ```python
# kernel_value = (3 * 2 + 1 * -1) ** 2
# ```
#
# $x \cdot z = 5$, and $5^2 = 25$. The long way gives $36 - 12 + 1 = 25$ too. With many features the long way becomes very long, but the
# short way is still one dot product and one square.
#
# </details>

# %% [markdown] given=["0.37", "0.02"]
# ### The RBF kernel
#
# The usual choice is the **radial basis function** (RBF) kernel, also called the Gaussian kernel. Its feature space has infinitely many
# features, so the long way is impossible. But it is easy to understand as a *similarity* between two rows. With $\gamma = 1$,
# rows at a distance of 0 have $K = e^0 = 1$. At a distance of 1 they have $K = e^{-1} = 0.37$, and at a distance of 2 only
# $K = e^{-4} = 0.02$.
#
# So each support vector puts a bell-shaped bump around itself: upwards for class $+1$, downwards for class $-1$. The score is the sum of
# the bumps, plus $b$. We can write that formula as code, and compare it with the library on the number line.


# %%
from scipy.spatial.distance import cdist


def rbf(A, B, gamma):
    """Return the similarity of each row of A to each row of B."""
    squared_distances = cdist(A, B, "sqeuclidean")
    return np.exp(-gamma * squared_distances)


def kernel_score(model, X):
    """Return f(x) for each row of X, from a fitted SVC's support vectors."""
    similarity = rbf(X, model.support_vectors_, model.gamma)
    return similarity @ model.dual_coef_[0] + model.intercept_[0]


# %%
curved = SVC(kernel="rbf", C=100, gamma=0.5).fit(one_feature, ends)
new_points = np.linspace(-4, 4, 200).reshape(-1, 1)

ours = kernel_score(curved, new_points)
assert np.allclose(ours, curved.decision_function(new_points))  # the library agrees

# %% tags=["hide-input"] mystnb={"figure": {"caption": "One bump for each support vector (ringed). The black curve is their sum plus the intercept. It is negative in the middle and positive at both ends."}, "image": {"alt": "Orange bumps point up at the ends and blue bumps point down in the middle. They add up to a curve that is negative only in the middle."}}
# Figure: a sum of bumps
fig, ax = plt.subplots(figsize=(6.4, 3.2))
bumps = rbf(new_points, curved.support_vectors_, curved.gamma) * curved.dual_coef_
for bump in bumps.T:
    ax.plot(
        new_points, bump, color=plots.ORANGE if bump.sum() > 0 else plots.BLUE, lw=1
    )
ax.plot(new_points, ours, "k")
ax.hlines([-1, 1], -4, 4, color=plots.GREY, linestyle=":")
scored = np.column_stack([x, kernel_score(curved, one_feature)])
plots.scatter_classes(ax, scored, ends > 0, legend=False, s=30, zorder=3)
ax.scatter(*scored[curved.support_].T, 105, "none", edgecolors="k", linewidths=0.6)
ax.set(xlabel="x", ylabel="score, f(x)")
plt.show()

# %% [markdown]
# The thin curves are the bumps, and the black curve is the score. It is below zero only in the middle, so all ten points are right.
#
# ### Gamma, underfitting and overfitting
#
# The setting **gamma**, $\gamma$, says how fast the similarity fades with distance. A small $\gamma$ makes wide bumps, so each row
# influences places far away. A large $\gamma$ makes narrow bumps. We try it on two noisy half-moons. White still marks the
# margin, where the score is between $-1$ and $+1$. Far from all the points the bumps have faded, so it can be white there too.

# %%
from sklearn.datasets import make_moons

moons, halves = make_moons(120, noise=0.25, random_state=SEED)

# %% [markdown] tags=["your-turn"]
# **Your turn 11.** Suppose that $\gamma$ is so large that no bump reaches the next point. Predict the accuracy on the training
# points, and on new points: high or low? Then move the slider to the right, and read its title.
#
# <details><summary>Answer</summary>
#
# High on the training points, because each has a bump of its own. Low on new points, because they fall between the bumps. There the score
# is about $b$, whichever moon is near. The model has memorised its training set: it overfits.
#
# </details>


# %% tags=["hide-input"] mystnb={"figure": {"caption": "An RBF SVM at C = 3. The solid line is the decision boundary, and white is the margin. As γ grows, the boundary goes from nearly straight, to following the moons, to circling single points."}, "image": {"alt": "Two half-moons of points with an S-shaped decision boundary between them."}}
# Slider: gamma
def draw_gamma(ax, gamma):
    model = make_pipeline(StandardScaler(), SVC(C=3, gamma=gamma))
    validation = cross_val_score(model, moons, halves, cv=FOLDS).mean()
    training = model.fit(moons, halves).score(moons, halves)
    draw_margin(ax, model.decision_function, moons, halves, size=14, pad=0.3)
    ax.set(xlabel="$x_1$", ylabel="$x_2$")
    return (
        f"γ = {gamma}\naccuracy: training {training:.2f}, validation {validation:.2f}"
    )


choices = [0.05, 0.3, 1, 3, 10, 50]
labutils.slider(draw_gamma, choices, "γ", start=1, figsize=(4.6, 3.7))

# %% [markdown]
# So $\gamma$ sets the *width* of the bumps. Their *height* is $\alpha_i$, which cannot be more than $C$. To see the two settings work
# together, we try three values of each.

# %%
results, models = [], {}
for C in [0.1, 3, 1000]:
    for gamma in [0.05, 1, 50]:
        model = make_pipeline(StandardScaler(), SVC(C=C, gamma=gamma))
        validation = cross_val_score(model, moons, halves, cv=FOLDS).mean()
        training = model.fit(moons, halves).score(moons, halves)
        svm = model[-1]  # the last step of the pipeline
        results.append([C, gamma, len(svm.support_), training, validation])
        models[C, gamma] = model

columns = ["C", "γ", "support vectors", "training", "validation"]
grid = pd.DataFrame(results, columns=columns).set_index(["C", "γ"])
grid.round(2)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "C grows downwards, and γ to the right. White is the margin, and the solid line is the decision boundary. The top left underfits, the centre fits well, and the right-hand column overfits."}, "image": {"alt": "Nine fits to two half-moons. In the top row the margin covers nearly every point. In the centre it is an S-shaped band between the moons. In the left column it is almost straight until C is large. In the right column the boundary wraps round single points."}}
# Figure: the nine models
fig, axes = plt.subplots(3, 3, figsize=(6.6, 6), sharex=True, sharey=True)
for ax, ((C, gamma), model) in zip(axes.flat, models.items(), strict=True):
    draw_margin(ax, model.decision_function, moons, halves, size=9, pad=0.3)
    ax.set_title(f"C = {C:g}, γ = {gamma:g}", size="small")
    ax.set(aspect="auto", xticks=[], yticks=[])
fig.supxlabel("larger γ: narrower bumps →", size="medium")
fig.supylabel("← larger C: violations cost more", size="medium")
plt.show()

# %% tags=["claim"]
centre, overfit, underfit = grid.loc[3, 1], grid.loc[1000, 50], grid.loc[0.1, 0.05]
assert overfit["training"] == 1 and overfit["validation"] < centre["validation"]
assert underfit["validation"] < centre["validation"]
assert underfit["training"] < centre["training"]
assert overfit["support vectors"] > 2 * centre["support vectors"]
assert underfit["support vectors"] > 2 * centre["support vectors"]
assert grid.loc[3, 50]["training"] > grid.loc[3, 50]["validation"] + 0.1

# %% [markdown]
# Find these three models in the table and in the figure.
#
# - *Top left: underfitting.* The bumps are low and wide, so the boundary is nearly straight. Accuracy is only 0.84, even on the
#   training rows.
# - *Centre: a good fit.* The boundary follows the gap between the moons, and validation accuracy is 0.92.
# - *Bottom right: overfitting.* The boundary circles small groups of points. Training accuracy is perfect, but validation accuracy is
#   0.73.
#
# Both bad models have more than 100 support vectors, and the good one has 37. With so few rows, a difference of a few hundredths in
# accuracy means little.
#
# Now follow the left column down: a large $C$ lets even wide bumps bend the boundary. One setting can partly do the job of the
# other, so always tune them together.
#
# ### Recap of sitting 2
#
# - The weights are a sum over the support vectors: the rows on the edge of the margin, inside it, or on the wrong side.
# - A hyperplane in a larger feature space is a curved boundary in the original space.
# - A kernel gives the dot product in that space without making the features. This is the kernel trick.
# - With the RBF kernel, the score is a sum of bumps, one for each support vector.
# - If the model underfits, raise $C$ or $\gamma$. If it overfits, try lower values. A small $C$ cannot repair a $\gamma$ that
#   is far too large.
#
# ## Sitting 3: SVMs in practice
#
# *About 70 minutes, with the closing questions.*
#
# ### Which banknotes should you save?
#
# Now the banknotes get all four features, and the RBF kernel. We try values of $C$ and $\gamma$ in steps of a factor of ten, which is
# called a **grid search**. We want a small envelope, so we fix this rule before we look: find the smallest number of
# cross-validation errors, and allow one error more. Among those models, take the one with the fewest support vectors.

# %%
from sklearn.model_selection import cross_val_predict

results = []
for C in [1, 10, 100]:
    for gamma in [0.01, 0.1, 1]:
        model = make_pipeline(StandardScaler(), SVC(C=C, gamma=gamma, tol=1e-6))
        predicted = cross_val_predict(model, features_train, target_train, cv=FOLDS)
        errors = np.sum(predicted != target_train)
        model.fit(features_train, target_train)
        results.append([C, gamma, errors, len(model[-1].support_)])

trials = pd.DataFrame(results, columns=["C", "gamma", "errors", "support vectors"])
trials

# %%
good = trials[trials["errors"] <= trials["errors"].min() + 1]
best = good.loc[good["support vectors"].idxmin()]
settings = {"C": best["C"], "gamma": best["gamma"], "tol": 1e-6}

scaler = StandardScaler().fit(features_train)
scaled_train = scaler.transform(features_train)
scaled_test = scaler.transform(features_test)
chosen = SVC(**settings).fit(scaled_train, target_train)
print(f"C = {chosen.C:g}, γ = {chosen.gamma}: {len(chosen.support_)} support vectors")

# %% [markdown]
# The chosen model has only 13 support vectors. Now burn the archive! We train a new SVM on those notes alone, with the same settings
# and the same scaler, and count its errors on the test set.


# %%
def errors_with(rows):
    """Train on these training rows only, and count the errors on the test set."""
    model = SVC(**settings).fit(scaled_train[rows], target_train[rows])
    return np.sum(model.predict(scaled_test) != target_test)


print("whole archive:  ", np.sum(chosen.predict(scaled_test) != target_test), "errors")
print("support vectors:", errors_with(chosen.support_), "errors")

# %% [markdown]
# Would any 13 notes do as well? The folded cell fills other envelopes, with the same number of notes from each class. One holds the
# notes that the model is surest about, and 200 more are filled at random.

# %% tags=["hide-input"]
# Other envelopes, for comparison
rng = np.random.default_rng(SEED)


def first_of_each_class(order):
    """Take rows in this order, as many of each class as it has support vectors."""
    negative = order[target_train[order] == -1][: chosen.n_support_[0]]
    positive = order[target_train[order] == 1][: chosen.n_support_[1]]
    return np.concatenate([negative, positive])


surest_first = np.argsort(-target_train * chosen.decision_function(scaled_train))
surest_errors = errors_with(first_of_each_class(surest_first))
random_errors = []
for _ in range(200):
    shuffled = rng.permutation(len(target_train))
    random_errors.append(errors_with(first_of_each_class(shuffled)))

low, median, high = np.percentile(random_errors, [5, 50, 95])
print(f"surest notes: {surest_errors} errors")
print(
    f"random notes: median {median:.0f} errors, middle 90% from {low:.0f} to {high:.0f}"
)
print(f"always guessing the larger class: {np.sum(target_test == 1)} errors")

# %% tags=["claim"]
kept = chosen.support_
rebuilt = SVC(**settings).fit(scaled_train[kept], target_train[kept])
gaps = rebuilt.decision_function(scaled_test) - chosen.decision_function(scaled_test)
assert len(kept) < 0.04 * len(target_train) and abs(gaps).max() < 0.005
assert errors_with(kept) == np.sum(chosen.predict(scaled_test) != target_test) <= 2
assert min(surest_errors, median) > errors_with(kept) + 5

# %% tags=["claim"]
# The two extra features save more notes than a curved boundary does.
straight_on_four = SVC(kernel="linear").fit(scaled_train, target_train)
curved_on_two = SVC().fit(pair, target_train)
assert len(straight_on_four.support_) < len(curved_on_two.support_) / 2

# %% [markdown]
# **Save 13 notes of the 1,011: the support vectors.** They give back the same classifier, with no errors on the 337 test notes.
# Thirteen random notes typically make 22 errors, and the 13 surest make 23. A boundary is learned from the difficult cases.
#
# This does not mean that 13 photographs would have been enough. We needed the whole archive to find out *which* 13, and to set the
# scaler, $C$ and $\gamma$.
#
# What does a difficult case look like? Handwriting shows it better than four statistics can. We train an SVM to tell threes from
# eights. The top row of the figure is far from the margin, and the bottom row shows the support vectors (SV) with the largest
# dual coefficients. Some of its threes look almost like eights.

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Above, the four threes and four eights furthest from the margin, which the model does not need. Below, the support vectors (SV) with the largest dual coefficients."}, "image": {"alt": "In the upper row the threes are wide open on the left and the eights are narrow and heavily inked there. The lower row holds half-closed threes and thin-waisted eights that are harder to tell apart."}}
# Figure: easy digits, and support vectors
digits = labutils.load("digits").query("digit in [3, 8]")
written, pixels = digits["digit"].to_numpy(), digits.drop(columns="digit").to_numpy()
reader = SVC(C=10, tol=1e-6).fit(pixels, written)
by_score = np.argsort(reader.decision_function(pixels))
by_alpha = reader.support_[np.argsort(reader.dual_coef_[0])]
shown = np.concatenate([by_score[:4], by_score[-4:], by_alpha[:4], by_alpha[-4:]])
titles = [f"{'easy' if i < 8 else 'SV'}: {written[r]}" for i, r in enumerate(shown)]
plots.image_grid(pixels[shown].reshape(-1, 8, 8), titles, columns=8)
plt.show()

# %% [markdown]
# ### A classic mistake
#
# Here is a new problem. We have 13 chemical measurements of 178 wines, and want to predict each wine's cultivar (its kind of grape).
# There are three cultivars, and `SVC` handles that by itself.

# %%
wines = labutils.load("wine")
cultivar = wines.pop("cultivar")  # takes the target out of the table
baseline = cultivar.value_counts(normalize=True).max()
print(f"{len(wines)} wines. Always guessing the commonest cultivar: {baseline:.2f}")

# %% [markdown] tags=["your-turn"]
# **Your turn 12.** Try the obvious thing. Give `wines` and `cultivar`, just as they are, to `SVC()` with its default settings. Use
# `cross_val_score` with `cv=FOLDS`, and take the mean. Before you run it, write down the accuracy that you expect. Is the result
# good enough to report?

# %% tags=["your-turn"]
first_try = ...  # the mean accuracy; add a line to print it


# %% tags=["your-turn"]
@checks.question("Your turn 12")
def _(first_try):
    checks.require(np.ndim(first_try) == 0, "Take the mean of the five scores.")
    want = cross_val_score(SVC(), wines, cultivar, cv=FOLDS).mean()
    hint = "Use plain SVC(), with no other step, and cv=FOLDS."
    checks.expect(first_try, want, hint, tolerance=0.005)


# %% [markdown] tags=["your-turn"]
# <details><summary>Answer</summary>
#
# ```python
# first_try = cross_val_score(SVC(), wines, cultivar, cv=FOLDS).mean()
# ```
#
# It is 0.66. There is no warning, and it beats guessing. It is tempting to report it, and say that wines are hard to classify.
# That would be wrong. Something is missing that every banknote model had.
#
# </details>

# %% [markdown]
# When a result disappoints you, look at the data. Here are the ranges of four of the features. Hue describes the colour, and
# proline is a chemical found in grapes.

# %%
share = wines["proline"].var() / wines.var().sum()
print(f"Proline holds {share:.1%} of the total variance of all 13 features.")
wines[["alcohol", "hue", "magnesium", "proline"]].agg(["min", "max", "std"]).round(1)

# %% [markdown] tags=["your-turn"]
# **Your turn 13.** The RBF kernel depends only on the distance between two rows. Which feature decides that distance here?
# Build a model that repairs the problem. The check cross-validates it on the unchanged `wines`, so the repair must be a step
# inside the model. Aim for an accuracy above 0.95.

# %% tags=["your-turn"]
repaired = ...  # a model, not yet fitted


# %% tags=["your-turn"]
@checks.question("Your turn 13")
def _(repaired):
    steps = [step for _, step in getattr(repaired, "steps", [("only", repaired)])]
    has_brackets = not any(isinstance(step, type) for step in steps)
    checks.require(has_brackets, "Put brackets after each name: SVC(), not SVC.")
    hint = "Give a model, such as a pipeline whose last step is the SVM."
    checks.require(hasattr(repaired, "predict"), hint)
    accuracy = cross_val_score(repaired, wines, cultivar, cv=FOLDS).mean()
    hint = (
        f"The accuracy is {accuracy:.3f}. Can a first step inside your model "
        "give every feature the same spread?"
    )
    checks.require(accuracy > 0.95, hint)


# %% [markdown] tags=["your-turn"]
# <details><summary>Answer</summary>
#
# ```python
# repaired = make_pipeline(StandardScaler(), SVC())
# ```
#
# Proline differs by hundreds from wine to wine, and hue by tenths, so the distance is almost all proline. Standardising gives each
# feature the same spread. Inside a pipeline, the scaler learns from the training folds only.
#
# </details>

# %% [markdown]
# ### What the mistake costs
#
# Does the first model really see only one feature? Then it should do no better than a model that is given only that feature. We test
# this, and two ways to repair it. One is a much larger $\gamma$. The other is **feature scaling**, as in
# [lab 06](06_attribute_transformation.ipynb).
#
# By default, `SVC` sets $\gamma$ to 1 / (number of features × variance of all the values in the table). The raw wines have a
# huge variance, so their $\gamma$ is tiny. Standardised wines have a variance of 1, and get $\gamma = 1/13$. We try that as the
# larger value.

# %%
default_gamma = 1 / (13 * wines.to_numpy().var())  # what SVC() chooses for raw wines
attempts = [
    ("unscaled", SVC(), wines),
    ("unscaled, proline alone", SVC(gamma=default_gamma), wines[["proline"]]),
    ("unscaled, γ = 1/13", SVC(gamma=1 / 13), wines),
    ("standardised", make_pipeline(StandardScaler(), SVC()), wines),
]
accuracies = pd.DataFrame()
for name, model, table in attempts:
    accuracies[name] = cross_val_score(model, table, cultivar, cv=FOLDS)
accuracies.agg(["mean", "std"]).T.round(2)

# %% tags=["claim"]
means = accuracies.mean()
assert means["standardised"] > means["unscaled"] + 0.2 > baseline + 0.4
assert abs(means["unscaled"] - means["unscaled, proline alone"]) < 0.03
assert means["unscaled, γ = 1/13"] < baseline + 0.1

# %% [markdown]
# The other twelve features added nothing: with or without them, the accuracy is 0.66. The larger $\gamma$ makes things worse.
# Standardising lifts the accuracy to 0.98.
#
# We can see why in the **kernel matrix**, the table of the similarity of every row to every other row. In training, it is all
# that an SVM knows about the features. The wines are sorted by cultivar, so a useful kernel shows three bright squares along
# the diagonal.

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Kernel matrices of the wines. On the left, cultivars B and C look alike. In the middle, each wine is similar only to itself. On the right, there is one block for each cultivar."}, "image": {"alt": "With unscaled features and the default gamma, cultivars B and C merge into one bright block. With the larger gamma the matrix is dark except for its diagonal. With standardised features there are three separate blocks."}}
# Figure: three kernel matrices
raw = wines.to_numpy()[np.argsort(cultivar.to_numpy(), kind="stable")]
scaled = StandardScaler().fit_transform(raw)
views = {
    "unscaled": rbf(raw, raw, default_gamma),
    "unscaled, γ = 1/13": rbf(raw, raw, 1 / 13),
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
# On the left, B and C form one square, because proline can hardly tell them apart. In the middle, each wine is similar only to itself,
# and the model overfits. Only the right shows three squares.
#
# The default is called `gamma="scale"`, but **it does not scale your features.** It picks one number for the whole table, and one number
# cannot make a small column count as much as a large one.
#
# ### Recap of sitting 3
#
# - Put a scaler and the SVM in one pipeline.
# - Choose $C$ and $\gamma$ together, by cross-validation, in steps of a factor of ten.
# - With the same scaler and settings, the support vectors alone give back the same model.
#
# ## Check your understanding
#
# **1. You add a thousand rows, all on the correct side and outside the margin. What happens to the SVM? And to logistic regression?**
#
# <details><summary>Answer</summary>
#
# With the same scaling and settings, the SVM does not move, because the new rows have no hinge loss. Logistic regression moves,
# because every row has some log-loss.
#
# </details>
#
# **2. A note with the wrong label lies deep among the other class. Is its $\alpha$ larger than that of a note just inside the margin?**
#
# <details><summary>Answer</summary>
#
# No. Its loss is larger, but both violate the margin, so both have $\alpha = C$. So one wrong label can do only limited harm.
# With a huge $C$, that limit is too high to help.
#
# </details>
#
# **3. You leave out one training note, refit with the same scaler and settings, and predict that note. You do this for every note. At most how many can our chosen model get wrong?**
#
# Start with a note that is not a support vector. Does the model change without it?
#
# <details><summary>Answer</summary>
#
# At most 13. Leaving out a note that is not a support vector changes nothing, and that note was classified correctly. So only a
# support vector can be a leave-one-out error.
#
# </details>
#
# **4. In two RBF models, nearly every row is a support vector. One has perfect training accuracy, and the other poor. What would you change in each?**
#
# <details><summary>Answer</summary>
#
# The first probably overfits: check the scaling, then lower $\gamma$. The second underfits, with nearly every row inside the margin:
# raise $C$, and perhaps $\gamma$.
#
# </details>
#
# **5. A very strange note arrives, with enormous measurements. What score does a linear SVM give it? And an RBF SVM?**
#
# <details><summary>Answer</summary>
#
# The linear score keeps growing with distance, so it is usually huge. Every RBF bump has faded to nothing, so that score is $b$.
# Neither model has seen such a note, and neither warns you.
#
# </details>
#
# **6. You duplicate every training row, and keep $C$. Is the model the same?**
#
# <details><summary>Answer</summary>
#
# Usually not, if some rows violate the margin. The sum of the hinge losses doubles, and the first term of $J$ does not. That is
# the same as doubling $C$, so halve $C$ to get the old model back.
#
# </details>
#
# ## What to take away
#
# - An SVM looks for the hyperplane with the widest margin, $2/\lVert w \rVert$. $C$ sets the cost of violating it.
# - The hinge loss is exactly zero for a row on the correct side and outside the margin, so only the support vectors shape the
#   model.
# - A kernel curves the boundary. With the RBF kernel, scale the features first, and then tune $C$ and $\gamma$ together.
# - SVMs suit tables with many features and up to some tens of thousands of rows. `SVC` is slow on longer tables. SVMs give
#   scores, not probabilities.
#
# In the [worksheet](worksheets/18_support_vector_machines.ipynb) you rebuild a hyperplane from its dual coefficients, and fit a tumour
# classifier into a device with very little memory. Its questions 7, 8 and 14 use the next section.
#
# ## Going further
#
# *About 25 minutes.* These topics are optional, and you can read them in any order.
#
# ### More than two classes
#
# A hyperplane has only two sides. For more classes, `SVC` trains one SVM for each *pair* of classes, and lets them vote. This is
# **one-versus-one**. The other common way is **one-versus-rest**: one SVM for each class against all the others, and the highest score
# wins. `LinearSVC` does that.
#
# Here is the whole job as you would do it at work, on all ten digits. `GridSearchCV` runs the grid search, and refits the best model. The
# pixels all have the same unit, so this time they need no scaler.

# %%
from sklearn.metrics import ConfusionMatrixDisplay
from sklearn.model_selection import GridSearchCV

images = labutils.load("digits")
digit = images.pop("digit")
images_train, images_test, digit_train, digit_test = train_test_split(
    images, digit, stratify=digit, random_state=SEED
)
search = GridSearchCV(SVC(), {"C": [1, 10], "gamma": [0.0001, 0.001, 0.01]}, cv=FOLDS)
search.fit(images_train, digit_train)
print(search.best_params_)
print(f"test accuracy {search.score(images_test, digit_test):.2f}")

# %% mystnb={"figure": {"caption": "The test images, by true and predicted digit. Almost all are on the diagonal."}, "image": {"alt": "A ten by ten confusion matrix with a dark diagonal and only a few errors."}}
ConfusionMatrixDisplay.from_estimator(
    search, images_test, digit_test, cmap="Blues", colorbar=False
)
plt.show()

# %% tags=["claim"]
assert search.score(images_test, digit_test) > 0.97

# %% [markdown] given=["45"]
# Ten classes make 45 pairs, so 45 small SVMs voted on each image. They are right almost every time, from nothing but raw pixels.
#
# ### The dual problem
#
# Minimising $J$ over $w$ and $b$ is the **primal problem**. `SVC` solves an equivalent one, the **dual problem**, whose unknowns are the
# $\alpha_i$:
#
# $$
# \text{maximise } \sum_i \alpha_i - \tfrac12 \sum_i \sum_j \alpha_i \alpha_j \, y_i y_j \, K(x_i, x_j)
# $$
#
# subject to $0 \le \alpha_i \le C$ and $\sum_i \alpha_i y_i = 0$. Textbooks derive it with one **Lagrange multiplier** for each
# row: an extra unknown that puts a price on that row's rule. You do not need that method here, but its multipliers are our dual
# coefficients. The last condition says that the two classes balance, as $\tfrac18 + \tfrac18 = \tfrac14$ did.
#
# The rows appear only inside $K$, which is why the kernel trick works for training too. The primal problem is *convex*: $J$ is
# shaped like a single bowl. So the solver cannot get stuck in a low place that is not the lowest.
#
# ### Support vector regression
#
# To predict a number, we reverse the idea. The margin kept rows *out*; now we ask for a band, or tube, that holds the rows
# *in*. **Support vector regression** (SVR) ignores any error smaller than $\varepsilon$ (epsilon). It uses the
# **epsilon-insensitive loss**, $\max(0, |y - f(x)| - \varepsilon)$. The support vectors are the rows on the edge of the tube or
# outside it. We predict a car's fuel economy, in miles per gallon (mpg), from its weight.

# %%
from sklearn.dummy import DummyRegressor
from sklearn.model_selection import KFold
from sklearn.svm import SVR

cars = labutils.load("auto")
weight, mpg = cars[["weight"]].to_numpy(), cars["mpg"].to_numpy()
regressors = {
    "always the mean": DummyRegressor(),
    "ε = 1": make_pipeline(StandardScaler(), SVR(C=10, epsilon=1)),
    "ε = 5": make_pipeline(StandardScaler(), SVR(C=10, epsilon=5)),
}
folds = KFold(5, shuffle=True, random_state=SEED)
mean_error = {}
for name, model in regressors.items():
    predicted = cross_val_predict(model, weight, mpg, cv=folds)
    mean_error[name] = np.mean(abs(predicted - mpg))
    print(f"{name}: mean absolute error {mean_error[name]:.1f} mpg")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Grey cars lie inside the tube and have no influence on the curve. The wide tube gives much the same curve from far fewer cars, but lets it drift at the heavy end, where there are few cars."}, "image": {"alt": "Fuel economy falls along a curve as weight rises. A narrow tube leaves most cars outside as support vectors; a wide tube contains most of them."}}
# Figure: two tubes
pounds = np.linspace(weight.min(), weight.max(), 100)
fig, axes = plt.subplots(1, 2, figsize=(6.8, 3.2), sharey=True)
for ax, epsilon in zip(axes, [1, 5], strict=True):
    model = regressors[f"ε = {epsilon}"].fit(weight, mpg)
    curve, kept = model.predict(pounds[:, None]), model[-1].support_
    ax.fill_between(
        pounds, curve - epsilon, curve + epsilon, color=plots.SKY, alpha=0.35
    )
    ax.scatter(weight, mpg, 5, plots.GREY, linewidths=0)
    ax.scatter(weight[kept], mpg[kept], 11, plots.RED, linewidths=0)
    ax.plot(pounds, curve, "k")
    ax.set_title(f"ε = {epsilon}: {len(kept)} support vectors")
    ax.set(xlabel="weight (pounds)")
axes[0].set(ylabel="miles per gallon")
plt.show()

# %% tags=["claim"]
assert abs(mean_error["ε = 5"] - mean_error["ε = 1"]) < 0.4
assert 0.4 < mean_error["ε = 5"] / mean_error["always the mean"] < 0.6
assert 2 * len(regressors["ε = 5"][-1].support_) < len(regressors["ε = 1"][-1].support_)

# %% [markdown]
# Both tubes roughly halve the error of guessing the mean, and the wide one needs far fewer support vectors (red). Take care:
# $\varepsilon$ and $C$ depend on the units of the *target*, which the scaler does not change. The default $\varepsilon$ of 0.1 is tiny
# for a house price, and huge for a target that varies by hundredths.
#
# ### Scores are not probabilities
#
# A score of 3 is safer than a score of 1, but it does not tell you how often the model is right. If you need probabilities, wrap the
# pipeline in `CalibratedClassifierCV`. By default it fits a logistic curve to held-out scores, which is called **Platt scaling**.
#
# ### The cost of a long table
#
# With $m$ support vectors, one prediction needs $m$ kernel values. Training must compare each of the $n$ rows with each support vector,
# so it needs at least about $n \times m$. How fast does $m$ grow? We keep doubling two sets of moons, one clean and one overlapping.

# %%
growth = pd.DataFrame(index=pd.Index([500, 1000, 2000, 4000, 8000], name="rows"))
for name, noise in [("clean", 0.1), ("overlapping", 0.35)]:
    counts = []
    for n in growth.index:
        X, y = make_moons(n, noise=noise, random_state=SEED)
        counts.append(len(SVC(C=10, gamma=1).fit(X, y).support_))
    growth[f"support vectors, {name}"] = counts
growth

# %% tags=["claim"]
clean, overlapping = np.polyfit(np.log(growth.index), np.log(growth), 1)[0]
assert clean < 0.6 and overlapping > 0.8
assert 0.2 < growth.iloc[-1, 1] / 8000 < 0.3

# %% [markdown]
# With a clear gap, most new rows land outside the margin and cost little. With overlap, a fixed share of them violate the margin, here
# about a quarter, and each becomes a support vector. Twice the rows then means twice the work for each prediction, and about four times
# the work for training.
#
# A linear SVM can avoid this, because its support vectors add up to the single vector $w$. `LinearSVC` and `SGDClassifier` work
# with $w$ directly, so use them for a long table. `SVC(kernel="linear")` does not, and stays slow. If you also need a curved
# boundary, `Nystroem` can make a fixed number of RBF features for them.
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
my_predicted = my_model.predict(my_test)
my_right = my_predicted == my_target_test
my_recalls = my_right.groupby(my_target_test).agg(rows="size", recall="mean")
my_recalls["precision"] = my_right.groupby(my_predicted).mean()  # NaN: never predicted
my_score, my_guess = my_recalls["recall"].mean(), 1 / len(my_recalls)
print(f"Test balanced accuracy {my_score:.2f}; guessing gets {my_guess:.2f}.")
print(f"{len(my_model[-1].support_):,} of {len(my_train):,} rows are support vectors.")
labutils.significant(my_recalls, 2)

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
# ## Further reading
#
# - scikit-learn's user guide, [Support Vector Machines](https://scikit-learn.org/stable/modules/svm.html), for the dual
#   problem written out, the other kernels, and the solver's complexity.
# - scikit-learn's reference for `sklearn.kernel_approximation.Nystroem`, for approximating a kernel from a subset of the
#   rows when the table is too long for `SVC`.
# - The README of [LIBSVM](http://www.csie.ntu.edu.tw/~cjlin/libsvm), the solver inside `SVC`, for its authors' practical
#   tips and for kernels that you compute yourself.
