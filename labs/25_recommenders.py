# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
# ---

# %% [markdown]
# # 25. Recommenders
#
# It is New Year's Day 2012, and you run a film site whose front page has room for ten
# films. You could show everybody the same chart of popular ones, or learn each
# visitor's taste and make a list for them alone. **Does the personal list beat the
# chart?**
#
# We will build four kinds of personal list and let the following years judge them. Tested
# in the usual way, most of them win comfortably. The calendar has another opinion.
#
# **You will learn to**
#
# - hold ratings in a sparse matrix, and score lists by precision, recall and coverage;
# - set up popularity and bias baselines that are hard to beat;
# - recommend from similar films, similar users and genres;
# - factorise a matrix by alternating least squares;
# - see how films already seen, ties and a random split distort the verdict.
#
# **Needs** [lab 12](12_classification.ipynb). **Takes** about two hours.
#
# > **The MovieLens data may not be used commercially** without permission from GroupLens
# > at the University of Minnesota. You may pass it on only under the same terms, and
# > publications must cite Harper and Konstan (2015).

# %%
from types import SimpleNamespace

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.decomposition import TruncatedSVD
from sklearn.metrics.pairwise import cosine_similarity

import labutils
from labutils import plots

plots.use_style()
SEED = 0

# %% [markdown]
# ## A table made mostly of holes
#
# Each row of the data says that a user gave a film some stars at some time. The general
# word for the thing recommended is an **item**. We renumber users and items from 0, and
# say that a film was **liked** if it got four stars or more.

# %%
ratings = labutils.load("movielens").rename(columns={"timestamp": "time"})
ratings["user"], user_ids = pd.factorize(ratings["user_id"], sort=True)
ratings["item"], film_ids = pd.factorize(ratings["movie_id"], sort=True)
ratings["liked"] = ratings["rating"] >= 4
films = ratings.groupby("item")[["title", "genres"]].first()
shape = len(user_ids), len(film_ids)
print(f"{len(ratings):,} ratings, {shape[0]} users, {shape[1]:,} films")

# %% [markdown]
# The methods all work on the **user-item matrix** $X$, with a row for each user, a
# column for each film, and a 1 where the user rated the film. Leaving out the stars
# may seem wasteful, but choosing to watch a film already says much about you, and clicks
# or purchases are all that most sites have. Such data is called **implicit feedback**. A
# 0 in it means "no record", which is different from "disliked". A **sparse matrix**
# stores only the entries that are not 0, with their positions.


# %%
def to_matrix(rows, shape):
    """Put a 1 at each row's user and item. No pair may occur twice."""
    return sparse.csr_array((np.ones(len(rows)), (rows["user"], rows["item"])), shape)


rated = to_matrix(ratings, shape)
stored = rated.data.nbytes + rated.indices.nbytes + rated.indptr.nbytes
assert rated.max() == 1
print(f"{rated.mean():.1%} of the cells are filled")
print(f"dense: {8 * shape[0] * shape[1] / 1e6:.0f} MB, sparse: {stored / 1e6:.1f} MB")

# %%
spans = ratings.groupby("user")["time"].agg(["min", "max"])
one_day = (spans["max"] - spans["min"]) < pd.Timedelta(days=1)
print(f"films with one rating: {(rated.sum(axis=0) == 1).mean():.0%}")
print(f"users who gave all their ratings within a day: {one_day.mean():.0%}")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Left: a few films are rated by hundreds, and most by a handful. Right: most users come once (the diagonal), and few return (the trails)."}, "image": {"alt": "Ratings per film fall steeply from over three hundred to one. Beside this, ratings plotted by date and user form a thin diagonal with some horizontal trails, few of which cross the lines at 2006 and 2012."}}
fig, (left, right) = plt.subplots(1, 2, figsize=(6.8, 3.6), width_ratios=[1, 1.5])
left.semilogy(np.sort(rated.sum(axis=0))[::-1])
left.set(xlabel="films, most rated first", ylabel="ratings (log scale)")
visits = ratings.assign(day=ratings["time"].dt.floor("D"))
visits = visits.drop_duplicates(["user", "day"])
arrival = spans["min"].rank(method="first").to_numpy()
year = visits["day"].dt.year + visits["day"].dt.day_of_year / 366
right.scatter(year, arrival[visits["user"]], s=2, linewidths=0)
for start, name in [(2006, "validation"), (2012, "test")]:
    right.axvline(start, color=plots.RED, linewidth=1)
    right.text(start + 0.2, 0, name, color=plots.RED, fontsize="small")
right.set(xlabel="year of rating", ylabel="users, in order of arrival")
right.set_xticks([1996, 2001, 2006, 2012, 2016])
plt.show()

# %% [markdown]
# Two facts will shape everything. Attention is very unequal: 34% of the films have a
# single rating, a **long tail** about which other people's behaviour tells us almost
# nothing. And 61% of the users did all their rating within a day. Most of next year's
# users will be people whom we have never met.
#
# ## Let the future be the judge
#
# A live site learns from the past and is judged on what comes next, so we cut the data
# at a date and fit only on what came before. A returning user's **history** is all that
# they rated before the cut. A newcomer has none, so we let them rate ten films as a
# welcome. Those ten describe that user, and teach the model nothing about anyone else.
# Everything after the history is hidden, and a recommendation is a **hit** if it is a
# hidden film that the user liked.


# %%
def make_split(past, known, hidden, shape):
    """Only users with a history and a hidden film that they liked can be judged."""
    liked = hidden[hidden["liked"]]
    users = np.intersect1d(known["user"], liked["user"])
    split = SimpleNamespace(past=past, known=known, hidden=hidden)
    split.train = to_matrix(past, shape)
    split.history = to_matrix(known, shape)[users]
    split.liked = to_matrix(liked, shape)[users]
    return split


