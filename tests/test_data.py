"""The shipped data is what the manifest says it is, and `load` serves it."""

import gzip
import hashlib
import re
import shutil

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import DBSCAN
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale

from labutils import datasets
from labutils.course.book.data_page import data_page
from labutils.datasets import data_path, load, manifest
from labutils.paths import course_root

DATA = course_root() / "data"
MANIFEST = manifest()
TABLES = [name for name, entry in MANIFEST.items() if "columns" in entry]
PHOTOGRAPHS = {"coffee": (600, 400), "chelsea": (451, 300), "astronaut": (512, 512)}


@pytest.mark.parametrize("name", MANIFEST)
def test_file_matches_its_checksum(name):
    assert hashlib.sha256(data_path(name).read_bytes()).hexdigest() == MANIFEST[name]["sha256"]


def test_no_file_is_unlisted():
    listed = {entry[key] for entry in MANIFEST.values() for key in ["file", "licence_file"] if key in entry}
    present = {path.relative_to(DATA).as_posix() for path in DATA.rglob("[!.]*.*") if path.suffix != ".pyc"}
    assert present == listed | {"manifest.toml", "rebuild.py"}


def test_every_data_set_is_credited_and_every_table_described():
    for name, entry in MANIFEST.items():
        for key in ["title", "description", "creators", "citation", "licence", "licence_note", "changes"]:
            assert entry[key], (name, key)
    assert set(MANIFEST) - set(TABLES) == {"groceries", *PHOTOGRAPHS}


@pytest.mark.parametrize("name", TABLES)
def test_table_matches_the_manifest(name):
    described = []
    for key in MANIFEST[name]["columns"]:
        run = re.fullmatch(r"(\w+_)(\d+) to \1(\d+)", key)
        described += [f"{run[1]}{i}" for i in range(int(run[2]), int(run[3]) + 1)] if run else [key]
    table = load(name)
    assert list(table.columns) == described
    assert table.index.equals(pd.RangeIndex(MANIFEST[name]["rows"]))
    assert name == "penguins_raw" or all(re.fullmatch(r"[a-z][a-z0-9_]*", column) for column in table)
    for column in {"time", "date", "timestamp", "time_hour", "Date Egg"} & set(table):
        assert pd.api.types.is_datetime64_dtype(table[column])


def test_data_page_is_current():
    page = (course_root() / "docs" / "data.md").read_text(encoding="utf-8")
    assert page == data_page(), "Run `python data/rebuild.py iris`, which rewrites the page without a download."


def test_wine_quality():
    red = load("red_wine")
    assert (len(red), len(load("white_wine")), red.duplicated().sum()) == (1599, 4898, 240)
    assert round(red["alcohol"].mean(), 4) == 10.4230


def test_banknote():
    notes = load("banknote")
    assert notes["class"].value_counts().to_dict() == {0: 762, 1: 610}
    shares = PCA().fit(scale(notes.drop(columns="class"))).explained_variance_ratio_
    assert shares == pytest.approx([0.545, 0.323, 0.088, 0.044], abs=5e-4)


def test_adult_keeps_its_question_marks():
    adult = load("adult")
    assert (len(adult), (adult["income"] == ">50K").sum()) == (48_842, 11_687)
    assert list(adult.columns[(adult == "?").any()]) == ["workclass", "occupation", "native_country"]
    assert adult.notna().all(axis=None)


@pytest.mark.parametrize(("split", "each", "mean"), [("train", 1000, 73.1038), ("test", 200, 72.7504)])
def test_fashion_mnist(split, each, mean):
    images = load("fashion_mnist").query("split == @split")
    pixels = images.drop(columns=["label", "split"]).to_numpy()
    assert images["label"].value_counts().tolist() == [each] * 10
    assert pixels.dtype == np.uint8
    assert pixels.mean() == pytest.approx(mean, abs=5e-5)


@pytest.fixture
def idx_folder(tmp_path):
    """The first three shipped images in the original format: two to train on and one to test."""
    pixels = load("fashion_mnist").iloc[:3, :784].to_numpy()
    for prefix, images, labels in [("train", pixels[:2], [9, 0]), ("t10k", pixels[2:], [0])]:
        image_file = np.array([2051, len(labels), 28, 28], ">i4").tobytes() + images.tobytes()
        label_file = np.array([2049, len(labels)], ">i4").tobytes() + bytes(labels)
        (tmp_path / f"{prefix}-images-idx3-ubyte.gz").write_bytes(gzip.compress(image_file))
        (tmp_path / f"{prefix}-labels-idx1-ubyte.gz").write_bytes(gzip.compress(label_file))
    return tmp_path


def test_fashion_mnist_from_a_folder_has_the_shipped_form(idx_folder):
    expected = load("fashion_mnist").head(3).assign(split=["train", "train", "test"])
    pd.testing.assert_frame_equal(load("fashion_mnist", folder=str(idx_folder)), expected)


def test_a_cut_or_absent_fashion_mnist_file_is_explained(idx_folder):
    path = idx_folder / "t10k-images-idx3-ubyte.gz"
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(ValueError, match="test files.*complete"):
        load("fashion_mnist", folder=idx_folder)
    path.unlink()
    with pytest.raises(ValueError, match=path.name):
        load("fashion_mnist", folder=idx_folder)


def test_only_fashion_mnist_takes_a_folder(tmp_path):
    with pytest.raises(ValueError, match="Leave `folder` out for 'iris'"):
        load("iris", folder=tmp_path)


