"""What a student gets back: their answers, their marks and the reasons. Nothing here may tell of a hidden check."""

import io
import json
import re
import zipfile
from dataclasses import dataclass

from markupsafe import Markup

from labutils.course.grading.lms import canvas, moodle
from labutils.course.grading.pages.answers import Shown, own_code
from labutils.course.grading.pages.render import render
from labutils.course.grading.records.marks import COMMENT, REASON, Row
from labutils.course.grading.records.results import GRADED
from labutils.course.keys import Key, Question


@dataclass
class Item:
    """All that a student is told of one question."""

    id: str
    title: str
    possible: float
    points: float | None
    answer: Markup
    hint: str  # from the check
    comment: str  # from the marker
    note: str  # how the mark came about, where neither says
    rubric: str  # of a project, which students have had from the start


@dataclass
class Feedback:
    lab: str
    student: str
    summary: str
    comment: str
    adjustment: str
    items: list[Item]


def feedback_of(key: Key, row: Row, shown: Shown, project: bool) -> Feedback:
    items = []
    for name, mark in row.marks.items():
        question = key.questions[name]
        items.append(
            Item(
                name,
                question.title,
                question.points,
                mark.points,
                Markup().join([shown.answers.get(name, ""), *shown.pictures(name)]),
                hint=row.result.hints.get(name, "") if mark.points != question.points else "",
                comment=mark.comment,
                note=_note(question, row, project),
                rubric=question.answer.source if project else "",
            )
        )
    adjustment = f"Adjustment of {row.adjustment:+g}: {row.cells.get(REASON, '')}" if row.adjustment else ""
    items = items if row.status == GRADED else []
    return Feedback(key.title, row.student.full_name, _summary(row), row.cells.get(COMMENT, ""), adjustment, items)


def _summary(row: Row) -> str:
    if row.total is None:
        return (
            f"This could not be graded: {row.status}. That is not a zero. "
            "Please ask your instructor about handing in the worksheet's .ipynb file again."
        )
    points = f"{round(row.total, 2):g} of {row.possible:g} points"
    return points if row.finished else f"{points} so far, with answers still to be marked"


def _note(question: Question, row: Row, project: bool) -> str:
    mark = row.marks[question.id]
    if mark.points is None:
        return ""
    if mark.by and not question.written and mark.automatic is not None:
        return f"Marked by hand, in place of the check's {mark.automatic:g}."
    if mark.by:
        unexplained = mark.points < question.points and not mark.comment and not project
        return "Marked by hand: it meets only part of the rubric, or none." if unexplained else ""
    if question.written or row.result.states[question.id] == "not attempted":
        return "Not attempted."
    return "It did not pass the check." if not mark.points and not row.result.hints.get(question.id) else ""


def as_page(feedback: Feedback) -> bytes:
    return render("feedback.html", feedback=feedback)


def as_notebook(feedback: Feedback, row: Row, shown: Shown) -> bytes:
    """Return the same as a notebook of Markdown cells."""
    top = [f"# Feedback: {feedback.lab}", f"**{feedback.summary}**", feedback.adjustment, feedback.comment]
    cells = [_cell(top, {})]
    for item in feedback.items:
        figures = {
            f"figure-{n}.png": f"data:image/png;base64,{png}" for n, png in enumerate(shown.figures.get(item.id, []))
        }
        parts = [f"## {item.id}. {item.title}", f"**{item.points:g} of {item.possible:g}.** {item.note}", item.rubric]
        if item.comment:
            parts += ["**The marker says**", item.comment]
        if item.hint:
            parts += ["**The check says**", _fenced(item.hint, "text")]
        written, source = row.result.written.get(item.id, ""), own_code(item.id, row.result)
        if written or source:
            parts += ["**Your answer**", re.sub(r"(?m)^(?=.|\n)", "> ", written), _fenced(source, "python")]
        parts += [f"![Your figure](attachment:{name})" for name in figures]
        cells.append(_cell(parts, row.result.images.get(item.id, {}) | figures))
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}, indent=1).encode()


def _cell(parts: list[str], images: dict[str, str]) -> dict[str, object]:
    urls = {name: re.fullmatch(r"data:([^;]+);base64,(.*)", url, re.DOTALL) for name, url in images.items()}
    attachments = {name: {url[1]: url[2]} for name, url in urls.items() if url}
    return {
        "cell_type": "markdown",
        "metadata": {},
        "source": "\n\n".join(filter(None, parts)),
        "attachments": attachments,
    }


def _fenced(text: str, language: str) -> str:
    fence = max(["``", *re.findall(r"`+", text)], key=len) + "`"
    return f"{fence}{language}\n{text}\n{fence}" if text else ""


def for_upload(feedback: Feedback, page: bytes, row: Row, shown: Shown) -> tuple[str, bytes] | None:
    """Return the name and content that the student's LMS will take, if there are any."""
    student = row.student
    if student.lms == moodle.NAME:
        name = moodle.feedback_name(student)
        return (name, page) if name else None
    if student.lms != canvas.NAME:
        return f"{student.slug}.html", page
    name = canvas.feedback_name(student.downloaded)
    if name.lower().endswith(".zip"):
        return name, zipped({"feedback.html": page})
    return (name, as_notebook(feedback, row, shown)) if name else None


def zipped(files: dict[str, bytes]) -> bytes:
    """Return a zip that is the same whenever its files are."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o644 << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED, compresslevel=1)
    return packed.getvalue()
