# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
# ---

# %% [markdown]
# # 26. Text mining
#
# Nobody writes a fresh spam message for each victim. The sender writes one, changes the
# prize and the claim code, and sends it again. A file of spam is therefore smaller than it
# looks, and a filter may pass its test merely by having met the questions before.
# **How many different things do the spammers say, and can we catch one that we have never
# seen?**
#
# To answer, we need a number for how alike two texts are. That one number will give us a
# search engine, a detector of copies and an honest test. Along the way each method of
# text mining meets the plainest rival that we can think of, and the rival often holds
# its ground.
#
# **You will learn to**
#
# - cut text into tokens, and build TF-IDF from their counts;
# - search by cosine similarity, and measure whether the search works;
# - find near-duplicates, and keep them on one side of a split;
# - test whether stop words and n-grams help a classifier;
# - read topics and sentiment scores with the right amount of doubt.
#
# **Needs** labs [02](02_sampling_and_intervals.ipynb), [13](13_logistic_regression.ipynb), [14](14_naive_bayes.ipynb),
# [15](15_nearest_neighbours.ipynb) and [21](21_hierarchical_and_density_clustering.ipynb). **Takes** about two hours.

# %%
import html
import re
import unicodedata
from collections import Counter
from functools import cache

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.metrics import f1_score

import labutils
from labutils import plots

plots.use_style()
SEED = 0

# %% [markdown]
# ## Someone has to decide what a word is
#
# A collection of texts is a **corpus**, and each text in it a **document**. Ours is the one
# from [lab 14](14_naive_bayes.ipynb), a lightly altered subset of the SMS Spam Collection, with long numbers
# replaced by `<PHONE>`. Scores will differ from published ones. Some messages are crude:
# those printed here were chosen, and your own searches may turn up others.

# %%
sms = labutils.load("sms")
texts, spam = sms["text"].to_numpy(), (sms["label"] == "spam").to_numpy()
marks = {mark: sms["text"].str.contains(mark) for mark in ["&lt;#&gt;", "<PHONE>", "£"]}
marked = pd.DataFrame({"messages": 1, **marks}).groupby(sms["label"]).sum()
assert marked.loc["spam", "&lt;#&gt;"] == 0
marked

# %% [markdown]
# The pound sign is a real clue: spammers promise money. But no friend typed `&lt;#&gt;`.
# It is a placeholder from the preparation of the file, and it occurs in 187 ham messages
# and no spam. A model would happily learn it, and never see it on a real phone.
#
# A **tokeniser** cuts a document into **tokens**, the pieces that we count. Ours deletes
# such placeholders, turns HTML codes like `&amp;` back into characters, and gives each
# accented letter one spelling. Compare it with scikit-learn's on a made-up message.


# %%
@cache  # each text is cut only once, however many models ask for it
def tokens(text):
    text = re.sub(r"&lt;(#|[a-z]+)&gt;", " ", text.lower()).replace("’", "'")
    text = unicodedata.normalize("NFC", html.unescape(text))
    return tuple(re.findall(r"<phone>|[£$€]|\w+(?:'\w+)*", text))


example = "U won't get £5 4 it &amp; I need &lt;#&gt; more"
print("default:", *CountVectorizer().build_analyzer()(example))
print("ours:   ", *tokens(example))

# %% [markdown]
# The default loses the pound sign and every one-character token, invents *amp*, *lt* and
# *gt*, and turns *won't* into *won*, a favourite of spam. No later step can recover what
# the tokeniser throws away. Each distinct token is a **term**, and terms are used very
# unevenly.

# %%
uses = pd.Series(Counter(token for text in texts for token in tokens(text)))
uses = uses.sort_values(ascending=False, kind="stable")
print(f"{uses.sum():,} tokens of {len(uses):,} terms")
print(
    f"the 50 commonest terms make up {uses.iloc[:50].sum() / uses.sum():.0%} of the text"
)
print(f"{(uses == 1).mean():.0%} of the terms occur once")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "A few terms are everywhere and most are almost nowhere. The terms that say what a message is about lie well down the slope."}, "image": {"alt": "Uses of each term against its rank, on logarithmic axes. The curve starts flat with to and the, then falls roughly in a straight line past call, prize and library to a long shelf of terms used once."}}
fig, ax = plt.subplots(figsize=(6.4, 3.4))
ax.loglog(np.arange(1, len(uses) + 1), uses.to_numpy(), color=plots.GREY)
for term in ["to", "the", "call", "prize", "birthday", "library"]:
    spot = (uses.index.get_loc(term) + 1, uses[term])
    ax.plot(*spot, "o", color="black", ms=5)
    ax.annotate(term, spot, xytext=(4, 5), textcoords="offset points")
ax.set(xlabel="rank of the term (1 is the commonest)", ylabel="uses", ylim=(0.7, 6000))
plt.show()

