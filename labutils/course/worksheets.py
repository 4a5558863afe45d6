"""Derive from a key what students see: the blank worksheet, or the worked solutions."""

import json
import re
from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from labutils.course.catalogue import Lab
from labutils.course.keys import BEGIN, END, Key, Question, defined_names, read_key, role_of
from labutils.course.notebooks import new_notebook, read_notebook

FORMAT = 1
PLACEHOLDER = "*Write your answer here.*"
PROGRESS = "## Your progress"
SOLUTION = re.compile(rf"^([ \t]*){BEGIN}\s*?\n.*?^[ \t]*{END}[ \t]*$", re.DOTALL | re.MULTILINE)
# Editors strip tags, so the same facts stand in the text, where these two patterns find them again.
HEADER = re.compile(r"Worksheet `([^`\n]+)`, format (\d+)")
MARKER = re.compile(r"^[#* \t]*(answer|check) (q\d+[a-z]?)\b(?:\*\*)?(?: \([\d.]+ points?\))?", re.I | re.MULTILINE)
HOW_TO = (
    "Run the cells in order. Put each answer in the cell marked *Answer*, then run the *Check* below it. "
    "Leave those marks, and this line, in place."
)


def stub(question: Question) -> str:
    """Return the answer cell's code with every solution cut out."""

    def blank(solution: re.Match[str]) -> str:
        if indent := solution[1]:
            # In the body of a class or a loop, raising would stop Run All.
            statement = "raise NotImplementedError" if _is_in_a_function(solution) else "pass"
            return f"{indent}{statement}  # replace this line with your code"
        names = [name for name in defined_names(solution[0]) if name in question.names]
        return "\n".join(f"{name} = ...  # replace the dots with your answer" for name in names) or "# Your code here"

    return SOLUTION.sub(blank, question.answer.source)


def _is_in_a_function(solution: re.Match[str]) -> bool:
    indent = len(solution[1])
    for line in reversed(solution.string[: solution.start()].splitlines()):
        code = line.lstrip()
        if code and code[0] not in "#)" and len(line) - len(code) < indent:
            if code.startswith(("def ", "async def ")):
                return True
            indent = len(line) - len(code)
    return False


def worksheet(key: Key) -> NotebookNode:
    """Return the notebook that students fill in."""
    cells = []
    for cell in key.cells:
        role, name = role_of(cell)
        if role not in ("hidden", "wrong", "alt"):
            source = stub(key.questions[name]) if role == "answer" else cell.source
            cells.append(_marked(key, cell, PLACEHOLDER if role == "written" else source))
    cells[0].source += f"\n\n> Worksheet `{key.name}`, format {FORMAT}. {HOW_TO}"
    cells += [new_markdown_cell(PROGRESS), new_code_cell(progress_code(key))]
    return new_notebook(cells)


def progress_code(key: Key) -> str:
    """Return the source of a worksheet's last cell."""
    names = json.dumps(" ".join(question.id for question in key.checked))
    return f"from labutils.checks import progress\n\nprogress({names}.split())"


def worked_solutions(key: Key) -> NotebookNode:
    """Return the key for self-study: model answers and other right answers, with any stored outputs."""
    cells = []
    for cell in key.cells:
        role, _ = role_of(cell)
        if role not in ("hidden", "wrong"):
            source = re.sub(rf"\n[ \t]*({BEGIN}|{END})[ \t]*(?=\n|$)", "", "\n" + cell.source).strip("\n")
            cells.append(_marked(key, cell, f"# Also right:\n{source}" if role == "alt" else source))
            if cell.cell_type == "code":
                cells[-1].update(outputs=cell.outputs, execution_count=cell.execution_count)
    cells[0].source = re.sub(r"^# (Worksheet)?", lambda title: "# Solutions" + ": " * (not title[1]), cells[0].source)
    return new_notebook(cells)


def _marked(key: Key, cell: NotebookNode, source: str) -> NotebookNode:
    role, name = role_of(cell)
    metadata = deepcopy({part: cell.metadata[part] for part in ("tags", "mystnb") if part in cell.metadata})
    if role in ("answer", "written", "check") and (typed := MARKER.match(source)):
        source = source[typed.end() :].lstrip(":. \n")
    if role == "check":
        # Folded, so that nobody reads the hints before trying the question.
        metadata["tags"] = list(dict.fromkeys([*metadata["tags"], "hide-input"]))
        metadata["jupyter"] = {"source_hidden": True}
        metadata["mystnb"] = {"code_prompt_show": f"Show the check of {name}", "code_prompt_hide": "Hide the check"}
        source = f"# Check {name}: run this cell\n{source}"
    elif role in ("answer", "written"):
        points = key.questions[name].points
        worth = f"({points:g} point{'s' * (points != 1)})"
        source = f"# Answer {name} {worth}\n{source}" if role == "answer" else f"**Answer {name}** {worth}\n\n{source}"
    made: NotebookNode = (new_code_cell if cell.cell_type == "code" else new_markdown_cell)(source, metadata=metadata)
    return made


def notebooks_of(lab: Lab, solutions: bool = False) -> Iterator[tuple[Path, NotebookNode]]:
    """Yield what a learner gets of `lab`, each with its place in their folder. None is paired with a .py."""
    name = f"{lab.name}.ipynb"
    if lab.lesson:
        yield Path(name), new_notebook(read_notebook(lab.lesson.with_suffix(".ipynb")).cells)
    if lab.key:
        yield Path("worksheets", name), read_notebook(lab.worksheet)
    if lab.key and solutions:
        yield Path("solutions", name), worked_solutions(read_key(lab.key.with_suffix(".ipynb")))
