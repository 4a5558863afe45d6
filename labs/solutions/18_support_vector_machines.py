# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
# ---

# %% [markdown]
# # Worksheet 18: Support vector machines
#
# This goes with [lab 18](../18_support_vector_machines.ipynb). Four questions need only paper and a calculator. Then you
# build the parts of an SVM that the lesson left to the library, and choose a tumour classifier for a small device. Arrays
# are NumPy arrays, and two classes are coded $-1$ and $+1$. Run the check under each answer. Allow about two hours.
# Questions 7, 8 and 14 use the lesson's *Going further*.

# %%
import numpy as np
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import labutils
from labutils import checks

# %% [markdown]
# ## By hand
#
# ### q1. Room for error
#
# A linear SVM has $w = (1.2, -1.6)$ and $b = 0.5$. Set `room` to the shortest distance that the row $x = (1, 3)$ would have
# to move to reach the boundary, to two decimals.

# %% tags=["answer:q1"]
# BEGIN SOLUTION
room = abs(1.2 * 1 - 1.6 * 3 + 0.5) / np.hypot(1.2, -1.6)
# END SOLUTION


# %% tags=["check:q1"]
@checks.question("q1", plausible=True)
def _(room):
    value = checks.numbers(room, ())
    checks.require(value > 0, "A distance is positive, on either side.")
    mistakes = {
        "That is the size of the score. Use the length of w to get a distance.": 3.1,
        "The slope is the length of w, not its squared length.": 0.775,
        "The intercept is part of the score.": 1.8,
        "That reaches the edge of the margin. The boundary is in its middle.": 1.05,
    }
    checks.rule_out(value, mistakes, tolerance=0.01)


# %% tags=["hidden:q1"]
@checks.question("q1")
def _(room):
    checks.expect(room, 1.55, "Find the score, then the slope.", tolerance=0.006)


# %% tags=["wrong:q1"]
# expect: size of the score
room = 3.1

# %% tags=["wrong:q1"]
# expect: not its squared length
room = 3.1 / 4

# %% [markdown]
# ### q2. The widest margin on a line
#
# There is one feature. Class $+1$ has rows at $x = -4$, $0$ and $1$; class $-1$ has rows at $6$ and $12$. Set `street` to
# the pair `(w, b)` of the hard-margin SVM, to two decimals.

# %% tags=["answer:q2"]
# BEGIN SOLUTION
street = (-0.4, 1.4)  # from w + b = 1 and 6w + b = -1
# END SOLUTION


# %% tags=["check:q2"]
@checks.question("q2")
def _(street):
    w, b = checks.numbers(street, (2,))
    margins = np.array([1, 1, 1, -1, -1]) * (w * np.array([-4, 0, 1, 6, 12]) + b)
    checks.require(margins.min() > 0, "A row is on the wrong side. Mind the signs.")
    checks.require(margins.min() > 0.97, "A row is inside your margin.")
    checks.require(
        max(margins[:3].min(), margins[3:].min()) < 1.03,
        "One edge of your margin touches no row, so a smaller w would do.",
    )


# %% tags=["hidden:q2"]
@checks.question("q2")
def _(street):
    checks.expect(street, [-0.4, 1.4], "Use both edges of the margin.", tolerance=0.006)


# %% tags=["wrong:q2"]
# expect: smaller w
street = (-1, 3.5)

# %% tags=["wrong:q2"]
# expect: Mind the signs
street = (0.4, -1.4)

# %% tags=["wrong:q2"]
# expect: inside your margin
street = (-0.2, 0.7)

# %% tags=["alt:q2"]
street = np.linalg.solve([[1, 1], [6, 1]], [1, -1])

# %% [markdown]
# ### q3. The C that changes the winner
#
# Two linear SVMs are proposed for one table. The first has $w = (3, 1)$, and every row has a functional margin of at least 1. The
# second has $w = (1, 1)$; three rows have functional margins of $0.6$, $0.2$ and $-0.4$, and all others at least 1. Set
# `break_even` to the $C$ at which the two have the same objective $J$, as the lesson defines it, to two decimals.

# %% tags=["answer:q3"]
# BEGIN SOLUTION
break_even = (10 / 2 - 2 / 2) / (0.4 + 0.8 + 1.4)
# END SOLUTION


