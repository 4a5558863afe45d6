"""Lab 01: its summaries against published figures, and its own-data section on awkward tables."""

import numpy as np
import pandas as pd
import pytest

from support.lessons import SIZES, awkward_table, columns_left_out, gaps_in, own_data, saved
from support.published import NORRIS_X, NORRIS_Y, SMITH, SMITH_COVARIANCE

LAB = "01_describing_data"


def test_covariance_gives_the_published_matrix(lesson):
    x, y = SMITH.T
    found = [lesson.covariance(x, x), lesson.covariance(x, y), lesson.covariance(y, y)]
    assert found == pytest.approx(np.array(SMITH_COVARIANCE)[np.triu_indices(2)], abs=1e-8)


def test_pearson_gives_the_certified_r_squared(lesson):
    """NIST Statistical Reference Datasets, Norris."""
    r = lesson.pearson(NORRIS_X, NORRIS_Y)
    assert r**2 == pytest.approx(0.999993745883712, abs=1e-12)


@pytest.mark.parametrize("values", [[7], [2, 1], [3, 3, 3], [5, -1, 5, 0, 2, 9]])
def test_quantile_on_short_and_tied_samples(lesson, values):
    for q in [0, 0.1, 0.25, 0.5, 0.75, 1]:
        assert lesson.quantile(values, q) == pytest.approx(np.quantile(values, q))


def test_hand_calculations(lesson):
    five = np.array([181, 186, 195, 193, 190])
    assert lesson.covariance(five, five) == 31.5
    assert lesson.quantile(five, 0.9) == pytest.approx(194.2)
    assert lesson.pearson(np.array([1, 2, 3]), np.array([1, 3, 2])) == 0.5


def test_spearman_shares_tied_ranks(lesson):
    assert lesson.spearman(pd.Series([4, 4, 6, 8]), pd.Series([30, 24, 26, 10])) == pytest.approx(-(0.4**0.5))


def test_a_value_on_a_fence_is_inside(lesson):
    assert not lesson.beyond_fences(np.array([7, 10, 11, 12, 15])).any()
    assert lesson.beyond_fences(np.array([6, 10, 11, 12, 16])).tolist() == [True, False, False, False, True]


@pytest.mark.parametrize("rows, classes", SIZES)
def test_own_data(tmp_path, rows, classes):
    result = own_data(LAB, MY_FILE=awkward_table(tmp_path, rows, classes), MY_GROUP="Kind")
    summary, pairs = result.my_summary, result.my_pairs
    assert list(summary.index) == ["Length", "Weight", "Noise", "Price"]
    assert summary["missing"].tolist() == [0, 0, gaps_in(rows), 0]
    assert summary.loc["Length", "mean"] == pytest.approx(5 + 3 * (classes - 1), abs=0.4)
    assert columns_left_out(result) == {"Sample ID", "Comment", "Site", "Batch"}
    assert "missing values" in result.printed

    # Only the class ties length to weight, whereas price follows length within a class too.
    assert len(pairs) == 6
    assert pairs.loc[("Length", "Weight"), "Pearson"] > 0.85
    assert abs(pairs.loc[("Length", "Weight"), "within groups"]) < 3 / rows**0.5
    assert pairs.loc[("Length", "Price"), "within groups"] > 0.85
    assert result.my_order[0] in [("Length", "Weight"), ("Weight", "Price")]


def test_own_data_finds_the_reversal_in_the_irises():
    pair = own_data(LAB).my_pairs.loc["sepal_width", "petal_length"]
    assert pair["Pearson"] < -0.3 and pair["within groups"] > 0.3


def test_own_data_with_a_typo_numbered_groups_and_a_feature_of_the_group(tmp_path):
    rng = np.random.default_rng(0)
    site = np.arange(90) % 3
    table = pd.DataFrame({"site": site, "height": 0.1 + 0.7 * (site == 2), "a": rng.random(90), "b": rng.random(90)})
    table.loc[7, "a"] = 1000
    result = own_data(LAB, MY_FILE=saved(tmp_path, table), MY_GROUP="site")
    assert result.my_summary["beyond fences"].to_dict() == {"height": 0, "a": 1, "b": 0}
    assert result.my_pairs["within groups"].isna().tolist() == [True, True, False]


def test_own_data_without_groups(tmp_path):
    result = own_data(LAB, MY_FILE=awkward_table(tmp_path), MY_GROUP=None)
    assert list(result.my_pairs) == ["Pearson", "Spearman"]
    assert result.my_order[0] == ("Length", "Price")


@pytest.mark.parametrize("group, message", [("Price", "not a class"), ("Colour", "no column")])
def test_own_data_refuses_a_column_that_is_no_group(tmp_path, group, message):
    with pytest.raises(ValueError, match=message):
        own_data(LAB, MY_FILE=awkward_table(tmp_path), MY_GROUP=group)