def split_in_time(rows, cut, shape, welcome=10):
    past = rows["time"] < cut
    # Ratings that share a time have no order, so they stay on the same side.
    known = past | (rows.groupby("user")["time"].rank(method="min") <= welcome)
    return make_split(rows[past], rows[known], rows[~known], shape)


# %% [markdown]
# The years from 2012 are the test set, to be opened once. To choose models we rehearse
# the same game earlier, with a cut at 2006 and the years up to 2011 as validation set.

# %%
before_2012 = ratings[ratings["time"] < "2012"]
validation = split_in_time(before_2012, "2006", shape)
returning = validation.hidden["user"].isin(validation.past["user"])

assert validation.past["time"].max() < validation.hidden["time"].min()
print(f"{len(validation.past):,} ratings to learn from")
print(f"{validation.liked.shape[0]} users to judge")
print(
    f"{validation.hidden.loc[returning, 'user'].nunique()} users return after the cut"
)
print(f"median hidden likes a user: {np.median(validation.liked.sum(axis=1)):.0f}")

# %% [markdown]
# Every recommender here is a function that takes histories and gives each film a
# **score**. Turning scores into a list of $k$ films takes three precautions. Cross off
# what the user has already seen. Decide ties on purpose: ours go to the more popular
# film, after rounding so that arithmetic noise cannot decide them. And score a block of
# users at a time, because scores, unlike ratings, fill the whole matrix.


# %%
def by_popularity(train):
    """List the items that anyone has rated: most rated first, then by number."""
    counts = train.sum(axis=0)
    return np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]


def top_k(score, history, candidates, k=10, hide_seen=True):
    """Ties go to the earlier candidate. A slot that cannot be filled holds -1."""
    lists = np.full((history.shape[0], k), -1)
    for start in range(0, len(lists), 100):
        block = history[start : start + 100]
        scores = score(block).take(candidates, axis=1).round(9)
        if hide_seen:
            scores[block[:, candidates].nonzero()] = -np.inf
        rows = np.arange(len(scores))
        for slot in range(k):  # take the best, cross it off, and repeat
            best = scores.argmax(axis=1)
            found = scores[rows, best] > -np.inf
            lists[start + rows[found], slot] = candidates[best[found]]
            scores[rows, best] = -np.inf
    return lists


# %% [markdown] given=["0.3", "0.15", "20"]
# For one user,
#
# $$
# \text{precision at } k = \frac{\text{hits}}{k}, \qquad
# \text{recall at } k = \frac{\text{hits}}{\text{hidden films that the user liked}} .
# $$
#
# Three hits in a list of ten, for someone who went on to like 20 films, is a precision
# of 0.3 and a recall of 0.15. Both are averaged over users. **Coverage** looks at all the
# lists together: it is the share of the candidate films, those that someone rated before the
# cut, that appear on at least one.


# %%
def judge(score, split, k=10, candidates=None, hide_seen=True):
    candidates = by_popularity(split.train) if candidates is None else candidates
    lists = top_k(score, split.history, candidates, k, hide_seen)
    users, slots = np.nonzero(lists >= 0)
    shown = to_matrix(
        pd.DataFrame({"user": users, "item": lists[users, slots]}), split.liked.shape
    )
    hits = (shown * split.liked).sum(axis=1)
    return SimpleNamespace(
        precision=hits / k,
        recall=hits / split.liked.sum(axis=1),
        coverage=np.count_nonzero(shown.sum(axis=0)) / len(candidates),
        seen=(shown * split.history).sum(axis=1) / k,
    )


# %% [markdown]
# ## The chart to beat
#
# The **popularity baseline** scores a film by its number of ratings. A chart can be
# all-time or recent, and how far back it should look is our first setting to validate.


# %%
def same_for_all(values):
    return lambda history: np.tile(values, (history.shape[0], 1))


def chart(train):
    return same_for_all(train.sum(axis=0))


def last_years(split, years):
    start = split.past["time"].max() - pd.DateOffset(years=years)
    return to_matrix(split.past[split.past["time"] > start], split.train.shape)


# %%
charts = {"all years": judge(chart(validation.train), validation)}
for years in (8, 4, 2, 1):
    charts[f"last {years}"] = judge(chart(last_years(validation, years)), validation)
windows = pd.Series({name: one.precision.mean() for name, one in charts.items()})

assert windows.idxmax() == "last 2"
windows.round(3).to_frame("precision at 10").T

# %% [markdown] given=["95"]
# The all-time chart gets 0.220, about two hits in ten slots. Forgetting all but the last
# two years raises that to 0.289, and forgetting more gives some of it back. We will call the
# two-year version the **recent chart**.
#
# Users differ greatly in how easy they are to please, so we compare two lists user by
# user, as in the paired test of [lab 03](03_hypothesis_testing.ipynb). The **gain** is the mean difference in
# precision. Its **margin** is two standard errors, so gain ± margin is roughly a 95%
# confidence interval.


# %%
def gain(result, baseline):
    difference = result.precision - baseline.precision
    return difference.mean(), 2 * difference.std(ddof=1) / np.sqrt(len(difference))


def report(results, baseline):
    rows = {
        name: [
            one.precision.mean(),
            *gain(one, baseline),
            one.recall.mean(),
            one.coverage,
        ]
        for name, one in results.items()
    }
    columns = ["precision", "gain", "margin", "recall", "coverage"]
    return pd.DataFrame.from_dict(rows, orient="index", columns=columns)


# %% [markdown]
# Should we not recommend the *best* films, rather than the most watched? The **bias
# baseline** predicts the stars that user $u$ gives item $i$ as
# $\hat{y}_{ui} = \bar{y} + b_i + b_u$: the overall mean, plus how far this film tends to
# lie above it, plus how generous this user is. Each bias is a **damped mean** of what is
# left to explain, $\text{sum}/(\text{count} + m)$, as if $m$ neutral ratings had been
# added. We measure its error in stars by the root mean squared error (RMSE) of [lab 10](10_simple_linear_regression.ipynb).


