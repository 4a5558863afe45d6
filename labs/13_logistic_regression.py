# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
# ---

# %% [markdown] given=["50,000"]
# # 13. Logistic regression
#
# A charity is posting an appeal. Each letter costs \$6. People who earn over \$50,000 a year give \$40 on average, and
# the others give nothing. The charity cannot see incomes, but it knows each person's age, schooling, work and marital
# status. Next on its list is someone who is probably *not* a high earner. **How unlikely must a gift be before the
# letter is not worth sending, and who is passed over as a result?**
#
# The charity and its prices are invented; the people are real, from a US census survey of 1994. A yes or a no will not
# answer the question. It takes a probability good enough to multiply by money, and **logistic regression** is the
# usual first way to get one.
#
# **You will learn to**
#
# - move between probability, odds and log-odds, and say what a weight means;
# - write the log-loss and minimise it by gradient descent;
# - check whether probabilities come true, and derive a threshold from costs;
# - compare error rates between groups, and say what the comparison cannot settle;
# - restrain the weights with a penalty, and handle more than two classes.
#
# **Needs** [lab 06](06_attribute_transformation.ipynb) and [lab 12](12_classification.ipynb). **Takes** about two hours.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import labutils
from labutils import plots

plots.use_style()
SEED = 0
LETTER, GIFT = 6, 40  # dollars

# %%
from sklearn.model_selection import train_test_split

census = labutils.load("adult")
census["high"] = (census["income"] == ">50K").astype(int)
train, test = train_test_split(census, stratify=census["high"], random_state=SEED)
target_train, target_test = train["high"].to_numpy(), test["high"].to_numpy()
print(f"{len(train):,} training rows, {len(test):,} test rows")
print(f"share of high earners: {target_train.mean():.3f}")

# %% [markdown] given=["0.2", "0.8", "0.25"]
# ## A scale on which a straight line will do
#
# Begin with one feature: education, ranked from 1 (preschool) to 16 (a doctorate). We would like each level to add a
# fixed amount to something. That something cannot be the probability $p$ of a high income, which has a floor at 0 and
# a ceiling at 1.
#
# The **odds**, $p/(1-p)$, remove the ceiling. A probability of 0.2 is odds of 0.25, or one to four; 0.8 is odds of 4.
# Their natural logarithm, the **log-odds** or **logit**, removes the floor as well, and here a line has all the room it
# needs. Logistic regression says that the log-odds $z$ of a row $x$ are a weighted sum of its $d$ features, with
# weights $w$ and an intercept $b$:
#
# $$
# z = \ln \frac{p}{1-p} = b + w_1 x_1 + \dots + w_d x_d
# $$
#
# Solving for $p$ gives the way back, a function called the **sigmoid**:
#
# $$
# p = \operatorname{sigmoid}(z) = \frac{1}{1 + e^{-z}}
# $$


# %%
def logit(p):
    return np.log(p / (1 - p))


def sigmoid(z):
    return np.exp(-np.logaddexp(0, -z))  # logaddexp(0, -z) is ln(1 + e^-z), safely


# %% [markdown]
# We borrow the library's fit for a first look, and then earn it. `C=np.inf` turns off a penalty that comes later.

# %%
from sklearn.linear_model import LogisticRegression

EXACT = {"solver": "newton-cholesky", "tol": 1e-8}  # the same digits on any computer
level = train["education_num"].to_numpy(float)
simple = LogisticRegression(C=np.inf, **EXACT).fit(level[:, None], target_train)
b, w = simple.intercept_[0], simple.coef_[0, 0]
print(f"b = {b:.2f}, w = {w:.3f}, e^w = {np.exp(w):.2f}")
print(f"level 13: z = {b + 13 * w:.2f}, p = {sigmoid(b + 13 * w):.2f}")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "One model on two scales. The grey rules mark the same probabilities in both panels: evenly spaced in log-odds, they crowd together near 0 and 1, and that bends the line into an S. Larger dots stand for more people."}, "image": {"alt": "On the left, the log-odds of a high income rise roughly along a straight line with education. On the right the same line is an S-shaped curve of probability, which flattens towards 0 and 1."}}
levels = train.groupby("education_num")["high"].agg(["size", "mean"])
seen = levels[levels["mean"] > 0]  # a share of 0 has no log-odds
span = np.linspace(0, 25, 200)
fig, (left, right) = plt.subplots(1, 2, figsize=(6.8, 3.6))
for ax, scale in [(left, lambda z: z), (right, sigmoid)]:
    for z in range(-4, 5):
        ax.axhline(scale(z), color=plots.GREY, linewidth=0.5)
    ax.plot(span, scale(b + w * span), ":", color=plots.RED)
    real = span[(span >= 1) & (span <= 16)]
    ax.plot(real, scale(b + w * real), color=plots.RED)
    ax.scatter(seen.index, scale(logit(seen["mean"])), 8 + seen["size"] / 100, zorder=3)
    ax.set(xticks=[1, 6, 11, 16])
fig.supxlabel("level of education (dotted: beyond the data)", fontsize="medium")
left.set(ylabel="log-odds of a high income, z")
right.set(ylabel="probability, p")
plt.show()

# %% [markdown]
# For a bachelor's degree, level 13, the line gives $z = -0.30$, and so $p = 1/(1 + e^{0.30}) = 0.43$. Adding $w$ to the
# log-odds multiplies the odds by $e^w$, the **odds ratio**: each level multiplies them by 1.44. That barely moves the
# probability at the foot of the S, and moves it most at $p = 0.5$. The dots do not follow the line exactly (levels 4
# to 8 are nearly flat), so straightness is an assumption that we shall have to check.
#
# ## Counting errors gives terraces; surprise gives a bowl
#
# Which line is best? Counting wrong answers would treat a hesitant error like a confident one. Instead, charge the
# model for its surprise: minus the logarithm of the probability that it gave to what happened. The mean charge over $n$
# rows is the **log-loss**, also called cross-entropy:
#
# $$
# L = -\frac{1}{n} \sum_{i=1}^{n} \big[\, y_i \ln p_i + (1 - y_i) \ln (1 - p_i) \,\big]
# $$
#
# Since $y_i$ is 1 or 0, only one term counts for each row. Minimising $L$ makes the observed targets as probable as the
# model can, which statisticians call **maximum likelihood**.


