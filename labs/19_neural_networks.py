# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
# ---

# %% [markdown]
# # 19. Neural networks
#
# A warehouse photographs every shoebox before it is sealed. Each box should hold two sneakers or two ankle boots, but
# some are *odd*, with one of each. We have thousands of photographs marked "odd" or "matched", and nothing else.
# **Can a machine that is never told what a boot is work that out for itself, and can we see where it keeps the idea?**
#
# The warehouse is invented, and the shoes are real pictures from Fashion-MNIST. The task looks like a small step from
# telling a boot from a sneaker. It is a step that no linear classifier can take, and taking it is what a neural
# network is for.
#
# **You will learn to**
#
# - explain what a hidden layer can do that a single weighted sum cannot;
# - write backpropagation, and check it against nudging and against the library;
# - train in mini-batches, choose a learning rate, and stop in time;
# - read a hidden unit from its weights and from the rows that excite it;
# - recognise a network ruined by unscaled inputs or by equal starting weights.
#
# **Needs** [lab 12](12_classification.ipynb) and [lab 13](13_logistic_regression.ipynb). **Takes** about two hours.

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
# We split the *shoes* first and pack them afterwards, so that no shoe in a validation or test box was seen in training.
# Brightness is divided by 255, and the average training shoe is subtracted. A box is then one row: the 784 pixels of
# the left shoe, followed by those of the right.

# %%
from sklearn.model_selection import train_test_split

clothes = labutils.load("fashion_mnist")
pixels = clothes.filter(like="pixel").to_numpy() / 255
garments = clothes["label"].to_numpy(str)
held_out = (clothes["split"] == "test").to_numpy()
boot = garments == "Ankle boot"
shoe = boot | (garments == "Sneaker")
pool, shoes_test = np.flatnonzero(shoe & ~held_out), np.flatnonzero(shoe & held_out)
shoes_train, shoes_valid = train_test_split(
    pool, stratify=boot[pool], random_state=SEED
)
centred = pixels - pixels[shoes_train].mean(axis=0)


# %%
def pack(shoes, rounds):
    """Deal the shoes out in twos, `rounds` times. Return pairs, features and target."""
    pairs = np.concatenate([rng.permutation(shoes) for _ in range(rounds)]).reshape(
        -1, 2
    )
    odd = boot[pairs[:, 0]] != boot[pairs[:, 1]]
    return pairs, centred[pairs].reshape(len(pairs), -1), odd.astype(int)


pairs_train, boxes_train, odd_train = pack(shoes_train, rounds=4)
pairs_valid, boxes_valid, odd_valid = pack(shoes_valid, rounds=4)
print(f"training {boxes_train.shape}, validation {boxes_valid.shape}")
print(f"share of odd boxes: {odd_train.mean():.2f}")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The four kinds of box. The learner gets the pixels and the word odd or matched, but never the kind of either shoe."}, "image": {"alt": "Four pairs of small grey shoes. Two sneakers and two boots are marked matched. A sneaker with a boot, in either order, is marked odd."}}
KINDS = ["sneaker, sneaker", "sneaker, boot", "boot, sneaker", "boot, boot"]
kind_valid = boot[pairs_valid] @ [2, 1]
examples = [pairs_valid[kind_valid == kind][0] for kind in range(4)]
pictures = [np.hstack(pixels[pair].reshape(2, 28, 28)) for pair in examples]
fig = plots.image_grid(pictures, ["matched", "odd", "odd", "matched"], columns=2)
fig.set_size_inches(5.4, 3)
plt.show()

# %% [markdown]
# ## One unit knows a boot, but not a pair
#
# A **unit** multiplies each input by a weight, and adds the results to an intercept, here often called a **bias**. The
# **perceptron**, the ancestor of today's networks, is one unit that says yes when its sum $z = w \cdot x + b$ is positive. It learns only
# from its errors. If it should have said yes, it adds the row to its weights, and 1 to $b$; if no, it subtracts them. Unless the
# classes can be parted perfectly it never settles, so we return the average of the weights that it held along the way.


# %%
def perceptron(X, y, passes=5):
    w, b = np.zeros(X.shape[1]), 0
    w_total, b_total = 0, 0
    for _ in range(passes):
        for x, sign in zip(X, np.where(y, 1, -1), strict=True):
            if sign * (x @ w + b) <= 0:
                w, b = w + sign * x, b + sign
            w_total, b_total = w_total + w, b_total + b
    return w_total / (passes * len(y)), b_total / (passes * len(y))


# %% [markdown]
# Give it both jobs. For the first, and only for comparison, we reveal which shoes are boots.

# %%
from sklearn.linear_model import SGDClassifier

w_boot, b_boot = perceptron(centred[shoes_train], boot[shoes_train])
rule = {"penalty": None, "learning_rate": "constant", "eta0": 1, "average": True}
library = SGDClassifier("perceptron", max_iter=5, tol=None, shuffle=False, **rule)
assert np.allclose(library.fit(centred[shoes_train], boot[shoes_train]).coef_, w_boot)
bootness = centred @ w_boot + b_boot
on_shoes = np.mean((bootness[shoes_valid] > 0) == boot[shoes_valid])

# %%
w_odd, b_odd = perceptron(boxes_train, odd_train)
on_boxes = np.mean((boxes_valid @ w_odd + b_odd > 0) == odd_valid)
assert on_shoes > 0.9 and on_boxes < 0.6
print(
    f"validation accuracy: boot or sneaker {on_shoes:.2f}, odd or matched {on_boxes:.2f}"
)

