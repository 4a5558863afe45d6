# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
# ---

# %% [markdown]
# # 16. Decision trees
#
# A volunteer is about to spend a season among penguins, with a ruler, cold hands and no computer. She cannot tell the
# three species apart, and the only help that you may give her is a card that fits in a pocket. **Which questions go on
# the card, in what order, and how often will it be right?**
#
# Such a card is a **decision tree**. It is a rare kind of model, in that a person can run it, and can therefore argue
# with it. You will write one by eye, teach a program to write one, and catch that program cheating. Then you will try a
# harder table, and measure what it costs to insist that a model fit on a card.
#
# **You will learn to**
#
# - read a tree as questions, as boxes and as rules;
# - score a question by information gain, gain ratio or Gini impurity;
# - grow a tree for classes or for numbers with one short recursive function;
# - recognise a tree that has split on an id, even when cross-validation approves of it;
# - prune a tree, and say how far to trust what is left.
#
# **Needs** [lab 12](12_classification.ipynb). **Takes** about two hours.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split

import labutils
from labutils import plots

plots.use_style()
SEED = 0

# %% [markdown]
# ## Every question is a cut
#
# The ruler gives two features, the lengths of the flipper and of the bill, in millimetres. A quarter of the measured
# birds are put aside to stand for the ones that the volunteer will meet.

# %%
RULER = ["flipper", "bill"]
penguins = labutils.load("penguins").rename(
    columns={"flipper_length_mm": "flipper", "bill_length_mm": "bill"}
)
penguins = penguins.dropna(subset=RULER)
birds, birds_test = train_test_split(
    penguins, test_size=0.25, stratify=penguins["species"], random_state=SEED
)
species = birds["species"].to_numpy(str)
print(f"{len(birds)} training birds:", birds["species"].value_counts().to_dict())

# %% [markdown]
# Here is a card written by eye, with round numbers. Each **node** asks whether one feature is at most some
# **threshold**, and has two **branches**, yes and no. A branch leads to another question or to a **leaf**, which gives
# the answer. The first node is the **root**, and the number of questions on the longest way down is the tree's
# **depth**. In code, a question is a dictionary and a leaf is anything else.

# %%
short_flipper = {"feature": "bill", "threshold": 45, "yes": "Adelie", "no": "Chinstrap"}
by_eye = {"feature": "flipper", "threshold": 205, "yes": short_flipper, "no": "Gentoo"}


# %% [markdown]
# To use the card, start at the root and follow the answers until no question is left.


# %%
def follow(tree, row):
    while isinstance(tree, dict):
        tree = tree["yes" if row[tree["feature"]] <= tree["threshold"] else "no"]
    return tree


def predict(tree, rows):
    return np.array([follow(tree, row) for row in rows.to_dict("records")])


# %%
print(follow(by_eye, {"flipper": 195, "bill": 50}))
print(f"right on {np.mean(predict(by_eye, birds) == species):.1%} of training birds")


# %% tags=["hide-input"] mystnb={"figure": {"caption": "One model, drawn twice. Questions A and B are the lines A and B, and each numbered leaf is a numbered box. Line B stops at line A, because only short-flippered birds are asked about their bills."}, "image": {"alt": "A tree of two questions beside a scatter plot of bill against flipper length. A vertical cut parts the Gentoos from the rest, and a horizontal cut on its left parts Adelies below from Chinstraps above."}}
from itertools import count

from matplotlib.colors import to_rgb

COLOURS = dict(zip(["Adelie", "Chinstrap", "Gentoo"], plots.PALETTE, strict=False))


def tint(colour):
    return 0.78 + 0.22 * np.array(to_rgb(colour))


def draw_tree(ax, tree, ask, answer, colours):
    """Draw a tree, lettering its questions and numbering its leaves."""
    letters, numbers = iter("ABCDEFGHIJKLMNOP"), count(1)
    centred = {"ha": "center", "va": "center", "fontsize": 9.5}

    def place(node, y):
        if isinstance(node, dict):
            text, colour = f"$\\bf {next(letters)}$\n{ask(node)}?", "white"
            ends = {side: place(node[side], y - 1) for side in ("yes", "no")}
            x = np.mean(list(ends.values()))
            for side, end in ends.items():
                ax.plot([x, end], [y, y - 1], color=plots.GREY, linewidth=1.2)
                gap = {"color": "white", "pad": 1}
                ax.text((x + end) / 2, y - 0.5, side, bbox=gap, **centred)
        else:
            x = next(numbers)
            text, colour = f"$\\bf {x}$\n{answer(node)}", tint(colours.get(node, "k"))
        box = {"boxstyle": "round,pad=0.25", "facecolor": colour, "edgecolor": "0.3"}
        ax.text(x, y, text, bbox=box, **centred)
        return x

    place(tree, 0)
    ax.set(xlim=(0.5, next(numbers) - 0.5), ylim=(ax.dataLim.y0 - 0.35, 0.35))
    ax.set_axis_off()