# %%
def damped_mean(values, groups, size, m):
    counts = np.bincount(groups, minlength=size)
    return np.bincount(groups, values, size) / np.maximum(counts + m, 1)


past, known, hidden = validation.past, validation.known, validation.hidden
mean = past["rating"].mean()
item_bias = damped_mean(past["rating"] - mean, past["item"], shape[1], m=10)
left_over = known["rating"] - mean - item_bias[known["item"]]
user_bias = damped_mean(left_over, known["user"], shape[0], m=10)

# %%
predicted = mean + item_bias[hidden["item"]] + user_bias[hidden["user"]]
rmse_mean = np.sqrt(((hidden["rating"] - mean) ** 2).mean())
rmse_bias = np.sqrt(((hidden["rating"] - predicted) ** 2).mean())
assert rmse_bias < rmse_mean
print(f"RMSE in stars: {rmse_mean:.2f} for the mean, {rmse_bias:.2f} with biases")

undamped = damped_mean(past["rating"] - mean, past["item"], shape[1], m=0)
simple = {
    "recent chart": charts["last 2"],
    "best mean": judge(same_for_all(undamped), validation),
    "best damped mean": judge(same_for_all(item_bias), validation),
}
table = report(simple, baseline=charts["all years"])
assert (table["gain"] > table["margin"]).tolist() == [True, False, False]
assert (
    table.loc["best mean", "precision"]
    < 0.01
    < table.loc["best damped mean", "precision"]
)
table.round(3)

# %% [markdown]
# The gains here are over the all-time chart. Ranking by plain mean is a disaster, since a
# film that one person adored outranks every classic. Damping cures that, and the biases
# do predict stars better than the overall mean. Yet their list still loses to the chart.
# RMSE asks "given that you watched this, did you like it?", while a list must also guess
# what you will watch. (The user's bias cannot help: it lifts all their scores alike.)
#
# ## People who watched this also watched
#
# **Collaborative filtering** recommends from the behaviour of other users, knowing
# nothing about the films themselves. Its **item-item** form calls two films similar if
# the same people rated them. If $n_i$ users rated film $i$, $n_j$ rated film $j$ and
# $n_{ij}$ rated both, the **cosine similarity** ([lab 15](15_nearest_neighbours.ipynb)) of the
# two columns is
#
# $$
# s_{ij} = \frac{n_{ij}}{\sqrt{n_i \, n_j}} ,
# $$
#
# which is 1 for identical audiences and 0 for separate ones. Without the division, a
# blockbuster would be everything's closest relative.


# %%
def cosine(a, b):
    """Compare each row of a with each row of b. Both are sparse, and hold 0 or 1."""
    sizes = np.outer(a.sum(axis=1), b.sum(axis=1))
    return (a @ b.T).toarray() / np.sqrt(np.maximum(sizes, 1))


TOY_USERS = ["Ana", "Ben", "Cho", "Dev", "Eli"]
TOY_FILMS = ["Alien", "Brazil", "Clueless", "Dumbo"]
TOY = np.array([[1, 1, 0, 0], [1, 1, 0, 0], [1, 0, 1, 0], [1, 0, 1, 1], [0, 0, 1, 1]])
toy = sparse.csr_array(TOY.astype(float))
some_films = validation.train.T.tocsr()[:500]
assert np.allclose(cosine(some_films, some_films), cosine_similarity(some_films))


# %% tags=["hide-input"] mystnb={"figure": {"caption": "Five invented users, and the similarity of their films. Dumbo shares most of its audience with Clueless, and none with Brazil."}, "image": {"alt": "A grid of ones and zeros for five users and four films, and a grid of similarities in which Alien pairs with Brazil and Clueless pairs with Dumbo."}}
def draw_grid(ax, values, rows, title, digits=2):
    ax.imshow(values, cmap="Blues", vmin=0, vmax=1.1, aspect="auto")
    for (row, column), value in np.ndenumerate(values):
        text = f"{round(value, digits) + 0:.{digits}f}"
        colour = "white" if value > 0.65 else "black"
        ax.text(column, row, text, ha="center", va="center", color=colour)
    ax.set_xticks(range(4), TOY_FILMS, fontsize="small")
    ax.set_yticks(range(len(rows)), rows, fontsize="small")
    ax.set_title(title)


fig, (left, right) = plt.subplots(1, 2, figsize=(6.8, 2.9))
draw_grid(left, TOY, TOY_USERS, "who rated what", digits=0)
draw_grid(right, cosine(toy.T, toy.T), TOY_FILMS, "cosine similarity")
plt.show()

# %% [markdown] given=["0.82", "0.35"]
# A film's score is the sum of its similarities to the films in your history. If you have
# rated only Dumbo, Clueless scores $2/\sqrt{2 \times 3} = 0.82$ and Alien
# $1/\sqrt{2 \times 4} = 0.35$, although the chart would have put Alien first.
#
# At full size, each film in the history votes only for its nearest **neighbours**. We also
# compare only the 1,500 most rated films. Similarities in the long tail rest on one or two
# people, and a table of all pairs grows with the square of the catalogue.


# %%
def strongest(similarity, neighbours):
    """Keep each row's largest entries, and all that tie with the last of them."""
    similarity = similarity.round(12)
    place = -min(neighbours, similarity.shape[1])
    last = np.partition(similarity, place, axis=1)[:, [place]]
    return np.where(similarity >= last, similarity, 0)


def item_item(train, neighbours, most=1500):
    kept = by_popularity(train)[:most]
    similarity = cosine(train[:, kept].T, train[:, kept].T)
    np.fill_diagonal(similarity, 0)
    weights = strongest(similarity, neighbours)

    def score(history):
        scores = np.zeros(history.shape)
        scores[:, kept] = history[:, kept] @ weights
        return scores

    return score


