# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
# ---

# %% [markdown]
# # 22. Image compression
#
# A café wants a photograph of its espresso on its web page, and allows 50 kB for it. The pixels take 720 kB. Yet the
# picture is nearly all browns and reds, and many of its shades are too close for anyone to tell apart. If we cluster the
# colours and keep only the centres, how good a picture fits into 50 kB? And is clustering the right tool for the job?
#
# **You will learn to**
#
# - treat a picture as a table of pixels, and reduce it to $k$ colours with k-means;
# - write an encoder and a decoder, and account for every byte of the file;
# - measure the damage, and compare palettes, JPEG and low-rank matrices at equal size;
# - spot a "compressed" file that grew, and an error formula that overflowed;
# - speed up k-means by giving weights to distinct colours.
#
# **Needs** [lab 20](20_k_means.ipynb). **Takes** about two hours.

# %%
import struct
from io import BytesIO
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from PIL import Image

import labutils
from labutils import plots

plots.use_style()
SEED = 0
BUDGET = 50_000  # bytes; 1 kB is 1,000 bytes throughout
rng = np.random.default_rng(SEED)

# %% [markdown] given=["24"]
# ## A picture is a table with three columns
#
# A **pixel** is three whole numbers from 0 to 255: the strengths of its red, green and blue **channels**. Each takes one
# byte of 8 bits (NumPy's type `uint8`), so a pixel costs 24 bits. Laying the lines of the picture end to end gives a
# table $X$ with one row for each of the $n$ pixels, and $d = 3$ features.

# %%
photo = labutils.read_image(labutils.data_path("coffee"))
original = np.asarray(photo)
height, width, _ = original.shape
pixels = original.reshape(-1, 3)
print(f"picture {original.shape}, table {pixels.shape}, {pixels.nbytes // 1000} kB")
print(f"{len(np.unique(pixels, axis=0)):,} distinct colours")

# %% [markdown]
# The table knows nothing of which pixels are neighbours. To k-means ([lab 20](20_k_means.ipynb)) it is a cloud of points in a cube of
# colours, and the task is to place $k$ centroids, or centres, so that the squared distance from each point to its nearest centre is
# small in total. We leave the features unscaled, since they share one unit. Nor is there a test set: the centres have
# to serve these very pixels, and no others.
#
# The centres, rounded to whole numbers, make a **palette**. Each pixel is replaced by its **index**, the number of its
# palette entry. This is called **colour quantisation**.

# %%
from sklearn.cluster import KMeans

model = KMeans(4, n_init=3, random_state=SEED).fit(pixels.astype(float))
dark_first = np.argsort(model.cluster_centers_.sum(axis=1))  # a fixed order to print
palette = model.cluster_centers_[dark_first].round().astype(np.uint8)
new_number = np.argsort(dark_first)  # where each cluster went in that order
indices = new_number[model.labels_].reshape(height, width)
shares = np.bincount(indices.ravel()) / indices.size
pd.DataFrame(palette, columns=["red", "green", "blue"]).assign(share=shares.round(2))

# %% [markdown]
# Getting a picture back takes one lookup: `palette[indices]` puts a row of the palette in the place of every index.

# %% mystnb={"figure": {"caption": "Four colours keep the cup, the spoon and even some of the grain of the wood. What they lose is gradual shading."}, "image": {"alt": "An espresso cup on a red saucer on a wooden table, beside a poster-like version in near-black, red, tan and cream in which every object is still recognisable."}}
four = palette[indices]
halved = [original[::2, ::2], four[::2, ::2]]  # every second pixel, to fit the page
plots.image_grid(halved, ["original", "k = 4"], 2, interpolation="nearest")
plt.show()

# %% tags=["hide-input"] mystnb={"figure": {"caption": "A sample of the pixels, seen along the blue axis. The cloud has no gaps between four natural groups; k-means cuts it up all the same."}, "image": {"alt": "Two scatter plots of green against red. On the left, pixels in their own colours form one curved band from black through red and tan to white. On the right the band is cut into four stretches, each with a cross at its centre."}}
drawn = rng.choice(len(pixels), 1200, replace=False)
fig, axes = plt.subplots(1, 2, figsize=(6.4, 3.2), sharex=True, sharey=True)
paints = {"own colour": pixels, "palette colour": four.reshape(-1, 3)}
for ax, (title, paint) in zip(axes, paints.items(), strict=True):
    ax.scatter(*pixels[drawn, :2].T, c=paint[drawn] / 255, s=9, linewidths=0)
    ax.set(title=title, xlabel="red (0 to 255)", facecolor="0.85")
axes[0].set_ylabel("green (0 to 255)")
axes[1].scatter(*palette[:, :2].T, marker="X", s=110, c=plots.BLUE, edgecolors="white")
plt.show()

