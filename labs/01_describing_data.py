# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
# ---

# %% [markdown]
# # 1. Describing data
#
# For three summers, researchers in Antarctica caught penguins, weighed them and measured their bills: the length from
# base to tip, and the depth from top to bottom. **Does a penguin with a longer bill tend to have a deeper one?**
#
# One line of code will say no. The arithmetic will be right, and yet the answer will be wrong for every species in the
# table. A summary works by leaving things out, and this lab is about finding out what it left.
#
# **You will learn to**
#
# - run a notebook, question a table with pandas, and calculate with NumPy arrays;
# - describe a column by its type, centre, spread and shape, and draw it with matplotlib and seaborn;
# - build quantiles and correlation from their definitions;
# - notice when pooling groups hides an outlier or reverses a trend;
# - use the self-checks in the worksheets.
#
# **Needs** no other lab. **Takes** about two hours.
#
# ## Run your first cell
#
# This page is a **notebook**: text mixed with **cells** of Python. You can read it as it stands, but to run it, open it in
# JupyterLab (in a terminal, `labutils start my-labs` opens your own copy of the labs). Click the cell below and press
# **Shift+Enter**. A star beside a cell means that it is running, and a number that it has finished.

# %%
import matplotlib.pyplot as plt  # figures
import numpy as np  # arrays of numbers
import pandas as pd  # tables
import seaborn as sns  # figures drawn from tables

import labutils  # this book's data and helpers
from labutils import checks, plots

plots.use_style()
SEED = 0  # explained when we first need chance

# %% [markdown]
# All cells share one Python process, the **kernel**, which remembers what you ran, in the order in which you ran it. A
# `NameError` usually means that you skipped a cell. So change whatever you like, and if things get muddled, choose
# *Kernel > Restart Kernel and Run All Cells*. A cell displays the value of its last line, without any `print`.

# %%
penguins = labutils.load("penguins")
penguins.head()

# %% [markdown]
# ## A row is a bird, and a column has a type
#
# This is a pandas **DataFrame**, and `head` shows its first five rows. Each **row** is one bird. Each column is a
# **feature**, or **attribute**, of the birds. The labels down the left are the **index**. `NaN`, "not a number", marks a
# missing value: bird 3 was never measured. pandas skips such **gaps** when it summarises a column. To make a table of
# your own, give `pd.DataFrame` a dict of columns.

# %%
print("rows and columns:", penguins.shape)
pd.DataFrame({"stored as": penguins.dtypes, "missing": penguins.isna().sum()})

# %% [markdown]
# `isna` turns every entry into `True` or `False`, and `sum` counts each `True` as 1. As for the types, pandas knows only
# how a column is stored: as text (`str`), whole numbers (`int64`) or decimals (`float64`). What it *means*, and so
# which summaries make sense, is for you to decide.
#
# | Type | What has meaning | Example | Centre |
# | --- | --- | --- | --- |
# | **nominal** | same or different | `species`, `island`, `sex` | the **mode**, or commonest value |
# | **ordinal** | also order | chick, juvenile, adult | also the median |
# | **interval** | also differences | `year`, degrees Celsius | also the mean |
# | **ratio** | also ratios, as zero means none | `body_mass_g`, the lengths | any of these |
#
# The first two are called **categorical**, and the last two **numeric**. Had the islands been coded 1, 2 and 3, pandas
# would have told you the mean island without complaint. Categories are for counting. A name in square brackets picks
# out one column, a **Series**, and `value_counts` counts it. (A list of names picks out a smaller table.)

# %%
penguins["species"].value_counts()

# %% [markdown]
# Comparing a column with a value gives a **mask**: `True` or `False` for every row. Combine masks with `&` (and), `|` (or)
# and `~` (not), with each comparison in parentheses; Python's own `and` does not work here. Then `loc[rows, columns]`
# selects by mask or by label. Its sibling `iloc` selects by position, as a list does.

# %%
heavy_male = (penguins["body_mass_g"] >= 6000) & (penguins["sex"] == "male")
penguins.loc[heavy_male, ["species", "island", "body_mass_g"]]

# %% [markdown]
# All four are Gentoos, a first hint that these birds are not one crowd. We set aside the two with no measurements
# ([lab 05](05_cleaning_and_encoding.ipynb) has other remedies). Like most pandas methods, `dropna` returns a new table and leaves the old one alone, so
# the result needs a name.

# %%
MEASURES = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]
BILL = ["bill_length_mm", "bill_depth_mm"]
birds = penguins.dropna(subset=MEASURES)
assert len(birds) == len(penguins) - 2
print(len(birds), "birds")

# %% [markdown]
# An `assert` does nothing if its condition is true, and stops the cell with an `AssertionError` if not. The book puts one
# behind each conclusion, because text cannot notice when it has become false and code can. We have just said that two
# birds were set aside, and that line holds us to it. When one of your own changes trips an assertion, you have broken
# nothing: you have found where a claim stops being true.
#
# ## Five flippers have a centre and a spread
#
# Under pandas lies NumPy, whose **array** holds values of one type, without labels. `np.array([1, 2, 3])` makes one from a
# list, and `to_numpy` takes one from a table. Arithmetic on an array acts on every
# element, so formulas need no loops.

