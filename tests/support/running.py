"""Run made-up submissions against a key, and keep the results as the runner gave them."""

import shutil

from labutils.course.grading.run.batch import run_class
from labutils.course.grading.run.sandbox import sandbox_command
from labutils.course.grading.submissions import find_submissions
from labutils.course.keys import read_key
from support.students import SAMPLE_KEY, write_files


def results_of(students, folder, key=SAMPLE_KEY, timeout=10, sandbox=None):
    """Return each student's `Result`, by name. The sandbox is used wherever there is one."""
    source = write_files(folder / "in", {f"{name}.ipynb": student for name, student in students.items()})
    confined = shutil.which("bwrap") if sandbox is None else sandbox
    results = {}
    run_class(
        read_key(key),
        key,
        find_submissions(source, []),
        sandbox=sandbox_command([source, key]) if confined else None,
        timeout=timeout,
        stored_digest=lambda submission: "none",
        store=lambda submission, result: results.update({result.file.removesuffix(".ipynb"): result}),
    )
    assert results.keys() == students.keys()
    return results


def right_ones(result):
    return " ".join(name for name, state in result.states.items() if state == "right")


def key_with(folder, *changes, more=""):
    """Write the sample key with each (old, new) change made once, and `more` at its end."""
    text = SAMPLE_KEY.read_text(encoding="utf-8")
    for old, new in changes:
        assert old in text
        text = text.replace(old, new, 1)
    return write_files(folder, {SAMPLE_KEY.name: (text + more).encode()}) / SAMPLE_KEY.name
