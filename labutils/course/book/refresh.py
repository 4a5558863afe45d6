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

from labutils.course import ONE_THREAD, Refusal
from labutils.course.catalogue import Lab
from labutils.course.keys import key_of
from labutils.course.notebooks import new_notebook, read_notebook, write_notebook
from labutils.course.worksheets import worksheet


class OwnKernel(AsyncKernelManager):
    """Starts this very Python, whichever kernels the user has registered."""

    def __init__(self, **options: object) -> None:
        specs = KernelSpecManager(kernel_dirs=[])
        super().__init__(kernel_spec_manager=specs, transport_encryption="auto", **options)


def refresh(lab: Lab) -> list[Path]:
    """Rewrite the lesson's and the key's .ipynb, and the worksheet. Return the paths written."""
    blank = worksheet(key_of(lab)) if lab.key else None
    written = [run_source(source) for source in (lab.lesson, lab.key) if source and source.suffix == ".py"]
    if blank:
        write_notebook(blank, lab.worksheet)
        written.append(lab.worksheet)
    return written


def run_source(source: Path) -> Path:
    """Run a py:percent notebook and store it, with its outputs, in the .ipynb beside it."""
    notebook = new_notebook(read_notebook(source).cells, jupytext={"formats": "ipynb,py:percent"})
    client = NotebookClient(notebook, kernel_manager_class=OwnKernel, record_timing=False, coalesce_streams=True)
    metadata = notebook.metadata.copy()
    try:
        client.execute(cwd=source.parent, env={**os.environ, **ONE_THREAD})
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
    write_notebook(notebook, target)
    return target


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
