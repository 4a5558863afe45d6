"""Lab 23: Apriori and the measures against published figures, and the own-data section on each layout of baskets."""

from collections import Counter
from functools import partial

import numpy as np
import pandas as pd
import pytest

import labutils
from support import claims
from support.lessons import own_data, saved
from support.published import HAN

LAB = "23_association_rules"
LAYOUTS = ["lines", "orders", "one-hot"]


def spelt(itemsets):
    return sorted("".join(sorted(items)) for items in itemsets)


def test_apriori_takes_the_textbook_steps(lesson):
    """Han, Kamber and Pei, section 6.2, at a count of 2."""
    levels = list(lesson.apriori_levels(lesson.one_hot(HAN), 2 / 9))
    joined, counted, frequent = levels[2]
    assert spelt(joined) == ["123", "125", "135", "234", "235", "245"]
    assert spelt(counted) == spelt(frequent) == ["123", "125"]
    assert levels[3:] == [([tuple("1235")], [], {})]
    counts = [{"".join(items): round(9 * share) for items, share in level.items()} for _, _, level in levels[:3]]
    assert counts == [
        {"1": 6, "2": 7, "3": 6, "4": 2, "5": 2},
        {"12": 4, "13": 4, "15": 2, "23": 4, "24": 2, "25": 2},
        {"123": 2, "125": 2},
    ]


@pytest.mark.parametrize(
    "left, right, confidence",
    [("12", "5", 0.5), ("15", "2", 1), ("25", "1", 1), ("1", "25", 0.33), ("2", "15", 0.29), ("5", "12", 1)],
)
def test_confidences_are_the_textbook_ones(lesson, left, right, confidence):
    found = lesson.measures(lesson.one_hot(HAN), list(left), list(right))
    assert found["confidence"] == pytest.approx(confidence, abs=0.005)


def test_tea_and_coffee(lesson):
    """Tan, Steinbach and Kumar's lecture slides for Introduction to Data Mining."""
    table = lesson.one_hot([["tea", "coffee"]] * 15 + [["tea"]] * 5 + [["coffee"]] * 75 + [[]] * 5)
    found = lesson.measures(table, ["tea"], ["coffee"])
    assert (found["confidence"], found["lift"]) == pytest.approx((0.75, 0.833), abs=5e-4)
    assert lesson.measures(table.assign(tea=~table["tea"]), ["tea"], ["coffee"])["confidence"] == 0.9375


def test_apriori_keeps_an_itemset_exactly_on_the_threshold(lesson):
    levels = list(lesson.apriori_levels(lesson.one_hot([["x", "y"]] * 7 + [["z"]] * 93), 0.07))
    assert levels[1][2] == {("x", "y"): 0.07}


def test_closed_and_maximal(lesson):
    closed, maximal = lesson.closed_and_maximal(labutils.frequent_itemsets(HAN, 2 / 9))
    assert spelt(closed) == ["1", "12", "123", "125", "13", "2", "23", "24", "3"]
    assert spelt(maximal) == ["123", "125", "24"]


def shop(n):
    """One basket in three has gin and tonic, which are never apart. Each has two of eight other items, at random."""
    rng = np.random.default_rng(0)
    others = np.array(["bun", "egg", "fig", "ham", "jam", "oil", "rye", "tea"])[rng.random((n, 8)).argsort()[:, :2]]
    return [row + ["gin", "tonic"] * (i % 3 == 0) for i, row in enumerate(others.tolist())]


def test_trading_keeps_both_totals_and_breaks_pairs(lesson):
    baskets = shop(301)
    traded = lesson.trade(baskets, np.random.default_rng(0))
    assert baskets == shop(301)
    assert list(map(len, traded)) == list(map(len, baskets))
    assert Counter(i for basket in traded for i in basket) == Counter(i for basket in baskets for i in basket)
    assert sum({"gin", "tonic"} <= basket for basket in traded) < 60


