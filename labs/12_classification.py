# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
# ---

# %% [markdown]
# # 12. Classification
#
# A program looks at measurements of the cells in a breast biopsy and answers "benign" or "malignant". Its author
# reports that it has never been wrong. A second program is right 99% of the time. You will build both in this lab, and
# find that neither should go near a patient. So what would an honest report say? **Of the next hundred cancers, how
# many will a classifier find, and how many healthy people will it alarm on the way?**
#
# A **classifier** learns from rows whose class is known to predict the class of new ones. Labs [13](13_logistic_regression.ipynb) to [19](19_neural_networks.ipynb) each open up
# one kind. Here they stay closed, and you learn to judge them from outside.
#
# **You will learn to**
#
# - give training, validation and test rows their separate jobs, and write k-fold cross-validation;
# - compute a confusion matrix, precision, recall and the area under the ROC curve, and set them against a baseline;
# - tell which classifier suits which shape of data;
# - tune a setting, such as the learning rate, without spending the test set;
# - compare classifiers on pictures of clothes, and read their errors.
#
# **Needs** labs [02](02_sampling_and_intervals.ipynb), [05](05_cleaning_and_encoding.ipynb), [06](06_attribute_transformation.ipynb) and [08](08_pca_and_lda.ipynb). **Takes** about two hours.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import labutils
from labutils import plots

plots.use_style()
SEED = 0

# %% [markdown]
# ## Lock some biopsies away
#
# Each row of the Wisconsin table describes the cell nuclei in one biopsy: their size, texture and outline. The class
# that we are hunting for is called **positive**, however bad the news, so the target $y$ is 1 for malignant and 0 for
# benign.
#
# We have no future patients to try a classifier on, so a quarter of the rows will play that part. This **test set** is
# put away before we so much as draw a picture. The split is **stratified**: each class is divided separately, so that
# both parts get the same share of cancers.

# %%
from sklearn.model_selection import train_test_split

biopsies = labutils.load("breast_cancer")
features = biopsies.drop(columns="diagnosis")
target = (biopsies["diagnosis"] == "malignant").to_numpy(int)
features_train, features_test, target_train, target_test = train_test_split(
    features, target, test_size=0.25, stratify=target, random_state=SEED
)
print(f"{features.shape[1]} features")
for name, part in [("training", target_train), ("test", target_test)]:
    print(f"{name}: {len(part)} rows, {part.sum()} malignant ({part.mean():.1%})")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Two of the 30 features, for the training rows. Malignant nuclei tend to be larger, but no line parts the classes cleanly."}, "image": {"alt": "Benign biopsies gather at small radius and malignant ones at large radius and higher texture, with a band between them where both occur."}}
fig, ax = plt.subplots()
diagnoses = np.where(target_train == 1, "malignant", "benign")
plots.scatter_classes(ax, features_train[["mean_radius", "mean_texture"]], diagnoses)
ax.set(xlabel="mean radius (units not stated)", ylabel="mean texture")
plt.show()

# %% [markdown]
# ## The program that is never wrong
#
# Every scikit-learn classifier has `fit` to learn, `predict` to answer, and `score` to report **accuracy**, the share
# of rows that it gets right. Here are three, and a yardstick:
#
# - a **decision tree** asks a chain of yes-or-no questions, each about one feature ([lab 16](16_decision_trees.ipynb));
# - **nearest neighbours** lets the $k$ most similar training rows vote ([lab 15](15_nearest_neighbours.ipynb)), here with $k = 1$;
# - **logistic regression** turns a weighted sum of the features into a probability ([lab 13](13_logistic_regression.ipynb));
# - the **baseline** ignores the features and always names the commonest class. A score means little until you know
#   what this one gets.
#
# A **pipeline** joins a scaler to a classifier, so that whenever the classifier is fitted, the scaler is fitted on the
# same rows and no others.

# %%
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

models = {
    "baseline": DummyClassifier(strategy="most_frequent"),
    "decision tree": DecisionTreeClassifier(random_state=SEED),
    "one neighbour": make_pipeline(StandardScaler(), KNeighborsClassifier(1)),
    "logistic regression": make_pipeline(StandardScaler(), LogisticRegression()),
}

# %% [markdown]
# The first mistake is the natural one: fit each model, then ask it about the rows that it has just learnt.

# %%
on_training = pd.Series(name="on training rows", dtype=float)
for name, model in models.items():
    model.fit(features_train, target_train)
    on_training[name] = model.score(features_train, target_train)
assert on_training["decision tree"] == on_training["one neighbour"] == 1
on_training.round(3).to_frame()

# %% [markdown]
# Two perfect scores, and neither says anything about cancer. The tree keeps asking questions until every training row
# is sorted correctly. And the nearest neighbour of a training row is that row itself. Both would be just as perfect if
# the diagnoses had been decided by tossing a coin.
#
# ## Cross-validation: every row gets a turn as a stranger
#
# We need rows that the model has not seen, but the test set will not do. If we pick the model that does best on it,
# part of that best is luck, and no rows remain to tell us how much. So there are three jobs:
#
# | Rows | Used to | How often |
# | --- | --- | --- |
# | **training** | fit a model | freely |
# | **validation** | choose between models and settings | once for each candidate |
# | **test** | report on the model that was chosen | once |
#
# With a few hundred rows, one validation set would be small and its verdict noisy. **k-fold cross-validation** cuts the
# training set into $k$ parts, the **folds** (this $k$ has nothing to do with neighbours). Each fold in turn is the
# validation set for a fresh model fitted on the others, and the $k$ scores are averaged.


