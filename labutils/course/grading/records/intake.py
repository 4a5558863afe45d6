"""Add a download to the class. Copies are kept, so that a mended key can be run on those whom a later one lacks."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from labutils.course import Refusal
from labutils.course.grading.lms import moodle
from labutils.course.grading.records.folder import Folder
from labutils.course.grading.records.state import State, Student, digest
from labutils.course.grading.submissions import File, Submission, latest_first, unreadable


def admit(state: State, folder: Folder, submissions: list[Submission], source: Path) -> list[str]:
    """Record each submission as its student's work, unless later work is known. Return what to say of it."""
    # Work that came by e-mail is named as the student's feedback page is.
    by_page = {student.slug: student for student in state.members if student.lms}
    told, present = [], set()
    for submission in submissions:
        student = state.students.get(submission.uid) or by_page.get("" if submission.lms else submission.id)
        if student is None:
            student = Student(submission.student, submission.lms, submission.id, stem=digest(submission.uid))
            state.students[student.uid] = student
            state.absent = None  # only a gradebook can tell who is still missing
        student.dropped = False
        present.add(student.uid)
        if not _take(student, submission, folder, str(source.resolve())):
            told.append(f"{student.student}: {source.name} holds older work than was graded before, which stays.")
    if kept := [student for student in state.members if student.uid not in present]:
        who = ", ".join(student.student for student in kept) if len(kept) <= 5 else f"{len(kept)} students"
        told.append(f"Kept from earlier downloads: {who}.")
    return told


def _take(student: Student, submission: Submission, folder: Folder, source: str) -> bool:
    files = [
        (name, folder.keep(content), "") if isinstance(content, bytes) else (name, "", str(content))
        for name, content in submission.contents()
    ]
    work, attempt = replace(student, files=files).work, max(file.attempt for file in submission.files)
    if work != student.work:
        if _is_older(student, work, attempt, source):
            return False
        student.earlier_work.append(student.work)
        student.source = source
    student.files, student.attempt = files, max(attempt, student.attempt)
    if submission.uid == student.uid:
        if submission.student != student.student:
            student.earlier_names.append(student.student)
        student.student = submission.student
        if student.lms != moodle.NAME:  # whose worksheet tells it instead
            student.late = submission.late
        student.downloaded = [file.name for file in latest_first(submission.files)]
    return True


def _is_older(student: Student, work: str, attempt: str, source: str) -> bool:
    """A download that has been replaced is believed. Another must not bring back what was handed in before."""
    if source == student.source:
        return False
    if attempt and student.attempt and attempt != student.attempt:
        return attempt < student.attempt
    return work in student.earlier_work


def drop(state: State, names: Sequence[str]) -> None:
    """Take students out of the class. Their marks come back if a download has them again."""
    for name in names:
        found = [who for who in state.students.values() if name in (who.student, who.full_name, who.id, who.slug)]
        if len(found) != 1:
            raise Refusal(f"--drop {name!r} is no single student. Spell the name as in grades.csv.")
        found[0].dropped = True


def submission_of(student: Student, folder: Folder) -> Submission:
    """Return a student's work, from the copies."""
    files = []
    for place, (name, copy, reason) in enumerate(student.files):
        file = File(name, 0, folder.copy_path(copy).read_bytes) if copy else unreadable(name, reason)
        files.append(replace(file, saved=(-place,)))
    return Submission(student.student, student.lms, student.id, student.late, files)