# %%
def log_loss(y, p):
    return -np.mean(np.log(np.where(y == 1, p, 1 - p)))


for said in (0.9, 0.5, 0.1, 0.001):
    print(f"a high earner who was given {said}: loss {log_loss(1, said):.2f}")

# %% [markdown]
# A shrug costs 0.69, and being sure and wrong costs without limit. With one feature a model is just two numbers, so we
# can map every model at once. We standardise education and put a column of ones beside it, to make a table $X$. The
# intercept is then one more weight, and $\theta = (b, w)$ gives all the log-odds as $X\theta$.

# %%
standard = (level - level.mean()) / level.std()
design = np.column_stack([np.ones(len(level)), standard])

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Every point is a model, and darker is better. The error rate is flat between the white lines, where a whole level of education changes sides. The log-loss slopes towards one lowest point from every side."}, "image": {"alt": "The map of error rate is a fan of flat wedges with sudden steps between them. The map of log-loss is a set of smooth nested ovals around a single minimum."}}
intercepts, weights = np.meshgrid(
    np.linspace(-4, 2.5, 220), np.linspace(-2.5, 3.5, 220)
)
# People at one level get one prediction, so sixteen weighted terms do for all rows.
log_odds = intercepts[..., None] + weights[..., None] * np.unique(standard)
share, size = levels["mean"].to_numpy(), levels["size"].to_numpy() / len(train)
errors = np.where(log_odds > 0, 1 - share, share) @ size
losses = (np.logaddexp(0, log_odds) - share * log_odds) @ size
rings = losses.min() + np.linspace(0.07, 1.5, 12) ** 2
fig, (left, right) = plt.subplots(1, 2, figsize=(6.8, 4), sharey=True)
for ax, surface, name in [(left, errors, "error rate"), (right, losses, "log-loss")]:
    mesh = ax.pcolormesh(intercepts, weights, surface)
    fig.colorbar(mesh, location="top", label=name)
    ax.set(xlabel="intercept, b")
right.contour(intercepts, weights, losses, rings, colors="white", linewidths=0.6)
for value in np.unique(standard):  # where one level changes its predicted class
    left.axline((0, 0), (-value, 1), color="white", linewidth=0.4)
left.set(xlim=(-4, 2.5), ylim=(-2.5, 3.5))
left.set(ylabel="weight, w (per sd of education)")
plt.show()

# %% [markdown]
# Stand on one of the terraces in a fog, and the ground tells you nothing: a small move changes nobody's predicted class.
# On the right you need only feel for the slope. The log-loss of this model is **convex**, a bowl with no false bottoms,
# however many features there are.
#
# ## Walking downhill
#
# The **gradient** $\nabla L$ lists the slope of the loss along each parameter. It takes one use of the chain rule. In
# terms of $z$, a row's loss is $\ln(1 + e^z) - yz$, whose slope is $p - y$. And $z$ changes with a weight at the rate of
# that weight's feature. So each row contributes its error times its features:
#
# $$
# \nabla L(\theta) = \frac{1}{n} \sum_{i=1}^{n} (p_i - y_i)\, x_i = \frac{1}{n} X^\top (p - y)
# $$


# %%
def log_loss_gradient(theta, X, y):
    return X.T @ (sigmoid(X @ theta) - y) / len(y)


def slope(theta):
    return log_loss_gradient(theta, design, target_train)


def height(theta):
    return log_loss(target_train, sigmoid(design @ theta))


# %% [markdown] given=["0.261"]
# By hand: at $\theta = (0, 0)$ everyone gets $p = 0.5$, so the slope along $b$ is $0.5 - 0.239 = 0.261$. The model is too
# hopeful, and $b$ should fall. A wrong gradient seldom raises an error, so make a **gradient check** a habit: nudge each
# parameter both ways, and see whether the loss changes as the formula says.

# %%
for theta in (np.zeros(2), np.array([2.0, -2.0])):
    measured = [
        (height(theta + h) - height(theta - h)) / 2e-5 for h in 1e-5 * np.eye(2)
    ]
    assert np.allclose(slope(theta), measured)
    print("formula", slope(theta).round(3), "nudging", np.round(measured, 3))

# %% [markdown]
# The gradient points uphill. **Gradient descent** steps the other way, again and again, with a learning rate $\eta$:
#
# $$
# \theta \leftarrow \theta - \eta \, \nabla L(\theta)
# $$
#
# The loop knows nothing about incomes or sigmoids. Give it another gradient and it trains a support vector machine
# ([lab 18](18_support_vector_machines.ipynb)) or a neural network ([lab 19](19_neural_networks.ipynb)). We start it from a model that has everything backwards.


# %%
def gradient_descent(gradient, start, rate, steps):
    """Return every point visited, one to a row, from `start` to the last."""
    path = [np.asarray(start, dtype=float)]
    for _ in range(steps):
        path.append(path[-1] - rate * gradient(path[-1]))
    return np.array(path)


# %%
path = gradient_descent(slope, [2, -2], rate=2, steps=100)
library = LogisticRegression(C=np.inf, **EXACT).fit(standard[:, None], target_train)
assert np.allclose(path[-1], [library.intercept_[0], library.coef_[0, 0]])
print("b and w:", path[-1].round(3))
print(f"log-loss: {height(path[0]):.3f} at first, {height(path[-1]):.3f} at last")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Each marked point on the left is the curve of the same colour on the right. As the point slides down the bowl, the curve swings round to meet the data."}, "image": {"alt": "A path crosses the contours of the loss in long steps and then ever shorter ones. The matching curve starts by falling with education, flattens, and ends by rising through the observed shares."}}
fig, (left, right) = plt.subplots(1, 2, figsize=(6.8, 3.8))
left.contour(intercepts, weights, losses, rings, colors=plots.GREY, linewidths=0.6)
left.plot(*path.T, ".-", color="black", linewidth=0.8)
right.scatter(levels.index, share, 8 + levels["size"] / 100, plots.GREY)
stops = [(0, plots.PINK), (2, plots.ORANGE), (4, plots.GREEN), (100, plots.RED)]
for (step, colour), marker in zip(stops, "s^Do", strict=True):
    left.plot(*path[step], marker, color=colour, markersize=8, label=f"step {step}")
    curve = sigmoid(path[step, 0] + path[step, 1] * (real - level.mean()) / level.std())
    right.plot(real, curve, color=colour, marker=marker, markevery=[0, -1])
