"""Choosing a model: its contest, its paired intervals, and its section for a learner's own table."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import log_loss
from sklearn.model_selection import StratifiedKFold, cross_validate
from sklearn.pipeline import make_pipeline

from support import claims, planted
from support.lessons import SIZES, awkward_table, columns_left_out, own_data, rows_left_out, saved

LAB = "choosing_a_model"


@pytest.fixture(scope="module")
def wines(lesson):
    return lesson.sample("red_wine", "quality", lambda quality: quality >= 6)


@pytest.fixture(scope="module")
def results(lesson, wines):
    return lesson.contest(*wines)


def test_sample_has_no_repeats_and_no_target(wines):
    features, _ = wines
    assert features.shape == (600, 11) and not features.duplicated().any()


@pytest.mark.parametrize("name", ["logistic regression", "neighbours", "SVM"])
def test_contest_equals_cross_validation_of_a_pipeline(lesson, wines, results, name):
    pipeline = make_pipeline(lesson.preparer(wines[0]), lesson.MODELS[name])
    expected = cross_validate(pipeline, *wines, cv=StratifiedKFold(5, shuffle=True, random_state=lesson.SEED))
    assert results["accuracy"][name].to_numpy() == pytest.approx(expected["test_score"])


def test_surprise_is_log_loss_with_a_floor(lesson):
    rows, target = np.arange(30.0)[:, None], np.array(list("bca") * 10)
    model = lesson.LogisticRegression().fit(rows, target)
    assert lesson.surprise(model, rows, target) == pytest.approx(log_loss(target, model.predict_proba(rows)))
    certain = lesson.DecisionTreeClassifier().fit(rows, target)
    assert lesson.surprise(certain, rows, np.roll(target, 1)) == pytest.approx(np.log(1000))


def test_five_folds_widen_the_paired_t_interval_by_half(lesson):
    scores = pd.DataFrame({"slow": [0.7, 0.8, 0.6, 0.9, 0.75], "fast": [0.72, 0.85, 0.6, 0.91, 0.77]})
    low, high = stats.ttest_rel(scores["fast"], scores["slow"]).confidence_interval()
    found = lesson.behind_leader(scores)
    assert found.loc["slow"].tolist() == pytest.approx([0.02, 1.5 * (high - low) / 2])
    assert found.loc["fast"].tolist() == [0, 0]


def test_numbers_stored(lesson, results):
    models = results["model"].iloc[0]
    expected = {"logistic regression": 12, "naive Bayes": 45, "neighbours": 480 * 12, "network": 12 * 32 + 33}
    expected["SVM"] = 12 * models["SVM"].n_support_.sum() + 1
    expected["tree"] = np.where(models["tree"].tree_.children_left < 0, 1, 2).sum()
    expected["boosting"] = 1 + sum((2 - tree.nodes["is_leaf"]).sum() for (tree,) in models["boosting"]._predictors)
    assert {name: lesson.numbers_stored(models[name]) for name in expected} == expected


@pytest.mark.parametrize("rows, classes", SIZES)
def test_own_data_puts_every_model_above_the_baseline(tmp_path, rows, classes):
    found = own_data(LAB, MY_FILE=awkward_table(tmp_path, rows, classes), MY_TARGET="Kind")
    assert set(found.my_features) == {"Site", "Length", "Weight", "Noise", "Price"}
    assert columns_left_out(found) == {"Sample ID", "Comment", "Batch"}
    assert rows_left_out(found) == 0 and found.my_features["Noise"].isna().any()
    assert ("random sample" in found.printed) == (rows > 2000)
    accuracy = found.my_results["accuracy"].mean()
    assert accuracy["baseline"] == pytest.approx(1 / classes, abs=0.03)
    assert accuracy.drop("baseline").min() > 0.9
    assert found.my_league.loc["baseline", "behind"] > found.my_league.loc["baseline", "margin"]


def test_own_data_finds_an_interaction_of_text_columns(tmp_path):
    table = pd.DataFrame(np.random.default_rng(0).choice(["on", "off"], (200, 2)), columns=["hall", "landing"])
    path = saved(tmp_path, table.assign(lit=table["hall"] == table["landing"]))
    settings = {"MY_FILE": path, "MY_TARGET": "lit"}
    behind = own_data(LAB, **settings).my_league["behind"]
    assert behind["boosting"] == 0 and behind["logistic regression"] > 0.15
    with pytest.raises(ValueError, match="Only 4 rows"):
        own_data(LAB, **settings, MY_DROP_REPEATS=True)


def test_own_data_refuses_a_measurement(tmp_path):
    with pytest.raises(ValueError, match="not a class"):
        own_data(LAB, MY_FILE=awkward_table(tmp_path), MY_TARGET="Price")


@pytest.mark.slow
def test_own_data_verdict(tmp_path):
    claims.assert_seldom_claimed(LAB, "The features help", claims.classes, tmp_path, MY_TARGET="y")
    claims.assert_usually_claimed(LAB, "The features help", planted.threshold, tmp_path, MY_TARGET="y")
