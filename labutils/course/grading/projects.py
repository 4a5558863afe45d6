"""Open-ended projects, such as the capstone. Nothing is run: each part of a rubric is marked by hand."""

import re
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from labutils.course import Refusal
from labutils.course.catalogue import Lab, find_lab
from labutils.course.grading.records.results import GRADED, Result
from labutils.course.grading.records.state import Student
from labutils.course.keys import Key, Question
from labutils.course.notebooks import new_notebook, read_notebook

# A Markdown table whose second column is headed Points.
RUBRIC = re.compile(r"^\|?[^|\n]+\| *Points *\|.*\n[-|: ]+\n(?:.*\|.*(?:\n|\Z))+", re.MULTILINE | re.IGNORECASE)
WHAT_TO_HAND_IN = (
    "Hand in two files: that notebook, and your report as a PDF or Word file. Your marker reads the notebook as you "
    "saved it, so first restart the kernel, run all cells, and save."
)
SET_UP = """import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import labutils

SEED = 0"""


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


def project_notebook(rubric: Key) -> NotebookNode:
    """Return a notebook to start from, with a section for each part of the rubric."""
    opening = (
        "# My project\n\nThere is a section for each part of the rubric, with what earns its points. Replace each "
        "quotation with your own account, and add as many cells as you need. Load one of the course's tables with "
        "`labutils.load`, or your own file with `labutils.read_table`."
    )
    cells = [new_markdown_cell(opening), new_code_cell(SET_UP)]
    for part in rubric.questions.values():
        earns = re.sub(r"(?m)^", "> ", part.answer.source)
        cells += [new_markdown_cell(f"## {part.title} ({part.points:g} points)\n\n{earns}"), new_code_cell()]
    return new_notebook(cells)


def result_of(student: Student) -> Result:
    """A project can be marked if any of its files can be read."""
    readable = [name for name, copy, _ in student.files if copy]
    if readable:
        return Result(student.work, GRADED, readable[0])
    name, _, reason = student.files[0]
    return Result(student.work, reason, name)
