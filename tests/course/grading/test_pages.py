"""What the pages show, to whom, and that nothing a student writes can act."""

import base64
import io
import json
import re
import zipfile
from html.parser import HTMLParser

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from labutils.course.catalogue import find_lab
from labutils.course.grading.pages import markup
from labutils.course.grading.projects import read_rubric
from support.marking import HOSTILE, PIXEL, WRONG, Course, canvas_book, edit, work

pytestmark = pytest.mark.usefixtures("nothing_is_run")


class Actions(HTMLParser):
    """Collects whatever in some HTML could run, load or restyle."""

    def __init__(self, html):
        super().__init__()
        self.found = []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        if tag in ("script", "style", "iframe", "object", "embed", "link", "meta", "form", "input", "svg", "base"):
            self.found.append(tag)
        for name, value in attributes:
            loads = name in ("src", "href") and re.match(r"\s*(javascript|file|data:text)|//", value or "")
            if name.startswith("on") or name in ("style", "id") or loads or (name == "src" and value[:5] != "data:"):
                self.found.append(f"{tag} {name}")


def pieces(course):
    return [json.loads(piece) for piece in re.findall(r'id="piece-\d+">(.*?)</script>', course.page("marking.html"))]


@pytest.mark.parametrize("text", HOSTILE)
def test_students_text_is_inert(text):
    for show in (markup.markdown, markup.clean, markup.code, markup.hint, markup.plain):
        assert not Actions(show(text)).found


@pytest.mark.parametrize(
    "text, shown",
    [
        ("**bold** and `code`", "<strong>bold</strong> and <code>code</code>"),
        (r"$\frac{a_1}{b_1}$", "<mfrac>"),
        ("$$\n\\begin{aligned} a &= b \\\\ c &= d \\end{aligned}\n$$", "<mtable"),
        ("So\n\\begin{equation}\nx^2\n\\end{equation}", "<msup>"),
        (r"$x^1^2$", "<code>x^1^2</code>"),
        ("$5 or $10", "$5 or $10"),
        ("a<b and b>c", "a&lt;b and b&gt;c"),
        ("<class 'int'> <script>x</script>", "&lt;script&gt;x"),
        ("x<sup>2</sup>", "x<sup>2</sup>"),
        ("| a |\n| - |\n| 1 |", "<td>1</td>"),
        ("![](attachment:my%20plot.png)", PIXEL),
        ('<img src="attachment:my plot.png" width="300">', PIXEL),
        (f"![]({PIXEL})", PIXEL),
    ],
)
def test_answers_look_as_they_did_in_jupyter(text, shown):
    assert shown in markup.markdown(text, {"my plot.png": PIXEL})


def test_staff_see_the_failed_check_and_the_student_only_the_reason(tmp_path):
    drawn = {"images": {"q4": {"a.png": PIXEL}}, "figures": {"q1": [PIXEL.partition(",")[2]]}}
    course = Course(tmp_path, {"leeann_1_51_w.ipynb": work(q1=WRONG, q4="See ![](attachment:a.png)", **drawn)})
    course.grade()
    edit(course.sheet, {"leeann (1)": {"q1": "0.5", "q4": "1", "q4 comment": "Say *why*."}})
    course.grade()
    staff, own = (
        re.sub("</?span[^>]*>", "", course.page(f"{part}/leeann_1.html")) for part in ("students", "feedback")
    )
    assert all(text in staff for text in (WRONG, "double(-7771)", "Expected -15542.", "0 of 1", "marks.csv: 0.5"))
    assert all(text in own for text in (WRONG, "You squared it.", "in place of the check", "Say <em>why</em>."))
    assert staff.count(PIXEL) == own.count(PIXEL) == "".join(pieces(course)).count(PIXEL) == 2
    notebook = zipfile.ZipFile(course.out / "feedback.zip").read("leeann_1_51_w.ipynb").decode()
    assert notebook.count(PIXEL.partition(",")[2]) == 2
    for secret in ("7771", "15542", "secret", "Rubric", "model answer", "size of the whole"):
        assert secret not in own + notebook


