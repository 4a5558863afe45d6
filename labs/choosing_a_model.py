# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
# ---

# %% [markdown]
# # Choosing a model
#
# Each of labs [13](13_logistic_regression.ipynb) to [19](19_neural_networks.ipynb) showed one model on a problem picked to display it. Your own table will arrive without a
# recommendation. **Which model should you try first, and how much do you lose by choosing wrongly?** Here they all sit
# the same six examinations, and then we look at what a mark for accuracy leaves out.
#
# **You will learn to**
#
# - compare models fold by fold, and recognise a tie;
# - break a tie on probabilities, size and tolerance of a careless table;
# - decide what to try first, and when to stop.
#
# **Needs** [lab 12](12_classification.ipynb). **Takes** about half an hour.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import stats
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import labutils
from labutils import plots

plots.use_style()
SEED = 0

# %% [markdown]
# ## Six tables, one set of rules
#
# Each table asks a question with two answers. Is the biopsy malignant, the banknote of class 1, the red wine rated 6 or
# more? Is the income high, the handwritten digit odd, the shuttle out of its usual state? Between them they offer
# precise measurements, human opinions, categories and pixels. We drop repeated rows and sample at most 600 of the rest,
# so all that follows is about *small* tables.


# %%
def sample(name, target, is_yes, leave_out=()):
    table = labutils.load(name).drop_duplicates().drop(columns=list(leave_out))
    table = table.sample(min(len(table), 600), random_state=SEED)
    return table.drop(columns=target), is_yes(table[target])


tables = {
    "biopsies": sample("breast_cancer", "diagnosis", lambda y: y == "malignant"),
    "banknotes": sample("banknote", "class", lambda y: y == 1),
    "wines": sample("red_wine", "quality", lambda y: y >= 6),
    "incomes": sample("adult", "income", lambda y: y == ">50K", ["final_weight"]),
    "digits": sample("digits", "digit", lambda y: y % 2 == 1),
    "shuttle": sample("shuttle", "class", lambda y: y != y.mode()[0]),
}

# %% [markdown]
# Nobody is tuned: each model keeps the settings below for all six tables, as it would on your first afternoon with a new
# problem. Besides the models of the seven labs there is **boosting**, which adds small trees one after another, each
# correcting the errors so far ([lab 17](17_random_forests.ipynb)).

# %%
MODELS = {
    "baseline": DummyClassifier(),
    "logistic regression": LogisticRegression(solver="newton-cholesky", tol=1e-8),
    "naive Bayes": GaussianNB(),
    "neighbours": KNeighborsClassifier(9, algorithm="kd_tree"),
    "tree": DecisionTreeClassifier(min_samples_leaf=5, random_state=SEED),
    "forest": RandomForestClassifier(40, random_state=SEED),
    "boosting": HistGradientBoostingClassifier(
        max_iter=40, max_leaf_nodes=8, min_samples_leaf=5, random_state=SEED
    ),
    "SVM": SVC(),
    "network": MLPClassifier(
        [32], learning_rate_init=0.01, tol=0.005, max_iter=1000, random_state=SEED
    ),
}


# %%
def preparer(features, scale=True):
    """Fill and standardise the numbers, and one-hot encode the rest."""
    numbers = features.select_dtypes("number").columns
    fill = make_pipeline(
        SimpleImputer(), StandardScaler(with_mean=scale, with_std=scale)
    )
    encode = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    return make_column_transformer((fill, numbers), remainder=encode)


def surprise(model, rows, target):
    """Return the log-loss, explained below, or NaN if there are no probabilities."""
    if not hasattr(model, "predict_proba"):
        return np.nan
    given = model.predict_proba(rows)[target[:, None] == model.classes_]
    return -np.log(given.clip(min=0.001)).mean()


def contest(features, target, models=MODELS, scale=True, in_order=False):
    """Score every model on the same five folds, preparing each fold afresh."""
    folds = labutils.folds(target, in_order=in_order, seed=SEED)
    target, results = np.asarray(target), {}
    for fold, (train, valid) in enumerate(folds):
        prepare = preparer(features, scale)
        rows_train = prepare.fit_transform(features.iloc[train])
        rows_valid = prepare.transform(features.iloc[valid])
        for name, model in models.items():
            model = clone(model).fit(rows_train, target[train])
            results[fold, name] = {
                "accuracy": model.score(rows_valid, target[valid]),
                "log-loss": surprise(model, rows_valid, target[valid]),
                "model": model,
            }
    return pd.DataFrame.from_dict(results, orient="index").unstack(sort=False)


