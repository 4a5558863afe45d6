"""Lab 20: its k-means and scores against scikit-learn's figures, and its own-data section on awkward tables."""

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_samples

from support import claims
from support.lessons import SIZES, advice_in, awkward_table, columns_left_out, gaps_in, own_data, rows_left_out, saved

LAB = "20_k_means"


def on_table(folder, table):
    return own_data(LAB, MY_FILE=saved(folder, pd.DataFrame(table).add_prefix("x")))


def test_documented_examples(lesson):
    """The examples in scikit-learn's documentation of KMeans and adjusted_rand_score."""
    X = np.array([[1, 2], [1, 4], [1, 0], [10, 2], [10, 4], [10, 0]])
    assert lesson.lloyd(X, X[[4, 2]])[-1].tolist() == [[10, 2], [1, 2]]
    assert lesson.adjusted_rand([0, 0, 1, 1], [1, 1, 0, 0]) == 1
    assert lesson.adjusted_rand([0, 0, 1, 2], [0, 0, 1, 1]) == pytest.approx(0.57, abs=0.005)
    assert lesson.adjusted_rand([0, 0, 0, 0], [0, 1, 2, 3]) == 0
    assert lesson.adjusted_rand([0, 0, 1, 1], [0, 1, 0, 1]) == pytest.approx(-0.5)


@pytest.mark.parametrize("k", [1, 3, 8])
def test_lloyd_ends_where_the_library_does(lesson, k):
    X = np.random.default_rng(k).normal(size=(120, 4))
    library = KMeans(k, init=X[:k], n_init=1, tol=0).fit(X)
    assert np.allclose(lesson.lloyd(X, X[:k])[-1], library.cluster_centers_)
    assert lesson.inertia_of_groups(X, library.labels_) == pytest.approx(library.inertia_)


@pytest.mark.parametrize("start", [[[1], [100], [200]], [[5], [5], [5]]])
def test_empty_clusters_are_refilled(lesson, start):
    X = np.array([[1.0], [3], [5], [10], [12]])
    path = lesson.lloyd(X, start)
    assert set(lesson.assign(X, path[-1])) == {0, 1, 2}
    assert (np.diff([lesson.inertia(X, step) for step in path]) <= 0).all()


def test_plus_plus_draws_by_squared_distance(lesson):
    rng = np.random.default_rng(0)
    starts = np.array([lesson.plus_plus_start(np.array([[0.0], [1], [3]]), 2, rng).ravel() for _ in range(1500)])
    assert (starts[:, 0] != starts[:, 1]).all()
    assert (starts[starts[:, 0] == 0, 1] == 3).mean() == pytest.approx(9 / 10, abs=0.05)


def test_silhouette_with_a_row_alone_in_its_cluster(lesson):
    X, labels = np.random.default_rng(0).normal(size=(9, 3)), np.array([4, 4, 4, 1, 1, 1, 1, 1, 7])
    assert np.allclose(lesson.silhouettes(X, labels), silhouette_samples(X, labels))


@pytest.mark.parametrize("rows, classes", SIZES)
def test_own_data(tmp_path, rows, classes):
    result = own_data(LAB, MY_FILE=awkward_table(tmp_path, rows, classes), MY_LEAVE_OUT=["Noise"])
    assert list(result.my_numbers) == ["Length", "Weight", "Price"]
    assert result.my_k == classes and "lumpier than noise" in result.printed
    assert adjusted_rand_score(result.my_table["Kind"], result.my_labels) > 0.99
    assert sorted(result.my_profile["Length"].astype(float)) == pytest.approx(5 + 6 * np.arange(classes), abs=0.5)
    assert columns_left_out(result) == {"Sample ID", "Comment", "Batch"}
    assert sorted(result.my_profile["Kind"]) == ["ash 100%", "birch 100%", "cedar 100%"][:classes]
    assert ("random sample" in result.printed) == (rows > 1000)


def test_own_data_needs_only_a_file(tmp_path):
    result = own_data(LAB, MY_FILE=awkward_table(tmp_path))
    assert list(result.my_numbers) == ["Length", "Weight", "Noise", "Price"]
    assert result.my_k == 3  # two clusters score as well, by cutting the middle one in half
    assert "lumpier than noise" in result.printed and rows_left_out(result) == gaps_in(300)


