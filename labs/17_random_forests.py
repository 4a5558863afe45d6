# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
# ---

# %% [markdown]
# # 17. Random forests
#
# A wine merchant has 101 applicants for the post of judge. Each has learnt a few hundred red wines by heart, and each is
# wrong about a new wine roughly one time in three. She can hold an audition and hire the winner. Or she can hire them
# all, the worst included, and count hands. **Can a panel of bad judges beat the best judge on it?**
#
# The judges are decision trees, grown until they have memorised their rows. [Lab 16](16_decision_trees.ipynb) tamed such trees by pruning. Here we
# leave them wild, and even make them worse on purpose, because what matters to a panel turns out to be less how many
# mistakes its members make than whether they make the same ones.
#
# **You will learn to**
#
# - build a forest from bootstrap samples, random features and a vote;
# - see which errors a vote removes, and which no number of trees can;
# - get a free estimate of the error, and know when repeated rows have spoilt it;
# - catch a forest calling pure noise important;
# - weigh a forest against boosting, on a table with gaps.
#
# **Needs** [lab 02](02_sampling_and_intervals.ipynb), [lab 12](12_classification.ipynb) and
# [lab 16](16_decision_trees.ipynb). **Takes** about two hours.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeClassifier

import labutils
from labutils import plots

plots.use_style()
SEED = 0
rng = np.random.default_rng(SEED)

# %% [markdown]
# ## Many judges from one cellar
#
# A judge sees eleven laboratory measurements and says whether the wine is **good**, meaning that human tasters gave it
# 6 or more, or ordinary. We keep one copy of each repeated row, for a reason that gets its own section. A quarter of
# the wines are set aside for the audition, as a validation set.

# %%
red = labutils.load("red_wine")
red["good"] = red.pop("quality") >= 6
names = list(red.columns.drop("good"))
wines = red.drop_duplicates()
train, valid = train_test_split(wines, stratify=wines["good"], random_state=SEED)
features_train, target_train = train[names].to_numpy(), train["good"].to_numpy()
features_valid, target_valid = valid[names].to_numpy(), valid["good"].to_numpy()
print(f"{len(train)} training and {len(valid)} validation wines")


# %% [markdown]
# Trees grown on the same rows would be near copies, and a vote among copies settles nothing. So each tree gets its own
# bootstrap sample, or **bag**: $n$ rows drawn from the $n$ training rows, with replacement. The rows are not shared out
# in batches. Every bag is full size, and holds some wines several times and others not at all. Growing a model on each
# bag and averaging their answers is called **bagging**, short for bootstrap aggregating.


# %%
def draw_bags(n, trees, rng):
    return rng.integers(n, size=(trees, n))


def grow_trees(X, y, bags, seeds, max_features=None):
    trees = []
    for bag, seed in zip(bags, seeds, strict=True):
        tree = DecisionTreeClassifier(max_features=max_features, random_state=seed)
        trees.append(tree.fit(X[bag], y[bag]))
    return trees


def ballots(trees, X):
    """One row for each tree, one column for each row of X."""
    return np.array([tree.predict(X) for tree in trees])


# %% [markdown]
# Start with only alcohol and volatile acidity (the acid of vinegar), so that a tree's whole opinion is a map.
# Imagine each map on
# tracing paper, and lay the sheets on top of each other.

# %%
TREES = 101  # odd, so that a vote cannot tie
bags = draw_bags(len(train), TREES, rng)
seeds = rng.integers(2**31, size=TREES)
pair = train[["alcohol", "volatile_acidity"]].to_numpy()
sheets = grow_trees(pair, target_train, bags, seeds)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Above, three trees. Below, stacks of them. Each tree's slivers fall in different places and fade in the stack; what the trees have in common stays."}, "image": {"alt": "Three ragged two-colour maps over alcohol and volatile acidity, and three averages of 3, 15 and 101 maps. The averages are softer, though still mottled, with ordinary wine at low alcohol and high acidity and good wine at high alcohol and low acidity."}}
from matplotlib.colors import LinearSegmentedColormap

across, up = np.meshgrid(np.linspace(9, 13, 110), np.linspace(0.2, 1, 110))
maps = ballots(sheets, np.c_[across.ravel(), up.ravel()]).reshape(TREES, 110, 110)
panels = {f"tree {i + 1}": maps[i] for i in range(3)}
panels |= {f"{size} trees": maps[:size].mean(axis=0) for size in (3, 15, TREES)}
shades = LinearSegmentedColormap.from_list("", [plots.BLUE, "white", plots.ORANGE])
fig, axes = plt.subplots(2, 3, figsize=(7, 4.7), sharex=True, sharey=True)
for ax, (title, share) in zip(axes.flat, panels.items(), strict=True):
    image = ax.pcolormesh(across, up, share, cmap=shades, vmin=0, vmax=1)
    ax.set(title=title, xticks=[10, 11, 12])
fig.supxlabel("alcohol (% by volume)", fontsize="medium")
fig.supylabel("volatile acidity (g/L)", fontsize="medium")
fig.colorbar(image, ax=axes, label="share of trees that say good", aspect=30)
plt.show()

# %% [markdown]
# A sliver is a tree going out of its way for one or two odd wines. Another tree never drew those wines, or fenced them
# off in another direction. But every bag teaches that strong wine with little vinegar in it tends to be good, so that
# survives the stacking. The stack has also gained something that no sheet has: pale regions, where it is unsure.
# It stays mottled, because an odd wine is in most of the bags and keeps a small patch of its own.
#
# ## The audition
#
# Now give the trees all eleven measurements. The merchant marks each one on the validation wines, and then marks the show
# of hands.

