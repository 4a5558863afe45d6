# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
# ---

# %% [markdown]
# # 8. PCA and LDA
#
# A camera photographs a banknote, and software boils the picture down to four
# statistics. From those, a machine must tell genuine notes from forged ones. **Could
# one number do the work of all four?**
#
# [Lab 07](07_feature_selection.ipynb) shrank a table by choosing among its columns. Here we may blend them, and there
# are two classic recipes for the blend. **Principal component analysis** (PCA) keeps as
# much of the rows' spread as it can. **Linear discriminant analysis** (LDA) keeps the
# classes as far apart as it can. These sound like nearly the same wish. On the
# banknotes, one gives a number that is little better than a guess, and the other a
# number that is almost never wrong.
#
# **You will learn to**
#
# - see what an eigenvector is, and why it points along the widest spread of a table;
# - build PCA and LDA in a few lines each;
# - read scores, loadings and a scree plot, and rebuild rows from a few components;
# - notice when PCA has found only your units, or has thrown away your target;
# - use LDA both to draw a map and to classify.
#
# **Needs** [lab 06](06_attribute_transformation.ipynb). **Takes** about two hours.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold, cross_val_score, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import labutils
from labutils import plots

plots.use_style()
SEED = 0

# %% [markdown]
# ## The best shadow of a cloud
#
# Nobody can picture four dimensions, so the banknotes must wait while we solve the
# problem in two: the sepal length and width of fifty irises of one species. **Centre**
# the table by subtracting each column's mean, draw a line through the middle of the
# cloud, and drop every flower onto it at a right angle. This is a **projection**, and you
# can think of it as the cloud's shadow on the line.
#
# A line's direction is a vector $u$ of length 1. The place where a centred row $x_i$
# lands is its **score**, the dot product $z_i = x_i \cdot u$: multiply matching entries
# and add. One score now stands in for two measurements. Which line does that best? We
# might ask for the scores to be as spread out as possible, so that different flowers
# stay different. Or we might ask for the drops to be as short as possible, so that
# little is lost. In two dimensions we can afford to try every angle, and to note the
# variance of the scores (*kept*) and the average squared drop (*lost*) at each.

# %%
iris = labutils.load("iris")
SEPAL = ["sepal_length", "sepal_width"]
sepals = iris.loc[iris["species"] == "versicolor", SEPAL].to_numpy()
centred = sepals - sepals.mean(axis=0)


def unit(degrees):
    return np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])


def kept_and_lost(centred, u):
    scores = centred @ u
    drops = centred - np.outer(scores, u)
    return scores.var(ddof=1), (drops**2).sum() / (len(centred) - 1)


# %%
angles = np.arange(0, 180, 0.1)
kept, lost = np.transpose([kept_and_lost(centred, unit(angle)) for angle in angles])
best_angle = angles[kept.argmax()]

assert kept.argmax() == lost.argmin()
assert np.allclose(kept + lost, centred.var(axis=0, ddof=1).sum())
print(f"best angle: {best_angle:.1f} degrees")
print(f"kept {kept.max():.3f} + lost {lost.min():.3f} = {kept[0] + lost[0]:.3f} cm²")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The line with the longest shadow also has the shortest drops. Whatever one curve gains, the other gives up."}, "image": {"alt": "Fifty flowers dropped onto a steep line, with long drops and bunched shadows, and onto a line along the cloud, with short drops and spread shadows. Below, the variance kept peaks at the angle where the variance lost is least, and their sum is flat."}}
fig, axes = plt.subplot_mosaic("AB;CC", figsize=(6.4, 5.6), height_ratios=[1.25, 1])
for ax, angle in [(axes["A"], 100), (axes["B"], best_angle)]:
    shadows = np.outer(centred @ unit(angle), unit(angle))
    ax.plot(*np.stack([centred, shadows]).transpose(2, 0, 1), color=plots.RED, lw=0.6)
    ax.axline((0, 0), unit(angle), color="black", lw=0.8)
    ax.scatter(*centred.T, color=plots.GREY, s=10, zorder=3)
    ax.scatter(*shadows.T, color=plots.BLUE, s=10, zorder=3)
    ax.set(xlim=(-1.3, 1.3), ylim=(-1, 1), aspect="equal")
    ax.set(title=f"A line at {angle:.1f}°", xlabel="length, centred (cm)")
axes["A"].set_ylabel("width, centred (cm)")
ax = axes["C"]
ax.plot(angles, kept, color=plots.BLUE, label="kept")
ax.plot(angles, lost, color=plots.RED, ls="--", label="lost")
ax.plot(angles, kept + lost, color=plots.GREY, label="sum")
ax.axvline(best_angle, color="black", ls=":")
ax.set(xlabel="angle of the line (degrees)", ylabel="variance (cm²)", ylim=(0, 0.4))
ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
plt.show()

# %% [markdown]
# Both wishes pick the line at 22.7°, and Pythagoras says that they must. A flower's
# squared distance from the centre is its squared score plus its squared drop, and
# turning the line does not move the flower. The total variance, 0.365, is a fixed sum
# to be shared out, so **most spread and least error are the same thing**. The winning
# direction is the **first principal component**, or PC1.
#
# ## An eigenvector is a direction that is not turned
#
# Trying every angle is hopeless with a dozen features. The short cut goes through the
# **covariance matrix** of the centred table $X$, with $n$ rows and $d$ features:
#
# $$
# C = \frac{X^\top X}{n - 1}.
# $$
#
# The transpose $X^\top$, `X.T` in code, is $X$ with rows and columns swapped. $C$ has
# each feature's variance on the diagonal, and the covariance of each pair off it. A
# matrix is also a machine that takes one arrow and gives back another: the entries of
# $Cu$ are the dot products of the rows of $C$ with $u$. Try it on five points with
# small numbers.