# %%
five = birds["flipper_length_mm"].iloc[:5].to_numpy()
deviations = five - five.mean()
print("flippers  ", five)
print("deviations", deviations)
print("squared   ", deviations**2)

# %% [markdown] given=["189", "126", "31.5"]
# For $n$ values $x_1, \dots, x_n$, the **mean** $\bar{x}$ is their balance point, and the **variance** $s^2$ averages the
# squared deviations from it:
#
# $$
# \bar{x} = \frac{1}{n} \sum_{i=1}^{n} x_i , \qquad s^2 = \frac{1}{n - 1} \sum_{i=1}^{n} (x_i - \bar{x})^2 .
# $$
#
# Here the mean is 189 mm and the variance is $126 / 4 = 31.5$ square millimetres. Its square root, the **standard
# deviation** $s$, is back in millimetres: roughly, a typical distance from the mean. We divide by $n - 1$ because a
# **sample**, such as our five, lies closer to its own mean than to the mean of all penguins, so dividing by $n$ would
# understate their variance. The two libraries disagree on this. Both divide by $n$ minus `ddof`, but the default is 0
# in NumPy and 1 in pandas.

# %%
s = np.sqrt((deviations**2).sum() / (len(five) - 1))
assert np.isclose(s, five.std(ddof=1))  # decimals carry rounding error, so not ==
print(f"ours {s:.2f}, pandas {pd.Series(five).std():.2f}, NumPy {five.std():.2f}")

# %% [markdown] given=["0.25", "0.5", "0.75", "0.9", "3.6", "0.6", "194.2"]
# A second family of summaries uses order. Sort the values, and number them from 0 to $n - 1$. The **quantile** $q$ is the
# value at position $q(n - 1)$; if that falls between two values, go the matching part of the way from one to the next.
# Our flippers sort to 181, 186, 190, 193, 195. For $q = 0.9$ the position is 3.6, and the quantile is
# $193 + 0.6 \times (195 - 193) = 194.2$. (Other conventions exist, and differ on small samples.)
#
# The **median** is the 0.5 quantile. The **quartiles** $Q_1$ and $Q_3$, at 0.25 and 0.75, enclose the middle half of the
# values, and $Q_3 - Q_1$ is the **interquartile range**, or IQR.


# %%
def quantile(values, q):
    ordered = np.sort(values)
    position = q * (len(ordered) - 1)
    below, above = int(np.floor(position)), int(np.ceil(position))
    return ordered[below] + (position - below) * (ordered[above] - ordered[below])


bills = birds["bill_length_mm"]
for q in np.linspace(0, 1, 21):  # 0, 0.05, 0.1 and so on to 1
    assert np.isclose(quantile(bills, q), np.quantile(bills, q))

# %% [markdown]
# Why keep two families? Suppose that a cold hand types one zero too many.

# %%
mistyped = five.copy()  # without copy, both names would mean the same array
mistyped[2] = 1950
for name, values in [("as measured", five), ("one typo", mistyped)]:
    iqr = quantile(values, 0.75) - quantile(values, 0.25)
    print(f"{name}: mean {values.mean():.0f}, s {values.std(ddof=1):.0f},", end=" ")
    print(f"median {quantile(values, 0.5):.0f}, IQR {iqr:.0f}")
assert quantile(mistyped, 0.5) == quantile(five, 0.5)

# %% [markdown]
# The mean and standard deviation now describe no bird that ever lived. The median and IQR have not moved, since the
# largest value is still just the largest: they are **robust**. `describe` gives both families for a whole table, with the
# quartiles and the median labelled as percentages.

# %%
birds[MEASURES].describe().round(1)

# %% [markdown]
# ## The average flipper is an unusual flipper
#
# The mean flipper is 200.9 mm long, give or take 14.1, and you probably picture a hill with its top there. A **histogram**
# tests the picture: it cuts the axis into **bins** and counts the rows in each.
#
# Nearly every figure in this book is made in the same way. `plt.subplots` returns a figure and its **axes**, `ax`, the
# panel to draw in. Methods of `ax` draw and label, and `plt.show` displays the result.

# %% mystnb={"figure": {"caption": "Flipper lengths form two hills, and the mean falls on the edge of the valley between them."}, "image": {"alt": "Histogram of flipper length with a tall peak of shorter flippers and a lower peak of longer ones. A dashed line at the mean crosses one of the short bars between the peaks."}}
flippers = birds["flipper_length_mm"]
step = 5
edges = np.arange(170, 235 + step, step)  # like range, but gives an array

fig, ax = plt.subplots()
ax.hist(flippers, bins=edges, color=plots.GREY, edgecolor="white")
ax.axvline(flippers.mean(), color="black", linestyle="--", label="mean")
ax.set(xlabel="flipper length (mm)", ylabel="birds")
ax.legend()
plt.show()

# %% [markdown] given=["20"]
# Nothing in `describe` warned of this. Change `step` to 1 and then to 20, running the cell each time: narrow bins show
# accidents of the sample, and wide ones fill the valley in. Always try more than one width.
#
# Two hills suggest two kinds of bird. seaborn draws on the same axes, but takes a table and the names of its columns,
# and `hue` colours the rows by group.

