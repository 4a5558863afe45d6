# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
# ---

# %% [markdown]
# # 14. Naive Bayes
#
# Two messages arrive on your phone.
#
# > Are you free tonight? Call me when you get home
#
# > You have won a free ticket. Call now to claim
#
# Both say *free*, *call* and *you*, so a list of banned words would be a clumsy way to
# part them. No word is proof, but each is a little evidence. **How much is one word
# worth, and can we simply add the words up?**
#
# **Naive Bayes** says that we can. It gives every word a weight, found by counting, and
# lets the words of a message tip a pair of scales. The adding rests on an assumption
# that is plainly false, and we shall see what survives it: the scales nearly always
# tip the right way, and you must not believe how far.
#
# **You will learn to**
#
# - turn Bayes' rule into a sum, and read any verdict word by word;
# - build multinomial, Bernoulli and Gaussian naive Bayes, and choose among them;
# - stop one unseen word from overruling all the others;
# - say what "independent given the class" means, and catch features that break it;
# - check a model's confidence against its record, and correct it.
#
# **Needs** [lab 02](02_sampling_and_intervals.ipynb) and
# [lab 12](12_classification.ipynb). **Takes** about two hours.

# %%
import re
import warnings

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import f1_score
from sklearn.model_selection import StratifiedKFold, train_test_split
from sklearn.naive_bayes import BernoulliNB, GaussianNB, MultinomialNB
from sklearn.pipeline import make_pipeline

import labutils
from labutils import plots

plots.use_style()
SEED = 0
FRIEND = "Are you free tonight? Call me when you get home"
STRANGER = "You have won a free ticket. Call now to claim"

# %% [markdown]
# ## A message is a bag of words
#
# Our evidence is a set of real text messages, each labelled **spam** or **ham** (anything
# else). It is a lightly altered subset of the SMS Spam Collection, with long numbers
# replaced by `<PHONE>`, so our scores will differ from published ones. Some messages are
# crude; the examples printed here are made up.
#
# We keep only which words a message uses and how often, and forget their order. This is
# a **bag of words**. Many messages have the very same bag, and a copy on each side of
# the split would test nothing but memory, so the copies go first. Near copies remain,
# and flatter our scores a little. [Lab 26](26_text_mining.ipynb) takes more care over text.


# %%
def words(text):
    """Runs of two or more letters or digits, in lower case, and the phone marker."""
    return re.findall(r"<phone>|\w\w+", text.lower())


def bag(text):
    return " ".join(sorted(words(text)))


# %%
sms = labutils.load("sms")
unique = sms[~sms["text"].map(bag).duplicated()]
text_train, text_test, spam_train, spam_test = train_test_split(
    unique["text"].to_numpy(),
    (unique["label"] == "spam").to_numpy(),
    stratify=unique["label"],
    random_state=SEED,
)
print(f"{len(sms):,} messages, {len(sms) - len(unique)} copies dropped")
print(f"training: {(~spam_train).sum():,} ham and {spam_train.sum()} spam")
print(f"test: {len(text_test):,} messages")

# %% [markdown]
# `CountVectorizer` lists every word in the training set, the **vocabulary**, and makes a
# table with a row for each message and a column for each word. Nearly all of its counts
# are zero, so it is stored as a **sparse matrix**, which keeps only the others. In later
# messages, words outside the vocabulary are skipped.

# %%
counter = CountVectorizer(analyzer=words)
counts = counter.fit_transform(text_train)
tally = pd.DataFrame(
    {"ham": counts.T @ ~spam_train, "spam": counts.T @ spam_train},
    index=counter.get_feature_names_out(),
)
print(f"vocabulary: {len(tally):,} words")
print(f"words written: {tally['ham'].sum():,} in ham, {tally['spam'].sum():,} in spam")

# %% [markdown]
# ## One word multiplies the odds
#
# We want $P(\text{spam} \mid \text{word})$. Write Bayes' rule once for spam and once for
# ham, and divide. The denominator $P(\text{word})$ cancels, and leaves a statement about
# **odds**, the probability of one thing divided by that of the other:
#
# $$
# \underbrace{\frac{P(\text{spam} \mid \text{word})}{P(\text{ham} \mid \text{word})}}_{\text{posterior odds}}
# = \underbrace{\frac{P(\text{spam})}{P(\text{ham})}}_{\text{prior odds}}
# \times \underbrace{\frac{P(\text{word} \mid \text{spam})}{P(\text{word} \mid \text{ham})}}_{\text{likelihood ratio}} .
# $$
#
# The **prior** is what we believe before reading, and the **posterior** what we believe
# after. The **likelihood** $P(\text{word} \mid \text{spam})$ is the chance of getting this
# word if you pick one word of spam at random, and we can estimate it by counting.

# %%
shares = tally / tally.sum()
three = tally.loc[["free", "call", "me"]].copy()
three[["per 1,000 in ham", "per 1,000 in spam"]] = 1000 * shares.loc[three.index]
three["ratio"] = three["per 1,000 in spam"] / three["per 1,000 in ham"]
three.round(2)

# %%
prior_odds = spam_train.sum() / (~spam_train).sum()
odds = prior_odds * np.cumprod([1, *three.loc[["call", "me"], "ratio"]])
steps = pd.DataFrame({"odds": odds, "P(spam)": odds / (1 + odds)})
steps.set_axis(["before reading", "call", "call me"]).round(3)

# %% [markdown]
# Unread, a message has odds of 399 to 2,964, or 0.135, of being spam. *Call* multiplies
# them by 6.23, which brings the message close to an even bet. *Me* multiplies them by
# 0.17 and undoes nearly all of that. The posterior after one word is the prior for the
# next.
#
# Choosing the class with the largest posterior is the **Bayes decision rule**: here, say
# spam when the odds exceed 1. With the true probabilities, no rule could make fewer
# errors on average.
#
# But the last step smuggled something in. Having read *call*, we needed the chance of
# *me* in spam *that already says call*, and we used its chance in any spam. We had
# little choice: there are millions of pairs of words, and most never occur in our data.
# So we assume that, **given the class, the features are independent**. Once you know that
# a message is spam, one of its words tells you nothing about the next. This is the
# "naive" in the name, and for features $x_1, \dots, x_d$ and a class $c$ it says
#
# $$
# P(c \mid x_1, \dots, x_d) \;\propto\; P(c) \prod_{j=1}^{d} P(x_j \mid c),
# $$
#
# where $\propto$ means "up to a factor that is the same for every class".
#
# ## Logarithms turn the product into a pair of scales
#
# A computer cannot multiply many small numbers. Here is the likelihood of twenty ham
# messages run together, about the length of an email.