# %% tags=["check:q3"]
@checks.question("q3", plausible=True)
def _(break_even):
    value = checks.numbers(break_even, ())
    mistakes = {
        "Rows on the correct side pay too, if they are inside the margin.": 2.857,
        "The first term of J is half the squared length of w.": 3.077,
        "The hinge loss adds up the shortfalls. It does not count rows.": 1.333,
        "A row on the wrong side falls short of 1 by more than 1.": 2.222,
    }
    checks.rule_out(value, mistakes, tolerance=0.01)
    checks.require(value > 0, "C is positive.")


# %% tags=["hidden:q3"]
@checks.question("q3")
def _(break_even):
    checks.expect(break_even, 1.5385, "Write J for each SVM.", tolerance=0.006)


# %% tags=["wrong:q3"]
# expect: pay too
break_even = 4 / 1.4

# %% tags=["wrong:q3"]
# expect: half the squared length
break_even = 8 / 2.6

# %% tags=["alt:q3"]
break_even = 1.54

# %% [markdown]
# ### q4. The score of an RBF SVM
#
# An RBF SVM has $\gamma = 0.25$, $b = 0.1$ and three support vectors. Set `height` to its score at $x = (1, 1)$, to
# three decimals.
#
# | support vector | $y_i$ | $\alpha_i$ |
# | --- | --- | --- |
# | $(1, 3)$ | $+1$ | 3 |
# | $(0, 0)$ | $-1$ | 2 |
# | $(3, 3)$ | $-1$ | 1 |

# %% tags=["answer:q4"]
# BEGIN SOLUTION
height = np.exp(-0.25 * np.array([4, 2, 8])) @ [3, -2, -1] + 0.1
# END SOLUTION


# %% tags=["check:q4"]
@checks.question("q4", plausible=True)
def _(height):
    mistakes = {
        "The kernel uses the squared distance.": 0.0221,
        "A support vector of class -1 lowers the score.": 2.552,
        "The intercept is missing.": -0.2448,
    }
    checks.rule_out(checks.numbers(height, ()), mistakes, tolerance=0.003)


# %% tags=["hidden:q4"]
@checks.question("q4")
def _(height):
    checks.expect(height, -0.1448, "Find the three similarities.", tolerance=0.002)


# %% tags=["wrong:q4"]
# expect: squared distance
height = np.exp(-0.25 * np.sqrt([4, 2, 8])) @ [3, -2, -1] + 0.1

# %% tags=["wrong:q4"]
# expect: lowers the score
height = np.exp(-0.25 * np.array([4, 2, 8])) @ [3, 2, 1] + 0.1

# %% tags=["alt:q4"]
height = -0.145

# %% [markdown]
# ## Parts of the machine
#
# ### q5. From dual coefficients to the hyperplane
#
# A solver hands you only the dual coefficients `alpha` of a linear SVM. Write `street_from(X, y, alpha, C)`, where `X` has shape `(n, d)`, and
# `y` and `alpha` have length `n`. Return the pair `(w, b)`, an array of length `d` and a number. For $b$, ask which rows have a
# score that you know exactly; there is at least one. Coefficients at their limits are exactly `0` or exactly `C`.


# %% tags=["answer:q5"]
def street_from(X, y, alpha, C):
    # BEGIN SOLUTION
    w = (alpha * y) @ X
    on_edge = (alpha > 0) & (alpha < C)
    return w, np.mean(y[on_edge] - X[on_edge] @ w)
    # END SOLUTION


# %% tags=["check:q5"]
@checks.question("q5")
def _(street_from):
    X = np.array([[9.0, 0], [2.5, 0], [2, 0], [1, 0], [5, 0]])
    y, alpha = np.array([1, 1, -1, -1, 1]), np.array([0, 0.5, 0.5, 0.0625, 0.0625])
    w, b = street_from(X, y, alpha, 0.5)
    checks.expect(w, [0.5, 0], "Each row enters w with its alpha and its class's sign.")
    mistakes = {"A row with alpha = C need not be on the margin's edge.": -1.3125}
    checks.expect(b, -1.5, "Which alphas put a row on the margin's edge?", mistakes)


# %% tags=["hidden:q5"]
@checks.question("q5")
def _(street_from):
    rng = np.random.default_rng(1)
    X = rng.normal(size=(60, 3))
    y = np.where(X[:, 0] + rng.normal(size=60) > 0.7, 1, -1)
    fit = SVC(kernel="linear", C=2, tol=1e-8).fit(X, y)
    alpha = np.zeros(60)
    alpha[fit.support_] = abs(fit.dual_coef_[0])
    want = [fit.coef_[0], fit.intercept_[0]]
    checks.expect(street_from(X, y, alpha, 2), want, "Wrong on a fit.", tolerance=1e-4)


