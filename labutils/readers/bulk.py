"""Read a large, regular CSV file with Arrow, to the same result as reading it row by row."""

import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from numpy.typing import NDArray

from labutils.readers.cells import Cells
from labutils.readers.columns import MARKERS, NUMBER, SURE_MARKERS, Column, is_long, may_hold

BLOCK = 2**18  # bytes scanned at a time, which stay in the cache


def read_quickly(cells: Cells, skip: int, width: int, body: list[list[str]], parse: bool) -> list[Column] | None:
    """Give the columns below the first `skip` lines, or None if anything is amiss. `body` holds their opening rows.

    With `parse`, columns of plain numbers are parsed as they are read, which halves the time.
    """
    quoted = any((block == ord('"')).any() for block in _blocks(cells))
    samples = list(zip(*body, strict=False))[: width if parse else 0]
    numeric, mark = _numeric(samples, sure_point=cells.sep == "," and not quoted)
    gaps = {"", *SURE_MARKERS, *(cell for i in numeric for cell in samples[i] if cell in MARKERS)}

    def read(parsed: dict[int, pa.DataType]) -> list[Column]:
        types = {str(i): parsed.get(i, pa.string() if i < width else pa.null()) for i in range(len(body[0]))}
        columns: list[Column] = pyarrow.csv.read_csv(
            pa.BufferReader(cells.data),
            pyarrow.csv.ReadOptions(skip_rows=skip, column_names=list(types), block_size=2**20 + len(cells.data) // 32),
            pyarrow.csv.ParseOptions(delimiter=cells.sep, newlines_in_values=quoted),
            pyarrow.csv.ConvertOptions(column_types=types, null_values=gaps, decimal_point=mark, check_utf8=False),
        ).columns
        return columns[:width]

    columns = None
    if numeric and not _may_hold_codes(cells, stop=1):
        with ThreadPoolExecutor(1) as pool, suppress(pa.ArrowInvalid):
            coded = pool.submit(_may_hold_codes, cells)
            columns = read(numeric)
            if coded.result() or any(is_long(columns[i]) for i in numeric):
                columns = None
    try:
        columns = columns or read({})
    except pa.ArrowInvalid:
        return None
    # Arrow lets a stray quote swallow rows, and keeps a quote that follows a space.
    if quoted and any(column.type == pa.string() and may_hold(column, '"\r\n') for column in columns):
        field = rf'(?:"(?:[^"]|"")*"|[^"{re.escape(cells.sep)}\r\n]*)'
        pattern = rf"^{field}(?:[{re.escape(cells.sep)}\r\n]{field})*$"
        if not pc.match_substring_regex(bytes(cells.data), pattern).as_py():
            return None
    return columns


def _numeric(samples: list[tuple[str, ...]], sure_point: bool) -> tuple[dict[int, pa.DataType], str]:
    """Give the types of the columns that open with plain numbers, and their decimal mark."""
    whole: dict[int, pa.DataType] = {}
    decimal: dict[str, dict[int, pa.DataType]] = {".": {}, ",": {}}
    for i, sample in enumerate(samples):
        values = set(sample) - MARKERS - {""}
        marks = [mark for mark, pattern in NUMBER.items() if all(map(re.compile(pattern).match, values))]
        if marks and "".join(values).replace("-", "").isdigit():
            whole[i] = pa.int64()
        # It takes a value that cannot mean thousands, such as 2.5.
        elif (len(marks) == 1 or (marks and sure_point)) and marks[0] in "".join(values):
            decimal[marks[0]][i] = pa.float64()
    mark = max(decimal, key=lambda mark: len(decimal[mark]))
    return whole | decimal[mark], mark


def _may_hold_codes(cells: Cells, stop: int | None = None) -> bool:
    """Tell whether a cell could start like 007 or +44, which Arrow would parse as a number. Read `stop` blocks."""
    sep = ord(cells.sep)
    for block in islice(_blocks(cells), stop):
        before, first, second = block[:-2], block[1:-1], block[2:]
        padded = (first == ord("0")) & (second >= ord("0"))
        if sep > ord("0"):
            padded &= second != sep
        padded |= first == ord("+")
        padded &= (before == sep) | (before <= ord('"'))  # line ends, blanks and the quote are the lowest bytes
        if padded.any():
            return True
    return False


def _blocks(cells: Cells) -> Iterator[NDArray[np.uint8]]:
    data = np.frombuffer(cells.data, np.uint8)
    return (data[start : start + BLOCK + 2] for start in range(0, len(data), BLOCK))