# %% [markdown]
# It is right about 96% of the shoes, and about as good as a coin on the boxes. More training would not cure this. A
# weighted sum gives the left shoe some points and the right shoe some points, each without regard to the other. Take two
# matched boxes, one of sneakers and one of boots, and swap their left shoes. Both are now odd, so both sums ought to
# rise from below zero to above it. But the same four shoes lie in the same positions, so the total of the two sums
# has not changed. At least one of these four boxes must be misjudged, by logistic regression and by [lab 18](18_support_vector_machines.ipynb)'s linear SVM too.
#
# The pattern "one or the other, but not both" is called **exclusive or**. A boot on the left is neither good news nor bad
# until you know what is on the right.
#
# ## A bend between two sums
#
# Feeding sums into another sum gains nothing, since a weighted sum of weighted sums is again a weighted sum. So each
# unit passes its sum $a$ through a bend, its **activation function**. The usual one is the **ReLU** (rectified linear
# unit), $\max(0, a)$, which is silent when the sum is negative and reports it otherwise.


# %%
def relu(a):
    return np.maximum(0, a)


def sigmoid(z):
    return np.exp(-np.logaddexp(0, -z))


# %% [markdown]
# That is enough to wire a solution by hand. Call the perceptron's sums for the left and the right shoe $l$ and $r$,
# positive for a boot, and appoint one unit to watch for each kind of box. The first two vote for "odd", and the
# other two against:
#
# $$
# z = \underbrace{\operatorname{relu}(l - r) + \operatorname{relu}(r - l)}_{\text{the shoes differ}}
# - \underbrace{\big[\operatorname{relu}(l + r) + \operatorname{relu}(-l - r)\big]}_{\text{the shoes agree}}
# $$
#
# For a boot and a sneaker, say $l = 2$ and $r = -1$, the units give 3, 0, 1 and 0, so $z = 2$: odd. For two boots,
# $l = 2$ and $r = 1$, they give 1, 0, 3 and 0, so $z = -2$: matched.

# %%
scores = bootness[pairs_valid] / bootness[shoes_train].std()  # l and r, in sd
watchers = relu(scores @ [[1, -1, 1, -1], [-1, 1, 1, -1]])
by_hand = np.mean((watchers @ [1, 1, -1, -1] > 0) == odd_valid)
assert by_hand > 0.82
print(f"wired by hand: validation accuracy {by_hand:.2f}")

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The same validation boxes before and after the four units. The bends fold the plane along both diagonals (dotted), so that opposite corners land on each other. One straight line then does the job."}, "image": {"alt": "On the left, matched and odd boxes form four clouds like a chessboard, which no line can separate. On the right, they form two clouds on either side of a diagonal line."}}
fig, (left, right) = plt.subplots(1, 2, figsize=(6.8, 3.8))
verdicts = np.where(odd_valid, "odd", "matched")
folded = watchers.reshape(-1, 2, 2).sum(axis=2)
for ax, points in [(left, scores), (right, folded)]:
    plots.scatter_classes(ax, points, verdicts, legend=False, s=8)
for slope in (1, -1):
    left.axline((0, 0), slope=slope, color=plots.GREY, linestyle=":")
right.axline((0, 0), slope=1, color="black", linewidth=1)
left.set(xlabel="left shoe's sum, l (sd)", ylabel="right shoe's sum, r (sd)")
right.set(xlabel="units 1 + 2: differ", ylabel="units 3 + 4: agree")
fig.legend(
    *left.get_legend_handles_labels(),
    loc="outside upper center",
    ncols=2,
    markerscale=2,
)
plt.show()

# %% [markdown]
# The final decision is as linear as ever. What changed is the features that it is given. The four units are a
# **hidden layer**, so called because the data say what goes in and what should come out, but not what these units
# should do. With $m$ hidden units, and a sigmoid to turn $z$ into a probability as in [lab 13](13_logistic_regression.ipynb), we have a **multilayer
# perceptron** (MLP), the plainest neural network:
#
# $$
# H = \operatorname{relu}(XW + b), \qquad z = Hv + c, \qquad p = \operatorname{sigmoid}(z)
# $$
#
# $W$ has a column of $d$ weights for each hidden unit, and $b$ holds their intercepts. $H$ is a new table of $n$ rows and
# $m$ features, on which the weights $v$ and the intercept $c$ are a logistic regression. The loss is lab 13's log-loss.
# Written in terms of $z$, one row's loss is $\ln(1 + \exp z) - yz$, and `np.logaddexp(0, z)` gives that logarithm without overflow.


# %%
def forward(network, X):
    W, b, v, c = network
    H = relu(X @ W + b)
    return H, H @ v + c


# %%
def loss(network, X, y):
    _, z = forward(network, X)
    return np.mean(np.logaddexp(0, z) - y * z)


def accuracy(network, X, y):
    _, z = forward(network, X)
    return np.mean((z > 0) == y)