# %% [markdown]
# In [lab 20](20_k_means.ipynb), clusters without gaps between them were a warning. Here they do no harm, because we make no claim that the
# picture has four kinds of pixel. We want only a nearby stand-in for each one, and the budget will choose $k$.
#
# ## A file format in two functions
#
# Nothing has been compressed yet: `four` takes three bytes a pixel, as the original did. The saving comes from storing
# the indices. With $b$ bits we can tell $2^b$ things apart, so an index needs $b = \lceil \log_2 k \rceil$ bits, where
# the brackets mean "round up". Adding the palette,
#
# $$
# \text{size in bits} = n \lceil \log_2 k \rceil + 24k .
# $$
#
# For four colours $b = 2$, and four indices share a byte. The indices 3, 0, 1, 2 are `11 00 01 10` in binary, and read
# as one number those eight bits are $128 + 64 + 4 + 2 = 198$.


# %%
def index_bits(k):
    return max(1, int(np.ceil(np.log2(k))))


def pack(indices, bits):
    """Write each index with `bits` binary digits, and cut the stream into bytes."""
    digits = np.unpackbits(np.asarray(indices, np.uint8).reshape(-1, 1), axis=1)
    return np.packbits(digits[:, -bits:]).tobytes()


assert list(pack([3, 0, 1, 2], bits=2)) == [128 + 64 + 4 + 2] == [198]

# %% [markdown]
# A stream of bits cannot say where its own lines end, or how long an index is. So the **encoder** starts the file with
# a **header** that holds the height, the width and $k$, two bytes each (`">HHH"` to the `struct` module). The
# **decoder** is given the bytes and nothing else. Anything that it needs has to be in the file, and counts towards the
# size.


# %%
def encode(palette, indices):
    header = struct.pack(">HHH", *indices.shape, len(palette))
    body = pack(indices, index_bits(len(palette)))
    return header + palette.astype(np.uint8).tobytes() + body


def decode(data):
    height, width, k = struct.unpack(">HHH", data[:6])
    stored, bits = np.frombuffer(data[6:], np.uint8), index_bits(k)
    palette = stored[: 3 * k].reshape(k, 3)
    digits = np.unpackbits(stored[3 * k :], count=height * width * bits)
    place_values = 2 ** np.arange(bits)[::-1]
    return palette[digits.reshape(height, width, bits) @ place_values]


# %% [markdown]
# Pillow, the imaging library, knows the same idea as a picture of mode `"P"`, for palette. Our decoder should paint
# the pixels that Pillow paints, and our packed indices should be the bytes that it packs.

# %%
indexed = Image.fromarray(indices.astype(np.uint8))
indexed.putpalette(palette.tobytes())
ours = encode(palette, indices)

assert np.array_equal(decode(ours), indexed.convert("RGB"))
assert pack(indices, 2) == indexed.tobytes("raw", "P;2")
assert len(ours) == 6 + 3 * 4 + len(pixels) * 2 // 8
print(f"{len(ours):,} bytes, {pixels.nbytes / len(ours):.0f} times smaller")

# %% [markdown]
# The file has 6 bytes of header, 12 of palette, and a quarter of a byte for each pixel. The scheme is **lossy**, since
# the original cannot be recovered, but all of the loss happened in the clustering. Packing is **lossless**: it gives
# back exactly what it was given.
#
# ## On disk, neighbours matter
#
# At 60,018 bytes, even four colours are over the budget, and no browser reads our format. PNG is a lossless format
# that browsers do read, and it can hold a palette: `indexed.save("coffee_4.png")` would write the file. To keep your
# folder clean, we save the same bytes into memory. Libraries differ a little in how tightly they pack, so sizes are
# shown in whole kB, rounded up.


# %%
def saved(picture, kind="PNG", **options):
    """Return the bytes of the file that `picture.save` would write."""
    file = BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def opened(data):
    return np.asarray(Image.open(BytesIO(data)).convert("RGB"))


def kilobytes(data):
    return int(np.ceil(len(data) / 1000))


# %%
png = saved(indexed)
assert np.array_equal(opened(png), four) and len(png) < len(ours) / 2
print(f"four colours as PNG: {kilobytes(png)} kB")

# %% [markdown]
# The very same pixels, in about a third of the size that our formula gave. There are two possible explanations. One is
# that some indices are commoner than others, and could be given shorter codes. The limit of that trick is the
# **entropy** ([lab 16](16_decision_trees.ipynb)), $H = -\sum_j p_j \log_2 p_j$ bits a pixel, where $p_j$ is the share of index $j$. The other is
# that an index tends to repeat its neighbours. Shuffling the pixels tells the two apart, for it keeps the shares and
# destroys the neighbourhoods.

# %%
entropy = -(shares * np.log2(shares)).sum()
shuffled = indexed.copy()
shuffled.frombytes(rng.permutation(indices.ravel()).astype(np.uint8).tobytes())
print(f"entropy: {entropy:.2f} bits a pixel, or {entropy * len(pixels) / 8000:.0f} kB")
print(f"shuffled pixels as PNG: {kilobytes(saved(shuffled))} kB")
assert len(saved(shuffled)) > entropy * len(pixels) / 8 > 2 * len(png)

