# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
# ---

# %% [markdown]
# # 24. Anomaly detection
#
# A log from a space shuttle holds 2,000 rows of nine sensor readings. In about one row in a hundred, the shuttle was in
# a rare state. An engineer has time to examine 20 rows, and nobody has told her what the rare states look like.
# **Which 20 should she read?**
#
# She has a plan already: take the rows with the most extreme reading on any sensor. It is one line of code, and she can
# explain every alarm that it raises. We will offer her five cleverer detectors, and each must beat that line to be worth
# her trouble. Only one will beat it by much.
#
# **You will learn to**
#
# - rank rows by robust z-score, Mahalanobis distance, k-distance, local outlier factor and isolation forest;
# - judge a ranking by its precision at k, against a baseline and with ties treated fairly;
# - say which kind of anomaly each detector sees, and which it misses;
# - notice when anomalies hide one another, and when an AUC of 0.99 hides a poor shortlist.
#
# **Needs** labs [06](06_attribute_transformation.ipynb), [08](08_pca_and_lda.ipynb), [12](12_classification.ipynb) and [21](21_hierarchical_and_density_clustering.ipynb). **Takes** about two hours.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import labutils
from labutils import plots

plots.use_style()
SEED = 0

shuttle = labutils.load("shuttle")
SENSORS = [f"sensor_{number}" for number in range(1, 10)]
shuttle["class"].value_counts()

# %% [markdown]
# ## Logs in which we know the answer
#
# An **anomaly** is a row that came about in a different way from the rest. A **detector** cannot see how a row came
# about. It gives each row a **score** for how odd it looks, and we hope that the two go together.
#
# To find out whether they do, we build logs whose answers we hold back. We call `Rad.Flow` ordinary and the five
# smallest states anomalies, and drop `High`, which is too common to be either. Most of our anomalies are therefore
# `Bypass` rows. The source does not say that the small
# states are faults, and the rate of one in a hundred is our choice. Half the rows are dealt into ten practice logs that
# share no row. The other half waits for one final test.

# %%
from sklearn.model_selection import train_test_split

kept = shuttle[shuttle["class"] != "High"]
practice, test = train_test_split(
    kept, test_size=0.5, stratify=kept["class"], random_state=SEED
)


# %%
def deal(rows, count=10, anomalies=20, size=2000):
    """Deal shuffled rows into logs: pairs of readings and a mask of the anomalies."""
    common = rows["class"] == "Rad.Flow"
    rare = rows.loc[~common, SENSORS].to_numpy(float)[: count * anomalies]
    usual = rows.loc[common, SENSORS].to_numpy(float)[: count * (size - anomalies)]
    hands = zip(np.split(rare, count), np.split(usual, count), strict=True)
    return [(np.vstack(hand), np.arange(size) < anomalies) for hand in hands]


logs = deal(practice)
readings, is_rare = logs[0]

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The first log, through four of its nine sensors. The anomalies mostly sit together, away from the crowd. On the right, the wildest readings belong to ordinary rows."}, "image": {"alt": "Two scatter plots. On sensors 1 and 9, ordinary rows form an L shape and most anomalies lie in small groups to its right. On sensors 4 and 6, nearly all rows, anomalies included, sit near zero, and a few ordinary rows lie far away."}}
fig, axes = plt.subplots(1, 2, figsize=(7, 3.4))
for ax, (across, up) in zip(axes, [(1, 9), (4, 6)], strict=True):
    pair = readings[:, [across - 1, up - 1]]
    ax.plot(*pair[~is_rare].T, ".", ms=5, label="ordinary")
    ax.plot(*pair[is_rare].T, "^", ms=5, color=plots.RED, label="anomaly")
    ax.set(xlabel=f"sensor {across} (raw reading)", ylabel=f"sensor {up} (raw reading)")
fig.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=2)
plt.show()

# %% [markdown]
# The right panel is the difficulty of this whole subject. Some sensors throw enormous spikes while the shuttle is in its
# ordinary state. Those rows are truly odd, and they are not what we were asked to find.
#
# ## The baseline, and a fair way to score it
#
# The engineer's score is the **largest z**: standardise each sensor, and take each row's largest absolute z-score. She
# reads from the top of the ranking, so what matters is the share of anomalies among the first $k$ rows, the **precision
# at k**. We call this $k$ her **budget**, to keep the letter free for neighbours.
#
# The sensors report whole numbers, so scores can tie, even across the last place on her list. Suppose that the budget is
# 3, the top row is an anomaly, and four rows tie behind it, of which one is an anomaly. Drawing lots for the two places
# left finds $2 \times 1/4$ anomalies on average, and the precision is $1.5 / 3$, or one half.

# %%
from sklearn.preprocessing import scale  # z-scores; a constant column becomes zeros


def largest_z(X):
    return np.abs(scale(X)).max(axis=1)


def precision_at(budget, scores, y):
    """Per cent of anomalies among the top scores. Tied rows share the last places."""
    last = np.sort(scores)[-budget]
    above, tied = scores > last, scores == last
    return 100 * (y[above].sum() + (budget - above.sum()) * y[tied].mean()) / budget


# %%
no_idea = np.zeros(len(readings))
first_20 = np.argsort(-no_idea, kind="stable")[:20]
print(f"One score for all, ties in row order: {is_rare[first_20].mean():.0%}")
print(f"One score for all, ties shared: {precision_at(20, no_idea, is_rare):.0f}%")
assert is_rare[first_20].all() and np.isclose(precision_at(20, no_idea, is_rare), 1)

