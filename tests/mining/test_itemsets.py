import os
import subprocess
import sys
import warnings
from collections import Counter
from fractions import Fraction
from itertools import combinations
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import labutils
from labutils import frequent_itemsets
from labutils.mining import itemsets
from support.published import HAN


def as_dict(table):
    assert table["itemsets"].is_unique
    return dict(zip(table["itemsets"], table["support"], strict=True))


def test_textbook_example():
    counts = {"1": 6, "2": 7, "3": 6, "4": 2, "5": 2, "12": 4, "13": 4, "15": 2, "23": 4, "24": 2, "25": 2}
    counts |= {"123": 2, "125": 2}
    assert as_dict(frequent_itemsets(HAN, 2 / 9)) == {frozenset(items): c / 9 for items, c in counts.items()}


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    st.lists(st.tuples(st.lists(st.sampled_from("abcdefg"), max_size=9), st.integers(1, 70)), max_size=12),
    st.none() | st.integers(1, 5),
    st.sampled_from([1, 20, 2**16]),
    st.data(),
)
def test_agrees_with_brute_force(repeated, max_len, batch, data):
    baskets = [["a"]] + [basket for basket, times in repeated for _ in range(times)]
    n = len(baskets)
    counts = Counter(frozenset(s) for b in baskets for k in range(max_len or 7) for s in combinations(set(b), k + 1))
    on_a_count = st.sampled_from(sorted(counts.values())).map(lambda c: Fraction(c, n))
    least = data.draw(on_a_count | st.integers(1, 100).map(lambda c: Fraction(c, 100)))
    with patch.object(itemsets, "_BATCH", batch), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Nothing is frequent")
        table = frequent_itemsets(baskets, float(least), max_len)
    assert as_dict(table) == {s: c / n for s, c in counts.items() if Fraction(c, n) >= least}
    order = [(len(s), -support) for s, support in as_dict(table).items()]
    assert order == sorted(order)


def test_exact_at_the_threshold():
    baskets = [["x", "y"]] * 7 + [["z"]] * 93
    assert as_dict(frequent_itemsets(baskets, 0.07))[frozenset("xy")] == 0.07
    assert list(frequent_itemsets(baskets, np.nextafter(0.07, 1))["itemsets"]) == [{"z"}]


@pytest.mark.parametrize(("support", "expected"), [(0.07, 19), (0.01, 333), (0.001, 13_492)])
def test_groceries(support, expected):
    assert len(frequent_itemsets(labutils.load("groceries"), support)) == expected


@pytest.mark.parametrize("outer", [tuple, iter, pd.Series])
@pytest.mark.parametrize("inner", [tuple, set, iter, pd.Index])
def test_any_iterable_of_iterables(outer, inner):
    assert frequent_itemsets(outer([inner(b) for b in HAN]), 0.2).equals(frequent_itemsets(HAN, 0.2))


@pytest.mark.parametrize(
    "dtype", [bool, int, float, object, "boolean", pd.SparseDtype(bool), pd.SparseDtype(int), pd.SparseDtype(int, 1)]
)
def test_a_one_hot_table_gives_what_its_baskets_give(dtype):
    baskets = [*HAN, []]
    table = pd.DataFrame({item: [int(item in basket) for basket in baskets] for item in "543210"}, index=[7] * 10)
    assert frequent_itemsets(table.astype(dtype), 0.2).equals(frequent_itemsets(baskets, 0.2))


def test_items_of_mixed_types_stay_apart():
    found = as_dict(frequent_itemsets([[1, "1", ("a", 2)], [1], []], 0.3, max_len=1))
    assert found == {frozenset([1]): 2 / 3, frozenset(["1"]): 1 / 3, frozenset([("a", 2)]): 1 / 3}


def test_itemsets_and_rules_keep_their_order_under_any_hash_seed():
    code = f"""import labutils
sets = labutils.frequent_itemsets(map(set, {HAN}), 0.1)
rules = labutils.extract_rules(sets)
print([sorted(s) for s in [*sets.itemsets, *rules.antecedents, *rules.consequents]])"""
    runs = [subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": s}) for s in "12"]
    assert runs[0] == runs[1]


def test_nothing_frequent_gives_an_empty_table_and_advice():
    with pytest.warns(UserWarning, match=r"'tea', has support 0\.5 \(2 of 4"):
        table = frequent_itemsets([["tea"], ["tea"], ["jam"] * 3, []], 0.9)
    assert table.empty
    assert table.dtypes.to_dict() == {"support": float, "itemsets": object}


@pytest.mark.parametrize(
    ("baskets", "message"),
    [
        (pd.DataFrame({"tea": [1, 2]}), "'tea' holds 2"),
        (pd.DataFrame({"tea": [1, None]}), "'tea' holds nan"),
        (pd.DataFrame({"tea": [True, None]}, dtype="boolean"), "'tea' holds <NA>"),
        (pd.DataFrame({"tea": pd.arrays.SparseArray([1, np.nan])}), "'tea' holds nan"),
        (pd.DataFrame({"order": [1, 1], "item": ["tea", "jam"]}), "'item' holds 'tea'"),
        (pd.DataFrame([[1, 0]], columns=["tea", "tea"]), "same name"),
        (pd.DataFrame({"tea": [0, 0]}), "no items"),
        (pd.DataFrame(), "no items"),
        (np.eye(3, dtype=bool), "one-hot"),
        ([[0, 1], [1, 1]], "one-hot"),
        ({"order 1": ["tea"]}, "dict is not"),
        ([{"tea": True, "jam": False}], "dict"),
        ([["tea"], "tea,jam"], "bare string"),
        ("baskets.csv", "bare string"),
        ([["tea"], None], "not iterable"),
        ([[["tea"]]], "unhashable"),
        ([], "no items"),
        ([[], []], "no items"),
        *[([["tea", gap]], "missing value") for gap in (np.nan, None, pd.NA)],
    ],
)
def test_refuses_what_is_not_baskets(baskets, message):
    with pytest.raises(ValueError, match=message):
        frequent_itemsets(baskets, 0.5)


@pytest.mark.parametrize("bad", [0, -1, 1.5, np.nan, "2"])
def test_refuses_bad_arguments(bad):
    with pytest.raises(ValueError, match="min_support is"):
        frequent_itemsets(HAN, bad)
    with pytest.raises(ValueError, match="max_len is"):
        frequent_itemsets(HAN, 0.5, bad)


def test_the_advised_length_fits():
    with pytest.raises(ValueError, match="Try max_len=5"):
        frequent_itemsets([range(40)], 1)
    with patch.object(itemsets, "MAX_ITEMSETS", 820):
        with pytest.raises(ValueError, match="min_support to 0.5, or max_len=2"):
            frequent_itemsets([range(40), [], [], []], 1e-9)
        assert len(frequent_itemsets([range(40)], 1, max_len=2)) == 820


def test_more_basket_item_pairs_than_fit_in_32_bits():
    baskets = [[i] for i in range(70_000)] + [["x", "y", "z", "x"]] * 70
    found = as_dict(frequent_itemsets(baskets, 70 / 70_070))
    assert found == {frozenset(s): 70 / 70_070 for s in ["x", "y", "z", "xy", "xz", "yz", "xyz"]}
