# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
# ---

# %% [markdown]
# # 21. Hierarchical and density clustering
#
# In one week of 2018, the US Geological Survey listed 1,707 earthquakes and other tremors. Many came in crowds, some
# lay strung out along a coast, and some struck alone in mid-ocean. **In how many places was the Earth restless that
# week, and which events belonged to none of them?**
#
# k-means cannot say. It must be told the number of clusters, it prefers round ones, and it puts every row in one. The
# methods of this lab have no centres. They start from which rows are near which, and let clusters grow by contact.
#
# **You will learn to**
#
# - build agglomerative clustering with four linkages, and read its dendrogram;
# - build DBSCAN, and tell its core, border and noise points apart;
# - choose DBSCAN's two settings, and find out how much the answer owes to them;
# - measure distance on a globe, and see what is lost by treating it as flat;
# - use HDBSCAN when no single density suits the whole table.
#
# **Needs** labs [06](06_attribute_transformation.ipynb) and [20](20_k_means.ipynb). **Takes** about two hours.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import labutils
from labutils import plots

plots.use_style()
SEED = 0

quakes = labutils.load("earthquakes")
print(f"{len(quakes):,} events:", quakes["type"].value_counts().to_dict())

# %% tags=["hide-input"] mystnb={"figure": {"caption": "One week of events, with no coastlines drawn. Most are packed into western North America, and the strong ones are thinly spread over the rest of the world."}, "image": {"alt": "Events by longitude and latitude. Weak events form dense patches in Alaska and California and small ones in Hawaii and Puerto Rico. Strong events are scattered along South America, Asia and the western Pacific."}}
MAP_AXES = {"xlabel": "longitude (degrees east)", "ylabel": "latitude (degrees north)"}
fig, ax = plt.subplots(figsize=(7, 3.8))
for is_strong, events in quakes.groupby(quakes["magnitude"] >= 4.5):
    label = "magnitude 4.5 or more" if is_strong else "weaker"
    marker = "^" if is_strong else "."
    ax.plot(events["longitude"], events["latitude"], marker, ms=4, label=label)
ax.set(xlim=(-185, 185), ylim=(-90, 90), **MAP_AXES)
ax.legend(loc="lower center", ncols=2)
plt.show()

# %% [markdown]
# We keep the few explosions and quarry blasts, so not every event is the Earth's own doing. The map has no right
# answers to check against, so we will try the tools on easier cases before coming back to it.
#
# ## Merging the closest pair grows a tree
#
# **Agglomerative clustering** starts with each row as a cluster of its own, merges the two closest clusters, and
# repeats until one is left. We know how far apart two rows are. How far apart two *clusters* $A$ and $B$ are is a
# choice, called the **linkage**:
#
# | Linkage | Distance between $A$ and $B$ | Tends to make |
# | --- | --- | --- |
# | single | that of the closest pair, one row from each | long chains |
# | complete | that of the farthest pair | clusters of limited width |
# | average | the mean over all such pairs | something in between |
# | Ward | $\sqrt{2 \Delta}$, with $\Delta$ as below | compact clusters of similar size |
#
# Ward's linkage shares the aim of k-means: a small sum of squared distances from rows to their cluster's mean. Merging
# clusters with $n_A$ and $n_B$ rows and means $\bar{x}_A$ and $\bar{x}_B$ raises that sum by
#
# $$
# \Delta = \frac{n_A n_B}{n_A + n_B} \, \lVert \bar{x}_A - \bar{x}_B \rVert^2 .
# $$
#
# Taking $\sqrt{2 \Delta}$ makes it equal the ordinary distance when both clusters are single rows.
#
# Try five houses along a road, at 0, 2, 5, 9 and 15 km. Every linkage first merges 0 with 2. Single linkage then finds
# the house at 5 only 3 km from that pair, and adds it. Complete linkage measures to the pair's far end, gets 5 km, and
# prefers to merge 5 with 9, which are 4 km apart. Finish both before you look at the figure.

# %%
from itertools import combinations

from scipy.spatial.distance import cdist


def ward(A, B):
    gap = A.mean(axis=0) - B.mean(axis=0)
    return np.sqrt(2 * len(A) * len(B) / (len(A) + len(B)) * (gap @ gap))


LINKAGES = {
    "single": lambda A, B: cdist(A, B).min(),
    "complete": lambda A, B: cdist(A, B).max(),
    "average": lambda A, B: cdist(A, B).mean(),
    "ward": ward,
}


# %%
def agglomerate(X, between):
    """One row for each merge: the two clusters, their distance, the new size."""
    clusters, merges = {row: [row] for row in range(len(X))}, []
    for new in range(len(X), 2 * len(X) - 1):
        height, a, b = min(
            (between(X[clusters[a]], X[clusters[b]]), a, b)
            for a, b in combinations(clusters, 2)
        )
        clusters[new] = clusters.pop(a) + clusters.pop(b)
        merges.append([a, b, height, len(clusters[new])])
    return np.array(merges, dtype=float)


# %%
houses = np.array([[0], [2], [5], [9], [15]])
merges = agglomerate(houses, LINKAGES["complete"])
pd.DataFrame(merges.astype(int), columns=["first", "second", "height", "size"])

# %% [markdown]
# This is SciPy's format for a tree. The houses are clusters 0 to 4, and each merge takes the next free number, so the
# third line joins cluster 5 (made by the first line) with cluster 6 (made by the second). A **dendrogram** draws each
# merge as a bar, whose **height** is the distance between the clusters that it joins.

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The same five houses under two linkages. Count the upright lines that cross the dashed one: a cut at that height leaves two clusters on the left and three on the right."}, "image": {"alt": "Two dendrograms. Single linkage adds one house at a time, at heights 2, 3, 4 and 6. Complete linkage makes two pairs at heights 2 and 4, joins them at 9, and adds the last house at 15."}}
from scipy.cluster.hierarchy import dendrogram