# %% tags=["wrong:q5"]
# expect: need not be on the margin
def street_from(X, y, alpha, C):
    w = (alpha * y) @ X
    return w, np.mean((y - X @ w)[alpha > 0])


# %% tags=["alt:q5"]
def street_from(X, y, alpha, C):
    w = sum(a * sign * row for a, sign, row in zip(alpha, y, X, strict=True))
    i = next(i for i, a in enumerate(alpha) if 0 < a < C)
    return list(w), y[i] - w @ X[i]


# %% [markdown]
# ### q6. The features behind a kernel
#
# Expand $K(x, z) = (1 + x \cdot z)^2$ for rows of two features. Then write `lift(X)`, which takes an array of shape `(n, 2)`
# and returns one of shape `(n, 6)`, such that the plain dot product of two lifted rows is $K$. Any order of columns will do.


# %% tags=["answer:q6"]
def lift(X):
    # BEGIN SOLUTION
    u, v = X.T
    root = np.sqrt(2)
    return np.c_[np.ones(len(X)), root * u, root * v, u**2, v**2, root * u * v]
    # END SOLUTION


# %% tags=["check:q6"]
@checks.question("q6")
def _(lift):
    lifted = checks.numbers(lift(np.array([[1.0, 2], [3, -1]])), (2, 6))
    mistakes = {
        "The right terms, but the expansion holds some twice.": [[27, 9], [9, 102]],
        "A factor on a feature gets squared in the product.": [[54, -6], [-6, 159]],
    }
    hint = "For (1, 2) and (3, -1), the lifted dot product should be 4."
    checks.expect(lifted @ lifted.T, [[36, 4], [4, 121]], hint, mistakes)


# %% tags=["hidden:q6"]
@checks.question("q6")
def _(lift):
    X = np.random.default_rng(2).normal(size=(9, 2))
    want = (1 + X @ X.T) ** 2
    lifted = checks.numbers(lift(X), (9, 6))
    checks.expect(lifted @ lifted.T, want, "Wrong on other rows.")


# %% tags=["wrong:q6"]
# expect: holds some twice
def lift(X):
    u, v = X.T
    return np.c_[np.ones(len(X)), u, v, u**2, v**2, u * v]


# %% tags=["wrong:q6"]
# expect: gets squared
def lift(X):
    u, v = X.T
    return np.c_[np.ones(len(X)), 2 * u, 2 * v, u**2, v**2, 2 * u * v]


# %% tags=["alt:q6"]
def lift(X):
    return [[u * u, u * v * 2**0.5, v * v, v * 2**0.5, u * 2**0.5, 1] for u, v in X]


# %% [markdown]
# ### q7. The subgradient of support vector regression
#
# Linear support vector regression minimises
#
# $$
# \tfrac{1}{2} \lVert w \rVert^2 + C \sum_i \max\big(0,\; |y_i - w \cdot x_i - b| - \varepsilon\big).
# $$
#
# Write `tube_slopes(w, b, X, y, C, epsilon)`, which returns its subgradient as a pair: the slopes along `w` (an array of
# length `d`) and the slope along `b`. `X` has shape `(n, d)`. A row exactly on the edge of the tube contributes nothing.


# %% tags=["answer:q7"]
def tube_slopes(w, b, X, y, C, epsilon):
    # BEGIN SOLUTION
    residual = y - X @ w - b
    pulls = C * np.sign(residual) * (abs(residual) > epsilon)
    return w - pulls @ X, -pulls.sum()
    # END SOLUTION


# %% tags=["check:q7"]
@checks.question("q7")
def _(tube_slopes):
    X = np.array([[1.0], [2], [3], [4], [7], [0]])
    y = np.array([5, 3.5, 4, 12, 18, 0.5])
    along_w, along_b = tube_slopes(np.array([2.0]), 1.0, X, y, 2, 1.5)
    mistakes = {
        "Rows below the tube pull too, the other way.": -6,
        "A row on the edge of the tube contributes nothing.": -2,
        "A row inside the tube contributes nothing.": 0,
        "The slope points uphill: raising b lowers the loss of a row above.": 4,
        "A row's pull does not grow with its error.": -10,
    }
    checks.expect(along_b, -4, "The residuals are 2, -1.5, -3, 3, 3, -0.5.", mistakes)
    mistakes = {"The first term has a slope too.": [-18]}
    checks.expect(along_w, [-16], "Weigh each pull by its row's features.", mistakes)