# %% [markdown]
# ## No model wins everywhere
#
# Each entry is the mean accuracy over five folds ± its standard deviation (sd).


# %%
def with_spread(scores):
    mean, sd = scores.mean().round(2) + 0, scores.std()  # adding 0 turns -0.0 into 0.0
    return (mean.map("{:.2f}".format) + sd.map(" ± {:.2f}".format)).mask(sd.isna(), "")


results = {name: contest(*table) for name, table in tables.items()}
accuracy = {name: result["accuracy"] for name, result in results.items()}
pd.DataFrame({name: with_spread(scores) for name, scores in accuracy.items()})

# %% [markdown]
# The lone tree is last but for the baseline on the wines, yet nothing beats it on the shuttle, where a few thresholds decide
# the state. The table can matter more than the model: nobody gets much past 0.76 on the wines, and everybody but the baseline passes
# 0.90 on the biopsies.
#
# Part of each sd is the luck of the fold: a fold with awkward wines is awkward for everyone. Subtracting each model's score
# from the leader's *on the same fold* cancels that shared luck. These **paired differences** have a mean $\bar{x}$ and an
# sd $s$, and over $k$ folds a rough 95% interval is
#
# $$
# \bar{x} \pm t^{*} s \sqrt{\frac{1}{k} + \frac{1}{k - 1}}
# $$
#
# where $t^{*}$ comes from Student's distribution with $k - 1$ degrees of freedom ([lab 02](02_sampling_and_intervals.ipynb)). The second fraction is Nadeau and Bengio's
# correction. Folds share most of their training rows, so they are worth less than $k$ independent experiments. The code
# calls $\bar{x}$ `behind`, and the part after the ± `margin`.


# %%
def behind_leader(scores):
    gaps = scores.rsub(scores[scores.mean().round(9).idxmax()], axis=0)
    k = len(gaps)
    margin = stats.t.ppf(0.975, k - 1) * gaps.std() * np.sqrt(1 / k + 1 / (k - 1))
    return pd.DataFrame({"behind": gaps.mean().clip(lower=0), "margin": margin})


gaps = {name: behind_leader(scores) for name, scores in accuracy.items()}

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Distance from each table's leader (star), with rough 95% intervals. Blue intervals reach zero and orange ones do not. An arrow is a gap beyond the edge of its panel."}, "image": {"alt": "Six panels, one for each table. In every panel several models have intervals that reach zero. The forest, boosting, the SVM and the network are always near the leader. Naive Bayes is far behind on banknotes, incomes and digits."}}
fig, axes = plt.subplots(2, 3, figsize=(7, 5.6), sharex=True, sharey=True)
for ax, (name, gap) in zip(axes.flat, gaps.items(), strict=True):
    leader = accuracy[name].mean().round(9).idxmax()
    for row, (model, behind, margin) in enumerate(gap.iloc[1:].itertuples()):
        colour = plots.ORANGE if behind > margin else plots.BLUE
        if model == leader:
            ax.plot(0, row, "k*", markersize=11)
        elif behind > 0.2:
            ax.plot(0.2, row, ">", color=colour)
        else:
            ax.errorbar(behind, row, xerr=margin, fmt="o", color=colour, markersize=5)
    ax.axvline(0, color=plots.GREY, linewidth=0.8, zorder=0)
    ax.set(title=name, xlim=(-0.09, 0.21), xticks=[0, 0.1, 0.2])
ax.set_yticks(range(len(MODELS) - 1), list(MODELS)[1:])
ax.invert_yaxis()
fig.supxlabel("accuracy behind the leader", fontsize="medium")
plt.show()

# %%
behind = pd.DataFrame({name: gap["behind"] for name, gap in gaps.items()})
worst = behind.max(axis=1)
flexible = ["forest", "boosting", "SVM", "network"]
assert worst.min() > 0 and worst[flexible].max() < 0.06
assert all((gap["behind"] <= gap["margin"]).sum() >= 2 for gap in gaps.values())
assert behind.loc["logistic regression", ["biopsies", "wines", "incomes"]].max() < 0.03
assert behind.loc["logistic regression", ["digits", "shuttle"]].min() > 0.03
assert behind.loc["tree", "shuttle"] < 0.01 < behind.loc["tree", "wines"]
print(f"Furthest behind on any table: {worst[flexible].round(2).to_dict()}")
print(f"The baseline on incomes: {gaps['incomes'].loc['baseline'].round(2).to_dict()}")

