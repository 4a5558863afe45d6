"""Cut a file's rows down to its table: named columns of text, all of one length."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from labutils.readers.advice import setting
from labutils.readers.bulk import Column, split_columns
from labutils.readers.cells import STAND_IN, Cells
from labutils.readers.formats import as_text
from labutils.readers.headings import HEAD_COLUMNS, HEAD_ROWS, check_footer, count_extra_headings, find_header
from labutils.readers.names import distinct_names

NO_ROWS = "The file has no rows of data. Check that it is the right one and was saved whole."


@dataclass
class Grid:
    """A table's trimmed cells, column after column in one array, so that a wide table costs no more than a long one."""

    names: list[str]
    cells: Column
    height: int

    def column(self, name: str) -> Column:
        """Give a column's cells. An empty one is ""."""
        return self.block(self.names.index(name), 1)

    def block(self, first: int, count: int) -> Column:
        """Give the cells of `count` columns, as one piece of memory."""
        return pa.concat_arrays(self.cells.slice(first * self.height, count * self.height).chunks)

    def row(self, number: int) -> list[str]:
        """Give the cells of a row, counted from 0."""
        return [self.cells[i * self.height + number].as_py() for i in range(min(len(self.names), HEAD_COLUMNS))]


def as_grid(table: pd.DataFrame) -> Grid:
    """Write a table's values as text."""
    if not len(table):
        raise ValueError(NO_ROWS)
    columns = [list(map(as_text, column.tolist())) for _, column in table.items()]
    return Grid(list(table), pa.chunked_array(columns, pa.string()), len(table))


def read_grid(cells: Cells, header: int | None, skip: int | None, footer: int | None) -> Grid:
    """Give the table below the headings, without empty rows, empty nameless columns, or the footer."""
    if cells.table is not None:
        return as_grid(cells.table)
    if cells.form == "JSON":
        header, skip, footer = 1, 0, 0
    head = list(islice(cells, (header or 0) + (skip or 0) + HEAD_ROWS))
    header, start = _locate(head, header, skip)
    first = next(filter(any, head[start:]), None)
    if first is None:
        raise ValueError(NO_ROWS)
    headings = head[header - 1] if header else [""] * len(first)
    lines = start + sum(cell.count("\n") for row in head[:start] for cell in row)
    grid = _tidy(headings, _split(cells, lines, start, headings, footer), footer or 0)
    if footer is None and grid.height > 1:
        check_footer(grid.row(grid.height - 2), grid.row(grid.height - 1))
    return grid


def _locate(head: list[list[str]], header: int | None, skip: int | None) -> tuple[int, int]:
    """Give the number of the row of headings, and of the last row above the data."""
    corner = [row[:HEAD_COLUMNS] for row in head]
    header = find_header(corner) if header is None else int(header)
    if skip is None:
        skip = count_extra_headings(corner, header) if header else 0
    return header, header + skip


def _split(cells: Cells, lines: int, start: int, headings: list[str], footer: int | None) -> Column:
    """Give the cells below row `start`, which ends on line `lines`, column after column."""
    columns = split_columns(cells, lines, len(headings))
    if columns is None:
        rows, batches = _even_rows(cells, start, headings, footer or 0), []
        while batch := list(islice(rows, 50_000)):
            batches.append([pa.array(column, pa.string()) for column in zip(*batch, strict=True)])
        return pa.chunked_array([part for parts in zip(*batches, strict=True) for part in parts], pa.string())
    return pa.chunked_array([part for column in columns for part in column.chunks], pa.string())


def _even_rows(cells: Cells, start: int, headings: list[str], footer: int) -> Iterator[Sequence[str]]:
    """Give each row one cell a heading, refusing a row whose cells might belong under other headings."""
    width = len(headings)
    least = max((number for number, heading in enumerate(headings, 1) if heading), default=width)
    rows = ((number, row) for number, row in enumerate(cells, 1) if number > start and any(row))
    for number, row in rows:
        if len(row) < least or any(row[width:]):
            after = sum(1 for _ in rows)
            if after >= footer:
                advice = _uneven_advice(cells.sep, start, number, after)
                raise ValueError(f"Row {number}, {row[:8]}, has {len(row)} cells, not {least}. " + advice)
            yield from [["footer"] * width] * (after + 1)  # which the caller cuts off
            return
        yield row[:width] + [""] * (width - len(row))


def _uneven_advice(sep: str, start: int, number: int, after: int) -> str:
    ways = []
    if number == start + 1:
        ways.append(f"{setting(header=number)} if it is the headings")
        ways.append(f"{setting(header=False, skip=start)} if the headings are incomplete")
    elif after < 20:
        ways.append(f"{setting(footer=after + 1)} if it starts the notes at the end")
    other = {"\t": " ", " ": "\t", ",": ";"}.get(sep, ",")
    ways.append(f"one like {setting(sep=other)} if the separator is not {sep.replace(STAND_IN, '::')!r}")
    return f"Mend the row, or add an option: {', or '.join(ways)}."


def _trimmed(cells: Column) -> Column:
    # As signed bytes, every kind of space is 32 or less. Most columns hold none, and need no copy.
    spaced = np.frombuffer(cells.buffers()[2], np.int8).min(initial=127) <= ord(" ")
    return pc.utf8_trim_whitespace(cells) if spaced else cells


def _tidy(headings: list[str], cells: Column, footer: int) -> Grid:
    cells = pa.chunked_array(map(_trimmed, cells.chunks), pa.string())
    filled = np.concatenate([np.asarray(pc.binary_length(part)) > 0 for part in cells.chunks]).reshape(
        len(headings), -1
    )
    rows = np.asarray(filled.any(axis=0))
    if footer >= rows.sum():
        raise ValueError(f"{setting(footer=footer)} leaves no rows. Give a smaller number.")
    if footer:
        rows[np.flatnonzero(rows)[-footer:]] = False
    columns = np.array(list(map(bool, headings))) | filled.any(axis=1, where=rows)
    if not (rows.all() and columns.all()):
        cells = cells.filter(np.outer(columns, rows).ravel())
    names = [name for name, kept in zip(distinct_names(headings), columns, strict=True) if kept]
    return Grid(names, cells, int(rows.sum()))