def draw_boxes(ax, tree, rows, labelled=True):
    """Draw the boxes that a tree cuts among the penguins, labelled as in draw_tree."""
    letters, numbers = iter("ABCDEFGHIJKLMNOP"), count(1)
    bold = {"ha": "center", "va": "center", "weight": "bold"}

    def cut(node, box):
        (left, right), (bottom, top) = box["flipper"], box["bill"]
        if not isinstance(node, dict):
            colour = tint(COLOURS[node])
            ax.fill_between([left, right], bottom, top, color=colour, zorder=0)
            if labelled:
                height = bottom + 1.3 if bottom == 30 else top - 1.6
                ax.text(left + 2.7, height, next(numbers), **bold)
            return
        name, at = node["feature"], node["threshold"]
        xs, ys = (box | {name: (at, at)}).values()
        ax.plot(xs, ys, color="black", linewidth=1.5 if labelled else 0.6)
        if labelled:
            spot = (at, top - 1.6) if name == "flipper" else (left + 3.5, at)
            disc = {"boxstyle": "circle,pad=0.12", "facecolor": "white"}
            ax.text(*spot, next(letters), bbox=disc, fontsize=9.5, **bold)
        cut(node["yes"], box | {name: (box[name][0], at)})
        cut(node["no"], box | {name: (at, box[name][1])})

    cut(tree, {"flipper": (168, 234), "bill": (30, 63)})
    size = 14 if labelled else 6
    plots.scatter_classes(ax, rows[RULER], rows["species"], legend=False, s=size)
    ax.set(xlim=(168, 234), ylim=(30, 63), xlabel="flipper (mm)", ylabel="bill (mm)")


def at_most(node):
    return f"{node['feature']} ≤ {node['threshold']:g}"


def tree_and_boxes(tree, rows):
    fig, (left, right) = plt.subplots(1, 2, figsize=(7, 3.9))
    draw_tree(left, tree, at_most, str, COLOURS)
    draw_boxes(right, tree, rows)
    fig.legend(loc="outside upper right", ncols=3, frameon=False, handletextpad=0)
    plt.show()


tree_and_boxes(by_eye, birds)

# %% [markdown]
# Put a finger on any bird at the right, and take it down the tree at the left: it lands in the leaf with its box's
# number. A question mentions one feature, so its cut runs parallel to an axis, and it divides only the box that it was
# asked in. **A tree cuts the space of features into boxes, and gives one answer in each.** With twenty features you
# could no longer draw the boxes, but you could still draw the tree.
#
# ## What a question is worth
#
# The eye chose cuts that leave each box nearly one colour. A program needs that as a number, called **impurity**. If
# class $c$ makes up a share $p_c$ of a box, the two usual measures are **entropy** and **Gini impurity**:
#
# $$
# H = \sum_c p_c \log_2 \frac{1}{p_c}, \qquad G = 1 - \sum_c p_c^2 .
# $$
#
# Entropy is doubt, measured in **bits**. One bit is the doubt that a perfect yes-or-no question removes: two equally
# common classes hold one bit, four hold two, and a box of one class holds none. Gini impurity is the chance that two
# birds drawn from the box, with replacement, are of different species.


# %%
def shares(y):
    return np.unique(y, return_counts=True)[1] / len(y)


def entropy(y):
    p = shares(y)
    return np.sum(p * np.log2(1 / p))


def gini(y):
    return 1 - np.sum(shares(y) ** 2)


print(f"all training birds: {entropy(species):.3f} bits, Gini {gini(species):.3f}")

# %% [markdown] given=["0.722", "0.451", "0.549"]
# A question sorts the $n$ rows of a box into groups, with $n_g$ rows and entropy $H_g$ in group $g$. Its
# **information gain** is the entropy before, less the entropy that a row can expect to find afterwards:
#
# $$
# \text{gain} = H - \sum_g \frac{n_g}{n} H_g .
# $$
#
# Take four Adelies and four Gentoos, so that $H = 1$. A cut puts three Adelies on one side, where no doubt remains. The
# other side holds one Adelie and four Gentoos, with $\frac15 \log_2 5 + \frac45 \log_2 \frac54 = 0.722$ bits. Five of the
# eight birds go there, so $\frac58 \times 0.722 = 0.451$ bits remain and the gain is 0.549. Without the weights, slicing
# off a single bird would look like a triumph, since one bird is always pure.


# %%
def gain(y, groups, impurity=entropy):
    parts = [y[groups == group] for group in np.unique(groups)]
    return impurity(y) - sum(len(part) / len(y) * impurity(part) for part in parts)


eight = np.array(list("AAAAGGGG"))
assert round(gain(eight, np.arange(8) < 3), 3) == 0.549

# %% [markdown] given=["0.8", "0.6", "0.2"]
# Why not simply count mistakes? Suppose that a box is 0.8 Adelie, and a cut halves it into a pure part and a part that
# is 0.6 Adelie. That is progress: half the birds are settled. Yet both parts still answer "Adelie", so the error
# rate stays at 0.2. Entropy and Gini notice the progress because their curves bulge.


# %% tags=["hide-input"] mystnb={"figure": {"caption": "The two halves (dots) average to the middle of the dashed line. The gain is the drop from the curve to that line: positive under a curve that bulges, and zero along a straight one."}, "image": {"alt": "Entropy and Gini impurity are arches over the share of one class, and lie above the chord from share 0.6 to share 1. The error rate is a triangle, and the chord lies on its side."}}
def mistakes(y):
    return 1 - shares(y).max()


def mixture(percent):
    return np.arange(100) < percent


