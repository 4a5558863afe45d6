"""Read market baskets. Every layout is first brought to one form: each purchase's basket number and item."""

import gc
import re
import warnings
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from labutils.readers.advice import setting
from labutils.readers.bulk import Column, split_rows
from labutils.readers.cells import Cells, read_cells
from labutils.readers.columns import MARKERS, NUMBER, SURE_MARKERS, Array
from labutils.readers.files import FilePath
from labutils.readers.grid import Grid, read_grid
from labutils.readers.headings import check_row_counts
from labutils.readers.lines import ID_HEADING, NO, YES, check_note, check_separator, check_title, find_first_basket
from labutils.readers.names import as_list, find_column, tidy_name

Baskets = list[list[str]]
Counts = dict[str, int]  # how many baskets hold each item
NO_ITEM = SURE_MARKERS | {"NA", ""}


def read_baskets(
    path: FilePath,
    *,
    order: str | Sequence[str] | None = None,
    item: str | None = None,
    quantity: str | None = None,
    item_sep: str | None = None,
    one_hot: bool = False,
    attributes: bool = False,
    sheet: str | None = None,
    member: str | None = None,
    header: int | None = None,
    skip: int | None = None,
    footer: int | None = None,
    sep: str | None = None,
    quotes: bool | None = None,
    encoding: str | None = None,
) -> list[list[str]]:
    """Read baskets, each a list of distinct items, in the file's order. By default each line is a basket.

    Parameters
    ----------
    path
        The file.
    order, item
        For one row a purchase, the column or columns that name the basket, and the column that names the item.
    quantity
        With those, a column in which zero or less means a return and not a purchase.
    item_sep
        What separates several items in one cell. With `item` and no `order`, each row is a basket.
    one_hot
        Whether each column is an item and each row a basket; `order` may name columns to leave out, such as ids.
    attributes
        Likewise, whether each cell is an item like "smoker=often". That is how an ARFF file is read by default.
    sheet, member, header, skip, footer, sep, quotes, encoding
        As for `read_table`. header=False takes every line for a basket.
    """
    keys = as_list(order)
    _check_layout(keys, item, quantity, item_sep, one_hot, attributes)
    check_row_counts(header=header, skip=skip, footer=footer)
    cells = read_cells(path, sep, encoding, sheet, member=member, quotes=quotes)
    if item:
        baskets, counts = _from_orders(read_grid(cells, header, skip, footer), keys, item, quantity, item_sep)
    elif one_hot:
        baskets, counts = _from_one_hot(read_grid(cells, header, skip, footer), keys)
    elif attributes or cells.form == "ARFF":
        baskets, counts = _from_attributes(read_grid(cells, header, skip, footer), keys)
    else:
        baskets, counts = _from_lines(cells, header, skip or 0, footer, item_sep)
        if sep is None and item_sep is None:
            check_separator(baskets)
    if not counts:
        raise ValueError("The file has no purchases. Check that it is the right one and was saved whole.")
    _warn_of_spellings(counts)
    return baskets


def _check_layout(
    keys: list[str], item: str | None, quantity: str | None, item_sep: str | None, one_hot: bool, attributes: bool
) -> None:
    if one_hot or attributes:
        valid = not (item or quantity or item_sep or (one_hot and attributes))
    else:
        valid = bool(keys or item_sep) if item else not (keys or quantity)
    if not valid:
        raise ValueError(
            f"Give the options of one layout. One row a purchase: {setting(order='Invoice', item='Product')}. A whole "
            f"basket in one cell: {setting(item='Products', item_sep=',')}. One column an item: "
            f"{setting(one_hot=True)}. One column an attribute: {setting(attributes=True)}."
        )


def _warn_of_spellings(counts: Counts) -> None:
    spellings: dict[str, str] = {}
    for item in sorted(counts):
        if (other := spellings.setdefault(item.casefold(), item)) != item:
            warnings.warn(f"{other!r} and {item!r} count as two items. If they are one, mend the file.", stacklevel=3)
            break


