"""Lab 08: its PCA and LDA against published and hand-worked figures, and its own-data section on awkward files."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import labutils
from support import claims
from support.lessons import SIZES, awkward_table, columns_left_out, gaps_in, own_data, rows_left_out, saved
from support.published import SMITH, SMITH_COMPONENTS, SMITH_COVARIANCE, SMITH_EIGENVALUES, SMITH_SCORES

LAB = "08_pca_and_lda"


def test_pca_gives_smiths_figures(lesson):
    variances, components = lesson.pca(SMITH)
    centred = SMITH - [1.81, 1.91]
    assert_allclose(variances, SMITH_EIGENVALUES, atol=1e-8)
    assert_allclose(components.T * variances @ components, SMITH_COVARIANCE, atol=1e-8)
    # Both of Smith's vectors have a negative largest entry, so the lesson's rule flips both.
    assert_allclose(-components, SMITH_COMPONENTS, atol=1e-8)
    assert_allclose(-centred @ components[0], SMITH_SCORES, atol=1e-8)
    assert_allclose(lesson.kept_and_lost(centred, components[0]), SMITH_EIGENVALUES, atol=1e-8)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("noise", [1e-15, 0, -1e-15])
def test_signs_depend_on_neither_the_solver_nor_rounding_noise(lesson, sign, noise):
    tied = np.array([[0.5**0.5, -(0.5**0.5) + noise]])
    assert_allclose(lesson.fix_signs(sign * tied), tied)


def test_scatter_matrices_of_unequal_classes_by_hand(lesson):
    within, between = lesson.scatter_matrices([[0, 0], [2, 2], [6, 1], [8, 1], [6, 1], [8, 1]], list("aabbbb"))
    assert_allclose(within, [[6, 2], [2, 2]])
    assert_allclose(between, [[48, 0], [0, 0]])


def test_lda_matches_the_library_on_unequal_classes(lesson):
    iris = labutils.load("iris").iloc[:115]
    X, y = iris.drop(columns="species").to_numpy(), iris["species"]
    ratios, axes = lesson.lda(X, y)
    library = LinearDiscriminantAnalysis().fit(X, y)
    assert_allclose(ratios[:2] / ratios.sum(), library.explained_variance_ratio_)
    new = np.random.default_rng(0).choice(X, size=(2000, 2)).mean(axis=1)
    assert (lesson.nearest_class(X @ axes[:2].T, y, new @ axes[:2].T) == library.predict(new)).all()


@pytest.mark.parametrize("rows, classes", SIZES)
def test_own_data_finds_the_shared_direction(tmp_path, rows, classes):
    found = own_data(LAB, MY_FILE=awkward_table(tmp_path, rows, classes), MY_TARGET="Kind")
    assert list(found.my_features) == ["Length", "Weight", "Noise", "Price"]
    assert columns_left_out(found) == {"Sample ID", "Comment", "Site", "Batch"}
    assert rows_left_out(found) == gaps_in(rows)
    assert ("random sample of 5,000" in found.printed) == (rows > 5000)
    # Three of the four features move as one, whatever their units, and the fourth is on its own.
    assert found.my_k == 2
    assert_allclose(found.my_shares[:2], [0.74, 0.25], atol=0.04)
    assert_allclose(found.my_loadings.loc[0, ["Length", "Weight", "Price"]], 3**-0.5, atol=0.03)
    assert found.my_real == 1 and found.my_loadings.loc[1].idxmax() == "Noise"
    accuracy = found.my_scores.mean()
    assert accuracy["baseline"] == pytest.approx(1 / classes, abs=0.07)
    assert accuracy.drop("baseline").min() > 0.95


def test_own_data_without_a_target(tmp_path):
    found = own_data(LAB, MY_FILE=awkward_table(tmp_path), MY_TARGET=None, MY_LEAVE_OUT=["Noise"])
    assert found.my_k == 1 and "LDA" not in found.printed


def test_own_data_shows_when_pca_drops_the_class_direction():
    found = own_data(LAB, MY_FILE=labutils.data_path("banknote"), MY_TARGET="class")
    assert "PCs for 90% lose to all features" in found.printed


def test_own_data_is_not_fooled_by_more_features_than_rows(tmp_path):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 60))).add_prefix("gene_")
    path = saved(tmp_path, table.assign(group=["a", "b"] * 20))
    found = own_data(LAB, MY_FILE=path, MY_TARGET="group")
    assert "No component clearly" in found.printed and "does not clearly beat" in found.printed


@pytest.mark.parametrize(
    "settings, message",
    [
        ({"MY_TARGET": "Price"}, "not a class"),
        ({"MY_TARGET": "Colour"}, "no column 'Colour'"),
        ({"MY_TARGET": "Kind", "MY_LEAVE_OUT": ["Length", "Weight", "Price"]}, "needs 2 usable columns"),
    ],
)
def test_own_data_refuses_clearly(tmp_path, settings, message):
    with pytest.raises(ValueError, match=message):
        own_data(LAB, MY_FILE=awkward_table(tmp_path), **settings)


@pytest.mark.slow
def test_own_data_verdict(tmp_path):
    def planted(noise, rng):
        table = claims.classes(noise, rng)
        size = rng.normal(table["y"] == "yes", 0.3)
        return table.assign(a=size, b=rng.normal(size, 0.3), d=rng.normal(size, 0.3))

    def verdicts(found):
        return ["move together" in found.printed, "tells the classes apart" in found.printed]

    claims.assert_seldom_claimed(LAB, lambda found: any(verdicts(found)), claims.classes, tmp_path, MY_TARGET="y")
    independent = ["skewed", "discrete", "gaps", "outlier"]  # a series gets no verdict on its components
    claims.assert_usually_claimed(
        LAB, lambda found: all(verdicts(found)), planted, tmp_path, kinds=independent, MY_TARGET="y"
    )


def test_own_data_sees_a_rare_class(tmp_path):
    rng = np.random.default_rng(0)
    ill = rng.random(2000) < 0.05
    path = saved(tmp_path, {"a": rng.normal(ill), "b": rng.normal(size=2000), "ill": ill})
    assert own_data(LAB, MY_FILE=path, MY_TARGET="ill").my_scores["all features"].mean() > 0.63