# %%
five = np.array([[2, 1], [1, 2], [0, 0], [-1, -2], [-2, -1]])  # already centred
covariance = five.T @ five / (len(five) - 1)
print(covariance)
for arrow in ([1, 0], [1, 1], [1, -1]):
    print(arrow, "becomes", covariance @ arrow)

# %% [markdown]
# The arrow $(1, 0)$ comes back as $(2.5, 2)$, stretched and *turned*. But $(1, 1)$ comes
# back as $(4.5, 4.5)$, on the very line that it started on, and so does $(1, -1)$. An
# arrow that a matrix only stretches or shrinks is an **eigenvector** of that matrix, and
# the factor $\lambda$ is its **eigenvalue**:
#
# $$
# Cu = \lambda u.
# $$
#
# Here the eigenvalues are 4.5 and 0.5. Sketch the five points and you will see that
# they lie along $(1, 1)$. To find out whether that is luck, feed the irises' covariance
# matrix a whole ring of directions.

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Each spoke is a direction u, and the arrow at its tip shows Cu, enlarged three times. Grey arrows bend away from their spokes, towards the long axis of the cloud. Only along the two coloured lines do they carry straight on."}, "image": {"alt": "A wheel of spokes around the cloud of flowers, each ending in an arrow. Most arrows are bent towards the cloud's long axis. Long blue arrows continue straight along that axis, and short orange arrows continue straight at right angles to it."}}
fig, ax = plt.subplots(figsize=(6.4, 4.6))
ax.scatter(*centred.T, color="black", s=8, alpha=0.5, linewidths=0)
for turn in range(0, 360, 15):
    u = unit(best_angle + turn)
    colour = {0: plots.BLUE, 90: plots.ORANGE}.get(turn % 180, plots.GREY)
    special = turn % 90 == 0
    ax.plot([0, u[0]], [0, u[1]], color=colour, lw=2 if special else 0.4)
    width = 0.018 if special else 0.005
    ax.arrow(
        *u, *(3 * np.cov(centred.T) @ u), color=colour, width=width, head_width=0.06
    )
ax.plot([], color=plots.BLUE, lw=2, label="not turned, large eigenvalue")
ax.plot([], color=plots.ORANGE, lw=2, label="not turned, small eigenvalue")
fig.legend(loc="outside upper center", ncols=2)
ax.set(xlim=(-2.1, 2.1), ylim=(-1.5, 1.55), aspect="equal")
ax.set(xlabel="sepal length, centred (cm)", ylabel="sepal width, centred (cm)")
plt.show()

# %% [markdown]
# The matrix turns every other direction towards the long axis of the cloud. It has a
# reason to: $Cu$ is in proportion to the sum of the centred flowers, each weighted by
# its score on $u$, so those that lie far out pull hardest. If more of the pull comes
# from one side of the line, turning that way would gain variance. At the best line
# there is nothing left to gain, and the pulls balance. So if we multiply by $C$ again
# and again, we should slide to the angle that the search found.

# %%
covariance = np.cov(centred, rowvar=False)
u = unit(100)
for step in range(1, 8):
    u = covariance @ u / np.linalg.norm(covariance @ u)
    stretch = np.linalg.norm(covariance @ u)
    angle = np.degrees(np.arctan2(u[1], u[0]))
    print(f"step {step}: {angle:4.1f} degrees, stretch {stretch:.3f}")

assert abs(angle - best_angle) < 0.1
assert np.isclose(stretch, kept.max())

# %% [markdown]
# There is 22.7° again, and the stretch, 0.302, is the variance that the best line kept.
# The variance of the scores along any unit $u$ is $u \cdot Cu$, which for an eigenvector
# is $u \cdot \lambda u = \lambda$. **The principal components are the eigenvectors of
# the covariance matrix, and each eigenvalue is the variance along its component.**
#
# We take one fact from linear algebra on trust: a covariance matrix of $d$ features
# always has $d$ eigenvectors at right angles to one another. PC2 is the widest direction
# at right angles to PC1, PC3 the widest at right angles to both, and so on.
#
# ## PCA in five lines
#
# `np.linalg.eigh` finds them all at once. It lists the smallest eigenvalue first and
# puts the vectors in *columns*, so we reverse and transpose. It also leaves a choice
# open: $u$ and $-u$ are the same line, and which you get can depend on the computer. To
# stop our maps from coming out mirrored, we make each vector's largest entry positive,
# as scikit-learn does.


# %%
def fix_signs(rows):
    # Rounded, so that a tie goes to the first entry and not to the last digit's noise.
    largest = np.abs(rows).round(9).argmax(axis=1)
    return rows * np.sign(rows[np.arange(len(rows)), largest])[:, None]


def pca(X):
    """Return the variances, largest first, and the components, one a row."""
    X = np.asarray(X, dtype=float)
    centred = X - X.mean(axis=0)
    C = centred.T @ centred / (len(X) - 1)
    values, vectors = np.linalg.eigh(C)
    return values[::-1], fix_signs(vectors.T[::-1])


# %% [markdown]
# Now for all three species and all four measurements. They share a unit, the
# centimetre, so we leave them unscaled. The entries of a component are called its
# **loadings**, and they are the recipe for its score.

# %%
from sklearn.decomposition import PCA

flowers = iris.drop(columns="species")
variances, components = pca(flowers)
scores = (flowers - flowers.mean()).to_numpy() @ components.T

library = PCA().fit(flowers)
assert np.allclose(variances, library.explained_variance_)
assert np.allclose(components, library.components_)
assert np.allclose(scores, library.transform(flowers))
assert np.allclose(np.cov(scores, rowvar=False), np.diag(variances))

PCS = ["PC1", "PC2", "PC3", "PC4"]
loadings = pd.DataFrame(components, index=PCS, columns=flowers.columns)
loadings.assign(variance=variances, share=variances / variances.sum()).round(3)