# %%
email = words(" ".join(text_train[~spam_train][:20]))
factors = shares.loc[email, "ham"]
assert factors.min() > 0 and factors.prod() == 0
print(f"product of {len(factors)} positive numbers: {factors.prod()}")
print(f"sum of their logarithms to base 2: {np.log2(factors).sum():.0f}")

# %% [markdown]
# The product is too small for a floating-point number, and becomes exactly zero. This is
# **underflow**. The sum of logarithms is in no danger, and has a second virtue. Define the
# **weight** of word $j$, and add up over a message in which it occurs $x_j$ times:
#
# $$
# w_j = \log_2 \frac{P(\text{word } j \mid \text{spam})}{P(\text{word } j \mid \text{ham})},
# \qquad
# \log_2 (\text{posterior odds}) = b + \sum_j x_j w_j ,
# $$
#
# where $b$ is the logarithm of the prior odds. With base 2 the unit is the **bit**: a word
# of $+1$ bit doubles the odds of spam, and a word of $-1$ halves them. Ten bits are odds
# of about a thousand to one.
#
# This model of word counts is **multinomial naive Bayes**. If word $j$ occurs $N_{cj}$
# times among the $N_c$ words of class $c$, and the vocabulary has $d$ words, it uses
#
# $$
# P(\text{word } j \mid c) = \frac{N_{cj} + \alpha}{N_c + \alpha d} .
# $$
#
# With $\alpha = 0$ these are the shares above. The next section shows why we add a
# small extra count $\alpha$.


# %%
def fit_multinomial(counts, labels, alpha=1.0):
    """The prior of each class, and a row of word probabilities for each."""
    member = np.unique(labels)[:, None] == np.asarray(labels)  # classes by rows
    seen = member @ counts + alpha
    return member.mean(axis=1), seen / seen.sum(axis=1, keepdims=True)


def multinomial_scores(counts, priors, likelihoods):
    """The logarithm of prior times likelihood, for each row and class."""
    return np.log2(priors) + counts @ np.log2(likelihoods).T


# %%
priors, likelihoods = fit_multinomial(counts, spam_train)
library = MultinomialNB(alpha=1.0).fit(counts, spam_train)
assert np.allclose(
    multinomial_scores(counts, priors, likelihoods),
    library.predict_joint_log_proba(counts) / np.log(2),  # it uses natural logarithms
)
weights = pd.Series(np.log2(likelihoods[1] / likelihoods[0]), index=tally.index)
prior_bits = np.log2(priors[1] / priors[0])


# %% [markdown]
# That is all the training there is. Now picture a beam on a pivot. Hang one bead for
# each word, at a distance from the pivot equal to its weight, and one more for the
# prior. The beads are equally heavy, so the beam turns with the sum of their distances,
# which is exactly the sum in the formula.


# %%
def beads(text):
    known = weights[[word for word in words(text) if word in weights.index]]
    return pd.concat([pd.Series({"(prior)": prior_bits}), known])


assert beads(FRIEND).sum() < -7 and beads(STRANGER).sum() > 7
for text in [FRIEND, STRANGER]:
    bits = beads(text).sum()
    print(f"{bits:+5.1f} bits, P(spam) = {1 / (1 + 2**-bits):.5f}: {text}")
print(beads("free call claim").round(1).to_dict())

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Each word hangs at its weight, and the beam tips with their sum. Free and call hang at the same places both times; their company decides. Strings differ in length only to keep the labels apart."}, "image": {"alt": "Two beams. For the friend's message, home, me, when, tonight and the prior hang on the ham side and outweigh free and call, so the beam tips to ham. For the stranger's, claim hangs far out on the spam side, with won, free and call, and the beam tips to spam."}}
fig, axes = plt.subplots(2, 1, figsize=(6.4, 6.6), sharex=True)
for ax, text in zip(axes, [FRIEND, STRANGER], strict=True):
    hung = beads(text).sort_values(kind="stable")
    slope = -0.012 * hung.sum()
    ax.plot([-8, 8], [-8 * slope, 8 * slope], color="black", lw=3)
    ax.plot(0, 0.35, "v", color="black", ms=11)
    for side, sign, colour in [
        (hung < 0, -1, plots.BLUE),
        (hung >= 0, 1, plots.ORANGE),
    ]:
        outside_in = hung[side].iloc[::-sign]
        for place, (word, weight) in enumerate(outside_in.items()):
            depth = min(slope * outside_in.iloc[0], 0) - 0.8 - 0.68 * place
            fill = plots.GREY if word == "(prior)" else colour
            ax.plot([weight] * 2, [slope * weight, depth], color=plots.GREY, lw=0.7)
            ax.plot(weight, depth, "o", color=fill, ms=8)
            align = "left" if sign > 0 else "right"
            ax.text(weight + 0.25 * sign, depth, word, ha=align, va="center", size=10.5)
    ax.set(title=f"“{text}”\ntotal {hung.sum():+.1f} bits", yticks=[], xlim=(-9, 9.5))
    ax.spines["left"].set_visible(False)
    ax.margins(y=0.08)
ax.set_xlabel("← ham          weight (bits)          spam →")
plt.show()