# %% [markdown]
# Unequal shares are worth little: 1.88 bits in place of 2. Once the pixels are shuffled, PNG does no better than that,
# so its gain came from the neighbours. It replaces a stretch of bytes that it has met before by a short reference back,
# and a flat patch of saucer is the same stretch over and over. Our formula gives the cost of fixed-length indices. To
# learn the size of a real file, save it.
#
# ## Measuring the damage, and getting it wrong
#
# The **mean squared error** compares each channel $c$ of each pixel $i$ with its decoded value $\hat{x}_{ic}$. It is
# usually reported as the **peak signal-to-noise ratio**, in decibels (dB):
#
# $$
# \text{MSE} = \frac{1}{3n} \sum_{i=1}^{n} \sum_{c=1}^{3} (x_{ic} - \hat{x}_{ic})^2 ,
# \qquad \text{PSNR} = 10 \log_{10} \frac{255^2}{\text{MSE}} .
# $$
#
# Higher is better. Halving the MSE adds 3 dB, and a perfect copy scores infinity. Here is the formula, typed straight
# into NumPy.


# %%
def decibels(mse):
    return 10 * np.log10(255**2 / mse) if mse > 0 else np.inf


black = np.zeros_like(original)
for label, copy in {"four colours": four, "all black": black}.items():
    print(f"{label}: {decibels(np.mean((original - copy) ** 2)):.1f} dB")
assert decibels(np.mean((original - black) ** 2)) > 27

# %% [markdown]
# By this measure a black rectangle is about as good a likeness as our picture. Trying a measure on a hopeless baseline
# is a cheap way to find out that it is broken. The fault shows on three numbers.

# %%
true_values = np.array([100, 100, 100], np.uint8)
decoded_values = np.array([103, 116, 200], np.uint8)
print("difference:", true_values - decoded_values)
print("squared:   ", (true_values - decoded_values) ** 2)
print("should be: ", (true_values.astype(int) - decoded_values) ** 2)

# %% [markdown]
# Arithmetic on `uint8` arrays **wraps around**: NumPy keeps the remainder after dividing by 256, and gives no warning.
# An error of 3 happens to come out right, so a test on small errors would pass. An error of 16 counts as none at all.
# The repair is to convert *before* subtracting. We also have an independent check, because the sum of squared errors is
# the very quantity that k-means minimises, its **inertia**.


# %%
def psnr(picture, copy):
    error = np.asarray(picture, dtype=float) - np.asarray(copy, dtype=float)
    return decibels(np.mean(error**2))


print(f"four colours: {psnr(original, four):.1f} dB")
print(f"all black: {psnr(original, black):.1f} dB")
assert abs(psnr(original, four) - decibels(model.inertia_ / pixels.size)) < 0.01

# %% [markdown]
# The overflow had flattered our picture by more than 6 dB, which is a factor of more than four in squared error. The
# true figure agrees with the inertia, up to the rounding of the palette. So k-means is a natural way to choose a
# palette: lowering the inertia and raising the PSNR are the same thing.
#
# ## Clustering the colours, not the pixels
#
# We are about to try many values of $k$, and each round of k-means measures $nk$ distances. Much of that work is
# repeated, since two pixels of the same colour always go to the same centre. List each distinct colour $z_j$ once, with
# the number of pixels $w_j$ that have it. This list is the **colour histogram**, and the mean of a cluster's pixels is
# the weighted mean of its colours:
#
# $$
# \text{centre} = \frac{\sum_j w_j z_j}{\sum_j w_j} .
# $$
#
# Three pixels of grey level 10 and one of level 50 have the mean $(3 \times 10 + 50)/4 = 20$. Forget the weights, and
# you get 30.

# %%
from scipy.spatial.distance import cdist


def one_round(points, weights, centres):
    nearest = cdist(points, centres).argmin(axis=1)
    groups = [nearest == j for j in range(len(centres))]
    return np.array([np.average(points[g], axis=0, weights=weights[g]) for g in groups])


distinct, counts = np.unique(pixels, axis=0, return_counts=True)
start = np.array([[0, 0, 0], [200, 0, 0], [255, 255, 255]])
from_pixels = one_round(pixels, np.ones(len(pixels)), start)
assert np.allclose(one_round(distinct, counts, start), from_pixels)
assert not np.allclose(one_round(distinct, np.ones(len(counts)), start), from_pixels)

# %% [markdown]
# A round on the histogram moves the centres exactly as a round on the pixels does, so nothing has been approximated.
# How much it saves depends on how often colours repeat.

# %%
repeats = []
for step in (8, 4, 2, 1):
    part = original[::step, ::step].reshape(-1, 3)
    repeats.append(len(part) / len(np.unique(part, axis=0)))
    print(f"{len(part):>7,} pixels: {repeats[-1]:.1f} pixels a colour")
assert repeats == sorted(repeats)

# %% [markdown]
# On this small photograph the work falls by a factor of 2.5. The factor grows with the number of pixels, as new ones
# more and more often repeat an old colour, and a phone's camera gives millions. `labutils.quantize` is built on this
# idea. Its first step counts the colours. `np.unique` would sort the pixels. Instead, `strips` hands them over a few
# lines at a time, each pixel as a single number, and 1 is added to that number's counter. (Pictures with a fourth
# channel, **alpha**, which records opacity, are still sorted. `RGB` and `ALPHA` mark the colour's bits and the
# opacity's.)

