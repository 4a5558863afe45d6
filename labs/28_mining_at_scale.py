# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
# ---

# %% [markdown]
# # 28. Mining at scale
#
# The grocer of [lab 23](23_association_rules.ipynb) now has eight shops, each with its own receipts. Head office asks every shop for its frequent
# itemsets and staples the lists together. Every line is true of some shop, and half of them are false of the chain.
# **How do you get the answer for all the data when you can only ever hold a piece of it?**
#
# We shall put that question to a query, a classifier, a search for similar pairs, the receipts and a clustering. The
# engines are real ones, but the data is kept small enough to be done the plain way as well. So we can check every
# answer, and see how often the plain way is the better one.
#
# **You will learn to**
#
# - run a query on more data than it may hold in memory, and train a model one batch at a time;
# - build MinHash and locality-sensitive hashing, to find similar sets without comparing all pairs;
# - build the SON algorithm, and run it and k-means on a Dask cluster with exactly one machine's results;
# - judge when a cluster is worth its cost.
#
# **Needs** labs [04](04_warehouse_and_olap.ipynb), [13](13_logistic_regression.ipynb), [20](20_k_means.ipynb) and [23](23_association_rules.ipynb). **Takes** about two hours.

# %%
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import chain, combinations
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import labutils
from labutils import plots

plots.use_style()
SEED = 0
SCHEDULER = None  # or the address of a running Dask scheduler: "tcp://127.0.0.1:8786"

# %% [markdown]
# ## What is worth keeping from a piece
#
# A **partition** is a piece of the rows, small enough to handle. Most of this lab follows one plan: **map** each
# partition to a small summary, then **reduce** the summaries to one. The craft is in choosing the summary.
#
# Suppose one partition holds the delays 0, 0 and 9, and another holds 7 alone. Their means are 3 and 7, which average to
# 5, and the true mean is 4. Keep a *sum and a count* instead, and $(9 + 7) / (3 + 1)$ is right however the rows were
# divided. A summary that can be combined like this is **mergeable**. Counts, sums, minima and maxima are. Medians are
# not, and nor are lists of winners. (It is the question that [lab 04](04_warehouse_and_olap.ipynb) asked of a cube's cells.)
#
# ## A query larger than its memory
#
# How many times a day does one aircraft leave New York? To make that a heavy question, we write the flights of 2013 to
# a temporary folder seven times, as if they were seven years. Copies add bulk and no knowledge. The files are in
# **Parquet** format, which stores each column apart and compressed, so that a query reads only the columns it names.


# %%
YEARS = 7


def write_years(flights, folder, years):
    flown = flights.dropna(subset=["tailnum", "dep_delay"])
    flown = flown[["year", "month", "day", "tailnum"]]
    for year in range(2013, 2013 + years):
        flown.assign(year=year).to_parquet(Path(folder, f"{year}.parquet"), index=False)


def read_flights(*columns):
    return pd.read_parquet(labutils.data_path("flights"), columns=list(columns))


scratch = tempfile.TemporaryDirectory()
needed = ["year", "month", "day", "tailnum", "dep_delay"]
write_years(read_flights(*needed), scratch.name, YEARS)

# %% [markdown]
# The plain way loads everything, and then groups it by aircraft and day. The same question in SQL goes to DuckDB, the
# database of [lab 04](04_warehouse_and_olap.ipynb), which reads the files a little at a time. We allow it 48 MB.


# %%
def with_pandas(folder):
    files = sorted(Path(folder).glob("*.parquet"))
    table = pd.concat(map(pd.read_parquet, files), ignore_index=True)
    departures = table.groupby(["year", "month", "day", "tailnum"], sort=False).size()
    return departures.value_counts().sort_index().to_dict()


QUERY = """
    SELECT departures, count(*) FROM (
        SELECT count(*) AS departures FROM read_parquet($files)
        GROUP BY year, month, day, tailnum
    ) GROUP BY departures ORDER BY departures
"""

# %%
import duckdb

CAP_MB = 48
OFFLINE = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}


def with_duckdb(folder, use_disk=True):
    limits = {"memory_limit": f"{CAP_MB}MB", "threads": 1}
    limits["temp_directory"] = str(Path(folder, "spill")) if use_disk else ""
    with duckdb.connect(config=OFFLINE | limits) as database:
        # Without ipywidgets there is no bar, and DuckDB refuses the setting.
        with suppress(duckdb.InvalidInputException):
            database.execute("SET enable_progress_bar = false")
        files = str(Path(folder, "*.parquet"))
        return dict(database.execute(QUERY, {"files": files}).fetchall())


# %% [markdown]
# Reading in pieces is not enough here. The inner query keeps a running count for every aircraft on every day, so the
# *summary* is itself large. With nowhere else to put it, the query dies.

# %%
try:
    with_duckdb(scratch.name, use_disk=False)
except duckdb.OutOfMemoryException as error:
    print(type(error).__name__)
else:
    raise AssertionError("the query was expected to outgrow its memory")