# %% mystnb={"figure": {"caption": "Four measurements on one page. PCA was never told the species; the colours were added afterwards."}, "image": {"alt": "The irises on their first two components. Setosa sits alone on the left, and versicolor and virginica lie side by side on the right with a little overlap. Nearly all the spread is along PC1."}}
fig, ax = plt.subplots(figsize=(6.4, 3))
plots.scatter_classes(ax, scores[:, :2], iris["species"], legend=False)
ax.set(xlabel="PC1 score (cm)", ylabel="PC2 score (cm)", aspect="equal")
fig.legend(loc="outside upper center", ncols=3)
plt.show()

# %% [markdown]
# PC1 holds 92.5% of the variance. It is mostly petal length (0.857), with some petal
# width and sepal length, so read it as the size of the flower. PC2 is high when the
# sepals are large for the petals. Within a component only the *relative* signs mean
# anything: flip them all and you have smallness instead of size.
#
# The last assertion says that the scores are **uncorrelated**: their covariance matrix is
# zero off the diagonal. That is weaker than independent. Across the right-hand group,
# PC2 climbs with PC1, so one score still tells you something about the other.
#
# ## What the dropped components cost
#
# To **reconstruct** a flower from $k$ scores, start at the mean and walk along each
# component as far as its score says. scikit-learn calls this `inverse_transform`.

# %%
rebuilt = {"measured": [*flowers.iloc[0], 0.0]}
for k in range(1, 5):
    guess = flowers.mean().to_numpy() + scores[:, :k] @ components[:k]
    error = ((flowers.to_numpy() - guess) ** 2).sum() / (len(flowers) - 1)
    assert np.isclose(error, variances[k:].sum())
    rebuilt[f"k = {k}"] = [*guess[0], error]
pd.DataFrame(rebuilt, index=[*flowers.columns, "error"]).T.round(3)

# %% [markdown]
# The first four columns follow one flower, in cm. The last is the whole table's squared
# error, divided by $n - 1$ like a variance. Two scores bring this flower back to within a fraction of a millimetre.
# The error is always the sum of the dropped eigenvalues (for $k = 2$, 0.078 + 0.024 =
# 0.102), so you know the price before you cut. Only with all four is nothing lost, and
# then nothing is saved either: the table has merely been rotated.
#
# ## PC1 is not the regression line
#
# Regression ([lab 10](10_simple_linear_regression.ipynb)) also draws a best line through a cloud. But it predicts one feature
# from the other, so it measures its errors parallel to the axis of the predicted
# feature. PCA favours neither feature and measures at right angles to the line.

# %%
first = pca(sepals)[1][0]
slopes = {
    "width from length": covariance[0, 1] / covariance[0, 0],
    "PC1": first[1] / first[0],
    "length from width": covariance[1, 1] / covariance[0, 1],
}
assert slopes["width from length"] < slopes["PC1"] < slopes["length from width"]
pd.Series(slopes).round(2).to_frame("slope")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The same flowers and three best lines. Each makes its own kind of error as small as it can."}, "image": {"alt": "Three panels. Vertical errors give the flattest line, errors at right angles give a slightly steeper one, and horizontal errors give the steepest."}}
fig, axes = plt.subplots(1, 3, figsize=(6.8, 2.5), sharey=True)
x, y = centred.T
ends = [
    np.column_stack([x, x * slopes["width from length"]]),
    np.outer(centred @ first, first),
    np.column_stack([y / slopes["length from width"], y]),
]
for ax, (name, slope), end in zip(axes, slopes.items(), ends, strict=True):
    ax.plot(*np.stack([centred, end]).transpose(2, 0, 1), color=plots.RED, lw=0.6)
    ax.axline((0, 0), slope=slope, color=plots.BLUE)
    ax.scatter(x, y, color=plots.GREY, s=8, zorder=3)
    ax.set(title=name, xlim=(-1.2, 1.2), ylim=(-1, 1), aspect="equal")
axes[0].set_ylabel("width, centred (cm)")
axes[1].set_xlabel("length, centred (cm)")
plt.show()

# %% [markdown]
# To guess a width from a length, use the slope 0.32. To describe both with one number,
# use 0.42. The weaker the correlation, the further apart the two regression lines swing.
#
# ## First mistake: letting the units choose
#
# The wine table has 13 chemical measurements, each on its own scale, for wines from
# three **cultivars** (varieties of vine). Hand it to PCA as it comes and the result looks
# like a triumph. For comparison we also **standardise** it, as in [lab 06](06_attribute_transformation.ipynb), so that every
# feature has mean 0 and standard deviation 1.

# %%
wine = labutils.load("wine")
chemistry, cultivar = wine.drop(columns="cultivar"), wine["cultivar"]
standard = StandardScaler().fit_transform(chemistry)
print(f"{len(chemistry)} wines, {chemistry.shape[1]} features")

for name, X in [("raw", chemistry), ("standardised", standard)]:
    variances, components = pca(X)
    top = components[0].argmax()
    print(f"{name}: PC1 holds {variances[0] / variances.sum():.1%};", end=" ")
    print(f"largest loading {components[0, top]:.4f}, on {chemistry.columns[top]}")

assert pca(chemistry)[1][0, chemistry.columns.get_loc("proline")] > 0.999
chemistry.std().nlargest(3).round(1).to_frame("standard deviation")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The raw map is little more than a plot of proline against magnesium. With every feature given the same variance, the cultivars come apart."}, "image": {"alt": "Two maps of the wines. On raw features, cultivars B and C are mixed together. On standardised features, the three cultivars form three nearly separate groups."}}
fig, axes = plt.subplots(1, 2, figsize=(6.8, 3.3))
for ax, name, X in [(axes[0], "Raw", chemistry), (axes[1], "Standardised", standard)]:
    plots.scatter_classes(ax, PCA(2).fit_transform(X), cultivar, legend=ax is axes[0])
    ax.set(title=name, xlabel="PC1 score", ylabel="PC2 score")