fig, axes = plt.subplots(1, 2, figsize=(6.4, 3), sharey=True)
for ax, name in zip(axes, ["single", "complete"], strict=True):
    tree = agglomerate(houses, LINKAGES[name])
    dendrogram(tree, labels=houses[:, 0], color_threshold=0, ax=ax)
    ax.axhline(5, color=plots.GREY, linestyle="--")
    ax.set(title=f"{name} linkage", xlabel="position of the house (km)")
axes[0].set_ylabel("height (km)")
plt.show()

# %% [markdown]
# To get clusters, **cut** the tree at some height and keep the merges below it. One tree thus holds a clustering for
# every $k$, each nested in the one above. Read only heights from it. Any branch can be swung round like a hanging
# mobile, so two leaves that stand side by side need not be alike.
#
# ## The penguins' tree splits by species, then by sex
#
# Penguins give us right answers to hold back. We standardise their four body measurements, as in
# [lab 06](06_attribute_transformation.ipynb), or grams would drown millimetres. Our function recomputes every distance
# at every merge, so it gets only a sample, on which it must match SciPy's `linkage` merge for merge.

# %%
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.preprocessing import StandardScaler

body = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]
penguins = labutils.load("penguins").dropna(subset=body)
birds, species = StandardScaler().fit_transform(penguins[body]), penguins["species"]

rng = np.random.default_rng(SEED)
few = rng.choice(birds, 25, replace=False)
for name, between in LINKAGES.items():
    assert np.allclose(agglomerate(few, between), linkage(few, name))

# %%
ward_tree = linkage(birds, "ward")
print("Heights of the last five merges:", ward_tree[-5:, 2].round(1))
branch = fcluster(ward_tree, 3, criterion="maxclust")  # cut into three clusters
pd.crosstab(species, branch, colnames=["cluster"])

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Ward's tree of the penguins. The dashed line cuts it into three. The strips mark each leaf's species and sex, which the method never saw."}, "image": {"alt": "A dendrogram whose highest split separates all Gentoo penguins from the rest. The next separates most Chinstraps from the Adelies. Lower splits divide the Gentoo and Adelie branches roughly into females and males."}}
fig, (ax, strips) = plt.subplots(2, figsize=(7, 4.6), sharex=True, height_ratios=[2, 1])
with plt.rc_context({"lines.linewidth": 0.9}):
    drawn = dendrogram(ward_tree, no_labels=True, link_color_func=lambda _: "k", ax=ax)
ax.axhline(15, color=plots.GREY, linestyle="--")
ax.set_ylabel("Ward height (z-score units)")
leaves = penguins.iloc[drawn["leaves"]]
names = ["Adelie", "Chinstrap", "Gentoo", "female", "male"]
for level, name in enumerate(names):
    marked = np.flatnonzero((leaves["species"] == name) | (leaves["sex"] == name))
    strips.vlines(10 * marked + 5, level - 0.4, level + 0.4, plots.PALETTE[level])
strips.set_yticks(range(5), names)
strips.set(xticks=[], xlabel="penguins, in the order of the leaves", ylim=(4.6, -0.6))
plt.show()

# %% [markdown]
# Cut into three, the tree gives the species, except for 11 Chinstraps among the Adelies. Yet the heights do not ask for
# three. The last merge is at 40.1 and the one before at 18.6, so the usual advice, to cut across the longest upright
# lines, gives two: Gentoos and the rest. Cut lower, and two of the species fall roughly into females and males. All
# three levels are real. Which of them you want depends on your question.
#
# Is Ward's success luck? A merge is never undone, so a few rows can redirect a whole branch. We cluster 30 random
# samples of 80% of the birds, and score each against the species by the adjusted Rand index of [lab 20](20_k_means.ipynb) (ARI: 1 for the
# same grouping, about 0 for a random one).

# %%
from sklearn.metrics import adjusted_rand_score


def cut(X, method, k):
    return fcluster(linkage(X, method), k, criterion="maxclust")


samples = [rng.permutation(len(birds))[: int(0.8 * len(birds))] for _ in range(30)]
scores = pd.DataFrame(
    {
        name: adjusted_rand_score(species.iloc[rows], cut(birds[rows], name, 3))
        for name in LINKAGES
    }
    for rows in samples
)
assert scores["ward"].median() > scores["single"].median() + 0.15
assert scores["single"].max() < 0.8
assert (scores.max() - scores.min())[["complete", "average"]].min() > 0.2
print("Samples that score under 0.8:", (scores < 0.8).sum().to_dict())
scores.agg(["min", "median", "max"]).round(2)

# %%
sizes = np.bincount(cut(birds, "single", 3))[1:]
print("Cluster sizes under single linkage:", sizes)
assert sizes.min() == 1

# %% [markdown]
# Ward usually does well, with only 4 bad samples in 30. Average linkage has as good a median, yet goes wrong on 12, and
# complete linkage swings wider still, so never trust a branch that you have seen only once. Single linkage never finds all three
# species. Given all the birds, it spends one of its three clusters on a single odd penguin and leaves two species
# joined.
#
# ## Single linkage follows any shape, and any bridge
#
# Why keep single linkage at all? Because it never asks whether a cluster is compact, only whether you can cross it in
# short steps. That suits a fault line, and the moons and rings below. We make each twice: clean, and with 100 stray
# points sprinkled over it.

