"""However a worksheet is knocked about, it earns what a plain Run All would show, and no wrong answer earns marks."""

import json
import random
import subprocess
import sys
from copy import deepcopy

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from labutils.course.keys import read_key
from support.running import results_of, right_ones
from support.students import RIGHT, SAMPLE_KEY, Student

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the plain run forks")

# Each style of right answer, with a cell that it needs to have been run.
STYLES = {
    "q1": [(RIGHT["q1"], ""), ("double = lambda x: twice(x)", "def twice(x):\n    return 2 * x")],
    "q2": [
        (RIGHT["q2"], ""),
        ("bill = prices.sum()", "prices = np.array(prices)"),
        ("bill = sum(seen)", "seen = []\ndef collect(rows):\n    seen.extend(rows)\ncollect(prices)"),
        ("%matplotlib inline\n!echo hello\n%time bill = sum(prices)", ""),
    ],
    "q3": [(RIGHT["q3"], ""), ("shares = lambda v: [x / math.fsum(v) for x in v]", "import math")],
}
WRONG = {"q1": "def double(x):\n    return 6", "q2": "bill = 17", "q3": "shares = lambda values: [0.25, 0.75]"}
SCRATCH = [
    "1 / 0\nprices = None",
    "print(undefined)",
    "what is this?!",
    "# check q1 needs this\nx = 1",
    "prices.append(1.0)",
    "bill = 'William'",
    "np.divide = 5",
    "del np",
    "%reset -f",
    "raise SystemExit",
    "%%capture\nprint(prices)",
    "sum = 0",
]
RUN_ALL = """
import json, os, sys
from IPython.core.interactiveshell import InteractiveShell
from labutils import checks
InteractiveShell.enable_matplotlib = lambda *_: ("inline", "inline")
shell = InteractiveShell.instance()
for name, cells in json.load(sys.stdin).items():
    if not os.fork():
        for cell in cells:
            shell.run_cell(cell)
        with open(name, "w") as file:
            json.dump([question for question, verdict in checks.verdicts.items() if verdict.state == "right"], file)
        os._exit(0)
    os.wait()
"""


def knocked_about(seed):
    """Return a student, and the questions that they have wrong."""
    rng = random.Random(seed)
    wrong = {name for name in RIGHT if rng.random() < 0.2}
    styles = {name: (WRONG[name], "") if name in wrong else rng.choice(STYLES[name]) for name in RIGHT}
    student = Student(**{name: answer for name, (answer, _) in styles.items()})
    cells = student.cells
    for name, (_, needed) in styles.items():
        if needed and rng.random() < 0.3:
            cells[1].source += f"\n{needed}"
        elif needed:
            cells.insert(rng.randint(2, cells.index(student.cell(name))), new_code_cell(needed))
    for _ in range(rng.randint(1, 5)):
        knock(student, rng.choice(list(RIGHT)), rng)
    return student.strip_tags() if rng.random() < 0.4 else student, wrong


def knock(student, name, rng):
    cells, place = student.cells, rng.randint(1, len(student.cells))
    answer = student.cell(name)
    first_try = f"# Answer {name} (1 point)\n{WRONG[name]}"
    match rng.randrange(8):
        case 0:
            cells.insert(place, cells.pop(cells.index(answer)))
        case 1:
            cells.insert(place, deepcopy(answer))
        case 2:
            cells.insert(place, new_markdown_cell(first_try))
        case 3:
            cells.insert(place, new_code_cell(first_try))
        case 4:
            answer.source += f"\n1 / 0\n{WRONG[name]}"
        case 5:
            answer.source = answer.source.partition("\n")[2] if answer.source.startswith("#") else answer.source
        case _:
            cells.insert(place, new_code_cell(rng.choice(SCRATCH)))


def plain_run_all(students, folder):
    """Run every code cell in IPython, with the hidden check after a self-check that passes. Return who is right."""
    key, notebooks = read_key(SAMPLE_KEY), {}
    for name, student in students.items():
        notebooks[name] = []
        for source in (cell.source for cell in student.cells if cell.cell_type == "code"):
            notebooks[name].append(source)
            for question in (question for question in key.checked if source.startswith(f"# Check {question.id}:")):
                hidden = question.cells["hidden"][0].replace("prices", "[3.0, 5.0, 10.0]")
                notebooks[name].append(f"if checks.verdicts[{question.id!r}].passed:\n    exec({hidden!r})")
    subprocess.run(
        [sys.executable, "-c", RUN_ALL], input=json.dumps(notebooks).encode(), cwd=folder, capture_output=True
    )
    return {name: set(json.loads((folder / name).read_bytes())) for name in students}


@pytest.mark.parametrize("seeds", [range(40), pytest.param(range(40, 400), marks=pytest.mark.slow)], ids=["40", "360"])
def test_marks_are_at_least_those_of_run_all(tmp_path, seeds):
    made = {f"s{seed}": knocked_about(seed) for seed in seeds}
    students = {name: student for name, (student, _) in made.items()}
    seen, results = plain_run_all(students, tmp_path), results_of(students, tmp_path)
    ours = {name: set(right_ones(result).split()) for name, result in results.items()}
    assert {name: seen[name] - ours[name] for name in made if seen[name] - ours[name]} == {}
    assert {name: ours[name] & wrong for name, (_, wrong) in made.items() if ours[name] & wrong} == {}
    # The comparison says something only if Run All gives many marks, and loses some that a second try saves.
    assert len(seeds) < sum(map(len, seen.values())) < sum(map(len, ours.values()))
