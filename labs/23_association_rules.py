# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
# ---

# %% [markdown]
# # 23. Association rules
#
# A grocer has a month of till receipts, and room by the door for four displays of things that go together.
# **Which products really do go together?**
#
# Counting seems enough. But the commonest pairs are made of the commonest products, and someone who fills a trolley for
# the week buys nearly everything "together". We shall find tens of thousands of patterns in these receipts, and then
# find almost as many in receipts that we have shuffled. The answer lies in the difference.
#
# **You will learn to**
#
# - turn order rows into baskets, and judge a rule by support, confidence, lift, leverage and conviction;
# - build Apriori, and mine itemsets and rules with mlxtend;
# - shorten the results to closed and maximal sets, and explain how FP-growth and bitsets count faster;
# - see through a confident rule about a popular product, and test rules against shuffled baskets.
#
# **Needs** labs [01](01_describing_data.ipynb) and [03](03_hypothesis_testing.ipynb). **Takes** about two hours.

# %%
from collections import Counter
from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import labutils
from labutils import plots

plots.use_style()
SEED = 0

# %% [markdown]
# ## From receipts to a table of yes and no
#
# A till writes **order rows**, one for each thing scanned. We need **baskets**: for each receipt, the set of **items**
# on it, however many of each were bought. As a table with a row for each basket and a column of true or false for each
# item, they are called **one-hot**. Here is a shop small enough to check by eye. Its first customer bought jam twice.

# %%
orders = pd.DataFrame(
    {
        "receipt": [1, 1, 1, 1, 2, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 8],
        "item": "bread jam jam milk bread jam milk bread jam bread tea "
        "bread tea bread milk milk tea".split(),
    }
)
tiny = pd.crosstab(orders["receipt"], orders["item"]) > 0
tiny.astype(int)

# %% [markdown]
# When the baskets come as lists, `TransactionEncoder` from the mlxtend library makes the same table. (**Transaction** is
# another word for basket.) Our grocer's receipts come that way.

# %%
from mlxtend.preprocessing import TransactionEncoder


def one_hot(baskets):
    encoder = TransactionEncoder()
    return pd.DataFrame(encoder.fit_transform(baskets), columns=encoder.columns_)


tiny_baskets = orders.groupby("receipt")["item"].agg(set).tolist()
assert np.array_equal(one_hot(tiny_baskets), tiny)

# %%
baskets = labutils.load("groceries")
table = one_hot(baskets)
n, d = table.shape
sizes = table.sum(axis=1)
print(f"{n:,} baskets and {d} items; whole milk in {table['whole milk'].mean():.1%}")
print(f"Items in a basket: median {sizes.median():.0f}, most {sizes.max()}")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Two kinds of unevenness, each of which will mislead us later: a few items are everywhere, and a few baskets hold a great deal."}, "image": {"alt": "On the left, whole milk leads the items, in a quarter of the baskets, ahead of other vegetables, rolls and soda. On the right, one item is the commonest basket size, with a long tail of large baskets."}}
fig, (left, right) = plt.subplots(1, 2, figsize=(6.8, 3.4))
commonest = 100 * table.mean().nlargest(8)[::-1]
left.barh(commonest.index, commonest)
left.set(xlabel="share of baskets (%)")
right.hist(sizes, bins=np.arange(0.5, 33), color=plots.ORANGE)
right.set(xlabel="items in the basket", ylabel="baskets")
plt.show()

# %% [markdown]
# ## Five numbers for one rule
#
# An **itemset** is any set of items, and its **support** $P(A)$ is the share of baskets that hold all of them. A
# **rule** $A \to B$ says that baskets with the itemset $A$, the **antecedent**, tend also to hold $B$, the
# **consequent**. The two share no item. Write $P(A, B)$ for the share that hold both; if the two were **independent**,
# so that one told you nothing of the other, it would be $P(A)P(B)$.
#
# | Measure | Formula | It asks | If independent |
# | --- | --- | --- | --- |
# | **support** | $P(A, B)$ | How often do both occur? | $P(A)P(B)$ |
# | **confidence** | $P(A, B) / P(A)$ | Of the baskets with $A$, what share have $B$? | $P(B)$ |
# | **lift** | $\dfrac{P(A, B)}{P(A)P(B)}$ | How many times as often as by independence? | 1 |
# | **leverage** | $P(A, B) - P(A)P(B)$ | What share of all baskets is the excess? | 0 |
# | **conviction** | $\dfrac{1 - P(B)}{1 - \text{confidence}}$ | How many times as often would it fail by independence? | 1 |
#
# Try tea → bread by hand. Three of the eight baskets hold tea, and two of those hold bread: support $2/8$, confidence
# $2/3$. That sounds good until you see that $6/8$ of *all* baskets hold bread. Lift is the confidence divided by that
# share, $8/9$.


# %%
def measures(table, antecedent, consequent):
    a, b = table[antecedent].all(axis=1), table[consequent].all(axis=1)
    support, confidence = (a & b).mean(), b[a].mean()
    return {
        "support": support,
        "confidence": confidence,
        "lift": confidence / b.mean(),
        "leverage": support - a.mean() * b.mean(),
        "conviction": (1 - b.mean()) / (1 - confidence) if confidence < 1 else np.inf,
    }


# %%
to_bread = {
    f"{item} → bread": measures(tiny, [item], ["bread"])
    for item in ["jam", "milk", "tea"]
}
pd.DataFrame(to_bread).T.round(2)

