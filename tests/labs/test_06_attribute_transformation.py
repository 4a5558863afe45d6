"""Lab 06: its scalers and bins against published figures, and its own-data section on awkward tables."""

import numpy as np
import pandas as pd
import pytest

from support import claims
from support.lessons import SIZES, awkward_table, columns_left_out, gaps_in, own_data, rows_left_out, saved

LAB = "06_attribute_transformation"


def test_scalers_give_the_textbook_figures(lesson):
    """Han, Kamber and Pei, Data Mining: Concepts and Techniques, 3rd edition, section 3.5.2."""
    min_max = lesson.fit_min_max(np.array([12_000, 54_000, 98_000]))
    assert lesson.transform(73_600, *min_max) == pytest.approx(0.716, abs=5e-4)

    # The book gives only the mean and standard deviation, which these two incomes have.
    z_score = lesson.fit_z_score(np.array([38_000, 70_000]))
    assert z_score == (54_000, 16_000)
    assert lesson.transform(73_600, *z_score) == pytest.approx(1.225)

    values = np.array([-986, 917])
    assert lesson.transform(values, *lesson.fit_decimal(values)) == pytest.approx([-0.986, 0.917])


def test_bins_give_the_textbook_figures(lesson):
    """Han and Kamber's lecture slides on preprocessing, which round the means to 9, 23 and 29."""
    prices = pd.Series([4, 8, 9, 15, 21, 21, 24, 25, 26, 28, 29, 34])
    bins = lesson.bin_of(prices, lesson.equal_depth_edges(prices, 3))
    assert prices.groupby(bins).agg(list).tolist() == [[4, 8, 9, 15], [21, 21, 24, 25], [26, 28, 29, 34]]
    smoothed = lesson.smooth(prices, bins)
    assert smoothed["mean"].tolist() == [9] * 4 + [22.75] * 4 + [29.25] * 4
    assert smoothed["boundary"].tolist() == [4, 4, 4, 15, 21, 21, 25, 25, 26, 26, 26, 34]


@pytest.mark.parametrize("largest, divisor", [(0, 1), (0.004, 1), (1, 10), (999, 1000), (-1000, 10_000)])
def test_decimal_scaling_at_its_limits(lesson, largest, divisor):
    assert lesson.fit_decimal(np.array([0, largest])) == (0, divisor)


def test_constant_column_is_shifted_as_the_library_does(lesson):
    train, new = np.array([[7.0, 1], [7, 2], [7, 9]]), np.array([[8.0, 20]])
    for name, scaler in lesson.SCALERS.items():
        assert np.allclose(lesson.transform(new, *lesson.FITS[name](train)), scaler.fit(train).transform(new))


def test_values_on_edges_and_beyond_them_get_a_bin(lesson):
    edges = lesson.equal_width_edges(np.array([0, 30]), 3)
    assert lesson.bin_of([-5, 0, 10, 30, 99], edges).tolist() == [0, 0, 1, 2, 2]


@pytest.mark.parametrize("rows, classes", SIZES)
def test_own_data(tmp_path, rows, classes):
    result = own_data(LAB, MY_FILE=awkward_table(tmp_path, rows, classes), MY_TARGET="Kind", MY_LEAVE_OUT=["Site"])
    assert list(result.my_audit.index) == ["Weight", "Price", "Length", "Noise"]
    assert result.my_audit.loc["Weight", "share of distance (%)"] > 99.9
    assert columns_left_out(result) == {"Sample ID", "Comment", "Batch"}
    assert rows_left_out(result) == gaps_in(rows)
    assert ("random sample" in result.printed) == (rows > 10_000)
    accuracy = result.my_accuracy
    assert accuracy["baseline"] == pytest.approx(1 / classes, abs=0.08)
    assert accuracy.drop("baseline").min() > 0.9


def test_own_data_finds_a_drowned_feature_and_a_typo(tmp_path):
    rng = np.random.default_rng(0)
    kind = np.arange(200) % 2
    table = pd.DataFrame({"small": kind + rng.normal(0, 0.1, 200), "big": rng.normal(0, 1000, 200), "kind": kind})
    table["rare"] = (np.arange(200) < 6).astype(int)
    table.loc[50, "small"] = 1000
    path = saved(tmp_path, pd.concat([table, table.head(9)]))
    result = own_data(LAB, MY_FILE=path, MY_TARGET="kind")
    assert "Left out 9 repeats" in result.printed
    scores = result.my_audit["largest robust score"]
    assert scores["small"] > 100 and scores["big"] < 10 and np.isnan(scores["rare"])
    assert result.my_accuracy["robust"] > 0.9 and result.my_accuracy["raw"] < 0.65
    assert "Scaling helps: robust" in result.printed


def test_own_data_without_classes(tmp_path):
    path = awkward_table(tmp_path)
    result = own_data(LAB, MY_FILE=path, MY_TARGET=None)
    assert list(result.my_audit.index) == ["Weight", "Price", "Length", "Noise"]
    assert result.my_audit.loc["Weight", "share of distance (%)"] > 99.9
    assert not hasattr(result, "my_accuracy")
    with pytest.raises(ValueError, match="not a class"):
        own_data(LAB, MY_FILE=path, MY_TARGET="Price")


def test_own_data_keeps_rows_that_merely_coincide(tmp_path):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"grade": rng.integers(5, size=1500), "sex": rng.choice(["f", "m"], 1500)})
    table["rich"] = ((table["grade"] > 2) & (table["sex"] == "m")) ^ (rng.random(1500) < 0.1)
    found = own_data(LAB, MY_FILE=saved(tmp_path, table), MY_TARGET="rich")
    assert len(found.my_features) == 1500 and found.my_accuracy["z-score"] == pytest.approx(0.9, abs=0.03)


def test_own_data_says_when_scaling_gives_noise_a_vote(tmp_path):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.integers(2, size=(200, 30))).add_prefix("noise_").assign(kind=rng.integers(2, size=200))
    table["big"] = rng.normal(300 * table["kind"], 100)
    assert "Scaling hurts" in own_data(LAB, MY_FILE=saved(tmp_path, table), MY_TARGET="kind").printed


@pytest.mark.slow
def test_own_data_verdict(tmp_path):
    def drowned(noise, rng):
        table = claims.classes(noise, rng)
        return table.assign(a=rng.normal(table["y"] == "yes", 0.15) / 1000, c=rng.normal(0, 1000, len(table)))

    claims.assert_seldom_claimed(LAB, "Scaling h", claims.classes, tmp_path, MY_TARGET="y")
    independent = ["skewed", "discrete", "gaps", "outlier"]  # in a series, a fold seldom holds both classes
    claims.assert_usually_claimed(LAB, "Scaling helps", drowned, tmp_path, kinds=independent, MY_TARGET="y")