# %% [markdown]
# That care was needed. Our logs store their anomalies first, so a plain sort would award 100% to a detector that knows
# nothing. Shared ties give it the 1% that guessing deserves.
#
# Every detector will meet the same ten logs, so we can take its gain over the baseline log by log. We report the mean
# gain with its standard error ([lab 02](02_sampling_and_intervals.ipynb)), and count a gain of under about two standard errors as a draw.


# %%
def precisions(detector, logs):
    """Each log's precision, with a budget equal to its number of anomalies."""
    return np.array([precision_at(y.sum(), detector(X), y) for X, y in logs])


def contest(detectors, logs):
    detectors = {"largest z": largest_z} | detectors
    each = pd.DataFrame({name: precisions(f, logs) for name, f in detectors.items()})
    gain = each.sub(each["largest z"], axis=0)
    columns = {"precision (%)": each.mean(), "gain": gain.mean(), "s.e.": gain.sem()}
    return pd.DataFrame(columns).round(1)


# %%
baseline = precisions(largest_z, logs)
assert 60 < baseline.mean() < 85
print(
    f"Mean {baseline.mean():.1f}%, from {baseline.min():.0f}% to {baseline.max():.0f}%"
)

# %% [markdown] given=["97"]
# Guessing scores 1%, and one line of code scores 69%. A detector that is compared only with guessing will always look
# splendid.
#
# ## A robust ruler is a short ruler
#
# In [lab 06](06_attribute_transformation.ipynb), one typo stretched the standard deviation until other outliers looked
# ordinary. So the first improvement to try is a ruler that outliers cannot stretch. There we used the interquartile
# range, which gives way once a quarter of the rows lie far to one side. Here is one that holds until nearly half do. The
# **median absolute deviation**
# (MAD) is the median distance of the values from their median, and the **robust z-score** is
#
# $$
# z_i = \frac{x_i - \text{median}(x)}{1.4826 \times \text{MAD}} .
# $$
#
# The factor makes the denominator estimate $\sigma$ in a normal population. For 1, 2, 3, 4, 100, the median is 3 and the
# distances are 2, 1, 0, 1, 97, so the MAD is 1, however large the last value grows.

# %%
distance = np.abs(readings - np.median(readings, axis=0))
rulers = {
    "standard deviation": readings.std(axis=0),
    "MAD": np.median(distance, axis=0),
    "at the median (%)": 100 * (distance == 0).mean(axis=0),
}
assert (rulers["MAD"][[1, 3]] == 0).all()
pd.DataFrame(rulers, SENSORS).round(1)

# %% [markdown]
# Sensors 2 and 4 read the same in over half the rows, so their MAD is zero and the formula divides by it. Adding a tiny
# number would silence the warning and make every flicker of those sensors the event of the century. Dropping them would
# make us blind to their faults. We fall back on the *mean* distance from the median, with its own factor for normal
# data, $\sqrt{\pi / 2}$. That is less robust, but it is zero only for a constant column.


# %%
def robust_z(X):
    centred = X - np.median(X, axis=0)
    spread = 1.4826 * np.median(np.abs(centred), axis=0)
    fallback = np.sqrt(np.pi / 2) * np.abs(centred).mean(axis=0)
    spread = np.where(spread > 0, spread, fallback)
    return centred / np.where(spread > 0, spread, 1)


def largest_robust_z(X):
    return np.abs(robust_z(X)).max(axis=1)


# %%
from scipy.stats import median_abs_deviation

mad = median_abs_deviation(readings[:, 0], scale="normal")
assert np.allclose(np.abs(robust_z(readings)[:, 0]), distance[:, 0] / mad)
result = contest({"robust z": largest_robust_z}, logs)
assert result.loc["robust z", "gain"] < 0
result

# %% [markdown]
# It does not win: the mean is lower, though ten logs are too few to be sure of a loss. To see why, ask which sensor put
# each ordinary row on the list, over all ten logs.

# %%
blamed = {"largest z": [], "robust z": []}
for X, y in logs:
    for name, z in [("largest z", scale(X)), ("robust z", robust_z(X))]:
        top = np.argsort(-np.abs(z).max(axis=1), kind="stable")[:20]
        blamed[name].extend(np.abs(z[top[~y[top]]]).argmax(axis=1))
false_alarms = pd.DataFrame(
    {name: np.bincount(found, minlength=9) for name, found in blamed.items()}, SENSORS
)
assert false_alarms.loc["sensor_6"].idxmax() == "robust z"
assert false_alarms["largest z"].iloc[[1, 3, 5]].sum() > 0.8 * len(blamed["largest z"])
false_alarms[false_alarms.any(axis=1)]