# %% [markdown]
# On four tables of six, logistic regression is within about 0.01 of the leader. It falls behind on the shuttle and on the
# digits, where one straight boundary has to put shapes as unlike as 1, 3 and 7 on the same side. The forest, boosting, the SVM and the network are
# never more than about 0.03 behind, so picking the wrong one of those costs little.
#
# Call it a tie when an interval reaches zero, but remember that this means "not told apart", and not "equal". On the wines
# even the tree's wide gap is a tie, and on the incomes so is the baseline's, at 0.07: five folds of a small table are a blunt instrument. The leader was also picked after
# seeing the scores, so treat a narrow escape from zero with suspicion.
#
# One entry needs an inquiry: on incomes, naive Bayes is far below the baseline. It fits a bell curve to each 0/1 category
# column. When a rare category never occurs in one class, that curve has almost no width, and overrules all the other
# evidence. `var_smoothing` widens the curves.

# %%
wider = contest(*tables["incomes"], {"wider curves": GaussianNB(var_smoothing=0.1)})
before, after = accuracy["incomes"]["naive Bayes"], wider["accuracy"]["wider curves"]
assert after.mean() > before.mean() + 0.1
print(with_spread(pd.DataFrame({"default": before, "wider curves": after})).to_string())

# %% [markdown]
# One setting lifts it from 0.38 to 0.80, far more than separates the other seven models on this table. A contest ranks *models with
# their settings*. We keep the default below, since repairing one entrant after seeing its marks is unfair to the rest.
#
# ## What accuracy leaves out
#
# When accuracies tie, other things decide. We measure four, on the same folds as before.
#
# - **Log-loss** is the mean of $-\ln p$, where $p$ is the probability given to the true class
#   ([lab 13](13_logistic_regression.ipynb)). Lower is better. We count any $p$ below 0.001 as 0.001, or one confident
#   error would make it infinite.
# - **Numbers stored** counts the weights, cuts or remembered values that a prediction needs.
# - **Unscaled** is the change in accuracy if we forget to standardise.
# - **Noise** is the change when 30 random columns are added.
#
# The first three use the wines, whose units differ widely. The last uses the banknotes, which have only four real features.


# %% tags=["hide-input"]
def numbers_stored(model):
    """Count for two classes. A tree keeps two numbers a cut and one a leaf."""
    match model:
        case LogisticRegression():
            return model.coef_.size + 1
        case GaussianNB():
            return model.theta_.size + model.var_.size + 1
        case KNeighborsClassifier():
            return model.n_samples_fit_ * (model.n_features_in_ + 1)
        case DecisionTreeClassifier():
            return 3 * model.get_n_leaves() - 2
        case RandomForestClassifier():
            return sum(map(numbers_stored, model.estimators_))
        case HistGradientBoostingClassifier():  # if every tree grows to its limit
            return model.n_iter_ * (3 * model.max_leaf_nodes - 2) + 1
        case SVC():
            return model.support_vectors_.size + model.dual_coef_.size + 1
        case MLPClassifier():
            return sum(part.size for part in model.coefs_ + model.intercepts_)
        case DummyClassifier():
            return 1


# %%
notes, kind = tables["banknotes"]
noise = np.random.default_rng(SEED).normal(size=(len(notes), 30))
noisy_notes = notes.join(pd.DataFrame(noise, notes.index).add_prefix("noise_"))
with_noise = contest(noisy_notes, kind)["accuracy"] - accuracy["banknotes"]
unscaled = contest(*tables["wines"], scale=False)["accuracy"] - accuracy["wines"]
log_loss = results["wines"]["log-loss"]
stored = results["wines"]["model"].map(numbers_stored).mean().round().astype(int)
pd.DataFrame(
    {
        "log-loss": with_spread(log_loss),
        "numbers stored": stored,
        "unscaled": with_spread(unscaled),
        "noise": with_spread(with_noise),
    }
)