measures = {"entropy (bits)": entropy, "Gini impurity": gini, "error rate": mistakes}
fig, axes = plt.subplots(1, 3, figsize=(7, 2.7))
for ax, (name, measure) in zip(axes, measures.items(), strict=True):
    curve = np.array([measure(mixture(percent)) for percent in range(101)])
    ax.plot(np.linspace(0, 1, 101), curve)
    ax.plot([0.6, 1], curve[[60, 100]], "o--", color="black", markersize=4)
    ax.plot([0.8, 0.8], [curve[60] / 2, curve[80]], color=plots.RED, linewidth=3)
    drop = abs(curve[80] - curve[60] / 2)
    ax.set(xlabel="share of Adelies", ylabel=name, title=f"gain {drop:.2f}")
    assert (drop < 1e-9) == (measure is mistakes)
plt.show()

# %% [markdown]
# The two arches have much the same shape, and choosing between them seldom matters much. scikit-learn uses Gini unless
# told otherwise.
#
# ## Try every cut, keep the best, and repeat
#
# A threshold could be any number, but the groups change only when it passes a bird. So it is enough to try the
# midpoints between neighbouring values of each feature.


# %%
def all_cuts(rows, y, impurity=entropy):
    cuts = []
    for feature in rows:
        x = rows[feature].to_numpy()
        values = np.unique(x)
        for threshold in (values[:-1] + values[1:]) / 2:
            cuts.append((feature, threshold, gain(y, x <= threshold, impurity)))
    return pd.DataFrame(cuts, columns=["feature", "threshold", "gain"])


# %%
cuts = all_cuts(birds[RULER], species)
assert cuts.loc[cuts["gain"].idxmax(), "feature"] == "flipper"
print(len(cuts), "possible first questions. The best for each feature:")
cuts.loc[cuts.groupby("feature")["gain"].idxmax()].set_index("feature").round(2)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Every possible first question. The gain peaks where a cut passes between species, and the highest peak becomes the root."}, "image": {"alt": "Gain against threshold for each feature, above ticks that mark the birds of each species. The flipper's peak lies at the lower edge of the Gentoos, and is higher than the bill's peak at the upper edge of the Adelies."}}
fig, axes = plt.subplots(1, 2, figsize=(7, 3.3), sharey=True)
for ax, feature in zip(axes, RULER, strict=True):
    tried = cuts[cuts["feature"] == feature]
    ax.plot(tried["threshold"], tried["gain"], color="black")
    best = tried.loc[tried["gain"].idxmax(), "threshold"]
    ax.axvline(best, color=plots.GREY, linestyle=":")
    for level, (name, group) in enumerate(birds.groupby("species"), 1):
        heights = np.full(len(group), -0.07 * level)
        ax.plot(group[feature], heights, "|", color=COLOURS[name], label=name)
    ax.set(xlabel=f"threshold on {feature} (mm)", yticks=np.arange(0, 0.9, 0.2))
axes[0].set(ylabel="information gain (bits)")
fig.legend(*ax.get_legend_handles_labels(), loc="outside upper right", ncols=3)
plt.show()


# %% [markdown]
# The best question is about the flipper, and removes a little over half of the doubt. It leaves two boxes, and each is
# the same problem again with fewer birds. So the function that grows a tree calls itself, until a box is pure, cannot be
# cut, or has used up its allowance of questions. A leaf answers with its commonest class.


# %%
def commonest(y):
    classes, counts = np.unique(y, return_counts=True)
    return classes[counts.argmax()]


# %%
def grow(rows, y, depth, impurity=entropy, leaf=commonest):
    if depth == 0 or len(set(y)) == 1 or len(rows.drop_duplicates()) == 1:
        return leaf(y)
    cuts = all_cuts(rows, y, impurity)
    feature, threshold, _ = cuts.loc[cuts["gain"].idxmax()]
    yes = (rows[feature] <= threshold).to_numpy()
    return {
        "feature": feature,
        "threshold": threshold,
        "yes": grow(rows[yes], y[yes], depth - 1, impurity, leaf),
        "no": grow(rows[~yes], y[~yes], depth - 1, impurity, leaf),
    }


# %% mystnb={"figure": {"caption": "The tree that the program grows. Cuts A and B are close to the ones chosen by eye. Cut C has Gentoo on both sides."}, "image": {"alt": "A tree of three questions beside its four boxes. The third cut parts a narrow strip, which holds mostly Gentoos and a few other birds, from a box of Gentoos with longer flippers."}}
grown = grow(birds[RULER], species, depth=2)
assert grown["yes"]["feature"] == "bill"
assert grown["no"]["yes"] == grown["no"]["no"] == "Gentoo"
tree_and_boxes(grown, birds)

# %% [markdown]
# Question C looks like a bug, but is the bulge at work. It parts birds that are surely Gentoos from birds that are
# probably Gentoos. That changes no answer, so the volunteer can skip it, but it does change how sure she should be. A
# tree's probabilities (`predict_proba`) are the shares of the classes in the leaf.
#
# This recipe of two-way cuts is known as **CART**, for classification and regression trees, and scikit-learn follows it.
# The library keeps its nodes in parallel arrays, with the root at position 0. Turned into dictionaries, they can be set
# beside ours.

# %%
from sklearn.tree import DecisionTreeClassifier


def from_library(model, names, node=0):
    arrays = model.tree_
    if arrays.children_left[node] == -1:  # a leaf
        value = arrays.value[node, 0]
        return model.classes_[value.argmax()] if len(value) > 1 else value[0]
    return {
        "feature": names[arrays.feature[node]],
        "threshold": arrays.threshold[node],
        "yes": from_library(model, names, arrays.children_left[node]),
        "no": from_library(model, names, arrays.children_right[node]),
    }


