"""Turn a file of any format into rows of text cells."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from labutils.readers import formats
from labutils.readers.advice import setting
from labutils.readers.files import MAX_BYTES, ZIP, FilePath, decode, read_bytes
from labutils.readers.names import find_column as find_column
from labutils.readers.separator import find_separator

XLS, PARQUET = b"\xd0\xcf\x11\xe0", b"PAR1"
ARFF = re.compile(r"(?:\s|%.*\n)*+@relation\s", re.IGNORECASE)
JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"')
EXCEL_HINT = re.compile(r'"?sep=([ -~\t])"?[,;\t]*(?=\n)', re.IGNORECASE)
STAND_IN = "\x1f"  # for a separator of several bytes, which no CSV library takes


@dataclass
class Cells:
    """A file's content. Each loop over it starts afresh, and gives the rows as lists of text."""

    form: str  # "text", "workbook", "JSON", "Parquet" or "ARFF"
    # One string, in Arrow's own memory: an Arrow thread that lets go of Python's as the program ends aborts it.
    text: Any = None
    sep: str = ""
    quoted: bool = False  # whether there are quotes, and they enclose cells
    rows: list[list[str]] | None = None  # a workbook or JSON
    table: pd.DataFrame | None = None  # Parquet or ARFF, which declare their columns' types

    def __iter__(self) -> Iterator[list[str]]:
        if self.table is not None:
            yield list(self.table)
            yield from (list(map(formats.as_text, row)) for row in self.table.itertuples(index=False, name=None))
        else:
            yield from self._split() if self.rows is None else self.rows

    def open(self) -> pa.BufferReader:
        """Give the text as a stream of UTF-8."""
        return pa.BufferReader(self.text.buffers()[2])

    def _split(self) -> Iterator[list[str]]:
        lines: Iterator[str] = io.TextIOWrapper(self.open(), "utf-8")
        if self.sep == " ":
            lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
        elif self.quoted:
            padding = re.compile(f'(?<=[^"]") +(?={re.escape(self.sep)}|$)')  # which a strict reader does not allow
            lines = (padding.sub("", line) if '" ' in line else line for line in lines)
        csv.field_size_limit(MAX_BYTES)
        quoting: Any = csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE
        done = 0
        try:
            for row in csv.reader(lines, delimiter=self.sep, skipinitialspace=True, strict=True, quoting=quoting):
                yield list(map(str.strip, row))
                done += 1
        except csv.Error:
            raise ValueError(
                f"Row {done + 1} has a stray or unclosed quote. Mend it in the file, or if quotes there are just "
                f"characters, add the option {setting(quotes=False)}."
            ) from None


def read_cells(
    path: FilePath,
    sep: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    *,
    member: str | None = None,
    quotes: bool | None = None,
) -> Cells:
    """Open a file, whose format is told by its content, since extensions are often wrong."""
    data = read_bytes(path, member)
    if data.startswith((ZIP, XLS)):
        return Cells("workbook", rows=formats.read_sheet(data, sheet))
    if data.startswith(PARQUET) and b"\0" in data:
        return Cells("Parquet", table=formats.read_parquet(data))
    text = decode(data, encoding)
    del data  # a large file is better not held three times
    if ARFF.match(text):
        return Cells("ARFF", table=formats.read_arff(text))
    if JSON.match(text) and not sep:
        return Cells("JSON", rows=formats.read_json(text))
    return _separated(text, sep, quotes)


def _separated(text: str, sep: str | None, quotes: bool | None) -> Cells:
    if hint := EXCEL_HINT.match(text):
        text, sep = text[hint.end() :], sep or hint[1]
    sep = sep or find_separator(text)
    if not isinstance(sep, str) or set(sep) & set('"\r\n'):
        raise ValueError(f"{sep!r} cannot be a separator. Give the characters between cells, as in {setting(sep=';')}.")
    if len(sep.encode()) > 1:
        text, sep = text.replace(sep, STAND_IN), STAND_IN
    cells = Cells("text", pa.array([text], pa.string()), sep, quoted=quotes is not False and '"' in text)
    if cells.quoted and quotes is None and sep in ("\t", STAND_IN):  # programs that write these often quote nothing
        cells.quoted = is_well_quoted(cells, padding=" *")
    return cells


def is_well_quoted(cells: Cells, padding: str = "") -> bool:
    """Tell whether every cell that starts with a quote ends with one."""
    ends = rf"\x{ord(cells.sep):02x}\n"
    cell = rf'(?:{padding}"(?:[^"]|"")*"{padding}| *(?:[^ "{ends}][^{ends}]*)?)'
    return bool(pc.match_substring_regex(cells.text, rf"^{cell}(?:[{ends}]{cell})*$")[0].as_py())