plt.show()

# %% [markdown]
# One component with 99.8% of the variance is no discovery about wine. Proline is
# written in big numbers, with a standard deviation of 314.9 against the runner-up's
# 14.3, and PC1 is simply that column.
#
# To put a price on the muddle, borrow a judge from [lab 15](15_nearest_neighbours.ipynb): **nearest neighbours** gives a
# wine the commonest class among the five closest to it on the map. We score it by
# **cross-validation** ([lab 12](12_classification.ipynb)), which splits the rows into five **folds** and predicts
# each from the other four. The pipeline refits the scaler and PCA every time, so
# neither sees the fold being predicted. The baseline always guesses the commonest
# class.

# %%
from sklearn.dummy import DummyClassifier
from sklearn.neighbors import KNeighborsClassifier

FOLDS = StratifiedKFold(5, shuffle=True, random_state=SEED)


def accuracies(models, features, target):
    """Return each model's mean accuracy, and its standard deviation over the folds."""
    folds = {
        name: cross_val_score(model, features, target, cv=FOLDS, error_score="raise")
        for name, model in {"baseline": DummyClassifier(), **models}.items()
    }
    return pd.DataFrame(folds).agg(["mean", "std"]).T


# %%
models = {
    "raw, 2 PCs": make_pipeline(PCA(2), KNeighborsClassifier()),
    "standardised, 2 PCs": make_pipeline(
        StandardScaler(), PCA(2), KNeighborsClassifier()
    ),
}
results = accuracies(models, chemistry, cultivar)
assert results["mean"]["standardised, 2 PCs"] > results["mean"]["raw, 2 PCs"] + 0.15
results.round(3)

# %% [markdown]
# The map that "explains" nearly everything is right for 65.8% of the wines, and the
# standardised one for 96.6%, a gap far wider than the spread between folds.
# Standardise whenever the units differ. Leave the features alone when they share a unit
# and a larger variance really does matter more, as with pixels.
#
# ## How many components to keep
#
# A **scree plot** shows the eigenvalues in order, here as shares of their sum; the list
# itself is called the **spectrum**. A common convention keeps enough components for 90%
# to 95% of the variance. It helps to see what no structure at all would look like, so
# we also shuffle each column separately. That keeps every feature's values and destroys
# the links between features.


# %%
def shares(X):
    variances = PCA().fit(X).explained_variance_
    return variances / variances.sum()


def shuffled_shares(X, repeats=20):
    rng = np.random.default_rng(SEED)
    return np.mean([shares(rng.permuted(X, axis=0)) for _ in range(repeats)], axis=0)


# %%
spectra = {"wine": shares(standard), "shuffled": shuffled_shares(standard)}
for name, share in spectra.items():
    k90, k95 = np.searchsorted(share.cumsum(), [0.90, 0.95]) + 1
    print(f"{name}: PC1 holds {share[0]:.1%}; {k90} PCs reach 90% and {k95} reach 95%")

assert np.flatnonzero(spectra["wine"] > spectra["shuffled"]).tolist() == [0, 1, 2]
assert spectra["shuffled"][:10].sum() < 0.90

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Only the first three of the wine's components stand above those of the shuffled table. The grey band marks 90% to 95%."}, "image": {"alt": "Left: the wine's shares fall steeply and cross below the nearly flat shuffled line after the third component. Right: the running total reaches the band at eight components for the wine and only near the end for the shuffled table."}}
fig, axes = plt.subplots(1, 2, figsize=(6.8, 3.1))
number = np.arange(1, standard.shape[1] + 1)
for (name, share), look in zip(spectra.items(), ["o-", "s--"], strict=True):
    axes[0].plot(number, 100 * share, look, ms=4, label=name)
    axes[1].plot(number, 100 * share.cumsum(), look, ms=4)
axes[1].axhspan(90, 95, color=plots.GREY, alpha=0.3, lw=0)
axes[0].set(xlabel="component", ylabel="share of variance (%)", xticks=number[::2])
axes[1].set(xlabel="components kept", ylabel="running total (%)", xticks=number[::2])
axes[0].legend()
plt.show()

# %% [markdown]
# The convention asks for 8 to 10 components (`PCA(0.90)` does the counting for you),
# yet only three hold more than they would by chance. Both answers are fair: three for
# the patterns that features share, eight or more to rebuild each wine closely.
#
# The shuffled spectrum is nearly **flat**, and needs almost all 13 components. A flat
# spectrum means equal spread in every direction. There is nothing for PCA to compress,
# and the directions are accidents of the sample that you should not try to name. It
# still slopes a little, because sorting puts the luckiest direction first.
#
# ## Second mistake: taking variance for relevance
#
# Back to the banknotes. The classes are numbered 0 and 1, and the source does not say
# which is genuine, so we can ask only how well they are told apart. We drop repeated
# rows, so that no note is tested on its own twin, and lock a fifth of the rest away.

# %%
notes = labutils.load("banknote").drop_duplicates()
features_train, features_test, target_train, target_test = train_test_split(
    notes.drop(columns="class"),
    notes["class"],
    test_size=0.2,
    stratify=notes["class"],
    random_state=SEED,
)
notes_standard = StandardScaler().fit_transform(features_train)
variance_kept = pd.Series(shares(notes_standard).cumsum(), index=[1, 2, 3, 4])
print(f"{len(features_train)} training notes, {len(features_test)} test notes")

# %% [markdown]
# We standardise, as we have just learnt to, and keep $k$ components. In case the judge
# matters there are two: nearest neighbours, and **logistic regression** ([lab 13](13_logistic_regression.ipynb)), which
# separates the classes with one flat cut.

# %%
from sklearn.linear_model import LogisticRegression


