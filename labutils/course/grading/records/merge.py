"""Merge marks sheets by what each marker changed.

Each row names the version of it that the marker started from. A cell that differs from that version is a change, and
replaces only the entries that the marker had seen, or had made. Any other entry stays live beside it: two comments are
both shown, and two marks are a conflict.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

from labutils.course import Refusal
from labutils.course.grading.records.marks import ADJUSTMENT, COMMENT, REASON, live
from labutils.course.grading.records.sheets import MARKER, OWN_COLUMNS, SAVED, STUDENT, VERSION, Line, unknown_columns
from labutils.course.grading.records.state import Basis, Entry, State, Student, Version

TAKE_BACK = "-"
NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)"


@dataclass
class Sheet:
    """A sheet to merge. `own` is whether it is the folder's marks.csv, where emptying a cell takes its mark back."""

    path: Path
    lines: list[Line]
    own: bool = False


@dataclass
class _Work:
    """What one marker did to one student's row."""

    student: Student
    by: str
    hand: str
    saved: int  # when the marking page saved it, or 0
    name: str  # of the version, if the row has one
    version: Version
    changes: dict[str, str]

    @property
    def source(self) -> str:
        return f"{self.hand} {self.name}"


def check(sheet: Sheet, state: State, questions: dict[str, Basis]) -> None:
    """Refuse a sheet that could not be merged whole."""
    list(_read(sheet, state, questions))


def merge(sheet: Sheet, state: State) -> list[str]:
    """Add a sheet's changes to the students' entries, and return what to say of them."""
    told, count = [], 0
    for work in list(_read(sheet, state, state.questions)):
        if work.saved < state.saves.get(work.hand, 0):
            return [f"Skipped {sheet.path}: a later sheet from {work.by} has been merged already."]
        if not work.student.version:
            told.append(f"{work.student.student} was dropped before being graded, so their marks were not taken.")
            continue
        if work.saved:
            state.saves[work.hand] = work.saved
        for column, value in work.changes.items():
            told += _enter(work, column, value)
        if work.changes:
            work.student.merged[work.source] = work.student.merged.get(work.source, work.version.cells) | work.changes
            count += len(work.changes)
    if count or not sheet.own:
        told.insert(0, f"New marks and comments in {sheet.path}: {count}.")
    return told


def _read(sheet: Sheet, state: State, questions: dict[str, Basis]) -> Iterator[_Work]:
    # A question that has left the key may still have its column.
    retired = {column.split()[0] for student in state.students.values() for column in student.entries}
    if unknown := unknown_columns(sheet.lines, {*questions, *retired}):
        raise Refusal(
            f"{sheet.path}: the column {unknown[0]!r} would count for nothing. The columns are {', '.join(questions)}, "
            f"'{COMMENT}', those like '{min(questions)} {COMMENT}', and '{ADJUSTMENT}' with its '{REASON}' for a "
            "penalty or a bonus."
        )
    roll, done = _Roll(state), set()
    for line in sheet.lines:
        if not any(cell for column, cell in line.cells.items() if column != STUDENT):
            continue
        work = _work(line, sheet, roll.find(line))
        if (work.student.uid, work.name) in done:
            raise Refusal(f"{line.place}: {work.student.student} has a row already.")
        done.add((work.student.uid, work.name))
        _find_changes(work, line, questions, may_empty=sheet.own and bool(line.cells.get(VERSION)))
        yield work


class _Roll:
    """Finds the student of a row."""

    def __init__(self, state: State) -> None:
        self.by_version = {name: student for student in state.students.values() for name in student.versions}
        self.by_name: dict[str, dict[str, Student]] = {}
        for student in state.students.values():
            for name in [student.student, student.id, *student.earlier_names]:
                self.by_name.setdefault(_spelling(name), {})[student.uid] = student

    def find(self, line: Line) -> Student:
        typed, version = line.cells[STUDENT], line.cells.get(VERSION)
        id = re.fullmatch(r".*\((.+)\)", typed)
        alike = self.by_name.get(_spelling(typed)) or self.by_name.get(_spelling(id[1]) if id else "", {})
        if version:
            student = self.by_version.get(version)
            if student is None or (alike and student.uid not in alike):
                raise Refusal(
                    f"{line.place}: this marks folder gave {typed} no version {version}. The sheet is for another "
                    "class or lab, or its rows have been mixed up. If its marks are right, delete its version column."
                )
            return student
        found = [student for student in alike.values() if student.student == typed] or list(alike.values())
        if len(found) != 1:
            raise Refusal(f"{line.place} has marks for {typed!r}, who has no submission. Spell names as in marks.csv.")
        return found[0]


