# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
# ---

# %% [markdown]
# # 9. Manifold learning
#
# A scanned digit is 64 numbers, one for the ink in each pixel. A point on a page is two.
# **Can 500 handwritten digits be laid out on one page so that look-alikes sit side by
# side? And how much of that page could we believe?**
#
# Makers of atlases have met the second question. The Earth will not lie flat, so a map
# may keep the angles or the areas but not both, and a reader who does not know which
# goes away thinking that Greenland is as large as Africa. This lab draws three kinds of
# map of a table. One tries to keep straight-line distances, one keeps walking distances,
# and one keeps only who lives next to whom. The last will give much the clearest picture of
# the digits. Then we shall tamper with the data, grossly, and it will fail to notice.
#
# **You will learn to**
#
# - say what goes wrong with distance in many dimensions, and why real data often escapes;
# - build classical MDS, which turns a table of distances into a map;
# - build Isomap, unroll a curled sheet with it, and break it with one row;
# - explain what t-SNE's perplexity sets, and score any map by its trustworthiness;
# - tell what a t-SNE map shows from what it only seems to show.
#
# **Needs** [lab 08](08_pca_and_lda.ipynb). **Takes** about two hours.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist, squareform
from sklearn.decomposition import PCA

import labutils
from labutils import plots

plots.use_style()
SEED = 0
rng = np.random.default_rng(SEED)

# %% [markdown]
# ## In 64 dimensions, nothing ought to be near
#
# We take fifty of each digit. The distance between two of them is the ordinary
# straight-line (**Euclidean**) one: square the difference in each pixel, add up, and take
# the root. All pixels share one unit, ink from 0 to 16, so they need no scaling.
#
# Because ink comes in whole numbers, two rows are often *exactly* as far from a third,
# and which of them counts as nearer would be left to the computer's whim. We settle
# every such tie once, with noise far too faint to see.


# %%
def distances(X):
    """Return the n × n table of distances between the rows of X."""
    return squareform(pdist(X))


sample = labutils.load("digits").groupby("digit").sample(50, random_state=SEED)
digit = sample["digit"].to_numpy()
ink = sample.drop(columns="digit").to_numpy(float)
pixels = ink + rng.uniform(-0.001, 0.001, ink.shape)
print(f"{len(pixels)} rows, {pixels.shape[1]} features, ink up to {ink.max():.0f}")

# %% [markdown]
# A map of look-alikes needs there to *be* look-alikes. To test for them, divide each
# row's distance to its nearest neighbour by its distance to the farthest row. Near 0,
# the row has close company. Near 1, every other row is about equally foreign.
#
# For comparison, we scatter 500 points evenly through a square, a cube, and their
# cousins with more dimensions. We also shuffle each pixel's column on its own, which
# keeps every pixel's values and destroys the way that pixels go together.


# %%
def near_over_far(X):
    ordered = np.sort(distances(X), axis=1)  # column 0 is the row itself
    return np.median(ordered[:, 1] / ordered[:, -1])


shuffled = rng.permuted(pixels, axis=0)
tables = {f"cube, d = {d}": rng.random((500, d)) for d in (2, 3, 10, 64, 1000)}
tables |= {"digits": pixels, "shuffled digits": shuffled}
ratio = pd.Series({name: near_over_far(X) for name, X in tables.items()})

assert ratio.iloc[:5].is_monotonic_increasing
assert abs(ratio["digits"] - ratio["cube, d = 10"]) < 0.05
assert ratio["shuffled digits"] > 1.8 * ratio["digits"]
ratio.round(2).to_frame("nearest / farthest")

# %% [markdown]
# In a square, your nearest neighbour is 2% as far away as the remotest point. With
# 1,000 dimensions it is 90% as far. A squared distance is a sum over the features, and
# a long sum of independent terms evens out: any two points are close in some features
# and far apart in others. This is one face of the **curse of dimensionality**. Space grows
# so fast with each new feature that no sample can fill it, and "nearest" stops meaning
# "near".
#
# Yet the digits, at 0.29, behave like a cube of about ten dimensions and not like one of
# 64. Shuffled, they lose most of that advantage, and a look at them shows why.

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Above, real digits. Below, rows made of the same pixel values, shuffled within each column. Nearly every point of the 64-dimensional space is a picture that nobody would write."}, "image": {"alt": "Ten readable digits, 0 to 9, above ten blotchy patterns that have ink in the same region but no strokes."}}
pictures = np.vstack([pixels[::50], shuffled[::50]]).reshape(-1, 8, 8)
plots.image_grid(pictures, columns=10, vmin=0, vmax=16)
plt.show()

# %% [markdown]
# A writer does not choose 64 amounts of ink. She chooses a slant, a thickness, the size
# of a loop, and the pixels follow. If a few smooth choices make the data, the rows lie
# near a **manifold**: a shape that looks flat and has few dimensions when seen close up,
# however it bends on the large scale. A wire is a manifold of one dimension, and the
# surface of the Earth is one of two. **Manifold learning** is a bet that your table is like
# this, and an attempt to recover the few coordinates from the many. Those coordinates
# are called an **embedding**; we shall say a **map**.
#
# ## A sheet that no shadow can flatten
#
# Nobody knows the true coordinates of handwriting, so we first try a case where we hold
# the answer. Scatter 700 points on a strip of paper and roll it up like a Swiss roll. A
# method gets only the three coordinates in space, and must give back the strip. We place
# rows 0 and 1 ourselves, exactly one turn apart.

