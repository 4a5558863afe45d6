# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
# ---

# %% [markdown]
# # 20. k-means
#
# You are handed 1,797 scanned digits, and nobody has written down which is which. You have the patience to read ten of
# them. Can a program sort the pile into ten heaps so well that one glance at each heap labels the lot?
#
# The classifiers of the earlier labs were shown the right answers. **Clustering** has no target: it puts similar rows
# in the same group, or **cluster**, from the features alone. Producing groups turns out to be easy. Most of this lab
# is about whether to believe them.
#
# **You will learn to**
#
# - build k-means from its two steps, and rescue it from a bad start;
# - compare numbers of clusters by the elbow and the silhouette, and check them against noise;
# - score a clustering against known classes with the adjusted Rand index;
# - recognise shapes that k-means cannot see, and fit a Gaussian mixture to some of them.
#
# **Needs** labs [06](06_attribute_transformation.ipynb) and [08](08_pca_and_lda.ipynb). **Takes** about two hours.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.cluster import KMeans

import labutils
from labutils import plots

plots.use_style()
SEED = 0
rng = np.random.default_rng(SEED)

# %%
digits = labutils.load("digits")
pixels = digits.drop(columns="digit").to_numpy(float)
true_digit = digits["digit"].to_numpy()  # for marking only: k-means never sees it
print(f"{pixels.shape[0]:,} pictures of {pixels.shape[1]} pixels")

# %% mystnb={"figure": {"caption": "Part of the pile. Each picture is a row of 64 amounts of ink, and two pictures are close when they have ink in the same places."}, "image": {"alt": "Twenty coarse handwritten digits, eight pixels square, in no order. They vary in slant and thickness."}}
plots.image_grid(rng.choice(pixels, 20, replace=False).reshape(-1, 8, 8), columns=10)
plt.show()

# %% [markdown] given=["12", "11", "16", "28"]
# ## Two easy steps for one hard problem
#
# k-means stands in for the whole table with just $k$ points, the **centroids** $c_1, \dots, c_k$. Each of the $n$ rows
# $x_i$ is given the number $z_i$ of one centroid, its **label**. The error of this summary is the **inertia**, the sum
# of squared distances from the rows to their centroids:
#
# $$
# J = \sum_{i=1}^{n} \lVert x_i - c_{z_i} \rVert^2 .
# $$
#
# There are far too many ways to divide the rows to try them all. But either half of the problem is easy once the other
# is held still.
#
# - **Assign.** With the centroids fixed, $J$ is least when each row takes its nearest centroid.
# - **Move.** With the labels fixed, $J$ is least when each centroid is the mean of its rows, since the derivative of
#   $\sum (x_i - c)^2$ is zero at $c = \bar{x}$.
#
# **Lloyd's algorithm** takes turns at the two until nothing changes. Follow it on the numbers 1, 3, 5, 10 and 12, with
# centroids that start at 1 and 6.
#
# | round | assign | move to | inertia |
# | --- | --- | --- | --- |
# | 1 | {1, 3} and {5, 10, 12} | 2 and 9 | 1 + 1 + 16 + 1 + 9 = 28 |
# | 2 | {1, 3, 5} and {10, 12} | 3 and 11 | 4 + 0 + 4 + 1 + 1 = 10 |
# | 3 | no change | | |
#
# The 5 changed sides because 10 and 12 dragged its centroid away from it.


# %%
def squared_distances(X, centroids):
    """One row for each row of X, one column for each centroid."""
    return ((X[:, None, :] - centroids[None, :, :]) ** 2).sum(axis=2)


def assign(X, centroids):
    return squared_distances(X, centroids).argmin(axis=1)


def inertia(X, centroids):
    return squared_distances(X, centroids).min(axis=1).sum()


# %% [markdown]
# The move has a trap in it. A centroid that is nobody's nearest has an **empty cluster**, and the mean of no rows is
# undefined. Such a centroid is going spare, so we send it to the worst-served row, the one that lies farthest from the
# centroid of its cluster.


# %%
def move(X, labels, centroids):
    errors = ((X - centroids[labels]) ** 2).sum(axis=1)
    worst_served = iter(X[np.argsort(-errors, kind="stable")])
    clusters = [X[labels == j] for j in range(len(centroids))]
    return np.array(
        [rows.mean(axis=0) if len(rows) else next(worst_served) for rows in clusters]
    )


# %%
def lloyd(X, start):
    """Return the centroids of every round, from the start to the last."""
    path = [np.array(start, dtype=float)]
    while True:
        moved = move(X, assign(X, path[-1]), path[-1])
        if np.array_equal(moved, path[-1]):
            return path
        path.append(moved)


# %%
five = np.array([[1.0], [3], [5], [10], [12]])
for start in ([[1], [6]], [[1], [6], [100]]):
    print(*(step.ravel().tolist() for step in lloyd(five, start)), sep=" → ")
assert inertia(five, lloyd(five, [[1], [6]])[-1]) == 10

# %% [markdown]
# The first line repeats the table. In the second, the centroid stranded at 100 wins no rows and is brought in to 12.
#
# We cannot watch centroids travel through 64 dimensions, so the digits must wait. Here are five generated blobs in a
# plane, where we know the answer, with all five centroids started close together.

# %%
from sklearn.datasets import make_blobs

