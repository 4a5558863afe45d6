"""The real nbgrader and otter give the same marks as ours."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from labutils.course.catalogue import find_lab
from labutils.course.cli import main
from labutils.course.keys import key_of
from support.other_graders import hand_in_to_nbgrader, nbgrader, nbgrader_marks
from support.running import key_with
from support.secrets import leaks
from support.students import SAMPLE_KEY, Student, grade, mixed_student, write_files

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", params=[str(SAMPLE_KEY), "08_pca_and_lda"], ids=["sample", "lab"])
def course(request, tmp_path_factory):
    lab, folder = request.param, tmp_path_factory.mktemp("class")
    if lab == str(SAMPLE_KEY):
        students = {"ann": Student(), "bob": Student(q1="double = lambda x: 6", q2="bill = 17"), "cy": Student(q3=None)}
    else:
        students = {f"s{number}": mixed_student(key_of(find_lab(lab)), number) for number in range(2)}
    write_files(folder / "in", {f"{name}.ipynb": student for name, student in students.items()})
    ours = {name: float(row["total"]) for name, row in grade(folder / "in", folder / "out", lab=lab).items()}
    assert 0 < min(ours.values())
    return lab, students, folder / "in", ours


def test_nbgrader(course, tmp_path):
    pytest.importorskip("nbgrader")
    lab, students, _, ours = course
    name = hand_in_to_nbgrader(tmp_path, lab, students)
    assert not leaks(tmp_path / "release")
    nbgrader(tmp_path, "autograde", name)
    assert nbgrader_marks(tmp_path, name) == ours


def test_nbgrader_has_a_hidden_checks_file_and_students_do_not(tmp_path):
    pytest.importorskip("nbgrader")
    key = key_with(tmp_path, ("bill, 18,", 'bill, int(open("total.txt").read()),'))
    write_files(tmp_path, {"total.txt": b"18"})
    name = hand_in_to_nbgrader(tmp_path / "course", key, {"ann": Student()})
    assert not any(b"total.txt" in path.read_bytes() for path in tmp_path.glob("course/release/*/*.ipynb"))
    assert not list(tmp_path.glob("course/release/**/total.txt"))
    nbgrader(tmp_path / "course", "autograde", name)
    assert nbgrader_marks(tmp_path / "course", name) == {"ann": 7}


def test_otter(course, tmp_path):
    pytest.importorskip("otter")
    lab, students, folder, ours = course
    assert main(["export", lab, "--to", "gradescope", "--out", str(tmp_path)]) == 0
    (autograder,) = tmp_path.glob("*.zip")
    theirs = {}
    for name in students:
        command = [Path(sys.executable).with_name("otter"), "run", "-a", autograder, folder / f"{name}.ipynb"]
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
        theirs[name] = sum(
            test.get("score", 0) for test in json.loads((tmp_path / "results.json").read_bytes())["tests"]
        )
    assert theirs == ours


def test_gradescope_in_an_environment_of_its_own_requirements(tmp_path):
    """The folders are laid out as on Gradescope, and the student hands in a `labutils` that passes everything."""
    key, root = key_of(find_lab("1")), tmp_path / "autograder"
    assert main(["export", "1", "--to", "gradescope", "--out", str(tmp_path)]) == 0
    shutil.unpack_archive(next(tmp_path.glob("*.zip")), root / "source")
    uv, python = Path(sys.executable).with_name("uv"), tmp_path / "env" / "bin" / "python"
    subprocess.run([uv, "venv", "-q", "--python", sys.executable, tmp_path / "env"], check=True)
    subprocess.run(
        [uv, "pip", "install", "-q", "--python", python, "-r", root / "source" / "requirements.txt"], check=True
    )

    first, second = key.checked[3:5]
    needs_the_lesson = f"import scipy, seaborn\n{first.answer.source}"
    student = Student(key, **{first.id: needs_the_lesson, second.id: second.cells["wrong"][0]})
    shutil.copytree(root / "source" / "files" / "labutils", root / "submission" / "labutils")
    with (root / "submission" / "labutils" / "checks.py").open("a") as file:
        file.write("\nexpect = require = rule_out = lambda *a, **k: None\n")
    write_files(root, {"submission/ann.ipynb": student, "submission_metadata.json": b"{}", "results/results.json": b""})
    program = f"from otter.run.run_autograder import main; main({str(root)!r})"
    environment = {"PATH": f"{python.parent}:/usr/bin:/bin", "HOME": str(tmp_path)}
    subprocess.run([python, "-c", program], cwd=root, env=environment, check=True, capture_output=True)

    tests = json.loads((root / "results" / "results.json").read_bytes())["tests"]
    assert {test["name"]: test["score"] for test in tests if test["score"]} == {first.id: first.points}
    assert {test["visibility"] for test in tests} == {"after_published"}
    shown = "".join(test["output"] for test in tests)
    assert "checks." not in shown.replace("otter_checks.", "") and shown.count("passed") == 1
