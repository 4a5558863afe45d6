"""Lab 23: Apriori and the measures against published figures, and the own-data section on each layout of baskets."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest

import labutils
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
        return {"MY_FILE": path, "MY_LAYOUT": {"one_hot": True}}
    rows.loc[len(rows)] = 0, "gin", 2  # scanned again
    rows.loc[len(rows)] = 1, "gin", -1  # returned
    rows.sort_values("Item").to_csv(path, index=False, sep=";")
    return {"MY_FILE": path, "MY_LAYOUT": {"order": "Order", "item": "Item", "quantity": "Qty"}}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("n", [300, 30, pytest.param(100_002, marks=pytest.mark.slow)])
def test_own_data_finds_the_planted_pair(tmp_path, layout, n):
    result = own_data(LAB, **write(tmp_path, shop(n), layout), MY_MAX_LEN=2)
    assert f"{n:,} baskets and 10 items" in result.printed
    assert list(result.my_report.index[:2]) == ["gin → tonic", "tonic → gin"]
    best = result.my_report.iloc[0]
    assert best[["baskets", "confidence", "lift"]].tolist() == [n / 3, 1, 3]
    assert n / 15 < best["traded"] < n / 6
    assert result.my_report["baskets"].min() >= 5


def test_own_data_reads_orders_with_gaps_among_other_columns(tmp_path):
    rows = pd.DataFrame({"Order": range(300), "Item": shop(300)}).explode("Item")
    rows = pd.concat([rows, pd.DataFrame({"Order": range(0, 300, 7), "Item": None})], ignore_index=True)
    rows = rows.assign(ID=rows.index, Shop="high street", Note=np.resize(["gift, wrapped", None], len(rows)))
    layout = {"order": "Order", "item": "Item"}
    result = own_data(LAB, MY_FILE=saved(tmp_path, rows), MY_LAYOUT=layout, MY_MAX_LEN=2)
    assert result.my_baskets == shop(300)
    assert result.my_report.loc["gin → tonic", ["baskets", "confidence", "lift"]].tolist() == [100, 1, 3]

    rows["Order"] = rows["Order"].mask(rows.index == 2)
    with pytest.raises(ValueError, match="'gin' has no 'Order'"):
        own_data(LAB, MY_FILE=saved(tmp_path, rows), MY_LAYOUT=layout)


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
    assert result.my_report[["baskets", "confidence", "lift"]].to_numpy().tolist() == [[10, 0.5, 0.75]] * 2


def test_own_data_gives_each_rule_its_own_traded_count(tmp_path):
    result = own_data(LAB, **write(tmp_path, shop(300), "lines"))
    assert len(result.my_report) == 10
    for rule, count in result.my_report["traded"].items():
        items = set(rule.replace(" → ", ", ").split(", "))
        want = np.mean([sum(items <= basket for basket in version) for version in result.my_traded])
        assert count == pytest.approx(want, abs=0.051)


def test_own_data_with_nothing_frequent(tmp_path):
    baskets = [[f"left {letter}", f"right {letter}"] for letter in "abcdefghijkl"]
    with pytest.raises(ValueError, match="Nothing is frequent: the commonest item is in 1 of 12 baskets. Lower"):
        own_data(LAB, **write(tmp_path, baskets, "lines"))


def test_own_data_with_no_rules(tmp_path):
    result = own_data(LAB, **write(tmp_path, shop(300), "lines"), MY_LIFT=50)
    assert result.my_report.empty and "\n0 rules" in result.printed and "Try lowering" in result.printed


@pytest.mark.parametrize(
    "layout, advice", [("orders", '"order": "Order", "item": "Item"'), ("one-hot", '"one_hot": True')]
)
def test_own_data_refuses_a_wrong_layout(tmp_path, layout, advice):
    with pytest.raises(ValueError, match=advice):
        own_data(LAB, MY_FILE=write(tmp_path, shop(300), layout)["MY_FILE"])