# %%
def k_fold(n, k):
    """Yield the row numbers to fit on and to validate on, for each of k folds."""
    rows = np.arange(n)
    for fold in np.array_split(rows, k):
        yield np.setdiff1d(rows, fold), fold


for fitting, validation in k_fold(7, 3):
    print("fit on", fitting, "validate on", validation)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Five-fold cross-validation. Each training row is validated exactly once, and the test rows take no part."}, "image": {"alt": "Five horizontal bars. In each, a different fifth of the training rows is marked for validation, while the same quarter at the right stays locked away as the test set."}}
fig, ax = plt.subplots(figsize=(6.4, 2.7))
n = len(target_train)
for turn, (_, fold) in enumerate(k_fold(n, 5), 1):
    ax.barh(turn, n, color=plots.SKY)
    ax.barh(turn, len(fold), left=fold[0], color=plots.ORANGE, hatch="//")
    ax.barh(turn, len(target_test), left=n, color=plots.GREY)
ax.set(xlabel="row, after shuffling", ylabel="round", yticks=range(1, 6))
ax.invert_yaxis()
fig.legend(["fit", "validate", "test"], loc="outside upper center", ncols=3)
plt.show()

# %% [markdown]
# `clone` makes an unfitted copy of a model, scaler included, so that nothing learnt in one round reaches the next.

# %%
from sklearn.base import clone


def cross_validated(model, X, y, k):
    """Return the accuracy on each fold of a model fitted on the other folds."""
    scores = []
    for fitting, validation in k_fold(len(y), k):
        fitted = clone(model).fit(X[fitting], y[fitting])
        scores.append(np.mean(fitted.predict(X[validation]) == y[validation]))
    return np.array(scores)


# %%
from sklearn.model_selection import KFold, cross_val_score

tree = models["decision tree"]
ours = cross_validated(tree, features_train.to_numpy(), target_train, 5)
assert np.allclose(
    ours, cross_val_score(tree, features_train, target_train, cv=KFold(5))
)
print(ours.round(3))

# %% [markdown]
# The "perfect" tree makes mistakes in every fold, and the folds disagree by a few points. That is why this book gives a
# mean score with its standard deviation (sd) over the folds. The sd is a rough guide to noise and no confidence
# interval, since the rounds share most of their training rows.
#
# Our folds are runs of consecutive rows, which is safe only because `train_test_split` has shuffled them.
# `StratifiedKFold` can shuffle for itself, and keeps the class shares in each fold. Give every candidate the same
# folds, so that none gets an easier examination.

# %%
from sklearn.model_selection import StratifiedKFold

FOLDS = StratifiedKFold(5, shuffle=True, random_state=SEED)


def compare(models, X, y, folds=FOLDS, scoring="accuracy"):
    """Return each model's mean score over the folds, and its standard deviation."""
    scores = {
        name: cross_val_score(model, X, y, cv=folds, scoring=scoring)
        for name, model in models.items()
    }
    table = pd.DataFrame(scores)
    return pd.DataFrame({"mean": table.mean(), "sd": table.std(ddof=0)})


# %%
validated = compare(models, features_train, target_train)
assert validated["mean"].idxmax() == "logistic regression"
assert validated.loc["decision tree", "mean"] < 0.96
pd.concat([on_training, validated], axis=1).round(3)

# %% [markdown]
# The order has turned over. The tree falls from 1 to 0.920, while logistic regression, which looked the weakest of the
# three, leads with 0.977. The training score could not choose between the tree, which gets about 8 diagnoses in a hundred
# wrong, and one neighbour, which gets 3 or 4 wrong. It would have rejected the model that gets only 2 wrong. Doing well on training rows by learning their accidents is called **overfitting**.
#
# > Shuffled folds suppose that rows are independent. Had one patient given several biopsies, they would all belong in
# > the same fold (`GroupKFold`), or the model could pass by recognising the patient. For rows in time order, validate
# > on later rows than you fit on ([lab 27](27_forecasting.ipynb)).
#
# ## Tuning is one more choice for the folds to make
#
# Perhaps one neighbour was simply too few. A setting that `fit` does not learn, such as $k$, is a **hyperparameter**.
# `GridSearchCV` cross-validates each value in a list, then refits the best on all the training rows. A setting inside a
# pipeline is named by its step, two underscores, and its own name.

# %%
from sklearn.model_selection import GridSearchCV

sizes = [1, 3, 5, 9, 15, 31, 61, 121, 241]
search = GridSearchCV(
    models["one neighbour"],
    {"kneighborsclassifier__n_neighbors": sizes},
    cv=FOLDS,
    return_train_score=True,
).fit(features_train, target_train)
print(f"best k: {sizes[search.best_index_]}, accuracy {search.best_score_:.3f}")
assert search.cv_results_["mean_test_score"][-1] < search.best_score_ - 0.05

# %% tags=["hide-input"] mystnb={"figure": {"caption": "A validation curve. On the left the training score flatters the model; on the right both scores are poor. Bars reach one sd either way."}, "image": {"alt": "Training accuracy starts at 1 for one neighbour and falls as k grows. Validation accuracy starts lower, stays nearly level for small k, then falls together with it."}}
fig, ax = plt.subplots()
results = search.cv_results_
ax.plot(sizes, results["mean_train_score"], "s--", color=plots.GREY, label="training")
means, spreads = results["mean_test_score"], results["std_test_score"]
ax.errorbar(sizes, means, spreads, fmt="o-", capsize=3, label="validation")
ax.set(xscale="log", xlabel="neighbours, k", ylabel="accuracy")
ax.set_xticks(sizes, sizes)
ax.minorticks_off()
ax.legend()
plt.show()