# %% [markdown]
# Given a folder, DuckDB **spills**: it divides the groups by a **hash** of their key (a number computed from the key,
# always the same for the same key), writes them to disk, and finishes one share at a time. Work that uses the disk in
# place of memory is called **out-of-core**.


# %%
def timed(function, *arguments):
    start = time.perf_counter()
    return function(*arguments), time.perf_counter() - start


seconds = {}
loaded, seconds["query", "plain"] = timed(with_pandas, scratch.name)
capped, seconds["query", "in pieces"] = timed(with_duckdb, scratch.name)
assert capped == loaded
pd.Series(capped).rename_axis("departures in the day").to_frame("aircraft-days").T

# %%
one_year = pd.read_parquet(Path(scratch.name, "2013.parquet"))
table_mb = YEARS * one_year.memory_usage(index=False, deep=True).sum() / 1e6
scratch.cleanup()
assert table_mb > 1.7 * CAP_MB
print(f"{YEARS * len(one_year):,} rows in {sum(capped.values()):,} groups")
print(f"As a DataFrame: about {10 * round(table_mb / 10)} MB")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The loaded table grows with every year, before any grouping has begun. The cap stays where we put it."}, "image": {"alt": "Bars for the size of the table rise steadily from one year to seven, and cross the flat line of DuckDB's memory cap about halfway."}}
years = np.arange(1, YEARS + 1)
fig, ax = plt.subplots(figsize=(6.4, 3.2))
ax.bar(years, table_mb * years / YEARS, color=plots.SKY, label="the table in pandas")
ax.axhline(CAP_MB, color=plots.RED, lw=2, label="DuckDB's cap")
ax.set(xlabel="years of flights", ylabel="memory (MB)", xticks=years)
ax.legend()
plt.show()

# %% [markdown]
# Three times in four, an aircraft that leaves New York does so just once that day. Both tools agree to the last count,
# on a table nearly twice the size of the cap. The cap covers DuckDB's working memory and not the whole Python
# process, so on real data set it well below what the machine has, and bring back only the small result.
#
# ## A model that sees one batch at a time
#
# A model's weights are a summary too. **Stochastic gradient descent** (SGD) takes the descent of
# [lab 13](13_logistic_regression.ipynb) one row at a time, with a step of size $\eta$ after each, so it never needs two
# rows at once. In scikit-learn, `partial_fit` continues from the present weights where `fit` would start afresh.
#
# We predict a departure more than 15 minutes late from its hour, month and airport, and hold out every seventh day of
# the month. The columns are fixed in advance, since no single batch need contain every month.

# %%
flown = read_flights("month", "day", "hour", "origin", "dep_delay").dropna()
flown = flown.sort_values(["month", "day"], kind="stable")
features = np.column_stack(
    [(flown["hour"] - 12) / 6]
    + [flown["month"] == month for month in range(1, 13)]
    + [flown["origin"] == airport for airport in ["EWR", "JFK", "LGA"]]
)
late = (flown["dep_delay"] > 15).to_numpy()
held_out = (flown["day"] % 7 == 0).to_numpy()
train = np.flatnonzero(~held_out)

# %%
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.metrics import log_loss


def loss_of(model):
    return log_loss(late[held_out], model.predict_proba(features[held_out]))


def stream(rows):
    model = SGDClassifier(
        "log_loss", learning_rate="constant", eta0=0.002, random_state=SEED
    )
    for batch in np.array_split(rows, 15):
        model.partial_fit(features[batch], late[batch], classes=[False, True])
        yield loss_of(model)  # hand out one score, then carry on with the loop


# %%
rng = np.random.default_rng(SEED)
curves = {"date order": list(stream(train))}
curves["shuffled"] = list(stream(rng.permutation(train)))
in_memory = LogisticRegression(solver="newton-cholesky", tol=1e-8)
losses = pd.Series({name: curve[-1] for name, curve in curves.items()})
losses["all in memory"] = loss_of(in_memory.fit(features[train], late[train]))
losses["no features"] = log_loss(late[held_out], [late[train].mean()] * held_out.sum())
assert abs(losses["shuffled"] - losses["all in memory"]) < 0.004
assert losses["date order"] > losses["shuffled"]
assert np.std(curves["date order"][3:]) > 2 * np.std(curves["shuffled"][3:])
losses.round(3).to_frame("log-loss").T

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The same rows in two orders. Shuffled batches soon match the model that saw everything at once. In date order, each season pulls the weights its own way."}, "image": {"alt": "Log-loss over fifteen batches. The shuffled curve lies along the line of the in-memory model from the first few batches. The date-order curve jumps up and down above it and ends higher."}}
fig, ax = plt.subplots()
ax.plot(range(1, 16), curves["date order"], "s-", c=plots.ORANGE, label="date order")
ax.plot(range(1, 16), curves["shuffled"], "o-", c=plots.BLUE, label="shuffled")
ax.axhline(losses["all in memory"], c="black", ls="--", label="all in memory")
ax.axhline(losses["no features"], c=plots.GREY, ls=":", label="no features")
ax.set(xlabel="batches seen", ylabel="log-loss on held-out days", xticks=range(1, 16))
fig.legend(loc="outside upper center", ncols=4, columnspacing=1)
plt.show()