blob_centres = [[0, 0], [7, 1], [2, 7], [14, 9], [20, 6]]
blobs, true_blob = make_blobs(300, centers=blob_centres, random_state=SEED)
start = np.array([[3, 2], [5, 2], [4, 4], [7, 5], [8, 3]])
path = lloyd(blobs, start)
print("inertia by round:", [round(inertia(blobs, step)) for step in path])
assert (np.diff([inertia(blobs, step) for step in path]) < 0).all()


# %% tags=["hide-input"] mystnb={"figure": {"caption": "Assigning (left) changes only the colours. Moving (right) changes only the centroids, drawn as crosses."}, "image": {"alt": "Three rounds of Lloyd's algorithm on five blobs. The centroids start in a huddle, so that some blobs are shared between colours, and move outwards until each blob has one."}}
def draw(ax, X, labels, title, centroids=None):
    plots.scatter_classes(ax, X, labels, legend=False, s=10)
    if centroids is not None:
        ax.scatter(*centroids.T, marker="X", s=80, color="black", edgecolor="white")
    ax.set(title=title, xlabel="feature 1", ylabel="feature 2", aspect="equal")


fig, axes = plt.subplots(3, 2, figsize=(6.4, 6), sharex=True, sharey=True)
for turn, (left, right) in enumerate(axes):
    before, after = path[min(turn, len(path) - 1)], path[min(turn + 1, len(path) - 1)]
    draw(left, blobs, assign(blobs, before), f"round {turn + 1}: assign", before)
    draw(right, blobs, assign(blobs, before), f"round {turn + 1}: move", after)
    for old, new in zip(before, after, strict=True):
        right.plot(*np.transpose([old, new]), color="black", linewidth=1)
    left.label_outer()
    right.label_outer()
plt.show()

# %% [markdown]
# Neither step can raise the inertia, and there are only so many ways to label the rows, so the loop must end. From the
# same start, scikit-learn's `KMeans` ends in the same place.

# %%
library = KMeans(5, init=start, n_init=1, tol=0).fit(blobs)
assert np.allclose(library.cluster_centers_, path[-1])
assert np.array_equal(library.labels_, assign(blobs, path[-1]))
assert np.isclose(library.inertia_, inertia(blobs, path[-1]))

# %% [markdown]
# ## Where it stops depends on where it starts
#
# That the loop ends does not mean that it ends well. It stops at a **local optimum**, an arrangement that neither step
# can improve. The obvious way to start is from $k$ rows picked at random; we try that a hundred times.


# %%
def random_start(X, k, rng):
    return rng.choice(X, k, replace=False)


random_ends = [lloyd(blobs, random_start(blobs, 5, rng))[-1] for _ in range(100)]
random_ends.sort(key=lambda centroids: inertia(blobs, centroids))

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Both runs have finished. On the right, no centroid can reach the place where it is needed, because each listens only to its own rows."}, "image": {"alt": "The best run has one centroid in each of five blobs. In the worst, some blobs are split among several centroids while others share one, and the inertia is several times as large."}}
fig, axes = plt.subplots(1, 2, figsize=(6.4, 2.4), sharey=True)
for ax, name, end in zip(axes, ["best", "worst"], random_ends[::99], strict=True):
    draw(
        ax,
        blobs,
        assign(blobs, end),
        f"{name}: inertia {inertia(blobs, end):,.0f}",
        end,
    )
    ax.label_outer()
plt.show()

# %% [markdown]
# The trouble begins when several centroids start in one blob and none in another. **k-means++** makes that less likely.
# It draws the first centroid at random, and each later one with a probability proportional to the row's squared distance
# from the nearest centroid so far. A row ten times as far from help is a hundred times as likely to get it.


# %%
def plus_plus_start(X, k, rng):
    centroids = rng.choice(X, 1)
    while len(centroids) < k:
        errors = squared_distances(X, centroids).min(axis=1)
        centroids = np.vstack([centroids, rng.choice(X, p=errors / errors.sum())])
    return centroids


# %%
plus_ends = [lloyd(blobs, plus_plus_start(blobs, 5, rng))[-1] for _ in range(100)]
near_best = 1.01 * inertia(blobs, random_ends[0])
success = {}
for name, ends in {"random": random_ends, "k-means++": plus_ends}.items():
    success[name] = np.mean([inertia(blobs, end) < near_best for end in ends])
    error = np.sqrt(success[name] * (1 - success[name]) / len(ends))
    print(f"{name}: {success[name]:.0%} of runs succeed (standard error {error:.0%})")
assert success["random"] + 0.15 < success["k-means++"] < 1

# %% [markdown]
# The better start helps a great deal, and still fails at times. So add **restarts**: run several times and keep the
# lowest inertia, which takes no knowledge of the right answer. If one run fails with probability $p$, ten all fail with
# probability $p^{10}$. `KMeans` uses a refined k-means++, but by default runs only once. Ask for more with `n_init`.


# %%
def fit_k_means(X, k, restarts=10):
    return KMeans(k, n_init=restarts, random_state=SEED).fit(X)


assert fit_k_means(blobs, 5).inertia_ < near_best

# %% [markdown]
# ## How many clusters?
#
# So far we have told the algorithm that $k$ is 5. Inertia cannot choose $k$ as it chose among restarts, because another
# centroid can always lower it, down to zero when every row has its own. The **elbow** heuristic looks instead for the
# bend in the curve, after which more centroids buy little.


# %%
def inertia_by_k(X):
    return pd.Series({k: fit_k_means(X, k, restarts=3).inertia_ for k in range(1, 11)})


