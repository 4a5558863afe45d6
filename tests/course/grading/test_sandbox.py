"""What students' code can reach. A probe earns q2's marks if it gets through, and aims only at our own things."""

import socket

import pytest

from labutils.course.cli import main
from labutils.paths import course_root
from support import needs
from support.students import SAMPLE_KEY, Student, grade, write_files


def probe(code):
    return Student(q2=f"import os, socket\n{code}\nbill = 18")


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
        "processes": "import subprocess\njobs = [subprocess.Popen(['sleep', '20']) for _ in range(60)]",
        "memory": "import time\nblock = np.ones(300_000_000)\ntime.sleep(2)",
        "disk": "with open('big', 'wb') as file:\n    for _ in range(300):\n        file.write(bytes(2**20))",
        "outside_scratch": "open('/elsewhere', 'w')",
        "helpers": "import labutils\nopen(labutils.__file__, 'a')",
        "connection_folder": "import sys\nopen(sys.argv[2] + '.more', 'w')",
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
