"""The marking page: one file that holds the class's answers, and a script that keeps a marker's work in the browser."""

import base64
import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

from markupsafe import Markup

from labutils.course.grading.pages import markup
from labutils.course.grading.pages.answers import Shown
from labutils.course.grading.pages.render import render
from labutils.course.grading.records.marks import Row, comment_on, live
from labutils.course.grading.records.state import State, digest
from labutils.course.keys import BEGIN, END, Key, Question

SCRIPT = Path(__file__).with_name("templates") / "marking.js"


class MarkingPage:
    """Answers and figures are stored as numbered pieces, each once, which the browser reads only when needed."""

    def __init__(self, key: Key, state: State, project: bool) -> None:
        self.key, self.state, self.project = key, state, project
        self.pieces: dict[str, int] = {}
        self.students: list[dict[str, object]] = []

    def add(self, row: Row, shown: Shown) -> None:
        student = row.student
        self.students.append(
            {
                "uid": student.uid,
                "name": student.student,
                "fullName": student.full_name,
                "shuffled": digest([self.state.id, student.uid]),
                "version": student.version,
                "late": student.late,
                "status": row.result.status,
                "cells": row.cells,
                "query": row.adjustment_query,
                "work": self._numbers([shown.work]),
                "answers": {name: self._answer(name, row, shown) for name in row.marks},
            }
        )

    def _answer(self, name: str, row: Row, shown: Shown) -> dict[str, object]:
        mark, result = row.marks[name], row.result
        answer = {
            "pieces": self._numbers([shown.answers.get(name, ""), *shown.pictures(name)]),
            "basis": digest(mark.basis._replace(check="", asked="")),
            "automatic": mark.automatic,
            "state": result.states.get(name),
            "hint": markup.hint(result.hints.get(name, "")),
            "finding": markup.hint(result.findings.get(name, "")),
            "failed": result.failed.get(name),
            "by": mark.by,
            "unsettled": bool(mark.query) or None,
            "query": mark.query or mark.remark,
            "earlierComment": "" if mark.comment else " ".join(e.value for e in live(row.student, comment_on(name))),
        }
        return {part: value for part, value in answer.items() if value not in ("", None)}

    def _numbers(self, pieces: Iterable[str]) -> list[int]:
        return [self.pieces.setdefault(piece, len(self.pieces)) for piece in pieces if piece]

    def render(self, questions: Iterable[str]) -> bytes:
        data = {
            "folder": self.state.id,
            "lab": self.key.name,
            "project": self.project,
            "merged": self.state.saves,
            "questions": [_question(self.key.questions[name]) for name in questions],
            "students": self.students,
        }
        script = SCRIPT.read_text(encoding="utf-8")
        return render(
            "marking.html",
            title=self.key.title,
            data=_embedded(data),
            pieces=map(_embedded, self.pieces),
            script=Markup(script),
            script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )


def _question(question: Question) -> dict[str, object]:
    return {
        "id": question.id,
        "title": question.title,
        "points": question.points,
        "written": question.written,
        "prompt": markup.markdown(question.prompt),
        "rubric": _rubric(question),
        "checks": {role: markup.code("\n\n".join(question.cells[role])) for role in ("check", "hidden")},
    }


def _rubric(question: Question) -> Markup:
    """A key gives the rubric after the model answer, but a marker looks at it more often."""
    source = question.answer.source
    if not question.written:
        return markup.code("\n".join(line for line in source.splitlines() if line.strip() not in (BEGIN, END)))
    model, heading, rubric = source.partition("**Rubric")
    return markup.markdown(f"{heading}{rubric}\n\n**Model answer.**\n{model}" if heading else source)


def _embedded(value: object) -> Markup:
    """Return JSON that cannot end its <script> element, nor open a comment in it."""
    return Markup(json.dumps(value).replace("</", "<\\/").replace("<!", "\\u003c!"))