# %%
score = item_item(validation.train, neighbours=100)
for title in ["Aladdin", "Reservoir Dogs"]:
    history = sparse.csr_array([(films["title"] == title).to_numpy(float)])
    (best,) = top_k(score, history, by_popularity(validation.train), k=3)
    print(f"{title}: {'; '.join(films['title'][best])}")
for size in (1500, shape[1]):
    print(f"all pairs of {size:,} films: {8 * size**2 / 1e6:.0f} MB")

# %% [markdown]
# Nobody told the method which films are cartoons and which are about crime. Sensible
# neighbours are no proof of a good list, though; only the hidden ratings can give that.
#
# The **user-user** form compares rows instead of columns. It finds the users whose
# histories are most like yours, and lets each vote for their films, with their similarity
# as the weight. A **content-based** recommender needs no other users at all. It describes
# each film by its features, here its genres scaled to length 1, and sums a film's
# similarities to your history as before.


# %%
def user_user(train, neighbours):
    return lambda history: strongest(cosine(history, train), neighbours) @ train


genres = films["genres"].str.get_dummies("|").to_numpy(float)
genres = genres / np.linalg.norm(genres, axis=1, keepdims=True)


def by_genre(history):
    return (history @ genres) @ genres.T  # in this order, no table of pairs is made


# %%
popular_first = by_popularity(validation.train)
tie_rules = {
    "genres, ties to the popular": popular_first,
    "genres, ties to the lower id": np.sort(popular_first),
    "genres, ties to the obscure": popular_first[::-1],
}
ties = {
    name: judge(by_genre, validation, candidates=order)
    for name, order in tie_rules.items()
}
table = report(ties, baseline=charts["all years"])
assert table["precision"].iloc[0] > 2 * table["precision"].iloc[2]
assert (table["gain"] < -table["margin"]).all()
print(f"{len(np.unique(genres, axis=0))} different sets of genres")
table.round(3)

# %% [markdown]
# Genres lose badly: knowing that you like comedies does not say which of the many is worth
# an evening. Look also at how the rows differ. There are only 901 sets of genres for
# 9,066 films, so ties are everywhere, and the *same scores* earn 0.042 or 0.018 according
# to who wins them. Leave that to the sorting routine, and you are partly measuring the
# order of your file.
#
# ## A few numbers for every user and film
#
# **Matrix factorisation** gives each user a short vector $p_u$ and each film a vector
# $q_i$, whose entries are called **factors**, and scores a pair by the dot product
# $p_u \cdot q_i$. Think of $q_i$ as how much of a few hidden qualities a film has, and $p_u$
# as the user's appetite for each. Stacked as the rows of $P$ and $Q$, they should minimise
#
# $$
# \sum_{u,i} (x_{ui} - p_u \cdot q_i)^2
# + \lambda \Big(\sum_u \lVert p_u \rVert^2 + \sum_i \lVert q_i \rVert^2\Big) ,
# $$
#
# where the penalty $\lambda$ keeps the vectors short. Finding both at once is hard. But if
# $Q$ is held still, each user's row is a ridge regression
# ([lab 11](11_multiple_linear_regression.ipynb)) on the films' factors, with the exact solution
# $P = XQ(Q^\top Q + \lambda I)^{-1}$, where $I$ is the identity matrix. The same holds
# the other way round. **Alternating least squares** (ALS) takes these two steps in turn,
# and neither can raise the sum. A newcomer needs only the first step.


# %%
def ridge_step(matrix, fixed, penalty):
    inverse = np.linalg.inv(fixed.T @ fixed + penalty * np.eye(fixed.shape[1]))
    return matrix @ fixed @ inverse


def als(train, factors, penalty=5.0, rounds=30):
    Q = np.random.default_rng(SEED).normal(0, 0.1, (train.shape[1], factors))
    for _ in range(rounds):
        P = ridge_step(train, Q, penalty)
        Q = ridge_step(train.T, P, penalty)
    return lambda history: ridge_step(history, Q, penalty) @ Q.T


# %% tags=["hide-input"] mystnb={"figure": {"caption": "The five users' matrix, rebuilt from factors. With one factor everybody ranks the films alike. With two, Ana and Eli get different tastes."}, "image": {"alt": "Two grids of scores. With one factor, Alien is highest in every row. With two factors, Ana and Ben score high on Alien and Brazil, and Dev and Eli on Clueless and Dumbo."}}
fig, axes = plt.subplots(1, 2, figsize=(6.8, 2.9))
for ax, factors, title in zip(axes, (1, 2), ("one factor", "two factors"), strict=True):
    rebuilt = als(toy, factors, penalty=0.1, rounds=200)(toy)
    draw_grid(ax, rebuilt, TOY_USERS, title)
plt.show()

# %% [markdown]
# A few factors cannot reproduce the matrix, and that failure is the recommendation: Cho
# never rated Dumbo, but the model cannot fit her without giving it some weight. A model
# with a single factor is just another chart.
#
# Because our sum counts every cell equally, its minimum is known. It is the truncated
# singular value decomposition (SVD), which is the PCA of [lab 08](08_pca_and_lda.ipynb) without centring, with the
# strength of each component (its **singular value**) reduced by $\lambda$, or to zero if it is smaller.
# That gives us a library to check against.

# %%
svd = TruncatedSVD(2, algorithm="arpack", random_state=SEED).fit(validation.train)
shrink = 1 - 5.0 / svd.singular_values_
library = (svd.transform(validation.history) * shrink) @ svd.components_
ours = als(validation.train, 2, penalty=5.0, rounds=200)(validation.history)
assert np.allclose(ours, library, atol=1e-6)

# %% [markdown]
# ALS earns its keep where the SVD cannot follow. Give each cell its own weight, such as
# less for a 0 than for a 1, and each step is still a regression. To predict stars, give
# the blanks no weight at all, as you will in the worksheet.
#
# ## The contest
#
# Each collaborative method gets three settings. Since forgetting helped the chart so much,
# each may also learn from the last two years alone.