# %% [markdown] given=["0.5"]
# ## Passing the blame backwards
#
# Our wiring cheated: it borrowed a unit that had been told about boots. To learn $W$ from "odd" and "matched" alone, we
# need the slope of the loss along weights whose units have no target of their own. **Backpropagation** finds it by
# applying the chain rule from the output backwards. For one row:
#
# 1. The slope along $z$ is the error $e = p - y$, as in [lab 13](13_logistic_regression.ipynb).
# 2. Unit $j$ moves $z$ at the rate $v_j$, but a small change in its sum gets through the ReLU only if the unit is on.
#    So the slope along its sum, its **blame**, is $\delta_j = e\,v_j$ if it is on, and 0 if it is off.
# 3. The slope along any weight is the input at its near end times the blame at its far end: $h_j\,e$ for $v_j$, and
#    $x_f\,\delta_j$ for the weight from feature $f$ to unit $j$. An intercept's input is 1.
#
# Follow one row, $x = (2, 1)$ with $y = 1$, through the network below, in which $b = 0$ and $c = -2$.

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Values travel to the right (black), and blame returns to the left (red) along the same weights (blue). The lower unit was off, so it takes no blame, although its outgoing weight is the larger."}, "image": {"alt": "Two inputs feed two hidden units and one output. The upper unit outputs 1 and gets a blame of minus 1. The lower outputs 0 and gets none. The output has probability 0.5 and error minus 0.5."}}
nodes = {"$x_1$ = 2": (0, 1), "$x_2$ = 1": (0, 0), "sum 1\n$h_1$ = 1": (1, 1)}
nodes |= {"sum −1\n$h_2$ = 0": (1, 0), "z = 0\np = 0.5": (2, 0.5)}
spots = np.array(list(nodes.values()))
edges = [(0, 2, "1"), (0, 3, "−1"), (1, 2, "−1"), (1, 3, "1"), (2, 4, "2"), (3, 4, "3")]
fig, ax = plt.subplots(figsize=(6.4, 3.4))
middle = {"ha": "center", "va": "center"}
for near, far, weight in edges:
    ax.plot(*spots[[near, far]].T, color=plots.BLUE, zorder=1)
    place = 0.65 * spots[near] + 0.35 * spots[far]
    ax.text(*place, weight, color=plots.BLUE, backgroundcolor="white", **middle)
ax.scatter(*spots.T, s=3300, color="white", edgecolors="black")
for label, spot in nodes.items():
    ax.text(*spot, label, **middle)
ax.text(1, 1.4, r"$\delta_1$ = −0.5 × 2 = −1", color=plots.RED, **middle)
ax.text(1, -0.4, r"$\delta_2$ = 0 (off)", color=plots.RED, **middle)
ax.text(2, 0.1, "e = −0.5", color=plots.RED, **middle)
ax.set(xlim=(-0.25, 2.25), ylim=(-0.5, 1.5))
ax.set_axis_off()
plt.show()

# %% [markdown]
# The two weights into the upper unit have slopes $2 \times -1$ and $1 \times -1$. A step downhill therefore adds a little of
# the row to that unit's weights. This is the perceptron's rule again, with blame deciding which units learn, and how much.
# For many rows we take the mean, and the products become matrix products.


# %%
def backpropagate(network, X, y):
    """Return the slopes of the loss along W, b, v and c."""
    _, _, v, _ = network
    H, z = forward(network, X)
    error = (sigmoid(z) - y) / len(y)
    blame = np.outer(error, v) * (H > 0)
    return [X.T @ blame, blame.sum(axis=0), H.T @ error, error.sum(keepdims=True)]


# %%
tiny = [np.array(part) for part in ([[1, -1], [-1, 1]], [0, 0], [2, 3], [-2])]
slopes = backpropagate(tiny, np.array([[2, 1]]), np.array([1]))
assert np.allclose(slopes[0], [[-2, 0], [-1, 0]])

# %% [markdown]
# One tidy case proves little, so here is a gradient check on every parameter of a random network. We draw starting
# weights with a standard deviation of one over the square root of the unit's number of inputs, so that a sum of many
# inputs comes out about as large as one of them.


# %%
def random_network(d, m, rng):
    W, v = rng.normal(size=(d, m)) / d**0.5, rng.normal(size=m) / m**0.5
    return [W, np.zeros(m), v, np.zeros(1)]


# %%
def slopes_by_nudging(network, X, y, nudge=1e-6):
    slopes = [np.zeros(part.shape) for part in network]
    for which, part in enumerate(network):
        for index in np.ndindex(part.shape):
            for sign in (1, -1):
                moved = [each.copy() for each in network]
                moved[which][index] += sign * nudge
                slopes[which][index] += sign * loss(moved, X, y) / (2 * nudge)
    return slopes


# %%
def same(first, second):
    return all(
        np.allclose(a.ravel(), b.ravel()) for a, b in zip(first, second, strict=True)
    )


# %%
trial = (random_network(2, 5, rng), scores[:20], odd_valid[:20])
assert same(backpropagate(*trial), slopes_by_nudging(*trial))
UNITS = 16
start = random_network(boxes_train.shape[1], UNITS, rng)
print(f"a network for the boxes has {sum(part.size for part in start):,} parameters")

# %% [markdown]
# They agree. Nudging would need two passes through the network for each of those 25,121 parameters. Backpropagation
# gets all the slopes for the price of about two passes in total, and that is why large networks can be trained at all.
#
# We save again by not reading every row before each step. Shuffle the rows, cut them into **mini-batches** of 50, and
# step after each. A batch's gradient is a noisy estimate of the whole one, but one pass through our 3,000 boxes, an
# **epoch**, now buys sixty steps in place of one.


# %%
def train(network, X, y, rate, epochs, rng, batch=50):
    """Return the network as it stood at the start and after each epoch."""
    history = [network]
    for _ in range(epochs):
        order = rng.permutation(len(y))
        for first in range(0, len(y), batch):
            rows = order[first : first + batch]
            slopes = backpropagate(network, X[rows], y[rows])
            network = [a - rate * g for a, g in zip(network, slopes, strict=True)]
        history.append(network)
    return history


# %% [markdown]
# scikit-learn's `MLPClassifier` does the same once its extras are switched off. From our starting weights, with the rows
# in our order, an epoch of its `partial_fit` should end at our weights.

# %%
from sklearn.neural_network import MLPClassifier

PLAIN = {"solver": "sgd", "momentum": 0, "alpha": 0, "shuffle": False, "batch_size": 50}
twin = MLPClassifier([UNITS], learning_rate_init=0.1, random_state=SEED, **PLAIN)
twin.partial_fit(boxes_train[:50], odd_train[:50], classes=[0, 1])  # makes its arrays
theirs = [twin.coefs_[0], twin.intercepts_[0], twin.coefs_[1], twin.intercepts_[1]]
for array, part in zip(theirs, start, strict=True):
    array.flat = part

