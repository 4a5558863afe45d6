"""The manual's whole trip in a real browser, with every request that leaves the disk refused."""

import shutil
import zipfile

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from support.browser import chromium
from support.marking import HOSTILE, PIXEL, WRONG, Course, canvas_book, work
from support.students import Student, write_files

pytestmark = pytest.mark.slow
SQUARED = "def double(x):\n    return x * x"


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


class Marker:
    """Someone with a browser of their own."""

    def __init__(self, browser, folder, name):
        self.context, self.folder, self.name, self.faults = browser.new_context(offline=True), folder / name, name, []
        self.folder.mkdir()
        self.page = None

    def open(self, path):
        if self.page:
            self.page.close()
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.faults.append(error))
        self.page.on("requestfailed", lambda request: self.faults.append(request.url))
        self.page.goto(path.as_uri())
        return self.page

    def is_sent(self, course):
        self.open(shutil.copy(course.out / "marking.html", self.folder / "marking.html"))
        self.page.get_by_label("Your name").fill(self.name)
        self.type("\n")

    def type(self, text):
        self.page.keyboard.type(text)

    def click(self, name):
        self.page.get_by_role("button", name=name).first.click()

    def save(self):
        with self.page.expect_download() as download:
            self.page.keyboard.press("Control+s")
        sheet = self.folder / f"{len(list(self.folder.iterdir()))}-{download.value.suggested_filename}"
        download.value.save_as(sheet)
        assert not self.faults
        return sheet


@pytest.fixture
def markers(browser, tmp_path):
    both = [Marker(browser, tmp_path, name) for name in ("Priya", "Tom")]
    yield both
    for marker in both:
        marker.context.close()


def test_a_canvas_class_of_thirty_from_download_to_feedback(tmp_path, markers):
    priya, tom = markers
    names = {100 + n: f"Student{n:02}" for n in range(30)}
    files = {f"{name.lower()}_{id}_{id + 800}_w.ipynb": Student(q4=f"Idea $x_{{{id}}}$") for id, name in names.items()}
    files["student01_101_901_w.ipynb"] = Student(q1=SQUARED, q4="An idea.")
    course = Course(tmp_path, files)
    course.book.write_bytes(canvas_book(names))
    book = "--gradebook", course.book
    course.grade(*book)
    assert set(course.uploaded()) == {""}

    # Each takes half the class, and both mark the sixteenth. Priya's tab is closed half-way.
    priya.is_sent(course)
    expect(priya.page.locator("#answer math")).to_be_visible()
    expect(priya.page.locator("#rubric")).to_contain_text("independence from the total")
    priya.type('3\n2\n=Say "why", please.\n' + "a\n" * 6)
    priya.open(priya.folder / "marking.html")
    expect(priya.page.locator("#who")).to_contain_text("Student08")
    priya.type("7\n")
    expect(priya.page.locator("#mark-help")).to_have_text("Type a number from 0 to 3.")
    priya.type("3\n" * 8)
    expect(priya.page.locator("#questions")).to_contain_text("16/30")
    tom.is_sent(course)
    tom.click("student15")
    tom.type("1,5\nToo short.\n" + "3\n" * 14)
    tom.click("Overall")
    tom.click("student29")
    tom.type("-10%\nA day late\n")
    first = priya.save()
    told = course.grade(*book, "--marks", first, "--marks", tom.save())
    assert "student15 (115), q4: the marks conflict: Priya gave 3 and Tom gave 1.5" in told
    assert course.uploaded() == ["10", "8", *["9"] * 6, *["10"] * 7, "", *["10"] * 13, "9"]

    # A dispute, from the report. Meanwhile someone hands in again.
    page = priya.open(course.out / "report.html")
    page.get_by_role("link", name="Student01 (101)").last.click()
    expect(page.locator("#q1")).to_contain_text("return x * x")
    expect(page.locator("#q1")).to_contain_text("checks.expect(double(3), 6")
    page.get_by_role("link", name="Mark q1 by hand").click()
    expect(page.locator("#who")).to_contain_text("Student01")
    priya.type("0.5\nThe right idea.\n")
    late = write_files(tmp_path / "late.zip", {"student02_LATE_102_999_w.ipynb": Student(q4="A better idea.")})
    told = course.grade(*book, "--marks", priya.save(), source=late)
    assert "student01 (101), from 8 to 8.5" in told and "student02 (102), q4: the answer has changed" in told

    tom.is_sent(course)
    expect(tom.page.locator("#query")).to_contain_text("changed since it was marked 2 by Priya")
    tom.type("3\n")
    expect(tom.page.locator("#query")).to_contain_text("Priya gave 3 and Tom gave 1.5")
    tom.type("2\n")
    expect(tom.page.locator("#comment")).to_be_focused()  # it was written for 1.5
    tom.type("\n")
    expect(tom.page.get_by_role("alert")).to_have_text("Everything is marked. Save the sheet.")
    told = course.grade(*book, "--marks", tom.save(), "--marks", first)
    assert "a later sheet from Priya" in told and "To settle" not in told
    assert course.uploaded() == ["10", "8.5", "10", *["9"] * 5, *["10"] * 7, "9", *["10"] * 13, "9"]
    with zipfile.ZipFile(course.out / "feedback.zip") as returned:
        assert len(returned.namelist()) == 30 and "student02_LATE_102_999_w.ipynb" in returned.namelist()
        assert all(text in returned.read("student01_101_901_w.ipynb") for text in (b"right idea", b"=Say"))
        assert b"A day late" in returned.read("student29_129_929_w.ipynb")