# %%
from labutils.mining import quantize

labutils.show_source(quantize.histogram)

# %% [markdown]
# The second step is the k-means of [lab 20](20_k_means.ipynb), with `weights` wherever pixels would have been counted: in drawing the
# starting centres, in the means (the two calls of `np.bincount`), and in the error that picks the best of up to four
# runs. A run ends when the centres have all but stopped, or after 40 rounds.

# %%
labutils.show_source(quantize.weighted_kmeans)

# %% [markdown]
# Tens of thousands of colours are still more than it takes to place a few centres, so the function that calls
# `weighted_kmeans` takes a shortcut. Pass over the lines about `alpha`, and read from the comment "A photo can hold".

# %%
labutils.show_source(quantize.choose_palette)

# %% [markdown]
# Up to `size` colours, a few thousand for a small $k$, every colour is kept. Above that, **the centres are fitted on a
# weighted sample of the histogram**. Common colours have a better `chance` of being drawn, and each drawn colour's count
# is divided by its chance: one that had a chance of one in ten stands for ten like it. Afterwards every colour, drawn or
# not, is given its nearest centre.
#
# To count the saving, we let Python's `mock` module record what `weighted_kmeans` is handed during a real call.

# %%
from unittest import mock

with mock.patch.object(
    quantize, "weighted_kmeans", wraps=quantize.weighted_kmeans
) as spy:
    sixteen = labutils.quantize(photo, 16, seed=SEED)
sample = spy.call_args.args[0]

rows = {"pixels": len(pixels), "histogram": len(distinct), "sample": len(sample)}
work = pd.DataFrame({"rows": rows})
work["distances a round"] = work["rows"] * 16
work["times fewer"] = (len(pixels) / work["rows"]).round(1)
assert work.loc["sample", "times fewer"] > 30
work

# %% [markdown]
# Each round is about forty times cheaper, and most of that is due to the sampling. The whole call gains less, because
# counting the colours, assigning them all once and writing the indices still have to be done. And unlike the histogram,
# the sample is an approximation, so we should ask what it costs. The reference is scikit-learn on the whole weighted
# histogram.

# %%
full = KMeans(16, n_init=3, random_state=SEED).fit(distinct, sample_weight=counts)
full_psnr = decibels(full.inertia_ / pixels.size)
sample_psnr = psnr(photo, sixteen.convert("RGB"))
print(f"every colour: {full_psnr:.1f} dB, the sample: {sample_psnr:.1f} dB")
assert abs(full_psnr - sample_psnr) < 0.2

# %% [markdown]
# The two agree to about a tenth of a decibel. With quantising now cheap, we can afford a whole range of palettes.

# %% mystnb={"figure": {"caption": "A detail of the cup. With few colours, smooth shading breaks into flat bands; more colours make the bands narrower."}, "image": {"alt": "Six enlargements of the rim of the cup and the coffee, with 2, 4, 8, 16 and 64 colours and in the original. Broad bands of flat colour narrow until, at 64 colours, the picture is close to the original."}}
palette_sizes = (2, 4, 8, 12, 16, 32, 64, 128, 256)
reduced = {k: labutils.quantize(photo, k, seed=SEED) for k in palette_sizes}
DETAIL = np.s_[50:150, 270:420]
shown = {f"k = {k}": reduced[k].convert("RGB") for k in (2, 4, 8, 16, 64)}
shown["original"] = photo
details = [np.asarray(picture)[DETAIL] for picture in shown.values()]
plots.image_grid(details, list(shown), 3, interpolation="nearest")
plt.show()

# %% [markdown]
# ## The best picture in 50 kB
#
# Any method looks good if it may spend enough bytes, so the fair comparison is a **rate-distortion curve**: quality
# against size, as the method's setting varies. We give k-means two rivals.
#
# **Median cut**, Pillow's default, also makes a palette. In outline, it puts all the colours in one box, and keeps
# splitting a box in two at the median of its widest channel until there are $k$. It never goes back on a cut.
#
# **JPEG** has no palette. It writes each block of 8 by 8 pixels as a sum of wave patterns, from smooth to fine, and
# rounds the amount of each, the fine ones most coarsely. Its `quality` setting controls the rounding. By default it also
# stores colour at half the resolution of brightness, a loss that no `quality` undoes.

# %%
files = {("k-means", k): saved(picture) for k, picture in reduced.items()}
files |= {("median cut", k): saved(photo.quantize(k)) for k in reduced}
for quality in (5, 10, 25, 50, 75, 81, 90, 95):
    files["JPEG", quality] = saved(photo, "JPEG", quality=quality)

