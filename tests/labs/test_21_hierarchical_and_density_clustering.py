"""Lab 21: its trees and its DBSCAN against the libraries, and its own-data section on awkward tables."""

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import cdist, pdist
from sklearn.cluster import DBSCAN
from sklearn.datasets import make_circles
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.pairwise import haversine_distances

import labutils
from labutils.checks import same_groups
from support import claims
from support.lessons import SIZES, advice_in, awkward_table, columns_left_out, gaps_in, own_data, rows_left_out, saved

LAB = "21_hierarchical_and_density_clustering"


def agreement(truth, labels):
    return adjusted_rand_score(truth[labels.index], labels)


@pytest.mark.parametrize("method", ["single", "complete", "average", "ward"])
@pytest.mark.parametrize("shape", [(2, 1), (15, 1), (15, 6)])
def test_trees_are_scipys(lesson, method, shape):
    X = np.random.default_rng(1).normal(size=shape)
    assert lesson.agglomerate(X, lesson.LINKAGES[method]) == pytest.approx(linkage(X, method))


def test_ward_height_measures_the_rise_in_squared_distances(lesson):
    X = np.random.default_rng(2).normal(size=(11, 3))
    whole, first, second = (((rows - rows.mean(axis=0)) ** 2).sum() for rows in (X, X[:4], X[4:]))
    assert lesson.ward(X[:4], X[4:]) ** 2 / 2 == pytest.approx(whole - first - second)


@pytest.mark.parametrize("eps", [0.5, 1, 2, 30])
@pytest.mark.parametrize("min_pts", [1, 2, 4, 9])
def test_dbscan_is_scikit_learns_on_a_grid(lesson, eps, min_pts):
    """A grid has repeated rows, distances of exactly eps, and border points that two clusters can reach."""
    X = np.random.default_rng(3).integers(0, 16, (150, 2))
    distances = cdist(X, X)
    labels, core = lesson.dbscan(distances, eps, min_pts)
    model = DBSCAN(eps, min_samples=min_pts, metric="precomputed").fit(distances)
    assert labels.tolist() == model.labels_.tolist()
    assert np.flatnonzero(core).tolist() == model.core_sample_indices_.tolist()
    assert (core == (lesson.k_distance(distances, min_pts) <= eps)).all()


def test_earthquakes_have_16_clusters_and_150_noise_points(lesson):
    position = labutils.load("earthquakes")[["latitude", "longitude"]]
    labels, _ = lesson.dbscan(lesson.EARTH_KM * haversine_distances(np.radians(position)), 100, 4)
    assert (len(labels), labels.max() + 1, (labels == -1).sum()) == (1707, 16, 150)


def test_points_on_the_globe_are_a_chord_apart(lesson):
    position = pd.DataFrame([[0, 179], [0, -179], [90, 0], [-45, 20]])
    angles = haversine_distances(np.radians(position))[np.triu_indices(4, 1)]
    assert pdist(lesson.on_globe(position)) == pytest.approx(2 * lesson.EARTH_KM * np.sin(angles / 2))


@pytest.mark.parametrize("rows, classes", SIZES)
def test_own_data(tmp_path, rows, classes):
    result = own_data(LAB, MY_FILE=awkward_table(tmp_path, rows, classes), MY_K=classes)
    assert list(result.my_numbers) == ["Length", "Weight", "Noise", "Price"]
    assert columns_left_out(result) == {"Sample ID", "Comment", "Batch"}
    assert rows_left_out(result) == gaps_in(rows)
    assert ("random sample" in result.printed) == (rows > 2000)
    kind = result.my_table["Kind"]
    assert agreement(kind, result.my_clusters) > 0.95
    assert sorted(result.my_medians["Length"]) == pytest.approx([5, 11, 17][:classes], abs=0.7)
    if rows > 30:
        assert f"into {classes} crowded groups" in result.printed
        assert agreement(kind, result.my_dense[result.my_dense >= 0]) > 0.95
        assert (result.my_dense >= 0).mean() > 0.8
    else:
        assert "No clear gap parts two groups of 15 rows" in result.printed


def test_own_data_needs_only_a_file():
    result = own_data(LAB, MY_FILE=labutils.data_path("penguins"))
    assert "into 2 crowded groups" in result.printed and "Gentoo 100%" in result.printed


def test_own_data_finds_the_gap_between_rings_that_the_tree_cuts_across(tmp_path):
    points, ring = make_circles((400, 200), noise=0.04, factor=0.3, random_state=0)
    result = own_data(LAB, MY_FILE=saved(tmp_path, {"x": points[:, 0], "y": points[:, 1]}))
    assert agreement(pd.Series(ring), result.my_dense) > 0.95 and agreement(pd.Series(ring), result.my_clusters) < 0.5
    assert "we describe DBSCAN's groups" in result.printed
    assert sorted(result.my_profile["(rows)"]) == [200, 400]


@pytest.mark.parametrize("seed", range(3))
def test_own_data_counts_small_groups_round_a_large_one(tmp_path, seed):
    rng = np.random.default_rng(seed)
    group = rng.permutation(np.repeat(range(5), [80, 40, 40, 40, 40]))
    points = np.array([[0, 0], [1, 1], [1, -1], [-1, 1], [-1, -1]])[group] + rng.normal(0, 0.2, (240, 2))
    result = own_data(LAB, MY_FILE=saved(tmp_path, {"x": points[:, 0], "y": points[:, 1]}))
    assert "into 5 crowded groups" in result.printed and "DBSCAN's groups" not in result.printed
    assert agreement(pd.Series(group), result.my_groups) > 0.95