# %%
turns = np.linspace(1.5 * np.pi, 4.5 * np.pi, 2000)  # the spiral's radius is its angle
paper = np.cumsum(np.hypot(1, turns)) * (turns[1] - turns[0])  # length used so far

sheet = rng.uniform([0, 0], [paper[-1], 15], size=(700, 2))
sheet[:2] = [[np.interp(angle, turns, paper), 7.5] for angle in (2 * np.pi, 4 * np.pi)]
angle = np.interp(sheet[:, 0], paper, turns)
roll = np.column_stack([angle * np.cos(angle), sheet[:, 1], angle * np.sin(angle)])
roll_pca = PCA(2).fit_transform(roll)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Colour marks the position along the strip. PCA looks at the roll from its end: the width of the paper is lost, and the strip is as curled as before."}, "image": {"alt": "A long flat strip of points shading from blue to yellow, the same strip rolled up in three dimensions, and its PCA map, which is a thin spiral."}}
fig, axes = plt.subplot_mosaic(
    "AA;BC",
    figsize=(6.4, 5),
    height_ratios=[1, 2.6],
    per_subplot_kw={"B": {"projection": "3d"}},
)
axes["A"].scatter(*sheet.T, c=angle, s=8)
axes["A"].set(title="The strip", xlabel="along (cm)", ylabel="across (cm)")
axes["A"].set_aspect("equal")
axes["B"].scatter(*roll.T, c=angle, s=8, depthshade=False)
axes["B"].view_init(8, -81)
axes["B"].set_box_aspect((1, 0.8, 1), zoom=1.1)
axes["B"].set(title="Rolled up", xticks=[], yticks=[], zticks=[])
for name in "xyz":
    getattr(axes["B"], f"set_{name}label")(name, labelpad=-12)
axes["C"].scatter(*roll_pca.T, c=angle, s=8)
axes["C"].set(title="PCA", xlabel="PC1 (cm)", ylabel="PC2 (cm)", aspect="equal")
plt.show()

# %% [markdown]
# PCA can only turn the roll and cast its shadow, and no turn will undo a curl. We need
# a method that starts from something other than directions.
#
# ## From a table of distances to a map
#
# A road atlas has a chart of the distances between towns. Could you redraw the map from
# the chart alone? That is the task of **multidimensional scaling** (MDS). Its **classical**
# form rests on one identity, which links the distance $D_{ij}$ between two rows $x_i$ and
# $x_j$ to their dot products:
#
# $$
# D_{ij}^2 = x_i \cdot x_i + x_j \cdot x_j - 2\, x_i \cdot x_j.
# $$
#
# In the table of squared distances, the first term is the same all along row $i$, and
# the second all down column $j$. Subtracting the row means and then the column means
# (**double centring**) wipes out both. Multiply what remains by $-\tfrac12$, and you have
# $B$, the table of dot products of the centred points. Try three towns on a straight road,
# at kilometres 0, 1 and 5. Centred, they are at $-2$, $-1$ and $3$.


# %%
def dot_products(D):
    squared = np.asarray(D, dtype=float) ** 2
    squared = squared - squared.mean(axis=1, keepdims=True)
    return -0.5 * (squared - squared.mean(axis=0))


towns = np.array([[0, 1, 5], [1, 0, 4], [5, 4, 0]])
print(dot_products(towns).round(2))

# %% [markdown] given=["14"]
# This is the multiplication table of $(-2, -1, 3)$, found without being told any
# position. To get the positions out of it, use [lab 08](08_pca_and_lda.ipynb)'s tool. $B$ has one eigenvalue
# that is not zero, $4 + 1 + 9 = 14$, and its eigenvector of length 1 is
# $(-2, -1, 3) / \sqrt{14}$. So **each axis of the map is an eigenvector of $B$, times the
# square root of its eigenvalue**, and for a page we keep the largest two. Distances
# cannot tell a map from its mirror image, so we fix the signs as in lab 08.


# %%
def fix_signs(rows):
    largest = np.abs(rows).round(9).argmax(axis=1)
    return rows * np.sign(rows[np.arange(len(rows)), largest])[:, None]


def classical_mds(D, axes=2):
    values, vectors = np.linalg.eigh(dot_products(D))
    values, vectors = values[::-1][:axes], fix_signs(vectors.T[::-1][:axes])
    return vectors.T * np.sqrt(values.clip(min=0))


print(classical_mds(towns, axes=1).ravel().round(2))

# %%
from sklearn.manifold import ClassicalMDS

roll_mds = classical_mds(distances(roll))
assert np.allclose(roll_mds, ClassicalMDS(2).fit_transform(roll))
assert np.allclose(roll_mds, fix_signs(roll_pca.T).T)