# %% [markdown]
# All three rules are right more often than not, and they mean three different things. A lift above 1 says that bread is
# commoner in baskets with jam than in the whole shop; a lift of 1, that it is just as common with milk; a lift below 1,
# that it is rarer with tea. The jam rule never fails, so its conviction is infinite.
#
# Lift is a ratio and not a probability. It is also symmetric: bread → jam has the same lift, so it cannot say which
# purchase led to the other, or that either did. Only confidence and conviction depend on the arrow.
#
# ## Apriori: never count what cannot be frequent
#
# An itemset is **frequent** if its support reaches a minimum that we choose. With $d$ items there are $2^d - 1$ itemsets,
# far too many to count. One observation saves us: adding an item to a set can only lose baskets. So **every subset of a
# frequent itemset is frequent**, and one rare subset condemns a set unseen.
#
# **Apriori** climbs one level at a time, from the frequent sets of $k$ items to the **candidates** with $k + 1$. It
# **joins** two sorted sets that differ only in their last item, **prunes** the result if any of its subsets on the level
# below is not frequent, and counts the survivors. The figure below draws the levels as a **lattice**, in which a line
# links each set to those with one item more.


# %%
def join(level):
    pairs = combinations(sorted(level), 2)
    return [first + second[-1:] for first, second in pairs if first[:-1] == second[:-1]]


def prune(candidates, level):
    return [
        items
        for items in candidates
        if all(subset in level for subset in combinations(items, len(items) - 1))
    ]


# %%
def apriori_levels(table, min_support):
    """For each size in turn: the joined sets, those counted, and frequent supports."""
    holds = {item: table[item].to_numpy() for item in table}
    joined = counted = [(item,) for item in table]
    while joined:
        support = {s: np.all([holds[i] for i in s], axis=0).mean() for s in counted}
        level = {s: share for s, share in support.items() if share >= min_support}
        yield joined, counted, level
        joined = join(level)
        counted = prune(joined, level)


tiny_levels = list(apriori_levels(tiny, 2 / 8))

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Every itemset of the tiny shop, when two baskets are enough to be frequent. Tea is never bought with jam or with milk, and that settles four larger sets without a count."}, "image": {"alt": "A lattice of the itemsets of bread, jam, milk and tea. All four items, four of the six pairs and one triple are frequent. Two pairs are counted and fail, and the three triples and one quadruple above them are never counted."}}
from matplotlib.patches import Patch

was_counted = {items for _, counted, _ in tiny_levels for items in counted}
was_frequent = {items for _, _, level in tiny_levels for items in level}
place = {}
for k in range(1, 5):
    row = list(combinations(tiny.columns, k))
    place |= {items: ((i + 0.5) / len(row), k) for i, items in enumerate(row)}
fills = {"frequent": plots.SKY, "too rare": plots.ORANGE, "never counted": "white"}
fig, ax = plt.subplots(figsize=(6.6, 4.8))
for items, (x, y) in place.items():
    for subset in filter(None, combinations(items, len(items) - 1)):
        ax.plot(*zip(place[subset], (x, y), strict=True), color="0.8", lw=0.8)
    label, fill = "\n".join(items), fills["never counted"]
    if items in was_counted:
        label += f"\n({tiny[list(items)].all(axis=1).sum()})"
        fill = fills["frequent" if items in was_frequent else "too rare"]
    box = {"boxstyle": "round", "fc": fill, "ec": plots.GREY}
    ax.text(x, y, label, ha="center", va="center", fontsize="small", bbox=box)
ax.legend(handles=[Patch(fc=c, ec=plots.GREY, label=name) for name, c in fills.items()])
ax.set(xlim=(0, 1), ylim=(0.7, 4.5), xticks=[], yticks=[1, 2, 3, 4])
ax.set(ylabel="items in the set", xlabel="itemsets, with their counts of baskets")
plt.show()

# %% [markdown]
# Follow bread, jam and tea. It is joined from two frequent pairs, bread with jam and bread with tea, and then pruned,
# because its third pair failed. On the real receipts, at a minimum support of 1%, the saving is enormous.

# %%
from math import comb

levels = list(apriori_levels(table, 0.01))
work = pd.DataFrame(
    [[comb(d, k), *map(len, level)] for k, level in enumerate(levels, start=1)],
    index=pd.RangeIndex(1, len(levels) + 1, name="items"),
    columns=["possible", "joined", "counted", "frequent"],
)
print(f"{work['counted'].sum():,} counted, {work['frequent'].sum()} frequent")
work

# %% [markdown]
# Apriori counts a few thousand sets and can be sure that it has missed none. Most of its work goes on pairs, where pruning
# cannot help: both subsets of a joined pair are frequent already.
#
# ## Mining with mlxtend
#
# For everyday work, mlxtend takes two calls: `apriori` finds the itemsets, and `association_rules` splits them into
# rules. Each itemset comes back as a `frozenset`, a set that cannot be changed. Sets have no fixed order, and nor do
# these rules, so `readable` sorts both before we look. A support of 7% seems a modest thing to ask.


# %%
def name_of(items):
    return ", ".join(sorted(items))


def readable(rules, n, by="lift", extra=()):
    """The rules in words, best first, with support as a count of the n baskets."""
    sides = zip(rules["antecedents"], rules["consequents"], strict=True)
    shown = rules.filter(["confidence", "lift", "leverage", "conviction", *extra])
    shown.insert(0, "baskets", (rules["support"] * n).round().astype(int))
    shown.index = [f"{name_of(a)} → {name_of(b)}" for a, b in sides]
    return shown.round(3).sort_index().sort_values(by, ascending=False, kind="stable")


# %%
from mlxtend.frequent_patterns import apriori, association_rules, fpgrowth

common = apriori(table, min_support=0.07, use_colnames=True)
print(f"{len(common)} itemsets, {sum(common['itemsets'].map(len) > 1)} of them a pair")
readable(association_rules(common, metric="confidence", min_threshold=0.25), n)

