# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
# ---

# %% [markdown]
# # 5. Cleaning and encoding
#
# Most methods in this book want a table of numbers with no holes in it. Real tables have holes, and words. Three short
# lines of code will make the error messages go away: drop the rows with gaps, fill the gaps with the average, number the
# words alphabetically. All three run without complaint. **What has each of them just claimed about the data, and is it
# true?**
#
# We will catch them in turn: throwing away nine penguins in ten, inventing flowers that cannot grow, and judging a
# person's income by the spelling of their job.
#
# **You will learn to**
#
# - find missing values, including those in disguise, and tell a duplicate from a look-alike;
# - decide between dropping and filling, by asking why a value is missing;
# - build an imputer and a one-hot encoder that learn from training rows alone;
# - choose among label, ordinal and one-hot encoding, and measure the cost of choosing badly;
# - join the steps and a first model with `ColumnTransformer` and a pipeline.
#
# **Needs** labs [01](01_describing_data.ipynb) and [02](02_sampling_and_intervals.ipynb). **Takes** about two hours.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import labutils
from labutils import plots

plots.use_style()
SEED = 0
rng = np.random.default_rng(SEED)

# %% [markdown]
# ## One line loses nine penguins in ten
#
# The penguins of [lab 01](01_describing_data.ipynb) had been tidied for you. Here they are with the field study's own columns, and with the first of
# our three lines applied.

# %%
penguins = labutils.load("penguins_raw")
complete = penguins.dropna()
print(f"{len(penguins)} birds, of which dropna keeps {len(complete)}")
gap_counts = penguins.isna().sum()
gap_counts[gap_counts > 0].to_frame("gaps")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Each blue stroke is a gap. The measurements are nearly complete, and their gaps tend to fall on the same birds. One column is nearly all gaps."}, "image": {"alt": "A map of gaps, with birds along the horizontal axis and eight columns down the side. Two birds lack every measurement, a few more lack sex or the isotope ratios, and the Comments row is almost solid."}}
gappy = gap_counts.index[gap_counts > 0]
fig, ax = plt.subplots(figsize=(7, 3.2))
positions = [np.flatnonzero(penguins[name].isna()) for name in gappy]
ax.eventplot(positions, linelengths=0.8, linewidths=1.2, color=plots.BLUE)
ax.set_yticks(range(len(gappy)), gappy)
ax.set(xlabel="bird (row number)", xlim=(-2, len(penguins) + 1))
ax.invert_yaxis()
plt.show()

# %% [markdown]
# An empty comment means that nothing went wrong. So `dropna` has kept only birds about which there was something to say,
# and it is worth reading what.

# %%
print(complete["Comments"].value_counts().to_dict())
print(len(penguins.drop(columns="Comments").dropna()), "complete but for a comment")
assert (complete["Clutch Completion"] == "No").all()

# %% [markdown]
# Every one of the 34 survivors comes from a nest that was never seen with both its eggs. Study this "clean" table and you
# would report a disastrous time for penguins. Set the comments aside and 324 birds are complete. Dropping rows claims that
# **the rows that remain are like the rows that went**. Choose your columns first, and name them in `dropna(subset=...)`.
#
# ## Some gaps wear a disguise
#
# Those gaps at least admitted to being gaps. Our main table describes adults surveyed by the US Census Bureau in 1994, and
# whether each had an income above \$50,000. According to `isna`, it is perfect.

# %%
census = labutils.load("adult")
print(f"{len(census):,} people, {census.isna().sum().sum()} gaps")
marks = (census == "?").sum()
marks[marks > 0].to_frame("question marks")

# %% [markdown]
# To pandas, `?` is an occupation like any other. In a column of text, `value_counts` exposes such markers, along with
# variant spellings like `Private` and `private`. A column of numbers hides them better, as a **sentinel**: a value such as
# `-999`, `0` or `99999` that stands for a message. Real measurements usually thin out towards their extremes, so check that the
# smallest and largest are possible, and look for a pile at either end.


# %%
def piles(column):
    """The extremes that are far commoner than the value next to them."""
    counts = column.value_counts().sort_index()
    if len(counts) <= 10:  # a rating or a small count may pile up anywhere
        return []
    ends = [
        (counts.index[end], *counts.iloc[[end, near]])
        for end, near in [(0, 1), (-1, -2)]
    ]
    return [float(value) for value, here, beside in ends if here >= 5 * beside]


found = {name: piles(census[name]) for name in census.select_dtypes("number")}
assert 99999 in found["capital_gain"] and found["age"] == [90]
{name: values for name, values in found.items() if values}

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The top end of three columns. In each, the very last value is far commoner than any near it."}, "image": {"alt": "Three charts of the number of people at each high value. Counts are small just below the maximum, then spike at age 90, at 99 hours a week, and at a capital gain of 99,999 dollars, which stands far from any other value."}}
tails = {
    "age (years)": census["age"][census["age"] >= 83],
    "hours a week": census["hours_per_week"][census["hours_per_week"] >= 91],
    "capital gain (\\$1000)": census["capital_gain"][census["capital_gain"] > 21e3]
    / 1e3,
}
fig, axes = plt.subplots(1, 3, figsize=(7, 2.8))
for ax, (name, values) in zip(axes, tails.items(), strict=True):
    counts = values.value_counts().sort_index()
    colours = [plots.GREY] * (len(counts) - 1) + [plots.RED]
    ax.vlines(counts.index, 0, counts, colors=colours, linewidth=4)
    ax.set(xlabel=name, ylim=(0, None))