# %% [markdown]
# When much of the table votes, every biopsy gets nearly the same answer, and the model is too rigid to fit even its
# training rows: it **underfits**. Among the small values of $k$ the differences are within the noise. The best of nine
# noisy scores is also a little optimistic, which is one more reason to keep a test set. (Beware that scikit-learn's
# `cv_results_` calls validation scores "test" scores.) Tuning has given us no reason to abandon logistic regression.
#
# ## Two ways to be wrong
#
# Accuracy counts a missed cancer and a needless fright as one error each. The **confusion matrix** keeps them apart:
#
# | | predicted benign | predicted malignant |
# | --- | --- | --- |
# | **is benign** | true negative, TN | false positive, FP: a false alarm |
# | **is malignant** | false negative, FN: a miss | true positive, TP |
#
# Three questions can be put to it. Of the cancers, what share did we find? Of our alarms, what share were real? Of the
# benign cases, what share did we leave in peace?
#
# $$
# \text{recall} = \frac{TP}{TP + FN} \qquad
# \text{precision} = \frac{TP}{TP + FP}
# $$
#
# $$
# \text{specificity} = \frac{TN}{TN + FP}
# $$
#
# Recall is also called **sensitivity**, and one minus specificity is the **false positive rate**. Each measure is easy
# to cheat alone: call everything malignant, and recall is 1. So two blends are in common use. **Balanced accuracy** is
# the mean of the classes' recalls, here of recall and specificity. **F1** is the harmonic mean of precision and recall,
# which is high only if both are; in counts it is $2TP / (2TP + FP + FN)$.


# %%
def confusion(y, y_hat):
    """Return [[TN, FP], [FN, TP]]: a row for each true class, 0 and then 1."""
    return np.array([[np.sum((y == i) & (y_hat == j)) for j in (0, 1)] for i in (0, 1)])


def measures(matrix):
    (tn, fp), (fn, tp) = matrix
    recall, specificity = tp / (tp + fn), tn / (tn + fp)
    return {
        "accuracy": (tp + tn) / (tp + tn + fp + fn),
        "recall": recall,
        "precision": tp / (tp + fp) if tp + fp else np.nan,  # no alarms to judge
        "specificity": specificity,
        "balanced accuracy": (recall + specificity) / 2,
        "F1": 2 * tp / (2 * tp + fp + fn),
    }


# %% [markdown] given=["0.75", "0.6"]
# Try ten biopsies by hand. Four are malignant; a model finds three of them and raises two false alarms. Recall is
# $3/4 = 0.75$ and precision is $3/5 = 0.6$: the same three successes, divided first by the cancers and then by the alarms.

# %%
truth = np.array([1, 1, 1, 1, 0, 0, 0, 0, 0, 0])
guess = np.array([1, 1, 1, 0, 1, 1, 0, 0, 0, 0])
print(confusion(truth, guess))
pd.DataFrame({"ten biopsies": measures(confusion(truth, guess))}).round(2)

# %% [markdown]
# For the real thing, `cross_val_predict` gives every training row a prediction from the round in which it was held out.
# We ask for the model's probability of malignancy, its **score** for that row (no relation of the `score` method), and
# raise the alarm at 0.5 or more.

# %%
from sklearn import metrics
from sklearn.model_selection import cross_val_predict

logistic = models["logistic regression"]
scores = cross_val_predict(
    logistic, features_train, target_train, cv=FOLDS, method="predict_proba"
)[:, 1]
alarms = scores >= 0.5
matrix = confusion(target_train, alarms)
print(matrix)
pd.DataFrame({"threshold 0.5": measures(matrix)}).round(3)

# %%
assert np.array_equal(matrix, metrics.confusion_matrix(target_train, alarms))
for name, library in [
    ("accuracy", metrics.accuracy_score),
    ("recall", metrics.recall_score),
    ("precision", metrics.precision_score),
    ("balanced accuracy", metrics.balanced_accuracy_score),
    ("F1", metrics.f1_score),
]:
    assert np.isclose(measures(matrix)[name], library(target_train, alarms))

# %% [markdown]
# The accuracy of 0.977 was hiding 6 missed cancers out of 159, and 4 false alarms.
#
# ## One model, many thresholds
#
# Nothing obliges us to put the **threshold** at 0.5. Lower it, and we miss fewer cancers and alarm more healthy people.
# The **ROC curve** (receiver operating characteristic) shows every bargain on offer, by plotting recall against the
# false positive rate as the threshold slides from high to low.
#
# The area under that curve, the **AUC**, has a plain meaning. Pick one malignant and one benign biopsy at random: it is
# the chance that the malignant one scores higher, with a tie counting half. Guessing gets 0.5 and a perfect ranking 1.


# %%
def auc(y, scores):
    """Return the share of (positive, negative) pairs that are in the right order."""
    gaps = scores[y == 1][:, None] - scores[y == 0][None, :]
    return np.mean((gaps > 0) + 0.5 * (gaps == 0))


area = auc(target_train, scores)
assert np.isclose(area, metrics.roc_auc_score(target_train, scores))
print(f"AUC {area:.3f}")

# %% [markdown]
# That is an excellent ranking, but a clinic has to act on one threshold, and the AUC does not say which. The threshold
# is one more choice, so it is made on the validation scores.