# %% [markdown]
# The first assertion says that we match the library. The second is a disappointment:
# **on straight-line distances, classical MDS is PCA**, and we have drawn the same spiral
# by a longer route. But this route never touched the features. It will take any table of
# distances: hours by train, edits between words, or a better distance for the roll.
#
# Not every such table belongs to points in a flat space. When none fits, $B$ has negative
# eigenvalues, which no axis can show. (scikit-learn's plain `MDS` takes another approach:
# it moves the points step by step to shrink the squared errors in the distances, which
# are called the **stress**.)
#
# ## Isomap walks along the paper
#
# An ant that goes from row 0 to row 1 cannot jump between the layers. The length of its
# shortest walk on the paper is the **geodesic** distance. We are not given the paper, but
# close up a manifold is flat, so *short* straight lines can be trusted. Link each row to
# its $k$ nearest neighbours, let the ant use a link in either direction, and find the
# shortest chain of links between every two rows, as a route planner would.

# %%
from scipy.sparse.csgraph import csgraph_from_dense, shortest_path


def ranks(X):
    """Entry (i, j) is 1 if row j is the nearest to row i, 2 if the next, and so on."""
    D = distances(X)
    np.fill_diagonal(D, -1)  # a row comes first in its own list, with rank 0
    return D.argsort(axis=1, kind="stable").argsort(axis=1)


def links(X, k):
    lengths = np.where(ranks(X) <= k, distances(X), np.inf)
    return csgraph_from_dense(lengths, null_value=np.inf)


# %%
walks, came_from = shortest_path(
    links(roll, 8), directed=False, return_predecessors=True
)
on_paper = distances(sheet)[0, 1]
assert abs(walks[0, 1] / on_paper - 1) < 0.15
print(f"through the air: {distances(roll)[0, 1]:.1f} cm")
print(f"along the links: {walks[0, 1]:.1f} cm")
print(f"on the paper:    {on_paper:.1f} cm")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The roll seen end on. Rows 0 and 1 are close through the air, but the links do not cross the gap, so the shortest route goes all the way round."}, "image": {"alt": "A spiral of points. A short dashed line joins two points on adjacent layers, and a long chain of short links joins the same two by a full turn of the spiral."}}
route = [1]
while route[-1] != 0:
    route.append(came_from[0, route[-1]])
fig, ax = plt.subplots(figsize=(6.4, 3.6))
ax.scatter(*roll[:, ::2].T, color=plots.GREY, s=8, alpha=0.5, linewidths=0)
ax.plot(*roll[route, ::2].T, "o-", color=plots.BLUE, ms=4, label="along the links")
ax.plot(*roll[:2, ::2].T, "s--", color=plots.RED, label="through the air")
ax.set(xlabel="x (cm)", ylabel="z (cm)", aspect="equal")
ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
plt.show()

# %% [markdown]
# The links give 63.0 cm for a walk that is really 59.6, where the straight line said 6.3.
# They overshoot a little because the route zigzags from point to point. **Isomap** is
# nothing more than classical MDS on these walking distances.

# %%
from sklearn.manifold import Isomap


def isomap(X, k, axes=2):
    walks = shortest_path(links(X, k), directed=False)
    if np.isinf(walks).any():
        raise ValueError(f"With k = {k} the links leave separate islands.")
    return classical_mds(walks, axes)


unrolled = isomap(roll, 8)
library = Isomap(n_neighbors=8).fit_transform(roll)
assert np.allclose(unrolled, fix_signs(library.T).T, atol=1e-6)

# %% [markdown]
# Everything hangs on the links. With too few, some rows cannot be reached at all. With
# too many, some cross the gap between layers, which is called a **short circuit**. So we
# also try $k = 2$ and $k = 30$, and then $k = 8$ with a single stray row floating midway
# between rows 0 and 1. Each map is judged by how well its distances correlate with those
# on the real strip.

# %%
try:
    isomap(roll, 2)
except ValueError as error:
    print(error)

# %%
with_stray = np.vstack([roll, roll[:2].mean(axis=0)])
strips = {
    "PCA": roll_pca,
    "k = 8": unrolled,
    "k = 30": isomap(roll, 30),
    "k = 8, one stray row": isomap(with_stray, 8)[:-1],
}
fit = pd.Series(
    {n: np.corrcoef(pdist(Z), pdist(sheet))[0, 1] for n, Z in strips.items()}
)
assert fit["k = 8"] > 0.99 and fit.drop("k = 8").max() < 0.8
fit.round(3).to_frame("correlation with the strip")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "With good links, Isomap gives back the strip at about its true length. Links across the gap curl it up again, whether they come from a large k or from one stray row."}, "image": {"alt": "Above, a long flat band whose colours run in order from one end to the other. Below, two maps in which the band is bent into a loop, with the blue part close to the yellow."}}
fig, axes = plt.subplot_mosaic("AA;BC", figsize=(6.4, 5), height_ratios=[1, 1.9])
for ax, name in zip(axes.values(), list(strips)[1:], strict=True):
    ax.scatter(*strips[name].T, c=angle, s=8)
    ax.set(title=name, xlabel="axis 1 (cm)", ylabel="axis 2 (cm)", aspect="equal")
plt.show()

# %% [markdown]
# With $k = 8$ the correlation is 0.999, against PCA's 0.285. But one bad row among 700
# brings it down to 0.618. An average would have diluted that row. A shortest path seeks it
# out: once a bridge exists, every route that can gain by it takes it.
#
# ## Scoring a map when nobody knows the answer
#
# The digits come with no strip to compare against. We can still ask whether the rows
# that a map puts side by side really are alike. Call $j$ an **intruder** on $i$ if it is
# among $i$'s $k$ nearest on the map but not in the table. With $r_{ij}$ its rank in the
# table, it is fined $r_{ij} - k$, so that a near miss costs little and a total stranger
# a lot. For $n$ rows, **trustworthiness** is
#
# $$
# T = 1 - \frac{2}{nk(2n - 3k - 1)} \sum_i \; \sum_{\text{intruders } j} (r_{ij} - k),
# $$
#
# where the fraction is one over the largest possible total of fines (for $k < n/2$).