# %% [markdown] given=["1.29", "1.69", "2.35", "0.72"]
# Past the first few dozen terms, the count falls roughly in inverse proportion to the rank. This
# is **Zipf's law**, and it spoils any comparison of raw counts: what two messages share is
# mostly *to*, *you* and *the*.
#
# ## TF-IDF: sharing a rare word means more
#
# The **term frequency** $\mathrm{tf}_{ij}$ is the number of times that document $i$ uses
# term $j$. The **document frequency** $\mathrm{df}_j$ is the number of the $n$ documents
# that use it at all. **TF-IDF** multiplies each count by an **inverse document frequency**,
# which is large for a rare term:
#
# $$
# \mathrm{idf}_j = \ln\frac{1 + n}{1 + \mathrm{df}_j} + 1,
# \qquad
# x_{ij} = \mathrm{tf}_{ij} \times \mathrm{idf}_j .
# $$
#
# Each row $x_i$ is then divided by its Euclidean length. Textbooks often use plain
# $\log(n/\mathrm{df}_j)$; this is scikit-learn's version. The two 1s in the fraction add an
# imaginary document that holds every term, and the final 1 keeps a term that is
# everywhere from vanishing.
#
# Take three documents: "call me", "call me later" and "call to claim". *Call* is in all
# three, so its idf is $\ln(4/4) + 1 = 1$. *Me* gets $\ln(4/3) + 1 = 1.29$, and *later*
# $\ln(4/2) + 1 = 1.69$. The second document has length 2.35, so *later* ends up at 0.72.


# %%
def tf_idf(documents):
    """A row of unit length for each document, and the idf of each column's term."""
    bags = [Counter(tokens(document)) for document in documents]
    df = Counter(term for bag in bags for term in bag)
    idf = {term: np.log((1 + len(bags)) / (1 + df[term])) + 1 for term in sorted(df)}
    column = {term: j for j, term in enumerate(idf)}
    entries = []
    for i, bag in enumerate(bags):
        length = sum((tf * idf[term]) ** 2 for term, tf in bag.items()) ** 0.5
        entries += [
            (tf * idf[term] / length, i, column[term]) for term, tf in bag.items()
        ]
    values, i, j = zip(*entries, strict=True)
    return sparse.csr_array((values, (i, j)), (len(bags), len(idf))), pd.Series(idf)


# %%
TINY = ["call me", "call me later", "call to claim"]
tiny_rows, tiny_idf = tf_idf(TINY)
pd.DataFrame(tiny_rows.toarray(), TINY, tiny_idf.index).round(2)

# %% [markdown]
# The same *call* weighs less in a longer message, or among rarer company. Notice that no
# label was used. [Lab 14](14_naive_bayes.ipynb)'s weights said which class a word favours; idf says only how
# unusual it is. On the whole corpus our function agrees with the library.

# %%
rows, idf = tf_idf(texts)
vectoriser = TfidfVectorizer(analyzer=tokens)
assert abs(vectoriser.fit_transform(texts) - rows).max() < 1e-12
print(
    f"{rows.shape[0]:,} by {rows.shape[1]:,}; {rows.nnz / np.prod(rows.shape):.2%} non-zero"
)
print("idf:", idf[["you", "the", "are", "pub", "library"]].round(1).to_dict())

# %% [markdown]
# ## A search engine in one product
#
# For rows of unit length, the **cosine similarity** (one minus [lab 15](15_nearest_neighbours.ipynb)'s cosine distance) is
# just the dot product: 0 with
# no term in common, 1 for the same terms in the same proportions. To search, weigh the
# **query** with the corpus's idf, as if it were one more document, and multiply.

# %%
from sklearn.preprocessing import normalize

QUERY = "are you in the library"
counter = CountVectorizer(analyzer=tokens)
counts = counter.fit_transform(texts)
parts = {  # each term's share of the cosine, for every message
    "raw counts": normalize(counts)
    .multiply(normalize(counter.transform([QUERY])))
    .tocsr(),
    "TF-IDF": rows.multiply(vectoriser.transform([QUERY])).tocsr(),
}
cosines = pd.DataFrame(
    {name: np.ravel(part.sum(axis=1)) for name, part in parts.items()}
)
hits = {name: cosines[name][~sms["text"].duplicated()].nlargest(3) for name in parts}
assert all("library" in texts[i] for i in hits["TF-IDF"].index)
assert "library" not in texts[hits["raw counts"].index[0]]

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The three best matches for “are you in the library”, and where their scores come from. With raw counts, four small words outvote the one that matters."}, "image": {"alt": "Stacked bars. By raw counts the best match is Are you in the pub, and two of the three hits never mention a library. By TF-IDF all three mention it, and that word supplies most of each score."}}
fig, axes = plt.subplots(2, 1, figsize=(6.4, 4.8), sharex=True)
for ax, (name, best) in zip(axes, hits.items(), strict=True):
    rare = parts[name][best.index.to_numpy()].toarray()[:, idf.index.get_loc("library")]
    ax.barh(range(3), rare, 0.35, color=plots.GREEN, label="library")
    ax.barh(
        range(3), best - rare, 0.35, rare, color=plots.GREY, label="are, you, in, the"
    )
    for place, i in enumerate(best.index):
        ax.text(0.005, place - 0.25, texts[i], size=10.5)
    ax.set(title=name, yticks=[], ylim=(2.4, -0.7), xlim=(0, 1))
ax.set_xlabel("cosine with the query")
fig.legend(*ax.get_legend_handles_labels(), loc="outside lower center", ncols=2)
plt.show()

# %% [markdown]
# One well-chosen query proves nothing, so here is a test with known answers. Pick a
# message, remember three of its terms, misremember two more drawn from the corpus at
# large, and see whether the search puts that message first. The plain rival just counts
# the terms that a message shares with the query. A fourth method adds up their idf, and
# does not divide by length.

# %%
rng = np.random.default_rng(SEED)
wanted = rng.choice(np.flatnonzero(counts.getnnz(axis=1) >= 8), 1000, replace=False)
slips = rng.choice(uses.index, (1000, 2), p=uses / uses.sum())
queries = [
    " ".join([*rng.choice(sorted(set(tokens(texts[i]))), 3, replace=False), *slip])
    for i, slip in zip(wanted, slips, strict=True)
]
asked, present = counter.transform(queries).sign(), counts.sign()