# %%
bargains = pd.DataFrame(
    [confusion(target_train, scores >= t).ravel() for t in (0.9, 0.5, 0.2, 0.1, 0.01)],
    index=pd.Index([0.9, 0.5, 0.2, 0.1, 0.01], name="threshold"),
    columns=["cleared", "false alarms", "missed", "found"],
)
change = bargains.loc[0.1] - bargains.loc[0.5]
assert change["false alarms"] > 3 * -change["missed"] > 0
bargains

# %% [markdown]
# The last few cancers are dear. Going from 0.5 to 0.1 cuts the misses from 6 to 4, and takes the false alarms from 4 to
# 28. No statistic can say whether that is worth it. Suppose that the clinic thinks so, since a false alarm means a second
# look and a miss may cost a life, and call this the *cautious* rule. ([Lab 13](13_logistic_regression.ipynb) derives a threshold from such costs.)

# %%
cautious = 0.1
cautious_matrix = confusion(target_train, scores >= cautious)
false_rates, recalls, _ = metrics.roc_curve(target_train, scores)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Left: most scores are near 0 or 1, but a few cancers score as low as benign cases. The upright lines are the two thresholds. Right: reaching those cancers means a long walk along the flat top of the ROC curve."}, "image": {"alt": "Benign scores pile up near 0 and malignant ones near 1, with a few of each in between. The ROC curve hugs the top left corner; the cautious threshold sits slightly higher and clearly further right than the threshold of 0.5."}}
fig, (left, right) = plt.subplots(1, 2, figsize=(6.8, 3.5))
jitter = np.random.default_rng(SEED).uniform(-0.3, 0.3, len(scores))
points = np.column_stack([scores, target_train + jitter])
plots.scatter_classes(left, points, target_train, legend=False, s=12)
left.set(xlabel="score", yticks=[0, 1], ylim=(-0.5, 1.5))
left.set_yticklabels(["benign", "malignant"], rotation=90, va="center")
right.plot(false_rates, recalls, color="black", linewidth=1.2)
right.plot([0, 1], [0, 1], ":", color=plots.GREY, label="guessing")
for label, level, colour, marker in [
    ("threshold 0.5", 0.5, plots.GREEN, "o"),
    ("cautious", cautious, plots.RED, "D"),
]:
    found = measures(confusion(target_train, scores >= level))
    left.axvline(level, color=colour)
    point = 1 - found["specificity"], found["recall"]
    right.plot(*point, marker, color=colour, label=label)
right.set(xlabel="false positive rate", ylabel="recall")
right.legend(loc="lower right")
plt.show()

# %% [markdown]
# ## The program that is right 99% of the time
#
# More than a third of these biopsies are malignant. Imagine a screening clinic where only one case in a hundred is: the
# classes are **imbalanced**. If its cancers and its benign cases resemble ours, each rule keeps its recall and its
# specificity. We can therefore work out what it would do to 10,000 people by rescaling each row of its confusion matrix.

# %%
rules = {
    "always benign": confusion(target_train, np.zeros_like(target_train)),
    "threshold 0.5": matrix,
    "cautious": cautious_matrix,
}
people = 10_000 * np.array([[0.99], [0.01]])  # benign, malignant
screening = pd.DataFrame(
    {
        name: measures(people * counts / counts.sum(axis=1, keepdims=True))
        for name, counts in rules.items()
    }
)
screening.round(3)

# %%
accuracy, balanced = screening.loc["accuracy"], screening.loc["balanced accuracy"]
assert accuracy["always benign"] > accuracy["cautious"]
assert balanced.idxmin() == "always benign"
assert screening.loc["precision", "cautious"] < 0.5

# %% [markdown]
# Here is the second program: it says "benign" to everyone. Its accuracy of 0.990 beats the cautious rule by a wide
# margin, and it sends all 100 cancers home. When one class is rare, accuracy is almost entirely a report on the other.
# The repair is to choose by a measure in which the rare class has a voice. Balanced accuracy gives the do-nothing rule
# 0.5, the same as a coin, and F1 gives it 0. Pass `scoring="balanced_accuracy"` or `scoring="f1"` to any search. Neither
# knows what a missed cancer costs, so the choice between the other two rules is still the clinic's.
#
# Look at precision too. The cautious rule has not changed, and nor has its ROC curve, yet now only 9% of its alarms are
# real, because there are so many more healthy people to be wrong about. Precision belongs to a classifier *and* a
# population. This is Bayes' rule from [lab 02](02_sampling_and_intervals.ipynb).
#
# ## Opening the test set
#
# The model and the threshold are settled, so the locked rows can be used. Recall and specificity are proportions of
# small counts, and each gets a 95% confidence interval (lab 02).

# %%
from scipy.stats import binomtest

logistic.fit(features_train, target_train)
test_alarms = logistic.predict_proba(features_test)[:, 1] >= cautious
(tn, fp), (fn, tp) = confusion(target_test, test_alarms)
for name, right, total in [("recall", tp, tp + fn), ("specificity", tn, tn + fp)]:
    low, high = binomtest(right, total).proportion_ci()
    print(f"{name}: {right} of {total} = {right / total:.0%} ({low:.0%} to {high:.0%})")
assert tp / (tp + fn) > 0.9 and fp > fn