# %%
bagged = grow_trees(features_train, target_train, bags, seeds)
wrong = ballots(bagged, features_valid) != target_valid
tree_errors = wrong.mean(axis=1)


def vote_error(wrong):
    """With two classes, the vote fails where more than half of the trees do."""
    return np.mean(wrong.mean(axis=0) > 0.5)


print(f"trees: best {tree_errors.min():.1%}, worst {tree_errors.max():.1%}")
print(f"average tree {tree_errors.mean():.1%}, their vote {vote_error(wrong):.1%}")
assert vote_error(wrong) < tree_errors.mean() - 0.04

# %% [markdown]
# The vote is far better than its average member. The best tree may look like a rival, but it is the best of 101
# tries on these particular wines, and some of that is luck. We will measure how much before the merchant decides.
#
# ## The same ink, arranged three ways
#
# Where did the mistakes go? The array `wrong` is a scorecard, with a row for each tree, a column for each wine, and a
# spot of ink for each mistake. Slide the spots along their rows, and every tree keeps exactly the error rate that it had.
# Only the *overlap* between trees changes. Here are the two extremes: all the ink pushed on to the same wines, and each
# row shuffled separately. Our own card is sorted with its hardest wines on the left.

# %%
hardest_first = np.argsort(-wrong.sum(axis=0), kind="stable")
cards = {
    "same mistakes": np.sort(wrong, axis=1)[:, ::-1],
    "our trees": wrong[:, hardest_first],
    "independent": rng.permuted(wrong, axis=1),
}
for name, card in cards.items():
    assert np.array_equal(card.mean(axis=1), tree_errors)
    print(f"{name:>13}: average tree {card.mean():.1%}, vote {vote_error(card):.1%}")
assert vote_error(cards["independent"]) < 0.02
assert vote_error(cards["same mistakes"]) > tree_errors.mean() - 0.02

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Three scorecards with the same amount of ink. Below each, the ink has fallen to the bottom of its column. The vote is wrong only where a pile rises above the halfway line."}, "image": {"alt": "When trees make the same mistakes, the ink forms a solid block and a third of the columns pass the halfway line. Independent mistakes form an even layer below the line. The real trees lie between, with a slope of which about a quarter is above the line."}}
fig, axes = plt.subplots(2, 3, figsize=(7, 4.9), sharex=True, sharey="row")
for (top, bottom), (name, card) in zip(axes.T, cards.items(), strict=True):
    top.imshow(card, cmap="gray_r", aspect="auto", origin="lower")
    top.set(title=name)
    piles, columns = card.mean(axis=0), np.arange(card.shape[1])
    for part, colour in [(piles <= 0.5, plots.GREY), (piles > 0.5, plots.RED)]:
        bottom.fill_between(columns, piles * part, step="mid", color=colour, lw=0)
    bottom.axhline(0.5, color="black", linestyle="--", linewidth=1)
    bottom.set(title=f"vote wrong: {vote_error(card):.1%}", xlabel="wine", ylim=(0, 1))
axes[0, 0].set(ylabel="tree")
axes[1, 0].set(ylabel="share of trees wrong")
plt.show()

# %% [markdown] given=["27"]
# **A vote does not remove mistakes. It ignores the ones that are spread thinly enough.** All the grey ink is forgiven.
#
# You can check the right-hand case by hand with three judges, each wrong one time in three, independently. The vote
# fails if exactly two are wrong, which can happen in three ways, or if all three are:
# $3 \cdot (\frac13)^2 \cdot \frac23 + (\frac13)^3 = \frac{7}{27}$, or about one time in four. With 101 such judges it
# almost never fails.
#
# Real trees are nowhere near independent. They learnt from one cellar, and some wines look good in the laboratory and
# taste ordinary, so nearly every tree trips on them. More trees would measure the height of those red piles more
# exactly without lowering them. To do better, we need trees that are less alike.
#
# ## Worse judges, on purpose
#
# Bagged trees are alike partly because they all spot the same strong feature and open with it. A **random forest** is
# bagging with one more rule: at *every node*, the tree must choose its question from a fresh random handful of the
# features. The size of the handful is `max_features`, and the usual choice for classes is $\sqrt{d}$ rounded down, which
# is 3 here. A tree that is denied alcohol has to find out what else is worth asking.

# %%
panel, summary = {11: bagged}, {}
for handful in (3, 1):
    panel[handful] = grow_trees(features_train, target_train, bags, seeds, handful)
for handful, trees in panel.items():
    card = ballots(trees, features_valid) != target_valid
    roots = np.array([names[tree.tree_.feature[0]] for tree in trees])
    summary[handful] = {
        "open with alcohol": np.mean(roots == "alcohol"),
        "average tree's error": card.mean(),
        "correlation of mistakes": np.corrcoef(card)[np.triu_indices(TREES, 1)].mean(),
        "vote's error": vote_error(card),
    }
summary = pd.DataFrame(summary).T.rename_axis("max_features")
change = summary.loc[1] - summary.loc[11]
assert change["average tree's error"] > 0 > change["correlation of mistakes"]
assert abs(change["vote's error"]) < 0.05
summary.round(3)