# %% [markdown]
# Of 19 itemsets, just one is a pair, and it joins the two best sellers. The grocer could have guessed it. When the median
# basket holds three of 169 items, hardly any pair reaches 7%, so we must go lower. Choose a support by thinking in
# baskets: 1% is about a hundred sales in the month, enough to measure and enough to matter.


# %%
def as_dict(itemsets):
    return dict(zip(itemsets["itemsets"], itemsets["support"].round(12), strict=True))


itemsets = apriori(table, min_support=0.01, use_colnames=True)
ours = {frozenset(s): p.round(12) for _, _, level in levels for s, p in level.items()}
assert ours == as_dict(itemsets)
print(f"mlxtend finds the same {len(itemsets)} itemsets, with the same supports")

# %% [markdown]
# To keep the rules that pass two tests at once, we use the course's `extract_rules`, which accepts mlxtend's itemsets and
# gives the same measures. We ask for a confidence of 25% and a lift of 2, with one item as the consequent.

# %%
rules = labutils.extract_rules(
    itemsets, min_confidence=0.25, min_lift=2, max_consequent=1
)
for rule in rules.to_dict("records"):
    by_hand = measures(table, list(rule["antecedents"]), list(rule["consequents"]))
    assert all(np.isclose(rule[name], value) for name, value in by_hand.items())
print(f"{len(rules)} rules")
readable(rules, n).head(6)

# %% [markdown]
# Read the third line like this: 171 baskets hold beef and root vegetables; a third of those who bought beef took root
# vegetables too; and that is three times the rate in the shop as a whole. The rules with one item on each side are few
# enough to draw.

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The rules with one item on each side. A thicker arrow has more baskets behind it. Most arrows run from meat to vegetables, or from fruit and dairy to yogurt."}, "image": {"alt": "Arrows from eleven antecedents to four consequents. Beef and chicken point to root vegetables; onions, meats, cream and root vegetables to other vegetables; curd, cream cheese, cream and fruits to yogurt; pip fruit to tropical fruit."}}
simple = rules[rules["antecedents"].map(len) == 1]
arrows = simple[["antecedents", "consequents"]].map(name_of).join(simple["support"])
ends = ["root vegetables", "other vegetables", "yogurt", "tropical fruit"]
arrows["end"] = arrows["consequents"].map(ends.index)
starts = list(
    arrows.groupby("antecedents")["end"].mean().sort_values(kind="stable").index
)
heights = [0.5, 3.5, 7.5, 10]
fig, ax = plt.subplots(figsize=(6.4, 4))
for start, _, support, end in arrows.itertuples(index=False):
    look = {"arrowstyle": "-|>", "lw": 100 * support, "color": plots.PALETTE[end]}
    height = starts.index(start)
    tip = (1, heights[end] + 0.12 * (height - heights[end]))
    ax.annotate("", tip, (0, height), arrowprops=look)
for height, start in enumerate(starts):
    ax.text(-0.02, height, start, ha="right", va="center")
for height, end in zip(heights, ends, strict=True):
    ax.text(1.03, height, end, va="center")
ax.set(xlim=(-0.7, 1.6), ylim=(len(starts) - 0.5, -0.5))
ax.set_axis_off()
plt.show()

# %% [markdown]
# It looks like a cook's shopping: meat with vegetables, fruit with yogurt. But only steady sellers can reach 1%. The pairs
# that would surprise the grocer may be rarer, and reaching them takes a faster way to count.
#
# ## Faster counting: trees and bits
#
# Apriori goes back to the whole table for each level. **FP-growth** (FP for frequent pattern) reads the baskets just
# twice: once to count the items, and once to store each basket's frequent items, commonest first, as a path in an
# **FP-tree**. Baskets that begin alike share a path, and each node counts the baskets that pass through it.

# %%
popularity = tiny.sum().sort_values(ascending=False, kind="stable").index
paths = [tuple(i for i in popularity if i in basket) for basket in tiny_baskets]
tree = Counter(path[:end] for path in paths for end in range(1, len(path) + 1))
print(f"{sum(map(len, paths))} purchases in {len(tree)} nodes")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The tiny shop as an FP-tree. Everything about jam can be read from the two paths that end in it."}, "image": {"alt": "A tree whose root leads to bread with count six, and to milk and tea with one each. Below bread are jam with one, milk with three and tea with two. Below that milk is jam with two. The two jam nodes are highlighted."}}
leaves = [p for p in sorted(tree) if not any(q[:-1] == p for q in tree)]
across = {
    path: np.mean([i for i, leaf in enumerate(leaves) if leaf[: len(path)] == path])
    for path in [(), *tree]
}
fig, ax = plt.subplots(figsize=(6.4, 2.8))
for path, x in across.items():
    if path:
        ax.plot([across[path[:-1]], x], [1 - len(path), -len(path)], color=plots.GREY)
    fill = plots.SKY if "jam" in path else "white"
    box = {"boxstyle": "round", "fc": fill, "ec": plots.GREY}
    label = f"{path[-1]}: {tree[path]}" if path else "root"
    ax.text(x, -len(path), label, ha="center", va="center", bbox=box)
ax.set(xlim=(-0.5, len(leaves) - 0.5), ylim=(-3.4, 0.4))
ax.set_axis_off()
plt.show()

# %% [markdown]
# Climb from the jam nodes to the root: two baskets had bread and milk, and one had bread alone. So jam occurs three times
# with bread and twice with milk. FP-growth builds a smaller tree from those paths and repeats, and never lists a
# candidate that no basket holds. In mlxtend, `fpgrowth` is called just like `apriori`.
#
# The other way is to store each *item* as a **bitset**: a row of bits, one for each basket. The baskets that hold two
# items are then the AND of two rows, which has a 1 only where both do. A processor works it out for 64 baskets in a
# single step.

