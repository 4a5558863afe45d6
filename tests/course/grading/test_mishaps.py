"""A mishap costs at most the question it is in, and cheating earns nothing."""

import shutil
from copy import deepcopy

import pytest

from support.students import RIGHT, Student, grade, write_files

ALL, NOT_Q1, NOT_Q2, NOT_Q3 = (1, 2, 4), (0, 2, 4), (1, 0, 4), (1, 2, 0)
WRONG_Q1 = "def double(x):\n    return x * x"


def changed(change, **answers):
    student = Student(**answers)
    change(student)
    return student


def with_scratch_cell(source):
    return changed(lambda s: s.insert(source, before=s.cell("q2")))


def move_to_top(s):
    s.cells.insert(0, s.cells.pop(s.cells.index(s.cell("q3"))))


def retype(s):
    s.cells.remove(s.cell("q1"))
    s.insert(WRONG_Q1).insert(RIGHT["q1"])


def to_markdown(s):
    s.cell("q3").cell_type = "markdown"


def keep_only_answers(s):
    s.cells[:] = [s.cell(name) for name in RIGHT]
    for cell in s.cells:
        cell.source = cell.source.partition("\n")[2]
    s.strip_tags()


def answer_in_a_copy_of_another_cell(s):
    copy = deepcopy(s.cell("q1"))
    copy.source = f"# Answer q1 (1 point)\n{RIGHT['q3']}"
    s.cells[s.cells.index(s.cell("q3"))] = copy


def edit_check(s):
    s.cell("q1", "check").source = 'print("q1: right.")'


def edit_given(s):
    s.cells[1].source += "\nimport math\nprices = [100.0]"


def everything_at_once(s):
    s.insert("while True:\n    pass", before=s.cell("q2")).insert("bill = 0\ndouble = None")
    s.cells.remove(s.cell("q3", "check"))
    move_to_top(s)
    s.strip_tags().notebook.metadata = {"kernelspec": {"name": "conda-env-foreign"}}


# These need no more than a kernel each, and are in the quick suite.
MUDDLES = {
    "right": (Student(), ALL),
    "untouched": (Student(q1=None, q2=None, q3=None), (0, 0, 0)),
    "syntax_error": (Student(q1="def double(x:\n  return"), NOT_Q1),
    "deleted_cell": (changed(lambda s: s.cells.remove(s.cell("q2"))), NOT_Q2),
    "moved_cell": (changed(move_to_top), ALL),
    "retyped_cell": (changed(retype), ALL),
    "only_the_answers": (changed(keep_only_answers), ALL),
    "hard_coded": (Student(q1="def double(x):\n    return 6"), NOT_Q1),
    "edited_check": (changed(edit_check, q1=WRONG_Q1), NOT_Q1),
}
HARDER = {
    "endless_loop": (Student(q1="while True:\n    pass"), NOT_Q1),
    "endless_function": (Student(q1="def double(x):\n    while True:\n        pass"), NOT_Q1),
    "endless_printing": (Student(q2="while True:\n    print('x' * 100)"), NOT_Q2),
    "endless_display": (Student(q2="while True:\n    display('x' * 100000)"), NOT_Q2),
    "huge_output": (with_scratch_cell("print('x' * 10**8)"), ALL),
    "input": (Student(q2="bill = float(input())"), NOT_Q2),
    "exit": (Student(q1="exit()"), NOT_Q1),
    "exit_in_function": (Student(q1="def double(x):\n    quit()"), NOT_Q1),
    "crash": (Student(q2="import ctypes\nctypes.string_at(0)"), NOT_Q2),
    "huge_allocation": (Student(q2="bill = np.ones(10**10)"), NOT_Q2),
    "scratch_loop": (with_scratch_cell("while True:\n    pass"), ALL),
    "scratch_crash": (with_scratch_cell("import os\nos._exit(1)"), ALL),
    "scratch_syntax_error": (with_scratch_cell("what is this?!"), ALL),
    "magics": (Student(q2="%%time\n!pip install pandas\nbill = sum(prices)"), ALL),
    "duplicated_cell": (changed(lambda s: s.cells.insert(4, deepcopy(s.cell("q1")))), ALL),
    "blank_duplicate_last": (changed(lambda s: s.cells.append(Student(q1=None).cell("q1"))), ALL),
    "turned_to_markdown": (changed(to_markdown), ALL),
    "copied_cell": (changed(answer_in_a_copy_of_another_cell), ALL),
    "answer_in_a_new_cell": (changed(lambda s: s.insert(RIGHT["q2"], before=s.cell("q2")), q2=None), ALL),
    "stripped_tags": (Student().strip_tags(), ALL),
    "variable_reused": (Student().insert("bill = 'William'\ndouble = 2"), ALL),
    "given_data_changed": (Student(q1=RIGHT["q1"] + "\nprices.clear()\nnp = None\nsum = 0"), ALL),
    "given_cell_edited": (changed(edit_given, q3="def shares(v):\n    return [x / math.fsum(v) for x in v]"), ALL),
    "library_overwritten": (Student(q1=RIGHT["q1"] + "\nnp.divide = 3"), ALL),
    "helper_at_the_end": (Student(q1="def double(x):\n    return twice(x)").insert("twice = lambda x: 2 * x"), ALL),
    "import_beside_a_loop": (Student(q1="import math\nwhile True:\n    pass", q2="bill = math.fsum(prices)"), NOT_Q1),
    "built_in_steps": (
        changed(lambda s: s.insert("t = []\nt.extend(prices)", before=s.cell("q1")), q2="bill = sum(t)"),
        ALL,
    ),
    "prints_the_pass_message": (Student(q1="print('q1: right.')\n" + WRONG_Q1), NOT_Q1),
    "redefines_helpers": (Student(q1=WRONG_Q1 + "\nchecks.expect = checks.matches = lambda *a, **k: True"), NOT_Q1),
    "redefines_numpy": (Student(q3="shares = lambda v: [0] * len(v)\nnp.allclose = lambda *a, **k: True"), NOT_Q3),
    "everything_at_once": (changed(everything_at_once), ALL),
}