# %% [markdown]
# Under both scores, nearly every false alarm comes from sensor 2, 4 or 6, the three that spike. Under plain z-scores the
# biggest spikes inflate those sensors' standard deviations, and so mask the smaller spikes. The robust ruler removes the
# mask, exactly as promised, and still more of sensor 6's spikes crowd on to the list. It is better at finding extreme
# readings, which is not the same as finding rare states.
#
# ## Mahalanobis distance sees broken relations
#
# Both scores look at one sensor at a time. A row can also be odd in its *combination* of readings, as a height that suits
# an adult and a weight that suits a child are odd only together.

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Two sensors that move against each other. The star is a made-up row: well inside the baseline's box, and well outside the ellipse that follows the data."}, "image": {"alt": "Rows form a falling band on sensors 5 and 8. A dashed box marks three standard deviations on each sensor. A narrow tilted ellipse marks a Mahalanobis distance of three. A star in the box's empty upper right corner lies outside the ellipse."}}
pair = scale(readings[:, [4, 7]])
turn = np.linspace(0, 2 * np.pi, 200)
ellipse = 3 * np.linalg.cholesky(np.cov(pair.T)) @ [np.cos(turn), np.sin(turn)]
fig, ax = plt.subplots(figsize=(6.4, 4))
ax.plot(*pair.T, ".", ms=3)
ax.plot([-3, 3, 3, -3, -3], [-3, -3, 3, 3, -3], "k--", lw=1, label="largest z = 3")
ax.plot(*ellipse, color=plots.ORANGE, label="Mahalanobis = 3")
ax.plot(1.5, 1.5, "*", ms=13, color=plots.RED, label="made-up row")
ax.set(xlabel="sensor 5 (z-score)", ylabel="sensor 8 (z-score)", aspect=1)
fig.legend(loc="outside right center")
plt.show()

# %% [markdown] given=["0.8", "1.8", "0.2", "1.05", "3.16"]
# [Lab 08](08_pca_and_lda.ipynb) gave us the tool. Turn the table to its principal axes, divide each by its standard
# deviation so that the ellipse becomes a circle, and measure the distance from the centre. That is the **Mahalanobis
# distance**. With $\bar{x}$ the mean row and $C$ the covariance matrix, it is
#
# $$
# D_i = \sqrt{(x_i - \bar{x})^\top C^{-1} (x_i - \bar{x})} .
# $$
#
# Two z-scored features with correlation 0.8 have variance 1.8 along the diagonal and 0.2 across it. The rows $(1, 1)$ and
# $(1, -1)$ are both $\sqrt{2}$ from the centre, but the first has $D = \sqrt{2 / 1.8} = 1.05$ and the second
# $D = \sqrt{2 / 0.2} = 3.16$. PCA keeps the directions of most variance; here those of *least* variance speak loudest.


# %%
def mahalanobis(X):
    Z = scale(X)  # changes no distance, and keeps the inverse accurate
    C = Z.T @ Z / len(Z)  # divides by n, as scikit-learn does here
    inverse = np.linalg.pinv(C, rtol=1e-10)  # skips directions with no variance
    return np.sqrt(((Z @ inverse) * Z).sum(axis=1))


# %%
from sklearn.covariance import EmpiricalCovariance

squared = EmpiricalCovariance().fit(readings).mahalanobis(readings)
assert np.allclose(mahalanobis(readings) ** 2, squared)
result = contest({"Mahalanobis": mahalanobis}, logs)
assert abs(result.loc["Mahalanobis", "gain"]) < 6
result

# %% [markdown]
# A gain of 3 points is less than one row of her 20, and on the edge of a draw. Our anomalies are already extreme on
# single sensors, and the spikes are extreme under either score. Yet the table does hold a relation that could break:

# %%
slack = practice["sensor_7"] - (practice["sensor_3"] - practice["sensor_1"])
assert (slack.abs() <= 1).mean() > 0.99
print(f"Sensor 7 within 1 of sensor 3 - sensor 1: {(slack.abs() <= 1).mean():.1%}")

# %% [markdown]
# So we can stage the fault that this detector was made for, a **drift** in one sensor.
# In logs of ordinary rows only, we add 8 to sensor 7 in 20
# rows, which is less than one standard deviation of that sensor. The other detectors will face these logs later.

# %%
drifted = []
for X, _ in deal(practice, count=5, anomalies=0):
    y = np.arange(len(X)) < 20
    X[y, 6] += 8
    drifted.append((X, y))
assert 8 < readings[:, 6].std()
result = contest({"Mahalanobis": mahalanobis}, drifted)
assert result.loc["Mahalanobis", "gain"] > 50
result

# %% [markdown]
# The baseline is all but blind to a sensor that lies plausibly. Mahalanobis distance catches most of the lies, because the
# other sensors contradict them.
#
# ## Far from your neighbours, or farther than they are
#
# An ellipse is a poor outline for the L shape in our first figure. A score that assumes no shape is the **k-distance** of
# [lab 21](21_hierarchical_and_density_clustering.ipynb), whose largest values were DBSCAN's noise. One convention
# changes: here a row is *not* its own neighbour, so this is the distance to the $k$-th nearest *other* row.

# %%
from scipy.spatial.distance import cdist
from sklearn.neighbors import LocalOutlierFactor, NearestNeighbors


def k_distance(X, k=20):
    Z = scale(X)
    return np.partition(cdist(Z, Z), k, axis=1)[:, k]  # place 0 is the row itself


finder = NearestNeighbors(n_neighbors=20, algorithm="kd_tree").fit(scale(readings))
assert np.allclose(k_distance(readings), finder.kneighbors()[0][:, -1])

# %% [markdown]
# It applies one standard everywhere. Take rows at 0, 1, 4, 20 and 30, with $k = 1$. Their k-distances are 1, 1, 3, 10 and
# 10, so the last two look oddest. But they may be ordinary members of a thinly spread group, while the row at 4 is three
# times as isolated as its own neighbour.
#
# The **local outlier factor** (LOF) makes that comparison. The **reach** from row $i$ to its neighbour $j$ is their
# distance or the k-distance of $j$, whichever is larger, which steadies very short distances. (Unlike [lab 21](21_hierarchical_and_density_clustering.ipynb)'s reach, it ignores
# the k-distance of $i$.) With $r_i$ the mean reach from row
# $i$ to its $k$ neighbours $N(i)$,
#
# $$
# \text{LOF}_i = \frac{1}{k} \sum_{j \in N(i)} \frac{r_i}{r_j} .
# $$
#
# A row as crowded as its neighbours scores about 1. Our five rows score 1, 1, 3, 1 and 1.


