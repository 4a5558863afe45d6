"""Grade a class: take in a download, run what has changed since the last run, merge marks by hand, and publish."""

import json
from collections.abc import Sequence
from pathlib import Path

from labutils.course import Refusal
from labutils.course.catalogue import Lab
from labutils.course.grading import projects
from labutils.course.grading.lms.exports import open_gradebook
from labutils.course.grading.publish import UPLOADS, Publication
from labutils.course.grading.records import format_1, intake, merge
from labutils.course.grading.records.folder import Folder
from labutils.course.grading.records.marks import describe
from labutils.course.grading.records.results import Result
from labutils.course.grading.records.sheets import read_sheet
from labutils.course.grading.records.state import FORMAT, State
from labutils.course.grading.run.batch import run_class
from labutils.course.grading.run.sandbox import sandbox_command
from labutils.course.grading.submissions import Submission, find_submissions
from labutils.course.keys import Key, key_of


def grade(
    lab: Lab,
    source: Path,
    out: Path,
    *,
    gradebook: Path | None = None,
    column: str | None = None,
    groups: Path | None = None,
    marks: Sequence[Path] = (),
    drop: Sequence[str] = (),
    automatic_only: bool = False,
    timeout: float = 30,
    sandbox: bool = True,
) -> list[str]:
    """Grade the submissions in `source` into the folder `out`, and return what to tell the instructor."""
    key, key_path = _key_or_rubric(lab)
    _check_options(key, source, out, timeout, automatic_only)
    folder, project = Folder(out), lab.key is None
    inputs = [path.resolve() for path in (out, gradebook, groups, *marks, key_path) if path]
    inputs.append(key_path.with_suffix(".ipynb").resolve())

    # Whatever can be refused is refused before the long part, and before anything is changed.
    lms, earlier_column = _earlier_settings(folder, key)
    submissions = find_submissions(source, [path for path in inputs if source.resolve() in path.parents], lms)
    book = open_gradebook(gradebook, key.name, column or earlier_column, groups) if gradebook else None
    command = sandbox_command([source, *inputs]) if sandbox and not project else None
    sheets = _other_sheets(marks, folder)
    with folder.locked():
        state = _open_state(folder, key, submissions)
        told = intake.admit(state, folder, submissions, source)
        intake.drop(state, drop)
        state.column = column or earlier_column
        publication = Publication(folder, key, state, sheets, book, project=project, automatic_only=automatic_only)

        publication.withdrawn = [name for name in UPLOADS if folder.withdraw(name)]
        state.save(folder.state_path)
        if project:
            for student in state.members:
                projects.result_of(student).save(folder.result_path(student))
        else:
            told += _run(key, key_path, state, folder, command, timeout)
        return told + publication.publish()


def _key_or_rubric(lab: Lab) -> tuple[Key, Path]:
    if lab.key is None and lab.lesson:
        return projects.read_rubric(lab.lesson), lab.lesson
    return key_of(lab), Path(lab.key or "")


def _check_options(key: Key, source: Path, out: Path, timeout: float, automatic_only: bool) -> None:
    if not timeout > 0:
        raise Refusal("--timeout is a number of seconds above 0.")
    if source.resolve() == out.resolve():
        raise Refusal("--out must be another folder than the submissions.")
    if automatic_only and not key.checked:
        raise Refusal(f"{key.name} has no automatic marks. Leave out --automatic-only.")


def _earlier_settings(folder: Folder, key: Key) -> tuple[str, str | None]:
    """Return the class's LMS and the gradebook's column, refusing a folder that is not for this lab."""
    if not folder.state_path.exists():
        return "", None
    try:
        stored = json.loads(folder.state_path.read_bytes())
    except ValueError:
        raise Refusal(
            f"{folder.state_path} is damaged. Grade into a new --out folder, and give --marks a copy of "
            f"{folder.sheet_path} without its version column."
        ) from None
    if stored["format"] > FORMAT:
        raise Refusal(f"{folder.path} was written by a newer labutils. Upgrade to go on with it.")
    if stored["lab"] != key.name:
        raise Refusal(f"{folder.path} holds the marks of {stored['lab']}. Give each lab its own --out folder.")
    if stored["format"] < FORMAT:
        return "", None
    state = State.from_json(stored)
    return state.lms, state.column


def _other_sheets(paths: Sequence[Path], folder: Folder) -> list[merge.Sheet]:
    """The folder's own sheet is always merged, whether it is named or not."""
    return [merge.Sheet(path, read_sheet(path)) for path in paths if path.resolve() != folder.sheet_path.resolve()]


def _open_state(folder: Folder, key: Key, submissions: list[Submission]) -> State:
    if not folder.state_path.exists():
        return State(key.name)
    stored = json.loads(folder.state_path.read_bytes())
    if stored["format"] == FORMAT:
        return State.from_json(stored)
    state = State(key.name)
    state.questions = describe(key, state)
    format_1.migrate(stored, state, folder, max(submission.lms for submission in submissions))
    state.save(folder.state_path)
    format_1.put_away_old_files(state, folder)
    return state


def _run(
    key: Key, key_path: Path, state: State, folder: Folder, sandbox: list[str] | None, timeout: float
) -> list[str]:
    def path_of(submission: Submission) -> Path:
        return folder.result_path(state.students[submission.uid])

    def stored_digest(submission: Submission) -> str:
        return Result.load(path_of(submission)).digest if path_of(submission).exists() else ""

    submissions = [intake.submission_of(student, folder) for student in state.members if student.files]
    ran = run_class(
        key,
        key_path,
        submissions,
        sandbox=sandbox,
        timeout=timeout,
        stored_digest=stored_digest,
        store=lambda submission, result: result.save(path_of(submission)),
    )
    told = [f"Ran {ran} of {len(submissions)} submissions; the rest had not changed."] if ran < len(submissions) else []
    if uncopied := [student.student for student in state.members if not student.files]:
        told.append(f"Not run again, as no download since the upgrade has held their work: {', '.join(uncopied)}.")
    return told
