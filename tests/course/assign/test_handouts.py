"""A learner's own copy, and the assignment that an instructor hands out."""

import os
import re
import subprocess
import sys
import zipfile

import pytest

from labutils.course.catalogue import all_labs
from labutils.course.cli import main
from labutils.course.notebooks import read_notebook
from support.running import key_with, results_of, right_ones
from support.secrets import leaks
from support.students import SAMPLE_KEY, Student, grade, write_files

# Runs a notebook's code with the checkout out of reach, as on a student's machine.
ALONE = """
import json, os, sys
sys.path = [os.getcwd()] + [entry for entry in sys.path if entry and not os.path.exists(entry + "/labutils")]
import matplotlib.pyplot
matplotlib.pyplot.show = lambda: matplotlib.pyplot.close("all")
for cell in json.load(open(sys.argv[1], encoding="utf-8"))["cells"]:
    if cell["cell_type"] == "code":
        exec("".join(cell["source"]))
assert sys.modules["labutils"].__file__.startswith(os.getcwd())
"""


def run_alone(notebook):
    command = [sys.executable, "-c", ALONE, notebook.name]
    done = subprocess.run(command, cwd=notebook.parent, env={**os.environ, "MPLBACKEND": "agg"}, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode()


def test_start_adds_what_is_new_and_never_overwrites(tmp_path):
    assert main(["start", str(tmp_path), "--no-launch"]) == 0
    assert not leaks(tmp_path)
    worksheet, lesson = tmp_path / "worksheets" / "08_pca_and_lda.ipynb", tmp_path / "08_pca_and_lda.ipynb"
    worksheet.write_text("my work")
    lesson.unlink()
    assert main(["start", str(tmp_path), "--no-launch", "--solutions"]) == 0
    assert worksheet.read_text() == "my work" and "jupytext" not in read_notebook(lesson).metadata
    assert leaks(tmp_path / "solutions")


def test_handout_holds_just_what_its_lab_needs(tmp_path):
    assert main(["handout", "8", "--out", str(tmp_path)]) == 0
    names = {name.partition("/")[2] for name in zipfile.ZipFile(tmp_path / "08_pca_and_lda.zip").namelist()}
    assert {"08_pca_and_lda_lesson.ipynb", "08_pca_and_lda_worksheet.ipynb", "data/banknote.csv"} < names
    assert not names & {"data/flights.parquet", "labutils/course/"}
    folder = tmp_path / "08_pca_and_lda"
    assert not leaks(folder) and "scikit-learn==" in (folder / "requirements.txt").read_text()
    for notebook in folder.glob("*.ipynb"):
        assert all((folder / link).exists() for link in re.findall(r"\]\(([^)]+\.ipynb)", notebook.read_text("utf-8")))

    assert main(["handout", "8", "--out", str(tmp_path)]) == 0
    (folder / "notes.txt").write_text("mine")
    assert main(["handout", "8", "--out", str(tmp_path)]) == 1 and (folder / "notes.txt").exists()


def test_the_capstone_is_handed_out_with_its_rubric_and_all_the_data(tmp_path):
    assert main(["handout", "29", "--out", str(tmp_path)]) == 0
    folder = tmp_path / "29_capstone"
    project = folder / "29_capstone_project.ipynb"
    assert "## Validation (20 points)" in project.read_text(encoding="utf-8") and not leaks(folder)
    run_alone(project)
    assert all(list(folder.glob(f"data/{name}*")) for name in ("flights", "weather", "planes", "movielens"))
    assert "your report" in (folder / "README.md").read_text(encoding="utf-8")


def test_an_instructors_own_key_travels_with_its_own_file(tmp_path):
    key = SAMPLE_KEY.read_bytes().replace(b"[3.0, 5.0, 10.0]", b'np.loadtxt("shop/prices.txt")')
    write_files(tmp_path, {"sample_key.py": key, "shop/prices.txt": b"3 5 10", "in/ann.ipynb": Student()})
    assert main(["handout", str(tmp_path / "sample_key.py"), "--out", str(tmp_path / "out")]) == 0
    assert "0 of 3 checks pass" in run_alone(tmp_path / "out" / "sample_key" / "sample_key_worksheet.ipynb")
    assert grade(tmp_path / "in", tmp_path / "marks", lab=tmp_path / "sample_key.py")["ann"]["total"] == "7"


def test_files_and_modules_travel_however_the_key_names_them(tmp_path):
    given = 'import labutils\nimport shop\nlabutils.load("red" + "_wine")\nprices = shop.read("prices")'
    key = key_with(
        tmp_path, ("prices = [3.0, 5.0, 10.0]", given), ("bill, 18,", 'bill, int(open("total.txt").read()),')
    )
    shop = b"import numpy\ndef read(name):\n    return numpy.loadtxt(f'{name}.txt')"
    write_files(tmp_path, {"shop.py": shop, "prices.txt": b"3 5 10", "total.txt": b"18", "exam.txt": b"secret"})
    assert main(["handout", str(key), "--out", str(tmp_path / "out")]) == 0
    folder = tmp_path / "out" / "sample_key"
    assert "0 of 3 checks pass" in run_alone(folder / "sample_key_worksheet.ipynb")
    assert {path.name for path in folder.glob("*.txt")} == {"prices.txt", "requirements.txt"}
    assert right_ones(results_of({"ann": Student()}, tmp_path, key)["ann"]) == "q1 q2 q3"


@pytest.mark.parametrize(
    "command, name", [("handout", "sample_key.zip"), ("export --to gradescope", "sample_key_autograder.zip")]
)
def test_a_zip_is_replaced_only_while_it_is_as_we_wrote_it(tmp_path, command, name):
    arguments = [*command.split(), str(SAMPLE_KEY), "--out", str(tmp_path)]
    assert main(arguments) == main(arguments) == 0
    with zipfile.ZipFile(tmp_path / name, "a") as archive:
        archive.writestr("notes.txt", "mine")
    assert main(arguments) == 1 and "notes.txt" in zipfile.ZipFile(tmp_path / name).namelist()


@pytest.mark.slow
@pytest.mark.parametrize("lab", [lab.name for lab in all_labs() if lab.key])
def test_every_handout_runs_without_the_project(tmp_path, lab):
    assert main(["handout", lab, "--out", str(tmp_path)]) == 0
    run_alone(tmp_path / lab / f"{lab}_lesson.ipynb")
    assert "checks pass" in run_alone(tmp_path / lab / f"{lab}_worksheet.ipynb")
