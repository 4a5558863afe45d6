# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
# ---

# %% [markdown]
# # 7. Feature selection
#
# A winery sends each red wine for eleven laboratory tests, and hopes to tell from the results whether the tasters will
# like it. Every test costs time and money. If the budget shrinks to four tests, which four should stay, and how much
# is lost?
#
# **You will learn to**
#
# - build the chi-square test from observed and expected counts, and see why `chi2` misleads on measurements;
# - score single features by correlation, ANOVA F and mutual information, and say what such scores miss;
# - choose a set of features by sequential search, by recursive elimination and with the lasso;
# - evaluate a selection so that pure noise cannot pass for a discovery.
#
# **Needs** labs [03](03_hypothesis_testing.ipynb) and [06](06_attribute_transformation.ipynb). **Takes** about two hours.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import stats

import labutils
from labutils import plots

plots.use_style()
SEED = 0
rng = np.random.default_rng(SEED)

# %% [markdown]
# ## Eleven tests, and some rows that repeat
#
# There are two ways to make a table narrower. **Feature selection** keeps some columns and discards the others.
# **Feature extraction**, such as the principal components at the end of [lab 06](06_attribute_transformation.ipynb), blends all the columns into a few new
# ones. Extraction is no help to the winery: to compute even one component, it must still run all eleven tests.
#
# The target is the tasters' score, simplified: a wine is *good* if it scored 6 or more, and *ordinary* otherwise.

# %%
wines = labutils.load("red_wine")
names = wines.columns.drop("quality")
distinct = wines.drop_duplicates()
print(f"{len(wines):,} rows, {len(names)} features")
print(f"{len(wines) - len(distinct)} rows repeat an earlier row exactly")

# %% [markdown]
# Those repeats matter because of how we shall judge a choice of features. In five-fold **cross-validation** ([lab 12](12_classification.ipynb))
# the rows are dealt into five parts, or **folds**. A model learns from four and is scored on the fifth, each fold takes
# its turn, and the five scores are averaged. The point is that the model is scored on rows it has not seen, and a row
# whose twin lies in another fold *has* been seen. A model that simply copies the verdict of the most similar wine it
# knows ([lab 15](15_nearest_neighbours.ipynb)) shows the effect on **accuracy**, the share of wines classed correctly.

# %%
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

FOLDS = StratifiedKFold(5, shuffle=True, random_state=SEED)

# %% [markdown]
# These folds are **stratified**: each holds the same share of good wines. The pipeline standardises the features afresh
# for each fold, from its training rows alone.

# %%
copier = make_pipeline(StandardScaler(), KNeighborsClassifier(1))
copied = {}
for label, rows in {"with repeats": wines, "without": distinct}.items():
    scores = cross_val_score(copier, rows[names], rows["quality"] >= 6, cv=FOLDS)
    copied[label] = scores.mean()
    print(f"{label}: {scores.mean():.2f} (sd over folds {scores.std(ddof=1):.2f})")
assert copied["with repeats"] > copied["without"] + 0.03

# %% [markdown]
# The repeats lift the score from 0.68 to 0.76, and a search guided by that score would be rewarded for recognising
# bottles. So we keep one copy of each row, and only then set aside a test set. Every choice of features below is made
# on the training set.

# %%
from sklearn.model_selection import train_test_split

good = distinct["quality"] >= 6
features_train, features_test, target_train, target_test = train_test_split(
    distinct[names], good, test_size=0.2, stratify=good, random_state=SEED
)
verdict = target_train.map({True: "good", False: "ordinary"})
print(f"{len(target_train):,} training wines, {target_train.mean():.0%} of them good")
print(f"{len(target_test)} test wines")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "A feature is informative on its own when its distribution differs between the classes. Alcohol's differs a lot, density's a little, and pH's hardly at all."}, "image": {"alt": "Three pairs of histograms. Ordinary wines pile up at low alcohol while good wines spread higher. Good wines are slightly less dense. The two pH histograms almost coincide."}}
fig, axes = plt.subplots(1, 3, figsize=(7, 2.9), sharey=True)
units = {"alcohol": "alcohol (% vol)", "density": "density (g/mL)", "ph": "pH"}
for ax, (name, unit) in zip(axes, units.items(), strict=True):
    edges = np.histogram_bin_edges(features_train[name], 16)
    for label, values in features_train[name].groupby(verdict):
        ax.hist(values, edges, alpha=0.6, label=label)
    ax.set_xlabel(unit)
    ax.locator_params(axis="x", nbins=3)
axes[0].set_ylabel("wines")
axes[0].set_xticks([9, 11, 13])
axes[1].legend(loc="upper center", frameon=False)
plt.show()

# %% [markdown]
# ## Chi-square measures the distance from "no connection"
#
# A **filter** turns such a picture into one number for each feature, with no predictive model involved, and keeps the
# features that score highest. The chi-square test of [lab 03](03_hypothesis_testing.ipynb) can serve as one, and we go
# through it more slowly here, since the next section turns on just what it counts. We cut alcohol into four bins of about equal
# depth ([lab 06](06_attribute_transformation.ipynb)) and count the wines in each bin and class. (Unlike our bins there, `pd.qcut` puts a value on an edge in
# the lower bin.) The result is called a **contingency table**.