# %% [markdown]
# In this split the rule found all 53 cancers, and it is tempting to announce that it never misses. The interval says
# otherwise, and so did the validation folds. The honest answer to our opening question is this: *on biopsies like
# these, our test puts it at 93 to 100 cancers found in a hundred, with a false alarm for about 12% of the benign cases.*
# So few rows can say no more than that, and another split would give other counts. Another
# hospital, with other microscopes and other patients, would need a test of its own.
#
# If the result disappoints, report it all the same. Going back to adjust the threshold would turn these rows into a
# validation set.
#
# ## Each classifier expects a shape
#
# Logistic regression won on the biopsies, but it will not win everywhere. Four more classifiers complete the cast of
# the coming labs:
#
# - **naive Bayes** describes each class one feature at a time, as if features were independent given the class ([lab 14](14_naive_bayes.ipynb));
# - a **random forest** averages many trees, each grown on a resample of the rows with random choices of features ([lab 17](17_random_forests.ipynb));
# - a **support vector machine** (SVM) seeks the boundary with the widest margin between the classes, and a *kernel*
#   lets that boundary curve ([lab 18](18_support_vector_machines.ipynb));
# - a **neural network** passes weighted sums through layers of simple bends, and so learns its own features ([lab 19](19_neural_networks.ipynb)).

# %%
from sklearn.ensemble import RandomForestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC

CLASSIFIERS = {
    "baseline": DummyClassifier(strategy="most_frequent"),
    "logistic regression": LogisticRegression(max_iter=1000),
    "naive Bayes": GaussianNB(),
    "nearest neighbours": KNeighborsClassifier(5, algorithm="kd_tree"),
    "decision tree": DecisionTreeClassifier(random_state=SEED),
    "random forest": RandomForestClassifier(30, random_state=SEED),
    "SVM": SVC(),
    "neural network": MLPClassifier(
        [64], learning_rate_init=0.01, tol=0.005, max_iter=1000, random_state=SEED
    ),
}

# %% [markdown]
# With two features we can see what each believes, by colouring the plane with its predictions. Three generated tables
# set three different problems: thin slanting stripes, a ring around a core, and boxes.

# %%
from sklearn.datasets import make_circles

rng = np.random.default_rng(SEED)
side = rng.integers(2, size=1000)
along, across = rng.normal(0, 2, 1000), rng.normal(0.5 * side, 0.12)
square = rng.uniform(-1, 1, (1000, 2))
shapes = {
    "stripes": (np.column_stack([along + across, along - across]), side),
    "ring": make_circles(1000, noise=0.13, factor=0.45, random_state=SEED),
    "boxes": (square, ((square[:, 0] > -0.2) != (square[:, 1] > 0.4)).astype(int)),
}
scaled = {
    name: make_pipeline(StandardScaler(), model) for name, model in CLASSIFIERS.items()
}

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Four classifiers, each fitted to 150 points of three shapes. Along a row, the style of boundary stays the same whatever the data. Both axes are generated features without units."}, "image": {"alt": "Logistic regression always draws one straight line, which suits only the stripes. Naive Bayes encloses the core of the ring but fails on stripes and boxes. The tree draws rectangles, which fit the boxes but follow the stripes only in small steps. The SVM draws smooth curves that follow all three roughly."}}
shown = ["logistic regression", "naive Bayes", "decision tree", "SVM"]
fig, axes = plt.subplots(4, 3, figsize=(6.4, 8))
for row, name in zip(axes, shown, strict=True):
    for ax, (shape, (points, labels)) in zip(row, shapes.items(), strict=True):
        fitted = clone(scaled[name]).fit(points[:150], labels[:150])
        plots.decision_regions(ax, fitted.predict, points[:150], labels[:150])
        ax.set(xticks=[], yticks=[], title=shape if name == shown[0] else "")
    row[0].set_ylabel(name)
fig.supxlabel("feature 1 across, feature 2 up", fontsize="medium")
plt.show()

# %% [markdown]
# Generated rows cost nothing, so to put numbers on this we fit on 150 random points, score on all the others, and
# repeat five times. Each entry is the mean accuracy ± its sd.

# %%
from sklearn.model_selection import ShuffleSplit

draws = ShuffleSplit(5, train_size=150, random_state=SEED)
by_shape = pd.concat(
    {shape: compare(scaled, *data, draws) for shape, data in shapes.items()}, axis=1
)
mean, sd = (by_shape.xs(column, axis=1, level=1) for column in ("mean", "sd"))
mean.map("{:.2f}".format) + " ± " + sd.map("{:.2f}".format)

# %%
line, bayes, stairs = (mean.loc[name] for name in shown[:3])
assert line["stripes"] > stairs["stripes"] + 0.05 > bayes["stripes"]
assert line["ring"] < 0.65 and bayes["ring"] > 0.9
assert stairs["boxes"] > 0.94 and max(line["boxes"], bayes["boxes"]) < 0.75
assert mean.loc[["nearest neighbours", "SVM", "neural network"]].min(axis=None) > 0.85

# %% [markdown]
# A straight line is just right for the stripes and useless for the ring. Naive Bayes is the other way round: the ring's
# classes differ in spread, which one feature at a time can reveal, whereas the stripes differ only in how the two
# features combine. Trees cut parallel to the axes, so boxes are easy and a slant takes a staircase. Neighbours, the SVM
# and the network bend to all three, though none of them draws the corners of a box as exactly as a tree.
#
# Real tables have too many features to draw, so you seldom know their shape. That a straight boundary did so well on
# the biopsies is something we found out by cross-validation.
#
# ## Ten classes of clothes
#
# Fashion-MNIST holds small grey pictures of ten kinds of clothing, with one feature for each pixel. To keep this page
# quick we take two short cuts. We compare classifiers on only 3,000 of the course's training pictures, and reduce each
# to 40 principal components ([lab 08](08_pca_and_lda.ipynb)). The components are learnt once, from the *other* training pictures, so no
# validation or test row has a hand in them. They all have the same unit, brightness, and we do not rescale them.