# %%
searches = {
    "number of shared terms": (asked, present),
    "cosine of counts": (asked, normalize(counts)),
    "cosine of TF-IDF": (vectoriser.transform(queries), rows),
    "idf of shared terms": (asked.multiply(idf.to_numpy()), present),
}
found = pd.Series(
    {
        name: np.mean(
            texts[(q @ x.T).toarray().round(9).argmax(axis=1)] == texts[wanted]
        )
        for name, (q, x) in searches.items()
    }
)
assert found.iloc[1] + 0.1 < found.iloc[2] < found.iloc[3] - 0.1
assert abs(found.iloc[2] - found.iloc[0]) < 0.07
error = np.sqrt(found * (1 - found) / len(wanted))
pd.DataFrame({"share found first": found, "standard error": error}).round(3)

# %% [markdown]
# Idf earns its place: it lifts the cosine from 0.295 to 0.485. Yet the famous method does
# no better than counting shared terms. Dividing by length favours tiny messages, in
# which one matching word is most of the row, and our test seeks only messages of eight
# terms or more. Idf without the division wins, at 0.686. Search engines commonly use a
# compromise, **BM25**, which you meet in the worksheet. Cosine is more at home comparing one
# whole message with another, and that is what our question needs.
#
# ## Most spam has relatives
#
# Use every message as a query, and note its best match among the others.

# %%
similarity = rows @ rows.T
similarity.setdiag(0)
closest = similarity.max(axis=1).toarray().ravel()
copied = sms["text"].duplicated(keep=False)
kin = pd.DataFrame({"has an exact copy": copied, "has a match of 0.6": closest >= 0.6})
kin = kin.groupby(sms["label"]).mean()
assert kin.loc["spam"].iloc[1] > 2 * kin.loc["spam"].iloc[0]
kin.round(2)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "A typical ham message resembles nothing else very much. Spam piles up at the right, and not only in the last bar, where the exact copies are."}, "image": {"alt": "Histograms of each message's highest cosine with another. Ham has a hump near one third and a small spike at one. Spam has a lower hump, a long shelf beyond the threshold, and a tall spike at one."}}
fig, ax = plt.subplots(figsize=(6.4, 3.3))
for name, chosen in [("ham", ~spam), ("spam", spam)]:
    share = np.full(chosen.sum(), 100 / chosen.sum())
    values = closest[chosen].round(9)
    look = {"histtype": "step", "lw": 2.5} if name == "spam" else {"alpha": 0.6}
    ax.hist(values, np.linspace(0, 1, 21), weights=share, label=name, **look)
ax.axvline(0.6, color="black", ls="--", lw=1, label="threshold")
ax.set(xlabel="cosine with the closest other message", ylabel="% of the class")
ax.legend(loc="upper left")
plt.show()

# %% [markdown]
# Looking for identical strings finds a copy for 27% of the spam. Allowing for small
# edits finds a **near-duplicate** for 61%. Link every two messages whose cosine reaches a
# threshold, and call each connected group a **family**. This is the single linkage of
# [lab 21](21_hierarchical_and_density_clustering.ipynb): a relative of a relative is a
# relative.

# %%
from scipy.sparse.csgraph import connected_components


def families(similarity, threshold=0.6):
    """A number for each document, shared by all that a chain of links joins."""
    return connected_components(similarity >= threshold, directed=False)[1]


family = families(similarity)
eldest = ~pd.Series(family).duplicated().to_numpy()  # the first of each family
print(f"{spam.sum()} spam messages in {len(set(family[spam]))} families")
largest = texts[family == np.bincount(family[spam]).argmax()]
print(f"the largest has {len(largest)}, such as:", *pd.unique(largest)[:3], sep="\n- ")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Below one half, chains of weak links join strangers into one giant family. We stay a step above that cliff."}, "image": {"alt": "Size of the largest family against the threshold, on a logarithmic axis. It is a few dozen messages from the right-hand end down to the chosen threshold, then climbs to hundreds and thousands."}}
thresholds = [0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]
biggest = [np.bincount(families(similarity, level)).max() for level in thresholds]
assert biggest[1] > 10 * biggest[3]
fig, ax = plt.subplots(figsize=(6.4, 3))
ax.semilogy(thresholds, biggest, "o-", color=plots.GREEN)
ax.axvline(0.6, color="black", ls="--", lw=1)
for spot in zip(thresholds, biggest, strict=True):
    ax.annotate(f"{spot[1]:,}", spot, xytext=(4, 6), textcoords="offset points")
ax.set(xlabel="cosine needed for a link", ylabel="largest family\n(messages)")
ax.set(xlim=(0.27, 0.95), ylim=(10, 8000))
plt.show()

# %% [markdown]
# Our 642 spam messages are about 368 different things. "About", because the threshold is a
# judgement: a high one misses rewrites, and a low one joins everything. The families
# use no labels, and serve only to split the data, so we may find them on the whole corpus.
#
# ## The mistake: a test that the filter has already read
#
# We lock away a quarter of the families as a test set, and compare four filters on the rest.
#
# - The baseline is a **rule** that learns nothing: a phone number, a pound sign or five
#   digits in a row means spam. It was written by looking at this corpus, which flatters it.
# - **Naive Bayes** is [lab 14](14_naive_bayes.ipynb)'s choice, which sees only whether a term is present.
# - The **nearest neighbour** copies the label of the closest training message.
# - **Logistic regression** learns a weight for each TF-IDF column, with the two classes
#   given equal say.

