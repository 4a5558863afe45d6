"""Lab 13: its loss, gradient descent and audit, and its section for a learner's own table."""

import numpy as np
import pandas as pd
import pytest
from scipy import special
from sklearn.linear_model import LogisticRegression

from labutils.course.catalogue import find_lab
from labutils.course.keys import key_of, role_of
from support import claims, planted
from support.lessons import awkward_table, code_of, columns_left_out, own_data, rows_left_out, run, saved

LAB = "13_logistic_regression"


def test_descent_reaches_a_published_fit(lesson):
    # Wikipedia, "Logistic regression": twenty students' hours of study, and whether each passed.
    hours = [0.5, 0.75, 1, 1.25, 1.5, 1.75, 1.75, 2, 2.25, 2.5, 2.75, 3, 3.25, 3.5, 4, 4.25, 4.5, 4.75, 5, 5.5]
    passed = np.array([0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 1, 1, 1, 1, 1])
    table = np.column_stack([np.ones(20), hours])
    path = lesson.gradient_descent(lambda theta: lesson.log_loss_gradient(theta, table, passed), [0, 0], 0.5, 3000)
    assert path[-1] == pytest.approx([-4.0777, 1.5046], abs=1e-4)


def test_descent_takes_any_gradient_and_shape(lesson):
    start = np.full((2, 3), 8.0)
    path = lesson.gradient_descent(lambda theta: 2 * theta, start, 0.25, 3)
    assert path.shape == (4, 2, 3)
    assert path[:, 1, 2].tolist() == [8, 4, 2, 1]
    assert (start == 8).all()


@pytest.mark.parametrize("strength", [0.05, 5])
def test_penalised_gradient_vanishes_at_the_librarys_fit(lesson, strength):
    rng = np.random.default_rng(0)
    table = rng.normal(size=(80, 3))
    y = (table[:, 0] + rng.normal(size=80) > 1).astype(int)
    fit = LogisticRegression(C=strength, **lesson.EXACT).fit(table, y)
    theta = np.r_[fit.intercept_, fit.coef_[0]]
    assert lesson.penalised_gradient(theta, np.c_[np.ones(80), table], y, strength) == pytest.approx(0, abs=1e-7)


def test_sigmoid_and_softmax_survive_extremes(lesson):
    z = np.array([-1000, -30, 0, 2, 1000.0])
    with np.errstate(over="raise", invalid="raise"):
        assert lesson.sigmoid(z) == pytest.approx(special.expit(z))
        assert lesson.softmax(np.c_[z, np.zeros(5)])[:, 0] == pytest.approx(special.expit(z))


def test_audit_by_hand(lesson):
    rows = pd.DataFrame({"high": [1] * 4 + [0] * 6, "sent": np.repeat([True, False, True, False], [3, 1, 2, 4])})
    found = lesson.audit(rows.assign(p=0.3))
    names = ["high earners", "their share", "miss rate", "false positive rate", "precision"]
    assert [found[name] for name in names] == pytest.approx([4, 0.4, 0.25, 1 / 3, 0.6])


def test_figures_in_the_advice_to_the_courier():
    cells = [cell for cell in key_of(find_lab(LAB)).cells if role_of(cell)[0] not in ("wrong", "alt", "hidden")]
    key = run(code_of(cells))
    for period, never, model in [(key.past, 20.18, 16.07), (key.autumn, 14.19, 14.36)]:
        stated = {"never": never, "always": 20, "model": model}
        assert key.plan_costs(key.past, period, 20, 100) == pytest.approx(stated, abs=0.005)


@pytest.mark.parametrize("rows", [300, 30, pytest.param(100_000, marks=pytest.mark.slow)])
def test_own_data_finds_the_class(tmp_path, rows):
    found = own_data(LAB, MY_FILE=awkward_table(tmp_path, rows, 2), MY_TARGET="Kind")
    assert list(found.my_features) == ["Site", "Length", "Weight", "Noise", "Price"]
    assert columns_left_out(found) == {"Sample ID", "Comment", "Batch"}
    assert rows_left_out(found) == 0 and found.my_features["Noise"].isna().any()
    assert f"Positive class: {found.my_positive}." in found.printed
    assert ("random sample" in found.printed) == (rows > 20_000)
    assert found.my_loss < 0.1 and found.my_baseline == pytest.approx(np.log(2), abs=0.02)
    costs = found.my_costs.mean()
    assert costs["from the costs"] < 0.05
    assert [costs["never act"], costs["always act"]] == pytest.approx([4.5, 0.5], rel=0.05)


def test_own_data_sets_one_class_against_the_rest(tmp_path):
    found = own_data(LAB, MY_FILE=awkward_table(tmp_path), MY_TARGET="Kind", MY_POSITIVE="cedar")
    assert found.my_target.tolist() == [0, 0, 1] * 100
    assert found.my_loss < 0.1


def test_own_data_recovers_known_chances_from_text(tmp_path):
    rng = np.random.default_rng(0)
    plan = rng.choice(["yearly", "monthly"], 4000)
    left = rng.random(4000) < np.where(plan == "yearly", 0.02, 0.3)
    found = own_data(LAB, MY_FILE=saved(tmp_path, {"plan": plan, "left": left}), MY_TARGET="left")
    assert found.my_p == pytest.approx(np.where(found.my_test["plan"] == "yearly", 0.02, 0.3), abs=0.03)
    assert found.my_costs.mean().idxmin() == "from the costs"
    assert found.my_costs["above 0.5"].equals(found.my_costs["never act"])


@pytest.mark.parametrize(
    "settings, message",
    [({"MY_TARGET": "Price"}, "not a class"), ({"MY_POSITIVE": "oak"}, "birch"), ({"MY_MISS": 0}, "above zero")],
)
def test_own_data_refuses_bad_settings(tmp_path, settings, message):
    with pytest.raises(ValueError, match=message):
        own_data(LAB, **{"MY_FILE": awkward_table(tmp_path), "MY_TARGET": "Kind", **settings})


def test_own_data_takes_four_spellings_as_two_classes(tmp_path):
    answer = np.tile(["no", "yes", "No", "yes.", "no", "yes"], 50)
    x = np.random.default_rng(0).normal(size=300) + 5 * (np.arange(300) % 2)
    found = own_data(LAB, MY_FILE=saved(tmp_path, {"x": x, "answer": answer}), MY_TARGET="answer")
    assert found.my_positive == "yes" and found.my_target.sum() == 150 and found.my_loss < 0.1


def test_own_data_says_when_good_probabilities_save_nothing(tmp_path):
    rng = np.random.default_rng(0)
    plan = rng.choice(["yearly", "monthly"], 1000)
    left = rng.random(1000) < np.where(plan == "yearly", 0.25, 0.6)  # both far above the threshold
    found = own_data(LAB, MY_FILE=saved(tmp_path, {"plan": plan, "left": left}), MY_TARGET="left")
    assert "The probabilities beat" in found.printed and 'no clear saving over "always act"' in found.printed


@pytest.mark.slow
def test_own_data_verdict(tmp_path):
    settings = {"MY_TARGET": "y", "MY_MISS": 1}
    claims.assert_seldom_claimed(LAB, "The probabilities beat", claims.classes, tmp_path, **settings)
    claims.assert_usually_claimed(LAB, "Acting on them is cheaper", planted.straight, tmp_path, **settings)