# %% [markdown]
# So that is what a word is worth. *Free* weighs 3.1 bits, a little less than its raw
# ratio would give, because of $\alpha$. That is about enough to cancel the prior, and
# in the friend's message a crowd of homely words outweighs it. *Claim* weighs 7.5 bits,
# more than *free* and *call* together. The picture is no approximation of the model's
# reasoning: there is nothing else inside.
#
# The whole model fits in one picture too. A word's weight is in proportion to its height
# above the line on which it would be equally likely in both classes.

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The vocabulary, with one added to every count. Weight comes from the ratio of a word's rates, not from how common it is. Many rare words share each dot at the lower left."}, "image": {"alt": "Words plotted by their rate in ham and in spam, on logarithmic axes. The common word to lies on the diagonal and weighs nothing. Claim and the phone marker lie far above it, and he, later, my, lt and gt far below. Straight lines of dots run along the left and bottom edges."}}
rates = pd.DataFrame(1000 * likelihoods.T, index=tally.index, columns=["ham", "spam"])
dots = rates.drop_duplicates()
fig, ax = plt.subplots(figsize=(6.4, 4.8))
colours = np.where(dots["spam"] > dots["ham"], plots.ORANGE, plots.BLUE)
ax.scatter(dots["ham"], dots["spam"], c=colours, s=12, alpha=0.5, linewidths=0)
ax.plot([0.04, 50], [0.04, 50], color=plots.GREY, lw=1, label="weight 0")
shifts = dict.fromkeys(["<phone>", "claim", "free", "call", "you", "me", "my"], (3, 4))
shifts |= {"to": (-14, 4), "later": (-14, -15), "he": (-10, -15), "lt": (6, -3)}
for word, shift in shifts.items():
    ax.scatter(*rates.loc[word], color="black", s=14)
    name = "lt, gt" if word == "lt" else word
    ax.annotate(name, rates.loc[word], xytext=shift, textcoords="offset points")
ax.set(xscale="log", yscale="log", ylim=(0.03, 70))
ax.set(xlabel="uses per 1,000 words of ham", ylabel="uses per 1,000 words of spam")
ax.legend(loc="upper center")
plt.show()

# %% [markdown]
# *To* is everywhere and says almost nothing. Spam wants you to ring a number; friends
# talk about *me*, *my* and *he*. Two things in the picture spell trouble. One is the pair
# of straight edges, left and bottom, made of words that one class never used. The other
# is that *lt* and *gt*, among the strongest signs of ham, are not words at all.
#
# ## The first mistake: a zero is a veto
#
# Why not drop $\alpha$ and trust the counts? Try an innocent message.

# %%
innocent = "Can you call me about my claim when you get this?"
unsmoothed = shares.loc[words(innocent)].prod() * priors
assert unsmoothed["ham"] == 0 and beads(innocent).sum() < 0
print("uses of 'claim':", tally.loc["claim"].to_dict())
print(f"alpha = 0: P(spam) = {unsmoothed['spam'] / unsmoothed.sum():.4f}")
print(f"alpha = 1: P(spam) = {1 / (1 + 2 ** -beads(innocent).sum()):.4f}")

# %% [markdown]
# No ham in the training set says *claim*, so the model holds that no ham ever can. One
# factor of zero wipes out the product: the bead hangs infinitely far out, and nothing on
# the other side matters. "Never seen" has become "impossible".
#
# The training set cannot reveal the damage, since none of its messages holds a word that
# its own class never used. We need held-out messages. Each of these five folds learns
# its own vocabulary, as a pipeline would; we count the words once so as to reuse them.

# %%
splitter = StratifiedKFold(5, shuffle=True, random_state=SEED)
folds = []
for fit, held in splitter.split(text_train, spam_train):
    fold_counter = CountVectorizer(analyzer=words)
    counts_fit = fold_counter.fit_transform(text_train[fit])
    folds.append((fit, held, counts_fit, fold_counter.transform(text_train[held])))

# %%
vetoed = np.zeros((len(text_train), 2), dtype=bool)
for fit, held, counts_fit, counts_held in folds:
    _, raw = fit_multinomial(counts_fit, spam_train[fit], alpha=0)
    vetoed[held] = counts_held @ (raw == 0).T > 0
outcomes = np.array(["neither", "ham", "spam", "both"])[vetoed @ [1, 2]]
vetoes = pd.crosstab(np.where(spam_train, "spam", "ham"), outcomes)
assert vetoes.loc["spam", "both"] > spam_train.sum() / 3
vetoes.rename_axis(index="true class", columns="ruled out")

# %% [markdown]
# Most messages are settled by a veto, and usually rightly. But 164 of the 399 spam
# messages rule out *both* classes, because each holds one word seen only in spam and
# another seen only in ham. Their posterior is zero divided by zero. The library breaks
# such a tie by naming the first class, ham, so all that spam gets through. We measure the
# cost by F1 for spam, on which always saying ham scores zero. Each ± is a standard
# deviation over the folds.


# %%
def spam_bits(model, rows):
    scores = model.predict_joint_log_proba(rows)
    return (scores[:, 1] - scores[:, 0]) / np.log(2)


def fold_f1(model):
    return [
        f1_score(spam_train[held], model.fit(rows, spam_train[fit]).predict(new_rows))
        for fit, held, rows, new_rows in folds
    ]


# %%
with warnings.catch_warnings(record=True, action="always") as caught:
    f1_raw = fold_f1(MultinomialNB(alpha=0))
f1_smooth = fold_f1(MultinomialNB(alpha=1))
assert np.mean(f1_smooth) > np.mean(f1_raw) + 0.2
print("Warning:", caught[0].message)
print(f"alpha = 0: F1 {np.mean(f1_raw):.3f} ± {np.std(f1_raw, ddof=1):.3f}")
print(f"alpha = 1: F1 {np.mean(f1_smooth):.3f} ± {np.std(f1_smooth, ddof=1):.3f}")

# %% [markdown]
# The repair is to pretend that each class used every word $\alpha$ more times than it
# did. This is **smoothing** (**Laplace smoothing** when $\alpha = 1$), and it lifts F1
# from 0.684 to 0.940. An unseen word still weighs heavily, but can be outvoted.
#
# ## Silence is evidence too
#
# The multinomial model hears only what is said. Yet most spam carries a phone number,
# so a message without one has told us something. **Bernoulli naive Bayes** asks a
# yes-or-no question about *every* word in the vocabulary, and ignores repeats. If $n_{cj}$
# of the $n_c$ messages in class $c$ contain word $j$, then
#
# $$
# p_{cj} = \frac{n_{cj} + \alpha}{n_c + 2\alpha},
# $$
#
# with a 2 for the two possible answers. A word that is present contributes the factor
# $p_{cj}$, and a word that is absent contributes $1 - p_{cj}$.