def _spelling(name: str) -> str:
    """A spreadsheet turns the name 007 into 7, and may change letter case."""
    return " ".join(normalize("NFC", name).casefold().split()).lstrip("0") or name


def _work(line: Line, sheet: Sheet, student: Student) -> _Work:
    name = line.cells.get(VERSION) or (student.version if sheet.own else "")
    version = student.versions.get(name)
    if version is None:
        # Its marker is taken to have seen the answers that were last on show, and nobody's marks.
        shown = student.versions.get(student.version)
        version = Version({}, {}, shown.bases if shown else {})
    page = re.fullmatch(r"(\w+)-(\d+)", line.cells.get(SAVED, ""))
    hand, saved = (page[1], int(page[2])) if page else (str(sheet.path.resolve()), 0)
    return _Work(student, line.cells.get(MARKER) or sheet.path.name, hand, saved, name, version, {})


def _find_changes(work: _Work, line: Line, questions: dict[str, Basis], may_empty: bool) -> None:
    before = work.student.merged.get(work.source, work.version.cells)
    for column, typed in line.cells.items():
        emptied = may_empty and column in work.version.cells
        if column in OWN_COLUMNS or not (typed or emptied):
            continue
        value = "" if typed == TAKE_BACK else typed
        if value and not column.endswith((COMMENT, REASON)):
            value = _number(line.place, column, value, work.version.bases or questions, questions)
        if value.split() != before.get(column, "").split():
            work.changes[column] = value
    if adjustment := float(work.changes.get(ADJUSTMENT) or 0):
        _check_adjustment(adjustment, line, work.student)


def _check_adjustment(points: float, line: Line, student: Student) -> None:
    if not (line.cells.get(REASON, "").strip(TAKE_BACK) or live(student, REASON)):
        raise Refusal(f"{line.place}: an adjustment needs its '{REASON}', which the student will read.")
    if line.in_workbook and abs(points) < 1 and not line.cells[ADJUSTMENT].endswith("%"):
        raise Refusal(
            f"{line.place}: the adjustment may be {points:g} points or {100 * points:g}%, which a workbook stores "
            "alike. Save the sheet as CSV UTF-8."
        )


def _number(place: str, column: str, typed: str, shown: dict[str, Basis], questions: dict[str, Basis]) -> str:
    """A mark is held to the points that its marker was shown."""
    if column == ADJUSTMENT:
        highest = sum(basis.points for basis in questions.values())
        lowest = -highest
    elif basis := shown.get(column) or questions.get(column):
        lowest, highest = 0, basis.points
    else:
        raise Refusal(f"{place}: the key no longer has {column}. Delete its column.")
    text = typed.replace(",", ".").replace("\N{MINUS SIGN}", "-")
    if column == ADJUSTMENT and (share := re.fullmatch(rf"({NUMBER})\s*%", text)):
        text = f"{float(share[1]) * highest / 100:.2f}"
    if not re.fullmatch(NUMBER, text) or not lowest <= float(text) <= highest:
        raise Refusal(f"{place}: {column} is {typed!r}, but must be a number from {lowest:g} to {highest:g}.")
    return f"{float(text) + 0:g}"


def _enter(work: _Work, column: str, value: str) -> list[str]:
    student, question = work.student, column.split()[0]
    entries, seen = student.entries.setdefault(column, []), work.version.seen.get(column, 0)
    basis = work.version.bases.get(question) or student.versions[student.version].bases.get(question)
    if _is_old(work, column, value, basis):
        return [f"{student.student}, {column}: {work.by} has {_short(value)}, which is out of date and was not taken."]
    replaced = [
        entry for place, entry in enumerate(entries) if entry.live and (place < seen or entry.hand == work.hand)
    ]
    for entry in replaced:
        entry.live = False
    entries.append(Entry(value, work.by, work.hand, basis))
    olds = " and ".join(dict.fromkeys(_short(entry.value) for entry in replaced if entry.value not in ("", value)))
    return [f"{student.student}, {column}: {work.by} changed {olds} to {_short(value)}."] if olds else []


def _is_old(work: _Work, column: str, value: str, basis: Basis | None) -> bool:
    """Whether a cell only repeats what has since been replaced. The marking page dates its sheets, so never does."""
    unseen = work.student.entries[column][work.version.seen.get(column, 0) :]
    if work.saved or not unseen:
        return False
    same = [entry for entry in unseen if entry.value == value and (entry.basis == basis or not work.name)]
    if any(entry.live and entry.basis == basis for entry in same):
        return False
    return bool(same) or value == work.version.cells.get(column)


def _short(value: str) -> str:
    if re.fullmatch(r"[-\d.]+", value):
        return value
    return repr(value if len(value) <= 40 else f"{value[:40]}...") if value else "nothing"
