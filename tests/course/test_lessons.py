"""The parts of a lesson: what readers get of its source, its tasks, and its times."""

import jupytext
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from labutils.course.book.refresh import refresh
from labutils.course.catalogue import Lab
from labutils.course.notebooks import read_notebook
from support import pace
from support.tasks import work_through

SOURCE = """# %% [markdown]
# ## Sitting 1: Doubling

# %%
from labutils import checks

base = 4

# %% tags=["claim"]
limit = 5
assert base < limit

# %% [markdown] tags=["your-turn"]
# **Your turn 1.** Double `base`.

# %% tags=["your-turn"]
double = ...

# %% tags=["your-turn"]
@checks.question("Your turn 1")
def _(double):
    checks.expect(double, 2 * base, "Add it to itself.")

# %% [markdown] tags=["your-turn"]
# <details><summary>Answer</summary>
#
# ```python
# double = base + base
# ```
#
# Twice is once more.
#
# </details>
"""


def cells(source):
    return jupytext.reads(source, fmt="py:percent").cells


def test_stored_notebook_has_no_claim_and_folds_the_check(tmp_path):
    source = tmp_path / "doubling.py"
    source.write_text(SOURCE, encoding="utf-8")
    lab = Lab("doubling", source, None, tmp_path / "none.ipynb")
    refresh(lab)
    (stored,) = refresh(lab)  # the missing claim is not taken for an edit by hand
    assert "limit" not in stored.read_text(encoding="utf-8")
    *_, stub, check, _ = read_notebook(stored).cells
    assert check.metadata.jupyter.source_hidden and "jupyter" not in stub.metadata
    assert check.outputs[0].text == "Your turn 1: not attempted.\n"


def test_a_task_judges_what_the_reader_writes():
    task = work_through(cells(SOURCE))["Your turn 1"]
    assert task.feedback(task.answer) == "Your turn 1: right.\n"
    assert task.feedback("double = base**2") == "Your turn 1: not yet. Add it to itself.\n"


def test_a_false_claim_fails():
    with pytest.raises(AssertionError):
        work_through(cells(SOURCE.replace("base = 4", "base = 6")))


@pytest.mark.parametrize("name", ["limit", "double"])
def test_the_lesson_cannot_lean_on_a_claim_or_a_task(name):
    with pytest.raises(NameError, match=name):
        work_through(cells(f"{SOURCE}\n# %%\nprint({name})\n"))


def test_times_add_words_visible_lines_figures_and_tasks():
    figure = new_output("display_data", {"image/png": ""})
    lesson = [
        new_markdown_cell("word " * 1000 + "\n## Sitting 1: One\n" + "word " * 500),
        new_code_cell("x = 1\n\n" * 24),
        new_code_cell("x = 1\n" * 99, metadata={"tags": ["hide-input"]}, outputs=[figure] * 5),
        new_markdown_cell("## Sitting 2: Two\n" + "<details>\n" * 5 + "## Going further\n" + "word " * 3000),
        new_markdown_cell("## What to take away\n" + "word " * 500),
    ]
    assert pace.times(lesson) == {"## Sitting 1: One": 35, "## Sitting 2: Two": 25, "## Going further": 30}
    assert pace.takes(lesson) == "**Takes** 2 sittings, of about 35 and 25 minutes."