# %%
from sklearn.model_selection import GroupKFold, GroupShuffleSplit

holdout = GroupShuffleSplit(1, test_size=0.25, random_state=SEED)
train, test = next(holdout.split(texts, groups=family))
assert not set(family[train]) & set(family[test])
print(f"spam in training: {spam[train].sum()}; in the test set: {spam[test].sum()}")

# %%
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import BernoulliNB


def logistic(C=10):
    return LogisticRegression(
        C=C, class_weight="balanced", solver="liblinear", tol=1e-8
    )


def verdicts(known, labels, new, analyzer=tokens, C=10):
    """What each filter says of the new texts. Terms and idf come from the known ones."""
    weigher = TfidfVectorizer(analyzer=analyzer)
    fit, held = weigher.fit_transform(known), weigher.transform(new)
    return {
        "rule": [bool(re.search(r"<PHONE>|£|\d{5}", text)) for text in new],
        "naive Bayes": BernoulliNB(alpha=0.1).fit(fit, labels).predict(held),
        "neighbour": labels[(held @ fit.T).toarray().round(9).argmax(axis=1)],
        "logistic": logistic(C).fit(fit, labels).predict(held),
    }


# %% [markdown]
# `GroupKFold` deals out whole groups, so that no group is in two folds. With each row as
# its own group, it is the ordinary shuffled split, and that is our mistake. We then try
# the obvious repair, keeping exact copies together, and lastly whole families.


# %%
def held_out(groups, **settings):
    """Every training message's verdicts, from the fold that held it out."""
    folds, results = GroupKFold(5, shuffle=True, random_state=SEED), []
    for fold, (fit, held) in enumerate(folds.split(train, groups=groups[train])):
        said = verdicts(
            texts[train[fit]], spam[train[fit]], texts[train[held]], **settings
        )
        results.append(pd.DataFrame(said, index=train[held]).assign(fold=fold))
    return pd.concat(results).sort_index()


def f1(said):
    """F1 for spam of each column of verdicts, whose index gives the messages."""
    truth = spam[said.index]
    return 2 * said[truth].sum() / (said.sum() + truth.sum())


# %%
groupings = {
    "rows": np.arange(len(texts)),
    "copies": pd.factorize(texts)[0],
    "families": family,
}
said = {name: held_out(groups) for name, groups in groupings.items()}
by_fold = pd.concat({name: said[name].groupby("fold").apply(f1) for name in said})
scores = by_fold.groupby(level=0, sort=False).agg(["mean", "std"])
means = scores.xs("mean", axis=1, level=1)
assert means.loc["rows", "neighbour"] > means.loc["families", "neighbour"] + 0.02
assert means.loc["families", "neighbour"] < means.loc["families", "rule"]
assert means.loc["families", "logistic"] > means.loc["families", "rule"] + 0.02
means.rename_axis("mean F1, split by").round(3)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Keeping relatives together sinks the nearest neighbour below a rule that learns nothing. Bars are one standard deviation over five folds."}, "image": {"alt": "F1 of four filters under three splits. Naive Bayes and logistic regression stay high. The rule is level. The nearest neighbour starts above the rule when rows are split and ends below it when families are."}}
fig, ax = plt.subplots(figsize=(6.4, 3.6))
colours = [plots.GREY, plots.PINK, plots.RED, plots.GREEN]
for place, (name, colour) in enumerate(zip(means, colours, strict=True)):
    x, look = np.arange(3) + 0.05 * (place - 1.5), plots.MARKERS[place] + "-"
    ax.errorbar(x, means[name], scores[name, "std"], fmt=look, c=colour, label=name)
ax.set_xticks(range(3), ["single rows", "exact copies", "families"])
ax.set(xlabel="what the split keeps together", ylabel="F1 for spam")
fig.legend(loc="outside upper center", ncols=4, columnspacing=1)
plt.show()

# %% [markdown]
# On shuffled rows the nearest neighbour appears to beat the rule, by 0.924 to 0.910. With
# families kept together it falls to 0.877, and loses. The folds are noisy, so check the
# explanation directly. If relatives are the cause, the extra misses must be among the
# spam that has relatives, and the loners should hardly notice.

# %%
kind = np.where(np.bincount(family)[family] > 1, "has relatives", "alone")
missed = {name: ~said[name].drop(columns="fold")[spam[train]] for name in said}
missed = pd.concat({name: m.groupby(kind[m.index]).sum() for name, m in missed.items()})
extra = missed.loc["families", "neighbour"] - missed.loc["rows", "neighbour"]
assert extra["has relatives"] > 20 > 2 * abs(extra["alone"])
missed.swaplevel().loc[["has relatives", "alone"]].rename_axis(
    ["missed spam", "split by"]
)

# %% [markdown]
# Among spam with relatives, the neighbour's misses go from 5 to 40; among the loners,
# only from 48 to 52. Keeping exact copies together reveals only part of that. Naive Bayes
# and logistic regression lose far less, because they pool evidence from many messages,
# and a new campaign still says *claim* and *prize*. **The leak flatters most the model that
# memorises most**, so it can change a ranking as well as a score.
#
# A real inbox gets both repeats and new campaigns. The family split measures the second,
# harder case. If the messages had dates, training on the past and testing on the future
# would give the true mixture.
#
# ## Stop words and n-grams have to earn their keep
#
# Two refinements appear in almost every recipe. **Stop words** are terms on a list, thought
# too common to matter, and deleted. An **n-gram** is a run of consecutive tokens: adding
# **bigrams**, the runs of two, lets a bag tell "call me" from "call now".

