"""Lab 15: its distances, votes and k-d tree, and its section for a learner's own table."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.neighbors import KNeighborsClassifier

from support import claims, planted
from support.lessons import (
    SIZES,
    awkward_table,
    columns_left_out,
    own_data,
    read_awkward,
    rows_left_out,
    saved,
)

LAB = "15_nearest_neighbours"


def test_neighbours_of_the_documented_points(lesson):
    # scikit-learn's user guide, "Finding the Nearest Neighbors".
    X = np.array([[-1, -1], [-2, -1], [-3, -2], [1, 1], [2, 1], [3, 2]])
    squares = lesson.squared_distances(X, X)
    found = lesson.nearest(squares, 2)
    assert found.tolist() == [[0, 1], [1, 0], [2, 1], [3, 4], [4, 3], [5, 4]]
    assert np.sqrt(squares[range(6), found[:, 1]]) == pytest.approx([1, 1, 1.41421356] * 2)


def test_rounding_never_makes_a_square_negative(lesson):
    X = np.random.default_rng(0).normal(100, size=(200, 7))
    squares = lesson.squared_distances(X, X)
    assert squares.min() >= 0
    assert np.allclose(squares, cdist(X, X, "sqeuclidean"))


def test_ties_follow_the_stated_rules(lesson):
    assert lesson.nearest(np.array([[1] * 50 + [0]]), 3).tolist() == [[50, 0, 1]]
    assert lesson.vote(np.array([[7, 3, 7, 3, 1]])).tolist() == [3]


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("k", [1, 4, 15])
def test_votes_are_the_librarys(lesson, k, weights):
    rng = np.random.default_rng(0)
    X, Q, y = rng.normal(size=(90, 3)), rng.normal(size=(60, 3)), rng.choice(list("abcd"), 90)
    distances = np.sqrt(lesson.squared_distances(Q, X))
    rows = lesson.nearest(distances, k)
    votes = 1 if weights == "uniform" else 1 / np.take_along_axis(distances, rows, axis=1)
    assert (lesson.vote(y[rows], votes) == KNeighborsClassifier(k, weights=weights).fit(X, y).predict(Q)).all()


def test_slide_moves_ink_and_does_not_wrap_it(lesson):
    picture = np.zeros((8, 8))
    picture[2, 3] = picture[7, 7] = 1
    assert np.argwhere(lesson.slide(picture.reshape(1, 64), 1, 0).reshape(8, 8)).tolist() == [[3, 3]]
    assert np.argwhere(lesson.slide(picture.reshape(1, 64), 0, 1).reshape(8, 8)).tolist() == [[2, 4]]


@pytest.mark.parametrize("n, d", [(1, 2), (300, 1), (300, 2), (300, 20)])
def test_tree_is_exact_among_ties_and_repeats(lesson, n, d):
    rng = np.random.default_rng(0)
    X = rng.integers(6, size=(n, d)).astype(float)
    tree = lesson.build(X, np.arange(n))
    for q in rng.integers(-4, 16, size=(30, d)) / 2:
        radius, measured = lesson.search(tree, X, q)
        assert radius == pytest.approx(cdist([q], X).min())
        assert len(set(measured)) == len(measured)


@pytest.mark.parametrize("rows, classes", SIZES)
def test_own_data_finds_the_classes(tmp_path, rows, classes):
    found = own_data(LAB, MY_FILE=awkward_table(tmp_path, rows, classes), MY_TARGET="Kind")
    assert list(found.my_features) == ["Site", "Length", "Weight", "Noise", "Price"]
    assert columns_left_out(found) == {"Sample ID", "Comment", "Batch"}
    assert rows_left_out(found) == 0 and found.my_features["Noise"].isna().any()
    assert ("random sample" in found.printed) == (rows > 3000)
    assert found.my_scores[5].mean() > 0.95
    assert len(found.my_suspects) <= 0.002 * len(found.my_features)


def test_own_data_points_to_false_labels_by_their_rows_in_the_file(tmp_path):
    table = read_awkward(awkward_table(tmp_path))
    table.loc[[30, 150], "Kind"] = "cedar"
    suspects = own_data(LAB, MY_FILE=saved(tmp_path, table), MY_TARGET="Kind").my_suspects
    assert suspects["neighbours say"].to_dict() == {30: "ash", 150: "ash"}
    for row, neighbours in suspects["neighbours"].items():
        assert row not in neighbours and {other % 3 for other in neighbours} == {0}


def test_own_data_finds_nothing_in_noise_and_lists_no_suspects(tmp_path):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(400, 3)), columns=list("abc"))
    table["rare"] = np.arange(400) % 10 == 0
    found = own_data(LAB, MY_FILE=saved(tmp_path, table), MY_TARGET="rare")
    assert found.my_scores.mean().between(0.4, 0.6).all()
    assert "No clear gain" in found.printed and "on their side" not in found.printed


@pytest.mark.parametrize("rows, target, message", [(300, "Price", "not a class"), (12, "Kind", "5 rows or more")])
def test_own_data_refuses_what_it_cannot_judge(tmp_path, rows, target, message):
    with pytest.raises(ValueError, match=message):
        own_data(LAB, MY_FILE=awkward_table(tmp_path, rows), MY_TARGET=target)


def test_own_data_uses_a_column_of_two_words(tmp_path):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"sex": rng.choice(["f", "m"], 300), "fare": rng.normal(30, 9, 300)})
    table["saved"] = (table["sex"] == "f") ^ (np.arange(300) % 20 == 0)
    found = own_data(LAB, MY_FILE=saved(tmp_path, table), MY_TARGET="saved")
    assert found.my_scores[found.my_k].mean() == pytest.approx(0.95, abs=0.015)


@pytest.mark.slow
def test_own_data_verdict(tmp_path):
    claims.assert_seldom_claimed(LAB, "Near rows share", claims.classes, tmp_path, MY_TARGET="y")
    claims.assert_usually_claimed(LAB, "Near rows share", planted.threshold, tmp_path, MY_TARGET="y")
