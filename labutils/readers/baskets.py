"""Read market baskets: one a line, one row a purchase, or one column an item."""

import re
import warnings
from collections import Counter
from functools import cache
from itertools import chain, islice

import pyarrow as pa
import pyarrow.compute as pc

from labutils.readers.cells import Cells, FilePath, check_row_counts, find_column, read_cells, tidy_name
from labutils.readers.columns import MARKERS, SURE_MARKERS, Column
from labutils.readers.tables import HEAD_ROWS, read_columns

YES, NO = {"true", "t", "yes", "y", "x"}, {"false", "f", "no", "n", ""}
ID_HEADING = re.compile(r"(?i)(order|invoice|transaction|basket|receipt|customer|member|t?(?=id))\W?_?(id|no|number)?")
TITLE_WORD = re.compile(
    r"(?i)\b(baskets|transactions|orders|purchases|receipts|sales|report|export(ed)?|total)\b|^(items?|products?)$"
)
PROSE_MARKS = [r"\d{4}|\s\d+$", ":", "^(#|```)"]  # a year or a serial number, a label, a comment


def read_baskets(
    path: FilePath,
    *,
    order: str | None = None,
    item: str | None = None,
    quantity: str | None = None,
    one_hot: bool = False,
    sheet: str | None = None,
    header: int | None = None,
    footer: int | None = None,
    sep: str | None = None,
    encoding: str | None = None,
) -> list[list[str]]:
    """Read baskets, each a list of distinct items, in the file's order. By default each line is a basket.

    Parameters
    ----------
    path
        The file.
    order, item
        For one row a purchase, the columns that name the basket and the item.
    quantity
        With those, a column in which zero or less means a return and not a purchase.
    one_hot
        Whether each column is an item and each row a basket; `order` may name a column of ids.
    sheet, header, footer, sep, encoding
        As for `read_table`. header=False takes every line for a basket.
    """
    if (item or quantity) if one_hot else ((order or item or quantity) and not (order and item)):
        raise ValueError("Pass both order= and item= for one row a purchase, or one_hot=True for one column an item.")
    check_row_counts(header, footer)
    cells = read_cells(path, sep, encoding, sheet)
    if one_hot:
        baskets = _from_one_hot(read_columns(cells, header, footer)[0], order)
    elif order and item:
        baskets = _from_orders(read_columns(cells, header, footer)[0], order, item, quantity)
    else:
        start = _check_lines(cells) if header is None else header
        name = cache(_item_name)  # one string for each item, however often it is bought
        baskets = [list(filter(None, dict.fromkeys(map(name, row)))) for row in islice(cells, start, None)]
        apart = [bool(basket) for basket in baskets[:4]] == [True, False, True, True]
        baskets = list(filter(None, baskets))[: -footer if footer else None]
        if sep is None and all(len(basket) == 1 for basket in baskets) and any(" " in b[0] for b in baskets):
            raise ValueError(f"Each line reads as one item, like {baskets[0][0]!r}. Name the separator, as in sep=' '.")
        if header is not False:
            _check_ends(baskets, top=header is None and not start, bottom=footer is None, apart=apart)
    if not any(baskets):
        raise ValueError("The file has no purchases. Check that it is the right one and was saved whole.")
    spellings: dict[str, str] = {}
    for product in sorted(set(chain.from_iterable(baskets))):
        if (other := spellings.setdefault(product.casefold(), product)) != product:
            warnings.warn(
                f"{other!r} and {product!r} count as two items. If they are one, mend the file.", stacklevel=2
            )
            break
    return baskets


def _item_name(cell: str | None) -> str:
    """Give the item in a cell, or "" for a gap."""
    return "" if cell is None or cell in SURE_MARKERS or cell == "NA" else tidy_name(cell)


