"""Convert a key for departments that already grade with nbgrader, or with otter on Gradescope."""

import json
import re
import shutil
import tempfile
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from labutils.course import Refusal
from labutils.course.bundle import add_support, requirements
from labutils.course.catalogue import Lab
from labutils.course.grading.answers import given_code
from labutils.course.grading.run import marking
from labutils.course.keys import BEGIN, END, Key, Question, as_python, key_of, role_of
from labutils.course.notebooks import new_notebook, relinked, write_notebook
from labutils.course.worksheets import SOLUTION, stub

OTTER_TEST = """import marking
from otter.test_files import test_case

OK_FORMAT = False
name = {id!r}
points = {points!r}


# Hidden, or the mark for each attempt would tell a student when they had guessed a value.
@test_case(hidden=True)
def answer(env):
    marking.require_right({id!r}, {given!r}, {checks!r}, {names!r}, env)
"""
GRADESCOPE_FILES = {
    "otter_config.json": json.dumps({"lang": "python", "show_hidden": True}),
    "setup.sh": """#!/usr/bin/env bash
set -e
apt-get update
apt-get install -y python3-venv
python3 -m venv /opt/uv
/opt/uv/bin/pip install uv
/opt/uv/bin/uv venv --python 3.12 /opt/labs
/opt/uv/bin/uv pip install --python /opt/labs/bin/python -r /autograder/source/requirements.txt
""",
    "run_autograder": """#!/usr/bin/env bash
export PATH=/opt/labs/bin:$PATH
python -c 'from otter.run.run_autograder import main; main("/autograder")'
""",
}


def to_nbgrader(lab: Lab, out: Path) -> Path:
    """Write the assignment's source into the nbgrader course folder `out`, and return its folder."""
    key, folder = key_of(lab), out / "source" / lab.name
    if folder.exists():
        raise Refusal(f"{folder} exists, and you may have edited it. Delete it first, or choose another --out.")
    cells = [cell for number, cell in enumerate(key.cells) for cell in _nbgrader_cells(key, cell, number)]
    write_notebook(relinked(new_notebook(cells), ""), folder / f"{lab.name}.ipynb")
    # These files go to students too, so a data file that only a hidden check names stays out.
    add_support(lab, [cell.source for cell in cells if cell.cell_type == "code"], folder, _visible_code(key))
    return folder


def _visible_code(key: Key) -> list[str]:
    return [*given_code(key).values(), *(code for q in key.checked for code in [stub(q), *q.cells["check"]])]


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


def to_gradescope(lab: Lab, out: Path) -> Path:
    """Write an otter autograder zip that marks the handout's worksheet, and return it."""
    key = key_of(lab)
    code = [cell.source for cell in key.cells if cell.cell_type == "code"]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        add_support(lab, code, folder / "files", code)
        shutil.copy(marking.__file__, folder / "files")
        needs = requirements(code, folder / "files", "ipykernel", "otter-grader>=7,<8")
        files = {**GRADESCOPE_FILES, "requirements.txt": needs}
        for question in key.checked:
            position = next(index for index, cell in enumerate(key.cells) if cell is question.answer)
            files[f"tests/{question.id}.py"] = OTTER_TEST.format(
                id=question.id,
                points=question.points,
                given=[source for index, source in given_code(key).items() if index < position],
                checks=[as_python(source) for source in question.cells["check"] + question.cells["hidden"]],
                names=question.names,
            )
        (folder / "tests").mkdir()
        for name, text in files.items():
            (folder / name).write_text(text, encoding="utf-8", newline="\n")
            (folder / name).chmod(0o755 if text.startswith("#!") else 0o644)
        return Path(shutil.make_archive(str(out / f"{lab.name}_autograder"), "zip", folder))
