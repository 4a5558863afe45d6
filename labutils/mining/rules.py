"""Association rules from a table of frequent itemsets."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations
from math import comb, lcm
from numbers import Integral, Real

import numpy as np
import pandas as pd

from labutils.mining.purchases import Array

MAX_RULES = 5_000_000  # returned
MAX_CANDIDATES = 100_000_000  # tried
_MAX_BASKETS = 90_000_000  # up to here, a float holds the product of two counts exactly
_FORM = "Pass a table from frequent_itemsets: `support` in (0, 1] and `itemsets`, each a different frozenset."


def extract_rules(
    itemsets: pd.DataFrame, min_confidence: float = 0, min_lift: float = 0, max_consequent: int | None = None
) -> pd.DataFrame:
    """Split each itemset in every way into "antecedents -> consequents", and keep the rules that reach both minimums.

    `itemsets` comes from `frequent_itemsets` or mlxtend, in any order. `max_consequent` is the most items on the right.
    The columns are named as in mlxtend; the highest lift comes first, then confidence, then support. More than
    `MAX_CANDIDATES` splits or `MAX_RULES` rules raises ValueError.
    """
    _check_arguments(min_confidence, min_lift, max_consequent)
    sets, support, without = _index(itemsets)
    count, n = _counts(support)
    lengths = np.fromiter(map(len, sets), int)
    sizes = range(1, min(max_consequent or len(sets), without.shape[1]) + 1)
    _check_work(lengths, sizes)

    found, total = [np.empty((3, 0), np.int32)], 0
    for size in sizes:
        for length in range(size + 1, without.shape[1] + 1):
            rows = np.flatnonzero(lengths == length)
            for right in combinations(range(length), size):
                a = _drop(without, rows, right)
                sure = count[rows] / count[a] >= float(min_confidence)
                both, a = rows[sure], a[sure]
                b = _drop(without, both, [i for i in range(length) if i not in right])
                strong = count[both] * n / (count[a] * count[b]) >= float(min_lift)
                found.append(np.array([both[strong], a[strong], b[strong]], np.int32))
                total += found[-1].shape[1]
                if total > MAX_RULES:
                    way = f"max_consequent={size - 1}" if size > 1 else "fewer itemsets"
                    raise ValueError(f"Over {MAX_RULES:,} rules. Use {way}, or raise min_confidence or min_lift.")

    both, a, b = np.concatenate(found, axis=1)
    # Each measure is one division of whole numbers, so it is the float nearest to the true fraction.
    confidence, lift = count[both] / count[a], count[both] * n / (count[a] * count[b])
    order = np.lexsort([-count[both], -confidence, -lift])
    both, a, b = both[order], a[order], b[order]
    misses = n * (count[a] - count[both])
    columns = {
        "antecedents": sets[a],
        "consequents": sets[b],
        "antecedent support": support[a],
        "consequent support": support[b],
        "support": support[both],
        "confidence": confidence[order],
        "lift": lift[order],
        "leverage": (count[both] * n - count[a] * count[b]) / n**2,
        "conviction": np.divide(count[a] * (n - count[b]), misses, out=np.full(len(a), np.inf), where=misses > 0),
    }
    return pd.DataFrame(columns, copy=False)


def _check_arguments(min_confidence: object, min_lift: object, max_consequent: object) -> None:
    if not (isinstance(min_confidence, Real) and 0 <= float(min_confidence) <= 1):
        raise ValueError(f"min_confidence is a share from 0 to 1, such as 0.5 for 50%, not {min_confidence!r}.")
    if not (isinstance(min_lift, Real) and float(min_lift) >= 0):
        raise ValueError(f"min_lift is a number from 0 up, where 1 means independence, not {min_lift!r}.")
    if not (max_consequent is None or isinstance(max_consequent, Integral) and int(max_consequent) >= 1):
        raise ValueError(f"max_consequent is a whole number from 1 up, or None for any size, not {max_consequent!r}.")


def _check_work(lengths: Array, sizes: range) -> None:
    """Refuse to try too many rules, and advise the largest consequent that fits."""
    tally, tries = Counter(lengths.tolist()), 0
    for size in sizes:
        tries += sum(many * comb(length, size) for length, many in tally.items() if size < length)
        if tries > MAX_CANDIDATES:
            fits = max(1, size - 1)
            raise ValueError(f"Over {MAX_CANDIDATES:,} rules to try. Use max_consequent={fits}, or fewer itemsets.")


def _drop(without: Array, rows: Array, positions: Sequence[int]) -> Array:
    """Find the rows of what is left of these itemsets once the items at `positions` are gone."""
    for position in reversed(positions):  # last first, so that the others stay where they are
        rows = without[rows, position]
    return rows


def _columns(table: pd.DataFrame) -> tuple[Array, Array]:
    """Return the itemsets and their supports."""
    if not (isinstance(table, pd.DataFrame) and {"support", "itemsets"} <= set(table.columns)):
        raise ValueError(f"The columns `support` and `itemsets` are needed. {_FORM}")
    sets, support = table["itemsets"].to_numpy(object), table["support"].to_numpy(float)
    if not all(isinstance(s, frozenset) and s for s in sets) or len(set(sets)) < len(sets):
        raise ValueError(f"An itemset is repeated, empty or not a frozenset. {_FORM}")
    return sets, support


def _index(table: pd.DataFrame) -> tuple[Array, Array, Array]:
    """Return the itemsets in a fixed order, their supports, and `without[r, i]`: the row of r less its i-th item."""
    sets, support = _columns(table)
    names = sorted(frozenset().union(*sets), key=repr)
    number = {name: i for i, name in enumerate(names)}
    keys = [tuple(sorted(map(number.__getitem__, s))) for s in sets]
    order = sorted(range(len(keys)), key=keys.__getitem__)
    row = {keys[old]: new for new, old in enumerate(order)}
    try:
        # combinations() leaves out the last item first.
        parts = [row[part] for key in row if len(key) > 1 for part in [*combinations(key, len(key) - 1)][::-1]]
    except KeyError as error:
        absent = [names[i] for i in error.args[0]]
        raise ValueError(f"The subset {absent} is absent. Pass all the itemsets, then filter the rules.") from None
    lengths = np.fromiter(map(len, row), int)[:, None]
    filled = (np.arange(lengths.max(initial=0)) < lengths) & (lengths > 1)
    without = np.indices(filled.shape, np.int32)[0].copy()
    without[filled] = parts
    sets, support = sets[order], support[order]
    if not (((support > 0) & (support <= 1)).all() and (support[:, None] <= support[without]).all()):
        raise ValueError(f"A support is outside (0, 1], or above that of a subset. {_FORM}")
    return sets, support, without


def _counts(support: Array) -> tuple[Array, int]:
    """Turn supports back into whole counts out of n. Those that fit no n, such as weighted ones, stay as they are."""
    n = 1
    while len(off := support[abs(np.rint(support * n) / n - support) > 1e-15]):
        before, n = n, lcm(n, Fraction(off[0]).limit_denominator(_MAX_BASKETS).denominator)
        if not before < n <= _MAX_BASKETS:
            return support, 1
    return np.rint(support * n), n