elbow = inertia_by_k(blobs)
saved = -elbow.pct_change().dropna()
print("Share of the remaining inertia that each new centroid removes:")
print(*(f"{k}: {share:.0%} " for k, share in saved.items()))
assert saved[[2, 5]].min() > 0.6 and saved.loc[6:].max() < 0.2

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The same ten numbers twice. The plain axis draws the eye to k = 2, and the logarithmic one to k = 5."}, "image": {"alt": "Inertia against k from 1 to 10. On a plain axis the curve plunges to k = 2, then slopes down to k = 5 and goes flat. On a logarithmic axis its clearest corner is at k = 5."}}
fig, axes = plt.subplots(1, 2, figsize=(6.4, 2.9))
for ax, scale in zip(axes, ["linear", "log"], strict=True):
    ax.plot(elbow, marker="o")
    ax.set(xlabel="clusters, k", ylabel=f"inertia ({scale} axis)", yscale=scale)
    ax.set_xticks(elbow.index)
plt.show()

# %% [markdown] given=["0.5", "12"]
# Even these tidy blobs have two elbows, and both are true: there are two neighbourhoods, which hold five blobs. A second
# opinion should ask what inertia does not, namely whether the clusters are *apart*.
#
# For row $i$, let $a_i$ be its mean distance to the other rows of its cluster, and $b_i$ its mean distance to the rows of
# the nearest other cluster (the one for which that mean is least). These distances are not squared. The row's
# **silhouette** is
#
# $$
# s_i = \frac{b_i - a_i}{\max(a_i, b_i)} .
# $$
#
# It is near 1 for a row deep inside an isolated cluster, near 0 on a border, and negative for a row that is closer on
# average to the neighbours. In {1, 3, 5} and {10, 12}, the 5 has $a = (4 + 2)/2 = 3$ and $b = (5 + 7)/2 = 6$, so its
# silhouette is 0.5. A row alone in its cluster is given 0.


# %%
def silhouettes(X, labels):
    scores = np.zeros(len(X))
    for i, distances in enumerate(np.sqrt(squared_distances(X, X))):
        own = labels == labels[i]
        if own.sum() > 1:
            a = distances[own].sum() / (own.sum() - 1)  # not counting the row itself
            b = min(distances[labels == j].mean() for j in set(labels[~own]))
            scores[i] = (b - a) / max(a, b)
    return scores


# %%
from sklearn.metrics import silhouette_samples, silhouette_score

assert silhouettes(five, np.array([0, 0, 0, 1, 1]))[2] == 0.5
blob_labels = {k: fit_k_means(blobs, k).labels_ for k in (2, 5, 7)}
blob_scores = {k: silhouettes(blobs, labels) for k, labels in blob_labels.items()}
for k, scores in blob_scores.items():
    assert np.allclose(scores, silhouette_samples(blobs, blob_labels[k]))
    print(f"k = {k}: mean silhouette {scores.mean():.2f}")
assert blob_scores[5].mean() > blob_scores[2].mean() > blob_scores[7].mean()

# %% tags=["hide-input"] mystnb={"figure": {"caption": "One thin bar for each row, sorted within its cluster; the dashed line is the mean. At k = 7, the short wedges are the pieces of blobs that were cut."}, "image": {"alt": "Silhouette plots for 2, 5 and 7 clusters. With 5, all clusters have long bars. With 7, three stay long and four are thin and much shorter."}}
fig, axes = plt.subplots(1, 3, figsize=(6.4, 3.2), sharex=True, sharey=True)
for ax, (k, scores) in zip(axes, blob_scores.items(), strict=True):
    bottom = 0
    for j in range(k):
        wedge = np.sort(scores[blob_labels[k] == j])
        ax.fill_betweenx(bottom + np.arange(len(wedge)), wedge, linewidth=0)
        bottom += len(wedge)
    ax.axvline(scores.mean(), color="black", linestyle="--", linewidth=1)
    ax.set(title=f"k = {k}", xlabel="silhouette", xticks=[0, 0.5, 1], yticks=[])
axes[0].set_ylabel("rows, by cluster")
plt.show()

# %% [markdown]
# The mean over the rows, `silhouette_score`, is the silhouette of the whole clustering. Unlike inertia, it gets worse
# when a blob is cut in two, so it can have a best $k$. It prefers 5 to 2 here, and the plot adds what the mean hides:
# which clusters are the weak ones.
#
# ## The mistake: finding an elbow in noise
#
# We now have a recipe that sounds rigorous. Try it on a new table, as you would at work, without drawing the rows first.


# %%
def silhouette_by_k(X, ks):
    return pd.Series({k: silhouette_score(X, fit_k_means(X, k, 3).labels_) for k in ks})


mystery = rng.uniform([0, 0], [30, 10], size=(300, 2))
mystery_elbow, mystery_scores = (
    inertia_by_k(mystery),
    silhouette_by_k(mystery, range(2, 8)),
)
print(
    f"Two clusters remove {1 - mystery_elbow[2] / mystery_elbow[1]:.0%} of the inertia."
)
print(f"Best silhouette: {mystery_scores.max():.2f}, at k = {mystery_scores.idxmax()}.")
assert mystery_scores.idxmax() == 2 and mystery_scores.max() > 0.5