# %%
from sklearn.manifold import trustworthiness


def trust(X, Z, k=10):
    n = len(X)
    fines = (ranks(X) - k).clip(min=0)[ranks(Z) <= k]
    return 1 - 2 * fines.sum() / (n * k * (2 * n - 3 * k - 1))


maps = {
    "random": rng.random((len(pixels), 2)),
    "PCA": PCA(2, svd_solver="full").fit_transform(pixels),
    "Isomap": isomap(pixels, 10),
}
for Z in maps.values():
    assert np.isclose(trust(pixels, Z), trustworthiness(pixels, Z, n_neighbors=10))

# %% [markdown]
# One score cannot describe a map, so we add two. **Same label** is the share of rows whose
# nearest neighbour on the map has their label, which no method here is ever shown.
# **Distance order** is the rank (Spearman) correlation between distances on the map and in
# the table, over all pairs. Most pairs are far apart, so it judges the large scale.

# %%
from scipy.stats import spearmanr


def report(X, maps, labels=None, k=10):
    scores = pd.DataFrame(index=list(maps))
    for name, Z in maps.items():
        scores.loc[name, "trustworthiness"] = trust(X, Z, k)
        scores.loc[name, "distance order"] = spearmanr(pdist(X), pdist(Z)).statistic
        if labels is not None:
            nearest = (ranks(Z) == 1).argmax(axis=1)
            scores.loc[name, "same label"] = np.mean(labels[nearest] == labels)
    return scores


# %%
scores = report(pixels, maps | {"all 64 pixels": pixels}, digit)
assert abs(scores.loc["random", "trustworthiness"] - 0.5) < 0.03
assert scores.loc[["PCA", "Isomap"], "trustworthiness"].between(0.78, 0.92).all()
assert scores.loc[["PCA", "Isomap"], "same label"].max() < 0.8
scores.round(2)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Both maps give some digits a corner of their own, and pile the others on top of each other."}, "image": {"alt": "PCA and Isomap maps of the digits in ten colours. A few classes stand apart at the edges, and several overlap in the middle of each."}}
fig, axes = plt.subplots(1, 2, figsize=(6.8, 3.9))
for ax, name in zip(axes, ["PCA", "Isomap"], strict=True):
    plots.scatter_classes(ax, maps[name], digit, legend=False, s=11)
    ax.set(title=name, xlabel="axis 1 (ink)", ylabel="axis 2 (ink)")
    ax.set_aspect("equal", adjustable="datalim")
look = {"ncols": 10, "columnspacing": 0.6, "handletextpad": 0, "markerscale": 1.8}
fig.legend(*ax.get_legend_handles_labels(), loc="outside upper center", **look)
plt.show()

# %% [markdown]
# Read trustworthiness from 0.5, which is what random dots earn, and not from 0. PCA's 0.83
# sounds respectable, yet on its map only 59% of the digits have one of their own kind next door,
# against 97% in the full table. Isomap, which did so well on the roll, reaches only 71%.
#
# The roll really had two dimensions. The digits are more like ten clumps with several
# dimensions each, and a page has no room for that. In ten dimensions, eleven points can
# all be equally far from each other; on a page, three can. A map that tries to honour
# every distance must crush the middling ones together. This is the **crowding problem**,
# and the way out is to stop honouring them.
#
# ## t-SNE keeps the neighbours and lets the rest go
#
# In **t-SNE** (t-distributed stochastic neighbour embedding), each row $i$ shares out one
# unit of attention among the others, on a bell curve of width $\sigma_i$:
#
# $$
# p_{j \mid i} = \frac{\exp(-D_{ij}^2 / 2\sigma_i^2)}{\sum_{m \ne i} \exp(-D_{im}^2 / 2\sigma_i^2)}.
# $$
#
# The **perplexity** of these shares is $2^H$, where $H = -\sum_j p_{j \mid i} \log_2
# p_{j \mid i}$ is their **entropy**. It is a smooth count of neighbours: attention split
# equally among eight rows has $H = 3$ and perplexity 8. You choose one perplexity, and
# every row widens or narrows its own bell until it has that many neighbours.

# %%
from scipy.optimize import brentq
from scipy.special import softmax
from scipy.stats import entropy


def attention(gaps, perplexity):
    """Given one row's distances to the others, return its shares and its sigma."""

    def shares(sigma):
        return softmax(-(gaps**2) / (2 * sigma**2))

    # brentq finds where a function crosses zero.
    sigma = brentq(lambda s: 2 ** entropy(shares(s), base=2) - perplexity, 1e-3, 1e4)
    return shares(sigma), sigma


# %%
gaps = np.array([1.0, 2.0, 3.0, 4.0, 5.0])
rows = {"in a crowd": gaps, "in a desert": 10 * gaps}
found = {name: np.append(*attention(row, perplexity=3)) for name, row in rows.items()}
assert np.allclose(found["in a crowd"][:5], found["in a desert"][:5])
pd.DataFrame(found, index=["1st", "2nd", "3rd", "4th", "5th", "sigma"]).T.round(2)

