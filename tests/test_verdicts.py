"""Models are scored on unseen rows, and a lead is judged against chance."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

import labutils


def test_a_lead_on_rows_is_the_paired_t_test():
    ours, theirs = np.random.default_rng(0).normal(size=(2, 30))
    lead = labutils.lead(ours, theirs, folds=False)
    interval = stats.ttest_rel(ours, theirs, alternative="greater").confidence_interval()
    assert lead.gain - lead.margin == pytest.approx(interval.low)


def test_folds_and_many_tries_widen_the_margin():
    ours, theirs = [0.8, 0.7, 0.9, 0.8, 0.75], [0.7] * 5
    plain = labutils.lead(ours, theirs, folds=False)
    assert labutils.lead(ours, theirs).margin == pytest.approx(1.5 * plain.margin)  # the root of 1 + 5 / 4
    assert plain.clear and not labutils.lead(ours, theirs, tried=10).clear


def test_rounding_is_no_lead():
    assert not labutils.lead([0.1 + 0.2] * 5, [0.3] * 5).clear


@pytest.mark.parametrize("ours, theirs", [([1], [0]), ([1, 2], [1, 2, 3]), ([1, np.nan], [0, 0])])
def test_a_lead_needs_pairs(ours, theirs):
    with pytest.raises(ValueError, match="pairs"):
        labutils.lead(ours, theirs)


def test_the_rows_held_out_are_a_quarter_of_each_class_or_the_last():
    features, classes = pd.DataFrame({"x": range(40)}), pd.Series(["a"] * 32 + ["b"] * 8)
    assert labutils.hold_out(features, classes)[3].value_counts().to_dict() == {"a": 8, "b": 2}
    assert list(labutils.hold_out(features, classes, in_order=True)[1].index) == list(range(30, 40))


def test_the_baseline_names_the_commonest_class():
    x = pd.DataFrame({"x": [0] * 40 + [1] * 10})
    scores = labutils.score_models({"tree": DecisionTreeClassifier()}, x, x["x"], "accuracy")
    assert scores.to_dict("list") == {"baseline": [0.8] * 5, "tree": [1] * 5}


def test_in_a_series_the_baseline_repeats_the_last_value():
    x = pd.DataFrame({"x": np.arange(60.0)})
    scores = labutils.score_models({"line": LinearRegression()}, x, x["x"], "neg_mean_absolute_error", in_order=True)
    assert scores["baseline"].tolist() == [-5.5] * 5  # each fold is the next ten rows


@pytest.mark.parametrize("scoring", ["balanced_accuracy", "neg_log_loss"])
def test_scores_equal_cross_validation_of_a_pipeline(scoring):
    rng = np.random.default_rng(0)
    features = pd.DataFrame({"x": rng.normal(size=90), "site": rng.choice(["n", "s"], 90)})
    target = pd.Series(rng.choice(list("aabc"), 90))
    prepare, model = labutils.encoder(features), LogisticRegression()
    found = labutils.score_models({"model": model}, features, target, scoring, prepare=prepare)
    want = cross_val_score(make_pipeline(prepare, model), features, target, scoring=scoring, cv=labutils.folds(target))
    assert found["model"].to_numpy() == pytest.approx(want)


@pytest.mark.parametrize("scoring", ["balanced_accuracy", "neg_log_loss"])
def test_rows_in_order_may_bring_their_classes_late(scoring):
    target = pd.Series(np.repeat(["a", "b", "a", "c"], [50, 20, 20, 30]))
    for fit, check in labutils.folds(target, in_order=True):
        assert fit.max() < check.min() and target[fit].nunique() > 1
    features = pd.DataFrame({"x": np.random.default_rng(0).normal(size=120)})
    scores = labutils.score_models({"model": LogisticRegression()}, features, target, scoring, in_order=True)
    assert np.isfinite(scores).all(axis=None)
    with pytest.raises(ValueError, match="MY_IN_ORDER = False"):
        labutils.folds(target[:52], in_order=True)


def test_a_lead_prints_rounding_error_as_zero():
    assert str(labutils.lead([1] * 5, [0.5] * 5)) == "gain 0.5, where chance allows 0"
    assert str(labutils.lead([0.1, 0.2, 0.3], [0.2] * 3)).startswith("gain 0, ")