# %%
def fit_bernoulli(counts, labels, alpha=1.0):
    member = np.unique(labels)[:, None] == np.asarray(labels)
    having = member.astype(float) @ (counts > 0)
    sizes = member.sum(axis=1, keepdims=True)
    return member.mean(axis=1), (having + alpha) / (sizes + 2 * alpha)


def bernoulli_scores(counts, priors, p):
    """Score a message with every word absent, then swap in those that are present."""
    silence = np.log2(1 - p).sum(axis=1)
    return np.log2(priors) + silence + (counts > 0) @ np.log2(p / (1 - p)).T


# %%
_, p = fit_bernoulli(counts, spam_train, alpha=0.1)
library = BernoulliNB(alpha=0.1).fit(counts, spam_train)
assert np.allclose(
    bernoulli_scores(counts, priors, p),
    library.predict_joint_log_proba(counts) / np.log(2),
)
absent = pd.Series(np.log2((1 - p[1]) / (1 - p[0])), index=tally.index)
print("weight of an absence:", absent[["<phone>", "free", "me"]].round(1).to_dict())

# %% [markdown]
# Having no phone number is worth 1.4 bits towards ham. Most absences weigh almost
# nothing, but there are thousands of them in every message. Which model is better, and
# with how much smoothing, is a matter for cross-validation.

# %%
ALPHAS = [0.001, 0.01, 0.1, 0.3, 1, 3]
KINDS = {"multinomial": MultinomialNB, "Bernoulli": BernoulliNB}
trials = pd.DataFrame(
    {(kind, a): fold_f1(KINDS[kind](alpha=a)) for kind in KINDS for a in ALPHAS}
)
best_kind, best_alpha = trials.mean().idxmax()
assert best_kind == "Bernoulli" and best_alpha < 1
assert trials["Bernoulli", 3].mean() < 0.5 < 0.85 < trials["multinomial", 3].mean()
print(f"best: {best_kind}, alpha = {best_alpha}")
trials.agg(["mean", "std"]).T.unstack(0).round(3).rename_axis("alpha")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Both models want some smoothing, but Bernoulli is ruined by too much. Bars are one standard deviation over five folds."}, "image": {"alt": "F1 against alpha. The multinomial curve is a gentle arch. The Bernoulli curve is slightly higher for small alpha, then drops at alpha 1 and plunges off the chart before alpha 3."}}
fig, ax = plt.subplots(figsize=(6.4, 3.3))
for kind, look in zip(KINDS, ["o-", "s--"], strict=True):
    f1 = trials[kind]
    colour = plots.GREEN if kind == "Bernoulli" else plots.PINK
    ax.errorbar(ALPHAS, f1.mean(), f1.std(), fmt=look, c=colour, capsize=3, label=kind)
ax.set(xscale="log", ylim=(0.8, 1), xlabel="smoothing α", ylabel="F1 for spam")
ax.legend(loc="lower left")
plt.show()

# %% [markdown]
# Bernoulli with $\alpha = 0.1$ comes first, at 0.961, though its lead over the best
# multinomial model, 0.947, is only about one standard deviation. The large effect is
# the cliff, and the library's default of 1 is already over its edge. With so few spam
# messages, one invented sighting of each of 6,652 words persuades the model that spam is
# full of rare words. A real message lacks nearly all of them, and all that silence counts
# for ham.
#
# ## The second mistake: believing the odds
#
# It is time to face the assumption. If two words are independent, the share of messages
# with both is the product of their separate shares. We can do that sum over all the
# messages, or within each class as naive Bayes does, and compare with the truth.


# %%
def together(first, second):
    columns = [counter.vocabulary_[first], counter.vocabulary_[second]]
    has = counts[:, columns].toarray() > 0
    by_class = [has[~spam_train], has[spam_train]]
    return {
        "if independent": len(has) * has.mean(axis=0).prod(),
        "if so given the class": sum(len(h) * h.mean(axis=0).prod() for h in by_class),
        "observed": has.all(axis=1).sum(),
    }


# %%
PAIRS = [("mobile", "<phone>"), ("prize", "guaranteed"), ("lt", "gt")]
pairs = pd.DataFrame({" + ".join(pair): together(*pair) for pair in PAIRS}).T
excess = pairs["observed"] / pairs["if so given the class"]
assert 0.7 < excess.iloc[0] < 1.4 and excess.iloc[1] > 4 and excess.iloc[2] > 15
pairs.round(1)

# %% [markdown]
# *Mobile* and a phone number share 40 messages, where independence predicts about 5.
# Yet they do the model no harm. They meet because both are fond of spam, and allowing
# for the class predicts 37.5. **Features may be strongly related, so long as the class
# explains it.**
#
# It does not explain the other two pairs. *Prize* and *guaranteed* belong to one sales
# pitch. And *lt* and *gt* are the two ends of `&lt;#&gt;`, a placeholder left in some
# of the ham when the collection was prepared. They are a single clue, about the file
# and not the sender, and the model hangs it on the beam twice. Call such a repeated
# clue an **echo**.
#
# An echo usually pushes the way that the scales were already going, so it does more harm
# to the odds than to the verdict. Here is every training message, weighed by the chosen
# model in the fold that held it out.

# %%
chosen = KINDS[best_kind](alpha=best_alpha)
held_bits = np.zeros(len(text_train))
for fit, held, counts_fit, counts_held in folds:
    held_bits[held] = spam_bits(chosen.fit(counts_fit, spam_train[fit]), counts_held)
wrong = (held_bits > 0) != spam_train
assert spam_train[wrong].mean() > 0.75
print(
    f"{wrong.sum()} errors in {len(wrong):,}; {spam_train[wrong].sum()} are missed spam"
)
print(f"wrong by more than 10 bits: {(np.abs(held_bits[wrong]) > 10).sum()}")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Few messages fall on the wrong side of zero, but look at the scale. Outside the narrow grey band the model claims odds of over a thousand to one, and many of its errors (crosses) lie there."}, "image": {"alt": "Histograms of total bits. Ham forms a tall peak well below zero and spam a long low spread far above. A row of crosses marks the errors, most of them on the ham side and many outside the band from minus ten to ten bits."}}
fig, ax = plt.subplots(figsize=(6.4, 3.4))
edges = np.arange(-80, 145, 5)
for name, rows in [("ham", ~spam_train), ("spam", spam_train)]:
    ax.hist(held_bits[rows].clip(-80, 140), edges, alpha=0.75, label=name)