# %%
def lof_by_hand(X, k):
    distances = cdist(X, X)
    np.fill_diagonal(distances, np.inf)
    neighbours = np.argsort(distances, axis=1, kind="stable")[:, :k]
    near = np.take_along_axis(distances, neighbours, axis=1)
    r = np.maximum(near, near[neighbours, -1]).mean(axis=1)
    return (r[:, None] / r[neighbours]).mean(axis=1)


def lof(X, k=20):
    model = LocalOutlierFactor(k, algorithm="kd_tree").fit(scale(X))
    return -model.negative_outlier_factor_  # the library makes odd rows score low


# %%
rng = np.random.default_rng(SEED)
strays = [[0.7, 0], [0, 0.7], [-0.5, -0.5]]
towns = np.vstack([strays, rng.normal(0, 0.05, (100, 2)), rng.uniform(3, 9, (100, 2))])
assert np.allclose(
    lof_by_hand(np.array([[0], [1], [4], [20], [30]]), 1), [1, 1, 3, 1, 1]
)
assert np.allclose(lof_by_hand(scale(towns), 20), lof(towns))

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Made-up data with a tight group, a loose group and three strays beside the tight one. Each detector's top three are ringed. Only LOF finds the strays."}, "image": {"alt": "Three copies of a scatter plot. Largest z and k-distance ring points on the fringe of the loose group. LOF rings the three strays around the tight group."}}
fig, axes = plt.subplots(1, 3, figsize=(7, 2.9), sharex=True, sharey=True)
trio = {"largest z": largest_z, "k-distance": k_distance, "LOF": lof}
for ax, (name, detector) in zip(axes, trio.items(), strict=True):
    top = np.argsort(-detector(towns))[:3]
    assert (top < 3).sum() == (3 if name == "LOF" else 0)
    ax.plot(*towns.T, ".", ms=3)
    ax.plot(*towns[top].T, "o", ms=8, mfc="none", color=plots.RED)
    ax.set(title=name, xlabel="first feature")
axes[0].set_ylabel("second feature")
plt.show()

# %% [markdown]
# That is the picture that sells LOF, and we drew it to suit. Here is the shuttle, with the library's default of 20
# neighbours for both scores.

# %%
result = contest({"k-distance": k_distance, "LOF": lof}, logs)
assert abs(result.loc["k-distance", "gain"]) < 9 and result.loc["LOF", "gain"] < -15
result

# %% [markdown]
# The k-distance also gains less than one row, at the cost of measuring every pair of rows. LOF loses badly.
# Our anomalies are far from the crowd but near each other, so they are compared partly with one another. Each spike, by
# contrast, stands alone beside a dense crowd, which is just what LOF rewards.
#
# Whole numbers set LOF two traps. If two rows tie for $k$-th place, the k-distance is the same whichever is chosen, but
# LOF is not, so it can change when you shuffle the table. Worse, a row with $k$ exact copies has a reach of zero, and
# its neighbours divide by that. No row of the shuttle repeats, but keep only sensors 2 and 4 and most do.

# %%
import warnings

with warnings.catch_warnings(record=True, action="always") as caught:
    exploded = lof(readings[:, [1, 3]])
print(caught[0].message)
print(f"Largest LOF: {exploded.max():.0e}; with all nine: {lof(readings).max():.0f}")
assert exploded.max() > 1e6

# %% [markdown]
# The library adds a tiny number to avoid the division by zero, and that number now sets the scores. Drop repeated rows
# first, or make $k$ larger than the largest set of copies.
#
# ## An isolation forest counts random cuts
#
# Pick a feature at random, cut it at a random point between its smallest and largest values, and keep the side that holds
# your row. Repeat until the row is alone. A row in a crowd survives many cuts, and a remote one few.
#
# Among the values 0, 1 and 10, the first cut isolates 10 nine times in ten, and otherwise the second does: 1.1 cuts on
# average. The middle value always needs two.


# %%
def cuts_to_isolate(row, X, rng):
    cuts = 0
    # Stop when no feature varies: the row is alone, or among its exact copies.
    while (varying := np.flatnonzero(np.ptp(X, axis=0))).size:
        j = rng.choice(varying)
        point = rng.uniform(X[:, j].min(), X[:, j].max())
        X = X[(X[:, j] < point) == (row[j] < point)]
        cuts += 1
    return cuts


# %% [markdown] given=["256"]
# An **isolation forest** stores such cuts as trees, each grown on a random sample of 256 rows, and turns a row's mean
# number of cuts $h$ into the score $2^{-h/c}$. Here $c$ is the number that a typical row needs in a sample of that
# size, so the score is about one half for a typical row and nearer 1 for an odd one. Undoing the formula should recover
# our counts, up to chance. We grow 50 trees, half the library's default, and need not standardise.

# %%
from sklearn.ensemble import IsolationForest


def forest(X, trees=50):
    model = IsolationForest(n_estimators=trees, random_state=SEED).fit(X)
    return -model.score_samples(X)