axes[0].set(ylabel="people", xticks=[84, 87, 90])
axes[1].set_xticks([91, 95, 99])
plt.show()

# %% [markdown]
# A pile is a question, and code cannot answer it. The zeros are believable, as most people have no capital gain or loss.
# The three spikes look like **top-coding**, where "90" means "90 or more". That is partial knowledge, and replacing it
# with a gap, and then with a typical age, would turn the oldest people middle-aged. We leave them. The question marks say
# nothing of the value, so they become real gaps.

# %%
census = census.replace("?", np.nan)
rich = (census["income"] == ">50K").rename("over 50K")
no_job = census["occupation"].isna().rename("occupation missing")
assert rich[no_job].mean() < rich[~no_job].mean() / 2
(100 * rich.groupby(no_job).mean()).round(1).to_frame("over 50K (%)")

# %% [markdown]
# A high income is less than half as common among people with no recorded occupation. The gap itself is information,
# which we should take care not to erase.
#
# ## A repeated value is not always a repeated row
#
# `duplicated` marks each row that repeats an earlier one in the columns that you name. All depends on which you name.

# %%
repeats = {
    "penguins: same ID": penguins.duplicated("Individual ID"),
    "penguins: same ID and season": penguins.duplicated(["Individual ID", "studyName"]),
    "census: same in every column": census.duplicated(),
    "census: same but for the weight": census.drop(columns="final_weight").duplicated(),
}
assert not repeats["penguins: same ID and season"].any()
pd.Series(repeats).map(sum).to_frame("repeats")

# %%
penguins.loc[penguins["Individual ID"] == "N6A1", ["studyName", "Species", "Island"]]

# %% [markdown]
# Unless N6A1 changed species, the codes were used again in later seasons, and removing the 154 "duplicates" would delete
# real records. The **key**, the set of columns that identifies a row, is the code together with the season.
#
# The census has no key. Thousands of rows agree in everything but `final_weight`, a survey weight, simply because many
# people share an age, a job and a 40-hour week. The 52 that agree in that as well may be copies or coincidences. Losing so
# few costs nothing, so we drop them, before a row and its copy can land on opposite sides of a test.

# %%
census = census.drop_duplicates()

# %% [markdown]
# ## Why a value is missing decides what dropping does
#
# With real gaps we never learn what was lost. So we take a complete table, the measurements of irises of three
# species, and **make the gaps ourselves**, erasing petal lengths in three ways that statisticians have named:
#
# - **Missing completely at random** (MCAR): rain smudges the notebook, and any entry may go.
# - **Missing at random** (MAR): the person who measures one species is careless. The chance of a gap depends on something
#   that we *did* record, and given that, not on the lost value. The name is unfortunate.
# - **Missing not at random** (MNAR): the gauge usually jams beyond 5 cm. The chance depends on the lost value itself.

# %%
iris = labutils.load("iris")
length = iris["petal_length"]
chances = {
    "MCAR": 0.3,
    "MAR": np.where(iris["species"] == "virginica", 0.7, 0.1),
    "MNAR": np.where(length > 5, 0.9, 0.05),
}


def erase(column, chance):
    return column.mask(rng.random(len(column)) < chance)


# %% tags=["hide-input"] mystnb={"figure": {"caption": "About the same number of gaps, made in three ways. Only under MCAR is what remains a fair miniature of the whole."}, "image": {"alt": "Three histograms of petal length, with the remaining values in blue and the erased ones in grey. Under MCAR all bars shrink. Under MAR the long petals shrink most. Under MNAR almost nothing remains beyond 5 centimetres."}}
fig, axes = plt.subplots(1, 3, figsize=(7, 3), sharey=True)
bins = np.arange(0.55, 7.1, 0.5)
for ax, (name, chance) in zip(axes, chances.items(), strict=True):
    ax.hist(length, bins, color=plots.GREY, alpha=0.5, label="erased")
    ax.hist(erase(length, chance).dropna(), bins, color=plots.BLUE, label="remains")
    ax.set(title=name, xlabel="petal length (cm)")
axes[0].set_ylabel("flowers")
axes[0].legend()
plt.show()

# %% [markdown]
# Can the mean length be recovered? We try the plain mean of what remains, and the stratified mean of [lab 02](02_sampling_and_intervals.ipynb), which averages
# within each species and then gives the species their true, equal shares. Repeating the erasure 100 times separates bias
# from luck.

# %%
errors = {}
for name, chance in chances.items():
    trials = pd.DataFrame({trial: erase(length, chance) for trial in range(100)})
    errors[name, "plain"] = trials.mean() - length.mean()
    errors[name, "by species"] = (
        trials.groupby(iris["species"]).mean().mean() - length.mean()
    )
errors = pd.DataFrame(errors)
assert list(errors.mean().abs() > 0.06) == [False, False, True, False, True, True]
print(f"True mean {length.mean():.2f} cm. Error of each estimate, in cm:")
errors.agg(["mean", "std"]).round(2) + 0  # adding zero turns -0.0 into 0.0

