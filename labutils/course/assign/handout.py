"""Make a self-contained assignment: a folder, and a zip of it."""

import shutil
import tempfile
from pathlib import Path

from nbformat import NotebookNode

from labutils.course import Refusal
from labutils.course.bundle import copy_files, copy_helpers, requirements
from labutils.course.catalogue import Lab
from labutils.course.grading.projects import WHAT_TO_HAND_IN, project_notebook, read_rubric
from labutils.course.grading.verify import verified
from labutils.course.keys import Key, key_path
from labutils.course.notebooks import new_notebook, read_notebook, relinked, write_notebook
from labutils.course.worksheets import worksheet
from labutils.course.written import Written, digests
from labutils.paths import course_root

README = """# {title}

Unzip this folder and keep it together: the notebooks use the `labutils` and `data` folders beside them.

    pip install -r requirements.txt
    jupyter lab

{task}

From Data Mining Labs. `LICENSE.md` has the terms, and `data/manifest.toml` the source and terms of each data set.
"""


def handout(lab: Lab, out: Path) -> Path:
    """Write `out`/NAME and `out`/NAME.zip, and return the zip."""
    written = Written(out, lab.name)
    if foreign := [name for name in digests(out / lab.name) if f"{lab.name}/{name}" not in written.files]:
        raise Refusal(
            f"{out / lab.name} holds {foreign[0]}, which is not ours. Move the folder, or choose another --out."
        )
    with tempfile.TemporaryDirectory() as scratch:
        draft = Path(scratch, lab.name)
        draft.mkdir()
        if lab.key:
            _fill(lab, draft)
        else:
            _fill_for_project(lab, draft)
        shutil.copyfile(course_root() / "LICENSE.md", draft / "LICENSE.md")
        shutil.make_archive(str(draft), "zip", scratch, lab.name)
        written.replace_with(Path(scratch))
    return out / f"{lab.name}.zip"


def _fill(lab: Lab, draft: Path) -> None:
    proof = verified(key_path(lab))
    key, notebooks = proof.key, notebooks_to_hand_out(lab, proof.key)
    texts = texts_of(notebooks)
    lesson = f"Read and run `{lab.name}_lesson.ipynb` first. " if lab.lesson else ""
    task = f"{lesson}Answer the questions in `{lab.name}_worksheet.ipynb`, save it, and hand in that one file."
    _write(lab, notebooks, README.format(title=key.title, task=task), draft)
    copy_helpers(draft, texts, proof.needs.data)
    copy_files(key_path(lab).parent, proof.needs.handed_out(key), draft)
    answers = [question.answer.source for question in key.checked]
    (draft / "requirements.txt").write_text(requirements(texts + answers, draft, "jupyterlab"), encoding="utf-8")


def _fill_for_project(lab: Lab, draft: Path) -> None:
    """A project may use any of the course's data."""
    lesson = Path(lab.lesson or "")
    rubric = read_rubric(lesson)
    notebooks = {"project": project_notebook(rubric), "lesson": _lesson(lesson)}
    task = f"Read and run `{lab.name}_lesson.ipynb` first. Then work in `{lab.name}_project.ipynb`. {WHAT_TO_HAND_IN}"
    _write(lab, notebooks, README.format(title=rubric.title, task=task), draft)
    copy_helpers(draft)
    (draft / "requirements.txt").write_text(requirements(texts_of(notebooks), draft, "jupyterlab"), encoding="utf-8")


def _write(lab: Lab, notebooks: dict[str, NotebookNode], readme: str, draft: Path) -> None:
    for part, notebook in notebooks.items():
        write_notebook(relinked(notebook, lab.name), draft / f"{lab.name}_{part}.ipynb")
    (draft / "README.md").write_text(readme, encoding="utf-8")


def _lesson(path: Path) -> NotebookNode:
    return new_notebook(read_notebook(path.with_suffix(".ipynb")).cells)


def notebooks_to_hand_out(lab: Lab, key: Key) -> dict[str, NotebookNode]:
    notebooks = {"worksheet": worksheet(key)}
    if lab.lesson:
        notebooks["lesson"] = _lesson(lab.lesson)
    return notebooks


def texts_of(notebooks: dict[str, NotebookNode]) -> list[str]:
    """Return the cells' sources. Prose counts too, since a prompt may name the data set to load."""
    return [cell.source for notebook in notebooks.values() for cell in notebook.cells]
