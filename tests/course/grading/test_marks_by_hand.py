"""No mark is lost or wrong in silence, and no file of the instructor's is destroyed."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

from labutils.course.grading.records.folder import Folder
from support.marking import DISPUTED, MENDED, RIGHT, WRONG, Course, canvas_book, edit, work
from support.students import read_rows, write_files

pytestmark = pytest.mark.usefixtures("nothing_is_run")
ANN, BO = "leeann (1)", "ngbo (2)"
ANNS, BOS = "leeann_1_51_work.ipynb", "ngbo_2_52_work.ipynb"
HIDDEN = '    checks.expect(shares(prices), [3 / 18, 5 / 18, 10 / 18], "A secret hint.")'


@pytest.fixture
def course(tmp_path, nothing_is_run):
    course = Course(tmp_path, {ANNS: work(), BOS: work(q3=DISPUTED)})
    course.book.write_bytes(canvas_book({1: "Lee, Ann", 2: "Ng, Bo", 3: "Wu, Di"}))
    course.grade()
    return course


def copy_for(course, name, changes):
    return edit(course.sheet, changes, save_as=course.folder / name)


def test_every_sheet_is_merged_and_both_comments_are_kept(course):
    a = copy_for(course, "a.csv", {ANN: {"q4": "3", "comment": "Well argued."}})
    b = copy_for(course, "b.csv", {BO: {"q4": "1,5"}, ANN: {"comment": "Tidy code."}})
    told = course.grade("--marks", a, "--marks", b, "--gradebook", course.book)
    assert course.uploaded() == ["10", "4.5", ""]
    assert f"{ANN} 10; {BO} 4.5" in told
    assert all(comment in course.page("feedback/leeann_1.html") for comment in ("Well argued.", "Tidy code."))
    assert "changed" not in course.grade("--marks", a, "--marks", b).replace("had not changed", "")


@pytest.mark.parametrize("how", ["again", "renamed", "saved over marks.csv", "without its version"])
def test_an_older_copy_undoes_nothing(course, how):
    old = copy_for(course, "a.csv", {ANN: {"q4": "1"}})
    course.grade("--marks", old)
    edit(course.sheet, {ANN: {"q4": "3"}})
    assert f"Total changed: {ANN}, from 8 to 10." in course.grade()
    if how == "renamed":
        old = shutil.copy(old, course.folder / "a (1).csv")
    elif how == "saved over marks.csv":
        old = shutil.copy(old, course.sheet)
    elif how == "without its version":
        old.write_text(f"student,q4\n{ANN},1\n")
    course.grade("--marks", old)
    assert course.marks("q4")[ANN] == read_rows(course.sheet)[ANN]["q4"] == "3"


def test_a_copy_changes_only_what_its_marker_changed(course):
    edit(course.sheet, {ANN: {"q4": "1"}})
    course.grade()
    copy = copy_for(course, "a.csv", {BO: {"q4": "2"}})
    edit(course.sheet, {ANN: {"q4": "3"}})
    course.grade("--marks", copy)
    assert course.marks("q4") == {ANN: "3", BO: "2"}
    edit(copy, {BO: {"q4": "2.5"}})
    assert f"{BO}, q4: a.csv changed 2 to 2.5." in course.grade("--marks", copy)


def test_a_conflict_is_named_and_held_back_until_it_is_settled(course):
    a, b = copy_for(course, "a.csv", {ANN: {"q4": "1"}}), copy_for(course, "b.csv", {ANN: {"q4": "3"}})
    options = "--marks", a, "--marks", b, "--gradebook", course.book
    for _ in range(2):
        assert f"{ANN}, q4: the marks conflict: a.csv gave 1 and b.csv gave 3" in course.grade(*options)
        assert course.uploaded()[0] == "" and "conflict" in course.page("report.html")
    edit(course.sheet, {ANN: {"q4": "2"}})
    assert "To settle" not in course.grade(*options)
    assert course.uploaded()[0] == "9"


def test_only_emptying_a_cell_of_the_folders_own_sheet_takes_a_mark_back(course):
    edit(course.sheet, {ANN: {"q4": "3"}, BO: {"q4": "2", "q3": "1"}})
    course.grade()
    course.grade("--marks", copy_for(course, "a.csv", {ANN: {"q4": ""}}))
    course.sheet.write_text(f"student,comment\n{ANN},A column and a row are gone.\n")
    course.grade()
    course.sheet.unlink()
    course.grade()
    assert course.marks("total") == {ANN: "10", BO: "6"}
    edit(course.sheet, {BO: {"q3": ""}})
    assert f"{BO}, q3: marks.csv changed 1 to nothing." in course.grade()
    assert course.marks("total")[BO] == "5"


@pytest.mark.parametrize(
    "sheet, message",
    [
        (f"student,q4\n{BO},4", "from 0 to 3"),
        (f"student,q4\n{BO},good", "from 0 to 3"),
        (f"student,q4\n{BO},nan", "from 0 to 3"),
        (f"student,q9\n{BO},1", "'q9'"),
        (f"student,Late penalty\n{BO},1", "'late penalty' would count for nothing"),
        (f"student,adjustment\n{BO},-1", "needs its 'reason'"),
        (f"student,q4\n{BO},1\n{BO},2", "has a row already"),
        (f"student,q4,version\n{BO},1,v0123", "another class or lab"),
        ("student,q4\nnobody,1", "no submission"),
        ("name,q4\nnobody,1", "no column 'student'"),
    ],
)
def test_a_sheet_that_is_not_understood_changes_nothing(course, sheet, message):
    good, bad = copy_for(course, "good.csv", {ANN: {"q4": "3"}}), course.folder / "bad.csv"
    bad.write_text(sheet)
    before = (course.out / ".grading" / "state.json").read_bytes()
    assert message in course.refusal("--marks", good, "--marks", bad)
    assert (course.out / ".grading" / "state.json").read_bytes() == before


def test_a_sheet_whose_names_were_sorted_alone_is_refused(course):
    edit(course.sheet, {ANN: {"student": BO, "q4": "3"}, BO: {"student": ANN}})
    assert "mixed up" in course.refusal()


def test_a_sheet_as_a_european_spreadsheet_saves_it(course):
    sheet = course.folder / "a.csv"
    sheet.write_text(f"Marks\r\n\r\nStudent;Q4;Q4 Comment\r\n{ANN.upper()};2,5;Très bien\r\n;;\r\n", "utf-8-sig")
    course.grade("--marks", sheet)
    assert course.marks("q4")[ANN] == "2.5" and "Très bien" in course.page("feedback/leeann_1.html")
    sheet.write_text(sheet.read_text("utf-8-sig"), "cp1252")
    assert "save as CSV UTF-8" in course.refusal("--marks", sheet)


def test_an_adjustment_counts_and_the_student_reads_its_reason(course):
    edit(course.sheet, {ANN: {"q4": "3", "adjustment": "-1.5", "reason": "Two days late"}})
    edit(course.sheet, {BO: {"q4": "0", "adjustment": "-5", "reason": "=very late"}})
    for _ in range(2):
        course.grade("--gradebook", course.book)
        assert course.uploaded() == ["8.5", "0", ""]
    assert "Adjustment of -1.5: Two days late" in course.page("feedback/leeann_1.html")
    assert read_rows(course.sheet)[BO]["reason"] == "'=very late"


@pytest.mark.parametrize("change", ["answer", "check"])
def test_an_override_gives_way_to_an_answer_that_now_passes(course, change):
    edit(course.sheet, {BO: {"q3": "1"}})
    course.grade()
    assert "You squared it." in course.page("feedback/ngbo_2.html")
    if change == "answer":
        course.hand_in({BOS: work(q3=RIGHT)})
    else:
        course.change_key(HIDDEN, f"{HIDDEN}  {MENDED}")
    assert "since it was marked 1 by marks.csv. It now passes" in course.grade()
    assert course.marks("q3")[BO] == "4"


def test_an_override_stands_and_is_named_when_a_changed_check_still_fails(course):
    edit(course.sheet, {BO: {"q3": "1"}})
    course.grade()
    course.change_key(HIDDEN, HIDDEN.replace("secret", "better"))
    assert f"{BO}, q3: the check has changed since marks.csv gave 1" in course.grade()
    assert course.marks("q3")[BO] == "1"


def test_a_mark_belongs_to_the_answer_that_was_marked(course):
    late_sheet = copy_for(course, "a.csv", {BO: {"q4": "1"}})
    edit(course.sheet, {ANN: {"q4": "2", "q4 comment": "Say why."}, BO: {"q3": "2"}})
    course.grade()
    course.hand_in({ANNS: work(q4="Second thoughts."), BOS: work(q3=WRONG, q4="Mine too.")})
    told = course.grade("--marks", late_sheet, "--gradebook", course.book)
    for student, question, mark in [(ANN, "q4", 2), (BO, "q3", 2), (BO, "q4", 1)]:
        assert f"{student}, {question}: the answer has changed since it was marked {mark}" in told
    assert course.uploaded() == ["", "", ""] and "Say why." not in course.page("feedback/leeann_1.html")
    edit(course.sheet, {ANN: {"q4": "2"}})
    course.grade("--gradebook", course.book)
    assert course.uploaded()[0] == "9"


def test_a_new_picture_is_a_new_answer(course):
    def with_picture(data):
        return work(q4="![](attachment:a.png)", images={"q4": {"a.png": f"data:image/png;base64,{data}"}})

    course.hand_in({ANNS: with_picture("AAAA")})
    course.grade()
    edit(course.sheet, {ANN: {"q4": "2"}})
    course.hand_in({ANNS: with_picture("BBBB")})
    assert "the answer has changed" in course.grade()


def test_marks_follow_an_id_through_a_change_of_name(course):
    copy = copy_for(course, "a.csv", {ANN: {"comment": "Good."}})
    edit(course.sheet, {ANN: {"q4": "3"}})
    course.hand_in({ANNS: None, "parkann_1_51_work.ipynb": work()})
    course.grade("--marks", copy)
    assert course.marks("total") == {BO: "3", "parkann (1)": "10"}
    assert {page.name for page in (course.out / "feedback").iterdir()} == {"ngbo_2.html", "parkann_1.html"}


def test_changes_to_the_key_are_named(course):
    edit(course.sheet, {ANN: {"q4": "3"}})
    course.grade()
    course.change_key("rather than amounts?", "rather than raw amounts?")
    assert "wording, checks or rubric of q4" in course.grade()
    assert course.marks("q4")[ANN] == "3"

    course.change_key('"points:3"', '"points:5"')
    told = course.grade()
    assert "q4 is now out of 5 points, not 3." in told and f"{ANN}, q4: its points have changed" in told
    assert course.marks("q4")[ANN] == ""
    course.change_key('"points:5"', '"points:3"')
    course.change_key("Why compare shares rather than raw amounts?", "Name one use of a median, and defend it.")
    assert f"{ANN}, q4: the question has changed" in course.grade()


def test_another_key_of_the_same_name_inherits_nothing(course):
    edit(course.sheet, {ANN: {"q4": "3"}})
    course.grade()
    for prompt in (
        "Write `double(x)`.",
        "Set `bill` to the sum of `prices`.",
        "Why compare shares rather than amounts?",
    ):
        course.change_key(prompt, "This year we ask about something else altogether.")
    assert "another key named sample_key" in course.refusal()
    course.key = shutil.copy(course.key, course.folder / "other.py")
    assert "its own --out" in course.refusal()


def test_the_gradebook_is_never_partial_or_stale(course):
    assert "2 of 2 totals" in course.grade("--gradebook", course.book)
    assert course.uploaded() == ["", "", ""] and not (course.out / "feedback.zip").exists()
    assert "scaled from 7" in course.grade("--gradebook", course.book, "--automatic-only")
    assert course.uploaded() == ["10", "4.29", ""] and "7 of 7 points" in course.page("feedback/leeann_1.html")
    assert "Took away" in course.grade()
    assert not (course.out / "gradebook.csv").exists() and not (course.out / "feedback.zip").exists()


def test_late_work_adds_to_the_class_and_an_older_download_undoes_nothing(course):
    edit(course.sheet, {ANN: {"q4": "3"}})
    late = write_files(course.folder / "late", {"wudi_LATE_3_60_w.ipynb": work(q4="")})
    assert f"Kept from earlier downloads: {ANN}, {BO}." in course.grade("--gradebook", course.book, source=late)
    assert course.uploaded() == ["10", "", "7"]

    # Those who were kept are run again when the key is mended.
    course.change_key(HIDDEN, f"{HIDDEN}  {MENDED}")
    course.grade(source=late)
    assert course.marks("q3")[BO] == "4"

    by_email = write_files(course.folder / "mail", {"ngbo_2.ipynb": work(q1=WRONG)})
    course.grade(source=by_email)
    assert f"{BO}: submissions.zip holds older work" in course.grade()
    assert course.marks("q1") == {ANN: "1", BO: "0", "wudi (3)": "1"}
    course.grade("--drop", "wudi (3)")
    assert list(course.marks("q1")) == [ANN, BO]


def test_work_that_cannot_be_graded_counts_once_every_question_is_marked(course):
    course.hand_in({BOS: None, "ngbo_2_53_work.pdf": b"%PDF-1.4"})
    course.grade()
    edit(course.sheet, {BO: {"q1": "1", "q2": "2", "q3": "0"}})
    course.grade()
    assert (course.marks("status")[BO], course.marks("total")[BO]) == ("a PDF, not a notebook", "")
    edit(course.sheet, {BO: {"q4": "1"}})
    course.grade("--gradebook", course.book)
    assert course.uploaded()[1] == "4"


@pytest.mark.parametrize("typed", ["-15%", "-15.00%", "-15,0 %", "-1.5"])
def test_an_adjustment_may_be_a_share_of_the_possible_points(course, typed):
    edit(course.sheet, {ANN: {"adjustment": typed, "reason": "Late"}})
    course.grade()
    assert course.marks("adjustment")[ANN] == "-1.5"


def test_a_workbooks_percentage_is_not_taken_for_a_fraction_of_a_point(course):
    def workbook(adjustment):
        path = course.folder / "late.xlsx"
        pd.DataFrame([{"student": ANN, "adjustment": adjustment, "reason": "Late"}]).to_excel(path, index=False)
        return path

    assert "-0.1 points or -10%" in course.refusal("--marks", workbook(-0.1))
    course.grade("--marks", workbook(-2))
    assert course.marks("adjustment")[ANN] == "-2"


def test_the_sheet_rescues_the_marks_of_a_damaged_folder(course):
    edit(course.sheet, {ANN: {"q4": "2"}})
    course.grade()
    (course.out / ".grading" / "state.json").write_text("{")
    assert "without its version column" in course.refusal()
    copy = copy_for(course, "rescued.csv", {ANN: {"version": ""}, BO: {"version": ""}})
    course.out = course.folder / "new"
    course.grade("--marks", copy)
    assert course.marks("q4")[ANN] == "2"


def test_a_second_run_at_once_is_refused(course):
    with Folder(course.out).locked():
        assert "Another run" in course.refusal()


def test_no_file_that_was_changed_or_added_is_destroyed(course):
    edit(course.sheet, {ANN: {"q4": "3"}})
    course.grade("--gradebook", course.book)
    files = [path for path in course.out.rglob("*.*") if ".grading" not in path.parts and path != course.sheet]
    files += [course.out / "notes.txt", course.out / "feedback" / "wudi_3.html"]
    for path in files:
        path.write_text(f"My own {path}")
    course.sheet.write_bytes(b"My own title\r\n" + course.sheet.read_bytes())
    course.hand_in({ANNS: None, "parkann_1_51_work.ipynb": work(), "wudi_3_60_w.ipynb": work(q4="")})
    assert "Your own grades.csv is kept as grades-yours-1.csv" in course.grade()
    left = [path.read_bytes() for path in course.out.rglob("*") if path.is_file()]
    assert all(f"My own {path}".encode() in left for path in files) and len(files) > 10
    assert any(content.startswith(b"My own title") for content in left)
    assert not (course.out / "gradebook.csv").exists()


def test_a_format_1_folder_from_an_lms_keeps_every_mark(tmp_path):
    course = Course(tmp_path, {"parkann_1_51_work.ipynb": work(q1=WRONG)})
    stored = Path(__file__).with_name("stored") / "format_1" / "out" / ".grading"
    marked = json.loads((stored / "state.json").read_bytes())["marked"]["ann"]
    state = {
        "format": 1,
        "lab": "sample_key",
        "files": {},
        "marked": {ANN: marked, BO: marked},
        "uploaded": {"1": ["6"]},
    }
    result = (stored / "results" / "ann.json").read_bytes()
    sheet = f"student,q1,q4,comment,late penalty\n{ANN},0.5,2.5,Nearly,\n{BO},,2.5,,1\n".encode()
    files = {".grading/results/leeann_1.json": result, ".grading/results/ngbo_2.json": result, "marks.csv": sheet}
    write_files(course.out, files | {".grading/state.json": json.dumps(state).encode(), "report.html": b"Annotated"})
    course.book.write_bytes(canvas_book({1: "Park, Ann", 2: "Ng, Bo"}).replace(b"u1,A,4.50,", b"u1,A,4.50,6"))

    told = course.grade("--gradebook", course.book)
    assert "'late penalty' of marks.csv never counted" in told and "Not run again" in told
    assert course.uploaded() == ["9", "8.5"] and "Nearly" in course.page("feedback/parkann_1.html")
    assert [(course.out / "format-1" / name).read_bytes() for name in ("marks.csv", "report.html")] == [
        sheet,
        b"Annotated",
    ]
    course.hand_in({"parkann_1_51_work.ipynb": work(q1=DISPUTED)})
    assert "q1: the answer has changed since it was marked 0.5" in course.grade()