# %%
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS


def without_stop_words(text):
    return [token for token in tokens(text) if token not in ENGLISH_STOP_WORDS]


def with_bigrams(text):
    cut = tokens(text)
    return [*cut, *map(" ".join, zip(cut, cut[1:], strict=False))]


print(without_stop_words("Please do not call me now, I am not happy"))
print(with_bigrams("call me now"))
print(f"terms with bigrams: {len({t for text in texts for t in with_bigrams(text)}):,}")

# %% [markdown]
# The library's list deletes *call*, *me* and *not*, and leaves an annoyed person *happy*.
# Bigrams multiply the columns about sixfold. We try each on the same family folds, and a
# weaker penalty too, and compare with plain tokens fold by fold.

# %%
RECIPES = {
    "plain tokens": {},
    "stop words deleted": {"analyzer": without_stop_words},
    "bigrams added": {"analyzer": with_bigrams},
    "plain tokens, C = 100": {"C": 100},
}
tried = {
    name: held_out(family, **r) if r else said["families"]
    for name, r in RECIPES.items()
}
trials = pd.DataFrame(
    {n: t.groupby("fold").apply(f1)["logistic"] for n, t in tried.items()}
)
gains = trials.sub(trials["plain tokens"], axis=0)
assert gains.mean().max() < 0.015
pd.DataFrame(
    {"F1": trials.mean(), "gain": gains.mean(), "sd of gain": gains.std()}
).round(3)

# %% [markdown]
# No change gains more than 0.003, and each gain is smaller than its own spread. Even the
# vandalism of the stop list goes unnoticed, as spam gives itself away many times over.
# Idf has already turned the common words down, and most bigrams are too rare to learn
# from. Longer documents and larger corpora may say otherwise, so measure. We keep plain
# tokens and open the test set. For the intervals we resample whole families, as the
# bootstrap needs independent units.

# %%
final = pd.DataFrame(verdicts(texts[train], spam[train], texts[test]), index=test)
member_of, units = pd.factorize(family[test])
draws = rng.multinomial(len(units), np.full(len(units), 1 / len(units)), 1000)
copies = draws[:, member_of]  # times each message is drawn
flags, truth = final.to_numpy(int), spam[test, None].astype(int)
resampled = 2 * (copies @ (flags * truth)) / (copies @ (flags + truth))
low, high = np.quantile(resampled - resampled[:, [0]], [0.025, 0.975], axis=0)

# %%
report = pd.DataFrame(
    {"missed": (~final[spam[test]]).sum(), "blocked ham": final[~spam[test]].sum()}
)
report["F1"] = f1(final)
report["gain on rule, 95% from"], report["to"] = low, high
assert np.isclose(report.loc["rule", "F1"], f1_score(spam[test], final["rule"]))
assert report["F1"]["naive Bayes"] > max(
    report["F1"]["rule"], report["F1"]["logistic"] - 0.02
)
blocked = family[test][final["logistic"] & ~spam[test]]
print("ham blocked by logistic, per family:", sorted(Counter(blocked).values())[::-1])
report.round(3)

# %% [markdown]
# So we can catch spam from families that we have never seen: naive Bayes stops all but 11
# of the 140, and blocks 5 real messages. Its lead over the rule is the only one whose
# interval excludes zero. Logistic regression on TF-IDF misses as few, but blocks 17 real
# messages, and **on this test set it cannot be told from the rule**. It did much better in
# cross-validation. Those 17 come from just six families: errors arrive in bunches, so a
# score is less certain than the number of messages suggests, and another `SEED` can be much
# kinder to this model. Neither comparison gives a reason to replace [lab 14](14_naive_bayes.ipynb)'s
# filter (whose smoothing, admittedly, was chosen on this same corpus).
#
# ## What the spammers sell
#
# Families gather messages with the same wording. **Topics** are broader: sets of terms that
# tend to occur together. **Non-negative matrix factorisation** (NMF) finds $k$ of them, by
# seeking two tables with no negative entries whose product is close, in squared error, to
# the TF-IDF table of $n$ documents by $d$ terms:
#
# $$
# \underset{n \times d}{X} \;\approx\; \underset{n \times k}{W} \; \underset{k \times d}{H} .
# $$
#
# A row of $H$ is a topic, with a weight for each term. A row of $W$ says how much of each
# topic a message holds. Unlike the components of [lab 08](08_pca_and_lda.ipynb), topics can
# only be added, never subtracted, which makes them readable. Here deleting stop words does
# help the reader. We take one spam message from each family, or a much-copied message
# could become a topic by itself.

# %%
from sklearn.decomposition import NMF


def content_words(text):
    return [
        word for word in without_stop_words(text) if word.isalpha() and len(word) > 2
    ]


def fit_topics(documents, k, start="nndsvd"):
    """The vectoriser, the factorisation, and the table H with its terms named."""
    weigher = TfidfVectorizer(analyzer=content_words, min_df=3)  # terms with df >= 3
    model = NMF(k, init=start, max_iter=2000, random_state=SEED)
    table = weigher.fit_transform(documents)
    # A few terms may be fitted exactly, and the sparse error can then round below 0.
    model.fit(table.toarray() if table.shape[1] < 100 else table)
    return (
        weigher,
        model,
        pd.DataFrame(model.components_, columns=weigher.get_feature_names_out()),
    )