curves = pd.DataFrame(
    [(*name, len(data), psnr(photo, opened(data))) for name, data in files.items()],
    columns=["method", "setting", "bytes", "PSNR"],
)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Higher and further left is better. The two palettes are close, and JPEG is well above both at the budget."}, "image": {"alt": "PSNR against file size for three methods. At the 50 kB budget JPEG reaches about 33 dB and the palettes about 28. The gap narrows as files grow, and k-means is level with JPEG at about 100 kB."}}
fig, ax = plt.subplots()
for marker, (method, curve) in zip(
    "os^", curves.groupby("method", sort=False), strict=True
):
    ax.plot(curve["bytes"] / 1000, curve["PSNR"], marker=marker, label=method)
ax.axvline(BUDGET / 1000, color=plots.GREY, linestyle="--", label="budget")
ax.set(xlabel="file size (kB)", ylabel="PSNR (dB)", xlim=(0, None))
ax.legend(loc="lower right")
plt.show()

# %% [markdown]
# From four colours up, k-means has a smaller error than median cut at the same $k$, as its objective would suggest. But
# within the budget, the choice between the two palettes matters much less than the choice between a palette and JPEG.
# k-means seems to catch up at about twice the budget, but only because JPEG is still storing colour at half resolution.
# Switch that off, and JPEG leads there too.

# %%
full_colour = saved(photo, "JPEG", quality=90, subsampling="4:4:4")
full_psnr = psnr(photo, opened(full_colour))
ours = curves[curves["method"] == "k-means"]
same_size = np.interp(len(full_colour), ours["bytes"], ours["PSNR"])
print(
    f"At {kilobytes(full_colour)} kB: JPEG {full_psnr:.1f} dB, k-means {same_size:.1f}"
)
assert full_psnr > same_size + 0.3

# %% [markdown]
# For the café, we take each method's best file within the budget, among the settings tried.

# %%
by_k = curves.pivot(index="setting", columns="method", values="PSNR")
by_k = by_k.loc[list(palette_sizes[1:])]
assert (by_k["k-means"] > by_k["median cut"] + 0.5).all()

allowed = curves[curves["bytes"] <= BUDGET]
best = allowed.loc[allowed.groupby("method")["PSNR"].idxmax()].set_index("method")
best["kB"] = [kilobytes(files[name]) for name in best["setting"].items()]
assert best.loc["JPEG", "PSNR"] > best.loc["k-means", "PSNR"] + 3
best[["setting", "kB", "PSNR"]].round(1)

# %% mystnb={"figure": {"caption": "The same detail from each method's best file within the budget."}, "image": {"alt": "Three enlargements of the cup. The JPEG has smooth shading. The k-means and median-cut versions show flat bands and wrong tints."}}
details = [opened(files[name])[DETAIL] for name in best["setting"].items()]
plots.image_grid(details, best.index, 3, interpolation="nearest")
plt.show()

# %% [markdown]
# The café should use JPEG. A palette of twelve colours fits and reaches 28.6 dB; one of sixteen does not fit, and would
# still fall well short of JPEG. The reason goes back to our first step. When we made the picture into a table, we threw
# away the positions, and the most useful fact about a photograph is that a pixel resembles its neighbours. PNG recovers
# some of that afterwards, while JPEG is designed around it.
#
# ## The compressed file that grew
#
# Most photographs reach you as JPEG files already. Suppose that ours did, and that we reduce it to 64 colours. By the
# formula, 6 bits a pixel in place of three bytes is a file four times smaller.

# %%
received = files["JPEG", 75]
smaller = saved(labutils.quantize(Image.open(BytesIO(received)), 64, seed=SEED))
for label, data in {"as received": received, "'compressed'": smaller}.items():
    print(f"{label}: {kilobytes(data)} kB, {psnr(photo, opened(data)):.1f} dB")
assert len(smaller) > 1.5 * len(received)
assert psnr(photo, opened(smaller)) < psnr(photo, opened(received))

# %% [markdown]
# It is twice as large, and worse. "Four times smaller" compared it with the raw pixels, which nobody was storing. The
# baseline for a compressor is the file that you already have.
#
# A second way to lose the saving is to choose the wrong container. Here is our four-colour picture, saved in three ways.

# %%
containers = {
    "PNG with a palette": png,
    "PNG as RGB": saved(Image.fromarray(four)),
    "JPEG": saved(Image.fromarray(four), "JPEG", quality=75),
}
for label, data in containers.items():
    count = len(np.unique(opened(data).reshape(-1, 3), axis=0))
    print(
        f"{label}: {kilobytes(data)} kB, {'4' if count == 4 else 'over 1,000'} colours"
    )
    assert count == 4 or count > 1000
assert len(png) < len(containers["PNG as RGB"]) < len(containers["JPEG"])
assert len(containers["JPEG"]) > len(received)

