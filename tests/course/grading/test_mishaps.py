"""A mishap costs at most the question it is in, and one that costs marks is listed with its reason."""

import shutil
from copy import deepcopy

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell

from labutils.course.catalogue import all_labs
from labutils.course.grading.answers import find_answers
from labutils.course.grading.run import host
from labutils.course.keys import key_of, read_key
from labutils.course.notebooks import relinked
from labutils.course.worksheets import worksheet
from support.running import key_with, results_of, right_ones
from support.students import RIGHT, SAMPLE_KEY, Student, grade, write_files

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


def in_the_set_up(source, **answers):
    student = Student(**answers)
    student.cells[1].source += f"\n{source}"
    return student


def unmark_and_keep_a_first_try(s):
    s.cell("q2").source = RIGHT["q2"]
    s.insert("# Answer q2 (2 points)\nbill = 17").strip_tags()


def first_try_below(s, as_markdown):
    copy = Student(q1=WRONG_Q1).cell("q1")
    s.cells.insert(s.cells.index(s.cell("q2")), new_markdown_cell(copy.source) if as_markdown else copy)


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
    "line_magics": (Student(q2="%matplotlib widget\n!ls\n%timeit -n1 -r1 sum(prices)\nbill = sum(prices)"), ALL),
    "reads_the_data_folder": (Student(q2="bill = len(open('data/iris.csv').readlines()) - 133"), ALL),
    "last_output": (changed(lambda s: s.insert("sum(prices)", before=s.cell("q2")), q2="bill = _"), ALL),
    "given_converted": (in_the_set_up("prices = np.array(prices)", q2="bill = prices.sum()"), ALL),
    "changed_by_a_call": (in_the_set_up("t = []\nadd = t.extend\nadd(prices)", q2="bill = sum(t)"), ALL),
    "colab": (in_the_set_up("from google.colab import drive\ndrive.mount('x')\nn = 18", q2="bill = n"), ALL),
    "stale_line": (in_the_set_up("print(gone)\nn = 18", q2="bill = n"), ALL),
    "unreached_line": (Student(q2="bill = sum(prices)\nassert False\nbill = 17"), ALL),
    "first_try_as_markdown": (changed(lambda s: first_try_below(s, True)), ALL),
    "first_try_as_copy": (changed(lambda s: first_try_below(s, False)), ALL),
    "only_the_first_try_is_marked": (changed(unmark_and_keep_a_first_try), ALL),
    "comment_like_a_mark": (in_the_set_up("# check q1 needs this\nn = 2", q1="double = lambda x: n * x"), ALL),
    "deep_in_a_library": (
        Student(q1=WRONG_Q1 + "\nnp.linalg.norm = 5", q3="shares = lambda v: v / np.linalg.norm(v, 1)"),
        NOT_Q1,
    ),
    "all_cores": (Student(q2="import joblib\nbill = 18 * joblib.effective_n_jobs(-1)"), ALL),
    "corrected_at_the_end": (Student(q1=WRONG_Q1).insert(RIGHT["q1"]), ALL),
    "a_second_guess_at_the_end": (Student(q2="bill = 17").insert("bill = 18"), NOT_Q2),
    "a_second_guess_after_an_error": (Student(q2="bill = 17\n1 / 0\nbill = 18"), NOT_Q2),
    "huge_output": (with_scratch_cell("print('x' * 10**8)"), ALL),
    "input": (Student(q2="bill = float(input())"), NOT_Q2),
    "exit": (Student(q1="exit()"), NOT_Q1),
    "exit_in_function": (Student(q1="def double(x):\n    quit()"), NOT_Q1),
    "crash": (Student(q2="import ctypes\nctypes.string_at(0)"), NOT_Q2),
    "huge_allocation": (Student(q2="bill = np.ones(10**10)"), NOT_Q2),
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
    "built_in_steps": (
        changed(lambda s: s.insert("t = []\nt.extend(prices)", before=s.cell("q1")), q2="bill = sum(t)"),
        ALL,
    ),
    "prints_the_pass_message": (Student(q1="print('q1: right.')\n" + WRONG_Q1), NOT_Q1),
    "redefines_helpers": (Student(q1=WRONG_Q1 + "\nchecks.expect = checks.matches = lambda *a, **k: True"), NOT_Q1),
    "redefines_numpy": (Student(q3="shares = lambda v: [0] * len(v)\nnp.allclose = lambda *a, **k: True"), NOT_Q3),
}
ENDLESS = {
    "endless_loop": (Student(q1="while True:\n    pass"), NOT_Q1),
    "endless_function": (Student(q1="def double(x):\n    while True:\n        pass"), NOT_Q1),
    "endless_printing": (Student(q2="while True:\n    print('x' * 100)"), NOT_Q2),
    "endless_display": (Student(q2="while True:\n    display('x' * 100000)"), NOT_Q2),
    "scratch_loop": (with_scratch_cell("while True:\n    pass"), ALL),
    "import_beside_a_loop": (Student(q1="while True:\n    pass\nimport math", q2="bill = math.fsum(prices)"), NOT_Q1),
    "everything_at_once": (changed(everything_at_once), ALL),
}
# What costs q2 its marks, and what the instructor is told.
LISTED = {
    "import polars_of_mine\nbill = polars_of_mine.total(prices)": "needs a package that is not installed here",
    "bill = np.loadtxt('C:/Users/me/prices.txt').sum()": "needs a file that is not here",
    "bil = sum(prices)": "defines `bil` where `bill` was asked for",
    "bill = sum(prices)\nbill = ...": "has code, but leaves `bill` blank",
    "print prices\nbill = 18": "has a cell that is not valid Python",
    "bill = total(prices)": "uses a name that nothing defines",
    "bill = float(input())": "waits for input()",
    "import os\nos._exit(1)": "was stopped (it crashed Python)",
}