# %%
loss = log_loss.mean()
assert loss["tree"] > loss["baseline"] > loss[["logistic regression", "forest"]].max()
assert loss["naive Bayes"] > loss["logistic regression"] + 0.08
assert unscaled.mean()[["neighbours", "SVM"]].max() < -0.04
assert unscaled.mean()[["tree", "forest", "boosting"]].abs().max() < 0.015
assert with_noise.mean().idxmin() == "neighbours"
assert with_noise.mean()["boosting"] > -0.015 > with_noise.mean()["forest"]
assert unscaled.mean().abs()["logistic regression"] < 0.025
assert stored["forest"] > 500 * stored["logistic regression"]

# %% [markdown]
# The tree gets more wines right than the baseline, yet its probabilities are worse, 1.33 against 0.69: a small, pure leaf
# claims certainty. (How much worse depends on our floor of 0.001.) Naive Bayes is overconfident too. The SVM's entry is blank because it gives scores, and needs a further
# calibration step to give probabilities.
#
# Models made of trees ignore units, while the SVM loses 0.14 without scaling. Logistic regression escapes here because its
# solver copes with uneven columns; gradient descent would struggle. Noise hurts neighbours most, by 0.20, since every
# column counts in a distance. And the forest stores 9,240 numbers to do what logistic regression does with 12.

# %% tags=["hide-input"] mystnb={"figure": {"caption": "On the wines, the smallest model is level with the largest. Bars reach one sd either way."}, "image": {"alt": "Accuracy against numbers stored, on a logarithmic axis. Logistic regression, the smallest model, is level with the network, boosting, the SVM and the forest, which are tens to hundreds of times larger. The single tree is lowest."}}
fig, ax = plt.subplots(figsize=(6.4, 3.8))
for name, scores in accuracy["wines"].drop(columns="baseline").items():
    mean, sd = scores.mean(), scores.std()
    ax.errorbar(stored[name], mean, sd, fmt="o", color=plots.BLUE)
    above = name in ("logistic regression", "tree", "boosting", "SVM", "forest")
    tip = mean + sd + 0.003 if above else mean - sd - 0.009
    ax.text(stored[name], tip, name, ha="center", fontsize="small")
ax.set(xscale="log", xlim=(4, 25_000), xlabel="numbers stored", ylabel="accuracy")
ax.margins(y=0.12)
plt.show()

# %% [markdown]
# ## On your own data
#
# Does any model help with your table, and which is the simplest that you could use without clear loss? Name a file and a
# column of classes. Keep your test set in another file, and list in `MY_LEAVE_OUT` any column that is not known when the
# prediction is needed.

# %% tags=["own-data"]
MY_FILE = labutils.data_path("penguins")  # or "my_table.csv"
MY_OPTIONS = {}  # how to read it, such as {"decimal": ","}
MY_TARGET = "sex"
MY_LEAVE_OUT = []
MY_TREAT_AS = {}  # such as {"ward": "category"}
MY_DROP_REPEATS = None  # True if repeated rows are copies of one case; None guesses
MY_IN_ORDER = None  # True if the rows run from earlier to later; None guesses
MY_MAX_ROWS = 2000  # a longer table is sampled; raise this if a class is rare

# %%
labutils.start_afresh(globals(), MY_FILE)  # forgets every my_ variable
my_features, my_target = labutils.usable(
    labutils.read_table(MY_FILE, **MY_OPTIONS),
    MY_TARGET,
    leave_out=MY_LEAVE_OUT,
    treat_as=MY_TREAT_AS,
    keep_text=True,
    keep_gaps=True,
    drop_wild=True,  # one mistyped value would handicap the models that scale
    drop_repeats=MY_DROP_REPEATS,
    min_per_class=8,
    max_rows=MY_MAX_ROWS,
    seed=SEED,
)
my_target = my_target.astype(str)
my_in_order = labutils.in_sequence(my_features, my_target, known=MY_IN_ORDER)

# %% [markdown]
# The same contest follows, except that naive Bayes now enters with its wider curves, since your table may have rare categories.

# %%
my_models = MODELS | {"naive Bayes": GaussianNB(var_smoothing=0.1)}
my_results = contest(my_features, my_target, my_models, in_order=my_in_order)
my_accuracy, my_loss = my_results["accuracy"], my_results["log-loss"]

my_league = behind_leader(my_accuracy)
my_shown = my_league.round(3)
my_shown.insert(0, "accuracy", with_spread(my_accuracy))
my_shown["log-loss"] = with_spread(my_loss)
my_shown