# %% [markdown]
# As a JPEG, the four-colour picture is larger than the full-colour photograph at the same quality setting, and it no
# longer has four colours. Quantising turned gentle slopes into sharp steps, which take many waves to draw. The repair is
# to keep mode `"P"` and save as PNG. This also shows where a palette wins: on pictures that are flat colours and sharp
# edges to begin with, such as logos, maps and charts.
#
# ## Dithering: a worse score for a smoother picture
#
# Sometimes the palette is forced on you, as on an electronic-paper sign with a few inks. **Dithering** hides the bands by
# mixing dots of the available colours. Take a line of pixels of grey level 100, with only black and white to draw it.
# Each is nearer to black, so plain rounding makes the whole line black. **Error diffusion** hands each rounding error on
# to the next pixel: the first becomes 0 and passes on 100, the second now holds 200 and becomes 255, and so on.

# %%
line, carried = [], 0
for level in [100] * 10:
    line.append(255 if level + carried >= 128 else 0)
    carried += level - line[-1]
print(line, "mean", np.mean(line))

# %% [markdown]
# Every pixel is far from 100, but their mean is 102. Pillow uses Floyd and Steinberg's version, which shares each error
# among four neighbours, to the right and below. To imitate an eye too distant to see single dots, we also score the
# pictures after blurring both them and the original.

# %%
from scipy.ndimage import gaussian_filter


def blurred(picture):
    return gaussian_filter(np.asarray(picture, dtype=float), sigma=(1.5, 1.5, 0))


dithered = photo.quantize(palette=reduced[8], dither=Image.Dither.FLOYDSTEINBERG)
versions = {"nearest colour": saved(reduced[8]), "dithered": saved(dithered)}
scores = pd.DataFrame(index=list(versions))
scores["kB"] = [kilobytes(data) for data in versions.values()]
scores["PSNR"] = [psnr(photo, opened(data)) for data in versions.values()]
scores["PSNR, blurred"] = [
    psnr(blurred(photo), blurred(opened(data))) for data in versions.values()
]
assert list(scores.idxmax()) == ["dithered", "nearest colour", "dithered"]
scores.round(1)

# %% mystnb={"figure": {"caption": "The same eight colours, used in two ways. Step back from the screen, and the dots merge into shading."}, "image": {"alt": "Three enlargements of the cup: flat bands with the nearest colour, a grainy but gradual shading with dithering, and the smooth original."}}
details = [opened(data)[DETAIL] for data in versions.values()] + [original[DETAIL]]
plots.image_grid(details, [*versions, "original"], 3, interpolation="nearest")
plt.show()

# %% [markdown]
# Dithering cannot raise the PSNR, since the nearest colour was already the best choice for each pixel taken alone. Yet
# after blurring it is ahead by about 2 dB. PSNR adds up errors one pixel at a time, and cannot see whether neighbouring
# errors cancel or line up into a false edge, so look at the pictures as well. The dots have a price, too: they break up
# the repeats on which PNG relies, and the file grows by about half.
#
# ## Compressing with a few patterns in place of a few colours
#
# There is another way to see a picture as a table. In grey, it already is one: a matrix $A$ with $h$ lines of $m$
# pixels. Its lines resemble one another, so each might be rebuilt from a few shared patterns, as in PCA
# ([lab 08](08_pca_and_lda.ipynb)). The
# **singular value decomposition** writes $A$ as a sum of layers, each a column $u_j$ times a row $v_j^\top$, with
# strengths $s_1 \ge s_2 \ge \dots$ Keeping the first $r$ gives a matrix of **rank** $r$:
#
# $$
# A_r = \sum_{j=1}^{r} s_j u_j v_j^\top .
# $$
#
# No matrix of that rank has a smaller squared error, and the error is the sum of the $s_j^2$ left out. With $s_j$
# multiplied into $u_j$, there are $r(h + m)$ numbers to store. They are not whole numbers, so we give each two bytes.

# %%
grey = photo.convert("L")
matrix = np.asarray(grey, dtype=float)
u, s, vt = np.linalg.svd(matrix, full_matrices=False)
rank_20 = u[:, :20] * s[:20] @ vt[:20]
assert np.isclose(((matrix - rank_20) ** 2).sum(), (s[20:] ** 2).sum())

layers = {}
for r in (5, 20, 60):
    left, right = (u[:, :r] * s[:r]).astype(np.float16), vt[:r].astype(np.float16)
    layers[r] = (left.astype(float) @ right).clip(0, 255).round()
    size = (left.nbytes + right.nbytes) // 1000
    print(f"rank {r}: {size} kB, {psnr(grey, layers[r]):.1f} dB")

grey_jpeg = saved(grey, "JPEG", quality=75)
grey_psnr = psnr(grey, opened(grey_jpeg)[..., 0])
print(f"grey JPEG: {kilobytes(grey_jpeg)} kB, {grey_psnr:.1f} dB")
assert len(grey_jpeg) < 2 * 20 * (height + width) and grey_psnr > psnr(grey, layers[60])

# %% mystnb={"figure": {"caption": "Low rank fails in its own way: horizontal and vertical streaks, and blur on curved edges."}, "image": {"alt": "The grey photograph at ranks 5, 20 and 60. At rank 5 it is a tartan-like smear, at 20 a streaky cup and saucer, and at 60 a fairly clear picture."}}
thirds = [picture[::3, ::3] for picture in layers.values()]
titles = [f"rank {r}" for r in layers]
plots.image_grid(
    thirds, titles, 3, cmap="gray", vmin=0, vmax=255, interpolation="nearest"
)
plt.show()

