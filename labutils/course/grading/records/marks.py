"""The marks sheet that instructors fill in, and the spreadsheets that carry marks."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from labutils.course import Refusal
from labutils.course.grading.records.results import GRADED, Result
from labutils.course.grading.submissions import Submission
from labutils.course.keys import Key

Sheet = dict[str, dict[str, str]]  # by student, then by column; no cell is empty
FORMULA = r"[=+\-@\t\r']"


@dataclass
class Row:
    """A student's marks. A mark of None is still to be given by hand."""

    submission: Submission
    result: Result
    status: str
    marks: dict[str, float | None]
    by_hand: dict[str, str]

    @property
    def total(self) -> float | None:
        return round(sum(mark or 0 for mark in self.marks.values()), 6) if self.status == GRADED else None


def combine(key: Key, submission: Submission, result: Result, by_hand: dict[str, str]) -> Row:
    """Put together the marks from the checks and those given by hand, which win."""
    marks: dict[str, float | None] = {}
    for name, question in key.questions.items():
        if name in by_hand:
            marks[name] = float(by_hand[name])
        elif result.status != GRADED or (question.written and result.written[name]):
            marks[name] = None
        else:
            marks[name] = question.points * (not question.written and result.states[name] == "right")
    if result.status == GRADED or None not in marks.values():
        return Row(submission, result, GRADED, marks, by_hand)
    return Row(submission, result, result.status, dict.fromkeys(marks), by_hand)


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


def sheet_csv(key: Key, sheet: Sheet) -> bytes:
    """Return the marks sheet: a column for each written question, and for any other that has a mark by hand."""
    used = {column for cells in sheet.values() for column in cells}
    columns = [name for name, question in key.questions.items() if question.written or name in used]
    columns += ["comment", *sorted(used - {*columns, "comment"})]
    return to_csv([["student", *columns], *([student, *map(sheet[student].get, columns)] for student in sheet)])


def read_sheet(path: Path, key: Key) -> Sheet:
    """Read a marks sheet as a spreadsheet saved it, refusing any mark that its question cannot have."""
    from labutils.readers.cells import read_cells

    rows = [(number, row) for number, row in enumerate(read_cells(path, None, None, None), 1) if any(row)]
    start = next((index for index, (_, row) in enumerate(rows) if "student" in map(str.casefold, row)), None)
    if start is None:
        raise Refusal(f"{path} has no column 'student'. Fill in the marks.csv that grading wrote.")
    columns = [heading.casefold() for heading in rows[start][1]]
    if "status" in columns and "total" in columns:
        raise Refusal(f"{path} is a table of results. Enter marks in the marks.csv that grading wrote.")
    for column in columns:
        if (re.match(r"q\s*\d", column) and column not in key.questions) or (column and columns.count(column) > 1):
            raise Refusal(f"{path}: the column {column!r} is repeated, or is none of {', '.join(key.questions)}.")
    sheet: Sheet = {}
    for number, row in rows[start + 1 :]:
        cells = {name: re.sub(rf"^'(?={FORMULA})", "", cell) for name, cell in zip(columns, row, strict=False) if cell}
        student = cells.pop("student", "")
        if not student or student in sheet or "" in cells or any(row[len(columns) :]):
            raise Refusal(f"{path}, row {number}: each row needs a student of its own, and each cell a heading.")
        for name in cells.keys() & key.questions.keys():
            typed, cells[name] = cells[name], cells[name].replace(",", ".")
            points = key.questions[name].points
            if not re.fullmatch(r"\d+\.?\d*|\.\d+", cells[name]) or float(cells[name]) > points:
                raise Refusal(f"{path}, row {number}: {name} is {typed!r}, but must be a number from 0 to {points:g}.")
        sheet[student] = cells
    return sheet


def merge(sheet: Sheet, other: Sheet, source: Path) -> None:
    """Add the marks of `other` to `sheet`. An empty cell erases nothing."""
    spellings = {student.casefold(): student for student in sheet}
    for typed, cells in other.items():
        student = typed if typed in sheet else spellings.get(typed.casefold())
        if student is not None:
            sheet[student] |= cells
        elif cells:
            raise Refusal(f"{source} has marks for {typed!r}, who has no submission. Spell names as in marks.csv.")