# %%
from sklearn.datasets import make_circles, make_moons

shapes = {
    "moons": make_moons(600, noise=0.05, random_state=SEED),
    "rings": make_circles((400, 200), noise=0.05, factor=0.4, random_state=SEED),
}
littered = {}
for name, (points, _) in shapes.items():
    strays = rng.uniform(points.min(axis=0) - 0.3, points.max(axis=0) + 0.3, (100, 2))
    littered[name] = np.vstack([points, strays])

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Each tree is cut into two clusters. Single linkage traces shapes that Ward slices through, until strays are added. The ARI counts only the points of the shapes."}, "image": {"alt": "Moons and rings clustered three ways. Ward cuts across both shapes. Single linkage recovers both exactly. With strays, single linkage puts nearly everything in one cluster and a remote stray or a few in the other."}}
fig, axes = plt.subplots(2, 3, figsize=(7, 4.8), sharex="row", sharey="row")
for panels, (name, (points, truth)) in zip(axes, shapes.items(), strict=True):
    trials = [
        ("Ward", points, "ward"),
        ("single", points, "single"),
        ("single, with strays", littered[name], "single"),
    ]
    found = []
    for ax, (title, X, method) in zip(panels, trials, strict=True):
        labels = cut(X, method, 2)
        found.append(adjusted_rand_score(truth, labels[: len(truth)]))
        plots.scatter_classes(ax, X, labels, legend=False, noise=-1, s=10)
        ax.set_title(f"{title}\nARI {found[-1]:z.2f}")
    assert found[0] < 0.7 and found[1] > 0.99 and found[2] < 0.05
fig.supxlabel("first feature", fontsize="medium")
fig.supylabel("second feature", fontsize="medium")
plt.show()

# %% [markdown]
# The strays do two kinds of harm. Those between the shapes serve as stepping stones, so the shapes merge early: this is
# **chaining**. Those far out merge last, so the top of the tree is spent on them. Both troubles would end if a row had
# to be in a crowd before it could serve as a stepping stone.
#
# ## DBSCAN lets only crowded rows pass the chain on
#
# That is the whole idea of **DBSCAN** (density-based spatial clustering of applications with noise). It takes a radius
# $\varepsilon$, or `eps`, and a count, MinPts. A row's **neighbours** are the rows at a distance of $\varepsilon$ or
# less, *including itself*.
#
# - A **core point** has at least MinPts neighbours. Core points that are neighbours share a cluster.
# - A **border point** is not core, but is the neighbour of a core point. It joins that cluster and passes nothing on.
# - Every other row is **noise**, and gets the label −1.
#
# Take the houses again, with $\varepsilon = 3$ km and MinPts = 3. The house at 2 has the neighbours 0, 2 and 5, so it
# is core. Those at 0 and 5 have only two neighbours each, but one is core, so they are border points. Those at 9 and 15
# are noise. The code needs nothing but a table of distances, which will matter when we reach the globe.


# %%
def dbscan(distances, eps, min_pts):
    """Return each row's cluster (-1 for noise), and whether it is a core point."""
    near = distances <= eps
    core = near.sum(axis=1) >= min_pts
    labels = np.full(len(distances), -1)
    for start in np.flatnonzero(core):
        if labels[start] == -1:
            labels[start] = labels.max() + 1
            waiting = [start]
            while waiting:
                reached = np.flatnonzero(near[waiting.pop()] & (labels == -1))
                labels[reached] = labels[start]
                waiting.extend(reached[core[reached]])  # border points stop here
    return labels, core


# %%
labels, core = dbscan(cdist(houses, houses), eps=3, min_pts=3)
print("Labels:", labels, " Core houses:", houses[core, 0])

# %% [markdown]
# On the littered shapes, our function and scikit-learn's `DBSCAN`, which calls MinPts `min_samples`, agree on every
# label. Neither is told to look for two clusters.

# %%
from sklearn.cluster import DBSCAN

rescued = {}
for name, X in littered.items():
    rescued[name], _ = dbscan(cdist(X, X), eps=0.15, min_pts=10)
    assert (rescued[name] == DBSCAN(eps=0.15, min_samples=10).fit_predict(X)).all()
    assert adjusted_rand_score(shapes[name][1], rescued[name][:600]) > 0.95

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Above, discs of radius eps surround the core points. The noise point on the right has a neighbour, but only a border point. Below, the same rule recovers the shapes that defeated single linkage. Strays that fell on a shape join it, and the rest are noise."}, "image": {"alt": "Above, six core points whose discs form one region, two border points inside its edge, and two noise points outside. Below, DBSCAN colours the two moons and the two rings as separate clusters, with grey crosses for noise around them."}}
sketch = np.array(
    [
        [0, 0.55, 0.6, 1.2, 1.45, 1.95, -0.8, 2.8, 3.6, -1.5],
        [0, 0.45, -0.35, 0.1, -0.45, 0.05, 0.35, 0.3, 0.6, -1.0],
    ]
).T
labels, core = dbscan(cdist(sketch, sketch), eps=1, min_pts=4)
role = np.where(core, "core", np.where(labels == -1, "noise", "border"))
assert list(role) == ["core"] * 6 + ["border"] * 2 + ["noise"] * 2
fig, panels = plt.subplot_mosaic([["roles"] * 2, list(littered)], figsize=(6.4, 6))
ax = panels["roles"]
for centre in sketch[core]:
    ax.add_patch(plt.Circle(centre, 1, color=plots.SKY, alpha=0.15, linewidth=0))