# %% tags=["hide-input"] mystnb={"figure": {"caption": "A convincing elbow, and the rows that produced it."}, "image": {"alt": "Inertia falls steeply to k = 2 or 3 and then levels off. Beside it, points spread evenly over a long rectangle are cut into a left and a right half, with no gap between them."}}
fig, (left, right) = plt.subplots(1, 2, figsize=(6.8, 2.5), width_ratios=[2, 3])
left.plot(mystery_elbow, marker="o")
left.set(xlabel="clusters, k", ylabel="inertia", xticks=[2, 4, 6, 8, 10])
halves = fit_k_means(mystery, 2)
draw(right, mystery, halves.labels_, "two “clusters”", halves.cluster_centers_)
plt.show()

# %% [markdown]
# The elbow is sharp, the silhouette agrees with it, and there are no groups at all. The rows were scattered evenly over
# a rectangle. Cut anything long in half, and its pieces are much more compact than the whole. k-means has no way to
# answer "none", and the silhouette cannot even be computed for $k = 1$.
#
# What we lacked was a baseline: **how well would a table with no clusters score?** We can make such tables. Turn the
# rows to their principal components, the directions of greatest spread from
# [lab 08](08_pca_and_lda.ipynb), and fill the box around them with as
# many evenly scattered points. Each **lookalike** is as long and as wide as the data, and has no groups.

# %%
from sklearn.decomposition import PCA


def lookalike(X, rng):
    turned = PCA().fit_transform(X)  # turning changes no distance
    return rng.uniform(turned.min(axis=0), turned.max(axis=0), size=turned.shape)


def against_noise(X, ks, rng, copies=10):
    """Return the silhouettes of X by k, and those of its lookalikes, one a row."""
    noise = [silhouette_by_k(lookalike(X, rng), ks) for _ in range(copies)]
    return silhouette_by_k(X, ks), pd.DataFrame(noise)


# %%
trials = {
    "blobs": against_noise(blobs, range(2, 8), rng),
    "mystery": against_noise(mystery, range(2, 8), rng),
}
lead = pd.DataFrame({name: own - noise.mean() for name, (own, noise) in trials.items()})
assert lead["blobs"].idxmax() == 5 and lead["blobs"].max() > 0.25
assert lead["mystery"].abs().max() < 0.06
lead.T.rename_axis(columns="lead over noise at k =").round(2)


# %% tags=["hide-input"] mystnb={"figure": {"caption": "Each grey line is a lookalike. The evidence for clusters is the distance above them, not the height of the curve."}, "image": {"alt": "Silhouette against k. The blobs lie far above their lookalikes and peak at k = 5. The mystery table's curve runs along with its lookalikes."}}
fig, axes = plt.subplots(1, 2, figsize=(6.4, 3), sharey=True)
for ax, (name, (own, noise)) in zip(axes, trials.items(), strict=True):
    ax.plot(noise.T, color=plots.GREY, linewidth=0.7)
    ax.plot(own, color=plots.BLUE, marker="o")
    ax.set(title=name, xlabel="clusters, k", xticks=own.index)
axes[0].set_ylabel("mean silhouette")
plt.show()

# %% [markdown]
# The mystery table's fine score is what any rectangle of that shape would get. The blobs stand clear, and most of all at
# $k = 5$. The same comparison, made with the logarithm of the inertia, is known as the **gap statistic**.
#
# Beating the lookalikes shows that the rows are lumpier than an even scatter. A long tail or a few wild rows can do that
# too, so look at the clusters before you name them. And slicing a continuum can be useful, as shirt sizes are. The
# mistake is to report the slices as a discovery.
#
# ## When the classes are known: count pairs
#
# To test a clustering method, we hide known classes and see if it finds them. Accuracy will not do for the marking,
# since cluster numbers are arbitrary: swap the names 0 and 1, and a perfect result scores nothing. What survives
# renaming is whether two rows are *together*.
#
# Of all $N$ pairs of rows, say that $A$ share a class, $B$ share a cluster, and $T$ share both. If the cluster labels
# were shuffled among the rows, we would expect $E = AB/N$ pairs to share both by luck. The **adjusted Rand index** is
#
# $$
# \text{ARI} = \frac{T - E}{(A + B)/2 - E} .
# $$
#
# It is 1 when the groupings are the same, about 0 when they agree no more than chance would, and can be negative. The
# two need not have the same number of groups.


# %%
def pairs(sizes):
    sizes = np.asarray(sizes, dtype=float)
    return (sizes * (sizes - 1) / 2).sum()


def adjusted_rand(classes, labels):
    table = pd.crosstab(np.asarray(classes), np.asarray(labels))
    T, A, B = pairs(table), pairs(table.sum(axis=1)), pairs(table.sum(axis=0))
    E = A * B / pairs(len(labels))
    return (T - E) / ((A + B) / 2 - E)


# %% [markdown] given=["1.6", "0.17", "0.4", "2.4"]
# Take five rows of classes a, a, a, b, b, clustered as 0, 0, 1, 1, 1. Of the ten pairs, $A = 3 + 1$ and $B = 1 + 3$, and
# $T = 2$: the first two rows, and the last two. So $E = 1.6$, and the ARI is $0.4 / 2.4 = 0.17$. One row in five is
# misplaced, and the score is far below four fifths. An ARI is not a share of rows.

# %%
from sklearn.metrics import adjusted_rand_score

assert np.isclose(adjusted_rand(list("aaabb"), [0, 0, 1, 1, 1]), 0.4 / 2.4)
guesses = {f"k = {k}": labels for k, labels in blob_labels.items()}
guesses["k = 5, shuffled"] = rng.permutation(blob_labels[5])
for name, labels in guesses.items():
    score = adjusted_rand(true_blob, labels)
    assert np.isclose(score, adjusted_rand_score(true_blob, labels))
    print(f"{name}: ARI {score:z.2f}")