# %% mystnb={"figure": {"caption": "The same birds by species. Each species is a single hill, and the right-hand one is the Gentoos."}, "image": {"alt": "Three overlaid histograms of flipper length. Adelie and Chinstrap overlap on the left, and Gentoo stands almost alone on the right."}}
SPECIES = ["Adelie", "Chinstrap", "Gentoo"]

fig, ax = plt.subplots()
sns.histplot(
    birds,
    x="flipper_length_mm",
    hue="species",
    hue_order=SPECIES,
    bins=edges,
    element="step",
    ax=ax,
)
ax.set(xlabel="flipper length (mm)", ylabel="birds")
plt.show()

# %% [markdown]
# The counterpart of `hue` for numbers is `groupby`. It splits the rows into groups, summarises each, and stacks the
# answers. Read the chain from left to right: group by species, take one column, and aggregate it in three ways.

# %%
summary = birds.groupby("species")["flipper_length_mm"].agg(["count", "mean", "std"])
assert (summary["std"] < 0.55 * flippers.std()).all()
summary.round(1)

# %% [markdown]
# Within a species the standard deviation is about half of the 14.1 mm that we found by **pooling** them, that is, by
# treating all rows as one group. Much of that spread was the distance between species.
#
# ## Two numbers for shape
#
# Divide each deviation by the standard deviation, and you have a **z-score**, $z_i = (x_i - \bar{x}) / s$, which has no
# units. Higher powers of it listen mostly to the values far from the centre:
#
# $$
# \text{skewness} \approx \frac{1}{n} \sum_{i=1}^{n} z_i^3 , \qquad
# \text{excess kurtosis} \approx \frac{1}{n} \sum_{i=1}^{n} z_i^4 - 3 .
# $$
#
# Cubes keep their sign, so **skewness** is positive for a long tail to the right, negative for one to the left, and zero
# for a symmetric shape. Fourth powers do not, so **kurtosis** measures the weight of both tails. Subtracting 3 puts the
# bell-shaped normal distribution of [lab 02](02_sampling_and_intervals.ipynb) at zero. (The signs are $\approx$ because pandas adjusts for small samples.)
# Penguins have no long tails, so for contrast we borrow a table of cars sold from 1970 to 1982.

# %%
cars = labutils.load("auto").dropna(subset="horsepower")
columns = {
    "all flippers": flippers,
    "Adelie flippers": flippers[birds["species"] == "Adelie"],
    "horsepower": cars["horsepower"],
}
shapes = pd.DataFrame(columns).agg(["mean", "median", "skew", "kurt"])
assert shapes.loc["skew", "horsepower"] > 1 and shapes.loc["kurt", "all flippers"] < 0
shapes.round(2)

# %% mystnb={"figure": {"caption": "A right skew. A few powerful engines pull the mean above the median."}, "image": {"alt": "Histogram of horsepower. Most cars crowd at the low end, with a second bump further up and a long, thin tail to the right. The mean lies to the right of the median."}}
power = cars["horsepower"]

fig, ax = plt.subplots(figsize=(6.4, 3))
ax.hist(power, bins=np.arange(40, 250, 10), color=plots.GREY, edgecolor="white")
ax.axvline(power.median(), color="black", label="median")
ax.axvline(power.mean(), color="black", linestyle="--", label="mean")
ax.set(xlabel="engine power (hp)", ylabel="cars")
ax.legend()
plt.show()

# %% [markdown]
# Horsepower has a skewness of 1.09, and its mean lies well above its median. For a typical car, quote the median. The
# Adelie flippers are close to a bell on both counts. The pooled flippers have an excess kurtosis of −0.98, because two
# hills side by side make a large standard deviation with nothing far beyond it. A flat plateau would score much the
# same, so the number is no substitute for the histogram.
#
# ## An outlier needs a group to lie outside
#
# An **outlier** is a value far from the rest. A common rule of thumb sets two **fences**, at $Q_1 - 1.5\,\text{IQR}$ and
# $Q_3 + 1.5\,\text{IQR}$, and flags whatever lies beyond them. Quartiles are robust, so a wild value cannot drag the
# fence out after it.


# %%
def beyond_fences(values):
    """A mask that is True for the values outside the fences."""
    q1, q3 = quantile(values, 0.25), quantile(values, 0.75)
    reach = 1.5 * (q3 - q1)
    return (values < q1 - reach) | (values > q3 + reach)


gentoos = birds[birds["species"] == "Gentoo"]  # a mask alone selects whole rows
flagged = beyond_fences(gentoos["bill_length_mm"])
print(f"flagged among all bills: {beyond_fences(bills).sum()}")
print(f"flagged among Gentoo bills: {flagged.sum()}")
assert not beyond_fences(bills).any() and flagged.any()
gentoos.loc[flagged, MEASURES]

# %% [markdown]
# A **box plot** draws this rule. The box runs from $Q_1$ to $Q_3$, with a line at the median. Each whisker ends at the last
# value inside its fence, and values beyond get a mark of their own.

# %% mystnb={"figure": {"caption": "Pooled, the box is so wide that its fences flag nothing. Among Gentoos, one bill stands apart."}, "image": {"alt": "Four box plots of bill length. The box for all birds is about twice as wide as that of any species. Adelie bills are clearly shortest. One Gentoo point near 60 mm lies beyond its whisker."}}
groups = [bills] + [bills[birds["species"] == name] for name in SPECIES]