# %% [markdown]
# The correlation is between two rows of the scorecard, averaged over all pairs of trees. Going down the table there is
# more ink, but it is better spread. In the last row a tree has no say at all in which feature it asks about, and the
# vote is still about as good. Do not rank the three votes: with 340 wines, each error is uncertain by two or three
# points. On these wines the two effects roughly cancel. Where most columns are useless, a small handful often holds
# nothing worth asking, and a larger one wins.
#
# That is the whole method. Given the library's bags and seeds, our few lines cast exactly the library's votes.

# %%
from sklearn.ensemble import RandomForestClassifier

forest = RandomForestClassifier(TREES, oob_score=True, random_state=SEED)
forest.fit(features_train, target_train)
its_bags = forest.estimators_samples_
its_seeds = [tree.random_state for tree in forest.estimators_]
ours = grow_trees(features_train, target_train, its_bags, its_seeds, max_features=3)
share_good = ballots(ours, features_valid).mean(axis=0)
assert np.allclose(share_good, forest.predict_proba(features_valid)[:, 1])

# %% [markdown]
# Strictly, scikit-learn averages the trees' probabilities instead of counting hands. The two agree here because every
# leaf is pure. `RandomForestRegressor` does the same for a numeric target, averaging the trees' numbers.
#
# ## More trees lead down to a floor
#
# [Lab 16](16_decision_trees.ipynb)'s complaint about a deep tree was its **variance**: give it another training set, and its answer for the same
# wine changes. Count "good" as 1 and "ordinary" as 0. Let one tree's answer have variance $\sigma^2$, and let $\rho$ be
# the correlation between the answers of two trees that share a training set, as that set varies. (It is not the table's
# correlation, which ran across wines.) The mean of $B$ trees has
#
# $$
# \text{variance} = \rho\,\sigma^2 + \frac{(1 - \rho)\,\sigma^2}{B} .
# $$
#
# The second term is each tree's private luck, and averages away. The first is the luck of the training set, which all
# the trees share. To measure both, grow two forests on separate halves of the training wines. Half the squared difference
# between two independent answers estimates their variance.


# %%
def variance_of_mean(first, second, B):
    gaps = (first.astype(float) - second).reshape(-1, B, first.shape[1])
    return np.mean(gaps.mean(axis=1) ** 2) / 2


sizes = np.array([1, 2, 4, 8, 16, 32, 64])
variances = pd.DataFrame(index=pd.Index(sizes, name="trees"))
for label, handful in {"bagging": 11, "forest": 3}.items():
    answers = []
    for half in np.array_split(np.arange(len(train)), 2):
        half_bags = half[draw_bags(len(half), 64, rng)]
        half_seeds = rng.integers(2**31, size=64)
        trees = grow_trees(features_train, target_train, half_bags, half_seeds, handful)
        answers.append(ballots(trees, features_valid))
    variances[label] = [variance_of_mean(*answers, B) for B in sizes]
assert (variances.loc[64] < variances.loc[1] / 5).all()
assert variances.loc[64, "forest"] < variances.loc[64, "bagging"]
variances.T.round(3)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Measured variances (marks), the formula fitted to them (curves) and its floors (dotted). Random features lower the floor a little. Both axes are logarithmic."}, "image": {"alt": "Variance falls steeply over the first few trees and then levels out. Bagging and the forest start together, and the forest levels out lower."}}
fig, ax = plt.subplots()
many = np.geomspace(1, 1000)
for label, colour, marker in zip(variances, plots.PALETTE, "os", strict=False):
    private, floor = np.polyfit(1 / sizes, variances[label], 1)
    ax.loglog(sizes, variances[label], marker, color=colour, label=label)
    ax.plot(many, floor + private / many, color=colour)
    ax.axhline(floor, color=colour, linestyle=":")
ax.set(xlabel="number of trees, B", ylabel="variance of the share of votes")
ax.set_xticks([1, 10, 100, 1000], [1, 10, 100, 1000])
ax.set_yticks([0.01, 0.02, 0.05, 0.1, 0.2], [0.01, 0.02, 0.05, 0.1, 0.2])
ax.minorticks_off()
ax.legend()
plt.show()

# %% [markdown]
# Sixty-four trees remove most of one tree's variance, and a thousand would remove little more.
# Nothing in the formula rises with $B$, so the number of trees needs no tuning: use as many
# as you care to wait for. Nor does averaging touch an error that the trees would make with *any* training set, their
# **bias**. That is why we left them unpruned. A deep tree has little bias and much variance, and variance is the fault
# that a vote can cure.
#
# ## Every wine has a jury that never met it
#
# One draw misses a given wine with probability $1 - 1/n$, so a whole bag misses it with probability $(1 - 1/n)^n$, which
# is close to $1/e$. For the trees that missed it, the wine is **out of bag**, and as good as new.


# %%
def out_of_bag(bags, n):
    return np.array([np.bincount(bag, minlength=n) == 0 for bag in bags])


unseen = out_of_bag(its_bags, len(train))
print(f"out of bag: {unseen.mean():.1%}, in the bag: {1 - unseen.mean():.1%}")
print(f"1/e = {1 / np.e:.1%}")
assert abs(unseen.mean() - 1 / np.e) < 0.01

