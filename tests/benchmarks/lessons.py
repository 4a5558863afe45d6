"""Each lesson and worksheet key, run in a new kernel as Run All would: start-up, imports and figures included."""

import statistics
import sys

from benchmarks.measure import command, heading, repeated, row
from labutils.course.catalogue import all_labs

RUN_ALL = "import sys, nbclient, nbformat; nbclient.execute(nbformat.read(sys.argv[1], 4))"


def run_all(source):
    return command(sys.executable, "-c", RUN_ALL, source.with_suffix(".ipynb"), cwd=source.parent)


def empty_notebook():
    """The part of every time that goes on starting and stopping Jupyter."""
    code = "import nbclient, nbformat; nbclient.execute(nbformat.v4.new_notebook())"
    return repeated(lambda: command(sys.executable, "-c", code))[0]


def report():
    heading("Lab", "Lesson, seconds", "Peak MB", "Answered worksheet, seconds")
    times = []
    for lab in all_labs():
        seconds, memory, _ = run_all(lab.lesson)
        row(lab.name, f"{seconds:.1f}", f"{memory:.0f}", f"{run_all(lab.key)[0]:.1f}" if lab.key else "")
        times.append(seconds)
    row("median", f"{statistics.median(times):.1f}", "", "")
    row("an empty notebook", f"{empty_notebook():.1f}", "", "")