ax.add_patch(plt.Circle(sketch[8], 1, color=plots.GREY, fill=False, linestyle="--"))
for name, marker, colour in [
    ("core", "o", plots.BLUE),
    ("border", "s", plots.ORANGE),
    ("noise", "x", plots.GREY),
]:
    ax.plot(*sketch[role == name].T, marker, color=colour, markersize=8, label=name)
ax.set(aspect="equal", title="the three roles, with MinPts = 4")
ax.legend(loc="lower right", ncols=3)
ax.set_ylim(-2.1, 1.7)
for name, X in littered.items():
    plots.scatter_classes(panels[name], X, rescued[name], legend=False, noise=-1, s=10)
    panels[name].set_title(name)
fig.supxlabel("first feature", fontsize="medium")
fig.supylabel("second feature", fontsize="medium")
plt.show()

# %% [markdown]
# ## Choosing a radius on a globe
#
# For the earthquakes we must first say what distance means. The shortest way over a sphere of radius $R$, between
# latitudes $\varphi_1, \varphi_2$ and longitudes $\lambda_1, \lambda_2$ in radians, is the **haversine distance**:
#
# $$
# 2R \arcsin \sqrt{\sin^2 \frac{\varphi_2 - \varphi_1}{2} + \cos\varphi_1 \cos\varphi_2 \sin^2 \frac{\lambda_2 - \lambda_1}{2}} .
# $$
#
# scikit-learn computes it for $R = 1$, and wants radians, with latitude first. We ignore how deep each event was.

# %%
from sklearn.metrics.pairwise import haversine_distances

EARTH_KM = 6371
degrees = quakes[["latitude", "longitude"]].to_numpy()
radians = np.radians(degrees)
kilometres = EARTH_KM * haversine_distances(radians)

# %% [markdown]
# Settle MinPts first. The rules of thumb are 4 for two features (Ester and colleagues, 1996), twice the number of
# features in general (Sander and colleagues, 1998), and more when the table is large or noisy, as our littered shapes
# were. A surface has two dimensions, so we take 4.
#
# Then ask of each row how large $\varepsilon$ must be to make it core. That is its **k-distance**, the distance to its
# $k$-th nearest row, where $k$ here stands for MinPts and the row itself counts as the first. Rows in crowds have small
# k-distances and strays have large ones, so we sort them and look for a **knee**, where the curve turns upwards.


# %%
def k_distance(distances, min_pts):
    return np.sort(distances, axis=1)[:, min_pts - 1]  # column 0 is the row itself


needed = k_distance(kilometres, 4)
print(f"Median {np.median(needed):.0f} km, largest {needed.max():,.0f} km")
print(f"Core at 100 km: {(needed <= 100).mean():.0%}")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The sorted k-distances, with the largest off the top. Events under the dashed line are core at that radius. The knee is a stretch of the curve, not a point."}, "image": {"alt": "A curve that stays near zero for most events, bends between about 50 and 200 kilometres, and then rises almost vertically. A dashed line at 100 kilometres crosses it in the bend."}}
fig, ax = plt.subplots(figsize=(6.4, 3.3))
ax.plot(np.sort(needed))
ax.axhline(100, color=plots.GREY, linestyle="--")
ax.text(20, 115, "eps = 100 km")
ax.set(xlabel="events, in order of k-distance", ylabel="k-distance (km)", ylim=(0, 800))
plt.show()

# %% [markdown]
# Half of the events would be core at 8 km, while the loneliest needs thousands. We take 100 km, a round figure within
# the bend that makes 91% of them core. The knee is a heuristic, and we will check what hangs on it.
#
# ## Sixteen restless places, and most strong shocks in none

# %%
model = DBSCAN(eps=100 / EARTH_KM, min_samples=4, metric="haversine")
zone = model.fit_predict(radians)
ours, core = dbscan(kilometres, eps=100, min_pts=4)
assert (ours == zone).all() and (core == (needed <= 100)).all()
print(f"{zone.max() + 1} clusters and {(zone == -1).sum()} noise points")

# %%
region = quakes["place"].str.split(", ").str[-1].replace("CA", "California")
summary = pd.DataFrame.from_dict(
    {
        label: {
            "events": len(rows),
            "commonest region": region[rows].mode()[0],
            "width (km)": round(kilometres[np.ix_(rows, rows)].max()),
            "median magnitude": round(quakes["magnitude"][rows].median(), 1),
        }
        for label, rows in quakes.groupby(zone).groups.items()
        if label != -1
    },
    orient="index",
)
summary.nlargest(8, "events")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The clusters in and around North America, with some of the larger ones named. Two more, in Taiwan and off Greenland, lie outside this view."}, "image": {"alt": "A map with one long cluster over California and Nevada, several in Alaska, and smaller ones in Washington, Montana, Hawaii, Puerto Rico and elsewhere. Grey noise points lie between them and along the Aleutian Islands."}}
fig, ax = plt.subplots(figsize=(7, 4.4))
plots.scatter_classes(ax, degrees[:, ::-1], zone, legend=False, noise=-1)
spots = {0: (-125, 29), 2: (-147, 68), 4: (-71, 21.5), 5: (-155, 22.5), 6: (-101, 46)}
for label, spot in (spots | {7: (-137, 45)}).items():
    ax.text(*spot, summary.loc[label, "commonest region"], ha="center")
ax.set(xlim=(-180, -60), ylim=(12, 72), **MAP_AXES)
plt.show()

# %% [markdown]
# At this scale the answer is **16 places, with 150 events belonging to none**. They are far from alike. One is a tight
# swarm in Taiwan, 20 events within 32 km. Another holds 1,014 events and is 1,255 km across: `eps` limits the length of
# a step, and puts no limit on the journey.
#
# It is tempting to throw the noise away. Look at it first.