# %% tags=["hide-input"] mystnb={"figure": {"caption": "How often each of the first few trees drew each of the first few wines. Read down a column: its orange cells are that wine's jury."}, "image": {"alt": "A grid of small counts, with trees as rows and wines as columns. About a third of the cells are zeros, scattered so that each wine is left out by a different set of trees."}}
drawn = np.array([np.bincount(bag, minlength=16)[:16] for bag in its_bags[:8]])
fig, ax = plt.subplots(figsize=(6.4, 3.3))
ax.pcolormesh(
    np.arange(1, 17), np.arange(1, 9), drawn == 0, cmap=shades, vmin=-1, vmax=1
)
for (row, column), times in np.ndenumerate(drawn):
    ax.text(column + 1, row + 1, times, ha="center", va="center")
ax.set(xlabel="training wine", ylabel="tree", xticks=range(1, 17), yticks=range(1, 9))
ax.invert_yaxis()
plt.show()


# %% [markdown]
# Let each training wine be judged by its own jury alone. The share of wrong verdicts is the **out-of-bag error**, an
# estimate of the error on new rows that needs no rows set aside and no further fitting.


# %%
def jury_share(votes, unseen):
    return (votes * unseen).sum(axis=0) / unseen.sum(axis=0)


jury = jury_share(ballots(ours, features_train), unseen)
assert np.allclose(jury, forest.oob_decision_function_[:, 1])
print(f"all trees: {1 - forest.score(features_train, target_train):.1%} wrong")
print(f"juries:    {np.mean((jury > 0.5) != target_train):.1%} wrong")

# %% [markdown]
# Why is the first figure zero? Each training wine was in the bag of about 63% of the trees, those trees have memorised
# it, and 63% is a majority. Keep that thought: it is about to cause trouble.
#
# ## The merchant's answer
#
# One audition on 340 wines is thin evidence, and its winner has not yet met a wine that played no part in choosing it. So
# we stage the whole contest four times. Each quarter of the wines is the test set once, and the rest are divided into
# training and audition wines. For scale we add the forest, a logistic regression
# ([lab 13](13_logistic_regression.ipynb)), and a baseline that calls every wine good.

# %%
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def stage_contest(X, y, learn, audition, test, rng):
    bags = learn[draw_bags(len(learn), TREES, rng)]
    trees = grow_trees(X, y, bags, rng.integers(2**31, size=TREES))
    marks = np.mean(ballots(trees, X[audition]) != y[audition], axis=1)
    wrong = ballots(trees, X[test]) != y[test]
    forest = RandomForestClassifier(TREES, oob_score=True, random_state=SEED)
    line = make_pipeline(StandardScaler(), LogisticRegression(solver="newton-cholesky"))
    forest.fit(X[learn], y[learn])
    line.fit(X[learn], y[learn])
    return {
        "always good, test": np.mean(~y[test]),
        "winner, audition": marks.min(),
        "winner, test": wrong[marks.argmin()].mean(),
        "panel of all, test": vote_error(wrong),
        "forest, out of bag": 1 - forest.oob_score_,
        "forest, test": 1 - forest.score(X[test], y[test]),
        "logistic regression, test": 1 - line.score(X[test], y[test]),
    }


# %%
features, target = wines[names].to_numpy(), wines["good"].to_numpy()
quarters = StratifiedKFold(4, shuffle=True, random_state=SEED)
contests = []
for rest, test in quarters.split(features, target):
    learn, audition = train_test_split(rest, test_size=1 / 3, random_state=SEED)
    contests.append(stage_contest(features, target, learn, audition, test, rng))
final = pd.DataFrame(contests).agg(["mean", "std"]).T
error = final["mean"]
assert error["winner, test"] > error["winner, audition"] + 0.02
assert error["winner, test"] > error["panel of all, test"] + 0.04
assert abs(error["forest, test"] - error["forest, out of bag"]) < 0.03
assert abs(error["forest, test"] - error["logistic regression, test"]) < 0.03
final.add_prefix("error, ").round(3)

# %% [markdown]
# **Hire them all.** On fresh wines the winner sinks back to about one mistake in three, like any other applicant, while
# the panel that it belongs to makes about one in four. The audition found a lucky tree, not a gifted one. Notice too that
# the forest's out-of-bag error came close to its test error without using a single test wine.
#
# The last row keeps us modest: a weighted sum does about as well on these wines. The forest's merit is that it got there
# with no scaling, no tuning and no assumption about the shape of the boundary.
#
# ## A juror who has met the twin
#
# [Lab 07](07_feature_selection.ipynb) found that repeated rows in this file flatter a model that copies its nearest
# neighbour. A forest might seem safe, with all its averaging and its built-in jury. So make the mistake: take the file as
# it comes, split it at random, and check the error in two ways.

# %%
raw_train, raw_test = train_test_split(red, test_size=0.25, random_state=SEED)
careless = RandomForestClassifier(TREES, oob_score=True, random_state=SEED)
careless.fit(raw_train[names], raw_train["good"])
says_good = careless.oob_decision_function_[:, 1]
oob_wrong = (says_good > 0.5) != raw_train["good"]
test_wrong = careless.predict(raw_test[names]) != raw_test["good"]
print(f"out of bag {oob_wrong.mean():.1%}, test {test_wrong.mean():.1%}")


# %% [markdown]
# One mistake in five, where we had one in four, and the two figures confirm each other.
# It would be natural to credit the larger training set. But
# sort the rows by whether they have a **twin**, another row among the training rows with the very same measurements.


# %%
def identity(features):
    """Number the rows, so that equal rows share a number."""
    return features.groupby(list(features), dropna=False).ngroup()