# %% [markdown]
# One row has its five neighbours at distances 1 to 5, and the other has them ten times as
# far away. The second takes a bell ten times as wide, and **their shares are
# identical**. Only the shares go on to the next step. Remember this when we come to read
# the map.
#
# The two directions of each pair are averaged, $p_{ij} = (p_{j \mid i} + p_{i \mid j}) /
# 2n$. On the map, two points at distance $e_{ij}$ get a share $q_{ij}$ in proportion to
# $1 / (1 + e_{ij}^2)$, scaled to add up to 1 over all pairs. That curve, Student's t, falls
# far more slowly than a bell, so a middling share can be matched by a long distance, which
# eases the crowding. Starting from a tiny copy of the PCA map, the points are nudged
# some hundreds of times to lower the **Kullback–Leibler divergence**
#
# $$
# \sum_{i \ne j} p_{ij} \ln \frac{p_{ij}}{q_{ij}}.
# $$
#
# Each pair is weighted by $p_{ij}$. Parting two true neighbours is costly. For two
# strangers $p_{ij}$ is almost zero, and so long as they are well apart, it hardly
# matters how far.
#
# The nudging magnifies rounding errors, so your maps may be arranged differently from
# the ones printed here, even with the same seed. The assertions hold what should not
# change. We stop at 500 steps, half the default, which is enough for so few rows.

# %% tags=["nbval-ignore-output"] reason="t-SNE's coordinates differ between CPUs"
from sklearn.manifold import TSNE


def tsne(X, perplexity=30):
    model = TSNE(perplexity=perplexity, max_iter=500, random_state=SEED)
    return model.fit_transform(X).astype(float)


maps["t-SNE"] = tsne(pixels)
scores = report(pixels, maps, digit)
assert scores.loc["t-SNE", "trustworthiness"] > 0.97
assert scores.loc["t-SNE", "same label"] > 0.93
assert scores.loc["t-SNE", "distance order"] < 0.65
scores.round(2)

# %% tags=["hide-input", "nbval-ignore-output"] reason="t-SNE's coordinates differ between CPUs" mystnb={"figure": {"caption": "The same digits by t-SNE, each drawn as its label. The labels played no part in placing them. The axes have no units and no meaning."}, "image": {"alt": "About ten islands, each made almost wholly of one digit, with a few small outlying groups and stray digits."}}
fig, ax = plt.subplots(figsize=(6.4, 5.2))
for kind, colour in enumerate(plots.PALETTE):
    points = maps["t-SNE"][digit == kind]
    ax.scatter(*points.T, marker=f"${kind}$", color=colour, s=42, linewidths=0.2)
ax.set(xlabel="t-SNE axis 1", ylabel="t-SNE axis 2", xticks=[], yticks=[])
ax.set_aspect("equal", adjustable="datalim")
plt.show()

# %% [markdown]
# So the digits do fit on a page. Trustworthiness is above 0.97, and more than 93% of the
# rows sit next to their own kind, about as many as with all 64 pixels. Where a digit
# has split into two islands, it is worth fetching the pictures to see whether people
# write it in two ways. But the distance order is still mediocre. All the gain is local.
#
# ## Perplexity sets the size of the question
#
# A small perplexity asks each row about its closest friends, and a large one about its
# whole district. We try both extremes, and give the small one the shuffled digits too,
# which contain no groups of any kind.

# %% tags=["nbval-ignore-output"] reason="t-SNE's coordinates differ between CPUs"
sweep = {"perplexity 2": tsne(pixels, 2), "perplexity 30": maps["t-SNE"]}
sweep["perplexity 150"] = tsne(pixels, 150)
noise_map = tsne(shuffled, 2)

swept = report(pixels, sweep, digit)
assert swept["distance order"].idxmin() == "perplexity 2"
assert swept["same label"].min() > 0.9
assert trust(shuffled, noise_map) < swept["trustworthiness"].min() - 0.15
print(f"trustworthiness of the shuffled digits' map: {trust(shuffled, noise_map):.2f}")
swept.round(2)

# %% tags=["hide-input", "nbval-ignore-output"] reason="t-SNE's coordinates differ between CPUs" mystnb={"figure": {"caption": "Three maps of one table, and one of noise. At the smallest perplexity, digits and noise alike break into crumbs."}, "image": {"alt": "At perplexity 2 the digits form many tiny clumps, at 30 about ten islands, and at 150 groups that touch. The shuffled digits at perplexity 2 also form many tiny clumps."}}
fig, axes = plt.subplots(2, 2, figsize=(6.4, 6))
for ax, (name, Z) in zip(axes.flat, sweep.items(), strict=False):
    plots.scatter_classes(ax, Z, digit, legend=False, s=9)
    ax.set_title(name)
fig.legend(*ax.get_legend_handles_labels(), loc="outside upper center", **look)
axes[1, 1].scatter(*noise_map.T, color=plots.GREY, s=9, linewidths=0)
axes[1, 1].set_title("shuffled, perplexity 2")
for ax in axes.flat:
    ax.set(xlabel="t-SNE axis 1", ylabel="t-SNE axis 2", xticks=[], yticks=[])
    ax.set_aspect("equal", adjustable="datalim")
plt.show()