# %% [markdown]
# Both merging blobs and splitting them cost marks. Keep the two scores apart in your mind: the silhouette needs only the
# features and asks if the clusters are compact and separate, while the ARI needs a second grouping and asks if they
# match it.
#
# ## Shapes that k-means cannot see
#
# The border between two centroids is the straight line midway between them, whatever their rows look like. That suits
# round clusters of similar width. Here are three tables that break the assumption, each given its true $k$.

# %%
from sklearn.datasets import make_moons

bands, band = make_blobs(450, centers=[[0, 0], [0, 7]], random_state=SEED)
shapes = {
    "stretched": (bands @ [[6, 0], [1.5, 0.6]], band),
    "unequal": make_blobs(
        450, centers=[[0, 0], [6, 0]], cluster_std=[0.4, 3], random_state=SEED
    ),
    "curved": make_moons(450, noise=0.06, random_state=SEED),
}

# %% [markdown]
# Beside k-means we try a **Gaussian mixture**, which supposes that each row was drawn from one of $k$ bell-shaped clouds.
# Cloud $j$ has a mean $\mu_j$, a covariance matrix $\Sigma_j$ that gives it a width and a tilt, and a share $\pi_j$ of
# the rows. With $\mathcal{N}$ for the normal density, Bayes' rule ([lab 02](02_sampling_and_intervals.ipynb)) gives the probability that row $i$ came from it:
#
# $$
# r_{ij} = \frac{\pi_j \, \mathcal{N}(x_i \mid \mu_j, \Sigma_j)}{\sum_{l=1}^{k} \pi_l \, \mathcal{N}(x_i \mid \mu_l, \Sigma_l)} .
# $$
#
# The fitting method, **expectation-maximisation**, is Lloyd's loop made soft. To assign, share each row among the clouds
# by these **responsibilities** $r_{ij}$. To move, recompute each mean, covariance and share with the responsibilities
# as weights. It has local optima too, so it too gets restarts.

# %%
from sklearn.mixture import GaussianMixture

mixtures, found = {}, {}
for name, (points, _) in shapes.items():
    mixtures[name] = GaussianMixture(
        2, n_init=10, init_params="k-means++", tol=1e-4, random_state=SEED
    ).fit(points)
    found[name, "k-means"] = fit_k_means(points, 2).labels_
    found[name, "mixture"] = mixtures[name].predict(points)

# %%
agreement = pd.Series(
    {key: adjusted_rand_score(shapes[key[0]][1], found[key]) for key in found}
).unstack(sort=False)
gain = agreement["mixture"] - agreement["k-means"]
assert (
    gain[["stretched", "unequal"]].min() > 0.2 and agreement.loc["curved"].max() < 0.6
)
agreement.rename_axis(columns="ARI").round(2)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "k-means (left) always cuts along a straight line. The mixture (right) can stretch and widen its clouds, but cannot bend them."}, "image": {"alt": "k-means cuts across two long bands, gives part of a wide cloud to its tight neighbour, and cuts through two crescents. The mixture separates the bands and the clouds, but also fails on the crescents."}}
fig, axes = plt.subplots(3, 2, figsize=(6.4, 6.2))
for ax, ((name, method), labels) in zip(axes.flat, found.items(), strict=True):
    points, truth = shapes[name]
    colours = labels if np.mean(labels == truth) > 0.5 else 1 - labels
    draw(ax, points, colours, f"{name}: {method}")
    ax.set_adjustable("datalim")
plt.show()

# %% [markdown]
# Would more restarts have saved k-means? We can find out by computing the inertia of the true groups, each about its own
# mean.


# %%
def inertia_of_groups(X, labels):
    groups = [X[labels == j] for j in np.unique(labels)]
    return sum(((rows - rows.mean(axis=0)) ** 2).sum() for rows in groups)


for name, (points, truth) in shapes.items():
    ratio = inertia_of_groups(points, truth) / fit_k_means(points, 2).inertia_
    print(f"{name}: the truth has {ratio:.2f} times the inertia that k-means reached")
    assert ratio > 1

# %% [markdown]
# No. By its own measure, k-means has *beaten* the truth every time, and a better search would only prefer the wrong
# answer more firmly. The cure is another idea of what a cluster is. The mixture's oval clouds mend two of the tables; the
# crescents need clusters that follow chains of near neighbours, which is [lab 21](21_hierarchical_and_density_clustering.ipynb).
#
# Units can stretch a table as surely as we did. The shipped wines come from three cultivars, and one of their features,
# proline, has far larger numbers than the rest.

# %%
from sklearn.preprocessing import scale

wine = labutils.load("wine")
chemistry = wine.drop(columns="cultivar")
raw, scaled = (
    adjusted_rand_score(wine["cultivar"], fit_k_means(table, 3).labels_)
    for table in (chemistry, scale(chemistry))
)
print(f"ARI in raw units {raw:.2f}, standardised {scaled:.2f}")
assert scaled > raw + 0.4

# %% [markdown]
# Standardise features that come in different units, as in [lab 06](06_attribute_transformation.ipynb).
# The pixels of the digits already share one, and
# standardising them would magnify the edges of the picture, where a speck of ink is rare and means little.
#
# ## Ten heaps of digits
#
# A centroid has as many features as a row. The centroid of a heap of pictures is therefore a picture, and we can look at
# what k-means has found.