wine_id = identity(red[names])
twin_train = wine_id[raw_train.index].duplicated(keep=False)
twin_test = wine_id[raw_test.index].isin(wine_id[raw_train.index])
by_twin = {
    "out of bag": oob_wrong.groupby(twin_train).agg(rows="size", error="mean"),
    "test": test_wrong.groupby(twin_test).agg(rows="size", error="mean"),
}
assert oob_wrong[twin_train].mean() < 0.02 and test_wrong[twin_test].mean() < 0.02
assert oob_wrong[~twin_train].mean() > 0.2
pd.concat(by_twin, names=["judged", "has a twin"]).round(3)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Out-of-bag votes for the true class. Wines without a twin spread to both sides of the halfway line. A twin hands the jury a head start of about 63%, and the verdict is as good as settled."}, "image": {"alt": "Two histograms of the share of the jury that is right. For wines without a twin it ranges from zero to one, with a quarter below a half. For wines with a twin it lies entirely above a half."}}
right = np.where(raw_train["good"], says_good, 1 - says_good)
fig, axes = plt.subplots(2, figsize=(6.4, 4.2), sharex=True)
for ax, has_twin in zip(axes, [False, True], strict=True):
    chosen = right[twin_train == has_twin]
    ax.hist(chosen, np.linspace(0, 1, 21), color=plots.PALETTE[has_twin], ec="white")
    ax.axvline(0.5, color="black", linestyle="--", linewidth=1)
    ax.set(ylabel="wines", title="with a twin" if has_twin else "without a twin")
ax.set(xlabel="share of the jury that is right")
plt.show()

# %% [markdown]
# A twin is a near guarantee: here, not one wine that has one is misjudged.
# A jury is made of trees that missed *this row*, but about 63% of them drew its
# twin and learnt the answer by heart. That is a majority before the honest jurors have spoken. The test set agreed with
# the out-of-bag error only because it had the same leak.
#
# There are two repairs. Drop the repeats, as we did at the start. Or, if they are real records that you want to learn
# from, keep each set of twins on one side of every split, which is what `GroupKFold` does.

# %%
from sklearn.model_selection import GroupKFold, KFold, cross_val_score

smaller = RandomForestClassifier(31, random_state=SEED)
trials = {
    "repeats kept, random folds": (red, KFold, None),
    "repeats kept, twins together": (red, GroupKFold, wine_id),
    "repeats dropped": (wines, KFold, None),
}
repairs = pd.DataFrame()
for label, (rows, splitter, groups) in trials.items():
    folds = splitter(5, shuffle=True, random_state=SEED).split(rows, groups=groups)
    repairs[label] = 1 - cross_val_score(smaller, rows[names], rows["good"], cv=folds)
assert (repairs.mean().iloc[1:] > repairs.mean().iloc[0] + 0.03).all()
repairs.agg(["mean", "std"]).T.add_prefix("error, ").round(3)

# %% [markdown]
# The two honest errors are close, so the repeats do the forest itself little harm or good. What they damage is our
# opinion of it, by about six points here. Note that `oob_score` knows nothing of groups. With several rows for each
# patient, customer or day, even rows that are only *similar*, use grouped folds instead.
#
# ## A table with gaps
#
# Wine is tidy. The census table of [lab 16](16_decision_trees.ipynb), where the target is a high income, has text columns and unknown values,
# which it writes as `?`. We turn those into real gaps and give each category a number. Such codes impose a false order,
# which can cost a linear model dearly ([lab 05](05_cleaning_and_encoding.ipynb)). A deep tree suffers much less, since
# two cuts can isolate any code.

# %%
from sklearn.compose import make_column_transformer
from sklearn.preprocessing import OrdinalEncoder


def coder(features):
    text = list(features.select_dtypes(exclude="number"))
    codes = OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=np.nan)
    return make_column_transformer(
        (codes, text), remainder="passthrough", verbose_feature_names_out=False
    ).set_output(transform="pandas")


# %%
people = labutils.load("adult").sample(12_000, random_state=SEED)
people = people.drop(columns=["final_weight", "education"]).replace("?", np.nan)
high = people.pop("income") == ">50K"
parts = slice(0, 3000), slice(3000, 6000), slice(6000, None)
census_coder = coder(people).fit(people[parts[0]])
people_train, people_valid, people_test = (
    census_coder.transform(people[part]) for part in parts
)
high_train, high_valid, high_test = (high[part].to_numpy() for part in parts)
print(f"{people_train.isna().any(axis=1).mean():.1%} of training rows have a gap")

# %% [markdown]
# No imputer is needed. At each cut, scikit-learn's trees try sending the gaps left and sending them right, and keep the
# better, so a gap can carry information. If a node met no gaps in training, it sends them down its busier branch. That
# second rule deserves a trial: suppose that one day the column of capital gains arrives empty.

# %%
census = RandomForestClassifier(TREES, random_state=SEED).fit(people_train, high_train)
chance = census.predict_proba(people_valid)[:, 1]
blind = census.predict_proba(people_valid.assign(capital_gain=np.nan))[:, 1]
outcomes = pd.DataFrame({"true": high_valid, "forest": chance, "gains lost": blind})
gaps = outcomes[people_valid["occupation"].isna().to_numpy()].mean()
gains = outcomes[people_valid["capital_gain"].to_numpy() > 5000].mean()
assert abs(gaps["forest"] - gaps["true"]) < 0.07
assert gains["gains lost"] < gains["forest"] - 0.2
rates = {"everyone": outcomes.mean(), "occupation unknown": gaps, "large gains": gains}
pd.DataFrame(rates).T.rename_axis(columns="share with high income").round(2)

