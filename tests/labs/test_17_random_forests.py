"""Lab 17: its bags, votes and juries, and its section for a learner's own table."""

import itertools

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier

from support import claims, planted
from support.lessons import SIZES, awkward_table, columns_left_out, own_data, rows_left_out, saved

LAB = "17_random_forests"


def test_three_independent_judges(lesson):
    every_case = np.array(list(itertools.product([True, False, False], repeat=3))).T
    assert lesson.vote_error(every_case) == pytest.approx(7 / 27)


def test_share_out_of_bag_in_a_short_table(lesson):
    bags = lesson.draw_bags(5, 4000, np.random.default_rng(0))
    assert bags.shape == (4000, 5)
    assert lesson.out_of_bag(bags, 5).mean(axis=0) == pytest.approx([0.8**5] * 5, abs=0.025)


@pytest.mark.parametrize("handful", [1, 2, None])
def test_votes_and_juries_equal_the_librarys(lesson, handful):
    rng = np.random.default_rng(0)
    rows, new = rng.normal(size=(2, 120, 4))
    target = rows[:, 0] + rng.normal(size=120) > 0
    forest = RandomForestClassifier(30, max_features=handful, oob_score=True, random_state=0).fit(rows, target)
    bags, seeds = forest.estimators_samples_, [tree.random_state for tree in forest]
    trees = lesson.grow_trees(rows, target, bags, seeds, handful)
    assert lesson.ballots(trees, new).mean(axis=0) == pytest.approx(forest.predict_proba(new)[:, 1])
    jury = lesson.jury_share(lesson.ballots(trees, rows), lesson.out_of_bag(bags, 120))
    assert jury == pytest.approx(forest.oob_decision_function_[:, 1])


@pytest.mark.parametrize("trees", [1, 4, 16])
def test_measured_variance_follows_the_formula(lesson, trees):
    rng = np.random.default_rng(0)
    first, second = 0.5 * rng.normal(size=(2, 1, 20_000)) + rng.normal(size=(2, 16, 20_000))
    assert lesson.variance_of_mean(first, second, trees) == pytest.approx(0.25 + 1 / trees, rel=0.05)


def test_twins_may_have_gaps(lesson):
    rows = pd.DataFrame({"a": [1, np.nan, 1, np.nan], "b": ["x", "y", "z", "y"]})
    assert lesson.identity(rows).duplicated(keep=False).tolist() == [False, True, False, True]


@pytest.mark.parametrize("rows, classes", SIZES)
def test_own_data_tells_the_classes_apart(tmp_path, rows, classes):
    found = own_data(LAB, MY_FILE=awkward_table(tmp_path, rows, classes), MY_TARGET="Kind")
    assert set(found.my_ranking.index) == {"Site", "Length", "Weight", "Noise", "Price"}
    assert columns_left_out(found) == {"Sample ID", "Comment", "Batch"}
    assert rows_left_out(found) == 0 and found.my_features["Noise"].isna().any()
    assert ("random sample" in found.printed) == (rows > 5000)
    assert len(found.my_features) == min(rows, 5000)
    assert found.my_balanced > 0.95 and found.my_guess == 1 / classes and "The forest beats" in found.printed
    assert found.my_ranking.loc[["Site", "Noise"], "fall"].abs().max() < 0.02


def test_own_data_ranks_an_informative_gap_above_noise(tmp_path):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"lottery": rng.random(600), "plan": rng.choice(["gold", "basic", ""], 600)})
    table["left"] = (table["plan"] == "") ^ (rng.random(600) < 0.05)
    fall = own_data(LAB, MY_FILE=saved(tmp_path, table), MY_TARGET="left").my_ranking["fall"]
    assert fall["plan"] > 0.25 and abs(fall["lottery"]) < 0.06


def test_own_data_refuses_a_measurement(tmp_path):
    with pytest.raises(ValueError, match="not a class"):
        own_data(LAB, MY_FILE=awkward_table(tmp_path), MY_TARGET="Price")


@pytest.mark.slow
def test_own_data_verdict(tmp_path):
    def names_the_right_column(found):
        return "The forest leans on: a" in found.printed

    claims.assert_seldom_claimed(LAB, "The forest beats", claims.classes, tmp_path, MY_TARGET="y")
    claims.assert_usually_claimed(LAB, names_the_right_column, planted.threshold, tmp_path, MY_TARGET="y")


@pytest.mark.slow
def test_own_data_verdict_on_idle_columns(tmp_path):
    def names_an_idle_column(found):
        return {"b", "c"} & set(found.my_leaned_on)

    kinds = ["skewed", "discrete"]
    claims.assert_seldom_claimed(LAB, names_an_idle_column, planted.threshold, tmp_path, kinds, MY_TARGET="y")