left.set(xlabel="intercept, b", ylabel="weight, w")
right.set(xlabel="level of education", ylabel="probability", xticks=[1, 6, 11, 16])
fig.legend(loc="outside upper center", ncols=4)
plt.show()

# %% [markdown]
# We have arrived at the library's answer. (It is the same curve as before, with $w$ now counted per standard deviation.)
# The steps shorten by themselves, because the ground levels out. At the bottom the slope along $b$ is zero, which says
# that the mean prediction equals the share of high earners.
#
# Arriving is not guaranteed. Here are three learning rates, and a fourth run on education as it came, unstandardised.

# %%
raw = np.column_stack([np.ones(len(level)), level])
runs = {"η = 0.1": (design, 0.1), "η = 2": (design, 2), "η = 14": (design, 14)}
runs["η = 0.1, unscaled"] = (raw, 0.1)
history = pd.DataFrame()
for name, (table, rate) in runs.items():
    visited = gradient_descent(
        lambda theta, X=table: log_loss_gradient(theta, X, target_train),
        [0, 0],
        rate,
        30,
    )
    history[name] = [log_loss(target_train, sigmoid(table @ at)) for at in visited]
assert history.iloc[-1].idxmin() == "η = 2"
assert (history.diff().max() > 0.01).tolist() == [False, False, True, True]

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Plot the loss whenever you run gradient descent. A slow slide asks for longer steps; a loss that goes up asks for shorter ones, or for scaling."}, "image": {"alt": "With a rate of 2 the loss reaches its floor in a few steps. With 0.1 it falls slowly. With 14, and with 0.1 on the unscaled feature, it jumps up and down and never settles."}}
fig, ax = plt.subplots(figsize=(6.4, 3.5))
history.plot(ax=ax, style=["--", "-", ".-", ":"], legend=False)
ax.set(xlabel="step", ylabel="training log-loss")
fig.legend(loc="outside upper center", ncols=4, columnspacing=1)
plt.show()

# %% [markdown]
# A long step crosses the bowl and lands up the far side. Without scaling, even the timid rate does that: the bowl
# becomes a narrow trench, and a step short enough for its steep walls crawls along its floor.
#
# Each step costs about $nd$ multiplications. Stochastic gradient descent ([lab 12](12_classification.ipynb)) estimates the slope from a few rows,
# for cheaper and noisier steps. Our library solver uses the bowl's curvature too, at about $nd^2$ a step, and needs
# only a handful. With thousands of features, prefer the default solver.
#
# ## Do the probabilities come true?
#
# The charity knows more than education. Occupation and marital status become one 0/1 column for each category (one-hot
# encoding, [lab 05](05_cleaning_and_encoding.ipynb)). An unknown occupation is the text `?` in this table, and we let it be a category: the charity will
# have such people on its list too. Sex and race are left out. The argument `age_degree` will be needed in a moment.

# %%
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, PolynomialFeatures, StandardScaler


def income_model(age_degree, **settings):
    powers = PolynomialFeatures(age_degree, include_bias=False)
    prepare = make_column_transformer(
        (StandardScaler(), ["education_num", "hours_per_week"]),
        (make_pipeline(StandardScaler(), powers), ["age"]),
        (OneHotEncoder(sparse_output=False), ["occupation", "marital_status"]),
    )
    return make_pipeline(prepare, LogisticRegression(**EXACT, **settings))


# %%
from sklearn.model_selection import StratifiedKFold, cross_val_predict

FOLDS = StratifiedKFold(5, shuffle=True, random_state=SEED)


def held_out(model, X, y):
    """Return each row's probability, from a model that was fitted without it."""
    return cross_val_predict(model, X, y, cv=FOLDS, method="predict_proba")[:, 1]


first = held_out(income_model(1), train, target_train)

# %% [markdown]
# One person cannot prove a probability wrong, but a crowd can. Gather people who were all given about the same number,
# and count.

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Three crowds of 100 people, each drawn at random from those given about the same probability. Filled dots are the high earners. A crowd this small misses its number by a few through chance alone."}, "image": {"alt": "Three grids of a hundred dots. The share that is filled grows from grid to grid, roughly matching the probabilities of 0.15, 0.5 and 0.8."}}
rng = np.random.default_rng(SEED)
fig, axes = plt.subplots(1, 3, figsize=(6.4, 2.7))
for ax, said in zip(axes, (0.15, 0.5, 0.8), strict=True):
    crowd = rng.choice(target_train[abs(first - said) < 0.02], 100, replace=False)
    faces = np.where(np.sort(crowd)[::-1], plots.ORANGE, "white")
    ax.scatter(*np.divmod(np.arange(100), 10)[::-1], 90, faces, edgecolors=plots.GREY)
    ax.set(title=f"model said {said}\n{crowd.sum()} high earners", aspect="equal")
    ax.margins(0.07)
    ax.set_axis_off()
plt.show()

# %% [markdown]
# A model whose crowds match their numbers is **calibrated**. A **reliability diagram** does this count for everyone: it
# sorts the rows into bins by probability, and plots each bin's observed share against its mean prediction.


# %%
from sklearn.calibration import calibration_curve


def reliability(y, p, groups):
    """Return each group's size, mean prediction and observed share of positives."""
    rows = pd.DataFrame({"y": y, "p": p}).groupby(np.asarray(groups))
    return rows.agg(rows=("y", "size"), predicted=("p", "mean"), observed=("y", "mean"))


def bin_of(p, bins=10):
    return np.digitize(p, np.linspace(0, 1, bins + 1)[1:-1], right=True)


ours = reliability(target_train, first, bin_of(first))
theirs = calibration_curve(target_train, first, n_bins=10)
assert np.allclose([ours["observed"], ours["predicted"]], theirs)