# %%
observed = pd.crosstab(pd.qcut(features_train["alcohol"], 4, precision=1), verdict)
observed

# %% [markdown]
# If alcohol had no connection with the verdict, about 53% of the wines in *every* bin would be good, as in the whole
# training set. That gives the **expected count** of each cell. Write $O_{ij}$ for the count observed in row $i$ and
# column $j$, $R_i$ and $C_j$ for the totals of that row and column, and $n$ for the grand total. Then
#
# $$
# E_{ij} = \frac{R_i\,C_j}{n}, \qquad \chi^2 = \sum_{i,j} \frac{(O_{ij} - E_{ij})^2}{E_{ij}}.
# $$
#
# Squaring stops surpluses and shortfalls from cancelling. Dividing by $E_{ij}$ puts each gap in proportion: ten wines
# too many is startling where five were expected, and nothing where a thousand were.


# %%
def expected_counts(observed):
    observed = np.asarray(observed)
    return np.outer(observed.sum(axis=1), observed.sum(axis=0)) / observed.sum()


# %% tags=["hide-input"] mystnb={"figure": {"caption": "Chi-square adds up the squared gaps between bars and lines, each divided by the height of the line. The weakest and the strongest wines supply most of it."}, "image": {"alt": "Counts of good and ordinary wines in four alcohol bins, with lines at the expected counts. The lowest bin has far fewer good wines than expected, and the highest has far more."}}
fig, ax = plt.subplots(figsize=(6.4, 3.4))
for column, label in enumerate(observed.columns):
    places = np.arange(4) + 0.4 * column - 0.2
    ax.bar(places, observed[label], 0.36, label=f"{label}, observed")
    level = expected_counts(observed)[:, column]
    lines = ax.hlines(level, places - 0.2, places + 0.2, color="black", linewidth=2)
lines.set_label("expected")
ax.set_xticks(range(4), observed.index.astype(str))
ax.set(xlabel="alcohol (% vol)", ylabel="wines")
fig.legend(loc="outside upper center", ncols=3, frameon=False)
plt.show()

# %% [markdown] given=["1,500", "300", "450", "90", "160", "284.44", "507.93"]
# Han, Kamber and Pei give a case small enough to work by hand. Of 1,500 people, 300 are men and 450 prefer fiction.
# With no connection we expect $450 \times 300 / 1{,}500 = 90$ men who prefer fiction. There are 250, so this cell
# contributes $160^2 / 90 = 284.44$. With the other three cells, the book's total is 507.93.
#
# Is that large? Once the totals are fixed, only $(\text{rows} - 1)(\text{columns} - 1)$ cells are free to vary. This
# number, the **degrees of freedom**, is also about what $\chi^2$ averages by chance alone. The **p-value** ([lab 03](03_hypothesis_testing.ipynb)) is
# the probability of a statistic at least as large as ours if there is no connection. It comes from an approximation
# that needs separate, independent cases and, as a rule of thumb, expected counts of 5 or more.


# %%
def chi_square(observed):
    """Return the statistic, its degrees of freedom and its p-value."""
    observed, expected = np.asarray(observed), expected_counts(observed)
    statistic = ((observed - expected) ** 2 / expected).sum()
    freedom = (observed.shape[0] - 1) * (observed.shape[1] - 1)
    return statistic, freedom, stats.chi2.sf(statistic, freedom)


# %%
readers = [[250, 200], [50, 1000]]  # rows: fiction, non-fiction; columns: men, women
for label, counts in {"readers": readers, "alcohol": observed}.items():
    statistic, freedom, p_value = chi_square(counts)
    library = stats.chi2_contingency(counts, correction=False)
    assert np.allclose([statistic, p_value], library[:2], atol=0)
    print(f"{label}: chi-square {statistic:.2f}, freedom {freedom}, p {p_value:.0e}")

# %% [markdown]
# The readers' total is the book's, but for rounding in its last digit. (SciPy needs `correction=False` to agree, as it
# otherwise shrinks the gaps of a two-by-two table a little, which is called the **continuity correction**.) For
# alcohol, chance would give about 3 and we have 213.77. A connection is beyond doubt, though the p-value does not say
# that it is strong: with enough rows, a feeble one is beyond doubt too.
#
# ## Given measurements, `chi2` ranks their units
#
# scikit-learn has a filter called `chi2` that accepts the table with no binning at all. Here it is as it is often
# used, on the file as it comes, against the original scores. We shall choose nothing from this result.

# %%
from sklearn.feature_selection import chi2
from sklearn.preprocessing import minmax_scale

