"""Open-ended projects, such as the capstone. Nothing is run: each part of a rubric is marked by hand."""

import re
from pathlib import Path

from nbformat.v4 import new_markdown_cell

from labutils.course import Refusal
from labutils.course.catalogue import Lab, find_lab
from labutils.course.grading.records.results import GRADED, Result
from labutils.course.grading.records.state import Student
from labutils.course.keys import Key, Question
from labutils.course.notebooks import read_notebook

# A Markdown table whose second column is headed Points.
RUBRIC = re.compile(r"^\|?[^|\n]+\| *Points *\|.*\n[-|: ]+\n(?:.*\|.*(?:\n|\Z))+", re.MULTILINE | re.IGNORECASE)


def find_lab_or_rubric(wanted: str) -> Lab:
    """Return a lab or, for a Markdown file, a project whose brief it is."""
    path = Path(wanted).expanduser().resolve()
    if path.suffix == ".md":
        return Lab(path.stem, path, None, path.with_suffix(".ipynb"))
    return find_lab(wanted)


def read_rubric(path: Path) -> Key:
    """Return a key with a written question for each row of the rubric in a lesson or a Markdown file."""
    if path.suffix == ".md":
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    else:
        text = "\n\n".join(cell.source for cell in read_notebook(path).cells if cell.cell_type == "markdown")
    table = RUBRIC.search(text)
    if not table:
        raise Refusal(f"{path} has no rubric: a table whose columns are Part, Points, and what earns them.")
    headings, _, *parts = [_cells(line) for line in table[0].splitlines()]
    title = re.search(r"^# .*", text, re.MULTILINE)
    key = Key(path.stem, [new_markdown_cell(title[0] if title else path.stem)], {})
    for number, (part, points, *levels) in enumerate(parts, 1):
        if not re.fullmatch(r"\d+(\.\d+)?", points) or not float(points):
            raise Refusal(f"{path}: the points of {part!r} are {points!r}, but must be a number above 0.")
        rubric = "\n\n".join(f"**{level}.** {earns}" for level, earns in zip(headings[2:], levels, strict=False))
        key.questions[f"q{number}"] = Question(f"q{number}", float(points), new_markdown_cell(rubric), part)
    return key


def _cells(line: str) -> list[str]:
    cells = [cell.strip() for cell in re.split(r"(?<!\\)\|", line.strip().strip("|"))]
    return cells if len(cells) > 1 else [*cells, ""]


def result_of(student: Student) -> Result:
    """A project can be marked if any of its files can be read."""
    readable = [name for name, copy, _ in student.files if copy]
    if readable:
        return Result(student.work, GRADED, readable[0])
    name, _, reason = student.files[0]
    return Result(student.work, reason, name)