def test_groceries():
    baskets = load("groceries")
    items = [item for basket in baskets for item in basket]
    assert (len(baskets), len(set(items)), len(items), items.count("whole milk")) == (9835, 169, 43_367, 2513)
    assert all(item == item.strip() for item in items)


def test_penguins():
    for name, column in [("penguins", "sex"), ("penguins_raw", "Sex")]:
        sex = load(name)[column]
        assert (len(sex), sex.isna().sum()) == (344, 11)


def test_auto():
    cars = load("auto")
    assert (len(cars), cars["horsepower"].isna().sum(), round(cars["mpg"].mean(), 4)) == (397, 5, 23.5159)
    assert cars["horsepower"].dtype == float


def test_bikes():
    hours = load("bikes")
    assert (len(hours), hours["rides"].sum()) == (8645, 1_243_103)
    # The source's own weekday confirms the time that was built from its day and hour.
    assert (hours["time"].dt.strftime("%w").astype(int) == hours["weekday"]).all()


def test_sms():
    messages = load("sms")
    # The source repeats 328 rows; 12 more differed only in a masked number.
    assert (len(messages), (messages["label"] == "spam").sum(), messages.duplicated().sum()) == (4862, 642, 340)


def test_phone_numbers_are_masked():
    text = load("sms")["text"]
    assert not text.str.contains(r"\d(?:[ .()-]?\d){6}").any()
    assert text.str.count("<PHONE>").sum() == 445


def test_movielens():
    ratings = load("movielens")
    assert (len(ratings), ratings["user_id"].nunique(), ratings["movie_id"].nunique()) == (100_004, 671, 9066)


def test_flights_join_to_their_dimensions():
    flights = load("flights")
    assert (len(flights), (~flights["dest"].isin(load("airports")["faa"])).sum()) == (336_776, 7602)
    assert set(flights["carrier"]) == set(load("airlines")["carrier"])
    assert load("planes")["tailnum"].isin(set(flights["tailnum"])).all()
    weather = load("weather")
    assert not weather.duplicated(["origin", "time_hour"]).any()
    for table in [flights, weather]:
        local = table["time_hour"].dt.tz_localize("UTC").dt.tz_convert("America/New_York")
        assert (local.dt.hour == table["hour"]).all()


def test_shuttle():
    sizes = load("shuttle")["class"].value_counts()
    assert (sizes.sum(), sizes.max(), sizes.min()) == (58_000, 45_586, 10)


def test_earthquakes():
    positions = np.radians(load("earthquakes")[["latitude", "longitude"]])
    labels = DBSCAN(eps=100 / 6371, min_samples=4, metric="haversine").fit_predict(positions)
    assert (len(labels), labels.max() + 1, (labels == -1).sum()) == (1707, 16, 150)


def test_co2():
    weeks = load("co2")
    assert (len(weeks), weeks["co2"].isna().sum()) == (2284, 59)
    assert weeks["date"].tolist() == pd.date_range("1958-03-29", "2001-12-29", freq="W-SAT").tolist()


@pytest.mark.parametrize("name", PHOTOGRAPHS)
def test_photograph_is_bare_rgb(name):
    image = load(name)
    assert (image.mode, image.size, image.info) == ("RGB", PHOTOGRAPHS[name], {})


def test_coffee_keeps_every_colour():
    assert len(load("coffee").getcolors(600 * 400)) == 94_478


def test_iris_is_fishers():
    # The UCI copy has 4.9, 3.1, 1.5, 0.1 in both of these rows.
    assert load("iris").iloc[[34, 37], :4].to_numpy().tolist() == [[4.9, 3.1, 1.5, 0.2], [4.9, 3.6, 1.4, 0.1]]


def test_classes_have_the_right_names_and_diabetes_its_raw_units():
    assert load("breast_cancer")["diagnosis"].value_counts().to_dict() == {"benign": 357, "malignant": 212}
    assert load("wine")["cultivar"].value_counts().to_dict() == {"A": 59, "B": 71, "C": 48}
    assert load("diabetes").loc[0, ["age", "bmi", "glucose", "progression"]].tolist() == [59, 32.1, 87, 151]


def test_each_call_gives_a_new_object():
    table, baskets, image = load("iris"), load("groceries"), load("coffee")
    table.iloc[0, 0] = -1
    baskets[0].clear()
    image.putpixel((0, 0), (1, 2, 3))
    assert load("iris").iloc[0, 0] == 5.1
    assert "citrus fruit" in load("groceries")[0]
    assert load("coffee").getpixel((0, 0)) != (1, 2, 3)


@pytest.mark.parametrize(
    ("name", "hint"),
    [
        ("redwine", "Did you mean 'red_wine'"),
        ("IRIS", "Did you mean 'iris'"),
        ("penguin", "'penguins' or 'penguins_raw'"),
        ("xyz", "Choose from adult, airlines"),
    ],
)
def test_an_unknown_name_lists_near_ones(name, hint):
    with pytest.raises(ValueError, match=hint):
        load(name)


def test_a_handout_explains_the_data_it_lacks(tmp_path, monkeypatch):
    (tmp_path / "data").mkdir()
    for file in ["manifest.toml", "iris.csv"]:
        shutil.copy(DATA / file, tmp_path / "data")
    monkeypatch.setattr(datasets, "course_root", lambda: tmp_path)
    assert len(load("iris")) == 150
    with pytest.raises(ValueError, match="'wine' is not in this copy.*Copy wine.csv"):
        load("wine")
