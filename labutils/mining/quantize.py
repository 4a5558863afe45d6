"""Reduce a picture to k colours by k-means on its colour histogram."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from labutils.readers.images import MAX_PIXELS, as_rgb

Array = NDArray[Any]
# Where they lie in a pixel read as one number. RGB has the type that NumPy indexes with, which saves a conversion.
RGB, ALPHA = np.intp(0x00FFFFFF), 0xFF000000
OPAQUE = 2**20  # stands in for alpha 255: so far from the rest that opaque colours form clusters of their own


def nearest(points: Array, centres: Array) -> Array:
    """Return the index of each point's nearest centre, working in blocks that fit the processor's cache."""
    # |p - c|² = |p|² - 2 p·c + |c|², and |p|² is the same for every centre.
    slope, offset = -2 * centres.T, (centres**2).sum(axis=1)
    blocks = np.array_split(points, 1 + len(points) * len(centres) // 50_000)
    return np.concatenate([(block @ slope + offset).argmin(axis=1).astype(np.uint8) for block in blocks])


def weighted_kmeans(points: Array, weights: Array, k: int, rng: np.random.Generator) -> Array:
    """Return k centres, the best of a few runs in which each point counts as often as its weight says."""
    runs, norms = [], (points**2).sum(axis=1)
    for _ in range(max(1, min(4, 48 // k))):  # the fewer the centres, the more an unlucky start costs
        centres, errors = np.empty((k, points.shape[1])), weights * 4.0 * OPAQUE**2
        for i in range(k):  # k-means++: draw a few badly served points and keep the one that helps most
            drawn = rng.choice(len(points), size=6, p=errors / errors.sum())
            trials = np.minimum(errors, weights * (norms - 2 * points[drawn] @ points.T + norms[drawn, None]))
            best = trials.sum(axis=1).argmin()
            centres[i], errors = points[drawn[best]], trials[best]
        for _ in range(40):  # Lloyd's algorithm: move each centre to the weighted mean of its points
            labels, before = nearest(points, centres), centres
            sums = np.column_stack([np.bincount(labels, weights * channel, k) for channel in points.T])
            sizes = np.bincount(labels, weights, k)[:, None]
            means = np.divide(sums, sizes, out=centres.copy(), where=sizes > 0)
            centres = np.round(16 * means) / 16  # sixteenths keep distances exact, so ties fall alike on every CPU
            if np.abs(centres - before).max() < 0.25:
                break
        runs.append(((weights * ((points - centres[labels]) ** 2).sum(axis=1)).sum(), centres))
    return min(runs, key=lambda run: run[0])[1]


def choose_palette(colours: Array, counts: Array, k: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """Return at most k RGBA colours for a histogram sorted by alpha, and the index of each colour's replacement."""
    if len(colours) <= k:
        return colours, np.arange(len(colours), dtype=np.uint8)
    alpha = colours[:, 3]
    if alpha[0] == 0:  # invisible pixels get entry 0; if only an opaque one is left, soft edges must take sides
        if k == 1:
            raise ValueError("Transparent pixels need a palette entry of their own. Use k=2 or more.")
        clear = int(np.sum(alpha < 128)) if k == 2 and alpha[-1] == 255 else 1
        palette, labels = choose_palette(colours[clear:], counts[clear:], k - 1, rng)
        return np.vstack([colours[0], palette]), np.pad(labels + 1, (clear, 0))
    points = colours.astype(np.float32)  # whole numbers, held exactly; all arithmetic on them is in float64
    points[:, 3] = np.where(alpha == 255, OPAQUE, points[:, 3])
    # A photo can hold a million colours. Draw some by lot, favouring the common; each stands for those left out.
    size, root = min(2000 + 200 * k, 25_000), np.sqrt(counts)
    chance = np.clip(root * (size / root.sum()), size / len(points), 1)
    chance[[0, -1]] = 1  # the least and the most opaque, however rare
    kept = np.flatnonzero(rng.random(len(points)) < chance)
    centres = weighted_kmeans(points[kept].astype(float), np.round(counts[kept] / chance[kept]), k, rng).round()
    labels = nearest(points, centres)
    centres[labels[alpha == 255], 3] = 255
    return centres.clip(0, 255).astype(np.uint8), labels


def strips(image: Image.Image) -> Iterator[Array]:
    """Yield the pixels a few rows at a time, each as one number made of its four RGBA bytes."""
    rows = 1 + 125_000 // image.width
    for top in range(0, image.height, rows):
        strip = image.crop((0, top, image.width, min(top + rows, image.height)))
        pixels = np.frombuffer(strip.tobytes("raw", "RGBA" if image.mode == "RGBA" else "RGBX"), "<u4")
        yield pixels * (pixels & ALPHA > 0) if image.mode == "RGBA" else pixels  # invisible pixels all become 0


def histogram(image: Image.Image) -> tuple[Array, Array]:
    """Return the distinct pixels of an RGB or RGBA image, in order, and how often each occurs."""
    if image.mode == "RGBA":
        return np.unique(np.concatenate(list(strips(image))), return_counts=True)
    counts = np.zeros(2**24, np.uint32)  # without alpha, a counter for every colour fits in memory, and beats sorting
    for strip in strips(image):
        np.add.at(counts, strip & RGB, np.uint32(1))
    seen = np.flatnonzero(counts > 0)
    return seen | ALPHA, counts[seen]


def label_by_table(image: Image.Image, labels: Array, codes: Array) -> Array:
    """Return each RGB pixel's label, looked up in a table of all colours."""
    table = np.zeros(2**24, np.uint8)
    table[codes & RGB] = labels
    indices, done = np.empty(image.width * image.height, np.uint8), 0
    for strip in strips(image):
        indices[done : done + len(strip)] = table.take(strip & RGB)
        done += len(strip)
    return indices


def label_by_sorting(image: Image.Image, labels: Array, counts: Array) -> Array:
    """Return each RGBA pixel's label. Sorted, the pixels line up with the histogram, so none needs a search."""
    pairs = np.empty((image.width * image.height, 2), "<u4")
    pairs[:, 0] = np.arange(len(pairs), dtype=np.uint32)
    np.concatenate(list(strips(image)), out=pairs[:, 1])
    pairs.view("<u8").ravel().sort()  # as one number, a pair has its colour in the high half and its place in the low
    indices = np.empty(len(pairs), np.uint8)
    indices[pairs[:, 0]] = np.repeat(labels, counts)
    return indices


def quantize(image: Image.Image, k: int, seed: int = 0) -> Image.Image:
    """Return a palette image of at most k colours (1 to 256), the same for the same seed.

    Transparency is kept, and takes one of the k. An image with no more than k colours keeps them exactly.
    """
    if not isinstance(k, int | np.integer) or not 1 <= k <= 256:
        raise ValueError(f"k must be a whole number from 1 to 256, the most that a palette holds; got {k!r}.")
    if not isinstance(image, Image.Image) or not 0 < image.width * image.height <= MAX_PIXELS:
        raise ValueError(f"Pass a PIL image of 1 to {MAX_PIXELS:,} pixels, as from read_image or Image.fromarray.")
    image = as_rgb(image)
    codes, counts = histogram(image)
    colours = codes.astype("<u4").view(np.uint8).reshape(-1, 4)
    palette, labels = choose_palette(colours, counts, int(k), np.random.default_rng(seed))
    indices = label_by_sorting(image, labels, counts) if image.mode == "RGBA" else label_by_table(image, labels, codes)
    result = Image.frombytes("P", image.size, indices.data)
    result.putpalette(palette[:, : len(image.mode)].tobytes(), image.mode)
    return result