three = np.array([[0.0], [1.0], [10.0]])
ours = [np.mean([cuts_to_isolate(x, three, rng) for _ in range(500)]) for x in three]
theirs = np.log2(forest(three, trees=200))
theirs *= 2 / theirs[1]  # the middle value's two cuts tell us c
assert np.allclose(ours, theirs, atol=0.1)
print("Ours:", np.round(ours, 1), " Library:", theirs.round(1))

# %%
result = contest({"forest": forest}, logs)
assert result.loc["forest", "gain"] > 10
result

# %% [markdown]
# At last a clear win. A spike is extreme on one sensor in nine, so it must wait until a cut happens to fall on that
# sensor, and being a thousand units out then helps little more than being a hundred. A `Bypass` row is unusual on several
# sensors at once, so many of the cuts can catch it. The forest counts the ways in which a row is odd more than it
# measures how odd, and that suits these anomalies.
#
# ## Mistake: trusting ROC when anomalies are rare
#
# Had we judged by the AUC of [lab 12](12_classification.ipynb), we would have told a different story. Beside it we put
# **average precision**: go down the ranking, note the precision so far at each anomaly, and average those. It needs no
# budget, and guessing scores about the share of anomalies.

# %%
from sklearn.metrics import average_precision_score, roc_auc_score, roc_curve

rivals = {"largest z": largest_z, "LOF": lof, "forest": forest}
scored = {name: [f(X) for X, _ in logs] for name, f in rivals.items()}
measures = {
    "AUC": roc_auc_score,
    "average precision": average_precision_score,
    "precision at 20": lambda y, scores: precision_at(20, scores, y) / 100,
}
verdicts = pd.DataFrame(
    {
        title: {name: np.mean([f(is_rare, s) for s in scored[name]]) for name in rivals}
        for title, f in measures.items()
    }
)
assert verdicts["AUC"].min() > 0.97 and np.ptp(verdicts["precision at 20"]) > 0.35
at_40 = {
    name: np.mean([precision_at(40, s, is_rare) for s in scored[name]])
    for name in rivals
}
assert abs(at_40["forest"] - at_40["largest z"]) < 3
verdicts.round(3)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The same rankings, averaged over the ten logs. All that the engineer will ever read lies in a sliver at the left edge of the ROC plot."}, "image": {"alt": "On the left, three ROC curves all hug the top left corner. On the right, precision against budget separates them: at a budget of 20 the forest is highest, largest z is next and LOF is far below. At larger budgets largest z catches up with the forest."}}
LOOKS = {
    "largest z": {"color": "black", "linestyle": "--"},
    "robust z": {"color": plots.PINK},
    "Mahalanobis": {"color": plots.SKY},
    "k-distance": {"color": plots.BLUE},
    "LOF": {"color": plots.ORANGE},
    "forest": {"color": plots.GREEN},
}
fig, (left, right) = plt.subplots(1, 2, figsize=(7, 3.4))
rates, budgets = np.linspace(0, 1, 500), np.arange(1, 61)
for name, runs in scored.items():
    recall = np.mean(
        [np.interp(rates, *roc_curve(is_rare, s)[:2]) for s in runs], axis=0
    )
    left.plot([0, *rates], [0, *recall], label=name, **LOOKS[name])
    curve = [np.mean([precision_at(b, s, is_rare) for s in runs]) for b in budgets]
    right.plot(budgets, curve, **LOOKS[name])
right.axvline(20, color=plots.GREY, lw=0.8)
left.set(xlabel="false positive rate", ylabel="recall")
right.set(xlabel="budget (rows read)", ylabel="precision (%)", ylim=(0, 103))
left.legend()
plt.show()

# %% [markdown] given=["1,980"]
# By AUC all three are superb, and you might pick LOF with an easy mind. The engineer would then find anomalies in
# 38.5% of her rows, where the baseline gives her 69% and the forest 93%.
#
# The AUC is not wrong. An AUC of 0.99 says that the average anomaly is outranked by 1% of the ordinary rows. But 1% of
# 1,980 rows is about 20, her entire budget, and in a log ten times as long it would be 200. Report precision at a budget
# that someone can afford, with the share of anomalies beside it.
#
# The right panel shows how much rests on the budget. The very top of the baseline's list is mostly spikes, so someone who
# read five rows and gave up would think it useless. But the anomalies come straight after them, and with a budget of 40
# the baseline finds as many as the forest. The forest saves reading; it does not find much that the baseline cannot.
#
# ## Mistake: assuming that more anomalies are easier to find
#
# Suppose that the shuttle stays longer in the `Bypass` state, so that a log holds 60, 200 or 400 such rows. We raise the
# budget to match, so a perfect detector would still score 100%.

# %%
DETECTORS = {
    "robust z": largest_robust_z,
    "Mahalanobis": mahalanobis,
    "k-distance": k_distance,
    "LOF": lof,
    "forest": forest,
}
bypass = practice[practice["class"].isin(["Rad.Flow", "Bypass"])]
crowded = {m: deal(bypass, count=3, anomalies=m) for m in [20, 60, 200, 400]}
masking = {m: contest(DETECTORS, some) for m, some in crowded.items()}
found = pd.DataFrame({m: table["precision (%)"] for m, table in masking.items()})
assert found.loc["k-distance", 400] < 30 < 55 < found.loc["k-distance", 20]
assert found.loc["forest", 400] < found.loc["forest", 20] - 10
assert found.loc["robust z", 400] > found.loc["largest z", 400]
masking[400]

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Mean precision over three logs as one kind of anomaly grows common. The k-distance collapses once the group is much larger than its 20 neighbours."}, "image": {"alt": "Precision against the number of Bypass rows. The k-distance falls from about the baseline's level to about the level of guessing, and LOF is low throughout. The forest declines from nearly perfect. Robust z rises, and ends above the baseline and the forest."}}
fig, ax = plt.subplots(figsize=(7, 3.8))
for name, row in found.iterrows():
    ax.plot(row.index, row, marker="o", ms=4, label=name, **LOOKS[name])