# %%
strong = quakes["magnitude"] >= 4.5
lost = (zone[strong] == -1).sum()
print(f"Magnitude 4.5 or more: {lost} of {strong.sum()} are noise")
print(f"Weaker events: {(zone[~strong] == -1).mean():.0%} are noise")
assert lost > strong.sum() / 2 and (zone[~strong] == -1).mean() < 0.1

# %% [markdown]
# Of the 85 strong earthquakes, 61 are noise. The medians in the table suggest why. In California the list records
# tremors far too faint to feel, and from Taiwan only large ones. So the density of rows reflects where the Survey has
# instruments as well as where the ground moves. *Noise* means "few rows nearby", and says nothing about importance.
#
# And how firm is the 16? A **sweep** tries the settings on either side of ours.

# %%
sweep = {}
for min_pts in [4, 8, 16]:
    for eps in [25, 50, 100, 200, 400]:
        labels, _ = dbscan(kilometres, eps, min_pts)
        sweep[eps, min_pts] = {
            "clusters": labels.max() + 1,
            "noise": (labels < 0).sum(),
        }
sweep = pd.DataFrame(sweep).T.rename_axis(["eps (km)", "MinPts"]).unstack()
assert (sweep["noise"].diff().dropna() < 0).all(axis=None)
sweep

# %% [markdown]
# Noise is orderly: it can only shrink as the radius grows, and only grow with MinPts. The number of clusters is not,
# because a larger radius both merges old clusters and founds new ones. With MinPts = 4 it goes from 16 to 14 and then
# 15 as we double the radius twice, but halve our radius and it leaps to 32. So "16 places" is no constant of nature.
# Report it with its settings: groups of events linked by steps of at most 100 km, with MinPts = 4.
#
# ## Mistake: Euclidean distance on latitude and longitude
#
# Both columns are in degrees, so it seems safe to hand them to `DBSCAN` as they are, converting the radius at 111 km to
# the degree. It runs without complaint, and at first sight it hardly matters.

# %%
degree_km = EARTH_KM * np.pi / 180
flat_zone = DBSCAN(eps=100 / degree_km, min_samples=4).fit_predict(degrees)
print(f"One degree of latitude is {degree_km:.0f} km")
print(f"{flat_zone.max() + 1} clusters and {(flat_zone == -1).sum()} noise points")
print(f"ARI against the haversine clusters: {adjusted_rand_score(zone, flat_zone):.2f}")

# %% [markdown]
# But an ARI counts pairs of rows, and most clustered pairs are in California. The damage is elsewhere. Meridians close in
# towards the poles, so a degree of longitude is only $111 \cos\varphi$ km long, and the flat distance exaggerates every
# step east or west. We can count the true neighbours that it still finds, by degrees from the equator.

# %%
flat_km = degree_km * cdist(degrees, degrees)
neighbours = pd.DataFrame(
    {"true": (kilometres <= 100).sum(axis=1), "flat": (flat_km <= 100).sum(axis=1)}
)
band = pd.cut(quakes["latitude"].abs(), [0, 30, 50, 70, 90])
by_band = (neighbours - 1).groupby(band).sum()  # leave out each event itself
by_band["found (%)"] = (100 * by_band["flat"] / by_band["true"]).round().astype(int)
assert by_band["found (%)"].is_monotonic_decreasing
by_band

# %%
greenland = np.flatnonzero(region == "Greenland")
among = np.ix_(greenland, greenland)
print(f"{len(greenland)} events off Greenland, {kilometres[among].max():.0f} km across")
print(f"Flat distance makes that {flat_km[among].max():.0f} km")
assert (zone[greenland] >= 0).all() and (flat_zone[greenland] == -1).all()

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Alaska and the Yukon under both distances. The outlines enclose what each counts as within 100 km of one place. The flat version reaches only about half as far east and west."}, "image": {"alt": "Two maps of the same events. With haversine distance the neighbourhood is a circle. With flat degrees it is a narrow upright oval, the main cluster and an eastern one each break in two, and more events at the edges are noise."}}
north = (degrees[:, 0] > 54) & (degrees[:, 1] < -130)
turn = np.linspace(0, 2 * np.pi, 100)
fig, axes = plt.subplots(1, 2, figsize=(7, 3.8), sharex=True, sharey=True)
views = [("haversine", zone, np.cos(np.radians(57))), ("flat degrees", flat_zone, 1)]
for ax, (title, labels, shrink) in zip(axes, views, strict=True):
    plots.scatter_classes(
        ax, degrees[north, ::-1], labels[north], legend=False, noise=-1, s=12
    )
    reach = 100 / degree_km
    ax.plot(-142 + reach * np.cos(turn) / shrink, 57 + reach * np.sin(turn), "k", lw=1)
    ax.set(title=title, xlim=(-159, -134), ylim=(54.5, 67), aspect=2)
fig.supxlabel(MAP_AXES["xlabel"], fontsize="medium")
axes[0].set_ylabel(MAP_AXES["ylabel"])
plt.show()

# %% [markdown]
# Near the equator the flat distance finds 98% of the neighbours, and at Alaska's latitudes 58%. Clusters there break
# apart. Off Greenland a swarm 44 km across is measured as 299 km, and vanishes into the noise. No other `eps` can mend
# this, since the error differs from place to place. The flat map also has a seam: two events on either side of
# longitude 180 are put a whole world apart. Standardising the columns cures neither fault. The repair is the call that
# we made first: `metric="haversine"`, on radians, with the radius divided by the Earth's.
#
# ## HDBSCAN tries every radius at once
#
# One flaw remains. A radius wide enough for Alaska melts nearly all of California into one cluster. Try a finer one:

# %%
at_25, _ = dbscan(kilometres, 25, min_pts=4)
lost = np.mean(at_25[region == "Alaska"] == -1)
print(f"At 25 km, {lost:.0%} of Alaska's events are noise")
assert lost > 0.3

# %% [markdown]
# No one radius suits both. But we already have a structure that holds every scale: a
# tree. Two rows are core and neighbours as soon as $\varepsilon$ reaches their **mutual reachability distance**,
#
# $$
# \text{reach}(a, b) = \max\big(\text{k-distance}(a),\ \text{k-distance}(b),\ \text{distance}(a, b)\big) .
# $$
#
# It leaves steps within a crowd much as they were, and lengthens every step to a stray. So the single-linkage tree of these
# distances, cut at any $\varepsilon$, should group the core points exactly as DBSCAN does.

# %%
from scipy.spatial.distance import squareform

reach = np.maximum(kilometres, np.maximum.outer(needed, needed))
# `linkage` takes distances as a flat list of pairs, which `squareform` makes.
density_tree = linkage(squareform(reach, checks=False), "single")
for eps in [25, 100, 400]:
    labels, core = dbscan(kilometres, eps, min_pts=4)
    from_tree = fcluster(density_tree, eps, criterion="distance")
    assert adjusted_rand_score(labels[core], from_tree[core]) == 1

# %% [markdown]
# It does, and the two halves of this lab turn out to be one method. **HDBSCAN** (hierarchical DBSCAN) builds this tree
# and then cuts each branch at a height of its own. It disregards branches with fewer than `min_cluster_size` rows, and
# of the rest it keeps those whose rows stay together over the widest range of densities.

# %%
from sklearn.cluster import HDBSCAN

finder = HDBSCAN(min_cluster_size=15, min_samples=4, metric="precomputed", copy=True)
fine = finder.fit_predict(kilometres)
widths = [kilometres[np.ix_(fine == c, fine == c)].max() for c in range(fine.max() + 1)]
assert len(set(fine[zone == 0]) - {-1}) > 10
assert min(widths) < 10 and max(widths) > 5000

# %% tags=["hide-input", "nbval-ignore-output"] reason="HDBSCAN breaks ties differently on different CPUs, which moves a few events" mystnb={"figure": {"caption": "DBSCAN's largest cluster, and what HDBSCAN makes of the same events. Colours repeat on the right, with different markers."}, "image": {"alt": "Two maps of California and Nevada. On the left all events are one cluster. On the right they form more than ten compact clusters, with the thinly spread events between them marked as noise."}}
fig, axes = plt.subplots(1, 2, figsize=(7, 4), sharex=True, sharey=True)
views = {"DBSCAN, 100 km": zone, "HDBSCAN": fine}
for ax, (title, labels) in zip(axes, views.items(), strict=True):
    plots.scatter_classes(
        ax, degrees[zone == 0, ::-1], labels[zone == 0], legend=False, noise=-1
    )
    ax.set(title=title, aspect=1.25, xticks=[-124, -120, -116])
axes[1].collections[-1].set(zorder=0, alpha=0.5)  # keep the noise behind the swarms
fig.supxlabel(MAP_AXES["xlabel"], fontsize="medium")
axes[0].set_ylabel(MAP_AXES["ylabel"])
plt.show()

# %% [markdown]
# California comes apart into its separate swarms, some under 10 km across. The same run also gathers scattered events
# into a "cluster" more than 5000 km wide, because they are denser than the emptiness around them. HDBSCAN finds what
# is dense *for its surroundings*. If your question has a scale of its own, such as how far a repair crew can drive, a
# fixed `eps` is what you want.
#
# ## Which method, and at what cost
#
# Use a tree when you want groups within groups, Ward's for compact ones. Use DBSCAN when a radius means something and
# some rows may belong nowhere, and HDBSCAN when densities differ. The last two need a thin stretch between clusters,
# and both weaken with many features, where all distances grow alike. Be wary of judging them by [lab 20](20_k_means.ipynb)'s silhouette,
# which rewards compact clusters and would mark down our perfect rings.

# %% [markdown] given=["100,000", "40"]
# SciPy's trees take time in proportion to $n^2$, and store all $n(n-1)/2$ distances: 40 GB for 100,000 rows. Our
# `dbscan` has the same appetite. The library's finds neighbours with a spatial index ([lab 15](15_nearest_neighbours.ipynb)), which is far quicker with
# few features and a small radius, but it keeps every row's list of neighbours, so a large radius can still fill the
# memory. Neither library gives these methods a `predict`: a new row could become the bridge that joins two clusters.
#
# ## On your own data
#
# A tree will sort any rows into groups within groups. Are yours parted by gaps, or are they slices of one mass? We ask
# DBSCAN about the gaps, and Ward's tree about the groups. Every column of numbers counts unless you list it in
# `MY_LEAVE_OUT`. Categories only describe the result: as yes/no columns they would make perfect gaps, and we should
# "discover" what you told us. To cluster places, name their two columns in `MY_POSITION`.

# %% tags=["own-data"]
MY_FILE = labutils.data_path("iris")  # or "my_table.csv"
MY_OPTIONS = {}  # how to read it, such as {"decimal": ","}
MY_LEAVE_OUT = []  # such as ["year"]
MY_TREAT_AS = {}  # such as {"class": "category"}, for a class that is a number
MY_POSITION = None  # or ["latitude", "longitude"], in degrees and in that order
MY_IN_ORDER = None  # True if the rows run from earlier to later; None guesses
MY_K = None  # how many clusters to cut the tree into; None chooses

