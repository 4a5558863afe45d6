"""Each LMS's download, gradebook and feedback upload."""

import io
import json
import os
import zipfile

import nbformat
import pytest

from labutils.course import Refusal
from labutils.course.grading.submissions import find_submissions
from support.marking import WRONG, Course, canvas_book, work
from support.students import write_files

pytestmark = pytest.mark.usefixtures("nothing_is_run")
SEVEN, SIX = work(q4=""), work(q1=WRONG, q4="")
MOODLE = '\ufeffIdentifier,"Full name",Status,{}Grade,"Maximum Grade","Last modified (grade)"\n'


def students_in(path):
    return {found.student: [name for name, _ in found.contents()] for found in find_submissions(path, [])}


def feedback(course):
    with zipfile.ZipFile(course.out / "feedback.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def graded(folder, files, book, *options):
    course = Course(folder, files)
    course.book.write_bytes(book if isinstance(book, bytes) else book.encode())
    course.told = course.grade("--gradebook", course.book, *options)
    return course


@pytest.mark.parametrize(
    "names, students",
    [
        (["ann.ipynb", "b.o.b .ipynb", ".DS_Store", ".ipynb_checkpoints/ann-checkpoint.ipynb"], ["ann", "b.o.b"]),
        (["class/ann/a.ipynb", "class/ann/b.ipynb", "class/bob/a.ipynb"], ["ann", "bob"]),
        (["ann/work.ipynb", "ann/work (1).ipynb", "ann/data.csv", "ann/notes.pdf"], ["ann"]),
        (["ann/lab/08_lesson.ipynb", "ann/lab/08_worksheet.ipynb", "ann/lab/data/iris.csv"], ["ann"]),
        (["in/ann.ipynb"], ["ann"]),
        ([f"class/s{n}.ipynb" for n in range(5)], [f"s{n}" for n in range(5)]),
        (["lab_8_2027_ann.ipynb", "lab_8_2027_bob.ipynb"], ["lab_8_2027_ann", "lab_8_2027_bob"]),
        (["x/ann_1_50_lab_8_1_a.ipynb", "x/bob_2_text.html"], ["ann (1)", "bob (2)"]),
        (["anon_1_50_a.ipynb", "LATE_anon_2_51_a.ipynb"], ["anon (1)", "anon (2)"]),
        (["A Li_3_assignsubmission_file_a.ipynb", "A Li_4_assignsubmission_file_a.ipynb"], ["A Li (3)", "A Li (4)"]),
        (["x/y/Ann_3_assignsubmission_file/a.ipynb"], ["Ann (3)"]),
        (
            ["Lab_8_a_li_attempt_2027-01-04-09-00-00_w.ipynb", "Lab_8_b_li_attempt_2027-01-04-09-00-00_w.ipynb"],
            ["a_li (a_li)", "b_li (b_li)"],
        ),
        (["7-88 - Mary-Ann Li - Jan 4, 2027 926 PM - w - 2.ipynb", "index.html"], ["Mary-Ann Li (7)"]),
    ],
)
@pytest.mark.parametrize("container", ["in", "in.zip"])
def test_files_are_sorted_by_student(tmp_path, container, names, students):
    assert list(students_in(write_files(tmp_path / container, dict.fromkeys(names, b"")))) == students


def test_a_lone_subfolder_is_one_student_but_a_zipped_folder_is_a_class(tmp_path):
    files = dict.fromkeys(["x/draft.ipynb", "x/final.ipynb"], b"")
    assert list(students_in(write_files(tmp_path / "in", files))) == ["x"]
    assert list(students_in(write_files(tmp_path / "in.zip", files))) == ["draft", "final"]


def test_the_later_file_comes_first_whatever_its_name(tmp_path):
    inner = write_files(tmp_path / "inner.zip", {"w.ipynb": b""}).read_bytes()
    files = {"a_1_99_a_long_name.ipynb": b"", "a_1_100_b.ipynb": b"", "a_1_101_c.zip": inner, "a_1_102_d.pdf": b""}
    assert students_in(write_files(tmp_path / "canvas.zip", files)) == {
        "a (1)": ["w.ipynb", "a_1_100_b.ipynb", "a_1_99_a_long_name.ipynb", "a_1_102_d.pdf"]
    }
    times = {"ann/the_first_try (3).ipynb": 1e9, "ann/w.ipynb": 1.1e9, "ann/w (1).ipynb": 1.1e9}
    folder = write_files(tmp_path / "in", dict.fromkeys(times, b""))
    for name, time in times.items():
        os.utime(folder / name, (time, time))
    assert students_in(folder) == {"ann": list(reversed(times))}


def test_blackboard_and_brightspace_give_the_latest_attempt(tmp_path):
    first, second = (f"Lab 8_a_lee_attempt_2027-01-0{day}-09-00-00" for day in (4, 5))
    receipt = b"Name: Ann Lee (a_lee)\nAssignment: Lab 8\n"
    files = {f"{second}_w.ipynb": b"", f"{second}.txt": receipt, f"{first}_long.ipynb": b"", f"{first}.txt": receipt}
    found = students_in(write_files(tmp_path / "blackboard.zip", files))
    assert found == {"Ann Lee (a_lee)": [f"{second}_w.ipynb", f"{second}.txt", f"{first}.txt"]}

    dates = ["Feb 1, 2027 105 PM", "Feb 1, 2027 1159 AM", "31 January 2027 2359"]
    files = {f"7-88 - Ann Lee - {date}/w.ipynb": b"" for date in dates} | {"index.html": b""}
    found = students_in(write_files(tmp_path / "brightspace.zip", files))
    assert found == {"Ann Lee (7)": ["7-88 - Ann Lee - Feb 1, 2027 105 PM/w.ipynb"]}
    with pytest.raises(Refusal, match="several attempts"):
        students_in(write_files(tmp_path / "b.zip", files | {"7-88 - Ann Lee - 01-02-2027 1200/w.ipynb": b""}))


def test_canvas_gets_only_our_column_and_feedback_under_its_own_names(tmp_path):
    inner = write_files(tmp_path / "inner.zip", {"w.ipynb": SIX}).read_bytes()
    files = {"leeann_1_51_w.ipynb": SIX, "ngbo_LATE_2_52_all.zip": inner, "wudi_3_53_w.pdf": b"%PDF"}
    book = (
        "\ufeffLastName,FirstName,ID,SIS User ID,Section,Essay (11),Sample key (12),Current Score\r\n"
        ",,,,,,Manual Posting,\r\n    Points Possible,,,,,5.00,20.00,(read only)\r\n"
        'Lee,Ann,1,007,A,4.50,,90\r\n"Ng, Jr.",Bo,2,008,A,,5,\r\nWu,Di,3,009,A,,,\r\nAbsent,Al,4,010,A,EX,,\r\n'
    )
    course = graded(tmp_path, files, book)
    assert (course.out / "gradebook.csv").read_bytes().decode() == (
        "\ufeffLastName,FirstName,ID,SIS User ID,Section,Sample key (12)\r\n"
        ",,,,,Manual Posting\r\n    Points Possible,,,,,20.00\r\n"
        'Lee,Ann,1,007,A,12\r\n"Ng, Jr.",Bo,2,008,A,5\r\nWu,Di,3,009,A,\r\nAbsent,Al,4,010,A,\r\n'
    )
    assert "keeps the gradebook's 5" in course.told and "Send feedback/wudi_3.html" in course.told
    returned = feedback(course)
    assert list(returned) == list(files)[:2]
    nbformat.validate(json.loads(returned["leeann_1_51_w.ipynb"]))
    assert all(text in returned["leeann_1_51_w.ipynb"] for text in (b"6 of 10 points", b"You squared it.", b"wrong()"))
    assert zipfile.ZipFile(io.BytesIO(returned["ngbo_LATE_2_52_all.zip"])).namelist() == ["feedback.html"]
    assert "Absent, Al (4)" in course.page("report.html")


@pytest.mark.parametrize(
    "title, taken",
    [("Lab 8", True), ("Worksheet 08: PCA", True), ("PCA and LDA", True)]
    + [("Midterm", False), ("Lab 18", False), ("Lab 8 quiz", False), ("PCA and LDA essay", False), ("Lab", False)],
)
def test_a_canvas_column_is_never_guessed(tmp_path, title, taken):
    course = Course(tmp_path, {"leeann_1_51_w.ipynb": SEVEN})
    course.key = course.key.rename(tmp_path / "08_pca_and_lda.py")
    course.book.write_text(f'Student,ID,Section,{title} (12)\nPoints Possible,,,10\n"Lee, Ann",1,A,\n')
    if not taken:
        assert "--column" in course.refusal("--gradebook", course.book) and not course.out.exists()
        course.grade("--gradebook", course.book, "--column", title)
    course.grade("--gradebook", course.book)
    assert course.uploaded() == ["7"]


def test_pages_have_the_gradebooks_names_except_for_a_group_or_anonymous_work(tmp_path):
    names = {1: "García, José", 2: "Müller, Jörg", 3: "Ann Lee", 4: "Ma, Bo", 5: "Wu, Di", 6: "Ng, Cy"}
    stems = ["garcajos_1", "müllerjörg_2", "leeann_3", "teama_4", "anon_5"]
    course = graded(tmp_path, {f"{stem}_5{stem[-1]}_w.ipynb": SEVEN for stem in stems}, canvas_book(names))
    assert "teama (4) counts for Ma, Bo (4) alone" in course.told and course.told.count("--groups") == 1
    course.grade("--gradebook", course.book, source=write_files(tmp_path / "mail", {"u6.ipynb": SIX}))
    course.grade()
    report = course.page("report.html")
    assert [id for id, name in names.items() if f">{name} ({id})</a>" in report] == [1, 2, 3, 6]
    assert "Wu, Di" not in course.page("marking.html") and "Ann Lee (3)" in course.page("marking.html")
    assert "Feedback for García, José (1)" in course.page("feedback/garcajos_1.html")
    course.grade("--drop", "Ann Lee (3)")
    assert "leeann (3)" not in course.marks("total")


def test_a_canvas_group_is_named_until_its_roster_is_given(tmp_path):
    book = canvas_book({1: "Lee, Ann", 2: "Ng, Bo", 3: "Wu, Di"})
    course = graded(tmp_path, {"teama_2_51_w.ipynb": SEVEN, "wudi_3_52_w.ipynb": SIX}, book)
    assert "teama (2) counts for Ng, Bo (2) alone" in course.told and course.told.count("--groups") == 1
    roster = tmp_path / "groups.csv"
    roster.write_text('name,canvas_user_id,group_name\n"Lee, Ann",1,Team A\n"Ng, Bo",2.0,Team A\n"Wu, Di",3,\n')
    assert "alone" not in course.grade("--gradebook", course.book, "--groups", roster)
    assert course.uploaded() == ["7", "7", "6"]

    course.hand_in({"teama_2_51_w.ipynb": None, "teama_1_60_w.ipynb": SIX})
    assert "one of several submissions" in course.grade("--gradebook", course.book, "--groups", roster)
    assert course.uploaded() == ["", "", "6"]
    course.grade("--gradebook", course.book, "--groups", roster, "--drop", "teama (2)")
    assert course.uploaded() == ["6", "6", "6"]


@pytest.mark.parametrize(
    "book, marks",
    [
        (
            MOODLE.format("") + '"Participant 7","Núñez, Jr.",Submitted,{},100.00,-\n'
            '"Participant 8",=1+1,Submitted,{},100.00,-\n',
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
    inner = write_files(tmp_path / "inner.zip", {"lab/work.ipynb": SIX, "lab/x.csv": b"1"}).read_bytes()
    files = {"Núñez, Jr._7_assignsubmission_file/a.ipynb": SEVEN, "=1+1_8_assignsubmission_file_/all.zip": inner}
    course = graded(tmp_path, files, book.format("", ""))
    assert (course.out / "gradebook.csv").read_text(encoding="utf-8") == book.format(*marks)
    assert set(feedback(course)) == {
        f"{who}_assignsubmission_file_/feedback.html" for who in ("Núñez, Jr._7", "=1+1_8")
    }
    course.grade()  # the escaped name is read back from marks.csv
    assert course.marks("total") == {"Núñez, Jr. (7)": "7", "'=1+1 (8)": "6"}


@pytest.mark.parametrize("headings", [MOODLE.format("Group,"), "ID,Name,Status,Gruppe,Grade,Bestwertung,Geändert\n"])
def test_a_moodle_group_goes_by_name_since_its_id_is_some_participants_too(tmp_path, headings):
    members = [(2, "Team 1_2"), (1, "Team 1_2"), (3, "Team 12"), (4, "Default group"), (5, "Team C"), (6, "Renamed")]
    book = headings + "".join(f'"Participant {id}",S{id},Submitted,"{team}",,10.00,-\n' for id, team in members)
    folders = {"Team 1 2_1": SEVEN, "Team 12_2": SIX, "Default group": work(q3=WRONG, q4=""), "Team D_5": SEVEN}
    course = graded(tmp_path, {f"{name}_assignsubmission_file/w.ipynb": file for name, file in folders.items()}, book)
    assert course.uploaded() == ["7", "7", "6", "3", "", ""]
    assert "Team D (5) matches no single row" in course.told and "in no group" in course.told
    assert "Team 1 2_1_assignsubmission_file_/feedback.html" in feedback(course)


def test_moodle_anonymous_marking_and_lateness(tmp_path):
    book = MOODLE.format("") + '"Participant 11","Participant 11 (Ann Lee)",Submitted - 2 hours late,,10.00,-\n'
    book += '"Participant 12","Participant 12 (Bo Ng)",Submitted,,10.00,-\n'
    files = {"Participant_11_assignsubmission_file/w.ipynb": SEVEN, "Participant_12_assignsubmission_file/w.ipynb": SIX}
    course = graded(tmp_path, files, book)
    assert course.uploaded() == ["7", "6"]
    course.grade()
    assert course.page("report.html").count("graded, late") == 1
    assert not any(name in course.page(page) for name in ("Ann", "Bo Ng") for page in ("report.html", "marking.html"))


@pytest.mark.parametrize(
    "book, message",
    [
        ("Name,Mark\nAnn,1\n", "neither a Canvas"),
        ("Student,ID,Sample key (1)\nPoints Possible,,ten\nAnn,1,\n", "one number"),
        ("Student,ID,Sample key (1)\nPoints Possible,,10\nAnn,1,\n", "No submission has an id"),
        ('Identifier,Name,Status,Grade,Scale\n"Participant 1",Ann,Submitted,,"Fail   Pass"\n', "on a scale"),
        ('ID,Name,Status,Bewertung,Skala\n"Teilnehmer 1",Ann,Abgegeben,,"Nein   Ja"\n', "on a scale"),
        (MOODLE.format("") + "Participant 1,Ann,,,10.00,-\nParticipant 2,Bo,,,10.00,-\n", "No name agrees"),
    ],
)
def test_a_gradebook_that_does_not_fit_is_refused_before_anything_is_run(tmp_path, book, message):
    course = Course(tmp_path, {f"Team {n}_{n}_assignsubmission_file/w.ipynb": SEVEN for n in (1, 2)})
    course.book.write_text(book, encoding="utf-8")
    assert message in course.refusal("--gradebook", course.book)
    assert not list(course.out.glob("**/*.json"))


def test_plain_files_match_by_any_id(tmp_path):
    course = graded(tmp_path, {"U1.ipynb": SEVEN, "s2/w.ipynb": SIX}, canvas_book({1: "Lee, Ann", 2: "Ng, Bo"}))
    assert course.uploaded() == ["7", "6"] and len(feedback(course)) == 2
