"""A student's answers as HTML. Rendering a class takes seconds, so it is kept from one run to the next."""

from dataclasses import dataclass

from markupsafe import Markup

from labutils.course.grading.pages import files, markup
from labutils.course.grading.records.folder import Folder
from labutils.course.grading.records.intake import submission_of
from labutils.course.grading.records.results import GRADED, Result
from labutils.course.grading.records.state import Student
from labutils.course.worksheets import MARKER


@dataclass
class Shown:
    answers: dict[str, Markup]
    figures: dict[str, list[str]]  # PNG, in base 64
    work: Markup  # all the files, where no answers were picked out of them

    def pictures(self, question: str) -> list[Markup]:
        urls = (f"data:image/png;base64,{figure}" for figure in self.figures.get(question, []))
        return [markup.image(url, "A figure that this answer drew") for url in urls]


def show(student: Student, folder: Folder, project: bool) -> Shown:
    result = Result.load(folder.result_path(student))

    def render() -> list[object]:
        work = files.whole_work(submission_of(student, folder)) if project or result.status != GRADED else ""
        return [{name: _answer(name, result) for name in {*result.written, *result.code}}, work]

    inputs = [result.status, result.written, result.code, result.images, student.files]
    answers, work = folder.cached(f"answers/{student.stem}", inputs, render)
    return Shown({name: Markup(html) for name, html in answers.items()}, result.figures, Markup(work))


def own_code(name: str, result: Result) -> str:
    """Return a student's code for a question, without the worksheet's marks."""
    return MARKER.sub("", result.code.get(name, "")).strip("\n")


def _answer(name: str, result: Result) -> Markup:
    text, images = result.written.get(name, ""), result.images.get(name, {})
    html = Markup()
    if text or images:
        prose = markup.markdown(text, images)
        unplaced = [markup.image(url, "A pasted image") for url in images.values() if url not in prose]
        html += Markup('<div class="prose">{}{}</div>').format(prose, Markup().join(unplaced))
    if source := own_code(name, result):
        html += markup.code(source)
    return html
