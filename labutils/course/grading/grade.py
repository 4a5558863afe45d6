"""Grade a class: run each submission that has changed since the last run, then publish the marks."""

from pathlib import Path

from labutils.course import Refusal
from labutils.course.catalogue import Lab
from labutils.course.grading.lms.gradebook import Gradebook
from labutils.course.grading.records.ledger import Ledger
from labutils.course.grading.run.batch import run_class
from labutils.course.grading.run.sandbox import sandbox_command
from labutils.course.grading.submissions import find_submissions
from labutils.course.keys import key_of


def grade(
    lab: Lab,
    source: Path,
    out: Path,
    *,
    gradebook: Path | None = None,
    column: str | None = None,
    marks: Path | None = None,
    timeout: float = 30,
    sandbox: bool = True,
) -> list[str]:
    """Grade the submissions in `source` into the folder `out`, and return what to tell the instructor."""
    key, key_path = key_of(lab), Path(lab.key or "")
    if not timeout > 0:
        raise Refusal("--timeout is a number of seconds above 0.")
    if source.resolve() == out.resolve():
        raise Refusal("--out must be another folder than the submissions.")
    own_files = [path.resolve() for path in (out, gradebook, marks, key_path, key_path.with_suffix(".ipynb")) if path]
    submissions = find_submissions(source, [path for path in own_files if source.resolve() in path.parents])
    # Whatever can be refused is refused before the long part.
    book = Gradebook(gradebook, key.name, column) if gradebook else None
    command = sandbox_command([source, *own_files]) if sandbox else None
    ledger = Ledger(out, key, submissions, marks)

    ran = run_class(
        key,
        key_path,
        submissions,
        sandbox=command,
        timeout=timeout,
        stored_digest=ledger.digest,
        store=lambda submission, result: result.save(ledger.result_path(submission)),
    )
    resumed = [f"Ran {ran} of {len(submissions)} submissions; the rest had not changed."] * (ran < len(submissions))
    return resumed + ledger.publish(book)