fig, ax = plt.subplots(figsize=(6.4, 3))
ax.boxplot(groups, tick_labels=["all birds", *SPECIES], orientation="horizontal")
ax.set(xlabel="bill length (mm)")
plt.show()

# %% [markdown]
# Is that bill of 59.6 mm a mistake? Its owner weighs 6,050 g and has flippers of 230 mm, both near the largest in the
# table. This is simply a big penguin, and it stays. A fence tells you which rows to look at, never which to delete.
#
# ## Correlation multiplies deviations
#
# Our question concerns two features at once, so we need a **scatter plot**, with a point for each row. Take an easy pair
# first, and draw a line at each mean. For each bird, multiply its two deviations. (Drawing code with nothing new in it
# is folded away on the web page.)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Most birds are above both means or below both. For them, the product of the two deviations is positive."}, "image": {"alt": "Scatter plot of body mass against flipper length, cut into quarters at the means. The points rise to the right, and nearly all fall in the lower left and upper right quarters."}}
mass = birds["body_mass_g"]
agree = (flippers - flippers.mean()) * (mass - mass.mean()) > 0
fig, ax = plt.subplots()
ax.scatter(flippers[agree], mass[agree], s=14, color=plots.GREY, label="positive")
ax.scatter(
    flippers[~agree], mass[~agree], s=22, color=plots.RED, marker="x", label="negative"
)
ax.axvline(flippers.mean(), color="black", linewidth=0.8)
ax.axhline(mass.mean(), color="black", linewidth=0.8)
ax.set(xlabel="flipper length (mm)", ylabel="body mass (g)")
ax.legend(title="product of deviations")
plt.show()

# %% [markdown] given=["0.5"]
# The **covariance** $s_{xy}$ of features $x$ and $y$ averages those products. Its units, here millimetre-grams, make its size
# hard to judge. Dividing by the two standard deviations removes them, and gives **Pearson's correlation** $r$:
#
# $$
# s_{xy} = \frac{1}{n - 1} \sum_{i=1}^{n} (x_i - \bar{x})(y_i - \bar{y}) , \qquad r = \frac{s_{xy}}{s_x s_y} .
# $$
#
# It is 1 for points on a rising straight line, −1 on a falling one, and 0 when there is no straight-line trend. Try the
# points (1, 1), (2, 3) and (3, 2). Both means are 2, so the products are 1, 0 and 0, and the covariance is 0.5. Both
# standard deviations are 1, so $r = 0.5$ too.
#
# Two NumPy ideas let us do this for all features at once. A table of $n$ rows and $d$ features is an array of **shape**
# `(n, d)`. The **axis** that you name in a summary is the one that disappears: `axis=0` collapses the rows and leaves one
# number for each column, and `axis=1` leaves one for each row.

# %%
sizes = birds[MEASURES].to_numpy()
print("first row   ", sizes[0])
print("column means", sizes.mean(axis=0).round(1))
print("shapes", sizes.shape, sizes.mean(axis=0).shape, sizes.mean(axis=1).shape)

# %% [markdown]
# The second idea is **broadcasting**. In `sizes - sizes.mean(axis=0)` the shapes are `(342, 4)` and `(4,)`. NumPy
# lines shapes up from the right, and repeats an array along any axis that it lacks or that has length 1. So the four
# means are subtracted from every row. Lengths that differ in any other way raise a `ValueError`.
# Below, `sizes[:, 0]` means all rows of column 0.


# %%
def covariance(x, y):
    return ((x - x.mean()) * (y - y.mean())).sum() / (len(x) - 1)


def pearson(x, y):
    return covariance(x, y) / (x.std(ddof=1) * y.std(ddof=1))


z = (sizes - sizes.mean(axis=0)) / sizes.std(axis=0, ddof=1)
every_pair = z.T @ z / (len(z) - 1)
assert np.isclose(
    covariance(sizes[:, 2], sizes[:, 3]), flippers.cov(birds["body_mass_g"])
)
assert np.isclose(pearson(sizes[:, 2], sizes[:, 3]), every_pair[2, 3])
assert np.allclose(every_pair, birds[MEASURES].corr())

# %% [markdown]
# `z` holds z-scores, `.T` swaps rows with columns, and `@` multiplies matrices. So `z.T @ z` sums the products for every
# pair of columns, and we get the **correlation matrix** that pandas calls `corr`. A **heat map** colours its entries,
# and fixing the colour scale from −1 to 1 keeps zero white.

# %% mystnb={"figure": {"caption": "The correlation matrix as a heat map. Bill depth seems to fall as everything else grows, which should make you suspicious."}, "image": {"alt": "A four by four grid of correlations. Bill length, flipper length and body mass are positively correlated with one another. Bill depth is negatively correlated with all three."}}
labels = ["bill length", "bill depth", "flipper", "mass"]
matrix = pd.DataFrame(every_pair, index=labels, columns=labels)

fig, ax = plt.subplots(figsize=(5.6, 3.6))
sns.heatmap(matrix, annot=True, fmt=".2f", cmap="RdBu", vmin=-1, vmax=1, ax=ax)
ax.tick_params(rotation=0)
plt.show()