# %% [markdown]
# Under MCAR, dropping costs precision and nothing else. Under MAR it makes the petals about half a centimetre too short,
# but the column that explains the gaps also repairs them. Under MNAR some bias survives the repair, because within a
# species it is still the long petals that went.
#
# Your own table will not say which case you are in. You can refute MCAR, by showing that the gaps go with another column,
# as the missing occupations go with income. Telling MAR from MNAR would take the very values that you lack, so ask whoever
# collected the data.
#
# ## Learn the filling from some rows, and use it on others
#
# To **impute** is to fill a gap with an estimate, which saves the rest of the row. Usually the aim is to predict something
# about rows that have not arrived yet, and they will have gaps too. To rehearse that, we **split** the table at random. The
# **training set** is all that we may learn from. The **test set** plays the future, and serves only to judge the result.

# %%
from sklearn.model_selection import train_test_split

truth = iris.drop(columns="species")
flowers = truth.assign(petal_length=erase(length, 0.3))
flowers_train, flowers_test = train_test_split(
    flowers, test_size=0.3, random_state=SEED
)
print(f"{len(flowers_train)} flowers for training, {len(flowers_test)} for testing")

# %% [markdown] given=["12", "20"]
# An imputer therefore has two steps. To **fit** is to learn a filling for each column from the training set. To
# **transform** is to put those fillings into any table. If the training values are 1, 2, a gap and 6, the mean imputer
# learns $(1 + 2 + 6)/3 = 3$. Test values of 20 and a gap become 20 and 3: the 20 has no say.


# %%
def fit_imputer(train, statistic=np.mean):
    """One filling for each column, from the values that are present."""
    return np.array(
        [statistic(column[~np.isnan(column)]) for column in np.asarray(train).T]
    )


def impute(table, fillings):
    return np.where(np.isnan(table), fillings, table)


assert impute([[20], [np.nan]], fit_imputer([[1], [2], [np.nan], [6]])).tolist() == [
    [20],
    [3],
]

# %% [markdown]
# The library scikit-learn gives all its tools for preparing data these same two methods. What `fit` has learnt is kept
# under a name that ends in an underscore.

# %%
from sklearn.impute import SimpleImputer

for strategy, statistic in [("mean", np.mean), ("median", np.median)]:
    imputer = SimpleImputer(strategy=strategy).fit(flowers_train)
    ours = impute(flowers_test, fit_imputer(flowers_train, statistic))
    assert np.allclose(ours, imputer.transform(flowers_test))
    print(strategy, imputer.statistics_.round(2))

# %% [markdown]
# It learns a filling for all four columns, since tomorrow's gap may be anywhere. The order matters: **split, fit on the
# training set, transform both**. Imputing before the split lets test rows shape the training data, which is called
# **leakage**, and the test no longer rehearses the future. With one mean the leak is small. It grows with the cleverness
# of the imputer, and the safe order costs nothing.
#
# ## The average petal fits hardly any flower
#
# Filling with the mean claims that **a row with a gap is average, whatever else we know about it**. `IterativeImputer` uses the
# rest of the row. From the training flowers it learns a **regression** ([lab 11](11_multiple_linear_regression.ipynb)), a weighted sum of the other three
# measurements that comes close to the petal length, and fills each gap with that sum. (scikit-learn calls this tool
# experimental, and the first import switches it on. `skip_complete=True` spares it a regression for each of the three
# complete columns.)

# %%
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer

imputers = {
    "mean": SimpleImputer(strategy="mean"),
    "median": SimpleImputer(strategy="median"),
    "regression": IterativeImputer(skip_complete=True),
}


def fill(imputer, train, table):
    return imputer.set_output(transform="pandas").fit(train).transform(table)


# %% tags=["hide-input"] mystnb={"figure": {"caption": "All the flowers, filled by imputers fitted on the training set. One number for every gap draws a stripe through places where no iris grows."}, "image": {"alt": "Three scatter plots of petal length against width. Measured flowers follow a rising band. Flowers filled with the mean or the median form a horizontal line across it, while those filled by regression lie within the band."}}
lost = flowers["petal_length"].isna()
fig, axes = plt.subplots(1, 3, figsize=(7, 3.3), sharey=True)
for ax, (name, imputer) in zip(axes, imputers.items(), strict=True):
    points = fill(imputer, flowers_train, flowers)[["petal_width", "petal_length"]]
    ax.scatter(*points[~lost].T.values, s=10, color=plots.GREY, label="measured")
    ax.scatter(
        *points[lost].T.values, s=22, color=plots.RED, marker="x", label="filled"
    )
    ax.set(title=name, xlabel="petal width (cm)")
axes[0].set_ylabel("petal length (cm)")
fig.legend(*axes[0].get_legend_handles_labels(), loc="outside upper right", ncols=2)
plt.show()

# %% [markdown]
# The narrow petals at the left are all under 2 cm long, and the mean hands them about twice that. Because we made the gaps,
# we can mark the fillings against the truth. Here are 20 fresh erasures and splits, each judged on its test flowers.

# %%
results = []
for _ in range(20):
    damaged = truth.assign(petal_length=erase(length, 0.3))
    train, test = train_test_split(
        damaged, test_size=0.3, random_state=rng.integers(1e6)
    )
    versions = {name: fill(tool, train, test) for name, tool in imputers.items()}
    for name, table in ({"truth": truth.loc[test.index]} | versions).items():
        filled = table["petal_length"]
        miss = (filled - length)[test.index[test["petal_length"].isna()]].abs().mean()
        results.append([name, miss, filled.std(), filled.corr(table["petal_width"])])