# %% tags=["hidden:q7"]
@checks.question("q7")
def _(tube_slopes):
    rng = np.random.default_rng(3)
    X, y, at = rng.normal(size=(40, 3)), rng.normal(size=40), rng.normal(size=4)

    def J(theta):
        excess = abs(y - X @ theta[:3] - theta[3]) - 0.6
        return theta[:3] @ theta[:3] / 2 + 0.7 * np.maximum(0, excess).sum()

    want = [(J(at + h) - J(at - h)) / 2e-6 for h in 1e-6 * np.eye(4)]
    got = tube_slopes(at[:3], at[3], X, y, 0.7, 0.6)
    checks.expect(got, [want[:3], want[3]], "Wrong on other rows.", tolerance=1e-4)


# %% tags=["wrong:q7"]
# expect: below the tube
def tube_slopes(w, b, X, y, C, epsilon):
    pulls = C * (y - X @ w - b > epsilon)
    return w - pulls @ X, -pulls.sum()


# %% tags=["wrong:q7"]
# expect: first term
def tube_slopes(w, b, X, y, C, epsilon):
    residual = y - X @ w - b
    pulls = C * np.sign(residual) * (abs(residual) > epsilon)
    return -pulls @ X, -pulls.sum()


# %% tags=["alt:q7"]
def tube_slopes(w, b, X, y, C, epsilon):
    over, under = X @ w + b > y + epsilon, X @ w + b < y - epsilon
    along_w = w + C * (X[over].sum(axis=0) - X[under].sum(axis=0))
    return [along_w, C * (over.sum() - under.sum())]


# %% [markdown]
# ### q8. One versus one
#
# Write `tournament(scores, k)` for classes numbered 0 to `k - 1`. The array `scores` has a row for each case and a column for
# each pair of classes, in the order $(0, 1), (0, 2), \dots, (1, 2), \dots$ A positive score is a vote for the first class of the
# pair, and any other score for the second. Return each row's class with the most votes, the lowest-numbered in a tie.


# %% tags=["answer:q8"]
def tournament(scores, k):
    # BEGIN SOLUTION
    first, second = np.triu_indices(k, 1)
    winners = np.where(scores > 0, first, second)
    return np.array([np.bincount(row).argmax() for row in winners])
    # END SOLUTION


# %% tags=["check:q8"]
@checks.question("q8")
def _(tournament):
    scores = np.array([[-0.1, 9, 0.1], [1, -2, -1], [1, -1, 1], [0, 0, 0]])
    mistakes = {
        "A narrow win is a whole vote: count wins, do not add scores.": [0, 2, 0, 0],
        "A score of zero is a vote for the second class.": [1, 2, 0, 0],
        "A tie goes to the lowest-numbered class.": [1, 2, 2, 2],
    }
    hint = "In the first row, class 1 beats both of the others."
    checks.expect(tournament(scores, 3), [1, 2, 0, 2], hint, mistakes)


# %% tags=["hidden:q8"]
@checks.question("q8")
def _(tournament):
    rng = np.random.default_rng(4)
    X, new = rng.normal(size=(2, 150, 2))
    fit = SVC(C=10, decision_function_shape="ovo").fit(X, np.arange(150) % 5)
    got = tournament(fit.decision_function(new), 5)
    checks.expect(got, fit.predict(new), "Wrong with five classes.")


# %% tags=["wrong:q8"]
# expect: count wins
def tournament(scores, k):
    first, second = np.triu_indices(k, 1)
    return (scores @ (np.eye(k)[first] - np.eye(k)[second])).argmax(axis=1)


# %% tags=["alt:q8"]
def tournament(scores, k):
    votes = np.zeros((len(scores), k))
    pairs = [(i, j) for i in range(k) for j in range(i + 1, k)]
    for column, (i, j) in zip(scores.T, pairs, strict=True):
        votes[:, i] += column > 0
        votes[:, j] += column <= 0
    return votes.argmax(axis=1).tolist()


