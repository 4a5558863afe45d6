"""Frequent itemsets, counted on bitsets: one bit a basket, so that one AND tests 64 baskets."""

import warnings
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import accumulate
from math import comb
from numbers import Integral, Real

import numpy as np
import pandas as pd

from labutils.mining.purchases import Array, encode

MAX_ITEMSETS = 1_000_000
_BATCH = 2**16  # words intersected at a time: enough to keep NumPy busy, few enough to stay in the cache

Batches = Iterator[tuple[Array, Array]]  # itemsets of one length, as rows of item numbers, and their counts


def frequent_itemsets(
    baskets: Iterable[Iterable[Hashable]] | pd.DataFrame, min_support: float, max_len: int | None = None
) -> pd.DataFrame:
    """Find the sets of up to `max_len` items that are in a share of at least `min_support` of the baskets.

    `baskets` holds a collection of items for each basket, or is a one-hot DataFrame, dense or sparse, with a column of
    true and false (or 1 and 0) for each item. A repeated item counts once, and an empty basket is still a basket.

    The result's columns are `support` and `itemsets` (frozensets); the shortest come first, then the commonest. More
    than `MAX_ITEMSETS` raises ValueError.
    """
    if not (isinstance(min_support, Real) and 0 < min_support <= 1):
        raise ValueError(f"min_support is a share of the baskets in (0, 1], such as 0.01 for 1%, not {min_support!r}.")
    if not (max_len is None or isinstance(max_len, Integral) and max_len >= 1):
        raise ValueError(f"max_len is a whole number from 1 up, or None for any length, not {max_len!r}.")
    names, basket, item, n = encode(baskets)
    # Dividing is exact where multiplying is not: 7 / 100 == 0.07, but 0.07 * 100 > 7.
    min_count = bisect_left(range(n + 1), float(min_support), key=lambda c: c / n)
    counts = np.bincount(item)
    if (top := counts.max()) < min_count:
        advice = f"the commonest item, {names[counts.argmax()]!r}, has support {top / n:.3g} ({top} of {n} baskets)"
        warnings.warn(f"Nothing is frequent at {min_support}: {advice}. Try a lower min_support.", stacklevel=2)
    keep = (counts >= min_count).take(item)
    basket, item = basket[keep], item[keep]

    found, total = defaultdict(list), 0
    for sets, hits in _mine(basket, item, min_count, max_len or len(names)):
        total += len(sets)
        if max(total, 2 ** sets.shape[1] - 1) > MAX_ITEMSETS:  # every subset of a frequent itemset is frequent
            raise ValueError(_too_many(np.count_nonzero(counts >= min_count), min_count / n))
        found[sets.shape[1]].append(np.column_stack([hits, sets]))

    support, itemsets = [], []
    for length in sorted(found):
        table = np.concatenate(found.pop(length))
        table = table[np.argsort(-table[:, 0], kind="stable")].T
        support.append(table[0] / n)
        itemsets.append(np.fromiter(map(frozenset, zip(*names[table[1:]], strict=True)), object))
    return pd.DataFrame({"support": np.concatenate(support), "itemsets": np.concatenate(itemsets)})


def _mine(basket: Array, item: Array, min_count: int, max_len: int) -> Batches:
    """Yield the frequent itemsets. Each item in turn is their rarest, so only the baskets with it need reading."""
    counts = np.bincount(item)
    items, counts = np.flatnonzero(counts), counts[counts > 0]
    yield items[:, None], counts
    if max_len == 1 or not len(items):
        return
    small = item.astype(np.min_scalar_type(item.max()))  # sorts in one pass, and more of it stays in the cache
    sizes = np.bincount(basket)
    # How many purchases follow each one in its basket: a count that falls by one, and is topped up at a new basket.
    sizes = sizes[sizes > 0]
    ahead = np.full(len(item), -1, np.min_scalar_type(-sizes.max() - 1))
    ahead[np.cumsum(sizes) - sizes] += sizes
    ahead = np.cumsum(ahead, out=ahead)
    by_item = np.argsort(small, kind="stable")
    for first, places in zip(items, np.split(by_item, np.cumsum(counts)), strict=False):
        which, later = _ranges(places + 1, ahead.take(places))  # the commoner items in its baskets
        others = small.take(later).astype(item.dtype)
        partners, hits = np.unique(others, return_counts=True)
        partners, hits = partners[hits >= min_count], hits[hits >= min_count]
        if len(partners):
            pairs = np.column_stack([np.full_like(partners, first), partners])
            yield pairs, hits
            if max_len > 2 and len(pairs) > 1:
                yield from _grow(pairs, _bitsets(partners, others, which), pairs[:, 0], min_count, max_len)


def _grow(sets: Array, bits: Array, parent: Array, min_count: int, max_len: int) -> Batches:
    """Join each itemset to the later ones with the same parent, keep the frequent joins, and grow those in turn."""
    family_end = np.searchsorted(parent, parent, side="right")
    step = max(1, _BATCH // (bits.shape[1] * np.bincount(family_end).max()))
    for start in range(0, len(sets), step):
        rows = np.arange(start, min(start + step, len(sets)))
        which, right = _ranges(rows + 1, family_end[rows] - rows - 1)
        left = rows[which]
        both = bits[left] & bits[right]  # the baskets that hold both itemsets
        hits = np.bitwise_count(both).sum(axis=1, dtype=np.int32)
        keep = np.flatnonzero(hits >= min_count)
        if len(keep):
            joined = np.column_stack([sets[left[keep]], sets[right[keep], -1]])
            yield joined, hits[keep]
            if joined.shape[1] < max_len:
                yield from _grow(joined, both[keep], left[keep], min_count, max_len)


def _bitsets(wanted: Array, item: Array, basket: Array) -> Array:
    """Give each wanted item a row of 64-bit words, in which bit b is set if basket b holds it."""
    width = 64 * (basket[-1] // 64 + 1)
    row_start = np.zeros(item.max() + 1, int)  # the unwanted items all land in a spare first row
    row_start[wanted] = width * np.arange(1, len(wanted) + 1)
    holds = np.zeros((len(wanted) + 1, width), bool)
    holds.ravel()[row_start.take(item) + basket] = True
    return np.packbits(holds[1:], axis=1).view(np.uint64)


def _ranges(starts: Array, sizes: Array) -> tuple[Array, Array]:
    """List `(i, j)` for the `sizes[i]` numbers `j` from `starts[i]` upwards, as two arrays."""
    i = np.repeat(np.arange(len(sizes)), sizes)
    j = (starts + sizes - np.cumsum(sizes)).take(i)
    j += np.arange(len(j))
    return i, j


def _too_many(n_items: int, support: float) -> str:
    """Advise a higher support, and the greatest length that is sure to fit."""
    length = sum(total <= MAX_ITEMSETS for total in accumulate(comb(n_items, k) for k in range(1, 21)))
    ways = []
    if support < 1:
        ways.append(f"raising min_support to {min(1, 2 * support):.2g}")
    if length > 0:
        ways.append(f"max_len={length}")
    return f"More than {MAX_ITEMSETS:,} itemsets are frequent. Try {', or '.join(ways) or 'fewer items'}."