in_grams = wines[names].copy()
in_grams[["free_sulfur_dioxide", "total_sulfur_dioxide"]] /= 1000  # mg/L to g/L
versions = {
    "as recorded": wines[names],
    "dioxide in g/L": in_grams,
    "min-max scaled": minmax_scale(wines[names]),
}
by_units = pd.DataFrame(
    {label: chi2(table, wines["quality"])[0] for label, table in versions.items()},
    index=names,
)
assert list(by_units.idxmax()) == ["total_sulfur_dioxide", "alcohol", "alcohol"]
by_units.sort_values("as recorded", ascending=False, kind="stable").round(1)

# %% [markdown]
# Total sulfur dioxide wins by a mile, at 2755.6. Write the same measurements in grams per litre, as most of the other
# columns are written, and its score is 2.8. The wines have not changed.
#
# The function is meant for columns that *are* counts, such as how often a word occurs in a message. It makes no
# contingency table of bins. It adds up the column within each class and takes those sums for observed counts, as if
# every milligram were a separate sighting. Divide a column by a thousand and the squared gaps shrink a millionfold, the
# expected counts only a thousandfold, so the score follows the unit.
#
# Min-max scaling puts alcohol first, which looks like a cure. We can check. Shuffle the verdicts, so that any
# connection is destroyed: an honest test should then report $p < 0.05$ in about 5% of shuffles.

# %%
dioxide = features_train[["total_sulfur_dioxide"]].to_numpy()
scaled, bins = minmax_scale(dioxide), pd.qcut(dioxide[:, 0], 4, labels=False)
p_values = []
for _ in range(300):
    shuffled = rng.permutation(target_train)
    counts = stats.contingency.crosstab(bins, shuffled).count
    raw_p, scaled_p = chi2(np.hstack([dioxide, scaled]), shuffled)[1]
    p_values.append([raw_p, scaled_p, chi_square(counts)[2]])
alarms = (np.array(p_values) < 0.05).mean(axis=0)
print("False alarms: raw {:.0%}, min-max {:.0%}, binned {:.0%}".format(*alarms))
assert alarms[0] > 0.5 and alarms[1] < 0.005 and 0.01 < alarms[2] < 0.1

# %% [markdown]
# On raw milligrams, `chi2` finds a connection in most of the shuffles, where there is none. After scaling it never
# does, which is wrong in the other direction: that test would miss real connections too. Only the table of real counts
# keeps near its promise. For measurements, **bin and count**, or use a score that was made for measurements.
#
# ## Four filters agree at the top
#
# Three such scores are in common use, and none of them depends on the unit.
#
# - **Correlation** $r$ ([lab 01](01_describing_data.ipynb)) between the feature and the target, with good coded as 1 and ordinary as 0. Its sign
#   gives the direction, so we rank by its absolute value.
# - **ANOVA F** ([lab 03](03_hypothesis_testing.ipynb)) is the variance between the class means divided by the variance within the classes, each per
#   degree of freedom. It works for any number of classes, and is near 1 when they differ only by chance.
# - **Mutual information** is how much knowing the feature reduces our uncertainty about the target. It is zero only if
#   the two are independent, so it can see curves and differences of spread as well as shifts.
#
# For a contingency table, mutual information compares the same $O$ and $E$ as chi-square, by their ratio:
#
# $$
# I = \sum_{i,j} \frac{O_{ij}}{n} \log \frac{O_{ij}}{E_{ij}}.
# $$
#
# The natural logarithm gives it in **nats**, and base 2 in **bits**. For measurements, scikit-learn estimates it in nats
# from the distances between neighbouring values, and needs a seed to break ties.


# %%
def binned_chi_square(values, target):
    """Score a measurement with many distinct values, cut at its quartiles."""
    return chi_square(pd.crosstab(pd.qcut(values, 4), target))[0]


# %%
from sklearn.feature_selection import f_classif, mutual_info_classif

filters = pd.DataFrame(
    {
        "chi-square": features_train.apply(binned_chi_square, target=target_train),
        "r": features_train.corrwith(target_train),
        "F": f_classif(features_train, target_train)[0],
        "information": mutual_info_classif(
            features_train, target_train, random_state=SEED
        ),
    }
).sort_values("chi-square", ascending=False, kind="stable")
assert set(filters.abs().idxmax()) == {"alcohol"}
assert {"ph", "residual_sugar"} < set(filters.index[-3:])
filters.round({"chi-square": 1, "r": 2, "F": 1, "information": 2}).replace(-0.0, 0.0)

# %% [markdown]
# Alcohol leads on all four, and pH and residual sugar say next to nothing alone. Compare down a column, never across:
# each score has its own scale. Every chi-square here has the same degrees of freedom, which is what makes them fit to
# rank. And $r$ and $F$ are really one opinion, because with two classes $F = (n - 2)\,r^2 / (1 - r^2)$.

# %%
r = filters["r"]
assert np.allclose(filters["F"], (len(target_train) - 2) * r**2 / (1 - r**2))

# %% [markdown]
# Mutual information is only an estimate here, and a noisy one, so make little of the order of its small values. But
# there is one real disagreement: chi-square ranks sulphates higher than $F$ does. To see why, cut that feature more
# finely and follow the share of good wines from bin to bin.