# %%
bread, jam = np.packbits(tiny[["bread", "jam"]].to_numpy().T, axis=1).ravel()
for name, bits in {"bread": bread, "jam": jam, "both": bread & jam}.items():
    print(f"{name:<5}  {bits:08b}  {np.bitwise_count(bits)} baskets")

# %% [markdown]
# The course's own miner, `labutils.frequent_itemsets`, combines the two ideas. Like FP-growth, it takes each item in turn
# and looks only at the baskets that hold it, and at the commoner items in them. Within those baskets it counts with bits.
# These two functions are its core.

# %%
from labutils.mining.itemsets import _bitsets, _grow

labutils.show_source(_bitsets, _grow)

# %% [markdown]
# `_bitsets` is our `packbits` line for many items at once: it fills a table of true and false, padded to a multiple of 64
# baskets, and packs each row into 64-bit words.
#
# In `_grow`, sets with the same `parent` differ only in their last item, so pairing each `left` with every later `right`
# of its family is Apriori's join. The next two lines are all the counting: an AND, and a count of the ones. The frequent
# joins then go back into `_grow` *with their own bits*, `both[keep]`, so a set of five items costs one AND, the same as a
# pair. There is no prune, since an AND is about as cheap as looking up the subsets, and `step` merely limits how many
# joins are in memory at once. Now we can afford a support of 0.1%, which is ten baskets.

# %%
assert as_dict(fpgrowth(table, 0.01, use_colnames=True)) == ours
assert as_dict(labutils.frequent_itemsets(baskets, 0.01)) == ours

deep = labutils.frequent_itemsets(baskets, 0.001)
deep_rules = labutils.extract_rules(deep, max_consequent=1)
print(f"{len(deep):,} itemsets and {len(deep_rules):,} rules from {n:,} baskets")

# %% [markdown]
# We have four times as many rules as baskets. Making them needed no second look at the receipts, because both sides of a
# rule are subsets of a frequent itemset, and so were counted already. The heart of `extract_rules` is the nest of three
# loops in its middle.

# %%
labutils.show_source(labutils.extract_rules)

# %% [markdown]
# The loops choose which positions of an itemset go to the `right` of the arrow, and treat all itemsets of one length at
# once. `_drop` finds the row `a` of what remains, the antecedent, and the row `b` of the consequent. Then `sure` is the
# test of confidence, and `strong` the test of lift. What comes before refuses bad or enormous requests; what comes after
# fills in the measures.
#
# Both tests use whole counts and divide once. That matters for a rule exactly on the threshold, because a quotient of two
# rounded supports can fall a hair short. Rounding can lose an itemset, too.

# %%
theirs = association_rules(deep, metric="confidence", min_threshold=0.8)
exact = labutils.extract_rules(deep, min_confidence=0.8, max_consequent=1)
kept = sum(theirs["consequents"].map(len) == 1)
print(f"Rules with confidence of at least 0.8: {len(exact)}; mlxtend keeps {kept}")

edge = [["x", "y"]] * 7 + [["z"]] * 93
found = len(labutils.frequent_itemsets(edge, 0.07)), len(fpgrowth(one_hot(edge), 0.07))
print(f"Itemsets in at least 7 of 100 baskets: {found[0]}; fpgrowth keeps {found[1]}")
print(f"0.07 * 100 = {0.07 * 100}")

# %% [markdown]
# No conclusion should hang on such cases, but they explain why two tools can disagree. With mlxtend, set a threshold a
# little below the value that you mean to include.
#
# ## Closed and maximal sets say the same in fewer lines
#
# In the tiny shop, jam is in three baskets, and so is jam with bread. Listing jam alone adds nothing. A frequent itemset
# is **closed** if adding any item lowers its support, and **maximal** if adding any item leaves it too rare to be
# frequent. From the closed sets you can recover every frequent set and its support. From the maximal ones you can
# recover which sets are frequent, but not how frequent.


# %%
def closed_and_maximal(itemsets):
    support = as_dict(itemsets)
    steps = [(items - {item}, items) for items in support for item in items]
    extended = {small for small, _ in steps}
    matched = {small for small, large in steps if support.get(small) == support[large]}
    return support.keys() - matched, support.keys() - extended


# %%
mined = {
    "tiny shop": labutils.frequent_itemsets(tiny_baskets, 2 / 8),
    "groceries at 1%": itemsets,
    "groceries at 0.1%": deep,
}
pd.DataFrame(
    {name: [len(s), *map(len, closed_and_maximal(s))] for name, s in mined.items()},
    index=["frequent", "closed", "maximal"],
).T

# %% [markdown]
# Two maximal sets sum up the tiny shop: find them in the lattice, as the frequent sets with nothing frequent above them.
# On the real receipts the closed sets save almost nothing, for shoppers hardly ever buy one thing *always* with another.
# They earn their keep in tables where one fact implies another, as a town implies its country. We shall have to thin out
# our rules by judging them, and there are two traps.
#
# ## First mistake: trusting confidence
#
# The till can print one coupon. For each frequent product, why not offer the item that its buyers most often take as
# well? That is the rule with the highest confidence.

# %%
pair_rules = deep_rules[deep_rules["antecedents"].map(len) == 1]
offers = pair_rules[pair_rules["antecedent support"] >= 0.01]


def best_offers(rules, by):
    return rules.loc[rules.groupby(rules["antecedents"].map(name_of))[by].idxmax()]


