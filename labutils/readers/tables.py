"""Read a table as people save it."""

import re
from collections.abc import Sequence

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from labutils.readers.advice import setting
from labutils.readers.cells import Cells, read_cells
from labutils.readers.files import FilePath
from labutils.readers.grid import Grid, as_grid, read_grid
from labutils.readers.headings import check_row_counts
from labutils.readers.inference import type_columns
from labutils.readers.names import as_list, find_column


def read_table(
    path: FilePath,
    *,
    sheet: str | None = None,
    member: str | None = None,
    header: int | None = None,
    skip: int | None = None,
    footer: int | None = None,
    decimal: str | None = None,
    dayfirst: bool | None = None,
    yearfirst: bool = False,
    missing: Sequence[str] = (),
    text: Sequence[str] = (),
    dates: Sequence[str] = (),
    sep: str | None = None,
    quotes: bool | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read separated text, a workbook, ARFF, Parquet or JSON. If it is ambiguous, a ValueError names the option to add.

    Parameters
    ----------
    path
        The file, which may be packed by gzip or zip.
    sheet, member
        The worksheet, or the file in a zip, if there are several.
    header
        The row that holds the headings, counted from 1; False if there is none.
    skip, footer
        How many rows to leave out just below the headings, and at the end.
    decimal
        "." or ",", for numbers like 1.250.
    dayfirst, yearfirst
        Whether 01/02/2024 is in February, and whether 25-01-31 is in 2025.
    missing
        More markers for a missing value, such as "-999".
    text
        Columns to keep as they are written.
    dates
        Columns to read as times, even if they hold years, quarters, or months like Jan-95.
    sep, quotes, encoding
        For a text file: its separator, whether quotes enclose cells, and its encoding if that is not UTF-8.
    """
    if decimal not in (None, ".", ","):
        raise ValueError(f"The decimal mark is {setting(decimal='.')} or {setting(decimal=',')}, not {decimal!r}.")
    check_row_counts(header=header, skip=skip, footer=footer)
    markers, text, dates = as_list(missing), as_list(text), as_list(dates)
    chosen = {setting(decimal=decimal), setting(yearfirst=True) if yearfirst else setting(dayfirst=dayfirst)}
    cells = read_cells(path, sep, encoding, sheet, member=member, quotes=quotes)
    if cells.table is not None:
        return _without_codes(_declared(cells.table, chosen, markers, text, dates), markers)
    grid = read_grid(cells, header, skip, footer)
    if sep is None:
        _check_one_column(grid, cells)
    fallback = setting(decimal=".") if cells.sep in (",", " ") else ""
    del cells  # the table can have the file's memory
    return _without_codes(_typed(grid, chosen, fallback, markers, text, dates), markers)


def _typed(
    grid: Grid, chosen: set[str], fallback: str, markers: list[str], text: list[str], dates: list[str]
) -> pd.DataFrame:
    kept = {find_column(grid.names, name) for name in text}
    as_written = {name: grid.column(name) for name in kept} if markers else {}
    if markers:
        grid.cells = pc.if_else(pc.is_in(grid.cells, pa.array(markers)), "", grid.cells)
    table = type_columns(grid, chosen, fallback, kept, {find_column(grid.names, name) for name in dates})
    for name, cells in as_written.items():
        table[name] = cells.to_pandas().replace("", None)
    return table


def _declared(
    table: pd.DataFrame, chosen: set[str], markers: list[str], text: list[str], dates: list[str]
) -> pd.DataFrame:
    """Keep the types that the file declares, but for the columns in `text` and `dates`."""
    names = list(dict.fromkeys(find_column(table, name) for name in text + dates))
    grid = as_grid(table[names])
    if markers:
        table = table.mask(table.isin(markers))
    if names:
        table[names] = _typed(grid, chosen, "", markers, text, dates)
    return table


def _without_codes(table: pd.DataFrame, markers: list[str]) -> pd.DataFrame:
    """Let a marker of -999 also stand for -999.0 and -999,00."""
    if codes := [float(marker) for marker in markers if re.fullmatch(r"-?\d+\.?\d*", marker)]:
        numbers = table.select_dtypes("number")
        for name in numbers.columns[numbers.isin(codes).any()]:
            table[name] = table[name].mask(table[name].isin(codes))
    return table


def _check_one_column(grid: Grid, cells: Cells) -> None:
    """Refuse a lone column whose heading and cells all have as many words, since spaces may separate them."""
    if len(grid.names) == 1 and cells.form == "text":
        counts = {len(cell.split()) for cell in [*grid.names, *grid.cells[:200].to_pylist()]}
        if len(counts) == 1 and counts != {1}:
            raise ValueError(
                f"Each row reads as one cell, like {grid.row(0)[0]!r}. Add the option {setting(sep=' ')} if spaces "
                f"separate the columns, or {setting(sep=',')} to keep one column."
            )