def judged(reducers, features, target):
    tables = {}
    for title, judge in [
        ("flat cut", LogisticRegression),
        ("neighbours", KNeighborsClassifier),
    ]:
        models = {
            name: make_pipeline(StandardScaler(), reducer, judge())
            for name, reducer in reducers.items()
        }
        tables[title] = accuracies(models, features, target)
    return pd.concat(tables, axis=1)


# %%
by_k = judged({k: PCA(k) for k in variance_kept.index}, features_train, target_train)
by_k["variance", "kept"] = variance_kept

flat, near = by_k["flat cut", "mean"], by_k["neighbours", "mean"]
assert variance_kept[3] > 0.95 and flat[4] > flat[3] + 0.05
assert near[4] > near[3] and max(flat[1], near[1]) < 0.72
by_k.rename_axis("components").fillna(0).round(3)

# %% [markdown]
# PCA's one number is right for about 63% of the notes, where blind guessing gets
# 55%. Worse, the convention lets us down. Three components keep 95.6% of the variance
# and pass the strict end of the rule, yet the flat cut scores 91.7% with them and 99.0%
# with all four. Nearest neighbours suffers less, but it too wants the fourth component.
# The sliver that we would have thrown out as noise removes most of the remaining errors.
#
# Nothing went wrong inside PCA. It never saw the target, so it could not know which
# differences we care about.
#
# ## LDA asks which direction separates the classes
#
# Give the search the labels, and ask for a shadow in which the class means are far apart
# *and* each class is tight. Two **scatter matrices** measure these. A scatter matrix is a
# covariance matrix that has not been divided by the number of rows. If class $c$ has
# $n_c$ rows with mean $\bar{x}_c$, and $\bar{x}$ is the mean of all rows, then
#
# $$
# S_W = \sum_c \sum_{i \in c} (x_i - \bar{x}_c)(x_i - \bar{x}_c)^\top,
# \qquad
# S_B = \sum_c n_c (\bar{x}_c - \bar{x})(\bar{x}_c - \bar{x})^\top.
# $$
#
# Each term is a column times a row, as in `np.outer`, and so a $d \times d$ matrix.
# $S_W$ is the scatter **within** classes, of rows about their own class's mean. $S_B$
# is the scatter **between** them, of the class means about the centre. They add up to the
# total scatter, so PCA makes their *sum* large along a direction $w$. LDA makes their
# *ratio* large:
#
# $$
# J(w) = \frac{w \cdot S_B w}{w \cdot S_W w}.
# $$
#
# This is **Fisher's ratio**. For one feature, with classes $\{1, 3\}$ and $\{7, 9\}$, the
# means are 2 and 8 about a centre of 5. Every row is 1 from its class's mean, so
# $S_W = 4$, $S_B = 4 \times 3^2$, and $J = 9$.


# %%
def scatter_matrices(X, y):
    X, y = np.asarray(X, dtype=float), np.asarray(y)
    own_mean = pd.DataFrame(X).groupby(y).transform("mean").to_numpy()
    within, between = X - own_mean, own_mean - X.mean(axis=0)
    return within.T @ within, between.T @ between


S_W, S_B = scatter_matrices([[1], [3], [7], [9]], ["a", "a", "b", "b"])
assert S_B / S_W == 9

# %% [markdown]
# The best $w$ is once more a direction that is not turned, this time by $S_W^{-1} S_B$,
# where the inverse $S_W^{-1}$ is the matrix version of dividing by $S_W$. Its eigenvalue
# is the ratio that it achieves. SciPy's `eigh` takes the two matrices and does the
# division itself. We scale each axis so that the variance within classes is 1 along it.

# %%
from scipy.linalg import eigh


def lda(X, y):
    """Return Fisher's ratios, largest first, and the axes, one a row."""
    S_W, S_B = scatter_matrices(X, y)
    ratios, vectors = eigh(S_B, S_W)
    return ratios[::-1], fix_signs(vectors.T[::-1] * np.sqrt(len(X)))


# %% [markdown]
# The sepals of two iris species show how the two methods come to disagree.

# %%
two = iris[iris["species"] != "virginica"]
pair, species = (two[SEPAL] - two[SEPAL].mean()).to_numpy(), two["species"].to_numpy()
S_W, S_B = scatter_matrices(pair, species)
lines = {"PCA": pca(pair)[1][0], "LDA": lda(pair, species)[1][0]}
lines = {name: w * np.sign(w[0]) / np.linalg.norm(w) for name, w in lines.items()}


def fisher(w):
    return (w @ S_B @ w) / (w @ S_W @ w)


for name, w in lines.items():
    print(
        f"{name}: variance {(pair @ w).var(ddof=1):.2f}, Fisher's ratio {fisher(w):.2f}"
    )
assert fisher(lines["LDA"]) >= max(fisher(unit(angle)) for angle in angles)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "LDA accepts less spread in all. Its line crosses each class's cloud the narrow way, so that the two shadows are tight and apart."}, "image": {"alt": "Two slanted clouds of irises, drawn twice. PCA's line is nearly level, and the histograms of the two species' scores overlap. LDA's line cuts across both clouds, and the histograms barely touch."}}
fig, axes = plt.subplots(2, 2, figsize=(6.6, 5), height_ratios=[1.8, 1], sharey="row")
for (above, below), (name, w) in zip(axes.T, lines.items(), strict=True):
    plots.scatter_classes(above, pair, species, legend=False, s=12)
    above.axline((0, 0), w, color="black")
    above.set(title=name, xlabel="length, centred (cm)", aspect="equal")
    for kind in np.unique(species):
        along = pair[species == kind] @ w
        below.hist(along, np.linspace(-1.6, 1.6, 25), alpha=0.7)
    below.set_xlabel("score on the line (cm)")
axes[0, 0].set_ylabel("width, centred (cm)")
axes[1, 0].set_ylabel("flowers")
fig.legend(*above.get_legend_handles_labels(), loc="outside upper center", ncols=2)
plt.show()