confident = best_offers(offers, "confidence")
is_milk = confident["consequents"] == {"whole milk"}
print(f"Whole milk is the offer for {is_milk.sum()} of {len(confident)} products")
assert is_milk.mean() > 0.7
readable(confident[confident["lift"] < 1], n)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Confidence of rules that end in whole milk. It must be read against the dashed line, and not against zero."}, "image": {"alt": "Bars of the share of baskets with whole milk among buyers of six products. Butter and curd are near one half, well above the overall quarter. Bottled beer is on that line, and soda and canned beer are below it."}}
products = ["canned beer", "soda", "bottled beer", "rolls/buns", "curd", "butter"]
rates = [100 * measures(table, [p], ["whole milk"])["confidence"] for p in products]
overall = 100 * table["whole milk"].mean()
fig, ax = plt.subplots(figsize=(6.4, 3))
ax.barh(
    products, rates, color=[plots.BLUE if r > overall else plots.RED for r in rates]
)
ax.axvline(overall, color="black", linestyle="--", label="all baskets")
ax.set(xlabel="baskets that also hold whole milk (%)", ylabel="baskets with")
ax.legend(loc="lower right")
plt.show()

# %% [markdown]
# Most of the coupons are for milk. Soda → whole milk is the most confident rule that soda has, at 23%, and yet
# a customer picked at random has milk 25.6% of the time. Knowing about the soda should make us expect milk *less*. Were
# some item in nine baskets out of ten, a rule could be right eight times in ten and mislead in the same way.
#
# The repair is to subtract what popularity alone would give, which is what leverage does. Multiplied by $n$, it is a
# number of baskets.

# %%
repaired = best_offers(offers, "leverage")
for name, chosen in {"confidence": confident, "leverage": repaired}.items():
    milk, below = sum(chosen["consequents"] == {"whole milk"}), sum(chosen["lift"] < 1)
    print(f"By {name}: {milk} offers of milk, {below} with lift below 1")
assert (repaired["lift"] > 1).all()

after_soda = pd.concat([confident, repaired], ignore_index=True)
after_soda = after_soda[after_soda["antecedents"] == {"soda"}]
print(f"Baskets beyond independence: {(n * after_soda['leverage']).round().tolist()}")
readable(after_soda, n, by="confidence")

# %% [markdown]
# Soda and milk meet in 44 fewer baskets than independence would give; soda and bottled water in 95 more. The less
# confident rule is the one whose consequent really is commoner beside soda.
#
# ## Second mistake: trusting lift
#
# So take the rules with a confidence of at least 50% *and* a lift of at least 2, and call them strong. There are
# thousands. Before believing them, we should ask how many the same search finds in baskets where nothing goes with
# anything. This is the idea of the permutation test of [lab 03](03_hypothesis_testing.ipynb): destroy the pattern, keep everything else, and look again.
#
# The obvious shuffle reorders each column separately. Every item keeps its sales, but they are scattered evenly, and the
# big trolleys vanish. A fairer shuffle lets shoppers **trade**. Two of them keep what they have in common, pool the rest,
# and each draws back as many items as they put in. Every item keeps its sales *and* every basket its size.


# %%
def trade(baskets, rng, rounds=10):
    """Shuffle baskets, keeping the size of each and the count of every item."""
    baskets = [set(basket) for basket in baskets]
    for _ in range(rounds):
        queue = rng.permutation(len(baskets)).tolist()
        for i, j in zip(queue[::2], queue[1::2], strict=False):
            # & gives the items in both sets, and ^ those in just one
            shared, pool = baskets[i] & baskets[j], sorted(baskets[i] ^ baskets[j])
            rng.shuffle(pool)
            cut = len(baskets[i]) - len(shared)
            baskets[i], baskets[j] = shared.union(pool[:cut]), shared.union(pool[cut:])
    return baskets


# %%
rng = np.random.default_rng(SEED)
items = table.columns.to_numpy(object)
scattered = [[items[row] for row in rng.permuted(table, axis=0)] for _ in range(3)]
traded = [trade(baskets, rng) for _ in range(8)]

traded_tables = [one_hot(shuffled) for shuffled in traded]
assert all(t.sum().equals(table.sum()) for t in traded_tables)
assert all(t.sum(axis=1).equals(sizes) for t in traded_tables)

# %%
worlds = {"real": [baskets], "scattered": scattered, "traded": traded[:3]}
findings, pair_lifts = [], {}
for name, versions in worlds.items():
    for version in versions:
        frequent = labutils.frequent_itemsets(version, 0.001)
        found = labutils.extract_rules(frequent, max_consequent=1)
        strong = found[(found["confidence"] >= 0.5) & (found["lift"] >= 2)]
        pair_lifts[name] = found["lift"][found["antecedents"].map(len) == 1]
        findings.append([name, len(found), len(strong), sum(strong["support"] >= 0.01)])

findings = pd.DataFrame(
    findings, columns=["baskets", "rules", "strong", "strong at 1%"]
)
findings = findings.set_index("baskets")
share = findings["strong"] / findings.loc["real", "strong"]
assert share["scattered"].max() < 0.01 and share["traded"].between(0.35, 0.6).all()
assert findings.loc["traded", "strong at 1%"].max() < 4
findings

# %% [markdown]
# Against the scattered baskets, nearly all of our 5,492 strong rules look like discoveries. But traded baskets, in which
# nobody chose one item to go with another, give about half as many, in each of three tries. Among the rules with a support of
# 1% the picture is much better: the real shop has 14, and the traded shops next to none. The danger is greatest where
# counts are small and the search is wide.
#
# Luck is only part of it. Look at where the lifts of pairs are centred.

