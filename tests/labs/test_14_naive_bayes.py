"""Lab 14: its three kinds of naive Bayes against published figures, and its own-data section on awkward files."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.naive_bayes import GaussianNB

import labutils
from support import claims, planted
from support.lessons import SIZES, awkward_table, columns_left_out, own_data, rows_left_out, saved
from support.published import CUSTOMERS

LAB = "14_naive_bayes"

# Manning, Raghavan and Schütze, Introduction to Information Retrieval, chapter 13. The last document is the query.
DOCUMENTS = [
    "Chinese Beijing Chinese",
    "Chinese Chinese Shanghai",
    "Chinese Macao",
    "Tokyo Japan Chinese",
    "Chinese Chinese Chinese Tokyo Japan",
]
IN_CHINA = ["yes", "yes", "yes", "no"]


@pytest.mark.parametrize("container", [np.asarray, sparse.csr_matrix, sparse.csr_array])
@pytest.mark.parametrize(
    "kind, no, yes",
    [("multinomial", 0.00013548070246744226, 0.0003012137799726304), ("bernoulli", 0.021947873799725643, 0.005184)],
)
def test_word_models_give_mannings_figures(lesson, container, kind, no, yes):
    counts = container(lesson.CountVectorizer(analyzer=lesson.words).fit_transform(DOCUMENTS).toarray())
    model = getattr(lesson, f"fit_{kind}")(counts[:4], IN_CHINA, alpha=1)
    assert_allclose(2 ** getattr(lesson, f"{kind}_scores")(counts[4:], *model), [[no, yes]], rtol=1e-9)


def test_one_multinomial_for_each_feature_gives_hans_figures(lesson):
    """Han, Kamber and Pei, section 8.3.2."""
    likelihood = np.ones(2)
    for column, value in {"age": "youth", "income": "medium", "student": "yes", "credit_rating": "fair"}.items():
        one_hot = pd.get_dummies(CUSTOMERS[column], dtype=int)
        priors, shares = lesson.fit_multinomial(one_hot.to_numpy(), CUSTOMERS["buys"], alpha=0)
        likelihood *= shares[:, one_hot.columns.get_loc(value)]
    assert_allclose(likelihood, [0.019, 0.044], atol=0.0005)
    assert_allclose(priors * likelihood, [0.007, 0.028], atol=0.0005)


def test_gaussian_matches_the_library_on_unequal_classes(lesson):
    wine = labutils.load("wine")
    X, y = wine.drop(columns="cultivar").to_numpy(), wine["cultivar"]
    want = GaussianNB(var_smoothing=0).fit(X, y).predict_joint_log_proba(1.1 * X) / np.log(2)
    assert_allclose(lesson.gaussian_scores(1.1 * X, *lesson.fit_gaussian(X, y)), want)


def test_audit_by_hand(lesson):
    found = lesson.audit(np.log2([3, 1 / 4, 999, 1 / 499]), np.array([True, True, False, False]))
    assert_allclose(list(found.values()), [0.453, 2, 2, 0.003, 1])


@pytest.mark.parametrize("rows, classes", SIZES)
def test_own_data_finds_the_classes(tmp_path, rows, classes):
    found = own_data(LAB, MY_FILE=awkward_table(tmp_path, rows, classes), MY_TARGET="Kind")
    assert list(found.my_features) == ["Site", "Length", "Weight", "Noise", "Price"]
    assert columns_left_out(found) == {"Sample ID", "Comment", "Batch"}
    assert rows_left_out(found) == 0 and found.my_features["Noise"].isna().any()
    assert ("random sample of 20,000" in found.printed) == (rows > 20_000)
    assert found.my_balanced > 0.85 and "tell the classes apart" in found.printed
    for weights in found.my_clues.values():
        assert not [clue for clue in weights.index if clue.startswith("Site")]


def test_own_data_takes_one_feature_and_ignores_units(tmp_path):
    rng = np.random.default_rng(0)
    kind = (np.arange(200) % 3 == 0).astype(int)
    table = pd.DataFrame({"tiny": (kind + rng.normal(scale=0.1, size=200)) / 1e4, "kind": kind})
    for columns in (table, table.assign(huge=rng.normal(scale=1e6, size=200))):
        found = own_data(LAB, MY_FILE=saved(tmp_path, columns), MY_TARGET="kind")
        assert found.my_errors["made"] == 0


@pytest.mark.parametrize("rows, classes", SIZES)
def test_own_text_finds_each_topics_word(tmp_path, rows, classes):
    topics = dict([("food", "soup"), ("sport", "goal"), ("travel", "train")][:classes])
    labels = np.resize(list(topics), rows)
    table = pd.DataFrame({"Note": [f"the {topics[label]} n{i}" for i, label in enumerate(labels)], "Topic": labels})
    table = table.assign(ID=range(rows), Batch=7)
    path = saved(tmp_path, pd.concat([table, table[:4], table[:1].assign(Note=None)]))
    found = own_data(LAB, MY_FILE=path, MY_TARGET="topic", MY_TEXT="note")
    assert "Left out 1 row with no text" in found.printed and ("random sample" in found.printed) == (rows > 5000)
    assert found.my_features["Note"].is_unique and found.my_errors["made"] == 0
    assert {name: weights.index[0] for name, weights in found.my_clues.items()} == topics


@pytest.mark.parametrize(
    "settings, message",
    [
        ({"MY_TARGET": "Price"}, "not a class"),
        ({"MY_TARGET": "Colour"}, "no column 'Colour'"),
        ({"MY_TARGET": "Kind", "MY_TEXT": "Body"}, "no column 'Body'"),
        ({"MY_TARGET": "Price", "MY_TEXT": "Comment"}, "needs 2 to 30 classes"),
        ({"MY_TARGET": "Kind", "MY_TEXT": "Site"}, "not a class"),
    ],
)
def test_own_data_refuses_clearly(tmp_path, settings, message):
    with pytest.raises(ValueError, match=message):
        own_data(LAB, MY_FILE=awkward_table(tmp_path), **settings)


def test_own_data_uses_a_column_of_two_words(tmp_path):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"sex": rng.choice(["f", "m"], 300), "fare": rng.normal(30, 9, 300)})
    table["saved"] = (table["sex"] == "f") ^ (np.arange(300) % 20 == 0)
    found = own_data(LAB, MY_FILE=saved(tmp_path, table), MY_TARGET="saved")
    assert found.my_errors["made"] == 15 and list(found.my_clues["True"].index) == ["sex = f"]


def test_own_data_needs_no_numbers(tmp_path):
    table = pd.DataFrame({"sky": ["sun", "cloud", "rain"] * 20, "wind": ["calm", "gale"] * 30})
    found = own_data(LAB, MY_FILE=saved(tmp_path, table.assign(sail=table["sky"] != "rain")), MY_TARGET="sail")
    assert found.my_errors["made"] == 0 and "too sure" not in found.printed


def test_a_column_that_is_mostly_zero_keeps_its_other_values_apart(lesson):
    words = lesson.as_words(pd.Series([0.0] * 90 + [*range(1, 10), np.nan], name="gain"), 5)
    assert words.value_counts().to_dict() == {"gain = 0 to 0": 90, "gain = 1 to 9": 9, "gain = (missing)": 1}


@pytest.mark.slow
def test_own_data_verdict_on_confidence(tmp_path):
    def echoes(noise, rng):
        table = planted.threshold(noise, rng)
        clue = table["a"] + rng.normal(scale=0.7, size=len(table))
        return table[["y"]].assign(**{f"echo {i}": clue + rng.normal(scale=0.05, size=len(table)) for i in range(8)})

    claims.assert_seldom_claimed(LAB, "too sure", planted.threshold, tmp_path, MY_TARGET="y")
    claims.assert_usually_claimed(LAB, "too sure", echoes, tmp_path, MY_TARGET="y")


@pytest.mark.slow
def test_own_data_verdict(tmp_path):
    claims.assert_seldom_claimed(LAB, "tell the classes apart", claims.classes, tmp_path, MY_TARGET="y")
    claims.assert_usually_claimed(LAB, "tell the classes apart", planted.threshold, tmp_path, MY_TARGET="y")
