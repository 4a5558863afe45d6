"""The pages that grading writes: feedback for each student, and the report and written answers for the instructor."""

import re
import statistics
from collections import Counter
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from labutils.course.grading.records.marks import Row
from labutils.course.grading.records.results import GRADED, write_whole
from labutils.course.keys import Key, Question

_TEMPLATES = Environment(loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined)
_TEMPLATES.filters["g"] = lambda number: f"{round(number, 2):g}"
# A key's Markdown as plain text: lines are joined, except where a list item, a table row or a paragraph starts.
_TEMPLATES.filters["reflow"] = lambda text: re.sub(r"(?<=\S)\n(?![\n|-]|\d\. )", " ", text.replace("**", ""))


def write_feedback(folder: Path, key: Key, row: Row) -> None:
    """Write one student's page. It gets the questions' titles and points, and nothing else of the key."""
    questions = [(q.id, q.title, q.points, q.written) for q in key.questions.values()]
    path = folder / "feedback" / f"{row.submission.slug}.html"
    _render(path, "feedback.html", lab=key.title, possible=key.points, questions=questions, row=row)


def write_class_pages(folder: Path, key: Key, rows: list[Row]) -> None:
    """Write the report, and for each written question a page of all its answers."""
    graded = [row for row in rows if row.status == GRADED]
    totals = [row.total or 0 for row in graded]
    summaries = [_summary(question, graded) for question in key.questions.values()]
    median = statistics.median(totals) if totals else None
    _render(
        folder / "report.html", "report.html", key=key, rows=rows, totals=totals, median=median, summaries=summaries
    )
    for question in (question for question in key.questions.values() if question.written):
        answered = [row for row in rows if row.result.written.get(question.id)]
        _render(folder / "written" / f"{question.id}.html", "written.html", key=key, question=question, rows=answered)


def _summary(question: Question, rows: list[Row]) -> dict[str, object]:
    marks = [mark for row in rows if (mark := row.marks[question.id]) is not None]
    hints = Counter(re.sub(r"\n\s+at: .*", "", row.result.hints.get(question.id, "")) for row in rows)
    del hints[""]
    blank = [
        not row.result.written.get(question.id)
        if question.written
        else row.result.states.get(question.id) == "not attempted"
        for row in rows
    ]
    return {
        "question": question,
        "mean": statistics.mean(marks) if marks else None,
        "blank": sum(blank),
        "unmarked": len(rows) - len(marks),
        "mistakes": [] if question.written else hints.most_common(3),
    }


def _render(path: Path, template: str, **values: object) -> None:
    write_whole(path, _TEMPLATES.get_template(template).render(values).encode(errors="replace"))