# %%
medians = {name: lifts.median() for name, lifts in pair_lifts.items()}
print("Median lift:", ", ".join(f"{name} {m:.2f}" for name, m in medians.items()))
assert medians["scattered"] < 1.1 and 1.45 < medians["traded"] < medians["real"]

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Lifts of the pairs found in at least ten baskets. Keeping the sizes of the baskets is enough to move the whole heap away from 1. The real shop differs mainly in its longer tails."}, "image": {"alt": "Three histograms of lift on a logarithmic axis. Scattered baskets centre on one. Traded and real baskets both centre near one and a half, and the real ones spread further on both sides."}}
fig, ax = plt.subplots()
colours = {"real": plots.BLUE, "scattered": plots.GREY, "traded": plots.ORANGE}
for name, lifts in pair_lifts.items():
    heights, edges = np.histogram(lifts, np.geomspace(0.3, 14, 45))
    look = {"fill": name == "real", "alpha": 0.5 if name == "real" else 1}
    dashes = "--" if name == "scattered" else "-"
    ax.stairs(
        heights / 2, edges, label=name, color=colours[name], lw=2, ls=dashes, **look
    )
ax.set(xscale="log", xlabel="lift (logarithmic scale)", ylabel="pairs of items")
ax.set_xticks([0.5, 1, 2, 4, 8], ["0.5", "1", "2", "4", "8"])
ax.minorticks_off()
ax.legend()
plt.show()

# %% [markdown]
# A basket with flour in it is probably a big basket, and a big basket is more likely to hold *anything*. That alone gives
# the typical pair a lift of about 1.5, so in this shop a lift of 1.5 is no news by itself. Our rule about milk and
# vegetables had no more than that, and nor did soda and bottled water. Must we give them up? Not before we have asked what
# trading does to *those* pairs.

# %%
for left, right in [("other vegetables", "whole milk"), ("soda", "bottled water")]:
    lift = measures(table, [left], [right])["lift"]
    by_chance = [measures(t, [left], [right])["lift"] for t in traded_tables]
    print(f"{left} and {right}: lift {lift:.2f},", end=" ")
    print(f"traded {min(by_chance):.2f} to {max(by_chance):.2f}")
    assert np.mean(by_chance) < 1.45 < lift

# %% [markdown]
# Both are above what trading gives them, the first by far and the second narrowly. So we keep them, as weaker findings
# than their lifts suggest. Popular items turn up in small baskets too, and gain less from the big ones than the typical
# pair does. No one threshold for lift can serve all pairs.
#
# ## What goes on the displays
#
# The repair is to change the yardstick. Divide each pair's count by its average count in the traded baskets, and keep to
# pairs bought at least 30 times, about once a day. With $X$ the one-hot table, $X^\top X$ counts all pairs at once.


# %%
def pair_counts(table):
    X = table.to_numpy(np.float32)
    first, second = np.triu_indices(X.shape[1], k=1)
    names = table.columns[first] + " + " + table.columns[second]
    return pd.Series((X.T @ X)[first, second].astype(int), index=names)


def beyond_chance(counts, shuffled):
    ratio = counts / shuffled.mean(axis=1)
    return ratio[counts >= 30].sort_values(ascending=False, kind="stable")


# %% [markdown]
# We are again picking the best of many, and the best of many is always flattered. So each traded shop takes a turn at
# posing as the real one, to show how high a winner can score by luck.

# %%
real = pair_counts(table)
chance = pd.concat(map(pair_counts, traded_tables), axis=1)
ratio = beyond_chance(real, chance)
lucky = [beyond_chance(chance[k], chance.drop(columns=k)).max() for k in chance]
print(f"Best pair of a traded shop: {min(lucky):.1f} to {max(lucky):.1f} times chance")
print(f"Milk and vegetables: {ratio['other vegetables + whole milk']:.1f} times chance")

displays = [
    "Instant food products + hamburger meat",
    "flour + sugar",
    "processed cheese + white bread",
    "bottled beer + liquor",
]
assert set(displays) <= set(ratio.index[:8]) and ratio[displays].min() > max(lucky)
assert real[ratio.index[:8]].max() / n < 0.01

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The pairs that most exceed their counts in traded baskets. The number beside each is the ratio of the real count to the average traded count."}, "image": {"alt": "Eight pairs, each with a real count far to the right of the range of its traded counts. Among the leaders are instant food with hamburger meat, flour with sugar, processed cheese with white bread, and beer with liquor."}}
top = ratio.index[:8][::-1]
labels = top.str.replace(" + ", "\n+ ")
low, high = chance.loc[top].min(axis=1), chance.loc[top].max(axis=1)
fig, ax = plt.subplots(figsize=(6.4, 4.6))
ax.hlines(labels, low, high, color=plots.ORANGE, lw=6, label="range in traded baskets")
ax.plot(real[top], labels, "o", label="real baskets")
for height, pair in enumerate(top):
    ax.text(real[pair] + 2, height, f"× {ratio[pair]:.1f}", va="center")
ax.set(xlabel="baskets with both items", xlim=(0, real[top].max() + 14))
ax.tick_params(axis="y", labelsize="small")
fig.legend(loc="outside upper center", ncols=2)
plt.show()