# %%
columns = ["filling", "error (cm)", "spread (cm)", "r with width"]
by_filling = pd.DataFrame(results, columns=columns).groupby("filling", sort=False)
average = by_filling.mean()
assert average.loc["regression", "error (cm)"] < average.loc["mean", "error (cm)"] / 4
assert (average.loc["mean"] < 0.92 * average.loc["truth"]).iloc[1:].all()
by_filling.agg(["mean", "std"]).round(2)

# %% [markdown]
# The mean misses a lost length by 1.60 cm on average. It also damages the column as a whole: the standard deviation falls
# from 1.76 to 1.45 cm, and the correlation with width from 0.96 to 0.79, because the filled values do not vary at all. The
# median resists outliers, but draws the same stripe. Regression misses by about a quarter of a centimetre. It owes that to
# the close ties between an iris's measurements, and among unrelated columns it could do no better than the mean. Even a good
# filling is a guess, so a confidence interval that counts it as a measurement is too narrow.
#
# ## Three ways to turn words into numbers
#
# Back to the census, where the aim is to predict one column, the **target**, from five features. The target is whether
# income is above \$50,000. We split first,
# and `stratify` gives both sets the same share of high earners.

# %%
NUMERIC = ["age", "hours_per_week"]
NOMINAL = ["occupation", "marital_status"]
features, target = census[[*NUMERIC, "education", *NOMINAL]], census["income"] == ">50K"
features_train, features_test, target_train, target_test = train_test_split(
    features, target, test_size=0.2, stratify=target, random_state=SEED
)
features_train.head(3).T

# %% [markdown]
# Three of the five are words. **Label encoding** numbers the categories 0, 1, 2 and so on, in whatever order comes to hand,
# usually the alphabet's. **Ordinal encoding** does the same in an order that *you* supply. `OrdinalEncoder` does both, and
# despite its name uses the alphabet unless told otherwise. (Its cousin `LabelEncoder` is meant for the target.) The census
# records the rank of each level of education, so we can read off the true order.

# %%
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder

levels = list(census.sort_values("education_num")["education"].unique())
examples = pd.DataFrame(
    {"education": ["Preschool", "HS-grad", "Bachelors", "Doctorate"]}
)
encoders = {"label": OrdinalEncoder(), "ordinal": OrdinalEncoder(categories=[levels])}
for name, encoder in encoders.items():
    encoder.fit(features_train[["education"]])
    examples[name] = encoder.transform(examples[["education"]])[:, 0].astype(int)
examples

# %% [markdown]
# The alphabet ranks preschool above a doctorate. The ordinal codes are in the right order, though they still claim that all
# steps are the same size.
#
# Occupations are nominal: they have no right order to supply. **One-hot encoding** gives each category a column of its own,
# holding 1 for the rows in that category and 0 for the rest. Any two categories then differ in exactly two places, so none
# is nearer to or greater than another. Fitting learns the list of categories, and transforming compares each value with it.


# %%
def fit_one_hot(train):
    return sorted(set(train))


def one_hot(values, categories):
    return (np.asarray(values)[:, None] == np.asarray(categories)).astype(int)


jobs = fit_one_hot(["Sales", "Craft-repair", "Sales", "Tech-support"])
arrivals = ["Tech-support", "Sales", "Astronaut"]
pd.DataFrame(one_hot(arrivals, jobs), index=arrivals, columns=jobs)

# %% [markdown]
# `[:, None]` stands the values in a column, so that `==` compares every value with every category. Nobody in the training
# set was an astronaut, so that row is all zeros, and craft repair keeps its column though no newcomer needs it. The columns
# are fixed by the fit. This is what a plain `pd.get_dummies` lacks: it makes columns for whatever it is shown, so two tables
# may get different ones. scikit-learn's encoder refuses an unseen category unless you ask for the row of zeros.

# %%
known, new = features_train[["marital_status"]], features_test[["marital_status"]]
new = pd.concat([new, pd.DataFrame({"marital_status": ["Engaged"]})])
encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False).fit(known)
ours = one_hot(new["marital_status"], fit_one_hot(known["marital_status"]))
assert np.array_equal(ours, encoder.transform(new)) and not ours[-1].any()

# %% [markdown]
# ## Each column gets its own treatment
#
# A **pipeline** chains steps, feeding the output of each to the next, and is fitted as one object. A `ColumnTransformer`
# sets steps side by side: it sends each group of columns to its own, and joins the results. A category has no mean, so we
# fill its gaps with a new category, `Unknown`, which keeps the information that they carry. The two numeric columns have no
# gaps today, and get an imputer for the day when they do. Many models also want numbers on a common scale, which is the
# subject of [lab 06](06_attribute_transformation.ipynb).

# %%
from sklearn.compose import ColumnTransformer
from sklearn.pipeline import make_pipeline

ONE_HOT = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
UNKNOWN = SimpleImputer(strategy="constant", fill_value="Unknown")


def preparation(encoder=ONE_HOT, imputer=UNKNOWN):
    steps = [
        ("numeric", SimpleImputer(strategy="median"), NUMERIC),
        ("ordered", OrdinalEncoder(categories=[levels]), ["education"]),
        ("nominal", make_pipeline(imputer, encoder), NOMINAL),
    ]
    return ColumnTransformer(steps, verbose_feature_names_out=False)


# %%
prepare = preparation().set_output(transform="pandas")
prepared = prepare.fit_transform(features_train)  # fit, then transform the same rows
print(
    f"{features_train.shape[1]} columns became {prepared.shape[1]}. The first person:"
)
assert prepared.notna().all().all()
first = prepared.iloc[0]
first[first != 0].to_frame("value")

