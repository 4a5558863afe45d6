"""Merge the marks by hand with the results, and write every file that comes from them."""

from dataclasses import dataclass, field, replace

from labutils.course import Refusal
from labutils.course.grading.lms.canvas import CanvasGradebook
from labutils.course.grading.lms.gradebook import Gradebook, Total
from labutils.course.grading.lms.moodle import MoodleWorksheet
from labutils.course.grading.pages.site import write_pages
from labutils.course.grading.records import format_1, merge
from labutils.course.grading.records.folder import Folder
from labutils.course.grading.records.marks import Row, combine, describe, issue, key_changes
from labutils.course.grading.records.results import GRADED, Result
from labutils.course.grading.records.sheets import grades_csv, read_sheet, sheet_csv
from labutils.course.grading.records.state import State
from labutils.course.keys import Key

GRADEBOOK = "gradebook.csv"
UPLOADS = (GRADEBOOK, "feedback.zip")  # taken away while a run is under way, so that none is ever stale
SO_FAR, NO_TOTAL = " so far", "not graded"


@dataclass
class Publication:
    """One run's inputs. Making it refuses whatever could not be published."""

    folder: Folder
    key: Key
    state: State
    sheets: list[merge.Sheet]
    gradebook: Gradebook | None
    project: bool = False
    automatic_only: bool = False
    withdrawn: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        if not self.state.members:
            raise Refusal("--drop would leave nobody in the class.")
        self.questions = describe(self.key, self.state)
        for sheet in [*self._own_sheet(), *self.sheets]:
            merge.check(sheet, self.state, self.questions)
        if self.gradebook:
            self._read_roster(self.gradebook)

    def publish(self) -> list[str]:
        """Write the marks, the pages and the uploads, and return what to tell the instructor."""
        state, folder = self.state, self.folder
        rows = self._merged_rows()
        if self.automatic_only:
            rows = [replace(row, marks={q.id: row.marks[q.id] for q in self.key.checked}) for row in rows]
        folder.write("grades.csv", grades_csv(rows))
        changes = state.unsaid + _changed_totals(rows)
        told = changes + _progress(rows, folder)
        told += write_pages(folder, self.key, state, rows, changes, self.project)
        told += self._fill_gradebook(rows)
        folder.withdraw_the_rest()
        for row in rows:
            row.student.total = _total(row)
        state.unsaid = []
        state.save(folder.state_path)
        graded = sum(row.status == GRADED for row in rows)
        return [
            *told,
            *folder.notes,
            f"Graded {graded} of {len(rows)} students. Start at {folder.path / 'report.html'}.",
        ]

    def _own_sheet(self) -> list[merge.Sheet]:
        path = self.folder.sheet_path
        return [merge.Sheet(path, read_sheet(path), own=True)] if path.exists() else []

    def _read_roster(self, gradebook: Gradebook) -> None:
        lines, _ = gradebook.match(self.state.members)
        claimed = {line for own in lines.values() for line in own}
        self.state.absent = [gradebook.name_of(line) for line in gradebook.students if line not in claimed]
        if isinstance(gradebook, MoodleWorksheet):
            for student in self.state.members:
                student.late = any(map(gradebook.is_late, lines[student.uid]))
        if isinstance(gradebook, CanvasGradebook):
            for student in self.state.members:
                student.listed_as = gradebook.full_name(student, lines[student.uid])

    def _merged_rows(self) -> list[Row]:
        state, folder = self.state, self.folder
        state.unsaid += key_changes(state.questions, self.questions)
        state.questions = self.questions
        results = {}
        for student in state.members:
            # Figures are left for the pages to fetch, one student at a time.
            result = results[student.uid] = replace(Result.load(folder.result_path(student)), figures={})
            format_1.complete(student, result, state.questions, folder)
            if not student.versions:
                issue(combine(self.key, state, student, result))

        # Read again, since marking may have gone on during a long run. If it is saved after this, it is set aside.
        content = folder.sheet_path.read_bytes() if folder.sheet_path.exists() else b""
        for sheet in [*self._own_sheet(), *self.sheets]:
            state.unsaid += merge.merge(sheet, state)
        rows = [combine(self.key, state, student, results[student.uid]) for student in state.members]
        for row in rows:
            state.unsaid += _new_remarks(row)
            issue(row)
        state.save(folder.state_path)
        if content:
            folder.absorb("marks.csv", content)
        folder.write("marks.csv", sheet_csv(self.key, rows))
        return rows

    def _fill_gradebook(self, rows: list[Row]) -> list[str]:
        book, path = self.gradebook, self.folder.path / GRADEBOOK
        if book is None:
            removed = f"Took away {path}, which may be out of date. Add --gradebook to write it afresh."
            return [removed] if GRADEBOOK in self.withdrawn else []
        totals = [Total(row.student, row.total if row.finished else None, row.student.uploaded) for row in rows]
        filled = book.fill(totals, rows[0].possible)
        for uid, mark in filled.entered.items():
            student = self.state.students[uid]
            student.uploaded = sorted({mark, *student.uploaded})
        self.state.save(self.folder.state_path)
        self.folder.write(GRADEBOOK, filled.content)
        marks = "1 mark" if filled.rows == 1 else f"{filled.rows} marks"
        entered = f"Entered {marks} under {book.headings[book.column]!r} in {path}."
        return [*filled.notes, f"{entered} {book.advice}" if filled.rows else entered]


def _new_remarks(row: Row) -> list[str]:
    """A remark is made once, when its question or its marks change."""
    student = row.student
    shown = student.versions[student.version]
    return [
        f"{student.student}, {name}: {mark.remark}"
        for name, mark in row.marks.items()
        if mark.remark and (mark.basis, len(student.entries[name])) != (shown.bases.get(name), shown.seen.get(name))
    ]


def _total(row: Row) -> str:
    if row.total is None:
        return NO_TOTAL
    return f"{row.total:g}" if row.finished else f"{row.total:g}{SO_FAR}"


def _changed_totals(rows: list[Row]) -> list[str]:
    """Name every total that has moved. Those that marking has merely added to share a line."""
    told, added = [], []
    for row in rows:
        old, new = row.student.total, _total(row)
        if old in ("", new):
            continue
        if old.endswith(SO_FAR) and row.total is not None and row.total >= float(old.removesuffix(SO_FAR)):
            added.append(f"{row.student.student} {new}")
        else:
            told.append(f"Total changed: {row.student.student}, from {old} to {new}.")
    return [f"New totals: {'; '.join(added)}.", *told] if added else told


def _progress(rows: list[Row], folder: Folder) -> list[str]:
    told = [f"Not graded: {row.student.student}: {row.status}." for row in rows if row.status != GRADED]
    told += [f"To settle: {row.student.student}, {query}" for row in rows for query in row.queries]
    if waiting := [row for row in rows if row.status == GRADED and not row.finished]:
        unmarked = sum(len(row.unmarked) for row in waiting)
        told.append(
            f"Unfinished, and left out of the gradebook and feedback.zip: {len(waiting)} of {len(rows)} totals. "
            f"Answers to mark: {unmarked}, in {folder.path / 'marking.html'}."
        )
    return told
