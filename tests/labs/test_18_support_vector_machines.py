"""Lab 18: its subgradient solver and kernel, and its section for a learner's own table."""

import numpy as np
import pytest
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from labutils.course.catalogue import find_lab
from labutils.course.keys import key_of, role_of
from support import claims, planted
from support.lessons import (
    SIZES,
    awkward_table,
    code_of,
    columns_left_out,
    own_data,
    read_awkward,
    rows_left_out,
    run,
    saved,
)
from support.tasks import tasks_of

LAB = "18_support_vector_machines"


def test_descent_reaches_a_published_hyperplane(lesson):
    # The worked example of the SVM chapter of Introduction to Information Retrieval, whose support vectors these are.
    w, b = lesson.fit_linear_svm(np.array([[1.0, 1], [2, 3]]), np.array([-1, 1]), C=1, steps=20_000)
    assert [*w, b] == pytest.approx([2 / 5, 4 / 5, -11 / 5], abs=0.01)


@pytest.mark.parametrize("price", [0.1, 1])
def test_descent_agrees_with_the_library_on_unequal_overlapping_classes(lesson, price):
    rng = np.random.default_rng(0)
    table = rng.normal(size=(200, 4))
    y = np.where(table[:, 0] - table[:, 2] + rng.normal(size=200) > 1, 1, -1)
    fit = SVC(kernel="linear", C=price, tol=1e-8).fit(table, y)
    w, b = lesson.fit_linear_svm(table, y, price)
    assert [*w, b] == pytest.approx([*fit.coef_[0], *fit.intercept_], abs=0.01)


def test_kernel_and_score_agree_with_the_library(lesson):
    table, new = np.random.default_rng(0).normal(size=(2, 50, 3))
    assert lesson.rbf(new[:7], table, 0.3) == pytest.approx(rbf_kernel(new[:7], table, gamma=0.3))
    fit = SVC(C=5, gamma=0.3).fit(table, table[:, 0] * table[:, 1] > 0)
    assert lesson.kernel_score(fit, new) == pytest.approx(fit.decision_function(new))


@pytest.mark.parametrize(
    "task, code, feedback",
    [
        (1, "second_score = -1", "predicted class"),
        (2, "margin_width = lambda w: 1 / np.linalg.norm(w)", "two sides"),
        (2, "margin_width = lambda w: 2 / np.hypot(w[0], w[1])", "three weights"),
        (2, "def margin_width(w): 2 / np.linalg.norm(w)", "`return` missing"),
        (4, "rows_to_keep = hard.support_", ": right."),
        (4, "rows_to_keep = [0, 5]", "Which points touch"),
        (4, "rows_to_keep = [0, 1]", "both classes"),
        (4, "rows_to_keep = [0, 1, 2, 5]", "fewer points"),
        (4, "rows_to_keep = hard.support_vectors_", "row numbers"),
        (5, "hinge_loss = lambda y, score: 1 - y * score", "costs nothing"),
        (5, "hinge_loss = lambda y, score: max(0, 1 - score)", "multiply the score by y"),
        (9, "third_feature = np.hypot(x1, x2)", ": right."),
        (9, "third_feature = x1 + x2", "from the centre"),
        (9, "third_feature = x1 * x2", "from the centre"),
        (10, "kernel_value = 5", "One step is left"),
        (10, "kernel_value = 5 ^ 2", "not with ^ 2"),
        (10, "kernel_value = 5 * 2", "Square it"),
        (13, "repaired = SVC", "brackets"),
        (13, "repaired = make_pipeline(StandardScaler, SVC())", "brackets"),
        (13, "repaired = make_pipeline(SVC(), StandardScaler())", "last step"),
        (13, "repaired = SVC().fit(StandardScaler().fit_transform(wines), cultivar)", "inside your model"),
        (12, "first_try = cross_val_score(SVC(), wines, cultivar, cv=FOLDS)", "Take the mean"),
        (13, "repaired = SVC(C=100)", "same spread"),
        (13, "repaired = StandardScaler()", "Give a model"),
    ],
)
def test_tasks_answer_what_students_try(task, code, feedback):
    assert feedback in tasks_of(LAB)[f"Your turn {task}"].feedback(code)