# %% [markdown]
# There is a third way to read a tree. The path to each leaf is a **rule**: if all these conditions hold, give this
# answer. Boxes neither overlap nor leave gaps, so exactly one rule applies to any row. A rule is judged by how many rows
# it **covers**, and by the share of those that it gets right.


# %%
def in_words(node, side):
    name, threshold = node["feature"], node["threshold"]
    if " = " in name and threshold == 0.5:  # a one-hot column, as in the census below
        return name.replace(" = ", " ≠ ") if side == "yes" else name
    return f"{name} {'≤' if side == 'yes' else '>'} {threshold:.7g}"


# %%
def rules(tree, rows, y, path=()):
    if not isinstance(tree, dict):
        right = np.mean(y == tree) if len(y) else np.nan
        condition = " and ".join(path) or "always"
        return [{"if": condition, "then": tree, "covers": len(y), "right": right}]
    yes = (rows[tree["feature"]] <= tree["threshold"]).to_numpy()
    return [
        rule
        for side, here in [("yes", yes), ("no", ~yes)]
        for rule in rules(
            tree[side], rows[here], y[here], (*path, in_words(tree, side))
        )
    ]


# %%
library = DecisionTreeClassifier(criterion="entropy", max_depth=2, random_state=SEED)
library.fit(birds[RULER], species)
our_rules = rules(grown, birds, species)
assert our_rules == rules(from_library(library, RULER), birds, species)
pd.DataFrame(our_rules, index=range(1, 5)).round(2)

# %% [markdown]
# The library found the same four rules. Notice what we never did: scale a feature. A cut depends only on the order of
# the values, so flippers in inches, or their logarithms, would sort the training birds into the same boxes.
#
# ## The best question of all is useless
#
# Features that are categories can be asked about too. The algorithm **ID3** gives each value a branch of its own, and
# `gain` already allows any number of groups. We offer it the island, the year and, as tables so often do, an id: each
# bird's row number in the file.
#
# Its successor, **C4.5**, charges a question for its branches. The **split information** is the entropy of the groups'
# sizes, whatever their species, and the **gain ratio** is the gain divided by it.


# %%
def gain_ratio(y, groups):
    return gain(y, groups) / entropy(groups) if len(set(groups)) > 1 else 0.0


# %%
numbered = birds.assign(id=birds.index + 1)
offers = pd.DataFrame(columns=["branches", "gain", "split information", "gain ratio"])
for name in ["island", "year", "id"]:
    groups = numbered[name].to_numpy()
    worth = [gain(species, groups), entropy(groups), gain_ratio(species, groups)]
    offers.loc[name] = [len(set(groups)), *worth]
assert np.isclose(offers.loc["id", "gain"], entropy(species))
assert offers["gain ratio"].idxmax() == "island"
offers.astype({"branches": int}).round(2)

# %% [markdown]
# The id gains every bit there is, because each branch holds one bird. It has no branch at all for the next bird. Gain
# ratio sees through this: the id spends 8 bits to learn 1.52, and the island comes out ahead.
#
# CART cuts only two ways, so it might seem safe. Here is the mistake as people really make it: the id is a number, and
# goes in with the other numbers. We do everything else properly, and cross-validate.

# %%
from sklearn.base import clone
from sklearn.model_selection import StratifiedKFold, cross_val_score

FOLDS = StratifiedKFold(5, shuffle=True, random_state=SEED)
offered = {"ruler only": RULER, "ruler and id": [*RULER, "id"]}
validated = pd.DataFrame(
    {
        name: cross_val_score(library, numbered[columns], species, cv=FOLDS)
        for name, columns in offered.items()
    }
)
assert validated["ruler and id"].mean() > validated["ruler only"].mean()
validated.agg(["mean", "std"]).round(3)

# %% [markdown]
# The id helps, and on held-out birds. If this model were a black box, we might well ship it. But a tree can be read.

# %%
cheat = grow(numbered[offered["ruler and id"]], species, depth=2)
assert cheat["feature"] == "id"
pd.DataFrame(rules(cheat, numbered, species), index=range(1, 4)).round(2)

# %% [markdown]
# The file lists the Adelies first, then the Gentoos, then the Chinstraps. The tree has learnt how the table was typed up.
# Cross-validation could not object, since a held-out bird's number lies among those of its own species. Nor would gain
# ratio, since these questions have only two branches.
#
# Both cards are now fixed, so we can open the test set. We present its birds in two ways: with their numbers in the file,
# and numbered as the volunteer would number them, carrying on from the file's last row.

# %%
as_filed = birds_test.assign(id=birds_test.index + 1)
as_new = birds_test.assign(id=penguins.index.max() + 2 + np.arange(len(birds_test)))
truth = birds_test["species"].to_numpy(str)

# %%
cards = {"baseline": commonest(species), "ruler and id": cheat, "ruler only": grown}
verdict = pd.DataFrame(
    [
        [np.mean(predict(card, rows) == truth) for rows in (as_filed, as_new)]
        for card in cards.values()
    ],
    index=list(cards),
    columns=["ids as filed", "new ids"],
)
verdict.round(3)

# %%
from scipy.stats import binomtest

on_new = verdict["new ids"]
assert on_new["ruler and id"] < on_new["baseline"] and on_new["ruler only"] > 0.9
n_right = int(np.sum(predict(grown, birds_test) == truth))
low, high = binomtest(n_right, len(truth)).proportion_ci()
print(f"ruler only: {n_right} of {len(truth)}, 95% interval {low:.0%} to {high:.0%}")