# %% [markdown]
# Rank 20 takes more room than the grey JPEG, and is over 10 dB worse. "Best of its rank" does not mean best for its
# bytes. A layer can draw an upright rectangle at once, but a round cup on slanting boards takes many. Besides, these
# patterns belong to one picture and must travel with it, whereas every JPEG decoder already knows the waves. Low rank
# comes into its own on tables whose rows really are mixtures of a few patterns, such as the film ratings of [lab 25](25_recommenders.ipynb).
#
# ## On your own data
#
# Is a palette the right way to shrink your picture, or would JPEG do better with the same bytes? Point `MY_FILE` at a
# photograph, logo or screenshot. Nothing is written unless you give `MY_SAVE_AS` a name, and an existing file is never
# replaced.

# %% tags=["own-data"]
MY_FILE = labutils.data_path("astronaut")  # or "my_photo.jpg"
MY_COLOURS = 16  # 1 to 256
MY_SAVE_AS = None  # or "my_photo_16.png", to keep the palette version

# %%
labutils.start_afresh(globals(), MY_FILE)  # forgets every my_ variable
my_picture = labutils.read_image(MY_FILE)
if my_picture.mode == "RGBA" and my_picture.getextrema()[3][0] == 255:
    my_picture = my_picture.convert("RGB")  # every pixel is opaque
my_bytes = Path(MY_FILE).expanduser().stat().st_size
print(f"{my_bytes:,} bytes, {my_picture.width} by {my_picture.height} pixels")

my_reduced = labutils.quantize(my_picture, MY_COLOURS, seed=SEED)
my_files = {"palette PNG": saved(my_reduced)}

# %% [markdown]
# The size of the palette file is JPEG's budget. A higher quality makes a larger file, so we can find the highest that
# fits by halving the range. We do so twice: with colour at half resolution, and in full.


# %%
def best_jpeg(picture, budget, subsampling):
    """The JPEG file of the highest quality within the budget, or None."""
    best, low, high = None, 1, 100
    while low <= high:
        quality = (low + high) // 2
        data = saved(picture, "JPEG", quality=quality, subsampling=subsampling)
        if len(data) <= budget:
            best, low = data, quality + 1
        else:
            high = quality - 1
    return best


if my_picture.mode == "RGB":
    for name, subsampling in [("JPEG", "4:2:0"), ("JPEG, full colour", "4:4:4")]:
        data = best_jpeg(my_picture, len(my_files["palette PNG"]), subsampling)
        if data is not None:
            my_files[name] = data

# %% [markdown]
# A transparent pixel has a colour that nobody sees, so we score such pictures as they would appear on a black page and
# on a white one. Pillow's own difference does not wrap around, and spares us a huge array of floats.

# %%
from PIL import ImageChops, ImageStat


def visible_psnr(picture, copy):
    errors = []
    for page in ("black", "white") if picture.mode == "RGBA" else ("white",):
        pair = [Image.new("RGB", picture.size, page) for _ in range(2)]
        for sheet, source in zip(pair, (picture, copy), strict=True):
            source = source.convert("RGBA")
            sheet.paste(source, mask=source)
        errors += ImageStat.Stat(ImageChops.difference(*pair)).sum2
    return decibels(np.mean(errors) / (picture.width * picture.height))


# %%
my_table = pd.DataFrame()
for name, data in my_files.items():
    my_table.loc[name, "kB"] = len(data) / 1000
    my_table.loc[name, "PSNR"] = visible_psnr(my_picture, Image.open(BytesIO(data)))
my_palette = my_table.loc["palette PNG", "PSNR"]
my_jpeg = my_table["PSNR"].drop("palette PNG").max()

if my_picture.mode == "RGBA":
    print("JPEG is left out: it cannot store transparency.")
elif len(my_files) == 1:
    print("The palette wins: no JPEG file is as small.")
elif my_palette > my_jpeg + 1:
    print("The palette wins: it is closer to your picture than a JPEG of its size.")
elif my_jpeg > my_palette + 1:
    print("JPEG wins: it is closer to your picture, in no more bytes.")
else:
    print("No clear winner: they are within 1 dB. Choose by eye.")
if len(my_files["palette PNG"]) >= my_bytes:
    print(
        "The palette version is no smaller than the file that you have, so keep that."
    )
labutils.significant(my_table, 2)

# %% tags=["hide-input"] mystnb={"figure": {"caption": "Your picture and its palette version, as small previews. Look for bands in skin and sky, and for small patches that have changed colour."}, "image": {"alt": "The chosen picture beside its palette version. By default it is an astronaut in an orange suit, whose face turns greyish while the backdrop breaks into bands."}}
fig, axes = plt.subplots(1, 2, figsize=(4.6, 2.6))
my_pair = {"yours": my_picture, f"k = {MY_COLOURS}": my_reduced}
for ax, (title, picture) in zip(axes, my_pair.items(), strict=True):
    preview = picture.copy()
    preview.thumbnail((220, 220), Image.Resampling.NEAREST, reducing_gap=None)
    ax.imshow(preview.convert("RGBA"), interpolation="nearest")
    ax.set_title(title)
    ax.set_axis_off()