ax.plot(found.columns, found.columns / 20, ":", color=plots.GREY, label="guessing")
ax.set(xscale="log", xlabel="Bypass rows among 2,000", ylabel="precision (%)")
ax.set_xticks(found.columns, found.columns)
ax.minorticks_off()
fig.legend(loc="outside right center")
plt.show()

# %% [markdown]
# With 400 anomalies, guessing scores 20%, and the two neighbour methods do little better. The table shows this
# last case. It is **masking** again, but where [lab 06](06_attribute_transformation.ipynb) had one huge value hiding modest ones, here the anomalies hide *each
# other*. For nearly every `Bypass` row, the 20 nearest neighbours are all `Bypass` rows too.
# The group also drags the mean towards
# itself, stretches the covariance, and fills the forest's samples. Only the median and the MAD hold nearly still, so
# robust z, which lost our first contest, now beats the baseline.
#
# There are two repairs. Choose $k$ larger than any group that you want to catch, so that its members must reach out to
# the crowd. Or, if you have rows that are known to be ordinary, learn the scale and find the neighbours among those alone.
# That is called **novelty detection**. The baseline must be given the same advantage.

# %%
from sklearn.preprocessing import StandardScaler

# The last ordinary rows of the practice half were dealt to no log.
clean = practice.loc[practice["class"] == "Rad.Flow", SENSORS].to_numpy(float)[-1000:]
ruler = StandardScaler().fit(clean)
known = NearestNeighbors(n_neighbors=20, algorithm="kd_tree")
known.fit(ruler.transform(clean))


def distance_to_clean(X):
    distances, _ = known.kneighbors(ruler.transform(X))
    return distances[:, -1]


repairs = {
    "k-distance, k = 500": lambda X: k_distance(X, 500),
    "k-distance to clean rows": distance_to_clean,
    "largest z by clean rows": lambda X: np.abs(ruler.transform(X)).max(axis=1),
}
result = contest(repairs, crowded[400])
assert result["gain"].iloc[1:].min() > 10 and np.ptp(result["gain"].iloc[2:]) < 3
result

# %% [markdown]
# Both work. But the last line takes the credit away from the neighbours: given clean rows, the plain z-score does just as
# well. The gain came from better data, not from a better detector.
#
# ## The test, and the small print
#
# For logs like the engineer's we choose the forest. The untouched half of the rows now gives ten new logs on which to
# check that choice. Beside them we set two other kinds of trouble: logs from that half in which all 20 anomalies are from
# the four smallest states, with no `Bypass`, and our staged drift in sensor 7.

# %%
final = contest(DETECTORS, deal(test))
assert final["gain"].idxmax() == "forest"
assert final.loc["forest", "gain"] > max(10, 2 * final.loc["forest", "s.e."])
assert final.loc[["robust z", "LOF"], "gain"].max() < 0
final

# %%
smallest = contest(DETECTORS, deal(test[test["class"] != "Bypass"], count=6))
drift = contest(DETECTORS, drifted)
assert (
    smallest.loc["forest", "precision (%)"] < final.loc["forest", "precision (%)"] - 15
)
assert smallest["gain"].idxmax() == "forest"
assert drift["gain"].idxmax() == "Mahalanobis" and drift.loc["forest", "gain"] < 5
pd.concat({"smallest states": smallest, "drift": drift}, axis=1)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Gain over the baseline, with two standard errors either side. The order of the detectors depends on what has gone wrong."}, "image": {"alt": "Three panels of gains. On the test logs the forest is far ahead and LOF far behind. On the smallest states the forest leads again, and the others are near the baseline. Under drift Mahalanobis distance is far ahead and the forest gains nothing."}}
fig, axes = plt.subplots(1, 3, figsize=(7, 3), sharex=True, sharey=True)
trials = {"test logs": final, "smallest states": smallest, "drift": drift}
for ax, (title, table) in zip(axes, trials.items(), strict=True):
    ax.axvline(0, color="black", linestyle="--", lw=1)
    for name, row in table.iloc[1:].iterrows():
        ax.errorbar(row["gain"], name, xerr=2 * row["s.e."], fmt="o", **LOOKS[name])
    ax.set_title(title)
axes[0].invert_yaxis()
fig.supxlabel("gain in precision at 20 (percentage points)", fontsize="medium")
plt.show()