# %% [markdown]
# That is the first person of the earlier table, leaving out the zeros: two numbers, a rank, and a single 1 for each of the
# two nominal features.
#
# Now there is something to give to a **model**, a rule with adjustable numbers that turns a row into a prediction. Ours is
# **logistic regression** ([lab 13](13_logistic_regression.ipynb)). It multiplies each of the $d$ columns by a weight $w_j$, and adds them to an intercept $b$:
#
# $$
# \text{score} = b + w_1 x_1 + \dots + w_d x_d .
# $$
#
# The higher the score, the higher the probability that it gives to a high income, and it predicts "yes" when that
# probability is above one half. Its `fit` chooses the weights that best suit the training targets, and `predict` applies
# them. `predict_proba` gives the probabilities, "no" in column 0 and "yes" in column 1. With the model as the last
# step of a pipeline, one `fit` teaches the imputers, the encoders and the weights, from the same rows.

# %%
from sklearn.linear_model import LogisticRegression


def logistic(*steps):
    return make_pipeline(*steps, LogisticRegression(solver="newton-cholesky", tol=1e-8))


# %% [markdown]
# ## Mistake: numbering categories that have no order
#
# Label encoding is tempting, as it keeps one column where one-hot makes many. But one column gets one weight. The score must
# then change by the same amount from each job to the next in the alphabet. Fit a model on occupation alone, both ways, and
# see what each is able to say.

# %%
job = features_train[["occupation"]].fillna("Unknown")
observed = 100 * target_train.groupby(job["occupation"]).mean()
each_job = observed.index.to_frame()
said = {}
for name, encoder in [("label codes", OrdinalEncoder()), ("one-hot", OneHotEncoder())]:
    model = logistic(encoder).fit(job, target_train)
    said[name] = 100 * model.predict_proba(each_job)[:, 1]
assert np.ptp(said["label codes"]) < 10 and np.ptp(said["one-hot"]) > 40

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Bars show the share of high earners in the training set, and markers what each model believes. With label codes, managers and cleaners get nearly the same probability."}, "image": {"alt": "Horizontal bars for the occupations in alphabetical order, ranging irregularly from almost zero to nearly half. The one-hot model's markers sit at or near the ends of the bars. The label-coded model's markers form an almost vertical line near a quarter."}}
fig, ax = plt.subplots(figsize=(6.4, 4.8))
names = [f"{name}  {code:2}" for code, name in enumerate(observed.index)]
ax.barh(names, observed, color=plots.GREY, alpha=0.4, label="observed")
ax.plot(said["label codes"], names, "s-", color=plots.RED, label="label codes")
ax.plot(said["one-hot"], names, "o", color=plots.BLUE, label="one-hot")
ax.set(xlabel="income above \\$50,000 (%)", ylabel="occupation and its code")
ax.invert_yaxis()
ax.legend(loc="lower right")
plt.show()

# %% [markdown]
# Label codes claim that **farming lies halfway between managing and cleaning**. Income does not follow the alphabet, so the
# best that the model can do is to say much the same of everyone. With one-hot columns each job has its own weight,
# and gets its own share. (The model is built to be cautious where it has few rows, as for the armed forces.)
#
# What does it cost to code both occupation and marital status so, with all five features in the model?
# We measure **accuracy**, the share of people classed correctly, and it must be
# on people whom the model has not seen. The test set is to be opened only once, after all choices are made, so we use
# **cross-validation** ([lab 12](12_classification.ipynb)): cut the training set into five **folds**, and let each in turn be the **validation set** for
# a pipeline fitted afresh on the other four. For comparison there is a **baseline** that always says "no", and a
# **decision tree** ([lab 16](16_decision_trees.ipynb)), a model that asks a series of questions such as "is this column above 3?".

# %%
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_predict, cross_val_score
from sklearn.tree import DecisionTreeClassifier

FOLDS = StratifiedKFold(5, shuffle=True, random_state=SEED)
labels = OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1)
tree = DecisionTreeClassifier(min_samples_leaf=50, random_state=SEED)
models = {
    "baseline": DummyClassifier(),
    "logistic, label codes": logistic(preparation(labels)),
    "logistic, one-hot": logistic(preparation()),
    "tree, label codes": make_pipeline(preparation(labels), tree),
    "tree, one-hot": make_pipeline(preparation(), tree),
}

# %%
scores = pd.DataFrame()
for name, model in models.items():
    scores[name] = 100 * cross_val_score(model, features_train, target_train, cv=FOLDS)
assert (scores["logistic, one-hot"] > scores["logistic, label codes"] + 3).all()
assert abs((scores["tree, one-hot"] - scores["tree, label codes"]).mean()) < 0.5
scores.agg(["mean", "std"]).T.round(1)

# %% [markdown]
# One-hot encoding lifts logistic regression from 79.0% to 83.0%, about ten times the spread between folds. Saying "no" to everyone
# already scores 76.1%, so label codes threw away more than half of what the model had to offer. The tree hardly cares. By
# asking "above 2?" and then "above 3?" it can single out the managers, whatever their code. The harm falls on models that
# multiply codes or measure distances between them.
#
# Perhaps the alphabet was just unlucky. In another language the same categories would sort differently, so we try 20 random
# orders, all on the first of the five folds.