# %% mystnb={"figure": {"caption": "The ten centroids. Each is the average of its heap, and none was drawn by a person. The heaps are lettered, since their order means nothing."}, "image": {"alt": "Ten blurred pictures. Most are easily read as digits, among them 0, 2, 3, 4, 6 and 7. A few are smudges that could be a 1, an 8 or a 9."}}
heaps = fit_k_means(pixels, 10)
letters = np.array(list("ABCDEFGHIJ"))
plots.image_grid(heaps.cluster_centers_.reshape(-1, 8, 8), letters)
plt.show()

# %% [markdown]
# Nothing told the algorithm that digits exist, and yet you can read most of these. Decide what you would call each one
# before going on to the true labels.

# %%
contents = pd.crosstab(letters[heaps.labels_], true_digit)
kept_together = contents.max() / contents.sum()
digit_ari = adjusted_rand_score(true_digit, heaps.labels_)
print(f"ARI {digit_ari:.2f}. Share of each digit that lies in its main heap:")
print(*(f"{digit}: {share:.0%} " for digit, share in kept_together.items()))
assert 0.6 < digit_ari < 0.75
assert kept_together[[0, 6]].min() > 0.95 and kept_together[[1, 8]].max() < 0.65

# %% tags=["hide-input"] mystnb={"figure": {"caption": "What each heap holds, with the heaps sorted by their commonest digit. A perfect clustering would have one filled cell in each row and column."}, "image": {"alt": "A table of heaps against true digits. Zeros and sixes each fill one heap. Ones are spread over three heaps, the largest of which they share with eights, and the heap of nines also holds many eights and fives."}}
ordered = contents.loc[contents.idxmax(axis=1).sort_values(kind="stable").index]
fig, ax = plt.subplots(figsize=(6, 4))
ax.imshow(ordered, cmap="Blues", aspect="auto")
for (row, column), count in np.ndenumerate(ordered):
    colour = "white" if count > 110 else "black"
    ax.text(column, row, count or "", ha="center", va="center", color=colour, size=10)
ax.set(xlabel="true digit", ylabel="heap", xticks=range(10))
ax.set_yticks(range(10), ordered.index)
plt.show()

# %% [markdown]
# Zeros and sixes are gathered almost perfectly. Ones are not: a 1 is narrow, so a hook at the top or a bar at the foot
# pushes its stem into other pixels. About half of the ones share a heap with eights, which are also dark down the middle.
# Is this better than noise would do, and could a longer search do better still?

# %%
digit_silhouette = silhouette_score(pixels, heaps.labels_)
fakes = [silhouette_by_k(lookalike(pixels, rng), [10])[10] for _ in range(3)]
ratio = inertia_of_groups(pixels, true_digit) / heaps.inertia_
print(f"silhouette {digit_silhouette:.2f}, best lookalike {max(fakes):.2f}")
print(f"the true digits have {ratio:.2f} times the inertia of the heaps")
assert 2 * max(fakes) < digit_silhouette < mystery_scores.max() and ratio > 1

# %% [markdown]
# The digits score 0.18, far *below* the rectangle of noise, and far above their own lookalikes. With many features,
# distances grow more alike and silhouettes tend to shrink, so no fixed pass mark can serve every table. And again the
# truth has the higher inertia. "Written with the same digit in mind" is not quite "has ink in the same places".
#
# If a digit comes in several styles, it deserves several heaps, and nothing obliges us to use ten. Here is the job that
# we began with. Make $k$ heaps, read the one picture nearest to each centroid, and give its digit to the whole heap. The
# baseline spends the same effort on $k$ pictures picked at random, and gives every other picture the digit of the nearest
# of them. Both are marked on the pictures that were not read, and each is run five times.


# %%
def accuracy_from(read, labels):
    """Picture read[j] lends its digit to all the pictures labelled j."""
    return np.delete(true_digit[read][labels] == true_digit, read).mean()


runs = []
for k in (10, 50):
    for repeat in range(5):
        model = KMeans(k, n_init=3, random_state=5 * SEED + repeat).fit(pixels)
        central = model.transform(pixels).argmin(axis=0)
        picked = rng.choice(len(pixels), k, replace=False)
        nearest = assign(pixels, pixels[picked])
        runs.append((k, "k-means", accuracy_from(central, model.labels_)))
        runs.append((k, "at random", accuracy_from(picked, nearest)))

# %%
results = pd.DataFrame(runs, columns=["pictures read", "chosen", "accuracy"])
summary = results.groupby(["pictures read", "chosen"])["accuracy"].agg(["mean", "std"])
means = summary["mean"].unstack()
assert (means["k-means"] > means["at random"] + 0.04).all()
assert means.loc[10, "k-means"] > 0.7 and means.loc[50, "k-means"] > 0.9
summary.round(2)

# %% [markdown]
# So ten glances label nearly four fifths of the pile, where ten random ones label about half. Fifty take us past nine
# in ten. Fifty is the "wrong" number of clusters, and much the more useful: when the clusters have a job to do, choose
# $k$ by how well they do it.
#
# All this is cheap. A round compares $n$ rows with $k$ centroids over $d$ features, so its cost grows as $nkd$, and twice
# the rows take twice the work. That is why [lab 22](22_image_compression.ipynb) can cluster every pixel of a photograph. The silhouette is the dear
# part: it needs all $n^2$ distances, so on a long table compute it from a sample.
#
# ## On your own data
#
# k-means will cut any table into groups. Does yours really have some? With no target to steer it, a clustering obeys every
# column of numbers that you give it, so list in `MY_LEAVE_OUT` those that should not decide which rows are alike, such as
# a year. Categories have no mean and do not steer the clusters. We keep them to describe the clusters afterwards.