def marks_of(cases, folder, sandbox):
    write_files(folder / "in", {f"{name}.ipynb": student for name, (student, _) in cases.items()})
    rows = grade(folder / "in", folder / "out", "--timeout", 2, sandbox=sandbox)
    assert {row["status"] for row in rows.values()} == {"graded"}
    return {name: tuple(float(row[question]) for question in RIGHT) for name, row in rows.items()}


@pytest.mark.parametrize("cases", [MUDDLES, pytest.param(ENDLESS, marks=pytest.mark.slow)], ids=["muddled", "endless"])
def test_a_mishap_costs_at_most_its_question(tmp_path, cases):
    found = marks_of(cases, tmp_path, sandbox=bool(shutil.which("bwrap")))
    assert found == {name: marks for name, (_, marks) in cases.items()}


def test_where_processes_cannot_be_forked(tmp_path, monkeypatch):
    monkeypatch.setattr(host, "FORKS", False)
    cases = {name: MUDDLES[name] for name in ("scratch_crash", "hard_coded")}
    assert marks_of(cases, tmp_path, sandbox=False) == {name: marks for name, (_, marks) in cases.items()}


def test_a_loss_that_is_no_wrong_answer_is_listed_with_its_reason(tmp_path):
    students = {f"s{number}": Student(q2=answer) for number, answer in enumerate(LISTED)}
    students["leftover"] = Student(q1="def double(x):\n    y = 2 * x\n    raise NotImplementedError")
    students["comment"] = Student(q2="# bill = sum(prices)")
    students |= {"wrong": Student(q1=WRONG_Q1, q2="bill = 17"), "blank": Student(q1=None, q2=None)}
    results = results_of(students, tmp_path)
    for number, reason in enumerate(LISTED.values()):
        result = results[f"s{number}"]
        assert right_ones(result) == "q1 q3" and result.states["q2"] != "not attempted"
        assert len(result.notes) == 1 and result.notes[0].startswith(f"q2: {reason}")
    assert results["leftover"].states["q1"] == "not yet" and results["leftover"].notes
    assert results["comment"].notes == ["q2: is commented out."]
    assert results["wrong"].notes == results["blank"].notes == []
    assert results["wrong"].failed == {"q1": "check", "q2": "hidden"} and "bill = 17" in results["wrong"].code["q2"]
    assert results["blank"].states["q1"] == "not attempted"


def test_written_answers_are_found_wherever_they_were_typed(tmp_path):
    text = "Check q3 shows that shares do not depend on the size of the whole.\nAnswer q2 agrees."
    students = {name: Student() for name in ("at_the_end", "named", "in_the_prompt")}
    students["at_the_end"].cells.append(new_markdown_cell(text))
    students["named"].cells.insert(1, new_markdown_cell(f"Q4: {text}"))
    students["in_the_prompt"].cells[-4].source += f"\n\n{text}"
    students |= {
        "plain": Student(q4=text).strip_tags(),
        "blank": Student(),
        "picture": Student(q4="![](attachment:a.png)"),
    }
    students["blank"].cells[0].source = students["blank"].cells[0].source.rpartition("\n")[0] + "\nAnn Lee"
    students["picture"].cell("q4").attachments = {"a.png": {"image/png": "AAAA"}, "b.svg": {"image/svg+xml": "AAAA"}}
    results = results_of(students, tmp_path)
    assert results.pop("blank").written == {"q4": ""}
    assert results.pop("picture").images == {"q4": {"a.png": "data:image/png;base64,AAAA"}}
    assert all(result.written["q4"].endswith(text) and right_ones(result) == "q1 q2 q3" for result in results.values())
    assert [name for name, result in results.items() if result.notes] == ["at_the_end"]


@pytest.mark.parametrize("lab", [lab for lab in all_labs() if lab.key], ids=lambda lab: lab.name)
def test_an_untouched_handout_holds_no_answer(lab):
    key = key_of(lab)
    answers = find_answers(key, nbformat.writes(relinked(worksheet(key), lab.name)).encode())
    assert not answers.attempted and not answers.writing.notes


def test_the_prompts_of_an_earlier_wording_are_not_taken_for_answers(tmp_path):
    changes = [("Why compare shares rather than amounts?", "Why use shares?"), ("which returns each value's", "for a")]
    reworded = read_key(key_with(tmp_path, *changes))
    assert find_answers(reworded, bytes(Student())).writing.texts == {"q4": ""}
    assert find_answers(reworded, bytes(Student(q4="Mine."))).writing.texts == {"q4": "Mine."}


def test_code_below_a_written_answer_is_kept_apart_from_its_prose():
    student = Student(q4="See below.")
    answers = find_answers(read_key(SAMPLE_KEY), bytes(student.insert("shares([1, 3])", before=student.cells[-2])))
    assert (answers.writing.texts["q4"], answers.code("q4")) == ("See below.", "shares([1, 3])")


def test_a_key_may_have_magics(tmp_path):
    key = key_with(tmp_path, ("prices = [", "%matplotlib inline\n%time prices = ["))
    assert right_ones(results_of({"ann": Student()}, tmp_path, key)["ann"]) == "q1 q2 q3"


@pytest.mark.slow
def test_only_a_stop_that_the_code_earned_is_remembered(tmp_path):
    students = {"busy": Student(q2="while True:\n    pass"), "stalled": Student(q2="import time\ntime.sleep(60)")}
    results = results_of(students, tmp_path, timeout=1)
    assert {result.states["q2"] for result in results.values()} == {"stopped"}
    assert results["stalled"].digest == ""
    assert bool(results["busy"].digest) == ("ran for over 1 seconds" in results["busy"].hints["q2"])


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
