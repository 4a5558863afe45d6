"""Make a self-contained assignment: a folder, and a zip of it."""

import shutil
import tempfile
import zipfile
from pathlib import Path

from labutils.course import Refusal
from labutils.course.bundle import add_support, requirements
from labutils.course.catalogue import Lab
from labutils.course.keys import key_of
from labutils.course.notebooks import new_notebook, read_notebook, relinked, write_notebook
from labutils.course.worksheets import worksheet
from labutils.paths import course_root

README = """# {title}

Unzip this folder and keep it together: the notebooks use the `labutils` and `data` folders beside them.

    pip install -r requirements.txt
    jupyter lab

{lesson}Answer the questions in `{name}_worksheet.ipynb`, save it, and hand in that one file.

From Data Mining Labs. `LICENSE.md` has the terms, and `data/manifest.toml` the source and terms of each data set.
"""


def handout(lab: Lab, out: Path) -> Path:
    """Write `out`/NAME and `out`/NAME.zip, and return the zip."""
    key, folder = key_of(lab), out / lab.name
    archive = out / f"{lab.name}.zip"
    if folder.exists() and not _is_untouched(folder, archive):
        raise Refusal(
            f"{folder} exists and holds work that is not ours to overwrite. Move it, or choose another --out."
        )
    notebooks = {"worksheet": worksheet(key)}
    if lab.lesson:
        notebooks["lesson"] = new_notebook(read_notebook(lab.lesson.with_suffix(".ipynb")).cells)
    with tempfile.TemporaryDirectory() as scratch:
        draft = Path(scratch, lab.name)
        for part, notebook in notebooks.items():
            write_notebook(relinked(notebook, lab.name), draft / f"{lab.name}_{part}.ipynb")
        code = [cell.source for notebook in notebooks.values() for cell in notebook.cells if cell.cell_type == "code"]
        add_support(lab, code, draft, code)
        (draft / "requirements.txt").write_text(requirements(code, draft, "jupyterlab"), encoding="utf-8")
        lesson = f"Read and run `{lab.name}_lesson.ipynb` first. " if lab.lesson else ""
        (draft / "README.md").write_text(README.format(title=key.title, name=lab.name, lesson=lesson), encoding="utf-8")
        shutil.copyfile(course_root() / "LICENSE.md", draft / "LICENSE.md")
        if folder.exists():
            shutil.rmtree(folder)
        shutil.copytree(draft, folder)
    shutil.make_archive(str(folder), "zip", out, lab.name)
    return archive


def _is_untouched(folder: Path, archive: Path) -> bool:
    """Whether the folder holds nothing but what its zip does."""
    if not zipfile.is_zipfile(archive):
        return False
    files = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    with zipfile.ZipFile(archive) as zipped:
        names = {path: path.relative_to(folder.parent).as_posix() for path in files}
        return all(name in zipped.namelist() and zipped.read(name) == path.read_bytes() for path, name in names.items())
