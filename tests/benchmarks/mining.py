"""Itemsets and rules beside mlxtend, efficient-apriori and pyfim. Every miner starts from lists of item names."""

from functools import partial
from zlib import crc32

import numpy as np
import pandas as pd

import labutils
from benchmarks.case import Case

IMPORTS = ("labutils.mining.rules", "efficient_apriori", "mlxtend.frequent_patterns", "mlxtend.preprocessing")


def groceries():
    return labutils.load("groceries")


def resampled(n):
    baskets = groceries()
    return [list(baskets[i]) for i in np.random.default_rng(0).integers(len(baskets), size=n)]


def dense():
    """20,000 rows of 24 three-valued columns. Each row is one of five types, with 30% of its values redrawn."""
    rng = np.random.default_rng(0)
    values = rng.choice(3, (5, 24), p=[0.7, 0.2, 0.1])[rng.integers(5, size=20_000)]
    values = np.where(rng.random(values.shape) < 0.3, rng.integers(3, size=values.shape), values)
    names = np.array([[f"column {c} = {v}" for v in range(3)] for c in range(24)], object)
    return names[np.arange(24), values].tolist()


def wide():
    """50,000 baskets of about ten items from a range of 20,000, whose popularity falls with rank."""
    rng = np.random.default_rng(0)
    names = np.array([f"item {i}" for i in range(20_000)], object)
    weight = 1 / np.arange(10, 20_010)
    ends = np.cumsum(1 + rng.poisson(9, 50_000))
    bought = rng.choice(names, ends[-1], p=weight / weight.sum())
    return [list(dict.fromkeys(basket)) for basket in np.split(bought, ends[:-1])]


def mlxtend(miner, baskets, min_support, **options):
    from mlxtend import frequent_patterns
    from mlxtend.preprocessing import TransactionEncoder

    encoder = TransactionEncoder().fit(baskets)
    table = pd.DataFrame(encoder.transform(baskets), columns=encoder.columns_, copy=False)
    return getattr(frequent_patterns, miner)(table, min_support, use_colnames=True, **options)


def efficient_apriori(baskets, min_support):
    from efficient_apriori import itemsets_from_transactions

    by_length, _ = itemsets_from_transactions(baskets, min_support, max_length=100)
    return {"itemsets": [items for level in by_length.values() for items in level]}


def pyfim(baskets, min_support):
    import fim

    return {"itemsets": [items for items, _ in fim.fpgrowth(baskets, supp=100 * min_support)]}


MINERS = {
    "labutils": lambda baskets, min_support: labutils.frequent_itemsets(baskets, min_support),
    "mlxtend apriori": partial(mlxtend, "apriori", low_memory=True),
    "mlxtend fpgrowth": partial(mlxtend, "fpgrowth"),
    "mlxtend hmine": partial(mlxtend, "hmine"),
    "efficient-apriori": efficient_apriori,
    "pyfim (C)": pyfim,
}
APRIORI = ["mlxtend apriori", "efficient-apriori"]


def digest(noun, *columns):
    """Count the rows, with a checksum that ignores the order of rows and of items."""
    rows = sorted(repr([sorted(map(str, items)) for items in row]) for row in zip(*columns, strict=True))
    return f"{len(rows):,} {noun}, {crc32(''.join(rows).encode()):08x}"


def itemsets_case(name, make_input, min_support, without=()):
    contenders = {who: partial(mine, min_support=min_support) for who, mine in MINERS.items() if who not in without}
    name = f"itemsets: {name} at {min_support}"
    return Case(name, make_input, contenders, lambda found: digest("itemsets", found["itemsets"]), IMPORTS)


def rules_case(min_confidence):
    def association_rules(itemsets):
        from mlxtend.frequent_patterns import association_rules

        measures = ["antecedent support", "consequent support", "support", "confidence", "lift", "leverage"]
        return association_rules(itemsets, min_threshold=min_confidence, return_metrics=[*measures, "conviction"])

    return Case(
        f"rules: Groceries at 0.001, confidence {min_confidence}",
        lambda: labutils.frequent_itemsets(groceries(), 0.001),
        {"labutils": lambda itemsets: labutils.extract_rules(itemsets, min_confidence), "mlxtend": association_rules},
        lambda found: digest("rules", found["antecedents"], found["consequents"]),
        IMPORTS,
    )


CASES: list[Case] = [
    itemsets_case("Groceries", groceries, 0.001),
    # Both Apriori miners try too many candidates on the next two: eight times fpgrowth's time on the first.
    itemsets_case("200,000 baskets", partial(resampled, 200_000), 0.001, without=APRIORI),
    itemsets_case("2 million baskets", partial(resampled, 2_000_000), 0.001, without=APRIORI),
    itemsets_case("a dense table", dense, 0.125),
    # mlxtend's apriori tries every pair of frequent items on all 50,000 rows.
    itemsets_case("20,000 distinct items", wide, 0.001, without=["mlxtend apriori"]),
    rules_case(0),
    rules_case(0.5),
]
