"""Read workbooks, JSON, Parquet and ARFF, each through its library."""

import io
import json
import re

import pandas as pd
import pyarrow as pa

from labutils.readers.advice import setting
from labutils.readers.files import MAX_BYTES, check_size
from labutils.readers.names import find_column

MAX_CELLS = 50_000_000


def read_sheet(data: bytes, sheet: str | None) -> list[list[str]]:
    """Give the rows of the named worksheet, or of the only one with data."""
    import python_calamine  # hosted notebooks lack it, and only a workbook needs it

    try:
        book = python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = book.sheet_names if sheet is None else [find_column(book.sheet_names, sheet, "sheet")]
        pages = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
        filled = [page for page in pages if page.height]
    except python_calamine.CalamineError as error:
        raise ValueError(f"The file is no readable workbook ({error}). Save its table alone as xlsx.") from None
    if len(filled) > 1:
        names = [page.name for page in filled]
        raise ValueError(
            f"The workbook has data on the sheets {names}. Choose one by adding an option like "
            f"{setting(sheet=names[0])}."
        )
    for page in filled:
        check_size((page.total_height + 1) * (page.total_width + 1), MAX_CELLS, "cells")
    return [list(map(as_text, row)) for page in filled for row in page.to_python(skip_empty_area=False)]


def read_json(text: str) -> list[list[str]]:
    """Give the keys, and then a row for each record of a JSON list or of JSON Lines."""
    parse = json.JSONDecoder(parse_int=str).decode  # a gap would turn a long id into a float
    try:
        if text.lstrip().startswith("["):
            records = parse(text)
        else:
            records = [parse(line) for line in text.split("\n") if line.strip()]
        if not all(isinstance(record, dict) for record in records):
            raise ValueError("not every entry is a record")
    except (ValueError, RecursionError) as error:
        raise ValueError(
            f"The file is neither a JSON list of records nor one record a line ({error}). Save it as one of those."
        ) from None
    table = pd.json_normalize(records)
    return [list(table), *(list(map(as_text, row)) for row in table.to_numpy(object))]


def read_parquet(data: bytes) -> pd.DataFrame:
    """Give the table with its stored types. A named index becomes a column, and a list becomes text."""
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(data), pre_buffer=False)
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        check_size(sum(group.total_byte_size for group in groups), MAX_BYTES, "bytes when unpacked")
        check_size(file.metadata.num_rows * file.metadata.num_columns, MAX_BYTES // 4, "cells")
        table = file.read(use_threads=False).flatten().to_pandas(date_as_object=False)
    except (pa.ArrowException, OSError) as error:
        raise ValueError(f"The Parquet file is cut off or damaged ({error}). Download or save it again.") from None
    table = table.reset_index(drop=not any(table.index.names)).rename(columns=str)
    for name in table.columns[table.dtypes == "object"]:
        kind = pd.api.types.infer_dtype(table[name])
        if kind in ("boolean", "decimal"):
            table[name] = table[name].astype("boolean" if kind == "boolean" else float)
        else:
            table[name] = table[name].map(as_text, na_action="ignore").astype("str")
    return table


def read_arff(text: str) -> pd.DataFrame:
    """Give the table with its declared types: numeric attributes as numbers, and all others as text."""
    import arff

    # The library knows no date attributes, and would cut an integer attribute's 2.5 to 2, which Weka does not.
    declaration = r"""(?im)^([ \t]*@attribute\s+(?:'[^']*'|"[^"]*"|\S+)\s+)"""
    text = re.sub(declaration + r"date\b.*", r"\1string", text)
    text = re.sub(declaration + r"(?:integer|real|numeric)\b.*", r"\1numeric", text)
    text, declared = re.subn(r"(?im)^[ \t]*(@relation|@attribute)\s+", r"\1 ", text)
    check_size(declared * (text.count("\n") - declared), MAX_CELLS, "cells")  # a sparse file is small, its table not
    try:
        content = arff.loads(text)
    except arff.ArffException as error:
        raise ValueError(f"The file is not valid ARFF: {error} Mend it there.") from None
    types = {name: float if kind == "NUMERIC" else "str" for name, kind in content["attributes"]}
    return pd.DataFrame(content["data"], columns=list(types), dtype=object).astype(types)


def as_text(cell: object) -> str:
    """Write a value as a CSV file would hold it. A list's entries are joined by commas."""
    if isinstance(cell, str):
        return cell.strip()
    if pd.api.types.is_list_like(cell):
        return ", ".join(map(as_text, cell))  # type: ignore[call-overload]
    if pd.isna(cell):
        return ""
    if not isinstance(cell, float):
        return str(cell)
    text = str(cell).removesuffix(".0")
    return text + "0" if text[-4:-3] == "." and "e" not in text else text  # 1.1250 cannot be taken for 1125