def _check_lines(cells: Cells) -> int:
    """Refuse a table that is laid out otherwise, and give the number of rows to skip as headings."""
    rows = {number: row for number, row in enumerate(islice(cells, HEAD_ROWS), 1) if any(row)}
    wide = [number for number, row in rows.items() if sum(map(bool, row)) > 1]
    if len(wide) < 2:
        return 0
    top, *body = (row for number, row in rows.items() if number >= wide[0])
    flags = {cell.lower().removesuffix(".0") for row in body[1:] or body for cell in row[1:]}
    if (
        flags <= YES | NO | MARKERS | {"0", "1"}
        and flags - MARKERS - {""}
        and all(len(row) == len(top) for row in body)
    ):
        raise ValueError(
            f"The file looks like a table with one column an item: {top[:8]}. "
            "Pass one_hot=True, or header=False if each line is a basket."
        )
    # Headings that only count the places: "Item 1, Item 2" or, from pandas, "0, 1".
    places = all(re.fullmatch(r"(?i)((item|product|column|v)[ _]?\d+)?", cell) for cell in top)
    if (places or top == [str(i) for i in range(len(top))]) and not any(set(top) & set(row) - {""} for row in body):
        return wide[0]
    # A table has a column of ids, dates or quantities beside its words, or a heading that says so.
    columns = list(zip(*body[len(body) // 3 :], strict=False))
    numbered = any(all(re.search(r"\d", cell) for cell in column) for column in columns)
    worded = any(cell and not re.search(r"\d", cell) for row in [top, *body] for cell in row)
    headed = any(ID_HEADING.fullmatch(cell) for row in [top, *body[:3]] for cell in row)
    if (numbered and worded and len(body) > 1) or (headed and len({len(row) for row in body[-3:]}) == 1):
        raise ValueError(
            f"The file looks like a table, not one basket a line: it starts {top[:8]}. For one row a purchase, name "
            "the columns with order= and item=; for one column an item, pass one_hot=True; else pass header=False."
        )
    return 0


def _check_ends(baskets: list[list[str]], top: bool, bottom: bool, apart: bool) -> None:
    """Refuse a first or last line that may be a title or a note. `apart` says that an empty line follows the first."""
    if len(baskets) < 2:
        return
    counts = Counter(chain.from_iterable(baskets))

    def is_new(line: list[str]) -> bool:
        return all(counts[item] == 1 for item in line)

    def is_prose(line: list[str]) -> bool:
        text, items = " ".join(line), counts.keys() - {*line, *baskets[0], *baskets[-1]} or counts.keys() - set(line)
        wordy = len(line) == 1 and text.count(" ") > 1 + max(item.count(" ") for item in items)
        marked = any(re.search(mark, text) and not any(map(re.compile(mark).search, items)) for mark in PROSE_MARKS)
        return wordy or marked or bool(TITLE_WORD.search(text))

    first, last = baskets[0], baskets[-1]
    # The share of purchases that are an item's only one estimates the chance that a real basket holds such an item.
    unlikely = sum(count == 1 for count in counts.values()) < counts.total() / 50
    if top and is_new(first) and (len(first) == 1 and (apart or unlikely) or is_prose(first)):
        raise ValueError(
            f"The first line, {first[:8]}, looks like a title: no other basket holds it. "
            "Pass header= the number of the last row to skip, or header=False if it is a basket."
        )
    if bottom and is_new(last) and is_prose(last):
        raise ValueError(
            f"The last line, {last[:8]}, looks like a total or a note: no other basket holds it. "
            "Pass footer=1 (or more) to leave such lines out, or footer=0 if it is a basket."
        )


def _from_orders(columns: dict[str, Column], order: str, item: str, quantity: str | None) -> list[list[str]]:
    names = list(columns)
    orders, items = (columns[find_column(names, name)] for name in (order, item))
    if quantity:
        bought = _bought(columns[find_column(names, quantity)].filter(items.is_valid()), quantity, gaps=False)
        orders, items = (column.filter(items.is_valid()).filter(bought) for column in (orders, items))
    baskets: dict[str, dict[str, None]] = {}
    name = cache(_item_name)
    for key, product in zip(orders.to_pylist(), map(name, items.to_pylist()), strict=True):
        if product:
            if key is None or key in MARKERS:
                raise ValueError(f"A purchase of {product!r} has no {order!r}. Fill it in, or delete the row.")
            baskets.setdefault(key, {})[product] = None
    return [list(basket) for basket in baskets.values()]


def _from_one_hot(columns: dict[str, Column], order: str | None) -> list[list[str]]:
    names = list(columns)
    first = columns[names[0]]
    baskets: list[list[str]] = [[] for _ in range(len(first))]
    distinct = len(pc.unique(first))
    if order:
        names.remove(find_column(names, order))
    elif (
        names[0] == "column_1"
        and "column_2" not in names
        or (distinct == len(first) and ID_HEADING.fullmatch(names[0]))
    ):
        del names[0]
    elif distinct == len(first) > 2:
        raise ValueError(
            f"Column {names[0]!r} differs in every row, like an id. If it is one, pass order={names[0]!r}."
        )
    for name in names:
        for row in pc.indices_nonzero(_bought(columns[name], name, gaps=True)).to_pylist():
            baskets[row].append(name)
    return baskets


def _bought(cells: Column, name: str, gaps: bool) -> Column:
    """Tell which cells say yes or hold a number above zero, which is so with either decimal mark."""
    yes = []
    for cell in pc.unique(cells).to_pylist():
        word = "" if cell is None or cell in MARKERS else cell.lower()
        if not (re.fullmatch(r"[-+−]?[.,]?\d[\d.,\s]*(e[-+]?\d+)?", word) or word in YES | NO) or not (word or gaps):
            way = f"or pass order={name!r} if the column holds ids" if gaps else "or leave out quantity="
            raise ValueError(f"Column {name!r} holds {cell or ''!r}, not a quantity or yes/no. Mend it, {way}.")
        yes += [cell] if word in YES or re.match(r"[^-−e]*[1-9]", word) else []
    return pc.is_in(cells, pa.array(yes, pa.string()))
