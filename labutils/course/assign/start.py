"""Give a learner their own copy of the labs."""

import subprocess
import sys
from pathlib import Path

from labutils.course import Refusal
from labutils.course.catalogue import all_labs
from labutils.course.notebooks import write_notebook
from labutils.course.worksheets import notebooks_of
from labutils.paths import course_root


def copy_labs(folder: Path, solutions: bool = False) -> tuple[int, int]:
    """Add to `folder` the notebooks that it lacks. Return how many were added, and how many were there."""
    if folder.resolve().is_relative_to(course_root() / "labs"):
        raise Refusal(f"{folder} holds the course's own sources. Choose another folder, such as my-labs.")
    notebooks = {folder / place: notebook for lab in all_labs() for place, notebook in notebooks_of(lab, solutions)}
    new = [path for path in notebooks if not path.exists()]
    for path in new:
        write_notebook(notebooks[path], path)
    return len(new), len(notebooks) - len(new)


def launch(folder: Path) -> None:
    """Run JupyterLab on `folder` until the learner stops it."""
    # In a container the learner is often root, and has no other way to pass this option.
    server = subprocess.Popen([sys.executable, "-m", "jupyterlab", "--allow-root"], cwd=folder)
    while server.returncode is None:
        try:
            server.wait()
        except KeyboardInterrupt:  # JupyterLab got the same Ctrl-C, and is asking whether to shut down
            continue
    if server.returncode:
        raise Refusal(f"JupyterLab stopped with an error. Your notebooks are in {folder}.")