# %% [markdown]
# At perplexity 2 the nearest neighbours are still right, but the islands shatter and the
# distance order is at its worst. It would be tempting to call the crumbs styles of
# handwriting, had the noise not made crumbs too. At 150 each row must attend to three
# times as many rows as its digit has, and the islands draw together. Try a few values
# between about 5 and 50, and believe only what survives them all.
#
# ## The mistake: taking a ruler to the map
#
# "This island is small, so those rows are very alike. That one is far off, so it is very
# different." Such readings are hard to resist, and we can test them by forgery. Take the
# zeros, threes and fours. Pull every zero in towards the average zero, until the group is
# a fifth of its size. Then carry the fours, all together, ten times as far from the
# threes. A map that shows sizes and gaps will have to show this.

# %%
chosen = np.isin(digit, [0, 3, 4])
honest, kinds = pixels[chosen], digit[chosen]
centre = {kind: honest[kinds == kind].mean(axis=0) for kind in (0, 3, 4)}

forged = honest.copy()
forged[kinds == 0] = centre[0] + (honest[kinds == 0] - centre[0]) / 5
forged[kinds == 4] += 9 * (centre[4] - centre[3])

# %% [markdown]
# A group's **radius** will be the root mean squared distance of its rows from their
# centre. Maps have no common unit, so we compare ratios: the zeros' radius over the
# threes', and the gap between the centres of 3 and 4 over that between 3 and 0.


# %%
def radii(X, labels):
    return pd.DataFrame(X).groupby(labels).var(ddof=0).sum(axis=1) ** 0.5


def ruler(X, labels):
    radius, centres = radii(X, labels), pd.DataFrame(X).groupby(labels).mean()
    gap = (centres - centres.loc[3]).apply(np.linalg.norm, axis=1)
    return pd.Series(
        {"size ratio": radius[0] / radius[3], "gap ratio": gap[4] / gap[0]}
    )


truth = pd.DataFrame({"honest": ruler(honest, kinds), "forged": ruler(forged, kinds)})
assert np.allclose(truth["forged"] / truth["honest"], [1 / 5, 10])
truth.round(2)

# %% tags=["nbval-ignore-output"] reason="t-SNE's coordinates differ between CPUs"
drawn = {
    ("PCA", "honest"): PCA(2).fit_transform(honest),
    ("PCA", "forged"): PCA(2).fit_transform(forged),
    ("t-SNE", "honest"): tsne(honest, perplexity=15),
    ("t-SNE", "forged"): tsne(forged, perplexity=15),
}
read_off = pd.DataFrame({key: ruler(Z, kinds) for key, Z in drawn.items()})

size_error, gap_error = read_off["t-SNE", "forged"] / truth["forged"]
assert size_error > 3 and gap_error < 1 / 4
assert (read_off["PCA", "forged"] / truth["forged"]).between(0.5, 1.5).all()
assert trust(forged, drawn["t-SNE", "forged"]) > 0.95
read_off.round(2)

# %% tags=["hide-input", "nbval-ignore-output"] reason="t-SNE's coordinates differ between CPUs" mystnb={"figure": {"caption": "PCA, above, exposes the forgery at once. From the two t-SNE maps below, you could not say which table had been tampered with."}, "image": {"alt": "In the PCA map of the forged table the zeros shrink to a dot and the fours lie far away. Both t-SNE maps show three islands of similar size at similar distances."}}
fig, axes = plt.subplots(2, 2, figsize=(6.4, 5.6))
for ax, (method, name) in zip(axes.flat, drawn, strict=True):
    for kind in (0, 3, 4):
        mark = {"color": plots.PALETTE[kind], "marker": plots.MARKERS[kind], "lw": 0}
        ax.scatter(*drawn[method, name][kinds == kind].T, s=12, label=kind, **mark)
    ax.set(title=f"{method}, {name}", xlabel="axis 1", ylabel="axis 2")
    ax.set(xticks=[], yticks=[])
    ax.set_aspect("equal", adjustable="datalim")
fig.legend(*ax.get_legend_handles_labels(), loc="outside upper center", **look)
plt.show()

# %% [markdown]
# In the forged table the size ratio is 0.16 and the gap ratio is 11.84. A reader with a
# ruler on the t-SNE map gets the first more than three times too large, and the second
# more than four times too small. Both errors were built in. The shrunken zeros simply
# took narrower bells, like the row in the crowd. And the fours were already getting next
# to no attention from the threes, so moving them away changed nothing that t-SNE looks at.
#
# That map's trustworthiness is above 0.95, so the score gives no warning: it too looks only
# at ranks among neighbours. The repair is to let the map raise a question and **measure
# the answer in the table**. Which digit, for instance, is written most uniformly?

# %%
radius = radii(pixels, digit).sort_values(kind="stable")
assert radius.index[0] == 0 and radius.max() / radius.min() < 2
radius.round(1).to_frame("radius (ink)").T

