"""A malformed key is refused, and a sound one gives a worksheet with nothing secret in it."""

import re

import nbformat
import pytest

from labutils.course.catalogue import find_lab
from labutils.course.cli import main
from labutils.course.keys import Question, read_key
from labutils.course.notebooks import write_notebook
from labutils.course.worksheets import stub, worked_solutions, worksheet
from labutils.paths import course_root
from support.students import SAMPLE_KEY

TEXT = SAMPLE_KEY.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("    # END SOLUTION\n", "", "each solution stands between"),
        ("    # BEGIN SOLUTION\n", "    # Begin solution\n", "each solution stands between"),
        ("# BEGIN SOLUTION\nbill = np.sum(prices)\n# END SOLUTION", "bill = 18", "each solution stands between"),
        ('"answer:q1"', '"anwser:q1"', "unknown tag"),
        ('"hidden:q1"', '"Hidden:q1"', "unknown tag"),
        ('"points:2"', '"points:two"', "unknown tag"),
        ('tags=["hidden:q1"]', 'tags=["hidden:q1"', "header is malformed"),
        ('tags=["hidden:q1"]', 'tag=["hidden:q1"]', "outside `tags`"),
        ('# %% tags=["hidden:q1"]', '# % tags=["hidden:q1"]', "header is malformed"),
        ('# %% tags=["alt:q1"]', "# %%", "defines the answer double"),
        ('# %% tags=["hidden:q1"]', "# %%", "has no tag"),
        (' tags=["written:q4", "points:3"]', "", "has no tag"),
        ('"check:q3"', '"hidden:q3"', "no check:q3"),
        ('"hidden:q3"', '"hidden:q1"', "must follow answer:q1"),
        ('"answer:q3"', '"answer:q1"', "already has an answer"),
        ("def _(bill):\n    checks.numbers", "def _(total):\n    checks.numbers", "does not define"),
        ('@checks.question("q3")', '@checks.question("q2")', "checks q3 alone"),
        ("# expect: squared\n", "", "starts with `# expect"),
    ],
)
def test_malformed_key_is_refused_with_file_and_cell(tmp_path, capsys, old, new, message):
    assert old in TEXT
    key = tmp_path / "key.py"
    key.write_text(TEXT.replace(old, new, 1), encoding="utf-8")
    assert main(["refresh", str(key)]) == 1
    error = capsys.readouterr().err
    assert re.search(r"key\.py, cell \d+", error) and message in error
    assert list(tmp_path.iterdir()) == [key]


def test_worksheet_has_stubs_and_markers_and_no_secrets():
    notebook = worksheet(read_key(SAMPLE_KEY))
    nbformat.validate(notebook)
    text = nbformat.writes(notebook)
    for secret in ("model answer one", "np.sum", "7771", "secret", "x + x", "x * x", "Rubric", "SOLUTION", "jupytext"):
        assert secret not in text
    for shown in ("`sample_key`, format 1", "# Answer q2 (2 points)", "bill = ...", "# Check q3", "**Answer q4** (3"):
        assert shown in text


def test_a_blank_class_does_not_stop_run_all():
    source = "class Tally:\n    # BEGIN SOLUTION\n    count = 0\n    # END SOLUTION"
    exec(stub(Question("q1", 1, nbformat.v4.new_code_cell(source), names=["Tally"])), made := {})
    assert not hasattr(made["Tally"], "count")


def test_worked_solutions_hold_answers_but_no_hidden_check():
    text = nbformat.writes(worked_solutions(read_key(SAMPLE_KEY)))
    assert all(part in text for part in ("# Solutions: small sums", "model answer one", "x + x", "Rubric"))
    assert "7771" not in text and "SOLUTION" not in text


def test_a_key_may_be_an_ipynb(tmp_path):
    write_notebook(nbformat.v4.new_notebook(cells=read_key(SAMPLE_KEY).cells), tmp_path / "sample_key.ipynb")
    assert worksheet(read_key(tmp_path / "sample_key.ipynb")) == worksheet(read_key(SAMPLE_KEY))


@pytest.mark.parametrize(
    "old, new", [("\n", "\r\n"), ("END SOLUTION", "END SOLUTION\u00a0"), ("BEGIN SOLUTION", "BEGIN SOLUTION\u2003")]
)
def test_odd_spaces_leave_no_answer_in_the_worksheet(tmp_path, old, new):
    cells = read_key(SAMPLE_KEY).cells
    for cell in cells:
        cell.source = cell.source.replace(old, new)
    write_notebook(nbformat.v4.new_notebook(cells=cells), tmp_path / "sample_key.ipynb")
    assert worksheet(read_key(tmp_path / "sample_key.ipynb")) == worksheet(read_key(SAMPLE_KEY))


@pytest.mark.parametrize("name", ["key.ipynb", "worksheets/key.ipynb"])
def test_refresh_keeps_a_notebook_that_somebody_has_typed_in(tmp_path, capsys, name):
    key = tmp_path / "key.py"
    key.write_text(TEXT, encoding="utf-8")
    assert main(["refresh", str(key)]) == 0
    made = (tmp_path / name).read_bytes()
    (tmp_path / name).write_bytes(made.replace(b"3.0, 5.0", b"3.5, 4.5"))
    key.write_text(TEXT.replace("small sums", "little sums"), encoding="utf-8")
    assert main(["refresh", str(key)]) == 1
    assert "has been edited" in capsys.readouterr().err and b"3.5, 4.5" in (tmp_path / name).read_bytes()
    (tmp_path / name).write_bytes(made)
    key.touch()
    assert main(["refresh", str(key)]) == 0 and b"little sums" in (tmp_path / name).read_bytes()


def test_the_key_in_the_manual_runs_and_refreshes_to_the_same_bytes(tmp_path):
    manual = (course_root() / "docs" / "keys.md").read_text(encoding="utf-8")
    extra = '# %% tags=["nbval-ignore-output"]\nimport time\ntime.time()\n'
    extra += "# %%\nimport matplotlib.pyplot as p\np.plot([1])\np.show()"
    key = tmp_path / "my_key.py"
    key.write_text(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1] + extra, encoding="utf-8")
    runs = []
    for _ in range(2):
        assert main(["refresh", str(key)]) == 0
        runs.append(
            [path.read_bytes() for path in (key.with_suffix(".ipynb"), tmp_path / "worksheets" / "my_key.ipynb")]
        )
    assert runs[0] == runs[1] and runs[0][0].count(b"q1: right.") == 2


def test_a_lab_is_found_by_number_name_or_path():
    lab = find_lab("06_attribute_transformation")
    assert lab == find_lab("6") == find_lab("06") == find_lab(str(lab.key))
    with pytest.raises(ValueError, match="06_attribute_transformation"):
        find_lab("scaling")
