"""The output folder of `labutils grade`, which is also its memory from one run to the next."""

import hashlib
import json
from itertools import count
from pathlib import Path
from typing import Any

from labutils.course import Refusal
from labutils.course.grading.lms.gradebook import Gradebook
from labutils.course.grading.pages import render
from labutils.course.grading.records.marks import Row, combine, merge, read_sheet, sheet_csv, to_csv
from labutils.course.grading.records.results import GRADED, Result, write_whole
from labutils.course.grading.submissions import Submission
from labutils.course.keys import Key

FORMAT = 1


class Ledger:
    """Holds each student's result and the marks given by hand, and writes every file that comes from them."""

    def __init__(self, folder: Path, key: Key, submissions: list[Submission], marks: Path | None) -> None:
        self.folder, self.key, self.submissions, self.marks = folder, key, submissions, marks
        self.state_path = folder / ".grading" / "state.json"
        self.state: dict[str, Any] = {"format": FORMAT, "lab": key.name, "files": {}, "marked": {}, "uploaded": {}}
        if self.state_path.exists():
            self.state = json.loads(self.state_path.read_bytes())
        if self.state["lab"] != key.name:
            raise Refusal(f"{folder} holds the marks of {self.state['lab']}. Give each lab its own --out folder.")
        if self.state["format"] > FORMAT:
            raise Refusal(f"{folder} was written by a newer labutils. Upgrade to go on with it.")
        self._read_marks()
        self._save_state()

    def result_path(self, submission: Submission) -> Path:
        return self.folder / ".grading" / "results" / f"{submission.slug}.json"

    def digest(self, submission: Submission) -> str:
        """Return the digest of the stored result, if there is one."""
        path = self.result_path(submission)
        return Result.load(path).digest if path.exists() else ""

    def publish(self, gradebook: Gradebook | None) -> list[str]:
        """Write the marks, the pages and the gradebook, and return what to tell the instructor."""
        self._read_marks()  # again, since marking may have gone on during a long run
        if self.sheet != self.stored or not (self.folder / "marks.csv").exists():
            write_whole(self.folder / "marks.csv", sheet_csv(self.key, self.sheet))
        rows = [self._row(submission) for submission in self.submissions]
        table = [[row.submission.student, row.status, row.total, *row.marks.values()] for row in rows]
        told = self._write("grades.csv", to_csv([["student", "status", "total", *self.key.questions], *table]))
        render.write_class_pages(self.folder, self.key, rows)

        graded = [row for row in rows if row.status == GRADED]
        told.append(f"Graded {len(graded)} of {len(rows)} students. Start at {self.folder / 'report.html'}.")
        told += [f"Not graded: {row.submission.student}: {row.status}." for row in rows if row.status != GRADED]
        if unmarked := sum(mark is None for row in graded for mark in row.marks.values()):
            told.append(
                f"The totals lack {unmarked} written answers. Mark them in {self.folder / 'marks.csv'} and run again."
            )
        if gradebook:
            filled = gradebook.fill(rows, self.key.points, self.state["uploaded"])
            for id, mark in filled.written.items():
                self.state["uploaded"][id] = sorted({mark, *self.state["uploaded"].get(id, [])})
            told += self._write("gradebook.csv", filled.content) + filled.notes
            column = gradebook.headings[gradebook.column]
            told.append(f"Entered {len(filled.written)} marks under {column!r} in {self.folder / 'gradebook.csv'}.")
        self._save_state()
        return told

    def _read_marks(self) -> None:
        path = self.folder / "marks.csv"
        self.stored = read_sheet(path, self.key) if path.exists() else {}
        self.sheet = {student: dict(cells) for student, cells in self.stored.items()}
        known = {*self.state["marked"], *(submission.student for submission in self.submissions)}
        for student in sorted(self.sheet.keys() - known):
            # A spreadsheet turns the name 007 into 7, and may change letter case.
            alike = [name for name in known - self.sheet.keys() if name.lstrip("0").casefold() == student.casefold()]
            if len(alike) == 1:
                self.sheet[alike[0]] = self.sheet.pop(student)
            elif self.sheet[student]:
                raise Refusal(f"{path} has marks for {student!r}, who has no submission. Mend the name.")
        for submission in self.submissions:
            self.sheet.setdefault(submission.student, {})
        if self.marks and self.marks.resolve() != path.resolve():
            merge(self.sheet, read_sheet(self.marks, self.key), self.marks)

    def _row(self, submission: Submission) -> Row:
        """Work out a student's marks and write their feedback page."""
        result, by_hand = Result.load(self.result_path(submission)), self.sheet[submission.student]
        # For each question: the mark by hand, and the answer that was on show when it was given.
        marked = self.state["marked"].setdefault(submission.student, {})
        for name, text in result.written.items():
            answer, mark = hashlib.sha256(text.encode()).hexdigest()[:16], by_hand.get(name)
            old_mark, old_answer = marked.get(name, (None, answer))
            marked[name] = (mark, old_answer if mark and old_mark in (None, mark) else answer)
            if marked[name][1] != answer:
                result.notes.append(f"{name}: the answer has changed since it was marked.")
        row = combine(self.key, submission, result, by_hand)
        render.write_feedback(self.folder, self.key, row)
        result.figures = {}  # so that memory does not grow with the class
        return row

    def _write(self, name: str, content: bytes) -> list[str]:
        """Write a file of ours. If someone has changed the last one, theirs is set aside, not overwritten."""
        path, told = self.folder / name, []
        ours = (self.state["files"].get(name), hashlib.sha256(content).hexdigest())
        if path.exists() and hashlib.sha256(path.read_bytes()).hexdigest() not in ours:
            kept = next(other for n in count(1) if not (other := path.with_stem(f"{path.stem}-yours-{n}")).exists())
            path.rename(kept)
            told.append(f"Your own {name} is kept as {kept.name}. Marks by hand count only when they are in marks.csv.")
        write_whole(path, content)
        self.state["files"][name] = ours[1]
        self._save_state()
        return told

    def _save_state(self) -> None:
        write_whole(self.state_path, json.dumps(self.state).encode())