plt.show()

# %%
if MY_SAVE_AS is not None:
    my_path = Path(MY_SAVE_AS).expanduser()
    if my_path.suffix.lower() != ".png":
        raise ValueError("The palette version is a PNG. End MY_SAVE_AS with .png.")
    try:
        with my_path.open("xb") as file:  # "x" refuses a file that exists
            file.write(my_files["palette PNG"])
    except OSError as error:
        raise ValueError(f"{my_path}: {error.strerror}. Change MY_SAVE_AS.") from None
    print(f"Saved {my_path}")

# %% [markdown]
# The astronaut is a photograph, and goes the way of the coffee cup. Try a chart or a screenshot, whose flat colours and
# sharp edges suit a palette: a PSNR of `inf` means an exact copy. The verdict holds for this number of colours, and PSNR
# cannot tell a face from a wall, so look before you choose. If your file was a JPEG already, the scores leave out
# what it had lost, and favour JPEG, which has only to repeat its own errors.
#
# ## Check your understanding
#
# **1. In our own format, what do you pay to go from five colours to eight? And from eight to nine?**
#
# <details><summary>Answer</summary>
#
# Five and eight both need three bits an index, so you pay only nine bytes of palette. The ninth colour needs a fourth
# bit for every pixel, and the file grows by a third. With fixed-length indices, powers of two are the natural choices.
#
# </details>
#
# **2. You shuffle the pixels of a photograph before compressing it. What happens to the best palette, its PSNR, the size
# of our format, and the size of the PNG?**
#
# <details><summary>Answer</summary>
#
# The histogram is unchanged, so the best palette and its PSNR are too, and our format's size depends only on $n$ and
# $k$. The PNG grows, because it alone made use of the order.
#
# </details>
#
# **3. A colleague's program reports a PSNR above 24 dB for every pair of pictures, even unrelated ones. What do you
# suspect?**
#
# <details><summary>Answer</summary>
#
# Squaring in `uint8`. No squared error can then exceed 255, so the MSE cannot either, and the PSNR is at least
# $10 \log_{10} 255$, just over 24 dB, whatever the pictures hold.
#
# </details>
#
# **4. A small blue badge turns grey in a 16-colour portrait. Did k-means fail?**
#
# <details><summary>Answer</summary>
#
# Not by its own standard. Each pixel has one vote, and a centre may remove more squared error by slightly improving a
# large background than by rescuing a few blue pixels. If the badge matters, say so: give its pixels more weight, or
# reserve a palette entry for it.
#
# </details>
#
# **5. You enlarge a picture by repeating each pixel as a block of 10 by 10. How does the cost of a round change on the
# pixels, and on the histogram?**
#
# <details><summary>Answer</summary>
#
# On the pixels it is a hundred times as great. The histogram has the same colours with larger weights, so a round costs
# the same and moves the centres to the same places. Counting the colours and writing the indices do take longer.
#
# </details>
#
# **6. Why not add each pixel's position as two more features, so that k-means knows about neighbours?**
#
# <details><summary>Answer</summary>
#
# The clusters would become compact patches, which is useful for dividing a picture into regions. But the same brown in
# two corners would now use two centres, so the colour error at a given $k$ would tend to rise. Every row would also be
# distinct, and the histogram would save nothing.
#
# </details>
#
# **7. Which needs the lower rank: a flag with a hundred upright stripes in different greys, or a single thin diagonal
# line on black? Which needs fewer colours?**
#
# <details><summary>Answer</summary>
#
# Every line of the flag is the same, so it has rank 1, though it needs a hundred colours. The diagonal needs two colours,
# but it is an identity matrix, of full rank. Each method bets on one kind of simplicity.
#
# </details>
#
# ## What to take away
#
# - A palette is a set of k-means centres, and the inertia is the picture's squared error.
# - Fewer colours save most when the file stores indices. Measure the saved file, against the one you had.
# - Convert `uint8` before subtracting, and try any measure of quality on a hopeless baseline.
# - Compare methods at equal size. JPEG suits photographs, and palettes suit flat colours.
# - Distinct rows with weights give the same k-means round for less work. A weighted sample saves more, at a cost that you
#   should measure.
#
# In the [worksheet](worksheets/22_image_compression.ipynb) you decode a file by hand, build dithering and a median cut,
# and choose one palette for three photographs.
#
# ## Further reading
#
# - Celebi, [Fast Color Quantization Using Weighted Sort-Means Clustering](https://arxiv.org/abs/1011.0093). Weights, as
#   here, and a further saving: the triangle inequality rules out most centres without measuring the distance to them.
# - Celebi, "Improving the performance of k-means for color quantization", *Image and Vision Computing* 29(4), 2011.
#   Compares ways of starting k-means, and sets it against the popular quantisers on a range of pictures.
