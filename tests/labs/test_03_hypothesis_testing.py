"""Lab 03: its tests against published and hand-worked figures, and its own-data section on awkward files."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import labutils
from support import claims
from support.lessons import SIZES, awkward_table, cells_of, code_of, columns_left_out, own_data, run, saved
from support.published import DRUG_1, DRUG_2

LAB = "03_hypothesis_testing"
KINDS = {"MY_TARGET": "Kind", "MY_GROUPS": ["birch", "ash"]}


def own_table(folder, columns, **settings):
    return own_data(LAB, MY_FILE=saved(folder, columns), **{"MY_TARGET": "arm", "MY_GROUPS": ["a", "b"], **settings})


def test_welch_gives_the_published_sleep_figures(lesson):
    """These figures, and those of the next two tests, are from R's t.test."""
    found = lesson.welch(DRUG_1, DRUG_2)
    assert_allclose([found[name] for name in ("gap", "t", "df", "p")], [-1.58, -1.8608, 17.776, 0.07939], rtol=2e-4)


def test_anova_of_two_groups_is_the_published_pooled_t_test(lesson):
    f = lesson.anova_f([np.array(DRUG_1), np.array(DRUG_2)])
    assert stats.f.sf(f, 1, 18) == pytest.approx(0.07918671, rel=1e-6)


def test_the_lessons_paired_analysis_gives_the_published_sleep_figures(lesson):
    cells = [source for source in code_of(cells_of(LAB)) if "drug_1 = " in source or "\npaired = " in source]
    found = run(cells, vars(lesson) | {"rng": np.random.default_rng(0)})
    assert_allclose([found.drug_1, found.drug_2], [DRUG_1, DRUG_2])
    # The lesson subtracts the first drug from the second, and R the second from the first.
    assert_allclose([found.paired.statistic, found.paired.df, found.paired.pvalue], [4.0621, 9, 0.002833], rtol=2e-4)
    assert_allclose([found.low, found.high], [0.7001142, 2.4598858], rtol=1e-6)
    # Nine gains are positive and one is zero, so 4 of the 1,024 patterns of signs are as extreme.
    assert found.flip_p == pytest.approx(4 / 1024, abs=0.002)


def test_chi_square_gives_hans_figure(lesson):
    # Han, Kamber and Pei, Data Mining: Concepts and Techniques, 3rd edition, section 3.3.2.
    assert lesson.chi_square([[250, 200], [50, 1000]]) == pytest.approx(507.93, abs=0.01)


@pytest.mark.parametrize("unit", [1, 0.1, -1e-12, 1e9])
def test_permutation_p_counts_ties_and_both_tails_in_any_unit(lesson, unit):
    # Of the ten pairs, those that add up to 4, 5, 7, 13 and 17 are as extreme as the real one.
    p = lesson.permutation_p(unit * np.array([9, 4]), unit * np.array([1, 3, 8]), np.random.default_rng(0))
    assert p == pytest.approx(0.5, abs=0.02)


def test_permutation_p_runs_from_one_shuffles_worth_to_one(lesson):
    rng = np.random.default_rng(0)
    assert lesson.permutation_p(np.arange(30), np.arange(30) + 100, rng, repeats=99) == 0.01
    assert lesson.permutation_p([1, 2, 3], [3, 2, 1], rng) == 1


def test_cohens_d_weights_unequal_groups_by_hand(lesson):
    # The squared deviations add up to 8 and 4, on 4 degrees of freedom.
    assert lesson.cohens_d([5, 9], [0, 0, 2, 2]) == pytest.approx(6 / 3**0.5)


@pytest.mark.parametrize("rows, classes", SIZES)
def test_own_data_finds_the_real_gaps_and_not_the_noise(tmp_path, rows, classes):
    path = awkward_table(tmp_path, rows, classes)
    found = own_data(LAB, MY_FILE=path, **KINDS)
    results = found.my_results
    assert columns_left_out(found) == {"Sample ID", "Comment", "Batch"}
    assert found.my_groups == ["birch", "ash"]
    assert set(results.index[results["Holm p"] <= 0.05]) == {"Length", "Weight", "Price"}
    assert_allclose(results["gap"][["Length", "Weight", "Price"]], [6, 3000, 18], rtol=0.2)
    table = labutils.read_table(path)
    noise = [table.loc[table["Kind"] == kind, "Noise"].dropna() for kind in KINDS["MY_GROUPS"]]
    want = stats.ttest_ind(*noise, equal_var=False)
    assert_allclose(results[["p", "low", "high"]].loc["Noise"], [want.pvalue, *want.confidence_interval()])


def test_own_data_needs_only_a_file_and_a_column(tmp_path):
    path = saved(tmp_path, {"arm": ["c"] * 5 + ["a"] * 11 + ["b"] * 10, "sleep": [9] * 5 + [None, *DRUG_1, *DRUG_2]})
    found = own_data(LAB, MY_FILE=path, MY_TARGET="arm", MY_GROUPS=None)
    assert "a (11) minus b (10)" in found.printed
    assert_allclose(found.my_results.loc["sleep", ["gap", "p"]], [-1.58, 0.07939], rtol=2e-4)


