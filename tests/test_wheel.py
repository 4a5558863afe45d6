"""Installed from a wheel into a new environment, away from the checkout, every command works."""

import os
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from labutils.course.catalogue import all_labs, find_lab
from labutils.course.keys import key_of
from labutils.paths import course_root
from support import needs
from support.students import Student, read_rows, write_files

pytestmark = pytest.mark.slow
UV = Path(sys.executable).with_name("uv")
EXECUTE = """
import os, re, sys, nbclient, nbformat
notebook = nbclient.execute(nbformat.read(sys.argv[1], 4), os.path.dirname(sys.argv[1]))
printed = [output.get("text", "") for cell in notebook.cells for output in cell.get("outputs", [])]
failed = re.findall("q[1-9][0-9]*: not yet.*", "".join(printed))  # q0 is lab 01's slip, made on purpose
assert not failed, failed
"""


def test_wheel(tmp_path):
    needs("bwrap")

    def run(*command):
        environment = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "VIRTUAL_ENV")}
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    python, labutils = tmp_path / "env" / "bin" / "python", tmp_path / "env" / "bin" / "labutils"
    lock = (course_root() / "requirements.txt").read_text(encoding="utf-8").replace("-e .", "")
    (tmp_path / "lock.txt").write_text(lock, encoding="utf-8")
    run(UV, "build", "--wheel", "--out-dir", tmp_path, course_root())
    run(UV, "venv", "--python", sys.executable, "env")
    run(UV, "pip", "install", "--compile-bytecode", "--python", python, "-c", "lock.txt", *tmp_path.glob("*.whl"))

    # Every notebook, since the packages that testing adds can hide one that a learner would lack.
    run(labutils, "start", "mine", "--solutions", "--no-launch")
    notebooks = [*tmp_path.glob("mine/*.ipynb"), *tmp_path.glob("mine/solutions/*.ipynb")]
    assert len(notebooks) == sum(1 + bool(lab.key) for lab in all_labs())
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda notebook: run(python, "-c", EXECUTE, notebook), notebooks))
    run(labutils, "book")
    assert (tmp_path / "_build" / "html" / "labs" / "08_pca_and_lda.html").exists()
    run(labutils, "handout", "8", "--out", "handouts")
    assert (tmp_path / "handouts" / "08_pca_and_lda.zip").exists()

    # The keys are now inside the Python installation, which the sandbox does show.
    key = key_of(find_lab("8"))
    (installed,) = (tmp_path / "env").glob("lib/*/site-packages/labutils/_bundled/labs/solutions/08_*.py")
    model = key.questions["q1"].answer.source
    peeking = Student(key, q1=f"if open({str(installed)!r}).read():\n" + textwrap.indent(model, "    "))
    write_files(tmp_path / "in", {"honest.ipynb": Student(key, q1=model), "peeking.ipynb": peeking})
    run(labutils, "grade", "8", "in", "--out", "marks")
    rows = read_rows(tmp_path / "marks" / "grades.csv")
    assert (float(rows["honest"]["q1"]), float(rows["peeking"]["q1"])) == (key.questions["q1"].points, 0)