# %% [markdown]
# It is the zero, and even the most varied digit has less than twice its radius. A map
# may happen to agree with such a ranking. You find out only by measuring.
#
# ## Which map for which question
#
# | | PCA, classical MDS | Isomap | t-SNE |
# | --- | --- | --- | --- |
# | Tries to keep | long straight distances | distances along the data | neighbours |
# | Suits | overall layout, outliers | one smooth, well-sampled sheet | many groups |
# | Misleads by | overlapping what is apart | short circuits | sizes, gaps, false clumps |
# | Places new rows | PCA does | yes | not in scikit-learn |
#
# MDS and Isomap hold an $n \times n$ table, so ten times the rows need a hundred times
# the memory, and finding all its eigenvectors takes about $n^3$ operations. Beyond some
# thousands of rows, take a sample. scikit-learn's t-SNE lumps distant points together, so
# that a step costs about $n \log n$, and it can manage tens of thousands. With hundreds of
# features, it is usual to keep a few dozen principal components first. UMAP, a popular
# relative in a package of its own, also works from neighbours, and its sizes and gaps call for
# the same caution.
#
# ## On your own data
#
# Which map shows your table best, and how much of it should you believe? Every method here trusts the distances that it is
# given, so list in `MY_LEAVE_OUT` the columns that should not decide which rows are alike. `MY_TARGET` is a column of
# classes, or `None`. It only colours and scores the maps.

# %% tags=["own-data"]
MY_FILE = labutils.data_path("wine")  # or "my_table.csv"
MY_OPTIONS = {}  # how to read it, such as {"decimal": ","}
MY_TARGET = "cultivar"
MY_LEAVE_OUT = []
MY_TREAT_AS = {}  # such as {"ward": "category"}
MY_DROP_REPEATS = None  # False if equal rows are different cases; None guesses
MY_IN_ORDER = None  # True if the rows run from earlier to later; None guesses
MY_PERPLEXITY = 30

# %%
labutils.start_afresh(globals(), MY_FILE)  # forgets every my_ variable
my_features, my_target = labutils.usable(
    labutils.read_table(MY_FILE, **MY_OPTIONS),
    MY_TARGET,
    leave_out=MY_LEAVE_OUT,
    treat_as=MY_TREAT_AS,
    keep_text=True,
    drop_wild=True,  # a wild row would squash the others into a dot
    drop_repeats=MY_DROP_REPEATS,  # copies would use up each other's attention
    min_columns=2,
    min_per_class=2,
    max_rows=1000,
    seed=SEED,
)
my_in_order = labutils.in_sequence(my_features, my_target, known=MY_IN_ORDER)
my_labels = None if my_target is None else my_target.to_numpy()

# %% [markdown]
# `labutils.encoder` standardises the numbers, and gives each category a column of zeros and ones. We break ties with faint
# noise, as we did for the digits. And we make a second table with every column shuffled, which shows what a map of
# *nothing* looks like for columns like yours.


# %%
def as_points(features, rng):
    points = labutils.encoder(features).fit_transform(features).to_numpy()
    return points + rng.uniform(-1e-6, 1e-6, points.shape)


my_rng = np.random.default_rng(SEED)
my_shuffled = my_features.copy()
for name in my_shuffled:
    my_shuffled[name] = my_rng.permutation(my_shuffled[name].to_numpy())
my_rows, my_noise = as_points(my_features, my_rng), as_points(my_shuffled, my_rng)

my_distinct = len(my_features.drop_duplicates())
if my_distinct < 0.9 * len(my_rows):
    print(
        f"Only {my_distinct:,} rows differ. An island may be one row, many times over."
    )

# %% [markdown]
# Whether the classes keep together is a fact about the table, so we settle it before any map can flatter them. How often
# has a row's nearest neighbour its label, and how often when the labels are shuffled?

# %%
if my_labels is not None:
    my_nearest = (ranks(my_rows) == 1).argmax(axis=1)
    my_same = np.mean(my_labels[my_nearest] == my_labels)
    my_luck = 0
    for _ in range(99):
        dealt = my_rng.permutation(my_labels)
        my_luck = max(my_luck, np.mean(dealt[my_nearest] == dealt))

    print(f"Same label: {my_same:.0%}, and up to {my_luck:.0%} by luck.")
    if my_in_order:
        print("No verdict: in a series, a row's neighbour is simply the next moment.")
    elif my_same > my_luck:
        print("Neighbours share a class more often than luck explains.")
    else:
        print("No clear sign that the classes keep together, whatever a map suggests.")
    print("Radius of each class in the table:")
    print(labutils.significant(radii(my_rows, my_labels)).to_string())