# %%
print(f"flipper length and mass: r = {matrix.loc['flipper', 'mass']:.2f}")
print(f"bill length and depth:   r = {matrix.loc['bill length', 'bill depth']:.2f}")

# %% [markdown]
# Flipper length and mass go closely together, as their scatter plot promised. For our question the answer is a mild no.
# Before we believe it, there are two things to rule out: a curve, and luck.
#
# ## Ranks follow a curve
#
# Pearson's $r$ measures closeness to a *straight* line. **Spearman's correlation** is Pearson's $r$ after replacing
# each value by its **rank**, 1 for the smallest, with tied values sharing their average rank. It asks only whether one
# feature keeps rising, or keeps falling, as the other rises. The cars' fuel economy, in miles per gallon (mpg), shows
# the difference.


# %%
def spearman(x, y):
    return pearson(x.rank(), y.rank())


depths, economy = birds["bill_depth_mm"], cars["mpg"]
for name, x, y in [("power and mpg", power, economy), ("bills", bills, depths)]:
    assert np.isclose(spearman(x, y), x.corr(y, method="spearman"))
    print(f"{name}: Pearson {pearson(x, y):.2f}, Spearman {spearman(x, y):.2f}")
assert spearman(power, economy) < pearson(power, economy) < 0

# %% mystnb={"figure": {"caption": "Fuel economy falls with power along a curve. Ranking both features straightens it."}, "image": {"alt": "Two scatter plots. On the left, miles per gallon drop steeply and then level off as horsepower grows. On the right, the ranks of the same cars form a straight falling band."}}
fig, axes = plt.subplots(1, 2, figsize=(6.4, 3.2))  # one row of two panels
axes[0].scatter(power, economy, s=8)
axes[0].set(xlabel="engine power (hp)", ylabel="fuel economy (mpg)")
axes[1].scatter(power.rank(), economy.rank(), s=8)
axes[1].set(xlabel="rank of power", ylabel="rank of economy")
plt.show()

# %% [markdown]
# For the cars, Pearson's −0.78 undersells a link that Spearman puts at −0.85. Ranks also tame outliers, which makes them
# the safer choice for skewed or ordinal features. For the bills the two agree, so no such bend explains the minus sign.
#
# Could it be luck? Shuffle the depths among the birds, which destroys any real link, and see how large a correlation turns
# up anyway. The shuffling comes from a random number generator, whose whole stream is fixed by its starting **seed**.
# That is why every lesson has a `SEED`: with the same seed you get the numbers printed here.

# %%
rng = np.random.default_rng(SEED)
by_luck = np.array(
    [pearson(sizes[:, 0], rng.permutation(sizes[:, 1])) for _ in range(1000)]
)
low, high = quantile(by_luck, 0.025), quantile(by_luck, 0.975)
print(f"95% of shuffles give r between {low:.2f} and {high:.2f}")
assert pearson(bills, depths) < 1.5 * low

# %% [markdown]
# Our −0.24 lies well outside that range ([lab 03](03_hypothesis_testing.ipynb) turns this idea into a test). Now set `SEED` to another number and run
# everything again. The digits may shift, but the assertion should still pass. A finding that needs one particular seed is
# no finding.
#
# ## Mistake: pooling the species
#
# The correlation is computed correctly, it survives ranking, and it is not luck. So we report that *a penguin with a longer
# bill tends to have a shallower one*. We have skipped only one step, which is to look.

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The same points twice, with best-fitting straight lines. The trend falls through all the birds, and rises within every species."}, "image": {"alt": "Two scatter plots of bill depth against bill length. In the first, all points are grey and a line slopes gently down. In the second, three coloured clusters each have a line sloping up: Adelie at upper left, Chinstrap at upper right and Gentoo at lower right."}}
fig, axes = plt.subplots(2, 1, figsize=(6.4, 6), sharex=True, sharey=True)
axes[0].scatter(bills, depths, s=16, color=plots.GREY, linewidths=0)
plots.scatter_classes(axes[1], birds[BILL], birds["species"])
panels = [(axes[0], birds)] + [(axes[1], rows) for _, rows in birds.groupby("species")]
for ax, rows in panels:
    x, y = rows[BILL].to_numpy().T
    ends = [x.min(), x.max()]
    ax.plot(ends, np.polyval(np.polyfit(x, y, 1), ends), color="black")
    ax.set(ylabel="bill depth (mm)")
axes[0].set(title="Pooled")
axes[1].set(title="By species", xlabel="bill length (mm)")
plt.show()

# %%
for name, rows in birds.groupby("species"):  # each group's name, and its rows
    r = pearson(rows["bill_length_mm"], rows["bill_depth_mm"])
    print(f"{name}: r = {r:.2f}")
    assert r > 0.3

# %% [markdown]
# A trend that holds in every group and reverses when they are pooled is called **Simpson's paradox**. The picture shows how
# it happens. Adelies have short, deep bills and Gentoos have long, shallow ones, and the pooled line mostly runs from one
# cluster to the other. Species is a **confounder**: a third feature that influences both of the two that we compared.
#
# What does the mistake cost? Make it a bet. Pick two birds, and wager, as our report advises, that the longer bill is the
# shallower. Broadcasting can settle every such bet at once. `[:, None]` adds an axis of length 1, and a column of shape
# `(342, 1)` minus a row of shape `(342,)` is a square holding every difference.