# %% [markdown]
# Within each species, long sepals tend to be wide. That spread tells us nothing about
# which species a flower is, but PCA counts it all the same. LDA gives up some variance
# and lifts the ratio from 2.20 to 5.09.
#
# ## One number is enough
#
# On the banknotes our axis should be the library's, up to length and sign. Dotting it
# with each principal component then shows where it was hiding.

# %%
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

w = lda(notes_standard, target_train)[1][0]
w /= np.linalg.norm(w)
theirs = LinearDiscriminantAnalysis().fit(notes_standard, target_train).scalings_[:, 0]
assert np.isclose(abs(w @ theirs), np.linalg.norm(theirs))

variances, components = pca(notes_standard)
overlap = (components @ w) ** 2  # these add up to 1, by Pythagoras
assert (np.diff(overlap) > 0).all()
assert lda(notes_standard @ components[3:].T, target_train)[0][0] < 1  # PC4 alone
table = {"share of variance": variances / variances.sum(), "share of LDA axis": overlap}
pd.DataFrame(table, index=PCS).round(3)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The same training notes, each reduced to one number in two ways. Both directions have length 1: the one that matters is much the narrower."}, "image": {"alt": "On PC1 the histograms of the two classes of banknote are wide and mostly overlap. On the LDA axis they are narrow and almost completely apart."}}
fig, axes = plt.subplots(2, 1, figsize=(6.4, 4), sharex=True)
for ax, name, direction in [(axes[0], "PC1", components[0]), (axes[1], "LDA axis", w)]:
    for kind in (0, 1):
        along = notes_standard[target_train == kind] @ direction
        ax.hist(along, np.linspace(-5, 4, 91), alpha=0.7, label=f"class {kind}")
    ax.set(title=name, ylabel="notes")
axes[1].set_xlabel("score (standardised units)")
axes[1].legend()
plt.show()

# %% [markdown]
# The order is exactly reversed. PC1 makes up almost none of the separating direction,
# and PC4, with 4.4% of the variance, makes up 61% of it. That is a share of the
# direction, not of the information: a narrow component needs a large weight to be heard
# at all, and PC4 alone would not separate the notes.
#
# The picture flatters LDA, since it shows the notes that the axis was fitted to. The
# fair comparison is on the same folds as before and then, once, on the notes that we
# locked away. In the middle of a pipeline, `LinearDiscriminantAnalysis` hands on its
# scores, just as `PCA` does.

# %%
one_axis = judged(
    {"1 LDA axis": LinearDiscriminantAnalysis()}, features_train, target_train
)
assert one_axis["flat cut", "mean"]["1 LDA axis"] > flat[4] - 0.01
one_axis.round(3)

# %%
final = make_pipeline(
    StandardScaler(), LinearDiscriminantAnalysis(), LogisticRegression()
)
right = final.fit(features_train, target_train).predict(features_test) == target_test
assert right.mean() > 0.96
print(f"{right.sum()} of {len(right)} test notes right ({right.mean():.1%})")

# %% [markdown]
# So yes, one number can do the work of four. It scores 99.3% in cross-validation, level
# with all four components given the spread between folds, and gets 268 of 270 unseen notes
# right. It just is not the number with the most variance.
#
# ## Three classes get two axes, and a classifier
#
# Two class means lie on a line, and three lie in a plane. In any direction at right
# angles to that plane the means coincide, and the ratio is zero. So LDA has **at most
# one axis fewer than there are classes**, however many features you give it.

# %%
ratios, wine_axes = lda(chemistry, cultivar)
assert np.allclose(ratios[2:], 0)
assert np.allclose(ratios, lda(standard, cultivar)[0])
print("the first four ratios:", np.abs(ratios[:4]).round(2))

# %% [markdown]
# We passed the *raw* wine table, and the second assertion shows that it made no
# difference. Units inflate the top and the bottom of a ratio alike.
#
# On these axes a class has variance 1 in every direction, on average, so plain distance
# is a fair measure. That turns the map into a classifier: pick the class whose mean is
# nearest, with a head start for common classes. With $z$ a row's scores, $\bar{z}_c$ the
# mean of class $c$ and $p_c$ its share of the rows, choose the class with the smallest
# $\lVert z - \bar{z}_c \rVert^2 - 2 \ln p_c$. This is the most probable class if the
# classes are normal (bell-shaped) clouds that share one covariance matrix.


# %%
def nearest_class(scores_train, y, scores_new):
    groups = pd.DataFrame(scores_train).groupby(np.asarray(y))
    means, p = groups.mean(), groups.size().to_numpy() / len(y)
    squared = ((scores_new[:, None] - means.to_numpy()) ** 2).sum(axis=2)
    return means.index.to_numpy()[(squared - 2 * np.log(p)).argmin(axis=1)]


# %% [markdown]
# Real wines are too easy a test of our code, so we compare it with the library on
# blends of two wines, many of which fall near a border.

# %%
rng = np.random.default_rng(SEED)
wines, to_map = chemistry.to_numpy(), wine_axes[:2].T
blends = rng.choice(wines, size=(1000, 2)).mean(axis=1)
ours = nearest_class(wines @ to_map, cultivar, blends @ to_map)
assert (ours == LinearDiscriminantAnalysis().fit(wines, cultivar).predict(blends)).all()

results = accuracies({"LDA": LinearDiscriminantAnalysis()}, chemistry, cultivar)
assert results["mean"]["LDA"] > 0.95
assert (nearest_class(wines @ to_map, cultivar, wines @ to_map) == cultivar).all()
results.round(3)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The wines on both of their discriminant axes. The borders between classes are straight, which is the “linear” in the name."}, "image": {"alt": "Three compact, well separated groups of wines, each inside its own shaded region. Three straight borders meet near the middle."}}
wine_map = (wines - wines.mean(axis=0)) @ to_map
fig, ax = plt.subplots(figsize=(6.4, 4.2))
plots.decision_regions(
    ax, lambda new: nearest_class(wine_map, cultivar, new), wine_map, cultivar, True
)
ax.set(xlabel="LDA axis 1 (within-class SDs)", ylabel="LDA axis 2 (within-class SDs)")
ax.set_aspect("equal")
plt.show()

