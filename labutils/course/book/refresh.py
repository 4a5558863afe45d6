"""Run a lab's sources and rewrite the notebooks that are made from them."""

import base64
import io
import os
import re
from pathlib import Path

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode
from PIL import Image

from labutils.course import NO_BARS, ONE_THREAD, Refusal
from labutils.course.catalogue import Lab
from labutils.course.grading.verify import verified
from labutils.course.keys import read_key
from labutils.course.lessons import for_readers
from labutils.course.notebooks import cell_ids, new_notebook, read_notebook, write_notebook
from labutils.course.worksheets import worksheet


class OwnKernel(AsyncKernelManager):
    """Starts this very Python, whichever kernels the user has registered."""

    def __init__(self, **options: object) -> None:
        specs = KernelSpecManager(kernel_dirs=[])
        super().__init__(kernel_spec_manager=specs, transport_encryption="auto", **options)


def refresh(lab: Lab) -> list[Path]:
    """Rewrite the lesson's and the key's .ipynb, and the worksheet. Return the paths written."""
    sources = [source for source in (lab.lesson, lab.key) if source and source.suffix == ".py"]
    for source in sources:
        _require_unedited(source.with_suffix(".ipynb"), _to_store(source), source)
    blank = {}
    if lab.key:
        blank[lab.worksheet] = worksheet(read_key(lab.key))
        _require_unedited(lab.worksheet, blank[lab.worksheet])
        verified(lab.key)
    notebooks = {source.with_suffix(".ipynb"): run_source(source) for source in sources} | blank
    for path, notebook in notebooks.items():
        write_notebook(notebook, path)
    return list(notebooks)


def _require_unedited(path: Path, new: NotebookNode, source: Path | None = None) -> None:
    """Refuse to overwrite a notebook that somebody has typed in, or changed after its `source`."""
    if not path.exists():
        return
    old, kept = read_notebook(path).cells, {cell.source.strip() for cell in new.cells} | {""}
    pairs = zip(old, cell_ids(old), strict=True)
    typed = any(cell.get("id") != name and cell.source.strip() not in kept for cell, name in pairs)
    is_newer = source is not None and path.stat().st_mtime > source.stat().st_mtime
    if typed or (is_newer and _outline(old) != _outline(new.cells)):
        way = f"Copy the changes into {source.name}, or delete the notebook" if source else "Move it"
        raise Refusal(f"{path} has been edited, and refreshing would lose that work. {way} first.")


def _outline(cells: list[NotebookNode]) -> list[tuple[str, list[str]]]:
    return [(cell.source.strip(), cell.metadata.get("tags", [])) for cell in cells]


def _to_store(source: Path) -> NotebookNode:
    """The book, `start` and handouts are all made from the stored notebook, so none of them can hold a claim."""
    return new_notebook(for_readers(read_notebook(source).cells), jupytext={"formats": "ipynb,py:percent"})


def run_source(source: Path) -> NotebookNode:
    """Run a py:percent notebook, and return it with its outputs."""
    notebook = _to_store(source)
    client = NotebookClient(notebook, kernel_manager_class=OwnKernel, record_timing=False, coalesce_streams=True)
    metadata = notebook.metadata.copy()
    try:
        client.execute(cwd=source.parent, env={**os.environ, **ONE_THREAD, **NO_BARS})
    except CellExecutionError as error:
        raise Refusal(f"{source} failed. " + re.sub(r"\x1b\[[\d;]*m", "", str(error))) from None
    notebook.metadata = metadata  # without the Python version that the kernel reported
    for cell in _code_cells(notebook):
        for output in cell.outputs:
            if "image/png" in output.get("data", {}):
                output.data["image/png"] = _repacked(output.data["image/png"])
    target = source.with_suffix(".ipynb")
    if target.exists():
        _keep_unstable_outputs(notebook, read_notebook(target))
    return notebook


def _code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def _repacked(png: str) -> str:
    """The same pixels in about a quarter fewer bytes, and without matplotlib's version stamp."""
    image, packed = Image.open(io.BytesIO(base64.b64decode(png))), io.BytesIO()
    opaque = image.mode == "RGBA" and image.getchannel("A").getextrema()[0] == 255
    (image.convert("RGB") if opaque else image).save(packed, "PNG", optimize=True)
    return base64.b64encode(packed.getvalue()).decode()


def _keep_unstable_outputs(new: NotebookNode, old: NotebookNode) -> None:
    """A timing differs on every run. While no code has changed, the stored one stands."""
    if [cell.source for cell in _code_cells(new)] == [cell.source for cell in _code_cells(old)]:
        for cell, stored in zip(_code_cells(new), _code_cells(old), strict=True):
            if "nbval-ignore-output" in cell.metadata.get("tags", []) and stored.outputs:
                cell.outputs = stored.outputs