# %% [markdown]
# ### q9. Leave one out, on the cheap
#
# Leave-one-out validation refits the model once for each row, without that row, and predicts it. For an SVM you can know many of
# those results without refitting. Write `leave_one_out(X, y, C, gamma)` for `SVC(C=C, gamma=gamma)`, where `X` is an array that
# needs no scaling and `gamma` is a number. Fit once on all rows, and then refit once for each row whose removal could change
# that model. Return the pair `(errors, refits)`: the number of leave-one-out errors, and of fits after the first.


# %% tags=["answer:q9"]
def leave_one_out(X, y, C, gamma):
    # BEGIN SOLUTION
    support = SVC(C=C, gamma=gamma).fit(X, y).support_
    errors = 0
    for row in support:
        rest = np.arange(len(y)) != row
        refitted = SVC(C=C, gamma=gamma).fit(X[rest], y[rest])
        errors += refitted.predict(X[[row]])[0] != y[row]
    return errors, len(support)
    # END SOLUTION


# %% tags=["check:q9"]
@checks.question("q9")
def _(leave_one_out):
    X = np.array([[0.0], [0.5], [1], [1.5], [4], [5], [5.5], [6], [6.5]])
    errors, refits = leave_one_out(X, np.repeat([-1, 1], [5, 4]), 1000, 0.01)
    mistakes = {"Predict each row with a model that has not seen it.": 0}
    checks.expect(errors, 1, "Only the row at 4 should go wrong.", mistakes)
    mistakes = {"Most of these rows are not support vectors.": 9}
    checks.expect(refits, 2, "Which rows hold this boundary in place?", mistakes)


# %% tags=["hidden:q9"]
@checks.question("q9")
def _(leave_one_out):
    from sklearn.datasets import make_moons
    from sklearn.model_selection import LeaveOneOut

    X, y = make_moons(40, noise=0.3, random_state=5)
    y, model = 2 * y - 1, SVC(C=30, gamma=2)
    errors = np.sum(cross_val_predict(model, X, y, cv=LeaveOneOut()) != y)
    want = [errors, len(model.fit(X, y).support_)]
    checks.expect(leave_one_out(X, y, 30, 2), want, "Wrong on other rows.")


# %% tags=["wrong:q9"]
# expect: has not seen it
def leave_one_out(X, y, C, gamma):
    fit = SVC(C=C, gamma=gamma).fit(X, y)
    return np.sum(fit.predict(X) != y), len(fit.support_)


# %% tags=["alt:q9"]
def leave_one_out(X, y, C, gamma):
    model = SVC(C=C, gamma=gamma)
    wrong = [
        model.fit(np.delete(X, i, 0), np.delete(y, i)).predict(X)[i] != y[i]
        for i in model.fit(X, y).support_
    ]
    return [sum(wrong), len(wrong)]


# %% [markdown]
# ## A classifier for a small device
#
# Imagine a bench instrument that takes 30 measurements of the cell nuclei in a breast biopsy, and must store its whole
# classifier in a few thousand numbers. The instrument is invented; the 569 biopsies are real. Malignant is $+1$.

# %%
biopsies = labutils.load("breast_cancer")
malignant = np.where(biopsies.pop("diagnosis") == "malignant", 1, -1)
nuclei = biopsies.to_numpy()
FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)

# %% [markdown]
# ### q10. The support vectors that gave another model
#
# A colleague keeps only the support vectors and refits, as the lesson did. The scores ought to stay the same, but they do not.


# %%
def broken_shrink(X, y, C):
    scaler = StandardScaler().fit(X)
    kept = SVC(C=C).fit(scaler.transform(X), y).support_
    scaler = StandardScaler().fit(X[kept])
    return scaler, SVC(C=C).fit(scaler.transform(X[kept]), y[kept])


# %% [markdown]
# Two things change between the fits that should not, and only one is written in the code. Write the mended `shrink(X, y, C)`. It
# returns `(scaler, small)`, where `small` is an `SVC` fitted on the support vectors alone, and `small.decision_function` on scaled
# rows agrees, to 0.01, with the first fit above. `X` is an array with no constant column.


# %% tags=["answer:q10", "points:2"]
def shrink(X, y, C):
    # BEGIN SOLUTION
    scaler = StandardScaler().fit(X)
    standard = scaler.transform(X)
    # The default gamma would be worked out afresh from the rows that are kept.
    model = SVC(C=C, gamma=1 / (X.shape[1] * standard.var()))
    kept = model.fit(standard, y).support_
    return scaler, model.fit(standard[kept], y[kept])
    # END SOLUTION


