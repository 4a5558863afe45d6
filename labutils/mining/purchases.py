"""Number the baskets and the items, so that the miner works on two arrays with one entry a purchase."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sized
from itertools import chain, count
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Array = NDArray[Any]
Purchases = tuple[Array, Array, Array, int]  # the items' names, each purchase's basket and item, how many baskets
FORM = "Give each basket as a list of item names, as in [['tea', 'milk'], ['tea']], or pass a one-hot DataFrame."


def encode(baskets: Any) -> Purchases:
    """Return the purchases sorted and without repeats, with the items numbered from the rarest up."""
    names, basket, item, n = _from_table(baskets) if isinstance(baskets, pd.DataFrame) else _from_lists(baskets)
    if not len(item):
        raise ValueError(f"There are no items to count. {FORM}")
    if pd.isna(names).any():
        raise ValueError("A basket holds a missing value (NaN or None). Drop those first: they are not items.")

    # Ties go by name, since the order of first sight changes from run to run when the baskets are sets.
    m = len(names)
    counts = np.bincount(item, minlength=m).tolist()
    order = sorted(range(m), key=lambda i: (counts[i], repr(names[i])))
    key: Array = basket.astype(np.int32 if n * m < 2**31 else np.int64, copy=False)
    key *= m
    key += np.argsort(order).astype(np.int32).take(item)
    key.sort()
    key = key[np.append(True, key[1:] != key[:-1])]
    basket = key // m
    return names[order], basket, key - basket * m, n


def _from_lists(baskets: Any) -> Purchases:
    if isinstance(baskets, Mapping):
        raise ValueError(f"A {type(baskets).__name__} is not a list of baskets. {FORM}")
    number: dict[Hashable, int] = defaultdict(count().__next__)
    try:
        baskets = baskets if isinstance(baskets, list) else list(baskets)
        kinds = set(map(type, baskets))
        if any(issubclass(kind, str | bytes | Mapping) for kind in kinds):
            raise TypeError("a basket is a bare string or a dict")
        if not all(issubclass(kind, Sized) for kind in kinds):
            baskets = list(map(list, baskets))
        sizes = np.fromiter(map(len, baskets), np.int32)
        item = np.fromiter(map(number.__getitem__, chain.from_iterable(baskets)), np.int32, sizes.sum())
    except TypeError as error:
        raise ValueError(f"Cannot read the baskets: {error}. {FORM}") from None
    if number and number.keys() <= {0, 1} and sizes.min() == sizes.max() > 1:
        raise ValueError(f"These rows of 0 and 1 look like a one-hot table without the items' names. {FORM}")
    return np.fromiter(number, object), np.repeat(np.arange(len(sizes), dtype=np.int32), sizes), item, len(sizes)


def _from_table(table: pd.DataFrame) -> Purchases:
    if not table.columns.is_unique:
        raise ValueError("Two columns have the same name. Give each item one column.")
    rows = [_rows_with(name, column) for name, column in table.items()]
    item = np.repeat(np.arange(len(rows), dtype=np.int32), list(map(len, rows)))
    return np.fromiter(table.columns, object), np.concatenate([np.empty(0, np.int32), *rows]), item, len(table)


def _rows_with(name: Hashable, column: pd.Series) -> Array:
    """Give the rows in which a one-hot column is true. A sparse column is never made dense."""
    stored = None
    if isinstance(column.dtype, pd.SparseDtype) and pd.notna(column.sparse.fill_value) and not column.sparse.fill_value:
        stored, column = column.array.sp_index.indices, pd.Series(column.sparse.sp_values)
    if column.dtype != bool and not column.isin([0, 1]).all():
        odd = column[~column.isin([0, 1])].tolist()[0]
        raise ValueError(f"Column {name!r} holds {odd!r}, where a one-hot table has true and false, or 1 and 0. {FORM}")
    rows = np.flatnonzero(column.to_numpy(bool)).astype(np.int32)
    return rows if stored is None else stored[rows]