def write(folder, baskets, layout):
    """Save the baskets, and return the settings that read them."""
    path = folder / "mine.csv"
    if layout == "lines":
        path.write_text("\n".join(map(",".join, baskets)), encoding="utf-8")
        return {"MY_FILE": path}
    rows = pd.DataFrame([(i, item, 1) for i, b in enumerate(baskets) for item in b], columns=["Order", "Item", "Qty"])
    if layout == "one-hot":
        pd.crosstab(rows["Order"], rows["Item"]).to_csv(path)
        return {"MY_FILE": path, "MY_OPTIONS": {"one_hot": True}}
    rows.loc[len(rows)] = 0, "gin", 2  # scanned again
    rows.loc[len(rows)] = 1, "gin", -1  # returned
    rows.sort_values("Item").to_csv(path, index=False, sep=";")
    return {"MY_FILE": path, "MY_OPTIONS": {"order": "Order", "item": "Item", "quantity": "Qty"}}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("n", [300, 60, pytest.param(100_002, marks=pytest.mark.slow)])
def test_own_data_finds_the_planted_pair(tmp_path, layout, n):
    result = own_data(LAB, **write(tmp_path, shop(n), layout))
    assert f"{n:,} baskets and 10 items" in result.printed
    assert list(result.my_report.index[:2]) == ["gin → tonic", "tonic → gin"]
    best = result.my_report.iloc[0]
    assert best[["baskets", "confidence", "lift"]].tolist() == [n / 3, 1, 3]
    assert 1 / 5 < best["traded"] < 1 / 2 and len(result.my_report) == 2


def test_own_data_reads_orders_with_gaps_among_other_columns(tmp_path):
    rows = pd.DataFrame({"Order": range(300), "Item": shop(300)}).explode("Item")
    rows = pd.concat([rows, pd.DataFrame({"Order": range(0, 300, 7), "Item": None})], ignore_index=True)
    rows = rows.assign(ID=rows.index, Shop="high street", Note=np.resize(["gift, wrapped", None], len(rows)))
    layout = {"order": "Order", "item": "Item"}
    result = own_data(LAB, MY_FILE=saved(tmp_path, rows), MY_OPTIONS=layout, MY_MAX_LEN=2)
    assert result.my_baskets == shop(300)
    assert result.my_report.loc["gin → tonic", ["baskets", "confidence", "lift"]].tolist() == [100, 1, 3]

    rows["Order"] = rows["Order"].mask(rows.index == 2)
    with pytest.raises(ValueError, match="'gin' has no 'Order'"):
        own_data(LAB, MY_FILE=saved(tmp_path, rows), MY_OPTIONS=layout)


def test_own_data_takes_no_gap_in_a_line_for_an_item(tmp_path):
    padded = [line for first, *rest in shop(300) for line in ([first, "", *rest, "NA", ""], [])]
    result = own_data(LAB, **write(tmp_path, padded, "lines"), MY_MAX_LEN=2)
    assert result.my_baskets == shop(300) and "300 baskets and 10 items" in result.printed
    assert list(result.my_report.index[:2]) == ["gin → tonic", "tonic → gin"]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_own_data_makes_no_rule_of_an_item_in_every_basket(tmp_path, layout):
    result = own_data(LAB, **write(tmp_path, [["bag", *basket] for basket in shop(300)], layout), MY_MAX_LEN=2)
    assert "300 baskets and 11 items" in result.printed
    assert list(result.my_report.index) == ["gin → tonic", "tonic → gin"]


def test_own_data_with_only_two_items(tmp_path):
    baskets = [["gin", "tonic"]] * 10 + [["gin"]] * 10 + [["tonic"]] * 10
    result = own_data(LAB, **write(tmp_path, baskets, "lines"), MY_LIFT=0.5)
    assert result.my_rules[["hits", "confidence", "lift"]].to_numpy().tolist() == [[10, 0.5, 0.75]] * 2
    assert result.my_sound.empty and "No rule is clearly" in result.printed


def test_own_data_drops_a_true_rule_with_an_idle_item_and_keeps_one_that_needs_both(tmp_path):
    baskets = [basket + ["pan"] * ({"egg", "oil"} <= set(basket)) for basket in shop(900)]
    result = own_data(LAB, **write(tmp_path, baskets, "lines"))
    assert {"gin", "bun"} in set(result.my_rules["antecedents"])
    sound = result.readable(result.my_sound, 900).index
    assert [rule for rule in sound if "gin" in rule] == ["gin → tonic", "tonic → gin"] and "egg, oil → pan" in sound


