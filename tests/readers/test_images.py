"""read_image gives the picture that a viewer shows, or says why it cannot."""

import struct
import zlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image, ImageCms

from labutils import read_image
from labutils.readers.images import as_rgb

pytestmark = pytest.mark.filterwarnings("error")
NOISE = np.random.default_rng(0).integers(0, 256, (40, 60, 3), dtype=np.uint8)


@pytest.fixture
def reread(tmp_path):
    def save_and_read(image, suffix="png", **options):
        image.save(tmp_path / f"picture.{suffix}", **options)
        return read_image(tmp_path / f"picture.{suffix}")

    return save_and_read


def write_png(path, width, height, depth, colour_type, **chunks):
    """Write a PNG of a kind that Pillow will not."""
    chunks = {"IHDR": struct.pack(">IIBB3x", width, height, depth, colour_type), **chunks, "IEND": b""}
    bodies = [name.encode() + data for name, data in chunks.items()]
    framed = [struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body)) for body in bodies]
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(framed))
    return path


def row(image):
    return np.asarray(image)[0].tolist()


@pytest.mark.parametrize(
    ("mode", "stored", "suffix", "shown"),
    [
        ("1", 1, "png", [255, 255, 255]),
        ("L", 90, "png", [90, 90, 90]),
        ("LA", (90, 7), "png", [90, 90, 90, 7]),
        ("P", (1, 2, 3), "gif", [1, 2, 3]),
        ("RGB", (1, 2, 3), "bmp", [1, 2, 3]),
        ("RGBA", (255, 0, 0, 128), "png", [255, 0, 0, 128]),
        ("CMYK", (255, 0, 0, 0), "tiff", [0, 255, 255]),
        ("I;16", 30000, "png", [117, 117, 117]),
        ("I;16", 200, "png", [1, 1, 1]),
        ("I;16B", 30000, "tiff", [117, 117, 117]),
        ("I", 30000, "tiff", [117, 117, 117]),
        ("I", 200, "tiff", [200, 200, 200]),
        ("F", 0.2, "tiff", [51, 51, 51]),
        ("F", 200.0, "tiff", [200, 200, 200]),
    ],
)
def test_modes(reread, mode, stored, suffix, shown):
    assert row(reread(Image.new(mode, (1, 1), stored), suffix)) == [shown]


def test_palette_with_an_alpha_channel(reread):
    image = Image.new("PA", (1, 1), (1, 99))
    image.putpalette([0, 0, 0, 10, 20, 30])
    assert row(reread(image, "tiff")) == [[10, 20, 30, 99]]


@pytest.mark.parametrize(("key", "alphas"), [(1, [255, 0]), (bytes([9, 200]), [9, 200])])
def test_palette_transparency(reread, key, alphas):
    image = Image.frombytes("P", (2, 1), bytes([0, 1]))
    image.putpalette([1, 2, 3, 4, 5, 6])
    assert row(reread(image, transparency=key)) == [[1, 2, 3, alphas[0]], [4, 5, 6, alphas[1]]]


@pytest.mark.parametrize(
    ("pixels", "key"),
    [(np.uint8([[5, 6]]), 5), (np.uint16([[30000, 30001]]), 30000), (np.uint8([[[1, 2, 3], [1, 2, 4]]]), (1, 2, 3))],
)
def test_colour_key_hides_that_colour_alone(reread, pixels, key):
    assert row(reread(Image.fromarray(pixels), transparency=key).getchannel("A")) == [0, 255]


@pytest.mark.parametrize(
    ("depth", "colour_type", "pixels", "key"),
    [(2, 0, "d0", "0003"), (4, 0, "f3", "000f"), (16, 2, "1234" * 3 + "3400" * 3, "1234" * 3)],
)
def test_colour_key_at_other_depths(tmp_path, depth, colour_type, pixels, key):
    data = zlib.compress(bytes.fromhex("00" + pixels))
    path = write_png(tmp_path / "a.png", 2, 1, depth, colour_type, tRNS=bytes.fromhex(key), IDAT=data)
    assert row(read_image(path).getchannel("A")) == [0, 255]


