"""quantize is as good as k-means on every pixel, and keeps what must be kept."""

import tracemalloc
from io import BytesIO

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image
from sklearn.cluster import KMeans

from labutils import quantize
from labutils.mining.quantize import nearest, weighted_kmeans

pytestmark = pytest.mark.filterwarnings("error")
seeded = settings(derandomize=True, deadline=None, max_examples=60)


def scene(width=160, height=120):
    """Smooth patches of colour with a little noise, as in a photo."""
    rng = np.random.default_rng(0)
    smooth = Image.fromarray(rng.integers(0, 256, (4, 5, 3), dtype=np.uint8)).resize((width, height))
    return Image.fromarray((smooth + rng.normal(0, 2, (height, width, 3))).clip(0, 255).astype(np.uint8))


def rgba(image):
    return np.asarray(image.convert("RGBA")).astype(int)


def png(image):
    file = BytesIO()
    image.save(file, "PNG")
    return file


def psnr(original, result):
    return 10 * np.log10(255**2 / np.mean((rgba(original) - rgba(result))[..., :3] ** 2))


@seeded
@given(st.integers(0, 999), st.integers(2, 256) | st.integers(2, 5), st.sets(st.integers(0, 255), max_size=4))
def test_at_most_k_colours_and_transparency_survive_png(seed, k, soft):
    rng = np.random.default_rng(seed)
    pixels = rng.integers(0, 256, (*rng.integers(1, 25, 2), 4), dtype=np.uint8)
    alpha = pixels[..., 3] = rng.choice([0, 255, *soft], pixels.shape[:2], p=rng.dirichlet([0.4] * (2 + len(soft))))
    result = quantize(Image.fromarray(pixels), k, seed)
    reopened = rgba(Image.open(png(result)))
    assert result.mode == "P" and np.array_equal(reopened, rgba(result))
    assert len(np.unique(reopened.reshape(-1, 4), axis=0)) <= k
    assert (reopened[alpha == 0, 3] == 0).all() and (reopened[alpha == 255, 3] == 255).all()


@seeded
@given(arrays(np.uint8, (4, 5, 3), elements=st.integers(100, 102)), st.integers(0, 3))
def test_few_colours_are_unchanged_however_close(pixels, spare):
    image = Image.fromarray(pixels)
    assert np.array_equal(rgba(quantize(image, len(image.getcolors()) + spare)), rgba(image))


@seeded
@given(arrays(np.uint8, (30, 4)), arrays(np.uint8, (5, 4)))
def test_nearest_agrees_with_brute_force(points, centres):
    centres = centres.astype(float)
    assert np.array_equal(nearest(points, centres), ((points[:, None] - centres) ** 2).sum(axis=2).argmin(axis=1))


def test_centres_are_weighted_means():
    points, weights = np.array([[0.0], [4], [100], [110]]), np.array([3.0, 1, 1, 4])
    assert sorted(weighted_kmeans(points, weights, 2, np.random.default_rng(0)).ravel()) == [1, 108]


def test_one_colour_is_the_mean():
    assert rgba(quantize(Image.fromarray(np.uint8([[0, 0, 0, 100]])), 1))[0].tolist() == [[25, 25, 25, 255]] * 4


@pytest.mark.parametrize("k", [4, 16, 64])
def test_as_good_as_kmeans_on_all_pixels_and_better_than_median_cut(k):
    image = scene()
    pixels = np.asarray(image, dtype=float).reshape(-1, 3)
    reference = 10 * np.log10(255**2 * pixels.size / KMeans(k, random_state=0).fit(pixels).inertia_)
    ours = psnr(image, quantize(image, k))
    assert ours > reference - 0.3
    assert ours > psnr(image, image.quantize(k))


@pytest.mark.parametrize("k", [64, 128, 255])
def test_grey_ramp_has_no_wide_bands(k):
    image = Image.linear_gradient("L")
    result = quantize(image, k)
    assert len(result.getcolors()) == k
    assert np.abs(rgba(image) - rgba(result)).max() <= np.ceil(256 / k)


def test_small_picture_on_a_large_plain_page_gets_the_colours():
    inset, page = scene(), Image.new("RGB", (1500, 1500), "white")
    page.paste(inset)
    assert psnr(inset, quantize(page, 65).crop((0, 0, *inset.size))) > psnr(inset, quantize(inset, 64)) - 0.5


def test_hidden_colours_take_one_entry():
    pixels = rgba(scene())
    pixels[..., 3] = 0
    pixels[0, :3] = [[9, 9, 9, 255], [9, 9, 10, 255], [9, 9, 10, 40]]
    assert np.array_equal(rgba(quantize(Image.fromarray(pixels.astype(np.uint8)), 4))[0, :3], pixels[0, :3])


def test_one_opaque_pixel_does_not_make_its_neighbours_opaque():
    pixels = rgba(scene())
    pixels[..., 3] = 128
    pixels[0, 0, 3] = 255
    assert np.array_equal(rgba(quantize(Image.fromarray(pixels.astype(np.uint8)), 8))[..., 3], pixels[..., 3])


@pytest.mark.parametrize(("k", "tolerance"), [(2, 127), (32, 8)])
def test_fade_stays_a_fade(k, tolerance):
    image = Image.new("RGB", (256, 256), "red")
    image.putalpha(Image.linear_gradient("L"))
    assert np.abs(rgba(quantize(image, k)) - rgba(image))[..., 3].max() <= tolerance


@pytest.mark.parametrize("mode", Image.MODES)
def test_every_mode(mode):
    if mode.startswith("I;16"):
        image = Image.frombytes(mode, (1, 1), bytes([90, 90]))
    else:
        image = Image.new("LA" if mode == "La" else "RGB", (1, 1), "#5a5a5a").convert(mode, palette=Image.ADAPTIVE)
    shown = rgba(quantize(image, 2))[0, 0]
    expected = {"1": 0, "PA": 102}.get(mode, 90)  # the nearest grey that Pillow gives those modes
    assert shown == pytest.approx([expected] * 3 + [255], abs=1)


def test_seed_settles_the_result_and_the_input_is_untouched():
    image = scene()
    first, again, other = (png(quantize(image, 16, seed)).getvalue() for seed in (1, 1, 2))
    assert first == again != other
    assert image == scene()


def test_four_colours_are_saved_in_two_bits_a_pixel():
    saved = png(quantize(scene(), 4)).getvalue()
    assert saved[24] == 2 and b"tRNS" not in saved


@pytest.mark.parametrize(("mode", "fixed", "per_pixel"), [("RGB", 90e6, 3), ("RGBA", 20e6, 14)])
def test_memory_is_a_few_bytes_a_pixel(mode, fixed, per_pixel):
    image = scene().resize((2000, 1500)).convert(mode)
    tracemalloc.start()
    quantize(image, 64)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < fixed + per_pixel * image.width * image.height


@pytest.mark.parametrize("k", [0, 257, -1, 2.5, "4", None])
def test_bad_k(k):
    with pytest.raises(ValueError, match="1 to 256"):
        quantize(Image.new("RGB", (1, 1)), k)


@pytest.mark.parametrize("image", ["photo.jpg", np.zeros((2, 2, 3)), Image.new("RGB", (0, 3))])
def test_bad_image(image):
    with pytest.raises(ValueError, match="read_image"):
        quantize(image, 4)


def test_one_entry_cannot_be_both_clear_and_visible():
    with pytest.raises(ValueError, match="k=2"):
        quantize(Image.fromarray(np.uint8([[[0, 0, 0, 0], [0, 0, 0, 255]]])), 1)