# %%
length, depth, species = sizes[:, 0], sizes[:, 1], birds["species"].to_numpy()
product = (length[:, None] - length) * (depth[:, None] - depth)
same = species[:, None] == species
decided = product != 0  # not a tie, nor a bird against itself

won = product < 0  # the mean of a mask is the share of it that is True
print(f"bets won, any two birds:     {won[decided].mean():.0%}")
print(f"bets won, different species: {won[decided & ~same].mean():.0%}")
print(f"bets won, same species:      {won[decided & same].mean():.0%}")
print(f"pairs of different species:  {(~same)[decided].mean():.0%}")
assert won[decided & same].mean() < 0.35 < 0.5 < won[decided].mean()

# %% [markdown]
# The report wins 56% of all bets, but only because 64% of the pairs are of different species. Someone studying a single
# colony of one species would expect to win about 32%, far worse than tossing a coin. The pooled figure is true of this
# mixture of birds. The mistake was to read it as a fact about how a bill is built.
#
# The repair is to compare each bird with its own kind. Where `agg` gives one row for each group, `transform` gives every
# bird its group's value, ready to subtract. pandas pairs the rows by their index labels.


# %%
def centre_within(table, groups):
    """Subtract from each row the means of its own group."""
    return table - table.groupby(groups).transform("mean")


centred = centre_within(birds[BILL], birds["species"])

# %% mystnb={"figure": {"caption": "With each species moved to a common centre, the three clusters become one rising cloud."}, "image": {"alt": "Scatter plot of bill depth against bill length, each measured from the species mean. The three species overlap around zero and slope upward together."}}
fig, ax = plt.subplots()
plots.scatter_classes(ax, centred, birds["species"])  # a colour for each group
ax.set(xlabel="length minus species mean (mm)", ylabel="depth minus species mean (mm)")
plt.show()

# %% [markdown]
# Having been fooled once, we should ask whether other groups are still hiding in there. Given a list of columns,
# `groupby` makes a group of each combination, such as female Gentoos.

# %%
within = {}
for names in [["year"], ["species"], ["species", "sex"]]:
    known = birds.dropna(subset=names)
    rest = centre_within(known[BILL], [known[name] for name in names])
    within[" and ".join(names)] = rest.corr().iloc[0, 1]
assert within["year"] < 0 < within["species and sex"] < within["species"] / 2
sexes = birds.groupby(["sex", "species"])[BILL].mean()
assert (sexes.loc["male"] > sexes.loc["female"]).all(axis=None)
pd.Series(within).round(2).to_frame("r within groups")

# %% [markdown]
# Grouping by year changes almost nothing, since the years had much the same mixture of birds. Within species, $r$ is 0.53. Within
# species *and* sex it falls to 0.19: males have both longer and deeper bills, and that was much of the trend.
#
# So the answer is **yes within a species, only weakly among birds of the same sex as well, and no across the mixture**.
# These are answers to three questions, and no formula chooses among them. Say which rows you compared. And none of the
# three shows that length *causes* depth; a large bird may simply have more of both.
#
# These summaries are cheap enough to run on any table. Means take one pass through the rows, our quantile takes a sort,
# and a correlation matrix about $nd^2$ multiplications. The bet is the exception. It built arrays of $n^2$ entries, so a
# thousand times the birds would need a million times the memory.
#
# ## How a worksheet answers back
#
# Each lab has a worksheet, in which most questions come with a check that you run yourself. Here is a practice question:
# *write `share_above(values, limit)`, which returns the fraction of an array that is strictly greater than `limit`*. Its
# check tries your function on a small case, and knows what the usual mistakes would return. You never need to write one.


# %%
def check_q0(answer):
    @checks.question("q0")
    def _():
        mistakes = {
            "That is how many there are. The question asks for a fraction.": 2,
            "You included the value that equals the limit.": 0.6,
        }
        got = answer(np.array([1, 2, 3, 4, 5]), 3)
        checks.expect(got, 0.4, "Start from a mask.", mistakes)


# %% [markdown]
# An answer starts as a **stub**, a placeholder, and the check says so without raising an error.


# %%
def share_above(values, limit):
    raise NotImplementedError  # replace this line with your code


check_q0(share_above)
assert checks.verdicts["q0"].state == "not attempted"

# %% [markdown]
# A first try contains a slip. The hint names it, and the second try mends it.


# %%
def share_above(values, limit):
    return (values >= limit).mean()


check_q0(share_above)
assert checks.verdicts["q0"].state == "not yet"


# %%
def share_above(values, limit):
    return (values > limit).mean()


check_q0(share_above)
assert checks.verdicts["q0"].state == "right"

# %% [markdown]
# In a worksheet the check is a folded cell under your answer; select it and press Shift+Enter as usual. After each
# edit, run the answer cell first and then the check, or the kernel will still hold your old function. Where the answer
# is a single value, the check does not contain it, and can say only `plausible`: none of the usual mistakes. Marking
# also tries your functions on other inputs, so `return 0.4` would earn nothing.
#
# ## On your own data
#
# What is in your table, and do its groups hide anything? Put a CSV file or a workbook in this notebook's folder, and name
# it below. Name a column that divides the rows into groups too, or set `MY_GROUP = None`. Until you change it, the cell
# reads measurements of three species of iris.