ax.axvspan(-10, 10, color=plots.GREY, alpha=0.25, lw=0, zorder=0)
ax.plot(held_bits[wrong], [0.5] * wrong.sum(), "x", color="black", ms=5, label="errors")
ax.set(yscale="log", ylim=(0.3, None), ylabel="messages (log scale)")
ax.set_xlabel("total weight (bits; the end bars include all beyond)")
ax.legend()
plt.show()

# %% [markdown]
# A probability is a promise that can be checked. A verdict given with probability 0.99
# should be wrong one time in a hundred, so adding up those small chances gives the
# number of errors that the model **expects** of itself.


# %%
def audit(bits, spam):
    doubt = 1 / (1 + 2.0 ** np.abs(bits))  # the model's chance of being wrong
    wrong, sure = (bits > 0) != spam, doubt < 1 - 0.99
    return {
        "errors expected": doubt.sum(),
        "errors made": wrong.sum(),
        "verdicts over 99%": sure.sum(),
        "expected among those": doubt[sure].sum(),
        "made among those": wrong[sure].sum(),
    }


# %%
record = pd.Series(audit(held_bits, spam_train), name="held out")
assert record["made among those"] > 100 * record["expected among those"]
record.round(1).to_frame()

# %% [markdown]
# The model is more than 99% sure of nearly every message. Among those 3,334 verdicts it
# expects 0.1 errors, and makes 21. Anyone who deleted or trusted messages unread on the
# strength of `predict_proba` would be wrong over a hundred times as often as promised.
#
# Nearly all the errors are missed spam. Were its words too friendly? Weigh only the words
# that are present, and then a message with no words at all.

# %%
present_bits = np.zeros(len(text_train))
for fit, held, counts_fit, counts_held in folds:
    _, having = fit_bernoulli(counts_fit, spam_train[fit], best_alpha)
    present_bits[held] = (counts_held > 0) @ np.log2(having[1] / having[0])
missed = present_bits[wrong & spam_train]
empty_bits = spam_bits(chosen.fit(counts, spam_train), counter.transform([""])).item()
assert (missed > 0).mean() > 0.5 and empty_bits < -15
print(f"missed spam whose own words favour spam: {(missed > 0).sum()} of {len(missed)}")
print(f"an empty message: {empty_bits:.0f} bits")

# %% [markdown]
# Mostly not: 23 of the 27 were outvoted by what they did *not* say. An empty message
# starts 21 bits towards ham. Absences echo too, for an unusual spam lacks *prize*,
# *claim* and the rest of the sales pitch all at once, and the model takes each for a
# separate coincidence.
#
# [Lab 13](13_logistic_regression.ipynb) checked whether probabilities come true. Making them do so is **calibration**:
# keep the total, but learn from held-out verdicts what it is really worth. Logistic
# regression on that one feature finds the straight line from claimed bits to deserved
# bits that best fits the record.

# %%
from sklearn.linear_model import LogisticRegression

line = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-8)
line.fit(held_bits[:, None], spam_train)
slope, shift = line.coef_.item() / np.log(2), line.intercept_.item() / np.log(2)
assert 0.2 < slope < 0.6
print(f"deserved bits = {slope:.2f} × claimed bits {shift:+.1f}")

# %% [markdown]
# A claimed bit is worth 0.41 of a real one, and the whole beam needs a nudge towards
# spam. The line was fitted to the held-out totals, so they cannot also judge it. Every
# choice is now made, and we open the test set.

# %%
spam_filter = make_pipeline(CountVectorizer(analyzer=words), chosen)
spam_filter.fit(text_train, spam_train)
test_bits = spam_bits(chosen, spam_filter[0].transform(text_test))
versions = {"raw": test_bits, "calibrated": slope * test_bits + shift}
final = pd.DataFrame({name: audit(bits, spam_test) for name, bits in versions.items()})
gap = (final.loc["errors made"] - final.loc["errors expected"]).abs()
assert final.loc["errors made"].max() < spam_test.sum() / 5
assert gap["calibrated"] < gap["raw"]
print(f"errors made by always saying ham: {spam_test.sum()}")
final.round(1)

# %%
from scipy.stats import binomtest

blocked = versions["calibrated"] > 0
for name, rows in [("spam", spam_test), ("ham", ~spam_test)]:
    stopped, total = blocked[rows].sum(), rows.sum()
    low, high = binomtest(stopped, total).proportion_ci()
    print(f"{name} blocked: {stopped} of {total}, 95% interval {low:.1%} to {high:.1%}")

# %% [markdown]
# Can we add the words up? For a verdict, yes: 15 errors, against 133 with no filter,
# and the calibrated filter stops 120 of the 133 spam messages at the price of 2 real
# ones. For a probability, not without help. Both versions make 15 errors here, but the
# raw model expected 0.8 and the calibrated one 7.8, and the errors made with over 99%
# confidence fall from 13 to 3. That is much nearer the truth, though on this test set
# still too hopeful.
#
# ## A measurement has a weight as well
#
# Nothing in the scales is special to words. Any feature can hang on the beam, if we can
# say how likely its value is in each class. A petal's length is not a count, so
# **Gaussian naive Bayes** fits a normal curve, with mean $\mu_{cj}$ and variance
# $\sigma_{cj}^2$, to each feature $j$ in each class $c$, and uses the curve's height as the
# likelihood:
#
# $$
# p(x_j \mid c) = \frac{1}{\sqrt{2\pi\sigma_{cj}^2}}
# \exp\left(-\frac{(x_j - \mu_{cj})^2}{2\sigma_{cj}^2}\right).
# $$
#
# With three species of iris there are three totals, and the largest wins.


# %%
def fit_gaussian(X, labels):
    groups = [X[np.asarray(labels) == name] for name in np.unique(labels)]
    priors = np.array([len(group) / len(X) for group in groups])
    means = np.array([group.mean(axis=0) for group in groups])
    return priors, means, np.array([group.var(axis=0) for group in groups])