# %% [markdown] given=["50,000"]
# Even the test set is fooled while it keeps its file numbers. On the beach every new number is a high one, every bird
# is declared a Chinstrap, and the card does worse than always saying "Adelie". The repair is to drop the column, and no
# score on this file would have told us to. Ask of each question near the root whether its answer will mean the same for
# the next row. Invoice numbers, patient numbers and dates of entry often will not.
#
# The honest card answers our opening question. **Measure the flipper; if it is short, measure the bill.** Those two
# questions named 83 of the 86 test birds, and the interval puts the rate for more birds like these between 90% and 99%.
#
# ## Grow too far, then prune
#
# Penguins are kind: their species really do sit in boxes. Incomes do not. The 1994 US census table says whether each
# adult had an income above \$50,000, and people who give the same answers often fall on different sides of that line.
# We train on 8,000 of them, to keep things quick, and leave the rest for testing.
#
# scikit-learn's tree wants numbers, so each category becomes a one-hot column of zeros and ones ([lab 05](05_cleaning_and_encoding.ipynb)), and a cut at
# 0.5 asks "is it this category?". The table writes an unknown job as `?`. We keep that as a category of its own, and the
# tree may ask about it like any other.

# %%
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import OneHotEncoder


def tree_pipeline(table, **settings):
    one_hot = OneHotEncoder(
        handle_unknown="ignore",
        sparse_output=False,
        feature_name_combiner=lambda column, value: f"{column} = {value}",
    )
    prepare = make_column_transformer(
        (SimpleImputer(strategy="median"), list(table.select_dtypes("number"))),
        remainder=one_hot,
        verbose_feature_names_out=False,
    ).set_output(transform="pandas")
    tree = DecisionTreeClassifier(random_state=SEED, **settings)
    return Pipeline([("prepare", prepare), ("tree", tree)])


# %%
adult = labutils.load("adult")
asked = ["age", "education_num", "hours_per_week", "capital_gain", "capital_loss"]
asked += ["marital_status", "occupation", "workclass"]
income = adult["income"].to_numpy(str)
people_train, people_test, income_train, income_test = train_test_split(
    adult[asked], income, train_size=8000, stratify=income, random_state=SEED
)

# %%
unpruned = tree_pipeline(people_train).fit(people_train, income_train)
sizes = np.bincount(unpruned["tree"].apply(unpruned["prepare"].transform(people_train)))
print(f"{np.sum(sizes > 0):,} leaves, {np.sum(sizes == 1)} of them for one person")
print(f"depth {unpruned['tree'].get_depth()}")

# %% [markdown]
# With no limit, the tree keeps cutting until hundreds of people have a box to themselves. It has built its own ids out of
# ages and working hours.
#
# One remedy is to stop early, with `max_depth`, `min_samples_leaf` or `max_leaf_nodes`, or as soon as no cut gains much.
# But growth is **greedy**: it takes the best cut now, and never looks ahead. On four rows laid out like a chessboard, no
# first cut gains anything, although two levels of cuts are perfect.

# %%
board = pd.DataFrame({"across": [0, 0, 1, 1], "up": [0, 1, 0, 1]})
colour = np.array(["black", "white", "white", "black"])
assert (predict(grow(board, colour, depth=2), board) == colour).all()
all_cuts(board, colour)

# %% [markdown] given=["0.006"]
# So it is safer to grow too far and then **prune**, turning whole branches back into leaves once we know what they
# achieved. **Cost-complexity pruning** charges a rent $\alpha$ for each leaf, and keeps the pruned tree $T$ with the least
#
# $$
# R(T) + \alpha \, |T| ,
# $$
#
# where $|T|$ counts its leaves and $R(T)$ is their impurity, averaged over the training rows. A branch with four leaves
# uses three more than a single leaf would. If it lowers $R$ by 0.006, it pays its way until $\alpha$ reaches 0.002.
# Training rows would always vote for no rent, so cross-validation has to set it.

# %%
from sklearn.model_selection import cross_validate

trials = {}
for alpha in [0, 0.0002, 0.0005, 0.001, 0.002, 0.01, 0.02, 0.1]:
    model = tree_pipeline(people_train, ccp_alpha=alpha)
    keep = {"return_train_score": True, "return_estimator": True}
    found = cross_validate(model, people_train, income_train, cv=FOLDS, **keep)
    trials[alpha] = {
        "leaves": np.mean([fit["tree"].get_n_leaves() for fit in found["estimator"]]),
        "training": found["train_score"].mean(),
        "validation": found["test_score"].mean(),
        "sd": found["test_score"].std(ddof=1),
    }

# %%
trials = pd.DataFrame(trials).T.rename_axis("alpha")
best_alpha = trials["validation"].idxmax()
assert 5 < trials.loc[best_alpha, "leaves"] < 100
trials.round(3)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The first few leaves buy nearly everything. Past a few dozen, each new leaf helps on the training rows and harms on the others. Bars are one standard deviation over the folds."}, "image": {"alt": "Accuracy against the number of leaves, on a logarithmic axis. Training accuracy keeps rising. Validation accuracy climbs steeply up to five leaves, is highest at a few dozen, and has fallen well back at a thousand."}}
fig, ax = plt.subplots()
ax.plot(trials["leaves"], trials["training"], "s--", color=plots.GREY, label="training")
ax.errorbar(
    trials["leaves"], trials["validation"], trials["sd"], fmt="o-", label="validation"
)
ax.set(xscale="log", xlabel="leaves (mean over the folds)", ylabel="accuracy")
ax.set_xticks([1, 5, 20, 100, 1000], [1, 5, 20, 100, 1000])
ax.legend()
plt.show()