# %%
from sklearn.decomposition import PCA

clothes = labutils.load("fashion_mnist")
pixels = clothes.filter(like="pixel").to_numpy() / 255
garments = clothes["label"].to_numpy(str)
pool, test = (np.flatnonzero(clothes["split"] == part) for part in ("train", "test"))
train, others = train_test_split(
    pool, train_size=3000, stratify=garments[pool], random_state=SEED
)
pca = PCA(40, svd_solver="covariance_eigh").fit(pixels[others])
components = pca.transform(pixels)
print(f"{pixels.shape[1]} pixels; {len(test):,} test pictures")
print(f"variance kept: {pca.explained_variance_ratio_.sum():.0%}")

# %% [markdown]
# ### The learning rate
#
# Many classifiers learn in small steps. They look at a row, or a few, and nudge their weights $w$ in the direction that
# reduces a measure of error $L$ on those rows. This is **stochastic gradient descent**:
#
# $$
# w \leftarrow w - \eta \, \nabla L(w)
# $$
#
# The gradient $\nabla L$ lists the slope of $L$ along each weight. It points uphill, hence the minus sign, and the
# **learning rate** $\eta$ sets the length of the step. It is tuned like any other hyperparameter, but in powers of ten,
# since we do not know even its rough size. `SGDClassifier` trains an SVM with straight boundaries in this way, and we
# allow it five passes through the pictures.

# %%
from sklearn.linear_model import SGDClassifier

three_folds = StratifiedKFold(3, shuffle=True, random_state=SEED)
rates = [0.00001, 0.0001, 0.001, 0.01, 0.1, 1, 10]
stepper = SGDClassifier(
    learning_rate="constant", max_iter=5, tol=None, random_state=SEED
)
stepping = GridSearchCV(stepper, {"eta0": rates}, cv=three_folds)
stepping.fit(components[train], garments[train])
by_rate = pd.Series(stepping.cv_results_["mean_test_score"], rates)
assert by_rate.max() > by_rate.iloc[[0, -1]].max() + 0.04
for rate in (rates[0], by_rate.idxmax(), rates[-1]):
    print(f"learning rate {rate:g}: accuracy {by_rate[rate]:.2f}")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The same model, data and number of steps; only the length of a step changes. Bars reach one sd either way."}, "image": {"alt": "Validation accuracy rises as the learning rate grows, peaks at 0.01, and falls again for larger rates."}}
fig, ax = plt.subplots(figsize=(6.4, 3.3))
ax.errorbar(rates, by_rate, stepping.cv_results_["std_test_score"], fmt="o-", capsize=3)
ax.set(xscale="log", xlabel="learning rate, η", ylabel="validation accuracy")
plt.show()

# %% [markdown]
# With tiny steps the five passes end before the weights have gone far enough. With huge ones, each picture undoes what
# the earlier ones taught. The peak lies inside our grid, as it should: a best value at the edge means that the grid
# stopped too soon.
#
# ### The comparison
#
# The tuned model joins the others, on the same three folds. The classes are equally common, so accuracy is a fair
# measure here.

# %%
# This solver goes all the way to the optimum, so every computer gets the same score.
exact = LogisticRegression(solver="newton-cholesky", tol=1e-8)
entrants = CLASSIFIERS | {"logistic regression": exact}
entrants["linear SVM, tuned"] = stepping.best_estimator_
league = compare(entrants, components[train], garments[train], three_folds)
league = league.sort_values("mean", ascending=False, kind="stable")
assert list(league.index[-2:]) == ["decision tree", "baseline"]
assert league.loc["random forest", "mean"] > league.loc["decision tree", "mean"] + 0.07
assert league["mean"].iloc[0] - league.loc["logistic regression", "mean"] < 0.04
league.round(3)

# %% [markdown]
# The network comes first with 0.829, but the SVM and logistic regression are within one sd of it, and another
# sample of pictures could reorder them. The wide gaps are the ones to believe: a lone tree reaches 0.691, and a forest
# of just 30 trees 0.809. Tuning rescued the linear SVM from a bad learning rate without making it a winner. The others
# are untuned, so this is a first survey; more pictures and more patience would raise the scores ([lab 19](19_neural_networks.ipynb)).
#
# The leader is refitted on all 3,000 pictures, and it alone meets the test set.

# %%
winner = clone(entrants[league.index[0]]).fit(components[train], garments[train])
actual, predicted = garments[test], winner.predict(components[test])
wrong = predicted != actual
low, high = binomtest(np.sum(~wrong), len(test)).proportion_ci()
print(f"{league.index[0]}: accuracy {1 - wrong.mean():.3f} ({low:.3f} to {high:.3f})")

