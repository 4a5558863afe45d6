"""The memory of a marks folder: who is in the class, and every mark that was ever given by hand."""

import hashlib
import json
import secrets
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from labutils.course.grading.lms import Person
from labutils.course.grading.records.results import write_whole

FORMAT = 2


class Basis(NamedTuple):
    """What a marker saw. The texts are digests; None stands for what format 1 did not record."""

    words: str  # of a written answer
    work: str | None  # code and pasted images or, where no answer was picked out, all the files
    asked: str  # the question's title and prompt
    check: str  # its checks, or its rubric
    points: float
    right: bool  # the automatic verdict


@dataclass
class Entry:
    """Something typed into one cell of the sheet. It stays live until someone who has seen it replaces it."""

    value: str  # empty where a mark was taken back
    by: str  # the marker's name, or else the sheet's
    hand: str  # tells markers apart: the browser, or else the sheet's path
    basis: Basis | None  # None in a column that is not about one question
    live: bool = True


@dataclass
class Version:
    """A student's row as it was once handed to markers, against which their changes are found."""

    cells: dict[str, str]
    seen: dict[str, int]  # how many entries each column had
    bases: dict[str, Basis]


@dataclass
class Student(Person):
    """One member of the class, with all that is remembered of them."""

    stem: str = ""  # of their result's file, which outlasts a change of name
    earlier_names: list[str] = field(default_factory=list)
    listed_as: str = ""  # in a Canvas gradebook, whose download has only the like of "leeann"
    dropped: bool = False
    # What they handed in.
    files: list[tuple[str, str, str]] = field(default_factory=list)  # name, digest of the copy, or why there is none
    downloaded: list[str] = field(default_factory=list)  # the files' names in the LMS's download
    attempt: str = ""
    source: str = ""  # the download that the files came from
    earlier_work: list[str] = field(default_factory=list)
    # Marks by hand, by column of the sheet.
    entries: dict[str, list[Entry]] = field(default_factory=dict)
    versions: dict[str, Version] = field(default_factory=dict)
    version: str = ""  # the latest
    merged: dict[str, dict[str, str]] = field(default_factory=dict)  # by hand and version: the cells as last read
    # What was published.
    total: str = ""
    uploaded: list[str] = field(default_factory=list)

    @property
    def full_name(self) -> str:
        """For the pages. Files and tables keep the download's name, which is there without a gradebook too."""
        return self.listed_as or self.student

    @property
    def work(self) -> str:
        """A digest of the files, whatever their names."""
        return digest(sorted(copy or reason for _, copy, reason in self.files))


@dataclass
class State:
    lab: str
    id: str = field(default_factory=lambda: secrets.token_hex(8))  # keeps folders apart in a marker's browser
    students: dict[str, Student] = field(default_factory=dict)  # by uid
    questions: dict[str, Basis] = field(default_factory=dict)  # the key of the last run
    prompts: dict[str, str] = field(default_factory=dict)  # by `Basis.asked`
    saves: dict[str, int] = field(default_factory=dict)  # by browser: when its latest merged sheet was saved
    column: str | None = None
    absent: list[str] | None = None  # in the last gradebook, with no submission
    unsaid: list[str] = field(default_factory=list)  # kept until a run gets as far as telling them
    format: int = FORMAT

    @property
    def members(self) -> list[Student]:
        members = (student for student in self.students.values() if not student.dropped)
        return sorted(members, key=lambda student: (student.student.casefold(), student.student))

    @property
    def lms(self) -> str:
        return next((student.lms for student in self.members if student.lms), "")

    def save(self, path: Path) -> None:
        write_whole(path, json.dumps(self, default=vars).encode())

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "State":
        state = cls(**stored)
        state.questions = {name: Basis(*basis) for name, basis in stored["questions"].items()}
        state.students = {uid: _student(student) for uid, student in stored["students"].items()}
        return state


def _student(stored: dict[str, Any]) -> Student:
    student = Student(**stored)
    student.entries = {column: list(map(_entry, entries)) for column, entries in stored["entries"].items()}
    student.versions = {
        name: Version(row["cells"], row["seen"], {question: Basis(*basis) for question, basis in row["bases"].items()})
        for name, row in stored["versions"].items()
    }
    return student


def _entry(stored: dict[str, Any]) -> Entry:
    entry = Entry(**stored)
    entry.basis = Basis(*stored["basis"]) if stored["basis"] else None
    return entry


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]