def gaussian_scores(X, priors, means, variances):
    squares = (X[:, None, :] - means) ** 2 / variances  # rows by classes by features
    log_heights = -(np.log(2 * np.pi * variances) + squares) / 2
    return np.log2(priors) + log_heights.sum(axis=2) / np.log(2)


# %%
iris = labutils.load("iris")
flowers, species = iris.drop(columns="species"), iris["species"]
sizes = flowers.to_numpy()
bells = fit_gaussian(sizes, species)
library = GaussianNB(var_smoothing=0).fit(sizes, species)
assert np.allclose(
    gaussian_scores(sizes, *bells), library.predict_joint_log_proba(sizes) / np.log(2)
)

# %% [markdown]
# Like the library, we divide the variances by $n$. Its `var_smoothing`, switched off for
# this comparison, adds a trace to every variance, because a feature that never varied
# within a class would be another veto. Here are two features' curves for the two species
# that are hard to tell apart.

# %% tags=["hide-input"] mystnb={"figure": {"caption": "A measurement's weight is the logarithm of the ratio of two heights, and is zero where the curves cross. Sepal width moves the scales by a few bits at most; petal width can settle the matter."}, "image": {"alt": "For sepal width the bell curves of versicolor and virginica overlap widely and the weight stays within a few bits of zero. For petal width they are well apart, and the weight climbs from several bits for versicolor at narrow petals to over twenty for virginica at wide ones."}}
from scipy.stats import norm

_, means, variances = bells
fig, axes = plt.subplots(2, 2, figsize=(6.4, 4.6), sharex="col", sharey="row")
for (top, bottom), j in zip(axes.T, [1, 3], strict=True):
    grid = np.linspace(sizes[50:, j].min(), sizes[50:, j].max(), 200)
    heights = norm.pdf(grid, means[1:, [j]], np.sqrt(variances[1:, [j]]))
    top.plot(grid, heights[0], color=plots.ORANGE, label="versicolor")
    top.plot(grid, heights[1], color=plots.GREEN, ls="--", label="virginica")
    bottom.plot(grid, np.log2(heights[1] / heights[0]), color="black")
    bottom.axhline(0, color=plots.GREY, lw=0.8)
    bottom.set_xlabel(f"{flowers.columns[j].replace('_', ' ')} (cm)")
axes[0, 0].set_ylabel("density (per cm)")
axes[1, 0].set_ylabel("bits for virginica")
axes[0, 0].legend(loc="upper left", ncols=2, columnspacing=0.7, handlelength=1.3)
plt.show()

# %% [markdown]
# With measurements, the naive assumption becomes something you can see. Multiplying one
# bell for each feature makes a hill whose contours are ellipses, lined up with the axes.
# Real flowers with long sepals have long petals too, even within one species.
# **Quadratic discriminant analysis** (QDA) is the same model with the assumption removed:
# each class gets a full covariance matrix ([lab 08](08_pca_and_lda.ipynb)), so its ellipse may lean.

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Naive Bayes cannot lean its ellipses, so they overlap far more than the flowers do. Each ellipse lies two standard deviations from its class's mean; shading shows the verdict."}, "image": {"alt": "Irises by sepal length and petal length. Versicolor and virginica form two slanting bands. Naive Bayes covers them with level, overlapping ellipses and draws a border that cuts across the bands. QDA's narrow, leaning ellipses follow them, and its border runs between them."}}
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

LENGTHS = ["sepal_length", "petal_length"]
RIVALS = {"naive Bayes": GaussianNB(), "QDA": QuadraticDiscriminantAnalysis()}
turn = np.linspace(0, 2 * np.pi, 100)
circle = 2 * np.array([np.cos(turn), np.sin(turn)])
fig, axes = plt.subplots(1, 2, figsize=(6.4, 3.9), sharex=True, sharey=True)
for ax, (name, model) in zip(axes, RIVALS.items(), strict=True):
    model.fit(flowers[LENGTHS], species)
    plots.decision_regions(ax, model.predict, flowers[LENGTHS], species)
    for _, group in flowers[LENGTHS].groupby(species):
        spread = group.cov(ddof=0).to_numpy() * (1 if name == "QDA" else np.eye(2))
        ring = np.linalg.cholesky(spread) @ circle + group.mean().to_numpy()[:, None]
        ax.plot(*ring, color="black", lw=1)
    ax.set(title=name, xlabel="sepal length (cm)", ylabel="")
axes[0].set_ylabel("petal length (cm)")
fig.legend(*ax.get_legend_handles_labels(), loc="outside lower center", ncols=3)
plt.show()

# %%
from sklearn.model_selection import cross_val_score

choices = {"petal length": LENGTHS[1:], "both lengths": LENGTHS, "all": list(flowers)}
accuracy = pd.DataFrame(
    {
        (name, label): cross_val_score(model, flowers[columns], species, cv=splitter)
        for name, model in RIVALS.items()
        for label, columns in choices.items()
    }
)
naive, leaning = accuracy["naive Bayes"].mean(), accuracy["QDA"].mean()
assert (
    naive["both lengths"] < min(naive["petal length"], leaning["both lengths"]) - 0.02
)
accuracy.agg(["mean", "std"]).T.round(3)

# %% [markdown]
# Guessing would score one in three. Petal length alone scores 0.947, and telling naive
# Bayes the sepal length as well *lowers* that to 0.913. Among flowers with the same
# petal length, a long sepal points to versicolor, as QDA's border shows. Naive Bayes
# sees only that virginica has longer sepals on the whole, and hangs the bead on the
# wrong side. The gap is just five flowers, about one standard deviation, and with all
# four measurements the two models are level.
#
# ## When counting is enough
#
# QDA's remedy is no use for text. Naive Bayes keeps one or two numbers for each feature
# and class, whereas a covariance matrix needs $d(d+1)/2$, which for our vocabulary is
# many millions, to be learnt from a few hundred spam messages. Assuming independence is
# what makes so wide a table learnable at all.
#
# It also makes training a single pass over the data, with a cost in proportion to the
# number of non-zero counts. And counts add up, so with a fixed vocabulary the model can
# learn in instalments, and end up exactly where it would have been.