def test_own_data_default_sets_one_species_apart():
    result = own_data(LAB)
    assert adjusted_rand_score(result.my_table["species"] == "setosa", result.my_labels) == 1


def test_own_data_keeps_labels_with_their_rows_across_gaps(tmp_path):
    result = own_data(LAB, MY_FILE=awkward_table(tmp_path), MY_K=3)
    assert rows_left_out(result) == gaps_in(300) == 300 - len(result.my_labels)
    assert adjusted_rand_score(result.my_table["Kind"][result.my_labels.index], result.my_labels) > 0.95


@pytest.mark.parametrize("kind, columns", [("uniform", 1), ("uniform", 3), ("normal", 3)])
def test_own_data_finds_no_clusters_in_noise(tmp_path, kind, columns):
    rng = np.random.default_rng(0)
    table = getattr(rng, kind)(size=(200, columns)) @ rng.normal(size=(columns, columns))
    assert "No clear sign" in on_table(tmp_path, table).printed


def test_own_data_with_few_distinct_rows(tmp_path):
    result = on_table(tmp_path, np.arange(40) % 2)
    assert result.my_k == 2 and "No clear sign" in result.printed


@pytest.mark.parametrize("k", [1, 2.5, "three", 500])
def test_own_data_refuses_an_impossible_k(tmp_path, k):
    with pytest.raises(ValueError, match="whole number from 2"):
        own_data(LAB, MY_FILE=awkward_table(tmp_path), MY_K=k)


def test_own_data_refuses_to_leave_out_an_unknown_column(tmp_path):
    with pytest.raises(ValueError, match="no column 'year'"):
        own_data(LAB, MY_FILE=awkward_table(tmp_path), MY_LEAVE_OUT=["year"])


def test_own_data_finds_no_clusters_in_one_skewed_cloud(tmp_path):
    assert "No clear sign" in on_table(tmp_path, np.random.default_rng(0).lognormal(4, 1, (300, 3))).printed


def test_own_data_names_a_mistyped_row_and_makes_no_cluster_of_it(tmp_path):
    table = np.random.default_rng(0).normal([40, 50_000], [6, 9000], (200, 2)).round()
    table[17, 1] = 50_000_000
    result = on_table(tmp_path, table)
    assert "1 wild row (17, counting from 0): x1 is 50,000,000" in result.printed and "No clear sign" in result.printed
    kept = own_data(LAB, MY_FILE=result.MY_FILE, **advice_in(result))
    assert len(kept.my_labels) == 200 and "No clear sign" in kept.printed


def test_own_data_refuses_a_table_of_categories(tmp_path):
    with pytest.raises(ValueError, match="1 column of numbers"):
        on_table(tmp_path, np.tile(["sun", "rain"], 20))


@pytest.mark.slow
def test_own_data_verdict(tmp_path):
    def planted(noise, rng):
        table = claims.numbers(noise, rng)
        group = rng.integers(2, size=len(table))
        return table.assign(**{name: 5 * group + rng.normal(size=len(table)) for name in "abc"})

    claims.assert_seldom_claimed(LAB, "lumpier than noise", claims.numbers, tmp_path)
    claims.assert_usually_claimed(LAB, "lumpier than noise", planted, tmp_path)


@pytest.mark.parametrize("seed", range(3))
def test_own_data_sets_no_slice_of_a_ring_apart(tmp_path, seed):
    rng = np.random.default_rng(seed)
    angle = rng.uniform(0, 2 * np.pi, 400)
    ring = np.column_stack([np.cos(angle), np.sin(angle)]) + rng.normal(0, 0.05, (400, 2))
    result = on_table(tmp_path, rng.permutation(np.vstack([ring, rng.normal(0, 0.1, (150, 2))])))
    (apart,) = result.my_apart[result.my_k]
    assert np.abs(result.my_centroids[result.my_k][apart]).max() < 0.3
    assert "others may be slices" in result.printed