# %% [markdown]
# Two rivals join the comparison. One also gets the square of age. The other adds `class_weight="balanced"`, a popular
# treatment for a rare class, which makes the high earners count as much in the loss as everyone else together. The
# baseline gives everyone the overall share.

# %%
from sklearn import metrics
from sklearn.dummy import DummyClassifier

chances = {
    "baseline": held_out(DummyClassifier(), train, target_train),
    "straight age": first,
    "curved age": held_out(income_model(2), train, target_train),
    "balanced": held_out(income_model(2, class_weight="balanced"), train, target_train),
}
assert np.isclose(log_loss(target_train, first), metrics.log_loss(target_train, first))

# %%
folds = [rows for _, rows in FOLDS.split(train, target_train)]
fold_loss, fold_auc = (
    pd.DataFrame(
        {
            name: [score(target_train[i], p[i]) for i in folds]
            for name, p in chances.items()
        }
    )
    for score in (log_loss, metrics.roc_auc_score)
)
assert (fold_loss.idxmin(axis=1) == "curved age").all()
assert abs(fold_auc["balanced"] - fold_auc["curved age"]).max() < 0.002
scores = {"log-loss": fold_loss, "AUC": fold_auc}
pd.concat({k: v.agg(["mean", "std"]).T for k, v in scores.items()}, axis=1).round(3)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Left: calibrated models follow the diagonal, and the balanced one promises far too much. Right: a model can pass that test and still be wrong about a kind of person."}, "image": {"alt": "Both unweighted models lie close to the diagonal of the reliability diagram, while the balanced model sags well below it. By age, the observed share peaks near fifty and then falls; the curved model follows it, but the straight one stays too high for older people."}}
fig, (left, right) = plt.subplots(1, 2, figsize=(6.8, 3.8))
left.plot([0, 1], [0, 1], ":", color=plots.GREY)
bands = train["age"].clip(20, 70) // 5 * 5 + 2
by_age = {name: reliability(target_train, p, bands) for name, p in chances.items()}
for name, look in [("straight age", "s--"), ("curved age", ".-"), ("balanced", "^-")]:
    bins = reliability(target_train, chances[name], bin_of(chances[name]))
    left.plot(bins["predicted"], bins["observed"], look, markersize=5, label=name)
    if name != "balanced":
        right.plot(by_age[name]["predicted"], look, markersize=5)
right.plot(by_age["baseline"]["observed"], "kx", label="observed")
left.set(xlabel="mean predicted probability", ylabel="share of high earners")
right.set(xlabel="age (years; end bands are open)", ylabel="share of high earners")
fig.legend(loc="outside upper center", ncols=4, columnspacing=1)
plt.show()

# %%
p = chances["curved age"]
old = train["age"].to_numpy() > 65
observed, straight, curved = (values[old].mean() for values in (target_train, first, p))
assert straight - observed > 0.05 > abs(curved - observed)
assert chances["balanced"].mean() > target_train.mean() + 0.1
print(f"over 65: observed {observed:.2f}, straight {straight:.2f}, curved {curved:.2f}")

# %% [markdown]
# The balanced model ranks people as well as the curved one, with the same AUC of 0.886, but it has been taught that
# half the world earns a lot, and its probabilities are inflated to match. The AUC cannot see this; the log-loss can.
#
# The straight model's fault is quieter. High incomes peak in middle age, and one weight can only push one way. (Its
# curve bends only because the other features change with age.) So it gives the over-65s 0.28 where the truth is 0.19.
# Errors at different ages cancel within a bin, and the reliability diagram looks healthy. The square of age mends most
# of this, and lowers the loss in every fold.
#
# Logistic regression is straight in the columns that you give it, and you may give it curves. We keep the curved model.
#
# ## The threshold comes from the prices
#
# `predict` says yes when $p$ is above 0.5. The obvious plan, and the mistake, is to write to those people.


# %%
def profits(y, send):
    """Return the dollars gained or lost on each person."""
    return send * (GIFT * y - LETTER)


print(f"accuracy {np.mean((p > 0.5) == target_train):.1%}")
print(f"above 0.5: ${profits(target_train, p > 0.5).mean():.2f} a person on the list")
print(f"everyone:  ${profits(target_train, True).mean():.2f}")

# %% [markdown] given=["34"]
# The accuracy is respectable, yet the plan earns little more than writing to everyone with no model at all. The trouble
# is that 0.5 treats the two errors alike. A wasted letter, a false positive, costs $c_{FP} = 6$ dollars. A missed high
# earner costs the gift less the letter, $c_{FN} = 34$. For a person with probability $p$, sending risks the first and
# holding back risks the second. Send when its expected cost is the smaller:
#
# $$
# (1 - p)\, c_{FP} < p\, c_{FN} \quad\Longleftrightarrow\quad p > \frac{c_{FP}}{c_{FP} + c_{FN}}
# $$
#
# Here that is $6/40 = 0.15$. No data went into it, and how rare the class is does not appear, since $p$ already allows
# for that. The cautious threshold of 0.1 in [lab 12](12_classification.ipynb) amounted to saying that one missed cancer is as bad as nine false alarms.


# %%
def cost_threshold(false_alarm, miss):
    if min(false_alarm, miss) <= 0:
        raise ValueError("Give each kind of error a cost above zero.")
    return false_alarm / (false_alarm + miss)


threshold = cost_threshold(LETTER, GIFT - LETTER)

# %%
cuts = np.linspace(0, 1, 101)
earned = pd.DataFrame(
    {
        name: [profits(target_train, chances[name] > cut).mean() for cut in cuts]
        for name in ("curved age", "balanced")
    },
    index=cuts,
)
assert abs(earned["curved age"].idxmax() - threshold) < 0.04
assert earned["balanced"].idxmax() > 2 * threshold
pd.DataFrame({"best threshold": earned.idxmax(), "dollars": earned.max()}).round(2)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Trying every threshold on the held-out probabilities. The calibrated model peaks about where the prices said it would. The balanced model earns as much, but at a threshold that has to be searched for."}, "image": {"alt": "Profit for the curved model rises to a peak near a threshold of 0.15 and has lost about a third by 0.5. The balanced model reaches the same height much further right."}}
fig, ax = plt.subplots(figsize=(6.4, 3.6))
earned.plot(ax=ax, style=["-", "--"], color=[plots.ORANGE, plots.GREEN])
for cut, words in [(threshold, " from the prices"), (0.5, " predict")]:
    ax.axvline(cut, color=plots.GREY, linestyle=":")
    ax.text(cut, 0.2, words)
