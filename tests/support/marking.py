"""Grade without running anything, and fill in sheets as markers do."""

import csv
import hashlib
import io
import json
from contextlib import redirect_stderr, redirect_stdout

from labutils.course.cli import main
from labutils.course.grading.records.results import GRADED, Result
from support.students import SAMPLE_KEY, read_rows, write_files

RIGHT, WRONG, DISPUTED = "right()", "wrong()", "disputed()"
MENDED = "# accepts the disputed answer"
PIXEL = (
    "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABAQAAAAA3bvkkAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="
)
# Each would set the page's title, change its look or load a file, if it could.
HOSTILE = [
    "</script><script>document.title = 'taken'</script><!--<script>",
    "<img src=x onerror=\"document.title = 'taken'\"> ![](missing.png)",
    "[link](javascript:document.title='taken') <a href=\" javascript:document.title='taken'\">link</a>",
    "<style>body { display: none }</style><div id='mark' style='position: fixed'><iframe src='missing.html'>",
    "$\\text{<img src=x onerror=document.title='taken'>}$ $\\href{javascript:document.title='taken'}{x}$",
    "<math><mtext><table><mglyph><style><img src=x onerror=\"document.title = 'taken'\">",
    "<svg onload=\"document.title = 'taken'\"><form><input autofocus onfocus=\"document.title = 'taken'\">",
]


def work(**answers):
    """Return a file that `pretend_to_run` reads as these answers to the sample key."""
    return json.dumps({"q1": RIGHT, "q2": RIGHT, "q3": RIGHT, "q4": "They can be compared."} | answers).encode()


def pretend_to_run(key, key_path, submissions, *, sandbox, timeout, stored_digest, store):
    """Stands in for `run_class`, so that a test of the records can afford hundreds of runs."""
    ran = 0
    for submission in submissions:
        name, content = next(submission.contents())
        digest = hashlib.sha256(content + key_path.read_bytes()).hexdigest()
        if stored_digest(submission) != digest:
            ran += 1
            store(submission, _result(key, name, content, digest))
    return ran


def _result(key, name, content, digest):
    if content.startswith(b"%PDF"):
        return Result(digest, "a PDF, not a notebook", name)
    answers, result = json.loads(content), Result(digest, GRADED, name)
    for id, question in key.questions.items():
        answer = answers.get(id, "")
        if question.written:
            result.written[id], result.states[id] = answer, "not attempted"
            continue
        mended = MENDED in "".join(question.cells["hidden"])
        result.code[id] = answer
        if RIGHT in answer or (mended and DISPUTED in answer):
            result.states[id] = "right"
        else:
            result.states[id], result.hints[id] = "not yet", "You squared it."
            result.failed[id], result.findings[id] = "hidden", "Expected -15542."
    result.images, result.figures = answers.get("images", {}), answers.get("figures", {})
    return result


def edit(sheet, changes, save_as=None):
    """Type into a sheet, by student and column, and save it. A column that it lacks is added."""
    rows = read_rows(sheet)
    for student, cells in changes.items():
        rows[student] |= cells
    columns = list(dict.fromkeys(column for row in rows.values() for column in row))
    with (save_as or sheet).open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, columns)
        writer.writeheader()
        writer.writerows(rows.values())
    return save_as or sheet


def canvas_book(students, title="Sample key"):
    """Return Canvas's export, for names by id."""
    lines = [f"Student,ID,SIS User ID,SIS Login ID,Section,Essay (11),{title} (12),Current Score"]
    lines += ["    Points Possible,,,,,5.00,10.00,(read only)"]
    lines += [f'"{name}",{id},s{id},u{id},A,4.50,,90' for id, name in students.items()]
    return "\r\n".join([*lines, ""]).encode()


class Course:
    """An instructor's folder, with a key, a download and the marks."""

    def __init__(self, folder, files=None):
        self.folder, self.out, self.source = folder, folder / "marks", folder / "submissions.zip"
        self.key, self.book, self.sheet = folder / "sample_key.py", folder / "book.csv", self.out / "marks.csv"
        self.key.write_bytes(SAMPLE_KEY.read_bytes())
        self.files = {}
        self.hand_in(files or {})

    def hand_in(self, files):
        self.files = {name: content for name, content in (self.files | files).items() if content is not None}
        write_files(self.source, self.files)

    def change_key(self, old, new):
        text = self.key.read_text(encoding="utf-8")
        assert old in text
        self.key.write_text(text.replace(old, new), encoding="utf-8")

    def grade(self, *options, source=None, status=0):
        """Run the command, and return what it printed."""
        printed = io.StringIO()
        with redirect_stdout(printed), redirect_stderr(printed):
            arguments = ["grade", self.key, source or self.source, "--out", self.out, "--no-sandbox", *options]
            assert main(list(map(str, arguments))) == status, printed.getvalue()
        return printed.getvalue()

    def refusal(self, *options, source=None):
        return self.grade(*options, source=source, status=1)

    def marks(self, column):
        return {student: row[column] for student, row in read_rows(self.out / "grades.csv").items()}

    def uploaded(self, column=-1):
        """The gradebook's marks, in the order of its students."""
        rows = list(csv.reader((self.out / "gradebook.csv").read_text(encoding="utf-8-sig").splitlines()))
        if "Grade" in rows[0]:
            return [row[rows[0].index("Grade")] for row in rows[1:]]
        return [row[column] for row in rows[2:]]

    def page(self, name):
        """A page without its style sheet."""
        return (self.out / name).read_text(encoding="utf-8").partition("</style>")[2]