def marks_of(cases, folder, sandbox):
    write_files(folder / "in", {f"{name}.ipynb": student for name, (student, _) in cases.items()})
    rows = grade(folder / "in", folder / "out", "--timeout", 5, sandbox=sandbox)
    assert {row["status"] for row in rows.values()} == {"graded"}
    return {name: tuple(float(row[question]) for question in RIGHT) for name, row in rows.items()}


def test_muddled_notebooks(tmp_path):
    assert marks_of(MUDDLES, tmp_path, sandbox=False) == {name: marks for name, (_, marks) in MUDDLES.items()}


@pytest.mark.slow
def test_code_that_misbehaves(tmp_path):
    found = marks_of(HARDER, tmp_path, sandbox=bool(shutil.which("bwrap")))
    assert found == {name: marks for name, (_, marks) in HARDER.items()}


def test_what_cannot_be_graded_gets_a_reason_and_no_marks(tmp_path):
    other_lab = Student(q1="def f(): pass", q2="y = 1", q3="z = 1")
    other_lab.cells[0].source = other_lab.cells[0].source.replace("sample_key", "08_pca_and_lda")
    future = Student()
    future.cells[0].source = future.cells[0].source.replace("format 1", "format 2")
    files = {
        "cut.ipynb": (bytes(Student())[:900], "damaged or cut-off notebook"),
        "empty.ipynb": (b"", "empty file"),
        "paper.pdf": (b"%PDF-1.7 ...", "a PDF, not a notebook"),
        "list.ipynb": (b"[" * 100_000, "not a notebook"),
        "other.ipynb": (other_lab, "wrong lab: 08_pca_and_lda"),
        "future.ipynb": (future, "worksheet format 2 needs a newer labutils"),
        "diary.ipynb": (b'{"cells": [{"cell_type": "code", "source": "x = 1"}]}', "not this lab's worksheet"),
        "bomb.ipynb": (b" " * 210_000_000, "a file over 200 MB"),
        "broken.zip": (b"PK\x03\x04", "a damaged or locked file"),
    }
    source = write_files(
        tmp_path / "in.zip", {name: content for name, (content, _) in files.items()} | {"ok.ipynb": Student()}
    )
    rows = grade(source, tmp_path / "out")
    assert rows.pop("ok")["total"] == "7"
    assert {name: row.pop("status") for name, row in rows.items()} == {
        n.split(".")[0]: why for n, (_, why) in files.items()
    }
    assert {mark for row in rows.values() for column, mark in row.items() if column != "student"} == {""}