ax.set(xlabel="threshold", ylabel="profit (dollars a person)", ylim=(0, 6.5))
plt.show()

# %% [markdown]
# This is what calibration buys. If postage goes up tomorrow, one division gives the new rule, with nothing refitted.
# (Balancing the classes was a roundabout way to lower the threshold, by an amount that ignores the prices.)
# The model and the threshold are now settled, so we open the test set.

# %%
model = income_model(2).fit(train, target_train)
p_test = model.predict_proba(test)[:, 1]
plans = {"everyone": p_test >= 0, "above 0.5": p_test > 0.5}
plans["above 0.15"] = p_test > threshold
gains = pd.DataFrame({name: profits(target_test, send) for name, send in plans.items()})
report = pd.DataFrame({"dollars a person": gains.mean(), "± (95%)": 1.96 * gains.sem()})
report["share written to"] = pd.DataFrame(plans).mean()
report["accuracy"] = [np.mean(send == target_test) for send in plans.values()]
assert report["accuracy"].idxmax() == "above 0.5"
assert gains["above 0.15"].mean() > 1.3 * gains["above 0.5"].mean()
report.round(2)

# %% [markdown]
# Here is the charity's answer: **write to anyone whose chance is above 0.15**. That earns \$5.98 for each person on the
# list, where the default threshold earns \$4.22. The same model, used better, is *less* accurate, 0.73 against 0.83,
# because it knowingly wastes many cheap letters to avoid a few dear misses. The intervals cover the luck of the test set
# only. They take our prices on trust, including that every kind of high earner gives the same on average.
#
# ## Who is passed over?
#
# The model was never told anyone's sex or race. That does not make its errors fall evenly. We go back to the held-out
# probabilities of the training rows, which are more numerous, and split them by the survey's own categories. The **miss
# rate** is the share of high earners who get no letter, one minus the recall. It comes with a 95% interval.

# %%
from scipy.stats import binomtest


def audit(rows):
    high, sent = rows["high"] == 1, rows["sent"]
    missed = binomtest(int(np.sum(high & ~sent)), int(high.sum()))
    return {
        "high earners": missed.n,
        "their share": high.mean(),
        "mean p": rows["p"].mean(),
        "miss rate": missed.statistic,
        "interval": "{:.2f} to {:.2f}".format(*missed.proportion_ci()),
        "false positive rate": sent[~high].mean(),
        "precision": high[sent].mean(),
    }


# %%
people = train.assign(p=p, sent=p > threshold)
groups = [*people.groupby("sex"), *people.groupby("race")]
rates = pd.DataFrame([audit(rows) for _, rows in groups], [name for name, _ in groups])
assert rates.loc["Female", "miss rate"] > 2 * rates.loc["Male", "miss rate"]
assert rates["false positive rate"].idxmax() == "Male"
rates.round(2)

# %% [markdown]
# A high-earning woman is passed over 18% of the time, and a high-earning man 7%, with intervals far apart. The other
# error runs the other way: 41% of the men who are not high earners get a letter, against 16% of such women.
#
# By race the evidence is thinner. Black high earners are missed somewhat more often than White ones, 12% against 9%.
# Their intervals touch, but that is no reason to dismiss the gap: a difference needs a standard error of its own, which
# you work out in the worksheet. The two smallest groups hold about 40 high earners each, too few to show either a gap
# or its absence, and that is itself a finding to report. These categories are coarse, and a table of single groups can
# also hide what happens where they cross, to Black women for instance.
#
# How does a model that is blind to sex treat the sexes so differently? First, it is not very blind. Its features are
# **proxies**, stand-ins from which sex can largely be guessed:

# %%
male = (train["sex"] == "Male").to_numpy()
guessable = metrics.roc_auc_score(male, held_out(income_model(2), train, male))
married = (train["marital_status"] == "Married-civ-spouse").groupby(male).mean()
assert guessable > 0.8
print(f"AUC for guessing sex from the same features: {guessable:.2f}")
print(f"married, civilian spouse: women {married[False]:.0%}, men {married[True]:.0%}")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Left: a probability means roughly the same for women as for men (bars are 95% intervals). Right: among high earners, more of the women have low probabilities. Each curve's height at the threshold is that group's miss rate."}, "image": {"alt": "Reliability curves for women and men both run near the diagonal. The cumulative share of high earners below a threshold climbs faster for women at low thresholds, and is more than twice that of men at 0.15."}}
fig, (left, right) = plt.subplots(1, 2, figsize=(6.8, 3.6))
left.plot([0, 1], [0, 1], ":", color=plots.GREY)
looks = [("o", "-"), ("s", "--")]
for (sex, rows), (marker, line) in zip(people.groupby("sex"), looks, strict=True):
    bins = reliability(rows["high"], rows["p"], bin_of(rows["p"], 5))
    margin = 1.96 * np.sqrt(bins["observed"] * (1 - bins["observed"]) / bins["rows"])
    left.errorbar(bins["predicted"], bins["observed"], margin, fmt=marker + line, ms=4)
    right.ecdf(rows.loc[rows["high"] == 1, "p"], linestyle=line, label=sex)
right.axvline(threshold, color=plots.GREY, linestyle=":")
left.set(xlabel="mean predicted probability", ylabel="share of high earners")
right.set(xlabel="threshold", ylabel="miss rate")
right.legend(loc="lower right")
plt.show()

# %% [markdown]
# Second, the gap needs no gross error in the probabilities. They are roughly calibrated for both sexes (those near 0.5
# are somewhat low for women). But high incomes are much rarer among these women, 11% against 30%, and more of those who
# have one resemble, in our five features, people who do not. We could give women a lower threshold, chosen so that the
# miss rates agree:

# %%
women = people[~male]
lower = women.loc[women["high"] == 1, "p"].quantile(rates.loc["Male", "miss rate"])
evened = audit(women.assign(sent=women["p"] > lower))
assert evened["precision"] < rates.loc["Female", "precision"] - 0.05
print(f"threshold for women {lower:.2f}: miss rate {evened['miss rate']:.2f}")
print(f"precision {evened['precision']:.2f}")

# %% [markdown]
# One gap closes and another widens: precision for women falls from 0.39 to 0.28, against 0.49 for men. And two people
# with the same probability are now treated differently by sex, which in many settings is unlawful. No model that makes
# both kinds of error escapes the choice. A group's share of positives, miss rate and false positive rate together fix
# its precision, by Bayes' rule. If the shares differ, no rule that finds some positives and raises some false alarms
# can give two groups the same miss rate, false positive rate and precision.
#
# Which gap matters depends on what the decision does to people. Few mind missing an appeal. Were the letter an offer of
# credit, the same table would show qualified women being refused more than twice as often, and the lender's prices would
# leave their loss out entirely. Nor is the target neutral. It records who was paid what in 1994, with whatever
# discrimination went into that, and says nothing of merit. The table is not a portrait of the population either: we
# ignored its sampling weights, and it lists far more married men than married women. An audit shows where errors fall.
# It cannot certify that a rule is fair.
#
# ## When the bowl has no bottom
#
# Small tables bring a different trouble. Flipper length and bill depth part Gentoo penguins from the other two species
# without a single error, which sounds like good news for gradient descent.

# %%
BILL = ["bill_length_mm", "bill_depth_mm"]
penguins = labutils.load("penguins").dropna(subset=BILL)
birds, birds_test = train_test_split(
    penguins, stratify=penguins["species"], random_state=SEED
)
body = birds[["flipper_length_mm", "bill_depth_mm"]].to_numpy()
scaler = StandardScaler().fit(body)
bodies = np.column_stack([np.ones(len(body)), scaler.transform(body)])
gentoo = (birds["species"] == "Gentoo").to_numpy(int)

# %%
walk = gradient_descent(
    lambda theta: log_loss_gradient(theta, bodies, gentoo), np.zeros(3), 2, 10_000
)
lengths = np.linalg.norm(walk[:, 1:], axis=1)
assert np.all(np.diff(lengths) > 0) and np.all((bodies @ walk[-1] > 0) == gentoo)
for step in (10, 100, 1000, 10_000):
    print(f"step {step:>6,}: length of w {lengths[step]:.1f}")

# %% [markdown]
# The weights never stop growing. Once a line separates the classes, doubling $b$ and $w$ keeps the line where it is and
# makes every prediction surer, so the loss can always fall further. The cure is **regularisation**: charge for large
# weights, though not for the intercept.
#
# $$
# L_C = L + \frac{1}{2Cn} \sum_{j=1}^{d} w_j^2
# $$
#
# This is [lab 11](11_multiple_linear_regression.ipynb)'s ridge penalty, also called **L2**. A *small* $C$ is a *strong* penalty, and features must be scaled
# for it to treat them alike. scikit-learn applies it by default with $C = 1$; since it is divided by $n$, it was slight
# on the census. In the gradient it is one more term, a pull towards zero.


# %%
def penalised_gradient(theta, X, y, C):
    pull = np.r_[0, theta[1:]] / (C * len(y))
    return log_loss_gradient(theta, X, y) + pull


settled = gradient_descent(
    lambda theta: penalised_gradient(theta, bodies, gentoo, 1), np.zeros(3), 2, 2000
)[-1]
default = LogisticRegression(**EXACT).fit(bodies[:, 1:], gentoo)
assert np.allclose(settled, np.r_[default.intercept_, default.coef_[0]], atol=1e-4)
print(f"with C = 1 the length of w settles at {np.linalg.norm(settled[1:]):.1f}")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "With two features the sigmoid is a ramp, seen here from above. The solid line is p = 0.5 and the dashed ones 0.1 and 0.9. C hardly moves the boundary; it sets how steep the ramp is."}, "image": {"alt": "Three panels show nearly the same straight boundary between Gentoo and other penguins. The band of uncertain predictions covers most birds under a strong penalty and shrinks to a sliver under a weak one."}}
across, up = np.meshgrid(np.linspace(168, 235, 120), np.linspace(12.5, 22, 120))
plane = scaler.transform(np.column_stack([across.ravel(), up.ravel()]))
fig, axes = plt.subplots(1, 3, figsize=(6.8, 3), sharey=True)
for ax, strength in zip(axes, (0.02, 1, 10_000), strict=True):
    fitted = LogisticRegression(C=strength, **EXACT).fit(bodies[:, 1:], gentoo)
    ramp = fitted.predict_proba(plane)[:, 1].reshape(across.shape)
    ax.pcolormesh(across, up, ramp, cmap="Greens", vmin=0, vmax=2.5)
    dashes = ["--", "-", "--"]
    ax.contour(
        across, up, ramp, [0.1, 0.5, 0.9], colors="k", linestyles=dashes, linewidths=0.9
    )
    plots.scatter_classes(ax, body, birds["species"], legend=False, s=9)
    ax.set(title=f"C = {strength:,}")
axes[0].set(ylabel="bill depth (mm)")
axes[1].set(xlabel="flipper length (mm)")
fig.legend(
    *ax.get_legend_handles_labels(), loc="outside upper center", ncols=3, markerscale=2
)
plt.show()

# %% [markdown]
# Accuracy can hardly tell these three apart, though the first doubts most of the birds and the last would stake anything
# on a penguin just over the line. So choose $C$ by cross-validated log-loss.
#
# ## Three species share one unit of probability
#
# With $k$ classes, each gets its own weights and its own sum $z_c$. The **softmax** makes the sums positive and scales
# them to add up to 1:
#
# $$
# p_c = \frac{e^{z_c}}{e^{z_1} + \dots + e^{z_k}}
# $$
#
# For two classes this is the sigmoid of $z_1 - z_2$. The loss is still the surprise at the true class, and the gradient
# is still errors times features. `LogisticRegression` does all this when it meets a third class. We use the two
# measurements of the bill, on which the species overlap.