# %%
order = np.random.default_rng(SEED).permutation(len(odd_train))
twin.partial_fit(boxes_train[order], odd_train[order])
ours = train(start, boxes_train, odd_train, 0.1, 1, np.random.default_rng(SEED))[-1]
assert same(ours, theirs)

# %% [markdown]
# ## Each unit is one crease
#
# Before going into 1,568 dimensions, watch learning in two, on a pair of interlocking moons. A ReLU unit is off on one
# side of a straight line and on at the other: it puts one crease in the plane. We train networks of three widths, each
# from eight random starts.

# %%
from sklearn.datasets import make_moons

moons, side = make_moons(300, noise=0.15, random_state=SEED)
moons = (moons - moons.mean(axis=0)) / moons.std(axis=0)
tries = {
    m: [
        train(random_network(2, m, rng), moons, side, 0.3, 100, rng)[-1]
        for _ in range(8)
    ]
    for m in (1, 4, 16)
}

# %%
fits = pd.DataFrame(
    {m: [accuracy(net, moons, side) for net in tries[m]] for m in tries}
)
assert fits[1].max() < 0.92 < fits[16].median() and fits[4].min() < fits[4].max() - 0.04
fits.agg(["min", "median", "max"]).rename_axis(columns="hidden units").round(2)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "The best start at each width. Each grey line is where one hidden unit switches on. The black boundary runs straight, and can turn only where it meets a grey line."}, "image": {"alt": "One unit gives a straight boundary that cuts both moons. Four units give a zigzag between the moons, with its corners on the units' lines. Sixteen give a more rounded zigzag."}}
across, up = np.meshgrid(*[np.linspace(-2.4, 2.4, 150)] * 2)
plane = np.column_stack([across.ravel(), up.ravel()])
fig, axes = plt.subplots(1, 3, figsize=(7, 2.9), sharey=True)
for ax, m in zip(axes, tries, strict=True):
    net = tries[m][fits[m].idxmax()]
    plots.scatter_classes(ax, moons, side, legend=False, s=7)
    for (w1, w2), b in zip(net[0].T, net[1], strict=True):
        ax.axline((0, -b / w2), slope=-w1 / w2, color=plots.GREY, linewidth=0.7)
    ax.contour(across, up, forward(net, plane)[1].reshape(up.shape), [0], colors="k")
    ax.set(title=f"m = {m}", xlabel="feature 1", xlim=(-2.4, 2.4), ylim=(-2.4, 2.4))
axes[0].set(ylabel="feature 2")
plt.show()

# %% [markdown]
# With enough creases a network can follow any continuous curve, over a bounded region, as closely as you like. That says that good weights
# exist, not that training finds them. The table holds training accuracies: four units can fit the moons, yet some
# starts stall at little better than a straight line. Unlike [lab 13](13_logistic_regression.ipynb)'s bowl, this loss has plateaus and false bottoms.
# Spare units help, since there are more chances that a few creases start somewhere useful.
#
# Other bends will do, as long as they have a slope for blame to pass through.

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Four activation functions (left), and their slopes (right). Blame is multiplied by the slope on its way back through a unit, so nothing is learnt where the curve is flat."}, "image": {"alt": "The step has a slope of zero wherever it has one. The slopes of sigmoid and tanh are humps that fade on both sides. The ReLU's slope is zero for negative sums and one for all positive sums."}}
sums = np.linspace(-4, 4, 400)
bends = {
    "ReLU": (relu(sums), sums > 0, "-"),
    "tanh": (np.tanh(sums), 1 - np.tanh(sums) ** 2, "--"),
    "sigmoid": (sigmoid(sums), sigmoid(sums) * sigmoid(-sums), "-."),
    "step": (sums > 0, np.zeros(400), ":"),
}
fig, (left, right) = plt.subplots(1, 2, figsize=(6.8, 3))
for name, (value, slope, dashes) in bends.items():
    left.plot(sums, value, dashes, label=name)
    right.plot(sums, slope, dashes)
left.set(xlabel="the unit's sum, a", ylabel="output", ylim=(-1.1, 2))
right.set(xlabel="the unit's sum, a", ylabel="slope")
fig.legend(loc="outside upper center", ncols=4)
plt.show()

# %% [markdown]
# The perceptron's yes-or-no step passes no blame at all. The sigmoid and its centred relative, **tanh**, **saturate**: far from
# zero they are nearly flat. In a **deep** network, one with many hidden layers, such small slopes multiply and the early
# layers hardly learn. A ReLU that is on passes blame undiminished, which is why it is the default.
#
# ## How fast, and for how long
#
# Back to the boxes. Ordinary cross-validation would put the same shoe on both sides of a fold, so we tune on the
# validation boxes. Every run begins at the same weights.

# %%
runs = {
    rate: train(start, boxes_train, odd_train, rate, 30, rng)
    for rate in (0.002, 0.02, 0.2)
}
curves = pd.DataFrame(
    {rate: [loss(net, boxes_valid, odd_valid) for net in runs[rate]] for rate in runs}
)
reckless = train(start, boxes_train[:500], odd_train[:500], 20, 1, rng)[-1]
assert loss(reckless, boxes_valid, odd_valid) > 1e6
assert curves.loc[5].is_monotonic_decreasing
curves.loc[[0, 5, 30]].rename_axis(index="epoch", columns="learning rate").round(2)