# %%
assert filters["chi-square"].rank()["sulphates"] > filters["F"].rank()["sulphates"]
tenths = pd.qcut(features_train["sulphates"], 10, labels=False)
by_tenth = pd.DataFrame(
    {"sulphates": features_train["sulphates"], "good": target_train}
)
by_tenth = by_tenth.groupby(tenths).mean()
assert by_tenth["good"].iloc[-1] < by_tenth["good"].iloc[-4:-1].max()

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The share of good wines climbs with sulphates and then stops climbing. Each dot is about a tenth of the training wines; a straight line describes them poorly."}, "image": {"alt": "The share of good wines rises steeply from the lowest sulphate levels and falls back in the highest tenth. The fitted straight line is too shallow at first and too high at the end."}}
fig, ax = plt.subplots(figsize=(6.4, 3.2))
ax.plot(by_tenth["sulphates"], by_tenth["good"], "o-", label="tenths of the wines")
line = np.polyfit(features_train["sulphates"], target_train.astype(float), 1)
ends = by_tenth["sulphates"].iloc[[0, -1]]
ax.plot(ends, np.polyval(line, ends), "--", label="the line that r measures")
ax.set(xlabel="sulphates (g/L)", ylabel="share of good wines", ylim=(0, 1))
ax.legend(loc="lower right")
plt.show()

# %% [markdown]
# The wines richest in sulphates are no better than those a little below them. They flatten the straight line, and with it
# $r$ and $F$, while bins follow the bend. When filters disagree about a feature, plot it.
#
# ## These filters cannot see features together
#
# Density scores about as well as total sulfur dioxide on chi-square. But alcohol is lighter than water, so a stronger
# wine tends to be less dense. Does density say anything that alcohol has not said already? We can subtract from it the
# part that a straight line in alcohol predicts, and score what is left.

# %%
alcohol, density = features_train["alcohol"], features_train["density"]
left_over = density - np.polyval(np.polyfit(alcohol, density, 1), alcohol)
whole, rest = (binned_chi_square(part, target_train) for part in (density, left_over))
print(f"Correlation of density with alcohol: {density.corr(alcohol):.2f}")
print(f"Chi-square of density: {whole:.1f}; of what alcohol leaves over: {rest:.1f}")
assert rest < whole / 2

# %% [markdown]
# Most of the score goes. Density is largely **redundant**: informative alone, but of little further use once alcohol
# is known. Yet it is a close rival for the fourth place, where it would spend a second test on the same fact.
#
# The opposite case is an **interaction**, where what one feature means depends on another. In its purest form, made up
# here, a row belongs to one class when two features have the same sign, and to the other class when they do not.

# %%
pair = pd.DataFrame(rng.uniform(-1, 1, (400, 2)), columns=["feature 1", "feature 2"])
same_sign = pair.prod(axis=1) > 0
alone = pair.apply(binned_chi_square, target=same_sign)
together = chi_square(pd.crosstab([pair[name] > 0 for name in pair], same_sign))[0]
print("Chi-square alone: {:.1f} and {:.1f}".format(*alone))
print(f"Chi-square of the four quadrants: {together:.1f}")
assert alone.max() < 20 and together > 399

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Two things that no one-feature score can see. On the left, density says little about the verdict that alcohol has not said. On the right, neither feature helps alone, and together they decide the class."}, "image": {"alt": "Left: density falls as alcohol rises, and the classes separate from left to right, not from top to bottom. Right: two classes fill opposite quadrants, like a chessboard."}}
fig, (left, right) = plt.subplots(1, 2, figsize=(7, 3.7))
plots.scatter_classes(left, features_train[["alcohol", "density"]], verdict, s=8)
left.set(xlabel=units["alcohol"], ylabel=units["density"], title="Redundancy")
plots.scatter_classes(right, pair, same_sign, legend=False, s=10)
right.set_title("Interaction (made-up data)")
plt.show()

# %% [markdown]
# Each feature alone scores about what chance would give, so our filters would discard a pair that predicts perfectly.
# They are **univariate**: they look at one feature at a time. A multivariate filter scores features together, still with
# no model, as our chi-square of the four quadrants did.
#
# ## A wrapper asks the model
#
# A **wrapper** scores whole sets of features, by cross-validating a model on each. Ours is logistic regression
# ([lab 13](13_logistic_regression.ipynb)), which turns a weighted sum of the standardised features into a probability that the wine is good. We score
# it by **log-loss**, the average of $-\log p$, where $p$ is the probability that it gave to the true class. Lower is
# better, and always answering "fifty-fifty" costs $\log 2$. Accuracy moves only when a wine crosses the line between
# the classes, so it is a jumpier guide for a search.
#
# Eleven features have $2^{11} - 1$ non-empty subsets, and each further feature doubles the number. **Sequential forward
# selection** takes a short cut: find the best single feature, then the best one to add to it, and so on, never taking
# back a choice. We let it run a little past our budget, to see what more tests would buy.

