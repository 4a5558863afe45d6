"""From an LMS download to a filled gradebook, with the notebooks really run."""

import hashlib
import io
import json
import os
import shutil
import signal
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pytest

from labutils.course.cli import main
from support.marking import Course, canvas_book, edit
from support.students import SAMPLE_KEY, Student, grade, read_rows, write_files

SQUARED = "def double(x):\n    return x * x"


def refusal(capsys, source, out, *options, lab=SAMPLE_KEY):
    assert main(list(map(str, ["grade", lab, source, "--out", out, "--no-sandbox", *options]))) == 1
    return capsys.readouterr().err


def test_canvas_round_trip_with_marks_by_hand(tmp_path):
    ana, bo = "nunezjrana (101)", "leebo (102)"
    files = {
        "nunezjrana_101_9001_sample_key.ipynb": Student(q4="<script>alert(1)</script> They are comparable."),
        "leebo_LATE_102_9002_a_longer_name.ipynb": Student(),
        "leebo_LATE_102_9003_b.ipynb.txt": Student(q1=SQUARED, q2="bill = 17", q3="shares = lambda v: [.25, .75]"),
        "leebo_103_9004_work.pdf": b"%PDF-1.4",
    }
    course = Course(tmp_path, files)
    course.book.write_bytes(canvas_book({101: "Núñez, Jr., Ana", 102: "Lee, Bo", 103: "Lee, Bo", 104: "Absent, Al"}))
    assert "Answers to mark: 1" in course.grade("--gradebook", course.book)
    assert list(read_rows(course.out / "grades.csv")[ana].values()) == [ana, "graded", "7", "1", "2", "4", ""]
    assert course.uploaded() == ["", "0", "", ""]
    assert all(text in course.page("feedback/leebo_102.html") for text in ("You squared it.", "Your answer"))
    for page in (course.out / "feedback").iterdir():
        assert not any(secret in course.page(page) for secret in ("secret", "7771", "Rubric", "<script>"))
    assert all(text in course.page("report.html") for text in ("2 worksheets", "a PDF", "squared it.", "graded, late"))

    edit(course.sheet, {ana: {"q4": "2.5"}, bo: {"q1": "0.5"}})
    assert "Ran 0 of 3" in course.grade("--gradebook", course.book)
    assert course.uploaded() == ["9.5", "0.5", "", ""]

    # A resubmission is the only one run again, and a mark stays with the answer that has not changed.
    again = Student(q1=SQUARED, q4="<script>alert(1)</script> They are comparable.")
    course.hand_in({"nunezjrana_101_9001_sample_key.ipynb": None, "nunezjrana_101_9005_sample_key.ipynb": again})
    told = course.grade()
    assert "Ran 1 of 3" in told and f"Total changed: {ana}, from 9.5 to 8.5." in told


def test_zip_entries_stay_in_the_zip(tmp_path):
    source = write_files(tmp_path / "in.zip", {"../../up.ipynb": b"", f"{tmp_path}/absolute.ipynb": b""})
    assert len(grade(source, tmp_path / "deep" / "out")) == 2
    outside = {path for path in tmp_path.rglob("*") if path.is_file() and "out" not in path.parts}
    assert outside == {source}


def test_a_zip_that_lies_about_its_size_is_not_inflated(tmp_path):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("liar.ipynb", b" " * 60_000_000)
        archive.filelist[0].file_size = 100
    (tmp_path / "in.zip").write_bytes(packed.getvalue())
    assert grade(tmp_path / "in.zip", tmp_path / "out")["liar"]["status"] == "a damaged or locked file"


def test_a_key_that_fails_its_own_checks_grades_nobody(tmp_path, capsys):
    write_files(
        tmp_path, {"sample_key.py": SAMPLE_KEY.read_bytes().replace(b"2 * x", b"3 * x"), "in/ann.ipynb": Student()}
    )
    assert "key's own answers fail" in refusal(
        capsys, tmp_path / "in", tmp_path / "out", lab=tmp_path / "sample_key.py"
    )
    assert not (tmp_path / "out" / "grades.csv").exists()


def test_feedback_shows_the_students_own_figure(tmp_path):
    drawing = "import matplotlib.pyplot as plt\nplt.bar([0, 1, 2], prices)\nbill = sum(prices)"
    grade(write_files(tmp_path / "in", {"ann.ipynb": Student(q2=drawing)}), tmp_path / "out")
    assert (tmp_path / "out" / "feedback" / "ann.html").read_text(encoding="utf-8").count("base64,iVBOR") == 1


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="sends Ctrl-C as a signal")
def test_an_interrupted_run_resumes(tmp_path, capsys):
    count = 4 * os.cpu_count()
    slow = "import time\ntime.sleep(1)\nbill = 18"
    source, out = (
        write_files(tmp_path / "in", {f"s{n}.ipynb": Student(q2=slow) for n in range(count)}),
        tmp_path / "out",
    )
    code = (
        "import signal as s; s.signal(s.SIGINT, s.default_int_handler); from labutils.course.cli import *; exit(main())"
    )
    run = subprocess.Popen([sys.executable, "-c", code, "grade", SAMPLE_KEY, source, "--out", out, "--no-sandbox"])
    while run.poll() is None and not list(out.glob(".grading/results/*.json")):
        time.sleep(0.05)
    run.send_signal(signal.SIGINT)
    assert run.wait() == 130
    assert {row["total"] for row in grade(source, out).values()} == {"7"}
    assert f"of {count} submissions; the rest had not changed" in capsys.readouterr().out


def test_a_worksheet_and_marks_stored_in_format_1_still_open(tmp_path):
    """These files stand for what users have stored. They are never regenerated."""
    stored = shutil.copytree(Path(__file__).with_name("stored") / "format_1", tmp_path / "stored")
    row = grade(stored / "in", stored / "out", lab=stored / "sample_key.ipynb")["ann"]
    assert list(row.values()) == ["ann", "graded", "8.5", "0", "2", "4", "2.5"]
    assert not list((stored / "out").glob("*-yours-*"))
    assert read_rows(stored / "out" / "marks.csv")["ann"]["comment"] == "Nearly"


@pytest.mark.parametrize("answer, mark", [("They can be compared.", "2.5"), ("They can be added.", "")])
def test_a_format_1_mark_outlasts_the_code_that_was_shown_with_its_answer(tmp_path, answer, mark):
    stored = shutil.copytree(Path(__file__).with_name("stored") / "format_1", tmp_path / "stored")
    shown = "They can be compared.\n\nprint(prices)"
    result, state = (stored / "out" / ".grading" / name for name in ("results/ann.json", "state.json"))
    result.write_text(json.dumps(json.loads(result.read_text()) | {"written": {"q4": shown}}))
    marked = {"ann": {"q4": ["2.5", hashlib.sha256(shown.encode()).hexdigest()[:16]]}}
    state.write_text(json.dumps(json.loads(state.read_text()) | {"marked": marked}))
    student = Student(q4=answer)
    student.insert("print(prices)", before=student.cells[student.cells.index(student.cell("q4")) + 1])
    write_files(stored / "in", {"ann.ipynb": student})
    assert grade(stored / "in", stored / "out", lab=stored / "sample_key.ipynb")["ann"]["q4"] == mark