# %% tags=["nbval-ignore-output"] reason="t-SNE's coordinates differ between CPUs"
my_k = min(10, len(my_rows) // 4)
my_perplexity = min(MY_PERPLEXITY, len(my_rows) // 4)
print(f"Using {my_k} neighbours and perplexity {my_perplexity}.")
my_maps = {"PCA": PCA(2).fit_transform(my_rows), "t-SNE": tsne(my_rows, my_perplexity)}
try:
    my_maps["Isomap"] = isomap(my_rows, my_k)
except ValueError as error:
    print("No Isomap.", error)

my_scores = report(my_rows, my_maps, my_labels, my_k)
my_trust = my_scores["trustworthiness"]
if my_trust["PCA"] > my_trust.max() - 0.02:
    print("PCA keeps neighbours about as well as any. Show it: its axes have meaning.")
else:
    print(f"Read neighbours from {my_trust.idxmax()},", end=" ")
    print(f"and the overall layout from {my_scores['distance order'].idxmax()}.")
my_scores.round(2)

# %% tags=["hide-input", "nbval-ignore-output"] reason="t-SNE's coordinates differ between CPUs" mystnb={"figure": {"caption": "Your rows on each map, and in grey the shuffled table. Believe only the kinds of pattern that the grey map lacks."}, "image": {"alt": "Maps of one table. For the shipped wines, the three cultivars occupy three regions in each, while the shuffled table forms one even cloud."}}
fig, axes = plt.subplots(2, 2, figsize=(6.8, 6.2))
my_colours = np.full(len(my_rows), "all rows") if my_labels is None else my_labels
for ax, name in zip(
    axes.flat, ["PCA", "Isomap", "t-SNE", "t-SNE, shuffled"], strict=True
):
    if name in my_maps:
        plots.scatter_classes(ax, my_maps[name], my_colours, legend=False, s=10)
    ax.set(title=name, xlabel="axis 1", ylabel="axis 2", xticks=[], yticks=[])
    ax.set_aspect("equal", adjustable="datalim")
axes[0, 1].set_visible("Isomap" in my_maps)
axes[1, 1].scatter(
    *tsne(my_noise, my_perplexity).T, color=plots.GREY, s=10, linewidths=0
)
fig.legend(*axes[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=5)
plt.show()

# %% [markdown]
# The wines form three groups where their shuffled table forms one cloud. If your grey map has islands too, suspect the
# columns and not the rows: categories and yes/no answers cut any table into pieces. Leave them out, and see what remains.
#
# Try another `MY_PERPLEXITY` before you count islands. And take the size of a class from the radii, never from its island.
#
# ## Check your understanding
#
# **1. You add 1,000 columns of independent noise to the roll, each as spread out as the
# real three. The strip is still in there. Will Isomap find it?**
#
# <details><summary>Answer</summary>
#
# No. Nearly all of each squared distance now comes from the noise, so the nearest
# neighbours are close to a random pick, and the links join all parts of the roll. Many
# features are harmless when they move together, as pixels do. Many *independent* ones
# bring the curse back, and no method built on distances escapes it.
#
# </details>
#
# **2. Points cover a whole globe, densely and without noise. Can Isomap draw a map on
# which all the walking distances are right?**
#
# <details><summary>Answer</summary>
#
# No. Paper can be rolled without stretching, so the roll could be unrolled. A globe is
# curved in itself, and no flat map has its distances. Isomap would get the walks about
# right, and MDS would then meet negative eigenvalues. Having two dimensions is not
# enough to make a manifold fit on a page.
#
# </details>
#
# **3. You cut a large hole in the middle of the strip before rolling it. What happens to
# the hole on the Isomap?**
#
# <details><summary>Answer</summary>
#
# It grows. Walks between its opposite sides must go round, so they are longer than the
# straight line on the paper. MDS takes every walk for a straight line, and pushes the sides
# apart to make room.
#
# </details>
#
# **4. A map cuts a ring of points at one place and lays it out straight. Why does its
# trustworthiness stay near 1?**
#
# <details><summary>Answer</summary>
#
# Almost every neighbour on the map is a true neighbour, and the few intruders, near the
# two ends, are near misses. Trustworthiness fines strangers brought together, and not
# friends torn apart. Exchanging the table and the map gives the score for that, called
# **continuity**. Tearing is t-SNE's way of making room, so trustworthiness tends to favour it.
#
# </details>
#
# **5. One row of a table is a wild outlier, a hundred times farther out than any other.
# Which map would you use to find it?**
#
# <details><summary>Answer</summary>
#
# PCA, where it will lie far from everything. In t-SNE the outlier widens its bell until it
# has as many neighbours as any other row, and is then pulled towards them. It may end up
# on the shore of an island, looking quite ordinary.
#
# </details>
#
# **6. The t-SNE map separates the digits so well that a colleague wants to feed its two
# coordinates to a digit reader. What stands in the way?**
#
# <details><summary>Answer</summary>
#
# t-SNE learns positions for these rows, and no formula for the next one. A second run on
# new digits has unrelated axes, and a single run on training and test rows together lets
# the test rows shape the features. Nor is there much to gain: the neighbours were already
# that good in the 64 pixels, which is where t-SNE found them.
#
# </details>
#
# ## What to take away
#
# - Among many independent features, all rows are about equally far apart. Real tables can
#   be mapped because their features move together.
# - Classical MDS turns distances into dot products and takes eigenvectors. Given straight
#   lines it is PCA, and given shortest walks between neighbours it is Isomap.
# - Isomap is only as good as its worst link.
# - t-SNE gives every row the same number of neighbours and keeps those. It evens out
#   sizes, forgets long distances, and at a small perplexity finds clumps in noise.
# - Score a map on both the small and the large scale, and check in the table whatever you
#   think you have seen on the page.
#
# In the [worksheet](worksheets/09_manifold_learning.ipynb) you will write the route
# planner and t-SNE's cost, and put the shuffled frames of a film back in order.
#
# ## Further reading
#
# - Martin Wattenberg, Fernanda Viégas and Ian Johnson (2016), [How to Use t-SNE
#   Effectively](https://distill.pub/2016/misread-tsne/). Runs t-SNE in your browser on
#   shapes whose truth you know, with the perplexity under your control.
# - scikit-learn's guide to [Manifold
#   learning](https://scikit-learn.org/stable/modules/manifold.html). The cost of each
#   stage of Isomap, and relatives that this lab left out, such as locally linear embedding.
