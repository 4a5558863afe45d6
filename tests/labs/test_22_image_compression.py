"""Lab 22: the file format and the error measure against Pillow and hand-worked cases, and a learner's own picture."""

from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageDraw

import labutils
from support.lessons import own_data

LAB = "22_image_compression"


@pytest.mark.parametrize("k, bits", [(1, 1), (2, 1), (3, 2), (5, 3), (16, 4), (17, 5), (129, 8), (256, 8)])
def test_format_round_trips_in_the_stated_size(lesson, k, bits):
    rng = np.random.default_rng(k)
    palette, indices = rng.integers(0, 256, (k, 3)), rng.integers(0, k, (7, 13))
    data = lesson.encode(palette, indices)
    np.testing.assert_array_equal(lesson.decode(data), palette[indices])
    assert len(data) == 6 + 3 * k + np.ceil(7 * 13 * bits / 8)


@pytest.mark.parametrize("bits", [1, 2, 4])
def test_packing_matches_pillow(lesson, bits):
    indices = np.random.default_rng(0).integers(0, 2**bits, (5, 16), dtype=np.uint8)
    assert lesson.pack(indices, bits) == Image.frombytes("P", (16, 5), indices.tobytes()).tobytes("raw", f"P;{bits}")


@pytest.mark.parametrize("level, want", [(0, np.inf), (1, 48.13), (16, 24.05), (255, 0)])
def test_psnr_does_not_wrap(lesson, level, want):
    pair = Image.new("RGB", (3, 2)), Image.new("RGB", (3, 2), (level,) * 3)
    for measure in (lesson.psnr, lesson.visible_psnr):
        assert [measure(*pair), measure(*pair[::-1])] == pytest.approx([want, want], abs=0.005)


def test_visible_psnr_sees_opacity_but_not_hidden_colour(lesson):
    clear = Image.new("RGBA", (2, 2), (200, 0, 0, 0))
    assert lesson.visible_psnr(clear, Image.new("RGBA", (2, 2), (0, 90, 0, 0))) == np.inf
    # Opaque white is as wrong as can be on a black page, and right on a white one.
    assert lesson.visible_psnr(clear, Image.new("RGBA", (2, 2), "white")) == pytest.approx(3.01, abs=0.005)


def test_weights_stand_for_repeated_pixels(lesson):
    moved = lesson.one_round(np.array([[10], [50], [200]]), np.array([3, 1, 2]), np.array([[0], [255]]))
    np.testing.assert_allclose(moved, [[20], [200]])


@pytest.fixture
def cat():
    return labutils.read_image(labutils.data_path("chelsea"))


def compress(folder, picture, name="mine.png", **settings):
    picture.save(folder / name)
    return own_data(LAB, MY_FILE=folder / name, **settings)


def palette_file(found):
    return Image.open(BytesIO(found.my_files["palette PNG"]))


@pytest.mark.parametrize("mode", ["RGB", "L", "RGBA"])
def test_own_data_scores_the_files_of_an_opaque_picture(tmp_path, lesson, cat, mode):
    picture = cat.convert(mode)
    found = compress(tmp_path, picture)
    assert len(found.my_table) == 3 and len(palette_file(found).getcolors()) == 16
    assert found.my_table.loc["palette PNG", "PSNR"] > 30 and "no smaller" not in found.printed
    for name, data in found.my_files.items():
        assert found.my_table.loc[name, "PSNR"] == pytest.approx(
            lesson.psnr(picture.convert("RGB"), lesson.opened(data))
        )
        assert 1000 * found.my_table.loc[name, "kB"] == pytest.approx(len(data))
        assert len(data) <= len(found.my_files["palette PNG"])


def test_own_data_keeps_transparency(tmp_path, cat):
    alpha = np.full((cat.height, cat.width), 255, np.uint8)
    alpha[:, :200] = 0
    cat.putalpha(Image.fromarray(alpha))
    found = compress(tmp_path, cat)
    np.testing.assert_array_equal(palette_file(found).convert("RGBA").getchannel("A"), alpha)
    assert list(found.my_table.index) == ["palette PNG"] and "JPEG is left out" in found.printed
    assert found.my_table.loc["palette PNG", "PSNR"] > 30


