"""Lab 01: its summaries against published figures, and its own-data section on awkward tables."""

from unittest import mock

import numpy as np
import pandas as pd
import pytest

from support import claims
from support.lessons import SIZES, advice_in, awkward_table, columns_left_out, gaps_in, own_data, saved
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
    assert columns_left_out(result) == {"Sample ID", "Comment", "Batch"}
    assert "Site: 2 categories, 0 missing" in result.printed
    assert ("2,000 random rows" in result.printed) == (rows > 2000)

    # Only the class ties length to weight, whereas price follows length within a class too.
    assert len(pairs) == 6
    assert pairs["Pearson"]["Length", "Weight"] > 0.85
    assert abs(pairs["within groups"]["Length", "Weight"]) < 3 / min(rows, 2000) ** 0.5
    assert pairs["within groups"]["Length", "Price"] > 0.75
    assert not result.my_reversed


def test_own_data_finds_the_reversal_in_the_irises():
    assert own_data(LAB).my_reversed[0] == ("sepal_width", "petal_length")


def test_own_data_with_a_typo_numbered_groups_and_a_feature_of_the_group(tmp_path):
    rng = np.random.default_rng(0)
    site = np.arange(90) % 3
    table = pd.DataFrame({"site": site, "height": 0.1 + 0.7 * (site == 2), "a": rng.random(90), "b": rng.random(90)})
    table.loc[7, "a"] = 1000
    result = own_data(LAB, MY_FILE=saved(tmp_path, table), MY_GROUP="site")
    assert result.my_summary["beyond fences"].to_dict() == {"height": 0, "a": 1, "b": 0}
    assert result.my_pairs["within groups"].dropna().index.tolist() == [("a", "b")]


def test_own_data_without_groups(tmp_path):
    result = own_data(LAB, MY_FILE=awkward_table(tmp_path), MY_GROUP=None)
    assert list(result.my_pairs) == ["Pearson", "Spearman"]
    assert result.my_pairs.index[0] == ("Length", "Price")


@pytest.mark.parametrize("group, message", [("Price", "not a class"), ("Colour", "no column")])
def test_own_data_refuses_a_column_that_is_no_group(tmp_path, group, message):
    with pytest.raises(ValueError, match=message):
        own_data(LAB, MY_FILE=awkward_table(tmp_path), MY_GROUP=group)


def test_own_data_names_the_odd_answers_of_a_form_and_keeps_their_column(tmp_path):
    rng = np.random.default_rng(0)
    years = [*rng.integers(1, 15, 57), "under 1", "ten", "5+"]
    path = saved(tmp_path, {"years": years, "pay": rng.normal(0.002, 0.0001, 60)})
    with mock.patch("warnings.warn"):  # the reader's own remark on those cells
        found = own_data(LAB, MY_FILE=path, MY_GROUP=None)
    assert "3 other cells: 'under 1', 'ten', '5+'" in found.printed
    assert found.my_summary.loc["years", "missing"] == 3
    assert f"{found.my_numbers['pay'].mean():.4g}" in found.printed
    quiet = own_data(LAB, MY_FILE=path, MY_GROUP=None, MY_OPTIONS={"missing": years[-3:]})
    pd.testing.assert_frame_equal(quiet.my_summary, found.my_summary)


def test_own_data_reads_a_survey_with_three_rows_of_headings(tmp_path):
    lines = ["ResponseId,Q1,Q2", "Response ID,Your age?,Hours of sleep"]
    lines.append(",".join(f'"{{""ImportId"":""{name}""}}"' for name in ["_recordId", "QID1", "QID2"]))
    lines += [f"R_{row},{20 + row % 13},{4 + row % 5}" for row in range(40)]
    (tmp_path / "survey.csv").write_text("\n".join(lines))
    found = own_data(LAB, MY_FILE=tmp_path / "survey.csv", MY_GROUP=None)
    assert list(found.my_numbers) == ["Q1", "Q2"] and len(found.my_numbers) == 40


@pytest.mark.parametrize("other", [["a", "b", "c"], [1.5, 2, 7]])
def test_own_data_with_fewer_than_two_numbers(tmp_path, other):
    path = saved(tmp_path, {"pet": ["cat", "dog"] * 15, "other": other * 10})
    assert "no pair" in own_data(LAB, MY_FILE=path, MY_GROUP="pet", MY_OPTIONS={"header": 1}).printed


@pytest.mark.slow
def test_own_data_verdict(tmp_path):
    def reversed_by_groups(noise, rng):
        table = claims.classes(noise, rng)
        shift, shared = 8 * (table["y"] == "yes"), rng.normal(size=len(table))
        return table.assign(a=shared + shift, b=shared - shift + rng.normal(0, 0.5, len(table)))

    claims.assert_seldom_claimed(LAB, "more than luck", claims.classes, tmp_path, MY_GROUP="y")
    claims.assert_usually_claimed(LAB, "Simpson's paradox", reversed_by_groups, tmp_path, MY_GROUP="y")


def test_own_data_points_out_a_code_for_unknown(tmp_path):
    table = {"days": [-999] * 3 + [*np.linspace(20, 400, 27)], "price": [999, *np.linspace(10.5, 990, 29)]}
    settings = {"MY_FILE": saved(tmp_path, table), "MY_GROUP": None}
    found = own_data(LAB, **settings)
    assert "days holds -999" in found.printed and "price holds" not in found.printed
    mended = own_data(LAB, **settings, MY_OPTIONS=advice_in(found)["MY_OPTIONS"])
    assert mended.my_summary.loc["days", "mean"] == pytest.approx(210)


def test_own_data_links_series_only_if_they_change_together(tmp_path):
    walks = pd.DataFrame(np.random.default_rng(0).normal(0.5, 1, (300, 3)), columns=list("abc")).cumsum()
    found = own_data(LAB, MY_FILE=saved(tmp_path, walks.assign(b=walks["a"] + walks["b"])), MY_GROUP=None)
    assert found.my_in_order and (found.my_pairs["Spearman"] > 0.9).all()
    assert list(found.my_links.index) == [("a", "b")]
