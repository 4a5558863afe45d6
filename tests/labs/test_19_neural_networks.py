"""Lab 19: its perceptron and backpropagation, and its section for a learner's own table."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import SGDClassifier
from sklearn.neural_network import MLPClassifier

from labutils.course.catalogue import find_lab
from labutils.course.keys import key_of, role_of
from support import claims, planted
from support.lessons import SIZES, awkward_table, code_of, columns_left_out, own_data, rows_left_out, run, saved

LAB = "19_neural_networks"


@pytest.fixture
def points():
    X = np.random.default_rng(0).normal(size=(23, 3))
    return X, (X[:, 0] * X[:, 1] > 0).astype(int)


def test_perceptron_equals_the_librarys_averaged_one(lesson, points):
    rule = {"penalty": None, "learning_rate": "constant", "eta0": 1, "average": True}
    library = SGDClassifier("perceptron", max_iter=3, tol=None, shuffle=False, **rule).fit(*points)
    assert np.r_[lesson.perceptron(*points, passes=3)] == pytest.approx(np.r_[library.coef_[0], library.intercept_])


def test_two_units_compute_exclusive_or(lesson):
    network = [np.array([[1, -1], [-1, 1]]), np.zeros(2), np.array([2, 2]), np.array([-1])]
    corners, y = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0])
    assert lesson.forward(network, corners)[1].tolist() == [-1, 1, 1, -1]
    assert lesson.accuracy(network, corners, y) == 1
    assert lesson.loss(network, corners, y) == pytest.approx(np.log1p(np.exp(-1)))


def test_gradient_check_passes_with_intercepts_and_sees_a_fault(lesson, points):
    rng = np.random.default_rng(1)
    network = [rng.normal(size=shape) for shape in [(3, 4), 4, 4, 1]]
    slopes, measured = lesson.backpropagate(network, *points), lesson.slopes_by_nudging(network, *points)
    assert lesson.same(slopes, measured)
    assert not lesson.same([slopes[0], 1.01 * slopes[1], *slopes[2:]], measured)


def test_training_equals_the_library_with_a_short_last_batch(lesson, points):
    X, y = points
    library = MLPClassifier([4], learning_rate_init=0.3, random_state=0, **lesson.PLAIN | {"batch_size": 5})

    def weights():
        return [part.copy() for layer in zip(library.coefs_, library.intercepts_, strict=True) for part in layer]

    library.partial_fit(X, y, classes=[0, 1])
    W, b, v, c = start = weights()
    history = lesson.train([W, b, v.ravel(), c], X, y, 0.3, 3, np.random.default_rng(2), batch=5)
    rng = np.random.default_rng(2)
    for network in history[1:]:
        order = rng.permutation(len(y))
        library.partial_fit(X[order], y[order])
        assert lesson.same(network, weights())
    assert len(history) == 4 and not lesson.same(start, history[-1])


def test_figures_in_the_advice_to_the_hire_scheme():
    key = run(code_of([cell for cell in key_of(find_lab(LAB)).cells if role_of(cell)[0] in (None, "", "answer")]))
    assert round(key.chart_error(key.training, key.validation)) == 55
    for layers, stated in [([4], [65, 69]), ([32, 32], [35, 42])]:
        errors = [key.network_error(key.new_network(layers, seed), key.training, key.validation) for seed in range(3)]
        assert [min(errors), max(errors)] == pytest.approx(stated, abs=0.6)


@pytest.mark.parametrize("rows, classes", SIZES)
def test_own_data_finds_the_class(tmp_path, rows, classes):
    found = own_data(LAB, MY_FILE=awkward_table(tmp_path, rows, classes), MY_TARGET="Kind")
    assert list(found.my_features) == ["Site", "Length", "Weight", "Noise", "Price"]
    assert columns_left_out(found) == {"Sample ID", "Comment", "Batch"}
    assert rows_left_out(found) == 0 and found.my_features["Noise"].isna().any()
    assert ("random sample" in found.printed) == (rows > 5000)
    losses = found.my_losses.mean()
    assert losses["baseline"] == pytest.approx(np.log(classes), abs=0.01)
    assert losses["network"] < 0.15 and losses[found.my_rival] < 0.15
    assert "Logistic regression will do" in found.printed


def test_own_data_finds_exclusive_or_between_text_and_a_number(tmp_path):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"shift": rng.choice(["day", "night"], 400), "load": rng.normal(5000, 900, 400)})
    table["fault"] = (table["shift"] == "day") != (table["load"] > 5000)
    found = own_data(LAB, MY_FILE=saved(tmp_path, table), MY_TARGET="fault")
    assert "the hidden layer helps" in found.printed
    assert found.my_losses["network"].mean() < 0.2 and found.my_losses[found.my_rival].mean() > 0.65


@pytest.mark.parametrize("settings, message", [({"MY_TARGET": "Price"}, "not a class"), ({"MY_ALPHA": -1}, "alpha")])
def test_own_data_refuses_bad_settings(tmp_path, settings, message):
    with pytest.raises(ValueError, match=message):
        own_data(LAB, **{"MY_FILE": awkward_table(tmp_path), "MY_TARGET": "Kind", **settings})


@pytest.mark.slow
def test_own_data_verdict(tmp_path):
    claims.assert_seldom_claimed(LAB, "The features predict", claims.classes, tmp_path, MY_TARGET="y")
    claims.assert_usually_claimed(LAB, "The features predict", planted.threshold, tmp_path, MY_TARGET="y")


@pytest.mark.slow
def test_own_data_verdict_on_curves(tmp_path):
    claims.assert_seldom_claimed(
        LAB, "the hidden layer helps", planted.straight, tmp_path, ["skewed", "outlier"], MY_TARGET="y"
    )
    claims.assert_usually_claimed(LAB, "the hidden layer helps", planted.chessboard, tmp_path, MY_TARGET="y")