def test_own_data_corrects_for_many_features(tmp_path):
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 200))).add_prefix("gene_")
    results = own_table(tmp_path, noise.assign(arm=["a", "b"] * 20)).my_results
    assert (results["p"] <= 0.05).any() and (results["Holm p"] > 0.05).all()
    assert results["Holm p"].iloc[0] == pytest.approx(min(1, 200 * results["p"].min()))


def test_own_data_counts_a_repeated_unit_once(tmp_path):
    columns = {"patient": np.repeat(range(20), 30), "arm": np.repeat(["a", "b"], 300)}
    columns["sleep"] = np.repeat(DRUG_1 + DRUG_2, 30)
    found = own_table(tmp_path, columns, MY_UNIT="Patient")
    assert "a (10) minus b (10)" in found.printed
    assert found.my_results["p"].to_dict() == pytest.approx({"sleep": 0.07939}, rel=2e-4)


def test_own_data_names_the_features_that_it_cannot_test(tmp_path):
    columns = {"arm": [0] * 10 + [1] * 10, "sleep": DRUG_1 + DRUG_2, "dose": [5] * 10 + [8] * 10}
    columns |= {"late": DRUG_1 + [1, 2] + [None] * 8, "one_flat": [3] * 10 + DRUG_2}
    found = own_table(tmp_path, columns, MY_GROUPS=[0, 1])
    assert set(found.my_results.index) == {"sleep", "one_flat"}
    assert "copy of the target): dose" in found.printed and "no spread): late" in found.printed


@pytest.mark.parametrize(
    "settings, message",
    [
        ({"MY_TARGET": "Colour"}, "no column 'Colour'"),
        ({"MY_GROUPS": ["ash", "oak"]}, "no group 'oak'.*birch"),
        ({"MY_GROUPS": ["ash", "ash"]}, "two values"),
        ({"MY_GROUPS": ["ash", "birch", "ash"]}, "two values"),
        ({"MY_GROUPS": ["ash", "birch", "cedar"]}, "two values"),
        ({"MY_TARGET": "Price", "MY_GROUPS": None}, "Nothing can be tested"),
        ({"MY_UNIT": "Kind"}, "Nothing can be tested"),
    ],
)
def test_own_data_refuses_clearly(tmp_path, settings, message):
    with pytest.raises(ValueError, match=message):
        own_data(LAB, MY_FILE=awkward_table(tmp_path), **KINDS | settings)


def test_own_data_pairs_the_units_that_are_in_both_groups(tmp_path):
    columns = {"patient": [*range(10), *range(9, -1, -1)], "arm": ["a"] * 10 + ["b"] * 10}
    found = own_table(tmp_path, columns | {"sleep": DRUG_1 + DRUG_2[::-1]}, MY_UNIT="patient")
    assert_allclose(found.my_results.loc["sleep", ["low", "high", "p"]], [-2.4598858, -0.7001142, 0.002833], rtol=2e-4)


def test_own_data_tests_categories_and_is_exact_for_small_counts(tmp_path):
    columns = {"arm": ["A", "a"] + ["a"] * 18 + ["b"] * 20, "cured": ["y"] * 16 + ["n"] * 18 + ["y"] * 6}
    columns |= {"rash": ["y"] * 4 + ["n"] * 36, "age": [30, 41, 52, 47] * 10}
    found = own_table(tmp_path, columns)
    want = stats.chi2_contingency([[16, 4], [6, 14]], correction=False).pvalue
    assert found.my_results.loc["cured", "p"] == pytest.approx(want) and found.my_findings == ["cured"]
    assert found.my_results.loc["rash", "p"] == pytest.approx(stats.fisher_exact([[4, 16], [0, 20]]).pvalue, abs=0.02)


@pytest.mark.slow
def test_own_data_verdict(tmp_path):
    def unrelated(noise, rng):
        return claims.classes(noise, rng).assign(town=rng.choice(list("pqrs"), claims.ROWS, p=[0.6, 0.3, 0.07, 0.03]))

    def planted(noise, rng):
        table = unrelated(noise, rng)
        return table.assign(a=rng.normal(table["y"] == "yes"))

    settings = {"MY_TARGET": "y", "MY_GROUPS": None}
    claims.assert_seldom_claimed(LAB, "groups differ", unrelated, tmp_path, **settings)
    independent = ["skewed", "discrete", "gaps", "outlier"]  # a series gets no verdict
    claims.assert_usually_claimed(LAB, "groups differ", planted, tmp_path, kinds=independent, **settings)


def test_own_data_warns_that_one_gap_may_explain_another(tmp_path):
    rng = np.random.default_rng(0)
    severe = rng.random(300) < 0.5
    new = rng.random(300) < np.where(severe, 0.85, 0.15)
    table = {"drug": np.where(new, "new", "old"), "severe": severe, "days": rng.normal(10 + 9 * severe - 2 * new)}
    found = own_data(LAB, MY_FILE=saved(tmp_path, table), MY_TARGET="drug", MY_GROUPS=["new", "old"])
    assert found.my_results.loc["days", "gap"] > 0 and "or even reverse it" in found.printed
