"""`labutils grade`, with its sandbox, beside `nbgrader autograde` on the same answers."""

import contextlib
import tempfile
from pathlib import Path

from benchmarks.commands import LABUTILS
from benchmarks.measure import command, heading, row
from labutils.course.catalogue import find_lab
from labutils.course.keys import key_of
from support.other_graders import ACTIVATED, hand_in_to_nbgrader, nbgrader_marks
from support.students import mixed_student, read_rows, write_files

LIGHT, HEAVY = "01", "07"


def a_class(lab, size):
    key = key_of(find_lab(lab))
    return {f"s{number}": mixed_student(key, number) for number in range(size)}


def ours(lab, students, folder):
    source = write_files(folder / "in.zip", {f"{name}.ipynb": work for name, work in students.items()})
    seconds, _, memory = command(LABUTILS, "grade", lab, source, "--out", folder / "out")
    marks = {name: float(marks["total"]) for name, marks in read_rows(folder / "out" / "grades.csv").items()}
    assert marks == {name: work.points for name, work in students.items()}
    return seconds, memory, marks


def report():
    heading("Worksheet", "Students", "Tool", "Seconds", "Against ours", "Grader's own MB", "Same marks")
    for lab, size in [(LIGHT, 40), (HEAVY, 40), (LIGHT, 300)]:
        with tempfile.TemporaryDirectory() as scratch:
            students, folder = a_class(lab, size), Path(scratch)
            seconds, memory, marks = ours(lab, students, folder)
            row(lab, size, "labutils", f"{seconds:.0f}", "1.0x", f"{memory:.0f}", "")
            if size == 40:
                with contextlib.redirect_stdout(None):
                    name = hand_in_to_nbgrader(folder, lab, students)
                theirs, _, memory = command("nbgrader", "autograde", name, cwd=folder, env=ACTIVATED)
                same = "yes" if nbgrader_marks(folder, name) == marks else "no"
                row("", "", "nbgrader", f"{theirs:.0f}", f"{theirs / seconds:.1f}x", f"{memory:.0f}", same)