# %% [markdown]
# The map shows no wine astray, but the figure to report is the cross-validated 99.4%.
# A map drawn with the labels' help will tend to look better than it is.
#
# ## Which to reach for
#
# | | PCA | LDA |
# | --- | --- | --- |
# | Needs labels | no | yes |
# | Most axes | $d$, or $n - 1$ if fewer | classes − 1, or $d$ if fewer |
# | Depends on units | yes | no |
# | Good for | maps, compression, merging correlated features | class maps, a quick classifier |
# | Misled by | outliers, irrelevant spread | outliers, classes that share a mean, too few rows |
#
# Both take about $nd^2$ operations to form their matrices and $d^3$ to find the
# eigenvectors, so more rows are cheap and more features are dear. With thousands of
# features, `PCA(k, svd_solver="randomized")` finds only the first few components. When
# rows are scarce, $S_W$ is badly estimated, and LDA's `shrinkage` option steadies it by
# pulling the covariances towards zero (it needs `solver="lsqr"` or `"eigen"`).
#
# Both also blend *every* feature, so you must still measure them all, and a blend is
# harder to explain than a column. And both cast only flat shadows. For data that curls
# up, there is [lab 09](09_manifold_learning.ipynb).
#
# ## On your own data
#
# Do your measurements move together enough for a few components to stand in for them, and would your classes survive the
# cut? Name a file and its column of classes, or set `MY_TARGET = None` for PCA alone. Components are blends of amounts, so
# categories are left out. List in `MY_LEAVE_OUT` any number that should not shape them, such as a year.

# %% tags=["own-data"]
MY_FILE = labutils.data_path("breast_cancer")  # or "my_table.csv"
MY_OPTIONS = {}  # how to read it, such as {"decimal": ","}
MY_TARGET = "diagnosis"
MY_LEAVE_OUT = []
MY_TREAT_AS = {}  # such as {"dose": "as written"}, to keep its extreme values
MY_IN_ORDER = None  # True if the rows run from earlier to later; None guesses

# %%
labutils.start_afresh(globals(), MY_FILE)  # forgets every my_ variable
my_features, my_target = labutils.usable(
    labutils.read_table(MY_FILE, **MY_OPTIONS),
    MY_TARGET,
    leave_out=MY_LEAVE_OUT,
    treat_as=MY_TREAT_AS,
    drop_wild=True,  # a wild row would pull a component towards itself
    min_columns=2,
    min_per_class=5,
    max_rows=5000,
    seed=SEED,
)
my_in_order = labutils.in_sequence(my_features, known=MY_IN_ORDER)
if my_target is not None and not my_in_order:  # the classes may drift, if little else
    my_in_order = labutils.in_sequence(my_features, my_target, known=MY_IN_ORDER)
my_standard = StandardScaler().fit_transform(my_features)

# %% [markdown]
# PC1 is the largest by construction, so it beats the *average* shuffle half the time even when there is nothing to find.
# We ask more: a component must beat every one of 39 shuffles, and so must all those before it.

# %%
from tqdm import trange  # like range, with a progress bar if the loop is slow

my_pca = PCA().fit(my_standard)
my_shares = my_pca.explained_variance_ratio_
my_rng = np.random.default_rng(SEED)
my_luck = np.zeros(len(my_shares))
for _ in trange(39, delay=3, leave=False):
    my_luck = np.maximum(my_luck, shares(my_rng.permuted(my_standard, axis=0)))

my_real = np.cumprod(my_shares > my_luck).sum()  # the run of wins from PC1 on
my_k = np.searchsorted(my_shares.cumsum(), 0.90) + 1
print(f"Components for 90% of the variance: {my_k} of {my_features.shape[1]:,}.")
if my_in_order:
    print("No verdict on them: series that drift share components, even if unrelated.")
elif my_real > 0:
    print(f"The features move together. Components that beat the shuffles: {my_real},")
    print(f"with {my_shares[:my_real].sum():.0%} of the variance.")
else:
    print("No component clearly beats the shuffles. Do not try to name them.")

# %%
my_loadings = pd.DataFrame(
    fix_signs(my_pca.components_[:6]), columns=my_features.columns
)
for j, loadings in my_loadings.iterrows():
    largest = loadings.abs().round(6).nlargest(3).index
    print(f"PC{j + 1} holds {my_shares[j]:.1%} (best shuffle {my_luck[j]:.1%})")
    print("   ", ", ".join(f"{name} {loadings[name]:+.2f}" for name in largest))

# %% mystnb={"figure": {"caption": "Your rows on their first two components. Look for groups, and for lone points that may have pulled a component towards themselves."}, "image": {"alt": "A map of the table's rows. For the shipped biopsies, benign and malignant rows lie mostly on opposite sides along PC1."}}
my_map = pd.DataFrame(my_standard @ my_loadings[:2].to_numpy().T, columns=PCS[:2])
fig, ax = plt.subplots()
my_labels = np.zeros(len(my_map)) if my_target is None else my_target
plots.scatter_classes(ax, my_map, my_labels, legend=my_target is not None, s=10)
plt.show()

# %% [markdown]
# PCA never saw the classes, and the banknotes showed that it can throw them away. So we let LDA classify from the
# components and from all the features, on the same folds. Shrinkage steadies it when the rows are few. The score is the
# accuracy averaged over the classes, and LDA takes them as equally likely, so that a rare class counts in full.
# `labutils.lead` compares two models fold by fold,
# and sets the average gain beside what chance allows.