# %% tags=["own-data"]
MY_FILE = labutils.data_path("iris")  # or "my_table.csv"
MY_OPTIONS = {}  # how to read it, such as {"decimal": ","}
MY_LEAVE_OUT = []  # such as ["year"]
MY_TREAT_AS = {}  # such as {"class": "category"}, for a class that is a number
MY_IN_ORDER = None  # True if the rows run from earlier to later; None guesses
MY_K = None  # a number of clusters; None tries 2 to 8

# %%
labutils.start_afresh(globals(), MY_FILE)  # forgets every my_ variable
my_table = labutils.read_table(MY_FILE, **MY_OPTIONS)
my_features, _ = labutils.usable(
    my_table,
    leave_out=MY_LEAVE_OUT,
    treat_as=MY_TREAT_AS,
    keep_text=True,
    drop_wild=True,  # a wild row would get a centroid to itself
    min_numbers=1,
)
my_numbers = my_features.select_dtypes("number")
my_in_order = labutils.in_sequence(my_numbers, known=MY_IN_ORDER)

# %% [markdown]
# Answers on a scale from 1 to 5 sit in five perfect lumps, which the questionnaire made and the people did not. So while
# we look for evidence, we blur each value across the step between its column's values. Finely measured columns hardly
# move. Then we standardise, and measure each $k$'s lead over the lookalikes.

# %%
my_rng = np.random.default_rng(SEED)
my_sample = my_numbers.sample(min(len(my_numbers), 1000), random_state=SEED)
for name in my_sample:
    step = np.median(np.diff(np.unique(my_numbers[name])))
    my_sample[name] += my_rng.uniform(-step / 2, step / 2, len(my_sample))
my_sample = scale(my_sample)
if len(my_sample) < len(my_numbers):
    print("The evidence comes from a random sample of 1,000 rows.")

