"""Read a table as people save it: find the headings, check the rows, type the columns."""

import re
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from itertools import islice

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from labutils.readers.bulk import read_quickly
from labutils.readers.cells import SAMPLE_BYTES, Cells, FilePath, check_row_counts, find_column, read_cells, tidy_name
from labutils.readers.columns import (
    DATE,
    MARKERS,
    NUMERAL,
    SURE_MARKERS,
    Column,
    choose,
    may_hold,
    read_values,
    without,
)

HEAD_ROWS = 200


def read_table(
    path: FilePath,
    *,
    sheet: str | None = None,
    header: int | None = None,
    footer: int | None = None,
    decimal: str | None = None,
    dayfirst: bool | None = None,
    missing: Sequence[str] = (),
    text: Sequence[str] = (),
    sep: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read a CSV file, a TSV file or a workbook. Where the file is ambiguous, a ValueError names the argument to add.

    Parameters
    ----------
    path
        The file.
    sheet
        The worksheet's name, if several hold data.
    header
        The row that holds the headings, counted from 1; False if there is none.
    footer
        How many rows of totals or notes to leave out at the end.
    decimal
        "." or ",", for numbers like 1.250.
    dayfirst
        Whether 01/02/2024 is in February.
    missing
        More markers for a missing value, such as "-999".
    text
        Columns to keep as they are written.
    sep, encoding
        The separator and encoding of a text file.
    """
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', not {decimal!r}.")
    missing, text = ([str(x) for x in (arg if pd.api.types.is_list_like(arg) else [arg])] for arg in (missing, text))
    check_row_counts(header, footer)
    cells = read_cells(path, sep, encoding, sheet)
    columns, parsed = read_columns(cells, header, footer, parse=not (missing or text or decimal == "," == cells.sep))
    cells.data = memoryview(b"")  # the table can have the file's memory
    kept = {find_column(columns, name) for name in text}
    readings, markers = {}, SURE_MARKERS | set(missing)
    with ThreadPoolExecutor(pa.cpu_count()) as pool:  # Arrow works outside Python's lock
        jobs = {n: pool.submit(read_values, columns[n], n, MARKERS | set(missing)) for n in columns if n not in kept}
    for name, job in jobs.items():
        readings[name], used = job.result()
        markers |= used
    clues = [{f"decimal={decimal!r}", f"dayfirst={dayfirst}"}]
    clues += [{way for ways in readings.values() if len(ways) == 1 for way in ways}] if cells.sep else []
    clues += [{"decimal='.'"}] if cells.sep == "," else []
    for name, ways in readings.items():
        columns[name] = choose(ways, columns[name], name, clues) if ways else without(columns[name], markers)[0]
    table = pa.table(columns | parsed).to_pandas()
    # A marker of -999 also stands for -999.0 and -999,00.
    if codes := [float(marker) for marker in missing if re.fullmatch(r"-?\d+\.?\d*", marker)]:
        for name in table.select_dtypes("number"):
            table[name] = table[name].mask(table[name].isin(codes))
    return table


def read_columns(
    cells: Cells, header: int | None, footer: int | None, parse: bool = False
) -> tuple[dict[str, Column], dict[str, Column]]:
    """Give the table's columns as text, by name, with empty cells missing.

    With `parse`, a large file's plainly numeric columns come as numbers in the second result, and the first holds only
    their opening rows.
    """
    head = list(islice(cells, (header or 0) + HEAD_ROWS))
    start = _find_header(head) if header is None else int(header)
    body = [row for row in head[start:] if any(row)]
    if not body:
        raise ValueError("The file has no rows of data. Check that it is the right one and was saved whole.")
    headings = head[start - 1] if start else [""] * len(body[0])
    columns = None
    if len(cells.data) > SAMPLE_BYTES and cells.sep != " " and not footer and _extent(headings) <= len(body[0]):
        skip = start + sum(cell.count("\n") for row in head[:start] for cell in row)
        columns = read_quickly(cells, skip, len(headings), body, parse)
    columns = columns or _read_carefully(cells, start, headings, footer)
    columns = [_tidy(column) if column.type == pa.string() else column for column in columns]
    if all(column.null_count for column in columns):
        filled = reduce(pc.or_, map(pc.is_valid, columns))
        if any(column.type != pa.string() for column in columns) and not pc.all(filled).as_py():
            return read_columns(cells, header, footer)  # only as text is a row of NA told from an empty one
        columns = [column.filter(filled) for column in columns]
    texts: dict[str, Column] = {}
    parsed = {}
    for i, (heading, column) in enumerate(zip(headings, columns, strict=False)):
        if heading or column.null_count < len(column):
            name = stem = tidy_name(heading) or f"column_{i + 1}"
            copy = 1
            while name in texts or (copy > 1 and name in headings):
                name = f"{stem}_{(copy := copy + 1)}"
            if column.type != pa.string():
                parsed[name], column = column, pa.chunked_array([[row[i] or None for row in body]], pa.string())
            texts[name] = column
    if footer is None and len(columns[0]) > 1:
        _check_footer([column[-2:].to_pylist() for column in (texts | parsed).values()])
    return texts, parsed


def is_value(cell: str) -> bool:
    """Tell whether a cell looks like a number or a date, as a heading seldom does."""
    return bool(re.match(NUMERAL, cell) or re.match(DATE, cell))


def _extent(row: list[str]) -> int:
    return max((i + 1 for i, cell in enumerate(row) if cell), default=0)


def _find_header(head: list[list[str]]) -> int:
    """Give the number of the row of headings, or 0 if the data start at once."""
    rows = {number: row for number, row in enumerate(head, 1) if any(row)}
    filled = {number: sum(map(bool, row)) for number, row in rows.items()}
    counts = Counter(count for count in filled.values() if count > 1)
    usual = max(counts, key=lambda count: (counts[count], count), default=1)
    if not rows:
        return 0

    def words_over_values(number: int) -> bool:
        for i, cell in enumerate(rows[number]):
            if cell and cell not in MARKERS and not is_value(cell):
                below = [row[i] for n, row in rows.items() if n > number and i < len(row) and row[i]]
                if 2 * sum(map(is_value, below)) > sum(cell not in MARKERS for cell in below):
                    return True
        return False

    number = next(n for n in rows if filled[n] >= usual)
    if words_over_values(number) and not any(map(is_value, rows[number])):
        return number
    # A title fills half the columns at most. The corner above row labels is often empty, so it counts as filled.
    labelled = any(row[0] for row in rows.values())
    number = next(n for n in rows if 2 * (filled[n] + (labelled and not rows[n][0] and any(rows[n][1:2]))) > usual)
    values = [cell for cell in rows[number] if is_value(cell)]
    years = [[cell for cell in row if re.fullmatch(r"(19|20)\d\d", cell)] for row in [*head[number - 1 :], []][:2]]
    if not values or words_over_values(number) or (len(values) > 1 and values == years[0] and not years[1]):
        return number
    # Numbers that serve as headings (years, doses, wavelengths) rise from left to right.
    rising = len(values) > 1 and values == sorted(set(values), key=lambda cell: (len(re.split("[.,]", cell)[0]), cell))
    if number > min(rows) or rising or values == years[0]:
        raise ValueError(
            f"Row {number}, {rows[number][:8]}, could be headings or data. Pass header= the number of the row of "
            "headings, or header=False if there is none (or sep=';' for one column with decimal commas)."
        )
    return 0


def _tidy(column: Column) -> Column:
    if may_hold(column, "\r"):
        column = pc.replace_substring_regex(column, "\r\n?", "\n")
    if may_hold(column, " \t\n\xa0\u2009\u3000"):
        column = pc.utf8_trim_whitespace(column)
    if may_hold(column, "\u0301"):  # macOS may store an accent apart from its letter
        column = pa.chunked_array([column.to_pandas().str.normalize("NFC")]).cast(pa.string())
    empty = pc.equal(pc.binary_length(column), 0)
    return pc.if_else(empty, None, column) if pc.any(empty).as_py() else column


def _read_carefully(cells: Cells, start: int, headings: list[str], footer: int | None) -> list[Column]:
    """Read row by row, refusing a row whose cells might belong under other headings."""
    total = sum(map(any, islice(cells, start, None))) - footer if footer else None
    if total is not None and total < 1:
        raise ValueError(f"footer={footer} leaves no rows. Pass a smaller number.")
    rows = islice(((number, row) for number, row in enumerate(cells, 1) if number > start and any(row)), total)
    least, width = _extent(headings) or len(headings), len(headings)
    chunks = []
    while batch := list(islice(rows, 10_000)):
        for number, row in batch:
            if len(row) < least or any(row[width:]):
                raise ValueError(
                    f"Row {number}, {row[:8]}, has {len(row)} cells, not {least}. Mend it, or pass footer= the number "
                    "of rows of notes at the end, header= the number of the row of headings, or sep= the separator."
                )
            row += [""] * (width - len(row))
        chunks.append([pa.array(column) for column in zip(*(row[:width] for _, row in batch), strict=True)])
    return [pa.chunked_array(parts) for parts in zip(*chunks, strict=True)]


def _check_footer(last_two: list[list[object]]) -> None:
    """Refuse a last row that is a total or a lone note."""
    before, last = (["" if cell is None else str(cell) for cell in row] for row in zip(*last_two, strict=True))
    label = next(filter(None, last))
    total = re.fullmatch(r"(?i)(grand |sub)?(totals?|sum|summe|gesamt|totaa?le?|average|mean):?", label)
    alone = label == last[0] and not any(last[1:]) and not is_value(label) and label not in MARKERS
    note = (
        alone and len(last) > 1 and (is_value(before[0]) or ":" in label or label.count(" ") > before[0].count(" ") + 1)
    )
    if (total and len(last) > 1 and label not in before) or note:
        raise ValueError(
            f"The last row, {last[:8]}, looks like a total or a note. "
            "Pass footer=1 (or more) to leave such rows out, or footer=0 to keep it."
        )