# %%
from mlxtend.feature_selection import SequentialFeatureSelector
from sklearn.linear_model import LogisticRegression

model = make_pipeline(StandardScaler(), LogisticRegression())
search = SequentialFeatureSelector(
    model, k_features=6, forward=True, scoring="neg_log_loss", cv=FOLDS
).fit(features_train, target_train)

# %% [markdown]
# `search.subsets_` holds the best set found at each size, with its five scores. Their signs are reversed, because
# scikit-learn's scorers always treat higher as better.

# %%
losses, before = {}, set()
for found in search.subsets_.values():
    (added,) = set(found["feature_names"]) - before
    losses[f"+ {added}"] = -found["cv_scores"]
    before.add(added)
losses["all eleven"] = -cross_val_score(
    model, features_train, target_train, scoring="neg_log_loss", cv=FOLDS
)
losses = pd.DataFrame(losses)
losses.agg(["mean", "std"]).T.round(3)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Alcohol does most of the work, and after four features there is little left to gain. The folds differ in difficulty, so follow each grey line rather than comparing one with another."}, "image": {"alt": "Log-loss falls sharply from the fifty-fifty level when alcohol is added, falls further with volatile acidity, and is nearly level from the fourth feature to all eleven."}}
fig, ax = plt.subplots(figsize=(6.4, 3.6))
ax.plot(losses.T.to_numpy(), losses.columns, color=plots.GREY, linewidth=0.8)
ax.lines[0].set_label("one fold")
ax.plot(losses.mean(), losses.columns, "o-", color=plots.BLUE, label="mean")
ax.axvline(np.log(2), color="black", linestyle="--", label="fifty-fifty")
ax.invert_yaxis()
ax.set(xlabel="log-loss (lower is better)", ylabel="feature added")
fig.legend(loc="outside upper right", ncols=3, frameon=False)
plt.show()

# %%
chosen = list(search.subsets_[4]["feature_names"])
print(", ".join(chosen))
assert set(chosen) == {
    "alcohol",
    "volatile_acidity",
    "sulphates",
    "total_sulfur_dioxide",
}
assert abs(losses.mean().iloc[3] - losses.mean()["all eleven"]) < 0.015

# %% [markdown]
# Four features reach a loss of 0.535, against 0.536 for all eleven. Density is not among them: the wrapper asked what it
# *adds*. The fifth and sixth choices gain so little that they change with the split, and deserve no interpretation.
#
# With `forward=False` the search starts from all the features and removes one at a time, which gives features that
# work only as a pair a chance to stay. With `floating=True` it may undo an earlier step. Either way, a wrapper sees only
# what its model can use, and no weighted sum can separate the chessboard above.
#
# ## Two cheaper routes read the model's weights
#
# On standardised features, a weight near zero means that the model makes little use of that feature. **Recursive
# feature elimination** (RFE) is a wrapper that fits the model, drops the feature with the smallest absolute weight, and
# repeats. The refitting matters: when one of two redundant features goes, the other takes over its weight.

# %%
from sklearn.feature_selection import RFE

eliminator = make_pipeline(
    StandardScaler(), RFE(LogisticRegression(), n_features_to_select=4)
).fit(features_train, target_train)
print(", ".join(eliminator.get_feature_names_out()))
assert set(eliminator.get_feature_names_out()) == set(chosen)

# %% [markdown]
# An **embedded** method selects while it fits. The **lasso** ([lab 11](11_multiple_linear_regression.ipynb)) predicts the target, here 0 or 1, by
# $\hat{y}_i = b + \sum_j w_j x_{ij}$, and chooses the intercept $b$ and the weights $w$ to minimise
#
# $$
# \frac{1}{2n} \sum_i (y_i - \hat{y}_i)^2 + \alpha \sum_j |w_j|.
# $$
#
# The penalty $\alpha$ is a price on each unit of weight. A feature whose first bit of weight does not reduce the error
# by more than that price gets a weight of exactly zero. The features must be standardised, or the price would depend on
# their units. Lowering the price gradually shows the order in which they become worth paying for.

# %%
from sklearn.linear_model import lasso_path

penalties, weights, _ = lasso_path(
    StandardScaler().fit_transform(features_train),
    target_train - target_train.mean(),  # centring stands in for the intercept
    alphas=np.geomspace(0.3, 0.003, 60),
)
path = pd.DataFrame(weights.T, index=penalties, columns=names)
first_four = (path != 0).sum().nlargest(4).index
print(", ".join(first_four))
assert set(first_four) == set(chosen) == set(filters["F"].nlargest(4).index)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "As the penalty falls from left to right, features leave zero one after another. The wrapper's four come first, and there is a gap before the fifth."}, "image": {"alt": "Lasso weights against a falling penalty. Alcohol enters first and grows largest. Volatile acidity and total sulfur dioxide take negative weights, sulphates a positive one. The other features enter late and stay smaller."}}
fig, ax = plt.subplots(figsize=(6.4, 4))
for name, style in zip(first_four, ["-", "--", "-.", ":"], strict=True):
    ax.plot(path[name], style, linewidth=2.2, label=name, zorder=3)