# %% [markdown]
# People of unknown occupation seldom have a high income, and the forest, which met such gaps in training, gets their
# share about right. But with the gains lost it judges investors as if they had none, like the majority, and raises no
# error. Accepting a gap is not the same as knowing what was in it.
#
# ## A lottery number among the leading features
#
# Nobody can read 101 trees, so it is tempting to ask for `feature_importances_`. This **impurity importance** adds up
# how much the cuts on each feature lowered the Gini impurity of the training rows, scaled to total 1. To test it, plant
# two columns that cannot matter: a lottery number, different for everyone, and the toss of a coin.


# %%
def with_noise(rows, rng):
    return rows.assign(
        lottery=rng.random(len(rows)), coin=rng.integers(2, size=len(rows))
    )


noisy_train, noisy_valid = with_noise(people_train, rng), with_noise(people_valid, rng)
fooled = RandomForestClassifier(41, random_state=SEED).fit(noisy_train, high_train)
impurity = pd.Series(fooled.feature_importances_, noisy_train.columns)
assert "lottery" in impurity.nlargest(5) and impurity["lottery"] > 4 * impurity["coin"]
impurity.nlargest(5).round(3).to_frame("impurity importance")

# %% [markdown]
# The lottery number is in the top five, above most of the real features. (Its exact place depends on the sample.) A
# tree that must purify every leaf ends up separating a few similar people by any means available, and a column with
# thousands of thresholds nearly always offers one that works. The coin is just as useless but has only one threshold to
# offer. Impurity importance rewards whatever helped the trees to *memorise*.
#
# The repair is to ask what helps on rows that they have not memorised. **Permutation importance** shuffles one column of
# the validation set, which cuts its link with the target, and records how far the accuracy falls.

# %%
from sklearn.inspection import permutation_importance

shuffles = permutation_importance(
    fooled, noisy_valid, high_valid, n_repeats=3, random_state=SEED
)
fall = pd.Series(shuffles.importances_mean, noisy_valid.columns)
assert abs(fall["lottery"]) < 0.008 and fall["capital_gain"] > 0.02
assert set(fall.nlargest(2).index) == {"capital_gain", "education_num"}
fall[["capital_gain", "education_num", "lottery", "coin"]].round(3).to_frame("fall")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "One forest, questioned in two ways. The planted noise is in red. Whiskers show one standard deviation over three shuffles."}, "image": {"alt": "By impurity, the lottery number has one of the five longest bars, several times the coin's. By permutation its bar all but vanishes, while capital gains and education lead."}}
order = np.argsort(impurity.to_numpy(), kind="stable")
labels = impurity.index[order]
colours = [plots.BLUE if name in people else plots.RED for name in labels]
fig, axes = plt.subplots(1, 2, figsize=(7, 4.5), sharey=True)
axes[0].barh(labels, impurity[labels], color=colours)
axes[1].barh(labels, fall[labels], xerr=shuffles.importances_std[order], color=colours)
axes[1].axvline(0, color="black", linewidth=0.8)
axes[0].set(title="impurity, training rows", xlabel="share of the total")
axes[1].set(title="permutation, new rows", xlabel="fall in accuracy")
plt.show()

# %% [markdown]
# The lottery collapses to almost nothing. Even this measure says only what *this model* leans on. `marital_status` and
# `relationship` tell much the same story, so when one is shuffled the other covers for it, and each looks smaller than the
# pair is. And neither chart says what would happen to a person's income if the feature changed.
#
# ## A panel, or a relay?
#
# There is another way to combine trees. In **gradient boosting** they are small and come one after another. Each is fitted
# to the errors left by those before it, and its correction is added to theirs, shrunk by a learning rate $\eta$. A forest
# starts with trees that know too much and averages away variance; boosting starts with a tree that knows too little and
# works off bias.
#
# Watch both grow, scoring the squared difference between the predicted probability and the outcome, 0 or 1. A second
# forest must keep five rows in every leaf, which stops its trees from chasing individuals.

# %%
from sklearn.ensemble import HistGradientBoostingClassifier

calmer = RandomForestClassifier(TREES, min_samples_leaf=5, random_state=SEED)
booster = HistGradientBoostingClassifier(
    learning_rate=0.2, max_leaf_nodes=8, max_iter=300, random_state=SEED
)
calmer.fit(people_train, high_train)
booster.fit(people_train, high_train)
stages = {"boosting": np.array(list(booster.staged_predict_proba(people_valid)))}
for label, model in {"forest": census, "forest, leaves of 5": calmer}.items():
    each = [tree.predict_proba(people_valid.to_numpy()) for tree in model.estimators_]
    stages[label] = np.cumsum(each, axis=0) / np.arange(1, TREES + 1)[:, None, None]
curves = {k: np.mean((p[..., 1] - high_valid) ** 2, axis=1) for k, p in stages.items()}
rounds = int(curves["boosting"].argmin()) + 1
assert curves["boosting"][-1] > curves["boosting"].min() + 0.003
assert min(curves, key=lambda label: curves[label].min()) == "boosting"
print(f"boosting is best after {rounds} trees")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The forests settle on their floors. Boosting dips lower, and then climbs as it starts to correct the noise."}, "image": {"alt": "Validation error against number of trees. Two forest curves fall and flatten, the one with larger leaves lower. The boosting curve falls a little below both at a few dozen trees and then rises."}}
fig, ax = plt.subplots()
for (label, curve), style in zip(curves.items(), ["-", "--", "-."], strict=True):
    ax.semilogx(np.arange(1, len(curve) + 1), curve, style, label=label)