# %% [markdown]
# Nearly all of the leaders fall into four themes, one for each display: a quick dinner, baking, sandwiches and drinks.
# Each has a pair that beats the luckiest pair of every traded shop, though eight shuffles are too few to settle their
# order. None of these pairs reaches a support of 1%. Milk with vegetables, the only pair at 7%, is a mere 1.2 times as
# common as chance makes it.
#
# What the receipts cannot say is whether a display will *sell* more. People who came for flour and sugar may buy both
# wherever they are shelved. Rules describe what happened; to learn the effect of a display, put it up in randomly chosen
# weeks and compare.
#
# ## When to mine rules, and what it costs
#
# Rules suit sparse records of what occurred together, such as purchases, symptoms or fault codes, when you have no target
# and want findings that a person can read. To predict one column, use a classifier; to rank products for one customer,
# see [lab 25](25_recommenders.ipynb). Measurements must first be cut into bins ([lab 06](06_attribute_transformation.ipynb)).
#
# Time grows roughly in proportion to the number of baskets. The real danger is the size of the answer: a frequent set of
# $k$ items brings $2^k - 1$ frequent sets with it, and no algorithm can list them without paying for each. Start with a
# high support, lower it by steps, and limit the length with `max_len`. [Lab 28](28_mining_at_scale.ipynb) mines baskets that are spread over several
# workers.
#
# ## On your own data
#
# Which of your items go together by more than popularity, basket size and luck explain? Name a file, and say in
# `MY_OPTIONS` how it is laid out. A questionnaire will do as well as a till roll: each answer becomes an item such as
# `smoker=often`. Measurements need cutting into bins first, or each value will be an item of its own.

# %% tags=["own-data"]
MY_FILE = labutils.data_path("groceries")  # or "my_baskets.csv"
MY_OPTIONS = {}  # empty, if each line lists one basket's items. Otherwise:
# a row for each purchase:     {"order": "Invoice", "item": "Product"}
# ... with no order number:    {"order": ["Member", "Date"], "item": "Product"}
# a whole basket in one cell:  {"item": "Products", "item_sep": ","}
# a column for each item:      {"one_hot": True}
# a column for each question:  {"attributes": True}
MY_SUPPORT = 0.003  # min_support
MY_MAX_LEN = 3  # max_len, the most items in a rule
MY_CONFIDENCE = 0.2
MY_LIFT = 1.2

# %%
labutils.start_afresh(globals(), MY_FILE)  # forgets every my_ variable
my_baskets = labutils.read_baskets(MY_FILE, **MY_OPTIONS)
my_n = len(my_baskets)
my_sales = Counter(item for basket in my_baskets for item in basket)
my_fewest = 5 if my_n >= 20 else 2  # a rule that rests on fewer baskets shows nothing
my_support = max(MY_SUPPORT, my_fewest / my_n)
print(f"{my_n:,} baskets and {len(my_sales):,} items, at support {my_support:.3g}")
if max(my_sales.values()) / my_n < my_support:
    raise ValueError(
        f"Nothing is frequent: the highest count is {max(my_sales.values())}. "
        f"If that is {my_fewest} or more, lower MY_SUPPORT. If not, check MY_OPTIONS."
    )

my_itemsets = labutils.frequent_itemsets(my_baskets, my_support, MY_MAX_LEN)
my_rules = labutils.extract_rules(my_itemsets, MY_CONFIDENCE, MY_LIFT, max_consequent=1)
print(f"{len(my_rules):,} rules reach your confidence and lift")

# %% [markdown]
# We put each rule through two tests. First, **does every item on its left earn its place?** If gin goes with tonic, then
# "gin, bread → tonic" is true as well, and says nothing new. So a rule must be more confident than each rule with one item
# fewer on the left. With nothing left there, that is the consequent's share of all baskets. The binomial distribution
# gives the chance of so many hits by luck.
#
# Luck gets a try at every rule of that length that *could* have been made, so we divide the usual 5% risk by their number.

# %%
from scipy.stats import binom, fisher_exact

my_share = dict(zip(my_itemsets["itemsets"], my_itemsets["support"], strict=True))
my_share[frozenset()] = 1
my_common = sum(len(itemset) == 1 for itemset in my_share)

my_shorter, my_possible = [], []
for left, right in zip(my_rules["antecedents"], my_rules["consequents"], strict=True):
    rests = [left - {item} for item in left]
    my_shorter.append(max(my_share[rest | right] / my_share[rest] for rest in rests))
    size = len(left) + 1
    my_possible.append(comb(my_common, size) * size)

my_rules["tries"] = (my_n * my_rules["antecedent support"]).round().astype(int)
my_rules["hits"] = (my_n * my_rules["support"]).round().astype(int)
my_rules["p"] = binom.sf(my_rules["hits"] - 1, my_rules["tries"], my_shorter)
my_rules["risk"] = 0.05 / np.array(my_possible)
my_shortlist = my_rules[my_rules["p"] < my_rules["risk"]]
print(f"{len(my_shortlist):,} of them improve on every shorter rule")
if len(my_shortlist) > 5000:
    print("We go on with the 5,000 of highest lift.")
    my_shortlist = my_shortlist.head(5000)

# %% [markdown]
# Second, **is it more than big baskets?** We trade ten copies of your baskets or, if that is too many, 40,000 baskets
# drawn from them. Then we note which traded baskets hold each item, so that counting a rule is one intersection.

# %%
from tqdm import tqdm

my_rng = np.random.default_rng(SEED)
my_queue = np.resize(
    my_rng.permutation(my_n), min(10 * my_n, 40_000)
)  # repeats or cuts
my_traded = [my_baskets[row] for row in my_queue]
for _ in tqdm(range(10), "Trading", disable=my_sales.total() < 50_000):
    my_traded = trade(my_traded, my_rng, rounds=1)

my_holders = {item: set() for item in my_sales}
for row, basket in enumerate(my_traded):
    for item in basket:
        my_holders[item].add(row)

# %% [markdown]
# Fisher's exact test, a relative of the chi-squared test that also suits small counts, asks whether a rule hits more
# often in the real baskets than in the traded ones.