# %%
best_rate = curves.min().idxmin()
best_epoch = curves[best_rate].idxmin()
network = runs[best_rate][best_epoch]
on_training = [loss(net, boxes_train, odd_train) for net in runs[best_rate]]
assert (
    best_rate == 0.2 and best_epoch < 30 and on_training[-1] < on_training[best_epoch]
)
for epoch in (best_epoch, 30):
    print(
        f"epoch {epoch}: training loss {on_training[epoch]:.2f},",
        f"validation loss {curves.loc[epoch, best_rate]:.2f},",
        f"validation accuracy {accuracy(runs[best_rate][epoch], boxes_valid, odd_valid):.2f}",
    )

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Left: three learning rates. Right: the fastest of them, on both sets. Past the marked epoch, the network improves only on the boxes that it trains on."}, "image": {"alt": "Validation loss falls slowly at a rate of 0.002, steadily at 0.02 and quickly at 0.2. At 0.2 the training loss goes on towards zero, while the validation loss reaches a minimum and drifts upwards."}}
fig, (left, right) = plt.subplots(1, 2, figsize=(6.8, 3.5), sharey=True)
for rate, dashes in zip(curves, [":", "--", "-"], strict=True):
    left.plot(curves[rate], dashes, label=f"η = {rate}")
right.plot(curves[best_rate], color=plots.GREEN, label="validation")
right.plot(on_training, "-.", color="black", label="training")
right.plot(
    best_epoch, curves.loc[best_epoch, best_rate], "o", color=plots.RED, label="kept"
)
left.set(xlabel="epoch", ylabel="log-loss", title="validation boxes", ylim=(0, 0.75))
right.set(xlabel="epoch", title=f"η = {best_rate}")
left.legend(loc="lower left")
right.legend()
plt.show()

# %% [markdown]
# After thirty epochs, the smallest rate has not got as far as the others did in five. There is a limit: at a rate of 20, ten steps
# take the loss past a million, because overgrown weights in each layer enlarge the other's gradient. Our best rate is at the edge of
# the three, so a longer search would look between it and that cliff.
#
# With more parameters than boxes, the network can go on to memorise particular shoes. **Early stopping** keeps the
# weights from the epoch with the lowest validation loss. The later epochs hardly change the accuracy here; what they add
# is confidence, in wrong answers as well as right ones. Our choices are made, so we can pack the test shoes, each into
# just one box.

# %%
from scipy.stats import binomtest

_, boxes_test, odd_test = pack(shoes_test, rounds=1)
guesses = {
    "always matched": 0,
    "perceptron": boxes_test @ w_odd + b_odd > 0,
    "network": forward(network, boxes_test)[1] > 0,
}
for name, guess in guesses.items():
    correct = guess == odd_test
    low, high = binomtest(correct.sum(), len(correct)).proportion_ci()
    print(f"{name}: {correct.mean():.2f} (95% interval {low:.2f} to {high:.2f})")
assert np.mean(guesses["network"] == odd_test) > 0.82

# %% [markdown]
# ## Where the idea of a boot is kept
#
# The network gets about nine boxes in ten right, as our hand wiring did, without one shoe having been named. How? A hidden
# unit has a weight for every pixel, so its weights can be drawn as a picture of a box. And its **vote** on a box is
# $v_j h_j$, the amount that it adds to $z$. For each kind of box, we pick out the unit with the largest average vote, for or against.

# %%
hidden, _ = forward(network, boxes_valid)
votes = pd.DataFrame(hidden * network[2]).groupby(kind_valid).mean()
leaders = votes.abs().idxmax(axis=1).to_numpy()
assert len(set(leaders)) == 4
assert np.sign(np.diag(votes[leaders])).tolist() == [-1, 1, 1, -1]
early = runs[best_rate][2][0] - start[0]  # what two epochs added to W


# %% tags=["hide-input"] mystnb={"figure": {"caption": "Four of the sixteen units. Ink on a red pixel excites the unit, and ink on a blue one quietens it. The outlines come first (left, with the random start subtracted). The finished weights (middle) add finer detail, and still carry the static of that start. Each unit votes mainly on one kind of box (right; S is a sneaker and B a boot)."}, "image": {"alt": "Each unit's learnt weights show two ghostly shoes, with the strongest weights at the ankle and the heel. The four units have the four combinations of red and blue ankles. Each has one long bar: against odd for two sneakers or two boots, and for odd on the mixed boxes."}}
def draw_weights(ax, weights):
    limit = np.quantile(np.abs(weights), 0.995)
    picture = np.hstack(weights.reshape(-1, 28, 28))
    ax.imshow(picture, cmap="RdBu_r", vmin=-limit, vmax=limit)
    ax.set(xticks=[], yticks=[])
    ax.spines[:].set_visible(False)


fig, axes = plt.subplots(4, 3, figsize=(7, 5.6), sharex="col", width_ratios=[3, 3, 2])
for (change, raw, bars), unit in zip(axes, leaders, strict=True):
    draw_weights(raw, network[0][:, unit])
    draw_weights(change, early[:, unit])
    change.set(ylabel=f"unit {unit}")
    colours = [plots.BLUE, plots.ORANGE, plots.ORANGE, plots.BLUE]
    bars.barh(["S, S", "S, B", "B, S", "B, B"], votes[unit], color=colours)
    bars.axvline(0, color="black", linewidth=0.8)
    bars.invert_yaxis()
axes[0, 0].set(title="learnt in two epochs")
axes[0, 1].set(title="the weights that we kept")
axes[-1, 2].set(xlabel="mean vote for odd\n(log-odds)")
plt.show()