others = ax.plot(path.drop(columns=first_four), color=plots.GREY, linewidth=0.8)
others[0].set_label("the other seven")
ax.set(xscale="log", xlabel="penalty α", ylabel="weight per standard deviation")
ax.set_xticks([0.3, 0.1, 0.03, 0.01, 0.003], ["0.3", "0.1", "0.03", "0.01", "0.003"])
ax.invert_xaxis()
fig.legend(loc="outside upper center", ncols=3, frameon=False)
plt.show()

# %% [markdown]
# Three methods arrive at the same four tests. That is reassuring, though they are not independent witnesses: all three
# fit weighted sums to the same rows. The humble $F$ filter has the same top four, because these features overlap little;
# the costlier methods earn their keep where the best features repeat one another. Without a budget to fix the size, you
# would choose $\alpha$, or the number of features, by cross-validation.
#
# ## Four tests do nearly the work of eleven
#
# The choice is made, so we can open the test set, once. The baseline calls every wine good, the commoner verdict in
# training. Beside each accuracy stands its standard error ([lab 02](02_sampling_and_intervals.ipynb)), the typical error of an estimate from this many
# wines.

# %%
correct = pd.DataFrame({"baseline": target_test == target_train.mode()[0]})
for label, kept in {"alcohol": ["alcohol"], "four": chosen, "eleven": names}.items():
    model.fit(features_train[kept], target_train)
    correct[label] = model.predict(features_test[kept]) == target_test

# %%
correct = correct.astype(float)
correct["eleven minus four"] = correct["eleven"] - correct["four"]
result = pd.DataFrame({"accuracy": correct.mean(), "standard error": correct.sem()})
assert correct["four"].mean() > correct["baseline"].mean() + 0.15
assert abs(correct["eleven minus four"].mean()) < 0.03
result.round(3)

# %% [markdown]
# The winery should keep **alcohol, volatile acidity, sulphates and total sulfur dioxide**. They class 75.4% of new wines
# correctly, against 76.5% for all eleven and 52.9% for the baseline. The last row compares the two models wine by wine,
# and their difference is of the size that chance produces in 272 wines. A loss of a few points cannot be ruled out.
# Alcohol alone already reaches 73.2%, so it is the last test to give up.
#
# Selection has made the prediction cheaper, not better, which is the usual outcome when rows far outnumber features.
# Nor has it found causes. Nothing here says that adding alcohol to a wine would improve it.
#
# ## The mistake: selecting before cross-validation
#
# Why not simply report the search's own best score? To see, take a table in which there is nothing to find: 100 rows of
# random numbers, 10,000 columns wide, with classes that have nothing to do with them. Tables of gene activity often have
# this shape. `SelectKBest` keeps the 20 columns with the highest $F$, and we cross-validate a model on those.

# %%
from sklearn.feature_selection import SelectKBest


def select_then_validate(features, target):
    best = SelectKBest(f_classif, k=20).fit_transform(features, target)
    classifier = make_pipeline(StandardScaler(), LogisticRegression())
    return cross_val_score(classifier, best, target, cv=FOLDS).mean()


noise, coin = rng.normal(size=(100, 10_000)), np.arange(100) % 2
print(f"Accuracy on pure noise: {select_then_validate(noise, coin):.2f}")

# %% [markdown]
# No method can truly beat 0.5 here. Among so many columns, a few match the classes by luck, and the filter found them
# by looking at *all* the rows. The validation rows helped to choose the features, so of course the features suit
# them. This is **leakage**: information from the rows that judge a model has reached the making of it.
#
# The repair is to treat selection as part of the model. Inside the pipeline, it is done afresh for each fold, from that
# fold's training rows alone.


# %%
def select_within_folds(features, target):
    classifier = make_pipeline(
        SelectKBest(f_classif, k=20), StandardScaler(), LogisticRegression()
    )
    return cross_val_score(classifier, features, target, cv=FOLDS).mean()


# %%
trials = []
for width in np.repeat([100, 1_000, 10_000], 5):
    noise = rng.normal(size=(100, width))
    trials.append(
        [width, select_then_validate(noise, coin), select_within_folds(noise, coin)]
    )
trials = pd.DataFrame(trials, columns=["columns", "selected first", "within folds"])
means = trials.groupby("columns").mean()
assert means["selected first"].is_monotonic_increasing
assert means.loc[10_000, "selected first"] > 0.82
assert abs(trials["within folds"].mean() - 0.5) < 0.06
means.round(2)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Each mark is a fresh table of pure noise. The more columns there are to choose from, the more the leak flatters. Selection within the folds stays near chance."}, "image": {"alt": "Accuracy against the number of noise columns. When features are selected first, accuracy climbs far above chance as columns are added. When they are selected within folds, it scatters around one half."}}
fig, ax = plt.subplots(figsize=(6.4, 3.4))
for label, colour, marker in zip(means, [plots.RED, plots.BLUE], "so", strict=True):
    ax.plot(trials["columns"], trials[label], marker, color=colour, alpha=0.6)
    ax.plot(means[label], color=colour, label=label)