# %% tags=["check:q10"]
@checks.question("q10")
def _(shrink):
    scaler, small = shrink(nuclei.copy(), malignant.copy(), 10)
    checks.require(
        np.allclose(scaler.mean_, nuclei.mean(axis=0)),
        "The boundary was fitted in the units of the whole table.",
    )
    checks.require(small.shape_fit_[0] < 150, "Refit on the support vectors alone.")
    full = make_pipeline(StandardScaler(), SVC(C=10)).fit(nuclei, malignant)
    checks.expect(
        small.decision_function(scaler.transform(nuclei)),
        full.decision_function(nuclei),
        "The scores still differ. Which default of SVC depends on the rows it is given?",
        tolerance=0.01,
    )


# %% tags=["hidden:q10"]
@checks.question("q10")
def _(shrink):
    X, y = nuclei[::2, :6].copy(), malignant[::2].copy()
    full = make_pipeline(StandardScaler(), SVC(C=3)).fit(X, y)
    scaler, small = shrink(X, y, 3)
    checks.expect(small.shape_fit_, (len(full[-1].support_), 6), "Wrong rows kept.")
    got = small.decision_function(scaler.transform(nuclei[:, :6]))
    want = full.decision_function(nuclei[:, :6])
    checks.expect(got, want, "Wrong on another table.", tolerance=0.01)


# %% tags=["wrong:q10"]
# expect: units of the whole table
shrink = broken_shrink


# %% tags=["wrong:q10"]
# expect: Which default
def shrink(X, y, C):
    scaler = StandardScaler().fit(X)
    kept = SVC(C=C).fit(scaler.transform(X), y).support_
    return scaler, SVC(C=C).fit(scaler.transform(X[kept]), y[kept])


# %% tags=["alt:q10"]
def shrink(X, y, C):
    scaler, full = make_pipeline(StandardScaler(), SVC(C=C)).fit(X, y)
    return scaler, SVC(C=C, gamma="auto").fit(full.support_vectors_, y[full.support_])


# %% [markdown]
# ### q11. The best model that fits
#
# The device stores every support vector with its one coefficient, the intercept, and the scaler's mean and standard deviation
# for each feature. Write `best_that_fits(X, y, settings, memory)`, where `settings` is a list of `(C, gamma)` pairs. For each, take a
# pipeline of `StandardScaler` and an RBF `SVC`; count its errors by cross-validation over `FOLDS`, and the numbers to store when it is fitted on
# all of `X`. Among those that store at most `memory` numbers, return the pair with the fewest errors, the earliest in a tie.
# Return `None` if none fits.


# %% tags=["answer:q11", "points:2"]
def best_that_fits(X, y, settings, memory):
    # BEGIN SOLUTION
    d, errors = X.shape[1], {}
    for C, gamma in settings:
        model = make_pipeline(StandardScaler(), SVC(C=C, gamma=gamma)).fit(X, y)
        if len(model[-1].support_) * (d + 1) + 1 + 2 * d <= memory:
            errors[C, gamma] = np.sum(cross_val_predict(model, X, y, cv=FOLDS) != y)
    return min(errors, key=errors.get, default=None)
    # END SOLUTION


# %% tags=["check:q11"]
@checks.question("q11")
def _(best_that_fits):
    settings = [(1, 0.01), (100, 0.01), (10, 0.001)]
    checks.expect(
        best_that_fits(nuclei, malignant, settings, 4000),
        (10, 0.001),
        "All three fit in 4,000 numbers. Did you scale, and count held-out errors?",
    )
    checks.expect(
        best_that_fits(nuclei, malignant, settings, 3100),
        (100, 0.01),
        "One model just misses 3,100 numbers. Count the coefficients and the scaler.",
    )
    nothing = best_that_fits(nuclei, malignant, settings, 1000)
    checks.require(nothing is None, "None of them fits in 1,000 numbers.")
    hint = "The second model needs exactly 1,673 numbers, the intercept among them."
    got = best_that_fits(nuclei, malignant, settings[1:2], 1673)
    checks.require(got is not None, hint)
    got = best_that_fits(nuclei, malignant, settings[1:2], 1672)
    checks.require(got is None, hint)
    got = best_that_fits(nuclei, malignant, [(10.01, 0.01), (10, 0.01)], 4000)
    checks.expect(got, (10.01, 0.01), "In a tie, keep the earlier setting.")