ax.set(xlabel="number of trees", ylabel="mean squared error, validation set")
ax.set_xticks([1, 3, 10, 30, 100, 300], [1, 3, 10, 30, 100, 300])
ax.legend()
plt.show()

# %% [markdown]
# For boosting, then, the number of trees *is* a setting to tune. We stop it at its best and go to the test set, counting
# leaves as a measure of what each model costs to store.

# %%
booster.set_params(max_iter=rounds).fit(people_train, high_train)
models = {"forest": census, "forest, leaves of 5": calmer, "boosting": booster}
slips = pd.DataFrame({"always low": high_test})
for label, model in models.items():
    slips[label] = model.predict(people_test) != high_test
leaves = [sum(t.get_n_leaves() for t in f.estimators_) for f in (census, calmer)]
contest = pd.DataFrame({"test error": slips.mean(), "standard error": slips.sem()})
contest["leaves"] = [1, *leaves, rounds * booster.max_leaf_nodes]
assert slips["boosting"].mean() < slips["forest"].mean()
assert slips["forest, leaves of 5"].mean() < slips["forest"].mean()
contest.round(3)

# %% [markdown]
# Boosting and the calmer forest are too close to rank, but boosting needs a small fraction of the leaves. Both beat the
# default forest. So "leave the trees wild" is a good start and not a law: with a noisy target, `min_samples_leaf`
# is worth a try, and it shrinks the model too.
#
# A forest is the model to fit first on a table, since its defaults are seldom far off. For $B$ reasonably balanced
# trees and handfuls of $m$ features, growing it takes about $B \, m \, n \log^2 n$ steps, which `n_jobs` can share among
# processors because no tree waits for another. Unpruned, its size grows in step with $B \, n$. Look elsewhere if a person
# must read the model, or if a trend must be continued: an average of training targets never leaves their range.
#
# ## On your own data
#
# Can a forest predict your classes, and which columns does it lean on? Name a file and a column of classes. A forest will
# find any column that gives the answer away, so list in `MY_LEAVE_OUT` whatever is not known when the prediction is needed.

# %% tags=["own-data"]
MY_FILE = labutils.data_path("white_wine")  # or "my_table.csv"
MY_OPTIONS = {}  # how to read it, such as {"decimal": ","}
MY_TARGET = "quality"
MY_LEAVE_OUT = []
MY_TREAT_AS = {}  # such as {"ward": "category"}
MY_DROP_REPEATS = None  # True if repeated rows are copies of one case; None guesses
MY_IN_ORDER = None  # True if the rows run from earlier to later; None guesses
MY_MAX_ROWS = 5000  # a longer table is sampled; raise this if a class is rare

# %%
labutils.start_afresh(globals(), MY_FILE)  # forgets every my_ variable
my_features, my_target = labutils.usable(
    labutils.read_table(MY_FILE, **MY_OPTIONS),
    MY_TARGET,
    leave_out=MY_LEAVE_OUT,
    treat_as=MY_TREAT_AS,
    keep_text=True,
    keep_gaps=True,
    drop_repeats=MY_DROP_REPEATS,
    min_per_class=8,  # enough for five folds and the test set
    max_rows=MY_MAX_ROWS,
    seed=SEED,
)
my_target = my_target.astype(str)
my_in_order = labutils.in_sequence(my_features, my_target, known=MY_IN_ORDER)

# %% [markdown]
# The white wines have twins, as the red ones did, and the note says that one of each was kept. A quarter of the rows now
# become a test set, and our `coder` numbers the categories. Gaps can stay.
#
# A forest can be accurate by ignoring a rare class, so we weigh the classes equally and score by balanced accuracy. Weights
# do little in a leaf that holds a single row, which is why each leaf must hold three.

# %%
my_train, my_test, my_target_train, my_target_test = labutils.hold_out(
    my_features, my_target, in_order=my_in_order, seed=SEED
)
my_coder = coder(my_train).fit(my_train)
my_train, my_test = my_coder.transform(my_train), my_coder.transform(my_test)

my_forest = RandomForestClassifier(
    41, min_samples_leaf=3, class_weight="balanced_subsample", random_state=SEED
)
my_scores = labutils.score_models(
    {"forest": my_forest},
    my_train,
    my_target_train,
    "balanced_accuracy",
    in_order=my_in_order,
    seed=SEED,
)
my_lead = labutils.lead(my_scores["forest"], my_scores["baseline"])
print(f"On the folds: {my_lead}.")

# %%
my_forest.fit(my_train, my_target_train)
my_predicted = my_forest.predict(my_test)
my_right = my_predicted == my_target_test
my_recalls = my_right.groupby(my_target_test).agg(rows="size", recall="mean")
my_recalls["precision"] = my_right.groupby(my_predicted).mean()  # NaN: never predicted
my_balanced, my_guess = my_recalls["recall"].mean(), 1 / len(my_recalls)
print(f"Test balanced accuracy {my_balanced:.2f}; guessing gets {my_guess:.2f}.")

my_useful = my_lead.clear and my_balanced > my_guess
if my_useful:
    print("The forest beats the baseline.")