# %%
labutils.start_afresh(globals(), MY_FILE)  # forgets every my_ variable
my_table = labutils.read_table(MY_FILE, **MY_OPTIONS)
my_features, _ = labutils.usable(
    labutils.positions(my_table, MY_POSITION) if MY_POSITION else my_table,
    leave_out=[] if MY_POSITION else MY_LEAVE_OUT,
    treat_as=MY_TREAT_AS,
    keep_text=True,
    drop_wild=not MY_POSITION,  # a wild value would squash its column's z-scores
    min_numbers=2 if MY_POSITION else 1,
    max_rows=2000,  # both methods will hold the distance of every pair
    seed=SEED,
)
my_numbers = my_features.select_dtypes("number")
my_in_order = labutils.in_sequence(my_numbers, known=MY_IN_ORDER)
my_coarse = {name: "category" for name in my_numbers if my_numbers[name].nunique() <= 3}
if my_coarse:
    print("The tree may simply split on a column that has only two or three values.")
    print(f"  To use such columns only as description: MY_TREAT_AS = {my_coarse}")

# %% [markdown]
# Measurements become z-scores, and places become points on the globe. Whole numbers and rounded values have gaps that
# only the ruler made, so for DBSCAN we first blur each value across its column's usual step, as [lab 20](20_k_means.ipynb) did.


# %%
def on_globe(position):
    """Places as points in space, in km. Straight lines rank pairs as haversine does."""
    latitude, longitude = np.radians(position.to_numpy()).T
    x = np.cos(latitude) * np.cos(longitude)
    y = np.cos(latitude) * np.sin(longitude)
    return EARTH_KM * np.column_stack([x, y, np.sin(latitude)])


my_place = on_globe if MY_POSITION else StandardScaler().fit_transform
my_steps = my_numbers.apply(lambda column: np.median(np.diff(np.unique(column))))
my_blur = np.random.default_rng(SEED).uniform(-0.5, 0.5, my_numbers.shape)
my_blurred = my_place(my_numbers + my_blur * my_steps.to_numpy())
my_distances = cdist(my_blurred, my_blurred)

# %% [markdown]
# At some radius DBSCAN breaks even random points into islands. But those islands are barely crowded enough to be core.
# A real group is far more crowded than the gap around it. So we count a cluster only if its typical row has three times
# the neighbours that MinPts asks for, and we sweep the radius to find the most such clusters. A longer table has more
# chances of a freak gap, so MinPts grows with the rows, but slowly, or small groups could never be crowded enough.


# %%
def crowded_groups(distances, eps, min_pts):
    """DBSCAN's labels, with every thin cluster turned into noise."""
    labels = DBSCAN(eps, min_samples=min_pts, metric="precomputed").fit_predict(
        distances
    )
    neighbours = (distances <= eps).sum(axis=1)
    for cluster in range(labels.max() + 1):
        if np.median(neighbours[labels == cluster]) < 3 * min_pts:
            labels[labels == cluster] = -1
    return labels


# %%
my_min_pts = max(5, int(np.log2(len(my_numbers))))
my_widest = np.quantile(my_distances, 0.6)
my_narrowest = np.quantile(k_distance(my_distances, my_min_pts), 0.25)

my_count = 0
for eps in np.geomspace(my_narrowest, my_widest, 30):
    labels = crowded_groups(my_distances, eps, my_min_pts)
    count = len(set(labels) - {-1})
    if count >= my_count:  # in a tie the wider radius wins, as it leaves less noise
        my_count, my_eps, my_dense = count, eps, pd.Series(labels, my_numbers.index)

if my_in_order:
    print("No verdict: a drifting series is crowded wherever it happened to linger.")
elif my_count >= 2:
    print(f"Gaps part these rows into {my_count} crowded groups.")
    print(f"Radius {labutils.significant(my_eps)}, MinPts {my_min_pts},", end=" ")
    print(f"and {np.mean(my_dense == -1):.0%} of the rows are noise.")
else:
    print(f"No clear gap parts two groups of {3 * my_min_pts} rows or more.")
    print("The tree's clusters may be groups that touch, or slices of one mass.")

# %% [markdown]
# Now the tree, on the values as you gave them. We cut it into as many clusters as DBSCAN found or, if it found no gap, where
# one merge is highest beside the one before. Ward likes round clusters, and will cut a ring or a long strip in two.
# So we check that it agrees with DBSCAN about the rows that are not noise, and if it does not, we trust the gaps.

# %%
my_tree = linkage(my_place(my_numbers), "ward")
my_heights = my_tree[::-1, 2][:8] + 1e-9  # highest first; equal rows merge at 0
my_jumps = my_heights[:-1] / my_heights[1:]  # for 2 clusters, for 3, and so on
my_k = MY_K
if MY_K is None:
    my_k = my_count if my_count >= 2 else 2 + my_jumps.argmax()
if my_k not in range(2, len(my_numbers)):
    raise ValueError(f"MY_K must be None or from 2 to {len(my_numbers) - 1}.")
my_clusters = pd.Series(fcluster(my_tree, my_k, "maxclust"), my_numbers.index)

my_groups = my_clusters
if my_count >= 2:
    print(pd.crosstab(my_clusters, my_dense, rownames=["Ward"], colnames=["DBSCAN"]))
    kept = my_dense >= 0
    if MY_K is None and adjusted_rand_score(my_dense[kept], my_clusters[kept]) < 0.8:
        print("The tree does not follow the gaps, so we describe DBSCAN's groups.")
        my_groups = my_dense

