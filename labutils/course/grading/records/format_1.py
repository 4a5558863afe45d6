"""Open a marks folder of format 1, where marks.csv itself was the record and students went by name."""

import hashlib
import re
from typing import Any

from labutils.course.grading.lms import Person, canvas, moodle
from labutils.course.grading.records.folder import Folder
from labutils.course.grading.records.marks import basis_of
from labutils.course.grading.records.merge import Sheet, merge
from labutils.course.grading.records.results import Result
from labutils.course.grading.records.sheets import STUDENT, VERSION, read_rows, read_sheet, unknown_columns
from labutils.course.grading.records.state import Basis, State, Student, Version

EARLIER = "format-1"  # where the old pages and sheet go, since nothing recorded whether they had been edited


def migrate(stored: dict[str, Any], state: State, folder: Folder, lms: str) -> None:
    """Fill `state`, which describes the key, from the old folder. Its files change only once that has worked."""
    for name, marked in stored["marked"].items():
        student = _student(name, folder, lms)
        student.uploaded = stored["uploaded"].get(student.id, [])
        if folder.result_path(student).exists():
            result = Result.load(folder.result_path(student))
            bases = {name: _basis(name, state, student, result, marked) for name in state.questions}
            student.version = "format 1"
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


def complete(student: Student, now: dict[str, Basis]) -> None:
    """Format 1 kept no code, so its marks are tied to the code that the first run after it finds."""
    for name, basis in now.items():
        for entry in student.entries.get(name, []):
            if entry.basis and entry.basis.work is None:
                entry.basis = entry.basis._replace(work=basis.work)
        for version in student.versions.values():
            if name in version.bases and version.bases[name].work is None:
                version.bases[name] = version.bases[name]._replace(work=basis.work)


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
