from fractions import Fraction
from itertools import combinations
from math import inf

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mlxtend.frequent_patterns import apriori, association_rules, fpgrowth
from mlxtend.preprocessing import TransactionEncoder

import labutils
from labutils import extract_rules, frequent_itemsets
from labutils.mining import rules
from support.published import HAN

SETS = frequent_itemsets(HAN, 2 / 9)


def as_dict(table):
    found = {(a, b): tuple(measures) for a, b, *measures in table.itertuples(index=False)}
    assert len(found) == len(table)
    return found


def test_textbook_confidences():
    found = extract_rules(SETS).set_index(["antecedents", "consequents"])["confidence"].to_dict()
    for a, b, confidence in [("12", "5", 0.5), ("15", "2", 1), ("25", "1", 1), ("1", "25", 0.33), ("2", "15", 0.29)]:
        assert found[frozenset(a), frozenset(b)] == pytest.approx(confidence, abs=0.005)


def test_tea_and_coffee():
    # From the slides for Tan, Steinbach and Kumar, Introduction to Data Mining.
    baskets = [["tea", "coffee"]] * 15 + [["tea"]] * 5 + [["coffee"]] * 75 + [[]] * 5
    [rule] = extract_rules(frequent_itemsets(baskets, 0.1), 0.75).to_dict("records")
    assert (rule["antecedents"], rule["confidence"], rule["consequent support"]) == ({"tea"}, 0.75, 0.9)
    assert rule["lift"] == pytest.approx(0.833, abs=0.0005)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.frozensets(st.sampled_from("abcde")), max_size=30), st.none() | st.integers(1, 3), st.data())
def test_agrees_with_exact_fractions(baskets, max_consequent, data):
    baskets = [frozenset("ab"), *baskets]
    subsets = [frozenset(s) for k in range(1, 6) for s in combinations("abcde", k)]
    share = {s: Fraction(sum(s <= basket for basket in baskets), len(baskets)) for s in subsets}
    exact = {}
    for a in subsets:
        for b in subsets:
            if not a & b and (both := share[a | b]) and len(b) <= (max_consequent or 5):
                sure = both / share[a]
                conviction = (1 - share[b]) / (1 - sure) if sure < 1 else inf
                exact[a, b] = (share[a], share[b], both, sure, sure / share[b], both - share[a] * share[b], conviction)
    confidence, lift = (data.draw(st.sampled_from([0, *sorted({m[i] for m in exact.values()})])) for i in (3, 4))

    table = frequent_itemsets(baskets, 0.01)
    limits = (float(confidence), float(lift), max_consequent)
    found = extract_rules(table, *limits)
    assert as_dict(found) == {r: tuple(map(float, m)) for r, m in exact.items() if m[3] >= confidence and m[4] >= lift}
    strength = found[["lift", "confidence", "support"]].to_numpy().tolist()
    assert strength == sorted(strength, reverse=True)
    assert extract_rules(table.sample(frac=1, random_state=0), *limits).equals(found)


@pytest.mark.parametrize("miner", [apriori, fpgrowth])
@pytest.mark.parametrize("use_colnames", [True, False])
def test_exact_on_mlxtend_tables(miner, use_colnames):
    one_hot = pd.DataFrame({"x": [1, 1, 1, 1, 0], "y": [1, 1, 1, 0, 0]}, dtype=bool)
    assert list(extract_rules(miner(one_hot, 0.2, use_colnames=use_colnames), 0.75)["confidence"]) == [1, 0.75]


def test_columns_and_values_match_mlxtend():
    table = apriori(pd.DataFrame(TransactionEncoder().fit_transform(HAN)), 0.1)
    ours = extract_rules(table)
    theirs = as_dict(association_rules(table, len(HAN), min_threshold=0)[ours.columns])
    assert as_dict(ours) == {rule: pytest.approx(measures) for rule, measures in theirs.items()}


def test_groceries_as_arules_counts_them():
    baskets = labutils.load("groceries")
    table = frequent_itemsets(baskets, 0.001)
    assert [len(extract_rules(table, confidence, max_consequent=1)) for confidence in (0.5, 0.8)] == [5668, 410]
    assert extract_rules(table.query("support >= 0.01")).equals(extract_rules(frequent_itemsets(baskets, 0.01)))


@pytest.mark.parametrize(("n", "unit"), [(2_000_003, 1237), (80_000_023, 1_000_003)])
def test_exact_with_millions_of_baskets(n, unit):
    table = pd.DataFrame({"support": np.array([5, 7, 4]) * unit / n, "itemsets": map(frozenset, ["x", "y", "xy"])})
    assert extract_rules(table, 0.8)[["confidence", "lift"]].to_numpy().tolist() == [[0.8, 4 * n / (35 * unit)]]


def test_supports_that_are_not_counts():
    weighted = SETS.assign(support=SETS["support"] / np.pi)
    assert sorted(extract_rules(weighted)["confidence"]) == pytest.approx(sorted(extract_rules(SETS)["confidence"]))


def test_no_rules_gives_the_same_columns():
    for empty in extract_rules(SETS[:0]), extract_rules(SETS[:5]), extract_rules(SETS, min_lift=99):
        assert empty.empty
        assert empty.dtypes.equals(extract_rules(SETS).dtypes)


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (SETS[1:], {}, r"subset \['2'\] is absent"),
        (HAN, {}, "columns"),
        (pd.concat([SETS, SETS]), {}, "repeated"),
        (SETS.astype({"itemsets": str}), {}, "not a frozenset"),
        (SETS.assign(support=SETS["support"] * 9), {}, "outside"),
        (SETS.assign(support=np.nan), {}, "outside"),
        (SETS.assign(support=1 - SETS["support"]), {}, "above that of a subset"),
        (SETS, {"min_confidence": 80}, "min_confidence is"),
        (SETS, {"min_lift": np.nan}, "min_lift is"),
        (SETS, {"max_consequent": 0}, "max_consequent is"),
    ],
)
def test_refuses_bad_input(table, options, message):
    with pytest.raises(ValueError, match=message):
        extract_rules(table, **options)


@pytest.mark.parametrize("limit", ["MAX_RULES", "MAX_CANDIDATES"])
def test_the_advised_consequent_size_fits(limit, monkeypatch):
    table = frequent_itemsets([range(10)], 1)
    monkeypatch.setattr(rules, limit, 57_002)
    assert len(extract_rules(table)) == 57_002
    monkeypatch.setattr(rules, limit, 20_000)
    with pytest.raises(ValueError, match="max_consequent=2"):
        extract_rules(table)
    assert len(extract_rules(table, max_consequent=2)) == 16_585
