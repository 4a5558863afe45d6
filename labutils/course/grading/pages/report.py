"""The class report: who needs a look, how each question went, and what is suspiciously alike."""

import re
import statistics
from dataclasses import dataclass

from markupsafe import Markup

from labutils.course.grading.pages.render import render
from labutils.course.grading.records.folder import Folder
from labutils.course.grading.records.marks import Mark, Row
from labutils.course.grading.records.results import GRADED
from labutils.course.grading.records.state import State
from labutils.course.grading.similarity import Pair, copies_of_model, similar_pairs
from labutils.course.keys import Key, Question

STRUGGLING = 0.5  # of the points that have been marked
MISTAKES_SHOWN, PAIRS_SHOWN = 12, 50
# What differs between students who made the same mistake: where it happened, and what their own code gave.
PARTICULARS = re.compile(r"\n\s+at: .*|\s*\((?:[^()\s]+, )?line \d+\)|`[^`\n]*` returned .*?\.(?:\s+|$)")


@dataclass
class Summary:
    question: Question
    mean: float | None
    blank: int
    unmarked: int
    unexplained: int  # marks by hand that take points away and give no comment


@dataclass
class Mistake:
    hint: str
    questions: list[str]
    rows: list[Row]


@dataclass
class Likeness:
    pairs: list[Pair]
    copies: dict[str, list[str]]  # by uid: the questions whose answer is the model's


def find_likeness(key: Key, rows: list[Row], folder: Folder) -> Likeness:
    results = {row.student.uid: row.result for row in rows}
    answers = {uid: [result.written, result.code] for uid, result in results.items()}
    found = folder.cached(
        "alike",
        [key.cells, answers],
        lambda: [similar_pairs(key, results), copies_of_model(key, results)],
    )
    return Likeness([Pair(*pair) for pair in found[0]], found[1])


def report(
    key: Key,
    state: State,
    rows: list[Row],
    changes: list[str],
    likeness: Likeness | None,
    answers: dict[str, dict[str, Markup]],
) -> bytes:
    graded = [row for row in rows if row.status == GRADED]
    totals = [row.total or 0 for row in graded]
    return render(
        "report.html",
        key=key,
        rows=rows,
        by_uid={row.student.uid: row for row in rows},
        totals=totals,
        median=statistics.median(totals) if totals else None,
        changes=changes,
        absent=state.absent,
        struggling=sorted(filter(_is_struggling, graded), key=lambda row: row.total or 0),
        summaries=[_summary(key.questions[name], graded) for name in rows[0].marks],
        mistakes=_mistakes(graded)[:MISTAKES_SHOWN],
        likeness=likeness,
        pairs_shown=PAIRS_SHOWN,
        answers=answers,
    )


def _is_struggling(row: Row) -> bool:
    marked = [mark for mark in row.marks.values() if mark.points is not None]
    return sum(mark.points or 0 for mark in marked) < STRUGGLING * sum(mark.basis.points for mark in marked)


def _summary(question: Question, rows: list[Row]) -> Summary:
    marks = [row.marks[question.id] for row in rows]
    points = [mark.points for mark in marks if mark.points is not None]
    if question.written:
        blank = sum(mark.automatic == 0 for mark in marks)
    else:
        blank = sum(row.result.states.get(question.id) == "not attempted" for row in rows)
    mean = statistics.fmean(points) if points and len(points) == len(marks) else None
    return Summary(question, mean, blank, len(marks) - len(points), sum(map(_is_unexplained, marks)))


def _is_unexplained(mark: Mark) -> bool:
    lowered = mark.basis.points if mark.automatic is None else mark.automatic
    return bool(mark.by) and not mark.comment and (mark.points or 0) < lowered


def _mistakes(rows: list[Row]) -> list[Mistake]:
    """Gather the checks' hints and the markers' comments on lost points, the commonest first."""
    found: dict[str, Mistake] = {}
    for row in rows:
        for name, mark in row.marks.items():
            if mark.points == mark.basis.points or row.result.states.get(name) == "not attempted" and not mark.by:
                continue
            hint = row.result.hints.get(name, "")
            if text := PARTICULARS.sub("", hint).strip() or hint or mark.comment:
                mistake = found.setdefault(text, Mistake(text, [], []))
                if name not in mistake.questions:
                    mistake.questions.append(name)
                if not mistake.rows or mistake.rows[-1] is not row:
                    mistake.rows.append(row)
    return sorted(found.values(), key=lambda mistake: -len(mistake.rows))