def test_own_data_reads_a_table_of_attributes(tmp_path):
    rng = np.random.default_rng(0)
    smoker = np.resize(["often", "never", "never"], 90)
    table = {"smoker": smoker, "cough": smoker, "runs": rng.choice(["often", "never"], 90)}
    result = own_data(LAB, MY_FILE=saved(tmp_path, table), MY_OPTIONS={"attributes": True})
    assert result.my_report.loc["smoker=often → cough=often", "lift"] == 3
    assert not result.my_report.index.str.contains("runs").any()


@pytest.mark.parametrize(
    "text, options",
    [
        ('"tea,jam"\n"soap,mop"\n' * 20, {"item_sep": ","}),
        (
            "member,date,item\n" + "".join(f"{m},mon,tea\n{m},mon,jam\n{m},fri,soap\n{m},fri,mop\n" for m in range(20)),
            {"order": ["member", "date"], "item": "item"},
        ),
        (
            "@relation shop\n"
            + "".join(f"@attribute {item} {{t}}\n" for item in ["tea", "jam", "soap", "mop"])
            + "@data\n"
            + "t,t,?,?\n?,?,t,t\n" * 20,
            {},
        ),
    ],
    ids=["one cell", "two keys", "ARFF"],
)
def test_own_data_finds_the_same_rules_in_other_layouts(tmp_path, text, options):
    (tmp_path / "mine.txt").write_text(text)
    result = own_data(LAB, MY_FILE=tmp_path / "mine.txt", MY_OPTIONS=options)
    assert result.my_n == 40 and result.my_report["lift"].tolist() == [2] * 4


@pytest.mark.slow
def test_own_data_verdict(tmp_path):
    def trolleys(noise, rng, pair=0):
        """The noise sets popularity and basket size. Only `pair` ties two items together."""
        popularity, size = (np.nan_to_num(np.abs(noise(rng, n))) + 0.2 for n in (15, 300))
        chance = np.outer(size / np.median(size), popularity / np.median(popularity)) / 8
        table = pd.DataFrame(rng.random(chance.shape) < chance / (1 + chance)).add_prefix("item ")
        both = rng.random(300) < pair
        return table.assign(gin=both | (rng.random(300) < 0.05), tonic=both | (rng.random(300) < 0.05))

    def answers(noise, rng):
        return claims.numbers(noise, rng).sample(frac=1, random_state=0).rank(pct=True).mul(2.5).round()

    claim = "Rules that are more than chance"
    claims.assert_seldom_claimed(LAB, claim, trolleys, tmp_path, MY_OPTIONS={"one_hot": True})
    claims.assert_seldom_claimed(LAB, claim, answers, tmp_path, ["skewed", "discrete"], MY_OPTIONS={"attributes": True})
    claims.assert_usually_claimed(LAB, claim, partial(trolleys, pair=0.15), tmp_path, MY_OPTIONS={"one_hot": True})


def test_own_data_with_nothing_frequent(tmp_path):
    baskets = [[f"left {letter}", f"right {letter}"] for letter in "abcdefghijkl"]
    with pytest.raises(ValueError, match="Nothing is frequent: the highest count is 1"):
        own_data(LAB, **write(tmp_path, baskets, "lines"), MY_OPTIONS={"header": False})


def test_own_data_with_no_rules(tmp_path):
    result = own_data(LAB, **write(tmp_path, shop(300), "lines"), MY_LIFT=50)
    assert result.my_report.empty and "\n0 rules" in result.printed and "lower MY_SUPPORT" in result.printed


@pytest.mark.parametrize(
    "layout, advice", [("orders", '"order": "Order", "item": "Item"'), ("one-hot", '"one_hot": True')]
)
def test_own_data_refuses_a_wrong_layout(tmp_path, layout, advice):
    with pytest.raises(ValueError, match=advice):
        own_data(LAB, MY_FILE=write(tmp_path, shop(300), layout)["MY_FILE"])


def test_own_data_lists_the_rules_of_a_textbook_example_as_guesses(tmp_path):
    result = own_data(LAB, **write(tmp_path, [[f"item {i}" for i in basket] for basket in HAN], "orders"))
    assert result.my_report.loc["item 5 → item 1", "confidence"] == 1 and "only guesses" in result.printed
