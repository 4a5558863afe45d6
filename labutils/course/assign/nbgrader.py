"""Export a key as the source of an nbgrader assignment."""

import re
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from labutils.course import Refusal
from labutils.course.bundle import copy_files, copy_helpers
from labutils.course.catalogue import Lab
from labutils.course.grading.verify import verified
from labutils.course.keys import BEGIN, END, Key, Question, key_path, role_of
from labutils.course.notebooks import new_notebook, relinked, write_notebook
from labutils.course.worksheets import SOLUTION


def to_nbgrader(lab: Lab, out: Path) -> Path:
    """Write the assignment's source into the nbgrader course folder `out`, and return its folder."""
    folder = out / "source" / lab.name
    if folder.exists():
        raise Refusal(f"{folder} exists, and you may have edited it. Delete it first, or choose another --out.")
    proof = verified(key_path(lab))
    key = proof.key
    withheld = proof.needs.hidden - proof.needs.handed_out(key)
    for name in sorted(withheld):
        _embed(key, name, (key_path(lab).parent / name).read_bytes())
    cells = [cell for number, cell in enumerate(key.cells) for cell in _nbgrader_cells(key, cell, number)]
    write_notebook(relinked(new_notebook(cells), ""), folder / f"{lab.name}.ipynb")
    copy_helpers(folder, [cell.source for cell in cells], proof.needs.data)
    copy_files(key_path(lab).parent, proof.needs.handed_out(key), folder)
    return folder


def _embed(key: Key, name: Path, content: bytes) -> None:
    """An assignment's files all go to students, so the first hidden check writes any that they must not get."""
    hidden = next(question.cells["hidden"] for question in key.checked if question.cells["hidden"])
    path = f"pathlib.Path({name.as_posix()!r})"
    hidden.insert(
        0, f"import pathlib\n{path}.parent.mkdir(parents=True, exist_ok=True)\n{path}.write_bytes({content!r})"
    )


def _nbgrader_cells(key: Key, cell: NotebookNode, number: int) -> list[NotebookNode]:
    role, name = role_of(cell)
    new = new_code_cell if cell.cell_type == "code" else new_markdown_cell
    if not role:
        return [new(cell.source, metadata=_nbgrader(f"given-{number}", locked=True))]
    question = key.questions[name]
    if role == "written":
        return [new(cell.source, metadata=_nbgrader(name, solution=True, grade=True, points=question.points))]
    if role != "answer":
        return []
    passed = f'assert checks.verdicts["{name}"].passed, "{name} is not right yet"'
    check, hidden = (
        [f"{source}\n\n{passed}" if "checks.question" in source else source for source in question.cells[part]]
        for part in ("check", "hidden")
    )
    test = "\n".join([*check, "### BEGIN HIDDEN TESTS", *hidden, "### END HIDDEN TESTS"])
    return [
        new(_nbgrader_answer(question), metadata=_nbgrader(f"{name}-answer", solution=True)),
        new(test, metadata=_nbgrader(name, grade=True, locked=True, points=question.points)),
    ]


def _nbgrader_answer(question: Question) -> str:
    def with_names(solution: re.Match[str]) -> str:
        # nbgrader's stub would not show which names to define.
        names = "" if solution[1] else f"# Define {', '.join(question.names)}.\n"
        return names + solution[0].replace(BEGIN, f"##{BEGIN}").replace(END, f"##{END}")

    return SOLUTION.sub(with_names, question.answer.source)


def _nbgrader(grade_id: str, **fields: object) -> dict[str, object]:
    defaults = {"schema_version": 3, "grade": False, "solution": False, "locked": False, "task": False}
    return {"nbgrader": {**defaults, "grade_id": grade_id, **fields}}