# %%
MODELS = {
    **{f"item-item {n}": (item_item, n) for n in (20, 100, 500)},
    **{f"user-user {n}": (user_user, n) for n in (10, 30, 100)},
    **{f"ALS {n}": (als, n) for n in (2, 8, 32)},
}


def contest(train, split):
    results = {"chart": judge(chart(train), split)}
    for name, (fit, setting) in MODELS.items():
        results[name] = judge(fit(train, setting), split)
    return report(results, baseline=results["chart"])


# %%
all_years = contest(validation.train, validation)
two_years = contest(last_years(validation, 2), validation)
both = pd.concat({"all years": all_years, "last 2 years": two_years}, axis=1)

assert not (all_years["gain"] > all_years["margin"]).any()
assert (two_years["gain"].drop("chart") < 0).all()
both.drop(columns=["recall", "coverage"], level=1).round(3)

# %% [markdown]
# The number in a name counts neighbours or factors, and each gain is over the chart at the
# top of its own column. **No personal model clearly beats even the all-time chart.** The
# nearest is user-user with 100 neighbours, whose gain of 0.016 lies within its margin of
# 0.017. The recent chart beats them all. Notice which settings do best: many
# neighbours and few factors, the ones that make a model most like a chart.
#
# Before asking why, we should see how easily this result could have come out otherwise.
#
# ## Two ways to get the wrong answer
#
# **Ranking films already seen.** A model is fitted to reproduce the history, so the
# history is what it scores highest. Here is the cost of forgetting to cross it off, for
# all users and for the regulars, who have rated 100 films or more.

# %%
score = als(validation.train, 32)
regular = validation.history.sum(axis=1) >= 100
cost = {}
for name, hide_seen in [("seen films left in", False), ("crossed off", True)]:
    one = judge(score, validation, hide_seen=hide_seen)
    for group, who in [("all", slice(None)), ("regulars", regular)]:
        cost[group, name] = [one.seen[who].mean(), one.precision[who].mean()]
cost = pd.DataFrame(cost, index=["share of slots already seen", "precision"]).T

assert cost.loc[("regulars", "seen films left in")].iloc[0] > 0.9
assert cost.loc["all", "precision"].diff().iloc[1] > 0.02
cost.sort_index(ascending=[True, False]).round(3)

# %% [markdown]
# Your most loyal users get a front page made almost wholly of films that they have told you
# they know, and none of those can be a hit. The better a model remembers, the more this
# mistake hurts it.
#
# **Splitting at random.** The second mistake flatters instead. Take the same ratings from
# before 2012, hide a random fifth, and run the same contest.

# %%
hide = np.random.default_rng(SEED).random(len(before_2012)) < 0.2
kept = before_2012[~hide]
shuffled = make_split(kept, kept, before_2012[hide], shape)
at_random = contest(shuffled.train, shuffled)
recent_at_random = judge(chart(last_years(shuffled, 2)), shuffled).precision.mean()

assert (at_random["gain"] > at_random["margin"]).sum() >= 8
assert (
    at_random.loc["ALS 32", "gain"] > 0.04 and all_years.loc["ALS 32", "gain"] < -0.04
)
assert recent_at_random < at_random.loc["chart", "precision"]
print(f"recent chart: {recent_at_random:.3f}")
at_random.loc[["chart", "ALS 32"], ["precision", "gain", "margin"]].round(3)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The same models and the same ratings, split in two ways. Bars show the margins. More factors look better under the random split, and are worse in time."}, "image": {"alt": "Under a random split the nine models lie to the right of zero gain. Under a split in time all but one lie to the left, and the interval of that one crosses zero."}}
fig, ax = plt.subplots(figsize=(6.4, 4.2))
for table, name, shift, style in [
    (at_random, "random split", -0.15, {"fmt": "s", "color": plots.ORANGE}),
    (all_years, "split in time", 0.15, {"fmt": "o", "color": plots.BLUE}),
]:
    table = table.drop("chart")
    places = np.arange(len(table)) + shift
    ax.errorbar(table["gain"], places, xerr=table["margin"], label=name, **style)
ax.axvline(0, color=plots.GREY)
ax.set_yticks(range(len(MODELS)), list(MODELS))
ax.invert_yaxis()
ax.set_xlabel("gain in precision at 10 over the all-time chart")
fig.legend(loc="outside upper center", ncols=2)
plt.show()

# %% [markdown]
# Now the personal models win. You would launch ALS with 32 factors, which gains 0.071 here
# and loses 0.070 in time, and you would discard the recent chart, the best list that we have.
# Across the two splits, compare who wins, and never the precisions: the random split hides
# fewer films for each user, so it has fewer hits to offer.

# %%
facts = {
    name: {
        "median history": np.median(split.history.sum(axis=1)),
        "median hidden likes": np.median(split.liked.sum(axis=1)),
        "share of likes new to the model": 1
        - split.liked[:, by_popularity(split.train)].sum() / split.liked.sum(),
    }
    for name, split in [("random split", shuffled), ("split in time", validation)]
}
facts = pd.DataFrame(facts).T
assert facts["median history"].iloc[0] > 4 * facts["median history"].iloc[1]
facts.round(3)

# %% [markdown]
# The random split changes the question in two ways. It lets the model read the future, so
# it knows next year's films and who watched them. And it abolishes strangers: the typical
# user arrives with 59 ratings instead of ten, often from the very sitting whose gaps
# we are asking it to fill.
#
# ## How much must we know about you?
#
# Having too little history to go on is called a **cold start**. We can measure its part in
# the defeat by keeping the cut in time and varying the length of the welcome.