# %%
running = MultinomialNB()
for start in range(0, len(text_train), 500):
    batch = slice(start, start + 500)
    running.partial_fit(counts[batch], spam_train[batch], classes=[False, True])
assert np.allclose(np.exp(running.feature_log_prob_), likelihoods)

# %% [markdown]
# Reach for naive Bayes when features are many, labels are few or keep arriving, and you
# want a verdict that can be explained. Look elsewhere when features echo each other
# strongly, or matter only in combination. Logistic regression has the same form,
# $b + \sum_j x_j w_j$, but chooses its weights together, so echoes share one weight
# between them.
#
# | The features are | Use |
# | --- | --- |
# | counts of events, such as words (not ratings or measurements) | `MultinomialNB` |
# | yes or no | `BernoulliNB` |
# | one of several categories | `CategoricalNB`, which you build in the worksheet |
# | measurements, roughly bell-shaped within each class | `GaussianNB` |
#
# ## On your own data
#
# Which clues point to each of your classes, and can you believe the model's odds? Name a file and its column of classes. If
# the evidence is a column of messages, name that as `MY_TEXT`. Otherwise all the other columns are used, except those that you
# list in `MY_LEAVE_OUT`.

# %% tags=["own-data"]
MY_FILE = labutils.data_path("penguins")  # or "my_table.csv"
MY_OPTIONS = {}  # how to read it, such as {"decimal": ","}
MY_TARGET = "species"
MY_TEXT = None  # or the name of a column of messages
MY_BINS = 10  # the number of ranges into which a measurement is cut
MY_LEAVE_OUT = []
MY_TREAT_AS = {}  # such as {"ward": "category"}
MY_DROP_REPEATS = None  # True if repeated rows are copies of one case; None guesses
MY_IN_ORDER = None  # True if the rows run from earlier to later; None guesses

# %%
from labutils.features.rows import common_classes

labutils.start_afresh(globals(), MY_FILE)  # forgets every my_ variable
my_table = labutils.read_table(MY_FILE, **MY_OPTIONS)
if MY_TEXT is None:
    my_features, my_target = labutils.usable(
        my_table,
        MY_TARGET,
        leave_out=MY_LEAVE_OUT,
        treat_as=MY_TREAT_AS,
        keep_text=True,
        keep_gaps=True,
        drop_repeats=MY_DROP_REPEATS,
        min_per_class=5,  # one for each fold
        max_rows=20_000,
        seed=SEED,
    )
else:
    my_texts, my_target = labutils.usable_texts(
        my_table, MY_TEXT, MY_TARGET, treat_as=MY_TREAT_AS, seed=SEED
    )
    my_rows = pd.concat([my_texts, my_target], axis=1).dropna()
    my_rows = my_rows[~my_rows[my_texts.name].map(bag).duplicated()]
    print(f"Kept {len(my_rows):,} messages, one for each bag of words.")
    my_rows = common_classes(my_rows, my_target.name, min_per_class=5)
    my_features, my_target = my_rows[[my_texts.name]], my_rows[my_target.name]
my_target = my_target.astype(str)
my_in_order = labutils.in_sequence(my_features, my_target, known=MY_IN_ORDER)

# %% [markdown]
# A table mixes categories with measurements, and few real measurements are as bell-shaped as a petal. So we turn each row into
# a message, with one word for each column: `island = Dream`, say. A measurement is cut into bins with about equally many rows,
# and its word is the range of its bin. That also makes a long tail or a mistyped value harmless. The spam filter does the rest.


# %%
def as_words(column, bins):
    """Return a word for each cell, made of the column's name and the cell's value."""
    if column.dtype.kind == "f" and column.nunique() > bins:
        parts = column.groupby(np.ceil(bins * column.rank(pct=True)))
        column = parts.transform(lambda part: f"{part.min():g} to {part.max():g}")
    return f"{column.name} = " + column.astype(str).fillna("(missing)")


if MY_TEXT is None:
    my_bags = my_features.apply(as_words, bins=MY_BINS).to_numpy().tolist()
else:
    my_bags = my_features.iloc[:, 0].map(words).tolist()
my_bags = pd.Series(my_bags, my_target.index)
my_counter = CountVectorizer(analyzer=list)  # the rows are lists of words already

# %% [markdown]
# First, do the words carry any evidence? A rare class may never outweigh its prior, however good the clues, so for this
# question we give the classes equal priors and score by balanced accuracy. `labutils.lead` sets the gain over guessing beside
# what chance allows.

# %%
my_even = make_pipeline(my_counter, MultinomialNB(fit_prior=False))
my_scores = labutils.score_models(
    {"naive Bayes": my_even},
    my_bags,
    my_target,
    "balanced_accuracy",
    in_order=my_in_order,
    seed=SEED,
)
my_lead = labutils.lead(my_scores["naive Bayes"], my_scores["baseline"])
my_guess, my_balanced = my_scores.mean()
print(f"Balanced accuracy {my_balanced:.2f}; guessing gets {my_guess:.2f}.")
if my_lead.clear:
    print(f"The clues tell the classes apart ({my_lead}).")
else:
    print(f"No clear gain over guessing ({my_lead}).")

# %% [markdown]
# If they do, which are heaviest? We weigh a clue for a class against the class that likes it next best. To be listed, it must
# weigh at least one bit, and have been seen five times in that class.

# %%
my_bayes = my_even.fit(my_bags, my_target)[1]
my_words = my_counter.get_feature_names_out()
my_bits = pd.DataFrame(my_bayes.feature_log_prob_ / np.log(2), columns=my_words)
my_clues = {}
for row, name in enumerate(my_bayes.classes_):
    weights = my_bits.loc[row] - my_bits.drop(row).max()
    weights = weights[(weights >= 1) & (my_bayes.feature_count_[row] >= 5)]
    my_clues[name] = weights.round(9).nlargest(5)

if my_lead.clear:
    for name, weights in my_clues.items():
        print(f"For {name}:" if len(weights) else f"For {name}, no single heavy clue.")
        for clue, weight in weights.items():
            print(f"  {weight:.1f} bits  {clue}")