# %%
from sklearn.model_selection import GridSearchCV

search = GridSearchCV(
    make_pipeline(StandardScaler(), LogisticRegression(**EXACT)),
    {"logisticregression__C": [0.01, 0.1, 1, 10, 100, 1000]},
    scoring="neg_log_loss",
    cv=FOLDS,
).fit(birds[BILL], birds["species"])
tried = pd.DataFrame(search.cv_results_).set_index("param_logisticregression__C")
tuning = {"log-loss": -tried["mean_test_score"], "sd": tried["std_test_score"]}
pd.DataFrame(tuning).rename_axis("C").round(2)


# %%
def softmax(z):
    powers = np.exp(z - z.max(axis=1, keepdims=True))  # same ratios, no overflow
    return powers / powers.sum(axis=1, keepdims=True)


scale, species_model = search.best_estimator_
sums = scale.transform(birds_test[BILL]) @ species_model.coef_.T
shares = softmax(sums + species_model.intercept_)
assert np.allclose(shares, search.predict_proba(birds_test[BILL]))
bird_loss = metrics.log_loss(birds_test["species"], shares)
assert bird_loss < 0.4 and species_model.C >= 1
print(f"C = {species_model.C}: test log-loss {bird_loss:.2f}")
print(f"a third for each species would score {np.log(3):.2f}")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The three probabilities, mixed like paint, under the training birds. Each pair of species meets along a straight line, and doubt is confined to the seams."}, "image": {"alt": "The plane of bill length and depth is cut into three wedges, one for each species, whose colours blend in narrow bands along straight borders that meet at one point."}}
from matplotlib.colors import to_rgb

across, up = np.meshgrid(np.linspace(31, 61, 200), np.linspace(12.5, 22, 200))
plane = pd.DataFrame({BILL[0]: across.ravel(), BILL[1]: up.ravel()})
paint = search.predict_proba(plane) @ [to_rgb(colour) for colour in plots.PALETTE[:3]]
fig, ax = plt.subplots()
ax.pcolormesh(across, up, 0.6 + 0.4 * paint.reshape(200, 200, 3))
plots.scatter_classes(ax, birds[BILL], birds["species"], legend=False)
fig.legend(loc="outside upper center", ncols=3, markerscale=1.5)
ax.set(xlabel="bill length (mm)", ylabel="bill depth (mm)")
plt.show()

# %% [markdown]
# A strong penalty is plainly harmful here, while from $C = 1$ up the differences are no larger than the spread between
# folds. The borders are straight whatever $C$ is. Logistic regression is a good first model when you need probabilities
# and can supply the curves yourself, as we did for age. When there are too many to guess, trees ([lab 16](16_decision_trees.ipynb)) and networks
# ([lab 19](19_neural_networks.ipynb)) find their own.
#
# ## On your own data
#
# Do your columns give probabilities that come true, and would acting on them save anything? Name a file, a column of
# classes, and what each of your two errors costs, which no table can tell you. One class is set against all the rest. List in
# `MY_LEAVE_OUT` whatever you would not know when you decide. As shipped, the cells revisit [lab 12](12_classification.ipynb)'s clinic.

# %% tags=["own-data"]
MY_FILE = labutils.data_path("breast_cancer")  # or "my_table.csv"
MY_OPTIONS = {}  # how to read it, such as {"decimal": ","}
MY_TARGET = "diagnosis"
MY_POSITIVE = None  # the class to act on; None takes the rarest
MY_FALSE_ALARM, MY_MISS = 1, 9  # the cost of each error, in any one unit
MY_LEAVE_OUT = []
MY_TREAT_AS = {}  # such as {"ward": "category"}
MY_DROP_REPEATS = None  # True if repeated rows are copies of one case; None guesses
MY_IN_ORDER = None  # True if the rows run from earlier to later; None guesses
MY_MAX_ROWS = 20_000  # a longer table is sampled; raise this if positives are rare

# %%
labutils.start_afresh(globals(), MY_FILE)  # forgets every my_ variable
my_features, my_classes = labutils.usable(
    labutils.read_table(MY_FILE, **MY_OPTIONS),
    MY_TARGET,
    leave_out=MY_LEAVE_OUT,
    treat_as=MY_TREAT_AS,
    keep_text=True,
    keep_gaps=True,
    drop_wild=True,  # one mistyped value can tilt the weights
    drop_repeats=MY_DROP_REPEATS,
    min_per_class=8,  # enough for five folds and the test set
    max_rows=MY_MAX_ROWS,
    seed=SEED,
)

# %%
my_counts = my_classes.value_counts().sort_index(ascending=False)  # in a tie, yes or 1
my_positive = my_counts.idxmin() if MY_POSITIVE is None else MY_POSITIVE
if my_positive not in my_counts.index.tolist():
    raise ValueError(f"Set MY_POSITIVE to one of {my_counts.index.tolist()}.")
my_target = (my_classes == my_positive).astype(int)
my_threshold = cost_threshold(MY_FALSE_ALARM, MY_MISS)
print(f"Positive class: {my_positive}. Act when p is above {my_threshold:.3g}.")

my_in_order = labutils.in_sequence(my_features, my_target, known=MY_IN_ORDER)
my_train, my_test, my_target_train, my_target_test = labutils.hold_out(
    my_features, my_target, in_order=my_in_order, seed=SEED
)

# %% [markdown]
# A quarter of the rows are locked away, and the rest choose $C$ by log-loss. In each fold, `labutils.encoder` fills the gaps,
# standardises the numbers and gives each category a 0/1 column. The baseline gives every row the same probability.

# %%
my_models = {}
for C in [0.001, 0.01, 0.1, 1, 10, 100]:
    my_models[C] = LogisticRegression(C=C, **EXACT)
my_encoder = labutils.encoder(my_train)
my_scores = labutils.score_models(
    my_models,
    my_train,
    my_target_train,
    "neg_log_loss",  # negative, so that higher is better
    prepare=my_encoder,
    in_order=my_in_order,
    seed=SEED,
)
my_choice = my_scores.drop(columns="baseline").mean().idxmax()
my_lead = labutils.lead(my_scores[my_choice], my_scores["baseline"])
print(f"C = {my_choice:g}. Log-loss against the baseline: {my_lead}.")

