"""Split regular text with Arrow, to the same result as reading it row by row, and many times as fast."""

from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from labutils.readers.cells import Cells, is_well_quoted

Column = Any  # an Arrow array, for which there are no type hints


def split_columns(cells: Cells, skip: int, width: int) -> list[Column] | None:
    """Give the untrimmed columns below the first `skip` lines, or None unless every row has `width` cells."""
    quoted = cells.quoted
    # Arrow lets a stray quote swallow rows, and keeps a quote that follows a space.
    if cells.sep in ("", " ") or (quoted and not is_well_quoted(cells)):
        return None
    types = dict.fromkeys(map(str, range(width)), pa.string())
    try:
        table = pyarrow.csv.read_csv(
            cells.open(),
            pyarrow.csv.ReadOptions(skip_rows=skip, column_names=list(types), block_size=2**21 + 1000 * width),
            pyarrow.csv.ParseOptions(delimiter=cells.sep, quote_char=quoted and '"', newlines_in_values=quoted),
            pyarrow.csv.ConvertOptions(column_types=types, check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    return list(table.columns)


def split_rows(cells: Cells) -> Column:
    """Give each row as a list of untrimmed cells, however many it has."""
    if not cells.sep or cells.quoted:
        return pa.array(list(cells), pa.list_(pa.string()))
    lines = pc.split_pattern(cells.text, "\n").flatten()
    return pc.ascii_split_whitespace(lines) if cells.sep == " " else pc.split_pattern(lines, cells.sep)