# %% tags=["hidden:q11"]
@checks.question("q11")
def _(best_that_fits):
    settings = [(10, 0.1), (1, 0.01), (10, 0.01)]
    got = best_that_fits(nuclei, malignant, settings, 7000)
    checks.expect(got, (10, 0.01), "Wrong on other settings.")
    X, y = nuclei[:, :8], malignant
    model = make_pipeline(StandardScaler(), SVC(C=3, gamma=0.1)).fit(X, y)
    needed = 9 * len(model[-1].support_) + 17
    checks.expect(best_that_fits(X, y, [(3, 0.1)], needed), (3, 0.1), "It just fits.")
    got = best_that_fits(X, y, [(3, 0.1)], needed - 1)
    checks.require(got is None, "It just fails to fit.")
    got = best_that_fits(X, y, [(3, 0.1), (3.001, 0.1)], 7000)
    checks.expect(got, (3, 0.1), "Wrong in a tie.")


# %% tags=["wrong:q11"]
# expect: held-out errors
def best_that_fits(X, y, settings, memory):
    d, errors = X.shape[1], {}
    for C, gamma in settings:
        model = make_pipeline(StandardScaler(), SVC(C=C, gamma=gamma)).fit(X, y)
        if len(model[-1].support_) * (d + 1) + 1 + 2 * d <= memory:
            errors[C, gamma] = np.sum(model.predict(X) != y)
    return min(errors, key=errors.get, default=None)


# %% tags=["wrong:q11"]
# expect: coefficients and the scaler
def best_that_fits(X, y, settings, memory):
    errors = {}
    for C, gamma in settings:
        model = make_pipeline(StandardScaler(), SVC(C=C, gamma=gamma)).fit(X, y)
        if model[-1].support_vectors_.size <= memory:
            errors[C, gamma] = np.sum(cross_val_predict(model, X, y, cv=FOLDS) != y)
    return min(errors, key=errors.get, default=None)


# %% tags=["wrong:q11"]
# expect: the intercept among
def best_that_fits(X, y, settings, memory):
    d, best, fewest = X.shape[1], None, len(y)
    for C, gamma in settings:
        model = make_pipeline(StandardScaler(), SVC(C=C, gamma=gamma)).fit(X, y)
        errors = np.sum(cross_val_predict(model, X, y, cv=FOLDS) != y)
        size = model[-1].n_support_.sum() * (d + 1) + 2 * d
        if size <= memory and errors < fewest:
            best, fewest = [C, gamma], errors
    return best


# %% tags=["wrong:q11"]
# expect: In a tie
def best_that_fits(X, y, settings, memory):
    d, best, fewest = X.shape[1], None, len(y)
    for C, gamma in settings:
        model = make_pipeline(StandardScaler(), SVC(C=C, gamma=gamma)).fit(X, y)
        errors = np.sum(cross_val_predict(model, X, y, cv=FOLDS) != y)
        size = model[-1].n_support_.sum() * (d + 1) + 2 * d + 1
        if size <= memory and errors <= fewest:
            best, fewest = [C, gamma], errors
    return best


# %% tags=["alt:q11"]
def best_that_fits(X, y, settings, memory):
    d, best, fewest = X.shape[1], None, len(y)
    for C, gamma in settings:
        model = make_pipeline(StandardScaler(), SVC(C=C, gamma=gamma)).fit(X, y)
        errors = np.sum(cross_val_predict(model, X, y, cv=FOLDS) != y)
        size = model[-1].n_support_.sum() * (d + 1) + 2 * d + 1
        if size <= memory and errors < fewest:
            best, fewest = [C, gamma], errors
    return best


# %% [markdown]
# ### q12. Ask a pathologist
#
# The device may decline to answer. Write `referrals(model, X, y, band)`, which gets a held-out score for every row from
# `cross_val_predict`, with `cv=FOLDS` and `method="decision_function"`. A row is referred to a pathologist if its score is strictly between
# `-band` and `band`; the device classifies the others by sign. Return the pair `(referred, errors)`: how many rows are referred,
# and how many of the others are wrong.


# %% tags=["answer:q12"]
def referrals(model, X, y, band):
    # BEGIN SOLUTION
    scores = cross_val_predict(model, X, y, cv=FOLDS, method="decision_function")
    referred = abs(scores) < band
    return referred.sum(), np.sum(~referred & (np.sign(scores) != y))
    # END SOLUTION