def _gather(basket: Array, cells: Column, size: int = 0) -> tuple[Baskets, Counts]:
    """List each basket's distinct items. With `size`, give that many baskets; without, leave out the empty ones."""
    encoded = cells.dictionary_encode()
    tidied = np.array([tidy_name(cell) for cell in encoded.dictionary.to_pylist()], object)
    tidied[[name in NO_ITEM for name in tidied]] = None
    numbers, names = pd.factorize(tidied)
    item = numbers.astype(np.int32).take(encoded.indices.to_numpy())
    if (numbers < 0).any():
        basket, item = basket[item >= 0], item[item >= 0]
    key = basket * np.int64(len(names)) + item
    if (np.diff(np.sort(key)) == 0).any() or (basket[1:] < basket[:-1]).any():
        first = np.flatnonzero(~pd.Series(key).duplicated())
        first = first[np.argsort(basket[first], kind="stable")]
        basket, item = basket[first], item[first]
    sizes = np.bincount(basket, minlength=size)
    ends = np.cumsum(sizes if size else sizes[sizes > 0]).tolist()
    bought = names.take(item).tolist()  # one string for each item, however often it is bought
    collecting = gc.isenabled()
    gc.disable()  # it would search the new lists for cycles again and again, and triple the time
    try:
        baskets = [bought[start:end] for start, end in pairwise([0, *ends])]
    finally:
        if collecting:
            gc.enable()
    return baskets, dict(zip(names, np.bincount(item).tolist(), strict=True))


def _split(basket: Array, cells: Column, item_sep: str | None) -> tuple[Array, Column]:
    """Split cells like `tea, jam` or, as Python prints a list, `['tea', 'jam']`."""
    if not item_sep:
        return basket, cells
    cells = pc.utf8_trim_whitespace(cells)
    listed = pc.match_substring_regex(cells, r"^\[.*\]$|^\{.*\}$")
    parts = pc.split_pattern(pc.if_else(listed, pc.utf8_slice_codeunits(cells, 1, -1), cells), item_sep)
    cell = pc.list_parent_indices(parts)
    items = pc.if_else(listed.take(cell), pc.utf8_trim(parts.flatten(), " '\""), parts.flatten())
    return basket[cell.to_numpy()], items


def _from_lines(
    cells: Cells, header: int | None, skip: int, footer: int | None, item_sep: str | None
) -> tuple[Baskets, Counts]:
    start, labels = find_first_basket(cells) if header is None else (header, 0)
    rows = split_rows(cells)[start + skip :]
    if labels:
        rows = pc.list_slice(rows, labels)
    line, items = pc.list_parent_indices(rows).to_numpy(), rows.flatten()
    if footer:
        filled = np.unique(line[pc.not_equal(pc.utf8_trim_whitespace(items), "").to_numpy(zero_copy_only=False)])
        kept = np.isin(line, filled[:-footer])
        line, items = line[kept], items.filter(kept)
    baskets, counts = _gather(*_split(line, items, item_sep))
    if header is not False and len(baskets) > 1:
        if header is None and not start:
            check_title(baskets[0], counts, baskets[-1])
        if footer is None:
            check_note(baskets[-1], counts, baskets[0])
    return baskets, counts


def _from_orders(
    grid: Grid, keys: list[str], item: str, quantity: str | None, item_sep: str | None
) -> tuple[Baskets, Counts]:
    items = grid.column(find_column(grid.names, item))
    rows = pc.indices_nonzero(pc.invert(pc.is_in(items, pa.array(NO_ITEM)))).to_numpy().astype(np.int64)
    if quantity:
        amounts = grid.column(find_column(grid.names, quantity)).take(rows)
        bought, odd = _bought(amounts, gaps=False)
        if odd is not None:
            raise ValueError(
                f"Column {quantity!r} holds {amounts[odd].as_py()!r}, not a quantity or yes/no. "
                'Mend it, or leave out the option "quantity".'
            )
        rows = rows[bought]
    basket = np.zeros(len(rows), np.int64) if keys else rows
    for key in keys:
        column = grid.column(find_column(grid.names, key)).take(rows)
        gap = pc.index(pc.is_in(column, pa.array(MARKERS | {""})), True).as_py()
        if gap >= 0:
            product = items[rows[gap]].as_py()
            raise ValueError(f"A purchase of {product!r} has no {key!r}. Fill it in, or delete the row.")
        basket = pd.factorize(basket * len(rows) + column.dictionary_encode().indices.to_numpy())[0]
    return _gather(*_split(basket, items.take(rows), item_sep))


