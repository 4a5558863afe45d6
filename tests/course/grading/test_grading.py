"""From an LMS download to a filled gradebook, with marks by hand and repeated runs."""

import io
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
from labutils.course.grading.submissions import find_submissions
from support.students import SAMPLE_KEY, Student, grade, read_rows, write_files

SQUARED = "def double(x):\n    return x * x"
CANVAS_BOOK = (
    "\ufeffStudent,ID,SIS User ID,SIS Login ID,Section,Essay (11),Sample key (12),Current Score\r\n"
    "    Points Possible,,,,,5.00,10.00,(read only)\r\n"
    '"Núñez, Jr., Ana",101,007,ana,A,4.50,{},90\r\n'
    '"Lee, Bo",102,008,bo,A,,{},\r\n'
    '"Lee, Bo",103,009,bo2,A,,,\r\n'
    '"Absent, Al",104,010,al,A,EX,,\r\n'
)


def students_in(path):
    return {found.student: [file.name for file in found.files] for found in find_submissions(path, [])}


def refusal(capsys, source, out, *options, lab=SAMPLE_KEY):
    assert main(list(map(str, ["grade", lab, source, "--out", out, "--no-sandbox", *options]))) == 1
    return capsys.readouterr().err


def test_canvas_round_trip_with_marks_by_hand(tmp_path, capsys):
    ana = Student(q4="<script>alert(1)</script> They are comparable.")
    files = {
        "nunezjrana_101_9001_sample_key.ipynb": ana,
        "leebo_LATE_102_9002_blank.ipynb": Student(q1=None, q2=None, q3=None),
        "leebo_LATE_102_9003_final-1.ipynb.txt": Student(
            q1=SQUARED, q2="bill = 17", q3="shares = lambda v: [.25, .75]"
        ),
        "leebo_103_9004_work.pdf": b"%PDF-1.4",
    }
    source, out, book = write_files(tmp_path / "submissions.zip", files), tmp_path / "out", tmp_path / "book.csv"
    book.write_bytes(CANVAS_BOOK.format("", "").encode())
    rows = grade(source, out, "--gradebook", book)
    assert list(rows["nunezjrana (101)"].values()) == ["nunezjrana (101)", "graded", "7", "1", "2", "4", ""]
    assert (out / "gradebook.csv").read_bytes() == CANVAS_BOOK.format("7", "0").encode()
    assert "lack 1 written answers" in capsys.readouterr().out

    feedback = (out / "feedback" / "leebo_102.html").read_text(encoding="utf-8")
    assert "You squared it." in feedback and "not the value" in feedback and "not right in every case" in feedback
    for page in (out / "feedback").iterdir():
        assert not any(
            secret in page.read_text(encoding="utf-8") for secret in ("secret", "7771", "Rubric", "<script>")
        )
    written = (out / "written" / "q4.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;" in written and "Rubric" in written
    report = (out / "report.html").read_text(encoding="utf-8")
    assert all(text in report for text in ("Handed in 2 worksheets", "a PDF", "You squared it.", "graded, late"))

    # As a European spreadsheet saves it. The gradebook now holds our first mark, and one of the teacher's.
    marks = tmp_path / "marks.csv"
    marks.write_bytes(
        "Marks\r\n\r\nStudent;Q4;q1;comment\r\nnunezjrana (101);2,5;;Très bien\r\nleebo (102);;1;\r\n".encode("utf-16")
    )
    book.write_bytes(CANVAS_BOOK.format("7.00", "5").encode())
    rows = grade(source, out, "--gradebook", book, "--marks", marks)
    assert (rows["nunezjrana (101)"]["total"], rows["leebo (102)"]["total"]) == ("9.5", "1")
    assert (out / "gradebook.csv").read_bytes() == CANVAS_BOOK.format("9.5", "5").encode()
    told = capsys.readouterr().out
    assert "Ran 0 of 3" in told and "keeps the gradebook's 5" in told
    assert "Très bien" in (out / "feedback" / "nunezjrana_101.html").read_text(encoding="utf-8")

    # A resubmission is the only one run again; marks by hand stay, even one typed into the wrong file.
    write_files(source, files | {"nunezjrana_101_9001_sample_key.ipynb": Student(q4="Second thoughts.")})
    edited = (out / "grades.csv").read_text(encoding="utf-8").replace("9.5", "10")
    (out / "grades.csv").write_text(edited, encoding="utf-8")
    assert grade(source, out)["nunezjrana (101)"]["total"] == "9.5"
    assert "Ran 1 of 3" in capsys.readouterr().out
    assert (out / "grades-yours-1.csv").read_text(encoding="utf-8") == edited
    assert "changed since it was marked" in (out / "report.html").read_text(encoding="utf-8")

    for bad, message in [
        ("student,q4\nleebo (102),4", "from 0 to 3"),
        ("student,q4\nleebo (102),good", "from 0 to 3"),
        ("student,q9\nleebo (102),1", "'q9'"),
        ("student,q4\nnobody,1", "no submission"),
    ]:
        marks.write_text(bad)
        assert message in refusal(capsys, source, out, "--marks", marks)
    assert "its own --out" in refusal(
        capsys, source, out, lab=write_files(tmp_path, {"b.py": SAMPLE_KEY.read_bytes()}) / "b.py"
    )
    assert read_rows(out / "marks.csv")["nunezjrana (101)"]["q4"] == "2.5"


@pytest.mark.parametrize(
    "book, marks",
    [
        (
            'Identifier,"Full name",Status,Grade,"Maximum Grade","Last modified (grade)"\n'
            '"Participant 7","Núñez, Jr.",Submitted,{},100.00,-\n"Participant 8",=1+1,Submitted,{},100.00,-\n',
            ("70", "60"),
        ),
        (
            'ID,"Vollständiger Name",Status,Bewertung,Bestwertung,"Zuletzt geändert (Bewertung)"\n'
            'Teilnehmer/in7,"Núñez, Jr.",Abgegeben,{},"5,00",-\nTeilnehmer/in8,=1+1,Abgegeben,{},"5,00",-\n',
            ('"3,5"', "3"),
        ),
    ],
    ids=["English", "German"],
)
def test_moodle_round_trip(tmp_path, book, marks):
    inner = write_files(tmp_path / "inner.zip", {"lab/work.ipynb": Student(q1=SQUARED), "lab/x.csv": b"1"}).read_bytes()
    files = {"Núñez, Jr._7_assignsubmission_file/a.ipynb": Student(), "=1+1_8_assignsubmission_file_/all.zip": inner}
    (tmp_path / "book.csv").write_text(book.format("", ""), encoding="utf-8")
    rows = grade(write_files(tmp_path / "moodle.zip", files), tmp_path / "out", "--gradebook", tmp_path / "book.csv")
    assert set(rows) == {"Núñez, Jr. (7)", "'=1+1 (8)"}
    assert (tmp_path / "out" / "gradebook.csv").read_text(encoding="utf-8") == book.format(*marks)
    assert grade(tmp_path / "moodle.zip", tmp_path / "out") == rows  # the escaped name is read back from marks.csv


@pytest.mark.parametrize(
    "names, students",
    [
        (["ann.ipynb", "b.o.b .ipynb", ".DS_Store", ".ipynb_checkpoints/ann-checkpoint.ipynb"], ["ann", "b.o.b"]),
        (["class/ann/a.ipynb", "class/ann/b.ipynb", "class/bob/a.ipynb"], ["ann", "bob"]),
        (["lab_8_2027_ann.ipynb", "lab_8_2027_bob.ipynb"], ["lab_8_2027_ann", "lab_8_2027_bob"]),
        (["x/ann_1_50_lab_8_1_a.ipynb", "x/bob_2_text.html"], ["ann (1)", "bob (2)"]),
        (
            ["Ann Li_3_assignsubmission_file_a.ipynb", "Ann Li_4_assignsubmission_file_a.ipynb"],
            ["Ann Li (3)", "Ann Li (4)"],
        ),
        (["Ann_3_assignsubmission_file/a.ipynb"], ["Ann (3)"]),
    ],
)
@pytest.mark.parametrize("container", ["in", "in.zip"])
def test_files_are_sorted_by_student(tmp_path, container, names, students):
    assert list(students_in(write_files(tmp_path / container, dict.fromkeys(names, b"")))) == students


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


@pytest.mark.parametrize(
    "book, message",
    [
        ("Name,Mark\nAnn,1\n", "neither a Canvas"),
        ("Student,ID,A (1)\nPoints Possible,,ten\nAnn,1,\n", "one number"),
        ("Student,ID,A (1),B (2)\nAnn,1,,\n", "--column"),
    ],
)
def test_a_gradebook_that_is_not_understood_is_refused_at_once(tmp_path, capsys, book, message):
    write_files(tmp_path, {"in/ann.ipynb": b"", "book.csv": book.encode()})
    assert message in refusal(capsys, tmp_path / "in", tmp_path / "out", "--gradebook", tmp_path / "book.csv")
    assert not (tmp_path / "out").exists()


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
    while run.poll() is None and not list(out.glob(".grading/results/s*.json")):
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