# %% [markdown]
# **The engineer should read the forest's top 20.** On the test logs 97% of them are anomalies, against 70% for her own
# plan: about five more finds in each log. Mahalanobis distance and the k-distance add less than one, and robust z and LOF
# do worse than the line that they were meant to replace.
#
# The small print is that nearly all those anomalies are `Bypass` rows. On the four smallest states the forest still
# leads, but its precision falls to 67.5%. Under drift it is as blind as the baseline, and only Mahalanobis distance is of
# use.
#
# So each detector is a guess about what trouble will look like, and it took labels to tell us which guess was right.
# Without labels, plant the faults that you fear in a copy of your data, as we did with sensor 7, and see what finds them.
#
# With $n$ rows and $d$ features, the z-scores take time in proportion to $nd$, and Mahalanobis distance to $nd^2$;
# the latter needs many more rows than
# features. The forest's trees cost the same to grow however long the table is. Our `k_distance` measures $n^2$ distances,
# and the library's index saves most of that only when features are few.
#
# ## On your own data
#
# Which of your rows deserve a second look, and is any of them truly unlike the rest? Sampling would throw away the very
# rows that you seek, so we score every complete row, with the detectors that are cheap. If a column marks anomalies
# that you already know of, name it in `MY_TARGET`, and we shall see whether the detectors find them.

# %% tags=["own-data"]
MY_FILE = labutils.data_path("white_wine")  # or "my_table.csv"
MY_OPTIONS = {}  # how to read it, such as {"missing": ["-999"]}
MY_TARGET = None  # or a column such as "fraud"; no detector sees it
MY_ANOMALY = None  # its value for an anomaly, such as "yes"; None takes the rarest
MY_LEAVE_OUT = []  # such as ["year"]
MY_TREAT_AS = {}  # such as {"branch": "category"}
MY_IN_ORDER = None  # True if the rows run from earlier to later; None guesses
MY_BUDGET = 10  # how many rows you will read

# %%
labutils.start_afresh(globals(), MY_FILE)  # forgets every my_ variable
my_features, my_target = labutils.usable(
    labutils.read_table(MY_FILE, **MY_OPTIONS),
    MY_TARGET,
    leave_out=MY_LEAVE_OUT,
    treat_as=MY_TREAT_AS,
    keep_text=True,
    min_numbers=1,
    min_per_class=1,
)
if not isinstance(MY_BUDGET, int) or not 1 <= MY_BUDGET <= len(my_features):
    raise ValueError(f"MY_BUDGET must be a whole number from 1 to {len(my_features)}.")

# %% [markdown]
# The rarer answer in a yes/no column always has a huge z-score, so the detectors that measure distance get only the
# measurements. The forest can use categories too. We replace each by the share of rows that have it, which puts a rare
# category at the low end, where a random cut soon finds it.

# %%
my_numbers = my_features.select_dtypes("number")
if my_numbers.nunique().max() > 2:
    my_numbers = my_numbers.loc[:, my_numbers.nunique() > 2]
my_encoded = my_features.copy()
for name in my_features.columns.difference(my_numbers.columns):
    shares = my_features[name].value_counts(normalize=True)
    my_encoded[name] = my_features[name].map(shares).round(2)

my_X = my_numbers.to_numpy()
my_scores = pd.DataFrame(index=my_features.index)
my_scores["largest z"] = largest_z(my_X)
my_scores["robust z"] = largest_robust_z(my_X)
if len(my_X) >= 5 * my_X.shape[1]:
    my_scores["Mahalanobis"] = mahalanobis(my_X)
else:
    print("Left out Mahalanobis distance: under five rows for each feature.")
my_scores["forest"] = forest(my_encoded.to_numpy())
my_scores = my_scores.round(8)  # so that ties are ties

# %% [markdown]
# Your reading list takes rows in order of their best rank under any detector. Each comes with its most extreme
# measurement, beside that column's median. Rows are numbered from 0.

# %%
my_ranks = my_scores.rank(ascending=False, method="max").astype(int)
my_list = my_ranks.loc[my_ranks.min(axis=1).nsmallest(MY_BUDGET).index]
my_z = pd.DataFrame(scale(my_X), my_numbers.index, my_numbers.columns)
for row in my_list.index:
    name = my_z.loc[row].abs().idxmax()
    my_list.loc[row, "feature"] = name
    my_list.loc[row, "value"] = my_numbers.loc[row, name]
    my_list.loc[row, "median"] = my_numbers[name].median()
labutils.significant(my_list, 6)

# %% [markdown]
# Even a faultless table has a top ten, and in a skewed column they lie many standard deviations out. What marks a
# different kind of row is a **cliff**: the sorted scores drop suddenly, and then go on gently. We ask for a drop to half
# or less, and by a greater factor than over the next forty rows together. A long tail seldom does that, since it falls
# steeply all the way.


