"""Lab 24: its detectors against the libraries and hand-worked cases, and its own-data section on awkward tables."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from scipy.stats import median_abs_deviation
from sklearn.covariance import EmpiricalCovariance
from sklearn.neighbors import LocalOutlierFactor, NearestNeighbors
from sklearn.preprocessing import scale

import labutils
from support import claims
from support.lessons import SIZES, awkward_table, columns_left_out, gaps_in, own_data, rows_left_out, saved

LAB = "24_anomaly_detection"


@pytest.mark.parametrize("budget", range(1, 7))
def test_precision_is_the_mean_over_all_orders_of_tied_rows(lesson, budget):
    scores, y = np.array([2.0, 5, 2, 2, 0, 2]), np.array([0, 1, 1, 0, 1, 0], dtype=bool)
    lists = [sorted(order, key=lambda row: -scores[row])[:budget] for order in permutations(range(6))]
    assert lesson.precision_at(budget, scores, y) == pytest.approx(100 * y[lists].mean())


def test_robust_z_with_a_mad_with_none_and_with_no_spread_at_all(lesson):
    X = np.array([[1, 2, 3, 4, 100], [0, 0, 0, 0, 10], [7, 7, 7, 7, 7]], dtype=float).T
    z = lesson.robust_z(X)
    assert z[:, 0] == pytest.approx((X[:, 0] - 3) / median_abs_deviation(X[:, 0], scale="normal"), rel=1e-5)
    assert z[:, 1] == pytest.approx([0, 0, 0, 0, 5 / np.sqrt(np.pi / 2)])
    assert not z[:, 2].any()


def test_mahalanobis_ignores_units_and_redundant_columns(lesson):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(50, 3)) @ rng.normal(size=(3, 3))
    want = np.sqrt(EmpiricalCovariance().fit(X).mahalanobis(X))
    padded = np.column_stack([X * [1e-6, 1, 1e6], X.sum(axis=1), np.ones(50)])
    assert lesson.mahalanobis(X) == pytest.approx(want)
    assert lesson.mahalanobis(padded) == pytest.approx(want)


@pytest.mark.parametrize("k", [1, 3, 20])
def test_k_distance_with_ties_and_repeated_rows(lesson, k):
    X = np.random.default_rng(1).integers(0, 6, (80, 2)).astype(float)
    want = NearestNeighbors(n_neighbors=k, algorithm="kd_tree").fit(scale(X)).kneighbors()[0][:, -1]
    assert lesson.k_distance(X, k) == pytest.approx(want)


@pytest.mark.parametrize("k", [1, 3, 20])
def test_lof_is_scikit_learns(lesson, k):
    X = np.random.default_rng(2).normal(size=(60, 4))
    assert lesson.lof_by_hand(X, k) == pytest.approx(-LocalOutlierFactor(k).fit(X).negative_outlier_factor_)


def test_a_tie_makes_lof_depend_on_the_order_of_the_rows(lesson):
    X = np.array([[0.0], [1], [4], [7], [9]])
    assert (lesson.lof_by_hand(X, 1)[2], lesson.lof_by_hand(X[::-1], 1)[2]) == (3, 1.5)


def test_cuts_skip_a_constant_feature_and_stop_at_copies(lesson):
    X, rng = np.array([[0.0, 7], [1, 7], [10, 7], [10, 7]]), np.random.default_rng(3)
    means = [np.mean([lesson.cuts_to_isolate(row, X, rng) for _ in range(500)]) for row in X]
    assert means == pytest.approx([1.9, 2, 1.1, 1.1], abs=0.05)


def test_logs_share_no_row_and_mark_their_anomalies(lesson):
    shuttle = labutils.load("shuttle")
    logs = lesson.deal(shuttle[shuttle["class"] != "High"])
    dealt = pd.DataFrame(np.vstack([X for X, _ in logs]).astype(int), columns=lesson.SENSORS)
    assert len(dealt.drop_duplicates()) == 20_000
    states = dealt.merge(shuttle, how="left")["class"]
    assert ((states != "Rad.Flow") == np.concatenate([y for _, y in logs])).all()


def test_the_broken_relation_as_a_feature_helps_the_baseline_and_not_the_forest(lesson):
    shuffled = labutils.load("shuttle").sample(frac=1, random_state=0)
    y, logs = np.arange(2000) < 20, []
    for X, _ in lesson.deal(shuffled, count=5, anomalies=0):
        X[y, 6] += 8
        logs.append((np.column_stack([X, X[:, 6] - X[:, 2] + X[:, 0]]), y))
    assert lesson.precisions(lesson.largest_z, logs).mean() > 50 > lesson.precisions(lesson.forest, logs).mean()


def with_faults(folder, rows, classes):
    """Row 3 has a mistyped weight. Row 6 has a price that is ordinary, but not for its length."""
    table = labutils.read_table(awkward_table(folder, rows, classes))
    table.loc[3, "Weight"] *= 10
    table.loc[6, "Price"] += 18
    return saved(folder, table.assign(Fault=table.index.isin([3, 6]).astype(int)))


@pytest.mark.parametrize("rows, classes", SIZES)
def test_own_data_finds_a_typo_and_a_broken_relation(tmp_path, rows, classes):
    result = own_data(LAB, MY_FILE=with_faults(tmp_path, rows, classes), MY_TARGET="fault")
    assert list(result.my_numbers) == ["Length", "Weight", "Noise", "Price"]
    assert columns_left_out(result) == {"Sample ID", "Comment", "Batch"}
    assert rows_left_out(result) == gaps_in(rows)
    assert len(result.my_scores) == rows - gaps_in(rows)
    found = result.my_list
    assert found.loc[3, ["largest z", "feature"]].tolist() == [1, "Weight"] and found.loc[3, "value"] > 50_000
    assert found.loc[6, "Mahalanobis"] == 2 < found.loc[6, "largest z"]
    assert "Mahalanobis: 20%" in result.printed
    assert 3 in result.my_apart and result.my_apart <= {3, 6}


def test_own_data_needs_only_a_file(tmp_path):
    result = own_data(LAB, MY_FILE=with_faults(tmp_path, 300, 3), MY_LEAVE_OUT=["Fault"], MY_BUDGET=4)
    assert len(result.my_list) == 4 and {3, 6} <= set(result.my_list.index)
    assert "Precision" not in result.printed


def test_own_data_puts_a_mistyped_penguin_on_a_list_of_ten(tmp_path):
    birds = labutils.load("penguins")
    assert len(own_data(LAB, MY_FILE=labutils.data_path("penguins")).my_list) == 10
    birds.loc[100, "body_mass_g"] *= 10
    found = own_data(LAB, MY_FILE=saved(tmp_path, birds)).my_list
    assert found.loc[100, ["largest z", "feature"]].tolist() == [1, "body_mass_g"]


def test_own_data_drops_mahalanobis_for_a_wide_table(tmp_path):
    table = pd.DataFrame(np.random.default_rng(4).normal(size=(30, 40))).add_prefix("x")
    table.loc[11, "x5"] = 90
    result = own_data(LAB, MY_FILE=saved(tmp_path, table))
    assert "Left out Mahalanobis" in result.printed and "Mahalanobis" not in result.my_list
    assert result.my_list.loc[11, ["largest z", "feature"]].tolist() == [1, "x5"]


@pytest.mark.parametrize(
    "settings, message",
    [
        ({"MY_LEAVE_OUT": ["colour"]}, "no column 'colour'"),
        ({"MY_TARGET": "Price"}, "not a class"),
        ({"MY_TARGET": "Kind", "MY_ANOMALY": "oak"}, "a value of 'Kind': cedar, birch, ash"),
        ({"MY_BUDGET": 0}, "MY_BUDGET must be"),
        ({"MY_BUDGET": 2.5}, "MY_BUDGET must be"),
        ({"MY_BUDGET": 5000}, "MY_BUDGET must be"),
    ],
)
def test_own_data_refuses_bad_settings(tmp_path, settings, message):
    with pytest.raises(ValueError, match=message):
        own_data(LAB, MY_FILE=awkward_table(tmp_path), **settings)


def test_own_data_takes_marks_in_words_and_shows_the_forest_a_rare_category(tmp_path):
    rng = np.random.default_rng(0)
    fraud = np.arange(600) % 75 == 9
    table = {
        "amount": rng.uniform(size=600),
        "channel": np.where(fraud, rng.choice(["fax", "post"], 600), "web"),
        "checked": np.where(fraud | (np.arange(600) % 150 == 0), "Fraud", "fine"),
    }
    result = own_data(LAB, MY_FILE=saved(tmp_path, table), MY_TARGET="checked")
    assert "12 of 600 rows, where checked is Fraud" in result.printed
    assert "Better than guessing: forest." in result.printed


def test_own_data_makes_no_cliff_of_a_rare_yes(tmp_path):
    table = {"age": np.random.default_rng(0).normal(40, 9, 300), "veteran": (np.arange(300) < 3).astype(int)}
    assert "No clear cliff" in own_data(LAB, MY_FILE=saved(tmp_path, table)).printed


@pytest.mark.slow
def test_own_data_verdict_on_cliffs(tmp_path):
    def planted(noise, rng):
        table = claims.numbers(noise, rng)
        table.loc[rng.choice(len(table), 2), "a"] = 20 * (1 + table["a"].abs().max())
        return table

    faultless = [kind for kind in claims.NOISE if kind != "outlier"]
    claims.assert_seldom_claimed(LAB, "A cliff sets", claims.numbers, tmp_path, kinds=faultless)
    claims.assert_usually_claimed(LAB, "A cliff sets", planted, tmp_path, kinds=faultless)


@pytest.mark.slow
def test_own_data_verdict_on_known_anomalies(tmp_path):
    def planted(noise, rng):
        table, odd = claims.numbers(noise, rng), rng.random(claims.ROWS) < 0.07
        table.loc[odd, ["a", "b"]] += 8 * table[["a", "b"]].std()
        return table.assign(y=odd)

    claims.assert_seldom_claimed(LAB, "Better than guessing", claims.classes, tmp_path, MY_TARGET="y")
    claims.assert_usually_claimed(LAB, "Better than guessing", planted, tmp_path, MY_TARGET="y")