# %%
fit_rows, check_rows = next(FOLDS.split(features_train, target_train))
categories = [fit_one_hot(features_train[name].fillna("Unknown")) for name in NOMINAL]
verdicts = []
for _ in range(20):
    order = [rng.permutation(names).tolist() for names in categories]
    model = logistic(preparation(OrdinalEncoder(categories=order)))
    model.fit(features_train.iloc[fit_rows], target_train.iloc[fit_rows])
    verdicts.append(model.predict(features_train.iloc[check_rows]))

# %%
shuffled = 100 * (np.array(verdicts) == target_train.iloc[check_rows].values).mean(
    axis=1
)
unsettled = np.any(verdicts, axis=0) & ~np.all(verdicts, axis=0)
print(f"Accuracy from {shuffled.min():.1f}% to {shuffled.max():.1f}%")
print(f"The prediction depends on the order for {unsettled.mean():.0%} of people")
assert np.median(shuffled) < scores.loc[0, "logistic, one-hot"] - 1
assert np.ptp(shuffled) > 2 and unsettled.mean() > 0.15

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The same people and the same model, with the categories numbered in different orders. A lucky order comes close to one-hot encoding, which needs no luck."}, "image": {"alt": "Twenty dots, one for each random order, spread over several points of accuracy. All lie between a vertical line for the baseline on the left and one for one-hot encoding on the right. A line for alphabetical order falls near the worst of them."}}
fig, ax = plt.subplots(figsize=(6.4, 3.2))
ax.plot(np.sort(shuffled), range(1, 21), "s", color=plots.RED, markersize=5)
for name, column, colour in [
    ("baseline", "baseline", plots.GREY),
    ("alphabet", "logistic, label codes", plots.RED),
    ("one-hot", "logistic, one-hot", plots.BLUE),
]:
    ax.axvline(scores.loc[0, column], color=colour, linestyle="--")
    ax.text(scores.loc[0, column], 22.5, name, ha="center")
ax.set(xlabel="accuracy on the first fold (%)", ylabel="random orders, sorted")
ax.set(ylim=(0, 22), yticks=[1, 10, 20])
plt.show()

# %% [markdown]
# The alphabet is a poor order, but it has plenty of company. Others happen to put the high-earning categories towards one
# end, where a single weight can make use of them. Accuracy wanders from 79.4% to 82.7%, and **20% of people
# are told "yes" under one order and "no" under another**, though no fact about them has changed. Reordering one-hot columns
# merely reorders their weights.
#
# ## Judge a filling on the rows that it fills
#
# One choice remains. The usual filling for a category is the most frequent one, where we used `Unknown`.
# `cross_val_predict` gives each person's probability from the fit that did not include them, so we can look at just those
# whom the choice concerns.

# %%
gap = features_train["occupation"].isna()
report = {}
for name, imputer in [
    ("most frequent", SimpleImputer(strategy="most_frequent")),
    ("Unknown", UNKNOWN),
]:
    model = logistic(preparation(imputer=imputer))
    chance = cross_val_predict(
        model, features_train, target_train, cv=FOLDS, method="predict_proba"
    )[:, 1]
    right = (chance > 0.5) == target_train
    report[name] = [right.mean(), chance[gap].mean(), target_train[gap].mean()]

# %%
columns = ["accuracy, everyone", "predicted share, gaps", "true share, gaps"]
report = 100 * pd.DataFrame(report, index=columns).T
excess = report["predicted share, gaps"] - report["true share, gaps"]
assert excess["most frequent"] > 4 and abs(excess["Unknown"]) < 1
assert np.ptp(report["accuracy, everyone"]) < 0.6
report.round(1)

# %% [markdown]
# Overall accuracy can hardly tell the two apart. But the most frequent filling hands everyone with a gap a job that they
# never reported, and the model then expects 15.7% of them to be high earners, where 9.4% are. With `Unknown` it expects
# 9.5%. An average over everyone hid an error that falls on a few.
#
# Our choices are made: `Unknown`, one-hot columns, and logistic regression, which matches the tree. We fit on the whole
# training set and open the test set.

# %%
final = logistic(preparation()).fit(features_train, target_train)
accuracy = final.score(features_test, target_test)
error = np.sqrt(accuracy * (1 - accuracy) / len(target_test))
print(f"Test accuracy {accuracy:.1%}, standard error {error:.1%}")
print(f"Baseline {1 - target_test.mean():.1%}, on {len(target_test):,} people")
assert abs(100 * accuracy - scores["logistic, one-hot"].mean()) < 1.5

# %% [markdown]
# That agrees with the cross-validation. The test rows went in as they were, with their words and their gaps, and each got an
# answer, which no policy of dropping could have given. The weights describe a survey of 1994, inequalities included, and
# say nothing of what anyone's work is worth.
#
# ## Which repair, and at what cost
#
# | You have | Start with | Beware |
# | --- | --- | --- |
# | a few gaps, unrelated to anything | dropping those rows | new rows with gaps get no answer |
# | gaps in a number | the median, and `add_indicator=True` for a 0/1 column that marks them | spread and correlations shrink |
# | gaps in closely related numbers | `IterativeImputer` | the fillings are tidier than real values |
# | gaps in a category | a category of their own | the reason for the gaps may change |
# | gaps in the target | dropping those rows | a filled target is an invented answer |
# | ordered categories | ordinal codes, in your order | steps are taken as equal |
# | unordered categories | one-hot | a column for every category |
#
# A simple imputer stores one number a column. The iterative one fits a regression for every column or, with `skip_complete=True`,
# only for those with gaps in the training set; a new gap elsewhere then gets the mean. It goes round
# again until the fillings settle, which is slow on a wide table. One-hot encoding a column of postcodes makes thousands of columns,
# most with too few 1s to learn from. `min_frequency` pools the rare categories, and the encoder's default **sparse**
# output saves memory by not storing the zeros.
#
# ## On your own data
#
# What is wrong with your table, and is it safe to drop the rows with gaps? Name a file and the column to be predicted, or
# `None`. In a CSV file, `?` and the like are already read as gaps. A sentinel is different: 0 is impossible for a blood pressure
# and common for a number of children, so declare those column by column, once the audit has shown them to you.

