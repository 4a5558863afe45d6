"""What students' code can reach. A probe earns q2's marks if it gets through, and aims only at our own things."""

import os
import shutil
import socket
import subprocess
import sys
import textwrap

import pytest

from labutils.course.cli import main
from labutils.course.grading.run.sandbox import sandbox_command
from labutils.paths import course_root
from support import needs
from support.students import SAMPLE_KEY, Student, grade, write_files


def probe(code):
    """One statement, so that the grader does not go on from its failure to the answer."""
    return Student(q2="import os, socket\nif True:\n" + textwrap.indent(f"{code}\nbill = 18", "    "))


@pytest.mark.slow
def test_the_sandbox_hides_what_is_open_without_it(tmp_path, monkeypatch):
    needs("bwrap")
    monkeypatch.setenv("INSTRUCTOR_TOKEN", "secret")
    (tmp_path / "exam.txt").write_text("secret")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        probes = {
            "network": f"socket.create_connection({listener.getsockname()!r}, timeout=2)",
            "own_key": f"open({str(SAMPLE_KEY)!r}).read()",
            "course_keys": f"assert os.listdir({str(course_root() / 'labs' / 'solutions')!r})",
            "classmate": f"open({str(tmp_path / 'in' / 'network.ipynb')!r}).read()",
            "instructors_file": f"open({str(tmp_path / 'exam.txt')!r}).read()",
            "writing": f"open({str(tmp_path / 'dropped.txt')!r}, 'w').close()",
            "environment": "os.environ['INSTRUCTOR_TOKEN']",
        }
        source = write_files(tmp_path / "in", {f"{name}.ipynb": probe(code) for name, code in probes.items()})
        confined = grade(source, tmp_path / "confined", sandbox=True)
        assert not (tmp_path / "dropped.txt").exists()
        free = grade(source, tmp_path / "free", sandbox=False)
    assert {name: row["total"] for name, row in confined.items()} == dict.fromkeys(probes, "5")
    assert {name: row["total"] for name, row in free.items()} == dict.fromkeys(probes, "7")


@pytest.mark.slow
def test_limits_cost_one_question(tmp_path):
    needs("bwrap")
    probes = {
        "processes": "import subprocess\njobs = [subprocess.Popen(['sleep', '20']) for _ in range(60)]\njobs[0].wait()",
        "memory": "import time\nblock = np.ones(300_000_000)\ntime.sleep(2)",
        "disk": "import time\nfor n in range(300):\n    open(f'big{n}', 'wb').write(bytes(2**20))\ntime.sleep(2)",
        "outside_scratch": "open('/elsewhere', 'w')",
        "helpers": "import labutils\nopen(labutils.__file__, 'a')",
        "starting_files": "open('/files/more', 'w')",
        "forking_parent": "open('/proc/1/mem', 'r+b')",
    }
    files = {f"{name}.ipynb": probe(code) for name, code in probes.items()}
    files["honest.ipynb"] = probe("import labutils\nlabutils.load('iris').to_csv('copy.csv')")
    rows = grade(write_files(tmp_path / "in", files), tmp_path / "out", sandbox=True)
    assert {name: row["total"] for name, row in rows.items()} == dict.fromkeys(probes, "5") | {"honest": "7"}


def test_without_a_sandbox_nothing_runs_unasked(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    source = write_files(tmp_path / "in", {"ann.ipynb": Student()})
    assert main(["grade", str(SAMPLE_KEY), str(source), "--out", str(tmp_path / "out")]) == 1
    message = capsys.readouterr().err
    assert "apt install bubblewrap" in message and "--no-sandbox" in message
    assert not (tmp_path / "out").exists()


@pytest.mark.slow
def test_an_environment_made_through_a_link(tmp_path):
    needs("bwrap")
    link = tmp_path / "local" / "bin" / "python3"
    link.parent.mkdir(parents=True)
    link.symlink_to(os.path.realpath(sys.executable))
    subprocess.run([link, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    program = "from labutils.course.grading.run.sandbox import sandbox_command; sandbox_command([])"
    subprocess.run([tmp_path / "env" / "bin" / "python", "-c", program], cwd=course_root(), check=True)


def stand_in_for_bubblewrap(folder, monkeypatch, script):
    program = write_files(folder, {"bwrap": f"#!/bin/sh\n{script}\n".encode()}) / "bwrap"
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")


def test_only_the_options_of_bubblewrap_0_6_are_used(tmp_path, monkeypatch):
    real = needs("bwrap")
    newer = "--size|--disable-userns|--assert-userns-disabled|--argv0|--*overlay*|--*bind-fd|--level-prefix"
    refusal = f'for option; do case "$option" in {newer}) exit 1;; esac; done'
    stand_in_for_bubblewrap(tmp_path / "bin", monkeypatch, f'{refusal}\nexec {real} "$@"')
    assert shutil.which("bwrap") != real
    source = write_files(tmp_path / "in", {"ann.ipynb": Student()})
    assert grade(source, tmp_path / "out", sandbox=True)["ann"]["q3"] == "4"


def test_apparmors_refusal_gets_its_remedy(tmp_path, monkeypatch):
    stand_in_for_bubblewrap(tmp_path, monkeypatch, "echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1")
    with pytest.raises(ValueError, match="(?s)AppArmor.*userns,.*apparmor_parser"):
        sandbox_command([])
