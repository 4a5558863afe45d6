"""Lab 09: its MDS, Isomap and scores against published and hand-worked figures, and its own-data section."""

from unittest import mock

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA

from support import claims
from support.lessons import awkward_table, columns_left_out, gaps_in, own_data, rows_left_out, saved
from support.published import SMITH, SMITH_EIGENVALUES, SMITH_SCORES

LAB = "09_manifold_learning"


def test_mds_recovers_smiths_scores_from_distances_alone(lesson):
    found = lesson.classical_mds(lesson.distances(SMITH))
    assert_allclose(found[:, 0], SMITH_SCORES, atol=1e-8)
    assert_allclose(found.var(axis=0, ddof=1), SMITH_EIGENVALUES, atol=1e-8)


def test_mds_gives_no_axis_to_a_negative_eigenvalue(lesson):
    ring = [[0, 1, 2, 1], [1, 0, 1, 2], [2, 1, 0, 1], [1, 2, 1, 0]]
    assert_allclose((lesson.classical_mds(ring, axes=4) ** 2).sum(axis=0), [2, 2, 0, 0], atol=1e-12)


def test_isomap_straightens_a_bent_wire(lesson):
    wire = np.array([[0, 0], [0, 3], [4, 3], [10, 3], [10, -5]])
    assert_allclose(lesson.isomap(wire, 1, axes=1).ravel(), np.array([0, 3, 7, 13, 21]) - 8.8)


def test_isomap_keeps_the_link_between_identical_rows(lesson):
    assert_allclose(lesson.isomap(np.array([[0], [0], [3]]), 1, axes=1).ravel(), [-1, -1, 2])


def test_isomap_refuses_islands(lesson):
    with pytest.raises(ValueError, match="separate islands"):
        lesson.isomap(np.array([[0], [1], [10], [11]]), 1)


def test_trustworthiness_by_hand(lesson):
    table = np.array([[0], [1], [3], [7], [15]])
    assert lesson.trust(table, -2 * table, k=1) == 1
    # The last row moves next to the first, which is its fourth neighbour: a fine of 3, of a possible 15.
    assert lesson.trust(table, np.array([[0], [1], [3], [7], [-2]]), k=1) == pytest.approx(1 - 3 / 15)


def test_attention_by_hand(lesson):
    # With sigma = 1, these distances halve the share at each step: 1/2, 1/4, 1/8, 1/8 has entropy 1.75.
    shares, sigma = lesson.attention(np.sqrt(2 * np.log([2, 4, 8, 8])), perplexity=2**1.75)
    assert_allclose([*shares, sigma], [0.5, 0.25, 0.125, 0.125, 1])


@pytest.mark.parametrize(
    "rows, classes", [(150, 3), (150, 2), (30, 3), (30, 2), pytest.param(100_000, 3, marks=pytest.mark.slow)]
)
def test_own_data_keeps_the_classes_together(tmp_path, rows, classes):
    found = own_data(LAB, MY_FILE=awkward_table(tmp_path, rows, classes), MY_TARGET="Kind", MY_LEAVE_OUT=["Site"])
    assert list(found.my_features) == ["Length", "Weight", "Noise", "Price"]
    assert columns_left_out(found) == {"Sample ID", "Comment", "Batch"}
    assert rows_left_out(found) == gaps_in(rows)
    assert ("random sample of 1,000" in found.printed) == (rows > 1000)
    assert ("Isomap" in found.my_maps) != ("No Isomap" in found.printed)
    assert (found.my_scores.loc[["PCA", "t-SNE"], ["trustworthiness", "same label"]] > 0.9).all(axis=None)
    # Three of the four features move as one, so the table is nearly flat.
    assert found.my_scores.loc["PCA", "distance order"] > 0.97
    # Within a class, nearly all the spread is the standardised noise.
    assert_allclose(found.radii(found.my_rows, found.my_labels).mean(), 1.05, atol=0.15)


def test_own_data_unrolls_a_spiral_without_a_target(tmp_path):
    # Evenly spaced along the curve, so that ten neighbours never reach the next turn.
    angle = np.pi * np.sqrt(np.linspace(4, 36, 400))
    path = saved(tmp_path, {"x": angle * np.cos(angle), "y": 1000 * angle * np.sin(angle)})
    found = own_data(LAB, MY_FILE=path, MY_TARGET=None)
    assert abs(np.corrcoef(found.my_maps["Isomap"][:, 0], angle**2)[0, 1]) > 0.999
    assert "same label" not in found.my_scores


def test_own_data_reports_repeats_islands_and_true_sizes(tmp_path):
    cloud = np.random.default_rng(0).normal(size=(30, 3))
    table = pd.DataFrame(np.vstack([cloud, 100 + 5 * cloud]), columns=list("xyz")).assign(
        kind=np.repeat(["a", "b"], 30)
    )
    found = own_data(LAB, MY_FILE=saved(tmp_path, pd.concat([table[:7], table])), MY_TARGET="kind")
    assert "Left out 7 repeats" in found.printed and "separate islands" in found.printed
    radii = found.radii(found.my_rows, found.my_labels)
    assert radii["b"] / radii["a"] == pytest.approx(5, rel=1e-3)


def test_own_data_maps_categories_and_says_when_few_rows_differ(tmp_path):
    path = saved(tmp_path, {"x": [0, 1] * 20, "y": ["p", "p", "q", "q"] * 10})
    found = own_data(LAB, MY_FILE=path, MY_TARGET=None)
    assert "Only 4 rows differ" in found.printed and found.my_rows.shape == (40, 3)


@pytest.mark.parametrize(
    "settings, message",
    [
        ({"MY_TARGET": "Price"}, "not a class"),
        ({"MY_TARGET": "Kind", "MY_LEAVE_OUT": ["Length", "Weight", "Price", "Site"]}, "needs 2 usable columns"),
    ],
)
def test_own_data_refuses_clearly(tmp_path, settings, message):
    with pytest.raises(ValueError, match=message):
        own_data(LAB, MY_FILE=awkward_table(tmp_path), **settings)


@pytest.mark.slow
def test_own_data_verdict(tmp_path):
    def planted(noise, rng):
        table = claims.classes(noise, rng)
        return table.assign(a=rng.normal(table["y"] == "yes", 0.2))

    # The verdict is drawn from the table, so a quick map can stand in for t-SNE.
    with mock.patch("sklearn.manifold.TSNE", lambda **settings: PCA(2)):
        claims.assert_seldom_claimed(LAB, "share a class", claims.classes, tmp_path, MY_TARGET="y")
        independent = ["skewed", "discrete", "gaps", "outlier"]  # a series gets no verdict
        claims.assert_usually_claimed(LAB, "share a class", planted, tmp_path, kinds=independent, MY_TARGET="y")