# %%
curves = []
for years, train in [("all", validation.train), ("two", last_years(validation, 2))]:
    names = ["item-item 100", "user-user 30", "ALS 8"]
    fitted = {name: MODELS[name][0](train, MODELS[name][1]) for name in names}
    for welcome in (3, 10, 30, 50):
        split = split_in_time(before_2012, "2006", shape, welcome)
        results = {name: judge(score, split) for name, score in fitted.items()}
        table = report(results, baseline=judge(chart(train), split))
        curves.append(table.assign(years=years, welcome=welcome))
curves = pd.concat(curves).rename_axis("model").reset_index()

clear_wins = curves[curves["gain"] > curves["margin"]]
assert set(clear_wins["years"]) == {"all"} and clear_wins["welcome"].min() == 30
clear_wins[["model", "years", "welcome", "gain", "margin"]].round(3)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Personal models gain on the chart as histories grow. Two clearly pass the all-time chart, but at best draw level with the recent one. Bands show the margins."}, "image": {"alt": "In both panels, gains start below zero at three ratings and rise. Against the all-time chart, user-user and ALS are above zero from thirty ratings. Against the recent chart they end near zero, and item-item stays below."}}
fig, axes = plt.subplots(1, 2, figsize=(6.8, 3.8), sharey=True)
titles = {
    "all": "models and chart:\nall years",
    "two": "models and chart:\nlast two years",
}
for ax, (years, title) in zip(axes, titles.items(), strict=True):
    for name, marker in zip(names, plots.MARKERS, strict=False):
        line = curves[(curves["years"] == years) & (curves["model"] == name)]
        ax.plot(line["welcome"], line["gain"], marker=marker, label=name)
        low, high = line["gain"] - line["margin"], line["gain"] + line["margin"]
        ax.fill_between(line["welcome"], low, high, alpha=0.15)
    ax.axhline(0, color=plots.GREY)
    ax.set(title=title, xlabel="ratings in the welcome", xticks=[3, 10, 30, 50])
axes[0].set_ylabel("gain over that chart")
axes[0].legend(loc="lower right")
plt.show()

# %% [markdown]
# So taste is real, and shows as the history grows: by 30 ratings, user-user and ALS
# clearly beat the all-time chart, with no help from the future. Fewer may do, for in the
# contest user-user with 100 neighbours was on the edge of a win at ten. Neither model here
# clearly beats the recent chart at any length tried. (A longer welcome also drops the users who rated few
# films, so the points do not describe quite the same people.)
#
# Films have a cold start too. In the table further up, 22.7% of the hidden likes went to
# films that nobody had rated before the cut. No chart and no collaborative model can
# offer those. A live site refits often to shrink that share, and content could help here, since a film has
# genres before it has an audience. We have not tested that: our candidates had all been rated.
#
# ## New Year's Day 2012
#
# Each kind of model sends its best validation entry, refitted on the ratings before 2012. The
# test set is opened now, with the recent chart as the baseline.

# %%
test = split_in_time(ratings, "2012", shape)
trains = {"all years": test.train, "last 2 years": last_years(test, 2)}
entries = both.xs("precision", axis=1, level=1).stack()

final = {f"chart, {years}": judge(chart(one), test) for years, one in trains.items()}
for family in ("item-item", "user-user", "ALS"):
    of_family = [name.startswith(family) for name, _ in entries.index]
    name, years = entries[of_family].idxmax()
    fit, setting = MODELS[name]
    final[f"{name}, {years}"] = judge(fit(trains[years], setting), test)
final["genres"] = judge(by_genre, test)

# %%
verdict = report(final, baseline=final["chart, last 2 years"])
rivals = verdict.drop("chart, last 2 years")
assert (rivals["gain"] < -rivals["margin"]).all()
print(f"{test.liked.shape[0]} users")
verdict.round(3)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "On the test years, the lists that show more of the candidate films tend to earn fewer hits."}, "image": {"alt": "Precision against coverage for six lists. The recent chart has the highest precision and the lowest coverage. User-user and item-item cover more and hit less, and genres cover most and hit least."}}
fig, ax = plt.subplots()
for (name, row), marker in zip(verdict.iterrows(), plots.MARKERS, strict=False):
    ax.scatter(100 * row["coverage"], row["precision"], s=60, marker=marker, label=name)
ax.set(xlabel="coverage (% of candidate films)", ylabel="precision at 10")
ax.set(xlim=(0, None), ylim=(0, 0.32))
ax.legend(loc="upper right")
plt.show()

# %% [markdown]
# **The personal lists do not beat the chart.** The recent chart scores 0.253, and every rival
# falls short of it by more than its margin. User-user comes closest, with 0.218. Against
# the all-time chart alone it would have come out ahead, which is why a baseline deserves
# as much care as a model. What the personal lists do offer is variety: the recent chart
# shows 0.8% of the candidate films, and item-item 3.8%. Whether that is worth the lost hits is for the site to decide.
#
# That is a finding about a small site of mostly strangers, with a model frozen for years.
# With many returning users, run the contest again. User-user must then compare each visitor
# with every other user, item-item needs its table of pairs, while the cost of a round of
# ALS grows only in step with the ratings, users and films, which is why it suits large sites.
# Remember too that a
# hit is a film that the user found *without* us. A wonderful suggestion that they never
# heard of counts as a miss, which favours charts. Only a live experiment can show what a
# list makes people do.
#
# ## On your own data
#
# Would your users be better served by personal lists than by a chart? Name a table with a row for each rating, click or
# purchase, and its columns. Ids may be text. (The default uses titles as ids, which is easy to read but merges films that
# share a title.) In a file with no headings, the columns are called `column_1`, `column_2` and so on. If your table
# is a grid, with a row for each user and a column of ratings for each item, set `MY_ITEM = None`.

# %% tags=["own-data"]
MY_FILE = labutils.data_path("movielens")  # or "my_ratings.csv"
MY_OPTIONS = {}  # how to read it, such as {"dayfirst": True}
MY_USER = "user_id"
MY_ITEM = "title"  # or None, if each item has a column of its own
MY_RATING = "rating"  # or None, and every row counts as a like
MY_TIME = "timestamp"  # dates or numbers, or None
MY_LIKED = None  # the lowest rating that is a like; None takes the mean rating
MY_K = 10  # the length of a list