def _item_columns(grid: Grid, keys: list[str]) -> Array:
    """Tell which columns hold items: not those in `keys` or, without any, a first column of ids."""
    ids = {find_column(grid.names, key) for key in keys}
    first = grid.names[0]
    distinct = len(pc.unique(grid.column(first))) == grid.height
    if not ids:
        if (first == "column_1" and "column_2" not in grid.names) or (distinct and ID_HEADING.fullmatch(first)):
            ids = {first}
        elif distinct and grid.height > 2:
            raise ValueError(
                f"Column {first!r} differs in every row, like an id. To leave it out, add the option "
                f"{setting(order=first)}."
            )
    return np.array([name not in ids for name in grid.names])


def _from_one_hot(grid: Grid, keys: list[str]) -> tuple[Baskets, Counts]:
    wanted = _item_columns(grid, keys)
    names = pa.array(grid.names).filter(wanted)
    cells = grid.cells.filter(np.repeat(wanted, grid.height))
    bought, odd = _bought(cells, gaps=True)
    if odd is not None:
        name = names[odd // grid.height].as_py()
        raise ValueError(
            f"Column {name!r} holds {cells[odd].as_py()!r}, not a quantity or yes/no. Mend it, or leave the column "
            f"out with the option {setting(order=[*keys, name])}."
        )
    _refuse_measurements(cells, names.to_pylist(), grid.height, keys)
    basket, column = np.nonzero(bought.reshape(-1, grid.height).T)
    return _gather(basket, names.take(column), grid.height)


def _refuse_measurements(cells: Column, names: list[str], height: int, keys: list[str]) -> None:
    """Quantities recur, and many are zero. A column that differs in most of its first rows measures something."""
    rows = min(height, 200)
    for place, name in enumerate(names):
        if len(pc.unique(cells.slice(place * height, rows))) > max(20, 0.75 * rows):
            raise ValueError(
                f"Column {name!r} differs in most rows, so it holds measurements, not purchases. Leave it out with "
                f"the option {setting(order=[*keys, name])}. A table of measurements has no baskets until you cut "
                f"its columns into bins, and read it with {setting(attributes=True)}."
            )


def _from_attributes(grid: Grid, keys: list[str]) -> tuple[Baskets, Counts]:
    baskets, items = [np.empty(0, np.int64)], [pa.array([], pa.string())]
    for place in np.flatnonzero(_item_columns(grid, keys)).tolist():
        name, cells = grid.names[place], grid.block(place, 1)
        known = pc.invert(pc.is_in(cells, pa.array(NO_ITEM)))
        values = cells.filter(known).dictionary_encode()
        labels = [f"{name}={value}" for value in values.dictionary.to_pylist()]
        if len(labels) == 1 and values.dictionary[0].as_py().lower() in YES:
            labels = [name]
        baskets.append(np.flatnonzero(known.to_numpy(zero_copy_only=False)))
        items.append(pa.array(labels, pa.string()).take(values.indices))
    return _gather(np.concatenate(baskets), pa.concat_arrays(items), grid.height)


def _bought(cells: Column, gaps: bool) -> tuple[Array, int | None]:
    """Tell which cells say yes or hold a number above zero, and the place of the first that is no such answer."""
    yes = []
    for cell in pc.unique(cells).to_pylist():
        word = "" if cell in MARKERS else cell.lower()
        if not (NUMBER.match(word) or word in YES | NO) or not (word or gaps):
            return np.empty(0, bool), pc.index(cells, cell).as_py()
        if word in YES or re.match(r"[^-−e]*[1-9]", word):  # which is so with either decimal mark
            yes.append(cell)
    return np.asarray(pc.is_in(cells, pa.array(yes, pa.string()))), None