# %%
if my_target is not None:
    my_priors = np.full(my_target.nunique(), 1 / my_target.nunique())
    my_judge = LinearDiscriminantAnalysis("lsqr", shrinkage="auto", priors=my_priors)
    if my_in_order:  # both settings need every class, which early rows may lack
        my_judge = LinearDiscriminantAnalysis()
    my_models = {
        "2 PCs": make_pipeline(StandardScaler(), PCA(2), my_judge),
        "PCs for 90%": make_pipeline(StandardScaler(), PCA(0.90), my_judge),
        "all features": make_pipeline(StandardScaler(), my_judge),
    }
    my_scores = labutils.score_models(
        my_models,
        my_features,
        my_target,
        "balanced_accuracy",
        in_order=my_in_order,
        seed=SEED,
    )
    print(my_scores.mean().map("{:.0%}".format).to_string())

# %%
if my_target is not None:
    my_best = my_scores[list(my_models)].mean().idxmax()
    my_skill = labutils.lead(my_scores[my_best], my_scores["baseline"], tried=3)
    if my_skill.clear:
        print(f"LDA tells the classes apart ({my_skill}).")
        my_loss = labutils.lead(my_scores["all features"], my_scores["PCs for 90%"])
        my_words = "lose to" if my_loss.clear else "are not clearly worse than"
        print(f"PCs for 90% {my_words} all features ({my_loss}).")
    else:
        print(f"LDA does not clearly beat the baseline ({my_skill}).")

# %% [markdown]
# Try to name only the components that beat the shuffles. For the biopsies, PC1 rises with every measurement, and most with
# those of a dented outline. Later components face a stern test, because the early ones have left them less to share.
#
# If the components for 90% lose to all the features, your classes differ along a quiet direction. Read the size of the
# loss: for the biopsies it is a point or two, and for the banknotes far more. If two components score well below the rest,
# the map above shows more overlap than the table has. And if LDA fails altogether, the classes may still differ in a way
# that no flat cut can follow.
#
# ## Check your understanding
#
# **1. A colleague runs your PCA and gets the mirror image of your map. Who is wrong?**
#
# <details><summary>Answer</summary>
#
# Neither. If $Cu = \lambda u$ then $C(-u) = \lambda(-u)$. Loadings and scores change
# sign together, so distances, variances and reconstructions are unchanged. Only a
# sentence such as "high PC1 means a large flower" has to be turned round.
#
# </details>
#
# **2. You add a fifth column to the iris table: petal length plus petal width. What is
# the smallest eigenvalue now?**
#
# <details><summary>Answer</summary>
#
# Zero. The blend "length + width − new column" is the same for every flower, so the
# cloud has no thickness in that direction. A component with almost no variance is a
# good way to discover that one column was computed from others.
#
# </details>
#
# **3. Points lie evenly round a circle. What does PCA report, and does it follow that
# they have no structure?**
#
# <details><summary>Answer</summary>
#
# Every shadow is equally wide, so the two eigenvalues are equal and any direction will
# do for PC1. Yet one number, the angle, describes each point perfectly. A flat spectrum
# rules out only *linear* structure. The scores here are uncorrelated and far from
# independent: one fixes the other, apart from its sign.
#
# </details>
#
# **4. One iris's sepal width is typed a hundred times too large. What happens to PC1?**
#
# <details><summary>Answer</summary>
#
# It swings round to point at that flower. Distances are squared, so this one row gives
# sepal width more variance than all the other columns together. Standardising would
# rescue the other features, but would squash the true sepal widths into a speck. Look
# at the map before you trust the shares.
#
# </details>
#
# **5. Sound parts have measurements close to the design values. Faulty ones miss in
# every direction. How will LDA do?**
#
# <details><summary>Answer</summary>
#
# Badly. The two classes have about the same mean, so $S_B$ is near zero and no direction
# has a good ratio. They differ in spread, which LDA assumes is shared. A new feature,
# the distance from the design values, would separate them at once.
#
# </details>
#
# **6. Fitting PCA on all rows before cross-validation is a leak. Why is doing the same
# with LDA far worse?**
#
# <details><summary>Answer</summary>
#
# In a leak ([lab 07](07_feature_selection.ipynb)), held-out rows help to make the model. PCA would see their
# features, but LDA would see their *labels*, and build its axes to separate those very
# rows. With enough features it can separate labels drawn at random, and the score would
# then measure nothing but the leak. Keep both inside the pipeline.
#
# </details>
#
# ## What to take away
#
# - A covariance matrix leaves a few directions unturned. These eigenvectors are the
#   principal components, and their eigenvalues are the variances along them.
# - Keeping the most spread is the same as making the least squared error, and the error
#   is the sum of the eigenvalues that you drop.
# - When one component holds nearly everything, check the units before you celebrate.
# - A share of variance is not a share of what matters. If there is a target, choose $k$
#   by cross-validation.
# - LDA divides the scatter between classes by the scatter within them. It has at most
#   one axis fewer than there are classes, and must be judged on rows that it has not seen.
#
# In the [worksheet](worksheets/08_pca_and_lda.ipynb) you will find eigenvalues by hand,
# mend a broken PCA, and use a working one to clean noisy handwriting.
#
# ## Further reading
#
# - Lindsay Smith (2002), *A Tutorial on Principal Components Analysis*. Works a
#   ten-point example through every step; you can check it with this lab's `pca`.
# - Jonathon Shlens (2014), [A Tutorial on Principal Component
#   Analysis](https://arxiv.org/abs/1404.1100). The linear algebra behind this lab, and
#   the link between PCA and the singular value decomposition.
# - scikit-learn's guide to [Linear and Quadratic Discriminant
#   Analysis](https://scikit-learn.org/stable/modules/lda_qda.html). Derives the classifier
#   from Bayes' rule, and shows the curved borders that come when each class has its own
#   covariance matrix.
