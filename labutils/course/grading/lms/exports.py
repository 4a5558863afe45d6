"""Tell which LMS a gradebook came from."""

from dataclasses import replace
from pathlib import Path

from labutils.course import Refusal
from labutils.course.grading.lms import canvas, moodle
from labutils.course.grading.lms.gradebook import Gradebook, Table

TITLE_LINES = 10  # that may stand above the headings


def open_gradebook(path: Path, lab: str, column: str | None, groups: Path | None = None) -> Gradebook:
    """Open a Canvas gradebook or a Moodle grading worksheet, and find the column for `lab`."""
    for separator in ",;\t":
        whole = Table.read(path, separator)
        for start in range(min(TITLE_LINES, len(whole.lines))):
            table = replace(whole, lines=whole.lines[start:])
            if canvas.is_heading(table.lines):
                return canvas.CanvasGradebook(table, lab, column, canvas.read_groups(groups) if groups else {})
            if moodle.is_heading(table.lines):
                return moodle.MoodleWorksheet(table, column)
    raise Refusal(
        f"{path} is neither a Canvas gradebook, which starts with Student,ID, nor a Moodle grading worksheet, "
        "whose rows start like 'Participant 123'. Give the CSV file as the LMS exported it."
    )