def test_moodle_groups_from_download_to_feedback(tmp_path, markers):
    priya, tom = markers
    teams = {"Team A_1": Student(q4="Ours."), "Team B_2": Student(q1=SQUARED, q4="Theirs.")}
    course = Course(tmp_path, {f"{team}_assignsubmission_file/w.ipynb": file for team, file in teams.items()})
    members = [
        f'"Participant {id}",S{id},Submitted,"Team {team}",,10.00\n' for id, team in zip("2134", "AABB", strict=True)
    ]
    course.book.write_text('Identifier,"Full name",Status,Group,Grade,"Maximum Grade"\n' + "".join(members))
    course.grade()
    priya.is_sent(course)
    priya.page.get_by_label("Hide names").check()
    assert "Team" not in priya.page.inner_text("body")
    priya.type("2\nNearly.\na\n")
    tom.is_sent(course)
    tom.click("q1")
    expect(tom.page.locator("#verdict")).to_contain_text("You squared it.")
    tom.type("0.5\nHalf.\n")
    course.grade("--gradebook", course.book, "--marks", priya.save(), "--marks", tom.save())
    assert course.uploaded() == ["9", "9", "8.5", "8.5"]

    course.hand_in({"Team B_2_assignsubmission_file/w.ipynb": Student(q4="Theirs.")})
    assert "It now passes" in course.grade("--gradebook", course.book)
    assert course.uploaded() == ["9"] * 4
    shutil.unpack_archive(course.out / "feedback.zip", tmp_path / "returned")
    page = tom.open(tmp_path / "returned" / "Team B_2_assignsubmission_file_" / "feedback.html")
    expect(page.locator("main")).to_contain_text("9 of 10 points")


def test_every_page_is_inert_accessible_and_fits_a_phone(tmp_path, markers, nothing_is_run):
    text = "![A dot](attachment:a.png)\n\n" + "\n\n".join(HOSTILE)
    hostile = work(q1=WRONG + text, q4=text, images={"q4": {"a.png": PIXEL}})
    course = Course(tmp_path, {"<img src=x onerror=alert(1)>.ipynb": hostile, "bo.ipynb": hostile})
    course.grade()
    marker = markers[0]
    for path in course.out.rglob("*.html"):
        page = marker.open(path)
        page.set_viewport_size({"width": 390, "height": 800})
        assert page.title() != "taken" and page.evaluate("document.documentElement.scrollWidth") <= 390
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            # What students leave out of their own images and links is not ours to mend.
            checked = Axe().run(
                page, options={"runOnly": ["wcag2a", "wcag2aa"], "rules": {"image-alt": {"enabled": False}}}
            )
            assert not checked.violations_count, f"{path.name}: {checked.generate_report()}"
    marker.is_sent(course)
    assert marker.page.locator("#answer img").first.evaluate("image => image.naturalWidth") == 1
    marker.type("3\n")
    course.grade("--marks", marker.save())
    assert sorted(course.marks("q4").values()) == ["", "3"]


def test_a_reused_comment_brings_its_usual_mark(tmp_path, markers, nothing_is_run):
    course = Course(tmp_path, {f"s{n}.ipynb": work() for n in range(5)})
    course.grade()
    marker = markers[0]
    marker.is_sent(course)
    marker.type("0\nSay why.\n2a\na")
    expect(marker.page.locator("#mark")).to_have_value("")  # it has gone with 0 and 2 equally often
    marker.type("2\na\na\n")
    course.grade("--marks", marker.save())
    assert list(course.marks("q4").values()) == ["0", "2", "2", "2", "2"]


def test_running_on_past_a_students_last_question_gives_no_bonus(tmp_path, markers, nothing_is_run):
    course = Course(tmp_path, {"ann.ipynb": work(q1=WRONG), "bo.ipynb": work()})
    course.grade()
    marker = markers[0]
    marker.is_sent(course)
    marker.page.get_by_label("A student at a time").check()
    marker.type("3\n")
    expect(marker.page.get_by_role("alert")).to_contain_text("ann has 9 of 10")
    marker.type("Well done.\n3\n")
    course.grade("--marks", marker.save())
    assert course.marks("total") == {"ann": "9", "bo": "10"} and "Well done." in course.page("feedback/ann.html")


def test_a_sheet_is_saved_only_under_a_name(tmp_path, markers, nothing_is_run):
    course = Course(tmp_path, {"ann.ipynb": work()})
    course.grade()
    marker = markers[0]
    page = marker.open(course.out / "marking.html")
    marker.type("3")
    page.keyboard.press("Control+s")
    expect(page.get_by_role("status")).to_have_text("1 to save")
    marker.type("Zoë")
    assert marker.save().name.endswith("marks-sample_key-Zoë.csv")


def test_two_tabs_keep_each_others_marks_and_a_mark_can_be_taken_back(tmp_path, markers, nothing_is_run):
    course = Course(tmp_path, {"ann.ipynb": work(), "bo.ipynb": work()})
    course.grade()
    marker = markers[0]
    marker.is_sent(course)
    other = marker.context.new_page()
    other.goto(marker.page.url)
    other.keyboard.press("ArrowDown")
    other.keyboard.type("2")
    expect(marker.page.locator("#questions")).to_contain_text("1/2")
    marker.type("3")
    course.grade("--marks", marker.save())
    assert course.marks("q4") == {"ann": "3", "bo": "2"}
    marker.page.keyboard.press("Backspace")
    course.grade("--marks", marker.save())
    assert course.marks("q4") == {"ann": "", "bo": "2"}