# %% [markdown]
# Each group is described by its medians, in your own units. (A ring's medians lie in its empty middle.)

# %%
# A median that some row has: the midpoint of longitudes 179 and -179 would be 0.
my_medians = my_numbers.groupby(my_groups).quantile(0.5, interpolation="lower")
my_profile = labutils.significant(my_medians, 6)
for name in my_features.select_dtypes(exclude="number"):
    for cluster, values in my_features[name].groupby(my_groups):
        shares = values.value_counts(normalize=True)
        my_profile.loc[cluster, name] = f"{shares.idxmax()} {shares.max():.0%}"
my_profile.insert(0, "(rows)", my_groups.value_counts())
print(my_profile.rename(index={-1: "noise"}).T.rename_axis(columns="group").to_string())

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The top of Ward's tree for your rows, and where it was cut. A number in brackets counts the rows on that branch."}, "image": {"alt": "A dendrogram of the last merges with a dashed line across it. For the irises, one tall merge joins a small branch to a large one, and the line cuts just below it."}}
fig, ax = plt.subplots(figsize=(6.4, 3))
dendrogram(
    my_tree, 12, "lastp", ax=ax, leaf_font_size=9, link_color_func=lambda _: plots.BLUE
)
ax.axhline(my_tree[-int(my_k) :, 2][:2].mean(), color="black", linestyle="--", lw=1)
ax.set(xlabel="branches", ylabel="height of the merge")
plt.show()

# %% [markdown]
# When DBSCAN finds groups, the first table sets the two answers side by side, with any noise in a column headed -1. For the
# irises they agree, but for one flower, that a gap parts *setosa* from the rest. Now set `MY_K = 3`. The tree obliges with
# a third cluster, but it shares a DBSCAN column with the second: those two are slices of one mass.
#
# "No clear gap" does not mean that all rows are alike. Groups may touch, be too small, or be hidden by columns that have
# nothing to do with them, so try leaving such columns out. `my_table.assign(group=my_groups)` labels the rows that
# were used. Ward's labels are always in `my_clusters`, and DBSCAN's in `my_dense`.
#
# ## Check your understanding
#
# **1. You square every distance before building a tree. For which of single, complete and average linkage can the order of the merges change?**
#
# <details><summary>Answer</summary>
#
# Only for average linkage. Squaring keeps distances in the same order, so the closest and the farthest pair stay the
# same. A mean does depend on sizes: 1 and 5 have a smaller mean than 3 and 4, but a larger mean square.
#
# </details>
#
# **2. The penguins' last merge is at a height of 40.1. Is any Gentoo that far from any Adelie?**
#
# <details><summary>Answer</summary>
#
# Nowhere near: these are four z-scores. Ward's height is the gap between the means times a factor that grows with the
# clusters' sizes. Record every bird twice and it grows by $\sqrt{2}$. This is also why Ward's trees have impressive top
# branches even when the rows are one featureless cloud.
#
# </details>
#
# **3. What does DBSCAN become with MinPts = 1? And with 2?**
#
# <details><summary>Answer</summary>
#
# With 1, every row is core, and the result is single linkage cut at $\varepsilon$. With 2 it is the same, except that
# clusters of one row are called noise. There are no border points in either, so the guard against chaining begins at 3.
#
# </details>
#
# **4. You shuffle the rows and run DBSCAN again. What can change?**
#
# <details><summary>Answer</summary>
#
# The clusters' numbers, and the home of a border point that lies within reach of two clusters, which goes to whichever
# is grown first. The roles of the rows and the grouping of the core points depend only on distances.
#
# </details>
#
# **5. You keep 100 km and MinPts = 4, and cluster a whole year of events. What do you expect?**
#
# <details><summary>Answer</summary>
#
# A smaller share of noise, and chains along whole plate boundaries. The settings define a number of rows in an area, and
# about fifty times as many rows meet it far more easily. Settings tuned on a sample do not carry over to the full table
# for the same reason: raise MinPts in proportion.
#
# </details>
#
# **6. Would the flat distance do for the bus stops of one northern city, if you first multiplied longitude by the cosine of the city's latitude?**
#
# <details><summary>Answer</summary>
#
# Yes, unless the city straddles longitude 180. The cosine barely changes across a city, so one factor corrects every
# pair. Our events run from the Antarctic to the Arctic, and no one factor serves them all.
#
# </details>
#
# ## What to take away
#
# - A dendrogram holds a clustering for every $k$. The linkage decides its shape, and your question decides the cut.
# - Single linkage follows any shape and is ruined by strays. DBSCAN is single linkage among crowded rows.
# - The knee suggests a radius and a sweep shows what depends on it. State both settings beside the count of clusters.
# - Noise is a statement about density. Here it held most of the strong earthquakes.
# - These methods know only the distances that you give them, and degrees are not distances.
#
# In the [worksheet](worksheets/21_hierarchical_and_density_clustering.ipynb) you cut trees yourself, find a knee by
# rule, and divide Alaska's airports into service regions.
#
# ## Further reading
#
# - Ester, Kriegel, Sander and Xu (1996), *A density-based algorithm for discovering clusters in large spatial databases
#   with noise*: the paper that introduced DBSCAN and the sorted k-distance plot.
# - scikit-learn, [Clustering](https://scikit-learn.org/stable/modules/clustering.html): these methods beside their
#   rivals, with notes on how DBSCAN depends on the order of the rows.
# - The hdbscan library's guide, *How HDBSCAN Works*: the step that we only described, pruning the tree and choosing its
#   most stable branches.