# %% [markdown]
# There are the shoes. Where a unit wants a boot, it rewards ink high on the ankle and under the heel; where it wants a
# sneaker, it has much the same pattern with the colours swapped. (The toes point to the left.) Training has appointed a watcher for each kind of box,
# two voting for and two against: the design that we wired by hand.
#
# It is easy to see what one hopes for in such pictures, so test the reading. If the left half of a unit is a boot
# detector, it should sort *single* shoes, a task on which it was never trained. We measure that by the AUC of [lab 12](12_classification.ipynb), where 1
# means that every boot outscores every sneaker, and 0 the reverse.

# %%
from sklearn.metrics import roc_auc_score

halves = network[0][:, leaders].T.reshape(4, 2, 784) @ centred[shoes_valid].T
areas = [[roc_auc_score(boot[shoes_valid], half) for half in unit] for unit in halves]
assert np.abs(np.array(areas) - [[0, 0], [0, 1], [1, 0], [1, 1]]).max() < 0.06
untrained = start[0][:, leaders].T.reshape(8, 784) @ centred[shoes_valid].T
by_luck = [roc_auc_score(boot[shoes_valid], half) for half in untrained]
print(f"the same halves before training: {min(by_luck):.2f} to {max(by_luck):.2f}")

# %%
watched = [f"unit {unit}: {kind}" for unit, kind in zip(leaders, KINDS, strict=True)]
pd.DataFrame(areas, watched, ["left half", "right half"]).round(2)

# %% [markdown]
# Even random weights can lean one way, from 0.14 to 0.87 here, because boots and sneakers differ in so many pixels. After
# training, every half sorts the shoes almost perfectly, and in the direction that its job requires.
# That answers the opening question: the network invented the
# distinction because the task could not be done without it, and keeps it in the columns of $W$. It has no name for it, and
# no single home, since the idea is learnt afresh in each half of each watcher. From another start, other units take the jobs.
#
# ## Two ways to ruin it before the first step
#
# [Lab 13](13_logistic_regression.ipynb) could start with all weights at zero, and 0 to 255 is how pixels arrive. Both look harmless. We try each, and also
# a start with every weight small and equal, and count the units that are **dead**: off for every training row.


# %%
def autopsy(network, shift=0, scale=1):
    X = (boxes_train + shift) * scale
    network = train(network, X, odd_train, 0.2, 5, rng)[-1]
    return {
        "accuracy": accuracy(network, (boxes_valid + shift) * scale, odd_valid),
        "dead units": np.sum(forward(network, X)[0].max(axis=0) == 0),
        "different units": len({tuple(w) for w in network[0].T.round(6)}),
    }


# %%
average_box = np.tile(pixels[shoes_train].mean(axis=0), 2)
outcomes = {
    "all weights 0": autopsy([np.zeros_like(part) for part in start]),
    "all weights 0.01": autopsy([np.full_like(part, 0.01) for part in start]),
    "pixels from 0 to 255": autopsy(start, shift=average_box, scale=255),
    "random start, scaled pixels": autopsy(start),
}

# %%
outcomes = pd.DataFrame.from_dict(outcomes, orient="index")
assert (outcomes["accuracy"] < [0.6, 0.75, 0.6, 1]).all()
assert outcomes["accuracy"].iloc[-1] > 0.82 and outcomes["dead units"].iloc[2] > 12
assert outcomes["different units"].tolist() == [1, 1, UNITS, UNITS]
outcomes.round(2)

# %% [markdown]
# None of the three raised an error. **At zero**, no unit is on and every $v_j$ is zero, so no blame flows and only $c$
# can move. **Equal weights** are subtler. Units that start alike give the same output, take the same blame and make the same
# step, so sixteen units remain one unit copied sixteen times. One watcher can catch one kind of box, which is worth
# three boxes in four at the very best. Random weights are there to **break the symmetry**, so that units can take different jobs.
#
# **Unscaled pixels** make both the sums and the steps hundreds of times larger. A violent step throws a unit's weights
# far negative, and as no raw pixel is below zero, the unit is then off for every box. Being off, it gets no blame, and it
# never recovers. To be fair to raw pixels, our learning rate was tuned for scaled ones. Try much smaller steps, and more of them:

# %%
raw_train, raw_valid = (
    255 * (boxes_train + average_box),
    255 * (boxes_valid + average_box),
)
gentle = train(start, raw_train, odd_train, 0.0005, 30, rng)[-1]
rescued = accuracy(gentle, raw_valid, odd_valid)
assert 0.65 < rescued < outcomes.loc["random start, scaled pixels", "accuracy"]
print(
    f"pixels from 0 to 255, at a rate of 0.0005 for 30 epochs: accuracy {rescued:.2f}"
)

# %% [markdown] given=["0.83"]
# So raw pixels can be learnt from, but only after a fresh search for the rate, and six times the epochs have not quite caught up.
# The easy repairs are in the table's last row: draw the weights at random, as the library does for you, and
# bring the inputs to a size of about 1 around zero, which it leaves to you.
#
# ## All ten garments
#
# [Lab 12](12_classification.ipynb) scored 0.83 on the ten kinds of clothing, from 3,000 pictures. Here we use all our training pictures, and the library with its
# extras. It gives each class an output unit and applies [lab 13](13_logistic_regression.ipynb)'s softmax. Its solver, **Adam**, steps along a running
# average of recent gradients (**momentum**), scaled for each weight by their typical size. `alpha` penalises large weights.
# `early_stopping` sets aside a tenth of the rows, and returns to the best epoch once accuracy on them has stopped improving.
#
# To see what the hidden layer is worth, we also train the same model without one, which is logistic regression. Neither is tuned.

# %%
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

