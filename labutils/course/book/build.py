"""Build the book from the stored notebooks."""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml
from nbformat import NotebookNode

from labutils.course import Refusal
from labutils.course.catalogue import all_labs
from labutils.course.notebooks import write_notebook
from labutils.course.worksheets import PROGRESS, notebooks_of
from labutils.course.written import Written
from labutils.paths import course_root

LATEX = "latexmk texlive-xetex texlive-latex-extra texlive-fonts-recommended tex-gyre fonts-freefont-otf"
PDF_NAME = "data-mining-labs.pdf"


def build_book(folder: Path, solutions: bool = False, pdf: bool = False) -> Path:
    """Build into `folder`/_build, with warnings as errors, and return the front page or the PDF."""
    if pdf and not (shutil.which("latexmk") and shutil.which("xelatex")):
        raise Refusal(
            f"The PDF needs XeLaTeX and latexmk. On Debian or Ubuntu: sudo apt install {LATEX}\n"
            "Elsewhere, install TeX Live or MacTeX."
        )
    with tempfile.TemporaryDirectory() as scratch:
        source, draft = Path(scratch, "source"), Path(scratch, "draft")
        stage(source, solutions, pdf)
        build = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()", "build", str(source)]
        build += ["--all", "-W", "--keep-going", "-q"]
        if pdf:
            latex = source / "_build" / "latex"
            _run([*build, "--builder", "latex"], source)
            _run(["latexmk", "-pdf", "-interaction=nonstopmode", "-halt-on-error", "book.tex"], latex)
            (draft / "pdf").mkdir(parents=True)
            (latex / "book.log").rename(draft / "pdf" / "latex.log")
            (latex / "book.pdf").rename(draft / "pdf" / PDF_NAME)
        else:
            _run(build, source)
            draft.mkdir()
            (source / "_build" / "html").rename(draft / "html")
        Written(folder / "_build", "pdf" if pdf else "html").replace_with(draft)
    return folder / "_build" / "pdf" / PDF_NAME if pdf else folder / "_build" / "html" / "index.html"


def _run(command: list[str], folder: Path) -> None:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode:
        latex_error = re.search(r"^! .*(\n.*){,6}", done.stdout, re.MULTILINE)
        reason = latex_error[0] if latex_error else done.stderr.partition("Traceback")[0] or done.stderr
        raise Refusal(f"The book did not build.\n{reason}")


def _for_print(notebook: NotebookNode) -> NotebookNode:
    """Paper does not unfold: quiz answers are printed, and folded code and the progress summary are left out."""
    if notebook.cells[-2].source == PROGRESS:
        del notebook.cells[-2:]
    for cell in notebook.cells:
        cell.source = re.sub(r"<details>\s*<summary>(.*?)</summary>\s*", r"*\1.* ", cell.source)
        cell.source = cell.source.replace(".* ```", ".*\n\n```")  # a block of code must start its line
        cell.source = cell.source.replace("</details>", "")
        cell.metadata["tags"] = [tag.replace("hide-input", "remove-input") for tag in cell.metadata.get("tags", [])]
        if image := cell.metadata.get("mystnb", {}).get("image"):
            image["width"] = "72%"  # so that the labels are about the size of the text
    return notebook


def stage(source: Path, solutions: bool, pdf: bool) -> None:
    """Gather the book's pages in `source`. No key is among them, so none can end up in the site."""
    root = course_root()
    shutil.copytree(root / "docs", source / "docs")
    shutil.copy(root / "_config.yml", source)
    for lab in all_labs():
        for place, notebook in notebooks_of(lab, solutions):
            write_notebook(_for_print(notebook) if pdf else notebook, source / "labs" / place)
    contents = yaml.safe_load((root / "_toc.yml").read_text(encoding="utf-8"))
    for chapter in (chapter for part in contents["parts"] for chapter in part["chapters"]):
        if solutions and chapter["file"].startswith("labs/") and "sections" in chapter:
            chapter["sections"].append({"file": chapter["file"].replace("labs/", "labs/solutions/")})
    (source / "_toc.yml").write_text(yaml.safe_dump(contents), encoding="utf-8")