pitches = texts[spam & eldest]
*_, topics = fit_topics(pitches, 6)
assert topics["prize"].idxmax() == topics["claim"].idxmax() != topics["nokia"].idxmax()

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The heaviest terms of six topics in the spam, among those used by 12 families or more. That limit also keeps two crude terms out of topic 4."}, "image": {"alt": "Six small bar charts. The topics are led by stop and reply; prize and claim; free and nokia; text and help; com and www; and new and tone."}}
fig, axes = plt.subplots(2, 3, figsize=(6.8, 4.4), sharex=True)
pitch_df = Counter(word for text in pitches for word in set(content_words(text)))
shown = topics[[term for term in topics if pitch_df[term] >= 12]]
for ax, (number, weights) in zip(axes.flat, shown.iterrows(), strict=True):
    top = (weights / weights.max()).nlargest(6)[::-1]
    ax.barh(top.index, top, color=plots.ORANGE)
    ax.set_title(f"topic {number + 1}")
fig.supxlabel("weight, relative to the topic's heaviest term", size="medium")
plt.show()

# %% [markdown]
# Prizes, free phones and ringtones are easy to name, and topic 4, with its rarer terms, leans towards adult chat.
# But topic 1 is small print ("reply STOP") and topic 5 is pieces of web addresses. NMF
# finds words that travel together, whatever the reason; the names are ours, as was the
# choice of six.
#
# Any list of words invites a story, so set a test. Hide one term of a message from a
# held-out family, and allow ten guesses. The topics guess the terms that $WH$ rates
# highest, given the rest of the message. The baseline guesses the commonest terms.


# %%
def guess_hidden_term(known, new, rng):
    weigher, model, _ = fit_topics(known, 6)
    x = weigher.transform(new).toarray()
    x = x[(x > 0).sum(axis=1) >= 3]
    hidden = (rng.random(x.shape) * (x > 0)).argmax(axis=1)
    x[np.arange(len(x)), hidden] = 0
    ratings = {
        "commonest terms": weigher.transform(known).getnnz(axis=0),
        "topics": (model.transform(normalize(x)) @ model.components_).round(6),
    }
    for name, rating in ratings.items():  # a term still in view is not worth a guess
        guesses = np.argsort(np.where(x > 0, 1, -rating), axis=1, kind="stable")[:, :10]
        ratings[name] = (guesses == hidden[:, None]).any(axis=1).mean()
    return ratings


# %%
from sklearn.model_selection import KFold

splits = KFold(5, shuffle=True, random_state=SEED).split(pitches)
guessed = pd.DataFrame(
    [guess_hidden_term(pitches[a], pitches[b], rng) for a, b in splits]
)
guessed["gain"] = guessed["topics"] - guessed["commonest terms"]
assert -0.03 < guessed["gain"].mean() < 0.1
guessed.agg(["mean", "std"]).round(3)

# %% [markdown]
# The topics find the term 29% of the time, and the commonest terms 27%: a small gain,
# less than its spread over the folds.
# Topics are a useful table of contents for a pile of text, and a weak model of any one
# message.
#
# ## A word list cannot hear a tone of voice
#
# **Sentiment analysis** asks whether a text is pleased or displeased. The simplest tool is a
# **lexicon**, a list of words with scores, which are added up. This small lexicon and the five
# test sentences were written by a language model for this lab. The sentences are
# model-labelled, and were designed to show failures, not to measure them.

# %%
PLEASED = """good great happy love nice best fun glad lovely thanks wonderful enjoy sweet
cool awesome beautiful excellent smile win won"""
DISPLEASED = """bad sad sorry hate angry sick hurt pain tired worst awful terrible boring
upset lost problem poor cry worried wrong"""
LEXICON = dict.fromkeys(PLEASED.split(), 1) | dict.fromkeys(DISPLEASED.split(), -1)


def sentiment(text):
    return sum(LEXICON.get(token, 0) for token in tokens(text))


# %%
SENTENCES = {
    "Lovely evening, thanks": "pleased",
    "I am not happy about this": "displeased",
    "Great, another hour at the bus stop": "displeased",
    "No problem, the pain has gone": "pleased",
    "I got the job!": "pleased",
}
examples = pd.Series(SENTENCES, name="label (by a model)").to_frame()
examples.assign(score=examples.index.map(sentiment))

# %% [markdown]
# Negation, sarcasm, context and news with no emotional word in it each defeat the sum. To
# measure how often, we need labels that do not come from the lexicon's author. Some
# senders supplied their own, by typing `:)` or `:(`. The tokeniser drops these faces, so
# the lexicon cannot see them. Again we count each family once.

# %%
from sklearn.metrics import roc_auc_score

smiles, frowns = (
    sms["text"].str.contains(face).to_numpy() for face in [r":-?\)", r":-?\("]
)
faced = eldest & ~spam & (smiles != frowns)
mood = np.array([sentiment(text) for text in texts])
right, usual = np.mean((mood[faced] >= 0) == smiles[faced]), smiles[faced].mean()
auc = roc_auc_score(smiles[faced], mood[faced])
assert right < usual and auc < 0.6
print(f"{smiles[faced].sum()} smiles, {frowns[faced].sum()} frowns; AUC {auc:.2f}")
print(f"no lexicon word, or a tie: {np.mean(mood[faced] == 0):.0%}")
print(f"accuracy: lexicon {right:.3f} (0 counts as a smile), always smile {usual:.3f}")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The lexicon is silent on most messages, and scores smiles and frowns much alike. Spam is as cheerful as a smiling friend."}, "image": {"alt": "Stacked bars of negative, zero and positive scores for ham with a frown, ham with a smile, and spam. About three quarters of every bar is zero. Spam has the largest positive share, just ahead of smiling ham."}}
kinds = {
    "ham with :(": faced & frowns,
    "ham with :)": faced & smiles,
    "spam": eldest & spam,
}
fig, ax = plt.subplots(figsize=(6.4, 2.7))
start = np.zeros(3)
for sign, name, colour in [
    (-1, "negative", plots.RED),
    (0, "zero", plots.GREY),
    (1, "positive", plots.SKY),
]:
    share = np.array([100 * np.mean(np.sign(mood[k]) == sign) for k in kinds.values()])
    ax.barh(list(kinds), share, left=start, color=colour, label=name)
    start += share
