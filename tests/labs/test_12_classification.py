"""Lab 12: its measures and folds, and its section for a learner's own table."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.model_selection import KFold

from support import claims, planted
from support.lessons import SIZES, awkward_table, columns_left_out, own_data, rows_left_out, saved

LAB = "12_classification"


def test_auc_of_the_documented_roc_curve(lesson):
    # scikit-learn's page on roc_curve: the curve (0, 0.5), (0.5, 0.5), (0.5, 1), (1, 1), whose area is 3/4.
    assert lesson.auc(np.array([0, 0, 1, 1]), np.array([0.1, 0.4, 0.35, 0.8])) == 0.75


def test_auc_counts_ties_as_the_library_does(lesson):
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=200)
    scores = rng.normal(y).round()
    assert lesson.auc(y, scores) == pytest.approx(metrics.roc_auc_score(y, scores))
    assert lesson.auc(y, np.zeros(200)) == 0.5


def test_measures_of_a_published_matrix(lesson):
    # Scientific Reports 5:13246 (2015), table 5: sensitivity 88%, specificity 80%, accuracy 85%.
    y, y_hat = (np.repeat(values, [29, 4, 3, 12]) for values in ([1, 1, 0, 0], [1, 0, 1, 0]))
    matrix = lesson.confusion(y, y_hat)
    assert matrix.tolist() == [[12, 3], [4, 29]]
    found = lesson.measures(matrix)
    assert [round(100 * found[name]) for name in ("recall", "specificity", "accuracy")] == [88, 80, 85]


def test_a_rule_without_alarms_has_no_precision(lesson):
    found = lesson.measures(np.array([[99, 0], [1, 0]]))
    assert np.isnan(found["precision"])
    assert (found["accuracy"], found["balanced accuracy"], found["F1"]) == (0.99, 0.5, 0)


@pytest.mark.parametrize("n, k", [(10, 5), (11, 3), (4, 4)])
def test_folds_are_the_librarys(lesson, n, k):
    for ours, theirs in zip(lesson.k_fold(n, k), KFold(k).split(range(n)), strict=True):
        assert [list(part) for part in ours] == [list(part) for part in theirs]


def test_sorted_classes_defeat_plain_folds(lesson):
    y = np.repeat([0, 1, 2], 10)
    assert lesson.cross_validated(lesson.DecisionTreeClassifier(), y[:, None], y, 3).tolist() == [0, 0, 0]


@pytest.mark.parametrize("rows, classes", SIZES)
def test_own_data_finds_the_classes(tmp_path, rows, classes):
    found = own_data(LAB, MY_FILE=awkward_table(tmp_path, rows, classes), MY_TARGET="Kind")
    assert list(found.my_features) == ["Site", "Length", "Weight", "Noise", "Price"]
    assert columns_left_out(found) == {"Sample ID", "Comment", "Batch"}
    assert rows_left_out(found) == 0 and found.my_features["Noise"].isna().any()
    assert len(found.my_features) == min(rows, 3000)
    assert ("random sample" in found.printed) == (rows > 3000)
    assert found.my_scores["baseline"].mean() == pytest.approx(1 / classes)
    assert list(found.my_report.index) == ["ash", "birch", "cedar"][:classes]
    assert found.my_report["rows"].sum() == len(found.my_test)
    assert found.my_report["recall"].min() > 0.95


def test_own_data_is_not_impressed_by_a_common_class(tmp_path):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(400, 3)), columns=list("abc"))
    path = saved(tmp_path, table.assign(rare=np.arange(400) % 10 == 0))
    found = own_data(LAB, MY_FILE=path, MY_TARGET="rare")
    assert found.my_scores.mean().between(0.4, 0.6).all()
    assert "better than guessing" not in found.printed


def test_own_data_learns_from_text_alone(tmp_path):
    colours = ["red", "green", "blue", None] * 15
    path = saved(tmp_path, {"colour": colours, "stop": [1, 0, 0, 0] * 15})
    assert own_data(LAB, MY_FILE=path, MY_TARGET="stop").my_report["recall"].tolist() == [1, 1]


@pytest.mark.parametrize("rows, target, message", [(300, "Price", "not a class"), (18, "Kind", "8 rows or more")])
def test_own_data_refuses_what_it_cannot_judge(tmp_path, rows, target, message):
    with pytest.raises(ValueError, match=message):
        own_data(LAB, MY_FILE=awkward_table(tmp_path, rows), MY_TARGET=target)


def test_own_data_does_not_let_three_gaps_ruin_naive_bayes(tmp_path):
    rng = np.random.default_rng(0)
    kind = np.arange(400) % 2
    table = pd.DataFrame({"length": rng.normal(2.6 * kind), "port": rng.choice(["north", "south"], 400), "kind": kind})
    table.loc[[1, 3, 5], "port"] = None
    assert own_data(LAB, MY_FILE=saved(tmp_path, table), MY_TARGET="kind").my_scores["naive Bayes"].mean() > 0.85


def test_own_data_finds_a_rare_class_that_never_outnumbers_the_other(tmp_path):
    rng = np.random.default_rng(0)
    ill = np.arange(1000) % 20 == 0
    found = own_data(LAB, MY_FILE=saved(tmp_path, {"age": rng.normal(50 + 15 * ill, 10), "ill": ill}), MY_TARGET="ill")
    assert "better than guessing" in found.printed and found.my_report.loc["True", "recall"] > 0.5


@pytest.mark.slow
def test_own_data_verdict(tmp_path):
    claims.assert_seldom_claimed(LAB, "better than guessing", claims.classes, tmp_path, MY_TARGET="y")
    claims.assert_usually_claimed(LAB, "better than guessing", planted.threshold, tmp_path, MY_TARGET="y")