def test_table_of_finalists_in_the_worksheet():
    cells = key_of(find_lab(LAB)).cells
    key = run(code_of([cell for cell in cells if not role_of(cell)[0]]))
    (prompt,) = [cell.source for cell in cells if "### q13." in cell.source]
    for price, gamma in [(10, 0.001), (10, 0.01), (100, 0.001)]:
        model = make_pipeline(StandardScaler(), SVC(C=price, gamma=gamma)).fit(key.nuclei, key.malignant)
        scores = cross_val_predict(model, key.nuclei, key.malignant, cv=key.FOLDS, method="decision_function")
        wrong, referred = key.malignant * scores < 0, abs(scores) < 1
        row = [price, gamma, len(model[-1].support_), wrong.sum(), referred.sum(), np.sum(wrong & ~referred)]
        assert f"| {' | '.join(map(str, row))} |" in prompt
        assert (key.malignant[wrong & ~referred] == 1).all()


@pytest.mark.parametrize("rows, classes", [*SIZES, pytest.param(100_000, 2, marks=pytest.mark.slow)])
def test_own_data_finds_the_class(tmp_path, rows, classes):
    found = own_data(LAB, MY_FILE=awkward_table(tmp_path, rows, classes), MY_TARGET="Kind")
    assert list(found.my_features) == ["Site", "Length", "Weight", "Noise", "Price"]
    assert columns_left_out(found) == {"Sample ID", "Comment", "Batch"}
    assert rows_left_out(found) == 0 and found.my_features["Noise"].isna().any()
    assert ("random sample" in found.printed) == (rows > 2000)
    assert found.my_score > 0.97
    assert len(found.my_doubts) <= 1


@pytest.mark.parametrize("classes", [2, 3])
def test_own_data_finds_wrong_labels(tmp_path, classes):
    table = read_awkward(awkward_table(tmp_path, classes=classes))
    spoilt = [6, 60, 120, 240]
    table.loc[spoilt, "Kind"] = "birch"
    found = own_data(LAB, MY_FILE=saved(tmp_path, table), MY_TARGET="Kind")
    doubts = found.my_doubts.head(len(spoilt))
    assert set(doubts.index) == set(spoilt)
    assert set(doubts["looks like"]) == {"ash"}


def test_own_data_bends_round_a_ring_in_unequal_units(tmp_path):
    u, v = np.random.default_rng(0).normal(size=(2, 400))
    path = saved(tmp_path, {"u": u, "v": 1000 * v, "inside": u**2 + v**2 < 1})
    found = own_data(LAB, MY_FILE=path, MY_TARGET="inside")
    assert found.my_means[found.my_line] < 0.75 and found.my_means[found.my_curve] > 0.95 and found.my_score > 0.93
    assert "a curved boundary beats" in found.printed


def test_own_data_refuses_a_measurement_as_the_class(tmp_path):
    with pytest.raises(ValueError, match="not a class"):
        own_data(LAB, MY_FILE=awkward_table(tmp_path), MY_TARGET="Price")


@pytest.mark.slow
def test_own_data_verdict(tmp_path):
    claims.assert_seldom_claimed(LAB, "The SVM beats", claims.classes, tmp_path, MY_TARGET="y")
    claims.assert_usually_claimed(LAB, "The SVM beats", planted.threshold, tmp_path, MY_TARGET="y")


@pytest.mark.slow
def test_own_data_verdict_on_curves(tmp_path):
    claims.assert_seldom_claimed(
        LAB, "a curved boundary beats", planted.straight, tmp_path, ["skewed", "outlier"], MY_TARGET="y"
    )
    claims.assert_usually_claimed(LAB, "a curved boundary beats", planted.chessboard, tmp_path, MY_TARGET="y")