ax.set(xlabel="% of messages, by the lexicon's score", xlim=(0, 100))
fig.legend(loc="outside upper center", ncols=3)
plt.show()

# %% [markdown]
# The lexicon does not beat always guessing a smile, and its AUC of 0.54 is close to a coin's
# one half. This is a rough test: there are only 24 frowns, a face is not always a feeling,
# and a lexicon of thousands of words would be silent less often. But it is the test to
# run before anyone plots "customer mood" by month. Label some of *your* texts, and check.
#
# ## What counting words costs, and what it misses
#
# TF-IDF takes time and memory in proportion to the number of tokens. Finding families does
# not: we compared every pair of messages, so ten times the corpus costs a hundred times as
# much. [Lab 28](28_mining_at_scale.ipynb)'s MinHash avoids most of those comparisons.
#
# The deeper limit is that every term has its own column. *Film* and *movie* have a cosine of
# zero, and so have *prize* and *prizes*. **Stemming**, which trims word endings, mends the
# second. The first needs **embeddings**, vectors learnt from far more text, in which words with
# like uses lie close together. When you try one, TF-IDF is the baseline that it must beat.
#
# ## On your own data
#
# How much of your corpus is repetition, what is it about, and do its words tell your classes apart? Name a file with one
# document in each row. The tokeniser needs spaces between words, and suits alphabets such as Latin, Greek and Cyrillic.
# The stop words are English only.

# %% tags=["own-data"]
MY_FILE = labutils.data_path("sms")  # or "my_table.csv"
MY_OPTIONS = {}  # how to read it, such as {"encoding": "cp1252"}
MY_TARGET = "label"  # or None, if there are no classes
MY_TEXT = None  # the column of text; None takes the one with most words
MY_TREAT_AS = {}  # {"label": "as written"} keeps "Spam" and "spam" apart
MY_THRESHOLD = 0.6  # the cosine that makes two documents relatives
MY_TOPICS = 6  # two or more, or 0 for none

# %%
labutils.start_afresh(globals(), MY_FILE)  # forgets every my_ variable
my_table = labutils.read_table(MY_FILE, **MY_OPTIONS)
my_texts, my_labels = labutils.usable_texts(
    my_table, MY_TEXT, MY_TARGET, treat_as=MY_TREAT_AS, seed=SEED
)

# %% [markdown]
# Families come first, with one change. A long document says *the* so often that even a low idf cannot hold it down, and
# then all long documents look alike. `sublinear_tf` replaces each count by one plus its logarithm, which leaves a word
# that is used once as it was.

# %%
if not 0 < MY_THRESHOLD <= 1:
    raise ValueError("MY_THRESHOLD is a cosine: above 0, and 1 at most.")
my_weigher = TfidfVectorizer(analyzer=tokens, sublinear_tf=True)
my_rows = my_weigher.fit_transform(my_texts)
my_links = []
for start in range(0, len(my_texts), 250):  # all the cosines at once would fill memory
    my_links.append(my_rows[start : start + 250] @ my_rows.T >= MY_THRESHOLD)
my_family = pd.Series(families(sparse.vstack(my_links), threshold=1), my_texts.index)
my_eldest = my_texts[~my_family.duplicated()]  # the first of each family
my_sizes = my_family.value_counts()

print(f"Families: {len(my_sizes):,}.")
for number, size in my_sizes[my_sizes > 1].head(2).items():
    print(f"  {size:,} documents like {my_texts[my_family == number].iloc[0][:60]!r}")
if my_sizes.max() > len(my_texts) / 5 and MY_THRESHOLD < 0.9:
    print("One family is very large. To link only close copies: MY_THRESHOLD = 0.9")

# %% [markdown]
# From here on, each family is represented by its first document. No form letter can then become a topic by itself, and
# no fold can be tested on a relative of what it was taught.

# %%
my_df = Counter()
for text in my_eldest:
    my_df.update(set(content_words(text)))
