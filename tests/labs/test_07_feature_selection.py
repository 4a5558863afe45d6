"""Lab 07: the chi-square test against a published case, and selection on a learner's own table."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from support import claims
from support.lessons import SIZES, advice_in, awkward_table, columns_left_out, own_data, saved

LAB = "07_feature_selection"


def test_chi_square_matches_the_published_case(lesson):
    # Han, Kamber and Pei, Data Mining: Concepts and Techniques, 3rd edition, section 3.3.2.
    observed = [[250, 200], [50, 1000]]
    np.testing.assert_allclose(lesson.expected_counts(observed), [[90, 360], [210, 840]])
    statistic, freedom, p_value = lesson.chi_square(observed)
    assert statistic == pytest.approx(507.93, abs=0.01)
    assert freedom == 1 and p_value < 0.001


@pytest.mark.parametrize("shape", [(2, 2), (4, 2), (3, 6)])
def test_chi_square_matches_scipy(lesson, shape):
    counts = np.random.default_rng(0).integers(5, 30, shape)
    want = stats.chi2_contingency(counts, correction=False)
    np.testing.assert_allclose(lesson.chi_square(counts), [want.statistic, want.dof, want.pvalue])


def test_binned_score_ignores_units(lesson):
    values = pd.Series(np.arange(40.0))
    for version in (values, values / 1000, 1.8 * values + 32):
        # A perfect split of two classes scores the number of rows.
        assert lesson.binned_chi_square(version, values >= 20) == pytest.approx(40)


def select(path, **settings):
    return own_data(LAB, **{"MY_FILE": path, "MY_TARGET": "Kind", "MY_BUDGET": 2, **settings})


@pytest.mark.parametrize("rows, classes", SIZES)
def test_own_data_keeps_the_informative_columns(tmp_path, rows, classes):
    found = select(awkward_table(tmp_path, rows, classes))
    assert set(found.my_votes.index) == {"Length", "Weight", "Noise", "Price", *found.my_columns.filter(like="Site")}
    assert found.my_votes["Noise"] == 0 and found.my_votes.sum() == 10
    assert found.my_scores["baseline"].mean() == pytest.approx(1 / classes)
    assert found.my_scores["selected"].mean() > 0.9
    assert columns_left_out(found) == {"Sample ID", "Comment", "Batch"}
    assert len(found.my_features) == min(rows, 3000)
    assert ("random sample" in found.printed) == (rows > 3000)


def test_own_data_finds_nothing_in_repeated_noise(tmp_path):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(80, 200))).add_prefix("gene ")
    table["Kind"] = ["ill", "well"] * 40
    path = saved(tmp_path, pd.concat([table] * 3))
    found = select(path, MY_BUDGET=10)
    assert "Left out 160 repeats" in found.printed and "kept in" not in found.printed
    assert found.my_scores.mean().max() < 0.7
    assert len(select(path, **advice_in(found)).my_features) == 240


@pytest.mark.parametrize(
    "settings, message",
    [
        ({"MY_TARGET": "Price"}, "not a class"),
        ({"MY_TARGET": "Colour"}, "no column"),
        ({"MY_BUDGET": 0}, "1 or more"),
        ({"MY_BUDGET": 1.5}, "whole number"),
    ],
)
def test_own_data_refuses_clearly(tmp_path, settings, message):
    with pytest.raises(ValueError, match=message):
        select(awkward_table(tmp_path), **settings)


def test_own_data_selects_a_column_of_text(tmp_path):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"sex": rng.choice(["f", "m"], 300, p=[0.4, 0.6]), "age": rng.integers(18, 70, 300)})
    table["Kind"] = np.where((table["sex"] == "f") ^ (rng.random(300) < 0.05), "saved", "lost")
    found = select(saved(tmp_path, table), MY_BUDGET=4)
    assert "Choosing 1 of 2" in found.printed and "sex = f: kept in 5 of 5" in found.printed
    assert found.my_scores["selected"].mean() == pytest.approx(0.95, abs=0.03)


def test_own_data_says_when_the_budget_is_too_small(tmp_path):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(400, 6)), columns=list("abcdef"))
    path = saved(tmp_path, table.assign(Kind=table[list("abcd")].sum(axis=1) > 0))
    assert "larger MY_BUDGET" in select(path, MY_BUDGET=2).printed
    assert "larger MY_BUDGET" not in select(path, MY_BUDGET=4).printed


@pytest.mark.slow
def test_own_data_verdict(tmp_path):
    def planted(noise, rng):
        table = claims.classes(noise, rng)
        return table.assign(a=rng.normal(table["y"] == "yes", 0.4))

    def finds_something(found):
        return "columns predict" in found.printed or "larger MY_BUDGET" in found.printed

    claims.assert_seldom_claimed(LAB, finds_something, claims.classes, tmp_path, MY_TARGET="y", MY_BUDGET=1)
    independent = ["skewed", "discrete", "gaps", "outlier"]  # in a series, a fold seldom holds both classes
    claims.assert_usually_claimed(LAB, "a: kept in 5", planted, tmp_path, kinds=independent, MY_TARGET="y", MY_BUDGET=1)


def test_own_data_questions_a_column_that_is_filled_in_afterwards(tmp_path):
    rng = np.random.default_rng(0)
    score = rng.normal(size=400)
    lost = rng.normal(-score) > 1
    table = {"score": score, "term": rng.normal(size=400), "recovered": lost * rng.uniform(50, 900, 400), "lost": lost}
    settings = {"MY_FILE": saved(tmp_path, table), "MY_TARGET": "lost", "MY_BUDGET": 1}
    found = own_data(LAB, **settings)
    assert "Possible leak" in found.printed and "alone (recovered)" in found.printed
    assert "score: kept in 5 of 5" in own_data(LAB, **settings, MY_LEAVE_OUT=["recovered"]).printed
