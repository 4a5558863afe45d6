"""Read, make and write notebooks."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import jupytext
import nbformat
from nbformat import NotebookNode

from labutils.course import Refusal

KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


def read_notebook(path: Path) -> NotebookNode:
    """Read a py:percent or .ipynb notebook."""
    try:
        text = path.read_text(encoding="utf-8-sig")
        notebook: NotebookNode = jupytext.reads(text, fmt="py:percent" if path.suffix == ".py" else "ipynb")
    except (ValueError, nbformat.ValidationError) as error:
        raise Refusal(f"{path} is not a notebook saved as UTF-8: {str(error)[:200]}") from None
    for cell in notebook.cells:
        cell.metadata.pop("lines_to_next_cell", None)
    return notebook


def new_notebook(cells: Iterable[NotebookNode], **metadata: Any) -> NotebookNode:
    """Return a notebook of `cells` that is the same, byte for byte, whenever they are."""
    notebook: NotebookNode = nbformat.v4.new_notebook(
        metadata={"kernelspec": KERNEL, "language_info": {"name": "python", "pygments_lexer": "ipython3"}, **metadata}
    )
    notebook.cells = list(cells)
    for cell, name in zip(notebook.cells, cell_ids(notebook.cells), strict=True):
        cell.id = name
    return notebook


def cell_ids(cells: Iterable[NotebookNode]) -> Iterator[str]:
    """Yield an id for each cell, made from its text. A cell that has another has been edited since we wrote it."""
    seen: Counter[str] = Counter()
    for cell in cells:
        seen[cell.source] += 1
        yield cell_id(cell.source, seen[cell.source])


def cell_id(source: str, occurrence: int = 1) -> str:
    return hashlib.sha256(f"{occurrence} {source}".encode()).hexdigest()[:8]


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