# %% [markdown]
# The score is [lab 13](13_logistic_regression.ipynb)'s log-loss, so lower is better. One shuffled pass comes very close to the in-memory fit. In date
# order the model never settles: it leans towards whatever it saw last, so its quality depends on where the file happens
# to end. Unlike a sum, this summary depends on the order of the rows. Large files are
# usually sorted by something, so shuffle them once on disk, or mix each batch from many files.
#
# Notice also how early the blue curve flattens. For a model this simple, a random sample would have done. (We are
# filling in days of a known year. A forecast would need a split in time, as in [lab 27](27_forecasting.ipynb).)
#
# ## Too many pairs: MinHash
#
# Some jobs outgrow a machine while their data is still tiny. Which aircraft do the same work? Describe each by the set
# of routes that it flew, and compare two sets by their **Jaccard similarity** ([lab 15](15_nearest_neighbours.ipynb)), the share of their combined items that
# they have in common:
#
# $$
# J(A, B) = \frac{|A \cap B|}{|A \cup B|}.
# $$
#
# We want the pairs with $J \ge 0.9$, which we shall call twins. The plain way tries all $n(n - 1)/2$ pairs, and one
# product of the one-hot table with itself counts all their intersections.

# %%
flights = read_flights("tailnum", "origin", "dest")
routes = (
    (flights["origin"] + "-" + flights["dest"]).groupby(flights["tailnum"]).unique()
)
fleet = [set(flew) for flew in routes if len(flew) >= 10]


def jaccard(a, b):
    return len(a & b) / len(a | b)


def all_similarities(sets):
    items = sorted(set().union(*sets))
    X = np.array([[item in one for item in items] for one in sets], float)
    shared, sizes = X @ X.T, X.sum(axis=1)
    return shared / (sizes[:, None] + sizes - shared)


# %%
similarity, seconds["similar pairs", "plain"] = timed(all_similarities, fleet)
twins = set(map(tuple, np.argwhere(np.triu(similarity >= 0.9, k=1)).tolist()))
n_pairs = len(fleet) * (len(fleet) - 1) // 2
print(f"{len(fleet):,} aircraft with ten routes or more")
print(f"{n_pairs:,} pairs, of which {len(twins):,} are twins")

# %% [markdown]
# A million sets would make half a million million pairs. The way out begins with a curious fact. Put all the routes in
# a random order, and let each aircraft report only the *first* of its routes in that order. This is its **MinHash**.
#
# Take $A = \{p, q, r\}$ and $B = \{q, r, s\}$. Each of the four items is equally likely to come first. If it is $q$ or
# $r$, both sets report it. If it is $p$ or $s$, one set reports it and the other cannot. So they agree with probability
# $2/4$, and in general **two MinHashes agree with probability $J$**. Repeat with $m$ orders to give each set a
# **signature** of $m$ numbers; the share of places in which two signatures agree estimates $J$.


# %%
def minhash(sets, length, rng):
    """One row for each set: its lowest rank in each of `length` random orders."""
    number = {item: i for i, item in enumerate(sorted(set().union(*sets)))}
    ranks = np.column_stack([rng.permutation(len(number)) for _ in range(length)])
    return np.array([ranks[[number[item] for item in one]].min(axis=0) for one in sets])


signatures = minhash(fleet, 120, rng)

# %%
from scipy.spatial.distance import jaccard as jaccard_distance

first, second = rng.integers(len(fleet), size=(2, 3000))
exact = similarity[first, second]
estimate = (signatures[first] == signatures[second]).mean(axis=1)
assert np.abs(estimate - exact).mean() < 0.03

a, b = fleet[0], fleet[np.argsort(similarity[0])[-2]]
flags = np.array([[route in one for route in a | b] for one in (a, b)])
assert np.isclose(jaccard(a, b), 1 - jaccard_distance(*flags))

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Signatures of 120 numbers, for 3,000 random pairs of aircraft. The band is two standard errors either side of the truth."}, "image": {"alt": "Estimated against exact Jaccard similarity. The points follow the diagonal, and nearly all lie within a band that is widest at one half and closes at zero and one."}}
grid = np.linspace(0, 1, 200)
margin = 2 * np.sqrt(grid * (1 - grid) / 120)
fig, ax = plt.subplots()
ax.fill_between(grid, grid - margin, grid + margin, color=plots.ORANGE, alpha=0.3, lw=0)
ax.scatter(exact, estimate, s=6, alpha=0.5, linewidths=0)
ax.set(xlabel="exact Jaccard similarity", ylabel="share of MinHashes that agree")
plt.show()