# %%
labutils.start_afresh(globals(), MY_FILE)  # forgets every my_ variable
if not isinstance(MY_K, int) or MY_K < 1:
    raise ValueError("MY_K must be a whole number, 1 or more.")
my_table = labutils.read_table(MY_FILE, **MY_OPTIONS)
my_rows = labutils.usable_ratings(
    my_table, MY_USER, MY_ITEM, MY_RATING, MY_TIME, seed=SEED
)
my_rows["user"], my_users = pd.factorize(my_rows["user"], sort=True)
my_rows["item"], my_items = pd.factorize(my_rows["item"], sort=True)
my_shape = len(my_users), len(my_items)

my_least = round(my_rows["rating"].mean(), 9) if MY_LIKED is None else MY_LIKED
my_rows["liked"] = my_rows["rating"].round(9) >= my_least
my_has_stars = my_rows["rating"].nunique() > 1
if my_has_stars:
    low, high = my_rows["rating"].agg(["min", "max"])
    print(
        f"Ratings run from {low:g} to {high:g}, and {my_least:.3g} or more is a like."
    )

# %% [markdown]
# We hide the last fifth of the pairs, and learn from the rest. Ten ratings may be more than your users ever give, so a
# newcomer's welcome is half of a typical user's ratings, and ten at most.


# %%
def last_fifth(rows):
    """The time at which the last fifth of the rows begins."""
    return rows["time"].quantile(0.8, interpolation="higher")