def test_own_places_in_one_town_are_told_apart_in_print(tmp_path):
    places = np.repeat([[52.201, 0.12], [52.204, 0.12]], 40, axis=0) + np.random.default_rng(0).normal(0, 1e-4, (80, 2))
    path = saved(tmp_path, pd.DataFrame(places, columns=["lat", "lon"]))
    result = own_data(LAB, MY_FILE=path, MY_POSITION=["lat", "lon"])
    assert sorted(result.my_profile["lat"].astype(float)) == pytest.approx([52.201, 52.204], abs=2e-4)


@pytest.mark.parametrize("kind, columns", [("uniform", 1), ("uniform", 2), ("normal", 2), ("lognormal", 2)])
def test_one_mass_has_no_gap(tmp_path, kind, columns):
    table = pd.DataFrame(getattr(np.random.default_rng(0), kind)(size=(300, columns))).add_prefix("x")
    assert "No clear gap" in own_data(LAB, MY_FILE=saved(tmp_path, table)).printed


def test_a_column_of_two_values_makes_no_gap(tmp_path):
    rng = np.random.default_rng(0)
    table = {"member": rng.integers(2, size=400), "stars": rng.integers(1, 6, 400), "spend": rng.normal(size=400)}
    assert "No clear gap" in own_data(LAB, MY_FILE=saved(tmp_path, table)).printed


def test_a_class_column_makes_the_clusters_until_the_advice_is_followed():
    kept = own_data(LAB, MY_FILE=labutils.data_path("banknote"), MY_K=2)
    assert agreement(kept.my_table["class"], kept.my_clusters) > 0.9
    advised = own_data(LAB, MY_FILE=kept.MY_FILE, MY_K=2, **advice_in(kept))
    assert agreement(advised.my_table["class"], advised.my_clusters) < 0.5


def test_groups_too_small_for_dbscan_still_decide_the_cut(tmp_path):
    corner = np.arange(32) % 4
    points = np.column_stack([corner // 2, corner % 2]) + np.random.default_rng(0).normal(0, 0.08, (32, 2))
    result = own_data(LAB, MY_FILE=saved(tmp_path, {"x": points[:, 0], "y": points[:, 1]}))
    assert "No clear gap" in result.printed and same_groups(result.my_clusters, corner)


def test_own_data_shows_small_values_and_names_a_mistyped_one(tmp_path):
    table = pd.DataFrame(np.random.default_rng(0).normal(0.002, 0.0001, (100, 2)), columns=["lead", "zinc"])
    table.loc[7, "lead"] = 2
    result = own_data(LAB, MY_FILE=saved(tmp_path, table))
    assert "1 wild row (7," in result.printed
    assert result.my_profile["lead"].astype(float).tolist() == pytest.approx([0.002, 0.002], rel=0.1)
    assert len(own_data(LAB, MY_FILE=result.MY_FILE, **advice_in(result)).my_clusters) == 100


@pytest.mark.slow
def test_own_data_verdict(tmp_path):
    def planted(noise, rng):
        table = claims.numbers(noise, rng)
        group = rng.integers(2, size=len(table))
        return table.assign(**{name: 6 * group + rng.normal(size=len(table)) for name in "abc"})

    claims.assert_seldom_claimed(LAB, "Gaps part", claims.numbers, tmp_path)
    claims.assert_usually_claimed(LAB, "Gaps part", planted, tmp_path)


def test_own_places_cross_the_date_line_and_the_pole(tmp_path):
    rng = np.random.default_rng(0)
    fiji = np.column_stack([rng.normal(-17, 0.3, 30), np.repeat([179.8, -179.8], 15) + rng.normal(0, 0.03, 30)])
    pole = np.column_stack([rng.uniform(89.5, 90, 30), rng.uniform(-180, 180, 30)])
    table = pd.DataFrame(np.vstack([fiji, pole]), columns=["Lat", "Lon"]).assign(depth=rng.normal(0, 1e5, 60))
    path = saved(tmp_path, table[["depth", "Lon", "Lat"]])
    result = own_data(LAB, MY_FILE=path, MY_POSITION=["lat", "lon"], MY_K=2)
    assert same_groups(result.my_clusters, np.repeat([0, 1], 30))
    assert abs(result.my_medians.loc[result.my_clusters[0], "Lon"]) > 179


@pytest.mark.parametrize(
    "settings, message",
    [
        ({"MY_LEAVE_OUT": ["colour"]}, "no column 'colour'"),
        ({"MY_K": 1}, "MY_K must be"),
        ({"MY_K": 2.5}, "MY_K must be"),
        ({"MY_K": 5000}, "MY_K must be"),
        ({"MY_POSITION": ["longitude", "latitude"]}, "latitude, then longitude"),
        ({"MY_POSITION": ["latitude", "longitude", "depth_km"]}, "latitude, then longitude"),
        ({"MY_POSITION": ["latitude", "place"]}, "latitude, then longitude"),
    ],
)
def test_own_data_refuses_bad_settings(settings, message):
    with pytest.raises(ValueError, match=message):
        own_data(LAB, MY_FILE=labutils.data_path("earthquakes"), **settings)
