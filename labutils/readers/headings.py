"""Find where a table starts and ends: titles, headings, and a total or a note."""

import re
from collections import Counter

from labutils.readers.advice import setting
from labutils.readers.columns import MARKERS, is_value

HEAD_ROWS, HEAD_COLUMNS = 200, 100  # the corner from which the layout is judged
TOTAL = re.compile(r"(?i)(grand |sub)?(totals?|sum|summe|gesamt|totaa?le?|average|mean):?")
YEAR = re.compile(r"(19|20)\d\d")
Rows = list[list[str]]


def check_row_counts(**counts: int | None) -> None:
    """Refuse what is no number of rows, and a header of 0, which in pandas means the first row."""
    for name, count in counts.items():
        if not isinstance(count, int | None) or (count or 0) < 0 or (name, str(count)) == ("header", "0"):
            raise ValueError(
                f'"{name}": {count!r} will not do. The header is a row counted from 1, as in {setting(header=1)}, '
                "or False if there is none. The other counts of rows are whole numbers from 0."
            )


def find_header(head: Rows) -> int:
    """Give the number of the row of headings, or 0 if the data start at once."""
    number = _first_full_row(head)
    if not number:
        return 0
    row, below = head[number - 1], head[number:]
    if any(_is_word(row[i]) for i in _value_columns(below) if i < len(row)):
        return number
    values = list(filter(is_value, row))
    if not values:
        doubtful = any(cell and cell == above for other in below for above, cell in zip(row, other, strict=False))
    elif all(map(YEAR.fullmatch, values)):
        doubtful = len(values) == 1 or any(YEAR.fullmatch(cell) for other in below[:1] for cell in other)
    else:
        doubtful = any(map(any, head[: number - 1])) or _rise(values)
        if not doubtful:
            return 0
    return _settled(number, row, doubtful)


def _settled(number: int, row: list[str], doubtful: bool) -> int:
    if doubtful:
        one_column = f" For one column with decimal commas, add {setting(sep=';')}." if len(row) == 2 else ""
        raise ValueError(
            f"Row {number}, {row[:8]}, could be headings or data. Add the option {setting(header=number)} if it is "
            f"the headings, or {setting(header=False)} if the file has none.{one_column}"
        )
    return number


def _first_full_row(head: Rows) -> int:
    """Pass over titles, which fill half the columns at most, and over a row with gaps that groups the headings."""
    labelled = any(row[0] for row in head if row)
    # The corner above row labels is often empty, so it counts as filled.
    filled = [sum(map(bool, row)) + (labelled and any(row[1:2]) and not row[0]) for row in head]
    counts = Counter(count for count in filled if count > 1)
    usual = max(counts, key=lambda count: (counts[count], count), default=1)
    number = next((number for number, count in enumerate(filled, 1) if 2 * count > usual), 0)
    if number and filled[number - 1] < usual and _word_rows(head[number:], least=1) and filled[number] >= usual:
        return number + 1
    return number


def _rise(values: list[str]) -> bool:
    """Tell whether numbers rise from left to right, as doses or wavelengths do that serve as headings."""
    return len(values) > 1 and values == sorted(set(values), key=lambda cell: (len(re.split("[.,]", cell)[0]), cell))


def _is_word(cell: str) -> bool:
    return bool(cell) and cell not in MARKERS and not is_value(cell)


def _value_columns(rows: Rows) -> list[int]:
    """Give the places of the columns that hold more numbers and dates than words."""
    lead: Counter[int] = Counter()
    for row in rows:
        for i, cell in enumerate(row):
            if cell and cell not in MARKERS:
                lead[i] += 1 if is_value(cell) else -1
    return [i for i in lead if lead[i] > 0]


def _word_rows(rows: Rows, least: int) -> int:
    """Count the opening rows that hold no value, but words in at least `least` of the columns of values."""
    places, count = _value_columns(rows), 0
    for row in rows:
        if any(map(is_value, row)) or sum(_is_word(row[i]) for i in places if i < len(row)) < least:
            break
        count += 1
    return count


def count_extra_headings(head: Rows, header: int) -> int:
    """Give the number of rows of further headings below row `header`. Only those of Qualtrics are certain."""
    below = head[header:]
    for count, row in enumerate(below[:2], 1):
        if row and row[0].startswith('{"ImportId":'):
            return count
    if count := _word_rows(below, least=2):
        raise ValueError(
            f"Row {header + 1}, {below[0][:8]}, has words where the rows below have numbers. Add the option "
            f"{setting(skip=count)} to leave out units or further headings, {setting(header=header + count)} to take "
            f"the headings from row {header + count}, or {setting(skip=0)} if these are data."
        )
    return 0


def check_footer(before: list[str], last: list[str]) -> None:
    """Refuse a last row that is a total, or a note alone in the first column."""
    label = next(filter(None, last))
    total = TOTAL.fullmatch(label) and label not in before
    unlike = is_value(before[0]) or ":" in label or label.count(" ") > before[0].count(" ") + 1
    note = not any(last[1:]) and _is_word(label) and unlike
    if len(last) > 1 and (total or note):
        raise ValueError(
            f"The last row, {last[:8]}, looks like a total or a note. Add the option {setting(footer=1)} "
            f"(or more) to leave such rows out, or {setting(footer=0)} to keep it."
        )