# %% tags=["own-data"]
MY_FILE = labutils.data_path("iris")  # or "my_table.csv"
MY_OPTIONS = {}  # how to read it, such as {"missing": ["-999"]}
MY_GROUP = "species"
MY_LEAVE_OUT = []  # columns to ignore
MY_TREAT_AS = {}  # such as {"island": "category"}, if the islands are numbered
MY_IN_ORDER = None  # True if the rows run from earlier to later; None guesses

# %%
labutils.start_afresh(globals(), MY_FILE)  # forgets every my_ variable
my_features, my_groups = labutils.usable(
    labutils.read_table(MY_FILE, **MY_OPTIONS),
    MY_GROUP,
    leave_out=MY_LEAVE_OUT,
    treat_as=MY_TREAT_AS,
    keep_text=True,
    keep_gaps=True,
    min_per_class=1,  # any group will do, however small
)
my_numbers = my_features.select_dtypes("number")
my_in_order = labutils.in_sequence(my_numbers, known=MY_IN_ORDER)

# %% [markdown]
# `usable` sets aside ids and free text, mends spellings, and prints what it did. If it guessed wrongly, paste the setting
# that it offers into the cell above, and run both again. Now one column at a time: categories are counted, and numbers get
# both families of summaries.

# %%
for name, column in my_features.select_dtypes(exclude="number").items():
    shares = column.value_counts(normalize=True)
    print(f"{name}: {len(shares)} categories, {column.isna().sum():,} missing;", end="")
    print(f" the mode is {shares.index[0]} ({shares.iloc[0]:.0%})")

my_summary = {}
for name, column in my_numbers.items():
    my_summary[name] = column.agg(["min", "median", "mean", "max", "std", "skew"])
    my_summary[name]["missing"] = column.isna().sum()
    my_summary[name]["beyond fences"] = beyond_fences(column.dropna()).sum()
my_summary = pd.DataFrame(my_summary).T.round({"skew": 2})
print(labutils.significant(my_summary, 4).to_string() if len(my_summary) else "")

# %%
for name, column in my_numbers.items():
    for code in (-9999, -999, -99, 999, 9999):  # common ways to write "unknown"
        others = column[column != code].dropna()
        if code in (column.min(), column.max()) and len(others):
            if not others.min() - others.std() < code < others.max() + others.std():
                option = {"missing": [str(code)]}
                print(f"{name} holds {code}, far from the rest, and it sways the mean.")
                print(f"  If that means 'unknown': MY_OPTIONS = {option}")

# %% [markdown]
# Ask of each `min` and `max` whether it is possible. Where the mean is far from the median, quote the median.
#
# Next come the pairs. We rely on ranks, so that one typo cannot make or break a link, and we repeat the repair of this lab:
# centre the ranks within each group, and correlate what is left.

# %%
from itertools import combinations  # every pair from a list

my_sample = my_numbers.sample(min(len(my_numbers), 2000), random_state=SEED)
my_sample = my_sample.iloc[:, :40]
if my_sample.shape != my_numbers.shape:
    print("Pairs are judged on at most 2,000 random rows and the first 40 numbers.")

my_ranks = my_sample.rank()
my_versions = {"Pearson": my_sample, "Spearman": my_ranks}
if my_groups is not None:
    my_versions["within groups"] = centre_within(my_ranks, my_groups)

my_pairs = pd.DataFrame(index=list(combinations(my_sample, 2)))
for name, table in my_versions.items():
    matrix = table.corr(min_periods=10)  # NaN for a pair that shares too few rows
    my_pairs[name] = [matrix.loc[pair] for pair in my_pairs.index]
my_pairs = my_pairs.dropna(subset="Spearman")
my_pairs = my_pairs.sort_values("Spearman", key=abs, ascending=False, kind="stable")
my_pairs.head(8).round(2)

# %% [markdown]
# Among many pairs, the strongest will look impressive even by luck. So we shuffle every column, note the strongest
# correlation anywhere in that table, and repeat. A pair counts only if it beats nearly all of those.
#
# Two series that drift often correlate even if they are unrelated. So if the rows are in order, we ask instead whether
# the columns *change* together from one row to the next.

# %%
my_judged = my_ranks
if my_in_order:
    my_changes = my_numbers[my_sample.columns].diff()
    my_judged = my_changes.iloc[1:4000:2].rank()  # every other one: none share a row
my_matrix = my_judged.corr(min_periods=10)
my_strengths = np.abs([my_matrix.loc[pair] for pair in my_pairs.index])
if my_in_order and not my_pairs.empty:
    print("In a series, the correlations above may be mere drift.")
    print(f"Those of the changes reach {pd.Series(my_strengths).max():.2f}.")

my_rng = np.random.default_rng(SEED)
my_by_luck = []
for _ in range(100):
    shuffled = pd.DataFrame(my_rng.permuted(my_judged.to_numpy(), axis=0))
    matrix = shuffled.corr(min_periods=10).fillna(0).to_numpy()
    my_by_luck.append(np.abs(np.triu(matrix, 1)).max(initial=0))  # above the diagonal
my_luck = quantile(my_by_luck, 0.98)

