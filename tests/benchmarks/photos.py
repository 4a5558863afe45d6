"""Colour quantisation beside scikit-learn's k-means on every pixel and Pillow's median cut."""

from functools import partial

import numpy as np
from PIL import Image, ImageChops, ImageStat
from sklearn.cluster import KMeans

import labutils
from benchmarks.case import Case


def coffee():
    return labutils.load("coffee")


def twelve_megapixels():
    """The coffee photo at 4000 x 3000, with the noise that gives a camera's picture its many distinct colours."""
    pixels = np.array(coffee().resize((4000, 3000), Image.Resampling.BICUBIC))
    rng = np.random.default_rng(0)
    for row in pixels:  # a row at a time, so that making the input does not set the peak of memory
        row[:] = (row + rng.normal(0, 2, row.shape)).round().clip(0, 255)
    return Image.fromarray(pixels)


def ours(image, k):
    return image, labutils.quantize(image, k)


def kmeans(image, k):
    model = KMeans(k, random_state=0).fit(np.asarray(image, dtype=float).reshape(-1, 3))
    result = Image.frombytes("P", image.size, model.labels_.astype(np.uint8).tobytes())
    result.putpalette(model.cluster_centers_.round().astype(np.uint8).tobytes())
    return image, result


def median_cut(image, k):
    return image, image.quantize(k, Image.Quantize.MEDIANCUT)


def psnr(pair):
    original, result = pair
    rms = ImageStat.Stat(ImageChops.difference(original, result.convert("RGB"))).rms
    return f"{10 * np.log10(255**2 / np.mean(np.square(rms))):.2f} dB"


def noise(megapixels):
    """Nearly every pixel has a colour and an opacity of its own, which is the most work that a picture can be."""
    return Image.fromarray(np.random.default_rng(0).integers(256, size=(megapixels * 250, 4000, 4), dtype=np.uint8))


CONTENDERS = {"labutils": ours, "scikit-learn KMeans": kmeans, "Pillow median cut": median_cut}
CASES: list[Case] = [
    Case(
        name=f"{name}, k = {k}",
        make_input=make_input,
        contenders={who: partial(run, k=k) for who, run in CONTENDERS.items()},
        summary=psnr,
        imports=("labutils.mining.quantize", "sklearn.cluster"),
    )
    for name, make_input in {"coffee photo": coffee, "12-megapixel photo": twelve_megapixels}.items()
    for k in (4, 16, 64)
]
CASES += [
    Case(
        name=f"RGBA noise, {megapixels} megapixels, k = 16",
        make_input=partial(noise, megapixels),
        contenders={"labutils": partial(ours, k=16)},
        summary=lambda pair: f"{len(pair[1].getcolors())} colours",
        imports=("labutils.mining.quantize",),
    )
    for megapixels in (4, 16)
]