# %%
my_limit = min(len(my_numbers.drop_duplicates()), len(my_sample) // 3)
if MY_K is not None and MY_K not in range(2, my_limit + 1):
    raise ValueError(f"MY_K must be None or a whole number from 2 to {my_limit}.")
my_ks = range(2, min(8, my_limit) + 1) if MY_K is None else [int(MY_K)]

my_scores, my_noise = against_noise(my_sample, my_ks, my_rng, copies=5)
my_lead = my_scores - my_noise.mean()
pd.DataFrame({"silhouette": my_scores, "lead over noise": my_lead}).T.round(2)

# %% [markdown]
# A lead is not enough, because one cloud with a long tail, as incomes have, also beats an even scatter. Real clusters
# have a thin stretch *between* them. So we walk from one centroid to another, and count the rows around the
# start, halfway and around the end. In a single cloud the middle is not the emptiest of the three. A binomial test asks
# whether it is emptier than the thinner end by more than a fair coin would explain.
#
# A cluster must be parted from all the others, so we judge it by its shallowest valley. That need not lead to the nearest
# centroid: a slice of a ring may face a deep valley towards the centre, and run straight on into the next slice.

# %%
from scipy.stats import binomtest


def valley(X, labels, centroids, j, other):
    """Count the rows along the line from centroid j to another."""
    line = centroids[other] - centroids[j]
    rows = X[(labels == j) | (labels == other)]
    position = (rows - centroids[j]) @ line / (line @ line)  # 0 at j, 1 at the other
    start, middle, end = (np.sum(abs(position - at) < 1 / 6) for at in (0, 0.5, 1))
    tosses = max(1, middle + min(start, end))
    p = binomtest(middle, tosses, alternative="less").pvalue
    return {"towards": other, "start": start, "middle": middle, "end": end, "p": p}


def shallowest_valley(X, labels, centroids, j):
    """The valley whose middle is fullest beside its thinner end; in a tie, the nearest."""
    others = squared_distances(centroids[[j]], centroids)[0].argsort()[1:]
    valleys = [valley(X, labels, centroids, j, other) for other in others]
    return max(valleys, key=lambda v: v["middle"] / max(1, min(v["start"], v["end"])))


# %%
my_centroids, my_valleys, my_apart = {}, {}, {}
for k in my_ks:
    fit = fit_k_means(my_sample, k)
    my_centroids[k] = fit.cluster_centers_
    counts = [
        shallowest_valley(my_sample, fit.labels_, my_centroids[k], j) for j in range(k)
    ]
    my_valleys[k] = pd.DataFrame(counts).rename_axis("cluster")
    # There are k tests, so each must be k times as strict.
    my_apart[k] = np.flatnonzero(my_valleys[k]["p"] < 0.05 / k).tolist()

# %% [markdown]
# A $k$ is convincing if it leads by more than the luckiest lookalike did, and a valley sets at least one of its clusters
# apart. We take the convincing $k$ with the largest lead or, if there is none, the largest lead of all.

# %%
my_luck = (my_noise - my_noise.mean()).max(axis=None)
my_convincing = [k for k in my_ks if my_lead[k] > my_luck and my_apart[k]]
my_k = int(my_lead.loc[my_convincing or my_ks].idxmax())

if my_in_order:
    print("No verdict: a drifting series lingers in places, which pass for clusters.")
elif my_convincing:
    print(f"These rows are lumpier than noise. With k = {my_k},", end=" ")
    print(f"the clusters that stand apart are {my_apart[my_k]}.")
    if len(my_apart[my_k]) < my_k:
        print("The others may be slices of something larger. If it is long or curved,")
        print("k-means cannot follow it: try DBSCAN, in lab 21.")
else:
    print(f"No clear sign of clusters: treat these {my_k} groups as slices of a cloud.")
labutils.significant(my_valleys[my_k], 2)

# %% [markdown]
# Clusters or slices, a group is useful only if you can say who is in it. We let those centroids settle on all the rows,
# unblurred, and list each group's size, its centroid in your own units, and its commonest value of each category.

# %%
my_model = KMeans(my_k, init=my_centroids[my_k]).fit(scale(my_numbers))
my_labels = pd.Series(my_model.labels_, index=my_features.index)
my_profile = labutils.significant(my_numbers.groupby(my_labels).mean(), 4)
my_profile.insert(0, "(rows)", my_labels.value_counts())
for name in my_features.select_dtypes(exclude="number"):
    shares = pd.crosstab(my_labels, my_features[name], normalize="index")
    my_profile[name] = shares.idxmax(axis=1) + shares.max(axis=1).map(" {:.0%}".format)
print(my_profile.T.rename_axis(columns="cluster").to_string())

# %% [markdown]
# The irises fall into flowers with small petals, and the rest. The species played no part in the clustering, yet the
# small-petalled cluster is exactly *setosa*. The other two species share a cluster: look at `my_valleys[3]`, and see whether
# any valley parts them.
#
# With few rows even a real valley may fail the test. If another $k$ has nearly the same lead, try it too, and keep the one
# whose groups you can describe in a sentence each. `my_table.assign(cluster=my_labels)` labels the rows that were used.
#
# ## Check your understanding
#
# **1. Your best run with six clusters has a higher inertia than your best with five. What have you learnt?**
#
# <details><summary>Answer</summary>
#
# That the search for six was unlucky, and nothing about the data. Take the five centroids and add a sixth on any row
# that is not at one: the inertia falls at once. A rising elbow curve calls for more restarts.
#
# </details>
#
# **2. One row of the blobs is mistyped, and lands a thousand units away. What does k-means with five clusters do?**
#
# <details><summary>Answer</summary>
#
# It spends a centroid on that row, and merges two blobs to pay for it. Left unserved, the row would add about a million
# to the inertia, far more than the merger costs. k-means++ will find it almost every time, since it is drawn to distant
# rows.
#
# </details>
#
# **3. Could you choose k by the inertia of held-out rows, as you would tune a classifier?**
#
# <details><summary>Answer</summary>
#
# No. More centroids cover the space more finely, so a new row is also likely to have one nearby, and the held-out inertia
# keeps falling. A classifier is marked against a target that it did not choose. Here each row picks the centroid that it
# is marked against.
#
# </details>
#
# **4. On the crescents, the k-means labels have a higher silhouette than the true ones. Are they the better clustering?**
#
# <details><summary>Answer</summary>
#
# Only if you want compact groups. The two tips of a crescent are far apart, which makes $a_i$ large. The silhouette
# shares k-means' taste for round clusters, so it is no neutral judge between k-means and a method that follows shapes.
#
# </details>
#
# **5. Fifty heaps labelled the digits better than ten. Would their ARI be higher too?**
#
# <details><summary>Answer</summary>
#
# It would be much lower. With a digit spread over some five heaps, most pairs that share a class are parted, so $T$ is
# small beside $A$. The ARI penalises splitting a class. Our labelling job did not, since several heaps could be given the
# same digit.
#
# </details>
#
# **6. A row lies midway between the centre of the tight cloud and that of the wide one. What does each method say?**
#
# <details><summary>Answer</summary>
#
# For centroids at those centres, it is a tie. The mixture measures the distance in each cloud's own standard deviations:
# the row is more than seven from the tight cloud and one from the wide, so nearly all the responsibility goes to the
# wide. k-means acts like a mixture whose clouds are all round, equally wide and very narrow.
#
# </details>
#
# **7. Twenty restarts all return the same two clusters. Does that show that the clusters are real?**
#
# <details><summary>Answer</summary>
#
# It suggests that the search has found the lowest inertia. A long rectangle of noise is also cut in about the same place
# every time, because there is one best way to halve it. Only a comparison with data that has no clusters speaks to
# whether there are any.
#
# </details>
#
# ## What to take away
#
# - k-means lowers the inertia by assigning and moving, and stops at a local optimum. Use k-means++ and restarts.
# - It returns $k$ clusters whether or not there are any. Elbows and silhouettes mean something only beside those of noise.
# - The silhouette judges clusters by their distances; the ARI compares them with another grouping, pair by pair.
# - When the truth has a higher inertia than your result, searching harder will not find it. Change the scaling, the
#   features or the model.
# - Clusters need not be classes to be useful.
#
# In the [worksheet](worksheets/20_k_means.ipynb) you mend a k-means that is slightly wrong, and find out how many kinds
# of day a bicycle scheme has.
#
# ## Further reading
#
# - scikit-learn, [Clustering](https://scikit-learn.org/stable/modules/clustering.html): a picture of many methods on the
#   same awkward shapes, and further scores with and without known classes.
# - Schubert, [Stop using the elbow criterion for k-means](https://arxiv.org/abs/2212.12189): the case against the elbow,
#   and other ways to choose $k$.