# %% tags=["own-data"]
MY_FILE = labutils.data_path("auto")  # or "my_table.csv"
MY_OPTIONS = {}  # such as {"missing": ["not known"]}, for a marker in any column
MY_TARGET = "mpg"
MY_SENTINELS = {}  # such as {"blood_pressure": [0]}
MY_ORDERS = {}  # for ordered categories, such as {"size": ["small", "medium", "large"]}
MY_LEAVE_OUT = []
MY_TREAT_AS = {}  # such as {"cylinders": "category"}, for label codes

# %%
from labutils.features import find_column  # forgives capitals and spaces

labutils.start_afresh(globals(), MY_FILE)  # forgets every my_ variable
my_table = labutils.read_table(MY_FILE, **MY_OPTIONS)
for name, sentinels in MY_SENTINELS.items():
    name = find_column(my_table.columns, name)
    my_table[name] = my_table[name].mask(my_table[name].isin(np.ravel(sentinels)))

my_audit = pd.DataFrame({"gaps": my_table.isna().sum(), "distinct": my_table.nunique()})
my_audit["min"] = my_table.select_dtypes("number").min()
my_audit["max"] = my_table.select_dtypes("number").max()
print(f"{len(my_table):,} rows; dropna would keep {len(my_table.dropna()):,}.")
print(f"{my_table.duplicated().sum():,} repeat an earlier row, and are kept.")
print(labutils.significant(my_audit, 6).replace("NaN", "").to_string())

# %% [markdown]
# That is the file as it came. Is each `min` and `max` possible? Does a column of numbers have so few distinct values that
# they may be label codes? Next, `usable` merges spellings and sets aside what cannot be encoded, and we look for piles.

# %%
my_features, my_target = labutils.usable(
    my_table,
    MY_TARGET,
    leave_out=MY_LEAVE_OUT,
    treat_as=MY_TREAT_AS,
    keep_text=True,
    keep_gaps=True,
    drop_wild=True,
)
my_rows = pd.concat([my_features, my_target], axis=1)

my_piles = {}
for name, column in my_rows.select_dtypes("number").items():
    for value in piles(column):
        if value != column.median():  # or it is simply the usual answer
            my_piles.setdefault(name, []).append(value)
            print(f"{name} piles up at {value:g}, in {sum(column == value):,} rows.")
if my_piles:
    print(f"  For those that mean 'unknown': MY_SENTINELS = {my_piles}")
else:
    print("No suspicious pile at either end of a column.")

# %% [markdown]
# A pile may be true, as a spend of zero is, so look up what it means before you declare it.
#
# Dropping claims that the lost rows are like the rest, and we can check part of that claim. We correlate "this row has a
# gap" with every other clue in the table: the ranks of each number, and a 0/1 column for each category. Some clue always
# correlates a little, so we see how high the strongest gets when the gaps are dealt to random rows.


# %%
def clues_in(table):
    """Z-scores of ranks and of one-hot columns, with 0 for a gap."""
    clues = []
    for name, column in table.items():
        if pd.api.types.is_numeric_dtype(column):
            clues.append(column.rank())
        else:
            flags = pd.get_dummies(column.dropna(), dtype=float)
            clues.append(flags.add_prefix(f"{name} = "))
    clues = pd.concat(clues, axis=1).reindex(table.index)
    return ((clues - clues.mean()) / clues.std()).fillna(0)


def links_with(gap, clues):
    """The correlation of a mask with each clue."""
    return (gap - gap.mean()) / gap.std() @ clues / len(gap)


# %%
my_sample = my_rows.sample(min(len(my_rows), 10_000), random_state=SEED)
my_gap = my_sample.isna().any(axis=1).to_numpy()
if len(my_sample) < len(my_rows):
    print("The gaps are judged on a random sample of 10,000 rows.")
print(f"Rows with a gap: {my_gap.sum():,} of {len(my_gap):,}.")

if min(my_gap.sum(), (~my_gap).sum()) < 5:
    print("Nothing to compare: that needs 5 rows with a gap, and 5 without.")
else:
    my_clues, my_rng = clues_in(my_sample), np.random.default_rng(SEED)
    my_links = links_with(my_gap, my_clues)
    my_clue = my_links.abs().idxmax()
    my_luck = max(
        links_with(my_rng.permutation(my_gap), my_clues).abs().max() for _ in range(49)
    )
    print(
        f"Strongest clue: {my_clue}, r = {my_links[my_clue]:.2f}; luck {my_luck:.2f}."
    )
    if abs(my_links[my_clue]) > my_luck:
        print("The rows with gaps are unlike the rest: dropping them adds a bias.")
    else:
        print("No clear difference between the rows with gaps and the rest.")