# %% [markdown]
# The summit is broad: trees of a few dozen leaves differ by less than the folds do. A rent of 0.01 gives up a little
# accuracy and leaves about five leaves, which is a card. We take that one and the summit to the test set. For a baseline,
# a rent of 0.1 prunes the tree to one leaf, which always names the commoner class.

# %%
pruned = tree_pipeline(people_train, ccp_alpha=best_alpha)
pocket = tree_pipeline(people_train, ccp_alpha=0.01)
root_only = tree_pipeline(people_train, ccp_alpha=0.1)
for model in (pruned, pocket, root_only):
    model.fit(people_train, income_train)
finalists = dict(baseline=root_only, card=pocket, pruned=pruned, unpruned=unpruned)

# %%
final = pd.DataFrame(index=list(finalists))
final["leaves"] = [model["tree"].get_n_leaves() for model in finalists.values()]
final["accuracy"] = p = np.array(
    [model.score(people_test, income_test) for model in finalists.values()]
)
final["standard error"] = np.sqrt(p * (1 - p) / len(income_test))
order = final["accuracy"].sort_values(kind="stable").index
assert list(order) == ["baseline", "unpruned", "card", "pruned"]
assert final.loc["pruned", "accuracy"] - final.loc["card", "accuracy"] < 0.02
final.round(3)


# %% tags=["hide-input"] mystnb={"figure": {"caption": "The census on a card. Education is a rank, and question B asks whether it stops short of a bachelor's degree; capital gains are in dollars. Married means married to, and living with, a civilian spouse."}, "image": {"alt": "A small tree whose root asks about marriage. The unmarried are predicted a high income only with large capital gains; the married, with large capital gains or a degree."}}
def census_question(node):
    question = in_words(node, "yes").replace("_num", "").replace("_", " ")
    return question.replace("marital status ≠ Married-civ-spouse", "married")


census_card = from_library(pocket["tree"], pocket["prepare"].get_feature_names_out())
assert census_card["feature"] == "marital_status = Married-civ-spouse"
# Swap the root's branches, to spare the reader a double negative.
census_card |= {"yes": census_card["no"], "no": census_card["yes"]}
wording = {"<=50K": "lower\nincome", ">50K": "high\nincome"}
fig, ax = plt.subplots(figsize=(6.6, 4.4))
shades = {"<=50K": plots.BLUE, ">50K": plots.ORANGE}
draw_tree(ax, census_card, census_question, wording.get, shades)
plt.show()

# %% [markdown]
# Five leaves beat more than a thousand, and come within about a percentage point of the best tree that we found. That
# is the price of a model that fits in a pocket.
#
# Read it with care, though. Marriage is at the root because that one cut sorts these people best, not because a wedding
# brings a pay rise. Age and occupation are absent, yet both are related to income: they merely added too little, after
# the other questions, to pay the rent.
#
# ## A tree for numbers is a staircase
#
# To predict a number, change two things. A leaf answers with the mean of its rows, and impurity becomes their variance,
# which is the mean squared error of that answer. The result is a **regression tree**, and `grow` needs no new line to
# predict a car's fuel economy from its weight.

# %%
from sklearn.tree import DecisionTreeRegressor

cars = labutils.load("auto")
weight, mpg = cars[["weight"]], cars["mpg"].to_numpy()
stairs = grow(weight, mpg, depth=2, impurity=np.var, leaf=np.mean)
regressor = DecisionTreeRegressor(max_depth=2, random_state=SEED).fit(weight, mpg)
assert np.allclose(predict(stairs, weight), regressor.predict(weight))
for pounds in [2000, 4000, 40000]:
    print(f"{pounds:>6,} lb: {follow(stairs, {'weight': pounds}):.1f} mpg")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "With one feature, the boxes are intervals. Each leaf is a step, at the mean of the cars that stand on it."}, "image": {"alt": "A tree of three questions on weight, beside a falling cloud of fuel economy against weight. Four flat steps follow the cloud down, and the last runs on level beyond the heaviest car."}}
fig, (left, right) = plt.subplots(1, 2, figsize=(7, 3.7))
draw_tree(left, stairs, at_most, "{:.1f}\nmpg".format, {})
right.scatter(weight, mpg, s=8, color=plots.SKY, linewidths=0)
nodes = {"B": stairs["yes"], "A": stairs, "C": stairs["no"]}
edges = [1400, *(node["threshold"] for node in nodes.values()), 6200]
for letter, edge in zip(nodes, edges[1:], strict=False):
    right.vlines(edge, 5, 48, color="black", linewidth=0.8)
    right.text(edge, 49, letter, ha="center", weight="bold")
for step in range(4):
    start, end = edges[step : step + 2]
    level = follow(stairs, {"weight": end})
    right.hlines(level, start, end, color=plots.RED, linewidth=3)
    right.text((start + end) / 2, 6, step + 1, ha="center", weight="bold")
right.set(xlabel="weight (lb)", ylabel="fuel economy (mpg)", ylim=(5, 52))
plt.show()