# %% [markdown]
# Each place is a coin that lands heads with probability $J$, so the standard error is $\sqrt{J(1 - J)/m}$, whatever the
# size of the sets. Our sets are smaller than their signatures; a web page's set of phrases is far larger. With that many
# items, nobody lists the orders: a hash function gives each item its rank, and hence the name.
#
# ### Letting similar sets find each other
#
# Signatures alone leave us with all the pairs to compare. **Locality-sensitive hashing** (LSH) avoids them. Cut each signature into $b$
# **bands** of $r$ numbers, and file the set in a dictionary under each band. Sets that land in the same **bucket** even
# once become **candidates**, and only candidates are compared. A band matches with probability $J^r$, so
#
# $$
# P(\text{candidate}) = 1 - (1 - J^r)^b.
# $$


# %%
def lsh_candidates(signatures, bands):
    pairs = set()
    for band in np.split(signatures, bands, axis=1):
        buckets = defaultdict(list)
        for row, numbers in enumerate(band.tolist()):
            buckets[tuple(numbers)].append(row)
        for rows in buckets.values():
            pairs.update(combinations(rows, 2))
    return pairs


def candidate_chance(J, b, r):
    return 1 - (1 - J**r) ** b


# %% tags=["hide-input"] mystnb={"figure": {"caption": "Three ways to cut 120 numbers. Longer bands move the step to the right: fewer pairs to compare, and more twins missed."}, "image": {"alt": "Three S-shaped curves of the chance of becoming a candidate. With 20 bands of 6 the rise is near 0.6, with 12 bands of 10 it is complete by 0.9, and with 6 bands of 20 it is only half done at 0.9."}} given=["0.6"]
fig, ax = plt.subplots()
for bands, dashes in [(20, ":"), (12, "-"), (6, "--")]:
    chance = candidate_chance(grid, bands, 120 // bands)
    ax.plot(grid, chance, dashes, lw=2, label=f"{bands} bands of {120 // bands}")
ax.axvspan(0.9, 1, color=plots.GREY, alpha=0.2, lw=0, label="twins")
ax.set(xlabel="Jaccard similarity", ylabel="chance of becoming a candidate")
ax.legend()
plt.show()

# %%
designs = {}
for bands in [20, 12, 6]:
    candidates = lsh_candidates(signatures, bands)
    designs[f"{bands} bands of {120 // bands}"] = {
        "pairs to compare (%)": 100 * len(candidates) / n_pairs,
        "twins found (%)": 100 * len(candidates & twins) / len(twins),
    }
designs = pd.DataFrame(designs).T
compared, recall = designs.to_numpy().T
assert compared[0] > compared[1] > compared[2] and compared[1] < 7
assert recall[1] > 95 and recall[2] < recall[1]
designs.round(1)

# %% [markdown]
# Twelve bands of ten find nearly all the twins and leave only a few pairs in a hundred to compare. The two kinds of
# error are not alike. A false candidate costs a moment, since the exact check throws it out. A missed twin is gone, and
# nothing in the output says so. Choose $b$ and $r$ from the curve, so that it is near 1 at the similarity you care about.


# %%
def similar_pairs(sets, threshold, rng):
    candidates = lsh_candidates(minhash(sets, 120, rng), bands=12)
    return {(i, j) for i, j in candidates if jaccard(sets[i], sets[j]) >= threshold}


hashed, seconds["similar pairs", "in pieces"] = timed(similar_pairs, fleet, 0.9, rng)
assert hashed <= twins and len(hashed) > 0.95 * len(twins)

# %% [markdown]
# ## Eight shops, and a list that is half wrong
#
# We have the receipts of only one real shop, so we invent the chain by drawing from them with replacement. Shops differ:
# our first leans towards small baskets, like a kiosk, and our last towards full trolleys.


# %%
def shop_baskets(shop, n, seed):
    """Draw n real baskets for one of the shops 0 to 7."""
    baskets = labutils.load("groceries")
    weights = np.array([len(basket) for basket in baskets]) ** (shop / 7 - 0.5)
    rng = np.random.default_rng([seed, shop])
    return [baskets[i] for i in rng.choice(len(baskets), n, p=weights / weights.sum())]


def mine(baskets, min_support, max_len=None):
    found = labutils.frequent_itemsets(baskets, min_support, max_len)
    return dict(zip(found["itemsets"], found["support"], strict=True))


# %% [markdown]
# An itemset is frequent, as in [lab 23](23_association_rules.ipynb), if its support reaches a minimum, here 1%. The plain
# way pools the receipts. Head office's way takes the union of the shops' lists, and a more cautious clerk might keep
# only what is on every list.

# %%
shops = [shop_baskets(shop, 25_000, SEED) for shop in range(8)]
pooled = list(chain.from_iterable(shops))
truth, seconds["itemsets", "plain"] = timed(mine, pooled, 0.01)
print(f"{len(truth)} itemsets are frequent in all {len(pooled):,} baskets")

splits = {"by shop": shops, "dealt like cards": [pooled[i::8] for i in range(8)]}
lists = {name: [mine(part, 0.01) for part in parts] for name, parts in splits.items()}

# %%
errors = {}
for name, local in lists.items():
    for rule, merge in [("any list", set.union), ("every list", set.intersection)]:
        kept = merge(*map(set, local))
        errors[name, rule] = [len(kept), len(kept - set(truth)), len(set(truth) - kept)]
errors = pd.DataFrame(errors, index=["reported", "false", "missed"]).T
assert 0.45 < errors.loc[("by shop", "any list"), "false"] / errors.iloc[0, 0] < 0.6
assert (errors.iloc[::2, 1] > 0).all() and (errors.iloc[::2, 2] == 0).all()
assert (errors.iloc[1::2, 1] == 0).all() and (errors.iloc[1::2, 2] > 0).all()
errors

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Each shop's list, judged against the pooled receipts. The shops with small baskets miss much, and those with large baskets report much that is only local."}, "image": {"alt": "Stacked bars for eight shops. The first lists under half of the chain's frequent itemsets. The last lists all of them, and about as many again that are not frequent in the chain."}}
right = [len(local.keys() & truth.keys()) for local in lists["by shop"]]
wrong = [len(local.keys() - truth.keys()) for local in lists["by shop"]]
fig, ax = plt.subplots()
ax.bar(range(8), right, label="frequent in the chain")
ax.bar(range(8), wrong, bottom=right, hatch="//", ec="white", label="only locally")
ax.axhline(len(truth), c="black", ls="--", label="the chain's true number")
ax.set(xlabel="shop, from small baskets to large", ylabel="itemsets on its list")
ax.legend()
plt.show()

# %% [markdown]
# About half of the stapled list is false, and the cautious list misses more than half of the truth. Dealing the baskets
# out like cards makes the partitions alike, which helps and does not cure: an itemset just under 1% has eight chances
# to be lucky. Nor can we add up the reported counts, since a shop says nothing about an itemset that fell short there.
#
# But look at the zeros. The union never *misses* anything, and that is no luck. If an itemset is below 1% in every
# partition, it is below 1% of their total. So **a frequent itemset is frequent in at least one partition**.
#
# ## SON: nominate, then count
#
# The **SON algorithm**, after Savasere, Omiecinski and Navathe, treats the union as a list of candidates, and goes back
# to the data. In pass one each partition nominates its frequent itemsets. In pass two each partition counts *every*
# candidate. Counts are mergeable, so the result is exact. Here are two shops of four baskets, at a support of one half:
#
# | | Baskets | Nominates | Counts of bread, jam, both, tea |
# | --- | --- | --- | --- |
# | north | bread and jam; bread and jam; bread; tea | bread; jam; both | 3, 2, 2, 1 |
# | south | bread and jam; bread and tea; tea; tea | bread; tea | 2, 1, 1, 3 |
# | total | | | **5**, 3, 3, **4** |
#
# Two itemsets reach four of the eight: bread alone, and tea alone. Tea needed the one basket in the north, which
# pass one never mentioned.


# %%
def nominate(baskets, min_support, max_len):
    sales = Counter(chain.from_iterable(map(set, baskets)))
    if not sales or max(sales.values()) / len(baskets) < min_support:
        return []  # a partition may have nothing to say
    return list(mine(baskets, min_support, max_len))


def count(baskets, candidates):
    holds = {item: np.zeros(len(baskets), bool) for item in set().union(*candidates)}
    for row, basket in enumerate(baskets):
        for item in holds.keys() & basket:
            holds[item][row] = True
    hits = [np.all([holds[i] for i in items], axis=0).sum() for items in candidates]
    return len(baskets), np.array(hits, int)


# %%
def son(parts, min_support, run=map, max_len=None):
    """Supports of the frequent itemsets. `run` applies a function to every part."""
    lists = run(partial(nominate, min_support=min_support, max_len=max_len), parts)
    candidates = list(set().union(*lists))
    sizes, counts = zip(*run(partial(count, candidates=candidates), parts), strict=True)
    supports = zip(candidates, sum(counts) / sum(sizes), strict=True)
    return {items: share for items, share in supports if share >= min_support}


assert son(shops, 0.01) == truth

# %% [markdown]
# That is `==`, on every itemset and every support. (`partial` fixes some of a function's arguments, leaving one that
# takes just a partition.) The equality hangs on one detail: both passes *divide* a count by a size and compare the
# share. Multiplying to get a threshold looks the same and is not.

# %%
print(f"7 / 100 >= 0.07 is {7 / 100 >= 0.07}")
print(f"7 >= 0.07 * 100 is {7 >= 0.07 * 100}, since the product is {0.07 * 100}")
on_the_line = [["tea"]] * 7 + [["milk"]] * 93
assert son([on_the_line] * 3, 0.07)[frozenset({"tea"})] == 0.07

# %% [markdown]
# With the product, all three partitions would drop tea, and pass two cannot count what nobody nominated. Division is
# safe because rounding never reverses the order of two shares.
#
# ## The same code on a cluster
#
# So far `map` has visited the shops in turn. A **cluster** visits them at once. In Dask, **workers** are processes that
# hold data and run tasks; a **scheduler** decides which worker runs what; and the **client** is our notebook's line to
# the scheduler. With `SCHEDULER = None`, we start two workers that only this computer can reach, at its own address
# `127.0.0.1`. Dask always opens a small status server, so we keep that there too, without its dashboard.

# %%
import dask
from dask.distributed import Client, LocalCluster, wait

LOCAL = {
    "n_workers": 2,
    "threads_per_worker": 1,
    "host": "127.0.0.1",
    "dashboard_address": None,
    "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
}


# %%
@contextmanager
def connect(scheduler):
    """A client of the scheduler at that address, or of a new local cluster."""
    with ExitStack() as stack:  # closes all that it is given, in reverse order
        if scheduler is None:
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            stack.enter_context(dask.config.set(temporary_directory=folder))
            scheduler = stack.enter_context(LocalCluster(**LOCAL))
        yield stack.enter_context(Client(scheduler))


def run_on(client, function, parts):
    return client.gather(client.map(function, parts, pure=False))


# %% [markdown]
# `client.map` returns at once with **futures**, tickets for results that stay on the workers until `gather` fetches them.
# (`pure=False` makes Dask do the work even if it has seen the same call before.) Moving data is the expensive part, so we
# let the workers make the shops themselves, as real ones would read their own files. After that the baskets stay put, and
# only candidates and counts come and go.

# %%
session = ExitStack()
client, start_up = timed(session.enter_context, connect(SCHEDULER))
run = partial(run_on, client)
remote_shops = client.map(partial(shop_baskets, n=25_000, seed=SEED), range(8))
wait(remote_shops)

on_cluster, seconds["itemsets", "in pieces"] = timed(son, remote_shops, 0.01, run)
assert on_cluster == truth
print(f"The cluster finds the same {len(on_cluster)} itemsets, with the same supports")

# %% [markdown]
# To use other machines, install this course on each, with the same versions. Run `dask scheduler` on one and
# `dask worker ADDRESS` on the others, and set `SCHEDULER` to that address. Nothing else changes. Anyone who can reach a
# scheduler can run code on its workers, so keep it on a private network. (In a script, as opposed to a notebook, start a
# local cluster under `if __name__ == "__main__":`, because each worker imports the script.)
#
# ### k-means, one round trip at a time
#
# A round of [lab 20](20_k_means.ipynb)'s algorithm assigns each row to its nearest centroid, or centre, then moves each centre to the
# mean of its rows. Assigning needs only the centres. A mean needs only a sum and a count. So each partition returns $k$
# sums and $k$ counts, however many rows it has.


# %%
def sums_and_counts(X, centres):
    distances = [sum((X[:, j] - c[j]) ** 2 for j in range(len(c))) for c in centres]
    nearest = np.argmin(distances, axis=0)
    sums = [np.bincount(nearest, column, len(centres)) for column in X.T]
    return np.column_stack(sums), np.bincount(nearest, minlength=len(centres))


def k_means(parts, centres, rounds, run=map):
    for _ in range(rounds):
        summaries = run(partial(sums_and_counts, centres=centres), parts)
        sums, counts = map(sum, zip(*summaries, strict=True))
        counts = counts[:, None]  # a centre with no rows stays where it is
        centres = np.where(counts > 0, sums / np.maximum(counts, 1), centres)
    return centres


# %% [markdown]
# We group the flights by time in the air and delay on arrival, both in minutes, for ten rounds from the same start.
# This time the rows are in the notebook, so `scatter` sends them out, once.

# %%
from sklearn.cluster import KMeans

minutes = read_flights("air_time", "arr_delay").dropna().to_numpy()
start = rng.uniform([50, -20], [350, 100], size=(4, 2))
pieces = client.scatter(np.array_split(minutes, 4))

centres, seconds["k-means", "in pieces"] = timed(k_means, pieces, start, 10, run)
alone, seconds["k-means", "plain"] = timed(k_means, [minutes], start, 10)
session.close()  # stops a local cluster; any other keeps running
assert np.array_equal(centres, alone)

library = KMeans(4, init=start, max_iter=10, tol=0).fit(minutes)
assert np.allclose(centres, library.cluster_centers_)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The centres after ten rounds, over a sample of the flights. Dask's workers and the single process put them in exactly the same places."}, "image": {"alt": "Flights by time in the air and arrival delay. Four rings, for the centres found by one process, each hold a cross, for the centre found by the workers."}}
fig, ax = plt.subplots()
ax.scatter(*minutes[::100].T, s=5, color=plots.SKY, alpha=0.5, linewidths=0)
ax.plot(*alone.T, "o", ms=14, mfc="none", mec="black", label="one process")
ax.plot(*centres.T, "x", ms=8, mew=2, color=plots.RED, label="Dask workers")
ax.set(xlabel="time in the air (minutes)", ylabel="arrival delay (minutes)")
ax.set(xlim=(0, 420), ylim=(-70, 300))
ax.legend()
plt.show()

# %% [markdown]
# The centres are equal to the last bit, because these are whole minutes, and a computer adds whole numbers of this size
# without rounding. Sums of fractions depend a little on their order. With those, expect the last digits to differ, and
# compare with `np.allclose`.
#
# ## Was it worth it?
#
# We have been timing as we went. "In pieces" means capped DuckDB for the query, LSH for the pairs, and the cluster for
# the other two. Your times will differ from these, and from one run to the next.

# %% tags=["nbval-ignore-output"] reason="timings vary"
times = pd.Series(seconds).unstack()[["plain", "in pieces"]]
assert times.shape == (4, 2) and times.notna().all(axis=None)
print(f"Seconds, not counting {start_up:.1f} to start or reach the cluster")
times.assign(ratio=times["in pieces"] / times["plain"]).round(2)

# %% [markdown]
# A ratio above 1 means that the plain way won. Expect it to win on the itemsets: SON
# reads everything twice, so two workers could at best draw level, and our `count` is written to be clear rather than
# quick. k-means splits its work cleanly, but waits
# for the scheduler and the slowest worker in every round, and starting the cluster costs more than the whole plain job.
# LSH loses too, as a few million pairs are nothing to a matrix product. Ten times the aircraft would need a hundred
# times the memory for that matrix. But LSH would have a hundred times the candidates too, since a fixed share of these
# pairs are alike. It escapes the square only where each set has a few relatives, however many sets there are. Only DuckDB
# keeps pace at this size, and may well win, though it is writing to disk.
#
# A rough model shows when workers pay. Let a job take $T$ seconds alone. Suppose that splitting it doubles the work, as
# SON's second pass might, and adds 3 seconds of overhead. On $p$ workers it takes $2T/p + 3$.

# %% tags=["hide-input"] mystnb={"figure": {"caption": "A model, not a measurement. A short job never repays the overhead, and with doubled work two workers never win at all."}, "image": {"alt": "Speed-up against the length of the plain job, on logarithmic axes. All curves begin far below one. Two workers approach one from below; 8 and 32 workers cross it at a few seconds and level off at four and sixteen."}}
plain = np.geomspace(0.1, 10_000, 200)
fig, ax = plt.subplots()
for workers, dashes in [(32, ":"), (8, "--"), (2, "-")]:
    speed_up = plain / (2 * plain / workers + 3)
    ax.loglog(plain, speed_up, dashes, lw=2, label=f"{workers} workers")
ax.axhspan(0.02, 1, color=plots.GREY, alpha=0.15, lw=0, label="one machine is faster")
ax.set(
    xlabel="time on one machine (seconds)", ylabel="speed-up (times)", ylim=(0.02, 30)
)
ax.legend(loc="lower right")
plt.show()

# %% [markdown]
# So try the remedies in order of cost: read fewer columns; take a random sample, if an estimate will do; use a better
# algorithm; go out of core on one machine. Take a cluster when the job still runs for hours, or the data already lives
# on many machines. Head office needs no cluster to mend its list. It needs to ask the shops a second question.
#
# ## On your own data
#
# What do your shops sell together, taken as a whole, and is any shop unlike the others? List your files of baskets, say
# one for each shop or month, and keep each basket within one file. SON holds only one file at a time, so together they
# may be larger than your memory. `MY_OPTIONS` gives their layout, as in [lab 23](23_association_rules.ipynb). A table of
# measurements is no list of baskets: cut its columns into bins first ([lab 06](06_attribute_transformation.ipynb)).

# %% tags=["own-data"]
MY_FILES = [labutils.data_path("groceries")]  # or ["north.csv", "south.csv"]
MY_OPTIONS = {}  # for order rows: {"order": "Invoice", "item": "Product"}
MY_SUPPORT = 0.01  # min_support
MY_MAX_LEN = 3  # max_len, the most items in a set

# %%
from tqdm import tqdm

labutils.start_afresh(globals(), *np.atleast_1d(MY_FILES))  # forgets every my_ variable
paths = [Path(file).expanduser() for file in np.atleast_1d(MY_FILES)]
if not paths:
    raise ValueError('MY_FILES is a list of one file or more, as in ["north.csv"].')


def from_files(function, files):
    """Like `map`, but each part is read from its file, and forgotten after use."""
    small = sum(file.stat().st_size for file in files if file.is_file()) < 2_000_000
    results = []
    for file in tqdm(files, "One pass", unit="file", disable=small):
        results.append(function(labutils.read_baskets(file, **MY_OPTIONS)))
    return results


my_supports = son(paths, MY_SUPPORT, from_files, MY_MAX_LEN)
if not my_supports:
    raise ValueError(f"Nothing is frequent at {MY_SUPPORT}. Lower MY_SUPPORT.")
print(f"{len(my_supports):,} frequent itemsets of up to {MY_MAX_LEN} items")

# %% [markdown]
# Those supports are exact for all the files together. We take the ten commonest combinations, with single items only if
# there is room, and count them once more, file by file. Their lift, which is the support over the product of the items'
# own supports, shows whether they are common only because their items are.

# %%
my_order = sorted(my_supports, key=lambda s: (len(s) == 1, -my_supports[s], sorted(s)))
my_best = my_order[:10]
my_counts = from_files(partial(count, candidates=my_best), paths)
my_sizes = np.array([size for size, _ in my_counts])
my_hits = np.array([hits for _, hits in my_counts])  # a row for each file
print(f"{my_sizes.sum():,} baskets in {len(paths)} file(s)")

my_report = pd.DataFrame()
for items, hits in zip(my_best, my_hits.T, strict=True):
    name = ", ".join(sorted(items))
    independent = np.prod([my_supports[frozenset([item])] for item in items])
    my_report.loc[name, "support"] = my_supports[items]
    my_report.loc[name, "lift"] = my_supports[items] / independent
    if len(paths) > 1:
        my_report.loc[name, "lowest file"] = min(hits / my_sizes)
        my_report.loc[name, "highest file"] = max(hits / my_sizes)
labutils.significant(my_report)

# %% [markdown]
# Some file is always the highest, and a small one often by a long way. So we ask whether a file's count could be a
# binomial draw at the support of the whole. That is one test for each file and itemset, and they share a 5% risk.

# %%
from scipy.stats import binomtest

my_habits = []
for file, size, row in zip(paths, my_sizes, my_hits, strict=True):
    for (name, support), hits in zip(my_report["support"].items(), row, strict=True):
        p = binomtest(hits, size, support).pvalue
        if p < 0.05 / my_hits.size:
            habit = f"{name}: {hits / size:.3g} in {file.name}, {support:.3g} overall"
            my_habits.append((p, habit))

if len(paths) == 1:
    print("With one file, there is nothing to compare.")
elif my_habits:
    print("The files differ by more than chance. The clearest cases:")
    for _, habit in sorted(my_habits)[:5]:
        print(" ", habit)
else:
    print("No file clearly differs from the whole in these itemsets.")

# %% [markdown]
# The default is a single file, for which SON's second pass only confirms its first. It pays when there are several. A
# file that differs has a habit of its own, or simply larger baskets, and is the reason why no one shop's list can stand
# for the chain's. Join very small files first: in a handful of baskets everything is frequent, and all of it gets nominated.
#
# ## Check your understanding
#
# **1. Each shop reports its number of different customers. Can head office work out the chain's?**
#
# <details><summary>Answer</summary>
#
# Only within limits: at least the largest report, and at most their sum, since one person may use several shops. The
# counts would add up if the rows were partitioned *by customer*. That is why DuckDB spills by a hash of the key: all of
# a group lands in one share.
#
# </details>
#
# **2. Would the mean delay of each month have needed to spill, on a thousand years of flights?**
#
# <details><summary>Answer</summary>
#
# No. Twelve sums and twelve counts are all that it keeps. The memory of a grouped sum follows the number of groups, and
# only its time follows the number of rows.
#
# </details>
#
# **3. Two workers each call `minhash` on their own aircraft, with the same seed. Can their signatures be compared?**
#
# <details><summary>Answer</summary>
#
# Not unless they happen to hold exactly the same routes. Our function numbers the items that it sees, so one rank would
# mean different routes on the two workers. They must share the numbering, or use a hash of the route's name. Python's
# own `hash` will not do, since it changes for strings from one process to the next.
#
# </details>
#
# **4. A million of your documents are copies of one error page. What happens to LSH?**
#
# <details><summary>Answer</summary>
#
# They share every bucket, and listing their pairs is as bad as comparing everything. LSH saves work only where most pairs
# are unlike. Merge exact copies first.
#
# </details>
#
# **5. To use more workers, you cut the baskets into partitions of a hundred. Is SON still right at 1%? Is it faster?**
#
# <details><summary>Answer</summary>
#
# Right in principle, and hopeless in practice. One basket is now 1% of its partition, so every subset of every basket is
# nominated. Each partition must be large enough for the minimum support to mean a fair number of baskets.
#
# </details>
#
# **6. Why not run k-means to the end in each partition, and average the centres?**
#
# <details><summary>Answer</summary>
#
# One partition's first cluster need not be another's, even from the same start, and the clusters have different sizes.
# It is head office's mistake again: merging conclusions, where only the evidence is mergeable.
#
# </details>
#
# ## What to take away
#
# - Ask what each piece must report for the reports to merge. Sums and counts do; means, medians and winners do not.
# - A database that spills lets one machine query more than it can hold. `partial_fit` does so for a model, if the batches
#   are well mixed.
# - LSH and SON both nominate cheaply and then check exactly. LSH can miss a pair; SON misses nothing.
# - Test a partitioned method against the plain one on data that fits, and time both. The plain one often wins.
#
# In the [worksheet](worksheets/28_mining_at_scale.ipynb) you merge variances, get an exact median from a stream, mend a
# partitioned k-means, and tune LSH to catch reworded spam. It needs no cluster.
#
# ## Further reading
#
# - Leskovec, Rajaraman and Ullman, [*Mining of Massive Datasets*](http://www.mmds.org), chapter 3: MinHash on the text of
#   documents, and LSH for distances other than Jaccard's.
# - DuckDB, [Tuning workloads](https://duckdb.org/docs/2.0/guides/performance/how_to_tune_workloads.html): the settings
#   for threads and for data larger than memory.
# - Dask, [Best practices](https://docs.dask.org/en/stable/best-practices.html): what to try before a cluster, and how to
#   size partitions once you have one.