def test_the_report_says_who_to_ask_after_and_gathers_one_mistake_across_questions(tmp_path):
    files = {"leeann_1_51_w.ipynb": work(q1=WRONG), "ngbo_LATE_2_52_w.ipynb": work(q2=WRONG, q3=WRONG)}
    course = Course(tmp_path, files)
    course.book.write_bytes(canvas_book({1: "Lee, Ann", 2: "Ng, Bo", 3: "Wu, Di"}))
    course.grade("--gradebook", course.book)
    course.grade()
    report = " ".join(re.sub("<[^>]+>", " ", course.page("report.html")).split())
    assert "Handed in nothing Wu, Di (3) Late Ng, Bo (2) Struggling under half of what is marked Ng, Bo (2)" in report
    assert "2 q1, q2, q3 You squared it. Lee, Ann (1) , Ng, Bo (2)" in report


def word_document(text):
    packed = io.BytesIO()
    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with zipfile.ZipFile(packed, "w") as archive:
        body = f'<w:document xmlns:w="{space}"><w:body><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:body></w:document>'
        archive.writestr("word/document.xml", body)
    return packed.getvalue()


def test_the_capstone_is_marked_by_its_rubric_with_outputs_and_reports_in_view(tmp_path):
    outputs = [
        new_output("stream", text="Error 0.25"),
        new_output("display_data", {"image/png": PIXEL.partition(",")[2]}),
        new_output("display_data", {"text/html": f"<table><tr><td>In a table</td></tr></table>{''.join(HOSTILE)}"}),
    ]
    cells = [new_markdown_cell("# My project"), new_code_cell("fit()", outputs=outputs)]
    files = {
        "Ann_1_assignsubmission_file/p.ipynb": json.dumps(new_notebook(cells=cells)).encode(),
        "Ann_1_assignsubmission_file/report.docx": word_document("Use the model."),
        "Bo_2_assignsubmission_file/report.pdf": b"%PDF-1.4 Bo",
        "Bo_2_assignsubmission_file/cut.ipynb": b'{"cells": [',
        "Bo_2_assignsubmission_file/broken.docx": b"PK",
    }
    course = Course(tmp_path, files)
    course.key = 29
    assert "Answers to mark: 16" in course.grade()
    ann, bo = pieces(course)
    assert all(text in ann for text in ("<h1>My project", "Error 0.25", PIXEL, "In a table", "<p>Use the model."))
    assert all(text in bo for text in (base64.b64encode(b"%PDF-1.4 Bo").decode(), "cut off", "cannot be shown"))
    assert not Actions(ann).found

    rubric = read_rubric(find_lab("29").lesson)
    assert rubric.points == 100
    edit(course.sheet, {"Ann (1)": {name: part.points / 2 for name, part in rubric.questions.items()}})
    course.grade()
    assert "50 of 100 points" in course.page("feedback/Ann_1.html") and "Half marks" in course.page(
        "feedback/Ann_1.html"
    )
    course.hand_in({"Ann_1_assignsubmission_file/report.docx": word_document("Do not.")})
    assert "the answer has changed" in course.grade()


def test_a_rubric_of_ones_own(tmp_path):
    course = Course(tmp_path, {"ann.pdf": b"%PDF"})
    course.key = tmp_path / "term.md"
    rubric = "# Term project\r\n\r\nPart | points | Good\r\n:-- | --: | --\r\nIdea | 2.5 | New.\r\nProof | {} | Sound."
    course.key.write_bytes(rubric.format("ten").encode())
    assert "the points of 'Proof'" in course.refusal()
    course.key.write_bytes(rubric.format(10).encode())
    course.grade()
    assert "0 of 12.5 points so far" in course.page("feedback/ann.html")
    course.key.write_text("No table.")
    assert "has no rubric" in course.refusal()