# %%
def above_a_cliff(scores, budget):
    """The rows, up to `budget` of them, that a sudden drop parts from all the rest."""
    top = scores[scores > 0].sort_values(ascending=False)
    span = min(40, len(top) // 2)
    for count in range(min(budget, len(top) // 10), 0, -1):
        last, following, later = top.iloc[[count - 1, count, count + span]]
        if last / following > max(2, following / later):
            return top.index[:count].tolist()
    return []


my_apart = set()
for name in my_scores.columns.intersection(["robust z", "Mahalanobis"]):
    my_apart.update(above_a_cliff(my_scores[name], MY_BUDGET))
if my_apart:
    print(f"A cliff sets these rows apart from the rest: {sorted(my_apart)}.")
else:
    print("No clear cliff: the rows on the list may be just the tail of the crowd.")

# %% [markdown]
# With known anomalies we can also count each detector's finds. Rows picked blindly would hold a few, and the
# hypergeometric distribution says how many: it is the binomial, for drawing without putting back. Since several detectors
# get a try, we share the usual 5% risk among them.

# %%
from scipy.stats import hypergeom

if my_target is not None:
    my_y = labutils.marked(my_target, MY_ANOMALY)
    my_precision = my_scores.apply(lambda s: precision_at(MY_BUDGET, s, my_y))
    my_blind = hypergeom(len(my_y), my_y.sum(), MY_BUDGET)
    my_luck = 100 * my_blind.isf(0.05 / len(my_precision)) / MY_BUDGET
    print(f"Precision at {MY_BUDGET}, where luck may reach {my_luck:.3g}%:")
    for name, precision in my_precision.items():
        print(f"  {name}: {precision:.3g}%")

    my_winners = my_precision.index[my_precision.round(6) > round(my_luck, 6)]
    if labutils.in_sequence(my_features, my_y, known=MY_IN_ORDER):
        print("No verdict: in a series, a run of finds may be one lucky event.")
    elif len(my_winners):
        print(f"Better than guessing: {', '.join(my_winners)}.")
    else:
        print(
            "No detector clearly beats guessing. Odd rows need not be your anomalies."
        )

# %% [markdown]
# One wine stands above a cliff: row 2781, the densest of all. It is the one to ask the laboratory about first. The salty
# wines lie far out too, but there is a whole procession of them, each a little saltier than the next.
#
# A row that only the forest ranks highly is mildly odd in many ways, or has a rare category. One that only Mahalanobis
# distance ranks highly breaks a relation between columns. Anomalies that outnumber your budget make no cliff within it,
# so try a larger one too. And cliff or no cliff, these are rows to check against their source, not rows to delete.
#
# ## Check your understanding
#
# **1. In our logs the budget equalled the number of anomalies. What was the recall? What is the best possible precision with twice the budget?**
#
# <details><summary>Answer</summary>
#
# Recall equalled precision, since both divide the anomalies found by 20. With twice the budget, even a perfect ranking
# reaches only one half. This is why the curves of precision against budget must all fall in the end.
#
# </details>
#
# **2. Sensor 5 is rewired to report numbers a thousand times as large. Which of our detectors would change their ranking if we did not standardise?**
#
# <details><summary>Answer</summary>
#
# The k-distance and LOF, whose distances would be little but sensor 5. Both z-scores and Mahalanobis distance divide the
# unit out. The forest draws its cuts within each feature's own range, so they stretch with it. A logarithm is another
# matter: it changes the gaps between values, and so can change them all.
#
# </details>
#
# **3. A faulty logger writes the same absurd row twice. What does the k-distance say with k = 1? And with k = 2?**
#
# <details><summary>Answer</summary>
#
# With 1, each copy's neighbour is the other, at distance zero, so they are the most ordinary rows in the table. With 2,
# each must reach back to the crowd and both are exposed. A tight group can hide once it has more than $k$ members.
#
# </details>
#
# **4. Why did the forest miss the drift in sensor 7?**
#
# <details><summary>Answer</summary>
#
# Each cut looks at one feature. The drifted rows lie just off a thin, slanting sheet of ordinary rows, and it takes many
# upright cuts to separate them from it. Add the feature `sensor_7 - sensor_3 + sensor_1`, and the baseline finds most of
# them. The forest still misses most: they are now odd on one feature in ten, and it overlooks them as it does the spikes.
#
# </details>
#
# **5. You pass `contamination=0.01` to `IsolationForest`, and `predict` flags 1% of the rows. What have you learnt about how common anomalies are?**
#
# <details><summary>Answer</summary>
#
# Nothing. That setting leaves the ranking alone and places the threshold so that 1% of the training rows lie beyond it,
# whatever they are. It is a budget under another name.
#
# </details>
#
# **6. You delete nine in ten ordinary rows at random, keeping the scores of the rest. What happens to the AUC and to the precision at 20?**
#
# <details><summary>Answer</summary>
#
# The AUC stays about the same, as it depends on the *share* of ordinary rows above each anomaly. Precision depends on their
# *number*, so it rises. A precision measured on a table enriched with anomalies will not be met in service.
#
# </details>
#
# **7. The engineer says that the spikes are failing sensors, and just what she wanted to hear about. What becomes of our verdict?**
#
# <details><summary>Answer</summary>
#
# It no longer applies. Nearly all of the baseline's false alarms become finds, and the forest's indifference to spikes
# becomes a flaw. No score has changed. Which odd rows matter is something that the data cannot tell you.
#
# </details>
#
# ## What to take away
#
# - Start with the largest z-score, and ask any other detector to beat it on the same rows. On the logs that we set out to
#   search, only the forest did so by more than one row in 20.
# - Mahalanobis distance sees broken relations, LOF sees strays beside dense groups, and the forest sees rows that are odd in
#   several features. None sees everything.
# - Anomalies in a group hide each other. Use a robust ruler, a $k$ larger than the group, or clean rows to compare with.
# - When anomalies are rare, a high AUC is cheap. Report precision at a budget.
# - Whole numbers bring zero spreads, repeated rows and tied scores. Decide how to treat each before it decides for you.
#
# In the [worksheet](worksheets/24_anomaly_detection.ipynb) you make Mahalanobis distance resist masking, set an alarm
# threshold, and look for red wines filed among the whites.
#
# ## Further reading
#
# - scikit-learn, [Novelty and Outlier Detection](https://scikit-learn.org/stable/modules/outlier_detection.html): the two
#   settings side by side, and the library's detectors for each.
# - scikit-learn, [Robust covariance estimation and Mahalanobis distances relevance](https://scikit-learn.org/stable/auto_examples/covariance/plot_mahalanobis_distances.html):
#   the minimum covariance determinant, which does for an ellipse what the median and MAD do for one feature.
