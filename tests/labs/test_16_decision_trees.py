"""Lab 16: its measures of impurity, its tree and rules, and its section for a learner's own table."""

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import labutils
from support import claims
from support.lessons import SIZES, advice_in, awkward_table, columns_left_out, own_data, rows_left_out, saved
from support.published import CUSTOMERS

LAB = "16_decision_trees"

BUYS = CUSTOMERS["buys"].to_numpy(str)


def test_published_gains(lesson):
    """These figures, and those of the next two tests, are from Han, Kamber and Pei, section 8.2.2."""
    gains = {name: lesson.gain(BUYS, CUSTOMERS[name].to_numpy()) for name in CUSTOMERS.columns[:-1]}
    assert gains == pytest.approx({"age": 0.246, "income": 0.029, "student": 0.151, "credit_rating": 0.048}, abs=1e-3)
    income = CUSTOMERS["income"].to_numpy()
    found = [lesson.entropy(BUYS), lesson.gini(BUYS), lesson.entropy(income), lesson.gain_ratio(BUYS, income)]
    assert found == pytest.approx([0.940, 0.459, 1.557, 0.019], abs=1e-3)


@pytest.mark.parametrize(
    "name, value, remaining",
    [
        ("income", "high", 0.443),
        ("income", "medium", 0.458),
        ("income", "low", 0.450),
        ("student", "yes", 0.367),
        ("credit_rating", "fair", 0.429),
        # Misprinted as 0.375. Four customers all buy and the other ten are evenly split, which leaves 10/14 of a half.
        ("age", "middle_aged", 5 / 14),
    ],
)
def test_published_gini_of_one_value_against_the_rest(lesson, name, value, remaining):
    fall = lesson.gain(BUYS, (CUSTOMERS[name] == value).to_numpy(), lesson.gini)
    assert lesson.gini(BUYS) - fall == pytest.approx(remaining, abs=1e-3)


def test_published_root(lesson):
    rows = pd.get_dummies(CUSTOMERS.drop(columns="buys"), prefix_sep=" = ", dtype=float)
    found = lesson.rules(lesson.grow(rows, BUYS, 1, lesson.gini), rows, BUYS)
    assert [(rule["if"], rule["covers"], rule["right"]) for rule in found] == [
        ("age ≠ middle_aged", 10, 0.5),
        ("age = middle_aged", 4, 1),
    ]


@pytest.mark.parametrize("criterion", ["entropy", "gini", "squared_error"])
def test_tree_equals_the_librarys_on_new_rows(lesson, criterion):
    rng = np.random.default_rng(0)
    rows, new = (pd.DataFrame(rng.normal(size=(200, 2)), columns=["a", "b"]) for _ in range(2))
    y = (rows["a"] + rows["b"] + rng.normal(size=200)).to_numpy()
    if criterion == "squared_error":
        ours, model = lesson.grow(rows, y, 2, np.var, np.mean), DecisionTreeRegressor(max_depth=2)
    else:
        y = np.digitize(y, [-1, 1])
        ours = lesson.grow(rows, y, 2, getattr(lesson, criterion))
        model = DecisionTreeClassifier(criterion=criterion, max_depth=2)
    want = model.fit(rows, y).predict(new)
    assert lesson.predict(ours, new) == pytest.approx(want)
    assert lesson.predict(lesson.from_library(model, ["a", "b"]), new) == pytest.approx(want)


def test_rows_that_cannot_be_parted_make_a_leaf(lesson):
    y = np.array(["oak", "elm", "oak"])
    assert lesson.grow(pd.DataFrame({"a": [1, 1, 1]}), y, 5) == "oak"
    assert lesson.gain_ratio(y, np.ones(3)) == 0


@pytest.mark.parametrize("rows, classes", SIZES)
def test_own_data_gives_each_class_one_rule(tmp_path, rows, classes):
    found = own_data(LAB, MY_FILE=awkward_table(tmp_path, rows, classes), MY_TARGET="Kind")
    assert list(found.my_features) == ["Site", "Length", "Weight", "Noise", "Price"]
    assert columns_left_out(found) == {"Sample ID", "Comment", "Batch"}
    assert rows_left_out(found) == 0 and found.my_features["Noise"].isna().any()
    assert ("random sample" in found.printed) == (rows > 10_000)
    assert set(found.my_rules["then"]) == set(["ash", "birch", "cedar"][:classes])
    assert len(found.my_rules) == classes or rows > 10_000
    assert not found.my_rules["if"].str.contains("Site|Noise").any()
    assert found.my_rules["covers"].sum() == len(found.my_test)
    share = 2 / 8 if (rows, classes) == (30, 3) else 1 / classes  # eight test rows do not split in three
    assert found.my_accuracy > 0.95 and found.my_baseline == pytest.approx(share, abs=0.02)
    assert "Do not rely" not in found.printed