# %% [markdown]
# With ten classes the confusion matrix has ten rows. A class's recall is its diagonal cell divided by the total of
# its row, and its precision is the same cell divided by the total of its column.

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Where each kind of garment ends up, as a count of test pictures. Blank cells are zero. The errors gather in two blocks: tops, and shoes."}, "image": {"alt": "A ten by ten matrix with a strong diagonal. Shirt has the weakest diagonal cell and is confused with T-shirt, pullover and coat. Shoes are confused with each other and hardly ever with clothes."}}
order = ["T-shirt/top", "Shirt", "Pullover", "Coat", "Dress", "Trouser", "Bag"]
order += ["Sandal", "Sneaker", "Ankle boot"]
counts = metrics.confusion_matrix(actual, predicted, labels=order)
fig, ax = plt.subplots(figsize=(6.4, 5.6))
ax.imshow(np.sqrt(counts), cmap="Blues")
for (i, j), count in np.ndenumerate(counts):
    if count:
        ink = "white" if count > 80 else "black"
        ax.text(j, i, count, ha="center", va="center", color=ink)
ax.set_xticks(range(10), order, rotation=45, ha="right")
ax.set_yticks(range(10), order)
ax.set(xlabel="predicted class", ylabel="true class")
plt.show()

# %%
recall_of = pd.Series(~wrong).groupby(actual).mean()
tops = ["T-shirt/top", "Shirt", "Pullover", "Coat"]
among_tops = wrong & np.isin(actual, tops) & np.isin(predicted, tops)
assert recall_of.idxmin() == "Shirt" and among_tops.sum() > 0.4 * wrong.sum()
print(f"recall: shirts {recall_of['Shirt']:.3f}, trousers {recall_of['Trouser']:.3f}")
print(f"{among_tops.sum()} of {wrong.sum()} errors take one kind of top for another")

# %% mystnb={"figure": {"caption": "Ten of the errors, drawn at random. Cover the labels and try them yourself."}, "image": {"alt": "Ten small grey pictures of misclassified garments, each with its true and predicted class. Most are taken for a garment of nearly the same outline."}}
picks = rng.choice(np.flatnonzero(wrong), 10, replace=False)
titles = [f"{actual[i]}\n→ {predicted[i]}" for i in picks]
fig = plots.image_grid(pixels[test[picks]].reshape(-1, 28, 28), titles)
fig.set_figheight(3.7)
plt.show()

# %% [markdown]
# One accuracy was standing in for an easy problem and a hard one. The model finds 93% of the trousers but only 61% of
# the shirts, and 198 of its 348 errors are among four kinds of top that share an outline. Collars, buttons and zips are
# a few pixels wide, so finer detail is the next thing to try. Having looked at these test pictures for ideas, we would
# want fresh ones to judge the result.
#
# ## On your own data
#
# Can any of these classifiers tell your classes apart, and how many of each class would it find? Name a file and a column
# of classes. List in `MY_LEAVE_OUT` every column that you would not know at the moment of prediction.

# %% tags=["own-data"]
MY_FILE = labutils.data_path("penguins")  # or "my_table.csv"
MY_OPTIONS = {}  # how to read it, such as {"decimal": ","}
MY_TARGET = "species"
MY_LEAVE_OUT = []
MY_TREAT_AS = {}  # such as {"ward": "category"}
MY_DROP_REPEATS = None  # True if repeated rows are copies of one case; None guesses
MY_IN_ORDER = None  # True if the rows run from earlier to later; None guesses
MY_MAX_ROWS = 3000  # a longer table is sampled; raise this if a class is rare