ax.axhline(0.5, color="black", linestyle="--", linewidth=1, label="chance")
ax.set(xscale="log", xlabel="columns of noise", ylabel="cross-validated accuracy")
ax.set_ylim(0.3, 1)
fig.legend(loc="outside upper center", ncols=3, frameon=False)
plt.show()

# %% [markdown]
# The leak turns noise into an accuracy of about 0.9, and nothing in the output warns you. A wrapper's best score has
# the same flaw, since the folds that report it also picked the winner. With eleven features and over a thousand wines
# the flattery should be slight, but only rows that took no part in the choice can tell you so.
#
# ## Which method, at what cost
#
# To keep $k$ of $d$ features:
#
# | Method | Work | Notices redundancy | Reach for it when |
# | --- | --- | --- | --- |
# | Univariate filter | $d$ scores, no model | no | there are thousands of columns, and you need a first cut |
# | Forward search | up to $kd$ fits per fold | yes | there are dozens, and each is costly to measure |
# | RFE | $d - k + 1$ fits | in part | the model has weights, and a full search is too slow |
# | Lasso | one fit per penalty | yes, but may keep either twin | a weighted sum suits the problem |
#
# If the columns cost nothing to collect and nobody needs to read the model, you may not need selection at all.
#
# ## On your own data
#
# If you could afford only a few of your columns, which should they be, and what would you lose? Name a file, a column of
# classes and a budget. Selection goes straight for any column that gives the answer away, so list in `MY_LEAVE_OUT`
# whatever is known only after the class is.

# %% tags=["own-data"]
MY_FILE = labutils.data_path("breast_cancer")  # or "my_table.csv"
MY_OPTIONS = {}  # how to read it, such as {"decimal": ","}
MY_TARGET = "diagnosis"
MY_BUDGET = 5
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
    keep_gaps=True,
    drop_wild=True,
    drop_repeats=MY_DROP_REPEATS,  # as we did for the wines
    min_columns=2,
    min_per_class=5,
    max_rows=3000,
    seed=SEED,
)
my_in_order = labutils.in_sequence(my_features, my_target, known=MY_IN_ORDER)

# %% [markdown]
# Each category becomes a yes/no column, such as `ward = B`, which competes for a place on its own. Two categories need only
# one such column; twins would share a weight, and each look half as useful as it is.

# %%
my_columns = pd.get_dummies(my_features, prefix_sep=" = ", dtype=float)
for name, column in my_features.select_dtypes(exclude="number").items():
    if column.nunique() == 2:
        my_columns = my_columns.drop(columns=f"{name} = {column.mode()[0]}")

if not isinstance(MY_BUDGET, int) or MY_BUDGET < 1:
    raise ValueError("MY_BUDGET must be a whole number, 1 or more.")
my_budget = min(MY_BUDGET, my_columns.shape[1] - 1)  # something has to go
print(f"Choosing {my_budget} of {my_columns.shape[1]:,} columns.")

# %% [markdown]
# RFE runs inside the pipeline, and so does the filling of gaps with the median, so these scores are free of the leak. They
# are averages of the accuracy within each class (**balanced accuracy**), so that one large class cannot hide the loss of
# a feature that a small class needs. The baseline ignores the features.

# %%
from sklearn.impute import SimpleImputer
from tqdm import tqdm  # a progress bar, if a loop is slow

my_fill = SimpleImputer(strategy="median", keep_empty_features=True)
my_judge = LogisticRegression(class_weight="balanced", max_iter=1000)
my_rfe = RFE(my_judge, n_features_to_select=my_budget, step=0.1)  # a tenth at a time
my_models = {
    "selected": make_pipeline(my_fill, StandardScaler(), my_rfe),
    "all columns": make_pipeline(my_fill, StandardScaler(), my_judge),
}
my_scores = labutils.score_models(
    my_models,
    my_columns,
    my_target,
    "balanced_accuracy",
    in_order=my_in_order,
    seed=SEED,
)
my_scores.mean().round(2).to_frame("balanced accuracy")

# %% [markdown]
# RFE returns its quota even from noise, so we list a choice only if it has earned it. `labutils.lead` compares two models
# fold by fold, and sets the average gain beside what chance allows. Then we repeat the selection on each fold's training
# rows, to see how steady it is.

# %%
my_skill = labutils.lead(my_scores["selected"], my_scores["baseline"])
my_cost = labutils.lead(my_scores["all columns"], my_scores["selected"])

if my_skill.clear:
    print(f"The selected columns predict {my_target.name} ({my_skill}).")
    my_votes = pd.Series(0, index=my_columns.columns)
    my_folds = labutils.folds(my_target, in_order=my_in_order, seed=SEED)
    for rows, _ in tqdm(my_folds, delay=3, leave=False):
        my_models["selected"].fit(my_columns.iloc[rows], my_target.iloc[rows])
        my_votes += my_rfe.support_  # True for each column that was kept
    my_votes = my_votes.sort_values(ascending=False, kind="stable")
    for name, votes in my_votes[my_votes > 0].items():
        print(f"  {name}: kept in {votes} of 5 folds")
