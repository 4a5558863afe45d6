"""Lab 02: its intervals against published and hand-worked figures, and its own-data section on awkward tables."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from support import claims
from support.lessons import SIZES, advice_in, awkward_table, columns_left_out, own_data, read_awkward, saved
from support.published import DRUG_1, DRUG_2

LAB = "02_sampling_and_intervals"


def test_t_interval_gives_the_published_figures(lesson):
    """Student (1908), as in R's datasets::sleep, with the paired interval of R's t.test."""
    assert lesson.t_interval(np.subtract(DRUG_1, DRUG_2)) == pytest.approx((-2.4598858, -0.7001142))


@pytest.mark.parametrize("level", [0.5, 0.9, 0.99])
def test_t_interval_takes_each_row_as_a_sample(lesson, level):
    samples = np.random.default_rng(0).exponential(size=(4, 7))
    want = stats.ttest_1samp(samples, 0, axis=1).confidence_interval(level)
    assert np.allclose(lesson.t_interval(samples, level), want)


def test_bootstrap_of_zeros_and_ones_is_binomial(lesson):
    counts = lesson.bootstrap([1, 0, 0, 0], np.sum, np.random.default_rng(0), 20_000)
    assert np.bincount(counts) / 20_000 == pytest.approx(np.array([81, 108, 54, 12, 1]) / 256, abs=0.015)


def test_percentile_interval_cuts_equal_tails(lesson):
    assert lesson.percentile_interval(np.arange(101), 0.8) == pytest.approx([10, 90])


def test_stratifying_removes_all_variation_between_strata(lesson):
    values = np.repeat([0.0, 10.0], [70, 30])
    assert np.allclose(lesson.stratified_means(values, values > 0, 5, np.random.default_rng(0), 50), 3)


@pytest.mark.parametrize("rows, classes", SIZES)
def test_own_data(tmp_path, rows, classes):
    path = awkward_table(tmp_path, rows, classes)
    table = read_awkward(path)
    result = own_data(LAB, MY_FILE=path, MY_COLUMN="Noise")
    assert result.my_amounts == ["Length", "Weight", "Noise", "Price"]
    for name in result.my_amounts:
        row = result.my_intervals.loc[f"mean of {name}"]
        known = table[name].dropna()
        limits = stats.ttest_1samp(known, 0).confidence_interval()
        assert row.tolist() == pytest.approx([len(known), known.mean(), *limits])
    assert columns_left_out(result) == {"Sample ID", "Comment", "Batch"}
    north = stats.binomtest(sum(table["Site"] == "north"), rows).proportion_ci(method="wilson")
    assert result.my_intervals.loc["share of Site = north", ["low", "high"]].tolist() == pytest.approx(list(north))

    # Noise is standard normal, so its median has a standard error near sqrt(pi / 2n).
    low, high = result.my_median
    assert low < np.median(result.my_values) < high
    assert high - low == pytest.approx(2 * 1.96 * np.sqrt(np.pi / 2 / len(result.my_values)), rel=0.5)
    low, high = result.my_bad_day
    assert low < np.quantile(result.my_values, 0.9) <= high
    assert result.my_coverage == pytest.approx(0.95, abs=0.025)


def test_own_data_with_a_rare_event_and_a_long_tail(tmp_path):
    table = pd.DataFrame({"claimed": [1] + [0] * 39, "cost": [*np.linspace(1, 9, 39), 5000.0]})
    result = own_data(LAB, MY_FILE=saved(tmp_path, table))
    wilson = stats.binomtest(1, 40).proportion_ci(method="wilson")
    assert result.my_intervals.loc["share of claimed = 1", ["low", "high"]].tolist() == pytest.approx(list(wilson))
    # An interval misses whenever its resample lacks the one large cost.
    assert result.my_coverage == pytest.approx(1 - (39 / 40) ** 40, abs=0.04)
    assert result.my_name == "cost" and "Do not quote the mean's interval" in result.printed


@pytest.mark.parametrize("column", ["Kind", "Batch", "Sample ID", "Lenght"])
def test_own_data_names_the_columns_that_it_can_use(tmp_path, column):
    with pytest.raises(ValueError, match="from .'Length', 'Weight', 'Noise', 'Price'"):
        own_data(LAB, MY_FILE=awkward_table(tmp_path), MY_COLUMN=column)


def test_own_data_with_shares_alone(tmp_path):
    found = own_data(LAB, MY_FILE=saved(tmp_path, {"voted": [0, 1, 1, 1] * 10}))
    assert found.my_intervals["estimate"].tolist() == [0.75, 0.25] and "only shares" in found.printed


@pytest.mark.slow
def test_own_data_verdict(tmp_path):
    """An interval that the section passes for quoting seldom misses the mean of the population."""
    truth = {}

    def sample(noise, rng):
        population = noise(rng, 100_000)
        truth["mean"] = np.nanmean(population)
        return pd.DataFrame({"row": range(claims.ROWS), "a": population[: claims.ROWS]})

    def misleads(found):
        if "You may quote" not in found.printed:
            return False
        low, high = found.t_interval(found.my_values)
        return not low <= truth["mean"] <= high

    claims.assert_seldom_claimed(LAB, misleads, sample, tmp_path)
    claims.assert_usually_claimed(LAB, "You may quote", sample, tmp_path, kinds=["gaps"])


def test_own_data_doubts_a_mean_that_a_typo_spoils_in_another_column(tmp_path):
    rng = np.random.default_rng(0)
    table = {
        "age": [2004, *rng.integers(18, 27, 99)],
        "sleep": rng.normal(7, 1, 100),
        "height": rng.normal(170, 9, 100),
    }
    path = saved(tmp_path, table)
    found = own_data(LAB, MY_FILE=path, MY_COLUMN="sleep")
    assert found.printed.count("Doubt") == 1 and "18 to 2004" in found.printed
    assert "Do not quote" in own_data(LAB, MY_FILE=path, **advice_in(found)).printed
