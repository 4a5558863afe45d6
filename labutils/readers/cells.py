"""Turn a CSV file or a workbook into rows of text cells."""

import csv
import io
import os
import re
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from unicodedata import normalize

import pyarrow as pa
import python_calamine

from labutils.readers.encoding import to_utf8

MAX_BYTES = 1_000_000_000
MAX_CELLS = 50_000_000
SAMPLE_BYTES = 65_536
FilePath = str | os.PathLike[str]


@dataclass
class Cells:
    """A file's content: UTF-8 `data` and its separator, or else the rows of a worksheet. Each loop starts afresh."""

    data: memoryview = memoryview(b"")
    sep: str = ""
    sheet: list[list[str]] | None = None

    def __iter__(self) -> Iterator[list[str]]:
        if self.sheet is not None:
            yield from self.sheet
            return
        padding = re.compile(f'(?<=[^"]") +(?={re.escape(self.sep)}|$)')  # which a strict reader does not allow
        lines = io.TextIOWrapper(pa.BufferReader(self.data), "utf-8")
        tight = (padding.sub("", line) if '" ' in line and self.sep != " " else line for line in lines)
        done = 0
        try:
            for row in csv.reader(tight, delimiter=self.sep, skipinitialspace=True, strict=True):
                yield list(map(str.strip, row))
                done += 1
        except csv.Error as error:
            raise ValueError(f"Row {done + 1} has a stray or unclosed quote ({error}). Mend it in the file.") from None


def read_cells(path: FilePath, sep: str | None, encoding: str | None, sheet: str | None) -> Cells:
    """Open a text file or a workbook, told apart by content, since extensions are often wrong."""
    if "://" in str(path):
        raise ValueError(f"{path} is a web address. Download the file and pass its path.")
    file = Path(os.path.expanduser(path)).absolute()
    if not os.path.isfile(file):
        raise ValueError(f"There is no file at {file}. Check the name, or give the full path.")
    _check_size(file.stat().st_size, MAX_BYTES, "bytes")
    with pa.OSFile(str(file)) as stream:  # Arrow's allocator fills a large buffer four times as fast as Python's
        data = memoryview(stream.read_buffer()).cast("B")
    if bytes(data[:4]) == b"PAR1" == bytes(data[-4:]):
        raise ValueError(f"{file.name} is a Parquet file, which leaves nothing to guess. Use pandas.read_parquet.")
    if bytes(data[:4]) in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):  # xlsx and ods; xls
        return Cells(sheet=_read_sheet(bytes(data), sheet))
    data = to_utf8(data, encoding)
    if hint := re.match(rb'"?sep=([ -~\t])"?[,;\t]*(?=[\r\n])', data, re.IGNORECASE):
        data, sep = data[hint.end() :], sep or hint[1].decode()
    if sep and len(sep.encode()) != 1:
        raise ValueError(f"sep={sep!r} must be one ASCII character, such as ';'.")
    return Cells(data, sep or _sniff(bytes(data[:SAMPLE_BYTES])))


def check_row_counts(header: int | None, footer: int | None) -> None:
    """Refuse what is no number of rows, and header=0, which in pandas means the first row."""
    if any(not isinstance(n, int | None) or (n or 0) < 0 for n in (header, footer)) or str(header) == "0":
        raise ValueError(f"Got {header=}, {footer=}: header is a row counted from 1, or False; footer is 0 or more.")


def _check_size(size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise ValueError(f"The file holds {size:,} {unit} and the limit is {limit:,}. Save a part of it and read that.")


def _sniff(sample: bytes) -> str:
    """Take the separator that is on most lines, and let DuckDB's sniffer settle a tie."""
    lines = [line for line in re.sub('"[^"]*"', "_", sample.decode(errors="ignore")).splitlines() if line.strip()]
    # Beside another candidate, a comma between digits is a decimal mark. The sniffer does not know that.
    lines = [re.sub(r"(?<=\d),(?=\d)", "_", line) if re.search("[;\t|]", line) else line for line in lines]
    counts = {sep: sum(sep in line for line in lines) for sep in ",;\t|"}
    seen = [sep for sep, count in counts.items() if count == max(counts.values())]
    if len(seen) == 1 or not counts[seen[0]]:
        return seen[0]
    import duckdb  # costs 0.1 s, which most files need not pay

    with TemporaryDirectory() as folder, duckdb.connect() as database:
        file = Path(folder, "sample.csv")
        file.write_text("\n".join(lines) + "\n", "utf-8")
        # Ask first for rows of equal length; padding alone would favour a cell like "action|comedy|drama".
        for option in ("ignore_errors", "null_padding"):
            query = f"SELECT Delimiter, len(Columns) FROM sniff_csv(?, all_varchar=true, {option}=true)"
            with suppress(duckdb.Error):
                [(sep, width)] = database.execute(query, [str(file)]).fetchall()
                if width > 1 and sep in seen:
                    return str(sep)
    raise ValueError(f"The separator could be any of {seen}. Name it, as in sep={seen[0]!r}.")


def _read_sheet(data: bytes, sheet: str | None) -> list[list[str]]:
    try:
        if data.startswith(b"PK"):
            unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
            _check_size(unpacked, MAX_BYTES, "bytes when unpacked")
        book = python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = book.sheet_names if sheet is None else [find_column(book.sheet_names, sheet, "sheet")]
        pages = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
        filled = [page for page in pages if page.height]
    except (zipfile.BadZipFile, python_calamine.CalamineError) as error:
        raise ValueError(
            f"The file is no readable workbook ({error}). Unzip it, or save its table alone as xlsx."
        ) from None
    if len(filled) > 1:
        names = [page.name for page in filled]
        raise ValueError(f"The workbook has data on the sheets {names}. Choose one, as in sheet={names[0]!r}.")
    for page in filled:
        _check_size((page.total_height + 1) * (page.total_width + 1), MAX_CELLS, "cells")
    return [[_as_text(cell) for cell in row] for page in filled for row in page.to_python(skip_empty_area=False)]


def _as_text(cell: object) -> str:
    if not isinstance(cell, float):
        return str(cell).strip()
    text = repr(cell).removesuffix(".0")
    return text + "0" if text[-4:-3] == "." and "e" not in text else text  # 1.1250 cannot be taken for 1125


def tidy_name(name: str) -> str:
    """Spell spaces and accents one way, so that names which look alike are equal."""
    return " ".join(normalize("NFC", name).split())


def find_column(columns: Iterable[str], name: str, what: str = "column") -> str:
    """Return the one of `columns` that `name` means, whatever its letter case and spaces."""
    names = list(columns)
    wanted, *keys = (tidy_name(str(text)).replace(" ", "").casefold() for text in [name, *names])
    if name not in names and keys.count(wanted) != 1:
        raise ValueError(f"There is no {what} {name!r}, or more than one. Choose from {names}.")
    return name if name in names else names[keys.index(wanted)]