else:
    print(f"No clear gain over the baseline ({my_skill}), so no list.")

if my_cost.clear:
    print(f"All the columns do better ({my_cost}). Try a larger MY_BUDGET.")
elif my_skill.clear:
    print(f"All the columns do not clearly do better ({my_cost}).")

# %% [markdown]
# Five of the biopsies' thirty measurements do nearly as well as all of them. Which five is less settled: a tumour's radius,
# perimeter and area say the same thing, and features that stand in for one another share the votes.
#
# A steady choice need not be a useful one. If two columns carry all the signal, the other places are filled by luck, and
# the folds share enough rows to agree on it. So lower `MY_BUDGET` until the loss becomes clear. And remember that the
# judge is a weighted sum, which is blind to a pure interaction.
#
# ## Check your understanding
#
# **1. You paste a copy of every row under your table. What happens to chi-square, to its p-value, and to the mutual
# information of the contingency table?**
#
# <details><summary>Answer</summary>
#
# Every $O$ and $E$ doubles, so chi-square doubles and the p-value shrinks, although you have learnt nothing new. Mutual
# information uses only shares and ratios, and stays the same. It measures strength, while chi-square measures evidence,
# on the assumption that each row is a separate case.
#
# </details>
#
# **2. A colleague standardises the wines before calling `chi2`, to take the units out. What happens?**
#
# <details><summary>Answer</summary>
#
# It raises an error, because z-scores can be negative and counts cannot. Shifting them above zero stops the error, but
# the scores then depend on the size of the shift. The remedy is to bin and count, or to use $F$.
#
# </details>
#
# **3. Suppose that wines were good at middling pH and ordinary at both extremes. Which filters would notice?**
#
# <details><summary>Answer</summary>
#
# Both classes could have the same mean pH, which would leave $r$ and $F$ near zero. Mutual information would notice, and
# so would chi-square on four bins. On two bins, cut at the median, it could miss the pattern entirely.
#
# </details>
#
# **4. You add a twelfth column, alcohol as a fraction instead of a percentage. How do the $F$ filter and forward
# selection respond?**
#
# <details><summary>Answer</summary>
#
# The two columns have the same $F$, so the filter gives them its first two places. Forward selection takes one and then
# finds that the other adds nothing. A feature's absence from a wrapper's set does not show that it is uninformative.
#
# </details>
#
# **5. Would forward selection find the chessboard pair among fifty columns of noise, given a model that can draw any
# boundary?**
#
# <details><summary>Answer</summary>
#
# Only by luck. Its first step tries features singly, and singly the pair looks like noise. If it does happen to take one,
# the other will follow at once. Backward selection starts with both and can see the harm of removing either, provided
# that the model can find the pattern amid all that noise.
#
# </details>
#
# **6. Dropping constant columns before cross-validation is nearly harmless. Why is dropping the columns with low $F$
# not?**
#
# <details><summary>Answer</summary>
#
# $F$ uses the target, including the targets of the rows that will later do the judging. It favours columns that happen to
# agree with those very answers. A rule that never sees the target cannot do that.
#
# </details>
#
# **7. With selection inside the pipeline, the five folds may choose five different sets. Whose accuracy is the average,
# and which set do you use?**
#
# <details><summary>Answer</summary>
#
# It estimates the accuracy of the *procedure*: select, then fit. Run that procedure once more on all the training rows,
# and use the set that it gives. Picking the set from the best fold would be one more selection on validation scores.
#
# </details>
#
# ## What to take away
#
# - Selection saves measurements; extraction still needs them all.
# - Chi-square compares observed with expected *counts*. Bin a measurement first, or its unit decides its score.
# - A univariate filter, such as each of our four, judges features singly, so it keeps redundant ones and misses
#   interactions. Wrappers and the lasso judge them in company, within the limits of their model.
# - Selection is part of fitting. Do it inside the cross-validation, and never let copies of a row fall in different folds.
#
# The [worksheet](worksheets/07_feature_selection.ipynb) has you build the other filters and a backward search, and
# decide which measurements to take from a penguin.
#
# ## Further reading
#
# - Han, Kamber and Pei, *Data Mining: Concepts and Techniques*, 3rd edition, section 3.3.2. The source of the readers'
#   table; it uses chi-square to find features that repeat one another.
# - mlxtend's guide to
#   [SequentialFeatureSelector](https://rasbt.github.io/mlxtend/user_guide/feature_selection/SequentialFeatureSelector).
#   The backward and floating searches, which this lab only mentions.
# - scikit-learn's [Common pitfalls and recommended practices](https://scikit-learn.org/stable/common_pitfalls.html).
#   Other ways in which preprocessing goes wrong between training and test rows.