@pytest.mark.parametrize("values", [np.float32([-1, -0.6, 1]), np.float32([0, 200, 1000]), np.int32([0, 2e5, 1e6])])
def test_values_outside_the_usual_range_are_not_clipped(reread, values):
    assert row(reread(Image.fromarray(values[None]), "tiff").getchannel("R")) == [0, 51, 255]


def test_nan_is_refused(reread):
    with pytest.raises(ValueError, match="NaN.*nan_to_num"):
        reread(Image.fromarray(np.float32([[0, np.nan]])), "tiff")


@settings(derandomize=True, deadline=None, max_examples=40)
@given(arrays(np.uint16, (3, 4)), st.sampled_from(["<u2", ">u2"]))
def test_sixteen_bits_go_to_the_nearest_of_eight(grey, order):
    assert np.abs(np.asarray(as_rgb(Image.fromarray(grey.astype(order))))[..., 0] - grey / 257).max() <= 0.5


@pytest.mark.parametrize("suffix", ["png", "tiff"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation_is_applied_once(reread, orientation, suffix):
    turns, mirrored = {1: (0, 0), 2: (0, 1), 3: (2, 0), 4: (2, 1), 5: (3, 1), 6: (3, 0), 7: (1, 1), 8: (1, 0)}[
        orientation
    ]
    exif = Image.Exif()
    exif[274] = orientation
    image = reread(Image.fromarray(NOISE), suffix, exif=exif)
    assert np.array_equal(image, np.rot90(NOISE, turns)[:, :: -1 if mirrored else 1])
    assert image.getexif().get(274, 1) == 1


@pytest.mark.parametrize(("mode", "alpha"), [("RGB", []), ("P", []), ("RGBA", [77])])
def test_colour_profile_is_applied(reread, mode, alpha):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    red_is_blue = srgb.replace(b"rXYZ", b"????").replace(b"bXYZ", b"rXYZ").replace(b"????", b"bXYZ")
    image = reread(Image.new(mode, (1, 1), (200, 0, 0, *alpha)), icc_profile=red_is_blue)
    assert row(image)[0] == pytest.approx([0, 0, 200, *alpha], abs=1)
    assert "icc_profile" not in image.info


def test_broken_profile_leaves_the_colours(reread):
    assert np.array_equal(reread(Image.fromarray(NOISE), icc_profile=b"nonsense"), NOISE)


def test_home_folder_and_no_tie_to_the_file(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    Image.fromarray(NOISE).save(tmp_path / "a.tiff")
    image = read_image("~/a.tiff")
    (tmp_path / "a.tiff").write_bytes(b"")
    assert np.array_equal(image, NOISE)


def test_missing_file_and_folder(tmp_path):
    with pytest.raises(ValueError, match="no file .*absent.png. Check"):
        read_image(tmp_path / "absent.png")
    with pytest.raises(ValueError, match="path of a file"):
        read_image(tmp_path)


@pytest.mark.parametrize("content", [b"", b"a,b\n1,2\n", b"\0\0\0\x18ftypheic\0\0\0\0mif1heic" + bytes(64)])
def test_not_a_picture(tmp_path, content):
    (tmp_path / "a.jpg").write_bytes(content)
    with pytest.raises(ValueError, match="HEIC.*JPEG or PNG"):
        read_image(tmp_path / "a.jpg")


@pytest.mark.parametrize("suffix", ["png", "jpg", "gif", "bmp", "tiff", "webp"])
def test_cut_off_file(tmp_path, suffix):
    path = tmp_path / f"a.{suffix}"
    Image.fromarray(NOISE).save(path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    with pytest.raises(ValueError, match="cut off.*again"):
        read_image(path)


@pytest.mark.parametrize("height", [15_001, 100_000])
def test_too_many_pixels_are_refused_from_the_header(tmp_path, height):
    path = write_png(tmp_path / "a.png", 10_000, height, 8, 0, IDAT=b"")
    with pytest.raises(ValueError, match="150,000,000 pixels. Save a smaller"):
        read_image(path)


@pytest.mark.slow
def test_108_megapixels_are_read_without_a_warning(reread):
    assert reread(Image.new("L", (12_000, 9_000), 80), "jpg").getpixel((11_999, 8_999)) == (80, 80, 80)