my_links = my_pairs[my_strengths > my_luck]
if my_pairs.empty:
    print("There is no pair of numeric columns to correlate.")
elif my_links.empty:
    print(f"No clear link: luck alone gives correlations up to {my_luck:.2f}.")
else:
    print(f"Pairs that go together by more than luck ({my_luck:.2f}): {len(my_links)}.")

# %%
my_reversed = []
if my_groups is not None and not my_links.empty and not my_in_order:
    for (x, y), pair in my_links.iterrows():
        pooled, inside = pair["Spearman"], pair["within groups"]
        if pooled * inside < 0 and abs(inside) > my_luck:
            my_reversed.append((x, y))
            print(f"{x} and {y}: {pooled:.2f} pooled, but {inside:.2f} within groups.")
    print("Simpson's paradox!" if my_reversed else "No link is clearly reversed.")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "A pair that the groups reverse or, if there is none, the strongest pair. Look before you report it."}, "image": {"alt": "A scatter plot coloured by group. For the shipped irises, petal length rises with sepal width inside each species, but setosa has the widest sepals and the shortest petals."}}
if not my_pairs.empty:
    my_x, my_y = my_reversed[0] if my_reversed else my_pairs.index[0]
    fig, ax = plt.subplots()
    if my_groups is None:
        plots.scatter_classes(ax, my_sample[[my_x, my_y]], [""] * len(my_sample), False)
    else:
        plots.scatter_classes(ax, my_sample[[my_x, my_y]], my_groups[my_sample.index])
    plt.show()

# %% [markdown]
# The irises tell the penguins' story again. Wide sepals go with short petals only because *setosa* has both; inside a
# species, they go with long ones. In your table, look also for a correlation that falls towards zero within groups: then
# the groups made it. `NaN` there means that a feature never varies within a group.
#
# That column blends all the groups, which may disagree with one another. And "no clear link" speaks only of trends that
# keep going one way, so draw any pair that you expected to be related.
#
# ## Check your understanding
#
# **1. You convert body mass from grams to kilograms. What happens to its standard deviation, its skewness, and its covariance and correlation with flipper length?**
#
# <details><summary>Answer</summary>
#
# The standard deviation and the covariance carry the unit, and become a thousand times smaller. Skewness and correlation
# are built from z-scores, in which the unit cancels, so they do not change.
#
# </details>
#
# **2. Could a box plot of all the flippers have shown you the two hills?**
#
# <details><summary>Answer</summary>
#
# No. It draws the quartiles, the median and the ends, and one broad hill can have the same five numbers as two narrow
# ones. Box plots are for comparing many groups, once histograms have shown you their shape.
#
# </details>
#
# **3. An array `X` has shape `(342, 4)`. Why does `X - X.mean(axis=1)` fail, and when would it be worse than failing?**
#
# <details><summary>Answer</summary>
#
# The row means have shape `(342,)`, which is lined up with the 4 on the right and does not fit. On a square array it
# would fit, and silently take the mean of row 0 from *column* 0. To centre the rows, write `X.mean(axis=1)[:, None]`.
#
# </details>
#
# **4. Chicks grow best at middling temperatures, and worse in both cold and heat. What might Pearson and Spearman say?**
#
# <details><summary>Answer</summary>
#
# Both may be near zero, since the rising half cancels the falling half. Ranks straighten only a curve that keeps going
# one way. A correlation of zero does not mean that two features are unrelated.
#
# </details>
#
# **5. The researchers return and measure a hundred times as many birds, in the same proportions. Does the paradox fade?**
#
# <details><summary>Answer</summary>
#
# No. More rows narrow the range that luck can produce, and luck was never the cause. The clusters stay where they are,
# and the pooled correlation would be much the same, only more precisely known.
#
# </details>
#
# **6. A museum has a penguin's bill of unknown species from these islands, and it is unusually short. Should you guess that it is deep or shallow?**
#
# <details><summary>Answer</summary>
#
# Deep, by the standards of the whole table. A short bill is evidence of an Adelie, and Adelie bills are deep. Here the
# pooled pattern is the useful one, because you do not know the group. Told that it is an Adelie, you should guess that it
# is shallow *for an Adelie*.
#
# </details>
#
# ## What to take away
#
# - Decide what a column means before you summarise it. How it is stored will not tell you.
# - One wild value can ruin a mean and a standard deviation. The median and IQR withstand it.
# - Pooling put the mean flipper in a valley, hid an outlier and reversed a correlation. Draw the data, and colour it by
#   the groups that you know.
# - A mask selects, `groupby` splits, the axis that you name disappears, and broadcasting lines shapes up from the right.
#
# In the [worksheet](worksheets/01_describing_data.ipynb) you take these tools to the cars, and find out whether Japanese
# ones were really so much thriftier than American ones.
#
# ## Further reading
#
# - pandas, [User guide](https://pandas.pydata.org/docs/user_guide/): start with "10 minutes to pandas", a tour that adds
#   joining, reshaping and dates to what you met here.
# - VanderPlas, *Python Data Science Handbook*, "Computation on Arrays: Broadcasting": the rules in full, with more cases.
# - seaborn, [Visualizing distributions of data](https://seaborn.pydata.org/tutorial/distributions.html): smooth and
#   cumulative alternatives to the histogram, and the drawbacks of each.
