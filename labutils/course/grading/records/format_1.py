"""Open a marks folder of format 1, where marks.csv itself was the record and students went by name."""

import contextlib
import hashlib
import re
from pathlib import Path
from typing import Any

from labutils.course.grading.cells import read_cells
from labutils.course.grading.lms import Person, canvas, moodle
from labutils.course.grading.records.folder import Folder
from labutils.course.grading.records.marks import basis_of
from labutils.course.grading.records.merge import Sheet, merge
from labutils.course.grading.records.results import GRADED, Result
from labutils.course.grading.records.sheets import STUDENT, VERSION, read_rows, read_sheet, unknown_columns
from labutils.course.grading.records.state import Basis, State, Student, Version

EARLIER = "format-1"  # where the old pages and sheet go, since nothing recorded whether they had been edited
VERSION_NAME = "format 1"


def migrate(stored: dict[str, Any], state: State, folder: Folder, lms: str) -> None:
    """Fill `state`, which describes the key, from the old folder. Its files change only once that has worked."""
    for name, marked in stored["marked"].items():
        student = _student(name, folder, lms)
        student.uploaded = stored["uploaded"].get(student.id, [])
        if folder.result_path(student).exists():
            result = Result.load(folder.result_path(student))
            bases = {name: _basis(name, state, student, result, marked) for name in state.questions}
            result.save(_earlier_result(student, folder))
            student.version = VERSION_NAME
            student.versions[student.version] = Version({}, {}, bases)
            state.students[student.uid] = student
    _read_totals(state, folder)
    sheet = folder.sheet_path
    if sheet.exists():
        lines = read_sheet(sheet)
        for column in unknown_columns(lines, state.questions):
            state.unsaid.append(f"The column {column!r} of marks.csv never counted. It is kept in {EARLIER}/marks.csv.")
            for line in lines:
                line.cells.pop(column, None)
        merge(Sheet(sheet, lines, own=True), state)
    for name, digest in stored["files"].items():
        folder.claim(name, digest)


def put_away_old_files(state: State, folder: Folder) -> None:
    """Move what format 1 wrote out of the way. This is done once the migrated state has been saved."""
    names = ["report.html", *(f"written/{name}.html" for name in state.questions)]
    names += [f"feedback/{student.stem}.html" for student in state.students.values()]
    if folder.sheet_path.exists() and not any(VERSION in line.cells for line in read_sheet(folder.sheet_path)):
        names.append("marks.csv")
    for name in names:
        old, new = folder.path / name, folder.path / EARLIER / name
        if old.exists() and not new.exists():
            new.parent.mkdir(parents=True, exist_ok=True)
            old.rename(new)
    with contextlib.suppress(OSError):  # it is not there, or holds someone's own file
        (folder.path / "written").rmdir()


def complete(student: Student, result: Result, questions: dict[str, Basis], folder: Folder) -> None:
    """Format 1 kept no code, so its marks are tied to the answers that the first run after it finds."""
    bases = student.versions[VERSION_NAME].bases if VERSION_NAME in student.versions else {}
    for name, old in bases.items():
        if old.work is not None or name not in questions:
            continue
        now = basis_of(name, questions[name], student, result)
        bases[name] = old._replace(work=now.work)
        if old.words != now.words and _only_lost_its_code(name, old, student, result, folder):
            bases[name] = bases[name]._replace(words=now.words)
        for entry in student.entries.get(name, []):
            if entry.basis == old:
                entry.basis = bases[name]


def _only_lost_its_code(name: str, old: Basis, student: Student, result: Result, folder: Folder) -> bool:
    """Format 1 took code cells below a written answer for part of it. Without them, it is still the same answer."""
    earlier = Result.load(_earlier_result(student, folder))
    copies = [copy for file, copy, _ in student.files if file == result.file]
    if result.status != GRADED or not copies or basis_of(name, old, student, earlier).words != old.words:
        return False
    code = "\n".join(cell.source for cell in read_cells(folder.copy_path(copies[0]).read_bytes()) if cell.is_code)
    marked, found = _lines(earlier.written.get(name, "")), _lines(result.written.get(name, ""))
    return found <= marked <= found | _lines(code)


def _lines(text: str) -> set[str]:
    return {line.strip() for line in text.splitlines()} - {""}


def _earlier_result(student: Student, folder: Folder) -> Path:
    return folder.private / EARLIER / f"{student.stem}.json"


def _student(name: str, folder: Folder, lms: str) -> Student:
    """The result's file name tells an LMS's `name (id)` from a plain file that is called so."""
    person = Person(name, "", name)
    match = re.fullmatch(r"(.*?) ?\((\d+)\)", name)
    if match and not (folder.private / "results" / f"{person.slug}.json").exists():
        person = Person(name, lms or (moodle.NAME if " " in match[1] else canvas.NAME), match[2])
    return Student(**vars(person), stem=person.slug)


def _basis(name: str, state: State, student: Student, result: Result, marked: dict[str, list[str]]) -> Basis:
    basis = basis_of(name, state.questions[name], student, result)._replace(work=None)
    mark, answer = marked.get(name, ("", ""))
    if mark and answer != hashlib.sha256(result.written.get(name, "").encode()).hexdigest()[:16]:
        return basis._replace(words=answer)  # it was given for an earlier answer
    return basis


def _read_totals(state: State, folder: Folder) -> None:
    path = folder.path / "grades.csv"
    rows = [row for _, row in read_rows(path)] if path.exists() else []
    if rows and rows[0][:3] == [STUDENT, "status", "total"]:
        totals = {row[0].removeprefix("'"): row[2] for row in rows if len(row) > 2}
        for student in state.members:
            student.total = totals.get(student.student, "")
