"""Derive from a lesson's source the notebook that is stored, and that every reader gets."""

import re
from copy import deepcopy

from nbformat import NotebookNode

CLAIM, YOUR_TURN, FOLDED = "claim", "your-turn", "hide-input"
SITTING = re.compile(r"^## Sitting \d+: ", re.MULTILINE)


def has_tag(cell: NotebookNode, tag: str) -> bool:
    return tag in cell.metadata.get("tags", [])


def has_sittings(cells: list[NotebookNode]) -> bool:
    return any(cell.cell_type == "markdown" and SITTING.search(cell.source) for cell in cells)


def is_check(cell: NotebookNode) -> bool:
    """Tell whether `cell` judges the reader's answer to a task."""
    return cell.cell_type == "code" and has_tag(cell, YOUR_TURN) and "@checks.question(" in cell.source


def for_readers(cells: list[NotebookNode]) -> list[NotebookNode]:
    """Return the cells without the claims, and with each check folded so that it gives no answer away.

    A lesson in sittings is timed by the code on show, so what the book folds is folded in JupyterLab too.
    """
    kept = [deepcopy(cell) for cell in cells if not has_tag(cell, CLAIM)]
    is_timed = has_sittings(kept)
    for cell in kept:
        if is_check(cell):
            cell.source = f"# Run this cell to check your answer\n{cell.source}"
            cell.metadata["tags"] += [FOLDED, "remove-output"]  # the book need not say "not attempted"
            cell.metadata["mystnb"] = {"code_prompt_show": "Show the check", "code_prompt_hide": "Hide the check"}
        if is_timed and has_tag(cell, FOLDED):
            cell.metadata["jupyter"] = {"source_hidden": True}
    return kept
