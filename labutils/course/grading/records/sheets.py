"""Read and write the spreadsheets that carry marks."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from labutils.course import Refusal
from labutils.course.grading.records.marks import ADJUSTMENT, COMMENT, REASON, Row, comment_on
from labutils.course.grading.records.results import GRADED
from labutils.course.keys import Key

STUDENT, VERSION, TO_SETTLE = "student", "version", "to settle"
MARKER, SAVED = "marker", "saved"  # in a sheet from the marking page
OWN_COLUMNS = (STUDENT, VERSION, TO_SETTLE, MARKER, SAVED)
FORMULA = r"[=+\-@\t\r']"


@dataclass
class Line:
    """One row of a sheet, by column. An empty cell is there; a column that the sheet lacks is not."""

    place: str  # for messages
    cells: dict[str, str]
    in_workbook: bool = False


def to_csv(rows: Iterable[Sequence[object]]) -> bytes:
    """Return a CSV file in which no text is taken for a formula by a spreadsheet."""

    def cell(value: object) -> str:
        if isinstance(value, float):
            return f"{value:g}"
        return re.sub(rf"^(?={FORMULA})", "'", "" if value is None else str(value))

    text = io.StringIO()
    csv.writer(text).writerows([cell(value) for value in row] for row in rows)
    # Excel needs a byte-order mark to read accents, and other programs are better off without one.
    return text.getvalue().encode("utf-8" if text.getvalue().isascii() else "utf-8-sig")


def grades_csv(rows: list[Row]) -> bytes:
    """Return the table of results."""
    adjusted = any(row.adjustment for row in rows)
    table: list[list[object]] = [[STUDENT, "status", "total", *rows[0].marks]]
    for row in rows:
        marks = [mark.points if row.status == GRADED else None for mark in row.marks.values()]
        table.append([row.student.student, row.status, row.total, *marks])
    if adjusted:
        for line, value in zip(table, [ADJUSTMENT, *(row.adjustment or None for row in rows)], strict=True):
            line.append(value)
    return to_csv(table)


def sheet_csv(key: Key, rows: list[Row]) -> bytes:
    """Return the marks sheet: columns for each written question, and for any other that has been marked by hand."""
    used = {column.split()[0] for row in rows for column in row.student.entries}
    questions = [name for name, question in key.questions.items() if question.written or name in used]
    columns = [*questions, COMMENT, *map(comment_on, questions), ADJUSTMENT, REASON]
    table: list[list[object]] = [[STUDENT, *columns, TO_SETTLE, VERSION]]
    for row in rows:
        cells = row.cells | {ADJUSTMENT: row.adjustment if ADJUSTMENT in row.cells else None}
        table.append([row.student.student, *map(cells.get, columns), " ".join(row.queries), row.student.version])
    return to_csv(table)


def read_rows(path: Path) -> list[tuple[int, list[str]]]:
    """Return the rows of a CSV file or a workbook that are not empty, with their numbers."""
    return _read(path)[1]


def _read(path: Path) -> tuple[str, list[tuple[int, list[str]]]]:
    from labutils.readers.cells import read_cells

    try:
        cells = read_cells(path)
        return cells.form, [(number, row) for number, row in enumerate(cells, 1) if any(row)]
    except ValueError as error:
        cause = str(error).partition(". ")[0]  # the rest names options that only lessons have
        advice = "Open it in a spreadsheet, and save as CSV UTF-8." if path.is_file() else "Check the name."
        raise Refusal(f"{path} cannot be read. {cause}. {advice}") from None


def read_sheet(path: Path) -> list[Line]:
    """Read a marks sheet as a spreadsheet saved it."""
    form, rows = _read(path)
    rows = [(number, [re.sub(rf"^'(?={FORMULA})", "", cell) for cell in row]) for number, row in rows]
    start = next((index for index, (_, row) in enumerate(rows) if STUDENT in map(str.casefold, row)), None)
    if start is None:
        raise Refusal(f"{path} has no column 'student'. Fill in the marks.csv that grading wrote.")
    columns = _columns(path, rows[start][1])
    return [_line(f"{path}, row {number}", columns, row, form == "workbook") for number, row in rows[start + 1 :]]


def _columns(path: Path, headings: list[str]) -> list[str]:
    columns = [" ".join(heading.casefold().replace("_", " ").split()) for heading in headings]
    if "status" in columns and "total" in columns:
        raise Refusal(f"{path} is a table of results. Enter marks in the marks.csv that grading wrote.")
    if repeated := [column for column in columns if column and columns.count(column) > 1]:
        raise Refusal(f"{path}: the column {repeated[0]!r} is repeated.")
    return columns


def _line(place: str, columns: list[str], row: list[str], in_workbook: bool) -> Line:
    cells = dict(zip(columns, row, strict=False))
    headless = any(cell for column, cell in zip(columns, row, strict=False) if not column) or any(row[len(columns) :])
    if headless or not cells.get(STUDENT):
        raise Refusal(f"{place}: each row needs a student, and each cell a heading.")
    return Line(place, {column: cell for column, cell in cells.items() if column}, in_workbook)


def unknown_columns(lines: list[Line], questions: Collection[str]) -> list[str]:
    """Return the columns that hold something, and that grading would not use."""
    known = {*OWN_COLUMNS, COMMENT, ADJUSTMENT, REASON, *questions, *map(comment_on, questions)}
    return sorted({column for line in lines for column, cell in line.cells.items() if cell} - known)