# %%
labutils.start_afresh(globals(), MY_FILE)  # forgets every my_ variable
my_features, my_target = labutils.usable(
    labutils.read_table(MY_FILE, **MY_OPTIONS),
    MY_TARGET,
    leave_out=MY_LEAVE_OUT,
    treat_as=MY_TREAT_AS,
    keep_text=True,
    keep_gaps=True,
    drop_wild=True,  # one mistyped value would spoil the scaling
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
# A quarter of the rows are now locked away. One of your classes may be rare, so we compare by balanced accuracy, and ask
# each model that can do so to give the classes equal weight. (Neighbours and the network have no such setting.)
#
# `labutils.encoder` fills gaps, scales numbers and gives each category a 0/1 column ([lab 05](05_cleaning_and_encoding.ipynb)). Like the scaler in a
# pipeline, it is fitted afresh in every fold. Naive Bayes takes each column for a bell curve, and would let a rare category
# overrule all the other evidence, so we widen its curves with `var_smoothing`.

# %%
my_models = {}
for name, model in CLASSIFIERS.items():
    my_models[name] = clone(model)
    if "class_weight" in model.get_params():
        my_models[name].set_params(class_weight="balanced")
my_models["random forest"].set_params(class_weight="balanced_subsample")  # per tree
my_models["naive Bayes"].set_params(var_smoothing=0.1)
del my_models["baseline"]  # score_models brings its own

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
labutils.significant(my_scores.agg(["mean", "std"]).T, 2)

# %% [markdown]
# The leader alone meets the test set. Each class's recall gets a 95% confidence interval, as the cancers' did. Read
# the precision too: equal weights find a rare class at the price of false alarms, which balanced accuracy hardly notices.
# (A class that is never predicted has no precision.)

# %%
my_means = my_scores.drop(columns="baseline").mean().round(9)
my_best = my_means.idxmax()  # a tie goes to the first in the list
my_model = make_pipeline(my_encoder, my_models[my_best]).fit(my_train, my_target_train)
my_predicted = my_model.predict(my_test)
my_right = my_predicted == my_target_test

my_report = my_right.groupby(my_target_test).agg(
    rows="size", found="sum", recall="mean"
)
for name in my_report.index:
    found, rows = my_report.loc[name, "found"], my_report.loc[name, "rows"]
    low, high = binomtest(found, rows).proportion_ci()
    my_report.loc[name, "interval"] = f"{low:.2f} to {high:.2f}"
my_report["precision"] = my_right.groupby(my_predicted).mean()
labutils.significant(my_report, 2)

# %% [markdown]
# Even on noise, one of seven models comes first. So the leader must pass twice. On the folds, its gain over the baseline
# must be more than chance allows, which `labutils.lead` judges from how much the folds disagree. On the test set, it must
# beat guessing by more than a standard error.

# %%
my_lead = labutils.lead(my_scores[my_best], my_scores["baseline"])
my_balanced, my_guess = my_report["recall"].mean(), 1 / len(my_report)
my_variances = my_report["recall"] * (1 - my_report["recall"]) / my_report["rows"]
my_error = np.sqrt(my_variances.sum()) / len(my_report)  # of a mean of proportions

print(f"The leader is {my_best}. On the folds: {my_lead}.")
print(f"Test balanced accuracy {my_balanced:.2f}; guessing gets {my_guess:.2f}.")
my_confirmed = my_balanced - my_error > my_guess
if my_lead.clear and my_confirmed:
    print("The features tell the classes apart better than guessing.")
elif my_lead.clear or my_confirmed:
    print("Unsettled: it passes one check and not the other. That may be luck.")
else:
    print("No classifier clearly beats guessing.")

# %% [markdown]
# Several models are within an sd of the leader on the penguins. Another seed could reorder them, so among such models prefer
# the one that you can explain. Report each recall with its interval: finding every Chinstrap in so small a test set is far
# from proving that none will be missed.
#
# A nearly perfect score on a hard question is more often a leak than a triumph. Look for a column that was filled in after
# the class was known, or for several rows from one person ([lab 29](29_capstone.ipynb) keeps those in one fold). Rows in order of
# time face a harder test: each fold is predicted from earlier rows alone, and a few spells of a class are only a few pieces of
# evidence, however many rows they fill.
#
# ## Check your understanding
#
# **1. You shuffle the diagnoses at random and refit one nearest neighbour. What are its training accuracy and its
# cross-validated balanced accuracy?**
#
# <details><summary>Answer</summary>
#
# Still 1, since each row is its own nearest neighbour, and about 0.5, since a held-out row's neighbour now knows nothing
# about it. The training score cannot tell a real pattern from none.
#
# </details>
#
# **2. A colleague tries two hundred models on the test set and reports the best. None was fitted on a test row. What is
# wrong?**
#
# <details><summary>Answer</summary>
#
# Choosing is a kind of fitting. Each score is the model's true quality plus luck, and the largest of two hundred probably
# had good luck, which new rows will not repeat. The test set has served as a validation set.
#
# </details>
#
# **3. A table is sorted by its three equally common classes. What does `cross_validated` report with three folds?**
#
# <details><summary>Answer</summary>
#
# Zero on every fold. Each fold is one whole class, which the model fitted on the other two has never seen and so cannot
# predict. Stratified folds put every class into every round.
#
# </details>
#
# **4. You divide all of a model's scores by ten. What happens to its AUC, and to its recall at a threshold of 0.5?**
#
# <details><summary>Answer</summary>
#
# The AUC is unchanged, because every pair stays in the same order. Recall drops to zero, because no score reaches the
# threshold. The AUC judges the ranking, and says nothing about the threshold that you are using.
#
# </details>
#
# **5. Lowering the threshold can never reduce recall. Can it raise precision?**
#
# <details><summary>Answer</summary>
#
# Yes. If the next row to cross the threshold is a cancer, there is one more true alarm and no more false ones. Precision
# usually falls as the threshold does, but in a zigzag.
#
# </details>
#
# **6. You rotate the boxes by an eighth of a turn. Which suffers more, the tree or nearest neighbours?**
#
# <details><summary>Answer</summary>
#
# The tree. The edges become slants, which it must approximate by staircases, as it did for the stripes. Rotation leaves
# all distances as they were, so the same neighbours vote.
#
# </details>
#
# **7. Cross-validation fitted five models. Which of them should the clinic use?**
#
# <details><summary>Answer</summary>
#
# None. The five scores judge a recipe, and the highest most likely had the easiest fold. Apply the chosen recipe to all
# the training rows, as we did before opening the test set.
#
# </details>
#
# ## What to take away
#
# - Fit on training rows, choose by cross-validation, and use the test set once. Preprocessing is part of the fit.
# - Put a baseline beside every score, and a spread beside every comparison.
# - Name the two errors and count them separately. The threshold trades one for the other; with a rare class, accuracy
#   hides the misses and precision collapses.
# - Each classifier assumes a shape. Start with a simple one, and look at its errors before reaching for another.
#
# In the [worksheet](worksheets/12_classification.ipynb) you build stratified folds and an ROC curve, and decide whether
# a classifier can help a wine merchant.
#
# ## Further reading
#
# - scikit-learn's user guide, [Cross-validation: evaluating estimator
#   performance](https://scikit-learn.org/stable/modules/cross_validation.html), for splitters that respect groups and time.
# - The reference page of [`roc_curve`](https://scikit-learn.org/stable/modules/generated/sklearn.metrics.roc_curve.html),
#   for its conventions on thresholds and a case small enough to trace by hand.
# - Xiao, Rasul and Vollgraf (2017), *Fashion-MNIST: a Novel Image Dataset for Benchmarking Machine Learning Algorithms*,
#   arXiv:1708.07747, for the origin of the pictures and the full data set.