else:
    print("No clear gain over the baseline. Both the folds and the test must show one.")
labutils.significant(my_recalls, 2)

# %% [markdown]
# Next comes permutation importance, with a guard against lottery numbers. We shuffle a column of the test set, and see how far
# the probability given to each row's true class falls. That moves more finely than accuracy does. `labutils.lead` then sets the
# average fall beside what chance allows to the luckiest of so many columns. To save time on a wide table, only the 30 that the
# trees used most are tried.


# %%
def belief(forest, rows, classes):
    """Return the probability that the forest gives to each row's true class."""
    is_true = classes.to_numpy()[:, None] == forest.classes_
    return (forest.predict_proba(rows) * is_true).sum(axis=1)


my_rng = np.random.default_rng(SEED)
my_used = pd.Series(my_forest.feature_importances_, my_test.columns).nlargest(30)
my_intact = belief(my_forest, my_test, my_target_test)
my_falls = {}
for name in my_used.index:
    shuffled = my_test.copy()
    shuffled[name] = my_rng.permutation(shuffled[name])
    damaged = belief(my_forest, shuffled, my_target_test)
    my_falls[name] = labutils.lead(my_intact, damaged, folds=False, tried=len(my_used))

# %%
my_ranking = pd.DataFrame(my_falls, index=["fall", "chance allows"]).T
my_ranking = my_ranking.sort_values("fall", ascending=False, kind="stable")
my_leaned_on = [name for name in my_ranking.index if my_falls[name].clear]

if my_useful and my_leaned_on:
    print(f"The forest leans on: {', '.join(my_leaned_on)}.")
    print(labutils.significant(my_ranking.head(10), 2).to_string())
elif my_useful:
    print("No single column clearly matters. They may be covering for each other.")
else:
    print("There is no ranking to read, since the forest may have learnt only noise.")

# %% [markdown]
# The forest grades white wines better than guessing and far from well, and it leans most on alcohol. Set
# `MY_DROP_REPEATS = False`, and the score rises, though the forest has learnt nothing more about wine. Keep repeats only if
# different cases really share their values, so that new rows will have twins too.
#
# A column that is not named may still be related to the target: another may cover for it, or the test rows may be too few. And
# one that is named is something that this forest uses, which need not be a cause.
#
# ## Check your understanding
#
# **1. You set `bootstrap=False` and `max_features=None`, and grow a thousand trees. Which scorecard do you get?**
#
# <details><summary>Answer</summary>
#
# Nearly the left-hand one. Every tree sees the same rows and may choose any feature, so they differ only in how they break
# ties between equally good cuts. You have paid a thousand times for little more than one tree, and no row is out of bag.
#
# </details>
#
# **2. For one wine, each tree has a chance of six in ten of being wrong. What do more trees do for it?**
#
# <details><summary>Answer</summary>
#
# They make it worse. One tree is right four times in ten, and a large vote almost never is. Voting sharpens the majority's
# view whether or not it is true. The panel gains overall only because most wines have piles below the line.
#
# </details>
#
# **3. Why draw a fresh handful of features at every node, and not once for each tree?**
#
# <details><summary>Answer</summary>
#
# A tree confined to three features could never use the other eight, and would often miss the important ones altogether. That
# is bias, which a vote does not repair. With a fresh draw, a feature denied at the root can still be used further down.
#
# </details>
#
# **4. A forest of nine trees has a worse out-of-bag error than test error. Is something broken?**
#
# <details><summary>Answer</summary>
#
# No. A jury holds only three or so of the nine trees, and some rows get none. The out-of-bag error describes a forest about
# a third of the size, which stops mattering once that smaller forest has also reached the floor.
#
# </details>
#
# **5. You replace the labels by coin tosses, then paste the table under itself. What are the out-of-bag error and the
# error on new rows?**
#
# <details><summary>Answer</summary>
#
# Close to zero, and a half. Every row has a twin, which most of its jury has memorised, and a random label is as easy to
# memorise as a true one. Copying a rare class to balance a table springs the same trap.
#
# </details>
#
# **6. Would permutation importance on the training rows have exposed the lottery?**
#
# <details><summary>Answer</summary>
#
# No. The trees use lottery numbers to recognise their training rows, so shuffling them there does lower the accuracy. The
# repair needs the new rows as much as it needs the shuffle.
#
# </details>
#
# ## What to take away
#
# - A vote forgives the mistakes that trees do not share. Bags and random features are there to keep them from sharing.
# - More trees lower the variance to a floor and do not overfit. More rounds of boosting can.
# - The out-of-bag error is free, and honest only if a row's twins and relatives are not in the bag.
# - Impurity importance favours columns with many values, noise included. Shuffle held-out rows instead.
#
# In the [worksheet](worksheets/17_random_forests.ipynb) you build a jury that twins cannot bribe, mend a forest that
# behaves like one tree, and decide which biopsies a forest should pass to a doctor.
#
# ## Further reading
#
# - scikit-learn's reference for
#   [`RandomForestClassifier`](https://scikit-learn.org/stable/modules/generated/sklearn.ensemble.RandomForestClassifier.html)
#   gives the exact rules for gaps, and settings such as `max_samples`, which makes the bags smaller.
# - Its example [Permutation Importance with Multicollinear or Correlated
#   Features](https://scikit-learn.org/stable/auto_examples/inspection/plot_permutation_importance_multicollinear.html)
#   shows an accurate forest in which no feature seems to matter, and a remedy that clusters the features first.