settings = {"learning_rate_init": 0.003, "alpha": 0.1, "random_state": SEED}
settings |= {"early_stopping": True, "n_iter_no_change": 3}
models, hits = {}, {}
print(f"{np.sum(~held_out):,} training pictures")
for name, layers in [("no hidden layer", []), ("100 hidden units", [100])]:
    centre = StandardScaler(with_std=False)  # pixels already share one scale
    models[name] = make_pipeline(centre, MLPClassifier(layers, **settings))
    models[name].fit(pixels[~held_out], garments[~held_out])
    hits[name] = models[name].predict(pixels[held_out]) == garments[held_out]

# %%
hits = pd.DataFrame(hits).astype(int)
hits["gain"] = hits["100 hidden units"] - hits["no hidden layer"]
assert hits["100 hidden units"].mean() > 0.835 and 0 < hits["gain"].mean() < 0.05
pd.DataFrame({"test accuracy": hits.mean(), "standard error": hits.sem()}).round(3)

# %% [markdown]
# The network reaches 0.864. Logistic regression, given the same pictures, reaches 0.848, so the hidden layer can claim
# only 0.015 (from unrounded scores), with a standard error of 0.006. That error allows for the choice of test pictures, but not for the random start.
# On the boxes a hidden layer was the difference between guessing and knowing. Here it is a modest gain, because most of
# the evidence for a garment simply adds up, pixel by pixel.

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Above: the weights of the five hidden units with the largest outgoing weights (red excites, blue quietens). Below: the average of the hundred training pictures that excite each most."}, "image": {"alt": "The weights are patchy patterns of edges, stripes and spots, rather than whole garments. The averages beneath them are blurred garments."}}
wardrobe = models["100 hidden units"]
incoming, outgoing = wardrobe[-1].coefs_
loudest = np.argsort(-np.linalg.norm(outgoing, axis=1), kind="stable")[:5]
seen = pixels[~held_out]
fig, axes = plt.subplots(2, 5, figsize=(6.8, 3.1))
for (above, below), unit in zip(axes.T, loudest, strict=True):
    draw_weights(above, incoming[:, unit])
    favourites = np.argsort(seen @ incoming[:, unit], kind="stable")[-100:]
    below.imshow(seen[favourites].mean(axis=0).reshape(28, 28), cmap="gray_r")
    below.set_axis_off()
    above.set(title=f"unit {unit}")
plt.show()

# %% [markdown]
# These units are harder to name than the watchers, and that is the usual state of affairs. They weigh patches and edges
# that help to tell similar garments apart, and a class is recognised by many units together. Every patch is tied to its place,
# too. Slide some *training* pictures to the right, by an amount that you would barely notice:

# %%
frames = np.pad(seen[:2000].reshape(-1, 28, 28), [(0, 0), (0, 0), (3, 0)])
slid = {}
for shift in range(4):
    moved = frames[:, :, 3 - shift : 31 - shift].reshape(-1, 784)
    slid[shift] = wardrobe.score(moved, garments[~held_out][:2000])
    print(f"shift {shift}: accuracy {slid[shift]:.2f}")
assert slid[3] < slid[0] - 0.25

# %% [markdown]
# Two pixels take the accuracy from 0.91 to 0.54.
# An MLP does not know which pixels are neighbours, and what it learns in one place it must learn again in
# the next, just as it learnt "boot" eight times over. A **convolutional network** slides each unit's small patch of weights
# across the whole picture. It is the usual next step for images, and needs a library such as PyTorch.
#
# An epoch of our network costs about $2mnd$ multiplications, so time grows only in proportion to the rows, and a batch
# is all that must be in memory. Networks repay their fuss when rows are plentiful and the raw features mean little one at a
# time, as with pixels, sound and text. On a modest table of meaningful columns, try logistic regression and a forest ([lab 17](17_random_forests.ipynb)) first.
#
# ## On your own data
#
# Is your table like the boxes, where a hidden layer was essential, or like the garments, where it added little? Name a file
# and a column of classes, and list in `MY_LEAVE_OUT` whatever would not be known for a new row.

# %% tags=["own-data"]
MY_FILE = labutils.data_path("breast_cancer")  # or "my_table.csv"
MY_OPTIONS = {}  # how to read it, such as {"decimal": ","}
MY_TARGET = "diagnosis"
MY_LEAVE_OUT = []
MY_TREAT_AS = {}  # such as {"ward": "category"}
MY_DROP_REPEATS = None  # True if repeated rows are copies of one case; None guesses
MY_IN_ORDER = None  # True if the rows run from earlier to later; None guesses
MY_LAYERS = [32]  # [32, 32] makes two hidden layers
MY_ALPHA = 0.3  # the penalty on large weights
MY_MAX_ROWS = 5000  # a longer table is sampled

# %%
labutils.start_afresh(globals(), MY_FILE)  # forgets every my_ variable
my_features, my_target = labutils.usable(
    labutils.read_table(MY_FILE, **MY_OPTIONS),
    MY_TARGET,
    leave_out=MY_LEAVE_OUT,
    treat_as=MY_TREAT_AS,
    keep_text=True,
    keep_gaps=True,
    drop_wild=True,  # one mistyped value would squash its column when scaled
    drop_repeats=MY_DROP_REPEATS,
    min_per_class=5,  # one for each fold
    max_rows=MY_MAX_ROWS,
    seed=SEED,
)
my_target = my_target.astype(str)
my_in_order = labutils.in_sequence(my_features, my_target, known=MY_IN_ORDER)

# %% [markdown]
# The rival is logistic regression, a network with no hidden layer, and it deserves its best shot. Held back by too strong a
# penalty, it would lose even where the true boundary is straight, and we would credit the network with curves that are not there.
# So we try it at several values of $C$. In each fold, `labutils.encoder` fills gaps, gives each category a 0/1 column and
# standardises the numbers.

# %%
from sklearn.linear_model import LogisticRegression