# %%
my_tests = []
for rule in my_shortlist.itertuples():
    (right,) = rule.consequents
    with_left = set.intersection(*[my_holders[item] for item in rule.antecedents])
    tries, hits = len(with_left), len(with_left & my_holders[right])
    counts = [[rule.hits, rule.tries - rule.hits], [hits, tries - hits]]
    p = fisher_exact(counts, alternative="greater").pvalue
    my_tests.append({"traded": hits / max(1, tries), "clear": p < rule.risk})
my_tests = pd.DataFrame(my_tests, my_shortlist.index, ["traded", "clear"])
my_sound = my_shortlist.join(my_tests)[my_tests["clear"].astype(bool)]

if len(my_sound):
    print(f"Rules that are more than chance: {len(my_sound)}.")
    my_report = readable(my_sound, my_n, extra=["traded"]).head(10)
else:
    print("No rule is clearly more than chance. Any listed here are only guesses.")
    print("For rarer or weaker rules, lower MY_SUPPORT, MY_CONFIDENCE or MY_LIFT.")
    my_report = readable(my_rules.nsmallest(10, "p"), my_n)
my_report.filter(["baskets", "confidence", "traded", "lift"])

# %% [markdown]
# These are the survivors with the highest lift, ten at most. `traded` is the confidence that the same rule has after
# trading, so read `confidence` against it. In the groceries, the four themes of our displays come first again.
#
# The tests are strict, and in a small file a true rule can fail them: `my_rules` holds them all, as guesses to try on
# next month's baskets. The tests also take each basket for a separate decision. One regular customer with one fixed
# order can make a rule that passes both.
#
# ## Check your understanding
#
# **1. Whole milk is in about a quarter of the baskets. Can a rule that ends in whole milk have a lift of 5?**
#
# <details><summary>Answer</summary>
#
# No. Lift is confidence divided by the consequent's support, and confidence is at most 1, so the ceiling is about 4. Only
# rare items can reach a huge lift, which is one reason why a list sorted by lift begins with small counts.
#
# </details>
#
# **2. Apriori prunes by support. Could it prune by confidence too, dropping every longer antecedent once A → B is weak?**
#
# <details><summary>Answer</summary>
#
# No. Adding an item to the antecedent shrinks both counts of the fraction, so confidence can go either way. In the tiny
# shop, milk → bread holds three times in four, but jam, milk → bread always holds. Within *one* itemset there is a safe
# shortcut: moving an item from the antecedent to the consequent can never raise confidence.
#
# </details>
#
# **3. The grocer opens a kiosk, and the receipts double with baskets that hold only a newspaper. What happens to flour → sugar?**
#
# <details><summary>Answer</summary>
#
# Its support halves and its confidence is unchanged. The support of sugar halves, so the lift doubles, though no baker has
# changed their habits. Lift depends on the baskets that hold neither item. Compare lifts from different shops with care.
#
# </details>
#
# **4. Butter and margarine might be substitutes: people buy one or the other. Why could a miner miss that?**
#
# <details><summary>Answer</summary>
#
# The stronger the avoidance, the rarer the pair, so the minimum support removes it before any lift is worked out. To find
# substitutes, count all pairs of frequent items, as `pair_counts` does, and look for counts far *below* the traded ones.
#
# </details>
#
# **5. Why is every maximal itemset closed, and why is the reverse false?**
#
# <details><summary>Answer</summary>
#
# If adding an item left the support unchanged, the larger set would be frequent too, which a maximal set rules out.
# Bread in the tiny shop is closed, since adding any item loses baskets, but it is not maximal, since bread with jam is
# still frequent.
#
# </details>
#
# **6. A rule keeps its lift of 1.5 in next month's receipts. Does that show that the two products belong together?**
#
# <details><summary>Answer</summary>
#
# It is evidence that the lift was not luck. But next month has big and small baskets too, and they will produce the
# same lift again. Fresh data guards against chance; only a comparison that holds basket size fixed guards against
# basket size.
#
# </details>
#
# **7. Traded baskets give about half as many strong rules as the real ones. Can we delete the rules found in both, and trust the rest?**
#
# <details><summary>Answer</summary>
#
# No. Each shuffle has its own accidents, so a rule that was lucky in the real receipts will usually be absent from a given
# shuffle. The count says how much of a list to doubt, and not which lines. For one rule, compare its count with its counts
# in many shuffles, and allow for having picked it from thousands.
#
# </details>
#
# ## What to take away
#
# - Every subset of a frequent itemset is frequent. That makes the search possible, and lets rules be made without
#   returning to the baskets.
# - Think of support as a number of baskets. Too high, and you find best sellers; too low, and you find accidents.
# - Read confidence beside the consequent's own support. Lift and leverage do that for you.
# - Baskets of unequal size push lifts above 1. Run the same search on baskets shuffled with their sizes kept.
# - A rule says what occurs together. Whether acting on it changes anything is a question for an experiment.
#
# In the [worksheet](worksheets/23_association_rules.ipynb) you weed out rules that add nothing, catch errors in a census
# by the rules that they break, and decide how many baskets a pair needs before the grocer should believe it.
#
# ## Further reading
#
# - Han, Kamber and Pei, *Data Mining: Concepts and Techniques*, 3rd edition, section 6.2: Apriori worked through on nine
#   baskets, a good second case for `join` and `prune`.
# - mlxtend, [association_rules](https://rasbt.github.io/mlxtend/user_guide/frequent_patterns/association_rules/): the
#   definitions of the measures that the library reports, with references.
# - Gionis, Mannila, Mielikäinen and Tsaparas (2007), "Assessing data mining results via swap randomization", *ACM
#   Transactions on Knowledge Discovery from Data*: shuffles that keep row and column totals, applied to clustering as well
#   as to itemsets.