# %% [markdown]
# The test rows then check the probabilities. One bin ends at your threshold, since that is where a wrong probability changes
# a decision.

# %%
my_model = make_pipeline(my_encoder, my_models[my_choice])
my_p = my_model.fit(my_train, my_target_train).predict_proba(my_test)[:, 1]
my_loss = metrics.log_loss(my_target_test, my_p, labels=[0, 1])
my_baseline = log_loss(my_target_test, my_target_train.mean())
print(f"Test log-loss {my_loss:.2g}, baseline {my_baseline:.2g}.")

my_edges = sorted({0, 0.25, 0.5, 0.75, 1, my_threshold})
my_tops = pd.cut(my_p, my_edges, labels=my_edges[1:], include_lowest=True)
my_bins = reliability(my_target_test, my_p, my_tops).rename_axis("p up to")
labutils.significant(my_bins.reset_index(), 2)

# %% [markdown]
# Good probabilities can still be useless. If misses are dear enough, it is best to act on everyone, whatever the model says.
# So we price four rules, and set ours against the cheaper of the two that need no model, row by row.

# %%
my_rules = {"never act": np.inf, "always act": -np.inf, "above 0.5": 0.5}
my_rules["from the costs"] = my_threshold
my_prices = np.where(my_target_test == 1, MY_MISS, MY_FALSE_ALARM)
my_costs = pd.DataFrame()
for name, level in my_rules.items():
    wrong = (my_p > level) != my_target_test
    my_costs[name] = my_prices * wrong
labutils.significant(my_costs.agg(["mean", "sem"]).T.rename_axis(columns="cost a row"))

# %%
my_rival = my_costs[["never act", "always act"]].mean().idxmin()
my_saving = labutils.lead(-my_costs["from the costs"], -my_costs[my_rival], folds=False)

if my_lead.clear and my_loss < my_baseline:
    print("The probabilities beat the baseline.")
    if my_saving.clear:
        print(f'Acting on them is cheaper than "{my_rival}" ({my_saving}).')
    else:
        print(f'At these prices, no clear saving over "{my_rival}" ({my_saving}).')
else:
    print("No clear gain over the baseline. Both the folds and the test must show one.")

# %% [markdown]
# For the clinic, the model costs a fraction of what it would cost to recall everyone. Which of its two thresholds is the
# cheaper is much less certain: a single miss can reorder them, as their standard errors (`sem`) show. Trust the derived one if
# `predicted` and `observed` agree on either side of it, remembering that a bin of a few rows says little.
#
# If your file holds more positives than real life does, every probability is too high, and no check on the same file can
# reveal it. The worksheet shows the correction.
#
# ## Check your understanding
#
# **1. A feature has an odds ratio of 2. A report says that it "doubles the chance". When is that nearly true?**
#
# <details><summary>Answer</summary>
#
# When the chance is small, so that odds and probability are nearly equal. Odds of one to a thousand become two to a
# thousand. But even odds become two to one, which takes the probability only from a half to two thirds.
#
# </details>
#
# **2. Each level of education multiplied the odds by 1.44. Would another level of schooling do that for you?**
#
# <details><summary>Answer</summary>
#
# The model does not say. It compares different people, who also differ in age, family and work. A weight describes an
# association with the model's other columns held fixed, and it changes when those columns do.
#
# </details>
#
# **3. Which moves the weights more: a high earner who was given 0.1, or one who was given 0.9, with features of equal size?**
#
# <details><summary>Answer</summary>
#
# The first, nine times as much, since a row pulls in proportion to $p - y$. Rows that are already well predicted fall
# almost silent, though never entirely, which is why separable classes push the weights out for ever.
#
# </details>
#
# **4. The baseline gives everybody 0.239. Is it calibrated? Is it any use to the charity?**
#
# <details><summary>Answer</summary>
#
# It is calibrated: its one crowd matches its one number. But it tells nobody apart, so it can only advise writing to
# everyone. Good probabilities must be both true and varied, and the log-loss rewards both.
#
# </details>
#
# **5. A colleague uses the balanced model with the threshold of 0.15, "to be doubly careful". What happens?**
#
# <details><summary>Answer</summary>
#
# Too many letters go out. The class weights have already raised everyone's odds, so people whose real chance is well
# under 0.15 clear the bar, and each loses money on average. The formula needs calibrated probabilities.
#
# </details>
#
# **6. Would dropping marital status and occupation make the rule fair?**
#
# <details><summary>Answer</summary>
#
# It might narrow the gap in miss rates, and you would have to measure that. Hours of work still carry some information
# about sex, the predictions would be worse, and the groups' shares of high earners would still differ. Removing
# columns does not decide which errors ought to be equal.
#
# </details>
#
# ## What to take away
#
# - Logistic regression is a straight line in log-odds. A weight multiplies the odds by $e^w$.
# - The log-loss is a bowl whose gradient is errors times features. Scale, check the gradient, and watch the loss fall.
# - Count whether the probabilities come true, overall and for the kinds of people you will act on.
# - With calibrated probabilities the threshold is $c_{FP}/(c_{FP} + c_{FN})$. It is 0.5 only when the errors cost the same.
# - Leaving out a sensitive column does not even out the errors. Report them by group, with counts and intervals.
#
# In the [worksheet](worksheets/13_logistic_regression.ipynb) you take gradient descent further, and decide which flights
# a courier should insure against delay.
#
# ## Further reading
#
# - scikit-learn's example *Post-tuning the decision threshold for cost-sensitive learning*, for searching for a
#   threshold by cross-validation, and for costs that differ from row to row.
# - Corbett-Davies and Goel (2018), *The Measure and Mismeasure of Fairness*, for why neither dropping columns, nor equal
#   error rates, nor calibration is enough to make decisions equitable.
# - Ding, Hardt, Miller and Schmidt (2021), *Retiring Adult: New Datasets for Fair Machine Learning*, arXiv:2108.04884, for
#   the oddities of this census table, and newer ones to use in its place.
