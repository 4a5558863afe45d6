"""Check that a file really has one basket a line, and no title or note."""

import re
from itertools import islice

from labutils.readers.advice import setting
from labutils.readers.cells import Cells
from labutils.readers.columns import MARKERS
from labutils.readers.headings import HEAD_ROWS, Rows

YES, NO = {"true", "t", "yes", "y", "x"}, {"false", "f", "no", "n", ""}
ID_HEADING = re.compile(r"(?i)(order|invoice|transaction|basket|receipt|customer|member|t?(?=id))\W?_?(id|no|number)?")
ITEM_HEADING = re.compile(r"(?i)item|product|descr|article|bought")
PLACE_HEADING = re.compile(r"(?i)((item|product|column|v)[ _]?\d+)?")
TITLE_WORD = re.compile(
    r"(?i)\b(baskets|transactions|orders|purchases|receipts|sales|report|export(ed)?|total)\b|^(items?|products?)$"
)
PROSE_MARKS = [r"\d{4}|\s\d+$", ":", "^(#|```)"]  # a year or a serial number, a label, a comment


def find_first_basket(cells: Cells) -> tuple[int, int]:
    """Refuse a table that is laid out otherwise, and give the numbers of rows and of columns before the items."""
    rows = {number: row for number, row in enumerate(islice(cells, HEAD_ROWS), 1) if any(row)}
    if cells.form not in ("text", "workbook"):
        raise ValueError(_layouts(list(rows.values()), f"A {cells.form} file is"))
    wide = [number for number, row in rows.items() if sum(map(bool, row)) > 1]
    if len(wide) < 2:
        return 0, 0
    top, *body = (row for number, row in rows.items() if number >= wide[0])
    return _place_items(top, body, wide[0])


def _place_items(top: list[str], body: Rows, number: int) -> tuple[int, int]:
    if _is_one_hot(top, body):
        raise ValueError(
            f"The file looks like a table with one column an item: {top[:8]}. Add the option "
            f"{setting(one_hot=True)}, or {setting(header=False)} if each line is a basket."
        )
    for labels in (0, 1):  # a first column may hold the basket's id or size
        if _counts_places(top[labels:]) and _never_recurs(top[labels:], [row[labels:] for row in body]):
            return number, labels
    if _has_ids(top, body) or _has_attributes(top, body):
        otherwise = f" If each line is a basket after all, add {setting(header=False)}."
        raise ValueError(_layouts([top, *body], "The file looks like") + otherwise)
    return 0, 0


def _is_one_hot(top: list[str], body: Rows) -> bool:
    flags = {cell.lower().removesuffix(".0") for row in body[1:] or body for cell in row[1:]} - MARKERS - {""}
    return bool(flags) and flags <= YES | NO | {"0", "1"} and all(len(row) == len(top) for row in body)


def _counts_places(top: list[str]) -> bool:
    """Tell whether headings are "Item 1, Item 2" or, from pandas, "0, 1"."""
    named = any(top[1:]) and all(map(PLACE_HEADING.fullmatch, top)) and bool(top[0])
    return named or (len(top) > 1 and top == [str(i) for i in range(len(top))])


def _never_recurs(top: list[str], body: Rows) -> bool:
    return not set(top).intersection(cell for row in body for cell in row if cell)


def _has_ids(top: list[str], body: Rows) -> bool:
    """Tell whether there is a column of ids, dates or quantities beside words, or a heading that says so."""
    digit = re.compile(r"\d").search
    numbered = any(all(map(digit, column)) for column in zip(*body[len(body) // 3 :], strict=False))
    worded = any(cell and not digit(cell) for row in [top, *body] for cell in row)
    headed = any(ID_HEADING.fullmatch(cell) for row in [top, *body[:3]] for cell in row)
    return (numbered and worded and len(body) > 1) or (headed and len(set(map(len, body[-3:]))) == 1)


def _has_attributes(top: list[str], body: Rows) -> bool:
    """Tell whether five rows or more fill the columns of a first row that never recurs, as their own cells do."""
    even = len(body) >= 5 and all(len(row) == len(top) for row in body)
    last = [row[-1] for row in body if row[-1]]
    return even and 2 * len(last) > len(body) and len(set(last)) < len(last) and _never_recurs(top, body)


def _layouts(rows: Rows, subject: str) -> str:
    top = rows[0] if rows else [""]
    order = next(filter(ID_HEADING.fullmatch, top), top[0])
    item = next(filter(ITEM_HEADING.search, top), top[-1])
    return (
        f"{subject} a table, not one basket a line: it starts {top[:8]}. Add the options for its layout, with your own "
        f"columns' names. One row a purchase: {setting(order=order, item=item)}, where the order may be a list of "
        f"columns. A whole basket in one cell: {setting(item=item, item_sep=',')}. One column an item: "
        f"{setting(one_hot=True)}. One column an attribute: {setting(attributes=True)}."
    )


def check_separator(baskets: Rows) -> None:
    """Refuse lines that each read as one item, if something within them could separate several."""
    if all(len(basket) == 1 for basket in baskets):
        for sep in ",;| ":
            if example := next((item for (item,) in baskets if sep in item), None):
                raise ValueError(
                    f"Each line reads as one item, like {example!r}. Add the option {setting(item_sep=sep)} to split "
                    f"it, or {setting(sep=',')} to keep it whole."
                )


def check_title(line: list[str], counts: dict[str, int], last: list[str]) -> None:
    """Refuse a first line that no other basket shares, if it reads like prose or nearly all other items recur."""
    # The share of purchases that are an item's only one estimates the chance that a real basket holds such an item.
    unlikely = len(line) == 1 and sum(count == 1 for count in counts.values()) < sum(counts.values()) / 50
    if all(counts[item] == 1 for item in line) and (unlikely or _is_prose(line, counts, last)):
        raise ValueError(
            f"The first line, {line[:8]}, looks like a title: no other basket holds it. Add the option "
            f"{setting(header=1)} (or more) to leave such rows out, or {setting(header=False)} if it is a basket."
        )


def check_note(line: list[str], counts: dict[str, int], first: list[str]) -> None:
    """Refuse a last line that no other basket shares, if it reads like prose."""
    if all(counts[item] == 1 for item in line) and _is_prose(line, counts, first):
        raise ValueError(
            f"The last line, {line[:8]}, looks like a total or a note: no other basket holds it. Add the option "
            f"{setting(footer=1)} (or more) to leave such lines out, or {setting(footer=0)} if it is a basket."
        )


def _is_prose(line: list[str], counts: dict[str, int], other_end: list[str]) -> bool:
    text = " ".join(line)
    items = counts.keys() - {*line, *other_end} or counts.keys() - set(line)
    wordy = len(line) == 1 and text.count(" ") > 1 + max(item.count(" ") for item in items)
    marked = any(re.search(mark, text) and not any(map(re.compile(mark).search, items)) for mark in PROSE_MARKS)
    return wordy or marked or bool(TITLE_WORD.search(text))