# %% [markdown]
# Only five cars have a gap, which is too few to show much. Even with thousands, "no clear difference" cannot rule out the
# worst case, in which a value is missing *because* of what it is. So we keep the rows: split first, fill and mark the
# gaps, and encode. Only you can say that categories have an order, such as "disagree", "neutral", "agree". Those that you
# list in `MY_ORDERS` get ordinal codes, and the rest are one-hot.

# %%
my_coded = my_features.copy()
for name, order in MY_ORDERS.items():
    name = find_column(my_features.columns, name)
    unlisted = sorted(set(my_features[name].dropna()) - set(order))
    if unlisted:
        raise ValueError(f"In MY_ORDERS, give {name!r} a place for each of {unlisted}.")
    codes = {category: code for code, category in enumerate(order)}
    my_coded[name] = my_features[name].map(codes)

# %%
my_numeric = list(my_coded.select_dtypes("number"))
my_nominal = list(my_coded.select_dtypes(exclude="number"))
my_steps = [
    ("numeric", SimpleImputer(strategy="median", add_indicator=True), my_numeric),
    ("nominal", make_pipeline(UNKNOWN, ONE_HOT), my_nominal),
]
my_prepare = ColumnTransformer(my_steps, verbose_feature_names_out=False)

my_train, my_test = train_test_split(my_coded, test_size=0.2, random_state=SEED)
my_ready_train = my_prepare.set_output(transform="pandas").fit_transform(my_train)
my_ready_test = my_prepare.transform(my_test)
print(f"Training set {my_ready_train.shape}, test set {my_ready_test.shape}")
labutils.significant(my_ready_test.head(3).T.head(30), 4)

# %% [markdown]
# These are three test rows, turned on their side. Both tables are all numbers, with no gaps and the same columns, and
# `my_target[my_train.index]` gives the training targets. To cross-validate, put
# `my_prepare` in the model's pipeline and give it `my_train`, so that each fold learns its own fillings.
#
# ## Check your understanding
#
# **1. In a survey, people with high incomes tend to skip the question on income. Does filling with the mean correct the average income?**
#
# <details><summary>Answer</summary>
#
# No. Adding copies of the mean leaves the mean where it was, too low, just as dropping does. It also shrinks the standard
# deviation and inflates $n$, so a confidence interval becomes narrower around the wrong value.
#
# </details>
#
# **2. To predict an iris's species, a colleague fills each petal length with the mean of that flower's species, then splits, and scores very well. What is wrong?**
#
# <details><summary>Answer</summary>
#
# The filling was chosen by the target, so the answer is written into the features of the test flowers. A new flower comes
# with no species and cannot be filled that way. Our stratified mean was legitimate because it described flowers whose species
# we knew, and predicted nothing.
#
# </details>
#
# **3. A clinic's table has many zeros for blood pressure, and many for number of children. Do you treat them alike?**
#
# <details><summary>Answer</summary>
#
# No. A living patient cannot have the first, so it is a sentinel, while the second is a common and true answer. Declare
# sentinels column by column, and before fitting an imputer, or they will be averaged into the filling.
#
# </details>
#
# **4. Is label encoding a mistake for a feature with two categories?**
#
# <details><summary>Answer</summary>
#
# No. Codes of 0 and 1 are already a one-hot column, and the other column would be one minus it. Swapping the codes flips the
# weight's sign and moves the intercept, with the same predictions. The false claim starts with a third category, when one
# must lie between the others.
#
# </details>
#
# **5. Is there an order of the occupations for which label codes would do well?**
#
# <details><summary>Answer</summary>
#
# Sorting them by their share of high earners would turn the jagged bars into a staircase, which one weight can roughly
# follow. That is the idea behind **target encoding**. The order is then learnt from the target, so it must come from training
# rows alone, and it is unreliable for rare categories.
#
# </details>
#
# **6. Next year the survey writes `sales` for `Sales`. What does our final pipeline do?**
#
# <details><summary>Answer</summary>
#
# It gives those people zeros in every occupation column, and predicts without a murmur. That is not the `Unknown` column,
# which is for gaps. `handle_unknown="ignore"` trades an error for silence, so count the unseen values in each new batch.
#
# </details>
#
# ## What to take away
#
# - Dropping claims that the lost rows are like the rest. Ask why they are missing, and compare the two groups.
# - `isna` finds only the gaps that are declared, and `duplicated` is only as good as the key that you give it.
# - One filling for every gap flattens spread and correlation. Keep a record of where the gaps were.
# - Codes claim an order and a spacing. Use them when the order is real, and one-hot columns when it is not.
# - Split, fit on the training set, transform both. A pipeline keeps that order for you.
#
# In the [worksheet](worksheets/05_cleaning_and_encoding.ipynb) you clean up after New York's airports, whose barometers
# have a habit of falling silent in the rain.
#
# ## Further reading
#
# - Stef van Buuren, *Flexible Imputation of Missing Data*, chapter 1: the three kinds of missingness, what each quick fix
#   does to an estimate, and multiple imputation, which carries the uncertainty of a filling into the result.
# - scikit-learn, [`sklearn.impute`](https://scikit-learn.org/stable/api/sklearn.impute.html): the imputers used here, and
#   `KNNImputer`, which borrows from the most similar rows.
# - scikit-learn, [`TargetEncoder`](https://scikit-learn.org/stable/modules/generated/sklearn.preprocessing.TargetEncoder.html):
#   one column for a feature with very many categories, and how it avoids leaking the target.