my_recurring = sum(df >= 3 for df in my_df.values())
my_k = min(MY_TOPICS, len(my_eldest) // 10, my_recurring // 3)
if my_k < min(2, MY_TOPICS):
    print("There are too few families or recurring words for topics.")
elif my_k < MY_TOPICS:
    print(f"There are families and recurring words enough for only {my_k} topics.")
if my_k >= 2:
    # Our usual start can fit a tiny corpus exactly, and NMF then reports no progress.
    *_, my_topics = fit_topics(my_eldest, my_k, start="nndsvda")
    for number, weights in my_topics.iterrows():
        print(f"topic {number + 1}:", *weights[weights > 1e-6].nlargest(6).index)

# %% [markdown]
# Your classes may be many and uneven, so we score by **balanced accuracy**, the mean of the classes' recalls. Any way of
# guessing earns one over the number of classes. A class needs five families, one for each fold.

# %%
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline

my_models = {
    "naive Bayes": make_pipeline(my_weigher, BernoulliNB(alpha=0.1)),
    "logistic": make_pipeline(my_weigher, OneVsRestClassifier(logistic())),
}
my_y = pd.Series() if my_labels is None else my_labels[my_eldest.index].dropna()
for name, size in my_y.value_counts().items():
    if size < 5:
        print(f"Left out the class {name}, which has under 5 families.")
        my_y = my_y[my_y != name]

# %%
my_clear = False
if my_y.nunique() >= 2:
    my_X = my_eldest[my_y.index]
    my_scores = labutils.score_models(
        my_models, my_X, my_y, "balanced_accuracy", seed=SEED
    )
    my_best = my_scores[list(my_models)].mean().idxmax()
    my_lead = labutils.lead(my_scores[my_best], my_scores["baseline"], tried=2)
    my_clear = my_lead.clear
    print(labutils.significant(my_scores.agg(["mean", "std"])))
    print(f"{my_best} against guessing: {my_lead}.")
    if my_clear:
        print("The words tell the classes apart.")
    else:
        print("No clear sign that the words tell the classes apart.")
elif my_labels is not None:
    print("No verdict: a classifier needs two classes with 5 families each.")

# %% [markdown]
# A good score is worth having only for a good reason. So we ask the logistic model which terms speak most for each class.

# %%
if my_clear:
    my_rows = my_weigher.fit_transform(my_X)
    for name in sorted(set(my_y)):
        weights = logistic().fit(my_rows, my_y == name).coef_[0]
        weights = pd.Series(weights, my_weigher.get_feature_names_out())
        print(f"{name}:", *weights.nlargest(6).index)

# %% [markdown]
# Spam asks you to ring a number and talks of money, while friends talk about themselves: good reasons. If one of your
# lists holds the class's own name, or a signature that only one source adds, the model has found the label in the text,
# and its score says little about new documents.
#
# The topics have passed no such test: NMF would find six in shuffled words. Trust one when you have read some documents
# that use its terms. And if your corpus was sampled, it holds more repetition than the sample shows.
#
# ## Check your understanding
#
# **1. A misspelling occurs once in the corpus. What weight does TF-IDF give it, and what
# does that do to the message's cosine with its correctly spelt twin?**
#
# <details><summary>Answer</summary>
#
# It gets the highest idf of all, and takes a large share of the row's length, so the cosine
# drops, sharply for a short message. Rare is not the same as important. A spammer who adds
# a few random codes to each copy can break up our families this way.
#
# </details>
#
# **2. You paste a message after itself, with a space between. What happens to its TF-IDF
# row, with and without bigrams?**
#
# <details><summary>Answer</summary>
#
# Without bigrams, nothing: every count doubles, and so does the length. With them, one more
# bigram appears at the join, and the row turns slightly if that bigram is in the vocabulary.
#
# </details>
#
# **3. Why not skip the families, and simply delete the exact copies before splitting?**
#
# <details><summary>Answer</summary>
#
# Messages that differ by a claim code survive, and still land on both sides. Keeping one
# message from each *family* would stop the leak, but discards variants that a model could
# learn from, and changes what is scored from messages to families.
#
# </details>
#
# **4. Two messages in one family have a cosine of zero. Is that a bug? Could two messages in
# different families have a cosine above the threshold?**
#
# <details><summary>Answer</summary>
#
# No, and no. A chain of small edits can replace every word. But any pair above the threshold
# is linked, so no such pair can straddle a split by family. That guarantee is why single
# linkage suits this job, despite its chains.
#
# </details>
#
# **5. Would a split by family have exposed the placeholder that occurs only in ham?**
#
# <details><summary>Answer</summary>
#
# No. It occurs in many unrelated messages, so it would be on both sides, and would work just
# as well in the test set. No split of a file reveals a flaw that runs through the whole file.
# Reading the text does, or testing on messages collected another way.
#
# </details>
#
# **6. You compute idf on a corpus that is all spam. Does *claim* become more or less
# important?**
#
# <details><summary>Answer</summary>
#
# Less, since a larger share of the documents now has it. That suits a search among spam,
# where *claim* narrows things down little. Idf belongs to a term *and a corpus*, and knows
# nothing about what you want to predict.
#
# </details>
#
# ## What to take away
#
# - The tokeniser decides what every later step can see. Read its output.
# - TF-IDF weighs a term by its count and its rarity. With rows of unit length, one product
#   compares every pair of documents.
# - Text repeats itself, with edits. Find the families and split by them, or you will reward
#   memory.
# - Give every method a plain rival. Here stop words, bigrams and a lexicon brought no clear
#   gain, and logistic regression on TF-IDF did not beat naive Bayes.
#
# In the [worksheet](worksheets/26_text_mining.ipynb) you build BM25, search through bad
# spelling, teach a lexicon the word *not*, and decide how many labels a filter needs.
#
# ## Further reading
#
# - Manning, Raghavan and Schütze, *Introduction to Information Retrieval*, chapters 6 and 7.
#   Other ways to weigh terms and correct for length, and how to search without scoring
#   every document.
# - scikit-learn's guide to [feature extraction](https://scikit-learn.org/stable/modules/feature_extraction.html).
#   Works through a small TF-IDF table, which you can check with this lab's function, and
#   warns about lists of stop words.
# - Almeida, Gómez Hidalgo and Yamakami (2011), *SMS Spam Collection*, UCI Machine Learning
#   Repository. The unaltered corpus, for comparing your scores with published ones.