my_timed = my_rows.dropna(subset="time")
my_welcome = int(np.clip(my_timed.groupby("user").size().median() // 2, 1, 10))
my_split = split_in_time(my_timed, last_fifth(my_timed), my_shape, my_welcome)
my_count = my_split.liked.shape[0]
print(f"{my_count:,} users can be judged, after a welcome of {my_welcome}.")
if my_count > 1000:
    print("We judge a random sample of 1,000 of them.")
    who = np.random.default_rng(SEED).choice(my_count, 1000, replace=False)
    my_split.history, my_split.liked = my_split.history[who], my_split.liked[who]

# %% [markdown]
# One model of each kind meets the better of two charts: the all-time one, and a recent one that counts only the last fifth
# of the past. We compare them user by user. The best of three models is flattered by being picked, so `labutils.lead`
# asks more of it than the margin in the table does. As in the lesson, these models learn only from who rated what. Lists
# that hold most of the items would all be alike, so we judge lists of a quarter of the items at most.


# %%
def fit_named(name, rows, shape):
    if name == "recent chart":
        rows = rows[rows["time"] >= last_fifth(rows)]
    if name.endswith("chart"):
        return chart(to_matrix(rows, shape))
    fit, setting = MODELS[name]
    return fit(to_matrix(rows, shape), setting)


my_charts = ["chart", "recent chart"] if MY_TIME and MY_ITEM else ["chart"]
my_k = min(MY_K, max(1, len(my_items) // 4))
my_personal = ["item-item 100", "user-user 30", "ALS 8"]

# %%
my_choice, my_report = "chart", None
if my_count < 30 or my_split.past.empty:
    print("No verdict: a contest needs a past, and 30 users to judge. Keep the chart.")
else:
    my_results = {}
    for name in my_charts + my_personal:
        score = fit_named(name, my_split.past, my_shape)
        my_results[name] = judge(score, my_split, my_k)
    my_precision = pd.DataFrame({name: r.precision for name, r in my_results.items()})
    my_rival = my_precision[my_charts].mean().idxmax()
    my_best = my_precision[my_personal].mean().idxmax()
    my_report = report(my_results, baseline=my_results[my_rival])
    print(labutils.significant(my_report))

    my_lead = labutils.lead(
        my_precision[my_best], my_precision[my_rival], folds=False, tried=3
    )
    print(f"{my_best} against the {my_rival}: {my_lead}.")
    # Where no item is really more popular, a chart can be unlucky, and easy to beat.
    my_unseen = len(my_items) - my_split.history.sum(axis=1)
    my_blind = my_split.liked.sum(axis=1) / my_unseen
    my_skill = labutils.lead(my_precision[my_best], my_blind, folds=False, tried=3)
    print(f"{my_best} against picking blindly: {my_skill}.")
    my_choice = my_best if my_lead.clear and my_skill.clear else my_rival
    if my_choice == my_best:
        print(f"Personal lists beat the {my_rival}. Use {my_best}.")
    elif my_lead.clear:
        print("The chart lost, but no list clearly does better than a blind pick.")
    else:
        print(
            f"No personal list clearly beats the {my_rival} at guessing the next pick."
        )

# %% [markdown]
# What people pick is one question, and how much they enjoy it is another. Everyone may see the same famous films, and still
# disagree about them. So we also predict the hidden *stars*: once by the bias baseline, and once with a personal taste
# added, which ALS learns from what the items' and users' means leave unexplained. With many users even a useless gain
# can be more than chance, so we also ask that it cut the error by 1%.


# %%
def fit_stars(rows, shape):
    """Return a function that gives a user's stars for every item, without and with taste."""
    rows = rows.dropna(subset="rating")
    users, items, stars = rows["user"], rows["item"], rows["rating"]
    usual = stars.mean() + damped_mean(stars - stars.mean(), items, shape[1], m=10)
    left = stars - stars.groupby(items).transform("mean")
    user_bias = damped_mean(left, users, shape[0], m=10)
    left -= left.groupby(users).transform("mean")
    spread = left.std() or 1  # so that the penalty suits any scale of ratings
    matrix = sparse.csr_array((left / spread, (users, items)), shape)
    taste = als(matrix, factors=3)

    def predict(user):
        baseline = usual + user_bias[user]
        return baseline, baseline + spread * taste(matrix[[user]])[0]

    return predict


# %%
my_hidden = my_split.hidden.dropna(subset="rating")
my_raters = np.random.default_rng(SEED).permutation(my_hidden["user"].unique())[:1000]
my_tastes = False
if my_split.known["rating"].nunique() > 1 and len(my_raters) >= 30:
    my_predict, my_errors = fit_stars(my_split.known, my_shape), []
    for user, rows in my_hidden[my_hidden["user"].isin(my_raters)].groupby("user"):
        misses = np.array(my_predict(user))[:, rows["item"]] - rows["rating"].to_numpy()
        my_errors.append(np.sqrt((misses**2).mean(axis=1)))
    my_plain, my_tasteful = np.transpose(my_errors)
    my_star_lead = labutils.lead(-my_tasteful, -my_plain, folds=False)
    my_tastes = my_star_lead.clear and my_star_lead.gain > my_plain.mean() / 100
    print(f"A user's RMSE is {my_plain.mean():.3g} with biases alone.")
    print(f"Adding taste: {my_star_lead}.")
    if my_tastes:
        print("The stars show personal taste. Use it to offer what a user would enjoy.")
    else:
        print("No clear sign of enough personal taste in the stars to matter.")

# %% [markdown]
# Lastly we refit the choice on every row, and print the first three suggestions for three users. If the stars showed
# taste, each user gets a second list, of the items that they should rate highest.

# %%
my_score = fit_named(my_choice, my_rows, my_shape)
my_matrix = to_matrix(my_rows, my_shape)
my_stars = fit_stars(my_rows, my_shape) if my_has_stars else None


def my_recommend(user, by_stars=False):
    """List unseen items, best first, for one of the user ids in your table."""
    row = my_users.get_loc(user)
    score = same_for_all(my_stars(row)[1]) if by_stars else my_score
    (best,) = top_k(score, my_matrix[[row]], by_popularity(my_matrix), MY_K)
    return my_items[best[best >= 0]].tolist()


for user in my_users[:3]:
    print(f"{user}:", "; ".join(map(str, my_recommend(user)[:3])) or "has seen it all")
    if my_tastes:
        print("  by stars:", "; ".join(map(str, my_recommend(user, by_stars=True)[:3])))

# %% [markdown]
# For the films the answer is the lesson's again, from a different cut: the recent chart wins, and three users get nearly
# the same advice. Taste hardly improves the predicted stars, since most of these users are known only by their welcome.
#
# A chart gives everyone the same list, less what they have seen. If it wins on your data too, look at the welcome: with
# only a few ratings each, your users may have tastes that no model can yet see. And if your customers buy the same things
# again, remember that these lists offer, and are scored on, only what is new to them.
#
# ## Check your understanding
#
# **1. A user went on to like fifty films. Their list of ten is perfect. What are its precision and recall?**
#
# <details><summary>Answer</summary>
#
# Precision is 1 and recall is one fifth. Ten slots cannot hold fifty films, so the low recalls in this
# lab are partly a ceiling. Compare recalls only on the same users and the same $k$.
#
# </details>
#
# **2. Two films were each rated once, by the same person. How similar are they, and should you believe it?**
#
# <details><summary>Answer</summary>
#
# Their cosine is $1/\sqrt{1 \times 1} = 1$, the highest possible, on the evidence of one
# person. Cosine has no notion of sample size. Leave out rare films, or damp the similarity as we damped the means.
#
# </details>
#
# **3. The chart is the same for everybody. Why does it cover more than ten films?**
#
# <details><summary>Answer</summary>
#
# Each user's seen films are crossed off, so a regular's list reaches far down the chart.
# Even the baseline is slightly personal.
#
# </details>
#
# **4. A colleague hides each user's latest ratings and trains on all the rest. Does that respect time?**
#
# <details><summary>Answer</summary>
#
# Only within each user. Someone who left in 2001 is served by a model that has read other
# people's ratings from 2016, and knows which films became classics. One date for everybody prevents that.
#
# </details>
#
# **5. With as many factors as films and no penalty, ALS can rebuild the matrix exactly. What does it then recommend?**
#
# <details><summary>Answer</summary>
#
# Every unseen film scores 0, so the tie rule writes the whole list. With ours it would be the
# chart, and you might credit the model with the chart's precision.
#
# </details>
#
# **6. You show the recent chart for a year, then evaluate all the models on that year's ratings. Who has the advantage?**
#
# <details><summary>Answer</summary>
#
# The chart. People rate what they are shown, so the log partly records the old
# recommender. Giving different lists to randomly chosen groups of users breaks that loop.
#
# </details>
#
# ## What to take away
#
# - Make every recommender beat popularity, and try recent popularity too. Here none beat the recent chart.
# - Cut at one date. A random split reads the future and hides the strangers, and it reversed our verdict.
# - Cross off what has been seen, and choose the tie rule yourself.
# - Predicting stars and filling a list are different jobs. Judge lists by hits and by coverage.
# - Keep ratings sparse, and never hold all scores or all pairs at once.
#
# The [worksheet](worksheets/25_recommenders.ipynb) turns to the stars, and to the site's early years.
#
# ## Further reading
#
# - Ji, Sun, Zhang and Li (2023), "A Critical Study on Data Leakage in Recommender System
#   Offline Evaluation", *ACM Transactions on Information Systems* 41(3). Shows on larger data
#   that ignoring the shared timeline changes the order of models.
# - Ferrari Dacrema, Cremonesi and Jannach (2019), "Are We Really Making Much Progress?",
#   *RecSys*. Simple methods, neighbours among them, often beat six of the seven neural recommenders that
#   the authors could reproduce.
# - Harper and Konstan (2015), "The MovieLens Datasets: History and Context", *ACM
#   Transactions on Interactive Intelligent Systems* 5(4). Where these ratings come from.
