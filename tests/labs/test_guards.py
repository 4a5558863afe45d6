"""Each guard on the notebooks fires on the fault that it exists for."""

import base64
import io
import os
import subprocess
import sys
from copy import deepcopy

import pytest
from matplotlib import style
from matplotlib.figure import Figure
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from pandas import DataFrame

from labutils.course.book.refresh import run_source
from labutils.course.notebooks import new_notebook, write_notebook
from labutils.paths import course_root
from support import figures, guards


def cell(source="x", text=None, name="stdout", data=None, count=1, **metadata):
    outputs = (
        [new_output("stream", name=name, text=text)] if text else [new_output("display_data", data)] if data else []
    )
    return new_code_cell(source, execution_count=count, outputs=outputs, metadata=metadata)


@pytest.mark.parametrize(
    "guard, faulty",
    [
        (guards.never_run, cell(count=None)),
        (guards.never_run, cell(count=7)),
        (guards.hidden_results, cell(text=repr(DataFrame({"x": range(500)})))),
        (guards.hidden_results, cell(text=repr(DataFrame({"x": range(5000)}).to_numpy().ravel()))),
        (guards.hidden_results, cell(data={"text/plain": "<pandas.io.formats.style.Styler at 0x7f>"})),
        (guards.unexplained_skips, cell(tags=["nbval-ignore-output"])),
        (guards.unexplained_skips, cell(tags=["nbval-skip"], reason="slow")),
        (guards.unexplained_skips, cell("# NBVAL_IGNORE_OUTPUT")),
        (guards.noise, cell(text="FutureWarning", name="stderr")),
        (guards.noise, cell('warnings.filterwarnings("ignore")')),
        (guards.undescribed_figures, cell(data={"image/png": "AAAA"}, mystnb={"figure": {"caption": "No alt text."}})),
    ],
)
def test_guard_fires(guard, faulty):
    assert len(list(guard(new_notebook([faulty])))) == 1
    assert not list(guard(new_notebook([cell(text="0.5")])))


def test_an_edit_to_the_py_alone_is_seen():
    notebook = new_notebook([cell("x = 1")])
    assert not list(guards.out_of_step(deepcopy(notebook), notebook))
    assert list(guards.out_of_step(new_notebook([cell("x = 2")]), notebook))
    assert list(guards.out_of_step(new_notebook([cell("x = 1", tags=["hide-input"])]), notebook))


@pytest.mark.parametrize(
    "prose, supported",
    [
        ("It holds 94.7%, or 0.95, of 1,599 rows.", True),
        ("A test share of 20% (Fisher, 1936), as in labs 12 and 13, with 3 folds and `C=55`.", True),
        ("It holds 94.6%.", False),
        ("That is $0.96$.", False),
        ("There are 1,600 rows.", False),
        ("About 5% fail.", False),
        ("Flights leave 37 minutes late.", False),
        ("It took 3.25 seconds.", False),
    ],
)
def test_numbers_in_prose_need_an_output(prose, supported):
    timing = cell(text="3.25", tags=["nbval-ignore-output"])
    notebook = new_notebook([cell("split(0.2)", text="0.9466 of 1599"), timing, new_markdown_cell(prose)])
    assert (not list(guards.unsupported_numbers(notebook))) is supported


@style.context("default")  # whichever lesson ran before has set its own
def picture(points=(1, 2, 3), label="length", colour="C0", jitter=0.0):
    figure = Figure()
    axes = figure.subplots()
    axes.scatter([1, 2, 3], points, s=18, color=colour)
    axes.plot([0.5 + jitter, 3.5], [3, 0.5])  # a line is anti-aliased, where a marker snaps to a pixel
    axes.set(xlabel=label, xlim=(0, 4), ylim=(0, 4))
    figure.savefig(png := io.BytesIO())
    return base64.b64encode(png.getvalue())


def test_figure_tolerance_passes_rounding_and_sees_changes():
    assert picture() != picture(jitter=1e-3) and figures.difference(picture(), picture(jitter=1e-3)) is None
    for change in ({"points": (1, 2.2, 3)}, {"label": "height"}, {"colour": "C1"}):
        assert figures.difference(picture(), picture(**change))


def test_nbval_fails_a_changed_figure(tmp_path):
    source = tmp_path / "same.py"
    source.write_text("# %%\nimport matplotlib.pyplot as plt\nplt.plot([0, 1, 2])\nplt.show()\n")
    notebook = run_source(source)
    write_notebook(notebook, tmp_path / "same.ipynb")
    notebook.cells[0].source = notebook.cells[0].source.replace("[0, 1, 2]", "[0, 1.5, 2]")
    write_notebook(notebook, tmp_path / "changed.ipynb")
    command = [sys.executable, "-m", "pytest", "-p", "support.figures", "--nbval", "--nbval-current-env"]
    environment = {**os.environ, "PYTHONPATH": str(course_root() / "tests")}
    run = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert "1 failed, 1 passed" in run.stdout and "The figure changed" in run.stdout