@pytest.mark.parametrize("shape", [(1, 1), (2, 3), (1, 500), (120, 90)])
def test_own_data_copies_a_tiny_or_few_colour_picture_exactly(tmp_path, shape):
    inks = np.array([[255, 0, 0], [0, 80, 160], [255, 255, 255]], np.uint8)
    pixels = inks[np.random.default_rng(0).integers(0, 3, shape)]
    found = compress(tmp_path, Image.fromarray(pixels))
    np.testing.assert_array_equal(palette_file(found).convert("RGB"), pixels)
    assert found.my_table.loc["palette PNG", "PSNR"] == np.inf


@pytest.mark.parametrize("mode", ["1", "L", "P"])
@pytest.mark.parametrize("levels", [[255], [0, 255]], ids=["blank", "two-tone"])
def test_own_data_copies_a_blank_or_two_tone_scan_exactly(tmp_path, mode, levels):
    pixels = np.random.default_rng(0).choice(levels, (40, 60)).astype(np.uint8)
    found = compress(tmp_path, Image.fromarray(pixels).convert(mode))
    np.testing.assert_array_equal(palette_file(found).convert("L"), pixels)
    assert found.my_table.loc["palette PNG", "PSNR"] == np.inf


@pytest.mark.parametrize("name", ["mine.png", "mine.jpg"])
def test_own_data_refuses_half_a_picture(tmp_path, cat, name):
    path = tmp_path / name
    cat.save(path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(ValueError, match="damaged"):
        own_data(LAB, MY_FILE=path)


def test_own_data_says_when_the_file_grew(tmp_path, cat):
    assert "no smaller" in compress(tmp_path, cat, "mine.jpg").printed


@pytest.mark.slow
def test_own_data_takes_twelve_megapixels(tmp_path, cat):
    found = compress(tmp_path, cat.resize((4000, 3000)), "mine.jpg")
    assert palette_file(found).size == (4000, 3000) and len(palette_file(found).getcolors()) == 16
    # Enlarging changes the colours little, so the score is near the small picture's 31 dB.
    assert found.my_table.loc["palette PNG", "PSNR"] == pytest.approx(31, abs=1)


def test_own_data_writes_only_when_asked_and_never_over_a_file(tmp_path, monkeypatch, cat):
    monkeypatch.chdir(tmp_path)
    compress(tmp_path, cat)
    mine = tmp_path / "mine.png"
    assert list(tmp_path.iterdir()) == [mine]
    before = mine.read_bytes()
    with pytest.raises(ValueError, match=r"exists\. Change MY_SAVE_AS"):
        own_data(LAB, MY_FILE=mine, MY_SAVE_AS="mine.png")
    assert mine.read_bytes() == before
    found = own_data(LAB, MY_FILE=mine, MY_SAVE_AS="small.png")
    assert (tmp_path / "small.png").read_bytes() == found.my_files["palette PNG"]


@pytest.mark.parametrize(
    "settings, message",
    [
        ({"MY_FILE": "absent.jpg"}, "no file"),
        ({"MY_FILE": labutils.data_path("iris")}, "not a picture"),
        ({"MY_COLOURS": 300}, "1 to 256"),
        ({"MY_SAVE_AS": "small.jpg"}, "is a PNG"),
        ({"MY_SAVE_AS": "absent/small.png"}, "Change MY_SAVE_AS"),
    ],
)
def test_own_data_refuses_clearly(tmp_path, monkeypatch, settings, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ValueError, match=message):
        own_data(LAB, **settings)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("subsampling", ["4:2:0", "4:4:4"])
def test_the_jpeg_is_the_best_that_fits(lesson, cat, subsampling):
    at_63 = lesson.saved(cat, "JPEG", quality=63, subsampling=subsampling)
    assert lesson.best_jpeg(cat, len(at_63), subsampling) == at_63
    assert lesson.best_jpeg(cat, 100, subsampling) is None


def test_own_data_verdict_is_jpeg_for_a_photograph_and_a_palette_for_a_drawing(tmp_path, cat):
    assert "JPEG wins" in compress(tmp_path, cat).printed
    chart = Image.new("RGB", (400, 300), "white")
    for bar, colour in enumerate(["red", "navy", "orange"]):
        ImageDraw.Draw(chart).rectangle([50 + 100 * bar, 40 * bar, 120 + 100 * bar, 270], colour)
        ImageDraw.Draw(chart).text((60 + 100 * bar, 280), colour, "black")
    assert "The palette wins" in compress(tmp_path, chart).printed