def test_own_data_recovers_a_planted_rule_about_a_gap(tmp_path):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"plan": rng.choice(["gold", "basic", ""], 600), "calls": rng.integers(8, size=600)})
    table["left"] = (table["plan"] == "") & (table["calls"] > 2)
    found = own_data(LAB, MY_FILE=saved(tmp_path, table), MY_TARGET="left")
    assert found.my_rules.query("then == 'True'")["if"].tolist() == ["plan = (missing) and calls > 2.5"]
    assert found.my_accuracy == 1


def test_own_data_warns_when_there_is_nothing_to_find(tmp_path):
    table = pd.DataFrame({"size": np.repeat(np.arange(10), 40), "kind": ["a", "a", "a", "b"] * 100})
    assert "Do not rely" in own_data(LAB, MY_FILE=saved(tmp_path, table), MY_TARGET="kind").printed


def test_own_data_refuses_a_measurement(tmp_path):
    with pytest.raises(ValueError, match="not a class"):
        own_data(LAB, MY_FILE=awkward_table(tmp_path), MY_TARGET="Price")


def test_own_data_learns_nothing_from_the_numbers_of_patients_sorted_by_class(tmp_path):
    rng = np.random.default_rng(0)
    table = {"Patient": 1000 + rng.integers(1, 6, 300).cumsum(), "a": rng.normal(size=300)}
    settings = {"MY_FILE": saved(tmp_path, table | {"y": np.repeat(["well", "ill"], 150)}), "MY_TARGET": "y"}
    found = own_data(LAB, **settings)
    assert columns_left_out(found) == {"Patient"} and found.my_accuracy < 0.65 and "Do not rely" in found.printed
    assert own_data(LAB, **settings, **advice_in(found)).my_accuracy > 0.95


def test_own_data_names_a_copy_of_the_target(tmp_path):
    rng = np.random.default_rng(0)
    flag = rng.integers(2, size=300)
    table = {"bill": rng.normal(size=300), "left_flag": flag, "left": np.where(flag, "yes", "no")}
    found = own_data(LAB, MY_FILE=saved(tmp_path, table), MY_TARGET="left")
    assert "(a copy of the target): left_flag" in found.printed and found.my_accuracy < 0.65


def test_own_data_takes_four_spellings_as_two_classes(tmp_path):
    answer = np.tile(["no", "yes", "No", "yes.", "no", "yes"], 50)
    x = np.random.default_rng(0).normal(size=300) + 5 * (np.arange(300) % 2)
    found = own_data(LAB, MY_FILE=saved(tmp_path, {"x": x, "answer": answer}), MY_TARGET="answer")
    assert set(found.my_rules["then"]) == {"no", "yes"} and found.my_accuracy > 0.95


def test_own_data_reads_words_with_no_headings_through_its_options(tmp_path):
    path = tmp_path / "fruit.data"
    path.write_text("good,sweet,tan\nbad,sour,tan\ngood,ripe,red\n" * 20)
    target = labutils.read_table(path, header=False).columns[0]
    found = own_data(LAB, MY_FILE=path, MY_OPTIONS={"header": False}, MY_TARGET=target)
    assert len(found.my_features) == 60 and found.my_accuracy == 1


@pytest.mark.slow
def test_own_data_verdict(tmp_path):
    def planted(noise, rng):
        table = claims.numbers(noise, rng).assign(a=rng.normal(size=claims.ROWS))
        return table.assign(y=(table["a"] > 0) ^ (rng.random(len(table)) < 0.1))

    claims.assert_seldom_claimed(LAB, "The tree beats", claims.classes, tmp_path, MY_TARGET="y")
    claims.assert_usually_claimed(LAB, "The tree beats", planted, tmp_path, MY_TARGET="y")