# %% [markdown]
# Nobody told the tree that the trend bends, and it followed the bend anyway. But it knows nothing of trends. Two cars a
# pound apart may stand on different steps, and the last step goes on for ever, so a lorry of 40,000 lb is promised the
# same 14.6 mpg as a large saloon. A mean of training targets can never leave their range.
#
# ## Other rows, another tree
#
# A narrow win near the root changes the rows that every later question sees, and the deepest cuts rest on a bird or
# two. To see the effect, draw three **bootstrap samples** (as many birds as before, drawn with replacement, as in [lab 02](02_sampling_and_intervals.ipynb))
# and grow each tree to the end.

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Three unpruned trees from resamples of the same birds. They agree about the heart of each species, and draw different slivers along the borders."}, "image": {"alt": "Three maps of boxes over bill and flipper length. All have Adelies at the lower left, Chinstraps at the upper left and Gentoos at the right, but the small boxes between them differ."}}
rng = np.random.default_rng(SEED)
fig, axes = plt.subplots(1, 3, figsize=(7, 2.9), sharey=True)
for ax in axes:
    sample = birds.iloc[rng.integers(len(birds), size=len(birds))]
    full = clone(library).set_params(max_depth=None)
    full.fit(sample[RULER], sample["species"])
    draw_boxes(ax, from_library(full, RULER), sample, labelled=False)
    ax.set(title=f"{full.get_n_leaves()} leaves")
    ax.label_outer()
plt.show()

# %% [markdown]
# The census lets us measure it. Fit the same recipe to two separate groups of 3,000 training rows, and count how often the
# two trees contradict each other about the remaining people.

# %%
disagreement = {}
for name in ["card", "unpruned"]:
    first, second = (
        clone(finalists[name])
        .fit(people_train[part], income_train[part])
        .predict(people_train[6000:])
        for part in (slice(0, 3000), slice(3000, 6000))
    )
    disagreement[name] = np.mean(first != second)
    print(f"two {name} trees disagree about {disagreement[name]:.1%} of people")
assert disagreement["unpruned"] > max(0.15, disagreement["card"])

# %% [markdown]
# For about one person in five, an unpruned tree's answer depends on who happened to be in the sample. This sensitivity
# is the model's **variance** ([lab 11](11_multiple_linear_regression.ipynb)). Pruning buys steadiness by giving up detail. [Lab 17](17_random_forests.ipynb) keeps the detail, grows many
# such trees, and lets their accidents cancel in a vote.
#
# Choose a single tree when someone must read, check or carry out the model, or when thresholds and interactions matter
# more than smooth trends. It is cheap as well. Our `all_cuts` recounts every row for every threshold, but the library
# sorts a feature and slides the threshold along it, moving one row at a time from one count to the other. A level of the
# tree then costs about $d \, n \log n$ steps for $n$ rows and $d$ features, and a prediction costs one comparison a level.
#
# ## On your own data
#
# Can a few questions tell your classes apart? Name a file and a column of classes, and these cells write a small tree as
# rules that you could hand to someone with no computer. A tree seizes on any column that gives the answer away, so list in
# `MY_LEAVE_OUT` whatever is recorded only after the class is known.

# %% tags=["own-data"]
MY_FILE = labutils.data_path("penguins")  # or "my_table.csv"
MY_OPTIONS = {}  # how to read it, such as {"header": False}
MY_TARGET = "species"
MY_LEAVE_OUT = []
MY_TREAT_AS = {}  # such as {"ward": "category"}
MY_DROP_REPEATS = None  # True if repeated rows are copies of one case; None guesses
MY_IN_ORDER = None  # True if the rows run from earlier to later; None guesses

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
    max_rows=10_000,
    seed=SEED,
)
my_in_order = labutils.in_sequence(my_features, my_target, known=MY_IN_ORDER)

# %% [markdown]
# We set a quarter of the rows aside as a test set. A tree needs no scaling, but it does need numbers: each category becomes
# a yes/no column, and a missing number becomes the median of the training rows.

# %%
my_train, my_test, my_target_train, my_target_test = labutils.hold_out(
    my_features, my_target.astype(str), in_order=my_in_order, seed=SEED
)
my_encoder = labutils.encoder(my_train, scale=False)
my_train = my_encoder.fit_transform(my_train)
my_test = my_encoder.transform(my_test)

# %% [markdown]
# How many leaves? A larger tree may score a little higher by luck, and is always harder to read. So we apply the
# **one-standard-error rule**: keep the smallest tree whose cross-validated accuracy is within a standard error of the best.

# %%
my_trees = {}
for leaves in [2, 3, 4, 6, 8, 12]:
    my_trees[leaves] = DecisionTreeClassifier(max_leaf_nodes=leaves, random_state=SEED)
my_scores = labutils.score_models(
    my_trees, my_train, my_target_train, "accuracy", in_order=my_in_order, seed=SEED
)

my_means = my_scores.drop(columns="baseline").mean().round(9)  # so that ties are ties
my_bar = my_means.max() - my_scores[my_means.idxmax()].sem()
my_size = my_means.index[my_means >= my_bar].min()
print(f"The smallest tree that reaches {my_bar:.3f} has {my_size} leaves.")
labutils.significant(my_scores.agg(["mean", "sem"]).rename_axis(columns="leaves"))

# %% [markdown]
# A tree will write rules for pure noise, and they will look as sensible as any others. Before we read ours, it must beat
# the baseline, which names the commonest class, twice: on the folds by more than chance allows, and again on the test rows.

# %%
my_model = my_trees[my_size].fit(my_train, my_target_train)
my_accuracy = my_model.score(my_test, my_target_test)
my_baseline = np.mean(my_target_test == commonest(my_target_train))
my_lead = labutils.lead(my_scores[my_size], my_scores["baseline"])