# %% tags=["check:q12"]
@checks.question("q12")
def _(referrals):
    model = make_pipeline(StandardScaler(), SVC(C=10, gamma=0.01))
    mistakes = {
        "The device does not know the true class, so it cannot use y f(x).": (32, 0),
        "A referred row is no longer the device's error.": (28, 12),
        "Those are the scores of rows that the model was fitted on.": (13, 4),
    }
    hint = "Refer rows near the boundary on either side, and count errors in the rest."
    checks.expect(referrals(model, nuclei, malignant, 0.5), (28, 4), hint, mistakes)


# %% tags=["hidden:q12"]
@checks.question("q12")
def _(referrals):
    model = make_pipeline(StandardScaler(), SVC(C=1, gamma=0.01))
    got = referrals(model, nuclei, malignant, 1)
    checks.expect(got, (117, 2), "Wrong for another model and band.")


# %% tags=["wrong:q12"]
# expect: cannot use y f(x)
def referrals(model, X, y, band):
    scores = cross_val_predict(model, X, y, cv=FOLDS, method="decision_function")
    referred = y * scores < band
    return referred.sum(), np.sum(~referred & (y * scores < 0))


# %% tags=["wrong:q12"]
# expect: no longer the device's error
def referrals(model, X, y, band):
    scores = cross_val_predict(model, X, y, cv=FOLDS, method="decision_function")
    return np.sum(abs(scores) < band), np.sum(y * scores < 0)


# %% tags=["alt:q12"]
def referrals(model, X, y, band):
    scores = cross_val_predict(model, X, y, cv=FOLDS, method="decision_function")
    return [int(np.sum(abs(scores) < band)), int(np.sum(y * scores <= -band))]


# %% [markdown]
# ### q13. Which model ships?
#
# The device holds 2,500 numbers, and the pathologist can review 15% of biopsies. Three finalists remain from a grid of nine.
# Errors and referrals are cross-validated counts out of 569, with the whole margin referred (`band=1`). Every error left after
# referral is a missed cancer.
#
# | model | $C$ | $\gamma$ | support vectors | errors, no referral | referred | errors left |
# | --- | --- | --- | --- | --- | --- | --- |
# | P | 10 | 0.001 | 99 | 14 | 106 | 1 |
# | Q | 10 | 0.01 | 64 | 12 | 72 | 2 |
# | R | 100 | 0.001 | 52 | 11 | 51 | 4 |
#
# Recommend one, in a few sentences. Say why the model with the fewest errors need not leave the fewest after referral, and how
# far you trust the last column.

# %% [markdown] tags=["written:q13", "points:3"]
# Model Q. P needs 99 × 31 + 61 = 3,130 numbers and refers 19% of biopsies, so it breaks both limits. Q needs 2,045 and refers
# 13%; R needs 1,673 and refers 9%. R's margin holds fewer rows, so it refers fewer and more of its
# errors fall outside the margin. Since those are missed cancers and the pathologist has the time, I prefer Q. But 2 against 4 is well
# within chance, the finalists were chosen on these same folds, and the table takes the pathologist to be always right. The miss
# rate should be measured on new biopsies before anyone relies on it.
#
# **Rubric.** 1 point for ruling out P by a limit and choosing Q, or R with a reason; 1 for linking an emptier margin to fewer
# referrals and more errors left; 1 for the small counts or the reuse of the folds, and the need for fresh data.

# %% [markdown]
# ### q14. What is inside the device?
#
# The maker's brochure says: "The device holds only a trained model, and no patient's data. Retrained on a hundred times as
# many biopsies, it will still fit." Judge each claim for an RBF SVM. Would a linear SVM change your answers?

# %% [markdown] tags=["written:q14", "points:3"]
# The first claim is false. Each support vector is one patient's 30 measurements, which the stored scaler turns back into their
# original units, and the sign of its coefficient is that patient's diagnosis. The second is very unlikely: where classes overlap,
# a steady share of rows violate the margin and each of them is kept, so the model grows roughly in step with the table. A linear SVM can
# add its support vectors up into 30 weights and an intercept, whatever the number of rows. Exported like that it holds no row as
# such, though a fitted `SVC` object still does, and weights are no formal guarantee of privacy.
#
# **Rubric.** 1 point for support vectors being real rows; 1 for their growth with overlap; 1 for a linear model collapsing to
# $w$ and $b$.