my_rivals = {}
for C in [0.01, 0.1, 1, 10, 100, 1000]:
    my_rivals[f"logistic, C = {C}"] = LogisticRegression(C=C, solver="newton-cg")
my_network = MLPClassifier(
    MY_LAYERS,
    alpha=MY_ALPHA,
    learning_rate_init=0.01,
    tol=0.001,
    max_iter=2000,
    random_state=SEED,
)
my_scores = labutils.score_models(
    my_rivals | {"network": my_network},
    my_features,
    my_target,
    "neg_log_loss",  # negative, so that higher is better
    prepare=labutils.encoder(my_features),
    in_order=my_in_order,
    seed=SEED,
)
my_rival = my_scores[list(my_rivals)].mean().idxmax()
my_losses = -my_scores[["baseline", my_rival, "network"]]
labutils.significant(
    my_losses.agg(["mean", "std"]).T.rename_axis(columns="log-loss"), 2
)

# %% [markdown]
# Lower is better, but a small difference may be the luck of the folds. `labutils.lead` sets each gain beside what chance allows.

# %%
my_extra = labutils.lead(my_scores["network"], my_scores[my_rival])
my_choice = "network" if my_extra.clear else my_rival
my_lead = labutils.lead(my_scores[my_choice], my_scores["baseline"], tried=2)
print(f"The network against logistic regression: {my_extra}.")
print(f"The one to keep, against the baseline: {my_lead}.")

if not my_lead.clear:
    print("No clear gain over the baseline.")
elif my_extra.clear:
    print("The features predict the class, and the hidden layer helps.")
else:
    print("The features predict the class. Logistic regression will do.")

# %% [markdown]
# On these tumours the hidden layer earns nothing clear, so we keep the model whose weights can be read. When it does help, the
# network has found a curve, or features that matter only in combination. The curve may be a plain one, such as the logarithm of
# a skewed column, which logistic regression could be given too.
#
# A network that does much worse than its rival is probably overfitting: raise `MY_ALPHA`. Each new setting is another chance
# to be lucky, so distrust a narrow win that took many tries. And rows that share a customer, as our boxes shared shoes, flatter
# the network most; [lab 29](29_capstone.ipynb) keeps such rows in one fold.
#
# ## Check your understanding
#
# **1. A friend removes the ReLU and makes up for it with ten hidden layers. How will that do on the boxes?**
#
# <details><summary>Answer</summary>
#
# No better than one weighted sum can. The layers' matrices multiply out to a single column of weights, and the argument
# about swapping left shoes applies to it unchanged.
#
# </details>
#
# **2. To save time, you keep only the pixels that are most correlated with "odd". What goes wrong?**
#
# <details><summary>Answer</summary>
#
# No pixel is correlated with it, except by chance: whatever the left shoe looks like, half of its boxes are odd. You would
# select noise. A filter that judges one feature at a time ([lab 07](07_feature_selection.ipynb)) is blind to exclusive or.
#
# </details>
#
# **3. In the network that we worked by hand, the lower unit took no blame. Is it dead?**
#
# <details><summary>Answer</summary>
#
# No. It was off for that row, and is on for any row with $x_2 > x_1$. Being off for some rows is what lets a unit
# specialise. Only a unit that is off for all of them can no longer learn.
#
# </details>
#
# **4. We start $b$ and $c$ at zero. Could $v$ start at zero too, if $W$ is random?**
#
# <details><summary>Answer</summary>
#
# Yes. No blame reaches $W$ on the first step, but the units' outputs already differ, so the entries of $v$ get different
# slopes and move apart. From the second step, blame flows. The fault is in units being alike, not in the number zero.
#
# </details>
#
# **5. Why did the static of the random start survive in the corners of the weight pictures? Does it matter?**
#
# <details><summary>Answer</summary>
#
# A weight's slope is its input times the blame, and those pixels are blank in nearly every picture, so their weights hardly
# move. That is harmless until a photograph has a mark in the corner, and is judged by weights that were never trained. A
# penalty such as `alpha` shrinks them towards zero.
#
# </details>
#
# **6. You train twice from different starts, and average the two sets of weights. Is the result a better network?**
#
# <details><summary>Answer</summary>
#
# Usually a worse one. A unit may watch for two boots in one network and for two sneakers in the other, and the average of
# those opposite patterns sees neither. Averaging the two networks' *predictions* is safe, and often helps.
#
# </details>
#
# **7. Why not report the validation loss at the epoch where we stopped as the final result?**
#
# <details><summary>Answer</summary>
#
# We chose that epoch, and the learning rate, because the loss was lowest there. The lowest point of a noisy curve owes
# something to luck, which new boxes will not share. The test boxes had no part in either choice.
#
# </details>
#
# ## What to take away
#
# - A network is a linear classifier on features that it learns. The bend in each hidden unit is what makes them new.
# - Backpropagation is the chain rule: a weight's slope is its input times the blame at its far end. Check it by nudging.
# - Scale the inputs, start at random, allow spare units, and let the validation loss choose the rate and the epoch.
# - Draw a unit's weights to guess what it does, and then test the guess.
# - Keep a model with no hidden layer beside it. The gain may be everything, or very little.
#
# In the [worksheet](worksheets/19_neural_networks.ipynb) you wire a network by hand, send blame through other layers,
# and decide whether a bicycle hire scheme needs a network at all.
#
# ## Further reading
#
# - Olah (2014), [*Neural Networks, Manifolds, and Topology*](https://colah.github.io/posts/2014-03-NN-Manifolds-Topology/),
#   for animations of layers reshaping the plane, and for shapes that a narrow network can never separate.
# - scikit-learn's guide, [*Neural network models (supervised)*](https://scikit-learn.org/stable/modules/neural_networks_supervised.html),
#   for networks that predict a number, and for the limits of this implementation.