print(f"On the folds: {my_lead}.")
print(f"On {len(my_test):,} test rows: {my_accuracy:.1%}, baseline {my_baseline:.1%}.")
if my_lead.clear and my_accuracy > my_baseline:
    print("The tree beats the baseline.")
else:
    print("No small tree clearly beats the baseline. Do not rely on these rules.")

# %%
my_tree = from_library(my_model, my_test.columns)
my_rules = pd.DataFrame(rules(my_tree, my_test, my_target_test.to_numpy()))
for rule in my_rules.to_dict("records"):
    print(f"If {rule['if']}")
    if rule["covers"] > 0:
        result = f"right on {rule['right']:.0%} of {rule['covers']:,} test rows"
    else:
        result = "no test row came here"
    print(f"    then {rule['then']} ({result})")

# %% [markdown] given=["1,024"]
# Each rule is one leaf. Read its share beside its count: a rule that met only a handful of test rows has hardly been
# tested. A rare class may get no rule at all, since accuracy loses little by ignoring it; if that class is the one you care
# about, weigh the errors as [lab 13](13_logistic_regression.ipynb) does.
#
# Then read the first condition before you admire the score. For the penguins it is a measurement that anyone could take
# from a new bird. Ids and plain copies of the target were left out above, but a column such as "reason for leaving" gives
# the answer away just as surely, and only you know what your columns mean.
#
# ## Check your understanding
#
# **1. The volunteer's ruler reads 3 mm too long on every flipper. Which birds does the card now treat differently? What
# if all the training birds had been measured with the same ruler?**
#
# <details><summary>Answer</summary>
#
# Only those up to 3 mm below a flipper threshold, which hop over it; the rest land in the same leaf as before. Had the
# training birds shared the fault, the thresholds would have moved by 3 mm too, and no answer would change.
#
# </details>
#
# **2. Can a cut have negative information gain on the training rows? What follows for a rule such as "stop when the gain
# is no longer positive"?**
#
# <details><summary>Answer</summary>
#
# No. The arch lies above all its chords, so the gain is zero if both sides keep the parent's shares and positive otherwise.
# Even noise nearly always gains a little, so the rule would hardly ever stop the tree. Where it did, it might be facing a
# chessboard.
#
# </details>
#
# **3. You shuffle the file before numbering its rows. Is the id now harmless?**
#
# <details><summary>Answer</summary>
#
# It no longer reveals the species, so it will not win the root, and cross-validation is honest again. But it offers a
# threshold between every two birds, and deep in the tree, among a few rows, one of those will often win by luck. It should
# still go.
#
# </details>
#
# **4. In a table of eight rows, four of each class, what is the gain ratio of an id with one branch for each row? What if
# there were 1,024 rows?**
#
# <details><summary>Answer</summary>
#
# The gain is one bit in both cases, and the split information is $\log_2 n$. That gives a third, and then a tenth. The
# penalty grows slowly, and in a small table or a small box the id can still beat every honest feature.
#
# </details>
#
# **5. A leaf of the unpruned census tree gives a high income a probability of 1. A leaf of the card gives it about seven
# in ten. Which figure would you bet on?**
#
# <details><summary>Answer</summary>
#
# The card's, which is a share among hundreds of people. The unpruned leaf may hold one person, and was cut again and again
# until it was pure. Its certainty reports the stopping rule, and says little about the next person to land there.
#
# </details>
#
# **6. You add the flipper's length in inches as a third feature. What happens to the predictions, and to the story that
# the tree tells?**
#
# <details><summary>Answer</summary>
#
# The two columns offer the same cuts with the same gains, so the boxes stay as they are and a tie-break decides which is
# named. One of them may never appear, although it is the most useful measurement we have. Absence from a tree is no
# evidence that a feature is unrelated to the target.
#
# </details>
#
# **7. Is the tree that `grow` returns the best tree of its depth?**
#
# <details><summary>Answer</summary>
#
# Not necessarily. Add to a large chessboard of four squares a feature that is weakly related to the colour. It wins the
# root, since the two useful features gain nothing alone, and the one question left cannot finish the job. A perfect tree
# of depth two exists, and greedy growth misses it.
#
# </details>
#
# ## What to take away
#
# - A tree is a chain of questions, a set of boxes and a list of rules, all at once.
# - It grows by taking the cut that lowers impurity most: entropy or Gini for classes, variance for numbers.
# - Read the tree. An id can pass cross-validation and the test set, and still be worthless on the next row.
# - Left alone, a tree memorises. Prune it, and let held-out rows choose how hard.
# - Its answers come in steps, do not extrapolate, and change with the sample.
#
# In the [worksheet](worksheets/16_decision_trees.ipynb) you tidy trees and their rules, mend a fast search for cuts, and
# size a tree for a machine that checks banknotes.
#
# ## Further reading
#
# - Han, Kamber and Pei, *Data Mining: Concepts and Techniques*, 3rd edition, section 8.2.2, works out gain, gain ratio and
#   Gini on fourteen customers, a good table on which to try this lab's functions. If you meet 0.375 as the Gini impurity
#   left by parting the middle-aged from the rest, trust your own result: it is 0.357.
# - scikit-learn's user guide, [Decision Trees](https://scikit-learn.org/stable/modules/tree.html), for how ID3, C4.5 and
#   CART differ, and for practical advice on limiting a tree's size.