# %% [markdown]
# Whether anything helps is a question for the log-loss. When one class is rare, a model can know a good deal and still do best
# to name the common class every time, so its accuracy equals the baseline's. `labutils.lead` applies our paired test on one side
# only, asking whether the gain is above zero. On shuffled noise, models seldom get even a lucky gain in log-loss. A series that
# drifts offers more luck, so there we allow for having picked the best of seven.
#
# If something helps, the shortlist holds the models that tie with the leader on both measures (the SVM, on accuracy alone). We
# start with the earliest in `MODELS`, where those that are easy to explain come first.

# %%
my_best = my_loss.drop(columns="baseline").mean().idxmin()
my_tried = 7 if my_in_order else 1
my_lead = labutils.lead(-my_loss[my_best], -my_loss["baseline"], tried=my_tried)
print(f"Lowest log-loss: {my_best} ({my_lead}).")

my_loss_league = behind_leader(-my_loss)
my_beaten = my_league["behind"] > my_league["margin"]
my_beaten |= my_loss_league["behind"] > my_loss_league["margin"]
my_shortlist = [
    name for name in my_models if name != "baseline" and not my_beaten[name]
]

if not my_lead.clear:
    print("No model clearly beats the baseline. Look for better columns or more rows.")
elif my_shortlist:
    print(f"The features help. Shortlist: {', '.join(my_shortlist)}.")
    print(f"Start with {my_shortlist[0]}.")
else:
    print(
        "The features help, but the two measures disagree. Choose by the one you need."
    )

# %% [markdown]
# Most of the models tie on the penguins, so the smallest will do. Remember that a tie is only a failure to tell two models apart.
# If your first choice is far behind, with a margin wider still, try the leader as well. And if several rows come from one person,
# these folds flatter the flexible models; [lab 29](29_capstone.ipynb) keeps such rows together.
#
# ## Check your understanding
#
# **1. Two models score 0.80 ± 0.04 and 0.82 ± 0.04 on the same folds. Could the gap be real?**
#
# <details><summary>Answer</summary>
#
# Yes. If one leads by about 0.02 on every fold, the paired differences hardly vary and their interval excludes zero.
# Separate spreads cannot tell you whether the scores rise and fall together.
#
# </details>
#
# **2. A colleague wants to report the leader's accuracy as what the customer can expect. What is wrong?**
#
# <details><summary>Answer</summary>
#
# The same folds picked the leader and marked it, so among near equals they picked the luckiest. Quote its score on a test
# set that played no part in the choice.
#
# </details>
#
# **3. Why does noise hurt the forest more than boosting, when both are made of trees?**
#
# <details><summary>Answer</summary>
#
# A forest offers each cut a random handful of columns. With four real features among 30 useless ones, the handful is often
# all noise, and the tree cuts on it anyway. Boosting, as set here, looks at every column for every cut.
#
# </details>
#
# **4. You get a hundred times as many wines. Which models grow, and does the tie still stand?**
#
# <details><summary>Answer</summary>
#
# Neighbours store every row, the SVM every close call, and the tree and forest grow more leaves. The others have their size
# fixed by their settings. The tie must be tested again: more rows let a flexible model learn curves that a small table
# hides, and let you detect smaller gaps.
#
# </details>
#
# ## What to take away
#
# 1. **Start with the baseline and logistic regression.** The model is small and readable, and here it was level with the
#    leader on most of the tables.
# 2. **Then try boosting or a forest.** Neither needs scaling, and neither was ever far behind. A clear gain over logistic
#    regression suggests curves or interactions.
# 3. **Add a scaled SVM or network** when the features are measurements of one kind, such as pixels. Try neighbours if you
#    trust the distance, a small tree if people must follow the rules, and naive Bayes for word counts
#    ([lab 14](14_naive_bayes.ipynb)), which this contest did not include.
# 4. **Tune the best two, with equal effort.** If they tie, keep the one that is easier to run and explain, and open the test
#    set once.
# 5. **If very different models tie at a poor score, look for better features or more rows** before a ninth model.
#
# ## Further reading
#
# - scikit-learn's [Statistical comparison of models using grid
#   search](https://scikit-learn.org/stable/auto_examples/model_selection/plot_grid_search_stats.html) goes further with
#   paired scores, and asks whether two models are equal for practical purposes.
# - Its [Nested versus non-nested
#   cross-validation](https://scikit-learn.org/stable/auto_examples/model_selection/plot_nested_cross_validation_iris.html)
#   shows how to put tuning inside each fold, so that tuned models can enter a contest like this one.
