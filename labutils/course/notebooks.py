"""Read, make and write notebooks."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import jupytext
import nbformat
from nbformat import NotebookNode

KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


def read_notebook(path: Path) -> NotebookNode:
    """Read a py:percent or .ipynb notebook."""
    notebook: NotebookNode = jupytext.read(path, fmt="py:percent" if path.suffix == ".py" else "ipynb")
    for cell in notebook.cells:
        cell.metadata.pop("lines_to_next_cell", None)
    return notebook


def new_notebook(cells: Iterable[NotebookNode], **metadata: Any) -> NotebookNode:
    """Return a notebook of `cells` that is the same, byte for byte, whenever they are."""
    notebook: NotebookNode = nbformat.v4.new_notebook(
        metadata={"kernelspec": KERNEL, "language_info": {"name": "python", "pygments_lexer": "ipython3"}, **metadata}
    )
    notebook.cells = list(cells)
    seen: Counter[str] = Counter()
    for cell in notebook.cells:
        seen[cell.source] += 1
        cell.id = hashlib.sha256(f"{seen[cell.source]} {cell.source}".encode()).hexdigest()[:8]
    return notebook


def write_notebook(notebook: NotebookNode, path: Path) -> None:
    """Write `notebook` as .ipynb, with the same line ends on every system."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")


def relinked(notebook: NotebookNode, name: str) -> NotebookNode:
    """Point the links between lesson and worksheet at their new names, and turn links to other pages into text."""
    targets = {f"worksheets/{name}.ipynb": f"{name}_worksheet.ipynb", f"../{name}.ipynb": f"{name}_lesson.ipynb"}

    def relink(link: re.Match[str]) -> str:
        return f"[{link[1]}]({targets[link[2]]})" if link[2] in targets else link[1]

    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = re.sub(r"\[([^\[\]]+)\]\(([\w./-]+\.(?:ipynb|md))(?:#[\w-]*)?\)", relink, cell.source)
    return notebook