# %% [markdown]
# Second, the audit, with the real priors. A model that gives a row odds of nine to one expects a tenth of an error there. We add
# up what it expects on held-out rows, and compare with what it makes.
#
# Bins have a price: where two classes meet inside one, some of its rows must be lost. So for a table we audit `GaussianNB` too.
# `labutils.encoder` hands it standardised numbers and 0/1 columns, and `var_smoothing` keeps a rare category from being a veto.


# %%
def count_errors(model, rows, target, folds):
    """Count the held-out rows, the errors made on them, and the errors expected."""
    totals = {"rows": 0, "made": 0, "expected": 0}
    for fit, check in folds:
        chances = model.fit(rows.iloc[fit], target.iloc[fit]).predict_proba(
            rows.iloc[check]
        )
        answers = model.classes_[chances.argmax(axis=1)]
        totals["rows"] += len(check)
        totals["made"] += np.sum(answers != target.iloc[check])
        totals["expected"] += np.sum(1 - chances.max(axis=1))
    return totals


# %%
my_folds = labutils.folds(my_target, in_order=my_in_order, seed=SEED)
my_model = make_pipeline(my_counter, MultinomialNB())
my_audit = {"words": count_errors(my_model, my_bags, my_target, my_folds)}
if MY_TEXT is None:
    my_model = make_pipeline(
        labutils.encoder(my_features), GaussianNB(var_smoothing=0.1)
    )
    my_audit["bell curves"] = count_errors(my_model, my_features, my_target, my_folds)
my_audit = pd.DataFrame.from_dict(my_audit, orient="index")
print(labutils.significant(my_audit.round(1)).rename_axis(columns="errors").to_string())

my_errors = my_audit.loc[my_audit["made"].idxmin()]
# By chance alone, a count strays from its expectation by about its square root.
my_limit = my_errors["expected"] + 3 * np.sqrt(my_errors["expected"] + 1)
if my_lead.clear and my_errors["made"] > my_limit:
    print(
        f"With {my_errors.name}, the model is too sure of itself. Do not quote its odds."
    )

# %% [markdown]
# On the penguins, neither model makes many more errors than it expects. The usual cause of too much confidence is one clue counted
# twice, as *lt* and *gt* were. If two of your columns say nearly the same thing, put one in `MY_LEAVE_OUT`. Among the heaviest
# clues, look for debris that tells you only how the file was made.
#
# If you got "no clear gain" on a short table, lower `MY_BINS`, so that each bin has rows enough to count. Nor does that verdict rule
# out columns that matter only in combination, since naive Bayes weighs each one alone. Far more errors made than expected
# suggest just that: columns that echo each other can drown a difference which [logistic regression](13_logistic_regression.ipynb) would find.
#
# ## Check your understanding
#
# **1. Someone sends the same text twice over, in one message. What happens to its total
# under the multinomial model, and under the Bernoulli model?**
#
# <details><summary>Answer</summary>
#
# The multinomial model hangs every word twice, so the words' sum doubles and their
# likelihood ratio is squared, though you have learnt nothing new. The prior still hangs
# once, so a close verdict can even flip. The Bernoulli model asks only whether each word
# is there, and does not move.
#
# </details>
#
# **2. On your own phone, half of all messages are spam. Which beads move?**
#
# <details><summary>Answer</summary>
#
# Only the prior, which moves to zero. The weights compare rates within spam and within
# ham, and do not depend on how much there is of each. That holds as long as your spam and
# your friends are worded like those in the training set.
#
# </details>
#
# **3. One word occurs once in the training set, in a ham message. With $\alpha = 1$, which
# side does it hang on?**
#
# <details><summary>Answer</summary>
#
# The spam side. Its smoothed counts are 2 in ham and 1 in spam, but the ham count is
# divided by a total about three times as large. One invented count means more to the
# class with less text. Smoothing is not neutral, which is a good reason to tune it.
#
# </details>
#
# **4. Among children, height and vocabulary are strongly correlated. You want to predict
# a child's school year from both. Does the correlation rule out naive Bayes?**
#
# <details><summary>Answer</summary>
#
# No. Both grow with age, which is nearly the class itself. The assumption is about
# children in the *same* year, among whom the tall ones may know no more words than the
# short. Any two good clues to a class tend to be correlated in the whole table.
#
# </details>
#
# **5. A lamp is lit when exactly one of two switches is up, and all four settings are
# equally common. What does naive Bayes learn?**
#
# <details><summary>Answer</summary>
#
# Nothing. Each switch is up half the time whether the lamp is lit or dark, so every
# weight is zero. The two switches are independent of each other, but *given the lamp* one
# fixes the other. More rows will not help; a new feature, "the switches differ", will.
#
# </details>
#
# **6. Our calibration line changes a message's total. Can it change the ROC curve? Can it
# rescue a spam message that reads exactly like a friend's?**
#
# <details><summary>Answer</summary>
#
# Neither. A rising line keeps the messages in the same order, so every threshold on the
# new totals matches one on the old. The disguised message still sits among the ham.
# Calibration only makes the model admit that such messages exist; catching one takes new
# evidence, such as who sent it.
#
# </details>
#
# ## What to take away
#
# - In logarithms, Bayes' rule is a sum: the prior, plus one weight for each feature. The
#   kinds of naive Bayes differ only in how they get the weights.
# - Adding assumes that features are independent *given the class*. Echoes are counted
#   again each time.
# - A count of zero is a veto. Smooth, and choose $\alpha$ by cross-validation.
# - Good verdicts do not make good probabilities. Compare the errors that a model expects
#   with those that it makes.
#
# In the [worksheet](worksheets/14_naive_bayes.ipynb) you weigh evidence by hand, teach the
# model categories and gaps, slip a message past a filter, and improve a forgery detector
# by telling it less.
#
# ## Further reading
#
# - Manning, Raghavan and Schütze, *Introduction to Information Retrieval*, chapter 13.
#   Works through four tiny documents on which the multinomial and Bernoulli models
#   disagree; you can check both with this lab's functions.
# - Han, Kamber and Pei, *Data Mining: Concepts and Techniques*, 3rd edition, section
#   8.3.2. Naive Bayes by hand on a table of categories.
# - scikit-learn's guide to [Naive Bayes](https://scikit-learn.org/stable/modules/naive_bayes.html).
#   The formulas for every variant, among them `ComplementNB`, designed for text with
#   unequal classes.
